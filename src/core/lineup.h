// The order in which a step takes the agents. A batch is quickest when all its lanes hold the same roles, so where
// stacks are mixed, each stretch of ranks is sorted by stack. No result depends on who shares a batch.
#ifndef DROVE_CORE_LINEUP_H
#define DROVE_CORE_LINEUP_H

#include <stdint.h>

#include "core/memory.h"
#include "core/wide.h"

typedef struct World World;

typedef struct Lineup {
    bool by_stack; // otherwise it is rank order, and the arrays are not in use
    uint32_t *rank;
    uint16_t *stack; // a digest of the roles, in the same order as `rank`
    size_t capacity;
} Lineup;

// For the grid as it is now. False when memory ran out.
bool lineup_arrange(Lineup *lineup, const World *world);
void lineup_free(Lineup *lineup, const Allocator *allocator);

static inline uint32_t lineup_rank(const Lineup *lineup, size_t place) {
    return lineup->by_stack ? lineup->rank[place] : (uint32_t)place;
}

// Writes the ranks of the batch that starts at place `first` and stops by `end`. Returns how many there are.
int lineup_take(const Lineup *lineup, size_t first, size_t end, uint32_t ranks[LANES]);

#endif
