// Crowds that are worked out in several goes: each agent must come out as it would alone, and in its turn.
#include "pixels.h"
#include "view/sample.h"

enum { COUNT = 3 * MOST_LOOKS + 7 };

static struct {
    uint32_t id[COUNT];
    DroveVec pos[COUNT], previous_pos[COUNT], vel[COUNT];
    float heading[COUNT], previous_heading[COUNT], radius[COUNT];
    DroveColour colour[COUNT];
    int32_t team[COUNT];
} crowd;

static Palette palette;
static Camera camera;

static float chance(float low, float high) {
    static uint32_t seed = 1;
    seed = seed * 1664525 + 1013904223;
    return low + (high - low) * (float)(seed >> 8) / (1 << 24);
}

// Some lie off the screen, as do all of the second go.
static void gather(float height) {
    palette_init(&palette);
    camera_frame(&camera, (Rect){0, 0, SIDE, SIDE}, (DroveVec){SIDE, SIDE, height});
    for (int i = 0; i < COUNT; i++) {
        crowd.id[i] = (uint32_t)i + 1;
        crowd.pos[i] = (DroveVec){i / MOST_LOOKS == 1 ? 1e6f : chance(-100, 300), chance(0, SIDE), chance(0, height)};
        crowd.vel[i] = (DroveVec){chance(-90, 90), chance(-90, 90), chance(0, height)};
        crowd.previous_pos[i] = place_along(crowd.pos[i], crowd.vel[i], -0.1f);
        crowd.heading[i] = chance(-3, 3);
        crowd.previous_heading[i] = chance(-3, 3);
        crowd.radius[i] = i % 100 ? chance(6, 8) : chance(8, 200);
        crowd.colour[i] = i % 3 ? 0 : RED;
        crowd.team[i] = i % 11 - 2;
    }
}

static DroveAgents some(size_t first, size_t count) {
    return (DroveAgents){count,
                         crowd.id + first,
                         crowd.pos + first,
                         crowd.vel + first,
                         crowd.heading + first,
                         crowd.radius + first,
                         crowd.colour + first,
                         crowd.team + first,
                         crowd.previous_pos + first,
                         crowd.previous_heading + first};
}

START_TEST(each_of_a_crowd_is_drawn_as_it_is_alone) {
    gather(0);
    for (int software = 0; software < 2; software++) {
        begin(software);
        DroveAgents agents = some(0, COUNT);
        agents_draw(&canvas, &camera, &palette, &agents, 0.3f);
        size_t shown = canvas.quad_count;
        ck_assert(shown > MOST_LOOKS && shown < COUNT - MOST_LOOKS);
        for (size_t i = 0; i < COUNT; i++) {
            agents = some(i, 1);
            agents_draw(&canvas, &camera, &palette, &agents, 0.3f);
        }
        ck_assert_uint_eq(canvas.quad_count, 2 * shown);
        ck_assert_mem_eq(canvas.quads, canvas.quads + shown, shown * sizeof(Quad));
    }
}
END_TEST

START_TEST(a_crowd_in_depth_is_drawn_from_far_to_near) {
    static Lineup lineup;
    gather(SIDE);
    begin(false);
    Moment moment = {{.extent = camera.world_size}, some(0, COUNT), .blend = 1};
    volume_draw(&canvas, &camera, &palette, &lineup, &moment);
    ck_assert(lineup.count > MOST_LOOKS && lineup.count <= COUNT - MOST_LOOKS);
    float last = INFINITY;
    for (size_t turn = 0; turn < lineup.count; turn++) {
        Point at = lineup.agents[lineup.turns[turn].index].at, own = {NAN, NAN};
        int i = -1;
        while (!(own.x == at.x && own.y == at.y) && ++i < COUNT) own = camera_to_screen(&camera, crowd.pos[i]);
        ck_assert_int_lt(i, COUNT);
        float distance = place_length(place_minus(crowd.pos[i], camera.orbit.eye));
        ck_assert_float_lt(distance, last * 1.00005f);
        last = distance;
    }
}
END_TEST

// At the right of the screen there is no room for four pixels at once, and they are painted one by one.
START_TEST(a_small_dart_is_painted_alike_at_the_edge_of_the_screen) {
    gather(0);
    for (int i = 0; i < 40; i++) {
        begin(false);
        Dart dart = {5 + i % 4, i % 3, i * 7 % DART_TURNS, 0, 0};
        const AtlasImage *image = dart_add(canvas.atlas, dart);
        Point across = point_scaled(palette.forward[i * 25], 0.7f);
        for (int x = SIDE / 2 - 2; x < SIDE; x += SIDE / 2) {
            canvas_image(&canvas, image, (Point){(float)(x - i % 4), 50}, 0xff8040c0);
            canvas_image_skewed(&canvas, image, (Point){(float)x + 0.3f, 100.6f}, across, point_perp(across),
                                0xff8040c0);
        }
        develop();
        ck_assert(!is_clear(SIDE - 2 - i % 4, 50) && !is_clear(SIDE - 2, 100));
        int worst = 0;
        for (int y = 30; y < 120; y++) {
            const uint8_t *row = picture->rgb + 3 * SIDE * y;
            for (int at = 3 * SIDE / 4; at < 3 * SIDE / 2; at++) {
                int gap = abs(row[at] - row[at + 3 * SIDE / 2]);
                worst = gap > worst ? gap : worst;
            }
        }
        ck_assert_int_le(worst, 3);
        atlas_clear(canvas.atlas);
    }
}
END_TEST

START_TEST(a_sample_is_a_share_of_those_in_view) {
    for (int height = 0; height <= SIDE; height += SIDE) {
        gather((float)height);
        DroveAgents agents = some(0, COUNT);
        int seen = 0;
        for (int i = 0; i < COUNT; i++) seen += sample_in_view(&camera, crowd.pos[i]);
        ck_assert_float_eq(sample_share(&camera, &agents, 10), 10 / (float)seen);
        ck_assert_float_eq(sample_share(&camera, &agents, (size_t)seen), 1);
        ck_assert_float_eq(sample_share(NULL, &agents, 10), 10.0f / COUNT);
    }
}
END_TEST

SUITE("crowds", each_of_a_crowd_is_drawn_as_it_is_alone, a_crowd_in_depth_is_drawn_from_far_to_near,
      a_small_dart_is_painted_alike_at_the_edge_of_the_screen, a_sample_is_a_share_of_those_in_view)
