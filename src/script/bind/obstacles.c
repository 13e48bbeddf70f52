// Making obstacles, and their handles. The queries that find them are in bind/solids.c.
#include "script/bind/obstacles.h"
#include "script/bind/options.h"

#include "script/bind/bindings.h"
#include "script/suggest.h"
#include "script/values.h"
#include "terrain/polygon.h"

static const char METATABLE[] = "obstacle";

// A request's assignments are named by these, not by symbols. The first three can be written, and the first six given.
typedef enum Member { POS, VEL, COLOUR, RADIUS, SIZE, POINTS, ID, ALIVE, SHAPE, DESTROY, MEMBER_COUNT } Member;
static const char *const MEMBERS[MEMBER_COUNT + 1] = {"pos", "vel",   "colour", "radius",  "size", "points",
                                                      "id",  "alive", "shape",  "destroy", NULL};

enum { OBSTACLE_CHARGE = 100, POINT_CHARGE = 10 };

static Obstacles *obstacles_of(lua_State *L) { return &engine_of(L)->terrain.obstacles; }

static Member find_member(lua_State *L, const char *name, Member last, const char *refusal) {
    for (Member member = 0; member <= last; member++)
        if (strcmp(name, MEMBERS[member]) == 0) return member;
    Suggestion suggestion = suggest_for(name);
    for (Member member = 0; member <= last; member++) suggest_offer(&suggestion, MEMBERS[member]);
    engine_raise(L, "%s '%s'%s", refusal, name, suggest_hint(&suggestion));
}

// ---- Carrying out requests ----

static Vec flat_vec(const Value *value) { return (Vec){value->xy[0], value->xy[1], 0}; }

// Leaves them on the stack.
static Vec *gather_points(lua_State *L, const Assignment *assignments, size_t count) {
    Vec *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    for (size_t i = 0; i < count; i++) points[i] = flat_vec(&assignments[i].value);
    return points;
}

static Vec middle_of(const Vec *points, size_t count) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < count; i++) bounds = bounds_join(bounds, bounds_at(point_of(points[i])));
    return point_round(point_scale(point_add(bounds.low, bounds.high), 0.5));
}

// The shape's assignments come first. A polygon without a pos gets one in its middle.
static Obstacle *create(lua_State *L, const Assignment *assignments, size_t count) {
    int axes = space_is_3d(&world_of(L)->space) ? 3 : 2;
    Vec pos = {0, 0, 0};
    Shape shape = assignments->name == RADIUS ? shape_circle((float)assignments->value.number, axes)
                                              : shape_box(point_of(value_to_vec(&assignments->value)), axes);
    if (assignments->name == POINTS) {
        uint32_t corners = 0;
        while (corners < count && assignments[corners].name == POINTS) corners++;
        const Vec *points = gather_points(L, assignments, corners);
        if (corners == count || assignments[corners].name != POS) pos = middle_of(points, corners);
        Polygon *polygon = polygon_create(engine_of(L)->allocator, points, corners, point_of(pos));
        engine_need(L, polygon);
        shape = shape_polygon(polygon);
    }
    Obstacle *obstacle = obstacles_add(obstacles_of(L), shape, pos, (Vec){0, 0, 0});
    engine_need(L, obstacle);
    return obstacle;
}

void obstacle_destroy(lua_State *L, Obstacle *obstacle) {
    handle_retire(L, STORE_OBSTACLES, obstacle->id);
    obstacles_remove(obstacles_of(L), obstacle);
}

void obstacle_carry_out(lua_State *L, Request *request, const Assignment *assignments) {
    Obstacles *obstacles = obstacles_of(L);
    if (!request->obstacle && obstacles->alive == MOST_OBSTACLES)
        engine_raise(L, "a world can hold at most %d obstacles", MOST_OBSTACLES);
    Obstacle *obstacle =
        request->obstacle ? obstacles_find(obstacles, request->obstacle) : create(L, assignments, request->count);
    if (!obstacle) return;
    request->obstacle = obstacle->id;
    for (const Assignment *next = assignments; next < assignments + request->count; next++) {
        if (next->name == POS) obstacles_set_pos(obstacles, obstacle, value_to_vec(&next->value));
        if (next->name == VEL) obstacles_set_vel(obstacles, obstacle, value_to_vec(&next->value));
        if (next->name == COLOUR) obstacle->colour = next->value.type == VALUE_STRING ? next->value.handle : NO_SYMBOL;
        if (next->name == DESTROY) obstacle_destroy(L, obstacle);
    }
}

