// agent:route. src/kernel/lower/routes.c checks the same arguments.
#include "script/bind/bindings.h"
#include "script/values.h"

static Vec argument_target(lua_State *L, int index) {
    Vec point;
    if (handle_test(L, index, HANDLE_AGENT)) return motion_pos(&world_of(L)->agents.now, argument_agent(L, index));
    if (!vec_test(L, index, &point)) argument_expected(L, index, "a vec, an agent or nil");
    return argument_point(L, index);
}

static int agent_route(lua_State *L) {
    Drove *drove = engine_of(L);
    RouteRequest request = {.row = argument_agent(L, 1)};
    bool from_itself = lua_isnoneornil(L, 3);
    request.from = from_itself ? motion_pos(&drove->world.agents.now, request.row) : argument_point(L, 3);
    if (lua_isnoneornil(L, 2)) {
        for (int i = 0; i < 3; i++) lua_pushnil(L);
        return 3;
    }
    request.to = argument_target(L, 2);
    request.asks = from_itself && drove->context.phase != PHASE_DRAW && drove->context.phase != PHASE_LOAD &&
                   !drove->console.running;
    uint64_t work = 0;
    Route route = route_find(&drove->routes, &request, &work);
    sandbox_charge(L, (int64_t)work);
    vec_push(L, route.offset);
    lua_pushnumber(L, route.distance);
    lua_pushstring(L, ROUTE_STATUS_NAMES[route.status]);
    return 3;
}

const luaL_Reg AGENT_ROUTES[] = {{"route", agent_route}, {NULL, NULL}};
