// Orders a batch's lanes by their counts, and turns their lists of neighbours into columns.
#include "core/slots.h"

#include "core/simd.h"

// What is gathered at once: it should stay in the second-level cache for the batch's other behaviours.
enum { MOST_FLOATS = 80 * 1024 };

enum { SEARCHES_A_STRETCH = 32 };

// ---- Ordering ----

HOT void place_lanes(Slots *slots, const LaneSearch *search, const uint32_t *among_equals, bool is_3d) {
    const uint32_t *ranks = search->ranks.items, *with_more = slots->live.items;
#pragma GCC unroll 2
    for (long lane = 0, count = search->count; lane < count; lane++) {
        size_t place = with_more[search->found[lane]] + among_equals[lane];
        slots->order[place] = (uint32_t)lane;
        slots->lists[place] = ranks + search->start[lane];
        slots->pos[0][place] = search->pos[0][lane];
        slots->pos[1][place] = search->pos[1][lane];
        if (is_3d) slots->pos[2][place] = search->pos[2][lane];
    }
}

static float largest_radius(const LaneSearch *search) {
    int32_t most = 0; // floats that are not negative sort as their bits do
    float radius;
#pragma omp simd reduction(max : most)
    for (int i = 0; i < search->count; i++) {
        int32_t bits = (int32_t)bits_of_float(search->radius[i]);
        most = bits > most ? bits : most;
    }
    memcpy(&radius, &most, sizeof radius);
    return radius;
}

// A counting sort. The lanes with more than n neighbours are those that are live in slot n.
static bool order(Slots *slots, LaneSearch *search, const Grid *grid, const Space *space) {
    RankList *ranks = &search->ranks;
    uint32_t most = 0;
    int count = search->count;
#pragma omp simd reduction(max : most)
    for (int i = 0; i < count; i++) most = search->found[i] > most ? search->found[i] : most;
    if (!ARRAY_RESERVE(grid->allocator, *ranks, ranks->count + most + RANKED_SLOTS) ||
        !ARRAY_RESERVE(grid->allocator, slots->live, (size_t)most + 1))
        return false;
    memset(ranks->items + ranks->count, 0, ((size_t)most + RANKED_SLOTS) * sizeof(uint32_t));
    uint32_t *tally = memset(slots->live.items, 0, ((size_t)most + 1) * sizeof *tally), among_equals[LANES];
#pragma GCC unroll 4
    for (long i = 0; i < count; i++) among_equals[i] = tally[search->found[i]]++;
    for (uint32_t found = most + 1, with_more = 0; found-- > 0;) {
        uint32_t equals = tally[found];
        tally[found] = with_more;
        with_more += equals;
    }
    if (space_is_3d(space))
        place_lanes(slots, search, among_equals, true);
    else
        place_lanes(slots, search, among_equals, false);
    for (int i = count; i < whole_blocks(count); i++) slots->lists[i] = ranks->items;
    slots->live.count = (size_t)most + 1;
    slots->reach = largest_radius(search);
    slots->first = slots->end = slots->totalled = 0;
    if (++slots->searches % SEARCHES_A_STRETCH == 0) slots->asked_before = slots->asked, slots->asked = 0;
    slots->first_ranked = SIZE_MAX;
    return true;
}

// ---- Gathering ----

// Takes one vector of lanes through all its slots, so that its lists, positions and totals stay in registers.
HOT void gather_lanes(Slots *slots, const Grid *grid, size_t lane, size_t end, bool is_3d, const Vec *wrap,
                      unsigned extras) {
    const uint32_t *lists[WIDTH];
    Ints places;
#pragma GCC unroll 16
    for (int i = 0; i < WIDTH; i++) lists[i] = slots->lists[lane + (size_t)i], places[i] = i;
    places += (int32_t)lane;
    const Floats x = floats_load(slots->pos[0] + lane), y = floats_load(slots->pos[1] + lane);
    const Floats z = floats_load(slots->pos[2] + lane);
    const float *planar = &grid->planar->x, *depth = &grid->depth->z;
    const uint32_t *live = slots->live.items;
    const Vec size = wrap ? *wrap : (Vec){0, 0, 0};
    const size_t columns = is_3d ? SLOT_COLUMNS : SLOT_Z;
    float *out = slots->columns + lane;
    Floats totals[SLOT_COLUMNS] = {0};
#pragma GCC unroll 6
    for (size_t n = 0; n < columns; n++)
        if (extras & GATHER_TOTALS) totals[n] = floats_load(slots->totals[n] + lane);
    for (size_t slot = slots->first; slot < end; slot++) {
        size_t stride = slot_stride(live[slot]);
        Ints is_live = places < (int32_t)live[slot];
        Floats found[SLOT_Z + 4]; // in the order of SlotColumn
        gather_records(planar, 4, lists, slot, found);
        found[SLOT_X] = wrap ? floats_wrap_difference(found[SLOT_X] - x, size.x) : found[SLOT_X] - x;
        found[SLOT_Y] = wrap ? floats_wrap_difference(found[SLOT_Y] - y, size.y) : found[SLOT_Y] - y;
        if (is_3d) {
            gather_records(depth, 2, lists, slot, found + SLOT_Z);
            found[SLOT_Z] = wrap ? floats_wrap_difference(found[SLOT_Z] - z, size.z) : found[SLOT_Z] - z;
        }
#pragma GCC unroll 6
        for (size_t n = 0; n < columns; n++) {
            bool is_velocity = n == SLOT_VX || n == SLOT_VY || n == SLOT_VZ;
            if (!is_velocity || extras & GATHER_VELOCITIES) floats_store(out + n * stride, found[n]);
            if (extras & GATHER_TOTALS) totals[n] += (Floats)((Ints)found[n] & is_live);
        }
        out += slot_size(is_3d, stride);
    }
#pragma GCC unroll 6
    for (size_t n = 0; n < columns; n++)
        if (extras & GATHER_TOTALS) floats_store(slots->totals[n] + lane, totals[n]);
}

