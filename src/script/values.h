// Lua values and the engine's: handles, vecs, arguments, and the cells of columns.
#ifndef DROVE_SCRIPT_VALUES_H
#define DROVE_SCRIPT_VALUES_H

#include "script/engine.h"

// Every userdata that a script can hold has no user values and starts with one of these, which is quicker to test
// than its metatable.
typedef enum HandleKind {
    HANDLE_VEC = 1,
    HANDLE_AGENT,
    HANDLE_INSTANCE,
    HANDLE_SCENE,
    HANDLE_GRID,
    HANDLE_THREATS,
    HANDLE_LAYER,
    HANDLE_OBSTACLE
} HandleKind;

typedef struct VecHandle {
    HandleKind kind;
    Vec vec;
} VecHandle;

typedef struct AgentHandle {
    HandleKind kind;
    uint32_t epoch, id;
    uint32_t row; // where it was last found
} AgentHandle;

typedef struct InstanceHandle {
    HandleKind kind;
    uint32_t epoch, id;
    Symbol name;        // it may be swept once the handle's world is gone
    uint32_t name_hash; // for its order, since a symbol's number depends on history
} InstanceHandle;

typedef struct ObstacleHandle {
    HandleKind kind;
    uint32_t epoch, id;
} ObstacleHandle;

// NULL when the value must be read through Lua's API.
static inline const Slot *value_slot(lua_State *L, int index) {
    return engine_of(L)->has_slots ? slots_at(L, index) : NULL;
}

static inline void *handle_test(lua_State *L, int index, HandleKind kind) {
    const Slot *slot = value_slot(L, index);
    HandleKind *handle = slot ? (slot->tag == SLOT_USERDATA ? slot_userdata(slot) : NULL)
                              : (lua_type(L, index) == LUA_TUSERDATA ? lua_touserdata(L, index) : NULL);
    return handle && *handle == kind ? handle : NULL;
}

// For an __index: what its key was last found to mean in a table, or NULL. See members.h.
static inline const Slot *member_recalled(lua_State *L, int table) {
    Drove *drove = engine_of(L);
    return drove->has_slots ? members_recall(&drove->members, table, slots_top(L) - 1) : NULL;
}

// Makes the metatable for a kind of handle, and leaves it on the stack. The functions share the `upvalues` on top.
void handle_define(lua_State *L, const char *name, const luaL_Reg *metamethods, int upvalues);

// Pushes the store's handle for a key, making it from `contents` the first time, so that it is always the same value.
static inline void handle_push(lua_State *L, Store store, lua_Integer key, const char *metatable, const void *contents,
                               size_t size) {
    engine_push_store(L, store);
    if (lua_rawgeti(L, -1, key) == LUA_TNIL) {
        lua_pop(L, 1);
        memcpy(lua_newuserdatauv(L, size, 0), contents, size);
        luaL_setmetatable(L, metatable);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, key);
    }
    lua_replace(L, -2);
}

// A restore may bring the agent or obstacle back, so its handle is kept for as long as a script holds it.
static inline void handle_retire(lua_State *L, Store store, lua_Integer id) {
    engine_push_store(L, store);
    engine_push_store(L, STORE_LOOSE);
    if (lua_rawgeti(L, -2, id) == LUA_TNIL) { // it is loose already, if there is one
        lua_pop(L, 3);
        return;
    }
    lua_rawseti(L, -2, store == STORE_AGENTS ? id : -id);
    lua_pushnil(L);
    lua_rawseti(L, -3, id);
    lua_pop(L, 2);
}

// A vec whose z is 0 is packed into a light userdata, so that 2D code makes no garbage. No other is ever a script's.
static inline bool vec_packs(Vec v) { return v.z == 0 && sizeof(void *) >= sizeof(uint64_t); }

