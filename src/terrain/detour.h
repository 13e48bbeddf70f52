// Paths that also keep out of threats, or take the least damage from them, in few waypoints.
//
// Reading order:
//   detour.c           the request from end to end
//   detour_crossing.c  the least harmful way over the grid, when no way is safe
//   detour_route.c     what a route costs, and moving its corners to cost less
//   detour_corners.c   doing with fewer corners
#ifndef DROVE_TERRAIN_DETOUR_H
#define DROVE_TERRAIN_DETOUR_H

#include "terrain/path.h"
#include "terrain/queue.h"

typedef struct Hazard {
    double x, y, radius, dps;
} Hazard;

typedef struct DetourRequest {
    PathRequest path;
    double margin;     // kept from each hazard, on top of the path's radius
    size_t max_points; // 0 for any number; otherwise at least 2, and the path is smooth
} DetourRequest;

typedef struct Points {
    Vec *items;
    size_t count, capacity;
} Points;

// What the search for a crossing knows of a node.
typedef struct Spot {
    double cost; // 0 until it is reached
    float harm;  // for each unit of length
    uint32_t parent;
} Spot;

// Memory that requests reuse. All zeros is an empty one.
typedef struct Detours {
    ARRAY(Hazard) hazards; // the caller fills this before each request, which uses it up
    ARRAY(Hazard) near;
    PathGrid safe; // the planner's grid, without the hazards and their margins
    ARRAY(Spot) spots;
    Queue queue;
    ARRAY(bool) entered; // by region of `safe`
    Points route, plain, spare;
} Detours;

// As planner_find, and the result is in the planner.
PathResult detour_find(Detours *detours, Planner *planner, const Terrain *terrain, const DetourRequest *request,
                       uint64_t *work);
void detours_free(Detours *detours, const Allocator *allocator);

#endif
