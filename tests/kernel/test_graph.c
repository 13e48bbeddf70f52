// The graph shares, folds and hoists, and its rewrites keep every bit.
#include <lauxlib.h>
#include <stdlib.h>

#include "../support/suite.h"
#include "kernel/keeping.h"

static Arena arena;
static Graph graph;

static void start(void) {
    arena = (Arena){.allocator = &SYSTEM_ALLOCATOR, .L = luaL_newstate()};
    graph_init(&graph, &arena);
}

static void finish(void) {
    arena_free(&arena);
    lua_close(arena.L);
}

static Node op1(Op op, Node a) { return graph_op1(&graph, op, a); }
static Node op2(Op op, Node a, Node b) { return graph_op2(&graph, op, a, b); }
static Node input(Argument argument) { return graph_argument(&graph, argument); }

START_TEST(constants_fold_and_equal_operations_are_one_node) {
    start();
    Node root = op1(OP_SQRT_D, op2(OP_ADD_D, graph_double(&graph, 9), graph_double(&graph, 16)));
    ck_assert_int_eq(root, graph_double(&graph, 5));
    ck_assert_int_eq(op2(OP_FLOORED, graph_double(&graph, -1), graph_double(&graph, 3)), graph_double(&graph, 2));
    ck_assert_int_ne(graph_double(&graph, -0.0), ZERO_D);
    Node sum = op2(OP_ADD_F, input(ARGUMENT_VX), input(ARGUMENT_VY));
    ck_assert_int_eq(op2(OP_ADD_F, input(ARGUMENT_VX), input(ARGUMENT_VY)), sum);
    finish();
}
END_TEST

START_TEST(the_arms_of_a_branch_join_into_their_parent) {
    start();
    Node outer = op2(OP_LESS_F, input(ARGUMENT_VX), NEVER), inner = op2(OP_LESS_F, input(ARGUMENT_VY), NEVER);
    Node then = op2(OP_AND, outer, inner), otherwise = op2(OP_AND, outer, op1(OP_NOT, inner));
    ck_assert_int_eq(op2(OP_OR, then, otherwise), outer);
    ck_assert_int_eq(op2(OP_AND, then, op1(OP_NOT, outer)), NEVER);
    ck_assert_int_eq(op2(OP_AND, then, outer), then);
    Node third = op2(OP_LESS_F, input(ARGUMENT_VZ), NEVER);
    Node all_but_one = op2(OP_OR, op2(OP_AND, then, third), otherwise);
    ck_assert_int_eq(node_op(&graph, all_but_one), OP_OR);
    ck_assert_int_eq(op2(OP_OR, all_but_one, op2(OP_AND, then, op1(OP_NOT, third))), outer);
    finish();
}
END_TEST

START_TEST(a_double_is_narrowed_only_where_the_bits_stay) {
    start();
    Node x = op1(OP_WIDEN, input(ARGUMENT_VX));
    ck_assert_int_eq(node_op(&graph, op2(OP_LESS_D, x, graph_double(&graph, 0.5))), OP_LESS_F);
    ck_assert_int_eq(node_op(&graph, op2(OP_EQUAL_D, x, graph_double(&graph, 0.1))), OP_EQUAL_D);
    Node product = op2(OP_MUL_D, x, x);
    ck_assert_int_eq(node_op(&graph, op1(OP_NARROW, product)), OP_MUL_F);
    ck_assert_int_eq(node_op(&graph, op1(OP_NARROW, op2(OP_ADD_D, product, x))), OP_NARROW);
    finish();
}
END_TEST

// Puts a value in place of the one operand that is not a constant.
static bool holds_for(Node test, float x) {
    Node a = node_arg(&graph, test, 0), b = node_arg(&graph, test, 1), value = graph_float(&graph, x);
    return op2(node_op(&graph, test), node_is_constant(&graph, a) ? a : value,
               node_is_constant(&graph, b) ? b : value) == ALWAYS;
}

START_TEST(a_float_is_compared_with_any_constant_as_a_float) {
    static const double LIMITS[] = {0.1, -0.1, 0.7, 3, 1e-50, -1e-50, 1e300, -1e300, INFINITY, NAN};
    start();
    Node x = op1(OP_WIDEN, input(ARGUMENT_VX));
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        double limit = LIMITS[i];
        Node constant = graph_double(&graph, limit);
        ck_assert_int_eq(node_op(&graph, op2(OP_LESS_D, x, constant)), OP_LESS_F);
        float near[] = {nextafterf((float)limit, -INFINITY), (float)limit, nextafterf((float)limit, INFINITY)};
        for (size_t n = 0; n < COUNT_OF(near); n++) {
            ck_assert(holds_for(op2(OP_LESS_D, x, constant), near[n]) == (near[n] < limit));
            ck_assert(holds_for(op2(OP_LESS_D, constant, x), near[n]) == (limit < near[n]));
            ck_assert(holds_for(op2(OP_AT_MOST_D, x, constant), near[n]) == (near[n] <= limit));
            ck_assert(holds_for(op2(OP_AT_MOST_D, constant, x), near[n]) == (limit <= near[n]));
        }
    }
    finish();
}
END_TEST

