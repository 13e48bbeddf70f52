// Which events move the view and which reach the scene. One world unit is one pixel.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../support/suite.h"
#include "view/problems.h"
#include "workbench/input.h"

static const char scene[] =
    "local scene = {}\n"
    "\t  local function place(pos) return pos and ('%.0f,%.0f'):format(pos.x, pos.y) or 'nowhere' end\r\n"
    "\n"
    "function scene:key(name) print('key ' .. name) end\n"
    "function scene:click(pos, button) print(button .. ' ' .. place(pos)) end\n"
    "function scene:step()\n"
    "  print(place(input.mouse) .. (input.down('a') and ' a' or '') .. (input.down('mouse_right') and ' held' or ''))\n"
    "end\n"
    "return scene";

static const char open_scene[] = "local scene = {}\n"
                                 "function scene:start() world:reset { size = vec(100, 100), edges = 'open' } end\n"
                                 "function scene:click(pos) world:spawn { pos = pos, radius = 1 } end\n"
                                 "return scene";

static char folder[32], path[64], printed[1024];
static View *view;
static Workbench *bench;
static Input input;

static void on_message(void *user, DroveMessageKind kind, const char *text) {
    (void)user;
    ck_assert_msg(kind == DROVE_MESSAGE_PRINT, "%s", text);
    snprintf(printed + strlen(printed), sizeof printed - strlen(printed), "%s;", text);
}

static void start_with(const char *source) {
    snprintf(folder, sizeof folder, "/tmp/drove-input-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/echo.lua", folder);
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(source, file) >= 0 && fclose(file) == 0);

    DroveOptions options = drove_default_options();
    options.threads = 1;
    options.on_message = on_message;
    view = view_create(drove_create(&options));
    ck_assert_msg(drove_start(view->drove, path, NULL, 0) == DROVE_OK, "%s", drove_error(view->drove));
    bench = workbench_create(view);
    camera_frame(&view->camera, (Rect){0, 0, 1000, 1000}, drove_info(view->drove)->extent);
    input = (Input){.pixels_per_unit = 1};
    printed[0] = '\0';
}

static void start(void) { start_with(scene); }

static void finish(const char *expected) {
    workbench_destroy(bench);
    drove_destroy(view->drove);
    view_destroy(view);
    ck_assert(unlink(path) == 0 && rmdir(folder) == 0);
    ck_assert_str_eq(printed, expected);
}

static void key(Uint32 type, SDL_Keycode code, Uint16 modifiers, bool repeat) {
    input_handle(&input, bench,
                 &(SDL_Event){.key = {.type = type, .repeat = repeat, .keysym = {.sym = code, .mod = modifiers}}});
}

static void button(Uint32 type, Uint8 which, int x, int y) {
    input_handle(&input, bench, &(SDL_Event){.button = {.type = type, .button = which, .x = x, .y = y}});
}

static void move(int x, int y) {
    input_handle(&input, bench, &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}});
}

static void step(void) {
    input_send_pointer(&input, bench);
    ck_assert_int_eq(drove_step(view->drove), DROVE_OK);
}

START_TEST(game_keys_reach_the_scene_once_a_press) {
    static const SDL_Keycode codes[] = {SDLK_p, SDLK_q, SDLK_0, SDLK_SPACE, SDLK_LEFT, SDLK_ESCAPE, SDLK_LSHIFT};
    start();
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        key(SDL_KEYDOWN, codes[i], 0, false);
        key(SDL_KEYDOWN, codes[i], 0, true);
    }
    ck_assert(!view->clock.paused && !bench->wants_to_close);
    finish("key p;key q;key 0;key space;key left;key escape;key left_shift;");
}
END_TEST

START_TEST(engine_keys_do_not) {
    start();
    key(SDL_KEYDOWN, SDLK_F1, 0, false);
    key(SDL_KEYDOWN, SDLK_F1, 0, true);
    key(SDL_KEYDOWN, SDLK_p, KMOD_LCTRL, false);
    key(SDL_KEYDOWN, SDLK_EQUALS, KMOD_RCTRL, false);
    key(SDL_KEYDOWN, SDLK_q, KMOD_LCTRL, false);
    ck_assert(bench->shows_help && view->clock.paused && bench->wants_to_close && view->camera.zoom > 1);
    finish("");
}
END_TEST

START_TEST(the_help_fits_and_escape_shuts_it) {
    start();
    key(SDL_KEYDOWN, SDLK_F1, 0, false);
    for (int width = 320; width <= 1280; width *= 2) {
        Screen screen = {width, width * 9 / 16, 1, false};
        for (int frame = 0; frame < 2; frame++) workbench_compose(bench, screen);
        Rect help = bench->help;
        ck_assert(help.x > 0 && help.y > 0 && help.height > 100);
        ck_assert(help.x + help.width < screen.width && help.y + help.height < screen.height);
    }
    ck_assert_float_eq(bench->help.height, bench->help_height);
    key(SDL_KEYDOWN, SDLK_ESCAPE, 0, false);
    ck_assert(!bench->shows_help);
    finish("");
}
END_TEST

