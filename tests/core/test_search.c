// Single queries and the lane search, at each width, against looking at every agent.
#include "core/nearest.h"
#include "core/slots.h"
#include "world_fixture.h"

enum { AGENTS = 300, MOST_AGENTS = 1000, QUERIES = 60 };

// Agents are scattered over `spread` about `centre`.
typedef struct Layout {
    Vec size, centre, spread;
} Layout;

static const Layout LAYOUTS[] = {
    {{100, 70, 0}, {50, 35, 0}, {100, 70, 0}},
    {{30, 20, 25}, {15, 10, 12}, {30, 20, 25}},
    {{1000, 1, 0}, {500, 0, 0}, {1000, 1, 0}},
    {{1e12f, 1e12f, 0}, {0, 0, 0}, {50, 50, 0}},
    {{999983, 777777, 55555}, {0, 0, 0}, {30, 30, 30}},
    {{1e9f, 1e9f, 1e9f}, {0, 0, 0}, {2e9f, 2e9f, 2e9f}},
    {{100, 100, 0}, {-3e7f, 5e6f, 0}, {200, 200, 0}},
    {{100, 100, 100}, {0, 0, 0}, {2e15f, 2e15f, 2e15f}},
    {{1e-6f, 1e-6f, 0}, {0, 0, 0}, {1e-6f, 1e-6f, 0}},
    {{10, 10, 0}, {0, 0, 0}, {1e-22f, 1e-22f, 0}}, // so close that squared distances underflow
    {{10, 10, 0}, {5, 5, 0}, {0, 0, 0}},
};

typedef struct Trial {
    World world;
    Random random;
    const Layout *layout;
} Trial;

// Some points fall on a lattice, for ties and for agents on one spot.
static Vec any_point(Trial *trial) {
    Vec p = point_within(&trial->random, vec(1, 1, 1)), spread = trial->layout->spread;
    if (pick(&trial->random, 3) == 0) p = vec(floorf(p.x * 8) / 8, floorf(p.y * 8) / 8, floorf(p.z * 8) / 8);
    return vec_add(trial->layout->centre,
                   vec((p.x - 0.5f) * spread.x, (p.y - 0.5f) * spread.y, (p.z - 0.5f) * spread.z));
}

static void spawn_any(Trial *trial) {
    World *world = &trial->world;
    uint32_t row = spawn_at(world, any_point(trial));
    set_field(world, row, FIELD_VEL, value_vec(random_direction(&trial->random, true)));
    set_field(world, row, FIELD_HEADING, value_number(pick(&trial->random, 7)));
    set_field(world, row, FIELD_TEAM, value_integer(pick(&trial->random, 3)));
    set_field(world, row, FIELD_GROUP, value_integer(pick(&trial->random, 2)));
    set_field(world, row, FIELD_KIND, value_handle(VALUE_STRING, pick(&trial->random, 2)));
}

static float any_radius(Trial *trial, Vec from) {
    const World *world = &trial->world;
    Vec someone = motion_pos(&world->agents.now, pick_living(&trial->random, world));
    switch (pick(&trial->random, 8)) {
    case 0: return 0;
    case 1: return pick(&trial->random, 2) ? INFINITY : 1e30f;
    case 2: return vec_length(space_offset(&world->space, from, someone));
    case 3: return world->space.size.y / 2;
    default: return world->strip * (float)random_unit(&trial->random) * 2;
    }
}

static Query any_query(Trial *trial) {
    static const uint32_t LIMITS[] = {0, 1, 2, 7, 48, 49, 200, 5000};
    Random *random = &trial->random;
    Query query = {space_place(&trial->world.space, any_point(trial)), 0, NO_ROW, NO_FILTER};
    if (pick(random, 4)) {
        query.asker = pick_living(random, &trial->world);
        query.pos = motion_pos(&trial->world.agents.now, query.asker);
        if (!pick(random, 4)) query.filter.fov = pick(random, 8);
    }
    query.radius = any_radius(trial, query.pos);
    if (!pick(random, 3)) query.filter.limit = LIMITS[pick(random, COUNT_OF(LIMITS))];
    if (!pick(random, 6)) query.filter.team = pick(random, 3);
    if (!pick(random, 6)) query.filter.not_team = pick(random, 3);
    if (!pick(random, 6)) query.filter.group = pick(random, 3);
    if (!pick(random, 6)) query.filter.kind = pick(random, 2);
    return query;
}

