// Lua's stack, read and written in place. A vec operation is a few machine instructions, and the calls of Lua's API
// round it would be most of its cost.
//
// This is all that drove assumes of Lua's insides. slots_are_as_expected checks each point on the running Lua, and if
// one fails, everything goes through the API instead.
#ifndef DROVE_SCRIPT_SLOTS_H
#define DROVE_SCRIPT_SLOTS_H

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

// Lua keeps something else in the padding, so a slot on the stack is never assigned whole.
typedef struct Slot {
    union {
        uint64_t bits;
        lua_Number number;
        lua_Integer integer;
        char *object;
    };
    uint8_t tag;
} Slot;

enum {
    SLOT_LIGHT_USERDATA = 0x02,
    SLOT_INTEGER = 0x03,
    SLOT_FLOAT = 0x13,
    SLOT_BARE_FUNCTION = 0x16,
    SLOT_SHORT_STRING = 0x44, // equal ones are the same object
    SLOT_USERDATA = 0x47,
};

// In bytes: to the contents of a string, and of a userdata without user values, and to the address of a table's array.
enum { STRING_HEAD = 24, USERDATA_HEAD = 32, TABLE_HEAD = 16 };

// How a lua_State starts.
typedef struct SlotStack {
    void *head[2];
    Slot *top; // the first that is free
    void *global;
    Slot **frame; // starts with the running function's slot, which its arguments follow
} SlotStack;

// For the general function that a quick one falls back on, which would otherwise make it save registers.
#define OUT_OF_LINE __attribute__((noinline))

bool slots_are_as_expected(lua_State *L);

static inline Slot *slots_top(lua_State *L) { return ((SlotStack *)L)->top; }
static inline Slot *slots_push(lua_State *L) { return ((SlotStack *)L)->top++; }

// How many results the running function's caller takes, or LUA_MULTRET.
static inline int slots_results_wanted(lua_State *L) {
    enum { WANTED_IN_FRAME = 60 };
    return *(const short *)((const char *)((SlotStack *)L)->frame + WANTED_IN_FRAME);
}

// NULL for a pseudo-index, and for an argument that was not given.
static inline Slot *slots_at(lua_State *L, int index) {
    if (index < 0) return index > LUA_REGISTRYINDEX ? slots_top(L) + index : NULL;
    Slot *slot = *((SlotStack *)L)->frame + index;
    return slot < slots_top(L) ? slot : NULL;
}

static inline void slot_set(Slot *slot, uint8_t tag, uint64_t bits) { slot->bits = bits, slot->tag = tag; }
static inline void slot_set_number(Slot *slot, double number) { slot->number = number, slot->tag = SLOT_FLOAT; }
static inline bool slot_is_number(const Slot *slot) { return slot->tag == SLOT_FLOAT || slot->tag == SLOT_INTEGER; }
static inline double slot_number(const Slot *slot) {
    return slot->tag == SLOT_FLOAT ? slot->number : (double)slot->integer;
}
static inline const void *slot_text(const Slot *slot) { return slot->object + STRING_HEAD; }
static inline void *slot_userdata(const Slot *slot) { return slot->object + USERDATA_HEAD; }

// Of a table made with room for an array, while no key outside that is set. Only what is no object may be put there.
static inline Slot *slot_array(const Slot *table) { return *(Slot **)(table->object + TABLE_HEAD); }

#endif
