// Indexing. A table made during the call is dissolved into cells if it can be (see shapes.h); one from outside it is
// followed at compile time while its keys are constants, and read through a mirror when they are not.
#include "kernel/shapes.h"

static Node has_type(Compiler *c, Node cell, unsigned types, ValueType type) {
    if (!(types >> type & 1)) return NEVER;
    return types == 1u << type ? ALWAYS : op2(c, OP_EQUAL_H, load(c, OP_CELL_TYPE, 0, cell), handle(c, type));
}

// A column's agent reads as nil once it is destroyed. Anywhere else it is still a handle, which kernels cannot hold.
static void read_agent(Compiler *c, Term *term, Node cell, bool in_mirror) {
    term->part[RANK] = load(c, OP_RANK_OF, 0, load(c, OP_CELL_HANDLE, 0, cell));
    Node gone = both(c, term->part[IS_AGENT], op2(c, OP_EQUAL_H, term->part[RANK], handle(c, NO_ROW)));
    if (in_mirror) {
        exit_on_error(c, gone, "uses a destroyed agent");
        return;
    }
    term->part[IS_NIL] = either(c, term->part[IS_NIL], gone);
    term->part[IS_AGENT] = both(c, term->part[IS_AGENT], negated(c, gone));
}

static void read_obstacle(Compiler *c, Term *term, Node cell) {
    term->part[OBSTACLE] = load(c, OP_CELL_HANDLE, 0, cell);
    exit_in_doubt(c, both(c, term->part[IS_OBSTACLE], op2(c, OP_EQUAL_H, term->part[OBSTACLE], NEVER)),
                  "uses an obstacle of an earlier world");
}

// `types` has a bit for each ValueType that the cell may hold.
Term term_in_cell(Compiler *c, Node cell, unsigned types, bool in_mirror) {
    Term term = term_of_type(IS_NIL);
    Node boolean = has_type(c, cell, types, VALUE_BOOLEAN), integer = has_type(c, cell, types, VALUE_INTEGER);
    exit_in_doubt(c, has_type(c, cell, types, VALUE_UNSET), "takes a function from a table");
    term.part[IS_NIL] = has_type(c, cell, types, VALUE_NIL);
    if (boolean != NEVER) {
        Node is_false = op2(c, OP_EQUAL_H, load(c, OP_CELL_HANDLE, 0, cell), NEVER);
        term.part[IS_FALSE] = both(c, boolean, is_false);
        term.part[IS_TRUE] = both(c, boolean, negated(c, is_false));
    }
    if ((term.part[IS_NUMBER] = either(c, integer, has_type(c, cell, types, VALUE_NUMBER))) != NEVER) {
        term.part[NUMBER] =
            checked_integer(c, load(c, integer == NEVER ? OP_CELL_DOUBLE : OP_CELL_NUMBER, 0, cell), integer)
                .part[NUMBER];
        term.part[IS_INTEGER] = types >> VALUE_NUMBER & 1 ? integer : ALWAYS;
    }
    if ((term.part[IS_STRING] = has_type(c, cell, types, VALUE_STRING)) != NEVER)
        term.part[SYMBOL] = load(c, OP_CELL_HANDLE, 0, cell);
    if ((term.part[IS_VEC] = has_type(c, cell, types, VALUE_VEC)) != NEVER)
        for (int axis = 0; axis < 3; axis++) term.part[VEC_X + axis] = load(c, OP_CELL_FLOAT, axis, cell);
    if ((term.part[IS_AGENT] = has_type(c, cell, types, VALUE_AGENT)) != NEVER) read_agent(c, &term, cell, in_mirror);
    if ((term.part[IS_OBSTACLE] = has_type(c, cell, types, VALUE_OBSTACLE)) != NEVER) read_obstacle(c, &term, cell);
    if ((term.part[IS_TABLE] = has_type(c, cell, types, VALUE_TABLE)) != NEVER) {
        term.part[TABLE] = load(c, OP_NESTED_TABLE, 0, cell);
        term.table_types = (uint16_t)types;
    }
    return term;
}

// ---- Mirrors ----

