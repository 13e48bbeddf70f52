// Puts the agents and solids of a 3D world in the order to draw them: each after all that it hides.
#ifndef DROVE_VIEW_LINEUP_H
#define DROVE_VIEW_LINEUP_H

#include "view/agents.h"

typedef enum BodyKind { BODY_SPHERE, BODY_BOX } BodyKind;

typedef struct Body {
    BodyKind kind;
    size_t index; // the caller's
    Extent extent;
    Rect cover; // holds all that it draws
    float rank; // the higher, the farther
} Body;

// A solid, or past their count an agent.
typedef struct LineupTurn {
    uint32_t key, index;
} LineupTurn;

typedef struct Lineup {
    Body *solids;
    AgentLook *agents;
    LineupTurn *turns, *spare;
    size_t count, solid_count; // of turns, and how many of them are solids'
    size_t solid_capacity, agent_capacity, turn_capacity, spare_capacity;
    bool has_large_box;
} Lineup;

void lineup_release(Lineup *lineup);

// A frame calls these in order. What is off the screen is left out.
static inline void lineup_begin(Lineup *lineup) { lineup->count = lineup->solid_count = 0; }
void lineup_add_solid(Lineup *lineup, const Canvas *canvas, const Orbit *orbit, size_t index, Extent extent,
                      bool round);

// Orders the solids, and makes room for so many agents. False when memory ran out: then add none.
bool lineup_expect_agents(Lineup *lineup, const Orbit *orbit, size_t count);
void lineup_add_agents(Lineup *lineup, const Sitting *sitting, const Looks *looks);

// Puts the turns in order, far to near.
void lineup_sort(Lineup *lineup);

#endif
