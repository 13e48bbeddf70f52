#include "core/sheet.h"

#include <string.h>

static bool among_choices(const Column *column, const Value *value) {
    for (size_t i = 0; i < column->choices.count; i++)
        if (column->choices.items[i] == value->handle) return true;
    return column->choices.count == 0;
}

bool column_admit(const Column *column, Value *value, const Symbols *symbols) {
    if (value->type != VALUE_NIL)
        return value_convert(value, column->type) && value_obeys(value, column->rule, symbols) &&
               among_choices(column, value);
    if (column->use != COLUMN_PARAM && column->type != TYPE_TABLE) *value = column->fallback;
    if (column->use == COLUMN_PARAM || column->type == TYPE_TABLE) *value = (Value){0};
    return true;
}

void sheet_init(Sheet *sheet, const Allocator *allocator) { *sheet = (Sheet){.allocator = allocator}; }

static void *plain_items(const PlainColumn *plain) {
    void *items;
    memcpy(&items, plain->array, sizeof items);
    return items;
}

static void free_cells(const Sheet *sheet, Column *column) {
    memory_free(sheet->allocator, column->cells);
    memory_free(sheet->allocator, column->pending);
    column->cells = column->pending = NULL;
}

void sheet_clear(Sheet *sheet) {
    for (size_t i = 0; i < sheet->columns.count; i++) free_cells(sheet, &sheet->columns.items[i]);
    sheet->rows = sheet->free_rows.count = 0;
}

void sheet_free(Sheet *sheet) {
    sheet_clear(sheet);
    for (size_t i = 0; i < sheet->plain.count; i++) memory_free(sheet->allocator, plain_items(&sheet->plain.items[i]));
    ARRAY_FREE(sheet->allocator, sheet->plain);
    ARRAY_FREE(sheet->allocator, sheet->columns);
    ARRAY_FREE(sheet->allocator, sheet->free_rows);
}

// Room past the last row is left untouched, so that it costs no real memory.
static bool allocate_zeroed(const Sheet *sheet, void *array, size_t item_size) {
    if (!memory_resize(sheet->allocator, array, sheet->capacity, item_size)) return false;
    memset(plain_items(&(PlainColumn){.array = array}), 0, sheet->rows * item_size);
    return true;
}

bool sheet_add_plain(Sheet *sheet, void *array, size_t item_size) {
    return ARRAY_RESERVE(sheet->allocator, sheet->plain, sheet->plain.count + 1) &&
           allocate_zeroed(sheet, array, item_size) &&
           ARRAY_PUSH(sheet->allocator, sheet->plain, (PlainColumn){array, item_size, false});
}

static bool grow(Sheet *sheet, size_t capacity) {
    // Room for every row to be free, so that removing one cannot fail.
    bool ok = capacity < INT32_MAX && ARRAY_RESERVE(sheet->allocator, sheet->free_rows, capacity);
    for (size_t i = 0; ok && i < sheet->plain.count; i++)
        ok = memory_resize(sheet->allocator, sheet->plain.items[i].array, capacity, sheet->plain.items[i].item_size);
    for (size_t i = 0; ok && i < sheet->columns.count; i++) {
        Column *column = &sheet->columns.items[i];
        ok = (!column->cells || memory_resize(sheet->allocator, &column->cells, capacity, sizeof(Value))) &&
             (!column->pending || memory_resize(sheet->allocator, &column->pending, capacity, sizeof(Value)));
    }
    if (ok) sheet->capacity = capacity;
    return ok;
}

static void zero_row(Sheet *sheet, uint32_t row) {
    for (size_t i = 0; i < sheet->plain.count; i++) {
        const PlainColumn *plain = &sheet->plain.items[i];
        memset((char *)plain_items(plain) + row * plain->item_size, 0, plain->item_size);
    }
    for (size_t i = 0; i < sheet->columns.count; i++) {
        Column *column = &sheet->columns.items[i];
        if (column->cells) column->cells[row] = (Value){0};
        if (column->pending) column->pending[row] = (Value){0};
    }
}

