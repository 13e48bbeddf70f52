// drove: a steering engine whose behaviours are Lua scripts. This is the one public header, for C11 and C++11.
// docs/embedding.md shows it in use.
//
//   1. Steering a game's agents   create, make a world, spawn, add behaviours, step, read; physics, terrain, events
//   2. Scenes, saves and mods     for a game whose rules are scripts too, or that keeps and replays its runs
//   3. Editors and debuggers      what drove's own window and commands are made of
//
// Units       World units, seconds and radians. x points right, y down and z out of the map. Heading 0 is +x, and
//             grows towards +y.
// Threads     There is no global state. One thread at a time may use a Drove, and different Droves share nothing.
// Callbacks   They get their `user` first. One must not call the Drove that called it, unless its comment says so.
// Errors      A call that can fail returns a DroveStatus, and drove_error says why. One that returns a pointer gives
//             NULL for "none". The library never prints or exits.
// Memory      What drove returns is its own, and a comment says how long it lasts. It copies what it keeps of yours.
// Growth      A compiled host works with any later libdrove.so.0:
//             - A struct that you fill starts with `size`. Set that to its sizeof, and leave at zero what you do not
//               need. Later releases add fields at the end.
//             - A struct that drove points you to may gain fields at its end too, or in place of `reserved`.
//             - An enum may gain values, so pass over those that you do not know.
//             - These never change: DroveVec, DroveValue, DroveAllocator, DroveJobs, DroveDisc, DrovePoint, DroveInput,
//               DroveMoment, DroveLeg and DroveWritten.
#ifndef DROVE_H
#define DROVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DROVE_VERSION "0.1.0"

// The library's, which may be later than this header's.
const char *drove_version(void);

// =====================================================================================================================
// 1. Steering a game's agents
// =====================================================================================================================

// One world with its scripts and threads.
typedef struct Drove Drove;

typedef struct DroveVec {
    float x, y, z;
} DroveVec;

// 0xRRGGBBAA. 0 means that the script chose none, and leaves the choice to whoever draws.
typedef uint32_t DroveColour;

typedef enum DroveStatus {
    DROVE_OK,
    DROVE_SCRIPT_ERROR, // a script did not load, or failed
    DROVE_NOT_FOUND,    // no such file, scene, agent, obstacle or name
    DROVE_BAD_ARGUMENT, // a value that does not fit, or a call that a callback may not make
    DROVE_NO_MEMORY,
    DROVE_BAD_SNAPSHOT, // cut, damaged, from a newer release, or of a scene that does not load
    DROVE_FILE_ERROR,   // a file could not be read or written
} DroveStatus;

// Why the last call that returned a status failed. Lasts until the next such call.
const char *drove_error(const Drove *drove);

// ---- Creating ----

typedef enum DroveMessageKind {
    DROVE_MESSAGE_PRINT,   // one call of a script's `print`, without the last newline
    DROVE_MESSAGE_NOTICE,  // such as "reloaded behaviours/seek.lua"
    DROVE_MESSAGE_WARNING, // such as state that a reload had to reset
    DROVE_MESSAGE_ERROR,   // a new problem, as "file:line: message"; sent once however often it recurs
} DroveMessageKind;

// Where a Drove's memory comes from. Any request may be refused: see docs/memory.md for what happens then.
typedef struct DroveAllocator {
    // As realloc: `block` is NULL for a new one, the result is aligned as malloc's is, and NULL leaves `block` as it
    // was. A `size` of 0 frees `block`, which is then never NULL. Unless `threads` is 1, a Drove's own threads call it
    // too, several at once; but none does between the host's calls. It must not call drove.
    void *(*resize)(void *user, void *block, size_t size);
    void *user;
} DroveAllocator;

// A host's job system, in place of drove's threads.
typedef struct DroveJobs {
    // Calls task(context, i) once for each i from 0 to count - 1, on any threads and in any order, and returns when all
    // have. `count` is at most DroveOptions' `threads`. No task waits for another, so one thread may run them all.
    void (*run)(void *user, int count, void (*task)(void *context, int index), void *context);
    void *user;
} DroveJobs;

// Start from drove_default_options(): this is the one struct whose defaults are not all zeros.
typedef struct DroveOptions {
    size_t size;    // of this struct, as the host was compiled
    int threads;    // 0 (default): one for each core
    int lane_width; // floats in a vector: 4, 8 or 16, lowered to what the CPU has. 0 (default): the widest
    bool interpret; // run every call in the Lua VM
    int64_t seed;   // for worlds whose script names none; default 1
    // The folder that holds the shipped behaviours/ and scripts/. Copied. NULL (default): drove_find_library's.
    const char *library;
    // Called on the thread that called drove. `text` lasts until it returns. With NULL, only drove_problem tells of
    // errors in scripts.
    void (*on_message)(void *user, DroveMessageKind kind, const char *text);
    void *user;
    // Limits on scripts: see docs/limits.md. 0 (default) is the usual one, and others are brought into range.
    int64_t max_instructions; // for one call of a behaviour; other calls' budgets keep in proportion
    int64_t max_call_mb;      // how far that call may grow Lua's heap; likewise
    int64_t max_memory_mb;    // what all scripts together may keep
    int64_t max_agents;
    DroveAllocator allocator; // with no `resize` (default): the C library's. It must outlast the Drove
    DroveJobs jobs;           // with a `run`, drove starts no threads. Results are the same either way
} DroveOptions;

#define DROVE_DEFAULT_INSTRUCTIONS 5000000
#define DROVE_MIN_INSTRUCTIONS 10000
#define DROVE_MAX_INSTRUCTIONS 1000000000
#define DROVE_DEFAULT_CALL_MB 64
#define DROVE_DEFAULT_MEMORY_MB 4096
#define DROVE_MAX_MB 1048576
#define DROVE_DEFAULT_AGENTS 16000000

#define DROVE_MAX_THREADS 256

// The default `on_message`. It is compiled into the host, as the library has no streams.
static inline void drove_print_message(void *user, DroveMessageKind kind, const char *text) {
    (void)user, (void)kind;
    fprintf(stderr, "%s\n", text);
}

