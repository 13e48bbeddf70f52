// What the inspector draws on the world: rings, neighbours, and an arrow for each behaviour.
#include <stdlib.h>

#include "view/figures.h"
#include "workbench/inspect.h"

enum { RING_LEAST = 8, RING_GAP = 4, ARROW_LENGTH = 84, SHORTEST_ARROW = 3, PIP_SIDE = 4 }; // points
enum { MOST_RINGS = 400, MOST_LINKS = 512 };
#define ARROW_SETTLING_SECONDS 1.5
#define LEAST_FULL_ARROW 0.05f // of max_accel, so that next to nothing looks it

typedef struct Link {
    uint32_t id;
    DroveColour colour;
    float reach;
} Link;

DroveColour inspect_colour(size_t index) {
    static const DroveColour COLOURS[] = {0xff8a65ff, 0xffd95aff, 0xf58fe0ff, 0x8be27aff,
                                          0xb69cffff, 0x5fe3e3ff, 0xff6b8bff, 0xd8c8a8ff};
    return COLOURS[index % (sizeof COLOURS / sizeof *COLOURS)];
}

static float number_field(Drove *drove, uint32_t agent, const char *name) {
    DroveValue value;
    return drove_get_field(drove, agent, name, &value) == DROVE_OK ? (float)value.number : 0;
}

// A velocity counts for as much of max_accel as it is of max_speed.
DroveVec inspect_pull(Drove *drove, uint32_t agent, const DroveInstance *instance) {
    DroveVec pull = instance->result;
    if (instance->kinematic) {
        float ratio = number_field(drove, agent, "max_accel") / number_field(drove, agent, "max_speed");
        if (isfinite(ratio) && ratio > 0) pull = place_scaled(pull, ratio);
    }
    return place_along(pull, instance->filter_change, 1 / (float)drove_info(drove)->dt);
}

