#include "script/tables.h"

#include <xxhash.h>

#include "script/bind/bindings.h"
#include "script/casts.h"
#include "script/definition.h"
#include "script/values.h"

// A sweep waits for enough new tables and symbols, or bytes in them, to be worth its pass over the cells.
enum { FEWEST_TO_COLLECT = 4096, FEWEST_BYTES_TO_COLLECT = 1 << 20, BYTES_TO_COLLECT_EACH = 128, ENTRY_BYTES = 32 };

static void push_table(lua_State *L, uint32_t table) {
    engine_push_store(L, STORE_TABLES);
    lua_rawgeti(L, -1, table + 1);
    lua_remove(L, -2);
}

static bool is_plain(lua_State *L, int index) {
    int type = lua_type(L, index);
    return type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TLIGHTUSERDATA ||
           handle_test(L, index, HANDLE_VEC) || handle_test(L, index, HANDLE_AGENT) ||
           handle_test(L, index, HANDLE_OBSTACLE);
}

static size_t text_bytes(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING ? lua_rawlen(L, index) : 0;
}

// Replaces the table on top with a copy, and returns about how many bytes that keeps. It goes in order, since `pairs`
// shows which of two tables was made first.
static size_t copy_top(lua_State *L, int depth) {
    if (depth == DEEPEST_TABLE)
        engine_raise(L, "a stored table cannot hold itself, or nest more than %d deep", DEEPEST_TABLE);
    luaL_checkstack(L, 8, NULL);
    int from = lua_gettop(L);
    if (lua_getmetatable(L, from)) engine_raise(L, "a stored table is plain data, so it cannot have a metatable");
    lua_newtable(L);
    sandbox_push_iterator(L, from);
    size_t bytes = 0;
    while (sandbox_iterate(L, from + 2)) {
        sandbox_charge(L, 4);
        bytes += ENTRY_BYTES + text_bytes(L, -2) + text_bytes(L, -1);
        if (!is_plain(L, -2)) engine_raise(L, "a stored table cannot have %s as a key", value_describe(L, -2));
        if (lua_istable(L, -1))
            bytes += copy_top(L, depth + 1);
        else if (!is_plain(L, -1))
            engine_raise(L, "a stored table holds plain data, vecs, agents and obstacles, not %s",
                         value_describe(L, -1));
        lua_rawset(L, from + 1);
    }
    lua_pop(L, 1);
    lua_replace(L, from);
    return bytes;
}

// Pops a table.
static Value keep_top(lua_State *L) {
    Drove *drove = engine_of(L);
    Tables *tables = &drove->tables;
    if (tables->free.count == 0) {
        engine_need(L, ARRAY_RESERVE(drove->allocator, tables->free, tables->slots.count + 1) &&
                           ARRAY_PUSH(drove->allocator, tables->slots, (TableSlot){0}));
        tables->free.items[tables->free.count++] = (uint32_t)tables->slots.count - 1;
    }
    uint32_t table = tables->free.items[tables->free.count - 1];
    engine_push_store(L, STORE_TABLES);
    lua_insert(L, -2);
    lua_rawseti(L, -2, table + 1);
    lua_pop(L, 1);
    tables->free.count--;
    tables->slots.items[table] = (TableSlot){.used = true};
    return value_handle(VALUE_TABLE, table);
}

// Pops a table, and stores a copy.
static Value store_top(lua_State *L) {
    engine_of(L)->tables.bytes_stored += copy_top(L, 0);
    return keep_top(L);
}

Value tables_store_itself(lua_State *L, int index) {
    lua_pushvalue(L, index);
    return keep_top(L);
}

Value tables_store_copy(lua_State *L, int index) {
    lua_pushvalue(L, index);
    return store_top(L);
}

Value tables_borrow(lua_State *L, uint32_t table) {
    push_table(L, table);
    Value copy = store_top(L);
    copy.borrowed = true;
    return copy;
}

void tables_push_live(lua_State *L, uint32_t table) {
    TableSlot *slot = &engine_of(L)->tables.slots.items[table];
    slot->exposed = true;
    slot->mirrored = false;
    push_table(L, table);
}

void tables_push_copy(lua_State *L, uint32_t table) {
    Drove *drove = engine_of(L);
    engine_push_store(L, STORE_COPIES);
    if (lua_rawgeti(L, -1, table + 1) == LUA_TNIL) {
        lua_pop(L, 1);
        push_table(L, table);
        copy_top(L, 0);
        lua_pushvalue(L, -1);
        drove->tables.copies_made = true;
        lua_rawseti(L, -3, table + 1);
    }
    lua_remove(L, -2);
}

