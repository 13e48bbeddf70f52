// What a host asks of agents and their instances. host/values.c and host/stack.c carry it out, in the way that a
// scene's changes go.
#ifndef DROVE_SCRIPT_ORDERS_H
#define DROVE_SCRIPT_ORDERS_H

#include "script/casts.h"

// The arguments of one function of drove.h.
typedef struct Order {
    const uint32_t *ids;
    size_t count, index;
    const char *instance, *name;
    DroveValue value;
    DroveStatus refusal; // what an error now would mean, if not a bad argument
    const DroveProperty *found;
} Order;

// An instance that an agent holds.
typedef struct Held {
    Cast *cast; // NULL for none
    uint32_t row;
} Held;

DroveStatus order_edit(Drove *drove, Work *work, Order order);
uint32_t order_row(lua_State *L, Order *order, uint32_t id);

// Checks the order's agents. Everyone is listed beforehand, since a behaviour's `start` may spawn and destroy.
void order_gather(lua_State *L, Order *order);
void order_gather_holders(lua_State *L, Order *order); // and that one of them holds its instance
_Noreturn void order_refuse_instance(lua_State *L, Order *order);

bool symbol_is_named(const World *world, Symbol symbol, const char *name);
Held held_at(const World *world, uint32_t row, int position);
Held held_by(const World *world, uint32_t id, const char *instance);

#endif
