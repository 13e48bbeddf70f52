// The world's properties and the queries, as in script/bind/queries.c.
#include "kernel/compiler.h"

// Where the paths of a loop that the compiler makes up join again. No instruction has this number.
enum { AFTER_QUERY = -3 };

Term lower_world_property(Compiler *c, Value key) {
    const World *world = c->world;
    const char *name = key_text(c, key), *edges = EDGE_NAMES[world->space.edges];
    if (strcmp(name, "size") == 0) return term_vec(vec_constant(c, world->space.size));
    if (strcmp(name, "edges") == 0) return text_term(c, edges, strlen(edges));
    if (strcmp(name, "dt") == 0) return float_term(real(c, world->dt));
    if (strcmp(name, "steps") == 0) return integer_term(load_once(c, OP_WORLD_STEPS, 0));
    if (strcmp(name, "time") == 0)
        return float_term(op2(c, OP_MUL_D, real(c, world->dt), load_once(c, OP_WORLD_STEPS, 0)));
    if (strcmp(name, "annotate") == 0)
        c->kernel->draws = true;
    else
        exit_on_error(c, ALWAYS, "fails, since the world has no '%s'", name);
    return term_of_type(IS_FALSE);
}

void expect_world(Compiler *c, const Term *self) {
    const Object *object = term_only_object(self);
    if (!object || !object->frozen)
        exit_on_error(c, ALWAYS, "fails, since the world's functions are called with a colon");
}

// ---- Points and offsets ----

static VecNodes wrapped(Compiler *c, Op op, VecNodes v) {
    const Space *space = &c->world->space;
    if (space->edges != EDGES_WRAP) return v;
    VecNodes size = vec_constant(c, space->size);
    return (VecNodes){op2(c, op, v.x, size.x), op2(c, op, v.y, size.y), c->is_3d ? op2(c, op, v.z, size.z) : NEVER};
}

VecNodes expect_bounded_vec(Compiler *c, const Term *term, const char *use) {
    VecNodes v = expect_vec(c, term, use);
    Node axes[] = {v.x, v.y, v.z}, in_range = ALWAYS;
    for (int axis = 0; axis < 3; axis++)
        in_range = both(c, in_range,
                        both(c, op2(c, OP_AT_MOST_F, single(c, -SPACE_LIMIT), axes[axis]),
                             op2(c, OP_AT_MOST_F, axes[axis], single(c, SPACE_LIMIT))));
    exit_on_error(c, negated(c, in_range), "fails, since %s is not finite", use);
    return v;
}

VecNodes lower_point(Compiler *c, const Term *point, const char *use) {
    VecNodes v = expect_bounded_vec(c, point, use);
    if (!c->is_3d) v.z = NEVER;
    return wrapped(c, OP_WRAP_COORDINATE, v);
}

static void lower_offset_to(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    VecNodes from = agent_motion(c, expect_agent(c, &in->items[0], "asked for an offset"), MOTION_X);
    Term target = in->items[1], nil = term_nil(), to = nil;
    expect_types(c, &target, 1 << IS_NIL | 1 << IS_VEC | 1 << IS_AGENT, "a target");
    if (term_may_be(&target, IS_AGENT)) to = term_vec(agent_motion(c, target.part[RANK], MOTION_X));
    if (term_may_be(&target, IS_VEC)) {
        Narrowing narrowing = path_narrow(c, target.part[IS_VEC]);
        Term point = term_vec(term_vec_nodes(&target));
        point = term_vec(lower_point(c, &point, "a target"));
        path_widen(c, narrowing);
        to = term_may_be(&to, IS_VEC) ? term_select(c->graph, target.part[IS_VEC], &point, &to) : point;
    }
    if (term_may_be(&to, IS_VEC))
        to = term_vec(wrapped(c, OP_WRAP_DIFFERENCE, vec_sum(c, OP_SUB_F, term_vec_nodes(&to), from)));
    give(out, term_select(c->graph, target.part[IS_NIL], &nil, &to));
}

// ---- Searches ----

// NaN where it is not given.
static Node integer_option(Compiler *c, const Term *value, Node given, double least) {
    Term number = *value;
    Narrowing narrowing = path_narrow(c, given);
    term_rule_out(&number, 1 << IS_NIL);
    Node whole = expect_whole(c, &number, "that option");
    Node in_range =
        both(c, op2(c, OP_AT_MOST_D, real(c, least), whole), op2(c, OP_AT_MOST_D, whole, real(c, INT32_MAX)));
    exit_on_error(c, negated(c, in_range), "fails, since an option is out of range");
    path_widen(c, narrowing);
    return choose(c, given, whole, real(c, NAN));
}

