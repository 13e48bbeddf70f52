// Tints pixels by an image's cover: texel for pixel where it can, else filtered.
#include "view/raster_images.h"

#include <math.h>
#include <string.h>

#define MOST_SMALL_HALF 8.0f    // pixels
#define MOST_SMALL_SLOPE 512.0f // texels to a pixel

typedef struct Source {
    const uint32_t *texels;
    int width, height;
    uint32_t rgb, opacity; // out of 256
} Source;

static inline void tint(uint32_t *pixel, Source source, uint32_t cover) {
    if (cover) *pixel = blended(*pixel, source.rgb, cover * source.opacity >> 8);
}

// Four pixels, or a number for each. A crowd's images are so small that a branch for each pixel is most of the cost.
typedef uint32_t Four __attribute__((vector_size(16)));
typedef int32_t FourWholes __attribute__((vector_size(16)));
typedef float FourFloats __attribute__((vector_size(16)));
typedef uint16_t FourPairs __attribute__((vector_size(16)));

static const FourWholes COLUMNS = {0, 1, 2, 3};

static inline Four four_at(const uint32_t *pixels) {
    Four four;
    memcpy(&four, pixels, sizeof four);
    return four;
}

// Each half of a number by the same half of the other, which any CPU does at once. No product may outgrow its half.
static inline Four times(Four a, Four b) { return (Four)((FourPairs)a * (FourPairs)b); }

// The same result as `tint` for each.
static inline void tint_four(uint32_t *pixels, Source source, Four cover) {
    Four under = four_at(pixels), over = source.rgb + (Four){0}, alpha = times(cover, source.opacity + (Four){0}) >> 8;
    Four share = alpha + (alpha >> 7);
    share |= share << 16;
    Four rest = 0x1000100 - share;
    Four red_blue = times(over & 0xff00ff, share) + times(under & 0xff00ff, rest) + 0x800080;
    Four green = times(over >> 8 & 0xff, share) + times(under >> 8 & 0xff, rest) + 0x80;
    Four result = (red_blue >> 8 & 0xff00ff) | (green & 0xff00);
    memcpy(pixels, &result, sizeof result);
}

static void paint_unturned(const Target *target, Source source, SDL_FPoint at) {
    int left = first_pixel(at.x, target->width), right = first_pixel(at.x + (float)source.width, target->width);
    int top = first_pixel(at.y, target->height), bottom = first_pixel(at.y + (float)source.height, target->height);
    for (int x = left; x < right; x += 4) {
        Four within = (Four)(x + COLUMNS < right);
        for (int y = top; y < bottom; y++) {
            uint32_t *pixels = row_of(target, y) + x;
            const uint32_t *texels = source.texels + (y - (int)at.y) * ATLAS_SIDE + (x - (int)at.x);
            if (x + 4 <= target->width)
                tint_four(pixels, source, four_at(texels) >> 24 & within);
            else
                for (int i = 0; i < right - x; i++) tint(pixels + i, source, texels[i] >> 24);
        }
    }
}

// Fixed-point coordinates, measured from the centre of the texel at `gutter`.
static inline uint32_t filtered_cover(const uint32_t *gutter, int u, int v) {
    const uint32_t *upper = gutter + (v >> 16) * ATLAS_SIDE + (u >> 16), *lower = upper + ATLAS_SIDE;
    if ((upper[0] | upper[1] | lower[0] | lower[1]) >> 24 == 0) return 0;
    uint32_t right = u >> 8 & 0xff, down = v >> 8 & 0xff;
    uint32_t first = (upper[0] >> 24) * (256 - down) + (lower[0] >> 24) * down;
    uint32_t second = (upper[1] >> 24) * (256 - down) + (lower[1] >> 24) * down;
    return (first * (256 - right) + second * right) >> 16;
}

// A texture coordinate along a row of pixels, in fixed point.
typedef struct Walk {
    int at, step;
} Walk;

