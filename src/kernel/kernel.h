// Compiles one of a behaviour's functions from Lua bytecode into a program that runs for a whole batch of agents at
// once, with the bits that the Lua VM would give. A lane that reaches something the kernel lacks, or that would raise
// an error, exits with nothing done, and the VM runs that one call.
//
// Reading order:
//   ops.h         every operation, with its meaning
//   bytecode.c    reads lua_dump's output
//   graph.c       the typed operations of a kernel, simplified as they are made (simplify.c, powers.c)
//   term.c        what the compiler knows of a Lua value: a mask for each type that it may have, and the payloads
//   walk.c        follows the bytecode; paths.c turns its branches into masks, and calls.c inlines its calls
//   loops.c       loops, as regions with carried values; keeping.c has those of a lane that leaves early
//   closures.c    functions made during the call
//   iterators.c   the generic for
//   sums.c        counts and sums that come with the search
//   choices.c     tables and functions that differ by lane
//   carried_objects.c   those that change in a loop
//   unroll.c      short loops whose turns are known
//   shapes.c      which local tables need scratch memory (scratch.h), and what they hold
//   metatables.c  methods and operators of local tables
//   lower/        operators, members and built-in functions
//   captures.c    upvalues and module fields, and the guards that notice when they change
//   traits.c      what a loop works out from the neighbour alone is computed once for each agent
//   fuse.c        pairs of operations that one pass can do
//   arms.c        what a batch can skip when none of its lanes takes a branch
//   emit.c        drops what is unused, and gives the rest registers
//   run/          the lane interpreter
//   dump.c        a kernel as text, for `drove check --dump`
#ifndef DROVE_KERNEL_KERNEL_H
#define DROVE_KERNEL_KERNEL_H

#include <lua.h>

#include "core/step.h"
#include "kernel/mirror.h"

typedef struct Kernel Kernel;

// One thread's registers and neighbour lists.
typedef struct Workspace Workspace;

typedef struct KernelRequest {
    World *world;
    Role *role;
    Hook hook;
    int64_t budget; // the VM's, in instructions
    size_t byte_budget;

    // Stack indices.
    int function;
    int modules[2];    // where `self` finds what is not a param or state; the second may be nil
    int built_ins;     // from C functions to names such as "math.floor" and "agent:neighbours"
    int agent_members; // from names to functions, to column indices, or to negative numbers for what is computed
    int vec_methods, string_library;
    int world_library;

    ReadValue *read_value;
    const Kernel *previous; // whose guards failed, to learn which values are not constants; may be NULL
    bool for_report;        // it will not be run, so assume that some scene declares the fields that are unknown
} KernelRequest;

// NULL only when memory ran out: what cannot be compiled gives a kernel that cannot finish. Never raises.
Kernel *kernel_compile(lua_State *L, const KernelRequest *request);
void kernel_free(Kernel *kernel, lua_State *L);
void kernel_mark_symbols(const Kernel *kernel); // before a sweep; it may be NULL

bool kernel_can_finish(const Kernel *kernel); // some path does not exit
bool kernel_can_run(const Kernel *kernel);    // if only to find where its lanes fail
bool kernel_draws(const Kernel *kernel);      // it leaves out calls of draw.*

// Before each step: reads again what the function takes from upvalues and modules. False when it must be compiled
// again.
bool kernel_refresh(Kernel *kernel, lua_State *L);

// Then: makes room for its writes, and has the tables that it reads mirrored. False when memory ran out.
bool kernel_prepare(Kernel *kernel, unsigned (*mirror)(void *user, const Column *column, size_t rows), void *user);

// Last, once the grid is built, with a workspace for each of the world's threads. False when memory ran out.
bool kernel_fill_traits(Kernel *kernel, Workspace *const *workspaces);

// Why the VM would fail a call that exited: 0 for no known reason, a number for a place in the code, or its result.
enum { FAILS_BY_RESULT = UINT8_MAX };

// On any thread. False when the batch may have passed the VM's budget, or memory ran out: then nothing was done.
// Unless `failures` is NULL, it takes those reasons, by agent row; it must start as zeros. The lanes that
// are true in `withheld`, which may be NULL, exit at once.
bool kernel_run(const Kernel *kernel, const LaneCall *call, Workspace *workspace, uint64_t batch,
                const TableSlot *tables, uint8_t *failures, const bool *withheld);

Workspace *workspace_create(const World *world);
void workspace_destroy(Workspace *workspace);
LatticeWrites *workspace_grid_writes(Workspace *workspace); // they gather until the caller takes them

typedef struct KernelRemark {
    bool is_exit; // else a warning
    const char *file;
    int line;
    const char *text;
    bool is_field; // `text` is just the name of a field that a report took on trust
    int exit;      // its number in the program, or 0
} KernelRemark;

typedef void OnRemark(void *user, const KernelRemark *remark);

// The lines that leave the kernel, other than by an error that depends on the data.
void kernel_remarks(const Kernel *kernel, OnRemark *on_remark, void *user);

typedef struct KernelDumper {
    void (*on_line)(void *user, const char *text);
    const char *(*source_line)(void *user, const char *file, int line); // the text from its start; never NULL
    void *user;
} KernelDumper;

// Lists the instructions, under their source lines if it was compiled for a report. False when memory ran out.
bool kernel_dump(const Kernel *kernel, const char *title, const KernelDumper *to);

// How many calls have left there since it was last asked. They are counted only while the world has a stopwatch.
uint64_t kernel_take_exits(Kernel *kernel, const KernelRemark *remark);

// Warns of each line where a function inside the chunk at `index` assigns one of the chunk's own locals.
bool kernel_find_changing_locals(lua_State *L, int index, const Allocator *allocator, OnRemark *on_remark, void *user);

#endif
