// What the compiler learns of the tables that a call makes. Private to src/kernel.
//
// Such a table is first taken to be a few variables (see lower/tables.c), which costs nothing. If that will not do, as
// for a list that grows in a loop, it moves to scratch memory and the function is compiled again. The same happens when
// one turns out to hold a new type, until a pass learns nothing.
#ifndef DROVE_KERNEL_SHAPES_H
#define DROVE_KERNEL_SHAPES_H

#include "kernel/compiler.h"

enum { MOST_CAPTURED_IN_SLOT = 16 };

// What may be kept under one name, or as any other value or key. It may always be nil.
typedef struct Slot {
    Value name;
    unsigned types; // a bit for each TermPart
    bool integers, floats, has_z, was_read;
    uint16_t table_types;
    TableShape *shape;
    const Object *captured[MOST_CAPTURED_IN_SLOT];
    int captured_count;
} Slot;

// The tables that one constructor makes, on one chain of calls. Shapes whose tables are mixed up become one.
struct TableShape {
    uint64_t site;
    TableShape *merged_into;
    bool in_scratch;
    bool has_header; // it has keys other than constant names
    bool names_vary; // some names are worked out as the call runs, so all of them are entries, not fields
    bool grows;      // so are some indices. This and the next only guide how much room it starts with.
    uint32_t room;   // past its highest constant index
    ARRAY(Slot *) fields;
    Slot values, keys;
    Object object;
};

#define METATABLE_NAME ((Value){0}) // of the field that holds it

// ---- shapes.c ----

uint64_t site_here(const Compiler *c);
TableShape *shape_here(Compiler *c);
TableShape *shape_root(TableShape *shape);
void shape_learn(Compiler *c, bool *fact);                              // sets it
int shape_field(Compiler *c, TableShape *shape, Value name, bool adds); // its index, or -1
void shapes_start_pass(Compiler *c);

// Moves the local tables that an object may be into scratch memory. Returns whether that is news, and then ends the
// path.
bool shapes_move_to_scratch(Compiler *c, const Object *object);
void slot_learn(Compiler *c, Slot *slot, const Term *value);

static inline bool is_scratch(const Object *object) { return object && object->kind == OBJECT_SCRATCH; }
static inline bool is_captured_table(const Object *object) {
    return object && object->kind == OBJECT_CAPTURED && !object->is_function;
}

// ---- carried_objects.c ----

// Stands for whichever of two objects a loop leaves in a variable. `known` may be NULL.
const Object *object_after_loop(Compiler *c, const Object *known, const Object *other);
bool object_has_grown(const Object *before, const Object *now); // of two of those; `before` may be NULL

// Puts one of those in place of a term's object, and its number, if it has one, in PLACE; and the reverse.
void term_lose_object(Compiler *c, Term *term, const Object *lost);
void term_recover_object(Compiler *c, Term *term);

// ---- lower/scratch.c: `table` is a term whose object is OBJECT_SCRATCH ----

Node scratch_op(Compiler *c, Op op, int n, const Node *args, int count); // pinned; a read is shared until a write
Term scratch_new(Compiler *c, TableShape *shape);
Term scratch_read(Compiler *c, Slot *slot, Node place, int field, Node is_nil); // NO_NODE to ask its tag
Term scratch_index(Compiler *c, const Term *table, const Term *key);
Term scratch_value(Compiler *c, const Term *table, const Term *key, Node is_nil); // not of a field
void scratch_assign(Compiler *c, const Term *table, const Term *given, const Term *value);
Term scratch_get_field(Compiler *c, const Term *table, Value name);
void scratch_set_field(Compiler *c, const Term *table, Value name, const Term *value);
Node scratch_length(Compiler *c, const Term *table);
TableShape *scratch_shape_with_header(Compiler *c, const Term *table);

// The argument of table.insert or the like, as a scratch table. False when the path has ended.
bool expect_scratch(Compiler *c, const Term *given, Term *table, const char *function);

// ---- metatables.c ----

Term metatable_of(Compiler *c, const Term *table); // of a local table; nil for none
Term metatable_index(Compiler *c, const Term *table, const Term *key, const Term *found);

#endif
