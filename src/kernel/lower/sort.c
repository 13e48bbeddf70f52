// table.sort. The VM's is stable, so for a function of the form `key(a) < key(b)` any stable sort gives its order, and
// each key is worked out once. With any other function the kernel makes the VM's own comparisons, one by one.
#include "kernel/shapes.h"

typedef struct Sort {
    Term list, function;
    Node length;
    Term keys;    // by keys: a list of them
    int side;     // which operand of the `<` is the first item's key
    Node state;   // by comparisons
    int64_t cost; // of one, in the VM
} Sort;

static Node comes_before(Compiler *c, const Sort *sort, const Term *a, const Term *b) {
    if (term_is_only(&sort->function, IS_NIL)) return lower_less(c, a, b, false);
    Values answer = {0};
    call_term(c, &sort->function, &(Values){2, {*a, *b}}, &answer);
    return is_live(c) && answer.count > 0 ? term_truthy(c->graph, &answer.items[0]) : NEVER;
}

static Slot *items_of(Compiler *c, const Sort *sort) { return &scratch_shape_with_header(c, &sort->list)->values; }

// ---- Whether it compares keys ----

static bool is_less(const Compiler *c, Node node) {
    return node_op(c->graph, node) == OP_LESS_D || node_op(c->graph, node) == OP_LESS_F;
}

// Whether the nodes from `first` on have no effect but to repeat an exit from `earlier` on. With no `earlier`, any
// exit.
static bool only_exits(const Graph *graph, size_t first, size_t earlier) {
    for (size_t node = first; node < graph->nodes.count; node++) {
        const NodeInfo *info = node_info(graph, (Node)node);
        bool is_known = !earlier;
        for (size_t old = earlier; info->op == OP_EXIT && !is_known && old < first; old++)
            is_known = node_op(graph, (Node)old) == OP_EXIT && node_arg(graph, (Node)old, 0) == info->args[0];
        if (op_has_effect(info->op) && (info->op != OP_EXIT || !is_known)) return false;
    }
    return true;
}

static bool same_variables(Compiler *c, State *before, int tables) {
    state_fill_cells(c, before);
    state_fill_cells(c, c->state);
    for (int i = 0; i < MOST_CELLS + before->top; i++) {
        const Term *old = &before->variables[i], *now = &c->state->variables[i];
        bool is_its_own = i < c->cell_count && c->cells[i].kind == CELL_ENTRY && c->cells[i].owner >= tables;
        if (state_has(before, i) && !is_its_own &&
            (memcmp(old->part, now->part, sizeof old->part) != 0 || old->object != now->object))
            return false;
    }
    return true;
}

// Equal nodes have equal values. So if (a, a) gives x < x, (b, b) gives y < y and (a, b) gives x < y, x is a's key.
static bool try_as_keys(Compiler *c, Sort *sort) {
    Graph *graph = c->graph;
    Term items[2];
    for (int i = 0; i < 2; i++)
        items[i] = scratch_read(c, items_of(c, sort), scratch_op(c, OP_SCRATCH_NEW, 1, NULL, 0), 0, NEVER);
    size_t start = graph->nodes.count;
    Node x = comes_before(c, sort, &items[0], &items[0]);
    sort->cost = graph->regions.items[graph->region].cost + 1;
    Node y = is_live(c) ? comes_before(c, sort, &items[1], &items[1]) : NEVER;
    size_t middle = graph->nodes.count;
    Node mixed = is_live(c) ? comes_before(c, sort, &items[0], &items[1]) : NEVER;
    if (!is_less(c, x) || !is_less(c, y) || !is_less(c, mixed) || !only_exits(graph, start, 0) ||
        !only_exits(graph, middle, start))
        return false;
    sort->side = node_arg(graph, mixed, 0) != node_arg(graph, x, 0);
    return node_arg(graph, x, 0) == node_arg(graph, x, 1) && node_arg(graph, y, 0) == node_arg(graph, y, 1) &&
           node_arg(graph, mixed, sort->side) == node_arg(graph, x, 0) &&
           node_arg(graph, mixed, !sort->side) == node_arg(graph, y, 0);
}

