// Writes a chunk out again with its functions' twins, in the format that kernel/bytecode.c reads, and loads that.
#include <stdlib.h>
#include <string.h>

#include "script/sandbox/private.h"
#include "script/sandbox/twins.h"

// Lua counts on finding a whole line number at least every 128 instructions.
enum { MOST_OF_EITHER = 255, WHOLE_LINE = -0x80, MOST_LINE_STEPS = 120 };

typedef struct Writer {
    Arena arena;
    ARRAY(char) dump;
} Writer;

static void write_byte(Writer *w, int byte) { ARENA_PUSH(&w->arena, w->dump, (char)byte); }

static void write_span(Writer *w, DumpSpan span) {
    for (size_t i = 0; i < span.size; i++) write_byte(w, span.bytes[i]);
}

static void write_number(Writer *w, int number) {
    for (int shift = 28; shift > 0; shift -= 7)
        if (number >> shift) write_byte(w, number >> shift & 0x7f);
    write_byte(w, (number & 0x7f) | 0x80);
}

static void write_string(Writer *w, DumpSpan text) {
    write_number(w, (int)text.size + 1);
    write_span(w, text);
}

static bool has_whole_line(const Twinned *made, int pc) {
    return pc % MOST_LINE_STEPS == 0 || abs(made->code.items[pc].line - made->code.items[pc - 1].line) >= -WHOLE_LINE;
}

static void write_lines(Writer *w, const Twinned *made) {
    const TwinInstruction *code = made->code.items;
    int count = (int)made->code.count, whole_lines = 0;
    write_number(w, count);
    for (int pc = 0; pc < count; pc++) {
        whole_lines += has_whole_line(made, pc);
        write_byte(w, has_whole_line(made, pc) ? WHOLE_LINE : code[pc].line - code[pc - 1].line);
    }
    write_number(w, whole_lines);
    for (int pc = 0; pc < count; pc++) {
        if (!has_whole_line(made, pc)) continue;
        write_number(w, pc);
        write_number(w, code[pc].line);
    }
}

static void write_names(Writer *w, const Prototype *function, const Twinned *made) {
    int copies = made->starts ? 2 : 1;
    write_number(w, copies * function->dumped.local_count);
    for (int copy = 0; copy < copies; copy++) {
        for (int i = 0; i < function->dumped.local_count; i++) {
            const LocalName *local = &function->dumped.locals[i];
            write_span(w, local->name);
            write_number(w, copy ? made->starts[local->start] : TWIN_PROLOGUE + local->start);
            write_number(w, copy ? made->starts[local->end] : TWIN_PROLOGUE + local->end);
        }
    }
    write_number(w, function->upvalue_count + TWIN_UPVALUES);
    write_span(w, function->dumped.upvalue_names);
    for (int i = 0; i < TWIN_UPVALUES; i++) write_string(w, (DumpSpan){TWIN_UPVALUE_NAME, strlen(TWIN_UPVALUE_NAME)});
}

static void write_constants(Writer *w, const Prototype *function, const Twinned *made) {
    write_number(w, function->constant_count + (int)made->strings.count);
    write_span(w, function->dumped.constants);
    for (size_t i = 0; i < made->strings.count; i++) {
        write_byte(w, LUA_TSTRING);
        write_string(w, made->strings.items[i]);
    }
}

static void write_function(Writer *w, const Prototype *function, int outer_upvalues) {
    Twinned made = twins_make(&w->arena, function);
    write_span(w, function->dumped.head);
    write_byte(w, function->registers + TWIN_REGISTERS);
    write_number(w, (int)made.code.count);
    for (size_t pc = 0; pc < made.code.count; pc++)
        write_span(w, (DumpSpan){(const char *)&made.code.items[pc].word, sizeof(uint32_t)});
    write_constants(w, function, &made);

    write_number(w, function->upvalue_count + TWIN_UPVALUES);
    write_span(w, function->dumped.upvalues);
    for (int i = 0; i < TWIN_UPVALUES; i++) write_span(w, (DumpSpan){(char[]){0, (char)(outer_upvalues + i), 0}, 3});

    write_number(w, function->child_count);
    for (int i = 0; i < function->child_count; i++) write_function(w, &function->children[i], function->upvalue_count);
    write_lines(w, &made);
    write_names(w, function, &made);
}

static bool has_room(const Prototype *function) {
    for (int i = 0; i < function->child_count; i++)
        if (!has_room(&function->children[i])) return false;
    return function->registers + TWIN_REGISTERS <= MOST_OF_EITHER &&
           function->upvalue_count + TWIN_UPVALUES <= MOST_OF_EITHER;
}

// Returns the new chunk, or nil.
static int rewrite(lua_State *L) {
    Writer *w = lua_touserdata(L, 2);
    const Prototype *chunk = bytecode_read(&w->arena, 1);
    if (!chunk || !has_room(chunk)) return 0;
    write_span(w, chunk->dumped.header);
    w->dump.items[w->dump.count - 1] += TWIN_UPVALUES;
    write_function(w, chunk, 0);
    if (luaL_loadbufferx(L, w->dump.items, w->dump.count, "=twins", "b") != LUA_OK) lua_error(L);
    sandbox_join_fuse(L);
    return 1;
}

// bytecode_read gives up without a word when the dump does not fit in memory, so the allocator is watched.
typedef struct Watched {
    const Allocator *source;
    bool failed;
} Watched;

static void *resize_watched(void *user, void *block, size_t size) {
    Watched *watched = user;
    block = watched->source->resize(watched->source->user, block, size);
    watched->failed |= size && !block;
    return block;
}

void sandbox_add_twins(lua_State *L) {
    Sandbox *sandbox = sandbox_of(L);
    Watched watched = {&sandbox->allocator, false};
    Writer writer = {.arena = {.allocator = &(Allocator){resize_watched, &watched}, .L = L}};
    lua_pushcfunction(L, rewrite);
    lua_pushvalue(L, -2);
    lua_pushlightuserdata(L, &writer);
    int status = lua_pcall(L, 2, 1, 0);
    arena_free(&writer.arena);
    if (watched.failed) sandbox_raise(L, &(ScriptError){.no_memory = true, .message = "not enough memory"});
    if (status != LUA_OK) lua_error(L);
    if (lua_isfunction(L, -1)) {
        lua_replace(L, -2);
        return;
    }
    lua_pop(L, 1);
    sandbox->lacks_twins = true;
    sandbox_end_fuse(sandbox);
}
