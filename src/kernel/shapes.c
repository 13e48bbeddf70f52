#include "kernel/shapes.h"

uint64_t site_here(const Compiler *c) {
    uint64_t site = 0;
    for (const Frame *frame = c->frame; frame; frame = frame->caller)
        site = random_mix(random_mix(site, (uintptr_t)frame->function->prototype), (uint64_t)frame->pc);
    return site;
}

TableShape *shape_root(TableShape *shape) {
    while (shape->merged_into) shape = shape->merged_into;
    return shape;
}

TableShape *shape_here(Compiler *c) {
    uint64_t site = site_here(c);
    for (size_t i = 0; i < c->shapes.count; i++)
        if (c->shapes.items[i]->site == site) return shape_root(c->shapes.items[i]);
    if (c->shapes.count == MOST_SHAPES) graph_give_up(c->graph, "makes too many tables for a kernel");
    TableShape *shape = arena_new(c->scratch, 1, sizeof *shape);
    *shape = (TableShape){site, .object = {OBJECT_SCRATCH, .shape = shape}};
    return ARENA_PUSH(c->scratch, c->shapes, shape);
}

void shape_learn(Compiler *c, bool *fact) {
    c->has_learnt |= !*fact;
    *fact = true;
}

int shape_field(Compiler *c, TableShape *shape, Value name, bool adds) {
    for (size_t i = 0; i < shape->fields.count; i++)
        if (value_same(&shape->fields.items[i]->name, &name)) return (int)i;
    if (!adds) return -1;
    if (shape->fields.count == MOST_FIELDS) graph_give_up(c->graph, "makes a table with too many names for a kernel");
    ARENA_PUSH(c->scratch, shape->fields, arena_new(c->scratch, 1, sizeof(Slot)))->name = name;
    c->has_learnt = true;
    return (int)shape->fields.count - 1;
}

void shapes_start_pass(Compiler *c) {
    c->has_learnt = false;
    for (size_t i = 0; i < c->shapes.count; i++) {
        TableShape *shape = c->shapes.items[i];
        shape->values.was_read = shape->keys.was_read = false;
        for (size_t field = 0; field < shape->fields.count; field++) shape->fields.items[field]->was_read = false;
    }
}

// ---- Merging. What was known of the second is learnt again on the next pass. ----

static void merge(Compiler *c, TableShape **all, TableShape *shape) {
    shape = shape_root(shape);
    shape_learn(c, &shape->in_scratch);
    *all = *all ? shape_root(*all) : shape;
    if (*all == shape) return;
    shape->merged_into = *all;
    c->has_learnt = true;
}

static void merge_object(Compiler *c, TableShape **all, const Object *object) {
    if (!object) return;
    if (object->shape) merge(c, all, object->shape);
    for (size_t i = 0; i < object->lost.count; i++) merge(c, all, object->lost.items[i]);
    merge_object(c, all, object->choice.then);
    merge_object(c, all, object->choice.otherwise);
}

bool shapes_move_to_scratch(Compiler *c, const Object *object) {
    bool before = c->has_learnt;
    TableShape *all = NULL;
    c->has_learnt = false;
    merge_object(c, &all, object);
    bool is_news = c->has_learnt;
    c->has_learnt |= before;
    if (is_news) exit_in_doubt(c, ALWAYS, "will be compiled again");
    return is_news;
}

// ---- Slots ----

static void learn_object(Compiler *c, Slot *slot, const Object *object) {
    if (object->kind == OBJECT_CHOICE) {
        learn_object(c, slot, object->choice.then);
        learn_object(c, slot, object->choice.otherwise);
    } else if (object->kind == OBJECT_CAPTURED) {
        for (int i = 0; i < slot->captured_count; i++)
            if (slot->captured[i] == object) return;
        if (slot->captured_count < MOST_CAPTURED_IN_SLOT) slot->captured[slot->captured_count++] = object;
    } else {
        merge_object(c, &slot->shape, object);
    }
}

void slot_learn(Compiler *c, Slot *slot, const Term *value) {
    Slot before = *slot;
    for (TermPart type = IS_FALSE; type < TYPE_MASKS; type++) slot->types |= (unsigned)term_may_be(value, type) << type;
    slot->integers |= term_may_be(value, IS_NUMBER) && value->part[IS_INTEGER] != NEVER;
    slot->floats |= term_may_be(value, IS_NUMBER) && value->part[IS_INTEGER] != ALWAYS;
    slot->has_z |= term_may_be(value, IS_VEC) && value->part[VEC_Z] != NEVER;
    slot->table_types |= value->table_types;
    if (value->object) learn_object(c, slot, value->object);
    c->has_learnt |= slot->was_read && (slot->types != before.types || slot->integers != before.integers ||
                                        slot->floats != before.floats || slot->has_z != before.has_z ||
                                        slot->table_types != before.table_types ||
                                        slot->captured_count != before.captured_count || !slot->shape != !before.shape);
}
