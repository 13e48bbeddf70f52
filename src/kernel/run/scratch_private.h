// What the files that run the operations of scratch.h share.
#ifndef DROVE_KERNEL_RUN_SCRATCH_PRIVATE_H
#define DROVE_KERNEL_RUN_SCRATCH_PRIVATE_H

#include "kernel/program.h"

// A table's node, in a part that has just doubled, and a vec's userdata.
enum { VM_BYTES_AN_ITEM = 128 };

static inline Item *item_at(const Machine *machine, uint32_t place) {
    return machine->workspace->scratch.items.items + place;
}

static inline Header *header_at(const Machine *machine, uint32_t table) {
    return (Header *)(void *)item_at(machine, table);
}

// Any other number gives one that is past every end.
static inline uint32_t index_of(double key) {
    double shifted = key + 0x1p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (uint32_t)(bits | -(uint64_t)((bits >> 32 != 0x43300000) | (shifted - 0x1p52 != key)));
}

static inline bool tag_is_number(uint32_t tag) { return tag == TAG_INTEGER || tag == TAG_FLOAT; }

// From KeyOperands. Equal keys have equal parts.
static inline Item read_key(const Operand *in, const Machine *machine, int lane) {
    uint32_t tag = LANE(LaneH, in[KEY_TAG], lane);
    if (tag == TAG_STRING || tag == TAG_AGENT) return (Item){.tag = tag, .handle = LANE(LaneH, in[KEY_HANDLE], lane)};
    if (!tag_is_number(tag)) return (Item){.tag = tag};
    double number = LANE(LaneD, in[KEY_NUMBER], lane) + 0.0;
    return (Item){.tag = (double)lane_integer(number) == number ? TAG_INTEGER : TAG_FLOAT, .number = number};
}

static inline size_t sorting_steps(size_t count) {
    size_t steps = count;
    for (size_t sorted = 1; sorted < count; sorted *= 2) steps += count;
    return steps;
}

// For an instruction whose first operand is the path's mask.
static inline bool lane_acts(const Instruction *instruction, const Machine *machine, int lane) {
    return LANE(LaneM, instruction->in[0], lane) && !lane_has_exited(machine, lane) && !machine->failed;
}

// Room that is not cleared, or 0 when the batch has failed. It may move every item.
uint32_t scratch_take(Machine *machine, size_t count);
uint32_t scratch_find(const Machine *machine, uint32_t table, Item key); // the value's place; 0 for nil
void scratch_put(Machine *machine, uint32_t table, Item key, Item value);
void scratch_sort_many(Machine *machine, uint32_t items, uint32_t keys, uint32_t count, double sign);

// The most that the VM would use for any one lane. Past its budgets, the batch fails.
void scratch_charge(Machine *machine, size_t instructions, size_t bytes);

Execute run_scratch_keys, run_scratch_next, run_merge_start, run_merge_step;

#endif