static bool matches(const World *world, const Query *query, uint32_t row, Vec offset) {
    const Agents *agents = &world->agents;
    const Filter *filter = &query->filter;
    int64_t team = agents_read(agents, FIELD_TEAM, row)->integer,
            group = agents_read(agents, FIELD_GROUP, row)->integer;
    if (row == query->asker || vec_length2(offset) > query->radius * query->radius || team == filter->not_team)
        return false;
    if (filter->team != ANY_LABEL && team != filter->team) return false;
    if (filter->group != ANY_LABEL && group != filter->group) return false;
    if (filter->kind != NO_SYMBOL && agents_read(agents, FIELD_KIND, row)->handle != filter->kind) return false;
    if (filter->fov >= 2 * MATHS_PI) return true;
    Vec forward =
        space_forward(&world->space, agents->now.turn[query->asker].heading, motion_vel(&agents->now, query->asker));
    return in_cone(forward, cone_cosine(filter->fov), offset);
}

static int nearest_first(const void *a, const void *b) {
    const Neighbour *first = a, *second = b;
    float gap = vec_length2(first->offset) - vec_length2(second->offset);
    return gap != 0 ? (gap > 0) - (gap < 0) : (first->id > second->id) - (first->id < second->id);
}

static size_t look_at_everyone(const World *world, const Query *query, Neighbour *near) {
    const Agents *agents = &world->agents;
    size_t count = 0;
    for (size_t i = 0; i < (world->stepping ? world->grid.count : agents->roster.count); i++) {
        uint32_t row = world->stepping ? world->grid.sorted.row[i] : agents->roster.items[i].row;
        if (!agents_row_alive(agents, row)) continue;
        Vec offset = space_offset(&world->space, query->pos, motion_pos(&agents->now, row));
        if (matches(world, query, row, offset)) near[count++] = (Neighbour){agents->id[row], row, offset};
    }
    if (query->filter.limit != NO_LIMIT) qsort(near, count, sizeof *near, nearest_first);
    return count < query->filter.limit ? count : query->filter.limit;
}

static void check_a_query(Trial *trial) {
    World *world = &trial->world;
    Neighbour expected[MOST_AGENTS];
    Query query = any_query(trial);
    size_t count = look_at_everyone(world, &query, expected);
    EXPECT(world_prepare_search(world) && search(world, &query, &world->found));
    if (world->found.near.count != count || memcmp(world->found.near.items, expected, count * sizeof *expected) != 0)
        ck_abort_msg("layout %d, edges %d, radius %g: found %zu, expected %zu", (int)(trial->layout - LAYOUTS),
                     world->space.edges, query.radius, world->found.near.count, count);
}

static void check_during_a_step(Trial *trial) {
    trial->world.stepping = true;
    for (int i = 0; i < QUERIES; i++) check_a_query(trial);
}

static void check_between_steps(Trial *trial) {
    World *world = &trial->world;
    for (int i = 0; i < QUERIES; i++) {
        set_field(world, pick_living(&trial->random, world), FIELD_POS, value_vec(any_point(trial)));
        (i % 3 ? world_destroy : world_doom)(world, pick_living(&trial->random, world));
        if (i % 4) spawn_any(trial);
        check_a_query(trial);
    }
}

static void check_slot(const World *world, const LaneSearch *lanes, const Slots *slots, size_t slot,
                       const float *columns) {
    bool is_3d = space_is_3d(&world->space);
    int live = (int)slots->live.items[slot];
    size_t stride = (size_t)whole_blocks(live);
    for (int place = 0; place < lanes->count; place++)
        EXPECT((lanes->found[slots->order[place]] > slot) == (place < live));
    for (int place = 0; place < live; place++) {
        const float *at = columns + place;
        uint32_t lane = slots->order[place], rank = lanes->ranks.items[lanes->start[lane] + slot];
        Vec own = grid_pos(&world->grid, is_3d, lanes->asker[lane]), other = grid_pos(&world->grid, is_3d, rank);
        Vec offset = {at[SLOT_X * stride], at[SLOT_Y * stride], is_3d ? at[SLOT_Z * stride] : 0};
        Vec vel = {at[SLOT_VX * stride], at[SLOT_VY * stride], is_3d ? at[SLOT_VZ * stride] : 0};
        EXPECT(slots->lists[place][slot] == rank);
        EXPECT(vec_equal(offset, space_offset(&world->space, own, other)));
        EXPECT(vec_equal(vel, grid_vel(&world->grid, is_3d, rank)));
    }
}

