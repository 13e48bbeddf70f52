// A vectorised loop has no branch, and reads through copies of its pointers, which no write can have changed.
#include "view/looks.h"

#include <math.h>

#include "view/dart.h"
#include "view/space.h"
#include "view/theme.h"

// An agent is never shown smaller than this many points across; the more crowded the screen, the lower the limit.
#define LEAST_DIAMETER_ALONE 12.0f
#define LEAST_DIAMETER_CROWDED 2.5f
#define DIAMETER_PER_SPACING 0.55f
#define MOST_DIAMETER 4096.0f // pixels

// In 3D the limit holds at the pivot's depth, and shrinks with depth like any other size.
#define LEAST_DIAMETER_IN_DEPTH 9.0f
#define LEAST_LENGTH 0.45f // the share of its length that an agent shows when it flies at the eye
#define MOST_HAZE 0.8f
#define REACH 3.0f // radii

#define WAKE_SECONDS 0.4f
#define MOST_WAKE 30.0f // points

// Sets which agents the looks are of, and gives those.
static DroveAgents begin(Looks *looks, const DroveAgents *all, size_t first) {
    looks->first = first;
    looks->count = all->count - first < MOST_LOOKS ? all->count - first : MOST_LOOKS;
    return (DroveAgents){.count = looks->count,
                         .pos = all->pos + first,
                         .vel = all->vel + first,
                         .heading = all->heading + first,
                         .radius = all->radius + first,
                         .colour = all->colour + first,
                         .team = all->team + first,
                         .previous_pos = all->previous_pos + first,
                         .previous_heading = all->previous_heading + first};
}

// Arithmetic on an array of vecs is not vectorised well, so their parts are first put in arrays of their own.
typedef struct Parts {
    float x[MOST_LOOKS], y[MOST_LOOKS], z[MOST_LOOKS];
} Parts;

static inline DroveVec parts_at(const Parts *parts, size_t i) {
    return (DroveVec){parts->x[i], parts->y[i], parts->z[i]};
}

static void take_apart(Parts *parts, const DroveVec *vecs, size_t count) {
    for (size_t i = 0; i < count; i++) parts->x[i] = vecs[i].x, parts->y[i] = vecs[i].y, parts->z[i] = vecs[i].z;
}

// As place_between, which Clang does not vectorise.
static void take_places(Parts *parts, DroveAgents agents, float blend) {
    DroveVec places[MOST_LOOKS];
#pragma omp simd
    for (size_t i = 0; i < agents.count; i++) {
        const DroveVec *from = &agents.previous_pos[i], *to = &agents.pos[i];
        places[i].x = to->x + (from->x - to->x) * (1 - blend);
        places[i].y = to->y + (from->y - to->y) * (1 - blend);
        places[i].z = to->z + (from->z - to->z) * (1 - blend);
    }
    take_apart(parts, places, agents.count);
}

// An agent turns by the shorter way round, and its heading picks its colour unless it has one of its own.
static void turn_and_colour(Looks *looks, const Palette *palette, DroveAgents agents, float blend) {
#pragma omp simd
    for (size_t i = 0; i < agents.count; i++) {
        float turned = agents.heading[i] - agents.previous_heading[i];
        turned -= TAU * (float)nearest_whole(turned * (1 / TAU));
        looks->heading[i] = palette_index(agents.heading[i] - turned * (1 - blend));
    }
    for (size_t i = 0; i < agents.count; i++) {
        unsigned heading = looks->heading[i];
        looks->forward_x[i] = palette->forward[heading].x;
        looks->forward_y[i] = palette->forward[heading].y;
        DroveColour own = agents.colour[i], teams = palette_colour(palette, agents.team[i], heading);
        looks->colour[i] = own ? own : teams;
    }
}

static inline int wake_of(Screen screen, float pixels_per_second, float diameter) {
    float wake = clamp(pixels_per_second * WAKE_SECONDS, 0, MOST_WAKE * screen.scale);
    return (int)clamp(2 * wake / diameter, 0, DART_MOST_WAKE);
}

// ---- 2D ----

static float least_diameter(const Sitting *sitting) {
    const Camera *camera = sitting->camera;
    float spacing = camera->zoom * sqrtf(camera->world_size.x * camera->world_size.y / (float)sitting->agents->count);
    float scale = sitting->screen.scale;
    return clamp(spacing * DIAMETER_PER_SPACING, LEAST_DIAMETER_CROWDED * scale, LEAST_DIAMETER_ALONE * scale);
}

