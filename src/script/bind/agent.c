// An agent's handle and its fields. Its queries are in bind/queries.c, and its behaviours in bind/instance.c.
#include "script/bind/bindings.h"
#include "script/fields.h"
#include "script/suggest.h"
#include "script/values.h"

static const char METATABLE[] = "agent";

// In STORE_MEMBERS a field is its column's index, and these are negative.
static const char *const READ_ONLY[] = {"id", "alive", "speed", "forward", NULL};
enum { MEMBER_ID = -1, MEMBER_ALIVE = -2, MEMBER_SPEED = -3, MEMBER_FORWARD = -4 };

// Steps and frames come again, so their handles are kept. Set-up names most agents once, and would fill the heap.
static void push_unkept(lua_State *L, uint32_t row) {
    const Drove *drove = engine_of(L);
    AgentHandle fresh = {HANDLE_AGENT, drove->epoch, drove->world.agents.id[row], row};
    if (!drove->in_step && drove->context.phase != PHASE_DRAW) {
        handle_push(L, STORE_LOOSE, fresh.id, METATABLE, &fresh, sizeof fresh);
        return;
    }
    engine_push_store(L, STORE_LOOSE);
    bool held = lua_rawgeti(L, -1, fresh.id) != LUA_TNIL;
    if (held) {
        engine_push_store(L, STORE_AGENTS);
        lua_insert(L, -2);
        lua_rawseti(L, -2, fresh.id);
    }
    lua_pop(L, 2);
    handle_push(L, STORE_AGENTS, fresh.id, METATABLE, &fresh, sizeof fresh);
}

void agent_push(lua_State *L, uint32_t row) {
    if (row == NO_ROW) {
        lua_pushnil(L);
        return;
    }
    engine_push_store(L, STORE_AGENTS);
    if (lua_rawgeti(L, -1, world_of(L)->agents.id[row]) == LUA_TNIL) {
        lua_pop(L, 2);
        push_unkept(L, row);
    } else {
        lua_replace(L, -2);
    }
}

static bool is_where_last_found(const Agents *agents, const AgentHandle *handle) {
    return handle->row < agents->sheet.rows && agents->id[handle->row] == handle->id;
}

uint32_t agent_row(lua_State *L, AgentHandle *handle) {
    const Drove *drove = engine_of(L);
    const Agents *agents = &drove->world.agents;
    if (handle->epoch != drove->epoch) return NO_ROW;
    if (!is_where_last_found(agents, handle)) handle->row = agents_find_readable(agents, handle->id);
    return handle->row;
}

const char *agent_push_member_hint(lua_State *L, const char *name) {
    Suggestion suggestion = suggest_for(name);
    engine_push_store(L, STORE_MEMBERS);
    suggest_offer_keys(&suggestion, L, lua_gettop(L));
    const char *hint = suggest_hint(&suggestion);
    if (strcmp(name, "position") == 0) hint = "; did you mean 'pos'?";
    if (strcmp(name, "velocity") == 0) hint = "; did you mean 'vel'?";
    if (strcmp(name, "x") == 0 || strcmp(name, "y") == 0 || strcmp(name, "z") == 0) hint = "; its 'pos' has";
    return lua_pushstring(L, hint);
}

static _Noreturn void refuse_member(lua_State *L, const char *name) {
    const char *hint = agent_push_member_hint(L, name);
    engine_raise(L, "an agent has no '%s'%s", name,
                 hint[0] ? hint : "; to give every agent one, declare it under 'fields'");
}

// A field that only some unused behaviour declares joins the agents when it is first named.
static const Column *find_late_field(lua_State *L, const char *name, bool only_looking) {
    const Column *column;
    Module *module = fields_find_unadopted(L, name, &column);
    if (!module) refuse_member(L, name);
    fields_check_adopt(L, module);
    Phase phase = engine_of(L)->context.phase;
    if (phase != PHASE_DRAW && phase != PHASE_LOAD && !only_looking)
        requests_submit(L, &(Request){.kind = REQUEST_ADOPT, .module = module});
    return column;
}

