// The kernels' own arithmetic gives the bits of the C library, which the VM calls.
#include "../support/suite.h"
#include "kernel/ops.h"

enum { TRIES = 100000 };

static const double SPECIAL[] = {0,      -0.0,    1,       -1,       0.5,       -0.5,       0.1,
                                 3,      -7,      0x1p26,  0x1p52,   -0x1p52,   0x1p53,     0x1p52 - 0.5,
                                 5e-324, DBL_MIN, DBL_MAX, INFINITY, -INFINITY, (double)NAN};

static bool same(double a, double b) { return maths_bits(a) == maths_bits(b) || (a != a && b != b); }

static void check_pair(double a, double b) {
    double wanted = fmod(a, b), quick = lane_quick_remainder(a, b);
    double in_lua = (wanted > 0 ? b < 0 : wanted < 0 && b > 0) ? wanted + b : wanted;
    if ((quick == quick && !same(quick, wanted)) || !same(lane_remainder(a, b), wanted) ||
        !same(lane_floored(wanted, b), in_lua))
        ck_abort_msg("%a %% %a", a, b);
    if (!same(lane_floor(a), floor(a)) || !same(-lane_floor(-a), ceil(a))) ck_abort_msg("rounding %a", a);
}

START_TEST(special_values_match) {
    for (size_t i = 0; i < COUNT_OF(SPECIAL); i++)
        for (size_t j = 0; j < COUNT_OF(SPECIAL); j++) check_pair(SPECIAL[i], SPECIAL[j]);
    ck_assert_double_eq(lane_quick_remainder(-7.25, 3), -1.25);
}
END_TEST

static double scattered(Random *random, int least, int most) {
    return ldexp(random_unit(random) * 2 - 1, least + (int)(random_unit(random) * (most - least)));
}

START_TEST(remainders_match_even_next_to_a_multiple) {
    Random random = {1, 0};
    for (int i = 0; i < TRIES; i++) {
        double b = i % 8 ? scattered(&random, -30, 30) : scattered(&random, -1074, 1024);
        double times = scattered(&random, -2, 58), multiple = b * floor(times);
        check_pair(b * times, b);
        check_pair(multiple, b);
        check_pair(nextafter(multiple, i % 2 ? INFINITY : -INFINITY), b);
        check_pair(floor(times), floor(b));
    }
}
END_TEST

SUITE("lane maths", special_values_match, remainders_match_even_next_to_a_multiple)
