// world:reset's `map`, `tile` and `solid`, and world:set_solid.
#include "script/bind/maps.h"

#include "script/bind/bindings.h"
#include "script/named_files.h"
#include "script/values.h"

enum { MOST_SOLID_LAYERS = 1024 };

// NULL unless the value on top is a string without a NUL.
static const char *plain_text(lua_State *L) {
    return lua_type(L, -1) == LUA_TSTRING && strlen(lua_tostring(L, -1)) == lua_rawlen(L, -1) ? lua_tostring(L, -1)
                                                                                              : NULL;
}

static double option_tile(lua_State *L) {
    double tile = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : 0;
    if (!(tile >= 1e-6 && tile <= 1e12))
        engine_raise(L, "'tile' must be a number from 1e-6 to 1e12, got %s", value_describe(L, -1));
    return tile;
}

static void option_layers(lua_State *L, MapSource *source) {
    const Allocator *allocator = engine_of(L)->allocator;
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) > MOST_SOLID_LAYERS)
        engine_raise(L, "'solid' must be a list of at most %d layer names, got %s", MOST_SOLID_LAYERS,
                     value_describe(L, -1));
    size_t count = lua_rawlen(L, -1);
    engine_need(L, ARRAY_RESERVE(allocator, source->layers, count + 1));
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        if (!plain_text(L)) engine_raise(L, "'solid' must list names of layers, got %s", value_describe(L, -1));
        source->layers.items[source->layers.count++] = memory_copy_text(allocator, plain_text(L));
        engine_need(L, source->layers.items[i]);
    }
    source->layers.items[source->layers.count++] = NULL;
}

static void option_path(lua_State *L, MapSource *source) {
    const char *path = plain_text(L);
    if (!path || !path[0]) engine_raise(L, "'map' is not a file's name");
    if (strchr(path, '\n')) engine_raise(L, "give a map's rows as a list of strings, one for each row");
    path = named_file_push_path(L, path, &source->reach);
    if (strlen(path) >= SCRIPT_FILE_SIZE)
        engine_raise(L, "a map's path can have at most %d bytes", SCRIPT_FILE_SIZE - 1);
    source->path = memory_copy_text(engine_of(L)->allocator, path);
    engine_need(L, source->path);
}

// Leaves it on the stack. Rows count from 1, as in Lua.
static const char *row_text(lua_State *L, int list, int row, size_t *length) {
    if (lua_rawgeti(L, list, row) != LUA_TSTRING)
        engine_raise(L, "the map's row %d must be a string, got %s", row, value_describe(L, -1));
    return lua_tolstring(L, -1, length);
}

static void read_row(lua_State *L, int list, int y, Map *map) {
    size_t length, width = (size_t)map->width;
    const char *text = row_text(L, list, y + 1, &length);
    size_t known = strspn(text, "#.");
    if (known < length)
        engine_raise(L, "tile %I of the map's row %d is neither '#' (solid) nor '.' (free)", (lua_Integer)known + 1,
                     y + 1);
    if (length != width)
        engine_raise(L, "the map's row %d has %I tiles, but its first has %d", y + 1, (lua_Integer)length, map->width);
    for (size_t x = 0; x < width; x++) map->solid[(size_t)y * width + x] = text[x] == '#';
    lua_pop(L, 1);
}

static void option_rows(lua_State *L, MapSource *source) {
    Map *map = &source->map;
    int list = lua_gettop(L);
    size_t width;
    if (source->layers.count) engine_raise(L, "rows of strings have no layers for 'solid' to name");
    row_text(L, list, 1, &width);
    if (!map_set_size(map, (int64_t)width, (int64_t)lua_rawlen(L, list), "", 0)) {
        engine_need(L, !map->error.no_memory);
        engine_raise(L, "%s", map->error.message);
    }
    sandbox_charge(L, (int64_t)map->width * map->height);
    for (int y = 0; y < map->height; y++) read_row(L, list, y, map);
}

static void option_map(lua_State *L, MapSource *source) {
    if (lua_istable(L, -1)) {
        option_rows(L, source);
        return;
    }
    if (lua_type(L, -1) != LUA_TSTRING)
        engine_raise(L, "'map' must be a file's name or a list of strings, got %s", value_describe(L, -1));
    option_path(L, source);
    maps_read_file(L);
}

bool map_from_options(lua_State *L, int options, Space *space) {
    MapSource *next = &engine_of(L)->maps.next;
    int top = lua_gettop(L);
    map_source_free(engine_of(L), next);
    if (table_get_raw(L, options, "tile") != LUA_TNIL) next->tile = option_tile(L);
    if (table_get_raw(L, options, "solid") != LUA_TNIL) option_layers(L, next);
    bool has_size = table_get_raw(L, options, "size") != LUA_TNIL;
    bool has_map = table_get_raw(L, options, "map") != LUA_TNIL;
    if (!has_map && (next->tile || next->layers.count))
        engine_raise(L, "'%s' needs a 'map'", next->tile ? "tile" : "solid");
    if (has_map && has_size) engine_raise(L, "a map sets the world's size, so give 'tile' in place of 'size'");
    if (has_map) {
        option_map(L, next);
        maps_check_fit(L, space->edges);
        space->size = map_source_size(next);
    }
    lua_settop(L, top);
    return has_map;
}

// ---- Changing a tile ----

void tile_carry_out(lua_State *L, const Assignment *assignments) {
    const Value *tile = &assignments[0].value;
    tiles_set(&engine_of(L)->terrain.tiles, (int)tile->xy[0], (int)tile->xy[1], assignments[1].value.number != 0);
}

static int world_set_solid(lua_State *L) {
    const Tiles *tiles = &engine_of(L)->terrain.tiles;
    int x, y;
    world_check_self(L);
    Request request = requests_begin(L, REQUEST_TILE, 0, "change a tile");
    Vec pos = argument_point(L, 2);
    if (!lua_isboolean(L, 3)) argument_expected(L, 3, "true or false");
    if (!tiles->solid) engine_raise(L, "the world has no tiles; give world:reset a 'map'");
    if (!tiles_find(tiles, point_of(pos), &x, &y)) engine_raise(L, "%s is off the map", sandbox_to_text(L, 2, NULL));
    requests_assign(L, &request, NO_SYMBOL, value_vec((Vec){(float)x, (float)y, 0}));
    requests_assign(L, &request, NO_SYMBOL, value_number(lua_toboolean(L, 3)));
    requests_submit(L, &request);
    return 0;
}

const luaL_Reg WORLD_MAPS[] = {{"set_solid", world_set_solid}, {NULL, NULL}};
