// Moves a batch's agents, and writes what it found back to the world.
#include "core/batch_lanes.h"

static void limit_filtered(Batch *batch, int axes) {
    LANE_ARRAY(float, most);
    uint32_t any = 0;
    int count = whole_blocks(batch->count);
#pragma omp simd reduction(| : any)
    for (int i = 0; i < count; i++) {
        float max_speed = batch->max_speed[i];
        most[i] = batch->filters[i] ? max_speed : INFINITY; // limiting twice could round differently
        any |= batch->filters[i];
    }
    if (any) limit((float *[]){batch->vel[0], batch->vel[1], batch->vel[2]}, axes, count, most);
}

static void stop_at_walls(float *pos, float *vel, const float *radius, float size, int count) {
    EACH_LANE (i, count) {
        float low = radius[i] < size / 2 ? radius[i] : size / 2, high = size - low, p = pos[i], v = vel[i];
        vel[i] = (((p <= low) & (v < 0)) | ((p >= high) & (v > 0))) ? 0 : v;
        p = p < low ? low : p;
        pos[i] = p > high ? high : p;
    }
}

static void advance(Batch *batch, int axes) {
    const Space *space = &batch->world->space;
    const float sizes[3] = {space->size.x, space->size.y, space->size.z}, dt = (float)batch->world->dt;
    const float most = space_limit();
    LANE_ARRAY(float, radius);
    if (space->edges == EDGES_WALL) read_field(batch, FIELD_RADIUS, radius);
    for (int axis = 0; axis < axes; axis++) {
        float *pos = batch->pos[axis], *vel = batch->vel[axis], size = sizes[axis];
        EACH_LANE (i, batch->count) pos[i] = bounded(pos[i] + vel[i] * dt, most);
        if (space->edges == EDGES_WRAP)
            EACH_LANE (i, batch->count) pos[i] = wrap_coordinate(pos[i], size);
        if (space->edges == EDGES_WALL) stop_at_walls(pos, vel, radius, size, batch->count);
    }
}

static void advance_among_solids(Batch *batch, int axes) {
    LANE_ARRAY(float, from[3]);
    LANE_ARRAY(float, wanted[3]);
    LANE_ARRAY(float, radius);
    Strides strides = {.count = batch->count, .row = batch->row, .radius = radius};
    read_field(batch, FIELD_RADIUS, radius);
    for (int axis = 0; axis < 3; axis++) {
        EACH_LANE (i, batch->count) {
            from[axis][i] = batch->pos[axis][i];
            wanted[axis][i] = batch->vel[axis][i];
        }
        strides.from[axis] = from[axis], strides.wanted[axis] = wanted[axis];
        strides.pos[axis] = batch->pos[axis], strides.vel[axis] = batch->vel[axis];
    }
    advance(batch, axes);
    batch->world->obstruct(batch->world->terrain, &strides);
}

// Those that do not turn face along their velocity, or when they have none keep their heading.
static void face_forward(Batch *batch) {
    LANE_ARRAY(double, turned);
    const float *vx = batch->vel[0], *vy = batch->vel[1];
    const Turn *before = batch->world->agents.now.turn;
    int count = batch->count, any_still = 0;
    if (batch->any_turning)
        EACH_LANE (i, count) turned[i] = batch->heading[i];
    EACH_LANE (i, count) batch->heading[i] = maths_atan2(vy[i], vx[i]);
#pragma omp simd reduction(| : any_still)
    for (int i = 0; i < count; i++) any_still |= (vx[i] == 0) & (vy[i] == 0);
    for (int i = 0; any_still && i < count; i++)
        if (vx[i] == 0 && vy[i] == 0) batch->heading[i] = before[batch->row[i]].heading;
    if (batch->any_turning)
        EACH_LANE (i, count) {
            double along = batch->heading[i], own = turned[i];
            batch->heading[i] = batch->turning[i] ? own : along;
        }
}

// A waiting lane's is written again when it finishes.
static void write_motion(const Batch *batch) {
    const Motion next = batch->world->agents.other;
    LANE_ARRAY(Planar, planar);
    LANE_ARRAY(Turn, turn);
    const uint32_t *rows = batch->row;
    long count = batch->count;
    for (long i = 0; i < count; i += WIDTH)
        interleave(&planar[i], batch->pos[0] + i, batch->pos[1] + i, batch->vel[0] + i, batch->vel[1] + i);
    EACH_LANE (i, count) turn[i].heading = batch->heading[i], turn[i].spin = batch->spin[i];
#pragma GCC unroll 4
    for (long i = 0; i < count; i++) {
        size_t row = rows[i];
        next.planar[row] = planar[i];
        next.turn[row] = turn[i];
    }
    for (long i = 0; space_is_3d(&batch->world->space) && i < count; i++)
        next.depth[rows[i]] = (Depth){batch->pos[2][i], batch->vel[2][i]};
}

// A Result in two parts, each of which is one move.
typedef struct ResultHead {
    Vec linear;
    float angular;
} ResultHead;

typedef struct ResultTail {
    uint32_t weight_bits, flags;
} ResultTail;

_Static_assert(offsetof(Result, weight) == sizeof(ResultHead) &&
                   sizeof(Result) == sizeof(ResultHead) + sizeof(ResultTail),
               "");

HOT void write_result(Result *result, const ResultHead *head, const ResultTail *tail) {
    memcpy(result, head, sizeof *head);
    memcpy((char *)result + sizeof *head, tail, sizeof *tail);
}

static void write_results(const Batch *batch, const Share *share) {
    Result *results = share->role->results;
    LANE_ARRAY(ResultHead, heads);
    LANE_ARRAY(ResultTail, tails);
    long count = batch->count;
    for (long i = 0; i < count; i += WIDTH)
        interleave(&heads[i], share->linear[0] + i, share->linear[1] + i, share->linear[2] + i, share->angular + i);
    EACH_LANE (i, count)
        tails[i].weight_bits = bits_of_float(share->weight[i]), tails[i].flags = share->flags[i] & RESULT_FLAGS;
    if (share->holders == count && !batch->any_waiting) {
#pragma GCC unroll 4
        for (long i = 0; i < count; i++) write_result(&results[share->instance[i]], &heads[i], &tails[i]);
    } else {
        for (long i = 0; i < count; i++)
            if (share->flags[i] && !batch->waiting[i]) write_result(&results[share->instance[i]], &heads[i], &tails[i]);
    }
}

static void move(Batch *batch) {
    int axes = space_is_3d(&batch->world->space) ? 3 : 2;
    limit_filtered(batch, axes);
    (batch->world->obstruct ? advance_among_solids : advance)(batch, axes);
    face_forward(batch);
    write_motion(batch);
    for (size_t n = 0; n < batch->shares.count; n++) write_results(batch, batch->shares.items[n]);
}

const BlendCode WIDE(BLEND_CODE) = {WIDE(batch_deal), WIDE(batch_steer_orders), WIDE(batch_note_steered),
                                    WIDE(batch_blend), move};
