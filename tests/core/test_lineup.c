// The batches that a step's agents are taken in.
#include <stdio.h>

#include "core/lineup.h"
#include "world_fixture.h"

enum { AGENTS = 9000 };

typedef struct Batches {
    size_t count, mixed;
    bool in_rank_order;
} Batches;

// One agent in `one_in` holds any of `roles` other roles in place of the usual one.
static void populate(World *world, uint32_t roles, uint32_t one_in) {
    Random random = {5, 0};
    for (uint32_t i = 0; i <= roles; i++) {
        char name[16];
        snprintf(name, sizeof name, "role%u", i);
        EXPECT(add_role(world, name));
    }
    for (uint32_t i = 0; i < AGENTS; i++) {
        uint32_t row = spawn_at(world, point_within(&random, world->space.size));
        EXPECT(holding_add(&world->agents, world->roles.all.items[i % one_in ? 0 : 1 + pick(&random, roles)], row));
    }
}

static uint32_t role_at(const World *world, uint32_t rank) {
    return world->agents.held[0][world->grid.sorted.row[rank]].role;
}

static Batches take_all(uint32_t roles, uint32_t one_in) {
    World world;
    Batches batches = {.in_rank_order = true};
    bool taken[AGENTS] = {0};
    open_world(&world, DEFAULT_SPACE, 2, 0);
    populate(&world, roles, one_in);
    EXPECT(world_sort(&world));
    for (size_t place = 0; place < AGENTS; batches.count++) {
        uint32_t ranks[LANES];
        int count = lineup_take(&world.lineup, place, AGENTS, ranks);
        bool mixed = false;
        EXPECT(count > 0 && count <= LANES && place + (size_t)count <= AGENTS);
        for (int lane = 0; lane < count; lane++, place++) {
            EXPECT(ranks[lane] < AGENTS && !taken[ranks[lane]]);
            taken[ranks[lane]] = true;
            mixed |= role_at(&world, ranks[lane]) != role_at(&world, ranks[0]);
            batches.in_rank_order &= ranks[lane] == place;
        }
        batches.mixed += mixed;
    }
    world_free(&world);
    return batches;
}

START_TEST(a_few_misfits_leave_the_ranks_in_order) {
    Batches batches = take_all(1, 3000);
    ck_assert(batches.in_rank_order);
    ck_assert_uint_eq(batches.count, (AGENTS + LANES - 1) / LANES);
}
END_TEST

START_TEST(common_stacks_get_batches_of_their_own) {
    Batches batches = take_all(5, 1);
    ck_assert_uint_eq(batches.mixed, 0);
    ck_assert_uint_le(batches.count, AGENTS / LANES + 2 * 5);
}
END_TEST

START_TEST(rare_stacks_share_batches) { ck_assert_uint_le(take_all(1000, 1).count, AGENTS / LANES + 2); }
END_TEST

SUITE("lineup", a_few_misfits_leave_the_ranks_in_order, common_stacks_get_batches_of_their_own,
      rare_stacks_share_batches)
