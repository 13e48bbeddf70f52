// The look of agents whose script chose no colour: each team has a family of hues, and the heading picks among them.
#ifndef DROVE_VIEW_PALETTE_H
#define DROVE_VIEW_PALETTE_H

#include "drove.h"
#include "view/geometry.h"

enum { PALETTE_TEAMS = 6, PALETTE_HEADINGS = 1024 };

// Tables by heading, so that drawing an agent needs no trigonometry.
typedef struct Palette {
    Point forward[PALETTE_HEADINGS];
    DroveColour colour[PALETTE_TEAMS][PALETTE_HEADINGS];
} Palette;

void palette_init(Palette *palette);

// The nearest entry to a heading in radians.
static inline unsigned palette_index(float heading) {
    return (unsigned)nearest_whole(heading * (PALETTE_HEADINGS / TAU)) % PALETTE_HEADINGS;
}

static inline DroveColour palette_colour(const Palette *palette, int32_t team, unsigned index) {
    return palette->colour[(uint32_t)team % PALETTE_TEAMS][index];
}

#endif
