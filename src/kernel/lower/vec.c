// `vec`, operation for operation as in core/vec.h. A vec is three nodes, so a z that is the constant 0 costs nothing.
#include "kernel/compiler.h"

static Node product(Compiler *c, Node a, Node b) { return op2(c, OP_MUL_F, a, b); }
static Node sum(Compiler *c, Node a, Node b) { return op2(c, OP_ADD_F, a, b); }
static Node difference(Compiler *c, Node a, Node b) { return op2(c, OP_SUB_F, a, b); }

VecNodes vec_constant(Compiler *c, Vec v) { return (VecNodes){single(c, v.x), single(c, v.y), single(c, v.z)}; }

VecNodes vec_made(Compiler *c, Node x, Node y, Node z) {
    return (VecNodes){op1(c, OP_PLUS_ZERO_F, x), op1(c, OP_PLUS_ZERO_F, y), op1(c, OP_PLUS_ZERO_F, z)};
}

VecNodes vec_sum(Compiler *c, Op op, VecNodes a, VecNodes b) {
    return (VecNodes){op2(c, op, a.x, b.x), op2(c, op, a.y, b.y), op2(c, op, a.z, b.z)};
}

VecNodes vec_scaled(Compiler *c, Op op, VecNodes v, Node n) {
    return vec_made(c, op2(c, op, v.x, n), op2(c, op, v.y, n), op2(c, op == OP_MUL_F ? OP_MUL_Z : OP_DIV_Z, v.z, n));
}

Node vec_dot_node(Compiler *c, VecNodes a, VecNodes b) {
    return op1(c, OP_PLUS_ZERO_F, sum(c, sum(c, product(c, a.x, b.x), product(c, a.y, b.y)), product(c, a.z, b.z)));
}

static Node length2(Compiler *c, VecNodes v) { return sum(c, op2(c, OP_SQUARES_F, v.x, v.y), product(c, v.z, v.z)); }
Node vec_length_node(Compiler *c, VecNodes v) { return op1(c, OP_SQRT_F, length2(c, v)); }

static Node rounded(Compiler *c, Op op, Node angle) { return op1(c, OP_NARROW, op1(c, op, angle)); }

VecNodes vec_at_angle(Compiler *c, Node angle, Node length) {
    return vec_made(c, product(c, rounded(c, OP_COS, angle), length), product(c, rounded(c, OP_SIN, angle), length),
                    NEVER);
}

static Node float_argument(Compiler *c, const Term *term) {
    return op1(c, OP_NARROW, expect_number(c, term, "given for a number"));
}
static VecNodes vec_argument(Compiler *c, const Term *term) { return expect_vec(c, term, "given for a vec"); }

static void refuse_argument(Compiler *c, const Term *term) {
    expect_types(c, term, 1 << IS_NIL, "given to a function that takes no argument");
}

enum { LENGTH, LENGTH2, DISTANCE, DOT, ANGLE, CROSS, UNIT, LIMIT, ROTATE, PERP, LERP };

static void lower_measure(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    VecNodes a = vec_argument(c, &in->items[0]);
    if (self->variant == ANGLE) refuse_argument(c, &in->items[1]);
    switch (self->variant) {
    case LENGTH: give(out, widened(c, vec_length_node(c, a))); break;
    case LENGTH2: give(out, widened(c, length2(c, a))); break;
    case DISTANCE:
        give(out, widened(c, vec_length_node(c, vec_sum(c, OP_SUB_F, a, vec_argument(c, &in->items[1])))));
        break;
    case DOT: give(out, widened(c, vec_dot_node(c, a, vec_argument(c, &in->items[1])))); break;
    default: give(out, float_term(op2(c, OP_ATAN2, op1(c, OP_WIDEN, a.y), op1(c, OP_WIDEN, a.x))));
    }
}

static VecNodes cross(Compiler *c, VecNodes a, VecNodes b) {
    return vec_made(c, difference(c, product(c, a.y, b.z), product(c, a.z, b.y)),
                    difference(c, product(c, a.z, b.x), product(c, a.x, b.z)),
                    difference(c, product(c, a.x, b.y), product(c, a.y, b.x)));
}

