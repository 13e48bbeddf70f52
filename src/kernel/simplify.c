// Rewrites that keep every bit, NaNs' signs aside.
#include "kernel/graph.h"

static bool is(const Graph *graph, Node node, Op op) { return node_op(graph, node) == op; }
static bool is_clean(const Graph *graph, Node node) { return node_info(graph, node)->clean; }
static bool is_one(const Graph *graph, Node node) {
    return node_is_constant(graph, node) && node_float(graph, node) == 1;
}

// ---- Masks ----

static bool opposite(const Graph *graph, Node a, Node b) {
    return (is(graph, a, OP_NOT) && node_arg(graph, a, 0) == b) || (is(graph, b, OP_NOT) && node_arg(graph, b, 0) == a);
}

// Whether `a` holds only where `b` does (or, when `negated`, does not), as far as a few ANDs show.
static bool implies(const Graph *graph, Node a, Node b, bool negated, int depth) {
    if (negated ? opposite(graph, a, b) : a == b) return true;
    return depth > 0 && is(graph, a, OP_AND) &&
           (implies(graph, node_arg(graph, a, 1), b, negated, 0) ||
            implies(graph, node_arg(graph, a, 0), b, negated, depth - 1));
}

enum { LOOK_BACK = 8 };

static Node simplify_and(Graph *graph, Node a, Node b) {
    if (a == NEVER || b == NEVER || implies(graph, a, b, true, LOOK_BACK) || implies(graph, b, a, true, LOOK_BACK))
        return NEVER;
    if (b == ALWAYS || implies(graph, a, b, false, LOOK_BACK)) return a;
    return a == ALWAYS || implies(graph, b, a, false, LOOK_BACK) ? b : NO_NODE;
}

// The latest ANDs, ORs and NOTs that some masks are made of, latest first, and then the masks that those start from.
enum { MOST_STEPS = 24, MOST_INPUTS = 6 };
typedef struct Circuit {
    Node nodes[MOST_STEPS + MOST_INPUTS + 2];
    int steps, count;
} Circuit;

static int place_in(const Circuit *circuit, Node node) {
    int place = 0;
    while (place < circuit->count && circuit->nodes[place] != node) place++;
    return place;
}

static bool open_step(const Graph *graph, Circuit *circuit) {
    Node *nodes = circuit->nodes;
    int latest = -1, count = circuit->count;
    for (int i = circuit->steps; i < count; i++)
        if ((is(graph, nodes[i], OP_AND) || is(graph, nodes[i], OP_OR) || is(graph, nodes[i], OP_NOT)) &&
            (latest < 0 || nodes[i] > nodes[latest]))
            latest = i;
    if (latest < 0 || circuit->steps == MOST_STEPS) return false;
    Node step = nodes[latest];
    for (int i = 0; i < node_info(graph, step)->count; i++)
        if (place_in(circuit, node_arg(graph, step, i)) == circuit->count)
            nodes[circuit->count++] = node_arg(graph, step, i);
    if (circuit->count - circuit->steps - 1 > MOST_INPUTS) {
        circuit->count = count;
        return false;
    }
    nodes[latest] = nodes[circuit->steps];
    nodes[circuit->steps++] = step;
    return true;
}

