// Draws the agents, one quad each.
#ifndef DROVE_VIEW_AGENTS_H
#define DROVE_VIEW_AGENTS_H

#include "view/dart.h"
#include "view/looks.h"
#include "view/stencil.h"

// `blend` runs from 0, as they were before the last step, to 1, as they are.
void agents_draw(Canvas *canvas, const Camera *camera, const Palette *palette, const DroveAgents *agents, float blend);

// In 3D, agents are worked out in the order of their arrays, which is quick, and then drawn by depth.
typedef struct AgentLook {
    Point at, forward;
    float diameter, length; // `length` is the share of its length that shows
    int wake;
    DroveColour colour;
} AgentLook;

static inline AgentLook agent_look(const Looks *looks, size_t i) {
    return (AgentLook){{looks->x[i], looks->y[i]},
                       {looks->forward_x[i], looks->forward_y[i]},
                       looks->diameter[i],
                       looks->length[i],
                       looks->wake[i],
                       looks->colour[i]};
}

// The darts that a frame has used so far, by size and wake.
enum { DART_BOX_SIZES = 36 };

typedef struct DartBox {
    Canvas *canvas;
    bool has[DART_BOX_SIZES][DART_MOST_WAKE + 1];
    Stencil stencils[DART_BOX_SIZES][DART_MOST_WAKE + 1];
} DartBox;

void dart_box_open(DartBox *box, Canvas *canvas);
void agent_draw(DartBox *box, const AgentLook *look);

#endif
