// Neighbour loops, which go slot by slot with their lanes in another order: see core/slots.h.
#include "kernel/program.h"

void pairs_free(Pairs *pairs, const Allocator *allocator) {
    if (!pairs) return;
    ARRAY_FREE(allocator, pairs->search.ranks);
    slots_free(&pairs->slots, allocator);
    memory_free_aligned(allocator, pairs);
}

static Pairs *pairs_in(Pairs **place, const Allocator *allocator) {
    if (!*place && !(*place = memory_new_aligned(allocator, sizeof(Pairs)))) return NULL;
    (*place)->batch = 0;
    return *place;
}

static bool order_lanes(Pairs *pairs, const World *world) {
    return WIDE_PICK(SLOT_CODE, world->width)->order(&pairs->slots, &pairs->search, &world->grid, &world->space);
}

// ---- Searching ----

static bool asks(const Instruction *instruction, const Machine *machine, int lane) {
    return LANE(LaneM, instruction->in[SEARCH_ACTIVE], lane) && !lane_has_exited(machine, lane) &&
           LANE(LaneF, instruction->in[SEARCH_RADIUS], lane) >= 0;
}

// Nothing comes of an exited lane's loop, but if it asked nothing, the batch's other behaviours could not share the
// search. So it asks as usual, unless that would cost more than any other lane does.
static void keep_exited_in_step(const Instruction *instruction, const Machine *machine, int count, float *radii) {
    float widest = -1;
    for (int i = 0; i < count; i++) widest = !lane_has_exited(machine, i) && radii[i] > widest ? radii[i] : widest;
    for (int i = 0; i < count; i++) {
        if (!lane_has_exited(machine, i)) continue;
        float radius = LANE(LaneF, instruction->in[SEARCH_RADIUS], i);
        bool has_asker = LANE(LaneH, instruction->in[SEARCH_ASKER], i) < machine->world->grid.count;
        radii[i] = has_asker && radius >= 0 && radius <= widest ? radius : -1;
    }
}

static void read_askers(const Instruction *instruction, const Machine *machine, int count, uint32_t *askers,
                        float *radii) {
    const Operand *in = instruction->in;
    uint32_t agents = (uint32_t)machine->world->grid.count;
    for (int block = 0; block < count; block += LANE_BLOCK) {
        const LaneM *active = &LANE(LaneM, in[SEARCH_ACTIVE], block);
        const LaneH *rank = &LANE(LaneH, in[SEARCH_ASKER], block);
        const LaneF *radius = &LANE(LaneF, in[SEARCH_RADIUS], block);
#pragma omp simd
        for (int i = 0; i < LANE_BLOCK; i++) {
            LaneM asking = active[i] & -(rank[i] < agents) & -(radius[i] >= 0);
            float wanted = radius[i];
            askers[block + i] = rank[i] & -(uint32_t)(rank[i] < agents);
            radii[block + i] = asking ? wanted : -1;
        }
    }
    if (machine->any_exited) keep_exited_in_step(instruction, machine, count, radii);
}

// Usually every lane asks about itself, with one radius. Otherwise NaN.
static float one_radius(const Instruction *instruction, const Machine *machine) {
    const Operand *in = instruction->in;
    bool all_ask = !machine->any_exited && in[SEARCH_ACTIVE].lanes == UNIFORM && LANE(LaneM, in[SEARCH_ACTIVE], 0) &&
                   in[SEARCH_ASKER].reg == ARGUMENT_RANK && in[SEARCH_RADIUS].lanes == UNIFORM;
    return all_ask && LANE(LaneF, in[SEARCH_RADIUS], 0) >= 0 ? LANE(LaneF, in[SEARCH_RADIUS], 0) : NAN;
}

// `radii` is NULL where they are all `radius`.
static Pairs *find_shared(const Machine *machine, int count, const uint32_t *askers, const float *radii, float radius) {
    for (int i = 0; i < SHARED_SEARCHES && machine->depth == 0; i++) {
        Pairs *pairs = machine->workspace->shared[i];
        if (pairs && pairs->batch == machine->batch && pairs->search.count == count &&
            (radii ? memcmp(pairs->search.radius, radii, (size_t)count * sizeof *radii) == 0
                   : pairs->one_radius == radius) &&
            memcmp(pairs->search.asker, askers, (size_t)count * sizeof *askers) == 0)
            return pairs;
    }
    return NULL;
}

