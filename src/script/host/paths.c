// drove_find_path.
#include "script/paths.h"

// What is wrong, or NULL.
static const char *find_fault(const Drove *drove, const DrovePathRequest *request) {
    if (space_is_3d(&drove->world.space)) return "a path needs a 2D world";
    if ((unsigned)request->layer > DROVE_LAYER_AIR) return "'layer' must be a DroveLayer";
    if (request->max_points == 1) return "'max_points' counts both ends, so it cannot be 1";
    return request->max_points && request->unsmoothed ? "'max_points' needs a smooth path" : NULL;
}

static PathCall call_for(Drove *drove, const DrovePathRequest *request) {
    const Space *space = &drove->world.space;
    const ThreatMap *map = request->avoid_threats ? threats_find(&drove->terrain.threats, request->team) : NULL;
    PathRequest path = {space_place(space, host_vec(request->from)), space_place(space, host_vec(request->to)),
                        request->radius, !request->unsmoothed, NULL};
    return (PathCall){.detour = {.path = path, .margin = request->margin, .max_points = request->max_points},
                      .avoid = map ? &map->layers[request->layer] : NULL,
                      .flying = request->flying};
}

static bool export_path(Drove *drove, PathResult result, const Planner *planner) {
    static const DrovePathStatus STATUSES[] = {[PATH_FOUND] = DROVE_PATH_FOUND,
                                               [PATH_START_BLOCKED] = DROVE_PATH_START_BLOCKED,
                                               [PATH_GOAL_BLOCKED] = DROVE_PATH_GOAL_BLOCKED,
                                               [PATH_UNREACHABLE] = DROVE_PATH_UNREACHABLE,
                                               [PATH_TOO_MANY_POINTS] = DROVE_PATH_TOO_MANY_POINTS};
    Host *host = &drove->host;
    host->path = (DrovePath){.status = STATUSES[result]};
    if (result != PATH_FOUND) return true;
    if (!ARRAY_RESERVE(drove->allocator, host->waypoints, planner->points.count)) return false;
    for (size_t i = 0; i < planner->points.count; i++)
        host->waypoints.items[i] = host_export_vec(planner->points.items[i]);
    host->path = (DrovePath){DROVE_PATH_FOUND, host->waypoints.items, planner->points.count, planner->length};
    return true;
}

DroveStatus drove_find_path(Drove *drove, const DrovePathRequest *request, const DrovePath **path) {
    DrovePathRequest copy;
    if (!path) return engine_fail(drove, DROVE_BAD_ARGUMENT, "'path' cannot be NULL");
    *path = NULL;
    if (!host_read_struct(drove, "DrovePathRequest", request, &copy, sizeof copy) ||
        !host_check_vec(drove, "from", copy.from) || !host_check_vec(drove, "to", copy.to) ||
        !host_check_amount(drove, "radius", copy.radius) || !host_check_amount(drove, "margin", copy.margin))
        return DROVE_BAD_ARGUMENT;
    const char *fault = find_fault(drove, &copy);
    if (fault) return engine_fail(drove, DROVE_BAD_ARGUMENT, "%s", fault);
    uint64_t work = 0;
    PathCall call = call_for(drove, &copy);
    PathResult result = paths_find(drove, &call, &work);
    if (result == PATH_TOO_HARD)
        return engine_fail(drove, DROVE_BAD_ARGUMENT,
                           "the search gave up: too many solids or threats, or too wide a radius");
    if (result == PATH_NO_MEMORY || !export_path(drove, result, paths_planner(drove, &call)))
        return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    *path = &drove->host.path;
    return DROVE_OK;
}
