// Puts a frame together, from the back to the front.
#include "view/view.h"

#include <stdlib.h>

#include "view/agents.h"
#include "view/ground.h"
#include "view/plots.h"
#include "view/tiles.h"

enum { LEAST_PROBLEM_WIDTH = 520 };

static const DroveAgents NO_AGENTS;

View *view_create(Drove *drove) {
    View *view = calloc(1, sizeof *view);
    if (!view) return NULL;
    view->drove = drove;
    view->agents = &NO_AGENTS;
    drove_keep_plots(drove, true);
    view->clock = clock_start();
    palette_init(&view->palette);
    if (canvas_init(&view->canvas) && (view->fonts = fonts_open())) return view;
    view_destroy(view);
    return NULL;
}

void view_destroy(View *view) {
    if (!view) return;
    fonts_close(view->fonts);
    canvas_release(&view->canvas);
    lineup_release(&view->lineup);
    fillings_release(&view->fillings);
    free(view);
}

float view_chosen_scale(float otherwise) {
    const char *text = getenv("DROVE_SCALE");
    float scale = text ? strtof(text, NULL) : 0;
    return scale > 0 ? clamp(scale, 0.5f, 4) : otherwise;
}

static float height_above_status(const Canvas *canvas) {
    return (float)canvas->screen.height - canvas_pixels(canvas, THEME_STATUS_HEIGHT);
}

static Rect world_viewport(const View *view) {
    float margin = canvas_pixels(&view->canvas, THEME_MARGIN);
    Rect viewport = rect_grown(view->stage, -margin);
    bool on_status_line = view->stage.height == height_above_status(&view->canvas);
    if (on_status_line) viewport.height += margin;
    return viewport;
}

static void on_shape(void *user, const DroveShape *shape) {
    View *view = user;
    if (!(view->hidden_shapes >> shape->kind & 1)) shape_draw(view_pen(view), &view->camera, &view->hud, shape);
}

static Moment moment_of(View *view) {
    Moment moment = {.world = *drove_info(view->drove), .blend = (float)view->clock.blend};
    const DroveAgents *agents = drove_agents(view->drove);
    view->agents = agents ? agents : &NO_AGENTS;
    moment.agents = *view->agents;
    const DroveObstacles *obstacles = drove_obstacles(view->drove);
    if (obstacles) moment.obstacles = *obstacles;
    return moment;
}

void view_fit(View *view) {
    camera_fit(&view->camera);
    view->has_taken_in = false;
}

static void aim_camera(View *view, const Moment *moment) {
    const DroveInfo *world = &moment->world;
    camera_frame(&view->camera, world_viewport(view), world->extent);
    if (!view->has_taken_in || view->resets != world->resets)
        camera_take_in(&view->camera, world->edges == DROVE_EDGES_OPEN ? &moment->agents : NULL);
    view->has_taken_in = moment->agents.count > 0 || (view->has_taken_in && view->resets == world->resets);
    view->resets = world->resets;
    camera_circle(&view->camera, world->time - (1 - moment->blend) * world->dt);
    follow_aim(&view->follow, &view->camera, &moment->agents, moment->blend, clock_now());
}

static void draw_from_above(View *view, const Moment *moment) {
    ground_draw(&view->canvas, &view->camera);
    canvas_mark_ground(&view->canvas);
    tiles_draw(&view->canvas, &view->camera, drove_tiles(view->drove));
    obstacles_draw(&view->canvas, &view->camera, &view->fillings, &moment->world, &moment->obstacles, moment->blend);
    agents_draw(&view->canvas, &view->camera, &view->palette, &moment->agents, moment->blend);
    ground_draw_bounds(&view->canvas, &view->camera, moment->world.edges);
}

void view_draw_world(View *view) {
    Moment moment = moment_of(view);
    aim_camera(view, &moment);
    if (camera_is_3d(&view->camera))
        volume_draw(&view->canvas, &view->camera, &view->palette, &view->lineup, &moment);
    else
        draw_from_above(view, &moment);
    view->hud.count = 0;
    banner_set(&view->hud.banner, "", 0);
    drove_draw(view->drove, on_shape, view);
}

// Beside the plots, if that leaves enough to read.
static Rect room_for_problems(const View *view) {
    Rect room = view->stage;
    if (drove_plot(view->drove, 0)) room.width -= canvas_pixels(&view->canvas, PLOT_WIDTH + THEME_GAP);
    return room.width >= canvas_pixels(&view->canvas, LEAST_PROBLEM_WIDTH) ? room : view->stage;
}

void view_draw_notes(View *view) {
    Pen pen = view_pen(view);
    hud_draw(pen, &view->hud);
    banner_draw(pen, view->stage, &view->hud.banner);
    status_draw(pen, view->status_width, drove_info(view->drove), view->has_window ? &view->meter : NULL, &view->clock);
    view->cards = problems_draw(pen, room_for_problems(view), view->drove);
    plots_draw(pen, view->stage, view->drove, &view->cards);
    notices_draw(pen, view->stage, &view->notices);
}

void view_begin(View *view, Screen screen) {
    canvas_begin(&view->canvas, screen);
    view->stage = (Rect){0, 0, (float)screen.width, height_above_status(&view->canvas)};
    view->status_width = (float)screen.width;
}

void view_compose(View *view, Screen screen) {
    view_begin(view, screen);
    view_draw_world(view);
    view_draw_notes(view);
}
