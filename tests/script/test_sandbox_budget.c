// Every way for a script not to end, or to fill the memory, ends in an overrun.
#include "sandbox_fixture.h"

#define SPIN "local function spin() while true do end end "
#define CLOSING(function) "local guard <close> = setmetatable({}, {__close = " function "}) "
#define HUGE_LIST "local list = setmetatable({}, {__len = function() return 1 << 40 end}) "
#define EXPECT_OVERRUNS(budget, message, ...) expect_overruns(budget, message, (const char *const[]){__VA_ARGS__, NULL})

static const char TOO_LONG[] = "ran for more than 200000 instructions; is there an endless loop?";
static const char TOO_BIG[] = "used more than 4 MB of memory; does something grow or recurse without end?";
static const Budget MEMORY_BUDGET = {INT64_MAX, 4 << 20};

// fused(f) calls f as a behaviour is called, with a fuse in place of the hook. Nothing of the caller may be left to
// run.
static int call_fused(lua_State *L) {
    sandbox_light_fuse(L);
    lua_call(L, 0, 0);
    return 0;
}

static int is_hooked(lua_State *L) {
    lua_pushboolean(L, lua_gethookmask(L));
    return 1;
}

static bool run_fused_in(lua_State *L, const char *script, Budget budget, ScriptError *error) {
    lua_register(L, "fused", call_fused);
    lua_register(L, "hooked", is_hooked);
    bool succeeded = run_file(L, "a.lua", lua_pushfstring(L, "fused(function() %s end)", script), budget, error);
    lua_pop(L, 1);
    return succeeded;
}

static ScriptError fused_failure_of(const char *script, Budget budget) {
    lua_State *L = open_sandbox();
    ScriptError error;
    ck_assert_msg(!run_fused_in(L, script, budget, &error), "%s\ndid not fail", script);
    sandbox_close(L);
    return error;
}

static void expect_overruns(Budget budget, const char *message, const char *const *scripts) {
    for (; *scripts; scripts++) {
        for (int fused = 0; fused < 2; fused++) {
            ScriptError error = (fused ? fused_failure_of : failure_of)(*scripts, budget);
            ck_assert_msg(error.overrun && !error.no_memory && error.line == 1 && strcmp(error.file, "a.lua") == 0 &&
                              strcmp(error.message, message) == 0,
                          "%s\n%s:%d: %s", *scripts, error.file, error.line, error.message);
        }
    }
}

START_TEST(an_overrun_names_the_running_line) {
    ck_assert_int_eq(failure_of("local n = 0\n\nwhile true do n = n + 1 end", SMALL_BUDGET).line, 3);
    ck_assert_int_eq(failure_of(SPIN "\npcall(coroutine.wrap(spin))", SMALL_BUDGET).line, 1);
    ck_assert_int_eq(failure_of("local s = 'x'\nwhile true do\ns = s .. s\nend", MEMORY_BUDGET).line, 3);
}
END_TEST

START_TEST(nothing_catches_an_overrun) {
    EXPECT_OVERRUNS(SMALL_BUDGET, TOO_LONG, SPIN "spin()", "::again:: goto again", "for _ in math.abs, 1 do end",
                    "repeat until false", "for _ = 1, math.huge do end",
                    "local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(99)",
                    "for _ in ({near = function() return math.abs, 1 end}):near() do end",
                    "local function f() return f() end f()", SPIN "return pcall(spin)",
                    SPIN "while true do pcall(spin) end", SPIN "return xpcall(spin, spin)", SPIN "xpcall(error, spin)",
                    SPIN CLOSING("spin") "spin()", SPIN CLOSING("spin") "error('x')",
                    SPIN "local function f() " CLOSING("f") "spin() end pcall(f)",
                    SPIN "error(setmetatable({}, {__tostring = spin}))", SPIN "table.sort({1, 2}, spin)",
                    SPIN "string.gsub('a', 'a', spin)", "while true do pcall(error) end");
}
END_TEST

START_TEST(coroutines_share_the_budget) {
    EXPECT_OVERRUNS(
        SMALL_BUDGET, TOO_LONG, SPIN "return coroutine.resume(coroutine.create(spin))",
        SPIN "coroutine.wrap(function() " CLOSING("spin") "spin() end)()",
        SPIN "coroutine.wrap(function() " CLOSING("spin") "error('x') end)()",
        SPIN "coroutine.wrap(function() while true do xpcall(spin, spin) end end)()",
        "local f = coroutine.wrap(function() while true do coroutine.yield() end end) while true do f() end",
        "while true do coroutine.wrap(function() for i = 1, 900 do end end)() end",
        "local function f() pcall(coroutine.wrap(f)) pcall(coroutine.wrap(f)) end f()");
}
END_TEST

