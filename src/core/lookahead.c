#include "core/lookahead.h"

#include "core/world.h"

// Far enough to pass the next strip, whose agents are neighbours and whose rows are mixed in with this one's.
enum { RANKS_AHEAD = 4 * LANES, AGENTS_THAT_FIT_A_CACHE = 8192 };

static void add(Lookahead *ahead, const void *array, size_t count, size_t size) {
    if (!array || ahead->count == LOOKAHEAD_STRETCHES) return;
    ahead->stretches[ahead->count].next = (const char *)array + (size_t)(ahead->from * (double)count) * size;
    ahead->stretches[ahead->count++].end = (const char *)array + (size_t)(ahead->to * (double)count) * size;
}

#define ADD(ahead, array, count) add(ahead, array, count, sizeof *(array))

void lookahead_start(Lookahead *ahead, const World *world, size_t place, int count) {
    const Grid *grid = &world->grid;
    const Agents *agents = &world->agents;
    size_t first = place + RANKS_AHEAD, end = first + (size_t)count, rows = grid->count;
    ahead->count = 0;
    ahead->from = ahead->to = 0;
    if (rows < AGENTS_THAT_FIT_A_CACHE || end > rows) return;
    ahead->from = (double)first / (double)rows, ahead->to = (double)end / (double)rows;
    ADD(ahead, grid->xs, rows), ADD(ahead, grid->ys, rows), ADD(ahead, grid->planar, rows);
    ADD(ahead, grid->sorted.row, rows);
    ADD(ahead, grid->first, (size_t)grid->x.cells * grid->y.cells * grid->z.cells);
    ADD(ahead, agents->held_count, rows);
    for (int position = 0; position < agents->held_count[grid->sorted.row[lineup_rank(&world->lineup, place)]];
         position++)
        ADD(ahead, agents->held[position], rows);
    ADD(ahead, agents->other.planar, rows), ADD(ahead, agents->other.turn, rows);
    if (space_is_3d(&world->space))
        ADD(ahead, grid->zs, rows), ADD(ahead, grid->depth, rows), ADD(ahead, agents->other.depth, rows);
}

void lookahead_add_role(Lookahead *ahead, const Role *role) {
    if (ahead->to == 0) return;
    ADD(ahead, role->results, role->holders);
    for (const Column *column = role->sheet.columns.items, *end = ARRAY_END(role->sheet.columns); column < end;
         column++)
        ADD(ahead, column->cells, role->holders), ADD(ahead, column->pending, role->holders);
}
