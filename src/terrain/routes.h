// The plans behind agent:route: flow fields that are shared by all who go to one place, and made between steps.
//
// Reading order:
//   flow_mesh.c, flow.c   one field
//   route_query.c         an answer from the fields that exist, which notes what it lacked
//   routes.c              between steps: what was lacking is planned, within a budget of work
//
// What the calls of a step ask for is a set, so it depends on neither their order nor a call being run twice.
//
// Simulated state, which routes_hash covers and a save must keep, is marked "kept" below. The rest follows from it: a
// mesh by path_grid_find_regions and flow_mesh_build, and a flow by flow_start and so many calls of flow_turn. A grid's
// bits must be kept since they may be older than the terrain. save/code_routes.c writes and reads it.
#ifndef DROVE_TERRAIN_ROUTES_H
#define DROVE_TERRAIN_ROUTES_H

#include <pthread.h>
#include <stdatomic.h>

#include "terrain/flow.h"
#include "terrain/route_query.h"

enum {
    ROUTE_WIDTHS = 32,  // radii are rounded up to so many sizes
    MOST_PLANS = 4096,  // and fewer when they would hold more than MOST_PLANNED_POSTS
    MOST_DRIFT = 16,    // spacings between a goal and that of a plan which serves it
    STEP_WORK = 250000, // the budget; a unit takes a few nanoseconds
    MOST_PLANNED_POSTS = 1 << 24,
    ROUTE_NOTES = 1 << 17,
};

typedef struct Plan {
    Post goal;               // kept. The flow ends there, or as near as its region comes.
    uint32_t region;         // of the flow's focus
    uint64_t born;           // kept: a step
    _Atomic uint64_t used;   // kept: the last step
    _Atomic uint32_t wanted; // kept: the bits of the reach that it must grow to
    Flow flow;               // its end, focus and turns are kept
} Plan;

// The terrain as it once was for one width, and the plans made on it.
typedef struct Chart {
    FlowMesh mesh;       // its grid's lattice and bits are kept
    uint64_t digest;     // of those
    ARRAY(Plan *) plans; // kept, in this order: by their goals' rows, then by age
} Chart;

typedef struct Width {
    Chart *chart, *former; // kept; either may be NULL. The former answers until the other's plans can.
    bool outdated;         // kept: the terrain has changed since the chart was made
    uint64_t rest;         // kept: work to be waited out before it is made again
    _Atomic uint64_t used; // kept: the last step
} Width;

typedef struct RouteAsk {
    int width;
    Vec from, to;
} RouteAsk;

// Where an agent last asked to go. Agents whose ids are ROUTE_NOTES apart share one.
typedef struct RouteNote {
    uint32_t id;
    Vec to;
    uint64_t step;
} RouteNote;

struct Routes {
    const Terrain *terrain;
    Width widths[ROUTE_WIDTHS];
    uint64_t debt;        // kept: work done beyond the budget
    ARRAY(RouteAsk) asks; // kept, in any order; a step leaves none
    uint64_t seen_changes;
    size_t plan_count, planned_posts;
    bool no_memory;       // an ask was lost
    RouteNote *notes;     // only for show; NULL unless a host watches
    bool has_noted;       // so that a world with no routes is not searched for them
    pthread_mutex_t lock; // of the asks and the notes
};

// Joins it to the terrain. Neither may move afterwards.
void routes_init(Routes *routes, Terrain *terrain);
void routes_clear(Routes *routes); // with terrain_clear
void routes_free(Routes *routes);

bool routes_plan(Routes *routes);                          // last in a step; false when memory ran out
uint64_t routes_hash(const Routes *routes, uint64_t hash); // a world that has none keeps it as it is

static inline uint64_t routes_changes(const Routes *routes) {
    return routes->terrain->tiles.changes + routes->terrain->obstacles.changes;
}

// ---- Shared by route_query.c and routes.c ----

double route_width_radius(const Terrain *terrain, int width);

// A request's two ends on one chart.
typedef struct Trip {
    Post start, goal;
    uint32_t region; // the start's
    bool connected;
} Trip;

// False when the start has no open node near it.
bool route_trip(const Terrain *terrain, const Chart *chart, Vec from, Vec to, Trip *trip, uint64_t *work);

// The plan whose goal is nearest to the trip's, or NULL. It `suits` when no nearer one is worth making.
Plan *route_plan_for(const Chart *chart, const Trip *trip, bool *suits, uint64_t *work);

uint64_t chart_digest(const Chart *chart);
size_t chart_first_plan(const Chart *chart, int row); // the first whose goal is in that row or a later one

#endif
