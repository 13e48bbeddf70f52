// An insertion sort with no branches, for a vector of lanes at once: each candidate sinks through the keys so far.
#include "core/nearest.h"
#include "core/simd.h"

enum { NO_KEY = INT32_MAX };

// A vector of lanes.
typedef struct Askers {
    const uint32_t *lists[WIDTH];
    Floats pos[3], forward[3], cosine;
    Ints found;
    int32_t most;
} Askers;

static void find_cones(const Grid *grid, const Space *space, const Nearest *nearest, int lane, Askers *askers) {
    _Alignas(64) float x[WIDTH], y[WIDTH], z[WIDTH] = {0}, cosine[WIDTH];
#pragma omp simd
    for (int i = 0; i < WIDTH; i++) {
        double heading = nearest->heading[lane + i];
        x[i] = (float)maths_cos(heading) + 0.0f; // as vec_polar
        y[i] = (float)maths_sin(heading) + 0.0f;
        cosine[i] = cone_cosine(nearest->fov[lane + i]);
    }
    for (int i = 0; space_is_3d(space) && i < WIDTH && lane + i < nearest->candidates.count; i++) {
        Vec forward =
            space_forward(space, nearest->heading[lane + i], grid_vel(grid, true, nearest->candidates.asker[lane + i]));
        x[i] = forward.x, y[i] = forward.y, z[i] = forward.z;
    }
    askers->forward[0] = floats_load(x), askers->forward[1] = floats_load(y), askers->forward[2] = floats_load(z);
    askers->cosine = floats_load(cosine);
}

// The bits of each squared distance, or all ones when out of view. As space_offset, vec_length2 and in_cone.
HOT Ints measure(const Grid *grid, Vec wrap, const Askers *askers, size_t place, bool is_3d, bool has_cones) {
    Floats level[4], deep[4], dz = {0};
    gather_records(&grid->planar->x, 4, askers->lists, place, level);
    Floats dx = floats_wrap_difference(level[0] - askers->pos[0], wrap.x);
    Floats dy = floats_wrap_difference(level[1] - askers->pos[1], wrap.y), distance2 = dx * dx + dy * dy;
    if (is_3d) {
        gather_records(&grid->depth->z, 2, askers->lists, place, deep);
        dz = floats_wrap_difference(deep[0] - askers->pos[2], wrap.z);
        distance2 += dz * dz;
    }
    if (!has_cones) return (Ints)distance2;
    _Alignas(64) float distance[WIDTH];
    floats_store(distance, distance2);
#pragma omp simd
    for (int i = 0; i < WIDTH; i++) distance[i] = sqrtf(distance[i]);
    Floats along = askers->forward[0] * dx + askers->forward[1] * dy + askers->forward[2] * dz;
    return (Ints)distance2 | ~((along >= askers->cosine * floats_load(distance)) | (askers->cosine < -1));
}

// With a constant number of levels, the keys stay in registers.
HOT void sink_all(const Grid *grid, Vec wrap, const Askers *askers, bool is_3d, bool has_cones, uint32_t levels,
                  Ints *out) {
    Ints keys[MOST_RANKED + 1];
#pragma GCC unroll 8
    for (uint32_t level = 0; level < levels; level++) keys[level] = (Ints){0} + NO_KEY;
    for (int32_t place = 0; place < askers->most; place++) {
        Ints key = measure(grid, wrap, askers, (size_t)place, is_3d, has_cones) | (askers->found <= place);
        key = ((key & -MOST_CANDIDATES) | place | key >> 31) & NO_KEY;
#pragma GCC unroll 8
        for (uint32_t level = 0; level < levels; level++) {
            Ints kept = keys[level];
            keys[level] = ints_min(key, kept);
            key = ints_max(key, kept);
        }
    }
#pragma GCC unroll 8
    for (uint32_t level = 0; level < levels; level++) out[level] = keys[level];
}

HOT void hand_over(const Ints *keys, uint32_t limit, Nearest *nearest, int lane) {
    Ints last = (Ints){0} - 1, tied = {0}, found = {0};
    for (uint32_t level = 0; level <= limit; level++) {
        Ints key = keys[level];
        memcpy(nearest->keys[level] + lane, &key, sizeof key);
        tied |= (key >> PLACE_BITS == last) & (key != NO_KEY);
        found -= key != NO_KEY;
        last = key >> PLACE_BITS;
    }
    memcpy(nearest->tied + lane, &tied, sizeof tied);
    memcpy(nearest->candidates.found + lane, &found, sizeof found);
}

HOT void rank_lanes(const Grid *grid, const Space *space, Nearest *nearest, int lane, uint32_t limit, bool is_3d) {
    const Vec wrap = space->edges == EDGES_WRAP ? space->size : (Vec){0, 0, 0}; // wrapping by 0 changes nothing
    const bool has_cones = nearest->has_cones;
    LaneSearch *candidates = &nearest->candidates;
    Askers askers;
    Ints found = {0};
    int32_t most = 0;
    for (int i = 0; i < WIDTH; i++) {
        bool used = lane + i < candidates->count;
        askers.lists[i] = candidates->ranks.items + (used ? candidates->start[lane + i] : 0);
        found[i] = used ? (int32_t)candidates->found[lane + i] : 0;
        most = found[i] > most ? found[i] : most;
    }
    for (int axis = 0; axis < 3; axis++) askers.pos[axis] = floats_load(candidates->pos[axis] + lane);
    if (has_cones) find_cones(grid, space, nearest, lane, &askers);
    askers.found = found, askers.most = most;
    Ints keys[MOST_RANKED + 1];
    if (limit < 2)
        sink_all(grid, wrap, &askers, is_3d, has_cones, 2, keys);
    else if (limit < 8)
        sink_all(grid, wrap, &askers, is_3d, has_cones, 8, keys);
    else
        sink_all(grid, wrap, &askers, is_3d, has_cones, limit + 1, keys);
    hand_over(keys, limit, nearest, lane);
}

static void rank(const Grid *grid, const Space *space, Nearest *nearest, uint32_t limit) {
    for (int lane = 0; lane < nearest->candidates.count; lane += WIDTH) {
        if (space_is_3d(space))
            rank_lanes(grid, space, nearest, lane, limit, true);
        else
            rank_lanes(grid, space, nearest, lane, limit, false);
    }
}

const NearestCode WIDE(NEAREST_CODE) = {rank};
