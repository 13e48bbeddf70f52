// drove_check and drove_list: what can be said of scripts without running a world.
#include <stdio.h>

#include "script/bind/bindings.h"
#include "script/casts.h"
#include "script/definition.h"
#include "script/fields.h"
#include "script/source_lines.h"
#include "script/values.h"

typedef struct Check {
    const char *path;
    void (*on_finding)(void *user, const DroveFinding *finding);
    void *user;
    lua_State *L;
    int said; // a stack index: the set of findings already given
    bool dumps;
} Check;

static bool has_any(lua_State *L, int table, const char *const *names) {
    bool found = false;
    for (; *names && !found; names++, lua_pop(L, 1)) found = lua_getfield(L, table, *names) != LUA_TNIL;
    return found;
}

static bool lies_in(const char *path, const char *folder) {
    const char *slash = strrchr(path, '/');
    size_t length = strlen(folder);
    return slash && (size_t)(slash - path) >= length && strncmp(slash - length, folder, length) == 0;
}

// By its functions where they tell, and else by its folder.
static ModuleKind kind_of(lua_State *L, int table, const char *path) {
    bool among_behaviours = lies_in(path, "behaviours"), among_scenes = lies_in(path, "scripts");
    if (!lua_istable(L, table)) return among_behaviours ? MODULE_BEHAVIOUR : among_scenes ? MODULE_SCENE : MODULE_PLAIN;
    if (has_any(L, table, (const char *const[]){"steer", "filter", "weigh", NULL})) return MODULE_BEHAVIOUR;
    if (among_behaviours) return MODULE_BEHAVIOUR;
    bool scenic = has_any(L, table,
                          (const char *const[]){"start", "step", "event", "click", "mouse_up", "key", "draw", "finish",
                                                "params", "state", NULL});
    return among_scenes || (scenic && !strstr(path, "behaviours/")) ? MODULE_SCENE : MODULE_PLAIN;
}

static void give_once(Check *check, DroveFindingKind kind, const char *file, int line, const char *text) {
    lua_State *L = check->L;
    const char *key = lua_pushfstring(L, "%s:%d:%s", file, line, text);
    if (lua_getfield(L, check->said, key) == LUA_TNIL)
        check->on_finding(check->user, &(DroveFinding){kind, file, line, text});
    lua_pushboolean(L, true);
    lua_setfield(L, check->said, key);
    lua_pop(L, 2);
}

// A scene may declare any field, so only a near miss of one that is known is worth a word.
static void give_field_slip(Check *check, const KernelRemark *remark) {
    lua_State *L = check->L;
    int top = lua_gettop(L);
    const Column *column;
    const char *hint = agent_push_member_hint(L, remark->text);
    if (hint[0] && !fields_find_unadopted(L, remark->text, &column))
        give_once(check, DROVE_FINDING_WARNING, remark->file, remark->line,
                  lua_pushfstring(L, "an agent has no '%s' unless the scene declares it%s", remark->text, hint));
    lua_settop(L, top);
}

static void give_remark(void *check, const KernelRemark *remark) {
    if (remark->is_field) {
        give_field_slip(check, remark);
        return;
    }
    give_once(check, remark->is_exit ? DROVE_FINDING_EXIT : DROVE_FINDING_WARNING, remark->file, remark->line,
              remark->text);
}

static void give_dump_line(void *user, const char *text) {
    const Check *check = user;
    check->on_finding(check->user, &(DroveFinding){DROVE_FINDING_DUMP, check->path, 0, text});
}

static const char *find_source_line(void *user, const char *file, int line) {
    const Modules *modules = &engine_of(((const Check *)user)->L)->modules;
    for (size_t i = 0; i < modules->all.count; i++) {
        const Version *version = &modules->all.items[i]->now;
        if (version->source.text && strcmp(version->path, file) == 0) return source_line_start(&version->source, line);
    }
    return "";
}

static void dump_kernels(lua_State *L, Check *check, const Module *module, const Cast *cast) {
    KernelDumper dumper = {give_dump_line, find_source_line, check};
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
        if (!cast->parts[hook].kernel) continue;
        const char *title = lua_pushfstring(L, "%s:%s", engine_text(L, module->name), HOOK_NAMES[hook]);
        engine_need(L, kernel_dump(cast->parts[hook].kernel, title, &dumper));
        lua_pop(L, 1);
    }
}

