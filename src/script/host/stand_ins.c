// `host` where there is no game: tests assign functions of their own to it, and drove_check takes any name on trust.
#include "script/bind/bindings.h"
#include "script/suggest.h"
#include "script/values.h"

static void set_metamethod(lua_State *L, const char *event, lua_CFunction function) {
    sandbox_push_library(L, "host");
    lua_getmetatable(L, -1);
    lua_pushcfunction(L, function);
    lua_setfield(L, -2, event);
    lua_pop(L, 2);
}

static const char *function_name(lua_State *L) {
    if (lua_type(L, 2) != LUA_TSTRING || !host_is_function_name(lua_tostring(L, 2)))
        engine_raise(L, "a host function has a short Lua name, got %s", value_describe(L, 2));
    return lua_tostring(L, 2);
}

static int assign_stand_in(lua_State *L) {
    const Drove *drove = engine_of(L);
    const char *name = function_name(L);
    if (drove->busy || drove->context.phase != PHASE_FREE || drove->context.module)
        engine_raise(L, "only a test itself can assign to host.%s, not a scene or a behaviour", name);
    if (!lua_isfunction(L, 3)) engine_raise(L, "host.%s must be a function, got %s", name, value_describe(L, 3));
    host_push_function(L, name);
    lua_getupvalue(L, -1, 1);
    for (int slot = STAND_IN_NOW; slot <= (drove->in_test ? STAND_IN_NOW : STAND_IN_OF_FILE); slot++) {
        lua_pushvalue(L, 3);
        lua_setiuservalue(L, -2, slot);
    }
    return 0;
}

static int refuse_without_stand_in(lua_State *L) {
    const char *name = function_name(L);
    Suggestion suggestion = suggest_for(name);
    suggest_offer_keys(&suggestion, L, 1);
    const char *hint = suggest_hint(&suggestion);
    if (hint[0]) engine_raise(L, "host has no '%s'%s", name, hint);
    engine_raise(L, "host has no '%s'; a test stands in for the game with host.%s = function(...) ... end", name, name);
}

void host_allow_stand_ins(lua_State *L) {
    set_metamethod(L, "__newindex", assign_stand_in);
    set_metamethod(L, "__index", refuse_without_stand_in);
}

void host_drop_stand_ins(lua_State *L) {
    sandbox_push_library(L, "host");
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 2)) {
        lua_getupvalue(L, -1, 1);
        lua_getiuservalue(L, -1, STAND_IN_OF_FILE);
        lua_setiuservalue(L, -2, STAND_IN_NOW);
    }
    lua_pop(L, 1);
}

static int assume_function(lua_State *L) {
    host_push_function(L, function_name(L));
    return 1;
}

void host_assume_functions(lua_State *L) { set_metamethod(L, "__index", assume_function); }
