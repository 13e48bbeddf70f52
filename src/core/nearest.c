// The lanes search a small radius together, and their candidates are filtered and ranked. Those that found too few go
// round again with a wider one. The few that this does not suit are left to `search`.
#include "core/nearest.h"

#include <string.h>

#include "core/world.h"

enum { CLOSE_ROUNDS = 2 };

typedef struct Hunt {
    const World *world;
    Nearest *nearest;
    LaneSearch *lanes;
    Found *found;
    uint16_t lane_of[LANES]; // by candidates' lane
    bool alone[LANES];       // the same
} Hunt;

void nearest_free(Nearest *nearest, const Allocator *allocator) {
    if (nearest) ARRAY_FREE(allocator, nearest->candidates.ranks);
    memory_free_aligned(allocator, nearest);
}

static const Filter *filter_of(const Nearest *nearest, int lane) {
    return &nearest->filters[nearest->one_filter ? 0 : lane];
}

static void note_in_range(Nearest *nearest, size_t count) {
    if (count > nearest->most_in_range) nearest->most_in_range = count;
}

static bool search_alone(const Hunt *hunt, int lane) {
    const Grid *grid = &hunt->world->grid;
    LaneSearch *lanes = hunt->lanes;
    Found *found = hunt->found;
    uint32_t asker = lanes->asker[lane];
    Query query = {grid_pos(grid, space_is_3d(&hunt->world->space), asker), lanes->radius[lane],
                   grid->sorted.row[asker], *filter_of(hunt->nearest, lane)};
    if (!search(hunt->world, &query, found) ||
        !ARRAY_RESERVE(grid->allocator, lanes->ranks, lanes->ranks.count + found->near.count))
        return false;
    note_in_range(hunt->nearest, found->ranks.count);
    lanes->start[lane] = lanes->ranks.count;
    lanes->found[lane] = (uint32_t)found->near.count;
    for (size_t i = 0; i < found->near.count; i++)
        lanes->ranks.items[lanes->ranks.count++] = grid->rank[found->near.items[i].row];
    return true;
}

// ---- Labels. Each packs a list in place, with no branch to guess, and returns its new length. ----

static uint32_t keep_label(const World *world, Field field, int64_t label, bool equal, uint32_t *list, uint32_t count) {
    const Column column = *agents_column(&world->agents, field);
    const uint32_t *rows = world->grid.sorted.row;
    const Value *cells = column.cells;
    const bool unset_passes = (column.fallback.integer == label) == equal;
    if (!cells) return unset_passes ? count : 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Value *cell = &cells[rows[list[i]]];
        bool unset = cell->type == VALUE_UNSET;
        list[kept] = list[i];
        kept += (unset & unset_passes) | (!unset & ((cell->integer == label) == equal));
    }
    return kept;
}

static uint32_t sift(const World *world, const Filter *filter, uint32_t *list, uint32_t count) {
    if (filter->kind != NO_SYMBOL)
        count = keep_label(world, FIELD_KIND, value_handle(VALUE_STRING, filter->kind).integer, true, list, count);
    if (filter->team != ANY_LABEL) count = keep_label(world, FIELD_TEAM, filter->team, true, list, count);
    if (filter->not_team != ANY_LABEL) count = keep_label(world, FIELD_TEAM, filter->not_team, false, list, count);
    if (filter->group != ANY_LABEL) count = keep_label(world, FIELD_GROUP, filter->group, true, list, count);
    return count;
}

// ---- Finding the candidates ----

static const Filter *filter_at(const Hunt *hunt, int i) { return filter_of(hunt->nearest, hunt->lane_of[i]); }

static bool search_close(Hunt *hunt) {
    const World *world = hunt->world;
    LaneSearch *candidates = &hunt->nearest->candidates;
    if (!world->search_code->lanes(&world->grid, &world->space, candidates)) return false;
    for (int i = 0; i < candidates->count; i++) {
        uint32_t count = candidates->found[i];
        note_in_range(hunt->nearest, count + 1); // with the asker
        candidates->found[i] = sift(world, filter_at(hunt, i), candidates->ranks.items + candidates->start[i], count);
    }
    return true;
}

static Vec pos_at(const Hunt *hunt, int i) {
    return grid_pos(&hunt->world->grid, space_is_3d(&hunt->world->space), hunt->nearest->candidates.asker[i]);
}

