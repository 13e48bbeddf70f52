// Jump point search (Harabor and Grastien): A* over only the nodes where a shortest path may have to turn. Straight
// scans take 64 nodes at a time, and the nodes of a diagonal are never queued.
#include "terrain/path_search.h"

#include <stdlib.h>

// Whole numbers, so that paths of one length tie exactly.
enum { STRAIGHT_COST = 1 << 30, DIAGONAL_COST = 1518500250 };
enum { SCAN_WORK = 2, QUEUE_WORK = 10 };

typedef struct Seeker {
    PathSearch *search;
    const Allocator *allocator;
    const PathGrid *grid;
    Node goal;
    uint32_t parent; // the jump being expanded
    uint64_t work;
    bool no_memory;
} Seeker;

static bool same_node(Node a, Node b) { return a.at[0] == b.at[0] && a.at[1] == b.at[1]; }
static bool is_open(const Seeker *seeker, Node node) { return path_grid_open(seeker->grid, node.at[0], node.at[1]); }

static Node moved(Node node, int axis, int by) {
    return axis ? (Node){{node.at[0], node.at[1] + by}} : (Node){{node.at[0] + by, node.at[1]}};
}

static uint64_t cost_between(Node a, Node b) {
    uint64_t x = (uint64_t)abs(a.at[0] - b.at[0]), y = (uint64_t)abs(a.at[1] - b.at[1]), both = x < y ? x : y;
    return both * DIAGONAL_COST + (x + y - 2 * both) * STRAIGHT_COST;
}

// ---- The queue ----

static void offer(Seeker *seeker, Jump jump) {
    PathSearch *search = seeker->search;
    uint32_t *index = &search->jump_at[jump.node.at[1] * seeker->grid->lattice.size[0] + jump.node.at[0]];
    bool known = *index < search->jumps.count && same_node(search->jumps.items[*index].node, jump.node);
    if (known && search->jumps.items[*index].cost <= jump.cost) return;
    if (!ARRAY_RESERVE(seeker->allocator, search->jumps, search->jumps.count + 1) ||
        !ARRAY_RESERVE(seeker->allocator, search->queue, search->queue.count + 1)) {
        seeker->no_memory = true;
        return;
    }
    if (!known) *index = (uint32_t)search->jumps.count++;
    search->jumps.items[*index] = jump;
    queue_add(&search->queue, (Queued){jump.cost + cost_between(jump.node, seeker->goal), *index}, TIES_TO_NEWER);
    seeker->work += QUEUE_WORK;
}

// ---- Jumping ----

// The first node after `from` that is closed, or beside which a neighbouring line opens.
static inline int scan_up(const uint64_t *line, size_t stride, int from) {
    const uint64_t *left = line - stride, *right = line + stride;
    uint64_t ahead = UINT64_MAX << 1 << (from & 63), left_carry = 0, right_carry = 0;
    for (int word = from >> 6;; word++, ahead = UINT64_MAX) {
        uint64_t a = left[word], b = right[word];
        uint64_t stops = (~line[word] | (a & ~(a << 1 | left_carry)) | (b & ~(b << 1 | right_carry))) & ahead;
        if (stops) return word * 64 + __builtin_ctzll(stops);
        left_carry = a >> 63;
        right_carry = b >> 63;
    }
}

static inline int scan_down(const uint64_t *line, size_t stride, int from) {
    const uint64_t *left = line - stride, *right = line + stride;
    uint64_t ahead = ~(UINT64_MAX << (from & 63)), left_carry = 0, right_carry = 0;
    for (int word = from >> 6;; word--, ahead = UINT64_MAX) {
        uint64_t a = left[word], b = right[word];
        uint64_t stops = (~line[word] | (a & ~(a >> 1 | left_carry)) | (b & ~(b >> 1 | right_carry))) & ahead;
        if (stops) return word * 64 + 63 - __builtin_clzll(stops);
        left_carry = a << 63;
        right_carry = b << 63;
    }
}

static void reach(Seeker *seeker, Node node, int axis, int sign) {
    const Jump *parent = &seeker->search->jumps.items[seeker->parent];
    uint64_t cost = parent->cost + cost_between(parent->node, node);
    offer(seeker, (Jump){cost, node, seeker->parent, (int8_t)axis, (int8_t)sign, false});
}

__attribute__((always_inline)) static inline void go_straight(Seeker *seeker, Node from, int axis, int sign) {
    const BitLines *lines = &seeker->grid->along[axis];
    const uint64_t *line = bit_line(lines, from.at[!axis]);
    int start = from.at[axis], to_goal = (seeker->goal.at[axis] - start) * sign;
    int stop = sign > 0 ? scan_up(line, lines->stride, start) : scan_down(line, lines->stride, start);
    int length = (stop - start) * sign;
    seeker->work += SCAN_WORK + (unsigned)length / 64;
    if (from.at[!axis] == seeker->goal.at[!axis] && to_goal >= 0 && to_goal <= length)
        reach(seeker, seeker->goal, axis, sign);
    else if (line[stop >> 6] >> (stop & 63) & 1)
        reach(seeker, moved(from, axis, stop - start), axis, sign);
}

