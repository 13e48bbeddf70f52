#include "script/calls.h"

#include <stdio.h>

#include "script/bind/bindings.h"
#include "script/casts.h"
#include "script/definition.h"
#include "script/values.h"

enum {
    // A behaviour that overruns this often is suspended when the step ends. Until then its calls get a small budget,
    // so that healthy agents still finish, and if very many are not healthy they are skipped.
    OVERRUNS_TO_SUSPEND = 3,
    OVERRUNS_TO_SKIP = 200,
    SMALL_BUDGET = 20000,
    SMALL_BUDGET_BYTES = 1 << 20,
    STEPS_TO_FORGIVE = 600,

    // A function that a script keeps replacing is not worth compiling on every step.
    MOST_RECOMPILES = 8,
    STEPS_TO_REST = 120,

    FAILED_BATCHES_TO_ABANDON = 3,
    HOLDERS_A_FAILED_BATCH = 32768,

    MOST_NESTED_STARTS = 100000,
};

bool calls_init(Drove *drove) {
    Calls *calls = &drove->calls;
    int threads = pool_threads(drove->world.pool);
    if (!(calls->workspaces = memory_new(drove->allocator, (size_t)threads, sizeof(Workspace *)))) return false;
    for (; calls->workspace_count < threads; calls->workspace_count++)
        if (!(calls->workspaces[calls->workspace_count] = workspace_create(&drove->world))) return false;
    return true;
}

void calls_free(Drove *drove) {
    casts_free(drove);
    for (int i = 0; i < drove->calls.workspace_count; i++) workspace_destroy(drove->calls.workspaces[i]);
    memory_free(drove->allocator, drove->calls.workspaces);
    ARRAY_FREE(drove->allocator, drove->calls.writes);
    searches_free(&drove->calls.searches, drove->allocator);
}

// ---- On kernels ----

Kernel *calls_compile(lua_State *L, Cast *cast, Hook hook, const Kernel *previous, bool for_report) {
    const Part *part = &cast->parts[hook];
    Module *other = part->module == cast->behaviour ? cast->weigher : cast->behaviour;
    int top = lua_gettop(L);
    engine_push(L, part->function);
    engine_push(L, part->module->now.value);
    engine_push(L, other ? other->now.value : 0);
    engine_push_store(L, STORE_BUILT_INS);
    engine_push_store(L, STORE_MEMBERS);
    bindings_push_vec_methods(L);
    sandbox_push_library(L, "world");
    sandbox_push_library(L, "string");
    KernelRequest request = {.world = world_of(L),
                             .role = cast->role,
                             .hook = hook,
                             .budget = engine_of(L)->options.max_instructions,
                             .byte_budget = (size_t)engine_of(L)->options.max_call_mb << 20,
                             .function = top + 1,
                             .modules = {top + 2, top + 3},
                             .built_ins = top + 4,
                             .agent_members = top + 5,
                             .vec_methods = top + 6,
                             .world_library = top + 7,
                             .string_library = top + 8,
                             .read_value = value_read_plain,
                             .previous = previous,
                             .for_report = for_report};
    Kernel *kernel = kernel_compile(L, &request);
    lua_settop(L, top);
    engine_need(L, kernel);
    return kernel;
}

static unsigned mirror_column(void *L, const Column *column, size_t rows) {
    return tables_mirror_column(L, column, rows);
}

// Returns whether it has a kernel that is up to date.
static bool compile_part(lua_State *L, Cast *cast, Hook hook) {
    Drove *drove = engine_of(L);
    Part *part = &cast->parts[hook];
    if (drove->options.interpret || !cast->role->holders || !cast->role->has[hook] || part->module->suspended)
        return false;
    if (part->layout != drove->layout) part->rest_until = 0;
    if (drove->world.steps < part->rest_until) return false;
    if (part->kernel && part->layout == drove->layout && kernel_refresh(part->kernel, L)) {
        part->recompiles = 0;
        return true;
    }
    Kernel *kernel = calls_compile(L, cast, hook, part->kernel, false);
    kernel_free(part->kernel, L);
    part->kernel = kernel;
    part->kernel_is_new = true;
    part->recompiles = part->layout == drove->layout ? part->recompiles + 1 : 0;
    part->layout = drove->layout;
    if (part->recompiles >= MOST_RECOMPILES) part->rest_until = drove->world.steps + STEPS_TO_REST;
    return kernel_refresh(kernel, L);
}

