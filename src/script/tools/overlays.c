// What a host may lay over the world: grids, sight, threats, the search grid and routes.
#include "script/bind/grids.h"
#include "script/engine.h"

// Long enough to span the steps that a behaviour with `every` sits out.
#define NOTE_SECONDS 0.5

const DroveGrid *drove_grid(Drove *drove, size_t index) {
    if (index >= drove->world.lattices.count) return NULL;
    drove->drawing.grid = grid_describe(&drove->world, &drove->world.lattices.all[index]);
    return &drove->drawing.grid;
}

static const DroveVision *vision_of(Drove *drove, DroveShape shape) {
    drawing_gather_discs(drove, &shape);
    drove->drawing.vision = shape.vision;
    return &drove->drawing.vision;
}

const DroveVision *drove_sight(Drove *drove, int32_t team) {
    return vision_of(drove, (DroveShape){DROVE_SHAPE_FOG, .vision.team = team});
}

const DroveVision *drove_threats(Drove *drove, int32_t team) {
    if (!threats_find(&drove->terrain.threats, team)) return NULL;
    return vision_of(drove, (DroveShape){DROVE_SHAPE_THREATS, .vision = {team, .ground = true, .air = true}});
}

static float cell_side(GridAxis axis) { return axis.scale > 0 ? 1 / axis.scale : 0; }

DroveVec drove_search_cell(Drove *drove) {
    const World *world = &drove->world;
    if (!world->steps || !world->agents.alive) return (DroveVec){0};
    return (DroveVec){cell_side(world->grid.x), cell_side(world->grid.y),
                      space_is_3d(&world->space) ? cell_side(world->grid.z) : 0};
}

void drove_annotate(Drove *drove, size_t most) { drove->drawing.most_annotated = most; }

bool drawing_picks(const Drove *drove, uint32_t agent) {
    size_t most = drove->drawing.most_annotated, all = drove->world.agents.alive;
    return most && (random_mix(0, agent) >> 32) * all >> 32 < most;
}

size_t drove_annotation_count(Drove *drove) { return drove->drawing.shapes.count; }

DroveStatus drove_watch_routes(Drove *drove, bool on) {
    Routes *routes = &drove->routes;
    if (on && !routes->notes) routes->notes = memory_new(drove->allocator, ROUTE_NOTES, sizeof *routes->notes);
    if (on) return routes->notes ? DROVE_OK : engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    memory_free(drove->allocator, routes->notes);
    routes->notes = NULL;
    return DROVE_OK;
}

bool drove_route_target(Drove *drove, uint32_t agent, DroveVec *target) {
    const World *world = &drove->world;
    if (!drove->routes.notes || !drove->routes.has_noted || !agent) return false;
    const RouteNote *note = &drove->routes.notes[agent % ROUTE_NOTES];
    if (note->id != agent || note->step > world->steps) return false;
    *target = (DroveVec){note->to.x, note->to.y, note->to.z};
    return ((double)(world->steps - note->step) - 1) * world->dt <= NOTE_SECONDS;
}

static bool place(const Space *space, DroveVec point, Vec *placed) {
    Vec given = vec(point.x, point.y, point.z);
    if (!vec_is_finite(given)) return false;
    *placed = space_place(space, given);
    return true;
}

DroveLeg drove_route(Drove *drove, uint32_t agent, DroveVec target, DroveVec from) {
    static const DroveRouteStatus STATUSES[] = {[ROUTE_FOUND] = DROVE_ROUTE_FOUND,
                                                [ROUTE_PLANNING] = DROVE_ROUTE_PLANNING,
                                                [ROUTE_UNREACHABLE] = DROVE_ROUTE_UNREACHABLE};
    const Space *space = &drove->world.space;
    RouteRequest request = {.row = agents_find(&drove->world.agents, agent)};
    if (request.row == NO_ROW || !place(space, target, &request.to) || !place(space, from, &request.from))
        return (DroveLeg){.status = DROVE_ROUTE_UNREACHABLE};
    uint64_t work = 0;
    Route route = route_find(&drove->routes, &request, &work);
    return (DroveLeg){STATUSES[route.status], {route.offset.x, route.offset.y, route.offset.z}, route.distance};
}
