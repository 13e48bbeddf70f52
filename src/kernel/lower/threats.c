// world:threats, its maps and their layers, as in script/bind/threats.c. Whose map it is may differ by lane.
#include "kernel/compiler.h"

// A lane whose team has no map yet exits, and the VM starts it.
static void lower_threats(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    expect_world(c, &in->items[0]);
    Node team = expect_number(c, &in->items[1], "a team");
    if (!is_live(c)) return;
    // A loop does not carry what an object holds.
    if (node_info(c->graph, team)->region != 0)
        exit_unsupported(c, ALWAYS, "asks for the threats of a team that changes in a loop");
    Object *map = object_new(c, OBJECT_THREATS);
    map->threats.map = load(c, OP_THREATS_OF, 0, team);
    map->threats.team = team;
    map->threats.layer = LAYER_KINDS;
    exit_in_doubt(c, op2(c, OP_EQUAL_H, map->threats.map, handle(c, MOST_THREAT_MAPS)), "starts a threat map");
    give(out, term_object(map));
}

// Pinned, so that it is charged as often as the VM would charge it. It checks its own arguments' values.
static Node ask(Compiler *c, ThreatQuery query, const Values *in) {
    const Object *object = in->items[0].object;
    bool of_map = query == ASK_SEES, is_line = query == ASK_CROSSES;
    if (!object || object->kind != OBJECT_THREATS || of_map != (object->threats.layer == LAYER_KINDS)) {
        exit_unsupported(c, ALWAYS, "calls a function of threats on something else");
        return NEVER;
    }
    expect_types(c, &in->items[0], 1 << IS_OBJECT, "a threat map or layer");
    VecNodes from = expect_vec(c, &in->items[1], "a point");
    VecNodes to = is_line ? expect_vec(c, &in->items[2], "a point") : from;
    Node margin = of_map ? ZERO_D : optional_number(c, &in->items[2 + is_line], 0);
    if (!is_live(c)) return NEVER;
    NodeInfo info = {OP_ASK_THREATS, ASK_THREAT_OPERANDS, .n = object->threats.layer * THREAT_QUERIES + (int)query,
                     .args = {c->state->live, from.x, from.y, from.z, to.x, to.y, to.z, margin, object->threats.map}};
    Node outcome = graph_pin(c->graph, info);
    exit_on_error(c, op2(c, OP_EQUAL_H, outcome, handle(c, ASK_FAILED)), "fails, since an argument is out of range");
    return outcome;
}

static void lower_query(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    Node outcome = ask(c, (ThreatQuery)self->variant, in);
    if (!is_live(c)) return;
    Node found = op2(c, OP_EQUAL_H, outcome, handle(c, ASK_FOUND));
    Term nil = term_nil();
    if (self->variant == ASK_DANGER) {
        give(out, float_term(load(c, OP_ANSWER_DANGER, 0, outcome)));
        Term age = float_term(load(c, OP_ANSWER_DANGER, 1, outcome));
        give(out, term_select(c->graph, found, &age, &nil));
    } else if (self->variant == ASK_ESCAPE) {
        Node axes[3];
        for (int axis = 0; axis < 3; axis++) axes[axis] = load(c, OP_ANSWER_FLOAT, ANSWER_POINT + axis, outcome);
        Term safe = term_vec((VecNodes){axes[0], axes[1], axes[2]});
        give(out, term_select(c->graph, found, &safe, &nil));
    } else {
        give(out, term_boolean(c->graph, found));
    }
}

const BuiltIn THREAT_BUILT_INS[] = {
    {"world:threats", lower_threats, 0},       {"threats:sees", lower_query, ASK_SEES},
    {"layer:at", lower_query, ASK_DANGER},     {"layer:crosses", lower_query, ASK_CROSSES},
    {"layer:escape", lower_query, ASK_ESCAPE}, {0},
};

static Term layer_term(Compiler *c, const Object *map, LayerKind kind) {
    Object *layer = object_new(c, OBJECT_THREATS);
    layer->threats = map->threats;
    layer->threats.layer = (int)kind;
    return term_object(layer);
}

Term lower_threats_member(Compiler *c, const Object *object, Value key) {
    static const Object SEES = {OBJECT_METHOD, .built_in = "threats:sees"};
    static const Object METHODS[] = {{OBJECT_METHOD, .built_in = "layer:at"},
                                     {OBJECT_METHOD, .built_in = "layer:crosses"},
                                     {OBJECT_METHOD, .built_in = "layer:escape"}};
    const char *name = key_text(c, key);
    bool is_map = object->threats.layer == LAYER_KINDS;
    for (size_t i = 0; !is_map && i < COUNT_OF(METHODS); i++)
        if (strcmp(name, METHODS[i].built_in + strlen("layer:")) == 0) return term_object(&METHODS[i]);
    if (is_map && strcmp(name, "ground") == 0) return layer_term(c, object, LAYER_GROUND);
    if (is_map && strcmp(name, "air") == 0) return layer_term(c, object, LAYER_AIR);
    if (is_map && strcmp(name, "sees") == 0) return term_object(&SEES);
    if (is_map && strcmp(name, "team") == 0) return integer_term(op1(c, OP_PLUS_ZERO_D, object->threats.team));
    if (is_map && strcmp(name, "forget_after") == 0)
        return float_term(load(c, OP_THREATS_MEMORY, 0, object->threats.map));
    exit_unsupported(c, ALWAYS, "uses a threat %s's '%s'", is_map ? "map" : "layer", name);
    return term_nil();
}
