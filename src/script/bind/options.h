// Goes through a table of options by name, so that of two errors the same one always wins.
#ifndef DROVE_SCRIPT_BIND_OPTIONS_H
#define DROVE_SCRIPT_BIND_OPTIONS_H

#include <lua.h>

typedef struct Option {
    const char *name;
    int key; // where it is on the stack, with its value above it
} Option;

enum { USUAL_OPTIONS = 12 };

typedef struct Options {
    int base, top; // the stack's height, without and with the table's contents
    int count, next;
    Option *sorted;
    Option usual[USUAL_OPTIONS];
} Options;

// Takes the table at `table`, which is a positive index. Anything but a table has no options.
void options_begin(lua_State *L, int table, Options *options);

// Returns the next name, with its key and value on top of the stack. After the last it returns NULL, with the stack as
// it was at first.
const char *options_next(lua_State *L, Options *options);

#endif
