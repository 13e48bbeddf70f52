// Read-only environments and libraries. A script holds an empty proxy whose metatable's __index is the real table,
// and the real table's own __index raises for the names that it lacks.
#include <string.h>

#include "script/sandbox/private.h"
#include "script/suggest.h"

static const char ENVIRONMENT_METATABLE[] = "drove.environment";

enum { SUGGESTION_WORK = 200 };

// The metamethods below share two upvalues: the real table, and the library's name (nil for the globals).
#define REAL_TABLE lua_upvalueindex(1)
#define LIBRARY_NAME lua_upvalueindex(2)

static const char *const WITHHELD[] = {
    "collectgarbage",  "debug",       "dofile",          "io", "load", "loadfile", "os", "package", "warn",
    "coroutine.close", "string.dump", "math.randomseed",
};

static bool is_withheld(const char *name) {
    for (size_t i = 0; i < COUNT_OF(WITHHELD); i++)
        if (strcmp(name, WITHHELD[i]) == 0) return true;
    return false;
}

static int refuse_unknown_name(lua_State *L) {
    const char *library = lua_tostring(L, LIBRARY_NAME);
    const char *name = sandbox_to_text(L, 2, NULL);
    const char *whole = library ? lua_pushfstring(L, "%s.%s", library, name) : name;
    if (is_withheld(whole)) return luaL_error(L, "scripts do not have '%s'", whole);
    sandbox_charge(L, SUGGESTION_WORK);
    Suggestion suggestion = suggest_for(name);
    suggest_offer_keys(&suggestion, L, REAL_TABLE);
    if (library) return luaL_error(L, "%s has no '%s'%s", library, name, suggest_hint(&suggestion));
    return luaL_error(L, "unknown global '%s'%s", name, suggest_hint(&suggestion));
}

static int refuse_assignment(lua_State *L) {
    if (luaL_getmetafield(L, REAL_TABLE, "__newindex") != LUA_TNIL) {
        lua_insert(L, 1);
        lua_call(L, 3, 0);
        return 0;
    }
    const char *library = lua_tostring(L, LIBRARY_NAME);
    const char *name = sandbox_to_text(L, 2, NULL);
    if (library) return luaL_error(L, "cannot assign to '%s.%s': %s is read only", library, name, library);
    return luaL_error(L, "cannot assign to the global '%s'; declare it with 'local %s'", name, name);
}

static int iterate_real_table(lua_State *L) {
    sandbox_push_iterator(L, REAL_TABLE);
    return 1;
}

void sandbox_check_writable(lua_State *L, int table) {
    if (luaL_getmetafield(L, table, "__newindex") == LUA_TNIL) return;
    if (lua_tocfunction(L, -1) == refuse_assignment) luaL_argerror(L, table, "the table is read only");
    lua_pop(L, 1);
}

static void set_metamethod(lua_State *L, const char *event, lua_CFunction function, int real, const char *name) {
    lua_pushvalue(L, real);
    lua_pushstring(L, name);
    lua_pushcclosure(L, function, 2);
    lua_setfield(L, -2, event);
}

static void guard_unknown_names(lua_State *L, int real, const char *name) {
    if (luaL_getmetafield(L, real, "__index") != LUA_TNIL) {
        lua_pop(L, 1);
        return;
    }
    if (!lua_getmetatable(L, real)) lua_newtable(L);
    set_metamethod(L, "__index", refuse_unknown_name, real, name);
    lua_setmetatable(L, real);
}

static void push_proxy_metatable(lua_State *L, int real, const char *name) {
    lua_createtable(L, 0, 5);
    lua_pushvalue(L, real);
    lua_setfield(L, -2, "__index");
    lua_pushliteral(L, "read only");
    lua_setfield(L, -2, "__metatable");
    set_metamethod(L, "__newindex", refuse_assignment, real, name);
    set_metamethod(L, "__pairs", iterate_real_table, real, name);
    if (luaL_getmetafield(L, real, "__call") != LUA_TNIL) lua_setfield(L, -2, "__call");
}

void sandbox_push_library(lua_State *L, const char *name) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, name ? name : LUA_GNAME) != LUA_TTABLE) luaL_error(L, "there is no library '%s'", name);
    lua_remove(L, -2);
}

void sandbox_add_library(lua_State *L, const char *name) {
    int real = lua_gettop(L);
    luaL_checkstack(L, 8, NULL);
    guard_unknown_names(L, real, name);
    lua_newtable(L);
    push_proxy_metatable(L, real, name);
    lua_setmetatable(L, -2);
    lua_setglobal(L, name);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_pushvalue(L, real);
    lua_setfield(L, -2, name);
    lua_pop(L, 2);
}

void sandbox_push_environment(lua_State *L) {
    lua_newtable(L);
    luaL_setmetatable(L, ENVIRONMENT_METATABLE);
}

void sandbox_protect_globals(lua_State *L) {
    lua_pushglobaltable(L);
    int real = lua_gettop(L);
    guard_unknown_names(L, real, NULL);
    push_proxy_metatable(L, real, NULL);
    lua_setfield(L, LUA_REGISTRYINDEX, ENVIRONMENT_METATABLE);
    sandbox_push_environment(L);
    lua_setglobal(L, LUA_GNAME);
    lua_pop(L, 1);
}
