// The sections for the world's settings, the scene, declared fields, grids, events and input.
#include <stdio.h>

#include "save/aside.h"
#include "save/codec.h"
#include "script/bind/bindings.h"
#include "script/definition.h"
#include "script/fields.h"
#include "script/values.h"

static const char *scene_name(lua_State *L, const Scene *scene) {
    return scene->module ? engine_text(L, scene->module->name) : "";
}

// A name, never a path: a snapshot cannot choose a file outside scripts/.
static void open_scene(Codec *codec, const char *name) {
    lua_State *L = codec->L;
    const Scene *old = &codec->old->scene;
    if (!name[0]) return;
    if (strcmp(name, scene_name(L, old)) == 0) {
        scene_open(L, old->module->own_path);
        engine_push(L, old->self);
        engine_keep(L, &codec->drove->scene.self);
        return;
    }
    size_t length = strlen(name);
    codec_check(codec, !strchr(name, '/') && (length <= 4 || strcmp(name + length - 4, ".lua") != 0),
                "the scene's name is a path");
    if (!scene_find(L, name)) engine_raise(L, "the snapshot's scene is missing: %s", lua_tostring(L, -1));
    scene_open(L, lua_tostring(L, -1));
}

// Any of them may be alive in the snapshot.
static void recall_loose(lua_State *L) {
    engine_push_store(L, STORE_LOOSE);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lua_Integer key = lua_tointeger(L, -2);
        engine_push_store(L, key > 0 ? STORE_AGENTS : STORE_OBSTACLES);
        lua_insert(L, -2);
        lua_rawseti(L, -2, key > 0 ? key : -key);
    }
    lua_pop(L, 1);
}

// In another moment of the same world, ids mean what they did, so the handles that scripts hold can last.
static void open_stores(Codec *codec) {
    static const Store HANDLES[] = {STORE_AGENTS,  STORE_OBSTACLES, STORE_GRIDS,
                                    STORE_THREATS, STORE_INSTANCES, STORE_LOOSE};
    Drove *drove = codec->drove;
    const Aside *old = codec->old;
    bool same_world = drove->scene.module == old->scene.module && drove->world.seed == old->seed &&
                      vec_equal(drove->world.space.size, old->space.size);
    drove->epoch += !same_world;
    for (size_t i = 0; i < COUNT_OF(HANDLES); i++) {
        engine_clear_store(codec->L, HANDLES[i]);
        if (!same_world) continue;
        engine_push(codec->L, old->stores[HANDLES[i]]);
        engine_keep(codec->L, &drove->stores[HANDLES[i]]);
    }
    recall_loose(codec->L);
}

void code_world(Codec *codec) {
    lua_State *L = codec->L;
    Drove *drove = codec->drove;
    World *world = &drove->world;
    Vec size = world->space.size = code_vec(codec, world->space.size, 1e12f);
    codec_check(codec, size.x >= 1e-6f && size.y >= 1e-6f && (size.z == 0 || size.z >= 1e-6f), "the size is too small");
    world->space.edges = (Edges)code_count(codec, world->space.edges, EDGES_OPEN);
    world->dt = code_number(codec, world->dt, 1e-9, 1e6);
    world->steps = code_count(codec, world->steps, MOST_STEPS);
    CODE_FIXED(codec, world->seed);
    CODE_FIXED(codec, drove->options.seed);
    CODE_FIXED(codec, drove->random.key);
    CODE_FIXED(codec, drove->random.draws);
    world->strip = (float)code_number(codec, world->strip, 1e-12f, 1e17f);
    world->strip_agents = code_count(codec, world->strip_agents, INT32_MAX);
    drove->quit = code_flag(codec, drove->quit);
    drove->drawing.annotate = code_flag(codec, drove->drawing.annotate);
    drove->scene.failed = code_flag(codec, drove->scene.failed);
    const char *name = code_name(codec, scene_name(L, &drove->scene));
    if (!codec->reading) return;
    engine_need(L, agents_init(&world->agents, drove->allocator, &world->symbols));
    agent_index_members(L);
    if (!drove->modules.roots[ROOT_PROJECT]) modules_set_project_folder(L, ".");
    open_scene(codec, name);
    open_stores(codec);
}

// Leaves it on the stack.
static void code_store(Codec *codec, Store store) {
    lua_State *L = codec->L;
    if (!codec->reading) {
        engine_push_store(L, store);
        put_lua(codec, -1);
        return;
    }
    get_lua(codec);
    codec_check(codec, lua_istable(L, -1), "a table is missing");
    // The engine's own copy, which no script's table can be.
    engine_clear_store(L, store);
    engine_push_store(L, store);
    for (lua_pushnil(L); lua_next(L, -3); lua_rawset(L, -4)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
}

void code_scene(Codec *codec) {
    Scene *scene = &codec->drove->scene;
    if (!scene->module) return;
    if (codec->reading)
        get_sheet(codec, &scene->sheet, 0, scene->module->now.path);
    else
        put_sheet(codec, &scene->sheet, 0, (const uint32_t[]){0}, 1);
}

void code_events(Codec *codec) {
    lua_State *L = codec->L;
    code_store(codec, STORE_EVENTS);
    int list = lua_gettop(L);
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, list); lua_settop(L, list + 1))
        codec_check(codec, lua_rawgeti(L, list, ++count) == LUA_TTABLE && table_get_raw(L, -1, "name") == LUA_TSTRING,
                    "an event has no name");
}

// ---- Fields ----

// What is read is kept alive by the list on top of the stack.
static void *new_anchored(lua_State *L, size_t size) {
    void *block = memset(lua_newuserdatauv(L, size, 0), 0, size);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    return block;
}

