// One step of the world. The core decides which of a behaviour's functions run, and blends what they return; the
// host runs them, on lanes where it can and one at a time where it cannot.
#ifndef DROVE_CORE_STEP_H
#define DROVE_CORE_STEP_H

#include "core/lookahead.h"
#include "core/world.h"

// In a call's flags, beside RESULT_LINEAR (it returned a vec) and RESULT_ANGULAR (it returned a number).
enum { CALL_EXITED = 4 }; // this lane did nothing, and must be run alone

// One function of one role, for some of a batch. Arrays may be read and written up to a whole block of lanes.
typedef struct LaneCall {
    Role *role;
    Hook hook;
    int count;
    const uint32_t *rank, *row, *instance;
    const uint32_t *order; // for column_post
    const double *dt;
    const float *velocity[3]; // what a filter is given

    float *result[3], *number; // finite where the flags say that they are set
    uint32_t *flags;
    Lookahead *ahead; // to keep going during a long call
} LaneCall;

typedef struct Call {
    Role *role;
    Hook hook;
    uint32_t row, instance, order;
    double dt;
    Vec velocity;
    bool after_weigh; // a steer that follows a weigh run alone, and so was never offered to run_lanes

    Vec result;
    float number;
    uint32_t flags;
} Call;

typedef struct StepHost {
    void *user;
    // On any thread. A new `batch` number tells a worker that what it found for the last one no longer applies.
    void (*run_lanes)(void *user, const LaneCall *call, int worker, uint64_t batch);
    // On the caller's thread, in id order.
    void (*run_one)(void *user, Call *call);
    // Before those, once the agents have their ranks. It may be NULL, and may use the world's pool.
    void (*begin)(void *user);
    // A hint that run_one will soon be asked for an instance. It may be NULL.
    void (*expect_one)(const Role *role, uint32_t instance);
} StepHost;

Stepper *stepper_create(World *world);
void stepper_destroy(Stepper *stepper);

// Steers and moves every agent. The calls' own writes stay pending until world_settle.
// When memory runs out it returns false, nobody has moved, and those writes are dropped.
bool world_step(World *world, const StepHost *host);
void world_settle(World *world);

// What a call's random stream depends on, but for the agent's id. `function` is a Hook, or above them for others.
uint64_t step_random_key(const World *world, const Role *role, unsigned function);

#endif
