// Lua's operators. Integers are doubles with a mask that says so, which matters only for -0, for a division by zero,
// and where one would be too large for a double to hold.
#include "kernel/compiler.h"

// No lane's value is larger than this, but for NaN.
static double bound_of(const Graph *graph, Node node, int depth) {
    enum { DEEPEST = 5 };
    const Node *args = node_info(graph, node)->args;
    if (node_is_constant(graph, node)) return fabs(node_double(graph, node));
    if (depth++ == DEEPEST) return INFINITY;
    switch (node_op(graph, node)) {
    case OP_FROM_HANDLE: return 0x1p31;
    case OP_FLOORED: return bound_of(graph, args[1], depth);
    case OP_ABS_D:
    case OP_NEGATE_D:
    case OP_PLUS_ZERO_D: return bound_of(graph, args[0], depth);
    case OP_MUL_D: return bound_of(graph, args[0], depth) * bound_of(graph, args[1], depth);
    case OP_ADD_D:
    case OP_SUB_D: return bound_of(graph, args[0], depth) + bound_of(graph, args[1], depth);
    case OP_SELECT_64: return bound_of(graph, args[1], depth) + bound_of(graph, args[2], depth);
    default: return INFINITY;
    }
}

Term checked_integer(Compiler *c, Node value, Node is_integer) {
    if (is_integer != NEVER && !(bound_of(c->graph, value, 0) <= LARGEST_INTEGER))
        exit_in_doubt(c, both(c, is_integer, op2(c, OP_LESS_D, real(c, LARGEST_INTEGER), op1(c, OP_ABS_D, value))),
                      "makes an integer beyond 2^52");
    return term_number(value, is_integer);
}

// An integer has no -0.
static Node unsigned_zero(Compiler *c, Node value, Node is_integer) {
    return is_integer == NEVER ? value : choose(c, is_integer, op1(c, OP_PLUS_ZERO_D, value), value);
}

static bool is_small_step(const Compiler *c, Node node) {
    return node_is_constant(c->graph, node) && fabs(node_double(c->graph, node)) <= SMALL_STEP;
}

Node lower_remainder(Compiler *c, Node a, Node b) {
    return graph_op3(c->graph, OP_REMAINDER, a, b, op2(c, OP_QUICK_REMAINDER, a, b));
}

static Term number_arithmetic(Compiler *c, Opcode opcode, const Term *left, const Term *right) {
    Node a = left->part[NUMBER], b = right->part[NUMBER],
         whole = both(c, left->part[IS_INTEGER], right->part[IS_INTEGER]);
    if ((opcode == LUA_MOD || opcode == LUA_IDIV) && whole != NEVER)
        exit_on_error(c, both(c, whole, op2(c, OP_EQUAL_D, b, ZERO_D)), "fails, since it divides an integer by zero");
    switch (opcode) {
    case LUA_ADD:
    case LUA_SUB: {
        Node result = op2(c, opcode == LUA_ADD ? OP_ADD_D : OP_SUB_D, a, b);
        return is_small_step(c, a) || is_small_step(c, b) ? term_number(result, whole)
                                                          : checked_integer(c, result, whole);
    }
    case LUA_MUL: return checked_integer(c, unsigned_zero(c, op2(c, OP_MUL_D, a, b), whole), whole);
    case LUA_MOD: return term_number(unsigned_zero(c, op2(c, OP_FLOORED, lower_remainder(c, a, b), b), whole), whole);
    case LUA_IDIV: return term_number(unsigned_zero(c, op1(c, OP_FLOOR, op2(c, OP_DIV_D, a, b)), whole), whole);
    case LUA_UNM: return term_number(unsigned_zero(c, op1(c, OP_NEGATE_D, a), whole), whole);
    case LUA_DIV: return float_term(op2(c, OP_DIV_D, a, b));
    default: return float_term(graph_power(c->graph, a, b));
    }
}

static Term bitwise(Compiler *c, Opcode opcode, const Term *left, const Term *right) {
    static const char USE[] = "an operand of a bitwise operator";
    Node a = expect_whole(c, left, USE), b = expect_whole(c, right, USE);
    if (opcode == LUA_BNOT) return integer_term(op2(c, OP_SUB_D, real(c, -1), a));
    if (opcode == LUA_SHR) b = op1(c, OP_NEGATE_D, b);
    Op op = opcode == LUA_BAND   ? OP_BIT_AND
            : opcode == LUA_BOR  ? OP_BIT_OR
            : opcode == LUA_BXOR ? OP_BIT_XOR
                                 : OP_SHIFT_LEFT;
    return checked_integer(c, op2(c, op, a, b), ALWAYS);
}

typedef struct Outcome {
    Node handled;
    Term term;
} Outcome;

static void add_outcome(Compiler *c, Outcome *outcome, Node mask, Term term) {
    outcome->term = outcome->handled == NEVER ? term : term_select(c->graph, mask, &term, &outcome->term);
    outcome->handled = either(c, outcome->handled, mask);
}

static void add_scaled(Compiler *c, Outcome *outcome, Op op, const Term *v, const Term *n) {
    Node mask = both(c, v->part[IS_VEC], n->part[IS_NUMBER]);
    if (mask != NEVER)
        add_outcome(c, outcome, mask,
                    term_vec(vec_scaled(c, op, term_vec_nodes(v), op1(c, OP_NARROW, n->part[NUMBER]))));
}

