// Places on the screen, in pixels from its top left corner.
#ifndef DROVE_VIEW_GEOMETRY_H
#define DROVE_VIEW_GEOMETRY_H

#include <stdbool.h>
#include <stdint.h>

#define TAU 6.28318530717958647692f

typedef struct Point {
    float x, y;
} Point;

typedef struct Rect {
    float x, y, width, height;
} Rect;

// NaN gives `low`.
static inline float clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

// Adding this much leaves no bits for a fraction, which is quicker than a cast that is safe. NaN, and values beyond
// four million, give some number.
static inline int nearest_whole(float value) {
    union {
        float value;
        uint32_t bits;
    } sum = {value + 0x1.8p23f};
    return (int)(sum.bits & 0x7fffff) - 0x400000;
}

static inline Point point_along(Point from, Point direction, float distance) {
    return (Point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static inline Point point_scaled(Point direction, float by) { return (Point){direction.x * by, direction.y * by}; }
static inline Point point_perp(Point direction) { return (Point){-direction.y, direction.x}; }

static inline Rect rect_grown(Rect rect, float margin) {
    return (Rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin};
}

static inline bool rect_holds(Rect rect, Point point) {
    return (point.x >= rect.x) & (point.y >= rect.y) & (point.x < rect.x + rect.width) &
           (point.y < rect.y + rect.height);
}

#endif
