// agent:route, as in script/bind/routes.c: its arguments, and the operation that answers it a lane at a time.
#include "kernel/compiler.h"
#include "terrain/route_query.h"

enum { ROUTE_ACTIVE, ROUTE_ASKER, ROUTE_ASKS, ROUTE_FROM, ROUTE_TO = ROUTE_FROM + 3, ROUTE_OPERANDS = ROUTE_TO + 3 };

// An answer is left where ANSWER_FLOAT reads a surface's: the offset for its point, and the rest for its normal.
enum { ANSWER_DISTANCE = ANSWER_NORMAL, ANSWER_STATUS };

// The point that a term holds where it is a vec, and `otherwise` elsewhere.
static VecNodes point_or(Compiler *c, const Term *term, VecNodes otherwise, const char *use) {
    if (!term_may_be(term, IS_VEC)) return otherwise;
    Narrowing narrowing = path_narrow(c, term->part[IS_VEC]);
    Term point = term_vec(term_vec_nodes(term)), other = term_vec(otherwise);
    point = term_vec(lower_point(c, &point, use));
    path_widen(c, narrowing);
    point = term_select(c->graph, term->part[IS_VEC], &point, &other);
    return term_vec_nodes(&point);
}

static Term status_name(Compiler *c, Node status) {
    Term name = term_nil();
    for (RouteStatus each = ROUTE_PLANNING; each < ROUTE_STATUSES; each++) {
        Term text = text_term(c, ROUTE_STATUS_NAMES[each], strlen(ROUTE_STATUS_NAMES[each]));
        name = term_select(c->graph, op2(c, OP_EQUAL_F, status, single(c, (float)each)), &text, &name);
    }
    return name;
}

static void lower_route(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Node asker = expect_agent(c, &in->items[0], "asked for a route");
    Term target = in->items[1], start = in->items[2], nil = term_nil();
    expect_types(c, &start, 1 << IS_NIL | 1 << IS_VEC, "a point");
    VecNodes from = point_or(c, &start, agent_motion(c, asker, MOTION_X), "a point");
    expect_types(c, &target, 1 << IS_NIL | 1 << IS_VEC | 1 << IS_AGENT, "a target");
    VecNodes to = term_may_be(&target, IS_AGENT) ? agent_motion(c, target.part[RANK], MOTION_X) : from;
    to = point_or(c, &target, to, "a target");

    Node active = both(c, c->state->live, negated(c, target.part[IS_NIL]));
    NodeInfo info = {OP_ROUTE, ROUTE_OPERANDS,
                     .args = {active, asker, start.part[IS_NIL], from.x, from.y, from.z, to.x, to.y, to.z}};
    Node outcome = graph_pin(c->graph, info);
    VecNodes offset = {load(c, OP_ANSWER_FLOAT, ANSWER_POINT, outcome),
                       load(c, OP_ANSWER_FLOAT, ANSWER_POINT + 1, outcome),
                       c->is_3d ? load(c, OP_ANSWER_FLOAT, ANSWER_POINT + 2, outcome) : NEVER};
    Term distance = widened(c, load(c, OP_ANSWER_FLOAT, ANSWER_DISTANCE, outcome));
    Node status = load(c, OP_ANSWER_FLOAT, ANSWER_STATUS, outcome);
    // This also keeps a call whose results are not used, since it asks for a plan.
    exit_on_error(c, op2(c, OP_EQUAL_H, outcome, handle(c, ASK_FAILED)), "fails, since there is no such agent");
    Term results[] = {term_vec(offset), distance, status_name(c, status)};
    for (size_t i = 0; i < COUNT_OF(results); i++)
        give(out, term_select(c->graph, target.part[IS_NIL], &nil, &results[i]));
}

const BuiltIn ROUTE_BUILT_INS[] = {{"agent:route", lower_route, 0}, {0}};

static Route answer(const Operand *in, const Machine *machine, int lane, uint64_t *work) {
    const World *world = machine->world;
    uint32_t asker = LANE(LaneH, in[ROUTE_ASKER], lane);
    if (asker >= world->grid.count) return (Route){.status = ROUTE_STATUSES};
    RouteRequest request = {world->grid.sorted.row[asker], vec_operand(&in[ROUTE_FROM], machine, lane),
                            vec_operand(&in[ROUTE_TO], machine, lane), LANE(LaneM, in[ROUTE_ASKS], lane) != 0};
    return route_find(world->terrain->routes, &request, work);
}

void run_route(const Instruction *instruction, Machine *machine, int count) {
    int64_t spent_before = machine->spent;
    for (int lane = 0; lane < count; lane++) {
        Route route = {.status = ROUTE_FOUND};
        uint64_t work = 0;
        if (LANE(LaneM, instruction->in[ROUTE_ACTIVE], lane) && !lane_has_exited(machine, lane) && !machine->failed)
            route = answer(instruction->in, machine, lane, &work);
        machine->workspace->answers[lane] = (Surface){route.offset, {route.distance, (float)route.status, 0}, NULL};
        LANES_OF(LaneH, instruction->out)[lane] = route.status == ROUTE_STATUSES ? ASK_FAILED : ASK_FOUND;
        if (spent_before + (int64_t)work > machine->spent) machine->spent = spent_before + (int64_t)work;
        machine->failed |= machine->spent > machine->kernel->budget;
    }
}