Term index_mirror(Compiler *c, const Term *table, const Term *key) {
    expect_types(c, key,
                 1 << IS_NUMBER | 1 << IS_STRING | 1 << IS_AGENT | 1 << IS_OBSTACLE | 1 << IS_NIL | 1 << IS_TRUE |
                     1 << IS_FALSE,
                 "a key in a kernel");
    Node type = handle(c, VALUE_NIL), payload = choose(c, key->part[IS_TRUE], handle(c, 1), NEVER);
    type = choose(c, either(c, key->part[IS_TRUE], key->part[IS_FALSE]), handle(c, VALUE_BOOLEAN), type);
    type = choose(c, key->part[IS_NUMBER], handle(c, VALUE_NUMBER), type);
    type = choose(c, key->part[IS_STRING], handle(c, VALUE_STRING), type);
    type = choose(c, key->part[IS_AGENT], handle(c, VALUE_AGENT), type);
    type = choose(c, key->part[IS_OBSTACLE], handle(c, VALUE_OBSTACLE), type);
    payload = choose(c, key->part[IS_OBSTACLE], key->part[OBSTACLE], payload);
    payload = choose(c, key->part[IS_STRING], key->part[SYMBOL], payload);
    if (term_may_be(key, IS_AGENT))
        payload = choose(c, key->part[IS_AGENT], load(c, OP_ID_OF, 0, key->part[RANK]), payload);
    Node cell =
        graph_load(c->graph, OP_TABLE_CELL, 0, (Node[]){table->part[TABLE], type, key->part[NUMBER], payload}, 4);
    return term_in_cell(c, cell, table->table_types | 1u << VALUE_NIL, true);
}

// ---- Local tables ----

Term lower_new_table(Compiler *c) {
    TableShape *shape = shape_here(c);
    if (shape->in_scratch) return scratch_new(c, shape);
    Object *table = object_new(c, OBJECT_TABLE);
    table->shape = shape;
    table->table = c->table_count++;
    state_fill_cells(c, c->state);
    for (int i = 0; i < c->cell_count; i++)
        if (c->cells[i].kind == CELL_ENTRY && c->cells[i].owner == table->table) c->state->variables[i] = term_nil();
    return term_object(table);
}

bool local_table_entries(Compiler *c, const Object *table, int *cursor, Value *key, Term *value) {
    state_fill_cells(c, c->state);
    for (; *cursor < c->cell_count; ++*cursor) {
        const Cell *cell = &c->cells[*cursor];
        if (cell->kind != CELL_ENTRY || cell->owner != table->table || cell->key.type == VALUE_UNSET ||
            term_is_only(&c->state->variables[*cursor], IS_NIL))
            continue;
        *key = cell->key;
        *value = c->state->variables[(*cursor)++];
        return true;
    }
    return false;
}

static Term index_local(Compiler *c, const Object *table, const Term *key) {
    Term result = term_nil(), value;
    Value known;
    for (int cursor = 0; local_table_entries(c, table, &cursor, &known, &value);) {
        Term candidate = constant_term(c, &known);
        result = term_select(c->graph, lower_equal(c, key, &candidate), &value, &result);
    }
    return result;
}

static void need_scratch(Compiler *c, const Object *table) {
    if (!shapes_move_to_scratch(c, table)) exit_unsupported(c, ALWAYS, "uses a table that is not always the same one");
}

// Only a list with no holes has one length, whatever its history.
static Term local_length(Compiler *c, const Object *table) {
    Term value;
    Value key;
    int64_t count = 0, highest = 0;
    for (int cursor = 0; local_table_entries(c, table, &cursor, &key, &value);) {
        if (key.type != VALUE_INTEGER || key.integer < 1) continue;
        count += !term_may_be(&value, IS_NIL);
        if (key.integer > highest) highest = key.integer;
    }
    if (count != highest) need_scratch(c, table);
    return integer_term(real(c, (double)count));
}

static void assign_local(Compiler *c, const Object *table, const Term *key, const Term *value) {
    enum { CELLS_KEPT_FOR_STATE = 40 };
    Value known;
    if (term_constant(c, key, &known) &&
        (c->cell_count < MOST_CELLS - CELLS_KEPT_FOR_STATE || cell_find(c, CELL_ENTRY, table->table, known) >= 0))
        *cell_for(c, CELL_ENTRY, table->table, known, term_nil()) = *value;
    else
        need_scratch(c, table);
}

// ---- Any value ----

static Term with_object(const Term *term, const Object *object) {
    Term narrowed = term_object(object);
    narrowed.part[PLACE] = term->part[PLACE];
    return narrowed;
}

