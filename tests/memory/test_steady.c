// Once a world's arrays have grown to fit it, a step that stays on kernels asks the allocator for nothing.
#include "script/engine.h"
#include "tally.h"

enum { MOST_ROUNDS = 8, STEPS_A_ROUND = 33 }; // each round has the grid measured again, and the rows moved

// Two lattices glide through each other, so the density holds while the order of the agents keeps changing.
static const char SCENE[] = "local scene = { params = { mixed = false, depth = 0 } }\n"
                            "function scene:start()\n"
                            "  world:reset { size = vec(250, 250, self.depth), edges = 'wrap' }\n"
                            "  for i = 0, 2499 do\n"
                            "    local agent = world:spawn { pos = vec(i * 7 %% 50, i // 50, i %% 3) * 5,\n"
                            "                                vel = vec(9, i %% 2 * 30 - 15), max_accel = 0 }\n"
                            "    agent:add('watch')\n"
                            "    if self.mixed and i %% 3 == 0 then agent:add('watch', { as = 'b', every = 2 }) end\n"
                            "  end\n"
                            "end\n"
                            "function scene:step() world:agent(1).team = world.steps %% 2 end\n"
                            "return scene\n";

START_TEST(a_steady_step_allocates_nothing) {
    static const char *const SETTINGS[] = {"mixed=false", "mixed=true", "depth=40"};
    open_project();
    put("scripts/glide.lua", SCENE);
    put("behaviours/watch.lua", "return { state = { seen = 0 }, steer = function(self, agent)\n"
                                "  local sum = vec.zero\n"
                                "  for _, offset in agent:neighbours(8) do sum = sum + offset end\n"
                                "  self.seen = agent:survey(6, { team = 0 })\n"
                                "  return sum\n"
                                "end }");
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        drove = tally_create(1);
        ck_assert_msg(drove_start(drove, "scripts/glide.lua", &SETTINGS[i], 1) == DROVE_OK, "%s", drove_error(drove));
        uint64_t next_tidy = 0;
        for (int round = 0; round == 0 || (tally.requests > 0 && round < MOST_ROUNDS); round++) {
            next_tidy = drove->world.next_tidy;
            tally_relent();
            for (int step = 0; step < STEPS_A_ROUND; step++) drove_step(drove);
        }
        ck_assert_msg(tally.requests == 0, "with %s there were %ld requests", SETTINGS[i], (long)tally.requests);
        ck_assert_uint_gt(drove->world.next_tidy, next_tidy);
        ck_assert_uint_eq(drove_info(drove)->faults, 0);
        tally_destroy();
    }
    close_project();
}
END_TEST

SUITE("steady", a_steady_step_allocates_nothing)
