// Saves in files: what survives a failed write, what is refused, and where named ones may go.
#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "busy_project.h"

static int count_files(const char *path) {
    DIR *folder = opendir(path);
    int count = -2;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

// In a child whose files stop at 100 bytes. Unless it ignores the signal, that kills it in the middle of the write.
static int save_with_no_room(void (*on_signal)(int)) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, on_signal);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
        _exit(drove_save(drove, "saves/a.save"));
    }
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

START_TEST(a_kill_or_a_full_disk_leaves_the_old_save_whole) {
    start_busy_project();
    uint64_t then = hash();
    ck_assert_int_eq(drove_save_named(drove, "a"), DROVE_OK);
    step(3);
    ck_assert_int_eq(save_with_no_room(SIG_IGN), DROVE_FILE_ERROR);
    ck_assert_int_eq(count_files("saves"), 1);
    for (int i = 0; i < 3; i++) ck_assert_int_eq(save_with_no_room(SIG_DFL), -SIGXFSZ);
    ck_assert_int_eq(count_files("saves"), 2);
    ck_assert_int_eq(drove_load(drove, "saves/a.save"), DROVE_OK);
    ck_assert_uint_eq(hash(), then);
    ck_assert_int_eq(drove_save(drove, "saves/a.save"), DROVE_OK);
    ck_assert_int_eq(count_files("saves"), 1);
    ck_assert_str_eq(take(DROVE_MESSAGE_WARNING), "");
    close_project();
}
END_TEST

static void expect_refused(const char *path, const char *cause) {
    uint64_t before = hash();
    ck_assert_int_ne(drove_load(drove, path), DROVE_OK);
    ASSERT_HAS(drove_error(drove), path);
    ASSERT_HAS(drove_error(drove), cause);
    ck_assert_int_ne(drove_resume(drove, path, NULL, NULL, 0), DROVE_OK);
    ck_assert_uint_eq(hash(), before);
}

static void save_and_spoil(const char *path, long at, int byte) {
    ck_assert_int_eq(drove_save(drove, path), DROVE_OK);
    FILE *file = fopen(path, "r+");
    fseek(file, at, SEEK_SET);
    fputc(byte, file);
    fclose(file);
}

START_TEST(bad_files_are_refused_by_name) {
    start_busy_project();
    save_and_spoil("newer", 8, 2);
    expect_refused("newer", "newer release");
    save_and_spoil("damaged", 21, '?');
    expect_refused("damaged", "checksum");
    ck_assert_int_eq(truncate("damaged", 500), 0);
    expect_refused("damaged", "cut short");
    ck_assert_int_eq(truncate("damaged", 1LL << 36), 0);
    expect_refused("damaged", "header is wrong");
    expect_refused("scripts/main.lua", "not a drove");
    expect_refused("scripts", "directory");
    expect_refused("absent", "No such file");
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    expect_refused("pipe", "not a regular file");
    ck_assert_int_eq(drove_save(drove, "pipe"), DROVE_FILE_ERROR);
    close_project();
}
END_TEST

START_TEST(named_saves_stay_in_their_folder) {
    static const char *const NAMES[] = {"", "..", "../a", "/a", "a/b", "a\\b", ".a", "a\n"};
    start_busy_project();
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        ck_assert_int_eq(drove_save_named(drove, NAMES[i]), DROVE_BAD_ARGUMENT);
    ASSERT_HAS(drove_eval(drove, "world:load('../a')")->text, "not a path");
    ck_assert_int_eq(symlink("library", "saves"), 0);
    ck_assert_int_eq(drove_save_named(drove, "a"), DROVE_FILE_ERROR);
    ck_assert_int_eq(unlink("saves") + mkdir("saves", 0700) + drove_save(drove, "outside"), 0);
    ck_assert_int_eq(symlink("../outside", "saves/a.save") + symlink("../stray", "saves/.b.save.part"), 0);
    ck_assert_int_eq(drove_load_named(drove, "a"), DROVE_FILE_ERROR);
    ck_assert_int_eq(drove_save_named(drove, "a"), DROVE_FILE_ERROR);
    ck_assert_int_eq(drove_save_named(drove, "b"), DROVE_OK);
    ck_assert_int_ne(access("stray", F_OK), 0);

    struct stat one;
    ck_assert_int_eq(stat("saves/b.save", &one), 0);
    ck_assert_int_eq(drove_set_saves_folder(drove, "slots/mine", (uint64_t)one.st_size * 3 / 2), DROVE_OK);
    for (int i = 0; i < 2; i++) ck_assert_int_eq(drove_save_named(drove, "a"), DROVE_OK);
    ck_assert_int_eq(drove_save_named(drove, "b"), DROVE_FILE_ERROR);
    ck_assert_int_eq(count_files("slots/mine"), 1);
    close_project();
}
END_TEST

