// Every lane runs every instruction of a loop on every turn, though it leaves only once. So what is computed just for
// leaving is put off until after the loop, and only its operands are kept:
//
//   for _, offset in agent:neighbours(r) do                     kept = select(leaving, offset, kept)
//     if offset.x > 0 then return offset:unit() * 3 end
//   end                                                         result = kept:unit() * 3
#include "kernel/keeping.h"

// In plain operations. Keeping a value takes a select on each turn, and a move out of the loop.
enum { KEEPING_COST = 2, SLOW_COST = 4, MOST_PUT_OFF = 96 };

static bool is_inside(const Keeper *keeper, Node node) { return node_is_inside(keeper->graph, node, keeper->region); }

void keeper_note_use(Keeper *keeper, Node node) {
    if (node >= keeper->first && node < keeper->first + keeper->count) keeper->stays[node - keeper->first] = true;
}

static bool can_move(Op op) {
    return op_is_pure(op) || op == OP_ID_OF || op == OP_MOTION || op == OP_TURN || op == OP_FIELD_NUMBER ||
           op == OP_FIELD_HANDLE || op == OP_FIELD_LABEL;
}

Keeper keeper_open(Graph *graph, Node first) {
    size_t count = graph->nodes.count - first;
    return (Keeper){graph,
                    graph->region,
                    first,
                    .count = count,
                    .stays = arena_new(graph->arena, count + 1, sizeof(bool)),
                    .kept = arena_new(graph->arena, count + 1, sizeof(Node))};
}

static void spread_uses(Keeper *keeper) {
    for (size_t i = keeper->count; i-- > 0;) {
        const NodeInfo *info = node_info(keeper->graph, (Node)(keeper->first + i));
        keeper->stays[i] |= op_has_effect(info->op) || (!can_move(info->op) && !op_is_load(info->op));
        for (int arg = 0; keeper->stays[i] && arg < info->count; arg++) keeper_note_use(keeper, info->args[arg]);
    }
}

static bool may_put_off(const Keeper *keeper, Node node) {
    return !keeper->stays[node - keeper->first] && can_move(node_op(keeper->graph, node));
}

typedef struct Weighing {
    Node seen[MOST_PUT_OFF];
    int count, gain;
} Weighing;

// False when there is too much to look at.
static bool weigh(const Keeper *keeper, Node node, Weighing *w) {
    if (!is_inside(keeper, node) || keeper->kept[node - keeper->first]) return true;
    for (int i = 0; i < w->count; i++)
        if (w->seen[i] == node) return true;
    if (w->count == MOST_PUT_OFF) return false;
    w->seen[w->count++] = node;
    const NodeInfo *info = node_info(keeper->graph, node);
    if (!may_put_off(keeper, node)) {
        w->gain -= KEEPING_COST;
        return true;
    }
    w->gain += op_is_slow(info->op) || op_is_load(info->op) ? SLOW_COST : 1;
    for (int i = 0; i < info->count; i++)
        if (!weigh(keeper, info->args[i], w)) return false;
    return true;
}

static Node hold(Keeper *keeper, Node node) {
    Graph *graph = keeper->graph;
    bool wide = node_info(graph, node)->wide;
    Node held = graph_pin(graph, (NodeInfo){OP_CARRIED, 2, wide, .clean = node_info(graph, node)->clean});
    Node next = graph_op3(graph, wide ? OP_SELECT_64 : OP_SELECT_32, keeper->leaving, node, held);
    node_info(graph, held)->args[1] = next;
    return held;
}

static Node with_operands(Keeper *keeper, Node node, Node (*replace)(Keeper *keeper, Node node)) {
    NodeInfo info = *node_info(keeper->graph, node);
    for (int i = 0; i < info.count; i++)
        if (is_inside(keeper, info.args[i])) info.args[i] = replace(keeper, info.args[i]);
    return graph_like(keeper->graph, &info);
}

static Node put_off(Keeper *keeper, Node node) {
    Node *kept = &keeper->kept[node - keeper->first];
    if (!*kept) *kept = may_put_off(keeper, node) ? with_operands(keeper, node, put_off) : hold(keeper, node);
    return *kept;
}

Node keeper_keep(Keeper *keeper, Node leaving, Node node) {
    if (!keeper->leaving) spread_uses(keeper);
    if (keeper->leaving != leaving) memset(keeper->kept, 0, keeper->count * sizeof(Node));
    keeper->leaving = leaving;
    Weighing w = {.gain = KEEPING_COST};
    if (weigh(keeper, node, &w) && w.gain > 0) return put_off(keeper, node);
    return keeper->kept[node - keeper->first] = hold(keeper, node);
}

Node keeper_export(Keeper *keeper, Node node) {
    Graph *graph = keeper->graph;
    for (size_t i = 0; i < keeper->exports.count; i += 2)
        if (keeper->exports.items[i] == node) return keeper->exports.items[i + 1];
    NodeInfo info = *node_info(graph, node);
    Node after = info.op == OP_CARRIED ? graph_sum_after_loop(graph, node) : with_operands(keeper, node, keeper_export);
    if (!after) after = graph_pin(graph, (NodeInfo){OP_EXPORTED, 1, info.wide, .clean = info.clean, .args = {node}});
    ARENA_PUSH(graph->arena, keeper->exports, node);
    return ARENA_PUSH(graph->arena, keeper->exports, after);
}
