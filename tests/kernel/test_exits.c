// What stays on a kernel, what leaves it, and what `drove check` says of each.
#include "kernel_fixture.h"

START_TEST(everyday_lua_stays_on_the_kernel) {
    static const char *const CASES[][2] = {
        {"", "local best, far = nil, math.huge for o, d in agent:neighbours(9) do if d:length() < far then best, far = "
             "o, d:length() end end return best and best.vel"},
        {"", "for o in agent:neighbours(6) do for p in o:neighbours(4, { team = 1 }) do if p == agent then return "
             "o.pos end end end"},
        {"",
         "local n = agent.id while n > 1 do n = n % 2 == 0 and n // 2 or 3 * n + 1 self.total = self.total + 1 end"},
        {"",
         "for i = 10, 1, -3 do if i == agent.id then goto continue end self.total = self.total + i ::continue:: end"},
        {"local RULES = { { 1, -1 }, { 0.5, 2 } }",
         "for o in agent:neighbours(8) do self.total = self.total + RULES[agent.team][o.team] end"},
        {"local ANGLES = { -1, 0, 1.5 }", "local sum = vec.zero for _, angle in ipairs(ANGLES) do sum = sum + "
                                          "agent.forward:rotate(angle) end return sum"},
        {"local MATES = { team = 1, fov = 3 }", "return (select(2, agent:survey(9, MATES)))"},
        {"local function both(...) return math.min(...), math.max(...) end",
         "local low, high = both(agent.mood, 50, 20.5) return vec(low, high)"},
        {"", "local function add(n) self.total = self.total + n end for _, n in ipairs(self.list) do add(n * "
             "#self.list) end"},
        {"local T = { a = { 1, 2 }, b = { 3 } }", "return vec(#T[agent.team == 1 and 'a' or 'b'], 0)"},
        {"local MOODS = { { act = function(s, a) s.total = s.total + 1 return a.vel, 1 end }, { act = function() end } "
         "}",
         "local mood = MOODS[agent.id % 3] if mood then return mood.act(self, agent) end"},
        {"local A, B = { 1, 2 }, { 5 }",
         "for _, n in ipairs(agent.team == 1 and A or B) do self.total = self.total + n end"},
        {"", "local one, two = { n = 1 }, { n = 2 } local t = agent.id < 9 and one or two t.n = t.n * 5 return "
             "vec(one.n, two.n)"},
        {"", "return (self.result or agent.pos) / world:count { team = agent.team } * world:count { kind = '' }"},
        {"", "agent.mood = agent.mood * 0.5 + math.random(6) agent.colour = agent.mood > 6 and 'red' or nil"},
        {"", "local other, offset = agent:nearest(20, { not_team = agent.team }) draw.text(agent.pos, 'near ' .. "
             "tostring(other)) return offset"},
    };
    open_project();
    for (size_t i = 0; i < sizeof CASES / sizeof CASES[0]; i++) {
        put_steer(CASES[i][0], CASES[i][1]);
        ck_assert_msg(strcmp(check(), "compiled") == 0, "%s: %s", CASES[i][1], findings);
        ck_assert_msg(exits_in(3) == 0, "%s", CASES[i][1]);
        ck_assert_str_eq(take(DROVE_MESSAGE_ERROR), "");
    }
    close_project();
}
END_TEST

START_TEST(a_rare_branch_costs_only_the_agents_that_take_it) {
    open_project();
    put_steer(
        "",
        "self.total = self.total + 1\nif agent.id % 25 == 0 then agent:emit('rare') end\nreturn vec(self.total, 0)");
    ck_assert_str_eq(check(), "compiled; 5: calls agent:emit");
    ck_assert_uint_eq(exits_in(3), 4 * 3);
    close_project();
}
END_TEST

START_TEST(a_function_whose_every_path_exits_is_interpreted) {
    static const char *const CASES[][3] = {
        {"", "pcall(math.abs, 1)", "interpreted; 4: calls pcall"},
        {"local function f(n) return n > 0 and f(n - 1) or n end", "self.total = f(3)",
         "interpreted; 1: calls a function from inside itself"},
        {"", "self.list[1] = agent.id", "interpreted; 4: changes a table that outlives the call"},
        {"", "self.total = self.totl", "interpreted; 4: reads 'totl', which it does not declare"},
    };
    open_project();
    for (size_t i = 0; i < sizeof CASES / sizeof CASES[0]; i++) {
        put_steer(CASES[i][0], CASES[i][1]);
        ck_assert_str_eq(check(), CASES[i][2]);
        ck_assert_uint_eq(exits_in(2), 200);
    }
    close_project();
}
END_TEST

