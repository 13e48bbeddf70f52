// `pairs` and `next` in an order that depends on neither addresses nor the hash seed: integers, other numbers,
// strings by their bytes, false, true, light userdata by their bits, full userdata, and then tables, functions and
// coroutines as they were made. Full userdata go by metatable, then by what its C function __order returns.
#include <limits.h>
#include <string.h>

#include "script/sandbox/private.h"

// A registry table, weak in its keys, from each table that `next` is going through to its Walk.
static const char WALKS[] = "drove.walks";

typedef enum Rank { INTEGER_KEY, FLOAT_KEY, STRING_KEY, BOOLEAN_KEY, POINTER_KEY, USERDATA_KEY, OBJECT_KEY } Rank;

// Keys compare by these fields from first to last. Those that do not apply are zero.
typedef struct Key {
    Rank rank;
    uint64_t family;
    lua_Integer integer;
    lua_Number number;
    const char *text;
    size_t length;
    uint64_t identity;
} Key;

// A table's keys in order. It is a userdata whose user value lists the keys themselves.
typedef struct Walk {
    uint64_t call;
    int count, done;
    int *order; // indices into `keys`
    Key keys[];
} Walk;

static void describe_userdata(lua_State *L, int index, Key *key) {
    key->identity = sandbox_birth(L, index);
    if (!lua_getmetatable(L, index)) return;
    key->family = sandbox_birth(L, -1);
    lua_pushliteral(L, "__order");
    if (lua_rawget(L, -2) == LUA_TFUNCTION && lua_iscfunction(L, -1)) {
        lua_pushvalue(L, index);
        lua_call(L, 1, 1);
        key->integer = lua_tointeger(L, -1);
    }
    lua_pop(L, 2);
}

static Key describe(lua_State *L, int index) {
    Key key = {.rank = USERDATA_KEY};
    switch (lua_type(L, index)) {
    case LUA_TNUMBER: {
        int is_integer;
        key.integer = lua_tointegerx(L, index, &is_integer);
        return is_integer ? (Key){INTEGER_KEY, .integer = key.integer}
                          : (Key){FLOAT_KEY, .number = lua_tonumber(L, index)};
    }
    case LUA_TSTRING:
        key.rank = STRING_KEY;
        key.text = lua_tolstring(L, index, &key.length);
        return key;
    case LUA_TBOOLEAN: return (Key){BOOLEAN_KEY, .integer = lua_toboolean(L, index)};
    case LUA_TLIGHTUSERDATA: return (Key){POINTER_KEY, .identity = (uintptr_t)lua_touserdata(L, index)};
    case LUA_TUSERDATA: describe_userdata(L, lua_absindex(L, index), &key); return key;
    default: return (Key){OBJECT_KEY, .identity = sandbox_birth(L, index)};
    }
}

static bool precedes(const Key *a, const Key *b) {
    if (a->rank != b->rank) return a->rank < b->rank;
    if (a->family != b->family) return a->family < b->family;
    if (a->integer != b->integer) return a->integer < b->integer;
    if (a->rank == FLOAT_KEY) return a->number < b->number;
    if (a->rank != STRING_KEY) return a->identity < b->identity;
    int difference = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return difference ? difference < 0 : a->length < b->length;
}

// What one pass over a table's keys found. Charges come from this, since the count of comparisons is not repeatable.
typedef struct Census {
    int64_t work;
    int bare_functions;
} Census;

static Key count_key(lua_State *L, int index, Census *census) {
    Key key = describe(L, index);
    census->work += 1 + (int64_t)(key.length / BYTES_COPIED_PER_INSTRUCTION);
    if (key.rank == OBJECT_KEY && key.identity == 0 && ++census->bare_functions > 1)
        luaL_error(L, "a table with several built-in functions as keys has no repeatable order; key it by name");
    return key;
}

// Counts the keys, and tells whether they are just 1 to that count.
static lua_Integer count_keys(lua_State *L, int table, bool *is_list) {
    lua_Integer count = 0, highest = 0;
    for (lua_pushnil(L); lua_next(L, table); count++) {
        lua_pop(L, 1);
        lua_Integer key = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : 0;
        if (key < 1) key = LUA_MAXINTEGER;
        if (key > highest) highest = key;
    }
    sandbox_charge(L, count);
    *is_list = highest == count;
    return count;
}

static bool key_before(void *keys, int a, int b) { return precedes((Key *)keys + a, (Key *)keys + b); }

static Walk *push_walk(lua_State *L, int table, lua_Integer count) {
    if (count > INT_MAX / 2) luaL_error(L, "too many keys to put in order");
    Walk *walk = lua_newuserdatauv(L, sizeof *walk + (size_t)count * (sizeof(Key) + 2 * sizeof(int)), 1);
    *walk = (Walk){.order = (int *)(walk->keys + count)};
    lua_createtable(L, (int)count, 0);
    Census census = {0};
    for (lua_pushnil(L); lua_next(L, table); walk->count++) {
        if (walk->count == count) luaL_error(L, "the table grew while its keys were put in order");
        lua_copy(L, -2, -1);
        walk->keys[walk->count] = count_key(L, -1, &census);
        walk->order[walk->count] = walk->count;
        lua_rawseti(L, -3, walk->count + 1);
    }
    lua_setiuservalue(L, -2, 1);
    for (int sorted = 1; sorted < walk->count; sorted *= 2) sandbox_charge(L, census.work);
    sandbox_sort(walk->order, walk->count, key_before, walk->keys);
    return walk;
}

