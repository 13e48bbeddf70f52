// A map is read beside the one in use, so that a bad file changes nothing.
#include "script/maps.h"

#include <stdio.h>

#include "script/bind/obstacles.h"
#include "script/suggest.h"
#include "terrain/map_formats.h"
#include "terrain/polygon.h"

static double own_side(const Map *map) { return map->side > 0 ? map->side : 1; }
double map_source_side(const MapSource *source) {
    return (float)(source->tile ? source->tile : own_side(&source->map));
}
double map_source_scale(const MapSource *source) { return map_source_side(source) / own_side(&source->map); }

Vec map_source_size(const MapSource *source) {
    return point_round(point_scale(point(source->map.width, source->map.height, 0), map_source_side(source)));
}

void map_source_free(Drove *drove, MapSource *source) {
    for (size_t i = 0; i < source->layers.count; i++) memory_free(drove->allocator, source->layers.items[i]);
    ARRAY_FREE(drove->allocator, source->layers);
    ARRAY_FREE(drove->allocator, source->watches);
    for (size_t i = 0; i < source->ready.count; i++)
        memory_free(drove->allocator, source->ready.items[i].shape.polygon);
    ARRAY_FREE(drove->allocator, source->ready);
    memory_free(drove->allocator, source->path);
    source->map.allocator = drove->allocator;
    map_free(&source->map);
    *source = (MapSource){.map = source->map};
}

void maps_forget(Drove *drove) {
    map_source_free(drove, &drove->maps.now);
    drove->maps.obstacle_count = 0;
    problems_forget_map(drove);
}

void maps_free(Drove *drove) {
    map_source_free(drove, &drove->maps.now);
    map_source_free(drove, &drove->maps.next);
}

// ---- Reading ----

static void watch_files(lua_State *L, MapSource *source, FileWatch own) {
    size_t count = source->map.files.count;
    engine_need(L, ARRAY_RESERVE(engine_of(L)->allocator, source->watches, count));
    for (size_t i = 1; i < count; i++) file_watch_take(&source->watches.items[i], source->map.files.items[i]);
    if (count) source->watches.items[0] = own;
    source->watches.count = count;
}

static _Noreturn void raise_error(lua_State *L, const Map *map) {
    engine_need(L, !map->error.no_memory);
    Suggestion suggestion = suggest_for(map->error.unknown_layer);
    for (size_t i = 0; map->error.unknown_layer && i < map->layers.count; i++)
        suggest_offer(&suggestion, map->layers.items[i]);
    engine_raise_at(L, map->error.file, map->error.line, "%s%s", map->error.message, suggest_hint(&suggestion));
}

void maps_read_file(lua_State *L) {
    MapSource *next = &engine_of(L)->maps.next;
    FileWatch own;
    file_watch_take(&own, next->path);
    const Modules *modules = &engine_of(L)->modules;
    const char *folders[] = {modules->roots[ROOT_PROJECT], modules->library, NULL};
    if (next->reach.folder[0]) folders[0] = next->reach.folder, folders[1] = NULL;
    next->map.folders = next->reach.anywhere ? NULL : folders;
    bool was_read = map_read(&next->map, &(MapRequest){next->path, (const char *const *)next->layers.items});
    next->map.folders = NULL;
    watch_files(L, next, own);
    sandbox_charge(L, (int64_t)lesser((double)own.taken.size, MOST_MAP_BYTES) +
                          (int64_t)next->map.width * next->map.height);
    if (!was_read) raise_error(L, &next->map);
}

static Bounds bounds_of(const Map *map, const MapShape *shape) {
    Point half = point_scale(point_of(shape->size), 0.5);
    if (shape->kind != SHAPE_POLYGON)
        return (Bounds){point_sub(point_of(shape->pos), half), point_add(point_of(shape->pos), half)};
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < shape->count; i++)
        bounds = bounds_join(bounds, bounds_at(point_of(map->points.items[shape->first + i])));
    return bounds;
}

void maps_check_fit(lua_State *L, Edges edges) {
    const MapSource *next = &engine_of(L)->maps.next;
    const char *file = next->path ? next->path : "";
    Space space = {map_source_size(next), edges};
    double scale = map_source_scale(next);
    if (!(map_source_side(next) >= 1e-6f && fmaxf(space.size.x, space.size.y) <= 1e12f))
        engine_raise_at(L, file, 0, "a tile's side must be at least 1e-6, and the map's at most 1e12");
    if (next->map.shapes.count > MOST_OBSTACLES)
        engine_raise_at(L, file, 0, "a world can hold at most %d obstacles", MOST_OBSTACLES);
    for (size_t i = 0; i < next->map.shapes.count; i++) {
        Bounds bounds = bounds_of(&next->map, &next->map.shapes.items[i]);
        if (!(greater(point_largest(bounds.low), point_largest(bounds.high)) * scale <= SPACE_MOST) ||
            share_within_laps(&space, point_scale(point_sub(bounds.high, bounds.low), scale / 2)) < 1)
            engine_raise_at(L, file, 0, "one of the map's shapes is too large or too far away for this world");
    }
}

// ---- Installing ----

