// Values as a person would write them, cut short where they are long or deep.
#include <ctype.h>
#include <stdio.h>

#include "script/tools/console.h"
#include "script/values.h"

enum { DEEPEST_SHOWN = 4, MOST_ENTRIES = 40, WIDEST_ON_ONE_LINE = 80, LONGEST_STRING = 1000, INDENT = 2 };

typedef struct Printer {
    lua_State *L;
    char *text;
    size_t length;
    bool on_one_line;
    const void *open[DEEPEST_SHOWN]; // the tables that it is inside
    int depth;
} Printer;

static const char ELLIPSIS[] = "...";

static bool is_full(const Printer *p) { return p->length == REPLY_SIZE - sizeof ELLIPSIS; }

static void put(Printer *p, const char *text) {
    for (; *text && !is_full(p); text++) p->text[p->length++] = *text;
}

static void put_break(Printer *p) {
    put(p, p->on_one_line ? " " : "\n");
    for (int i = 0; !p->on_one_line && i < p->depth * INDENT; i++) put(p, " ");
}

// Plain entries share lines, since the console has few.
static bool line_has_room(const Printer *p) {
    size_t start = p->length;
    while (start && p->text[start - 1] != '\n') start--;
    return p->length - start < WIDEST_ON_ONE_LINE * 3 / 4 && p->text[p->length - 1] != '}';
}

static void put_string(Printer *p, int index) {
    size_t length;
    const char *text = lua_tolstring(p->L, index, &length);
    put(p, "\"");
    for (size_t i = 0; i < length && i < LONGEST_STRING; i++) {
        char piece[8] = {text[i]};
        if ((uint8_t)text[i] < ' ') snprintf(piece, sizeof piece, "\\%03d", text[i]);
        if (text[i] == '"' || text[i] == '\\') snprintf(piece, sizeof piece, "\\%c", text[i]);
        put(p, text[i] == '\n' ? "\\n" : piece);
    }
    put(p, length > LONGEST_STRING ? "\"..." : "\"");
}

static bool is_name(lua_State *L, int index) {
    const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "";
    size_t length = 0;
    while (isalpha((uint8_t)text[length]) || text[length] == '_' || (length && isdigit((uint8_t)text[length])))
        length++;
    return length > 0 && length == lua_rawlen(L, index);
}

static void put_value(Printer *p, int index);

static void put_key(Printer *p, int key) {
    if (is_name(p->L, key)) {
        put(p, lua_tostring(p->L, key));
    } else {
        put(p, "[");
        put_value(p, key);
        put(p, "]");
    }
    put(p, " = ");
}

// The keys are those of `keys`, which is the table itself unless that is a handle or a library.
static void put_entries(Printer *p, int table, int keys) {
    lua_State *L = p->L;
    sandbox_push_iterator(L, keys);
    int iterator = lua_gettop(L), key = iterator + 1, count = 0;
    put(p, "{");
    p->open[p->depth++] = lua_topointer(L, table);
    for (lua_Integer next = 1; count <= MOST_ENTRIES && !is_full(p) && sandbox_iterate(L, iterator);) {
        if (keys != table) {
            lua_pushvalue(L, key);
            lua_gettable(L, table);
        }
        bool shares_line = count && !lua_istable(L, -1) && line_has_room(p);
        if (count) put(p, shares_line ? ", " : ",");
        if (!shares_line) put_break(p);
        if (count++ == MOST_ENTRIES) {
            put(p, ELLIPSIS);
            break;
        }
        if (lua_isinteger(L, key) && lua_tointeger(L, key) == next)
            next++;
        else
            put_key(p, key);
        put_value(p, lua_gettop(L));
        lua_settop(L, iterator);
    }
    p->depth--;
    if (count) put_break(p);
    put(p, "}");
    lua_settop(L, iterator - 1);
}

static void put_table(Printer *p, int table, int keys) {
    bool too_deep = p->depth == DEEPEST_SHOWN, was_on_one_line = p->on_one_line;
    for (int i = 0; i < p->depth; i++) too_deep |= p->open[i] == lua_topointer(p->L, table);
    if (too_deep) {
        put(p, "{...}");
        return;
    }
    size_t start = p->length;
    p->on_one_line = true;
    put_entries(p, table, keys);
    p->on_one_line = was_on_one_line;
    if (was_on_one_line || p->length - start <= WIDEST_ON_ONE_LINE) return;
    p->length = start;
    put_entries(p, table, keys);
}

static void put_value(Printer *p, int index) {
    lua_State *L = p->L;
    int top = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    bool opens_up = handle_test(L, index, HANDLE_SCENE) || (p->depth == 0 && handle_test(L, index, HANDLE_INSTANCE));
    if (lua_type(L, index) == LUA_TSTRING) {
        put_string(p, index);
    } else if (opens_up || (lua_istable(L, index) && luaL_getmetafield(L, index, "__tostring") == LUA_TNIL)) {
        console_push_members(L, index);
        put_table(p, index, lua_isnil(L, -1) ? index : lua_gettop(L));
    } else {
        put(p, sandbox_to_text(L, index, NULL));
    }
    lua_settop(L, top);
}

void console_print(lua_State *L, int first, char text[REPLY_SIZE]) {
    Printer printer = {.L = L, .text = text};
    for (int index = first; index <= lua_gettop(L) && !is_full(&printer); index++) {
        if (index > first) put(&printer, ", ");
        put_value(&printer, index);
    }
    snprintf(text + printer.length, sizeof ELLIPSIS, "%s", is_full(&printer) ? ELLIPSIS : "");
}
