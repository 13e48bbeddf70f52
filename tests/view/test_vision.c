// The pixels of draw.fog and draw.threats. One world unit is one pixel.
#include "pixels.h"
#include "view/vision.h"

static const Camera CAMERA = {
    .viewport = {0, 0, SIDE, SIDE}, .world_size = {SIDE, SIDE, 0}, .centre = {100, 100, 0}, .zoom = 1};

static void picture_of(DroveShapeKind kind, DroveEdges edges, const DroveDisc *discs, size_t count) {
    DroveShape shape = {kind, .colour = RED, .vision = {1, true, true, edges, discs, .count = count}};
    begin(true);
    (kind == DROVE_SHAPE_FOG ? fog_draw : threats_draw)(&canvas, &CAMERA, &shape);
    develop();
}

static int redness(int x, int y) { return (int)(pixel(x, y) >> 24); }

START_TEST(fog_covers_all_but_the_view) {
    const DroveDisc eyes[] = {{10, 100, .radius = 40}, {30, 100, .radius = 40}};
    picture_of(DROVE_SHAPE_FOG, DROVE_EDGES_WALL, eyes, 2);
    ck_assert(is_red(80, 100) && is_red(190, 100) && is_red(0, 0) && is_red(199, 199) && !is_red(60, 100));
    ck_assert_uint_eq(pixel(20, 100), pixel(58, 100)); // two see no better than one
    picture_of(DROVE_SHAPE_FOG, DROVE_EDGES_WRAP, eyes, 2);
    ck_assert(!is_red(190, 100) && is_red(150, 100));
    picture_of(DROVE_SHAPE_FOG, DROVE_EDGES_OPEN, &(DroveDisc){.radius = 4e15f}, 1);
    ck_assert(!is_red(0, 0) && !is_red(199, 199));
}
END_TEST

START_TEST(threats_add_up_and_memories_fade) {
    const DroveDisc discs[] = {{40, 50, 30, .freshness = 1},
                               {70, 50, 30, .freshness = 1},
                               {50, 150, 30, 0.9f, .remembered = true},
                               {150, 150, 30, 0.1f, .remembered = true}};
    picture_of(DROVE_SHAPE_THREATS, DROVE_EDGES_WALL, discs, 4);
    ck_assert(redness(55, 50) > redness(25, 50) && redness(25, 50) > redness(35, 150));
    ck_assert(redness(35, 150) > redness(135, 150) && !is_clear(135, 150) && is_clear(150, 50));
}
END_TEST

SUITE("vision", fog_covers_all_but_the_view, threats_add_up_and_memories_fade)
