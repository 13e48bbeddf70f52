// A compiled kernel, and the machine that runs it. Private to src/kernel.
#ifndef DROVE_KERNEL_PROGRAM_H
#define DROVE_KERNEL_PROGRAM_H

#include "core/nearest.h"
#include "core/search_memo.h"
#include "core/slots.h"
#include "kernel/arena.h"
#include "kernel/kernel.h"
#include "kernel/ops.h"
#include "kernel/run/scratch.h"
#include "terrain/terrain.h"

// A register is a column of lanes. One whose lanes are all alike is just one block: `lanes` masks a lane's number.
typedef struct Operand {
    uint16_t reg;
    int16_t lanes;
} Operand;

enum { VARIED = -1, UNIFORM = LANE_BLOCK - 1 };

typedef struct Machine Machine;
typedef struct Instruction Instruction;
typedef struct LoopCode LoopCode;

// `count` lanes are in use. Pure operations run on to the end of the block; the rest do not.
typedef void Execute(const Instruction *instruction, Machine *machine, int count);

struct Instruction {
    Execute *execute;
    Operand out, in[MOST_OPERANDS];
    uint8_t op, operands;
    int32_t n;
    const LoopCode *loop;
    uint16_t site;   // in the kernel's, from 1; 0 for none
    uint16_t covers; // how many instructions after it are its to run
};

// Where in the source an instruction came from. Only a kernel for a report has them.
typedef struct Site {
    const char *file;
    int line;
    const char *reason; // of an exit
} Site;

typedef ARRAY(Instruction) Block;

typedef struct Move {
    Operand from, to;
    bool wide; // 64 bits
} Move;

typedef ARRAY(Move) Moves;

struct LoopCode {
    Block body;
    Moves entering, leaving;
    bool has_alive, reads_motion, reads_velocity;
    Operand alive;
    uint16_t pair_regs[MOTION_PARTS];
    int64_t cost; // at least the VM's instructions for one time round
};

typedef struct Register {
    size_t offset;  // in the workspace
    void *constant; // or its own block
    bool wide;      // of a constant
} Register;

typedef enum GuardKind { GUARD_UPVALUE, GUARD_FIELD, GUARD_METATABLE, GUARD_SIZE } GuardKind;

// Something that the kernel took from Lua. The numbers are places in its table of anchors.
typedef struct Guard {
    GuardKind kind;
    int holder, key, expected; // an upvalue's key is just its number
    bool varies;               // it is read on each step, and only its type is fixed
    bool changed;              // on the refresh that failed
    Value value;
} Guard;

typedef struct CapturedTable {
    int anchor;
    uint32_t types; // that the kernel was compiled for
    Mirror mirror;
} CapturedTable;

typedef struct ColumnUsage {
    bool of_role;
    int index;
    enum { USE_AS_CONSTANT, USE_WRITTEN, USE_AS_TABLE } use;
    unsigned types, types_seen; // in its tables: those that the kernel is made for (0 for any), and those met so far
} ColumnUsage;

// See traits.c.
typedef struct Traits {
    const Kernel *program; // which fills the columns, or NULL
    bool declined;         // it has some, but too few agents held the behaviour
    size_t count, rows;
    ARRAY(LaneQ) cells;
} Traits;

struct Kernel {
    Arena arena;
    World *world;
    Role *role;
    Hook hook;
    ReadValue *read_value;
    bool can_run, can_finish, draws, uses_groups;
    bool uses_scratch, tables_vary;     // the second: tables that an earlier kernel took as fixed have changed
    bool always_fails[FAILS_BY_RESULT]; // by OP_EXIT's number: every call that gets there raises an error
    bool needs_loop_order;              // an earlier neighbour might keep a call from an error that a later one meets

    Block code;
    int64_t cost, budget;
    size_t byte_budget;
    size_t grid_writes;        // the most that a lane makes
    ARRAY(Register) registers; // the first are the call's Arguments
    size_t register_bytes;

    Traits traits;

    int anchors; // a registry reference
    ARRAY(Guard) guards;
    ARRAY(Symbol) symbols; // the strings in its code
    ARRAY(CapturedTable) tables;
    ARRAY(ColumnUsage) columns;
    ARRAY(KernelRemark) remarks;
    ARRAY(Site) sites;
    atomic_uint_least64_t *exits; // by OP_EXIT's n, while the world is profiled
};

static inline void *trait_column(const Kernel *kernel, int n) {
    return kernel->traits.cells.items + (size_t)n * kernel->traits.rows;
}

bool traits_still_suit(const Kernel *kernel);

static inline Sheet *usage_sheet(const Kernel *kernel, const ColumnUsage *usage) {
    return usage->of_role ? &kernel->role->sheet : &kernel->world->agents.sheet;
}

