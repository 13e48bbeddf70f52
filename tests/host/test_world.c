// A host's own world: making it, spawning, keeping its own physics, terrain, and structs that grow.
#include "host_fixture.h"

START_TEST(a_world_needs_no_scene_and_replaces_one) {
    open_project();
    ck_assert_int_eq(mkdir("game", 0700) + mkdir("game/behaviours", 0700), 0);
    put("behaviours/which.lua", "return { start = function() print('here') end, steer = function() end }");
    put("game/behaviours/which.lua", "return { start = function() print('game') end, steer = function() end }");
    put("scripts/main.lua", "return { start = function() world:spawn():add('which') end, step = print }");
    start();
    ck_assert_str_eq(take(DROVE_MESSAGE_PRINT), "here");
    OK(drove_make_world(drove, WORLD(.extent = {10, 20, 30}, .edges = DROVE_EDGES_WRAP, .dt = 0.5, .project = "game")));
    ck_assert_str_eq(eval("world.size, world.edges, world.dt, world:count()"), "vec(10, 20, 30), \"wrap\", 0.5, 0");
    ck_assert_str_eq(drove_info(drove)->scene, "");
    ck_assert_uint_eq(spawn_holding(SPAWN(), "which"), 1);
    ck_assert_str_eq(take(DROVE_MESSAGE_PRINT), "game");
    ck_assert_str_eq(step(1), "");
    OK(drove_start(drove, "main", NULL, 0));
    ck_assert_str_eq(take(DROVE_MESSAGE_PRINT), "here");

    OK(drove_make_world(drove, NULL));
    uint64_t usual = hash_of(drove);
    ck_assert_float_eq(drove_info(drove)->extent.y, 1000);
    OK(drove_make_world(drove, WORLD(.seed = 1)));
    ck_assert_uint_eq(hash_of(drove), usual);
    OK(drove_make_world(drove, WORLD(.seed = 2)));
    ck_assert_uint_ne(hash_of(drove), usual);
    close_project();
}
END_TEST

START_TEST(bad_input_is_refused_and_changes_nothing) {
    static const uint8_t CELLS[4];
    open_world();
    uint32_t ids[] = {spawn_holding(SPAWN(), NULL), 7};
    uint64_t hash = hash_of(drove), edits = drove_info(drove)->edits;
    BAD(drove_make_world(drove, &(DroveWorld){0}), "sizeof(DroveWorld)");
    BAD(drove_make_world(drove, WORLD(.extent = AT(NAN, 1))), "'extent'");
    BAD(drove_make_world(drove, WORLD(.dt = -1)), "'dt'");
    BAD(drove_make_world(drove, WORLD(.edges = (DroveEdges)3)), "'edges'"); // NOLINT(*EnumCastOutOfRange)
    BAD(drove_make_world(drove, WORLD(.columns = 2, .rows = 2)), "need a bitmap");
    BAD(drove_make_world(drove, WORLD(.solid = CELLS, .columns = INT32_MAX, .rows = INT32_MAX)), "1 to 8192");
    BAD(drove_make_world(drove, WORLD(.solid = CELLS, .columns = 2, .rows = 2, .tile = 1e12)), "'extent'");
    REFUSED(drove_make_world(drove, WORLD(.project = "nowhere")), DROVE_NOT_FOUND, "'nowhere'");

    BAD(drove_spawn(drove, NULL, 1, NULL), "NULL");
    BAD(drove_spawn(drove, SPAWN(.pos = AT(INFINITY, 0)), 1, NULL), "'pos'");
    BAD(drove_spawn(drove, SPAWN(.radius = NAN), 1, NULL), "'radius'");
    BAD(drove_spawn(drove, SPAWN(), SIZE_MAX, NULL), "at most");
    BAD(drove_destroy_agents(drove, NULL, 1), "'ids'");
    REFUSED(drove_destroy_agents(drove, ids, 2), DROVE_NOT_FOUND, "no agent 7");

    DroveVec sound[] = {{1, 1, 0}, {2, 2, 0}};
    BAD(drove_write_motion(drove, MOTION(.count = 1)), "'ids'");
    BAD(drove_write_motion(drove, MOTION(.count = 1, .ids = ids, .pos = sound, .vel = &AT(0, NAN))), "vel[0]");
    BAD(drove_write_motion(drove, MOTION(.count = 1, .ids = ids, .heading = &(float){1e30f})), "heading[0]");
    REFUSED(drove_write_motion(drove, MOTION(.count = 2, .ids = ids, .pos = sound)), DROVE_NOT_FOUND, "no agent 7");

    DroveVec crossed[] = {{0, 0, 0}, {2, 2, 0}, {2, 0, 0}, {0, 3, 0}};
    const DrovePath *path;
    BAD(drove_set_tile(drove, 0, 0, true), "no tiles");
    BAD(drove_add_obstacle(drove, OBSTACLE(.radius = 0), NULL), "'radius'");
    BAD(drove_add_obstacle(drove, OBSTACLE(.radius = 1, .pos = AT(NAN, 0)), NULL), "'pos'");
    BAD(drove_add_obstacle(drove, OBSTACLE(.shape = DROVE_OBSTACLE_BOX), NULL), "'extent'");
    BAD(drove_add_obstacle(drove, OBSTACLE(.shape = DROVE_OBSTACLE_POLYGON, .point_count = 3), NULL), "'points'");
    BAD(drove_add_obstacle(drove, OBSTACLE(.shape = DROVE_OBSTACLE_POLYGON, .points = crossed, .point_count = 4), NULL),
        "cross");
    BAD(drove_find_path(drove, PATH(.radius = -1), &path), "'radius'");
    BAD(drove_find_path(drove, PATH(.margin = NAN), &path), "'margin'");
    BAD(drove_find_path(drove, PATH(.layer = 2), &path), "'layer'");
    BAD(drove_find_path(drove, PATH(.max_points = 1), &path), "both ends");
    BAD(drove_find_path(drove, PATH(.max_points = 2, .unsmoothed = true), &path), "smooth");
    BAD(drove_find_path(drove, PATH(), NULL), "NULL");
    BAD(drove_get_field(drove, 1, "pos", NULL), "NULL");
    ck_assert_uint_eq(hash_of(drove), hash);
    ck_assert_uint_eq(drove_info(drove)->edits, edits);
    close_project();
}
END_TEST