START_TEST(patterns_are_charged) {
    EXPECT_OVERRUNS(SMALL_BUDGET, TOO_LONG, "(','):rep(400):find('(.-),(.-),(.-);')",
                    "('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
                    "('a'):rep(200000):find(('a'):rep(100000) .. 'b', 1, true)", "('('):rep(50000):find('%b()')",
                    "for _ in ('a'):rep(5000):gmatch('a*b') do end", "('a'):rep(5000):gsub('.-b', '')",
                    "('a'):rep(5000):find('[' .. ('b'):rep(50000) .. ']')",
                    "('a'):rep(5000):gsub('', ('%0'):rep(5000))");
}
END_TEST

START_TEST(table_functions_are_charged) {
    EXPECT_OVERRUNS(SMALL_BUDGET, TOO_LONG, "table.move({}, 1, 1 << 40, 2)",
                    "table.move({}, math.mininteger, math.maxinteger, 1)", HUGE_LIST "table.insert(list, 1, 0)",
                    HUGE_LIST "table.remove(list, 1)", HUGE_LIST "table.sort(list)",
                    "local list = {} for i = 40, 0, -1 do list[1 << i] = 1 end table.move(list, 1, 1 << 40, 2)",
                    "table.concat(setmetatable({}, {__index = type}), '', 1, 1 << 40)", "table.unpack({}, 1, 900000)",
                    "local t = {} for i = 1, 5000 do t[i] = i end for i = 1, 100 do next(t) end",
                    "local t = {} for i = 1, 5000 do t[-i] = i end for i = 1, 100 do pairs(t) end");
    expect_error("table.unpack({}, 1, 1 << 40)", 1, "too many results to unpack");
}
END_TEST

START_TEST(long_strings_are_charged) {
    static const char *const USES[] = {"s .. i",
                                       "s:upper()",
                                       "s:sub(2)",
                                       "s:byte(1, -1)",
                                       "utf8.len(s)",
                                       "tonumber(s)",
                                       "s:find('y')",
                                       "('%q'):format(s)",
                                       "table.concat {s, s}",
                                       "string.pack('c100000', '')",
                                       "utf8.offset(s, 99999)"};
    for (size_t i = 0; i < COUNT_OF(USES); i++) {
        char text[128];
        snprintf(text, sizeof text, "local s = ('x'):rep(100000) for i = 1, 1000 do local _ = %s end", USES[i]);
        EXPECT_OVERRUNS(SMALL_BUDGET, TOO_LONG, text);
    }
    expect_success("assert((''):rep(1 << 40) == '')");
}
END_TEST

START_TEST(long_argument_lists_are_charged) {
    EXPECT_OVERRUNS(SMALL_BUDGET, TOO_LONG, "local function f(...) return f(1, ...) end f()",
                    "local function f(...) for i = 1, 5000 do select('#', ...) end end f(table.unpack({}, 1, 20000))");
}
END_TEST

START_TEST(memory_is_bounded) {
    EXPECT_OVERRUNS(MEMORY_BUDGET, TOO_BIG, "local t = {} while true do t[#t + 1] = 1 end",
                    "local t while true do pcall(function() t = {t} end) end",
                    "local s = 'x' while true do s = s .. s end",
                    "local s = ('x'):rep(1 << 20) return pcall(function() return s .. s .. s .. s .. s end)",
                    "return pcall(string.rep, 'x', 1 << 40)", "string.pack('c2000000000', '')",
                    "local function f() return 1 + f() end pcall(f)", "('x'):rep(9999):gsub('.', ('y'):rep(9999))",
                    "local s, t = ('x'):rep(1 << 20), {} for i = 1, 999 do t[i] = s end table.concat(t)",
                    "table.sort(setmetatable({}, {__len = function() return 1 << 27 end}))");
}
END_TEST

START_TEST(garbage_and_earlier_calls_do_not_count) {
    lua_State *L = open_sandbox();
    lua_newtable(L);
    lua_setglobal(L, "kept");
    for (int i = 0; i < 10; i++) expect_success_in(L, "kept[#kept + 1] = ('x'):rep(1 << 20)", MEMORY_BUDGET);
    expect_success_in(L, "for i = 1, 300 do local s = ('x'):rep(100000) .. i end", MEMORY_BUDGET);
    expect_success_in(L, "for i = 1, 300000 do local t = {i} end", MEMORY_BUDGET);
    sandbox_close(L);
}
END_TEST

