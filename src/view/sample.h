// Picks some of a crowd that is too large to mark one by one.
#ifndef DROVE_VIEW_SAMPLE_H
#define DROVE_VIEW_SAMPLE_H

#include "view/camera.h"

// Whether an agent is among this share of all. It goes by id alone, so a changing share adds or drops only a few.
static inline bool sample_holds(uint32_t id, float share) {
    id = (id ^ id >> 16) * 0x45d9f3bu;
    id = (id ^ id >> 16) * 0x45d9f3bu;
    return (float)(int32_t)(id >> 8) < share * (float)(1 << 24);
}

static inline Rect sample_area(const Camera *camera) {
    return rect_grown(camera->viewport, camera->viewport.height / 8);
}

// Whether a place is in the viewport or just outside it. With no camera, all are.
static inline bool sample_in_view(const Camera *camera, DroveVec pos) {
    return !camera || rect_holds(sample_area(camera), camera_to_screen(camera, pos));
}

// The share that leaves about `most` of the agents in view.
float sample_share(const Camera *camera, const DroveAgents *agents, size_t most);

#endif