static float distance_between(const Hunt *hunt, int a, int b) {
    return vec_length(space_offset(&hunt->world->space, pos_at(hunt, a), pos_at(hunt, b)));
}

// The end of the run of lanes from `first` that ask the same and stand near it.
static int end_of_party(const Hunt *hunt, int first) {
    const LaneSearch *candidates = &hunt->nearest->candidates;
    const Filter *own = filter_at(hunt, first);
    int end = first + 1;
    for (; end < candidates->count; end++) {
        const Filter *other = filter_at(hunt, end);
        if (other->kind != own->kind || other->team != own->team || other->not_team != own->not_team ||
            other->group != own->group || candidates->radius[end] != candidates->radius[first] ||
            distance_between(hunt, first, end) > candidates->radius[first] / 2)
            break;
    }
    return end;
}

// Stops one past the most that can be ranked.
static bool take_in_range(Hunt *hunt, int i, const RankList *shared) {
    const Grid *grid = &hunt->world->grid;
    const Space space = hunt->world->space;
    LaneSearch *candidates = &hunt->nearest->candidates;
    RankList *ranks = &candidates->ranks;
    if (!ARRAY_RESERVE(grid->allocator, *ranks, ranks->count + MOST_CANDIDATES + 1)) return false;
    Vec pos = pos_at(hunt, i);
    uint32_t *list = ranks->items + ranks->count, found = 0, asker = candidates->asker[i];
    float radius2 = candidates->radius[i] * candidates->radius[i];
    for (size_t n = 0; n < shared->count && found <= MOST_CANDIDATES; n++) {
        uint32_t rank = list[found] = shared->items[n];
        Vec offset = space_offset(&space, pos, grid_pos(grid, space_is_3d(&space), rank));
        found += (vec_length2(offset) <= radius2) & (rank != asker);
    }
    candidates->pos[0][i] = pos.x, candidates->pos[1][i] = pos.y, candidates->pos[2][i] = pos.z;
    candidates->start[i] = ranks->count;
    ranks->count += candidates->found[i] = found;
    return true;
}

// An army that looks far for its enemy looks through all its friends. So a party of lanes does that once for them all.
static bool search_far(Hunt *hunt) {
    const World *world = hunt->world;
    LaneSearch *candidates = &hunt->nearest->candidates;
    RankList *shared = &hunt->found->ranks;
    Vec size = world->space.size;
    candidates->ranks.count = 0;
    for (int first = 0, end; first < candidates->count; first = end) {
        end = end_of_party(hunt, first);
        int middle = (first + end) / 2;
        float spread = 0;
        for (int i = first; i < end; i++) spread = fmaxf(spread, distance_between(hunt, middle, i));
        float reach = search_reach(candidates->radius[first] + spread, 0, size.x + size.y + size.z);
        shared->count = 0;
        if (!world->search_code->around(&world->grid, &world->space, pos_at(hunt, middle), reach, NO_ROW, shared))
            return false;
        note_in_range(hunt->nearest, shared->count);
        shared->count = sift(world, filter_at(hunt, first), shared->items, (uint32_t)shared->count);
        for (int i = first; i < end; i++)
            if (!take_in_range(hunt, i, shared)) return false;
    }
    return true;
}

// ---- A round ----

static bool rank_candidates(Hunt *hunt) {
    const World *world = hunt->world;
    Nearest *nearest = hunt->nearest;
    LaneSearch *candidates = &nearest->candidates;
    RankList *ranks = &candidates->ranks;
    if (!ARRAY_RESERVE(world->allocator, *ranks, ranks->count + MOST_CANDIDATES)) return false;
    memset(ranks->items + ranks->count, 0, MOST_CANDIDATES * sizeof *ranks->items);
    uint32_t limit = 0;
    nearest->has_cones = false;
    for (int i = 0; i < candidates->count; i++) {
        const Filter *filter = filter_at(hunt, i);
        if ((hunt->alone[i] = candidates->found[i] > MOST_CANDIDATES)) candidates->found[i] = 0;
        nearest->has_cones |= (nearest->fov[i] = filter->fov) < 2 * MATHS_PI;
        limit = filter->limit > limit ? filter->limit : limit;
    }
    for (int i = 0; nearest->has_cones && i < candidates->count; i++)
        nearest->heading[i] = world->agents.now.turn[world->grid.sorted.row[candidates->asker[i]]].heading;
    WIDE_PICK(NEAREST_CODE, world->width)->rank(&world->grid, &world->space, nearest, limit);
    return true;
}

