// Reading and writing a local table that lies in scratch memory. Its shape says which types to expect.
#include "kernel/shapes.h"

enum { LOOK_BACK = 300, ROOM_TO_GROW = 27 };

static bool is_wide(Op op) { return op == OP_SCRATCH_NUMBER || op == OP_SCRATCH_ADDRESS || op == OP_SCRATCH_LENGTH; }
static bool only_reads(Op op) { return op >= OP_SCRATCH_WORD && op <= OP_SCRATCH_FIND; }

static Node find_same_read(const Compiler *c, const NodeInfo *read) {
    const Graph *graph = c->graph;
    for (size_t node = graph->nodes.count - 1; node > 0 && node + LOOK_BACK > graph->nodes.count; node--) {
        const NodeInfo *known = node_info(graph, (Node)node);
        if (op_has_effect(known->op) && known->op != OP_EXIT) break;
        if (known->op == read->op && known->n == read->n && known->region == graph->region &&
            memcmp(known->args, read->args, sizeof read->args) == 0)
            return (Node)node;
    }
    return NO_NODE;
}

Node scratch_op(Compiler *c, Op op, int n, const Node *args, int count) {
    NodeInfo info = {(uint8_t)op, (uint8_t)count, is_wide(op), .clean = true, .n = n};
    for (int i = 0; i < count; i++) info.args[i] = args[i] ? args[i] : ZERO_D;
    Node same = only_reads(op) ? find_same_read(c, &info) : NO_NODE;
    return same ? same : graph_pin(c->graph, info);
}

static TableShape *shape_of(const Term *table) { return shape_root(table->object->shape); }
static int first_field(const TableShape *shape) { return shape->has_header ? HEADER_ITEMS : 0; }

TableShape *scratch_shape_with_header(Compiler *c, const Term *table) {
    shape_learn(c, &shape_of(table)->has_header);
    return shape_of(table);
}

// A list that starts with a few items and is then indexed as it runs is more often a tally than one that will grow.
static uint32_t first_room(const TableShape *shape) {
    return shape->room > 3 || !shape->grows ? shape->room | 1 : ROOM_TO_GROW;
}

Term scratch_new(Compiler *c, TableShape *shape) {
    int size = first_field(shape) + (int)shape->fields.count;
    Term table = term_object(&shape->object);
    Node room = handle(c, !shape->has_header ? 0 : first_room(shape));
    table.part[PLACE] = scratch_op(c, OP_SCRATCH_NEW, size ? size : 1, &room, 1);
    c->kernel->uses_scratch = true;
    return table;
}

bool expect_scratch(Compiler *c, const Term *given, Term *table, const char *function) {
    const Object *object = given->object;
    if (term_may_be(given, IS_TABLE) || is_captured_table(object))
        exit_unsupported(c, is_captured_table(object) ? ALWAYS : given->part[IS_TABLE],
                         "gives %s a table that outlives the call", function);
    if (!is_scratch(object) && !shapes_move_to_scratch(c, object))
        exit_unsupported(c, ALWAYS, "gives %s something other than a table that it has made", function);
    exit_in_doubt(c, negated(c, given->part[IS_OBJECT]), "gives %s something other than a table", function);
    *table = *given;
    term_rule_out(table, ALL_TYPES & ~(1u << IS_OBJECT));
    return is_live(c);
}

// ---- Reading ----

static Node word(Compiler *c, Op op, Node place, int field, int index) {
    return scratch_op(c, op, field * ITEM_WORDS + index, &place, 1);
}

static Node has_tag(Compiler *c, Node tag, int wanted) { return op2(c, OP_EQUAL_H, tag, handle(c, (uint32_t)wanted)); }

static Node read_mask(Compiler *c, const Slot *slot, TermPart type, Node tag) {
    static const ItemTag TAGS[TYPE_MASKS] = {
        [IS_FALSE] = TAG_FALSE, [IS_TRUE] = TAG_TRUE,         [IS_STRING] = TAG_STRING, [IS_VEC] = TAG_VEC,
        [IS_AGENT] = TAG_AGENT, [IS_OBSTACLE] = TAG_OBSTACLE, [IS_TABLE] = TAG_MIRROR};
    if (type == IS_NUMBER)
        return either(c, slot->integers ? has_tag(c, tag, TAG_INTEGER) : NEVER,
                      slot->floats ? has_tag(c, tag, TAG_FLOAT) : NEVER);
    if (type != IS_OBJECT) return has_tag(c, tag, TAGS[type]);
    Node mask = slot->shape ? has_tag(c, tag, TAG_SCRATCH) : NEVER;
    for (int i = 0; i < slot->captured_count; i++) mask = either(c, mask, has_tag(c, tag, TAG_CAPTURED + i));
    return mask;
}

