// Collects quads, and batches them.
#include "view/canvas.h"

#include <math.h>
#include <stdlib.h>

#include "view/room.h"
#include "view/stencil.h"

// A scene that needs more than half of the atlas in every frame must not redraw it in every frame.
enum { LEAST_FRAMES_BETWEEN_CLEARS = 30 };

bool canvas_init(Canvas *canvas) {
    *canvas = (Canvas){.atlas = atlas_create(), .screen.scale = 1};
    return canvas->atlas != NULL;
}

void canvas_release(Canvas *canvas) {
    free(canvas->atlas);
    free(canvas->quads);
    free(canvas->batches);
}

void canvas_begin(Canvas *canvas, Screen screen) {
    canvas->screen = screen;
    canvas->quad_count = canvas->batch_count = canvas->ground = 0;
    if (canvas->frames_since_clear < LEAST_FRAMES_BETWEEN_CLEARS) {
        canvas->frames_since_clear++;
    } else if (atlas_is_half_full(canvas->atlas)) {
        atlas_clear(canvas->atlas);
        canvas->frames_since_clear = 0;
    }
}

float canvas_pixels(const Canvas *canvas, float points) { return roundf(points * canvas->screen.scale); }

static bool add_batch(Canvas *canvas, bool textured) {
    Batch *batches = room_for(canvas->batches, &canvas->batch_capacity, canvas->batch_count + 1, sizeof *batches);
    if (!batches) return false;
    canvas->batches = batches;
    canvas->batches[canvas->batch_count++] = (Batch){0, textured};
    return true;
}

bool canvas_make_room(Canvas *canvas, bool textured) {
    Quad *quads = room_for(canvas->quads, &canvas->quad_capacity, canvas->quad_count + QUADS_AHEAD + 1, sizeof *quads);
    if (!quads) return false;
    canvas->quads = quads;
    return canvas_continues_batch(canvas, textured) || add_batch(canvas, textured);
}

static inline SDL_Vertex vertex(Point at, DroveColour colour, int atlas_x, int atlas_y) {
    return (SDL_Vertex){
        {at.x, at.y}, colour_for_sdl(colour), {(float)atlas_x / ATLAS_SIDE, (float)atlas_y / ATLAS_SIDE}};
}

void canvas_quad(Canvas *canvas, const Point corners[4], const DroveColour colours[4]) {
    Quad *quad = canvas_add_quad(canvas, false);
    for (int i = 0; quad && i < 4; i++) quad->corners[i] = vertex(corners[i], colours[i], 0, 0);
}

void canvas_rect(Canvas *canvas, Rect rect, DroveColour colour) {
    float width = (float)canvas->screen.width, height = (float)canvas->screen.height;
    float left = roundf(clamp(rect.x, 0, width)), right = roundf(clamp(rect.x + rect.width, 0, width));
    float top = roundf(clamp(rect.y, 0, height)), bottom = roundf(clamp(rect.y + rect.height, 0, height));
    if (left >= right || top >= bottom) return;
    canvas_quad(canvas, (Point[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}},
                (DroveColour[]){colour, colour, colour, colour});
}

void canvas_mark_ground(Canvas *canvas) { canvas->ground = canvas->quad_count; }

static void reverse_quads(Quad *first, Quad *end) {
    for (; end - first > 1; first++) {
        Quad last = *--end;
        *end = *first;
        *first = last;
    }
}

void canvas_sink(Canvas *canvas, size_t first) {
    size_t count = canvas->quad_count - first;
    if (!canvas->ground || !count) return;
    Quad *ground = canvas->quads + canvas->ground, *end = canvas->quads + canvas->quad_count;
    reverse_quads(ground, end);
    reverse_quads(ground, ground + count);
    reverse_quads(ground + count, end);
    canvas->ground += count;
    canvas->batches[0].count += count;
    if ((canvas->batches[canvas->batch_count - 1].count -= count) == 0) canvas->batch_count--;
}

static bool is_upright(const SDL_Vertex *corners) {
    return corners[0].position.y == corners[1].position.y && corners[0].position.x == corners[3].position.x &&
           corners[2].position.x == corners[1].position.x && corners[2].position.y == corners[3].position.y &&
           corners[0].position.x < corners[2].position.x && corners[0].position.y < corners[2].position.y;
}

static void clip_upright(SDL_Vertex *corners, Rect rect) {
    SDL_Vertex low = corners[0], high = corners[2];
    SDL_FPoint per_pixel = {(high.tex_coord.x - low.tex_coord.x) / (high.position.x - low.position.x),
                            (high.tex_coord.y - low.tex_coord.y) / (high.position.y - low.position.y)};
    for (SDL_Vertex *corner = corners; corner < corners + 4; corner++) {
        SDL_FPoint was = corner->position;
        corner->position.x = clamp(was.x, rect.x, rect.x + rect.width);
        corner->position.y = clamp(was.y, rect.y, rect.y + rect.height);
        corner->tex_coord.x += (clamp(corner->position.x, low.position.x, high.position.x) - was.x) * per_pixel.x;
        corner->tex_coord.y += (clamp(corner->position.y, low.position.y, high.position.y) - was.y) * per_pixel.y;
    }
}

void canvas_clip(Canvas *canvas, size_t first, Rect rect) {
    for (size_t i = first; i < canvas->quad_count; i++) {
        SDL_Vertex *corners = canvas->quads[i].corners;
        Point middle = {(corners[0].position.x + corners[2].position.x) / 2,
                        (corners[0].position.y + corners[2].position.y) / 2};
        if (is_upright(corners))
            clip_upright(corners, rect);
        else if (!rect_holds(rect, middle))
            corners[1] = corners[2] = corners[3] = corners[0];
    }
}

void canvas_image_over(Canvas *canvas, const AtlasImage *image, const Point corners[4], DroveColour colour) {
    int left = image->x, top = image->y, right = left + image->width, bottom = top + image->height;
    Quad *quad = canvas_add_quad(canvas, true);
    if (!quad) return;
    quad->corners[0] = vertex(corners[0], colour, left, top);
    quad->corners[1] = vertex(corners[1], colour, right, top);
    quad->corners[2] = vertex(corners[2], colour, right, bottom);
    quad->corners[3] = vertex(corners[3], colour, left, bottom);
}

void canvas_image_skewed(Canvas *canvas, const AtlasImage *image, Point at, Point across, Point down,
                         DroveColour colour) {
    Stencil stencil = stencil_of(image, 1);
    stencil_draw(canvas, &stencil, at, across, down, colour);
}

void canvas_image(Canvas *canvas, const AtlasImage *image, Point at, DroveColour colour) {
    stencil_stamp(canvas, image, at, colour);
}
