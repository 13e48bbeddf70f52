// `pairs` and `next`, for tables whose keys are not known until the call runs; unroll.c has the rest. The order is that
// of script/sandbox/order.c.
#include "kernel/shapes.h"

static const Object PAIRS = {.kind = OBJECT_PAIRS};

static void lower_pairs(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    const Term *table = &in->items[0];
    const Bytecode *call = &c->frame->function->prototype->code[c->frame->pc];
    if (call->opcode != LUA_CALL || call[1].opcode != LUA_TFORPREP || call[1].a != call->a)
        exit_unsupported(c, ALWAYS, "calls pairs outside the head of a for loop");
    if (is_captured_table(table->object) && capture_has_metamethod(c, table->object, "__pairs"))
        exit_unsupported(c, ALWAYS, "calls pairs on a library, or through a metatable");
    exit_in_doubt(c, negated(c, either(c, table->part[IS_TABLE], table->part[IS_OBJECT])),
                  "fails, since pairs takes a table");
    give(out, term_object(&PAIRS));
    give(out, *table);
    give(out, term_nil());
}

// ---- Scratch tables: a list of the keys is made first, and the position is a place in it ----

static Node list_keys(Compiler *c, const Term *table) {
    TableShape *shape = scratch_shape_with_header(c, table);
    for (size_t i = 0; i < shape->fields.count; i++)
        if (shape->fields.items[i]->name.type == VALUE_STRING) shape_learn(c, &shape->names_vary);
    return scratch_op(c, OP_SCRATCH_KEYS, 0, (Node[]){c->state->live, table->part[PLACE]}, 2);
}

static Node next_in_scratch(Compiler *c, const Term *table, Node keys, Node position, Values *out) {
    Node place = scratch_op(c, OP_SCRATCH_NEXT, 0, (Node[]){c->state->live, table->part[PLACE], keys, position}, 4);
    Term key = scratch_read(c, &scratch_shape_with_header(c, table)->keys, place, 0, op2(c, OP_EQUAL_H, place, NEVER));
    Term present = key;
    term_rule_out(&present, 1 << IS_NIL);
    give(out, key);
    Narrowing narrowing = path_narrow(c, negated(c, key.part[IS_NIL]));
    give(out, is_live(c) ? scratch_value(c, table, &present, NEVER) : term_nil());
    path_widen(c, narrowing);
    return place;
}

// ---- Mirrors: the position counts the items, and then the entries, which are in order ----

static void start_mirror(Compiler *c, const Term *table) {
    exit_in_doubt(c, negated(c, load(c, OP_TABLE_IN_ORDER, 0, table->part[TABLE])),
                  "calls pairs on a table with holes, or with keys other than integers and strings");
    // The VM counts the keys and sorts them first, even if the loop then stops.
    c->graph->regions.items[c->graph->region].cost += (int64_t)MOST_ORDERED_KEYS * VM_COST_OF_A_KEY;
}

static Node next_in_mirror(Compiler *c, const Term *table, Node position, Values *out) {
    Node mirror = table->part[TABLE], next = op2(c, OP_ADD_D, position, real(c, 1));
    Node is_item = op2(c, OP_AT_MOST_D, next, load(c, OP_TABLE_LENGTH, false, mirror));
    Node is_there = op2(c, OP_AT_MOST_D, next, load(c, OP_TABLE_LENGTH, true, mirror));
    Node cells[2];
    for (int i = 0; i < 2; i++) cells[i] = graph_load(c->graph, OP_TABLE_ENTRY, i, (Node[]){mirror, next}, 2);
    Narrowing narrowing = path_narrow(c, is_there);
    Term key = term_in_cell(c, cells[0], 1 << VALUE_INTEGER | 1 << VALUE_STRING, true), index = integer_term(next);
    Term value = term_in_cell(c, cells[1], table->table_types & ~(1u << VALUE_NIL), true), nil = term_nil();
    path_widen(c, narrowing);
    key = term_select(c->graph, is_item, &index, &key);
    give(out, term_select(c->graph, is_there, &key, &nil));
    give(out, table->table_types & ~(1u << VALUE_NIL) ? value : nil);
    return next;
}

// ---- The loop. Its first register, which no script can see, holds the position. ----

// False when the path has ended.
static bool prepare_table(Compiler *c, Term *table, const char *function) {
    *table = term_as_mirror(c, table);
    if (is_live(c) && !table->object) {
        expect_types(c, table, 1 << IS_TABLE, "gone through");
        if (is_live(c)) start_mirror(c, table);
        return is_live(c);
    }
    Term given = *table;
    return is_live(c) && expect_scratch(c, &given, table, function);
}

void pairs_start(Compiler *c, int registers) {
    Term table = *slot(c, registers + 1), *iterator = slot(c, registers);
    if (!prepare_table(c, &table, "pairs")) return;
    *slot(c, registers + 1) = table;
    if (table.object)
        iterator->part[RANK] = iterator->part[PLACE] = list_keys(c, &table);
    else
        iterator->part[NUMBER] = ZERO_D;
}

void pairs_next(Compiler *c, int registers, Values *out) {
    Term *iterator = slot(c, registers), table = *slot(c, registers + 1);
    if (table.object)
        iterator->part[PLACE] = next_in_scratch(c, &table, iterator->part[RANK], iterator->part[PLACE], out);
    else
        iterator->part[NUMBER] = next_in_mirror(c, &table, iterator->part[NUMBER], out);
}

// Only the first key, which is how Lua asks whether a table is empty.
static void lower_next(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    Term table = in->items[0], nil = term_nil();
    exit_unsupported(c, negated(c, in->items[1].part[IS_NIL]), "calls next with a key");
    if (!is_live(c) || !prepare_table(c, &table, self->name)) return;
    if (table.object) {
        Node keys = list_keys(c, &table);
        next_in_scratch(c, &table, keys, keys, out);
    } else {
        next_in_mirror(c, &table, ZERO_D, out);
    }
    out->items[1] = term_select(c->graph, out->items[0].part[IS_NIL], &nil, &out->items[1]);
    out->items[1].maybe_absent = true;
}

const BuiltIn PAIRS_BUILT_INS[] = {{"pairs", lower_pairs, 0}, {"next", lower_next, 0}, {0}};
