// The grid's incremental sort against a plain one.
#include "core/spread.h"
#include "world_fixture.h"

static uint64_t cell_along(const GridAxis *axis, float v) {
    int64_t cell = (int64_t)floorf(v * axis->scale) % axis->cells;
    return (uint64_t)(cell < 0 ? cell + axis->cells : cell);
}

static uint64_t key_of(const World *world, uint32_t row) {
    const Grid *grid = &world->grid;
    Vec pos = motion_pos(&world->agents.now, row);
    uint64_t strip = cell_along(&grid->z, pos.z) * grid->y.cells + cell_along(&grid->y, pos.y);
    return (strip * grid->x.cells + cell_along(&grid->x, pos.x)) << 32 | world->agents.id[row];
}

static int by_key(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void build_and_check(World *world, float strip) {
    const Grid *grid = &world->grid;
    const Agents *agents = &world->agents;
    EXPECT(grid_build(&world->grid, agents, &world->space, strip, world->pool) && grid->count == agents->alive);
    uint64_t *keys = calloc(agents->sheet.rows + 1, sizeof *keys);
    size_t count = 0;
    for (uint32_t row = 0; row < agents->sheet.rows; row++)
        if (agents->id[row]) keys[count++] = key_of(world, row);
    qsort(keys, count, sizeof *keys, by_key);
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t row = grid->sorted.row[rank];
        Vec pos = motion_pos(&agents->now, row);
        EXPECT(grid->sorted.key[rank] == keys[rank] && agents->id[row] == grid_id(grid, rank));
        EXPECT(grid->rank[row] == rank && grid->xs[rank] == pos.x && grid->ys[rank] == pos.y);
        EXPECT(vec_equal(grid_pos(grid, space_is_3d(&world->space), rank), pos));
    }
    for (size_t cell = 0, rank = 0; cell <= (size_t)grid->x.cells * grid->y.cells * grid->z.cells; cell++) {
        while (rank < count && keys[rank] >> 32 < cell) rank++;
        EXPECT(grid->first[cell] == rank);
    }
    free(keys);
}

static void spawn_many(World *world, Random *random, size_t count) {
    while (count-- > 0) spawn_at(world, point_within(random, world->space.size));
}

static void disturb(World *world, Random *random) {
    size_t alive = world->agents.alive, some = pick(random, 2) ? pick(random, 60) : pick(random, alive);
    uint32_t how = pick(random, 5);
    if (how == 0) spawn_many(world, random, some / 2);
    for (size_t i = 0; how > 0 && i < some && i < alive / 2; i++) {
        uint32_t row = pick_living(random, world);
        Vec anywhere = vec_sub(point_within(random, vec_scale(world->space.size, 3)), world->space.size);
        if (how == 1)
            world_destroy(world, row);
        else
            set_field(world, row, FIELD_POS, value_vec(how == 2 ? vec(5, 5, 5) : anywhere));
    }
}

START_TEST(it_follows_moves_spawns_destroys_and_resets) {
    const size_t counts[] = {0, 1, 70, 4096, 4097, 13000, 300, 8192, 9000};
    for (int threads = 1; threads <= 3; threads += 2) {
        World world;
        Random random = {(uint64_t)threads, 0};
        open_world(&world, DEFAULT_SPACE, threads, 0);
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            world_reset(&world, (Space){{400, 300, pick(&random, 2) * 90.0f}, pick(&random, 3)}, 1, 1);
            spawn_many(&world, &random, counts[i]);
            for (int round = 0; round < 10; round++) {
                build_and_check(&world, round < 7 ? 9 : 0.01f * (float)(1 << pick(&random, 18)));
                disturb(&world, &random);
            }
        }
        world_free(&world);
    }
}
END_TEST

