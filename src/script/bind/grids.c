// world:grid, and the handles that it returns. kernel/lower/grids.c does the same for kernels.
#include "script/bind/grids.h"
#include "script/bind/options.h"

#include "script/bind/bindings.h"
#include "script/suggest.h"
#include "script/values.h"

static const char METATABLE[] = "grid";
static const char *const OPTIONS[] = {"cell", "default", "decay", NULL};
static const char *const MEMBERS[] = {"at", "set", "add", "cell", "name", NULL};

// The charge for a queued write is what keeps one call's to MOST_REQUESTS_A_CALL.
enum { WRITE_CHARGE = 50, CELLS_ALONG_BY_DEFAULT = 100 };

typedef struct GridHandle {
    HandleKind kind;
    uint32_t epoch, index;
    DroveGrid shown;
} GridHandle;

static Lattices *lattices_of(lua_State *L) { return &world_of(L)->lattices; }

static _Noreturn void refuse_name(lua_State *L, const char *refusal, const char *name, const char *const *names) {
    Suggestion suggestion = suggest_for(name);
    suggest_offer_list(&suggestion, names);
    engine_raise(L, "%s '%s'%s", refusal, name, suggest_hint(&suggestion));
}

// Returns how many parts it has, or 0 for what no grid can hold.
static int read_parts(lua_State *L, int index, double parts[3]) {
    Vec v = {0, 0, 0};
    bool is_vec = vec_test(L, index, &v);
    if (!is_vec && lua_type(L, index) != LUA_TNUMBER) return 0;
    parts[0] = is_vec ? v.x : lua_tonumber(L, index);
    parts[1] = v.y;
    parts[2] = v.z;
    for (int i = 0; i < 3; i++)
        if (!(fabs(parts[i]) <= LATTICE_MOST)) return 0;
    return !is_vec ? 1 : space_is_3d(&world_of(L)->space) ? 3 : 2;
}

// ---- Making and finding them ----

static double option_number(lua_State *L, const char *name, double least, const char *range) {
    double number = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
    if (!(number >= least && number <= LATTICE_MOST))
        engine_raise(L, "a grid's '%s' must be a number from %s, got %s", name, range, value_describe(L, -1));
    return number + 0.0;
}

static void option_default(lua_State *L, Lattice *plan) {
    if (!(plan->parts = read_parts(L, -1, plan->fallback)))
        engine_raise(L, "a grid's 'default' must be a number or a vec, within 1e15 of 0, got %s",
                     value_describe(L, -1));
    for (int i = 0; i < 3; i++) plan->fallback[i] = i < plan->parts ? lattice_admit(plan->fallback[i]) : 0;
}

static Lattice with_options(lua_State *L, Lattice plan) {
    if (!argument_options(L, 3)) return plan;
    Options options;
    options_begin(L, 3, &options);
    for (const char *name; (name = options_next(L, &options));) {
        if (!name_listed(OPTIONS, name)) refuse_name(L, "world:grid has no option", name, OPTIONS);
        if (strcmp(name, "cell") == 0) plan.cell = option_number(L, name, 1e-15, "1e-15 to 1e15");
        if (strcmp(name, "decay") == 0) plan.decay = option_number(L, name, 0, "0 to 1e15");
        if (strcmp(name, "default") == 0) option_default(L, &plan);
    }
    return plan;
}

static void check_may_make(lua_State *L, const char *name) {
    const Lattices *lattices = lattices_of(L);
    Phase phase = engine_of(L)->context.phase;
    if (phase == PHASE_CALL || phase == PHASE_DRAW) {
        Suggestion suggestion = suggest_for(name);
        for (uint32_t i = 0; i < lattices->count; i++)
            suggest_offer(&suggestion, engine_text(L, lattices->all[i].name));
        engine_raise(L, "there is no grid '%s' (a scene's or a behaviour's start can make one)%s", name,
                     suggest_hint(&suggestion));
    }
    engine_check_may_change(L, "make a grid");
    if (lattices->count == MOST_LATTICES) engine_raise(L, "a world can hold at most %d grids", MOST_LATTICES);
}

