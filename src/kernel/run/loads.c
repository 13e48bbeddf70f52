// The operations that read the world a lane at a time, and those that write to it.
#include "kernel/program.h"

static const Value NIL = {.type = VALUE_NIL};

// `a` is the operand.
#define LOAD(name, Out, A, ...)                                                           \
    static void run_##name(const Instruction *instruction, Machine *machine, int count) { \
        Lane##Out *outs = LANES_OF(Lane##Out, instruction->out);                          \
        const Lane##A *as = LANES_OF(Lane##A, instruction->in[0]);                        \
        const World *world = machine->world;                                              \
        const int n = instruction->n;                                                     \
        (void)world, (void)n;                                                             \
        for (int i = 0; i < count; i++) {                                                 \
            const Lane##A a = as[i];                                                      \
            outs[i] = (__VA_ARGS__);                                                      \
        }                                                                                 \
    }

#define LOAD_ONCE(name, Out, ...)                                                         \
    static void run_##name(const Instruction *instruction, Machine *machine, int count) { \
        const Lane##Out value = (__VA_ARGS__);                                            \
        for (int i = 0; i < count; i++) LANES_OF(Lane##Out, instruction->out)[i] = value; \
    }

static inline LaneQ address(const void *pointer) { return (uintptr_t)pointer; }
static inline const Value *cell_at(LaneQ bits) { return (const Value *)(uintptr_t)bits; }
static inline uint32_t safe_rank(const World *world, uint32_t rank) { return rank < world->grid.count ? rank : 0; }
static inline uint32_t row_of(const World *world, uint32_t rank) {
    return world->grid.sorted.row[safe_rank(world, rank)];
}

// Which of two things a lane's cell holds follows no pattern, so these choose with no branch.
static inline LaneQ pick(bool first, LaneQ a, LaneQ b) { return b ^ ((a ^ b) & -(LaneQ)first); }
static inline double number_in(const Value *cell) {
    return maths_from_bits(pick(cell->type == VALUE_INTEGER, maths_bits((double)cell->integer), (LaneQ)cell->integer));
}
static inline LaneQ table_in(const Value *cell) {
    return pick(cell->type == VALUE_TABLE, address(cell) + (LaneQ)cell->integer * sizeof *cell, 0);
}
static inline const Value *set_or(const Value *cell, const Value *fallback) {
    return __builtin_expect_with_probability(cell->type != VALUE_UNSET, true, 0.5) ? cell : fallback;
}

#define LOAD_FIELD(name, Out, ...)                                                                                   \
    static void run_##name(const Instruction *instruction, Machine *machine, int count) {                            \
        Lane##Out *outs = LANES_OF(Lane##Out, instruction->out);                                                     \
        const LaneH *ranks = LANES_OF(LaneH, instruction->in[0]), *rows = machine->world->grid.sorted.row;           \
        const Column *column = agents_column(&machine->world->agents, instruction->n);                               \
        const Value *cells = column->cells, *fallback = &column->fallback;                                           \
        const size_t agents = machine->world->grid.count;                                                            \
        for (long i = 0; i < count; i++) {                                                                           \
            const Value *cell = cells ? set_or(&cells[rows[ranks[i] < agents ? ranks[i] : 0]], fallback) : fallback; \
            outs[i] = (__VA_ARGS__);                                                                                 \
        }                                                                                                            \
    }

// Only an instance's earlier functions in this step can have left writes pending.
static const Value *own_pending(const Kernel *kernel, const Column *column) {
    bool is_first = kernel->hook == HOOK_WEIGH || (kernel->hook == HOOK_STEER && !kernel->role->has[HOOK_WEIGH]);
    return is_first ? NULL : column->pending;
}

