// The image of an agent: a dart with a faint wake, drawn smooth at the size that it is shown.
#ifndef DROVE_VIEW_DART_H
#define DROVE_VIEW_DART_H

#include "view/atlas.h"
#include "view/geometry.h"

enum { DART_MOST_RADIUS = 128, DART_MOST_WAKE = 6, DART_TURNS = 64, DART_SHIFTS = 2 };

typedef struct Dart {
    int diameter;         // of the circle that holds it, in pixels
    int wake;             // its length behind the centre, in radii
    int turn;             // of DART_TURNS to the circle, from +x
    int shift_x, shift_y; // of the centre, in DART_SHIFTS to the pixel
} Dart;

// Its nose, one wing tip, the notch of its tail and the other wing tip.
void dart_outline(Point centre, Point forward, float radius, Point corners[4]);

// All of it in one number.
static inline uint32_t dart_code(Dart dart) {
    int shift = dart.shift_y * DART_SHIFTS + dart.shift_x;
    return (uint32_t)(dart.diameter << 16 | dart.wake << 12 | dart.turn << 4 | shift);
}

// These give NULL when the atlas lacks it, and when it has no room for it.
static inline const AtlasImage *dart_find(const Atlas *atlas, uint32_t code) {
    return atlas_find(atlas, atlas_key(ATLAS_DART, code));
}
const AtlasImage *dart_add(Atlas *atlas, Dart dart);

#endif
