// Shares the agents out among the threads in batches, then takes the stragglers round until none is left.
#include "core/batch.h"
#include "core/random.h"

enum { MOST_BATCHES_A_JOB = 8, JOBS_A_THREAD = 16, SETTLE_ROWS = 8192 };

struct Stepper {
    World *world;
    Batch **batches; // one for each thread
    int threads;
    size_t agents, job_agents; // in this round
    bool resuming;
    Stragglers stragglers;
};

Stepper *stepper_create(World *world) {
    Stepper *stepper = memory_new(world->allocator, 1, sizeof *stepper);
    if (!stepper) return NULL;
    stepper->world = world;
    stepper->batches = memory_new(world->allocator, (size_t)pool_threads(world->pool), sizeof(Batch *));
    if (!stepper->batches) {
        memory_free(world->allocator, stepper);
        return NULL;
    }
    for (; stepper->threads < pool_threads(world->pool); stepper->threads++) {
        Batch *batch = stepper->batches[stepper->threads] = memory_new_aligned(world->allocator, sizeof *batch);
        if (!batch) break;
        batch->world = world;
        batch->worker = stepper->threads;
        batch->code = WIDE_PICK(BLEND_CODE, world->width);
    }
    if (stepper->threads == pool_threads(world->pool)) return stepper;
    stepper_destroy(stepper);
    return NULL;
}

static void free_stragglers(const Allocator *allocator, Stragglers *stragglers) {
    ARRAY_FREE(allocator, stragglers->agents);
    ARRAY_FREE(allocator, stragglers->results);
}

void stepper_destroy(Stepper *stepper) {
    if (!stepper) return;
    const Allocator *allocator = stepper->world->allocator;
    for (int i = 0; i < stepper->threads; i++) {
        Batch *batch = stepper->batches[i];
        for (size_t share = 0; share < batch->shares_made; share++)
            memory_free_aligned(allocator, batch->shares.items[share]);
        ARRAY_FREE(allocator, batch->shares);
        ARRAY_FREE(allocator, batch->by_role);
        free_stragglers(allocator, &batch->left_behind);
        memory_free_aligned(allocator, batch);
    }
    free_stragglers(allocator, &stepper->stragglers);
    memory_free(allocator, stepper->batches);
    memory_free(allocator, stepper);
}

uint64_t step_random_key(const World *world, const Role *role, unsigned function) {
    uint64_t key = random_mix(random_mix(0, (uint64_t)world->seed), symbol_entry(&world->symbols, role->name)->hash);
    return random_mix(random_mix(key, function), world->steps);
}

static bool prepare_schedules(World *world) {
    for (size_t i = 0; i < world->roles.all.count; i++) {
        Role *role = world->roles.all.items[i];
        if (!role || !role->holders) continue;
        const Column *every = role_column(role, SETTING_EVERY);
        Column *last_run = role_column(role, SETTING_LAST_RUN);
        bool scheduled = every->cells || every->fallback.integer > 1 || last_run->cells;
        if (scheduled && !sheet_expect_writes(&role->sheet, last_run)) return false;
    }
    return true;
}

static bool prepare_batch(Batch *batch, const StepHost *host) {
    const World *world = batch->world;
    batch->host = host;
    batch->failed = false;
    batch->left_behind.agents.count = batch->left_behind.results.count = 0;
    for (int lane = 0; lane < LANES; lane++) batch->dt[lane] = world->dt;
    while (batch->by_role.count < world->roles.all.count)
        if (!ARRAY_PUSH(world->allocator, batch->by_role, NULL)) return false;
    return true;
}

static int take_stragglers(const Straggler *stragglers, size_t left, uint32_t *ranks) {
    int count = left < LANES ? (int)left : LANES;
    for (int lane = 0; lane < count; lane++) ranks[lane] = stragglers[lane].rank;
    return count;
}

static void run_job(void *context, size_t job, int worker) {
    const Stepper *stepper = context;
    Batch *batch = stepper->batches[worker];
    size_t first = job * stepper->job_agents, end = first + stepper->job_agents;
    Stopwatch *watch = stepper->world->stopwatch;
    uint64_t start = stopwatch_now(watch);
    for (end = end < stepper->agents ? end : stepper->agents; first < end; first += (size_t)batch->count) {
        const Straggler *resumed = stepper->resuming ? stepper->stragglers.agents.items + first : NULL;
        batch->count = resumed ? take_stragglers(resumed, end - first, batch->rank)
                               : lineup_take(&stepper->world->lineup, first, end, batch->rank);
        batch->place = first;
        batch_run(batch, resumed, stepper->stragglers.results.items);
    }
    STOPWATCH_ADD(watch, in_batches, start);
}

// Short jobs keep every thread busy to the end, but the end of each cuts one stack's batch in two.
// When there are only two batches, each gets half.
static void run_round(Stepper *stepper, size_t agents) {
    size_t batches =
        stepper->world->lineup.by_stack ? agents / LANES / JOBS_A_THREAD / (size_t)stepper->threads + 1 : 1;
    stepper->agents = agents;
    stepper->job_agents = LANES * (batches < MOST_BATCHES_A_JOB ? batches : MOST_BATCHES_A_JOB);
    if (agents > LANES && agents < (size_t)2 * LANES) stepper->job_agents = (size_t)whole_blocks((int)agents / 2 + 1);
    pool_run(stepper->world->pool, (agents + stepper->job_agents - 1) / stepper->job_agents, run_job, stepper);
    stopwatch_lap(stepper->world->stopwatch, LAP_BATCHES);
}