void calls_compile_all(lua_State *L) {
    Drove *drove = engine_of(L);
    Cast *cast;
    EACH_CAST (cast, drove) {
        for (Hook hook = 0; hook < HOOK_COUNT; hook++) compile_part(L, cast, hook);
    }
}

static void prepare_part(lua_State *L, Cast *cast, Hook hook) {
    Drove *drove = engine_of(L);
    Part *part = &cast->parts[hook];
    part->random_key = step_random_key(&drove->world, cast->role, hook);
    if (!compile_part(L, cast, hook)) return;
    bool finds_failures =
        kernel_can_run(part->kernel) && repeats_begin_step(&part->repeats, &drove->world, part->kernel_is_new);
    part->kernel_is_new = false;
    if (!(kernel_can_finish(part->kernel) || finds_failures) || (drove->drawing.annotate && kernel_draws(part->kernel)))
        return;
    engine_need(L, kernel_prepare(part->kernel, mirror_column, L));
    part->use_kernel = true;
}

static void fill_traits(void *user) {
    Drove *drove = user;
    Cast *cast;
    EACH_CAST (cast, drove) {
        for (Part *part = cast->parts; part < cast->parts + HOOK_COUNT; part++)
            part->use_kernel = part->use_kernel && kernel_fill_traits(part->kernel, drove->calls.workspaces);
    }
}

// A runaway would spend a budget on every batch, but a few far-sighted agents must not send all the rest to the VM.
static bool is_abandoned(const Part *part, const Role *role) {
    size_t failed = atomic_load_explicit(&part->failed_batches, memory_order_relaxed);
    return failed >= FAILED_BATCHES_TO_ABANDON + role->holders / HOLDERS_A_FAILED_BATCH;
}

static void run_lanes(void *user, const LaneCall *call, int worker, uint64_t batch) {
    Drove *drove = user;
    Part *part = &((Cast *)call->role->script)->parts[call->hook];
    bool suspended = part->module->suspended;
    if (!suspended) atomic_fetch_add_explicit(&part->lane_calls, (uint64_t)call->count, memory_order_relaxed);
    if (!suspended && part->use_kernel && !is_abandoned(part, call->role)) {
        bool withheld[LANES], annotates = drove->drawing.most_annotated && kernel_draws(part->kernel);
        for (int lane = 0; annotates && lane < call->count; lane++)
            withheld[lane] = drawing_picks(drove, drove->world.agents.id[call->row[lane]]);
        if (kernel_run(part->kernel, call, drove->calls.workspaces[worker], batch, drove->tables.slots.items,
                       part->repeats.failures, annotates ? withheld : NULL))
            return;
        // The batch has used up a whole budget, so let the VM find out whether that is a runaway.
        atomic_fetch_add_explicit(&part->failed_batches, 1, memory_order_relaxed);
    }
    for (int lane = 0; lane < call->count; lane++) call->flags[lane] = suspended ? 0 : CALL_EXITED;
}

// ---- In the VM ----

HeldWrite *calls_written(Drove *drove, const Column *column) {
    for (size_t i = 0; i < drove->calls.writes.count; i++)
        if (drove->calls.writes.items[i].column == column) return &drove->calls.writes.items[i];
    return NULL;
}

void calls_write(lua_State *L, Sheet *sheet, Column *column, uint32_t row, Value value) {
    Drove *drove = engine_of(L);
    HeldWrite *earlier = calls_written(drove, column);
    if (earlier)
        earlier->value = value;
    else
        engine_need(L, sheet_expect_writes(sheet, column) &&
                           ARRAY_PUSH(drove->allocator, drove->calls.writes, (HeldWrite){sheet, column, row, value}));
}

