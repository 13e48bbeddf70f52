// The table library, but for table.sort, as in script/sandbox/tables.c.
#include "kernel/shapes.h"

static Node plus_one(Compiler *c, Node number) { return op2(c, OP_ADD_D, number, real(c, 1)); }

static Node is_between(Compiler *c, Node least, Node number, Node most) {
    return both(c, op2(c, OP_AT_MOST_D, least, number), op2(c, OP_AT_MOST_D, number, most));
}

static void put_item(Compiler *c, const Term *list, Node index, const Term *value) {
    Term key = integer_term(index);
    lower_assign(c, list, &key, value);
}

static void shift(Compiler *c, const Term *list, Node where, Node from, Node to) {
    where = both(c, c->state->live, where);
    if (where != NEVER) scratch_op(c, OP_SCRATCH_SHIFT, 0, (Node[]){where, list->part[PLACE], from, to}, 4);
}

// Appending may leave a table as variables.
static void lower_insert(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)out;
    Term list = in->items[0], value = in->items[in->count == 3 ? 2 : 1];
    if (in->count != 2 && in->count != 3)
        exit_in_doubt(c, ALWAYS, "fails, since table.insert takes two or three arguments");
    expect_present(c, in, in->count == 3 ? 2 : 1);
    bool stays_variables = in->count == 2 && term_only_object(&list) && list.object->kind == OBJECT_TABLE;
    if (!is_live(c) || (!stays_variables && !expect_scratch(c, &in->items[0], &list, self->name))) return;
    Node end = plus_one(c, lower_length(c, &list).part[NUMBER]);
    Node position = in->count == 3 ? expect_whole(c, &in->items[1], "a position") : end;
    if (in->count == 3) {
        exit_in_doubt(c, negated(c, is_between(c, real(c, 1), position, end)), "inserts out of bounds");
        exit_in_doubt(c, value.part[IS_NIL], "makes a hole in a list");
    }
    value.maybe_absent = false;
    if (is_live(c)) put_item(c, &list, end, &value);
    if (in->count == 3) shift(c, &list, ALWAYS, end, position);
}

static void lower_remove(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    Term list, nil = term_nil(), given = in->items[1];
    if (!expect_scratch(c, &in->items[0], &list, self->name)) return;
    Term length = integer_term(scratch_length(c, &list));
    given = term_select(c->graph, given.part[IS_NIL], &length, &given);
    Node end = length.part[NUMBER], position = expect_whole(c, &given, "a position");
    Node is_last = position == end ? ALWAYS : op2(c, OP_EQUAL_D, position, end);
    exit_in_doubt(c, negated(c, either(c, is_last, is_between(c, real(c, 1), position, plus_one(c, end)))),
                  "removes out of bounds");
    if (!is_live(c)) return;
    give(out, lower_index(c, &list, &given));
    Node moves = position == end ? NEVER : op2(c, OP_LESS_D, position, end);
    shift(c, &list, moves, position, end);
    put_item(c, &list, choose(c, moves, end, position), &nil);
}

static void lower_pack(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Term list = lower_new_table(c), name = text_term(c, "n", 1), count = integer_term(real(c, in->count));
    if (in->count > 0) expect_present(c, in, in->count - 1);
    for (int i = 0; i < in->count && is_live(c); i++) {
        Term item = in->items[i];
        item.maybe_absent = false;
        put_item(c, &list, real(c, i + 1), &item);
    }
    if (is_live(c)) lower_assign(c, &list, &name, &count);
    give(out, list);
}

// ---- table.unpack ----

typedef struct Extreme {
    Term function, list;
    Node last;
} Extreme;

// The variables are the best so far and the next index.
static Node compare_next(Compiler *c, int variables, void *user) {
    const Extreme *extreme = user;
    Term index = *slot(c, variables + 1);
    Values pair = {2, {*slot(c, variables), lower_index(c, &extreme->list, &index)}}, best = {0};
    if (is_live(c)) call_term(c, &extreme->function, &pair, &best);
    if (!is_live(c)) return NEVER;
    *slot(c, variables) = best.items[0];
    *slot(c, variables + 1) = integer_term(plus_one(c, index.part[NUMBER]));
    return op2(c, OP_LESS_D, index.part[NUMBER], extreme->last);
}

