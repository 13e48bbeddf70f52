// One query: the grid's candidates, the filters, and the nearest few.
#include "core/search.h"

#include <stdlib.h>
#include <string.h>

#include "core/world.h"

enum { FEW_NEIGHBOURS = 48 };

typedef struct Sieve {
    const World *world;
    const Query *query;
    bool by_label;
    float cosine;
    Vec forward;
} Sieve;

void found_free(Found *found, const Allocator *allocator) {
    ARRAY_FREE(allocator, found->near);
    ARRAY_FREE(allocator, found->ranks);
}

bool filter_passes_labels(const Agents *agents, const Filter *filter, uint32_t row) {
    int64_t team = agents_read(agents, FIELD_TEAM, row)->integer;
    return (filter->kind == NO_SYMBOL || agents_read(agents, FIELD_KIND, row)->handle == filter->kind) &&
           (filter->team == ANY_LABEL || team == filter->team) && team != filter->not_team &&
           (filter->group == ANY_LABEL || agents_read(agents, FIELD_GROUP, row)->integer == filter->group);
}

static Sieve make_sieve(const World *world, const Query *query) {
    const Filter *filter = &query->filter;
    const Motion *now = &world->agents.now;
    Sieve sieve = {.world = world, .query = query, .cosine = cone_cosine(filter->fov)};
    sieve.by_label = filter->kind != NO_SYMBOL || filter->team != ANY_LABEL || filter->not_team != ANY_LABEL ||
                     filter->group != ANY_LABEL;
    if (sieve.cosine >= -1)
        sieve.forward = space_forward(&world->space, now->turn[query->asker].heading, motion_vel(now, query->asker));
    return sieve;
}

// There must be room for one more.
static inline void offer(const Sieve *sieve, uint32_t id, uint32_t row, Vec offset, Found *found) {
    if (sieve->by_label && !filter_passes_labels(&sieve->world->agents, &sieve->query->filter, row)) return;
    found->near.items[found->near.count] = (Neighbour){id, row, offset};
    found->near.count += sieve->cosine < -1 || in_cone(sieve->forward, sieve->cosine, offset);
}

static void offer_strays(const Sieve *sieve, float radius, Found *found) {
    const World *world = sieve->world;
    for (size_t i = 0; i < world->strays.count; i++) {
        uint32_t row = world->strays.items[i];
        if (row == sieve->query->asker || !agents_row_alive(&world->agents, row)) continue;
        Vec offset = space_offset(&world->space, sieve->query->pos, motion_pos(&world->agents.now, row));
        if (vec_length2(offset) <= radius * radius) offer(sieve, world->agents.id[row], row, offset, found);
    }
}

static bool collect(const Sieve *sieve, float radius, Found *found) {
    const World *world = sieve->world;
    const Grid *grid = &world->grid;
    const Space space = world->space;
    const Query *query = sieve->query;
    found->ranks.count = found->near.count = 0;
    if (!world->search_code->around(grid, &space, query->pos, radius, NO_ROW, &found->ranks) ||
        !ARRAY_RESERVE(world->allocator, found->near, found->ranks.count + world->strays.count + 1))
        return false;
    for (size_t i = 0; i < found->ranks.count; i++) {
        uint32_t rank = found->ranks.items[i], row = grid->sorted.row[rank];
        if (row == query->asker || (!world->stepping && world->agents.flags[row])) continue;
        Vec offset = space_offset(&space, query->pos, grid_pos(grid, space_is_3d(&space), rank));
        offer(sieve, grid_id(grid, rank), row, offset, found);
    }
    offer_strays(sieve, radius, found);
    return true;
}

static int by_id(const void *a, const void *b) {
    uint32_t first = ((const Neighbour *)a)->id, second = ((const Neighbour *)b)->id;
    return (first > second) - (first < second);
}

// Floats that are not negative sort as their bits do.
static uint64_t nearness(const Neighbour *neighbour) {
    return (uint64_t)bits_of_float(vec_length2(neighbour->offset)) << 32 | neighbour->id;
}

