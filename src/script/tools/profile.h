// Gathers what the stopwatch and the kernels counted in each step, for drove_profile.
#ifndef DROVE_SCRIPT_TOOLS_PROFILE_H
#define DROVE_SCRIPT_TOOLS_PROFILE_H

#include "core/stopwatch.h"
#include "drove.h"
#include "script/modules.h"

typedef struct Part Part;

typedef struct Account {
    const Module *module;
    uint64_t calls, vm_calls, kernel_time, vm_time;
} Account;

// With copies of its texts, since a kernel may go at any step.
typedef struct ExitAccount {
    const Module *module;
    char *file, *reason;
    int line;
    uint64_t calls;
} ExitAccount;

typedef ARRAY(ExitAccount) ExitAccounts;

typedef struct Profiler {
    Stopwatch watch;
    uint64_t steps;
    ARRAY(Account) accounts;
    ExitAccounts exits;

    DroveProfile shown;
    double phases[DROVE_PHASE_COUNT];
    ExitAccounts exits_shown; // keeps the texts
    ARRAY(DroveBehaviourProfile) behaviours;
    ARRAY(DroveExit) lines;
} Profiler;

// None raises, and each does nothing while profiling is off. What there is no memory for is left out.
void profile_begin_step(Drove *drove);
void profile_take_part(Drove *drove, Part *part); // once its calls have run
void profile_free(Drove *drove);

#endif
