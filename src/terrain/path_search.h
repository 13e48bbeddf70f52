// The shortest 8-way path between two nodes of a path grid, with no corner cut.
#ifndef DROVE_TERRAIN_PATH_SEARCH_H
#define DROVE_TERRAIN_PATH_SEARCH_H

#include "terrain/path_grid.h"
#include "terrain/queue.h"

// A jump point. It is reached from its parent by going diagonally first, and then straight.
typedef struct Jump {
    uint64_t cost;
    Node node;
    uint32_t parent;
    int8_t axis, sign; // of the straight part
    bool expanded;
} Jump;

// Memory that searches reuse, and the last one's result. All zeros is an empty one.
typedef struct PathSearch {
    ARRAY(Jump) jumps;
    Queue queue;       // of jumps, by the estimate of the whole path
    uint32_t *jump_at; // by node; true only where that jump names the node, so it is never cleared
    size_t node_count;
    ARRAY(Node) turns; // from the goal back to the start, both included
} PathSearch;

// The nodes are open and in one region. False when memory ran out.
bool path_search(PathSearch *search, const Allocator *allocator, const PathGrid *grid, Node start, Node goal,
                 uint64_t *work);
void path_search_free(PathSearch *search, const Allocator *allocator);

#endif
