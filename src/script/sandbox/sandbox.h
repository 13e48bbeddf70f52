// The Lua state that scripts run in: a restricted, read-only, repeatable standard library, and calls that always end.
#ifndef DROVE_SCRIPT_SANDBOX_SANDBOX_H
#define DROVE_SCRIPT_SANDBOX_SANDBOX_H

#include <lauxlib.h>
#include <lua.h>
#include <stdint.h>

#include "core/memory.h"

enum { SCRIPT_FILE_SIZE = 512, SCRIPT_MESSAGE_SIZE = 1024 };

typedef struct ScriptError {
    char file[SCRIPT_FILE_SIZE];       // whole, never shortened as Lua does; "" when unknown
    int line;                          // 0 when unknown
    char message[SCRIPT_MESSAGE_SIZE]; // without file and line
    bool overrun;                      // the call passed its instruction or memory budget
    bool costly;                       // in a way that takes long however few instructions it has
    bool no_memory;                    // the allocator itself failed
} ScriptError;

#define SANDBOX_ENDLESS (INT64_MAX / 2) // instructions, for the host's own work

typedef struct Budget {
    int64_t instructions;
    size_t bytes; // how far one call may grow the Lua heap, garbage aside
} Budget;

// NULL when memory ran out. `owner` is what sandbox_owner gives back, from any coroutine.
lua_State *sandbox_open(const Allocator *allocator, void *owner);
void sandbox_close(lua_State *L);

static inline void *sandbox_owner(lua_State *L) { return *(void **)lua_getextraspace(L); }

// As lua_pcall, under a budget that nothing in the script can escape. Calls nest, each with a budget of its own.
// On failure it leaves nothing on the stack and fills `error` with the innermost script line.
// A call that runs at most `budget.instructions` VM instructions and charges never overruns; kernels count on that.
// An inner call's instructions are not charged to the outer one, but what it keeps on the heap is.
bool sandbox_call(lua_State *L, int arguments, int results, Budget budget, ScriptError *error);

// Counts work done in C against the running call's instructions. Raises when they are spent, and may collect.
void sandbox_charge(lua_State *L, int64_t work);

// Lets the running call go on without the count hook, and so far faster, until it has done a small share of its budget.
// That share is not charged. No script code may be under way in the call.
void sandbox_light_fuse(lua_State *L);

// While the fuse burns, `for a, b in x:method(...)` calls the method's finder in its place, and then the lister, whose
// arguments say what the loop reads of each neighbour: a field's name, or another of these. The lister returns either
// an iterator, or a list of those entries for one neighbour after another, and then the place before its
// start (1 less the width), the number of neighbours and the width.
typedef enum ListItem {
    LISTED_NOTHING,
    LISTED_AGENT,
    LISTED_FIELD,
    LISTED_OFFSET,
    LISTED_X, // these are of the offset
    LISTED_Y,
    LISTED_Z,
    LISTED_LENGTH,
    LISTED_LENGTH2,
    LISTED_UNIT,
} ListItem;
enum { WIDEST_LIST = 8 };
void sandbox_add_finder(lua_State *L, lua_CFunction method, lua_CFunction finder);
void sandbox_set_lister(lua_State *L, lua_CFunction lister);
bool sandbox_admit_list(lua_State *L, size_t neighbours); // when false, the lister must return an iterator

// For files loaded from now on. It is given a Sum's steps, and returns something true once it has carried them out.
void sandbox_set_summer(lua_State *L, lua_CFunction summer);

// Whether an upvalue is the script's own, and not the sandbox's.
static inline bool sandbox_is_scripts(const char *upvalue) { return upvalue && upvalue[0] != '('; }

// Raises an error so that the enclosing sandbox_call reports the same file, line and flags. A script's own pcall sees
// the string "file:line: message". An error without a file gets the running line.
int sandbox_raise(lua_State *L, const ScriptError *error);

// What Lua allocates from now on counts towards an account, until it is freed. At first that is account 0.
enum { SANDBOX_ACCOUNTS = 4097 };
void sandbox_set_account(lua_State *L, unsigned account);
size_t sandbox_kept(lua_State *L, unsigned account);
const size_t *sandbox_heap_size(lua_State *L); // all of them together

// The rest may raise, so they belong inside a sandbox_call.

// Compiles source text and pushes it as a function with a read-only environment of its own. `file` names it in errors.
void sandbox_load(lua_State *L, const char *file, const char *text, size_t length);

// Pushes the real table behind every environment (NULL) or behind one library ("math"), for the host to add to.
void sandbox_push_library(lua_State *L, const char *name);

// Pops a table and makes it the read-only global `name`. Scripts get an empty proxy whose metatable's __index is that
// table, as for the environment and the standard libraries; the kernel compiler follows those links.
// Reading a name that it lacks raises, with a suggestion.
// If the table has a metatable, its __index is kept, its __call becomes the proxy's, and its __newindex decides on
// what scripts assign. __index and __newindex may also be set later.
void sandbox_add_library(lua_State *L, const char *name);

// Makes the table on top weak: `mode` is "k" or "v". Setting "__mode" does not.
void sandbox_make_weak(lua_State *L, const char *mode);

// A walk over a table's own entries in the order of `pairs`: the first pushes it, and the second pushes the next key
// and value, or nothing once it has returned false.
void sandbox_push_iterator(lua_State *L, int table);
bool sandbox_iterate(lua_State *L, int iterator);

// Sets the file and line to the innermost script line of `thread`, if there is one. Allocates nothing.
void sandbox_locate(lua_State *thread, ScriptError *error);

// As luaL_tolstring, but never shows an address.
const char *sandbox_to_text(lua_State *L, int index, size_t *length);

#endif
