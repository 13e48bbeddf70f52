// What passes between a host and its scripts: sightings, events, functions, jobs and memory.
#include <pthread.h>

#include "../memory/tally.h"
#include "host_fixture.h"

static double threat_at(DroveLayer layer, float x, float margin) {
    double dps;
    OK(drove_threat_at(drove, 1, layer, AT(x, 50), margin, &dps));
    return dps;
}

START_TEST(reported_enemies_are_seen_remembered_and_forgotten) {
    open_world();
    put("behaviours/feel.lua", "return { steer = function(self, agent)\n"
                               "  print((world:threats(1).ground:at(vec(12, 50)))) end }");
    uint32_t scout = spawn_holding(SPAWN(.pos = AT(10, 50), .team = 1, .sight = 10), "feel");
    DroveEnemy enemies[] = {ENEMY(.id = DROVE_MAX_ENEMY_ID, .pos = AT(80, 50), .air_range = 3, .dps = 7),
                            ENEMY(.id = 0, .pos = AT(12, 50), .ground_range = 3, .dps = 5),
                            ENEMY(.id = 9, .pos = AT(50, 50), .ground_range = 3, .dps = 2)};
    ck_assert_double_eq(threat_at(DROVE_LAYER_GROUND, 12, 0), 0);
    OK(drove_report_enemies(drove, 1, enemies, 3));
    ck_assert(threat_at(DROVE_LAYER_AIR, 80, 0) == 7 && threat_at(DROVE_LAYER_GROUND, 80, 0) == 0);
    ck_assert(threat_at(DROVE_LAYER_GROUND, 54, 0) == 0 && threat_at(DROVE_LAYER_GROUND, 54, 2) == 2);
    ck_assert_str_eq(step(1), "5.0");
    ck_assert_double_eq(threat_at(DROVE_LAYER_GROUND, 12, 0), 5);
    OK(drove_report_enemies(drove, 1, &enemies[1], 1));
    ck_assert_str_eq(step(2), "5.0\n0.0"); // the scout sees that it has gone
    ck_assert_str_eq(eval("local s = world:threats(1):sightings()() return s.id, s.in_view, s.age"),
                     "2147483657, false, 0.75");

    OK(drove_forget_enemy(drove, 1, DROVE_MAX_ENEMY_ID));
    OK(drove_forget_enemy(drove, 1, DROVE_MAX_ENEMY_ID));
    ck_assert(threat_at(DROVE_LAYER_AIR, 80, 0) == 0 && threat_at(DROVE_LAYER_GROUND, 50, 0) == 2);
    OK(drove_write_motion(drove, MOTION(.count = 1, .ids = &scout, .pos = &AT(45, 50))));
    step(1);
    ck_assert_double_eq(threat_at(DROVE_LAYER_GROUND, 50, 0), 0);

    uint64_t hash = hash_of(drove);
    BAD(drove_report_enemies(drove, 1, NULL, 1), "'enemies'");
    BAD(drove_report_enemies(drove, 1, (DroveEnemy[]){enemies[2], enemies[2]}, 2), "enemy 9 is in the report twice");
    BAD(drove_report_enemies(drove, 1, (DroveEnemy[]){enemies[2], ENEMY(.dps = NAN)}, 2), "'dps'");
    BAD(drove_report_enemies(drove, 1, &ENEMY(.id = UINT32_MAX), 1), "at most");
    BAD(drove_threat_at(drove, 1, DROVE_LAYER_AIR, AT(NAN, 0), 0, &(double){0}), "'pos'");
    ck_assert_uint_eq(hash_of(drove), hash);
    close_project();
}
END_TEST

// It is so fast that its next place is out of sight, so only the note of its death can take it off the map.
START_TEST(a_team_that_sees_an_agent_destroyed_forgets_it) {
    open_world();
    spawn_holding(SPAWN(.pos = AT(10, 50), .team = 1, .sight = 10), NULL);
    uint32_t foe = spawn_holding(SPAWN(.pos = AT(19, 50), .vel = AT(20, 0), .team = 2), NULL);
    OK(drove_report_enemies(drove, 1, NULL, 0));
    ck_assert_str_eq(eval("world:threats(1):sightings()().id"), "2");
    OK(drove_destroy_agents(drove, &foe, 1));
    step(1);
    ck_assert_str_eq(eval("world:threats(1):sightings()() == nil"), "true");
    close_project();
}
END_TEST

