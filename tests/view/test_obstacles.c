// Triangulating polygons, and the pixels of 2D obstacles. One world unit is one pixel.
#include "pixels.h"
#include "view/obstacles.h"

enum { MOST_POINTS = 64 };

// A U that opens downwards, of area 60 * 40 - 30 * 25.
static const DroveVec arch[] = {{-30, -20, 0}, {30, -20, 0}, {30, 20, 0},  {15, 20, 0},
                                {15, -5, 0},   {-15, -5, 0}, {-15, 20, 0}, {-30, 20, 0}};

static float twice_area(DroveVec a, DroveVec b, DroveVec c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Triangles that overlap or stray outside add up to more than the polygon.
static float covered_area(const DroveVec *points, size_t count) {
    Triangle triangles[MOST_POINTS];
    ck_assert(triangulate(points, count, triangles));
    float sum = 0;
    for (size_t i = 0; i + 2 < count; i++) {
        const uint32_t *corners = triangles[i].corners;
        ck_assert(corners[0] < count && corners[1] < count && corners[2] < count);
        sum += fabsf(twice_area(points[corners[0]], points[corners[1]], points[corners[2]])) / 2;
    }
    return sum;
}

static void assert_covers_from_any_corner(const DroveVec *points, size_t count, float area) {
    for (size_t start = 0; start < count; start++) {
        DroveVec forwards[MOST_POINTS], backwards[MOST_POINTS];
        for (size_t i = 0; i < count; i++) forwards[i] = backwards[count - 1 - i] = points[(start + i) % count];
        ck_assert_float_eq(covered_area(forwards, count), area);
        ck_assert_float_eq(covered_area(backwards, count), area);
    }
}

START_TEST(triangles_cover_a_concave_polygon_exactly) { assert_covers_from_any_corner(arch, 8, 1650); }
END_TEST

START_TEST(points_in_a_row_or_repeated_do_no_harm) {
    static const DroveVec ell[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 0, 0}, {2, 1, 0},
                                   {1, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}, {0, 1, 0}};
    assert_covers_from_any_corner(ell, 10, 3);
}
END_TEST

START_TEST(triangles_cover_ragged_stars) {
    uint32_t random = 1;
    for (size_t count = 5; count <= MOST_POINTS; count++) {
        DroveVec star[MOST_POINTS];
        for (size_t i = 0; i < count; i++) {
            random = random * 1664525 + 1013904223;
            float angle = TAU * (float)i / (float)count, reach = 30 + (float)(random >> 24);
            star[i] = (DroveVec){roundf(reach * cosf(angle)), roundf(reach * sinf(angle)), 0};
        }
        float area = 0;
        for (size_t i = 0; i < count; i++) area += twice_area((DroveVec){0, 0, 0}, star[i], star[(i + 1) % count]) / 2;
        ck_assert_float_eq(covered_area(star, count), area);
    }
}
END_TEST

START_TEST(an_outline_that_crosses_itself_still_ends) {
    static const DroveVec star[] = {{0, -10, 0}, {6, 8, 0}, {-10, -3, 0}, {10, -3, 0}, {-6, 8, 0}};
    ck_assert_float_gt(covered_area(star, 5), 0);
}
END_TEST

static DroveObstacle still(DroveObstacleShape shape, float x, float y, float radius, DroveVec size) {
    return (DroveObstacle){
        .shape = shape, .pos = {x, y, 0}, .previous_pos = {x, y, 0}, .radius = radius, .extent = size};
}

static DroveObstacle polygon(float x, float y, const DroveVec *points, size_t count) {
    DroveObstacle obstacle = still(DROVE_OBSTACLE_POLYGON, x, y, 40, (DroveVec){60, 40, 0});
    obstacle.points = points;
    obstacle.point_count = count;
    return obstacle;
}

static void picture_obstacles(const DroveObstacle *items, size_t count, DroveEdges edges, float blend) {
    static Fillings fillings;
    DroveInfo world = {.extent = {SIDE, SIDE, 0}, .edges = edges};
    Camera camera = {0};
    camera_frame(&camera, (Rect){0, 0, SIDE, SIDE}, world.extent);
    begin(true);
    obstacles_draw(&canvas, &camera, &fillings, &world, &(DroveObstacles){count, items}, blend);
    develop();
}