START_TEST(common_forms_take_cheaper_operations) {
    start();
    Node dt = input(ARGUMENT_DT), id = op1(OP_FROM_HANDLE, input(ARGUMENT_RANK)), one = graph_double(&graph, 1);
    ck_assert_int_eq(op2(OP_DIV_D, dt, graph_double(&graph, -4)), op2(OP_MUL_D, dt, graph_double(&graph, -0.25)));
    ck_assert_int_eq(node_op(&graph, op2(OP_DIV_D, dt, graph_double(&graph, 10))), OP_DIV_D);
    ck_assert_int_eq(node_op(&graph, op2(OP_EQUAL_D, id, one)), OP_EQUAL_H);
    ck_assert_int_eq(node_op(&graph, op2(OP_LESS_D, id, graph_double(&graph, 1.5))), OP_LESS_D);
    ck_assert_int_eq(op2(OP_AT_MOST_D, id, graph_double(&graph, INT32_MAX)), ALWAYS);
    ck_assert_int_eq(graph_select(&graph, op2(OP_LESS_D, dt, one), one, dt), op2(OP_GREATER_D, one, dt));
    ck_assert_int_eq(node_arg(&graph, op1(OP_NARROW, op1(OP_SIN, dt)), 0),
                     node_arg(&graph, op1(OP_NARROW, op1(OP_COS, dt)), 0));
    Node outer = op2(OP_LESS_F, input(ARGUMENT_VX), NEVER), inner = op2(OP_LESS_F, input(ARGUMENT_VY), NEVER);
    ck_assert_int_eq(graph_select(&graph, outer, graph_select(&graph, inner, one, dt), dt),
                     graph_select(&graph, op2(OP_AND, outer, inner), one, dt));
    finish();
}
END_TEST

START_TEST(a_zero_keeps_its_sign_unless_it_cannot_show) {
    start();
    Node x = input(ARGUMENT_VX), product = op2(OP_MUL_F, x, input(ARGUMENT_VY)),
         unsigned_product = op1(OP_PLUS_ZERO_F, product);
    ck_assert_int_eq(op1(OP_PLUS_ZERO_F, x), x);
    ck_assert_int_ne(unsigned_product, product);
    ck_assert_int_eq(op2(OP_ADD_F, x, unsigned_product), op2(OP_ADD_F, x, product));
    ck_assert_int_ne(op2(OP_ADD_F, product, unsigned_product), op2(OP_ADD_F, product, product));
    finish();
}
END_TEST

START_TEST(what_does_not_depend_on_a_loop_is_placed_outside_it) {
    start();
    uint16_t loop = graph_open_region(&graph, true);
    Node offset = graph_pin(&graph, (NodeInfo){.op = OP_PAIR}), invariant = op1(OP_SQRT_F, input(ARGUMENT_VX));
    ck_assert(node_is_inside(&graph, invariant, 0));
    ck_assert(node_is_inside(&graph, op2(OP_MUL_F, offset, invariant), loop));
    ck_assert(node_info(&graph, op1(OP_SIN, graph_load(&graph, OP_WORLD_STEPS, 0, NULL, 0)))->uniform);
    ck_assert(!node_info(&graph, invariant)->uniform);
    finish();
}
END_TEST

// What is left of `count = count + step`, for every neighbour or only under a branch.
static Node counted(double first, double step, bool under_a_branch) {
    graph_open_region(&graph, true);
    Node count = graph_pin(&graph, (NodeInfo){OP_CARRIED, 2, true, .args = {graph_double(&graph, first)}});
    Node branch = op2(OP_LESS_F, graph_pin(&graph, (NodeInfo){.op = OP_PAIR}), NEVER);
    Node next =
        graph_select(&graph, under_a_branch ? branch : ALWAYS, op2(OP_ADD_D, count, graph_double(&graph, step)), count);
    node_info(&graph, count)->args[1] = next;
    graph_close_region(&graph);
    return graph_sum_after_loop(&graph, count);
}