static void check_behaviour(lua_State *L, Check *check, Module *module) {
    fields_adopt(L, module);
    Cast *cast = casts_find(L, module->name, module, NULL);
    bool compiled = true;
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
        if (!cast->role->has[hook]) continue;
        cast->parts[hook].kernel = calls_compile(L, cast, hook, NULL, true);
        compiled &= kernel_can_finish(cast->parts[hook].kernel);
    }
    give_once(check, compiled ? DROVE_FINDING_COMPILED : DROVE_FINDING_INTERPRETED, check->path, 0,
              engine_text(L, module->name));
    const Definition *definition = definition_at(L, module->now.definition);
    if (!definition->has[HOOK_STEER] && !definition->has[HOOK_FILTER] && !definition->has[HOOK_WEIGH] &&
        !definition->has_start)
        give_once(check, DROVE_FINDING_WARNING, check->path, 1,
                  "it has no steer, filter, weigh or start function, so it does nothing");
    for (Hook hook = 0; hook < HOOK_COUNT; hook++)
        if (cast->parts[hook].kernel) kernel_remarks(cast->parts[hook].kernel, give_remark, check);
    if (check->dumps) dump_kernels(L, check, module, cast);
}

static void check_script(lua_State *L, Check *check) {
    Module *module = modules_at_path(L, check->path, MODULE_PLAIN);
    module_push_value(L, module);
    ModuleKind kind = kind_of(L, lua_gettop(L), check->path);
    if (kind != MODULE_PLAIN) module_load_as(L, module, kind);
    if (kind == MODULE_BEHAVIOUR)
        check_behaviour(L, check, module);
    else
        give_once(check, DROVE_FINDING_LOADED, check->path, 0, engine_text(L, module->name));
    sandbox_load(L, check->path, module->now.source.text, module->now.source.length);
    engine_need(L, kernel_find_changing_locals(L, -1, engine_of(L)->allocator, give_remark, check));
}

static void check_folder(lua_State *L, Check check, const Mod *mod, const char *folder) {
    modules_push_names(L, mod_root(&engine_of(L)->mods, mod), folder);
    int names = lua_gettop(L);
    for (int i = 1; lua_rawgeti(L, names, i) == LUA_TSTRING; i++, lua_settop(L, names)) {
        check.path = lua_pushfstring(L, "%s%s/%s.lua", mod->folder, folder, lua_tostring(L, -1));
        check_script(L, &check);
    }
}

static void check_mod(lua_State *L, Check *check, const char *folder) {
    modules_set_project_folder(L, folder);
    const Mod *mod = mods_enter(L, folder);
    mods_open(L);
    mods_raise_failure(L);
    give_once(check, DROVE_FINDING_LOADED, check->path, 0, engine_text(L, mod->manifest.name));
    if (mod->script) {
        const Version *version = &mod->script->now;
        sandbox_load(L, version->path, version->source.text, version->source.length);
        engine_need(L, kernel_find_changing_locals(L, -1, engine_of(L)->allocator, give_remark, check));
    }
    check_folder(L, *check, mod, "behaviours/lib");
    check_folder(L, *check, mod, "behaviours");
    check_folder(L, *check, mod, "scripts");
}

static void check_file(lua_State *L, void *data) {
    Check *check = data;
    const char *path = check->path, *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *inside = strstr(path, "behaviours/"); // perhaps in a folder further down
    check->L = L;
    lua_newtable(L);
    check->said = lua_gettop(L);
    engine_of(L)->mods.strict = true;
    host_assume_functions(L);
    if (is_folder(path)) {
        check_mod(L, check, path);
    } else if (strcmp(name, "mod.lua") == 0 && !inside) {
        check_mod(L, check, lua_pushlstring(L, path, (size_t)(name - path)));
    } else {
        modules_set_project(L,
                            inside ? lua_pushlstring(L, path, (size_t)(inside - path) + strlen("behaviours/")) : path);
        mods_open(L);
        mods_raise_failure(L);
        check_script(L, check);
    }
}

// Whether a line starts with a call of `test`.
static bool calls_test(const char *text, size_t length) {
    for (size_t at = 0; at < length; at++) {
        while (at < length && (text[at] == ' ' || text[at] == '\t')) at++;
        if (length - at > 5 && memcmp(text + at, "test", 4) == 0 && text[at + 4 + (text[at + 4] == ' ')] == '(')
            return true;
        while (at < length && text[at] != '\n') at++;
    }
    return false;
}

