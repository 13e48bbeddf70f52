// What a function takes from outside the call: upvalues, globals and the fields of modules. Each is compiled as the
// constant that it is now, with a guard that is checked before every step. A plain value whose guard has failed once is
// loaded on each step instead, and only its type is guarded.
#include <lauxlib.h>
#include <stdlib.h>

#include "kernel/compiler.h"

enum { LONGEST_INDEX_CHAIN = 40 };

// ---- Guards ----

// Its length if it is a plain list, and else minus its number of keys. It stops counting at many.
static lua_Integer table_size(lua_State *L, int table) {
    enum { MANY = 100 };
    lua_Integer count = 0, highest = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        lua_Integer key = lua_isinteger(L, -2) && lua_tointeger(L, -2) > 0 ? lua_tointeger(L, -2) : LUA_MAXINTEGER;
        if (key > highest) highest = key;
        if (++count < MANY) continue;
        lua_pop(L, 2);
        return -MANY;
    }
    return highest == count ? count : -count;
}

// Pushes what the guard finds now.
static void push_guarded(lua_State *L, int anchors, const Guard *guard) {
    lua_rawgeti(L, anchors, guard->holder);
    if (guard->kind == GUARD_FIELD) {
        lua_rawgeti(L, anchors, guard->key);
        lua_rawget(L, -2);
    } else if (guard->kind == GUARD_SIZE) {
        lua_pushinteger(L, table_size(L, lua_gettop(L)));
    } else if (guard->kind == GUARD_UPVALUE ? !lua_getupvalue(L, -1, guard->key) : !lua_getmetatable(L, -1)) {
        lua_pushnil(L);
    }
    lua_remove(L, -2);
}

static bool guard_holds(Kernel *kernel, lua_State *L, int anchors, Guard *guard) {
    Value now;
    push_guarded(L, anchors, guard);
    if (guard->expected) {
        lua_rawgeti(L, anchors, guard->expected);
        return lua_rawequal(L, -1, -2);
    }
    if (!kernel->read_value(L, -1, &now)) return false;
    if (!guard->varies) return value_same(&now, &guard->value);
    if (now.type != guard->value.type) return false;
    guard->value = now;
    return true;
}

static bool columns_are_as_assumed(const Kernel *kernel) {
    for (const ColumnUsage *usage = kernel->columns.items, *end = ARRAY_END(kernel->columns); usage < end; usage++)
        if ((usage->use == USE_AS_CONSTANT && usage_column(kernel, usage)->cells) || usage->types_seen != usage->types)
            return false;
    return true;
}

bool kernel_refresh(Kernel *kernel, lua_State *L) {
    bool holds = columns_are_as_assumed(kernel) && traits_still_suit(kernel);
    lua_rawgeti(L, LUA_REGISTRYINDEX, kernel->anchors);
    int anchors = lua_gettop(L);
    for (size_t i = 0; i < kernel->guards.count; i++, lua_settop(L, anchors)) {
        Guard *guard = &kernel->guards.items[i];
        guard->changed = !guard_holds(kernel, L, anchors, guard);
        holds &= !guard->changed;
    }
    for (size_t i = 0; holds && i < kernel->tables.count; i++, lua_settop(L, anchors)) {
        CapturedTable *table = &kernel->tables.items[i];
        lua_rawgeti(L, anchors, table->anchor);
        holds = mirror_build(L, -1, &table->mirror, kernel->arena.allocator, kernel->read_value) &&
                !(table->mirror.types & ~table->types);
    }
    lua_pop(L, 1);
    return holds;
}

// The value's place in the kernel's table of anchors. That maps both ways, but for numbers.
static int anchor(Compiler *c, int index) {
    lua_State *L = c->L;
    index = lua_absindex(L, index);
    bool indexed = lua_type(L, index) != LUA_TNUMBER;
    lua_pushvalue(L, index);
    int place = lua_rawget(L, c->anchors) == LUA_TNUMBER && indexed ? (int)lua_tointeger(L, -1) : 0;
    lua_pop(L, 1);
    if (place) return place;
    lua_pushvalue(L, index);
    lua_rawseti(L, c->anchors, place = ++c->anchor_count);
    if (!indexed) return place;
    lua_pushvalue(L, index);
    lua_pushinteger(L, place);
    lua_rawset(L, c->anchors);
    return place;
}