static inline DroveOptions drove_default_options(void) {
    DroveOptions options = {sizeof(DroveOptions), 0,           0, false, 1, NULL, drove_print_message, NULL, 0, 0, 0, 0,
                            {NULL, NULL},         {NULL, NULL}};
    return options;
}

// The same but with no `on_message`, for a host that cannot use inline functions, as through an FFI. `size` is its
// sizeof(DroveOptions).
void drove_init_options(DroveOptions *options, size_t size);

// An empty default world, whose project is the current folder. NULL when memory ran out, or `options` has no `size`.
// Without `options`, it takes those of drove_init_options.
Drove *drove_create(const DroveOptions *options);
void drove_destroy(Drove *drove);

// Writes the path of the folder of the shipped behaviours/ and scripts/, which is looked for near libdrove.so or the
// program: see docs/install.md. False if there is none, or its path does not fit in `size` bytes.
bool drove_find_library(char *folder, size_t size);

// ---- Making a world. To have a scene make it instead, see drove_start: the rest of this part works there too. ----

typedef enum DroveEdges { DROVE_EDGES_WALL, DROVE_EDGES_WRAP, DROVE_EDGES_OPEN } DroveEdges;

typedef struct DroveWorld {
    size_t size;
    DroveVec extent; // the world runs from 0 to here; z is 0 in 2D. Zeros: 1000 by 1000, or the tiles' extent
    DroveEdges edges;
    double dt;           // 0: 1/60
    int64_t seed;        // 0: DroveOptions' seed
    const char *project; // the folder whose behaviours/ and mods/ it uses, before the library's. NULL: "."

    // Terrain from a bitmap, in place of `extent`: a byte for each tile, row by row from the top, not 0 where it is
    // solid. Copied.
    const uint8_t *solid;
    int columns, rows;
    double tile; // a tile's side. 0: 1
} DroveWorld;

// An empty world for the host to fill. It leaves nothing of the world or scene before, and ids
// start again from 1. NULL gives the defaults. DROVE_BAD_ARGUMENT changes nothing.
DroveStatus drove_make_world(Drove *drove, const DroveWorld *world);

// ---- Spawning and destroying ----

// Zero leaves a field at its default. drove_set_field sets any other, or a real 0.
typedef struct DroveSpawn {
    size_t size;
    DroveVec pos, vel;
    float heading; // 0: the way that `vel` points
    float radius, max_speed, max_accel;
    float sight; // how far it sees, for its team's threat map
    int32_t team;
    const char *kind;
    DroveColour colour;
    bool flying;
    bool host_owned; // see "Keeping your own physics"
} DroveSpawn;

// Makes `count` agents alike, or on failure none. Their ids go in `ids`, unless that is NULL. No id is 0, and none is
// used again until the world is reset or restored, so that of a destroyed agent gives DROVE_NOT_FOUND everywhere.
DroveStatus drove_spawn(Drove *drove, const DroveSpawn *spawn, size_t count, uint32_t *ids);

// `count` may be DROVE_EVERYONE. A team that sees an agent go takes it off its threat map.
DroveStatus drove_destroy_agents(Drove *drove, const uint32_t *ids, size_t count);
bool drove_is_alive(Drove *drove, uint32_t agent);

// ---- Values ----

typedef enum DroveType {
    DROVE_TYPE_NIL,
    DROVE_TYPE_NUMBER,
    DROVE_TYPE_INTEGER,
    DROVE_TYPE_BOOLEAN,
    DROVE_TYPE_STRING,
    DROVE_TYPE_VEC,
    DROVE_TYPE_AGENT,
    DROVE_TYPE_TARGET, // a property's type, never a value's: it holds a vec or an agent
    DROVE_TYPE_TABLE,  // a host reads a summary of it in `string`, and cannot write one
} DroveType;

// All zeros is nil. Writing nil to a property puts it back to its default.
typedef struct DroveValue {
    DroveType type;
    union {
        double number;
        int64_t integer;
        bool boolean;
        const char *string; // copied when it is written
        DroveVec vec;
        uint32_t agent; // an id
    };
} DroveValue;

// A value of each type, for C++, which has no compound literals.
static inline DroveValue drove_value_number(double number) {
    DroveValue value = {DROVE_TYPE_NUMBER, {0}};
    value.number = number;
    return value;
}

static inline DroveValue drove_value_integer(int64_t integer) {
    DroveValue value = {DROVE_TYPE_INTEGER, {0}};
    value.integer = integer;
    return value;
}

static inline DroveValue drove_value_boolean(bool boolean) {
    DroveValue value = {DROVE_TYPE_BOOLEAN, {0}};
    value.boolean = boolean;
    return value;
}

static inline DroveValue drove_value_string(const char *string) {
    DroveValue value = {DROVE_TYPE_STRING, {0}};
    value.string = string;
    return value;
}

static inline DroveValue drove_value_vec(DroveVec vec) {
    DroveValue value = {DROVE_TYPE_VEC, {0}};
    value.vec = vec;
    return value;
}

static inline DroveValue drove_value_agent(uint32_t agent) {
    DroveValue value = {DROVE_TYPE_AGENT, {0}};
    value.agent = agent;
    return value;
}

// ---- Fields, behaviours and params ----
//
// A function that takes `ids` and `count` changes each of those agents, or every agent when `count` is DROVE_EVERYONE.
// It changes nothing when it gives DROVE_NOT_FOUND, for an agent that is gone or a name that is unknown, or
// DROVE_BAD_ARGUMENT, for a value that does not fit. A string that is read lasts until the next call on this Drove.
#define DROVE_EVERYONE SIZE_MAX

// A field is a built-in one, such as "pos" or "max_speed" (docs/lua.md), or one that a script declares.
DroveStatus drove_get_field(Drove *drove, uint32_t agent, const char *name, DroveValue *value);
DroveStatus drove_set_field(Drove *drove, const uint32_t *ids, size_t count, const char *name, DroveValue value);

// As agent:add and agent:remove. `as` may be NULL. A file that does not load gives DROVE_SCRIPT_ERROR.
DroveStatus drove_add_behaviour(Drove *drove, const uint32_t *ids, size_t count, const char *behaviour, const char *as);
DroveStatus drove_remove_behaviour(Drove *drove, const uint32_t *ids, size_t count, const char *instance);