static inline Column *usage_column(const Kernel *kernel, const ColumnUsage *usage) {
    return &usage_sheet(kernel, usage)->columns.items[usage->index];
}

// A search, and its neighbours as a loop reads them.
typedef struct Pairs {
    LaneSearch search;
    Slots slots;
    uint64_t batch;       // when it may be used again
    float one_radius;     // that every lane asked for, or NaN
    size_t most_in_range; // what the VM would charge a lane for the search
} Pairs;

enum { SHARED_SEARCHES = 4, DEEPEST_LOOP = 12 };

// A recent answer of OP_TABLE_CELL.
typedef struct Lookup {
    LaneQ question, key, cell;
} Lookup;

enum { LOOKUP_BITS = 9, NO_BATCH = 0 };

struct Workspace {
    const World *world;
    char *memory;
    size_t memory_size;
    ARRAY(char *) at;
    Pairs *shared[SHARED_SEARCHES], *nested[DEEPEST_LOOP];
    int next_shared;
    Found found;
    SearchMemo *memo; // for the loops directly inside another, with their own pairs
    Pairs *remembered;
    Nearest *nearest; // made when first needed
    LatticeWrites grid_writes;
    Scratch scratch;
    Lookup lookups[1 << LOOKUP_BITS];
    uint64_t lookups_batch;
    Surface answers[LANES]; // to the last ASK_SOLIDS, ASK_THREATS or ROUTE
    Danger dangers[LANES];
    LaneSearch avoiding;
    Value avoided[LANES]; // the results of the last AVOID
};

static inline Nearest *workspace_nearest(Workspace *workspace) {
    if (!workspace->nearest) workspace->nearest = memory_new_aligned(workspace->world->allocator, sizeof(Nearest));
    return workspace->nearest;
}

struct Machine {
    char **at; // by register
    const Kernel *kernel;
    const World *world;
    const LaneCall *call;
    const TableSlot *tables;
    uint8_t *failures; // by row, or NULL
    Workspace *workspace;
    uint64_t batch;
    int64_t spent; // no lane has used more of the VM's budget
    bool failed, any_exited;

    // In a neighbour loop.
    int depth;
    const uint32_t *origin; // each lane's number in the call
    Pairs *pairs;
    size_t slot;

    Pairs *finished; // of the last neighbour loop to end; NULL if it had no memory

    LANE_ARRAY(int32_t, exited);
};

#define LANES_OF(Type, operand) ((Type *)(void *)machine->at[(operand).reg])
#define LANE(Type, operand, lane) (LANES_OF(Type, operand)[(lane) & (operand).lanes])

static inline Vec vec_operand(const Operand *in, const Machine *machine, int lane) {
    return (Vec){LANE(LaneF, in[0], lane), LANE(LaneF, in[1], lane), LANE(LaneF, in[2], lane)};
}

static inline void block_run(const Block *block, Machine *machine, int count) {
    for (const Instruction *next = block->items, *end = ARRAY_END(*block); next < end; next += 1 + next->covers)
        next->execute(next, machine, count);
}

static inline bool lane_has_exited(const Machine *machine, int lane) {
    return machine->any_exited && machine->exited[machine->origin ? machine->origin[lane] : (uint32_t)lane];
}

// The operations that are built for each width; the rest are NULL.
typedef struct LaneCode {
    Execute *ops[OP_COUNT];
    // Outside loops: lists those that are in a mask and have not exited, with room for a block more. Returns how many.
    int (*list_lanes)(Operand mask, const Machine *machine, int count, uint32_t *lanes);
} LaneCode;

WIDE_DECLARE(LaneCode, LANE_CODE);

Execute *load_code(Op op);               // loads.c
Execute run_store;                       // loads.c
Execute *scratch_code(Op op, int width); // scratch.c; NULL for any other operation
Execute run_store_lattice;               // loads.c
Execute run_store_trait;                 // traits.c
Execute run_ask_solids;                  // solids.c
Execute run_ask_threats;                 // solids.c
Execute run_avoid;                       // lower/avoidance.c
Execute run_census, run_charge_census;   // census.c
Execute run_route;                       // lower/routes.c
Execute run_loop;                        // run.c
Execute run_neighbours;                  // neighbours.c
Execute run_pair_rank;                   // neighbours.c
Execute run_total;                       // neighbours.c
Execute run_found;                       // neighbours.c
// Also counts the cost of one more time round.
bool loop_goes_on(const LoopCode *loop, Machine *machine, int count);
void count_exits(const Instruction *exit, const Machine *machine, int count); // before the lanes are marked
void move_run(const Move *move, Machine *machine, int count);
Query read_query(const Operand *in, const Machine *machine, int lane); // from SearchOperands
void pairs_free(Pairs *pairs, const Allocator *allocator);

#endif
