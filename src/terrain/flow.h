// A flow field: for each post of a mesh, the corner to head for and the distance left to one end, at any angle.
//
// It is a search outwards from the end that can be paused (Lazy Theta*: Nash, Koenig and Tovey). It makes for one node,
// its focus, first. So while only that node asks, it costs what a single path does; and it widens for as long as others
// ask, until it covers all that is connected. Distances are in spacings.
#ifndef DROVE_TERRAIN_FLOW_H
#define DROVE_TERRAIN_FLOW_H

#include <stdatomic.h>

#include "terrain/flow_mesh.h"
#include "terrain/queue.h"

typedef enum PostStage { POST_UNSEEN, POST_GUESSED, POST_CHECKED, POST_SETTLED } PostStage;

typedef struct FlowPost {
    float distance;
    uint32_t corner : 30, stage : 2; // the post that it heads for, and a PostStage
} FlowPost;

// A function of its mesh, end, focus and turns.
typedef struct Flow {
    const FlowMesh *mesh;
    Post end, focus;
    uint32_t turns;  // of the search, so far
    bool has_focus;  // it has got there
    FlowPost *posts; // the mesh's, and then the end
    Queue queue;     // its keys are the bits of an estimate, above a post

    // Recent answers, once it is wide enough to have a crowd on it. Results do not depend on them.
    _Atomic uint64_t *memos;
    uint32_t memo_turns; // they hold for so many
} Flow;

typedef struct FlowStep {
    Post corner;
    float beyond; // the distance from there
} FlowStep;

// Both nodes are open, and in one region. These three are false when memory ran out; the flow must be freed even so.
bool flow_start(Flow *flow, const Allocator *allocator, const FlowMesh *mesh, Post end, Post focus, uint64_t *work);
bool flow_turn(Flow *flow, const Allocator *allocator, uint64_t *work); // while its reach is finite
bool flow_rest(Flow *flow, const Allocator *allocator);                 // after some turns, to speed up flow_step
void flow_free(Flow *flow, const Allocator *allocator);

// It knows the way from each node whose distances from the end and the focus add up to less than this.
float flow_reach(const Flow *flow);

// The best that it knows for an open node. False when it has not come near. On any thread.
bool flow_step(const Flow *flow, Post from, FlowStep *step);

#endif
