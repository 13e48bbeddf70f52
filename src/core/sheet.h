// Rows and typed columns: the agents are one sheet, and each role's instances another. A column that nobody has
// written is just its default.
#ifndef DROVE_CORE_SHEET_H
#define DROVE_CORE_SHEET_H

#include "core/pool.h"
#include "core/value.h"

#define NO_ROW UINT32_MAX

typedef enum ColumnUse {
    COLUMN_BUILT_IN, // a field or setting that the engine defines
    COLUMN_FIELD,
    COLUMN_PARAM,
    COLUMN_STATE,
} ColumnUse;

typedef struct Column {
    Symbol name;
    Type type;
    Rule rule;
    ColumnUse use;
    Value fallback;
    ARRAY(Symbol) choices; // the only strings that it may hold, when there are any; owned by the script host
    Value *cells;          // NULL until one is written
    // Writes made during a step wait here, so that every call sees the same world. NULL until one is expected.
    Value *pending;
    bool tuned; // the host has replaced the declared default
} Column;

// An array that its owner reads directly, and that the sheet grows and reorders with the rows.
typedef struct PlainColumn {
    void *array; // the address of the owner's pointer
    size_t item_size;
    bool transient; // written afresh after any reordering, which thus passes it over
} PlainColumn;

typedef struct Sheet {
    const Allocator *allocator;
    size_t rows, capacity; // rows counts the free ones too
    ARRAY(uint32_t) free_rows;
    ARRAY(Column) columns;
    ARRAY(PlainColumn) plain;
} Sheet;

static inline const Value *column_read(const Column *column, uint32_t row) {
    return column->cells && column->cells[row].type != VALUE_UNSET ? &column->cells[row] : &column->fallback;
}

// As the row's own calls see it during a step.
static inline const Value *column_read_own(const Column *column, uint32_t row) {
    return column->pending && column->pending[row].order ? &column->pending[row] : column_read(column, row);
}

// Of an agent's writes to one cell, its latest call's wins, whichever tier ran first.
static inline void column_post(Column *column, uint32_t row, Value value, unsigned order) {
    if (order < column->pending[row].order) return;
    value.order = (uint16_t)order;
    column->pending[row] = value;
}

// Converts `value` for the column, and says whether it may hold it. Nil always passes, as "back to the default".
bool column_admit(const Column *column, Value *value, const Symbols *symbols);

void sheet_init(Sheet *sheet, const Allocator *allocator);
void sheet_free(Sheet *sheet);

// All that follow return false or NO_ROW when memory ran out, and then have changed nothing that shows.
bool sheet_add_plain(Sheet *sheet, void *array, size_t item_size);
uint32_t sheet_add_row(Sheet *sheet);       // all zeros
bool sheet_fill(Sheet *sheet, size_t rows); // the same, all at once, for a sheet with no rows or cells
void sheet_remove_row(Sheet *sheet, uint32_t row);
void sheet_clear(Sheet *sheet);

int sheet_find(const Sheet *sheet, Symbol name); // -1 when there is no such column
bool sheet_write(Sheet *sheet, Column *column, uint32_t row, Value value);
bool sheet_expect_writes(Sheet *sheet, Column *column);

// Moves the pending writes of rows [first, end) into the cells.
void column_settle(Column *column, size_t first, size_t end);

// Replaces the columns from `first` on, keeping values by name. State and fields keep what they held; params that
// were never set follow the new default. Calls `on_reset` for each column whose values could not all be kept.
bool sheet_redeclare(Sheet *sheet, size_t first, const Column *columns, size_t count, const Symbols *symbols,
                     void (*on_reset)(void *user, const Column *old, const Column *fresh), void *user);

// Row n becomes what row `order[n]` was, and the rest are dropped. `scratch` has room for `count` SHEET_ITEM_SIZEs.
enum { SHEET_ITEM_SIZE = 24 };
void sheet_reorder(Sheet *sheet, const uint32_t *order, size_t count, void *scratch, Pool *pool);

#endif
