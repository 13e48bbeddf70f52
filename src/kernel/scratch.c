// Making, reading and writing the tables of scratch.h.
#include "kernel/scratch_private.h"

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

static void run_new(const Instruction *instruction, Machine *machine, int count) {
    uint32_t size = (uint32_t)instruction->n, first = scratch_take(machine, (size_t)count * size);
    LaneH *outs = LANES_OF(LaneH, instruction->out);
    scratch_charge(machine, 0, (size_t)(size + 1) * VM_BYTES_AN_ITEM);
    if (first) memset(item_at(machine, first), 0, (size_t)count * size * sizeof(Item));
    for (int i = 0; i < count; i++) outs[i] = first ? first + (uint32_t)i * size : 0;
}

// ---- Reading ----

#define START_READING(Out)                                                   \
    const Item *const items = item_at(machine, 0);                           \
    const uint32_t used = (uint32_t)machine->workspace->scratch.items.count; \
    const LaneH *const places = LANES_OF(LaneH, instruction->in[0]);         \
    const int place_lanes = instruction->in[0].lanes;                        \
    Out *const outs = LANES_OF(Out, instruction->out)
#define ITEM_OF(lane) (items + (places[(lane)&place_lanes] < used ? places[(lane)&place_lanes] : 0))

static void run_word(const Instruction *instruction, Machine *machine, int count) {
    START_READING(LaneH);
    const int field = instruction->n / ITEM_WORDS, word = instruction->n % ITEM_WORDS;
    for (int i = 0; i < count; i++) outs[i] = ITEM_OF(i)[field].words[word];
}

static void run_number(const Instruction *instruction, Machine *machine, int count) {
    START_READING(LaneD);
    const int field = instruction->n;
    for (int i = 0; i < count; i++) outs[i] = ITEM_OF(i)[field].number;
}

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

// A list with holes has no one length.
static void run_length(const Instruction *instruction, Machine *machine, int count) {
    START_READING(LaneD);
    for (int i = 0; i < count; i++) {
        const Header *header = (const Header *)(const void *)ITEM_OF(i);
        outs[i] = header->holes | header->has_far_integers ? -1 : (int32_t)header_length(header);
    }
}

// Any other number gives one that is past every end.
static inline uint32_t index_of(double key) {
    double shifted = key + 0x1p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (bits >> 32 == 0x43300000) & (shifted - 0x1p52 == key) ? (uint32_t)bits : UINT32_MAX;
}

static bool is_number(uint32_t tag) { return tag == TAG_INTEGER || tag == TAG_FLOAT; }