Value agent_read_member(const World *world, int member, uint32_t row) {
    const Motion *now = &world->agents.now;
    switch (member) {
    case MEMBER_ID: return value_integer(world->agents.id[row]);
    case MEMBER_ALIVE: return value_handle(VALUE_BOOLEAN, agents_row_alive(&world->agents, row));
    case MEMBER_SPEED: return value_number(vec_length(motion_vel(now, row)));
    case MEMBER_FORWARD: return value_vec(space_forward(&world->space, now->turn[row].heading, motion_vel(now, row)));
    default: return agents_get(&world->agents, member, row);
    }
}

bool agent_find_plain_member(lua_State *L, int key, int *member) {
    Drove *drove = engine_of(L);
    int table = drove->stores[STORE_MEMBERS];
    const Slot *known = drove->has_slots ? members_recall(&drove->members, table, slots_at(L, key)) : NULL;
    bool found = known ? known->tag == SLOT_INTEGER : members_look_up(L, table, key) == LUA_TNUMBER;
    *member = (int)(known ? known->integer : lua_tointeger(L, -1));
    if (!known) lua_pop(L, 1);
    return found && (*member < 0 || agents_column(&drove->world.agents, *member)->type != TYPE_TABLE);
}

static void push_field(lua_State *L, int field, uint32_t row) {
    Drove *drove = engine_of(L);
    Agents *agents = &drove->world.agents;
    if (field <= FIELD_SPIN) {
        Value value = agent_read_member(&drove->world, field, row);
        value_push(L, &value);
    } else {
        cell_push(L, &agents->sheet, agents_column(agents, field), row, drove->context.phase <= PHASE_START);
    }
}

// Only `id` and `alive` outlast the agent.
static OUT_OF_LINE int push_member(lua_State *L, int member) {
    AgentHandle *handle = handle_test(L, 1, HANDLE_AGENT);
    if (member == MEMBER_ID)
        lua_pushinteger(L, handle->id);
    else
        push_field(L, member, member == MEMBER_ALIVE ? agent_row(L, handle) : argument_agent(L, 1));
    return 1;
}

static OUT_OF_LINE int look_up_member(lua_State *L) {
    int type = members_look_up(L, engine_of(L)->stores[STORE_MEMBERS], 2);
    if (type == LUA_TFUNCTION) return 1;
    if (type == LUA_TNUMBER) return push_member(L, (int)lua_tointeger(L, -1));
    const Column *column = find_late_field(L, member_name(L, 2), engine_of(L)->console.running);
    int field = sheet_find(&world_of(L)->agents.sheet, column->name);
    uint32_t row = argument_agent(L, 1);
    if (field < 0)
        value_push(L, &column->fallback);
    else
        push_field(L, field, row);
    return 1;
}

// Methods, numbers and a flat world's motion are given in place, in the key's slot.
static int meta_index(lua_State *L) {
    const Drove *drove = engine_of(L);
    const Agents *agents = &drove->world.agents;
    const Slot *member = member_recalled(L, drove->stores[STORE_MEMBERS]);
    if (!member) return look_up_member(L);
    Slot *result = slots_top(L) - 1;
    if (member->tag == SLOT_BARE_FUNCTION) {
        slot_set(result, SLOT_BARE_FUNCTION, member->bits);
        return 1;
    }
    int field = (int)member->integer;
    const AgentHandle *handle = slot_userdata(result - 1);
    if (handle->epoch != drove->epoch || !is_where_last_found(agents, handle)) return push_member(L, field);
    if (field > FIELD_SPIN && value_set_slot(result, agents_read(agents, field, handle->row))) return 1;
    if ((field != FIELD_POS && field != FIELD_VEL) || space_is_3d(&drove->world.space)) return push_member(L, field);
    const Planar *at = &agents->now.planar[handle->row];
    slot_set(result, SLOT_LIGHT_USERDATA,
             vec_pack(field == FIELD_POS ? (Vec){at->x, at->y, 0} : (Vec){at->vx, at->vy, 0}));
    return 1;
}

static const Column *writable_column(lua_State *L, const char *name) {
    engine_push_store(L, STORE_MEMBERS);
    int type = lua_getfield(L, -1, name), field = (int)lua_tointeger(L, -1);
    lua_pop(L, 2);
    if (type == LUA_TNIL) return find_late_field(L, name, false);
    if (type == LUA_TFUNCTION || field < 0)
        engine_raise(L, "an agent's '%s' is read only%s", name,
                     field == MEMBER_SPEED     ? "; set its vel"
                     : field == MEMBER_FORWARD ? "; set its heading"
                                               : "");
    return agents_column(&world_of(L)->agents, field);
}