// Pushes the next key that is still in the table and its value, or nil. Returns how many values that is.
static int advance(lua_State *L, int walk_index, int table) {
    Walk *walk = lua_touserdata(L, walk_index);
    lua_getiuservalue(L, walk_index, 1);
    while (walk->done < walk->count) {
        lua_rawgeti(L, -1, walk->order[walk->done++] + 1);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, table) != LUA_TNIL) return 2;
        lua_pop(L, 2);
    }
    lua_pushnil(L);
    return 1;
}

static int iterate_walk(lua_State *L) { return advance(L, lua_upvalueindex(2), lua_upvalueindex(1)); }

// Upvalues: the table, its length and the last index given.
static int iterate_list(lua_State *L) {
    lua_Integer length = lua_tointeger(L, lua_upvalueindex(2)), at = lua_tointeger(L, lua_upvalueindex(3));
    while (at < length) {
        lua_pushinteger(L, ++at);
        lua_copy(L, -1, lua_upvalueindex(3));
        if (lua_rawgeti(L, lua_upvalueindex(1), at) != LUA_TNIL) return 2;
        lua_pop(L, 2);
    }
    lua_pushnil(L);
    return 1;
}

void sandbox_push_iterator(lua_State *L, int table) {
    bool is_list;
    lua_Integer count = count_keys(L, table, &is_list);
    lua_pushvalue(L, table);
    if (is_list) {
        lua_pushinteger(L, count);
        lua_pushinteger(L, 0);
        lua_pushcclosure(L, iterate_list, 3);
    } else {
        push_walk(L, table, count);
        lua_pushcclosure(L, iterate_walk, 2);
    }
}

bool sandbox_iterate(lua_State *L, int iterator) {
    lua_pushvalue(L, iterator);
    lua_call(L, 0, 2);
    if (!lua_isnil(L, -2)) return true;
    lua_pop(L, 2);
    return false;
}

static int finish_pairs(lua_State *L, int status, lua_KContext unused) {
    (void)L, (void)status, (void)unused;
    return 3;
}

int sandbox_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, finish_pairs);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    sandbox_push_iterator(L, 1);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

// From here on the stack is that of `next`.
enum { NEXT_TABLE = 1, NEXT_KEY, NEXT_WALKS, NEXT_WALK };

// One pass and no allocation, since `next(t)` mostly asks whether t is empty.
static int push_first_entry(lua_State *L) {
    Census census = {0};
    Key first = {0};
    for (lua_pushnil(L); lua_next(L, NEXT_TABLE); lua_pop(L, 1)) {
        Key key = count_key(L, -2, &census);
        if (!lua_isnil(L, NEXT_KEY) && !precedes(&key, &first)) continue;
        first = key;
        lua_copy(L, -2, NEXT_KEY);
    }
    sandbox_charge(L, census.work);
    lua_settop(L, NEXT_KEY);
    if (lua_isnil(L, NEXT_KEY)) return 1;
    lua_pushvalue(L, NEXT_KEY);
    lua_rawget(L, NEXT_TABLE);
    return 2;
}

static void push_walks(lua_State *L) {
    if (luaL_getsubtable(L, LUA_REGISTRYINDEX, WALKS) && lua_getmetatable(L, -1)) {
        lua_pop(L, 1);
        return;
    }
    sandbox_make_weak(L, "k");
}

// Pops a Walk, or nil, and makes it the table's.
static void store_walk(lua_State *L) {
    lua_pushvalue(L, NEXT_TABLE);
    lua_insert(L, -2);
    lua_rawset(L, NEXT_WALKS);
}

// A Walk from an earlier call is not trusted: the table may have gained keys since.
static bool stands_at(const Walk *walk, const Key *key, uint64_t call) {
    if (!walk || walk->call != call || walk->done == 0) return false;
    const Key *last = &walk->keys[walk->order[walk->done - 1]];
    return !precedes(last, key) && !precedes(key, last);
}

static void start_walk_after(lua_State *L, const Key *key, uint64_t call) {
    bool is_list;
    lua_settop(L, NEXT_WALKS);
    Walk *walk = push_walk(L, NEXT_TABLE, count_keys(L, NEXT_TABLE, &is_list));
    walk->call = call;
    while (walk->done < walk->count && !precedes(key, &walk->keys[walk->order[walk->done]])) walk->done++;
    lua_pushvalue(L, NEXT_WALK);
    store_walk(L);
}

int sandbox_next(lua_State *L) {
    luaL_checktype(L, NEXT_TABLE, LUA_TTABLE);
    lua_settop(L, NEXT_KEY);
    push_walks(L);
    if (lua_isnil(L, NEXT_KEY)) {
        lua_pushnil(L);
        store_walk(L);
        return push_first_entry(L);
    }
    const SandboxCall *call = sandbox_of(L)->call;
    uint64_t serial = call ? call->serial : 0;
    Key key = describe(L, NEXT_KEY);
    lua_pushvalue(L, NEXT_TABLE);
    lua_rawget(L, NEXT_WALKS);
    if (!stands_at(lua_touserdata(L, NEXT_WALK), &key, serial)) start_walk_after(L, &key, serial);
    if (advance(L, NEXT_WALK, NEXT_TABLE) == 2) return 2;
    store_walk(L);
    lua_pushnil(L);
    return 1;
}
