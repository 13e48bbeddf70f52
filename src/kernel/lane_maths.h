// The arithmetic of ops.h that takes more than a line. Lanes that have exited hold rubbish, so it takes any double.
#ifndef DROVE_KERNEL_LANE_MATHS_H
#define DROVE_KERNEL_LANE_MATHS_H

#include "core/maths.h"

static inline int64_t lane_integer(double a) { return fabs(a) <= 0x1p62 ? (int64_t)a : 0; }

static inline double lane_shift_left(double a, double b) {
    int64_t by = lane_integer(b);
    uint64_t bits = (uint64_t)lane_integer(a);
    return by <= -64 || by >= 64 ? 0 : (double)(int64_t)(by >= 0 ? bits << by : bits >> -by);
}

// The low bits of a whole number below 2^52, without the conversion that AVX2 lacks.
static inline uint64_t lane_counter(double a) { return maths_bits(a + 0x1p52) & MATHS_FRACTION_MASK; }

// SSE2 cannot round a vector.
#if defined(__x86_64__) && !defined(__SSE4_1__)
MATHS_INLINE double lane_floor(double a) {
    double nearest = copysign((fabs(a) + 0x1p52) - 0x1p52, a);
    return fabs(a) < 0x1p52 ? nearest - (nearest > a ? 1 : 0) : a;
}
#else
MATHS_INLINE double lane_floor(double a) { return floor(a); }
#endif

// ---- A cosine and a sine, which share nearly all their work, as two floats ----

typedef union {
    float number;
    uint32_t bits;
} LaneWord;

MATHS_INLINE uint64_t lane_polar(double angle) {
    LaneWord cosine = {(float)maths_cos(angle)}, sine = {(float)maths_sin(angle)};
    return (uint64_t)sine.bits << 32 | cosine.bits;
}

MATHS_INLINE float lane_half(uint64_t bits) { return (LaneWord){.bits = (uint32_t)bits}.number; }

// ---- For powers.c ----

// What rounding takes from a * b.
MATHS_INLINE double lane_product_error(double a, double b) {
    double a_leading = maths_leading(a, 26), b_leading = maths_leading(b, 26);
    return ((a_leading * b_leading - a * b) + a_leading * (b - b_leading)) + (a - a_leading) * b;
}

// The sum, or NaN when it is within a 32nd of a last place of rounding the other way, or is very large or small.
MATHS_INLINE double lane_round_if_sure(double head, double tail) {
    MathsPair sum = maths_sum(head, tail);
    double sure = sum.head + sum.tail * (16.0 / 15) == sum.head ? sum.head : (double)NAN;
    sure = fabs(head) < 0x1p128 ? sure : (double)NAN;
    return fabs(head) > 0x1p-128 ? sure : (double)NAN;
}

// ---- Lua's %, with the bits of libm's fmod ----

// NaN where it cannot be sure. A quotient of 26 bits has exact products with the two halves of b, and each difference
// is exact too.
MATHS_INLINE double lane_quick_remainder(double a, double b) {
    double size = fabs(a), unit = fabs(b), times = maths_nearest(size / unit), leading = maths_leading(unit, 26);
    double rest = (size - times * leading) - times * (unit - leading);
    rest += rest < 0 ? unit : 0;
    double sure = size < unit ? a : copysign(rest, a);
    sure = size < unit * 0x1p26 ? sure : (double)NAN;
    sure = unit < 0x1p900 ? sure : (double)NAN;
    return unit > 0x1p-900 ? sure : (double)NAN;
}

// Two quick ones reach any quotient of integers, and are still far quicker than libm.
static inline double lane_remainder(double a, double b) {
    double rest = lane_quick_remainder(lane_quick_remainder(a, b * 0x1p26), b);
    return rest == rest ? rest : fmod(a, b);
}

// From fmod's result to Lua's, which takes the sign of b.
MATHS_INLINE double lane_floored(double rest, double b) {
    double against = rest > 0 ? b : -b;
    against = fabs(rest) > 0 ? against : 0;
    return against < 0 ? rest + b : rest;
}

#endif
