// The recent past, to go back to: keyframes, and a journal of the input that leads on from each.
//
// Steps are counted from drove_create, through every reset. "Step N" is the world as step N + 1 finds it, so it takes
// in the input and edits that came between the two. Reading order: history.c, keyframes.c, journal.c.
#ifndef DROVE_SCRIPT_HISTORY_HISTORY_H
#define DROVE_SCRIPT_HISTORY_HISTORY_H

#include "core/memory.h"
#include "script/input.h"

#define REACHES_THE_NEXT UINT64_MAX

typedef struct Keyframe {
    uint64_t step;
    uint64_t reach; // the last step that stepping from here gives as it was, or REACHES_THE_NEXT
    bool outdated;  // by a reload, so that stepping from it makes a new future
    double seconds; // simulated, up to it
    void *snapshot;
    size_t size;
} Keyframe;

typedef struct Journal {
    ARRAY(DroveInput) records; // in order
    Controls host;             // what the user holds, which in the past is not what the scene sees
    Controls asked;            // every name that a script has given input.down
    bool plays;                // the records stand in for the user
    uint64_t end;              // and do so up to this step
} Journal;

typedef struct History {
    size_t budget, keyframe_bytes;
    size_t last_size; // of a keyframe, whether it fitted or not
    uint64_t now, present, branches;
    double seconds;
    uint64_t next_due, next_after_edit; // the first steps at which to take a keyframe
    uint64_t changes;                   // edits, restores and resets, as last counted
    bool repeating;                     // what has happened before, so scripts print and report nothing
    ARRAY(Keyframe) keyframes;
    Journal journal;
    DroveHistory shown;
} History;

// Takes a step with `step`, or plays one again.
DroveStatus history_step(Drove *drove, DroveStatus (*step)(Drove *drove));

// Notices what the host has changed since the last look; or accepts the world as it is.
void history_look(Drove *drove);
void history_accept(Drove *drove);

// Makes now the present, since what follows will differ. A cut is for a change that the journal cannot repeat.
void history_branch(Drove *drove);
void history_cut(Drove *drove);

void history_after_reload(Drove *drove);
void history_clear(Drove *drove);

// ---- keyframes.c ----

// The last one at or before the step, or NULL.
Keyframe *keyframe_before(History *history, uint64_t step);

// At the present. One that there is no room for is left out.
void keyframes_take(Drove *drove);
void keyframes_take_if_due(Drove *drove);
DroveStatus keyframes_restore(Drove *drove, const Keyframe *keyframe);
void keyframes_drop_from(Drove *drove, uint64_t step);
void keyframes_thin(Drove *drove);
size_t history_bytes(const History *history);

// ---- journal.c ----

// Give the scene one record, and all those of this step.
void journal_apply(Drove *drove, DroveInput input);
void journal_play(Drove *drove);

// Drops the records that lie ahead, and gives the scene back to the user.
void journal_hand_over(Drove *drove);
void journal_drop_before(Journal *journal, uint64_t step);

#endif
