// A trait is something that a neighbour loop works out from the neighbour alone:
//
//   for other in agent:neighbours(r) do sum = sum + math.sin(other.heading) end
//
// Every agent is the neighbour of many, so a small kernel of its own computes each trait once a step, into a column in
// rank order, and the loop only reads that. It pays while a good share of the agents hold the behaviour.
#include "kernel/graph.h"

enum { MOST_TRAITS = 16, AGENTS_A_JOB = 16 * LANES };

// One agent in so many. The gap keeps a role near the edge from being compiled again and again.
enum { SHARE_TO_BEGIN = 4, SHARE_TO_GO_ON = 8 };

static bool is_widely_held(const Kernel *kernel, size_t share) {
    return kernel->role->holders * share >= kernel->world->agents.alive;
}

bool traits_still_suit(const Kernel *kernel) {
    if (kernel->traits.program) return is_widely_held(kernel, SHARE_TO_GO_ON);
    return !kernel->traits.declined || !is_widely_held(kernel, SHARE_TO_BEGIN);
}

// ---- Finding them ----

typedef struct Facts {
    Node neighbour; // the rank that is all it depends on; ALWAYS when it is the same for everybody
    bool is_trait;  // cheaper to read than to compute
    bool wanted;    // by something that stays in the kernel
    Node copy;      // in the traits' graph
} Facts;

typedef struct Finder {
    Graph *graph;
    Facts *facts;
    const int *uses;
    Node *neighbours; // by region
} Finder;

// The loads that read nothing of the asking agent's, and nothing that the call has made.
static bool reads_world(Op op) {
    switch (op) {
    case OP_ID_OF:
    case OP_RANK_OF:
    case OP_MOTION:
    case OP_TURN:
    case OP_FIELD_NUMBER:
    case OP_FIELD_HANDLE:
    case OP_FIELD_LABEL:
    case OP_FIELD_CELL:
    case OP_CAPTURED_CELL:
    case OP_CAPTURED_TABLE:
    case OP_CELL_TYPE:
    case OP_CELL_NUMBER:
    case OP_CELL_DOUBLE:
    case OP_CELL_HANDLE:
    case OP_CELL_FLOAT:
    case OP_NESTED_TABLE:
    case OP_TABLE_CELL:
    case OP_TABLE_LENGTH:
    case OP_GROUP_COUNT:
    case OP_GROUP_MOTION:
    case OP_WORLD_STEPS:
    case OP_WORLD_COUNT: return true;
    default: return false;
    }
}

static Node sole_neighbour(const Finder *f, Node node) {
    const NodeInfo *info = node_info(f->graph, node);
    if (info->op == OP_PAIR_RANK) return f->neighbours[info->region] = node;
    if (info->op == OP_ARGUMENT) return info->n == ARGUMENT_RANK ? node : NO_NODE;
    if (info->op == OP_PAIR) return info->n >= MOTION_VX ? f->neighbours[info->region] : NO_NODE;
    if (info->op != OP_CONSTANT && !op_is_pure(info->op) && !reads_world(info->op)) return NO_NODE;
    Node neighbour = ALWAYS;
    for (int i = 0; i < info->count; i++) {
        Node other = f->facts[info->args[i]].neighbour;
        if (other == ALWAYS) continue;
        if (neighbour != ALWAYS && neighbour != other) return NO_NODE;
        neighbour = other;
    }
    return neighbour;
}

// Reading a trait costs a few quick operations, so one of those becomes a trait only in place of another.
static bool is_worth_keeping(const Finder *f, const NodeInfo *info) {
    if (op_is_load(info->op)) return info->op != OP_MOTION && info->op != OP_ID_OF;
    bool worth = op_is_slow(info->op);
    for (int i = 0; i < info->count; i++) worth |= f->facts[info->args[i]].is_trait && f->uses[info->args[i]] == 1;
    return worth;
}

// Returns how many traits the kernel would read.
static int find_traits(const Finder *f, const bool *needed) {
    size_t count = f->graph->nodes.count;
    for (size_t node = 1; node < count; node++) {
        Facts *facts = &f->facts[node];
        facts->neighbour = sole_neighbour(f, (Node)node);
        facts->is_trait =
            node_op(f->graph, facts->neighbour) == OP_PAIR_RANK && is_worth_keeping(f, node_info(f->graph, (Node)node));
    }
    // A carried value's next one is the only operand that comes after its user.
    for (size_t node = 1; node < count; node++)
        if (needed[node] && node_op(f->graph, (Node)node) == OP_CARRIED)
            f->facts[node_arg(f->graph, (Node)node, 1)].wanted = true;
    int traits = 0;
    for (size_t node = count; node-- > 1;) {
        const NodeInfo *info = node_info(f->graph, (Node)node);
        Facts *facts = &f->facts[node];
        facts->wanted |= needed[node] && !facts->neighbour;
        traits += facts->wanted && facts->is_trait;
        for (int i = 0; facts->wanted && !facts->is_trait && i < info->count; i++)
            f->facts[info->args[i]].wanted = true;
    }
    return traits;
}

// ---- Their kernel ----

static Node copy_node(const Finder *f, Graph *to, const NodeInfo *info) {
    NodeInfo copy = *info;
    Node rank = graph_argument(to, ARGUMENT_RANK);
    for (int i = 0; i < info->count; i++) copy.args[i] = f->facts[info->args[i]].copy;
    switch (info->op) {
    case OP_CONSTANT: return graph_constant(to, (uint64_t)info->n, info->wide);
    case OP_ARGUMENT:
    case OP_PAIR_RANK: return rank;
    case OP_PAIR: return graph_load(to, OP_MOTION, (int)info->n, &rank, 1);
    default: return graph_like(to, &copy);
    }
}

