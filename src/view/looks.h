// Works out how agents look on the screen, a few hundred at a time, in loops that the compiler vectorises.
#ifndef DROVE_VIEW_LOOKS_H
#define DROVE_VIEW_LOOKS_H

#include "view/camera.h"
#include "view/canvas.h"
#include "view/palette.h"

enum { MOST_LOOKS = 256 };

// What is the same for all the agents of a frame.
typedef struct Sitting {
    const Camera *camera;
    const Palette *palette;
    const DroveAgents *agents;
    Screen screen;
    float blend; // from 0, as they were before the last step, to 1, as they are
} Sitting;

// Of the agents from `first` on. Where one does not show, the rest of its look means nothing.
typedef struct Looks {
    size_t first, count;
    int shows[MOST_LOOKS];
    float x[MOST_LOOKS], y[MOST_LOOKS], diameter[MOST_LOOKS];
    float forward_x[MOST_LOOKS], forward_y[MOST_LOOKS];
    unsigned heading[MOST_LOOKS]; // in the palette
    int wake[MOST_LOOKS];
    DroveColour colour[MOST_LOOKS];
    float length[MOST_LOOKS]; // the share of its length that shows

    // Only in 3D.
    float depth[MOST_LOOKS];
    float rank[MOST_LOOKS];  // the squared distance from the eye
    float reach[MOST_LOOKS]; // of a dart and the plain part of its wake, in pixels
} Looks;

// These fill it from agent `first` on, and say whether any shows. In 3D an agent lies along its velocity, and is paled
// by the haze.
bool looks_from_above(Looks *looks, const Sitting *sitting, size_t first);
bool looks_in_depth(Looks *looks, const Sitting *sitting, size_t first);

// In 3D: the radius, in world units, to which smaller agents are enlarged.
float looks_least_radius(const Sitting *sitting);

static inline DroveVec sitting_pos(const Sitting *sitting, size_t agent) {
    return place_between(sitting->agents->previous_pos[agent], sitting->agents->pos[agent], sitting->blend);
}

#endif
