// What is done to scratch tables in the middle of loops. Each works out all that it can for whole vectors, and leaves
// the step that visits each lane's table as short as it can be. Anything unusual goes to scratch.c.
#include "core/simd.h"
#include "kernel/run/scratch_private.h"

#define EACH_BLOCK for (long block = 0; block < count; block += LANE_BLOCK)
#define ONE_BY_ONE _Pragma("GCC unroll 4") for (long i = 0; i < count; i++)

// Rubbish becomes 0. `scale` counts them in parts of an item, which saves each lane a multiplication.
HOT void read_scaled_places(Operand operand, const Machine *machine, int count, uint32_t *places, uint32_t scale) {
    uint32_t used = (uint32_t)machine->workspace->scratch.items.count;
    EACH_BLOCK {
        const LaneH *given = &LANE(LaneH, operand, block);
        EACH_IN_BLOCK places[block + i] = (given[i] & -(uint32_t)(given[i] < used)) * scale;
    }
}

HOT void read_places(Operand operand, const Machine *machine, int count, uint32_t *places) {
    read_scaled_places(operand, machine, count, places, 1);
}

HOT void read_indices(Operand operand, const Machine *machine, int count, uint32_t *indices) {
    EACH_BLOCK {
        const LaneD *keys = &LANE(LaneD, operand, block);
        EACH_IN_BLOCK indices[block + i] = index_of(keys[i]);
    }
}

static void run_word(const Instruction *instruction, Machine *machine, int count) {
    LANE_ARRAY(uint32_t, places);
    read_scaled_places(instruction->in[0], machine, count, places, ITEM_WORDS);
    const uint32_t *words = (const uint32_t *)(const void *)item_at(machine, 0) + instruction->n;
    LaneH *outs = LANES_OF(LaneH, instruction->out);
    ONE_BY_ONE outs[i] = words[places[i]];
}

static void run_number(const Instruction *instruction, Machine *machine, int count) {
    LANE_ARRAY(uint32_t, places);
    read_scaled_places(instruction->in[0], machine, count, places, sizeof(Item) / sizeof(double));
    const double *numbers = (const double *)(const void *)item_at(machine, (uint32_t)instruction->n) + 1;
    LaneD *outs = LANES_OF(LaneD, instruction->out);
    ONE_BY_ONE outs[i] = numbers[places[i]];
}

// A list with holes has no one length.
static void run_length(const Instruction *instruction, Machine *machine, int count) {
    LANE_ARRAY(uint32_t, places);
    read_places(instruction->in[0], machine, count, places);
    const Item *items = item_at(machine, 0);
    LaneD *outs = LANES_OF(LaneD, instruction->out);
    ONE_BY_ONE {
        const Header *header = (const Header *)(const void *)(items + places[i]);
        outs[i] = header->holes | header->has_far_integers ? -1 : (int32_t)(header->end - 1);
    }
}

// The lanes on the path that have not exited. Returns how many.
HOT long list_acting(Operand mask, const Machine *machine, int count, uint32_t *lanes) {
    uint32_t *end = lanes;
    if (machine->failed) return 0;
    EACH_BLOCK {
        unsigned bits = 0;
        for (long part = 0; part < LANE_BLOCK; part += WIDTH) {
            Ints on;
            memcpy(&on, &LANE(LaneM, mask, block) + part, sizeof on);
            bits |= floats_at_most(__builtin_convertvector(on, Floats), -1) << part;
        }
        if (count - block < LANE_BLOCK) bits &= (1u << (count - block)) - 1;
        end = append_set_bits(end, bits, (uint32_t)block);
    }
    if (!machine->any_exited) return end - lanes;
    long kept = 0;
    for (const uint32_t *lane = lanes; lane < end; lane++)
        if (!lane_has_exited(machine, (int)*lane)) lanes[kept++] = *lane;
    return kept;
}

// The place of the value under a string or an agent, even if that is nil, or 0.
HOT uint32_t find_named(const Item *items, uint32_t table, const Operand *key, const Machine *machine, uint32_t lane) {
    const Header *header = (const Header *)(const void *)(items + table);
    uint32_t tag = LANE(LaneH, key[KEY_TAG], (int)lane), handle = LANE(LaneH, key[KEY_HANDLE], (int)lane), found = 0;
    for (uint32_t at = header->entries, end = at + 2 * header->entry_count; at < end; at += 2)
        found |= (at + 1) & -(uint32_t)((items[at].handle == handle) & (items[at].tag == tag));
    return found;
}