static void read_column(NodeInfo *info, int column, Node rank) {
    info->op = info->wide ? OP_TRAIT_64 : OP_TRAIT_32;
    info->n = column;
    info->count = 1;
    memset(info->args, 0, sizeof info->args);
    info->args[0] = rank;
}

// Loops that ask the same of their neighbours share a column. Traits past the last column stay in their loops.
static int move_traits(const Finder *f, const bool *needed, Graph *to) {
    Node columns[MOST_TRAITS];
    int count = 0;
    for (size_t node = 1; node < f->graph->nodes.count; node++) {
        Facts *facts = &f->facts[node];
        NodeInfo *info = node_info(f->graph, (Node)node);
        if (facts->neighbour && (needed[node] || info->op == OP_PAIR_RANK)) facts->copy = copy_node(f, to, info);
        if (!facts->wanted || !facts->is_trait) continue;
        int column = 0;
        while (column < count && columns[column] != facts->copy) column++;
        if (column == MOST_TRAITS || node_info(to, facts->copy)->uniform) continue;
        if (column == count) {
            columns[count++] = facts->copy;
            graph_pin(to, (NodeInfo){info->wide ? OP_STORE_TRAIT_64 : OP_STORE_TRAIT_32, 1, .args = {facts->copy},
                                     .n = column});
        }
        read_column(info, column, facts->neighbour);
    }
    // What an agent asks of itself is often the same as of its neighbours.
    for (size_t node = 1; node < f->graph->nodes.count; node++)
        for (int column = 0; column < count && node_op(f->graph, f->facts[node].neighbour) == OP_ARGUMENT; column++)
            if (columns[column] == f->facts[node].copy)
                read_column(node_info(f->graph, (Node)node), column, f->facts[node].neighbour);
    return count;
}

// It is emitted in the kernel's own place, so that all memory is in the one arena whenever that runs out.
static const Kernel *emit_apart(Graph *graph, Kernel *kernel) {
    Kernel *program = arena_new(&kernel->arena, 1, sizeof *program), before = *kernel;
    graph_emit(graph, kernel);
    *program = *kernel;
    *kernel = before;
    kernel->arena = program->arena;
    return program;
}

void graph_split_traits(Graph *graph, Kernel *kernel) {
    size_t nodes = graph->nodes.count;
    bool *needed = arena_new(graph->arena, nodes, sizeof(bool));
    int *uses = arena_new(graph->arena, nodes, sizeof(int));
    graph_find_needed(graph, needed);
    for (size_t node = 1; node < nodes; node++)
        for (int i = 0; needed[node] && i < node_info(graph, (Node)node)->count; i++)
            uses[node_arg(graph, (Node)node, i)]++;
    Finder finder = {graph, arena_new(graph->arena, nodes, sizeof(Facts)), uses,
                     arena_new(graph->arena, graph->regions.count, sizeof(Node))};
    if (find_traits(&finder, needed) == 0) return;
    if ((kernel->traits.declined = !is_widely_held(kernel, SHARE_TO_GO_ON))) return;

    Graph *own = arena_new(graph->arena, 1, sizeof *own);
    graph_init(own, graph->arena);
    int count = move_traits(&finder, needed, own);
    const Kernel *program = emit_apart(own, kernel);
    kernel->traits.program = program;
    kernel->traits.count = (size_t)count;
}

// ---- Each step ----

typedef struct Filling {
    const Kernel *program;
    Workspace *const *workspaces;
    atomic_bool failed;
} Filling;

static void fill_job(void *context, size_t job, int worker) {
    Filling *filling = context;
    size_t agents = filling->program->world->grid.count, first = job * AGENTS_A_JOB;
    LANE_ARRAY(uint32_t, ranks);
    for (size_t end = first + AGENTS_A_JOB; first < end && first < agents; first += LANES) {
        for (uint32_t lane = 0; lane < LANES; lane++) ranks[lane] = (uint32_t)first + lane;
        LaneCall call = {.count = (int)(agents - first < LANES ? agents - first : LANES), .rank = ranks};
        if (!kernel_run(filling->program, &call, filling->workspaces[worker], NO_BATCH, NULL, NULL, NULL))
            atomic_store(&filling->failed, true);
    }
}

bool kernel_fill_traits(Kernel *kernel, Workspace *const *workspaces) {
    Traits *traits = &kernel->traits;
    if (!traits->program) return true;
    const World *world = kernel->world;
    traits->rows = world->grid.count;
    if (!ARRAY_RESERVE(world->allocator, traits->cells, traits->count * traits->rows)) return false;
    Kernel program = *traits->program;
    program.traits = *traits;
    Filling filling = {&program, workspaces, false};
    pool_run(world->pool, (traits->rows + AGENTS_A_JOB - 1) / AGENTS_A_JOB, fill_job, &filling);
    return !atomic_load(&filling.failed);
}

void run_store_trait(const Instruction *instruction, Machine *machine, int count) {
    size_t size = instruction->op == OP_STORE_TRAIT_64 ? sizeof(LaneQ) : sizeof(LaneH);
    char *to = (char *)trait_column(machine->kernel, instruction->n) + machine->call->rank[0] * size;
    memcpy(to, LANES_OF(char, instruction->in[0]), (size_t)count * size);
}
