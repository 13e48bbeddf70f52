// Between steps: drops what nobody uses, charts the terrain, and starts and grows the plans that were asked for.
#include "terrain/routes.h"

#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "terrain/path.h"

enum {
    PLAN_LIFE = 30,            // steps that a plan is kept unused
    CHART_LIFE = 600,          // the same for a chart
    PLAN_TURN = 60,            // steps that a plan is sure of its place, when there is not room for all
    REST_WORK = STEP_WORK / 8, // what a step may spend, on average, on keeping up with a terrain that keeps changing
    LEAST_REST = 4 * REST_WORK,
    MOST_REST = 120 * REST_WORK,
    FIRST_SLICE = STEP_WORK / 64, // enough for a short way, which so never waits for a long one
    CHART_WORK = 4,               // for each unit of a grid's work, and each post
    ASK_WORK = 30,
    MOST_MEMOISED = 16, // plans; memos take several times the room of a field
};

static const Allocator *allocator_of(const Routes *routes) { return routes->terrain->world->allocator; }
static uint64_t now(const Routes *routes) { return routes->terrain->world->steps; }

// ---- Dropping ----

static void free_plan(Routes *routes, Plan *plan) {
    routes->plan_count--;
    routes->planned_posts -= plan->flow.mesh->posts.count;
    flow_free(&plan->flow, allocator_of(routes));
    memory_free(allocator_of(routes), plan);
}

static void drop_chart(Routes *routes, Chart **place) {
    Chart *chart = *place;
    if (!chart) return;
    for (size_t i = 0; i < chart->plans.count; i++) free_plan(routes, chart->plans.items[i]);
    ARRAY_FREE(allocator_of(routes), chart->plans);
    flow_mesh_free(&chart->mesh, allocator_of(routes));
    memory_free(allocator_of(routes), chart);
    *place = NULL;
}

static void drop_width(Routes *routes, Width *width) {
    drop_chart(routes, &width->chart);
    drop_chart(routes, &width->former);
    width->outdated = false;
    width->rest = 0;
}

static bool is_full(const Routes *routes) {
    return routes->plan_count >= MOST_PLANS || routes->planned_posts >= MOST_PLANNED_POSTS;
}

// When others wait for room, plans that have had their turn make some.
static void drop_plans(Routes *routes, Chart *chart, uint64_t life) {
    size_t kept = 0, to_evict = routes->asks.count && is_full(routes) ? 1 + chart->plans.count / PLAN_TURN : 0;
    uint64_t oldest = UINT64_MAX;
    for (size_t i = 0; to_evict && i < chart->plans.count; i++)
        if (chart->plans.items[i]->born < oldest) oldest = chart->plans.items[i]->born;
    for (size_t i = 0; i < chart->plans.count; i++) {
        Plan *plan = chart->plans.items[i];
        bool evicted = to_evict && plan->born == oldest && oldest + PLAN_TURN < now(routes) && plan->flow.has_focus;
        to_evict -= evicted;
        if (evicted || plan->used + life < now(routes))
            free_plan(routes, plan);
        else
            chart->plans.items[kept++] = plan;
    }
    chart->plans.count = kept;
}

static void drop_unused(Routes *routes, Width *width) {
    if (width->used + CHART_LIFE < now(routes)) drop_width(routes, width);
    if (width->chart) drop_plans(routes, width->chart, PLAN_LIFE);
    if (width->former) drop_plans(routes, width->former, 2);
    if (width->former && !width->former->plans.count) drop_chart(routes, &width->former);
}

// ---- Charts ----

uint64_t chart_digest(const Chart *chart) {
    const PathGrid *grid = &chart->mesh.grid;
    const PathLattice *lattice = &grid->lattice;
    uint64_t digest = random_mix(maths_bits(lattice->origin.x), maths_bits(lattice->origin.y));
    digest = random_mix(digest, maths_bits(lattice->spacing));
    for (size_t i = 0; i < grid->along[0].stride * (size_t)lattice->size[1]; i++)
        digest = random_mix(digest, grid->along[0].words.items[i]);
    return digest;
}

