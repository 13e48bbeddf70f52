// Joins pairs of operations into one. Each saves a pass over the lanes, and rounds as the two apart did.
#include "kernel/graph.h"

typedef struct Fuser {
    const Graph *graph;
    const int *uses; // by node
} Fuser;

static const int *count_uses(const Graph *graph, const bool *needed) {
    int *uses = arena_new(graph->arena, graph->nodes.count, sizeof(int));
    for (size_t node = 1; node < graph->nodes.count; node++)
        for (int i = 0; needed[node] && i < node_info(graph, (Node)node)->count; i++)
            uses[node_arg(graph, (Node)node, i)]++;
    return uses;
}

static const NodeInfo *fusable(const Fuser *f, const NodeInfo *user, int arg, Op op) {
    const NodeInfo *info = node_info(f->graph, user->args[arg]);
    return info->op == op && f->uses[user->args[arg]] == 1 && info->region == user->region &&
                   info->uniform == user->uniform
               ? info
               : NULL;
}

static void rewrite(NodeInfo *info, Op op, Node a, Node b, Node c) {
    info->op = (uint8_t)op;
    info->count = 3;
    info->args[0] = a;
    info->args[1] = b;
    info->args[2] = c;
}

static void fuse_select(const Fuser *f, NodeInfo *info, Op select, Op change, Op if_so, Op unless) {
    for (int arm = 1; arm <= 2 && info->op == select; arm++) {
        const NodeInfo *sum = fusable(f, info, arm, change);
        if (sum && sum->args[0] == info->args[3 - arm])
            rewrite(info, arm == 1 ? if_so : unless, info->args[0], sum->args[0], sum->args[1]);
    }
}

// A branch's second arm. The opposite mask is not needed at all once its every user has done this.
static void fuse_and(const Fuser *f, NodeInfo *info) {
    for (int side = 1; side >= 0 && info->op == OP_AND; side--) {
        const NodeInfo *opposite = node_info(f->graph, info->args[side]);
        if (opposite->op != OP_NOT) continue;
        info->op = OP_AND_NOT;
        info->args[0] = info->args[1 - side];
        info->args[1] = opposite->args[0];
    }
}

// Users first, since `sum = sum + a * b` under a branch gains more from the select.
void graph_fuse(Graph *graph) {
    bool *needed = arena_new(graph->arena, graph->nodes.count, sizeof(bool));
    graph_find_needed(graph, needed);
    const Fuser *f = &(Fuser){graph, count_uses(graph, needed)};
    for (size_t node = graph->nodes.count; node-- > 1;) {
        NodeInfo *info = node_info(f->graph, (Node)node);
        fuse_select(f, info, OP_SELECT_32, OP_ADD_F, OP_ADD_IF_F, OP_ADD_UNLESS_F);
        fuse_select(f, info, OP_SELECT_32, OP_SUB_F, OP_SUB_IF_F, OP_SUB_UNLESS_F);
        fuse_select(f, info, OP_SELECT_64, OP_ADD_D, OP_ADD_IF_D, OP_ADD_UNLESS_D);
        fuse_and(f, info);
        for (int side = 1; side >= 0 && info->op == OP_ADD_F && needed[node]; side--) {
            const NodeInfo *product = fusable(f, info, side, OP_MUL_F);
            if (product) rewrite(info, OP_MUL_ADD_F, product->args[0], product->args[1], info->args[1 - side]);
        }
    }
}