static int by_nearness(const void *a, const void *b) {
    return (nearness(a) > nearness(b)) - (nearness(a) < nearness(b));
}

typedef float Distances __attribute__((vector_size(16)));
typedef int32_t Counts __attribute__((vector_size(16)));

// Counting those nearer gives each its place, with no branch to guess. False when some are equally near.
static bool place_by_distance(const Neighbour *near, size_t count, int32_t *places) {
    float distances2[FEW_NEIGHBOURS + 4];
    for (size_t i = 0; i < count; i++) distances2[i] = vec_length2(near[i].offset);
    memcpy(distances2 + count, &(Distances){0}, sizeof(Distances));
    for (size_t first = 0; first < count; first += 4) {
        Distances own;
        Counts nearer = {0};
        memcpy(&own, distances2 + first, sizeof own);
        for (size_t other = 0; other < count; other++) nearer -= distances2[other] < own;
        memcpy(places + first, &nearer, sizeof nearer);
    }
    size_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += (size_t)places[i];
    return 2 * sum + count == count * count;
}

static void place_by_nearness(const Neighbour *near, size_t count, int32_t *places) {
    uint64_t keys[FEW_NEIGHBOURS];
    for (size_t i = 0; i < count; i++) keys[i] = nearness(&near[i]);
    for (size_t i = 0; i < count; i++) {
        int32_t place = 0;
        for (size_t other = 0; other < count; other++) place += keys[other] < keys[i];
        places[i] = place;
    }
}

static void sort_few(Neighbour *near, size_t count) {
    int32_t places[FEW_NEIGHBOURS];
    Neighbour unsorted[FEW_NEIGHBOURS];
    memcpy(unsorted, near, count * sizeof *near);
    if (!place_by_distance(near, count, places)) place_by_nearness(near, count, places);
    for (size_t i = 0; i < count; i++) near[places[i]] = unsorted[i];
}

// Keeps a sorted front of `limit`, which most of a long list never enters.
static void select_few(Neighbour *near, size_t count, size_t limit) {
    sort_few(near, limit);
    uint64_t worst = nearness(&near[limit - 1]);
    for (size_t i = limit; i < count; i++) {
        uint64_t key = nearness(&near[i]);
        if (key > worst) continue;
        size_t place = limit - 1;
        for (; place > 0 && nearness(&near[place - 1]) > key; place--) near[place] = near[place - 1];
        near[place] = near[i];
        worst = nearness(&near[limit - 1]);
    }
}

static void keep_nearest(Found *found, size_t limit) {
    size_t count = found->near.count;
    if (limit >= 1 && limit <= FEW_NEIGHBOURS && (count > FEW_NEIGHBOURS || count > 4 * limit))
        select_few(found->near.items, count, limit);
    else if (count <= FEW_NEIGHBOURS)
        sort_few(found->near.items, count);
    else
        qsort(found->near.items, count, sizeof(Neighbour), by_nearness);
    if (count > limit) found->near.count = limit;
}

float nearest_first_radius(const World *world, uint32_t limit) {
    return world->strip * sqrtf(((float)limit * 1.5f + 3) / STRIP_NEIGHBOURS);
}

// Widens until enough are found.
static bool search_nearest(const Sieve *sieve, Found *found) {
    const Query *query = sieve->query;
    float radius = nearest_first_radius(sieve->world, query->filter.limit);
    for (;;) {
        radius = nearest_radius_within(radius, query->radius);
        if (!collect(sieve, radius, found)) return false;
        if (found->near.count >= query->filter.limit || radius == query->radius) break;
        bool nobody_farther = found->ranks.count == sieve->world->grid.count;
        radius = nobody_farther ? query->radius : radius * 2;
    }
    keep_nearest(found, query->filter.limit);
    return true;
}

bool search(const World *world, const Query *query, Found *found) {
    Sieve sieve = make_sieve(world, query);
    if (query->filter.limit != NO_LIMIT) return search_nearest(&sieve, found);
    if (!collect(&sieve, query->radius, found)) return false;
    if (!world->stepping) qsort(found->near.items, found->near.count, sizeof(Neighbour), by_id);
    return true;
}
