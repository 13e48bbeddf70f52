// The table library, with its work charged to the budget and a stable sort. Functions that ask for a length are
// written out here, since a __len could tell a wrapper one thing and the stock function another.
#include <limits.h>
#include <string.h>

#include "script/sandbox/private.h"

static void charge_range(lua_State *L, lua_Integer first, lua_Integer last) {
    if (last < first) return;
    lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
    sandbox_charge(L, span >= INT64_MAX ? INT64_MAX : (int64_t)span + 1);
}

// The length of the first argument: a table, or something with the metamethods of one.
static lua_Integer check_list(lua_State *L) {
    if (lua_type(L, 1) == LUA_TUSERDATA && luaL_getmetafield(L, 1, "__len") != LUA_TNIL)
        lua_pop(L, 1);
    else
        luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(L, 1);
    luaL_argcheck(L, length < LUA_MAXINTEGER, 1, "array too big");
    return length;
}

static void copy_item(lua_State *L, lua_Integer from, lua_Integer to) {
    lua_geti(L, 1, from);
    lua_seti(L, 1, to);
}

static int table_insert(lua_State *L) {
    lua_Integer end = check_list(L) + 1, position = end;
    int arguments = lua_gettop(L);
    if (arguments != 2 && arguments != 3) return luaL_error(L, "wrong number of arguments to 'insert'");
    if (arguments == 3) {
        position = luaL_checkinteger(L, 2);
        luaL_argcheck(L, position >= 1 && position <= end, 2, "position out of bounds");
        sandbox_charge(L, end - position);
    }
    for (; end > position; end--) copy_item(L, end - 1, end);
    lua_seti(L, 1, position);
    return 0;
}

static int table_remove(lua_State *L) {
    lua_Integer length = check_list(L), position = luaL_optinteger(L, 2, length);
    luaL_argcheck(L, position == length || (position >= 1 && position <= length + 1), 2, "position out of bounds");
    sandbox_charge(L, length - position);
    lua_geti(L, 1, position);
    for (; position < length; position++) copy_item(L, position + 1, position);
    lua_pushnil(L);
    lua_seti(L, 1, position);
    return 1;
}

static int table_concat(lua_State *L) {
    lua_Integer length = check_list(L);
    size_t separator_length;
    const char *separator = luaL_optlstring(L, 2, "", &separator_length);
    lua_Integer first = luaL_optinteger(L, 3, 1), last = luaL_optinteger(L, 4, length);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (lua_Integer i = first; i <= last; i++) {
        lua_geti(L, 1, i);
        size_t size;
        if (!lua_tolstring(L, -1, &size))
            return luaL_error(L, "invalid value (%s) at index %I in table for 'concat'", luaL_typename(L, -1), i);
        sandbox_charge(L, 1 + (int64_t)((size + separator_length) / BYTES_COPIED_PER_INSTRUCTION));
        sandbox_expect_bytes(L, (double)(luaL_bufflen(&text) + size));
        luaL_addvalue(&text);
        if (i == last) break;
        luaL_addlstring(&text, separator, separator_length);
    }
    luaL_pushresult(&text);
    return 1;
}

static int table_move(lua_State *L) {
    lua_Integer first = luaL_checkinteger(L, 2);
    charge_range(L, first, luaL_checkinteger(L, 3));
    return sandbox_call_stock(L);
}

static int table_pack(lua_State *L) {
    sandbox_charge(L, lua_gettop(L));
    return sandbox_call_stock(L);
}

// The stack's size bounds one call. The length is asked for once, and handed on.
static int table_unpack(lua_State *L) {
    lua_Integer first = luaL_optinteger(L, 2, 1);
    lua_Integer last = lua_isnoneornil(L, 3) ? luaL_len(L, 1) : luaL_checkinteger(L, 3);
    if ((double)last - (double)first < LUAI_MAXSTACK) charge_range(L, first, last);
    lua_settop(L, 2);
    lua_pushinteger(L, last);
    return sandbox_call_stock(L);
}

// Merges the sorted runs items[0, middle) and items[middle, count).
static void merge(int *items, int middle, int count, int *spare, SortsBefore *before, void *context) {
    if (!before(context, items[middle], items[middle - 1])) return;
    memcpy(spare, items, (size_t)middle * sizeof *items);
    for (int left = 0, right = middle; left < middle;) {
        int to = left + right - middle;
        items[to] = right < count && before(context, items[right], spare[left]) ? items[right++] : spare[left++];
    }
}

void sandbox_sort(int *items, int count, SortsBefore *before, void *context) {
    for (int run = 1; run < count; run *= 2) {
        for (int start = 0; start < count - run; start += 2 * run) {
            int length = count - start < 2 * run ? count - start : 2 * run;
            merge(items + start, run, length, items + count, before, context);
        }
    }
}

enum { SORT_LIST = 1, SORT_COMPARISON, SORT_COPY };

static bool item_before(void *context, int a, int b) {
    lua_State *L = context;
    bool has_comparison = !lua_isnil(L, SORT_COMPARISON);
    if (has_comparison) lua_pushvalue(L, SORT_COMPARISON);
    size_t bytes = lua_rawgeti(L, SORT_COPY, a) == LUA_TSTRING ? lua_rawlen(L, -1) : 0;
    lua_rawgeti(L, SORT_COPY, b);
    sandbox_charge(L, 1 + (int64_t)(bytes / BYTES_COPIED_PER_INSTRUCTION));
    if (has_comparison) lua_call(L, 2, 1);
    bool before = has_comparison ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
    lua_pop(L, has_comparison ? 1 : 2);
    return before;
}

// Sorts a copy, so a comparison that raises leaves the list as it was.
static int table_sort(lua_State *L) {
    lua_Integer length = check_list(L);
    if (length < 2) return 0;
    if (!lua_isnoneornil(L, SORT_COMPARISON)) luaL_checktype(L, SORT_COMPARISON, LUA_TFUNCTION);
    sandbox_charge(L, length);
    sandbox_expect_bytes(L, (double)length * 2 * sizeof(int));
    luaL_argcheck(L, length < INT_MAX / 4, SORT_LIST, "array too big");
    int count = (int)length;
    lua_settop(L, SORT_COMPARISON);
    lua_createtable(L, count, 0);
    int *order = lua_newuserdatauv(L, 2 * (size_t)count * sizeof *order, 0);
    for (int i = 1; i <= count; i++) {
        order[i - 1] = i;
        lua_geti(L, SORT_LIST, i);
        lua_rawseti(L, SORT_COPY, i);
    }
    sandbox_sort(order, count, item_before, L);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, SORT_COPY, order[i - 1]);
        lua_seti(L, SORT_LIST, i);
    }
    return 0;
}

void sandbox_open_tables(lua_State *L) {
    static const luaL_Reg REPLACED[] = {
        {"concat", table_concat},
        {"insert", table_insert},
        {"remove", table_remove},
        {"sort", table_sort},
        {NULL, NULL},
    };
    static const luaL_Reg WRAPPED[] = {
        {"move", table_move}, {"pack", table_pack}, {"unpack", table_unpack}, {NULL, NULL}};
    sandbox_replace(L, "table", REPLACED);
    sandbox_wrap(L, "table", WRAPPED);
}
