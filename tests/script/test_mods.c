// Mods: their order, their files and functions, and their coming and going under a running scene.
#include "project_fixture.h"

static void make_mod(const char *folder, const char *script) {
    char path[128];
    mkdir("mods", 0700);
    for (const char *const *part = (const char *const[]){"", "/behaviours", "/behaviours/lib", "/scripts", NULL}; *part;
         part++) {
        snprintf(path, sizeof path, "%s%s", folder, *part);
        mkdir(path, 0700);
    }
    snprintf(path, sizeof path, "%s/mod.lua", folder);
    if (script) put(path, "%s", script);
}

static void make_speaker(const char *folder, const char *keys) {
    char script[256];
    snprintf(script, sizeof script, "return { %s step = function() print('%s') end }", keys, folder);
    make_mod(folder, script);
}

// The names of those that are on.
static const char *mods_on(void) {
    static char text[256];
    const DroveMod *mod;
    text[0] = '\0';
    for (size_t i = 0; (mod = drove_mod(drove, i)); i++)
        if (mod->on) snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", text[0] ? " " : "", mod->name);
    return text;
}

static void turn(const char *name, bool on) {
    ck_assert_msg(drove_switch_mod(drove, name, on) == DROVE_OK, "%s", drove_error(drove));
}

static void put_counter(const char *path, const char *word) {
    put(path,
        "return { state = { n = { 0, type = 'integer' } },\n"
        "  steer = function(self) self.n = self.n + 1; print('%s' .. self.n) end }",
        word);
}

static void put_wrapper(const char *path, const char *word) {
    put(path,
        "local base = require 'base.a'\n"
        "return { extends = base, steer = function(self) print('%s'); return base.steer(self) end }",
        word);
}

START_TEST(mods_load_by_name_after_their_dependencies_and_run_after_the_scene) {
    open_project();
    make_speaker("mods/a", "depends = { 'last' },");
    make_speaker("mods/b", "");
    make_speaker("mods/c", "name = 'last',");
    make_speaker("mods/.hidden", "");
    make_speaker("given", "");
    put("mods/notes.txt", "stray");
    put("scripts/main.lua", "return { step = function() print('scene') end }");
    create();
    ck_assert_int_eq(drove_add_mod(drove, "nowhere"), DROVE_NOT_FOUND);
    ck_assert_int_eq(drove_add_mod(drove, "given"), DROVE_OK);
    ck_assert_int_eq(drove_add_mod(drove, "./given/"), DROVE_OK);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(drove_start(drove, i ? "scripts/main.lua" : "main", NULL, 0), DROVE_OK);
        ck_assert_str_eq(step(1), "scene\nmods/c\nmods/a\nmods/b\ngiven");
    }
    close_project();
}

START_TEST(a_mod_that_cannot_load_says_why_and_the_game_goes_on) {
    open_project();
    make_speaker("mods/a", "depends = { 'b' },");
    make_speaker("mods/b", "depends = { 'a' },");
    make_speaker("mods/c", "depends = { 'goood' },");
    make_speaker("mods/d", "fields = { fur = 'grey' },");
    make_speaker("mods/e", "depends = 'good',");
    make_mod("mods/f", "return {");
    make_speaker("mods/g", "depends = { 'f' },");
    make_speaker("mods/good", "");
    make_speaker("mods/twin", "name = 'good',");
    put("scripts/main.lua", "return { fields = { fur = 0 } }");
    start();
    ck_assert_str_eq(step(1), "mods/good");
    const char *errors = take(DROVE_MESSAGE_ERROR);
    ASSERT_HAS(errors, "mods/a/mod.lua:1: mods depend on each other in a cycle: a -> b -> a");
    ASSERT_HAS(errors, "the mod 'c' depends on 'goood', which is missing; did you mean 'good'?");
    ASSERT_HAS(errors, "'fur' is of type string in mods/d/mod.lua, but of type number in scripts/main.lua");
    ASSERT_HAS(errors, "mods/e/mod.lua:1: 'depends' must be a list");
    ASSERT_HAS(errors, "the mod 'g' depends on 'f', which did not load");
    ASSERT_HAS(errors, "two mods are named 'good': mods/good/ and mods/twin/");
    ck_assert_uint_eq(drove_info(drove)->faults, 8);
    ck_assert_int_eq(drove_switch_mod(drove, "c", true), DROVE_SCRIPT_ERROR);

    make_speaker("mods/f", "");
    make_speaker("mods/b", "");
    make_speaker("mods/d", "");
    reload();
    ck_assert_str_eq(mods_on(), "a b d f g good");
    ck_assert_str_eq(take(DROVE_MESSAGE_ERROR), "");
    ck_assert_str_eq(problems(), "mods/c/mod.lua:1 mods/e/mod.lua:1 mods/twin/mod.lua:1");
    close_project();
}

