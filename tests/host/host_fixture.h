// A world that the host makes, in a temporary project with a few small behaviours.
#ifndef DROVE_TESTS_HOST_FIXTURE_H
#define DROVE_TESTS_HOST_FIXTURE_H

#include <math.h>
#include <stddef.h>

#include "../script/project_fixture.h"

#define OK(call) ck_assert_msg((call) == DROVE_OK, "%s", drove_error(drove))

#define REFUSED(call, status, part)           \
    do {                                      \
        ck_assert_int_eq(call, status);       \
        ASSERT_HAS(drove_error(drove), part); \
    } while (0)

#define BAD(call, part) REFUSED(call, DROVE_BAD_ARGUMENT, part)

#define WORLD(...) (&(DroveWorld){.size = sizeof(DroveWorld), __VA_ARGS__})
#define SPAWN(...) (&(DroveSpawn){.size = sizeof(DroveSpawn), __VA_ARGS__})
#define MOTION(...) (&(DroveMotion){.size = sizeof(DroveMotion), __VA_ARGS__})
#define OBSTACLE(...) (&(DroveNewObstacle){.size = sizeof(DroveNewObstacle), __VA_ARGS__})
#define PATH(...) (&(DrovePathRequest){.size = sizeof(DrovePathRequest), __VA_ARGS__})
#define ENEMY(...) ((DroveEnemy){.size = sizeof(DroveEnemy), __VA_ARGS__})
#define AT(x, y) ((DroveVec){x, y, 0})

// With a dt of a quarter, `push` adds 2 to the velocity's x each step.
static inline void open_world(void) {
    open_project();
    put("behaviours/push.lua", "return { steer = function() return vec(8, 0) end }");
    create();
    OK(drove_make_world(drove, WORLD(.extent = AT(100, 100), .dt = 0.25)));
}

static inline uint32_t spawn_holding(const DroveSpawn *spawn, const char *behaviour) {
    uint32_t id = 0;
    OK(drove_spawn(drove, spawn, 1, &id));
    if (behaviour) OK(drove_add_behaviour(drove, &id, 1, behaviour, NULL));
    return id;
}

static inline DroveValue field_of(uint32_t id, const char *name) {
    DroveValue value;
    OK(drove_get_field(drove, id, name, &value));
    return value;
}

static inline uint64_t hash_of(Drove *any) {
    char hash[DROVE_HASH_SIZE];
    drove_hash(any, hash);
    return strtoull(hash, NULL, 16);
}

static inline const char *eval(const char *code) { return drove_eval(drove, code)->text; }

#endif
