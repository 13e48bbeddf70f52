// An insertion sort with no branches, for a vector of lanes at once: each candidate sinks through the keys so far.
#include "core/nearest.h"
#include "core/simd.h"

enum { NO_KEY = INT32_MAX };

// As space_offset and vec_length2.
HOT Floats distances2(const Grid *grid, Vec wrap, const uint32_t *const *lists, size_t place, const Floats *pos,
                      bool is_3d) {
    Floats level[4], deep[4];
    gather_records(&grid->planar->x, 4, lists, place, level);
    Floats dx = floats_wrap_difference(level[0] - pos[0], wrap.x),
           dy = floats_wrap_difference(level[1] - pos[1], wrap.y);
    if (!is_3d) return dx * dx + dy * dy;
    gather_records(&grid->depth->z, 2, lists, place, deep);
    Floats dz = floats_wrap_difference(deep[0] - pos[2], wrap.z);
    return dx * dx + dy * dy + dz * dz;
}

HOT void sink(int32_t *sinking, int32_t (*keys)[WIDTH], uint32_t limit) {
    for (uint32_t level = 0; level <= limit; level++) {
#pragma omp simd
        for (int i = 0; i < WIDTH; i++) {
            int32_t kept = keys[level][i], key = sinking[i];
            keys[level][i] = key < kept ? key : kept;
            sinking[i] = key < kept ? kept : key;
        }
    }
}

HOT void rank_lanes(const Grid *grid, Vec wrap, Nearest *nearest, int lane, uint32_t limit, bool is_3d) {
    const LaneSearch *candidates = &nearest->candidates;
    const uint32_t *lists[WIDTH];
    Ints found = {0}, tied = {0};
    int32_t most = 0;
    for (int i = 0; i < WIDTH; i++) {
        bool used = lane + i < candidates->count;
        lists[i] = candidates->ranks.items + (used ? candidates->start[lane + i] : 0);
        found[i] = used ? (int32_t)candidates->found[lane + i] : 0;
        most = found[i] > most ? found[i] : most;
    }
    const Floats pos[3] = {floats_load(candidates->pos[0] + lane), floats_load(candidates->pos[1] + lane),
                           floats_load(candidates->pos[2] + lane)};
    _Alignas(64) int32_t keys[MOST_RANKED + 1][WIDTH], sinking[WIDTH];
    const Ints none = (Ints){0} + NO_KEY;
    for (uint32_t level = 0; level <= limit; level++) memcpy(keys[level], &none, sizeof none);
    for (int32_t place = 0; place < most; place++) {
        Ints key = ((Ints)distances2(grid, wrap, lists, (size_t)place, pos, is_3d) & -MOST_CANDIDATES) | place;
        key = (key | (found <= place)) & NO_KEY;
        memcpy(sinking, &key, sizeof key);
        sink(sinking, keys, limit);
    }
    Ints last = (Ints){0} - 1;
    for (uint32_t level = 0; level <= limit; level++) {
        Ints key;
        memcpy(&key, keys[level], sizeof key);
        memcpy(nearest->keys[level] + lane, &key, sizeof key);
        tied |= (key >> PLACE_BITS == last) & (key != NO_KEY);
        last = key >> PLACE_BITS;
    }
    memcpy(nearest->tied + lane, &tied, sizeof tied);
}

static void rank(const Grid *grid, const Space *space, Nearest *nearest, uint32_t limit) {
    Vec wrap = space->edges == EDGES_WRAP ? space->size : (Vec){0, 0, 0}; // wrapping by 0 changes nothing
    for (int lane = 0; lane < nearest->candidates.count; lane += WIDTH) {
        if (space_is_3d(space))
            rank_lanes(grid, wrap, nearest, lane, limit, true);
        else
            rank_lanes(grid, wrap, nearest, lane, limit, false);
    }
}

const NearestCode WIDE(NEAREST_CODE) = {rank};