static Item read_key(const Operand *in, const Machine *machine, int lane) {
    Item key = {.tag = LANE(LaneH, in[0], lane), .handle = LANE(LaneH, in[2], lane)};
    if (key.tag == TAG_FALSE || key.tag == TAG_TRUE) key.handle = 0;
    if (!is_number(key.tag)) return key;
    double number = LANE(LaneD, in[1], lane) + 0.0;
    return (Item){.tag = (double)lane_integer(number) == number ? TAG_INTEGER : TAG_FLOAT, .number = number};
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

// Most keys are indices of plain lists, which need no branch.
static void find_items(const Instruction *instruction, Machine *machine, int count) {
    START_READING(LaneH);
    const LaneD *keys = LANES_OF(LaneD, instruction->in[2]);
    const int key_lanes = instruction->in[2].lanes;
    for (int i = 0; i < count; i++) {
        const Header *header = (const Header *)(const void *)ITEM_OF(i);
        uint32_t index = index_of(keys[i & key_lanes]), place = header->items + index;
        place &= -(uint32_t)((index < header->end) & (place < used));
        outs[i] = place & -(uint32_t)(items[place].tag != TAG_NIL);
    }
}

static void run_find(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in;
    if (instruction->n && !machine->workspace->scratch.has_numbered_entries) {
        find_items(instruction, machine, count);
        return;
    }
    for (int i = 0; i < count; i++) {
        bool acts = LANE(LaneM, in[4], i) && !lane_has_exited(machine, i) && !machine->failed;
        LANES_OF(LaneH, instruction->out)
        [i] = acts ? scratch_find(machine, LANE(LaneH, in[0], i), read_key(in + 1, machine, i)) : 0;
    }
}

// ---- Writing ----

// The operands of a write, copied out since the compiler must assume that writing an item changes anything.
typedef struct Writing {
    const LaneH *lanes[PUT_KEY_TAG];
    int masks[PUT_KEY_TAG];
    int count;
    uint16_t acting[LANES];
} Writing;

static inline void start_writing(Writing *w, const Instruction *instruction, const Machine *machine, int count) {
    for (int i = 0; i < PUT_KEY_TAG; i++) {
        w->lanes[i] = LANES_OF(LaneH, instruction->in[i]);
        w->masks[i] = instruction->in[i].lanes;
    }
    const LaneH *where = w->lanes[PUT_WHERE];
    int acting = 0, where_lanes = w->masks[PUT_WHERE];
    for (int i = 0; i < count && !machine->failed; i++) {
        w->acting[acting] = (uint16_t)i;
        acting += where[i & where_lanes] && !lane_has_exited(machine, i);
    }
    w->count = acting;
}

static inline uint32_t word_of(const Writing *w, PutOperand operand, int lane) {
    return w->lanes[operand][lane & w->masks[operand]];
}

static inline void write_item(Item *item, const Writing *w, int lane) {
    uint32_t tag = word_of(w, PUT_TAG, lane), handle = word_of(w, PUT_HANDLE, lane);
    if (tag == TAG_VEC) {
        *item = (Item){.words = {tag, handle, word_of(w, PUT_Y, lane), word_of(w, PUT_Z, lane)}};
    } else {
        memcpy(&item->number, w->lanes[PUT_NUMBER] + 2 * (size_t)(lane & w->masks[PUT_NUMBER]), sizeof item->number);
        item->tag = tag;
        item->handle = handle;
    }
}

static void run_set(const Instruction *instruction, Machine *machine, int count) {
    Writing w;
    start_writing(&w, instruction, machine, count);
    Item *fields = item_at(machine, (uint32_t)instruction->n);
    for (int i = 0; i < w.count; i++) write_item(fields + word_of(&w, PUT_TABLE, w.acting[i]), &w, w.acting[i]);
}

// Returns the new place of `count` items, or 0.
static uint32_t move_to_larger(Machine *machine, uint32_t from, uint32_t count, uint32_t capacity) {
    uint32_t to = scratch_take(machine, capacity);
    if (to && count) memcpy(item_at(machine, to), item_at(machine, from), count * sizeof(Item));
    return to;
}

// Each returns the place for the key's value, or 0.
static uint32_t add_item(Machine *machine, uint32_t table, uint32_t index, uint32_t first_capacity) {
    Header header = *header_at(machine, table);
    if (index >= header.capacity) {
        header.capacity = 2 * index + 1 > first_capacity ? 2 * index + 1 : first_capacity;
        if (!(header.items = move_to_larger(machine, header.items, header.end, header.capacity))) return 0;
    }
    for (; header.end <= index; header.end++) {
        item_at(machine, header.items + header.end)->tag = TAG_NIL;
        header.holes += header.end > 0;
    }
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
    machine->workspace->scratch.has_numbered_entries |= is_number(key.tag);
    machine->failed |= header.entry_count > MOST_ENTRIES;
    return place + 1;
}

static void put_anywhere(Machine *machine, uint32_t table, Item key, Item value, uint32_t first_capacity) {
    Header *header = header_at(machine, table);
    uint32_t index = key.tag == TAG_INTEGER ? index_of(key.number) : UINT32_MAX;
    bool is_item = index < header->end || (index < header->end + FARTHEST_GAP && !header->has_far_integers);
    uint32_t place = index < header->end ? header->items + index : is_item ? 0 : find_entry(machine, header, key);
    if (!place && value.tag != TAG_NIL)
        place = is_item ? add_item(machine, table, index, first_capacity) : add_entry(machine, table, key);
    if (!place) return;
    header = header_at(machine, table);
    if (is_item && index > 0)
        header->holes += (uint32_t)(value.tag == TAG_NIL) - (item_at(machine, place)->tag == TAG_NIL);
    *item_at(machine, place) = value;
    while (header->end > 1 && item_at(machine, header->items + header->end - 1)->tag == TAG_NIL)
        header->end--, header->holes--;
}

static void run_put(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in;
    const LaneD *keys = LANES_OF(LaneD, in[PUT_KEY_NUMBER]);
    const LaneH *key_tags = LANES_OF(LaneH, in[PUT_KEY_TAG]);
    const int key_lanes = in[PUT_KEY_NUMBER].lanes, key_tag_lanes = in[PUT_KEY_TAG].lanes;
    Writing w;
    scratch_charge(machine, 0, VM_BYTES_AN_ITEM);
    start_writing(&w, instruction, machine, count);
    Item *items = item_at(machine, 0);
    for (int i = 0; i < w.count; i++) {
        int lane = w.acting[i];
        uint32_t table = word_of(&w, PUT_TABLE, lane), index = index_of(keys[lane & key_lanes]);
        Header *header = (Header *)(void *)(items + table);
        // Appending and replacing leave the holes as they were.
        bool appends = index == header->end && index < header->capacity && !header->has_far_integers;
        if (key_tags[lane & key_tag_lanes] == TAG_INTEGER && word_of(&w, PUT_TAG, lane) != TAG_NIL &&
            (appends || (index < header->end && !header->holes))) {
            header->end += appends;
            write_item(items + header->items + index, &w, lane);
            continue;
        }
        Item value;
        write_item(&value, &w, lane);
        put_anywhere(machine, table, read_key(in + PUT_KEY_TAG, machine, lane), value, (uint32_t)instruction->n);
        if (machine->failed) return;
        items = item_at(machine, 0);
    }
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

Execute *scratch_code(Op op) {
    static Execute *const CODE[OP_COUNT] = {
        [OP_SCRATCH_NEW] = run_new,           [OP_SCRATCH_WORD] = run_word,
        [OP_SCRATCH_FLOAT] = run_word,        [OP_SCRATCH_NUMBER] = run_number,
        [OP_SCRATCH_ADDRESS] = run_address,   [OP_SCRATCH_LENGTH] = run_length,
        [OP_SCRATCH_FIND] = run_find,         [OP_SCRATCH_SET] = run_set,
        [OP_SCRATCH_PUT] = run_put,           [OP_SCRATCH_SHIFT] = run_shift,
        [OP_SCRATCH_KEYS] = run_scratch_keys, [OP_SCRATCH_NEXT] = run_scratch_next,
        [OP_SCRATCH_SORT] = run_scratch_sort, [OP_MERGE_START] = run_merge_start,
        [OP_MERGE_STEP] = run_merge_step,
    };
    return CODE[op];
}