uint32_t sheet_add_row(Sheet *sheet) {
    if (sheet->free_rows.count > 0) return sheet->free_rows.items[--sheet->free_rows.count];
    if (sheet->rows == sheet->capacity && !grow(sheet, sheet->capacity * 2 + 16)) return NO_ROW;
    zero_row(sheet, (uint32_t)sheet->rows);
    return (uint32_t)sheet->rows++;
}

bool sheet_fill(Sheet *sheet, size_t rows) {
    if (rows > sheet->capacity && !grow(sheet, rows + rows / 8)) return false;
    for (size_t i = 0; rows > 0 && i < sheet->plain.count; i++)
        memset(plain_items(&sheet->plain.items[i]), 0, rows * sheet->plain.items[i].item_size);
    sheet->rows = rows;
    return true;
}

void sheet_remove_row(Sheet *sheet, uint32_t row) {
    zero_row(sheet, row);
    sheet->free_rows.items[sheet->free_rows.count++] = row;
}

int sheet_find(const Sheet *sheet, Symbol name) {
    // From the last, so that a declared name wins over a built-in.
    for (size_t i = sheet->columns.count; i-- > 0;)
        if (sheet->columns.items[i].name == name) return (int)i;
    return -1;
}

static bool ensure_cells(const Sheet *sheet, Value **cells) {
    return *cells || allocate_zeroed(sheet, cells, sizeof(Value));
}

bool sheet_write(Sheet *sheet, Column *column, uint32_t row, Value value) {
    bool unchanged =
        value.type == VALUE_UNSET || (column->use != COLUMN_PARAM && value_same(&value, &column->fallback));
    if (unchanged && !column->cells) return true;
    if (!ensure_cells(sheet, &column->cells)) return false;
    column->cells[row] = value;
    return true;
}

bool sheet_expect_writes(Sheet *sheet, Column *column) {
    return ensure_cells(sheet, &column->cells) && ensure_cells(sheet, &column->pending);
}

void column_settle(Column *column, size_t first, size_t end) {
    for (size_t row = first; row < end; row++) {
        Value *pending = &column->pending[row];
        if (!pending->order) continue;
        // Copying it just after changing a part would stall the CPU.
        column->cells[row] = *pending;
        column->cells[row].order = pending->order = 0;
    }
}

// ---- Changing the declarations ----

// The script host gives rows their own copies of a table, since it alone can copy one.
static bool must_keep_default(const Column *old, const Column *fresh) {
    return fresh->use != COLUMN_PARAM && old->type != TYPE_TABLE && !value_same(&old->fallback, &fresh->fallback);
}

// Returns whether every value was kept.
static bool inherit_cells(const Sheet *sheet, Column *old, Column *fresh, const Symbols *symbols) {
    if (old->type != fresh->type) return false;
    fresh->cells = old->cells;
    old->cells = NULL;
    bool keep_default = must_keep_default(old, fresh), kept = true;
    for (size_t row = 0; fresh->cells && row < sheet->rows; row++) {
        Value *cell = &fresh->cells[row];
        if (cell->type == VALUE_UNSET && keep_default) *cell = old->fallback;
        if (cell->type == VALUE_UNSET || column_admit(fresh, cell, symbols)) continue;
        *cell = (Value){0};
        kept = false;
    }
    for (size_t i = 0; fresh->cells && i < sheet->free_rows.count; i++)
        fresh->cells[sheet->free_rows.items[i]] = (Value){0};
    return kept;
}

