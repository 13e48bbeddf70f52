// The world as a host reads it.
#include "script/engine.h"
#include "terrain/polygon.h"

static DroveVec public_vec(Vec v) { return (DroveVec){v.x, v.y, v.z}; }

const DroveInfo *drove_info(Drove *drove) {
    static const DroveEdges EDGES[] = {
        [EDGES_WALL] = DROVE_EDGES_WALL, [EDGES_WRAP] = DROVE_EDGES_WRAP, [EDGES_OPEN] = DROVE_EDGES_OPEN};
    const World *world = &drove->world;
    DroveInfo *info = &drove->info;
    info->scene = drove->scene.module ? symbol_text(&world->symbols, drove->scene.module->name) : "";
    info->extent = public_vec(world->space.size);
    info->edges = EDGES[world->space.edges];
    info->dt = world->dt;
    info->time = world->dt * (double)world->steps;
    info->steps = world->steps;
    info->run_steps = drove->saves.steps_before + drove->history.now;
    info->resets = drove->epoch;
    info->faults = drove->problems.faults;
    info->agents = world->agents.alive;
    info->threads = pool_threads(world->pool);
    info->lane_width = world->width;
    info->quit = drove->quit;
    return info;
}

typedef struct AgentArrays {
    DroveVec *pos, *vel, *previous_pos;
    uint32_t *id, *colour;
    float *heading, *previous_heading, *radius;
    int32_t *team;
} AgentArrays;

enum { BYTES_AN_AGENT = 3 * sizeof(DroveVec) + 6 * sizeof(uint32_t) };

static AgentArrays carve_arrays(void *block, size_t count) {
    DroveVec *vecs = block;
    uint32_t *words = (uint32_t *)(vecs + 3 * count);
    float *floats = (float *)(words + 3 * count);
    return (AgentArrays){vecs,           vecs + count,       vecs + 2 * count,
                         words,          words + count,      floats,
                         floats + count, floats + 2 * count, (int32_t *)(words + 2 * count)};
}

// Each of these copies a run of rows, which are all alive, to the arrays from `at` on.
typedef struct Run {
    uint32_t first, end;
    size_t at;
} Run;

// The sources are copied to locals, since the compiler must assume that each write may have changed the world.
static void copy_motion(const World *world, Run run, AgentArrays to) {
    const Space space = world->space;
    const Motion now = world->agents.now, before = world->agents.other;
    const Vec half = vec_scale(space.size, 0.5f);
    for (size_t row = run.first, at = run.at; row < run.end; row++, at++) {
        Vec pos = motion_pos(&now, row), was = motion_pos(&before, row), move = vec_sub(was, pos);
        if (fabsf(move.x) > half.x || fabsf(move.y) > half.y || fabsf(move.z) > half.z)
            was = vec_add(pos, space_offset(&space, pos, was));
        to.pos[at] = public_vec(pos);
        to.vel[at] = public_vec(motion_vel(&now, row));
        to.previous_pos[at] = public_vec(was);
        to.heading[at] = (float)now.turn[row].heading;
        to.previous_heading[at] = (float)before.turn[row].heading;
    }
}

static DroveColour colour_of(const World *world, const Value *name) {
    return name->type == VALUE_STRING ? symbol_entry(&world->symbols, name->handle)->colour : 0;
}

// All get the defaults, and then only a column that has been written is read.
static void copy_fields(const World *world, Run run, AgentArrays to) {
    const Agents *agents = &world->agents;
    const Column radii = *agents_column(agents, FIELD_RADIUS), teams = *agents_column(agents, FIELD_TEAM),
                 colours = *agents_column(agents, FIELD_COLOUR);
    const float radius = (float)radii.fallback.number;
    const int32_t team = (int32_t)teams.fallback.integer;
    const DroveColour colour = colour_of(world, &colours.fallback);
    const uint32_t *ids = agents->id + run.first, count = run.end - run.first;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        to.id[run.at + i] = ids[i];
        to.radius[run.at + i] = radius;
        to.team[run.at + i] = team;
        to.colour[run.at + i] = colour;
    }
    for (uint32_t i = 0; radii.cells && i < count; i++)
        to.radius[run.at + i] = (float)column_read(&radii, run.first + i)->number;
    for (uint32_t i = 0; teams.cells && i < count; i++)
        to.team[run.at + i] = (int32_t)column_read(&teams, run.first + i)->integer;
    for (uint32_t i = 0; colours.cells && i < count; i++)
        to.colour[run.at + i] = colour_of(world, column_read(&colours, run.first + i));
}

