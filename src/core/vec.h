// Vectors of three floats. These definitions are the meaning of Lua's `vec`: src/kernel/lower/vec.c repeats each one
// operation for operation, so the two change together.
#ifndef DROVE_CORE_VEC_H
#define DROVE_CORE_VEC_H

#include <stdbool.h>

#include "core/maths.h"

typedef struct Vec {
    float x, y, z;
} Vec;

// Adding zero turns -0 into 0. Sums and differences of such values need no more.
static inline Vec vec(float x, float y, float z) { return (Vec){x + 0.0f, y + 0.0f, z + 0.0f}; }

static inline Vec vec_add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Vec vec_sub(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }

// A zero z stays zero whatever n is, so that a 2D vec never turns into a 3D one.
static inline Vec vec_scale(Vec a, float n) { return vec(a.x * n, a.y * n, a.z == 0 ? 0 : a.z * n); }
static inline Vec vec_divide(Vec a, float n) { return vec(a.x / n, a.y / n, a.z == 0 ? 0 : a.z / n); }

static inline float vec_dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z + 0.0f; }
static inline float vec_length2(Vec a) { return a.x * a.x + a.y * a.y + a.z * a.z; }
static inline float vec_length(Vec a) { return sqrtf(vec_length2(a)); }
static inline float vec_distance(Vec a, Vec b) { return vec_length(vec_sub(a, b)); }
static inline double vec_angle(Vec a) { return maths_atan2(a.y, a.x); }

static inline Vec vec_cross(Vec a, Vec b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline Vec vec_unit(Vec a) {
    float length = vec_length(a);
    return vec_divide(a, length == 0 ? INFINITY : length);
}

// What to multiply something of this length by, so that it is no longer than `most`.
static inline float limit_factor(float length, float most) {
    float allowed = most < 0 ? 0 : most, factor = allowed / length;
    return length > allowed ? factor : 1;
}

static inline Vec vec_limit(Vec a, float most) { return vec_scale(a, limit_factor(vec_length(a), most)); }
static inline Vec vec_perp(Vec a) { return (Vec){0 - a.y, a.x, a.z}; }
static inline Vec vec_lerp(Vec a, Vec b, float t) { return vec_add(a, vec_scale(vec_sub(b, a), t)); }

static inline Vec vec_polar(double angle, float length) {
    return vec((float)maths_cos(angle) * length, (float)maths_sin(angle) * length, 0);
}

static inline Vec vec_rotate(Vec a, double angle) {
    float c = (float)maths_cos(angle), s = (float)maths_sin(angle);
    return vec(a.x * c - a.y * s, a.x * s + a.y * c, a.z);
}

static inline uint32_t bits_of_float(float v) {
    union {
        float number;
        uint32_t bits;
    } both = {v};
    return both.bits;
}

// All NaNs count as one value, as they must for Lua to compare packed vecs by their bits.
static inline bool same_float(float a, float b) { return (a == b) | ((a != a) & (b != b)); }
static inline bool vec_equal(Vec a, Vec b) {
    return same_float(a.x, b.x) && same_float(a.y, b.y) && same_float(a.z, b.z);
}
static inline bool vec_is_finite(Vec a) { return isfinite(a.x) && isfinite(a.y) && isfinite(a.z); }

#endif
