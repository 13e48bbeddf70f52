// Asking what is solid, and where. src/kernel/lower/solids.c takes the same arguments, so the two change together.
#include "script/bind/bindings.h"
#include "script/bind/obstacles.h"
#include "script/values.h"

static const Terrain *terrain_to_ask(lua_State *L) {
    Terrain *terrain = &engine_of(L)->terrain;
    world_check_self(L);
    if (!world_of(L)->stepping) obstacles_tidy(&terrain->obstacles, 1);
    return terrain;
}

static int push_surface(lua_State *L, bool found, const Surface *surface, uint64_t work) {
    sandbox_charge(L, (int64_t)work);
    if (!found) {
        lua_pushnil(L);
        return 1;
    }
    vec_push(L, surface->point);
    vec_push(L, surface->normal);
    obstacle_push(L, surface->obstacle);
    return 3;
}

static int world_solid(lua_State *L) {
    const Terrain *terrain = terrain_to_ask(L);
    uint64_t work = 0;
    lua_pushboolean(L, terrain_solid(terrain, argument_place(L, 2), &work));
    sandbox_charge(L, (int64_t)work);
    return 1;
}

static int world_cast(lua_State *L) {
    const Terrain *terrain = terrain_to_ask(L);
    Vec from = argument_place(L, 2), to = argument_place(L, 3);
    double radius = lua_isnoneornil(L, 4) ? 0 : argument_number(L, 4);
    if (!(radius >= 0 && radius <= SPACE_MOST)) argument_expected(L, 4, "a radius from 0 to 1e15");
    if (!terrain_cast_fits(terrain, from, to))
        engine_raise(L, "where edges wrap, a cast can be at most %d times as long as the world", MOST_LAPS);
    Surface surface;
    uint64_t work = 0;
    bool found = terrain_cast(terrain, from, to, (float)radius, &surface, &work);
    return push_surface(L, found, &surface, work);
}

typedef bool FindNearest(const Terrain *terrain, Vec pos, float range, Surface *surface, uint64_t *work);

static int push_nearest(lua_State *L, FindNearest *find) {
    const Terrain *terrain = terrain_to_ask(L);
    Vec pos = argument_place(L, 2);
    double radius = argument_number(L, 3);
    if (!(radius >= 0)) argument_expected(L, 3, "a radius that is 0 or more");
    Surface surface;
    uint64_t work = 0;
    bool found = find(terrain, pos, (float)radius, &surface, &work);
    return push_surface(L, found, &surface, work);
}

static int world_nearest_solid(lua_State *L) { return push_nearest(L, terrain_nearest); }
static int world_nearest_obstacle(lua_State *L) { return push_nearest(L, terrain_nearest_obstacle); }

static int world_random_point(lua_State *L) {
    const Terrain *terrain = terrain_to_ask(L);
    Vec pos = random_point(engine_of(L)->context.random, world_of(L)->space.size);
    uint64_t work = 0;
    bool found = terrain_clear_point(terrain, &pos, &work);
    sandbox_charge(L, (int64_t)work);
    if (!found) engine_raise(L, "world:random_point found nothing clear of solids in %d tries", MOST_POINT_TRIES);
    vec_push(L, pos);
    return 1;
}

const luaL_Reg WORLD_SOLIDS[] = {{"solid", world_solid},
                                 {"cast", world_cast},
                                 {"nearest_solid", world_nearest_solid},
                                 {"nearest_obstacle", world_nearest_obstacle},
                                 {"random_point", world_random_point},
                                 {NULL, NULL}};