static bool collect_stragglers(Stepper *stepper) {
    const Allocator *allocator = stepper->world->allocator;
    Stragglers *all = &stepper->stragglers;
    all->agents.count = all->results.count = 0;
    for (int i = 0; i < stepper->threads; i++) {
        Stragglers *some = &stepper->batches[i]->left_behind;
        if (stepper->batches[i]->failed ||
            !ARRAY_RESERVE(allocator, all->agents, all->agents.count + some->agents.count) ||
            !ARRAY_RESERVE(allocator, all->results, all->results.count + some->results.count))
            return false;
        for (size_t n = 0; n < some->agents.count; n++) {
            some->agents.items[n].results += all->results.count;
            all->agents.items[all->agents.count++] = some->agents.items[n];
        }
        for (size_t n = 0; n < some->results.count; n++)
            all->results.items[all->results.count++] = some->results.items[n];
        some->agents.count = some->results.count = 0;
    }
    return true;
}

static bool run_rounds(Stepper *stepper, const StepHost *host) {
    Stragglers *stragglers = &stepper->stragglers;
    stepper->resuming = false;
    run_round(stepper, stepper->world->grid.count);
    stepper->resuming = true;
    while (collect_stragglers(stepper)) {
        if (stragglers->agents.count == 0) return true;
        if (!stragglers_sort(stragglers, stepper->world)) return false;
        for (Straggler *one = stragglers->agents.items, *end = ARRAY_END(stragglers->agents); one < end; one++) {
            stragglers_fetch_after(stepper->world, host, stragglers, (size_t)(one - stragglers->agents.items));
            straggler_run(stepper->world, host, one, stragglers->results.items + one->results);
        }
        stopwatch_lap(stepper->world->stopwatch, LAP_VM);
        run_round(stepper, stragglers->agents.count);
    }
    return false;
}

static void drop_pending(Sheet *sheet) {
    for (size_t i = 0; i < sheet->columns.count; i++) {
        Value *pending = sheet->columns.items[i].pending;
        for (size_t row = 0; pending && row < sheet->rows; row++) pending[row].order = 0;
    }
}

// Left pending, a failed step's writes would be made twice, or to whoever has the row by then.
static void abandon_step(World *world) {
    drop_pending(&world->agents.sheet);
    for (size_t i = 0; i < world->roles.all.count; i++)
        if (world->roles.all.items[i]) drop_pending(&world->roles.all.items[i]->sheet);
}

bool world_step(World *world, const StepHost *host) {
    world->stepping = true;
    pool_expect_runs(world->pool, true);
    stopwatch_lap(world->stopwatch, LAP_OTHER);
    bool ok = world_sort(world) && prepare_schedules(world);
    for (int i = 0; ok && i < world->stepper->threads; i++) ok = prepare_batch(world->stepper->batches[i], host);
    stopwatch_lap(world->stopwatch, LAP_GRID);
    if (ok && host->begin) host->begin(host->user);
    ok = ok && run_rounds(world->stepper, host);
    pool_expect_runs(world->pool, false);
    world->stepping = false;
    if (!ok) {
        abandon_step(world);
        return false;
    }

    Motion before = world->agents.now;
    world->agents.now = world->agents.other;
    world->agents.other = before;
    world->grid_usable = world->groups.fresh = false;
    world->steps++;
    world->version++;
    return true;
}

// ---- Pending writes ----

static void settle_rows(void *context, size_t job, int worker) {
    (void)worker;
    const Sheet *sheet = context;
    size_t first = job * SETTLE_ROWS, end = first + SETTLE_ROWS < sheet->rows ? first + SETTLE_ROWS : sheet->rows;
    for (size_t i = 0; i < sheet->columns.count; i++)
        if (sheet->columns.items[i].pending) column_settle(&sheet->columns.items[i], first, end);
}

static void settle_sheet(World *world, Sheet *sheet) {
    bool any = false;
    for (size_t i = 0; i < sheet->columns.count; i++) any |= sheet->columns.items[i].pending != NULL;
    if (any) pool_run(world->pool, (sheet->rows + SETTLE_ROWS - 1) / SETTLE_ROWS, settle_rows, sheet);
}

static void settle_motion(World *world, int field) {
    Value *pending = agents_column(&world->agents, field)->pending;
    for (uint32_t row = 0; pending && row < world->agents.sheet.rows; row++) {
        if (pending[row].order) world_set(world, row, field, pending[row]);
        pending[row].order = 0;
    }
}

void world_settle(World *world) {
    for (int field = FIELD_POS; field <= FIELD_SPIN; field++) settle_motion(world, field);
    settle_sheet(world, &world->agents.sheet);
    for (size_t i = 0; i < world->roles.all.count; i++)
        if (world->roles.all.items[i]) settle_sheet(world, &world->roles.all.items[i]->sheet);
}