START_TEST(a_changing_local_is_pointed_out) {
    open_project();
    put_steer("local count = 0", "count = count + 1");
    ASSERT_HAS(check(), "4: changes the file's local 'count', which is not simulated state");
    close_project();
}
END_TEST

START_TEST(check_points_out_slips) {
    static const char *const CASES[][2] = {
        {"return agent.velocity",
         "compiled; 4: an agent has no 'velocity' unless the scene declares it; did you mean 'vel'?"},
        {"return vec(agent.hunger, 0)", "compiled"},
        {"agent.vel.x = 0", "interpreted; 4: fails, since a vec cannot be changed"},
        {"force = 1", "interpreted; 4: fails, since a global or a library cannot be changed"},
        {"return agent.vel:unit(3)",
         "interpreted; 4: fails, since a number cannot be given to a function that takes no argument"},
    };
    open_project();
    for (size_t i = 0; i < sizeof CASES / sizeof CASES[0]; i++) {
        put_steer("", CASES[i][0]);
        ck_assert_str_eq(check(), CASES[i][1]);
    }
    put(A, "return { update = function() end }");
    ASSERT_HAS(check(), "so it does nothing");
    close_project();
}
END_TEST

START_TEST(endless_recursion_is_suspended) {
    open_project();
    put_steer("", "return self:steer(agent, dt) * 2");
    create();
    ck_assert_int_eq(drove_start(drove, "crowd", NULL, 0), DROVE_OK);
    step(2);
    ASSERT_HAS(take(DROVE_MESSAGE_ERROR), "suspended");
    ck_assert_uint_eq(drove_info(drove)->faults, 3);
    close_project();
}
END_TEST

START_TEST(an_integer_exits_before_it_could_lose_a_bit) {
    open_project();
    put_steer("", "local n = agent.id * 1000003 n = n * n * 101 self.total = n % 1000");
    ck_assert_uint_eq(exits_in(1), 94); // (6 * 1000003)^2 * 101 is the last below 2^52
    close_project();
}
END_TEST

START_TEST(what_a_scene_changes_in_a_module_reaches_the_kernel) {
    open_project();
    put("behaviours/lib/wind.lua", "return { force = 0, gusts = { 1, 2 }, shape = math.abs }");
    put_steer("local wind = require 'lib.wind'", "return vec(wind.shape(wind.force), wind.gusts[agent.team])");
    put("scripts/crowd.lua",
        "local wind = require 'lib.wind'\nreturn { start = function() " CROWD " end, step = function()\n"
        "wind.force = wind.force - 1.5 wind.gusts[2] = world.steps == 9 and 0.5 or world.steps\n"
        "if world.steps == 20 then wind.shape = math.sin end\n"
        "if world.steps == 25 then world:agent(7):get('a').weight = 3 end end }");
    ck_assert_uint_eq(exits_in(30), 0);
    close_project();
}
END_TEST

START_TEST(a_table_changed_in_the_vm_is_not_read_stale_by_a_filter) {
    open_project();
    put_steer("", "");
    put(A, "return { state = { list = { { 0 } } },\n"
           "steer = function(self, agent) if agent.id == 1 then self.list[1] = self.list[1] + 1 elseif agent.id == 2 "
           "then self.list = { world.steps } end end,\n"
           "filter = function(self) return vec(self.list[1], 0) end }");
    ck_assert_uint_eq(exits_in(4), 4 * 4);
    close_project();
}
END_TEST

START_TEST(a_loop_past_the_budget_is_left_to_the_vm) {
    open_project();
    put_steer("", "for i = 1, agent.id == 50 and 1e9 or 3 do self.total = self.total + i end");
    ck_assert_uint_ge(exits_in(1), 1);
    ASSERT_HAS(take(DROVE_MESSAGE_ERROR), A ":4: ran for more than");
    close_project();
}
END_TEST

SUITE("exits", check_points_out_slips, endless_recursion_is_suspended, everyday_lua_stays_on_the_kernel,
      a_rare_branch_costs_only_the_agents_that_take_it, a_function_whose_every_path_exits_is_interpreted,
      a_changing_local_is_pointed_out, an_integer_exits_before_it_could_lose_a_bit,
      what_a_scene_changes_in_a_module_reaches_the_kernel, a_table_changed_in_the_vm_is_not_read_stale_by_a_filter,
      a_loop_past_the_budget_is_left_to_the_vm)
