// The pixels of a tile map, and what drawing one costs in quads.
#include <string.h>

#include "pixels.h"
#include "view/tiles.h"

static void picture_tiles(int count, const uint8_t *solid, float zoom) {
    Camera camera = {0};
    camera_frame(&camera, (Rect){0, 0, SIDE, SIDE}, (DroveVec){(float)count, (float)count, 0});
    camera_zoom_about(&camera, (Point){SIDE / 2.0f, SIDE / 2.0f}, zoom);
    begin(true);
    tiles_draw(&canvas, &camera, &(DroveTiles){.columns = count, .rows = count, .tile = 1, .solid = solid});
    develop();
}

START_TEST(a_mass_has_a_rim_and_no_seams) {
    static const uint8_t ELL[16] = {[5] = 1, [6] = 1, [9] = 1}; // 50 pixels each
    picture_tiles(4, ELL, 1);
    ck_assert(pixel(100, 75) == THEME_OBSTACLE && pixel(75, 100) == THEME_OBSTACLE);
    ck_assert(pixel(50, 100) == THEME_OBSTACLE_EDGE && pixel(125, 100) == THEME_OBSTACLE_EDGE);
    ck_assert(is_clear(125, 125) && is_clear(48, 75));
    ck_assert_uint_eq(canvas.quad_count, 2 + 6);
}
END_TEST

START_TEST(a_large_map_costs_only_what_shows) {
    enum { COUNT = 1999 };
    static uint8_t solid[COUNT][COUNT];
    for (int y = 0; y < COUNT; y++) memset(&solid[y][COUNT / 2], 1, COUNT - COUNT / 2);
    picture_tiles(COUNT, solid[0], 1);
    ck_assert_uint_le(canvas.quad_count, SIDE);
    for (int y = 0; y < SIDE; y++) ck_assert(is_clear(98, y) && pixel(SIDE - 1, y) == THEME_FAR_TILE);
    picture_tiles(COUNT, solid[0], 1000);
    ck_assert_uint_le(canvas.quad_count, 4);
    ck_assert(is_clear(40, 100) && pixel(100, 100) == THEME_OBSTACLE);
}
END_TEST

SUITE("tiles", a_mass_has_a_rim_and_no_seams, a_large_map_costs_only_what_shows)
