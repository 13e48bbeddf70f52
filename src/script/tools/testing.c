// drove_test, and the functions that only tests have.
#include "script/bind/bindings.h"
#include "script/bind/options.h"
#include "script/named_files.h"
#include "script/values.h"

// So that a test that steps for ever still ends.
enum { STEP_CHARGE = 200 };

static void check_in_test_code(lua_State *L, const char *function) {
    const Drove *drove = engine_of(L);
    if (drove->busy || drove->context.phase != PHASE_FREE)
        engine_raise(L, "only a test itself can call %s, not a scene or a behaviour", function);
}

static int world_step_method(lua_State *L) {
    world_check_self(L);
    check_in_test_code(L, "world:step");
    lua_Integer count = luaL_optinteger(L, 2, 1);
    luaL_argcheck(L, count >= 0, 2, "expected a number of steps that is 0 or more");
    lua_newtable(L);
    for (int events = lua_gettop(L); count > 0; count--) {
        sandbox_charge(L, STEP_CHARGE);
        engine_step(L, events);
        saves_settle_or_raise(L);
        problems_raise_unanswered(L);
    }
    return 1;
}

static int world_define(lua_State *L) {
    world_check_self(L);
    check_in_test_code(L, "world:define");
    const char *name = argument_text(L, 2);
    if (!lua_istable(L, 3)) argument_expected(L, 3, "a behaviour's table");
    reload_define(L, name, 3);
    return 0;
}

static int world_scene(lua_State *L) {
    Scene *scene = &engine_of(L)->scene;
    world_check_self(L);
    check_in_test_code(L, "world:scene");
    const char *name = argument_text(L, 2);
    argument_options(L, 3);
    if (!scene_find(L, name)) engine_raise(L, "%s", lua_tostring(L, -1));
    scene_open(L, lua_tostring(L, -1));
    Options options;
    options_begin(L, 3, &options);
    for (const char *param; (param = options_next(L, &options));) {
        Column *column = scene_param(L, scene, param);
        engine_need(L, sheet_write(&scene->sheet, column, 0, value_for_column(L, -1, column)));
        if (lua_type(L, -1) == LUA_TSTRING) named_files_remember(L, lua_tostring(L, -1));
    }
    scene_start(L);
    saves_settle_or_raise(L);
    engine_push(L, scene->self);
    return 1;
}

static int set_input(lua_State *L) {
    check_in_test_code(L, "input.set");
    input_set(L);
    saves_settle_or_raise(L);
    return 0;
}

static int add_test(lua_State *L) {
    argument_text(L, 1);
    if (!lua_isfunction(L, 2)) argument_expected(L, 2, "a function");
    if (engine_of(L)->in_test) engine_raise(L, "a test cannot hold another");
    engine_push_store(L, STORE_TESTS);
    for (int i = 1; i <= 2; i++) {
        lua_pushvalue(L, i);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    return 0;
}

static void add_functions(lua_State *L, const char *library, const char *prefix, const luaL_Reg *functions) {
    sandbox_push_library(L, library);
    for (const luaL_Reg *function = functions; function->name; function++) {
        lua_pushstring(L, function->name); // raw, past the library's guard
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
    bindings_add(L, prefix, functions);
    lua_pop(L, 1);
}

void bind_tests(lua_State *L) {
    host_allow_stand_ins(L);
    add_functions(L, NULL, "", (const luaL_Reg[]){{"test", add_test}, {NULL, NULL}});
    add_functions(L, "input", "input.", (const luaL_Reg[]){{"set", set_input}, {NULL, NULL}});
    add_functions(L, "world", "world:",
                  (const luaL_Reg[]){
                      {"step", world_step_method}, {"define", world_define}, {"scene", world_scene}, {NULL, NULL}});
}

typedef struct TestRun {
    const char *path;
    void (*on_result)(void *user, const char *name, const char *failure);
    void *user;
    Source source;
    lua_Integer next; // in STORE_TESTS
} TestRun;

static void run_file(lua_State *L, void *data) {
    const TestRun *run = data;
    sandbox_load(L, run->path, run->source.text, run->source.length);
    lua_call(L, 0, 0);
    problems_raise_unanswered(L);
}

static void start_afresh(lua_State *L) {
    Drove *drove = engine_of(L);
    drove->in_test = drove->quit = drove->restart = drove->drawing.annotate = false;
    drove->input = (Input){0};
    drove->saves.asked_count = 0;
    problems_clear(drove);
    host_drop_stand_ins(L);
    scene_open(L, NULL);
    mods_begin_afresh(L);
    engine_reset(L, DEFAULT_SPACE, DEFAULT_DT, drove->options.seed, 0);
    reload_undefine(L);
    engine_reset(L, DEFAULT_SPACE, DEFAULT_DT, drove->options.seed, 0); // for the fields of those defined again
    drove->in_test = true;
}

static void run_test(lua_State *L, void *data) {
    const TestRun *run = data;
    start_afresh(L);
    engine_push_store(L, STORE_TESTS);
    lua_rawgeti(L, -1, run->next + 1);
    lua_call(L, 0, 0);
    problems_raise_unanswered(L);
}

static void run_all(lua_State *L, void *data) {
    Drove *drove = engine_of(L);
    TestRun *run = data;
    ScriptError error;
    char failure[sizeof drove->error];
    if (!source_read(drove->allocator, run->path, &run->source, &error)) sandbox_raise(L, &error);
    modules_set_project(L, run->path);
    mods_open(L);
    mods_raise_failure(L);
    bind_tests(L);
    if (!engine_protect(L, drove->context, TEST_BUDGET, run_file, run, &error)) sandbox_raise(L, &error);
    if (!run->on_result) return; // drove_check only loads it
    engine_push_store(L, STORE_TESTS);
    for (run->next = 1; lua_rawgeti(L, -1, run->next) == LUA_TSTRING; run->next += 2, lua_pop(L, 1)) {
        bool passed = engine_protect(L, drove->context, TEST_BUDGET, run_test, run, &error);
        if (!passed) error_format(&error, failure, sizeof failure);
        run->on_result(run->user, lua_tostring(L, -1), passed ? NULL : failure);
    }
}

DroveStatus drove_test(Drove *drove, const char *path,
                       void (*on_result)(void *user, const char *name, const char *failure), void *user) {
    TestRun run = {.path = path, .on_result = on_result, .user = user};
    drove->testing = drove->mods.strict = true;
    DroveStatus status = engine_run(drove, run_all, &run);
    drove->testing = drove->in_test = false;
    source_free(drove->allocator, &run.source);
    return status;
}
