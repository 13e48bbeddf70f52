// What a recording's writer and its reader share. docs/save-format.md gives the bytes.
#ifndef DROVE_SAVE_RECORDS_H
#define DROVE_SAVE_RECORDS_H

#include <stdio.h>

#include "save/files.h"
#include "save/origin.h"

#define RECORDING_MAGIC "DROVEREC"
enum { RECORDING_VERSION = 1, RECORDING_MAGIC_SIZE = 8, RECORD_HEAD_SIZE = 5, FILE_KEY_SIZE = SCRIPT_FILE_SIZE + 16 };

typedef enum RecordKind {
    RECORD_FILE = 'F',
    RECORD_MOD = 'M',
    RECORD_WORLD = 'W',
    RECORD_INPUT = 'I',
    RECORD_MOTION = 'V',
    RECORD_ENEMIES = 'N',
    RECORD_OBSTACLE = 'O',
    RECORD_RELOAD = 'R',
    RECORD_STEP = 'S',
    RECORD_QUICK_STEP = 'Q',
    RECORD_END = 'E',
} RecordKind;

enum { WORLD_NEW_SCENE = 1, WORLD_STARTED = 2 };
enum { MOTION_POS = 1, MOTION_VEL = 2, MOTION_HEADING = 4 };
enum { FILE_EXISTS = 1, FILE_SAVED = 2 };

// Names a script's file in a way that holds wherever the project and the library are.
void records_name_file(const Drove *drove, const Module *module, const char *path, char key[FILE_KEY_SIZE]);

// False when memory ran out.
bool records_hash_world(Drove *drove, uint64_t *hash);

// Of the agents' positions and velocities alone, which costs far less.
uint64_t records_hash_motion(const Drove *drove);

// ---- replay_edits.c ----

// Makes again the edit of a RECORD_MOTION, RECORD_ENEMIES or RECORD_OBSTACLE. DROVE_BAD_SNAPSHOT when it is damaged.
DroveStatus recorded_edit_play(Drove *drove, RecordKind kind, const uint8_t *at, const uint8_t *end);

// ---- replay_mods.c ----

typedef struct RecordedMods {
    struct {
        bool on;
        char name[NAME_MAX + 1], folder[SCRIPT_FILE_SIZE]; // the project's own have no folder here
    } all[MOST_MODS];
    int count;
} RecordedMods;

// False when the record is damaged.
bool recorded_mods_read(RecordedMods *mods, const uint8_t *at, const uint8_t *end);

// Before the scene is opened, and after.
DroveStatus recorded_mods_add(Drove *drove, const RecordedMods *mods);
DroveStatus recorded_mods_switch(Drove *drove, const RecordedMods *mods);

#endif