static int by_id(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static DroveVec drawn_pos(const View *view, size_t index) {
    return place_between(view->agents->previous_pos[index], view->agents->pos[index], (float)view->clock.blend);
}

static void draw_shape(View *view, DroveShape shape) { shape_draw(view_pen(view), &view->camera, &view->hud, &shape); }

static bool is_dimmed(const Inspector *inspector, const DroveInstance *instance) {
    return inspector->hovered && inspector->hovered != instance->name;
}

static float short_way(float offset, float size) { return size > 0 ? remainderf(offset, size) : offset; }

// A neighbour that several behaviours found takes the colour of the one that looks least far.
static size_t add_links(Link *links, size_t count, const DroveInstance *instance, DroveColour colour) {
    for (size_t i = 0; i < instance->neighbours_listed; i++) {
        size_t at = 0;
        while (at < count && links[at].id != instance->neighbours[i]) at++;
        if (at == MOST_LINKS || (at < count && links[at].reach <= instance->search_radius)) continue;
        links[at] = (Link){instance->neighbours[i], colour, instance->search_radius};
        count += at == count;
    }
    return count;
}

static void draw_neighbours(Workbench *bench, size_t index) {
    View *view = bench->view;
    DroveVec pos = drawn_pos(view, index);
    Link links[MOST_LINKS];
    size_t count = 0;
    const DroveInstance *instance;
    for (size_t i = 0; (instance = drove_instance(bench->drove, view->agents->id[index], i)); i++) {
        if (!instance->searched || is_dimmed(inspector_of(bench), instance)) continue;
        DroveColour colour = colour_faded(inspect_colour(i), 0.3f);
        if (isfinite(instance->search_radius))
            draw_shape(view,
                       (DroveShape){DROVE_SHAPE_CIRCLE, pos, .radius = instance->search_radius, .colour = colour});
        count = add_links(links, count, instance, colour);
    }
    qsort(links, count, sizeof *links, by_id);
    const DroveInfo *world = drove_info(bench->drove);
    DroveVec size = world->edges == DROVE_EDGES_WRAP ? world->extent : (DroveVec){0};
    for (size_t i = 0; count && i < view->agents->count; i++) {
        const Link *link = bsearch(&view->agents->id[i], links, count, sizeof *links, by_id);
        if (!link) continue;
        DroveVec offset = place_minus(drawn_pos(view, i), pos);
        offset = (DroveVec){short_way(offset.x, size.x), short_way(offset.y, size.y), short_way(offset.z, size.z)};
        draw_shape(view, (DroveShape){DROVE_SHAPE_LINE, pos, place_along(pos, offset, 1), .colour = link->colour});
    }
}

// One scale serves all the arrows. It grows at once to fit the longest, and shrinks slowly.
static void settle_scale(Workbench *bench, const uint32_t *ids, size_t count) {
    Inspector *inspector = inspector_of(bench);
    double now = clock_now();
    float least = LEAST_FULL_ARROW * number_field(bench->drove, ids[0], "max_accel");
    float full = inspector->full_arrow * (float)exp((inspector->full_arrow_when - now) / ARROW_SETTLING_SECONDS);
    const DroveInstance *instance;
    for (size_t n = 0; n < count; n++)
        for (size_t i = 0; (instance = drove_instance(bench->drove, ids[n], i)); i++)
            full = fmaxf(full, place_length(inspect_pull(bench->drove, ids[n], instance)));
    inspector->full_arrow = clamp(isfinite(least) ? fmaxf(full, least) : full, 1e-6f, 1e30f);
    inspector->full_arrow_when = now;
}

// Arrows start at the ring, which leaves the agent in sight.
static void draw_arrows(Workbench *bench, size_t index, Point at, float ring) {
    View *view = bench->view;
    const Inspector *inspector = inspector_of(bench);
    const Orbit *orbit = &view->camera.orbit;
    uint32_t id = view->agents->id[index];
    const DroveInstance *instance;
    for (size_t i = 0; (instance = drove_instance(bench->drove, id, i)); i++) {
        DroveVec pull = place_scaled(inspect_pull(bench->drove, id, instance), 1 / inspector->full_arrow);
        Point way = camera_is_3d(&view->camera) ? (Point){place_dot(pull, orbit->right), -place_dot(pull, orbit->up)}
                                                : (Point){pull.x, pull.y};
        float share = hypotf(way.x, way.y), length = canvas_pixels(&view->canvas, ARROW_LENGTH);
        if (!(share * ARROW_LENGTH >= SHORTEST_ARROW)) continue;
        Point from = point_along(at, way, ring / share), to = point_along(from, way, length);
        DroveColour colour = colour_faded(inspect_colour(i), is_dimmed(inspector, instance) ? 0.3f : 1);
        figure_stroke(&view->canvas, from, to, 5, colour_faded(THEME_OUTSIDE, 0.7f));
        figure_stroke(&view->canvas, from, point_along(from, way, fmaxf(length - 4 / share, 0)), 2.5f, colour);
        figure_arrow(&view->canvas, from, to, colour);
    }
}

static void draw_selection(Workbench *bench, const uint32_t *ids, size_t count) {
    View *view = bench->view;
    Canvas *canvas = &view->canvas;
    bool has_arrows = count <= DROVE_MAX_TRACED;
    float pip = canvas_pixels(canvas, count > 25 * (size_t)MOST_RINGS ? PIP_SIDE / 2 : PIP_SIDE), radius;
    settle_scale(bench, ids, has_arrows ? count : 1);
    for (size_t i = 0; i < view->agents->count; i++) {
        uint32_t id = view->agents->id[i];
        if (id < ids[0] || id > ids[count - 1] || !bsearch(&id, ids, count, sizeof *ids, by_id)) continue;
        bool leads = id == ids[0];
        if (leads) draw_neighbours(bench, i);
        Point at = inspect_place(view, i, &radius);
        float ring = fmaxf(radius + canvas_pixels(canvas, RING_GAP), canvas_pixels(canvas, RING_LEAST));
        if (!canvas_shows(canvas, at, ring + canvas_pixels(canvas, ARROW_LENGTH))) continue;
        if (leads || count <= MOST_RINGS)
            figure_circle(canvas, at, ring, leads ? THEME_TEXT : colour_faded(THEME_ACCENT, 0.8f));
        else
            canvas_rect(canvas, (Rect){at.x - pip / 2, at.y - pip / 2, pip, pip}, colour_faded(THEME_TEXT, 0.6f));
        if (leads || has_arrows) draw_arrows(bench, i, at, ring);
    }
}

void inspect_draw_marks(Workbench *bench) {
    Inspector *inspector = inspector_of(bench);
    size_t count;
    const uint32_t *ids = drove_inspected(bench->drove, &count);
    if (count) draw_selection(bench, ids, count);
    inspector->hovered = NULL;
    Rect box;
    if (!inspector->owns_press || !inspect_box(bench, &box)) return;
    canvas_rect(&bench->view->canvas, box, colour_faded(THEME_ACCENT, 0.12f));
    figure_frame(&bench->view->canvas, box, THEME_ACCENT);
}
