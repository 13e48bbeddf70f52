// A kernel as text, each run of instructions under the source line that it came from. Names and formulas are taken from
// the tables of ops.h. A register is shown with its type's letter, which is a capital when all lanes hold the same.
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "kernel/program.h"

typedef struct OpText {
    const char *name, *types, *formula; // the types are the result's, then those of the operands that are known
} OpText;

#define TEXT_ONE(name, Out, A, ...) [OP_##name] = {#name, #Out #A, #__VA_ARGS__},
#define TEXT_TWO(name, Out, A, B, ...) [OP_##name] = {#name, #Out #A #B, #__VA_ARGS__},
#define TEXT_THREE(name, Out, A, B, C, ...) [OP_##name] = {#name, #Out #A #B #C, #__VA_ARGS__},
#define TEXT_OTHER(name, Out) [OP_##name] = {#name, #Out, NULL},

static const OpText OP_TEXTS[OP_COUNT] = {PURE_OPS(TEXT_ONE, TEXT_TWO, TEXT_THREE) LOAD_OPS(TEXT_OTHER)
                                              OTHER_OPS(TEXT_OTHER)};

static const char *const ARGUMENT_NAMES[ARGUMENTS] = {"agent", "self", "dt", "vel.x", "vel.y", "vel.z"};
static const char *const MOTION_NAMES[MOTION_PARTS] = {"pos.x", "pos.y", "pos.z", "vel.x", "vel.y", "vel.z"};
static const char *const PAIR_NAMES[MOTION_PARTS] = {"offset.x",    "offset.y",    "offset.z",
                                                     "other.vel.x", "other.vel.y", "other.vel.z"};

enum { CODE_COLUMN = 12, INDENT = 4 };

typedef struct Dump {
    const Kernel *kernel;
    const KernelDumper *to;
    char *letters; // by register: the type that was last put there
    const LoopCode *loops[DEEPEST_LOOP];
    int depth;
    Site shown;
    char text[512];
    size_t length;
} Dump;

__attribute__((format(printf, 2, 3))) static void say(Dump *d, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(d->text + d->length, sizeof d->text - d->length, format, arguments);
    va_end(arguments);
    d->length += strlen(d->text + d->length);
}

static void start_code(Dump *d) { say(d, "%*s", CODE_COLUMN + INDENT * d->depth, ""); }

static void end_line(Dump *d) {
    d->to->on_line(d->to->user, d->text);
    d->text[d->length = 0] = '\0';
}

static void say_source(Dump *d, const Site *site) {
    if (!site->file || (d->shown.file && site->line == d->shown.line && strcmp(site->file, d->shown.file) == 0)) return;
    if (!d->shown.file || strcmp(site->file, d->shown.file) != 0) {
        say(d, "%s:", site->file);
        end_line(d);
    }
    d->shown = *site;
    const char *text = d->to->source_line(d->to->user, site->file, site->line);
    text += strspn(text, " \t");
    say(d, "%5d | %*s%.*s", site->line, INDENT * d->depth, "", (int)strcspn(text, "\r\n"), text);
    end_line(d);
}

// ---- Operands ----

static bool is_string(const Kernel *kernel, uint32_t bits) {
    for (size_t i = 0; bits > VALUE_TYPES && i < kernel->symbols.count; i++)
        if (kernel->symbols.items[i] == bits) return true;
    return false;
}

// A constant has only bits, so where its use leaves the type open, that is guessed from their size.
static char letter_of(const Dump *d, Operand operand, char expected) {
    const Register *reg = &d->kernel->registers.items[operand.reg];
    if (expected == 'F' || expected == 'M' || expected == 'D') return expected;
    if (!reg->constant) return d->letters[operand.reg];
    if (reg->wide) return 'D';
    uint32_t bits = *(const LaneH *)reg->constant;
    return bits == UINT32_MAX ? 'M' : bits >= 1u << 23 ? 'F' : 'H';
}

static void say_constant(Dump *d, const void *block, char letter) {
    uint32_t bits;
    memcpy(&bits, block, sizeof bits);
    if (letter == 'D')
        say(d, "%.14g", *(const LaneD *)block);
    else if (letter == 'F')
        say(d, "%.7g", (double)*(const LaneF *)block);
    else if (letter == 'M')
        say(d, "%s", bits ? "true" : "false");
    else if (is_string(d->kernel, bits))
        say(d, "\"%.40s\"", symbol_text(&d->kernel->world->symbols, bits));
    else
        say(d, "%u", bits);
}