// The line of the `return` is gone by now, so these name the line that the function starts on.
static _Noreturn void refuse_result(lua_State *L, const ActiveCall *active, int index, const char *wanted) {
    lua_Debug function;
    engine_push(L, active->cast->parts[active->call->hook].function);
    lua_getinfo(L, ">S", &function);
    bool in_lua = function.linedefined >= 0;
    engine_raise_at(L, in_lua ? function.source + 1 : "", in_lua ? function.linedefined : 0,
                    "%s must return %s, got %s", HOOK_NAMES[active->call->hook], wanted, value_describe(L, index));
}

static void take_vec(lua_State *L, const ActiveCall *active, int index) {
    Call *call = active->call;
    if (!lua_toboolean(L, index)) return;
    if (!vec_test(L, index, &call->result)) refuse_result(L, active, index, "a vec or nil");
    if (!vec_is_finite(call->result)) refuse_result(L, active, index, "a finite vec (is there a division by zero?)");
    if (!space_is_3d(&world_of(L)->space)) call->result.z = 0;
    call->flags |= RESULT_LINEAR;
}

static void take_number(lua_State *L, const ActiveCall *active, int index) {
    Call *call = active->call;
    bool second = call->hook == HOOK_STEER;
    if (!lua_toboolean(L, index) && (second || lua_isnil(L, index))) return;
    if (lua_type(L, index) != LUA_TNUMBER)
        refuse_result(L, active, index, second ? "a number or nil after its vec" : "a number or nil");
    call->number = (float)lua_tonumber(L, index);
    if (!isfinite(call->number)) refuse_result(L, active, index, "a finite number (is there a division by zero?)");
    call->flags |= RESULT_ANGULAR;
}

static void call_function(lua_State *L, void *data) {
    ActiveCall *active = data;
    const Call *call = active->call;
    tables_forget_copies(L);
    engine_push(L, active->cast->parts[call->hook].function);
    active->self = instance_push_own(L, active->cast, call->instance, active->id);
    agent_push(L, call->row);
    lua_pushnumber(L, call->dt);
    if (call->hook == HOOK_FILTER) vec_push(L, call->velocity);
    sandbox_light_fuse(L);
    lua_call(L, call->hook == HOOK_FILTER ? 4 : 3, 2);
    if (call->hook != HOOK_WEIGH) take_vec(L, active, 1);
    if (call->hook != HOOK_FILTER) take_number(L, active, call->hook == HOOK_STEER ? 2 : 1);
}

static Budget budget_for(const Module *module) {
    return module->overruns < OVERRUNS_TO_SUSPEND ? CALL_BUDGET : (Budget){SMALL_BUDGET, SMALL_BUDGET_BYTES};
}

void calls_note_fault(Drove *drove, Module *module, const char *function, uint32_t id, const ScriptError *error) {
    // Where the small budget ran out is no news.
    if (error->overrun && module->overruns >= OVERRUNS_TO_SUSPEND)
        drove->problems.faults++;
    else
        problems_add(drove, PROBLEM_FAULT, error, module, function, id);
    if (!error->overrun) return;
    if (drove->world.steps - module->last_overrun > STEPS_TO_FORGIVE) module->overruns = 0;
    module->last_overrun = drove->world.steps;
    bool suspends = ++module->overruns == OVERRUNS_TO_SUSPEND;
    // The small budget does not make these cheap: each takes a collection of the whole heap, or worse.
    if (error->costly && module->overruns >= OVERRUNS_TO_SUSPEND) module->overruns = OVERRUNS_TO_SKIP;
    if (!suspends) return;
    module->suspended |= !drove->world.stepping;
    ScriptError notice = *error;
    snprintf(notice.message, sizeof notice.message,
             "'%s' keeps overrunning its budget, so it is suspended until its file is saved again: %.700s",
             symbol_text(&drove->world.symbols, module->name), error->message);
    problems_add(drove, PROBLEM_SUSPENDED, &notice, module, "", 0);
}

