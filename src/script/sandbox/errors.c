// Turns Lua's error values into ScriptErrors and back, and compiles source text.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "script/sandbox/private.h"

// A registry table from file names as messages show them to whole ones.
static const char FILE_NAMES[] = "drove.file_names";

enum { DEEPEST_LEVEL_SEARCHED = 256, ERROR_TEXT_SIZE = SCRIPT_FILE_SIZE + SCRIPT_MESSAGE_SIZE + 16 };

// Cuts between UTF-8 characters.
static void copy_text(char *to, size_t size, const char *from) {
    size_t length = strnlen(from, size - 1);
    for (int back = 0; back < 3 && length > 0 && (from[length] & 0xC0) == 0x80; back++) length--;
    memcpy(to, from, length);
    to[length] = '\0';
}

void sandbox_set_message(ScriptError *error, const char *message) {
    copy_text(error->message, sizeof error->message, message);
}

static void set_file(ScriptError *error, const char *file) { copy_text(error->file, sizeof error->file, file); }

// Finds the first script function at `*level` or further out, and moves `*level` past it.
static bool next_script_frame(lua_State *L, int *level, lua_Debug *frame) {
    while (*level < DEEPEST_LEVEL_SEARCHED && lua_getstack(L, (*level)++, frame)) {
        lua_getinfo(L, "Sl", frame);
        if (frame->currentline > 0 && frame->source[0] == '@') return true;
    }
    return false;
}

void sandbox_locate(lua_State *thread, ScriptError *error) {
    lua_Debug frame;
    int level = 0;
    if (!next_script_frame(thread, &level, &frame)) return;
    set_file(error, frame.source + 1);
    error->line = frame.currentline;
}

// The length of a leading ":LINE: ", or 0.
static size_t read_line_number(const char *text, int *line) {
    size_t digits = text[0] == ':' ? strspn(text + 1, "0123456789") : 0;
    if (digits == 0 || digits > 9 || strncmp(text + 1 + digits, ": ", 2) != 0) return 0;
    *line = (int)strtol(text + 1, NULL, 10);
    return digits + 3;
}

// Two long names can shorten to the same text, so the running files come first.
static bool find_whole_name(lua_State *L, const char *shown, size_t length, ScriptError *error) {
    lua_Debug frame;
    for (int level = 0; next_script_frame(L, &level, &frame);) {
        if (strlen(frame.short_src) != length || memcmp(frame.short_src, shown, length) != 0) continue;
        set_file(error, frame.source + 1);
        return true;
    }
    luaL_getsubtable(L, LUA_REGISTRYINDEX, FILE_NAMES);
    lua_pushlstring(L, shown, length);
    bool known = lua_rawget(L, -2) == LUA_TSTRING;
    if (known) set_file(error, lua_tostring(L, -1));
    lua_pop(L, 2);
    return known;
}

// Moves a leading "file:line: " into the error, if it names a script, and returns the rest.
static const char *take_position(lua_State *L, const char *text, ScriptError *error) {
    for (size_t at = 0; at < SCRIPT_FILE_SIZE && text[at]; at++) {
        int line;
        size_t length = read_line_number(text + at, &line);
        if (length == 0 || !find_whole_name(L, text, at, error)) continue;
        error->line = line;
        return text + at + length;
    }
    return text;
}

static void write_error(const ScriptError *error, char text[ERROR_TEXT_SIZE]) {
    if (error->file[0] && error->line > 0)
        snprintf(text, ERROR_TEXT_SIZE, "%s:%d: %s", error->file, error->line, error->message);
    else
        snprintf(text, ERROR_TEXT_SIZE, "%s%s%s", error->file, error->file[0] ? ": " : "", error->message);
}

static bool was_raised(const Sandbox *sandbox, const char *text) {
    char raised[ERROR_TEXT_SIZE];
    write_error(&sandbox->raised, raised);
    return text[0] && strcmp(raised, text) == 0;
}

// The error value is at index 1.
static const char *push_error_text(lua_State *L) {
    if (lua_isnil(L, 1)) return "error raised without a message";
    lua_pushvalue(L, 1);
    if (lua_isstring(L, -1)) return lua_tostring(L, -1);
    if (luaL_getmetafield(L, 1, "__tostring") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        if (lua_pcall(L, 1, 1, 0) == LUA_OK && lua_type(L, -1) == LUA_TSTRING) return lua_tostring(L, -1);
        return lua_pushfstring(L, "error raised with a %s whose __tostring failed", luaL_typename(L, 1));
    }
    return lua_pushfstring(L, "error raised with a %s instead of a message", luaL_typename(L, 1));
}

