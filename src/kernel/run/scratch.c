// Making the tables of scratch.h, and reading and writing them under any key.
#include "kernel/run/scratch_private.h"

enum {
    MOST_ITEMS = 1 << 21,                // for a batch; 32 MB
    MARGIN = HEADER_ITEMS + MOST_FIELDS, // so that a field of any place can be read
    FARTHEST_GAP = 64,                   // an integer key further than this past the end is an entry
    MOST_ENTRIES = 1024,                 // they are searched one by one
};

void scratch_charge(Machine *machine, size_t instructions, size_t bytes) {
    machine->failed |= (machine->spent += (int64_t)instructions) > machine->kernel->budget;
    machine->failed |= (machine->workspace->scratch.vm_bytes += bytes) > machine->kernel->byte_budget;
}

bool scratch_reset(Scratch *scratch, const Allocator *allocator) {
    if (!ARRAY_RESERVE(allocator, scratch->items, 2 * (size_t)MARGIN)) return false;
    memset(scratch->items.items, 0, 2 * (size_t)MARGIN * sizeof(Item));
    scratch->items.count = MARGIN;
    scratch->vm_bytes = 0;
    scratch->has_numbered_entries = false;
    return true;
}

uint32_t scratch_take(Machine *machine, size_t count) {
    Scratch *scratch = &machine->workspace->scratch;
    size_t place = scratch->items.count, before = scratch->items.capacity;
    machine->failed |= place + count > MOST_ITEMS;
    if (machine->failed || !ARRAY_RESERVE(machine->world->allocator, scratch->items, place + count + MARGIN)) {
        machine->failed = true;
        return 0;
    }
    if (scratch->items.capacity > before)
        memset(scratch->items.items + before, 0, (scratch->items.capacity - before) * sizeof(Item));
    scratch->items.count += count;
    return (uint32_t)place;
}

// One with a header starts with room for some items, of which that at 0 is nil.
static void run_new(const Instruction *instruction, Machine *machine, int count) {
    uint32_t size = (uint32_t)instruction->n, room = LANE(LaneH, instruction->in[0], 0);
    uint32_t first = scratch_take(machine, (size_t)count * (size + room)), first_room = first + (uint32_t)count * size;
    LaneH *outs = LANES_OF(LaneH, instruction->out);
    scratch_charge(machine, 0, (size_t)(size + 1) * VM_BYTES_AN_ITEM);
    for (int i = 0; i < count; i++) outs[i] = first ? first + (uint32_t)i * size : 0;
    if (!first) return;
    Item *items = item_at(machine, 0);
    memset(items + first, 0, (size_t)count * size * sizeof(Item));
    for (uint32_t i = 0; room && i < (uint32_t)count; i++) {
        *(Header *)(void *)(items + outs[i]) = (Header){first_room + i * room, room, .end = 1};
        items[first_room + i * room].tag = TAG_NIL;
    }
}

// ---- Reading ----

// Addresses are followed, so unlike the rest this must give no rubbish.
static void run_address(const Instruction *instruction, Machine *machine, int count) {
    for (int i = 0; i < count; i++) {
        LaneQ address = 0;
        if (lane_acts(instruction, machine, i)) {
            const Item *item = item_at(machine, LANE(LaneH, instruction->in[1], i)) + instruction->n;
            if (item->tag == TAG_MIRROR) memcpy(&address, &item->number, sizeof address);
        }
        LANES_OF(LaneQ, instruction->out)[i] = address;
    }
}

// The place of its value, even if that is nil, or 0.
static uint32_t find_entry(const Machine *machine, const Header *header, Item key) {
    const Item *entries = item_at(machine, header->entries);
    for (uint32_t i = 0; i < 2 * header->entry_count; i += 2)
        if (entries[i].handle == key.handle && entries[i].tag == key.tag && entries[i].number == key.number)
            return header->entries + i + 1;
    return 0;
}

uint32_t scratch_find(const Machine *machine, uint32_t table, Item key) {
    const Header *header = header_at(machine, table);
    uint32_t index = key.tag == TAG_INTEGER ? index_of(key.number) : UINT32_MAX;
    uint32_t place = index < header->end ? header->items + index : find_entry(machine, header, key);
    return item_at(machine, place)->tag == TAG_NIL ? 0 : place;
}

