// Makes a typo cheap. It fails for every agent, and the VM would take far longer to get there than a kernel.
//
// Once a function faults often, its kernel says which calls are bound to fail, and at which place. In each step the VM
// runs the first few of those, for the error and as a check; the rest are counted as faults without being run. A fault
// has no effects, so no result depends on any of this.
#ifndef DROVE_SCRIPT_REPEATS_H
#define DROVE_SCRIPT_REPEATS_H

#include "core/world.h"
#include "script/sandbox/sandbox.h"

typedef struct Repeats {
    size_t faults, earlier_faults; // in this step, and in the last
    uint8_t *failures;             // for kernel_run; NULL outside a step, and while the function is healthy
    uint8_t place;                 // the first that this step met
    int confirmed;                 // calls that failed there alike; negative once one has not
    ScriptError error;
} Repeats;

// Returns whether to look for failures in this step. A typo comes with a save, so a new kernel always looks.
bool repeats_begin_step(Repeats *repeats, const World *world, bool kernel_is_new);
void repeats_end_step(Repeats *repeats, const Allocator *allocator);

// The error that this agent's call would raise, or NULL when it must be run.
const ScriptError *repeats_known_fault(Repeats *repeats, uint32_t row);

// After the VM has run a call. `error` is NULL if it succeeded.
void repeats_note(Repeats *repeats, uint32_t row, const ScriptError *error);

#endif
