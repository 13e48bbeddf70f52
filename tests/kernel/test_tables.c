// Tables, iterators and classes as scripts use them: each stays on the kernel, and gives the VM's bits.
#include "kernel_fixture.h"

// Each folds what it finds into the state, in order, where the hash sees every bit.
#define NOTE "local function note(n) self.total = (self.total * 3 + n) % 1009 end "
#define NEAR "local t = {} for o in agent:neighbours(9) do t[#t + 1] = o end "
#define SEEN \
    "local t = {} for o, d in agent:neighbours(9) do table.insert(t, { who = o, far = d:length(), way = d }) end "
#define NOTE_IDS "for _, o in ipairs(t) do note(o.id) end"

typedef struct Case {
    const char *prelude, *body;
} Case;

static void expect_to_stay(const Case *cases, size_t count) {
    open_project();
    for (size_t i = 0; i < count; i++) {
        char body[1024];
        snprintf(body, sizeof body, "%s%s", NOTE, cases[i].body);
        put_steer(cases[i].prelude, body);
        ck_assert_msg(strcmp(check(), "compiled") == 0, "%s: %s", cases[i].body, findings);
        ck_assert_msg(exits_in(2) == 0, "%s", cases[i].body);
        ck_assert_str_eq(take(DROVE_MESSAGE_ERROR), "");
    }
    close_project();
}

#define EXPECT_TO_STAY(...)                    \
    static const Case CASES[] = {__VA_ARGS__}; \
    expect_to_stay(CASES, sizeof CASES / sizeof CASES[0])

START_TEST(lists_are_built_and_read) {
    EXPECT_TO_STAY(
        {"", NEAR "note(#t) for i = #t, 1, -1 do note(t[i].id) end " NOTE_IDS},
        {"", NEAR "if next(t) then note(t[math.random(#t)].id) end for i, o in pairs(t) do note(i * o.id) end"},
        {"", NEAR "table.insert(t, 1, agent) note(table.remove(t).id) if t[2] then table.remove(t, 2) end " NOTE_IDS},
        {"", SEEN "for _, e in ipairs(t) do e.w = e.far * 2 end for _, e in ipairs(t) do note(e.w + e.way.x) end"},
        {"", SEEN "local first = t[1] if first then first.far = 7 note(t[1].far) note(first == t[#t] and 1 or 2) end"},
        {"", "local t = { 0.5 } for o in agent:neighbours(9) do t[#t + 1] = o.id end "
             "local a, b = table.unpack(t) note(a + (b or 0)) note(math.max(table.unpack(t)))"},
        {"", "local t = {} for i = 1, agent.id * 3 do t[i] = i % 2 == 0 and i or vec(i, 1, 2) end "
             "for _, x in ipairs(t) do note(vec.is(x) and 1 or 2) end"},
        {"local KINDS = { { mass = 1 }, { mass = 2 } }",
         "local t = {} for o in agent:neighbours(9) do t[#t + 1] = KINDS[o.team] end t[#t + 1] = KINDS[1] "
         "for _, kind in ipairs(t) do note(kind.mass) end"},
        {"", "local best for o, d in agent:neighbours(9) do if not best or d.x < best.x then best = { who = o, x = d.x "
             "} end end if best then note(best.who.id) end"});
}
END_TEST

START_TEST(arrays_and_tallies_take_any_key) {
    EXPECT_TO_STAY(
        {"", "local bins = { 0, 0, 0, 0 } for o in agent:neighbours(9) do local k = o.id % 4 + 1 bins[k] = bins[k] + 1 "
             "end note(math.min(table.unpack(bins))) note(bins[2.0])"},
        {"", "local m = { { 0, 0 }, { 0, 0 } } for _, d in agent:neighbours(9) do local p = { d.x, d.y } "
             "for i = 1, 2 do for j = 1, 2 do m[i][j] = m[i][j] + p[i] * p[j] end end end note(m[1][2] - m[2][2])"},
        {"", "local t = {} for o in agent:neighbours(9) do t[(o.id - 30) * 2.5] = o.team end "
             "for k, n in pairs(t) do note(k + n) note(math.type(k) == 'float' and 1 or 0) end"},
        {"local NAMES = { 'b', 'a' }", "local t = { ab = 9 } for o in agent:neighbours(9) do local k = NAMES[o.team] "
                                       "t[k] = (t[k] or 0) + 1 end for _, n in pairs(t) do note(n) end note(t.a or 0)"},
        {"",
         "local set = {} for o in agent:neighbours(9) do set[o] = true end for o in agent:neighbours(5) do set[o] = "
         "nil end for o in pairs(set) do note(o.id) end"},
        {"", "local t = {} for i = 0, agent.id % 9 do t[i] = i end t[3] = nil for i in pairs(t) do t[i + 1] = nil "
             "note(i) end"});
}
END_TEST

