// From the shares' results to velocities and spins. Both follow the same rules, the angular ones as vecs of one axis.
#include "core/batch_lanes.h"

typedef struct Descent {
    uint32_t wanted; // RESULT_LINEAR or RESULT_ANGULAR
    int axes;
    float *rate[3];               // the velocity or spin, updated in place
    LANE_ARRAY(float, left);      // of the acceleration
    LANE_ARRAY(float, level);     // the priority in hand; -INFINITY when the descent is over
    LANE_ARRAY(float, total[3]);  // the acceleration so far
    LANE_ARRAY(uint32_t, pushed); // a higher priority accelerated

    LANE_ARRAY(float, sum[3]);
    LANE_ARRAY(float, kinematic_sum[3]);
    LANE_ARRAY(float, kinematic_weight);
    LANE_ARRAY(float, scale);
} Descent;

// Moves each lane down to its next priority that has a result. Returns whether any lane has one.
static bool next_level(const Batch *batch, Descent *d) {
    float *next = d->scale;
    uint32_t wanted = d->wanted, any = 0;
    fill(next, batch->count, -INFINITY);
    for (size_t n = 0; n < batch->shares.count; n++) {
        const Share *share = batch->shares.items[n];
        EACH_LANE (i, batch->count) {
            float priority = share->priority[i], best = next[i];
            next[i] =
                (((share->flags[i] & wanted) != 0) & (priority < d->level[i]) & (priority > best)) ? priority : best;
        }
    }
    int count = whole_blocks(batch->count);
#pragma omp simd reduction(| : any)
    for (int i = 0; i < count; i++) {
        d->level[i] = next[i];
        any |= next[i] > -INFINITY;
    }
    return any;
}

static void add_share(const Share *share, Descent *d, int count) {
    float *weight = d->scale, most = space_limit();
    uint32_t wanted = d->wanted;
    EACH_LANE (i, count) {
        float own = share->weight[i];
        weight[i] = (((share->flags[i] & wanted) != 0) & (share->priority[i] == d->level[i])) ? own : 0;
    }
    for (int axis = 0; axis < d->axes; axis++) {
        const float *result = wanted == RESULT_ANGULAR ? share->angular : share->linear[axis];
        float *sum = share->role->kinematic ? d->kinematic_sum[axis] : d->sum[axis];
        EACH_LANE (i, count)
            sum[i] += bounded(bounded(result[i], most) * weight[i], most); // also tames an unset result
    }
    if (share->role->kinematic)
        EACH_LANE (i, count) d->kinematic_weight[i] += weight[i];
}

static void take_kinematic(Descent *d, int count) {
    for (int axis = 0; axis < d->axes; axis++) {
        float *rate = d->rate[axis];
        EACH_LANE (i, count) {
            float mean = within_limit(d->kinematic_sum[axis][i] / d->kinematic_weight[i]), old = rate[i];
            rate[i] = ((d->kinematic_weight[i] != 0) & !d->pushed[i]) ? mean : old;
        }
    }
    EACH_LANE (i, count) {
        float level = d->level[i];
        d->level[i] = ((d->kinematic_weight[i] != 0) & !d->pushed[i]) ? -INFINITY : level;
    }
}

static void spend_acceleration(Descent *d, int count) {
    measure((float *[]){d->sum[0], d->sum[1], d->sum[2]}, d->axes, count, d->scale);
    EACH_LANE (i, count) {
        float length = d->scale[i], left = d->left[i];
        d->scale[i] = limit_factor(length, left);
        d->left[i] = length < left ? left - length : 0;
        d->pushed[i] |= length > 0;
    }
    for (int axis = 0; axis < d->axes; axis++)
        EACH_LANE (i, count) d->total[axis][i] += d->sum[axis][i] * d->scale[i];
}

static void blend_level(const Batch *batch, Descent *d, bool any_kinematic) {
    int count = batch->count;
    for (int axis = 0; axis < d->axes; axis++) {
        fill(d->sum[axis], count, 0);
        if (any_kinematic) fill(d->kinematic_sum[axis], count, 0);
    }
    if (any_kinematic) fill(d->kinematic_weight, count, 0);
    for (size_t n = 0; n < batch->shares.count; n++) add_share(batch->shares.items[n], d, count);
    if (any_kinematic) take_kinematic(d, count);
    spend_acceleration(d, count);
}

