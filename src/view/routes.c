// Follows routes leg by leg, and samples a flow across the screen.
#include "view/routes.h"

#include "view/figures.h"
#include "view/sample.h"
#include "view/theme.h"

#define FLOW_SPACING 20.0f // points, at least
#define FLOW_FAR 0x5f86c4ffu

enum { MOST_PATHS = 300, MOST_LEGS = 64, MOST_ARROWS_ALONG = 160 };

static bool same_place(DroveVec a, DroveVec b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static void count_follower(Travel *travel, uint32_t agent, DroveVec target) {
    Goal *goals = travel->goals;
    size_t at = 0;
    while (at < travel->goal_count && !same_place(goals[at].target, target)) at++;
    if (at == MOST_GOALS && agent > goals[MOST_GOALS - 1].agent) return;
    if (at == travel->goal_count) {
        if (at < MOST_GOALS) travel->goal_count++;
        goals[at = travel->goal_count - 1] = (Goal){target, agent, 0};
    }
    Goal goal = {target, agent < goals[at].agent ? agent : goals[at].agent, goals[at].followers + 1};
    for (; at > 0 && goals[at - 1].agent > goal.agent; at--) goals[at] = goals[at - 1];
    goals[at] = goal;
}

void travel_survey(Travel *travel, Drove *drove, const DroveAgents *agents) {
    travel->travellers = travel->goal_count = 0;
    for (size_t i = 0; i < agents->count; i++) {
        DroveVec target;
        if (!drove_route_target(drove, agents->id[i], &target)) continue;
        travel->travellers++;
        count_follower(travel, agents->id[i], target);
    }
}

// ---- Paths ----

// What takes a coordinate that has left a wrapped world back into it.
static float way_back(float at, float size) { return at < 0 ? size : at > size ? -size : 0; }

// A leg across a wrapped edge shows on both sides. Returns its end, within the world.
static DroveVec draw_leg(Canvas *canvas, const Camera *camera, bool wraps, DroveVec from, DroveVec to,
                         DroveColour colour) {
    figure_stroke(canvas, camera_to_screen(camera, from), camera_to_screen(camera, to), 1.25f, colour);
    DroveVec size = camera->world_size, back = {way_back(to.x, size.x), way_back(to.y, size.y), way_back(to.z, size.z)};
    if (!wraps || place_dot(back, back) == 0) return to;
    return draw_leg(canvas, camera, false, place_along(from, back, 1), place_along(to, back, 1), colour);
}

static void draw_path(Canvas *canvas, const Camera *camera, Drove *drove, const DroveAgents *agents, size_t i,
                      float blend, DroveVec target, float opacity) {
    static const DroveColour COLOURS[] = {[DROVE_ROUTE_FOUND] = THEME_GOOD,
                                          [DROVE_ROUTE_PLANNING] = THEME_TEXT_FAINT,
                                          [DROVE_ROUTE_UNREACHABLE] = THEME_ERROR};
    bool wraps = drove_info(drove)->edges == DROVE_EDGES_WRAP;
    DroveVec from = agents->pos[i], shown = place_between(agents->previous_pos[i], from, blend);
    DroveColour colour = 0;
    for (int legs = 0; legs < MOST_LEGS; legs++) {
        DroveLeg leg = drove_route(drove, agents->id[i], target, from);
        colour = colour_faded(COLOURS[leg.status], opacity);
        if (legs && leg.status == DROVE_ROUTE_PLANNING) break;
        shown = from = draw_leg(canvas, camera, wraps, shown, place_along(from, leg.offset, 1), colour);
        if (leg.distance <= place_length(leg.offset) + agents->radius[i] / 5) break;
    }
    figure_circle(canvas, camera_to_screen(camera, target), 4 * canvas->screen.scale, colour);
}

void travel_draw_paths(Canvas *canvas, const Camera *camera, Drove *drove, const DroveAgents *agents, float blend,
                       Travel *travel) {
    const Camera *culling = travel->travellers > MOST_PATHS ? camera : NULL;
    DroveVec target;
    size_t seen = travel->drawn = 0;
    if (!travel->travellers) return;
    for (size_t i = 0; i < agents->count; i++)
        seen += sample_in_view(culling, agents->pos[i]) && drove_route_target(drove, agents->id[i], &target);
    float share = seen > MOST_PATHS ? (float)MOST_PATHS / (float)seen : 1, opacity = seen > 50 ? 0.35f : 0.7f;
    for (size_t i = 0; i < agents->count; i++) {
        if (!sample_holds(agents->id[i], share) || !sample_in_view(culling, agents->pos[i]) ||
            !drove_route_target(drove, agents->id[i], &target))
            continue;
        draw_path(canvas, camera, drove, agents, i, blend, target, opacity);
        travel->drawn++;
    }
}

// ---- Flow ----

static bool is_in_solid_tile(const DroveTiles *tiles, DroveVec pos) {
    if (!tiles->columns) return false;
    float x = pos.x / tiles->tile, y = pos.y / tiles->tile;
    return x >= 0 && y >= 0 && x < (float)tiles->columns && y < (float)tiles->rows &&
           tiles->solid[(size_t)y * (size_t)tiles->columns + (size_t)x];
}

// The nearer the goal by the route, the greener.
static void draw_flow_arrow(Canvas *canvas, const Camera *camera, DroveVec pos, DroveLeg leg) {
    float length = place_length(leg.offset), reach = 0.33f * FLOW_SPACING * canvas->screen.scale;
    if (leg.status == DROVE_ROUTE_PLANNING || !(length > 0)) return;
    Point at = camera_to_screen(camera, pos), way = {leg.offset.x / length, leg.offset.y / length};
    DroveColour colour = leg.status == DROVE_ROUTE_UNREACHABLE
                             ? THEME_ERROR
                             : colour_mixed(THEME_GOOD, FLOW_FAR, leg.distance / place_length(camera->world_size));
    figure_arrow(canvas, point_along(at, way, -reach), point_along(at, way, reach), colour_faded(colour, 0.35f));
}

void travel_draw_flow(Canvas *canvas, const Camera *camera, Drove *drove, Goal goal) {
    Screen screen = canvas->screen;
    DroveVec size = camera->world_size, low = camera_to_world(camera, (Point){0, 0});
    DroveVec high = camera_to_world(camera, (Point){(float)screen.width, (float)screen.height});
    if (drove_info(drove)->edges != DROVE_EDGES_OPEN) {
        low = (DroveVec){fmaxf(low.x, 0), fmaxf(low.y, 0), 0};
        high = (DroveVec){fminf(high.x, size.x), fminf(high.y, size.y), 0};
    }
    // The arrows are fixed to the world, so that they hold still as the view pans.
    float spacing = FLOW_SPACING * screen.scale / camera->zoom;
    float left = ceilf(low.x / spacing - 0.5f) + 0.5f, top = ceilf(low.y / spacing - 0.5f) + 0.5f;
    DroveTiles tiles = *drove_tiles(drove);
    for (int row = 0; row < MOST_ARROWS_ALONG && (top + (float)row) * spacing < high.y; row++)
        for (int column = 0; column < MOST_ARROWS_ALONG && (left + (float)column) * spacing < high.x; column++) {
            DroveVec pos = {(left + (float)column) * spacing, (top + (float)row) * spacing, 0};
            if (!is_in_solid_tile(&tiles, pos))
                draw_flow_arrow(canvas, camera, pos, drove_route(drove, goal.agent, goal.target, pos));
        }
    figure_circle(canvas, camera_to_screen(camera, goal.target), 7 * screen.scale, THEME_GOOD);
}
