// What deal_wide.c, blend_wide.c and move_wide.c share: a batch's arithmetic, at one width.
#ifndef DROVE_CORE_BATCH_LANES_H
#define DROVE_CORE_BATCH_LANES_H

#include "core/batch.h"
#include "core/simd.h"

bool WIDE(batch_deal)(Batch *batch);
const uint32_t *WIDE(batch_steer_orders)(Batch *batch, const Share *share);
void WIDE(batch_note_steered)(Batch *batch, Share *share);
void WIDE(batch_blend)(Batch *batch);

// For `bounded`, which GCC makes a minimum and a maximum only while it cannot see the bound.
static inline float space_limit(void) {
    static const volatile float LIMIT = SPACE_LIMIT;
    return LIMIT;
}

static inline void fill(float *lanes, int count, float value) {
    EACH_LANE (i, count) lanes[i] = value;
}

static inline void read_numbers(const Column *column, const uint32_t *rows, int count, float *out) {
    const Value *cells = column->cells, *fallback = &column->fallback;
    fill(out, count, (float)fallback->number);
    if (!cells) return;
#pragma GCC unroll 4
    for (long i = 0; i < count; i++)
        if (cells[rows[i]].type != VALUE_UNSET) out[i] = (float)cells[rows[i]].number;
}

static inline void read_field(const Batch *batch, Field field, float *out) {
    read_numbers(agents_column(&batch->world->agents, field), batch->row, batch->count, out);
}

static inline void measure(float *const *components, int axes, int count, float *length) {
    const float *x = components[0], *y = components[axes > 1], *z = components[axes - 1];
    if (axes == 1)
        EACH_LANE (i, count) length[i] = sqrtf(x[i] * x[i]);
    if (axes == 2)
        EACH_LANE (i, count) length[i] = sqrtf(x[i] * x[i] + y[i] * y[i]);
    if (axes == 3)
        EACH_LANE (i, count) length[i] = sqrtf(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
}

// Anything slower is stopped. A velocity that only ever shrinks would reach denormals, which are slow and have no
// heading.
#define STANDSTILL 1e-15f

static inline void limit(float *const *components, int axes, int count, const float *most) {
    LANE_ARRAY(float, scale);
    measure(components, axes, count, scale);
    EACH_LANE (i, count) {
        float factor = limit_factor(scale[i], most[i]);
        scale[i] = scale[i] < STANDSTILL ? 0 : factor;
    }
    for (int axis = 0; axis < axes; axis++) {
        float *component = components[axis];
        EACH_LANE (i, count) component[i] = component[i] * scale[i] + 0.0f;
    }
}

#endif
