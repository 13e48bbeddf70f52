// Fills the lists of a twin's neighbour loops: see sandbox/lists.c.
#include "script/bind/bindings.h"
#include "script/values.h"

enum { SMALLEST_LIST = 64 };

// One entry of each neighbour, for the list on top of the stack.
typedef struct Filling {
    lua_State *L;
    const Found *found;
    Slot *cells; // NULL when the list must be written through Lua's API
    int first, width;
} Filling;

static OUT_OF_LINE void set_by_api(lua_State *L, int place, Value value) {
    value_push(L, &value);
    lua_rawseti(L, -2, place + 1);
}

// What does not fit in a slot is an object, which the collector must be told of.
#define FILL(filling, value_of_next)                                                                               \
    for (const Neighbour *next = (filling).found->near.items, *end = ARRAY_END((filling).found->near); next < end; \
         next++, (filling).first += (filling).width) {                                                             \
        Value value = value_of_next;                                                                               \
        if (!(filling).cells || !value_set_slot((filling).cells + (filling).first, &value))                        \
            set_by_api((filling).L, (filling).first, value);                                                       \
    }

static void fill_agents(Filling f) {
    engine_push_store(f.L, STORE_AGENTS);
    for (const Neighbour *next = f.found->near.items, *end = ARRAY_END(f.found->near); next < end; next++) {
        if (lua_rawgeti(f.L, -1, next->id) == LUA_TNIL) {
            lua_pop(f.L, 1);
            agent_push(f.L, next->row);
        }
        // Handles lie all over the heap, and the loop would wait for each in turn.
        if (f.cells) __builtin_prefetch(slot_userdata(slots_top(f.L) - 1));
        lua_rawseti(f.L, -3, f.first + 1);
        f.first += f.width;
    }
    lua_pop(f.L, 1);
}

// False for a name that is not plainly read: a method, a table or a mistake.
static bool fill_field(Filling f, int key) {
    const World *world = world_of(f.L);
    int member;
    if (!agent_find_plain_member(f.L, key, &member)) return false;
    const Planar *planar = world->agents.now.planar;
    if (member == FIELD_VEL && !space_is_3d(&world->space)) {
        FILL(f, value_vec((Vec){planar[next->row].vx, planar[next->row].vy, 0}));
    } else if (member > FIELD_SPIN) {
        FILL(f, *agents_read(&world->agents, member, next->row));
    } else {
        FILL(f, agent_read_member(world, member, next->row));
    }
    return true;
}

static bool fill(Filling f, int argument) {
    const Slot *slot = value_slot(f.L, argument);
    if (slot ? slot->tag != SLOT_INTEGER : !lua_isinteger(f.L, argument)) return fill_field(f, argument);
    switch (slot ? slot->integer : lua_tointeger(f.L, argument)) {
    case LISTED_AGENT: fill_agents(f); break;
    case LISTED_OFFSET: FILL(f, value_vec(next->offset)); break;
    case LISTED_X: FILL(f, value_number(next->offset.x)); break;
    case LISTED_Y: FILL(f, value_number(next->offset.y)); break;
    case LISTED_Z: FILL(f, value_number(next->offset.z)); break;
    case LISTED_LENGTH: FILL(f, value_number(vec_length(next->offset))); break;
    case LISTED_LENGTH2: FILL(f, value_number(vec_length2(next->offset))); break;
    case LISTED_UNIT: FILL(f, value_vec(vec_unit(next->offset))); break;
    default: break;
    }
    return true;
}

// Nothing tells when a loop has been left, so each loop of a call takes another list, and the next call reuses them.
static void push_list(lua_State *L, int size) {
    Searches *searches = &engine_of(L)->calls.searches;
    if (searches->lists_taken == LISTS_KEPT) {
        lua_createtable(L, size, 0);
        return;
    }
    KeptList *list = &searches->lists[searches->lists_taken++];
    if (list->size < size || !list->table) {
        int roomy = SMALLEST_LIST + size + size / 2;
        lua_createtable(L, roomy, 0);
        engine_keep(L, &list->table);
        list->size = roomy;
    }
    engine_push(L, list->table);
}

int neighbours_list(lua_State *L) {
    const Drove *drove = engine_of(L);
    const Found *found = drove->calls.searches.latest;
    if (!sandbox_admit_list(L, found->near.count)) return neighbours_push_iterator(L, found);
    int width = lua_gettop(L), size = width * (int)found->near.count;
    push_list(L, size);
    Slot *cells = drove->has_slots ? slot_array(slots_top(L) - 1) : NULL;
    for (int entry = 0; entry < width; entry++)
        if (!fill((Filling){L, found, cells, entry, width}, entry + 1)) return neighbours_push_iterator(L, found);
    lua_pushinteger(L, 1 - width);
    lua_pushinteger(L, (lua_Integer)found->near.count);
    lua_pushinteger(L, width);
    return 4;
}
