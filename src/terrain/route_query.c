// Answers agent:route from a straight line or a plan, and notes what must be planned for a better answer.
#include <stdlib.h>
#include <string.h>

#include "terrain/path_lines.h"
#include "terrain/routes.h"
#include "terrain/solids.h"

enum {
    QUERY_WORK = 20,
    FLOW_WORK = 100,
    PLAIN_SPACINGS = 8,   // a target this near is looked for among the solids themselves, not on the grid
    SPACINGS_A_DRIFT = 8, // how far off an asker must be, for each spacing that a plan's goal is out
    SPARE_REACH = 6,      // so that the plan already covers where the asker goes next
    MOST_JOIN_RINGS = 24,
};

// Of its radius. An agent that touches a solid must still see along it.
static const double SLIMMED = 0.98;

const char *const ROUTE_STATUS_NAMES[ROUTE_STATUSES] = {NULL, "planning", "unreachable"};

// ---- Widths ----

// A tile, or a spacing of the grid of a world with no map.
static double width_unit(const Terrain *terrain) {
    if (terrain->tiles.width) return terrain->tiles.side;
    int exponent = 0;
    double fraction = frexp(point_largest(point_of(terrain->world->space.size)) / 512, &exponent);
    return ldexp(fraction == 0.5 ? 0.5 : 1, exponent);
}

// 1 to 8, then four to each doubling.
static int units_across(int width) { return width < 8 ? width + 1 : (5 + width % 4) << (width / 4 - 1); }

double route_width_radius(const Terrain *terrain, int width) { return units_across(width) * width_unit(terrain) / 2; }

static int width_for(double radius, double unit) {
    int width = 0;
    while (width + 1 < ROUTE_WIDTHS && units_across(width) * unit < 2 * radius * (1 - 0x1p-20)) width++;
    return width;
}

// ---- Joining the grid ----

static Post nearest_node(const PathLattice *lattice, Point place) {
    Point at = point_scale(point_sub(place, lattice->origin), 1 / lattice->spacing);
    return (Post){(int16_t)clamped(at.x + 0.5, 1, lattice->size[0] - 2),
                  (int16_t)clamped(at.y + 0.5, 1, lattice->size[1] - 2)};
}

static bool is_open(const PathGrid *grid, int x, int y) {
    return x > 0 && y > 0 && x < grid->lattice.size[0] && y < grid->lattice.size[1] && path_grid_open(grid, x, y);
}

// The nearest open node with nothing solid between. Without one it gives the nearest node, and is false.
static bool join(const Terrain *terrain, const FlowMesh *mesh, Point place, Post *node, uint64_t *work) {
    const PathLattice *lattice = &mesh->grid.lattice;
    Post middle = *node = nearest_node(lattice, place);
    if (path_grid_open(&mesh->grid, middle.x, middle.y)) return true;
    if (terrain_solid(terrain, point_round(place), work)) return false;
    Sight sight = {terrain, lattice->spacing / 1024, work};
    int rings = (int)lesser(lattice->clearance / lattice->spacing + 2, MOST_JOIN_RINGS);
    double best = INFINITY;
    for (int ring = 1; ring <= rings && best == INFINITY; ring++)
        for (int dy = -ring; dy <= ring; dy++)
            for (int dx = -ring; dx <= ring; dx += abs(dy) == ring ? 1 : 2 * ring, ++*work) {
                if (!is_open(&mesh->grid, middle.x + dx, middle.y + dy)) continue;
                Post other = {(int16_t)(middle.x + dx), (int16_t)(middle.y + dy)};
                Point there = post_place(mesh, other), way = point_sub(place, there);
                double distance = point_length(way);
                // It stops a little short, for a place that is on a surface.
                if (distance < best && sight_clear(&sight, there, point_along(there, way, 0.99)))
                    best = distance, *node = other;
            }
    return best < INFINITY;
}

bool route_trip(const Terrain *terrain, const Chart *chart, Vec from, Vec to, Trip *trip, uint64_t *work) {
    const FlowMesh *mesh = &chart->mesh;
    if (!join(terrain, mesh, point_of(from), &trip->start, work)) return false;
    trip->region = path_grid_region(&mesh->grid, node_of(trip->start));
    trip->connected = join(terrain, mesh, point_of(to), &trip->goal, work) &&
                      path_grid_region(&mesh->grid, node_of(trip->goal)) == trip->region;
    return true;
}

// ---- Plans ----

