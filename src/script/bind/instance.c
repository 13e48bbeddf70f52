// An agent's behaviours: add, remove and get, and the handle that is `self` inside one.
#include "script/bind/bindings.h"
#include "script/bind/options.h"
#include "script/casts.h"
#include "script/fields.h"
#include "script/suggest.h"
#include "script/values.h"

static const char METATABLE[] = "instance";

typedef struct Instance {
    Cast *cast;
    uint32_t id, row; // the row is in the role's sheet
    bool running;     // it is the `self` of the running steer, weigh or filter
} Instance;

void instance_push(lua_State *L, uint32_t id, Symbol name) {
    InstanceHandle handle = {HANDLE_INSTANCE, engine_of(L)->epoch, id, name,
                             (uint32_t)symbol_entry(&world_of(L)->symbols, name)->hash};
    handle_push(L, STORE_INSTANCES, (lua_Integer)name << 32 | id, METATABLE, &handle, sizeof handle);
}

// A handle outlasts its instance, and works again when the name is added again.
void instances_mark_names(lua_State *L) {
    engine_push_store(L, STORE_INSTANCES);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        symbol_mark(&world_of(L)->symbols, ((const InstanceHandle *)lua_touserdata(L, -1))->name);
    lua_pop(L, 1);
}

static const char *handle_name(lua_State *L, const InstanceHandle *handle) {
    return handle->epoch == engine_of(L)->epoch ? engine_text(L, handle->name) : "instance";
}

void instance_expect(const Role *role, uint32_t instance) {
    __builtin_prefetch((const void *)(((const Cast *)role->script)->selves_at + instance * sizeof(Slot)));
}

// In bytes. Handles are made in the order of their calls, so those of the next calls tend to lie further on.
enum { HANDLES_AHEAD = 512 };

// A handle that the VM uses on every step is kept, so that it makes no garbage.
const void *instance_push_own(lua_State *L, Cast *cast, uint32_t instance, uint32_t id) {
    if (!cast->selves) {
        lua_newtable(L);
        engine_keep(L, &cast->selves);
    }
    engine_push(L, cast->selves);
    if (engine_of(L)->has_slots) cast->selves_at = (uintptr_t)slot_array(slots_top(L) - 1);
    lua_rawgeti(L, -1, instance + 1);
    const InstanceHandle *handle = handle_test(L, -1, HANDLE_INSTANCE);
    if (!handle || handle->id != id || handle->epoch != engine_of(L)->epoch) {
        lua_pop(L, 1);
        instance_push(L, id, cast->role->name);
        handle = lua_touserdata(L, -1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, instance + 1);
    }
    __builtin_prefetch((const char *)handle + HANDLES_AHEAD);
    lua_replace(L, -2);
    return handle;
}

static void check_own_agent(lua_State *L, uint32_t id) {
    const ActiveCall *active = engine_of(L)->context.call;
    if (active && active->id != id)
        engine_raise(L, "a behaviour cannot read another agent's instances; agents share through fields");
}

static Instance resolve(lua_State *L) {
    const Drove *drove = engine_of(L);
    const World *world = &drove->world;
    const InstanceHandle *handle = lua_touserdata(L, 1);
    const ActiveCall *active = drove->context.call;
    if (active && active->self == handle) return (Instance){active->cast, handle->id, active->call->instance, true};
    check_own_agent(L, handle->id);
    uint32_t row = handle->epoch == drove->epoch ? agents_find_readable(&world->agents, handle->id) : NO_ROW;
    if (row == NO_ROW)
        engine_raise(L, "this '%s' belonged to agent %d, which has been destroyed", handle_name(L, handle),
                     (int)handle->id);
    int position = holding_find(&world->agents, &world->roles, row, handle->name);
    if (position < 0)
        engine_raise(L, "'%s' has been removed from agent %d", engine_text(L, handle->name), (int)handle->id);
    return (Instance){cast_held(world, row, position), handle->id, world->agents.held[position][row].instance, false};
}

int instance_members(lua_State *L) {
    engine_push(L, resolve(L).cast->index);
    return 1;
}

