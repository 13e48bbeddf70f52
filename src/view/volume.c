// Lays the shadows on the stage, then draws agents and solids from far to near.
#include "view/volume.h"

#include "view/agents.h"
#include "view/obstacles.h"
#include "view/sample.h"
#include "view/solids.h"
#include "view/stage.h"

// More shadows than this would only darken the whole floor, so in a larger crowd only some agents cast one.
enum { MOST_SHADOWS = 4000 };

enum { LOOK_AHEAD = 32 }; // turns; in order of depth, agents are scattered in memory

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

static void cast_shadows(Canvas *canvas, const Sitting *sitting, size_t first, size_t end) {
    const DroveAgents *agents = sitting->agents;
    float least = looks_least_radius(sitting);
    float share = MOST_SHADOWS / (float)agents->count;
    for (size_t i = first; i < end; i++)
        if (share >= 1 || sample_holds(agents->id[i], share))
            stage_agent_shadow(canvas, sitting->camera, sitting_pos(sitting, i),
                               agents->radius[i] > least ? agents->radius[i] : least);
}

static void line_up_agents(Canvas *canvas, Lineup *lineup, const Sitting *sitting) {
    if (!lineup_expect_agents(lineup, &sitting->camera->orbit, sitting->agents->count)) return;
    Looks looks;
    for (size_t first = 0; first < sitting->agents->count; first += MOST_LOOKS) {
        if (looks_in_depth(&looks, sitting, first)) lineup_add_agents(lineup, sitting, &looks);
        cast_shadows(canvas, sitting, first, first + looks.count);
    }
}

// Its two ends may lie in different lines of the cache.
static inline void fetch_early(const AgentLook *look) {
    __builtin_prefetch(&look->at);
    __builtin_prefetch(&look->colour);
}

static void draw_in_turn(Canvas *canvas, const Camera *camera, const Lineup *lineup, const Moment *moment) {
    size_t solids = lineup->solid_count;
    DartBox darts;
    dart_box_open(&darts, canvas);
    for (size_t i = 0; i < lineup->count; i++) {
        size_t index = lineup->turns[i].index;
        if (i + LOOK_AHEAD < lineup->count && lineup->turns[i + LOOK_AHEAD].index >= solids)
            fetch_early(&lineup->agents[lineup->turns[i + LOOK_AHEAD].index - solids]);
        if (index >= solids) {
            agent_draw(&darts, &lineup->agents[index - solids]);
            continue;
        }
        const Body *body = &lineup->solids[index];
        solid_draw(canvas, camera, body->extent, body->kind == BODY_SPHERE,
                   moment->obstacles.items[body->index].colour);
    }
}

void volume_draw(Canvas *canvas, const Camera *camera, const Palette *palette, Lineup *lineup, const Moment *moment) {
    Sitting sitting = {camera, palette, &moment->agents, canvas->screen, moment->blend};
    stage_draw(canvas, camera, moment->world.edges);
    lineup_begin(lineup);
    line_up_solids(canvas, camera, lineup, moment);
    line_up_agents(canvas, lineup, &sitting);
    lineup_sort(lineup);
    draw_in_turn(canvas, camera, lineup, moment);
    stage_draw_front(canvas, camera, moment->world.edges);
}