static void check_totals(const World *world, const LaneSearch *lanes, const Slots *slots, int place) {
    const Grid *grid = &world->grid;
    bool is_3d = space_is_3d(&world->space);
    uint32_t lane = slots->order[place];
    Vec offsets = {0, 0, 0}, vels = {0, 0, 0}, own = grid_pos(grid, is_3d, lanes->asker[lane]);
    for (uint32_t n = 0; n < lanes->found[lane]; n++) {
        uint32_t rank = lanes->ranks.items[lanes->start[lane] + n];
        offsets = vec_add(offsets, space_offset(&world->space, own, grid_pos(grid, is_3d, rank)));
        vels = vec_add(vels, grid_vel(grid, is_3d, rank));
    }
    const float(*totals)[LANES] = slots->totals;
    EXPECT(vec_equal(offsets, (Vec){totals[SLOT_X][place], totals[SLOT_Y][place], totals[SLOT_Z][place]}));
    EXPECT(vec_equal(vels, (Vec){totals[SLOT_VX][place], totals[SLOT_VY][place], totals[SLOT_VZ][place]}));
}

static void check_slots(const World *world, LaneSearch *lanes) {
    const SlotCode *code = WIDE_PICK(SLOT_CODE, world->width);
    Slots slots = {.asked = GATHER_VELOCITIES | GATHER_TOTALS};
    size_t used = 0;
    EXPECT(code->order(&slots, lanes, &world->grid, &world->space));
    EXPECT(slots_count(&slots) == lanes->found[slots.order[0]]);
    for (size_t slot = 0; slot < slots_count(&slots); slot++) {
        if (slot == slots.end) {
            EXPECT(code->gather(&slots, &world->grid, &world->space, slot, &(Lookahead){0}));
            used = 0;
        }
        check_slot(world, lanes, &slots, slot, slots.columns + used);
        const uint32_t *ranks = code->ranks(&slots, slot);
        for (size_t place = 0; place < slots.live.items[slot]; place++)
            EXPECT(ranks[place] == slots.lists[place][slot]);
        used += slot_size(space_is_3d(&world->space), slot_stride(slots.live.items[slot]));
    }
    for (int place = 0; place < lanes->count && slots_count(&slots) > 0; place++)
        check_totals(world, lanes, &slots, place);
    slots_free(&slots, world->allocator);
}

// In a party, the askers are in rank order and all want the same of the few who pass a narrow filter.
static void check_some_nearest(Trial *trial, bool as_a_party) {
    enum { QUERIES_A_BATCH = 37 };
    static const uint32_t LIMITS[] = {0, 1, 1, 2, 7, 7, MOST_RANKED, MOST_RANKED + 1, NO_LIMIT};
    World *world = &trial->world;
    Nearest *nearest = memory_new_aligned(world->allocator, sizeof *nearest);
    LaneSearch lanes = {.count = QUERIES_A_BATCH};
    Query queries[QUERIES_A_BATCH];
    world->stepping = true;
    for (int i = 0; i < lanes.count; i++) {
        do queries[i] = any_query(trial);
        while (queries[i].asker == NO_ROW);
        queries[i].filter.limit = LIMITS[pick(&trial->random, COUNT_OF(LIMITS))];
        if (as_a_party) {
            uint32_t row = world->grid.sorted.row[100 + i];
            queries[i] = (Query){motion_pos(&world->agents.now, row),
                                 queries[0].radius,
                                 row,
                                 {.kind = 1, .team = 2, .group = 1, .fov = i % 2 ? 7 : 2, .limit = 5}};
            if (i == 0) queries[0].radius = pick(&trial->random, 2) ? INFINITY : world->strip * 4;
        }
        nearest->filters[i] = queries[i].filter;
        lanes.asker[i] = world->grid.rank[queries[i].asker];
        lanes.radius[i] = i % 13 ? queries[i].radius : -1;
    }
    EXPECT(nearest_search(world, nearest, &lanes, &world->found));
    for (int i = 0; i < lanes.count; i++) {
        Neighbour expected[MOST_AGENTS];
        size_t count = lanes.radius[i] < 0 ? 0 : look_at_everyone(world, &queries[i], expected);
        EXPECT(lanes.found[i] == count);
        for (size_t n = 0; n < count; n++)
            EXPECT(lanes.ranks.items[lanes.start[i] + n] == world->grid.rank[expected[n].row]);
    }
    ARRAY_FREE(world->allocator, lanes.ranks);
    nearest_free(nearest, world->allocator);
}

