#include "script/casts.h"

#include "script/definition.h"
#include "script/source_lines.h"
#include "script/values.h"

enum { FEWEST_TO_COLLECT = 256, CASTS_A_CHARGE = 8 };

static const Definition *definition_of(lua_State *L, const Module *module) {
    return definition_at(L, module->staged ? module->next.definition : module->now.definition);
}

// A reload is refused at the file that changed, and anything else at the running line.
static _Noreturn void refuse_pair(lua_State *L, const Module *behaviour, const Module *weigher, const char *name,
                                  const char *message) {
    const Module *changed = behaviour->chosen || !weigher->staged ? behaviour : weigher;
    if (!changed->staged || changed->defined) engine_raise(L, "%s", message);
    engine_raise_at(L, changed->next.path, source_line_of(&changed->next.source, name), "%s", message);
}

// Pushes the behaviour's columns with the weigher's after them. A name in both is one value.
static Column *push_columns(lua_State *L, const Module *behaviour, const Module *weigher, size_t *count) {
    const Definition *own = definition_of(L, behaviour), *extra = weigher ? definition_of(L, weigher) : NULL;
    Column *columns =
        lua_newuserdatauv(L, (own->column_count + (extra ? extra->column_count : 0)) * sizeof *columns, 0);
    memcpy(columns, own->columns, own->column_count * sizeof *columns);
    *count = own->column_count;
    if (extra && !extra->has[HOOK_WEIGH])
        refuse_pair(L, weigher, weigher, "weigh",
                    lua_pushfstring(L, "'%s' has no weigh function, so it cannot weigh '%s'",
                                    engine_text(L, weigher->name), engine_text(L, behaviour->name)));
    for (size_t i = SETTING_COUNT; extra && i < extra->column_count; i++) {
        const Column *column = &extra->columns[i];
        size_t same = 0;
        while (same < own->column_count && columns[same].name != column->name) same++;
        if (same == own->column_count)
            columns[(*count)++] = *column;
        else if (columns[same].type != column->type || columns[same].use != column->use)
            refuse_pair(L, behaviour, weigher, engine_text(L, column->name),
                        lua_pushfstring(
                            L, "'%s' is declared in two ways, in %s and in %s, so the second cannot weigh the first",
                            engine_text(L, column->name), own->file, extra->file));
    }
    return columns;
}

static void forget_part(Drove *drove, Part *part) {
    kernel_free(part->kernel, drove->L);
    repeats_end_step(&part->repeats, drove->allocator);
    part->kernel = NULL;
    part->use_kernel = false;
    part->recompiles = 0;
    part->rest_until = 0;
    engine_drop(drove->L, &part->function);
}

static void declare(lua_State *L, Cast *cast) {
    Drove *drove = engine_of(L);
    Role *role = cast->role;
    size_t count;
    const Column *columns = push_columns(L, cast->behaviour, cast->weigher, &count);
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
        Part *part = &cast->parts[hook];
        role->has[hook] = false;
        forget_part(drove, part);
        part->module = hook == HOOK_WEIGH && cast->weigher ? cast->weigher : cast->behaviour;
    }
    cast->has_start = definition_of(L, cast->behaviour)->has_start;
    tables_before_redeclare(L, &role->sheet, columns, count);
    engine_drop(L, &cast->index);
    engine_need(L, sheet_redeclare(&role->sheet, 0, columns, count, &drove->world.symbols, definition_warn_of_reset,
                                   &(Redeclared){drove, cast->behaviour->now.path}));
    lua_newtable(L);
    sheet_index_into(L, &role->sheet);
    for (int hidden = SETTING_LAST_RUN; hidden < SETTING_COUNT; hidden++) {
        lua_pushnil(L);
        lua_setfield(L, -2, engine_text(L, role_column(role, hidden)->name));
    }
    engine_keep(L, &cast->index);
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
        engine_push(L, cast->parts[hook].module->now.value);
        bool has = lua_getfield(L, -1, HOOK_NAMES[hook]) == LUA_TFUNCTION;
        engine_keep(L, &cast->parts[hook].function);
        role->has[hook] = has && !cast->parts[hook].module->quiet;
        lua_pop(L, 1);
    }
    role->kinematic = definition_of(L, cast->behaviour)->kinematic;
    lua_pop(L, 1);
}

