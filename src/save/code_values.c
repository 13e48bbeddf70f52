// Values, each a tag and what that calls for. Tables are numbered as they are met and written side by side, so shared
// and looped ones keep their shape, and no depth of nesting recurses.
#include "save/codec.h"
#include "script/bind/bindings.h"
#include "script/bind/grids.h"
#include "script/bind/threats.h"
#include "script/values.h"

typedef enum Tag {
    TAG_UNSET,
    TAG_NIL,
    TAG_FALSE,
    TAG_TRUE,
    TAG_NUMBER,
    TAG_INTEGER,
    TAG_TEXT,
    TAG_FLAT_VEC,
    TAG_VEC,
    TAG_AGENT,
    TAG_TABLE,
    TAG_OBSTACLE,
    TAG_REPEAT, // the cell before, so many more times
    TAG_LOST,   // what was not plain data
    TAG_GRID,
    TAG_THREATS,
    TAG_INSTANCE,
} Tag;

enum { TABLE_BORROWED = 1, TABLE_EXPOSED = 2 };

static Tag code_tag(Codec *codec, Tag tag) { return (Tag)code_count(codec, tag, TAG_INSTANCE); }

// ---- What cells and tables hold alike ----

static void put_simple(Codec *codec, Value value) {
    switch (value.type) {
    case VALUE_UNSET: code_tag(codec, TAG_UNSET); break;
    case VALUE_BOOLEAN: code_tag(codec, value.handle ? TAG_TRUE : TAG_FALSE); break;
    case VALUE_NUMBER:
        code_tag(codec, TAG_NUMBER);
        CODE_FIXED(codec, value.number);
        break;
    case VALUE_INTEGER:
        code_tag(codec, TAG_INTEGER);
        code_integer(codec, value.integer, INT64_MIN, INT64_MAX);
        break;
    case VALUE_VEC:
        code_tag(codec, value.z == 0 ? TAG_FLAT_VEC : TAG_VEC);
        CODE_FIXED(codec, value.xy[0]);
        CODE_FIXED(codec, value.xy[1]);
        if (value.z != 0) CODE_FIXED(codec, value.z);
        break;
    default: code_tag(codec, TAG_NIL);
    }
}

static Value get_simple(Codec *codec, Tag tag) {
    double number = 0;
    Vec v = {0, 0, 0};
    switch (tag) {
    case TAG_NIL: return value_nil();
    case TAG_FALSE:
    case TAG_TRUE: return value_handle(VALUE_BOOLEAN, tag == TAG_TRUE);
    case TAG_NUMBER: CODE_FIXED(codec, number); return value_number(isnan(number) ? NAN : number);
    case TAG_INTEGER: return value_integer(code_integer(codec, 0, INT64_MIN, INT64_MAX));
    case TAG_FLAT_VEC:
    case TAG_VEC:
        CODE_FIXED(codec, v.x);
        CODE_FIXED(codec, v.y);
        if (tag == TAG_VEC) CODE_FIXED(codec, v.z);
        return value_vec(vec(v.x, v.y, v.z));
    default: codec_refuse(codec, "a value is out of place");
    }
}

static void put_table(Codec *codec, int index) {
    lua_State *L = codec->L;
    index = lua_absindex(L, index);
    lua_pushvalue(L, index);
    if (lua_rawget(L, codec->numbers) == LUA_TNIL) {
        lua_pushvalue(L, index);
        lua_rawseti(L, codec->tables, (lua_Integer)++codec->table_count);
        lua_pushvalue(L, index);
        lua_pushinteger(L, (lua_Integer)codec->table_count);
        lua_copy(L, -1, -3);
        lua_rawset(L, codec->numbers);
    }
    code_count(codec, (uint64_t)lua_tointeger(L, -1), UINT64_MAX);
    lua_pop(L, 1);
}

// Pushes it, and returns its number.
static lua_Integer get_table(Codec *codec) {
    lua_Integer number = (lua_Integer)code_count(codec, 0, codec->table_count);
    codec_check(codec, lua_rawgeti(codec->L, codec->tables, number) == LUA_TTABLE, "a table is missing");
    return number;
}

