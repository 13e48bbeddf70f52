#include "script/slots.h"

static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

static bool top_is(lua_State *L, uint8_t tag, uint64_t bits) {
    return slots_top(L)[-1].tag == tag && slots_top(L)[-1].bits == bits;
}

// Nothing is followed as a pointer until it has behaved as the one that it is taken for.
static bool find_stack(lua_State *L) {
    lua_Debug running;
    if (LUA_VERSION_NUM != 504 || sizeof(void *) != sizeof(uint64_t) || !lua_getstack(L, 0, &running)) return false;
    uintptr_t before = (uintptr_t)slots_top(L);
    lua_pushnil(L);
    SlotStack *stack = (SlotStack *)L;
    return (uintptr_t)stack->top == before + sizeof(Slot) && (void *)stack->frame == (void *)running.i_ci &&
           *stack->frame + lua_gettop(L) + 1 == stack->top;
}

static int note_results_wanted(lua_State *L) {
    *(int *)lua_touserdata(L, 1) = slots_results_wanted(L);
    return 0;
}

static bool shows_results_wanted(lua_State *L, int wanted) {
    int seen = wanted + 1;
    lua_pushcfunction(L, note_results_wanted);
    lua_pushlightuserdata(L, &seen);
    lua_call(L, 1, wanted);
    return seen == wanted;
}

bool slots_are_as_expected(lua_State *L) {
    int top = lua_gettop(L);
    bool ok = find_stack(L);
    lua_pushinteger(L, -5);
    ok = ok && top_is(L, SLOT_INTEGER, (uint64_t)-5);
    lua_pushnumber(L, 0.75);
    ok = ok && top_is(L, SLOT_FLOAT, (Slot){.number = 0.75}.bits);
    lua_pushlightuserdata(L, &top);
    ok = ok && top_is(L, SLOT_LIGHT_USERDATA, (uintptr_t)&top);
    lua_pushcfunction(L, do_nothing);
    ok = ok && top_is(L, SLOT_BARE_FUNCTION, (uintptr_t)do_nothing);
    const char *text = lua_pushliteral(L, "name");
    ok = ok && top_is(L, SLOT_SHORT_STRING, (uintptr_t)text - STRING_HEAD);
    text = lua_pushliteral(L, "Lua keeps a string as long as this one in another way.");
    ok = ok && slot_text(slots_top(L) - 1) == text;
    const void *contents = lua_newuserdatauv(L, 1, 0);
    ok = ok && top_is(L, SLOT_USERDATA, (uintptr_t)contents - USERDATA_HEAD);
    lua_createtable(L, 2, 0);
    lua_pushinteger(L, 7);
    lua_rawseti(L, -2, 2);
    const Slot *array = ok ? slot_array(slots_top(L) - 1) : NULL;
    ok = array && array[1].tag == SLOT_INTEGER && array[1].integer == 7;
    for (int wanted = LUA_MULTRET; wanted <= 2; wanted++) ok = ok && shows_results_wanted(L, wanted);
    lua_settop(L, top);
    return ok;
}