// ---- Checking what a script asks for ----

// Of the value on top, by the rules for an agent's field of that name.
static void assign_writable(lua_State *L, Request *request, Member member) {
    static const Field FIELDS[] = {[POS] = FIELD_POS, [VEL] = FIELD_VEL, [COLOUR] = FIELD_COLOUR};
    Value value = value_for_column(L, -1, agents_column(&world_of(L)->agents, FIELDS[member]));
    requests_assign(L, request, member, value);
}

static void check_reach(lua_State *L, Point reach) {
    if (share_within_laps(&world_of(L)->space, reach) < 1)
        engine_raise(L, "where edges wrap, an obstacle can reach at most %d times the world's size from its pos",
                     MOST_LAPS);
}

static void assign_radius(lua_State *L, Request *request) {
    double radius = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : 0;
    if (!(radius > 0 && radius <= SPACE_MOST))
        engine_raise(L, "an obstacle's 'radius' must be above 0 and at most 1e15, got %s", value_describe(L, -1));
    if ((float)radius == 0)
        engine_raise(L, "an obstacle's 'radius' must be above 0 as a 32-bit float, got %s", value_describe(L, -1));
    check_reach(L, point(radius, radius, space_is_3d(&world_of(L)->space) ? radius : 0));
    requests_assign(L, request, RADIUS, value_number(radius));
}

static void assign_size(lua_State *L, Request *request) {
    bool is_3d = space_is_3d(&world_of(L)->space);
    Vec size;
    if (!vec_test(L, -1, &size)) engine_raise(L, "an obstacle's 'size' must be a vec, got %s", value_describe(L, -1));
    if (!is_3d) size.z = 0;
    if (!(size.x > 0 && size.y > 0 && (size.z > 0 || !is_3d) && point_largest(point_of(size)) <= SPACE_LIMIT))
        engine_raise(L, "each of the %d sides of an obstacle's 'size' must be above 0 and at most 1e15, got %s",
                     is_3d ? 3 : 2, sandbox_to_text(L, -1, NULL));
    check_reach(L, point_scale(point_of(size), 0.5));
    requests_assign(L, request, SIZE, value_vec(size));
}

static void check_outline(lua_State *L, const Vec *points, uint32_t count) {
    sandbox_charge(L, (int64_t)count * count / 8);
    Flaw flaw = polygon_find_flaw(points, count);
    int first = (int)flaw.first + 1, second = (int)flaw.second + 1;
    if (flaw.kind == FLAW_REPEAT) engine_raise(L, "a polygon's points %d and %d are the same", first, second);
    if (flaw.kind == FLAW_FLAT) engine_raise(L, "a polygon needs some area, but its points are all on one line");
    if (flaw.kind == FLAW_CROSSING)
        engine_raise(L, "a polygon cannot cross or touch itself, but its edges from points %d and %d meet", first,
                     second);
}

// Leaves them on the stack. A last point that only closes the outline is dropped.
static const Vec *read_points(lua_State *L, uint32_t *count) {
    int list = lua_gettop(L);
    if (!lua_istable(L, list)) engine_raise(L, "'points' must be a list of vecs, got %s", value_describe(L, list));
    size_t length = lua_rawlen(L, list);
    if (length < 3 || length > MOST_POLYGON_POINTS)
        engine_raise(L, "a polygon has from 3 to %d points, got %I", MOST_POLYGON_POINTS, (lua_Integer)length);
    sandbox_charge(L, (int64_t)length * POINT_CHARGE);
    Vec *points = lua_newuserdatauv(L, length * sizeof *points, 0);
    for (size_t i = 0; i < length; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        if (!vec_test(L, -1, &points[i]) || !vec_is_finite(points[i]) ||
            point_largest(point_of(points[i])) > SPACE_LIMIT)
            engine_raise(L, "a polygon's point %d must be a vec within 1e15 of the origin, got %s", (int)i + 1,
                         value_describe(L, -1));
        points[i].z = 0;
    }
    *count = (uint32_t)length - (length > 3 && vec_equal(points[0], points[length - 1]));
    return points;
}