// Whether two guards, each with its own anchors, watch the same thing.
static bool same_site(lua_State *L, const Guard *a, int a_anchors, const Guard *b, int b_anchors) {
    if (a->kind != b->kind || (a->kind == GUARD_UPVALUE && a->key != b->key)) return false;
    int top = lua_gettop(L);
    lua_rawgeti(L, a_anchors, a->holder);
    lua_rawgeti(L, b_anchors, b->holder);
    lua_rawgeti(L, a_anchors, a->key);
    lua_rawgeti(L, b_anchors, b->key);
    bool same = lua_rawequal(L, top + 1, top + 2) && (a->kind != GUARD_FIELD || lua_rawequal(L, top + 3, top + 4));
    lua_settop(L, top);
    return same;
}

// What these stand for may go away, so they are never constants.
static bool is_handle(const Value *value) { return value->type == VALUE_AGENT || value->type == VALUE_OBSTACLE; }

static bool has_varied(Compiler *c, const Guard *guard) {
    const Kernel *previous = c->request->previous;
    bool varied = false;
    if (!previous) return false;
    lua_rawgeti(c->L, LUA_REGISTRYINDEX, previous->anchors);
    for (const Guard *old = previous->guards.items, *end = ARRAY_END(previous->guards); old < end && !varied; old++)
        varied = (old->varies || old->changed) && same_site(c->L, guard, c->anchors, old, lua_gettop(c->L));
    lua_pop(c->L, 1);
    return varied;
}

static int find_guard(const Compiler *c, const Guard *guard) {
    for (size_t i = 0; i < c->kernel->guards.count; i++) {
        const Guard *known = &c->kernel->guards.items[i];
        if (known->holder == guard->holder && same_site(c->L, guard, c->anchors, known, c->anchors)) return (int)i;
    }
    return -1;
}

// Leaves the guarded value on the stack, and returns the guard's number.
static int add_guard(Compiler *c, Guard guard) {
    int known = find_guard(c, &guard);
    push_guarded(c->L, c->anchors, &guard);
    if (known >= 0) return known;
    if (!c->request->read_value(c->L, -1, &guard.value))
        guard.expected = anchor(c, -1);
    else
        guard.varies = is_handle(&guard.value) || (guard.value.type != VALUE_NIL && has_varied(c, &guard));
    if (!guard.expected && !guard.varies && guard.value.type == VALUE_STRING)
        ARENA_PUSH(&c->kernel->arena, c->kernel->symbols, guard.value.handle);
    ARENA_PUSH(&c->kernel->arena, c->kernel->guards, guard);
    return (int)c->kernel->guards.count - 1;
}

static Term guarded_term(Compiler *c, Guard site) {
    int number = add_guard(c, site);
    const Guard *guard = &c->kernel->guards.items[number];
    Term term = guard->varies ? term_in_cell(c, load_once(c, OP_CAPTURED_CELL, number), 1u << guard->value.type, true)
                              : capture_value(c, -1);
    lua_pop(c->L, 1);
    return term;
}

// ---- Values ----

Term constant_term(Compiler *c, const Value *value) {
    switch (value->type) {
    case VALUE_BOOLEAN: return term_of_type(value->handle ? IS_TRUE : IS_FALSE);
    case VALUE_NUMBER: return float_term(real(c, value->number));
    case VALUE_STRING: return term_string(handle(c, value->handle));
    case VALUE_VEC: return term_vec(vec_constant(c, value_to_vec(value)));
    case VALUE_INTEGER:
        if (fabs((double)value->integer) > LARGEST_INTEGER) exit_unsupported(c, ALWAYS, "uses an integer beyond 2^52");
        return integer_term(real(c, (double)value->integer));
    default: return term_nil();
    }
}

Term text_term(Compiler *c, const char *text, size_t length) {
    Symbols *symbols = &c->kernel->world->symbols;
    Symbol symbol = symbols_intern(symbols, text, length);
    c->scratch->exhausted |= symbol == NO_SYMBOL;
    if (symbol == NO_SYMBOL) graph_give_up(c->graph, "ran out of memory");
    ARENA_PUSH(&c->kernel->arena, c->kernel->symbols, symbol);
    return term_string(handle(c, symbol));
}

// As a table's key, so a whole float is an integer.
bool term_constant(Compiler *c, const Term *term, Value *value) {
    if (term_is_only(term, IS_STRING) && node_is_constant(c->graph, term->part[SYMBOL])) {
        *value = value_handle(VALUE_STRING, (Symbol)node_info(c->graph, term->part[SYMBOL])->n);
        return true;
    }
    if (!term_is_only(term, IS_NUMBER) || !node_is_constant(c->graph, term->part[NUMBER])) return false;
    *value = value_number(node_double(c->graph, term->part[NUMBER]));
    return value_convert(value, TYPE_INTEGER) || !isnan(value->number);
}

