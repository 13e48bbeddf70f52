// The "Write back" button, and files dropped on the window.
#include <SDL_stdinc.h>

#include "../script/project_fixture.h"
#include "workbench/input.h"
#include "workbench/scenes.h"
#include "workbench/tuning.h"

static View *view;
static Workbench *bench;

static void open_bench(void) {
    view = view_create(drove);
    bench = workbench_create(view);
}

static void close_bench(void) {
    workbench_destroy(bench);
    view_destroy(view);
    close_project();
}

static const char *contents(const char *path) {
    static char text[1024];
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

// Returns what went to standard output.
static const char *click_write_back(void) {
    ck_assert_ptr_nonnull(freopen("out", "w", stdout));
    for (int down = 1; down >= 0; down--) {
        view_begin(view, (Screen){.width = 400, .height = 400, .scale = 1});
        bench->ui.input = (UiInput){true, down, down, !down, .pointer = {10, 10}};
        ui_begin(&bench->ui, view_pen(view));
        ui_panel_begin(&bench->ui, "panel", (Rect){0, 0, 400, 400}, 0);
        tuning_draw(bench);
        ui_panel_end(&bench->ui);
        ui_end(&bench->ui);
    }
    return contents("out");
}

static DroveValue number(double value) { return (DroveValue){DROVE_TYPE_NUMBER, .number = value}; }

static void note(const char *instance, const char *name, DroveValue value, bool scene_set) {
    DroveInstance held = {.name = instance, .behaviour = "b"};
    tuning_note(bench, (Tweak){name, value, "b", &held, .scene_set = scene_set});
}

START_TEST(values_go_to_the_file_or_are_given_as_lua) {
    open_project();
    put("behaviours/b.lua", "return { params = { r = 4, s = 4, t = 2 + 2, u = 4 } }");
    start_with("world:spawn {}:add('b', { s = 1 })");
    open_bench();
    note("b", "r", number(5), false);
    note("b", "r", number(6), true); // set by the edit before, not by the scene
    note("twin", "r", number(9), false);
    note("b", "s", number(7), true);
    note("b", "t", number(8), false);
    note("b", "u", number(8), false);
    note("b", "u", (DroveValue){0}, true);
    ck_assert_str_eq(click_write_back(),
                     "agent:add(\"b\", { as = \"twin\", r = 9 })\nagent:add(\"b\", { s = 7, t = 8 })\n");
    note("b", "s", number(3), true);
    click_write_back();
    ck_assert_str_eq(contents("behaviours/b.lua"), "return { params = { r = 6, s = 4, t = 2 + 2, u = 4 } }");
    close_bench();
}
END_TEST

START_TEST(a_written_param_follows_its_file_again) {
    open_project();
    put("scripts/main.lua", "return { params = { n = 1 } }");
    start();
    open_bench();
    drove_set_scene_param(drove, "n", number(2));
    tuning_note(bench, (Tweak){.name = "n", .value = number(2)});
    ck_assert_str_eq(click_write_back(), "");
    WORKBENCH_TELL_TOOLS(bench, before_steps);
    ck_assert(drove_scene_property(drove, 0)->value.number == 2);
    ck_assert_int_eq(reload(), 1);
    WORKBENCH_TELL_TOOLS(bench, before_steps);
    const DroveProperty *property = drove_scene_property(drove, 0);
    ck_assert(property->value.number == 2 && !property->is_set);
    close_bench();
}
END_TEST

START_TEST(a_weighers_param_is_pasted_with_its_behaviour) {
    open_project();
    put("behaviours/b.lua", "return { params = { r = 4 } }");
    put("behaviours/w.lua", "return { params = { k = 1, m = 1 }, weigh = function(self) return self.k end }");
    start_with("world:spawn {}:add('b', { weigh = 'w', r = 1, k = 2 })");
    open_bench();
    DroveInstance held = *drove_instance(drove, 1, 0);
    tuning_note(bench, (Tweak){"k", number(3), "w", &held, .scene_set = true});
    tuning_note(bench, (Tweak){"r", number(5), "b", &held, .scene_set = true});
    tuning_note(bench, (Tweak){"m", number(7), "w", &held, .scene_set = false});
    ck_assert_str_eq(click_write_back(), "agent:add(\"b\", { weigh = \"w\", k = 3, r = 5 })\n");
    ASSERT_HAS(contents("behaviours/w.lua"), "m = 7");
    close_bench();
}
END_TEST

static void give(uint32_t id, const char *name, double value) {
    ck_assert_int_eq(drove_set_param(drove, &id, 1, "b", name, number(value)), DROVE_OK);
    DroveInstance held = *drove_instance(drove, id, 0);
    tuning_note(bench, (Tweak){name, number(value), "b", &held, false, &id, 1});
}

static double value_of(uint32_t id, const char *name) {
    DroveValue value;
    ck_assert_int_eq(drove_get_param(drove, id, "b", name, &value), DROVE_OK);
    return value.number;
}

START_TEST(agents_tuned_by_hand_follow_the_file_again) {
    open_project();
    put("behaviours/b.lua", "return { params = { r = 4 } }");
    start_with("for i = 1, 5 do world:spawn {}:add('b', { r = i == 4 and 0.3 or nil }) end");
    open_bench();
    give(2, "r", 5);
    give(5, "r", 0.3);
    give(3, "r", 0.3);
    give(1, "r", 0.3);
    give(1, "weight", 0.7);
    ck_assert_int_eq(drove_remove_behaviour(drove, &(uint32_t){5}, 1, "b"), DROVE_OK);
    click_write_back();
    WORKBENCH_TELL_TOOLS(bench, before_steps);
    ck_assert(value_of(1, "r") == 0.3);
    ck_assert_int_eq(reload(), 1);
    WORKBENCH_TELL_TOOLS(bench, before_steps);

    put("behaviours/b.lua", "return { weight = 2, params = { r = 9 } }");
    ck_assert_int_eq(reload(), 1);
    ck_assert(value_of(1, "r") == 9 && value_of(3, "r") == 9 && value_of(1, "weight") == 2);
    ck_assert(value_of(2, "r") == 5 && value_of(4, "r") == 0.3); // another value, and the scene's
    ck_assert_str_eq(take(DROVE_MESSAGE_ERROR), "");
    close_bench();
}
END_TEST

START_TEST(a_scene_that_did_not_load_starts_with_its_settings_when_mended) {
    const char *setting = "n=7";
    open_project();
    start_with("");
    put("bad.lua", "return {");
    ck_assert_int_eq(drove_start(drove, "bad.lua", &setting, 1), DROVE_SCRIPT_ERROR);
    open_bench();
    scenes_note_launch(bench, (Launch){"bad.lua", &setting, 1});
    put("bad.lua", "return { params");
    reload();
    WORKBENCH_TELL_TOOLS(bench, before_steps);
    ck_assert(drove_scene(drove)->failed);
    put("bad.lua", "return { params = { n = 1 } }");
    reload();
    WORKBENCH_TELL_TOOLS(bench, before_steps);
    ck_assert(!drove_scene(drove)->failed && drove_scene_property(drove, 0)->value.number == 7);
    drove_set_scene_param(drove, "n", number(8));
    scenes_restart(bench);
    ck_assert(drove_scene_property(drove, 0)->value.number == 8);
    close_bench();
}
END_TEST

// Returns the name of the scene that then runs.
static const char *drop(const char *path) {
    input_handle(&(Input){0}, bench, &(SDL_Event){.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}});
    return drove_info(drove)->scene; // NOLINT(clang-analyzer-unix.Malloc): the tool frees the path
}

