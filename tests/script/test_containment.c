// Each way to hang the game or fill its memory, in each place that a script runs. The game goes on.
#include <sys/resource.h>

#include "project_fixture.h"
#include "script/engine.h"

#define SPIN "local function spin() while true do end end "
#define LONG_LIST "setmetatable({}, { __len = function() return 1 << 40 end })"
#define TIME "instructions"
#define SIZE "of memory"

static const struct {
    const char *code, *complaint;
} ROWS[] = {
    {"while true do end", TIME},
    {"local x = 0 while x >= 0 do x = x + 1 end", TIME},
    {SPIN "while true do pcall(spin) end", TIME},
    {SPIN "local guard <close> = setmetatable({}, { __close = spin }) spin()", TIME},
    {SPIN "xpcall(spin, spin)", TIME},
    {SPIN "coroutine.resume(coroutine.create(spin))", TIME},
    {"coroutine.close(coroutine.create(print))", "scripts do not have"},
    {SPIN "setmetatable({}, { __gc = spin })", "cannot use __gc"},
    {"setmetatable({}, { __mode = 'k' })", "cannot use __mode"},
    {"local _ = (','):rep(400):find('(.-),(.-),(.-);')", TIME},
    {"local _ = ('').find(('a'):rep(200000), ('a'):rep(100000) .. 'b', 1, true)", TIME},
    {"local _ = ('x'):rep(1 << 40)", SIZE},
    {"table.move({}, 1, 1 << 40, 2)", TIME},
    {"table.insert(" LONG_LIST ", 1, 0)", TIME},
    {"table.remove(" LONG_LIST ", 1)", TIME},
    {"table.sort(" LONG_LIST ")", TIME},
    {"table.concat(setmetatable({}, { __index = type }), '', 1, 1 << 40)", TIME},
    {"load('return 1')", "scripts do not have"},
    {"io.open('a')", "scripts do not have"},
    {"error()", "without a message"},
    {"error({})", "instead of a message"},
    {"error(setmetatable({}, { __tostring = error }))", "__tostring failed"},
    {SPIN "error(setmetatable({}, { __tostring = spin }))", TIME},
    {"local s = 'x' while true do s = s .. s end", "more than"},
    {"local function f() return 1 + f() end f()", "more than"},
};

typedef enum Place { IN_KERNEL, IN_VM, IN_START, IN_FILE, IN_SCENE, IN_DRAW, IN_MOD, IN_CONSOLE, PLACE_COUNT } Place;

// Sanitizers and valgrind reserve far more address space than this.
static void cap_memory(void) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
    if (!getenv("CK_FORK")) ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}), 0);
#endif
}

static DroveOptions frugal_options(void) {
    DroveOptions options = project_options();
    options.max_instructions = DROVE_MIN_INSTRUCTIONS;
    options.max_call_mb = 1;
    options.max_memory_mb = 16;
    return options;
}

// Agent 1 moves one unit in each step, for as long as the game runs.
static void run_game(DroveOptions options, const char *scene_functions) {
    put("behaviours/walk.lua", "return { kinematic = true, state = { log = {} },\n"
                               "  steer = function(self) self.log = { ('x'):rep(999) }; return vec(1, 0) end }");
    put("scripts/main.lua",
        "return { state = { hoard = {} }, start = function() world:reset { dt = 1, edges = 'open' }\n"
        "  world:spawn { pos = vec.zero }:add('walk')\n"
        "  for _ = 1, 4 do local a = world:spawn { pos = vec(9, 9) }; print(select(2, pcall(a.add, a, 'a'))) end\n"
        "end, %s }",
        scene_functions);
    drove_destroy(drove);
    memset(heard, 0, sizeof heard);
    drove = drove_create(&options);
    ck_assert_msg(drove_start(drove, "main", NULL, 0) == DROVE_OK, "%s", drove_error(drove));
}

static void expect_running(int steps) {
    float before = drove_agents(drove)->pos[0].x;
    step(steps);
    ck_assert_float_eq(drove_agents(drove)->pos[0].x, before + (float)steps);
}

static void ignore_shape(void *user, const DroveShape *shape) { (void)user, (void)shape; }

static void try_row(Place place, const char *code, const char *complaint) {
    char text[512] = "", said[2 * sizeof heard[0]];
    DroveOptions options = frugal_options();
    options.interpret = place == IN_VM;
    if (place <= IN_START)
        put("behaviours/a.lua", "return { %s = function() %s end }", place == IN_START ? "start" : "steer", code);
    else
        put("behaviours/a.lua", "%s return {}", place == IN_FILE ? code : "");
    if (place == IN_SCENE || place == IN_DRAW)
        snprintf(text, sizeof text, "%s = function() %s end", place == IN_DRAW ? "draw" : "step", code);
    if (place == IN_MOD) {
        ck_assert(mkdir("mods", 0700) == 0 && mkdir("mods/m", 0700) == 0);
        put("mods/m/mod.lua", "return { step = function() %s end }", code);
    }
    run_game(options, text);
    snprintf(said, sizeof said, "%s", place == IN_CONSOLE ? drove_eval(drove, code)->text : take(DROVE_MESSAGE_PRINT));
    drove_draw(drove, ignore_shape, NULL);
    expect_running(1);
    snprintf(said + strlen(said), sizeof said - strlen(said), "%s", take(DROVE_MESSAGE_ERROR));
    ck_assert_msg(strstr(said, complaint), "in place %d, %s: %s", place, code, said);
    if (place == IN_MOD) ck_assert(remove("mods/m/mod.lua") == 0 && remove("mods/m") == 0 && remove("mods") == 0);
}

