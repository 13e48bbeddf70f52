// behaviours/particle_life.lua in plain C.
#define RADIUS 10.0f
#define BETA 0.3f
#define HAS_TEAMS

typedef struct {
    float x, y;
    const float *attraction;
} Sums;

#include "baseline.h"

static const float ATTRACTION[4][4] = {
    {0.6f, -0.4f, 0.2f, -0.8f},
    {0.5f, 0.3f, -0.6f, 0.1f},
    {-0.3f, 0.7f, 0.1f, -0.5f},
    {0.8f, -0.2f, 0.4f, -0.1f},
};

static void prepare(int n) { next.team[n] = n % 4; }

static inline void visit(Sums *sums, int i, int j, float dx, float dy, float d2) {
    (void)i;
    if (d2 == 0) return;
    float d = sqrtf(d2), r = d * (1 / RADIUS);
    float force = r < BETA ? r * (1 / BETA) - 1
                           : sums->attraction[cur.team[j]] * (1 - fabsf(2 * r - 1 - BETA) * (1 / (1 - BETA)));
    sums->x += dx * (force / d), sums->y += dy * (force / d);
}

static inline void steer(int i) {
    Sums sums = {.attraction = ATTRACTION[cur.team[i]]};
    search(&sums, i, 1);
    next.vx[i] = sums.x * 30 - cur.vx[i] * 2;
    next.vy[i] = sums.y * 30 - cur.vy[i] * 2;
}
