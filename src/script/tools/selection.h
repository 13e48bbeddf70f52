// The agents that the host is inspecting. None of this is simulated state.
#ifndef DROVE_SCRIPT_TOOLS_SELECTION_H
#define DROVE_SCRIPT_TOOLS_SELECTION_H

#include "script/calls.h"

enum { MOST_NEIGHBOURS_LISTED = 128 };

// What one instance of a traced agent was seen to do.
typedef struct Trace {
    uint32_t agent;
    Symbol instance;
    Vec filter_change;
    bool searched;
    float radius;
    size_t found;
    uint32_t neighbours[MOST_NEIGHBOURS_LISTED];
} Trace;

typedef struct Selection {
    ARRAY(uint32_t) chosen; // in id order. The dead stay, since going back in time revives them
    ARRAY(uint32_t) alive;  // as last reported
    uint32_t traced[DROVE_MAX_TRACED];
    size_t traced_count;
    ARRAY(Trace) traces;
    uint64_t step; // the world's count of steps once they were made
    uint32_t epoch;
    DroveInstance instance; // as last reported
} Selection;

// Round the core's step. A traced agent's calls all run in the VM, which gives the same bits as a kernel.
void selection_begin_step(Drove *drove);
void selection_end_step(Drove *drove);

// When memory runs out these note nothing, since looking must never fail a call.
void selection_note_filter(Drove *drove, const ActiveCall *active);
void selection_note_search(Drove *drove, float radius, const Found *found); // ignored unless a traced call is running

// From the last step, or NULL.
Trace *selection_trace(Drove *drove, uint32_t agent, Symbol instance);

void selection_clear(Drove *drove);
void selection_free(Drove *drove);

#endif
