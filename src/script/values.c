#include "script/values.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/colour.h"
#include "script/suggest.h"

enum { LONGEST_QUOTE = 40, SYMBOL_CHARGE = 40, SYMBOL_BYTES_A_CHARGE = 2 };

// With so much room, Lua finds each metamethod at the first place that it looks.
enum { ROOMY_METATABLE = 256 };

void handle_define(lua_State *L, const char *name, const luaL_Reg *metamethods, int upvalues) {
    lua_createtable(L, 0, ROOMY_METATABLE);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, name);
    lua_insert(L, -1 - upvalues);
    luaL_setfuncs(L, metamethods, upvalues);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
}

// Lua shows 14 digits, with which a number just past a limit would look like the limit.
static const char *describe_number(lua_State *L, int index) {
    double number = lua_tonumber(L, index);
    if (isnan(number)) return "nan";
    char text[32];
    int digits = 14;
    do snprintf(text, sizeof text, "%.*g", digits, number);
    while (strtod(text, NULL) != number && ++digits <= 17);
    return digits == 14 || lua_isinteger(L, index) ? sandbox_to_text(L, index, NULL) : lua_pushstring(L, text);
}

const char *value_describe(lua_State *L, int index) {
    Vec v;
    if (vec_test(L, index, &v)) {
        bool in_space = fabsf(v.x) <= SPACE_LIMIT && fabsf(v.y) <= SPACE_LIMIT && fabsf(v.z) <= SPACE_LIMIT;
        return in_space ? "a vec" : sandbox_to_text(L, index, NULL);
    }
    if (handle_test(L, index, HANDLE_AGENT)) return "an agent";
    if (handle_test(L, index, HANDLE_OBSTACLE)) return "an obstacle";
    if (handle_test(L, index, HANDLE_GRID)) return "a grid";
    if (handle_test(L, index, HANDLE_THREATS)) return "a threat map";
    if (handle_test(L, index, HANDLE_LAYER)) return "a threat layer";
    switch (lua_type(L, index)) {
    case LUA_TNONE: return "nothing";
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN: return lua_toboolean(L, index) ? "true" : "false";
    case LUA_TNUMBER: return describe_number(L, index);
    case LUA_TSTRING:
        return lua_rawlen(L, index) > LONGEST_QUOTE ? "a string"
                                                    : lua_pushfstring(L, "the string '%s'", lua_tostring(L, index));
    case LUA_TUSERDATA: return handle_test(L, index, HANDLE_SCENE) ? "the scene" : "an instance";
    default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
    }
}

void argument_expected(lua_State *L, int index, const char *what) {
    luaL_argerror(L, index, lua_pushfstring(L, "expected %s, got %s", what, value_describe(L, index)));
    __builtin_unreachable();
}

double argument_number(lua_State *L, int index) {
    const Slot *slot = value_slot(L, index);
    if (slot && slot_is_number(slot)) return slot_number(slot);
    if (lua_type(L, index) != LUA_TNUMBER) argument_expected(L, index, "a number");
    return lua_tonumber(L, index);
}

Vec argument_vec(lua_State *L, int index) {
    Vec v;
    if (!vec_test(L, index, &v))
        argument_expected(L, index, handle_test(L, index, HANDLE_AGENT) ? "a vec, such as its pos" : "a vec");
    return v;
}

Vec argument_point(lua_State *L, int index) {
    Value point = value_vec(argument_vec(L, index));
    if (!value_obeys(&point, RULE_FINITE, NULL)) argument_expected(L, index, "a point within 1e15 of the origin");
    return space_place(&world_of(L)->space, value_to_vec(&point));
}

Vec argument_place(lua_State *L, int index) {
    argument_point(L, index);
    return argument_vec(L, index);
}

static bool is_name(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING && strlen(lua_tostring(L, index)) == lua_rawlen(L, index);
}

const char *argument_text(lua_State *L, int index) {
    if (!is_name(L, index)) argument_expected(L, index, "a name");
    return lua_tostring(L, index);
}

uint32_t argument_agent(lua_State *L, int index) {
    AgentHandle *handle = handle_test(L, index, HANDLE_AGENT);
    if (!handle)
        argument_expected(L, index, index == 1 ? "an agent; call it with a colon, as agent:name(...)" : "an agent");
    uint32_t row = agent_row(L, handle);
    if (row == NO_ROW) engine_raise(L, "agent %d has been destroyed; test its 'alive' first", (int)handle->id);
    return row;
}

bool argument_options(lua_State *L, int index) {
    if (!lua_isnoneornil(L, index) && !lua_istable(L, index)) argument_expected(L, index, "a table of options");
    return lua_istable(L, index);
}

bool name_listed(const char *const *names, const char *name) {
    while (*names && strcmp(*names, name) != 0) names++;
    return *names != NULL;
}

int table_get_raw(lua_State *L, int table, const char *key) {
    table = lua_absindex(L, table);
    lua_pushstring(L, key);
    return lua_rawget(L, table);
}

const char *member_name(lua_State *L, int key) {
    return is_name(L, key) ? lua_tostring(L, key) : value_describe(L, key);
}

// ---- From Lua ----

static Value read_string(lua_State *L, int index) {
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    Symbol symbol = symbols_intern(&world_of(L)->symbols, text, length);
    engine_need(L, symbol != NO_SYMBOL);
    return value_handle(VALUE_STRING, symbol);
}

Symbol value_symbol(lua_State *L, int index) {
    Drove *drove = engine_of(L);
    size_t known = drove->world.symbols.live, length = lua_rawlen(L, index);
    Symbol symbol = read_string(L, index).handle;
    if (drove->world.symbols.live == known) return symbol;
    drove->tables.bytes_stored += length;
    sandbox_charge(L, SYMBOL_CHARGE + (int64_t)(length / SYMBOL_BYTES_A_CHARGE));
    return symbol;
}

