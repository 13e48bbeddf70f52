// behaviours/social_force.lua in plain C.
#define RADIUS 10.0f
#define HAS_TEAMS
#define HAS_RADII

typedef struct {
    float x, y, course;
} Sums;

#include "baseline.h"

static void prepare(int n) { next.team[n] = n % 2, next.radius[n] = 0.5f + (float)(n % 3) * 0.125f; }

static inline void visit(Sums *sums, int i, int j, float dx, float dy, float d2) {
    if (d2 == 0) return;
    float d = sqrtf(d2), inverse = 1 / d, overlap = cur.radius[i] + cur.radius[j] - d;
    float weight = 0.35f + 0.65f * 0.5f * (1 + dx * inverse * sums->course);
    float push = 60 * expf(overlap * (1 / 1.5f)) * weight + (overlap > 0 ? 120 * overlap : 0);
    sums->x -= dx * inverse * push, sums->y -= dy * inverse * push;
}

static inline void steer(int i) {
    Sums sums = {.course = cur.team[i] == 0 ? 1 : -1};
    search(&sums, i, 1);
    next.vx[i] = sums.x + (sums.course * 8 - cur.vx[i]) * 2;
    next.vy[i] = sums.y - cur.vy[i] * 2;
}
