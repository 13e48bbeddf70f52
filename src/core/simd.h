// The two things that a compiler will not vectorise from plain loops: packing the lanes that pass a test, and
// turning records into columns. For *_wide.c files.
#ifndef DROVE_CORE_SIMD_H
#define DROVE_CORE_SIMD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "core/wide.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define HOT static inline __attribute__((always_inline))

typedef float Floats __attribute__((vector_size(WIDTH * 4)));
typedef int32_t Ints __attribute__((vector_size(WIDTH * 4)));
typedef float Floats4 __attribute__((vector_size(16)));
typedef uint32_t Uints4 __attribute__((vector_size(16)));

static inline Floats floats_load(const float *from) {
    Floats v;
    memcpy(&v, from, sizeof v);
    return v;
}

static inline void floats_store(float *to, Floats v) { memcpy(to, &v, sizeof v); }

// As wrap_difference in core/space.h.
static inline Floats floats_wrap_difference(Floats d, float size) {
    float half = size * 0.5f;
    Ints whole = (Ints)((Floats){0} + size);
    return d - (Floats)((d > half) & whole) + (Floats)((d < -half) & whole);
}

// The same but for its sign, in half the operations.
static inline Floats floats_wrap_distance(Floats d, float size) {
    Floats within = (Floats)((Ints)d & INT32_MAX), across = size - within;
#if WIDTH == 16
    return _mm512_min_ps(within, across);
#elif WIDTH == 8
    return _mm256_min_ps(within, across);
#else
    Ints is_nearer = within < across;
    return (Floats)(((Ints)within & is_nearer) | ((Ints)across & ~is_nearer));
#endif
}

static inline Ints ints_min(Ints a, Ints b) {
#if WIDTH == 16
    return (Ints)_mm512_min_epi32((__m512i)a, (__m512i)b);
#elif WIDTH == 8
    return (Ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return b ^ ((a ^ b) & (a < b));
#endif
}

static inline Ints ints_max(Ints a, Ints b) {
#if WIDTH == 16
    return (Ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif WIDTH == 8
    return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return a ^ ((a ^ b) & (a < b));
#endif
}

// One bit for each lane, which is 0 or -1.
static inline unsigned mask_bits(Ints mask) {
#if WIDTH == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif WIDTH == 8
    return (unsigned)_mm256_movemask_ps((Floats)mask);
#elif defined(__x86_64__)
    return (unsigned)_mm_movemask_ps((Floats)mask);
#else
    Ints bits = mask & (Ints){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

// One bit for each lane that is at most `most`.
static inline unsigned floats_at_most(Floats v, float most) {
#if WIDTH == 16
    return _mm512_cmp_ps_mask(v, _mm512_set1_ps(most), _CMP_LE_OQ);
#else
    return mask_bits(v <= most);
#endif
}

// The numbers of a byte's set bits, one in each byte of the result.
#define BIT_PLACE(bits, n) ((uint64_t)((bits) >> (n)&1) * (n) << 8 * __builtin_popcount((bits) & ((1 << (n)) - 1)))
#define PLACES_1(b)                                                                                             \
    BIT_PLACE(b, 1) | BIT_PLACE(b, 2) | BIT_PLACE(b, 3) | BIT_PLACE(b, 4) | BIT_PLACE(b, 5) | BIT_PLACE(b, 6) | \
        BIT_PLACE(b, 7)
#define PLACES_4(b) PLACES_1(b), PLACES_1((b) + 1), PLACES_1((b) + 2), PLACES_1((b) + 3)
#define PLACES_16(b) PLACES_4(b), PLACES_4((b) + 4), PLACES_4((b) + 8), PLACES_4((b) + 12)
#define PLACES_64(b) PLACES_16(b), PLACES_16((b) + 16), PLACES_16((b) + 32), PLACES_16((b) + 48)

// Appends first + n for each set bit n of a block's, and returns the new end. Writes up to a block of items, none above
// first + LANE_BLOCK.
static inline uint32_t *append_set_bits(uint32_t *out, unsigned bits, uint32_t first) {
#if WIDTH == 16
    Ints indices = (Ints){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (int32_t)first;
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)indices));
    return out + __builtin_popcount(bits);
#elif WIDTH == 8
    static const uint64_t PLACES[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128), PLACES_64(192)};
    Ints base = (Ints){0} + (int32_t)first;
    Ints low = (Ints)_mm256_cvtepu8_epi32(_mm_loadu_si64(&PLACES[bits & 255])) + base;
    Ints high = (Ints)_mm256_cvtepu8_epi32(_mm_loadu_si64(&PLACES[bits >> 8])) + base + 8;
    memcpy(out, &low, sizeof low);
    memcpy(out + __builtin_popcountl(bits & 255), &high, sizeof high);
    return out + __builtin_popcountl(bits);
#else
    static const Uints4 SET_BITS[16] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t BIT_COUNTS[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
#pragma GCC unroll 4
    for (unsigned part = 0; part < LANE_BLOCK; part += 4) {
        Uints4 indices = SET_BITS[bits >> part & 15] + (first + part);
        memcpy(out, &indices, sizeof indices);
        out += BIT_COUNTS[bits >> part & 15];
    }
    return out;
#endif
}

// Whether each of these is one more than the last, so that what they index can be read as whole vectors.
static inline bool lanes_count_up(const uint32_t *indices, int count) {
    uint32_t first = indices[0], differences = 0;
#pragma omp simd reduction(| : differences)
    for (int i = 0; i < count; i++) differences |= (indices[i] - (uint32_t)i) ^ first;
    return !differences;
}

// Four floats from each of `records[first]`, `records[first + 4]` ..., side by side.
HOT Floats gather_row(const float *const *records, int first) {
    Floats4 parts[WIDTH / 4];
#pragma GCC unroll 4
    for (int part = 0; part < WIDTH / 4; part++) memcpy(&parts[part], records[first + 4 * part], sizeof parts[0]);
#if WIDTH == 16
    __m512 low = _mm512_insertf32x4(_mm512_castps128_ps512(parts[0]), parts[1], 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(low, parts[2], 2), parts[3], 3);
#elif WIDTH == 8
    return _mm256_set_m128(parts[1], parts[0]);
#else
    return parts[0];
#endif
}

// The same choice within each group of four lanes: 0 to 3 from `a`, 4 to 7 from `b`.
#define PICK(n, group) ((n) % 4 + (n) / 4 * WIDTH + 4 * (group))
#define PICK4(p, q, r, s, group) PICK(p, group), PICK(q, group), PICK(r, group), PICK(s, group)
#if WIDTH == 16
#define SHUFFLE(a, b, ...)                                                                             \
    __builtin_shufflevector(a, b, PICK4(__VA_ARGS__, 0), PICK4(__VA_ARGS__, 1), PICK4(__VA_ARGS__, 2), \
                            PICK4(__VA_ARGS__, 3))
#elif WIDTH == 8
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, PICK4(__VA_ARGS__, 0), PICK4(__VA_ARGS__, 1))
#else
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, PICK4(__VA_ARGS__, 0))
#endif

