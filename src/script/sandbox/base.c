// The base functions that could reach the host's tables, the collector or an address.
#include <string.h>

#include "script/sandbox/private.h"

static const char *push_kind(lua_State *L, int index) {
    int name_type = luaL_getmetafield(L, index, "__name");
    if (name_type == LUA_TSTRING) return lua_tostring(L, -1);
    if (name_type != LUA_TNIL) lua_pop(L, 1);
    return lua_pushstring(L, luaL_typename(L, index));
}

const char *sandbox_to_text(lua_State *L, int index, size_t *length) {
    index = lua_absindex(L, index);
    if (luaL_getmetafield(L, index, "__tostring") != LUA_TNIL) {
        lua_pop(L, 1);
    } else if (!lua_isstring(L, index) && !lua_isboolean(L, index) && !lua_isnil(L, index)) {
        push_kind(L, index);
        return lua_tolstring(L, -1, length);
    }
    return luaL_tolstring(L, index, length);
}

static int base_tostring(lua_State *L) {
    luaL_checkany(L, 1);
    sandbox_to_text(L, 1, NULL);
    return 1;
}

// Only tables have metatables that scripts made. Those of strings and userdata are shared by every script.
static int base_getmetatable(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__metatable") != LUA_TNIL) return 1;
    if (!lua_istable(L, 1) || !lua_getmetatable(L, 1)) lua_pushnil(L);
    return 1;
}

static void refuse_field(lua_State *L, int metatable, const char *field) {
    lua_pushstring(L, field);
    if (lua_rawget(L, metatable) != LUA_TNIL) luaL_error(L, "scripts cannot use %s", field);
    lua_pop(L, 1);
}

// Either has no effect when it is added later. sandbox_load and rawset still refuse a plain __mode, to say so.
static int base_setmetatable(lua_State *L) {
    if (lua_istable(L, 2)) {
        refuse_field(L, 2, "__gc");
        refuse_field(L, 2, "__mode");
    }
    return sandbox_call_stock(L);
}

static int base_rawset(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    sandbox_check_writable(L, 1);
    if (lua_type(L, 2) == LUA_TSTRING && strcmp(lua_tostring(L, 2), "__mode") == 0)
        return luaL_error(L, "scripts cannot use __mode");
    return sandbox_call_stock(L);
}

static const char WEAK_KEY[] = "drove.weak_key";

// Nothing can see a script add __mode to a metatable that is in use. But the collector knows that key by its address,
// and Lua finds a short string by its bytes: once these are changed, a script's "__mode" is another string. The new
// bytes could be guessed, but Lua would look for them under their own hash, and this string stays under its old one.
static void hide_weak_key(lua_State *L) {
    char *bytes = (char *)lua_pushliteral(L, "__mode");
    uint64_t noise = ((uintptr_t)bytes ^ (uintptr_t)&bytes) * 0x9E3779B97F4A7C15u;
    for (size_t i = 0; i < strlen("__mode"); i++) bytes[i] = (char)(0x80 | noise >> (56 - 7 * i));
    lua_setfield(L, LUA_REGISTRYINDEX, WEAK_KEY);
}

void sandbox_make_weak(lua_State *L, const char *mode) {
    lua_createtable(L, 0, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, WEAK_KEY);
    lua_pushstring(L, mode);
    lua_rawset(L, -3);
    lua_setmetatable(L, -2);
}

void sandbox_open_base(lua_State *L) {
    static const luaL_Reg REPLACED[] = {
        {"getmetatable", base_getmetatable}, {"next", sandbox_next}, {"pairs", sandbox_pairs},
        {"tostring", base_tostring},         {NULL, NULL},
    };
    static const luaL_Reg WRAPPED[] = {{"rawset", base_rawset}, {"setmetatable", base_setmetatable}, {NULL, NULL}};
    hide_weak_key(L);
    sandbox_replace(L, NULL, REPLACED);
    sandbox_wrap(L, NULL, WRAPPED);
}
