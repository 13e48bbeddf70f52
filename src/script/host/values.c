// A host's reads and writes of agents' fields, and of their instances' params and state.
#include "script/definition.h"
#include "script/orders.h"
#include "script/suggest.h"

// ---- Finding columns ----

static bool is_hidden(const Sheet *sheet, const Column *column, const World *world) {
    return sheet != &world->agents.sheet && column->use == COLUMN_BUILT_IN;
}

static Column *column_named(lua_State *L, Order *order, const Sheet *sheet) {
    Suggestion suggestion = suggest_for(order->name ? order->name : "");
    const World *world = world_of(L);
    Column *first = sheet->columns.items, *end = ARRAY_END(sheet->columns);
    for (Column *column = first; column < end; column++)
        if (!is_hidden(sheet, column, world) && symbol_is_named(world, column->name, order->name)) return column;
    for (Column *column = first; column < end; column++)
        if (!is_hidden(sheet, column, world)) suggest_offer(&suggestion, engine_text(L, column->name));
    order->refusal = DROVE_NOT_FOUND;
    if (order->instance)
        engine_raise(L, "'%s' has no param or state '%s'%s", order->instance, order->name, suggest_hint(&suggestion));
    engine_raise(L, "an agent has no field '%s'%s", order->name, suggest_hint(&suggestion));
}

static const Column *find_declared(const Column *columns, size_t count, Symbol name) {
    for (size_t i = 0; i < count; i++)
        if (columns[i].name == name) return &columns[i];
    return NULL;
}

// The column as its file declares it, whatever drove_tune has done.
static const Column *declared_in(lua_State *L, const Module *module, Symbol name) {
    const Definition *definition = definition_at(L, module->now.definition);
    return find_declared(definition->columns, definition->column_count, name);
}

static const Module *param_declarer(lua_State *L, const Cast *cast, Symbol name) {
    return declared_in(L, cast->behaviour, name) ? cast->behaviour : cast->weigher;
}

static const Module *field_declarer(lua_State *L, Symbol name) {
    const Drove *drove = engine_of(L);
    for (size_t i = 0; i < drove->modules.all.count; i++) {
        const Module *module = drove->modules.all.items[i];
        const Definition *definition = definition_at(L, module->now.definition);
        if ((module->fields_adopted || module == drove->scene.module) && definition &&
            find_declared(definition->fields, definition->field_count, name))
            return module;
    }
    return NULL;
}

// ---- Reading ----

static void read_field(lua_State *L, void *data) {
    Order *order = data;
    const Agents *agents = &world_of(L)->agents;
    uint32_t row = order_row(L, order, order->ids[0]);
    if (order->name) order->index = (size_t)(column_named(L, order, &agents->sheet) - agents->sheet.columns.items);
    if (order->index >= agents->sheet.columns.count) return;
    int field = (int)order->index;
    const Column *column = agents_column(agents, field);
    DroveProperty *property =
        property_describe(L, field < BUILT_IN_FIELDS ? NULL : field_declarer(L, column->name), column, row);
    if (field <= FIELD_SPIN) {
        Value motion = agents_get(agents, field, row);
        property->value = property_export(L, &motion, engine_of(L)->described.value);
        property->is_set = false;
    }
    order->found = property;
}

static void read_param(lua_State *L, void *data) {
    Order *order = data;
    order_gather_holders(L, order);
    Held held = held_by(world_of(L), order->ids[0], order->instance);
    const Sheet *sheet = &held.cast->role->sheet;
    size_t index = order->index + (order->index < SETTING_LAST_RUN ? 0 : SETTING_COUNT - SETTING_LAST_RUN);
    if (order->name) index = (size_t)(column_named(L, order, sheet) - sheet->columns.items);
    if (index >= sheet->columns.count || order->index >= sheet->columns.count) return;
    const Column *column = &sheet->columns.items[index];
    const Module *declarer = param_declarer(L, held.cast, column->name);
    DroveProperty *property = property_describe(L, declarer, column, held.row);
    property->default_value =
        property_export(L, &declared_in(L, declarer, column->name)->fallback, engine_of(L)->described.default_value);
    if (index < SETTING_COUNT) property->kind = DROVE_PROPERTY_SETTING;
    order->found = property;
}

static DroveStatus get_value(Drove *drove, Work *read, Order order, DroveValue *value) {
    if (!value) return engine_fail(drove, DROVE_BAD_ARGUMENT, "'value' cannot be NULL");
    if (!order.name) order.name = "";
    DroveStatus status = engine_read(drove, read, &order);
    *value = order.found ? order.found->value : (DroveValue){0};
    return order.refusal ? order.refusal : status;
}

