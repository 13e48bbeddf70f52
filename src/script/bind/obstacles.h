// Obstacles as scripts hold them.
#ifndef DROVE_SCRIPT_BIND_OBSTACLES_H
#define DROVE_SCRIPT_BIND_OBSTACLES_H

#include "script/engine.h"

void bind_obstacles(lua_State *L);

// For `world`: making and listing obstacles, and the queries of bind/solids.c.
extern const luaL_Reg WORLD_OBSTACLES[], WORLD_SOLIDS[];

void obstacle_push(lua_State *L, const Obstacle *obstacle); // nil for NULL
void obstacle_destroy(lua_State *L, Obstacle *obstacle);

// Carries out a request about an obstacle. One that makes an obstacle gets its id.
void obstacle_carry_out(lua_State *L, Request *request, const Assignment *assignments);

#endif
