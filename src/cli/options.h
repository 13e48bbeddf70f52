// The command line: its commands and flags, and what a call asks for.
#ifndef DROVE_CLI_OPTIONS_H
#define DROVE_CLI_OPTIONS_H

#include <stdio.h>

#include "drove.h"

typedef enum Command {
    COMMAND_NONE,
    COMMAND_NEW,
    COMMAND_RUN,
    COMMAND_TEST,
    COMMAND_CHECK,
    COMMAND_LIST,
    COMMAND_SWEEP,
    COMMAND_COUNT
} Command;

typedef struct Words {
    const char **items;
    size_t count;
} Words;

enum { OPTIONS_ERROR_SIZE = 512, OPTIONS_ENDLESS = -1, OPTIONS_HISTORY = 256, OPTIONS_MOST_RUNS = 1000000 };

// Its strings point into the arguments.
typedef struct Options {
    Command command;
    bool help, version;
    Words operands; // the scene, or the files
    int64_t threads, lanes, seed;
    bool interpret;
    int64_t steps;   // or OPTIONS_ENDLESS
    int64_t history; // megabytes
    int64_t max_instructions, max_call_mb, max_memory_mb, max_agents;
    Words settings, mods;
    bool headless, watch, json, dump;
    const char *screenshot, *record, *trace;
    const char *save, *load, *saves, *record_input, *replay;
    bool current_scripts;
    int64_t seeds; // 0 when not given
    const char *out, *shard;
    char error[OPTIONS_ERROR_SIZE];
} Options;

// `arguments` leaves out the program's name. False for a wrong call, with the cause in options->error.
// Either way, call options_release afterwards.
bool options_parse(Options *options, int count, const char *const *arguments);
void options_release(Options *options);

// "" for COMMAND_NONE.
const char *options_command_name(Command command);

// For one command, or for the program when it is COMMAND_NONE.
void options_print_help(Command command, FILE *out);

#endif
