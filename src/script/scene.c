#include "script/scene.h"

#include <stdio.h>
#include <sys/stat.h>

#include "core/folders.h"
#include "script/definition.h"
#include "script/fields.h"
#include "script/host/results.h"
#include "script/suggest.h"
#include "script/values.h"

enum { OVERRUNS_TO_SUSPEND = 3, DRAW_STREAM = 2 };

static const char METATABLE[] = "scene";

// ---- `self` ----

typedef struct SceneHandle {
    HandleKind kind;
    Scene *scene;
} SceneHandle;

static const char *noun(const Scene *scene) { return scene->module->kind == MODULE_MOD ? "mod" : "scene"; }

static Scene *resolve(lua_State *L) {
    Scene *scene = ((const SceneHandle *)luaL_checkudata(L, 1, METATABLE))->scene;
    engine_push(L, scene->self);
    if (!lua_rawequal(L, 1, -1)) engine_raise(L, "this scene is no longer running");
    lua_pop(L, 1);
    return scene;
}

static Column *find_column(lua_State *L, Scene *scene, const char *name) {
    engine_need(L, engine_push(L, scene->index) == LUA_TTABLE);
    Column *column =
        lua_getfield(L, -1, name) == LUA_TNUMBER ? &scene->sheet.columns.items[lua_tointeger(L, -1)] : NULL;
    lua_pop(L, 2);
    return column;
}

static _Noreturn void refuse_name(lua_State *L, const Scene *scene, const char *name) {
    Suggestion suggestion = suggest_for(name);
    engine_push(L, scene->index);
    suggest_offer_keys(&suggestion, L, lua_gettop(L));
    engine_push(L, scene->module->now.value);
    suggest_offer_keys(&suggestion, L, lua_gettop(L));
    const char *hint = suggest_hint(&suggestion);
    engine_raise(L, "the %s has no param or state '%s'%s", noun(scene), name,
                 hint[0] ? hint : "; to keep a value, declare it under 'state'");
}

static int meta_index(lua_State *L) {
    Scene *scene = resolve(L);
    const char *name = member_name(L, 2);
    Column *column = find_column(L, scene, name);
    if (column) {
        cell_push(L, &scene->sheet, column, 0, engine_of(L)->context.phase <= PHASE_START);
        return 1;
    }
    engine_push(L, scene->module->now.value);
    if (lua_getfield(L, -1, name) == LUA_TNIL) refuse_name(L, scene, name);
    return 1;
}

static int meta_newindex(lua_State *L) {
    Scene *scene = resolve(L);
    const char *name = member_name(L, 2);
    engine_check_may_change(L, "write the scene's state");
    if (world_of(L)->stepping) engine_raise(L, "a behaviour cannot write the scene's state; use agent:emit");
    Column *column = find_column(L, scene, name);
    if (!column) refuse_name(L, scene, name);
    engine_need(L, sheet_write(&scene->sheet, column, 0, value_for_column(L, 3, column)));
    return 0;
}

void bind_scene(lua_State *L) {
    handle_define(L, METATABLE,
                  (const luaL_Reg[]){{"__index", meta_index}, {"__newindex", meta_newindex}, {NULL, NULL}}, 0);
    lua_pop(L, 1);
    sheet_init(&engine_of(L)->scene.sheet, engine_of(L)->allocator);
}

void scene_free(Drove *drove) { sheet_free(&drove->scene.sheet); }

void scene_detach(Drove *drove, Scene *scene) {
    sheet_free(&scene->sheet);
    engine_drop(drove->L, &scene->self);
    engine_drop(drove->L, &scene->index);
    *scene = (Scene){0};
}

// ---- Opening ----

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool scene_find(lua_State *L, const char *name) {
    const Modules *modules = &engine_of(L)->modules;
    size_t length = strlen(name);
    bool is_path = strchr(name, '/') || (length > 4 && strcmp(name + length - 4, ".lua") == 0);
    if (is_path && is_file(name)) return lua_pushstring(L, name);
    Suggestion suggestion = suggest_for(name);
    for (int rank = 0; rank < modules->order_count; rank++) {
        Root root = modules->order[rank];
        if (!modules->roots[root]) continue;
        if (is_file(lua_pushfstring(L, is_path ? "%s%s" : "%sscripts/%s.lua", modules->roots[root], name)) &&
            !(is_path && root != ROOT_PROJECT)) {
            if (is_path || folder_holds(modules->roots[root], lua_tostring(L, -1))) return true;
            lua_pushfstring(L, "%s: a link leads this file out of its folder", lua_tostring(L, -1));
            lua_remove(L, -2);
            return false;
        }
        modules_push_names(L, root, "scripts");
        for (int i = 1; lua_rawgeti(L, -1, i) == LUA_TSTRING; i++, lua_pop(L, 1))
            suggest_offer(&suggestion, lua_tostring(L, -1));
        lua_pop(L, 3);
    }
    lua_pushfstring(L, is_path ? "there is no file '%s'%s" : "there is no scene '%s'%s", name,
                    suggest_hint(&suggestion));
    return false;
}

