#include "script/orders.h"

#include "script/suggest.h"

DroveStatus order_edit(Drove *drove, Work *work, Order order) {
    DroveStatus status = property_edit(drove, work, &order);
    return status == DROVE_BAD_ARGUMENT && order.refusal ? order.refusal : status;
}

uint32_t order_row(lua_State *L, Order *order, uint32_t id) {
    uint32_t row = host_find_agent(engine_of(L), id);
    if (row != NO_ROW) return row;
    order->refusal = DROVE_NOT_FOUND;
    engine_raise(L, id && id <= world_of(L)->agents.last_id ? "agent %I has been destroyed" : "there is no agent %I",
                 (lua_Integer)id);
}

void order_gather(lua_State *L, Order *order) {
    const Agents *agents = &world_of(L)->agents;
    if (order->count != DROVE_EVERYONE) {
        if (order->count > INT32_MAX || (order->count && !order->ids))
            engine_raise(L, "'ids' must be an array of 'count' agents");
        for (size_t i = 0; i < order->count; i++) order_row(L, order, order->ids[i]);
        return;
    }
    uint32_t *ids = lua_newuserdatauv(L, agents->roster.count * sizeof *ids, 0);
    order->ids = ids;
    order->count = 0;
    for (size_t i = 0; i < agents->roster.count; i++)
        if (agents_row_alive(agents, agents->roster.items[i].row)) ids[order->count++] = agents->roster.items[i].id;
}

bool symbol_is_named(const World *world, Symbol symbol, const char *name) {
    return name && strcmp(symbol_text(&world->symbols, symbol), name) == 0;
}

Held held_at(const World *world, uint32_t row, int position) {
    return (Held){cast_held(world, row, position), world->agents.held[position][row].instance};
}

Held held_by(const World *world, uint32_t id, const char *instance) {
    uint32_t row = agents_find_readable(&world->agents, id);
    for (int position = 0; row != NO_ROW && position < world->agents.held_count[row]; position++)
        if (symbol_is_named(world, cast_held(world, row, position)->role->name, instance))
            return held_at(world, row, position);
    return (Held){0};
}

_Noreturn void order_refuse_instance(lua_State *L, Order *order) {
    Suggestion suggestion = suggest_for(order->instance ? order->instance : "");
    Cast *cast;
    EACH_CAST (cast, engine_of(L))
        if (!symbol_is_named(world_of(L), cast->role->name, order->instance))
            suggest_offer(&suggestion, engine_text(L, cast->role->name));
    order->refusal = DROVE_NOT_FOUND;
    engine_raise(L, "%s '%s'%s", order->count == 1 ? "the agent does not hold" : "none of the agents holds",
                 order->instance, suggest_hint(&suggestion));
}

void order_gather_holders(lua_State *L, Order *order) {
    order_gather(L, order);
    for (size_t i = 0; i < order->count; i++)
        if (held_by(world_of(L), order->ids[i], order->instance).cast) return;
    if (order->count) order_refuse_instance(L, order);
}
