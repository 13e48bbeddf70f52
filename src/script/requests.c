#include "script/requests.h"

#include <stdio.h>
#include <stdlib.h>

#include "script/bind/maps.h"
#include "script/bind/obstacles.h"
#include "script/casts.h"
#include "script/fields.h"
#include "script/values.h"

// What a spawn and an add cost a script's instruction budget, which thus bounds their memory.
enum { SPAWN_CHARGE = 50, CHANGE_CHARGE = 10 };
enum { AGENTS_A_CHARGE = 4 }; // of those that may witness a death

static const Assignment *assignments_of(const Drove *drove, const Request *request) {
    return drove->requests.assignments.items ? drove->requests.assignments.items + request->first : NULL;
}

// ---- Carrying them out ----

static void write_fields(lua_State *L, const Request *request, uint32_t row) {
    Drove *drove = engine_of(L);
    for (size_t i = 0; i < request->count; i++) {
        const Assignment *assignment = &assignments_of(drove, request)[i];
        int field = sheet_find(&drove->world.agents.sheet, assignment->name);
        if (field >= 0) engine_need(L, world_set(&drove->world, row, field, assignment->value));
    }
}

static bool is_full(const Drove *drove) { return (int64_t)drove->world.agents.alive >= drove->options.max_agents; }

static void spawn(lua_State *L, Request *request) {
    Drove *drove = engine_of(L);
    World *world = &drove->world;
    if (is_full(drove))
        engine_raise_overrun(L, "a world can hold at most %lld agents; does something spawn without end?",
                             (long long)drove->options.max_agents);
    uint32_t row = world_spawn(world);
    engine_need(L, row != NO_ROW);
    request->agent = world->agents.id[row];
    write_fields(L, request, row);
    for (size_t i = 0; i < request->count; i++)
        if (assignments_of(drove, request)[i].name == agents_column(&world->agents, FIELD_HEADING)->name) return;
    world_set(world, row, FIELD_HEADING, value_number(vec_angle(motion_vel(&world->agents.now, row))));
}

static void write_instance(lua_State *L, const Request *request, Role *role, uint32_t instance) {
    Drove *drove = engine_of(L);
    for (size_t i = 0; i < request->count; i++) {
        Assignment assignment = assignments_of(drove, request)[i];
        int index = sheet_find(&role->sheet, assignment.name);
        // An earlier request may have changed the weigher, and with it the columns.
        if (index >= 0 && (assignment.value.type == VALUE_UNSET ||
                           column_admit(role_column(role, index), &assignment.value, &drove->world.symbols)))
            engine_need(L, sheet_write(&role->sheet, role_column(role, index), instance, assignment.value));
    }
}

static void add(lua_State *L, const Request *request, uint32_t row) {
    World *world = world_of(L);
    Agents *agents = &world->agents;
    int position = holding_find(agents, &world->roles, row, request->name);
    const Cast *old = position < 0 ? NULL : cast_held(world, row, position);
    bool fresh = !old || old->behaviour != request->module;
    if (fresh && request->kind == REQUEST_UPDATE) return;
    Module *old_weigher = fresh ? NULL : old->weigher,
           *weigher = request->sets_weigher ? request->weigher : old_weigher;
    fields_adopt(L, request->module);
    if (weigher) fields_adopt(L, weigher);
    Cast *cast = casts_find(L, request->name, request->module, weigher);
    if (!old) {
        position = agents->held_count[row];
        if (position == MAX_HELD) engine_raise(L, "an agent can hold at most %d behaviours", MAX_HELD);
        engine_need(L, holding_add(agents, cast->role, row));
    } else if (cast != old) {
        engine_need(L, holding_recast(agents, &world->roles, row, position, cast->role));
    }
    write_instance(L, request, cast->role, agents->held[position][row].instance);
    calls_start(L, request->agent, request->name, fresh && cast->has_start, weigher != old_weigher);
}

static void remove_instance(World *world, uint32_t row, Symbol name) {
    int position = holding_find(&world->agents, &world->roles, row, name);
    if (position >= 0) holding_remove(&world->agents, &world->roles, row, position);
}

static void destroy(lua_State *L, uint32_t row) {
    handle_retire(L, STORE_AGENTS, world_of(L)->agents.id[row]);
    world_destroy(world_of(L), row);
}

