// Crowds with mixed stacks give the same bits however their steps are carried out, and whenever memory runs out.
#include "fake_host.h"

enum { ROLES = 5 };

static const Space FLAT = {{300, 200, 0}, EDGES_WRAP}, DEEP = {{60, 50, 40}, EDGES_WALL};

// Depends on all that a call is given, and leaves a trace of it in the instance's state and in a field.
static void scramble(const World *world, const Script *script, Call *call) {
    (void)script;
    Column *memory = role_column(call->role, COLUMN_MEMORY);
    double trace = column_read_own(memory, call->instance)->number * 0.5 + call->dt + call->order;
    if (call->hook == HOOK_FILTER) trace += call->velocity.x + call->velocity.z;
    Random random = {random_mix(step_random_key(world, call->role, call->hook), world->agents.id[call->row]), 0};
    column_post(memory, call->instance, value_number(trace), call->order);
    column_post(agents_column(&world->agents, FIELD_GROUP), call->row, value_integer(call->order), call->order);
    call->result = vec_scale(random_direction(&random, space_is_3d(&world->space)), (float)fmod(trace, 30));
    call->number = (float)pick(&random, 3);
    call->flags = pick(&random, 4) & (call->hook == HOOK_WEIGH ? RESULT_ANGULAR : ~0u);
    if (call->hook == HOOK_FILTER) call->flags &= RESULT_LINEAR;
}

static Script scrambler = {.run = scramble};

static bool add_roles(World *world) {
    static const char *const NAMES[ROLES] = {"e", "b", "d", "a", "c"};
    static const bool HOOKS[ROLES][HOOK_COUNT] = {{0, 1, 0}, {1, 1, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1}};
    for (int i = 0; i < ROLES; i++) {
        Role *role = add_role(world, NAMES[i]);
        if (!role || !sheet_expect_writes(&role->sheet, role_column(role, COLUMN_MEMORY))) return false;
        memcpy(role->has, HOOKS[i], sizeof role->has);
        role->kinematic = i == 2;
        role->script = &scrambler;
    }
    return sheet_expect_writes(&world->agents.sheet, agents_column(&world->agents, FIELD_GROUP));
}

static bool add_agent(World *world, Random *random) {
    uint32_t row = world_spawn(world), first = pick(random, ROLES - 1);
    if (row == NO_ROW || !holding_add(&world->agents, world->roles.all.items[0], row)) return false;
    world_set(world, row, FIELD_POS, value_vec(point_within(random, vec_scale(world->space.size, 0.5f))));
    for (uint32_t i = 0, held = pick(random, ROLES); i < held; i++) {
        Role *role = world->roles.all.items[1 + (first + i) % (ROLES - 1)];
        if (!holding_add(&world->agents, role, row) ||
            !write_instance(world, row, role, SETTING_PRIORITY, value_number(pick(random, 3))) ||
            !write_instance(world, row, role, SETTING_WEIGHT, value_number(pick(random, 5) / 2.0)) ||
            !write_instance(world, row, role, SETTING_EVERY, value_integer(1 + pick(random, 3))))
            return false;
    }
    return true;
}

static bool populate(World *world, Space space, int count) {
    Random random = {7, 0};
    world_reset(world, space, 0.1, 1);
    bool ok = add_roles(world);
    for (int i = 0; ok && i < count; i++) ok = add_agent(world, &random);
    return ok;
}

static uint64_t simulate(Space space, int count, int threads, int width, unsigned exit_percent) {
    World world;
    Random random = {9, 0};
    open_world(&world, space, threads, width);
    EXPECT(populate(&world, space, count));
    for (int step = 0; step < 6; step++) {
        EXPECT(fake_step(&world, exit_percent));
        for (int i = 0; i < count / 10; i++) {
            uint32_t row = agents_find(&world.agents, 1 + pick(&random, world.agents.last_id));
            if (row != NO_ROW) world_destroy(&world, row);
            if (i % 2) EXPECT(add_agent(&world, &random));
        }
    }
    uint64_t hash = hash_of(&world);
    world_free(&world);
    return hash;
}

START_TEST(stragglers_threads_and_widths_give_the_same_bits) {
    const int counts[] = {1, 17, 256, 700, 2500};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        Space space = i % 2 ? DEEP : FLAT;
        uint64_t expected = simulate(space, counts[i], 1, 4, 0);
        ck_assert_uint_eq(simulate(space, counts[i], 1, 16, 100), expected);
        ck_assert_uint_eq(simulate(space, counts[i], 2, 8, 30), expected);
        ck_assert_uint_eq(simulate(space, counts[i], 5, 16, 2), expected);
    }
}
END_TEST

START_TEST(reordering_rows_changes_nothing_that_shows) {
    World world;
    open_world(&world, FLAT, 2, 0);
    EXPECT(populate(&world, FLAT, 2000));
    EXPECT(fake_step(&world, 0) && world.agents.id[1999] == 2000);
    Random random = {3, 0};
    for (int i = 0; i < 400; i++) EXPECT(add_agent(&world, &random));
    for (int i = 0; i < 100; i++) world_destroy(&world, pick_living(&random, &world));
    uint64_t before = hash_of(&world);
    EXPECT(world_sort(&world));
    ck_assert_uint_eq(hash_of(&world), before);
    ck_assert_uint_eq(world.agents.sheet.rows, 2300);
    for (uint32_t row = 0; row < 2300; row++) {
        uint32_t rank = lineup_rank(&world.lineup, row);
        EXPECT(world.grid.sorted.row[rank] == row && world.grid.rank[row] == rank);
        EXPECT(agents_find(&world.agents, grid_id(&world.grid, rank)) == row);
        EXPECT(instance_of(&world, row, world.roles.all.items[0]) == row);
    }
    world_free(&world);
}
END_TEST

START_TEST(building_a_world_survives_each_failed_allocation) {
    for (long n = 0, failed = true; failed; n++) {
        Scarce scarce = {n, 0};
        World world;
        Allocator allocator = {scarce_resize, &scarce};
        bool ok = world_init(&world, &allocator, 2, 0) && populate(&world, FLAT, 40) && groups_prepare(&world) &&
                  world_prepare_search(&world);
        failed = scarce.before_failure < 0;
        world_free(&world);
        EXPECT(ok != failed && scarce.blocks == 0);
    }
}
END_TEST

static void fail_each_allocation_of_a_step(int count) {
    uint64_t expected = 0;
    for (long n = -1, failed = true; failed; n++) {
        Scarce scarce = {-1, 0};
        World world;
        Allocator allocator = {scarce_resize, &scarce};
        EXPECT(world_init(&world, &allocator, 1, 0) && populate(&world, FLAT, count));
        scarce.before_failure = n;
        if (!fake_step(&world, 10)) EXPECT(world.steps == 0 && fake_step(&world, 10));
        failed = scarce.before_failure < 0;
        if (n < 0) expected = hash_of(&world);
        ck_assert_msg(hash_of(&world) == expected, "failing allocation %ld changed the outcome", n);
        world_free(&world);
        EXPECT(scarce.blocks == 0);
    }
}

START_TEST(a_step_that_ran_out_of_memory_can_be_taken_again) {
    fail_each_allocation_of_a_step(300);
    fail_each_allocation_of_a_step(2100);
}
END_TEST

SUITE("crowds", stragglers_threads_and_widths_give_the_same_bits, reordering_rows_changes_nothing_that_shows,
      building_a_world_survives_each_failed_allocation, a_step_that_ran_out_of_memory_can_be_taken_again)