void scene_redeclare(lua_State *L, Scene *scene) {
    Drove *drove = engine_of(L);
    const Definition *definition = definition_at(L, scene->module->now.definition);
    tables_before_redeclare(L, &scene->sheet, definition->columns, definition->column_count);
    engine_drop(L, &scene->index);
    engine_need(L,
                sheet_redeclare(&scene->sheet, 0, definition->columns, definition->column_count, &drove->world.symbols,
                                definition_warn_of_reset, &(Redeclared){drove, definition->file}));
    lua_newtable(L);
    sheet_index_into(L, &scene->sheet);
    engine_keep(L, &scene->index);
    scene->overruns = scene->draw_overruns = 0;
    source_summary(&scene->module->now.source, scene->summary, sizeof scene->summary);
}

void scene_open(lua_State *L, const char *path) {
    Module *module = path ? modules_at_path(L, path, MODULE_SCENE) : NULL;
    if (module) module_load_as(L, module, MODULE_SCENE);
    scene_attach(L, &engine_of(L)->scene, module);
}

void scene_attach(lua_State *L, Scene *scene, Module *module) {
    scene->module = NULL;
    scene->summary[0] = '\0';
    engine_drop(L, &scene->self);
    sheet_clear(&scene->sheet);
    scene->sheet.columns.count = 0;
    if (!module) return;
    engine_need(L, sheet_add_row(&scene->sheet) != NO_ROW);
    *(SceneHandle *)lua_newuserdatauv(L, sizeof(SceneHandle), 0) = (SceneHandle){HANDLE_SCENE, scene};
    luaL_setmetatable(L, METATABLE);
    engine_keep(L, &scene->self);
    scene->module = module;
    scene_redeclare(L, scene);
}

Column *scene_param(lua_State *L, Scene *scene, const char *name) {
    Suggestion suggestion = suggest_for(name);
    for (size_t i = 0; i < scene->sheet.columns.count; i++) {
        Column *column = &scene->sheet.columns.items[i];
        if (column->use != COLUMN_PARAM) continue;
        if (strcmp(engine_text(L, column->name), name) == 0) return column;
        suggest_offer(&suggestion, engine_text(L, column->name));
    }
    engine_raise(L, "the %s '%s' has no param '%s'%s", noun(scene), engine_text(L, scene->module->name), name,
                 suggest_hint(&suggestion));
}

// Ids start again in a new world.
void scene_forget_agents(Scene *scene) {
    const Sheet *sheet = &scene->sheet;
    for (size_t i = 0; i < sheet->columns.count; i++) {
        Value *cell = sheet->columns.items[i].cells;
        if (cell && cell->type == VALUE_AGENT) cell->handle = 0;
    }
}

// ---- Calling ----

static void call_function(lua_State *L, void *data) {
    static const char *const EVENT_KEYS[] = {"name", "agent", "value"};
    const SceneCall *call = data;
    const Scene *scene = call->scene;
    tables_forget_copies(L);
    engine_push(L, call->events);
    if (call->events) lua_rawgeti(L, -1, call->event);
    int event = lua_gettop(L);
    engine_push(L, scene->module->now.value);
    if (lua_getfield(L, -1, call->function) == LUA_TNIL) return;
    int function = lua_gettop(L);
    engine_push(L, scene->self);
    if (call->dt > 0) lua_pushnumber(L, call->dt);
    if (call->agent_row) agent_push(L, *call->agent_row);
    if (call->pos) vec_push(L, *call->pos);
    if (call->text) lua_pushstring(L, call->text);
    for (size_t i = 0; call->events && i < COUNT_OF(EVENT_KEYS); i++) lua_getfield(L, event, EVENT_KEYS[i]);
    bool has_taker = call->taker && scene == &engine_of(L)->scene;
    lua_call(L, lua_gettop(L) - function, has_taker ? LUA_MULTRET : 0);
    if (has_taker) results_give(L, function, call->taker);
}

