// Random calls. An input's bytes choose calls of drove.h, and runs of Lua calls for a phase: see project/'s lib.calls.
// Whatever they do, the world must stay finite, and must come back from a snapshot with its hash.
#include <math.h>

#include "harness.h"

enum { INPUTS_PER_DROVE = 200, MOST_TURNS = 12, LUA_CALL_SIZE = 8, SEEDS = 64, SEED_SIZE = 160 };

static const char *const PHASES[] = {"step", "steer", "weigh", "filter", "start",   "event",
                                     "draw", "key",   "click", "finish", "console", "load"};
static const char *const NAMES[] = {
    "roam",   "home",    "keen",  "caller",    "",          "%s%n\xff",     "../x",      "pos",   "vel",
    "radius", "heading", "team",  "kind",      "coat",      "bag",          "colour",    "goal",  "pace",
    "left",   "id",      "every", "weight",    "priority",  "stops",        "turns",     "shape", "store",
    "sight",  "dps",     "spin",  "max_speed", "max_accel", "ground_range", "mouse_left"};
static const double NUMBERS[] = {0, 1, -1, 0.5, 7, 30, 1e-40, 1e6, 1e15, -1e15, 3e38, 1e308, NAN, INFINITY, -INFINITY};
static const uint64_t WHOLES[] = {0, 1, 2, 3, 4, 5, 6, 300, INT32_MAX, UINT32_MAX, INT64_MAX, 1ull << 63, UINT64_MAX};

static uint8_t take(Bytes *rest) { return rest->size ? (rest->size--, *rest->at++) : 0; }

#define PICK(rest, list) (list)[take(rest) % COUNT_OF(list)]

static DroveVec take_vec(Bytes *rest) {
    float x = (float)PICK(rest, NUMBERS), y = (float)PICK(rest, NUMBERS);
    return (DroveVec){x, y, (float)PICK(rest, NUMBERS)};
}

static DroveValue take_value(Bytes *rest) {
    DroveValue value = {.type = (DroveType)(take(rest) % (DROVE_TYPE_TABLE + 2))};
    if (value.type == DROVE_TYPE_NUMBER) value.number = PICK(rest, NUMBERS);
    if (value.type == DROVE_TYPE_INTEGER) value.integer = (int64_t)PICK(rest, WHOLES);
    if (value.type == DROVE_TYPE_BOOLEAN) value.boolean = take(rest) & 1;
    if (value.type == DROVE_TYPE_STRING) value.string = PICK(rest, NAMES);
    if (value.type == DROVE_TYPE_VEC) value.vec = take_vec(rest);
    if (value.type == DROVE_TYPE_AGENT) value.agent = (uint32_t)PICK(rest, WHOLES);
    return value;
}

static void ignore_word(void *user, size_t start, const char *word) { (void)user, (void)start, (void)word; }

static void read_everything(Drove *drove, uint32_t id, const char *name, const char *other, size_t index, DroveVec at) {
    DroveValue value;
    DroveVec target;
    size_t count;
    char text[64];
    drove_agent_property(drove, id, index), drove_get_field(drove, id, name, &value);
    drove_instance(drove, id, index), drove_instance_property(drove, id, name, index);
    if (drove_get_param(drove, id, name, other, &value) == DROVE_OK) drove_literal(value, text, sizeof text);
    drove_scene(drove), drove_scene_property(drove, index), drove_inspected(drove, &count);
    drove_tiles(drove), drove_grid(drove, index), drove_search_cell(drove), drove_plot(drove, index);
    drove_sight(drove, (int32_t)id), drove_threats(drove, (int32_t)id);
    drove_route_target(drove, id, &target), drove_route(drove, id, at, (DroveVec){at.z, at.y, 0});
    drove_problem(drove, index), drove_behaviour_stats(drove, index), drove_profile(drove);
    drove_history(drove), drove_history_find(drove, index);
    snprintf(text, sizeof text, "world:agent(%u):get('%s').%s", id, name, other);
    drove_complete(drove, text, ignore_word, NULL);
}

