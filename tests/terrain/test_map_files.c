// Moving AI files, their reloading, and tiles as kernels and hosts meet them.
#include "../script/project_fixture.h"

#define HEADER "type octile\nheight 2\nwidth 4\nmap\n"
#define SCENE "world:reset { map = 'a.map', tile = 2 } world:spawn { pos = vec(1, 1) }"

// Rows of digits, each ending in a slash.
static const char *cells(void) {
    static char text[64];
    const DroveTiles *tiles = drove_tiles(drove);
    char *next = text;
    for (int i = 0; i < tiles->columns * tiles->rows; i++) {
        *next++ = (char)('0' + tiles->solid[i]);
        if ((i + 1) % tiles->columns == 0) *next++ = '/';
    }
    *next = '\0';
    return text;
}

START_TEST(a_file_is_read_however_it_was_saved) {
    static const char *const FILES[] = {HEADER ".G@O\nTWS.\n", HEADER ".G@O\nTWS.", HEADER ".G@O \nTWS.\n\n \n",
                                        "\xEF\xBB\xBFtype octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.G@O\r\nTWS.\r\n\r\n",
                                        "width\t4\rHeight 2\rmap\r.G@O\rTWS.\r"};
    open_project();
    for (size_t i = 0; i < sizeof FILES / sizeof FILES[0]; i++) {
        put("scripts/a.map", "%s", FILES[i]);
        start_with(SCENE);
        ck_assert_str_eq(cells(), "0011/1100/");
        ck_assert(drove_tiles(drove)->tile == 2 && drove_info(drove)->extent.x == 8);
    }
    close_project();
}
END_TEST

START_TEST(a_bad_file_is_refused_with_its_line) {
    static const char *const CASES[][2] = {
        {"", "a.map: the file ends before"},
        {"type octile\nheight 2\n", "a.map:2: the file ends before"},
        {"<html>\n", "a.map:1: expected a Moving AI header"},
        {"height 2\nmap\n", "a.map:2: the header gives no width"},
        {"height 2\nheight 3\n", "a.map:2: the height is given twice"},
        {"height\n2\n", "a.map:1: the height must be"},
        {"height 2\r\nwidth 99999999999999999999\r\n", "a.map:2: the width must be"},
        {"height 8000\nwidth 8000\nmap\n", "a.map:2: the map is 8000 x 8000"},
        {HEADER "....\n", "a.map:5: the file ends after 1 of its 2 rows"},
        {HEADER "....\n...\n", "a.map:6: this row has 3 tiles, but the width is 4"},
        {HEADER ".....\n....\n", "a.map:5: this row has 5 tiles"},
        {HEADER "....\n....\n....\n", "a.map:7: there are more rows"},
        {HEADER "....\n.%..\n", "a.map:6: tile 2 is '%'"},
        {"\xFF\xFEt", "a.map:1: this is not plain text"},
    };
    open_project();
    put("scripts/main.lua", "return { start = function() " SCENE " end }");
    for (size_t i = 0; i < sizeof CASES / sizeof CASES[0]; i++) {
        put("scripts/a.map", "%s", CASES[i][0]);
        create();
        ck_assert_int_eq(drove_start(drove, "main", NULL, 0), DROVE_SCRIPT_ERROR);
        ASSERT_HAS(drove_error(drove), CASES[i][1]);
    }
    close_project();
}
END_TEST

START_TEST(a_saved_map_reloads_and_a_bad_one_waits) {
    open_project();
    put("scripts/a.map", HEADER "....\n....\n");
    start_with(SCENE);
    step(3);
    uint64_t changes = drove_tiles(drove)->changes;
    ck_assert_int_eq(reload(), 0);

    put("scripts/a.map", HEADER "...@\n....\n\n");
    ck_assert_int_eq(reload(), 1);
    ck_assert_str_eq(cells(), "0001/0000/");
    ck_assert(drove_tiles(drove)->changes > changes && drove_info(drove)->steps == 3);

    put("scripts/a.map", HEADER "....\n..\n");
    ck_assert_int_eq(reload(), 0);
    ck_assert_str_eq(problems(), "scripts/a.map:6");
    ck_assert_int_eq(remove("scripts/a.map"), 0);
    ck_assert_int_eq(reload(), 0);
    ck_assert_str_eq(problems(), "scripts/a.map:0");
    ck_assert_str_eq(cells(), "0001/0000/");

    put("scripts/a.map", "height 1\nwidth 3\nmap\n..@\n");
    ck_assert_int_eq(reload(), 1);
    ck_assert_str_eq(problems(), "");
    ck_assert_str_eq(cells(), "001/");
    ck_assert(drove_info(drove)->steps == 0 && drove_info(drove)->extent.x == 6);
    close_project();
}
END_TEST

static void run_crowd(bool interpret, char hash[DROVE_HASH_SIZE]) {
    DroveOptions options = project_options();
    options.interpret = interpret;
    options.threads = interpret ? 1 : 2;
    Drove *run = drove_create(&options);
    ck_assert_msg(drove_start(run, "main", NULL, 0) == DROVE_OK, "%s", drove_error(run));
    for (int i = 0; i < 20; i++) ck_assert_int_eq(drove_step(run), DROVE_OK);
    ck_assert_msg(drove_info(run)->faults == 0, "%s", take(DROVE_MESSAGE_ERROR));
    ck_assert(interpret || drove_behaviour_stats(run, 0)->exits == 0);
    drove_hash(run, hash);
    drove_destroy(run);
}

START_TEST(both_tiers_agree_and_keep_a_crowd_out_of_tiles) {
    char on_kernels[DROVE_HASH_SIZE], in_vm[DROVE_HASH_SIZE];
    open_project();
    put("behaviours/a.lua", "return { steer = function(self, agent)\n"
                            "  local _, ahead = world:cast(agent.pos, agent.pos + agent.vel, agent.radius)\n"
                            "  local _, away = world:nearest_solid(agent.pos, 3)\n"
                            "  if world:solid(agent.pos + agent.vel) then return ahead end\n"
                            "  return agent:avoid(world:random_point() - agent.pos) - (away or vec.zero) * 30 end }");
    put("scripts/main.lua",
        "return { start = function()\n"
        "  world:reset { map = { '..#...', '.#..#.', '...##.', '#.....' }, tile = 9.7, dt = 0.3, edges = 'wrap' }\n"
        "  for i = 1, 300 do world:spawn { pos = world:random_point(), flying = i %% 5 == 0 }:add('a') end end,\n"
        "step = function() for a in world:agents() do\n"
        "  assert(world.steps == 0 or a.flying or not world:nearest_solid(a.pos, 0.4999)) end end }");
    run_crowd(false, on_kernels);
    run_crowd(true, in_vm);
    ck_assert_str_eq(on_kernels, in_vm);
    close_project();
}
END_TEST

SUITE("map files", a_file_is_read_however_it_was_saved, a_bad_file_is_refused_with_its_line,
      a_saved_map_reloads_and_a_bad_one_waits, both_tiers_agree_and_keep_a_crowd_out_of_tiles)
