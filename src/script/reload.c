// Hot reload. Files that changed are loaded beside the running versions, with whatever requires them; only when all
// have loaded and fit the world do they swap in. After a failure, the edits joined to the broken file wait, and the
// rest are tried again. Edits that wait are tried with every later save.
#include <stdio.h>

#include "script/casts.h"
#include "script/definition.h"
#include "script/fields.h"

// A file that never stops changing must not hold up the others for ever.
enum { MOST_SETTLING_POLLS = 8 };

#define EACH_MODULE(module, drove)                                                                         \
    for (size_t module##_at = 0;                                                                           \
         module##_at < (drove)->modules.all.count && ((module) = (drove)->modules.all.items[module##_at]); \
         module##_at++)

// ---- Noticing ----

static bool is_watched(const Module *module) {
    return !module->defined && !module->quiet && (module->now.value || module->wanted);
}

static FileChange poll_module(Drove *drove, Module *module) {
    FileChange change = FILE_SAME;
    char path[SCRIPT_FILE_SIZE];
    if (!is_watched(module)) return FILE_SAME;
    for (Root root = 0; root < ROOT_COUNT; root++) {
        if (!module_candidate(drove, module, root, path)) continue;
        FileChange here = file_watch_poll(&module->watches[root], path);
        if (here != FILE_SAME && change != FILE_SETTLING) change = here;
    }
    return change;
}

// Marks the modules that were saved. Returns whether there are any, and none still being written.
static bool poll_all(Drove *drove) {
    Module *module;
    bool saved = false, settling = false;
    EACH_MODULE (module, drove) {
        FileChange change = poll_module(drove, module);
        saved |= module->saved = change == FILE_CHANGED;
        settling |= change == FILE_SETTLING;
    }
    drove->modules.settling_polls = saved && settling ? drove->modules.settling_polls + 1 : 0;
    return saved && (!settling || drove->modules.settling_polls > MOST_SETTLING_POLLS);
}

static bool same_file(const Version *a, const Version *b) {
    return strcmp(a->path, b->path) == 0 && a->source.length == b->source.length && a->source.text &&
           memcmp(a->source.text, b->source.text, a->source.length) == 0;
}

static void read_edit(Drove *drove, Module *module) {
    ScriptError error;
    version_free(drove, &module->edit);
    size_t problems = drove->problems.list.count;
    problems_forget_load(drove, module);
    module->passed_over = 0;
    bool readable = module_read(drove, module, &module->edit, &error);
    // Saving a suspended behaviour gives it another chance, changed or not.
    bool unchanged = readable && module->now.value && !module->suspended && same_file(&module->now, &module->edit);
    if (!readable || !module->now.value || unchanged) version_free(drove, &module->edit);
    if (unchanged && drove->problems.list.count < problems)
        engine_say(drove, DROVE_MESSAGE_NOTICE, "%s is back as it is running", module->now.path);
    if (!module->now.value) problems_after_reload(drove, module);
    if (readable || !module->now.value) return;
    if (!error.message[0]) error = (ScriptError){.message = "the file is gone; its last version is still running"};
    problems_add(drove, PROBLEM_LOAD, &error, module, "", 0);
}

// ---- Choosing ----

// Returns whether anything is staged.
static bool stage_chosen(Drove *drove) {
    Module *module;
    bool any = false;
    EACH_MODULE (module, drove) any |= module->staged = module->chosen || module->stale;
    for (bool grew = any; grew;) {
        grew = false;
        EACH_MODULE (module, drove)
            for (size_t i = 0; module->now.value && !module->quiet && !module->staged && i < module->now.requires.count;
                 i++)
                if (module->now.requires.items[i]->staged) grew = module->staged = true;
    }
    return any;
}

// The staged file that the error names, or else the one that was loading.
static Module *find_culprit(Drove *drove, const ScriptError *error) {
    Module *module;
    EACH_MODULE (module, drove)
        if (module->staged && strcmp(module->next.path, error->file) == 0) return module;
    return drove->modules.trying;
}

static bool join_suspects(Module *module, const Version *version) {
    bool grew = false;
    for (size_t i = 0; module->staged && i < version->requires.count; i++) {
        Module *required = version->requires.items[i];
        if (required->staged && required->suspect != module->suspect) grew = required->suspect = module->suspect = true;
    }
    return grew;
}

static void mark_suspects(Drove *drove, const Module *culprit) {
    Module *module;
    EACH_MODULE (module, drove) module->suspect = module == culprit;
    for (bool grew = true; grew;) {
        grew = false;
        EACH_MODULE (module, drove) {
            grew |= join_suspects(module, &module->now);
            grew |= join_suspects(module, &module->next);
        }
    }
}

// Older edits go first, since the files just saved may load without them. Returns one of the edits, to own the problem.
static Module *hold_back(Drove *drove, Module *culprit) {
    Module *module, *held = culprit;
    bool older = false;
    mark_suspects(drove, culprit);
    EACH_MODULE (module, drove) module->stale = false;
    EACH_MODULE (module, drove) older |= module->suspect && module->chosen && !module->saved;
    EACH_MODULE (module, drove) {
        if (!module->suspect || !module->chosen || (older && module->saved)) continue;
        module->chosen = false;
        held = module;
    }
    return held;
}

// ---- Swapping ----

static void copy_source(lua_State *L, Version *to, const Version *from) {
    memcpy(to->path, from->path, sizeof to->path);
    to->root = from->root;
    to->source = (Source){memory_new(engine_of(L)->allocator, from->source.length + 1, 1), from->source.length};
    engine_need(L, to->source.text);
    memcpy(to->source.text, from->source.text, from->source.length);
}

static void load_staged(lua_State *L, void *unused) {
    (void)unused;
    Drove *drove = engine_of(L);
    Module *module;
    EACH_MODULE (module, drove)
        if (module->staged && !module->defined)
            copy_source(L, &module->next, module->chosen ? &module->edit : &module->now);
    EACH_MODULE (module, drove) {
        if (!module->staged) continue;
        drove->modules.trying = module;
        module_push_value(L, module);
        lua_pop(L, 1);
        if (module->kind != MODULE_PLAIN) module_load_as(L, module, module->kind);
    }
    fields_check(L);
    casts_check(L);
}

// The old versions stay, in `next`, until nothing points into them.
static void swap_staged(lua_State *L, void *unused) {
    (void)unused;
    Drove *drove = engine_of(L);
    Module *module;
    EACH_MODULE (module, drove) {
        if (!module->staged) continue;
        Version old = module->now;
        module->now = module->next;
        module->next = old;
        module->staged = module->stale = module->quiet = module->suspended = module->evicted = false;
        module->overruns = 0;
        module->swapped = true;
    }
    fields_apply(L);
    casts_redeclare(L);
    if (drove->scene.module && drove->scene.module->swapped) scene_redeclare(L, &drove->scene);
    mods_redeclare(L);
}

void reload_finish(lua_State *L) {
    Drove *drove = engine_of(L);
    if (!drove->modules.half_swapped) return;
    fields_apply(L);
    casts_redeclare(L);
    if (drove->scene.module) scene_redeclare(L, &drove->scene);
    mods_redeclare(L);
    drove->modules.half_swapped = false;
}

static void unstage(Drove *drove) {
    Module *module;
    EACH_MODULE (module, drove) {
        if (!module->staged) continue;
        version_free(drove, &module->next);
        module->staged = false;
    }
}

static bool try_staged(lua_State *L, ScriptError *error) {
    Drove *drove = engine_of(L);
    Module *module;
    EACH_MODULE (module, drove)
        if (module->staged) drove->modules.trying = module;
    drove->modules.reloading = true;
    bool ok = engine_protect(L, drove->context, ENGINE_BUDGET, load_staged, NULL, error);
    drove->modules.reloading = false;
    return ok;
}

// A file may have several records, as when a mod has a copy of its own.
static bool is_last_chosen_of_file(const Drove *drove, const Module *one) {
    const Module *module;
    EACH_MODULE (module, drove)
        if (module != one && module->swapped && module->chosen && strcmp(module->now.path, one->now.path) == 0)
            return false;
    return true;
}

// Returns how many edited files it swapped in.
static int swap(lua_State *L) {
    Drove *drove = engine_of(L);
    Module *module;
    ScriptError error;
    int edits = 0;
    bool complete = engine_protect(L, drove->context, ENGINE_BUDGET, swap_staged, NULL, &error);
    drove->modules.half_swapped |= !complete && error.no_memory;
    EACH_MODULE (module, drove) {
        if (!module->swapped) continue;
        if (module->chosen) {
            bool counts = is_last_chosen_of_file(drove, module);
            if (counts) engine_say(drove, DROVE_MESSAGE_NOTICE, "reloaded %s", module->now.path);
            problems_forget_load(drove, module);
            version_free(drove, &module->edit);
            edits += counts;
        }
        problems_after_reload(drove, module);
        module_forget_failure(drove, module);
        if (!complete) module->next.definition = 0; // memory ran out half way, and a column may still point into it
        if (!complete && !error.no_memory) problems_add(drove, PROBLEM_LOAD, &error, module, "", 0);
        version_free(drove, &module->next);
        module->swapped = module->chosen = false;
    }
    return edits;
}

// Each failure holds back at least one edit. It is reported after the swap, which forgets the problems in its files.
static int swap_what_loads(lua_State *L) {
    Drove *drove = engine_of(L);
    ARRAY(Problem) refusals = {0};
    Problem refusal = {0};
    int edits = 0;
    while (stage_chosen(drove)) {
        if (try_staged(L, &refusal.error)) {
            edits = swap(L);
            break;
        }
        refusal.owner = hold_back(drove, find_culprit(drove, &refusal.error));
        unstage(drove);
        if (!ARRAY_PUSH(drove->allocator, refusals, refusal))
            problems_add(drove, PROBLEM_LOAD, &refusal.error, refusal.owner, "", 0);
    }
    for (size_t i = 0; i < refusals.count; i++)
        problems_add(drove, PROBLEM_LOAD, &refusals.items[i].error, refusals.items[i].owner, "", 0);
    ARRAY_FREE(drove->allocator, refusals);
    return edits;
}

static void reload(lua_State *L, void *count) {
    Drove *drove = engine_of(L);
    Module *module;
    EACH_MODULE (module, drove) {
        if (module->saved) read_edit(drove, module);
        module_forget_failure(drove, module);
        module->chosen = module->edit.path[0] != '\0';
    }
    drove->modules.all_tried = false;
    *(int *)count = swap_what_loads(L);
    if (!drove->busy) tables_collect(L); // no step need come between one reload and the next
}

int reload_saved(Drove *drove) {
    int count = 0;
    recorder_catch_up(drove);
    engine_run(drove, reload, &count);
    recorder_note_reload(drove);
    return count;
}

int drove_poll_reload(Drove *drove) {
    int count = 0;
    if (drove->replay || drove->host.calling) return 0;
    bool saved = poll_all(drove);
    if (saved) count = reload_saved(drove);
    count += mods_poll(drove, saved);
    bool has_new_map = maps_poll_reload(drove);
    if (has_new_map) recorder_note_start(drove, false, false);
    count += has_new_map;
    if (count > 0) history_after_reload(drove);
    return count;
}

bool drove_reload_is_waiting(Drove *drove) {
    Module *module;
    char path[SCRIPT_FILE_SIZE];
    if (drove->replay) return false;
    EACH_MODULE (module, drove)
        for (Root root = 0; is_watched(module) && root < ROOT_COUNT; root++)
            if (module_candidate(drove, module, root, path) && file_watch_peek(&module->watches[root], path))
                return true;
    return false;
}

// ---- When mods come and go ----

static bool has_lost_its_mod(const Drove *drove, const Module *module) {
    const char *folder = drove->modules.roots[module->now.root];
    return module->now.value && !module->own_path && module->now.root >= ROOT_FIRST_MOD &&
           (!folder || strncmp(module->now.path, folder, strlen(folder)) != 0);
}

static void choose_if_moved(Drove *drove, Module *module) {
    Version found = {0};
    ScriptError error;
    bool readable = module_read(drove, module, &found, &error);
    if (readable && (module->quiet || strcmp(found.path, module->now.path) != 0)) {
        problems_forget_load(drove, module);
        problems_after_reload(drove, module);
        version_free(drove, &module->edit);
        module->edit = found;
        module->chosen = module->saved = true;
        return;
    }
    if (!readable && error.message[0]) problems_add(drove, PROBLEM_LOAD, &error, module, "", 0);
    // An edit that waits may be another root's file.
    if (module->edit.path[0] && strcmp(module->edit.path, found.path) != 0) {
        problems_forget_load(drove, module);
        version_free(drove, &module->edit);
    }
    version_free(drove, &found);
}

// Its instances stay as they are, and do nothing, until the name has a file again.
static void quieten(lua_State *L, Module *module) {
    module->quiet = module->swapped = true;
    problems_forget_load(engine_of(L), module);
    problems_after_reload(engine_of(L), module);
    casts_redeclare(L);
    module->swapped = false;
}

void reload_for_mods(lua_State *L, bool afresh) {
    Drove *drove = engine_of(L);
    Module *module;
    drove->modules.all_tried = false;
    EACH_MODULE (module, drove) {
        module->chosen = module->saved = module->stale = false;
        if (module->defined || module->own_path) continue;
        if (module->passed_over) problems_forget_load(drove, module);
        module->passed_over = 0;
        module_forget_failure(drove, module);
        if (module->now.value) choose_if_moved(drove, module);
        if (!module->chosen && !module->quiet && has_lost_its_mod(drove, module)) quieten(L, module);
        module->stale = afresh && module->now.value && !module->quiet && !module->chosen;
    }
    swap_what_loads(L);
    EACH_MODULE (module, drove)
        if (!module->quiet && has_lost_its_mod(drove, module)) quieten(L, module); // its base did not load
}

// ---- Behaviours without a file ----

static void swap_defined(lua_State *L, Module *module) {
    ScriptError error;
    bool was_defined = module->defined;
    module->staged = module->defined = true;
    if (!try_staged(L, &error)) {
        unstage(engine_of(L));
        module->defined = was_defined;
        sandbox_raise(L, &error);
    }
    module->kind = MODULE_BEHAVIOUR;
    swap(L);
}

void reload_define(lua_State *L, const char *name, int table) {
    Drove *drove = engine_of(L);
    Module *module = modules_named(L, name);
    const Definition *definition = definition_of_script(L, table, MODULE_BEHAVIOUR, NULL);
    memcpy(module->next.path, definition->file, sizeof module->next.path);
    engine_keep(L, &module->next.definition);
    lua_pushvalue(L, table);
    engine_keep(L, &module->next.value);
    swap_defined(L, module);
    fields_adopt(L, module);
    if (drove->in_test) return;
    lua_pushvalue(L, table);
    engine_keep(L, &module->defined_for_file);
}

void reload_undefine(lua_State *L) {
    Drove *drove = engine_of(L);
    Module *module;
    casts_remove_unheld(L);
    EACH_MODULE (module, drove) {
        module->suspended = module->evicted = false;
        module->overruns = 0;
        if (!module->defined) continue;
        version_free(drove, &module->now);
        module->defined = false;
        module->kind = MODULE_PLAIN;
        if (engine_push(L, module->defined_for_file) == LUA_TTABLE)
            reload_define(L, engine_text(L, module->name), lua_gettop(L));
        lua_pop(L, 1);
    }
}
