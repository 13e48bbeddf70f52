// A StepHost whose behaviours are C functions, and which sends a chosen share of the calls to be run alone.
#ifndef DROVE_TESTS_FAKE_HOST_H
#define DROVE_TESTS_FAKE_HOST_H

#include "world_fixture.h"

// What a role's `script` points to.
typedef struct Script {
    void (*run)(const World *world, const struct Script *script, Call *call);
    Vec linear;
    float number;
    uint32_t flags;
} Script;

typedef struct FakeHost {
    World *world;
    unsigned exit_percent;
} FakeHost;

static inline void fake_run_one(void *user, Call *call) {
    const Script *script = call->role->script;
    script->run(((FakeHost *)user)->world, script, call);
}

static inline void fake_run_lanes(void *user, const LaneCall *lanes, int worker, uint64_t batch) {
    (void)worker, (void)batch;
    const FakeHost *host = user;
    uint64_t key = step_random_key(host->world, lanes->role, lanes->hook);
    for (int i = 0; i < whole_blocks(lanes->count); i++) {
        // Whatever a kernel need not set is as harmful as it could be.
        Call call = {lanes->role, lanes->hook, .result = {NAN, INFINITY, NAN}, .number = NAN};
        if (i >= lanes->count) {
            call.flags = RESULT_LINEAR | RESULT_ANGULAR;
        } else if (random_mix(key, host->world->agents.id[lanes->row[i]]) % 100 < host->exit_percent) {
            call.flags = CALL_EXITED;
        } else {
            call.row = lanes->row[i], call.instance = lanes->instance[i];
            call.order = lanes->order[i], call.dt = lanes->dt[i];
            if (call.hook == HOOK_FILTER)
                call.velocity = (Vec){lanes->velocity[0][i], lanes->velocity[1][i], lanes->velocity[2][i]};
            fake_run_one(user, &call);
        }
        lanes->result[0][i] = call.result.x, lanes->result[1][i] = call.result.y, lanes->result[2][i] = call.result.z;
        lanes->number[i] = call.number;
        lanes->flags[i] = call.flags;
    }
}

static inline bool fake_step(World *world, unsigned exit_percent) {
    FakeHost host = {world, exit_percent};
    if (!world_step(world, &(StepHost){&host, fake_run_lanes, fake_run_one, NULL, NULL})) return false;
    world_settle(world);
    return true;
}

#endif
