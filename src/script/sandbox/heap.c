// Lua's allocator. It measures the heap for the budget, and stamps each object with a birth number, which orders
// objects without looking at their addresses.
#include <string.h>

#include "script/sandbox/private.h"

typedef union Header {
    struct {
        uint64_t birth : 51, account : 13;
    };
    LUAI_MAXALIGN;
} Header;

// Short strings are interned, so whether one is allocated depends on the collector. Charges must not.
enum { SMALLEST_CHARGED_STRING = 256 };

// An allocator can neither raise nor collect, so it has the next instruction do so.
static void sound_alarm(SandboxCall *call) {
    if (call->alarmed) return;
    call->alarmed = true;
    sandbox_check_soon(call->thread);
}

// A single `..` can ask for any amount, so this one case cannot wait for the next instruction.
static bool admit_string(SandboxCall *call, size_t size) {
    if (!call || size < SMALLEST_CHARGED_STRING) return true;
    if (size > call->budget.bytes) sandbox_stop_for_size(call);
    if (call->stopped) return false;
    call->remaining -= (int64_t)(size / BYTES_COPIED_PER_INSTRUCTION);
    if (call->remaining < 0) sound_alarm(call);
    return true;
}

static void note_failure(Sandbox *sandbox, bool is_new_block) {
    if (!sandbox->call) return;
    sandbox->call->allocator_failed = true;
    sandbox->shortage = (ScriptError){.no_memory = true, .message = "not enough memory"};
    // A block that is being resized may be the stack, which cannot be read meanwhile.
    if (is_new_block) sandbox_locate(sandbox->call->thread, &sandbox->shortage);
}

static void *resize(Sandbox *sandbox, void *block, size_t size) {
    Header *header = block ? (Header *)block - 1 : NULL;
    header = sandbox->allocator.resize(sandbox->allocator.user, header, sizeof *header + size);
    if (!header) note_failure(sandbox, !block);
    return header ? header + 1 : NULL;
}

// Lua's API shows where a userdata ends but not where it starts, so its birth is repeated after it.
static void *create(Sandbox *sandbox, size_t type, size_t size) {
    if (type == LUA_TSTRING && !admit_string(sandbox->call, size)) return NULL;
    char *block = resize(sandbox, NULL, size + (type == LUA_TUSERDATA ? sizeof sandbox->births : 0));
    if (!block) return NULL;
    ((Header *)block)[-1].birth = ++sandbox->births;
    if (type == LUA_TUSERDATA) memcpy(block + size, &sandbox->births, sizeof sandbox->births);
    return block;
}

void *sandbox_allocate(void *user, void *block, size_t old_size, size_t size) {
    Sandbox *sandbox = user;
    size_t released = block ? old_size : 0; // without a block, old_size is the new object's type
    size_t *old_account = &sandbox->kept[block ? ((Header *)block)[-1].account : 0];
    if (size == 0) {
        if (block) memory_free(&sandbox->allocator, (Header *)block - 1);
        sandbox->heap -= released;
        *old_account -= released;
        return NULL;
    }
    if (size > SIZE_MAX / 2) return NULL;
    block = block ? resize(sandbox, block, size) : create(sandbox, old_size, size);
    if (!block) return NULL;
    sandbox->heap += size - released;
    *old_account -= released;
    sandbox->kept[sandbox->account] += size;
    ((Header *)block)[-1].account = sandbox->account;
    if (sandbox->call && sandbox->heap > sandbox->call->heap_alarm) sound_alarm(sandbox->call);
    return block;
}

void sandbox_set_account(lua_State *L, unsigned account) { sandbox_of(L)->account = account; }
size_t sandbox_kept(lua_State *L, unsigned account) { return sandbox_of(L)->kept[account]; }
const size_t *sandbox_heap_size(lua_State *L) { return &sandbox_of(L)->heap; }

static bool is_bare_c_function(lua_State *L, int index) {
    if (!lua_iscfunction(L, index)) return false;
    if (!lua_getupvalue(L, index, 1)) return true;
    lua_pop(L, 1);
    return false;
}

uint64_t sandbox_birth(lua_State *L, int index) {
    if (is_bare_c_function(L, index)) return 0;
    if (lua_type(L, index) == LUA_TUSERDATA) {
        uint64_t birth;
        memcpy(&birth, (char *)lua_touserdata(L, index) + lua_rawlen(L, index), sizeof birth);
        return birth;
    }
    const Header *block = lua_isthread(L, index) ? lua_getextraspace(lua_tothread(L, index)) : lua_topointer(L, index);
    return block[-1].birth;
}
