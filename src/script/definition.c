#include "script/definition.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "script/bind/bindings.h"
#include "script/declaration.h"
#include "script/suggest.h"
#include "script/values.h"

const char *const HOOK_NAMES[HOOK_COUNT] = {"weigh", "steer", "filter"};

static const char *const KIND_NAMES[] = {
    [MODULE_BEHAVIOUR] = "behaviour", [MODULE_SCENE] = "scene", [MODULE_MOD] = "mod"};
static const char *const BEHAVIOUR_FUNCTIONS[] = {"steer", "filter", "weigh", "start", NULL};
static const char *const BEHAVIOUR_KEYS[] = {"params", "state",    "fields", "extends", "kinematic",
                                             "weight", "priority", "every",  NULL};
static const char *const INSTANCE_NAMES[] = {"weight", "priority", "every", "result", "as", NULL};
static const char *const SCENE_FUNCTIONS[] = {"start", "step", "event",  "click", "mouse_up",
                                              "key",   "draw", "finish", NULL};
static const char *const SCENE_KEYS[] = {"params", "state", "fields", "extends", NULL};
static const char *const MOD_FUNCTIONS[] = {"start", "step",   "event", "click", "mouse_up", "key",
                                            "draw",  "finish", "spawn", "stop",  NULL};
static const char *const MOD_KEYS[] = {"params", "state", "fields", "extends", "name", "version", "depends", NULL};

enum { DEEPEST_EXTENDS = 32 };

// ---- A section: params, state or fields ----

static void merge_declarations(Parser *parser, int section, int merged) {
    lua_State *L = parser->L;
    if (!lua_istable(L, section))
        FAIL(parser, "'%s' must be a table of declarations, got %s", parser->name, value_describe(L, section));
    for (lua_pushnil(L); lua_next(L, section);) {
        int key = lua_gettop(L) - 1;
        if (lua_type(L, key) != LUA_TSTRING || strlen(lua_tostring(L, key)) != lua_rawlen(L, key))
            FAIL(parser, "each of the %s is written as 'name = default', but one has no name", parser->name);
        lua_pushvalue(L, key);
        lua_rawget(L, merged);
        declaration_push_override(L, key + 1, key + 2);
        lua_setfield(L, merged, lua_tostring(L, key));
        lua_settop(L, key);
    }
}

static void merge_inherited(Parser *parser, int table, const char *section, int merged, int depth) {
    lua_State *L = parser->L;
    int top = lua_gettop(L);
    luaL_checkstack(L, 16, NULL);
    parser->name = "extends";
    if (depth == DEEPEST_EXTENDS) FAIL(parser, "'extends' goes round in a circle");
    if (table_get_raw(L, table, "extends") == LUA_TTABLE)
        merge_inherited(parser, top + 1, section, merged, depth + 1);
    else if (!lua_isnil(L, -1))
        FAIL(parser, "'extends' must be a table, as in extends = require \"NAME\"; got %s", value_describe(L, -1));
    parser->name = section;
    if (table_get_raw(L, table, section) != LUA_TNIL) merge_declarations(parser, top + 2, merged);
    lua_settop(L, top);
}