static void assign_points(lua_State *L, Request *request, bool relative) {
    if (space_is_3d(&world_of(L)->space))
        engine_raise(L, "polygons are 2D; in a 3D world give an obstacle a 'radius' or a 'size'");
    uint32_t count;
    const Vec *points = read_points(L, &count);
    check_outline(L, points, count);
    Point origin = relative ? point_all(0) : point_of(middle_of(points, count));
    for (uint32_t i = 0; i < count; i++) {
        check_reach(L, point_sub(point_of(points[i]), origin));
        requests_assign(L, request, POINTS, value_vec(points[i]));
    }
}

static Member read_shape_option(lua_State *L, bool *has_pos) {
    Member shape = MEMBER_COUNT;
    Options options;
    options_begin(L, 2, &options);
    for (const char *name; (name = options_next(L, &options));) {
        Member member = find_member(L, name, POINTS, "world:obstacle has no option");
        *has_pos |= member == POS;
        if (member < RADIUS) continue;
        if (shape != MEMBER_COUNT)
            engine_raise(L, "an obstacle has one shape, but this has both '%s' and '%s'", MEMBERS[shape], name);
        shape = member;
    }
    if (shape == MEMBER_COUNT) engine_raise(L, "an obstacle needs a shape: a 'radius', a 'size' or 'points'");
    if (shape != POINTS && !*has_pos) engine_raise(L, "an obstacle with a '%s' needs a 'pos'", MEMBERS[shape]);
    return shape;
}

static int world_obstacle(lua_State *L) {
    world_check_self(L);
    Request request = requests_begin(L, REQUEST_OBSTACLE, 0, "add an obstacle");
    if (!argument_options(L, 2)) argument_expected(L, 2, "a table of options");
    sandbox_charge(L, OBSTACLE_CHARGE);
    bool has_pos = false;
    Member shape = read_shape_option(L, &has_pos);
    table_get_raw(L, 2, MEMBERS[shape]);
    if (shape == RADIUS) assign_radius(L, &request);
    if (shape == SIZE) assign_size(L, &request);
    if (shape == POINTS) assign_points(L, &request, has_pos);
    for (Member member = POS; member <= COLOUR; member++)
        if (table_get_raw(L, 2, MEMBERS[member]) != LUA_TNIL) assign_writable(L, &request, member);
    obstacle_push(L, requests_submit(L, &request) ? obstacles_find(obstacles_of(L), request.obstacle) : NULL);
    return 1;
}

// ---- Handles ----

void obstacle_push(lua_State *L, const Obstacle *obstacle) {
    if (!obstacle) {
        lua_pushnil(L);
        return;
    }
    ObstacleHandle handle = {HANDLE_OBSTACLE, engine_of(L)->epoch, obstacle->id};
    handle_push(L, STORE_OBSTACLES, obstacle->id, METATABLE, &handle, sizeof handle);
}

static const Obstacle *obstacle_of(lua_State *L, const ObstacleHandle *handle) {
    return handle->epoch == engine_of(L)->epoch ? obstacles_find(obstacles_of(L), handle->id) : NULL;
}

static const Obstacle *argument_obstacle(lua_State *L) {
    const ObstacleHandle *handle = handle_test(L, 1, HANDLE_OBSTACLE);
    if (!handle) argument_expected(L, 1, "an obstacle; call it with a colon, as obstacle:destroy()");
    const Obstacle *obstacle = obstacle_of(L, handle);
    if (!obstacle) engine_raise(L, "obstacle %d has been destroyed; test its 'alive' first", (int)handle->id);
    return obstacle;
}

static int method_destroy(lua_State *L) {
    Request request = requests_begin(L, REQUEST_OBSTACLE, 0, "destroy an obstacle");
    request.obstacle = argument_obstacle(L)->id;
    requests_assign(L, &request, DESTROY, value_nil());
    requests_submit(L, &request);
    return 0;
}