bool looks_from_above(Looks *looks, const Sitting *sitting, size_t first) {
    const DroveAgents agents = begin(looks, sitting->agents, first);
    const Screen screen = sitting->screen;
    const Point middle = camera_middle(sitting->camera);
    const DroveVec centre = sitting->camera->centre;
    const float zoom = sitting->camera->zoom, least = least_diameter(sitting), blend = sitting->blend;
    Parts pos, vel;
    take_places(&pos, agents, blend);
    int any = 0;
#pragma omp simd reduction(| : any)
    for (size_t i = 0; i < agents.count; i++) {
        looks->x[i] = middle.x + (pos.x[i] - centre.x) * zoom;
        looks->y[i] = middle.y + (pos.y[i] - centre.y) * zoom;
        looks->diameter[i] = clamp(2 * agents.radius[i] * zoom, least, MOST_DIAMETER);
        any |= looks->shows[i] =
            screen_shows(screen, looks->x[i], looks->y[i], looks->diameter[i] + MOST_WAKE * screen.scale);
    }
    if (!any) return false;
    turn_and_colour(looks, sitting->palette, agents, blend);
    take_apart(&vel, agents.vel, agents.count);
#pragma omp simd
    for (size_t i = 0; i < agents.count; i++) {
        float speed = vel.x[i] * looks->forward_x[i] + vel.y[i] * looks->forward_y[i];
        looks->wake[i] = wake_of(screen, speed * zoom, looks->diameter[i]);
        looks->length[i] = 1;
    }
    return true;
}

// ---- 3D ----

float looks_least_radius(const Sitting *sitting) {
    const Camera *camera = sitting->camera;
    float zoom = camera->orbit.focal_length / camera->orbit.distance, scale = sitting->screen.scale;
    DroveVec size = camera->world_size;
    float spacing = zoom * sqrtf(fmaxf(size.x, size.z) * fmaxf(size.y, size.z) / (float)sitting->agents->count);
    return clamp(spacing * DIAMETER_PER_SPACING, LEAST_DIAMETER_CROWDED * scale, LEAST_DIAMETER_IN_DEPTH * scale) /
           zoom / 2;
}

static inline void place(Looks *looks, size_t i, const Orbit *orbit, Screen screen, DroveVec pos, float size) {
    DroveVec offset = place_minus(pos, orbit->eye);
    Point at = orbit_project(orbit, pos);
    float depth = orbit_depth(orbit, pos), rank = place_dot(offset, offset);
    float radius = size * (orbit->focal_length / depth);
    looks->x[i] = at.x;
    looks->y[i] = at.y;
    looks->depth[i] = depth;
    looks->rank[i] = rank;
    looks->diameter[i] = clamp(2 * radius, 1, MOST_DIAMETER);
    looks->reach[i] = REACH * radius;
    looks->shows[i] = (depth >= orbit->near) & (rank < INFINITY) & screen_shows(screen, at.x, at.y, REACH * radius);
}

// One that stands still keeps to its heading.
static inline void aim(Looks *looks, size_t i, const Orbit *orbit, Screen screen, DroveVec vel) {
    float zoom = orbit->focal_length / looks->depth[i], speed = place_length(vel);
    float level_x = looks->forward_x[i], level_y = looks->forward_y[i];
    bool moves = speed > 1e-9f;
    DroveVec facing = {moves ? vel.x : level_x, moves ? vel.y : level_y, moves ? vel.z : 0};
    Point shown = orbit_project_move(orbit, (Point){looks->x[i], looks->y[i]}, looks->depth[i], facing);
    float length = sqrtf(shown.x * shown.x + shown.y * shown.y), share = length / (zoom * (moves ? speed : 1));
    float per_length = 1 / length;
    looks->forward_x[i] = share > 1e-6f ? shown.x * per_length : 0;
    looks->forward_y[i] = share > 1e-6f ? shown.y * per_length : -1;
    looks->length[i] = clamp(share, LEAST_LENGTH, 1);
    looks->wake[i] = wake_of(screen, speed * zoom, looks->diameter[i]);
}

bool looks_in_depth(Looks *looks, const Sitting *sitting, size_t first) {
    const DroveAgents agents = begin(looks, sitting->agents, first);
    const Screen screen = sitting->screen;
    const Orbit orbit = sitting->camera->orbit;
    const Haze haze = space_haze_of(sitting->camera);
    const float least = looks_least_radius(sitting), blend = sitting->blend;
    Parts pos, vel;
    take_places(&pos, agents, blend);
    int any = 0;
#pragma omp simd reduction(| : any)
    for (size_t i = 0; i < agents.count; i++) {
        place(looks, i, &orbit, screen, parts_at(&pos, i), agents.radius[i] > least ? agents.radius[i] : least);
        any |= looks->shows[i];
    }
    if (!any) return false;
    turn_and_colour(looks, sitting->palette, agents, blend);
    take_apart(&vel, agents.vel, agents.count);
#pragma omp simd
    for (size_t i = 0; i < agents.count; i++) aim(looks, i, &orbit, screen, parts_at(&vel, i));
#pragma omp simd
    for (size_t i = 0; i < agents.count; i++) {
        float paleness = haze_at(haze, looks->depth[i]);
        looks->colour[i] = colour_tinged(looks->colour[i], THEME_HAZE, MOST_HAZE * paleness * paleness);
    }
    return true;
}
