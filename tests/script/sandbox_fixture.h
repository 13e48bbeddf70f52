// Runs Lua text in a sandbox, for the sandbox's suites.
#ifndef DROVE_TESTS_SANDBOX_FIXTURE_H
#define DROVE_TESTS_SANDBOX_FIXTURE_H

#include <stdio.h>
#include <string.h>

#include "../support/suite.h"
#include "script/sandbox/sandbox.h"

#define SMALL_BUDGET ((Budget){200000, 4 << 20})
#define LARGE_BUDGET ((Budget){2000000000, 256 << 20})

static inline int load_and_run(lua_State *L) {
    const char *text = lua_touserdata(L, 2);
    sandbox_load(L, lua_touserdata(L, 1), text, strlen(text));
    lua_call(L, 0, 0);
    return 0;
}

static inline bool run_file(lua_State *L, const char *file, const char *text, Budget budget, ScriptError *error) {
    int top = lua_gettop(L);
    lua_pushcfunction(L, load_and_run);
    lua_pushlightuserdata(L, (void *)file);
    lua_pushlightuserdata(L, (void *)text);
    bool succeeded = sandbox_call(L, 2, 0, budget, error);
    ck_assert_int_eq(lua_gettop(L), top);
    return succeeded;
}

// inner(f, ...) calls f under a small budget of its own, and passes its failure on.
static inline int call_inner(lua_State *L) {
    ScriptError error;
    if (!sandbox_call(L, lua_gettop(L) - 1, LUA_MULTRET, SMALL_BUDGET, &error)) return sandbox_raise(L, &error);
    return lua_gettop(L);
}

static inline lua_State *open_sandbox(void) {
    lua_State *L = sandbox_open(&SYSTEM_ALLOCATOR, NULL);
    ck_assert_ptr_nonnull(L);
    lua_register(L, "inner", call_inner);
    return L;
}

static inline void expect_success_in(lua_State *L, const char *text, Budget budget) {
    ScriptError error;
    if (!run_file(L, "a.lua", text, budget, &error))
        ck_abort_msg("%.200s\nline %d: %s", text, error.line, error.message);
}

static inline void expect_success(const char *text) {
    lua_State *L = open_sandbox();
    expect_success_in(L, text, LARGE_BUDGET);
    sandbox_close(L);
}

// Also checks that the state is still usable.
static inline ScriptError failure_of(const char *text, Budget budget) {
    lua_State *L = open_sandbox();
    ScriptError error;
    ck_assert_msg(!run_file(L, "a.lua", text, budget, &error), "%.200s\ndid not fail", text);
    expect_success_in(L, "local t = {} for i = 1, 5000 do t[i] = i end", SMALL_BUDGET);
    sandbox_close(L);
    return error;
}

static inline void expect_error(const char *text, int line, const char *message) {
    ScriptError error = failure_of(text, SMALL_BUDGET);
    ck_assert_str_eq(error.message, message);
    ck_assert_str_eq(error.file, "a.lua");
    ck_assert_int_eq(error.line, line);
    ck_assert(!error.overrun && !error.no_memory);
}

#endif