static VecNodes unit(Compiler *c, VecNodes a) {
    Node length = vec_length_node(c, a);
    return vec_scaled(c, OP_DIV_F, a, choose(c, op2(c, OP_EQUAL_F, length, NEVER), single(c, INFINITY), length));
}

static VecNodes rotate(Compiler *c, VecNodes a, Node angle) {
    Node cosine = rounded(c, OP_COS, angle), sine = rounded(c, OP_SIN, angle);
    return vec_made(c, difference(c, product(c, a.x, cosine), product(c, a.y, sine)),
                    sum(c, product(c, a.x, sine), product(c, a.y, cosine)), a.z);
}

static VecNodes derived(Compiler *c, int variant, VecNodes a, const Term *rest) {
    switch (variant) {
    case CROSS: return cross(c, a, vec_argument(c, &rest[0]));
    case UNIT: refuse_argument(c, &rest[0]); return unit(c, a);
    case LIMIT:
        return vec_scaled(c, OP_MUL_F, a, op2(c, OP_LIMIT_FACTOR, vec_length_node(c, a), float_argument(c, &rest[0])));
    case ROTATE: return rotate(c, a, expect_number(c, &rest[0], "an angle"));
    case PERP: return (VecNodes){difference(c, NEVER, a.y), a.x, a.z};
    default: {
        VecNodes span = vec_sum(c, OP_SUB_F, vec_argument(c, &rest[0]), a);
        return vec_sum(c, OP_ADD_F, a, vec_scaled(c, OP_MUL_F, span, float_argument(c, &rest[1])));
    }
    }
}

static void lower_derive(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    give(out, term_vec(derived(c, self->variant, vec_argument(c, &in->items[0]), &in->items[1])));
}

// Its first argument is the `vec` table itself.
static void lower_make(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Node x = float_argument(c, &in->items[1]), y = float_argument(c, &in->items[2]);
    give(out, term_vec(vec_made(c, x, y, op1(c, OP_NARROW, optional_number(c, &in->items[3], 0)))));
}

static void lower_polar(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Node angle = expect_number(c, &in->items[0], "an angle");
    give(out, term_vec(vec_at_angle(c, angle, op1(c, OP_NARROW, optional_number(c, &in->items[1], 1)))));
}

// As random_direction.
static void lower_random(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    refuse_argument(c, &in->items[0]);
    Node angle = op2(c, OP_MUL_D, lower_draw_number(c), real(c, 2 * MATHS_PI)), one = real(c, 1);
    if (!c->is_3d) {
        give(out, term_vec(vec_at_angle(c, angle, single(c, 1))));
        return;
    }
    Node z = op2(c, OP_SUB_D, op2(c, OP_MUL_D, lower_draw_number(c), real(c, 2)), one);
    VecNodes level =
        vec_at_angle(c, angle, op1(c, OP_NARROW, op1(c, OP_SQRT_D, op2(c, OP_SUB_D, one, op2(c, OP_MUL_D, z, z)))));
    give(out, term_vec(vec_made(c, level.x, level.y, op1(c, OP_NARROW, z))));
}

static void lower_is(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    give(out, term_boolean(c->graph, in->items[0].part[IS_VEC]));
}

const BuiltIn VEC_BUILT_INS[] = {
    {"vec:length", lower_measure, LENGTH},
    {"vec:length2", lower_measure, LENGTH2},
    {"vec:distance", lower_measure, DISTANCE},
    {"vec:dot", lower_measure, DOT},
    {"vec:angle", lower_measure, ANGLE},
    {"vec:cross", lower_derive, CROSS},
    {"vec:unit", lower_derive, UNIT},
    {"vec:limit", lower_derive, LIMIT},
    {"vec:rotate", lower_derive, ROTATE},
    {"vec:perp", lower_derive, PERP},
    {"vec:lerp", lower_derive, LERP},
    {"vec.__call", lower_make, 0},
    {"vec.polar", lower_polar, 0},
    {"vec.random", lower_random, 0},
    {"vec.is", lower_is, 0},
    {0},
};