// The sandbox's proxies hide their metatables and refuse every assignment.
static bool is_library(lua_State *L, int table) {
    int top = lua_gettop(L);
    bool is = luaL_getmetafield(L, table, "__metatable") && luaL_getmetafield(L, table, "__newindex") &&
              lua_iscfunction(L, -1);
    lua_settop(L, top);
    return is;
}

static void describe_function(Compiler *c, Object *object, int index) {
    object->is_function = true;
    lua_pushvalue(c->L, index);
    if (lua_rawget(c->L, c->request->built_ins) == LUA_TSTRING) object->built_in = lua_tostring(c->L, -1);
    lua_pop(c->L, 1);
    if (!(object->prototype = bytecode_read(c->scratch, index))) return;
    object->upvalues = arena_new(c->scratch, (size_t)object->prototype->upvalue_count, sizeof(Binding));
    for (int i = 0; i < object->prototype->upvalue_count; i++) object->upvalues[i] = (Binding){object, i + 1};
}

static Object *captured_object(Compiler *c, int index) {
    index = lua_absindex(c->L, index);
    int place = anchor(c, index);
    for (size_t i = 0; i < c->captured.count; i++)
        if (c->captured.items[i]->anchor == place) return c->captured.items[i];
    Object *object = object_new(c, OBJECT_CAPTURED);
    object->anchor = place;
    if (lua_isfunction(c->L, index))
        describe_function(c, object, index);
    else
        object->frozen = is_library(c->L, index);
    return ARENA_PUSH(c->scratch, c->captured, object);
}

Term capture_value(Compiler *c, int index) {
    Value value;
    if (lua_istable(c->L, index) || lua_isfunction(c->L, index)) return term_object(captured_object(c, index));
    if (lua_type(c->L, index) == LUA_TSTRING) return text_term(c, lua_tostring(c->L, index), lua_rawlen(c->L, index));
    return c->request->read_value(c->L, index, &value) && !is_handle(&value) ? constant_term(c, &value)
                                                                             : term_object(&UNKNOWN_OBJECT);
}

Term capture_upvalue(Compiler *c, const Object *function, int index) {
    return guarded_term(c, (Guard){GUARD_UPVALUE, function->anchor, .key = index});
}

bool capture_member(Compiler *c, int table, const char *name, Term *member) {
    lua_pushstring(c->L, name);
    bool found = lua_rawget(c->L, table) != LUA_TNIL;
    if (found) *member = capture_value(c, -1);
    lua_pop(c->L, 1);
    return found;
}

// ---- Tables ----

static void push_key(Compiler *c, Value key) {
    if (key.type == VALUE_STRING)
        lua_pushlstring(c->L, key_text(c, key), symbol_entry(&c->world->symbols, key.handle)->length);
    else if (key.type == VALUE_INTEGER)
        lua_pushinteger(c->L, key.integer);
    else
        lua_pushnumber(c->L, key.number);
}

// The key is on top, and is popped.
static Term raw_field(Compiler *c, const Object *table) {
    lua_State *L = c->L;
    if (!table->frozen) {
        int key = anchor(c, -1);
        lua_pop(L, 1);
        return guarded_term(c, (Guard){GUARD_FIELD, table->anchor, .key = key});
    }
    lua_rawgeti(L, c->anchors, table->anchor);
    lua_insert(L, -2);
    lua_rawget(L, -2);
    Term term = capture_value(c, -1);
    lua_pop(L, 2);
    return term;
}

// What a library's metatable leads to is as fixed as the library.
Term capture_metamethod(Compiler *c, const Object *table, const char *name) {
    Guard site = {GUARD_METATABLE, .holder = table->anchor};
    if (table->frozen)
        push_guarded(c->L, c->anchors, &site);
    else
        add_guard(c, site);
    Object *metatable = lua_istable(c->L, -1) ? captured_object(c, -1) : NULL;
    lua_pop(c->L, 1);
    if (!metatable) return term_nil();
    metatable->frozen |= table->frozen;
    lua_pushstring(c->L, name);
    Term found = raw_field(c, metatable);
    if (found.object && found.object->kind == OBJECT_CAPTURED)
        ((Object *)found.object)->frozen |= table->frozen && !found.object->is_function;
    return found;
}

Term capture_raw_field(Compiler *c, const Object *table, const char *name) {
    lua_pushstring(c->L, name);
    return raw_field(c, table);
}

bool capture_has_metamethod(Compiler *c, const Object *table, const char *name) {
    return capture_metamethod(c, table, name).part[IS_NIL] != ALWAYS;
}

