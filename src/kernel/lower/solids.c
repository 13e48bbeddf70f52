// Questions about solids, as in script/bind/solids.c, and the members of the obstacles that they return.
#include "kernel/compiler.h"

// The query is pinned, so that it is charged as often as the VM would charge it. It checks its own arguments' values.
static Node ask(Compiler *c, SolidQuery query, VecNodes from, VecNodes to, Node radius) {
    NodeInfo info = {OP_ASK_SOLIDS, ASK_OPERANDS, .n = query,
                     .args = {c->state->live, from.x, from.y, from.z, to.x, to.y, to.z, radius}};
    Node outcome = graph_pin(c->graph, info);
    exit_on_error(c, op2(c, OP_EQUAL_H, outcome, handle(c, ASK_FAILED)), "fails, since an argument is out of range");
    return outcome;
}

static Node ask_at(Compiler *c, SolidQuery query, VecNodes pos, Node radius) {
    return ask(c, query, pos, (VecNodes){NEVER, NEVER, NEVER}, radius);
}

static Node is_found(Compiler *c, Node outcome) { return op2(c, OP_EQUAL_H, outcome, handle(c, ASK_FOUND)); }

static Term loaded_vec(Compiler *c, Op op, int first, Node holder) {
    Node x = load(c, op, first, holder), y = load(c, op, first + 1, holder);
    return term_vec((VecNodes){x, y, c->is_3d ? load(c, op, first + 2, holder) : NEVER});
}

static void give_surface(Compiler *c, Node outcome, Values *out) {
    Term nil = term_nil(), point = loaded_vec(c, OP_ANSWER_FLOAT, ANSWER_POINT, outcome);
    Term normal = loaded_vec(c, OP_ANSWER_FLOAT, ANSWER_NORMAL, outcome);
    Term obstacle = term_obstacle(load(c, OP_ANSWER_OBSTACLE, 0, outcome));
    give(out, term_select(c->graph, is_found(c, outcome), &point, &nil));
    give(out, term_select(c->graph, is_found(c, outcome), &normal, &nil));
    give(out, term_select(c->graph, op2(c, OP_EQUAL_H, obstacle.part[OBSTACLE], NEVER), &nil, &obstacle));
    out->items[1].maybe_absent = out->items[2].maybe_absent = true;
}

static void lower_solid(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    expect_world(c, &in->items[0]);
    VecNodes pos = expect_vec(c, &in->items[1], "a point");
    give(out, term_boolean(c->graph, is_found(c, ask_at(c, ASK_SOLID, pos, ZERO_D))));
}

static void lower_cast(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    expect_world(c, &in->items[0]);
    VecNodes from = expect_vec(c, &in->items[1], "a point"), to = expect_vec(c, &in->items[2], "a point");
    give_surface(c, ask(c, ASK_CAST, from, to, optional_number(c, &in->items[3], 0)), out);
}

static void lower_nearest(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    expect_world(c, &in->items[0]);
    VecNodes pos = expect_vec(c, &in->items[1], "a point");
    give_surface(c, ask_at(c, (SolidQuery)self->variant, pos, expect_number(c, &in->items[2], "a radius")), out);
}

// As random_coordinate.
static Node draw_coordinate(Compiler *c, float size) {
    Node coordinate = op1(c, OP_NARROW, op2(c, OP_MUL_D, lower_draw_number(c), real(c, size)));
    return choose(c, op2(c, OP_LESS_F, coordinate, single(c, size)), coordinate, NEVER);
}

static void lower_random_point(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Vec size = c->world->space.size;
    expect_world(c, &in->items[0]);
    Node x = draw_coordinate(c, size.x), y = draw_coordinate(c, size.y);
    VecNodes first = {x, y, c->is_3d ? draw_coordinate(c, size.z) : NEVER};
    give(out, loaded_vec(c, OP_ANSWER_FLOAT, ANSWER_POINT, ask_at(c, ASK_CLEAR_POINT, first, ZERO_D)));
}

const BuiltIn SOLID_BUILT_INS[] = {
    {"world:solid", lower_solid, 0},
    {"world:cast", lower_cast, 0},
    {"world:nearest_solid", lower_nearest, ASK_NEAREST},
    {"world:nearest_obstacle", lower_nearest, ASK_NEAREST_OBSTACLE},
    {"world:random_point", lower_random_point, 0},
    {0},
};

// ---- Obstacles ----

typedef enum Member { ID, ALIVE, POS, VEL, SIZE, RADIUS, SHAPE, MEMBER_COUNT } Member;

static Member member_named(const char *name) {
    static const char *const NAMES[MEMBER_COUNT] = {"id", "alive", "pos", "vel", "size", "radius", "shape"};
    Member member = 0;
    while (member < MEMBER_COUNT && strcmp(name, NAMES[member]) != 0) member++;
    return member;
}

bool obstacle_member_compiles(const char *name) { return member_named(name) != MEMBER_COUNT; }

static Term shape_name(Compiler *c, Node kind) {
    Node symbol = NO_NODE;
    for (ShapeKind each = 0; each < SHAPE_KINDS; each++) {
        Term name = text_term(c, SHAPE_NAMES[each], strlen(SHAPE_NAMES[each]));
        symbol = choose(c, op2(c, OP_EQUAL_H, kind, handle(c, each)), name.part[SYMBOL], symbol);
    }
    return term_string(symbol);
}

Term lower_obstacle_member(Compiler *c, Node id, Value key) {
    Member member = member_named(key_text(c, key));
    Node kind = load(c, OP_OBSTACLE_KIND, 0, id), gone = op2(c, OP_EQUAL_H, kind, handle(c, SHAPE_KINDS));
    if (member == MEMBER_COUNT) exit_unsupported(c, ALWAYS, "uses an obstacle's '%s'", key_text(c, key));
    if (member > ALIVE) exit_on_error(c, gone, "uses a destroyed obstacle");
    switch (member) {
    case ID: return integer_term(op1(c, OP_FROM_HANDLE, id));
    case ALIVE: return term_boolean(c->graph, negated(c, gone));
    case POS: return loaded_vec(c, OP_OBSTACLE_FLOAT, OBSTACLE_POS, id);
    case VEL: return loaded_vec(c, OP_OBSTACLE_FLOAT, OBSTACLE_VEL, id);
    case SIZE: return loaded_vec(c, OP_OBSTACLE_FLOAT, OBSTACLE_SIZE, id);
    case RADIUS: return float_term(load(c, OP_OBSTACLE_RADIUS, 0, id));
    case SHAPE: return shape_name(c, kind);
    default: return term_nil();
    }
}
