// A host looks at agents, and changes them.
#include <math.h>

#include "project_fixture.h"

#define OK(call) ck_assert_msg((call) == DROVE_OK, "%s", drove_error(drove))
#define REFUSED(call, status, part)           \
    do {                                      \
        ck_assert_int_eq(call, status);       \
        ASSERT_HAS(drove_error(drove), part); \
    } while (0)

static const uint32_t FIRST[] = {1}, BOTH[] = {1, 2};

static DroveValue number(double value) { return (DroveValue){DROVE_TYPE_NUMBER, .number = value}; }
static float pushed(uint32_t agent, size_t index) { return drove_instance(drove, agent, index)->result.x; }

static const char *hash_now(char hash[DROVE_HASH_SIZE]) {
    drove_hash(drove, hash);
    return hash;
}

static void count_shape(void *count, const DroveShape *shape) { *(int *)count += shape->kind == DROVE_SHAPE_CIRCLE; }

static int circles(void) {
    int count = 0;
    drove_draw(drove, count_shape, &count);
    return count;
}

// Two agents, 3 apart, that hold `push` twice. A key spawns another.
static void start_pushing(void) {
    open_project();
    put("behaviours/push.lua",
        "return { params = { force = { 2, slider = { 0, 8 }, doc = 'how hard' }, mode = { 'a', choices = { 'a', 'b' } "
        "} }, state = { seen = { { 1, 2, 3 } } }, steer = function(self) return vec(self.force, 0) end }");
    put("behaviours/brake.lua", "return { filter = function(_, agent, _, v)\n"
                                "  draw.circle(agent.pos, 1) agent:survey(5) return v - vec(0, 1) end }");
    put("scripts/main.lua", "local function spawn(x) local a = world:spawn { pos = vec(x, 500) }\n"
                            "  a:add('push') a:add('push', { as = 'again', force = 5 }) end\n"
                            "return { start = function() spawn(10) spawn(13) end, key = function() spawn(90) end }");
    start();
}

START_TEST(inspecting_keeps_the_hash_and_the_counts_of_calls) {
    enum { STEPS = 30 };
    char hashes[STEPS][DROVE_HASH_SIZE], hash[DROVE_HASH_SIZE];
    uint64_t calls[2] = {0}, exits[2] = {0};
    open_project();
    put("behaviours/busy.lua",
        "local busy = { state = { n = 0 }, fields = { mark = 0 } }\n"
        "function busy:weigh(agent) return agent.id %% 5 end\n"
        "function busy:steer(agent, dt) local n, offset = agent:survey(30) self.n = self.n + n * dt agent.mark = n\n"
        "  draw.circle(agent.pos, 30) return offset + vec.random(), 1 end\n"
        "function busy:filter(_, _, v) return v:rotate(math.random()) end return busy");
    for (int looks = 0; looks < 2; looks++) {
        start_with("for i = 1, 600 do local a = world:spawn { pos = world:random_point() }\n"
                   "a:add('busy') a:add('busy', { as = 'rare', every = 3, priority = 1 }) end");
        for (uint32_t i = 0; i < STEPS; i++) {
            if (looks) OK(drove_inspect(drove, (uint32_t[]){1 + i, 599, 7, 7, 9999}, i % 6));
            step(1);
            for (size_t n = 0;
                 looks && (drove_agent_property(drove, 7, n) || drove_instance_property(drove, 7, "busy", n)); n++)
                continue;
            if (looks) ck_assert_str_eq(hash_now(hash), hashes[i]);
            hash_now(hashes[i]);
        }
        calls[looks] = drove_behaviour_stats(drove, 0)->calls;
        exits[looks] = drove_behaviour_stats(drove, 0)->exits;
        ck_assert_int_eq(circles() > 0, looks);
        ck_assert_uint_eq(drove_info(drove)->faults + drove_info(drove)->edits, 0);
    }
    ck_assert(calls[0] == calls[1] && exits[0] == exits[1]);
    close_project();
}
END_TEST

