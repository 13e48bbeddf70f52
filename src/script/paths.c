#include "script/paths.h"

enum { SEARCHES_A_PATH = 100 };

// Where edges wrap, a threat reaches across them, so each copy of it that comes near the world counts.
static bool add_hazards(Drove *drove, const Disc *disc, double margin) {
    const Space *space = &drove->world.space;
    int laps = space->edges == EDGES_WRAP;
    double wide = space->size.x, tall = space->size.y, reach = disc->radius + margin;
    for (int down = -laps; down <= laps; down++)
        for (int across = -laps; across <= laps; across++) {
            Hazard copy = {disc->x + across * wide, disc->y + down * tall, disc->radius, disc->dps};
            if (laps && (fabs(copy.x - wide / 2) > wide / 2 + reach || fabs(copy.y - tall / 2) > tall / 2 + reach))
                continue;
            if (!ARRAY_PUSH(drove->allocator, drove->detours.hazards, copy)) return false;
        }
    return true;
}

Planner *paths_planner(Drove *drove, const PathCall *request) {
    return request->flying ? &drove->air_planner : &drove->planner;
}

PathResult paths_find(Drove *drove, const PathCall *request, uint64_t *work) {
    if (!drove->world.stepping) obstacles_tidy(&drove->terrain.obstacles, SEARCHES_A_PATH);
    Planner *planner = paths_planner(drove, request);
    const DetourRequest *detour = &request->detour;
    const Terrain *terrain = &drove->terrain;
    Terrain without_tiles;
    if (request->flying) {
        without_tiles = (Terrain){.world = terrain->world, .obstacles = terrain->obstacles};
        terrain = &without_tiles;
    }
    if (!request->avoid && !detour->max_points) return planner_find(planner, terrain, &detour->path, work);
    drove->detours.hazards.count = 0;
    for (size_t i = 0; request->avoid && i < request->avoid->all.count; i++, ++*work)
        if (!add_hazards(drove, &request->avoid->all.items[i], detour->margin + detour->path.radius))
            return PATH_NO_MEMORY;
    return detour_find(&drove->detours, planner, terrain, detour, work);
}
