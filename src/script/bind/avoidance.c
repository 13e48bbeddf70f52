// agent:avoid. src/kernel/lower/avoidance.c checks the same arguments.
#include "terrain/avoidance.h"
#include "script/bind/bindings.h"
#include "script/bind/options.h"
#include "script/suggest.h"
#include "script/values.h"

static const char *const OPTIONS[] = {"range",    "horizon", "solid_horizon", "veer",  "kind", "team",
                                      "not_team", "group",   "fov",           "limit", NULL};

static void read_option(lua_State *L, const char *name, Avoidance *request) {
    double *const amounts[] = {&request->range, &request->horizon, &request->solid_horizon, &request->veer};
    if (!name_listed(OPTIONS, name)) {
        Suggestion suggestion = suggest_for(name);
        suggest_offer_list(&suggestion, OPTIONS);
        engine_raise(L, "avoid has no option '%s'%s", name, suggest_hint(&suggestion));
    }
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        if (strcmp(name, OPTIONS[i]) == 0 &&
            (lua_type(L, -1) != LUA_TNUMBER || !((*amounts[i] = lua_tonumber(L, -1)) >= 0)))
            engine_raise(L, "the option '%s' must be a number that is 0 or more, got %s", name, value_describe(L, -1));
    query_read_option(L, name, &request->filter);
    if (request->filter.limit != NO_LIMIT && request->filter.limit > MOST_AVOIDED)
        engine_raise(L, "the option 'limit' must be at most %d, got %s", MOST_AVOIDED, value_describe(L, -1));
}

static int agent_avoid(lua_State *L) {
    World *world = world_of(L);
    uint32_t row = argument_agent(L, 1);
    Avoidance request = {row, argument_vec(L, 2), NAN, NAN, NAN, NAN, NO_FILTER};
    Value wanted = value_vec(request.wanted);
    if (!value_obeys(&wanted, RULE_FINITE, NULL)) argument_expected(L, 2, "a velocity of at most 1e15");
    if (argument_options(L, 3)) {
        Options options;
        options_begin(L, 3, &options);
        for (const char *name; (name = options_next(L, &options));) read_option(L, name, &request);
    }
    Vec velocity = {0, 0, 0};
    uint64_t work = 0;
    engine_need(L, world_prepare_search(world) &&
                       avoid(world, avoidance_manners(world), &request, &world->found, &velocity, &work));
    sandbox_charge(L, (int64_t)work);
    float farthest = 0;
    for (size_t i = 0; world->tracing && i < world->found.near.count; i++)
        farthest = fmaxf(farthest, vec_length(world->found.near.items[i].offset));
    if (farthest > 0) selection_note_search(engine_of(L), farthest, &world->found);
    vec_push(L, velocity);
    return 1;
}

const luaL_Reg AGENT_AVOIDANCE[] = {{"avoid", agent_avoid}, {NULL, NULL}};
