// Which mods are on, and in what order. Every change is made the same way: load each mod.lua that is wanted, admit
// the mods one by one after what they depend on, and then reload whatever now stands for another file.
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

#include "script/definition.h"
#include "script/fields.h"
#include "script/source_lines.h"
#include "script/suggest.h"

typedef struct Settling {
    lua_State *L;
    Mod *before[MOST_MODS]; // those that were on
    int before_count;
    Mod *path[MOST_MODS]; // of those being admitted, each a dependency of the one before
    int depth;
    bool seen[MOST_MODS], fields_fit, is_retry;
    uint64_t old_failures[MOST_MODS];
} Settling;

static void mount(Drove *drove, Mod *const *list, int count) {
    Modules *modules = &drove->modules;
    for (Root root = ROOT_FIRST_MOD; root < ROOT_COUNT; root++) modules->roots[root] = NULL;
    modules->order_count = 0;
    for (int i = count - 1; i >= 0; i--) {
        Root root = modules->order[modules->order_count++] = mod_root(&drove->mods, list[i]);
        modules->roots[root] = list[i]->folder;
    }
    modules->order[modules->order_count++] = ROOT_PROJECT;
    modules->order[modules->order_count++] = ROOT_LIBRARY;
}

void mods_mount(Drove *drove) { mount(drove, drove->mods.on, drove->mods.on_count); }

static bool has_failed(const Mod *mod) { return mod->failure.message[0] != '\0'; }

