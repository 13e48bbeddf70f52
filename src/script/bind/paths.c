// world:path.
#include "script/paths.h"
#include "script/bind/bindings.h"
#include "script/bind/options.h"
#include "script/bind/threats.h"
#include "script/suggest.h"
#include "script/values.h"

enum { PATH_CHARGE = 100, WAYPOINT_CHARGE = 5 };

static const char *const OPTIONS[] = {"radius", "smooth", "flying", "avoid", "margin", "max_points", NULL};

static const char *const REASONS[] = {[PATH_START_BLOCKED] = "start blocked",
                                      [PATH_GOAL_BLOCKED] = "goal blocked",
                                      [PATH_UNREACHABLE] = "unreachable",
                                      [PATH_TOO_MANY_POINTS] = "too many points"};

static double read_distance(lua_State *L, const char *name) {
    double distance = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : -1;
    if (!(distance >= 0 && distance <= 1e15))
        engine_raise(L, "the option '%s' must be a number from 0 to 1e15, got %s", name, value_describe(L, -1));
    return distance;
}

static bool read_flag(lua_State *L, const char *name) {
    if (!lua_isboolean(L, -1))
        engine_raise(L, "the option '%s' must be true or false, got %s", name, value_describe(L, -1));
    return lua_toboolean(L, -1);
}

static size_t read_max_points(lua_State *L) {
    lua_Integer most = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
    if (most < 2)
        engine_raise(L, "the option 'max_points' counts both ends, so it must be a whole number from 2 up, got %s",
                     value_describe(L, -1));
    return (size_t)most;
}

static const Discs *read_layer(lua_State *L) {
    const Discs *layer = layer_test(L, -1);
    if (!layer)
        engine_raise(L, "the option 'avoid' must be a threat layer, such as world:threats(1).ground, got %s",
                     value_describe(L, -1));
    return layer;
}

static void read_option(lua_State *L, const char *name, PathCall *request) {
    if (!name_listed(OPTIONS, name)) {
        Suggestion suggestion = suggest_for(name);
        suggest_offer_list(&suggestion, OPTIONS);
        engine_raise(L, "world:path has no option '%s'%s", name, suggest_hint(&suggestion));
    }
    if (strcmp(name, "radius") == 0) request->detour.path.radius = read_distance(L, name);
    if (strcmp(name, "smooth") == 0) request->detour.path.smooth = read_flag(L, name);
    if (strcmp(name, "flying") == 0) request->flying = read_flag(L, name);
    if (strcmp(name, "avoid") == 0) request->avoid = read_layer(L);
    if (strcmp(name, "margin") == 0) request->detour.margin = read_distance(L, name);
    if (strcmp(name, "max_points") == 0) request->detour.max_points = read_max_points(L);
}

static PathCall read_request(lua_State *L) {
    PathCall request = {.detour.path = {.from = argument_point(L, 2), .smooth = true}};
    request.detour.path.to = argument_point(L, 3);
    if (argument_options(L, 4)) {
        Options options;
        options_begin(L, 4, &options);
        for (const char *name; (name = options_next(L, &options));) read_option(L, name, &request);
    }
    if (request.detour.max_points && !request.detour.path.smooth)
        engine_raise(L, "the option 'max_points' needs a smooth path");
    return request;
}

static int push_path(lua_State *L, const Planner *planner) {
    sandbox_charge(L, (int64_t)planner->points.count * WAYPOINT_CHARGE);
    lua_createtable(L, (int)planner->points.count, 0);
    for (size_t i = 0; i < planner->points.count; i++) {
        vec_push(L, planner->points.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushnumber(L, planner->length);
    return 2;
}

static int world_path(lua_State *L) {
    Drove *drove = engine_of(L);
    world_check_self(L);
    if (space_is_3d(&drove->world.space)) engine_raise(L, "world:path needs a 2D world, but this one is 3D");
    PathCall request = read_request(L);
    uint64_t work = PATH_CHARGE;
    PathResult result = paths_find(drove, &request, &work);
    engine_need(L, result != PATH_NO_MEMORY);
    sandbox_charge(L, (int64_t)work);
    if (result == PATH_TOO_HARD)
        engine_raise(L, "world:path gave up: too many solids or threats, or too wide a radius among them");
    if (result == PATH_FOUND) return push_path(L, paths_planner(drove, &request));
    lua_pushnil(L);
    lua_pushstring(L, REASONS[result]);
    return 2;
}

const luaL_Reg WORLD_PATHS[] = {{"path", world_path}, {NULL, NULL}};
