// world:map_object and world:map_objects: the named objects of a map, as plain tables in world units.
#include "script/bind/bindings.h"
#include "script/bind/maps.h"
#include "script/suggest.h"
#include "script/values.h"

static const MapSource *source_of(lua_State *L) { return &engine_of(L)->maps.now; }

static void push_scaled(lua_State *L, Vec own) {
    vec_push(L, point_round(point_scale(point_of(own), map_source_scale(source_of(L)))));
}

static void push_text(lua_State *L, const char *text) {
    sandbox_charge(L, 1 + (int64_t)strlen(text) / 16);
    lua_pushstring(L, text);
}

static void set_text(lua_State *L, const char *key, const char *text) {
    push_text(L, text);
    lua_setfield(L, -2, key);
}

static void push_value(lua_State *L, const MapProperty *property) {
    double number = property->number;
    if (property->kind == MAP_TEXT)
        push_text(L, property->text);
    else if (property->kind == MAP_BOOLEAN)
        lua_pushboolean(L, number != 0);
    else if (number == floor(number) && fabs(number) <= 0x1p53)
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, number);
}

static void set_properties(lua_State *L, const Map *map, const MapObject *object) {
    lua_newtable(L);
    for (uint32_t i = 0; i < object->property_count; i++) {
        const MapProperty *property = &map->properties.items[object->first_property + i];
        push_text(L, property->name);
        push_value(L, property);
        lua_rawset(L, -3);
    }
    lua_setfield(L, -2, "properties");
}

static void set_points(lua_State *L, const Map *map, const MapObject *object) {
    lua_createtable(L, (int)object->point_count, 0);
    for (uint32_t i = 0; i < object->point_count; i++) {
        push_scaled(L, map->points.items[object->first_point + i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "points");
}

static void push_object(lua_State *L, const Map *map, const MapObject *object) {
    sandbox_charge(L, 50 + 5 * ((int64_t)object->point_count + object->property_count));
    lua_createtable(L, 0, 8);
    set_text(L, "name", object->name);
    set_text(L, "class", object->type);
    set_text(L, "layer", object->layer);
    push_scaled(L, object->pos);
    lua_setfield(L, -2, "pos");
    push_scaled(L, object->size);
    lua_setfield(L, -2, "size");
    lua_pushnumber(L, object->heading);
    lua_setfield(L, -2, "heading");
    set_properties(L, map, object);
    if (object->point_count) set_points(L, map, object);
}

static const Map *map_to_search(lua_State *L, const char *name) {
    const Map *map = &source_of(L)->map;
    sandbox_charge(L, (int64_t)(map->objects.count * (1 + (name ? strlen(name) / 16 : 0))));
    return map;
}

static int world_map_object(lua_State *L) {
    world_check_self(L);
    const char *name = argument_text(L, 2);
    const Map *map = map_to_search(L, name);
    for (size_t i = 0; i < map->objects.count; i++) {
        if (!*name || strcmp(map->objects.items[i].name, name) != 0) continue;
        push_object(L, map, &map->objects.items[i]);
        return 1;
    }
    Suggestion suggestion = suggest_for(name);
    sandbox_charge(L, (int64_t)map->objects.count * 20);
    for (size_t i = 0; i < map->objects.count; i++) suggest_offer(&suggestion, map->objects.items[i].name);
    engine_raise(L, "the map has no object named '%s'%s", name, suggest_hint(&suggestion));
}

static int world_map_objects(lua_State *L) {
    world_check_self(L);
    const char *name = lua_isnoneornil(L, 2) ? NULL : argument_text(L, 2);
    const Map *map = map_to_search(L, name);
    lua_Integer count = 0;
    lua_newtable(L);
    for (size_t i = 0; i < map->objects.count; i++) {
        const MapObject *object = &map->objects.items[i];
        if (name && strcmp(object->name, name) != 0 && strcmp(object->type, name) != 0) continue;
        push_object(L, map, object);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

const luaL_Reg WORLD_MAP_OBJECTS[] = {
    {"map_object", world_map_object}, {"map_objects", world_map_objects}, {NULL, NULL}};
