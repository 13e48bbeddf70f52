// The order and the pixels of a 3D world. The eye is at (50, 150, 50) and looks along -y, so that at y = 50 one world
// unit is one pixel and (50, 50, 50) is in the middle.
#include <float.h>

#include "pixels.h"

enum { MOST = 8 };
#define GREEN 0x00ff00ffu

static struct {
    DroveVec pos[MOST], vel[MOST];
    float heading[MOST], radius[MOST];
    DroveColour colour[MOST];
    int32_t team[MOST];
    size_t count;
    DroveObstacle solids[MOST];
    size_t solid_count;
} cast;

static Camera camera;
static Lineup lineup;

static void start(float pitch) {
    cast.count = cast.solid_count = 0;
    camera_frame(&camera, (Rect){0, 64, SIDE, 72}, (DroveVec){100, 100, 100});
    camera.orbit = (Orbit){.pitch = pitch, .pivot = {50, 50, 50}, .distance = 100};
    orbit_aim(&camera.orbit, camera.viewport);
    begin(true);
}

static void add_agent(DroveVec pos, DroveVec vel, float radius, DroveColour colour) {
    cast.pos[cast.count] = pos;
    cast.vel[cast.count] = vel;
    cast.radius[cast.count] = radius;
    cast.colour[cast.count++] = colour;
}

static void add_solid(DroveObstacleShape shape, DroveVec pos, DroveVec size, DroveColour colour) {
    cast.solids[cast.solid_count++] =
        (DroveObstacle){.shape = shape, .pos = pos, .previous_pos = pos, .extent = size, .colour = colour};
}

static void picture_cast(void) {
    static Palette palette;
    palette_init(&palette);
    Moment moment = {{.extent = camera.world_size},
                     {cast.count, NULL, cast.pos, cast.vel, cast.heading, cast.radius, cast.colour, cast.team, cast.pos,
                      cast.heading},
                     {cast.solid_count, cast.solids},
                     1};
    begin(true);
    volume_draw(&canvas, &camera, &palette, &lineup, &moment);
    develop();
}

static int red_at(int x, int y) { return (int)(pixel(x, y) >> 24); }
static int green_at(int x, int y) { return (int)(pixel(x, y) >> 16 & 0xff); }
static bool is_reddish(int x, int y) { return red_at(x, y) > green_at(x, y) + 30; }
static bool is_greenish(int x, int y) { return green_at(x, y) > red_at(x, y) + 30; }

static const DroveVec middle = {50, 50, 50}, eastwards = {1, 0, 0};

START_TEST(an_agent_points_along_its_velocity) {
    start(0);
    add_agent(middle, (DroveVec){0, 0, 1}, 30, RED);
    picture_cast();
    ck_assert(is_reddish(100, 76) && is_reddish(112, 120) && !is_reddish(100, 120) && !is_reddish(120, 100));
    cast.vel[0] = (DroveVec){0, -1, 0.01f};
    picture_cast();
    ck_assert(is_reddish(100, 92) && !is_reddish(100, 80));
    cast.vel[0] = (DroveVec){0, 0, 0};
    picture_cast();
    ck_assert(is_reddish(124, 100) && !is_reddish(100, 80));
}
END_TEST

START_TEST(a_farther_agent_is_smaller_hazier_and_hidden) {
    start(0);
    add_agent((DroveVec){50, 100, 50}, eastwards, 15, RED);
    picture_cast();
    int near_red = red_at(100, 100);
    ck_assert(is_reddish(122, 100));
    cast.pos[0].y = 0;
    picture_cast();
    ck_assert(is_reddish(104, 100) && !is_reddish(112, 100));
    ck_assert_int_lt(red_at(100, 100), near_red - 60);
    for (int nearer = 0; nearer < 2; nearer++) {
        start(0);
        add_agent(middle, eastwards, 15, RED);
        add_agent((DroveVec){50, nearer ? 60 : 40, 50}, eastwards, 15, GREEN);
        picture_cast();
        ck_assert(nearer ? is_greenish(100, 100) : is_reddish(100, 100));
    }
}
END_TEST

START_TEST(a_sphere_is_round_lit_from_above_and_hides_only_what_is_behind) {
    start(0);
    add_solid(DROVE_OBSTACLE_CIRCLE, middle, (DroveVec){120, 120, 120}, GREEN);
    add_agent((DroveVec){50, 112, 50}, eastwards, 4, RED);
    add_agent((DroveVec){90, -5, 50}, eastwards, 12, RED);
    picture_cast();
    ck_assert(is_greenish(27, 100) && !is_greenish(22, 100) && is_greenish(49, 49) && !is_greenish(44, 44));
    ck_assert_int_gt(green_at(100, 50), green_at(100, 150) + 50);
    ck_assert(is_reddish(100, 100) && is_greenish(126, 100));
}
END_TEST

