// Symbols, values, and the sheets that hold them.
#include <stdio.h>

#include "world_fixture.h"

static Column number_column(Symbol name, ColumnUse use, double fallback) {
    return (Column){name, TYPE_NUMBER, RULE_NONE, use, .fallback = value_number(fallback)};
}

static void count_reset(void *resets, const Column *old, const Column *fresh) {
    ck_assert_uint_eq(old->name, fresh->name);
    ++*(int *)resets;
}

static int declare(Sheet *sheet, const Column *columns, size_t count) {
    int resets = 0;
    EXPECT(sheet_redeclare(sheet, 0, columns, count, NULL, count_reset, &resets));
    return resets;
}

static Sheet sheet_of(const Column *columns, size_t count, uint32_t rows) {
    Sheet sheet;
    sheet_init(&sheet, &SYSTEM_ALLOCATOR);
    declare(&sheet, columns, count);
    for (uint32_t row = 0; row < rows; row++) EXPECT(sheet_add_row(&sheet) == row);
    return sheet;
}

static Column *column(const Sheet *sheet, Symbol name) {
    int index = sheet_find(sheet, name);
    EXPECT(index >= 0);
    return &sheet->columns.items[index];
}

static double number_at(const Sheet *sheet, Symbol name, uint32_t row) {
    return column_read(column(sheet, name), row)->number;
}

static void put(Sheet *sheet, Symbol name, uint32_t row, double number) {
    EXPECT(sheet_write(sheet, column(sheet, name), row, value_number(number)));
}

START_TEST(a_column_is_its_default_until_written) {
    Sheet sheet = sheet_of((Column[]){number_column(1, COLUMN_STATE, 5)}, 1, 3);
    put(&sheet, 1, 0, 5);
    ck_assert_ptr_null(column(&sheet, 1)->cells);
    put(&sheet, 1, 1, 7);
    for (int i = 0; i < 100; i++) EXPECT(number_at(&sheet, 1, sheet_add_row(&sheet)) == 5);
    ck_assert(number_at(&sheet, 1, 0) == 5 && number_at(&sheet, 1, 1) == 7);
    sheet_remove_row(&sheet, 1);
    ck_assert(sheet_add_row(&sheet) == 1 && number_at(&sheet, 1, 1) == 5 && sheet_find(&sheet, 2) == -1);
    sheet_free(&sheet);
}
END_TEST

START_TEST(the_latest_call_wins_once_writes_settle) {
    Sheet sheet = sheet_of((Column[]){number_column(1, COLUMN_STATE, 5)}, 1, 2);
    Column *state = column(&sheet, 1);
    EXPECT(sheet_expect_writes(&sheet, state));
    column_post(state, 1, value_number(30), 3);
    column_post(state, 1, value_number(20), 2);
    ck_assert(column_read(state, 1)->number == 5 && column_read_own(state, 1)->number == 30);
    column_settle(state, 0, 2);
    column_post(state, 1, value_number(10), 1);
    ck_assert(number_at(&sheet, 1, 0) == 5 && number_at(&sheet, 1, 1) == 30 && column_read_own(state, 1)->number == 10);
    sheet_free(&sheet);
}
END_TEST

START_TEST(redeclaring_keeps_values_by_name) {
    Column old[] = {number_column(1, COLUMN_PARAM, 1), number_column(2, COLUMN_STATE, 2),
                    number_column(3, COLUMN_STATE, 3), number_column(4, COLUMN_STATE, 4)};
    Column fresh[] = {number_column(5, COLUMN_STATE, 50),
                      number_column(2, COLUMN_STATE, 20),
                      number_column(1, COLUMN_PARAM, 10),
                      {3, TYPE_INTEGER, .use = COLUMN_STATE, .fallback = value_integer(30)}};
    Sheet sheet = sheet_of(old, 4, 3);
    put(&sheet, 1, 0, 1);
    put(&sheet, 3, 0, 9);
    sheet_remove_row(&sheet, 2);
    ck_assert_int_eq(declare(&sheet, fresh, 4), 1);
    ck_assert(number_at(&sheet, 1, 0) == 1 && number_at(&sheet, 1, 1) == 10);
    ck_assert(number_at(&sheet, 2, 1) == 2 && number_at(&sheet, 2, sheet_add_row(&sheet)) == 20);
    ck_assert(column_read(column(&sheet, 3), 0)->integer == 30 && number_at(&sheet, 5, 0) == 50);
    ck_assert_int_eq(sheet_find(&sheet, 4), -1);
    sheet_free(&sheet);
}
END_TEST

