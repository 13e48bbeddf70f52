// A Lua 5.4 function as lua_dump writes it. The format and the opcodes are the same from 5.4.0 to 5.4.8.
#ifndef DROVE_KERNEL_BYTECODE_H
#define DROVE_KERNEL_BYTECODE_H

#include <stdint.h>

#include "core/value.h"
#include "kernel/arena.h"

// clang-format off
typedef enum Opcode {
    LUA_MOVE, LUA_LOADI, LUA_LOADF, LUA_LOADK, LUA_LOADKX, LUA_LOADFALSE, LUA_LFALSESKIP, LUA_LOADTRUE, LUA_LOADNIL,
    LUA_GETUPVAL, LUA_SETUPVAL,
    LUA_GETTABUP, LUA_GETTABLE, LUA_GETI, LUA_GETFIELD, LUA_SETTABUP, LUA_SETTABLE, LUA_SETI, LUA_SETFIELD,
    LUA_NEWTABLE, LUA_SELF,
    LUA_ADDI, LUA_ADDK, LUA_SUBK, LUA_MULK, LUA_MODK, LUA_POWK, LUA_DIVK, LUA_IDIVK, LUA_BANDK, LUA_BORK, LUA_BXORK,
    LUA_SHRI, LUA_SHLI,
    LUA_ADD, LUA_SUB, LUA_MUL, LUA_MOD, LUA_POW, LUA_DIV, LUA_IDIV, LUA_BAND, LUA_BOR, LUA_BXOR, LUA_SHL, LUA_SHR,
    LUA_MMBIN, LUA_MMBINI, LUA_MMBINK, LUA_UNM, LUA_BNOT, LUA_NOT, LUA_LEN, LUA_CONCAT, LUA_CLOSE, LUA_TBC,
    LUA_JMP, LUA_EQ, LUA_LT, LUA_LE, LUA_EQK, LUA_EQI, LUA_LTI, LUA_LEI, LUA_GTI, LUA_GEI, LUA_TEST, LUA_TESTSET,
    LUA_CALL, LUA_TAILCALL, LUA_RETURN, LUA_RETURN0, LUA_RETURN1,
    LUA_FORLOOP, LUA_FORPREP, LUA_TFORPREP, LUA_TFORCALL, LUA_TFORLOOP,
    LUA_SETLIST, LUA_CLOSURE, LUA_VARARG, LUA_VARARGPREP, LUA_EXTRAARG,
} Opcode;
// clang-format on

// Every way to read an instruction's bits; its opcode says which apply.
typedef struct Bytecode {
    Opcode opcode;
    int a, b, c, bx, sb, sc, sbx, jump;
    bool k;
    int line;
    uint32_t word;
} Bytecode;

typedef struct Constant {
    Value value; // a string's handle is not set
    const char *text;
    size_t length;
} Constant;

typedef struct Upvalue {
    bool in_stack; // a register of the enclosing function; else one of its upvalues
    int index;
    const char *name;
} Upvalue;

typedef struct DumpSpan {
    const char *bytes;
    size_t size;
} DumpSpan;

typedef struct LocalName {
    DumpSpan name;
    int start, end;
} LocalName;

typedef struct Prototype {
    const char *file;
    int line, parameters, registers;
    bool is_vararg;
    int code_count, constant_count, upvalue_count, child_count;
    Bytecode *code;
    int *loop_end; // by instruction: one past the last that jumps back to it, or 0. Generic `for` loops are left out.
    Constant *constants;
    Upvalue *upvalues;
    struct Prototype *children;

    // For writing it out again. A span of a list is without its count.
    struct {
        DumpSpan header; // of the whole dump, in its outermost function
        DumpSpan head, constants, upvalues, upvalue_names;
        int local_count;
        LocalName *locals;
    } dumped;
} Prototype;

// The sandbox adds to each function that it loads: see script/sandbox/twins.c. bytecode_read leaves that out, but for
// some constants that nothing then uses.
enum { TWIN_PROLOGUE = 3, TWIN_REGISTERS = 5, TWIN_UPVALUES = 3 };
#define TWIN_UPVALUE_NAME "(fuse)"

// NULL for a C function, or for a Lua that writes another format.
const Prototype *bytecode_read(Arena *arena, int function);

#endif
