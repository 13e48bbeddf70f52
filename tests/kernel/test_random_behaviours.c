// Random behaviours must give the same bits in the Lua VM and on kernels, at every width and thread count.
//
//   DROVE_SEEDS=N or FIRST-LAST   the seeds to run
//   DROVE_KEEP=1                  keeps every project, and prints its folder and figures; a failing one is always kept
//
// A crash leaves its project behind too, as drove-seed-N-* in the temporary folder. For a long range, set CK_FORK=no,
// which lifts the time limit.
// To see one again: drove run FOLDER/scene.lua --headless --steps 6 --json, with and without --interpret.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../support/generator.h"
#include "../support/suite.h"
#include "drove.h"

enum { STEPS = 6, USUAL_SEEDS = 200, ENOUGH_TO_JUDGE = 50, PATH_SIZE = 1024, SETUPS = 3 };

typedef struct Outcome {
    char hashes[STEPS][DROVE_HASH_SIZE];
    uint64_t faults[STEPS], calls, exits;
} Outcome;

typedef struct Tally {
    int programs, mismatched, on_kernels, faulty;
    uint64_t calls, exits;
} Tally;

static Outcome run(const char *folder, DroveOptions options) {
    char scene[PATH_SIZE + sizeof GENERATED_SCENE];
    snprintf(scene, sizeof scene, "%s/%s", folder, GENERATED_SCENE);
    Drove *drove = drove_create(&options);
    ck_assert_ptr_nonnull(drove);
    DroveStatus status = drove_start(drove, scene, NULL, 0);
    ck_assert_msg(status == DROVE_OK, "%s did not start: %s", scene, drove_error(drove));
    Outcome outcome = {0};
    for (int step = 0; step < STEPS; step++) {
        ck_assert_int_eq(drove_step(drove), DROVE_OK);
        drove_hash(drove, outcome.hashes[step]);
        outcome.faults[step] = drove_info(drove)->faults;
    }
    const DroveBehaviourStats *stats;
    for (size_t i = 0; (stats = drove_behaviour_stats(drove, i)); i++) {
        outcome.calls += stats->calls;
        outcome.exits += stats->exits;
    }
    drove_destroy(drove);
    return outcome;
}

// Each seed meets every width and every thread count, and three seeds in a row meet every pair.
static DroveOptions kernel_options(uint64_t seed, int setup) {
    static const int WIDTHS[SETUPS] = {4, 8, 16}, THREADS[SETUPS] = {1, 2, 5};
    DroveOptions options = drove_default_options();
    options.on_message = NULL;
    options.lane_width = WIDTHS[setup];
    options.threads = THREADS[(seed + (uint64_t)setup) % SETUPS];
    return options;
}

static bool agree(const Outcome *vm, const Outcome *kernels, uint64_t seed, DroveOptions options, const char *folder) {
    for (int step = 0; step < STEPS; step++) {
        if (strcmp(vm->hashes[step], kernels->hashes[step]) == 0 && vm->faults[step] == kernels->faults[step]) continue;
        printf("seed %" PRIu64 ", width %d, %d threads: step %d gave %s with %" PRIu64 " faults, but the VM %s with "
               "%" PRIu64 "; see %s\n",
               seed, options.lane_width, options.threads, step + 1, kernels->hashes[step], kernels->faults[step],
               vm->hashes[step], vm->faults[step], folder);
        return false;
    }
    return true;
}

static void write_project(uint64_t seed, char folder[PATH_SIZE]) {
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, PATH_SIZE, "%s/drove-seed-%" PRIu64 "-XXXXXX", temporary ? temporary : "/tmp", seed);
    ck_assert_msg(mkdtemp(folder) && generator_write(folder, seed), "cannot write %s", folder);
}

static void try_seed(uint64_t seed, Tally *tally) {
    char folder[PATH_SIZE];
    write_project(seed, folder);
    DroveOptions options = drove_default_options();
    options.on_message = NULL;
    options.interpret = true;
    options.threads = 1;
    Outcome vm = run(folder, options), kernels;
    bool same = true;
    for (int setup = 0; setup < SETUPS; setup++) {
        options = kernel_options(seed, setup);
        kernels = run(folder, options);
        same &= agree(&vm, &kernels, seed, options, folder);
    }
    tally->programs++;
    tally->mismatched += !same;
    tally->on_kernels += kernels.exits * 4 < kernels.calls;
    tally->faulty += vm.faults[STEPS - 1] * 2 > vm.calls;
    tally->calls += kernels.calls;
    tally->exits += kernels.exits;
    if (getenv("DROVE_KEEP"))
        printf("%s: %" PRIu64 " calls, %" PRIu64 " exits, %" PRIu64 " faults\n", folder, kernels.calls, kernels.exits,
               vm.faults[STEPS - 1]);
    else if (same)
        generator_remove(folder);
    fflush(stdout);
}

static void read_seeds(uint64_t *first, uint64_t *last) {
    const char *range = getenv("DROVE_SEEDS");
    if (!range) return;
    char *end;
    *first = *last = strtoull(range, &end, 10);
    if (*end == '-') *last = strtoull(end + 1, &end, 10);
    ck_assert_msg(end != range && !*end && *first <= *last, "DROVE_SEEDS must be N or FIRST-LAST, got '%s'", range);
}

START_TEST(kernels_give_the_same_bits_as_the_vm) {
    uint64_t first = 1, last = USUAL_SEEDS;
    read_seeds(&first, &last);
    Tally tally = {0};
    for (uint64_t seed = first; seed - first <= last - first; seed++) try_seed(seed, &tally);
    printf("%d programs: %d mismatched, %d ran on kernels, %d mostly faulted; %" PRIu64 " of %" PRIu64
           " calls exited\n",
           tally.programs, tally.mismatched, tally.on_kernels, tally.faulty, tally.exits, tally.calls);
    fflush(stdout);
    ck_assert_int_eq(tally.mismatched, 0);
    if (tally.programs < ENOUGH_TO_JUDGE) return;
    ck_assert_msg(tally.faulty * 10 < tally.programs, "too many programs mostly faulted");
    ck_assert_msg(tally.on_kernels * 2 > tally.programs, "too few programs ran on kernels");
}
END_TEST

SUITE("random behaviours", kernels_give_the_same_bits_as_the_vm)