// The trial is made in a region that is never run.
static bool compares_keys(Compiler *c, Sort *sort) {
    State *before = c->state;
    int tables = c->table_count;
    graph_open_region(c->graph, false);
    c->state = state_copy(c, before);
    bool does = try_as_keys(c, sort) && same_variables(c, before, tables);
    graph_close_region(c->graph);
    state_release(c, c->state);
    c->state = before;
    return does;
}

// ---- By keys ----

static Node add_key(Compiler *c, int variables, void *user) {
    const Sort *sort = user;
    Term index = *slot(c, variables), item = scratch_value(c, &sort->list, &index, NEVER);
    Node less = comes_before(c, sort, &item, &item), key = node_arg(c->graph, less, 0);
    if (!is_less(c, less)) exit_in_doubt(c, ALWAYS, "sorts by a key that a kernel cannot follow");
    if (!is_live(c)) return NEVER;
    Term number = node_op(c->graph, less) == OP_LESS_F ? widened(c, key) : float_term(key);
    exit_in_doubt(c, negated(c, op2(c, OP_EQUAL_D, number.part[NUMBER], number.part[NUMBER])), "sorts by NaN");
    scratch_assign(c, &sort->keys, &index, &number);
    *slot(c, variables) = integer_term(op2(c, OP_ADD_D, index.part[NUMBER], real(c, 1)));
    return op2(c, OP_LESS_D, index.part[NUMBER], sort->length);
}

static void sort_by_keys(Compiler *c, Sort *sort, Node sorts) {
    TableShape *shape = shape_here(c);
    shape->has_header = shape->grows = true;
    sort->keys = scratch_new(c, shape);
    loop_while(c, sorts, &(Values){1, {integer_term(real(c, 1))}}, add_key, sort);
    Node operands[] = {both(c, c->state->live, sorts), sort->list.part[PLACE], sort->keys.part[PLACE],
                       real(c, sort->side ? -1 : 1)};
    scratch_op(c, OP_SCRATCH_SORT, (int)sort->cost, operands, COUNT_OF(operands));
}

// ---- By comparisons ----

static Node compare_once(Compiler *c, int variables, void *user) {
    (void)variables;
    const Sort *sort = user;
    Term items[2];
    for (int i = MERGE_FIRST; i <= MERGE_SECOND; i++)
        items[i] = scratch_read(c, items_of(c, sort), scratch_op(c, OP_SCRATCH_WORD, i, &sort->state, 1), 0, NEVER);
    Node before = comes_before(c, sort, &items[MERGE_FIRST], &items[MERGE_SECOND]);
    Node step[] = {c->state->live, sort->state, before};
    scratch_op(c, OP_MERGE_STEP, 0, step, COUNT_OF(step));
    return op2(c, OP_EQUAL_H, scratch_op(c, OP_SCRATCH_WORD, MERGE_GOES_ON, &sort->state, 1), ALWAYS);
}

void lower_sort(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)out;
    Sort sort = {.function = in->items[1]};
    const Object *function = term_only_object(&sort.function);
    if (!expect_scratch(c, &in->items[0], &sort.list, self->name)) return;
    if (!term_is_only(&sort.function, IS_NIL) && (!function || (!function->prototype && !function->built_in)))
        exit_unsupported(c, ALWAYS, "sorts by something that is not always the same function");
    sort.length = scratch_length(c, &sort.list);
    Node sorts = op2(c, OP_LESS_D, real(c, 1), sort.length);
    if (!is_live(c)) return;
    c->alternatives++; // which comparison would fail first is not known
    if (compares_keys(c, &sort)) {
        sort_by_keys(c, &sort, sorts);
    } else {
        sort.state =
            scratch_op(c, OP_MERGE_START, 0, (Node[]){both(c, c->state->live, sorts), sort.list.part[PLACE]}, 2);
        loop_while(c, sorts, &(Values){0}, compare_once, &sort);
    }
    c->alternatives--;
}
