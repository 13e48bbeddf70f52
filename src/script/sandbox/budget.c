// Calls that always end. A count hook takes instructions off the budget a stride at a time; once either budget is
// spent the call is stopped, and the hook raises before every instruction until the host has control again.
//
// Lua cannot say how much of a stride has run, so that part is lost whenever the hook is set anew. Strides therefore
// restart at 1 after an inner call or a resume, and double: no loop can lose more than it is charged.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "script/sandbox/private.h"

enum { LONGEST_STRIDE = 1024, VARARGS_PER_INSTRUCTION = 128 };

// In nanoseconds. A call may take this long for each instruction so far, hundreds of times the usual, after a grace
// that goes with its budget.
enum { GRACE_AN_INSTRUCTION = 200, LEAST_GRACE = 250000000, MOST_GRACE = 2000000000 };
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { SLOWEST_INSTRUCTION = 20000 }; // the sanitizers make each caught error and resume cost microseconds
#else
enum { SLOWEST_INSTRUCTION = 1000 };
#endif

#ifndef CLOCK_MONOTONIC_COARSE
#define CLOCK_MONOTONIC_COARSE CLOCK_MONOTONIC
#endif

static void count_stride(lua_State *L, lua_Debug *event);

static size_t add_sizes(size_t a, size_t b) { return a + b < a ? SIZE_MAX : a + b; }

// The hook runs before the stride's last instruction, which is thus the first one past the budget.
static int stride_within(int64_t remaining, int longest) {
    if (remaining >= longest) return longest;
    return remaining < 0 ? 1 : (int)remaining + 1;
}

void sandbox_check_soon(lua_State *thread) {
    if (lua_gethookcount(thread) != 1) lua_sethook(thread, count_stride, LUA_MASKCOUNT, 1);
}

static void stop(SandboxCall *call, const char *message, bool costly) {
    if (call->stopped) return;
    call->stopped = true;
    *call->error = (ScriptError){.overrun = true, .costly = costly};
    sandbox_locate(call->thread, call->error);
    sandbox_set_message(call->error, message);
    sandbox_check_soon(call->thread);
}

static void stop_for_time(SandboxCall *call) {
    char message[128];
    snprintf(message, sizeof message, "ran for more than %" PRId64 " instructions; is there an endless loop?",
             call->budget.instructions);
    stop(call, message, false);
}

void sandbox_stop_for_size(SandboxCall *call) {
    size_t bytes = call->budget.bytes;
    int shift = bytes % (1 << 20) == 0 ? 20 : bytes % (1 << 10) == 0 ? 10 : 0;
    const char *unit = shift == 20 ? "MB" : shift == 10 ? "KB" : "bytes";
    char message[128];
    snprintf(message, sizeof message, "used more than %zu %s of memory; does something grow or recurse without end?",
             bytes >> shift, unit);
    stop(call, message, true);
}

static void stop_for_shortage(Sandbox *sandbox, SandboxCall *call) {
    if (call->stopped) return;
    call->stopped = true;
    *call->error = sandbox->shortage;
}

// Only a collection tells growth from garbage. The slack keeps a call near its limit from collecting all the time.
static void check_heap(lua_State *L, const Sandbox *sandbox, SandboxCall *call) {
    lua_gc(L, LUA_GCCOLLECT);
    call->timed = false;
    if (sandbox->heap > call->heap_limit) sandbox_stop_for_size(call);
    size_t slack = add_sizes(sandbox->heap, call->budget.bytes / 8);
    call->heap_alarm = slack > call->heap_limit ? slack : call->heap_limit;
}

static void check_budget(lua_State *L, const Sandbox *sandbox, SandboxCall *call) {
    if (!call->stopped && call->remaining < 0) stop_for_time(call);
    if (!call->stopped && sandbox->heap > call->heap_alarm) check_heap(L, sandbox, call);
    call->alarmed = false;
}

static void unwind(lua_State *L) {
    sandbox_check_soon(L);
    lua_pushliteral(L, "the call was stopped");
    lua_error(L);
}

void sandbox_charge(lua_State *L, int64_t work) {
    const Sandbox *sandbox = sandbox_of(L);
    SandboxCall *call = sandbox->call;
    if (!call) return;
    if (work > 0) call->remaining = work > call->remaining ? -1 : call->remaining - work;
    check_budget(L, sandbox, call);
    if (call->stopped) unwind(L);
}