void search_read_option(Compiler *c, void *user, const char *name, const Term *value) {
    Search *search = user;
    static const char *const LABELS[] = {"team", "not_team", "group"};
    Node given = negated(c, value->part[IS_NIL]), *operands = search->operands;
    for (size_t i = 0; i < COUNT_OF(LABELS); i++) {
        if (strcmp(name, LABELS[i]) != 0) continue;
        operands[SEARCH_TEAM + i] = integer_option(c, value, given, INT32_MIN);
        return;
    }
    if (strcmp(name, "kind") == 0) {
        if (value->object) exit_unsupported(c, value->part[IS_OBJECT], "looks for a kind whose name it has built");
        expect_types(c, value, 1 << IS_STRING | 1 << IS_NIL, "a kind");
        operands[SEARCH_KIND] = choose(c, given, value->part[SYMBOL], handle(c, NO_SYMBOL));
    } else if (search->of_agent && strcmp(name, "fov") == 0) {
        operands[SEARCH_FOV] = optional_number(c, value, 2 * MATHS_PI);
        exit_on_error(c, negated(c, op2(c, OP_AT_MOST_D, ZERO_D, operands[SEARCH_FOV])),
                      "fails, since its fov is negative");
    } else if (search->of_agent && strcmp(name, "limit") == 0) {
        operands[SEARCH_LIMIT] = integer_option(c, value, given, 0);
        search->plain &= given == NEVER;
    } else {
        exit_on_error(c, given, "fails, since the query has no option '%s'", name);
    }
}

// A table from outside the call is read through a mirror of its own, whose guard notices a key that no option has.
static void read_outer_options(Compiler *c, const Term *options, const char *const *names, ReadOption *read,
                               void *user) {
    Term mirror =
        options->object ? capture_mirror(c, options->object) : term_table(options->part[TABLE], options->table_types);
    Node known = ZERO_D;
    for (size_t i = 0; names[i] && is_live(c); i++) {
        Term key = text_term(c, names[i], strlen(names[i])), value = lower_index(c, options, &key);
        read(c, user, names[i], &value);
        known = op2(c, OP_ADD_D, known, choose(c, value.part[IS_NIL], ZERO_D, real(c, 1)));
    }
    exit_on_error(c, negated(c, op2(c, OP_EQUAL_D, known, load(c, OP_TABLE_LENGTH, true, mirror.part[TABLE]))),
                  "fails, since the query has an unknown option");
}

void lower_options(Compiler *c, const Term *options, const char *const *names, ReadOption *read, void *user) {
    const Object *object = options->object;
    Value key;
    Term value, nil = term_nil();
    if (term_is_only(options, IS_NIL)) return;
    if (object && object->kind == OBJECT_TABLE && cell_find(c, CELL_ENTRY, object->table, (Value){0}) < 0) {
        expect_types(c, options, 1 << IS_OBJECT | 1 << IS_NIL, "a query's options");
        for (int cursor = 0; local_table_entries(c, object, &cursor, &key, &value);) {
            value = term_select(c->graph, options->part[IS_NIL], &nil, &value);
            read(c, user, key_text(c, key), &value);
        }
    } else if (!object || (term_only_object(options) && object->kind == OBJECT_CAPTURED && !object->is_function)) {
        expect_types(c, options, 1 << IS_OBJECT | 1 << IS_TABLE, "a query's options");
        if (is_live(c)) read_outer_options(c, options, names, read, user);
    } else {
        exit_unsupported(c, ALWAYS, "gives a query options that are not always the same table");
    }
}

Search search_unfiltered(Compiler *c, Node asker, VecNodes pos, Node radius) {
    Node any = real(c, NAN);
    bool of_agent = asker != NO_NODE;
    return (Search){{ALWAYS, of_agent ? asker : handle(c, NO_ROW), radius, pos.x, pos.y, pos.z, handle(c, NO_SYMBOL),
                     any, any, any, real(c, 2 * MATHS_PI), any},
                    .plain = of_agent,
                    .of_agent = of_agent,
                    .region = c->graph->region};
}

static Search *new_search(Compiler *c, Node asker, VecNodes pos, const Term *radius_and_options) {
    static const char *const NAMES[] = {"kind", "team", "not_team", "group", "fov", "limit", NULL};
    Search *search = arena_new(c->scratch, 1, sizeof *search);
    Node radius = expect_number(c, &radius_and_options[0], "a radius");
    exit_on_error(c, negated(c, op2(c, OP_AT_MOST_D, ZERO_D, radius)), "fails, since its radius is negative");
    *search = search_unfiltered(c, asker, pos, op1(c, OP_NARROW, radius));
    lower_options(c, &radius_and_options[1], NAMES, search_read_option, search);
    return search;
}

