#include "script/tools/properties.h"

#include <stdio.h>

#include "script/values.h"

enum { MOST_ANCESTORS = 64, MOST_COUNTED = 1000 };

static void summarise(lua_State *L, uint32_t table, char summary[SUMMARY_SIZE]) {
    int entries = 0, top = lua_gettop(L);
    engine_push_store(L, STORE_TABLES);
    if (lua_rawgeti(L, -1, table + 1) == LUA_TTABLE)
        for (lua_pushnil(L); entries <= MOST_COUNTED && lua_next(L, -2); lua_pop(L, 1)) entries++;
    lua_settop(L, top);
    if (entries == 0)
        snprintf(summary, SUMMARY_SIZE, "{}");
    else if (entries > MOST_COUNTED)
        snprintf(summary, SUMMARY_SIZE, "{ over %d entries }", MOST_COUNTED);
    else
        snprintf(summary, SUMMARY_SIZE, "{ %d %s }", entries, entries == 1 ? "entry" : "entries");
}

DroveValue property_export(lua_State *L, const Value *value, char summary[SUMMARY_SIZE]) {
    switch (value->type) {
    case VALUE_BOOLEAN: return (DroveValue){DROVE_TYPE_BOOLEAN, .boolean = value->handle};
    case VALUE_NUMBER: return (DroveValue){DROVE_TYPE_NUMBER, .number = value->number};
    case VALUE_INTEGER: return (DroveValue){DROVE_TYPE_INTEGER, .integer = value->integer};
    case VALUE_STRING: return (DroveValue){DROVE_TYPE_STRING, .string = engine_text(L, value->handle)};
    case VALUE_VEC: return (DroveValue){DROVE_TYPE_VEC, .vec = {value->xy[0], value->xy[1], value->z}};
    case VALUE_AGENT:
        if (agents_find_readable(&world_of(L)->agents, value->handle) == NO_ROW) return (DroveValue){0};
        return (DroveValue){DROVE_TYPE_AGENT, .agent = value->handle};
    case VALUE_TABLE: summarise(L, value->handle, summary); return (DroveValue){DROVE_TYPE_TABLE, .string = summary};
    default: return (DroveValue){0};
    }
}

void property_push(lua_State *L, DroveValue value) {
    switch (value.type) {
    case DROVE_TYPE_NIL: lua_pushnil(L); break;
    case DROVE_TYPE_NUMBER: lua_pushnumber(L, value.number); break;
    case DROVE_TYPE_INTEGER: lua_pushinteger(L, value.integer); break;
    case DROVE_TYPE_BOOLEAN: lua_pushboolean(L, value.boolean); break;
    case DROVE_TYPE_STRING: lua_pushstring(L, value.string); break;
    case DROVE_TYPE_VEC: vec_push(L, (Vec){value.vec.x + 0.0f, value.vec.y + 0.0f, value.vec.z + 0.0f}); break;
    case DROVE_TYPE_AGENT:
        agent_push(L, agents_find_readable(&world_of(L)->agents, value.agent));
        if (lua_isnil(L, -1)) engine_raise(L, "there is no agent %I", (lua_Integer)value.agent);
        break;
    default: engine_raise(L, "a host writes nil, a number, an integer, a boolean, a string, a vec or an agent");
    }
}

Value property_import(lua_State *L, DroveValue value, const Column *column) {
    property_push(L, value);
    Value held = value_for_column(L, -1, column);
    lua_pop(L, 1);
    return held;
}