static size_t copy_agents(const World *world, AgentArrays to) {
    const Agents *agents = &world->agents;
    const uint32_t rows = (uint32_t)agents->sheet.rows;
    Run run = {0};
    for (; run.first < rows; run.first = run.end + 1) {
        run.end = agents->alive == rows ? rows : run.first;
        while (run.end < rows && agents_row_alive(agents, run.end)) run.end++;
        if (run.end == run.first) continue;
        copy_motion(world, run, to);
        copy_fields(world, run, to);
        run.at += run.end - run.first;
    }
    return run.at;
}

const DroveAgents *drove_agents(Drove *drove) {
    const World *world = &drove->world;
    if (!memory_resize(drove->allocator, &drove->agent_arrays, world->agents.alive, BYTES_AN_AGENT)) return NULL;
    AgentArrays to = carve_arrays(drove->agent_arrays, world->agents.alive);
    size_t count = copy_agents(world, to);
    drove->agents = (DroveAgents){count,     to.id,     to.pos,  to.vel,          to.heading,
                                  to.radius, to.colour, to.team, to.previous_pos, to.previous_heading};
    return &drove->agents;
}

static DroveObstacle public_obstacle(const World *world, const Obstacle *obstacle, DroveVec *points) {
    static const DroveObstacleShape SHAPES[] = {[SHAPE_CIRCLE] = DROVE_OBSTACLE_CIRCLE,
                                                [SHAPE_BOX] = DROVE_OBSTACLE_BOX,
                                                [SHAPE_POLYGON] = DROVE_OBSTACLE_POLYGON};
    const Polygon *polygon = obstacle->shape.polygon;
    for (uint32_t i = 0; polygon && i < polygon->count; i++)
        points[i] = public_vec(point_round(polygon->edges[i].start));
    return (DroveObstacle){
        .id = obstacle->id,
        .shape = SHAPES[obstacle->shape.kind],
        .pos = public_vec(obstacle->pos),
        .previous_pos = public_vec(point_round(point_sub(point_of(obstacle->pos), obstacle->arrival))),
        .radius = (float)obstacle->shape.radius,
        .extent = public_vec(shape_size(&obstacle->shape)),
        .points = polygon ? points : NULL,
        .point_count = polygon ? polygon->count : 0,
        .colour = obstacle->colour == NO_SYMBOL ? 0 : symbol_entry(&world->symbols, obstacle->colour)->colour};
}

const DroveTiles *drove_tiles(Drove *drove) {
    const Tiles *tiles = &drove->terrain.tiles;
    drove->tiles = (DroveTiles){tiles->width, tiles->height, (float)tiles->side, tiles->solid, tiles->changes};
    return &drove->tiles;
}

const DroveObstacles *drove_obstacles(Drove *drove) {
    const Obstacles *obstacles = &drove->terrain.obstacles;
    size_t bytes = obstacles->alive * sizeof(DroveObstacle), count = 0;
    for (size_t i = 0; i < obstacles->all.count; i++) {
        const Polygon *polygon = obstacles->all.items[i].shape.polygon;
        bytes += polygon ? polygon->count * sizeof(DroveVec) : 0;
    }
    if (!memory_resize(drove->allocator, &drove->obstacle_arrays, bytes + 1, 1)) return NULL;
    DroveObstacle *items = drove->obstacle_arrays;
    DroveVec *points = (DroveVec *)(items + obstacles->alive);
    for (size_t i = 0; i < obstacles->all.count; i++) {
        if (!obstacles->all.items[i].alive) continue;
        items[count] = public_obstacle(&drove->world, &obstacles->all.items[i], points);
        points += items[count++].point_count;
    }
    drove->obstacles = (DroveObstacles){count, items};
    return &drove->obstacles;
}