static Search *agent_search(Compiler *c, const Values *in) {
    Node asker = expect_agent(c, &in->items[0], "asked for its neighbours");
    return new_search(c, asker, agent_motion(c, asker, MOTION_X), &in->items[1]);
}

static Node label_passes(Compiler *c, Node wanted, Node other, Field field, bool equal) {
    Node any = negated(c, op2(c, OP_EQUAL_D, wanted, wanted));
    if (any == ALWAYS) return ALWAYS;
    Node same = op2(c, OP_EQUAL_D, agent_label(c, other, field), wanted);
    return either(c, any, equal ? same : negated(c, same));
}

// As cone_cosine and in_cone.
static Node cone_passes(Compiler *c, const Search *search, VecNodes offset) {
    Node fov = search->operands[SEARCH_FOV], all_round = op2(c, OP_AT_MOST_D, real(c, 2 * MATHS_PI), fov);
    if (all_round == ALWAYS) return ALWAYS;
    Node cosine = op1(c, OP_NARROW, op1(c, OP_COS, op2(c, OP_MUL_D, fov, real(c, 0.5))));
    Node along = vec_dot_node(c, agent_forward(c, search->operands[SEARCH_ASKER]), offset);
    return either(c, all_round, op2(c, OP_AT_MOST_F, op2(c, OP_MUL_F, cosine, vec_length_node(c, offset)), along));
}

static VecNodes offset_from(Compiler *c, const Search *search, Node other) {
    const Node *from = search->operands + SEARCH_X;
    VecNodes centre = {from[0], from[1], from[2]}, pos = agent_motion(c, other, MOTION_X);
    return wrapped(c, OP_WRAP_DIFFERENCE, vec_sum(c, OP_SUB_F, pos, centre));
}

// `agent:offset_to(other)`, and `other.pos - agent.pos` where no edges wrap, are what the loop has already.
static void equate_offsets(Compiler *c, const Search *search, Node other, VecNodes offset) {
    VecNodes same = offset_from(c, search, other);
    graph_equate(c->graph, same.x, offset.x);
    graph_equate(c->graph, same.y, offset.y);
    graph_equate(c->graph, same.z, offset.z);
}

// Filtering in the loop's body lets behaviours with different filters share one search.
Node search_passes(Compiler *c, const Search *search, Node other, VecNodes offset) {
    const Node *operands = search->operands;
    equate_offsets(c, search, other, offset);
    if (!search->plain) return ALWAYS;
    Node passes = op2(c, OP_EQUAL_H, operands[SEARCH_KIND], handle(c, NO_SYMBOL));
    if (passes != ALWAYS)
        passes = either(c, passes, op2(c, OP_EQUAL_H, agent_label(c, other, FIELD_KIND), operands[SEARCH_KIND]));
    passes = both(c, passes, label_passes(c, operands[SEARCH_TEAM], other, FIELD_TEAM, true));
    passes = both(c, passes, label_passes(c, operands[SEARCH_NOT_TEAM], other, FIELD_TEAM, false));
    passes = both(c, passes, label_passes(c, operands[SEARCH_GROUP], other, FIELD_GROUP, true));
    return both(c, passes, cone_passes(c, search, offset));
}

static void give_iterator(Compiler *c, Search *search, Values *out) {
    Object *iterator = object_new(c, OBJECT_SEARCH);
    iterator->search = search;
    give(out, term_object(iterator));
}

static void lower_neighbours(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    give_iterator(c, agent_search(c, in), out);
}

static void lower_near(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    expect_world(c, &in->items[0]);
    give_iterator(c, new_search(c, NO_NODE, lower_point(c, &in->items[1], "a point"), &in->items[2]), out);
}

// Runs a loop of the compiler's own, whose variables start as `results` and end there.
static void reduce(Compiler *c, const Search *search, LoopBody *body, Values *results) {
    int first = c->state->top;
    if (!is_live(c)) return;
    stack_reach(c, first + results->count);
    memcpy(slot(c, first), results->items, (size_t)results->count * sizeof(Term));
    loop_neighbours(c, search, body, &first, AFTER_QUERY);
    walk_join(c, AFTER_QUERY);
    memcpy(results->items, slot(c, first), (size_t)results->count * sizeof(Term));
    c->state->top = first;
}

static void keep_neighbour(Compiler *c, const Term *other, const Term *offset, void *first) {
    (void)offset;
    *slot(c, *(int *)first) = *other;
}

