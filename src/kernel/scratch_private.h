// What scratch.c shares with scratch_order.c.
#ifndef DROVE_KERNEL_SCRATCH_PRIVATE_H
#define DROVE_KERNEL_SCRATCH_PRIVATE_H

#include "kernel/program.h"

// A table's node, in a part that has just doubled, and a vec's userdata.
enum { VM_BYTES_AN_ITEM = 128 };

static inline Item *item_at(const Machine *machine, uint32_t place) {
    return machine->workspace->scratch.items.items + place;
}

static inline Header *header_at(const Machine *machine, uint32_t table) {
    return (Header *)(void *)item_at(machine, table);
}

static inline uint32_t header_length(const Header *header) { return header->end - (header->end > 0); }

// For an instruction whose first operand is the path's mask.
static inline bool lane_acts(const Instruction *instruction, const Machine *machine, int lane) {
    return LANE(LaneM, instruction->in[0], lane) && !lane_has_exited(machine, lane) && !machine->failed;
}

// Room that is not cleared, or 0 when the batch has failed. It may move every item.
uint32_t scratch_take(Machine *machine, size_t count);
uint32_t scratch_find(const Machine *machine, uint32_t table, Item key);

// The most that the VM would use for any one lane. Past its budgets, the batch fails.
void scratch_charge(Machine *machine, size_t instructions, size_t bytes);

Execute run_scratch_keys, run_scratch_next, run_scratch_sort, run_merge_start, run_merge_step;

#endif
