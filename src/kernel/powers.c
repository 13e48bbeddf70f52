// Lua's x ^ n is libm's pow, which is slow, and is not always the nearest double. But for a small n, such as 6 or 0.5,
// vector code can find the power to some 70 bits. Unless that is almost midway between two doubles, any good pow gives
// the nearest, so only about one lane in sixteen need ask.
#include "kernel/graph.h"

// Since 2.28, glibc's is within 0.52 of a last place over the range that lane_round_if_sure takes.
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 28)
enum { LARGEST_EXPONENT = 32 };
#else
enum { LARGEST_EXPONENT = 0 };
#endif

// The number head + tail. A tail of 0 is NO_NODE.
typedef struct Precise {
    Node head, tail;
} Precise;

static Node times(Graph *graph, Node a, Node b) { return graph_op2(graph, OP_MUL_D, a, b); }
static Node minus(Graph *graph, Node a, Node b) { return graph_op2(graph, OP_SUB_D, a, b); }

static Precise product(Graph *graph, Precise a, Precise b) {
    Node tail = graph_op2(graph, OP_PRODUCT_ERROR, a.head, b.head);
    if (a.tail) tail = graph_op2(graph, OP_ADD_D, tail, times(graph, a.tail, b.head));
    if (b.tail) tail = graph_op2(graph, OP_ADD_D, tail, times(graph, b.tail, a.head));
    return (Precise){times(graph, a.head, b.head), tail};
}

// What is left of `whole` after a product that is nearly equal to it.
static Node shortfall(Graph *graph, Node whole, Precise nearly) {
    return minus(graph, minus(graph, whole, nearly.head), nearly.tail);
}

static Precise root_of(Graph *graph, Node x) {
    Precise root = {graph_op1(graph, OP_SQRT_D, x), NO_NODE};
    Node slope = graph_op2(graph, OP_ADD_D, root.head, root.head);
    return (Precise){root.head, graph_op2(graph, OP_DIV_D, shortfall(graph, x, product(graph, root, root)), slope)};
}

static Precise reciprocal_of(Graph *graph, Precise x) {
    Node one = graph_double(graph, 1), head = graph_op2(graph, OP_DIV_D, one, x.head);
    return (Precise){head, times(graph, head, shortfall(graph, one, product(graph, (Precise){head, NO_NODE}, x)))};
}

static Precise whole_power(Graph *graph, Precise x, unsigned n) {
    if (n == 1) return x;
    Precise half = whole_power(graph, x, n / 2), square = product(graph, half, half);
    return n % 2 ? product(graph, square, x) : square;
}

static Node quick_power(Graph *graph, Node x, double exponent) {
    double size = fabs(exponent), whole = floor(size);
    if (!(size > 0 && size <= LARGEST_EXPONENT) || floor(size * 2) != size * 2) return graph_double(graph, NAN);
    Precise power = whole ? whole_power(graph, (Precise){x, NO_NODE}, (unsigned)whole) : root_of(graph, x);
    if (whole && size != whole) power = product(graph, power, root_of(graph, x));
    if (exponent < 0) power = reciprocal_of(graph, power);
    return graph_op2(graph, OP_ROUND_IF_SURE, power.head, power.tail ? power.tail : ZERO_D);
}

Node graph_power(Graph *graph, Node x, Node n) {
    double exponent = node_is_constant(graph, n) ? node_double(graph, n) : (double)NAN;
    if (exponent == 2) return times(graph, x, x);
    return graph_op3(graph, OP_POWER, x, n, quick_power(graph, x, exponent));
}