START_TEST(sorting_gives_the_order_of_the_vm) {
    EXPECT_TO_STAY(
        {"", NEAR "table.sort(t, function(a, b) return a.team < b.team end) " NOTE_IDS},
        {"", NEAR "table.sort(t, function(a, b) return a.id % 3 > b.id % 3 end) " NOTE_IDS},
        {"", NEAR "table.sort(t, function(a, b) return a.team <= b.team end) " NOTE_IDS},
        {"", NEAR "table.sort(t, function(a, b) return a.team < b.id % 3 end) " NOTE_IDS},
        {"", NEAR "table.sort(t, function(a, b) note(a.id) return a.mood < b.mood end) " NOTE_IDS},
        {"", NEAR "table.sort(t, function() return math.random() < 0.5 end) " NOTE_IDS},
        {"", SEEN "table.sort(t, function(a, b) if a.who.team ~= b.who.team then return a.who.team < b.who.team end "
                  "return a.far < b.far end) for i = 1, math.min(3, #t) do note(t[i].who.id) end"},
        {"",
         "local t = {} for i = 1, agent.id * 2 do t[i] = i % 2 == 0 and i * 7 % 13 or i * 7.0 % 13 end table.sort(t) "
         "for _, n in ipairs(t) do note(math.type(n) == 'float' and n or -n) end"});
}
END_TEST

START_TEST(known_tables_are_gone_through_in_order) {
    EXPECT_TO_STAY(
        {"local T = { wolf = 2, sheep = 3, [7] = 5, [-1] = 1, ant = 4 }", "for _, n in pairs(T) do note(n) end"},
        {"local RULES = { { f = math.abs, w = 2 }, { f = function(x) return x / 2 end, w = 3 } }",
         "for _, r in ipairs(RULES) do note(r.f(agent.mood) * r.w) end for i = 1, #RULES do note(RULES[i].f(i)) end"},
        {"local T = { { b = { 1 }, a = { 2 }, c = { 3 } }, { { 4 }, { 5 }, z = { 6 }, y = { 7 } } }",
         "for k, row in pairs(T[agent.team]) do note(row[1] + (k == 'a' and 1 or 0)) end"},
        {"", "local t = { agent.id, 50 } for i = 1, 2 do while t[i] > 9 do t[i] = t[i] / 2 end note(t[i]) end"},
        {"", "for i, n in pairs(self.list) do note(i * n) end"},
        {"", "local t = { z = 1, y = agent.team == 1 and 2 or nil, 5 } for _, n in pairs(t) do note(n) if n == 2 then "
             "break end end"},
        {"", "for _, axis in ipairs { 'x', 'y' } do note(agent.pos[axis]) end"},
        {"local function sum(...) local s = 0 for i = 1, select('#', ...) do s = s * 2 + select(i, ...) end "
         "return s + table.pack(...).n end",
         "note(sum(agent.id, 2, 3))"});
}
END_TEST

