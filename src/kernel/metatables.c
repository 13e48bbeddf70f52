// Classes: a table made during the call may be given a metatable from outside it, for its methods and operators.
#include "kernel/shapes.h"

Term metatable_of(Compiler *c, const Term *table) {
    if (is_scratch(table->object)) return scratch_get_field(c, table, METATABLE_NAME);
    int cell = cell_find(c, CELL_ENTRY, table->object->table, METATABLE_NAME);
    state_fill_cells(c, c->state);
    return cell < 0 ? term_nil() : c->state->variables[cell];
}

static Term look_up(Compiler *c, const Object *metatable, const char *name) {
    if (metatable->kind != OBJECT_CHOICE) return capture_raw_field(c, metatable, name);
    Term then = look_up(c, metatable->choice.then, name), otherwise = look_up(c, metatable->choice.otherwise, name);
    return term_select(c->graph, metatable->choice.mask, &then, &otherwise);
}

static bool is_foreign(const Object *object, int unused, const Graph *graph) {
    (void)unused, (void)graph;
    return object->kind != OBJECT_CHOICE && object->kind != OBJECT_CAPTURED;
}

// Nil in the lanes where the term is not a table that has one.
static Term metamethod(Compiler *c, const Term *table, const char *name) {
    const Object *object = table->object;
    Term nil = term_nil(), found = nil;
    if (is_captured_table(object) && !object->frozen) {
        found = capture_metamethod(c, object, name);
    } else if (object && object->shape) {
        Term metatable = metatable_of(c, table);
        if (choice_has(metatable.object, is_foreign, 0, NULL))
            exit_unsupported(c, ALWAYS, "changes a table's metatable in a loop");
        else if (metatable.object)
            found = look_up(c, metatable.object, name);
        found = term_select(c->graph, metatable.part[IS_OBJECT], &found, &nil);
    }
    return term_select(c->graph, table->part[IS_OBJECT], &found, &nil);
}

Term metatable_index(Compiler *c, const Term *table, const Term *key, const Term *found) {
    if (!term_may_be(found, IS_NIL)) return *found;
    Term parent = metamethod(c, table, "__index"), inherited = term_nil();
    Node inherits = both(c, found->part[IS_NIL], negated(c, parent.part[IS_NIL]));
    if (inherits == NEVER) return *found;
    Narrowing narrowing = path_narrow(c, inherits);
    if (!parent.object || parent.object->is_function)
        exit_unsupported(c, ALWAYS, "reads a table through an __index function");
    term_rule_out(&parent, 1 << IS_NIL);
    if (is_live(c)) inherited = lower_index(c, &parent, key);
    path_widen(c, narrowing);
    return term_is_only(&inherited, IS_NIL) ? *found : term_select(c->graph, inherits, &inherited, found);
}

bool metatable_operate(Compiler *c, Opcode opcode, Term a, Term b, Term *result) {
    static const char *const EVENTS[] = {"__add", "__sub", "__mul", "__mod", "__pow", "__div", "__idiv"};
    bool is_left = a.object != NULL;
    const Term *table = is_left ? &a : &b;
    if (!table->object || (opcode > LUA_IDIV && opcode != LUA_UNM)) return false;
    if (table->object->kind == OBJECT_UNKNOWN || table->object->kind == OBJECT_CHOICE)
        return shapes_move_to_scratch(c, table->object);
    Term function = metamethod(c, table, opcode == LUA_UNM ? "__unm" : EVENTS[opcode - LUA_ADD]);
    if (!function.object || function.object->kind == OBJECT_CHOICE) return false;
    // A vec or a string on the left has a metatable of its own, which comes first.
    exit_in_doubt(c, either(c, negated(c, function.part[IS_OBJECT]), is_left ? NEVER : negated(c, a.part[IS_NUMBER])),
                  "mixes tables and other values in this arithmetic");
    term_rule_out(&function, ALL_TYPES & ~(1u << IS_OBJECT));
    term_rule_out(is_left ? &a : &b, ALL_TYPES & ~(1u << IS_OBJECT));
    Values results = {0};
    if (is_live(c)) call_term(c, &function, &(Values){2, {a, b}}, &results);
    *result = is_live(c) && results.count > 0 ? results.items[0] : term_nil();
    result->maybe_absent = false;
    return true;
}

static void lower_setmetatable(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    static const char *const UNFOLLOWED[] = {"__newindex", "__len", "__pairs", "__metatable", "__gc", "__mode"};
    (void)self;
    const Term *table = &in->items[0], *metatable = &in->items[1];
    if (!term_only_object(table) || !table->object->shape || !term_only_object(metatable) ||
        !is_captured_table(metatable->object)) {
        exit_unsupported(c, ALWAYS, "calls setmetatable, other than to give a new table a class from outside the call");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(UNFOLLOWED); i++)
        exit_unsupported(c, negated(c, look_up(c, metatable->object, UNFOLLOWED[i]).part[IS_NIL]),
                         "sets a metatable that has %s", UNFOLLOWED[i]);
    if (look_up(c, metatable->object, "__eq").part[IS_NIL] != ALWAYS) shape_learn(c, &c->tables_have_eq);
    if (is_scratch(table->object))
        scratch_set_field(c, table, METATABLE_NAME, metatable);
    else
        *cell_for(c, CELL_ENTRY, table->object->table, METATABLE_NAME, term_nil()) = *metatable;
    give(out, *table);
}

static void lower_getmetatable(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    const Term *table = &in->items[0];
    bool is_local = table->object && table->object->shape;
    expect_present(c, in, 0);
    if (table->object && !is_local && shapes_move_to_scratch(c, table->object)) return;
    exit_unsupported(c, is_local ? NEVER : table->part[IS_OBJECT],
                     "calls getmetatable on a table from outside the call");
    exit_in_doubt(c, negated(c, table->part[IS_OBJECT]), "calls getmetatable on what is not a table");
    give(out, is_local ? metatable_of(c, table) : term_nil());
}

const BuiltIn METATABLE_BUILT_INS[] = {
    {"setmetatable", lower_setmetatable, 0}, {"getmetatable", lower_getmetatable, 0}, {0}};
