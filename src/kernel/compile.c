// From a Lua function to a Kernel, and what can be asked of one.
#include <lauxlib.h>

#include "kernel/shapes.h"

// Some of the VM's charges, such as for an instance's first copy of a table, are not worth following exactly.
enum { BUDGET_MARGIN = 2 };

static void take_results(Compiler *c, const Values *results) {
    Hook hook = c->request->hook;
    Term nil = term_nil(), linear = nil, number = nil;
    if (hook != HOOK_WEIGH && results->count > 0) linear = results->items[0];
    if (hook != HOOK_FILTER && results->count > (hook == HOOK_STEER)) number = results->items[hook == HOOK_STEER];
    expect_types(c, &linear, FALSY_TYPES | 1 << IS_VEC, "returned for a vec");
    expect_types(c, &number, (hook == HOOK_STEER ? FALSY_TYPES : 1 << IS_NIL) | 1 << IS_NUMBER,
                 "returned for a number");
    if (!is_live(c)) return;
    Node rounded = term_may_be(&number, IS_NUMBER) ? op1(c, OP_NARROW, number.part[NUMBER]) : NO_NODE;
    graph_pin(c->graph, (NodeInfo){OP_RESULT, 6,
                                   .args = {linear.part[IS_VEC], linear.part[VEC_X], linear.part[VEC_Y],
                                            linear.part[VEC_Z], number.part[IS_NUMBER], rounded}});
    lower_stores(c);
    lower_grid_writes(c);
    c->kernel->can_finish = true;
}

static void follow_function(Compiler *c, const Term *function) {
    Values arguments = {0}, results;
    give(&arguments, term_object(object_new(c, OBJECT_SELF)));
    give(&arguments, term_agent(own_rank(c)));
    give(&arguments,
         float_term(c->request->hook == HOOK_STEER ? graph_argument(c->graph, ARGUMENT_DT) : real(c, c->world->dt)));
    if (c->request->hook == HOOK_FILTER)
        give(&arguments,
             term_vec((VecNodes){graph_argument(c->graph, ARGUMENT_VX), graph_argument(c->graph, ARGUMENT_VY),
                                 c->is_3d ? graph_argument(c->graph, ARGUMENT_VZ) : NEVER}));
    call_term(c, function, &arguments, &results);
    if (is_live(c)) take_results(c, &results);
}

static void add_remark(Kernel *kernel, const char *file, int line, const char *text, int exit) {
    KernelRemark remark = {true,  arena_text(&kernel->arena, file, strlen(file)),
                           line,  arena_text(&kernel->arena, text, strlen(text)),
                           false, exit};
    ARENA_PUSH(&kernel->arena, kernel->remarks, remark);
}

// A body that was followed several times leaves exits that are not in the program.
static void keep_remarks(const Compiler *c, const bool *needed) {
    c->kernel->exits = arena_new(&c->kernel->arena, c->remarks.count + 1, sizeof *c->kernel->exits);
    for (size_t node = 1; node < c->graph->nodes.count; node++) {
        const NodeInfo *info = node_info(c->graph, (Node)node);
        if (!needed[node] || info->op != OP_EXIT || info->n == 0) continue;
        const KernelRemark *remark = &c->remarks.items[info->n - 1];
        add_remark(c->kernel, remark->file, remark->line, remark->text, (int)info->n);
    }
}

// Guards are kept, since what an earlier pass learnt rests on them.
static void start_pass(Compiler *c) {
    Kernel *kernel = c->kernel;
    graph_init(c->graph, c->scratch);
    c->state->live = ALWAYS;
    c->state->cells = c->state->top = c->cell_count = c->table_count = 0;
    c->copies = 1;
    c->grid_writes.count = c->remarks.count = kernel->remarks.count = kernel->sites.count = 0;
    for (; kernel->tables.count > 0; kernel->tables.count--)
        mirror_free(&kernel->tables.items[kernel->tables.count - 1].mirror, kernel->arena.allocator);
    kernel->columns.count = 0;
    kernel->can_finish = kernel->needs_loop_order = false;
    memset(kernel->always_fails, 0, sizeof kernel->always_fails);
    shapes_start_pass(c);
}

static int compile(lua_State *L) {
    Compiler *c = lua_touserdata(L, -1);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    c->graph = arena_new(c->scratch, 1, sizeof(Graph));
    c->state = arena_new(c->scratch, 1, sizeof(State));
    start_pass(c);
    lua_rawgeti(L, LUA_REGISTRYINDEX, c->kernel->anchors);
    c->anchors = lua_gettop(L);

    Term function = capture_value(c, c->request->function);
    if (!function.object || !function.object->prototype)
        graph_give_up(c->graph, "is not a Lua 5.4 function whose code can be read");
    c->frame = &(Frame){.function = function.object, .pc = -1};
    for (follow_function(c, &function); c->has_learnt; follow_function(c, &function)) start_pass(c);
    if (!c->request->for_report) graph_split_traits(c->graph, c->kernel);
    keep_remarks(c, graph_emit(c->graph, c->kernel));
    c->kernel->can_run = true;
    return 0;
}

// Arguments: the Compiler, the function, and why it was given up.
static int note_failure(lua_State *L) {
    const Compiler *c = lua_touserdata(L, 1);
    lua_Debug function;
    lua_pushvalue(L, 2);
    lua_getinfo(L, ">S", &function);
    add_remark(c->kernel, function.source + 1, function.linedefined,
               lua_isstring(L, 3) ? lua_tostring(L, 3) : "cannot be compiled", 0);
    return 0;
}

