// An agent's behaviours, as a host lists, adds, removes and mutes them.
#include "script/fields.h"
#include "script/orders.h"

static void change_muting(lua_State *L, Held held, int64_t off, int64_t on) {
    if (!held.cast) return;
    Role *role = held.cast->role;
    int64_t before = role_muting(role, held.row), after = (before & ~off) | on;
    if (after == before) return;
    Value value = after ? value_integer(after) : (Value){0};
    engine_need(L, sheet_write(&role->sheet, role_column(role, SETTING_MUTING), held.row, value));
}

// `chosen` is NULL to end the solo.
static void make_solo(lua_State *L, uint32_t id, const Cast *chosen) {
    const World *world = world_of(L);
    uint32_t row = agents_find(&world->agents, id);
    for (int position = 0; position < world->agents.held_count[row]; position++) {
        Held held = held_at(world, row, position);
        int64_t part = held.cast == chosen ? MUTING_SOLO : MUTING_BY_SOLO;
        change_muting(L, held, MUTING_SOLO | MUTING_BY_SOLO, chosen ? part : 0);
    }
}

static void mute(lua_State *L, void *data) {
    Order *order = data;
    order_gather_holders(L, order);
    for (size_t i = 0; i < order->count; i++) {
        Held held = held_by(world_of(L), order->ids[i], order->instance);
        if (!held.cast) continue;
        if (order->value.boolean && role_muting(held.cast->role, held.row) & MUTING_SOLO)
            make_solo(L, order->ids[i], NULL);
        change_muting(L, held, MUTING_MUTED | MUTING_BY_SOLO, order->value.boolean ? MUTING_MUTED : 0);
    }
}

static void solo(lua_State *L, void *data) {
    Order *order = data;
    (order->instance ? order_gather_holders : order_gather)(L, order);
    for (size_t i = 0; i < order->count; i++) {
        Held held = held_by(world_of(L), order->ids[i], order->instance);
        if (held.cast || !order->instance) make_solo(L, order->ids[i], held.cast);
    }
}

static void add(lua_State *L, void *data) {
    Order *order = data;
    order_gather(L, order);
    if (!order->name || (order->instance && !order->instance[0])) engine_raise(L, "a behaviour needs a name");
    order->refusal = DROVE_NOT_FOUND;
    Module *module = modules_named(L, order->name);
    Version peek = {0};
    ScriptError unread;
    if (module->now.value || module_read(engine_of(L), module, &peek, &unread)) order->refusal = DROVE_SCRIPT_ERROR;
    version_free(engine_of(L), &peek);
    module = modules_behaviour(L, order->name);
    if (module->quiet) engine_raise(L, "'%s' belongs to a mod that is off", order->name);
    fields_check_adopt(L, module);
    Symbol name = order->instance ? engine_intern(L, order->instance) : module->name;
    for (size_t i = 0; i < order->count; i++) {
        Request request = requests_begin(L, REQUEST_ADD, order->ids[i], "add a behaviour");
        request.module = module;
        request.name = name;
        requests_submit(L, &request);
    }
}

static void remove_held(lua_State *L, void *data) {
    Order *order = data;
    order_gather(L, order);
    for (size_t i = 0; i < order->count; i++) {
        Held held = held_by(world_of(L), order->ids[i], order->instance);
        if (!held.cast) continue;
        if (role_muting(held.cast->role, held.row) & MUTING_SOLO) make_solo(L, order->ids[i], NULL);
        Request request = requests_begin(L, REQUEST_REMOVE, order->ids[i], "remove a behaviour");
        request.name = held.cast->role->name;
        requests_submit(L, &request);
    }
}

DroveStatus drove_mute(Drove *drove, const uint32_t *ids, size_t count, const char *instance, bool muted) {
    return order_edit(drove, mute, (Order){ids, count, .instance = instance, .value.boolean = muted});
}

DroveStatus drove_solo(Drove *drove, const uint32_t *ids, size_t count, const char *instance) {
    return order_edit(drove, solo, (Order){ids, count, .instance = instance});
}

DroveStatus drove_add_behaviour(Drove *drove, const uint32_t *ids, size_t count, const char *behaviour,
                                const char *as) {
    return order_edit(drove, add, (Order){ids, count, .instance = as, .name = behaviour});
}

DroveStatus drove_remove_behaviour(Drove *drove, const uint32_t *ids, size_t count, const char *instance) {
    return order_edit(drove, remove_held, (Order){ids, count, .instance = instance});
}

static void add_trace(DroveInstance *instance, const Trace *trace) {
    instance->filter_change = (DroveVec){trace->filter_change.x, trace->filter_change.y, trace->filter_change.z};
    instance->searched = trace->searched;
    instance->search_radius = trace->radius;
    instance->neighbour_count = trace->found;
    instance->neighbours_listed = trace->found < MOST_NEIGHBOURS_LISTED ? trace->found : MOST_NEIGHBOURS_LISTED;
    instance->neighbours = trace->neighbours;
}

const DroveInstance *drove_instance(Drove *drove, uint32_t agent, size_t index) {
    const World *world = &drove->world;
    uint32_t row = agents_find(&world->agents, agent);
    if (row == NO_ROW || index >= world->agents.held_count[row]) return NULL;
    Held held = held_at(world, row, (int)index);
    const Role *role = held.cast->role;
    const Result *result = &role->results[held.row];
    Vec linear = result->flags & RESULT_LINEAR ? vec_scale(result->linear, result->weight) : (Vec){0, 0, 0};
    DroveInstance *instance = &drove->selection.instance;
    *instance = (DroveInstance){
        .name = symbol_lasting_text(&world->symbols, role->name),
        .behaviour = symbol_text(&world->symbols, role->behaviour),
        .weigher = symbol_text(&world->symbols, role->weigher),
        .kinematic = role->kinematic,
        .steers = role->has[HOOK_STEER],
        .filters = role->has[HOOK_FILTER],
        .muted = role_is_muted(role, held.row),
        .solo = role_muting(role, held.row) & MUTING_SOLO,
        .has_result = result->flags & RESULT_LINEAR,
        .has_angular_result = result->flags & RESULT_ANGULAR,
        .result = {linear.x, linear.y, linear.z},
        .angular_result = result->flags & RESULT_ANGULAR ? result->angular * result->weight : 0,
    };
    const Trace *trace = selection_trace(drove, agent, role->name);
    if (trace) add_trace(instance, trace);
    return instance;
}
