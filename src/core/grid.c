// Most agents stay in their cell from one step to the next, so the sort takes out those that moved, sorts only them,
// and merges them back. The first and last of those run on every thread, a chunk of ranks each.
#include "core/grid.h"

#include <string.h>

#include "core/spread.h"
#include "core/wide.h"

enum { CELLS_ACROSS_STRIP = 4, CHUNK_RANKS = 4096, RADIX_BITS = 11, FEW_MOVERS = 64 };

#define NO_KEY UINT64_MAX // of a row that the grid has not seen

struct GridChunk {
    uint64_t low_key;        // it takes the keys from here up to the next chunk's
    size_t stayers, leavers; // of its old ranks
    size_t first_mover, first_rank;
};

typedef struct Build {
    Grid *grid;
    const Agents *agents;
    bool is_3d;
    uint32_t cells;
} Build;

static void free_sorted(const Allocator *allocator, Sorted *sorted) {
    memory_free(allocator, sorted->key);
    memory_free(allocator, sorted->row);
}

void grid_free(Grid *grid) {
    void *arrays[] = {grid->first, grid->planar, grid->depth, grid->xs,
                      grid->ys,    grid->zs,     grid->rank,  grid->chunks.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) memory_free(grid->allocator, arrays[i]);
    free_sorted(grid->allocator, &grid->sorted);
    free_sorted(grid->allocator, &grid->spare);
    free_sorted(grid->allocator, &grid->movers);
    *grid = (Grid){.allocator = grid->allocator};
}

// ---- The table's shape ----

static GridAxis fit_axis(const Space *space, float size, float cell) {
    if (size == 0) return (GridAxis){0, 1};
    if (space->edges == EDGES_OPEN) return (GridAxis){1 / cell, 1 << 22};
    int32_t cells = (int32_t)fminf(fmaxf(size / cell, 1), 0x1p22f);
    return (GridAxis){(float)cells / size, cells};
}

// Across a wrapped edge the cells must line up again, so the table repeats a whole number of times.
static void halve_axis(GridAxis *axis) {
    int32_t cells = axis->cells / 2;
    axis->scale *= (float)(cells * 2) / (float)axis->cells;
    axis->cells = cells;
}

static double cell_count(const Grid *grid) { return (double)grid->x.cells * grid->y.cells * grid->z.cells; }

// How many times over the table holds the agents' extent along an axis, with a query's reach.
static float room_on(const GridAxis *axis, float extent, float strip) {
    return axis->cells < 2 ? 0 : (float)axis->cells / ((extent + 3 * strip) * axis->scale);
}

// Repeats cost nothing along an axis that the agents do not fill, so those come first. A sheet needs no layers at all.
static void fold_empty_room(Grid *grid, Vec extent, float strip, double most) {
    if (extent.z < strip && extent.x > strip && extent.y > strip) grid->z = (GridAxis){0, 1};
    while (cell_count(grid) > most) {
        float x = room_on(&grid->x, extent.x, strip), y = room_on(&grid->y, extent.y, strip);
        float z = room_on(&grid->z, extent.z, strip), widest = fmaxf(fmaxf(x, y), z);
        if (widest < 2) return;
        halve_axis(widest == z ? &grid->z : widest == y ? &grid->y : &grid->x);
    }
}

static void lay_out(Grid *grid, const Space *space, float strip, const Agents *agents) {
    grid->x = fit_axis(space, space->size.x, strip / CELLS_ACROSS_STRIP);
    grid->y = fit_axis(space, space->size.y, strip);
    grid->z = fit_axis(space, space->size.z, strip);
    double most = 16;
    while (most < 2.0 * (double)agents->alive && most < 0x1p30) most *= 2;
    if (cell_count(grid) > most) fold_empty_room(grid, spread_of(agents), strip, most);
    while (cell_count(grid) > most) {
        GridAxis *longest = grid->z.cells >= grid->y.cells ? &grid->z : &grid->y;
        halve_axis(grid->x.cells > longest->cells * CELLS_ACROSS_STRIP ? &grid->x : longest);
    }
}

static bool resize_sorted(const Allocator *allocator, Sorted *sorted, size_t count) {
    return memory_resize(allocator, &sorted->key, count, sizeof *sorted->key) &&
           memory_resize(allocator, &sorted->row, count, sizeof *sorted->row);
}

