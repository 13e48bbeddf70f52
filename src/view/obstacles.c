// Fills and outlines circles, boxes and polygons.
#include "view/obstacles.h"

#include <string.h>

#include "view/figures.h"
#include "view/room.h"
#include "view/theme.h"

#define FILL_STRENGTH 0.3f // of a script's colour, against the ground

// One copy of an obstacle on the screen.
typedef struct Stamp {
    Canvas *canvas;
    Point at;
    float zoom;
    DroveColour fill, edge;
} Stamp;

void fillings_release(Fillings *fillings) { free(fillings->triangles); }

static size_t triangle_count(const DroveObstacle *obstacle) {
    return obstacle->point_count > 2 ? obstacle->point_count - 2 : 0;
}

static uint64_t digest_with(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9e3779b97f4a7c15u;
    return digest ^ digest >> 32;
}

static uint64_t digest_of(const DroveObstacles *obstacles) {
    uint64_t digest = 1, word;
    for (const DroveObstacle *obstacle = obstacles->items; obstacle < obstacles->items + obstacles->count; obstacle++) {
        if (obstacle->point_count) digest = digest_with(digest, obstacle->point_count);
        for (size_t i = 0; i < obstacle->point_count; i++) {
            memcpy(&word, &obstacle->points[i], sizeof word); // x and y
            digest = digest_with(digest, word);
        }
    }
    return digest | 1;
}

static bool fillings_update(Fillings *fillings, const DroveObstacles *obstacles) {
    uint64_t digest = digest_of(obstacles);
    if (digest == fillings->digest) return true;
    fillings->digest = 0;
    for (size_t i = 0, used = 0; i < obstacles->count; used += triangle_count(&obstacles->items[i++])) {
        const DroveObstacle *obstacle = &obstacles->items[i];
        Triangle *triangles =
            room_for(fillings->triangles, &fillings->capacity, used + triangle_count(obstacle) + 1, sizeof *triangles);
        if (!triangles) return false;
        fillings->triangles = triangles;
        if (!triangulate(obstacle->points, obstacle->point_count, triangles + used)) return false;
    }
    fillings->digest = digest;
    return true;
}

// About its pos.
static Extent extent_of(const DroveObstacle *obstacle) {
    if (obstacle->point_count == 0) return extent_about((DroveVec){0, 0, 0}, obstacle->extent);
    Extent extent = {obstacle->points[0], obstacle->points[0]};
    for (size_t i = 1; i < obstacle->point_count; i++) {
        DroveVec point = obstacle->points[i];
        extent.low = (DroveVec){fminf(extent.low.x, point.x), fminf(extent.low.y, point.y), 0};
        extent.high = (DroveVec){fmaxf(extent.high.x, point.x), fmaxf(extent.high.y, point.y), 0};
    }
    return extent;
}

int obstacle_places(const DroveObstacle *obstacle, const DroveInfo *world, float blend,
                    DroveVec places[OBSTACLE_MOST_PLACES]) {
    places[0] = place_between(obstacle->previous_pos, obstacle->pos, blend);
    if (world->edges != DROVE_EDGES_WRAP) return 1;
    Extent extent = extent_of(obstacle);
    int count = 1;
    for (int axis = 0; axis < (world->extent.z > 0 ? 3 : 2); axis++) {
        DroveVec unit = {axis == 0, axis == 1, axis == 2};
        float size = place_axis(world->extent, axis), at = place_axis(places[0], axis);
        for (int i = 0, before = count; i < before; i++) {
            if (at + place_axis(extent.low, axis) < 0) places[count++] = place_along(places[i], unit, size);
            if (at + place_axis(extent.high, axis) > size) places[count++] = place_along(places[i], unit, -size);
        }
    }
    return count;
}

static void fill(Stamp stamp, Point a, Point b, Point c, Point d) {
    canvas_quad(stamp.canvas, (Point[]){a, b, c, d}, (DroveColour[]){stamp.fill, stamp.fill, stamp.fill, stamp.fill});
}

