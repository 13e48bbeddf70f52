// Plays the edits that a host makes on every frame. They go through drove.h again, which checks every value.
#include "save/records.h"

enum { VEC_SIZE = 12, ENEMY_SIZE = 8 + 2 * VEC_SIZE + 12 };

static DroveVec take_vec(const uint8_t **at) {
    DroveVec v;
    GET(*at, v.x), GET(*at, v.y), GET(*at, v.z);
    return v;
}

static DroveStatus play_motion(Drove *drove, const uint8_t *at, const uint8_t *end) {
    if (at == end) return DROVE_BAD_SNAPSHOT;
    int parts = *at++;
    uint32_t id;
    DroveVec pos, vel;
    float heading;
    DroveMotion one = {sizeof one,
                       1,
                       &id,
                       parts & MOTION_POS ? &pos : NULL,
                       parts & MOTION_VEL ? &vel : NULL,
                       parts & MOTION_HEADING ? &heading : NULL};
    size_t size = sizeof id + (one.pos ? VEC_SIZE : 0) + (one.vel ? VEC_SIZE : 0) + (one.heading ? sizeof heading : 0);
    DroveStatus status = (size_t)(end - at) % size ? DROVE_BAD_SNAPSHOT : DROVE_OK;
    while (status == DROVE_OK && at < end) {
        GET(at, id);
        if (one.pos) pos = take_vec(&at);
        if (one.vel) vel = take_vec(&at);
        if (one.heading) GET(at, heading);
        status = drove_write_motion(drove, &one);
    }
    return status;
}

static DroveStatus play_enemies(Drove *drove, const uint8_t *at, const uint8_t *end) {
    int32_t team;
    if ((size_t)(end - at) % ENEMY_SIZE != sizeof team) return DROVE_BAD_SNAPSHOT;
    GET(at, team);
    size_t count = (size_t)(end - at) / ENEMY_SIZE;
    DroveEnemy *enemies = memory_new(drove->allocator, count + 1, sizeof *enemies);
    if (!enemies) return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    for (DroveEnemy *enemy = enemies; enemy < enemies + count; enemy++) {
        enemy->size = sizeof *enemy;
        GET(at, enemy->id), GET(at, enemy->team);
        enemy->pos = take_vec(&at);
        enemy->vel = take_vec(&at);
        GET(at, enemy->ground_range), GET(at, enemy->air_range), GET(at, enemy->dps);
    }
    DroveStatus status = drove_report_enemies(drove, team, enemies, count);
    memory_free(drove->allocator, enemies);
    return status;
}

static DroveStatus play_obstacle(Drove *drove, const uint8_t *at, const uint8_t *end) {
    uint32_t id;
    if ((size_t)(end - at) != sizeof id + VEC_SIZE) return DROVE_BAD_SNAPSHOT;
    GET(at, id);
    return drove_move_obstacle(drove, id, take_vec(&at));
}

DroveStatus recorded_edit_play(Drove *drove, RecordKind kind, const uint8_t *at, const uint8_t *end) {
    DroveStatus status = (kind == RECORD_MOTION    ? play_motion
                          : kind == RECORD_ENEMIES ? play_enemies
                                                   : play_obstacle)(drove, at, end);
    // What is missing was lost in a run that has come out otherwise, as the next hash will say.
    if (status == DROVE_NOT_FOUND) return DROVE_OK;
    return status == DROVE_BAD_ARGUMENT ? DROVE_BAD_SNAPSHOT : status;
}