START_TEST(neighbours_are_counted_without_doubles_where_that_is_exact) {
    start();
    ck_assert_int_eq(node_op(&graph, node_arg(&graph, counted(0, 1, false), 0)), OP_FOUND);
    Node tally = node_arg(&graph, node_arg(&graph, counted(0, 1, true), 0), 0);
    ck_assert_int_eq(node_op(&graph, node_arg(&graph, tally, 1)), OP_SUB_H);
    ck_assert_int_eq(node_op(&graph, counted(-3, 1, false)), OP_ADD_D);
    ck_assert_int_eq(counted(0.1, 1, false), NO_NODE);
    ck_assert_int_eq(counted(-0.0, 1, false), NO_NODE);
    ck_assert_int_eq(counted(0, 0.1, true), NO_NODE);
    finish();
}
END_TEST

START_TEST(what_only_a_leaving_lane_needs_is_computed_after_the_loop) {
    start();
    Node first = (Node)graph.nodes.count;
    graph_open_region(&graph, true);
    Node offset = graph_pin(&graph, (NodeInfo){.op = OP_PAIR}), root = op1(OP_SQRT_F, offset);
    Node leaving = op2(OP_LESS_F, root, input(ARGUMENT_VX)), angle = op1(OP_ACOS, op1(OP_WIDEN, root));
    Keeper keeper = keeper_open(&graph, first);
    keeper_note_use(&keeper, leaving);
    Node kept_angle = keeper_keep(&keeper, leaving, angle), kept_root = keeper_keep(&keeper, leaving, root);
    graph_close_region(&graph);
    Node root_after = keeper_export(&keeper, kept_root);
    ck_assert_int_eq(node_op(&graph, root_after), OP_EXPORTED);
    ck_assert_int_eq(keeper_export(&keeper, kept_angle), op1(OP_ACOS, op1(OP_WIDEN, root_after)));
    finish();
}
END_TEST

START_TEST(what_depends_on_a_neighbour_alone_is_a_trait_while_many_agents_ask) {
    for (size_t holders = 1; holders <= 100; holders *= 100) {
        start();
        World world = {.width = 4, .agents.alive = 100};
        Kernel kernel = {.arena = {.allocator = arena.allocator, .L = arena.L},
                         .world = &world,
                         .role = &(Role){.holders = holders}};
        uint16_t loop = graph_open_region(&graph, true);
        Node other = graph_pin(&graph, (NodeInfo){.op = OP_PAIR_RANK});
        Node sine = op1(OP_SIN, graph_load(&graph, OP_TURN, 0, &other, 1));
        Node test = op2(OP_LESS_D, sine, input(ARGUMENT_DT));
        graph_pin(&graph, (NodeInfo){OP_EXIT, 1, .args = {test}});
        graph_close_region(&graph);
        graph_pin(&graph, (NodeInfo){OP_NEIGHBOURS, .n = loop});
        graph_split_traits(&graph, &kernel);
        ck_assert_int_eq(node_op(&graph, sine), holders == 100 ? OP_TRAIT_64 : OP_SIN);
        ck_assert_int_eq(node_op(&graph, test), OP_LESS_D);
        ck_assert_uint_eq(kernel.traits.count, holders == 100);
        ck_assert(traits_still_suit(&kernel));
        kernel.role->holders = 101 - holders;
        ck_assert(!traits_still_suit(&kernel));
        arena_free(&kernel.arena);
        finish();
    }
}
END_TEST

// The graph folds a constant by the very operations that a lane would run. DROVE_POWERS makes it a longer hunt.
START_TEST(small_powers_have_the_bits_of_the_c_library) {
    static const double EXPONENTS[] = {0.5, 1, 1.5, 3, 6, 12, 31.5, 32, 33, -0.5, -1, -2, -7, 0, 0.3};
    static const double SPECIAL[] = {0, -0.0, 1, -1, 4, -3, 1e-320, 1e-30, 1e30, 1e300, INFINITY, -INFINITY, NAN};
    const char *tries = getenv("DROVE_POWERS");
    Random random = {1, 0};
    for (long i = 0, end = tries ? strtol(tries, NULL, 10) : 1000; i < end; i++) {
        double x = i < (long)COUNT_OF(SPECIAL) ? SPECIAL[i] : ldexp(random_unit(&random) - 0.1, (int)(i % 41) - 20);
        start();
        for (const double *n = EXPONENTS; n < EXPONENTS + COUNT_OF(EXPONENTS); n++) {
            double got = node_double(&graph, graph_power(&graph, graph_double(&graph, x), graph_double(&graph, *n)));
            double wanted = pow(x, *n);
            if (maths_bits(got) != maths_bits(wanted) && !(isnan(got) && isnan(wanted))) ck_abort_msg("%a ^ %g", x, *n);
        }
        finish();
    }
    ck_assert_double_eq(lane_round_if_sure(1.5, 0x1p-52 * 0.46), 1.5);
    ck_assert_double_nan(lane_round_if_sure(1.5, 0x1p-52 * 0.48));
}
END_TEST