bool scene_is_suspended(const Scene *scene) { return scene->overruns >= OVERRUNS_TO_SUSPEND; }

void scene_suspend(Drove *drove, Scene *scene, const char *function, ScriptError *cause) {
    problems_add(drove, PROBLEM_FAULT, cause, scene->module, function, 0);
    scene->overruns = OVERRUNS_TO_SUSPEND;
    scene->module->suspended = true;
}

static void note_fault(Drove *drove, Scene *scene, const char *function, ScriptError *error) {
    problems_add(drove, PROBLEM_FAULT, error, scene->module, function, 0);
    bool drawing = strcmp(function, "draw") == 0;
    if (!error->overrun || ++*(drawing ? &scene->draw_overruns : &scene->overruns) < OVERRUNS_TO_SUSPEND) return;
    scene->module->suspended = true;
    snprintf(error->message, sizeof error->message,
             "the %s%s keeps overrunning its budget, so it is suspended until its file is saved again", noun(scene),
             drawing ? "'s draw" : "");
    problems_add(drove, PROBLEM_SUSPENDED, error, scene->module, "", 0);
}

static void call_in(lua_State *L, Scene *scene, Context context, SceneCall call) {
    Drove *drove = engine_of(L);
    if (!scene->module || drove->scene.failed || scene->module->evicted || scene->overruns >= OVERRUNS_TO_SUSPEND)
        return;
    call.scene = scene;
    ScriptError error;
    Snapshot snapshot;
    snapshot_take(L, &snapshot, &scene->sheet, 0);
    uint32_t epoch = drove->epoch;
    bool was_busy = drove->busy;
    drove->busy = true;
    if (!engine_protect(L, context, call.agent_row ? CALL_BUDGET : SCENE_BUDGET, call_function, &call, &error)) {
        if (epoch == drove->epoch) snapshot_restore(&snapshot, &scene->sheet, 0);
        note_fault(drove, scene, call.function, &error);
    }
    drove->busy = was_busy;
    lua_pop(L, 1);
}

static Context free_context(lua_State *L) {
    return (Context){PHASE_FREE, &engine_of(L)->random, NULL, engine_of(L)->scene.module};
}

void scene_call(lua_State *L, Scene *scene, Random *random, SceneCall call) {
    call_in(L, scene, (Context){PHASE_FREE, random, NULL, scene->module}, call);
}

// What an event says of one world means nothing in the next.
static void call_all(lua_State *L, SceneCall call) {
    Drove *drove = engine_of(L);
    const Mod *mod;
    uint32_t epoch = drove->epoch;
    scene_call(L, &drove->scene, &drove->random, call);
    EACH_MOD_ON(mod, drove) {
        ModRun *run = mod_run(&drove->mods, mod);
        if (run->started && (!call.events || epoch == drove->epoch)) scene_call(L, &run->scene, &run->random, call);
    }
}

static bool try_start(lua_State *L, ScriptError *error) {
    Drove *drove = engine_of(L);
    drove->restart = false;
    mods_before_start(L);
    engine_reset(L, DEFAULT_SPACE, DEFAULT_DT, drove->options.seed, 0);
    drove->busy = true;
    bool ok = engine_protect(L, free_context(L), SET_UP_BUDGET, call_function,
                             &(SceneCall){"start", .scene = &drove->scene}, error);
    drove->busy = false;
    if (ok) mods_start(L);
    return ok;
}

void scene_start(lua_State *L) {
    ScriptError error;
    if (!try_start(L, &error)) sandbox_raise(L, &error);
}

void scene_reset_state(Scene *scene) {
    for (size_t i = 0; i < scene->sheet.columns.count; i++) {
        Column *column = &scene->sheet.columns.items[i];
        if (column->use == COLUMN_STATE && column->cells) column->cells[0] = (Value){0};
    }
}

// Params keep what they were set to; state starts again.
void scene_restart_if_asked(lua_State *L) {
    Drove *drove = engine_of(L);
    Scene *scene = &drove->scene;
    ScriptError error;
    if (!drove->restart || drove->busy || !scene->module) return;
    // Or a behaviour that asks on every step would run a runaway `start` on every step.
    if (scene->overruns >= OVERRUNS_TO_SUSPEND || scene->module->evicted) {
        drove->restart = false;
        return;
    }
    scene_reset_state(scene);
    if (!try_start(L, &error)) note_fault(drove, scene, "start", &error);
}