// As column_read_own.
#define LOAD_OWN(name, Out, ...)                                                             \
    static void run_##name(const Instruction *instruction, Machine *machine, int count) {    \
        Lane##Out *outs = LANES_OF(Lane##Out, instruction->out);                             \
        const LaneH *rows = LANES_OF(LaneH, instruction->in[0]);                             \
        const Column *column = role_column(machine->kernel->role, instruction->n);           \
        const Value *cells = column->cells, *pending = own_pending(machine->kernel, column), \
                    *fallback = &column->fallback;                                           \
        for (long i = 0; cells && !pending && i < count; i++) {                              \
            const Value *cell = set_or(&cells[rows[i]], fallback);                           \
            outs[i] = (__VA_ARGS__);                                                         \
        }                                                                                    \
        for (long i = 0; (!cells || pending) && i < count; i++) {                            \
            const Value *cell = cells ? set_or(&cells[rows[i]], fallback) : fallback;        \
            if (pending && pending[rows[i]].order) cell = &pending[rows[i]];                 \
            outs[i] = (__VA_ARGS__);                                                         \
        }                                                                                    \
    }

static uint32_t rank_of(const World *world, uint32_t id) {
    uint32_t row = agents_find(&world->agents, id);
    return row == NO_ROW ? NO_ROW : world->grid.rank[row];
}

static void run_MOTION(const Instruction *instruction, Machine *machine, int count) {
    WIDE_PICK(LANE_CODE, machine->world->width)->ops[OP_MOTION](instruction, machine, count);
}

#define LOAD_TRAIT(name, Type)                                                                                    \
    static void run_##name(const Instruction *instruction, Machine *machine, int count) {                         \
        Lane##Type *outs = LANES_OF(Lane##Type, instruction->out);                                                \
        const Lane##Type *column = trait_column(machine->kernel, instruction->n);                                 \
        const LaneH *ranks = LANES_OF(LaneH, instruction->in[0]);                                                 \
        long i = 0;                                                                                               \
        for (; i + LANE_BLOCK <= count; i += LANE_BLOCK)                                                          \
            _Pragma("GCC unroll 16") for (long n = 0; n < LANE_BLOCK; n++)(outs + i)[n] = column[(ranks + i)[n]]; \
        for (; i < count; i++) outs[i] = column[ranks[i]];                                                        \
    }

// Their ranks are those of the lanes' own agents or of neighbours, so they need no check.
LOAD_TRAIT(TRAIT_32, H)
LOAD_TRAIT(TRAIT_64, Q)

static LaneQ stored_table(const Machine *machine, const Value *cell, unsigned types) {
    const TableSlot *slot = cell->type == VALUE_TABLE ? &machine->tables[cell->handle] : NULL;
    return slot && slot->mirrored && !(slot->mirror.types & ~types) ? address(slot->mirror.cells.items) : 0;
}

// `bits` are a double's, or else a handle.
static LaneQ look_up(const Value *table, ValueType type, LaneQ bits) {
    Value key = value_handle(type, (LaneH)bits);
    if (type == VALUE_NUMBER) {
        double number = maths_from_bits(bits);
        key = (double)lane_integer(number) == number ? value_integer(lane_integer(number)) : value_number(number);
    }
    const Value *cell = table ? mirror_get(table, &key) : NULL;
    return address(cell ? cell : &NIL);
}

// A batch asks a table of rules the same few things thousands of times, in an order that the CPU cannot guess.
static inline LaneQ recall(Lookup *lookups, LaneQ table, ValueType type, LaneQ key) {
    LaneQ question = table + type; // no two tables are that close
    Lookup *lookup = &lookups[((question + (key << 20) + (key >> 28)) * 0x9e3779b97f4a7c15u) >> (64 - LOOKUP_BITS)];
    if (__builtin_expect(lookup->question != question || lookup->key != key, false))
        *lookup = (Lookup){question, key, look_up(cell_at(table), type, key)};
    return lookup->cell;
}

