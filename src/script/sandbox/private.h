// What the sandbox's files share. sandbox.c builds the state; sandbox/budget.c and sandbox/errors.c run calls; the
// others replace the parts of the standard library that could run for ever or differ between runs.
#ifndef DROVE_SCRIPT_SANDBOX_PRIVATE_H
#define DROVE_SCRIPT_SANDBOX_PRIVATE_H

#include <locale.h>

#include "script/sandbox/sandbox.h"

// How many bytes count as one instruction, when they are copied and when they are looked at one by one.
enum { BYTES_COPIED_PER_INSTRUCTION = 64, BYTES_SCANNED_PER_INSTRUCTION = 8 };

// A running sandbox_call.
typedef struct SandboxCall {
    struct SandboxCall *outer;
    lua_State *thread; // the one that is running
    ScriptError *error;
    Budget budget;
    int64_t remaining;
    size_t heap_limit;
    size_t heap_alarm; // the heap size at which to collect and compare with the limit
    uint64_t serial;
    int64_t time;          // nanoseconds of its own, roughly
    int64_t fuse;          // how much more it may run without the hook; 0 while it has the hook
    bool timed;            // the last reading of the clock was inside it
    bool alarmed;          // the allocator wants the budget checked at the next safe point
    bool stopped;          // `error` is final, and no more script code may run
    bool described;        // the message handler has filled `error`
    bool allocator_failed; // Lua may have recovered
} SandboxCall;

typedef struct Sandbox {
    SandboxCall *call; // the innermost; NULL outside any
    size_t heap;
    uint64_t calls, births;
    unsigned account;
    size_t kept[SANDBOX_ACCOUNTS];
    int64_t tick, thread_time; // the clocks, when last read
    lua_State *fuse_keeper;    // its stack holds what twins share
    bool lacks_twins;          // some function could not be given one, so no call may go without the hook
    Allocator allocator;
    locale_t c_locale;
    ScriptError raised;   // what sandbox_raise was last given
    ScriptError shortage; // where the allocator last failed
} Sandbox;

static inline Sandbox *sandbox_of(lua_State *L) {
    void *sandbox;
    lua_getallocf(L, &sandbox);
    return sandbox;
}

static inline bool sandbox_stopped(lua_State *L) {
    const SandboxCall *call = sandbox_of(L)->call;
    return call && call->stopped;
}

// sandbox/heap.c
void *sandbox_allocate(void *user, void *block, size_t old_size, size_t size);
// Rises with the order in which tables, closures, coroutines and full userdata were made; 0 for a bare C function.
uint64_t sandbox_birth(lua_State *L, int index);

// sandbox/budget.c
void sandbox_check_soon(lua_State *thread);
void sandbox_check_pace(Sandbox *sandbox, SandboxCall *call);
void sandbox_stop_for_size(SandboxCall *call);
// Raises an overrun when a string of that size could not fit the budget.
void sandbox_expect_bytes(lua_State *L, double bytes);
// For code that has caught an error: raises again if it is one that scripts may not survive.
void sandbox_check_caught(lua_State *L, int status);

// sandbox/fuse.c
void sandbox_open_fuse(lua_State *L);
// Gives the running call its hook back, if it has a fuse.
void sandbox_end_fuse(Sandbox *sandbox);
// Gives the chunk on top, which sandbox_add_twins has made, its last three upvalues.
void sandbox_join_fuse(lua_State *L);

// sandbox/dump.c
// Replaces the newly compiled chunk on top with one in which every function has a twin.
void sandbox_add_twins(lua_State *L);

// sandbox/errors.c
int sandbox_describe_error(lua_State *L);
void sandbox_set_message(ScriptError *error, const char *message);

// sandbox/proxies.c
void sandbox_protect_globals(lua_State *L);
void sandbox_push_environment(lua_State *L);
void sandbox_check_writable(lua_State *L, int table);

// sandbox/order.c
int sandbox_next(lua_State *L);
int sandbox_pairs(lua_State *L);

// sandbox/tables.c
// A stable sort of `items`, which has room for 2 * count. `before` may raise, and need not be consistent.
typedef bool SortsBefore(void *context, int a, int b);
void sandbox_sort(int *items, int count, SortsBefore *before, void *context);

// Each replaces functions in the stock libraries.
void sandbox_open_base(lua_State *L);
void sandbox_open_control(lua_State *L);
void sandbox_open_tables(lua_State *L);
void sandbox_open_strings(lua_State *L);
void sandbox_open_patterns(lua_State *L);

// sandbox.c
void sandbox_replace(lua_State *L, const char *library, const luaL_Reg *functions);
// As sandbox_replace, for functions that go on to sandbox_call_stock.
void sandbox_wrap(lua_State *L, const char *library, const luaL_Reg *functions);

// Runs the wrapped function in the wrapper's own frame, so that its errors name the script's line.
static inline int sandbox_call_stock(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

#endif