START_TEST(spawning_sets_fields_and_stale_ids_are_noticed) {
    uint32_t ids[3];
    open_world();
    OK(drove_spawn(drove,
                   SPAWN(.pos = AT(1, 2), .vel = AT(0, 3), .radius = 4, .max_speed = 5, .sight = 6, .team = -7,
                         .kind = "marine", .colour = 0x102030ff, .flying = true),
                   3, ids));
    ck_assert_str_eq(eval("local a = world:agent(3) return a.pos, a.radius, a.max_speed, a.max_accel, a.sight, a.team"),
                     "vec(1, 2), 4.0, 5.0, 40.0, 6.0, -7");
    ck_assert_str_eq(field_of(ids[1], "kind").string, "marine");
    ck_assert(field_of(ids[1], "flying").boolean && !field_of(ids[1], "host_owned").boolean);
    ck_assert_double_eq_tol(field_of(ids[1], "heading").number, M_PI / 2, 1e-6);
    ck_assert_uint_eq(drove_agents(drove)->colour[0], 0x102030ff);

    OK(drove_destroy_agents(drove, (uint32_t[]){ids[1], ids[1]}, 2));
    ck_assert_uint_eq(spawn_holding(SPAWN(), NULL), 4);
    ck_assert(drove_is_alive(drove, ids[0]) && !drove_is_alive(drove, ids[1]) && !drove_is_alive(drove, 0));
    REFUSED(drove_destroy_agents(drove, ids, 3), DROVE_NOT_FOUND, "agent 2 has been destroyed");
    REFUSED(drove_read_motion(drove, MOTION(.count = 3, .ids = ids)), DROVE_NOT_FOUND, "agent 2 has been destroyed");
    OK(drove_destroy_agents(drove, NULL, DROVE_EVERYONE));
    ck_assert_uint_eq(drove_info(drove)->agents, 0);
    close_project();
}
END_TEST