void scene_step(lua_State *L) {
    call_in(L, &engine_of(L)->scene, free_context(L), (SceneCall){"step", .dt = world_of(L)->dt});
}

void scene_key(lua_State *L, const char *name) {
    call_all(L, (SceneCall){"key", .text = name});
    scene_restart_if_asked(L);
}

void scene_click(lua_State *L, Vec pos, const char *button) {
    call_all(L, (SceneCall){"click", .pos = &pos, .text = button});
    scene_restart_if_asked(L);
}

// It sees what is held now, so that Shift counts when a box is dragged during a pause.
void scene_mouse_up(lua_State *L, Vec pos, const char *button) {
    Input *input = &engine_of(L)->input;
    Controls sampled = input->sampled;
    input->sampled = input->live;
    call_all(L, (SceneCall){"mouse_up", .pos = &pos, .text = button});
    input->sampled = sampled;
    scene_restart_if_asked(L);
}

// With a stream of its own, so that looking draws none of the scene's numbers.
static void draw_one(lua_State *L, Scene *scene) {
    if (scene->draw_overruns >= OVERRUNS_TO_SUSPEND) return;
    Random random = {random_mix(DRAW_STREAM, world_of(L)->steps), 0};
    call_in(L, scene, (Context){PHASE_DRAW, &random, NULL, scene->module}, (SceneCall){.function = "draw"});
}

void scene_draw(lua_State *L) {
    Drove *drove = engine_of(L);
    const Mod *mod;
    draw_one(L, &drove->scene);
    EACH_MOD_ON(mod, drove)
    if (mod_run(&drove->mods, mod)->started) draw_one(L, &mod_run(&drove->mods, mod)->scene);
}

// Events that these handlers emit wait for the next step.
void scene_deliver_events(lua_State *L, int list) {
    Drove *drove = engine_of(L);
    engine_push_store(L, STORE_EVENTS);
    lua_Integer count = (lua_Integer)lua_rawlen(L, -1);
    uint32_t epoch = drove->epoch;
    if (count > 0) {
        lua_pushvalue(L, -1);
        engine_keep(L, &drove->stores[STORE_DELIVERING]);
        engine_clear_store(L, STORE_EVENTS);
    }
    engine_push(L, list);
    for (lua_Integer i = 1; i <= count && drove->epoch == epoch; i++) {
        host_tell_event(L, -2, i);
        call_all(L, (SceneCall){"event", .events = drove->stores[STORE_DELIVERING], .event = i});
        if (!list) continue;
        lua_rawgeti(L, -2, i);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    lua_pop(L, 2);
}

// ---- For the host ----

static void run_host_call(lua_State *L, void *call) { call_all(L, *(SceneCall *)call); }

void drove_finish_with_results(Drove *drove, void (*on_result)(void *user, const char *name, const DroveValue *value),
                               void *user) {
    ResultTaker taker = {on_result, user};
    engine_run(drove, run_host_call, &(SceneCall){.function = "finish", .taker = on_result ? &taker : NULL});
    saves_settle(drove);
}

void drove_finish(Drove *drove) { drove_finish_with_results(drove, NULL, NULL); }

// A mod's metatable could run for ever, and here there is no budget: only tables are followed.
bool scene_defines(lua_State *L, const Scene *scene, const char *function) {
    enum { DEEPEST_INDEX = 32 };
    int top = lua_gettop(L);
    bool found = false;
    luaL_checkstack(L, 3 * DEEPEST_INDEX, NULL);
    engine_push(L, scene->module ? scene->module->now.value : 0);
    for (int depth = 0; depth < DEEPEST_INDEX && lua_istable(L, -1) && !found; depth++) {
        found = table_get_raw(L, -1, function) != LUA_TNIL;
        if (!found) found = luaL_getmetafield(L, -2, "__index") == LUA_TFUNCTION;
    }
    lua_settop(L, top);
    return found;
}

static void find_function(lua_State *L, void *data) {
    Drove *drove = engine_of(L);
    const char **name = data;
    const Mod *mod;
    bool found = scene_defines(L, &drove->scene, *name);
    EACH_MOD_ON(mod, drove) found |= scene_defines(L, &mod_run(&drove->mods, mod)->scene, *name);
    if (!found) *name = NULL;
}

bool scene_has(Drove *drove, const char *function) {
    return engine_run(drove, find_function, &function) == DROVE_OK && function;
}
