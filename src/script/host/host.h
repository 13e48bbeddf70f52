// What the files here share: checks of a host's arguments, and the places where a step meets the host.
#ifndef DROVE_SCRIPT_HOST_HOST_H
#define DROVE_SCRIPT_HOST_HOST_H

#include <lua.h>

#include "core/memory.h"
#include "core/space.h"
#include "drove.h"

typedef struct Host {
    void (*on_event)(void *user, const DroveEvent *event);
    void *event_user;
    int event_table; // a reference to the value of the event that it is being given, if that is a table
    bool calling;    // one of its functions, or on_event
    bool made_world; // and has started no scene since
    DrovePath path;
    ARRAY(DroveVec) waypoints;
} Host;

// ---- host/checks.c. A check that fails puts its cause in drove_error: it is a DROVE_BAD_ARGUMENT. ----

// Copies a struct that starts with its size. What an older one lacks is zero, and what a newer one adds is left out.
// So a new field must lie past the old sizeof: a host's padding may hold anything.
bool host_read_struct(Drove *drove, const char *type, const void *given, void *copy, size_t size);

bool host_size_is_sound(size_t size);

// A row, or NO_ROW. Callbacks can still read an agent that a behaviour has destroyed in this step.
uint32_t host_find_agent(const Drove *drove, uint32_t id);

bool host_check_between_steps(Drove *drove);
bool host_check_vec(Drove *drove, const char *name, DroveVec v);
bool host_check_amount(Drove *drove, const char *name, double amount); // from 0 to SPACE_MOST

static inline bool host_vec_is_sound(DroveVec v) {
    return fabsf(v.x) <= SPACE_LIMIT && fabsf(v.y) <= SPACE_LIMIT && fabsf(v.z) <= SPACE_LIMIT;
}

static inline Vec host_vec(DroveVec v) { return (Vec){v.x + 0.0f, v.y + 0.0f, v.z + 0.0f}; }
static inline DroveVec host_export_vec(Vec v) { return (DroveVec){v.x, v.y, v.z}; }

// ---- host/world.c ----

// For a host that spawns before it has made a world or started a scene: its project is the current folder.
void host_need_project(lua_State *L);

// ---- host/motion.c ----

// It is declared as if by world:reset, and only when needed, so other worlds' hashes and saves know nothing of it.
#define HOST_OWNED "host_owned"
void host_declare_owned(lua_State *L);

// Just after the agents have moved: takes the host's back to where they were.
void host_hold_owned(Drove *drove);

// ---- host/calls.c ----

void bind_host(lua_State *L);
void host_tell_event(lua_State *L, int list, lua_Integer number);

// Pushes host.NAME, which it makes if need be. Its first upvalue is a userdata, with these user values.
enum { STAND_IN_NOW = 1, STAND_IN_OF_FILE };
void host_push_function(lua_State *L, const char *name);
bool host_is_function_name(const char *name);

// ---- host/stand_ins.c ----

void host_allow_stand_ins(lua_State *L);
void host_drop_stand_ins(lua_State *L); // but for those that the file gave outside its tests

// For drove_check, which cannot know the game's functions: any name can then be read, though not called.
void host_assume_functions(lua_State *L);

#endif