static int by_text(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

static void check_name(const Parser *parser, ColumnUse use, const Column *earlier, size_t count) {
    lua_State *L = parser->L;
    const char *name = parser->name;
    if (use == COLUMN_FIELD) {
        if (agent_has_built_in(L, name))
            FAIL(parser, "every agent already has '%s', so a field cannot take that name", name);
        return;
    }
    bool behaviour = parser->kind == MODULE_BEHAVIOUR;
    if (name_listed(behaviour                    ? BEHAVIOUR_FUNCTIONS
                    : parser->kind == MODULE_MOD ? MOD_FUNCTIONS
                                                 : SCENE_FUNCTIONS,
                    name) ||
        (behaviour && name_listed(INSTANCE_NAMES, name)))
        FAIL(parser, "every %s already has '%s', so a param or state cannot take that name",
             behaviour ? "instance" : KIND_NAMES[parser->kind], name);
    if (lua_getfield(L, parser->table, name) == LUA_TFUNCTION)
        FAIL(parser, "'%s' is both a function and a param or state", name);
    lua_pop(L, 1);
    for (size_t i = 0; i < count; i++)
        if (strcmp(engine_text(L, earlier[i].name), name) == 0) FAIL(parser, "'%s' is both a param and state", name);
}

static void read_merged(Parser *parser, int merged, ColumnUse use, Column *columns, size_t *count, size_t most) {
    lua_State *L = parser->L;
    const char *names[MOST_DECLARATIONS];
    size_t found = 0;
    for (lua_pushnil(L); lua_next(L, merged); lua_pop(L, 1)) {
        if (*count + found == most || found == MOST_DECLARATIONS)
            FAIL(parser, "there are more than %d declarations", MOST_DECLARATIONS);
        names[found++] = lua_tostring(L, -2);
    }
    qsort(names, found, sizeof names[0], by_text);
    for (size_t i = 0; i < found; i++) {
        parser->name = names[i];
        check_name(parser, use, columns, *count);
        columns[*count] = (Column){.name = engine_intern(L, names[i]), .use = use};
        lua_getfield(L, merged, names[i]);
        declaration_read(parser, lua_gettop(L), &columns[*count]);
        lua_pop(L, 1);
        ++*count;
    }
}

static void read_section(Parser *parser, const char *section, ColumnUse use, Column *columns, size_t *count,
                         size_t most) {
    lua_newtable(parser->L);
    int merged = lua_gettop(parser->L);
    merge_inherited(parser, parser->table, section, merged, 0);
    read_merged(parser, merged, use, columns, count, most);
    lua_pop(parser->L, 1);
}

// ---- The whole table ----

static bool has_function(Parser *parser, const char *name) {
    int type = lua_getfield(parser->L, parser->table, parser->name = name);
    if (type != LUA_TNIL && type != LUA_TFUNCTION)
        FAIL(parser, "'%s' must be a function, got %s", name, value_describe(parser->L, -1));
    lua_pop(parser->L, 1);
    return type == LUA_TFUNCTION;
}

// The table may hold helpers and constants of any name, so only a near miss of something absent is taken for a slip.
static void check_for_slips(Parser *parser, const char *const *functions, const char *const *keys, bool any_function) {
    lua_State *L = parser->L;
    sandbox_push_iterator(L, parser->table);
    for (int entries = lua_gettop(L); sandbox_iterate(L, entries); lua_pop(L, 2)) {
        if (lua_type(L, -2) != LUA_TSTRING) continue;
        const char *name = parser->name = lua_tostring(L, -2);
        bool is_function = lua_isfunction(L, -1);
        if (name_listed(functions, name) || name_listed(keys, name) || (is_function && any_function) ||
            isupper((unsigned char)name[0]))
            continue;
        Suggestion suggestion = suggest_for(name);
        suggest_offer_list(&suggestion, is_function ? functions : keys);
        if (!suggest_hint(&suggestion)[0]) continue;
        if (table_get_raw(L, parser->table, suggestion.best) == LUA_TNIL)
            FAIL(parser, "unknown name '%s'%s", name, suggestion.hint);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static void read_behaviour(Parser *parser, Definition *definition, Column *columns) {
    lua_State *L = parser->L;
    definition->has_start = has_function(parser, "start");
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) definition->has[hook] = has_function(parser, HOOK_NAMES[hook]);
    bool acts = definition->has[HOOK_STEER] || definition->has[HOOK_FILTER] || definition->has[HOOK_WEIGH];
    check_for_slips(parser, BEHAVIOUR_FUNCTIONS, BEHAVIOUR_KEYS, acts);
    if (lua_getfield(L, parser->table, parser->name = "kinematic") > LUA_TBOOLEAN)
        FAIL(parser, "'kinematic' must be true or false, got %s", value_describe(L, -1));
    definition->kinematic = lua_toboolean(L, -1);
    engine_need(L, roles_setting_columns(&world_of(L)->symbols, columns));
    for (int setting = 0; setting < SETTING_LAST_RUN; setting++) {
        lua_getfield(L, parser->table, parser->name = engine_text(L, columns[setting].name));
        declaration_read_default(parser, lua_gettop(L), &columns[setting]);
    }
    lua_pop(L, 1 + SETTING_LAST_RUN);
    definition->column_count = SETTING_COUNT;
}

static void read_scene(Parser *parser) {
    bool any = false;
    for (const char *const *name = SCENE_FUNCTIONS; *name; name++) any |= has_function(parser, *name);
    if (!any && (has_function(parser, "steer") || has_function(parser, "filter")))
        FAIL(parser, "this is a behaviour, not a scene; a scene gives it to an agent with agent:add");
    check_for_slips(parser, SCENE_FUNCTIONS, SCENE_KEYS, any);
}

// Pops a string.
static Symbol read_label(Parser *parser, const char *what, const char *example) {
    lua_State *L = parser->L;
    size_t length = 0;
    const char *text = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : "";
    bool fits = length > 0 && length <= LONGEST_MOD_NAME;
    for (size_t i = 0; fits && i < length; i++) fits = !iscntrl((unsigned char)text[i]);
    if (!fits) FAIL(parser, "%s must be a short string, such as \"%s\"; got %s", what, example, value_describe(L, -1));
    Symbol label = engine_pin(L, text);
    lua_pop(L, 1);
    return label;
}

static void read_mod(Parser *parser, Manifest *manifest) {
    lua_State *L = parser->L;
    bool any = false;
    for (const char *const *name = MOD_FUNCTIONS; *name; name++) any |= has_function(parser, *name);
    check_for_slips(parser, MOD_FUNCTIONS, MOD_KEYS, any);
    manifest->name = manifest->version = SYMBOL_EMPTY;
    if (table_get_raw(L, parser->table, parser->name = "name") != LUA_TNIL)
        manifest->name = read_label(parser, "'name'", "wolves");
    if (table_get_raw(L, parser->table, parser->name = "version") == LUA_TNUMBER) lua_tostring(L, -1);
    if (!lua_isnil(L, -1)) manifest->version = read_label(parser, "'version'", "1.0");
    if (table_get_raw(L, parser->table, parser->name = "depends") == LUA_TNIL) return;
    int list = lua_gettop(L);
    if (!lua_istable(L, list))
        FAIL(parser, "'depends' must be a list, as in depends = { \"other\" }; got %s", value_describe(L, list));
    for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) {
        if (manifest->depend_count == MOST_MODS) FAIL(parser, "a mod depends on at most %d others", MOST_MODS);
        lua_rawgeti(L, list, manifest->depend_count + 1);
        manifest->depends[manifest->depend_count++] = read_label(parser, "each item of the list 'depends'", "other");
    }
}

static Definition *begin(Parser *parser) {
    lua_State *L = parser->L;
    luaL_checkstack(L, 32, NULL);
    Definition *definition = memset(lua_newuserdatauv(L, sizeof *definition, 1), 0, sizeof *definition);
    lua_newtable(L);
    parser->anchors = lua_gettop(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -3, 1);
    ScriptError caller = {.file = "the test file"};
    sandbox_locate(L, &caller);
    memcpy(definition->file, parser->version ? parser->version->path : caller.file, sizeof definition->file);
    return definition;
}

static Column *keep_columns(const Parser *parser, const Column *columns, size_t count) {
    return memcpy(parser_new_array(parser, count, sizeof *columns), columns, count * sizeof *columns);
}

Definition *definition_of_script(lua_State *L, int table, ModuleKind kind, const Version *version) {
    Parser parser = {L, kind, version, lua_absindex(L, table), 0, ""};
    if (!lua_istable(L, table))
        engine_raise_at(L, version ? version->path : "", version ? source_last_line(&version->source) : 0,
                        "a %s is a table, which its file must end by returning; got %s", KIND_NAMES[kind],
                        lua_isboolean(L, table) ? "nothing" : value_describe(L, table));
    Definition *definition = begin(&parser);
    Column *columns = lua_newuserdatauv(L, (SETTING_COUNT + MOST_DECLARATIONS) * sizeof *columns, 0);
    definition_inherit(L, parser.table);
    read_section(&parser, "fields", COLUMN_FIELD, columns, &definition->field_count, MOST_DECLARATIONS);
    definition->fields = keep_columns(&parser, columns, definition->field_count);
    if (kind == MODULE_BEHAVIOUR)
        read_behaviour(&parser, definition, columns);
    else if (kind == MODULE_MOD)
        read_mod(&parser, &definition->manifest);
    else
        read_scene(&parser);
    size_t most = definition->column_count + MOST_DECLARATIONS;
    read_section(&parser, "params", COLUMN_PARAM, columns, &definition->column_count, most);
    read_section(&parser, "state", COLUMN_STATE, columns, &definition->column_count, most);
    definition->columns = keep_columns(&parser, columns, definition->column_count);
    lua_settop(L, parser.anchors - 1);
    return definition;
}

Definition *definition_of_fields(lua_State *L, int fields) {
    fields = lua_absindex(L, fields);
    Parser parser = {L, MODULE_SCENE, NULL, 0, 0, "fields"};
    Definition *definition = begin(&parser);
    Column *columns = lua_newuserdatauv(L, MOST_DECLARATIONS * sizeof *columns, 0);
    lua_newtable(L);
    merge_declarations(&parser, fields, lua_gettop(L));
    read_merged(&parser, lua_gettop(L), COLUMN_FIELD, columns, &definition->field_count, MOST_DECLARATIONS);
    definition->fields = keep_columns(&parser, columns, definition->field_count);
    lua_settop(L, parser.anchors - 1);
    return definition;
}

void definition_inherit(lua_State *L, int table) {
    int top = lua_gettop(L);
    table = lua_absindex(L, table);
    luaL_checkstack(L, DEEPEST_EXTENDS + 8, NULL);
    for (int depth = 0; depth < DEEPEST_EXTENDS && lua_istable(L, table); depth++, table = lua_gettop(L)) {
        if (lua_getmetatable(L, table) || table_get_raw(L, table, "extends") != LUA_TTABLE) break;
        lua_createtable(L, 0, 1);
        lua_pushvalue(L, -2);
        lua_setfield(L, -2, "__index");
        lua_setmetatable(L, table);
    }
    lua_settop(L, top);
}

Definition *definition_at(lua_State *L, int reference) {
    engine_push(L, reference);
    Definition *definition = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return definition;
}

void definition_warn_of_reset(void *user, const Column *old, const Column *fresh) {
    const Redeclared *where = user;
    const char *name = symbol_text(&where->drove->world.symbols, fresh->name);
    if (old->type != fresh->type)
        engine_say(where->drove, DROVE_MESSAGE_WARNING, "%s: '%s' changed type from %s to %s, so it was reset",
                   where->file, name, TYPE_NAMES[old->type], TYPE_NAMES[fresh->type]);
    else
        engine_say(where->drove, DROVE_MESSAGE_WARNING, "%s: '%s' was reset where it held a choice that is gone",
                   where->file, name);
}