static void call_host(Drove *drove, Bytes *rest) {
    int which = take(rest) % 24;
    uint32_t ids[] = {(uint32_t)PICK(rest, WHOLES), take(rest) % 5 + 1u};
    size_t count = take(rest) % 4, whole = PICK(rest, WHOLES);
    const char *name = PICK(rest, NAMES), *other = PICK(rest, NAMES);
    bool on = whole & 1;
    DroveVec at = take_vec(rest);
    // clang-format off
    size_t some = count == 3 ? DROVE_EVERYONE : count;
    switch (which) {
    case 0: drove_set_field(drove, ids, some, name, take_value(rest)); break;
    case 1: drove_set_param(drove, ids, some, name, other, take_value(rest)); break;
    case 2: drove_tune(drove, name, other, take_value(rest)); break;
    case 3: drove_add_behaviour(drove, ids, some, name, on ? other : NULL); break;
    case 4: drove_remove_behaviour(drove, ids, some, name); break;
    case 5: drove_mute(drove, ids, some, name, on); break;
    case 6: drove_solo(drove, ids, some, on ? name : NULL); break;
    case 7: drove_inspect(drove, ids, count % 3); break;
    case 8: drove_set_scene_param(drove, name, take_value(rest)); break;
    case 9: drove_input_hold(drove, name, on); break;
    case 10: drove_input_mouse(drove, on ? &at : NULL); break;
    case 11: drove_input_click(drove, at, name), drove_input_mouse_up(drove, at, other); break;
    case 12: drove_set_history_budget(drove, on ? whole << 16 : whole); break;
    case 13: drove_history_seek(drove, on ? drove_history(drove)->now - count : whole); break;
    case 14: drove_annotate(drove, whole); break;
    case 15: drove_watch_routes(drove, on); break;
    case 16: drove_keep_plots(drove, on); break;
    case 17: drove_set_profiling(drove, on); break;
    case 18: drove_restart(drove); break;
    case 19: require_round_trip(drove); break;
    case 20: step_soundly(drove, 1 + (int)count); break;
    default: read_everything(drove, ids[0], name, other, whole, at);
    }
    // clang-format on
}

// A file's top level runs when it is saved.
static void reload(Drove *drove) {
    static unsigned saves;
    FILE *file = create_file("behaviours/loading.lua");
    fprintf(file, "require('lib.calls').turn('load') return { params = { saves = %u } }", saves++);
    fclose(file);
    drove_eval(drove, "require 'loading'");
    for (int polls = 0; polls < 40 && !drove_poll_reload(drove); polls++) continue;
}

static void call_lua(Drove *drove, Bytes *rest) {
    const char *phase = PICK(rest, PHASES);
    char code[256];
    int length = snprintf(code, sizeof code, "require('lib.calls').choose('%s', '", phase);
    for (int left = (1 + take(rest) % 4) * LUA_CALL_SIZE; left > 0; left--)
        length += snprintf(code + length, sizeof code - (size_t)length, "\\%03d", take(rest));
    snprintf(code + length, sizeof code - (size_t)length, "')");
    const DroveReply *reply = drove_eval(drove, code);
    require(reply->kind == DROVE_REPLY_DONE, reply->text);
    if (strcmp(phase, "start") == 0) drove_eval(drove, "world:spawn():add('caller')");
    if (strcmp(phase, "console") == 0) drove_eval(drove, "require('lib.calls').turn('console')");
    if (strcmp(phase, "key") == 0) drove_input_key(drove, "a");
    if (strcmp(phase, "click") == 0) drove_input_click(drove, (DroveVec){1, 1, 0}, "left");
    if (strcmp(phase, "finish") == 0) drove_finish(drove);
    if (strcmp(phase, "load") == 0) reload(drove);
    step_soundly(drove, 1);
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint8_t bytes[SEED_SIZE];
        char path[32];
        for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)random_mix(random_mix(0, seed), i);
        snprintf(path, sizeof path, "seeds/%d", (int)seed);
        write_file(path, (Bytes){bytes, sizeof bytes});
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const SHAPES[] = {"map", "wrap", "volume"};
    static Drove *drove;
    static unsigned inputs;
    Bytes rest = {bytes, size};
    // Loading the bindings' list takes longer than most inputs.
    if (inputs++ % INPUTS_PER_DROVE == 0 || has_suspension(drove)) {
        drove_destroy(drove);
        drove = create_drove(fuzz_options());
        require(drove_start(drove, "calls", NULL, 0) == DROVE_OK, drove_error(drove));
        if (getenv("FUZZ_INPUT")) drove_eval(drove, "require('lib.calls').verbose = true");
    }
    drove_set_history_budget(drove, 0);
    drove_set_scene_param(drove, "shape", (DroveValue){.type = DROVE_TYPE_STRING, .string = PICK(&rest, SHAPES)});
    if (drove_restart(drove) != DROVE_OK) inputs = 0;
    for (int turns = 0; inputs && rest.size && turns < MOST_TURNS; turns++)
        (take(&rest) % 3 ? call_lua : call_host)(drove, &rest);
    step_soundly(drove, 1);
    require_round_trip(drove);
    return 0;
}
