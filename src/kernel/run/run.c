// Running a kernel: its registers, and loops other than those over neighbours.
#include "kernel/program.h"

Workspace *workspace_create(const World *world) {
    Workspace *workspace = memory_new_aligned(world->allocator, sizeof *workspace);
    if (workspace) workspace->world = world;
    return workspace;
}

void workspace_destroy(Workspace *workspace) {
    const Allocator *allocator = workspace->world->allocator;
    for (int i = 0; i < SHARED_SEARCHES; i++) pairs_free(workspace->shared[i], allocator);
    for (int i = 0; i < DEEPEST_LOOP; i++) pairs_free(workspace->nested[i], allocator);
    found_free(&workspace->found, allocator);
    pairs_free(workspace->remembered, allocator);
    search_memo_free(workspace->memo, allocator);
    nearest_free(workspace->nearest, allocator);
    ARRAY_FREE(allocator, workspace->at);
    ARRAY_FREE(allocator, workspace->avoiding.ranks);
    ARRAY_FREE(allocator, workspace->grid_writes);
    ARRAY_FREE(allocator, workspace->scratch.items);
    memory_free_aligned(allocator, workspace->memory);
    memory_free_aligned(allocator, workspace);
}

LatticeWrites *workspace_grid_writes(Workspace *workspace) { return &workspace->grid_writes; }

static bool lay_out_registers(const Kernel *kernel, const LaneCall *call, Workspace *workspace) {
    const Allocator *allocator = workspace->world->allocator;
    if (!workspace->memory || workspace->memory_size < kernel->register_bytes) {
        memory_free_aligned(allocator, workspace->memory);
        workspace->memory = memory_new_aligned(allocator, kernel->register_bytes);
        workspace->memory_size = workspace->memory ? kernel->register_bytes : 0;
        if (!workspace->memory) return false;
    }
    if (!ARRAY_RESERVE(allocator, workspace->at, kernel->registers.count)) return false;
    const void *arguments[ARGUMENTS] = {call->rank,        call->instance,    call->dt,
                                        call->velocity[0], call->velocity[1], call->velocity[2]};
    for (size_t i = 0; i < kernel->registers.count; i++) {
        const Register *reg = &kernel->registers.items[i];
        workspace->at.items[i] = i < ARGUMENTS   ? (char *)arguments[i]
                                 : reg->constant ? reg->constant
                                                 : workspace->memory + reg->offset;
    }
    return true;
}

bool kernel_run(const Kernel *kernel, const LaneCall *call, Workspace *workspace, uint64_t batch,
                const TableSlot *tables, uint8_t *failures, const bool *withheld) {
    if (!lay_out_registers(kernel, call, workspace)) return false;
    if (kernel->uses_scratch && !scratch_reset(&workspace->scratch, workspace->world->allocator)) return false;
    size_t most_writes = workspace->grid_writes.count + kernel->grid_writes * (size_t)call->count;
    if (!ARRAY_RESERVE(workspace->world->allocator, workspace->grid_writes, most_writes)) return false;
    Machine machine = {.at = workspace->at.items,
                       .kernel = kernel,
                       .world = kernel->world,
                       .call = call,
                       .tables = tables,
                       .workspace = workspace,
                       .batch = batch,
                       .failures = failures,
                       .spent = kernel->cost};
    for (int lane = 0; withheld && lane < call->count; lane++) {
        machine.exited[lane] = -withheld[lane];
        machine.any_exited |= withheld[lane];
    }
    for (const Instruction *next = kernel->code.items, *end = ARRAY_END(kernel->code); next < end && !machine.failed;
         next += 1 + next->covers)
        next->execute(next, &machine, next->out.lanes == UNIFORM ? LANE_BLOCK : call->count);
    for (int lane = 0; failures && lane < call->count; lane++) {
        if (!kernel->can_finish) call->flags[lane] = CALL_EXITED;
        if (machine.failed) failures[call->row[lane]] = 0;
    }
    return !machine.failed;
}

void count_exits(const Instruction *exit, const Machine *machine, int count) {
    uint64_t leaving = 0;
    for (int i = 0; i < count; i++) leaving += LANE(LaneM, exit->in[0], i) && !lane_has_exited(machine, i);
    atomic_fetch_add_explicit(&machine->kernel->exits[exit->n], leaving, memory_order_relaxed);
}

uint64_t kernel_take_exits(Kernel *kernel, const KernelRemark *remark) {
    return remark->exit ? atomic_exchange(&kernel->exits[remark->exit], 0) : 0;
}

void move_run(const Move *move, Machine *machine, int count) {
    Instruction copy = {.out = move->to, .in = {move->from}};
    WIDE_PICK(LANE_CODE, machine->world->width)->ops[move->wide ? OP_COPY_64 : OP_COPY_32](&copy, machine, count);
}

static void copy_all(const Moves *moves, Machine *machine, int count) {
    for (size_t i = 0; i < moves->count; i++) move_run(&moves->items[i], machine, count);
}

bool loop_goes_on(const LoopCode *loop, Machine *machine, int count) {
    machine->failed |= (machine->spent += loop->cost) > machine->kernel->budget;
    if (machine->failed || !loop->has_alive) return !machine->failed;
    const LaneM *alive = LANES_OF(LaneM, loop->alive);
    for (int i = 0; i < count; i++)
        if (alive[i] && !lane_has_exited(machine, i)) return true;
    return false;
}

void run_loop(const Instruction *instruction, Machine *machine, int count) {
    const LoopCode *loop = instruction->loop;
    copy_all(&loop->entering, machine, count);
    while (loop_goes_on(loop, machine, count)) block_run(&loop->body, machine, count);
    copy_all(&loop->leaving, machine, count);
}
