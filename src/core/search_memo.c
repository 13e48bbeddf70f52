#include "core/search_memo.h"

#include <string.h>

#include "core/world.h"

// Past this they would no longer be in the cache, so it starts again.
enum { MOST_RANKS = 1 << 16 };

void search_memo_free(SearchMemo *memo, const Allocator *allocator) {
    if (memo) ARRAY_FREE(allocator, memo->fresh.ranks);
    memory_free_aligned(allocator, memo);
}

static inline uint64_t query_of(const LaneSearch *search, long lane) {
    return (uint64_t)bits_of_float(search->radius[lane]) << 32 | search->asker[lane];
}

static inline uint16_t *place_of(SearchMemo *memo, uint64_t query) {
    return &memo->places[(query + (query >> 44)) % MEMO_PLACES];
}

static inline bool holds(const SearchMemo *memo, size_t count, size_t number, uint64_t query) {
    return (number < count) & (memo->lists[number].query == query);
}

// Gives each lane a list's number, and puts those that are new in `fresh`. The CPU cannot guess which they are, so
// they are listed first.
static void look_up(SearchMemo *memo, const LaneSearch *search, uint16_t *numbers) {
    const size_t first = memo->count;
    uint16_t unknown[LANES];
    size_t unknowns = 0, count = first;
    for (long lane = 0, lanes = search->count; lane < lanes; lane++) {
        uint64_t query = query_of(search, lane);
        numbers[lane] = *place_of(memo, query);
        unknown[unknowns] = (uint16_t)lane;
        unknowns += !holds(memo, first, numbers[lane], query);
    }
    for (size_t i = 0; i < unknowns; i++) {
        uint64_t query = query_of(search, unknown[i]);
        uint16_t *place = place_of(memo, query);
        if (!holds(memo, count, *place, query)) {
            memo->fresh.asker[count - first] = search->asker[unknown[i]];
            memo->fresh.radius[count - first] = search->radius[unknown[i]];
            memo->lists[count].query = query;
            *place = (uint16_t)count++;
        }
        numbers[unknown[i]] = *place;
    }
    memo->fresh.count = (int)(count - first);
}

static bool add_fresh(const World *world, SearchMemo *memo, RankList *ranks) {
    LaneSearch *fresh = &memo->fresh;
    if (!world->search_code->lanes(&world->grid, &world->space, fresh)) return false;
    size_t total = ranks->count + fresh->ranks.count;
    if (total > UINT32_MAX || !ARRAY_RESERVE(world->allocator, *ranks, total)) return false;
    if (fresh->ranks.count)
        memcpy(ranks->items + ranks->count, fresh->ranks.items, fresh->ranks.count * sizeof(uint32_t));
    for (int i = 0; i < fresh->count; i++) {
        MemoList *list = &memo->lists[memo->count++];
        list->start = (uint32_t)(ranks->count + fresh->start[i]);
        list->found = fresh->found[i];
    }
    ranks->count = total;
    return true;
}

bool search_remembering(const World *world, SearchMemo *memo, LaneSearch *search) {
    const Grid *grid = &world->grid;
    uint16_t numbers[LANES] = {0};
    if (memo->count + LANES > MEMO_LISTS || search->ranks.count > MOST_RANKS) memo->count = 0;
    if (memo->count == 0) search->ranks.count = 0;
    look_up(memo, search, numbers);
    if (memo->fresh.count > 0 && !add_fresh(world, memo, &search->ranks)) return false;
    const Planar *planar = grid->planar;
    const int count = search->count;
#pragma GCC unroll 4
    for (long lane = 0; lane < count; lane++) {
        const MemoList *list = &memo->lists[numbers[lane]];
        search->start[lane] = list->start;
        search->found[lane] = list->found;
        const Planar own = planar[search->asker[lane]];
        search->pos[0][lane] = own.x, search->pos[1][lane] = own.y;
    }
    for (long lane = 0; space_is_3d(&world->space) && lane < count; lane++)
        search->pos[2][lane] = grid->zs[search->asker[lane]];
    return true;
}