Term scratch_read(Compiler *c, Slot *slot, Node place, int field, Node is_nil) {
    Node tag = word(c, OP_SCRATCH_WORD, place, field, 0), payload = word(c, OP_SCRATCH_WORD, place, field, 1);
    unsigned types = slot->shape || slot->captured_count ? slot->types : slot->types & ~(1u << IS_OBJECT);
    Term term = term_nil();
    slot->was_read = true;
    if (!types) return term;
    term.part[IS_NIL] = is_nil ? is_nil : has_tag(c, tag, TAG_NIL);
    for (TermPart type = IS_FALSE; type < TYPE_MASKS; type++)
        if (types >> type & 1)
            term.part[type] = types == 1u << type ? negated(c, term.part[IS_NIL]) : read_mask(c, slot, type, tag);
    if (term_may_be(&term, IS_NUMBER)) {
        term.part[NUMBER] = scratch_op(c, OP_SCRATCH_NUMBER, field, &place, 1);
        term.part[IS_INTEGER] = !slot->floats ? ALWAYS : !slot->integers ? NEVER : has_tag(c, tag, TAG_INTEGER);
    }
    for (int axis = 0; axis < 3 && term_may_be(&term, IS_VEC); axis++)
        term.part[VEC_X + axis] = axis < 2 || slot->has_z ? word(c, OP_SCRATCH_FLOAT, place, field, 1 + axis) : NEVER;
    if (term_may_be(&term, IS_STRING)) term.part[SYMBOL] = payload;
    if (term_may_be(&term, IS_AGENT)) term.part[RANK] = payload;
    if (term_may_be(&term, IS_OBSTACLE)) term.part[OBSTACLE] = payload;
    if (term_may_be(&term, IS_TABLE)) {
        term.part[TABLE] = scratch_op(c, OP_SCRATCH_ADDRESS, field, (Node[]){c->state->live, place}, 2);
        term.table_types = slot->table_types;
    }
    if (slot->shape) term.part[PLACE] = payload, term.object = &shape_root(slot->shape)->object;
    for (int i = 0; i < slot->captured_count; i++)
        term.object = object_choose(c->graph, has_tag(c, tag, TAG_CAPTURED + i), slot->captured[i], term.object);
    return term;
}

// ---- Terms as operands ----

static Node object_tag(Compiler *c, const Slot *slot, const Object *object) {
    if (object->kind == OBJECT_CHOICE)
        return choose(c, object->choice.mask, object_tag(c, slot, object->choice.then),
                      object_tag(c, slot, object->choice.otherwise));
    if (is_scratch(object)) return handle(c, TAG_SCRATCH);
    for (int i = 0; i < slot->captured_count; i++)
        if (slot->captured[i] == object) return handle(c, (uint32_t)(TAG_CAPTURED + i));
    exit_unsupported(c, ALWAYS, "keeps a function, an iterator or a string that it has made in a list");
    return NEVER;
}

static Node tag_of(Compiler *c, const Slot *slot, const Term *value, Node is_integer) {
    static const ItemTag TAGS[TYPE_MASKS] = {TAG_NIL, TAG_FALSE, TAG_TRUE,     TAG_FLOAT, TAG_STRING,
                                             TAG_VEC, TAG_AGENT, TAG_OBSTACLE, TAG_MIRROR};
    Node tag = NO_NODE;
    for (TermPart type = 0; type < TYPE_MASKS; type++) {
        if (!term_may_be(value, type)) continue;
        Node own = type == IS_OBJECT ? object_tag(c, slot, value->object) : handle(c, TAGS[type]);
        if (type == IS_NUMBER) own = choose(c, is_integer, handle(c, TAG_INTEGER), own);
        tag = choose(c, value->part[type], own, tag);
    }
    return tag;
}

static Node handle_of(Compiler *c, const Term *value) {
    static const TermPart PARTS[][2] = {
        {IS_STRING, SYMBOL}, {IS_VEC, VEC_X}, {IS_AGENT, RANK}, {IS_OBSTACLE, OBSTACLE}, {IS_OBJECT, PLACE}};
    Node payload = NO_NODE;
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        payload = choose(c, value->part[PARTS[i][0]], value->part[PARTS[i][1]], payload);
    return payload;
}

static void value_operands(Compiler *c, Node *operands, const Term *table, Slot *slot, const Term *value) {
    slot_learn(c, slot, value);
    operands[PUT_TABLE] = table->part[PLACE];
    operands[PUT_TAG] = tag_of(c, slot, value, value->part[IS_INTEGER]);
    operands[PUT_NUMBER] = choose(c, value->part[IS_TABLE], value->part[TABLE], value->part[NUMBER]);
    operands[PUT_HANDLE] = handle_of(c, value);
    operands[PUT_Y] = value->part[VEC_Y];
    operands[PUT_Z] = value->part[VEC_Z];
    operands[PUT_WHERE] = c->state->live;
}