// The column named by the value at `key`, or NULL.
static Column *find_column(lua_State *L, const Cast *cast, int key) {
    Drove *drove = engine_of(L);
    const Slot *name = drove->has_slots ? slots_at(L, key) : NULL;
    const Slot *known = name ? members_recall(&drove->members, cast->index, name) : NULL;
    if (known) return role_column(cast->role, (int)known->integer);
    bool found = members_look_up(L, cast->index, key) == LUA_TNUMBER;
    Column *column = found ? role_column(cast->role, (int)lua_tointeger(L, -1)) : NULL;
    lua_pop(L, 1);
    return column;
}

static _Noreturn void refuse_name(lua_State *L, const Cast *cast, const char *name, const char *otherwise) {
    Suggestion suggestion = suggest_for(name);
    suggest_offer_list(&suggestion, (const char *const[]){"result", "weigh", NULL});
    engine_push(L, cast->index);
    suggest_offer_keys(&suggestion, L, lua_gettop(L));
    engine_push(L, cast->behaviour->now.value);
    if (!otherwise[0]) suggest_offer_keys(&suggestion, L, lua_gettop(L));
    const char *hint = suggest_hint(&suggestion);
    engine_push_store(L, STORE_MEMBERS);
    if (!hint[0] && lua_getfield(L, -1, name) != LUA_TNIL)
        hint = "; that belongs to the agent (if this is meant to be the agent, define the function with a colon)";
    engine_push(L, cast->behaviour->now.value);
    if (otherwise[0] && table_get_raw(L, -1, name) != LUA_TNIL && !lua_isfunction(L, -1))
        hint = "; move it into the file's 'params'";
    engine_raise(L, "'%s' has no param or state '%s'%s", engine_text(L, cast->behaviour->name), name,
                 hint[0] ? hint : otherwise);
}

// The running call sees its own writes. Any other sees the instance as it was before the step.
static void push_cell(lua_State *L, Instance instance, Column *column) {
    Drove *drove = engine_of(L);
    HeldWrite *written = instance.running ? calls_written(drove, column) : NULL;
    Value *own = written ? &written->value : NULL;
    if (!own && instance.running && column->pending && column->pending[instance.row].order)
        own = &column->pending[instance.row];
    if (!own) {
        cell_push(L, &instance.cast->role->sheet, column, instance.row,
                  instance.running || drove->context.phase <= PHASE_START);
        return;
    }
    if (own->type == VALUE_UNSET && column->fallback.type == VALUE_TABLE) {
        uint16_t order = own->order;
        *own = tables_borrow(L, column->fallback.handle);
        own->order = order;
    }
    if (own->type == VALUE_TABLE)
        tables_push_live(L, own->handle);
    else
        value_push(L, own);
}

static void push_result(lua_State *L, Instance instance) {
    const Result *result = &instance.cast->role->results[instance.row];
    if (result->flags & RESULT_LINEAR)
        vec_push(L, vec_scale(result->linear, result->weight));
    else
        lua_pushnil(L);
}

static bool push_from_file(lua_State *L, const Module *module) {
    if (!module) return false;
    engine_push(L, module->now.value);
    lua_pushvalue(L, 2);
    return lua_gettable(L, -2) != LUA_TNIL;
}

static OUT_OF_LINE int look_up_member(lua_State *L) {
    Instance instance = resolve(L);
    const Cast *cast = instance.cast;
    Column *column = find_column(L, cast, 2);
    if (column) {
        push_cell(L, instance, column);
        return 1;
    }
    const char *name = member_name(L, 2);
    bool weighing = instance.running && engine_of(L)->context.call->call->hook == HOOK_WEIGH && cast->weigher;
    if (strcmp(name, "result") == 0)
        push_result(L, instance);
    else if (strcmp(name, "weigh") == 0 && cast->weigher)
        lua_pushstring(L, engine_text(L, cast->weigher->name));
    else if (!push_from_file(L, weighing ? cast->weigher : cast->behaviour) &&
             !push_from_file(L, weighing ? cast->behaviour : cast->weigher)) {
        if (!name_listed((const char *const[]){"steer", "filter", "weigh", "start", "kinematic", NULL}, name))
            refuse_name(L, cast, name, "");
        lua_pushnil(L);
    }
    return 1;
}

