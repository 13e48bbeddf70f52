// The distance tests of a search, a vector of candidates at a time.
#include "core/search.h"
#include "core/simd.h"

typedef struct Probe {
    Vec pos;
    float radius2;
    uint32_t skip;
} Probe;

// A bit for each of the block of ranks from `first` that is in range. `wrap` is the world's size when some candidate
// may be nearer across an edge, else NULL.
HOT unsigned test_block(const Grid *grid, Probe probe, size_t first, bool is_3d, const Vec *wrap) {
    unsigned bits = 0;
#pragma GCC unroll 4
    for (size_t part = 0; part < LANE_BLOCK; part += WIDTH) {
        // The sign of a difference does not show in its square, and this way round the load is part of the subtraction.
        Floats dx = probe.pos.x - floats_load(grid->xs + first + part);
        Floats dy = probe.pos.y - floats_load(grid->ys + first + part);
        if (wrap) dx = floats_wrap_distance(dx, wrap->x), dy = floats_wrap_distance(dy, wrap->y);
        Floats distance2 = dx * dx + dy * dy;
        if (is_3d) {
            Floats dz = probe.pos.z - floats_load(grid->zs + first + part);
            if (wrap) dz = floats_wrap_distance(dz, wrap->z);
            distance2 += dz * dz;
        }
        bits |= floats_at_most(distance2, probe.radius2) << part;
    }
    return bits;
}

// Leaves out those from `end` on, and `skip`.
HOT unsigned trim_block(unsigned bits, uint32_t first, uint32_t end, uint32_t skip) {
    uint32_t left = end - first < LANE_BLOCK ? end - first : LANE_BLOCK,
             own = skip - first < LANE_BLOCK ? skip - first : LANE_BLOCK;
    return bits & ((1u << left) - 1) & ~(1u << own);
}

HOT uint32_t *scan(const Grid *grid, Probe probe, uint32_t first, uint32_t end, bool is_3d, const Vec *wrap,
                   uint32_t *out) {
    for (; first < end; first += LANE_BLOCK)
        out = append_set_bits(out, trim_block(test_block(grid, probe, first, is_3d, wrap), first, end, probe.skip),
                              first);
    return out;
}

// ---- Any query ----

// The cells that a query touches on one axis: one or two runs of the table, in rising order.
typedef struct Runs {
    int count;
    int32_t first[2], end[2];
} Runs;

HOT Runs runs_on(const GridAxis *axis, float coordinate, float reach) {
    int32_t low = grid_unwrapped_cell(axis, coordinate - reach), high = grid_unwrapped_cell(axis, coordinate + reach);
    if (high - low + 1 >= axis->cells) return (Runs){1, {0}, {axis->cells}};
    int32_t first = grid_wrap_cell(axis, low), end = first + high - low + 1;
    if (end <= axis->cells) return (Runs){1, {first}, {end}};
    return (Runs){2, {0, first}, {end - axis->cells, axis->cells}};
}

// Room for every rank in these strips has been made.
HOT uint32_t *scan_strips(const Grid *grid, Probe probe, const Runs *xs, const uint32_t *cells, const uint32_t *end,
                          bool is_3d, const Vec *wrap, uint32_t *out) {
    for (; cells < end; cells += grid->x.cells)
        for (int run = 0; run < xs->count; run++)
            out = scan(grid, probe, cells[xs->first[run]], cells[xs->end[run]], is_3d, wrap, out);
    return out;
}

