// The VM's last few searches. Nothing that a search reads changes during a step's calls, and an agent's behaviours
// run one after another and often ask the same question, so they share the answer.
#ifndef DROVE_SCRIPT_BIND_SEARCHES_H
#define DROVE_SCRIPT_BIND_SEARCHES_H

#include "core/search.h"

enum { SEARCHES_KEPT = 4, LISTS_KEPT = 64 };

typedef struct Search {
    Query query;
    bool known; // `found` answers `query`
    Found found;
} Search;

typedef struct KeptList {
    int table; // a reference
    int size;
} KeptList;

typedef struct Searches {
    Search kept[SEARCHES_KEPT];
    unsigned next;
    const Found *latest;

    KeptList lists[LISTS_KEPT]; // for neighbour_lists.c
    int lists_taken;            // by the running call
} Searches;

// Sets `latest`, which lasts until the next search. False when memory ran out.
bool searches_find(Searches *searches, World *world, const Query *query);

void searches_forget(Searches *searches); // before each step's calls
void searches_free(Searches *searches, const Allocator *allocator);

#endif