START_TEST(replacements_wrap_through_every_layer_and_fall_back_with_their_state) {
    open_project();
    make_mod("mods/x", NULL);
    make_mod("mods/y", NULL);
    put_counter("library/behaviours/a.lua", "library ");
    put_wrapper("behaviours/a.lua", "project");
    put_wrapper("mods/x/behaviours/a.lua", "x");
    put_wrapper("mods/y/behaviours/a.lua", "y");
    start_with("world:spawn():add('a')");
    ASSERT_HAS(take(DROVE_MESSAGE_NOTICE), "the mods 'x' and 'y' both replace 'a'");
    ck_assert_str_eq(step(1), "y\nx\nproject\nlibrary 1");
    uint64_t edits = drove_info(drove)->edits;
    turn("x", false);
    ck_assert_uint_gt(drove_info(drove)->edits, edits);
    ck_assert_str_eq(step(1), "y\nproject\nlibrary 2");
    turn("y", false);
    ck_assert_str_eq(step(1), "project\nlibrary 3");
    turn("y", true);
    turn("x", true);
    ck_assert_str_eq(step(1), "y\nx\nproject\nlibrary 4");
    put_wrapper("mods/x/behaviours/a.lua", "new x");
    ck_assert_int_eq(reload(), 1);
    ck_assert_str_eq(step(1), "y\nnew x\nproject\nlibrary 5");
    ck_assert_str_eq(problems(), "");
    close_project();
}

static void break_replacement(const char *text) {
    open_project();
    make_mod("mods/x", NULL);
    put_counter("behaviours/a.lua", "own ");
    put("mods/x/behaviours/a.lua", "%s", text);
    start_with("world:spawn():add('a')");
    ck_assert_str_eq(step(1), "own 1");
    ck_assert_str_eq(problems(), "mods/x/behaviours/a.lua:1");
    put_counter("mods/x/behaviours/a.lua", "mod ");
    reload();
    ck_assert_str_eq(step(1), "mod 2");
    ck_assert_str_eq(problems(), "");
    close_project();
}

START_TEST(a_replacement_that_does_not_load_gives_way_until_it_is_mended) { break_replacement("return {"); }
START_TEST(so_does_one_that_is_no_behaviour) { break_replacement("return { steer = 3 }"); }

START_TEST(a_folder_comes_and_goes_and_its_own_behaviour_rests_meanwhile) {
    open_project();
    make_mod("x",
             "return { spawn = function(self, agent) agent:add('only') end, stop = function() print('stop') end }");
    put_counter("x/behaviours/only.lua", "only ");
    start_with("world:spawn { vel = vec(1, 0) }");
    ck_assert_int_eq(rename("x", "mods/x"), 0);
    ck_assert_int_eq(reload(), 1);
    ck_assert_str_eq(step(2), "only 1\nonly 2");
    ck_assert_int_eq(rename("mods/x", "x"), 0);
    reload();
    ck_assert_str_eq(take(DROVE_MESSAGE_PRINT), "stop");
    ck_assert_ptr_null(drove_mod(drove, 0));
    ck_assert_str_eq(step(2), "");
    ck_assert_float_eq(drove_agents(drove)->vel[0].x, 1);
    ck_assert_str_eq(problems(), "");
    ASSERT_HAS(drove_eval(drove, "world:spawn():add('only')")->text, "'only' belongs to a mod that is off");
    ck_assert_int_eq(rename("x", "mods/x"), 0);
    reload();
    ck_assert_str_eq(step(1), "only 3\nonly 1");
    close_project();
}

