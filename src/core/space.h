// The world's shape: its size, its edges, and the short way between two points.
#ifndef DROVE_CORE_SPACE_H
#define DROVE_CORE_SPACE_H

#include "core/vec.h"

// No coordinate, speed or acceleration goes beyond this, so that squares of their sums stay finite.
#define SPACE_LIMIT 1e15f
// The same for checking a double. As a float it is a little less, and would refuse 1e15 itself.
#define SPACE_MOST 1e15

typedef enum Edges { EDGES_WALL, EDGES_WRAP, EDGES_OPEN } Edges;

extern const char *const EDGE_NAMES[]; // as scripts write them; ends with NULL

typedef struct Space {
    Vec size; // z is 0 in 2D
    Edges edges;
} Space;

static inline bool space_is_3d(const Space *space) { return space->size.z > 0; }

static inline float bounded(float v, float most) {
    float capped = v < most ? v : most;
    return capped > -most ? capped : -most;
}

static inline float within_limit(float v) { return bounded(v, SPACE_LIMIT); }

// Into [0, size). What is already inside is unchanged.
static inline float wrap_coordinate(float v, float size) {
    float wrapped = v - size * floorf(v / size);
    wrapped += wrapped < 0 ? size : 0;
    return ((wrapped >= 0) & (wrapped < size)) ? wrapped : 0;
}

// The difference of two wrapped coordinates, the short way.
static inline float wrap_difference(float d, float size) {
    float half = size * 0.5f;
    return d - (d > half ? size : 0) + (d < -half ? size : 0);
}

// Where an agent put at `pos` is.
static inline Vec space_place(const Space *space, Vec pos) {
    if (!space_is_3d(space)) pos.z = 0;
    if (space->edges != EDGES_WRAP) return pos;
    return (Vec){wrap_coordinate(pos.x, space->size.x), wrap_coordinate(pos.y, space->size.y),
                 space_is_3d(space) ? wrap_coordinate(pos.z, space->size.z) : 0};
}

// Both points must have been through space_place.
static inline Vec space_offset(const Space *space, Vec from, Vec to) {
    Vec d = vec_sub(to, from);
    if (space->edges != EDGES_WRAP) return d;
    return (Vec){wrap_difference(d.x, space->size.x), wrap_difference(d.y, space->size.y),
                 wrap_difference(d.z, space->size.z)};
}

// The unit vec along a heading, pitched up or down as the velocity is.
static inline Vec space_forward(const Space *space, double heading, Vec vel) {
    Vec level = vec_polar(heading, 1);
    float speed = vec_length(vel);
    if (!space_is_3d(space) || speed == 0) return level;
    float flat = vec_length((Vec){vel.x, vel.y, 0}) / speed;
    return vec(level.x * flat, level.y * flat, vel.z / speed);
}

#endif