// A new batch starts again with the first, which is the one still in the cache.
static Pairs **place_to_share(const Machine *machine) {
    Workspace *workspace = machine->workspace;
    if (!workspace->shared[0] || workspace->shared[0]->batch != machine->batch) workspace->next_shared = 0;
    return &workspace->shared[workspace->next_shared++ % SHARED_SEARCHES];
}

static Pairs *search_plainly(const Instruction *instruction, Machine *machine, int count) {
    const World *world = machine->world;
    LANE_ARRAY(uint32_t, askers);
    LANE_ARRAY(float, radii);
    float radius = one_radius(instruction, machine);
    Pairs *pairs = find_shared(machine, count, machine->call->rank, NULL, radius);
    if (pairs) return pairs;
    read_askers(instruction, machine, count, askers, radii);
    if ((pairs = find_shared(machine, count, askers, radii, radius))) return pairs;
    pairs = pairs_in(machine->depth == 0 ? place_to_share(machine) : &machine->workspace->nested[machine->depth],
                     world->allocator);
    if (!pairs) return NULL;
    pairs->search.count = count;
    memcpy(pairs->search.asker, askers, (size_t)whole_blocks(count) * sizeof *askers);
    memcpy(pairs->search.radius, radii, (size_t)whole_blocks(count) * sizeof *radii);
    if (!world->search_code->lanes(&world->grid, &world->space, &pairs->search) || !order_lanes(pairs, world))
        return NULL;
    pairs->batch = machine->batch;
    pairs->one_radius = radius;
    pairs->most_in_range = slots_count(&pairs->slots) + 1;
    return pairs;
}

static Pairs *search_again(const Instruction *instruction, Machine *machine, int count) {
    const World *world = machine->world;
    Workspace *workspace = machine->workspace;
    if (!workspace->memo && !(workspace->memo = memory_new_aligned(world->allocator, sizeof(SearchMemo)))) return NULL;
    if (!workspace->remembered || workspace->remembered->batch != machine->batch) workspace->memo->count = 0;
    Pairs *pairs = pairs_in(&workspace->remembered, world->allocator);
    if (!pairs) return NULL;
    pairs->search.count = count;
    read_askers(instruction, machine, count, pairs->search.asker, pairs->search.radius);
    if (!search_remembering(world, workspace->memo, &pairs->search) || !order_lanes(pairs, world)) return NULL;
    pairs->batch = machine->batch;
    pairs->most_in_range = slots_count(&pairs->slots) + 1;
    return pairs;
}

static int64_t label_in(double label) { return label == label ? lane_integer(label) : ANY_LABEL; }

Query read_query(const Operand *in, const Machine *machine, int lane) {
    const Grid *grid = &machine->world->grid;
    uint32_t asker = LANE(LaneH, in[SEARCH_ASKER], lane);
    double limit = LANE(LaneD, in[SEARCH_LIMIT], lane);
    return (Query){{LANE(LaneF, in[SEARCH_X], lane), LANE(LaneF, in[SEARCH_Y], lane), LANE(LaneF, in[SEARCH_Z], lane)},
                   LANE(LaneF, in[SEARCH_RADIUS], lane),
                   asker < grid->count ? grid->sorted.row[asker] : NO_ROW,
                   {LANE(LaneH, in[SEARCH_KIND], lane), label_in(LANE(LaneD, in[SEARCH_TEAM], lane)),
                    label_in(LANE(LaneD, in[SEARCH_NOT_TEAM], lane)), label_in(LANE(LaneD, in[SEARCH_GROUP], lane)),
                    LANE(LaneD, in[SEARCH_FOV], lane), limit == limit ? (uint32_t)lane_integer(limit) : NO_LIMIT}};
}

static void read_points(const Instruction *instruction, const Machine *machine, LaneSearch *search) {
    for (int lane = 0; lane < search->count; lane++) {
        search->radius[lane] =
            asks(instruction, machine, lane) ? LANE(LaneF, instruction->in[SEARCH_RADIUS], lane) : -1;
        for (int axis = 0; axis < 3; axis++)
            search->pos[axis][lane] = LANE(LaneF, instruction->in[SEARCH_X + axis], lane);
    }
}