// ---- Cells ----

static void put_cell(Codec *codec, const Value *value) {
    lua_State *L = codec->L;
    if (value->type == VALUE_STRING) {
        code_tag(codec, TAG_TEXT);
        code_symbol(codec, value->handle);
    } else if (value->type == VALUE_AGENT) {
        code_tag(codec, TAG_AGENT);
        code_count(codec, value->handle, INT32_MAX);
    } else if (value->type == VALUE_TABLE) {
        bool exposed = codec->drove->tables.slots.items[value->handle].exposed;
        code_tag(codec, TAG_TABLE);
        engine_push_store(L, STORE_TABLES);
        lua_rawgeti(L, -1, value->handle + 1);
        put_table(codec, -1);
        lua_pop(L, 2);
        code_count(codec, (value->borrowed ? TABLE_BORROWED : 0) | (exposed ? TABLE_EXPOSED : 0), UINT64_MAX);
    } else {
        put_simple(codec, *value);
    }
}

static Value get_stored_table(Codec *codec) {
    lua_State *L = codec->L;
    lua_Integer number = get_table(codec);
    if (lua_rawgeti(L, codec->numbers, number) == LUA_TNIL) {
        lua_pushinteger(L, tables_store_itself(L, -2).handle);
        lua_copy(L, -1, -2);
        lua_rawseti(L, codec->numbers, number);
    }
    Value value = value_handle(VALUE_TABLE, (uint32_t)lua_tointeger(L, -1));
    lua_pop(L, 2);
    uint64_t flags = code_count(codec, 0, TABLE_BORROWED | TABLE_EXPOSED);
    value.borrowed = flags & TABLE_BORROWED;
    if (flags & TABLE_EXPOSED) codec->drove->tables.slots.items[value.handle].exposed = true;
    return value;
}

static Value get_cell(Codec *codec, Tag tag) {
    switch (tag) {
    case TAG_UNSET: return (Value){0};
    case TAG_TEXT: return value_handle(VALUE_STRING, code_symbol(codec, SYMBOL_EMPTY));
    case TAG_AGENT: return value_handle(VALUE_AGENT, (uint32_t)code_count(codec, 0, INT32_MAX));
    case TAG_TABLE: return get_stored_table(codec);
    default: return get_simple(codec, tag);
    }
}

void code_value(Codec *codec, Value *value) {
    if (codec->reading)
        *value = get_cell(codec, code_tag(codec, 0));
    else
        put_cell(codec, value);
}

void put_cells(Codec *codec, const Value *cells, const uint32_t *rows, size_t count) {
    for (size_t i = 0, end; i < count; i = end) {
        const Value *value = &cells[rows[i]];
        for (end = i + 1; end < count && value->type != VALUE_TABLE && value_same(value, &cells[rows[end]]);) end++;
        put_cell(codec, value);
        if (end == i + 1) continue;
        code_tag(codec, TAG_REPEAT);
        code_count(codec, end - i - 1, UINT64_MAX);
    }
}

void get_cells(Codec *codec, Sheet *sheet, Column *column) {
    Value value = {0};
    for (uint32_t row = 0; row < sheet->rows;) {
        Tag tag = code_tag(codec, 0);
        uint64_t times = tag == TAG_REPEAT ? code_count(codec, 0, sheet->rows - row) : 1;
        if (tag != TAG_REPEAT) value = get_cell(codec, tag);
        codec_check(codec, value.type <= VALUE_NIL || value_convert(&value, column->type), "a cell has the wrong type");
        while (times-- > 0) engine_need(codec->L, sheet_write(sheet, column, row++, value));
    }
}

// ---- Lua's values ----

// A handle outlives its agent or obstacle, and even its world: then it goes by how many resets ago that was.
static void put_handle(Codec *codec, Tag tag, uint32_t epoch, uint32_t id) {
    code_tag(codec, tag);
    code_count(codec, id, INT32_MAX);
    code_count(codec, codec->drove->epoch - epoch, UINT32_MAX);
}

