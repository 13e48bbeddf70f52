// Refuses each of an operation's allocations in turn, each in a process of its own.
// DROVE_STRIDE=1 tries every one; by default they are sampled, and DROVE_OFFSET moves the sample.
#include <sys/wait.h>

#include "tally.h"
#include "wide_project.h"

enum { DEFAULT_SAMPLES = 6, STEPS_AFTER = 3 };

// Lua collects and asks again, so only a second refusal reaches it.
static const long REFUSALS_IN_A_ROW[] = {1, 2, LONG_MAX / 2};

typedef struct Operation {
    const char *name;
    bool (*run)(void);        // returns whether it claims that all went well
    void (*check)(bool done); // once there is memory again
} Operation;

// Hashes from runs with no refusal: at once, and STEPS_AFTER steps later.
typedef struct Outcome {
    uint64_t now, later;
} Outcome;
static Outcome with, without, from_start;

static long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

static void start_wide(void) {
    ck_assert_msg(drove_start(drove, "wide", NULL, 0) == DROVE_OK, "%s", drove_error(drove));
}

static Outcome outcome(void) {
    uint64_t now = hash();
    ck_assert_str_eq(step(STEPS_AFTER), "");
    return (Outcome){now, hash()};
}

static void expect_outcome(Outcome expected) {
    Outcome got = outcome();
    ck_assert_msg(got.now == expected.now, "the hash differs");
    ck_assert_msg(got.later == expected.later, "the hash differs some steps later");
}

// ---- Trials ----

