// Loops. A body is followed on the hope that nothing changes from one time round to the next. Whatever turns out to
// change becomes a carried value, and the body is followed again, until the hope holds:
//
//   local sum = vec.zero                             sum.x = carried(0, sum.x + offset.x)
//   for _, offset in agent:neighbours(r) do          sum.y = carried(0, sum.y + offset.y)
//     sum = sum + offset                             sum.z stays 0 in 2D, and sum stays a vec
//   end
//
// A lane that leaves early has its variables copied into carried values of their own, so nothing else needs a mask.
#include "kernel/keeping.h"
#include "kernel/shapes.h"

enum { MOST_TRIES = 40, NEXT_NEIGHBOUR = -2, NEXT_TURN = -4, AFTER_TURNS = -5 };

// What changes in one variable.
typedef struct Change {
    uint32_t parts; // a bit for each TermPart
    uint16_t table_types;
    const Object *object;
} Change;

typedef struct Loop {
    const Search *search; // NULL for a loop that is not over neighbours
    int head;             // where the edges that go round again lead
    int after;            // where a neighbour loop goes when they run out
    void (*body)(Compiler *c, const struct Loop *loop);
    int first, end; // instructions
    LoopBody *each;
    LoopTurn *turn;
    void *user;

    State *entry, *top, *back, *exits;
    Change *changes;
    bool leaves_early;
    uint16_t region;
    Node alive, first_node;
    Keeper keeper;
} Loop;

static bool is_wide(TermPart part) { return part == NUMBER || part == TABLE; }

// Its next value is itself, until it is given one.
static Node carried(Compiler *c, Node first, bool wide, bool clean) {
    Node node = graph_pin(c->graph, (NodeInfo){OP_CARRIED, 2, wide, .clean = clean, .args = {first, first}});
    node_info(c->graph, node)->args[1] = node;
    return node;
}

static void carry_on(Compiler *c, Node node, Node next) {
    if (next) node_info(c->graph, node)->args[1] = next;
}

static bool is_numbered(const Change *change) { return change->object && change->object->numbered.count; }

static void open_variables(Compiler *c, const Loop *loop) {
    state_fill_cells(c, c->state);
    for (int i = 0; i < MOST_CELLS + c->state->top; i++) {
        Term *term = &c->state->variables[i];
        const Change *change = &loop->changes[i];
        if (!state_has(c->state, i)) continue;
        if (change->object) term_lose_object(c, term, change->object);
        for (TermPart part = 0; part < TERM_PARTS; part++)
            if (change->parts >> part & 1 || (part == PLACE && is_numbered(change)))
                term->part[part] = carried(c, term->part[part], is_wide(part), part >= VEC_X && part <= VEC_Z);
        term->table_types |= change->table_types;
        term_recover_object(c, term);
    }
}

static bool note_change(Compiler *c, Change *change, const Term *top, const Term *back) {
    Change before = *change;
    for (TermPart part = 0; part < TERM_PARTS; part++)
        if (back->part[part] && back->part[part] != top->part[part]) change->parts |= 1u << part;
    change->table_types |= back->table_types & ~top->table_types;
    if (back->object && back->object != top->object) {
        // One that is no larger may be numbered differently.
        const Object *either_one = object_after_loop(c, top->object, back->object);
        if (object_has_grown(change->object, either_one)) change->object = either_one;
    }
    return change->parts != before.parts || change->table_types != before.table_types ||
           change->object != before.object;
}

// `local best` has no z before the loop, so it may as well start with the 0 that every turn gives it.
static bool borrow_constants(Term *entry, Term *top, const Term *back) {
    bool any = false;
    for (TermPart part = TYPE_MASKS; part < TERM_PARTS; part++) {
        if (top->part[part] || (back->part[part] != NEVER && back->part[part] != ALWAYS) || is_wide(part)) continue;
        entry->part[part] = top->part[part] = back->part[part];
        any = true;
    }
    return any;
}

static bool find_changes(Compiler *c, Loop *loop) {
    bool found = loop->search && loop->exits && !loop->leaves_early;
    loop->leaves_early |= found;
    c->kernel->needs_loop_order |= found;
    if (!loop->back) return found;
    state_fill_cells(c, loop->top);
    state_fill_cells(c, loop->back);
    state_fill_cells(c, loop->entry);
    for (int i = 0; i < MOST_CELLS + loop->entry->top; i++)
        if (state_has(loop->entry, i) && state_has(loop->back, i))
            found |= borrow_constants(&loop->entry->variables[i], &loop->top->variables[i], &loop->back->variables[i]);
    for (int i = 0; i < MOST_CELLS + loop->top->top; i++)
        if (state_has(loop->top, i) && state_has(loop->back, i))
            found |= note_change(c, &loop->changes[i], &loop->top->variables[i], &loop->back->variables[i]);
    return found;
}

static void release_all(Compiler *c, State *states) {
    for (State *next; states; states = next) {
        next = states->next;
        state_release(c, states);
    }
}

