// `math`, as in Lua's own library and script/bind/math.c.
#include "kernel/compiler.h"

static Term number_at(Compiler *c, const Values *in, int index) {
    const Term *term = &in->items[index];
    Node value = expect_number(c, term, "given for a number");
    return term_number(value, term_may_be(term, IS_NUMBER) ? term->part[IS_INTEGER] : NEVER);
}

static Node value_at(Compiler *c, const Values *in, int index) { return number_at(c, in, index).part[NUMBER]; }

static void lower_unary(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    give(out, float_term(op1(c, (Op)self->variant, value_at(c, in, 0))));
}

static void lower_abs(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Term x = number_at(c, in, 0);
    give(out, term_number(op1(c, OP_ABS_D, x.part[NUMBER]), x.part[IS_INTEGER]));
}

// A whole float becomes an integer, unless it is infinite or NaN.
static Term as_integer(Compiler *c, Node whole) {
    return checked_integer(c, op1(c, OP_PLUS_ZERO_D, whole),
                           op2(c, OP_LESS_D, op1(c, OP_ABS_D, whole), real(c, INFINITY)));
}

static void lower_round(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    Term x = number_at(c, in, 0);
    give(out, x.part[IS_INTEGER] == ALWAYS ? x : as_integer(c, op1(c, (Op)self->variant, x.part[NUMBER])));
}

static void lower_modf(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Node x = value_at(c, in, 0),
         whole = choose(c, op2(c, OP_LESS_D, x, ZERO_D), op1(c, OP_CEIL, x), op1(c, OP_FLOOR, x));
    give(out, as_integer(c, whole));
    give(out, float_term(choose(c, op2(c, OP_EQUAL_D, x, whole), ZERO_D, op2(c, OP_SUB_D, x, whole))));
}

static void lower_fmod(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Term a = number_at(c, in, 0), b = number_at(c, in, 1);
    Node whole = both(c, a.part[IS_INTEGER], b.part[IS_INTEGER]),
         rest = lower_remainder(c, a.part[NUMBER], b.part[NUMBER]);
    exit_on_error(c, both(c, whole, op2(c, OP_EQUAL_D, b.part[NUMBER], ZERO_D)),
                  "fails, since it divides an integer by zero");
    give(out, term_number(choose(c, whole, op1(c, OP_PLUS_ZERO_D, rest), rest), whole));
}

// The earlier one wins a tie, and whenever either is NaN.
static Term extreme(Compiler *c, Term best, Term next, bool greatest) {
    Node better = greatest ? op2(c, OP_LESS_D, best.part[NUMBER], next.part[NUMBER])
                           : op2(c, OP_LESS_D, next.part[NUMBER], best.part[NUMBER]);
    return term_select(c->graph, better, &next, &best);
}

static void lower_extreme(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    Term best = number_at(c, in, 0);
    for (int i = 1; i < in->count; i++) best = extreme(c, best, number_at(c, in, i), self->variant);
    give(out, best);
}

static void lower_clamp(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    give(out, extreme(c, extreme(c, number_at(c, in, 0), number_at(c, in, 1), true), number_at(c, in, 2), false));
}

static void lower_atan(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    give(out, float_term(op2(c, OP_ATAN2, value_at(c, in, 0), optional_number(c, &in->items[1], 1))));
}

static void lower_pow(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    give(out, float_term(op2(c, OP_POW, value_at(c, in, 0), value_at(c, in, 1))));
}

// As maths_log_base.
static void lower_log(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Node x = value_at(c, in, 0), base = optional_number(c, &in->items[1], 2), natural = op1(c, OP_LOG, x);
    Node result = choose(c, op2(c, OP_EQUAL_D, base, real(c, 10)), op1(c, OP_LOG10, x),
                         op2(c, OP_DIV_D, natural, op1(c, OP_LOG, base)));
    result = choose(c, op2(c, OP_EQUAL_D, base, real(c, 2)), op1(c, OP_LOG2, x), result);
    give(out, float_term(choose(c, in->items[1].part[IS_NIL], natural, result)));
}