static void try_to_reenter(void) {
    uint32_t first = 1;
    DroveVec pos;
    BAD(drove_step(drove), "callback");
    BAD(drove_spawn(drove, SPAWN(), 1, NULL), "callback");
    BAD(drove_make_world(drove, NULL), "callback");
    BAD(drove_start(drove, "main", NULL, 0), "callback");
    BAD(drove_write_motion(drove, MOTION()), "callback");
    BAD(drove_report_enemies(drove, 1, NULL, 0), "callback");
    BAD(drove_history_seek(drove, 0), "callback");
    ck_assert_int_eq(drove_eval(drove, "world:spawn()")->kind, DROVE_REPLY_FAILED);
    OK(drove_read_motion(drove, MOTION(.count = 1, .ids = &first, .pos = &pos)));
    ck_assert_float_eq(field_of(first, "pos").vec.x, pos.x);
}

static void log_event(void *user, const DroveEvent *event) {
    char text[128], value[64] = "";
    ck_assert_ptr_eq(user, &drove);
    drove_literal(event->value, value, sizeof value);
    snprintf(text, sizeof text, "%s %u %s", event->name, event->agent,
             event->value.type == DROVE_TYPE_TABLE ? "table" : value);
    hear(NULL, DROVE_MESSAGE_PRINT, text);
    try_to_reenter();
}

START_TEST(events_come_once_and_in_order) {
    open_world();
    put("behaviours/talk.lua", "return { steer = function(self, agent) if world.steps > 0 then return end\n"
                               "  agent:emit('hit', ({ 'ow', vec(1, 2), { 1 } })[agent.id])\n"
                               "  if agent.id == 2 then agent:destroy() end end }");
    for (int i = 0; i < 3; i++) spawn_holding(SPAWN(), "talk");
    drove_set_history_budget(drove, 1 << 20);
    drove_on_event(drove, log_event, &drove);
    ck_assert_str_eq(step(2), "hit 1 \"ow\"\nhit 2 vec(1, 2)\nhit 3 table");
    OK(drove_history_seek(drove, 0));
    ck_assert_uint_eq(drove_info(drove)->agents, 3);
    ck_assert_str_eq(step(2), "");
    close_project();
}
END_TEST

static DroveValue entry_of(const char *name) {
    DroveValue value;
    OK(drove_get_event_entry(drove, name, &value));
    return value;
}

static void read_the_fallen(void *count, const DroveEvent *event) {
    DroveValue value;
    DroveVec pos;
    ++*(int *)count;
    ck_assert(!drove_is_alive(drove, event->agent));
    ck_assert_float_eq(field_of(event->agent, "pos").vec.x, 7);
    OK(drove_read_motion(drove, MOTION(.count = 1, .ids = &event->agent, .pos = &pos)));
    OK(drove_get_param(drove, event->agent, "fall", "loot", &value));
    ck_assert(pos.x == 7 && value.number == 2.5);
    ck_assert(entry_of("who").type == DROVE_TYPE_AGENT && entry_of("who").agent == event->agent);
    ck_assert_str_eq(entry_of("cause").string, "fire");
    ck_assert(entry_of("more").type == DROVE_TYPE_TABLE && entry_of("absent").type == DROVE_TYPE_NIL);
}

START_TEST(an_event_has_its_entries_and_its_destroyed_agent) {
    int count = 0;
    DroveValue value;
    open_world();
    put("behaviours/fall.lua",
        "return { params = { loot = 2.5 }, steer = function(self, agent)\n"
        "  agent:emit('fell', { who = agent, cause = 'fire', more = {} }) agent:destroy() end }");
    uint32_t id = spawn_holding(SPAWN(.pos = AT(7, 7)), "fall");
    drove_on_event(drove, read_the_fallen, &count);
    step(1);
    ck_assert_int_eq(count, 1);
    REFUSED(drove_get_field(drove, id, "pos", &value), DROVE_NOT_FOUND, "destroyed");
    BAD(drove_get_event_entry(drove, "who", &value), "callback");
    close_project();
}
END_TEST

static const char *last_argument(void *user, const DroveValue *arguments, size_t count, DroveValue *result) {
    ++*(int *)user;
    if (count == 0) return "100%s wrong";
    *result = arguments[count - 1];
    return NULL;
}

static const char *meddle(void *user, const DroveValue *arguments, size_t count, DroveValue *result) {
    (void)user, (void)arguments, (void)count;
    try_to_reenter();
    *result = (DroveValue){DROVE_TYPE_VEC, .vec = {0, 4, 0}};
    return NULL;
}