static void go_diagonally(Seeker *seeker, Node from, int dx, int dy) {
    const PathGrid *grid = seeker->grid;
    for (int x = from.at[0] + dx, y = from.at[1] + dy;
         path_grid_open(grid, x, y) && path_grid_open(grid, x - dx, y) && path_grid_open(grid, x, y - dy);
         x += dx, y += dy) {
        go_straight(seeker, (Node){{x, y}}, 0, dx);
        go_straight(seeker, (Node){{x, y}}, 1, dy);
    }
}

static void expand_start(Seeker *seeker, Node start) {
    for (int way = 0; way < 4; way++) {
        int sign = way & 1 ? -1 : 1;
        go_straight(seeker, start, way / 2, sign);
        go_diagonally(seeker, start, sign, way & 2 ? -1 : 1);
    }
}

// Straight on, and round each corner that has just been passed.
static void expand(Seeker *seeker, Jump jump) {
    int axis = jump.axis != 0, sign = jump.sign > 0 ? 1 : -1;
    go_straight(seeker, jump.node, axis, sign);
    for (int side = -1; side <= 1; side += 2) {
        Node beside = moved(jump.node, !axis, side);
        if (!is_open(seeker, beside) || is_open(seeker, moved(beside, axis, -sign))) continue;
        go_straight(seeker, jump.node, !axis, side);
        go_diagonally(seeker, jump.node, axis ? side : sign, axis ? sign : side);
    }
}

// ---- The result ----

static bool in_line(Node a, Node b, Node c) {
    return (b.at[0] - a.at[0]) * (c.at[1] - a.at[1]) == (b.at[1] - a.at[1]) * (c.at[0] - a.at[0]);
}

static bool add_turn(Seeker *seeker, Node node) {
    PathSearch *search = seeker->search;
    size_t count = search->turns.count;
    if (count >= 2 && in_line(search->turns.items[count - 2], search->turns.items[count - 1], node))
        search->turns.count--;
    return ARRAY_PUSH(seeker->allocator, search->turns, node);
}

static Node end_of_diagonal(Node from, Node to) {
    int x = to.at[0] - from.at[0], y = to.at[1] - from.at[1], both = abs(x) < abs(y) ? abs(x) : abs(y);
    return (Node){{from.at[0] + (x < 0 ? -both : both), from.at[1] + (y < 0 ? -both : both)}};
}

static bool trace_back(Seeker *seeker) {
    const Jump *jumps = seeker->search->jumps.items;
    for (const Jump *jump = &jumps[seeker->parent]; jump != jumps; jump = &jumps[jump->parent])
        if (!add_turn(seeker, jump->node) || !add_turn(seeker, end_of_diagonal(jumps[jump->parent].node, jump->node)))
            return false;
    return add_turn(seeker, jumps->node);
}

static bool begin(PathSearch *search, const Allocator *allocator, const PathLattice *lattice) {
    size_t nodes = (size_t)lattice->size[0] * (size_t)lattice->size[1];
    search->jumps.count = search->queue.count = search->turns.count = 0;
    if (nodes <= search->node_count) return true;
    memory_free(allocator, search->jump_at);
    search->jump_at = memory_new(allocator, nodes, sizeof *search->jump_at);
    search->node_count = search->jump_at ? nodes : 0;
    return search->jump_at != NULL;
}

bool path_search(PathSearch *search, const Allocator *allocator, const PathGrid *grid, Node start, Node goal,
                 uint64_t *work) {
    if (!begin(search, allocator, &grid->lattice)) return false;
    Seeker seeker = {.search = search, .allocator = allocator, .grid = grid, .goal = goal};
    offer(&seeker, (Jump){.node = start});
    while (search->queue.count && !seeker.no_memory) {
        seeker.parent = queue_take(&search->queue).item;
        Jump *jump = &search->jumps.items[seeker.parent];
        if (same_node(jump->node, goal)) break;
        if (jump->expanded) continue;
        jump->expanded = true;
        if (seeker.parent == 0)
            expand_start(&seeker, start);
        else
            expand(&seeker, *jump);
    }
    *work += seeker.work;
    return !seeker.no_memory && trace_back(&seeker);
}

void path_search_free(PathSearch *search, const Allocator *allocator) {
    ARRAY_FREE(allocator, search->jumps);
    ARRAY_FREE(allocator, search->queue);
    ARRAY_FREE(allocator, search->turns);
    memory_free(allocator, search->jump_at);
    *search = (PathSearch){0};
}