START_TEST(switching_takes_dependants_and_dependencies_along) {
    open_project();
    make_speaker("mods/a", "params = { size = 1 },");
    make_speaker("mods/b", "depends = { 'a' },");
    make_speaker("mods/c", "depends = { 'b' },");
    start_with("");
    turn("a", false);
    ck_assert_str_eq(step(1), "");
    ck_assert_str_eq(problems(), "");
    turn("b", true);
    ck_assert_str_eq(mods_on(), "a b");
    ck_assert_int_eq(drove_switch_mod(drove, "z", true), DROVE_NOT_FOUND);
    ck_assert_int_eq(drove_set_mod_param(drove, "a", "size", (DroveValue){DROVE_TYPE_NUMBER, .number = 4}), DROVE_OK);
    ck_assert_int_eq(drove_set_mod_param(drove, "a", "sise", (DroveValue){0}), DROVE_BAD_ARGUMENT);
    ck_assert_int_eq(drove_restart(drove), DROVE_OK);
    ck_assert_str_eq(mods_on(), "a b");
    ck_assert_double_eq(drove_mod_property(drove, "a", 0)->value.number, 4);
    close_project();
}

START_TEST(spawn_meets_every_agent_once_before_its_first_step) {
    open_project();
    make_mod("mods/x",
             "return { start = function() print('start') end, spawn = function(self, a) print('met ' .. a.id) end,\n"
             "  step = function() if world.steps == 1 then world:spawn():add('a') end end }");
    put_counter("behaviours/a.lua", "steer ");
    put("scripts/main.lua", "return { start = function() world:spawn(); world:spawn():destroy() end,\n"
                            "  step = function() if world.steps == 0 then world:spawn() end end,\n"
                            "  key = function() world:reset {}; world:spawn() end }");
    start();
    ck_assert_str_eq(take(DROVE_MESSAGE_PRINT), "start");
    ck_assert_str_eq(step(2), "met 1\nmet 3\nmet 4\nsteer 1");
    turn("x", false);
    turn("x", true);
    ck_assert_str_eq(step(1), "met 1\nmet 3\nmet 4\nsteer 2");
    drove_input_key(drove, "r");
    ck_assert_str_eq(step(1), "met 1\nmet 2");
    close_project();
}

START_TEST(a_faulting_mod_stops_nothing_else) {
    open_project();
    make_mod("mods/a", "local function fail() error('no') end\n"
                       "return { start = fail, step = fail, spawn = fail, key = fail, finish = fail }");
    make_mod("mods/b", "return { spawn = function() world:spawn() end }");
    make_mod("mods/c", "return { step = function() print('c') end, key = function(self, name) print(name) end }");
    start_with("world:spawn()");
    ck_assert_str_eq(step(2), "c\nc");
    drove_input_key(drove, "k");
    ck_assert_str_eq(take(DROVE_MESSAGE_PRINT), "k");
    ASSERT_HAS(heard[DROVE_MESSAGE_ERROR], "mods/a/mod.lua:1: no (in a:start)");
    ASSERT_HAS(heard[DROVE_MESSAGE_ERROR], "spawn keeps making agents");
    ASSERT_HAS(drove_mod(drove, 1)->problem, "suspended");
    ck_assert_uint_eq(drove_info(drove)->agents, 9);
    close_project();
}

START_TEST(what_a_mod_does_to_anothers_table_stays_with_it) {
    open_project();
    put("behaviours/lib/word.lua", "return { text = 'true' }");
    put("behaviours/a.lua", "local word = require 'lib.word'\nlocal a = { WORDS = { 'own' } }\n"
                            "function a:steer() print(word.text .. ' ' .. a.WORDS[1]) end\nreturn a");
    make_mod("mods/x", "require('lib.word').text = 'false'; require('a').WORDS[1] = 'lost'\n"
                       "return { step = function() coroutine.wrap(require)('lib.word').text = 'late' end,\n"
                       "  key = function() pcall(function() world:agent(1):get('a').WORDS[1] = 'reached' end) end }");
    start_with("world:spawn():add('a')");
    ck_assert_str_eq(step(1), "true own");
    drove_input_key(drove, "k");
    turn("x", false);
    ck_assert_str_eq(step(1), "true own");
    ck_assert_str_eq(problems(), "");
    close_project();
}

