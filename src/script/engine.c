// Making and ending a Drove, and the few services that every part of the script host uses.
#include "script/engine.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "script/bind/bindings.h"
#include "script/casts.h"
#include "script/fields.h"

// A message and its suggestion take far longer than the line that caused them, which a pcall may repeat.
enum { ERROR_CHARGE = 500 };

typedef struct Job {
    Work *work;
    void *data;
} Job;

static int run_job(lua_State *L) {
    const Job *job = lua_touserdata(L, 1);
    lua_pop(L, 1);
    job->work(L, job->data);
    return 0;
}

Budget engine_scale_budget(const Drove *drove, Budget budget) {
    if (budget.instructions >= SANDBOX_ENDLESS) return budget;
    return (Budget){budget.instructions * drove->options.max_instructions / DROVE_DEFAULT_INSTRUCTIONS,
                    budget.bytes / DROVE_DEFAULT_CALL_MB * (size_t)drove->options.max_call_mb};
}

static Module *script_of(Context context) {
    return context.call ? context.call->cast->parts[context.call->call->hook].module : context.module;
}

bool engine_protect(lua_State *L, Context context, Budget budget, Work *work, void *data, ScriptError *error) {
    if (!lua_checkstack(L, 4)) {
        *error = (ScriptError){.message = "out of memory", .no_memory = true};
        return false;
    }
    Drove *drove = engine_of(L);
    Context outer = drove->context;
    Job job = {work, data};
    drove->context = context;
    lua_pushcfunction(L, run_job);
    lua_pushlightuserdata(L, &job);
    ledger_charge_to(drove, script_of(context));
    bool ok = sandbox_call(L, 1, 0, engine_scale_budget(drove, budget), error);
    drove->context = outer;
    ledger_charge_to(drove, script_of(outer));
    bool starved = !ok && error->no_memory;
    if (script_of(context) && (starved || ledger_is_over(&drove->ledger))) ledger_settle(L, starved);
    return ok;
}

void error_format(const ScriptError *error, char *text, size_t size) {
    if (!error->file[0])
        snprintf(text, size, "%s", error->message);
    else if (error->line > 0)
        snprintf(text, size, "%s:%d: %s", error->file, error->line, error->message);
    else
        snprintf(text, size, "%s: %s", error->file, error->message);
}

DroveStatus engine_run(Drove *drove, Work *work, void *data) {
    if (drove->host.calling)
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "that cannot be done from inside a callback");
    return engine_read(drove, work, data);
}

DroveStatus engine_read(Drove *drove, Work *work, void *data) {
    ScriptError error;
    if (engine_protect(drove->L, (Context){PHASE_FREE, &drove->random, NULL, NULL}, ENGINE_BUDGET, work, data, &error))
        return DROVE_OK;
    error_format(&error, drove->error, sizeof drove->error);
    return error.no_memory ? DROVE_NO_MEMORY : DROVE_SCRIPT_ERROR;
}

DroveStatus engine_fail(Drove *drove, DroveStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(drove->error, sizeof drove->error, format, arguments);
    va_end(arguments);
    return status;
}

