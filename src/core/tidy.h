// Moves the rows of the agents and their instances into the lineup's order, so that those of a batch are near in
// memory.
#ifndef DROVE_CORE_TIDY_H
#define DROVE_CORE_TIDY_H

#include "core/memory.h"

#include <stdint.h>

typedef struct World World;

// Kept from one time to the next, so that a steady step allocates nothing.
typedef struct Tidy {
    ARRAY(uint32_t) order; // the agents' old rows; then for each role in turn, its instances' old rows
    ARRAY(size_t) starts;  // by role: where its instances start in `order`
    ARRAY(uint32_t) next;  // by piece of the rows, then by role: the number that its next instance gets
    ARRAY(char) scratch;
} Tidy;

// The grid and the lineup must have just been built. This changes only speed, so it gives up quietly when memory is
// short.
void tidy_rows(World *world);
void tidy_free(Tidy *tidy, const Allocator *allocator);

#endif
