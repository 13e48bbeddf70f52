#include "script/bind/members.h"

#include "script/engine.h"

int members_look_up(lua_State *L, int table, int key) {
    Drove *drove = engine_of(L);
    engine_need(L, engine_push(L, table) == LUA_TTABLE);
    lua_pushvalue(L, key);
    int type = lua_rawget(L, -2);
    lua_replace(L, -2);
    if (!drove->has_slots) return type;
    const Slot *name = slots_at(L, key), *meaning = slots_top(L) - 1;
    bool plain = meaning->tag == SLOT_INTEGER || meaning->tag == SLOT_BARE_FUNCTION;
    if (!plain || !name || name->tag != SLOT_SHORT_STRING || members_recall(&drove->members, table, name)) return type;
    KnownMember *known = members_place(&drove->members, table, name);
    known[1] = known[0];
    known[0] = (KnownMember){name->bits, drove->members.era | (unsigned)table, {{meaning->bits}, meaning->tag}};
    return type;
}
