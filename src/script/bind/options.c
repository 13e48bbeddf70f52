#include "script/bind/options.h"

#include <stdlib.h>
#include <string.h>

#include "script/engine.h"

enum { MOST_OPTIONS = 10000, ROOM_TO_WORK = LUA_MINSTACK + 3 };

static int by_name(const void *a, const void *b) {
    const char *first = ((const Option *)a)->name, *second = ((const Option *)b)->name;
    return *first != *second ? (unsigned char)*first - (unsigned char)*second : strcmp(first, second);
}

static void sort(Option *items, int count) {
    if (count > USUAL_OPTIONS) {
        qsort(items, (size_t)count, sizeof *items, by_name);
        return;
    }
    for (int i = 1; i < count; i++) {
        Option moving = items[i];
        int place = i;
        for (; place > 0 && by_name(&items[place - 1], &moving) > 0; place--) items[place] = items[place - 1];
        items[place] = moving;
    }
}

// Leaves each key and value on the stack, and returns how many pairs there are.
static int push_contents(lua_State *L, int table) {
    int count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pushvalue(L, -2)) {
        if (count == MOST_OPTIONS) engine_raise(L, "a table of options can have at most %d", MOST_OPTIONS);
        if (count++ % USUAL_OPTIONS == 0) engine_need(L, lua_checkstack(L, 2 * USUAL_OPTIONS + ROOM_TO_WORK));
    }
    return count;
}

void options_begin(lua_State *L, int table, Options *options) {
    options->base = lua_gettop(L);
    options->next = 0;
    int count = options->count = lua_istable(L, table) ? push_contents(L, table) : 0;
    options->sorted = count > USUAL_OPTIONS ? lua_newuserdatauv(L, (size_t)count * sizeof(Option), 0) : options->usual;
    options->top = lua_gettop(L);
    for (int i = 0; i < count; i++) {
        int key = options->base + 1 + 2 * i;
        size_t length = 0;
        const char *name = lua_type(L, key) == LUA_TSTRING ? lua_tolstring(L, key, &length) : NULL;
        if (!name || strlen(name) != length)
            engine_raise(L, "options are written as 'name = value', but one has no name");
        options->sorted[i] = (Option){name, key};
    }
    sort(options->sorted, count);
}

const char *options_next(lua_State *L, Options *options) {
    bool ended = options->next == options->count;
    lua_settop(L, ended ? options->base : options->top);
    if (ended) return NULL;
    const Option *option = &options->sorted[options->next++];
    lua_pushvalue(L, option->key);
    lua_pushvalue(L, option->key + 1);
    return option->name;
}
