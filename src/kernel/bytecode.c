#include "kernel/bytecode.h"

#include <string.h>

enum { CHECK_INTEGER = 0x5678, ABSOLUTE_LINE = -0x80 };
enum {
    TAG_FALSE = 0x01,
    TAG_TRUE = 0x11,
    TAG_INTEGER = 0x03,
    TAG_FLOAT = 0x13,
    TAG_STRING = 0x04,
    TAG_LONG_STRING = 0x14
};

typedef struct Reader {
    Arena *arena;
    ARRAY(char) dump;
    size_t at;
    bool broken;
} Reader;

static int collect(lua_State *L, const void *bytes, size_t size, void *user) {
    (void)L;
    Reader *reader = user;
    if (!ARRAY_RESERVE(reader->arena->allocator, reader->dump, reader->dump.count + size)) return 1;
    if (size) memcpy(reader->dump.items + reader->dump.count, bytes, size);
    reader->dump.count += size;
    return 0;
}

static void read_bytes(Reader *reader, void *to, size_t size) {
    reader->broken |= size > reader->dump.count - reader->at;
    if (reader->broken) {
        memset(to, 0, size);
        return;
    }
    memcpy(to, reader->dump.items + reader->at, size);
    reader->at += size;
}

static int read_byte(Reader *reader) {
    uint8_t byte;
    read_bytes(reader, &byte, 1);
    return byte;
}

// Seven bits a byte, the highest first; the last byte has its top bit set.
static int read_number(Reader *reader) {
    int number = 0;
    for (int byte = 0; !(byte & 0x80) && !reader->broken;) {
        byte = read_byte(reader);
        reader->broken |= number > INT32_MAX >> 7;
        if (!reader->broken) number = number << 7 | (byte & 0x7f);
    }
    return reader->broken ? 0 : number;
}

// Of things that take at least a byte each.
static int read_count(Reader *reader) {
    int count = read_number(reader);
    reader->broken |= (size_t)count > reader->dump.count - reader->at + 1;
    return reader->broken ? 0 : count;
}

static const char *read_string(Reader *reader, size_t *length) {
    int size = read_count(reader);
    if (size == 0) return NULL;
    char *text = arena_new(reader->arena, (size_t)size, 1);
    read_bytes(reader, text, (size_t)size - 1);
    if (length) *length = (size_t)size - 1;
    return text;
}

static DumpSpan span_since(const Reader *reader, size_t start) {
    return (DumpSpan){reader->dump.items + start, reader->at - start};
}

static Bytecode decode(uint32_t word) {
    int b = (int)(word >> 16 & 0xff), c = (int)(word >> 24), bx = (int)(word >> 15);
    return (Bytecode){.opcode = (Opcode)(word & 0x7f),
                      .a = (int)(word >> 7 & 0xff),
                      .b = b,
                      .c = c,
                      .bx = bx,
                      .sb = b - 127,
                      .sc = c - 127,
                      .sbx = bx - 65535,
                      .jump = (int)(word >> 7) - 16777215,
                      .k = word >> 15 & 1,
                      .word = word};
}

static void read_code(Reader *reader, Prototype *prototype) {
    int count = prototype->code_count = read_count(reader);
    prototype->code = arena_new(reader->arena, (size_t)count, sizeof(Bytecode));
    for (int pc = 0; pc < count; pc++) {
        uint32_t word;
        read_bytes(reader, &word, sizeof word);
        prototype->code[pc] = decode(word);
    }
}

static void find_loops(Reader *reader, Prototype *prototype) {
    prototype->loop_end = arena_new(reader->arena, (size_t)prototype->code_count + 1, sizeof(int));
    for (int pc = 0; pc < prototype->code_count; pc++) {
        Bytecode code = prototype->code[pc];
        int target = code.opcode == LUA_JMP       ? pc + 1 + code.jump
                     : code.opcode == LUA_FORLOOP ? pc + 1 - code.bx
                                                  : pc + 1;
        if (target >= 0 && target <= pc) prototype->loop_end[target] = pc + 1;
    }
}

static Constant read_constant(Reader *reader) {
    Constant constant = {.value = value_nil()};
    int tag = read_byte(reader);
    if (tag == TAG_FALSE || tag == TAG_TRUE) constant.value = value_handle(VALUE_BOOLEAN, tag == TAG_TRUE);
    if (tag == TAG_INTEGER || tag == TAG_FLOAT) {
        constant.value.type = tag == TAG_INTEGER ? VALUE_INTEGER : VALUE_NUMBER;
        read_bytes(reader, &constant.value.integer, sizeof constant.value.integer);
    }
    if (tag == TAG_STRING || tag == TAG_LONG_STRING) {
        constant.value.type = VALUE_STRING;
        reader->broken |= !(constant.text = read_string(reader, &constant.length));
    }
    return constant;
}

// Each instruction's line is a step from the last one's, or else the next in a list of whole lines.
static void read_lines(Reader *reader, Prototype *prototype) {
    int count = read_count(reader), line = prototype->line;
    int8_t *steps = arena_new(reader->arena, (size_t)count, 1);
    read_bytes(reader, steps, (size_t)count);
    int whole_lines = read_count(reader);
    for (int pc = 0; pc < count && pc < prototype->code_count; pc++) {
        if (steps[pc] != ABSOLUTE_LINE) {
            line += steps[pc];
        } else if (whole_lines-- > 0) {
            read_number(reader);
            line = read_number(reader);
        }
        prototype->code[pc].line = line;
    }
    reader->broken |= whole_lines != 0;
}

