// Asking who is where: an agent's neighbours, and the world's agents.
#include "script/bind/bindings.h"
#include "script/bind/options.h"
#include "script/suggest.h"
#include "script/values.h"

static const char *const WORLD_OPTIONS[] = {"kind", "team", "not_team", "group", NULL};
static const char *const AGENT_OPTIONS[] = {"kind", "team", "not_team", "group", "fov", "limit", NULL};

static int64_t option_integer(lua_State *L, const char *name, bool signed_ok) {
    Value value;
    if (!value_read_plain(L, -1, &value) || !value_convert(&value, TYPE_INTEGER) ||
        !value_obeys(&value, RULE_LABEL, NULL) || (!signed_ok && value.integer < 0))
        engine_raise(L, "the option '%s' must be an integer%s, got %s", name, signed_ok ? "" : " that is 0 or more",
                     value_describe(L, -1));
    return value.integer;
}

void query_read_option(lua_State *L, const char *name, Filter *filter) {
    if (strcmp(name, "team") == 0) filter->team = option_integer(L, name, true);
    if (strcmp(name, "not_team") == 0) filter->not_team = option_integer(L, name, true);
    if (strcmp(name, "group") == 0) filter->group = option_integer(L, name, true);
    if (strcmp(name, "limit") == 0) filter->limit = (uint32_t)option_integer(L, name, false);
    if (strcmp(name, "kind") == 0) {
        if (lua_type(L, -1) != LUA_TSTRING)
            engine_raise(L, "the option 'kind' must be a string, got %s", value_describe(L, -1));
        filter->kind = value_symbol(L, -1);
    }
    if (strcmp(name, "fov") == 0 && (lua_type(L, -1) != LUA_TNUMBER || !((filter->fov = lua_tonumber(L, -1)) >= 0)))
        engine_raise(L, "the option 'fov' must be an angle that is 0 or more, got %s", value_describe(L, -1));
}

static Filter read_filter(lua_State *L, int options, const char *const *known) {
    Filter filter = NO_FILTER;
    if (!argument_options(L, options)) return filter;
    Options given;
    options_begin(L, options, &given);
    for (const char *name; (name = options_next(L, &given));) {
        if (!name_listed(known, name)) {
            Suggestion suggestion = suggest_for(name);
            suggest_offer_list(&suggestion, known);
            engine_raise(L, "this query has no option '%s'%s", name, suggest_hint(&suggestion));
        }
        query_read_option(L, name, &filter);
    }
    return filter;
}

static float argument_radius(lua_State *L, int index) {
    double radius = argument_number(L, index);
    if (!(radius >= 0)) argument_expected(L, index, "a radius that is 0 or more");
    return (float)radius;
}

static const Found *run_query(lua_State *L, const Query *query) {
    Drove *drove = engine_of(L);
    engine_need(L, searches_find(&drove->calls.searches, &drove->world, query));
    const Found *found = drove->calls.searches.latest;
    // Those that the options turned away were work too.
    sandbox_charge(L, (int64_t)(found->ranks.count + drove->world.strays.count));
    selection_note_search(drove, query->radius, found);
    return found;
}

static Query agent_query(lua_State *L) {
    uint32_t row = argument_agent(L, 1);
    float radius = argument_radius(L, 2);
    return (Query){motion_pos(&world_of(L)->agents.now, row), radius, row, read_filter(L, 3, AGENT_OPTIONS)};
}

// ---- Iterating over what was found ----

typedef struct Walk {
    uint32_t epoch;
    size_t count, done;
    Neighbour near[];
} Walk;

static int next_neighbour(lua_State *L) {
    const Drove *drove = engine_of(L);
    const Agents *agents = &drove->world.agents;
    Walk *walk = lua_touserdata(L, lua_upvalueindex(1));
    while (walk->done < walk->count && walk->epoch == drove->epoch) {
        const Neighbour *next = &walk->near[walk->done++];
        uint32_t row = next->row < agents->sheet.rows && agents->id[next->row] == next->id
                           ? next->row
                           : agents_find(agents, next->id);
        if (!agents_row_alive(agents, row)) continue;
        agent_push(L, row);
        vec_push(L, next->offset);
        return 2;
    }
    lua_pushnil(L);
    return 1;
}

int neighbours_push_iterator(lua_State *L, const Found *found) {
    size_t bytes = found->near.count * sizeof(Neighbour);
    Walk *walk = lua_newuserdatauv(L, sizeof *walk + bytes, 0);
    *walk = (Walk){engine_of(L)->epoch, found->near.count, 0};
    memcpy(walk->near, found->near.items, bytes);
    lua_pushcclosure(L, next_neighbour, 1);
    return 1;
}

static int find_neighbours(lua_State *L) {
    Query query = agent_query(L);
    run_query(L, &query);
    return 0;
}

static int agent_neighbours(lua_State *L) {
    find_neighbours(L);
    return neighbours_push_iterator(L, engine_of(L)->calls.searches.latest);
}

static int agent_nearest(lua_State *L) {
    Query query = agent_query(L);
    query.filter.limit = query.filter.limit > 0;
    const Found *found = run_query(L, &query);
    if (found->near.count == 0) {
        lua_pushnil(L);
        return 1;
    }
    agent_push(L, found->near.items[0].row);
    vec_push(L, found->near.items[0].offset);
    return 2;
}

static int agent_survey(lua_State *L) {
    Query query = agent_query(L);
    const Found *found = run_query(L, &query);
    Vec offsets = {0, 0, 0}, velocities = {0, 0, 0};
    for (size_t i = 0; i < found->near.count; i++) {
        offsets = vec_add(offsets, found->near.items[i].offset);
        velocities = vec_add(velocities, motion_vel(&world_of(L)->agents.now, found->near.items[i].row));
    }
    float count = found->near.count ? (float)found->near.count : 1;
    lua_pushinteger(L, (lua_Integer)found->near.count);
    vec_push(L, vec_divide(offsets, count));
    vec_push(L, vec_divide(velocities, count));
    return 3;
}