void agent_assign_field(lua_State *L, Request *request, const char *name) {
    int member;
    bool plain = agent_find_plain_member(L, lua_gettop(L) - 1, &member) && member >= 0;
    const Column *column = plain ? agents_column(&world_of(L)->agents, member) : writable_column(L, name);
    requests_assign(L, request, column->name, value_for_column(L, -1, column));
}

static int meta_newindex(lua_State *L) {
    Drove *drove = engine_of(L);
    Agents *agents = &drove->world.agents;
    uint32_t row = argument_agent(L, 1);
    const char *name = member_name(L, 2);
    Request request = requests_begin(L, REQUEST_WRITE, agents->id[row], "write an agent's field");
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    agent_assign_field(L, &request, name);
    const Assignment *assignment = &drove->requests.assignments.items[request.first];
    const ActiveCall *active = drove->context.call;
    int own_field = active && active->call->row == row ? sheet_find(&agents->sheet, assignment->name) : -1;
    if (own_field >= 0)
        calls_write(L, &agents->sheet, agents_column(agents, own_field), row, assignment->value);
    else
        requests_submit(L, &request);
    return 0;
}

static int meta_tostring(lua_State *L) {
    lua_pushfstring(L, "agent %d", (int)((AgentHandle *)lua_touserdata(L, 1))->id);
    return 1;
}

static int meta_order(lua_State *L) {
    const AgentHandle *handle = lua_touserdata(L, 1);
    lua_pushinteger(L, (lua_Integer)handle->epoch << 31 | handle->id);
    return 1;
}

static int method_destroy(lua_State *L) {
    Request request =
        requests_begin(L, REQUEST_DESTROY, world_of(L)->agents.id[argument_agent(L, 1)], "destroy an agent");
    requests_submit(L, &request);
    return 0;
}

static int method_emit(lua_State *L) {
    Request request = requests_begin(L, REQUEST_EMIT, world_of(L)->agents.id[argument_agent(L, 1)], "emit an event");
    argument_text(L, 2);
    request.name = value_symbol(L, 2);
    lua_settop(L, 3);
    requests_submit(L, &request);
    return 0;
}

static int method_offset_to(lua_State *L) {
    const World *world = world_of(L);
    Vec from = motion_pos(&world->agents.now, argument_agent(L, 1)), to;
    if (lua_isnoneornil(L, 2)) {
        lua_pushnil(L);
        return 1;
    }
    if (handle_test(L, 2, HANDLE_AGENT))
        to = motion_pos(&world->agents.now, argument_agent(L, 2));
    else if (vec_test(L, 2, &to))
        to = argument_point(L, 2);
    else
        argument_expected(L, 2, "a vec, an agent or nil");
    vec_push(L, space_offset(&world->space, from, to));
    return 1;
}

static const luaL_Reg METHODS[] = {
    {"destroy", method_destroy}, {"emit", method_emit}, {"offset_to", method_offset_to}, {NULL, NULL}};

void agent_index_members(lua_State *L) {
    lua_newtable(L);
    bindings_add(L, "agent:", METHODS);
    bindings_add(L, "agent:", AGENT_QUERIES);
    bindings_add(L, "agent:", AGENT_AVOIDANCE);
    bindings_add(L, "agent:", AGENT_ROUTES);
    bindings_add(L, "agent:", AGENT_STACK_METHODS);
    for (int i = 0; READ_ONLY[i]; i++) {
        lua_pushinteger(L, -1 - i);
        lua_setfield(L, -2, READ_ONLY[i]);
    }
    sheet_index_into(L, &world_of(L)->agents.sheet);
    engine_keep(L, &engine_of(L)->stores[STORE_MEMBERS]);
}

bool agent_has_built_in(lua_State *L, const char *name) {
    engine_push_store(L, STORE_MEMBERS);
    bool has = lua_getfield(L, -1, name) != LUA_TNIL && lua_tointeger(L, -1) < BUILT_IN_FIELDS;
    lua_pop(L, 2);
    return has;
}

void bind_agent(lua_State *L) {
    bindings_define_handle(L, METATABLE, (HandleMethods){meta_index, meta_newindex, meta_tostring, meta_order});
}