// Pushes one key of a declaration, such as its slider, from the nearest of the file and its ancestors to give it.
static int push_declared(lua_State *L, const Module *declarer, const Column *column, const char *key) {
    const char *section = column->use == COLUMN_PARAM ? "params" : column->use == COLUMN_STATE ? "state" : "fields";
    engine_push(L, declarer ? declarer->now.value : 0);
    int script = lua_gettop(L);
    for (int depth = 0; depth < MOST_ANCESTORS && lua_istable(L, script); depth++) {
        if (table_get_raw(L, script, section) == LUA_TTABLE &&
            table_get_raw(L, script + 1, engine_text(L, column->name)) == LUA_TTABLE) {
            int type = table_get_raw(L, script + 2, key);
            if (type != LUA_TNIL || table_get_raw(L, script + 2, "type") != LUA_TNIL) {
                lua_copy(L, script + 3, script);
                lua_settop(L, script);
                return type;
            }
        }
        table_get_raw(L, script, "extends");
        lua_copy(L, -1, script);
        lua_settop(L, script);
    }
    return LUA_TNIL;
}

// The list is on top. A script may have changed it since it was checked.
static void read_choices(lua_State *L, const Column *column, Described *described) {
    size_t *count = &described->property.choice_count;
    for (int i = 1; i <= MOST_CHOICES && lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        Value choice;
        if (value_read_plain(L, -1, &choice) && value_convert(&choice, column->type))
            described->choices[(*count)++] = property_export(L, &choice, described->value);
    }
}

static void read_declaration(lua_State *L, const Module *declarer, const Column *column, Described *described) {
    DroveProperty *property = &described->property;
    int top = lua_gettop(L);
    if (push_declared(L, declarer, column, "doc") == LUA_TSTRING) property->doc = lua_tostring(L, -1);
    if (push_declared(L, declarer, column, "slider") == LUA_TTABLE) {
        lua_rawgeti(L, -1, 1);
        lua_rawgeti(L, -2, 2);
        property->low = lua_tonumber(L, -2);
        property->high = lua_tonumber(L, -1);
        property->has_slider = property->low < property->high && isfinite(property->high - property->low);
    }
    if (push_declared(L, declarer, column, "choices") == LUA_TTABLE) read_choices(L, column, described);
    lua_settop(L, top);
}

DroveProperty *property_describe(lua_State *L, const Module *declarer, const Column *column, uint32_t row) {
    static const DroveType TYPES[TYPE_COUNT] = {
        [TYPE_NUMBER] = DROVE_TYPE_NUMBER, [TYPE_INTEGER] = DROVE_TYPE_INTEGER, [TYPE_BOOLEAN] = DROVE_TYPE_BOOLEAN,
        [TYPE_STRING] = DROVE_TYPE_STRING, [TYPE_VEC] = DROVE_TYPE_VEC,         [TYPE_AGENT] = DROVE_TYPE_AGENT,
        [TYPE_TARGET] = DROVE_TYPE_TARGET, [TYPE_TABLE] = DROVE_TYPE_TABLE};
    static const DrovePropertyKind KINDS[] = {[COLUMN_BUILT_IN] = DROVE_PROPERTY_BUILT_IN,
                                              [COLUMN_FIELD] = DROVE_PROPERTY_FIELD,
                                              [COLUMN_PARAM] = DROVE_PROPERTY_PARAM,
                                              [COLUMN_STATE] = DROVE_PROPERTY_STATE};
    Described *described = &engine_of(L)->described;
    const Value *value = column_read(column, row);
    described->property = (DroveProperty){
        .name = symbol_lasting_text(&world_of(L)->symbols, column->name),
        .doc = "",
        .declarer = declarer ? engine_text(L, declarer->name) : "",
        .kind = KINDS[column->use],
        .type = TYPES[column->type],
        .value = property_export(L, value, described->value),
        .default_value = property_export(L, &column->fallback, described->default_value),
        .is_set = value != &column->fallback && !value->borrowed,
        .choices = described->choices,
    };
    read_declaration(L, declarer, column, described);
    return &described->property;
}

DroveStatus property_edit(Drove *drove, void (*work)(lua_State *L, void *data), void *data) {
    if (!host_check_between_steps(drove)) return DROVE_BAD_ARGUMENT;
    DroveStatus status = engine_run(drove, work, data);
    drove->info.edits += status != DROVE_SCRIPT_ERROR;
    return status == DROVE_SCRIPT_ERROR ? DROVE_BAD_ARGUMENT : status;
}