bool sheet_redeclare(Sheet *sheet, size_t first, const Column *columns, size_t count, const Symbols *symbols,
                     void (*on_reset)(void *user, const Column *old, const Column *fresh), void *user) {
    Column *all = memory_new(sheet->allocator, first + count, sizeof *all);
    bool ok = all != NULL;
    for (size_t i = 0; ok && i < count && sheet->rows > 0; i++) {
        int index = sheet_find(sheet, columns[i].name);
        if (index < (int)first) continue;
        Column *old = &sheet->columns.items[index];
        if (old->type == columns[i].type && must_keep_default(old, &columns[i])) ok = ensure_cells(sheet, &old->cells);
    }
    if (!ok) {
        memory_free(sheet->allocator, all);
        return false;
    }

    for (size_t i = 0; i < first; i++) all[i] = sheet->columns.items[i];
    for (size_t i = 0; i < count; i++) {
        Column *fresh = &all[first + i];
        *fresh = columns[i];
        fresh->cells = fresh->pending = NULL;
        int index = sheet_find(sheet, fresh->name);
        if (index < (int)first) continue;
        Column *old = &sheet->columns.items[index];
        bool in_use = sheet->rows > sheet->free_rows.count;
        if (!inherit_cells(sheet, old, fresh, symbols) && in_use && on_reset) on_reset(user, old, fresh);
    }
    for (size_t i = first; i < sheet->columns.count; i++) free_cells(sheet, &sheet->columns.items[i]);
    memory_free(sheet->allocator, sheet->columns.items);
    sheet->columns.items = all;
    sheet->columns.count = sheet->columns.capacity = first + count;
    return true;
}

// ---- Reordering ----

enum { ROWS_A_JOB = 8192 };

typedef struct Reordering {
    const uint32_t *order;
    size_t count;
    char *scratch, *items;
    size_t size;
} Reordering;

static size_t rows_in_job(const Reordering *all, size_t job) {
    size_t left = all->count - job * ROWS_A_JOB;
    return left < ROWS_A_JOB ? left : ROWS_A_JOB;
}

static inline void gather_items(char *to, const char *from, size_t size, const uint32_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) memcpy(to + i * size, from + order[i] * size, size);
}

static void gather_job(void *context, size_t job, int worker) {
    (void)worker;
    const Reordering *all = context;
    const uint32_t *order = all->order + job * ROWS_A_JOB;
    char *to = all->scratch + job * ROWS_A_JOB * all->size;
    size_t count = rows_in_job(all, job);
    // A size that the compiler knows makes each copy one move.
    switch (all->size) {
    case 1: gather_items(to, all->items, 1, order, count); break;
    case 2: gather_items(to, all->items, 2, order, count); break;
    case 4: gather_items(to, all->items, 4, order, count); break;
    case 8: gather_items(to, all->items, 8, order, count); break;
    case 16: gather_items(to, all->items, 16, order, count); break;
    case SHEET_ITEM_SIZE: gather_items(to, all->items, SHEET_ITEM_SIZE, order, count); break;
    default: gather_items(to, all->items, all->size, order, count);
    }
}

static void copy_back_job(void *context, size_t job, int worker) {
    (void)worker;
    const Reordering *all = context;
    size_t offset = job * ROWS_A_JOB * all->size;
    memcpy(all->items + offset, all->scratch + offset, rows_in_job(all, job) * all->size);
}

static void reorder_items(Reordering all, void *items, size_t size, Pool *pool) {
    size_t jobs = (all.count + ROWS_A_JOB - 1) / ROWS_A_JOB;
    all.items = items;
    all.size = size;
    pool_run(pool, jobs, gather_job, &all);
    pool_run(pool, jobs, copy_back_job, &all);
}

void sheet_reorder(Sheet *sheet, const uint32_t *order, size_t count, void *scratch, Pool *pool) {
    Reordering all = {order, count, .scratch = scratch};
    for (size_t i = 0; i < sheet->plain.count; i++)
        if (!sheet->plain.items[i].transient)
            reorder_items(all, plain_items(&sheet->plain.items[i]), sheet->plain.items[i].item_size, pool);
    for (size_t i = 0; i < sheet->columns.count; i++) {
        Value *cells = sheet->columns.items[i].cells;
        if (cells) reorder_items(all, cells, sizeof(Value), pool);
    }
    sheet->rows = count;
    sheet->free_rows.count = 0;
}