HOT bool scan_around(const Grid *shared, Vec pos, float radius, uint32_t skip, bool is_3d, const Vec *wrap,
                     RankList *ranks) {
    const Grid grid = {.x = shared->x, .xs = shared->xs, .ys = shared->ys, .zs = shared->zs}; // no store can alias it
    const Vec size = wrap ? *wrap : (Vec){0, 0, 0};
    Probe probe = {pos, radius * radius, skip};
    Runs xs = runs_on(&shared->x, pos.x, search_reach(radius, pos.x, size.x));
    Runs ys = runs_on(&shared->y, pos.y, search_reach(radius, pos.y, size.y));
    Runs zs = is_3d ? runs_on(&shared->z, pos.z, search_reach(radius, pos.z, size.z)) : (Runs){1, {0}, {1}};
    size_t across = (size_t)grid.x.cells;
    for (int z_run = 0; z_run < zs.count; z_run++)
        for (int32_t z = zs.first[z_run]; z < zs.end[z_run]; z++)
            for (int y_run = 0; y_run < ys.count; y_run++) {
                const uint32_t *layer = shared->first + (size_t)z * (size_t)shared->y.cells * across;
                const uint32_t *cells = layer + (size_t)ys.first[y_run] * across;
                const uint32_t *end = layer + (size_t)ys.end[y_run] * across;
                if (!ARRAY_RESERVE(shared->allocator, *ranks, ranks->count + (*end - *cells) + LANE_BLOCK))
                    return false;
                uint32_t *out = ranks->items + ranks->count;
                out = scan_strips(&grid, probe, &xs, cells, end, is_3d, wrap ? &size : NULL, out);
                ranks->count = (size_t)(out - ranks->items);
            }
    return true;
}

static bool around(const Grid *grid, const Space *space, Vec pos, float radius, uint32_t skip, RankList *ranks) {
    const Vec *size = &space->size;
    if (space->edges == EDGES_WRAP)
        return space_is_3d(space) ? scan_around(grid, pos, radius, skip, true, size, ranks)
                                  : scan_around(grid, pos, radius, skip, false, size, ranks);
    return space_is_3d(space) ? scan_around(grid, pos, radius, skip, true, NULL, ranks)
                              : scan_around(grid, pos, radius, skip, false, NULL, ranks);
}

// ---- A batch of queries ----

// A lane that crosses more strips or layers is awkward, so there is a bound on how many runs it has.
enum { MOST_ACROSS = 8, MOST_RUNS = MOST_ACROSS * MOST_ACROSS, MOST_TESTS = 1024 };

// Most queries touch one run of cells on each axis and no wrapped edge. Those are worked out for all lanes at once.
typedef struct Plan {
    LANE_ARRAY(int32_t, cell);               // the first
    LANE_ARRAY(int32_t, cells[3]);           // along each axis
    _Alignas(64) int32_t awkward[LANES + 1]; // as is the one after the last
} Plan;

static void plan_axis(const GridAxis *grid_axis, float wrap_size, bool steady_count, const LaneSearch *search,
                      int index, Plan *plan) {
    const GridAxis axis = *grid_axis;
    float cells = (float)axis.cells, period = 1 / cells, slack = steady_count ? 2 * axis.scale : 0,
          fewest = steady_count ? 2 : 1;
    float least = wrap_size > 0 ? 0 : -INFINITY, most = wrap_size > 0 ? wrap_size : INFINITY;
    float longest = index == 0 ? cells : MOST_ACROSS;
    const float *positions = search->pos[index];
    int32_t *counts = plan->cells[index];
    // In floats, which hold a cell's number exactly unless it is far out; and then the lane is awkward.
    EACH_LANE (i, search->count) {
        float radius = search->radius[i], pos = positions[i], reach = search_reach(radius, pos, wrap_size);
        float low = floorf((pos - reach) * axis.scale), count = floorf((pos + reach) * axis.scale) - low + 1;
        // One strip too many costs less than a loop whose length the CPU cannot guess.
        float usual = floorf(radius * slack) + fewest, first = low - floorf(low * period) * cells;
        usual = usual < cells - first ? usual : cells - first;
        count = count < usual ? usual : count;
        int32_t plain = (fabsf(low) < 0x1p22f) & (first >= 0) & (count >= 1) & (count <= cells - first) &
                        (count <= longest) & (pos - reach > least) & (pos + reach < most) & (reach * 2 < most) &
                        (radius >= 0);
        plan->cell[i] = plan->cell[i] * axis.cells + (int32_t)(plain ? first : period);
        counts[i] = (int32_t)(plain ? count : period);
        plan->awkward[i] |= !plain;
    }
}