// A chart that comes out the same as the last leaves that one, and its plans, in place.
static bool make_chart(Routes *routes, Width *width, uint64_t *work) {
    PathRequest request = {.radius = route_width_radius(routes->terrain, (int)(width - routes->widths)), true};
    PathLattice lattice = path_lattice(routes->terrain, &request, work);
    Chart *chart = memory_new(allocator_of(routes), 1, sizeof *chart);
    if (!chart || !path_grid_build(&chart->mesh.grid, routes->terrain, &lattice) ||
        !flow_mesh_build(&chart->mesh, allocator_of(routes))) {
        drop_chart(routes, &chart);
        return false;
    }
    chart->digest = chart_digest(chart);
    uint64_t cost = CHART_WORK * (chart->mesh.grid.work + chart->mesh.posts.count);
    *work += cost;
    width->rest = cost + LEAST_REST;
    width->outdated = false;
    if (width->chart && width->chart->digest == chart->digest) {
        drop_chart(routes, &chart);
        return true;
    }
    drop_chart(routes, &width->former);
    width->former = width->chart;
    width->chart = chart;
    return true;
}

static void notice_changes(Routes *routes) {
    if (routes->seen_changes == routes_changes(routes)) return;
    routes->seen_changes = routes_changes(routes);
    for (Width *width = routes->widths; width < routes->widths + ROUTE_WIDTHS; width++)
        width->outdated = width->chart != NULL;
}

static bool keep_up(Routes *routes, Width *width, uint64_t *work) {
    if (width->rest > MOST_REST) width->rest = MOST_REST;
    width->rest -= width->rest < REST_WORK ? width->rest : REST_WORK;
    bool due = width->outdated && width->rest == 0 && width->used + PLAN_LIFE >= now(routes) && *work < STEP_WORK;
    return !due || make_chart(routes, width, work);
}

// ---- Starting plans ----

static bool start_plan(Routes *routes, Chart *chart, const Trip *trip, uint64_t *work) {
    const Allocator *allocator = allocator_of(routes);
    Plan *plan =
        ARRAY_RESERVE(allocator, chart->plans, chart->plans.count + 1) ? memory_new(allocator, 1, sizeof *plan) : NULL;
    if (!plan) return false;
    routes->plan_count++;
    routes->planned_posts += chart->mesh.posts.count;
    plan->goal = trip->goal;
    plan->region = trip->region;
    plan->used = plan->born = now(routes);
    Post end = trip->connected ? trip->goal : flow_mesh_nearest_in(&chart->mesh, trip->region, trip->goal);
    *work += trip->connected ? 0 : chart->mesh.grid.runs.count;
    if (!flow_start(&plan->flow, allocator, &chart->mesh, end, trip->start, work)) {
        free_plan(routes, plan);
        return false;
    }
    size_t place = chart_first_plan(chart, plan->goal.y + 1);
    Plan **plans = chart->plans.items;
    memmove(plans + place + 1, plans + place, (chart->plans.count++ - place) * sizeof(Plan *));
    plans[place] = plan;
    return true;
}

static bool answer_ask(Routes *routes, const RouteAsk *ask, uint64_t *work) {
    Width *width = &routes->widths[ask->width];
    if (!width->chart && !make_chart(routes, width, work)) return false;
    Trip trip;
    bool suits = false;
    *work += ASK_WORK;
    if (is_full(routes) || !route_trip(routes->terrain, width->chart, ask->from, ask->to, &trip, work) ||
        (trip.connected && flow_mesh_sees(&width->chart->mesh, trip.start, trip.goal, work)))
        return true;
    route_plan_for(width->chart, &trip, &suits, work);
    return suits || start_plan(routes, width->chart, &trip, work);
}

static int compare_asks(const void *first, const void *second) {
    const RouteAsk *a = first, *b = second;
    float as[] = {a->to.x, a->to.y, a->from.x, a->from.y}, bs[] = {b->to.x, b->to.y, b->from.x, b->from.y};
    for (size_t i = 0; i < COUNT_OF(as); i++)
        if (as[i] != bs[i]) return as[i] < bs[i] ? -1 : 1;
    return a->width - b->width;
}

// Those that the budget does not reach are forgotten, and come again while they matter. Each step starts at another.
static bool answer_asks(Routes *routes, uint64_t *work) {
    RouteAsk *asks = routes->asks.items;
    size_t count = 0;
    if (routes->asks.count == 0) return true;
    qsort(asks, routes->asks.count, sizeof *asks, compare_asks);
    for (size_t i = 0; i < routes->asks.count; i++)
        if (count == 0 || compare_asks(&asks[count - 1], &asks[i]) != 0) asks[count++] = asks[i];
    size_t first = random_mix(0, now(routes)) % count;
    uint64_t until = *work + STEP_WORK / 2;
    for (size_t i = 0; i < count && *work < until; i++)
        if (!answer_ask(routes, &asks[(first + i) % count], work)) return false;
    return true;
}

// ---- Growing plans ----