static const char *name_of(const Dump *d, uint16_t reg) {
    for (int depth = 0; depth < d->depth; depth++)
        for (int part = 0; d->loops[depth]->reads_motion && part < MOTION_PARTS; part++)
            if (d->loops[depth]->pair_regs[part] == reg) return PAIR_NAMES[part];
    return reg < ARGUMENTS ? ARGUMENT_NAMES[reg] : NULL;
}

static void say_operand(Dump *d, Operand operand, char expected) {
    const void *constant = d->kernel->registers.items[operand.reg].constant;
    char letter = letter_of(d, operand, expected);
    if (constant)
        say_constant(d, constant, letter);
    else if (name_of(d, operand.reg))
        say(d, "%s", name_of(d, operand.reg));
    else
        say(d, "%c%d", operand.lanes == UNIFORM ? letter : tolower(letter), operand.reg);
}

static void say_target(Dump *d, Operand operand, char letter) {
    d->letters[operand.reg] = letter;
    say_operand(d, operand, letter);
    say(d, " = ");
}

// ---- Instructions ----

static bool only_moves_bits(Op op) {
    return op == OP_COPY_32 || op == OP_COPY_64 || op == OP_SELECT_32 || op == OP_SELECT_64;
}

static char result_letter(const Dump *d, const Instruction *instruction) {
    if (!only_moves_bits(instruction->op)) return OP_TEXTS[instruction->op].types[0];
    int last = instruction->operands - 1;
    char letter = letter_of(d, instruction->in[last], 0);
    return letter == 'H' && last > 0 ? letter_of(d, instruction->in[last - 1], 0) : letter;
}

static char operand_letter(const Dump *d, const Instruction *instruction, int index) {
    const char *types = OP_TEXTS[instruction->op].types;
    if ((size_t)index + 1 >= strlen(types)) return 0;
    return only_moves_bits(instruction->op) && types[index + 1] != 'M' ? result_letter(d, instruction)
                                                                       : types[index + 1];
}

// One with only operands and operators reads better than its name. In C, a mask is made by -(test) and read by a < 0.
static bool say_formula(Dump *d, const Instruction *instruction) {
    const char *written = OP_TEXTS[instruction->op].formula;
    char formula[64];
    if (!written || strlen(written) >= sizeof formula) return false;
    if (strncmp(written, "-(", 2) == 0)
        snprintf(formula, sizeof formula, "%.*s", (int)strlen(written) - 3, written + 2);
    else if (strncmp(written, "a < 0 ?", 7) == 0 && OP_TEXTS[instruction->op].types[1] == 'M')
        snprintf(formula, sizeof formula, "a%s", written + 5);
    else
        snprintf(formula, sizeof formula, "%s", written);
    if (formula[strspn(formula, "abc +-*/<=>?:&|~()")] || (!formula[1] && !only_moves_bits(instruction->op)))
        return false;
    for (const char *at = formula; *at; at++) {
        if (isalpha((unsigned char)*at))
            say_operand(d, instruction->in[*at - 'a'], operand_letter(d, instruction, *at - 'a'));
        else
            say(d, "%c", *at);
    }
    return true;
}

static void say_own_number(Dump *d, const Instruction *instruction) {
    const Kernel *kernel = d->kernel;
    Op op = instruction->op;
    bool of_role = op == OP_OWN_CELL || op == OP_OWN_NUMBER || op == OP_OWN_HANDLE || op == OP_STORE_STATE;
    if (of_role || op == OP_FIELD_NUMBER || op == OP_FIELD_HANDLE || op == OP_FIELD_LABEL || op == OP_FIELD_CELL ||
        op == OP_STORE_FIELD) {
        const Column *column = usage_column(kernel, &(ColumnUsage){.of_role = of_role, .index = instruction->n});
        say(d, "[%s]", symbol_text(&kernel->world->symbols, column->name));
    } else if (op == OP_MOTION || op == OP_GROUP_MOTION) {
        say(d, "[%s]", MOTION_NAMES[instruction->n]);
    } else if (op == OP_TOTAL) {
        say(d, "[%s]", PAIR_NAMES[instruction->n]);
    } else if (instruction->n && !instruction->loop) {
        say(d, "[%d]", instruction->n);
    }
}