static void run_TABLE_CELL(const Instruction *instruction, Machine *machine, int count) {
    Workspace *workspace = machine->workspace;
    Lookup *lookups = workspace->lookups;
    if (machine->batch == NO_BATCH || workspace->lookups_batch != machine->batch)
        memset(lookups, 0, sizeof workspace->lookups);
    workspace->lookups_batch = machine->batch;
    const Operand *in = instruction->in;
    LaneQ *outs = LANES_OF(LaneQ, instruction->out);
    const LaneQ *tables = LANES_OF(LaneQ, in[0]), *numbers = LANES_OF(LaneQ, in[2]);
    const LaneH *types = LANES_OF(LaneH, in[1]), *handles = LANES_OF(LaneH, in[3]);
    const long table_lanes = in[0].lanes, type_lanes = in[1].lanes, number_lanes = in[2].lanes,
               handle_lanes = in[3].lanes;
    const ValueType known = type_lanes == UNIFORM ? types[0] : VALUE_UNSET;
    for (long i = 0; known == VALUE_NUMBER && i < count; i++)
        outs[i] = recall(lookups, tables[i & table_lanes], known, numbers[i & number_lanes]);
    for (long i = 0; known == VALUE_STRING && i < count; i++)
        outs[i] = recall(lookups, tables[i & table_lanes], known, handles[i & handle_lanes]);
    for (long i = 0; known != VALUE_NUMBER && known != VALUE_STRING && i < count; i++) {
        ValueType type = types[i & type_lanes];
        LaneQ key = pick(type == VALUE_NUMBER, numbers[i & number_lanes], handles[i & handle_lanes]);
        outs[i] = recall(lookups, tables[i & table_lanes], type, key);
    }
}

static void run_TABLE_ENTRY(const Instruction *instruction, Machine *machine, int count) {
    for (int i = 0; i < count; i++) {
        const Value *table = cell_at(LANE(LaneQ, instruction->in[0], i));
        const Value *cell =
            table ? mirror_at(table, lane_integer(LANE(LaneD, instruction->in[1], i)), instruction->n) : NULL;
        LANES_OF(LaneQ, instruction->out)[i] = address(cell ? cell : &NIL);
    }
}

static float component(Vec v, int part) { return part % 3 == 0 ? v.x : part % 3 == 1 ? v.y : v.z; }

static float weighted(const Result *result, int axis) {
    return component(vec_scale(result->linear, result->weight), axis);
}

static float group_motion(const Group *group, int part) {
    return component(part < MOTION_VX ? group->centre : group->vel, part);
}

static float answer_float(const Surface *answer, int part) {
    return component(part < ANSWER_NORMAL ? answer->point : answer->normal, part);
}

static uint32_t answer_obstacle(const Surface *answer) { return answer->obstacle ? answer->obstacle->id : 0; }

static const Obstacle *obstacle_with(const World *world, uint32_t id) {
    static const Obstacle NONE = {.shape.kind = SHAPE_KINDS};
    const Obstacle *obstacle = id ? obstacles_find(&world->terrain->obstacles, id) : NULL;
    return obstacle ? obstacle : &NONE;
}

static float obstacle_float(const Obstacle *obstacle, int part) {
    if (part >= OBSTACLE_SIZE) return component(shape_size(&obstacle->shape), part);
    return component(part < OBSTACLE_VEL ? obstacle->pos : obstacle->vel, part);
}

static void run_ASK_SOLIDS(const Instruction *instruction, Machine *machine, int count) {
    run_ask_solids(instruction, machine, count);
}

static void run_ASK_THREATS(const Instruction *instruction, Machine *machine, int count) {
    run_ask_threats(instruction, machine, count);
}

static uint32_t threat_map_of(const Threats *threats, double team) {
    const ThreatMap *map = is_team(team) ? threats_find(threats, (int32_t)team) : NULL;
    return map ? (uint32_t)(map - threats->maps) : MOST_THREAT_MAPS;
}

static double answer_danger(const Danger *danger, int part) { return part ? danger->age : danger->dps; }

static const Lattice *lattice_at(const World *world, uint32_t index) {
    static const Lattice NONE = {.cell = 1, .is_open = true};
    return index < world->lattices.count ? &world->lattices.all[index] : &NONE;
}

static void run_LATTICE_LOCATE(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in;
    for (int i = 0; i < count; i++) {
        Vec pos = {LANE(LaneF, in[1], i), LANE(LaneF, in[2], i), LANE(LaneF, in[3], i)};
        LANES_OF(LaneH, instruction->out)[i] = lattice_locate(lattice_at(machine->world, LANE(LaneH, in[0], i)), pos);
    }
}

