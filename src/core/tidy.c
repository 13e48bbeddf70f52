#include "core/tidy.h"

#include <string.h>

#include "core/world.h"

// Each thread takes one piece of the rows. Their counters are at least a cache line apart.
enum { COUNTERS_A_LINE = 16 };

static size_t piece_count(const World *world) { return (size_t)pool_threads(world->pool); }
static size_t piece_start(const World *world, size_t items, size_t piece) { return items * piece / piece_count(world); }
static size_t counters_a_piece(const World *world) { return world->roles.all.count + COUNTERS_A_LINE; }

static uint32_t *counters_of(const World *world, size_t piece) {
    return world->tidy.next.items + piece * counters_a_piece(world);
}

// The grid gets the new rows, and until the roster has them too, its ranks still go by the old.
static void renumber_ranks(void *context, size_t piece, int worker) {
    (void)worker;
    const World *world = context;
    uint32_t *rows = world->grid.sorted.row, *order = world->tidy.order.items;
    size_t count = world->grid.count, end = piece_start(world, count, piece + 1);
    for (size_t place = piece_start(world, count, piece); place < end; place++) {
        uint32_t rank = lineup_rank(&world->lineup, place);
        order[place] = rows[rank];
        rows[rank] = (uint32_t)place;
    }
}

static void rank_new_rows(void *context, size_t piece, int worker) {
    (void)worker;
    const World *world = context;
    size_t count = world->grid.count, end = piece_start(world, count, piece + 1);
    for (size_t row = piece_start(world, count, piece); row < end; row++)
        world->grid.rank[row] = lineup_rank(&world->lineup, row);
}

static void renumber_roster(void *context, size_t piece, int worker) {
    (void)worker;
    const World *world = context;
    RosterEntry *roster = world->agents.roster.items;
    size_t count = world->agents.roster.count, end = piece_start(world, count, piece + 1);
    for (size_t i = piece_start(world, count, piece); i < end; i++)
        if (roster[i].row != NO_ROW) roster[i].row = world->grid.sorted.row[world->grid.rank[roster[i].row]];
}

// An instance's number is how many come before it, so each piece's are counted for the next.
static void count_instances(void *context, size_t piece, int worker) {
    (void)worker;
    const World *world = context;
    const Agents *agents = &world->agents;
    uint32_t *counts = counters_of(world, piece + 1);
    size_t end = piece_start(world, agents->sheet.rows, piece + 1);
    for (size_t row = piece_start(world, agents->sheet.rows, piece); row < end; row++)
        for (int position = 0; position < agents->held_count[row]; position++)
            counts[agents->held[position][row].role]++;
}

static void renumber_instances(void *context, size_t piece, int worker) {
    (void)worker;
    const World *world = context;
    const Agents *agents = &world->agents;
    const size_t *starts = world->tidy.starts.items;
    uint32_t *next = counters_of(world, piece), *order = world->tidy.order.items;
    size_t end = piece_start(world, agents->sheet.rows, piece + 1);
    for (size_t row = piece_start(world, agents->sheet.rows, piece); row < end; row++)
        for (int position = 0, count = agents->held_count[row]; position < count; position++) {
            Holding *holding = &agents->held[position][row];
            uint32_t number = next[holding->role]++;
            order[starts[holding->role] + number] = holding->instance;
            holding->instance = number;
        }
}

static void reorder_instances(World *world) {
    Tidy *tidy = &world->tidy;
    size_t pieces = piece_count(world), counters = counters_a_piece(world);
    memset(tidy->next.items, 0, pieces * counters * sizeof *tidy->next.items);
    pool_run(world->pool, pieces - 1, count_instances, world);
    for (size_t i = counters; i < pieces * counters; i++) tidy->next.items[i] += tidy->next.items[i - counters];
    pool_run(world->pool, pieces, renumber_instances, world);
    for (size_t i = 0; i < world->roles.all.count; i++) {
        Role *role = world->roles.all.items[i];
        if (role)
            sheet_reorder(&role->sheet, tidy->order.items + tidy->starts.items[i], role->holders, tidy->scratch.items,
                          world->pool);
    }
}

static bool make_room(World *world) {
    const Allocator *allocator = world->allocator;
    Tidy *tidy = &world->tidy;
    size_t roles = world->roles.all.count, instances = 0;
    if (!ARRAY_RESERVE(allocator, tidy->starts, roles)) return false;
    for (size_t i = 0; i < roles; i++) {
        tidy->starts.items[i] = instances;
        if (world->roles.all.items[i]) instances += world->roles.all.items[i]->holders;
    }
    return ARRAY_RESERVE(allocator, tidy->order, (instances > world->grid.count ? instances : world->grid.count) + 1) &&
           ARRAY_RESERVE(allocator, tidy->next, piece_count(world) * counters_a_piece(world)) &&
           ARRAY_RESERVE(allocator, tidy->scratch, world->grid.count * SHEET_ITEM_SIZE + 1);
}

void tidy_rows(World *world) {
    Grid *grid = &world->grid;
    if (!make_room(world)) return;
    pool_run(world->pool, piece_count(world), renumber_ranks, world);
    pool_run(world->pool, piece_count(world), renumber_roster, world);
    pool_run(world->pool, piece_count(world), rank_new_rows, world);
    grid->rows = grid->count;
    sheet_reorder(&world->agents.sheet, world->tidy.order.items, grid->count, world->tidy.scratch.items, world->pool);
    reorder_instances(world);
}

void tidy_free(Tidy *tidy, const Allocator *allocator) {
    ARRAY_FREE(allocator, tidy->order);
    ARRAY_FREE(allocator, tidy->starts);
    ARRAY_FREE(allocator, tidy->next);
    ARRAY_FREE(allocator, tidy->scratch);
}
