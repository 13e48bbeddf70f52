// Reading Lua's stack in place is only a quicker way to the same results.
#include "project_fixture.h"
#include "script/engine.h"

static const char BEHAVIOUR[] = "return { params = { radius = 9, pull = vec(1, 2) }, state = { runs = 0 },\n"
                                "  steer = function(self, agent)\n"
                                "    local sum = self.pull * self.runs\n"
                                "    self.runs = self.runs + 1\n"
                                "    for other, offset in agent:neighbours(self.radius) do\n"
                                "      sum = sum + other.vel / other.radius - offset:unit() * offset.x\n"
                                "      sum = sum + 2 * other.pos:limit(other.team) + agent:offset_to(other)\n"
                                "    end\n"
                                "    return sum - agent.vel * self.runs\n"
                                "  end }";

static void hash_run(const char *size, bool has_slots, char hash[DROVE_HASH_SIZE]) {
    put("scripts/main.lua",
        "return { start = function() world:reset { size = vec(%s) }\n"
        "  for i = 1, 20 do world:spawn { pos = vec(i, i * 7 %% 20, i %% 3), team = i }:add('mixed') end end }",
        size);
    DroveOptions options = project_options();
    options.interpret = true;
    drove_destroy(drove);
    drove = drove_create(&options);
    ck_assert_msg(drove->has_slots,
                  "this Lua is not laid out as slots.h expects, so the VM is slower than it could be");
    drove->has_slots = has_slots;
    ck_assert_int_eq(drove_start(drove, "main", NULL, 0), DROVE_OK);
    step(5);
    ck_assert_str_eq(problems(), "");
    drove_hash(drove, hash);
}

START_TEST(the_api_alone_gives_the_same_hash) {
    open_project();
    put("behaviours/mixed.lua", "%s", BEHAVIOUR);
    static const char *const SIZES[] = {"20, 20", "20, 20, 20"};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        char quick[DROVE_HASH_SIZE], plain[DROVE_HASH_SIZE];
        hash_run(SIZES[i], true, quick);
        hash_run(SIZES[i], false, plain);
        ck_assert_str_eq(quick, plain);
    }
    close_project();
}
END_TEST

START_TEST(a_name_is_looked_up_again_after_a_reload) {
    open_project();
    static const char FILE_TEXT[] = "return { params = { %s }, fields = { %s },\n"
                                    "  steer = function(self, agent) print(self.b, agent.y) end }";
    put("behaviours/names.lua", FILE_TEXT, "b = 1, c = 2", "y = 3, z = 4");
    start_with("world:spawn {}:add('names')");
    ck_assert_str_eq(step(2), "1.0\t3.0\n1.0\t3.0");
    put("behaviours/names.lua", FILE_TEXT, "a = 5, b = 6, c = 2", "x = 7, y = 3, z = 4");
    ck_assert_int_eq(reload(), 1);
    ck_assert_str_eq(step(2), "6.0\t3.0\n6.0\t3.0");
    close_project();
}
END_TEST

SUITE("slots", the_api_alone_gives_the_same_hash, a_name_is_looked_up_again_after_a_reload)
