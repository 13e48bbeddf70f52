// draw.plot, and the history of its values. None of it is simulated state.
#ifndef DROVE_SCRIPT_TOOLS_PLOTS_H
#define DROVE_SCRIPT_TOOLS_PLOTS_H

#include "drove.h"
#include "script/sandbox/sandbox.h"

enum { MOST_PLOTS = 8 };

typedef struct Plot Plot;

typedef struct Plots {
    bool wanted;
    bool sampling;   // the scene's `draw` is running for its plots alone
    bool overflowed; // and the script has been told
    uint32_t epoch;
    Plot *all[MOST_PLOTS];
    size_t count;
    DrovePlot shown;
} Plots;

int plots_add(lua_State *L); // draw.plot
void plots_after_step(lua_State *L);
void plots_free(Drove *drove);

#endif
