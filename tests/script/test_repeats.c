// Faults that are counted without being run leave the world, and the counts, as the VM alone would.
#include "project_fixture.h"

typedef struct Outcome {
    char hash[DROVE_HASH_SIZE], problems[256], printed[256];
    uint64_t faults;
} Outcome;

static const char *const BODIES[] = {
    "return vec.zreo",
    "return push + nil",
    "return push / 0",
    "return push / (agent.id % 3)",
    "if agent.id % 5 > 0 then return awya end",
    "if agent.id % 2 > 0 then return awya end\nreturn self.raduis",
    "for _, offset in agent:neighbours(4) do push = push + offset:lenght() end",
    "for other in agent:neighbours(9) do if other.id % 7 == 0 then break end if other.id % 7 > 3 then error() end end",
    "for other in agent:neighbours(9) do if other.id % 7 > 3 then error() end self.seen[1] = other.id end",
    "self.seen[1] = agent.id; return awya",
    "if agent.id == 150 then print('on the way') end return awya",
    "return push * math.abs(agent.kind)",
    "return push * (agent.kind + 1)",
};

static Outcome run(bool interpret) {
    DroveOptions options = project_options();
    options.interpret = interpret;
    drove_destroy(drove);
    drove = drove_create(&options);
    ck_assert_msg(drove_start(drove, "main", NULL, 0) == DROVE_OK, "%s", drove_error(drove));
    Outcome outcome;
    ck_assert_int_lt(snprintf(outcome.printed, sizeof outcome.printed, "%s", step(3)), sizeof outcome.printed);
    ck_assert_int_lt(snprintf(outcome.problems, sizeof outcome.problems, "%s", problems()), sizeof outcome.problems);
    drove_hash(drove, outcome.hash);
    outcome.faults = drove_info(drove)->faults;
    take(DROVE_MESSAGE_ERROR);
    return outcome;
}

START_TEST(both_tiers_agree_on_who_fails) {
    open_project();
    put("scripts/main.lua", "return { start = function()\n"
                            "  world:reset { size = vec(100, 100) }\n"
                            "  for i = 1, 200 do\n"
                            "    world:spawn { pos = world:random_point(), kind = i < 100 and 'x' or '2' }:add('a')\n"
                            "  end\n"
                            "end }");
    for (size_t i = 0; i < sizeof BODIES / sizeof *BODIES; i++) {
        put("behaviours/a.lua",
            "return { state = { calls = 0, seen = {} }, steer = function(self, agent)\n"
            "local push = vec(1, agent.id); self.calls = self.calls + 1\n"
            "do %s end return push end }",
            BODIES[i]);
        Outcome compiled = run(false), interpreted = run(true);
        ck_assert_msg(interpreted.faults > 60, "%s", BODIES[i]);
        ck_assert_msg(compiled.faults == interpreted.faults && strcmp(compiled.hash, interpreted.hash) == 0, "%s",
                      BODIES[i]);
        ck_assert_str_eq(compiled.problems, interpreted.problems);
        ck_assert_str_eq(compiled.printed, interpreted.printed);
    }
    close_project();
}
END_TEST

START_TEST(a_waiting_save_shows_without_counting_as_a_poll) {
    open_project();
    put("behaviours/a.lua", "return { steer = function() return awya end }");
    start_with("for _ = 1, 50 do world:spawn():add('a') end");
    step(2);
    ck_assert(!drove_reload_is_waiting(drove));
    put("behaviours/a.lua", "%s", "");
    ck_assert(!drove_reload_is_waiting(drove));
    put("behaviours/a.lua", "return { steer = function() return vec(1, 0) end }");
    ck_assert(drove_reload_is_waiting(drove) && drove_reload_is_waiting(drove));
    ck_assert_int_eq(poll_for(1), 0);
    ck_assert_int_eq(poll_for(1), 1);
    ck_assert(!drove_reload_is_waiting(drove));
    step(2);
    ck_assert_uint_eq(drove_info(drove)->faults, 100);
    close_project();
}
END_TEST

SUITE("repeats", both_tiers_agree_on_who_fails, a_waiting_save_shows_without_counting_as_a_poll)
