// behaviours/starlings.lua in plain C. It tries half the range first, which usually holds seven.
#define RADIUS 10.0f
#define MOST 7

typedef struct {
    float d2, dx, dy;
    int j;
} Mate;

typedef struct {
    Mate mates[MOST]; // nearest first
    int count;
} Sums;

#include "baseline.h"

static void prepare(int n) { (void)n; }

static inline void visit(Sums *sums, int i, int j, float dx, float dy, float d2) {
    (void)i;
    if (sums->count == MOST && d2 >= sums->mates[MOST - 1].d2) return;
    int at = sums->count < MOST ? sums->count++ : MOST - 1;
    for (; at > 0 && sums->mates[at - 1].d2 > d2; at--) sums->mates[at] = sums->mates[at - 1];
    sums->mates[at] = (Mate){d2, dx, dy, j};
}

static inline float inverse_of(float length) { return length > 0 ? 1 / length : 0; }

static inline void steer(int i) {
    Sums sums;
    sums.count = 0;
    search(&sums, i, 1);
    if (sums.count < MOST) sums.count = 0, search(&sums, i, 2);

    float hx = 0, hy = 0, px = 0, py = 0;
    for (const Mate *mate = sums.mates; mate < sums.mates + sums.count; mate++) {
        float vx = cur.vx[mate->j], vy = cur.vy[mate->j], slowness = inverse_of(sqrtf(vx * vx + vy * vy));
        float d = sqrtf(mate->d2), pull = inverse_of(d) * (d - 4);
        hx += vx * slowness, hy += vy * slowness, px += mate->dx * pull, py += mate->dy * pull;
    }
    float cruise = 10 * inverse_of(sqrtf(hx * hx + hy * hy)), share = 4 * inverse_of((float)sums.count);
    next.vx[i] = sums.count ? (hx * cruise - cur.vx[i]) * 2 + px * share : 0;
    next.vy[i] = sums.count ? (hy * cruise - cur.vy[i]) * 2 + py * share : 0;
}
