#include "soundness.h"

#include <math.h>
#include <string.h>

static bool is_finite(DroveVec vec) { return isfinite(vec.x) && isfinite(vec.y) && isfinite(vec.z); }

static void check_shape(void *user, const DroveShape *shape) {
    const char **flaw = user;
    if (!is_finite(shape->a) || !is_finite(shape->b) || isnan(shape->radius)) *flaw = "a shape is not finite";
    if (shape->kind == DROVE_SHAPE_TEXT && !shape->text) *flaw = "a text has no text";
    for (size_t i = 0; i < shape->vision.count; i++) {
        const DroveDisc *disc = &shape->vision.discs[i];
        if (!is_finite((DroveVec){disc->x, disc->y, disc->freshness}) || isnan(disc->radius))
            *flaw = "a disc of sight or threat is not finite";
    }
}

static const char *agents_flaw(const DroveAgents *agents) {
    for (size_t i = 0; agents && i < agents->count; i++) {
        if (!is_finite(agents->pos[i]) || !is_finite(agents->previous_pos[i])) return "an agent's pos is not finite";
        if (!is_finite(agents->vel[i])) return "an agent's vel is not finite";
        if (!isfinite(agents->heading[i])) return "an agent's heading is not finite";
        if (!isfinite(agents->radius[i]) || agents->radius[i] < 0) return "an agent's radius is no length";
    }
    return NULL;
}

static const char *obstacles_flaw(const DroveObstacles *obstacles) {
    for (size_t i = 0; obstacles && i < obstacles->count; i++) {
        const DroveObstacle *obstacle = &obstacles->items[i];
        bool finite = is_finite(obstacle->pos) && is_finite(obstacle->extent) && isfinite(obstacle->radius);
        for (size_t k = 0; k < obstacle->point_count; k++) finite &= is_finite(obstacle->points[k]);
        if (!finite) return "an obstacle is not finite";
    }
    return NULL;
}

const char *world_flaw(Drove *drove) {
    const char *flaw = agents_flaw(drove_agents(drove));
    if (!flaw) flaw = obstacles_flaw(drove_obstacles(drove));
    if (!flaw) drove_draw(drove, check_shape, &flaw);
    const DroveInfo *info = drove_info(drove);
    return is_finite(info->extent) && isfinite(info->time) ? flaw : "the world's size or time is not finite";
}

bool has_suspension(Drove *drove) {
    const DroveProblem *problem;
    for (size_t i = 0; (problem = drove_problem(drove, i)); i++)
        if (strstr(problem->message, "suspended")) return true;
    return false;
}
