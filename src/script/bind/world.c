// `world`. Its queries are in bind/queries.c and bind/solids.c, and what only tests have is in testing.c.
#include <inttypes.h>
#include <stdio.h>

#include "script/bind/bindings.h"
#include "script/bind/grids.h"
#include "script/bind/maps.h"
#include "script/bind/obstacles.h"
#include "script/bind/options.h"
#include "script/bind/threats.h"
#include "script/definition.h"
#include "script/suggest.h"
#include "script/values.h"

static const char *const RESET_OPTIONS[] = {"size", "edges", "dt", "seed", "fields", "map", "tile", "solid", NULL};
static const char *const PROPERTIES[] = {"size", "edges", "dt", "time", "steps", "annotate", NULL};

void world_check_self(lua_State *L) {
    // Only the libraries' proxies have a metatable that hides itself.
    if (!lua_istable(L, 1) || luaL_getmetafield(L, 1, "__metatable") == LUA_TNIL)
        engine_raise(L, "the world's functions are called with a colon, as world:name(...)");
    lua_pop(L, 1);
}

static Vec option_size(lua_State *L) {
    Vec size;
    if (!vec_test(L, -1, &size)) engine_raise(L, "'size' must be a vec, got %s", value_describe(L, -1));
    bool in_range = size.x >= 1e-6f && size.y >= 1e-6f && (size.z == 0 || size.z >= 1e-6f) &&
                    fmaxf(fmaxf(size.x, size.y), size.z) <= 1e12f;
    if (!in_range)
        engine_raise(L, "each side of 'size' must be from 1e-6 to 1e12, got %s", sandbox_to_text(L, -1, NULL));
    return size;
}

static Edges option_edges(lua_State *L) {
    const char *name = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    for (Edges edges = 0; EDGE_NAMES[edges]; edges++)
        if (strcmp(name, EDGE_NAMES[edges]) == 0) return edges;
    Suggestion suggestion = suggest_for(name);
    suggest_offer_list(&suggestion, EDGE_NAMES);
    engine_raise(L, "'edges' must be \"wall\", \"wrap\" or \"open\", got %s%s", value_describe(L, -1),
                 suggest_hint(&suggestion));
}

static double option_dt(lua_State *L) {
    double dt = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : 0;
    if (!(dt >= 1e-9 && dt <= 1e6))
        engine_raise(L, "'dt' must be from 1e-9 to 1e6 seconds, got %s", value_describe(L, -1));
    return dt;
}

static int64_t option_seed(lua_State *L) {
    return value_for_column(L, -1, &(Column){.name = engine_intern(L, "seed"), .type = TYPE_INTEGER}).integer;
}

static void check_reset_options(lua_State *L) {
    Options options;
    options_begin(L, 2, &options);
    for (const char *name; (name = options_next(L, &options));) {
        if (name_listed(RESET_OPTIONS, name)) continue;
        Suggestion suggestion = suggest_for(name);
        suggest_offer_list(&suggestion, RESET_OPTIONS);
        engine_raise(L, "world:reset has no option '%s'%s", name, suggest_hint(&suggestion));
    }
}

static int method_reset(lua_State *L) {
    const Drove *drove = engine_of(L);
    world_check_self(L);
    engine_check_may_change(L, "reset the world");
    if (drove->context.phase != PHASE_FREE)
        engine_raise(L, "a behaviour cannot reset the world; emit an event for the scene, or call world:restart()");
    if (!argument_options(L, 2)) {
        lua_settop(L, 1);
        lua_newtable(L);
    }
    check_reset_options(L);
    Space space = DEFAULT_SPACE;
    if (table_get_raw(L, 2, "size") != LUA_TNIL) space.size = option_size(L);
    if (table_get_raw(L, 2, "edges") != LUA_TNIL) space.edges = option_edges(L);
    double dt = table_get_raw(L, 2, "dt") != LUA_TNIL ? option_dt(L) : DEFAULT_DT;
    int64_t seed = table_get_raw(L, 2, "seed") != LUA_TNIL ? option_seed(L) : drove->options.seed;
    bool has_map = map_from_options(L, 2, &space);
    bool has_fields = table_get_raw(L, 2, "fields") != LUA_TNIL && definition_of_fields(L, -1);
    sandbox_charge(L, 1000);
    engine_reset(L, space, dt, seed, has_fields ? lua_gettop(L) : 0);
    if (has_map) maps_install(L);
    return 0;
}

static int method_spawn(lua_State *L) {
    world_check_self(L);
    Request request = requests_begin(L, REQUEST_SPAWN, 0, "spawn an agent");
    argument_options(L, 2);
    Options options;
    options_begin(L, 2, &options);
    for (const char *name; (name = options_next(L, &options));) agent_assign_field(L, &request, name);
    agent_push(L, requests_submit(L, &request) ? agents_find(&world_of(L)->agents, request.agent) : NO_ROW);
    return 1;
}

