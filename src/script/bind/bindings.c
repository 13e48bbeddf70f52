#include "script/bind/bindings.h"

#include "script/bind/grids.h"
#include "script/bind/obstacles.h"
#include "script/bind/threats.h"
#include "script/suggest.h"
#include "script/values.h"

void bindings_name_for_kernels(lua_State *L, const char *prefix, const char *name) {
    engine_push_store(L, STORE_BUILT_INS);
    lua_insert(L, -2);
    lua_pushfstring(L, "%s%s", prefix, name);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void bindings_add(lua_State *L, const char *prefix, const luaL_Reg *functions) {
    luaL_setfuncs(L, functions, 0);
    for (; functions->name; functions++) {
        lua_pushcfunction(L, functions->func);
        bindings_name_for_kernels(L, prefix, functions->name);
    }
}

static void name_library(lua_State *L, const char *library, const char *prefix) {
    sandbox_push_library(L, library);
    for (lua_pushnil(L); lua_next(L, -2);) {
        if (lua_iscfunction(L, -1))
            bindings_name_for_kernels(L, prefix, lua_tostring(L, -2));
        else
            lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

// Upvalues: the getter, the library's name, the list of properties and the library's table.
static int get_property(lua_State *L) {
    const char *name = member_name(L, 2);
    const char *const *names = lua_touserdata(L, lua_upvalueindex(3));
    if (name_listed(names, name)) return lua_tocfunction(L, lua_upvalueindex(1))(L);
    Suggestion suggestion = suggest_for(name);
    suggest_offer_list(&suggestion, names);
    suggest_offer_keys(&suggestion, L, lua_upvalueindex(4));
    engine_raise(L, "%s has no '%s'%s", lua_tostring(L, lua_upvalueindex(2)), name, suggest_hint(&suggestion));
}

void bindings_add_properties(lua_State *L, const char *library, const char *const *names, lua_CFunction get,
                             lua_CFunction set) {
    lua_newtable(L);
    lua_pushcfunction(L, get);
    lua_pushstring(L, library);
    lua_pushlightuserdata(L, (void *)names);
    lua_pushvalue(L, -5);
    lua_pushcclosure(L, get_property, 4);
    lua_setfield(L, -2, "__index");
    if (set) {
        lua_pushcfunction(L, set);
        lua_setfield(L, -2, "__newindex");
    }
    lua_setmetatable(L, -2);
}

const char *const *bindings_properties(lua_State *L, int table) {
    static const char *const NONE[] = {NULL};
    int top = lua_gettop(L);
    bool has = luaL_getmetafield(L, table, "__index") != LUA_TNIL && lua_tocfunction(L, -1) == get_property &&
               lua_getupvalue(L, -1, 3);
    const char *const *names = has ? lua_touserdata(L, -1) : NONE;
    lua_settop(L, top);
    return names;
}

// A line costs far more to write than to make.
enum { PRINT_CHARGE = 1000 };

static int print(lua_State *L) {
    if (engine_of(L)->plots.sampling) return 0;
    const DroveOptions *options = &engine_of(L)->options;
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        sandbox_to_text(L, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    sandbox_charge(L, PRINT_CHARGE + (int64_t)lua_rawlen(L, -1));
    if (options->on_message && !engine_of(L)->history.repeating)
        options->on_message(options->user, DROVE_MESSAGE_PRINT, lua_tostring(L, -1));
    return 0;
}

void bindings_define_handle(lua_State *L, const char *name, HandleMethods methods) {
    const luaL_Reg metamethods[] = {{"__index", methods.index},
                                    {"__newindex", methods.newindex},
                                    {"__tostring", methods.tostring},
                                    {"__order", methods.order},
                                    {NULL, NULL}};
    handle_define(L, name, metamethods, 0);
    lua_pop(L, 1);
}

void bindings_open(lua_State *L) {
    sandbox_push_library(L, NULL);
    luaL_setfuncs(L, (const luaL_Reg[]){{"print", print}, {"require", modules_require}, {NULL, NULL}}, 0);
    lua_pop(L, 1);
    bind_vec(L);
    bind_math(L);
    bind_agent(L);
    bind_instance(L);
    bind_list_loops(L);
    bind_grids(L);
    bind_obstacles(L);
    bind_threats(L);
    bind_world(L);
    bind_drawing(L);
    bind_input(L);
    bind_scene(L);
    bind_host(L);
    name_library(L, NULL, "");
    name_library(L, "math", "math.");
    name_library(L, "string", "string.");
    name_library(L, "table", "table.");
}
