// Puts the stragglers in id order, and has each one's memory ready when its turn comes.
#include <string.h>

#include "core/batch.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

bool stragglers_sort(Stragglers *stragglers, const World *world) {
    size_t count = stragglers->agents.count;
    if (!ARRAY_RESERVE(world->allocator, stragglers->agents, 2 * count)) return false;
    Straggler *from = stragglers->agents.items, *to = from + count;
    for (int shift = 0; shift < 32 && world->agents.last_id >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++) starts[(from[i].id >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++) to[starts[(from[i].id >> shift) % DIGITS]++] = from[i];
        Straggler *sorted = to;
        to = from, from = sorted;
    }
    if (from != stragglers->agents.items) memcpy(to, from, count * sizeof *from);
    return true;
}

// Id order is no order in memory, so each straggler would wait for some forty cache lines in turn. They are fetched
// while earlier ones run, in stages, since each stage's addresses come from the one before.
#define FETCH __builtin_prefetch

// GCC takes a function that only prefetches to do nothing, and drops its calls.
#define STAGE static inline __attribute__((always_inline)) void

enum { MOST_HOLDINGS_FETCHED = 8, PLANARS_A_LINE = 4 };

static uint32_t holdings_to_fetch(const Agents *agents, uint32_t held) {
    held = held < agents->held_columns ? held : agents->held_columns;
    return held < MOST_HOLDINGS_FETCHED ? held : MOST_HOLDINGS_FETCHED;
}

// Where the rank's cell starts, or the cell beside it in the strip before or after; NULL past the table's ends.
static const uint32_t *cell_start(const Grid *grid, uint32_t rank, int strip) {
    int64_t cell = (int64_t)(grid->sorted.key[rank] >> 32) + (int64_t)strip * grid->x.cells;
    return cell >= 0 && cell < (int64_t)grid->x.cells * grid->y.cells * grid->z.cells ? &grid->first[cell] : NULL;
}

STAGE fetch_by_rank(const World *world, const Straggler *straggler, const Result *results) {
    FETCH(&world->grid.sorted.row[straggler->rank]);
    FETCH(&world->grid.sorted.key[straggler->rank]);
    FETCH(&results[straggler->results]);
    FETCH((const char *)&results[straggler->results] + LOOKAHEAD_LINE);
}

STAGE fetch_by_row(const World *world, const Straggler *straggler) {
    const Agents *agents = &world->agents;
    uint32_t row = world->grid.sorted.row[straggler->rank];
    FETCH(&agents->held_count[row]);
    FETCH(&agents->id[row]);
    FETCH(&agents->flags[row]);
    FETCH(&agents->now.planar[row]);
    FETCH(&agents->now.depth[row]);
    for (uint32_t i = 0; i < holdings_to_fetch(agents, MAX_HELD); i++) FETCH(&agents->held[i][row]);
    for (int strip = -1; strip <= 1; strip++) FETCH(cell_start(&world->grid, straggler->rank, strip));
}

STAGE fetch_instances(const World *world, const StepHost *host, const Straggler *straggler, const Result *results) {
    const Agents *agents = &world->agents;
    uint32_t row = world->grid.sorted.row[straggler->rank];
    for (uint32_t i = 0; host->expect_one && i < holdings_to_fetch(agents, agents->held_count[row]); i++)
        if (results[straggler->results + i].flags & PROGRESS_WAITING)
            host->expect_one(world->roles.all.items[agents->held[i][row].role], agents->held[i][row].instance);
}

// Rows are roughly in rank order.
STAGE fetch_neighbours(const World *world, const Straggler *straggler) {
    const Grid *grid = &world->grid;
    for (int strip = -1; strip <= 1; strip++) {
        const uint32_t *start = cell_start(grid, straggler->rank, strip);
        if (!start || *start < PLANARS_A_LINE || *start + PLANARS_A_LINE >= grid->count) continue;
        for (uint32_t rank = *start - PLANARS_A_LINE; rank <= *start + PLANARS_A_LINE; rank += PLANARS_A_LINE) {
            FETCH(&grid->xs[rank]);
            FETCH(&grid->ys[rank]);
            FETCH(&grid->planar[rank]);
            FETCH(&grid->sorted.row[rank]);
            FETCH(&grid->sorted.key[rank]);
            FETCH(&world->agents.now.planar[rank]);
        }
    }
}

void stragglers_fetch_after(const World *world, const StepHost *host, const Stragglers *stragglers, size_t running) {
    const Straggler *one = &stragglers->agents.items[running];
    size_t left = stragglers->agents.count - running;
    if (left > 3) fetch_by_rank(world, one + 3, stragglers->results.items);
    if (left > 2) fetch_by_row(world, one + 2);
    if (left > 1) fetch_instances(world, host, one + 1, stragglers->results.items);
    if (left > 1) fetch_neighbours(world, one + 1);
}
