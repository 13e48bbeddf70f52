// Mods: folders of scripts that are laid over the project's, and come and go while the game runs.
//
// Reading order: mods/find.c (the folders), mods/settle.c (which are on, and in what order), mods/calls.c (their state
// and functions), mods/host.c (drove.h).
#ifndef DROVE_SCRIPT_MODS_MODS_H
#define DROVE_SCRIPT_MODS_MODS_H

#include "core/world.h"
#include "script/scene.h"

enum { LONGEST_MOD_NAME = 64 };

// What mod.lua says of itself.
typedef struct Manifest {
    Symbol name, version;
    Symbol depends[MOST_MODS];
    int depend_count;
} Manifest;

typedef struct Mod {
    char *folder;   // with a slash at the end
    int given;      // its place among those that the host added, from 1; or 0
    bool present;   // the folder is there, and is the host's or the project's
    bool wanted;    // nobody has switched it off
    bool on;        // and it has loaded
    Module *file;   // the record of its mod.lua, whether there is one or not
    Module *script; // the same, while that is loaded
    Manifest manifest;
    char summary[256];
    ScriptError failure; // why it is wanted but not on; else without a message
    FileWatch watch;     // of the folder
} Mod;

// A mod's simulated state.
typedef struct ModRun {
    Scene scene;
    Random random;
    uint32_t met; // ids only grow, so `spawn` has had every agent up to this one
    bool started;
} ModRun;

typedef struct Mods {
    Mod all[MOST_MODS]; // each keeps its place, which gives it its Root
    ModRun runs[MOST_MODS];
    int count;
    Mod *found[MOST_MODS]; // those present: the project's by name, then the host's
    int found_count;
    Mod *on[MOST_MODS]; // in load order
    int on_count;
    bool opened;
    bool project_is_one; // then its files are found once, as the mod's
    bool strict;         // for tests and checks: a mod that does not load is an error, not a problem
    bool focused;        // the script that was named is a mod's, so only what the host's mods need is loaded
    FileWatch watch;     // of mods/
    DroveMod shown;
    const char *shown_depends[MOST_MODS];
    bool half_settled; // memory ran out in the middle of a change, which the next step completes
} Mods;

#define EACH_MOD_ON(mod, drove) \
    for (int mod##_at = 0; mod##_at < (drove)->mods.on_count && ((mod) = (drove)->mods.on[mod##_at]); mod##_at++)
#define EACH_MOD_FOUND(mod, drove) \
    for (int mod##_at = 0; mod##_at < (drove)->mods.found_count && ((mod) = (drove)->mods.found[mod##_at]); mod##_at++)

static inline ModRun *mod_run(Mods *mods, const Mod *mod) { return &mods->runs[mod - mods->all]; }
static inline Root mod_root(const Mods *mods, const Mod *mod) { return ROOT_FIRST_MOD + (Root)(mod - mods->all); }

// ---- mods/find.c ----

bool is_folder(const char *path);
Mod *mods_add(lua_State *L, const char *folder);

// For a script that lies in a mod: adds that, and makes the project the one that holds it, or else the present folder.
Mod *mods_enter(lua_State *L, const char *folder);

// Finds and loads the mods, once the project is set; and drops them before it changes.
void mods_open(lua_State *L);
void mods_close(Drove *drove);
void mods_free(Drove *drove);

// Looks for folders that came or went. Returns 1 if the mods that are on changed.
int mods_poll(Drove *drove, bool files_were_saved);

// The mod that a script's file lies in, or else ROOT_PROJECT.
Root mods_root_of(const Drove *drove, const char *file);
Root mods_root_of_caller(lua_State *L);

// The folder of the mod that the running script lies in, with its slash; NULL for the game's own scripts.
const char *mods_folder_of_caller(lua_State *L);

// ---- mods/settle.c ----

// Switches on each mod that is wanted and can be, and the rest off. Returns whether that changed anything.
bool mods_settle(lua_State *L);
void mods_mount(Drove *drove); // makes the roots those of the mods that are on
void mods_raise_failure(lua_State *L);
Mod *mods_named(Drove *drove, Symbol name); // of two, the one that is on

// ---- mods/calls.c ----

void mod_begin(lua_State *L, const Mod *mod); // with its defaults, not yet started
void mods_begin_afresh(lua_State *L);
void mods_redeclare(lua_State *L);
void mods_before_start(lua_State *L);
void mods_after_reset(Drove *drove);
uint64_t mods_hash(const Drove *drove, TableHasher tables, uint64_t hash);

// Faults in these are reported, not raised.
void mods_start(lua_State *L);               // those that have not started
void mod_stop(lua_State *L, const Mod *mod); // if it has started
void mods_meet_agents(lua_State *L);
void mods_step(lua_State *L);

#endif