Term term_as_mirror(Compiler *c, const Term *term) {
    const Object *object = term->object;
    Term rest = *term, own;
    if (is_captured_table(object)) {
        own = capture_mirror(c, object);
    } else if (object && object->kind == OBJECT_CHOICE) {
        Term then = with_object(term, object->choice.then), otherwise = with_object(term, object->choice.otherwise);
        then = term_as_mirror(c, &then);
        otherwise = term_as_mirror(c, &otherwise);
        own = term_select(c->graph, object->choice.mask, &then, &otherwise);
    } else {
        return rest;
    }
    if (term_is_only(term, IS_OBJECT)) return own;
    term_rule_out(&rest, 1 << IS_OBJECT);
    return term_select(c->graph, term->part[IS_OBJECT], &own, &rest);
}

static Term refuse_object(Compiler *c, const Object *object) {
    if (object->kind == OBJECT_TEXT)
        exit_unsupported(c, ALWAYS, "uses a string that it has built");
    else if (object->kind == OBJECT_UNKNOWN || object->kind == OBJECT_CHOICE)
        need_scratch(c, object);
    else
        exit_on_error(c, ALWAYS, "fails, since that is not a table");
    return term_nil();
}

static bool named_key(Compiler *c, const Term *key, Value *name) {
    if (term_constant(c, key, name) && name->type == VALUE_STRING &&
        strlen(key_text(c, *name)) == symbol_entry(&c->world->symbols, name->handle)->length)
        return true;
    exit_unsupported(c, ALWAYS, "works out which member to use as it runs");
    return false;
}

static Term index_object(Compiler *c, const Term *holder, const Object *object, const Term *key) {
    Value known;
    if (object->shape) {
        Term table = with_object(holder, object);
        Term found = is_scratch(object) ? scratch_index(c, &table, key) : index_local(c, object, key);
        return metatable_index(c, &table, key, &found);
    }
    if (object->kind == OBJECT_SELF && !term_constant(c, key, &known)) return member_by_cases(c, key);
    if (object->kind == OBJECT_SELF) return named_key(c, key, &known) ? lower_self_member(c, known) : term_nil();
    if (object->kind == OBJECT_GRID)
        return named_key(c, key, &known) ? lower_grid_member(c, object, known) : term_nil();
    if (object->kind == OBJECT_THREATS)
        return named_key(c, key, &known) ? lower_threats_member(c, object, known) : term_nil();
    if (!is_captured_table(object)) return refuse_object(c, object);
    if (term_constant(c, key, &known)) return capture_field(c, object, known);
    Term mirror = capture_mirror(c, object);
    if (!is_live(c)) return mirror;
    return mirror.table_types >> VALUE_UNSET & 1 ? index_by_cases(c, object, &mirror, key)
                                                 : index_mirror(c, &mirror, key);
}

static Term vec_member(Compiler *c, const Term *v, Value key) {
    const char *name = key_text(c, key);
    Term method = term_nil();
    if (name[0] >= 'x' && name[0] <= 'z' && !name[1]) return widened(c, v->part[VEC_X + name[0] - 'x']);
    if (!capture_member(c, c->request->vec_methods, name, &method))
        exit_on_error(c, ALWAYS, "fails, since a vec has no '%s'", name);
    return method;
}

static Term string_member(Compiler *c, Value key) {
    Term method = term_nil();
    if (!capture_member(c, c->request->string_library, key_text(c, key), &method))
        exit_on_error(c, ALWAYS, "fails, since a string has no '%s'", key_text(c, key));
    return method;
}

static Term index_as(Compiler *c, const Term *holder, TermPart type, const Term *key) {
    Value name;
    if (type == IS_OBJECT) return index_object(c, holder, holder->object, key);
    if (type == IS_TABLE) return index_mirror(c, holder, key);
    if (!named_key(c, key, &name)) return term_nil();
    if (type == IS_OBSTACLE) return lower_obstacle_member(c, holder->part[OBSTACLE], name);
    return type == IS_VEC     ? vec_member(c, holder, name)
           : type == IS_AGENT ? lower_agent_member(c, holder->part[RANK], name)
                              : string_member(c, name);
}

