// A table or function that differs by lane, as in `(hungry and hunt or rest)(self, agent)`. It is kept as a choice
// until an instruction needs to know which it is; that instruction is then followed once for each, as if under an `if`.
#include "kernel/compiler.h"

enum { MOST_ALTERNATIVES = 64 };

const Object *object_choose(Graph *graph, Node mask, const Object *then, const Object *otherwise) {
    if (!then || !otherwise || then == otherwise) return then ? then : otherwise;
    int extra = then->choice.extra + otherwise->choice.extra + 1;
    if (extra >= MOST_ALTERNATIVES) return &UNKNOWN_OBJECT;
    Object *choice = arena_new(graph->arena, 1, sizeof *choice);
    *choice = (Object){OBJECT_CHOICE, .choice = {mask, then, otherwise, extra}};
    return choice;
}

bool choice_has(const Object *object, bool (*test)(const Object *, int, const Graph *), int number,
                const Graph *graph) {
    if (!object) return false;
    return test(object, number, graph) || choice_has(object->choice.then, test, number, graph) ||
           choice_has(object->choice.otherwise, test, number, graph);
}

static bool is_call(const Bytecode *code) { return code->opcode == LUA_CALL || code->opcode == LUA_TAILCALL; }

// The slot of a choice that the instruction depends on, or -1. A Lua function's arguments can stay choices.
static int choice_operand(Compiler *c, const Bytecode *code) {
    Opcode opcode = code->opcode;
    bool reads = (opcode >= LUA_GETTABLE && opcode <= LUA_GETFIELD) || opcode == LUA_SELF || opcode == LUA_LEN;
    bool writes = opcode >= LUA_SETTABLE && opcode <= LUA_SETFIELD;
    if (!reads && !writes && !is_call(code)) return -1;
    int first = c->frame->base + (reads ? code->b : code->a), end = first + 1;
    const Object *callee = slot(c, first)->object;
    if (is_call(code) && callee && callee->built_in) end = code->b ? first + code->b : c->state->results;
    for (int index = first; index < end; index++)
        if (slot(c, index)->object && slot(c, index)->object->kind == OBJECT_CHOICE) return index;
    return -1;
}

static State *follow_arm(Compiler *c, State *state, const Bytecode *code, Node mask, int index, const Object *object) {
    c->state = state;
    state->live = both(c, state->live, mask);
    slot(c, index)->object = object;
    // A table among functions, such as a behaviour's `params`, is most likely never picked.
    bool is_unlikely =
        is_call(code) && object->kind == OBJECT_CAPTURED && !object->is_function && index == c->frame->base + code->a;
    c->alternatives += is_unlikely;
    if (is_live(c)) walk_instruction(c, code);
    c->alternatives -= is_unlikely;
    return c->state;
}

static void pad_open_results(Compiler *c, State *state, int end) {
    c->state = state;
    stack_reach(c, end);
    for (; state->results < end; state->results++) {
        *slot(c, state->results) = term_nil();
        slot(c, state->results)->maybe_absent = true;
    }
}

bool choices_split(Compiler *c, const Bytecode *code) {
    int index = choice_operand(c, code);
    if (index < 0) return false;
    const Object *object = slot(c, index)->object;
    State *second = state_copy(c, c->state);
    State *first = follow_arm(c, c->state, code, object->choice.mask, index, object->choice.then);
    second = follow_arm(c, second, code, negated(c, object->choice.mask), index, object->choice.otherwise);
    if (second->live == NEVER) {
        state_release(c, second);
        c->state = first;
        return true;
    }
    if (first->live != NEVER && is_call(code)) {
        pad_open_results(c, first, second->results);
        pad_open_results(c, second, first->results);
    }
    second->target = c->frame->pc + 1;
    c->state = state_merge(c, first, second);
    return true;
}