// An `instance` is a behaviour that an agent holds, by the name that it was added under. `name` is one of its params,
// its state, or "weight", "priority" or "every". Setting passes over agents that lack the instance, unless all do.
DroveStatus drove_get_param(Drove *drove, uint32_t agent, const char *instance, const char *name, DroveValue *value);
DroveStatus drove_set_param(Drove *drove, const uint32_t *ids, size_t count, const char *instance, const char *name,
                            DroveValue value);

// ---- Stepping and reloading ----

// Advances by the world's dt. Faults in scripts do not fail it: they become problems. Only DROVE_NO_MEMORY does.
DroveStatus drove_step(Drove *drove);

// Looks for saved files, and swaps in those that two polls in a row found the same. Cheap enough for every frame.
// Returns how many files it swapped.
int drove_poll_reload(Drove *drove);

// Whether a script has been saved and not yet taken up. A host with slow frames may then poll again sooner.
bool drove_reload_is_waiting(Drove *drove);

// A file that does not load, or a fault. It stands until its file is reloaded.
typedef struct DroveProblem {
    const char *file;
    int line;            // 0 when unknown
    const char *message; // the cause, without file and line
    const char *during;  // such as "separation:steer"; "" for a file that does not load
    uint32_t agent;      // the first one hit, or 0
    uint64_t count;      // how often it has happened
    uint64_t agents;     // how many different agents it has hit, in the last world where it happened
} DroveProblem;

// NULL past the last. The result lasts until the next call on this Drove.
const DroveProblem *drove_problem(Drove *drove, size_t index);

// ---- Reading the world ----

typedef struct DroveInfo {
    const char *scene; // its name; "" when there is none
    DroveVec extent;   // the world runs from 0 to here; z is 0 in 2D
    DroveEdges edges;
    double dt, time;
    uint64_t steps;       // since the world was last reset
    uint64_t resets;      // changes whenever the world is emptied
    uint64_t agent_steps; // agents stepped, summed over every step so far
    uint64_t faults;      // calls that failed, so far
    size_t agents;
    int threads, lane_width;
    bool quit;      // a script called world:quit()
    uint64_t edits; // grows whenever the host changes the world, other than by stepping it or by input
    // Counts drove_restore's successes. `resets` changes too only when the scene, extent or seed is another.
    uint64_t restores;
    uint64_t run_steps; // through every reset and load; drove_resume counts on from its save's
} DroveInfo;

// The result lasts until the next call on this Drove.
const DroveInfo *drove_info(Drove *drove);

// Parallel arrays, in no particular order.
typedef struct DroveAgents {
    size_t count;
    const uint32_t *id;
    const DroveVec *pos, *vel;
    const float *heading, *radius;
    const DroveColour *colour;
    const int32_t *team;
    // As before the last step's move, for drawing between steps. Across a wrapped edge `previous_pos` lies outside
    // the world, so a straight line to `pos` is the way that the agent went.
    const DroveVec *previous_pos;
    const float *previous_heading;
} DroveAgents;

// The arrays last until the next call of this function, or drove_destroy. NULL when memory ran out.
const DroveAgents *drove_agents(Drove *drove);

// A digest of all simulated state, as 16 hex digits and a NUL; "" from inside a callback, or when memory ran out.
#define DROVE_HASH_SIZE 17
void drove_hash(Drove *drove, char hash[DROVE_HASH_SIZE]);

// ---- Keeping your own physics ----
//
// Each frame: drove_write_motion, drove_step, drove_read_motion. A step leaves a host-owned agent where it is, and
// gives it the velocity and heading that it wants, within its limits. The host moves its own body by those. Ownership
// is the agent's boolean field `host_owned`, which drove_set_field can change. Other agents move as ever.

// Arrays in the order of `ids`. One that is NULL is left out.
typedef struct DroveMotion {
    size_t size;
    size_t count;
    const uint32_t *ids;
    DroveVec *pos, *vel;
    float *heading;
} DroveMotion;

// Both work for any agent, and change nothing when an id is stale. Nor does writing, when a number is not finite or is
// beyond 1e15. A write is an edit, so the history can show only its keyframes.
DroveStatus drove_write_motion(Drove *drove, const DroveMotion *motion);
DroveStatus drove_read_motion(Drove *drove, const DroveMotion *motion);

// ---- Tiles ----

// Tile (0, 0) covers [0, tile) on both axes. With no map, `columns` and `rows` are 0.
typedef struct DroveTiles {
    int columns, rows;
    float tile;           // a tile's side
    const uint8_t *solid; // 0 or 1, row by row from the top
    uint64_t changes;     // it grows whenever any of the rest changes
} DroveTiles;

// The cells are not a copy: they last until the next call that starts, steps, reloads or tests.
const DroveTiles *drove_tiles(Drove *drove);

// Changes one tile of the world's bitmap or map. Routes take it up by themselves.
DroveStatus drove_set_tile(Drove *drove, int column, int row, bool solid);

// ---- Obstacles ----

typedef enum DroveObstacleShape {
    DROVE_OBSTACLE_CIRCLE, // a sphere in 3D
    DROVE_OBSTACLE_BOX,
    DROVE_OBSTACLE_POLYGON, // 2D only; it may be concave
} DroveObstacleShape;

typedef struct DroveNewObstacle {
    size_t size;
    DroveObstacleShape shape;
    DroveVec pos;
    float radius;           // of a circle
    DroveVec extent;        // of a box, about pos
    const DroveVec *points; // a polygon's corners, relative to pos. Copied
    size_t point_count;
} DroveNewObstacle;

// `id` may be NULL. Obstacles have ids of their own, and a stale one gives DROVE_NOT_FOUND.
DroveStatus drove_add_obstacle(Drove *drove, const DroveNewObstacle *obstacle, uint32_t *id);
DroveStatus drove_move_obstacle(Drove *drove, uint32_t id, DroveVec pos);
DroveStatus drove_remove_obstacle(Drove *drove, uint32_t id);