START_TEST(a_step_steers_the_hosts_agents_and_leaves_them_where_they_are) {
    open_world();
    uint32_t ids[] = {spawn_holding(SPAWN(.host_owned = true, .max_speed = 6), "push"), spawn_holding(SPAWN(), "push")};
    DroveVec pos[] = {{10, 10, 0}, {10, 20, 0}}, vel[] = {{3, 0, 0}, {3, 0, 0}};
    DroveMotion *motion = MOTION(.count = 2, .ids = ids, .pos = pos, .vel = vel);
    OK(drove_write_motion(drove, motion));
    step(1);
    OK(drove_read_motion(drove, motion));
    ck_assert(vel[0].x == 5 && vel[1].x == 5 && pos[0].x == 10 && pos[1].x > 10);
    step(1);
    OK(drove_read_motion(drove, motion));
    ck_assert(vel[0].x == 6 && pos[0].x == 10);

    float heading = 1;
    OK(drove_write_motion(drove, MOTION(.count = 1, .ids = ids, .heading = &heading)));
    ck_assert_double_eq(field_of(ids[0], "heading").number, 1);
    OK(drove_set_field(drove, ids, 1, "host_owned", (DroveValue){DROVE_TYPE_BOOLEAN, .boolean = false}));
    step(1);
    ck_assert_float_eq(field_of(ids[0], "pos").vec.x, 11.5f);
    close_project();
}
END_TEST

START_TEST(a_host_takes_over_a_scenes_agent_and_a_save_keeps_that) {
    open_world();
    start_with("world:reset { fields = { mood = { 'calm', choices = { 'calm', 'cross' } } } }\n"
               "world:spawn { pos = vec(5, 5), mood = 'cross' }:add('push')");
    OK(drove_set_field(drove, NULL, DROVE_EVERYONE, "host_owned", (DroveValue){DROVE_TYPE_BOOLEAN, .boolean = true}));
    OK(drove_save(drove, "taken.save"));
    step(3);
    uint64_t hash = hash_of(drove);
    create();
    OK(drove_load(drove, "taken.save"));
    step(3);
    ck_assert_uint_eq(hash_of(drove), hash);
    ck_assert_float_eq(field_of(1, "pos").vec.x, 5);
    ck_assert_str_eq(field_of(1, "mood").string, "cross");

    start_with("world:reset { fields = { host_owned = 1 } }");
    BAD(drove_spawn(drove, SPAWN(.host_owned = true), 1, NULL), "not as a boolean");
    close_project();
}
END_TEST

static size_t corners_across(void) {
    const DrovePath *path;
    OK(drove_find_path(drove, PATH(.from = AT(5, 5), .to = AT(25, 5), .radius = 1), &path));
    ck_assert_int_eq(path->status, path->count ? DROVE_PATH_FOUND : DROVE_PATH_UNREACHABLE);
    ck_assert(!path->count || (path->points[0].x == 5 && path->points[path->count - 1].x == 25));
    return path->count;
}

#define ACROSS(...) PATH(.from = AT(5, 15), .to = AT(45, 15), .radius = 1, __VA_ARGS__)

// Returns its length, which must be what world:path gives with those options.
static double length_as_in_lua(const DrovePathRequest *request, const char *options) {
    const DrovePath *path;
    char code[256];
    OK(drove_find_path(drove, request, &path));
    snprintf(
        code, sizeof code,
        "local p, length = world:path(vec(5, 15), vec(45, 15), { radius = 1, %s }) return #p == %zu and length == %a",
        options, path->count, path->length);
    ck_assert_str_eq(eval(code), "true");
    return path->length;
}

START_TEST(a_path_takes_the_options_of_lua) {
    static const uint8_t CELLS[25] = {[7] = 1};
    const DrovePath *path;
    open_world();
    OK(drove_make_world(drove, WORLD(.solid = CELLS, .columns = 5, .rows = 5, .tile = 10)));
    double plain = length_as_in_lua(ACROSS(.avoid_threats = true, .team = 1), "");
    ck_assert_double_eq(length_as_in_lua(ACROSS(.flying = true), "flying = true"), 40);
    ck_assert_double_gt(length_as_in_lua(ACROSS(.unsmoothed = true), "smooth = false"), plain);
    length_as_in_lua(ACROSS(.max_points = 3), "max_points = 3");
    OK(drove_report_enemies(drove, 1, &ENEMY(.pos = AT(25, 12), .air_range = 12, .dps = 1), 1));
    ck_assert_double_gt(
        length_as_in_lua(ACROSS(.avoid_threats = true, .team = 1, .layer = DROVE_LAYER_AIR, .margin = 3),
                         "avoid = world:threats(1).air, margin = 3"),
        plain);
    OK(drove_find_path(drove, ACROSS(.max_points = 2), &path));
    ck_assert(path->status == DROVE_PATH_TOO_MANY_POINTS && path->count == 0);
    OK(drove_find_path(drove, PATH(.from = AT(25, 15)), &path));
    ck_assert_int_eq(path->status, DROVE_PATH_START_BLOCKED);
    OK(drove_find_path(drove, PATH(.from = AT(5, 5), .to = AT(25, 15)), &path));
    ck_assert_int_eq(path->status, DROVE_PATH_GOAL_BLOCKED);
    close_project();
}
END_TEST