// False for an outline that is so fine that scaling has rounded it away.
static bool make_polygon(lua_State *L, const Vec *own, uint32_t count, double scale, Vec pos, Shape *shape) {
    Vec *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    for (uint32_t i = 0; i < count; i++) points[i] = point_round(point_scale(point_of(own[i]), scale));
    bool is_sound = scale == 1 || polygon_find_flaw(points, count).kind == FLAW_NONE;
    Polygon *polygon = is_sound ? polygon_create(engine_of(L)->allocator, points, count, point_of(pos)) : NULL;
    lua_pop(L, 1);
    engine_need(L, polygon || !is_sound);
    if (polygon) *shape = shape_polygon(polygon);
    return is_sound;
}

static void prepare_shape(lua_State *L, MapSource *source, const MapShape *own) {
    const Map *map = &source->map;
    double scale = map_source_scale(source);
    Bounds bounds = bounds_of(map, own);
    Vec pos = point_round(point_scale(point_add(bounds.low, bounds.high), scale / 2));
    Point size = point_of(point_round(point_scale(point_of(own->size), scale)));
    Shape shape = own->kind == SHAPE_CIRCLE ? shape_circle(size.x / 2, 2) : shape_box(size, 2);
    if (own->kind == SHAPE_POLYGON && !make_polygon(L, map->points.items + own->first, own->count, scale, pos, &shape))
        return;
    source->ready.items[source->ready.count++] = (PlacedShape){shape, pos};
}

// Takes all the memory that installing needs, so that a reload cannot stop half way.
static void prepare_next(lua_State *L) {
    Drove *drove = engine_of(L);
    MapSource *next = &drove->maps.next;
    size_t count = next->map.shapes.count;
    engine_need(L, ARRAY_RESERVE(drove->allocator, next->ready, count) &&
                       obstacles_reserve(&drove->terrain.obstacles, count));
    for (size_t i = 0; i < count; i++) prepare_shape(L, next, &next->map.shapes.items[i]);
}

static void install_next(Drove *drove) {
    Maps *maps = &drove->maps;
    maps_forget(drove);
    MapSource empty = maps->now;
    maps->now = maps->next;
    maps->next = empty;
    Map *map = &maps->now.map;
    tiles_take(&drove->terrain.tiles, map, map_source_side(&maps->now));
    maps->first_obstacle = drove->terrain.obstacles.last_id + 1;
    for (size_t i = 0; i < maps->now.ready.count; i++) {
        const PlacedShape *placed = &maps->now.ready.items[i];
        maps->obstacle_count +=
            obstacles_add(&drove->terrain.obstacles, placed->shape, placed->pos, (Vec){0, 0, 0}) != NULL;
    }
    ARRAY_FREE(drove->allocator, maps->now.ready);
}

void maps_install(lua_State *L) {
    prepare_next(L);
    install_next(engine_of(L));
}

// ---- Reloading ----

static bool was_saved(MapSource *source) {
    bool saved = false, settling = false;
    for (size_t i = 0; i < source->watches.count; i++) {
        FileChange change = file_watch_poll(&source->watches.items[i], source->map.files.items[i]);
        saved |= change == FILE_CHANGED;
        settling |= change == FILE_SETTLING;
    }
    return saved && !settling;
}

static void copy_request(lua_State *L, MapSource *to, const MapSource *from) {
    const Allocator *allocator = engine_of(L)->allocator;
    map_source_free(engine_of(L), to);
    to->tile = from->tile;
    to->reach = from->reach;
    to->path = memory_copy_text(allocator, from->path);
    engine_need(L, to->path && ARRAY_RESERVE(allocator, to->layers, from->layers.count));
    for (size_t i = 0; i < from->layers.count; i++) {
        const char *name = from->layers.items[i];
        to->layers.items[to->layers.count++] = name ? memory_copy_text(allocator, name) : NULL;
        engine_need(L, !name || to->layers.items[i]);
    }
}

// Those of the last try are the ones whose saving may mend it.
static void watch_as_next(Maps *maps) {
    MapSource old = maps->now;
    if (maps->next.watches.count == 0) return;
    maps->now.map.files = maps->next.map.files, maps->now.watches = maps->next.watches;
    maps->next.map.files = old.map.files, maps->next.watches = old.watches;
}

static void reload(lua_State *L, void *unused) {
    (void)unused;
    Drove *drove = engine_of(L);
    Maps *maps = &drove->maps;
    copy_request(L, &maps->next, &maps->now);
    maps_read_file(L);
    maps_check_fit(L, drove->world.space.edges);
    bool same_size = vec_equal(map_source_size(&maps->next), drove->world.space.size);
    if (same_size) prepare_next(L);
    engine_say(drove, DROVE_MESSAGE_NOTICE, "reloaded %s", maps->next.path);
    if (!same_size) {
        watch_as_next(maps);
        drove->restart = true;
        scene_restart_if_asked(L);
        return;
    }
    for (uint32_t i = 0; i < maps->obstacle_count; i++) {
        Obstacle *obstacle = obstacles_find(&drove->terrain.obstacles, maps->first_obstacle + i);
        if (obstacle) obstacle_destroy(L, obstacle);
    }
    install_next(drove);
}

bool maps_poll_reload(Drove *drove) {
    ScriptError error;
    if (!was_saved(&drove->maps.now)) return false;
    problems_forget_map(drove);
    if (engine_protect(drove->L, (Context){PHASE_FREE, &drove->random, NULL, NULL}, ENGINE_BUDGET, reload, NULL,
                       &error))
        return true;
    watch_as_next(&drove->maps);
    if (!error.file[0]) snprintf(error.file, sizeof error.file, "%s", drove->maps.now.path);
    problems_add(drove, PROBLEM_LOAD, &error, NULL, "", 0);
    return false;
}