// Whether a number is whole is left until it runs.
static Term key_operands(Compiler *c, Node operands[KEY_OPERANDS], const Term *given) {
    enum { UNFIT = 1 << IS_VEC | 1 << IS_OBSTACLE | 1 << IS_TABLE | 1 << IS_OBJECT };
    Term key = *given;
    for (TermPart type = 0; type < TYPE_MASKS; type++)
        if (UNFIT >> type & 1) exit_unsupported(c, key.part[type], "uses a vec, an obstacle or a table as a key");
    term_rule_out(&key, UNFIT);
    if (is_live(c)) operands[KEY_TAG] = tag_of(c, NULL, &key, ALWAYS);
    operands[KEY_NUMBER] = key.part[NUMBER];
    operands[KEY_HANDLE] = handle_of(c, &key);
    return key;
}

static KeyTypes types_of_key(const Term *key) {
    if (term_is_only(key, IS_NUMBER)) return KEYS_ARE_NUMBERS;
    return term_is_only(key, IS_STRING) || term_is_only(key, IS_AGENT) ? KEYS_ARE_HANDLES : KEYS_ARE_ANY;
}

// ---- Fields and keys ----

Term scratch_get_field(Compiler *c, const Term *table, Value name) {
    TableShape *shape = shape_of(table);
    int field = shape_field(c, shape, name, false);
    if (field < 0) return term_nil();
    return scratch_read(c, shape->fields.items[field], table->part[PLACE], first_field(shape) + field, NO_NODE);
}

void scratch_set_field(Compiler *c, const Term *table, Value name, const Term *value) {
    TableShape *shape = shape_of(table);
    int field = shape_field(c, shape, name, true);
    Node operands[PUT_OPERANDS];
    value_operands(c, operands, table, shape->fields.items[field], value);
    if (is_live(c)) scratch_op(c, OP_SCRATCH_SET, first_field(shape) + field, operands, PUT_KEY);
}

static bool is_field(Compiler *c, const Term *table, const Term *key, Value *name) {
    if (term_constant(c, key, name) && name->type == VALUE_STRING) return !shape_of(table)->names_vary;
    if (term_may_be(key, IS_STRING)) shape_learn(c, &shape_of(table)->names_vary);
    return false;
}

Term scratch_value(Compiler *c, const Term *table, const Term *key, Node is_nil) {
    TableShape *shape = scratch_shape_with_header(c, table);
    Node operands[FIND_OPERANDS] = {c->state->live, table->part[PLACE]};
    key_operands(c, operands + FIND_KEY, key);
    if (!is_live(c)) return term_nil();
    Node place = scratch_op(c, OP_SCRATCH_FIND, types_of_key(key), operands, FIND_OPERANDS);
    return scratch_read(c, &shape->values, place, 0, is_nil ? is_nil : op2(c, OP_EQUAL_H, place, NEVER));
}

Term scratch_index(Compiler *c, const Term *table, const Term *key) {
    Value name;
    return is_field(c, table, key, &name) ? scratch_get_field(c, table, name) : scratch_value(c, table, key, NO_NODE);
}

void scratch_assign(Compiler *c, const Term *table, const Term *given, const Term *value) {
    Value name;
    Node operands[PUT_OPERANDS];
    if (is_field(c, table, given, &name)) {
        scratch_set_field(c, table, name, value);
        return;
    }
    TableShape *shape = scratch_shape_with_header(c, table);
    if (!term_constant(c, given, &name))
        shape->grows |= term_may_be(given, IS_NUMBER);
    else if (name.type == VALUE_INTEGER && name.integer >= shape->room && name.integer < UINT8_MAX)
        shape->room = (uint32_t)name.integer + 1;
    exit_in_doubt(c, given->part[IS_NIL], "fails, since nil cannot be a key");
    Term key = key_operands(c, operands + PUT_KEY, given);
    if (term_may_be(&key, IS_NUMBER) && key.part[IS_INTEGER] != ALWAYS) {
        // A whole float becomes an integer, which may be one that a kernel cannot hold.
        Node fits = op2(c, OP_AT_MOST_D, op1(c, OP_ABS_D, key.part[NUMBER]), real(c, LARGEST_INTEGER));
        exit_in_doubt(c, both(c, key.part[IS_NUMBER], negated(c, fits)), "uses NaN or a huge number as a key");
        key.part[IS_INTEGER] = op2(c, OP_EQUAL_D, op1(c, OP_FLOOR, key.part[NUMBER]), key.part[NUMBER]);
    }
    if (!is_live(c)) return;
    slot_learn(c, &shape->keys, &key);
    value_operands(c, operands, table, &shape->values, value);
    if (is_live(c)) scratch_op(c, OP_SCRATCH_PUT, types_of_key(&key), operands, PUT_OPERANDS);
}

Node scratch_length(Compiler *c, const Term *table) {
    scratch_shape_with_header(c, table);
    Node length = scratch_op(c, OP_SCRATCH_LENGTH, 0, &table->part[PLACE], 1);
    exit_in_doubt(c, op2(c, OP_LESS_D, length, ZERO_D), "takes the length of a list with holes");
    return length;
}
