// Putting the tables of scratch.h in order, for `pairs` and table.sort, as script/sandbox/order.c and
// script/sandbox/tables.c do.
#include <stdlib.h>

#include "kernel/run/scratch_private.h"

// ---- pairs ----

static bool key_precedes(const Machine *machine, const Item *a, const Item *b) {
    const World *world = machine->world;
    if (a->tag != b->tag) return a->tag < b->tag;
    if (a->tag == TAG_AGENT) return grid_id(&world->grid, a->handle) < grid_id(&world->grid, b->handle);
    return a->tag == TAG_STRING ? symbols_precede(&world->symbols, a->handle, b->handle) : a->number < b->number;
}

// The first item holds the count, and the keys follow.
static uint32_t list_keys(Machine *machine, uint32_t table) {
    Header header = *header_at(machine, table);
    uint32_t list = scratch_take(machine, 1 + (size_t)header.end + header.entry_count), count = 0;
    if (!list) return 0;
    Item *keys = item_at(machine, list + 1);
    for (uint32_t i = 0; i < header.end; i++)
        if (item_at(machine, header.items + i)->tag != TAG_NIL) keys[count++] = (Item){.tag = TAG_INTEGER, .number = i};
    for (uint32_t i = 0; i < header.entry_count; i++) {
        const Item *entry = item_at(machine, header.entries + 2 * i);
        if (entry[1].tag == TAG_NIL) continue;
        uint32_t at = count++;
        for (; at > 0 && key_precedes(machine, entry, &keys[at - 1]); at--) keys[at] = keys[at - 1];
        keys[at] = *entry;
    }
    item_at(machine, list)->handle = count;
    return list;
}

void run_scratch_keys(const Instruction *instruction, Machine *machine, int count) {
    size_t most = 0;
    for (int i = 0; i < count; i++) {
        uint32_t list = lane_acts(instruction, machine, i) ? list_keys(machine, LANE(LaneH, instruction->in[1], i)) : 0;
        LANES_OF(LaneH, instruction->out)[i] = list;
        if (item_at(machine, list)->handle > most) most = item_at(machine, list)->handle;
    }
    scratch_charge(machine, sorting_steps(most), most * VM_BYTES_AN_ITEM);
}

static bool still_has(const Machine *machine, uint32_t table, const Item *key) {
    const Header *header = header_at(machine, table);
    bool is_plain_item = key->tag == TAG_INTEGER && key->number >= 1 && key->number < header->end && !header->holes;
    return is_plain_item || scratch_find(machine, table, *key);
}

// The place of the first key after the last one that still has a value, or 0.
void run_scratch_next(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in;
    for (int i = 0; i < count; i++) {
        uint32_t found = 0, table = LANE(LaneH, in[1], i), list = LANE(LaneH, in[2], i), at = LANE(LaneH, in[3], i);
        if (lane_acts(instruction, machine, i))
            while (!found && ++at <= list + item_at(machine, list)->handle)
                if (still_has(machine, table, item_at(machine, at))) found = at;
        LANES_OF(LaneH, instruction->out)[i] = found;
    }
}

// ---- Sorting a long list by its keys ----

static int by_key_then_index(const void *first, const void *second) {
    const Item *a = first, *b = second;
    return a->number != b->number  ? (a->number < b->number ? -1 : 1)
           : a->handle < b->handle ? -1
                                   : a->handle > b->handle;
}

void scratch_sort_many(Machine *machine, uint32_t items, uint32_t keys, uint32_t count, double sign) {
    uint32_t order = scratch_take(machine, count);
    if (!order) return;
    Item *sorted = item_at(machine, order);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (Item){.handle = items + i, .number = sign * item_at(machine, keys + i)->number};
    qsort(sorted, count, sizeof *sorted, by_key_then_index);
    for (uint32_t i = 0; i < count; i++) sorted[i] = *item_at(machine, sorted[i].handle);
    memcpy(item_at(machine, items), sorted, count * sizeof *sorted);
}

// ---- Sorting by any function: the VM's merge sort, which stops at each comparison for the kernel to make it ----

typedef struct Merge {
    uint32_t compared[2], goes_on;
    uint32_t table, count, items, spare; // it sorts a copy
    uint32_t run, start, end;
    uint32_t left, right; // the next of each run; `left` is UINT32_MAX while asking whether the two are in order
} Merge;

static bool start_runs(Merge *m) {
    if (m->start + m->run >= m->count) m->start = 0, m->run *= 2;
    if (m->run >= m->count) return false;
    m->right = m->start + m->run;
    m->end = m->right + m->run < m->count ? m->right + m->run : m->count;
    m->left = UINT32_MAX;
    m->compared[MERGE_FIRST] = m->items + m->right;
    m->compared[MERGE_SECOND] = m->items + m->right - 1;
    return true;
}

// Returns whether these two runs need another comparison.
static bool merge_one(Item *all, Merge *m, bool before) {
    Item *items = all + m->items, *spare = all + m->spare;
    if (m->left == UINT32_MAX) {
        if (!before) return false;
        for (uint32_t i = 0; i < m->run; i++) spare[i] = items[m->start + i];
        m->left = 0;
    } else {
        items[m->left + m->right - m->run] = all[m->compared[before ? MERGE_FIRST : MERGE_SECOND]];
        m->right += before;
        m->left += !before;
    }
    for (; m->right == m->end && m->left < m->run; m->left++) items[m->left + m->right - m->run] = spare[m->left];
    m->compared[MERGE_FIRST] = m->items + m->right;
    m->compared[MERGE_SECOND] = m->spare + m->left;
    return m->left < m->run;
}

void run_merge_start(const Instruction *instruction, Machine *machine, int count) {
    enum { STATE_ITEMS = sizeof(Merge) / sizeof(Item) };
    size_t most = 0;
    for (int i = 0; i < count; i++) {
        uint32_t table = LANE(LaneH, instruction->in[1], i);
        uint32_t length = lane_acts(instruction, machine, i) ? header_at(machine, table)->end - 1 : 0;
        uint32_t state = length ? scratch_take(machine, STATE_ITEMS + 2 * (size_t)length) : 0;
        LANES_OF(LaneH, instruction->out)[i] = state;
        if (!state) continue;
        Merge *m = (Merge *)(void *)item_at(machine, state);
        *m = (Merge){.goes_on = UINT32_MAX, table, length, state + STATE_ITEMS, state + STATE_ITEMS + length, .run = 1};
        memcpy(item_at(machine, m->items), item_at(machine, header_at(machine, table)->items + 1),
               length * sizeof(Item));
        start_runs(m);
        if (length > most) most = length;
    }
    scratch_charge(machine, most, most * VM_BYTES_AN_ITEM);
}

// Takes the answer to the last comparison.
void run_merge_step(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in;
    Item *all = item_at(machine, 0);
    for (int i = 0; i < count; i++) {
        if (!lane_acts(instruction, machine, i)) continue;
        Merge *m = (Merge *)(void *)(all + LANE(LaneH, in[1], i));
        if (merge_one(all, m, LANE(LaneM, in[2], i) != 0)) continue;
        m->start = m->end;
        if (start_runs(m)) continue;
        m->goes_on = 0;
        // The function may have changed the list.
        const Header *list = header_at(machine, m->table);
        machine->failed |= list->holes || list->end - 1 != m->count;
        if (!machine->failed) memcpy(all + list->items + 1, all + m->items, m->count * sizeof(Item));
    }
}
