// Draws each overlay that is on, and notes what it found.
#include "workbench/overlays.h"

#include <stdarg.h>

#include "view/grids.h"
#include "view/marks.h"
#include "view/vision.h"

#define VELOCITY_SECONDS 0.5f

enum { MOST_TRAILS = 1000, TRAIL_SAMPLES = 32, MOST_ANNOTATED = 400 };

// What one overlay is drawn with.
typedef struct Sketch {
    Overlays *overlays;
    Overlay overlay;
    View *view;
    Canvas *canvas;
    const Camera *camera;
    DroveInfo world;
    const DroveAgents *agents;
    float blend;
} Sketch;

__attribute__((format(printf, 3, 4))) static void note(const Sketch *sketch, bool is_empty, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sketch->overlays->notes[sketch->overlay].text, OVERLAY_NOTE_SIZE, format, arguments);
    va_end(arguments);
    sketch->overlays->notes[sketch->overlay].is_empty = is_empty;
}

// `none` says why there are none.
static void note_count(const Sketch *sketch, size_t shown, size_t all, const char *none) {
    char part[TEXT_COUNT_SIZE], whole[TEXT_COUNT_SIZE];
    if (!shown)
        note(sketch, true, "%s", none);
    else if (shown < all)
        note(sketch, false, "%s of %s", text_of_count(shown, part), text_of_count(all, whole));
    else
        note(sketch, false, "%s", text_of_count(shown, part));
}

// Routes and sightings are known only from a step.
static const char *unless_paused(const Sketch *sketch, const char *text) {
    return sketch->view->clock.paused ? "none yet: take a step" : text;
}

static void draw_trails(const Sketch *sketch) {
    Trails *trails = &sketch->overlays->trails;
    trails_follow_time(trails, &sketch->world);
    double now = (double)sketch->world.steps - 1 + sketch->blend;
    TrailLook look = {.from = now - overlays_trail_seconds(sketch->overlays) / sketch->world.dt,
                      .to = now,
                      .fades = true,
                      .opacity = 0.6f,
                      .agents = sketch->agents,
                      .blend = sketch->blend};
    trails_draw(sketch->canvas, sketch->camera, &sketch->view->palette, trails, look);
    note_count(sketch, trails->count, sketch->agents->count, unless_paused(sketch, "no agent in view"));
}

static void draw_velocities(const Sketch *sketch) {
    size_t drawn =
        marks_draw_velocities(sketch->canvas, sketch->camera, sketch->agents, sketch->blend, VELOCITY_SECONDS);
    note_count(sketch, drawn, sketch->agents->count, "nothing moves in view");
}

// The view draws them, with the scene's shapes.
static void note_annotations(const Sketch *sketch) {
    size_t shapes = drove_annotation_count(sketch->view->drove);
    char count[TEXT_COUNT_SIZE];
    if (!shapes)
        note(sketch, true, "%s", unless_paused(sketch, "no behaviour draws"));
    else if (sketch->agents->count > MOST_ANNOTATED)
        note(sketch, false, "%d of %s", MOST_ANNOTATED, text_of_count(sketch->agents->count, count));
    else
        note(sketch, false, "%s shapes", text_of_count(shapes, count));
}

static void draw_paths(const Sketch *sketch) {
    Travel *travel = &sketch->overlays->travel;
    travel_draw_paths(sketch->canvas, sketch->camera, sketch->view->drove, sketch->agents, sketch->blend, travel);
    note_count(sketch, travel->drawn, travel->travellers,
               travel->travellers ? "none in view" : unless_paused(sketch, "no agent asks for a route"));
}

static void draw_flow(const Sketch *sketch) {
    Overlays *overlays = sketch->overlays;
    const Travel *travel = &overlays->travel;
    if (camera_is_3d(sketch->camera)) {
        note(sketch, true, "only in 2D");
    } else if (!travel->goal_count) {
        note(sketch, true, "%s", unless_paused(sketch, "no agent asks for a route"));
    } else {
        Goal goal = travel->goals[overlays->goal < travel->goal_count ? overlays->goal : travel->goal_count - 1];
        travel_draw_flow(sketch->canvas, sketch->camera, sketch->view->drove, goal);
        note(sketch, false, "to %.4g, %.4g", goal.target.x, goal.target.y);
    }
}

static void draw_fog(const Sketch *sketch) {
    int team = sketch->overlays->team;
    DroveShape shape = {DROVE_SHAPE_FOG, .vision = *drove_sight(sketch->view->drove, team)};
    if (!shape.vision.count) {
        note(sketch, true, "team %d has no sight", team);
        return;
    }
    fog_draw(sketch->canvas, sketch->camera, &shape);
    note(sketch, false, "of team %d", team);
}

