// Every release must open the files in v1/, which release 0.1.0 wrote after 6 steps. Never write them again.
// Their values are checked, not what follows from them: a later release may steer differently.
#include "snapshot_fixture.h"

static const char *const FACTS[] = {
    "world.steps == 6 and world.size == vec(48, 24) and world.dt == 1 / 60 and world.edges == 'wall'",
    "scene.word == 'kept' and scene.heard == 35",
    "world:count() == 4 and world:agent(2) == nil and world:agent(5).team == 1 and world:agent(5).sight == 5",
    "world:agent(1).pos == vec(2.011235, 3.00905514) and world:agent(1).max_speed == 9",
    "world:agent(4).coat == 'tan' and world:agent(4).mood == 'wild' and world:agent(3).coat == 'red'",
    "world:agent(1):get('roam').calls == 6 and world:agent(1):get('roam').goal == vec(44.5, 5)",
    "world:agent(5):get('roam').every == 2 and world:agent(3):get('roam').zeal == 2",
    "scene.web.home == world:agent(4):get('home') and scene.web.home.goal == world:agent(1)",
    "scene.web.me == scene.web and scene.web[world:agent(1)] == vec(1, 2, 3) and scene.web[1.5] == 'a\\0b'",
    "scene.web.gone.id == 2 and not scene.web.gone.alive",
    "scene.web.scent:at(vec(9, 9)) == 2.5 and scene.web.scent == world:grid('scent')",
    "world:grid('wind'):at(vec(1, 1)) == vec(0, 2) and world:grid('wind'):at(vec(40, 20)) == vec(1, 0)",
    "world:solid(vec(22, 14)) and not world:solid(vec(22, 18)) and world:map_object('gate').properties.toll == 3",
    "scene.web.rock.pos == vec(30, 10) and world:solid(vec(11, 11)) and world:solid(vec(39, 18))",
    "world:threats(0).forget_after == 9 and scene.web.ground:at(world:agent(3).pos) >= 1",
    "world:agent(3).debt == 30",
};

static void enter(void) {
    DroveOptions options = project_options();
    options.library = NULL;
    ck_assert_int_eq(chdir("tests/save/v1"), 0);
    drove = drove_create(&options);
}

static void expect(const char *fact) {
    const char *answer = drove_eval(drove, fact)->text;
    ck_assert_msg(strcmp(answer, "true") == 0, "%s gives %s", fact, answer);
}

static void leave(void) {
    ck_assert_str_eq(take(DROVE_MESSAGE_WARNING), "");
    ck_assert_str_eq(take(DROVE_MESSAGE_ERROR), "");
    drove_destroy(drove);
}

START_TEST(a_version_1_save_opens) {
    enter();
    ck_assert_msg(drove_load(drove, "yard.save") == DROVE_OK, "%s", drove_error(drove));
    ck_assert_uint_eq(drove_info(drove)->run_steps, 6);
    for (size_t i = 0; i < sizeof FACTS / sizeof *FACTS; i++) expect(FACTS[i]);
    ck_assert(drove_mod_property(drove, "tax", 0)->value.number == 4);
    step(1);
    expect("scene.heard == 42"); // an event was waiting
    leave();
}
END_TEST

START_TEST(a_version_1_recording_opens) {
    enter();
    ck_assert_msg(drove_start_replay(drove, "yard.replay", DROVE_SCRIPTS_RECORDED) == DROVE_OK, "%s",
                  drove_error(drove));
    expect("world.steps == 0 and scene.word == 'kept' and scene.web.pressed == 'x' and world:count() == 4");
    while (drove_replay(drove)->state == DROVE_REPLAY_PLAYING) step(1);
    DroveReplayState state = drove_replay(drove)->state;
    ck_assert_msg(state == DROVE_REPLAY_MATCHED || state == DROVE_REPLAY_DIFFERED, "%s", drove_replay(drove)->message);
    leave();
}
END_TEST

SUITE("version 1", a_version_1_save_opens, a_version_1_recording_opens)
