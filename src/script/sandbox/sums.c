// Plans a twin's vec arithmetic. Lua's way to a metamethod costs ten times the operation, so where an expression
// probably works on vecs, the twin first offers it to one call of C (bind/sums.c). In
//
//     away = away - offset / d2
//
// that call divides, subtracts and stores, and in 3D makes one vec in place of two. The guess comes from names alone.
// When it is wrong the call does nothing, and the instructions run as usual.
#include <string.h>

#include "script/sandbox/twins.h"

typedef enum Guess { GUESS_OTHER, GUESS_VEC, GUESS_MAKES_VEC } Guess;

enum { REGISTERS = 256, PAIR = 2 }; // an operator's instruction is followed by one for its metamethod

static const char *const VEC_FIELDS[] = {"pos", "vel", "forward", "zero", NULL};
static const char *const VEC_MAKERS[] = {"vec",    "polar", "unit",  "limit",     "perp",
                                         "rotate", "lerp",  "cross", "offset_to", NULL};

typedef struct Guesser {
    const Prototype *function;
    Guess registers[REGISTERS + LOOP_OFFSET];
} Guesser;

static Guess guess_by_name(const Constant *key) {
    for (const char *const *name = VEC_FIELDS; *name; name++)
        if (strcmp(key->text, *name) == 0) return GUESS_VEC;
    for (const char *const *name = VEC_MAKERS; *name; name++)
        if (strcmp(key->text, *name) == 0) return GUESS_MAKES_VEC;
    return GUESS_OTHER;
}

static bool is_vec(const Guesser *g, int reg) { return g->registers[reg] == GUESS_VEC; }

static void follow(Guesser *g, const Bytecode *code) {
    Guess *result = &g->registers[code->a];
    switch (code->opcode) {
    case LUA_SELF: *result = code->k ? guess_by_name(&g->function->constants[code->c]) : GUESS_OTHER; break;
    case LUA_GETTABUP:
    case LUA_GETFIELD: *result = guess_by_name(&g->function->constants[code->c]); break;
    case LUA_CALL:
        for (int i = 1; i < code->c - 1; i++) result[i] = GUESS_OTHER;
        *result = *result == GUESS_MAKES_VEC ? GUESS_VEC : GUESS_OTHER;
        break;
    case LUA_MOVE:
    case LUA_UNM:
    case LUA_MULK:
    case LUA_DIVK:
    case LUA_DIV: *result = g->registers[code->b]; break;
    case LUA_ADD:
    case LUA_SUB:
    case LUA_MUL: *result = is_vec(g, code->b) || is_vec(g, code->c) ? GUESS_VEC : GUESS_OTHER; break;
    case LUA_FORPREP: result[3] = GUESS_OTHER; break;
    case LUA_TFORPREP: result[LOOP_AGENT] = result[LOOP_OFFSET] = GUESS_OTHER; break;
    default:
        if (twins_sets_a(code)) *result = GUESS_OTHER;
    }
}

// A register counts down from the spare one, which the call is made in.
static SumStep with_register(const Prototype *function, SumOperation operation, int reg) {
    return (SumStep){(uint16_t)operation, (uint16_t)(function->registers - reg), 0};
}

// What the instruction does to a vec in `reg`, or a step that ends the sum.
static SumStep step_on(const Prototype *function, const Bytecode *code, int reg) {
    bool left = code->b == reg;
    int other = left ? code->c : code->b;
    if (left && (code->opcode == LUA_MULK || code->opcode == LUA_DIVK)) {
        const Value *constant = &function->constants[code->c].value;
        double number = constant->type == VALUE_INTEGER ? (double)constant->integer : constant->number;
        return (SumStep){code->opcode == LUA_MULK ? SUM_SCALE : SUM_DIVIDE, 0, (float)number};
    }
    if (!left && code->c != reg) return (SumStep){SUM_STORE, 0, 0};
    switch (code->opcode) {
    case LUA_ADD: return with_register(function, SUM_ADD, other);
    case LUA_SUB: return with_register(function, left ? SUM_SUBTRACT : SUM_SUBTRACT_FROM, other);
    case LUA_MUL: return with_register(function, SUM_SCALE, other);
    case LUA_DIV: return with_register(function, left ? SUM_DIVIDE : SUM_STORE, other);
    default: return (SumStep){SUM_STORE, 0, 0};
    }
}

// Only a temporary, which nothing reads twice, may go unstored.
static bool is_temporary(const Prototype *function, int reg, int pc) {
    int locals = 0;
    for (int i = 0; i < function->dumped.local_count; i++)
        locals += function->dumped.locals[i].start <= pc && pc < function->dumped.locals[i].end;
    return reg >= locals;
}

static Sum *find_sum(Arena *arena, const Guesser *g, int pc) {
    const Prototype *function = g->function;
    const Bytecode *code = &function->code[pc];
    int reg = is_vec(g, code->b) ? code->b : code->c;
    if (!is_vec(g, reg) || step_on(function, code, reg).operation == SUM_STORE) return NULL;
    Sum *sum = arena_new(arena, 1, sizeof *sum);
    sum->steps[sum->count++] = with_register(function, SUM_LOAD, reg);
    do {
        sum->steps[sum->count++] = step_on(function, &function->code[pc], reg);
        reg = function->code[pc].a;
        pc += PAIR;
    } while (sum->count < LONGEST_SUM - 1 && is_temporary(function, reg, pc) &&
             step_on(function, &function->code[pc], reg).operation != SUM_STORE);
    sum->steps[sum->count++] = with_register(function, SUM_STORE, reg);
    sum->end = pc;
    return sum;
}

Sum **twins_plan_sums(Arena *arena, const Prototype *function, const LoopPlan *loops) {
    Sum **sums = arena_new(arena, (size_t)function->code_count, sizeof(Sum *));
    Guesser g = {function, {GUESS_OTHER}};
    for (int pc = 0, next_free = 0; pc < function->code_count; pc++) {
        const ListLoop *loop = loops->list_loops[pc];
        if (pc >= next_free && (sums[pc] = find_sum(arena, &g, pc))) next_free = sums[pc]->end;
        follow(&g, &function->code[pc]);
        if (loop && pc == loop->prepare) g.registers[loop->base + LOOP_OFFSET] = GUESS_VEC;
    }
    return sums;
}