static Pairs *search_with_filters(const Instruction *instruction, Machine *machine, int count) {
    const World *world = machine->world;
    Workspace *workspace = machine->workspace;
    Nearest *nearest = workspace_nearest(workspace);
    Pairs *pairs = nearest ? pairs_in(&workspace->nested[machine->depth], world->allocator) : NULL;
    if (!pairs) return NULL;
    pairs->search.count = count;
    nearest->one_filter = true;
    for (int i = SEARCH_KIND; i < SEARCH_OPERANDS; i++) nearest->one_filter &= instruction->in[i].lanes == UNIFORM;
    for (int lane = 0; lane < (nearest->one_filter ? 1 : count); lane++)
        nearest->filters[lane] = read_query(instruction->in, machine, lane).filter;
    Operand asker = instruction->in[SEARCH_ASKER];
    if (asker.lanes == UNIFORM && LANE(LaneH, asker, 0) == NO_ROW) {
        read_points(instruction, machine, &pairs->search);
        if (!nearest_search_points(world, nearest, &pairs->search)) return NULL;
    } else {
        read_askers(instruction, machine, count, pairs->search.asker, pairs->search.radius);
        if (!nearest_search(world, nearest, &pairs->search, &workspace->found)) return NULL;
    }
    pairs->most_in_range = nearest->most_in_range;
    return order_lanes(pairs, world) ? pairs : NULL;
}

static Pairs *search_for(const Instruction *instruction, Machine *machine, int count) {
    if (instruction->operands != PLAIN_SEARCH_OPERANDS) return search_with_filters(instruction, machine, count);
    return (machine->depth == 1 ? search_again : search_plainly)(instruction, machine, count);
}

// ---- The loop ----

static void enter(const Moves *moves, Machine *machine, const uint32_t *order, int count) {
    for (const Move *move = moves->items, *end = ARRAY_END(*moves); move < end; move++) {
        if (move->from.lanes == UNIFORM) {
            move_run(move, machine, count);
        } else if (move->wide) {
            const LaneQ *from = LANES_OF(LaneQ, move->from);
            LaneQ *to = LANES_OF(LaneQ, move->to);
#pragma GCC unroll 8
            for (long i = 0; i < count; i++) to[i] = from[order[i]];
        } else {
            const LaneH *from = LANES_OF(LaneH, move->from);
            LaneH *to = LANES_OF(LaneH, move->to);
#pragma GCC unroll 8
            for (long i = 0; i < count; i++) to[i] = from[order[i]];
        }
    }
}

// A lane's carried values are taken out as soon as it has finished, so what later slots do to them does not matter.
// The CPU cannot guess how many lanes that is, so a vec's two floats go in one loop.
static inline void leave(const Moves *moves, Machine *machine, const uint32_t *order, long first, long end) {
    for (const Move *move = moves->items, *last = ARRAY_END(*moves); move < last; move++) {
        if (move->wide) {
            const LaneQ *from = LANES_OF(LaneQ, move->from);
            LaneQ *to = LANES_OF(LaneQ, move->to);
            for (long i = first; i < end; i++) to[order[i]] = from[i];
            continue;
        }
        const LaneH *from = LANES_OF(LaneH, move->from);
        LaneH *to = LANES_OF(LaneH, move->to);
        move += move + 1 < last && !move[1].wide;
        const LaneH *also_from = LANES_OF(LaneH, move->from);
        LaneH *also_to = LANES_OF(LaneH, move->to);
        for (long i = first; i < end; i++) {
            size_t lane = order[i];
            to[lane] = from[i];
            also_to[lane] = also_from[i];
        }
    }
}

static const SlotColumn COLUMNS[MOTION_PARTS] = {SLOT_X, SLOT_Y, SLOT_Z, SLOT_VX, SLOT_VY, SLOT_VZ};

static bool gather(Machine *machine, Slots *slots, size_t first) {
    const World *world = machine->world;
    const SlotCode *code = WIDE_PICK(SLOT_CODE, world->width);
    machine->failed = machine->failed || !code->gather(slots, &world->grid, &world->space, first, machine->call->ahead);
    return !machine->failed;
}

// Points the loop's registers at this slot's columns, which follow the last's. Returns where the next's start.
static float *read_slot(const LoopCode *loop, Machine *machine, Slots *slots, float *columns) {
    const World *world = machine->world;
    size_t slot = machine->slot, stride = slot_stride(slots->live.items[slot]);
    bool is_there = slot >= slots->first && slot < slots->end && (slots->has_velocities || !loop->reads_velocity);
    if (!is_there && !gather(machine, slots, slot)) return NULL;
    if (slot == slots->first) columns = slots->columns;
    bool is_3d = space_is_3d(&world->space);
#pragma GCC unroll 6
    for (int part = 0; part < MOTION_PARTS; part++)
        if (is_3d || COLUMNS[part] < SLOT_Z)
            machine->at[loop->pair_regs[part]] = (char *)(columns + COLUMNS[part] * stride);
    return columns + slot_size(is_3d, stride);
}

