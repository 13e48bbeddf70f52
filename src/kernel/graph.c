#include "kernel/graph.h"

enum { MOST_REGIONS = 4000 };

#define SHAPE_ONE(name, Out, ...) [OP_##name] = {sizeof(Lane##Out) == 8, 1},
#define SHAPE_TWO(name, Out, ...) [OP_##name] = {sizeof(Lane##Out) == 8, 2},
#define SHAPE_THREE(name, Out, ...) [OP_##name] = {sizeof(Lane##Out) == 8, 3},
#define SHAPE_LOAD(name, Out) [OP_##name] = {sizeof(Lane##Out) == 8, 0},

static const struct {
    bool wide;
    uint8_t operands;
} SHAPES[OP_COUNT] = {PURE_OPS(SHAPE_ONE, SHAPE_TWO, SHAPE_THREE) LOAD_OPS(SHAPE_LOAD)};

void graph_give_up(const Graph *graph, const char *reason) {
    lua_pushstring(graph->arena->L, reason);
    lua_error(graph->arena->L);
    __builtin_unreachable();
}

static Node append(Graph *graph, const NodeInfo *info) {
    if (graph->nodes.count == MOST_NODES) graph_give_up(graph, "is too large for a kernel");
    ARENA_PUSH(graph->arena, graph->nodes, *info);
    graph->nodes.items[graph->nodes.count - 1].site = graph->site;
    return (Node)(graph->nodes.count - 1);
}

static Node intern(Graph *graph, NodeInfo *info) {
    uint64_t hash = random_mix(info->op, (uint64_t)info->n);
    for (int i = 0; i < info->count; i++) hash = hash * 31 + info->args[i];
    Node *bucket = &graph->buckets[hash % GRAPH_BUCKETS];
    for (Node node = *bucket; node; node = node_info(graph, node)->same_bucket) {
        const NodeInfo *known = node_info(graph, node);
        if (known->op == info->op && known->n == info->n && known->wide == info->wide &&
            memcmp(known->args, info->args, sizeof info->args) == 0)
            return known->equal ? known->equal : node;
    }
    info->same_bucket = *bucket;
    return *bucket = append(graph, info);
}

Node graph_constant(Graph *graph, uint64_t bits, bool wide) {
    return intern(graph, &(NodeInfo){OP_CONSTANT, .wide = wide, .uniform = true, .clean = bits != 0x80000000,
                                     .n = (int64_t)bits});
}

Node graph_handle(Graph *graph, uint32_t value) { return graph_constant(graph, value, false); }

Node graph_float(Graph *graph, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return graph_constant(graph, bits, false);
}

Node graph_double(Graph *graph, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return graph_constant(graph, bits, true);
}

double node_double(const Graph *graph, Node node) {
    double value;
    memcpy(&value, &node_info(graph, node)->n, sizeof value);
    return value;
}

