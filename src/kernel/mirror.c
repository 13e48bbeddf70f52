#include "kernel/mirror.h"

#include <lauxlib.h>

enum { DEEPEST = 16 };

typedef struct Builder {
    lua_State *L;
    Mirror *mirror;
    const Allocator *allocator;
    ReadValue *read;
} Builder;

static bool append_table(const Builder *builder, int table, int depth);

// Copies the value on top into a cell.
static bool fill(const Builder *builder, size_t cell, int depth) {
    Mirror *mirror = builder->mirror;
    Value value = {0};
    if (lua_istable(builder->L, -1)) {
        value = (Value){.integer = (int64_t)(mirror->cells.count - cell), .type = VALUE_TABLE};
        if (!append_table(builder, lua_gettop(builder->L), depth + 1)) return false;
    } else if (!builder->read(builder->L, -1, &value)) {
        value = (Value){0};
    }
    mirror->cells.items[cell] = value;
    mirror->types |= 1u << value.type;
    return true;
}

static bool is_item(lua_State *L, int key, size_t length) {
    return lua_isinteger(L, key) && lua_tointeger(L, key) >= 1 && (size_t)lua_tointeger(L, key) <= length;
}

// ---- The order of `pairs` ----

typedef struct Ordering {
    size_t count;
    bool possible;
    struct {
        const char *text; // the table keeps it
        size_t length;
    } names[MOST_ORDERED_KEYS];
} Ordering;

static bool precedes(const Value *a, const char *text, size_t length, const Value *b, const char *other,
                     size_t other_length) {
    if (!text || !other) return !text && (other || a->integer < b->integer);
    int difference = memcmp(text, other, length < other_length ? length : other_length);
    return difference ? difference < 0 : length < other_length;
}

// Moves the last of the entries to its place. Its key is below the top of the stack.
static void order_entry(lua_State *L, Ordering *ordering, Value *entries, bool has_items) {
    size_t length = 0, at = ordering->count++;
    Value key = entries[2 * at], value = entries[2 * at + 1];
    const char *text = key.type == VALUE_STRING ? lua_tolstring(L, -2, &length) : NULL;
    ordering->possible &= text || (key.type == VALUE_INTEGER && (key.integer > 0 || !has_items));
    if (!ordering->possible) return;
    for (; at > 0 && precedes(&key, text, length, &entries[2 * at - 2], ordering->names[at - 1].text,
                              ordering->names[at - 1].length);
         at--) {
        entries[2 * at] = entries[2 * at - 2];
        entries[2 * at + 1] = entries[2 * at - 1];
        entries[2 * at + 1].integer -= entries[2 * at + 1].type == VALUE_TABLE ? 2 : 0;
        ordering->names[at] = ordering->names[at - 1];
        value.integer += value.type == VALUE_TABLE ? 2 : 0;
    }
    entries[2 * at] = key;
    entries[2 * at + 1] = value;
    ordering->names[at].text = text;
    ordering->names[at].length = length;
}

// Leaves rubbish on the stack when it fails.
static bool append_table(const Builder *builder, int table, int depth) {
    lua_State *L = builder->L;
    Mirror *mirror = builder->mirror;
    if (depth == DEEPEST || !lua_checkstack(L, 6) || lua_getmetatable(L, table)) return false;
    size_t length = lua_rawlen(L, table), entries = 0, cell = mirror->cells.count;
    for (lua_pushnil(L); entries < MOST_MIRROR_CELLS && lua_next(L, table); lua_pop(L, 1))
        entries += !is_item(L, -2, length);
    size_t end = cell + 1 + length + 2 * entries;
    if (length > MOST_MIRROR_CELLS || end > MOST_MIRROR_CELLS || !ARRAY_RESERVE(builder->allocator, mirror->cells, end))
        return false;
    mirror->cells.count = end;
    size_t header = cell;
    Ordering ordering;
    ordering.count = 0;
    ordering.possible = length + entries <= MOST_ORDERED_KEYS;
    mirror->cells.items[cell++] = value_integer((int64_t)(entries << 32 | length));
    for (size_t i = 1; i <= length; i++, lua_pop(L, 1)) {
        ordering.possible &= lua_rawgeti(L, table, (lua_Integer)i) != LUA_TNIL;
        if (!fill(builder, cell++, depth)) return false;
    }
    for (lua_pushnil(L); entries > 0 && lua_next(L, table); lua_pop(L, 1)) {
        if (is_item(L, -2, length)) continue;
        Value key;
        mirror->cells.items[cell++] = builder->read(L, -2, &key) ? key : (Value){0};
        if (!fill(builder, cell++, depth)) return false;
        order_entry(L, &ordering, mirror->cells.items + header + 1 + length, length > 0);
    }
    if (entries == 0) lua_pop(L, 1);
    mirror->cells.items[header].order = ordering.possible;
    return true;
}

bool mirror_build(lua_State *L, int table, Mirror *mirror, const Allocator *allocator, ReadValue *read) {
    int top = lua_gettop(L);
    mirror->cells.count = mirror->types = 0;
    bool ok = append_table(&(Builder){L, mirror, allocator, read}, lua_absindex(L, table), 0);
    lua_settop(L, top);
    return ok;
}

void mirror_free(Mirror *mirror, const Allocator *allocator) { ARRAY_FREE(allocator, mirror->cells); }

const Value *mirror_at(const Value *table, int64_t position, bool value) {
    int64_t length = mirror_length(table);
    if (position < 1 || position > length + mirror_entries(table)) return NULL;
    if (position <= length) return value ? table + position : NULL;
    return table + 1 + length + 2 * (position - length - 1) + value;
}

const Value *mirror_get(const Value *table, const Value *key) {
    uint32_t length = mirror_length(table);
    if (key->type == VALUE_INTEGER && key->integer >= 1 && key->integer <= length) return table + key->integer;
    const Value *entry = table + 1 + length;
    for (uint32_t left = mirror_entries(table); left > 0; left--, entry += 2)
        if (value_same(entry, key)) return entry + 1;
    return NULL;
}