START_TEST(a_new_drove_has_the_current_folder_as_its_project) {
    open_project();
    put("behaviours/push.lua", "return { steer = function() return vec(6, 0) end }");
    ck_assert(mkdir("other", 0777) == 0 && mkdir("other/behaviours", 0777) == 0 && mkdir("other/scripts", 0777) == 0);
    put("other/behaviours/push.lua", "return { steer = function() return vec(0, 6) end }");
    put("other/scripts/main.lua", "return { start = function() world:spawn():add('push') end }");
    create();
    uint32_t id = spawn_holding(SPAWN(), "push");
    step(1);
    ck_assert_float_eq_tol(field_of(id, "vel").vec.x, 0.1f, 1e-6f);
    OK(drove_start(drove, "other/scripts/main.lua", NULL, 0));
    step(1);
    ck_assert_float_eq_tol(field_of(1, "vel").vec.y, 0.1f, 1e-6f);
    close_project();
}
END_TEST

START_TEST(options_without_a_size_are_refused) {
    ck_assert_ptr_null(drove_create(&(DroveOptions){.threads = 1}));
    ck_assert_str_eq(drove_version(), DROVE_VERSION);
}
END_TEST

START_TEST(paths_go_round_the_bitmap_and_obstacles) {
    static const uint8_t CELLS[] = {0, 255, 0, 0, 0, 0};
    static const DroveVec TRIANGLE[] = {{-2, -2, 0}, {2, -2, 0}, {0, 2, 0}};
    uint32_t id;
    open_world();
    OK(drove_make_world(drove, WORLD(.solid = CELLS, .columns = 3, .rows = 2, .tile = 10)));
    ck_assert_str_eq(eval("world.size, world:solid(vec(15, 5)), world:solid(vec(15, 15))"), "vec(30, 20), true, false");
    uint64_t hash = hash_of(drove);
    ck_assert_uint_gt(corners_across(), 2);
    ck_assert_uint_eq(hash_of(drove), hash);
    OK(drove_set_tile(drove, 1, 1, true));
    ck_assert_uint_eq(corners_across(), 0);
    OK(drove_set_tile(drove, 1, 0, false));
    ck_assert_uint_eq(corners_across(), 2);
    BAD(drove_set_tile(drove, 3, 0, true), "off the map");

    OK(drove_add_obstacle(drove, OBSTACLE(.shape = DROVE_OBSTACLE_BOX, .pos = AT(15, 5), .extent = AT(4, 12)), &id));
    ck_assert_uint_eq(corners_across(), 0);
    OK(drove_move_obstacle(drove, id, AT(15, 18)));
    ck_assert_uint_eq(corners_across(), 2);
    OK(drove_remove_obstacle(drove, id));
    REFUSED(drove_move_obstacle(drove, id, AT(1, 1)), DROVE_NOT_FOUND, "no obstacle 1");
    REFUSED(drove_remove_obstacle(drove, id), DROVE_NOT_FOUND, "no obstacle 1");
    OK(drove_add_obstacle(drove, OBSTACLE(.pos = AT(5, 15), .radius = 2), NULL));
    OK(drove_add_obstacle(
        drove, OBSTACLE(.shape = DROVE_OBSTACLE_POLYGON, .pos = AT(25, 15), .points = TRIANGLE, .point_count = 3),
        &id));
    ck_assert_uint_eq(id, 3);
    ck_assert_str_eq(eval("world:solid(vec(6, 15)), world:solid(vec(25, 14)), world:solid(vec(27, 17))"),
                     "true, true, false");
    close_project();
}
END_TEST

// On the heap and of just that size, so that a sanitizer sees any read past its end.
static void *shortened(const void *whole, size_t size) {
    void *copy = malloc(size);
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, whole, size);
    return memcpy(copy, &size, sizeof size);
}