// Only a rank goes round the loop. Both results come from that, so a test of one tells of the other.
static void lower_nearest(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Search *search = agent_search(c, in);
    search->plain = false;
    search->operands[SEARCH_LIMIT] =
        choose(c, op2(c, OP_EQUAL_D, search->operands[SEARCH_LIMIT], ZERO_D), ZERO_D, real(c, 1));
    give(out, term_agent(handle(c, NO_ROW)));
    reduce(c, search, keep_neighbour, out);
    Term other = out->items[0], nil = term_nil();
    Term offset = term_vec(offset_from(c, search, other.part[RANK]));
    Node nobody = op2(c, OP_EQUAL_H, other.part[RANK], handle(c, NO_ROW));
    out->items[0] = term_select(c->graph, nobody, &nil, &other);
    give(out, term_select(c->graph, nobody, &nil, &offset));
    out->items[1].maybe_absent = true;
}

static void add_neighbour(Compiler *c, const Term *other, const Term *offset, void *first) {
    Term *sums = slot(c, *(int *)first);
    sums[0] = integer_term(op2(c, OP_ADD_D, sums[0].part[NUMBER], real(c, 1)));
    sums[1] = term_vec(vec_sum(c, OP_ADD_F, term_vec_nodes(&sums[1]), term_vec_nodes(offset)));
    sums[2] = term_vec(vec_sum(c, OP_ADD_F, term_vec_nodes(&sums[2]), agent_motion(c, other->part[RANK], MOTION_VX)));
}

static void lower_survey(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    give(out, integer_term(ZERO_D));
    for (int i = 0; i < 2; i++) give(out, term_vec(vec_constant(c, (Vec){0, 0, 0})));
    reduce(c, agent_search(c, in), add_neighbour, out);
    Node count = op1(c, OP_NARROW, out->items[0].part[NUMBER]),
         divisor = choose(c, op2(c, OP_EQUAL_F, count, NEVER), single(c, 1), count);
    for (int i = 1; i <= 2; i++)
        out->items[i] = term_vec(vec_scaled(c, OP_DIV_F, term_vec_nodes(&out->items[i]), divisor));
}

// ---- The rest of the world ----

static void lower_agent(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    expect_world(c, &in->items[0]);
    Term agent = term_agent(load(c, OP_RANK_OF, 0, op1(c, OP_TO_HANDLE, expect_whole(c, &in->items[1], "an id")))),
         nil = term_nil();
    give(out, term_select(c->graph, op2(c, OP_EQUAL_H, agent.part[RANK], handle(c, NO_ROW)), &nil, &agent));
}

static void lower_count(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    expect_world(c, &in->items[0]);
    if (term_is_only(&in->items[1], IS_NIL)) {
        give(out, integer_term(load_once(c, OP_WORLD_COUNT, 0)));
        return;
    }
    Search search = search_unfiltered(c, NO_NODE, (VecNodes){NEVER, NEVER, NEVER}, NEVER);
    lower_options(c, &in->items[1], (const char *const[]){"kind", "team", "not_team", "group", NULL},
                  search_read_option, &search);
    NodeInfo census = {OP_CENSUS, SEARCH_OPERANDS, .wide = true};
    memcpy(census.args, search.operands, sizeof search.operands);
    census.args[SEARCH_ACTIVE] = c->state->live;
    graph_pin(c->graph, (NodeInfo){.op = OP_CHARGE_CENSUS});
    give(out, integer_term(graph_pin(c->graph, census)));
}

static void lower_group(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    expect_world(c, &in->items[0]);
    Node label = expect_whole(c, &in->items[1], "a group");
    c->kernel->uses_groups = true;
    give(out, integer_term(load(c, OP_GROUP_COUNT, 0, label)));
    for (int first = MOTION_X; first < MOTION_PARTS; first += 3)
        give(out,
             term_vec((VecNodes){load(c, OP_GROUP_MOTION, first, label), load(c, OP_GROUP_MOTION, first + 1, label),
                                 c->is_3d ? load(c, OP_GROUP_MOTION, first + 2, label) : NEVER}));
}

const BuiltIn WORLD_BUILT_INS[] = {
    {"agent:neighbours", lower_neighbours, 0}, {"agent:nearest", lower_nearest, 0}, {"agent:survey", lower_survey, 0},
    {"agent:offset_to", lower_offset_to, 0},   {"world:near", lower_near, 0},       {"world:agent", lower_agent, 0},
    {"world:count", lower_count, 0},           {"world:group", lower_group, 0},     {0},
};
