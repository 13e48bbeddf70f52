// Draws the solid tiles as one mass: a rectangle for each run in a row, and a rim where there is room for it. Only
// what is on the screen is read, and no more than a tile to a pixel, so a larger map costs no more.
#include "view/tiles.h"

#include <math.h>

#include "view/theme.h"

#define LEAST_RIMMED_TILE 4.0f // points

// The part of the map that shows, in cells of `stride` x `stride` tiles. Arrays are by axis.
typedef struct Patch {
    Canvas *canvas;
    const DroveTiles *tiles;
    int stride, first[2], end[2];
    double origin[2], tile_pixels;
    int counts[2]; // of tiles
} Patch;

static Patch visible_patch(Canvas *canvas, const Camera *camera, const DroveTiles *tiles) {
    Point middle = camera_middle(camera);
    double zoom = camera->zoom, screen[] = {canvas->screen.width, canvas->screen.height};
    Patch patch = {.canvas = canvas,
                   .tiles = tiles,
                   .origin = {middle.x - camera->centre.x * zoom, middle.y - camera->centre.y * zoom},
                   .tile_pixels = tiles->tile * zoom,
                   .counts = {tiles->columns, tiles->rows}};
    patch.stride = (int)clamp((float)ceil(1 / patch.tile_pixels), 1, 0x1p14f);
    for (int axis = 0; axis < 2; axis++) {
        int cells = (patch.counts[axis] + patch.stride - 1) / patch.stride;
        double cell_pixels = patch.tile_pixels * patch.stride;
        patch.first[axis] = (int)clamp((float)floor(-patch.origin[axis] / cell_pixels), 0, (float)cells);
        patch.end[axis] = (int)clamp((float)ceil((screen[axis] - patch.origin[axis]) / cell_pixels), 0, (float)cells);
    }
    return patch;
}

// Of a cell's low edge. Neighbours round it alike, so no gap opens between them.
static float pixel_of(const Patch *patch, int axis, int cell) {
    int tile = cell * patch->stride < patch->counts[axis] ? cell * patch->stride : patch->counts[axis];
    return roundf(clamp((float)(patch->origin[axis] + tile * patch->tile_pixels), -1e6f, 1e6f));
}

static void fill_row(const Patch *patch, int y, DroveColour colour) {
    ptrdiff_t stride = patch->stride;
    const uint8_t *row = patch->tiles->solid + y * stride * patch->tiles->columns;
    float top = pixel_of(patch, 1, y), height = pixel_of(patch, 1, y + 1) - top;
    for (int x = patch->first[0], end = patch->end[0]; x < end; x++) {
        if (!row[x * stride]) continue;
        float left = pixel_of(patch, 0, x);
        while (x < end && row[x * stride]) x++;
        canvas_rect(patch->canvas, (Rect){left, top, pixel_of(patch, 0, x) - left, height}, colour);
    }
}

// Whether solid and free meet at the low edge, across `axis`, of one tile on a line.
static bool is_rim(const Patch *patch, int axis, int line, int along) {
    ptrdiff_t width = patch->tiles->columns;
    const uint8_t *tile = patch->tiles->solid + (axis ? line * width + along : along * width + line);
    return tile[0] != tile[axis ? -width : -1];
}

static void draw_rims(const Patch *patch, int axis, int line) {
    int other = 1 - axis;
    float width = fmaxf(canvas_pixels(patch->canvas, 1), 1), back = floorf(width / 2);
    for (int along = patch->first[other]; along < patch->end[other]; along++) {
        if (!is_rim(patch, axis, line, along)) continue;
        float at = pixel_of(patch, axis, line) - back, from = pixel_of(patch, other, along) - back;
        while (along < patch->end[other] && is_rim(patch, axis, line, along)) along++;
        float length = pixel_of(patch, other, along) - back + width - from;
        canvas_rect(patch->canvas, axis ? (Rect){from, at, length, width} : (Rect){at, from, width, length},
                    THEME_OBSTACLE_EDGE);
    }
}

void tiles_draw(Canvas *canvas, const Camera *camera, const DroveTiles *tiles) {
    if (tiles->columns == 0) return;
    Patch patch = visible_patch(canvas, camera, tiles);
    bool has_rim = patch.stride == 1 && patch.tile_pixels >= LEAST_RIMMED_TILE * canvas->screen.scale;
    for (int y = patch.first[1]; y < patch.end[1]; y++) fill_row(&patch, y, has_rim ? THEME_OBSTACLE : THEME_FAR_TILE);
    for (int axis = 0; has_rim && axis < 2; axis++)
        for (int line = patch.first[axis] > 0 ? patch.first[axis] : 1; line < patch.end[axis]; line++)
            draw_rims(&patch, axis, line);
}
