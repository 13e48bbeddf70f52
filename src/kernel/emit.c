// From the graph to a program: keeps what some effect needs, brings outer values into neighbour loops, and gives out
// registers.
#include "kernel/graph.h"

typedef struct Placed {
    int start, last_use; // in program order; a loop ends at its own last_use
    Node shares;         // the carried value whose register this one is computed into
    Operand operand;
    Node next_in_region, next_dying;
} Placed;

typedef struct Emitter {
    Graph *graph;
    Kernel *kernel;
    bool *needed;
    const Arm *arms;
    Placed *placed;
    Node *first, *last; // by region, in program order
    int *region_end, clock;
    Node *dying;             // by time
    ARRAY(uint16_t) free[2]; // narrow and wide
} Emitter;

static NodeInfo *info_of(const Emitter *e, Node node) { return node_info(e->graph, node); }
static Region *region_at(const Emitter *e, int index) { return &e->graph->regions.items[index]; }
static bool is_loop(Op op) { return op == OP_LOOP || op == OP_NEIGHBOURS; }

// ---- What is needed ----

void graph_find_needed(const Graph *graph, bool *needed) {
    size_t count = graph->nodes.count;
    bool *live_region = arena_new(graph->arena, graph->regions.count, sizeof(bool));
    memset(needed, 0, count);
    live_region[0] = true;
    // Operands come before their users, but for a carried value's next one, so this goes round until nothing changes.
    for (bool again = true; again;) {
        again = false;
        for (size_t node = count; node-- > 1;) {
            const NodeInfo *info = node_info(graph, (Node)node);
            if (!(needed[node] |= op_has_effect(info->op) && live_region[info->region])) continue;
            if (is_loop(info->op)) live_region[info->n] = needed[graph->regions.items[info->n].alive] = true;
            for (int i = 0; i < info->count; i++) {
                again |= info->args[i] > node && !needed[info->args[i]];
                needed[info->args[i]] = true;
            }
        }
    }
    needed[NO_NODE] = false;
}

// ---- Crossing into loops ----

static Node add_node(Emitter *e, Op op, Node arg, uint16_t region) {
    if (e->graph->nodes.count == MOST_NODES) graph_give_up(e->graph, "is too large for a kernel");
    NodeInfo info = {(uint8_t)op, 1, info_of(e, arg)->wide, .region = region, .args = {arg}};
    ARENA_PUSH(e->graph->arena, e->graph->nodes, info);
    return (Node)(e->graph->nodes.count - 1);
}

// The node as `region` sees it: a neighbour loop has its lanes in another order.
static Node seen_from(Emitter *e, Node node, uint16_t region, size_t first_added) {
    if (info_of(e, node)->uniform || info_of(e, node)->region == region || region == 0) return node;
    Node outer = seen_from(e, node, region_at(e, region)->parent, first_added);
    if (!region_at(e, region)->over_neighbours) return outer;
    for (size_t added = first_added; added < e->graph->nodes.count; added++) {
        const NodeInfo *info = info_of(e, (Node)added);
        if (info->op == OP_IMPORTED && info->region == region && info->args[0] == outer) return (Node)added;
    }
    return add_node(e, OP_IMPORTED, outer, region);
}

// A carried value's next one becomes an instruction of the loop's own, so that setting one cannot spoil another.
static void import_operands(Emitter *e) {
    size_t count = e->graph->nodes.count;
    for (size_t node = 1; node < count; node++) {
        NodeInfo info = *info_of(e, (Node)node);
        if (!e->needed[node] || info.op == OP_EXPORTED) continue;
        for (int i = 0; i < info.count; i++) {
            bool is_first_value = info.op == OP_CARRIED && i == 0;
            info.args[i] =
                seen_from(e, info.args[i], is_first_value ? region_at(e, info.region)->parent : info.region, count);
        }
        const NodeInfo *next = info_of(e, info.args[1]);
        if (info.op == OP_CARRIED && info.args[1] != node && (next->region != info.region || !op_is_pure(next->op)))
            info.args[1] = add_node(e, info.wide ? OP_COPY_64 : OP_COPY_32, info.args[1], info.region);
        *info_of(e, (Node)node) = info;
    }
}

