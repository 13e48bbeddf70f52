// drove_complete: follows a chain such as selection[1]:get("seek").tar by plain reads, never by a script's code.
#include <ctype.h>
#include <stdlib.h>

#include "script/bind/bindings.h"
#include "script/tools/console.h"
#include "script/values.h"

enum { MOST_PARENTS = 8 };

static const char *const KEYWORDS[] = {"else", "elseif", "false",  "function", "local", "repeat",
                                       "then", "true",   "return", "until",    "while", NULL};

typedef struct Completion {
    const char *text, *word; // the word is the end of the text
    char joint;              // what comes before it: '.', ':' or neither
    int found;               // a stack index: the set of candidates
    void (*on_word)(void *user, size_t start, const char *word);
    void *user;
} Completion;

static bool in_name(char c) { return isalnum((uint8_t)c) || c == '_'; }

// Replaces the table on top with the one that it inherits from, if there is one.
static bool go_to_parent(lua_State *L) {
    int table = lua_gettop(L);
    bool inherits = luaL_getmetafield(L, table, "__index") == LUA_TTABLE;
    if (inherits) lua_replace(L, table);
    lua_settop(L, table);
    return inherits;
}

void console_push_members(lua_State *L, int index) {
    int top = lua_gettop(L);
    const AgentHandle *agent = handle_test(L, index, HANDLE_AGENT);
    Vec v;
    if (agent) {
        engine_push_store(L, STORE_MEMBERS);
    } else if (handle_test(L, index, HANDLE_SCENE)) {
        engine_push(L, engine_of(L)->scene.index);
    } else if (handle_test(L, index, HANDLE_INSTANCE)) {
        lua_pushcfunction(L, instance_members);
        lua_pushvalue(L, index);
        lua_call(L, 1, 1);
    } else if (vec_test(L, index, &v)) {
        bindings_push_vec_methods(L);
    } else if (!lua_istable(L, index) || luaL_getmetafield(L, index, "__metatable") == LUA_TNIL ||
               luaL_getmetafield(L, index, "__index") != LUA_TTABLE) {
        lua_pushnil(L);
    }
    lua_copy(L, -1, top + 1);
    lua_settop(L, top + 1);
}

// ---- Following the chain ----

// Replaces the value on top with its member, whose name is pushed above it.
static void take_member(lua_State *L) {
    int key = lua_gettop(L), holder = key - 1;
    if (lua_isuserdata(L, holder)) {
        console_push_members(L, holder);
        lua_pushvalue(L, key);
        if (lua_istable(L, -2) && lua_rawget(L, -2) != LUA_TNIL) {
            lua_pushvalue(L, key);
            lua_gettable(L, holder);
        } else {
            lua_pushnil(L);
        }
    } else if (lua_istable(L, holder)) {
        lua_pushvalue(L, holder);
        for (int parents = 0;; parents++) {
            lua_pushvalue(L, key);
            if (lua_rawget(L, -2) != LUA_TNIL) break;
            lua_pop(L, 1);
            if (parents < MOST_PARENTS && go_to_parent(L)) continue;
            lua_pushnil(L);
            break;
        }
    } else {
        lua_pushnil(L);
    }
    lua_replace(L, holder);
    lua_settop(L, holder);
}

static const char *push_name(lua_State *L, const char *at) {
    const char *end = at;
    while (in_name(*end)) end++;
    lua_pushlstring(L, at, (size_t)(end - at));
    return end;
}

// A whole number or a quoted name, and the bracket after it. Returns what follows, or NULL.
static const char *push_literal(lua_State *L, const char *at) {
    const char *end = at + strspn(at, "0123456789");
    if (*at == '"' || *at == '\'') {
        end = push_name(L, at + 1);
        if (*end++ != *at) return NULL;
    } else {
        lua_pushinteger(L, strtol(at, NULL, 10));
    }
    return *end == ']' || *end == ')' ? end + 1 : NULL;
}

// Only agent:get and world:agent are called. Below the method's name is its owner.
static const char *take_call(lua_State *L, const char *at) {
    int owner = lua_gettop(L) - 1;
    const char *name = lua_tostring(L, -1);
    lua_getglobal(L, "world");
    bool harmless = handle_test(L, owner, HANDLE_AGENT) ? strcmp(name, "get") == 0
                                                        : lua_rawequal(L, owner, -1) && strcmp(name, "agent") == 0;
    if (!harmless || *at != '(') return NULL;
    lua_getfield(L, owner, name);
    lua_pushvalue(L, owner);
    if (!(at = push_literal(L, at + 1))) return NULL;
    lua_call(L, 2, 1);
    lua_replace(L, owner);
    lua_settop(L, owner);
    return at;
}

static const char *chain_start(const char *text, const char *at) {
    for (int depth = 0; at > text; at--) {
        char c = at[-1];
        depth += (c == ')' || c == ']') - (c == '(' || c == '[');
        bool concatenates = c == '.' && at - 1 > text && at[-2] == '.';
        if (depth < 0 || concatenates || (depth == 0 && !in_name(c) && !strchr(".:([", c))) break;
    }
    return at;
}