START_TEST(scripts_call_the_hosts_functions) {
    int calls = 0;
    open_world();
    OK(drove_define_function(drove, "last", last_argument, &calls));
    BAD(drove_define_function(drove, "a b", last_argument, NULL), "name");
    BAD(drove_define_function(drove, "none", NULL, NULL), "NULL");
    put("behaviours/ask.lua", "local last = host.last\n"
                              "return { steer = function(self, agent) return last(agent, vec(8, 0)) end }");
    put("behaviours/fail.lua", "return { steer = function()\n return host.last() end }");
    uint32_t id = spawn_holding(SPAWN(.pos = AT(50, 50)), "ask");
    step(2);
    ck_assert(calls == 2 && field_of(id, "vel").vec.x == 4);
    ck_assert_str_eq(eval("host.last(1), host.last(1.5), host.last(true), host.last('x'), host.last(1, nil)"),
                     "1, 1.5, true, \"x\", nil");
    ck_assert_str_eq(eval("host.last(world:agent(1)) == world:agent(1)"), "true");
    ASSERT_HAS(eval("host.last({})"), "argument 1 of host.last must be");
    ASSERT_HAS(eval("host.last(string.byte(('x'):rep(17), 1, -1))"), "at most 16");
    ASSERT_HAS(eval("host.lsat()"), "did you mean 'last'");
    ASSERT_HAS(eval("host.last = print"), "read only");
    uint32_t failing = spawn_holding(SPAWN(), "fail");
    step(1);
    ASSERT_HAS(take(DROVE_MESSAGE_ERROR), "behaviours/fail.lua:2: host.last: 100%s wrong");

    OK(drove_destroy_agents(drove, &failing, 1));
    OK(drove_define_function(drove, "last", meddle, NULL));
    step(1);
    ck_assert_float_eq(field_of(id, "vel").vec.y, 1);
    ck_assert_str_eq(eval("coroutine.wrap(host.last)()"), "vec(0, 4)");
    ck_assert_uint_eq(drove_info(drove)->agents, 1);
    close_project();
}
END_TEST

static void play_frame(const uint32_t ids[2], uint32_t obstacle, float time) {
    DroveVec both[] = {AT(time, 40), AT(-time, 1e6f)};
    OK(drove_write_motion(drove, MOTION(.count = 2, .ids = ids, .pos = both, .heading = (float[]){time, -0.0f})));
    OK(drove_write_motion(drove, MOTION(.count = 1, .ids = ids + 1, .vel = both)));
    OK(drove_report_enemies(
        drove, 1,
        &ENEMY(.id = 4, .team = -2, .pos = both[1], .vel = both[0], .ground_range = 3, .air_range = time, .dps = 0.1f),
        1));
    OK(drove_move_obstacle(drove, obstacle, AT(time, 70)));
    step(1);
}

static long size_of(const char *path) {
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return status.st_size;
}

START_TEST(a_recording_keeps_each_frames_edits_without_a_snapshot) {
    static const DroveEdges EDGES[] = {DROVE_EDGES_WALL, DROVE_EDGES_WRAP, DROVE_EDGES_OPEN};
    open_world();
    for (int i = 0; i < 3; i++) {
        uint32_t obstacle;
        OK(drove_make_world(drove, WORLD(.extent = AT(100, 100), .edges = EDGES[i])));
        uint32_t ids[] = {spawn_holding(SPAWN(.host_owned = true), "push"), spawn_holding(SPAWN(), "push")};
        OK(drove_add_obstacle(drove, OBSTACLE(.radius = 2), &obstacle));
        OK(drove_start_recording(drove, "run"));
        long before = size_of("run");
        for (int frame = 0; frame < 10; frame++) play_frame(ids, obstacle, (float)frame);
        ck_assert_int_eq(size_of("run") - before, 10L * (54 + 30 + 61 + 29 + 21));
        OK(drove_set_field(drove, ids, 2, "max_speed", drove_value_number(3))); // this one does take a snapshot
        for (int frame = 10; frame < 13; frame++) play_frame(ids, obstacle, (float)frame);
        OK(drove_stop_recording(drove));
        uint64_t recorded = hash_of(drove);

        create();
        OK(drove_start_replay(drove, "run", DROVE_SCRIPTS_RECORDED));
        step(13);
        ck_assert_msg(drove_replay(drove)->state == DROVE_REPLAY_MATCHED, "%s", drove_replay(drove)->message);
        ck_assert_uint_eq(hash_of(drove), recorded);
    }
    close_project();
}
END_TEST

// ---- Threads ----

enum { WORKERS = 3, CROWD = 1200 };

typedef struct Task {
    void (*task)(void *context, int index);
    void *context;
    int index;
} Task;

static void *run_task(void *data) {
    const Task *task = data;
    task->task(task->context, task->index);
    return NULL;
}