size_t chart_first_plan(const Chart *chart, int row) {
    size_t low = 0, high = chart->plans.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (chart->plans.items[middle]->goal.y < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Plan *route_plan_for(const Chart *chart, const Trip *trip, bool *suits, uint64_t *work) {
    Plan *nearest = NULL;
    float drift = MOST_DRIFT;
    for (size_t i = chart_first_plan(chart, trip->goal.y - MOST_DRIFT); i < chart->plans.count; i++, ++*work) {
        Plan *plan = chart->plans.items[i];
        if (plan->goal.y > trip->goal.y + (int)drift) break;
        float distance = post_distance(plan->goal, trip->goal);
        if (plan->region == trip->region && distance < drift) drift = distance, nearest = plan;
    }
    *suits = nearest &&
             (drift == 0 || (drift * SPACINGS_A_DRIFT <= post_distance(trip->start, trip->goal) &&
                             (!trip->connected || flow_mesh_sees(&chart->mesh, nearest->flow.end, trip->goal, work))));
    return nearest;
}

// ---- Asking ----

typedef struct Inquiry {
    Routes *routes;
    const RouteRequest *request;
    Point from, to;
    double radius, unit;
    int width;
    Sight sight;
} Inquiry;

static void mark_used(const Inquiry *q, _Atomic uint64_t *used) {
    uint64_t now = q->sight.terrain->world->steps;
    if (q->request->asks && atomic_load_explicit(used, memory_order_relaxed) != now)
        atomic_store_explicit(used, now, memory_order_relaxed);
}

static void ask_for_plan(const Inquiry *q) {
    Routes *routes = q->routes;
    if (!q->request->asks) return;
    pthread_mutex_lock(&routes->lock);
    RouteAsk ask = {q->width, q->request->from, q->request->to};
    routes->no_memory |= !ARRAY_PUSH(routes->terrain->world->allocator, routes->asks, ask);
    pthread_mutex_unlock(&routes->lock);
}

// Floats above zero are in the order of their bits.
static void ask_for_reach(const Inquiry *q, Plan *plan, float reach) {
    uint32_t bits, wanted = atomic_load_explicit(&plan->wanted, memory_order_relaxed);
    memcpy(&bits, &reach, sizeof bits);
    while (q->request->asks && wanted < bits && !atomic_compare_exchange_weak(&plan->wanted, &wanted, bits)) continue;
}

// A flow that has passed its focus and still knows nothing of this node widens by a guess, until it does.
static bool read_plan(const Inquiry *q, Plan *plan, Post start, FlowStep *step) {
    const Flow *flow = &plan->flow;
    bool known = flow_step(flow, start, step);
    *q->sight.work += FLOW_WORK;
    float reach = flow_reach(flow), aside = post_distance(start, flow->focus);
    mark_used(q, &plan->used);
    if (reach == INFINITY) return known;
    if (known)
        ask_for_reach(q, plan, step->beyond + post_distance(start, step->corner) + aside + SPARE_REACH);
    else if (flow->has_focus)
        ask_for_reach(q, plan, (float)greater(reach * 1.25f + BLOCK_SIDE, post_distance(start, flow->end) + aside));
    return known;
}

// ---- Answers ----

static Route route_by(const Inquiry *q, Point aim, double beyond, RouteStatus status) {
    Point offset = point_sub(aim, q->from);
    return (Route){point_round(offset), (float)(point_length(offset) + beyond), status};
}

static bool is_beside_solid(const PathGrid *grid, Post open) {
    for (int y = open.y - 1; y <= open.y + 1; y++)
        for (int x = open.x - 1; x <= open.x + 1; x++)
            if (!path_grid_open(grid, x, y)) return true;
    return false;
}

// The line is clear from the agent's node, not from the agent. One that would catch on a corner first gets in line.
static Route route_from_node(const Inquiry *q, const FlowMesh *mesh, Post start, Point aim, double beyond,
                             RouteStatus status) {
    Route route = route_by(q, aim, beyond, status);
    if (!is_beside_solid(&mesh->grid, start)) return route;
    double spacing = mesh->grid.lattice.spacing;
    Point node = post_place(mesh, start), way = point_sub(aim, q->from), line = point_sub(aim, node);
    double length = point_length(way), ahead = lesser(length - q->radius, 1.5 * spacing);
    if (ahead <= 0 || point_length(line) < spacing ||
        sight_clear(&q->sight, q->from, point_along(q->from, way, ahead / length)))
        return route;
    Point onward = point_direction(line);
    double along = point_dot(point_sub(q->from, node), onward) + spacing / 2;
    route.offset = point_round(point_sub(point_along(node, onward, greater(along, 0)), q->from));
    return route;
}

static bool follow_chart(const Inquiry *q, const Chart *chart, bool is_latest, Route *route) {
    const FlowMesh *mesh = &chart->mesh;
    Trip trip;
    if (!route_trip(q->sight.terrain, chart, q->request->from, q->request->to, &trip, q->sight.work)) {
        if (!is_latest || q->routes->widths[q->width].outdated) return false;
        *route = (Route){.status = ROUTE_UNREACHABLE};
        return true;
    }
    if (trip.connected && flow_mesh_sees(mesh, trip.start, trip.goal, q->sight.work)) {
        *route = route_from_node(q, mesh, trip.start, q->to, 0, ROUTE_FOUND);
        return true;
    }
    bool suits;
    FlowStep step;
    Plan *plan = route_plan_for(chart, &trip, &suits, q->sight.work);
    if (!suits && is_latest) ask_for_plan(q);
    if (!plan || !read_plan(q, plan, trip.start, &step)) return false;
    double beyond = step.beyond * mesh->grid.lattice.spacing;
    if (trip.connected) beyond += point_length(point_sub(q->to, post_place(mesh, plan->flow.end)));
    *route = route_from_node(q, mesh, trip.start, post_place(mesh, step.corner), beyond,
                             trip.connected ? ROUTE_FOUND : ROUTE_UNREACHABLE);
    return true;
}

// A target nearer to a solid than the agent can get is in plain view only from close by.
static bool is_in_plain_view(const Inquiry *q, double distance) {
    if (sight_clear(&q->sight, q->from, q->to)) return true;
    if (distance > 2 * q->radius) return false;
    Sight narrow = q->sight;
    narrow.clearance = sight_room(&q->sight, q->to) * SLIMMED;
    return narrow.clearance > 0 && sight_clear(&narrow, q->from, q->to);
}

static bool is_clear_across_edge(const Inquiry *q, Vec offset) {
    Vec from = q->request->from;
    Surface surface;
    return !terrain_cast(q->sight.terrain, from, vec_add(from, offset), (float)q->sight.clearance, &surface,
                         q->sight.work);
}

static bool is_on_chart(const Inquiry *q, const Chart *chart) {
    Bounds ends = bounds_join(bounds_at(q->from), bounds_at(q->to));
    return chart && bounds_hold(&chart->mesh.grid.lattice.area, &ends);
}

static Route find_within(Routes *routes, const RouteRequest *request, uint64_t *work) {
    const Terrain *terrain = routes->terrain;
    const World *world = terrain->world;
    Vec offset = space_offset(&world->space, request->from, request->to);
    Route straight = {offset, vec_length(offset), ROUTE_FOUND}, route;
    if (space_is_3d(&world->space) || (!terrain->tiles.solid_count && !terrain->obstacles.alive) ||
        agents_read(&world->agents, FIELD_FLYING, request->row)->handle)
        return straight;

    Inquiry q = {routes, request, point_of(request->from), point_of(request->to), .unit = width_unit(terrain)};
    q.radius = lesser(agents_read(&world->agents, FIELD_RADIUS, request->row)->number, SPACE_LIMIT);
    q.width = width_for(q.radius, q.unit);
    q.sight = (Sight){terrain, greater(q.radius * SLIMMED, q.unit / 1024), work};
    Width *width = &routes->widths[q.width];
    *work += QUERY_WORK;
    mark_used(&q, &width->used);
    if (!width->chart) ask_for_plan(&q); // even for a target in view, since a chart's lines are far quicker to test

    Vec inside = vec_sub(request->to, request->from);
    if (inside.x != offset.x || inside.y != offset.y) {
        if (is_clear_across_edge(&q, offset)) return straight;
    } else if (straight.distance <= PLAIN_SPACINGS * q.unit + 2 * q.radius || !is_on_chart(&q, width->chart)) {
        if (is_in_plain_view(&q, straight.distance)) return straight;
    }
    if (width->chart && follow_chart(&q, width->chart, true, &route)) return route;
    if (width->former && follow_chart(&q, width->former, false, &route)) return route;
    straight.status = ROUTE_PLANNING;
    return straight;
}

static void note_target(Routes *routes, const RouteRequest *request) {
    const World *world = routes->terrain->world;
    uint32_t id = world->agents.id[request->row];
    pthread_mutex_lock(&routes->lock);
    routes->notes[id % ROUTE_NOTES] = (RouteNote){id, request->to, world->steps};
    routes->has_noted = true;
    pthread_mutex_unlock(&routes->lock);
}

Route route_find(Routes *routes, const RouteRequest *request, uint64_t *work) {
    const World *world = routes->terrain->world;
    if (routes->notes && request->asks) note_target(routes, request);
    Bounds room = {point_all(0), point_of(world->space.size)}, target = bounds_at(point_of(request->to));
    if (world->space.edges != EDGES_WALL || bounds_hold(&room, &target)) return find_within(routes, request, work);
    RouteRequest inside = *request;
    double radius = agents_read(&world->agents, FIELD_RADIUS, request->row)->number;
    inside.to = point_round(walls_confine(&world->space, target.low, radius));
    Route route = find_within(routes, &inside, work);
    if (route.status == ROUTE_FOUND) route.status = ROUTE_UNREACHABLE;
    return route;
}
