// Runs a question about solids or threats for the lanes that ask it. An instruction has one result, so the rest of each
// answer waits in the workspace for the loads that follow at once.
#include "kernel/program.h"

static bool is_in_space(Vec v) {
    return fabsf(v.x) <= SPACE_LIMIT && fabsf(v.y) <= SPACE_LIMIT && fabsf(v.z) <= SPACE_LIMIT;
}

static AskOutcome found_if(bool found) { return found ? ASK_FOUND : ASK_MISSED; }

static AskOutcome about_solids(const Instruction *instruction, const Machine *machine, int lane, uint64_t *work) {
    const Terrain *terrain = machine->world->terrain;
    Surface *surface = &machine->workspace->answers[lane];
    Vec from = vec_operand(&instruction->in[ASK_FROM], machine, lane);
    Vec to = vec_operand(&instruction->in[ASK_TO], machine, lane);
    double radius = LANE(LaneD, instruction->in[ASK_RADIUS], lane);
    if (!is_in_space(from) || !is_in_space(to) || !(radius >= 0)) return ASK_FAILED;
    switch ((SolidQuery)instruction->n) {
    case ASK_SOLID: return found_if(terrain_solid(terrain, from, work));
    case ASK_NEAREST: return found_if(terrain_nearest(terrain, from, (float)radius, surface, work));
    case ASK_NEAREST_OBSTACLE: return found_if(terrain_nearest_obstacle(terrain, from, (float)radius, surface, work));
    case ASK_CAST:
        if (radius > SPACE_MOST || !terrain_cast_fits(terrain, from, to)) return ASK_FAILED;
        return found_if(terrain_cast(terrain, from, to, (float)radius, surface, work));
    default:
        *surface = (Surface){.point = from};
        return terrain_clear_point(terrain, &surface->point, work) ? ASK_FOUND : ASK_FAILED;
    }
}

static AskOutcome about_threats(const Instruction *instruction, const Machine *machine, int lane, uint64_t *work) {
    const Terrain *terrain = machine->world->terrain;
    Vec from = vec_operand(&instruction->in[ASK_FROM], machine, lane);
    Vec to = vec_operand(&instruction->in[ASK_TO], machine, lane);
    double margin = LANE(LaneD, instruction->in[ASK_RADIUS], lane);
    uint32_t index = LANE(LaneH, instruction->in[ASK_THREAT_MAP], lane);
    if (index >= terrain->threats.count || !is_in_space(from) || !is_in_space(to) ||
        !(margin >= 0 && margin <= SPACE_MOST) || !terrain_cast_fits(terrain, from, to))
        return ASK_FAILED;
    const ThreatMap *map = &terrain->threats.maps[index];
    ThreatQuery query = (ThreatQuery)(instruction->n % THREAT_QUERIES);
    const Discs *discs = query == ASK_SEES ? &map->view : &map->layers[instruction->n / THREAT_QUERIES];
    switch (query) {
    case ASK_DANGER:
        machine->workspace->dangers[lane] = discs_at(discs, from, margin, work);
        return found_if(machine->workspace->dangers[lane].age < INFINITY);
    case ASK_ESCAPE:
        machine->workspace->answers[lane].point = from;
        return found_if(discs_escape(discs, &machine->workspace->answers[lane].point, margin, work));
    default: return found_if(discs_cross(discs, from, to, margin, work));
    }
}

typedef AskOutcome Answer(const Instruction *instruction, const Machine *machine, int lane, uint64_t *work);

static inline void ask_lanes(const Instruction *instruction, Machine *machine, int count, Answer *answer) {
    int64_t spent_before = machine->spent;
    for (int i = 0; i < count; i++) {
        bool asks = LANE(LaneM, instruction->in[ASK_ACTIVE], i) && !lane_has_exited(machine, i) && !machine->failed;
        uint64_t work = 0;
        LANES_OF(LaneH, instruction->out)[i] = asks ? answer(instruction, machine, i, &work) : ASK_MISSED;
        if (spent_before + (int64_t)work > machine->spent) machine->spent = spent_before + (int64_t)work;
        machine->failed |= machine->spent > machine->kernel->budget;
    }
}

void run_ask_solids(const Instruction *instruction, Machine *machine, int count) {
    ask_lanes(instruction, machine, count, about_solids);
}

void run_ask_threats(const Instruction *instruction, Machine *machine, int count) {
    ask_lanes(instruction, machine, count, about_threats);
}
