// `self` and agents: reading params, state and fields, and writing state and the agent's own fields.
#include "kernel/compiler.h"

static const Value NO_KEY = {0};

static void note_usage(Compiler *c, ColumnUsage usage) {
    Kernel *kernel = c->kernel;
    for (size_t i = 0; i < kernel->columns.count; i++) {
        const ColumnUsage *known = &kernel->columns.items[i];
        if (known->of_role == usage.of_role && known->index == usage.index && known->use == usage.use) return;
    }
    ARENA_PUSH(&kernel->arena, kernel->columns, usage);
}

static unsigned types_of(const Column *column) {
    static const unsigned OF_TYPE[TYPE_COUNT] = {
        [TYPE_NUMBER] = 1 << VALUE_NUMBER,   [TYPE_INTEGER] = 1 << VALUE_INTEGER,
        [TYPE_BOOLEAN] = 1 << VALUE_BOOLEAN, [TYPE_STRING] = 1 << VALUE_STRING,
        [TYPE_VEC] = 1 << VALUE_VEC,         [TYPE_AGENT] = 1 << VALUE_AGENT,
        [TYPE_TABLE] = 1 << VALUE_TABLE,     [TYPE_TARGET] = 1 << VALUE_VEC | 1 << VALUE_AGENT,
    };
    return OF_TYPE[column->type] | (column->fallback.type == VALUE_NIL ? 1u << VALUE_NIL : 0);
}

// A column that nobody has written is a constant, for as long as that lasts. A report must show every path.
static bool is_constant(Compiler *c, const Column *column, bool of_role, int index) {
    if (column->cells || column->use == COLUMN_STATE || column->fallback.type == VALUE_TABLE || c->request->for_report)
        return false;
    note_usage(c, (ColumnUsage){of_role, index, .use = USE_AS_CONSTANT});
    return true;
}

// ---- Agents ----

VecNodes agent_motion(Compiler *c, Node rank, MotionPart first) {
    Node parts[3] = {NEVER, NEVER, NEVER};
    bool gathered = first == MOTION_VX && node_op(c->graph, rank) == OP_PAIR_RANK;
    for (int axis = 0; axis < (c->is_3d ? 3 : 2); axis++) {
        // A loop's OP_PAIR nodes follow its OP_PAIR_RANK.
        Node pair = rank + 1;
        while (gathered && node_info(c->graph, pair)->n != (int)first + axis) pair++;
        parts[axis] = gathered ? pair : load(c, OP_MOTION, (int)first + axis, rank);
    }
    return (VecNodes){parts[0], parts[1], parts[2]};
}

// As space_forward.
VecNodes agent_forward(Compiler *c, Node rank) {
    VecNodes level = vec_at_angle(c, load(c, OP_TURN, 0, rank), single(c, 1)), vel = agent_motion(c, rank, MOTION_VX);
    if (!c->is_3d) return level;
    Node speed = vec_length_node(c, vel), still = op2(c, OP_EQUAL_F, speed, NEVER);
    Node flat = op2(c, OP_DIV_F, vec_length_node(c, (VecNodes){vel.x, vel.y, NEVER}), speed);
    VecNodes pitched =
        vec_made(c, op2(c, OP_MUL_F, level.x, flat), op2(c, OP_MUL_F, level.y, flat), op2(c, OP_DIV_F, vel.z, speed));
    return (VecNodes){choose(c, still, level.x, pitched.x), choose(c, still, level.y, pitched.y),
                      choose(c, still, NEVER, pitched.z)};
}

static Term read_field(Compiler *c, Node rank, int field) {
    const Column *column = agents_column(&c->world->agents, field);
    if (field == FIELD_POS || field == FIELD_VEL)
        return term_vec(agent_motion(c, rank, field == FIELD_POS ? MOTION_X : MOTION_VX));
    if (field == FIELD_HEADING || field == FIELD_SPIN) return float_term(load(c, OP_TURN, field == FIELD_SPIN, rank));
    if (is_constant(c, column, false, field)) return constant_term(c, &column->fallback);
    if (column->type == TYPE_TABLE) exit_unsupported(c, ALWAYS, "reads a field that holds a table");
    unsigned types = types_of(column);
    if (types == 1 << VALUE_NUMBER) return float_term(load(c, OP_FIELD_NUMBER, field, rank));
    if (types == 1 << VALUE_STRING) return term_string(load(c, OP_FIELD_HANDLE, field, rank));
    if (column->rule == RULE_LABEL) return integer_term(op1(c, OP_FROM_HANDLE, load(c, OP_FIELD_LABEL, field, rank)));
    return term_in_cell(c, load(c, OP_FIELD_CELL, field, rank), types, false);
}

