// A kernel as a graph of typed operations. Each is made once, simplified as it is made, and placed in the outermost
// loop that has its operands, which is all it takes to fold constants, share subexpressions and hoist invariants.
#ifndef DROVE_KERNEL_GRAPH_H
#define DROVE_KERNEL_GRAPH_H

#include "kernel/program.h"

typedef uint16_t Node;

// NO_NODE is the payload of a type that a value cannot have. NEVER is also the float 0 and the handle 0.
enum { NO_NODE, NEVER, ALWAYS, ZERO_D, MOST_NODES = 60000 };

typedef struct NodeInfo {
    uint8_t op, count;
    bool wide;    // 64 bits
    bool uniform; // the same in every lane
    bool clean;   // a float that is never -0
    uint16_t region;
    Node args[MOST_OPERANDS];
    Node same_bucket;
    Node equal;    // see graph_equate
    uint16_t site; // where it was first made
    int64_t n;     // a constant's bits, or the operation's own number
} NodeInfo;

// The whole kernel (region 0), or one loop's body.
typedef struct Region {
    uint16_t parent;
    int depth;
    bool over_neighbours, closed;
    Node alive; // a carried mask, where lanes can leave early
    int64_t cost;
} Region;

enum { GRAPH_BUCKETS = 1024 };

typedef struct Graph {
    Arena *arena;
    ARRAY(NodeInfo) nodes;
    ARRAY(Region) regions;
    uint16_t region; // where effects go now
    uint16_t site;   // of the nodes made now
    Node buckets[GRAPH_BUCKETS];
} Graph;

// These raise a Lua error, with a reason for the user, when the kernel grows too large.
void graph_init(Graph *graph, Arena *arena);
_Noreturn void graph_give_up(const Graph *graph, const char *reason);

static inline NodeInfo *node_info(const Graph *graph, Node node) { return &graph->nodes.items[node]; }
static inline Op node_op(const Graph *graph, Node node) { return node_info(graph, node)->op; }
static inline Node node_arg(const Graph *graph, Node node, int index) { return node_info(graph, node)->args[index]; }
static inline bool node_is_constant(const Graph *graph, Node node) { return node_op(graph, node) == OP_CONSTANT; }
static inline bool node_is_inside(const Graph *graph, Node node, uint16_t region) {
    return node_info(graph, node)->region == region;
}
double node_double(const Graph *graph, Node node); // of a constant
float node_float(const Graph *graph, Node node);   // of a constant

Node graph_constant(Graph *graph, uint64_t bits, bool wide);
Node graph_double(Graph *graph, double value);
Node graph_float(Graph *graph, float value);
Node graph_handle(Graph *graph, uint32_t value);
Node graph_argument(Graph *graph, Argument argument);

// A pure operation. Operands that it does not take are NO_NODE.
Node graph_op3(Graph *graph, Op op, Node a, Node b, Node c);
static inline Node graph_op2(Graph *graph, Op op, Node a, Node b) { return graph_op3(graph, op, a, b, NO_NODE); }
static inline Node graph_op1(Graph *graph, Op op, Node a) { return graph_op3(graph, op, a, NO_NODE, NO_NODE); }

Node graph_load(Graph *graph, Op op, int n, const Node *args, int count);

// Either of those, from a copy of some node's information with other operands.
Node graph_like(Graph *graph, const NodeInfo *info);

// Whoever asks for `node` from now on gets `cheaper`, which has the same bits and is in the same region.
void graph_equate(Graph *graph, Node node, Node cheaper);

// A node of the present region that is neither shared nor moved.
Node graph_pin(Graph *graph, NodeInfo info);

// Either may be NO_NODE, and then the answer is the other.
Node graph_select(Graph *graph, Node mask, Node then, Node otherwise);
Node graph_select_mask(Graph *graph, Node mask, Node then, Node otherwise);

uint16_t graph_open_region(Graph *graph, bool over_neighbours);
void graph_close_region(Graph *graph);

// In simplify.c: something simpler with the same bits, or NO_NODE.
Node graph_simplify(Graph *graph, Op op, Node a, Node b, Node c);

// In sums.c: a cheaper way to a carried value's last one, just after its loop; or NO_NODE.
Node graph_sum_after_loop(Graph *graph, Node carried);

// In powers.c: Lua's x ^ n.
Node graph_power(Graph *graph, Node x, Node n);

// In fuse.c.
void graph_fuse(Graph *graph);

// The lanes in which a mask is set, or those in which it is clear.
typedef struct Arm {
    Node mask;
    bool is_set;
} Arm;

static inline bool same_arm(Arm a, Arm b) { return a.mask == b.mask && a.is_set == b.is_set; }

// In arms.c: by node, the arm that alone needs it. The mask is ALWAYS for those that must not be skipped.
const Arm *graph_find_arms(const Graph *graph, const bool *needed);

// In traits.c: moves what loops work out from a neighbour alone into a program of its own. It comes just before
// emitting.
void graph_split_traits(Graph *graph, Kernel *kernel);

// In emit.c: which nodes some effect depends on.
void graph_find_needed(const Graph *graph, bool *needed);

// In emit.c: gives the kernel its code and registers. Returns which nodes were needed.
const bool *graph_emit(Graph *graph, Kernel *kernel);

#endif
