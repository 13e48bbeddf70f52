// A batch of queries with filters, most of all for the nearest few, with the answers that `search` gives one at a time.
// Only during a step.
#ifndef DROVE_CORE_NEAREST_H
#define DROVE_CORE_NEAREST_H

#include "core/search.h"

// A query that wants more, or has more to choose from, is searched alone.
enum { MOST_RANKED = 32, PLACE_BITS = 8, MOST_CANDIDATES = 1 << PLACE_BITS };

// One thread's filters and scratch. All zeros is an empty one.
typedef struct Nearest {
    Filter filters[LANES];
    size_t most_in_range; // that any lane looked through, before its filters
    bool one_filter;      // the first is every lane's
    bool has_cones;       // some candidates' lane has an fov

    LaneSearch candidates;
    LANE_ARRAY(double, fov); // these two by candidates' lane
    LANE_ARRAY(double, heading);

    // Each lane's nearest candidates in turn, and one more. A key is the bits of a squared distance, which sort as it
    // does, with the candidate's place in its list for the last few.
    LANE_ARRAY(int32_t, keys[MOST_RANKED + 1]);
    LANE_ARRAY(int32_t, tied); // the keys cannot tell two of them apart
} Nearest;

void nearest_free(Nearest *nearest, const Allocator *allocator); // from memory_new_aligned, or NULL

// Answers each lane about its `pos`, in rank order. It has no asker, and so no fov or limit.
bool nearest_search_points(const World *world, Nearest *nearest, LaneSearch *lanes);

// Answers each lane of `lanes`, nearest first. False when memory ran out.
bool nearest_search(const World *world, Nearest *nearest, LaneSearch *lanes, Found *found);

typedef struct NearestCode {
    // Fills keys 0 to `limit` and `tied` from the candidates in view, and makes their `found` the number of keys. Their
    // lists must be followed by MOST_CANDIDATES more ranks.
    void (*rank)(const Grid *grid, const Space *space, Nearest *nearest, uint32_t limit);
} NearestCode;

WIDE_DECLARE(NearestCode, NEAREST_CODE);

#endif
