// world:count with options. The VM goes through every agent for each call; a batch does so once for each question.
#include "kernel/program.h"

enum { REMEMBERED = 16 };

static bool same_labels(const Filter *a, const Filter *b) {
    return a->kind == b->kind && a->team == b->team && a->not_team == b->not_team && a->group == b->group;
}

static double count_agents(const Agents *agents, const Filter *filter) {
    size_t count = 0;
    for (uint32_t row = 0; row < agents->sheet.rows; row++)
        count += agents_row_alive(agents, row) && filter_passes_labels(agents, filter, row);
    return (double)count;
}

void run_census(const Instruction *instruction, Machine *machine, int count) {
    struct {
        Filter filter;
        double answer;
    } asked[REMEMBERED];
    int known = 0;
    for (int i = 0; i < count; i++) {
        double answer = 0;
        if (LANE(LaneM, instruction->in[SEARCH_ACTIVE], i) && !lane_has_exited(machine, i) && !machine->failed) {
            Filter filter = read_query(instruction->in, machine, i).filter;
            int at = 0;
            while (at < known && !same_labels(&asked[at].filter, &filter)) at++;
            if (at == known) {
                at = known < REMEMBERED ? known++ : i % REMEMBERED;
                asked[at].filter = filter;
                asked[at].answer = count_agents(&machine->world->agents, &filter);
            }
            answer = asked[at].answer;
        }
        LANES_OF(LaneD, instruction->out)[i] = answer;
    }
}

void run_charge_census(const Instruction *instruction, Machine *machine, int count) {
    (void)instruction, (void)count;
    machine->failed |= (machine->spent += (int64_t)machine->world->agents.alive) > machine->kernel->budget;
}