void tables_forget_copies(lua_State *L) {
    Tables *tables = &engine_of(L)->tables;
    if (tables->copies_made) engine_clear_store(L, STORE_COPIES);
    tables->copies_made = false;
}

// A script may keep a table that it was once given and change it at any time, so that one is mirrored on every step.
static unsigned mirror_value(lua_State *L, const Value *value) {
    Drove *drove = engine_of(L);
    if (value->type != VALUE_TABLE) return 0;
    TableSlot *slot = &drove->tables.slots.items[value->handle];
    if (!slot->mirrored || slot->exposed) {
        slot->mirrored = false;
        push_table(L, value->handle);
        slot->mirrored = mirror_build(L, -1, &slot->mirror, drove->allocator, value_read_plain);
        lua_pop(L, 1);
    }
    return slot->mirror.types;
}

unsigned tables_mirror_column(lua_State *L, const Column *column, size_t rows) {
    unsigned types = mirror_value(L, &column->fallback);
    for (size_t row = 0; column->cells && row < rows; row++) types |= mirror_value(L, &column->cells[row]);
    return types;
}

// ---- Hashing ----

static uint64_t hash_top(lua_State *L, int seen, int depth);

// A sum, since Lua's own order differs from run to run.
static uint64_t sum_entries(lua_State *L, int seen, int depth) {
    uint64_t sum = 0;
    int table = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        uint64_t value = hash_top(L, seen, depth + 1);
        lua_pushvalue(L, -1);
        sum += random_mix(hash_top(L, seen, depth + 1), value);
    }
    return sum;
}

// A script can tie a table that it holds into loops. `seen[depth][table]` keeps those quick, and with the depth in it
// the result does not depend on which way a table was reached first.
static uint64_t hash_entries(lua_State *L, int seen, int depth) {
    int table = lua_gettop(L);
    if (depth > DEEPEST_TABLE) return 0;
    luaL_checkstack(L, 12, NULL);
    if (depth == 0) return sum_entries(L, seen, depth);
    if (lua_rawgeti(L, seen, depth) == LUA_TNIL) {
        lua_newtable(L);
        lua_copy(L, -1, table + 1);
        lua_rawseti(L, seen, depth);
    }
    lua_pushvalue(L, table);
    bool known = lua_rawget(L, table + 1) == LUA_TNUMBER;
    lua_pushvalue(L, table);
    uint64_t sum = known ? (uint64_t)lua_tointeger(L, -2) : sum_entries(L, seen, depth);
    lua_pushinteger(L, (lua_Integer)sum);
    lua_rawset(L, table + 1);
    lua_settop(L, table);
    return sum;
}

// Pops a value.
static uint64_t hash_top(lua_State *L, int seen, int depth) {
    Value value;
    uint64_t hash = (uint64_t)lua_type(L, -1);
    if (lua_istable(L, -1))
        hash = random_mix(hash, hash_entries(L, seen, depth));
    else if (lua_type(L, -1) == LUA_TSTRING)
        hash = XXH3_64bits(lua_tostring(L, -1), lua_rawlen(L, -1));
    else if (value_read_plain(L, -1, &value))
        hash = world_hash_value(world_of(L), &value, (TableHasher){0});
    lua_pop(L, 1);
    return hash;
}

uint64_t tables_hash(void *lua, uint32_t table) {
    lua_State *L = lua;
    lua_newtable(L);
    push_table(L, table);
    uint64_t hash = hash_top(L, lua_gettop(L) - 1, 0);
    lua_pop(L, 1);
    return hash;
}

// ---- Reloading ----

static void release_borrowed(lua_State *L, Column *column, size_t rows) {
    uint64_t unchanged = tables_hash(L, column->fallback.handle);
    for (size_t row = 0; column->cells && row < rows; row++) {
        Value *cell = &column->cells[row];
        if (cell->borrowed && tables_hash(L, cell->handle) == unchanged) *cell = (Value){0};
    }
}

static void keep_default(lua_State *L, Sheet *sheet, Column *column) {
    for (uint32_t row = 0; row < sheet->rows; row++)
        if (column_read(column, row) == &column->fallback)
            engine_need(L, sheet_write(sheet, column, row, tables_borrow(L, column->fallback.handle)));
}

void tables_before_redeclare(lua_State *L, Sheet *sheet, const Column *columns, size_t count) {
    for (const Column *fresh = columns; fresh < columns + count; fresh++) {
        int index = sheet_find(sheet, fresh->name);
        Column *old = index < 0 ? NULL : &sheet->columns.items[index];
        if (!old || fresh->type != TYPE_TABLE || old->fallback.type != VALUE_TABLE) continue;
        if (fresh->fallback.type == VALUE_TABLE &&
            tables_hash(L, fresh->fallback.handle) == tables_hash(L, old->fallback.handle))
            continue;
        if (fresh->use == COLUMN_PARAM)
            release_borrowed(L, old, sheet->rows);
        else
            keep_default(L, sheet, old);
    }
}

