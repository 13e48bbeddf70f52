// Any count hook makes Lua trap on every instruction and every return. So that most calls can do without one, each
// function is loaded with its code twice:
//
//     prologue    if countdown > 0 then goto twin end
//     original    as Lua compiled it; runs only under the hook
//     twin        the same, but it lowers the countdown on entry and on each turn of a loop
//
// When the fuse ends (sandbox/fuse.c), a twin jumps to the same place in the original, and the hook takes over.
//
// A twin also runs its neighbour loops over lists (sandbox/lists.c), and a vec expression in one call (sandbox/sums.c).
//
// Lua names a variable in a message by reading the code from the top, so a twin must look to that reader as the
// original does.
#include "script/sandbox/twins.h"

enum { LONGEST_ORIGINAL = 2000, LONGEST_TWIN = 60000 };

// In Lua's instructions: the flag k, what the signed fields hold for 0, and MMBINI's number for `+`.
enum { FLAG = 1 << 15, ZERO = 127, WIDE_ZERO = 65535, JUMP_ZERO = 16777215, ADD_EVENT = 6 };

typedef struct Twin {
    Arena *arena;
    const Prototype *function;
    Twinned made;
    LoopPlan plan;
    Sum **sums;
    int *places; // by instruction: where its copy is, after any count
    int line, spare;
} Twin;

// ---- Instructions ----

static int here(const Twin *t) { return (int)t->made.code.count; }

static void add_word(Twin *t, uint32_t word) { ARENA_PUSH(t->arena, t->made.code, (TwinInstruction){word, t->line}); }

static uint32_t encode(Opcode opcode, int a, int b, int c) {
    return (uint32_t)opcode | (uint32_t)a << 7 | (uint32_t)b << 16 | (uint32_t)c << 24;
}

static void add(Twin *t, Opcode opcode, int a, int b, int c) { add_word(t, encode(opcode, a, b, c)); }

static uint32_t encode_wide(Opcode opcode, int a, int bx) { return encode(opcode, a, 0, 0) | (uint32_t)bx << 15; }

static void add_integer(Twin *t, int reg, int integer) {
    add_word(t, encode_wide(LUA_LOADI, reg, WIDE_ZERO + integer));
}

static void aim(Twin *t, int jump, int target) {
    t->made.code.items[jump].word = LUA_JMP | (uint32_t)(target - jump - 1 + JUMP_ZERO) << 7;
}

// These return the jump, for `aim`.
static int add_jump(Twin *t) {
    add_word(t, LUA_JMP);
    return here(t) - 1;
}

static int add_jump_if(Twin *t, Opcode test, int a, int b) {
    add_word(t, encode(test, a, b, 0) | FLAG);
    return add_jump(t);
}

static void add_addition(Twin *t, int to, int from, int amount) {
    add(t, LUA_ADDI, to, from, ZERO + amount);
    add(t, LUA_MMBINI, from, ZERO + amount, ADD_EVENT);
}

static void add_service(Twin *t, int reg, Service service) {
    add(t, LUA_GETUPVAL, reg, t->function->upvalue_count + 1, 0);
    add(t, LUA_GETI, reg, reg, (int)service);
}

// ---- Counting ----

// Goes on from `pc` in the original, to which the list loops round `pc` must look like any other loop.
static void add_leaving(Twin *t, int pc) {
    add_service(t, t->spare, SERVICE_END_FUSE);
    add(t, LUA_CALL, t->spare, 1, 1);
    for (int at = 0; t->made.starts && at < pc; at++) {
        const ListLoop *loop = t->plan.list_loops[at];
        if (!loop || at != loop->prepare || pc > loop->call) continue;
        add_service(t, t->spare, SERVICE_ITERATE);
        for (int i = LOOP_LIST; i <= LOOP_WIDTH; i++) add(t, LUA_MOVE, t->spare + 1 + i, loop->base + i, 0);
        add(t, LUA_CALL, t->spare, 5, 2);
        add(t, LUA_MOVE, loop->base, t->spare, 0);
    }
    aim(t, add_jump(t), TWIN_PROLOGUE + pc);
}

