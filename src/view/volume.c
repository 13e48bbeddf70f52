// Lays the shadows on the stage, then draws agents and solids from far to near.
#include "view/volume.h"

#include "view/agents.h"
#include "view/obstacles.h"
#include "view/solids.h"
#include "view/stage.h"

#define AGENT_REACH 3.0f // how far a dart and the plain part of its wake reach, in radii

// More shadows than this would only darken the whole floor, so in a larger crowd only some agents cast one.
enum { MOST_SHADOWS = 4000 };

enum { LOOK_AHEAD = 16 }; // turns; in order of depth, agents are scattered in memory

static void line_up_solids(Canvas *canvas, const Camera *camera, Lineup *lineup, const Moment *moment) {
    for (size_t i = 0; i < moment->obstacles.count; i++) {
        const DroveObstacle *obstacle = &moment->obstacles.items[i];
        bool round = obstacle->shape == DROVE_OBSTACLE_CIRCLE;
        DroveVec places[OBSTACLE_MOST_PLACES];
        for (int copy = obstacle_places(obstacle, &moment->world, moment->blend, places); copy--;) {
            Extent extent = extent_about(places[copy], obstacle->extent);
            stage_solid_shadow(canvas, camera, extent, round);
            lineup_add_solid(lineup, canvas, &camera->orbit, i, extent, round);
        }
    }
}

static void line_up_agents(Canvas *canvas, const Camera *camera, const Palette *palette, Lineup *lineup,
                           const Moment *moment) {
    const DroveAgents *agents = &moment->agents;
    if (!lineup_expect_agents(lineup, &camera->orbit, agents->count)) return;
    float least = agents_least_radius(canvas, camera, agents->count);
    uint32_t every = (uint32_t)(agents->count / MOST_SHADOWS + 1);
    Haze haze = space_haze_of(camera);
    for (size_t i = 0; i < agents->count; i++) {
        DroveVec pos = place_between(agents->previous_pos[i], agents->pos[i], moment->blend);
        float radius = agents->radius[i] > least ? agents->radius[i] : least;
        if (every == 1 || agents->id[i] % every == 0) stage_agent_shadow(canvas, camera, pos, radius);
        AgentLook *look = lineup_add_agent(lineup, canvas, &camera->orbit, pos, radius * AGENT_REACH);
        if (look)
            *look = agent_look_in_depth(canvas, &camera->orbit, haze, palette, agents, i, moment->blend, pos, radius);
    }
}

static void draw_in_turn(Canvas *canvas, const Camera *camera, const Lineup *lineup, const Moment *moment) {
    size_t solids = lineup->solid_count;
    for (size_t i = 0; i < lineup->count; i++) {
        size_t index = lineup->turns[i].index;
        if (i + LOOK_AHEAD < lineup->count && lineup->turns[i + LOOK_AHEAD].index >= solids)
            __builtin_prefetch(&lineup->agents[lineup->turns[i + LOOK_AHEAD].index - solids]);
        if (index >= solids) {
            agent_draw(canvas, &lineup->agents[index - solids]);
            continue;
        }
        const Body *body = &lineup->solids[index];
        solid_draw(canvas, camera, body->extent, body->kind == BODY_SPHERE,
                   moment->obstacles.items[body->index].colour);
    }
}

void volume_draw(Canvas *canvas, const Camera *camera, const Palette *palette, Lineup *lineup, const Moment *moment) {
    stage_draw(canvas, camera, moment->world.edges);
    lineup_begin(lineup);
    line_up_solids(canvas, camera, lineup, moment);
    line_up_agents(canvas, camera, palette, lineup, moment);
    lineup_sort(lineup);
    draw_in_turn(canvas, camera, lineup, moment);
    stage_draw_front(canvas, camera, moment->world.edges);
}