// ---- Lifetimes ----

static bool enters_with_loop(Op op) { return op == OP_CARRIED || op == OP_IMPORTED; }

static void list_regions(Emitter *e) {
    for (size_t node = 1; node < e->graph->nodes.count; node++) {
        if (!e->needed[node]) continue;
        uint16_t region = info_of(e, (Node)node)->region;
        *(e->first[region] ? &e->placed[e->last[region]].next_in_region : &e->first[region]) = (Node)node;
        e->last[region] = (Node)node;
    }
}

#define EACH_NODE(node, e, region) \
    for (Node node = (e)->first[region]; (node); (node) = (e)->placed[node].next_in_region)

static void number(Emitter *e, int region) {
    EACH_NODE (node, e, region) {
        e->placed[node].start = e->placed[node].last_use = ++e->clock;
        if (is_loop(node_op(e->graph, node))) number(e, (int)info_of(e, node)->n);
    }
    e->region_end[region] = ++e->clock;
}

// A value from outside a loop must last until the loop is over.
static void note_use(Emitter *e, Node node, int region, int time) {
    for (; region != info_of(e, node)->region && region != 0; region = region_at(e, region)->parent)
        time = e->region_end[region];
    if (time > e->placed[node].last_use) e->placed[node].last_use = time;
}

static void find_lifetimes(Emitter *e) {
    for (size_t node = 1; node < e->graph->nodes.count; node++) {
        const NodeInfo *info = info_of(e, (Node)node);
        if (e->needed[node] && enters_with_loop(info->op)) e->placed[node].last_use = 0;
    }
    for (size_t node = 1; node < e->graph->nodes.count; node++) {
        const NodeInfo *info = info_of(e, (Node)node);
        for (int i = 0; e->needed[node] && info->op != OP_EXPORTED && i < info->count; i++) {
            int time = enters_with_loop(info->op) ? e->region_end[info->region] : e->placed[node].start;
            note_use(e, info->args[i], info->region, is_loop(info->op) ? e->region_end[info->n] : time);
        }
    }
}

// Once nothing else reads a carried value, its next one can be computed in its place.
static void share_carried_registers(Emitter *e) {
    for (size_t node = 1; node < e->graph->nodes.count; node++) {
        if (!e->needed[node] || node_op(e->graph, (Node)node) != OP_CARRIED) continue;
        Placed *next = &e->placed[node_arg(e->graph, (Node)node, 1)];
        if (!next->shares && next != &e->placed[node] && e->placed[node].last_use <= next->start)
            next->shares = (Node)node;
    }
}

// ---- Registers ----

static uint16_t new_register(Emitter *e, size_t bytes, void *constant) {
    Kernel *kernel = e->kernel;
    ARENA_PUSH(&kernel->arena, kernel->registers, (Register){.offset = kernel->register_bytes, .constant = constant});
    kernel->register_bytes += bytes;
    return (uint16_t)(kernel->registers.count - 1);
}

static Operand constant_operand(Emitter *e, const NodeInfo *info) {
    void *block = arena_new(&e->kernel->arena, LANE_BLOCK, sizeof(LaneQ));
    for (int i = 0; i < LANE_BLOCK; i++) {
        if (info->wide)
            ((LaneQ *)block)[i] = (uint64_t)info->n;
        else
            ((LaneH *)block)[i] = (uint32_t)info->n;
    }
    uint16_t reg = new_register(e, 0, block);
    e->kernel->registers.items[reg].wide = info->wide;
    return (Operand){reg, UNIFORM};
}

// The spare block staggers the registers, so that they do not all compete for the same cache sets.
static Operand take_register(Emitter *e, Node node, int until) {
    const NodeInfo *info = info_of(e, node);
    size_t item = info->wide ? sizeof(LaneQ) : sizeof(LaneH);
    if (info->uniform) return e->placed[node].operand = (Operand){new_register(e, LANE_BLOCK * item, NULL), UNIFORM};
    __typeof__(&e->free[0]) free = &e->free[info->wide];
    uint16_t reg = free->count ? free->items[--free->count] : new_register(e, (LANES + LANE_BLOCK) * item, NULL);
    e->placed[node].next_dying = e->dying[until];
    e->dying[until] = node;
    return e->placed[node].operand = (Operand){reg, VARIED};
}