// What is left of `sum = sum + offset.y`, or another operation, from some start.
static Node summed(Op op, float first) {
    graph_open_region(&graph, true);
    Node sum = graph_pin(&graph, (NodeInfo){OP_CARRIED, 2, .args = {graph_float(&graph, first)}});
    Node next = op2(op, sum, graph_pin(&graph, (NodeInfo){OP_PAIR, .n = MOTION_Y}));
    node_info(&graph, sum)->args[1] = next;
    graph_close_region(&graph);
    return graph_sum_after_loop(&graph, sum);
}

START_TEST(a_sum_of_offsets_from_zero_comes_with_the_search) {
    start();
    Node total = summed(OP_ADD_F, 0), opposite = summed(OP_SUB_F, 0);
    ck_assert(node_op(&graph, total) == OP_TOTAL && node_info(&graph, total)->n == MOTION_Y);
    ck_assert(node_op(&graph, opposite) == OP_SUB_F && node_op(&graph, node_arg(&graph, opposite, 1)) == OP_TOTAL);
    ck_assert_int_eq(summed(OP_ADD_F, 1), NO_NODE);
    ck_assert_int_eq(summed(OP_MUL_F, 0), NO_NODE);
    finish();
}
END_TEST

START_TEST(only_what_one_arm_alone_needs_can_be_skipped) {
    start();
    Node x = input(ARGUMENT_VX), early = op2(OP_MUL_F, x, x), mask = op2(OP_LESS_F, x, NEVER);
    Node shared = op1(OP_SQRT_F, x), inner = op2(OP_DIV_F, shared, early), then = op1(OP_SQRT_F, inner);
    Node otherwise = op2(OP_SUB_F, x, shared), chosen = graph_select(&graph, mask, then, otherwise);
    graph_pin(&graph, (NodeInfo){OP_RESULT, 2, .args = {ALWAYS, chosen}});
    bool *needed = arena_new(&arena, graph.nodes.count, sizeof(bool));
    graph_find_needed(&graph, needed);
    const Arm *arms = graph_find_arms(&graph, needed);
    ck_assert(same_arm(arms[inner], (Arm){mask, true}) && same_arm(arms[then], (Arm){mask, true}));
    ck_assert(same_arm(arms[otherwise], (Arm){mask, false}));
    ck_assert(arms[early].mask == ALWAYS && arms[shared].mask == ALWAYS && arms[chosen].mask == ALWAYS);
    finish();
}
END_TEST

START_TEST(a_sum_under_either_arm_is_one_operation_unless_it_is_shared) {
    start();
    Node x = input(ARGUMENT_VX), y = input(ARGUMENT_VY), z = input(ARGUMENT_VZ), mask = op2(OP_LESS_F, x, y);
    Node if_so = graph_select(&graph, mask, op2(OP_ADD_F, x, y), x);
    Node unless = graph_select(&graph, mask, y, op2(OP_SUB_F, y, z));
    Node shared = op2(OP_ADD_F, z, x), apart = graph_select(&graph, mask, shared, z);
    Node other_arm = op2(OP_AND, op2(OP_LESS_F, y, z), op1(OP_NOT, mask));
    graph_pin(&graph, (NodeInfo){OP_RESULT, 5, .args = {other_arm, if_so, unless, apart, shared}});
    graph_fuse(&graph);
    ck_assert(node_op(&graph, if_so) == OP_ADD_IF_F && node_op(&graph, unless) == OP_SUB_UNLESS_F);
    ck_assert_int_eq(node_op(&graph, apart), OP_SELECT_32);
    ck_assert(node_op(&graph, other_arm) == OP_AND_NOT && node_arg(&graph, other_arm, 1) == mask);
    finish();
}
END_TEST

SUITE("graph", constants_fold_and_equal_operations_are_one_node, the_arms_of_a_branch_join_into_their_parent,
      a_double_is_narrowed_only_where_the_bits_stay, a_float_is_compared_with_any_constant_as_a_float,
      common_forms_take_cheaper_operations, small_powers_have_the_bits_of_the_c_library,
      what_only_a_leaving_lane_needs_is_computed_after_the_loop,
      what_depends_on_a_neighbour_alone_is_a_trait_while_many_agents_ask, a_zero_keeps_its_sign_unless_it_cannot_show,
      what_does_not_depend_on_a_loop_is_placed_outside_it, neighbours_are_counted_without_doubles_where_that_is_exact,
      a_sum_of_offsets_from_zero_comes_with_the_search, only_what_one_arm_alone_needs_can_be_skipped,
      a_sum_under_either_arm_is_one_operation_unless_it_is_shared)