static int make_anchors(lua_State *L) {
    Kernel *kernel = lua_touserdata(L, 1);
    lua_newtable(L);
    kernel->anchors = luaL_ref(L, LUA_REGISTRYINDEX);
    return 0;
}

// Lua's own errors unwind the compiler, which owns nothing outside its two arenas. Returns whether there was memory.
static bool compile_protected(lua_State *L, Compiler *c, KernelRequest *request) {
    int *indices[] = {&request->function,       &request->modules[0],    &request->modules[1],
                      &request->built_ins,      &request->agent_members, &request->vec_methods,
                      &request->string_library, &request->world_library};
    int function = request->function;
    if (!lua_checkstack(L, COUNT_OF(indices) + 4)) return false;
    lua_pushcfunction(L, make_anchors);
    lua_pushlightuserdata(L, c->kernel);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK) return false;
    lua_pushcfunction(L, compile);
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        lua_pushvalue(L, *indices[i]);
        *indices[i] = (int)i + 1;
    }
    lua_pushlightuserdata(L, c);
    int status = lua_pcall(L, COUNT_OF(indices) + 1, 0, 0);
    if (status == LUA_OK) return true;
    c->kernel->can_finish = false;
    if (status == LUA_ERRMEM || c->scratch->exhausted || c->kernel->arena.exhausted) return false;
    lua_pushcfunction(L, note_failure);
    lua_pushlightuserdata(L, c);
    lua_pushvalue(L, function);
    lua_pushvalue(L, -4);
    return lua_pcall(L, 3, 0, 0) == LUA_OK;
}

static Kernel *compile_once(lua_State *L, const KernelRequest *request, bool keeps_loops, bool *has_unrolled) {
    const Allocator *allocator = request->world->allocator;
    Kernel *kernel = memory_new(allocator, 1, sizeof *kernel);
    Compiler *c = kernel ? memory_new(allocator, 1, sizeof *c) : NULL;
    if (!c) {
        memory_free(allocator, kernel);
        return NULL;
    }
    Arena scratch = {.allocator = allocator, .L = L};
    KernelRequest own = *request;
    *kernel = (Kernel){scratch,       request->world,      request->role,
                       request->hook, request->read_value, .budget = request->budget / BUDGET_MARGIN};
    *c = (Compiler){L, &own, kernel, request->world, space_is_3d(&request->world->space), .scratch = &scratch};
    kernel->byte_budget = request->byte_budget / BUDGET_MARGIN;
    kernel->tables_vary = capture_tables_have_varied(request->previous);
    c->keeps_loops = keeps_loops;
    int top = lua_gettop(L);
    bool had_memory = compile_protected(L, c, &own);
    *has_unrolled = c->has_unrolled;
    lua_settop(L, top);
    arena_free(&scratch);
    memory_free(allocator, c);
    if (had_memory) return kernel;
    kernel_free(kernel, L);
    return NULL;
}

// Unrolling may be what made it too large.
Kernel *kernel_compile(lua_State *L, const KernelRequest *request) {
    bool has_unrolled = false;
    Kernel *kernel = compile_once(L, request, false, &has_unrolled);
    if (!kernel || kernel->can_run || !has_unrolled) return kernel;
    kernel_free(kernel, L);
    return compile_once(L, request, true, &has_unrolled);
}

void kernel_free(Kernel *kernel, lua_State *L) {
    if (!kernel) return;
    const Allocator *allocator = kernel->arena.allocator;
    for (size_t i = 0; i < kernel->tables.count; i++) mirror_free(&kernel->tables.items[i].mirror, allocator);
    ARRAY_FREE(allocator, kernel->traits.cells);
    if (kernel->anchors) luaL_unref(L, LUA_REGISTRYINDEX, kernel->anchors);
    arena_free(&kernel->arena);
    memory_free(allocator, kernel);
}

void kernel_mark_symbols(const Kernel *kernel) {
    for (size_t i = 0; kernel && i < kernel->symbols.count; i++)
        symbol_mark(&kernel->world->symbols, kernel->symbols.items[i]);
}

bool kernel_can_finish(const Kernel *kernel) { return kernel->can_finish; }
bool kernel_can_run(const Kernel *kernel) { return kernel->can_run; }
bool kernel_draws(const Kernel *kernel) { return kernel->draws; }

bool kernel_prepare(Kernel *kernel, unsigned (*mirror)(void *user, const Column *column, size_t rows), void *user) {
    for (ColumnUsage *usage = kernel->columns.items, *end = ARRAY_END(kernel->columns); usage < end; usage++) {
        if (usage->use == USE_AS_TABLE)
            usage->types_seen |= mirror(user, usage_column(kernel, usage), usage_sheet(kernel, usage)->rows);
        if (usage->use == USE_WRITTEN && !sheet_expect_writes(usage_sheet(kernel, usage), usage_column(kernel, usage)))
            return false;
    }
    return !kernel->uses_groups || groups_prepare(kernel->world);
}

void kernel_remarks(const Kernel *kernel, OnRemark *on_remark, void *user) {
    for (size_t i = 0; i < kernel->remarks.count; i++) on_remark(user, &kernel->remarks.items[i]);
}
