// Counts the agents in view, in loops that the compiler vectorises.
#include "view/sample.h"

static uint32_t count_from_above(const Camera *camera, const DroveAgents *agents) {
    const Rect area = sample_area(camera);
    const DroveVec low = camera_to_world(camera, (Point){area.x, area.y});
    const Rect in_world = {low.x, low.y, area.width / camera->zoom, area.height / camera->zoom};
    const DroveVec *pos = agents->pos;
    uint32_t seen = 0;
#pragma omp simd reduction(+ : seen)
    for (size_t i = 0; i < agents->count; i++) seen += rect_holds(in_world, (Point){pos[i].x, pos[i].y});
    return seen;
}

static uint32_t count_in_depth(const Camera *camera, const DroveAgents *agents) {
    const Rect area = sample_area(camera);
    const Orbit orbit = camera->orbit;
    const DroveVec *pos = agents->pos;
    uint32_t seen = 0;
#pragma omp simd reduction(+ : seen)
    for (size_t i = 0; i < agents->count; i++) {
        DroveVec place = {pos[i].x, pos[i].y, pos[i].z};
        bool in_front = orbit_depth(&orbit, place) >= orbit.near;
        seen += in_front & rect_holds(area, orbit_project(&orbit, place));
    }
    return seen;
}

float sample_share(const Camera *camera, const DroveAgents *agents, size_t most) {
    size_t seen = agents->count;
    if (camera && seen > most) seen = (camera_is_3d(camera) ? count_in_depth : count_from_above)(camera, agents);
    return seen > most ? (float)most / (float)seen : 1;
}
