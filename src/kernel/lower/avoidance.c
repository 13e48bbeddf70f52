// agent:avoid, as in script/bind/avoidance.c: its arguments, and the operation, which searches for all lanes at once
// and then solves each.
#include "terrain/avoidance.h"
#include "kernel/compiler.h"

// A search's operands, with the wanted velocity for its point, and then these.
enum { AVOID_RANGE = SEARCH_OPERANDS, AVOID_HORIZON, AVOID_SOLID_HORIZON, AVOID_VEER, AVOID_OPERANDS };
_Static_assert((int)AVOID_OPERANDS <= MOST_OPERANDS, "an instruction holds them all");

static const char *const OPTIONS[] = {"range",    "horizon", "solid_horizon", "veer",  "kind", "team",
                                      "not_team", "group",   "fov",           "limit", NULL};

typedef struct Arguments {
    Search search;
    Node amounts[AVOID_OPERANDS - AVOID_RANGE];
} Arguments;

static void read_option(Compiler *c, void *user, const char *name, const Term *value) {
    Arguments *arguments = user;
    for (size_t i = 0; i < COUNT_OF(arguments->amounts); i++) {
        if (strcmp(name, OPTIONS[i]) != 0) continue;
        Node amount = arguments->amounts[i] = optional_number(c, value, NAN);
        exit_on_error(c, negated(c, either(c, value->part[IS_NIL], op2(c, OP_AT_MOST_D, ZERO_D, amount))),
                      "fails, since its %s is negative", name);
        return;
    }
    search_read_option(c, &arguments->search, name, value);
}

static void lower_avoid(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Node asker = expect_agent(c, &in->items[0], "asked to avoid"), unset = real(c, NAN);
    VecNodes wanted = expect_bounded_vec(c, &in->items[1], "a velocity");
    Arguments arguments = {search_unfiltered(c, asker, wanted, NEVER), {unset, unset, unset, unset}};
    lower_options(c, &in->items[2], OPTIONS, read_option, &arguments);
    exit_on_error(c, op2(c, OP_LESS_D, real(c, MOST_AVOIDED), arguments.search.operands[SEARCH_LIMIT]),
                  "fails, since its limit is above %d", MOST_AVOIDED);

    NodeInfo info = {OP_AVOID, AVOID_OPERANDS, .wide = true};
    memcpy(info.args, arguments.search.operands, sizeof arguments.search.operands);
    memcpy(info.args + AVOID_RANGE, arguments.amounts, sizeof arguments.amounts);
    info.args[SEARCH_ACTIVE] = c->state->live;
    Node cell = graph_pin(c->graph, info);
    give(out, term_vec((VecNodes){load(c, OP_CELL_FLOAT, 0, cell), load(c, OP_CELL_FLOAT, 1, cell),
                                  c->is_3d ? load(c, OP_CELL_FLOAT, 2, cell) : NEVER}));
    // This also keeps a call whose result is not used, which the VM would charge for.
    exit_in_doubt(c, op2(c, OP_EQUAL_H, load(c, OP_CELL_TYPE, 0, cell), handle(c, VALUE_UNSET)),
                  "asks for what only the VM can check");
}

const BuiltIn AVOIDANCE_BUILT_INS[] = {{"agent:avoid", lower_avoid, 0}, {0}};

// Leaves the lane's cell unset where the VM must take over.
static void ask(const Operand *in, Machine *machine, int lane, Avoidance *request) {
    Workspace *workspace = machine->workspace;
    workspace->avoiding.asker[lane] = 0;
    workspace->avoiding.radius[lane] = -1;
    workspace->avoided[lane] = value_vec((Vec){0, 0, 0});
    if (!LANE(LaneM, in[SEARCH_ACTIVE], lane) || lane_has_exited(machine, lane)) return;
    Query query = read_query(in, machine, lane);
    *request = (Avoidance){query.asker,
                           query.pos,
                           LANE(LaneD, in[AVOID_RANGE], lane),
                           LANE(LaneD, in[AVOID_HORIZON], lane),
                           LANE(LaneD, in[AVOID_SOLID_HORIZON], lane),
                           LANE(LaneD, in[AVOID_VEER], lane),
                           query.filter};
    if (query.asker == NO_ROW || (query.filter.limit > MOST_AVOIDED && query.filter.limit != NO_LIMIT)) {
        workspace->avoided[lane].type = VALUE_UNSET;
    } else if (avoidance_settle(machine->world, request, &query)) {
        workspace->avoiding.asker[lane] = LANE(LaneH, in[SEARCH_ASKER], lane);
        workspace->avoiding.radius[lane] = query.radius;
        workspace->nearest->filters[lane] = query.filter;
    }
}

static Vec solve(const World *world, Manners manners, const Avoidance *request, const LaneSearch *search, int lane,
                 uint64_t *work) {
    const Grid *grid = &world->grid;
    const Space space = world->space;
    const uint32_t *ranks = search->ranks.items;
    Vec pos = {search->pos[0][lane], search->pos[1][lane], search->pos[2][lane]};
    Neighbour near[MOST_AVOIDED];
    for (uint32_t i = 0; i < search->found[lane]; i++) {
        uint32_t rank = ranks[search->start[lane] + i];
        near[i] = (Neighbour){.row = grid->sorted.row[rank],
                              .offset = space_offset(&space, pos, grid_pos(grid, space_is_3d(&space), rank))};
    }
    return avoidance_solve(world, manners, request, near, search->found[lane], work);
}

static bool avoid_in_every_lane(const Operand *in, Machine *machine, int count) {
    Workspace *workspace = machine->workspace;
    LaneSearch *search = &workspace->avoiding;
    Nearest *nearest = workspace_nearest(workspace);
    Avoidance requests[LANES];
    if (!nearest) return false;
    nearest->one_filter = false;
    search->count = count;
    for (int lane = 0; lane < count; lane++) ask(in, machine, lane, &requests[lane]);
    if (!nearest_search(machine->world, nearest, search, &workspace->found)) return false;
    Manners manners = avoidance_manners(machine->world);
    uint64_t most_work = 0;
    for (int lane = 0; lane < count; lane++) {
        uint64_t work = 0;
        if (search->radius[lane] >= 0)
            workspace->avoided[lane] = value_vec(solve(machine->world, manners, &requests[lane], search, lane, &work));
        most_work = work > most_work ? work : most_work;
    }
    return (machine->spent += (int64_t)(most_work + nearest->most_in_range)) <= machine->kernel->budget;
}

// The loads that read the cells come straight after this, so one row of cells serves every call.
void run_avoid(const Instruction *instruction, Machine *machine, int count) {
    machine->failed = machine->failed || !avoid_in_every_lane(instruction->in, machine, count);
    for (int lane = 0; lane < count; lane++)
        LANES_OF(LaneQ, instruction->out)[lane] = (uintptr_t)&machine->workspace->avoided[lane];
}