START_TEST(scripts_see_what_is_held_and_where_the_pointer_is) {
    start();
    step();
    input.pixels_per_unit = 2;
    move(30, 40);
    key(SDL_KEYDOWN, SDLK_a, 0, false);
    step();
    key(SDL_KEYUP, SDLK_a, KMOD_LCTRL, false);
    input_handle(&input, bench, &(SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_LEAVE}});
    step();
    finish("nowhere;key a;60,80 a;nowhere;");
}
END_TEST

START_TEST(a_right_click_that_barely_moves_is_a_click) {
    start();
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_RIGHT, 100, 100);
    move(102, 101);
    step();
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_RIGHT, 102, 101);
    ck_assert(!view->camera.moved);
    finish("102,101 held;right 102,101;");
}
END_TEST

START_TEST(a_hasty_right_click_may_slide_but_a_slow_one_pans) {
    start();
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_RIGHT, 100, 100);
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_RIGHT, 120, 100);
    ck_assert(!view->camera.moved);
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_RIGHT, 100, 100);
    input_handle(&input, bench,
                 &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .timestamp = 200, .x = 120, .y = 100}});
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_RIGHT, 120, 100);
    ck_assert(view->camera.moved);
    finish("right 120,100;");
}
END_TEST

START_TEST(mouse_up_follows_each_click_and_sees_what_is_held_between_steps) {
    start_with("return { mouse_up = function(_, pos, button)\n"
               "  print(('%s %.0f %s'):format(button, pos.x, input.down('left_shift')))\n"
               "end }");
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_LEFT, 50, 100);
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_LEFT, 100, 100);
    key(SDL_KEYDOWN, SDLK_LSHIFT, 0, false);
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_LEFT, 300, 100);
    key(SDL_KEYUP, SDLK_LSHIFT, 0, false);
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_RIGHT, 400, 100);
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_RIGHT, 400, 100);
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_RIGHT, 400, 100);
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_RIGHT, 600, 100);
    finish("left 300 true;right 400 false;");
}
END_TEST

START_TEST(a_right_drag_pans_and_is_no_click) {
    start();
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_RIGHT, 100, 100);
    move(102, 100);
    step();
    move(160, 130);
    step();
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_RIGHT, 160, 130);
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_LEFT, 260, 230);
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_X2, 260, 230);
    finish("102,100 held;100,100;left 200,200;");
}
END_TEST

START_TEST(in_3d_a_drag_orbits_and_a_click_lands_in_the_box) {
    start();
    camera_frame(&view->camera, (Rect){0, 0, 1000, 1000}, (DroveVec){100, 100, 100});
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_LEFT, 100, 100);
    move(350, 900);
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_LEFT, 350, 900);
    ck_assert_float_eq_tol(view->camera.orbit.yaw, ORBIT_FIRST_YAW - TAU / 8, 1e-5f);
    button(SDL_MOUSEBUTTONDOWN, SDL_BUTTON_LEFT, 500, 500);
    button(SDL_MOUSEBUTTONUP, SDL_BUTTON_LEFT, 500, 500);
    key(SDL_KEYDOWN, SDLK_HOME, 0, false);
    ck_assert(!view->camera.held);
    finish("left 50,50;");
}
END_TEST

static float right_of_view(void) {
    view_compose(view, (Screen){400, 400, 1, true});
    return camera_to_world(&view->camera, (Point){view->camera.viewport.x + view->camera.viewport.width, 0}).x;
}

START_TEST(an_open_world_fits_its_first_agents_and_then_waits_for_home) {
    start_with(open_scene);
    ck_assert_float_lt(right_of_view(), 110);
    drove_input_click(view->drove, (DroveVec){300, 50, 0}, "left");
    ck_assert_float_eq_tol(right_of_view(), 304, 0.01f);
    drove_input_click(view->drove, (DroveVec){500, 50, 0}, "left");
    ck_assert_float_eq_tol(right_of_view(), 304, 0.01f);
    key(SDL_KEYDOWN, SDLK_HOME, 0, false);
    ck_assert_float_eq_tol(right_of_view(), 504, 0.01f);
    finish("");
}
END_TEST

START_TEST(the_error_panel_finds_its_source_line) {
    char text[16];
    start();
    ck_assert(problems_source_line(path, 2, text, sizeof text));
    ck_assert_str_eq(text, "local function ");
    ck_assert(problems_source_line(path, 9, text, sizeof text));
    ck_assert_str_eq(text, "return scene");
    ck_assert(!problems_source_line(path, 3, text, sizeof text));
    ck_assert(!problems_source_line(path, 10, text, sizeof text));
    ck_assert(!problems_source_line(path, 0, text, sizeof text));
    ck_assert(!problems_source_line(folder, 1, text, sizeof text));
    finish("");
}
END_TEST

SUITE("input", game_keys_reach_the_scene_once_a_press, engine_keys_do_not, the_help_fits_and_escape_shuts_it,
      scripts_see_what_is_held_and_where_the_pointer_is, a_right_click_that_barely_moves_is_a_click,
      a_hasty_right_click_may_slide_but_a_slow_one_pans,
      mouse_up_follows_each_click_and_sees_what_is_held_between_steps, a_right_drag_pans_and_is_no_click,
      in_3d_a_drag_orbits_and_a_click_lands_in_the_box, the_error_panel_finds_its_source_line,
      an_open_world_fits_its_first_agents_and_then_waits_for_home)