static void read_positions(const Grid *grid, LaneSearch *search, bool is_3d) {
    const float *axes[] = {grid->xs, grid->ys, grid->zs};
    bool in_a_row = lanes_count_up(search->asker, search->count);
    for (int axis = 0; axis < (is_3d ? 3 : 2); axis++) {
        const float *from = axes[axis], *first = from + search->asker[0];
        float *to = search->pos[axis];
        if (in_a_row)
            EACH_LANE (i, search->count) to[i] = first[i];
        else
            for (int i = 0; i < search->count; i++) to[i] = from[search->asker[i]];
    }
}

static void make_plan(const Grid *grid, const Space *space, LaneSearch *search, Plan *plan) {
    bool is_3d = space_is_3d(space);
    if (search->asker[0] != NO_ROW) read_positions(grid, search, is_3d);
    EACH_LANE (i, search->count) plan->cell[i] = plan->awkward[i] = 0;
    Vec size = space->edges == EDGES_WRAP ? space->size : (Vec){0, 0, 0};
    if (is_3d) plan_axis(&grid->z, size.z, false, search, 2, plan);
    plan_axis(&grid->y, size.y, !is_3d, search, 1, plan);
    plan_axis(&grid->x, size.x, false, search, 0, plan);
    plan->awkward[search->count] = true;
}

// The blocks of candidates that some lanes have tested. They are listed afterwards, in a loop of their own, because one
// that did both would spend its time waiting for each test's answer.
typedef struct Tests {
    _Alignas(64) uint32_t first[MOST_TESTS], end[MOST_TESTS], skip[MOST_TESTS], bits[MOST_TESTS];
    uint32_t listed[MOST_TESTS + 1]; // before each
    uint32_t of_lane[LANES + 1];     // its first
} Tests;

HOT void add_test(const Grid *grid, Probe probe, size_t first, size_t end, bool is_3d, Tests *tests, size_t place) {
    tests->first[place] = (uint32_t)first;
    tests->end[place] = (uint32_t)end;
    tests->skip[place] = probe.skip;
    tests->bits[place] = test_block(grid, probe, first, is_3d, NULL);
}

// A typical query in 2D crosses three strips, with a block or less in each. That takes no loop. False for any other.
HOT bool test_three_strips(const Grid *grid, Probe probe, const uint32_t *cell, size_t wide, Tests *tests,
                           size_t count) {
    const uint32_t *second = cell + grid->x.cells, *third = second + grid->x.cells;
    if ((cell[wide] - cell[0] > LANE_BLOCK) || (second[wide] - second[0] > LANE_BLOCK) ||
        (third[wide] - third[0] > LANE_BLOCK))
        return false;
    const uint32_t firsts[] = {cell[0], second[0], third[0]}, ends[] = {cell[wide], second[wide], third[wide]};
#pragma GCC unroll 3
    for (size_t strip = 0; strip < 3; strip++)
        add_test(grid, probe, firsts[strip], ends[strip], false, tests, count + strip);
    return true;
}

// A typical run fits one block, so the CPU seldom has a loop's length to guess. Returns the new count of tests, or 0
// when they do not fit.
HOT size_t test_lane(const Grid *grid, const Plan *plan, const LaneSearch *search, long lane, bool is_3d, Tests *tests,
                     size_t count) {
    float radius = search->radius[lane];
    Probe probe = {{search->pos[0][lane], search->pos[1][lane], is_3d ? search->pos[2][lane] : 0},
                   radius * radius,
                   search->asker[lane]};
    size_t across = (size_t)grid->x.cells, wide = (uint32_t)plan->cells[0][lane];
    const uint32_t *layer = grid->first + (uint32_t)plan->cell[lane];
    if (__builtin_expect(
            !is_3d && plan->cells[1][lane] == 3 && test_three_strips(grid, probe, layer, wide, tests, count), !is_3d))
        return count + 3;
    int32_t layers = is_3d ? plan->cells[2][lane] : 1;
    do {
        const uint32_t *cell = layer;
        int32_t strips = plan->cells[1][lane];
        do {
            for (size_t first = cell[0], end = cell[wide];; first += LANE_BLOCK) {
                add_test(grid, probe, first, end, is_3d, tests, count++);
                if (__builtin_expect(first + LANE_BLOCK >= end, true)) break;
                if (count >= MOST_TESTS - MOST_RUNS) return 0;
            }
            cell += across;
        } while (--strips > 0);
        layer += across * (size_t)grid->y.cells;
    } while (--layers > 0);
    return count;
}