int sandbox_describe_error(lua_State *L) {
    const Sandbox *sandbox = sandbox_of(L);
    SandboxCall *call = sandbox->call;
    if (call->stopped) return 1;
    const char *text = push_error_text(L);
    ScriptError error = {0};
    if (was_raised(sandbox, text))
        error = sandbox->raised;
    else
        sandbox_set_message(&error, take_position(L, text, &error));
    if (!error.file[0]) sandbox_locate(L, &error);
    // Lua's own limit on its stack takes as long to reach as a budget does.
    if (strncmp(error.message, "stack overflow", strlen("stack overflow")) == 0 && !was_raised(sandbox, text)) {
        // luaL_checkstack uses the same words when the allocator refuses to grow a shallow stack.
        enum { SHALLOW = 100 };
        lua_Debug frame;
        error.no_memory = call->allocator_failed && !lua_getstack(L, SHALLOW, &frame);
        error.overrun = error.costly = !error.no_memory;
        sandbox_set_message(&error, error.no_memory ? "not enough memory"
                                                    : "stack overflow; does a function call itself without end?");
    }
    if (!call->stopped) *call->error = error;
    call->described = true;
    lua_settop(L, 1);
    return 1;
}

int sandbox_raise(lua_State *L, const ScriptError *error) {
    Sandbox *sandbox = sandbox_of(L);
    char text[ERROR_TEXT_SIZE];
    write_error(error, text);
    sandbox->raised = *error;
    // Lua takes this very string for its own memory error, and skips the message handler.
    if (sandbox->call && strcmp(text, "not enough memory") == 0 && error->no_memory) {
        sandbox->call->allocator_failed = true;
        sandbox->shortage = *error;
        sandbox_locate(L, &sandbox->shortage);
    }
    lua_pushstring(L, text);
    return lua_error(L);
}

// Pushes the name as Lua's messages will show it, which only a function from that chunk can tell.
static void push_shown_name(lua_State *L, const char *chunk_name) {
    lua_Debug function;
    if (luaL_loadbufferx(L, "", 0, chunk_name, "t") != LUA_OK) lua_error(L);
    lua_getinfo(L, ">S", &function);
    lua_pushstring(L, function.short_src);
}

static void remember_file(lua_State *L, const char *chunk_name) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, FILE_NAMES);
    push_shown_name(L, chunk_name);
    lua_pushstring(L, chunk_name + 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, chunk_name + 1);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

// Pushes the function. A syntax error is raised with `message`, or with Lua's own when that is NULL.
static void compile(lua_State *L, const char *chunk_name, const char *text, size_t length, const char *message) {
    int status = luaL_loadbufferx(L, text, length, chunk_name, "t");
    if (status == LUA_OK) return;
    if (status == LUA_ERRMEM || lua_type(L, -1) != LUA_TSTRING) lua_error(L);
    ScriptError error = {0};
    const char *reason = take_position(L, lua_tostring(L, -1), &error);
    if (strstr(reason, "C stack overflow") == reason) reason = "blocks or expressions are nested too deeply";
    set_file(&error, chunk_name + 1);
    sandbox_set_message(&error, message ? message : reason);
    sandbox_raise(L, &error);
}

static bool starts_mode_assignment(const char *text, const char *end) {
    static const char FIELD[] = ".__mode";
    if ((size_t)(end - text) < sizeof FIELD || memcmp(text, FIELD, sizeof FIELD - 1) != 0) return false;
    for (text += sizeof FIELD - 1; text < end && (*text == ' ' || *text == '\t');) text++;
    return end - text >= 2 && text[0] == '=' && text[1] != '=';
}

// Nothing at run time sees `meta.__mode = "k"` after setmetatable. Spoiling each such text and compiling again leaves
// it to Lua's parser to tell code from comments and strings, and to find the line.
static void refuse_mode_assignments(lua_State *L, const char *chunk_name, const char *text, size_t length) {
    char *spoiled = NULL;
    for (size_t at = 0; at < length; at++) {
        if (text[at] != '.' || !starts_mode_assignment(text + at, text + length)) continue;
        if (!spoiled) spoiled = memcpy(lua_newuserdatauv(L, length, 0), text, length);
        spoiled[at] = '$';
    }
    if (!spoiled) return;
    compile(L, chunk_name, spoiled, length, "scripts cannot use __mode");
    lua_pop(L, 2);
}

void sandbox_load(lua_State *L, const char *file, const char *text, size_t length) {
    luaL_checkstack(L, 8, NULL);
    sandbox_charge(L, (int64_t)(length / BYTES_SCANNED_PER_INSTRUCTION));
    const char *chunk_name = lua_pushfstring(L, "@%s", file);
    remember_file(L, chunk_name);
    compile(L, chunk_name, text, length, NULL);
    refuse_mode_assignments(L, chunk_name, text, length);
    sandbox_add_twins(L);
    sandbox_push_environment(L);
    lua_setupvalue(L, -2, 1);
    lua_remove(L, -2);
}