static void check_nearest_lanes(Trial *trial) {
    check_some_nearest(trial, false);
    check_some_nearest(trial, true);
}

// A batch as a step makes it has ranks in a row and one radius; a nested loop has anything.
static void check_some_lanes(Trial *trial, bool as_a_batch) {
    World *world = &trial->world;
    const Grid *grid = &world->grid;
    bool is_3d = space_is_3d(&world->space);
    LaneSearch lanes = {.count = LANES - (int)pick(&trial->random, 20)};
    world->stepping = true;
    for (int i = 0; i < lanes.count; i++) {
        lanes.asker[i] = as_a_batch ? (uint32_t)i + 3 : pick(&trial->random, grid->count);
        lanes.radius[i] = i % 13 ? any_radius(trial, grid_pos(grid, is_3d, lanes.asker[i])) : -1;
        if (as_a_batch) lanes.radius[i] = world->strip * (lanes.count % 2 ? 0.9f : 2.5f);
    }
    EXPECT(world->search_code->lanes(grid, &world->space, &lanes));
    for (int i = 0; i < lanes.count; i++) {
        Neighbour expected[MOST_AGENTS];
        Query query = {grid_pos(grid, is_3d, lanes.asker[i]), lanes.radius[i], grid->sorted.row[lanes.asker[i]],
                       NO_FILTER};
        size_t count = query.radius < 0 ? 0 : look_at_everyone(world, &query, expected);
        EXPECT(lanes.found[i] == count);
        for (size_t n = 0; n < count; n++) EXPECT(lanes.ranks.items[lanes.start[i] + n] == grid->rank[expected[n].row]);
    }
    check_slots(world, &lanes);
    ARRAY_FREE(world->allocator, lanes.ranks);
}

static void check_lanes(Trial *trial) {
    check_some_lanes(trial, false);
    check_some_lanes(trial, true);
}

static void in_every_world(void (*check)(Trial *trial)) {
    uint64_t seed = 0;
    for (int width = 4; width <= 16; width *= 2)
        for (const Layout *layout = LAYOUTS; layout < LAYOUTS + COUNT_OF(LAYOUTS); layout++)
            for (Edges edges = EDGES_WALL; edges <= EDGES_OPEN; edges++) {
                Trial trial = {.random = {random_mix(0, seed++), 0}, .layout = layout};
                open_world(&trial.world, (Space){layout->size, edges}, 1, width);
                for (int i = 0; i < AGENTS; i++) spawn_any(&trial);
                EXPECT(world_sort(&trial.world));
                check(&trial);
                world_free(&trial.world);
            }
}

START_TEST(queries_in_a_step_come_in_rank_order) { in_every_world(check_during_a_step); }
END_TEST

START_TEST(queries_between_steps_see_every_change) { in_every_world(check_between_steps); }
END_TEST

START_TEST(lanes_find_and_gather_the_same) { in_every_world(check_lanes); }
END_TEST

START_TEST(lanes_find_the_same_nearest) { in_every_world(check_nearest_lanes); }
END_TEST

START_TEST(an_empty_world_has_nobody) {
    World world;
    open_world(&world, DEFAULT_SPACE, 1, 0);
    Query query = {{1, 1, 0}, INFINITY, NO_ROW, NO_FILTER};
    ck_assert(world_prepare_search(&world) && search(&world, &query, &world.found) && world.found.near.count == 0);
    query.filter.limit = 1;
    ck_assert(search(&world, &query, &world.found) && world.found.near.count == 0);
    world_free(&world);
}
END_TEST

START_TEST(a_cone_is_its_whole_angle) {
    ck_assert(in_cone(vec(1, 0, 0), cone_cosine(MATHS_PI / 2), vec(5, -4.9f, 0)));
    ck_assert(!in_cone(vec(1, 0, 0), cone_cosine(MATHS_PI / 2), vec(5, 5.1f, 0)));
    ck_assert(in_cone(vec(1, 0, 0), cone_cosine(0), vec(0, 0, 0)));
}
END_TEST

SUITE("search", queries_in_a_step_come_in_rank_order, queries_between_steps_see_every_change,
      lanes_find_and_gather_the_same, lanes_find_the_same_nearest, an_empty_world_has_nobody, a_cone_is_its_whole_angle)