static void say_call(Dump *d, const Instruction *instruction) {
    for (const char *at = OP_TEXTS[instruction->op].name; *at; at++) say(d, "%c", tolower(*at));
    say_own_number(d, instruction);
    for (int i = 0; i < instruction->operands; i++) {
        say(d, i ? ", " : "(");
        say_operand(d, instruction->in[i], operand_letter(d, instruction, i));
    }
    if (instruction->operands) say(d, ")");
}

// A carried value that starts as 0 has the type of what the body puts there.
static char letter_written(const Block *body, Operand carried) {
    for (const Instruction *next = body->items, *end = ARRAY_END(*body); next < end; next++)
        if (next->out.reg == carried.reg && !only_moves_bits(next->op)) return OP_TEXTS[next->op].types[0];
    return 0;
}

static void say_moves(Dump *d, const LoopCode *loop, const Moves *moves, const char *when) {
    for (const Move *move = moves->items, *end = ARRAY_END(*moves); move < end; move++) {
        char letter = letter_of(d, move->from, moves == &loop->entering ? letter_written(&loop->body, move->to) : 0);
        if (letter == 'D' && !move->wide) letter = 'F'; // a value that starts unset
        start_code(d);
        say_target(d, move->to, letter);
        say_operand(d, move->from, letter);
        say(d, "  -- %s", when);
        end_line(d);
    }
}

static void say_block(Dump *d, const Block *block);

static void say_loop(Dump *d, const Instruction *instruction) {
    const LoopCode *loop = instruction->loop;
    say_moves(d, loop, &loop->entering, "into the loop");
    start_code(d);
    say_call(d, instruction);
    if (loop->has_alive) {
        say(d, " while any ");
        d->letters[loop->alive.reg] = 'M';
        say_operand(d, loop->alive, 'M');
    }
    say(d, " do");
    end_line(d);
    d->loops[d->depth++] = loop;
    say_block(d, &loop->body);
    d->depth--;
    start_code(d);
    say(d, "end");
    end_line(d);
    say_moves(d, loop, &loop->leaving, "out of the loop");
}

static void say_instruction(Dump *d, const Instruction *instruction, const Site *site) {
    start_code(d);
    if (instruction->op == OP_EXIT) {
        say(d, "exit if ");
        say_operand(d, instruction->in[0], 'M');
        if (site->reason) say(d, "  -- %s", site->reason);
    } else if (op_has_effect(instruction->op)) {
        say_call(d, instruction);
    } else {
        // The result may take an operand's register, so its letter changes last.
        char letter = result_letter(d, instruction), before = d->letters[instruction->out.reg];
        say_target(d, instruction->out, letter);
        d->letters[instruction->out.reg] = before;
        if (!say_formula(d, instruction)) say_call(d, instruction);
        d->letters[instruction->out.reg] = letter;
    }
    end_line(d);
}

static void say_block(Dump *d, const Block *block) {
    for (const Instruction *next = block->items, *end = ARRAY_END(*block); next < end; next++) {
        const Site *site = next->site ? &d->kernel->sites.items[next->site - 1] : &(Site){0};
        say_source(d, site);
        if (next->loop)
            say_loop(d, next);
        else
            say_instruction(d, next, site);
    }
}

static void count_instructions(const Block *block, bool in_loop, size_t counts[2]) {
    counts[in_loop] += block->count;
    for (size_t i = 0; i < block->count; i++)
        if (block->items[i].loop) count_instructions(&block->items[i].loop->body, true, counts);
}

bool kernel_dump(const Kernel *kernel, const char *title, const KernelDumper *to) {
    Dump d = {.kernel = kernel, .to = to};
    if (!(d.letters = memory_new(kernel->arena.allocator, kernel->registers.count + 1, 1))) return false;
    memset(d.letters, 'F', kernel->registers.count);
    size_t counts[2] = {0};
    if (kernel->can_run) {
        d.letters[ARGUMENT_RANK] = d.letters[ARGUMENT_INSTANCE] = 'H';
        d.letters[ARGUMENT_DT] = 'D';
        count_instructions(&kernel->code, false, counts);
        say(&d, "-- %s: %zu instructions, %zu of them in loops", title, counts[0] + counts[1], counts[1]);
    } else {
        say(&d, "-- %s: no kernel", title);
    }
    end_line(&d);
    if (kernel->can_run) say_block(&d, &kernel->code);
    memory_free(kernel->arena.allocator, d.letters);
    return true;
}