static void release_registers(Emitter *e, int time) {
    for (Node node = e->dying[time]; node; node = e->placed[node].next_dying)
        ARENA_PUSH(e->graph->arena, e->free[info_of(e, node)->wide], e->placed[node].operand.reg);
    e->dying[time] = NO_NODE;
}

// ---- Code ----

static Execute *code_for(const Emitter *e, Op op) {
    if (scratch_code(op, e->kernel->world->width)) return scratch_code(op, e->kernel->world->width);
    switch (op) {
    case OP_LOOP: return run_loop;
    case OP_NEIGHBOURS: return run_neighbours;
    case OP_PAIR_RANK: return run_pair_rank;
    case OP_TOTAL: return run_total;
    case OP_FOUND: return run_found;
    case OP_CENSUS: return run_census;
    case OP_CHARGE_CENSUS: return run_charge_census;
    case OP_ROUTE: return run_route;
    case OP_AVOID: return run_avoid;
    case OP_STORE_LATTICE: return run_store_lattice;
    case OP_STORE_TRAIT_32:
    case OP_STORE_TRAIT_64: return run_store_trait;
    case OP_STORE_STATE:
    case OP_STORE_FIELD: return run_store;
    default: return op_is_load(op) ? load_code(op) : WIDE_PICK(LANE_CODE, e->kernel->world->width)->ops[op];
    }
}

static Operand operand_of(const Emitter *e, Node node) { return e->placed[node].operand; }

static void emit_block(Emitter *e, int region, Block *block, LoopCode *loop);

static void open_loop(Emitter *e, Node node, LoopCode *loop) {
    Arena *arena = &e->kernel->arena;
    int region = (int)info_of(e, node)->n;
    EACH_NODE (inner, e, region) {
        const NodeInfo *info = info_of(e, inner);
        if (enters_with_loop(info->op))
            ARENA_PUSH(
                arena, loop->entering,
                (Move){operand_of(e, info->args[0]), take_register(e, inner, e->region_end[region]), info->wide});
    }
    for (Node after = e->placed[node].next_in_region; after; after = e->placed[after].next_in_region) {
        const NodeInfo *info = info_of(e, after);
        if (info->op == OP_EXPORTED && node_is_inside(e->graph, info->args[0], (uint16_t)region))
            ARENA_PUSH(
                arena, loop->leaving,
                (Move){operand_of(e, info->args[0]), take_register(e, after, e->placed[after].last_use), info->wide});
    }
    for (int part = 0; part < MOTION_PARTS && region_at(e, region)->over_neighbours; part++)
        loop->pair_regs[part] = new_register(e, 0, NULL);
}

static const LoopCode *emit_loop(Emitter *e, Node node) {
    int region = (int)info_of(e, node)->n;
    LoopCode *loop = arena_new(&e->kernel->arena, 1, sizeof *loop);
    open_loop(e, node, loop);
    loop->cost = region_at(e, region)->cost;
    loop->has_alive = region_at(e, region)->alive != NO_NODE;
    loop->alive = operand_of(e, region_at(e, region)->alive);
    emit_block(e, region, &loop->body, loop);
    EACH_NODE (inner, e, region) {
        const NodeInfo *info = info_of(e, inner);
        Operand next = operand_of(e, info->args[1]), own = operand_of(e, inner);
        if (info->op != OP_CARRIED || next.reg == own.reg) continue;
        Op op = info->wide ? OP_COPY_64 : OP_COPY_32;
        ARENA_PUSH(&e->kernel->arena, loop->body,
                   (Instruction){code_for(e, op), own, {next}, (uint8_t)op, .operands = 1});
    }
    release_registers(e, e->region_end[region]);
    return loop;
}

