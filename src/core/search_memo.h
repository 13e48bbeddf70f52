// A loop inside a neighbour loop asks about the same agents on turn after turn, since neighbours share neighbours. This
// searches only for the lists that it has not yet found.
#ifndef DROVE_CORE_SEARCH_MEMO_H
#define DROVE_CORE_SEARCH_MEMO_H

#include "core/search.h"

enum { MEMO_LISTS = 2048, MEMO_PLACES = 4096 };

typedef struct MemoList {
    uint64_t query; // the asker and the radius
    uint32_t start, found;
} MemoList;

typedef struct SearchMemo {
    LaneSearch fresh;
    size_t count; // set it to 0 to forget them all, as must be done when the grid changes
    MemoList lists[MEMO_LISTS];
    uint16_t places[MEMO_PLACES]; // where a query's list may be
} SearchMemo;

// As SearchCode's `lanes`. The lists stay in `search->ranks`, so a memo must always be given the same search.
bool search_remembering(const World *world, SearchMemo *memo, LaneSearch *search);

void search_memo_free(SearchMemo *memo, const Allocator *allocator); // from memory_new_aligned, or NULL

#endif