static void run_LATTICE_PART(const Instruction *instruction, Machine *machine, int count) {
    for (int i = 0; i < count; i++) {
        const Lattice *lattice = lattice_at(machine->world, LANE(LaneH, instruction->in[0], i));
        LANES_OF(LaneD, instruction->out)
        [i] = lattice_read(lattice, LANE(LaneH, instruction->in[1], i))[instruction->n];
    }
}

LOAD(ID_OF, H, H, grid_id(&world->grid, safe_rank(world, a)))
LOAD(RANK_OF, H, H, rank_of(world, a))
LOAD(TURN, D, H, n ? world->agents.now.turn[row_of(world, a)].spin : world->agents.now.turn[row_of(world, a)].heading)
LOAD_FIELD(FIELD_NUMBER, D, cell->number)
LOAD_FIELD(FIELD_HANDLE, H, cell->handle)
LOAD_FIELD(FIELD_LABEL, H, (LaneH)cell->integer)
LOAD_FIELD(FIELD_CELL, Q, address(cell))
LOAD_OWN(OWN_CELL, Q, address(cell))
LOAD_OWN(OWN_NUMBER, D, cell->number)
LOAD_OWN(OWN_HANDLE, H, cell->handle)
LOAD(HAS_RESULT, M, H, -((machine->kernel->role->results[a].flags & RESULT_LINEAR) != 0))
LOAD(LAST_RESULT, F, H, weighted(&machine->kernel->role->results[a], n))
LOAD(CELL_TYPE, H, Q, cell_at(a)->type)
LOAD(CELL_NUMBER, D, Q, number_in(cell_at(a)))
LOAD(CELL_DOUBLE, D, Q, cell_at(a)->number)
LOAD(CELL_HANDLE, H, Q, cell_at(a)->handle)
LOAD(CELL_FLOAT, F, Q, n == 2 ? cell_at(a)->z : cell_at(a)->xy[n])
LOAD(NESTED_TABLE, Q, Q, table_in(cell_at(a)))
LOAD(STORED_TABLE, Q, Q, stored_table(machine, cell_at(a), (unsigned)n))
LOAD(TABLE_LENGTH, D, Q, a ? mirror_length(cell_at(a)) + (n ? mirror_entries(cell_at(a)) : 0) : 0)
LOAD(TABLE_IN_ORDER, M, Q, -(a &&mirror_is_in_order(cell_at(a))))
LOAD(IS_COLOUR, M, H, -(a < world->symbols.entries.count && symbol_entry(&world->symbols, a)->colour))
LOAD(GROUP_COUNT, D, D, groups_find(&world->groups, lane_integer(a))->count)
LOAD(GROUP_MOTION, F, D, group_motion(groups_find(&world->groups, lane_integer(a)), n))
LOAD(ANSWER_FLOAT, F, H, a == ASK_FOUND ? answer_float(&machine->workspace->answers[i], n) : 0)
LOAD(ANSWER_OBSTACLE, H, H, a == ASK_FOUND ? answer_obstacle(&machine->workspace->answers[i]) : 0)
LOAD(OBSTACLE_KIND, H, H, obstacle_with(world, a)->shape.kind)
LOAD(OBSTACLE_FLOAT, F, H, obstacle_float(obstacle_with(world, a), n))
LOAD(OBSTACLE_RADIUS, D, H, obstacle_with(world, a)->shape.radius)
LOAD(LATTICE_OF, H, H, lattices_find(&world->lattices, a))
LOAD(LATTICE_OF_NUMBERS, M, H, -(lattice_at(world, a)->parts == 1))
LOAD(LATTICE_CELL, D, H, lattice_at(world, a)->cell)
LOAD(THREATS_OF, H, D, threat_map_of(&world->terrain->threats, a))
LOAD(THREATS_MEMORY, D, H, a < world->terrain->threats.count ? world->terrain->threats.maps[a].forget_after : 0)
LOAD(ANSWER_DANGER, D, H, a == ASK_FOUND ? answer_danger(&machine->workspace->dangers[i], n) : 0)
LOAD_ONCE(CAPTURED_CELL, Q, address(&machine->kernel->guards.items[instruction->n].value))
LOAD_ONCE(CAPTURED_TABLE, Q, address(machine->kernel->tables.items[instruction->n].mirror.cells.items))
LOAD_ONCE(WORLD_STEPS, D, (double)machine->world->steps)
LOAD_ONCE(WORLD_COUNT, D, (double)machine->world->agents.alive)
LOAD_ONCE(STEP_KEY, Q, step_random_key(machine->world, machine->kernel->role, machine->kernel->hook))

