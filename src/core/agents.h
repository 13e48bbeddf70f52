// The agents: a sheet whose rows move about as the world tidies it, and a roster that finds a row by id.
#ifndef DROVE_CORE_AGENTS_H
#define DROVE_CORE_AGENTS_H

#include "core/sheet.h"
#include "core/space.h"

// The sheet's first columns. The four of motion keep their values in Motion, and use theirs only for pending writes.
typedef enum Field {
    FIELD_POS,
    FIELD_VEL,
    FIELD_HEADING,
    FIELD_SPIN,
    FIELD_RADIUS,
    FIELD_MAX_SPEED,
    FIELD_MAX_ACCEL,
    FIELD_MAX_SPIN,
    FIELD_MAX_SPIN_ACCEL,
    FIELD_KIND,
    FIELD_TEAM,
    FIELD_GROUP,
    FIELD_FLYING,
    FIELD_COLOUR,
    FIELD_SIGHT,
    FIELD_GROUND_RANGE,
    FIELD_AIR_RANGE,
    FIELD_DPS,
    BUILT_IN_FIELDS,
} Field;

// Split by who reads it: a 2D neighbour loop touches only the first.
typedef struct Planar {
    float x, y, vx, vy;
} Planar;

typedef struct Depth {
    float z, vz;
} Depth;

typedef struct Turn {
    double heading, spin;
} Turn;

typedef struct Motion {
    Planar *planar;
    Depth *depth;
    Turn *turn;
} Motion;

enum { MAX_HELD = 255 }; // behaviours on one agent

// One behaviour that an agent holds: a row of a role's sheet.
typedef struct Holding {
    uint32_t role, instance;
} Holding;

enum {
    AGENT_DOOMED = 1, // destroyed, but readable until the step's events end
    AGENT_STRAY = 2,  // not where the grid last saw it
    AGENT_TRACED = 4, // during a step: its calls all run alone, where the host can watch them
};

typedef struct RosterEntry {
    uint32_t id, row; // NO_ROW once destroyed
} RosterEntry;

typedef struct Agents {
    Sheet sheet;
    uint32_t *id; // 0 in a free row
    uint8_t *flags;
    Motion now;
    Motion other; // during a step, where the agents are going; after it, where they were

    uint8_t *held_count;
    Holding *held[MAX_HELD]; // held[n][row] is the n-th added
    unsigned held_columns;
    uint16_t *stack; // the lineup's digest of the roles held; 0 when they have changed since

    ARRAY(RosterEntry) roster; // by id
    size_t alive, roster_gaps;
    uint32_t last_id;
} Agents;

bool agents_init(Agents *agents, const Allocator *allocator, Symbols *symbols);
void agents_free(Agents *agents);
void agents_clear(Agents *agents);

uint32_t agents_add(Agents *agents); // NO_ROW when memory or ids ran out
void agents_remove(Agents *agents, uint32_t row);

// The place in the roster of the first id that is at least `id`.
size_t agents_roster_place(const Agents *agents, uint32_t id);

// NO_ROW when there is none. Only the first finds a doomed agent.
uint32_t agents_find_readable(const Agents *agents, uint32_t id);
uint32_t agents_find(const Agents *agents, uint32_t id);

static inline bool agents_row_alive(const Agents *agents, uint32_t row) {
    return row != NO_ROW && agents->id[row] && !(agents->flags[row] & AGENT_DOOMED);
}

static inline Column *agents_column(const Agents *agents, int field) { return &agents->sheet.columns.items[field]; }

static inline const Value *agents_read(const Agents *agents, int field, uint32_t row) {
    return column_read(agents_column(agents, field), row);
}

static inline Vec motion_pos(const Motion *motion, uint32_t row) {
    return (Vec){motion->planar[row].x, motion->planar[row].y, motion->depth[row].z};
}

static inline Vec motion_vel(const Motion *motion, uint32_t row) {
    return (Vec){motion->planar[row].vx, motion->planar[row].vy, motion->depth[row].vz};
}

// Any field, motion included.
Value agents_get(const Agents *agents, int field, uint32_t row);

#endif