static void emit_instruction(Emitter *e, Node node, Block *block) {
    const NodeInfo *info = info_of(e, node);
    Placed *placed = &e->placed[node];
    Instruction instruction = {
        code_for(e, info->op), {0, VARIED}, .op = info->op, .operands = info->count, .n = (int32_t)info->n};
    instruction.site = info->site;
    for (int i = 0; i < info->count; i++) instruction.in[i] = operand_of(e, info->args[i]);
    if (is_loop(info->op)) instruction.loop = emit_loop(e, node);
    release_registers(e, placed->start); // so the result may take an operand's place
    if (placed->shares)
        instruction.out = placed->operand = operand_of(e, placed->shares);
    else if (!op_has_effect(info->op))
        instruction.out = take_register(e, node, placed->last_use);
    ARENA_PUSH(&e->kernel->arena, *block, instruction);
}

// How many instructions in a row from this node's belong to its arm, or 0 when they are too cheap to be worth a test. A
// load always is, for it must not be given the rubbish that an earlier skip has left.
static uint16_t stretch_to_skip(const Emitter *e, Node first) {
    enum { FEWEST = 6 };
    uint16_t count = 0;
    bool is_dear = false;
    for (Node node = first; node && e->arms[first].mask != ALWAYS; node = e->placed[node].next_in_region) {
        Op op = node_op(e->graph, node);
        if (op >= OP_CONSTANT && op <= OP_PAIR) continue; // no instruction computes it
        if (!same_arm(e->arms[node], e->arms[first])) break;
        is_dear |= op_is_slow(op) || op_is_load(op);
        count++;
    }
    return is_dear || count >= FEWEST ? count : 0;
}

// Returns how many instructions the test covers.
static int emit_test(Emitter *e, Node node, Block *block) {
    Arm arm = e->arms[node];
    Op op = arm.is_set ? OP_IF_ANY : OP_UNLESS_ALL;
    uint16_t count = stretch_to_skip(e, node);
    if (count > 0)
        ARENA_PUSH(&e->kernel->arena, *block,
                   (Instruction){code_for(e, op),
                                 {0, VARIED},
                                 {operand_of(e, arm.mask)},
                                 (uint8_t)op,
                                 .operands = 1,
                                 .n = count,
                                 .site = info_of(e, node)->site,
                                 .covers = count});
    return count;
}

static void emit_block(Emitter *e, int region, Block *block, LoopCode *loop) {
    int covered = 0;
    EACH_NODE (node, e, region) {
        const NodeInfo *info = info_of(e, node);
        if (info->op == OP_CONSTANT) {
            e->placed[node].operand = constant_operand(e, info);
        } else if (info->op == OP_ARGUMENT) {
            e->placed[node].operand = (Operand){(uint16_t)info->n, VARIED};
        } else if (info->op == OP_PAIR && loop) {
            e->placed[node].operand = (Operand){loop->pair_regs[info->n], VARIED};
            loop->reads_motion = true;
            loop->reads_velocity |= info->n >= MOTION_VX;
        } else if (!enters_with_loop(info->op) && info->op != OP_EXPORTED) {
            if (covered == 0) covered = emit_test(e, node, block);
            covered -= covered > 0;
            emit_instruction(e, node, block);
        }
    }
}

static void start_pass(Emitter *e) {
    e->needed = arena_new(e->graph->arena, e->graph->nodes.count, sizeof(bool));
    e->placed = arena_new(e->graph->arena, e->graph->nodes.count, sizeof(Placed));
    graph_find_needed(e->graph, e->needed);
}

const bool *graph_emit(Graph *graph, Kernel *kernel) {
    Emitter e = {.graph = graph, .kernel = kernel};
    graph_fuse(graph);
    start_pass(&e);
    import_operands(&e);
    start_pass(&e);

    e.arms = graph_find_arms(graph, e.needed);
    e.first = arena_new(graph->arena, graph->regions.count, sizeof(Node));
    e.last = arena_new(graph->arena, graph->regions.count, sizeof(Node));
    e.region_end = arena_new(graph->arena, graph->regions.count, sizeof(int));
    list_regions(&e);
    number(&e, 0);
    find_lifetimes(&e);
    share_carried_registers(&e);

    e.dying = arena_new(graph->arena, (size_t)e.clock + 1, sizeof(Node));
    for (int i = 0; i < ARGUMENTS; i++) new_register(&e, 0, NULL);
    emit_block(&e, 0, &kernel->code, NULL);
    kernel->cost = region_at(&e, 0)->cost;
    return e.needed;
}