START_TEST(one_cell_may_span_several_chunks_and_then_empty) {
    World world;
    open_world(&world, DEFAULT_SPACE, 2, 0);
    for (int i = 0; i < 13000; i++) spawn_at(&world, vec(500, 500, 0));
    for (int i = 0; i < 2; i++) build_and_check(&world, 10);
    for (uint32_t row = 0; row < 13000; row++) set_field(&world, row, FIELD_POS, value_vec(vec(row % 2 * 999, 1, 0)));
    build_and_check(&world, 10);
    for (uint32_t row = 0; row < 13000; row++) world_destroy(&world, row);
    for (int i = 0; i < 2; i++) build_and_check(&world, 10);
    world_free(&world);
}
END_TEST

START_TEST(the_table_stays_small_in_a_huge_world) {
    World world;
    Random random = {1, 0};
    open_world(&world, (Space){{1e12f, 1e12f, 1e12f}, EDGES_WRAP}, 1, 0);
    spawn_many(&world, &random, 100);
    build_and_check(&world, 1);
    ck_assert_int_le(world.grid.x.cells * world.grid.y.cells * world.grid.z.cells, 256);
    world_free(&world);
}
END_TEST

static uint32_t fullest_cell(const Grid *grid) {
    uint32_t most = 0;
    for (size_t cell = 0; cell < (size_t)grid->x.cells * grid->y.cells * grid->z.cells; cell++)
        if (grid->first[cell + 1] - grid->first[cell] > most) most = grid->first[cell + 1] - grid->first[cell];
    return most;
}

// Each shape is a lattice of 4,096 agents, 5 apart, so a cell with more than 4 has distant ones too.
START_TEST(flat_and_thin_crowds_do_not_fold_onto_themselves) {
    const int shapes[][3] = {{64, 64, 1}, {64, 1, 64}, {1, 64, 64}, {512, 8, 1}, {4, 1024, 1}, {32, 32, 4}};
    for (size_t i = 0; i < COUNT_OF(shapes) * 2; i++) {
        World world;
        const int *shape = shapes[i / 2];
        open_world(&world, (Space){{10240, 10240, 10240}, i % 2 ? EDGES_OPEN : EDGES_WALL}, 1, 0);
        for (int n = 0; n < 4096; n++) {
            int x = n % shape[0], y = n / shape[0] % shape[1], z = n / shape[0] / shape[1];
            spawn_at(&world, vec((float)x * 5 + 1, (float)y * 5 + 1, (float)z * 5 + 1));
        }
        spawn_at(&world, vec(9000, 9000, 9000));
        build_and_check(&world, 10);
        ck_assert_msg(fullest_cell(&world.grid) <= 5, "shape %zu has %u", i / 2, fullest_cell(&world.grid));
        world_free(&world);
    }
}
END_TEST

// A loaded world's roster has no gaps, and its grid must be the saved one's.
START_TEST(the_spread_does_not_depend_on_gaps_in_the_roster) {
    World world;
    Random random = {4, 0};
    open_world(&world, (Space){{400, 100, 0}, EDGES_WALL}, 1, 0);
    spawn_many(&world, &random, 4000);
    for (uint32_t id = 1; id <= 4000; id++)
        if (id < 200 || id > 3900 || pick(&random, 3) == 0) world_destroy(&world, agents_find(&world.agents, id));
    Vec with_gaps = spread_of(&world.agents);
    ck_assert(fabsf(with_gaps.x - 400) < 80 && fabsf(with_gaps.y - 100) < 20 && with_gaps.z == 0);
    RosterEntry *roster = world.agents.roster.items;
    size_t kept = 0;
    for (size_t i = 0; i < world.agents.roster.count; i++)
        if (roster[i].row != NO_ROW) roster[kept++] = roster[i];
    ck_assert_uint_lt(kept, world.agents.roster.count);
    world.agents.roster.count = kept;
    ck_assert(vec_equal(spread_of(&world.agents), with_gaps));
    world_free(&world);
}
END_TEST

SUITE("grid", the_spread_does_not_depend_on_gaps_in_the_roster, flat_and_thin_crowds_do_not_fold_onto_themselves,
      it_follows_moves_spawns_destroys_and_resets, one_cell_may_span_several_chunks_and_then_empty,
      the_table_stays_small_in_a_huge_world)