static void code_field(Codec *codec, Column *field) {
    lua_State *L = codec->L;
    code_heading(codec, field);
    size_t count = field->choices.count = code_length(codec, field->choices.count, INT32_MAX);
    if (codec->reading) field->choices.items = new_anchored(L, count * sizeof(Symbol));
    for (size_t i = 0; i < count; i++) field->choices.items[i] = code_symbol(codec, field->choices.items[i]);
    field->use = COLUMN_FIELD;
    codec_check(codec, !agent_has_built_in(L, engine_text(L, field->name)) && (!count || field->type == TYPE_STRING),
                "a field is declared wrongly");
}

// No file declares these: the scene's `start` gave them to world:reset, and it will not run again.
static void code_reset_fields(Codec *codec) {
    lua_State *L = codec->L;
    Definition *definition = definition_at(L, codec->drove->world_fields);
    size_t count = code_length(codec, definition ? definition->field_count : 0, MOST_DECLARATIONS);
    if (codec->reading) {
        definition = lua_newuserdatauv(L, sizeof *definition, 1);
        lua_newtable(L);
        *definition = (Definition){.fields = new_anchored(L, count * sizeof(Column)), .field_count = count};
        snprintf(definition->file, sizeof definition->file, "the snapshot");
    }
    for (size_t i = 0; definition && i < count; i++) code_field(codec, &definition->fields[i]);
    if (!codec->reading) return;
    lua_setiuservalue(L, -2, 1);
    fields_reset(L, lua_gettop(L));
}

static void adopt(lua_State *L, void *name) { fields_adopt(L, modules_behaviour(L, name)); }

static bool gave_fields(lua_State *L, const Module *module) {
    const Definition *definition = module->fields_adopted ? definition_at(L, module->now.definition) : NULL;
    return definition && !module->own_path;
}

void code_fields(Codec *codec) {
    lua_State *L = codec->L;
    const Modules *modules = &codec->drove->modules;
    code_reset_fields(codec);
    size_t count = 0;
    for (size_t i = 0; i < modules->all.count; i++) count += gave_fields(L, modules->all.items[i]);
    count = code_length(codec, count, MOST_MODULES);
    for (size_t i = 0; !codec->reading && i < modules->all.count; i++)
        if (gave_fields(L, modules->all.items[i])) code_interned(codec, modules->all.items[i]->name);
    for (size_t i = 0; codec->reading && i < count; i++) {
        const char *name = code_name(codec, NULL);
        codec_try(codec, adopt, (void *)name, name);
    }
}

// ---- Grids ----

static void code_grid(Codec *codec, uint32_t index) {
    World *world = &codec->drove->world;
    Lattices *lattices = &world->lattices;
    Lattice plan = lattices->all[index];
    plan.name = code_interned(codec, plan.name);
    plan.parts = code_flag(codec, plan.parts > 1) ? 2 + space_is_3d(&world->space) : 1;
    plan.cell = code_number(codec, plan.cell, 1e-15, LATTICE_MOST);
    plan.decay = code_number(codec, plan.decay, 0, LATTICE_MOST);
    for (int part = 0; part < plan.parts; part++)
        plan.fallback[part] = code_number(codec, plan.fallback[part], -LATTICE_MOST, LATTICE_MOST);
    double cells = lattice_cells_needed(&world->space, plan.cell);
    if (codec->reading) {
        codec_check(codec, cells + (double)lattices->cells <= MOST_LATTICE_CELLS, "the grids are too large");
        codec_check(codec, lattices_find(lattices, plan.name) == NO_LATTICE, "two grids have one name");
        engine_need(codec->L, lattices_add(lattices, world->allocator, &world->space, plan));
    }
    // Runs of cells that hold the default take turns with runs of those that do not.
    size_t parts = (size_t)plan.parts, size = parts * sizeof(double), count = (size_t)cells;
    double *values = lattices->all[index].values;
    bool is_default = true;
    for (size_t cell = 0, end; cell < count; cell = end, is_default = !is_default) {
        for (end = cell; !codec->reading && end < count; end++)
            if ((memcmp(values + end * parts, plan.fallback, size) == 0) != is_default) break;
        end = cell + code_count(codec, end - cell, count - cell);
        for (size_t i = cell * parts; !is_default && i < end * parts; i++)
            values[i] = code_number(codec, values[i], -2 * LATTICE_MOST, 2 * LATTICE_MOST);
    }
}

void code_grids(Codec *codec) {
    size_t count = code_length(codec, codec->drove->world.lattices.count, MOST_LATTICES);
    for (uint32_t i = 0; i < count; i++) code_grid(codec, i);
}

// ---- Input ----

static void code_controls(Codec *codec, Controls *controls) {
    controls->held_count = (int)code_length(codec, (size_t)controls->held_count, MOST_HELD_KEYS);
    for (int i = 0; i < controls->held_count; i++) {
        const char *name = code_name(codec, controls->held[i]);
        codec_check(codec, strlen(name) < KEY_NAME_SIZE, "a key's name is too long");
        if (codec->reading) snprintf(controls->held[i], KEY_NAME_SIZE, "%s", name);
    }
    controls->has_mouse = code_flag(codec, controls->has_mouse);
    if (controls->has_mouse) controls->mouse = code_vec(codec, controls->mouse, FLT_MAX);
}

void code_input(Codec *codec) {
    code_controls(codec, &codec->drove->input.live);
    code_controls(codec, &codec->drove->input.pressed);
    code_controls(codec, &codec->drove->input.sampled);
}
