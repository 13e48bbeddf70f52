// The least harmful way over a grid: A* over the threatened nodes alone. A safe region costs no harm to cross, so the
// search leaps from where it enters one to all of its shore, and jump point search fills in the leaps that were used.
#include <stdlib.h>
#include <string.h>

#include "terrain/detour_private.h"

enum { MOST_SPOTS = 4100 * 4100, EXPAND_WORK = 12 };

static const uint32_t LEAPT = 1U << 31, EXPANDED = 1U << 30, PARENT = (1U << 30) - 1; // parts of a spot's parent

// In spacings. Blurred rims bring sums along the grid closer to true lengths, but make narrow gaps look harmful.
static const double BLUR = 0.4;

typedef struct Crossing {
    const Detour *detour;
    Detours *memory;
    const PathGrid *grid;
    int width;
    Node goal;
    bool no_memory;
} Crossing;

static uint32_t index_of(const Crossing *crossing, Node node) {
    return (uint32_t)(node.at[1] * crossing->width + node.at[0]);
}

static Node node_of(const Crossing *crossing, uint32_t index) {
    return (Node){{(int)index % crossing->width, (int)index / crossing->width}};
}

static double spacings_between(Node a, Node b) { return point_length(point(a.at[0] - b.at[0], a.at[1] - b.at[1], 0)); }

static void paint(const Crossing *crossing, const Hazard *hazard) {
    const PathLattice *lattice = &crossing->grid->lattice;
    Point centre = point_scale(point_sub(point(hazard->x, hazard->y, 0), lattice->origin), 1 / lattice->spacing);
    double edge = hazard->radius / lattice->spacing + BLUR / 2, margin = crossing->detour->margin / lattice->spacing;
    double reach = edge + margin, slope = margin > 0 ? 1 / (margin + 1) : 0;
    int last_row = (int)clamped(centre.y + reach, 0, lattice->size[1] - 1);
    for (int y = (int)clamped(centre.y - reach + 1, 0, lattice->size[1]); y <= last_row; y++) {
        double dy = y - centre.y, half = sqrt(greater(reach * reach - dy * dy, 0));
        int first = (int)clamped(centre.x - half + 1, 0, crossing->width);
        int last = (int)clamped(centre.x + half, 0, crossing->width - 1);
        Spot *row = crossing->memory->spots.items + index_of(crossing, (Node){{0, y}});
        *crossing->detour->sight.work += 2 + (unsigned)abs(last - first) / 2;
        for (int x = first; x <= last; x++) {
            double depth = edge - sqrt((x - centre.x) * (x - centre.x) + dy * dy);
            double lost = clamped((depth + margin) * slope, 0, 1); // of the margin
            row[x].harm += (float)(hazard->dps * clamped(depth * (1 / BLUR), 0, 1) + MARGIN_WEIGHT * lost * lost);
        }
    }
}

// ---- The queue ----

static inline void offer(Crossing *crossing, Node node, double cost, uint32_t parent) {
    Detours *memory = crossing->memory;
    uint32_t index = index_of(crossing, node);
    Spot *spot = &memory->spots.items[index];
    if ((spot->cost > 0 && spot->cost <= cost) || spot->parent & EXPANDED) return;
    if (!ARRAY_RESERVE(crossing->detour->allocator, memory->queue, memory->queue.count + 1)) {
        crossing->no_memory = true;
        return;
    }
    spot->cost = cost;
    spot->parent = parent;
    // Doubles that are not negative sort as their bits do.
    queue_add(&memory->queue, (Queued){maths_bits(cost + spacings_between(node, crossing->goal)), index},
              TIES_TO_OLDER);
}

// ---- The search ----

// The nodes of one word of a row that are beside, above or below a threatened one.
static uint64_t shore_bits(const Crossing *crossing, int y, int word) {
    const BitLines *open = &crossing->grid->along[0], *safe = &crossing->memory->safe.along[0];
    uint64_t shore = 0;
    for (int row = y - 1; row <= y + 1; row++) {
        const uint64_t *a = bit_line(open, row) + word, *b = bit_line(safe, row) + word;
        uint64_t threatened = a[0] ^ b[0];
        shore |= threatened | threatened << 1 | threatened >> 1;
        if (word > 0) shore |= (a[-1] ^ b[-1]) >> 63;
        if ((size_t)word + 1 < open->stride) shore |= (a[1] ^ b[1]) << 63;
    }
    return shore;
}

static void leap_to(Crossing *crossing, Node from, Node to) {
    uint32_t index = index_of(crossing, from);
    offer(crossing, to, crossing->memory->spots.items[index].cost + spacings_between(from, to), index | LEAPT);
}

static void leap_to_shore_of_run(Crossing *crossing, Node from, int y, OpenRun run) {
    for (int word = run.first >> 6; word <= run.last >> 6; word++, ++*crossing->detour->sight.work)
        for (uint64_t bits = shore_bits(crossing, y, word); bits; bits &= bits - 1) {
            int x = word * 64 + __builtin_ctzll(bits);
            if (x >= run.first && x <= run.last) leap_to(crossing, from, (Node){{x, y}});
        }
}

static void enter_region(Crossing *crossing, Node from) {
    const PathGrid *safe = &crossing->memory->safe;
    uint32_t region = path_grid_region(safe, from);
    if (crossing->memory->entered.items[region]) return;
    crossing->memory->entered.items[region] = true;
    Node goal = crossing->goal;
    if (path_grid_open(safe, goal.at[0], goal.at[1]) && path_grid_region(safe, goal) == region)
        leap_to(crossing, from, goal);
    *crossing->detour->sight.work += safe->runs.count / 8;
    for (int y = 0; y < safe->lattice.size[1]; y++)
        for (uint32_t run = safe->first_run.items[y]; run < safe->first_run.items[y + 1]; run++)
            if (safe->runs.items[run].region == region) leap_to_shore_of_run(crossing, from, y, safe->runs.items[run]);
}

