// Tables that a call makes and fills as it runs, such as a list of neighbours. They lie in one thread's scratch memory,
// which starts empty for each batch. A table is its place there, so it means the same in any order of lanes.
//
// A table is a run of items: its header if it has one, then a field for each constant name that it is given.
// Lanes that are off the path hold rubbish, so any place may be read; only lanes on the path write.
#ifndef DROVE_KERNEL_RUN_SCRATCH_H
#define DROVE_KERNEL_RUN_SCRATCH_H

#include "core/memory.h"
#include "kernel/ops.h"

typedef enum ItemTag {
    TAG_NIL,
    TAG_INTEGER, // these six are in the order of `pairs`
    TAG_FLOAT,
    TAG_STRING,
    TAG_FALSE,
    TAG_TRUE,
    TAG_AGENT,
    TAG_OBSTACLE,
    TAG_VEC,
    TAG_MIRROR,
    TAG_SCRATCH,
    TAG_CAPTURED, // and up: one of those that its slot lists
} ItemTag;

// A handle is in word 1, a vec in words 1 to 3, and a number or an address in words 2 and 3.
typedef union Item {
    uint32_t words[4];
    struct {
        uint32_t tag, handle;
        double number;
    };
} Item;

typedef struct Header {
    uint32_t items, capacity; // the values at 0, 1, 2 ...
    uint32_t end, holes;      // one past the highest of them or 1, and how many from 1 up to there are nil
    uint32_t entries, entry_capacity, entry_count; // any other key, each followed by its value
    uint32_t has_far_integers;                     // among those keys; then the items cannot grow
} Header;

enum { HEADER_ITEMS = sizeof(Header) / sizeof(Item), MOST_FIELDS = 30, ITEM_WORDS = 4 };

// Place 0 is nil.
typedef struct Scratch {
    ARRAY(Item) items;
    size_t vm_bytes; // no lane would have used more in the VM
    bool has_numbered_entries;
} Scratch;

bool scratch_reset(Scratch *scratch, const Allocator *allocator); // false when memory ran out

typedef enum KeyTypes { KEYS_ARE_ANY, KEYS_ARE_NUMBERS, KEYS_ARE_HANDLES } KeyTypes; // handles of strings or agents
typedef enum KeyOperand { KEY_TAG, KEY_NUMBER, KEY_HANDLE, KEY_OPERANDS } KeyOperand;
typedef enum FindOperand { FIND_WHERE, FIND_TABLE, FIND_KEY, FIND_OPERANDS = FIND_KEY + KEY_OPERANDS } FindOperand;

// The operands of SCRATCH_SET, which has no key, and SCRATCH_PUT.
typedef enum PutOperand {
    PUT_WHERE,
    PUT_TABLE,
    PUT_TAG,
    PUT_NUMBER,
    PUT_HANDLE, // or a vec's x
    PUT_Y,
    PUT_Z,
    PUT_KEY,
    PUT_OPERANDS = PUT_KEY + KEY_OPERANDS,
} PutOperand;

// The first words of a merge sort's state: the places of the two items to compare next, and a mask.
enum { MERGE_FIRST, MERGE_SECOND, MERGE_GOES_ON };

#endif
