// The half of raster.h that paints images, and what the two halves share.
#ifndef DROVE_VIEW_RASTER_IMAGES_H
#define DROVE_VIEW_RASTER_IMAGES_H

#include "view/canvas.h"

enum { ONE = 1 << 16 }; // 1 in fixed point

typedef struct Target {
    uint32_t *pixels;
    size_t stride;
    int width, height;
} Target;

// A quantity that changes evenly over the screen.
typedef struct Slope {
    float value, per_x, per_y; // the value is at the shape's first corner
} Slope;

static inline float slope_at(Slope slope, float dx, float dy) {
    return slope.value + slope.per_x * dx + slope.per_y * dy;
}

// The first of `count` pixels whose centre is at or past `edge`.
static inline int first_pixel(float edge, int count) {
    float place = clamp(edge - 0.5f, 0, (float)count);
    int whole = (int)place;
    return whole + ((float)whole < place);
}

static inline uint32_t *row_of(const Target *target, int y) { return target->pixels + (size_t)y * target->stride; }
static inline uint32_t rgb_of(SDL_Color colour) { return (uint32_t)colour.r << 16 | colour.g << 8 | colour.b; }

static inline uint32_t blended(uint32_t under, uint32_t over, uint32_t alpha) {
    uint32_t share = alpha + (alpha >> 7), rest = 256 - share;
    uint32_t red_blue = (over & 0xff00ff) * share + (under & 0xff00ff) * rest + 0x800080;
    uint32_t green = (over & 0xff00) * share + (under & 0xff00) * rest + 0x8000;
    return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

// A convex quad of one colour, where corners 0, 1 and 3 place the image.
void raster_paint_image(const Target *target, const Atlas *atlas, const SDL_Vertex corners[4]);

#endif