static uint32_t make(lua_State *L, const char *name) {
    World *world = world_of(L);
    Vec size = world->space.size;
    check_may_make(L, name);
    double longest = fmaxf(fmaxf(size.x, size.y), size.z);
    Lattice plan = with_options(L, (Lattice){.parts = 1, .cell = longest / CELLS_ALONG_BY_DEFAULT});
    double cells = lattice_cells_needed(&world->space, plan.cell);
    if (cells + (double)world->lattices.cells > MOST_LATTICE_CELLS)
        engine_raise(L, "a world's grids can have at most %d cells in all, so '%s' needs a larger 'cell' than %f",
                     MOST_LATTICE_CELLS, name, plan.cell);
    sandbox_charge(L, (int64_t)cells / 4);
    plan.name = engine_intern(L, name);
    engine_need(L, lattices_add(&world->lattices, world->allocator, &world->space, plan));
    return world->lattices.count - 1;
}

static void update(lua_State *L, Lattice *lattice) {
    Lattice plan = with_options(L, *lattice);
    bool same_default = plan.parts == lattice->parts;
    for (int i = 0; i < 3; i++) same_default &= plan.fallback[i] == lattice->fallback[i];
    if (plan.cell != lattice->cell || !same_default)
        engine_raise(L, "the grid '%s' already has another '%s', which cannot change", engine_text(L, lattice->name),
                     same_default ? "cell" : "default");
    if (plan.decay == lattice->decay) return;
    engine_check_may_change(L, "change a grid's decay");
    if (engine_of(L)->context.phase == PHASE_CALL)
        engine_raise(L, "a grid's 'decay' cannot change in the middle of a step; do that in the scene");
    lattice->decay = plan.decay;
}

DroveGrid grid_describe(const World *world, const Lattice *lattice) {
    return (DroveGrid){symbol_text(&world->symbols, lattice->name),
                       lattice->sides[0],
                       lattice->sides[1],
                       lattice->sides[2],
                       lattice->cell,
                       lattice->parts,
                       lattice->values,
                       lattice->fallback};
}

static void push_handle(lua_State *L, uint32_t index) {
    engine_push_store(L, STORE_GRIDS);
    if (lua_rawgeti(L, -1, index + 1) != LUA_TNIL) return;
    GridHandle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
    *handle =
        (GridHandle){HANDLE_GRID, engine_of(L)->epoch, index, grid_describe(world_of(L), &lattices_of(L)->all[index])};
    luaL_setmetatable(L, METATABLE);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -4, index + 1);
}

static int world_grid(lua_State *L) {
    Lattices *lattices = lattices_of(L);
    world_check_self(L);
    const char *name = argument_text(L, 2);
    uint32_t index = lattices_find(lattices, value_symbol(L, 2));
    if (index == NO_LATTICE)
        index = make(L, name);
    else
        update(L, &lattices->all[index]);
    push_handle(L, index);
    return 1;
}

const luaL_Reg WORLD_GRIDS[] = {{"grid", world_grid}, {NULL, NULL}};

// ---- Handles ----

// While another grid's handle has its place in the store, it waits MOST_LATTICES further on.
void grid_push_awaited(lua_State *L, uint32_t index, Symbol name) {
    GridHandle handle = {HANDLE_GRID, engine_of(L)->epoch, index, {.name = engine_text(L, name)}};
    handle_push(L, STORE_GRIDS, index + 1, METATABLE, &handle, sizeof handle);
    if (((const GridHandle *)lua_touserdata(L, -1))->shown.name == handle.shown.name) return;
    lua_pop(L, 1);
    handle_push(L, STORE_GRIDS, MOST_LATTICES + index + 1, METATABLE, &handle, sizeof handle);
}

// Of two handles for one place, the one that names its grid takes it, and the other ends.
static void admit_awaited(lua_State *L, uint32_t index) {
    const Lattices *lattices = lattices_of(L);
    if (lua_rawgeti(L, -1, MOST_LATTICES + index + 1) != LUA_TNIL) {
        GridHandle *loser = lua_touserdata(L, -1);
        if (index < lattices->count && loser->shown.name == engine_text(L, lattices->all[index].name)) {
            lua_rawgeti(L, -2, index + 1);
            loser = lua_touserdata(L, -1);
            lua_insert(L, -2);
            lua_rawseti(L, -3, index + 1);
        }
        loser->epoch = 0;
        lua_pushnil(L);
        lua_rawseti(L, -3, MOST_LATTICES + index + 1);
    }
    lua_pop(L, 1);
}

