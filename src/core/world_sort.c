// Keeps the grid fit for the agents as they are now, and their rows near each other in memory as they are in space.
#include <stdlib.h>

#include "core/world.h"

enum {
    MEASURE_EVERY = 32, // steps
    TIDY_EVERY = 16,    // steps, at the most
    MOST_SAMPLES = 63,
    SCATTER_SAMPLES = 256,
    NEARBY_ROWS = 32,
    ROWS_THAT_FIT_A_CACHE = 2048,
};

// As if the agents were spread evenly.
static float even_strip(const World *world) {
    Vec size = world->space.size;
    double share = STRIP_NEIGHBOURS * (double)size.x * size.y / (double)(world->agents.alive + 1);
    if (!space_is_3d(&world->space)) return (float)sqrt(share / MATHS_PI);
    return (float)maths_pow(share * size.z * 3 / (4 * MATHS_PI), 1.0 / 3);
}

static bool build(World *world, float strip) {
    Agents *agents = &world->agents;
    for (size_t i = 0; i < world->strays.count; i++) agents->flags[world->strays.items[i]] &= (uint8_t)~AGENT_STRAY;
    world->strays.count = 0;
    world->grid_usable = grid_build(&world->grid, agents, &world->space, strip, world->pool);
    return world->grid_usable;
}

static bool population_changed(const World *world) {
    uint64_t now = world->agents.alive, then = world->strip_agents;
    return now * 4 > then * 5 || now * 5 < then * 4;
}

bool world_prepare_search(World *world) {
    return world->grid_usable || build(world, world->strip_agents ? world->strip : even_strip(world));
}

static int by_size(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

// The median over a sample, which a few tight clumps or loners cannot sway. 0 when most agents share a spot.
static bool measure_strip(World *world, float *strip) {
    const Grid *grid = &world->grid;
    float distances[MOST_SAMPLES];
    size_t samples = grid->count / 32 + 1 < MOST_SAMPLES ? grid->count / 32 + 1 : MOST_SAMPLES;
    for (size_t i = 0; i < samples; i++) {
        uint32_t row = grid->sorted.row[(2 * i + 1) * grid->count / (2 * samples)];
        Query query = {motion_pos(&world->agents.now, row), INFINITY, row, NO_FILTER};
        query.filter.limit = STRIP_NEIGHBOURS;
        if (!search(world, &query, &world->found)) return false;
        distances[i] = vec_length(world->found.near.items[world->found.near.count - 1].offset);
    }
    qsort(distances, samples, sizeof distances[0], by_size);
    *strip = distances[samples / 2];
    return true;
}

// The scale is simulated state, so a failure must leave it as it was.
static bool fit_strip(World *world) {
    float strip = world->strip;
    if (world->grid.count > STRIP_NEIGHBOURS && !measure_strip(world, &strip)) return false;
    if (strip >= 1e-9f && (strip >= world->strip * 1.2f || strip <= world->strip / 1.2f)) {
        if (!build(world, strip)) return false;
        world->strip = strip;
    }
    world->strip_agents = world->agents.alive;
    return true;
}

static bool rows_are_scattered(const Grid *grid, const Lineup *lineup) {
    if (grid->rows < ROWS_THAT_FIT_A_CACHE) return false;
    if (grid->count < grid->rows / 2) return true;
    int jumps = 0;
    for (size_t i = 0; i < SCATTER_SAMPLES; i++) {
        size_t place = i * (grid->count - 1) / SCATTER_SAMPLES;
        long row = grid->sorted.row[lineup_rank(lineup, place)],
             next = grid->sorted.row[lineup_rank(lineup, place + 1)];
        jumps += labs(row - next) > NEARBY_ROWS;
    }
    return jumps > SCATTER_SAMPLES / 5;
}

bool world_sort(World *world) {
    if (world->strip_agents == 0) world->strip = even_strip(world);
    if (!build(world, world->strip)) return false;
    if ((world->steps % MEASURE_EVERY == 0 || population_changed(world)) && !fit_strip(world)) return false;
    if (!lineup_arrange(&world->lineup, world)) return false;
    if (world->steps < world->next_tidy || !rows_are_scattered(&world->grid, &world->lineup)) return true;
    tidy_rows(world);
    world->next_tidy = world->steps + TIDY_EVERY;
    return true;
}
