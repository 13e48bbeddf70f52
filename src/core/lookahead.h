// A large flock does not fit the caches, and a batch reads too little of each array for the CPU to see a pattern. But
// rows are kept roughly in rank order, so what a later batch wants of each is known. It is fetched a few lines at a
// time while the kernels work: all at once, the fetches would only wait for each other.
#ifndef DROVE_CORE_LOOKAHEAD_H
#define DROVE_CORE_LOOKAHEAD_H

#include "core/roles.h"

enum { LOOKAHEAD_STRETCHES = 48, LOOKAHEAD_LINES = 14, LOOKAHEAD_LINE = 64 };

typedef struct Lookahead {
    struct {
        const char *next, *end;
    } stretches[LOOKAHEAD_STRETCHES];
    int count;
    double from, to; // as parts of each array
} Lookahead;

typedef struct World World;

// For a batch of `count` lanes from `place` in the lineup. Then add each of its roles.
void lookahead_start(Lookahead *ahead, const World *world, size_t place, int count);
void lookahead_add_role(Lookahead *ahead, const Role *role);

static inline void lookahead_fetch_some(Lookahead *ahead) {
    enum { INTO_L2 = 2 };
    if (ahead->count == 0) return;
    const char **next = &ahead->stretches[ahead->count - 1].next, *end = ahead->stretches[ahead->count - 1].end;
    const char *first = *next;
    if (end - first < LOOKAHEAD_LINES * LOOKAHEAD_LINE) {
        for (long at = 0; at < end - first; at += LOOKAHEAD_LINE) __builtin_prefetch(first + at, 0, INTO_L2);
        ahead->count--;
        return;
    }
#pragma GCC unroll 16
    for (long line = 0; line < LOOKAHEAD_LINES; line++) __builtin_prefetch(first + line * LOOKAHEAD_LINE, 0, INTO_L2);
    *next += (long)LOOKAHEAD_LINES * LOOKAHEAD_LINE;
}

#endif
