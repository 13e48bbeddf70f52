// Maps as scripts ask for them and change them.
#ifndef DROVE_SCRIPT_BIND_MAPS_H
#define DROVE_SCRIPT_BIND_MAPS_H

#include "script/engine.h"

extern const luaL_Reg WORLD_MAPS[], WORLD_MAP_OBJECTS[];

// Loads the map that world:reset's options name, ready for maps_install, and sets the size. False when they name none.
bool map_from_options(lua_State *L, int options, Space *space);

void tile_carry_out(lua_State *L, const Assignment *assignments);

#endif
