// A Lua table copied into plain memory, which any thread may read.
#ifndef DROVE_KERNEL_MIRROR_H
#define DROVE_KERNEL_MIRROR_H

#include <lua.h>

#include "core/sheet.h"

// Converts anything but a table or a function; false for those.
typedef bool ReadValue(lua_State *L, int index, Value *value);

// The cells of one table, which nested ones follow. The first is a header, whose `integer` holds the
// length and the number of other entries. Then come items 1 to length, then the other entries as key and value.
// A nested table's `integer` is how many cells further on it starts. VALUE_UNSET marks what could not be copied.
typedef struct Mirror {
    ARRAY(Value) cells;
    uint32_t types; // a bit for each ValueType among its values, at any depth
} Mirror;

enum { MOST_MIRROR_CELLS = 1 << 16 };

// What the script host knows of the table with a given number.
typedef struct TableSlot {
    Mirror mirror;
    bool mirrored; // the mirror is up to date
    bool exposed;  // a script has had the table itself
    bool used, marked;
} TableSlot;

// False when the table is too large or deep, has a metatable, or memory ran out.
bool mirror_build(lua_State *L, int table, Mirror *mirror, const Allocator *allocator, ReadValue *read);
void mirror_free(Mirror *mirror, const Allocator *allocator);

static inline uint32_t mirror_length(const Value *table) { return (uint32_t)table->integer; }
static inline uint32_t mirror_entries(const Value *table) { return (uint32_t)((uint64_t)table->integer >> 32); }

// Whether its items and then its entries are what `pairs` would give: no holes, and only integers and strings for keys.
enum { MOST_ORDERED_KEYS = 256 };
static inline bool mirror_is_in_order(const Value *table) { return table->order != 0; }

// The key, or else the value, at a position among its items and entries, from 1. NULL for none, and for an item's key.
const Value *mirror_at(const Value *table, int64_t position, bool value);

// The value at a key, or NULL. Whole numbers must be given as integers.
const Value *mirror_get(const Value *table, const Value *key);

#endif
