// The simulated world, and every change that can be made to it between steps.
#ifndef DROVE_CORE_WORLD_H
#define DROVE_CORE_WORLD_H

#include "core/groups.h"
#include "core/lattice.h"
#include "core/lineup.h"
#include "core/roles.h"
#include "core/search.h"
#include "core/stopwatch.h"
#include "core/tidy.h"

// A strip of the grid is as wide as the distance to a typical agent's so-manyth nearest neighbour.
enum { STRIP_NEIGHBOURS = 16 };

typedef struct Stepper Stepper;
typedef struct Terrain Terrain; // see terrain/terrain.h

// One step's moves for a batch of agents, by lane.
typedef struct Strides {
    int count;
    const uint32_t *row;
    const float *from[3], *wanted[3], *radius; // `wanted` is a velocity
    float *pos[3], *vel[3];                    // how they end, with only the world's edges in the way
} Strides;

struct World {
    const Allocator *allocator;
    Pool *pool;
    int width;
    const SearchCode *search_code;
    Symbols symbols;

    Space space;
    double dt;
    int64_t seed;
    uint64_t steps;
    uint64_t version; // rises with each step, and each spawn, death or write of a built-in field; not simulated state
    Agents agents;
    Roles roles;
    Lattices lattices;

    // The grid's scale decides the order of neighbours and so the rounding of sums: it is simulated state.
    float strip;
    uint64_t strip_agents; // how many there were when it was measured

    Grid grid;
    bool grid_usable; // it is right about every agent but the strays
    ARRAY(uint32_t) strays;
    Lineup lineup;
    uint64_t next_tidy; // the first step on which the rows may be moved again
    Tidy tidy;
    Groups groups;

    const Terrain *terrain;
    // Corrects the moves that meet something solid, on any thread. NULL while there is nothing to meet.
    void (*obstruct)(const Terrain *terrain, const Strides *strides);

    bool stepping;
    bool tracing; // some agent is AGENT_TRACED
    Stepper *stepper;
    Stopwatch *stopwatch; // NULL unless it is being profiled
    Found found;          // for the thread that owns the world
};

// A default world. It must not move afterwards; call world_free even when this fails.
bool world_init(World *world, const Allocator *allocator, int threads, int width);
bool world_init_with_pool(World *world, const Allocator *allocator, Pool *pool, int width); // takes it; NULL fails
void world_free(World *world);

#define DEFAULT_SPACE ((Space){{1000, 1000, 0}, EDGES_WALL})
#define DEFAULT_DT (1.0 / 60)

// Removes every agent and lattice. Roles and declared fields stay.
void world_reset(World *world, Space space, double dt, int64_t seed);

uint32_t world_spawn(World *world); // its row, or NO_ROW when memory ran out

// `value` must have passed column_admit. False when memory ran out.
bool world_set(World *world, uint32_t row, int field, Value value);

// A doomed agent is gone for every purpose but reading it, until it is destroyed.
void world_doom(World *world, uint32_t row);
void world_destroy(World *world, uint32_t row);

// Makes the grid usable for a search between steps.
bool world_prepare_search(World *world);

// Builds the grid and the lineup for a step, and now and then measures the grid's scale again and tidies the rows.
bool world_sort(World *world);

// A digest of the simulated state. Tables belong to the script host, which digests them.
typedef struct TableHasher {
    uint64_t (*hash)(void *user, uint32_t table);
    void *user;
} TableHasher;

uint64_t world_hash(const World *world, TableHasher tables);
uint64_t world_hash_value(const World *world, const Value *value, TableHasher tables);
uint64_t world_hash_row(const World *world, const Sheet *sheet, uint32_t row, TableHasher tables);

#endif