static bool have_one_priority(const Batch *batch) {
    Share *const *shares = batch->shares.items;
    for (size_t n = 0; n < batch->shares.count; n++)
        if (role_column(shares[n]->role, SETTING_PRIORITY)->cells || shares[n]->priority[0] != shares[0]->priority[0])
            return false;
    return batch->shares.count > 0;
}

static void descend(const Batch *batch, Descent *d, Field most_acceleration, const float *most_rate) {
    int count = batch->count;
    bool any_kinematic = false;
    for (size_t n = 0; n < batch->shares.count; n++) any_kinematic |= batch->shares.items[n]->role->kinematic;
    read_field(batch, most_acceleration, d->left);
    EACH_LANE (i, count) d->pushed[i] = 0;
    for (int axis = 0; axis < d->axes; axis++) fill(d->total[axis], count, 0);
    if (have_one_priority(batch)) {
        fill(d->level, count, batch->shares.items[0]->priority[0]);
        blend_level(batch, d, any_kinematic);
    } else {
        fill(d->level, count, INFINITY);
        while (next_level(batch, d)) blend_level(batch, d, any_kinematic);
    }

    float dt = (float)batch->world->dt, most = space_limit();
    for (int axis = 0; axis < d->axes; axis++) {
        float *rate = d->rate[axis];
        EACH_LANE (i, count) rate[i] = bounded(rate[i] + d->total[axis][i] * dt, most);
    }
    limit(d->rate, d->axes, count, most_rate);
}

static void read_motion(Batch *batch) {
    const Grid *grid = &batch->world->grid;
    int count = batch->count;
    for (int i = 0; i < count; i += WIDTH) {
        Floats own[4];
        load_records(&grid->planar->x, 4, batch->rank + i, own);
        floats_store(batch->pos[0] + i, own[0]), floats_store(batch->pos[1] + i, own[1]);
        floats_store(batch->vel[0] + i, own[2]), floats_store(batch->vel[1] + i, own[3]);
    }
    fill(batch->pos[2], count, 0);
    fill(batch->vel[2], count, 0);
    for (int i = 0; space_is_3d(&batch->world->space) && i < count; i += WIDTH) {
        Floats own[4];
        load_records(&grid->depth->z, 2, batch->rank + i, own);
        floats_store(batch->pos[2] + i, own[0]), floats_store(batch->vel[2] + i, own[1]);
    }
}

static bool find_turning(Batch *batch) {
    uint32_t any = 0;
    int count = whole_blocks(batch->count);
    EACH_LANE (i, count) batch->turning[i] = 0;
    for (size_t n = 0; n < batch->shares.count; n++) {
        const Share *share = batch->shares.items[n];
        EACH_LANE (i, count) batch->turning[i] |= share->flags[i] & RESULT_ANGULAR;
    }
#pragma omp simd reduction(| : any)
    for (int i = 0; i < count; i++) any |= batch->turning[i];
    return any;
}

static void blend_turning(Batch *batch, Descent *d) {
    LANE_ARRAY(float, max_spin) = {0};
    read_field(batch, FIELD_MAX_SPIN, max_spin);
    for (int i = 0; i < batch->count; i++) {
        Turn turn = batch->world->agents.now.turn[batch->row[i]];
        batch->heading[i] = turn.heading, batch->spin[i] = (float)turn.spin;
    }
    d->wanted = RESULT_ANGULAR;
    d->axes = 1;
    d->rate[0] = batch->spin;
    descend(batch, d, FIELD_MAX_SPIN_ACCEL, max_spin);
    double dt = batch->world->dt;
    EACH_LANE (i, batch->count) {
        float spin = batch->spin[i];
        batch->spin[i] = batch->turning[i] ? spin : 0;
    }
    EACH_LANE (i, batch->count) batch->heading[i] = maths_wrap_angle(batch->heading[i] + batch->spin[i] * dt);
}

void WIDE(batch_blend)(Batch *batch) {
    Descent d;
    read_motion(batch);
    read_field(batch, FIELD_MAX_SPEED, batch->max_speed);
    d.wanted = RESULT_LINEAR;
    d.axes = space_is_3d(&batch->world->space) ? 3 : 2;
    for (int axis = 0; axis < 3; axis++) d.rate[axis] = batch->vel[axis];
    descend(batch, &d, FIELD_MAX_ACCEL, batch->max_speed);
    fill(batch->spin, batch->count, 0);
    batch->any_turning = find_turning(batch);
    if (batch->any_turning) blend_turning(batch, &d);
}
