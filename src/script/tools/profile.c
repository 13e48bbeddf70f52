#include "script/tools/profile.h"

#include <stdlib.h>

#include "script/casts.h"

static void clear_exits(const Allocator *allocator, ExitAccounts *exits) {
    for (size_t i = 0; i < exits->count; i++) {
        memory_free(allocator, exits->items[i].file);
        memory_free(allocator, exits->items[i].reason);
    }
    exits->count = 0;
}

static void start_again(Drove *drove) {
    Profiler *profiler = &drove->profiler;
    memset(&profiler->watch, 0, sizeof profiler->watch);
    profiler->steps = profiler->accounts.count = 0;
    clear_exits(drove->allocator, &profiler->exits);
}

void profile_free(Drove *drove) {
    Profiler *profiler = &drove->profiler;
    start_again(drove);
    clear_exits(drove->allocator, &profiler->exits_shown);
    ARRAY_FREE(drove->allocator, profiler->accounts);
    ARRAY_FREE(drove->allocator, profiler->exits);
    ARRAY_FREE(drove->allocator, profiler->exits_shown);
    ARRAY_FREE(drove->allocator, profiler->behaviours);
    ARRAY_FREE(drove->allocator, profiler->lines);
    profiler->shown = (DroveProfile){0};
}

void drove_set_profiling(Drove *drove, bool on) {
    if (!on) profile_free(drove);
    drove->world.stopwatch = on ? &drove->profiler.watch : NULL;
}

void profile_begin_step(Drove *drove) {
    Stopwatch *watch = drove->world.stopwatch;
    if (!watch) return;
    drove->profiler.steps++;
    watch->lap_start = stopwatch_now(watch);
}

// ---- Gathering ----

typedef struct Blame {
    Drove *drove;
    const Part *part;
    uint64_t unexplained; // of its calls in the VM
    int remarks;
} Blame;

static void blame_line(Blame *blame, const char *file, int line, const char *reason, uint64_t calls) {
    const Allocator *allocator = blame->drove->allocator;
    ExitAccounts *exits = &blame->drove->profiler.exits;
    calls = calls < blame->unexplained ? calls : blame->unexplained;
    blame->unexplained -= calls;
    for (size_t i = 0; i < exits->count; i++) {
        ExitAccount *known = &exits->items[i];
        if (known->module != blame->part->module || known->line != line || strcmp(known->file, file) != 0 ||
            strcmp(known->reason, reason) != 0)
            continue;
        known->calls += calls;
        return;
    }
    ExitAccount fresh = {blame->part->module, memory_copy_text(allocator, file), memory_copy_text(allocator, reason),
                         line, calls};
    if (fresh.file && fresh.reason && ARRAY_PUSH(allocator, *exits, fresh)) return;
    memory_free(allocator, fresh.file);
    memory_free(allocator, fresh.reason);
}

static void count_remark(void *blame, const KernelRemark *remark) { ((Blame *)blame)->remarks += remark->is_exit; }

// A kernel whose every path exits is never run, so only a sole line's share of it is known.
static void blame_remark(void *user, const KernelRemark *remark) {
    Blame *blame = user;
    Kernel *kernel = blame->part->kernel;
    if (!remark->is_exit) return;
    uint64_t calls = kernel_take_exits(kernel, remark);
    if (calls || !kernel_can_finish(kernel))
        blame_line(blame, remark->file, remark->line, remark->text,
                   !kernel_can_finish(kernel) && blame->remarks == 1 ? blame->unexplained : calls);
}

static const char *other_reason(const Drove *drove, const Part *part) {
    if (drove->options.interpret) return "kernels are switched off";
    if (drove->world.steps <= part->rest_until) return "the script keeps replacing what it was compiled from";
    if (part->kernel && !kernel_can_finish(part->kernel)) return "every path reaches one of these lines";
    if (!part->use_kernel) return "it draws, and annotations are on";
    if (part->failed_batches) return "a batch may have passed its budget";
    return "errors, unusual values, or a weigh that ran in the VM";
}

static Account *account_of(Drove *drove, const Module *module) {
    Profiler *profiler = &drove->profiler;
    for (size_t i = 0; i < profiler->accounts.count; i++)
        if (profiler->accounts.items[i].module == module) return &profiler->accounts.items[i];
    if (!ARRAY_PUSH(drove->allocator, profiler->accounts, (Account){.module = module})) return NULL;
    return &profiler->accounts.items[profiler->accounts.count - 1];
}

void profile_take_part(Drove *drove, Part *part) {
    if (!drove->world.stopwatch) return;
    uint64_t calls = part->lane_calls + part->spent.calls_after_weigh;
    Account *account = calls ? account_of(drove, part->module) : NULL;
    if (account) {
        account->calls += calls;
        account->vm_calls += part->spent.vm_calls;
        account->kernel_time += part->spent.kernel_time;
        account->vm_time += part->spent.vm_time;
    }
    Blame blame = {drove, part, part->spent.vm_calls, 0};
    if (account && blame.unexplained && part->kernel) {
        kernel_remarks(part->kernel, count_remark, &blame);
        kernel_remarks(part->kernel, blame_remark, &blame);
    }
    if (account && blame.unexplained) blame_line(&blame, "", 0, other_reason(drove, part), blame.unexplained);
    memset(&part->spent, 0, sizeof part->spent);
}

