// What a Drove is: a world, a Lua state, and the scripts that join them.
//
// Functions in this folder that take a lua_State may raise a Lua error unless they say otherwise, and so run inside
// engine_protect. They keep their working memory in Lua values or in the Drove, where an error cannot leak it.
#ifndef DROVE_SCRIPT_ENGINE_H
#define DROVE_SCRIPT_ENGINE_H

#include "core/random.h"
#include "core/step.h"
#include "drove.h"
#include "script/bind/members.h"
#include "script/calls.h"
#include "script/drawing.h"
#include "script/history/history.h"
#include "script/history/recording.h"
#include "script/host/host.h"
#include "script/input.h"
#include "script/ledger.h"
#include "script/maps.h"
#include "script/mods/mods.h"
#include "script/modules.h"
#include "script/problems.h"
#include "script/requests.h"
#include "script/saves.h"
#include "script/scene.h"
#include "script/tables.h"
#include "script/tools/console.h"
#include "script/tools/plots.h"
#include "script/tools/profile.h"
#include "script/tools/properties.h"
#include "script/tools/selection.h"
#include "terrain/detour.h"
#include "terrain/routes.h"
#include "terrain/terrain.h"

// What the running script may do.
typedef enum Phase {
    PHASE_FREE,  // a scene or a test: changes take effect at once
    PHASE_START, // a behaviour's `start`: the same, short of replacing the world
    PHASE_CALL,  // steer, weigh or filter: changes are queued
    PHASE_DRAW,  // no changes
    PHASE_LOAD,  // a file's own top level: no changes
} Phase;

// Saved and restored round every call into a script.
typedef struct Context {
    Phase phase;
    Random *random;
    ActiveCall *call; // in PHASE_CALL
    Module *module;   // whose top level or function it is, outside PHASE_CALL
} Context;

// Lua tables that the engine keeps in the registry.
typedef enum Store {
    STORE_AGENTS,      // id -> handle
    STORE_OBSTACLES,   // id -> handle
    STORE_GRIDS,       // index, from 1 -> handle
    STORE_THREATS,     // team and layer -> handle
    STORE_INSTANCES,   // id and name -> handle; weak
    STORE_LOOSE,       // the id of an agent that is destroyed or little used, or minus an obstacle's -> handle; weak
    STORE_MEMBERS,     // an agent's field or method name -> its number or function
    STORE_VEC_MEMBERS, // a vec's component or method name -> its axis or function
    STORE_TABLES,      // number -> the table in a param, state or field
    STORE_COPIES,      // number -> the copy that the running call was given
    STORE_PAYLOADS,    // number -> the value of a queued event
    STORE_EVENTS,      // those waiting for scene:event
    STORE_DELIVERING,  // those that it is being given
    STORE_MODULES,     // lookup key -> index
    STORE_BUILT_INS,   // C function -> the name that the kernel compiler knows it by
    STORE_USER_TEXTS,  // a string that the user gave a param -> true
    STORE_TESTS,
    STORE_COUNT,
} Store;

struct Drove {
    const Allocator *allocator;
    DroveOptions options;
    World world;
    Terrain terrain;
    Planner planner;
    Routes routes;
    Planner air_planner; // for paths over the tiles
    Detours detours;
    lua_State *L;
    bool has_slots; // slots.h may be used
    int stores[STORE_COUNT];
    Members members;
    Context context;
    uint32_t epoch;  // counts the world's resets, which kill every handle
    uint64_t layout; // counts the changes that outdate every kernel
    bool testing;    // a test file is running
    bool in_test;    // and one of its tests
    bool busy;       // in a step, or another call that must not be interrupted
    bool in_step;
    bool quit, restart;

    Random random;    // the scene's stream
    int world_fields; // the Definition made from world:reset's `fields`
    Modules modules;
    Maps maps;
    Scene scene;
    Mods mods;
    Calls calls;
    Requests requests;
    Tables tables;
    Problems problems;
    Drawing drawing;
    Plots plots;
    Console console;
    Profiler profiler;
    Input input;
    Selection selection;
    Described described;
    History history;
    Host host;
    Ledger ledger;
    Saves saves;
    struct Recorder *recorder; // each is NULL while it is off
    struct Replay *replay;
    DroveReplay replayed;