static void draw_threats(const Sketch *sketch) {
    const Overlays *overlays = sketch->overlays;
    const DroveVision *vision = drove_threats(sketch->view->drove, overlays->team);
    if (!vision) {
        note(sketch, true, "team %d has no threat map", overlays->team);
        return;
    }
    DroveShape shape = {DROVE_SHAPE_THREATS, .vision = *vision};
    shape.vision.ground = !overlays->hides_ground;
    shape.vision.air = !overlays->hides_air;
    threats_draw(sketch->canvas, sketch->camera, &shape);
    size_t count = 0;
    for (size_t i = 0; i < vision->count; i++) count += vision->discs[i].air ? shape.vision.air : shape.vision.ground;
    note_count(sketch, count, count, "none known");
}

static void draw_search_grid(const Sketch *sketch) {
    DroveVec cell = drove_search_cell(sketch->view->drove);
    bool whole = marks_draw_cells(sketch->canvas, sketch->camera, sketch->world.edges, cell);
    if (cell.x > 0)
        note(sketch, false, "%.3g \u00d7 %.3g%s", cell.x, cell.y, whole ? "" : ", thinned");
    else
        note(sketch, true, "%s", unless_paused(sketch, "no agents"));
}

static void draw_grids(const Sketch *sketch) {
    size_t count = 0;
    for (const DroveGrid *grid; count < 64 && (grid = drove_grid(sketch->view->drove, count)); count++)
        if (!(sketch->overlays->hidden_grids >> count & 1))
            grid_draw(sketch->canvas, sketch->camera, &(DroveShape){DROVE_SHAPE_GRID, .grid = grid});
    note_count(sketch, count, count, "the scene has none");
}

// From the back to the front.
static const struct {
    Overlay overlay;
    void (*draw)(const Sketch *sketch);
} LAYERS[] = {
    {OVERLAY_GRIDS, draw_grids},
    {OVERLAY_SEARCH_GRID, draw_search_grid},
    {OVERLAY_FOG, draw_fog},
    {OVERLAY_THREATS, draw_threats},
    {OVERLAY_FLOW, draw_flow},
    {OVERLAY_TRAILS, draw_trails},
    {OVERLAY_PATHS, draw_paths},
    {OVERLAY_VELOCITIES, draw_velocities},
    {OVERLAY_ANNOTATIONS, note_annotations},
};

static void draw_on_world(Workbench *bench) {
    View *view = bench->view;
    Overlays *overlays = workbench_state(bench, &OVERLAYS_TOOL);
    Sketch sketch = {overlays,
                     .view = view,
                     .canvas = &view->canvas,
                     .camera = &view->camera,
                     .world = *drove_info(bench->drove),
                     .agents = view->agents,
                     .blend = (float)view->clock.blend};
    if (overlays->on[OVERLAY_PATHS] || overlays->on[OVERLAY_FLOW])
        travel_survey(&overlays->travel, bench->drove, sketch.agents);
    for (size_t i = 0; i < sizeof LAYERS / sizeof *LAYERS; i++)
        if (overlays->on[sketch.overlay = LAYERS[i].overlay]) LAYERS[i].draw(&sketch);
}

static void keep_trails(Workbench *bench, Overlays *overlays) {
    Trails *trails = &overlays->trails;
    if (!overlays->on[OVERLAY_TRAILS]) {
        trails_release(trails);
        return;
    }
    // Two samples are spare, so that a trail has faded before its end is dropped.
    double interval = overlays_trail_seconds(overlays) / (TRAIL_SAMPLES - 2);
    if (!trails->items && !trails_init(trails, MOST_TRAILS, TRAIL_SAMPLES, interval)) return;
    trails->interval = interval;
    trails_record(trails, bench->drove, &bench->view->camera);
}

static void before_steps(Workbench *bench) {
    Overlays *overlays = workbench_state(bench, &OVERLAYS_TOOL);
    drove_watch_routes(bench->drove, overlays->on[OVERLAY_PATHS] || overlays->on[OVERLAY_FLOW]);
    drove_annotate(bench->drove, overlays->on[OVERLAY_ANNOTATIONS] ? MOST_ANNOTATED : 0);
    bench->view->hidden_shapes = (uint32_t)overlays->on[OVERLAY_FOG] << DROVE_SHAPE_FOG |
                                 (uint32_t)overlays->on[OVERLAY_THREATS] << DROVE_SHAPE_THREATS |
                                 (uint32_t)overlays->on[OVERLAY_GRIDS] << DROVE_SHAPE_GRID;
    keep_trails(bench, overlays);
}

static void after_step(Workbench *bench) { keep_trails(bench, workbench_state(bench, &OVERLAYS_TOOL)); }

static void release(Workbench *bench) { trails_release(&((Overlays *)workbench_state(bench, &OVERLAYS_TOOL))->trails); }

const Tool OVERLAYS_TOOL = {
    .name = "Overlays",
    .purpose = "show trails, paths, threats and more",
    .place = PLACE_DOCK,
    .key = SDLK_F4,
    .state_size = sizeof(Overlays),
    .release = release,
    .before_steps = before_steps,
    .after_step = after_step,
    .draw_on_world = draw_on_world,
    .draw_panel = overlays_draw_panel,
};
