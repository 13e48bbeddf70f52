// Calls from scripts to the host: its functions, under `host`, and its callback for events.
#include <ctype.h>

#include "script/bind/bindings.h"
#include "script/values.h"

enum { CALL_CHARGE = 20, MOST_NAME_BYTES = 64 };

typedef struct HostFunction {
    DroveFunction *function;
    void *user;
} HostFunction;

// A string stays Lua's. False for what a DroveValue cannot hold.
static bool export_value(lua_State *L, int index, DroveValue *exported) {
    Value value;
    if (lua_type(L, index) == LUA_TSTRING) {
        *exported = (DroveValue){DROVE_TYPE_STRING, .string = lua_tostring(L, index)};
        return true;
    }
    if (!value_read_plain(L, index, &value) || value.type == VALUE_OBSTACLE) return false;
    *exported = property_export(L, &value, NULL);
    return true;
}

// Being busy makes every edit refuse, whichever script is running. Returns what to give to `leave`.
static bool enter(Drove *drove) {
    bool was_busy = drove->busy;
    drove->busy = drove->host.calling = true;
    return was_busy;
}

static void leave(Drove *drove, bool was_busy) {
    drove->busy = was_busy;
    drove->host.calling = false;
}

// ---- Functions ----

// It is on top of its arguments, and may give only what a game could.
static int call_stand_in(lua_State *L, const char *name) {
    DroveValue result;
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    if (!export_value(L, 1, &result))
        engine_raise(L, "host.%s must return nil, a number, a boolean, a string, a vec or an agent, got %s", name,
                     value_describe(L, 1));
    return 1;
}

// Upvalues: the HostFunction, and its name.
static int call_host(lua_State *L) {
    const HostFunction *host = lua_touserdata(L, lua_upvalueindex(1));
    const char *name = lua_tostring(L, lua_upvalueindex(2));
    DroveValue arguments[DROVE_MAX_ARGUMENTS] = {0}, result = {0};
    int count = lua_gettop(L);
    if (count > DROVE_MAX_ARGUMENTS) engine_raise(L, "host.%s takes at most %d arguments", name, DROVE_MAX_ARGUMENTS);
    for (int i = 1; i <= count; i++)
        if (!export_value(L, i, &arguments[i - 1]))
            engine_raise(L,
                         "argument %d of host.%s must be nil, a number, a boolean, a string, a vec or an agent, got %s",
                         i, name, value_describe(L, i));
    sandbox_charge(L, CALL_CHARGE);
    if (lua_getiuservalue(L, lua_upvalueindex(1), STAND_IN_NOW) == LUA_TFUNCTION) return call_stand_in(L, name);
    if (!host->function) engine_raise(L, "host has no '%s'", name);
    bool was_busy = enter(engine_of(L));
    const char *failure = host->function(host->user, arguments, (size_t)count, &result);
    leave(engine_of(L), was_busy);
    if (failure) engine_raise(L, "host.%s: %s", name, failure);
    property_push(L, result);
    if (lua_type(L, -1) == LUA_TSTRING) sandbox_charge(L, (int64_t)lua_rawlen(L, -1));
    return 1;
}

void bind_host(lua_State *L) {
    lua_newtable(L);
    sandbox_add_library(L, "host");
}

void host_push_function(lua_State *L, const char *name) {
    sandbox_push_library(L, "host");
    int library = lua_gettop(L);
    if (table_get_raw(L, library, name) != LUA_TFUNCTION) {
        lua_pop(L, 1);
        *(HostFunction *)lua_newuserdatauv(L, sizeof(HostFunction), STAND_IN_OF_FILE) = (HostFunction){0};
        lua_pushstring(L, name);
        lua_pushcclosure(L, call_host, 2);
        lua_pushvalue(L, -1);
        bindings_name_for_kernels(L, "host.", name);
        lua_pushstring(L, name);
        lua_pushvalue(L, -2);
        lua_rawset(L, library);
        engine_of(L)->layout++;
    }
    lua_remove(L, library);
}

typedef struct Defining {
    const char *name;
    HostFunction function;
} Defining;

// A function that is replaced changes in place, since a script may hold it in a local.
static void define(lua_State *L, void *data) {
    const Defining *defining = data;
    host_push_function(L, defining->name);
    lua_getupvalue(L, -1, 1);
    *(HostFunction *)lua_touserdata(L, -1) = defining->function;
}

bool host_is_function_name(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return length > 0 && length <= MOST_NAME_BYTES && !name[length] && !isdigit((unsigned char)name[0]);
}

DroveStatus drove_define_function(Drove *drove, const char *name, DroveFunction *function, void *user) {
    if (!name || !host_is_function_name(name))
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "a function's name is a Lua name of at most %d bytes",
                           MOST_NAME_BYTES);
    if (!function) return engine_fail(drove, DROVE_BAD_ARGUMENT, "the function '%s' is NULL", name);
    return property_edit(drove, define, &(Defining){name, {function, user}});
}

// ---- Events ----

static DroveValue export_any(lua_State *L, int index) {
    DroveValue value = {0};
    if (lua_istable(L, index)) return (DroveValue){DROVE_TYPE_TABLE, .string = "{ ... }"};
    export_value(L, index, &value);
    return value;
}

void drove_on_event(Drove *drove, void (*on_event)(void *user, const DroveEvent *event), void *user) {
    drove->host.on_event = on_event;
    drove->host.event_user = user;
}

void host_tell_event(lua_State *L, int list, lua_Integer number) {
    Drove *drove = engine_of(L);
    if (!drove->host.on_event || drove->history.repeating) return;
    lua_rawgeti(L, list, number);
    int table = lua_gettop(L);
    table_get_raw(L, table, "name");
    DroveEvent event = {.name = lua_tostring(L, -1)};
    table_get_raw(L, table, "agent");
    const AgentHandle *agent = handle_test(L, -1, HANDLE_AGENT);
    event.agent = agent ? agent->id : 0;
    table_get_raw(L, table, "value");
    event.value = export_any(L, -1);
    if (lua_istable(L, -1)) engine_keep(L, &drove->host.event_table);
    bool was_busy = enter(drove);
    drove->host.on_event(drove->host.event_user, &event);
    leave(drove, was_busy);
    engine_drop(L, &drove->host.event_table);
    lua_settop(L, table - 1);
}

typedef struct Entry {
    const char *name;
    DroveValue *value;
} Entry;

static void read_entry(lua_State *L, void *data) {
    const Entry *entry = data;
    engine_push(L, engine_of(L)->host.event_table);
    table_get_raw(L, lua_gettop(L), entry->name);
    *entry->value = export_any(L, -1);
}

DroveStatus drove_get_event_entry(Drove *drove, const char *name, DroveValue *value) {
    if (!name || !value) return engine_fail(drove, DROVE_BAD_ARGUMENT, "'name' and 'value' cannot be NULL");
    *value = (DroveValue){0};
    if (!drove->host.event_table)
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "only the callback of an event with a table can read an entry");
    return engine_read(drove, read_entry, &(Entry){name, value});
}
