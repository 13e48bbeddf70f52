// drove_eval: runs a line as a scene's function would run, with globals that the user may assign.
#include "script/tools/console.h"

#include <stdio.h>

#include "script/bind/bindings.h"
#include "script/suggest.h"
#include "script/values.h"

#define CONSOLE_BUDGET ((Budget){50000000, 256u << 20})

enum { CONSOLE_STREAM = 3, SUGGESTION_CHARGE = 200 };

static const char FILE_NAME[] = "console";

const char *const CONSOLE_NAMES[] = {"agent", "scene", "selection", NULL};

// ---- Globals ----

static void push_selection(lua_State *L, bool as_list) {
    size_t count;
    const uint32_t *ids = drove_inspected(engine_of(L), &count);
    const Agents *agents = &world_of(L)->agents;
    sandbox_charge(L, (int64_t)count);
    if (!as_list) {
        agent_push(L, count ? agents_find(agents, ids[0]) : NO_ROW);
        return;
    }
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        agent_push(L, agents_find(agents, ids[i]));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

// Pops a table, or nil. When it has the name, pushes the value.
static bool take_entry(lua_State *L, const char *name) {
    int table = lua_gettop(L);
    bool found = lua_istable(L, table) && table_get_raw(L, table, name) != LUA_TNIL;
    if (found) lua_replace(L, table);
    lua_settop(L, table - !found);
    return found;
}

bool console_push_global(lua_State *L, const char *name) {
    const Drove *drove = engine_of(L);
    engine_push(L, drove->console.variables);
    if (take_entry(L, name)) return true;
    sandbox_push_library(L, NULL);
    if (take_entry(L, name)) return true;
    if (strcmp(name, "scene") == 0)
        engine_push(L, drove->scene.self);
    else if (name_listed(CONSOLE_NAMES, name))
        push_selection(L, strcmp(name, "selection") == 0);
    else
        lua_pushnil(L);
    return name_listed(CONSOLE_NAMES, name);
}

static int read_global(lua_State *L) {
    const char *name = member_name(L, 2);
    if (console_push_global(L, name)) return 1;
    engine_push(L, engine_of(L)->console.assigned);
    if (table_get_raw(L, lua_gettop(L), name) != LUA_TNIL) return 0;
    sandbox_charge(L, SUGGESTION_CHARGE);
    Suggestion suggestion = suggest_for(name);
    suggest_offer_list(&suggestion, CONSOLE_NAMES);
    suggest_offer_keys(&suggestion, L, lua_gettop(L) - 1);
    const char *hint = suggest_hint(&suggestion);
    if (hint[0]) engine_raise(L, "unknown global '%s'%s", name, hint);
    sandbox_push_library(L, NULL);
    lua_getfield(L, -1, name); // raises, as it does for a script
    return 1;
}

static int write_global(lua_State *L) {
    const char *name = argument_text(L, 2);
    engine_push(L, engine_of(L)->console.assigned);
    lua_pushboolean(L, true);
    lua_setfield(L, -2, name);
    engine_push(L, engine_of(L)->console.variables);
    lua_pushvalue(L, 3);
    lua_setfield(L, -2, name);
    return 0;
}

static void push_environment(lua_State *L) {
    Console *console = &engine_of(L)->console;
    int *tables[] = {&console->variables, &console->assigned};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (*tables[i]) continue;
        lua_newtable(L);
        engine_keep(L, tables[i]);
    }
    lua_newtable(L);
    handle_define(L, FILE_NAME,
                  (const luaL_Reg[]){{"__index", read_global}, {"__newindex", write_global}, {NULL, NULL}}, 0);
    lua_setmetatable(L, -2);
}

// ---- Running ----

static bool compiles(lua_State *L, const char *code) {
    bool ok = luaL_loadbufferx(L, code, strlen(code), FILE_NAME, "t") == LUA_OK;
    lua_pop(L, 1);
    return ok;
}

static bool is_unfinished(lua_State *L, const char *code) {
    static const char END[] = "<eof>";
    bool refused = luaL_loadbufferx(L, code, strlen(code), FILE_NAME, "t") == LUA_ERRSYNTAX;
    size_t length = refused ? lua_rawlen(L, -1) : 0;
    bool at_end = length >= sizeof END && strcmp(lua_tostring(L, -1) + length - strlen(END), END) == 0;
    lua_pop(L, 1);
    return at_end;
}

// As an expression if it is one. A leading `local` is dropped, so that the variable outlives the line.
// NULL when more is to come.
static const char *choose_reading(lua_State *L, const char *code) {
    static const char LOCAL[] = "local ";
    const char *expression = lua_pushfstring(L, "return %s", code), *first = code + strspn(code, " \t");
    if (compiles(L, expression)) return expression;
    if (strncmp(first, LOCAL, strlen(LOCAL)) == 0 && compiles(L, code) && compiles(L, first + strlen(LOCAL)))
        return first + strlen(LOCAL);
    return !compiles(L, code) && (is_unfinished(L, code) || is_unfinished(L, expression)) ? NULL : code;
}

static void run_line(lua_State *L, void *line) {
    Console *console = &engine_of(L)->console;
    const char *code = choose_reading(L, line);
    if (!code) {
        console->reply.kind = DROVE_REPLY_UNFINISHED;
        return;
    }
    tables_forget_copies(L);
    sandbox_load(L, FILE_NAME, code, strlen(code));
    int function = lua_gettop(L);
    push_environment(L);
    lua_setupvalue(L, function, 1);
    lua_call(L, 0, LUA_MULTRET);
    console_print(L, function, console->text);
}

// The hash leaves out a reset to the same state, and events that are waiting.
static uint64_t digest(lua_State *L) {
    engine_push_store(L, STORE_EVENTS);
    uint64_t events = lua_rawlen(L, -1);
    lua_pop(L, 1);
    return random_mix(random_mix(engine_hash(L), events), engine_of(L)->epoch);
}

static void evaluate(lua_State *L, void *line) {
    Drove *drove = engine_of(L);
    Console *console = &drove->console;
    uint64_t before = digest(L);
    ScriptError error;
    console->random.key = random_mix(random_mix(0, (uint64_t)drove->world.seed), CONSOLE_STREAM);
    drove->busy = console->running = true;
    bool ok =
        engine_protect(L, (Context){PHASE_FREE, &console->random, NULL, NULL}, CONSOLE_BUDGET, run_line, line, &error);
    drove->busy = console->running = false;
    if (!ok) {
        if (strcmp(error.file, FILE_NAME) == 0 && !strchr(line, '\n')) error.file[0] = '\0';
        console->reply.kind = DROVE_REPLY_FAILED;
        error_format(&error, console->text, sizeof console->text);
    }
    scene_restart_if_asked(L);
    drove->info.edits += digest(L) != before;
}

const DroveReply *drove_eval(Drove *drove, const char *code) {
    // The console's own reply may be in use.
    static const DroveReply REFUSAL = {DROVE_REPLY_FAILED, "code cannot run from inside a callback"};
    if (drove->host.calling) return &REFUSAL;
    Console *console = &drove->console;
    console->text[0] = '\0';
    console->reply = (DroveReply){DROVE_REPLY_DONE, console->text};
    if (engine_run(drove, evaluate, (void *)code) != DROVE_OK)
        console->reply = (DroveReply){DROVE_REPLY_FAILED, drove->error};
    if (console->reply.text == console->text) saves_settle(drove);
    return &console->reply;
}
