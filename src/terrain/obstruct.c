// The core has moved a batch as if there were no obstacles or tiles. This finds the few agents that are within reach of
// one, and has those moved again. Who shares a party differs from run to run, so that may only decide how quickly they
// are found.
#include "terrain/move.h"

enum {
    LARGEST_PARTY = 32,
    PARTING_STRIPS = 8 // a jump of so many of the grid's strips from one lane to the next starts a new party
};

static Point start_of(const World *world, const Strides *strides, int lane) {
    return walls_confine(&world->space, lane_point(strides->from, lane), strides->radius[lane]);
}

// How far from its start an agent's circle may get, unless an obstacle pushes it.
static double reach_of(const World *world, const Strides *strides, int lane, Point start) {
    double reach = strides->radius[lane] + point_length(lane_point(strides->wanted, lane)) * world->dt;
    return reach + 8 * slop_at(start, reach);
}

static void span_of(const float *values, int count, double *low, double *high) {
    float least = INFINITY, most = -INFINITY;
#ifndef __clang__ // which cannot, and warns
#pragma omp simd reduction(min : least) reduction(max : most)
#endif
    for (int i = 0; i < count; i++) {
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
    }
    *low = least, *high = most;
}

// It covers the reach of each of these lanes.
static Probe probe_for(const World *world, const Strides *strides, int first, int count) {
    Bounds from = {0}, wanted = {0};
    double least_radius, most_radius;
    for (int axis = 0; axis < space_axes(&world->space); axis++) {
        span_of(strides->from[axis] + first, count, &from.low.at[axis], &from.high.at[axis]);
        span_of(strides->wanted[axis] + first, count, &wanted.low.at[axis], &wanted.high.at[axis]);
    }
    span_of(strides->radius + first, count, &least_radius, &most_radius);
    from = bounds_join(from, (Bounds){walls_confine(&world->space, from.low, most_radius),
                                      walls_confine(&world->space, from.high, most_radius)});
    Point fastest = bounds_join(wanted, bounds_at(point_scale(wanted.low, -1))).high;
    double reach = most_radius + point_length(fastest) * world->dt;
    reach += 16 * (slop_at(from.low, reach) + slop_at(from.high, reach));
    return (Probe){from.low, point_sub(from.high, from.low), reach, 1, .fills_box = true};
}

static bool is_in_reach(const Sighting *sighting, Point start, double reach) {
    const Obstacle *obstacle = sighting->obstacle;
    Bounds reached = bounds_widen(bounds_at(start), reach);
    double range = reach + (obstacle_moves(obstacle) ? point_length(obstacle->travel) : 0);
    return bounds_meet(&sighting->bounds, &reached) &&
           shape_gap(&obstacle->shape, point_sub(start, sighting->origin), range).distance <= range;
}

static Sighting sighting_of(const Obstacle *obstacle, Point origin) {
    return (Sighting){obstacle, origin, bounds_sweep(bounds_shift(obstacle->shape.bounds, origin), obstacle->travel)};
}

// Past MOST_NEARBY it only counts one more.
static bool list_obstacle(void *user, const Obstacle *obstacle, Point origin) {
    Nearby *nearby = user;
    if (nearby->count < MOST_NEARBY) nearby->items[nearby->count] = sighting_of(obstacle, origin);
    return ++nearby->count <= MOST_NEARBY;
}

// `most_reach` is the party's, which rules out most lanes before their own is worked out.
static bool reaches_any(const World *world, const Strides *strides, int lane, const Nearby *nearby, double most_reach) {
    Point start = start_of(world, strides, lane);
    Bounds at_most = bounds_widen(bounds_at(start), most_reach);
    for (const Sighting *next = nearby->items; next < ARRAY_END(*nearby); next++)
        if (bounds_meet(&next->bounds, &at_most) && is_in_reach(next, start, reach_of(world, strides, lane, start)))
            return true;
    return false;
}

static Solids solids_for(const Terrain *terrain, const Strides *strides, int lane, const Nearby *nearby) {
    bool flying =
        terrain->tiles.solid && agents_read(&terrain->world->agents, FIELD_FLYING, strides->row[lane])->handle;
    return (Solids){terrain, .nearby = nearby, .skip_tiles = flying};
}

static bool reaches_tiles(const Terrain *terrain, const Strides *strides, int lane) {
    if (!terrain->tiles.solid) return false;
    Tiling tiling = tiling_of(terrain);
    Point start = start_of(terrain->world, strides, lane);
    return tiling_is_near(&tiling, start, reach_of(terrain->world, strides, lane, start)) &&
           !solids_for(terrain, strides, lane, NULL).skip_tiles;
}

typedef struct LoneSearch {
    Point start;
    double reach;
    bool found;
} LoneSearch;

static bool check_reach(void *user, const Obstacle *obstacle, Point origin) {
    LoneSearch *search = user;
    Sighting sighting = sighting_of(obstacle, origin);
    search->found = is_in_reach(&sighting, search->start, search->reach);
    return !search->found;
}

static void move_alone(const Terrain *terrain, const Strides *strides, int lane) {
    Point start = start_of(terrain->world, strides, lane);
    LoneSearch search = {start, reach_of(terrain->world, strides, lane, start), false};
    obstacles_search(&terrain->obstacles, &(Probe){.from = start, .reach = search.reach}, check_reach, &search);
    if (search.found || reaches_tiles(terrain, strides, lane))
        move_lane(solids_for(terrain, strides, lane, NULL), strides, lane);
}

// A search looks no more than a lap away, so beyond that its list is not whole.
static bool sees_every_copy(const Space *space, const Probe *probe) {
    return share_within_laps(space, point(probe->reach * MOST_LAPS, probe->reach * MOST_LAPS,
                                          space_is_3d(space) ? probe->reach * MOST_LAPS : 0)) == 1;
}

// Lanes in a row are close together, so they share one search of the index. With too much round them they are halved.
static void move_party(const Terrain *terrain, const Strides *strides, int first, int count) {
    Probe probe = probe_for(terrain->world, strides, first, count);
    Nearby nearby;
    nearby.bounds = probe_bounds(&probe);
    nearby.count = 0;
    obstacles_search(&terrain->obstacles, &probe, list_obstacle, &nearby);
    if (nearby.count <= MOST_NEARBY && sees_every_copy(&terrain->world->space, &probe)) {
        for (int lane = first; (nearby.count > 0 || terrain->tiles.solid) && lane < first + count; lane++)
            if (reaches_tiles(terrain, strides, lane) ||
                (nearby.count > 0 && reaches_any(terrain->world, strides, lane, &nearby, probe.reach)))
                move_lane(solids_for(terrain, strides, lane, &nearby), strides, lane);
    } else if (count > 1) {
        move_party(terrain, strides, first, count / 2);
        move_party(terrain, strides, first + count / 2, count - count / 2);
    } else {
        move_alone(terrain, strides, first);
    }
}

void terrain_obstruct(const Terrain *terrain, const Strides *strides) {
    const float *x = strides->from[0], jump = PARTING_STRIPS * terrain->world->strip;
    for (int first = 0, end; first < strides->count; first = end) {
        int last = first + LARGEST_PARTY < strides->count ? first + LARGEST_PARTY : strides->count;
        for (end = first + 1; end < last && fabsf(x[end] - x[end - 1]) <= jump;) end++;
        move_party(terrain, strides, first, end - first);
    }
}