static void read_names(Reader *reader, Prototype *prototype) {
    int locals = prototype->dumped.local_count = read_count(reader);
    prototype->dumped.locals = arena_new(reader->arena, (size_t)locals, sizeof(LocalName));
    for (LocalName *local = prototype->dumped.locals; locals > 0; locals--, local++) {
        size_t start = reader->at;
        read_string(reader, NULL);
        local->name = span_since(reader, start);
        local->start = read_number(reader);
        local->end = read_number(reader);
    }
    int count = read_count(reader);
    size_t start = reader->at;
    for (int i = 0; i < count && i < prototype->upvalue_count; i++) {
        const char *name = read_string(reader, NULL);
        if (name) prototype->upvalues[i].name = name;
    }
    prototype->dumped.upvalue_names = span_since(reader, start);
}

// The code as Lua compiled it lies between the prologue and the twin that the prologue jumps to.
static void leave_out_twin(Prototype *prototype) {
    int upvalues = prototype->upvalue_count - TWIN_UPVALUES, first = prototype->is_vararg;
    if (upvalues < 0 || strcmp(prototype->upvalues[upvalues].name, TWIN_UPVALUE_NAME) != 0) return;
    prototype->code_count = first + prototype->code[first + TWIN_PROLOGUE - 1].jump;
    if (first) prototype->code[TWIN_PROLOGUE] = prototype->code[0];
    prototype->code += TWIN_PROLOGUE;
    prototype->registers -= TWIN_REGISTERS;
    prototype->upvalue_count = upvalues;
}

static void read_function(Reader *reader, Prototype *prototype, const char *outer_file) {
    size_t start = reader->at;
    const char *source = read_string(reader, NULL);
    prototype->file = source && *source ? source + 1 : outer_file;
    prototype->line = read_number(reader);
    read_number(reader);
    prototype->parameters = read_byte(reader);
    prototype->is_vararg = read_byte(reader);
    prototype->dumped.head = span_since(reader, start);
    prototype->registers = read_byte(reader);
    read_code(reader, prototype);

    prototype->constant_count = read_count(reader);
    start = reader->at;
    prototype->constants = arena_new(reader->arena, (size_t)prototype->constant_count, sizeof(Constant));
    for (int i = 0; i < prototype->constant_count; i++) prototype->constants[i] = read_constant(reader);
    prototype->dumped.constants = span_since(reader, start);

    prototype->upvalue_count = read_count(reader);
    prototype->upvalues = arena_new(reader->arena, (size_t)prototype->upvalue_count, sizeof(Upvalue));
    start = reader->at;
    for (int i = 0; i < prototype->upvalue_count; i++) {
        uint8_t fields[3];
        read_bytes(reader, fields, sizeof fields);
        prototype->upvalues[i] = (Upvalue){fields[0], fields[1], "?"};
    }
    prototype->dumped.upvalues = span_since(reader, start);

    prototype->child_count = read_count(reader);
    prototype->children = arena_new(reader->arena, (size_t)prototype->child_count, sizeof(Prototype));
    for (int i = 0; i < prototype->child_count; i++) read_function(reader, &prototype->children[i], prototype->file);
    read_lines(reader, prototype);
    read_names(reader, prototype);
    if (!reader->broken) leave_out_twin(prototype);
    find_loops(reader, prototype);
}

static bool read_header(Reader *reader) {
    static const char EXPECTED[] = LUA_SIGNATURE "\x54\x00\x19\x93\r\n\x1a\n\x04\x08\x08";
    char start[sizeof EXPECTED - 1];
    int64_t integer;
    double number;
    read_bytes(reader, start, sizeof start);
    read_bytes(reader, &integer, sizeof integer);
    read_bytes(reader, &number, sizeof number);
    read_byte(reader);
    return memcmp(start, EXPECTED, sizeof start) == 0 && integer == CHECK_INTEGER && number == 370.5;
}

// Moves the dump into the arena, since reading it may raise.
static bool take_dump(Reader *reader, int function) {
    Arena *arena = reader->arena;
    lua_pushvalue(arena->L, function);
    bool dumped = !lua_iscfunction(arena->L, -1) && lua_dump(arena->L, collect, reader, false) == 0;
    lua_pop(arena->L, 1);
    arena->loose = reader->dump.items;
    if (dumped) reader->dump.items = arena_text(arena, reader->dump.items, reader->dump.count);
    memory_free(arena->allocator, arena->loose);
    arena->loose = NULL;
    return dumped;
}

const Prototype *bytecode_read(Arena *arena, int function) {
    Reader reader = {.arena = arena};
    if (!take_dump(&reader, function) || !read_header(&reader)) return NULL;
    Prototype *prototype = arena_new(arena, 1, sizeof *prototype);
    prototype->dumped.header = span_since(&reader, 0);
    read_function(&reader, prototype, "");
    return reader.broken || reader.at != reader.dump.count ? NULL : prototype;
}
