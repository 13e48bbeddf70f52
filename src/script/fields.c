#include "script/fields.h"

#include "script/bind/bindings.h"
#include "script/definition.h"
#include "script/source_lines.h"

enum { MOST_FIELDS = 1000 };

typedef struct Gathered {
    size_t count;
    Column columns[MOST_FIELDS];
    const Definition *from[MOST_FIELDS];
    const Module *owner[MOST_FIELDS]; // NULL for world:reset's
} Gathered;

static const Version *version_of(const Module *module) { return module->staged ? &module->next : &module->now; }

// The first to declare a name gives its default.
static void gather(lua_State *L, Gathered *all, const Definition *definition, const Module *module) {
    for (size_t i = 0; definition && i < definition->field_count; i++) {
        const Column *field = &definition->fields[i];
        const char *name = engine_text(L, field->name);
        size_t known = 0;
        while (known < all->count && all->columns[known].name != field->name) known++;
        if (known == MOST_FIELDS) engine_raise(L, "agents cannot have more than %d declared fields", MOST_FIELDS);
        if (known == all->count) {
            all->columns[all->count] = *field;
            all->owner[all->count] = module;
            all->from[all->count++] = definition;
        }
        if (all->columns[known].type == field->type) continue;
        // A reload is refused at the file that changed.
        const Module *first = all->owner[known];
        const Module *blamed = first && (first->chosen || (first->staged && !module->staged)) ? first : module;
        bool has_file = blamed && !blamed->defined;
        engine_raise_at(L, has_file ? version_of(blamed)->path : "",
                        has_file ? source_line_of(&version_of(blamed)->source, name) : 0,
                        "the field '%s' is of type %s in %s, but of type %s in %s", name, TYPE_NAMES[field->type],
                        definition->file, TYPE_NAMES[all->columns[known].type], all->from[known]->file);
    }
}

static void gather_module(lua_State *L, Gathered *all, const Module *module) {
    if (module) gather(L, all, definition_at(L, version_of(module)->definition), module);
}

// Pushes the result, which is too big for the C stack.
static Gathered *gather_world(lua_State *L, const Definition *of_reset) {
    Gathered *all = lua_newuserdatauv(L, sizeof *all, 0);
    all->count = 0;
    gather(L, all, of_reset, NULL);
    gather_module(L, all, engine_of(L)->scene.module);
    const Mod *mod;
    EACH_MOD_ON(mod, engine_of(L)) gather_module(L, all, mod->script);
    return all;
}

static Gathered *gather_all(lua_State *L) {
    const Drove *drove = engine_of(L);
    Gathered *all = gather_world(L, definition_at(L, drove->world_fields));
    for (size_t i = 0; i < drove->modules.all.count; i++)
        if (drove->modules.all.items[i]->fields_adopted) gather_module(L, all, drove->modules.all.items[i]);
    return all;
}

void fields_check(lua_State *L) {
    gather_all(L);
    lua_pop(L, 1);
}

static void warn_of_reset(void *user, const Column *old, const Column *fresh) {
    lua_State *L = user;
    const Gathered *all = lua_touserdata(L, -1);
    for (size_t i = 0; i < all->count; i++)
        if (all->columns[i].name == fresh->name)
            definition_warn_of_reset(&(Redeclared){engine_of(L), all->from[i]->file}, old, fresh);
}

void fields_apply(lua_State *L) {
    Drove *drove = engine_of(L);
    Sheet *sheet = &drove->world.agents.sheet;
    const Gathered *all = gather_all(L);
    tables_before_redeclare(L, sheet, all->columns, all->count);
    engine_need(
        L, sheet_redeclare(sheet, BUILT_IN_FIELDS, all->columns, all->count, &drove->world.symbols, warn_of_reset, L));
    drove->layout++;
    lua_pop(L, 1);
    agent_index_members(L);
}

void fields_check_reset(lua_State *L, int definition) {
    gather_world(L, definition ? lua_touserdata(L, definition) : NULL);
    lua_pop(L, 1);
}

void fields_reset(lua_State *L, int definition) {
    Drove *drove = engine_of(L);
    for (size_t i = 0; i < drove->modules.all.count; i++) drove->modules.all.items[i]->fields_adopted = false;
    engine_push(L, drove->world_fields); // the sheet points into it until fields_apply
    if (definition)
        lua_pushvalue(L, definition);
    else
        lua_pushnil(L);
    engine_keep(L, &drove->world_fields);
    fields_apply(L);
    lua_pop(L, 1);
}

static bool has_new_fields(lua_State *L, const Module *module) {
    return !module->fields_adopted && definition_at(L, module->now.definition)->field_count > 0;
}

void fields_check_adopt(lua_State *L, Module *module) {
    if (!has_new_fields(L, module)) return;
    gather_module(L, gather_all(L), module);
    lua_pop(L, 1);
}

void fields_adopt(lua_State *L, Module *module) {
    bool changes = has_new_fields(L, module);
    fields_check_adopt(L, module);
    module->fields_adopted = true;
    if (changes) fields_apply(L);
}

// ---- Fields of behaviours that are not in use ----

static void load_if_it_has_fields(lua_State *L, void *name) {
    Drove *drove = engine_of(L);
    Module *module = modules_named(L, name);
    Version peek = {0};
    ScriptError error;
    if (module->now.definition) return;
    bool mentions = module->now.value || (module_read(drove, module, &peek, &error) &&
                                          (strstr(peek.source.text, "fields") || strstr(peek.source.text, "extends")));
    version_free(drove, &peek);
    if (mentions) module_load_as(L, module, MODULE_BEHAVIOUR);
}

// A file that does not load is no concern here; it is reported when somebody adds it.
static void try_all_behaviours(lua_State *L) {
    Drove *drove = engine_of(L);
    ScriptError error;
    if (drove->modules.all_tried) return;
    drove->modules.all_tried = true;
    for (Root root = 0; root < ROOT_COUNT; root++) {
        modules_push_names(L, root, "behaviours");
        for (int i = 1; lua_rawgeti(L, -1, i) == LUA_TSTRING; i++, lua_pop(L, 1))
            engine_protect(L, drove->context, ENGINE_BUDGET, load_if_it_has_fields, (void *)lua_tostring(L, -1),
                           &error);
        lua_pop(L, 2);
    }
}

static Module *find_declarer(lua_State *L, const char *name, const Column **column) {
    const Modules *modules = &engine_of(L)->modules;
    for (size_t i = 0; i < modules->all.count; i++) {
        Module *module = modules->all.items[i];
        const Definition *definition =
            module->kind == MODULE_BEHAVIOUR && !module->quiet ? definition_at(L, module->now.definition) : NULL;
        for (size_t field = 0; definition && field < definition->field_count; field++) {
            *column = &definition->fields[field];
            if (strcmp(engine_text(L, (*column)->name), name) == 0) return module;
        }
    }
    return NULL;
}

Module *fields_find_unadopted(lua_State *L, const char *name, const Column **column) {
    Module *module = find_declarer(L, name, column);
    if (module) return module;
    try_all_behaviours(L);
    return find_declarer(L, name, column);
}