static bool must_grow(const Plan *plan) {
    uint32_t bits = atomic_load_explicit(&plan->wanted, memory_order_relaxed);
    float reach = flow_reach(&plan->flow), wanted;
    memcpy(&wanted, &bits, sizeof wanted);
    return reach < INFINITY && (!plan->flow.has_focus || reach < wanted);
}

// Each plan gets up to `slice`. With `only_new`, those that already lead somewhere get nothing.
static bool grow_plans(Routes *routes, uint64_t slice, bool only_new, uint64_t until, uint64_t *work) {
    for (Width *width = routes->widths; width < routes->widths + ROUTE_WIDTHS; width++)
        for (size_t i = 0; width->chart && i < width->chart->plans.count && *work < until; i++) {
            Plan *plan = width->chart->plans.items[i];
            uint64_t before = *work;
            while (*work < until && *work - before < slice && !(only_new && plan->flow.has_focus) && must_grow(plan))
                if (!flow_turn(&plan->flow, allocator_of(routes), work)) {
                    drop_width(routes, width);
                    return false;
                }
            width->rest += *work - before;
            if (routes->plan_count <= MOST_MEMOISED && !flow_rest(&plan->flow, allocator_of(routes))) return false;
        }
    return true;
}

bool routes_plan(Routes *routes) {
    uint64_t work = routes->debt;
    bool ok = !routes->no_memory;
    notice_changes(routes);
    for (Width *width = routes->widths; width < routes->widths + ROUTE_WIDTHS; width++) {
        if (width->chart) drop_unused(routes, width);
        ok = ok && keep_up(routes, width, &work);
    }
    ok = ok && (work >= STEP_WORK || answer_asks(routes, &work));
    if (ok && routes->plan_count)
        ok = grow_plans(routes, FIRST_SLICE, false, work + STEP_WORK / 4, &work) &&
             grow_plans(routes, STEP_WORK, true, STEP_WORK, &work) &&
             grow_plans(routes, STEP_WORK, false, STEP_WORK, &work);
    routes->debt = work > STEP_WORK ? (work - STEP_WORK) / 2 : 0;
    routes->asks.count = 0;
    routes->no_memory = false;
    return ok;
}

// ---- Life ----

void routes_init(Routes *routes, Terrain *terrain) {
    *routes = (Routes){.terrain = terrain, .lock = PTHREAD_MUTEX_INITIALIZER};
    terrain->routes = routes;
}

void routes_clear(Routes *routes) {
    for (Width *width = routes->widths; width < routes->widths + ROUTE_WIDTHS; width++) {
        drop_width(routes, width);
        width->used = 0;
    }
    routes->debt = routes->asks.count = 0;
    routes->no_memory = false;
    if (routes->notes) memset(routes->notes, 0, ROUTE_NOTES * sizeof *routes->notes);
    routes->has_noted = false;
}

void routes_free(Routes *routes) {
    if (!routes->terrain) return;
    routes_clear(routes);
    ARRAY_FREE(allocator_of(routes), routes->asks);
    memory_free(allocator_of(routes), routes->notes);
    pthread_mutex_destroy(&routes->lock);
}

static uint64_t post_bits(Post post) { return (uint64_t)post.x << 16 | (uint64_t)post.y; }

static uint64_t mix_chart(uint64_t hash, const Chart *chart) {
    for (size_t i = 0; chart && i < chart->plans.count; i++) {
        const Plan *plan = chart->plans.items[i];
        uint64_t parts[] = {post_bits(plan->goal),
                            post_bits(plan->flow.end),
                            post_bits(plan->flow.focus),
                            plan->flow.turns,
                            plan->born,
                            plan->used,
                            plan->wanted};
        for (size_t part = 0; part < COUNT_OF(parts); part++) hash = random_mix(hash, parts[part]);
    }
    return chart ? random_mix(hash, chart->digest) : hash;
}

uint64_t routes_hash(const Routes *routes, uint64_t hash) {
    for (const RouteAsk *ask = routes->asks.items; ask && ask < routes->asks.items + routes->asks.count; ask++)
        hash += random_mix(random_mix(maths_bits(ask->from.x) + (uint64_t)ask->width, maths_bits(ask->from.y)),
                           random_mix(maths_bits(ask->to.x), maths_bits(ask->to.y)));
    for (const Width *width = routes->widths; width < routes->widths + ROUTE_WIDTHS; width++) {
        if (!width->chart) continue;
        bool outdated = width->outdated || routes->seen_changes != routes_changes(routes);
        hash = mix_chart(mix_chart(hash, width->chart), width->former);
        hash = random_mix(random_mix(hash, 2 * width->rest + outdated), width->used);
    }
    return routes->debt ? random_mix(hash, routes->debt) : hash;
}
