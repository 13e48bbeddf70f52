// Parses the command line and prints its help, both from the same two tables.
#include "cli/options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/spelling.h"

typedef struct CommandSpec {
    const char *name, *operands, *summary, *details;
    size_t least_operands, most_operands;
} CommandSpec;

static const CommandSpec commands[COMMAND_COUNT] = {
    [COMMAND_NONE] = {"", "", "", "", 0, 0},
    [COMMAND_NEW] = {"new", "DIR", "Make a project: a scene, a behaviour, a test and settings for editors",
                     "DIR is made if it is not there. No file is ever overwritten.", 1, 1},
    [COMMAND_RUN] = {"run", "[SCENE]", "Run a scene in a window, and reload its scripts when they are saved",
                     "SCENE is a path, or a name from 'drove list'. Without one, scripts/main.lua runs if it is\n"
                     "there, and otherwise flock. F1 shows the window's keys.",
                     0, 1},
    [COMMAND_TEST] = {"test", "[PATH...]", "Run the tests in Lua files",
                      "A folder stands for each NAME_test.lua under it, and each Lua file of a tests/ folder. With no\n"
                      "PATH, it is the current project. A file that does not load, or holds no test, is one failure.",
                      0, SIZE_MAX},
    [COMMAND_CHECK] =
        {"check", "[PATH...]", "Load scripts without running them, and say what compiles",
         "Each behaviour is 'compiled' or 'interpreted'. The lines that leave its kernel follow.\n"
         "A folder, or a mod.lua, stands for all of its scripts. With no PATH, it is the current project.",
         0, SIZE_MAX},
    [COMMAND_LIST] = {"list", "", "List the behaviours and scenes",
                      "Those of the current folder's project and its mods are listed with the shipped ones.", 0, 0},
    [COMMAND_SWEEP] = {"sweep", "SCENE", "Run a scene with every combination of params, and write a CSV row for each",
                       "VALUES is one value, a list such as 1,2,5, or a range FIRST:LAST:STEP that includes its ends.\n"
                       "A row holds the params, the seed and what the scene's finish returns.",
                       1, 1},
};

typedef enum FlagType { FLAG_SWITCH, FLAG_INTEGER, FLAG_LANES, FLAG_PATH, FLAG_PATHS, FLAG_SETTING } FlagType;

typedef struct Flag {
    const char *name, *value, *summary;
    unsigned commands; // a bit for each that takes it
    FlagType type;
    size_t field; // its offset in Options
    int64_t least, most;
} Flag;

enum { RUN = 1 << COMMAND_RUN, RUN_AND_TEST = RUN | 1 << COMMAND_TEST, BARE = 1 << COMMAND_NONE, ALL = 0xff };
enum { SWEEP = 1 << COMMAND_SWEEP, STEPPING = RUN_AND_TEST | SWEEP };

#define FIELD(name) offsetof(Options, name)