typedef struct DroveObstacle {
    uint32_t id;
    DroveObstacleShape shape;
    DroveVec pos, previous_pos; // as for agents. Where edges wrap, what sticks out of one side is at the other too
    float radius;               // of a box or polygon, how far it reaches from pos
    DroveVec extent;            // of a box about pos, or of the box that just holds another shape
    const DroveVec *points;     // a polygon's corners relative to pos, clockwise when y is down; else NULL
    size_t point_count;
    DroveColour colour;
    uint64_t reserved[4];
} DroveObstacle;

// In id order.
typedef struct DroveObstacles {
    size_t count;
    const DroveObstacle *items;
} DroveObstacles;

// The result lasts until the next call of this function, or drove_destroy. NULL when memory ran out.
const DroveObstacles *drove_obstacles(Drove *drove);

// ---- Enemies that are not agents ----

#define DROVE_MAX_ENEMY_ID 0x7ffffffe
#define DROVE_ENEMY_ID_BASE 0x80000000u // scripts see an enemy's id plus this, so it is never an agent's

typedef struct DroveEnemy {
    size_t size;
    uint32_t id; // the host's own, from 0 to DROVE_MAX_ENEMY_ID
    int32_t team;
    DroveVec pos, vel;
    float ground_range, air_range; // 0 for what it cannot hit
    float dps;
} DroveEnemy;

// Tells a team's threat map, which it starts if need be, of enemies that are in view for the next step. Report them
// again each frame. One that is not is remembered where it was, until an agent of the team sees that place, or the
// map's `forget_after` passes. Every item has the same `size`. On failure none is reported.
DroveStatus drove_report_enemies(Drove *drove, int32_t team, const DroveEnemy *enemies, size_t count);

// Takes one off the map, as when it dies. One that is not on it is no error.
DroveStatus drove_forget_enemy(Drove *drove, int32_t team, uint32_t id);

typedef enum DroveLayer { DROVE_LAYER_GROUND, DROVE_LAYER_AIR } DroveLayer;

// As layer:at: the damage a second at `pos`, with every range longer by `margin`. 0 for a team with no threat map.
DroveStatus drove_threat_at(Drove *drove, int32_t team, DroveLayer layer, DroveVec pos, float margin, double *dps);

// ---- Paths ----

typedef struct DrovePathRequest {
    size_t size;
    DroveVec from, to;
    float radius;      // of the body
    bool unsmoothed;   // the turns of an 8-way path, in place of legs at any angle
    bool flying;       // over the tiles, though still round obstacles
    size_t max_points; // of a smooth path, with both ends. 0: any number

    // Keeps `margin` beyond the ranges on one layer of a team's threat map, where there is such a way.
    bool avoid_threats;
    int32_t team;
    DroveLayer layer;
    float margin;
} DrovePathRequest;

typedef enum DrovePathStatus {
    DROVE_PATH_FOUND,
    DROVE_PATH_START_BLOCKED, // in a solid, off the map, or with no room for the radius
    DROVE_PATH_GOAL_BLOCKED,
    DROVE_PATH_UNREACHABLE,
    DROVE_PATH_TOO_MANY_POINTS,
} DrovePathStatus;

typedef struct DrovePath {
    DrovePathStatus status;
    const DroveVec *points; // from `from` to `to`; none unless it was found
    size_t count;
    double length;
} DrovePath;

// As world:path (docs/paths.md). That there is no way is not a failure: `*path` is NULL only after one. It lasts until
// the next call of this function. It changes no simulated state.
DroveStatus drove_find_path(Drove *drove, const DrovePathRequest *request, const DrovePath **path);

// ---- Events and host functions ----
//
// Both are called on the thread that called drove. They may read the world, with drove_get_field, drove_get_param,
// drove_read_motion, drove_is_alive and drove_threat_at. A call that would step or change it gives DROVE_BAD_ARGUMENT.

typedef struct DroveEvent {
    const char *name;
    uint32_t agent;   // who emitted it. One that a behaviour destroyed in that step is not alive, but can still be read
    DroveValue value; // a string lasts, as `name` does, until the callback returns
} DroveEvent;

// Gives each event that scripts emit, at the end of its step, in the scene's order. Steps that the history plays again
// give none. NULL stops it.
void drove_on_event(Drove *drove, void (*on_event)(void *user, const DroveEvent *event), void *user);

// For that callback: an entry of an event's table, or nil when it has none by that name. It lasts as the event does.
DroveStatus drove_get_event_entry(Drove *drove, const char *name, DroveValue *value);

#define DROVE_MAX_ARGUMENTS 16

// Returns NULL, having set `*result` or left it nil; or a message, which becomes an error at the script's line. Strings
// that it gives are copied after it returns, so they must not be on its stack.
typedef const char *DroveFunction(void *user, const DroveValue *arguments, size_t count, DroveValue *result);

// Gives scripts `host.NAME(...)`, in place of any function of that name, for every scene and world. It takes no table.
// A behaviour's call that reaches it leaves its kernel for the Lua VM, on one thread and in an order that is the same
// each run. Answers are in no snapshot or recording, so a run repeats only if they do: let them depend on the arguments
// and on the game's state, not on how many calls came before.
DroveStatus drove_define_function(Drove *drove, const char *name, DroveFunction *function, void *user);

// ---- What scripts draw ----

typedef enum DroveShapeKind {
    DROVE_SHAPE_LINE,    // from a to b
    DROVE_SHAPE_ARROW,   // from a to b
    DROVE_SHAPE_CIRCLE,  // about a, with radius
    DROVE_SHAPE_BOX,     // about a, of size b
    DROVE_SHAPE_TEXT,    // at a
    DROVE_SHAPE_HUD,     // a line of text in the window's corner
    DROVE_SHAPE_GRID,    // radius is the strength to show in full, or 0 for the greatest there is
    DROVE_SHAPE_THREATS, // the discs of `vision`
    DROVE_SHAPE_FOG,     // all that lies outside the discs of `vision`
    DROVE_SHAPE_DISC,    // a filled circle
    DROVE_SHAPE_GROUND,  // a filled box, under the agents and solids
    DROVE_SHAPE_BANNER,  // text across the window, its first line large; only the last banner shows
} DroveShapeKind;