START_TEST(classes_and_closures_compile) {
    EXPECT_TO_STAY(
        {"local V = {} V.__index = V local function new(x) return setmetatable({ x = x }, V) end "
         "function V.__add(a, b) return new(a.x + b.x) end function V.__sub(a, n) return new(a.x - n - 1) end "
         "function V.__mul(n, a) return new(n * a.x) end function V:half() return self.x / 2 end",
         "local s = new(0) for _, d in agent:neighbours(9) do s = s + 3 * new(d.x) - 0 end note(s:half())"},
        {"local V = {} V.__index = V", "local v = setmetatable({}, V) note(getmetatable(v) == V and 1 or 2) "
                                       "note(getmetatable({}) and 1 or 2)"},
        {"local RULES = { { f = function(x) return x end }, { f = function(x) return -x / 2 end } }",
         "local rule = RULES[1] for o in agent:neighbours(9) do note(rule.f(o.id)) if o.id % 3 == 0 then "
         "rule = RULES[o.team] end if o.id % 7 == 0 then break end end note(rule.f(5))"},
        {"local A, B = { n = 1 }, { n = 2 }", "local t = A for o in agent:neighbours(9) do if o.id % 9 == 0 then t = "
                                              "o.team == 1 and B or A end end note(t.n)"},
        {"local function counter(n) return function() n = n + 1 return n end, function() return n end end",
         "local up, peek = counter(agent.id) local other = counter(0) for _ in agent:neighbours(9) do up() end "
         "note(peek() * other())"},
        {"local function upto(n) local i = 0 return function() i = i + 1 if i <= n then return i end end end",
         "for i in upto(agent.id % 4) do note(i) end"},
        {"", "draw.text(agent.pos, ('%s %d %5.1f%%'):format(agent.kind, agent.mood, dt)) note(tonumber(agent.id))"});
}
END_TEST

START_TEST(a_state_may_name_a_method) {
    open_project();
    put_steer("", "");
    put(A, "local a = { state = { mode = 'rest' }, params = { slow = 2, fast = 3 } }\n"
           "function a:rest(agent) if agent.team == 1 then self.mode = 'run' end end\n"
           "function a:run(agent) return vec(agent.id, self[agent.id < 9 and 'slow' or 'fast']) end\n"
           "function a:steer(agent) return self[self.mode](self, agent) or a[self.mode](self, agent) end return a");
    ck_assert_str_eq(check(), "compiled");
    ck_assert_uint_eq(exits_in(3), 0);
    close_project();
}
END_TEST

START_TEST(only_the_agents_with_awkward_data_exit) {
    static const char *const BODIES[] = {
        "local t = {} for i = 1, agent.team + 2 do t[i] = i end if agent.id <= 5 then t[2] = nil end self.total = #t",
        "local t = { 2, agent.id <= 5 and 0 / 0 or 1, 3 } table.sort(t) self.total = t[3] == 3 and 1 or 0",
        "local t = {} table.insert(t, agent.id <= 5 and 2 or 1, 7)",
        "local t = {} t[agent.id > 5 and agent.id or nil] = 1",
        "draw.hud(string.format('%d', agent.id <= 5 and 0.5 or 1))",
    };
    open_project();
    for (size_t i = 0; i < sizeof BODIES / sizeof BODIES[0]; i++) {
        put_steer("", BODIES[i]);
        ck_assert_msg(exits_in(1) == 5, "%s", BODIES[i]);
    }
    close_project();
}
END_TEST

START_TEST(a_table_that_the_scene_reshapes_stays_on_the_kernel) {
    open_project();
    put("behaviours/lib/goals.lua", "return { list = { { x = 1 } }, named = { a = 1, b = 2 } }");
    put_steer("local goals = require 'lib.goals'",
              NOTE "for _, g in ipairs(goals.list) do note(g.x) end "
                   "for _, n in pairs(goals.named) do note(n) end note(#goals.list)");
    put("scripts/crowd.lua",
        "local goals = require 'lib.goals'\nreturn { start = function() " CROWD " end, step = function()\n"
        "if world.steps == 2 then goals.named.b, goals.named.A = nil, 5 end\n"
        "if world.steps > 3 then goals.list[#goals.list + 1] = { x = world.steps } end end }");
    ck_assert_uint_eq(exits_in(20), 0);
    close_project();
}
END_TEST

START_TEST(a_list_past_the_budgets_is_left_to_the_vm) {
    open_project();
    put_steer("", "local t = {} while agent.id == 50 do t[#t + 1] = { agent.id } end");
    ck_assert_uint_ge(exits_in(1), 1);
    ASSERT_HAS(take(DROVE_MESSAGE_ERROR), A ":4: ");
    close_project();
}
END_TEST

SUITE("tables", a_state_may_name_a_method, lists_are_built_and_read, arrays_and_tallies_take_any_key,
      sorting_gives_the_order_of_the_vm, known_tables_are_gone_through_in_order, classes_and_closures_compile,
      only_the_agents_with_awkward_data_exit, a_table_that_the_scene_reshapes_stays_on_the_kernel,
      a_list_past_the_budgets_is_left_to_the_vm)
