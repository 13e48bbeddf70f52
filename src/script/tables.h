// The tables that params, state and fields hold. A cell keeps a number; the table itself stays in Lua, and kernels
// read a mirror of it.
#ifndef DROVE_SCRIPT_TABLES_H
#define DROVE_SCRIPT_TABLES_H

#include "drove.h"
#include "kernel/mirror.h"
#include "script/sandbox/sandbox.h"

enum { DEEPEST_TABLE = 32 };

typedef struct Tables {
    ARRAY(TableSlot) slots;
    ARRAY(uint32_t) free;
    size_t collect_at;   // tables and symbols together
    size_t bytes_stored; // in both, roughly, since the last sweep
    uint64_t sweeps;
    bool copies_made;
} Tables;

// Copies the table at `index`. Raises unless it is plain data, vecs and agents.
Value tables_store_copy(lua_State *L, int index);

// For a table that no script has seen.
Value tables_store_itself(lua_State *L, int index);

// A row's own copy of a default.
Value tables_borrow(lua_State *L, uint32_t table);

void tables_push_live(lua_State *L, uint32_t table);

// For a script that may look but not change. It gets the same copy until tables_forget_copies.
void tables_push_copy(lua_State *L, uint32_t table);
void tables_forget_copies(lua_State *L);

// Brings the mirrors of a column's tables up to date. Returns the types in them, as Mirror.types.
unsigned tables_mirror_column(lua_State *L, const Column *column, size_t rows);

// Before a sheet's columns change: state and fields keep the tables that they have, and params that were only
// borrowing the default let it go.
void tables_before_redeclare(lua_State *L, Sheet *sheet, const Column *columns, size_t count);

uint64_t tables_hash(void *lua, uint32_t table);

// Between steps, once many or large ones have been made: frees the tables and symbols that no cell holds.
void tables_collect(lua_State *L);
void tables_free(Drove *drove);

#endif
