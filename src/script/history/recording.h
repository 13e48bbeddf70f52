// Where a run meets its recording or its replay, both of which are in src/save. None of these raises, and each does
// nothing while neither is on.
#ifndef DROVE_SCRIPT_HISTORY_RECORDING_H
#define DROVE_SCRIPT_HISTORY_RECORDING_H

#include "script/modules.h"
#include "terrain/threats.h"

// ---- recorder.c ----

// Before whatever a replay repeats: writes the world down if anything else has changed it.
void recorder_catch_up(Drove *drove);

// Each comes after its event, and so after the files that the event read.
void recorder_note_step(Drove *drove);
void recorder_note_input(Drove *drove, const DroveInput *input);
void recorder_note_reload(Drove *drove);
void recorder_note_start(Drove *drove, bool is_new_scene, bool ran_start);
void recorder_note_file(Drove *drove, const Module *module, const char *path, const Source *source); // NULL: none

// The edits that a host makes on every frame have records of their own, and so cost no snapshot.
void recorder_note_motion(Drove *drove, const DroveMotion *motion);
void recorder_note_enemies(Drove *drove, int32_t team, const Enemy *sightings, size_t count);
void recorder_note_obstacle(Drove *drove, uint32_t id, DroveVec pos);

void recorder_free(Drove *drove);

// ---- replay.c ----

// Compares the step just taken, and plays what came between it and the next.
void replay_after_step(Drove *drove);

// A file as the recording has it at this point.
typedef struct Replayed {
    char *key;
    Source source; // without a text when there was no such file
    bool saved;    // since the last reload
} Replayed;

// NULL when it is to be read from the disk.
const Replayed *replay_file(const Drove *drove, const Module *module, const char *path);
bool replay_copy(Drove *drove, const Replayed *file, Source *source, ScriptError *error);
void replay_free(Drove *drove);

#endif