const DroveProperty *drove_agent_property(Drove *drove, uint32_t agent, size_t index) {
    Order order = {&agent, 1, .index = index};
    engine_run(drove, read_field, &order);
    return order.found;
}

const DroveProperty *drove_instance_property(Drove *drove, uint32_t agent, const char *instance, size_t index) {
    Order order = {&agent, 1, .index = index, .instance = instance};
    engine_run(drove, read_param, &order);
    return order.found;
}

DroveStatus drove_get_field(Drove *drove, uint32_t agent, const char *name, DroveValue *value) {
    return get_value(drove, read_field, (Order){&agent, 1, .name = name}, value);
}

DroveStatus drove_get_param(Drove *drove, uint32_t agent, const char *instance, const char *name, DroveValue *value) {
    return get_value(drove, read_param, (Order){&agent, 1, .instance = instance, .name = name}, value);
}

// ---- Writing values ----

static void write_field(lua_State *L, void *data) {
    Order *order = data;
    order_gather(L, order);
    if (order->name && strcmp(order->name, HOST_OWNED) == 0 && order->value.type == DROVE_TYPE_BOOLEAN)
        host_declare_owned(L);
    const Column *column = column_named(L, order, &world_of(L)->agents.sheet);
    Value value = property_import(L, order->value, column);
    for (size_t i = 0; i < order->count; i++) {
        Request request = requests_begin(L, REQUEST_WRITE, order->ids[i], "write an agent's field");
        requests_assign(L, &request, column->name, value);
        requests_submit(L, &request);
    }
}

// Agents may hold different files under one name, so all are checked before any is written.
static void write_param(lua_State *L, void *data) {
    Order *order = data;
    order_gather_holders(L, order);
    for (int writes = 0; writes < 2; writes++) {
        const Cast *last = NULL;
        Column *column = NULL;
        Value value = {0};
        for (size_t i = 0; i < order->count; i++) {
            Held held = held_by(world_of(L), order->ids[i], order->instance);
            if (!held.cast) continue;
            Sheet *sheet = &held.cast->role->sheet;
            if (held.cast != last) value = property_import(L, order->value, column = column_named(L, order, sheet));
            last = held.cast;
            if (writes) engine_need(L, sheet_write(sheet, column, held.row, value));
        }
    }
}

static void tune_cast(lua_State *L, Order *order, Cast *cast, bool writes) {
    Sheet *sheet = &cast->role->sheet;
    Column *column = column_named(L, order, sheet);
    if (column->use != COLUMN_PARAM) engine_raise(L, "'%s' is state, so it cannot be tuned", order->name);
    if (order->value.type == DROVE_TYPE_AGENT) engine_raise(L, "an agent cannot be the default of '%s'", order->name);
    Value value = property_import(L, order->value, column);
    if (!writes) return;
    bool undoes = order->value.type == DROVE_TYPE_NIL;
    column->tuned = !undoes;
    column->fallback = undoes ? declared_in(L, param_declarer(L, cast, column->name), column->name)->fallback : value;
    for (uint32_t row = 0; column->cells && row < sheet->rows; row++)
        if (column->cells[row].type != VALUE_UNSET) engine_need(L, sheet_write(sheet, column, row, value));
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) cast->parts[hook].layout = 0; // its kernels know the old default
}

static void tune(lua_State *L, void *data) {
    Order *order = data;
    Cast *cast;
    bool any = false;
    for (int writes = 0; writes < 2; writes++) {
        EACH_CAST (cast, engine_of(L)) {
            if (!cast->role->holders || !symbol_is_named(world_of(L), cast->role->name, order->instance)) continue;
            tune_cast(L, order, cast, writes);
            any = true;
        }
    }
    if (!any) order_refuse_instance(L, order);
}

DroveStatus drove_set_field(Drove *drove, const uint32_t *ids, size_t count, const char *name, DroveValue value) {
    return order_edit(drove, write_field, (Order){ids, count, .name = name, .value = value});
}

DroveStatus drove_set_param(Drove *drove, const uint32_t *ids, size_t count, const char *instance, const char *name,
                            DroveValue value) {
    return order_edit(drove, write_param, (Order){ids, count, .instance = instance, .name = name, .value = value});
}

DroveStatus drove_tune(Drove *drove, const char *instance, const char *name, DroveValue value) {
    return order_edit(drove, tune, (Order){.instance = instance, .name = name, .value = value});
}
