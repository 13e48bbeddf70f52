// Builds the Lua state: opens the stock libraries, removes and replaces parts of them, and makes them read only.
#include <lualib.h>

#include "script/sandbox/private.h"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

// A Lua built with _FORTIFY_SOURCE throws through __longjmp_chk, which ThreadSanitizer does not see: its copy of the
// call stack grows with each error until it hangs. This sends those jumps to the function that it does see.
#if defined(__GLIBC__) && (defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer))
_Noreturn void plain_longjmp(void *buffer, int value) __asm__("longjmp");
_Noreturn void checked_longjmp(void *buffer, int value) __asm__("__longjmp_chk");
void checked_longjmp(void *buffer, int value) { plain_longjmp(buffer, value); }
#endif

static const luaL_Reg LIBRARIES[] = {
    {"string", luaopen_string}, {"table", luaopen_table},         {"math", luaopen_math},
    {"utf8", luaopen_utf8},     {"coroutine", luaopen_coroutine},
};

// The host supplies its own print and math.random.
static const struct {
    const char *library, *name;
} REMOVED[] = {
    {NULL, "collectgarbage"}, {NULL, "dofile"},   {NULL, "load"},         {NULL, "loadfile"}, {NULL, "print"},
    {NULL, "warn"},           {"math", "random"}, {"math", "randomseed"}, {"string", "dump"}, {"coroutine", "close"},
};

void sandbox_replace(lua_State *L, const char *library, const luaL_Reg *functions) {
    sandbox_push_library(L, library);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}

void sandbox_wrap(lua_State *L, const char *library, const luaL_Reg *functions) {
    sandbox_push_library(L, library);
    for (; functions->name; functions++) {
        lua_getfield(L, -1, functions->name);
        lua_pushcclosure(L, functions->func, 1);
        lua_setfield(L, -2, functions->name);
    }
    lua_pop(L, 1);
}

static void remove_functions(lua_State *L) {
    for (size_t i = 0; i < COUNT_OF(REMOVED); i++) {
        sandbox_push_library(L, REMOVED[i].library);
        lua_pushnil(L);
        lua_setfield(L, -2, REMOVED[i].name);
        lua_pop(L, 1);
    }
}

// Lua makes the metatable of large buffers on first use, and keeps it half made for good if memory runs out just then.
static void prepare_buffers(lua_State *L) {
    luaL_Buffer buffer;
    luaL_buffinitsize(L, &buffer, sizeof buffer);
    luaL_pushresult(&buffer);
    lua_pop(L, 1);
}

static int open_libraries(lua_State *L) {
    luaL_requiref(L, LUA_GNAME, luaopen_base, false);
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
        luaL_requiref(L, LIBRARIES[i].name, LIBRARIES[i].func, false);
        sandbox_add_library(L, LIBRARIES[i].name);
    }
    prepare_buffers(L);
    remove_functions(L);
    sandbox_open_fuse(L);
    sandbox_open_base(L);
    sandbox_open_control(L);
    sandbox_open_tables(L);
    sandbox_open_strings(L);
    sandbox_open_patterns(L);
    sandbox_protect_globals(L);
    return 0;
}

static void free_sandbox(Sandbox *sandbox) {
    Allocator allocator = sandbox->allocator;
    if (sandbox->c_locale) freelocale(sandbox->c_locale);
    memory_free(&allocator, sandbox);
}

lua_State *sandbox_open(const Allocator *allocator, void *owner) {
    Sandbox *sandbox = memory_new(allocator, 1, sizeof *sandbox);
    if (!sandbox) return NULL;
    sandbox->allocator = *allocator;
    sandbox->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    lua_State *L = sandbox->c_locale ? lua_newstate(sandbox_allocate, sandbox) : NULL;
    if (!L) {
        free_sandbox(sandbox);
        return NULL;
    }
    *(void **)lua_getextraspace(L) = owner;
    lua_pushcfunction(L, open_libraries);
    if (lua_pcall(L, 0, 0, 0) == LUA_OK) return L;
    sandbox_close(L);
    return NULL;
}

void sandbox_close(lua_State *L) {
    if (!L) return;
    Sandbox *sandbox = sandbox_of(L);
    lua_close(L);
    free_sandbox(sandbox);
}