// Whether the call being followed gives all its results, and nothing else, to math.max or math.min.
static const Term *feeds_extreme(Compiler *c) {
    const Bytecode *code = &c->frame->function->prototype->code[c->frame->pc], *next = code + 1;
    if (code->opcode != LUA_CALL || (next->opcode != LUA_CALL && next->opcode != LUA_TAILCALL) ||
        next->a + 1 != code->a)
        return NULL;
    const Term *function = slot(c, c->frame->base + next->a);
    const char *name = term_only_object(function) ? function->object->built_in : NULL;
    return name && (strcmp(name, "math.max") == 0 || strcmp(name, "math.min") == 0) ? function : NULL;
}

// Only the answer is passed on, since a call cannot have a count of arguments that differs by lane.
static void unpack_extreme(Compiler *c, Extreme extreme, const Term *first, Values *out) {
    exit_in_doubt(c, op2(c, OP_LESS_D, extreme.last, first->part[NUMBER]), "fails, since the list is empty");
    exit_in_doubt(c, op2(c, OP_LESS_D, real(c, 1e5), op2(c, OP_SUB_D, extreme.last, first->part[NUMBER])),
                  "unpacks a very long list");
    Values variables = {2, {lower_index(c, &extreme.list, first), *first}};
    loop_while(c, ALWAYS, &variables, compare_next, &extreme);
    give(out, variables.items[0]);
}

static Term optional_index(Compiler *c, const Term *given, Term otherwise) {
    Term index = term_select(c->graph, given->part[IS_NIL], &otherwise, given);
    return integer_term(expect_whole(c, &index, "an index"));
}

static void lower_unpack(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    const Term *list = &in->items[0];
    const Bytecode *code = &c->frame->function->prototype->code[c->frame->pc];
    exit_in_doubt(c, negated(c, either(c, list->part[IS_TABLE], list->part[IS_OBJECT])), "unpacks what is not a table");
    if (!is_live(c)) return;
    int known = term_only_object(list) && is_captured_table(list->object) ? capture_fixed_length(c, list->object) : -1;
    Term first = optional_index(c, &in->items[1], integer_term(real(c, 1))), nil = term_nil();
    Term length = !term_may_be(&in->items[2], IS_NIL) ? nil
                  : known >= 0                        ? integer_term(real(c, known))
                                                      : lower_length(c, list);
    Node last = optional_index(c, &in->items[2], length).part[NUMBER];
    Node span = op2(c, OP_SUB_D, last, first.part[NUMBER]);
    int count = code->opcode == LUA_CALL ? code->c - 1 : -1;
    if (node_is_constant(c->graph, span) && node_double(c->graph, span) < MOST_VALUES) {
        count = (int)fmax(node_double(c->graph, span) + 1, 0);
    } else if (count < 0 && is_live(c) && feeds_extreme(c)) {
        unpack_extreme(c, (Extreme){*feeds_extreme(c), *list, last}, &first, out);
    } else if (count < 0 || count > MOST_VALUES) {
        exit_unsupported(c, ALWAYS, "passes on all of a list whose length it works out as it runs");
    } else {
        exit_in_doubt(c, op2(c, OP_LESS_D, real(c, MOST_VALUES), span), "unpacks a long list");
    }
    c->graph->regions.items[c->graph->region].cost += MOST_VALUES;
    for (int i = 0; i < count && is_live(c); i++) {
        Term index = integer_term(op2(c, OP_ADD_D, first.part[NUMBER], real(c, i))),
             item = lower_index(c, list, &index);
        give(out, term_select(c->graph, op2(c, OP_AT_MOST_D, real(c, i), span), &item, &nil));
    }
}

const BuiltIn LIST_BUILT_INS[] = {
    {"table.insert", lower_insert, 0}, {"table.remove", lower_remove, 0}, {"table.pack", lower_pack, 0},
    {"table.unpack", lower_unpack, 0}, {"table.sort", lower_sort, 0},     {0},
};
