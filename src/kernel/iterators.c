// The generic `for`: over neighbours, over a table whose keys are known, or by calling its iterator on each turn.
#include "kernel/compiler.h"

static bool iterates_as(const Term *function, ObjectKind kind) {
    return term_only_object(function) && function->object->kind == kind;
}

void loop_call_iterator(Compiler *c, const Bytecode *code) {
    int first = c->frame->base + code->a;
    stack_reach(c, first + FOR_VARIABLES + 3);
    if (iterates_as(slot(c, first), OBJECT_PAIRS)) {
        Values pair = {0};
        pairs_next(c, first, &pair);
        c->graph->regions.items[c->graph->region].cost += 2;
        for (int i = 0; i < code->c; i++)
            *slot(c, first + FOR_VARIABLES + i) = i < pair.count ? pair.items[i] : term_nil();
        return;
    }
    memcpy(slot(c, first + FOR_VARIABLES), slot(c, first), 3 * sizeof(Term));
    call_at(c, first + FOR_VARIABLES, 2, code->c);
}

void loop_test_iterator(Compiler *c, const Bytecode *code, int head) {
    int first = MOST_CELLS + c->frame->base + code->a;
    State *again = path_branch(c, negated(c, c->state->variables[first + FOR_VARIABLES].part[IS_NIL]), head);
    if (!again) return;
    term_rule_out(&again->variables[first + FOR_VARIABLES], 1 << IS_NIL);
    const Term *iterator = &again->variables[first];
    if (code[-1].c > 1 && (iterates_as(iterator, OBJECT_IPAIRS) || iterates_as(iterator, OBJECT_PAIRS)))
        term_rule_out(&again->variables[first + FOR_VARIABLES + 1], 1 << IS_NIL);
    again->variables[first + FOR_CONTROL] = again->variables[first + FOR_VARIABLES];
}

static void walk_for_body(Compiler *c, const Term *other, const Term *offset, void *prepare_pc) {
    int pc = *(int *)prepare_pc;
    const Bytecode *prepare = &c->frame->function->prototype->code[pc], *call = prepare + 1 + prepare->bx;
    Term *variables = slot(c, c->frame->base + prepare->a + FOR_VARIABLES);
    for (int i = 0; i < call->c; i++) variables[i] = i == 0 ? *other : i == 1 ? *offset : term_nil();
    walk(c, pc + 1, pc + 1 + prepare->bx, false);
    walk_join(c, pc + 1 + prepare->bx);
}

int loop_generic_for(Compiler *c, int pc) {
    const Bytecode *prepare = &c->frame->function->prototype->code[pc], *call = prepare + 1 + prepare->bx;
    const Term *registers = slot(c, c->frame->base + prepare->a);
    const Object *iterator = term_only_object(registers);
    int after = pc + prepare->bx + 3;
    exit_unsupported(c, term_truthy(c->graph, &registers[FOR_CLOSING]), "gives a for loop a value to close");
    if (iterator && iterator->kind == OBJECT_SEARCH) {
        if (iterator->search->used || iterator->search->region != c->graph->region)
            exit_unsupported(c, ALWAYS, "keeps an iterator for later");
        iterator->search->used = true;
        if (is_live(c)) loop_neighbours(c, iterator->search, walk_for_body, &pc, after);
        return after;
    }
    Value start;
    Term table = registers[1];
    bool by_pairs = iterates_as(registers, OBJECT_PAIRS), by_ipairs = iterates_as(registers, OBJECT_IPAIRS);
    bool from_start = by_ipairs && term_constant(c, &registers[FOR_CONTROL], &start) && start.type == VALUE_INTEGER &&
                      start.integer == 0;
    if (is_live(c) && (by_pairs || from_start) && unroll_generic_for(c, pc, &table, by_pairs)) return after;
    if (is_live(c) && by_pairs) pairs_start(c, c->frame->base + prepare->a);
    // A mirror from the start, so that the first item is the same kind of term as the rest.
    if (is_live(c) && by_ipairs) *slot(c, c->frame->base + prepare->a + 1) = term_as_mirror(c, &table);
    // The first call is made before the loop, and the rest at its end.
    if (is_live(c)) loop_call_iterator(c, call);
    if (!is_live(c)) return after;
    loop_test_iterator(c, call + 1, pc + 1);
    path_branch(c, ALWAYS, after);
    walk_join(c, pc + 1);
    if (is_live(c)) loop_plain(c, pc + 1, after);
    return after;
}
