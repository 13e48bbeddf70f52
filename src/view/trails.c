// Samples agents' places into rings, and draws them as lines.
#include "view/trails.h"

#include <stdlib.h>
#include <string.h>

#include "view/figures.h"
#include "view/sample.h"

#define TRAIL_WIDTH 1.25f  // points
#define LEAST_SEGMENT 3.0f // points; places that are nearer together are drawn as one

bool trails_init(Trails *trails, size_t most, size_t length, double interval) {
    *trails = (Trails){.most = most, .length = length, .interval = interval, .slot_count = 16};
    while (trails->slot_count < 8 * most) trails->slot_count *= 2;
    trails->items = calloc(most, sizeof *trails->items);
    trails->places = calloc(most * length, sizeof *trails->places);
    trails->steps = calloc(length, sizeof *trails->steps);
    trails->slots = calloc(trails->slot_count, sizeof *trails->slots);
    if (trails->items && trails->places && trails->steps && trails->slots) return true;
    trails_release(trails);
    return false;
}

void trails_release(Trails *trails) {
    free(trails->items);
    free(trails->places);
    free(trails->steps);
    free(trails->slots);
    *trails = (Trails){0};
}

bool trails_copy(Trails *to, const Trails *from) {
    trails_release(to);
    if (!from->items || !trails_init(to, from->most, from->length, from->interval)) return false;
    memcpy(to->items, from->items, from->count * sizeof *to->items);
    memcpy(to->places, from->places, from->count * from->length * sizeof *to->places);
    memcpy(to->steps, from->steps, from->length * sizeof *to->steps);
    memcpy(to->slots, from->slots, from->slot_count * sizeof *to->slots);
    to->count = from->count;
    to->first = from->first;
    to->end = from->end;
    to->world = from->world;
    return true;
}

static uint32_t *slot_for(const Trails *trails, uint32_t id) {
    size_t mask = trails->slot_count - 1, slot = (id * 0x9e3779b97f4a7c15u >> 40) & mask;
    while (trails->slots[slot] && trails->items[trails->slots[slot] - 1].id != id) slot = (slot + 1) & mask;
    return &trails->slots[slot];
}

static DroveVec *place_of(const Trails *trails, size_t index, uint64_t sample) {
    return &trails->places[index * trails->length + sample % trails->length];
}

static uint64_t step_of(const Trails *trails, uint64_t sample) { return trails->steps[sample % trails->length]; }

// Cuts each trail to the samples that are kept, and drops those that end before `least_end`.
static void prune(Trails *trails, uint64_t least_end) {
    for (size_t i = trails->count; i--;) {
        Trail *trail = &trails->items[i];
        if (trail->first < trails->first) trail->first = trails->first;
        if (trail->end > trails->end) trail->end = trails->end;
        if (trail->first < trail->end && trail->end >= least_end) continue;
        *trail = trails->items[--trails->count];
        memmove(place_of(trails, i, 0), place_of(trails, trails->count, 0), trails->length * sizeof(DroveVec));
    }
    if (trails->slots) memset(trails->slots, 0, trails->slot_count * sizeof *trails->slots);
    for (size_t i = 0; i < trails->count; i++) *slot_for(trails, trails->items[i].id) = (uint32_t)i + 1;
}

void trails_clear(Trails *trails) {
    trails->first = trails->end = trails->count = 0;
    prune(trails, 0);
}

void trails_follow_time(Trails *trails, const DroveInfo *world) {
    uint64_t end = trails->end;
    if (world->resets != trails->world.resets) trails->end = trails->first;
    while (trails->end > trails->first && step_of(trails, trails->end - 1) > world->steps) trails->end--;
    if (trails->end != end) prune(trails, 0);
}

static void extend(Trails *trails, size_t index, const DroveAgents *agents, size_t i) {
    Trail *trail = &trails->items[index];
    if (trail->end + 1 != trails->end) trail->first = trails->end - 1;
    *trail = (Trail){agents->id[i], agents->colour[i], agents->team[i], trail->first, trails->end};
    *place_of(trails, index, trails->end - 1) = agents->pos[i];
}