START_TEST(dropped_scenes_and_maps_open) {
    static const char MAPPED[] = "return { params = { map = { type = 'string' } },\n"
                                 "start = function(self) world:reset { map = self.map } end }";
    open_project();
    put("library/scripts/squads.lua", MAPPED);
    put("mapped.lua", MAPPED);
    put("a b.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
    put("bad.map", "type octile\n");
    start_with("");
    open_bench();
    ck_assert_str_eq(drop("notes.txt"), "main");
    ck_assert_str_eq(drop("absent.lua"), "main");
    ck_assert_str_eq(drop("a b.map"), "squads");
    ck_assert_int_eq(drove_tiles(drove)->columns, 3);
    ck_assert_str_eq(drop("mapped.lua"), "mapped");
    ck_assert_int_eq(drove_tiles(drove)->columns, 0);
    ck_assert_str_eq(drop("bad.map"), "mapped");
    ck_assert(drove_scene(drove)->failed && drove_problem(drove, 0));
    ck_assert_str_eq(drop("a b.map"), "mapped");
    ck_assert(drove_tiles(drove)->columns == 3 && !drove_problem(drove, 0));
    close_bench();
}
END_TEST

SUITE("tuning", values_go_to_the_file_or_are_given_as_lua, a_written_param_follows_its_file_again,
      a_weighers_param_is_pasted_with_its_behaviour, agents_tuned_by_hand_follow_the_file_again,
      a_scene_that_did_not_load_starts_with_its_settings_when_mended, dropped_scenes_and_maps_open)
