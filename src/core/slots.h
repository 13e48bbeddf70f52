// A batch's neighbours, slot by slot: every lane's first, then every lane's second. The lanes are put in order of how
// many they have, so those with one in a slot are always the first so many.
#ifndef DROVE_CORE_SLOTS_H
#define DROVE_CORE_SLOTS_H

#include "core/lookahead.h"
#include "core/search.h"

enum { RANKED_SLOTS = 4 };

// A slot's columns lie one after another, each as long as its lanes' whole blocks. 2D has only the first four.
typedef enum SlotColumn { SLOT_X, SLOT_Y, SLOT_VX, SLOT_VY, SLOT_Z, SLOT_VZ, SLOT_COLUMNS } SlotColumn;

// What a gather can give beside the offsets. It gives whatever was lately asked for, so that one pass serves all of a
// batch's behaviours.
enum { GATHER_VELOCITIES = 1, GATHER_TOTALS = 2 };

typedef struct Slots {
    LANE_ARRAY(uint32_t, order); // the search's lane at each place
    LANE_ARRAY(float, pos[3]);
    LANE_ARRAY(uint32_t, ranks[RANKED_SLOTS]); // the neighbours', in the slots from `first_ranked`
    LANE_ARRAY(float, totals[SLOT_COLUMNS]);   // each column summed in order, over the slots before `totalled`
    const uint32_t *lists[LANES]; // of ranks. A lane may be read past its end, as far as any in its block goes
    ARRAY(uint32_t) live;         // how many lanes have a neighbour in each slot, and then a 0
    size_t first_ranked, totalled;

    // The columns of slots [first, end).
    size_t first, end;
    float *columns;
    size_t capacity;
    bool has_velocities;

    float reach;                            // no neighbour is farther
    unsigned searches, asked, asked_before; // GATHER_ flags, in this stretch of searches and the last
} Slots;

static inline size_t slot_stride(size_t live) { return (live + LANE_BLOCK - 1) / LANE_BLOCK * LANE_BLOCK; }

// The spare block staggers the slots, so that they do not all compete for the same cache sets.
static inline size_t slot_size(bool is_3d, size_t stride) {
    return (is_3d ? SLOT_COLUMNS : SLOT_Z) * stride + LANE_BLOCK;
}

static inline size_t slots_count(const Slots *slots) { return slots->live.count - 1; }

static inline void slots_free(Slots *slots, const Allocator *allocator) {
    ARRAY_FREE(allocator, slots->live);
    memory_free_aligned(allocator, slots->columns);
}

// They return false when memory ran out.
typedef struct SlotCode {
    bool (*order)(Slots *slots, LaneSearch *search, const Grid *grid, const Space *space);
    // Fills the columns from slot `first`, for as many as are worth keeping at once. Add to `asked` first.
    bool (*gather)(Slots *slots, const Grid *grid, const Space *space, size_t first, Lookahead *ahead);
    const uint32_t *(*ranks)(Slots *slots, size_t slot); // by place; it cannot fail
} SlotCode;

WIDE_DECLARE(SlotCode, SLOT_CODE);

#endif