static void lower_convert_angle(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    give(out,
         float_term(op2(c, OP_MUL_D, value_at(c, in, 0), real(c, self->variant ? 180 / MATHS_PI : MATHS_PI / 180))));
}

static void lower_tointeger(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Node x = value_at(c, in, 0);
    Node whole =
        both(c, op2(c, OP_EQUAL_D, op1(c, OP_FLOOR, x), x), op2(c, OP_LESS_D, op1(c, OP_ABS_D, x), real(c, INFINITY)));
    Term integer = integer_term(checked_integer(c, op1(c, OP_PLUS_ZERO_D, x), whole).part[NUMBER]), nil = term_nil();
    give(out, term_select(c->graph, whole, &integer, &nil));
}

static void lower_type(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    const Term *x = &in->items[0];
    expect_present(c, in, 0);
    Term integer = text_term(c, "integer", strlen("integer")), other = text_term(c, "float", strlen("float")),
         nil = term_nil();
    Term name = term_may_be(x, IS_NUMBER) ? term_select(c->graph, x->part[IS_INTEGER], &integer, &other) : nil;
    give(out, term_select(c->graph, x->part[IS_NUMBER], &name, &nil));
}

// ---- Random numbers ----

Node lower_draw_number(Compiler *c) {
    Term *draws = cell_for(c, CELL_DRAWS, 0, (Value){0}, float_term(ZERO_D));
    Node key = op2(c, OP_RANDOM_KEY, load_once(c, OP_STEP_KEY, 0), load(c, OP_ID_OF, 0, own_rank(c))),
         count = draws->part[NUMBER];
    draws->part[NUMBER] = op2(c, OP_ADD_D, count, real(c, 1));
    return op2(c, OP_RANDOM, key, count);
}

static void lower_random(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    if (in->count == 0) {
        give(out, float_term(lower_draw_number(c)));
        return;
    }
    if (in->count > 2) exit_on_error(c, ALWAYS, "fails, since math.random takes at most two arguments");
    Node low = in->count == 1 ? real(c, 1) : expect_whole(c, &in->items[0], "a bound"),
         high = expect_whole(c, &in->items[in->count - 1], "a bound");
    Node span = op2(c, OP_ADD_D, op2(c, OP_SUB_D, high, low), real(c, 1));
    Node scaled = both(c, op2(c, OP_AT_MOST_D, real(c, 1), span),
                       op2(c, OP_AT_MOST_D, span, real(c, (double)RANDOM_WIDEST_SCALED_SPAN)));
    exit_in_doubt(c, negated(c, scaled), "draws from a range that is empty or wider than 2^32");
    give(out, integer_term(op2(c, OP_ADD_D, low, op1(c, OP_FLOOR, op2(c, OP_MUL_D, lower_draw_number(c), span)))));
}

const BuiltIn MATH_BUILT_INS[] = {
    {"math.sqrt", lower_unary, OP_SQRT_D},
    {"math.sin", lower_unary, OP_SIN},
    {"math.cos", lower_unary, OP_COS},
    {"math.tan", lower_unary, OP_TAN},
    {"math.asin", lower_unary, OP_ASIN},
    {"math.acos", lower_unary, OP_ACOS},
    {"math.exp", lower_unary, OP_EXP},
    {"math.wrap_angle", lower_unary, OP_WRAP_ANGLE},
    {"math.floor", lower_round, OP_FLOOR},
    {"math.ceil", lower_round, OP_CEIL},
    {"math.abs", lower_abs, 0},
    {"math.min", lower_extreme, false},
    {"math.max", lower_extreme, true},
    {"math.clamp", lower_clamp, 0},
    {"math.modf", lower_modf, 0},
    {"math.fmod", lower_fmod, 0},
    {"math.atan", lower_atan, 0},
    {"math.pow", lower_pow, 0},
    {"math.log", lower_log, 0},
    {"math.deg", lower_convert_angle, true},
    {"math.rad", lower_convert_angle, false},
    {"math.tointeger", lower_tointeger, 0},
    {"math.type", lower_type, 0},
    {"math.random", lower_random, 0},
    {0},
};