static bool reserve(Grid *grid, size_t rows) {
    const Allocator *allocator = grid->allocator;
    if (!memory_reserve(allocator, &grid->first, &grid->first_capacity, (size_t)cell_count(grid) + 2,
                        sizeof(uint32_t)) ||
        !ARRAY_RESERVE(allocator, grid->chunks, rows / CHUNK_RANKS + 2))
        return false;
    if (rows + LANES <= grid->capacity) return true;
    size_t capacity = rows + rows / 4 + LANES;
    bool ok = resize_sorted(allocator, &grid->sorted, capacity) && resize_sorted(allocator, &grid->spare, capacity) &&
              resize_sorted(allocator, &grid->movers, capacity) &&
              memory_resize(allocator, &grid->planar, capacity, sizeof(Planar)) &&
              memory_resize(allocator, &grid->depth, capacity, sizeof(Depth)) &&
              memory_resize(allocator, &grid->xs, capacity, sizeof(float)) &&
              memory_resize(allocator, &grid->ys, capacity, sizeof(float)) &&
              memory_resize(allocator, &grid->zs, capacity, sizeof(float)) &&
              memory_resize(allocator, &grid->rank, capacity, sizeof(uint32_t));
    if (ok) grid->capacity = capacity;
    return ok;
}

// ---- Sorting ----

// As grid_unwrapped_cell and grid_wrap_cell, for a run of coordinates. `cells` holds those of the axes before.
static void add_cells_on(const GridAxis *shared, const float *coordinates, int count, uint32_t *cells) {
    const GridAxis axis = *shared;
    int32_t repeat = axis.cells & (axis.cells - 1) ? -1 : axis.cells - 1, outside = 0;
    LANE_ARRAY(int32_t, own);
#pragma omp simd reduction(| : outside)
    for (int i = 0; i < count; i++) {
        // Adding this leaves the nearest whole number in the low bits.
        const float rounder = 0x1.8p23f;
        float scaled = coordinates[i] * axis.scale, shifted = scaled + rounder;
        own[i] = (int32_t)(bits_of_float(shifted) - bits_of_float(rounder) - (shifted - rounder > scaled)) & repeat;
        outside |= ((uint32_t)own[i] >= (uint32_t)axis.cells) | !(fabsf(scaled) < 0x1p21f);
    }
    for (int i = 0; outside && i < count; i++)
        own[i] = grid_wrap_cell(&axis, grid_unwrapped_cell(&axis, coordinates[i]));
#pragma omp simd
    for (int i = 0; i < count; i++) cells[i] = cells[i] * (uint32_t)axis.cells + (uint32_t)own[i];
}

static void find_cells(const Build *build, const uint32_t *rows, int count, uint32_t *cells) {
    const Motion now = build->agents->now;
    LANE_ARRAY(float, xs);
    LANE_ARRAY(float, ys);
    memset(cells, 0, (size_t)count * sizeof *cells);
    if (build->is_3d) {
        for (long i = 0; i < count; i++) xs[i] = now.depth[rows[i]].z;
        add_cells_on(&build->grid->z, xs, count, cells);
    }
#pragma GCC unroll 4
    for (long i = 0; i < count; i++) xs[i] = now.planar[rows[i]].x, ys[i] = now.planar[rows[i]].y;
    add_cells_on(&build->grid->y, ys, count, cells);
    add_cells_on(&build->grid->x, xs, count, cells);
}

// Packs a chunk's stayers at its start, and its leavers at the same place in `spare`.
static void split_chunk(void *context, size_t index, int worker) {
    (void)worker;
    const Build *build = context;
    const Sorted sorted = build->grid->sorted, spare = build->grid->spare;
    const uint32_t *ids = build->agents->id;
    size_t rows = build->grid->rows, first = index * CHUNK_RANKS,
           end = first + CHUNK_RANKS < rows ? first + CHUNK_RANKS : rows;
    size_t stayers = first, leavers = first;
    for (size_t start = first; start < end; start += LANES) {
        LANE_ARRAY(uint32_t, cells);
        size_t count = end - start < LANES ? end - start : LANES;
        find_cells(build, sorted.row + start, (int)count, cells);
        for (size_t i = 0; i < count; i++) {
            uint32_t row = sorted.row[start + i];
            uint64_t key = (uint64_t)cells[i] << 32 | ids[row];
            if (__builtin_expect(!ids[row], false)) key = (uint64_t)build->cells << 32 | row;
            if (__builtin_expect(key == sorted.key[start + i], true)) {
                sorted.key[stayers] = key;
                sorted.row[stayers++] = row;
            } else {
                spare.key[leavers] = key;
                spare.row[leavers++] = row;
            }
        }
    }
    build->grid->chunks.items[index].stayers = stayers - first;
    build->grid->chunks.items[index].leavers = leavers - first;
}