Node agent_label(Compiler *c, Node rank, Field field) {
    Term label = read_field(c, rank, field);
    return label.part[field == FIELD_KIND ? SYMBOL : NUMBER];
}

// A column's index, or -1 with `member` set for what is not a field, or -2 when agents have no such name.
static int find_field(Compiler *c, Value key, Term *member) {
    if (!capture_member(c, c->request->agent_members, key_text(c, key), member)) {
        if (c->request->for_report) remark_on_field(c, key_text(c, key));
        return -2;
    }
    return member->object || node_double(c->graph, member->part[NUMBER]) < 0
               ? -1
               : (int)node_double(c->graph, member->part[NUMBER]);
}

// Only a report gets here, and its kernel never runs.
static Term undeclared_field(Compiler *c, Node rank) {
    unsigned types =
        1 << VALUE_NIL | 1 << VALUE_BOOLEAN | 1 << VALUE_NUMBER | 1 << VALUE_STRING | 1 << VALUE_VEC | 1 << VALUE_AGENT;
    return term_in_cell(c, load(c, OP_FIELD_CELL, 0, rank), types, false);
}

Term lower_agent_member(Compiler *c, Node rank, Value key) {
    const char *name = key_text(c, key);
    Term member;
    int field = find_field(c, key, &member);
    if (field >= 0) return read_field(c, rank, field);
    if (field == -2 && c->request->for_report) return undeclared_field(c, rank);
    if (field == -1 && member.object) return member;
    if (strcmp(name, "id") == 0) return integer_term(op1(c, OP_FROM_HANDLE, load(c, OP_ID_OF, 0, rank)));
    if (strcmp(name, "alive") == 0) return term_of_type(IS_TRUE);
    if (strcmp(name, "speed") == 0) return widened(c, vec_length_node(c, agent_motion(c, rank, MOTION_VX)));
    if (strcmp(name, "forward") == 0) return term_vec(agent_forward(c, rank));
    exit_unsupported(c, ALWAYS, "reads the agent's '%s'", name);
    return term_nil();
}

// ---- What a column takes: column_admit, for all lanes ----

static Node within(Compiler *c, Node number, double least, double most) {
    return both(c, op2(c, OP_AT_MOST_D, real(c, least), number), op2(c, OP_AT_MOST_D, number, real(c, most)));
}

static Node obeys(Compiler *c, const Column *column, const Term *value) {
    Node ok = column->choices.count ? NEVER : ALWAYS;
    for (size_t i = 0; i < column->choices.count; i++)
        ok = either(c, ok, op2(c, OP_EQUAL_H, value->part[SYMBOL], handle(c, column->choices.items[i])));
    switch (column->rule) {
    case RULE_FINITE:
        if (column->type == TYPE_NUMBER) return within(c, value->part[NUMBER], -SPACE_MOST, SPACE_MOST);
        for (TermPart axis = VEC_X; axis <= VEC_Z; axis++)
            ok = both(c, ok, within(c, op1(c, OP_WIDEN, value->part[axis]), -SPACE_LIMIT, SPACE_LIMIT));
        return ok;
    case RULE_SIZE: return within(c, value->part[NUMBER], 0, SPACE_MOST);
    case RULE_LIMIT: return within(c, value->part[NUMBER], 0, INFINITY);
    case RULE_POSITIVE: return within(c, value->part[NUMBER], 1, INT32_MAX);
    case RULE_LABEL: return within(c, value->part[NUMBER], INT32_MIN, INT32_MAX);
    case RULE_COLOUR: return load(c, OP_IS_COLOUR, 0, value->part[SYMBOL]);
    default: return column->type == TYPE_NUMBER ? op2(c, OP_EQUAL_D, value->part[NUMBER], value->part[NUMBER]) : ok;
    }
}

