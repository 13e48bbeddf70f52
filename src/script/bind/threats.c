// world:threats, and the maps and layers that it gives. kernel/lower/threats.c does the same for kernels.
#include "script/bind/threats.h"

#include "script/bind/bindings.h"
#include "script/suggest.h"
#include "script/values.h"

static const char METATABLE[] = "threats";
static const char *const LAYER_NAMES[] = {"ground", "air"};

enum { LOOK_CHARGE = 10, SIGHTING_CHARGE = 20, WAYPOINT_CHARGE = 5 };

typedef struct ThreatsHandle {
    HandleKind handle_kind;
    uint32_t epoch;
    int32_t team;
    LayerKind kind; // LAYER_KINDS for the whole map
} ThreatsHandle;

static Threats *threats_of(lua_State *L) { return &engine_of(L)->terrain.threats; }

static lua_Integer handle_key(int32_t team, LayerKind kind) { return (lua_Integer)(uint32_t)team << 2 | kind; }

void threats_push_handle(lua_State *L, int32_t team, LayerKind kind) {
    ThreatsHandle handle = {kind == LAYER_KINDS ? HANDLE_THREATS : HANDLE_LAYER, engine_of(L)->epoch, team, kind};
    handle_push(L, STORE_THREATS, handle_key(team, kind), METATABLE, &handle, sizeof handle);
}

const ThreatMap *threats_test(lua_State *L, int index, LayerKind *kind) {
    const ThreatsHandle *handle = handle_test(L, index, HANDLE_THREATS);
    if (!handle) handle = handle_test(L, index, HANDLE_LAYER);
    if (!handle || handle->epoch != engine_of(L)->epoch) return NULL;
    *kind = handle->kind;
    return threats_find(threats_of(L), handle->team);
}

void threats_mend_handles(lua_State *L) {
    engine_push_store(L, STORE_THREATS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        ThreatsHandle *handle = lua_touserdata(L, -1);
        if (threats_find(threats_of(L), handle->team)) continue;
        handle->epoch = 0;
        lua_pushnil(L);
        lua_rawseti(L, -4, lua_tointeger(L, -3));
    }
    lua_pop(L, 1);
}

const Discs *layer_test(lua_State *L, int index) {
    LayerKind kind;
    const ThreatMap *map = threats_test(L, index, &kind);
    return map && kind != LAYER_KINDS ? &map->layers[kind] : NULL;
}

// During a step the world stands still, so a new map is the same whichever behaviour asks first. None pays for it.
static void start_map(lua_State *L, int32_t team) {
    Phase phase = engine_of(L)->context.phase;
    if (phase == PHASE_DRAW)
        engine_raise(L, "team %d has no threat map yet, and drawing cannot start one; call world:threats in start",
                     (int)team);
    engine_check_may_change(L, "start a threat map");
    if (threats_of(L)->count == MOST_THREAT_MAPS)
        engine_raise(L, "at most %d teams can have a threat map", MOST_THREAT_MAPS);
    if (phase != PHASE_CALL) sandbox_charge(L, (int64_t)world_of(L)->agents.alive * LOOK_CHARGE);
    engine_need(L, threats_add(threats_of(L), team) != NULL);
}

bool team_test(lua_State *L, int index, int32_t *team) {
    double number = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
    if (!is_team(number)) return false;
    *team = (int32_t)number;
    return true;
}

static int world_threats(lua_State *L) {
    int32_t team;
    world_check_self(L);
    if (!team_test(L, 2, &team)) argument_expected(L, 2, "a team: an integer of 32 bits");
    if (!threats_find(threats_of(L), team)) start_map(L, team);
    threats_push_handle(L, team, LAYER_KINDS);
    return 1;
}

const luaL_Reg WORLD_THREATS[] = {{"threats", world_threats}, {NULL, NULL}};

// ---- Arguments ----

static ThreatMap *map_of(lua_State *L, const ThreatsHandle *handle) {
    if (handle->epoch != engine_of(L)->epoch)
        engine_raise(L, "this threat map went when the world was reset; call world:threats again");
    return threats_find(threats_of(L), handle->team);
}

static ThreatMap *argument_map(lua_State *L) {
    const ThreatsHandle *handle = handle_test(L, 1, HANDLE_THREATS);
    if (!handle) argument_expected(L, 1, "a threat map; call it with a colon, as threats:name(...)");
    return map_of(L, handle);
}

static const Discs *argument_layer(lua_State *L) {
    const ThreatsHandle *handle = handle_test(L, 1, HANDLE_LAYER);
    if (!handle) argument_expected(L, 1, "a threat layer; call it with a colon, as layer:name(...)");
    return &map_of(L, handle)->layers[handle->kind];
}