// Both ends are kept within the gutter of an image of this size, and so all that is between them.
static inline Walk walk_of(Slope slope, float dx, float dy, float steps, int size) {
    float start = slope_at(slope, dx, dy) + 0.5f, most = (float)size + 0.75f;
    float first = clamp(start, 0.25f, most), last = clamp(start + slope.per_x * steps, 0.25f, most);
    return (Walk){(int)(first * ONE), steps > 0 ? (int)((last - first) * ONE / steps) : 0};
}

// The lines that bound a convex quad on the left and on the right. Those that it does not need are at infinity.
typedef struct Sides {
    struct Side {
        float x, y, per_y;
    } left[3], right[3];
    float top, bottom;
} Sides;

static Sides sides_of(const SDL_Vertex corners[4], bool clockwise) {
    const struct Side far_left = {-INFINITY, 0, 0}, far_right = {INFINITY, 0, 0};
    Sides sides = {{far_left, far_left, far_left}, {far_right, far_right, far_right}, INFINITY, -INFINITY};
    for (int i = 0, lefts = 0, rights = 0; i < 4; i++) {
        SDL_FPoint a = corners[i].position, b = corners[(i + 1) % 4].position, top = a.y < b.y ? a : b;
        if (a.y < sides.top) sides.top = a.y;
        if (a.y > sides.bottom) sides.bottom = a.y;
        if (!(a.y < b.y || a.y > b.y)) continue;
        struct Side side = {top.x, top.y, (b.x - a.x) / (b.y - a.y)};
        *((a.y < b.y) == clockwise ? &sides.right[rights++] : &sides.left[lefts++]) = side;
    }
    return sides;
}

static inline void span_of(const Sides *sides, float y, float *left, float *right) {
    for (int i = 0; i < 3; i++) {
        float from = sides->left[i].x + (y - sides->left[i].y) * sides->left[i].per_y;
        float to = sides->right[i].x + (y - sides->right[i].y) * sides->right[i].per_y;
        *left = from > *left ? from : *left;
        *right = to < *right ? to : *right;
    }
}

// Numbers up to 255, by shares out of 256.
static inline Four mixed(Four from, Four to, Four share) { return times(from, 256 - share) + times(to, share); }

static inline Four covers_at(const uint32_t *texels, Four at) {
    return (Four){texels[at[0]], texels[at[1]], texels[at[2]], texels[at[3]]} >> 24;
}

// As filtered_cover.
static inline Four filtered_four(const uint32_t *gutter, Four u, Four v) {
    Four at = (v >> 16) * ATLAS_SIDE + (u >> 16), right = u >> 8 & 0xff, down = v >> 8 & 0xff;
    Four upper = mixed(covers_at(gutter, at), covers_at(gutter + 1, at), right);
    Four lower = mixed(covers_at(gutter + ATLAS_SIDE, at), covers_at(gutter + ATLAS_SIDE + 1, at), right);
    return mixed((upper + 0x80) >> 8, (lower + 0x80) >> 8, down) >> 8;
}