static void insertion_sort(Sorted sorted, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t key = sorted.key[i];
        uint32_t row = sorted.row[i];
        size_t at = i;
        for (; at > 0 && sorted.key[at - 1] > key; at--) {
            sorted.key[at] = sorted.key[at - 1];
            sorted.row[at] = sorted.row[at - 1];
        }
        sorted.key[at] = key;
        sorted.row[at] = row;
    }
}

static void swap_sorted(Sorted *a, Sorted *b) {
    Sorted kept = *a;
    *a = *b;
    *b = kept;
}

static void radix_pass(Sorted from, Sorted to, size_t count, int shift, int bits) {
    uint32_t starts[(1 << RADIX_BITS) + 1], mask = (1u << bits) - 1;
    memset(starts, 0, (mask + 2) * sizeof starts[0]);
    for (size_t i = 0; i < count; i++) starts[(from.key[i] >> shift & mask) + 1]++;
    for (uint32_t digit = 0; digit < mask; digit++) starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < count; i++) {
        uint32_t at = starts[from.key[i] >> shift & mask]++;
        to.key[at] = from.key[i];
        to.row[at] = from.row[i];
    }
}

// By the bits of one half of the key, of which none is above `largest`.
static void radix_sort_half(Grid *grid, size_t count, int shift, uint64_t largest) {
    int bits = 64 - __builtin_clzll(largest | 1), passes = (bits + RADIX_BITS - 1) / RADIX_BITS;
    int bits_a_pass = (bits + passes - 1) / passes;
    for (int pass = 0; pass < passes; pass++) {
        radix_pass(grid->movers, grid->spare, count, shift + pass * bits_a_pass, bits_a_pass);
        swap_sorted(&grid->movers, &grid->spare);
    }
}

// As they do when everyone is new.
static bool ids_rise(const uint64_t *keys, size_t count) {
    size_t i = 1;
    while (i < count && (uint32_t)keys[i - 1] < (uint32_t)keys[i]) i++;
    return i == count;
}

static size_t sort_movers(const Build *build) {
    Grid *grid = build->grid;
    size_t count = 0;
    for (size_t i = 0; i < grid->chunks.count; i++) {
        size_t leavers = grid->chunks.items[i].leavers;
        memcpy(grid->movers.key + count, grid->spare.key + i * CHUNK_RANKS, leavers * sizeof(uint64_t));
        memcpy(grid->movers.row + count, grid->spare.row + i * CHUNK_RANKS, leavers * sizeof(uint32_t));
        count += leavers;
    }
    if (count <= FEW_MOVERS) {
        insertion_sort(grid->movers, count);
    } else {
        if (!ids_rise(grid->movers.key, count)) radix_sort_half(grid, count, 0, build->agents->last_id | grid->rows);
        radix_sort_half(grid, count, 32, build->cells);
    }
    return count;
}

static size_t count_below(const uint64_t *keys, size_t count, uint64_t key) {
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        bool below = keys[low + half] < key;
        low += below ? half + 1 : 0;
        count = below ? count - half - 1 : half;
    }
    return low;
}

// Gives each chunk its share of the movers and of the new ranks. One more chunk marks the end.
static void share_out(Grid *grid, size_t movers) {
    size_t stayers = 0;
    grid->chunks.items[grid->chunks.count] = (GridChunk){.low_key = NO_KEY};
    for (size_t i = 0; i <= grid->chunks.count; i++) {
        GridChunk *chunk = &grid->chunks.items[i];
        chunk->first_mover = count_below(grid->movers.key, movers, chunk->low_key);
        chunk->first_rank = stayers + chunk->first_mover;
        stayers += chunk->stayers;
    }
}