// ---- Writing ----

// Returns the new place of `count` items, or 0.
static uint32_t move_to_larger(Machine *machine, uint32_t from, uint32_t count, uint32_t capacity) {
    uint32_t to = scratch_take(machine, capacity);
    if (to && count) memcpy(item_at(machine, to), item_at(machine, from), count * sizeof(Item));
    return to;
}

// Each returns the place for the key's value, or 0.
static uint32_t add_item(Machine *machine, uint32_t table, uint32_t index) {
    Header header = *header_at(machine, table);
    if (index >= header.capacity) {
        header.capacity = 2 * index + 1;
        if (!(header.items = move_to_larger(machine, header.items, header.end, header.capacity))) return 0;
    }
    for (; header.end <= index; header.end++, header.holes++)
        item_at(machine, header.items + header.end)->tag = TAG_NIL;
    *header_at(machine, table) = header;
    return header.items + index;
}

static uint32_t add_entry(Machine *machine, uint32_t table, Item key) {
    Header header = *header_at(machine, table);
    if (header.entry_count == header.entry_capacity) {
        header.entry_capacity = 2 * header.entry_capacity + 4;
        header.entries = move_to_larger(machine, header.entries, 2 * header.entry_count, 2 * header.entry_capacity);
        if (!header.entries) return 0;
    }
    uint32_t place = header.entries + 2 * header.entry_count++;
    *item_at(machine, place) = key;
    header.has_far_integers |= key.tag == TAG_INTEGER && key.number >= 0;
    *header_at(machine, table) = header;
    machine->workspace->scratch.has_numbered_entries |= tag_is_number(key.tag);
    machine->failed |= header.entry_count > MOST_ENTRIES;
    return place + 1;
}

void scratch_put(Machine *machine, uint32_t table, Item key, Item value) {
    Header *header = header_at(machine, table);
    uint32_t index = key.tag == TAG_INTEGER ? index_of(key.number) : UINT32_MAX;
    bool is_item = index < header->end || (index < header->end + FARTHEST_GAP && !header->has_far_integers);
    uint32_t place = index < header->end ? header->items + index : is_item ? 0 : find_entry(machine, header, key);
    if (!place && value.tag != TAG_NIL)
        place = is_item ? add_item(machine, table, index) : add_entry(machine, table, key);
    if (!place) return;
    header = header_at(machine, table);
    if (is_item && index > 0)
        header->holes += (uint32_t)(value.tag == TAG_NIL) - (item_at(machine, place)->tag == TAG_NIL);
    *item_at(machine, place) = value;
    while (header->end > 1 && item_at(machine, header->items + header->end - 1)->tag == TAG_NIL)
        header->end--, header->holes--;
}

// Moves an item of a list with no holes from one index to another, and those between up or down.
static void run_shift(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in;
    size_t most = 0;
    for (int i = 0; i < count; i++) {
        if (!lane_acts(instruction, machine, i)) continue;
        Item *items = item_at(machine, header_at(machine, LANE(LaneH, in[1], i))->items);
        uint32_t from = index_of(LANE(LaneD, in[2], i)), to = index_of(LANE(LaneD, in[3], i));
        size_t between = from < to ? to - from : from - to;
        Item moved = items[from];
        memmove(items + (from < to ? from : to + 1), items + (from < to ? from + 1 : to), between * sizeof(Item));
        items[to] = moved;
        if (between > most) most = between;
    }
    scratch_charge(machine, most, 0);
}

WIDE_DECLARE(LaneCode, SCRATCH_CODE);

Execute *scratch_code(Op op, int width) {
    static Execute *const CODE[OP_COUNT] = {
        [OP_SCRATCH_NEW] = run_new,           [OP_SCRATCH_ADDRESS] = run_address,   [OP_SCRATCH_SHIFT] = run_shift,
        [OP_SCRATCH_KEYS] = run_scratch_keys, [OP_SCRATCH_NEXT] = run_scratch_next, [OP_MERGE_START] = run_merge_start,
        [OP_MERGE_STEP] = run_merge_step,
    };
    return CODE[op] ? CODE[op] : WIDE_PICK(SCRATCH_CODE, width)->ops[op];
}