const luaL_Reg AGENT_QUERIES[] = {
    {"neighbours", agent_neighbours}, {"nearest", agent_nearest}, {"survey", agent_survey}, {NULL, NULL}};

// ---- The world's ----

static int find_near(lua_State *L) {
    world_check_self(L);
    Vec pos = argument_point(L, 2);
    float radius = argument_radius(L, 3);
    run_query(L, &(Query){pos, radius, NO_ROW, read_filter(L, 4, WORLD_OPTIONS)});
    return 0;
}

static int world_near(lua_State *L) {
    find_near(L);
    return neighbours_push_iterator(L, engine_of(L)->calls.searches.latest);
}

void bind_list_loops(lua_State *L) {
    sandbox_add_finder(L, agent_neighbours, find_neighbours);
    sandbox_add_finder(L, world_near, find_near);
    sandbox_set_lister(L, neighbours_list);
}

// Agents spawned after it began are not visited, so a loop that spawns always ends.
typedef struct Roll {
    uint32_t epoch, last_id, next_id;
    uint64_t sweeps; // of symbols, when `filter.kind` was looked up
    Filter filter;
} Roll;

// Ids are in no order in memory, so what the loop is likely to read of a later agent is fetched now. GCC would drop a
// call of a function that only does that.
static inline __attribute__((always_inline)) void fetch_later_agent(const Agents *agents, size_t place) {
    enum { PLACES_AHEAD = 4 };
    uint32_t row =
        place + PLACES_AHEAD < agents->roster.count ? agents->roster.items[place + PLACES_AHEAD].row : NO_ROW;
    if (row == NO_ROW) return;
    __builtin_prefetch(&agents->id[row]);
    __builtin_prefetch(&agents->flags[row]);
    __builtin_prefetch(&agents->now.planar[row]);
    __builtin_prefetch(&agents->now.depth[row]);
}

static int next_agent(lua_State *L) {
    const Drove *drove = engine_of(L);
    const Agents *agents = &drove->world.agents;
    Roll *roll = lua_touserdata(L, lua_upvalueindex(1));
    // The loop may outlast a step, and its kind's symbol may not.
    if (roll->filter.kind != NO_SYMBOL && roll->sweeps != drove->tables.sweeps)
        roll->filter.kind = value_symbol(L, lua_upvalueindex(2));
    roll->sweeps = drove->tables.sweeps;
    size_t first = agents_roster_place(agents, roll->next_id), place = first;
    uint32_t row = NO_ROW;
    for (; row == NO_ROW && roll->epoch == drove->epoch && place < agents->roster.count; place++) {
        RosterEntry entry = agents->roster.items[place];
        if (entry.id > roll->last_id) break;
        roll->next_id = entry.id + 1;
        if (agents_row_alive(agents, entry.row) && filter_passes_labels(agents, &roll->filter, entry.row))
            row = entry.row;
    }
    fetch_later_agent(agents, place);
    if (place - first > 1) sandbox_charge(L, (int64_t)(place - first));
    agent_push(L, row);
    return 1;
}

static int world_agents(lua_State *L) {
    world_check_self(L);
    Filter filter = read_filter(L, 2, WORLD_OPTIONS);
    Roll *roll = lua_newuserdatauv(L, sizeof *roll, 0);
    *roll = (Roll){engine_of(L)->epoch, world_of(L)->agents.last_id, 1, engine_of(L)->tables.sweeps, filter};
    if (filter.kind != NO_SYMBOL) table_get_raw(L, 2, "kind");
    lua_pushcclosure(L, next_agent, filter.kind != NO_SYMBOL ? 2 : 1);
    return 1;
}

static int world_count(lua_State *L) {
    const Agents *agents = &world_of(L)->agents;
    world_check_self(L);
    size_t count = agents->alive;
    if (argument_options(L, 2)) {
        Filter filter = read_filter(L, 2, WORLD_OPTIONS);
        sandbox_charge(L, (int64_t)count);
        count = 0;
        for (uint32_t row = 0; row < agents->sheet.rows; row++)
            count += agents_row_alive(agents, row) && filter_passes_labels(agents, &filter, row);
    }
    lua_pushinteger(L, (lua_Integer)count);
    return 1;
}

static int64_t argument_integer(lua_State *L, int index) {
    Value value;
    if (!value_read_plain(L, index, &value) || !value_convert(&value, TYPE_INTEGER))
        argument_expected(L, index, "an integer");
    return value.integer;
}

static int world_agent(lua_State *L) {
    world_check_self(L);
    int64_t id = argument_integer(L, 2);
    agent_push(L, id > 0 && id <= INT32_MAX ? agents_find(&world_of(L)->agents, (uint32_t)id) : NO_ROW);
    return 1;
}

static int world_group(lua_State *L) {
    World *world = world_of(L);
    world_check_self(L);
    int64_t label = argument_integer(L, 2);
    if (!world->groups.fresh && !world->stepping) sandbox_charge(L, (int64_t)world->agents.alive);
    engine_need(L, groups_prepare(world));
    const Group *group = groups_find(&world->groups, label);
    lua_pushinteger(L, group->count);
    vec_push(L, group->centre);
    vec_push(L, group->vel);
    return 3;
}

const luaL_Reg WORLD_QUERIES[] = {{"near", world_near},   {"agents", world_agents}, {"count", world_count},
                                  {"agent", world_agent}, {"group", world_group},   {NULL, NULL}};