START_TEST(older_and_newer_structs_work) {
    open_world();
    DroveOptions *options = shortened(&(DroveOptions){0}, offsetof(DroveOptions, library));
    drove_init_options(options, offsetof(DroveOptions, library));
    ck_assert(options->size == offsetof(DroveOptions, library) && options->seed == 1);
    options->threads = 1;
    drove_destroy(drove);
    drove = drove_create(options);
    ck_assert_int_eq(drove_info(drove)->threads, 1);

    uint32_t id;
    DroveVec pos;
    DroveWorld *world = shortened(WORLD(.extent = AT(7, 8)), offsetof(DroveWorld, dt));
    DroveSpawn *spawn = shortened(SPAWN(.pos = AT(1, 2)), offsetof(DroveSpawn, heading));
    DroveMotion *motion = shortened(MOTION(.count = 1, .ids = &id, .pos = &pos), offsetof(DroveMotion, vel));
    DroveNewObstacle *obstacle = shortened(OBSTACLE(.radius = 1), offsetof(DroveNewObstacle, points));
    OK(drove_make_world(drove, world));
    OK(drove_spawn(drove, spawn, 1, &id));
    OK(drove_read_motion(drove, motion));
    OK(drove_add_obstacle(drove, obstacle, NULL));
    ck_assert(drove_info(drove)->extent.y == 8 && pos.y == 2 && field_of(id, "radius").number == 0.5);

    struct {
        size_t size;
        uint32_t id;
        int32_t team;
        DroveVec pos, vel;
    } older[] = {{sizeof older[0], 1, 2, {1, 1, 0}, {0, 0, 0}}, {sizeof older[0], 2, 2, {2, 2, 0}, {0, 0, 0}}};
    struct {
        DroveEnemy enemy;
        double more;
    } newer[] = {{{.size = sizeof newer[0], .id = 3}, 1}, {{.size = sizeof newer[0], .id = 4, .dps = 9}, 1}};
    OK(drove_report_enemies(drove, 1, (const DroveEnemy *)older, 2));
    OK(drove_report_enemies(drove, 1, (const DroveEnemy *)newer, 2));
    ck_assert_str_eq(eval("local n = 0 for s in world:threats(1):sightings() do n = n + s.pos.x + s.dps end return n"),
                     "12.0");
    free(options), free(world), free(spawn), free(motion), free(obstacle);
    close_project();
}
END_TEST

START_TEST(a_recording_and_the_history_follow_the_hosts_edits) {
    static const uint8_t CELLS[4];
    uint64_t hashes[6];
    open_world();
    drove_set_history_budget(drove, 1 << 20);
    OK(drove_start_recording(drove, "run.rec"));
    OK(drove_make_world(drove, WORLD(.solid = CELLS, .columns = 2, .rows = 2, .tile = 50)));
    uint32_t id = spawn_holding(SPAWN(.host_owned = true, .sight = 5), "push");
    for (int i = 0; i < 6; i++) {
        if (i == 1) OK(drove_write_motion(drove, MOTION(.count = 1, .ids = &id, .pos = &AT(9, 9))));
        if (i == 2) OK(drove_report_enemies(drove, 0, &ENEMY(.pos = AT(9, 10), .ground_range = 1), 1));
        if (i == 4) OK(drove_set_tile(drove, 1, 1, true));
        if (i == 5) OK(drove_destroy_agents(drove, &id, 1));
        hashes[i] = hash_of(drove);
        step(1);
    }
    uint64_t last = hash_of(drove);
    OK(drove_stop_recording(drove));
    for (uint64_t i = 0; i < 6; i++) {
        OK(drove_history_seek(drove, i));
        ck_assert_uint_eq(hash_of(drove), hashes[drove_history(drove)->now]);
    }
    create();
    OK(drove_start_replay(drove, "run.rec", DROVE_SCRIPTS_RECORDED));
    step(6);
    ck_assert_msg(drove_replay(drove)->state == DROVE_REPLAY_MATCHED, "%s", drove_replay(drove)->message);
    ck_assert_uint_eq(hash_of(drove), last);
    close_project();
}
END_TEST

SUITE("world", a_path_takes_the_options_of_lua, a_new_drove_has_the_current_folder_as_its_project,
      options_without_a_size_are_refused, a_world_needs_no_scene_and_replaces_one,
      bad_input_is_refused_and_changes_nothing, spawning_sets_fields_and_stale_ids_are_noticed,
      a_step_steers_the_hosts_agents_and_leaves_them_where_they_are,
      a_host_takes_over_a_scenes_agent_and_a_save_keeps_that, paths_go_round_the_bitmap_and_obstacles,
      older_and_newer_structs_work, a_recording_and_the_history_follow_the_hosts_edits)