// The running call's own params and state are given in place, in the key's slot, when they fit there.
static int meta_index(lua_State *L) {
    Drove *drove = engine_of(L);
    const ActiveCall *active = drove->context.call;
    const Slot *member = active ? member_recalled(L, active->cast->index) : NULL;
    if (!member || slot_userdata(slots_top(L) - 2) != active->self) return look_up_member(L);
    const Column *column = role_column(active->cast->role, (int)member->integer);
    const HeldWrite *written = drove->calls.writes.count ? calls_written(drove, column) : NULL;
    const Value *value = written ? &written->value : column_read_own(column, active->call->instance);
    return value_set_slot(slots_top(L) - 1, value) ? 1 : look_up_member(L);
}

static Module *weigher_named(lua_State *L, int index) {
    if (!lua_toboolean(L, index)) return NULL;
    if (lua_type(L, index) != LUA_TSTRING)
        engine_raise(L, "'weigh' must be the name of a behaviour file, got %s", value_describe(L, index));
    Module *weigher = modules_behaviour(L, argument_text(L, index));
    fields_check_adopt(L, weigher);
    return weigher;
}

static int meta_newindex(lua_State *L) {
    Instance instance = resolve(L);
    Cast *cast = instance.cast;
    Column *column = find_column(L, cast, 2);
    const char *name = member_name(L, 2);
    if (!column && strcmp(name, "result") == 0) engine_raise(L, "an instance's 'result' is read only");
    if (!column && strcmp(name, "weigh") != 0)
        refuse_name(L, cast, name, "; to keep a value between steps, declare it under 'state'");
    if (instance.running && (!column || column->use != COLUMN_STATE))
        engine_raise(L,
                     "a running behaviour writes only its state, and '%s' is not state; %squeue the change with "
                     "agent:add(\"%s\", { %s = ... })",
                     name,
                     column && column >= role_column(cast->role, SETTING_COUNT) ? "declare it under 'state', or " : "",
                     engine_text(L, cast->behaviour->name), name);
    if (instance.running) {
        calls_write(L, &cast->role->sheet, column, instance.row, value_for_column(L, 3, column));
        return 0;
    }
    Request request = requests_begin(L, REQUEST_UPDATE, instance.id, "change an instance");
    request.name = cast->role->name;
    request.module = cast->behaviour;
    request.sets_weigher = !column;
    if (column)
        requests_assign(L, &request, column->name, value_for_column(L, 3, column));
    else
        request.weigher = weigher_named(L, 3);
    requests_submit(L, &request);
    return 0;
}

static int meta_tostring(lua_State *L) {
    const InstanceHandle *handle = lua_touserdata(L, 1);
    lua_pushfstring(L, "%s of agent %d", handle_name(L, handle), (int)handle->id);
    return 1;
}

static int meta_order(lua_State *L) {
    const InstanceHandle *handle = lua_touserdata(L, 1);
    lua_pushinteger(L, (lua_Integer)handle->id << 32 | handle->name_hash);
    return 1;
}

// ---- The agent's methods ----

enum { OPTIONS = 3 };

static bool is_option(const char *name, const char *wanted) {
    return name[0] == wanted[0] && strcmp(name, wanted) == 0;
}

static void read_identity(lua_State *L, const Options *options, Request *request) {
    for (const Option *option = options->sorted; option < options->sorted + options->count; option++) {
        int value = option->key + 1;
        if (is_option(option->name, "as")) {
            if (lua_type(L, value) != LUA_TSTRING || lua_rawlen(L, value) == 0)
                engine_raise(L, "'as' must be a name, got %s", value_describe(L, value));
            request->name = engine_intern(L, lua_tostring(L, value));
        } else if (is_option(option->name, "weigh")) {
            request->sets_weigher = true;
            request->weigher = weigher_named(L, value);
        }
    }
}