#define ENTRY(name, Out) [OP_##name] = run_##name,

Execute *load_code(Op op) {
    static Execute *const CODE[OP_COUNT] = {LOAD_OPS(ENTRY)};
    return CODE[op];
}

// `known` is every lane's type, or else VALUE_UNSET.
static inline __attribute__((always_inline)) void post_all(Column column, const uint32_t *rows, const uint32_t *lanes,
                                                           int count, const Instruction *instruction,
                                                           const Machine *machine, ValueType known) {
    const Operand *in = instruction->in;
    const LaneQ *numbers = LANES_OF(LaneQ, in[STORE_NUMBER]);
    const LaneH *handles = LANES_OF(LaneH, in[STORE_HANDLE]), *orders = machine->call->order;
    const int number_lanes = in[STORE_NUMBER].lanes, handle_lanes = in[STORE_HANDLE].lanes;
    for (int n = 0; n < count; n++) {
        int i = (int)lanes[n];
        ValueType type = known ? known : LANE(LaneH, in[STORE_TYPE], i);
        Value value;
        switch (type) {
        case VALUE_NUMBER: value = value_number(maths_from_bits(numbers[i & number_lanes])); break;
        case VALUE_INTEGER: value = value_integer(lane_integer(maths_from_bits(numbers[i & number_lanes]))); break;
        case VALUE_VEC: value = value_vec(vec_operand(in + STORE_X, machine, i)); break;
        default: value = value_handle(type, handles[i & handle_lanes] & -(LaneH)(type != VALUE_NIL));
        }
        column_post(&column, rows[i], value, orders[i]);
    }
}

// Stores come last, so a lane that has not exited by now never will.
void run_store(const Instruction *instruction, Machine *machine, int count) {
    const LaneCall *call = machine->call;
    const Operand where = instruction->in[STORE_WHERE], type = instruction->in[STORE_TYPE];
    bool of_state = instruction->op == OP_STORE_STATE;
    Column *column =
        of_state ? role_column(call->role, instruction->n) : agents_column(&machine->world->agents, instruction->n);
    const uint32_t *rows = of_state ? call->instance : call->row;
    uint32_t lanes[LANES + LANE_BLOCK];
    if (machine->failed) return;
    int storing = WIDE_PICK(LANE_CODE, machine->world->width)->list_lanes(where, machine, count, lanes);
    if (type.lanes == UNIFORM && LANE(LaneH, type, 0) == VALUE_NUMBER)
        post_all(*column, rows, lanes, storing, instruction, machine, VALUE_NUMBER);
    else
        post_all(*column, rows, lanes, storing, instruction, machine, VALUE_UNSET);
}

// kernel_run has made room.
void run_store_lattice(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in, *parts = in + WRITE_PARTS;
    const LaneCall *call = machine->call;
    LatticeWrites *writes = &machine->workspace->grid_writes;
    for (int i = 0; i < count; i++) {
        if (!LANE(LaneM, in[WRITE_WHERE], i) || machine->exited[i]) continue;
        writes->items[writes->count++] =
            (LatticeWrite){grid_id(&machine->world->grid, call->rank[i]),
                           LANE(LaneH, in[WRITE_CELL], i),
                           (uint16_t)call->order[i],
                           (uint8_t)LANE(LaneH, in[WRITE_LATTICE], i),
                           instruction->n != 0,
                           {LANE(LaneD, parts[0], i), LANE(LaneD, parts[1], i), LANE(LaneD, parts[2], i)}};
    }
}
