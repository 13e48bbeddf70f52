#include "core/world.h"

#include "core/step.h"

const char *const EDGE_NAMES[] = {[EDGES_WALL] = "wall", [EDGES_WRAP] = "wrap", [EDGES_OPEN] = "open", NULL};

bool world_init(World *world, const Allocator *allocator, int threads, int width) {
    return world_init_with_pool(world, allocator, pool_create(allocator, threads), width);
}

bool world_init_with_pool(World *world, const Allocator *allocator, Pool *pool, int width) {
    *world = (World){.allocator = allocator, .pool = pool, .width = wide_choose(width)};
    world->search_code = WIDE_PICK(SEARCH_CODE, world->width);
    world->grid.allocator = world->roles.allocator = allocator;
    if (!symbols_init(&world->symbols, allocator) || !agents_init(&world->agents, allocator, &world->symbols) ||
        !pool || !(world->stepper = stepper_create(world)))
        return false;
    world_reset(world, DEFAULT_SPACE, DEFAULT_DT, 1);
    return true;
}

void world_free(World *world) {
    stepper_destroy(world->stepper);
    pool_destroy(world->pool);
    found_free(&world->found, world->allocator);
    groups_free(&world->groups, world->allocator);
    ARRAY_FREE(world->allocator, world->strays);
    lineup_free(&world->lineup, world->allocator);
    tidy_free(&world->tidy, world->allocator);
    grid_free(&world->grid);
    lattices_clear(&world->lattices, world->allocator);
    roles_free(&world->roles);
    agents_free(&world->agents);
    symbols_free(&world->symbols);
}

void world_reset(World *world, Space space, double dt, int64_t seed) {
    agents_clear(&world->agents);
    lattices_clear(&world->lattices, world->allocator);
    for (size_t i = 0; i < world->roles.all.count; i++) {
        Role *role = world->roles.all.items[i];
        if (!role) continue;
        sheet_clear(&role->sheet);
        role->holders = 0;
    }
    world->version++;
    world->space = space;
    world->dt = dt;
    world->seed = seed;
    world->steps = world->next_tidy = world->strip_agents = world->strays.count = 0;
    world->strip = fmaxf(space.size.x, space.size.y);
    world->grid_usable = world->groups.fresh = false;
}

// A few changes between searches are cheaper to list than to sort in; many make the grid worth building again.
static void note_stray(World *world, uint32_t row) {
    world->groups.fresh = false;
    world->version++;
    if (!world->grid_usable || world->agents.flags[row] & AGENT_STRAY) return;
    size_t count = world->strays.count;
    if (count * count > 4 * world->agents.alive + 64 || !ARRAY_PUSH(world->allocator, world->strays, row))
        world->grid_usable = false;
    else
        world->agents.flags[row] |= AGENT_STRAY;
}

uint32_t world_spawn(World *world) {
    uint32_t row = agents_add(&world->agents);
    if (row != NO_ROW) note_stray(world, row);
    return row;
}

// A jump is not a movement, so there is nothing to draw between the old place and the new.
static void teleport(World *world, uint32_t row, Vec pos) {
    Motion *both[] = {&world->agents.now, &world->agents.other};
    for (int i = 0; i < 2; i++) {
        both[i]->planar[row].x = pos.x;
        both[i]->planar[row].y = pos.y;
        both[i]->depth[row].z = pos.z;
    }
    note_stray(world, row);
}

bool world_set(World *world, uint32_t row, int field, Value value) {
    Agents *agents = &world->agents;
    world->groups.fresh = false;
    world->version += field < BUILT_IN_FIELDS;
    switch (field) {
    case FIELD_POS: teleport(world, row, space_place(&world->space, value_to_vec(&value))); return true;
    case FIELD_VEL:
        agents->now.planar[row].vx = value.xy[0];
        agents->now.planar[row].vy = value.xy[1];
        agents->now.depth[row].vz = space_is_3d(&world->space) ? value.z : 0;
        return true;
    case FIELD_HEADING:
        agents->now.turn[row].heading = agents->other.turn[row].heading = maths_wrap_angle(value.number);
        return true;
    case FIELD_SPIN: agents->now.turn[row].spin = value.number; return true;
    default: return sheet_write(&agents->sheet, agents_column(agents, field), row, value);
    }
}

void world_doom(World *world, uint32_t row) {
    note_stray(world, row);
    world->agents.flags[row] |= AGENT_DOOMED;
    world->agents.alive--;
}

void world_destroy(World *world, uint32_t row) {
    Agents *agents = &world->agents;
    note_stray(world, row);
    while (agents->held_count[row] > 0) holding_remove(agents, &world->roles, row, agents->held_count[row] - 1);
    uint8_t stray = agents->flags[row] & AGENT_STRAY;
    agents_remove(agents, row);
    agents->flags[row] = stray;
}