// The countdown must be in the spare register.
static void add_count(Twin *t, int pc, int instructions) {
    int weight = (instructions + INSTRUCTIONS_A_COUNT - 1) / INSTRUCTIONS_A_COUNT;
    add_addition(t, t->spare, t->spare, weight < ZERO ? -weight : -ZERO);
    add(t, LUA_SETUPVAL, t->spare, t->function->upvalue_count, 0);
    int some_left = add_jump_if(t, LUA_GTI, t->spare, ZERO);
    add_service(t, t->spare, SERVICE_REFILL);
    add(t, LUA_CALL, t->spare, 1, 2);
    int refilled = add_jump_if(t, LUA_TEST, t->spare, 0);
    add_leaving(t, pc);
    aim(t, some_left, here(t));
    aim(t, refilled, here(t));
}

// ---- List loops ----

// A method that has no finder is a script's own.
static void add_finder_test(Twin *t, ListLoop *loop) {
    add_word(t, t->function->code[loop->method].word);
    add_service(t, t->spare, SERVICE_FINDERS);
    add(t, LUA_GETTABLE, t->spare, t->spare, loop->base);
    loop->swap = add_jump_if(t, LUA_TEST, t->spare, 0);
    add_leaving(t, loop->method + 1);
    loop->swapped = here(t);
}

// This comes after all else, so that a message still names the method.
static void add_swap(Twin *t, const ListLoop *loop) {
    aim(t, loop->swap, here(t));
    add(t, LUA_MOVE, loop->base, t->spare, 0);
    aim(t, add_jump(t), loop->swapped);
}

static void add_listing(Twin *t, const ListLoop *loop) {
    add_service(t, loop->base, SERVICE_LIST);
    for (int i = 0; i < loop->width; i++) {
        if (loop->entries[i].what == LISTED_FIELD)
            add_word(t, encode_wide(LUA_LOADK, loop->base + 1 + i, loop->entries[i].name));
        else
            add_integer(t, loop->base + 1 + i, (int)loop->entries[i].what);
    }
    add(t, LUA_CALL, loop->base, loop->width + 1, LOOP_AGENT + 1);
    t->places[loop->prepare] = add_jump_if(t, LUA_TEST, loop->base + LOOP_PLACE, 0);
    add_leaving(t, loop->prepare);
}

static void add_entry(Twin *t, const ListLoop *loop, int entry, int to) {
    if (entry) add_addition(t, t->spare, loop->base + LOOP_PLACE, entry);
    add(t, LUA_GETTABLE, to, loop->base + LOOP_LIST, entry ? t->spare : loop->base + LOOP_PLACE);
}

static void add_turn(Twin *t, ListLoop *loop) {
    loop->turn = here(t);
    for (int i = 0; i < loop->width; i++) {
        if (loop->entries[i].what == LISTED_AGENT) add_entry(t, loop, i, loop->base + LOOP_AGENT);
        if (loop->entries[i].what == LISTED_OFFSET) add_entry(t, loop, i, loop->base + LOOP_OFFSET);
    }
}

static void add_list_part(Twin *t, ListLoop *loop, int pc) {
    if (pc == loop->method) add_finder_test(t, loop);
    if (pc == loop->prepare) add_listing(t, loop), add_turn(t, loop);
    if (pc == loop->call) add_word(t, encode_wide(LUA_FORLOOP, loop->base + LOOP_PLACE, here(t) + 1 - loop->turn));
}

// The GETFIELD, or the CALL after a SELF, stays for Lua's messages to read, and is skipped.
static void add_list_read(Twin *t, const Bytecode *code, ListRead read) {
    add_entry(t, read.loop, read.entry, code->a);
    add(t, LUA_LFALSESKIP, t->spare, 0, 0);
    if (code->opcode == LUA_GETFIELD) add_word(t, code->word);
}

// ---- The whole ----

