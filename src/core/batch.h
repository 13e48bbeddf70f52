// A batch: up to LANES agents that are near each other, taken through a step together. Private to the stepper.
#ifndef DROVE_CORE_BATCH_H
#define DROVE_CORE_BATCH_H

#include "core/step.h"

// How far an instance has got, beside its RESULT_ flags.
enum {
    PROGRESS_WAITING = CALL_EXITED, // for its next call to be run alone
    PROGRESS_HELD = 8,
    PROGRESS_WEIGHED = 16,
    PROGRESS_STEERED = 32,
    PROGRESS_FILTERED = 64,
    RESULT_FLAGS = RESULT_LINEAR | RESULT_ANGULAR,
};

// An agent's calls in program order: each instance's weigh and steer, then the filters.
static inline uint32_t call_order(Hook hook, uint32_t position, uint32_t filters) {
    return hook == HOOK_FILTER ? 2 * MAX_HELD + 1 + filters : 2 * position + 1 + (hook == HOOK_STEER);
}

static inline uint32_t flags_after_steer(uint32_t flags) {
    return PROGRESS_HELD | PROGRESS_WEIGHED | flags | (flags & CALL_EXITED ? 0 : PROGRESS_STEERED);
}

// One role's part in a batch, by lane. Lanes that do not hold it have no flags.
typedef struct Share {
    Role *role;
    int holders;
    bool alike; // as it was dealt, every lane had the same flags and position, and some weight
    LANE_ARRAY(uint32_t, flags);
    LANE_ARRAY(uint32_t, instance);
    LANE_ARRAY(uint32_t, position);
    LANE_ARRAY(float, weight);
    LANE_ARRAY(float, priority);
    LANE_ARRAY(float, linear[3]);
    LANE_ARRAY(float, angular);
} Share;

// An agent that left its batch with a call to be run alone. It joins another batch afterwards.
typedef struct Straggler {
    uint32_t id, rank;
    size_t results;   // where its Results, one for each holding, start in the list
    uint32_t filters; // how many have run
    Vec velocity;     // once it has reached the filters
} Straggler;

typedef struct Stragglers {
    ARRAY(Straggler) agents;
    ARRAY(Result) results;
} Stragglers;

// Packed arguments and results, for a call that only some lanes make.
typedef struct Packed {
    LANE_ARRAY(uint32_t, lane);
    LANE_ARRAY(uint32_t, rank);
    LANE_ARRAY(uint32_t, row);
    LANE_ARRAY(uint32_t, instance);
    LANE_ARRAY(uint32_t, order);
    LANE_ARRAY(uint32_t, flags);
    LANE_ARRAY(double, dt);
    LANE_ARRAY(float, velocity[3]);
    LANE_ARRAY(float, result[3]);
    LANE_ARRAY(float, number);
} Packed;

typedef struct BlendCode BlendCode;

typedef struct Batch {
    World *world;
    const StepHost *host;
    const BlendCode *code;
    int worker, count;
    size_t place; // in the lineup
    uint64_t serial;
    bool failed; // memory ran out
    bool any_waiting, any_turning;

    ARRAY(Share *) shares; // by name, which is the order of every sum
    size_t shares_made;
    ARRAY(Share *) by_role;
    Stragglers left_behind;
    Lookahead ahead;

    LANE_ARRAY(uint32_t, rank);
    LANE_ARRAY(uint32_t, row);
    LANE_ARRAY(uint32_t, waiting);
    LANE_ARRAY(uint32_t, filters);
    LANE_ARRAY(double, dt);
    LANE_ARRAY(float, pos[3]);
    LANE_ARRAY(float, vel[3]);
    LANE_ARRAY(float, max_speed);
    LANE_ARRAY(double, heading);
    LANE_ARRAY(float, spin);
    LANE_ARRAY(uint32_t, turning); // some behaviour gave an angular result
    Packed packed;
} Batch;

struct BlendCode {
    // Deals the lanes' holdings out to shares. False when memory ran out.
    bool (*deal)(Batch *batch);
    // Before and after a `steer` that every lane calls.
    const uint32_t *(*steer_orders)(Batch *batch, const Share *share);
    void (*note_steered)(Batch *batch, Share *share);
    // From the shares' results to `vel` and `spin`.
    void (*blend)(Batch *batch);
    // Moves the lanes that are not waiting, and keeps their results.
    void (*move)(Batch *batch);
};

WIDE_DECLARE(BlendCode, BLEND_CODE);

// The batch's share for a role, made empty on first use. NULL when memory ran out.
Share *batch_share(Batch *batch, uint32_t role);

// `resumed` gives what the lanes did before they left, or is NULL for fresh ones.
void batch_run(Batch *batch, const Straggler *resumed, const Result *results);

// Runs the calls that a straggler is waiting for.
void straggler_run(World *world, const StepHost *host, Straggler *straggler, Result *results);

bool stragglers_sort(Stragglers *stragglers, const World *world); // by id; false when memory ran out

// Starts to fetch what the next few will read.
void stragglers_fetch_after(const World *world, const StepHost *host, const Stragglers *stragglers, size_t running);

#endif
