// Plans a twin's loops. A neighbour loop becomes a list loop: before its first turn, one call of C puts what the body
// will read of each neighbour into a plain table, so that no turn needs a call for that. In
//
//     for other, offset in agent:neighbours(r) do sum = sum + other.vel / offset:length() end
//
// the list has two entries for each neighbour, its `vel` and its distance, and neither variable is ever made.
#include <string.h>

#include "script/sandbox/twins.h"

static const char *const METHODS[] = {"neighbours", "near"};

static const struct {
    const char *name;
    Opcode opcode;
    ListItem what;
} OF_OFFSET[] = {
    {"x", LUA_GETFIELD, LISTED_X},       {"y", LUA_GETFIELD, LISTED_Y},         {"z", LUA_GETFIELD, LISTED_Z},
    {"length", LUA_SELF, LISTED_LENGTH}, {"length2", LUA_SELF, LISTED_LENGTH2}, {"unit", LUA_SELF, LISTED_UNIT},
};

int twins_target(const Bytecode *code, int pc) {
    switch (code->opcode) {
    case LUA_JMP: return pc + 1 + code->jump;
    case LUA_FORPREP: return pc + 2 + code->bx;
    case LUA_TFORPREP: return pc + 1 + code->bx;
    case LUA_FORLOOP:
    case LUA_TFORLOOP: return pc + 1 - code->bx;
    default: return -1;
    }
}

bool twins_sets_a(const Bytecode *code) {
    Opcode opcode = code->opcode;
    return !(opcode >= LUA_MMBIN && opcode <= LUA_MMBINK) && !(opcode >= LUA_JMP && opcode <= LUA_TEST) &&
           opcode != LUA_RETURN1 && opcode != LUA_SETFIELD;
}

static bool names(const Prototype *function, const Bytecode *code, Opcode opcode, const char *name) {
    if (code->opcode != opcode || (opcode == LUA_SELF && !code->k)) return false;
    const Constant *key = &function->constants[code->c];
    return key->length == strlen(name) && strcmp(key->text, name) == 0;
}

static bool is_call(const Bytecode *code, int base, int results) {
    return code->opcode == LUA_CALL && code->a == base && code->c == results + 1;
}

// ---- What the body does with a variable. A wrong yes costs only time. ----

static bool may_assign(const Bytecode *code, int reg) {
    return code->opcode == LUA_CLOSURE || (code->opcode == LUA_LOADNIL && code->a <= reg) ||
           (code->a == reg && twins_sets_a(code));
}

static bool may_read(const Bytecode *code, int reg) {
    Opcode opcode = code->opcode;
    bool c_is_no_register = opcode == LUA_MMBIN || opcode == LUA_GETFIELD || opcode == LUA_CALL ||
                            (opcode == LUA_SELF && code->k) || (opcode >= LUA_ADDI && opcode <= LUA_SHLI);
    if (opcode == LUA_JMP) return false;
    return opcode == LUA_CLOSURE || code->a == reg || code->b == reg || (code->c == reg && !c_is_no_register);
}

static ListEntry entry_read_by(const Prototype *function, const Bytecode *code, int base, int variable) {
    bool of_variable = code->b == base + variable;
    if (of_variable && variable == LOOP_AGENT && code->opcode == LUA_GETFIELD)
        return (ListEntry){LISTED_FIELD, code->c};
    for (size_t i = 0; of_variable && variable == LOOP_OFFSET && i < COUNT_OF(OF_OFFSET); i++)
        if (names(function, code, OF_OFFSET[i].opcode, OF_OFFSET[i].name) &&
            (code->opcode != LUA_SELF || (is_call(code + 1, code->a, 1) && code[1].b == 2)))
            return (ListEntry){OF_OFFSET[i].what, 0};
    return (ListEntry){LISTED_NOTHING, 0};
}

// Its place in the list, or -1 when only the room for the two variables is left.
static int find_entry(ListLoop *loop, ListEntry entry) {
    for (int i = 0; i < loop->width; i++)
        if (loop->entries[i].what == entry.what && loop->entries[i].name == entry.name) return i;
    if (loop->width == WIDEST_LIST - 2) return -1;
    loop->entries[loop->width] = entry;
    return loop->width++;
}

