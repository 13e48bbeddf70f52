// What ghosts need of trails: chosen agents, a copy that outlasts the past, and places between samples.
#include "../script/project_fixture.h"
#include "view/trails.h"

START_TEST(a_copy_keeps_the_future_of_a_chosen_agent) {
    open_project();
    start_with("world:reset { dt = 0.125 } for i = 1, 500 do world:spawn { pos = vec(10, i), vel = vec(8, 0) } end");
    drove_set_history_budget(drove, 1 << 24);
    Trails run, ghosts = {0};
    ck_assert(trails_init(&run, 16, 32, 0.5));
    for (int i = 0; i < 20; i++) {
        step(1);
        trails_record_with(&run, drove, NULL, (const uint32_t[]){499}, 1);
    }
    ck_assert_int_eq(drove_history_seek(drove, 2), DROVE_OK);
    ck_assert(trails_copy(&ghosts, &run));
    trails_follow_time(&run, drove_info(drove));

    size_t index = 0;
    while (index < ghosts.count && ghosts.items[index].id != 499) index++;
    DroveVec place;
    ck_assert(index < ghosts.count && trails_place_at(&ghosts, index, 10.5, &place));
    ck_assert(place.x == 20.5f && place.y == 499);
    ck_assert(!trails_place_at(&ghosts, index, 21, &place));
    ck_assert(!trails_place_at(&run, 0, 10.5, &place));
    trails_release(&run);
    trails_release(&ghosts);
    close_project();
}
END_TEST

START_TEST(chosen_agents_get_trails_when_all_are_taken) {
    static const uint32_t CHOSEN[] = {3, 4, 5, 6, 7, 8, 498, 499};
    open_project();
    start_with("for i = 1, 500 do world:spawn { pos = vec(10, 1 + i / 10) } end");
    Trails run;
    ck_assert(trails_init(&run, 10, 32, 0.01));
    for (size_t i = 0; i < 4; i++) {
        step(1);
        trails_record_with(&run, drove, NULL, CHOSEN, i ? 8 : 0);
    }
    for (size_t i = 0; i < 8; i++) {
        size_t index = 0;
        while (index < run.count && run.items[index].id != CHOSEN[i]) index++;
        DroveVec place;
        ck_assert(index < run.count && trails_place_at(&run, index, 2.5, &place));
        ck_assert_float_eq_tol(place.y, 1 + (float)CHOSEN[i] / 10, 1e-4);
    }
    trails_release(&run);
    close_project();
}
END_TEST

SUITE("ghost trails", a_copy_keeps_the_future_of_a_chosen_agent, chosen_agents_get_trails_when_all_are_taken)
