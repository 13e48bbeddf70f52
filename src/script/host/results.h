// What a scene's `finish` returns, as named values for the host.
#ifndef DROVE_SCRIPT_HOST_RESULTS_H
#define DROVE_SCRIPT_HOST_RESULTS_H

#include "script/engine.h"

typedef struct ResultTaker {
    void (*on_result)(void *user, const char *name, const DroveValue *value);
    void *user;
} ResultTaker;

// Gives the values from the stack index `first` up. Raises, having given none, when one is no result.
void results_give(lua_State *L, int first, const ResultTaker *taker);

#endif