// A world:grid. Its first cell starts at the origin, and those at the far edges may reach past the world.
typedef struct DroveGrid {
    const char *name;
    uint32_t columns, rows, layers; // along x, y and z
    double cell;                    // a cell's side
    int parts;                      // of a value: 1 for a number; 2 for a vec, or 3 in 3D
    const double *values;           // cell (x, y, z) starts at ((z * rows + y) * columns + x) * parts
    const double *rest;             // its default
} DroveGrid;

// An agent's sight, or one range of an enemy.
typedef struct DroveDisc {
    float x, y, radius;
    float freshness; // 1 in view; a memory's falls towards 0
    bool remembered, air;
} DroveDisc;

// What a team sees, or what threatens it.
typedef struct DroveVision {
    int32_t team;
    bool ground, air; // the threat layers that were asked for
    DroveEdges edges;
    const DroveDisc *discs; // they last until the callback returns
    size_t count;
    uint64_t reserved[2];
} DroveVision;

typedef struct DroveShape {
    DroveShapeKind kind;
    DroveVec a, b;
    float radius;
    DroveColour colour;
    const char *text;      // the script's bytes, not always valid UTF-8; lasts until the callback returns
    const DroveGrid *grid; // it lasts as long
    DroveVision vision;
} DroveShape;

// Gives the behaviours' annotations from the last step, then what the scene's `draw` makes. Changes no simulated state.
// Behaviours draw only for the agents that drove_inspect or drove_annotate has chosen.
void drove_draw(Drove *drove, void (*on_shape)(void *user, const DroveShape *shape), void *user);

// =====================================================================================================================
// 2. Scenes, saves and mods
// =====================================================================================================================

// ---- Running a scene ----

// Loads a scene and runs its `start`. `scene` is a path, or a name looked up in ./scripts and then in the library.
// Each setting is "PARAM=VALUE", for one of the scene's params. On failure the cause is in drove_error, and is not
// sent as a message. Called again, it leaves nothing of the scene before, unless the new one is not found.
DroveStatus drove_start(Drove *drove, const char *scene, const char *const *settings, size_t setting_count);

// Starts the scene again: its params stay as they are, its state goes back to the defaults, and faults are forgotten.
// It fails as drove_start does.
DroveStatus drove_restart(Drove *drove);

// Runs the scene's `finish`.
void drove_finish(Drove *drove);

typedef struct DroveScene {
    const char *path;    // "" until one is started
    const char *project; // the folder whose behaviours it uses
    const char *summary; // as in DroveListing
    bool failed;         // to load or start. Then the world is empty, the cause is a problem, and nothing in it runs
} DroveScene;

// The result lasts until the next call that starts or reloads.
const DroveScene *drove_scene(Drove *drove);

// Sets one of its params. A string counts as the user's own, as a setting of drove_start does, so it may name any map.
DroveStatus drove_set_scene_param(Drove *drove, const char *param, DroveValue value);

// ---- Input ----

// Keys have lower-case names ("a", "left", "space"); mouse buttons are "mouse_left", "mouse_right", "mouse_middle".
// Scripts see what is held, and the pointer, from the next step on. `pos` is NULL while there is no pointer.
void drove_input_hold(Drove *drove, const char *name, bool down);
void drove_input_mouse(Drove *drove, const DroveVec *pos);

// These run the scene's `key`, `click` and `mouse_up` at once. `button` is "left", "right" or "middle".
void drove_input_key(Drove *drove, const char *name);
void drove_input_click(Drove *drove, DroveVec pos, const char *button);
void drove_input_mouse_up(Drove *drove, DroveVec pos, const char *button);

// Whether the scene has a `click` or a `mouse_up`.
bool drove_input_takes_clicks(Drove *drove);

// ---- Snapshots. Call these between steps, not from a callback. ----

// All simulated state, as bytes that any CPU and any later release can read (docs/save-format.md). It changes nothing.
// The bytes last until the next call of this function, or drove_destroy.
DroveStatus drove_snapshot(Drove *drove, const void **bytes, size_t *size);

// Replaces the world with a snapshot's, from which the same input gives the same hashes again. It runs no `start`. If
// the running scene has another name, or there is none, the snapshot's is looked up as drove_start looks up a name.
// Values go to the scripts as they are now, by the rules of a reload; what has no place is dropped with a warning.
// Keys and the pointer are held as they were, so a host with live input should give it again.
// On failure, which is DROVE_BAD_SNAPSHOT or DROVE_NO_MEMORY, the world is unchanged.
DroveStatus drove_restore(Drove *drove, const void *bytes, size_t size);

// ---- Saves: snapshots in files (docs/saves.md). A failure names the file in drove_error. ----

// The old file stays whole until the new one is on the disk. A scene that failed to start is not saved.
DroveStatus drove_save(Drove *drove, const char *path);

// As drove_restore, but keys and the pointer stay as the host last gave them. In a new Drove it is drove_resume.
DroveStatus drove_load(Drove *drove, const char *path);

// In place of drove_start: loads the scene, runs no `start`, and goes on from the save. `scene` may be NULL, since the
// save knows where its own is. The settings then override the saved params. A file that is cut, damaged or newer
// changes nothing; after any other failure, nothing may be left of the scene before.
DroveStatus drove_resume(Drove *drove, const char *path, const char *scene, const char *const *settings,
                         size_t setting_count);

// What world:save and world:load do: NAME.save in the saves folder. DROVE_NOT_FOUND when there is no such save.
DroveStatus drove_save_named(Drove *drove, const char *name);
DroveStatus drove_load_named(Drove *drove, const char *name);

// NULL, the default, is the project's saves/. Named saves may fill it up to `max_bytes`; 0 is the default, 1 GB.
DroveStatus drove_set_saves_folder(Drove *drove, const char *folder, uint64_t max_bytes);

// ---- Recording a run and replaying it (docs/saves.md) ----

// Writes the world as it is, and from then on the input, reloads and edits, and each step's hash. If a write fails the
// run goes on with a warning, and drove_stop_recording gives the cause. Without that call the file counts as cut short.
DroveStatus drove_start_recording(Drove *drove, const char *path);
DroveStatus drove_stop_recording(Drove *drove);