static const Flag flags[] = {
    {"--headless", "", "open no window, and step as fast as possible", RUN, FLAG_SWITCH, FIELD(headless), 0, 0},
    {"--watch", "", "open no window, but keep real time and reload on save", RUN, FLAG_SWITCH, FIELD(watch), 0, 0},
    {"--steps", "N", "stop after N steps", RUN | SWEEP, FLAG_INTEGER, FIELD(steps), 0, INT64_MAX},
    {"--set", "PARAM=VALUE", "set one of the scene's params; repeatable", RUN, FLAG_SETTING, FIELD(settings), 0, 0},
    {"--set", "PARAM=VALUES", "the values to try for one of the scene's params; repeatable", SWEEP, FLAG_SETTING,
     FIELD(settings), 0, 0},
    {"--seeds", "N", "run each combination with N seeds, from --seed up (default: 1)", SWEEP, FLAG_INTEGER,
     FIELD(seeds), 1, OPTIONS_MOST_RUNS},
    {"--out", "F.csv", "write the rows here, going on from those that it has", SWEEP, FLAG_PATH, FIELD(out), 0, 0},
    {"--shard", "I/N", "run only part I of N, counting from 1", SWEEP, FLAG_PATH, FIELD(shard), 0, 0},
    {"--screenshot", "F.png", "write the last frame; needs no display", RUN, FLAG_PATH, FIELD(screenshot), 0, 0},
    {"--record", "F.gif|F.mp4", "film the run, through ffmpeg; needs no display", RUN, FLAG_PATH, FIELD(record), 0, 0},
    {"--trace", "F.csv", "write every agent's motion at every step", RUN, FLAG_PATH, FIELD(trace), 0, 0},
    {"--save", "F", "save the world when the run ends", RUN, FLAG_PATH, FIELD(save), 0, 0},
    {"--load", "F", "go on from a save; --steps counts on from there", RUN, FLAG_PATH, FIELD(load), 0, 0},
    {"--saves", "DIR", "the folder for world:save and quick saves (default: the project's saves)", RUN_AND_TEST,
     FLAG_PATH, FIELD(saves), 0, 0},
    {"--record-input", "F", "write the run's input, reloads and edits, for --replay", RUN, FLAG_PATH,
     FIELD(record_input), 0, 0},
    {"--replay", "F", "play such a recording, and name the first step that differs", RUN, FLAG_PATH, FIELD(replay), 0,
     0},
    {"--current-scripts", "", "replay with the scripts on disk, not the recorded ones", RUN, FLAG_SWITCH,
     FIELD(current_scripts), 0, 0},
    {"--history", "MB", "memory for going back in time in the window (default: 256; 0: none)", RUN, FLAG_INTEGER,
     FIELD(history), 0, 1 << 20},
    {"--json", "", "end the output with a line of statistics", RUN, FLAG_SWITCH, FIELD(json), 0, 0},
    {"--dump", "", "print each kernel beside its source lines", 1 << COMMAND_CHECK, FLAG_SWITCH, FIELD(dump), 0, 0},
    {"--mod", "DIR", "load a mod, after those in the project's mods/; repeatable", ALL & ~BARE & ~(1 << COMMAND_NEW),
     FLAG_PATHS, FIELD(mods), 0, 0},
    {"--seed", "N", "seed worlds that name no seed (default: 1)", STEPPING, FLAG_INTEGER, FIELD(seed), INT64_MIN,
     INT64_MAX},
    {"--threads", "N", "use N threads (default: one for each core)", STEPPING, FLAG_INTEGER, FIELD(threads), 1,
     DROVE_MAX_THREADS},
    {"--lanes", "4|8|16", "use vectors of at most this many floats (default: the widest)", STEPPING, FLAG_LANES,
     FIELD(lanes), 4, 16},
    {"--interpret", "", "run every call in the Lua VM", STEPPING, FLAG_SWITCH, FIELD(interpret), 0, 0},
    {"--max-instructions", "N", "budget for one call of a behaviour (default: 5000000)", STEPPING, FLAG_INTEGER,
     FIELD(max_instructions), DROVE_MIN_INSTRUCTIONS, DROVE_MAX_INSTRUCTIONS},
    {"--max-call-mb", "MB", "memory for one call of a behaviour (default: 64)", STEPPING, FLAG_INTEGER,
     FIELD(max_call_mb), 1, DROVE_MAX_MB},
    {"--max-memory-mb", "MB", "memory that all scripts may keep (default: 4096)", STEPPING, FLAG_INTEGER,
     FIELD(max_memory_mb), 1, DROVE_MAX_MB},
    {"--max-agents", "N", "agents in the world at once (default: 16000000)", STEPPING, FLAG_INTEGER, FIELD(max_agents),
     1, INT32_MAX},
    {"--help", "", "show this help", ALL, FLAG_SWITCH, FIELD(help), 0, 0},
    {"--version", "", "show the version", BARE, FLAG_SWITCH, FIELD(version), 0, 0},
};

static const Flag *const flags_end = flags + sizeof flags / sizeof *flags;

static bool takes(Command command, const Flag *flag) { return flag->commands >> command & 1; }

const char *options_command_name(Command command) { return commands[command].name; }

// ---- Parsing ----

__attribute__((format(printf, 2, 3))) static bool refuse(Options *options, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(options->error, sizeof options->error, format, arguments);
    va_end(arguments);
    return false;
}

static bool refuse_unknown(Options *options, const char *what, const Spelling *spelling) {
    if (!spelling->best) return refuse(options, "unknown %s '%.100s'", what, spelling->wrong);
    return refuse(options, "unknown %s '%.100s'; did you mean '%s'?", what, spelling->wrong, spelling->best);
}

static bool read_integer(const char *text, const Flag *flag, int64_t *number) {
    const char *digits = text + (text[0] == '-' || text[0] == '+');
    if (!digits[0] || digits[strspn(digits, "0123456789")]) return false;
    errno = 0;
    *number = strtoll(text, NULL, 10);
    return errno == 0 && *number >= flag->least && *number <= flag->most;
}