static void run_slots(const LoopCode *loop, Machine *machine, Slots *slots, int count) {
    float *columns = NULL;
    if (loop->reads_velocity) slots->asked |= GATHER_VELOCITIES;
    if (loop->body.count == 0 && loop->leaving.count == 0) { // counts and totals were all that it did
        machine->failed |= (machine->spent += loop->cost * (int64_t)slots_count(slots)) > machine->kernel->budget;
        return;
    }
    enter(&loop->entering, machine, slots->order, count);
    machine->slot = 0;
    for (int before = count, live; before > 0; before = live, machine->slot++) {
        live = (int)slots->live.items[machine->slot];
        if (live > 0 && !loop_goes_on(loop, machine, live)) live = 0;
        if (live > 0 && loop->reads_motion && !(columns = read_slot(loop, machine, slots, columns))) live = 0;
        if (live < before) leave(&loop->leaving, machine, slots->order, live, before);
        lookahead_fetch_some(machine->call->ahead);
        if (live > 0) block_run(&loop->body, machine, live);
    }
}

void run_neighbours(const Instruction *instruction, Machine *machine, int count) {
    uint64_t start = stopwatch_now(machine->world->stopwatch);
    Pairs *pairs = machine->failed ? NULL : search_for(instruction, machine, count);
    STOPWATCH_ADD(machine->world->stopwatch, in_searches, start);
    if (!pairs) {
        // The rest of the enclosing body still runs, and must find no stray pointers.
        for (size_t i = 0; i < instruction->loop->leaving.count; i++) {
            const Move *move = &instruction->loop->leaving.items[i];
            memset(machine->at[move->to.reg], 0, (size_t)count * (move->wide ? sizeof(LaneQ) : sizeof(LaneH)));
        }
        machine->failed = true;
        machine->finished = NULL;
        return;
    }
    machine->failed |= (machine->spent += (int64_t)pairs->most_in_range) > machine->kernel->budget;

    const uint32_t *outer_origin = machine->origin;
    Pairs *outer_pairs = machine->pairs;
    size_t outer_slot = machine->slot;
    uint32_t origin[LANES];
    const long nested = outer_origin ? count : 0;
#pragma GCC unroll 8
    for (long i = 0; i < nested; i++) origin[i] = outer_origin[pairs->slots.order[i]];
    machine->origin = outer_origin ? origin : pairs->slots.order;
    machine->pairs = pairs;
    machine->depth++;
    run_slots(instruction->loop, machine, &pairs->slots, count);
    machine->depth--;
    machine->origin = outer_origin;
    machine->pairs = outer_pairs;
    machine->slot = outer_slot;
    machine->finished = pairs;
}

void run_found(const Instruction *instruction, Machine *machine, int count) {
    size_t size = (size_t)count * sizeof(LaneH);
    if (machine->finished)
        memcpy(LANES_OF(LaneH, instruction->out), machine->finished->search.found, size);
    else
        memset(LANES_OF(LaneH, instruction->out), 0, size);
}

void run_total(const Instruction *instruction, Machine *machine, int count) {
    LaneF *outs = LANES_OF(LaneF, instruction->out);
    Slots *slots = machine->finished ? &machine->finished->slots : NULL;
    if (slots) slots->asked |= GATHER_TOTALS;
    while (slots && slots->totalled < slots_count(slots) && gather(machine, slots, slots->totalled)) {
    }
    if (!slots || machine->failed || slots_count(slots) == 0) {
        memset(outs, 0, (size_t)count * sizeof *outs);
        return;
    }
    const float *totals = slots->totals[COLUMNS[instruction->n]];
#pragma GCC unroll 8
    for (long i = 0; i < count; i++) outs[slots->order[i]] = totals[i];
}

void run_pair_rank(const Instruction *instruction, Machine *machine, int count) {
    const uint32_t *ranks = WIDE_PICK(SLOT_CODE, machine->world->width)->ranks(&machine->pairs->slots, machine->slot);
    memcpy(LANES_OF(LaneH, instruction->out), ranks, (size_t)count * sizeof *ranks);
}
