// drove_write_default: tries edits of a file's text until loading one shows that it changes that default and no other.
// The loading is done in a Drove of its own, so the running one sees nothing but a saved file.
#include <stdio.h>

#include "script/definition.h"
#include "script/replacing.h"
#include "script/tools/default_sites.h"
#include "script/tools/tokens.h"
#include "script/values.h"

enum { MOST_SITES = 64 }; // of each kind

typedef struct Writing {
    const Module *running;
    const char *project, *name;
    DroveValue value;
    DroveWritten *written;

    FileWatch watch;
    Source bytes;         // as on disk
    Module trial;         // stands for the file while a text is loaded
    const char *text;     // to load, and at the end to write
    int before;           // a reference to the Definition of the file as it is
    const Column *column; // in that
    Value wanted;
} Writing;

// Leaves the text's Definition in the trial.
static void load_text(lua_State *L, void *data) {
    Writing *writing = data;
    const Allocator *allocator = engine_of(L)->allocator;
    Version *version = &writing->trial.now;
    ScriptError error = {0};
    source_free(allocator, &version->source);
    version->source = (Source){memory_copy_text(allocator, writing->text), strlen(writing->text)};
    engine_need(L, version->source.text);
    if (!source_convert(allocator, &version->source, &error)) sandbox_raise(L, &error);
    sandbox_load(L, version->path, version->source.text, version->source.length);
    lua_call(L, 0, 1);
    definition_of_script(L, -1, writing->running->kind, version);
    engine_keep(L, &version->definition);
}

static bool try_to_load(lua_State *L, Writing *writing, const char *text, ScriptError *error) {
    Random random = {0};
    writing->text = text;
    bool loads = engine_protect(L, (Context){PHASE_LOAD, &random, NULL, &writing->trial}, LOAD_BUDGET, load_text,
                                writing, error);
    engine_need(L, loads || !error->no_memory);
    return loads;
}

static bool is_as_wanted(const Writing *writing, const Column *before, const Column *after, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Value *wanted = &before[i] == writing->column ? &writing->wanted : &before[i].fallback;
        if (before[i].name != after[i].name || before[i].type != after[i].type) return false;
        if (wanted->type != VALUE_TABLE && !value_same(wanted, &after[i].fallback)) return false;
    }
    return true;
}

static bool edit_works(lua_State *L, Writing *writing, const char *text) {
    ScriptError error;
    if (strlen(text) > SOURCE_MAX_BYTES || !try_to_load(L, writing, text, &error)) return false;
    const Definition *before = definition_at(L, writing->before);
    const Definition *after = definition_at(L, writing->trial.now.definition);
    return before->column_count == after->column_count && before->field_count == after->field_count &&
           is_as_wanted(writing, before->columns, after->columns, before->column_count) &&
           is_as_wanted(writing, before->fields, after->fields, before->field_count);
}

// The file may have been saved since it was last reloaded, so what counts is the text on disk.
static void read_original(lua_State *L, Writing *writing) {
    const char *path = writing->running->now.path;
    ScriptError error = {0};
    file_watch_take(&writing->watch, path);
    if (!source_read_bytes(engine_of(L)->allocator, path, &writing->bytes, &error))
        engine_raise_at(L, path, 0, "%s", error.message);
    if (strlen(writing->bytes.text) != writing->bytes.length) engine_raise_at(L, path, 0, "the file is not UTF-8");
    if (!try_to_load(L, writing, writing->bytes.text, &error))
        engine_raise_at(L, error.file[0] ? error.file : path, error.line, "the file does not load: %s", error.message);
    engine_push(L, writing->trial.now.definition);
    engine_keep(L, &writing->before);
}

static const Column *find_column(lua_State *L, const Writing *writing) {
    const Definition *definition = definition_at(L, writing->before);
    for (size_t i = 0; i < definition->column_count; i++) {
        const Column *column = &definition->columns[i];
        if (column->use == COLUMN_PARAM && strcmp(engine_text(L, column->name), writing->name) == 0) return column;
    }
    engine_raise_at(L, definition->file, 0, "the file has no param '%s'", writing->name);
}