// A loop of n turns, with the function's prologue of two, its three loads, its start and its return, is n + 7.
static bool loop_fits(lua_State *L, int turns, int64_t instructions) {
    static const char LOOP[] = "return function(n) for _ = 1, n do end end";
    ScriptError error;
    sandbox_load(L, "a.lua", LOOP, strlen(LOOP));
    lua_call(L, 0, 1);
    lua_pushinteger(L, turns);
    return sandbox_call(L, 1, 0, (Budget){instructions, 1 << 20}, &error);
}

START_TEST(the_budget_is_exact_and_fresh_for_each_call) {
    lua_State *L = open_sandbox();
    for (int turns = 1; turns < 5000; turns += turns < 1000 || turns > 1100 ? 97 : 1) {
        ck_assert(loop_fits(L, turns, turns + 7));
        ck_assert(!loop_fits(L, turns, turns + 6));
    }
    sandbox_close(L);
}
END_TEST

START_TEST(a_fuse_spares_short_calls_the_hook) {
    static const char *const SCRIPTS[] = {
        "local function f(n) return n > 0 and f(n - 1) end for i = 1, 50 do pcall(f, 5) end assert(not hooked())",
        "for i = 1, 20000 do end assert(hooked())",
        "local function f(...) end f() assert(hooked())",
        "inner(function() assert(hooked()) end) assert(hooked())",
        "coroutine.wrap(function() assert(hooked()) end)() assert(hooked())",
        "for i = 1, 199000 do end", // what the twin adds is not charged
    };
    lua_State *L = open_sandbox();
    ScriptError error;
    for (size_t i = 0; i < COUNT_OF(SCRIPTS); i++)
        ck_assert_msg(run_fused_in(L, SCRIPTS[i], SMALL_BUDGET, &error), "%s\n%s", SCRIPTS[i], error.message);
    sandbox_close(L);
}
END_TEST

START_TEST(a_fused_runaway_stops_at_the_same_turn_each_time) {
    lua_State *L = open_sandbox();
    ScriptError error;
    lua_newtable(L);
    lua_setglobal(L, "turns");
    for (int i = 0; i < 3; i++) {
        ck_assert(run_fused_in(L, "for _ = 1, 77 * #turns do end turns[#turns + 1] = 0", SMALL_BUDGET, &error));
        ck_assert(
            !run_fused_in(L, "local t, n = turns, #turns while true do t[n] = t[n] + 1 end", SMALL_BUDGET, &error));
    }
    // Four instructions a turn, and a sixteenth more for the fuse.
    expect_success_in(L, "assert(turns[1] == turns[2] and turns[2] == turns[3] and turns[1] // 5000 == 10, turns[1])",
                      SMALL_BUDGET);
    sandbox_close(L);
}
END_TEST

// The first is too long for a twin, and the second has no registers to spare, which leaves every call its hook.
START_TEST(functions_without_twins_are_stopped_too) {
    static const char *const MAKERS[] = {"return 'local n = 0 ' .. ('n = n + 1 '):rep(1500)",
                                         "return 'type(' .. ('1, '):rep(251) .. '1) '"};
    for (size_t i = 0; i < COUNT_OF(MAKERS); i++) {
        lua_State *L = open_sandbox();
        ck_assert(!luaL_dostring(L, MAKERS[i]));
        EXPECT_OVERRUNS(SMALL_BUDGET, TOO_LONG, lua_pushfstring(L, "%s while true do end", lua_tostring(L, -1)));
        sandbox_close(L);
    }
}
END_TEST

START_TEST(inner_calls_have_their_own_budget) {
    lua_State *L = open_sandbox();
    expect_success_in(L,
                      SPIN
                      "local function test()\n"
                      "  for _ = 1, 5 do\n"
                      "    local ok, message = pcall(inner, spin)\n"
                      "    assert(not ok and message:find('^a.lua:1: ran for more than 200000'), message)\n"
                      "    assert(inner(function(n) for _ = 1, n do end return n end, 150000) == 150000)\n"
                      "  end\n"
                      "end\n"
                      "test(); coroutine.wrap(test)()\n"
                      "local kept = {}\n"
                      "assert(not pcall(inner, function() while true do kept[#kept + 1] = ('x'):rep(200) end end))",
                      (Budget){20000, 64 << 10});
    sandbox_close(L);
    EXPECT_OVERRUNS(SMALL_BUDGET, TOO_LONG, "while true do inner(type, 1) end",
                    "coroutine.wrap(function() while true do inner(function() end) end end)()", SPIN "\ninner(spin)");
    EXPECT_OVERRUNS(MEMORY_BUDGET, TOO_BIG, "local t local function grow() t = {t} end while true do inner(grow) end");
}
END_TEST

