// Draws darts into the atlas, taking each pixel's cover from its distance to the outline.
#include "view/dart.h"

#include <math.h>
#include <stddef.h>

// The outline, in radii: the nose is at (1, 0), and the wing tips are on the circle.
#define WING_X (-0.83f)
#define WING_Y 0.55f
#define NOTCH_X (-0.45f)
#define WAKE_HALF_WIDTH 0.2f
#define WAKE_OPACITY 0.42f

void dart_outline(Point centre, Point forward, float radius, Point corners[4]) {
    static const Point shape[] = {{1, 0}, {WING_X, WING_Y}, {NOTCH_X, 0}, {WING_X, -WING_Y}};
    for (int i = 0; i < 4; i++)
        corners[i] =
            point_along(point_along(centre, forward, shape[i].x * radius), point_perp(forward), shape[i].y * radius);
}

// How much of the pixel at `at` lies on the inner side of the edge from a to b.
static float edge_cover(Point at, Point a, Point b) {
    float dx = b.x - a.x, dy = b.y - a.y;
    return clamp(0.5f + (dx * (at.y - a.y) - dy * (at.x - a.x)) / sqrtf(dx * dx + dy * dy), 0, 1);
}

// `at` is in pixels from the centre, with x towards the nose.
static float body_cover(Point at, float radius) {
    Point nose = {radius, 0}, wing = {WING_X * radius, WING_Y * radius}, notch = {NOTCH_X * radius, 0};
    Point near = {at.x, fabsf(at.y)}, far = {at.x, -fabsf(at.y)};
    float between_sides = fmaxf(edge_cover(near, nose, wing) + edge_cover(far, nose, wing) - 1, 0);
    return between_sides * edge_cover(near, wing, notch);
}

static float wake_cover(Point at, float radius, int wake) {
    if (at.x >= 0 || wake == 0) return 0;
    float strength = fmaxf(1 + at.x / (radius * (float)wake), 0);
    float half_width = WAKE_HALF_WIDTH * radius * (0.4f + 0.6f * strength);
    return WAKE_OPACITY * strength * clamp(half_width + 0.5f - fabsf(at.y), 0, 1);
}

// The whole pixels that the dart touches, with a clear border for filtering.
static Rect bounds_of(Dart dart, Point centre, Point forward) {
    float radius = (float)dart.diameter / 2;
    Point tips[5], low = centre, high = centre;
    dart_outline(centre, forward, radius, tips);
    tips[4] = point_along(centre, forward, -radius * (float)dart.wake);
    for (int i = 0; i < 5; i++) {
        low = (Point){fminf(low.x, tips[i].x), fminf(low.y, tips[i].y)};
        high = (Point){fmaxf(high.x, tips[i].x), fmaxf(high.y, tips[i].y)};
    }
    low = (Point){floorf(low.x), floorf(low.y)};
    return rect_grown((Rect){low.x, low.y, ceilf(high.x) - low.x, ceilf(high.y) - low.y}, 1);
}

const AtlasImage *dart_add(Atlas *atlas, Dart dart) {
    float radius = (float)dart.diameter / 2, angle = TAU * (float)dart.turn / DART_TURNS;
    Point forward = {cosf(angle), sinf(angle)};
    Point centre = {(float)dart.shift_x / DART_SHIFTS, (float)dart.shift_y / DART_SHIFTS};
    Rect bounds = bounds_of(dart, centre, forward);
    AtlasImage *image = atlas_add(atlas, atlas_key(ATLAS_DART, dart_code(dart)), (int)bounds.width, (int)bounds.height);
    if (!image) return NULL;
    image->left = (int16_t)bounds.x;
    image->top = (int16_t)bounds.y;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float dx = bounds.x + (float)x + 0.5f - centre.x, dy = bounds.y + (float)y + 0.5f - centre.y;
            Point at = {dx * forward.x + dy * forward.y, dy * forward.x - dx * forward.y};
            float body = body_cover(at, radius);
            float cover = body + (1 - body) * wake_cover(at, radius, dart.wake);
            atlas_set(atlas, image, x, y, (uint8_t)(255 * cover + 0.5f));
        }
    }
    return image;
}
