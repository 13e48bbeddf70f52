// Going back in time, through drove.h.
#include "project_fixture.h"

enum { MOST_STEPS = 1000, PLENTY = 64 << 20 };

static char hashes[MOST_STEPS + 1][DROVE_HASH_SIZE];

static void put_drift(int strength) {
    put("behaviours/drift.lua", "return { steer = function() return vec.polar(math.random() * 6, %d) end }", strength);
}

static void start_game(size_t budget) {
    put_drift(5);
    put("scripts/main.lua", "%s",
        "local scene = { state = { score = 0 } }\n"
        "function scene:start() for _ = 1, 5 do world:spawn({ pos = world:random_point() }):add('drift') end end\n"
        "function scene:step()\n"
        "  if input.down('up') then self.score = self.score + 1 end\n"
        "  if input.mouse then self.score = self.score + input.mouse.x end\n"
        "  if world.steps == 70 then print('seventy') error('a fault') end\n"
        "end\n"
        "function scene:click(pos, button)\n"
        "  if button == 'right' then world:restart() else world:spawn({ pos = pos }):add('drift') end\n"
        "end\n"
        "return scene");
    start();
    drove_set_history_budget(drove, budget);
}

static DroveHistory history(void) { return *drove_history(drove); }

static bool is_as_it_was(void) {
    char hash[DROVE_HASH_SIZE];
    drove_hash(drove, hash);
    return strcmp(hash, hashes[history().now]) == 0;
}

static void note_hash(void) { drove_hash(drove, hashes[history().now]); }

// With every kind of input, and a restart.
static void play_to(uint64_t end) {
    for (uint64_t now = history().now; now < end; now++) {
        if (now % 3 == 0) drove_input_mouse(drove, now % 33 ? &(DroveVec){(float)now, 1, 0} : NULL);
        if (now % 13 == 0) drove_input_hold(drove, "up", true);
        if (now % 26 == 0 || now % 17 == 0) drove_input_hold(drove, "up", false);
        if (now % 40 == 20) drove_input_click(drove, (DroveVec){(float)now, 5, 0}, now == 100 ? "right" : "left");
        note_hash();
        step(1);
    }
    note_hash();
}

static uint64_t seek(uint64_t to) {
    ck_assert_msg(drove_history_seek(drove, to) == DROVE_OK, "%s", drove_error(drove));
    return history().now;
}

static void assert_plays_as_it_was(uint64_t end) {
    while (history().now < end) {
        ck_assert_str_eq(step(1), "");
        ck_assert_msg(is_as_it_was(), "step %d differs", (int)history().now);
    }
}

// As a host's edit does, it changes the world behind the journal's back.
static void put_back(uint64_t to) {
    uint64_t now = history().now;
    const void *bytes;
    size_t size;
    seek(to);
    ck_assert_int_eq(drove_snapshot(drove, &bytes, &size), DROVE_OK);
    void *copy = memcpy(malloc(size), bytes, size);
    seek(now);
    ck_assert_int_eq(drove_restore(drove, copy, size), DROVE_OK);
    free(copy);
}

START_TEST(any_step_comes_back_exactly) {
    open_project();
    start_game(PLENTY);
    play_to(150);
    for (uint64_t i = 0; i <= 150; i++) {
        ck_assert_uint_eq(seek(i * 37 % 151), i * 37 % 151);
        ck_assert_msg(is_as_it_was(), "step %d differs", (int)history().now);
    }
    ck_assert_uint_eq(seek(UINT64_MAX), 150);
    close_project();
}
END_TEST

START_TEST(playing_again_repeats_the_input_and_nothing_that_is_told) {
    open_project();
    start_game(PLENTY);
    play_to(150);
    DroveInfo before = *drove_info(drove);
    uint64_t calls = drove_behaviour_stats(drove, 0)->calls;
    seek(5);
    drove_input_mouse(drove, &(DroveVec){900, 900, 0});
    drove_input_hold(drove, "unheeded", true);
    drove_input_key(drove, "unheeded");
    assert_plays_as_it_was(150);
    ck_assert_uint_eq(history().branches, 0);
    ck_assert(before.faults == 1 && drove_info(drove)->faults == 1);
    ck_assert_uint_eq(drove_info(drove)->agent_steps, before.agent_steps);
    ck_assert_uint_eq(drove_behaviour_stats(drove, 0)->calls, calls);

    step(1);
    DroveHistory after = history();
    const DroveInput *last = &after.inputs[after.input_count - 1];
    ck_assert(last->kind == DROVE_INPUT_MOUSE && last->step == 150 && last->pos.x == 900);
    close_project();
}
END_TEST