static void follow_body(Compiler *c, Loop *loop) {
    loop->first_node = (Node)c->graph->nodes.count;
    loop->region = graph_open_region(c->graph, loop->search != NULL);
    c->state = state_copy(c, loop->entry);
    c->edges = NULL;
    // In a neighbour loop, the lanes that are not on this path simply have no neighbours.
    loop->alive = !loop->search        ? carried(c, loop->entry->live, false, false)
                  : loop->leaves_early ? carried(c, ALWAYS, false, false)
                                       : NO_NODE;
    c->state->live = loop->alive ? loop->alive : ALWAYS;
    open_variables(c, loop);
    loop->top = state_copy(c, c->state);
    loop->body(c, loop);
    path_branch(c, ALWAYS, loop->search ? NEXT_NEIGHBOUR : loop->end);
    state_release(c, c->state);
    loop->back = path_take(c, &c->edges, loop->head);
    loop->exits = c->edges;
}

static void settle(Compiler *c, Loop *loop) {
    int tables = c->table_count;
    uint16_t site = c->graph->site;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        c->table_count = tables;
        c->graph->site = site;
        follow_body(c, loop);
        if (!find_changes(c, loop)) return;
        graph_close_region(c->graph);
        state_release(c, loop->top);
        if (loop->back) state_release(c, loop->back);
        release_all(c, loop->exits);
    }
    graph_give_up(c->graph, "has a loop too tangled for a kernel");
}

// ---- Closing ----

// Goes through the parts of a state's variables that the loop's body computes. Start with {0, -1}.
typedef struct Cursor {
    int variable, part;
} Cursor;

static Node *next_inner_node(const Compiler *c, const Loop *loop, State *state, Cursor *at) {
    for (; at->variable < MOST_CELLS + state->top; at->variable++, at->part = -1)
        while (state_has(state, at->variable) && ++at->part < TERM_PARTS) {
            Node *node = &state->variables[at->variable].part[at->part];
            if (node_is_inside(c->graph, *node, loop->region)) return node;
        }
    return NULL;
}

static bool depends_on_region(const Object *object, int region, const Graph *graph) {
    return object->kind == OBJECT_CHOICE && node_is_inside(graph, object->choice.mask, (uint16_t)region);
}

// Choices made in the body mean nothing outside it.
static void lose_choices(Compiler *c, const Loop *loop, State *state) {
    for (int i = 0; i < MOST_CELLS + state->top; i++) {
        Term *term = &state->variables[i];
        if (state_has(state, i) && choice_has(term->object, depends_on_region, loop->region, c->graph))
            term_lose_object(c, term, object_after_loop(c, NULL, term->object));
    }
}

static void number_carried_objects(Compiler *c, const Loop *loop) {
    for (int i = 0; i < MOST_CELLS + loop->top->top; i++) {
        if (!state_has(loop->top, i) || !is_numbered(&loop->changes[i])) continue;
        loop->top->variables[i].object = loop->changes[i].object;
        if (loop->back && state_has(loop->back, i))
            term_lose_object(c, &loop->back->variables[i], loop->changes[i].object);
    }
}

static void keep_on_leaving(Compiler *c, Loop *loop, State *edge) {
    Node leaving = edge->live, *node;
    for (Cursor at = {0, -1}; (node = next_inner_node(c, loop, edge, &at));)
        *node = keeper_keep(&loop->keeper, leaving, *node);
    edge->live = carried(c, NEVER, false, false);
    carry_on(c, edge->live, either(c, edge->live, leaving));
}

static State *keep_exits(Compiler *c, Loop *loop) {
    State *kept = NULL;
    while (loop->exits) {
        State *edge = path_take(c, &loop->exits, loop->exits->target);
        lose_choices(c, loop, edge);
        edge->next = kept;
        kept = edge;
    }
    number_carried_objects(c, loop);
    loop->keeper = keeper_open(c->graph, loop->first_node);
    Node *node;
    for (Cursor at = {0, -1}; loop->back && (node = next_inner_node(c, loop, loop->back, &at));)
        keeper_note_use(&loop->keeper, *node);
    if (loop->back) keeper_note_use(&loop->keeper, loop->back->live);
    for (State *edge = kept; edge; edge = edge->next) keeper_note_use(&loop->keeper, edge->live);
    for (State *edge = kept; edge; edge = edge->next) keep_on_leaving(c, loop, edge);
    return kept;
}