START_TEST(only_an_inspected_agent_is_traced) {
    start_pushing();
    OK(drove_add_behaviour(drove, NULL, DROVE_EVERYONE, "brake", NULL));
    OK(drove_inspect(drove, FIRST, 1));
    step(1);
    ck_assert_int_eq(circles(), 1);
    const DroveInstance *brake = drove_instance(drove, 1, 2);
    ck_assert(brake->filters && brake->filter_change.y == -1 && brake->search_radius == 5);
    ck_assert(brake->neighbour_count == 1 && brake->neighbours[0] == 2);
    ck_assert(!drove_instance(drove, 2, 2)->searched);
    OK(drove_remove_behaviour(drove, FIRST, 1, "brake"));
    ck_assert(!drove_instance(drove, 1, 2) && drove_instance(drove, 2, 2));
    close_project();
}
END_TEST

START_TEST(the_selection_outlasts_deaths_restores_and_resets) {
    open_project();
    put("scripts/main.lua", "local function fill() world:reset {} world:spawn {} world:spawn {} end\n"
                            "return { start = fill, click = fill, key = function() world:agent(1):destroy() end }");
    start();
    const void *bytes;
    size_t size, count;
    OK(drove_inspect(drove, BOTH, 2));
    OK(drove_snapshot(drove, &bytes, &size));
    drove_input_key(drove, "k");
    step(1);
    ck_assert(drove_inspected(drove, &count)[0] == 2 && count == 1);
    REFUSED(drove_set_field(drove, BOTH, 2, "radius", number(1)), DROVE_NOT_FOUND, "agent 1 has been destroyed");
    OK(drove_restore(drove, bytes, size));
    ck_assert(drove_inspected(drove, &count)[0] == 1 && count == 2);
    drove_input_click(drove, (DroveVec){0}, "left");
    ck_assert(drove_inspected(drove, &count)[0] == 1 && count == 2);
    close_project();
}
END_TEST

START_TEST(properties_say_what_was_declared) {
    start_pushing();
    ck_assert_int_eq(drove_instance_property(drove, 1, "again", 0)->kind, DROVE_PROPERTY_SETTING);
    const DroveProperty *force = drove_instance_property(drove, 1, "again", 3);
    ck_assert_str_eq(force->doc, "how hard");
    ck_assert_str_eq(force->declarer, "push");
    ck_assert(force->is_set && force->value.number == 5 && force->default_value.number == 2 && force->high == 8);
    ck_assert_str_eq(drove_instance_property(drove, 1, "push", 4)->choices[1].string, "b");
    ck_assert_str_eq(drove_instance_property(drove, 1, "push", 5)->value.string, "{ 3 entries }");
    ck_assert(!drove_instance_property(drove, 1, "push", 6) && !drove_instance_property(drove, 1, "push", SIZE_MAX) &&
              !drove_agent_property(drove, 3, 0));
    DroveValue pos;
    OK(drove_set_field(drove, FIRST, 1, "pos", (DroveValue){DROVE_TYPE_VEC, .vec = {7, 8, 0}}));
    OK(drove_get_field(drove, 1, "pos", &pos));
    ck_assert(pos.vec.x == 7 && pos.vec.y == 8 && drove_info(drove)->edits == 1);
    close_project();
}
END_TEST