START_TEST(each_row_ends_in_each_place) {
    cap_memory();
    open_project();
    for (Place place = 0; place < PLACE_COUNT; place++)
        for (size_t i = 0; i < COUNT_OF(ROWS); i++) try_row(place, ROWS[i].code, ROWS[i].complaint);
    close_project();
}
END_TEST

START_TEST(work_that_cannot_be_counted_is_timed) {
    open_project();
    put("behaviours/a.lua", "return {}");
    DroveOptions options = frugal_options();
    options.max_instructions = 100000;
    options.max_call_mb = options.max_memory_mb = 256;
    run_game(options, "");
    ck_assert_int_eq(drove_eval(drove, "a = ('x'):rep(1e6) a = a .. a .. a .. a .. a .. a")->kind, DROVE_REPLY_DONE);
    ck_assert_int_eq(drove_eval(drove, "a, b = a .. 'x', a .. 'x'")->kind, DROVE_REPLY_DONE);
    ASSERT_HAS(drove_eval(drove, "do local a, b = a, b while a == b do end end")->text, "too long");
    close_project();
}
END_TEST

START_TEST(a_late_mode_or_gc_does_nothing) {
    open_project();
    put("behaviours/a.lua", "local meta = {}\nlocal kept = setmetatable({ {} }, meta)\nsetmetatable({}, meta)\n"
                            "meta['__mo' .. 'de'], meta['__gc'] = 'v', function() while true do end end\n"
                            "return { steer = function() print(#kept) end }");
    run_game(frugal_options(), "");
    lua_gc(drove->L, LUA_GCCOLLECT);
    ck_assert_str_eq(step(1), "1\n1\n1\n1");
    close_project();
}
END_TEST

static size_t bytes_in_use(void) { return *drove->ledger.heap + drove->ledger.total; }

START_TEST(the_script_that_hoards_is_dropped_and_comes_back) {
    static const char *const HOARDERS[] = {
        "local t = {} return { steer = function() t[#t + 1] = ('x'):rep(1e5) end }",
        "local a = { t = {} } function a.steer() a.t[#a.t + 1] = ('x'):rep(1e5) end return a",
        "return { state = { t = {} }, steer = function(self) self.t[#self.t + 1] = ('x'):rep(1e5) end }",
    };
    cap_memory();
    open_project();
    DroveOptions options = frugal_options();
    options.max_instructions = 500000;
    for (size_t i = 0; i < COUNT_OF(HOARDERS); i++) {
        put("behaviours/a.lua", "%s", HOARDERS[i]);
        run_game(options, "");
        expect_running(100);
        ASSERT_HAS(take(DROVE_MESSAGE_ERROR), "MB of memory, more than any other script");
        ck_assert_str_eq(problems(), "behaviours/a.lua:0");
        ck_assert_uint_lt(bytes_in_use(), 2 << 20);
        put("behaviours/a.lua", "return { steer = function(_, agent) if agent.id == 2 then print('back') end end }");
        ck_assert_int_eq(reload(), 1);
        ck_assert_str_eq(step(1), "back");
    }
    put("behaviours/a.lua", "return {}");
    run_game(options, "step = function(self) self.hoard[#self.hoard + 1] = ('x'):rep(1e6) end");
    expect_running(40);
    ASSERT_HAS(take(DROVE_MESSAGE_ERROR), "'main' keeps");
    ck_assert_uint_lt(bytes_in_use(), 2 << 20);
    close_project();
}
END_TEST

START_TEST(what_a_script_makes_the_engine_keep_is_limited) {
    cap_memory();
    open_project();
    DroveOptions options = frugal_options();
    options.max_memory_mb = 4;
    put("behaviours/a.lua", "return { steer = function(_, agent) local name = ('x'):rep(100) .. math.random()\n"
                            "  for i = 1, 20 do agent:add('b', { as = name .. i }); agent:remove(name .. i) end end }");
    put("behaviours/b.lua", "return {}");
    run_game(options, "");
    expect_running(300);
    ck_assert_str_eq(take(DROVE_MESSAGE_ERROR), ""); // names that nobody holds are freed
    ck_assert_uint_lt(bytes_in_use(), 4 << 20);

    put("behaviours/a.lua", "return { steer = function() for _ = 1, 100 do world:spawn() end end }");
    run_game(options, "");
    expect_running(200);
    ASSERT_HAS(take(DROVE_MESSAGE_ERROR), "MB of memory, more than any other script");

    options.max_agents = 500;
    run_game(options, "");
    expect_running(5);
    ck_assert_uint_eq(drove_info(drove)->agents, 500);
    ASSERT_HAS(take(DROVE_MESSAGE_ERROR), "suspended until its file is saved again: a world can hold at most 500");
    close_project();
}
END_TEST

SUITE("containment", each_row_ends_in_each_place, work_that_cannot_be_counted_is_timed, a_late_mode_or_gc_does_nothing,
      the_script_that_hoards_is_dropped_and_comes_back, what_a_script_makes_the_engine_keep_is_limited)