void grids_mend_handles(lua_State *L) {
    const Lattices *lattices = lattices_of(L);
    engine_push_store(L, STORE_GRIDS);
    for (uint32_t i = 0; i < MOST_LATTICES; i++) admit_awaited(L, i);
    for (uint32_t i = 0; i < MOST_LATTICES; i++, lua_pop(L, 1)) {
        if (lua_rawgeti(L, -1, i + 1) == LUA_TNIL) continue;
        GridHandle *handle = lua_touserdata(L, -1);
        if (i < lattices->count && handle->shown.name == engine_text(L, lattices->all[i].name)) {
            handle->shown = grid_describe(world_of(L), &lattices->all[i]);
            continue;
        }
        handle->epoch = 0;
        lua_pushnil(L);
        lua_rawseti(L, -3, i + 1);
    }
    lua_pop(L, 1);
}

const DroveGrid *grid_shown(lua_State *L, int index) {
    const GridHandle *handle = handle_test(L, index, HANDLE_GRID);
    return handle && handle->epoch == engine_of(L)->epoch ? &handle->shown : NULL;
}

static const Lattice *argument_grid(lua_State *L) {
    const GridHandle *handle = handle_test(L, 1, HANDLE_GRID);
    if (!handle) argument_expected(L, 1, "a grid; call it with a colon, as grid:name(...)");
    if (handle->epoch != engine_of(L)->epoch) engine_raise(L, "this grid went when the world was reset; make it again");
    return &lattices_of(L)->all[handle->index];
}

static int method_at(lua_State *L) {
    const Lattice *lattice = argument_grid(L);
    const double *value = lattice_read(lattice, lattice_locate(lattice, argument_point(L, 2)));
    if (lattice->parts == 1)
        lua_pushnumber(L, value[0]);
    else
        vec_push(L, vec((float)value[0], (float)value[1], lattice->parts == 3 ? (float)value[2] : 0));
    return 1;
}

static void enqueue(lua_State *L, LatticeWrite write) {
    Drove *drove = engine_of(L);
    LatticeWrites *queue = &lattices_of(L)->queue;
    sandbox_charge(L, WRITE_CHARGE);
    if (queue->count == MOST_REQUESTS) engine_raise(L, "one step can queue at most %d writes to grids", MOST_REQUESTS);
    write.asker = drove->context.call->id;
    write.order = (uint16_t)drove->context.call->call->order;
    engine_need(L, ARRAY_PUSH(drove->allocator, *queue, write));
}

static int write_cell(lua_State *L, bool adds) {
    Lattices *lattices = lattices_of(L);
    const Lattice *lattice = argument_grid(L);
    engine_check_may_change(L, "write to a grid");
    LatticeWrite write = {.cell = lattice_locate(lattice, argument_point(L, 2)),
                          .lattice = (uint8_t)(lattice - lattices->all),
                          .adds = adds};
    if (read_parts(L, 3, write.value) != lattice->parts)
        engine_raise(L, "the grid '%s' holds %s within 1e15 of 0, got %s", engine_text(L, lattice->name),
                     lattice->parts == 1 ? "numbers" : "vecs", value_describe(L, 3));
    if (engine_of(L)->context.phase == PHASE_CALL)
        enqueue(L, write);
    else
        lattices_write(lattices, &write);
    return 0;
}

static int method_set(lua_State *L) { return write_cell(L, false); }
static int method_add(lua_State *L) { return write_cell(L, true); }

static int meta_index(lua_State *L) {
    const char *name = member_name(L, 2);
    if (!name_listed(MEMBERS, name)) refuse_name(L, "a grid has no", name, MEMBERS);
    if (strcmp(name, "at") == 0) lua_pushcfunction(L, method_at);
    if (strcmp(name, "set") == 0) lua_pushcfunction(L, method_set);
    if (strcmp(name, "add") == 0) lua_pushcfunction(L, method_add);
    if (strcmp(name, "cell") == 0) lua_pushnumber(L, argument_grid(L)->cell);
    if (strcmp(name, "name") == 0) lua_pushstring(L, engine_text(L, argument_grid(L)->name));
    return 1;
}

static int meta_newindex(lua_State *L) {
    engine_raise(L, "cannot assign to a grid's '%s'; use grid:set(pos, value)", member_name(L, 2));
}

static int meta_tostring(lua_State *L) {
    const DroveGrid *grid = grid_shown(L, 1);
    lua_pushfstring(L, grid ? "grid '%s'" : "grid of an earlier world", grid ? grid->name : "");
    return 1;
}

static int meta_order(lua_State *L) {
    const GridHandle *handle = lua_touserdata(L, 1);
    lua_pushinteger(L, (lua_Integer)handle->epoch << 31 | handle->index);
    return 1;
}

void bind_grids(lua_State *L) {
    bindings_define_handle(L, METATABLE, (HandleMethods){meta_index, meta_newindex, meta_tostring, meta_order});
}
