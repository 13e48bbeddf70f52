// Gathers the discs behind draw.threats and draw.fog, at the moment that they are shown.
#include "script/engine.h"

// Where memories last for ever, one this many seconds old is half faded.
#define HALF_FADED 20.0

static float freshness(const ThreatMap *map, double age) {
    if (map->forget_after == INFINITY) return (float)(HALF_FADED / (HALF_FADED + age));
    return age < map->forget_after ? (float)(1 - age / map->forget_after) : 0;
}

// Discs are only for show, so those that do not fit are left out.
static void add(Drove *drove, DroveDisc disc) {
    if (disc.radius > 0) (void)ARRAY_PUSH(drove->allocator, drove->drawing.discs, disc);
}

static void gather_threats(Drove *drove, const DroveVision *vision) {
    const ThreatMap *map = threats_find(&drove->terrain.threats, vision->team);
    for (size_t i = 0; map && i < map->sightings.count; i++) {
        const Enemy *enemy = &map->sightings.items[i];
        float fresh = enemy->in_view ? 1 : freshness(map, sighting_age(enemy, &drove->world));
        for (LayerKind kind = 0; kind < LAYER_KINDS; kind++)
            if (kind == LAYER_AIR ? vision->air : vision->ground)
                add(drove, (DroveDisc){enemy->pos.x, enemy->pos.y, (float)enemy->range[kind], fresh, !enemy->in_view,
                                       kind == LAYER_AIR});
    }
}

static void gather_view(Drove *drove, int32_t team) {
    const Agents *agents = &drove->world.agents;
    const Column *sights = agents_column(agents, FIELD_SIGHT);
    if (!sights->cells && sights->fallback.number == 0) return;
    for (uint32_t row = 0; row < agents->sheet.rows; row++) {
        if (!agents_row_alive(agents, row)) continue;
        Disc eye = agent_view(agents, row, team);
        add(drove, (DroveDisc){(float)eye.x, (float)eye.y, (float)eye.radius, .freshness = 1});
    }
}

void drawing_gather_discs(Drove *drove, DroveShape *shape) {
    DroveVision *vision = &shape->vision;
    drove->drawing.discs.count = 0;
    if (shape->kind == DROVE_SHAPE_FOG)
        gather_view(drove, vision->team);
    else
        gather_threats(drove, vision);
    vision->edges = (DroveEdges)drove->world.space.edges;
    vision->discs = drove->drawing.discs.items;
    vision->count = drove->drawing.discs.count;
}