float node_float(const Graph *graph, Node node) {
    uint32_t bits = (uint32_t)node_info(graph, node)->n;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void graph_init(Graph *graph, Arena *arena) {
    *graph = (Graph){.arena = arena};
    ARENA_PUSH(arena, graph->regions, (Region){0});
    append(graph, &(NodeInfo){.uniform = true, .clean = true});
    graph_handle(graph, 0);
    graph_handle(graph, UINT32_MAX);
    graph_double(graph, 0);
}

Node graph_argument(Graph *graph, Argument argument) {
    return intern(graph, &(NodeInfo){OP_ARGUMENT, .wide = argument == ARGUMENT_DT, .clean = true, .n = argument});
}

// The innermost of its operands' regions.
static void place(const Graph *graph, NodeInfo *info) {
    info->uniform = true;
    for (int i = 0; i < info->count; i++) {
        const NodeInfo *arg = node_info(graph, info->args[i]);
        const Region *region = &graph->regions.items[arg->region];
        if (region->closed)
            graph_give_up(graph, "keeps something from inside a loop that a kernel cannot carry out of it");
        if (region->depth > graph->regions.items[info->region].depth) info->region = arg->region;
        info->uniform &= arg->uniform;
    }
}

static bool is_clean(const Graph *graph, const NodeInfo *info) {
    bool a = node_info(graph, info->args[0])->clean, b = node_info(graph, info->args[1])->clean;
    switch (info->op) {
    case OP_PLUS_ZERO_F:
    case OP_SQUARES_F: return true;
    case OP_ADD_F: return a || b;
    case OP_MUL_F: return info->args[0] == info->args[1];
    case OP_SUB_F:
    case OP_SQRT_F:
    case OP_WRAP_COORDINATE:
    case OP_WRAP_DIFFERENCE: return a;
    case OP_LESSER_F:
    case OP_GREATER_F: return a && b;
    case OP_SELECT_32: return b && node_info(graph, info->args[2])->clean;
    default: return op_is_load(info->op); // every float in the world is part of a vec
    }
}

// By the very code that would run it.
static Node fold(Graph *graph, const NodeInfo *info) {
    union {
        LaneH narrow[LANE_BLOCK];
        LaneQ wide[LANE_BLOCK];
    } blocks[4] = {0};
    char *at[4] = {(char *)&blocks[0], (char *)&blocks[1], (char *)&blocks[2], (char *)&blocks[3]};
    Instruction instruction = {.out = {3, UNIFORM}, .in = {{0, UNIFORM}, {1, UNIFORM}, {2, UNIFORM}}};
    for (int i = 0; i < info->count; i++) {
        const NodeInfo *arg = node_info(graph, info->args[i]);
        if (arg->wide)
            blocks[i].wide[0] = (uint64_t)arg->n;
        else
            blocks[i].narrow[0] = (uint32_t)arg->n;
    }
    LANE_CODE_4.ops[info->op](&instruction, &(Machine){.at = at}, 1);
    return graph_constant(graph, info->wide ? blocks[3].wide[0] : blocks[3].narrow[0], info->wide);
}

// Only a path that has already exited asks for a payload that is not there. This zero is wide enough for any use.
static Node present(Node node) { return node ? node : ZERO_D; }

Node graph_op3(Graph *graph, Op op, Node a, Node b, Node c) {
    NodeInfo info = {(uint8_t)op, SHAPES[op].operands, SHAPES[op].wide, .args = {a, b, c}};
    bool all_constant = true;
    for (int i = 0; i < info.count; i++) {
        info.args[i] = present(info.args[i]);
        all_constant &= node_is_constant(graph, info.args[i]);
    }
    // Merging branches asks for these by the thousand, and folding is slow.
    if (op == OP_NOT && (a == ALWAYS || a == NEVER)) return a == ALWAYS ? NEVER : ALWAYS;
    if ((op == OP_AND || op == OP_OR) && info.args[0] == info.args[1]) return info.args[0];
    if (op == OP_AND && (a == NEVER || b == NEVER)) return NEVER;
    if (all_constant) return fold(graph, &info);
    Node simpler = graph_simplify(graph, op, info.args[0], info.args[1], info.args[2]);
    if (simpler) return simpler;
    place(graph, &info);
    info.clean = is_clean(graph, &info);
    return intern(graph, &info);
}

Node graph_load(Graph *graph, Op op, int n, const Node *args, int count) {
    NodeInfo info = {(uint8_t)op, (uint8_t)count, SHAPES[op].wide, .n = n};
    for (int i = 0; i < count; i++) info.args[i] = present(args[i]);
    place(graph, &info);
    info.clean = is_clean(graph, &info);
    return intern(graph, &info);
}

Node graph_like(Graph *graph, const NodeInfo *info) {
    return op_is_pure(info->op) ? graph_op3(graph, info->op, info->args[0], info->args[1], info->args[2])
                                : graph_load(graph, info->op, (int)info->n, info->args, info->count);
}

void graph_equate(Graph *graph, Node node, Node cheaper) {
    if (node != cheaper && node_is_inside(graph, node, node_info(graph, cheaper)->region))
        node_info(graph, node)->equal = cheaper;
}

Node graph_pin(Graph *graph, NodeInfo info) {
    for (int i = 0; i < info.count; i++) info.args[i] = present(info.args[i]);
    if (info.op != OP_EXPORTED) place(graph, &info);
    info.uniform = false;
    info.region = graph->region;
    return append(graph, &info);
}

Node graph_select(Graph *graph, Node mask, Node then, Node otherwise) {
    if (!then || !otherwise) return then ? then : otherwise;
    return graph_op3(graph, node_info(graph, then)->wide ? OP_SELECT_64 : OP_SELECT_32, mask, then, otherwise);
}

Node graph_select_mask(Graph *graph, Node mask, Node then, Node otherwise) {
    if (then == otherwise) return then;
    if (otherwise == NEVER) return graph_op2(graph, OP_AND, mask, then);
    if (then == ALWAYS) return graph_op2(graph, OP_OR, mask, otherwise);
    if (then == NEVER) return graph_op2(graph, OP_AND, graph_op1(graph, OP_NOT, mask), otherwise);
    if (otherwise == ALWAYS) return graph_op2(graph, OP_OR, graph_op1(graph, OP_NOT, mask), then);
    return graph_op3(graph, OP_SELECT_32, mask, then, otherwise);
}

uint16_t graph_open_region(Graph *graph, bool over_neighbours) {
    Region region = {graph->region, graph->regions.items[graph->region].depth + 1, .over_neighbours = over_neighbours};
    if (region.depth == DEEPEST_LOOP || graph->regions.count == MOST_REGIONS)
        graph_give_up(graph, "nests loops too deeply for a kernel");
    ARENA_PUSH(graph->arena, graph->regions, region);
    return graph->region = (uint16_t)(graph->regions.count - 1);
}

void graph_close_region(Graph *graph) {
    Region *region = &graph->regions.items[graph->region];
    region->closed = true;
    graph->region = region->parent;
}