static bool is_filled(int x, int y) { return pixel(x, y) == THEME_OBSTACLE; }

START_TEST(each_shape_is_filled_and_outlined) {
    DroveObstacle items[] = {still(DROVE_OBSTACLE_CIRCLE, 40.5f, 40.5f, 30, (DroveVec){60, 60, 0}),
                             still(DROVE_OBSTACLE_BOX, 140.5f, 40.5f, 23, (DroveVec){40, 20, 0}),
                             polygon(50, 150, arch, 8), polygon(150, 150, arch, 3)};
    items[1].colour = RED;
    picture_obstacles(items, 4, DROVE_EDGES_WALL, 1);
    ck_assert(is_filled(40, 40) && is_filled(60, 60) && is_clear(64, 64));
    ck_assert(!is_filled(70, 40) && !is_clear(70, 40));
    ck_assert(is_red(120, 40) && is_red(140, 50) && is_red(160, 30) && is_clear(140, 53));
    ck_assert(!is_clear(140, 40) && !is_red(140, 40));
    ck_assert(is_filled(50, 137) && is_filled(27, 165) && is_filled(73, 165) && is_clear(50, 150));
    ck_assert(is_filled(173, 140) && is_clear(127, 165));
}
END_TEST

START_TEST(a_polygon_of_a_new_shape_is_filled_afresh) {
    DroveVec points[8];
    for (int turn = 0; turn < 8; turn++) {
        for (int i = 0; i < 8; i++) points[i] = arch[(i + turn) % 8];
        DroveObstacle obstacle = polygon(100, 100, points, 8);
        picture_obstacles(&obstacle, 1, DROVE_EDGES_WALL, 1);
        ck_assert(is_filled(100, 87) && is_filled(77, 115) && is_filled(123, 115) && is_clear(100, 100));
    }
}
END_TEST

START_TEST(a_moving_obstacle_is_drawn_between_steps) {
    DroveObstacle ball = still(DROVE_OBSTACLE_CIRCLE, 180, 100, 8, (DroveVec){16, 16, 0});
    ball.previous_pos.x = 20;
    picture_obstacles(&ball, 1, DROVE_EDGES_WALL, 0.25f);
    ck_assert(is_filled(60, 100) && is_clear(20, 100) && is_clear(180, 100));
}
END_TEST

START_TEST(only_a_wrapped_world_repeats_what_sticks_out) {
    DroveObstacle items[] = {still(DROVE_OBSTACLE_CIRCLE, 195, 5, 30, (DroveVec){60, 60, 0}), polygon(5, 100, arch, 8)};
    for (DroveEdges edges = DROVE_EDGES_WALL; edges <= DROVE_EDGES_OPEN; edges++) {
        picture_obstacles(items, 2, edges, 1);
        ck_assert(is_filled(195, 5) && is_filled(28, 110));
        int copies = is_filled(5, 5) + is_filled(5, 195) + is_filled(195, 195) + is_filled(182, 110);
        ck_assert_int_eq(copies, edges == DROVE_EDGES_WRAP ? 4 : 0);
    }
}
END_TEST

START_TEST(a_vast_obstacle_fills_the_screen) {
    for (DroveObstacleShape shape = DROVE_OBSTACLE_CIRCLE; shape <= DROVE_OBSTACLE_BOX; shape++) {
        DroveObstacle vast = still(shape, 100, 100, 1e9f, (DroveVec){1e9f, 1e9f, 0});
        picture_obstacles(&vast, 1, DROVE_EDGES_OPEN, 1);
        ck_assert(is_filled(0, 0) && is_filled(SIDE - 1, SIDE - 1));
    }
}
END_TEST

SUITE("obstacles", triangles_cover_a_concave_polygon_exactly, points_in_a_row_or_repeated_do_no_harm,
      triangles_cover_ragged_stars, an_outline_that_crosses_itself_still_ends, each_shape_is_filled_and_outlined,
      a_polygon_of_a_new_shape_is_filled_afresh, a_moving_obstacle_is_drawn_between_steps,
      only_a_wrapped_world_repeats_what_sticks_out, a_vast_obstacle_fills_the_screen)