static void run_find(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in;
    LANE_ARRAY(uint32_t, tables);
    LANE_ARRAY(uint32_t, indices);
    LANE_ARRAY(uint32_t, found);
    uint32_t lanes[LANES + LANE_BLOCK];
    long acting = list_acting(in[FIND_WHERE], machine, count, lanes);
    const Item *items = item_at(machine, 0);
    read_places(in[FIND_TABLE], machine, count, tables);
    memset(found, 0, (size_t)whole_blocks(count) * sizeof *found);
    if (instruction->n == KEYS_ARE_NUMBERS && !machine->workspace->scratch.has_numbered_entries) {
        read_indices(in[FIND_KEY + KEY_NUMBER], machine, count, indices);
        for (long at = 0; at < acting; at++) {
            uint32_t lane = lanes[at];
            const Header *header = (const Header *)(const void *)(items + tables[lane]);
            uint32_t place = (header->items + indices[lane]) & -(uint32_t)(indices[lane] < header->end);
            found[lane] = place & -(uint32_t)(items[place].tag != TAG_NIL);
        }
    } else if (instruction->n == KEYS_ARE_HANDLES) {
        for (long at = 0; at < acting; at++) {
            uint32_t place = find_named(items, tables[lanes[at]], in + FIND_KEY, machine, lanes[at]);
            found[lanes[at]] = place & -(uint32_t)(items[place].tag != TAG_NIL);
        }
    } else {
        for (long at = 0; at < acting; at++)
            found[lanes[at]] =
                scratch_find(machine, tables[lanes[at]], read_key(in + FIND_KEY, machine, (int)lanes[at]));
    }
    memcpy(LANES_OF(LaneH, instruction->out), found, (size_t)whole_blocks(count) * sizeof *found);
}

// ---- Writing ----

HOT void read_values(const Operand *in, const Machine *machine, int count, Item *values) {
    EACH_BLOCK {
        const LaneH *tags = &LANE(LaneH, in[PUT_TAG], block), *handles = &LANE(LaneH, in[PUT_HANDLE], block);
        const LaneH *ys = &LANE(LaneH, in[PUT_Y], block), *zs = &LANE(LaneH, in[PUT_Z], block);
        const LaneQ *numbers = &LANE(LaneQ, in[PUT_NUMBER], block);
        uint32_t low[LANE_BLOCK], high[LANE_BLOCK];
        EACH_IN_BLOCK {
            uint32_t is_vec = -(uint32_t)(tags[i] == TAG_VEC);
            low[i] = (ys[i] & is_vec) | ((uint32_t)numbers[i] & ~is_vec);
            high[i] = (zs[i] & is_vec) | ((uint32_t)(numbers[i] >> 32) & ~is_vec);
        }
        for (long part = 0; part < LANE_BLOCK; part += WIDTH)
            interleave(values + block + part, (const void *)(tags + part), (const void *)(handles + part),
                       (const void *)(low + part), (const void *)(high + part));
    }
}

static void run_set(const Instruction *instruction, Machine *machine, int count) {
    LANE_ARRAY(uint32_t, tables);
    LANE_ARRAY(Item, values);
    uint32_t lanes[LANES + LANE_BLOCK];
    long acting = list_acting(instruction->in[PUT_WHERE], machine, count, lanes);
    read_places(instruction->in[PUT_TABLE], machine, count, tables);
    read_values(instruction->in, machine, count, values);
    Item *fields = item_at(machine, (uint32_t)instruction->n);
    for (long at = 0; at < acting; at++) fields[tables[lanes[at]]] = values[lanes[at]];
}

