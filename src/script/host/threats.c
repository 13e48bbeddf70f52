// Enemies that the host reports to a team's threat map, and its questions about the map.
#include <inttypes.h>
#include <stdlib.h>

#include "script/engine.h"

enum { MOST_ENEMIES_A_REPORT = 1 << 24 };

static bool check_id(Drove *drove, uint32_t id) {
    if (id <= DROVE_MAX_ENEMY_ID) return true;
    engine_fail(drove, DROVE_BAD_ARGUMENT, "an enemy's id can be at most %d, got %" PRIu32, DROVE_MAX_ENEMY_ID, id);
    return false;
}

static bool read_enemy(Drove *drove, const void *given, size_t size, Enemy *sighting) {
    const Space *space = &drove->world.space;
    DroveEnemy enemy;
    if (!host_read_struct(drove, "DroveEnemy", given, &enemy, sizeof enemy)) return false;
    if (enemy.size != size) {
        engine_fail(drove, DROVE_BAD_ARGUMENT, "every DroveEnemy must have the same 'size'");
        return false;
    }
    if (!check_id(drove, enemy.id) || !host_check_vec(drove, "pos", enemy.pos) ||
        !host_check_vec(drove, "vel", enemy.vel) || !host_check_amount(drove, "ground_range", enemy.ground_range) ||
        !host_check_amount(drove, "air_range", enemy.air_range) || !host_check_amount(drove, "dps", enemy.dps))
        return false;
    if (!space_is_3d(space)) enemy.vel.z = 0;
    *sighting = (Enemy){.id = DROVE_ENEMY_ID_BASE + enemy.id,
                        .team = enemy.team,
                        .pos = space_place(space, host_vec(enemy.pos)),
                        .vel = host_vec(enemy.vel),
                        .range = {enemy.ground_range + 0.0, enemy.air_range + 0.0},
                        .dps = enemy.dps + 0.0,
                        .step = drove->world.steps,
                        .in_view = true};
    return true;
}

static int by_id(const void *a, const void *b) {
    uint32_t first = ((const Enemy *)a)->id, second = ((const Enemy *)b)->id;
    return (first > second) - (first < second);
}

// The array's stride is the size that the host was compiled with.
static bool read_enemies(Drove *drove, const DroveEnemy *given, size_t count, Enemy *sightings) {
    for (size_t i = 0; i < count; i++)
        if (!read_enemy(drove, (const char *)given + i * given->size, given->size, &sightings[i])) return false;
    qsort(sightings, count, sizeof *sightings, by_id);
    for (size_t i = 1; i < count; i++) {
        if (sightings[i].id != sightings[i - 1].id) continue;
        engine_fail(drove, DROVE_BAD_ARGUMENT, "enemy %" PRIu32 " is in the report twice",
                    sightings[i].id - DROVE_ENEMY_ID_BASE);
        return false;
    }
    return true;
}

static DroveStatus report(Drove *drove, int32_t team, const Enemy *sightings, size_t count) {
    Threats *threats = &drove->terrain.threats;
    ThreatMap *map = threats_find(threats, team);
    if (!map && threats->count == MOST_THREAT_MAPS)
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "at most %d teams can have a threat map", MOST_THREAT_MAPS);
    if (!map) map = threats_add(threats, team);
    drove->info.edits++;
    if (!map || !threat_map_report(map, &drove->world, sightings, count))
        return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    recorder_note_enemies(drove, team, sightings, count);
    return DROVE_OK;
}

DroveStatus drove_report_enemies(Drove *drove, int32_t team, const DroveEnemy *enemies, size_t count) {
    if (!host_check_between_steps(drove)) return DROVE_BAD_ARGUMENT;
    if (count > MOST_ENEMIES_A_REPORT || (count && !enemies))
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "'enemies' must be an array of at most %d",
                           MOST_ENEMIES_A_REPORT);
    Enemy *sightings = memory_new(drove->allocator, count + 1, sizeof *sightings);
    if (!sightings) return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    DroveStatus status =
        read_enemies(drove, enemies, count, sightings) ? report(drove, team, sightings, count) : DROVE_BAD_ARGUMENT;
    memory_free(drove->allocator, sightings);
    return status;
}

DroveStatus drove_forget_enemy(Drove *drove, int32_t team, uint32_t id) {
    ThreatMap *map = threats_find(&drove->terrain.threats, team);
    if (!host_check_between_steps(drove) || !check_id(drove, id)) return DROVE_BAD_ARGUMENT;
    if (map) drove->info.edits += threat_map_forget(map, &drove->world, DROVE_ENEMY_ID_BASE + id);
    return DROVE_OK;
}

DroveStatus drove_threat_at(Drove *drove, int32_t team, DroveLayer layer, DroveVec pos, float margin, double *dps) {
    const ThreatMap *map = threats_find(&drove->terrain.threats, team);
    uint64_t work = 0;
    if (!dps) return engine_fail(drove, DROVE_BAD_ARGUMENT, "'dps' cannot be NULL");
    *dps = 0;
    if ((unsigned)layer > DROVE_LAYER_AIR)
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "'layer' must be a DroveLayer");
    if (!host_check_vec(drove, "pos", pos) || !host_check_amount(drove, "margin", margin)) return DROVE_BAD_ARGUMENT;
    if (map) *dps = discs_at(&map->layers[layer], host_vec(pos), margin, &work).dps;
    return DROVE_OK;
}
