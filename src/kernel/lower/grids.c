// world:grid and its handles, as in script/bind/grids.c. A grid is an object whose lattice may differ by lane.
#include "kernel/compiler.h"

static void lower_grid(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    const Term *name = &in->items[1];
    expect_world(c, &in->items[0]);
    if (name->object) exit_unsupported(c, name->part[IS_OBJECT], "asks for a grid whose name it has built");
    expect_types(c, name, 1 << IS_STRING, "a grid's name");
    exit_unsupported(c, negated(c, in->items[2].part[IS_NIL]), "gives world:grid options");
    if (!is_live(c)) return;
    const NodeInfo symbol = *node_info(c->graph, name->part[SYMBOL]);
    // A loop does not carry what an object holds.
    if (symbol.region != 0) exit_unsupported(c, ALWAYS, "asks for a grid whose name changes in a loop");
    // A grid lasts until the world is reset, which outdates every kernel.
    uint32_t known = symbol.op == OP_CONSTANT ? lattices_find(&c->world->lattices, (Symbol)symbol.n) : NO_LATTICE;
    Object *grid = object_new(c, OBJECT_GRID);
    grid->lattice = known == NO_LATTICE ? load(c, OP_LATTICE_OF, 0, name->part[SYMBOL]) : handle(c, known);
    exit_on_error(c, op2(c, OP_EQUAL_H, grid->lattice, handle(c, NO_LATTICE)), "fails, since there is no such grid");
    give(out, term_object(grid));
}

static const Lattice *known_lattice(const Compiler *c, Node lattice) {
    return node_is_constant(c->graph, lattice) ? &c->world->lattices.all[node_info(c->graph, lattice)->n] : NULL;
}

static Node holds_numbers(Compiler *c, Node lattice) {
    const Lattice *known = known_lattice(c, lattice);
    if (known) return known->parts == 1 ? ALWAYS : NEVER;
    return load(c, OP_LATTICE_OF_NUMBERS, 0, lattice);
}

// NO_NODE when every lane has exited.
static Node expect_grid(Compiler *c, const Term *term) {
    if (!term->object || term->object->kind != OBJECT_GRID) {
        exit_unsupported(c, ALWAYS, "calls a grid's function on what may not be a grid");
        return NO_NODE;
    }
    expect_types(c, term, 1 << IS_OBJECT, "a grid");
    return term->object->lattice;
}

static Node locate(Compiler *c, Node lattice, const Term *point) {
    VecNodes pos = lower_point(c, point, "a point");
    return graph_load(c->graph, OP_LATTICE_LOCATE, 0, (const Node[]){lattice, pos.x, pos.y, pos.z}, 4);
}

static void lower_at(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Node lattice = expect_grid(c, &in->items[0]), parts[3], axes[3];
    if (!is_live(c)) return;
    const Node place[] = {lattice, locate(c, lattice, &in->items[1])};
    for (int part = 0; part < 3; part++) {
        parts[part] = graph_load(c->graph, OP_LATTICE_PART, part, place, 2);
        axes[part] = op1(c, OP_NARROW, parts[part]);
    }
    Term number = float_term(parts[0]), v = term_vec(vec_made(c, axes[0], axes[1], c->is_3d ? axes[2] : NEVER));
    give(out, term_select(c->graph, holds_numbers(c, lattice), &number, &v));
}

static Node written_part(Compiler *c, const Term *value, int part) {
    Node of_vec = term_may_be(value, IS_VEC) ? op1(c, OP_WIDEN, value->part[VEC_X + part]) : ZERO_D;
    if (!term_may_be(value, IS_NUMBER)) return of_vec;
    return choose(c, value->part[IS_NUMBER], part == 0 ? value->part[NUMBER] : ZERO_D, of_vec);
}

static void lower_write(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)out;
    const Term *value = &in->items[2];
    if (c->graph->region != 0) exit_unsupported(c, ALWAYS, "writes to a grid inside a loop");
    Node lattice = expect_grid(c, &in->items[0]);
    if (!is_live(c)) return;
    NodeInfo write = {OP_STORE_LATTICE, WRITE_OPERANDS, .n = self->variant,
                      .args = {NO_NODE, lattice, locate(c, lattice, &in->items[1])}};
    Node fits = graph_select_mask(c->graph, holds_numbers(c, lattice), value->part[IS_NUMBER], value->part[IS_VEC]);
    for (int part = 0; part < 3; part++) {
        Node number = write.args[WRITE_PARTS + part] = written_part(c, value, part);
        fits = both(c, fits, op2(c, OP_AT_MOST_D, op1(c, OP_ABS_D, number), real(c, LATTICE_MOST)));
    }
    exit_on_error(c, negated(c, fits), "fails, since the grid cannot hold that");
    write.args[WRITE_WHERE] = c->state->live;
    if (is_live(c)) ARENA_PUSH(c->scratch, c->grid_writes, write);
}

const BuiltIn GRID_BUILT_INS[] = {
    {"world:grid", lower_grid, 0},
    {"grid:at", lower_at, 0},
    {"grid:set", lower_write, false},
    {"grid:add", lower_write, true},
    {0},
};

Term lower_grid_member(Compiler *c, const Object *grid, Value key) {
    static const Object METHODS[] = {{OBJECT_METHOD, .built_in = "grid:at"},
                                     {OBJECT_METHOD, .built_in = "grid:set"},
                                     {OBJECT_METHOD, .built_in = "grid:add"}};
    const char *name = key_text(c, key);
    const Lattice *known = known_lattice(c, grid->lattice);
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if (strcmp(name, METHODS[i].built_in + strlen("grid:")) == 0) return term_object(&METHODS[i]);
    if (strcmp(name, "cell") == 0)
        return float_term(known ? real(c, known->cell) : load(c, OP_LATTICE_CELL, 0, grid->lattice));
    exit_unsupported(c, ALWAYS, "reads a grid's '%s'", name);
    return term_nil();
}

void lower_grid_writes(Compiler *c) {
    for (size_t i = 0; i < c->grid_writes.count; i++) graph_pin(c->graph, c->grid_writes.items[i]);
    c->kernel->grid_writes = c->grid_writes.count;
}