static bool is_host_library(Compiler *c, const Object *table) {
    lua_getfield(c->L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(c->L, -1, "host");
    lua_rawgeti(c->L, c->anchors, table->anchor);
    bool is = lua_rawequal(c->L, -1, -2);
    lua_pop(c->L, 3);
    return is;
}

static Term computed_field(Compiler *c, const Object *table, Value key) {
    lua_rawgeti(c->L, c->anchors, table->anchor);
    bool is_world = lua_rawequal(c->L, -1, c->request->world_library);
    lua_pop(c->L, 1);
    if (is_world) return lower_world_property(c, key);
    if (is_host_library(c, table)) // the game may well define it
        exit_unsupported(c, ALWAYS, "calls host.%s", key_text(c, key));
    else if (table->frozen)
        exit_on_error(c, ALWAYS, "fails, since '%s' is not a name that a behaviour can read", key_text(c, key));
    else
        exit_unsupported(c, ALWAYS, "reads a table through an __index function");
    return term_nil();
}

Term capture_field(Compiler *c, const Object *table, Value key) {
    for (int link = 0; link < LONGEST_INDEX_CHAIN; link++) {
        push_key(c, key);
        Term value = raw_field(c, table);
        if (!term_is_only(&value, IS_NIL)) return value;
        Term index = capture_metamethod(c, table, "__index");
        if (term_is_only(&index, IS_NIL)) return value;
        if (!index.object || index.object->kind != OBJECT_CAPTURED || index.object->is_function) break;
        table = index.object;
    }
    return computed_field(c, table, key);
}

int capture_keys(Compiler *c, const Object *table, Value *keys, int most) {
    lua_State *L = c->L;
    int top = lua_gettop(L), count = 0;
    lua_rawgeti(L, c->anchors, table->anchor);
    for (lua_pushnil(L); count <= most && lua_next(L, top + 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING && !lua_isinteger(L, -2)) continue;
        Term key = capture_value(c, -2);
        if (count < most) term_constant(c, &key, &keys[count]);
        count++;
    }
    lua_settop(L, top);
    return count <= most ? count : 0;
}

// A plain value that changes is loaded from then on. Any other change may come again, and need a new kernel each time.
bool capture_tables_have_varied(const Kernel *previous) {
    if (!previous) return false;
    for (const Guard *old = previous->guards.items, *end = ARRAY_END(previous->guards); old < end; old++)
        if (old->changed && old->kind != GUARD_UPVALUE &&
            (old->kind == GUARD_SIZE || old->expected || old->varies || old->value.type == VALUE_NIL))
            return true;
    return previous->tables_vary;
}

static int fixed_size(Compiler *c, const Object *table) {
    add_guard(c, (Guard){GUARD_SIZE, .holder = table->anchor});
    int size = (int)lua_tointeger(c->L, -1);
    lua_pop(c->L, 1);
    return size;
}

int capture_fixed_length(Compiler *c, const Object *table) {
    if (c->kernel->tables_vary || table->frozen || capture_has_metamethod(c, table, "__len")) return -1;
    int size = fixed_size(c, table);
    return size < 0 ? -1 : size;
}

int capture_fixed_keys(Compiler *c, const Object *table, Value *keys, int most) {
    if (c->kernel->tables_vary || table->frozen) return -1;
    int count = capture_keys(c, table, keys, most);
    if (count != abs(fixed_size(c, table))) return -1;
    for (int i = 0; i < count; i++) capture_field(c, table, keys[i]); // so that none can give way to another
    return count;
}

Term capture_mirror(Compiler *c, const Object *table) {
    Kernel *kernel = c->kernel;
    size_t number = 0;
    while (number < kernel->tables.count && kernel->tables.items[number].anchor != table->anchor) number++;
    if (number == kernel->tables.count) {
        ARENA_PUSH(&kernel->arena, kernel->tables, (CapturedTable){.anchor = table->anchor});
        CapturedTable *captured = &kernel->tables.items[number];
        lua_rawgeti(c->L, c->anchors, table->anchor);
        bool copied = mirror_build(c->L, -1, &captured->mirror, kernel->arena.allocator, c->request->read_value);
        lua_pop(c->L, 1);
        captured->types = captured->mirror.types;
        if (!copied) {
            mirror_free(&captured->mirror, kernel->arena.allocator);
            kernel->tables.count--;
            exit_unsupported(c, ALWAYS, "looks through a table that is very large, or has a metatable");
            return term_nil();
        }
    }
    return term_table(load_once(c, OP_CAPTURED_TABLE, (int)number), kernel->tables.items[number].types);
}
