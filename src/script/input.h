// `input`: what the host says is held, sampled once a step.
#ifndef DROVE_SCRIPT_INPUT_H
#define DROVE_SCRIPT_INPUT_H

#include "core/vec.h"
#include "drove.h"
#include "script/sandbox/sandbox.h"

enum { MOST_HELD_KEYS = 32, KEY_NAME_SIZE = 32 };

typedef struct Controls {
    char held[MOST_HELD_KEYS][KEY_NAME_SIZE];
    int held_count;
    bool has_mouse;
    Vec mouse;
} Controls;

typedef struct Input {
    Controls live;
    Controls pressed; // since the last sample, so that a tap between two steps is not lost
    Controls sampled;
} Input;

bool controls_holds(const Controls *controls, const char *name);
void controls_hold(Controls *controls, const char *name, bool down);
void controls_point(Controls *controls, bool has_mouse, Vec mouse);

void bind_input(lua_State *L);
void input_sample(Input *input);
int input_set(lua_State *L); // for tests

#endif