// At the line of mod.lua that gives `key`.
__attribute__((format(printf, 3, 4))) static void fail(Mod *mod, const char *key, const char *format, ...) {
    if (has_failed(mod)) return;
    ScriptError *error = &mod->failure;
    *error = (ScriptError){.line = mod->script ? source_line_of(&mod->script->now.source, key) : 0};
    snprintf(error->file, sizeof error->file, "%s", mod->script ? mod->script->now.path : mod->folder);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

Mod *mods_named(Drove *drove, Symbol name) {
    Mod *mod, *best = NULL;
    EACH_MOD_FOUND(mod, drove)
    if (mod->manifest.name == name && (!best || (!best->on && (mod->on || (mod->wanted && !best->wanted))))) best = mod;
    return best;
}

// ---- Loading ----

static Symbol name_of_folder(lua_State *L, const char *folder) {
    const char *end = folder + strlen(folder) - 1, *start = end;
    while (start > folder && start[-1] != '/') start--;
    Symbol name = engine_pin(L, lua_pushlstring(L, start, (size_t)(end - start)));
    lua_pop(L, 1);
    return name;
}

static void load_script(lua_State *L, void *data) {
    Mod *mod = data;
    Module *file = mod->file;
    struct stat status;
    if (file->now.value || stat(file->own_path, &status) == 0) {
        module_load_as(L, file, MODULE_MOD);
        mod->script = file;
        mod->manifest = definition_at(L, file->now.definition)->manifest;
        source_summary(&file->now.source, mod->summary, sizeof mod->summary);
    } else {
        mod->manifest = (Manifest){.name = SYMBOL_EMPTY, .version = SYMBOL_EMPTY};
        file_watch_take(&file->watches[ROOT_PROJECT], file->own_path);
        file->wanted = true;
    }
}

// The order is not known yet, so a mod.lua sees every mod that is wanted, and its own files first.
static void load(lua_State *L, Mod *mod) {
    Drove *drove = engine_of(L);
    Mod *visible[MOST_MODS], *other;
    int count = 0;
    EACH_MOD_FOUND(other, drove)
    if (other->wanted && other != mod) visible[count++] = other;
    visible[count++] = mod;
    mod->file = modules_at_path(L, lua_pushfstring(L, "%smod.lua", mod->folder), MODULE_MOD);
    lua_pop(L, 1);
    mount(drove, visible, count);
    ScriptError error;
    bool ok = !mod->wanted || engine_protect(L, drove->context, ENGINE_BUDGET, load_script, mod, &error);
    mods_mount(drove);
    if (!ok) mod->failure = error;
    if (mod->manifest.name == SYMBOL_EMPTY) mod->manifest.name = name_of_folder(L, mod->folder);
    mod->file->name = mod->manifest.name;
}

static void want_dependencies(Drove *drove, Mod *mod) {
    mod->wanted = true;
    for (int i = 0; i < mod->manifest.depend_count; i++) {
        Mod *needed = mods_named(drove, mod->manifest.depends[i]);
        if (needed && !needed->wanted) want_dependencies(drove, needed);
    }
}

static void narrow_to_given(Drove *drove) {
    Mod *mod;
    EACH_MOD_FOUND(mod, drove) mod->wanted = mod->given;
    EACH_MOD_FOUND(mod, drove)
    if (mod->given) want_dependencies(drove, mod);
    EACH_MOD_FOUND(mod, drove)
    if (!mod->wanted) mod->failure.message[0] = '\0';
}

// ---- Admitting ----

static void check_fields(lua_State *L, void *unused) {
    (void)unused;
    fields_check(L);
}

// A shortage of memory is nobody's clash.
static bool fields_fit(lua_State *L, ScriptError *error) {
    return engine_protect(L, engine_of(L)->context, ENGINE_BUDGET, check_fields, NULL, error) || error->no_memory;
}

static void refuse_cycle(Settling *settling, int first) {
    lua_State *L = settling->L;
    luaL_Buffer cycle;
    luaL_buffinit(L, &cycle);
    for (int i = first; i < settling->depth; i++) {
        luaL_addstring(&cycle, engine_text(L, settling->path[i]->manifest.name));
        luaL_addstring(&cycle, " -> ");
    }
    luaL_addstring(&cycle, engine_text(L, settling->path[first]->manifest.name));
    luaL_pushresult(&cycle);
    for (int i = first; i < settling->depth; i++)
        fail(settling->path[i], "depends", "mods depend on each other in a cycle: %s", lua_tostring(L, -1));
    lua_pop(L, 1);
}

static void refuse_missing(lua_State *L, Mod *mod, Symbol needed) {
    const Mod *other;
    Suggestion suggestion = suggest_for(engine_text(L, needed));
    EACH_MOD_FOUND(other, engine_of(L))
    if (other != mod) suggest_offer(&suggestion, engine_text(L, other->manifest.name));
    fail(mod, "depends", "the mod '%s' depends on '%s', which is missing%s", engine_text(L, mod->manifest.name),
         engine_text(L, needed), suggest_hint(&suggestion));
}

static void admit(Settling *settling, Mod *mod) {
    lua_State *L = settling->L;
    Drove *drove = engine_of(L);
    Mods *mods = &drove->mods;
    const char *name = engine_text(L, mod->manifest.name);
    for (int i = 0; i < settling->depth; i++)
        if (settling->path[i] == mod) refuse_cycle(settling, i);
    if (settling->seen[mod - mods->all] || !mod->wanted) return;
    settling->seen[mod - mods->all] = true;
    settling->path[settling->depth++] = mod;
    for (int i = 0; i < mod->manifest.depend_count && !has_failed(mod); i++) {
        Mod *needed = mods_named(drove, mod->manifest.depends[i]);
        if (needed) admit(settling, needed);
        if (!needed)
            refuse_missing(L, mod, mod->manifest.depends[i]);
        else if (!needed->on)
            fail(mod, "depends", "the mod '%s' depends on '%s', which %s", name, engine_text(L, needed->manifest.name),
                 needed->wanted ? "did not load" : "is switched off");
    }
    settling->depth--;
    const Mod *namesake = mods_named(drove, mod->manifest.name);
    if (namesake->on) fail(mod, "name", "two mods are named '%s': %s and %s", name, namesake->folder, mod->folder);
    if (has_failed(mod)) return;
    mods->on[mods->on_count++] = mod;
    ScriptError error;
    mod->on = !settling->fields_fit || fields_fit(L, &error);
    mods->on_count -= !mod->on;
    if (!mod->on) mod->failure = error;
}

// ---- Carrying it out ----

static bool was_on(const Settling *settling, const Mod *mod) {
    for (int i = 0; i < settling->before_count; i++)
        if (settling->before[i] == mod) return true;
    return false;
}

// One that failed keeps what it has loaded, so that its files are watched and it is not run over and over.
static void unload(Drove *drove, Mod *mod) {
    if (mod->present && mod->wanted) return;
    for (size_t i = 0; i < drove->modules.all.count; i++) {
        Module *module = drove->modules.all.items[i];
        if (module != mod->file && module->realm != mod_root(&drove->mods, mod)) continue;
        if (!module->wanted) continue;
        problems_forget_load(drove, module);
        problems_after_reload(drove, module);
        module_unload(drove, module);
    }
    mod->script = NULL;
}

static void tell_of_overlaps(lua_State *L, const Settling *settling, const char *folder, const char *prefix) {
    Drove *drove = engine_of(L);
    Mod *mod;
    lua_newtable(L); // a name -> the last mod so far that has it
    int owners = lua_gettop(L);
    EACH_MOD_ON(mod, drove) {
        modules_push_names(L, mod_root(&drove->mods, mod), folder);
        for (int i = 1; lua_rawgeti(L, owners + 1, i) == LUA_TSTRING; i++, lua_settop(L, owners + 1)) {
            const char *name = lua_tostring(L, -1);
            lua_getfield(L, owners, name);
            const Mod *earlier = lua_touserdata(L, -1);
            if (earlier && !(was_on(settling, earlier) && was_on(settling, mod)))
                engine_say(drove, DROVE_MESSAGE_NOTICE,
                           "the mods '%s' and '%s' both replace '%s%s'; the second's is used, and may wrap the first's",
                           engine_text(L, earlier->manifest.name), engine_text(L, mod->manifest.name), prefix, name);
            lua_pushlightuserdata(L, mod);
            lua_setfield(L, owners, name);
        }
        lua_settop(L, owners);
    }
    lua_pop(L, 1);
}

static uint64_t digest_failure(const Mod *mod) {
    uint64_t digest = 0;
    for (const char *at = mod->failure.message; *at; at++) digest = random_mix(digest, (uint8_t)*at);
    return digest;
}

static void report(Drove *drove, const Settling *settling, const Mod *mod) {
    bool is_new = digest_failure(mod) != settling->old_failures[mod - drove->mods.all];
    if (!mod->file || drove->mods.strict) return;
    if (is_new) problems_forget_load(drove, mod->file);
    if (!has_failed(mod)) return;
    drove->problems.faults += is_new;
    problems_add(drove, PROBLEM_LOAD, &mod->failure, mod->file, "", 0);
}

// Each still has its files and fields, and so have those that it depends on.
static void stop_leavers(lua_State *L, const Settling *settling) {
    Mods *mods = &engine_of(L)->mods;
    Mod *after[MOST_MODS];
    int count = mods->on_count;
    memcpy(after, mods->on, sizeof after);
    memcpy(mods->on, settling->before, sizeof after);
    mods->on_count = settling->before_count;
    for (int i = settling->before_count - 1; i >= 0; i--)
        if (!settling->before[i]->on) mod_stop(L, settling->before[i]);
    memcpy(mods->on, after, sizeof after);
    mods->on_count = count;
}

// Returns whether anything changed.
static bool carry_out(lua_State *L, const Settling *settling) {
    Drove *drove = engine_of(L);
    Mods *mods = &drove->mods;
    bool left = false, changed = settling->before_count != mods->on_count ||
                                 memcmp(settling->before, mods->on, (size_t)mods->on_count * sizeof(Mod *)) != 0;
    changed |= settling->is_retry;
    for (int i = 0; i < mods->found_count; i++) report(drove, settling, mods->found[i]);
    for (Mod *mod = mods->all; mod < mods->all + mods->count; mod++) {
        Scene *scene = &mod_run(mods, mod)->scene;
        if (mods->opened && mod->on != was_on(settling, mod))
            engine_say(drove, DROVE_MESSAGE_NOTICE, "the mod '%s' is %s", engine_text(L, mod->manifest.name),
                       mod->on ? "on" : "off");
        left |= !mod->on && was_on(settling, mod);
        if (!mod->on) scene_detach(drove, scene);
        if (!mod->on || (scene->module == mod->script && (!scene->module || scene->index))) continue;
        mod_begin(L, mod);
        changed = true;
    }
    if (changed && settling->fields_fit) fields_apply(L); // first, since the agents' columns point into the files
    for (Mod *mod = mods->all; settling->fields_fit && mod < mods->all + mods->count; mod++) unload(drove, mod);
    if (!changed) return false;
    // A mod may have reached another's table, as through an instance, and nothing that it did there may outlast it.
    reload_for_mods(L, left);
    tell_of_overlaps(L, settling, "behaviours", "");
    tell_of_overlaps(L, settling, "behaviours/lib", "lib.");
    return true;
}

bool mods_settle(lua_State *L) {
    Drove *drove = engine_of(L);
    Mods *mods = &drove->mods;
    Settling settling = {L, .before_count = mods->on_count, .is_retry = mods->half_settled};
    Mod *mod;
    ScriptError error;
    if (mods->count == 0) return false;
    mods->half_settled = true;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    reload_finish(L);
    memcpy(settling.before, mods->on, sizeof settling.before);
    for (mod = mods->all; mod < mods->all + mods->count; mod++) {
        settling.old_failures[mod - mods->all] = digest_failure(mod);
        mod->failure.message[0] = '\0';
    }
    EACH_MOD_FOUND(mod, drove) load(L, mod);
    if (mods->focused) narrow_to_given(drove);
    for (mod = mods->all; mod < mods->all + mods->count; mod++) mod->on = false;
    mods->on_count = 0;
    // When the game's own fields clash, no mod is to blame.
    settling.fields_fit = fields_fit(L, &error);
    EACH_MOD_FOUND(mod, drove) admit(&settling, mod);
    stop_leavers(L, &settling);
    mods_mount(drove);
    bool changed = carry_out(L, &settling);
    mods->half_settled = false;
    return changed;
}

// A dependency's own cause comes before its dependant's.
void mods_raise_failure(lua_State *L) {
    const Mod *mod;
    EACH_MOD_FOUND(mod, engine_of(L))
    if (has_failed(mod) && !mod->script) sandbox_raise(L, &mod->failure);
    EACH_MOD_FOUND(mod, engine_of(L))
    if (has_failed(mod)) sandbox_raise(L, &mod->failure);
}
