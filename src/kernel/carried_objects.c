// A variable whose table or function changes from one turn of a loop to the next, as in `best = rule`. If all that it
// may hold is from outside the call, the loop carries a number for which. Otherwise it becomes unknown; most such are
// temporaries that nothing reads again, so their local tables move to scratch memory only if it is used.
#include "kernel/shapes.h"

enum { MOST_NUMBERED = 16 };

static void add_shape(Compiler *c, Object *lost, TableShape *shape) {
    for (size_t i = 0; i < lost->lost.count; i++)
        if (lost->lost.items[i] == shape) return;
    ARENA_PUSH(c->scratch, lost->lost, shape);
}

static int number_of(const Object *lost, const Object *object) {
    for (size_t i = 0; i < lost->numbered.count; i++)
        if (lost->numbered.items[i] == object) return (int)i;
    return -1;
}

// Returns whether all that it may be can be numbered. Libraries and built-ins pass through every other register.
static bool add(Compiler *c, Object *lost, const Object *object) {
    if (!object) return true;
    if (object->kind == OBJECT_CHOICE) {
        bool then = add(c, lost, object->choice.then);
        return add(c, lost, object->choice.otherwise) && then;
    }
    if (object->shape) add_shape(c, lost, object->shape);
    for (size_t i = 0; i < object->lost.count; i++) add_shape(c, lost, object->lost.items[i]);
    if (object->kind != OBJECT_CAPTURED || object->frozen || object->built_in) return false;
    if (number_of(lost, object) < 0) ARENA_PUSH(c->scratch, lost->numbered, object);
    return lost->numbered.count <= MOST_NUMBERED;
}

const Object *object_after_loop(Compiler *c, const Object *known, const Object *other) {
    if (!known && (other->kind == OBJECT_SCRATCH || other->kind == OBJECT_CAPTURED)) return other;
    Object *lost = object_new(c, OBJECT_UNKNOWN);
    bool can_number = add(c, lost, known);
    if (!add(c, lost, other) || !can_number) lost->numbered.count = 0;
    return lost;
}

bool object_has_grown(const Object *before, const Object *now) {
    return !before || now->kind != before->kind || now->lost.count != before->lost.count ||
           now->numbered.count != before->numbered.count;
}

static Node number_node(Compiler *c, const Object *lost, const Object *object) {
    if (!object) return NO_NODE;
    if (object->kind != OBJECT_CHOICE) return handle(c, (uint32_t)number_of(lost, object));
    return choose(c, object->choice.mask, number_node(c, lost, object->choice.then),
                  number_node(c, lost, object->choice.otherwise));
}

void term_lose_object(Compiler *c, Term *term, const Object *lost) {
    if (lost->numbered.count) term->part[PLACE] = number_node(c, lost, term->object);
    term->object = lost;
}

void term_recover_object(Compiler *c, Term *term) {
    const Object *lost = term->object;
    if (!lost || !lost->numbered.count) return;
    term->object = NULL;
    for (size_t i = 0; i < lost->numbered.count; i++)
        term->object = object_choose(c->graph, op2(c, OP_EQUAL_H, term->part[PLACE], handle(c, (uint32_t)i)),
                                     lost->numbered.items[i], term->object);
}