// Nine bits, row by row: which of a node and its neighbours are open.
static unsigned open_around(const PathGrid *grid, Node node) {
    unsigned open = 0;
    int left = node.at[0] - 1, shift = left & 63;
    for (int row = 0; row < 3; row++) {
        const uint64_t *word = bit_line(&grid->along[0], node.at[1] + row - 1) + (left >> 6);
        open |= (unsigned)((word[0] >> shift | (shift > 61 ? word[1] << (64 - shift) : 0)) & 7) << 3 * row;
    }
    return open;
}

static void expand(Crossing *crossing, uint32_t index) {
    enum { TOP = 0007, BOTTOM = 0700, LEFT = 0111, RIGHT = 0444, MIDDLE = 0020, CORNERS = 0505 };
    const Spot *spot = &crossing->memory->spots.items[index];
    Node node = node_of(crossing, index);
    unsigned open = open_around(crossing->grid, node), safe = open_around(&crossing->memory->safe, node);
    // No corner is cut, so a closed neighbour closes its whole side.
    unsigned closed = (open & 0002 ? 0 : TOP) | (open & 0200 ? 0 : BOTTOM) | (open & 0010 ? 0 : LEFT) |
                      (open & 0040 ? 0 : RIGHT) | (safe & MIDDLE ? safe : MIDDLE);
    if (safe & MIDDLE) enter_region(crossing, node);
    for (unsigned ways = open & ~closed; ways; ways &= ways - 1) {
        int way = __builtin_ctz(ways), dx = way % 3 - 1, dy = way / 3 - 1;
        double weight = 1 + ((double)spot->harm + spot[dy * crossing->width + dx].harm) / 2;
        double cost = spot->cost + (CORNERS >> way & 1 ? sqrt(2) : 1) * weight;
        offer(crossing, (Node){{node.at[0] + dx, node.at[1] + dy}}, cost, index);
    }
}

static bool add_node(const Detour *detour, Node node, Points *route) {
    return ARRAY_PUSH(detour->allocator, *route, point_round(node_place(&detour->lattice, node)));
}

bool crossing_walk(const Detour *detour, Node from, Node to, Points *route) {
    PathSearch *search = &detour->planner->search;
    if (!path_search(search, detour->allocator, &detour->memory->safe, from, to, detour->sight.work)) return false;
    for (size_t i = 0; i < search->turns.count; i++)
        if (!add_node(detour, search->turns.items[i], route)) return false;
    return true;
}

static bool trace_back(const Crossing *crossing, uint32_t start, Points *route) {
    const Spot *spots = crossing->memory->spots.items;
    uint32_t last_step = 0;
    for (uint32_t index = index_of(crossing, crossing->goal); index != start; index = spots[index].parent & PARENT) {
        uint32_t parent = spots[index].parent & PARENT, step = spots[index].parent & LEAPT ? 0 : parent - index;
        Node node = node_of(crossing, index);
        if (!step && !crossing_walk(crossing->detour, node_of(crossing, parent), node, route)) return false;
        if (step && step != last_step && !add_node(crossing->detour, node, route)) return false;
        last_step = step;
    }
    return add_node(crossing->detour, node_of(crossing, start), route);
}

static PathResult search_from(Crossing *crossing, Node start, Points *route) {
    Detours *memory = crossing->memory;
    uint64_t *work = crossing->detour->sight.work;
    memory->queue.count = 0;
    offer(crossing, start, 1, 0);
    while (memory->queue.count && !crossing->no_memory && *work <= MOST_PATH_WORK) {
        uint32_t index = queue_take(&memory->queue).item;
        if (index == index_of(crossing, crossing->goal))
            return trace_back(crossing, index_of(crossing, start), route) ? PATH_FOUND : PATH_NO_MEMORY;
        if (memory->spots.items[index].parent & EXPANDED) continue;
        memory->spots.items[index].parent |= EXPANDED;
        *work += EXPAND_WORK;
        expand(crossing, index);
    }
    return crossing->no_memory ? PATH_NO_MEMORY : PATH_TOO_HARD;
}

PathResult crossing_find(const Detour *detour, const PathGrid *grid, const Node ends[2], Points *route) {
    Detours *memory = detour->memory;
    uint64_t *work = detour->sight.work;
    Crossing crossing = {detour, memory, grid, grid->lattice.size[0], ends[1], false};
    size_t spots = (size_t)crossing.width * (size_t)grid->lattice.size[1], runs = memory->safe.runs.count + 1;
    if (spots > MOST_SPOTS) return PATH_TOO_HARD;
    if (!ARRAY_RESERVE(detour->allocator, memory->spots, spots) ||
        !ARRAY_RESERVE(detour->allocator, memory->entered, runs))
        return PATH_NO_MEMORY;
    memset(memory->spots.items, 0, spots * sizeof(Spot));
    memset(memory->entered.items, 0, runs * sizeof(bool));
    *work += spots / 8;
    for (size_t i = 0; i < memory->hazards.count && *work <= MOST_PATH_WORK; i++)
        paint(&crossing, &memory->hazards.items[i]);
    // Leaving a threat floods only that one, but looking for the way into one floods the edge of every other.
    const Spot *all = memory->spots.items;
    if (all[index_of(&crossing, ends[0])].harm >= all[index_of(&crossing, ends[1])].harm)
        return search_from(&crossing, ends[0], route);
    size_t before = route->count;
    crossing.goal = ends[0];
    PathResult result = search_from(&crossing, ends[1], route);
    path_reverse(route->items + before, route->count - before);
    return result;
}
