// The life of a world as scripts see it: reset, step and hash.
#include <inttypes.h>
#include <stdio.h>

#include "script/casts.h"
#include "script/engine.h"
#include "script/fields.h"

enum { SCENE_STREAM = 1 };

void engine_reset(lua_State *L, Space space, double dt, int64_t seed, int fields) {
    Drove *drove = engine_of(L);
    fields_check_reset(L, fields);
    world_reset(&drove->world, space, dt, seed);
    terrain_clear(&drove->terrain);
    routes_clear(&drove->routes);
    maps_forget(drove);
    drove->epoch++;
    drove->layout++;
    drove->random = (Random){random_mix(random_mix(0, (uint64_t)seed), SCENE_STREAM), 0};
    drawing_clear(drove);
    requests_clear(L);
    scene_forget_agents(&drove->scene);
    mods_after_reset(drove);
    engine_clear_store(L, STORE_AGENTS);
    engine_clear_store(L, STORE_OBSTACLES);
    engine_clear_store(L, STORE_INSTANCES);
    engine_clear_store(L, STORE_LOOSE);
    engine_clear_store(L, STORE_GRIDS);
    engine_clear_store(L, STORE_THREATS);
    engine_clear_store(L, STORE_EVENTS);
    fields_reset(L, fields);
}

typedef struct Step {
    int events; // a reference, or 0
} Step;

static void take_step(lua_State *L, void *data) {
    const Step *step = data;
    Drove *drove = engine_of(L);
    Stopwatch *watch = drove->world.stopwatch;
    profile_begin_step(drove);
    drawing_clear(drove);
    input_sample(&drove->input);
    threats_expire_reports(&drove->terrain.threats);
    mods_start(L);
    mods_meet_agents(L);
    scene_step(L);
    mods_step(L);
    stopwatch_lap(watch, LAP_SCENE);
    engine_need(L, threats_look(&drove->terrain.threats));
    stopwatch_lap(watch, LAP_THREATS);
    if (!drove->history.repeating) drove->info.agent_steps += drove->world.agents.alive;
    terrain_begin_step(&drove->terrain);
    calls_run(L);
    host_hold_owned(drove);
    terrain_end_step(&drove->terrain);
    bool grids_written = calls_step_grids(drove);
    stopwatch_lap(watch, LAP_OTHER);
    requests_apply(L);
    stopwatch_lap(watch, LAP_REQUESTS);
    bool looked = threats_look(&drove->terrain.threats);
    stopwatch_lap(watch, LAP_THREATS);
    scene_deliver_events(L, step->events);
    stopwatch_lap(watch, LAP_SCENE);
    requests_bury(L);
    stopwatch_lap(watch, LAP_REQUESTS);
    looked &= threats_look(&drove->terrain.threats);
    stopwatch_lap(watch, LAP_THREATS);
    casts_collect(L);
    ledger_drop(L);
    tables_collect(L);
    stopwatch_lap(watch, LAP_OTHER);
    engine_need(L, routes_plan(&drove->routes) && looked && grids_written);
    stopwatch_lap(watch, LAP_ROUTES);
}

void engine_step(lua_State *L, int events) {
    Drove *drove = engine_of(L);
    Step step = {0};
    ScriptError error;
    if (drove->busy || drove->context.phase != PHASE_FREE) engine_raise(L, "the world cannot step from inside a step");
    if (drove->mods.half_settled) mods_settle(L);
    reload_finish(L);
    scene_restart_if_asked(L);
    if (events) {
        lua_pushvalue(L, events);
        engine_keep(L, &step.events);
    }
    drove->busy = drove->in_step = true;
    bool ok = engine_protect(L, drove->context, ENGINE_BUDGET, take_step, &step, &error);
    drove->busy = drove->in_step = false;
    engine_drop(L, &step.events);
    if (!ok) {
        requests_withdraw(drove, (RequestMark){0}); // the next step makes the same calls, which would ask twice
        sandbox_raise(L, &error);
    }
    scene_restart_if_asked(L);
}

static void step_once(lua_State *L, void *unused) {
    (void)unused;
    engine_step(L, 0);
    plots_after_step(L);
    stopwatch_lap(world_of(L)->stopwatch, LAP_OTHER);
}

static DroveStatus step_protected(Drove *drove) {
    recorder_catch_up(drove);
    DroveStatus status = engine_run(drove, step_once, NULL);
    if (status == DROVE_OK) recorder_note_step(drove);
    drove->plots.sampling = false;
    return status;
}

// A load comes after the history's step, which thus sees it as an edit.
DroveStatus drove_step(Drove *drove) {
    if (!host_check_between_steps(drove)) return DROVE_BAD_ARGUMENT;
    drove->saves.muted = drove->replay;
    DroveStatus status = history_step(drove, step_protected);
    if (status != DROVE_OK) return status;
    replay_after_step(drove);
    saves_settle(drove);
    return status;
}

uint64_t engine_hash(lua_State *L) {
    const Drove *drove = engine_of(L);
    TableHasher tables = {tables_hash, L};
    uint64_t hash = random_mix(world_hash(&drove->world, tables), drove->random.draws);
    hash = obstacles_hash(&drove->terrain.obstacles, hash);
    hash = routes_hash(&drove->routes, hash);
    hash = tiles_hash(&drove->terrain.tiles, hash);
    hash = threats_hash(&drove->terrain.threats, hash);
    hash = mods_hash(drove, tables, hash);
    return drove->scene.module ? random_mix(hash, world_hash_row(&drove->world, &drove->scene.sheet, 0, tables)) : hash;
}

static void write_hash(lua_State *L, void *hash) { snprintf(hash, DROVE_HASH_SIZE, "%016" PRIx64, engine_hash(L)); }

void drove_hash(Drove *drove, char hash[DROVE_HASH_SIZE]) {
    hash[0] = '\0';
    engine_run(drove, write_hash, hash);
}
