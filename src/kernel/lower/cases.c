// Indexing with a key that differs by lane, where the values cannot be looked up as the call runs: each possible key is
// tried in turn.
#include "kernel/compiler.h"

enum { MOST_CASES = 32 };

// A table of states is often the behaviour's own, whose `steer` is no state: lanes that pick it need no remark.
static bool is_being_called(const Compiler *c, const Term *value) {
    for (const Frame *frame = c->frame; frame; frame = frame->caller)
        if (frame->function == value->object) return true;
    return false;
}

static void add_case(Compiler *c, Term *result, Node *any, const Term *key, Value name, const Term *value) {
    Term candidate = constant_term(c, &name);
    Node matches = lower_equal(c, key, &candidate);
    *result = *any == NEVER ? *value : term_select(c->graph, matches, value, result);
    *any = either(c, *any, matches);
}

// A param, as in `self[other.kind]`, or one of the file's functions, as in `self[self.mode](self, agent)`.
Term member_by_cases(Compiler *c, const Term *key) {
    const Object *module = capture_value(c, c->request->modules[0]).object;
    const Sheet *sheet = &c->request->role->sheet;
    Value keys[MOST_CASES];
    Term result = term_nil();
    Node any = NEVER;
    for (const Column *column = sheet->columns.items, *end = ARRAY_END(sheet->columns); column < end; column++) {
        if (column->use != COLUMN_PARAM || column->type != TYPE_NUMBER) continue;
        Value name = value_handle(VALUE_STRING, column->name);
        Term value = lower_self_member(c, name);
        add_case(c, &result, &any, key, name, &value);
    }
    for (int i = capture_keys(c, module, keys, MOST_CASES); i-- > 0;) {
        const char *name = key_text(c, keys[i]);
        if (keys[i].type != VALUE_STRING || sheet_find(sheet, keys[i].handle) >= 0 || strcmp(name, "result") == 0 ||
            strcmp(name, "weigh") == 0)
            continue;
        Term value = capture_field(c, module, keys[i]);
        if (value.object && value.object->is_function && !is_being_called(c, &value))
            add_case(c, &result, &any, key, keys[i], &value);
    }
    (any == NEVER ? exit_unsupported : exit_in_doubt)(c, negated(c, any), "works out which member to use as it runs");
    return result;
}

// A mirror cannot hold functions, so a small table of them, such as one for each state, becomes a choice among its
// values.
Term index_by_cases(Compiler *c, const Object *table, const Term *mirror, const Term *key) {
    Value keys[MOST_CASES];
    Node matches[MOST_CASES], any = NEVER;
    int count = capture_keys(c, table, keys, MOST_CASES);
    if (count == 0) return index_mirror(c, mirror, key);
    for (int i = 0; i < count; i++) {
        Term candidate = constant_term(c, &keys[i]);
        any = either(c, any, matches[i] = lower_equal(c, key, &candidate));
    }
    // Any other key has no value, unless the table has grown since.
    Narrowing narrowing = path_narrow(c, negated(c, any));
    Term other = index_mirror(c, mirror, key), result = term_nil();
    exit_in_doubt(c, negated(c, other.part[IS_NIL]), "reads a table that has grown");
    path_widen(c, narrowing);
    for (int i = 0; i < count; i++) {
        Term value = capture_field(c, table, keys[i]);
        if (is_being_called(c, &value))
            exit_in_doubt(c, matches[i], "calls a function from inside itself");
        else
            result = term_select(c->graph, matches[i], &value, &result);
    }
    return result;
}