void engine_say(Drove *drove, DroveMessageKind kind, const char *format, ...) {
    char text[sizeof drove->error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (drove->options.on_message) drove->options.on_message(drove->options.user, kind, text);
}

static _Noreturn void raise_message(lua_State *L, const char *file, int line, const char *message, bool no_memory) {
    ScriptError error = {.line = line, .no_memory = no_memory};
    snprintf(error.file, sizeof error.file, "%s", file);
    snprintf(error.message, sizeof error.message, "%s", message);
    sandbox_raise(L, &error);
    __builtin_unreachable();
}

void engine_raise_at(lua_State *L, const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    raise_message(L, file, line, message, false);
}

void engine_raise(lua_State *L, const char *format, ...) {
    sandbox_charge(L, ERROR_CHARGE);
    va_list arguments;
    va_start(arguments, format);
    const char *message = lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    raise_message(L, "", 0, message, false);
}

void engine_raise_overrun(lua_State *L, const char *format, ...) {
    ScriptError error = {.overrun = true};
    sandbox_charge(L, ERROR_CHARGE);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    sandbox_raise(L, &error);
    __builtin_unreachable();
}

void engine_raise_no_memory(lua_State *L) { raise_message(L, "", 0, "out of memory", true); }

void engine_check_may_change(lua_State *L, const char *action) {
    Phase phase = engine_of(L)->context.phase;
    if (phase == PHASE_DRAW) engine_raise(L, "draw cannot change the world, so it cannot %s; do that in step", action);
    if (phase == PHASE_LOAD)
        engine_raise(L, "a file cannot %s while it loads; do that inside one of its functions", action);
}

void engine_drop(lua_State *L, int *reference) {
    if (*reference) members_forget(&engine_of(L)->members);
    if (*reference) luaL_unref(L, LUA_REGISTRYINDEX, *reference);
    *reference = 0;
}

void engine_keep(lua_State *L, int *reference) {
    int fresh = luaL_ref(L, LUA_REGISTRYINDEX);
    engine_drop(L, reference);
    *reference = fresh > 0 ? fresh : 0;
}

void engine_clear_store(lua_State *L, Store store) {
    lua_newtable(L);
    if (store == STORE_INSTANCES || store == STORE_LOOSE) sandbox_make_weak(L, "v");
    engine_keep(L, &engine_of(L)->stores[store]);
}

Symbol engine_intern(lua_State *L, const char *text) {
    Symbol symbol = symbols_intern(&world_of(L)->symbols, text, strlen(text));
    engine_need(L, symbol != NO_SYMBOL);
    return symbol;
}

Symbol engine_pin(lua_State *L, const char *text) {
    Symbol symbol = engine_intern(L, text);
    symbol_entry(&world_of(L)->symbols, symbol)->pinned = true;
    return symbol;
}

static int64_t limit_within(int64_t given, int64_t usual, int64_t least, int64_t most) {
    return given <= 0 ? usual : given < least ? least : given > most ? most : given;
}

static void settle_limits(DroveOptions *options) {
    options->max_instructions = limit_within(options->max_instructions, DROVE_DEFAULT_INSTRUCTIONS,
                                             DROVE_MIN_INSTRUCTIONS, DROVE_MAX_INSTRUCTIONS);
    options->max_call_mb = limit_within(options->max_call_mb, DROVE_DEFAULT_CALL_MB, 1, DROVE_MAX_MB);
    options->max_memory_mb = limit_within(options->max_memory_mb, DROVE_DEFAULT_MEMORY_MB, 1, DROVE_MAX_MB);
    options->max_agents = limit_within(options->max_agents, DROVE_DEFAULT_AGENTS, 1, INT32_MAX);
}

static void open_engine(lua_State *L, void *library) {
    engine_of(L)->ledger.heap = sandbox_heap_size(L);
    engine_of(L)->has_slots = slots_are_as_expected(L);
    for (Store store = 0; store < STORE_COUNT; store++) engine_clear_store(L, store);
    modules_open(L, library);
    bindings_open(L);
    terrain_init(&engine_of(L)->terrain, world_of(L));
    routes_init(&engine_of(L)->routes, &engine_of(L)->terrain);
    engine_reset(L, DEFAULT_SPACE, DEFAULT_DT, engine_of(L)->options.seed, 0);
}

Drove *drove_create(const DroveOptions *options) {
    DroveOptions given;
    drove_init_options(&given, sizeof given);
    if (options && !host_size_is_sound(options->size)) return NULL;
    if (options) memcpy(&given, options, options->size < sizeof *options ? options->size : sizeof *options);
    Allocator chosen =
        given.allocator.resize ? (Allocator){given.allocator.resize, given.allocator.user} : SYSTEM_ALLOCATOR;
    Drove *drove = memory_new(&chosen, 1, sizeof *drove);
    if (!drove) return NULL;
    drove->options = given;
    settle_limits(&drove->options);
    drove->allocator = ledger_open(&drove->ledger, &chosen, (size_t)drove->options.max_memory_mb << 20);
    int threads = drove->options.threads < DROVE_MAX_THREADS ? drove->options.threads : DROVE_MAX_THREADS;
    DroveJobs jobs = drove->options.jobs;
    Pool *pool =
        jobs.run ? pool_borrow(drove->allocator, threads, jobs.run, jobs.user) : pool_create(drove->allocator, threads);
    if (world_init_with_pool(&drove->world, drove->allocator, pool, drove->options.lane_width) && calls_init(drove) &&
        (drove->L = sandbox_open(&drove->ledger.source, drove)) &&
        engine_run(drove, open_engine, (void *)drove->options.library) == DROVE_OK)
        return drove;
    drove_destroy(drove);
    return NULL;
}

void drove_destroy(Drove *drove) {
    if (!drove) return;
    const Allocator *allocator = drove->allocator;
    history_clear(drove);
    recorder_free(drove);
    replay_free(drove);
    memory_free(allocator, drove->saves.folder);
    calls_free(drove);
    modules_free(drove);
    maps_free(drove);
    scene_free(drove);
    mods_free(drove);
    requests_free(drove);
    tables_free(drove);
    problems_free(drove);
    drawing_free(drove);
    selection_free(drove);
    plots_free(drove);
    profile_free(drove);
    routes_free(&drove->routes);
    planner_free(&drove->planner, drove->allocator);
    planner_free(&drove->air_planner, drove->allocator);
    detours_free(&drove->detours, drove->allocator);
    terrain_free(&drove->terrain);
    world_free(&drove->world);
    sandbox_close(drove->L);
    ARRAY_FREE(allocator, drove->host.waypoints);
    ARRAY_FREE(allocator, drove->snapshot);
    ARRAY_FREE(allocator, drove->snapshot_rows);
    memory_free(allocator, drove->agent_arrays);
    memory_free(allocator, drove->obstacle_arrays);
    memory_free(&drove->ledger.source, drove);
}

const char *drove_error(const Drove *drove) { return drove->error; }