// ---- Collecting ----

static void mark_value(Drove *drove, const Value *value) {
    if (value->type == VALUE_TABLE) drove->tables.slots.items[value->handle].marked = true;
    if (value->type == VALUE_STRING) symbol_mark(&drove->world.symbols, value->handle);
}

static void mark_columns(Drove *drove, const Column *columns, size_t count, size_t rows) {
    for (size_t i = 0; i < count; i++) {
        symbol_mark(&drove->world.symbols, columns[i].name);
        for (size_t choice = 0; choice < columns[i].choices.count; choice++)
            symbol_mark(&drove->world.symbols, columns[i].choices.items[choice]);
        mark_value(drove, &columns[i].fallback);
        if (!columns[i].cells || (columns[i].type != TYPE_TABLE && columns[i].type != TYPE_STRING)) continue;
        for (size_t row = 0; row < rows; row++) mark_value(drove, &columns[i].cells[row]);
    }
}

static void mark_sheet(Drove *drove, const Sheet *sheet) {
    mark_columns(drove, sheet->columns.items, sheet->columns.count, sheet->rows);
}

static void mark_definition(lua_State *L, int reference) {
    const Definition *definition = definition_at(L, reference);
    if (!definition) return;
    mark_columns(engine_of(L), definition->columns, definition->column_count, 0);
    mark_columns(engine_of(L), definition->fields, definition->field_count, 0);
}

static void mark_all(lua_State *L) {
    Drove *drove = engine_of(L);
    mark_sheet(drove, &drove->world.agents.sheet);
    mark_sheet(drove, &drove->scene.sheet);
    for (int i = 0; i < drove->mods.count; i++) mark_sheet(drove, &drove->mods.runs[i].scene.sheet);
    Cast *cast;
    EACH_CAST (cast, drove) {
        symbol_mark(&drove->world.symbols, cast->role->name);
        mark_sheet(drove, &cast->role->sheet);
        for (Hook hook = 0; hook < HOOK_COUNT; hook++) kernel_mark_symbols(cast->parts[hook].kernel);
    }
    instances_mark_names(L);
    for (uint32_t i = 0; i < drove->world.lattices.count; i++)
        symbol_mark(&drove->world.symbols, drove->world.lattices.all[i].name);
    for (size_t i = 0; i < drove->terrain.obstacles.all.count; i++) {
        Symbol colour = drove->terrain.obstacles.all.items[i].colour;
        if (colour != NO_SYMBOL) symbol_mark(&drove->world.symbols, colour);
    }
    mark_definition(L, drove->world_fields);
    for (size_t i = 0; i < drove->modules.all.count; i++)
        mark_definition(L, drove->modules.all.items[i]->now.definition);
}

static size_t count_live(const Drove *drove) {
    return drove->tables.slots.count - drove->tables.free.count + drove->world.symbols.live;
}

void tables_collect(lua_State *L) {
    Drove *drove = engine_of(L);
    Tables *tables = &drove->tables;
    if (count_live(drove) < tables->collect_at + FEWEST_TO_COLLECT &&
        tables->bytes_stored < tables->collect_at * BYTES_TO_COLLECT_EACH + FEWEST_BYTES_TO_COLLECT)
        return;
    tables->bytes_stored = 0;
    tables->sweeps++;
    mark_all(L);
    engine_push_store(L, STORE_TABLES);
    for (uint32_t table = 0; table < tables->slots.count; table++) {
        TableSlot *slot = &tables->slots.items[table];
        if (slot->used && !slot->marked) {
            mirror_free(&slot->mirror, drove->allocator);
            lua_pushboolean(L, false);
            lua_rawseti(L, -2, table + 1);
            tables->free.items[tables->free.count++] = table;
        }
        slot->used &= slot->marked;
        slot->marked = slot->mirrored = false; // a mirror's symbols may be about to go
    }
    lua_pop(L, 1);
    symbols_sweep(&drove->world.symbols);
    tables->collect_at = count_live(drove) * 2 + drove->world.agents.alive / 4;
}

void tables_free(Drove *drove) {
    for (size_t i = 0; i < drove->tables.slots.count; i++)
        mirror_free(&drove->tables.slots.items[i].mirror, drove->allocator);
    ARRAY_FREE(drove->allocator, drove->tables.slots);
    ARRAY_FREE(drove->allocator, drove->tables.free);
}