static void read_options(lua_State *L, Request *request, uint32_t row) {
    const World *world = world_of(L);
    Options options;
    options_begin(L, OPTIONS, &options);
    read_identity(L, &options, request);
    int position = holding_find(&world->agents, &world->roles, row, request->name);
    const Cast *held = position < 0 ? NULL : cast_held(world, row, position);
    Module *weigher =
        !request->sets_weigher && held && held->behaviour == request->module ? held->weigher : request->weigher;
    const Cast *cast = casts_find(L, request->name, request->module, weigher);
    for (const char *name; (name = options_next(L, &options));) {
        const Column *column = find_column(L, cast, lua_gettop(L) - 1);
        if (column)
            requests_assign(L, request, column->name, value_for_column(L, -1, column));
        else if (!is_option(name, "as") && !is_option(name, "weigh"))
            refuse_name(L, cast, name, " to set");
    }
}

// A name keeps its module for as long as the store lasts, so it can be remembered as a member is.
static Module *argument_behaviour(lua_State *L, int index) {
    Drove *drove = engine_of(L);
    const Slot *name = drove->has_slots ? slots_at(L, index) : NULL;
    const Slot *known = name ? members_recall(&drove->members, drove->stores[STORE_MODULES], name) : NULL;
    Module *module = known ? drove->modules.all.items[known->integer] : modules_named(L, argument_text(L, index));
    if (!known) {
        members_look_up(L, drove->stores[STORE_MODULES], index);
        lua_pop(L, 1);
    }
    module_load_as(L, module, MODULE_BEHAVIOUR);
    return module;
}

static int method_add(lua_State *L) {
    uint32_t row = argument_agent(L, 1);
    Request request = requests_begin(L, REQUEST_ADD, world_of(L)->agents.id[row], "add a behaviour");
    request.module = argument_behaviour(L, 2);
    if (request.module->quiet) engine_raise(L, "'%s' belongs to a mod that is off", argument_text(L, 2));
    request.name = request.module->name;
    fields_check_adopt(L, request.module);
    if (argument_options(L, OPTIONS)) read_options(L, &request, row);
    // Most callers drop the handle, and making it costs as much as all the rest.
    bool dropped = engine_of(L)->has_slots && slots_results_wanted(L) == 0;
    if (requests_submit(L, &request) && !dropped)
        instance_push(L, request.agent, request.name);
    else
        lua_pushnil(L);
    return 1;
}

static Symbol argument_instance_name(lua_State *L) {
    argument_text(L, 2);
    return value_symbol(L, 2);
}

static int method_remove(lua_State *L) {
    Request request =
        requests_begin(L, REQUEST_REMOVE, world_of(L)->agents.id[argument_agent(L, 1)], "remove a behaviour");
    request.name = argument_instance_name(L);
    requests_submit(L, &request);
    return 0;
}

static int method_get(lua_State *L) {
    const World *world = world_of(L);
    uint32_t row = argument_agent(L, 1);
    Symbol name = argument_instance_name(L);
    check_own_agent(L, world->agents.id[row]);
    if (holding_find(&world->agents, &world->roles, row, name) >= 0)
        instance_push(L, world->agents.id[row], name);
    else
        lua_pushnil(L);
    return 1;
}

static int method_behaviours(lua_State *L) {
    const World *world = world_of(L);
    uint32_t row = argument_agent(L, 1);
    check_own_agent(L, world->agents.id[row]);
    lua_createtable(L, world->agents.held_count[row], 0);
    for (int position = 0; position < world->agents.held_count[row]; position++) {
        lua_pushstring(L, engine_text(L, cast_held(world, row, position)->role->name));
        lua_rawseti(L, -2, position + 1);
    }
    return 1;
}

const luaL_Reg AGENT_STACK_METHODS[] = {{"add", method_add},
                                        {"remove", method_remove},
                                        {"get", method_get},
                                        {"behaviours", method_behaviours},
                                        {NULL, NULL}};

void bind_instance(lua_State *L) {
    bindings_define_handle(L, METATABLE, (HandleMethods){meta_index, meta_newindex, meta_tostring, meta_order});
}
