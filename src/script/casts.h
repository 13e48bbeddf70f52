// A cast is the script host's side of a role: which files play it, and their functions and kernels.
#ifndef DROVE_SCRIPT_CASTS_H
#define DROVE_SCRIPT_CASTS_H

#include <stdatomic.h>

#include "kernel/kernel.h"
#include "script/engine.h"
#include "script/repeats.h"

enum { MOST_CASTS = 10000 }; // at once; finding one, and each step, goes through them all

// One of a role's functions.
typedef struct Part {
    Module *module; // the behaviour's, or for `weigh` perhaps another
    int function;   // a reference
    Kernel *kernel;
    uint64_t layout; // what the kernel was compiled against
    int recompiles;  // in a row
    uint64_t rest_until;
    bool kernel_is_new;  // no step has run it
    bool use_kernel;     // on this step
    uint64_t random_key; // of this step
    atomic_uint failed_batches;
    atomic_uint_least64_t lane_calls;
    struct { // on this step, while it is profiled
        atomic_uint_least64_t kernel_time;
        uint64_t vm_time, vm_calls, calls_after_weigh;
    } spent;
    Repeats repeats;
} Part;

struct Cast {
    Role *role;
    Module *behaviour, *weigher;
    Part parts[HOOK_COUNT];
    bool has_start;      // the behaviour does
    int index;           // a reference to a table from names to columns
    int selves;          // a reference to a table that keeps handles alive, by instance row
    uintptr_t selves_at; // where that table's array last was, which is only good for a prefetch
};

#define EACH_CAST(cast, drove)                                                          \
    for (size_t cast##_at = 0; cast##_at < (drove)->world.roles.all.count; cast##_at++) \
        if ((drove)->world.roles.all.items[cast##_at] && ((cast) = (drove)->world.roles.all.items[cast##_at]->script))

static inline Cast *cast_held(const World *world, uint32_t row, int position) {
    return world->roles.all.items[world->agents.held[position][row].role]->script;
}

// Both modules must be loaded as behaviours; `weigher` may be NULL.
Cast *casts_find(lua_State *L, Symbol name, Module *behaviour, Module *weigher);

// For a reload: raises if a staged behaviour does not fit a weigher; then brings the swapped ones' roles up to date.
void casts_check(lua_State *L);
void casts_redeclare(lua_State *L);

void casts_remove_unheld(lua_State *L);
void casts_collect(lua_State *L); // the same, once there are many
void casts_free(Drove *drove);

#endif
