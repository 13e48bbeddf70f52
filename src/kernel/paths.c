// Paths through the code: their variables, their branching and joining, and the lanes that leave for the VM.
#include <stdarg.h>
#include <stdio.h>

#include "kernel/compiler.h"

State *state_copy(Compiler *c, const State *state) {
    State *copy = c->spare ? c->spare : arena_new(c->scratch, 1, sizeof *copy);
    c->spare = copy->next;
    memcpy(copy, state, offsetof(State, variables) + (size_t)state->cells * sizeof(Term));
    memcpy(copy->variables + MOST_CELLS, state->variables + MOST_CELLS, (size_t)state->top * sizeof(Term));
    copy->next = NULL;
    return copy;
}

void state_release(Compiler *c, State *state) {
    state->next = c->spare;
    c->spare = state;
}

void state_fill_cells(Compiler *c, State *state) {
    for (; state->cells < c->cell_count; state->cells++)
        state->variables[state->cells] = c->cells[state->cells].initial;
}

// Two arms of one branch are told apart by its condition alone.
static Node discriminant(const Graph *graph, Node mine, Node other) {
    bool siblings = node_op(graph, mine) == OP_AND && node_op(graph, other) == OP_AND &&
                    node_arg(graph, mine, 0) == node_arg(graph, other, 0);
    return siblings ? node_arg(graph, mine, 1) : mine;
}

// Returns wait at the bottom of the stack, and may differ in number.
static void pad_results(State *state, int count) {
    for (; state->results < count; state->results++) {
        Term *absent = &state->variables[MOST_CELLS + state->top++];
        *absent = term_nil();
        absent->maybe_absent = true;
    }
}

State *state_merge(Compiler *c, State *into, State *other) {
    if (!into || into->live == NEVER) {
        if (into) state_release(c, into);
        return other;
    }
    state_fill_cells(c, into);
    state_fill_cells(c, other);
    if (other->target == TO_RETURN) {
        pad_results(into, other->results);
        pad_results(other, into->results);
    }
    Node mask = discriminant(c->graph, into->live, other->live);
    for (int i = 0; i < MOST_CELLS + into->top; i++)
        if (state_has(into, i) && state_has(other, i))
            into->variables[i] = term_select(c->graph, mask, &into->variables[i], &other->variables[i]);
    into->live = either(c, into->live, other->live);
    state_release(c, other);
    return into;
}

State *path_branch(Compiler *c, Node mask, int target) {
    Node taking = both(c, c->state->live, mask);
    if (taking == NEVER) return NULL;
    State *edge = state_copy(c, c->state);
    edge->live = taking;
    edge->target = target;
    edge->next = c->edges;
    c->edges = edge;
    c->state->live = both(c, c->state->live, negated(c, mask));
    return edge;
}

State *path_take(Compiler *c, State **edges, int target) {
    State *merged = NULL;
    while (*edges) {
        State *edge = *edges;
        if (edge->target != target) {
            edges = &edge->next;
            continue;
        }
        *edges = edge->next;
        merged = state_merge(c, merged, edge);
    }
    return merged;
}

// When all of its paths lead to one place, they have all the lanes that came in, whatever their masks have grown to.
void path_rejoin(Compiler *c, State *waiting, int target, Node entering) {
    State *joined = path_take(c, &c->edges, target);
    if (joined) {
        if (!c->edges) joined->live = entering;
        joined->next = c->edges;
        c->edges = joined;
    }
    State **end = &c->edges;
    while (*end) end = &(*end)->next;
    *end = waiting;
}

Narrowing path_narrow(Compiler *c, Node mask) {
    Narrowing narrowing = {c->state->live, both(c, c->state->live, mask)};
    c->state->live = narrowing.during;
    c->alternatives += narrowing.during != narrowing.before;
    return narrowing;
}

// Lanes that exited meanwhile rejoin the path, which does no harm: nothing that they do is kept.
bool path_widen(Compiler *c, Narrowing narrowing) {
    bool survived = is_live(c);
    if (narrowing.during == narrowing.before) return survived;
    c->alternatives--;
    c->state->live = narrowing.before;
    return survived;
}

// ---- Cells ----

int cell_find(const Compiler *c, CellKind kind, int owner, Value key) {
    for (int i = 0; i < c->cell_count; i++)
        if (c->cells[i].kind == kind && c->cells[i].owner == owner && value_same(&c->cells[i].key, &key)) return i;
    return -1;
}

Term *cell_for(Compiler *c, CellKind kind, int owner, Value key, Term initial) {
    int index = cell_find(c, kind, owner, key);
    if (index < 0 && c->cell_count == MOST_CELLS)
        graph_give_up(c->graph, "has too many table entries and writes for a kernel");
    if (index < 0) c->cells[index = c->cell_count++] = (Cell){kind, owner, key, initial};
    state_fill_cells(c, c->state);
    return &c->state->variables[index];
}

// ---- Exits ----

static int line_here(const Compiler *c) {
    const Prototype *prototype = c->frame->function->prototype;
    return c->frame->pc < 0 ? prototype->line : prototype->code[c->frame->pc].line;
}

