// A running mod: its state and stream, and the calls that a scene does not have.
#include "script/engine.h"

// `spawn` may spawn, and those agents are met in turn, but not without end.
enum { MOD_STREAM = 3, MOST_GENERATIONS = 8, MOST_BRED = 100000 };

static uint64_t hash_of_name(const Drove *drove, const Mod *mod) {
    return symbol_entry(&drove->world.symbols, mod->manifest.name)->hash;
}

static void enter_world(Drove *drove, const Mod *mod) {
    ModRun *run = mod_run(&drove->mods, mod);
    run->random =
        (Random){random_mix(random_mix(MOD_STREAM, (uint64_t)drove->world.seed), hash_of_name(drove, mod)), 0};
    run->met = 0;
    scene_forget_agents(&run->scene);
}

void mod_begin(lua_State *L, const Mod *mod) {
    Drove *drove = engine_of(L);
    ModRun *run = mod_run(&drove->mods, mod);
    scene_detach(drove, &run->scene);
    sheet_init(&run->scene.sheet, drove->allocator);
    run->started = false;
    enter_world(drove, mod);
    scene_attach(L, &run->scene, mod->script);
}

void mods_begin_afresh(lua_State *L) {
    const Mod *mod;
    EACH_MOD_ON(mod, engine_of(L)) mod_begin(L, mod);
}

void mods_redeclare(lua_State *L) {
    Mods *mods = &engine_of(L)->mods;
    for (ModRun *run = mods->runs; run < mods->runs + mods->count; run++)
        if (run->scene.module && (run->scene.module->swapped || engine_of(L)->modules.half_swapped))
            scene_redeclare(L, &run->scene);
}

void mods_before_start(lua_State *L) {
    Drove *drove = engine_of(L);
    const Mod *mod;
    if (!drove->mods.strict) mods_settle(L); // a mod whose fields clash with the scene's gives way
    EACH_MOD_ON(mod, drove) {
        mod_run(&drove->mods, mod)->started = false;
        scene_reset_state(&mod_run(&drove->mods, mod)->scene);
    }
}

void mods_after_reset(Drove *drove) {
    const Mod *mod;
    EACH_MOD_ON(mod, drove) enter_world(drove, mod);
}

// A mod with nothing to remember leaves the hash as it is.
uint64_t mods_hash(const Drove *drove, TableHasher tables, uint64_t hash) {
    const Mod *mod;
    EACH_MOD_ON(mod, drove) {
        const ModRun *run = &drove->mods.runs[mod - drove->mods.all];
        if (!run->scene.module || (!run->scene.sheet.columns.count && !run->random.draws && !run->met)) continue;
        hash = random_mix(random_mix(hash, hash_of_name(drove, mod)), run->random.draws);
        hash = random_mix(hash, (uint64_t)run->met << 1 | run->started);
        hash = random_mix(hash, world_hash_row(&drove->world, &run->scene.sheet, 0, tables));
    }
    return hash;
}

// ---- Calling ----

void mods_start(lua_State *L) {
    Drove *drove = engine_of(L);
    const Mod *mod;
    EACH_MOD_ON(mod, drove) {
        ModRun *run = mod_run(&drove->mods, mod);
        if (run->started || drove->scene.failed) continue;
        run->started = true;
        scene_call(L, &run->scene, &run->random, (SceneCall){.function = "start"});
    }
}

void mod_stop(lua_State *L, const Mod *mod) {
    ModRun *run = mod_run(&engine_of(L)->mods, mod);
    if (run->started) scene_call(L, &run->scene, &run->random, (SceneCall){.function = "stop"});
    run->started = false;
}

// Returns whether its `spawn` made more agents, or another world.
static bool meet(lua_State *L, ModRun *run) {
    Drove *drove = engine_of(L);
    const Agents *agents = &drove->world.agents;
    uint32_t last = agents->last_id, epoch = drove->epoch;
    if (run->met == last || !run->started || !scene_defines(L, &run->scene, "spawn")) return false;
    while (epoch == drove->epoch && agents->last_id - last <= MOST_BRED) {
        if (scene_is_suspended(&run->scene)) return false;
        size_t place = agents_roster_place(agents, run->met + 1);
        if (place == agents->roster.count || agents->roster.items[place].id > last) {
            run->met = last;
            break;
        }
        RosterEntry entry = agents->roster.items[place];
        run->met = entry.id;
        if (agents_row_alive(agents, entry.row))
            scene_call(L, &run->scene, &run->random, (SceneCall){"spawn", .agent_row = &entry.row});
    }
    return epoch != drove->epoch || agents->last_id != last;
}

void mods_meet_agents(lua_State *L) {
    Drove *drove = engine_of(L);
    const Mod *mod;
    int64_t most = (int64_t)drove->world.agents.last_id + MOST_BRED;
    bool more = true;
    for (int generation = 1; more; generation++) {
        more = false;
        EACH_MOD_ON(mod, drove) {
            ModRun *run = mod_run(&drove->mods, mod);
            if (!meet(L, run)) continue;
            more = true;
            if (generation < MOST_GENERATIONS && drove->world.agents.last_id <= most) continue;
            ScriptError error = {.message = "spawn keeps making agents for itself to meet, so the mod is suspended "
                                            "until its file is saved again"};
            scene_suspend(drove, &run->scene, "spawn", &error);
        }
    }
}

// Each mod's `step` finds every agent met, and so do the behaviours.
void mods_step(lua_State *L) {
    Drove *drove = engine_of(L);
    const Mod *mod;
    mods_meet_agents(L);
    EACH_MOD_ON(mod, drove) {
        ModRun *run = mod_run(&drove->mods, mod);
        if (run->started) scene_call(L, &run->scene, &run->random, (SceneCall){"step", .dt = drove->world.dt});
        mods_meet_agents(L);
    }
}