static void run_one(void *user, Call *call) {
    Drove *drove = user;
    bool traced = drove->world.agents.flags[call->row] & AGENT_TRACED;
    ActiveCall active = {call, call->role->script, drove->world.agents.id[call->row], NULL, traced};
    Module *module = active.cast->parts[call->hook].module;
    if (module->suspended || module->overruns >= OVERRUNS_TO_SKIP) return;
    module->calls += (call->after_weigh || traced) && !drove->history.repeating;
    module->exits += !drove->options.interpret && !traced && !drove->history.repeating;

    Repeats *repeats = &active.cast->parts[call->hook].repeats;
    const ScriptError *known = repeats_known_fault(repeats, call->row);
    if (known) {
        calls_note_fault(drove, module, HOOK_NAMES[call->hook], active.id, known);
        return;
    }

    Random random = {random_mix(active.cast->parts[call->hook].random_key, active.id), 0};
    RequestMark mark = requests_mark(drove);
    size_t grid_writes = drove->world.lattices.queue.count;
    ScriptError error;
    drove->calls.writes.count = 0;
    drove->calls.searches.lists_taken = 0;
    if (engine_protect(drove->calls.L, (Context){PHASE_CALL, &random, &active, NULL}, budget_for(module), call_function,
                       &active, &error)) {
        for (const HeldWrite *write = drove->calls.writes.items, *end = ARRAY_END(drove->calls.writes); write < end;
             write++)
            column_post(write->column, write->row, write->value, call->order);
        repeats_note(repeats, call->row, NULL);
        if (traced && call->hook == HOOK_FILTER) selection_note_filter(drove, &active);
        return;
    }
    call->flags = 0;
    requests_withdraw(drove, mark);
    drove->world.lattices.queue.count = grid_writes;
    repeats_note(repeats, call->row, &error);
    calls_note_fault(drove, module, HOOK_NAMES[call->hook], active.id, &error);
}

static void run_lanes_timed(void *user, const LaneCall *call, int worker, uint64_t batch) {
    Stopwatch *watch = ((Drove *)user)->world.stopwatch;
    uint64_t start = stopwatch_now(watch);
    run_lanes(user, call, worker, batch);
    uint64_t time = stopwatch_now(watch) - start;
    ((Cast *)call->role->script)->parts[call->hook].spent.kernel_time += time;
    watch->in_kernels += time;
}

static void run_one_timed(void *user, Call *call) {
    const Stopwatch *watch = ((Drove *)user)->world.stopwatch;
    Part *part = &((Cast *)call->role->script)->parts[call->hook];
    uint64_t start = stopwatch_now(watch);
    run_one(user, call);
    part->spent.vm_time += stopwatch_now(watch) - start;
    if (((Drove *)user)->world.agents.flags[call->row] & AGENT_TRACED) return; // in the VM only to be watched
    part->spent.vm_calls++;
    part->spent.calls_after_weigh += call->after_weigh && call->hook == HOOK_STEER;
}

static void finish_part(Drove *drove, Part *part) {
    profile_take_part(drove, part);
    uint64_t lane_calls = atomic_exchange(&part->lane_calls, 0);
    if (!drove->history.repeating) part->module->calls += lane_calls;
    repeats_end_step(&part->repeats, drove->allocator);
    part->module->suspended |= part->module->overruns >= OVERRUNS_TO_SUSPEND;
    part->use_kernel = false;
    part->failed_batches = 0;
}

static bool gather_grid_writes(Drove *drove) {
    bool ok = true;
    for (int i = 0; i < drove->calls.workspace_count; i++)
        ok &= lattices_enqueue(&drove->world.lattices, drove->allocator,
                               workspace_grid_writes(drove->calls.workspaces[i]));
    return ok;
}

static void drop_grid_writes(Drove *drove) {
    for (int i = 0; i < drove->calls.workspace_count; i++) workspace_grid_writes(drove->calls.workspaces[i])->count = 0;
    drove->world.lattices.queue.count = 0;
}

bool calls_step_grids(Drove *drove) {
    bool gathered = gather_grid_writes(drove);
    return lattices_step(&drove->world.lattices, drove->allocator, drove->world.dt) && gathered;
}

