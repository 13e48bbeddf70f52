// Recordings give their runs again.
#include "busy_project.h"

static void stop_recording(void) { ck_assert_msg(drove_stop_recording(drove) == DROVE_OK, "%s", drove_error(drove)); }

// In a new Drove, against a host that keeps pressing keys and polling.
static const DroveReplay *replay(DroveReplayScripts scripts) {
    create();
    ck_assert_msg(drove_start_replay(drove, "run", scripts) == DROVE_OK, "%s", drove_error(drove));
    while (drove_replay(drove)->state == DROVE_REPLAY_PLAYING) {
        drove_input_hold(drove, "a", true);
        drove_poll_reload(drove);
        step(1);
    }
    return drove_replay(drove);
}

static void expect_replays(void) {
    stop_recording();
    uint64_t recorded = hash(), steps = drove_info(drove)->run_steps;
    const DroveReplay *result = replay(DROVE_SCRIPTS_RECORDED);
    ck_assert_msg(result->state == DROVE_REPLAY_MATCHED, "%s", result->message);
    ck_assert_uint_eq(hash(), recorded);
    ck_assert_uint_eq(drove_info(drove)->run_steps, steps);
}

static void put_push(const char *push) {
    put("behaviours/push.lua", "return { steer = function() return %s end }", push);
}

// Its agent is in a local, which only running `start` again can fill.
static void record_small_project(void) {
    open_project();
    put_push("vec(1, 0)");
    put("scripts/main.lua",
        "local one\n"
        "return { params = { x = 1 }, start = function(self)\n"
        "    one = world:spawn { pos = world:random_point() + vec(self.x, 0) }; one:add('push') end,\n"
        "  step = function() if input.down('a') then one.pos = input.mouse or one.pos / 2 end end,\n"
        "  click = function(_, pos) world:spawn { pos = pos }:add('seek') end,\n"
        "  key = function(_, name) world[name](world, 'slot') end }");
    put("library/behaviours/seek.lua", "return { steer = function() return vec(0, 1) end }");
    create();
    ck_assert_int_eq(drove_start(drove, "main", (const char *[]){"x=3"}, 1), DROVE_OK);
    ck_assert_int_eq(drove_start_recording(drove, "run"), DROVE_OK);
}

START_TEST(input_reloads_edits_and_loads_are_replayed) {
    record_small_project();
    step(3);
    drove_input_mouse(drove, &(DroveVec){5, 6, 0});
    drove_input_hold(drove, "a", true);
    step(1);
    drove_input_hold(drove, "a", false);
    drove_input_click(drove, (DroveVec){9, 9, 0}, "left");
    drove_input_key(drove, "save");
    for (int i = 0; i < 3; i++) {
        put_push((const char *[]){"vec(0, 2)", "vec(", "vec(-3, 1)"}[i]);
        reload();
        step(2);
    }
    put("behaviours/seek.lua", "return { steer = function() return vec(2, 2) end }");
    ck_assert_int_eq(reload(), 1);
    drove_eval(drove, "world:agent(1).max_speed = 0.01");
    step(2);
    drove_input_key(drove, "load");
    step(2);
    ck_assert_int_eq(drove_restart(drove), DROVE_OK);
    step(2);
    put("scripts/other.lua", "return { start = function() world:spawn():add('push') end }");
    ck_assert_int_eq(drove_start(drove, "other", NULL, 0), DROVE_OK);
    step(2);
    ck_assert_int_eq(unlink("behaviours/push.lua") + unlink("saves/slot.save"), 0);
    put("scripts/main.lua", "error('not the recorded text')");
    expect_replays();
    ck_assert_int_ne(access("saves/slot.save", F_OK), 0);
    close_project();
}
END_TEST