static bool refuse_integer(Options *options, const Flag *flag, const char *value) {
    if (flag->most < INT64_MAX)
        return refuse(options, "%s needs a whole number from %" PRId64 " to %" PRId64 ", not '%.100s'", flag->name,
                      flag->least, flag->most, value);
    return refuse(options, "%s needs a whole number%s that fits in 64 bits, not '%.100s'", flag->name,
                  flag->least == 0 ? " from 0 up" : "", value);
}

static bool store(Options *options, const Flag *flag, const char *value) {
    void *field = (char *)options + flag->field;
    int64_t *number = field;
    Words *words = field;
    switch (flag->type) {
    case FLAG_SWITCH: *(bool *)field = true; break;
    case FLAG_PATH: *(const char **)field = value; break;
    case FLAG_PATHS: words->items[words->count++] = value; break;
    case FLAG_INTEGER: return read_integer(value, flag, number) || refuse_integer(options, flag, value);
    case FLAG_LANES:
        if (read_integer(value, flag, number) && (*number & (*number - 1)) == 0) break;
        return refuse(options, "%s needs 4, 8 or 16, not '%.100s'", flag->name, value);
    case FLAG_SETTING:
        if (value[0] == '=' || !strchr(value, '='))
            return refuse(options, "%s needs %s, not '%.100s'", flag->name, flag->value, value);
        words->items[words->count++] = value;
        break;
    }
    return true;
}

static const Flag *find_flag(Options *options, const char *name) {
    for (const Flag *flag = flags; flag < flags_end; flag++)
        if (strcmp(flag->name, name) == 0 && takes(options->command, flag)) return flag;
    Spelling spelling = spelling_of(name);
    for (const Flag *flag = flags; flag < flags_end; flag++) {
        bool matches = strcmp(flag->name, name) == 0;
        if (matches && options->command == COMMAND_NONE)
            refuse(options, "%s goes after a command, as in 'drove run %s'", name, name);
        else if (matches)
            refuse(options, "'drove %s' does not take %s", commands[options->command].name, name);
        if (matches) return NULL;
        if (takes(options->command, flag)) spelling_offer(&spelling, flag->name);
    }
    refuse_unknown(options, "option", &spelling);
    return NULL;
}

// Takes "--flag", "--flag=value" or "--flag" "value". Returns how many words it used, or 0 for a wrong call.
static int parse_flag(Options *options, const char *word, const char *next) {
    char name[64];
    size_t length = strcspn(word, "=");
    snprintf(name, sizeof name, "%.*s", (int)(length < sizeof name ? length : sizeof name - 1), word);
    const Flag *flag = find_flag(options, strcmp(name, "-h") == 0 ? "--help" : name);
    if (!flag) return 0;

    const char *joined = word[length] ? word + length + 1 : NULL;
    if (flag->type == FLAG_SWITCH)
        return joined ? refuse(options, "%s takes no value", name) : store(options, flag, "");
    const char *value = joined ? joined : next && strncmp(next, "--", 2) != 0 ? next : "";
    if (!value[0]) return refuse(options, "%s needs a value: %s %s", name, name, flag->value);
    return !store(options, flag, value) ? 0 : joined ? 1 : 2;
}

