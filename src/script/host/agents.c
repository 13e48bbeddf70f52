// A host's spawning and destroying of agents.
#include <inttypes.h>
#include <stdio.h>

#include "script/orders.h"

typedef struct Spawning {
    DroveSpawn spawn;
    size_t count;
} Spawning;

static void assign(lua_State *L, Request *request, int field, DroveValue value) {
    const Column *column = agents_column(&world_of(L)->agents, field);
    requests_assign(L, request, column->name, property_import(L, value, column));
}

static void assign_unless_zero(lua_State *L, Request *request, int field, double number) {
    if (number != 0) assign(L, request, field, (DroveValue){DROVE_TYPE_NUMBER, .number = number});
}

static void assign_all(lua_State *L, Request *request, const DroveSpawn *spawn) {
    const DroveValue yes = {DROVE_TYPE_BOOLEAN, .boolean = true};
    char colour[sizeof "#rrggbbaa"];
    snprintf(colour, sizeof colour, "#%08" PRIx32, spawn->colour);
    assign(L, request, FIELD_POS, (DroveValue){DROVE_TYPE_VEC, .vec = spawn->pos});
    assign(L, request, FIELD_VEL, (DroveValue){DROVE_TYPE_VEC, .vec = spawn->vel});
    assign_unless_zero(L, request, FIELD_HEADING, spawn->heading);
    assign_unless_zero(L, request, FIELD_RADIUS, spawn->radius);
    assign_unless_zero(L, request, FIELD_MAX_SPEED, spawn->max_speed);
    assign_unless_zero(L, request, FIELD_MAX_ACCEL, spawn->max_accel);
    assign_unless_zero(L, request, FIELD_SIGHT, spawn->sight);
    assign_unless_zero(L, request, FIELD_TEAM, spawn->team);
    if (spawn->kind) assign(L, request, FIELD_KIND, (DroveValue){DROVE_TYPE_STRING, .string = spawn->kind});
    if (spawn->colour) assign(L, request, FIELD_COLOUR, (DroveValue){DROVE_TYPE_STRING, .string = colour});
    if (spawn->flying) assign(L, request, FIELD_FLYING, yes);
    if (!spawn->host_owned) return;
    host_declare_owned(L);
    assign(L, request, sheet_find(&world_of(L)->agents.sheet, engine_pin(L, HOST_OWNED)), yes);
}

static void spawn_all(lua_State *L, void *data) {
    const Spawning *spawning = data;
    int64_t most = engine_of(L)->options.max_agents;
    if (spawning->count > (size_t)most || (int64_t)(world_of(L)->agents.alive + spawning->count) > most)
        engine_raise(L, "a world can hold at most %I agents", (lua_Integer)most);
    host_need_project(L);
    Request request = requests_begin(L, REQUEST_SPAWN, 0, "spawn an agent");
    assign_all(L, &request, &spawning->spawn);
    for (size_t i = 0; i < spawning->count; i++) requests_submit(L, &request);
}

DroveStatus drove_spawn(Drove *drove, const DroveSpawn *spawn, size_t count, uint32_t *ids) {
    Spawning spawning = {.count = count};
    const Agents *agents = &drove->world.agents;
    uint32_t before = agents->last_id;
    if (!host_read_struct(drove, "DroveSpawn", spawn, &spawning.spawn, sizeof spawning.spawn))
        return DROVE_BAD_ARGUMENT;
    DroveStatus status = property_edit(drove, spawn_all, &spawning);
    // No script has run, so the new ids are in a row, and nobody holds a handle to them.
    for (uint32_t id = before + 1; id <= agents->last_id; id++) {
        if (status != DROVE_OK)
            world_destroy(&drove->world, agents_find(agents, id));
        else if (ids)
            *ids++ = id;
    }
    return status;
}

static void destroy_all(lua_State *L, void *data) {
    Order *order = data;
    order_gather(L, order);
    for (size_t i = 0; i < order->count; i++) {
        Request request = requests_begin(L, REQUEST_DESTROY, order->ids[i], "destroy an agent");
        requests_submit(L, &request);
    }
}

DroveStatus drove_destroy_agents(Drove *drove, const uint32_t *ids, size_t count) {
    return order_edit(drove, destroy_all, (Order){.ids = ids, .count = count});
}

bool drove_is_alive(Drove *drove, uint32_t agent) { return agents_find(&drove->world.agents, agent) != NO_ROW; }
