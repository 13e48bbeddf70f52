#include "script/ledger.h"

#include <stdio.h>

#include "script/casts.h"
#include "script/values.h"

_Static_assert((int)MOST_MODULES < (int)SANDBOX_ACCOUNTS, "each script needs an account");

// A script with less than this share of the limit is not what filled the memory.
enum { BLAMELESS_SHARE = 16 };

// ---- Counting ----

typedef union Header {
    struct {
        size_t size;
        unsigned account;
    };
    max_align_t alignment;
} Header;

static void enter(Ledger *ledger, unsigned account, size_t change) {
    if (!account) return;
    atomic_fetch_add_explicit(&ledger->bytes[account], change, memory_order_relaxed);
    atomic_fetch_add_explicit(&ledger->total, change, memory_order_relaxed);
}

static void *resize_counted(void *user, void *block, size_t size) {
    Ledger *ledger = user;
    Header *header = block ? (Header *)block - 1 : NULL;
    Header old = header ? *header : (Header){.size = 0};
    unsigned account = atomic_load_explicit(&ledger->account, memory_order_relaxed);
    if (size > SIZE_MAX / 2 || (!header && !size)) return NULL;
    if (account && size > old.size && (ledger->total + (size - old.size)) / 2 > ledger->limit) return NULL;
    header = ledger->source.resize(ledger->source.user, header, size ? sizeof *header + size : 0);
    if (size && !header) return NULL;
    enter(ledger, old.account, -old.size);
    if (!size) return NULL;
    *header = (Header){.size = size, .account = account};
    enter(ledger, account, size);
    return header + 1;
}

const Allocator *ledger_open(Ledger *ledger, const Allocator *source, size_t limit) {
    ledger->source = *source;
    ledger->counting = (Allocator){resize_counted, ledger};
    ledger->limit = ledger->alarm = limit;
    return &ledger->counting;
}

static unsigned account_of(const Drove *drove, Module *module) {
    for (size_t i = 0; module && !module->account && i < drove->modules.all.count; i++)
        if (drove->modules.all.items[i] == module) module->account = (unsigned)i + 1;
    return module ? module->account : 0;
}

void ledger_charge_to(Drove *drove, Module *module) {
    unsigned account = account_of(drove, module);
    atomic_store_explicit(&drove->ledger.account, account, memory_order_relaxed);
    sandbox_set_account(drove->L, account);
}

// ---- Blaming ----

static size_t kept_by(Drove *drove, Module *module) {
    unsigned account = account_of(drove, module);
    return sandbox_kept(drove->L, account) + drove->ledger.bytes[account];
}

static Module *greediest(Drove *drove) {
    Module *found = NULL;
    size_t most = drove->ledger.limit / BLAMELESS_SHARE;
    for (size_t i = 0; i < drove->modules.all.count; i++) {
        Module *module = drove->modules.all.items[i];
        size_t kept = module->evicted ? 0 : kept_by(drove, module);
        if (kept > most) found = module, most = kept;
    }
    return found;
}

// What cannot be freed, such as agents, must not bring on a collection at every call, nor the blame on others.
static void set_alarm(Ledger *ledger) {
    size_t room = *ledger->heap + ledger->total + ledger->limit / BLAMELESS_SHARE;
    ledger->alarm = room > ledger->limit ? room : ledger->limit;
}

static void evict(Drove *drove, Module *module) {
    ScriptError error = {0};
    snprintf(error.message, sizeof error.message,
             "'%s' keeps %zu MB of memory, more than any other script, and there is no more to give; so it is "
             "suspended, and its tables are dropped, until its file is saved again",
             symbol_text(&drove->world.symbols, module->name), kept_by(drove, module) >> 20);
    module->suspended = module->evicted = module->drop_waits = drove->ledger.drop_waits = true;
    drove->problems.faults++;
    problems_add(drove, PROBLEM_SUSPENDED, &error, module, "", 0);
}