START_TEST(the_library_gets_no_saves) {
    char data[64];
    open_project();
    snprintf(data, sizeof data, "%s/data", project_folder);
    setenv("XDG_DATA_HOME", data, 1);
    put("library/scripts/shipped.lua", "return { start = function() world:save('a') end }");
    create();
    ck_assert_int_eq(drove_start(drove, "library/scripts/shipped.lua", NULL, 0), DROVE_OK);
    ck_assert_int_eq(access("data/drove/saves/a.save", F_OK), 0);
    ck_assert_int_eq(count_files("library"), 2);
    close_project();
}
END_TEST

START_TEST(scripts_save_and_load_between_steps_and_keys_do_not_stick) {
    open_project();
    put("behaviours/scribe.lua", "return { steer = function() if world.steps == 2 then world:save('two') end end }");
    put("scripts/main.lua", "return { start = function() for _ = 1, 9 do world:spawn():add('scribe') end end,\n"
                            "  key = function(_, name) world:load(name) end,\n"
                            "  step = function() print(world.steps, input.down('a')) end }");
    start();
    drove_set_history_budget(drove, 1 << 20);
    drove_input_hold(drove, "a", true);
    step(5);
    drove_input_hold(drove, "a", false);
    drove_input_key(drove, "none");
    ASSERT_HAS(take(DROVE_MESSAGE_WARNING), "saves/none.save");
    drove_input_key(drove, "two");
    ck_assert_str_eq(step(1), "3\tfalse");
    ck_assert_uint_eq(drove_info(drove)->run_steps, 6);

    uint64_t present = hash();
    ck_assert_int_eq(unlink("saves/two.save") + drove_history_seek(drove, 0), 0);
    step(6);
    ck_assert_uint_eq(hash(), present);
    ck_assert_int_eq(count_files("saves"), 0);
    ck_assert_str_eq(take(DROVE_MESSAGE_ERROR), "");
    close_project();
}
END_TEST

START_TEST(handles_outlast_a_load) {
    open_project();
    put("behaviours/idle.lua", "return { params = { pace = 4 }, steer = function() end }");
    put("scripts/main.lua", "return { state = { kept = {} }, start = function(self)\n"
                            "  local kept, map = self.kept, world:threats(3)\n"
                            "  kept.grid, kept.map, kept.air = world:grid('scent', { default = 7 }), map, map.air\n"
                            "  kept.idle = world:spawn():add('idle')\n"
                            "  kept.rock = world:obstacle { pos = vec(50, 50), radius = 1 }\n"
                            "end }");
    start();
    drove_eval(drove, "one, rock = world:agent(1), scene.kept.rock; world:save('a')");
    drove_eval(drove, "one:destroy(); rock:destroy(); world:load('a')");
    ck_assert_str_eq(drove_eval(drove, "one == world:agent(1) and rock == scene.kept.rock")->text, "true");
    for (int i = 0; i < 2; i++) {
        create();
        if (i) start(), drove_eval(drove, "world:reset(); world:grid('other')");
        ck_assert_int_eq(drove_load(drove, "saves/a.save"), DROVE_OK);
        const char *check = "local k = scene.kept; return k.grid == world:grid('scent') and k.grid:at(vec(1, 1)) == 7\n"
                            "  and k.map == world:threats(3) and k.air == k.map.air and k.idle.pace == 4";
        ck_assert_str_eq(drove_eval(drove, check)->text, "true");
    }
    ck_assert_str_eq(take(DROVE_MESSAGE_WARNING), "");
    close_project();
}
END_TEST

START_TEST(a_failed_scene_stays_failed_and_replaces_no_save) {
    open_project();
    put("scripts/main.lua", "return { params = { ok = true }, start = function(self) assert(self.ok) end }");
    start();
    ck_assert_int_eq(drove_save(drove, "good"), DROVE_OK);
    ck_assert_int_ne(drove_start(drove, "main", (const char *[]){"ok=false"}, 1), DROVE_OK);
    ck_assert_int_eq(drove_save(drove, "good"), DROVE_BAD_ARGUMENT);
    Saved failed = save();
    ck_assert_int_eq(drove_load(drove, "good"), DROVE_OK);
    ck_assert(!drove_scene(drove)->failed);
    ck_assert_str_eq(problems(), "");
    restore(failed);
    ck_assert(drove_scene(drove)->failed);
    free(failed.bytes);
    close_project();
}
END_TEST

SUITE("saves", a_kill_or_a_full_disk_leaves_the_old_save_whole, bad_files_are_refused_by_name,
      named_saves_stay_in_their_folder, the_library_gets_no_saves,
      scripts_save_and_load_between_steps_and_keys_do_not_stick, handles_outlast_a_load,
      a_failed_scene_stays_failed_and_replaces_no_save)