// By distance alone, each of these would be on the wrong side of the wall.
START_TEST(a_long_wall_hides_by_its_faces_and_not_its_centre) {
    start(0);
    add_solid(DROVE_OBSTACLE_BOX, (DroveVec){130, 50, 50}, (DroveVec){200, 2, 80}, GREEN);
    add_agent((DroveVec){50, 45, 50}, eastwards, 8, RED);
    add_solid(DROVE_OBSTACLE_BOX, (DroveVec){50, 40, 70}, (DroveVec){10, 10, 10}, RED);
    picture_cast();
    ck_assert(is_greenish(100, 100) && is_greenish(100, 82));
    start(0);
    add_solid(DROVE_OBSTACLE_BOX, middle, (DroveVec){200, 2, 200}, GREEN);
    add_agent((DroveVec){120, 55, 50}, eastwards, 8, RED);
    add_solid(DROVE_OBSTACLE_CIRCLE, (DroveVec){-20, 60, 50}, (DroveVec){10, 10, 10}, RED);
    picture_cast();
    ck_assert(is_reddish(173, 100) && is_reddish(22, 99));
}
END_TEST

START_TEST(shadows_lie_straight_below) {
    start(ORBIT_MOST_PITCH);
    picture_cast();
    int bare[] = {green_at(117, 103), green_at(83, 103), green_at(103, 76)};
    add_agent((DroveVec){75, 55, 70}, eastwards, 4, RED);
    add_solid(DROVE_OBSTACLE_CIRCLE, (DroveVec){25, 55, 90}, (DroveVec){20, 20, 20}, RED);
    picture_cast();
    ck_assert_int_lt(green_at(117, 103), bare[0] - 3);
    ck_assert_int_lt(green_at(83, 103), bare[1] - 3);
    ck_assert_int_eq(green_at(103, 76), bare[2]);
}
END_TEST

START_TEST(what_passes_the_eye_is_cut_and_never_mirrored) {
    start(0);
    add_solid(DROVE_OBSTACLE_BOX, (DroveVec){70, 150, 50}, (DroveVec){10, 200, 100}, GREEN);
    add_agent((DroveVec){50, 170, 50}, eastwards, 10, RED);
    add_agent((DroveVec){50, 150, 50}, eastwards, 10, RED);
    picture_cast();
    ck_assert_uint_eq(lineup.count, 1);
    ck_assert(is_greenish(199, 100) && is_greenish(119, 100) && !is_greenish(110, 100) && !is_greenish(10, 100));
}
END_TEST

static void draw_shape(DroveShapeKind kind, DroveVec a, DroveVec b, float radius) {
    shape_draw((Pen){.canvas = &canvas}, &camera, NULL, &(DroveShape){kind, a, b, radius, .colour = RED});
}

START_TEST(a_circle_is_a_spheres_outline_and_a_box_is_a_wire_box) {
    start(0);
    draw_shape(DROVE_SHAPE_CIRCLE, middle, middle, 60);
    draw_shape(DROVE_SHAPE_BOX, middle, (DroveVec){48, 40, 48}, 0);
    develop();
    ck_assert(is_red(174, 100) && is_red(100, 25) && is_clear(160, 100));
    ck_assert(is_red(130, 100) && is_red(120, 100) && is_red(125, 125) && is_clear(125, 100));
}
END_TEST

START_TEST(a_line_that_passes_the_eye_runs_off_the_screen) {
    start(0);
    draw_shape(DROVE_SHAPE_ARROW, (DroveVec){60, 50, 50}, (DroveVec){60, 250, 50}, 0);
    ck_assert_uint_eq(canvas.quad_count, 1);
    develop();
    ck_assert(is_red(112, 100) && is_red(199, 100) && is_clear(105, 100) && is_clear(90, 100));
}
END_TEST

START_TEST(wild_values_leave_the_rest_of_the_frame_alone) {
    static const float wild[] = {FLT_MAX, -FLT_MAX, 1e20f, INFINITY, NAN};
    for (int i = 0; i < 5; i++) {
        DroveVec far = {wild[i], 50, 50}, vast = {wild[i], wild[i], wild[i]};
        start(0.3f);
        add_agent(far, eastwards, 1, GREEN);
        add_agent((DroveVec){50, 0, 50}, vast, wild[i], GREEN);
        add_agent(middle, eastwards, 10, RED);
        add_solid(DROVE_OBSTACLE_CIRCLE, far, (DroveVec){1, 1, 1}, GREEN);
        add_solid(DROVE_OBSTACLE_BOX, (DroveVec){50, 50, 0}, (DroveVec){wild[i], wild[i], 1}, GREEN);
        picture_cast();
        for (DroveShapeKind kind = DROVE_SHAPE_LINE; kind <= DROVE_SHAPE_BOX; kind++)
            draw_shape(kind, far, vast, wild[i]);
        develop();
        ck_assert(is_reddish(100, 100));
    }
}
END_TEST

SUITE("volume", an_agent_points_along_its_velocity, a_farther_agent_is_smaller_hazier_and_hidden,
      a_sphere_is_round_lit_from_above_and_hides_only_what_is_behind, a_long_wall_hides_by_its_faces_and_not_its_centre,
      shadows_lie_straight_below, what_passes_the_eye_is_cut_and_never_mirrored,
      a_circle_is_a_spheres_outline_and_a_box_is_a_wire_box, a_line_that_passes_the_eye_runs_off_the_screen,
      wild_values_leave_the_rest_of_the_frame_alone)