static double argument_margin(lua_State *L, int index) {
    double margin = lua_isnoneornil(L, index) ? 0 : argument_number(L, index);
    if (!(margin >= 0 && margin <= SPACE_MOST)) argument_expected(L, index, "a margin from 0 to 1e15");
    return margin;
}

static void check_line(lua_State *L, Vec from, Vec to) {
    if (!terrain_cast_fits(&engine_of(L)->terrain, from, to))
        engine_raise(L, "where edges wrap, a line can be at most %d times as long as the world", MOST_LAPS);
}

// ---- Layers ----

static int layer_at(lua_State *L) {
    const Discs *layer = argument_layer(L);
    Vec pos = argument_place(L, 2);
    uint64_t work = 0;
    Danger danger = discs_at(layer, pos, argument_margin(L, 3), &work);
    sandbox_charge(L, (int64_t)work);
    lua_pushnumber(L, danger.dps);
    if (danger.age < INFINITY)
        lua_pushnumber(L, danger.age);
    else
        lua_pushnil(L);
    return 2;
}

static int layer_crosses(lua_State *L) {
    const Discs *layer = argument_layer(L);
    Vec from = argument_place(L, 2), to = argument_place(L, 3);
    uint64_t work = 0;
    check_line(L, from, to);
    lua_pushboolean(L, discs_cross(layer, from, to, argument_margin(L, 4), &work));
    sandbox_charge(L, (int64_t)work);
    return 1;
}

static int layer_escape(lua_State *L) {
    const Discs *layer = argument_layer(L);
    Vec pos = argument_place(L, 2);
    uint64_t work = 0;
    if (discs_escape(layer, &pos, argument_margin(L, 3), &work))
        vec_push(L, pos);
    else
        lua_pushnil(L);
    sandbox_charge(L, (int64_t)work);
    return 1;
}

// False at the end of the list, which is argument 2.
static bool read_waypoint(lua_State *L, lua_Integer number, Vec *pos) {
    if (lua_geti(L, 2, number) == LUA_TNIL) return false;
    Value value = vec_test(L, -1, pos) ? value_vec(*pos) : value_number(NAN);
    if (!value_obeys(&value, RULE_FINITE, NULL))
        engine_raise(L, "waypoint %I must be a vec within 1e15 of the origin, got %s", number, value_describe(L, -1));
    lua_pop(L, 1);
    return true;
}

static int layer_damage(lua_State *L) {
    argument_layer(L);
    if (!lua_istable(L, 2)) argument_expected(L, 2, "a list of waypoints");
    double speed = argument_number(L, 3), exposure = 0;
    if (!(speed > 0)) argument_expected(L, 3, "a speed above 0");
    Vec from = {0, 0, 0}, to = from;
    for (lua_Integer number = 1; read_waypoint(L, number, &to); number++, from = to) {
        uint64_t work = WAYPOINT_CHARGE;
        if (number > 1) {
            check_line(L, from, to);
            exposure += discs_exposure(argument_layer(L), from, to, &work); // the list's __index may have run a script
        }
        sandbox_charge(L, (int64_t)work);
    }
    lua_pushnumber(L, exposure / speed);
    return 1;
}

// ---- Maps ----

static int map_sees(lua_State *L) {
    const ThreatMap *map = argument_map(L);
    Vec pos = argument_place(L, 2);
    uint64_t work = 0;
    lua_pushboolean(L, discs_cross(&map->view, pos, pos, 0, &work));
    sandbox_charge(L, (int64_t)work);
    return 1;
}

static void push_sighting(lua_State *L, const Enemy *sighting) {
    const struct {
        const char *name;
        Value value;
    } members[] = {
        {"id", value_integer(sighting->id)},
        {"team", value_integer(sighting->team)},
        {"pos", value_vec(sighting->pos)},
        {"vel", value_vec(sighting->vel)},
        {"ground_range", value_number(sighting->range[LAYER_GROUND])},
        {"air_range", value_number(sighting->range[LAYER_AIR])},
        {"dps", value_number(sighting->dps)},
        {"age", value_number(sighting_age(sighting, world_of(L)))},
        {"in_view", value_handle(VALUE_BOOLEAN, sighting->in_view)},
    };
    lua_createtable(L, 0, COUNT_OF(members));
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        value_push(L, &members[i].value);
        lua_setfield(L, -2, members[i].name);
    }
}

