// Calls. A Lua function is followed in place, with a frame of its own; a built-in is lowered by its name.
#include "kernel/compiler.h"

void stack_reach(Compiler *c, int top) {
    if (top > MOST_SLOTS - MOST_VALUES) graph_give_up(c->graph, "has too many variables at once for a kernel");
    for (; c->state->top < top; c->state->top++) *slot(c, c->state->top) = term_nil();
}

Object *object_new(Compiler *c, ObjectKind kind) {
    Object *object = arena_new(c->scratch, 1, sizeof *object);
    object->kind = kind;
    return object;
}

const Object UNKNOWN_OBJECT = {.kind = OBJECT_UNKNOWN};

// ---- Lua functions ----

void call_return(Compiler *c, int first, int count) {
    int base = c->frame->base;
    if (count < 0) count = c->state->results - first;
    if (count > MOST_VALUES) exit_unsupported(c, ALWAYS, "returns more than %d values", MOST_VALUES);
    if (!is_live(c)) return;
    call_close(c, base, first, count);
    memmove(slot(c, base), slot(c, first), (size_t)count * sizeof(Term));
    c->state->top = base + count;
    c->state->results = count;
    path_branch(c, ALWAYS, TO_RETURN);
}

static bool may_enter(Compiler *c, const Object *function) {
    int depth = 0;
    for (const Frame *frame = c->frame; frame && frame->caller; frame = frame->caller, depth++)
        if (frame->function == function) exit_unsupported(c, ALWAYS, "calls a function from inside itself");
    if (depth == DEEPEST_CALL) exit_unsupported(c, ALWAYS, "nests calls more than %d deep", DEEPEST_CALL);
    return is_live(c);
}

// What is left is a goto into a loop, or back out of one.
static void exit_stray_edges(Compiler *c) {
    while (c->edges) {
        State *edge = c->edges;
        c->edges = edge->next;
        c->state->live = edge->live;
        exit_unsupported(c, ALWAYS, "has a goto that a kernel cannot follow");
        state_release(c, edge);
    }
}

static void call_lua(Compiler *c, const Object *function, const Values *arguments, Values *results) {
    const Prototype *prototype = function->prototype;
    if (!may_enter(c, function)) return;
    Node callers = c->state->live;
    State *callers_edges = c->edges;
    int extra = arguments->count > prototype->parameters ? arguments->count - prototype->parameters : 0;
    Frame frame = {function, c->state->top, 0, extra ? arguments->items + prototype->parameters : NULL,
                   extra,    c->frame};
    stack_reach(c, frame.base + prototype->registers);
    for (int i = 0; i < prototype->parameters && i < arguments->count; i++) {
        *slot(c, frame.base + i) = arguments->items[i];
        slot(c, frame.base + i)->maybe_absent = false;
    }
    c->frame = &frame;
    c->edges = NULL;
    walk(c, 0, prototype->code_count, false);
    State *returned = path_take(c, &c->edges, TO_RETURN);
    exit_stray_edges(c);
    if (returned) {
        state_release(c, c->state);
        c->state = returned;
        returned->live = callers; // every lane that has not exited
        results->count = returned->results;
        memcpy(results->items, slot(c, frame.base), (size_t)results->count * sizeof(Term));
    }
    c->state->top = frame.base;
    c->frame = frame.caller;
    c->edges = callers_edges;
    if (c->frame->pc >= 0) note_site(c, NULL);
}

// ---- Any function ----

static void call_built_in(Compiler *c, const char *name, const Values *arguments, Values *results) {
    static const BuiltIn *const LISTS[] = {BASE_BUILT_INS,  MATH_BUILT_INS,  VEC_BUILT_INS,       GRID_BUILT_INS,
                                           WORLD_BUILT_INS, SOLID_BUILT_INS, AVOIDANCE_BUILT_INS, THREAT_BUILT_INS,
                                           ROUTE_BUILT_INS, LIST_BUILT_INS,  PAIRS_BUILT_INS,     METATABLE_BUILT_INS,
                                           STRING_BUILT_INS};
    Values padded = *arguments;
    for (int i = padded.count; i < MOST_VALUES; i++) padded.items[i] = term_nil();
    for (size_t i = 0; i < COUNT_OF(LISTS); i++)
        for (const BuiltIn *built_in = LISTS[i]; built_in->name; built_in++) {
            if (strcmp(built_in->name, name) != 0) continue;
            built_in->lower(c, built_in, &padded, results);
            return;
        }
    exit_unsupported(c, ALWAYS, "calls %s", name);
}

static void call_table(Compiler *c, const Term *table, const Values *arguments, Values *results) {
    Term function = capture_metamethod(c, table->object, "__call");
    Values with_table = {1, {*table}};
    if (arguments->count == MOST_VALUES || !function.object || !function.object->is_function) {
        exit_on_error(c, ALWAYS, "fails, since a table cannot be called");
        return;
    }
    for (int i = 0; i < arguments->count; i++) give(&with_table, arguments->items[i]);
    call_term(c, &function, &with_table, results);
}

void call_term(Compiler *c, const Term *function, const Values *arguments, Values *results) {
    const Object *object = function->object;
    results->count = 0;
    expect_types(c, function, 1 << IS_OBJECT, "called");
    if (!is_live(c)) return;
    if (object->prototype)
        call_lua(c, object, arguments, results);
    else if (object->built_in)
        call_built_in(c, object->built_in, arguments, results);
    else if (object->kind == OBJECT_CAPTURED && !object->is_function)
        call_table(c, function, arguments, results);
    else if (object->kind == OBJECT_SEARCH)
        exit_unsupported(c, ALWAYS, "calls an iterator outside a for loop");
    else
        exit_unsupported(c, ALWAYS, "calls a function that is not always the same one, or not one that a kernel knows");
}

void call_at(Compiler *c, int function, int argument_count, int result_count) {
    Values arguments = {.count = argument_count < 0 ? c->state->results - function - 1 : argument_count}, results;
    if (arguments.count > MOST_VALUES) exit_unsupported(c, ALWAYS, "passes more than %d arguments", MOST_VALUES);
    if (!is_live(c)) return;
    Term callee = *slot(c, function);
    memcpy(arguments.items, slot(c, function + 1), (size_t)arguments.count * sizeof(Term));
    call_term(c, &callee, &arguments, &results);
    if (!is_live(c)) return;
    int count = result_count < 0 ? results.count : result_count;
    stack_reach(c, function + count);
    for (int i = 0; i < count; i++) {
        *slot(c, function + i) = i < results.count ? results.items[i] : term_nil();
        if (result_count >= 0) slot(c, function + i)->maybe_absent = false;
    }
    c->state->results = function + count;
}