// One instruction can copy all of `...`, so a function with very many pays more for each.
static int64_t instruction_weight(lua_State *L, const lua_Debug *frame) {
    int weight = 1;
    for (; lua_getlocal(L, frame, -2 * weight * VARARGS_PER_INSTRUCTION); weight *= 2) lua_pop(L, 1);
    return weight;
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Lua shows neither what comparing two huge strings costs nor how many empty slots `next` passes, so those cannot be
// charged, and only time tells. The thread's clock is dear, so it is read once for each tick of a cheap one.
void sandbox_check_pace(Sandbox *sandbox, SandboxCall *call) {
    if (call->budget.instructions >= SANDBOX_ENDLESS) return;
    int64_t tick = read_clock(CLOCK_MONOTONIC_COARSE) >> 20;
    if (tick == sandbox->tick) return;
    int64_t now = read_clock(CLOCK_THREAD_CPUTIME_ID);
    if (call->timed) call->time += now - sandbox->thread_time;
    sandbox->tick = tick, sandbox->thread_time = now, call->timed = true;
    double grace = fmin(fmax((double)call->budget.instructions * GRACE_AN_INSTRUCTION, LEAST_GRACE), MOST_GRACE);
    if ((double)call->time > grace + (double)(call->budget.instructions - call->remaining) * SLOWEST_INSTRUCTION)
        stop(call, "ran for too long; does a loop compare huge strings, or search a large emptied table?", true);
}

static void count_stride(lua_State *L, lua_Debug *event) {
    SandboxCall *call = sandbox_of(L)->call;
    if (!call) return;
    sandbox_check_pace(sandbox_of(L), call);
    int stride = lua_gethookcount(L);
    sandbox_charge(L, stride * instruction_weight(L, event));
    int next = stride_within(call->remaining, 2 * stride < LONGEST_STRIDE ? 2 * stride : LONGEST_STRIDE);
    if (next != lua_gethookcount(L)) lua_sethook(L, count_stride, LUA_MASKCOUNT, next);
}

void sandbox_expect_bytes(lua_State *L, double bytes) {
    SandboxCall *call = sandbox_of(L)->call;
    if (!call || bytes <= (double)call->budget.bytes) return;
    sandbox_stop_for_size(call);
    unwind(L);
}

void sandbox_check_caught(lua_State *L, int status) {
    Sandbox *sandbox = sandbox_of(L);
    SandboxCall *call = sandbox->call;
    if (call && status == LUA_ERRMEM && call->allocator_failed) stop_for_shortage(sandbox, call);
    sandbox_charge(L, 0);
}

// Lua skips the message handler when memory runs out, and when the handler itself cannot be called.
static void describe_failure(lua_State *L, SandboxCall *call, int status) {
    if (status == LUA_ERRMEM && call->allocator_failed) stop_for_shortage(sandbox_of(L), call);
    if (call->stopped || call->described) return;
    *call->error = (ScriptError){0};
    sandbox_set_message(call->error, lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "unknown error");
}

// What a failed call has left on the heap is not held against the call round it.
static void excuse_growth(SandboxCall *outer, size_t before, size_t after) {
    if (!outer || after <= before) return;
    outer->heap_limit = add_sizes(outer->heap_limit, after - before);
    outer->heap_alarm = add_sizes(outer->heap_alarm, after - before);
}

static bool run(lua_State *L, SandboxCall *call, int arguments, int results) {
    int handler = lua_gettop(L) - arguments;
    lua_pushcfunction(L, sandbox_describe_error);
    lua_insert(L, handler);
    lua_sethook(L, count_stride, LUA_MASKCOUNT, stride_within(call->remaining, LONGEST_STRIDE));
    int status = lua_pcall(L, arguments, results, handler);
    if (status == LUA_OK && call->alarmed) check_budget(L, sandbox_of(L), call);
    if (status == LUA_OK && !call->stopped) {
        if (results != 0) lua_rotate(L, handler, -1);
        lua_pop(L, 1);
        return true;
    }
    describe_failure(L, call, status);
    lua_settop(L, handler - 1);
    return false;
}

bool sandbox_call(lua_State *L, int arguments, int results, Budget budget, ScriptError *error) {
    Sandbox *sandbox = sandbox_of(L);
    size_t heap = sandbox->heap, limit = add_sizes(heap, budget.bytes);
    SandboxCall call = {.outer = sandbox->call,
                        .thread = L,
                        .error = error,
                        .budget = budget,
                        .remaining = budget.instructions,
                        .heap_limit = limit,
                        .heap_alarm = limit,
                        .serial = ++sandbox->calls};
    // The host's locale would change how numbers are written and strings compare.
    locale_t host_locale = call.outer ? (locale_t)0 : uselocale(sandbox->c_locale);
    sandbox_end_fuse(sandbox);
    sandbox->call = &call;
    bool succeeded = run(L, &call, arguments, results);
    sandbox_end_fuse(sandbox);
    sandbox->call = call.outer;
    if (call.outer) call.outer->timed = false;
    if (!succeeded) excuse_growth(call.outer, heap, sandbox->heap);
    if (call.outer)
        sandbox_check_soon(L);
    else
        uselocale(host_locale);
    return succeeded;
}
