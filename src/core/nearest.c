// The lanes search a small radius together, and their candidates are filtered and ranked. Those that found too few go
// round again with a wider one. The few that this does not suit are left to `search`.
#include "core/nearest.h"

#include <string.h>

#include "core/world.h"

// Past this the lists grow long, and it is better to hold one at a time.
enum { MOST_ROUNDS = 4 };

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
    if (found->ranks.count > hunt->nearest->most_in_range) hunt->nearest->most_in_range = found->ranks.count;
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

// ---- A round ----

// Returns the largest limit among the lanes that are to be ranked.
static uint32_t sift_all(Hunt *hunt) {
    LaneSearch *candidates = &hunt->nearest->candidates;
    uint32_t limit = 0, in_range = 0;
    hunt->nearest->has_cones = false;
    for (int i = 0; i < candidates->count; i++) {
        const Filter *filter = filter_of(hunt->nearest, hunt->lane_of[i]);
        uint32_t count = candidates->found[i];
        in_range = count > in_range ? count : in_range;
        count = sift(hunt->world, filter, candidates->ranks.items + candidates->start[i], count);
        hunt->alone[i] = count > MOST_CANDIDATES;
        candidates->found[i] = hunt->alone[i] ? 0 : count;
        hunt->nearest->has_cones |= (hunt->nearest->fov[i] = filter->fov) < 2 * MATHS_PI;
        limit = filter->limit > limit ? filter->limit : limit;
    }
    for (int i = 0; hunt->nearest->has_cones && i < candidates->count; i++)
        hunt->nearest->heading[i] =
            hunt->world->agents.now.turn[hunt->world->grid.sorted.row[candidates->asker[i]]].heading;
    if (in_range >= hunt->nearest->most_in_range) hunt->nearest->most_in_range = in_range + 1; // with the asker
    return limit;
}

// There is room for the lane's whole limit. Copying that many takes a loop whose length the CPU can guess.
static void take_ranked(const Hunt *hunt, int i, uint32_t limit) {
    const Nearest *nearest = hunt->nearest;
    LaneSearch *lanes = hunt->lanes;
    const uint32_t *list = nearest->candidates.ranks.items + nearest->candidates.start[i];
    uint32_t *out = lanes->ranks.items + lanes->ranks.count, found = nearest->candidates.found[i];
    for (uint32_t n = 0; n < limit; n++) out[n] = list[nearest->keys[n][i] & (MOST_CANDIDATES - 1)];
    lanes->start[hunt->lane_of[i]] = lanes->ranks.count;
    lanes->ranks.count += lanes->found[hunt->lane_of[i]] = found < limit ? found : limit;
}

static void ask(Hunt *hunt, int i, int lane, float radius) {
    hunt->lane_of[i] = (uint16_t)lane;
    hunt->nearest->candidates.asker[i] = hunt->lanes->asker[lane];
    hunt->nearest->candidates.radius[i] = nearest_radius_within(radius, hunt->lanes->radius[lane]);
}

// Leaves as candidates the lanes that must look farther.
static bool run_round(Hunt *hunt, bool is_last) {
    const World *world = hunt->world;
    LaneSearch *candidates = &hunt->nearest->candidates, *lanes = hunt->lanes;
    RankList *ranks = &candidates->ranks;
    if (!world->search_code->lanes(&world->grid, &world->space, candidates) ||
        !ARRAY_RESERVE(world->allocator, *ranks, ranks->count + MOST_CANDIDATES))
        return false;
    memset(ranks->items + ranks->count, 0, MOST_CANDIDATES * sizeof *ranks->items);
    WIDE_PICK(NEAREST_CODE, world->width)->rank(&world->grid, &world->space, hunt->nearest, sift_all(hunt));

    int again = 0;
    for (int i = 0; i < candidates->count; i++) {
        int lane = hunt->lane_of[i];
        uint32_t limit = filter_of(hunt->nearest, lane)->limit;
        bool too_few = candidates->found[i] < limit && candidates->radius[i] < lanes->radius[lane];
        if (hunt->alone[i] || (too_few ? is_last : hunt->nearest->tied[i])) {
            if (!search_alone(hunt, lane)) return false;
        } else if (too_few) {
            ask(hunt, again++, lane, candidates->radius[i] * 2);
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
        if (count > nearest->most_in_range) nearest->most_in_range = count;
        lanes->found[lane] = sift(world, filter_of(nearest, lane), lanes->ranks.items + lanes->start[lane], count);
    }
    return true;
}

bool nearest_search(const World *world, Nearest *nearest, LaneSearch *lanes, Found *found) {
    Hunt hunt = {.world = world, .nearest = nearest, .lanes = lanes, .found = found};
    const Grid *grid = &world->grid;
    int asking = 0;
    lanes->ranks.count = nearest->most_in_range = 0;
    for (int lane = 0; lane < lanes->count; lane++) {
        Vec pos = grid_pos(grid, space_is_3d(&world->space), lanes->asker[lane]);
        lanes->pos[0][lane] = pos.x, lanes->pos[1][lane] = pos.y, lanes->pos[2][lane] = pos.z;
        lanes->start[lane] = lanes->found[lane] = 0;
        if (lanes->radius[lane] < 0) continue;
        uint32_t limit = filter_of(nearest, lane)->limit;
        if (limit >= 1 && limit <= MOST_RANKED)
            ask(&hunt, asking++, lane, nearest_first_radius(world, limit));
        else if (!search_alone(&hunt, lane))
            return false;
    }
    nearest->candidates.count = asking;
    for (int round = 1; nearest->candidates.count > 0; round++)
        if (!run_round(&hunt, round == MOST_ROUNDS)) return false;
    return true;
}
