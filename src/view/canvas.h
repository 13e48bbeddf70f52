// A frame as a list of coloured quads, in pixels. Making one needs no window; painter.h shows it.
#ifndef DROVE_VIEW_CANVAS_H
#define DROVE_VIEW_CANVAS_H

#include <SDL_endian.h>
#include <SDL_render.h>
#include <string.h>

#include "drove.h"
#include "view/atlas.h"
#include "view/geometry.h"

// What a frame is drawn for.
typedef struct Screen {
    int width, height;
    float scale;   // pixels to a point
    bool software; // painted by raster.h, which is quickest with images that are already turned and shifted
} Screen;

typedef struct Quad {
    SDL_Vertex corners[4]; // in order round it
} Quad;

// A run of quads that are all plain or all from the atlas.
typedef struct Batch {
    size_t count;
    bool textured;
} Batch;

typedef struct Canvas {
    Screen screen;
    Atlas *atlas;
    int frames_since_clear; // of the atlas
    Quad *quads;
    size_t quad_count, quad_capacity;
    size_t ground; // how many quads lie under what is sunk; 0 when there is no ground
    Batch *batches;
    size_t batch_count, batch_capacity;
} Canvas;

bool canvas_init(Canvas *canvas);
void canvas_release(Canvas *canvas);

// Empties it for a new frame. Whatever there is then no memory for is left out.
void canvas_begin(Canvas *canvas, Screen screen);

// A measure in points, as whole pixels.
float canvas_pixels(const Canvas *canvas, float points);

// Whether anything within `reach` of the point could show. Never for NaN.
static inline bool screen_shows(Screen screen, float x, float y, float reach) {
    return (x >= -reach) & (y >= -reach) & (x <= (float)screen.width + reach) & (y <= (float)screen.height + reach);
}

static inline bool canvas_shows(const Canvas *canvas, Point at, float reach) {
    return screen_shows(canvas->screen, at.x, at.y, reach);
}

static inline bool canvas_continues_batch(const Canvas *canvas, bool textured) {
    return canvas->batch_count && canvas->batches[canvas->batch_count - 1].textured == textured;
}

enum { QUADS_AHEAD = 24 }; // room is kept for so many more

bool canvas_make_room(Canvas *canvas, bool textured);

// A quad for the caller to set, or NULL when memory ran out.
static inline Quad *canvas_add_quad(Canvas *canvas, bool textured) {
    bool has_room =
        canvas->quad_count + QUADS_AHEAD < canvas->quad_capacity && canvas_continues_batch(canvas, textured);
    if (__builtin_expect(!has_room, 0) && !canvas_make_room(canvas, textured)) return NULL;
    canvas->batches[canvas->batch_count - 1].count++;
    Quad *quad = &canvas->quads[canvas->quad_count++];
    // A crowd's quads outgrow the cache. Each is longer than a line of it.
    __builtin_prefetch(quad[QUADS_AHEAD].corners, 1);
    __builtin_prefetch(quad[QUADS_AHEAD].corners + 2, 1);
    return quad;
}

void canvas_quad(Canvas *canvas, const Point corners[4], const DroveColour colours[4]);
void canvas_rect(Canvas *canvas, Rect rect, DroveColour colour);

// Marks what has been drawn, which must all be plain, as the ground. Sinking moves the plain quads from `first` on down
// to the ground, above any that were sunk before.
void canvas_mark_ground(Canvas *canvas);
void canvas_sink(Canvas *canvas, size_t first);

// Cuts the quads from `first` on to a whole rectangle. A slanted one is kept or dropped whole, by its middle.
void canvas_clip(Canvas *canvas, size_t first, Rect rect);

// The image pixel for pixel. `at` must be whole.
void canvas_image(Canvas *canvas, const AtlasImage *image, Point at, DroveColour colour);

// The image stretched over a convex quad, from its top left corner round by its top right.
void canvas_image_over(Canvas *canvas, const AtlasImage *image, const Point corners[4], DroveColour colour);

// The image placed so that one pixel along its x becomes `across`, and one along its y becomes `down`.
void canvas_image_skewed(Canvas *canvas, const AtlasImage *image, Point at, Point across, Point down,
                         DroveColour colour);

static inline SDL_Color colour_for_sdl(DroveColour colour) {
    SDL_Color tint;
    Uint32 red_first = SDL_SwapBE32(colour);
    memcpy(&tint, &red_first, sizeof tint);
    return tint;
}

static inline DroveColour colour_mixed(DroveColour from, DroveColour to, float share) {
    uint32_t part = (uint32_t)(int)(clamp(share, 0, 1) * 256 + 0.5f), rest = 256 - part;
    uint32_t odd = (from >> 8 & 0xff00ff) * rest + (to >> 8 & 0xff00ff) * part + 0x800080;
    uint32_t even = (from & 0xff00ff) * rest + (to & 0xff00ff) * part + 0x800080;
    return (odd & 0xff00ff00) | (even >> 8 & 0xff00ff);
}

// Mixed, but as opaque as it was.
static inline DroveColour colour_tinged(DroveColour colour, DroveColour tinge, float share) {
    return (colour_mixed(colour, tinge, share) & 0xffffff00u) | (colour & 0xff);
}

static inline DroveColour colour_faded(DroveColour colour, float opacity) {
    return (colour & 0xffffff00u) | (DroveColour)((float)(colour & 0xff) * clamp(opacity, 0, 1));
}

#endif
