#include "save/aside.h"

#include <stdio.h>

#include "script/bind/grids.h"
#include "script/bind/threats.h"
#include "script/casts.h"

static const Store WORLD_STORES[] = {STORE_AGENTS,    STORE_OBSTACLES, STORE_GRIDS,   STORE_THREATS,
                                     STORE_INSTANCES, STORE_LOOSE,     STORE_MEMBERS, STORE_EVENTS};

static void swap_bytes(void *first, void *second, size_t size) {
    uint8_t held[1024];
    for (size_t done = 0, part; done < size; done += part) {
        part = size - done < sizeof held ? size - done : sizeof held;
        memcpy(held, (uint8_t *)first + done, part);
        memcpy((uint8_t *)first + done, (uint8_t *)second + done, part);
        memcpy((uint8_t *)second + done, held, part);
    }
}
#define SWAP(a, b) swap_bytes(&(a), &(b), sizeof(a))

// Much of this points into the Drove, and so can be used or freed only while it is there.
static void swap(Drove *drove, Aside *aside) {
    World *world = &drove->world;
    SWAP(world->space, aside->space);
    SWAP(world->dt, aside->dt);
    SWAP(world->seed, aside->seed);
    SWAP(world->steps, aside->steps);
    SWAP(world->strip, aside->strip);
    SWAP(world->strip_agents, aside->strip_agents);
    SWAP(world->agents, aside->agents);
    SWAP(world->roles, aside->roles);
    SWAP(world->lattices, aside->lattices);
    SWAP(drove->options.seed, aside->host_seed);
    SWAP(drove->terrain, aside->terrain);
    swap_bytes(&drove->routes, &aside->routes, offsetof(Routes, notes)); // from there on they are the host's
    SWAP(drove->maps, aside->maps);
    SWAP(drove->scene, aside->scene);
    swap_bytes(drove->mods.runs, aside->mod_runs, (size_t)drove->mods.count * sizeof(ModRun));
    SWAP(drove->input, aside->input);
    SWAP(drove->random, aside->random);
    SWAP(drove->world_fields, aside->world_fields);
    SWAP(drove->epoch, aside->epoch);
    SWAP(drove->quit, aside->quit);
    SWAP(drove->drawing.annotate, aside->annotate);
    for (size_t i = 0; i < COUNT_OF(WORLD_STORES); i++)
        SWAP(drove->stores[WORLD_STORES[i]], aside->stores[WORLD_STORES[i]]);
    for (size_t i = 0; i < drove->modules.all.count; i++)
        SWAP(drove->modules.all.items[i]->fields_adopted, aside->adopted[i]);
}

void aside_take(Drove *drove, Aside *aside) {
    swap(drove, aside);
    drove->world.roles.allocator = drove->maps.now.map.allocator = drove->maps.next.map.allocator = drove->allocator;
    sheet_init(&drove->scene.sheet, drove->allocator);
    sheet_init(&drove->world.agents.sheet, drove->allocator);
    terrain_init(&drove->terrain, &drove->world);
    drove->terrain.routes = &drove->routes;
    drove->routes.terrain = &drove->terrain;
    // Caches and views go by these counts, so they must never repeat.
    drove->terrain.tiles.changes = aside->terrain.tiles.changes + 1;
    drove->terrain.obstacles.changes = aside->terrain.obstacles.changes + 1;
    drove->epoch = aside->epoch;
}

static void free_present(Drove *drove) {
    casts_free(drove);
    roles_free(&drove->world.roles);
    agents_free(&drove->world.agents);
    lattices_clear(&drove->world.lattices, drove->allocator);
    routes_clear(&drove->routes);
    ARRAY_FREE(drove->allocator, drove->routes.asks);
    terrain_free(&drove->terrain);
    maps_free(drove);
    scene_free(drove);
    for (int i = 0; i < drove->mods.count; i++) scene_detach(drove, &drove->mods.runs[i].scene);
    engine_drop(drove->L, &drove->scene.self);
    engine_drop(drove->L, &drove->scene.index);
    engine_drop(drove->L, &drove->world_fields);
    for (size_t i = 0; i < COUNT_OF(WORLD_STORES); i++) engine_drop(drove->L, &drove->stores[WORLD_STORES[i]]);
}

void aside_put_back(Drove *drove, Aside *aside) {
    free_present(drove);
    swap(drove, aside);
    grids_mend_handles(drove->L);
    threats_mend_handles(drove->L);
}

void aside_discard(Drove *drove, Aside *aside) {
    World *world = &drove->world;
    Scene *scene = &drove->scene;
    if (scene->module) snprintf(scene->path, sizeof scene->path, "%s", scene->module->now.path);
    if (aside->scene.failed && !scene->failed) problems_forget_faults(drove);
    if (drove->epoch != aside->epoch) selection_clear(drove);
    swap(drove, aside);
    aside_put_back(drove, aside);
    grid_free(&world->grid);
    world->grid = (Grid){.allocator = drove->allocator};
    world->grid_usable = world->groups.fresh = drove->restart = false;
    world->strays.count = world->next_tidy = drove->requests.doomed.count = 0;
    world->version++;
    drove->layout++;
    drove->info.restores++;
    drawing_clear(drove);
    problems_forget_map(drove);
}