    char error[SCRIPT_FILE_SIZE + SCRIPT_MESSAGE_SIZE + 256];
    DroveInfo info;
    DroveAgents agents;
    void *agent_arrays;
    DroveObstacles obstacles;
    void *obstacle_arrays;
    DroveTiles tiles;
    ARRAY(uint8_t) snapshot;
    ARRAY(uint32_t) snapshot_rows; // scratch
};

// One call's budgets. They are far above honest use: the first is a neighbour loop over 100,000 agents.
#define CALL_BUDGET ((Budget){DROVE_DEFAULT_INSTRUCTIONS, (size_t)DROVE_DEFAULT_CALL_MB << 20})
#define SCENE_BUDGET ((Budget){200000000, 1u << 30})
#define SET_UP_BUDGET ((Budget){1000000000, 1u << 30}) // a scene's `start`
#define TEST_BUDGET ((Budget){4000000000, 1u << 31})
#define LOAD_BUDGET ((Budget){100000000, 256u << 20})
#define ENGINE_BUDGET ((Budget){SANDBOX_ENDLESS, SIZE_MAX / 2})

// The host's options move all of those in proportion. engine_protect does this to the budget that it is given.
Budget engine_scale_budget(const Drove *drove, Budget budget);

// Raises an error that counts towards suspension.
_Noreturn void engine_raise_overrun(lua_State *L, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline Drove *engine_of(lua_State *L) { return sandbox_owner(L); }
static inline World *world_of(lua_State *L) { return &engine_of(L)->world; }
static inline void engine_push_store(lua_State *L, Store store) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, engine_of(L)->stores[store]);
}
void engine_clear_store(lua_State *L, Store store);

// Runs `work` under a budget and in a context, on an empty stack. Never raises.
typedef void Work(lua_State *L, void *data);
bool engine_protect(lua_State *L, Context context, Budget budget, Work *work, void *data, ScriptError *error);

// For the functions of drove.h: runs `work` and puts any failure in drove_error.
// From inside a host's function or on_event it refuses, but engine_read does not: that is for work that runs no script.
DroveStatus engine_run(Drove *drove, Work *work, void *data);
DroveStatus engine_read(Drove *drove, Work *work, void *data);
DroveStatus engine_fail(Drove *drove, DroveStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Neither raises.
void engine_say(Drove *drove, DroveMessageKind kind, const char *format, ...) __attribute__((format(printf, 3, 4)));
void error_format(const ScriptError *error, char *text, size_t size);

// Raises at a place other than the running line. The format is lua_pushfstring's.
_Noreturn void engine_raise_at(lua_State *L, const char *file, int line, const char *format, ...);
_Noreturn void engine_raise(lua_State *L, const char *format, ...);

// Raises when `ok` is false, to say that memory ran out.
_Noreturn void engine_raise_no_memory(lua_State *L);
static inline void engine_need(lua_State *L, bool ok) {
    if (!ok) engine_raise_no_memory(L);
}

// Raises unless the running script may change the world, at once or by request. `action` names what it tried.
void engine_check_may_change(lua_State *L, const char *action);

// Registry references, where 0 is none. `engine_keep` pops a value.
void engine_keep(lua_State *L, int *reference);
void engine_drop(lua_State *L, int *reference);
static inline int engine_push(lua_State *L, int reference) {
    return reference ? lua_rawgeti(L, LUA_REGISTRYINDEX, reference) : (lua_pushnil(L), LUA_TNIL);
}

// A pinned symbol lasts for ever. Any other lasts until a tables_collect that does not find it in use.
Symbol engine_pin(lua_State *L, const char *text);
Symbol engine_intern(lua_State *L, const char *text);
static inline const char *engine_text(lua_State *L, Symbol symbol) {
    return symbol_text(&world_of(L)->symbols, symbol);
}

// Empties the world, and forgets all that belonged to it. `fields` is a stack index, or 0.
void engine_reset(lua_State *L, Space space, double dt, int64_t seed, int fields);

// One whole step. When `events` is not 0, it is the stack index of a list that the step's events are added to.
void engine_step(lua_State *L, int events);
uint64_t engine_hash(lua_State *L);

#endif