static void push_points(lua_State *L, const Obstacle *obstacle) {
    const Polygon *polygon = obstacle->shape.polygon;
    if (!polygon) {
        lua_pushnil(L);
        return;
    }
    sandbox_charge(L, polygon->count);
    lua_createtable(L, (int)polygon->count, 0);
    for (uint32_t i = 0; i < polygon->count; i++) {
        vec_push(L, point_round(point_add(point_of(obstacle->pos), polygon->edges[i].start)));
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_member(lua_State *L, const Obstacle *obstacle, Member member) {
    const Shape *shape = &obstacle->shape;
    Value colour = obstacle->colour == NO_SYMBOL ? value_nil() : value_handle(VALUE_STRING, obstacle->colour);
    switch (member) {
    case POS: vec_push(L, obstacle->pos); break;
    case VEL: vec_push(L, obstacle->vel); break;
    case COLOUR: value_push(L, &colour); break;
    case RADIUS: lua_pushnumber(L, shape->radius); break;
    case SIZE: vec_push(L, shape_size(shape)); break;
    case POINTS: push_points(L, obstacle); break;
    default: lua_pushstring(L, SHAPE_NAMES[shape->kind]);
    }
}

static int meta_index(lua_State *L) {
    const ObstacleHandle *handle = lua_touserdata(L, 1);
    Member member = find_member(L, member_name(L, 2), DESTROY, "an obstacle has no");
    switch (member) {
    case ID: lua_pushinteger(L, handle->id); break;
    case ALIVE: lua_pushboolean(L, obstacle_of(L, handle) != NULL); break;
    case DESTROY: lua_pushcfunction(L, method_destroy); break;
    default: push_member(L, argument_obstacle(L), member);
    }
    return 1;
}

static int meta_newindex(lua_State *L) {
    Member member = find_member(L, member_name(L, 2), DESTROY, "an obstacle has no");
    if (member > COLOUR)
        engine_raise(L, "an obstacle's '%s' is read only%s", MEMBERS[member],
                     member <= POINTS ? "; destroy it and make another" : "");
    Request request = requests_begin(L, REQUEST_OBSTACLE, 0, "change an obstacle");
    request.obstacle = argument_obstacle(L)->id;
    lua_pushvalue(L, 3);
    assign_writable(L, &request, member);
    requests_submit(L, &request);
    return 0;
}

static int meta_tostring(lua_State *L) {
    lua_pushfstring(L, "obstacle %d", (int)((ObstacleHandle *)lua_touserdata(L, 1))->id);
    return 1;
}

static int meta_order(lua_State *L) {
    const ObstacleHandle *handle = lua_touserdata(L, 1);
    lua_pushinteger(L, (lua_Integer)handle->epoch << 31 | handle->id);
    return 1;
}

// ---- Listing ----

// Obstacles made after it began are not visited, so a loop that makes them always ends.
typedef struct Roll {
    uint32_t epoch, last_id, done_id;
} Roll;

static int next_obstacle(lua_State *L) {
    Roll *roll = lua_touserdata(L, lua_upvalueindex(1));
    const Obstacle *next = roll->epoch == engine_of(L)->epoch ? obstacles_after(obstacles_of(L), roll->done_id) : NULL;
    if (next && next->id > roll->last_id) next = NULL;
    if (next) roll->done_id = next->id;
    obstacle_push(L, next);
    return 1;
}

static int world_obstacles(lua_State *L) {
    world_check_self(L);
    *(Roll *)lua_newuserdatauv(L, sizeof(Roll), 0) = (Roll){engine_of(L)->epoch, obstacles_of(L)->last_id, 0};
    lua_pushcclosure(L, next_obstacle, 1);
    return 1;
}

const luaL_Reg WORLD_OBSTACLES[] = {{"obstacle", world_obstacle}, {"obstacles", world_obstacles}, {NULL, NULL}};

void bind_obstacles(lua_State *L) {
    bindings_define_handle(L, METATABLE, (HandleMethods){meta_index, meta_newindex, meta_tostring, meta_order});
}
