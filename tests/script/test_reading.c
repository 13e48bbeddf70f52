// The arrays that drove_agents gives.
#include "project_fixture.h"

// Agent n starts at x = n, and only the last crosses the edge.
START_TEST(agents_are_read_past_the_gaps_that_others_left) {
    open_project();
    put("scripts/main.lua",
        "return { start = function()\n"
        "  world:reset { size = vec(21, 21), edges = 'wrap', dt = 0.5 }\n"
        "  for n = 1, 20 do\n"
        "    local agent = world:spawn { pos = vec(n, 5), vel = vec(n == 20 and 4 or 1, 0), max_speed = 9 }\n"
        "    if n & 1 == 0 then agent.radius, agent.team, agent.colour = n, n + 1, '#102030' end\n"
        "  end\n"
        "end }");
    start();
    step(1);
    const uint32_t gone[] = {1, 6, 7, 19};
    for (size_t lost = 0; lost <= 4; lost++) {
        if (lost) ck_assert_int_eq(drove_destroy_agents(drove, &gone[lost - 1], 1), DROVE_OK);
        const DroveAgents *agents = drove_agents(drove);
        ck_assert_uint_eq(agents->count, 20 - lost);
        uint32_t seen = 0;
        for (size_t i = 0; i < lost; i++) seen |= 1u << gone[i];
        for (size_t i = 0; i < agents->count; i++) {
            uint32_t n = agents->id[i];
            seen |= 1u << n;
            ck_assert_float_eq(agents->pos[i].x, n == 20 ? 1 : (float)n + 0.5f);
            ck_assert_float_eq(agents->previous_pos[i].x, n == 20 ? -1 : (float)n);
            ck_assert_float_eq(agents->vel[i].x, n == 20 ? 4 : 1);
            ck_assert_float_eq(agents->radius[i], n % 2 ? 0.5f : (float)n);
            ck_assert_int_eq(agents->team[i], n % 2 ? 0 : n + 1);
            ck_assert_uint_eq(agents->colour[i], n % 2 ? 0 : 0x102030ff);
        }
        ck_assert_uint_eq(seen, (1u << 21) - 2);
    }
    close_project();
}
END_TEST

SUITE("reading", agents_are_read_past_the_gaps_that_others_left)
