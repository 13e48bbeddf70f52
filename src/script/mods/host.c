// Mods as a host sees them: adding, listing, switching and tuning.
#include "script/engine.h"
#include "script/suggest.h"

static void start_if_running(lua_State *L) {
    if (engine_of(L)->scene.module) mods_start(L);
}

static void add_folder(lua_State *L, void *folder) {
    mods_add(L, folder);
    if (!engine_of(L)->mods.opened) return;
    mods_open(L);
    start_if_running(L);
}

static DroveStatus switch_as_edit(Drove *drove, Work *work, void *data) {
    DroveStatus status = property_edit(drove, work, data);
    if (status == DROVE_OK) history_after_reload(drove);
    return status;
}

DroveStatus drove_add_mod(Drove *drove, const char *folder) {
    if (!is_folder(folder)) return engine_fail(drove, DROVE_NOT_FOUND, "there is no mod folder '%s'", folder);
    return (drove->mods.opened ? switch_as_edit : engine_run)(drove, add_folder, (void *)folder);
}

static const char *text_of(const Drove *drove, Symbol symbol) { return symbol_text(&drove->world.symbols, symbol); }

const DroveMod *drove_mod(Drove *drove, size_t index) {
    Mods *mods = &drove->mods;
    if (index >= (size_t)mods->found_count) return NULL;
    const Mod *mod = mods->found[index];
    const Manifest *manifest = &mod->manifest;
    for (int i = 0; i < manifest->depend_count; i++) mods->shown_depends[i] = text_of(drove, manifest->depends[i]);
    mods->shown = (DroveMod){
        text_of(drove, manifest->name),
        mod->folder,
        text_of(drove, manifest->version),
        mod->summary,
        mods->shown_depends,
        (size_t)manifest->depend_count,
        mod->on,
        scene_is_suspended(&mod_run(mods, mod)->scene) ? "it is suspended until its file is saved again"
                                                       : mod->failure.message,
    };
    return &mods->shown;
}

// Leaves the cause in drove_error when it gives NULL.
static Mod *find(Drove *drove, const char *name) {
    Suggestion suggestion = suggest_for(name);
    Mod *mod;
    EACH_MOD_FOUND(mod, drove) {
        if (strcmp(text_of(drove, mod->manifest.name), name) == 0) return mods_named(drove, mod->manifest.name);
        suggest_offer(&suggestion, text_of(drove, mod->manifest.name));
    }
    engine_fail(drove, DROVE_NOT_FOUND, "there is no mod '%s'%s", name, suggest_hint(&suggestion));
    return NULL;
}

// ---- Switching ----

static bool depends_on(const Mod *mod, const Mod *other) {
    for (int i = 0; i < mod->manifest.depend_count; i++)
        if (mod->manifest.depends[i] == other->manifest.name) return true;
    return false;
}

static void want(Drove *drove, Mod *mod, bool on) {
    Mod *other;
    mod->wanted = on;
    EACH_MOD_FOUND(other, drove)
    if (other->wanted != on && (on ? depends_on(mod, other) : depends_on(other, mod))) want(drove, other, on);
}

typedef struct Switch {
    Mod *mod;
    bool on;
} Switch;

static void switch_mod(lua_State *L, void *data) {
    const Switch *request = data;
    want(engine_of(L), request->mod, request->on);
    mods_settle(L);
    reload_finish(L); // before the mod's own functions run
    start_if_running(L);
}

DroveStatus drove_switch_mod(Drove *drove, const char *name, bool on) {
    Mod *mod = find(drove, name);
    if (!mod) return DROVE_NOT_FOUND;
    if (mod->on == on && mod->wanted == on) return DROVE_OK;
    DroveStatus status = switch_as_edit(drove, switch_mod, &(Switch){mod, on});
    if (status != DROVE_OK || mod->on == on) return status;
    error_format(&mod->failure, drove->error, sizeof drove->error);
    return DROVE_SCRIPT_ERROR;
}

// ---- Params and state ----

typedef struct Access {
    Scene *scene;
    size_t index;
    const DroveProperty *property;
    const char *param;
    DroveValue value;
} Access;

static void read_property(lua_State *L, void *data) {
    Access *access = data;
    access->property =
        property_describe(L, access->scene->module, &access->scene->sheet.columns.items[access->index], 0);
}

const DroveProperty *drove_mod_property(Drove *drove, const char *name, size_t index) {
    const Mod *mod = find(drove, name);
    Access access = {mod ? &mod_run(&drove->mods, mod)->scene : NULL, .index = index};
    if (mod && access.scene->module && index < access.scene->sheet.columns.count)
        engine_run(drove, read_property, &access);
    return access.property;
}

static void set_param(lua_State *L, void *data) {
    const Access *access = data;
    Column *column = scene_param(L, access->scene, access->param);
    engine_need(L, sheet_write(&access->scene->sheet, column, 0, property_import(L, access->value, column)));
}

DroveStatus drove_set_mod_param(Drove *drove, const char *name, const char *param, DroveValue value) {
    const Mod *mod = find(drove, name);
    if (!mod) return DROVE_NOT_FOUND;
    Scene *scene = &mod_run(&drove->mods, mod)->scene;
    if (!scene->module)
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "the mod '%s' %s", name, mod->on ? "has no params" : "is off");
    return property_edit(drove, set_param, &(Access){scene, .param = param, .value = value});
}