bool value_read_plain(lua_State *L, int index, Value *value) {
    Vec v;
    const AgentHandle *agent;
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: *value = value_nil(); return true;
    case LUA_TBOOLEAN: *value = value_handle(VALUE_BOOLEAN, (uint32_t)lua_toboolean(L, index)); return true;
    case LUA_TNUMBER:
        *value =
            lua_isinteger(L, index) ? value_integer(lua_tointeger(L, index)) : value_number(lua_tonumber(L, index));
        return true;
    case LUA_TSTRING: *value = read_string(L, index); return true;
    default: break;
    }
    if (vec_test(L, index, &v)) {
        *value = value_vec(v);
        return true;
    }
    const ObstacleHandle *obstacle = handle_test(L, index, HANDLE_OBSTACLE);
    if (obstacle) {
        *value = value_handle(VALUE_OBSTACLE, obstacle->epoch == engine_of(L)->epoch ? obstacle->id : 0);
        return true;
    }
    if (!(agent = handle_test(L, index, HANDLE_AGENT))) return false;
    *value = value_handle(VALUE_AGENT, agent->epoch == engine_of(L)->epoch ? agent->id : 0); // no agent has id 0
    return true;
}

static const char *describe_choices(lua_State *L, const Column *column) {
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (size_t i = 0; i < column->choices.count; i++) {
        luaL_addstring(&text, i == 0 ? "'" : i + 1 < column->choices.count ? "', '" : "' or '");
        luaL_addstring(&text, engine_text(L, column->choices.items[i]));
    }
    luaL_addchar(&text, '\'');
    luaL_pushresult(&text);
    return lua_tostring(L, -1);
}

static const char *describe_wanted(lua_State *L, const Column *column) {
    static const char *const OF_TYPE[TYPE_COUNT] = {"a number", "an integer", "true or false",     "a string",
                                                    "a vec",    "an agent",   "a vec or an agent", "a table"};
    switch (column->rule) {
    case RULE_FINITE: return column->type == TYPE_VEC ? "a vec within 1e15 of the origin" : "a number within 1e15 of 0";
    case RULE_SIZE: return "a number from 0 to 1e15";
    case RULE_LIMIT: return "a number that is 0 or more";
    case RULE_POSITIVE: return "an integer from 1 to 2147483647";
    case RULE_LABEL: return "an integer of 32 bits";
    case RULE_COLOUR: return "a colour's name or \"#rrggbb\"";
    default: return column->choices.count ? describe_choices(L, column) : OF_TYPE[column->type];
    }
}

static _Noreturn void refuse_value(lua_State *L, int index, const Column *column, bool right_type) {
    Suggestion suggestion = suggest_for(lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "");
    for (size_t i = 0; column->rule == RULE_COLOUR && colour_name(i); i++) suggest_offer(&suggestion, colour_name(i));
    for (size_t i = 0; i < column->choices.count; i++)
        suggest_offer(&suggestion, engine_text(L, column->choices.items[i]));
    Column loose = {.type = column->type};
    const Column *wanted = right_type || column->type == TYPE_STRING ? column : &loose;
    engine_raise(L, "'%s' must be %s, got %s%s", engine_text(L, column->name), describe_wanted(L, wanted),
                 value_describe(L, index), suggest_hint(&suggestion));
}

Value value_for_column(lua_State *L, int index, const Column *column) {
    Value value;
    index = lua_absindex(L, index);
    if (lua_istable(L, index) && column->type == TYPE_TABLE) return tables_store_copy(L, index);
    if (lua_type(L, index) == LUA_TSTRING)
        value = value_handle(VALUE_STRING, value_symbol(L, index));
    else if (!value_read_plain(L, index, &value))
        refuse_value(L, index, column, false);
    // These have no default worth going back to, so nil is surely a slip.
    if (value.type == VALUE_NIL && column->use == COLUMN_BUILT_IN && column->rule == RULE_FINITE)
        refuse_value(L, index, column, false);
    if (!column_admit(column, &value, &world_of(L)->symbols))
        refuse_value(L, index, column, value_convert(&value, column->type));
    return value;
}

// ---- To Lua ----

void value_push(lua_State *L, const Value *value) {
    const World *world = world_of(L);
    switch (value->type) {
    case VALUE_BOOLEAN: lua_pushboolean(L, (int)value->handle); break;
    case VALUE_NUMBER: lua_pushnumber(L, value->number); break;
    case VALUE_INTEGER: lua_pushinteger(L, value->integer); break;
    case VALUE_VEC: vec_push(L, value_to_vec(value)); break;
    case VALUE_AGENT: agent_push(L, agents_find(&world->agents, value->handle)); break;
    case VALUE_TABLE: tables_push_copy(L, value->handle); break;
    case VALUE_STRING: {
        const SymbolEntry *entry = symbol_entry(&world->symbols, value->handle);
        lua_pushlstring(L, entry->text, entry->length);
        break;
    }
    default: lua_pushnil(L);
    }
}

void cell_push(lua_State *L, Sheet *sheet, Column *column, uint32_t row, bool live) {
    const Value *value = column_read(column, row);
    if (value->type != VALUE_TABLE || !live) {
        value_push(L, value);
        return;
    }
    if (value == &column->fallback) engine_need(L, sheet_write(sheet, column, row, tables_borrow(L, value->handle)));
    tables_push_live(L, column->cells[row].handle);
}

void sheet_index_into(lua_State *L, const Sheet *sheet) {
    for (size_t i = 0; i < sheet->columns.count; i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_setfield(L, -2, engine_text(L, sheet->columns.items[i].name));
    }
}