static Term admit(Compiler *c, const Column *column, const Term *given) {
    static const unsigned TAKES[TYPE_COUNT] = {
        [TYPE_NUMBER] = 1 << IS_NUMBER,
        [TYPE_INTEGER] = 1 << IS_NUMBER,
        [TYPE_BOOLEAN] = 1 << IS_TRUE | 1 << IS_FALSE,
        [TYPE_STRING] = 1 << IS_STRING,
        [TYPE_VEC] = 1 << IS_VEC,
        [TYPE_AGENT] = 1 << IS_AGENT,
        [TYPE_TARGET] = 1 << IS_VEC | 1 << IS_AGENT,
    };
    bool takes_nil = column->use != COLUMN_BUILT_IN || column->rule != RULE_FINITE;
    if (column->type == TYPE_TABLE) exit_unsupported(c, ALWAYS, "stores a table");
    if (given->object && given->object->kind == OBJECT_TEXT)
        exit_unsupported(c, given->part[IS_OBJECT], "stores a string that it has built");
    expect_types(c, given, TAKES[column->type] | (unsigned)takes_nil << IS_NIL, "stored there");
    Term value = *given, fallback = constant_term(c, &column->fallback);
    Node is_nil = takes_nil ? given->part[IS_NIL] : NEVER;
    Narrowing narrowing = path_narrow(c, negated(c, is_nil));
    term_rule_out(&value, ALL_TYPES & ~TAKES[column->type]);
    if (column->type == TYPE_NUMBER) value = float_term(expect_number(c, &value, "stored there"));
    if (column->type == TYPE_INTEGER) value = integer_term(expect_whole(c, &value, "stored as an integer"));
    exit_in_doubt(c, negated(c, obeys(c, column, &value)), "stores NaN, or a value that is out of range");
    if (!path_widen(c, narrowing) && is_nil != NEVER) return fallback;
    return term_select(c->graph, is_nil, &fallback, &value);
}

static void write_cell(Compiler *c, bool of_role, int index, const Term *value) {
    ColumnUsage usage = {of_role, index, .use = USE_WRITTEN};
    Term admitted = admit(c, usage_column(c->kernel, &usage), value);
    if (!is_live(c)) return;
    *cell_for(c, of_role ? CELL_STATE : CELL_FIELD, index, NO_KEY, term_nil()) = admitted;
    *cell_for(c, of_role ? CELL_STATE_WRITTEN : CELL_FIELD_WRITTEN, index, NO_KEY, term_of_type(IS_FALSE)) =
        term_of_type(IS_TRUE);
}

void lower_agent_assign(Compiler *c, Node rank, Value key, const Term *value) {
    Term member;
    int field = find_field(c, key, &member);
    bool never_own = node_op(c->graph, rank) == OP_PAIR_RANK &&
                     c->graph->regions.items[node_info(c->graph, rank)->region].depth == 1;
    exit_unsupported(c, never_own ? ALWAYS : negated(c, op2(c, OP_EQUAL_H, rank, own_rank(c))),
                     "writes another agent's field");
    if (field >= 0)
        write_cell(c, false, field, value);
    else if (field == -1 || !c->request->for_report)
        exit_on_error(c, ALWAYS, "fails, since an agent has no '%s' to write", key_text(c, key));
}

// ---- `self` ----

// A kernel is first made for tables of anything, and then again for the types that they turned out to hold.
static Term read_stored_table(Compiler *c, int index, Node cell) {
    const Kernel *previous = c->request->previous;
    unsigned seen = 0;
    for (size_t i = 0; previous && i < previous->columns.count; i++)
        if (previous->columns.items[i].of_role && previous->columns.items[i].index == index)
            seen |= previous->columns.items[i].types_seen;
    note_usage(c, (ColumnUsage){true, index, USE_AS_TABLE, seen, seen});
    unsigned types = seen ? seen : (1u << VALUE_TYPES) - 1;
    Term table = term_table(load(c, OP_STORED_TABLE, (int)types, cell), types), nil = term_nil();
    Node is_nil = role_column(c->request->role, index)->fallback.type == VALUE_NIL
                      ? op2(c, OP_EQUAL_H, load(c, OP_CELL_TYPE, 0, cell), handle(c, VALUE_NIL))
                      : NEVER;
    exit_in_doubt(c, both(c, negated(c, is_nil), op2(c, OP_EQUAL_Q, table.part[TABLE], ZERO_D)),
                  "reads a table that has just changed");
    return term_select(c->graph, is_nil, &nil, &table);
}

static Term read_stored(Compiler *c, const Column *column, int index) {
    Node instance = graph_argument(c->graph, ARGUMENT_INSTANCE);
    unsigned types = types_of(column);
    if (types == 1 << VALUE_NUMBER) return float_term(load(c, OP_OWN_NUMBER, index, instance));
    if (types == 1 << VALUE_STRING) return term_string(load(c, OP_OWN_HANDLE, index, instance));
    Node cell = load(c, OP_OWN_CELL, index, instance);
    return column->type == TYPE_TABLE ? read_stored_table(c, index, cell) : term_in_cell(c, cell, types, false);
}

