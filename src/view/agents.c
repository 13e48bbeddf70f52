// Finds the image of each agent's dart, and lays it on the canvas.
#include "view/agents.h"

// Up to this many pixels across, every whole diameter is a size with an image of its own. Then each size is double.
enum { MOST_EXACT_DIAMETER = 32, MOST_IMAGED_DIAMETER = 2 * DART_MOST_RADIUS };

_Static_assert(MOST_EXACT_DIAMETER << (DART_BOX_SIZES - 1 - MOST_EXACT_DIAMETER) == MOST_IMAGED_DIAMETER,
               "the box holds every size");

static inline int diameter_of_size(int size) {
    return size <= MOST_EXACT_DIAMETER ? size : MOST_EXACT_DIAMETER << (size - MOST_EXACT_DIAMETER);
}

static inline int size_for(float diameter) {
    if (diameter <= MOST_EXACT_DIAMETER) return (int)(diameter + 0.5f);
    int size = MOST_EXACT_DIAMETER + 1;
    while ((float)diameter_of_size(size) < diameter && size < DART_BOX_SIZES - 1) size++;
    return size;
}

void dart_box_open(DartBox *box, Canvas *canvas) {
    box->canvas = canvas;
    memset(box->has, 0, sizeof box->has);
}

// False when the atlas has no room for it.
static bool fetch(DartBox *box, int size, int wake) {
    Dart dart = {.diameter = diameter_of_size(size), .wake = wake};
    const AtlasImage *image = dart_find(box->canvas->atlas, dart_code(dart));
    if (!image) image = dart_add(box->canvas->atlas, dart);
    if (image) box->stencils[size][wake] = stencil_of(image, (float)dart.diameter);
    return box->has[size][wake] = image != NULL;
}

static void draw_plain(Canvas *canvas, AgentLook look) {
    Point corners[4];
    dart_outline(look.at, look.forward, look.diameter / 2, corners);
    canvas_quad(canvas, corners, (DroveColour[]){look.colour, look.colour, look.colour, look.colour});
}

static inline __attribute__((always_inline)) void draw_turned(DartBox *box, AgentLook look) {
    // Filtering blurs an image by about a pixel, so use a finer one than the screen needs.
    int size = size_for(look.diameter * 1.5f);
    if (look.diameter > MOST_IMAGED_DIAMETER || !(box->has[size][look.wake] || fetch(box, size, look.wake))) {
        draw_plain(box->canvas, look);
        return;
    }
    Point forward = point_scaled(look.forward, look.diameter);
    stencil_draw(box->canvas, &box->stencils[size][look.wake], look.at, point_scaled(forward, look.length),
                 point_perp(forward), look.colour);
}

void agent_draw(DartBox *box, const AgentLook *look) { draw_turned(box, *look); }

static void draw_all_turned(DartBox *box, const Looks *looks) {
    for (size_t i = 0; i < looks->count; i++)
        if (looks->shows[i]) draw_turned(box, agent_look(looks, i));
}

// ---- With no GPU: from images that are already turned and shifted ----

static inline int in_shifts(float pixels) { return nearest_whole(pixels * DART_SHIFTS); }
static inline float whole_pixels(int shifts) { return (float)(shifts & -DART_SHIFTS) / DART_SHIFTS; }

static inline Dart stamp_for(const Looks *looks, size_t i) {
    const unsigned per_turn = PALETTE_HEADINGS / DART_TURNS;
    return (Dart){(int)(looks->diameter[i] + 0.5f), looks->wake[i],
                  (int)((looks->heading[i] + per_turn / 2) / per_turn % DART_TURNS),
                  in_shifts(looks->x[i]) & (DART_SHIFTS - 1), in_shifts(looks->y[i]) & (DART_SHIFTS - 1)};
}

// There are many such images, so they get only half of the atlas.
static void draw_all_stamped(DartBox *box, const Looks *looks) {
    Canvas *canvas = box->canvas;
    uint32_t codes[MOST_LOOKS];
    Point places[MOST_LOOKS];
#pragma omp simd
    for (size_t i = 0; i < looks->count; i++) {
        codes[i] = dart_code(stamp_for(looks, i));
        places[i].x = whole_pixels(in_shifts(looks->x[i]));
        places[i].y = whole_pixels(in_shifts(looks->y[i]));
    }
    for (size_t i = 0; i < looks->count; i++) {
        if (!looks->shows[i]) continue;
        bool small = looks->diameter[i] <= MOST_EXACT_DIAMETER;
        const AtlasImage *image = small ? dart_find(canvas->atlas, codes[i]) : NULL;
        if (small && !image && !atlas_is_half_full(canvas->atlas)) image = dart_add(canvas->atlas, stamp_for(looks, i));
        if (image)
            stencil_stamp(canvas, image, places[i], looks->colour[i]);
        else
            draw_turned(box, agent_look(looks, i));
    }
}

void agents_draw(Canvas *canvas, const Camera *camera, const Palette *palette, const DroveAgents *agents, float blend) {
    Sitting sitting = {camera, palette, agents, canvas->screen, blend};
    Looks looks;
    DartBox box;
    dart_box_open(&box, canvas);
    for (size_t first = 0; first < agents->count; first += MOST_LOOKS)
        if (looks_from_above(&looks, &sitting, first))
            (canvas->screen.software ? draw_all_stamped : draw_all_turned)(&box, &looks);
}
