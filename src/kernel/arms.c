// Both arms of an `if` are computed, and each lane takes its own. But an arm for a rare case, such as two agents on one
// spot, is usually taken by nobody. This finds the nodes whose values matter only to one arm, so that a batch can skip
// them, and leave rubbish in their registers.
#include "kernel/graph.h"

static const Arm EVERYONE = {ALWAYS, true};

static bool can_skip(const NodeInfo *info) {
    bool only_reads = op_is_load(info->op) && info->op != OP_ASK_SOLIDS && info->op != OP_ASK_THREATS;
    return !info->uniform && (op_is_pure(info->op) || only_reads);
}

// The lanes in which an operand shows in its user's value, or `otherwise`.
static Arm arm_of_operand(const NodeInfo *user, int operand, Arm otherwise) {
    Node mask = user->args[0];
    switch (user->op) {
    case OP_SELECT_32:
    case OP_SELECT_64: return operand > 0 ? (Arm){mask, operand == 1} : otherwise;
    case OP_AND:
    case OP_AND_NOT: return operand == 1 ? (Arm){mask, true} : otherwise;
    case OP_ADD_IF_F:
    case OP_SUB_IF_F:
    case OP_ADD_IF_D: return operand == 2 ? (Arm){mask, true} : otherwise;
    case OP_ADD_UNLESS_F:
    case OP_SUB_UNLESS_F:
    case OP_ADD_UNLESS_D: return operand == 2 ? (Arm){mask, false} : otherwise;
    default: return otherwise;
    }
}

static bool is_known_before(const Graph *graph, Node mask, Node node) {
    const NodeInfo *info = node_info(graph, mask);
    return mask < node || info->op == OP_IMPORTED || info->region != node_info(graph, node)->region;
}

static void need_in(Arm *arms, Node node, Arm arm) {
    arms[node] = arms[node].mask == NO_NODE || same_arm(arms[node], arm) ? arm : EVERYONE;
}

static void need_operands(const Graph *graph, Arm *arms, Node user) {
    const NodeInfo *info = node_info(graph, user);
    for (int i = 0; i < info->count; i++) {
        Node operand = info->args[i];
        Arm arm = arm_of_operand(info, i, arms[user]);
        if (!is_known_before(graph, arm.mask, operand)) arm = arms[user];
        need_in(arms, operand, is_known_before(graph, arm.mask, operand) ? arm : EVERYONE);
    }
}

const Arm *graph_find_arms(const Graph *graph, const bool *needed) {
    size_t count = graph->nodes.count;
    Arm *arms = arena_new(graph->arena, count, sizeof *arms);
    for (size_t node = 1; node < count; node++) {
        const NodeInfo *info = node_info(graph, (Node)node);
        if (!can_skip(info)) arms[node] = EVERYONE;
        for (int i = 0; needed[node] && i < info->count; i++)
            if (!can_skip(info) || info->args[i] > node || !node_is_inside(graph, info->args[i], info->region))
                arms[info->args[i]] = EVERYONE;
    }
    // The other operands come before their users, so each node's arm is settled by the time that it is reached.
    for (size_t node = count; node-- > 1;) {
        if (!needed[node] || !can_skip(node_info(graph, (Node)node))) continue;
        need_operands(graph, arms, (Node)node);
    }
    return arms;
}