// A value from a stored table may be anything, so the types that cannot have such a key are left to exit.
static unsigned indexable_types(Compiler *c, const Term *holder, const Term *key) {
    unsigned tables = 1 << IS_TABLE | 1 << IS_OBJECT;
    Value name;
    Term member;
    if (!term_may_be(holder, IS_TABLE)) return tables | 1 << IS_VEC | 1 << IS_AGENT | 1 << IS_OBSTACLE | 1 << IS_STRING;
    if (!term_constant(c, key, &name) || name.type != VALUE_STRING) return tables;
    if (capture_member(c, c->request->vec_methods, key_text(c, name), &member)) return 1 << IS_VEC;
    bool of_agent = capture_member(c, c->request->agent_members, key_text(c, name), &member);
    if (of_agent && member.object) return 1 << IS_AGENT;
    return tables | 1 << IS_VEC | (unsigned)of_agent << IS_AGENT |
           (unsigned)obstacle_member_compiles(key_text(c, name)) << IS_OBSTACLE;
}

Term lower_index(Compiler *c, const Term *holder, const Term *key) {
    unsigned types = indexable_types(c, holder, key);
    Term result = term_nil();
    bool any = false;
    expect_types(c, holder, types, "indexed");
    for (TermPart type = IS_STRING; type < TYPE_MASKS && is_live(c); type++) {
        if (!(types >> type & 1) || !term_may_be(holder, type)) continue;
        Narrowing narrowing = path_narrow(c, holder->part[type]);
        Term value = is_live(c) ? index_as(c, holder, type, key) : term_nil();
        if (!path_widen(c, narrowing)) continue;
        result = any ? term_select(c->graph, holder->part[type], &value, &result) : value;
        any = true;
    }
    if (!any) exit_on_error(c, ALWAYS, "fails, since %s has no such member", term_describe(holder));
    return result;
}

void lower_assign(Compiler *c, const Term *holder, const Term *key, const Term *value) {
    const Object *object = holder->object;
    Value known;
    if (term_may_be(holder, IS_AGENT) && !term_may_be(holder, IS_TABLE)) {
        Node rank = expect_agent(c, holder, "assigned to");
        if (named_key(c, key, &known)) lower_agent_assign(c, rank, known, value);
    } else if (object ? object->frozen : !term_may_be(holder, IS_TABLE)) {
        exit_on_error(c, ALWAYS, "fails, since %s cannot be changed",
                      object ? "a global or a library" : term_describe(holder));
    } else if (object && object->lost.count) {
        need_scratch(c, object);
    } else if (!object || (object->kind != OBJECT_SELF && !object->shape)) {
        bool is_obstacle = term_may_be(holder, IS_OBSTACLE) && !term_may_be(holder, IS_TABLE);
        exit_unsupported(c, ALWAYS, "changes %s", is_obstacle ? "an obstacle" : "a table that outlives the call");
    } else {
        exit_unsupported(c, holder->part[IS_TABLE], "changes a table that outlives the call");
        expect_types(c, holder, 1 << IS_OBJECT, "assigned to");
        if (object->kind == OBJECT_SELF && named_key(c, key, &known)) lower_self_assign(c, known, value);
        if (object->kind == OBJECT_TABLE) assign_local(c, object, key, value);
        if (is_scratch(object) && is_live(c)) scratch_assign(c, holder, key, value);
    }
}

Term lower_length(Compiler *c, const Term *holder) {
    const Object *object = holder->object;
    if (!object) {
        if (term_is_only(holder, IS_STRING)) exit_unsupported(c, ALWAYS, "takes the length of a string");
        expect_types(c, holder, 1 << IS_TABLE, "measured with #");
        return integer_term(load(c, OP_TABLE_LENGTH, 0, holder->part[TABLE]));
    }
    int known = is_captured_table(object) ? capture_fixed_length(c, object) : -1;
    Narrowing narrowing = path_narrow(c, holder->part[IS_OBJECT]);
    Term own = object->kind == OBJECT_TABLE ? local_length(c, object)
               : is_scratch(object)         ? integer_term(scratch_length(c, holder))
               : known >= 0                 ? integer_term(real(c, known))
               : is_captured_table(object)  ? capture_mirror(c, object)
                                            : refuse_object(c, object);
    path_widen(c, narrowing);
    if (term_may_be(&own, IS_TABLE)) own = integer_term(load(c, OP_TABLE_LENGTH, 0, own.part[TABLE]));
    expect_types(c, holder, 1 << IS_TABLE | 1 << IS_OBJECT, "measured with #");
    Term mirrored = integer_term(load(c, OP_TABLE_LENGTH, 0, holder->part[TABLE]));
    return term_may_be(holder, IS_TABLE) ? term_select(c->graph, holder->part[IS_OBJECT], &own, &mirrored) : own;
}