START_TEST(reordering_moves_every_column) {
    Sheet sheet = sheet_of((Column[]){number_column(1, COLUMN_STATE, 0)}, 1, 4);
    uint16_t *plain = NULL;
    char scratch[2 * SHEET_ITEM_SIZE];
    EXPECT(sheet_add_plain(&sheet, &plain, sizeof *plain));
    for (uint32_t row = 0; row < 4; row++) put(&sheet, 1, row, plain[row] = (uint16_t)(row + 10));
    Pool *pool = pool_create(&SYSTEM_ALLOCATOR, 1);
    sheet_reorder(&sheet, (uint32_t[]){3, 0}, 2, scratch, pool);
    pool_destroy(pool);
    ck_assert(sheet.rows == 2 && plain[0] == 13 && plain[1] == 10 && number_at(&sheet, 1, 0) == 13);
    ck_assert(sheet_add_row(&sheet) == 2 && plain[2] == 0 && number_at(&sheet, 1, 2) == 0);
    sheet_free(&sheet);
}
END_TEST

static bool admits(Type type, Rule rule, Value value) {
    return column_admit(&(Column){0, type, rule, .use = COLUMN_FIELD}, &value, NULL);
}

START_TEST(columns_admit_only_what_they_declare) {
    ck_assert(admits(TYPE_INTEGER, RULE_NONE, value_number(-0x1p63)) &&
              !admits(TYPE_INTEGER, RULE_NONE, value_number(0x1p63)));
    ck_assert(!admits(TYPE_INTEGER, RULE_NONE, value_number(1.5)) &&
              !admits(TYPE_INTEGER, RULE_NONE, value_number(NAN)));
    ck_assert(admits(TYPE_NUMBER, RULE_LIMIT, value_number(INFINITY)) &&
              !admits(TYPE_NUMBER, RULE_LIMIT, value_number(NAN)));
    ck_assert(admits(TYPE_NUMBER, RULE_SIZE, value_integer(0)) && !admits(TYPE_NUMBER, RULE_SIZE, value_integer(-1)));
    ck_assert(!admits(TYPE_VEC, RULE_FINITE, value_vec(vec(0, 0, 1e16f))) &&
              !admits(TYPE_VEC, RULE_NONE, value_number(1)));
    ck_assert(!admits(TYPE_INTEGER, RULE_POSITIVE, value_integer(0)) &&
              !admits(TYPE_INTEGER, RULE_LABEL, value_integer(1LL << 31)));
    ck_assert(admits(TYPE_TARGET, RULE_NONE, value_handle(VALUE_AGENT, 1)) &&
              !admits(TYPE_AGENT, RULE_NONE, value_vec(vec(0, 0, 0))));

    Column state = number_column(1, COLUMN_STATE, 4), param = number_column(1, COLUMN_PARAM, 4);
    Value for_state = value_nil(), for_param = value_nil();
    ck_assert(column_admit(&state, &for_state, NULL) && for_state.number == 4);
    ck_assert(column_admit(&param, &for_param, NULL) && for_param.type == VALUE_UNSET);

    Column choice = {.type = TYPE_STRING, .choices = {(Symbol[]){3, 4}, 2, 2}};
    Value listed = value_handle(VALUE_STRING, 4), unlisted = value_handle(VALUE_STRING, 5);
    ck_assert(column_admit(&choice, &listed, NULL) && !column_admit(&choice, &unlisted, NULL));
}
END_TEST

static Symbol numbered(Symbols *symbols, int number) {
    char text[16];
    return symbols_intern(symbols, text, (size_t)snprintf(text, sizeof text, "n%d", number));
}

START_TEST(symbols_are_unique_and_swept_unless_kept) {
    Symbols symbols;
    Symbol made[500];
    EXPECT(symbols_init(&symbols, &SYSTEM_ALLOCATOR));
    ck_assert_uint_eq(symbols_intern(&symbols, "", 0), SYMBOL_EMPTY);
    Symbol pinned = symbols_pin(&symbols, "a");
    ck_assert_uint_ne(symbols_intern(&symbols, "a\0b", 3), pinned);
    for (int i = 0; i < 500; i++) made[i] = numbered(&symbols, i);
    for (int i = 0; i < 500; i++) EXPECT(numbered(&symbols, i) == made[i]);
    ck_assert_uint_eq(symbols.live, 503);
    symbol_entry(&symbols, made[7])->marked = true;
    symbols_sweep(&symbols);
    ck_assert(symbols.live == 3 && numbered(&symbols, 7) == made[7]);
    symbols_sweep(&symbols);
    ck_assert_uint_eq(symbols.live, 2);
    size_t entries = symbols.entries.count;
    for (int i = 0; i < 500; i++) numbered(&symbols, -i);
    ck_assert_uint_eq(symbols.entries.count, entries);
    ck_assert_str_eq(symbol_text(&symbols, pinned), "a");
    symbols_free(&symbols);
}
END_TEST

SUITE("sheet", a_column_is_its_default_until_written, the_latest_call_wins_once_writes_settle,
      redeclaring_keeps_values_by_name, reordering_moves_every_column, columns_admit_only_what_they_declare,
      symbols_are_unique_and_swept_unless_kept)