START_TEST(a_mods_state_stream_and_acquaintances_are_hashed_and_saved) {
    open_project();
    make_mod("mods/x", "return { version = '2.1', state = { seen = {}, sum = 0 }, fields = { luck = 0 },\n"
                       "  spawn = function(self, a) a.luck = math.random(); self.seen[#self.seen + 1] = a end,\n"
                       "  step = function(self) self.sum = self.sum + math.random() end,\n"
                       "  key = function(self) self.sum = 0 end }");
    put("scripts/main.lua", "return { step = function() world:spawn(); print(math.random(1000000)) end }");
    start();
    step(3);
    const void *bytes;
    size_t size;
    char saved[4096], draws[64], hashes[3][DROVE_HASH_SIZE];
    ck_assert_int_eq(drove_snapshot(drove, &bytes, &size), DROVE_OK);
    ck_assert_uint_le(size, sizeof saved);
    memcpy(saved, bytes, size);
    ck_assert_int_lt(snprintf(draws, sizeof draws, "%s", step(3)), sizeof draws);
    drove_hash(drove, hashes[0]);
    create();
    ck_assert_int_eq(drove_restore(drove, saved, size), DROVE_OK);
    step(3);
    drove_hash(drove, hashes[1]);
    ck_assert_str_eq(hashes[0], hashes[1]);
    drove_input_key(drove, "k");
    drove_hash(drove, hashes[2]);
    ck_assert_str_ne(hashes[1], hashes[2]);
    ck_assert_str_eq(take(DROVE_MESSAGE_WARNING), "");

    ck_assert_int_eq(rename("mods/x", "x"), 0);
    create();
    ck_assert_int_eq(drove_restore(drove, saved, size), DROVE_OK);
    ASSERT_HAS(take(DROVE_MESSAGE_WARNING), "the snapshot's mod 'x' 2.1 is missing");
    ck_assert_str_eq(step(3), draws); // the mod drew none of the scene's numbers
    close_project();
}

static void note_result(void *passed, const char *name, const char *failure) {
    ck_assert_msg(!failure, "%s: %s", name, failure);
    ++*(int *)passed;
}

START_TEST(mods_work_in_tests_and_start_afresh_in_each) {
    open_project();
    make_mod("mods/x",
             "return { state = { n = 0 }, fields = { rank = 0 }, start = function(self) self.n = self.n + 10 end,\n"
             "  spawn = function(self, a) self.n = self.n + 1; a.rank = self.n end }");
    put("mods/x/scripts/extra.lua", "return { start = function() world:spawn() end }");
    put("t.lua",
        "test('bare', function() world:reset {}; local a = world:spawn(); world:step(2); assert(a.rank == 11) end)\n"
        "test('scene', function() world:scene('extra'); world:step(); assert(world:agent(1).rank == 11) end)");
    int passed = 0;
    create();
    ck_assert_int_eq(drove_test(drove, "t.lua", note_result, &passed), DROVE_OK);
    ck_assert_int_eq(passed, 2);
    create();
    ck_assert_int_eq(drove_start(drove, "extra", NULL, 0), DROVE_OK);
    make_speaker("mods/y", "depends = { 'absent' },");
    create();
    ck_assert_int_eq(drove_test(drove, "t.lua", note_result, &passed), DROVE_SCRIPT_ERROR);
    ASSERT_HAS(drove_error(drove), "'absent', which is missing");
    close_project();
}

START_TEST(a_saved_mod_keeps_its_state_and_a_bad_edit_changes_nothing) {
    static const char SCRIPT[] = "return { state = { n = { 0, type = 'integer' } },\n"
                                 "  step = function(self) self.n = self.n + 1; print('%s' .. self.n) end }";
    open_project();
    make_mod("mods/x", NULL);
    start_with("");
    put("mods/x/mod.lua", SCRIPT, "old ");
    reload();
    ck_assert_str_eq(step(1), "old 1");
    put("mods/x/mod.lua", "return { name = 3 }");
    reload();
    ck_assert_str_eq(step(1), "old 2");
    ck_assert_str_eq(problems(), "mods/x/mod.lua:1");
    put("mods/x/mod.lua", SCRIPT, "new ");
    reload();
    ck_assert_str_eq(step(1), "new 3");
    ck_assert_str_eq(problems(), "");
    close_project();
}

SUITE("mods", mods_load_by_name_after_their_dependencies_and_run_after_the_scene,
      a_mod_that_cannot_load_says_why_and_the_game_goes_on,
      replacements_wrap_through_every_layer_and_fall_back_with_their_state,
      a_replacement_that_does_not_load_gives_way_until_it_is_mended, so_does_one_that_is_no_behaviour,
      a_folder_comes_and_goes_and_its_own_behaviour_rests_meanwhile, switching_takes_dependants_and_dependencies_along,
      spawn_meets_every_agent_once_before_its_first_step, a_faulting_mod_stops_nothing_else,
      what_a_mod_does_to_anothers_table_stays_with_it, a_mods_state_stream_and_acquaintances_are_hashed_and_saved,
      mods_work_in_tests_and_start_afresh_in_each, a_saved_mod_keeps_its_state_and_a_bad_edit_changes_nothing)
