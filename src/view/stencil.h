// Makes the quad of an image with few instructions: a crowd is a hundred thousand quads of a few images.
#ifndef DROVE_VIEW_STENCIL_H
#define DROVE_VIEW_STENCIL_H

#include "view/canvas.h"

// Two points, worked on at once.
typedef float Pair __attribute__((vector_size(4 * sizeof(float))));

// An image made ready to be drawn many times. Its corners go from the top left round by the top right. It lasts until
// the atlas is cleared.
typedef struct Stencil {
    Pair across, upper, lower; // how far the top two lie across from the origin, and the top and the bottom ones down
    SDL_FPoint texels[4];
} Stencil;

// `unit` is how many of the image's pixels make a length of 1.
static inline Stencil stencil_of(const AtlasImage *image, float unit) {
    float left = (float)image->left / unit, right = (float)(image->left + image->width) / unit;
    float top = (float)image->top / unit, bottom = (float)(image->top + image->height) / unit;
    SDL_FPoint low = {(float)image->x / ATLAS_SIDE, (float)image->y / ATLAS_SIDE};
    SDL_FPoint high = {(float)(image->x + image->width) / ATLAS_SIDE, (float)(image->y + image->height) / ATLAS_SIDE};
    return (Stencil){{left, left, right, right},
                     {top, top, top, top},
                     {bottom, bottom, bottom, bottom},
                     {low, {high.x, low.y}, high, {low.x, high.y}}};
}

static inline Pair pair_of(Point point) { return (Pair){point.x, point.y, point.x, point.y}; }

static inline SDL_FPoint pair_half(Pair pair, int half) {
    SDL_FPoint halves[2];
    memcpy(halves, &pair, sizeof halves);
    return halves[half];
}

// Placed so that a length of 1 along its x becomes `across`, and one along its y becomes `down`.
static inline __attribute__((always_inline)) void stencil_draw(Canvas *canvas, const Stencil *stencil, Point at,
                                                               Point across, Point down, DroveColour colour) {
    Quad *quad = canvas_add_quad(canvas, true);
    if (!quad) return;
    Pair sides = pair_of(at) + pair_of(across) * stencil->across;
    Pair top = sides + pair_of(down) * stencil->upper, bottom = sides + pair_of(down) * stencil->lower;
    SDL_Color tint = colour_for_sdl(colour);
    quad->corners[0] = (SDL_Vertex){pair_half(top, 0), tint, stencil->texels[0]};
    quad->corners[1] = (SDL_Vertex){pair_half(top, 1), tint, stencil->texels[1]};
    quad->corners[2] = (SDL_Vertex){pair_half(bottom, 1), tint, stencil->texels[2]};
    quad->corners[3] = (SDL_Vertex){pair_half(bottom, 0), tint, stencil->texels[3]};
}

// Pixel for pixel, which needs no stencil. Each pair is a corner on the screen and in the atlas.
static inline __attribute__((always_inline)) void stencil_stamp(Canvas *canvas, const AtlasImage *image, Point at,
                                                                DroveColour colour) {
    typedef int32_t Wholes __attribute__((vector_size(sizeof(Pair))));
    const Pair scale = {1, 1, 1.0f / ATLAS_SIDE, 1.0f / ATLAS_SIDE};
    Quad *quad = canvas_add_quad(canvas, true);
    if (!quad) return;
    Wholes origin = {image->left, image->top, image->x, image->y},
           extent = {image->width, image->height, image->width, image->height};
    Pair first = (Pair){at.x, at.y, 0, 0} + scale * __builtin_convertvector(origin, Pair);
    Pair size = scale * __builtin_convertvector(extent, Pair);
    Pair corners[] = {first, first + size * (Pair){1, 0, 1, 0}, first + size, first + size * (Pair){0, 1, 0, 1}};
    SDL_Color tint = colour_for_sdl(colour);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        quad->corners[i] = (SDL_Vertex){pair_half(corners[i], 0), tint, pair_half(corners[i], 1)};
}

#endif
