#include "kernel/term.h"

Term term_of_type(TermPart type) {
    Term term = {0};
    for (TermPart other = 0; other < TYPE_MASKS; other++) term.part[other] = other == type ? ALWAYS : NEVER;
    return term;
}

Term term_boolean(Graph *graph, Node mask) {
    Term term = term_of_type(IS_TRUE);
    term.part[IS_TRUE] = mask;
    term.part[IS_FALSE] = graph_op1(graph, OP_NOT, mask);
    return term;
}

Term term_number(Node value, Node is_integer) {
    Term term = term_of_type(IS_NUMBER);
    term.part[NUMBER] = value;
    term.part[IS_INTEGER] = is_integer;
    return term;
}

Term term_string(Node symbol) {
    Term term = term_of_type(IS_STRING);
    term.part[SYMBOL] = symbol;
    return term;
}

Term term_vec(VecNodes v) {
    Term term = term_of_type(IS_VEC);
    term.part[VEC_X] = v.x;
    term.part[VEC_Y] = v.y;
    term.part[VEC_Z] = v.z;
    return term;
}

Term term_agent(Node rank) {
    Term term = term_of_type(IS_AGENT);
    term.part[RANK] = rank;
    return term;
}

Term term_obstacle(Node id) {
    Term term = term_of_type(IS_OBSTACLE);
    term.part[OBSTACLE] = id;
    return term;
}

Term term_table(Node table, unsigned types) {
    Term term = term_of_type(IS_TABLE);
    term.part[TABLE] = table;
    term.table_types = (uint16_t)types;
    return term;
}

Term term_object(const Object *object) {
    Term term = term_of_type(IS_OBJECT);
    term.object = object;
    return term;
}

bool term_is_only(const Term *term, TermPart type) {
    for (TermPart other = 0; other < TYPE_MASKS; other++)
        if (term_may_be(term, other) != (other == type)) return false;
    return true;
}

Node term_truthy(Graph *graph, const Term *term) {
    int count = 0;
    Node only = NEVER;
    for (TermPart type = IS_TRUE; type < TYPE_MASKS; type++) {
        count += term_may_be(term, type);
        if (term_may_be(term, type)) only = term->part[type];
    }
    if (!term_may_be(term, IS_NIL) && !term_may_be(term, IS_FALSE)) return ALWAYS;
    return count <= 1 ? only
                      : graph_op1(graph, OP_NOT, graph_op2(graph, OP_OR, term->part[IS_NIL], term->part[IS_FALSE]));
}

Term term_select(Graph *graph, Node mask, const Term *then, const Term *otherwise) {
    if (mask == ALWAYS || mask == NEVER) return mask == ALWAYS ? *then : *otherwise;
    Term term = {.table_types = then->table_types | otherwise->table_types,
                 .maybe_absent = then->maybe_absent || otherwise->maybe_absent};
    for (TermPart part = 0; part < TERM_PARTS; part++) {
        Node a = then->part[part], b = otherwise->part[part];
        term.part[part] = a == b                         ? a
                          : part <= IS_INTEGER && a && b ? graph_select_mask(graph, mask, a, b)
                                                         : graph_select(graph, mask, a, b);
    }
    term.object = object_choose(graph, mask, then->object, otherwise->object);
    return term;
}

void term_rule_out(Term *term, unsigned ruled_out) {
    static const TermPart OWNERS[TERM_PARTS] = {
        [IS_INTEGER] = IS_NUMBER, [NUMBER] = IS_NUMBER, [SYMBOL] = IS_STRING, [VEC_X] = IS_VEC,
        [VEC_Y] = IS_VEC,         [VEC_Z] = IS_VEC,     [RANK] = IS_AGENT,    [OBSTACLE] = IS_OBSTACLE,
        [TABLE] = IS_TABLE,       [PLACE] = IS_OBJECT};
    Term narrowed = *term;
    int left = 0;
    for (TermPart type = 0; type < TYPE_MASKS; type++) {
        if (ruled_out >> type & 1) narrowed.part[type] = NEVER;
        left += term_may_be(&narrowed, type);
    }
    if (left == 0) return; // no lane gets here
    for (TermPart type = 0; type < TYPE_MASKS && left == 1; type++)
        if (term_may_be(&narrowed, type)) narrowed.part[type] = ALWAYS;
    for (TermPart part = TYPE_MASKS; part < TERM_PARTS; part++)
        if (!term_may_be(&narrowed, OWNERS[part])) narrowed.part[part] = NO_NODE;
    if (!term_may_be(&narrowed, IS_OBJECT)) narrowed.object = NULL;
    *term = narrowed;
}

const char *term_describe(const Term *term) {
    static const char *const NAMES[TYPE_MASKS] = {
        "nil",   "false",    "true",        "a number", "a string",
        "a vec", "an agent", "an obstacle", "a table",  "a table or function"};
    for (TermPart type = TYPE_MASKS - 1; type > IS_NIL; type--)
        if (term_may_be(term, type)) return NAMES[type];
    return NAMES[IS_NIL];
}