static void remove_cast(Drove *drove, Cast *cast) {
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) forget_part(drove, &cast->parts[hook]);
    engine_drop(drove->L, &cast->index);
    engine_drop(drove->L, &cast->selves);
    roles_remove(&drove->world.roles, cast->role);
    memory_free(drove->allocator, cast);
}

static void make_room(lua_State *L) {
    Drove *drove = engine_of(L);
    const Cast *cast;
    size_t count = 0, held = 0;
    if (drove->world.roles.all.count < MOST_CASTS) return;
    EACH_CAST (cast, drove) count++, held += cast->role->holders > 0;
    if (count < MOST_CASTS) return;
    if (held == count || drove->world.stepping)
        engine_raise_overrun(L, "agents can hold behaviours under at most %d names at once", MOST_CASTS);
    casts_remove_unheld(L);
}

static Cast *add_cast(lua_State *L, Symbol name, Module *behaviour, Module *weigher) {
    Drove *drove = engine_of(L);
    size_t count;
    push_columns(L, behaviour, weigher, &count);
    lua_pop(L, 1);
    make_room(L);
    Cast *cast = memory_new(drove->allocator, 1, sizeof *cast);
    Role *role =
        cast ? roles_add(&drove->world.roles, name, behaviour->name, weigher ? weigher->name : SYMBOL_EMPTY) : NULL;
    if (!role) memory_free(drove->allocator, cast);
    engine_need(L, role);
    cast->role = role;
    cast->behaviour = behaviour;
    cast->weigher = weigher;
    role->script = cast;
    return cast;
}

Cast *casts_find(lua_State *L, Symbol name, Module *behaviour, Module *weigher) {
    const Roles *roles = &world_of(L)->roles;
    if (roles->all.count >= CASTS_A_CHARGE) sandbox_charge(L, (int64_t)roles->all.count / CASTS_A_CHARGE);
    Cast *found = NULL;
    for (size_t i = 0; !found && i < roles->all.count; i++) {
        const Role *role = roles->all.items[i];
        Cast *cast = role && role->name == name ? role->script : NULL;
        if (cast && cast->behaviour == behaviour && cast->weigher == weigher) found = cast;
    }
    if (!found) found = add_cast(L, name, behaviour, weigher);
    if (!found->index) declare(L, found);
    return found;
}

void casts_check(lua_State *L) {
    Cast *cast;
    size_t count;
    EACH_CAST (cast, engine_of(L)) {
        if (!cast->weigher || !cast->role->holders) continue;
        push_columns(L, cast->behaviour, cast->weigher, &count);
        lua_pop(L, 1);
    }
}

void casts_redeclare(lua_State *L) {
    Cast *cast;
    EACH_CAST (cast, engine_of(L)) {
        bool swapped = cast->behaviour->swapped || (cast->weigher && cast->weigher->swapped);
        if (!swapped && !engine_of(L)->modules.half_swapped) continue;
        if (cast->role->holders)
            declare(L, cast);
        else
            remove_cast(engine_of(L), cast);
    }
}

void casts_remove_unheld(lua_State *L) {
    Cast *cast;
    EACH_CAST (cast, engine_of(L))
        if (!cast->role->holders) remove_cast(engine_of(L), cast);
}

void casts_collect(lua_State *L) {
    Cast *cast;
    size_t unheld = 0;
    EACH_CAST (cast, engine_of(L)) unheld += !cast->role->holders;
    if (unheld > FEWEST_TO_COLLECT) casts_remove_unheld(L);
}

void casts_free(Drove *drove) {
    Cast *cast;
    EACH_CAST (cast, drove) remove_cast(drove, cast);
}
