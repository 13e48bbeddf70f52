// Grids as scripts hold them.
#ifndef DROVE_SCRIPT_BIND_GRIDS_H
#define DROVE_SCRIPT_BIND_GRIDS_H

#include "script/engine.h"

void bind_grids(lua_State *L);

extern const luaL_Reg WORLD_GRIDS[];

// For drawing, until the world is reset. NULL unless the value is a grid of this world.
const DroveGrid *grid_shown(lua_State *L, int index);

// During a restore: the handle of a grid that is yet to be read.
void grid_push_awaited(lua_State *L, uint32_t index, Symbol name);

// After a restore: each handle goes on with its grid, or ends if that is gone. It neither allocates nor raises.
void grids_mend_handles(lua_State *L);
DroveGrid grid_describe(const World *world, const Lattice *lattice);

#endif
