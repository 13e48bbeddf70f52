// Threat maps and their layers as scripts hold them.
#ifndef DROVE_SCRIPT_BIND_THREATS_H
#define DROVE_SCRIPT_BIND_THREATS_H

#include "script/engine.h"

void bind_threats(lua_State *L);

extern const luaL_Reg WORLD_THREATS[];

// NULL unless the value is a threat layer of this world. Its discs are in `all`, and change with each step.
const Discs *layer_test(lua_State *L, int index);

// NULL unless the value is a threat map of this world or one of its layers. For a whole map, `kind` is LAYER_KINDS.
const ThreatMap *threats_test(lua_State *L, int index, LayerKind *kind);

// For LAYER_KINDS, the whole map's.
void threats_push_handle(lua_State *L, int32_t team, LayerKind kind);

bool team_test(lua_State *L, int index, int32_t *team);

// After a restore: ends the handles of maps that are gone. It neither allocates nor raises.
void threats_mend_handles(lua_State *L);

#endif