static int compare_ids(const void *left, const void *right) {
    const uint32_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static bool is_among(uint32_t id, const uint32_t *ids, size_t count) {
    return count && bsearch(&id, ids, count, sizeof *ids, compare_ids);
}

// Ends the trail of an agent that was not asked for.
static void make_room(Trails *trails, const uint32_t *ids, size_t count) {
    size_t i = 0;
    while (i < trails->count && is_among(trails->items[i].id, ids, count)) i++;
    if (i < trails->count) trails->items[i].end = trails->items[i].first;
    prune(trails, 0);
}

static void take_sample(Trails *trails, const DroveAgents *agents, const Camera *camera, const uint32_t *ids,
                        size_t count) {
    // A little under the most, so that chance seldom leaves out the last in the arrays.
    float share = agents->count > trails->most ? sample_share(camera, agents, trails->most - trails->most / 8) : 1;
    for (size_t i = 0; i < agents->count; i++) {
        bool wanted = is_among(agents->id[i], ids, count);
        if (!wanted && !sample_holds(agents->id[i], share * 1.125f)) continue;
        if (!wanted && agents->count > trails->most && !sample_in_view(camera, agents->pos[i])) continue;
        if (wanted && trails->count == trails->most && !*slot_for(trails, agents->id[i])) make_room(trails, ids, count);
        uint32_t *slot = slot_for(trails, agents->id[i]);
        if (!*slot && trails->count < trails->most && (wanted || sample_holds(agents->id[i], share))) {
            trails->items[trails->count] = (Trail){.id = agents->id[i], .first = trails->end - 1};
            *slot = (uint32_t)++trails->count;
        }
        if (*slot) extend(trails, *slot - 1, agents, i);
    }
    // The trail of an agent that has gone stays to fade, unless its room is wanted.
    prune(trails, trails->count == trails->most ? trails->end : 0);
}

void trails_record(Trails *trails, Drove *drove, const Camera *camera) {
    trails_record_with(trails, drove, camera, NULL, 0);
}

void trails_record_with(Trails *trails, Drove *drove, const Camera *camera, const uint32_t *ids, size_t count) {
    if (!trails->items) return;
    DroveInfo world = *drove_info(drove);
    trails_follow_time(trails, &world);
    if (trails->end > trails->first) {
        double waited = (double)(world.steps - step_of(trails, trails->end - 1));
        if (waited == 0 || (waited + 0.5) * world.dt < trails->interval) return;
        if ((waited - 1) * world.dt > 2 * trails->interval) trails_clear(trails); // time jumped ahead
    }
    const DroveAgents *agents = drove_agents(drove);
    if (!agents) return;
    trails->world = world;
    trails->steps[trails->end++ % trails->length] = world.steps;
    if (trails->end - trails->first > trails->length) trails->first++;
    take_sample(trails, agents, camera, ids, count);
}

// A line being drawn, from its newest place back.
typedef struct Tracer {
    Canvas *canvas;
    const Camera *camera;
    const Trails *trails;
    const TrailLook *look;
    DroveColour colour;
    DroveVec place; // the last one given
    Point at;       // how far it is drawn
} Tracer;

// By a wrapped edge, or because a script put the agent elsewhere.
static bool jumps(const DroveInfo *world, DroveVec from, DroveVec to) {
    DroveVec move = place_minus(to, from), size = world->extent;
    return world->edges != DROVE_EDGES_OPEN &&
           (fabsf(move.x) > size.x / 2 || fabsf(move.y) > size.y / 2 || fabsf(move.z) > size.z / 2);
}

bool trails_place_at(const Trails *trails, size_t index, double step, DroveVec *place) {
    const Trail *trail = &trails->items[index];
    uint64_t after = trail->end - 1;
    if (step < (double)step_of(trails, trail->first) || step > (double)step_of(trails, after)) return false;
    while (after > trail->first && (double)step_of(trails, after - 1) >= step) after--;
    *place = *place_of(trails, index, after);
    if (after == trail->first) return true;
    DroveVec before = *place_of(trails, index, after - 1);
    double from = (double)step_of(trails, after - 1), to = (double)step_of(trails, after);
    if (!jumps(&trails->world, before, *place))
        *place = place_between(before, *place, (float)((step - from) / (to - from)));
    return true;
}

static void trace_to(Tracer *tracer, DroveVec place, double step, bool last) {
    const TrailLook *look = tracer->look;
    Point at = camera_to_screen(tracer->camera, place);
    bool broken = jumps(&tracer->trails->world, tracer->place, place);
    float apart = fabsf(at.x - tracer->at.x) + fabsf(at.y - tracer->at.y);
    tracer->place = place;
    if (!broken && !last && apart < LEAST_SEGMENT * tracer->canvas->screen.scale) return;
    float strength = look->fades ? (float)((step - look->from) / (look->to - look->from)) : 1;
    if (!broken)
        figure_stroke(tracer->canvas, tracer->at, at, TRAIL_WIDTH,
                      colour_faded(tracer->colour, look->opacity * strength));
    tracer->at = at;
}

static void draw_trail(Tracer tracer, const Palette *palette, size_t index, const DroveVec *head) {
    const Trails *trails = tracer.trails;
    const Trail *trail = &trails->items[index];
    const TrailLook *look = tracer.look;
    uint64_t end = trail->end;
    while (end > trail->first && (double)step_of(trails, end - 1) > look->to) end--;
    if (end == trail->first) return;
    tracer.colour = look->colour ? look->colour : trail->colour;
    if (!tracer.colour) tracer.colour = palette_colour(palette, trail->team, PALETTE_HEADINGS / 4);
    tracer.place = head ? *head : *place_of(trails, index, --end);
    tracer.at = camera_to_screen(tracer.camera, tracer.place);
    for (; end > trail->first && (double)step_of(trails, end - 1) >= look->from; end--)
        trace_to(&tracer, *place_of(trails, index, end - 1), (double)step_of(trails, end - 1), end - 1 == trail->first);
}

void trails_draw_one(Canvas *canvas, const Camera *camera, const Palette *palette, const Trails *trails, size_t index,
                     const DroveVec *head, TrailLook look) {
    draw_trail((Tracer){.canvas = canvas, .camera = camera, .trails = trails, .look = &look}, palette, index, head);
}

void trails_draw(Canvas *canvas, const Camera *camera, const Palette *palette, const Trails *trails, TrailLook look) {
    if (!trails->count || !(look.from < look.to)) return;
    Tracer tracer = {.canvas = canvas, .camera = camera, .trails = trails, .look = &look};
    const DroveAgents *agents = look.agents;
    for (size_t i = 0; i < trails->count; i++)
        if (!agents || trails->items[i].end < trails->end) draw_trail(tracer, palette, i, NULL);
    for (size_t i = 0; agents && i < agents->count; i++) {
        uint32_t slot = *slot_for(trails, agents->id[i]);
        if (!slot || trails->items[slot - 1].end < trails->end) continue;
        DroveVec head = place_between(agents->previous_pos[i], agents->pos[i], look.blend);
        draw_trail(tracer, palette, slot - 1, &head);
    }
}