START_TEST(an_act_in_the_past_makes_a_new_future) {
    open_project();
    start_game(PLENTY);
    play_to(90);
    seek(30);
    drove_input_click(drove, (DroveVec){1, 2, 0}, "left");
    ck_assert(history().present == 30 && history().input_end == 30 && history().branches == 1);
    ck_assert(!is_as_it_was());
    play_to(80);
    seek(0);
    assert_plays_as_it_was(80);
    close_project();
}
END_TEST

START_TEST(a_lone_edit_is_exact_and_a_run_of_them_is_passed_over) {
    open_project();
    start_game(PLENTY);
    play_to(45);
    put_back(10);
    play_to(80);
    for (uint64_t now = 80; now < 90; play_to(++now)) put_back(now - 70);
    play_to(130);
    for (uint64_t i = 0; i <= 130; i++) {
        ck_assert(seek(i) == i || (i > 80 && i < 110 && history().now < i));
        ck_assert_msg(is_as_it_was(), "step %d differs", (int)history().now);
    }
    seek(0);
    assert_plays_as_it_was(130);
    close_project();
}
END_TEST

START_TEST(after_a_reload_in_the_past_the_input_plays_on) {
    open_project();
    start_game(PLENTY);
    play_to(90);
    size_t agents = drove_info(drove)->agents;
    seek(45);
    put_drift(50);
    ck_assert_int_eq(reload(), 1);
    ck_assert(history().present == 45 && history().input_end == 90 && history().branches == 1);
    ck_assert_str_eq(step(45), "seventy");
    ck_assert(drove_info(drove)->agents == agents && !is_as_it_was());
    note_hash();

    ck_assert_uint_eq(history().since_reload, 45);
    ck_assert(seek(44) == 30 && is_as_it_was());
    ck_assert_uint_eq(seek(50), 50);
    step(40);
    ck_assert(is_as_it_was());
    seek(30);
    step(1);
    ck_assert(history().present == 31 && history().branches == 2);
    close_project();
}
END_TEST

START_TEST(a_restart_in_the_past_drops_the_input_and_can_be_undone) {
    open_project();
    start_game(PLENTY);
    play_to(60);
    seek(40);
    ck_assert_int_eq(drove_restart(drove), DROVE_OK);
    ck_assert_uint_eq(history().input_end, 40);
    play_to(80);
    ck_assert_uint_eq(seek(35), 35);
    assert_plays_as_it_was(80);
    close_project();
}
END_TEST

START_TEST(a_tight_budget_still_spans_ten_seconds) {
    open_project();
    start_game(PLENTY);
    step(1);
    size_t budget = 6 * history().keyframe_size;
    start_game(budget);
    for (int i = 0; i < MOST_STEPS; i++) {
        note_hash();
        step(1);
        ck_assert_uint_le(history().bytes, budget);
    }
    note_hash();
    ck_assert(seek(MOST_STEPS - 600) == MOST_STEPS - 600 && is_as_it_was());
    ck_assert(history().bytes <= budget && history().first > 0);
    ck_assert(seek(MOST_STEPS) == MOST_STEPS && is_as_it_was());
    close_project();
}
END_TEST

START_TEST(with_no_room_or_a_new_scene_there_is_no_past) {
    open_project();
    start_game(100);
    play_to(40);
    ck_assert(seek(0) == 40 && history().keyframe_size > 100);
    start_game(0);
    play_to(40);
    ck_assert(seek(0) == 40 && history().bytes == 0);
    drove_set_history_budget(drove, PLENTY);
    play_to(60);
    seek(50);
    ck_assert_int_eq(drove_start(drove, "main", NULL, 0), DROVE_OK);
    play_to(70);
    ck_assert(seek(0) == 50 && is_as_it_was() && drove_info(drove)->steps == 0);
    close_project();
}
END_TEST

SUITE("history", any_step_comes_back_exactly, playing_again_repeats_the_input_and_nothing_that_is_told,
      an_act_in_the_past_makes_a_new_future, a_lone_edit_is_exact_and_a_run_of_them_is_passed_over,
      after_a_reload_in_the_past_the_input_plays_on, a_restart_in_the_past_drops_the_input_and_can_be_undone,
      a_tight_budget_still_spans_ten_seconds, with_no_room_or_a_new_scene_there_is_no_past)
