// The agents sorted by (cell, id). An agent's place in that order is its rank.
//
// Cells are narrow along x and adjacent in memory, so a query reads a few long runs ("strips") of ranks. Their size
// comes from how close the agents are, not from any radius, so one grid suits near- and far-sighted queries alike.
// The table of cells repeats along each axis, which keeps it small in a huge or open world: distant agents may share
// a cell, and the distance test tells them apart.
#ifndef DROVE_CORE_GRID_H
#define DROVE_CORE_GRID_H

#include "core/agents.h"
#include "core/pool.h"

typedef struct GridAxis {
    float scale;   // cells in a unit
    int32_t cells; // before the table repeats
} GridAxis;

typedef struct GridChunk GridChunk;

// A row, and what it is sorted by: its cell in the high half, its id in the low.
typedef struct Sorted {
    uint64_t *key;
    uint32_t *row;
} Sorted;

typedef struct Grid {
    const Allocator *allocator;
    GridAxis x, y, z;
    uint32_t *first; // the first rank in each cell, and one more for the end
    size_t first_capacity;

    size_t count; // living agents; free rows are ranked after them
    Sorted sorted;
    // Copies by rank, padded for whole vectors. `depth` and `zs` are filled only in 3D.
    Planar *planar;
    Depth *depth;
    float *xs, *ys, *zs;
    uint32_t *rank; // by row

    size_t rows, capacity;
    Sorted spare, movers;
    ARRAY(GridChunk) chunks;
} Grid;

static inline int32_t grid_unwrapped_cell(const GridAxis *axis, float v) {
    float scaled = v * axis->scale;
    if (__builtin_expect(scaled >= 0 && scaled < 0x1p29f, true)) return (int32_t)scaled;
    scaled = scaled < 0x1p29f ? scaled : 0x1p29f;
    scaled = scaled > -0x1p29f ? scaled : -0x1p29f;
    int32_t truncated = (int32_t)scaled;
    return truncated - ((float)truncated > scaled);
}

static inline int32_t grid_wrap_cell(const GridAxis *axis, int32_t cell) {
    if ((uint32_t)cell < (uint32_t)axis->cells) return cell;
    cell %= axis->cells;
    return cell < 0 ? cell + axis->cells : cell;
}

static inline Vec grid_pos(const Grid *grid, bool is_3d, uint32_t rank) {
    return (Vec){grid->planar[rank].x, grid->planar[rank].y, is_3d ? grid->depth[rank].z : 0};
}

static inline Vec grid_vel(const Grid *grid, bool is_3d, uint32_t rank) {
    return (Vec){grid->planar[rank].vx, grid->planar[rank].vy, is_3d ? grid->depth[rank].vz : 0};
}

static inline uint32_t grid_id(const Grid *grid, uint32_t rank) { return (uint32_t)grid->sorted.key[rank]; }

void grid_free(Grid *grid);

// Sorts the agents into strips about `strip` across. Cheapest when few have changed cell since the last time.
bool grid_build(Grid *grid, const Agents *agents, const Space *space, float strip, Pool *pool);

#endif