static void run_put(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in;
    LANE_ARRAY(uint32_t, tables);
    LANE_ARRAY(uint32_t, indices);
    LANE_ARRAY(Item, values);
    uint32_t lanes[LANES + LANE_BLOCK];
    scratch_charge(machine, 0, VM_BYTES_AN_ITEM);
    long acting = list_acting(in[PUT_WHERE], machine, count, lanes), left = 0;
    read_places(in[PUT_TABLE], machine, count, tables);
    read_indices(in[PUT_KEY + KEY_NUMBER], machine, count, indices);
    read_values(in, machine, count, values);
    Item *items = item_at(machine, 0);
    // Appending to a plain list, or replacing one of its items, makes no hole and fills none.
    for (long at = 0; at < acting && instruction->n == KEYS_ARE_NUMBERS; at++) {
        uint32_t lane = lanes[at], index = indices[lane];
        Header *header = (Header *)(void *)(items + tables[lane]);
        uint32_t end = header->end;
        if (index > end || index >= header->capacity || (header->holes | header->has_far_integers) ||
            values[lane].tag == TAG_NIL) {
            lanes[left++] = lane;
            continue;
        }
        header->end = end + (index == end);
        items[header->items + index] = values[lane];
    }
    for (long at = 0; at < acting && instruction->n == KEYS_ARE_HANDLES; at++) {
        uint32_t lane = lanes[at], place = find_named(items, tables[lane], in + PUT_KEY, machine, lane);
        if (place)
            items[place] = values[lane];
        else
            lanes[left++] = lane;
    }
    for (long at = 0; at < (instruction->n != KEYS_ARE_ANY ? left : acting) && !machine->failed; at++)
        scratch_put(machine, tables[lanes[at]], read_key(in + PUT_KEY, machine, (int)lanes[at]), values[lanes[at]]);
}

// ---- Sorting by keys, none of which is NaN ----

enum { MOST_COUNTED = 96, KEYS_AT_ONCE = WIDTH / 2 };

typedef double Keys __attribute__((vector_size(KEYS_AT_ONCE * sizeof(double))));
typedef int64_t Counts __attribute__((vector_size(KEYS_AT_ONCE * sizeof(double))));

// An item's new index is how many come before it, which takes no branches.
static void sort_by_counting(Item *items, const Item *keys, long count, double sign) {
    double values[MOST_COUNTED + 2 * KEYS_AT_ONCE];
    int64_t ranks[MOST_COUNTED + 2 * KEYS_AT_ONCE];
    Item copies[MOST_COUNTED];
    for (long i = 0; i < count; i++) values[i] = sign * keys[i].number, copies[i] = items[i];
    memset(values + count, 0, 2 * sizeof(Keys));
    for (long first = 0; first < count; first += 2L * KEYS_AT_ONCE) {
        Keys some[2];
        Counts before[2] = {{0}, {0}};
        memcpy(some, values + first, sizeof some);
        for (long other = 0; other < count; other++) {
            before[0] -= values[other] < some[0];
            before[1] -= values[other] < some[1];
        }
        memcpy(ranks + first, before, sizeof before);
    }
    // Equal keys share a rank, and take the indices from there in their old order.
    uint8_t taken[MOST_COUNTED] = {0};
    for (long i = 0; i < count; i++) items[ranks[i] + taken[ranks[i]]++] = copies[i];
}

static void run_sort(const Instruction *instruction, Machine *machine, int count) {
    const Operand *in = instruction->in;
    size_t most = 0;
    for (int i = 0; i < count; i++) {
        if (!lane_acts(instruction, machine, i)) continue;
        const Header *list = header_at(machine, LANE(LaneH, in[1], i));
        uint32_t length = list->end - 1, keys = header_at(machine, LANE(LaneH, in[2], i))->items + 1;
        double sign = LANE(LaneD, in[3], i);
        if (length <= MOST_COUNTED)
            sort_by_counting(item_at(machine, list->items + 1), item_at(machine, keys), length, sign);
        else
            scratch_sort_many(machine, list->items + 1, keys, length, sign);
        if (length > most) most = length;
    }
    scratch_charge(machine, sorting_steps(most) * (size_t)instruction->n, most * VM_BYTES_AN_ITEM);
}

const LaneCode WIDE(SCRATCH_CODE) = {.ops = {
                                         [OP_SCRATCH_WORD] = run_word,
                                         [OP_SCRATCH_FLOAT] = run_word,
                                         [OP_SCRATCH_NUMBER] = run_number,
                                         [OP_SCRATCH_LENGTH] = run_length,
                                         [OP_SCRATCH_FIND] = run_find,
                                         [OP_SCRATCH_SET] = run_set,
                                         [OP_SCRATCH_PUT] = run_put,
                                         [OP_SCRATCH_SORT] = run_sort,
                                     }};