typedef enum DroveReplayScripts {
    DROVE_SCRIPTS_RECORDED, // as they were, through each reload
    DROVE_SCRIPTS_CURRENT,  // as they are on disk, to see whether a change has changed the run
} DroveReplayScripts;

// In place of drove_start. Each drove_step then takes a recorded step. Until the replay ends, the host's input and
// drove_poll_reload do nothing, and nor do world:save and world:load. It sets the history's budget to 0.
DroveStatus drove_start_replay(Drove *drove, const char *path, DroveReplayScripts scripts);

typedef enum DroveReplayState {
    DROVE_REPLAY_NONE,
    DROVE_REPLAY_PLAYING,
    DROVE_REPLAY_MATCHED,  // to its end
    DROVE_REPLAY_CUT,      // it matched up to its last whole record
    DROVE_REPLAY_DIFFERED, // first at `step`
    DROVE_REPLAY_FAILED,   // it is damaged, or needs what does not load
} DroveReplayState;

typedef struct DroveReplay {
    DroveReplayState state;
    uint64_t step;      // the last one played, counted as DroveInfo's `run_steps`
    char message[1024]; // how it ended, with the file's name
} DroveReplay;

const DroveReplay *drove_replay(Drove *drove);

// ---- Mods (docs/mods.md) ----
//
// Every folder in the project's mods/ is one, and drove_poll_reload notices those that come and go. A mod that cannot
// load stays off, and its cause is a problem.

// Adds a folder, to load after the project's own: with the scene, or at once if one is running.
DroveStatus drove_add_mod(Drove *drove, const char *folder);

typedef struct DroveMod {
    const char *name, *folder;
    const char *version, *summary; // "" when there is none
    const char *const *depends;
    size_t depend_count;
    bool on;
    const char *problem; // why it is off, unless it was switched off; or that it is suspended; else ""
} DroveMod;

// In the order found, which switching does not change. NULL past the last. It lasts until the next call on this Drove.
const DroveMod *drove_mod(Drove *drove, size_t index);

// On takes what it depends on along, and off takes its dependants. It is an edit. DROVE_SCRIPT_ERROR when it stays off.
DroveStatus drove_switch_mod(Drove *drove, const char *name, bool on);

// As drove_set_scene_param, for a mod that is on.
DroveStatus drove_set_mod_param(Drove *drove, const char *name, const char *param, DroveValue value);

// =====================================================================================================================
// 3. Editors and debuggers
// =====================================================================================================================

// ---- Properties ----
//
// A function that takes an index returns NULL past the last. Results, and the strings in them, last until the next call
// on this Drove.

typedef enum DrovePropertyKind {
    DROVE_PROPERTY_SETTING, // an instance's weight, priority or every
    DROVE_PROPERTY_PARAM,
    DROVE_PROPERTY_STATE,
    DROVE_PROPERTY_BUILT_IN, // a field that every agent has
    DROVE_PROPERTY_FIELD,    // one that a script declares
} DrovePropertyKind;

// A named value, with what its declaration says. `name` lasts as long as the Drove.
typedef struct DroveProperty {
    const char *name, *doc; // `doc` is "" when there is none
    const char *declarer;   // the behaviour or scene that declares it, or ""; it lasts as `name` does
    DrovePropertyKind kind;
    DroveType type;
    DroveValue value, default_value;
    bool is_set;     // it has a value of its own, rather than following the default
    bool has_slider; // from `low` to `high`
    double low, high;
    const DroveValue *choices;
    size_t choice_count;
} DroveProperty;

// An agent's fields; an instance's settings, then its params, then its state.
const DroveProperty *drove_agent_property(Drove *drove, uint32_t agent, size_t index);
const DroveProperty *drove_instance_property(Drove *drove, uint32_t agent, const char *instance, size_t index);

// The params, then the state, each by name: of the scene, and of a mod that is on.
const DroveProperty *drove_scene_property(Drove *drove, size_t index);
const DroveProperty *drove_mod_property(Drove *drove, const char *name, size_t index);

// ---- Inspecting ----

// Chooses the agents to look at, in place of those before. That is not simulated state, and changes no result. From the
// next step on they are traced, and drove_draw gives their annotations; of more than DROVE_MAX_TRACED, only the first.
// The choice is of ids, and outlasts a reset, so that the same agents can be watched from the start again.
#define DROVE_MAX_TRACED 8
DroveStatus drove_inspect(Drove *drove, const uint32_t *ids, size_t count);

// Those of them that are alive, in id order. The ids last until the next call of either function.
const uint32_t *drove_inspected(Drove *drove, size_t *count);

// A behaviour that an agent holds, and what it did on the last step. The names last as long as the Drove.
typedef struct DroveInstance {
    const char *name, *behaviour; // they differ when it was added `as` another name
    const char *weigher;          // the file whose `weigh` it uses instead of its own, or ""
    bool kinematic, steers, filters;
    bool muted, solo; // it is muted too while another is solo

    bool has_result, has_angular_result;
    DroveVec result; // times its weight: an acceleration, or a velocity when kinematic
    float angular_result;

    // The rest is known only for an agent that drove_inspect traces.
    DroveVec filter_change; // what `filter` added to the velocity
    bool searched;          // for neighbours. These tell of the search that found the most:
    float search_radius;
    size_t neighbour_count, neighbours_listed;
    const uint32_t *neighbours;
} DroveInstance;

// In the order added. NULL past the last. It lasts until the next call on this Drove.
const DroveInstance *drove_instance(Drove *drove, uint32_t agent, size_t index);

// ---- Tuning ----

// Gives a param or setting to all who hold the instance, and makes it the default for those who come to hold it.
// That default is in snapshots, and lasts until the file is reloaded. Nil undoes it.
DroveStatus drove_tune(Drove *drove, const char *instance, const char *name, DroveValue value);

// A muted instance acts as if its weight were 0, whatever scripts set. A solo mutes all the others, until it is
// ended with NULL; those that were muted before stay so. Both are simulated state.
DroveStatus drove_mute(Drove *drove, const uint32_t *ids, size_t count, const char *instance, bool muted);
DroveStatus drove_solo(Drove *drove, const uint32_t *ids, size_t count, const char *instance);

