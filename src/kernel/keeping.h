// The values that a lane takes with it when it leaves a loop early.
#ifndef DROVE_KERNEL_KEEPING_H
#define DROVE_KERNEL_KEEPING_H

#include "kernel/graph.h"

// Maps from nodes to nodes. Those before `first` are outside the loop.
typedef struct Keeper {
    Graph *graph;
    uint16_t region;
    Node first, leaving;
    size_t count;
    bool *stays;         // the loop needs it on every turn
    Node *kept;          // for the lanes in `leaving`
    ARRAY(Node) exports; // each node, and then what it is after the loop
} Keeper;

// While the loop's region is the present one. Its effects stay, and so must whatever is passed to keeper_note_use.
Keeper keeper_open(Graph *graph, Node first);
void keeper_note_use(Keeper *keeper, Node node);

// Something that has, from then on, the value that `node` had on the turn when `leaving` held.
Node keeper_keep(Keeper *keeper, Node leaving, Node node);

// Once the region is closed: the last value of a carried node, or of one from keeper_keep.
Node keeper_export(Keeper *keeper, Node node);

#endif