static bool is_test_file(Drove *drove, const char *path) {
    const char *slash = strrchr(path, '/');
    if (is_folder(path)) return false;
    Source source = {0};
    ScriptError error;
    // A behaviour or a scene may have a function of its own by that name.
    bool is_test = source_read(drove->allocator, path, &source, &error) && calls_test(source.text, source.length) &&
                   (strstr(slash ? slash : path, "_test.lua") ||
                    (!lies_in(path, "behaviours") && !lies_in(path, "behaviours/lib") && !lies_in(path, "scripts")));
    source_free(drove->allocator, &source);
    return is_test;
}

static DroveStatus check_test_file(Drove *drove, const Check *check) {
    DroveStatus status = drove_test(drove, check->path, NULL, NULL);
    if (status != DROVE_OK) return status;
    const char *slash = strrchr(check->path, '/');
    char name[256];
    snprintf(name, sizeof name, "%s", slash ? slash + 1 : check->path);
    char *dot = strrchr(name, '.');
    if (dot) *dot = '\0';
    check->on_finding(check->user, &(DroveFinding){DROVE_FINDING_LOADED, check->path, 0, name});
    return DROVE_OK;
}

static DroveStatus run_check(Drove *drove, Check check) {
    return is_test_file(drove, check.path) ? check_test_file(drove, &check) : engine_run(drove, check_file, &check);
}

DroveStatus drove_check(Drove *drove, const char *path, void (*on_finding)(void *user, const DroveFinding *finding),
                        void *user) {
    return run_check(drove, (Check){.path = path, .on_finding = on_finding, .user = user});
}

DroveStatus drove_dump_kernels(Drove *drove, const char *path,
                               void (*on_finding)(void *user, const DroveFinding *finding), void *user) {
    return run_check(drove, (Check){.path = path, .on_finding = on_finding, .user = user, .dumps = true});
}

// ---- Listing ----

typedef struct List {
    const char *project;
    void (*on_listing)(void *user, const DroveListing *listing);
    void *user;
} List;

static void list_file(Drove *drove, const List *list, DroveListing listing) {
    Source source = {0};
    ScriptError error;
    char summary[256] = "";
    if (source_read(drove->allocator, listing.path, &source, &error)) source_summary(&source, summary, sizeof summary);
    source_free(drove->allocator, &source);
    listing.summary = summary;
    list->on_listing(list->user, &listing);
}

// Merges the roots' sorted names. Of two files with one name, the first root's is the one in use.
static void list_folder(lua_State *L, const List *list, const char *folder, bool is_scene) {
    Drove *drove = engine_of(L);
    luaL_checkstack(L, 2 * ROOT_COUNT + LUA_MINSTACK, NULL);
    int names = lua_gettop(L) + 1, next[ROOT_COUNT] = {0};
    for (Root root = 0; root < ROOT_COUNT; root++) modules_push_names(L, root, folder);
    for (;; lua_settop(L, names + ROOT_COUNT - 1)) {
        const char *heads[ROOT_COUNT] = {0}, *least = NULL;
        Root owner = 0;
        for (int rank = 0; rank < drove->modules.order_count; rank++) {
            Root root = drove->modules.order[rank];
            lua_rawgeti(L, names + root, next[root] + 1);
            heads[root] = lua_tostring(L, -1);
            if (heads[root] && (!least || strcmp(heads[root], least) < 0)) least = heads[owner = root];
        }
        if (!least) break;
        for (Root root = 0; root < ROOT_COUNT; root++) next[root] += heads[root] && strcmp(heads[root], least) == 0;
        list_file(
            drove, list,
            (DroveListing){
                is_scene, least, lua_pushfstring(L, "%s%s/%s.lua", drove->modules.roots[owner], folder, least), NULL,
                owner >= ROOT_FIRST_MOD ? engine_text(L, drove->mods.all[owner - ROOT_FIRST_MOD].manifest.name) : "",
                owner == ROOT_LIBRARY ||
                    (owner == ROOT_PROJECT && drove->modules.library && !drove->modules.roots[ROOT_LIBRARY])});
    }
    lua_settop(L, names - 1);
}

static void list_all(lua_State *L, void *data) {
    const List *list = data;
    const char *running = lua_pushstring(L, drove_scene(engine_of(L))->project);
    modules_set_project_folder(L, list->project ? list->project : running);
    if (!engine_of(L)->mods.opened) mods_open(L);
    list_folder(L, list, "behaviours", false);
    list_folder(L, list, "scripts", true);
    modules_set_project_folder(L, running);
}

DroveStatus drove_list(Drove *drove, const char *project, void (*on_listing)(void *user, const DroveListing *listing),
                       void *user) {
    return engine_run(drove, list_all, &(List){project, on_listing, user});
}
