// Who is near: one query at a time, or a batch of plain ones at once. Both find ranks in rising order.
#ifndef DROVE_CORE_SEARCH_H
#define DROVE_CORE_SEARCH_H

#include "core/grid.h"
#include "core/wide.h"

typedef struct World World;
typedef ARRAY(uint32_t) RankList;

#define ANY_LABEL INT64_MIN
#define NO_LIMIT UINT32_MAX

typedef struct Filter {
    Symbol kind; // NO_SYMBOL for any
    int64_t team, not_team, group;
    double fov;     // the whole cone's angle about the asker's forward; all round from 2 pi up
    uint32_t limit; // keep the nearest so many, nearest first, ties to the lower id
} Filter;

#define NO_FILTER ((Filter){NO_SYMBOL, ANY_LABEL, ANY_LABEL, ANY_LABEL, 2 * MATHS_PI, NO_LIMIT})

typedef struct Query {
    Vec pos; // has been through space_place
    float radius;
    uint32_t asker; // a row, which is left out; NO_ROW for none
    Filter filter;
} Query;

typedef struct Neighbour {
    uint32_t id, row;
    Vec offset;
} Neighbour;

// One thread's results and scratch.
typedef struct Found {
    ARRAY(Neighbour) near;
    RankList ranks;
} Found;

void found_free(Found *found, const Allocator *allocator);

// The edge of a view cone, as a cosine; -2 for all round.
static inline float cone_cosine(double fov) { return fov >= 2 * MATHS_PI ? -2 : (float)maths_cos(fov * 0.5); }

// A little more than the radius, so that neither rounding in the cell arithmetic nor a squared distance that underflows
// loses anybody.
static inline float search_reach(float radius, float coordinate, float size) {
    return radius * 1.0001f + (fabsf(coordinate) + size) * 1e-6f + 1e-20f;
}

static inline bool in_cone(Vec forward, float cosine, Vec offset) {
    return vec_dot(forward, offset) >= cosine * vec_length(offset);
}

// Fills found->near; false when memory ran out. The grid must be usable: see world_prepare_search. During a step the
// order is that of the ranks. Between steps it is by id, so that it cannot depend on when the grid was last built.
bool search(const World *world, const Query *query, Found *found);

// A search for the nearest few starts where about half as many again should be, and goes to its whole radius once that
// is little more.
float nearest_first_radius(const World *world, uint32_t limit);
static inline float nearest_radius_within(float radius, float whole) {
    return radius * 1.3f > whole || radius > 4 * SPACE_LIMIT ? whole : radius;
}

bool filter_passes_labels(const Agents *agents, const Filter *filter, uint32_t row);

// Every lane's neighbours within its own radius, with no filter.
typedef struct LaneSearch {
    LANE_ARRAY(uint32_t, asker); // ranks; or all NO_ROW, and then `pos` is given
    LANE_ARRAY(float, radius);   // negative for a lane that asks nothing
    LANE_ARRAY(float, pos[3]);   // the search fills these in, and the rest
    LANE_ARRAY(uint32_t, found);
    size_t start[LANES]; // in `ranks`
    RankList ranks;
    int count;
} LaneSearch;

typedef struct SearchCode {
    // Appends the ranks within `radius` of `pos`, but for `skip`.
    bool (*around)(const Grid *grid, const Space *space, Vec pos, float radius, uint32_t skip, RankList *ranks);
    bool (*lanes)(const Grid *grid, const Space *space, LaneSearch *search);
} SearchCode;

WIDE_DECLARE(SearchCode, SEARCH_CODE);

#endif
