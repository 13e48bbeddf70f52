// For a host with physics of its own: agents that a step does not move, and motion in and out by arrays. The last two
// run every frame, so they stay out of Lua.
#include <inttypes.h>
#include <stdio.h>

#include "script/definition.h"
#include "script/fields.h"

// ---- Ownership ----

static const Column *find_owned(const World *world, const Column *columns, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(symbol_text(&world->symbols, columns[i].name), HOST_OWNED) == 0) return &columns[i];
    return NULL;
}

static const Column *owned_column(const World *world) {
    const Sheet *sheet = &world->agents.sheet;
    return find_owned(world, sheet->columns.items + BUILT_IN_FIELDS, sheet->columns.count - BUILT_IN_FIELDS);
}

// The new Definition keeps the old one alive, since the columns that it copies point into that.
static void extend_world_fields(lua_State *L, const Definition *old) {
    size_t count = old ? old->field_count : 0;
    if (count == MOST_DECLARATIONS) engine_raise(L, "the world has too many fields to add '" HOST_OWNED "'");
    Definition *definition = lua_newuserdatauv(L, sizeof *definition + (count + 1) * sizeof(Column), 1);
    *definition = (Definition){.fields = (Column *)(definition + 1), .field_count = count + 1};
    snprintf(definition->file, sizeof definition->file, "%s", old ? old->file : "the host");
    for (size_t i = 0; i < count; i++) definition->fields[i] = old->fields[i];
    definition->fields[count] = (Column){.name = engine_pin(L, HOST_OWNED),
                                         .type = TYPE_BOOLEAN,
                                         .use = COLUMN_FIELD,
                                         .fallback = value_handle(VALUE_BOOLEAN, false)};
    engine_push(L, engine_of(L)->world_fields);
    lua_setiuservalue(L, -2, 1);
    engine_keep(L, &engine_of(L)->world_fields);
}

void host_declare_owned(lua_State *L) {
    const Column *column = owned_column(world_of(L));
    if (column && column->type != TYPE_BOOLEAN)
        engine_raise(L, "a script declares the field '" HOST_OWNED "', but not as a boolean");
    if (column) return;
    const Definition *old = definition_at(L, engine_of(L)->world_fields);
    if (!old || !find_owned(world_of(L), old->fields, old->field_count)) extend_world_fields(L, old);
    fields_apply(L);
}

void host_hold_owned(Drove *drove) {
    Agents *agents = &drove->world.agents;
    const Column *owned = owned_column(&drove->world);
    if (!owned || owned->type != TYPE_BOOLEAN || (!owned->cells && !owned->fallback.handle)) return;
    for (uint32_t row = 0; row < agents->sheet.rows; row++) {
        if (!agents->id[row] || !column_read(owned, row)->handle) continue;
        agents->now.planar[row].x = agents->other.planar[row].x;
        agents->now.planar[row].y = agents->other.planar[row].y;
        agents->now.depth[row].z = agents->other.depth[row].z;
    }
}

// ---- Arrays ----

static DroveStatus read_request(Drove *drove, const DroveMotion *given, DroveMotion *motion) {
    const Agents *agents = &drove->world.agents;
    if (!host_read_struct(drove, "DroveMotion", given, motion, sizeof *motion)) return DROVE_BAD_ARGUMENT;
    if (motion->count > INT32_MAX || (motion->count && !motion->ids)) {
        engine_fail(drove, DROVE_BAD_ARGUMENT, "'ids' must be an array of 'count' agents");
        return DROVE_BAD_ARGUMENT;
    }
    for (size_t i = 0; i < motion->count; i++) {
        uint32_t id = motion->ids[i];
        if (host_find_agent(drove, id) != NO_ROW) continue;
        if (id && id <= agents->last_id)
            return engine_fail(drove, DROVE_NOT_FOUND, "agent %" PRIu32 " has been destroyed", id);
        return engine_fail(drove, DROVE_NOT_FOUND, "there is no agent %" PRIu32, id);
    }
    return DROVE_OK;
}

// NULL when all are sound.
static const char *unsound_part(const DroveMotion *motion, size_t i) {
    if (motion->pos && !host_vec_is_sound(motion->pos[i])) return "pos";
    if (motion->vel && !host_vec_is_sound(motion->vel[i])) return "vel";
    return motion->heading && !(fabsf(motion->heading[i]) <= SPACE_LIMIT) ? "heading" : NULL;
}

DroveStatus drove_write_motion(Drove *drove, const DroveMotion *motion) {
    World *world = &drove->world;
    DroveMotion copy;
    if (!host_check_between_steps(drove)) return DROVE_BAD_ARGUMENT;
    DroveStatus status = read_request(drove, motion, &copy);
    if (status != DROVE_OK) return status;
    for (size_t i = 0; i < copy.count; i++) {
        const char *part = unsound_part(&copy, i);
        if (part)
            return engine_fail(drove, DROVE_BAD_ARGUMENT,
                               "%s[%zu], of agent %" PRIu32 ", must be finite and within 1e15", part, i, copy.ids[i]);
    }
    for (size_t i = 0; i < copy.count; i++) {
        uint32_t row = agents_find(&world->agents, copy.ids[i]);
        if (copy.pos) world_set(world, row, FIELD_POS, value_vec(host_vec(copy.pos[i])));
        if (copy.vel) world_set(world, row, FIELD_VEL, value_vec(host_vec(copy.vel[i])));
        if (copy.heading) world_set(world, row, FIELD_HEADING, value_number(copy.heading[i] + 0.0));
    }
    drove->info.edits++;
    recorder_note_motion(drove, &copy);
    return DROVE_OK;
}

DroveStatus drove_read_motion(Drove *drove, const DroveMotion *motion) {
    const Agents *agents = &drove->world.agents;
    DroveMotion copy;
    DroveStatus status = read_request(drove, motion, &copy);
    if (status != DROVE_OK) return status;
    for (size_t i = 0; i < copy.count; i++) {
        uint32_t row = host_find_agent(drove, copy.ids[i]);
        if (copy.pos) copy.pos[i] = host_export_vec(motion_pos(&agents->now, row));
        if (copy.vel) copy.vel[i] = host_export_vec(motion_vel(&agents->now, row));
        if (copy.heading) copy.heading[i] = (float)agents->now.turn[row].heading;
    }
    return DROVE_OK;
}
