// Runs behaviours' functions for the core's step: on kernels where they can, in the Lua VM where they cannot.
#ifndef DROVE_SCRIPT_CALLS_H
#define DROVE_SCRIPT_CALLS_H

#include "core/random.h"
#include "core/step.h"
#include "drove.h"
#include "kernel/kernel.h"
#include "script/bind/searches.h"
#include "script/sandbox/sandbox.h"

typedef struct Cast Cast;
typedef struct Module Module;

// A write to the call's own state or its agent's field, held back until the call has succeeded.
typedef struct HeldWrite {
    Sheet *sheet;
    Column *column;
    uint32_t row;
    Value value;
} HeldWrite;

// The steer, weigh or filter that the VM is running.
typedef struct ActiveCall {
    Call *call;
    Cast *cast;
    uint32_t id;
    const void *self; // its instance's handle
    bool traced;
} ActiveCall;

typedef struct Calls {
    lua_State *L;           // the thread that is stepping
    Workspace **workspaces; // one for each thread
    int workspace_count;
    ARRAY(HeldWrite) writes;
    Searches searches;
    int starts; // since the outermost began
} Calls;

bool calls_init(Drove *drove);

// After calls_run: the grids decay, and take the calls' writes. False when memory ran out, and some were lost.
bool calls_step_grids(Drove *drove);

void calls_free(Drove *drove);

// Compiles what agents now hold, which the next step would otherwise stop to do.
void calls_compile_all(lua_State *L);

// Steers and moves every agent.
void calls_run(lua_State *L);

// What the running call has written to a column so far, or NULL.
HeldWrite *calls_written(Drove *drove, const Column *column);
void calls_write(lua_State *L, Sheet *sheet, Column *column, uint32_t row, Value value);

// Runs the `start` of an instance's behaviour, and of its weigher. A fault is reported, not raised.
void calls_start(lua_State *L, uint32_t id, Symbol name, bool of_behaviour, bool of_weigher);

// Reports it, and suspends a behaviour that keeps overrunning.
void calls_note_fault(Drove *drove, Module *module, const char *function, uint32_t id, const ScriptError *error);

// Compiles one of a cast's functions. `previous` may be NULL.
Kernel *calls_compile(lua_State *L, Cast *cast, Hook hook, const Kernel *previous, bool for_report);

// A row's cells before a call that writes them directly, so that a fault can put them back.
typedef struct Snapshot {
    size_t count;
    Value *cells; // `usual`, or for a wider sheet a userdata
    Value usual[32];
} Snapshot;

void snapshot_take(lua_State *L, Snapshot *snapshot, const Sheet *sheet, uint32_t row); // pushes one value
void snapshot_restore(const Snapshot *snapshot, Sheet *sheet, uint32_t row);

#endif