static void add_sum(Twin *t, Sum *sum) {
    add(t, LUA_GETUPVAL, t->spare, t->function->upvalue_count + 2, 0);
    add_word(t, encode_wide(LUA_LOADK, t->spare + 1, t->function->constant_count + (int)t->made.strings.count));
    ARENA_PUSH(t->arena, t->made.strings, (DumpSpan){(const char *)sum->steps, (size_t)sum->count * sizeof(SumStep)});
    add(t, LUA_CALL, t->spare, 2, 2);
    sum->done = add_jump_if(t, LUA_TEST, t->spare, 0);
}

static void mend_jump(Twin *t, int pc) {
    const Bytecode *code = &t->function->code[pc];
    int target = twins_target(code, pc), from = t->places[pc];
    if (target < 0 || (code->opcode == LUA_TFORLOOP && t->plan.list_loops[pc])) return;
    // Lua runs what a TFORPREP lands on without looking at it.
    int to = code->opcode == LUA_TFORPREP ? t->places[target] : t->made.starts[target];
    int distance = to > from ? to - from - 1 - (code->opcode == LUA_FORPREP) : from + 1 - to;
    if (code->opcode == LUA_JMP || t->plan.list_loops[pc])
        aim(t, from, to);
    else
        t->made.code.items[from].word = encode_wide(code->opcode, code->a, distance);
}

static void add_instruction(Twin *t, int pc) {
    const Bytecode *code = &t->function->code[pc];
    t->line = code->line;
    t->made.starts[pc] = here(t);
    if (t->plan.counts[pc]) {
        add(t, LUA_GETUPVAL, t->spare, t->function->upvalue_count, 0);
        add_count(t, pc, t->plan.counts[pc]);
    }
    if (t->sums[pc]) add_sum(t, t->sums[pc]);
    t->places[pc] = here(t);
    if (t->plan.list_loops[pc])
        add_list_part(t, t->plan.list_loops[pc], pc);
    else if (t->plan.reads[pc].loop)
        add_list_read(t, code, t->plan.reads[pc]);
    else
        add_word(t, code->word);
}

static bool add_copy(Twin *t) {
    int count = t->function->code_count;
    t->plan = twins_plan_loops(t->arena, t->function);
    t->sums = twins_plan_sums(t->arena, t->function, &t->plan);
    t->places = arena_new(t->arena, (size_t)count, sizeof(int));
    t->made.starts = arena_new(t->arena, (size_t)count + 1, sizeof(int));
    add_count(t, 0, count);
    for (int pc = 0; pc < count; pc++) add_instruction(t, pc);
    t->made.starts[count] = here(t);
    for (int pc = 0; pc < count; pc++) {
        const ListLoop *loop = t->plan.list_loops[pc];
        if (loop && pc == loop->method) add_swap(t, loop);
        if (t->sums[pc]) aim(t, t->sums[pc]->done, t->made.starts[t->sums[pc]->end]);
        mend_jump(t, pc);
    }
    return here(t) <= LONGEST_TWIN;
}

static void add_original(Twin *t, int from, int to) {
    for (const Bytecode *code = t->function->code + from; code < t->function->code + to; code++) {
        t->line = code->line;
        add_word(t, code->word);
    }
}

// One instruction can copy all of `...`, which only the hook weighs. Such a function's twin just leaves.
Twinned twins_make(Arena *arena, const Prototype *function) {
    Twin t = {arena, function, .spare = function->registers};
    int first = function->is_vararg;
    add_original(&t, 0, first);
    t.line = function->code[first].line;
    add(&t, LUA_GETUPVAL, t.spare, function->upvalue_count, 0);
    int burning = add_jump_if(&t, LUA_GTI, t.spare, ZERO);
    add_original(&t, first, function->code_count);
    int twin = here(&t);
    aim(&t, burning, twin);
    t.line = function->code[first].line;
    if (!function->is_vararg && function->code_count <= LONGEST_ORIGINAL && add_copy(&t)) return t.made;
    t.made.code.count = (size_t)twin;
    t.made.starts = NULL;
    add_leaving(&t, first);
    return t.made;
}