// Goes on from `lane` to the first that is awkward or does not fit, and returns that one.
HOT long test_lanes(const Grid *shared, const Plan *plan, const LaneSearch *search, long lane, bool is_3d,
                    Tests *tests) {
    const Grid grid = {.x = shared->x,
                       .y = shared->y,
                       .first = shared->first,
                       .xs = shared->xs,
                       .ys = shared->ys,
                       .zs = shared->zs}; // no store can alias it
    for (size_t count = 0;; lane++) {
        tests->of_lane[lane] = (uint32_t)count;
        if (plan->awkward[lane] || count >= MOST_TESTS - MOST_RUNS) {
            if (lane < search->count && search->radius[lane] < 0) continue; // it asks nothing
            return lane;
        }
        if (!(count = test_lane(&grid, plan, search, lane, is_3d, tests, count))) return lane;
    }
}

#define APART static __attribute__((noinline)) // so that its loop has all the registers

APART long test_2d(const Grid *grid, const Plan *plan, const LaneSearch *search, long lane, Tests *tests) {
    return test_lanes(grid, plan, search, lane, false, tests);
}

APART long test_3d(const Grid *grid, const Plan *plan, const LaneSearch *search, long lane, Tests *tests) {
    return test_lanes(grid, plan, search, lane, true, tests);
}

APART bool list_lanes(const Grid *grid, Tests *tests, long first_lane, long end_lane, LaneSearch *search) {
    RankList *ranks = &search->ranks;
    size_t count = tests->of_lane[end_lane], before = ranks->count, listed = 0;
    if (!ARRAY_RESERVE(grid->allocator, *ranks, before + (count + 1) * LANE_BLOCK)) return false;
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        tests->bits[i] = trim_block(tests->bits[i], tests->first[i], tests->end[i], tests->skip[i]);
    uint32_t *out = ranks->items + before;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        tests->listed[i] = (uint32_t)listed;
        listed = (size_t)(append_set_bits(out + listed, tests->bits[i], tests->first[i]) - out);
    }
    tests->listed[count] = (uint32_t)listed;
    uint32_t start = 0;
#pragma GCC unroll 2
    for (long lane = first_lane; lane < end_lane; lane++) {
        uint32_t end = tests->listed[tests->of_lane[lane + 1]];
        search->start[lane] = before + start;
        search->found[lane] = end - start;
        start = end;
    }
    ranks->count += listed;
    return true;
}

static bool search_lane(const Grid *grid, const Space *space, LaneSearch *search, long lane) {
    RankList *ranks = &search->ranks;
    Vec pos = {search->pos[0][lane], search->pos[1][lane], space_is_3d(space) ? search->pos[2][lane] : 0};
    search->start[lane] = ranks->count;
    bool ok = around(grid, space, pos, search->radius[lane], search->asker[lane], ranks);
    search->found[lane] = (uint32_t)(ranks->count - search->start[lane]);
    return ok;
}

static bool lanes(const Grid *grid, const Space *space, LaneSearch *search) {
    Plan plan;
    Tests tests;
    make_plan(grid, space, search, &plan);
    search->ranks.count = 0;
    for (long lane = 0, end; lane < search->count; lane = end) {
        end = (space_is_3d(space) ? test_3d : test_2d)(grid, &plan, search, lane, &tests);
        if (!(end > lane ? list_lanes(grid, &tests, lane, end, search) : search_lane(grid, space, search, end++)))
            return false;
    }
    return true;
}

const SearchCode WIDE(SEARCH_CODE) = {around, lanes};
