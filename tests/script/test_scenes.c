// One Drove that restarts its scene, changes its params, and goes from scene to scene.
#include "project_fixture.h"

static const char *hash_after(int steps) {
    static char hash[DROVE_HASH_SIZE];
    step(steps);
    drove_hash(drove, hash);
    return hash;
}

static void ignore_listing(void *user, const DroveListing *listing) { (void)user, (void)listing; }

START_TEST(a_restart_keeps_params_and_resets_state) {
    open_project();
    put("scripts/main.lua", "-- Counts.\nreturn { params = { n = { 2, type = 'integer', slider = { 1, 9 } } },\n"
                            "state = { ticks = 0 }, step = function(self) self.ticks = self.ticks + 1 end,\n"
                            "start = function(self) for _ = 1, self.n do world:spawn {} end end }");
    start();
    step(3);
    ck_assert_str_eq(drove_scene(drove)->summary, "Counts.");
    ck_assert(drove_scene_property(drove, 0)->high == 9 && drove_scene_property(drove, 1)->value.number == 3);
    ck_assert_ptr_null(drove_scene_property(drove, 2));
    ck_assert_int_eq(drove_set_scene_param(drove, "ticks", (DroveValue){0}), DROVE_BAD_ARGUMENT);
    ck_assert_int_eq(drove_set_scene_param(drove, "n", (DroveValue){DROVE_TYPE_NUMBER, .number = 0.5}),
                     DROVE_BAD_ARGUMENT);
    ck_assert_uint_eq(drove_info(drove)->edits, 0);
    ck_assert_int_eq(drove_set_scene_param(drove, "n", (DroveValue){DROVE_TYPE_INTEGER, .integer = 5}), DROVE_OK);
    ck_assert_uint_eq(drove_info(drove)->edits, 1);
    ck_assert_int_eq(drove_restart(drove), DROVE_OK);
    ck_assert_uint_eq(drove_info(drove)->agents, 5);
    ck_assert(drove_scene_property(drove, 1)->value.number == 0);
    close_project();
}
END_TEST

START_TEST(a_second_scene_runs_as_if_it_were_the_first) {
    static const char SCENE[] = "return { start = function() world:spawn { pos = vec(9, 9) }:add 'b' end }";
    open_project();
    ck_assert(mkdir("other", 0700) == 0 && mkdir("other/behaviours", 0700) == 0);
    put("behaviours/b.lua", "return { fields = { f = 'a' }, steer = function() error 'no' end }");
    put("other/behaviours/b.lua", "return { fields = { f = 1 }, steer = function() return vec.random() end }");
    put("scripts/main.lua", SCENE);
    put("other/main.lua", SCENE);
    create();
    ck_assert_int_eq(drove_start(drove, "other/main.lua", NULL, 0), DROVE_OK);
    char alone[DROVE_HASH_SIZE];
    memcpy(alone, hash_after(5), sizeof alone);

    start();
    step(2);
    ck_assert_str_eq(problems(), "behaviours/b.lua:1");
    uint32_t first = 1;
    drove_inspect(drove, &first, 1);
    ck_assert_int_eq(drove_start(drove, "other/main.lua", NULL, 0), DROVE_OK);
    ck_assert_int_eq(drove_start(drove, "absent", NULL, 0), DROVE_NOT_FOUND);
    ck_assert_int_eq(drove_list(drove, ".", ignore_listing, NULL), DROVE_OK);
    ck_assert_str_eq(drove_scene(drove)->project, "other/");
    put("scripts/main.lua", "no longer watched");
    ck_assert_int_eq(reload(), 0);
    ck_assert_str_eq(hash_after(5), alone);
    ck_assert_str_eq(problems(), "");
    size_t inspected;
    drove_inspected(drove, &inspected);
    ck_assert_uint_eq(inspected, 0);
    close_project();
}
END_TEST

START_TEST(a_scene_that_fails_stands_as_a_problem_until_it_is_mended) {
    open_project();
    start_with("world:spawn {}");
    put("scripts/bad.lua", "\nreturn {");
    ck_assert_int_eq(drove_start(drove, "bad", NULL, 0), DROVE_SCRIPT_ERROR);
    ck_assert_str_eq(problems(), "scripts/bad.lua:2");

    put("scripts/bad.lua", "return { params = { ok = false }, step = function() print 'step' end,\n\n"
                           "start = function(self) world:spawn {} assert(self.ok) end }");
    reload();
    ck_assert_str_eq(problems(), "");
    ck_assert_int_eq(drove_restart(drove), DROVE_SCRIPT_ERROR);
    ck_assert_str_eq(problems(), "scripts/bad.lua:3");
    ck_assert(drove_scene(drove)->failed && drove_info(drove)->agents == 0);
    ck_assert_str_eq(step(1), "");

    ck_assert_int_eq(drove_set_scene_param(drove, "ok", (DroveValue){DROVE_TYPE_BOOLEAN, .boolean = true}), DROVE_OK);
    ck_assert_int_eq(drove_restart(drove), DROVE_OK);
    ck_assert_str_eq(step(1), "step");
    ck_assert_str_eq(problems(), "");
    close_project();
}
END_TEST

START_TEST(a_problem_counts_each_agent_once) {
    open_project();
    put("behaviours/b.lua", "return { steer = function(_, agent) assert(agent.id %% 3 ~= 0) end }");
    start_with("for _ = 1, 200 do world:spawn { pos = world:random_point() }:add 'b' end");
    step(4);
    ck_assert_uint_eq(drove_problem(drove, 0)->agents, 66);
    ck_assert_uint_eq(drove_problem(drove, 0)->count, 264);
    close_project();
}
END_TEST

SUITE("scenes", a_restart_keeps_params_and_resets_state, a_second_scene_runs_as_if_it_were_the_first,
      a_scene_that_fails_stands_as_a_problem_until_it_is_mended, a_problem_counts_each_agent_once)