void ledger_settle(lua_State *L, bool starved) {
    Drove *drove = engine_of(L);
    Ledger *ledger = &drove->ledger;
    if (greediest(drove)) lua_gc(L, LUA_GCCOLLECT);
    // The last one's memory is about to come back.
    size_t used = *ledger->heap + ledger->total;
    for (size_t i = 0; i < drove->modules.all.count; i++)
        if (drove->modules.all.items[i]->drop_waits) used -= kept_by(drove, drove->modules.all.items[i]);
    Module *module = used > ledger->limit || (starved && !ledger->drop_waits) ? greediest(drove) : NULL;
    if (module) evict(drove, module);
    set_alarm(ledger);
}

// ---- Dropping ----

static void drop_state(Sheet *sheet) {
    for (size_t i = 0; i < sheet->columns.count; i++) {
        Column *column = &sheet->columns.items[i];
        if (!column->cells || (column->type != TYPE_TABLE && column->type != TYPE_STRING)) continue;
        if (column->use == COLUMN_STATE || column->type == TYPE_TABLE)
            memset(column->cells, 0, sheet->rows * sizeof *column->cells);
    }
}

// A kernel holds on to the values that it was compiled from.
static void drop_cast(lua_State *L, Cast *cast) {
    drop_state(&cast->role->sheet);
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
        kernel_free(cast->parts[hook].kernel, L);
        cast->parts[hook].kernel = NULL;
    }
}

static void drop_scene_state(Scene *scene) {
    if (scene->module && scene->module->drop_waits) drop_state(&scene->sheet);
}

// Clears the file's locals that the function on top uses, and pops it. Other files' functions are left alone.
static void drop_locals(lua_State *L, const char *file) {
    lua_Debug function;
    int top = lua_gettop(L);
    lua_pushvalue(L, top);
    lua_getinfo(L, ">S", &function);
    bool is_own = function.source[0] == '@' && strcmp(function.source + 1, file) == 0;
    for (int i = 1; is_own && sandbox_is_scripts(lua_getupvalue(L, top, i)); i++) {
        lua_pushnil(L);
        lua_replace(L, -2);
        lua_setupvalue(L, top, i);
    }
    lua_settop(L, top - 1);
}

static void drop_module(lua_State *L, const Module *module) {
    static const char *const DECLARATIONS[] = {"params", "state", "fields", "extends", "depends", NULL};
    int table = lua_gettop(L) + 1;
    bool is_table = engine_push(L, module->now.value) == LUA_TTABLE;
    for (lua_pushnil(L); is_table && lua_next(L, table); lua_settop(L, table + 1)) {
        if (lua_isfunction(L, -1)) {
            drop_locals(L, module->now.path);
        } else if (lua_istable(L, -1) &&
                   !(lua_type(L, -2) == LUA_TSTRING && name_listed(DECLARATIONS, lua_tostring(L, -2)))) {
            lua_pushvalue(L, -2);
            lua_pushnil(L);
            lua_rawset(L, table);
        }
    }
    lua_settop(L, table - 1);
}

void ledger_drop(lua_State *L) {
    Drove *drove = engine_of(L);
    if (!drove->ledger.drop_waits) return;
    Cast *cast;
    EACH_CAST (cast, drove)
        if (cast->behaviour->drop_waits || (cast->weigher && cast->weigher->drop_waits)) drop_cast(L, cast);
    const Mod *mod;
    drop_scene_state(&drove->scene);
    EACH_MOD_ON(mod, drove) drop_scene_state(&mod_run(&drove->mods, mod)->scene);
    for (size_t i = 0; i < drove->modules.all.count; i++) {
        Module *module = drove->modules.all.items[i];
        if (module->drop_waits && !module->defined) drop_module(L, module);
        module->drop_waits = false;
    }
    drove->ledger.drop_waits = false;
    engine_clear_store(L, STORE_COPIES);
    drove->tables.bytes_stored = SIZE_MAX / 2; // enough for a sweep
    tables_collect(L);
    lua_gc(L, LUA_GCCOLLECT);
    set_alarm(&drove->ledger);
}
