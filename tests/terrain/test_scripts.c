// Obstacles as kernels, `draw` and hosts meet them.
#include "../script/project_fixture.h"

#define ROCKS                                                                                                  \
    "world:reset { size = vec(60, 60), edges = 'wrap', dt = 0.5 }\n"                                           \
    "local rocks = { world:obstacle { pos = vec(58, 30), radius = 6, vel = vec(8, 0), colour = '#102030' },\n" \
    "  world:obstacle { pos = vec(20, 10), size = vec(6, 8) },\n"                                              \
    "  world:obstacle { points = { vec(30, 40), vec(30, 50), vec(42, 40) } } }\n"

static uint64_t run_crowd(bool interpret, char hash[DROVE_HASH_SIZE]) {
    DroveOptions options = project_options();
    options.interpret = interpret;
    Drove *run = drove_create(&options);
    ck_assert_msg(drove_start(run, "main", NULL, 0) == DROVE_OK, "%s", drove_error(run));
    for (int i = 0; i < 8; i++) ck_assert_int_eq(drove_step(run), DROVE_OK);
    ck_assert_msg(drove_info(run)->faults == 0, "%s", take(DROVE_MESSAGE_ERROR));
    drove_hash(run, hash);
    uint64_t exits = drove_behaviour_stats(run, 0)->exits;
    drove_destroy(run);
    return exits;
}

START_TEST(questions_about_solids_stay_on_the_kernel) {
    static const char *const BODIES[] = {
        "if world:solid(agent.pos + agent.vel) then return -agent.vel end return world:random_point() - agent.pos",
        "local at, normal = world:cast(agent.pos, agent.pos + agent.vel, agent.radius) return at and normal * at.x",
        "local _, _, rock = world:nearest_solid(agent.pos, 9) if rock then return rock.vel * rock.radius - rock.pos "
        "end",
        "local _, _, a = world:nearest_solid(agent.pos, 20) local _, _, b = world:cast(agent.pos, vec(30, 30)) "
        "if a == b and a ~= nil and a.shape ~= 'box' then return a.size * a.id end",
        "for turn = 0, 6 do if not world:cast(agent.pos, agent.pos + vec.polar(turn, 20)) then return vec(turn, 1) end "
        "end",
        "for other in agent:neighbours(9) do if world:cast(agent.pos, other.pos) then return other.vel end end",
        "local sum = vec.zero for _, rock in ipairs(self.rocks) do if rock.alive then sum = sum + rock.pos end end "
        "return sum",
    };
    open_project();
    put("scripts/main.lua",
        "return { start = function() " ROCKS "for _ = 1, 100 do\n"
        "  world:spawn { pos = world:random_point(), vel = vec.random() * 9 }:add('a', { rocks = rocks }) end end,\n"
        "  step = function() for rock in world:obstacles() do if rock.id == world.steps - 2 then rock:destroy() end "
        "end end }");
    for (size_t i = 0; i < sizeof BODIES / sizeof BODIES[0]; i++) {
        char on_kernels[DROVE_HASH_SIZE], in_vm[DROVE_HASH_SIZE];
        put("behaviours/a.lua", "return { params = { rocks = {} }, steer = function(self, agent) %s end }", BODIES[i]);
        ck_assert_msg(run_crowd(false, on_kernels) == 0, "exits: %s", BODIES[i]);
        run_crowd(true, in_vm);
        ck_assert_str_eq(on_kernels, in_vm);
    }
    close_project();
}
END_TEST

START_TEST(a_host_reads_each_shape) {
    open_project();
    put("scripts/main.lua", "return { start = function() " ROCKS "world:obstacle { pos = vec.zero, radius = 1 }"
                            ":destroy() end }");
    start();
    step(1);
    const DroveObstacles *all = drove_obstacles(drove);
    ck_assert_uint_eq(all->count, 3);
    const DroveObstacle *circle = &all->items[0], *box = &all->items[1], *polygon = &all->items[2];
    ck_assert(circle->shape == DROVE_OBSTACLE_CIRCLE && circle->radius == 6 && circle->colour == 0x102030ff);
    ck_assert(circle->pos.x == 2 && circle->previous_pos.x == -2 && !circle->points);
    ck_assert(box->shape == DROVE_OBSTACLE_BOX && box->extent.y == 8 && box->radius == 5 && box->colour == 0);
    ck_assert(box->previous_pos.x == 20 && box->id == 2);
    ck_assert(polygon->shape == DROVE_OBSTACLE_POLYGON && polygon->pos.x == 36 && polygon->point_count == 3);
    ck_assert(polygon->points[1].x == 6 && polygon->points[1].y == -5);
    close_project();
}
END_TEST

static void ignore_shape(void *user, const DroveShape *shape) { (void)user, (void)shape; }

START_TEST(draw_cannot_change_obstacles) {
    static const char *const CHANGES[] = {"rock.pos = vec.zero", "rock:destroy()",
                                          "world:obstacle { pos = vec.zero, radius = 1 }"};
    open_project();
    for (size_t i = 0; i < sizeof CHANGES / sizeof CHANGES[0]; i++) {
        char before[DROVE_HASH_SIZE], after[DROVE_HASH_SIZE];
        put("scripts/main.lua",
            "return { start = function() " ROCKS "end, draw = function() local rock = world:obstacles()() %s end }",
            CHANGES[i]);
        start();
        drove_hash(drove, before);
        drove_draw(drove, ignore_shape, NULL);
        ASSERT_HAS(take(DROVE_MESSAGE_ERROR), "draw cannot change the world");
        drove_hash(drove, after);
        ck_assert_str_eq(before, after);
    }
    close_project();
}
END_TEST

SUITE("obstacles in scripts", questions_about_solids_stay_on_the_kernel, a_host_reads_each_shape,
      draw_cannot_change_obstacles)