// As `inner`, for a host that makes all its calls on the main thread. Returns whether the call succeeded.
static int call_on_main_thread(lua_State *L) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    lua_State *main_thread = lua_tothread(L, -1);
    lua_settop(L, 1);
    lua_xmove(L, main_thread, 1);
    ScriptError error;
    lua_pushboolean(L, sandbox_call(main_thread, 0, 0, SMALL_BUDGET, &error));
    return 1;
}

START_TEST(a_coroutine_may_cause_calls_on_the_main_thread) {
    lua_State *L = open_sandbox();
    lua_register(L, "on_main", call_on_main_thread);
    expect_success_in(L, SPIN "coroutine.wrap(function() assert(not on_main(spin) and on_main(function() end)) end)()",
                      SMALL_BUDGET);
    ScriptError error;
    ck_assert(!run_file(L, "a.lua", "coroutine.wrap(function() while on_main(function() end) do end end)()",
                        SMALL_BUDGET, &error));
    ck_assert_str_eq(error.message, TOO_LONG);
    sandbox_close(L);
}
END_TEST

START_TEST(inner_calls_and_resumes_hide_little_work) {
    static const char *const SCRIPTS[] = {
        "while true do for i = 1, 900 do end turns[1] = turns[1] + 1 inner(type, 1) end",
        "while true do coroutine.wrap(function() for i = 1, 900 do end turns[1] = turns[1] + 1 end)() end"};
    for (size_t i = 0; i < COUNT_OF(SCRIPTS); i++) {
        lua_State *L = open_sandbox();
        ScriptError error;
        lua_newtable(L);
        lua_setglobal(L, "turns");
        expect_success_in(L, "turns[1] = 0", SMALL_BUDGET);
        ck_assert(!run_file(L, "a.lua", SCRIPTS[i], SMALL_BUDGET, &error));
        expect_success_in(L, "assert(turns[1] * 900 > 190000 and turns[1] * 900 < 400000, turns[1])", SMALL_BUDGET);
        sandbox_close(L);
    }
}
END_TEST

// Fails once `user` has counted down to zero, and for as long as it stays there.
static void *resize_while_allowed(void *user, void *block, size_t size) {
    long *allowed = user;
    if (size && *allowed == 0) return NULL;
    if (size) --*allowed;
    return SYSTEM_ALLOCATOR.resize(NULL, block, size);
}

START_TEST(opening_survives_each_failed_allocation) {
    lua_State *L = NULL;
    for (long limit = 0; !L; limit++) {
        long allowed = limit;
        L = sandbox_open(&(Allocator){resize_while_allowed, &allowed}, NULL);
        allowed = -1;
        if (L) expect_success_in(L, "assert(('a'):rep(2) == 'aa')", SMALL_BUDGET);
        sandbox_close(L);
    }
}
END_TEST

START_TEST(a_call_survives_each_failed_allocation) {
    static const char SCRIPT[] =
        "local t = {b = 1, a = 2, [{}] = 3}\n"
        "for k in pairs(t) do tostring(k) end for k in next, t do end\n"
        "assert(not pcall(inner, error, 'x'))\n"
        "assert(pcall(coroutine.wrap(function() return ('ab'):rep(900):gsub('a', '%0%0') end)))\n"
        "assert(coroutine.resume(coroutine.create(function() table.sort {3, 1, 2} end)))\n"
        "assert(xpcall(string.format, error, '%s %d', t, 1))";
    bool succeeded = false;
    for (long limit = 0; !succeeded; limit++) {
        long allowed = -1;
        lua_State *L = sandbox_open(&(Allocator){resize_while_allowed, &allowed}, NULL);
        lua_register(L, "inner", call_inner);
        ScriptError error;
        allowed = limit;
        succeeded = run_file(L, "a.lua", SCRIPT, SMALL_BUDGET, &error);
        ck_assert_msg(succeeded || (error.no_memory && !error.overrun), "after %ld: %s", limit, error.message);
        allowed = -1;
        expect_success_in(L, SCRIPT, SMALL_BUDGET);
        sandbox_close(L);
    }
}
END_TEST

SUITE("sandbox budget", an_overrun_names_the_running_line, nothing_catches_an_overrun, coroutines_share_the_budget,
      patterns_are_charged, table_functions_are_charged, long_strings_are_charged, long_argument_lists_are_charged,
      memory_is_bounded, garbage_and_earlier_calls_do_not_count, the_budget_is_exact_and_fresh_for_each_call,
      a_fuse_spares_short_calls_the_hook, a_fused_runaway_stops_at_the_same_turn_each_time,
      functions_without_twins_are_stopped_too, inner_calls_have_their_own_budget,
      a_coroutine_may_cause_calls_on_the_main_thread, inner_calls_and_resumes_hide_little_work,
      opening_survives_each_failed_allocation, a_call_survives_each_failed_allocation)