// The arms of nested branches join in any order. A truth table, of one bit a row, shows when they make up a mask that
// they came from.
static Node rejoined(const Graph *graph, Node a, Node b) {
    static const uint64_t INPUTS[MOST_INPUTS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                                 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
    Circuit circuit = {{a, b}, 0, 2};
    uint64_t tables[COUNT_OF(circuit.nodes)] = {0};
    while (open_step(graph, &circuit)) continue;
    for (int i = circuit.count; i-- > circuit.steps;) tables[i] = INPUTS[i - circuit.steps];
    for (int i = circuit.steps; i-- > 0;) {
        const NodeInfo *info = node_info(graph, circuit.nodes[i]);
        uint64_t first = tables[place_in(&circuit, info->args[0])];
        uint64_t second = tables[place_in(&circuit, info->args[info->count - 1])];
        tables[i] = info->op == OP_AND ? first & second : info->op == OP_OR ? first | second : ~first;
    }
    uint64_t either = tables[place_in(&circuit, a)] | tables[place_in(&circuit, b)];
    for (int i = circuit.count; i-- > 0;)
        if (tables[i] == either) return circuit.nodes[i];
    return either == UINT64_MAX ? ALWAYS : NO_NODE;
}

static Node simplify_or(Graph *graph, Node a, Node b) {
    if (a == ALWAYS || b == ALWAYS || opposite(graph, a, b)) return ALWAYS;
    if (b == NEVER || implies(graph, b, a, false, LOOK_BACK)) return a;
    if (a == NEVER || implies(graph, a, b, false, LOOK_BACK)) return b;
    return rejoined(graph, a, b);
}

// ---- Doubles that are really floats ----

// The float that a double is exactly, or NO_NODE.
static Node exact_float(Graph *graph, Node node) {
    if (is(graph, node, OP_WIDEN)) return node_arg(graph, node, 0);
    if (!node_is_constant(graph, node) || !node_info(graph, node)->wide) return NO_NODE;
    double value = node_double(graph, node);
    return (double)(float)value == value ? graph_float(graph, (float)value) : NO_NODE;
}

static Node on_floats(Graph *graph, Op op, Node a, Node b) {
    if (!is(graph, a, OP_WIDEN) && !is(graph, b, OP_WIDEN)) return NO_NODE;
    Node first = exact_float(graph, a), second = exact_float(graph, b);
    return first && second ? graph_op2(graph, op, first, second) : NO_NODE;
}

// A double has more than twice a float's bits, so one operation rounded twice is the same as rounded once.
static Node simplify_narrow(Graph *graph, Node node) {
    Node a = node_arg(graph, node, 0), b = node_arg(graph, node, 1);
    switch (node_op(graph, node)) {
    case OP_WIDEN: return a;
    case OP_ADD_D: return on_floats(graph, OP_ADD_F, a, b);
    case OP_SUB_D: return on_floats(graph, OP_SUB_F, a, b);
    case OP_MUL_D: return on_floats(graph, OP_MUL_F, a, b);
    case OP_DIV_D: return on_floats(graph, OP_DIV_F, a, b);
    case OP_COS: return graph_op1(graph, OP_LOW_HALF, graph_op1(graph, OP_POLAR, a));
    case OP_SIN: return graph_op1(graph, OP_HIGH_HALF, graph_op1(graph, OP_POLAR, a));
    case OP_SQRT_D: return is(graph, a, OP_WIDEN) ? graph_op1(graph, OP_SQRT_F, node_arg(graph, a, 0)) : NO_NODE;
    default: return NO_NODE;
    }
}

// A float is below a double just when it is below the first float that is not, and so on for the other tests.
static Node rounded_constant(Graph *graph, Node node, bool up) {
    double value = node_double(graph, node);
    float near = (float)value;
    return graph_float(graph, (up ? near < value : near > value) ? nextafterf(near, up ? INFINITY : -INFINITY) : near);
}

static Node order_as_floats(Graph *graph, bool or_equal, Node a, Node b) {
    Op op = or_equal ? OP_AT_MOST_F : OP_LESS_F;
    if (is(graph, a, OP_WIDEN) && node_is_constant(graph, b))
        return graph_op2(graph, op, node_arg(graph, a, 0), rounded_constant(graph, b, !or_equal));
    if (is(graph, b, OP_WIDEN) && node_is_constant(graph, a))
        return graph_op2(graph, op, rounded_constant(graph, a, or_equal), node_arg(graph, b, 0));
    return on_floats(graph, op, a, b);
}

// Dividing by a power of two is multiplying by another.
static Node simplify_quotient(Graph *graph, Op op, Node a, Node b) {
    if (!node_is_constant(graph, b)) return NO_NODE;
    int exponent;
    double divisor = op == OP_DIV_D ? node_double(graph, b) : node_float(graph, b);
    if (fabs(frexp(divisor, &exponent)) != 0.5 || exponent < -100 || exponent > 100) return NO_NODE;
    return op == OP_DIV_D ? graph_op2(graph, OP_MUL_D, a, graph_double(graph, 1 / divisor))
                          : graph_op2(graph, OP_MUL_F, a, graph_float(graph, (float)(1 / divisor)));
}

// ---- Doubles that are really integers of 32 bits, such as ids and teams ----

static Node exact_handle(Graph *graph, Node node) {
    if (is(graph, node, OP_FROM_HANDLE)) return node_arg(graph, node, 0);
    double value = node_is_constant(graph, node) ? node_double(graph, node) : (double)NAN;
    bool fits = value >= INT32_MIN && value <= INT32_MAX && value == floor(value);
    return fits ? graph_handle(graph, (uint32_t)(int32_t)value) : NO_NODE;
}

static Node on_handles(Graph *graph, Op op, Node a, Node b) {
    if (!is(graph, a, OP_FROM_HANDLE) && !is(graph, b, OP_FROM_HANDLE)) return NO_NODE;
    Node first = exact_handle(graph, a), second = exact_handle(graph, b);
    return first && second ? graph_op2(graph, op, first, second) : NO_NODE;
}

static Node simplify_comparison(Graph *graph, Op op, Node a, Node b) {
    Node whole = op == OP_AT_MOST_D ? on_handles(graph, OP_LESS_H, b, a)
                                    : on_handles(graph, op == OP_LESS_D ? OP_LESS_H : OP_EQUAL_H, a, b);
    if (whole) return op == OP_AT_MOST_D ? graph_op1(graph, OP_NOT, whole) : whole;
    return op == OP_EQUAL_D ? on_floats(graph, OP_EQUAL_F, a, b) : order_as_floats(graph, op == OP_AT_MOST_D, a, b);
}

// ---- Selects ----

// `if p then if q then x = y end end` is one select, by a mask that the branch's other variables share.
static Node flatten_selects(Graph *graph, Op op, Node mask, Node inner, Node kept, bool inner_is_then) {
    if (!is(graph, inner, op)) return NO_NODE;
    Node test = node_arg(graph, inner, 0), then = node_arg(graph, inner, 1), otherwise = node_arg(graph, inner, 2);
    if (then != kept && otherwise != kept) return NO_NODE;
    Node reached = inner_is_then ? mask : graph_op1(graph, OP_NOT, mask);
    Node changes = graph_op2(graph, OP_AND, reached, then == kept ? graph_op1(graph, OP_NOT, test) : test);
    return graph_op3(graph, op, changes, then == kept ? otherwise : then, kept);
}

static Node select_extreme(Graph *graph, Op op, Node mask, Node then, Node otherwise) {
    bool wide = op == OP_SELECT_64;
    if (!is(graph, mask, wide ? OP_LESS_D : OP_LESS_F)) return NO_NODE;
    Node low = node_arg(graph, mask, 0), high = node_arg(graph, mask, 1);
    if (then == low && otherwise == high) return graph_op2(graph, wide ? OP_LESSER_D : OP_LESSER_F, then, otherwise);
    if (then == high && otherwise == low) return graph_op2(graph, wide ? OP_GREATER_D : OP_GREATER_F, then, otherwise);
    return NO_NODE;
}

static Node simplify_select(Graph *graph, Op op, Node mask, Node then, Node otherwise) {
    if (then == otherwise || mask == ALWAYS) return then;
    if (mask == NEVER) return otherwise;
    if (is(graph, mask, OP_NOT)) return graph_op3(graph, op, node_arg(graph, mask, 0), otherwise, then);
    Node simpler = select_extreme(graph, op, mask, then, otherwise);
    if (!simpler) simpler = flatten_selects(graph, op, mask, then, otherwise, true);
    if (!simpler) simpler = flatten_selects(graph, op, mask, otherwise, then, false);
    if (simpler) return simpler;
    if (op != OP_SELECT_64 || (!is(graph, then, OP_WIDEN) && !is(graph, otherwise, OP_WIDEN))) return NO_NODE;
    Node first = exact_float(graph, then), second = exact_float(graph, otherwise);
    return first && second ? graph_op1(graph, OP_WIDEN, graph_op3(graph, OP_SELECT_32, mask, first, second)) : NO_NODE;
}

// ---- The sign of zero ----

static Node without_plus_zero(const Graph *graph, Node node) {
    return is(graph, node, OP_PLUS_ZERO_F) ? node_arg(graph, node, 0) : node;
}

// It shows in neither a comparison nor a square.
static Node ignoring_zero_signs(Graph *graph, Op op, Node a, Node b) {
    Node first = without_plus_zero(graph, a), second = without_plus_zero(graph, b);
    return first != a || second != b ? graph_op2(graph, op, first, second) : NO_NODE;
}

static bool is_square(const Graph *graph, Node node) {
    return is(graph, node, OP_MUL_F) && node_arg(graph, node, 0) == node_arg(graph, node, 1);
}

// Added to or taken from something that is not -0, a zero's sign does not show.
static Node simplify_sum(Graph *graph, Op op, Node a, Node b) {
    if (b == NEVER) return op == OP_SUB_F ? a : graph_op1(graph, OP_PLUS_ZERO_F, a);
    if (a == NEVER && op == OP_ADD_F) return graph_op1(graph, OP_PLUS_ZERO_F, b);
    if (op == OP_ADD_F && is_square(graph, a) && is_square(graph, b))
        return graph_op2(graph, OP_SQUARES_F, node_arg(graph, a, 0), node_arg(graph, b, 0));
    if (is_clean(graph, a) && is(graph, b, OP_PLUS_ZERO_F)) return graph_op2(graph, op, a, node_arg(graph, b, 0));
    return NO_NODE;
}

// Nor does it in a product that is about to lose its own.
static Node simplify_plus_zero(Graph *graph, Node node) {
    if (is_clean(graph, node)) return node;
    Op op = node_op(graph, node);
    Node a = node_arg(graph, node, 0);
    if ((op != OP_MUL_F && op != OP_DIV_F && op != OP_MUL_Z && op != OP_DIV_Z) || without_plus_zero(graph, a) == a)
        return NO_NODE;
    return graph_op1(graph, OP_PLUS_ZERO_F,
                     graph_op2(graph, op, without_plus_zero(graph, a), node_arg(graph, node, 1)));
}

Node graph_simplify(Graph *graph, Op op, Node a, Node b, Node c) {
    switch (op) {
    case OP_NOT: return is(graph, a, OP_NOT) ? node_arg(graph, a, 0) : NO_NODE;
    case OP_AND: return simplify_and(graph, a, b);
    case OP_OR: return simplify_or(graph, a, b);
    case OP_SELECT_32:
    case OP_SELECT_64: return simplify_select(graph, op, a, b, c);
    case OP_EQUAL_H:
    case OP_SAME_F: return a == b ? ALWAYS : NO_NODE;
    case OP_ADD_F:
    case OP_SUB_F: return simplify_sum(graph, op, a, b);
    case OP_PLUS_ZERO_F: return simplify_plus_zero(graph, a);
    case OP_LESS_F:
    case OP_AT_MOST_F:
    case OP_EQUAL_F:
    case OP_SQUARES_F: return ignoring_zero_signs(graph, op, a, b);
    case OP_LESS_H: return a == graph_handle(graph, INT32_MAX) || b == graph_handle(graph, 1u << 31) ? NEVER : NO_NODE;
    case OP_MUL_F: return is_one(graph, b) ? a : NO_NODE;
    case OP_DIV_F:
    case OP_DIV_D: return simplify_quotient(graph, op, a, b);
    case OP_ABS_D: return is(graph, a, OP_PLUS_ZERO_D) ? graph_op1(graph, op, node_arg(graph, a, 0)) : NO_NODE;
    case OP_MUL_Z:
    case OP_DIV_Z: return a == NEVER ? NEVER : NO_NODE;
    case OP_NARROW: return simplify_narrow(graph, a);
    case OP_LESS_D:
    case OP_AT_MOST_D:
    case OP_EQUAL_D: return simplify_comparison(graph, op, a, b);
    default: return NO_NODE;
    }
}