// Lists what the body reads from a variable, and returns whether it needs the variable as well.
static bool plan_reads(const Prototype *function, LoopPlan *plan, ListLoop *loop, int variable) {
    int reg = loop->base + variable;
    bool needed = false;
    for (int pc = loop->prepare + 1; pc < loop->call; pc++)
        if (may_assign(&function->code[pc], reg)) return true;
    for (int pc = loop->prepare + 1; pc < loop->call; pc++) {
        ListEntry entry = entry_read_by(function, &function->code[pc], loop->base, variable);
        int place = entry.what == LISTED_NOTHING ? -1 : find_entry(loop, entry);
        if (place >= 0) plan->reads[pc] = (ListRead){loop, place};
        needed |= place < 0 && may_read(&function->code[pc], reg);
    }
    return needed;
}

static void put_first(LoopPlan *plan, ListLoop *loop, ListItem what) {
    memmove(loop->entries + 1, loop->entries, (size_t)loop->width++ * sizeof *loop->entries);
    loop->entries[0] = (ListEntry){what, 0};
    for (int pc = loop->prepare + 1; pc < loop->call; pc++) plan->reads[pc].entry += plan->reads[pc].loop == loop;
}

// The original reads the variables themselves, so a loop in which the twin may leave for it has them all.
static void plan_entries(const Prototype *function, LoopPlan *plan, ListLoop *loop) {
    bool may_leave = false, has_offset = function->code[loop->call].c == 2;
    for (int pc = loop->prepare + 1; pc < loop->call; pc++) may_leave |= plan->counts[pc] || plan->list_loops[pc];
    bool needs_agent = plan_reads(function, plan, loop, LOOP_AGENT);
    bool needs_offset = has_offset && plan_reads(function, plan, loop, LOOP_OFFSET);
    if (needs_offset || (may_leave && has_offset)) put_first(plan, loop, LISTED_OFFSET);
    if (needs_agent || may_leave) put_first(plan, loop, LISTED_AGENT);
    if (loop->width == 0) put_first(plan, loop, LISTED_NOTHING);
}

// ---- Finding the loops ----

// The arguments between a SELF and its CALL are made in higher registers.
static int find_method(const Prototype *function, int prepare) {
    const Bytecode *code = function->code;
    int base = code[prepare].a, method = prepare - 2;
    if (!is_call(&code[prepare - 1], base, LOOP_AGENT)) return -1;
    while (method >= 0 && (code[method].a != base || code[method].opcode == LUA_JMP)) method--;
    for (size_t i = 0; method >= 0 && i < COUNT_OF(METHODS); i++)
        if (names(function, &code[method], LUA_SELF, METHODS[i])) return method;
    return -1;
}

static void find_list_loop(Arena *arena, const Prototype *function, LoopPlan *plan, int prepare) {
    int method = find_method(function, prepare), call = twins_target(&function->code[prepare], prepare);
    if (method < 0 || function->code[call].c > 2) return;
    ListLoop *loop = arena_new(arena, 1, sizeof *loop);
    *loop = (ListLoop){method, prepare, call, .base = function->code[prepare].a};
    plan->list_loops[method] = plan->list_loops[prepare] = plan->list_loops[call] = plan->list_loops[call + 1] = loop;
}

LoopPlan twins_plan_loops(Arena *arena, const Prototype *function) {
    size_t count = (size_t)function->code_count;
    LoopPlan plan = {arena_new(arena, count, sizeof(ListLoop *)), arena_new(arena, count, sizeof(ListRead)),
                     arena_new(arena, count, sizeof(int))};
    for (int pc = 0; pc < function->code_count; pc++) {
        const Bytecode *code = &function->code[pc];
        int target = twins_target(code, pc), length = pc + 1 - target;
        if (code->opcode == LUA_TFORPREP) find_list_loop(arena, function, &plan, pc);
        if (target >= 0 && target <= pc && (length > SHORT_LIST_LOOP || !plan.list_loops[pc]))
            plan.counts[target] = length;
        if (code->opcode == LUA_TFORLOOP && plan.list_loops[pc]) plan_entries(function, &plan, plan.list_loops[pc]);
    }
    return plan;
}