void calls_run(lua_State *L) {
    Drove *drove = engine_of(L);
    Cast *cast;
    EACH_CAST (cast, drove) {
        for (Hook hook = 0; hook < HOOK_COUNT; hook++) prepare_part(L, cast, hook);
    }
    drove->calls.L = L;
    searches_forget(&drove->calls.searches);
    selection_begin_step(drove);
    bool timed = drove->world.stopwatch;
    bool ok = world_step(&drove->world, &(StepHost){drove, timed ? run_lanes_timed : run_lanes,
                                                    timed ? run_one_timed : run_one, fill_traits, instance_expect});
    selection_end_step(drove);
    EACH_CAST (cast, drove) {
        for (Hook hook = 0; hook < HOOK_COUNT && cast->index; hook++) finish_part(drove, &cast->parts[hook]);
    }
    problems_announce_held(drove);
    if (!ok) drop_grid_writes(drove);
    engine_need(L, ok);
}

// ---- `start` ----

void snapshot_take(lua_State *L, Snapshot *snapshot, const Sheet *sheet, uint32_t row) {
    snapshot->count = sheet->columns.count;
    snapshot->cells = snapshot->usual;
    if (snapshot->count > COUNT_OF(snapshot->usual))
        snapshot->cells = lua_newuserdatauv(L, snapshot->count * sizeof(Value), 0);
    else
        lua_pushnil(L);
    for (size_t i = 0; i < snapshot->count; i++) {
        const Column *column = &sheet->columns.items[i];
        snapshot->cells[i] = column->cells ? column->cells[row] : (Value){0};
    }
}

void snapshot_restore(const Snapshot *snapshot, Sheet *sheet, uint32_t row) {
    for (size_t i = 0; i < snapshot->count && snapshot->count == sheet->columns.count; i++) {
        Column *column = &sheet->columns.items[i];
        if (column->cells && column->use == COLUMN_STATE && column->type != TYPE_TABLE)
            column->cells[row] = snapshot->cells[i];
    }
}

typedef struct Start {
    const Module *module;
    uint32_t id, row;
    Symbol name;
} Start;

static void call_start(lua_State *L, void *data) {
    const Start *start = data;
    engine_push(L, start->module->now.value);
    lua_getfield(L, -1, "start");
    instance_push(L, start->id, start->name);
    agent_push(L, start->row);
    lua_call(L, 2, 0);
}

// An earlier `start` may have removed the instance, or the agent.
static bool find_instance(const World *world, uint32_t id, Symbol name, uint32_t *row, int *position) {
    *row = agents_find(&world->agents, id);
    return *row != NO_ROW && (*position = holding_find(&world->agents, &world->roles, *row, name)) >= 0;
}

static void start_one(lua_State *L, uint32_t id, Symbol name, bool of_weigher) {
    Drove *drove = engine_of(L);
    World *world = &drove->world;
    Start start = {.id = id, .name = name};
    int position;
    if (!find_instance(world, id, name, &start.row, &position)) return;
    Cast *cast = cast_held(world, start.row, position);
    Module *module = of_weigher ? cast->weigher : cast->behaviour;
    if (!module || module->evicted || module->overruns >= OVERRUNS_TO_SUSPEND ||
        !definition_at(L, module->now.definition)->has_start)
        return;
    drove->calls.starts = drove->context.phase == PHASE_START ? drove->calls.starts + 1 : 0;
    if (drove->calls.starts > MOST_NESTED_STARTS)
        engine_raise(L, "one start has led to more than %d others", MOST_NESTED_STARTS);

    start.module = module;
    Snapshot snapshot;
    snapshot_take(L, &snapshot, &cast->role->sheet, world->agents.held[position][start.row].instance);
    Random random = {random_mix(step_random_key(world, cast->role, HOOK_COUNT + of_weigher), id), 0};
    ScriptError error;
    if (!engine_protect(L, (Context){PHASE_START, &random, NULL, module}, CALL_BUDGET, call_start, &start, &error)) {
        if (find_instance(world, id, name, &start.row, &position) && cast_held(world, start.row, position) == cast)
            snapshot_restore(&snapshot, &cast->role->sheet, world->agents.held[position][start.row].instance);
        calls_note_fault(drove, module, "start", id, &error);
    }
    lua_pop(L, 1);
}

void calls_start(lua_State *L, uint32_t id, Symbol name, bool of_behaviour, bool of_weigher) {
    if (of_behaviour) start_one(L, id, name, false);
    if (of_weigher) start_one(L, id, name, true);
}
