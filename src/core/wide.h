// For *_wide.c files, which the Makefile builds once for each WIDTH: 4 (any CPU), 8 (AVX2) and 16 (AVX-512).
// They are plain loops over lanes that the C compiler vectorises; whatever needs more than that is in core/simd.h.
#ifndef DROVE_CORE_WIDE_H
#define DROVE_CORE_WIDE_H

enum {
    LANES = 256,    // agents in a batch
    LANE_BLOCK = 16 // the widest vector: arrays of lanes are aligned to it, and may be read up to a whole one
};

#define LANE_ARRAY(Type, name) _Alignas(64) Type name[LANES]

static inline int whole_blocks(int count) { return (count + LANE_BLOCK - 1) & -LANE_BLOCK; }

// The widest that this CPU runs and that is not above `wanted` (0 for any).
int wide_choose(int wanted);

// WIDE_DECLARE(Type, name) declares one constant of function pointers for each width; WIDE_PICK(name, width) finds it.
#ifdef __x86_64__
#define WIDE_DECLARE(Type, name) extern const Type name##_4, name##_8, name##_16
#define WIDE_PICK(name, width) ((width) == 16 ? &name##_16 : (width) == 8 ? &name##_8 : &name##_4)
#else
#define WIDE_DECLARE(Type, name) extern const Type name##_4
#define WIDE_PICK(name, width) ((void)(width), &name##_4)
#endif

#ifdef WIDTH
#define WIDE_JOIN(name, width) name##_##width
#define WIDE_NAME(name, width) WIDE_JOIN(name, width)
#define WIDE(name) WIDE_NAME(name, WIDTH)

// Goes before a loop over one block. Given only OpenMP's word, Clang unrolls so short a loop and leaves it scalar.
#ifdef __clang__
#define AS_VECTORS _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#else
#define AS_VECTORS _Pragma("omp simd")
#endif

#define EACH_IN_BLOCK AS_VECTORS for (long i = 0; i < LANE_BLOCK; i++)

// Runs its body for lanes 0 to count, rounded up to a whole block. No lane may depend on another.
// NOLINTBEGIN(bugprone-macro-parentheses): OpenMP wants the bare name
#define EACH_LANE(i, count)                                               \
    for (long block = 0, end = (count); block < end; block += LANE_BLOCK) \
    AS_VECTORS for (long i = block; i < block + LANE_BLOCK; i++)
// NOLINTEND(bugprone-macro-parentheses)
#endif

#endif