// Every pixel of the box round a small parallelogram is tested, which is quicker than finding where its rows end.
// False for one that is large, at the right of the screen, or too thin for fixed point.
static inline bool paint_small(const Target *target, Source source, SDL_FPoint at, Point across, Point down, Slope u,
                               Slope v) {
    Point half = {(fabsf(across.x) + fabsf(down.x)) / 2, (fabsf(across.y) + fabsf(down.y)) / 2};
    Point middle = {at.x + (across.x + down.x) / 2, at.y + (across.y + down.y) / 2};
    bool fits = half.x <= MOST_SMALL_HALF && half.y <= MOST_SMALL_HALF && middle.x + half.x + 4 < (float)target->width;
    if (!fits || !(fabsf(u.per_x) + fabsf(u.per_y) + fabsf(v.per_x) + fabsf(v.per_y) < MOST_SMALL_SLOPE)) return false;
    int left = first_pixel(middle.x - half.x, target->width), right = first_pixel(middle.x + half.x, target->width);
    int top = first_pixel(middle.y - half.y, target->height), bottom = first_pixel(middle.y + half.y, target->height);
    const uint32_t *gutter = source.texels - ATLAS_SIDE - 1;
    for (int x = left; x < right && top < bottom; x += 4) {
        FourFloats dx = __builtin_convertvector(x + COLUMNS, FourFloats) + (0.5f - at.x);
        float dy = (float)top + 0.5f - at.y;
        FourWholes us = __builtin_convertvector((dx * u.per_x + dy * u.per_y) * ONE, FourWholes);
        FourWholes vs = __builtin_convertvector((dx * v.per_x + dy * v.per_y) * ONE, FourWholes);
        for (int y = top; y < bottom; y++, us += (int)(u.per_y * ONE), vs += (int)(v.per_y * ONE)) {
            Four within = (Four)(((us | vs) >= 0) & (us < source.width * ONE) & (vs < source.height * ONE));
            Four cover = filtered_four(gutter, (Four)(us + ONE / 2) & within, (Four)(vs + ONE / 2) & within);
            tint_four(row_of(target, y) + x, source, cover & within);
        }
    }
    return true;
}

static void paint_turned(const Target *target, Source source, const SDL_Vertex corners[4], Point across, Point down) {
    SDL_FPoint at = corners[0].position;
    float area = across.x * down.y - across.y * down.x;
    if (!(fabsf(area) > 1e-3f)) return;
    float per_u = (float)source.width / area, per_v = (float)source.height / area;
    Slope u = {0, down.y * per_u, -down.x * per_u}, v = {0, -across.y * per_v, across.x * per_v};
    bool is_stroke = source.width == 1; // whose ends may be mitred, and must meet the next one's exactly
    if (!is_stroke && paint_small(target, source, at, across, down, u, v)) return;
    const uint32_t *gutter = source.texels - ATLAS_SIDE - 1;
    Sides sides = sides_of(corners, area > 0);
    int bottom = first_pixel(sides.bottom, target->height);
    for (int y = first_pixel(sides.top, target->height); y < bottom; y++) {
        float dy = (float)y + 0.5f - at.y, left = -INFINITY, right = INFINITY;
        span_of(&sides, (float)y + 0.5f, &left, &right);
        int x = first_pixel(left, target->width), end = first_pixel(right, target->width);
        float dx = (float)x + 0.5f - at.x, steps = (float)(end - x - 1);
        Walk column = walk_of(u, dx, dy, steps, source.width), line = walk_of(v, dx, dy, steps, source.height);
        for (uint32_t *row = row_of(target, y); x < end; x++, column.at += column.step, line.at += line.step)
            tint(row + x, source, filtered_cover(gutter, column.at, line.at));
    }
}

void raster_paint_image(const Target *target, const Atlas *atlas, const SDL_Vertex corners[4]) {
    int left = (int)(corners[0].tex_coord.x * ATLAS_SIDE), top = (int)(corners[0].tex_coord.y * ATLAS_SIDE);
    SDL_Color colour = corners[0].color;
    Source source = {atlas->pixels + top * ATLAS_SIDE + left, (int)(corners[2].tex_coord.x * ATLAS_SIDE) - left,
                     (int)(corners[2].tex_coord.y * ATLAS_SIDE) - top, rgb_of(colour), colour.a + (colour.a >> 7)};
    SDL_FPoint at = corners[0].position;
    Point across = {corners[1].position.x - at.x, corners[1].position.y - at.y};
    Point down = {corners[3].position.x - at.x, corners[3].position.y - at.y};
    bool unturned = across.x == (float)source.width && across.y == 0 && down.x == 0 && down.y == (float)source.height;
    if (unturned && at.x == floorf(at.x) && at.y == floorf(at.y))
        paint_unturned(target, source, at);
    else
        paint_turned(target, source, corners, across, down);
}
