// world:save and world:load, which wait here until the step is over. src/save/named.c carries them out.
#ifndef DROVE_SCRIPT_SAVES_H
#define DROVE_SCRIPT_SAVES_H

#include "drove.h"
#include "script/sandbox/sandbox.h"

enum { LONGEST_SAVE_NAME = 64, MOST_SAVES_ASKED = 4 };

typedef struct SaveAsked {
    bool loads;
    char name[LONGEST_SAVE_NAME + 1];
} SaveAsked;

typedef struct Saves {
    char *folder;          // NULL: the project's
    uint64_t most_bytes;   // 0: the default
    uint64_t steps_before; // of the run, less those of this Drove
    SaveAsked asked[MOST_SAVES_ASKED];
    size_t asked_count;
    bool muted; // from a replay's start until a step after its end, so its `finish` saves nothing either
} Saves;

extern const luaL_Reg WORLD_SAVES[];

bool saves_name_is_sound(const char *name);
#define SAVE_NAME_RULE "a save's name is not a path: it has 1 to 64 letters, digits, spaces, '-', '_' or single dots"

void saves_ask(lua_State *L, const char *name, bool loads);

// Carries out what was asked, unless a script is running. The first reports failures; the second, for tests, raises.
void saves_settle(Drove *drove);
void saves_settle_or_raise(lua_State *L);

#endif