static bool child_passed(pid_t child) {
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

// Runs `operation`, if there is one, in a copy of this process. Returns how many requests it made.
static long rehearse(const Operation *operation, Outcome *result) {
    struct {
        long requests;
        Outcome outcome;
    } found = {0};
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t child = check_fork();
    if (child == 0) {
        tally_relent();
        ck_assert(!operation || operation->run());
        found.requests = tally.requests;
        if (drove) found.outcome = outcome();
        _exit(write(ends[1], &found, sizeof found) != sizeof found);
    }
    ck_assert(child_passed(child));
    ck_assert_int_eq(read(ends[0], &found, sizeof found), sizeof found);
    close(ends[0]), close(ends[1]);
    *result = found.outcome;
    return found.requests;
}

// A host that gives up destroys the Drove while memory is still short.
static _Noreturn void trial(const Operation *operation, long first, long count, bool gives_up) {
    tally_refuse(first, count);
    bool done = operation->run();
    if (!gives_up) {
        tally_relent();
        operation->check(done);
    }
    tally_destroy();
    _exit(0);
}

static void expect_trial(const Operation *operation, long first, long count, bool gives_up) {
    pid_t child = check_fork();
    if (child == 0) trial(operation, first, count, gives_up);
    if (child_passed(child)) return;
    // Check shows the last assertion that failed, which is the child's unless it crashed.
    fprintf(stderr, "%s failed with %ld refused from request %ld\n", operation->name, count, first);
    _exit(1);
}

static void refuse_each(const Operation *operation) {
    rehearse(NULL, &without);
    long requests = rehearse(operation, &with), stride = setting("DROVE_STRIDE", requests / DEFAULT_SAMPLES + 1);
    ck_assert_int_gt(requests, 0);
    for (long first = 1 + setting("DROVE_OFFSET", 0) % stride; first <= requests; first += stride) {
        for (size_t i = 0; i < sizeof REFUSALS_IN_A_ROW / sizeof(long); i++)
            expect_trial(operation, first, REFUSALS_IN_A_ROW[i], false);
        expect_trial(operation, first, LONG_MAX / 2, true);
    }
    if (getenv("DROVE_STRIDE")) printf("%s: %ld allocations\n", operation->name, requests), fflush(stdout);
}

// With one thread, since a copy of the process has no others.
static void open_wide(int steps) {
    open_project();
    put_wide_project();
    drove = tally_create(1);
    start_wide();
    from_start = outcome();
    start_wide();
    step(steps);
    ck_assert_str_eq(take(DROVE_MESSAGE_ERROR), "");
}

static void close_wide(void) {
    tally_destroy();
    close_project();
}

// Whatever became of the world, it steps, and the scene starts again as if nothing had happened.
static void expect_usable(void) {
    ck_assert_str_eq(step(STEPS_AFTER), "");
    start_wide();
    expect_outcome(from_start);
}

static bool is_untroubled(void) { return drove_info(drove)->faults == 0 && !heard[DROVE_MESSAGE_ERROR][0]; }

static bool succeeded(DroveStatus status) {
    ck_assert_msg(status == DROVE_OK || status == DROVE_NO_MEMORY, "%s", drove_error(drove));
    return status == DROVE_OK;
}

static void check_usable(bool done) {
    if (done) expect_outcome(with);
    if (drove) expect_usable();
}

// ---- Start-up ----

static bool run_create(void) { return (drove = tally_create(3)) != NULL; }

START_TEST(creating) {
    open_wide(0);
    tally_destroy();
    refuse_each(&(Operation){"create", run_create, check_usable});
    close_wide();
}
END_TEST

static bool run_start(void) { return succeeded(drove_start(drove, "wide", NULL, 0)) && is_untroubled(); }

START_TEST(starting) {
    open_wide(0);
    tally_destroy();
    drove = tally_create(1);
    refuse_each(&(Operation){"start", run_start, check_usable});
    close_wide();
}
END_TEST

START_TEST(switching_scenes) {
    open_wide(0);
    ck_assert_int_eq(drove_start(drove, "main", NULL, 0), DROVE_OK);
    step(4);
    refuse_each(&(Operation){"switch", run_start, check_usable});
    close_wide();
}
END_TEST

// ---- Steps ----

static bool run_steps(void) {
    bool done = true;
    for (int i = 0; i < 3; i++) done &= succeeded(drove_step(drove));
    ck_assert_str_eq(take(DROVE_MESSAGE_PRINT), "");
    return done && is_untroubled();
}

START_TEST(stepping) {
    open_wide(0);
    refuse_each(&(Operation){"steps", run_steps, check_usable});
    close_wide();
}
END_TEST

static bool run_tools(void) {
    drove_set_history_budget(drove, 1 << 24);
    drove_keep_plots(drove, true);
    drove_set_profiling(drove, true);
    drove_annotate(drove, 100);
    bool done = succeeded(drove_inspect(drove, (const uint32_t[]){1, 2}, 2));
    done &= succeeded(drove_watch_routes(drove, true));
    done &= run_steps();
    drove_draw(drove, ignore_shape, NULL);
    drove_agents(drove), drove_obstacles(drove), drove_profile(drove), drove_sight(drove, 0), drove_threats(drove, 0);
    for (size_t i = 0; drove_agent_property(drove, 1, i); i++) drove_instance_property(drove, 1, "breed", i);
    done &= drove_eval(drove, "agent.bag, agent:behaviours()")->kind == DROVE_REPLY_DONE;
    done &= succeeded(drove_add_behaviour(drove, NULL, DROVE_EVERYONE, "huddle", "more"));
    return done && is_untroubled();
}

START_TEST(using_the_tools) {
    open_wide(2);
    refuse_each(&(Operation){"tools", run_tools, check_usable});
    close_wide();
}
END_TEST

// ---- Reloads ----

static int swapped;

static bool run_reload(void) { return (swapped = poll_for(2)) > 0 && is_untroubled(); }

// The world goes on wholly by the old file, or wholly by the new one.
static void check_reload(bool done) {
    (void)done;
    if (swapped)
        ck_assert_msg(outcome().later == with.later, "the new file runs differently");
    else
        expect_outcome(without);
    start_wide();
    step(1);
}

START_TEST(reloading_a_behaviour) {
    open_wide(3);
    put_breeder(22);
    refuse_each(&(Operation){"reload a behaviour", run_reload, check_reload});
    close_wide();
}
END_TEST

START_TEST(reloading_the_scene) {
    open_wide(3);
    put_wide_scene(22);
    refuse_each(&(Operation){"reload the scene", run_reload, check_reload});
    close_wide();
}
END_TEST

START_TEST(reloading_the_map) {
    open_wide(3);
    put_pen(12);
    refuse_each(&(Operation){"reload the map", run_reload, check_reload});
    close_wide();
}
END_TEST

START_TEST(reloading_a_mod) {
    open_wide(3);
    put_mod(22);
    refuse_each(&(Operation){"reload a mod", run_reload, check_reload});
    close_wide();
}
END_TEST

static bool run_switches(void) {
    bool done = drove_switch_mod(drove, "tired", false) == DROVE_OK;
    return drove_switch_mod(drove, "tired", true) == DROVE_OK && done && is_untroubled();
}

static void check_switches(bool done) {
    if (!done) drove_switch_mod(drove, "tired", true);
    check_usable(done);
}

START_TEST(switching_a_mod) {
    open_wide(3);
    refuse_each(&(Operation){"switch a mod", run_switches, check_switches});
    close_wide();
}
END_TEST

// ---- Saves ----

static Saved saved;

static bool run_snapshot(void) {
    const void *bytes;
    size_t size;
    if (!succeeded(drove_snapshot(drove, &bytes, &size))) return false;
    ck_assert(size == saved.size && memcmp(bytes, saved.bytes, size) == 0);
    return true;
}

static bool run_restore(void) { return succeeded(drove_restore(drove, saved.bytes, saved.size)); }

// Whether or not it fails, the file holds a whole save.
static bool run_save(void) { return succeeded(drove_save_named(drove, "slot")); }
static bool run_load(void) { return succeeded(drove_load_named(drove, "slot")); }
static bool run_resume(void) { return succeeded(drove_resume(drove, "saves/slot.save", NULL, NULL, 0)); }

static void check_loads(bool done) {
    if (done) expect_outcome(with);
    ck_assert(run_load());
    expect_outcome(with);
}

static void check_all_or_nothing(bool done) {
    expect_outcome(done ? with : without);
    restore(saved);
    expect_outcome(with);
}

START_TEST(saving_and_loading) {
    open_wide(3);
    saved = save();
    refuse_each(&(Operation){"snapshot", run_snapshot, check_all_or_nothing});
    step(2);
    refuse_each(&(Operation){"restore", run_restore, check_all_or_nothing});
    tally_destroy();
    drove = tally_create(1);
    ck_assert_int_eq(drove_start(drove, "main", NULL, 0), DROVE_OK);
    step(4);
    refuse_each(&(Operation){"restore another scene", run_restore, check_all_or_nothing});
    free(saved.bytes);
    close_wide();
}
END_TEST

START_TEST(using_files) {
    open_wide(3);
    saved = save();
    ck_assert(run_save());
    refuse_each(&(Operation){"save", run_save, check_loads});
    step(2);
    refuse_each(&(Operation){"load", run_load, check_all_or_nothing});
    tally_destroy();
    drove = tally_create(1);
    refuse_each(&(Operation){"resume", run_resume, check_loads});
    free(saved.bytes);
    close_wide();
}
END_TEST

SUITE("refusals", creating, starting, switching_scenes, stepping, using_the_tools, reloading_a_behaviour,
      reloading_the_scene, reloading_the_map, reloading_a_mod, switching_a_mod, saving_and_loading, using_files)