void note_site(Compiler *c, const char *reason) {
    Kernel *kernel = c->kernel;
    if (!c->request->for_report || kernel->sites.count == UINT16_MAX) return;
    const char *file = c->frame->function->prototype->file;
    Site last = c->graph->site ? kernel->sites.items[c->graph->site - 1] : (Site){.file = ""};
    bool same_file = strcmp(last.file, file) == 0;
    if (same_file && last.line == line_here(c) && !reason) return;
    ARENA_PUSH(&kernel->arena, kernel->sites,
               (Site){same_file ? last.file : arena_text(&kernel->arena, file, strlen(file)), line_here(c),
                      reason ? arena_text(&kernel->arena, reason, strlen(reason)) : NULL});
    c->graph->site = (uint16_t)kernel->sites.count;
}

static KernelRemark remark_here(const Compiler *c, Arena *arena, const char *text, bool is_exit) {
    const char *file = c->frame->function->prototype->file;
    return (KernelRemark){is_exit,      arena_text(arena, file, strlen(file)),
                          line_here(c), arena_text(arena, text, strlen(text)),
                          !is_exit,     0};
}

void remark_on_field(Compiler *c, const char *name) {
    ARENA_PUSH(&c->kernel->arena, c->kernel->remarks, remark_here(c, &c->kernel->arena, name, false));
}

// Returns the number of its remark, or 0.
__attribute__((format(printf, 4, 0))) static int leave(Compiler *c, Node mask, bool reported, const char *format,
                                                       va_list arguments) {
    Node lanes = both(c, c->state->live, mask);
    if (lanes == NEVER) return 0;
    char text[256] = "";
    if (reported || c->request->for_report) vsnprintf(text, sizeof text, format, arguments);
    if (reported) ARENA_PUSH(c->scratch, c->remarks, remark_here(c, c->scratch, text, true));
    int remark = reported ? (int)c->remarks.count : 0;
    note_site(c, text);
    graph_pin(c->graph, (NodeInfo){OP_EXIT, 1, .args = {lanes}, .n = remark});
    if (lanes == c->state->live) c->state->live = NEVER;
    return remark;
}

void exit_on_error(Compiler *c, Node mask, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int remark = leave(c, mask, mask == ALWAYS && !c->alternatives, format, arguments);
    if (remark && remark < FAILS_BY_RESULT) c->kernel->always_fails[remark] = true;
    va_end(arguments);
}

void exit_in_doubt(Compiler *c, Node mask, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    leave(c, mask, mask == ALWAYS && !c->alternatives, format, arguments);
    va_end(arguments);
}

void exit_unsupported(Compiler *c, Node mask, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (leave(c, mask, true, format, arguments)) c->kernel->needs_loop_order = true;
    va_end(arguments);
}

void expect_types(Compiler *c, const Term *term, unsigned types, const char *use) {
    Node wrong = NEVER;
    bool possible = false;
    Term culprit = *term;
    for (TermPart type = 0; type < TYPE_MASKS; type++) {
        if (types >> type & 1) {
            possible |= term_may_be(term, type);
            culprit.part[type] = NEVER;
        } else {
            wrong = either(c, wrong, term->part[type]);
        }
    }
    // Lua takes some strings for numbers, and a metatable lets a table do almost anything.
    bool may_pass =
        term_may_be(term, IS_STRING) || (term->object && !term->object->frozen && !term->object->is_function);
    (may_pass ? exit_in_doubt : exit_on_error)(c, possible ? wrong : ALWAYS, "fails, since %s cannot be %s",
                                               term_describe(&culprit), use);
}

Node expect_number(Compiler *c, const Term *term, const char *use) {
    expect_types(c, term, 1 << IS_NUMBER, use);
    return term_may_be(term, IS_NUMBER) ? term->part[NUMBER] : ZERO_D;
}

Node expect_whole(Compiler *c, const Term *term, const char *use) {
    Node number = expect_number(c, term, use);
    if (term->part[IS_INTEGER] == ALWAYS) return number;
    Node whole = both(c, op2(c, OP_EQUAL_D, op1(c, OP_FLOOR, number), number),
                      op2(c, OP_AT_MOST_D, op1(c, OP_ABS_D, number), real(c, LARGEST_INTEGER)));
    exit_on_error(c, negated(c, whole), "fails, since a fraction or a huge number cannot be %s", use);
    return op1(c, OP_PLUS_ZERO_D, number);
}

VecNodes expect_vec(Compiler *c, const Term *term, const char *use) {
    expect_types(c, term, 1 << IS_VEC, use);
    return term_may_be(term, IS_VEC) ? term_vec_nodes(term) : (VecNodes){NEVER, NEVER, NEVER};
}

Node expect_agent(Compiler *c, const Term *term, const char *use) {
    expect_types(c, term, 1 << IS_AGENT, use);
    return term_may_be(term, IS_AGENT) ? term->part[RANK] : NEVER;
}

Node optional_number(Compiler *c, const Term *term, double otherwise) {
    expect_types(c, term, 1 << IS_NUMBER | 1 << IS_NIL, "given for a number");
    return choose(c, term->part[IS_NIL], real(c, otherwise), term->part[NUMBER]);
}

void expect_present(Compiler *c, const Values *arguments, int index) {
    if (index >= arguments->count) exit_on_error(c, ALWAYS, "fails, since an argument is missing");
    if (arguments->items[index].maybe_absent)
        exit_in_doubt(c, arguments->items[index].part[IS_NIL], "passes on a result that may be missing");
}
