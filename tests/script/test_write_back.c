// drove_write_default changes one literal and no other byte, or leaves the file alone and says why.
#include <math.h>

#include "project_fixture.h"

#define FILE_B "behaviours/b.lua"
#define NUMBER(n) \
    { DROVE_TYPE_NUMBER, .number = (n) }

static DroveWritten written;

static const char *contents(const char *path) {
    static char text[4096];
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void run_behaviour(const char *text) {
    put("behaviours/parent.lua", "return { weight = 3, params = { r = { 4, slider = { 0, 9 } } } }");
    put(FILE_B, "%s", text);
    start_with("world:spawn {}:add 'b'");
}

static DroveStatus write_r(double number) {
    return drove_write_default(drove, "b", "r", (DroveValue)NUMBER(number), &written);
}

// The file is `before`, `old` and `after`; only `old` may change.
static const struct {
    const char *name;
    DroveValue value;
    const char *before, *old, *fresh, *after;
} EDITS[] = {
    {"r", NUMBER(2.5), "return { params = { r = ", "4", "2.5", " } }"},
    {"r", NUMBER(-0.1), "return{params={r={", "- 4e-3", "-0.1", ",slider={0,4}}}}"},
    {"r", NUMBER(1e30), "return { params = { ['r'] = ", "0xfe", "1e+30", "; s = 0xfe } }"},
    {"r", NUMBER(1.0 / 3), "return { params = { [ [[r]] ] = ", "0x.8p-1", "0.3333333333333333", " } }"},
    {"r", NUMBER(INFINITY), "return { params = { r = { slider = { 0, 9 }, doc = 'a, b', ", ".5", "math.huge", " } } }"},
    {"r", NUMBER(7), "return { params = { r = { [1] = ", "math.huge", "7", " } } }"},
    {"r", NUMBER(7), "local b = { params = {} }\nb.params.r = ", "4", "7", "\nreturn b"},
    {"r", NUMBER(7), "local b = {}\nb.params = { rr = 4, r --[[ = 4 ]] = --4\n", "4", "7", " }\nreturn b"},
    {"r", NUMBER(7),
     "-- r = 4\n--[=[ ]] r = 4 ]=] local r = 4\nlocal s, t = 'r = 4 \\' r = 4', [[ r = 4 ]]\n"
     "local o = { r = 4 }\nreturn { start = function(self) self.r = 4 end, fields = { r = 4 }, params = { r = ",
     "4", "7", " } }"},
    {"r", NUMBER(7), "\xEF\xBB\xBF#!drove it's\r\nreturn { -- \xE9\r\n params = { r = ", "4", "7", " }\r\n}"},
    {"r", NUMBER(7), "-- old Mac\rreturn { params = { r = ", "4", "7", " } }\r"},
    {"r", {DROVE_TYPE_INTEGER, .integer = 9}, "return { params = { r = { ", "4", "9", ", type = 'integer' } } }"},
    {"r", {DROVE_TYPE_BOOLEAN, .boolean = false}, "return { params = { r = ", "true", "false", " } }"},
    {"r",
     {DROVE_TYPE_STRING, .string = "\"%s\\\n\t1"},
     "return { params = { r = ",
     "[[a]]",
     "\"\\\"%s\\\\\\n\\0091\"",
     " } }"},
    {"r", {DROVE_TYPE_VEC, .vec = {0.1f, -2, 3}}, "return { params = { r = ", "vec( -1,2 )", "vec(0.1, -2, 3)", " } }"},
    {"r", {DROVE_TYPE_VEC, .vec = {1, 2, 0}}, "return { params = { r = { ", "vec.zero", "vec(1, 2)", " } } }"},
    {"weight", NUMBER(5), "local b = { weight = 2 }\nb.weight = ", "2", "5", "\nreturn b"},
    // What is absent or inherited is added.
    {"weight", NUMBER(5), "local o = {}\r\nlocal b = { -- b\r\n", "", "\tweight = 5,\r\n",
     "\tparams = {},\r\n}\r\nreturn b"},
    {"weight", NUMBER(5), "local b = {", "", " weight = 5 ", "}\nreturn b"},
    {"weight", NUMBER(5), "return { ", "", "weight = 5, ", "extends = require 'parent' }"},
    {"r", NUMBER(5), "return { ", "", "params = { r = 5 }, ", "extends = require 'parent' }"},
    {"r", NUMBER(5), "return { extends = require 'parent', params = { ", "", "r = 5, ", "s = 1 } }"},
    {"r", NUMBER(5), "return { params = { r = { ", "", "5, ", "type = 'number' } } }"},
};

START_TEST(only_the_default_changes) {
    open_project();
    char text[1024];
    for (size_t i = 0; i < sizeof EDITS / sizeof *EDITS; i++) {
        snprintf(text, sizeof text, "%s%s%s", EDITS[i].before, EDITS[i].old, EDITS[i].after);
        run_behaviour(text);
        ck_assert_msg(drove_write_default(drove, "b", EDITS[i].name, EDITS[i].value, &written) == DROVE_OK, "%s: %s",
                      text, drove_error(drove));
        snprintf(text, sizeof text, "%s%s%s", EDITS[i].before, EDITS[i].fresh, EDITS[i].after);
        ck_assert_str_eq(contents(FILE_B), text);
        ck_assert_int_eq(written.kind, EDITS[i].old[0] ? DROVE_WRITTEN_CHANGED : DROVE_WRITTEN_ADDED);
        ck_assert_int_eq(poll_for(3), 1);
    }
    close_project();
}
END_TEST

START_TEST(what_cannot_be_written_is_left) {
    open_project();
    static const char *const REFUSALS[][2] = {
        {"return {\r\n params = { r = 2 * 2 } }", "b.lua:2: the default of 'r' is an expression"},
        {"local r = 4 return { params = { r = { r } } }", "is an expression"},
        {"local D = { r = 4 } return { params = { r = D.r } }", "is an expression"},
        {"local b = { params = { r = 4 } } b.params.s = b.params.r return b", "no literal here"},
        {"local b = { params = { r = 4 } } assert(b.params.r < 5) return b", "no literal here"},
        {"return { state = { r = 4 } }", "has no param 'r'"},
        {"return { params = { r = 'a' } }", "string"},
    };
    for (size_t i = 0; i < sizeof REFUSALS / sizeof *REFUSALS; i++) {
        run_behaviour(REFUSALS[i][0]);
        ck_assert_msg(write_r(7) != DROVE_OK, "%s", REFUSALS[i][0]);
        ASSERT_HAS(drove_error(drove), REFUSALS[i][1]);
        ck_assert_str_eq(contents(FILE_B), REFUSALS[i][0]);
    }
    ck_assert_int_eq(drove_write_default(drove, "absent", "r", (DroveValue)NUMBER(1), &written), DROVE_NOT_FOUND);
    ck_assert_int_ne(drove_write_default(drove, "b", "r", (DroveValue){0}, &written), DROVE_OK);
    close_project();
}
END_TEST

START_TEST(the_text_on_disk_is_what_is_edited) {
    open_project();
    run_behaviour("return { params = { r = 4 } }");
    put(FILE_B, "print 'new'\nreturn { params = { r = 0x5 } }");
    ck_assert_int_eq(write_r(5), DROVE_OK);
    ck_assert_int_eq(written.kind, DROVE_WRITTEN_NOTHING);
    ck_assert_int_eq(write_r(6), DROVE_OK);
    ck_assert_int_eq(written.line, 2);
    ck_assert_str_eq(contents(FILE_B), "print 'new'\nreturn { params = { r = 6 } }");
    ck_assert_str_eq(take(DROVE_MESSAGE_PRINT), "");

    put(FILE_B, "return { params = { r = 4 }");
    ck_assert_int_ne(write_r(7), DROVE_OK);
    ASSERT_HAS(drove_error(drove), "b.lua:1: the file does not load");
    ck_assert_int_eq(remove(FILE_B), 0);
    ck_assert_int_ne(write_r(7), DROVE_OK);
    ck_assert_int_ne(access(FILE_B, F_OK), 0);
    close_project();
}
END_TEST

START_TEST(links_and_modes_are_kept) {
    open_project();
    struct stat status;
    ck_assert(mkdir("real", 0700) == 0 && symlink("../real/b.lua", FILE_B) == 0);
    run_behaviour("return { params = { r = 4 } }");
    ck_assert_int_eq(chmod(FILE_B, 0754), 0);
    ck_assert_int_eq(write_r(5), DROVE_OK);
    ck_assert(lstat(FILE_B, &status) == 0 && S_ISLNK(status.st_mode));
    ck_assert(stat(FILE_B, &status) == 0 && (status.st_mode & 07777) == 0754);

    ck_assert_int_eq(chmod(FILE_B, 0444), 0);
    ck_assert_int_ne(write_r(6), DROVE_OK);
    ASSERT_HAS(drove_error(drove), "read only");
    ck_assert_str_eq(contents("real/b.lua"), "return { params = { r = 5 } }");
    ck_assert_msg(remove("real/b.lua") == 0 && rmdir("real") == 0, "a temporary file was left");
    close_project();
}
END_TEST

START_TEST(a_scene_and_a_replacement_are_written_too) {
    open_project();
    put("library/" FILE_B, "return { params = { r = 4 } }");
    put(FILE_B, "return { extends = require 'base.b' }");
    put("scripts/main.lua", "return { params = { n = 1 }, start = function() world:spawn {}:add 'b' end }");
    start();
    ck_assert_int_eq(write_r(5), DROVE_OK);
    ck_assert_str_eq(contents("library/" FILE_B), "return { params = { r = 4 } }");
    ck_assert_int_eq(drove_write_default(drove, NULL, "n", (DroveValue)NUMBER(2), &written), DROVE_OK);
    ck_assert_str_eq(written.file, "scripts/main.lua");
    ck_assert_int_eq(reload(), 2);
    ck_assert(drove_scene_property(drove, 0)->default_value.number == 2);
    close_project();
}
END_TEST

SUITE("write back", only_the_default_changes, what_cannot_be_written_is_left, the_text_on_disk_is_what_is_edited,
      links_and_modes_are_kept, a_scene_and_a_replacement_are_written_too)