// Upvalues: the map, and the last id given.
static int next_sighting(lua_State *L) {
    const ThreatMap *map = map_of(L, lua_touserdata(L, lua_upvalueindex(1)));
    size_t place = threat_map_place(map, (uint32_t)lua_tointeger(L, lua_upvalueindex(2)) + 1);
    if (place == map->sightings.count) return 0;
    Enemy sighting = map->sightings.items[place];
    sandbox_charge(L, SIGHTING_CHARGE);
    lua_pushinteger(L, sighting.id);
    lua_replace(L, lua_upvalueindex(2));
    push_sighting(L, &sighting);
    return 1;
}

static int map_sightings(lua_State *L) {
    argument_map(L);
    lua_settop(L, 1);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_sighting, 2);
    return 1;
}

// ---- Members ----

static const luaL_Reg LAYER_METHODS[] = {
    {"at", layer_at}, {"crosses", layer_crosses}, {"damage", layer_damage}, {"escape", layer_escape}, {NULL, NULL}};
static const luaL_Reg MAP_METHODS[] = {{"sees", map_sees}, {"sightings", map_sightings}, {NULL, NULL}};
static const char *const MAP_PROPERTIES[] = {"ground", "air", "team", "forget_after", NULL};

static _Noreturn void refuse_member(lua_State *L, bool is_map, const char *name) {
    Suggestion suggestion = suggest_for(name);
    for (const luaL_Reg *method = LAYER_METHODS; method->name; method++) {
        if (is_map && strcmp(name, method->name) == 0)
            engine_raise(L, "a threat map has no '%s', but its layers do: threats.ground:%s(...)", name, name);
        if (!is_map) suggest_offer(&suggestion, method->name);
    }
    for (const luaL_Reg *method = MAP_METHODS; is_map && method->name; method++)
        suggest_offer(&suggestion, method->name);
    if (is_map) suggest_offer_list(&suggestion, MAP_PROPERTIES);
    engine_raise(L, "a threat %s has no '%s'%s", is_map ? "map" : "layer", name, suggest_hint(&suggestion));
}

static int meta_index(lua_State *L) {
    const ThreatsHandle *handle = lua_touserdata(L, 1);
    const char *name = member_name(L, 2);
    bool is_map = handle->kind == LAYER_KINDS;
    for (const luaL_Reg *method = is_map ? MAP_METHODS : LAYER_METHODS; method->name; method++) {
        if (strcmp(name, method->name) != 0) continue;
        lua_pushcfunction(L, method->func);
        return 1;
    }
    if (!is_map || !name_listed(MAP_PROPERTIES, name)) refuse_member(L, is_map, name);
    const ThreatMap *map = map_of(L, handle);
    if (strcmp(name, "team") == 0) lua_pushinteger(L, map->team);
    if (strcmp(name, "forget_after") == 0) lua_pushnumber(L, map->forget_after);
    for (LayerKind kind = 0; kind < LAYER_KINDS; kind++)
        if (strcmp(name, LAYER_NAMES[kind]) == 0) threats_push_handle(L, map->team, kind);
    return 1;
}

static int meta_newindex(lua_State *L) {
    const ThreatsHandle *handle = lua_touserdata(L, 1);
    const char *name = member_name(L, 2);
    if (handle->kind != LAYER_KINDS || strcmp(name, "forget_after") != 0)
        engine_raise(L, "cannot assign to '%s'; only a threat map's 'forget_after' can be written", name);
    ThreatMap *map = map_of(L, handle);
    double seconds = lua_isnil(L, 3) ? INFINITY : lua_type(L, 3) == LUA_TNUMBER ? lua_tonumber(L, 3) : NAN;
    if (!(seconds >= 0))
        engine_raise(L, "'forget_after' must be 0 or more seconds, or nil for never, got %s", value_describe(L, 3));
    engine_check_may_change(L, "change 'forget_after'");
    if (engine_of(L)->context.phase == PHASE_CALL)
        engine_raise(L, "'forget_after' cannot change in the middle of a step; do that in the scene, or in start");
    if (seconds != map->forget_after) map->world_version = 0;
    map->forget_after = seconds + 0.0;
    return 0;
}

static int meta_tostring(lua_State *L) {
    const ThreatsHandle *handle = lua_touserdata(L, 1);
    if (handle->kind == LAYER_KINDS)
        lua_pushfstring(L, "threats to team %d", (int)handle->team);
    else
        lua_pushfstring(L, "%s threats to team %d", LAYER_NAMES[handle->kind], (int)handle->team);
    return 1;
}

static int meta_order(lua_State *L) {
    const ThreatsHandle *handle = lua_touserdata(L, 1);
    lua_pushinteger(L, (lua_Integer)(handle->epoch & 0xfffffff) << 34 | handle_key(handle->team, handle->kind));
    return 1;
}

void bind_threats(lua_State *L) {
    bindings_define_handle(L, METATABLE, (HandleMethods){meta_index, meta_newindex, meta_tostring, meta_order});
}
