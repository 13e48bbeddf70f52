// `draw`. A scene's draw function gives its shapes straight to the host; those made during a step are kept until the
// next.
#ifndef DROVE_SCRIPT_DRAWING_H
#define DROVE_SCRIPT_DRAWING_H

#include "drove.h"
#include "script/sandbox/sandbox.h"

enum { MOST_KEPT_VISIONS = 16 };

typedef struct KeptShape {
    DroveShape shape;
    size_t text; // where it starts in `texts`
} KeptShape;

typedef struct Drawing {
    bool annotate;
    size_t most_annotated; // agents, for the host
    ARRAY(KeptShape) shapes;
    ARRAY(char) texts;
    size_t visions[MOST_KEPT_VISIONS], vision_count; // which shapes are threats or fog
    ARRAY(DroveDisc) discs;                          // of the shape being shown
    DroveVision vision;                              // as last given to the host
    DroveGrid grid;
    void (*on_shape)(void *user, const DroveShape *shape); // during drove_draw
    void *user;
} Drawing;

void bind_drawing(lua_State *L);
bool drawing_picks(const Drove *drove, uint32_t agent); // for drove_annotate; on any thread
bool drawing_annotates(const Drove *drove);             // whether what the running behaviour draws is shown
void drawing_clear(Drove *drove);
void drawing_free(Drove *drove);
void drawing_gather_discs(Drove *drove, DroveShape *shape); // for its `vision`

// The optional colour of draw.`name`. Returns a complaint, or NULL.
const char *drawing_read_colour(lua_State *L, int index, const char *name, DroveColour *result);

#endif