static void get_handle(Codec *codec, bool is_agent) {
    lua_State *L = codec->L;
    uint32_t id = (uint32_t)code_count(codec, 0, INT32_MAX), age = (uint32_t)code_count(codec, 0, UINT32_MAX);
    uint32_t epoch = age < codec->drove->epoch ? codec->drove->epoch - age : 0;
    lua_Integer key = age ? (lua_Integer)((uint64_t)age << 32 | (uint64_t)is_agent << 31 | id) : id;
    if (age)
        lua_pushvalue(L, codec->strangers);
    else
        engine_push_store(L, is_agent ? STORE_AGENTS : STORE_OBSTACLES);
    if (lua_rawgeti(L, -1, key) == LUA_TNIL) {
        if (is_agent)
            *(AgentHandle *)lua_newuserdatauv(L, sizeof(AgentHandle), 0) =
                (AgentHandle){HANDLE_AGENT, epoch, id, NO_ROW};
        else
            *(ObstacleHandle *)lua_newuserdatauv(L, sizeof(ObstacleHandle), 0) =
                (ObstacleHandle){HANDLE_OBSTACLE, epoch, id};
        luaL_setmetatable(L, is_agent ? "agent" : "obstacle");
        lua_copy(L, -1, -2);
        lua_rawseti(L, -3, key);
    }
    lua_replace(L, -2);
}

// A grid, a threat map or an instance, by what names it. One of an earlier world is lost.
static void put_other(Codec *codec, int index) {
    lua_State *L = codec->L;
    const DroveGrid *grid = grid_shown(L, index);
    const InstanceHandle *instance = handle_test(L, index, HANDLE_INSTANCE);
    LayerKind layer;
    const ThreatMap *threats = threats_test(L, index, &layer);
    if (grid) {
        Symbol name = engine_intern(L, grid->name);
        code_tag(codec, TAG_GRID);
        code_interned(codec, name);
        code_count(codec, (uint64_t)lattices_find(&world_of(L)->lattices, name), UINT64_MAX);
    } else if (threats) {
        code_tag(codec, TAG_THREATS);
        code_integer(codec, threats->team, INT32_MIN, INT32_MAX);
        code_count(codec, layer, LAYER_KINDS);
    } else if (instance && instance->epoch == codec->drove->epoch) {
        code_tag(codec, TAG_INSTANCE);
        code_interned(codec, instance->name);
        code_count(codec, instance->id, INT32_MAX);
    } else {
        code_tag(codec, TAG_LOST);
    }
}

static void get_other(Codec *codec, Tag tag) {
    if (tag == TAG_THREATS) {
        int32_t team = (int32_t)code_integer(codec, 0, INT32_MIN, INT32_MAX);
        threats_push_handle(codec->L, team, (LayerKind)code_count(codec, 0, LAYER_KINDS));
        return;
    }
    Symbol name = code_interned(codec, SYMBOL_EMPTY);
    if (tag == TAG_GRID)
        grid_push_awaited(codec->L, (uint32_t)code_count(codec, 0, MOST_LATTICES - 1), name);
    else
        instance_push(codec->L, (uint32_t)code_count(codec, 0, INT32_MAX), name);
}

void put_lua(Codec *codec, int index) {
    lua_State *L = codec->L;
    const AgentHandle *agent = handle_test(L, index, HANDLE_AGENT);
    const ObstacleHandle *obstacle = handle_test(L, index, HANDLE_OBSTACLE);
    Value value;
    if (agent) {
        put_handle(codec, TAG_AGENT, agent->epoch, agent->id);
    } else if (obstacle) {
        put_handle(codec, TAG_OBSTACLE, obstacle->epoch, obstacle->id);
    } else if (lua_type(L, index) == LUA_TSTRING) {
        code_tag(codec, TAG_TEXT);
        put_string(codec, index);
    } else if (lua_istable(L, index)) {
        code_tag(codec, TAG_TABLE);
        put_table(codec, index);
    } else if (value_read_plain(L, index, &value)) {
        put_simple(codec, value);
    } else {
        put_other(codec, index);
    }
}