static bool parse_command(Options *options, const char *word) {
    if (strcmp(word, "help") == 0) return options->help = true;
    Spelling spelling = spelling_of(word);
    for (Command command = COMMAND_NONE + 1; command < COMMAND_COUNT; command++) {
        if (strcmp(commands[command].name, word) == 0) options->command = command;
        spelling_offer(&spelling, commands[command].name);
    }
    if (options->command != COMMAND_NONE) return true;
    if (strstr(word, ".lua"))
        return refuse(options, "unknown command '%.100s'; did you mean 'run %.100s'?", word, word);
    spelling_offer(&spelling, "--help");
    spelling_offer(&spelling, "--version");
    return refuse_unknown(options, "command", &spelling);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

// A name with no extension, such as /dev/stdout, promises no other format.
static bool check_outputs(Options *options) {
    const char *picture = options->screenshot, *film = options->record, *trace = options->trace;
    if (picture && trace && strcmp(picture, trace) == 0)
        return refuse(options, "--screenshot and --trace name the same file");
    if (film && trace && strcmp(film, trace) == 0) return refuse(options, "--record and --trace name the same file");
    const char *dot = picture ? strrchr(picture, '.') : NULL;
    if (dot && !strchr(dot, '/') && !has_extension(picture, ".png"))
        return refuse(options, "--screenshot writes a PNG, so its file must end in .png, not '%.100s'", dot);
    if (film && !has_extension(film, ".gif") && !has_extension(film, ".mp4"))
        return refuse(options, "--record needs a file that ends in .gif or .mp4, not '%.100s'", film);
    return true;
}

static bool same_path(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

static bool check_saves(Options *options) {
    if (options->current_scripts && !options->replay) return refuse(options, "--current-scripts goes with --replay");
    if (options->replay &&
        (options->operands.count || options->settings.count || options->load || options->record_input))
        return refuse(options,
                      "a recording holds its own start, so --replay takes no scene, --set, --load or --record-input");
    const char *const outputs[] = {options->save, options->record_input, options->trace, options->screenshot,
                                   options->record};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++)
        if (same_path(outputs[i], options->replay) ||
            (i > 0 && (same_path(outputs[i], options->load) || same_path(outputs[i], options->save))) ||
            (i > 1 && same_path(outputs[i], options->record_input)))
            return refuse(options, "two options name the file '%.100s'", outputs[i]);
    return true;
}

static bool check_call(Options *options) {
    const CommandSpec *spec = &commands[options->command];
    if (options->help || options->version) return true;
    if (options->command == COMMAND_NONE)
        return refuse(options, "name a command: new, run, test, check, list or sweep");
    if (options->command == COMMAND_SWEEP && (!options->operands.count || options->steps == OPTIONS_ENDLESS))
        return refuse(options, "'drove sweep' needs a scene, and --steps N for the length of a run");
    if (options->operands.count < spec->least_operands)
        return refuse(options, "'drove %s' needs its %s", spec->name, spec->operands);
    if (options->operands.count > spec->most_operands)
        return refuse(options, "unexpected argument '%.100s'", options->operands.items[spec->most_operands]);
    return check_saves(options) && check_outputs(options);
}

bool options_parse(Options *options, int count, const char *const *arguments) {
    *options = (Options){.seed = drove_default_options().seed, .steps = OPTIONS_ENDLESS, .history = OPTIONS_HISTORY};
    options->operands.items = calloc((size_t)count + 1, sizeof(char *));
    options->settings.items = calloc((size_t)count + 1, sizeof(char *));
    options->mods.items = calloc((size_t)count + 1, sizeof(char *));
    if (!options->operands.items || !options->settings.items || !options->mods.items)
        return refuse(options, "out of memory");

    bool flags_ended = false;
    for (int i = 0; i < count;) {
        const char *word = arguments[i];
        int used = 1;
        if (!flags_ended && strcmp(word, "--") == 0)
            flags_ended = true;
        else if (!flags_ended && word[0] == '-' && word[1])
            used = parse_flag(options, word, i + 1 < count ? arguments[i + 1] : NULL);
        else if (options->command == COMMAND_NONE)
            used = parse_command(options, word);
        else
            options->operands.items[options->operands.count++] = word;
        if (!used) return false;
        i += used;
    }
    return check_call(options);
}

void options_release(Options *options) {
    free(options->operands.items);
    free(options->settings.items);
    free(options->mods.items);
}

// ---- Help ----

static void print_row(FILE *out, const char *name, const char *value, const char *summary) {
    enum { COLUMN = 20 };
    fprintf(out, "  %s %-*s %s\n", name, COLUMN - (int)strlen(name), value, summary);
}

void options_print_help(Command command, FILE *out) {
    const CommandSpec *spec = &commands[command];
    if (command == COMMAND_NONE) {
        fputs("Usage: drove COMMAND [OPTION...]\n\nSteer game agents with Lua scripts.\n\nCommands:\n", out);
        for (spec++; spec < commands + COMMAND_COUNT; spec++) print_row(out, spec->name, spec->operands, spec->summary);
    } else {
        fprintf(out, "Usage: drove %s %s%s[OPTION...]\n\n%s.\n%s\n", spec->name, spec->operands,
                spec->operands[0] ? " " : "", spec->summary, spec->details);
    }
    fputs("\nOptions:\n", out);
    for (const Flag *flag = flags; flag < flags_end; flag++)
        if (takes(command, flag)) print_row(out, flag->name, flag->value, flag->summary);
    if (command == COMMAND_NONE) fputs("\n'drove COMMAND --help' shows a command's options.\n", out);
    fputs("\nExit status: 0; 1 when a script failed or a fault occurred; 2 for a wrong call.\n", out);
}
