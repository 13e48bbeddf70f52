// What the compiler knows of one Lua value: for each type that it may have, a mask of the lanes where it does, and a
// payload. Most masks are the constants NEVER and ALWAYS, so most of this folds away; what is left is exactly the
// dynamic typing that the script uses.
#ifndef DROVE_KERNEL_TERM_H
#define DROVE_KERNEL_TERM_H

#include "kernel/bytecode.h"
#include "kernel/graph.h"

typedef enum TermPart {
    IS_NIL,
    IS_FALSE,
    IS_TRUE,
    IS_NUMBER,
    IS_STRING,
    IS_VEC,
    IS_AGENT,
    IS_OBSTACLE,
    IS_TABLE,  // a mirror
    IS_OBJECT, // something known at compile time
    TYPE_MASKS,

    IS_INTEGER = TYPE_MASKS, // given that it is a number
    NUMBER,
    SYMBOL,
    VEC_X,
    VEC_Y,
    VEC_Z,
    RANK,
    OBSTACLE, // its id; it may have been destroyed
    TABLE,
    PLACE, // of a table in scratch memory, or see carried_objects.c
    TERM_PARTS,
} TermPart;

typedef struct Object Object;

typedef struct Term {
    Node part[TERM_PARTS];
    uint16_t table_types; // a bit for each ValueType that its mirror may hold
    bool maybe_absent;    // a nil that stands for a result which some lanes did not return at all
    const Object *object;
} Term;

typedef struct VecNodes {
    Node x, y, z;
} VecNodes;

// Stands for an object that the compiler has lost track of. Using it exits.
extern const Object UNKNOWN_OBJECT;

// In choices.c: one of two objects, either of which may be NULL.
const Object *object_choose(Graph *graph, Node mask, const Object *then, const Object *otherwise);

Term term_of_type(TermPart type);
static inline Term term_nil(void) { return term_of_type(IS_NIL); }
Term term_boolean(Graph *graph, Node mask);
Term term_number(Node value, Node is_integer);
Term term_string(Node symbol);
Term term_vec(VecNodes v);
Term term_agent(Node rank);
Term term_obstacle(Node id);
Term term_table(Node table, unsigned types);
Term term_object(const Object *object);

static inline bool term_may_be(const Term *term, TermPart type) { return term->part[type] != NEVER; }
bool term_is_only(const Term *term, TermPart type);
static inline VecNodes term_vec_nodes(const Term *term) {
    return (VecNodes){term->part[VEC_X], term->part[VEC_Y], term->part[VEC_Z]};
}

// Its object, when it can be nothing else.
static inline const Object *term_only_object(const Term *term) {
    return term_is_only(term, IS_OBJECT) ? term->object : NULL;
}

Node term_truthy(Graph *graph, const Term *term);
Term term_select(Graph *graph, Node mask, const Term *then, const Term *otherwise);

// What a test has shown: it has none of the types in `ruled_out`, a bit for each.
void term_rule_out(Term *term, unsigned ruled_out);

enum { FALSY_TYPES = 1 << IS_NIL | 1 << IS_FALSE, ALL_TYPES = (1 << TYPE_MASKS) - 1 };

// For a message: "nil", "a vec" ...
const char *term_describe(const Term *term);

#endif
