// Counts and sums that a neighbour loop need not work out for itself.
//
// `count = count + 1` needs no doubles. Where every neighbour counts, the search already knows the answer; under a
// branch, taking away the branch's mask (0 or -1) counts in half the bytes. And `sum = sum + offset`, or `other.vel`,
// is added up as the neighbours are read, once for all the loops that share the search.
#include "kernel/graph.h"

enum { DEEPEST_BRANCH = 8 };

// The lanes in which `next` is one more than `counter`, if in all the rest it is the same. Otherwise NO_NODE.
static Node counted_where(Graph *graph, Node counter, Node next, int depth) {
    Node a = node_arg(graph, next, 0), b = node_arg(graph, next, 1), c = node_arg(graph, next, 2);
    Node one = graph_double(graph, 1);
    if (next == counter) return NEVER;
    if (node_op(graph, next) == OP_ADD_D)
        return (a == counter && b == one) || (a == one && b == counter) ? ALWAYS : NO_NODE;
    if (node_op(graph, next) != OP_SELECT_64 || depth == DEEPEST_BRANCH) return NO_NODE;
    Node then = counted_where(graph, counter, b, depth + 1);
    Node otherwise = then ? counted_where(graph, counter, c, depth + 1) : NO_NODE;
    return otherwise ? graph_select_mask(graph, a, then, otherwise) : NO_NODE;
}

// From such a start, adding ones and adding their total round alike: not at all.
static bool is_small_whole_number(const Graph *graph, Node node) {
    if (!node_is_constant(graph, node) || !node_info(graph, node)->wide) return false;
    double value = node_double(graph, node);
    return node == ZERO_D || (fabs(value) >= 1 && fabs(value) <= SMALL_STEP && value == floor(value));
}

static Node tally_of(Graph *graph, Node where) {
    Node tally = graph_pin(graph, (NodeInfo){OP_CARRIED, 2, .args = {NEVER, NEVER}});
    Node next = graph_op2(graph, OP_SUB_H, tally, where);
    node_info(graph, tally)->args[1] = next;
    return tally;
}

static Node count_after_loop(Graph *graph, Node carried) {
    uint16_t loop = node_info(graph, carried)->region, outside = graph->region;
    Node first = node_arg(graph, carried, 0);
    graph->regions.items[loop].closed = false;
    graph->region = loop;
    Node where = counted_where(graph, carried, node_arg(graph, carried, 1), 0);
    Node tally = where && where != ALWAYS ? tally_of(graph, where) : NO_NODE;
    graph->regions.items[loop].closed = true;
    graph->region = outside;

    if (!where) return NO_NODE;
    NodeInfo total = tally ? (NodeInfo){OP_EXPORTED, 1, .args = {tally}} : (NodeInfo){.op = OP_FOUND};
    Node count = graph_op1(graph, OP_FROM_HANDLE, graph_pin(graph, total));
    return first == ZERO_D ? count : graph_op2(graph, OP_ADD_D, first, count);
}

// Taking each away rounds as adding each does, but for the sign.
static Node total_after_loop(Graph *graph, Node carried) {
    Node next = node_arg(graph, carried, 1), a = node_arg(graph, next, 0), b = node_arg(graph, next, 1);
    Op op = node_op(graph, next);
    Node term = a == carried ? b : op == OP_ADD_F && b == carried ? a : NO_NODE;
    if ((op != OP_ADD_F && op != OP_SUB_F) || node_op(graph, term) != OP_PAIR ||
        !node_is_inside(graph, term, node_info(graph, carried)->region))
        return NO_NODE;
    Node total = graph_pin(graph, (NodeInfo){OP_TOTAL, .clean = true, .n = node_info(graph, term)->n});
    return op == OP_ADD_F ? total : graph_op2(graph, OP_SUB_F, NEVER, total);
}

Node graph_sum_after_loop(Graph *graph, Node carried) {
    const NodeInfo *info = node_info(graph, carried);
    if (info->op != OP_CARRIED || !graph->regions.items[info->region].over_neighbours) return NO_NODE;
    if (info->args[0] == NEVER) return total_after_loop(graph, carried);
    return is_small_whole_number(graph, info->args[0]) ? count_after_loop(graph, carried) : NO_NODE;
}