static void merge_keys(const Grid *grid, size_t index) {
    const GridChunk *chunk = &grid->chunks.items[index];
    const Sorted old = grid->sorted, movers = grid->movers, out = grid->spare;
    size_t stayer = index * CHUNK_RANKS, last_stayer = stayer + chunk->stayers, rank = chunk->first_rank;
    for (size_t mover = chunk->first_mover, last_mover = chunk[1].first_mover;; mover++, rank++) {
        uint64_t next = mover < last_mover ? movers.key[mover] : NO_KEY;
        for (; stayer < last_stayer && old.key[stayer] < next; stayer++, rank++) {
            out.key[rank] = old.key[stayer];
            out.row[rank] = old.row[stayer];
        }
        if (mover == last_mover) return;
        out.key[rank] = next;
        out.row[rank] = movers.row[mover];
    }
}

static void copy_motion(const Build *build, size_t first, size_t end) {
    const Grid grid = *build->grid;
    const Motion now = build->agents->now;
    for (size_t rank = first; rank < end; rank++) {
        uint32_t row = grid.spare.row[rank];
        Planar planar = grid.planar[rank] = now.planar[row];
        grid.xs[rank] = planar.x;
        grid.ys[rank] = planar.y;
        grid.rank[row] = (uint32_t)rank;
    }
    for (size_t rank = first; build->is_3d && rank < end; rank++) {
        grid.depth[rank] = now.depth[grid.spare.row[rank]];
        grid.zs[rank] = grid.depth[rank].z;
    }
}

static size_t first_cell_from(const Build *build, uint64_t key) {
    uint64_t cell = (key >> 32) + ((uint32_t)key != 0);
    return cell <= build->cells ? cell : build->cells + 1;
}

// A chunk fills in the cells that start among its keys.
static void index_cells(const Build *build, const GridChunk *chunk) {
    uint32_t *first = build->grid->first;
    const uint64_t *keys = build->grid->spare.key;
    size_t low = first_cell_from(build, chunk->low_key), high = first_cell_from(build, chunk[1].low_key);
    uint32_t next = (uint32_t)chunk[1].first_rank;
    memset(first + low, 0xff, (high - low) * sizeof *first);
    for (size_t rank = next, start = chunk->first_rank; rank-- > start && keys[rank] >> 32 >= low;)
        first[keys[rank] >> 32] = (uint32_t)rank;
    for (size_t cell = high; cell-- > low;) first[cell] = next = first[cell] < next ? first[cell] : next;
}

static void merge_chunk(void *context, size_t index, int worker) {
    (void)worker;
    const Build *build = context;
    const GridChunk *chunk = &build->grid->chunks.items[index];
    merge_keys(build->grid, index);
    copy_motion(build, chunk->first_rank, chunk[1].first_rank);
    index_cells(build, chunk);
}

static void start_chunks(Grid *grid, size_t rows) {
    if (rows < grid->rows) grid->rows = 0; // the world was emptied
    for (; grid->rows < rows; grid->rows++) {
        grid->sorted.key[grid->rows] = NO_KEY;
        grid->sorted.row[grid->rows] = (uint32_t)grid->rows;
    }
    grid->chunks.count = rows == 0 ? 1 : (rows + CHUNK_RANKS - 1) / CHUNK_RANKS;
    for (size_t i = 0; i < grid->chunks.count; i++)
        grid->chunks.items[i].low_key = i ? grid->sorted.key[i * CHUNK_RANKS] : 0;
}

static void pad_copies(Grid *grid) {
    memset(grid->planar + grid->rows, 0, LANES * sizeof(Planar));
    memset(grid->depth + grid->rows, 0, LANES * sizeof(Depth));
    float *columns[] = {grid->xs, grid->ys, grid->zs};
    for (size_t i = 0; i < COUNT_OF(columns); i++) memset(columns[i] + grid->rows, 0, LANE_BLOCK * sizeof(float));
}

bool grid_build(Grid *grid, const Agents *agents, const Space *space, float strip, Pool *pool) {
    lay_out(grid, space, strip, agents);
    if (!reserve(grid, agents->sheet.rows)) return false;
    Build build = {grid, agents, space_is_3d(space), (uint32_t)cell_count(grid)};
    start_chunks(grid, agents->sheet.rows);
    pool_run(pool, grid->chunks.count, split_chunk, &build);
    share_out(grid, sort_movers(&build));
    pool_run(pool, grid->chunks.count, merge_chunk, &build);
    swap_sorted(&grid->sorted, &grid->spare);
    grid->count = grid->first[build.cells];
    pad_copies(grid);
    return true;
}