// ---- Reading ----

const char *drove_phase_name(DrovePhase phase) {
    static const char *const NAMES[DROVE_PHASE_COUNT] = {"scene",    "grid",   "search",  "kernels",  "VM",
                                                         "movement", "routes", "threats", "requests", "other"};
    return (unsigned)phase < DROVE_PHASE_COUNT ? NAMES[phase] : "";
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const DroveBehaviourProfile *)a)->name, ((const DroveBehaviourProfile *)b)->name);
}

static int by_place(const void *a, const void *b) {
    const DroveExit *first = a, *second = b;
    int files = strcmp(second->file, first->file);
    return files                         ? files
           : first->line != second->line ? first->line - second->line
                                         : strcmp(first->reason, second->reason);
}

// `threaded` turns the threads' summed nanoseconds into a step's seconds, as `unit` does the stepping thread's.
static void show_behaviours(Drove *drove, double unit, double threaded) {
    Profiler *profiler = &drove->profiler;
    const ExitAccounts *exits = &profiler->exits_shown;
    size_t count = profiler->accounts.count, used = 0;
    if (!count || !ARRAY_RESERVE(drove->allocator, profiler->behaviours, count) ||
        !ARRAY_RESERVE(drove->allocator, profiler->lines, exits->count + 1))
        return;
    for (size_t i = 0; i < count; i++) {
        const Account *account = &profiler->accounts.items[i];
        DroveExit *lines = profiler->lines.items + used;
        size_t found = 0;
        for (size_t n = 0; n < exits->count; n++) {
            const ExitAccount *one = &exits->items[n];
            if (one->module == account->module)
                lines[found++] = (DroveExit){one->file, one->line, one->reason, .calls = one->calls};
        }
        qsort(lines, found, sizeof *lines, by_place);
        used += found;
        profiler->behaviours.items[i] =
            (DroveBehaviourProfile){symbol_text(&drove->world.symbols, account->module->name),
                                    (double)account->kernel_time * threaded + (double)account->vm_time * unit,
                                    account->calls,
                                    account->vm_calls,
                                    lines,
                                    .exit_count = found};
    }
    qsort(profiler->behaviours.items, count, sizeof *profiler->behaviours.items, by_name);
    profiler->shown.behaviours = profiler->behaviours.items;
    profiler->shown.behaviour_count = count;
}

const DroveProfile *drove_profile(Drove *drove) {
    Profiler *profiler = &drove->profiler;
    const Stopwatch *watch = &profiler->watch;
    profiler->shown.phases = profiler->phases;
    profiler->shown.phase_count = DROVE_PHASE_COUNT;
    if (!profiler->steps) return &profiler->shown;
    double unit = 1e-9 / (double)profiler->steps, lap[LAP_COUNT];
    for (Lap i = 0; i < LAP_COUNT; i++) lap[i] = (double)watch->laps[i] * unit;
    double threaded = watch->in_batches ? lap[LAP_BATCHES] / (double)watch->in_batches : 0;
    double kernels = (double)watch->in_kernels * threaded, searches = (double)watch->in_searches * threaded;
    const double phases[DROVE_PHASE_COUNT] = {[DROVE_PHASE_SCENE] = lap[LAP_SCENE],
                                              [DROVE_PHASE_GRID] = lap[LAP_GRID],
                                              [DROVE_PHASE_SEARCH] = searches,
                                              [DROVE_PHASE_KERNELS] = kernels - searches,
                                              [DROVE_PHASE_VM] = lap[LAP_VM],
                                              [DROVE_PHASE_MOVEMENT] = lap[LAP_BATCHES] - kernels,
                                              [DROVE_PHASE_ROUTES] = lap[LAP_ROUTES],
                                              [DROVE_PHASE_THREATS] = lap[LAP_THREATS],
                                              [DROVE_PHASE_REQUESTS] = lap[LAP_REQUESTS],
                                              [DROVE_PHASE_OTHER] = lap[LAP_OTHER]};
    memcpy(profiler->phases, phases, sizeof phases);
    profiler->shown = (DroveProfile){profiler->steps, .phases = profiler->phases, .phase_count = DROVE_PHASE_COUNT};
    for (Lap i = 0; i < LAP_COUNT; i++) profiler->shown.seconds += lap[i];
    ExitAccounts spare = profiler->exits_shown;
    profiler->exits_shown = profiler->exits;
    profiler->exits = spare;
    show_behaviours(drove, unit, threaded);
    start_again(drove);
    return &profiler->shown;
}