static int method_hash(lua_State *L) {
    char text[DROVE_HASH_SIZE];
    world_check_self(L);
    if (world_of(L)->stepping) engine_raise(L, "the world has no hash in the middle of a step");
    sandbox_charge(L, (int64_t)(world_of(L)->agents.alive + engine_of(L)->terrain.obstacles.alive) * 50);
    sandbox_charge(L, (int64_t)world_of(L)->lattices.cells);
    snprintf(text, sizeof text, "%016" PRIx64, engine_hash(L));
    lua_pushstring(L, text);
    return 1;
}

static int ask_for(lua_State *L, RequestKind kind, const char *action) {
    world_check_self(L);
    Request request = requests_begin(L, kind, 0, action);
    requests_submit(L, &request);
    return 0;
}

static int method_restart(lua_State *L) { return ask_for(L, REQUEST_RESTART, "restart"); }
static int method_quit(lua_State *L) { return ask_for(L, REQUEST_QUIT, "quit"); }

// Only the first DROVE_MAX_TRACED would be annotated, so the rest are left out.
static int method_inspect(lua_State *L) {
    world_check_self(L);
    Drove *drove = engine_of(L);
    if (drove->context.phase != PHASE_FREE) engine_raise(L, "world:inspect is for a scene, outside its draw function");
    if (!lua_istable(L, 2)) argument_expected(L, 2, "a list of agents");
    uint32_t ids[DROVE_MAX_TRACED];
    size_t count = 0;
    for (; count < DROVE_MAX_TRACED && lua_rawgeti(L, 2, (lua_Integer)count + 1) != LUA_TNIL; count++) {
        const AgentHandle *handle = handle_test(L, -1, HANDLE_AGENT);
        if (!handle)
            engine_raise(L, "item %d of world:inspect must be an agent, got %s", (int)count + 1, value_describe(L, -1));
        ids[count] = handle->id;
        lua_pop(L, 1);
    }
    engine_need(L, drove_inspect(drove, ids, count) == DROVE_OK);
    return 0;
}

static int get_property(lua_State *L) {
    const World *world = world_of(L);
    const char *name = lua_tostring(L, 2);
    if (strcmp(name, "size") == 0) vec_push(L, world->space.size);
    if (strcmp(name, "edges") == 0) lua_pushstring(L, EDGE_NAMES[world->space.edges]);
    if (strcmp(name, "dt") == 0) lua_pushnumber(L, world->dt);
    if (strcmp(name, "time") == 0) lua_pushnumber(L, world->dt * (double)world->steps);
    if (strcmp(name, "steps") == 0) lua_pushinteger(L, (lua_Integer)world->steps);
    if (strcmp(name, "annotate") == 0) lua_pushboolean(L, drawing_annotates(engine_of(L)));
    return 1;
}

static int set_property(lua_State *L) {
    const char *name = member_name(L, 2);
    if (strcmp(name, "annotate") != 0)
        engine_raise(L, "cannot assign to 'world.%s'%s", name,
                     name_listed(RESET_OPTIONS, name) ? "; give it to world:reset" : "");
    if (!lua_isboolean(L, 3)) engine_raise(L, "world.annotate must be true or false, got %s", value_describe(L, 3));
    if (world_of(L)->stepping) engine_raise(L, "a behaviour cannot change world.annotate; do that in the scene");
    engine_of(L)->drawing.annotate = lua_toboolean(L, 3);
    return 0;
}

void bind_world(lua_State *L) {
    static const luaL_Reg METHODS[] = {
        {"reset", method_reset}, {"spawn", method_spawn},     {"hash", method_hash}, {"restart", method_restart},
        {"quit", method_quit},   {"inspect", method_inspect}, {NULL, NULL}};
    lua_newtable(L);
    bindings_add(L, "world:", METHODS);
    bindings_add(L, "world:", WORLD_GRIDS);
    bindings_add(L, "world:", WORLD_QUERIES);
    bindings_add(L, "world:", WORLD_MAPS);
    bindings_add(L, "world:", WORLD_MAP_OBJECTS);
    bindings_add(L, "world:", WORLD_PATHS);
    bindings_add(L, "world:", WORLD_OBSTACLES);
    bindings_add(L, "world:", WORLD_SOLIDS);
    bindings_add(L, "world:", WORLD_THREATS);
    bindings_add(L, "world:", WORLD_SAVES);
    bindings_add_properties(L, "world", PROPERTIES, get_property, set_property);
    sandbox_add_library(L, "world");
}