static void add_vec_outcomes(Compiler *c, Outcome *outcome, Opcode opcode, const Term *a, const Term *b) {
    Node vecs = both(c, a->part[IS_VEC], b->part[IS_VEC]);
    if (vecs != NEVER && (opcode == LUA_ADD || opcode == LUA_SUB || opcode == LUA_UNM)) {
        VecNodes left = opcode == LUA_UNM ? (VecNodes){NEVER, NEVER, NEVER} : term_vec_nodes(a);
        add_outcome(c, outcome, vecs,
                    term_vec(vec_sum(c, opcode == LUA_ADD ? OP_ADD_F : OP_SUB_F, left, term_vec_nodes(b))));
    }
    if (opcode == LUA_MUL || opcode == LUA_DIV) add_scaled(c, outcome, opcode == LUA_MUL ? OP_MUL_F : OP_DIV_F, a, b);
    if (opcode == LUA_MUL) add_scaled(c, outcome, OP_MUL_F, b, a);
}

static bool may_have_metatable(const Term *term) {
    return term->object && !term->object->is_function && !term->object->prototype;
}

Term lower_arithmetic(Compiler *c, Opcode opcode, const Term *a, const Term *b) {
    if ((opcode >= LUA_BAND && opcode <= LUA_SHR) || opcode == LUA_BNOT) return bitwise(c, opcode, a, b);
    Outcome outcome = {NEVER, term_nil()};
    Node numbers = both(c, a->part[IS_NUMBER], b->part[IS_NUMBER]);
    if (numbers != NEVER) {
        Narrowing narrowing = path_narrow(c, numbers);
        add_outcome(c, &outcome, numbers, number_arithmetic(c, opcode, a, b));
        path_widen(c, narrowing);
    }
    add_vec_outcomes(c, &outcome, opcode, a, b);
    if (outcome.handled == NEVER && (may_have_metatable(a) || may_have_metatable(b)))
        exit_unsupported(c, ALWAYS, "does arithmetic through a metatable");
    (term_may_be(a, IS_STRING) || term_may_be(b, IS_STRING) ? exit_in_doubt : exit_on_error)(
        c, negated(c, outcome.handled), "fails, since this arithmetic cannot take %s and %s", term_describe(a),
        term_describe(b));
    return outcome.term;
}

// ---- Comparisons ----

static bool has_identity(Compiler *c, const Object *object) {
    if (object->kind == OBJECT_CAPTURED) return object->is_function || !capture_has_metamethod(c, object, "__eq");
    if (object->shape) return !c->tables_have_eq;
    return object->kind == OBJECT_SELF || object->kind == OBJECT_CLOSURE;
}

// The lanes where `a` is something whose identity is lost, and `b` might be the same thing.
static Node undecidable(Compiler *c, const Term *a, const Term *b) {
    Node references = either(c, b->part[IS_TABLE], b->part[IS_OBJECT]),
         unknown = both(c, a->part[IS_TABLE], references);
    if (!term_may_be(a, IS_OBJECT) || (references == NEVER && !term_may_be(b, IS_STRING)) || has_identity(c, a->object))
        return unknown;
    return either(c, unknown, both(c, a->part[IS_OBJECT], either(c, references, b->part[IS_STRING])));
}

static Node same_payload(Compiler *c, const Term *a, const Term *b, TermPart type) {
    Node same = ALWAYS;
    switch (type) {
    case IS_NUMBER: return op2(c, OP_EQUAL_D, a->part[NUMBER], b->part[NUMBER]);
    case IS_STRING: return op2(c, OP_EQUAL_H, a->part[SYMBOL], b->part[SYMBOL]);
    case IS_AGENT: return op2(c, OP_EQUAL_H, a->part[RANK], b->part[RANK]);
    case IS_OBSTACLE: return op2(c, OP_EQUAL_H, a->part[OBSTACLE], b->part[OBSTACLE]);
    case IS_OBJECT:
        if (a->object != b->object) return NEVER;
        return a->object->kind == OBJECT_SCRATCH ? op2(c, OP_EQUAL_H, a->part[PLACE], b->part[PLACE]) : ALWAYS;
    case IS_VEC:
        for (TermPart axis = VEC_X; axis <= VEC_Z; axis++)
            same = both(c, same, op2(c, OP_SAME_F, a->part[axis], b->part[axis]));
        return same;
    default: return ALWAYS;
    }
}

Node lower_equal(Compiler *c, const Term *a, const Term *b) {
    exit_unsupported(c, either(c, undecidable(c, a, b), undecidable(c, b, a)),
                     "compares tables, or strings that it has built");
    Node equal = NEVER;
    for (TermPart type = 0; type < TYPE_MASKS; type++) {
        Node alike = both(c, a->part[type], b->part[type]);
        if (alike != NEVER) equal = either(c, equal, both(c, alike, same_payload(c, a, b, type)));
    }
    return equal;
}

Node lower_less(Compiler *c, const Term *a, const Term *b, bool or_equal) {
    if (term_is_only(a, IS_STRING) && term_is_only(b, IS_STRING)) exit_unsupported(c, ALWAYS, "puts strings in order");
    Node left = expect_number(c, a, "compared with a number"), right = expect_number(c, b, "compared with a number");
    return op2(c, or_equal ? OP_AT_MOST_D : OP_LESS_D, left, right);
}

// The text is never made, since all that a kernel can do with it is not draw it.
Term lower_concat(Compiler *c, const Term *items, int count) {
    for (int i = 0; i < count; i++) {
        bool is_text = items[i].object && items[i].object->kind == OBJECT_TEXT;
        if (items[i].object && !is_text) exit_unsupported(c, items[i].part[IS_OBJECT], "builds a string");
        expect_types(c, &items[i], 1 << IS_NUMBER | 1 << IS_STRING | 1 << IS_OBJECT, "joined to a string");
    }
    return term_object(object_new(c, OBJECT_TEXT));
}
