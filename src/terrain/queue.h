// What a search will look at next, lowest key first: a binary heap.
#ifndef DROVE_TERRAIN_QUEUE_H
#define DROVE_TERRAIN_QUEUE_H

#include <stdint.h>

#include "core/memory.h"

typedef struct Queued {
    uint64_t key;
    uint32_t item;
} Queued;

typedef ARRAY(Queued) Queue;

// Whether a new entry goes ahead of the equal keys that it meets. It decides between paths of one length.
typedef enum QueueTies { TIES_TO_OLDER, TIES_TO_NEWER } QueueTies;

// There must be room for one more.
static inline void queue_add(Queue *queue, Queued entry, QueueTies ties) {
    Queued *heap = queue->items;
    size_t place = queue->count++;
    for (; place && entry.key < heap[(place - 1) / 2].key + (ties == TIES_TO_NEWER); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = entry;
}

static inline Queued queue_take(Queue *queue) {
    Queued *heap = queue->items, best = heap[0], last = heap[--queue->count];
    size_t place = 0;
    for (size_t child = 1; child < queue->count; place = child, child = 2 * place + 1) {
        child += heap[child + 1].key < heap[child].key;
        if (last.key <= heap[child].key) break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return best;
}

#endif
