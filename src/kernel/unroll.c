// Short loops whose turns are known are followed one turn after another. Their keys are then constants, so a local
// array stays in registers, and a table's functions are called directly:
//
//   for i = 1, 2 do danger[i] = DIRS[i]:dot(v) end          danger[1] = v.x; danger[2] = v.y
#include "kernel/shapes.h"

enum { MOST_TURNS = 32, MOST_UNROLLED_INSTRUCTIONS = 2400 };

static bool may_unroll(Compiler *c, double turns, int instructions) {
    if (c->keeps_loops || turns > MOST_TURNS || turns * c->copies * instructions > MOST_UNROLLED_INSTRUCTIONS)
        return false;
    return c->has_unrolled = true;
}

// Anything else gains too little to pay for running every turn, when a loop could end as soon as its lanes have left.
static bool needs_constant_keys(const Bytecode *code, const Bytecode *end) {
    for (; code < end; code++)
        if (code->opcode == LUA_GETTABLE || code->opcode == LUA_SETTABLE || code->opcode == LUA_VARARG) return true;
    return false;
}

// A `while` or `repeat` that opens the body shares its head, and the two are then followed as one loop.
static bool shares_head(const Bytecode *code, int head, int end) {
    for (int pc = head; pc < end; pc++)
        if (code[pc].opcode == LUA_JMP && pc + 1 + code[pc].jump == head) return true;
    return false;
}

bool unroll_numeric_for(Compiler *c, int head, int end) {
    const Bytecode *code = c->frame->function->prototype->code, *last = &code[end - 1];
    if (last->opcode != LUA_FORLOOP || end - last->bx != head || !needs_constant_keys(code + head, last)) return false;
    if (shares_head(code, head, end)) return false;
    double bounds[3];
    for (int i = 0; i < 3; i++) {
        Node bound = slot(c, c->frame->base + last->a + i)->part[NUMBER];
        if (!node_is_constant(c->graph, bound)) return false;
        bounds[i] = node_double(c->graph, bound);
    }
    double turns = floor((bounds[1] - bounds[0]) / bounds[2]) + 1;
    if (!(turns >= 1) || c->kernel->tables_vary || !may_unroll(c, turns, end - head)) return false;
    State *waiting = c->edges;
    int copies = c->copies;
    Node entering = c->state->live;
    c->copies *= (int)turns;
    c->edges = NULL;
    while (is_live(c)) {
        walk(c, head, end, true);
        path_branch(c, ALWAYS, end);
        walk_join(c, head);
    }
    c->copies = copies;
    path_rejoin(c, waiting, end, entering);
    return true;
}

// ---- ipairs and pairs ----

static bool key_precedes(const Compiler *c, const Value *a, const Value *b) {
    if (a->type != b->type) return a->type == VALUE_INTEGER;
    return a->type == VALUE_INTEGER ? a->integer < b->integer
                                    : symbols_precede(&c->world->symbols, a->handle, b->handle);
}

// Each returns how many there are, or -1.
static int local_keys(Compiler *c, const Object *table, Value *keys) {
    int count = 0, cursor = 0;
    Value key;
    for (Term value; local_table_entries(c, table, &cursor, &key, &value); keys[count++] = key)
        if (count == MOST_TURNS || key.type == VALUE_NUMBER) return -1;
    return count;
}

static int keys_for_pairs(Compiler *c, const Object *table, Value *keys) {
    int count =
        table->kind == OBJECT_TABLE ? local_keys(c, table, keys) : capture_fixed_keys(c, table, keys, MOST_TURNS);
    for (int i = 1; i < count; i++)
        for (int at = i; at > 0 && key_precedes(c, &keys[at], &keys[at - 1]); at--) {
            Value earlier = keys[at];
            keys[at] = keys[at - 1];
            keys[at - 1] = earlier;
        }
    return count;
}

static int keys_for_ipairs(Compiler *c, const Object *table, Value *keys) {
    int count = table->kind == OBJECT_TABLE ? 0 : capture_fixed_length(c, table);
    for (int cell; table->kind == OBJECT_TABLE && count <= MOST_TURNS; count++) {
        state_fill_cells(c, c->state);
        cell = cell_find(c, CELL_ENTRY, table->table, value_integer(count + 1));
        if (cell < 0 || term_is_only(&c->state->variables[cell], IS_NIL)) break;
    }
    for (int i = 0; i < count && i < MOST_TURNS; i++) keys[i] = value_integer(i + 1);
    return count;
}

static Term value_at(Compiler *c, const Term *table, const Term *key, bool is_raw) {
    Value known;
    if (!is_raw || table->object->kind != OBJECT_TABLE || !term_constant(c, key, &known))
        return lower_index(c, table, key);
    state_fill_cells(c, c->state);
    return c->state->variables[cell_find(c, CELL_ENTRY, table->object->table, known)];
}

bool unroll_generic_for(Compiler *c, int pc, const Term *table, bool by_pairs) {
    const Bytecode *prepare = &c->frame->function->prototype->code[pc], *call = prepare + 1 + prepare->bx;
    const Object *object = term_only_object(table);
    if (!object || (object->kind != OBJECT_TABLE && !is_captured_table(object))) return false;
    Value keys[MOST_TURNS];
    int count = (by_pairs ? keys_for_pairs : keys_for_ipairs)(c, object, keys);
    if (count < 0 || !may_unroll(c, count, prepare->bx + 2)) return false;
    // `pairs` visits the keys that were there at the start.
    Node absent[MOST_TURNS];
    for (int i = 0; i < count; i++) {
        Term key = constant_term(c, &keys[i]);
        absent[i] = by_pairs && object->kind == OBJECT_TABLE ? value_at(c, table, &key, true).part[IS_NIL] : NEVER;
    }
    State *waiting = c->edges;
    int copies = c->copies, next = pc + 1 + prepare->bx, after = next + 2;
    Node entering = c->state->live;
    c->copies *= count ? count : 1;
    c->edges = NULL;
    for (int i = 0; i < count && is_live(c); i++) {
        c->frame->pc = next;
        c->graph->regions.items[c->graph->region].cost += VM_COST_OF_A_KEY;
        Term key = constant_term(c, &keys[i]), value = value_at(c, table, &key, by_pairs);
        path_branch(c, either(c, absent[i], value.part[IS_NIL]), by_pairs ? next : after);
        term_rule_out(&value, 1 << IS_NIL);
        Term *variables = slot(c, c->frame->base + prepare->a + FOR_VARIABLES);
        for (int n = 0; n < call->c; n++) variables[n] = n == 0 ? key : n == 1 ? value : term_nil();
        walk(c, pc + 1, next, false);
        walk_join(c, next);
    }
    if (!by_pairs && is_live(c)) {
        Term key = integer_term(real(c, count + 1));
        Node has_more = negated(c, lower_index(c, table, &key).part[IS_NIL]);
        if (has_more != NEVER && !shapes_move_to_scratch(c, object))
            exit_in_doubt(c, has_more, "reads a list that has grown");
    }
    c->copies = copies;
    path_branch(c, ALWAYS, after);
    path_rejoin(c, waiting, after, entering);
    return true;
}