static void run_on_threads(void *runs, int count, void (*task)(void *context, int index), void *context) {
    pthread_t threads[WORKERS];
    Task tasks[WORKERS];
    ++*(int *)runs;
    if (count > WORKERS) abort();
    for (int i = 0; i < count; i++) {
        tasks[i] = (Task){task, context, i};
        if (pthread_create(&threads[i], NULL, run_task, &tasks[i]) != 0) abort();
    }
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

static void run_backwards(void *runs, int count, void (*task)(void *context, int index), void *context) {
    ++*(int *)runs;
    while (count-- > 0) task(context, count);
}

typedef struct Game {
    DroveJobs jobs;
    int runs, calls, failures;
    uint64_t hash;
} Game;

static void *play(void *data) {
    Game *game = data;
    DroveOptions options;
    drove_init_options(&options, sizeof options);
    options.threads = WORKERS;
    options.jobs = (DroveJobs){game->jobs.run, &game->runs};
    Drove *own = drove_create(&options);
    uint32_t ids[CROWD];
    DroveVec pos[CROWD], vel[CROWD];
    for (int i = 0; i < CROWD; i++) pos[i] = AT((float)(i % 40), (float)(i % 31));
    game->failures = drove_define_function(own, "last", last_argument, &game->calls) ||
                     drove_make_world(own, WORLD(.extent = AT(50, 50))) ||
                     drove_spawn(own, SPAWN(.host_owned = true), CROWD, ids) ||
                     drove_add_behaviour(own, ids, CROWD, "jostle", NULL);
    for (int frame = 0; frame < 4 && !game->failures; frame++) {
        game->failures = drove_write_motion(own, MOTION(.count = CROWD, .ids = ids, .pos = pos)) || drove_step(own) ||
                         drove_read_motion(own, MOTION(.count = CROWD, .ids = ids, .vel = vel));
        for (int i = 0; i < CROWD && !game->failures; i++) pos[i].x += vel[i].x;
    }
    game->failures += drove_info(own)->faults > 0;
    game->hash = hash_of(own);
    drove_destroy(own);
    return NULL;
}

START_TEST(several_droves_at_once_agree_whoever_runs_their_jobs) {
    Game games[] = {{.jobs = {NULL, NULL}}, {.jobs = {run_on_threads, NULL}}, {.jobs = {run_backwards, NULL}}};
    pthread_t threads[3];
    open_project();
    put("behaviours/jostle.lua", "return { steer = function(self, agent)\n"
                                 "  if agent.id %% 100 == 0 then return host.last(agent.pos) end\n"
                                 "  local sum = vec.zero\n"
                                 "  for other, offset in agent:neighbours(2) do sum = sum - offset end\n"
                                 "  return sum end }");
    for (int i = 0; i < 3; i++) ck_assert_int_eq(pthread_create(&threads[i], NULL, play, &games[i]), 0);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < 3; i++) {
        ck_assert_int_eq(games[i].failures, 0);
        ck_assert_int_eq(games[i].calls, 48);
        ck_assert_int_eq(games[i].runs > 0, i > 0);
        ck_assert_uint_eq(games[i].hash, games[0].hash);
    }
    close_project();
}
END_TEST

// ---- Memory ----

static DroveStatus edit(int which) {
    static const uint8_t CELLS[4] = {0, 1};
    static int calls;
    const DrovePath *path;
    switch (which) {
    case 0: return drove_make_world(drove, WORLD(.solid = CELLS, .columns = 2, .rows = 2, .tile = 50));
    case 1: return drove_spawn(drove, SPAWN(.kind = "new", .sight = 1, .host_owned = true), 300, NULL);
    case 2: return drove_add_obstacle(drove, OBSTACLE(.pos = AT(20, 20), .radius = 2), NULL);
    case 3: return drove_report_enemies(drove, 0, &ENEMY(.ground_range = 1), 1);
    case 4: return drove_find_path(drove, PATH(.from = AT(5, 5), .to = AT(95, 95), .radius = 1), &path);
    case 5: return drove_define_function(drove, "last", last_argument, &calls);
    default: return drove_destroy_agents(drove, NULL, DROVE_EVERYONE);
    }
}

START_TEST(each_call_survives_a_refusal_of_memory) {
    open_project();
    drove = tally_create(1);
    for (int which = 0; which < 7; which++) {
        DroveStatus status = DROVE_NO_MEMORY;
        for (long first = 1; status != DROVE_OK; first++) {
            tally_refuse(first, 1000);
            status = edit(which);
            tally_relent();
            ck_assert_msg(status == DROVE_OK || status == DROVE_NO_MEMORY, "%d: %s", which, drove_error(drove));
            if (which == 1) ck_assert_uint_eq(drove_info(drove)->agents, status == DROVE_OK ? 300 : 0);
            if (which == 2) ck_assert_uint_eq(drove_obstacles(drove)->count, status == DROVE_OK);
            OK(drove_step(drove));
        }
    }
    tally_destroy();
    close_project();
}
END_TEST

SUITE("exchange", reported_enemies_are_seen_remembered_and_forgotten, a_team_that_sees_an_agent_destroyed_forgets_it,
      events_come_once_and_in_order, an_event_has_its_entries_and_its_destroyed_agent, scripts_call_the_hosts_functions,
      a_recording_keeps_each_frames_edits_without_a_snapshot, several_droves_at_once_agree_whoever_runs_their_jobs,
      each_call_survives_a_refusal_of_memory)