typedef enum DroveWrittenKind {
    DROVE_WRITTEN_NOTHING, // the value was the default already
    DROVE_WRITTEN_CHANGED, // a literal was replaced
    DROVE_WRITTEN_ADDED,   // the default was absent or inherited, so the file gained one
} DroveWrittenKind;

typedef struct DroveWritten {
    const char *file; // lasts until the next call that starts or reloads
    int line;         // 0 when nothing was written
    DroveWrittenKind kind;
} DroveWritten;

// Makes `value` the default of a param or setting in the file of a loaded behaviour, or for NULL in the scene's.
// All other bytes stay as they are on disk, and drove_poll_reload finds the save. On failure, as when the default
// is an expression or the file is read only, the file is untouched.
DroveStatus drove_write_default(Drove *drove, const char *behaviour, const char *name, DroveValue value,
                                DroveWritten *written);

// Writes a number, boolean, string or vec as Lua, and returns the length as snprintf does; 0 for any other value.
size_t drove_literal(DroveValue value, char *text, size_t size);

// ---- History: going back in time ----
//
// It is keyframes, and a journal of the drove_input_* calls between them. Its steps are counted from drove_create,
// through every reset. drove_start empties it.
//
// In the past, drove_step plays what happened again, with the journal's input, and prints and counts nothing twice.
// Input that the scene can notice, other than the pointer's moves, makes a new future from there. So does an edit
// or a reload, but then the journal plays on.

// The most memory for it. 0, the default, keeps none. It spans 10 to 60 simulated seconds, with fewer keyframes as
// the budget gets tight, and is empty while two do not fit.
void drove_set_history_budget(Drove *drove, size_t bytes);

typedef enum DroveInputKind {
    DROVE_INPUT_HOLD,
    DROVE_INPUT_MOUSE,
    DROVE_INPUT_KEY,
    DROVE_INPUT_CLICK,
    DROVE_INPUT_MOUSE_UP,
} DroveInputKind;

// One drove_input_* call, as plain data.
typedef struct DroveInput {
    uint64_t step; // it came after this one
    DroveInputKind kind;
    bool on; // the key is down, or there is a pointer
    DroveVec pos;
    char name[32]; // of the key or button; a longer one is cut
} DroveInput;

typedef struct DroveHistory {
    uint64_t first, now, present; // the earliest step that is kept, the world's, and the latest
    uint64_t since_reload;        // before this step, only keyframes can be shown
    uint64_t input_end;           // the journal plays up to this step: the present, or one that an edit undid
    uint64_t branches;            // grows whenever a future is dropped for a new one
    bool repeats;                 // the next step has happened before
    size_t bytes, budget, keyframe_size;
    const DroveInput *inputs; // the journal, in order
    size_t input_count;
} DroveHistory;

// The result lasts until the next call on this Drove.
const DroveHistory *drove_history(Drove *drove);

typedef struct DroveMoment {
    uint64_t step; // the one asked for; or the nearest before it that can be had exactly; or the first
    uint64_t from; // where a seek would step from: now, or a keyframe
} DroveMoment;

// Says where a seek would land, and at what cost.
DroveMoment drove_history_find(Drove *drove, uint64_t step);
DroveStatus drove_history_seek(Drove *drove, uint64_t step);

// ---- Plots ----

#define DROVE_PLOT_STEPS 1800 // how far back a plot goes

typedef struct DrovePoint {
    double time, value; // the value may be NaN or infinite
} DrovePoint;

typedef struct DrovePlot {
    const char *name;
    DroveColour colour;
    const DrovePoint *points; // oldest first, up to the present step; at least one
    size_t count;
} DrovePlot;

// Whether to keep the values given to draw.plot; at first, no. While so, the `draw` of a scene that plots also runs
// after each step, for its plots alone. Changes no simulated state.
void drove_keep_plots(Drove *drove, bool keep);

// NULL past the last. The result lasts until the next call on this Drove.
const DrovePlot *drove_plot(Drove *drove, size_t index);

// ---- The console ----

typedef enum DroveReplyKind {
    DROVE_REPLY_DONE,       // `text` shows the values, if there were any
    DROVE_REPLY_UNFINISHED, // nothing ran: add a newline and more code, and give it all again
    DROVE_REPLY_FAILED,     // `text` says why; what the code did before that stays done
} DroveReplyKind;

typedef struct DroveReply {
    DroveReplyKind kind;
    const char *text;
} DroveReply;

// Runs a Lua expression or statements, in a scene's sandbox and under a budget. Its globals last from call to call,
// and include `scene`, `selection` (the inspected agents) and `agent` (the first of them). Code that only reads
// changes no simulated state; other code adds to DroveInfo's `edits`. The result lasts until the next call on this
// Drove.
const DroveReply *drove_eval(Drove *drove, const char *code);

// Gives each name that could replace `text` from `start` to its end, in order. Runs no script.
void drove_complete(Drove *drove, const char *text, void (*on_word)(void *user, size_t start, const char *word),
                    void *user);

// ---- Overlays. None changes simulated state, and each result lasts until the next call on this Drove. ----

// The world's grids, in the order made. NULL past the last.
const DroveGrid *drove_grid(Drove *drove, size_t index);

// What a team sees, and both layers of its threat map. The second is NULL unless a script has started that map.
const DroveVision *drove_sight(Drove *drove, int32_t team);
const DroveVision *drove_threats(Drove *drove, int32_t team);

// The size of a cell of the index that finds neighbours, whose cells start at the origin. Zeros until there is one.
DroveVec drove_search_cell(Drove *drove);

// From the next step on, drove_draw gives the annotations of about `most` agents, picked evenly, or of all if there
// are no more. Scripts cannot tell. The count is of the shapes that it has from the last step.
void drove_annotate(Drove *drove, size_t most);
size_t drove_annotation_count(Drove *drove);

// While this is on, drove notes the target that each agent gives agent:route.
DroveStatus drove_watch_routes(Drove *drove, bool on);

// False unless the agent was seen to ask for a route in about the last half second.
bool drove_route_target(Drove *drove, uint32_t agent, DroveVec *target);