// There is room for the lane's whole limit. Copying that many takes a loop whose length the CPU can guess.
static void take_ranked(const Hunt *hunt, int i, uint32_t limit) {
    const Nearest *nearest = hunt->nearest;
    LaneSearch *lanes = hunt->lanes;
    const uint32_t *list = nearest->candidates.ranks.items + nearest->candidates.start[i];
    uint32_t *out = lanes->ranks.items + lanes->ranks.count, found = nearest->candidates.found[i];
#pragma GCC unroll 4
    for (size_t n = 0; n < limit; n++) out[n] = list[nearest->keys[n][i] & (MOST_CANDIDATES - 1)];
    lanes->start[hunt->lane_of[i]] = lanes->ranks.count;
    lanes->ranks.count += lanes->found[hunt->lane_of[i]] = found < limit ? found : limit;
}

static void ask(Hunt *hunt, int i, int lane, float radius) {
    hunt->lane_of[i] = (uint16_t)lane;
    hunt->nearest->candidates.asker[i] = hunt->lanes->asker[lane];
    hunt->nearest->candidates.radius[i] = nearest_radius_within(radius, hunt->lanes->radius[lane]);
}

// Leaves as candidates the lanes that must look farther.
static bool run_round(Hunt *hunt, bool is_close) {
    const World *world = hunt->world;
    LaneSearch *candidates = &hunt->nearest->candidates, *lanes = hunt->lanes;
    if (!(is_close ? search_close : search_far)(hunt) || !rank_candidates(hunt)) return false;
    float growth = hunt->nearest->most_in_range < world->grid.count ? 2 : INFINITY; // nobody is farther
    int again = 0;
    for (int i = 0; i < candidates->count; i++) {
        int lane = hunt->lane_of[i];
        uint32_t limit = filter_of(hunt->nearest, lane)->limit;
        bool too_few = candidates->found[i] < limit && candidates->radius[i] < lanes->radius[lane];
        if (hunt->alone[i] || (!too_few && hunt->nearest->tied[i])) {
            if (!search_alone(hunt, lane)) return false;
        } else if (too_few) {
            ask(hunt, again++, lane, candidates->radius[i] * growth);
        } else {
            if (!ARRAY_RESERVE(world->allocator, lanes->ranks, lanes->ranks.count + limit)) return false;
            take_ranked(hunt, i, limit);
        }
    }
    candidates->count = again;
    return true;
}

bool nearest_search_points(const World *world, Nearest *nearest, LaneSearch *lanes) {
    for (int lane = 0; lane < LANES; lane++) lanes->asker[lane] = NO_ROW;
    if (!world->search_code->lanes(&world->grid, &world->space, lanes)) return false;
    nearest->most_in_range = 0;
    for (int lane = 0; lane < lanes->count; lane++) {
        uint32_t count = lanes->found[lane];
        if (count == 0) continue;
        note_in_range(nearest, count);
        lanes->found[lane] = sift(world, filter_of(nearest, lane), lanes->ranks.items + lanes->start[lane], count);
    }
    return true;
}

bool nearest_search(const World *world, Nearest *nearest, LaneSearch *lanes, Found *found) {
    Hunt hunt = {.world = world, .nearest = nearest, .lanes = lanes, .found = found};
    const Grid *grid = &world->grid;
    int asking = 0;
    lanes->ranks.count = nearest->most_in_range = 0;
    memset(lanes->start, 0, (size_t)lanes->count * sizeof *lanes->start);
    memset(lanes->found, 0, (size_t)lanes->count * sizeof *lanes->found);
    for (int lane = 0; lane < lanes->count; lane++) {
        if (lanes->radius[lane] < 0) continue;
        Vec pos = grid_pos(grid, space_is_3d(&world->space), lanes->asker[lane]);
        lanes->pos[0][lane] = pos.x, lanes->pos[1][lane] = pos.y, lanes->pos[2][lane] = pos.z;
        uint32_t limit = filter_of(nearest, lane)->limit;
        if (limit >= 1 && limit <= MOST_RANKED)
            ask(&hunt, asking++, lane, nearest_first_radius(world, limit));
        else if (!search_alone(&hunt, lane))
            return false;
    }
    nearest->candidates.count = asking;
    for (int round = 1; nearest->candidates.count > 0; round++)
        if (!run_round(&hunt, round <= CLOSE_ROUNDS)) return false;
    return true;
}
