// A host's tiles and obstacles.
#include <inttypes.h>

#include "script/bind/obstacles.h"
#include "script/values.h"
#include "terrain/polygon.h"

DroveStatus drove_set_tile(Drove *drove, int column, int row, bool solid) {
    Tiles *tiles = &drove->terrain.tiles;
    if (!host_check_between_steps(drove)) return DROVE_BAD_ARGUMENT;
    if (!tiles->solid) return engine_fail(drove, DROVE_BAD_ARGUMENT, "the world has no tiles");
    if (column < 0 || row < 0 || column >= tiles->width || row >= tiles->height)
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "tile (%d, %d) is off the map, which is %d by %d", column, row,
                           tiles->width, tiles->height);
    tiles_set(tiles, column, row, solid);
    drove->info.edits++;
    return DROVE_OK;
}

// ---- Obstacles ----

typedef struct Adding {
    DroveNewObstacle obstacle;
    uint32_t id;
} Adding;

static void push_points(lua_State *L, const DroveNewObstacle *obstacle) {
    if (!obstacle->points || obstacle->point_count > MOST_POLYGON_POINTS)
        engine_raise(L, "'points' must be an array of 3 to %d corners", MOST_POLYGON_POINTS);
    lua_createtable(L, (int)obstacle->point_count, 0);
    for (size_t i = 0; i < obstacle->point_count; i++) {
        vec_push(L, host_vec(obstacle->points[i]));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

// Returns the name of its option.
static const char *push_shape(lua_State *L, const DroveNewObstacle *obstacle) {
    switch (obstacle->shape) {
    case DROVE_OBSTACLE_CIRCLE: lua_pushnumber(L, obstacle->radius); return "radius";
    case DROVE_OBSTACLE_POLYGON: push_points(L, obstacle); return "points";
    case DROVE_OBSTACLE_BOX: {
        Vec extent = host_vec(obstacle->extent);
        if (!host_vec_is_sound(obstacle->extent) || extent.x <= 0 || extent.y <= 0 ||
            (extent.z <= 0 && space_is_3d(&world_of(L)->space)))
            engine_raise(L, "each side of a box's 'extent' must be above 0 and at most 1e15");
        vec_push(L, extent);
        return "size";
    }
    default: engine_raise(L, "'shape' must be one of DroveObstacleShape");
    }
}

// Through world:obstacle, which knows what makes a shape sound.
static void add_obstacle(lua_State *L, void *data) {
    Adding *adding = data;
    lua_getglobal(L, "world");
    lua_getfield(L, -1, "obstacle");
    lua_insert(L, -2);
    lua_newtable(L);
    vec_push(L, host_vec(adding->obstacle.pos));
    lua_setfield(L, -2, "pos");
    const char *option = push_shape(L, &adding->obstacle);
    lua_setfield(L, -2, option);
    lua_call(L, 2, 0);
    adding->id = engine_of(L)->terrain.obstacles.last_id;
}

DroveStatus drove_add_obstacle(Drove *drove, const DroveNewObstacle *obstacle, uint32_t *id) {
    Adding adding = {0};
    Obstacles *obstacles = &drove->terrain.obstacles;
    uint32_t before = obstacles->last_id;
    DroveStatus status = host_read_struct(drove, "DroveNewObstacle", obstacle, &adding.obstacle, sizeof adding.obstacle)
                             ? property_edit(drove, add_obstacle, &adding)
                             : DROVE_BAD_ARGUMENT;
    // Memory may run out after it is made, for its handle.
    Obstacle *orphan = status != DROVE_OK ? obstacles_find(obstacles, before + 1) : NULL;
    if (orphan) obstacles_remove(obstacles, orphan);
    if (id) *id = adding.id;
    return status;
}

static Obstacle *find_obstacle(Drove *drove, uint32_t id) {
    Obstacle *obstacle = obstacles_find(&drove->terrain.obstacles, id);
    if (!obstacle) engine_fail(drove, DROVE_NOT_FOUND, "there is no obstacle %" PRIu32, id);
    return obstacle;
}

DroveStatus drove_move_obstacle(Drove *drove, uint32_t id, DroveVec pos) {
    if (!host_check_between_steps(drove) || !host_check_vec(drove, "pos", pos)) return DROVE_BAD_ARGUMENT;
    Obstacle *obstacle = find_obstacle(drove, id);
    if (!obstacle) return DROVE_NOT_FOUND;
    obstacles_set_pos(&drove->terrain.obstacles, obstacle, host_vec(pos));
    drove->info.edits++;
    recorder_note_obstacle(drove, id, pos);
    return DROVE_OK;
}

static void remove_obstacle(lua_State *L, void *obstacle) { obstacle_destroy(L, obstacle); }

DroveStatus drove_remove_obstacle(Drove *drove, uint32_t id) {
    Obstacle *obstacle = find_obstacle(drove, id);
    return obstacle ? property_edit(drove, remove_obstacle, obstacle) : DROVE_NOT_FOUND;
}
