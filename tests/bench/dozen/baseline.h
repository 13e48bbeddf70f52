// What the C versions share: the world of scene.lua as cell-sorted arrays. Each defines RADIUS and its Sums, includes
// this, and then defines the three functions below, which the compiler inlines into one loop. Usage: PROGRAM AGENTS
// STEPS
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_SPEED 20.0f
#define MAX_ACCEL 40.0f
#define DT (1.0f / 60)

typedef struct {
    float *x, *y, *vx, *vy, *radius;
    int *team;
} Agents;

static int agents, cells;
static float side;
static Agents next, cur;
static int *first, *cell_of;

// Sets what the case needs of the n-th agent, in `next`.
static void prepare(int n);
// Adds j, which is (dx, dy) from i.
static inline void visit(Sums *sums, int i, int j, float dx, float dy, float d2);
// Leaves i's acceleration in next.vx and next.vy.
static inline void steer(int i);

static int column(float v) {
    int c = (int)(v * ((float)cells / side));
    return c < cells ? c : cells - 1;
}

static inline void scan(Sums *sums, int i, float x, float y, float radius, int from, int to) {
    for (int j = from; j < to; j++) {
        float dx = cur.x[j] - x, dy = cur.y[j] - y, d2 = dx * dx + dy * dy;
        if (d2 <= radius * radius && j != i) visit(sums, i, j, dx, dy, d2);
    }
}

// Visits the agents within `reach` times RADIUS of i.
static inline void search(Sums *sums, int i, int reach) {
    float x = cur.x[i], radius = RADIUS * (float)reach;
    int cx = column(x), cy = column(cur.y[i]), left = cx - reach, right = cx + reach + 1;
    for (int r = cy - reach; r <= cy + reach; r++) {
        int turns = r < 0 ? 1 : r >= cells ? -1 : 0, start = (r + turns * cells) * cells;
        float y = cur.y[i] + (float)turns * side;
        const int *row = first + start;
        scan(sums, i, x, y, radius, row[left > 0 ? left : 0], row[right < cells ? right : cells]);
        if (left < 0) scan(sums, i, x + side, y, radius, row[cells + left], row[cells]);
        if (right > cells) scan(sums, i, x - side, y, radius, row[0], row[right - cells]);
    }
}

static void sort_by_cell(void) {
    memset(first, 0, ((size_t)cells * (size_t)cells + 2) * sizeof *first);
    for (int i = 0; i < agents; i++) {
        cell_of[i] = column(next.y[i]) * cells + column(next.x[i]);
        first[cell_of[i] + 2]++;
    }
    for (int c = 0; c < cells * cells; c++) first[c + 2] += first[c + 1];
    for (int i = 0; i < agents; i++) {
        int k = first[cell_of[i] + 1]++;
        cur.x[k] = next.x[i], cur.y[k] = next.y[i], cur.vx[k] = next.vx[i], cur.vy[k] = next.vy[i];
#ifdef HAS_TEAMS
        cur.team[k] = next.team[i];
#endif
#ifdef HAS_RADII
        cur.radius[k] = next.radius[i];
#endif
    }
}

static inline float shrink(float x, float y, float most) {
    float length = sqrtf(x * x + y * y);
    return most / (length > most ? length : most);
}

static inline float wrap(float v) { return v + (v < 0 ? side : 0) - (v >= side ? side : 0); }

static void move(void) {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (int i = 0; i < agents; i++) {
        float k = shrink(next.vx[i], next.vy[i], MAX_ACCEL) * DT;
        float vx = cur.vx[i] + next.vx[i] * k, vy = cur.vy[i] + next.vy[i] * k;
        k = shrink(vx, vy, MAX_SPEED);
        next.vx[i] = vx * k, next.vy[i] = vy * k;
        next.x[i] = wrap(cur.x[i] + vx * k * DT), next.y[i] = wrap(cur.y[i] + vy * k * DT);
    }
    Agents sorted = cur;
    cur.team = next.team, cur.radius = next.radius;
    next.team = sorted.team, next.radius = sorted.radius;
}

static double uniform(void) {
    static int64_t seed = 1;
    seed = seed * 48271 % 2147483647;
    return (double)seed / 2147483647;
}

static Agents new_agents(void) {
    size_t n = (size_t)agents;
    return (Agents){calloc(n, 4), calloc(n, 4), calloc(n, 4), calloc(n, 4), calloc(n, 4), calloc(n, 4)};
}

static void start(void) {
    double exact_side = sqrt(agents / 0.04);
    side = (float)exact_side, cells = (int)(side / RADIUS);
    next = new_agents(), cur = new_agents();
    first = calloc((size_t)cells * (size_t)cells + 2, sizeof *first), cell_of = calloc((size_t)agents, sizeof *cell_of);
    for (int i = 0; i < agents; i++) {
        next.x[i] = (float)(uniform() * exact_side);
        next.y[i] = (float)(uniform() * exact_side);
        double angle = uniform() * 2 * M_PI;
        next.vx[i] = (float)(10 * cos(angle)), next.vy[i] = (float)(10 * sin(angle));
        prepare(i);
    }
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv) {
    int steps = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;
    agents = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (agents < 100 || steps < 1) return fprintf(stderr, "usage: %s AGENTS(>=100) STEPS\n", argv[0]), 2;
    start();

    double began = nanoseconds();
    for (int step = 0; step < steps; step++) {
        sort_by_cell();
        for (int i = 0; i < agents; i++) steer(i);
        move();
    }
    double each = (nanoseconds() - began) / agents / steps, speed = 0, across = 0;

    for (int i = 0; i < agents; i++) speed += hypotf(next.vx[i], next.vy[i]), across += fabsf(next.vy[i]);
    printf("mean speed %.3f, across %.3f\n{\"ns_per_agent_step\": %.2f}\n", speed / agents, across / agents, each);
}