static bool near_an_edge(const float *pos, float radius, float size) {
    Floats own = floats_load(pos);
    float reach = search_reach(radius, size, size);
    return floats_at_most(own, reach) | floats_at_most(size - own, reach);
}

HOT void gather_slots(Slots *slots, const Grid *grid, const Space *space, Lookahead *ahead, bool is_3d,
                      unsigned extras) {
    const Vec *size = &space->size;
    size_t end = slots->end;
    for (size_t lane = 0; lane < slots->live.items[slots->first]; lane += WIDTH) {
        while (slots->live.items[end - 1] <= lane) end--;
        lookahead_fetch_some(ahead);
        if (space->edges == EDGES_WRAP && (near_an_edge(slots->pos[0] + lane, slots->reach, size->x) ||
                                           near_an_edge(slots->pos[1] + lane, slots->reach, size->y) ||
                                           (is_3d && near_an_edge(slots->pos[2] + lane, slots->reach, size->z))))
            gather_lanes(slots, grid, lane, end, is_3d, size, extras);
        else
            gather_lanes(slots, grid, lane, end, is_3d, NULL, extras);
    }
}

HOT void gather_extras(Slots *slots, const Grid *grid, const Space *space, Lookahead *ahead, bool is_3d,
                       unsigned extras) {
    switch (extras) {
    case 0: gather_slots(slots, grid, space, ahead, is_3d, 0); break;
    case GATHER_VELOCITIES: gather_slots(slots, grid, space, ahead, is_3d, GATHER_VELOCITIES); break;
    case GATHER_TOTALS: gather_slots(slots, grid, space, ahead, is_3d, GATHER_TOTALS); break;
    default: gather_slots(slots, grid, space, ahead, is_3d, GATHER_VELOCITIES | GATHER_TOTALS);
    }
}

static bool make_room(Slots *slots, const Allocator *allocator, size_t floats) {
    if (floats <= slots->capacity) return true;
    size_t capacity = floats * 2 < MOST_FLOATS ? floats * 2 : MOST_FLOATS;
    memory_free_aligned(allocator, slots->columns);
    slots->columns = memory_new_aligned(allocator, capacity * sizeof(float));
    slots->capacity = slots->columns ? capacity : 0;
    return slots->columns != NULL;
}

static bool gather(Slots *slots, const Grid *grid, const Space *space, size_t first, Lookahead *ahead) {
    size_t floats = 0, end = first;
    for (; end < slots_count(slots); end++) {
        size_t more = slot_size(space_is_3d(space), slot_stride(slots->live.items[end]));
        if (floats + more > MOST_FLOATS) break;
        floats += more;
    }
    slots->first = slots->end = first;
    if (!make_room(slots, grid->allocator, floats)) return false;
    slots->end = end;
    unsigned extras = (slots->asked | slots->asked_before) & (slots->totalled == first ? ~0u : GATHER_VELOCITIES);
    slots->has_velocities = extras & GATHER_VELOCITIES;
    if (extras & GATHER_TOTALS) {
        if (first == 0)
            memset(slots->totals, 0, (space_is_3d(space) ? SLOT_COLUMNS : SLOT_Z) * sizeof slots->totals[0]);
        slots->totalled = end;
    }
    if (space_is_3d(space))
        gather_extras(slots, grid, space, ahead, true, extras);
    else
        gather_extras(slots, grid, space, ahead, false, extras);
    return true;
}

// Four ranks in a list are as one record.
static const uint32_t *ranks_in(Slots *slots, size_t slot) {
    size_t first = slot / RANKED_SLOTS * RANKED_SLOTS;
    for (size_t lane = 0, live = slots->first_ranked == first ? 0 : slots->live.items[first]; lane < live;
         lane += WIDTH) {
        const float *at[WIDTH];
        Floats columns[RANKED_SLOTS];
#pragma GCC unroll 16
        for (size_t i = 0; i < WIDTH; i++) at[i] = (const float *)(const void *)(slots->lists[lane + i] + first);
        transpose(gather_row(at, 0), gather_row(at, 1), gather_row(at, 2), gather_row(at, 3), columns);
        for (int n = 0; n < RANKED_SLOTS; n++) memcpy(slots->ranks[n] + lane, &columns[n], sizeof columns[n]);
    }
    slots->first_ranked = first;
    return slots->ranks[slot - first];
}

const SlotCode WIDE(SLOT_CODE) = {order, gather, ranks_in};