typedef enum DroveRouteStatus { DROVE_ROUTE_FOUND, DROVE_ROUTE_PLANNING, DROVE_ROUTE_UNREACHABLE } DroveRouteStatus;

typedef struct DroveLeg {
    DroveRouteStatus status;
    DroveVec offset; // to the next corner
    float distance;  // of the whole way
} DroveLeg;

// What agent:route(target, from) gives: it reads the plans that there are, and asks for none. Unreachable when
// there is no such agent, or a point is not finite.
DroveLeg drove_route(Drove *drove, uint32_t agent, DroveVec target, DroveVec from);

// ---- Profiling ----

typedef struct DroveBehaviourStats {
    const char *name;
    uint64_t calls; // of steer, weigh and filter
    uint64_t exits; // those of them that left a kernel for the Lua VM
} DroveBehaviourStats;

// NULL past the last. The result lasts until the next call on this Drove.
const DroveBehaviourStats *drove_behaviour_stats(Drove *drove, size_t index);

typedef enum DrovePhase {
    DROVE_PHASE_SCENE,    // its `step` and `event`
    DROVE_PHASE_GRID,     // sorting the agents into the search grid
    DROVE_PHASE_SEARCH,   // finding the neighbours for kernels' loops
    DROVE_PHASE_KERNELS,  // the rest of compiled calls
    DROVE_PHASE_VM,       // calls in the Lua VM, with their searches
    DROVE_PHASE_MOVEMENT, // blending, moving and sliding
    DROVE_PHASE_ROUTES,
    DROVE_PHASE_THREATS,
    DROVE_PHASE_REQUESTS, // applying writes and queued requests
    DROVE_PHASE_OTHER,    // compiling, grids' decay, plots and tidying
    DROVE_PHASE_COUNT,
} DrovePhase;

const char *drove_phase_name(DrovePhase phase);

// Why some of a behaviour's calls ran in the VM.
typedef struct DroveExit {
    const char *file;
    int line; // 0, with a `file` of "", for the calls that no one line accounts for
    const char *reason;
    uint64_t calls; // 0 when it is one of several lines that between them take every call
    uint64_t reserved[2];
} DroveExit;

typedef struct DroveBehaviourProfile {
    const char *name;
    double seconds; // with its searches; one that behaviours share goes to the first by name
    uint64_t calls, vm_calls;
    const DroveExit *exits;
    size_t exit_count;
    uint64_t reserved[4];
} DroveBehaviourProfile;

// Seconds are elapsed ones, however many threads shared the work, and the mean for a step. Calls are totals.
typedef struct DroveProfile {
    uint64_t steps;
    double seconds;
    const double *phases;                    // by DrovePhase; they add up to `seconds`
    size_t phase_count;                      // a later release may have more than DROVE_PHASE_COUNT
    const DroveBehaviourProfile *behaviours; // by name
    size_t behaviour_count;
} DroveProfile;

// It is off at first, and then costs nothing. It changes no result.
void drove_set_profiling(Drove *drove, bool on);

// Covers the steps since the last call; with none, it repeats itself. Lasts until the next call of either function.
const DroveProfile *drove_profile(Drove *drove);

// ---- Experiments (docs/sweeps.md) ----

// As drove_start, but runs no `start`, so it quickly says whether the scene loads and takes the settings. A param
// may be named many times, to try many values. drove_scene_property then lists the params.
DroveStatus drove_check_settings(Drove *drove, const char *scene, const char *const *settings, size_t setting_count);

// As drove_finish, and gives what the scene's `finish` returned. Plain values, or a list, come in order as "result" or
// "result_1", "result_2" ...; a table's named values follow, by name. Any value but nil, a number, boolean, string, vec
// or agent is a fault, as are more than DROVE_MAX_RESULTS, and then none is given. Text lasts until the callback
// returns, and the callback must not call this Drove.
#define DROVE_MAX_RESULTS 1000
void drove_finish_with_results(Drove *drove, void (*on_result)(void *user, const char *name, const DroveValue *value),
                               void *user);

// ---- Tools. Give each file a Drove of its own. Text passed to a callback lasts until it returns. ----

// Runs each test(...) of a file; `failure` is NULL for one that passed. Fails only when the file does not load.
DroveStatus drove_test(Drove *drove, const char *path,
                       void (*on_result)(void *user, const char *name, const char *failure), void *user);

typedef enum DroveFindingKind {
    DROVE_FINDING_COMPILED,    // `text` names a behaviour that runs on kernels
    DROVE_FINDING_INTERPRETED, // `text` names one with a function whose every path leaves the kernel
    DROVE_FINDING_LOADED,      // `text` names a scene or module
    DROVE_FINDING_EXIT,        // this line leaves the kernel, and `text` says why
    DROVE_FINDING_WARNING,     // such as a function that changes a local of its file
    DROVE_FINDING_DUMP,        // `text` is one line from drove_dump_kernels
} DroveFindingKind;

typedef struct DroveFinding {
    DroveFindingKind kind;
    const char *file;
    int line; // 0 but for an exit or a warning
    const char *text;
} DroveFinding;

// Loads a behaviour, scene or module without running it. Gives one finding of the first three kinds, then the rest.
// For a mod's folder or its mod.lua, it does so for the mod and for each of its behaviours and scenes.
DroveStatus drove_check(Drove *drove, const char *path, void (*on_finding)(void *user, const DroveFinding *finding),
                        void *user);

// As drove_check, and then lists each behaviour's kernels. The text is for people: it may change in any release.
DroveStatus drove_dump_kernels(Drove *drove, const char *path,
                               void (*on_finding)(void *user, const DroveFinding *finding), void *user);

typedef struct DroveListing {
    bool is_scene;
    const char *name, *path;
    const char *summary; // the first line of the file's first comment, or ""
    const char *mod;     // the name of the one that it comes from, or ""
    bool shipped;        // it comes from the library
} DroveListing;

// The behaviours, then the scenes, of the mods, the folder `project` and the library, by name. Runs none of them.
// NULL is the running scene's project. It may be called while a scene runs.
DroveStatus drove_list(Drove *drove, const char *project, void (*on_listing)(void *user, const DroveListing *listing),
                       void *user);

#ifdef __cplusplus
}
#endif

#endif
