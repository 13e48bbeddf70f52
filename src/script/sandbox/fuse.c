// A call may start with a fuse in place of the count hook. Its functions then run as their twins (sandbox/twins.c),
// which count roughly and cheaply. When the fuse has burnt down, or the call does something that twins cannot count,
// the hook takes over with the whole budget. All of that depends on the call alone, so a runaway always stops at the
// same place.
#include "script/sandbox/private.h"
#include "script/sandbox/twins.h"

enum { FUSES_A_BUDGET = 16, LONGEST_FUSE = 500000, COUNTDOWN = 256 };

// A short loop has no count, so the clock is not read until its list ends.
enum { LONGEST_LIST = 256 };

// On the keeper's stack: a function whose one upvalue is the countdown, the table of services, and the
// function for sums.
enum { COUNTDOWN_HOLDER = 1, SERVICES, SUMMER };

static void set_countdown(const Sandbox *sandbox, int count) {
    lua_pushinteger(sandbox->fuse_keeper, count);
    lua_setupvalue(sandbox->fuse_keeper, COUNTDOWN_HOLDER, 1);
}

void sandbox_light_fuse(lua_State *L) {
    Sandbox *sandbox = sandbox_of(L);
    SandboxCall *call = sandbox->call;
    if (sandbox->lacks_twins || call->alarmed || call->stopped) return;
    int64_t share = 1 + call->budget.instructions / FUSES_A_BUDGET;
    call->fuse = share < LONGEST_FUSE ? share : LONGEST_FUSE;
    set_countdown(sandbox, COUNTDOWN);
    lua_sethook(L, NULL, 0, 0);
}

void sandbox_end_fuse(Sandbox *sandbox) {
    SandboxCall *call = sandbox->call;
    if (!call || !call->fuse) return;
    call->fuse = 0;
    set_countdown(sandbox, 0);
    sandbox_check_soon(call->thread);
}

// The allocator sets the hook when it wants the heap checked, and cannot end the fuse from where it is.
static bool burn(lua_State *L, int64_t instructions) {
    Sandbox *sandbox = sandbox_of(L);
    SandboxCall *call = sandbox->call;
    if (!call || call->fuse <= instructions || lua_gethookmask(L)) return false;
    call->fuse -= instructions;
    sandbox_check_pace(sandbox, call);
    return true;
}

bool sandbox_admit_list(lua_State *L, size_t neighbours) {
    return neighbours <= LONGEST_LIST && burn(L, (int64_t)neighbours * SHORT_LIST_LOOP);
}

static int service_refill(lua_State *L) {
    bool burns = burn(L, (int64_t)COUNTDOWN * INSTRUCTIONS_A_COUNT);
    if (burns) set_countdown(sandbox_of(L), COUNTDOWN);
    lua_pushboolean(L, burns);
    return 1;
}

static int service_end_fuse(lua_State *L) {
    sandbox_end_fuse(sandbox_of(L));
    return 0;
}

// The upvalues are the loop's hidden registers. Each neighbour's entries start with the loop's variables.
static int next_in_list(lua_State *L) {
    lua_Integer left = lua_tointeger(L, lua_upvalueindex(1 + LOOP_TURNS_LEFT));
    lua_Integer place = lua_tointeger(L, lua_upvalueindex(1 + LOOP_PLACE));
    if (left == 0) return 0;
    place += lua_tointeger(L, lua_upvalueindex(1 + LOOP_WIDTH));
    lua_pushinteger(L, left - 1);
    lua_replace(L, lua_upvalueindex(1 + LOOP_TURNS_LEFT));
    lua_pushinteger(L, place);
    lua_replace(L, lua_upvalueindex(1 + LOOP_PLACE));
    lua_rawgeti(L, lua_upvalueindex(1 + LOOP_LIST), place);
    lua_rawgeti(L, lua_upvalueindex(1 + LOOP_LIST), place + 1);
    return 2;
}

static int service_iterate(lua_State *L) {
    lua_pushcclosure(L, next_in_list, 4);
    return 1;
}

static int refuse_sum(lua_State *L) {
    (void)L;
    return 0;
}

static void set_service(lua_State *L, Service service, lua_CFunction function) {
    lua_pushcfunction(L, function);
    lua_rawseti(L, -2, service);
}

void sandbox_open_fuse(lua_State *L) {
    lua_State *keeper = sandbox_of(L)->fuse_keeper = lua_newthread(L);
    lua_setfield(L, LUA_REGISTRYINDEX, "drove.fuse");
    if (luaL_loadstring(L, "") != LUA_OK) lua_error(L);
    lua_createtable(L, SERVICE_LIST, 0);
    set_service(L, SERVICE_REFILL, service_refill);
    set_service(L, SERVICE_END_FUSE, service_end_fuse);
    set_service(L, SERVICE_ITERATE, service_iterate);
    lua_newtable(L);
    lua_rawseti(L, -2, SERVICE_FINDERS);
    lua_pushcfunction(L, refuse_sum);
    lua_xmove(L, keeper, 3);
    set_countdown(sandbox_of(L), 0);
}

static void push_kept(lua_State *L, int index) {
    lua_State *keeper = sandbox_of(L)->fuse_keeper;
    lua_pushvalue(keeper, index);
    lua_xmove(keeper, L, 1);
}

// A chunk's own upvalue is its environment.
void sandbox_join_fuse(lua_State *L) {
    push_kept(L, COUNTDOWN_HOLDER);
    lua_upvaluejoin(L, -2, 2, -1, 1);
    lua_pop(L, 1);
    push_kept(L, SERVICES);
    lua_setupvalue(L, -2, 3);
    push_kept(L, SUMMER);
    lua_setupvalue(L, -2, 4);
}

void sandbox_add_finder(lua_State *L, lua_CFunction method, lua_CFunction finder) {
    push_kept(L, SERVICES);
    lua_rawgeti(L, -1, SERVICE_FINDERS);
    lua_pushcfunction(L, method);
    lua_pushcfunction(L, finder);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

void sandbox_set_lister(lua_State *L, lua_CFunction lister) {
    push_kept(L, SERVICES);
    set_service(L, SERVICE_LIST, lister);
    lua_pop(L, 1);
}

void sandbox_set_summer(lua_State *L, lua_CFunction summer) {
    lua_pushcfunction(sandbox_of(L)->fuse_keeper, summer);
    lua_replace(sandbox_of(L)->fuse_keeper, SUMMER);
}