static void doom(lua_State *L, uint32_t row) {
    Drove *drove = engine_of(L);
    engine_need(L, ARRAY_PUSH(drove->allocator, drove->requests.doomed, drove->world.agents.id[row]));
    world_doom(&drove->world, row);
}

// Pops the value.
static void emit(lua_State *L, const Request *request, uint32_t row) {
    lua_createtable(L, 0, 3);
    lua_insert(L, -2);
    lua_setfield(L, -2, "value");
    value_push(L, &(Value){.handle = request->name, .type = VALUE_STRING});
    lua_setfield(L, -2, "name");
    agent_push(L, row);
    lua_setfield(L, -2, "agent");
    engine_push_store(L, STORE_EVENTS);
    lua_insert(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

static void carry_out(lua_State *L, Request *request) {
    World *world = world_of(L);
    uint32_t row = agents_find_readable(&world->agents, request->agent);
    // An agent's last words are heard, whether it or another destroyed it first.
    if (request->kind == REQUEST_EMIT && row != NO_ROW) emit(L, request, row);
    if (request->kind == REQUEST_TILE) tile_carry_out(L, assignments_of(engine_of(L), request));
    if (request->kind == REQUEST_SPAWN) spawn(L, request);
    if (request->kind == REQUEST_ADOPT) fields_adopt(L, request->module);
    if (request->kind == REQUEST_OBSTACLE) obstacle_carry_out(L, request, assignments_of(engine_of(L), request));
    if (request->kind == REQUEST_RESTART) engine_of(L)->restart = true;
    if (request->kind == REQUEST_QUIT) engine_of(L)->quit = true;
    if (request->kind == REQUEST_SAVE || request->kind == REQUEST_LOAD)
        saves_ask(L, engine_text(L, request->name), request->kind == REQUEST_LOAD);
    if (!agents_row_alive(&world->agents, row)) return;
    switch (request->kind) {
    case REQUEST_WRITE: write_fields(L, request, row); break;
    case REQUEST_UPDATE:
    case REQUEST_ADD: add(L, request, row); break;
    case REQUEST_REMOVE: remove_instance(world, row, request->name); break;
    case REQUEST_DESTROY:
        sandbox_charge(L, (int64_t)threats_note_death(&engine_of(L)->terrain.threats, row) / AGENTS_A_CHARGE);
        (request->asker ? doom : destroy)(L, row);
        break;
    default: break;
    }
}

// ---- Making them ----

Request requests_begin(lua_State *L, RequestKind kind, uint32_t agent, const char *action) {
    Drove *drove = engine_of(L);
    engine_check_may_change(L, action);
    if (kind != REQUEST_WRITE) sandbox_charge(L, kind == REQUEST_SPAWN ? SPAWN_CHARGE : CHANGE_CHARGE);
    if (ledger_is_over(&drove->ledger)) ledger_settle(L, false);
    if (drove->context.module && drove->context.module->evicted)
        engine_raise_overrun(L, "there is no more memory for this script, so it cannot %s", action);
    drove->requests.assignments.count = drove->requests.committed.assignments; // what an error left behind
    return (Request){.kind = kind, .agent = agent};
}

void requests_assign(lua_State *L, Request *request, Symbol name, Value value) {
    Requests *requests = &engine_of(L)->requests;
    if (request->count == 0) request->first = requests->assignments.count;
    engine_need(L, ARRAY_PUSH(engine_of(L)->allocator, requests->assignments, (Assignment){name, value}));
    request->count++;
}

// It counts as an overrun, so that an endless loop of requests is suspended like any other.
static void refuse_excess(lua_State *L) {
    engine_raise_overrun(L,
                         "too many queued requests: one call can make %d, and one step %d; is there an endless loop?",
                         MOST_REQUESTS_A_CALL, MOST_REQUESTS);
}

static void enqueue(lua_State *L, Request *request) {
    Drove *drove = engine_of(L);
    Requests *requests = &drove->requests;
    if (requests->queue.count - requests->call_start.requests == MOST_REQUESTS_A_CALL ||
        requests->queue.count == MOST_REQUESTS)
        refuse_excess(L);
    request->asker = drove->context.call->id;
    request->number = requests->queue.count;
    request->blame = drove->context.call->cast->parts[drove->context.call->call->hook].module;
    if (request->kind == REQUEST_EMIT) {
        engine_push_store(L, STORE_PAYLOADS);
        lua_insert(L, -2);
        lua_rawseti(L, -2, (lua_Integer)request->number + 1);
        lua_pop(L, 1);
    }
    engine_need(L, ARRAY_PUSH(drove->allocator, requests->queue, *request));
    requests->committed = (RequestMark){requests->queue.count, requests->assignments.count};
}

bool requests_submit(lua_State *L, Request *request) {
    bool now = engine_of(L)->context.phase != PHASE_CALL;
    (now ? carry_out : enqueue)(L, request);
    return now;
}

RequestMark requests_mark(Drove *drove) { return drove->requests.call_start = drove->requests.committed; }

void requests_withdraw(Drove *drove, RequestMark mark) {
    drove->requests.committed = mark;
    drove->requests.queue.count = mark.requests;
}

// ---- After the step ----

static int by_asker(const void *a, const void *b) {
    const Request *first = a, *second = b;
    if (first->asker != second->asker) return first->asker < second->asker ? -1 : 1;
    return (first->number > second->number) - (first->number < second->number);
}

// An agent's writes to its own fields are pending in the columns, and outrank those of agents with lower ids.
static bool is_outranked(const Drove *drove, const Request *request) {
    const Agents *agents = &drove->world.agents;
    if (request->kind != REQUEST_WRITE || request->asker >= request->agent) return false;
    int field = sheet_find(&agents->sheet, assignments_of(drove, request)->name);
    uint32_t row = agents_find(agents, request->agent);
    const Value *pending = field < 0 || row == NO_ROW ? NULL : agents_column(agents, field)->pending;
    return pending && pending[row].order;
}

// A runaway may have queued millions more of what it was suspended for.
static bool was_refused(const Drove *drove, const Request *request) {
    return request->kind == REQUEST_SPAWN ? is_full(drove)
                                          : request->kind == REQUEST_ADD && drove->world.roles.all.count >= MOST_CASTS;
}

static void apply_from(lua_State *L, void *data) {
    Drove *drove = engine_of(L);
    Requests *requests = &drove->requests;
    for (size_t *next = data; *next < requests->queue.count; ++*next, lua_settop(L, 0)) {
        Request *request = &requests->queue.items[*next];
        Module *asker = request->blame;
        if (ledger_is_over(&drove->ledger)) ledger_settle(L, false);
        if (asker->evicted || (asker->suspended && was_refused(drove, request))) continue;
        ledger_charge_to(drove, drove->context.module = asker);
        if (request->kind == REQUEST_EMIT) {
            engine_push_store(L, STORE_PAYLOADS);
            lua_rawgeti(L, -1, (lua_Integer)request->number + 1);
        }
        carry_out(L, request);
    }
}

static void empty_queue(lua_State *L) {
    Requests *requests = &engine_of(L)->requests;
    bool any = requests->queue.count > 0;
    requests->queue.count = 0;
    requests->committed = requests->call_start = (RequestMark){0};
    if (any) engine_clear_store(L, STORE_PAYLOADS);
}

void requests_apply(lua_State *L) {
    Drove *drove = engine_of(L);
    Requests *requests = &drove->requests;
    for (size_t i = 0; i < requests->queue.count; i++)
        if (is_outranked(drove, &requests->queue.items[i])) requests->queue.items[i].kind = REQUEST_DROPPED;
    world_settle(&drove->world);
    if (requests->queue.count > 1) qsort(requests->queue.items, requests->queue.count, sizeof(Request), by_asker);
    ScriptError error;
    for (size_t next = 0;
         next < requests->queue.count && !engine_protect(L, drove->context, ENGINE_BUDGET, apply_from, &next, &error);
         next++)
        calls_note_fault(drove, requests->queue.items[next].blame, "request", requests->queue.items[next].asker,
                         &error);
    empty_queue(L);
}

void requests_bury(lua_State *L) {
    Drove *drove = engine_of(L);
    while (drove->requests.doomed.count > 0)
        destroy(L, agents_find_readable(&drove->world.agents,
                                        drove->requests.doomed.items[--drove->requests.doomed.count]));
}

void requests_clear(lua_State *L) {
    engine_of(L)->requests.doomed.count = 0;
    empty_queue(L);
}

void requests_free(Drove *drove) {
    ARRAY_FREE(drove->allocator, drove->requests.queue);
    ARRAY_FREE(drove->allocator, drove->requests.assignments);
    ARRAY_FREE(drove->allocator, drove->requests.doomed);
}