// Swaps rows and columns within each group of four lanes.
HOT void transpose(Floats a, Floats b, Floats c, Floats d, Floats out[4]) {
    Floats ab_low = SHUFFLE(a, b, 0, 4, 1, 5), ab_high = SHUFFLE(a, b, 2, 6, 3, 7);
    Floats cd_low = SHUFFLE(c, d, 0, 4, 1, 5), cd_high = SHUFFLE(c, d, 2, 6, 3, 7);
    out[0] = SHUFFLE(ab_low, cd_low, 0, 1, 4, 5);
    out[1] = SHUFFLE(ab_low, cd_low, 2, 3, 6, 7);
    out[2] = SHUFFLE(ab_high, cd_high, 0, 1, 4, 5);
    out[3] = SHUFFLE(ab_high, cd_high, 2, 3, 6, 7);
}

// Reads four floats of record `index[lane]` for each of WIDTH lanes, as four columns. Records are `stride` floats
// apart.
HOT void load_records(const float *records, size_t stride, const uint32_t *index, Floats columns[4]) {
    const float *at[WIDTH];
#pragma GCC unroll 16
    for (int lane = 0; lane < WIDTH; lane++) at[lane] = records + index[lane] * stride;
    transpose(gather_row(at, 0), gather_row(at, 1), gather_row(at, 2), gather_row(at, 3), columns);
}

// The same for record `lists[lane][slot]`.
HOT void gather_records(const float *records, size_t stride, const uint32_t *const *lists, size_t slot,
                        Floats columns[4]) {
    const float *at[WIDTH];
#pragma GCC unroll 16
    for (int lane = 0; lane < WIDTH; lane++) at[lane] = records + lists[lane][slot] * stride;
    transpose(gather_row(at, 0), gather_row(at, 1), gather_row(at, 2), gather_row(at, 3), columns);
}

// Writes WIDTH records of four floats, one from each column.
HOT void interleave(void *records, const float *a, const float *b, const float *c, const float *d) {
    Floats rows[4];
    transpose(floats_load(a), floats_load(b), floats_load(c), floats_load(d), rows);
#if WIDTH == 8
    for (size_t pair = 0; pair < 2; pair++) {
        floats_store((float *)records + 8 * pair, _mm256_permute2f128_ps(rows[2 * pair], rows[2 * pair + 1], 0x20));
        floats_store((float *)records + 8 * pair + 16,
                     _mm256_permute2f128_ps(rows[2 * pair], rows[2 * pair + 1], 0x31));
    }
#else
#pragma GCC unroll 16
    for (size_t lane = 0; lane < WIDTH; lane++)
        memcpy((Floats4 *)records + lane, (const char *)&rows[lane % 4] + lane / 4 * sizeof(Floats4), sizeof(Floats4));
#endif
}

#endif
