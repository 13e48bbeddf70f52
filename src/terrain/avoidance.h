// agent:avoid, for both tiers: the velocity nearest to a wanted one that keeps an agent clear of agents and solids.
#ifndef DROVE_TERRAIN_AVOIDANCE_H
#define DROVE_TERRAIN_AVOIDANCE_H

#include "core/world.h"

enum { USUAL_AVOIDED = 10, MOST_AVOIDED = 64 };

typedef struct Avoidance {
    uint32_t row;
    Vec wanted;                                 // within SPACE_LIMIT
    double range, horizon, solid_horizon, veer; // not negative; NaN for the default
    Filter filter;                              // its limit is at most MOST_AVOIDED, or NO_LIMIT for USUAL_AVOIDED
} Avoidance;

// The fields through which agents tell each other what to expect. NULL where no script has declared one.
typedef struct Manners {
    const Column *avoids_until, *precedence;
} Manners;

Manners avoidance_manners(const World *world);

// On any thread; the grid must be usable. Adds what it looked at to `work`. False when memory ran out.
bool avoid(const World *world, Manners manners, const Avoidance *request, Found *found, Vec *velocity, uint64_t *work);

// The same in two halves, for a caller that searches for many at once. The first fills in the defaults and gives the
// query, or is false for an agent that cannot move.
bool avoidance_settle(const World *world, Avoidance *request, Query *query);
Vec avoidance_solve(const World *world, Manners manners, const Avoidance *request, const Neighbour *near, size_t count,
                    uint64_t *work);

#endif
