// pcall, xpcall and coroutines that catch a script's errors but never the end of its budget.
#include "script/sandbox/private.h"

enum { FREE_STACK_DEPTH = 64 };

// Catching an error and setting a hook both walk the thread's whole call stack.
static void charge_depth(lua_State *L, lua_State *thread) {
    lua_Debug frame;
    for (int depth = FREE_STACK_DEPTH; lua_getstack(thread, depth, &frame); depth *= 2) sandbox_charge(L, depth);
}

static bool is_error(int status) { return status != LUA_OK && status != LUA_YIELD; }

// Index 1 holds the handler or a placeholder, and makes way for the first result.
static int finish_protected_call(lua_State *L, int status, lua_KContext unused) {
    (void)unused;
    luaL_checkstack(L, 2, NULL);
    sandbox_check_caught(L, status);
    if (is_error(status)) charge_depth(L, L);
    lua_pushboolean(L, !is_error(status));
    lua_replace(L, 1);
    return lua_gettop(L);
}

static int call_protected(lua_State *L, int handler) {
    int status = lua_pcallk(L, lua_gettop(L) - 2, LUA_MULTRET, handler, 0, finish_protected_call);
    return finish_protected_call(L, status, 0);
}

static int base_pcall(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushnil(L);
    lua_insert(L, 1);
    return call_protected(L, 0);
}

// Hooks are off while an error from the hook is handled, so the script's handler could run for ever.
static int handle_unless_stopped(lua_State *L) {
    if (sandbox_stopped(L)) return 1;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static int base_xpcall(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, handle_unless_stopped, 1);
    lua_copy(L, 1, 2);
    lua_replace(L, 1);
    return call_protected(L, 1);
}

static const char *why_not_resumable(lua_State *thread) {
    lua_Debug frame;
    int status = lua_status(thread);
    if (status == LUA_YIELD) return NULL;
    if (status == LUA_OK && lua_getstack(thread, 0, &frame)) return "cannot resume non-suspended coroutine";
    return status == LUA_OK && lua_gettop(thread) > 0 ? NULL : "cannot resume dead coroutine";
}

static int resume_under_budget(lua_State *L, lua_State *thread, int arguments, int *results) {
    SandboxCall *call = sandbox_of(L)->call;
    sandbox_end_fuse(sandbox_of(L));
    if (call) call->thread = thread;
    sandbox_check_soon(thread);
    int status = lua_resume(thread, L, arguments, results);
    if (call) call->thread = L;
    sandbox_check_caught(L, status);
    return status;
}

// Replaces the arguments with the results and returns true, or pushes an error value.
static bool resume(lua_State *L, lua_State *thread, int arguments) {
    const char *refusal = why_not_resumable(thread);
    if (!refusal && !lua_checkstack(thread, arguments)) refusal = "too many arguments to resume";
    if (refusal) {
        lua_pushstring(L, refusal);
        return false;
    }
    sandbox_charge(L, 1 + arguments);
    charge_depth(L, thread);
    lua_xmove(L, thread, arguments);
    int results = 0;
    bool failed = is_error(resume_under_budget(L, thread, arguments, &results));
    if (failed) results = 1;
    if (!lua_checkstack(L, results + 1)) {
        lua_pop(thread, results);
        luaL_error(L, "too many results to resume");
    }
    lua_xmove(thread, L, results);
    return !failed;
}

static int coroutine_resume(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTHREAD);
    bool succeeded = resume(L, lua_tothread(L, 1), lua_gettop(L) - 1);
    if (!succeeded) {
        lua_insert(L, 2);
        lua_settop(L, 2);
    }
    lua_pushboolean(L, succeeded);
    lua_replace(L, 1);
    return lua_gettop(L);
}

static int resume_wrapped(lua_State *L) {
    return resume(L, lua_tothread(L, lua_upvalueindex(1)), lua_gettop(L)) ? lua_gettop(L) : lua_error(L);
}

static int finish_wrapped_body(lua_State *L, int status, lua_KContext unused) {
    (void)unused;
    return is_error(status) ? lua_error(L) : lua_gettop(L);
}

// A wrapped coroutine closes its variables when it fails. A protected call does that with the hook on, which
// lua_resetthread does not promise.
static int run_wrapped_body(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    return finish_wrapped_body(L, lua_pcallk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, 0, finish_wrapped_body), 0);
}

static int coroutine_wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *thread = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, run_wrapped_body, 1);
    lua_xmove(L, thread, 1);
    lua_pushcclosure(L, resume_wrapped, 1);
    return 1;
}

void sandbox_open_control(lua_State *L) {
    static const luaL_Reg BASE[] = {{"pcall", base_pcall}, {"xpcall", base_xpcall}, {NULL, NULL}};
    static const luaL_Reg COROUTINE[] = {{"resume", coroutine_resume}, {"wrap", coroutine_wrap}, {NULL, NULL}};
    sandbox_replace(L, NULL, BASE);
    sandbox_replace(L, "coroutine", COROUTINE);
    // Lua makes these two messages outside any protection, where running out of memory would jump past a
    // sandbox_call. Strings that already exist need no memory.
    lua_pushliteral(L, "C stack overflow");
    lua_setfield(L, LUA_REGISTRYINDEX, "drove.resume_message");
    lua_pushliteral(L, "error in error handling");
    lua_setfield(L, LUA_REGISTRYINDEX, "drove.handler_message");
}