static void close_region(Compiler *c, const Loop *loop) {
    Node *node;
    for (Cursor at = {0, -1}; loop->back && (node = next_inner_node(c, loop, loop->top, &at));)
        if (state_has(loop->back, at.variable)) carry_on(c, *node, loop->back->variables[at.variable].part[at.part]);
    if (loop->alive) carry_on(c, loop->alive, loop->back ? loop->back->live : NEVER);
    c->graph->regions.items[loop->region].alive = loop->alive;
    c->graph->regions.items[loop->region].cost += 4;
    graph_close_region(c->graph);
    NodeInfo info = {loop->search ? OP_NEIGHBOURS : OP_LOOP, .n = loop->region};
    if (loop->search) {
        info.count = loop->search->plain ? PLAIN_SEARCH_OPERANDS : SEARCH_OPERANDS;
        memcpy(info.args, loop->search->operands, info.count * sizeof(Node));
        info.args[SEARCH_ACTIVE] = loop->entry->live;
    }
    graph_pin(c->graph, info);
}

// The paths out of the loop join those that were waiting outside it.
static void leave(Compiler *c, Loop *loop, State *exits) {
    for (State *edge = exits; edge; edge = edge->next) {
        Node *node;
        for (Cursor at = {0, -1}; (node = next_inner_node(c, loop, edge, &at));)
            *node = keeper_export(&loop->keeper, *node);
        for (int i = 0; i < MOST_CELLS + edge->top; i++)
            if (state_has(edge, i)) term_recover_object(c, &edge->variables[i]);
        edge->live = edge->live == ALWAYS ? loop->entry->live
                                          : both(c, loop->entry->live, keeper_export(&loop->keeper, edge->live));
    }
    bool one_way_out = true;
    for (const State *edge = exits; edge; edge = edge->next) one_way_out &= edge->target == exits->target;
    while (exits) {
        State *edge = path_take(c, &exits, exits->target);
        if (one_way_out) edge->live = loop->entry->live;
        edge->next = c->edges;
        c->edges = edge;
    }
}

static void compile_loop(Compiler *c, Loop *loop) {
    State *waiting = c->edges;
    uint16_t site = c->graph->site;
    loop->entry = c->state;
    loop->changes = arena_new(c->scratch, MOST_CELLS + (size_t)c->state->top, sizeof(Change));
    settle(c, loop);
    c->state = loop->entry;
    State *exits = keep_exits(c, loop);
    c->graph->site = site;
    close_region(c, loop);
    if (loop->search) {
        loop->top->live = loop->alive ? loop->alive : ALWAYS;
        loop->top->target = loop->after;
        loop->top->next = exits;
        exits = loop->top;
    } else {
        state_release(c, loop->top);
    }
    if (loop->back) state_release(c, loop->back);
    c->edges = waiting;
    leave(c, loop, exits);
    c->state->live = NEVER;
}

// ---- The kinds of loop ----

static void walk_instructions(Compiler *c, const Loop *loop) { walk(c, loop->first, loop->end, true); }

void loop_plain(Compiler *c, int head, int end) {
    compile_loop(c, &(Loop){.head = head, .body = walk_instructions, .first = head, .end = end});
}

static void take_turn(Compiler *c, const Loop *loop) {
    Node again = loop->turn(c, loop->first, loop->user);
    path_branch(c, again, NEXT_TURN);
}

void loop_while(Compiler *c, Node starts, Values *variables, LoopTurn *turn, void *user) {
    int first = c->state->top;
    Node entering = c->state->live;
    if (!is_live(c)) return;
    stack_reach(c, first + variables->count);
    memcpy(slot(c, first), variables->items, (size_t)variables->count * sizeof(Term));
    path_branch(c, negated(c, starts), AFTER_TURNS);
    if (is_live(c))
        compile_loop(
            c,
            &(Loop){
                .head = NEXT_TURN, .body = take_turn, .first = first, .end = AFTER_TURNS, .turn = turn, .user = user});
    walk_join(c, AFTER_TURNS);
    if (is_live(c)) c->state->live = entering;
    memcpy(variables->items, slot(c, first), (size_t)variables->count * sizeof(Term));
    c->state->top = first;
}

static void visit_neighbour(Compiler *c, const Loop *loop) {
    VecNodes offset = {NEVER, NEVER, NEVER};
    Node *axes[] = {&offset.x, &offset.y, &offset.z}, rank = graph_pin(c->graph, (NodeInfo){.op = OP_PAIR_RANK});
    for (int axis = 0; axis < (c->is_3d ? 3 : 2); axis++)
        *axes[axis] = graph_pin(c->graph, (NodeInfo){OP_PAIR, .clean = true, .n = MOTION_X + axis});
    for (int axis = 0; axis < 3; axis++)
        graph_pin(c->graph, (NodeInfo){OP_PAIR, .clean = true, .n = MOTION_VX + axis}); // see agent_motion
    path_branch(c, negated(c, search_passes(c, loop->search, rank, offset)), NEXT_NEIGHBOUR);
    Term other = term_agent(rank), to_other = term_vec(offset);
    if (is_live(c)) loop->each(c, &other, &to_other, loop->user);
}

void loop_neighbours(Compiler *c, const Search *search, LoopBody *body, void *user, int after) {
    compile_loop(c, &(Loop){search, NEXT_NEIGHBOUR, after, visit_neighbour, .each = body, .user = user});
}