static Term read_own(Compiler *c, int index) {
    const Column *column = role_column(c->request->role, index);
    if (is_constant(c, column, true, index)) return constant_term(c, &column->fallback);
    Term stored = read_stored(c, column, index);
    int written = cell_find(c, CELL_STATE_WRITTEN, index, NO_KEY);
    if (written < 0) return stored;
    state_fill_cells(c, c->state);
    const Term *variables = c->state->variables;
    return term_select(c->graph, variables[written].part[IS_TRUE], &variables[cell_find(c, CELL_STATE, index, NO_KEY)],
                       &stored);
}

static int own_column(const Compiler *c, Value key) {
    int index = sheet_find(&c->request->role->sheet, key.handle);
    return index == SETTING_LAST_RUN || index == SETTING_MUTING ? -1 : index;
}

static Term last_result(Compiler *c) {
    Node instance = graph_argument(c->graph, ARGUMENT_INSTANCE), parts[3] = {NEVER, NEVER, NEVER};
    for (int axis = 0; axis < (c->is_3d ? 3 : 2); axis++) parts[axis] = load(c, OP_LAST_RESULT, axis, instance);
    Term result = term_vec((VecNodes){parts[0], parts[1], parts[2]}), nil = term_nil();
    return term_select(c->graph, load(c, OP_HAS_RESULT, 0, instance), &result, &nil);
}

Term lower_self_member(Compiler *c, Value key) {
    const char *name = key_text(c, key);
    int index = own_column(c, key);
    if (index >= 0) return read_own(c, index);
    if (strcmp(name, "result") == 0) return last_result(c);
    if (strcmp(name, "weigh") == 0) exit_unsupported(c, ALWAYS, "reads its own '%s'", name);
    for (int i = 0; i < 2 && is_live(c) && lua_istable(c->L, c->request->modules[i]); i++) {
        Term member = capture_field(c, capture_value(c, c->request->modules[i]).object, key);
        if (!term_is_only(&member, IS_NIL)) return member;
    }
    exit_on_error(c, ALWAYS, "reads '%s', which it does not declare", name);
    return term_nil();
}

void lower_self_assign(Compiler *c, Value key, const Term *value) {
    int index = own_column(c, key);
    if (index >= 0 && role_column(c->request->role, index)->use == COLUMN_STATE)
        write_cell(c, true, index, value);
    else
        exit_on_error(c, ALWAYS, "fails, since '%s' is not declared as state", key_text(c, key));
}

// ---- The end of the call ----

static void store(Compiler *c, ColumnUsage usage, Node where, const Term *value) {
    const Column *column = usage_column(c->kernel, &usage);
    static const ValueType OF_TYPE[TYPE_COUNT] = {VALUE_NUMBER, VALUE_INTEGER, VALUE_BOOLEAN, VALUE_STRING,
                                                  VALUE_VEC,    VALUE_AGENT,   VALUE_VEC};
    Node type = handle(c, OF_TYPE[column->type]), payload = value->part[SYMBOL];
    if (column->type == TYPE_TARGET) type = choose(c, value->part[IS_AGENT], handle(c, VALUE_AGENT), type);
    if (column->fallback.type == VALUE_NIL) type = choose(c, value->part[IS_NIL], handle(c, VALUE_NIL), type);
    if (column->type == TYPE_BOOLEAN) payload = choose(c, value->part[IS_TRUE], handle(c, 1), NEVER);
    if (term_may_be(value, IS_AGENT)) payload = load(c, OP_ID_OF, 0, value->part[RANK]);
    note_usage(c, usage);
    graph_pin(c->graph, (NodeInfo){usage.of_role ? OP_STORE_STATE : OP_STORE_FIELD, STORE_OPERANDS, .n = usage.index,
                                   .args = {where, type, value->part[NUMBER], payload, value->part[VEC_X],
                                            value->part[VEC_Y], value->part[VEC_Z]}});
}

void lower_stores(Compiler *c) {
    state_fill_cells(c, c->state);
    for (int i = 0; i < c->cell_count; i++) {
        const Cell *cell = &c->cells[i];
        bool of_role = cell->kind == CELL_STATE_WRITTEN;
        Node where = c->state->variables[i].part[IS_TRUE];
        if ((!of_role && cell->kind != CELL_FIELD_WRITTEN) || where == NEVER) continue;
        store(c, (ColumnUsage){of_role, cell->owner, .use = USE_WRITTEN}, where,
              &c->state->variables[cell_find(c, of_role ? CELL_STATE : CELL_FIELD, cell->owner, NO_KEY)]);
    }
}
