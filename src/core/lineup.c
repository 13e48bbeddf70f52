#include "core/lineup.h"

#include <string.h>

#include "core/world.h"

enum {
    // A longer stretch fills batches with rarer stacks, but its agents and their neighbours must stay in the cache.
    STRETCH_RANKS = 8192,
    STACKS = 2048,
    FEWEST_ALONE = 32,     // fewer lanes than this share their batch with the next stack
    AGENTS_A_MISFIT = 512, // rarer misfits slow too few batches to pay for sorting
};

typedef struct Arranging {
    Lineup *lineup;
    const World *world;
} Arranging;

// A misfit holds a role that most do not, or lacks one that most hold.
static bool stacks_are_mixed(const World *world) {
    size_t misfits = 0, agents = world->grid.count;
    for (size_t i = 0; i < world->roles.all.count; i++) {
        size_t holders = world->roles.all.items[i] ? world->roles.all.items[i]->holders : 0;
        misfits += holders < agents / 2 ? holders : agents - holders;
    }
    return agents > FEWEST_ALONE && misfits * AGENTS_A_MISFIT > agents;
}

static uint16_t stack_of(const Agents *agents, uint32_t row) {
    if (agents->stack[row]) return agents->stack[row];
    uint32_t digest = 0;
    for (int position = 0, count = agents->held_count[row]; position < count; position++)
        digest = ((digest ^ digest >> 15) + agents->held[position][row].role + 1) * 0x9e3779b1u;
    return agents->stack[row] = (uint16_t)(digest % (STACKS - 1) + 1);
}

static void sort_stretch(void *context, size_t stretch, int worker) {
    (void)worker;
    const Lineup lineup = *((Arranging *)context)->lineup;
    const World *world = ((Arranging *)context)->world;
    size_t first = stretch * STRETCH_RANKS, left = world->grid.count - first;
    size_t end = first + (left < STRETCH_RANKS ? left : STRETCH_RANKS);
    uint16_t starts[STACKS] = {0};
    uint16_t stacks[STRETCH_RANKS];
    for (size_t rank = first; rank < end; rank++)
        starts[stacks[rank - first] = stack_of(&world->agents, world->grid.sorted.row[rank])]++;
    for (size_t stack = 0, before = 0; stack < COUNT_OF(starts); stack++) {
        size_t count = starts[stack];
        starts[stack] = (uint16_t)before;
        before += count;
    }
    for (size_t rank = first; rank < end; rank++) {
        uint16_t stack = stacks[rank - first];
        size_t place = first + starts[stack]++;
        lineup.rank[place] = (uint32_t)rank;
        lineup.stack[place] = stack;
    }
}

static bool reserve(Lineup *lineup, const Allocator *allocator, size_t count) {
    if (count <= lineup->capacity) return true;
    size_t capacity = count + count / 4;
    bool ok = memory_resize(allocator, &lineup->rank, capacity, sizeof *lineup->rank) &&
              memory_resize(allocator, &lineup->stack, capacity, sizeof *lineup->stack);
    if (ok) lineup->capacity = capacity;
    return ok;
}

bool lineup_arrange(Lineup *lineup, const World *world) {
    size_t count = world->grid.count;
    lineup->by_stack = stacks_are_mixed(world);
    if (!lineup->by_stack) return true;
    if (!reserve(lineup, world->allocator, count)) return false;
    pool_run(world->pool, (count + STRETCH_RANKS - 1) / STRETCH_RANKS, sort_stretch, &(Arranging){lineup, world});
    return true;
}

void lineup_free(Lineup *lineup, const Allocator *allocator) {
    memory_free(allocator, lineup->rank);
    memory_free(allocator, lineup->stack);
}

static size_t length_of_run(const uint16_t *stacks, size_t most) {
    size_t length = 1;
    while (length < most && stacks[length] == stacks[0]) length++;
    return length;
}

// One common stack, or as many rare ones as fit.
static size_t batch_length(const uint16_t *stacks, size_t most) {
    size_t count = length_of_run(stacks, most);
    if (count >= FEWEST_ALONE) return count;
    for (size_t next; count < most && (next = length_of_run(stacks + count, most - count)) < FEWEST_ALONE;)
        count += next;
    return count;
}

int lineup_take(const Lineup *lineup, size_t first, size_t end, uint32_t ranks[LANES]) {
    size_t count = end - first < LANES ? end - first : LANES;
    if (lineup->by_stack) {
        count = batch_length(lineup->stack + first, count);
        memcpy(ranks, lineup->rank + first, count * sizeof *ranks);
    } else {
#pragma omp simd
        for (uint32_t lane = 0; lane < (uint32_t)count; lane++) ranks[lane] = (uint32_t)first + lane;
    }
    return (int)count;
}