// As level slices, which are quick to fill.
static void draw_circle(Stamp stamp, float radius) {
    int slices = (figure_circle_sides(radius) + 1) / 2;
    Point last = {0, -radius}, at = stamp.at;
    for (int i = 1; i <= slices; i++) {
        float angle = TAU / 2 * (float)i / (float)slices;
        Point next = {radius * sinf(angle), -radius * cosf(angle)};
        fill(stamp, (Point){at.x - last.x, at.y + last.y}, (Point){at.x + last.x, at.y + last.y},
             (Point){at.x + next.x, at.y + next.y}, (Point){at.x - next.x, at.y + next.y});
        last = next;
    }
    figure_circle(stamp.canvas, at, radius, stamp.edge);
}

static Point corner_at(Stamp stamp, DroveVec offset) {
    return point_along(stamp.at, (Point){offset.x, offset.y}, stamp.zoom);
}

static void draw_polygon(Stamp stamp, const DroveVec *points, size_t count, const Triangle *triangles) {
    for (size_t i = 0; triangles && i + 2 < count; i++) {
        const uint32_t *corners = triangles[i].corners;
        Point last = corner_at(stamp, points[corners[2]]);
        fill(stamp, corner_at(stamp, points[corners[0]]), corner_at(stamp, points[corners[1]]), last, last);
    }
    for (size_t i = 0; i < count; i++) {
        Point path[4];
        for (size_t j = 0; j < 4; j++) path[j] = corner_at(stamp, points[(i + j) % count]);
        figure_link(stamp.canvas, path, FIGURE_LINE_WIDTH, stamp.edge);
    }
}

static void draw_box(Stamp stamp, DroveVec size) {
    Point low = corner_at(stamp, place_scaled(size, -0.5f)), high = corner_at(stamp, place_scaled(size, 0.5f));
    Point corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    canvas_rect(stamp.canvas, figure_whole_rect(stamp.canvas, low, high), stamp.fill);
    figure_loop(stamp.canvas, corners, 4, FIGURE_LINE_WIDTH, stamp.edge);
}

static void draw_copy(Stamp stamp, const DroveObstacle *obstacle, const Triangle *triangles) {
    if (!canvas_shows(stamp.canvas, stamp.at, obstacle->radius * stamp.zoom + 2 * stamp.canvas->screen.scale)) return;
    switch (obstacle->shape) {
    case DROVE_OBSTACLE_CIRCLE: draw_circle(stamp, obstacle->radius * stamp.zoom); break;
    case DROVE_OBSTACLE_BOX: draw_box(stamp, obstacle->extent); break;
    case DROVE_OBSTACLE_POLYGON: draw_polygon(stamp, obstacle->points, obstacle->point_count, triangles); break;
    }
}

void obstacles_draw(Canvas *canvas, const Camera *camera, Fillings *fillings, const DroveInfo *world,
                    const DroveObstacles *obstacles, float blend) {
    if (obstacles->count == 0) return;
    bool filled = fillings_update(fillings, obstacles);
    for (size_t i = 0, used = 0; i < obstacles->count; used += triangle_count(&obstacles->items[i++])) {
        const DroveObstacle *obstacle = &obstacles->items[i];
        Stamp stamp = {canvas, .zoom = camera->zoom, .fill = THEME_OBSTACLE, .edge = THEME_OBSTACLE_EDGE};
        if (obstacle->colour) {
            stamp.edge = obstacle->colour;
            stamp.fill = colour_tinged(stamp.edge, THEME_GROUND, 1 - FILL_STRENGTH);
        }
        DroveVec places[OBSTACLE_MOST_PLACES];
        for (int copy = obstacle_places(obstacle, world, blend, places); copy--;) {
            stamp.at = camera_to_screen(camera, places[copy]);
            draw_copy(stamp, obstacle, filled ? fillings->triangles + used : NULL);
        }
    }
}
