// Functions made during the call. One reads its upvalues from their slots of the stack; when those go out of scope,
// they move to cells, and it gives way to a copy that reads them there.
#include "kernel/compiler.h"

enum { MOST_CLOSED = 16, CELLS_FOR_UPVALUES = MOST_CELLS / 2 };

static Object *new_closure(Compiler *c, const Prototype *prototype) {
    Object *closure = object_new(c, OBJECT_CLOSURE);
    closure->prototype = prototype;
    closure->upvalues = arena_new(c->scratch, (size_t)prototype->upvalue_count, sizeof(Binding));
    return closure;
}

Term call_make_closure(Compiler *c, const Prototype *prototype) {
    Object *closure = new_closure(c, prototype);
    for (int i = 0; i < prototype->upvalue_count; i++) {
        const Upvalue *upvalue = &prototype->upvalues[i];
        closure->upvalues[i] = upvalue->in_stack ? (Binding){NULL, MOST_CELLS + c->frame->base + upvalue->index}
                                                 : c->frame->function->upvalues[upvalue->index];
    }
    return term_object(closure);
}

static bool uses_variables_from(const Object *object, int first, const Graph *unused) {
    (void)unused;
    for (int i = 0; object->kind == OBJECT_CLOSURE && i < object->prototype->upvalue_count; i++)
        if (!object->upvalues[i].function && object->upvalues[i].index >= first) return true;
    return false;
}

typedef struct Closing {
    int first, owner; // the first variable that closes, and the number that its cells have, as a table's would
    int count;
    const Object *from[MOST_CLOSED], *to[MOST_CLOSED];
} Closing;

static const Object *closed(Compiler *c, Closing *closing, const Object *object);

static int move_to_cell(Compiler *c, Closing *closing, int variable) {
    Term value = c->state->variables[variable];
    int cell =
        (int)(cell_for(c, CELL_ENTRY, closing->owner, value_integer(variable), term_nil()) - c->state->variables);
    value.object = closed(c, closing, value.object);
    c->state->variables[cell] = value;
    return cell;
}

static const Object *closed(Compiler *c, Closing *closing, const Object *object) {
    if (!choice_has(object, uses_variables_from, closing->first, NULL)) return object;
    for (int i = 0; i < closing->count; i++)
        if (closing->from[i] == object) return closing->to[i];
    if (object->kind != OBJECT_CLOSURE || closing->count == MOST_CLOSED ||
        c->cell_count + object->prototype->upvalue_count > CELLS_FOR_UPVALUES)
        return &UNKNOWN_OBJECT;
    Object *copy = new_closure(c, object->prototype);
    closing->from[closing->count] = object;
    closing->to[closing->count++] = copy;
    for (int i = 0; i < object->prototype->upvalue_count; i++) {
        Binding binding = object->upvalues[i];
        if (!binding.function && binding.index >= closing->first)
            binding.index = move_to_cell(c, closing, binding.index);
        copy->upvalues[i] = binding;
    }
    return copy;
}

void call_close(Compiler *c, int first_slot, int first_kept, int kept_count) {
    Closing closing = {.first = MOST_CELLS + first_slot, .owner = c->table_count++};
    for (int i = 0; i < MOST_CELLS + c->state->top; i++) {
        bool lasts = i < closing.first || (i >= MOST_CELLS + first_kept && i < MOST_CELLS + first_kept + kept_count);
        if (lasts && state_has(c->state, i)) {
            const Object *object = closed(c, &closing, c->state->variables[i].object);
            c->state->variables[i].object = object;
        }
    }
    for (int i = closing.first; i < MOST_CELLS + c->state->top; i++)
        if (choice_has(c->state->variables[i].object, uses_variables_from, closing.first, NULL))
            c->state->variables[i].object = &UNKNOWN_OBJECT;
}
