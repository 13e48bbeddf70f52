// Ranks bodies by their distance from the eye, then mends what that gets wrong beside large boxes.
#include "view/lineup.h"

#include <stdlib.h>
#include <string.h>

#include "view/room.h"

#define LEAST_LARGE_BOX 24.0f // pixels; a wrong order beside a smaller one hardly shows

// The sort sees only the first bits of a rank, which tell apart any two that differ by this share.
#define RANK_STEP 1e-4f

enum { MOST_SOLID_PASSES = 4, DIGIT_BITS = 11, DIGITS = 2, DIGIT_VALUES = 1 << DIGIT_BITS };

void lineup_release(Lineup *lineup) {
    free(lineup->solids);
    free(lineup->agents);
    free(lineup->turns);
    free(lineup->spare);
}

static bool overlap(Rect a, Rect b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static Rect whole_screen(const Canvas *canvas) {
    return (Rect){0, 0, (float)canvas->screen.width, (float)canvas->screen.height};
}

static void add(Lineup *lineup, const Canvas *canvas, Body body) {
    if (!overlap(body.cover, whole_screen(canvas)) || !isfinite(body.rank)) return;
    Body *solids = room_for(lineup->solids, &lineup->solid_capacity, lineup->solid_count + 1, sizeof *solids);
    if (!solids) return;
    lineup->solids = solids;
    solids[lineup->solid_count++] = body;
}

static Rect cover_of(const Canvas *canvas, const Orbit *orbit, Extent extent) {
    Point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    int too_near = 0;
    for (int corner = 0; corner < 8; corner++) {
        too_near += orbit_depth(orbit, extent_corner(extent, corner)) < orbit->near;
        Point at = orbit_project(orbit, extent_corner(extent, corner));
        low = (Point){fminf(low.x, at.x), fminf(low.y, at.y)};
        high = (Point){fmaxf(high.x, at.x), fmaxf(high.y, at.y)};
    }
    if (too_near) return too_near == 8 ? (Rect){0} : whole_screen(canvas);
    return (Rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

// A sphere's rank is the squared distance to its rim: all that it hides is farther, and all that hides it is nearer.
void lineup_add_solid(Lineup *lineup, const Canvas *canvas, const Orbit *orbit, size_t index, Extent extent,
                      bool round) {
    DroveVec offset = place_minus(extent_centre(extent), orbit->eye);
    float radius = round ? extent_size(extent).x / 2 : 0;
    add(lineup, canvas,
        (Body){round ? BODY_SPHERE : BODY_BOX, index, extent, cover_of(canvas, orbit, extent),
               place_dot(offset, offset) - radius * radius});
}

// Whether a face of `box` has both the eye and all of `other` outside it, so that the box can hide none of it.
static bool is_clear_of(Extent other, Extent box, DroveVec eye) {
    for (int axis = 0; axis < 3; axis++) {
        float low = place_axis(box.low, axis), high = place_axis(box.high, axis), from = place_axis(eye, axis);
        if (from > high && place_axis(other.low, axis) >= high) return true;
        if (from < low && place_axis(other.high, axis) <= low) return true;
    }
    return false;
}

static bool is_large_box(const Body *body) {
    return body->kind == BODY_BOX && body->cover.width + body->cover.height > 2 * LEAST_LARGE_BOX;
}

static bool push_behind(Body *far, const Body *near, DroveVec eye) {
    float behind = near->rank + fabsf(near->rank) * 3 * RANK_STEP; // leaves ranks between them for agents
    if (far->rank >= behind || !is_clear_of(near->extent, far->extent, eye) ||
        is_clear_of(far->extent, near->extent, eye))
        return false;
    far->rank = behind;
    return true;
}

static bool settle_solids(Body *solids, size_t count, DroveVec eye) {
    bool changed = false;
    for (Body *box = solids; box < solids + count; box++) {
        if (!is_large_box(box)) continue;
        for (Body *other = solids; other < solids + count; other++)
            if (overlap(box->cover, other->cover) && (push_behind(box, other, eye) || push_behind(other, box, eye)))
                changed = true;
    }
    return changed;
}

static int farther_first(const void *left, const void *right) {
    const Body *a = left, *b = right;
    if (a->rank != b->rank) return a->rank > b->rank ? -1 : 1;
    if (a->kind != b->kind) return a->kind > b->kind ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// The key grows as the rank falls. A rank is below 0 only for a sphere that holds the eye, and so is not drawn.
static inline LineupTurn turn_of(float rank, size_t index) {
    uint32_t bits;
    memcpy(&bits, &rank, sizeof bits);
    return (LineupTurn){(~bits & 0x7fffffff) >> (31 - DIGITS * DIGIT_BITS), (uint32_t)index};
}

static bool make_room(Lineup *lineup, size_t agents) {
    size_t count = lineup->solid_count + agents + 1;
    LineupTurn *turns = room_for(lineup->turns, &lineup->turn_capacity, count, sizeof *turns);
    if (turns) lineup->turns = turns;
    LineupTurn *spare = room_for(lineup->spare, &lineup->spare_capacity, count, sizeof *spare);
    if (spare) lineup->spare = spare;
    AgentLook *looks = room_for(lineup->agents, &lineup->agent_capacity, agents + 1, sizeof *looks);
    if (looks) lineup->agents = looks;
    return turns && spare && looks;
}

bool lineup_expect_agents(Lineup *lineup, const Orbit *orbit, size_t count) {
    if (!make_room(lineup, count)) return false;
    for (int pass = 0; pass < MOST_SOLID_PASSES; pass++)
        if (!settle_solids(lineup->solids, lineup->solid_count, orbit->eye)) break;
    if (lineup->solid_count) qsort(lineup->solids, lineup->solid_count, sizeof(Body), farther_first);
    lineup->has_large_box = false;
    for (size_t i = 0; i < lineup->solid_count; i++) {
        lineup->has_large_box |= is_large_box(&lineup->solids[i]);
        lineup->turns[i] = turn_of(lineup->solids[i].rank, i);
    }
    lineup->count = lineup->solid_count;
    return true;
}

// Nearer boxes have the last word.
static float rank_among_boxes(const Lineup *lineup, DroveVec eye, DroveVec pos, Rect cover, float rank) {
    for (const Body *box = lineup->solids; box < lineup->solids + lineup->solid_count; box++) {
        if (!is_large_box(box) || !overlap(cover, box->cover)) continue;
        bool in_front = is_clear_of((Extent){pos, pos}, box->extent, eye);
        float limit = box->rank * (in_front ? 1 - RANK_STEP : 1 + RANK_STEP);
        if (in_front ? rank > limit : rank < limit) rank = limit;
    }
    return rank;
}

void lineup_add_agents(Lineup *lineup, const Sitting *sitting, const Looks *looks) {
    size_t count = lineup->count;
    for (size_t i = 0; i < looks->count; i++) {
        if (!looks->shows[i]) continue;
        float rank = looks->rank[i];
        if (lineup->has_large_box)
            rank = rank_among_boxes(lineup, sitting->camera->orbit.eye, sitting_pos(sitting, looks->first + i),
                                    rect_grown((Rect){looks->x[i], looks->y[i], 0, 0}, looks->reach[i]), rank);
        lineup->agents[count - lineup->solid_count] = agent_look(looks, i);
        lineup->turns[count] = turn_of(rank, count);
        count++;
    }
    lineup->count = count;
}

static inline uint32_t digit_of(LineupTurn turn, int digit) {
    return turn.key >> (digit * DIGIT_BITS) & (DIGIT_VALUES - 1);
}

// A radix sort, which keeps ties in the order added.
void lineup_sort(Lineup *lineup) {
    size_t count = lineup->count;
    LineupTurn *turns = lineup->turns, *spare = lineup->spare;
    uint32_t low[DIGIT_VALUES + 1] = {0}, high[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++) low[digit_of(turns[i], 0) + 1]++, high[digit_of(turns[i], 1) + 1]++;
    for (int value = 1; value < DIGIT_VALUES; value++) low[value] += low[value - 1], high[value] += high[value - 1];
    for (size_t i = 0; i < count; i++) spare[low[digit_of(turns[i], 0)]++] = turns[i];
    for (size_t i = 0; i < count; i++) turns[high[digit_of(spare[i], 1)]++] = spare[i];
}