static bool push_chain(lua_State *L, const char *text, const char *end) {
    const char *at = push_name(L, chain_start(text, end));
    console_push_global(L, lua_tostring(L, -1));
    while (at && at < end) {
        char joint = *at;
        if (joint == '(') return false;
        at = joint == '[' ? push_literal(L, at + 1) : push_name(L, at + 1);
        if (at && joint == ':')
            at = take_call(L, at);
        else if (at)
            take_member(L);
    }
    return at == end;
}

// ---- Candidates ----

static void offer(lua_State *L, const Completion *c, const char *name) {
    if (strncmp(name, c->word, strlen(c->word)) != 0 || (name[0] == '_' && !c->word[0])) return;
    lua_pushboolean(L, true);
    lua_setfield(L, c->found, name);
}

static void offer_list(lua_State *L, const Completion *c, const char *const *names) {
    while (*names) offer(L, c, *names++);
}

// Pops a table, or nil. What has `methods` offers its functions only after a colon.
static void offer_keys(lua_State *L, const Completion *c, bool methods) {
    int table = lua_gettop(L);
    for (int parents = 0; lua_istable(L, table) && parents <= MOST_PARENTS; parents++) {
        for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
            bool fits = c->joint == ':' ? lua_isfunction(L, -1) : !methods || !lua_isfunction(L, -1);
            if (fits && lua_type(L, -2) == LUA_TSTRING) offer(L, c, lua_tostring(L, -2));
        }
        if (c->joint != ':') offer_list(L, c, bindings_properties(L, table));
        if (!go_to_parent(L)) break;
    }
    lua_settop(L, table - 1);
}

static void offer_members(lua_State *L, const Completion *c) {
    int holder = lua_gettop(L);
    Vec v;
    lua_getglobal(L, "world");
    bool methods = !lua_istable(L, holder) || lua_rawequal(L, holder, -1);
    if (vec_test(L, holder, &v) && c->joint == '.') offer_list(L, c, (const char *const[]){"x", "y", "z", NULL});
    if (handle_test(L, holder, HANDLE_SCENE)) {
        engine_push(L, engine_of(L)->scene.module->now.value);
        if (c->joint == ':') offer_keys(L, c, true);
    }
    if (lua_istable(L, holder))
        lua_pushvalue(L, holder);
    else if (lua_type(L, holder) == LUA_TSTRING)
        sandbox_push_library(L, "string");
    else
        console_push_members(L, holder);
    offer_keys(L, c, methods);
}

static void offer_behaviours(lua_State *L, const Completion *c) {
    for (Root root = 0; root < ROOT_COUNT; root++) {
        modules_push_names(L, root, "behaviours");
        for (int i = 1; lua_rawgeti(L, -1, i) == LUA_TSTRING; i++, lua_pop(L, 1)) offer(L, c, lua_tostring(L, -1));
        lua_pop(L, 2);
    }
}

static bool follows_stack_method(const char *text, const char *quote) {
    static const char *const METHODS[] = {":add", ":get", ":remove"};
    while (quote > text && (quote[-1] == ' ' || quote[-1] == '(')) quote--;
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        size_t length = strlen(METHODS[i]);
        if ((size_t)(quote - text) >= length && memcmp(quote - length, METHODS[i], length) == 0) return true;
    }
    return false;
}

// The quote that opens the string which the text ends in, or NULL.
static const char *open_quote(const char *text) {
    const char *quote = NULL;
    for (; *text; text++)
        if (quote && *text == '\\' && text[1])
            text++;
        else if (quote ? *text == *quote : *text == '"' || *text == '\'')
            quote = quote ? NULL : text;
    return quote;
}

static void complete(lua_State *L, void *data) {
    Completion *c = data;
    const char *quote = open_quote(c->text), *joint = c->word - (c->word > c->text);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    c->found = lua_gettop(L);
    bool concatenates = *joint == '.' && joint > c->text && joint[-1] == '.';
    if ((*joint == ':' || *joint == '.') && !concatenates) c->joint = *joint;
    if (quote) {
        if (quote == joint && follows_stack_method(c->text, quote)) offer_behaviours(L, c);
    } else if (c->joint) {
        if (push_chain(L, c->text, joint)) offer_members(L, c);
    } else {
        offer_list(L, c, CONSOLE_NAMES);
        if (c->word[0]) offer_list(L, c, KEYWORDS);
        engine_push(L, engine_of(L)->console.variables);
        offer_keys(L, c, false);
        sandbox_push_library(L, NULL);
        offer_keys(L, c, false);
    }
    sandbox_push_iterator(L, c->found);
    for (int iterator = lua_gettop(L); sandbox_iterate(L, iterator); lua_pop(L, 2))
        c->on_word(c->user, (size_t)(c->word - c->text), lua_tostring(L, -2));
}

void drove_complete(Drove *drove, const char *text, void (*on_word)(void *user, size_t start, const char *word),
                    void *user) {
    Completion completion = {.text = text, .word = text + strlen(text), .on_word = on_word, .user = user};
    while (completion.word > text && in_name(completion.word[-1])) completion.word--;
    ScriptError ignored; // such as a chain through an agent that has gone
    engine_protect(drove->L, (Context){PHASE_DRAW, &drove->console.random, NULL, NULL}, LOAD_BUDGET, complete,
                   &completion, &ignored);
}
