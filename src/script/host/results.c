#include "script/host/results.h"

#include <stdio.h>
#include <stdlib.h>

#include "script/values.h"

// Its strings are held by the Lua stack, or by the table there.
typedef struct Returned {
    const char *name; // NULL for one that has a place instead
    lua_Integer place;
    DroveValue value;
} Returned;

static _Noreturn void refuse(lua_State *L, const char *what) {
    engine_raise_at(L, engine_of(L)->scene.path, 0, "finish returned %s", what);
}

static const char *whole_text(lua_State *L, int index) {
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    return strlen(text) == length ? text : NULL;
}

// What is no result becomes a table, to be refused once all are in order, so that the same one is always blamed.
static DroveValue read_value(lua_State *L, int index) {
    const AgentHandle *agent = handle_test(L, index, HANDLE_AGENT);
    Vec v;
    if (agent) return (DroveValue){DROVE_TYPE_AGENT, .agent = agent->id};
    if (vec_test(L, index, &v)) return (DroveValue){DROVE_TYPE_VEC, .vec = {v.x, v.y, v.z}};
    if (lua_isinteger(L, index)) return (DroveValue){DROVE_TYPE_INTEGER, .integer = lua_tointeger(L, index)};
    int type = lua_type(L, index);
    if (type == LUA_TNUMBER) return (DroveValue){DROVE_TYPE_NUMBER, .number = lua_tonumber(L, index)};
    if (type == LUA_TBOOLEAN) return (DroveValue){DROVE_TYPE_BOOLEAN, .boolean = lua_toboolean(L, index)};
    const char *text = type == LUA_TSTRING ? whole_text(L, index) : NULL;
    if (text) return (DroveValue){DROVE_TYPE_STRING, .string = text};
    return (DroveValue){.type = type == LUA_TNIL ? DROVE_TYPE_NIL : DROVE_TYPE_TABLE};
}

static size_t count_entries(lua_State *L, int table) {
    size_t count = 0;
    for (lua_pushnil(L); count <= DROVE_MAX_RESULTS && lua_next(L, table); lua_pop(L, 1)) count++;
    return count;
}

static void read_table(lua_State *L, int table, Returned *results) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        const char *name = lua_type(L, -2) == LUA_TSTRING ? whole_text(L, -2) : NULL;
        lua_Integer place = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (name ? !name[0] : place < 1) refuse(L, "a table with a key that is neither a name nor a place in a list");
        *results++ = (Returned){name, place, read_value(L, -1)};
    }
}

static int compare_results(const void *left, const void *right) {
    const Returned *a = left, *b = right;
    if (a->name && b->name) return strcmp(a->name, b->name);
    if (a->name || b->name) return a->name ? 1 : -1;
    return (a->place > b->place) - (a->place < b->place);
}

enum { NAME_SIZE = 32 };

static const char *name_of(const Returned *result, size_t count, char name[NAME_SIZE]) {
    if (result->name) return result->name;
    if (count == 1 && result->place == 1) return "result";
    snprintf(name, NAME_SIZE, "result_%lld", (long long)result->place);
    return name;
}

void results_give(lua_State *L, int first, const ResultTaker *taker) {
    int top = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    bool is_table = top == first && lua_istable(L, first);
    size_t count = is_table ? count_entries(L, first) : (size_t)top + 1 - (size_t)first;
    if (count > DROVE_MAX_RESULTS) refuse(L, lua_pushfstring(L, "more than %d values", DROVE_MAX_RESULTS));

    Returned *results = lua_newuserdatauv(L, (count + 1) * sizeof *results, 0);
    if (is_table) read_table(L, first, results);
    for (int i = first; !is_table && i <= top; i++)
        results[i - first] = (Returned){NULL, i - first + 1, read_value(L, i)};
    qsort(results, count, sizeof *results, compare_results);

    char name[NAME_SIZE];
    for (size_t i = 0; i < count; i++)
        if (results[i].value.type == DROVE_TYPE_TABLE)
            refuse(L, lua_pushfstring(L, "'%s', which is not a number, boolean, text, vec or agent",
                                      name_of(&results[i], count, name)));
    for (size_t i = 0; i < count; i++)
        taker->on_result(taker->user, name_of(&results[i], count, name), &results[i].value);
}