START_TEST(mods_are_replayed_as_they_came_and_went) {
    static const char WIND[] = "return { step = function() world:agent(1).vel = vec(%d, math.random()) end }";
    record_small_project();
    stop_recording();
    ck_assert_int_eq(mkdir("wind", 0700), 0);
    put("wind/mod.lua", WIND, 1);
    ck_assert_int_eq(drove_add_mod(drove, "wind"), DROVE_OK);
    ck_assert_int_eq(drove_start_recording(drove, "run"), DROVE_OK);
    step(3);
    put("wind/mod.lua", WIND, 20);
    ck_assert_int_ge(reload(), 1);
    for (int on = 0; on < 2; on++) {
        step(3);
        ck_assert_int_eq(drove_switch_mod(drove, "wind", on), DROVE_OK);
    }
    step(3);
    ck_assert_int_eq(mkdir("mods", 0700) + mkdir("mods/late", 0700), 0);
    put("mods/late/mod.lua", WIND, 5);
    expect_replays();
    close_project();
}
END_TEST

START_TEST(scrubbing_is_replayed_as_a_jump) {
    start_busy_project();
    drove_set_history_budget(drove, 1 << 22);
    ck_assert_int_eq(drove_start_recording(drove, "run"), DROVE_OK);
    step(20);
    drove_input_hold(drove, "a", false);
    step(20);
    ck_assert_int_eq(drove_history_seek(drove, 40), DROVE_OK);
    step(30);
    ck_assert_int_eq(drove_history_seek(drove, 35), DROVE_OK);
    drove_eval(drove, "scene.heard = 0");
    step(40);
    ck_assert_int_eq(drove_history_seek(drove, 50), DROVE_OK);
    expect_replays();
    close_project();
}
END_TEST

static void expect_difference_named(bool in_crowd) {
    record_small_project();
    if (in_crowd) drove_eval(drove, "for _ = 1, 1000 do world:spawn() end");
    step(12);
    stop_recording();
    ck_assert_int_eq(replay(DROVE_SCRIPTS_CURRENT)->state, DROVE_REPLAY_MATCHED);
    put_push("vec(world.steps < 6 and 1 or 2, 0)");
    const DroveReplay *result = replay(DROVE_SCRIPTS_CURRENT);
    ck_assert_int_eq(result->state, DROVE_REPLAY_DIFFERED);
    ck_assert_uint_eq(result->step, 7);
    ASSERT_HAS(result->message, "run: step 7 is the first that differs");
    close_project();
}

START_TEST(the_first_step_that_differs_is_named) { expect_difference_named(false); }
END_TEST

START_TEST(and_in_a_crowd_too) { expect_difference_named(true); }
END_TEST

START_TEST(a_cut_recording_plays_its_whole_records_and_a_damaged_one_fails) {
    enum { STEP_SIZE = 21 };
    struct stat status;
    record_small_project();
    step(12);
    ck_assert_int_eq(stat("run", &status), 0);
    ck_assert_int_eq(truncate("run", status.st_size - STEP_SIZE - 1), 0);
    ck_assert_int_eq(replay(DROVE_SCRIPTS_RECORDED)->state, DROVE_REPLAY_CUT);
    ck_assert_uint_eq(drove_replay(drove)->step, 10);

    FILE *file = fopen("run", "r+");
    fseek(file, status.st_size - 5L * STEP_SIZE + 6, SEEK_SET);
    fputs("spoilt", file);
    fflush(file);
    ck_assert_int_eq(replay(DROVE_SCRIPTS_RECORDED)->state, DROVE_REPLAY_FAILED);
    ck_assert_uint_eq(drove_replay(drove)->step, 7);
    fseek(file, 8, SEEK_SET);
    fputc(2, file);
    fclose(file);
    ck_assert_int_eq(drove_start_replay(drove, "run", DROVE_SCRIPTS_RECORDED), DROVE_BAD_SNAPSHOT);
    ASSERT_HAS(drove_error(drove), "run: the recording is from a newer release");
    close_project();
}
END_TEST

SUITE("replays", mods_are_replayed_as_they_came_and_went, input_reloads_edits_and_loads_are_replayed,
      scrubbing_is_replayed_as_a_jump, the_first_step_that_differs_is_named, and_in_a_crowd_too,
      a_cut_recording_plays_its_whole_records_and_a_damaged_one_fails)