void get_lua(Codec *codec) {
    Tag tag = code_tag(codec, 0);
    Value value = value_nil();
    switch (tag) {
    case TAG_AGENT:
    case TAG_OBSTACLE: get_handle(codec, tag == TAG_AGENT); return;
    case TAG_GRID:
    case TAG_THREATS:
    case TAG_INSTANCE: get_other(codec, tag); return;
    case TAG_TEXT: get_string(codec); return;
    case TAG_TABLE: get_table(codec); return;
    case TAG_LOST: codec->lost++; break;
    default: value = get_simple(codec, tag);
    }
    value_push(codec->L, &value);
}

// ---- The tables ----

static void put_entries(Codec *codec, int table) {
    lua_State *L = codec->L;
    lua_Integer length = 0;
    size_t entries = 0;
    while (lua_rawgeti(L, table, length + 1) != LUA_TNIL) length++, lua_pop(L, 1);
    for (; lua_next(L, table); lua_pop(L, 1)) entries++;
    code_flag(codec, lua_getmetatable(L, table));
    code_length(codec, (size_t)length, INT32_MAX);
    code_length(codec, entries - (size_t)length, INT32_MAX);
    for (lua_Integer i = 1; i <= length; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, table, i);
        put_lua(codec, -1);
    }
    if (entries == (size_t)length) return;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) >= 1 && lua_tointeger(L, -2) <= length) continue;
        put_lua(codec, -2);
        put_lua(codec, -1);
        if (!lua_istable(L, -2)) continue;
        lua_pushvalue(L, -2);
        lua_pushboolean(L, true);
        lua_rawset(L, codec->strangers);
    }
}

static void get_entries(Codec *codec, int table) {
    lua_State *L = codec->L;
    codec->lost += code_flag(codec, false);
    size_t length = code_length(codec, 0, INT32_MAX), others = code_length(codec, 0, INT32_MAX);
    for (size_t i = 1; i <= length; i++) {
        get_lua(codec);
        lua_rawseti(L, table, (lua_Integer)i);
    }
    for (size_t i = 0; i < others; i++, lua_settop(L, table)) {
        get_lua(codec);
        codec_check(codec, !isnan(lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : 0), "a key is NaN");
        get_lua(codec);
        if (!lua_isnil(L, -2)) lua_rawset(L, table);
    }
    codec->drove->tables.bytes_stored += (length + others) * sizeof(Value) * 2;
}

static void code_contents(Codec *codec) {
    lua_State *L = codec->L;
    int top = lua_gettop(L);
    for (lua_Integer i = 1; i <= (lua_Integer)codec->table_count; i++, lua_settop(L, top)) {
        lua_rawgeti(L, codec->tables, i);
        (codec->reading ? get_entries : put_entries)(codec, top + 1);
    }
}

static void make_table(Codec *codec, lua_Integer number) {
    if (lua_rawgeti(codec->L, codec->tables, number) == LUA_TNIL) {
        lua_newtable(codec->L);
        lua_rawseti(codec->L, codec->tables, number);
    }
    lua_pop(codec->L, 1);
}

// `pairs` gives keys that are tables in the order that they were made, so they are listed in it, and made again in it.
void code_tables(Codec *codec) {
    lua_State *L = codec->L;
    Block block = block_open(codec);
    if (!codec->reading) {
        code_contents(codec);
        block_close(codec, block);
        code_count(codec, codec->table_count, INT32_MAX);
        sandbox_push_iterator(L, codec->strangers);
        for (int keys = lua_gettop(L); sandbox_iterate(L, keys); lua_pop(L, 2)) put_table(codec, -2);
        return;
    }
    const uint8_t *contents = codec->at, *contents_end = codec->end;
    codec->at = contents_end;
    block_close(codec, block);
    codec->table_count = code_count(codec, 0, (uint64_t)(contents_end - contents) / 3);
    while (codec->at < codec->end) {
        uint64_t number = code_count(codec, 0, codec->table_count);
        codec_check(codec, number > 0, "a table is missing");
        make_table(codec, (lua_Integer)number);
    }
    for (lua_Integer i = 1; i <= (lua_Integer)codec->table_count; i++) make_table(codec, i);
    codec->at = contents, codec->end = contents_end;
    code_contents(codec);
}