static inline uint64_t vec_pack(Vec v) {
    uint32_t halves[2] = {0x7fc00000, 0x7fc00000}; // one form for every NaN, since `==` compares these bits
    if (v.x == v.x) memcpy(&halves[0], &v.x, sizeof v.x);
    if (v.y == v.y) memcpy(&halves[1], &v.y, sizeof v.y);
    return halves[0] | (uint64_t)halves[1] << 32;
}

static inline Vec vec_unpack(uint64_t bits) {
    uint32_t halves[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    Vec v = {0, 0, 0};
    memcpy(&v.x, &halves[0], sizeof v.x);
    memcpy(&v.y, &halves[1], sizeof v.y);
    return v;
}

static inline bool vec_test(lua_State *L, int index, Vec *v) {
    const Slot *slot = value_slot(L, index);
    if (slot ? slot->tag == SLOT_LIGHT_USERDATA : lua_type(L, index) == LUA_TLIGHTUSERDATA) {
        *v = vec_unpack(slot ? slot->bits : (uintptr_t)lua_touserdata(L, index));
        return true;
    }
    const VecHandle *handle = handle_test(L, index, HANDLE_VEC);
    if (handle) *v = handle->vec;
    return handle != NULL;
}

void vec_push_parts(lua_State *L, float x, float y, float z); // through Lua's API

static inline void vec_push(lua_State *L, Vec v) {
    if (vec_packs(v) && engine_of(L)->has_slots)
        slot_set(slots_push(L), SLOT_LIGHT_USERDATA, vec_pack(v));
    else
        vec_push_parts(L, v.x, v.y, v.z);
}

void agent_push(lua_State *L, uint32_t row);
uint32_t agent_row(lua_State *L, AgentHandle *handle); // NO_ROW when it can no longer be read

// For a message: "nil", "a number", "a vec", "the string 'x'" ... It may push a value.
const char *value_describe(lua_State *L, int index);

// Arguments. Unlike Lua's own checks, these take no string for a number.
_Noreturn void argument_expected(lua_State *L, int index, const char *what);
double argument_number(lua_State *L, int index);
Vec argument_vec(lua_State *L, int index);
Vec argument_point(lua_State *L, int index); // finite, and placed in the world
Vec argument_place(lua_State *L, int index); // the same, but left on its own side of a wrapped edge
const char *argument_text(lua_State *L, int index);
uint32_t argument_agent(lua_State *L, int index); // its row
bool argument_options(lua_State *L, int index);   // whether a table was given

bool name_listed(const char *const *names, const char *name); // the list ends with NULL
int table_get_raw(lua_State *L, int table, const char *key);

// The key of an __index or __newindex, or a description of one that is no name. Runs no script, and may push a value.
const char *member_name(lua_State *L, int key);

// The string at `index`. A new one costs the running call, since it is kept outside the Lua heap.
Symbol value_symbol(lua_State *L, int index);

// Anything but a table or a function; false for those. Safe to call on a script's values at any time.
bool value_read_plain(lua_State *L, int index, Value *value);

// What the column would hold for the Lua value, with a table copied. Raises when it cannot hold it.
Value value_for_column(lua_State *L, int index, const Column *column);

// False for a value that takes more than the slot itself.
static inline bool value_set_slot(Slot *slot, const Value *value) {
    if (value->type == VALUE_NUMBER || value->type == VALUE_INTEGER)
        slot_set(slot, value->type == VALUE_NUMBER ? SLOT_FLOAT : SLOT_INTEGER, (uint64_t)value->integer);
    else if (value->type == VALUE_VEC && vec_packs(value_to_vec(value)))
        slot_set(slot, SLOT_LIGHT_USERDATA, vec_pack(value_to_vec(value)));
    else
        return false;
    return true;
}

// A table is pushed as a copy.
void value_push(lua_State *L, const Value *value);

// Pushes a cell. When `live`, a table is the row's own, and the script's changes to it last.
void cell_push(lua_State *L, Sheet *sheet, Column *column, uint32_t row, bool live);

// Maps each column's name to its index, in the table on top.
void sheet_index_into(lua_State *L, const Sheet *sheet);

#endif
