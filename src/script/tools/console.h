// Lua that a user types: console.c runs it, console_print.c shows its values, and console_complete.c finishes names.
#ifndef DROVE_SCRIPT_TOOLS_CONSOLE_H
#define DROVE_SCRIPT_TOOLS_CONSOLE_H

#include "core/random.h"
#include "drove.h"
#include "script/sandbox/sandbox.h"

enum { REPLY_SIZE = 4096 };

typedef struct Console {
    int variables, assigned; // references: the user's globals, and the set of their names, since one may be nil
    Random random;           // its own, so that a line draws none of the scene's numbers
    bool running;
    DroveReply reply;
    char text[REPLY_SIZE];
} Console;

extern const char *const CONSOLE_NAMES[]; // what it has beside a script's globals; ends with NULL

// Pushes what a global of the console holds. False, with nil pushed, when there is none of that name.
bool console_push_global(lua_State *L, const char *name);

// Pushes a table whose keys are the members of a handle or a library, or nil.
void console_push_members(lua_State *L, int index);

// Writes the values from `first` to the top of the stack.
void console_print(lua_State *L, int first, char text[REPLY_SIZE]);

#endif