static const char *push_literal(lua_State *L, Writing *writing) {
    size_t length = drove_literal(writing->value, NULL, 0);
    if (!length) engine_raise(L, "only a number, boolean, string or vec can be the default of '%s'", writing->name);
    char *literal = lua_newuserdatauv(L, length + 1, 0);
    drove_literal(writing->value, literal, length + 1);
    const char *chunk = lua_pushfstring(L, "return %s", literal);
    sandbox_load(L, writing->running->now.path, chunk, strlen(chunk));
    lua_call(L, 0, 1);
    writing->wanted = value_for_column(L, -1, writing->column);
    return literal;
}

// Leaves the edited text in `writing`, and on the stack.
static Site find_site(lua_State *L, Writing *writing, const char *literal) {
    const char *text = writing->bytes.text;
    bool is_setting = writing->running->kind == MODULE_BEHAVIOUR &&
                      writing->column - definition_at(L, writing->before)->columns < SETTING_COUNT;
    int top = lua_gettop(L);
    for (SiteKind kind = 0; kind < SITE_KINDS; kind++) {
        Site sites[MOST_SITES];
        int count = default_sites_find(text, writing->name, kind, sites, MOST_SITES);
        for (int i = 0; i < count; i++, lua_settop(L, top))
            if (edit_works(L, writing, default_site_push_edit(L, text, sites[i], writing->name, is_setting, literal)))
                return sites[i];
    }
    engine_raise_at(L, writing->running->now.path, 0, "no literal here sets the default of '%s' and nothing else",
                    writing->name);
}

static void write_default(lua_State *L, void *data) {
    Writing *writing = data;
    const char *path = writing->running->now.path;
    modules_set_project_folder(L, writing->project[0] ? writing->project : ".");
    read_original(L, writing);
    writing->column = find_column(L, writing);
    const char *literal = push_literal(L, writing);
    if (value_same(&writing->wanted, &writing->column->fallback)) return;
    Site site = find_site(L, writing, literal);
    int line = token_line(writing->bytes.text, site.start);
    if (site.kind == SITE_EXPRESSION)
        engine_raise_at(L, path, line, "the default of '%s' is an expression", writing->name);
    const char *failure = file_replace(path, &writing->watch, writing->text);
    if (failure) engine_raise_at(L, path, 0, "%s", failure);
    *writing->written =
        (DroveWritten){path, line, site.kind == SITE_LITERAL ? DROVE_WRITTEN_CHANGED : DROVE_WRITTEN_ADDED};
}

static const Module *find_module(const Drove *drove, const char *behaviour) {
    if (!behaviour) return drove->scene.module;
    for (size_t i = 0; i < drove->modules.all.count; i++) {
        const Module *module = drove->modules.all.items[i];
        if (module->kind == MODULE_BEHAVIOUR && module->now.definition && !module->defined &&
            module->under == ROOT_NONE && module->realm == ROOT_NONE &&
            strcmp(symbol_text(&drove->world.symbols, module->name), behaviour) == 0)
            return module;
    }
    return NULL;
}

DroveStatus drove_write_default(Drove *drove, const char *behaviour, const char *name, DroveValue value,
                                DroveWritten *written) {
    const Module *module = find_module(drove, behaviour);
    *written = (DroveWritten){module ? module->now.path : "", 0, DROVE_WRITTEN_NOTHING};
    if (!module) return engine_fail(drove, DROVE_NOT_FOUND, "'%s' is not loaded", behaviour ? behaviour : "a scene");
    DroveOptions options;
    drove_init_options(&options, sizeof options);
    options.threads = 1;
    options.library = drove->modules.library;
    Drove *apart = drove_create(&options);
    if (!apart) return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");

    Writing writing = {module,  drove->modules.roots[ROOT_PROJECT], name, value,
                       written, .trial.now.root = module->now.root};
    memcpy(writing.trial.now.path, module->now.path, sizeof module->now.path);
    DroveStatus status = engine_run(apart, write_default, &writing);
    if (status != DROVE_OK) engine_fail(drove, status, "%s", drove_error(apart));
    source_free(apart->allocator, &writing.bytes);
    version_free(apart, &writing.trial.now);
    drove_destroy(apart);
    return status;
}
