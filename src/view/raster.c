// Fills quads row by row, by a GPU's rules: a pixel belongs to the shape that holds its centre.
#include "view/raster.h"

#include "view/raster_images.h"
#include "view/theme.h"

enum { CHANNELS = 4 };

static void fill_flat(uint32_t *pixels, int count, uint32_t rgb, uint32_t alpha) {
    if (alpha == 255) {
#pragma omp simd
        for (int x = 0; x < count; x++) pixels[x] = rgb;
    } else {
#pragma omp simd
        for (int x = 0; x < count; x++) pixels[x] = blended(pixels[x], rgb, alpha);
    }
}

static inline uint32_t shade_at(const int start[CHANNELS], const int step[CHANNELS], int x) {
    int red = start[0] + step[0] * x, green = start[1] + step[1] * x, blue = start[2] + step[2] * x;
    return (uint32_t)((red & 0xff0000) | (green >> 8 & 0xff00) | blue >> 16);
}

static void fill_shaded(uint32_t *pixels, int count, const Slope slopes[CHANNELS], float dx, float dy) {
    int start[CHANNELS], step[CHANNELS];
    for (int i = 0; i < CHANNELS; i++) {
        float first = clamp(slope_at(slopes[i], dx, dy), 0, 255);
        float last = clamp(slope_at(slopes[i], dx + (float)(count - 1), dy), 0, 255);
        start[i] = (int)((first + 0.5f) * ONE);
        step[i] = count > 1 ? (int)((last - first) * ONE / (float)(count - 1)) : 0;
    }
    if (!(step[0] | step[1] | step[2] | step[3])) {
        fill_flat(pixels, count, shade_at(start, step, 0), (uint32_t)start[3] >> 16);
        return;
    }
    if (start[3] >> 16 == 255 && step[3] == 0) {
#pragma omp simd
        for (int x = 0; x < count; x++) pixels[x] = shade_at(start, step, x);
        return;
    }
#pragma omp simd
    for (int x = 0; x < count; x++)
        pixels[x] = blended(pixels[x], shade_at(start, step, x), (uint32_t)(start[3] + step[3] * x) >> 16);
}

static void colour_slopes(const SDL_Vertex *a, const SDL_Vertex *b, const SDL_Vertex *c, Slope slopes[CHANNELS]) {
    Point ab = {b->position.x - a->position.x, b->position.y - a->position.y};
    Point ac = {c->position.x - a->position.x, c->position.y - a->position.y};
    float per_area = 1 / (ab.x * ac.y - ab.y * ac.x);
    const int values[CHANNELS][3] = {{a->color.r, b->color.r, c->color.r},
                                     {a->color.g, b->color.g, c->color.g},
                                     {a->color.b, b->color.b, c->color.b},
                                     {a->color.a, b->color.a, c->color.a}};
    for (int i = 0; i < CHANNELS; i++) {
        float to_b = (float)(values[i][1] - values[i][0]), to_c = (float)(values[i][2] - values[i][0]);
        slopes[i] = (Slope){(float)values[i][0], (to_b * ac.y - to_c * ab.y) * per_area,
                            (to_c * ab.x - to_b * ac.x) * per_area};
    }
}

// Always taken from top to bottom, so that two triangles agree on the edge that they share.
static inline float edge_x(const SDL_Vertex *top, const SDL_Vertex *bottom, float y) {
    SDL_FPoint a = top->position, b = bottom->position;
    return a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
}

static void order_by_height(const SDL_Vertex **upper, const SDL_Vertex **lower) {
    const SDL_Vertex *first = *upper;
    if (first->position.y <= (*lower)->position.y) return;
    *upper = *lower;
    *lower = first;
}

static bool same_colour(SDL_Color a, SDL_Color b) { return rgb_of(a) == rgb_of(b) && a.a == b.a; }

static void paint_triangle(const Target *target, const SDL_Vertex *a, const SDL_Vertex *b, const SDL_Vertex *c) {
    order_by_height(&a, &b);
    order_by_height(&b, &c);
    order_by_height(&a, &b);
    Slope slopes[CHANNELS];
    colour_slopes(a, b, c, slopes);
    bool flat = same_colour(a->color, b->color) && same_colour(a->color, c->color);
    int end = first_pixel(c->position.y, target->height);
    for (int y = first_pixel(a->position.y, target->height); y < end; y++) {
        float middle = (float)y + 0.5f;
        int one = first_pixel(edge_x(a, c, middle), target->width);
        int other = first_pixel(middle < b->position.y ? edge_x(a, b, middle) : edge_x(b, c, middle), target->width);
        int x = one < other ? one : other, count = one + other - 2 * x;
        if (flat)
            fill_flat(row_of(target, y) + x, count, rgb_of(a->color), a->color.a);
        else
            fill_shaded(row_of(target, y) + x, count, slopes, (float)x + 0.5f - a->position.x, middle - a->position.y);
    }
}

static void paint_plain(const Target *target, const SDL_Vertex corners[4]) {
    paint_triangle(target, &corners[0], &corners[1], &corners[2]);
    paint_triangle(target, &corners[0], &corners[2], &corners[3]);
}

void raster_paint(const Canvas *canvas, uint32_t *pixels, size_t stride) {
    Target target = {pixels, stride, canvas->screen.width, canvas->screen.height};
    for (int y = 0; y < target.height; y++) fill_flat(row_of(&target, y), target.width, THEME_OUTSIDE >> 8, 255);
    const Quad *quad = canvas->quads;
    for (size_t i = 0; i < canvas->batch_count; i++) {
        for (const Quad *end = quad + canvas->batches[i].count; quad < end; quad++) {
            if (canvas->batches[i].textured)
                raster_paint_image(&target, canvas->atlas, quad->corners);
            else
                paint_plain(&target, quad->corners);
        }
    }
}
