// The search behind world:path and drove_find_path.
#ifndef DROVE_SCRIPT_PATHS_H
#define DROVE_SCRIPT_PATHS_H

#include "script/engine.h"

typedef struct PathCall {
    DetourRequest detour;
    const Discs *avoid;
    bool flying;
} PathCall;

// Never raises. A path that is found is left in the request's planner.
PathResult paths_find(Drove *drove, const PathCall *request, uint64_t *work);
Planner *paths_planner(Drove *drove, const PathCall *request);

#endif
