// behaviours/lennard_jones.lua in plain C.
#define RADIUS 10.0f
#define SIGMA2 16.0f

typedef struct {
    float x, y;
} Sums;

#include "baseline.h"

static void prepare(int n) { (void)n; }

static inline void visit(Sums *sums, int i, int j, float dx, float dy, float d2) {
    (void)i, (void)j;
    float inverse = 1 / (d2 > 0.64f * SIGMA2 ? d2 : 0.64f * SIGMA2), s2 = SIGMA2 * inverse, s6 = s2 * s2 * s2;
    float force = 24 * 20 * s6 * (2 * s6 - 1) * inverse;
    sums->x -= force * dx, sums->y -= force * dy;
}

static inline void steer(int i) {
    Sums sums = {0};
    search(&sums, i, 1);
    next.vx[i] = sums.x - 0.5f * cur.vx[i];
    next.vy[i] = sums.y - 0.5f * cur.vy[i];
}