START_TEST(a_refused_edit_says_why_and_changes_nothing) {
    char before[DROVE_HASH_SIZE], after[DROVE_HASH_SIZE];
    start_pushing();
    put("behaviours/broken.lua", "return {");
    hash_now(before);
    DroveValue word = {DROVE_TYPE_STRING, .string = "c"}, stranger = {DROVE_TYPE_AGENT, .agent = 9};
    REFUSED(drove_set_field(drove, (uint32_t[]){1, 9}, 2, "radius", number(1)), DROVE_NOT_FOUND, "no agent 9");
    REFUSED(drove_set_field(drove, BOTH, 2, "radios", number(1)), DROVE_NOT_FOUND, "did you mean 'radius'");
    REFUSED(drove_set_field(drove, BOTH, 2, "radius", number(-1)), DROVE_BAD_ARGUMENT, "from 0");
    REFUSED(drove_set_param(drove, BOTH, 2, "posh", "force", word), DROVE_NOT_FOUND, "did you mean 'push'");
    REFUSED(drove_set_param(drove, BOTH, 2, "push", "force", word), DROVE_BAD_ARGUMENT, "must be a number");
    REFUSED(drove_set_param(drove, BOTH, 2, "push", "force", stranger), DROVE_BAD_ARGUMENT, "no agent 9");
    REFUSED(drove_set_param(drove, BOTH, 2, "push", "(muting)", number(1)), DROVE_NOT_FOUND, "no param");
    REFUSED(drove_tune(drove, "push", "mode", word), DROVE_BAD_ARGUMENT, "'a' or 'b'");
    REFUSED(drove_tune(drove, "push", "weight", number(NAN)), DROVE_BAD_ARGUMENT, "'weight' must be");
    REFUSED(drove_add_behaviour(drove, BOTH, 2, "absent", NULL), DROVE_NOT_FOUND, "absent");
    REFUSED(drove_add_behaviour(drove, BOTH, 2, "broken", NULL), DROVE_SCRIPT_ERROR, "broken.lua:1");
    ck_assert_str_eq(hash_now(after), before);
    ck_assert_uint_eq(drove_info(drove)->edits, 0);
    close_project();
}
END_TEST

START_TEST(tuning_reaches_kernels_and_later_agents_and_is_saved) {
    start_pushing();
    step(1);
    const void *bytes;
    size_t size;
    OK(drove_tune(drove, "push", "force", number(3)));
    OK(drove_snapshot(drove, &bytes, &size));
    OK(drove_tune(drove, "push", "force", number(6)));
    OK(drove_tune(drove, "again", "force", number(7)));
    drove_input_key(drove, "k");
    step(1);
    ck_assert(pushed(1, 0) == 6 && pushed(3, 0) == 6 && pushed(1, 1) == 7 && pushed(3, 1) == 5);
    OK(drove_restore(drove, bytes, size));
    OK(drove_set_param(drove, FIRST, 1, "push", "force", number(4)));
    step(1);
    ck_assert(pushed(1, 0) == 4 && pushed(2, 0) == 3);
    OK(drove_tune(drove, "push", "force", (DroveValue){0}));
    step(1);
    ck_assert(pushed(1, 0) == 2 && pushed(2, 0) == 2);
    close_project();
}
END_TEST

START_TEST(mutes_and_solos_are_simulated_state_and_undo_exactly) {
    char plain[DROVE_HASH_SIZE], muted[DROVE_HASH_SIZE], hash[DROVE_HASH_SIZE];
    start_pushing();
    hash_now(plain);
    OK(drove_mute(drove, FIRST, 1, "push", true));
    ck_assert_str_ne(hash_now(muted), plain);
    const void *bytes;
    size_t size;
    OK(drove_snapshot(drove, &bytes, &size));
    OK(drove_solo(drove, BOTH, 2, "push"));
    OK(drove_solo(drove, BOTH, 2, NULL));
    ck_assert_str_eq(hash_now(hash), muted);
    OK(drove_mute(drove, FIRST, 1, "push", false));
    ck_assert_str_eq(hash_now(hash), plain);
    OK(drove_restore(drove, bytes, size));
    step(1);
    ck_assert(pushed(1, 0) == 0 && pushed(1, 1) == 5 && pushed(2, 0) == 2);
    OK(drove_solo(drove, FIRST, 1, "push"));
    step(1);
    ck_assert(pushed(1, 0) == 2 && pushed(1, 1) == 0);
    OK(drove_remove_behaviour(drove, FIRST, 1, "push"));
    ck_assert(!drove_instance(drove, 1, 0)->muted);
    close_project();
}
END_TEST

SUITE("inspecting", inspecting_keeps_the_hash_and_the_counts_of_calls, only_an_inspected_agent_is_traced,
      the_selection_outlasts_deaths_restores_and_resets, properties_say_what_was_declared,
      a_refused_edit_says_why_and_changes_nothing, tuning_reaches_kernels_and_later_agents_and_is_saved,
      mutes_and_solos_are_simulated_state_and_undo_exactly)
