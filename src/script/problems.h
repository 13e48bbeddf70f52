// Faults and files that do not load. Each is reported once, then counted, and stands until a reload.
#ifndef DROVE_SCRIPT_PROBLEMS_H
#define DROVE_SCRIPT_PROBLEMS_H

#include "drove.h"
#include "script/sandbox/sandbox.h"

typedef struct Module Module;

typedef enum ProblemKind {
    PROBLEM_FAULT, // a call failed
    PROBLEM_LOAD,
    PROBLEM_WARNING, // costs nothing, such as a bad argument to a behaviour's draw.line
    PROBLEM_SUSPENDED,
} ProblemKind;

// The agents that a problem has hit, as a bit for each id.
typedef struct Victims {
    ARRAY(uint64_t) bits;
    uint64_t count;
    uint32_t epoch;
} Victims;

typedef struct Problem {
    ProblemKind kind;
    ScriptError error;
    const Module *owner;
    const char *function; // a literal, or ""
    char during[160];
    uint32_t agent;
    uint64_t count;
    bool dormant; // another file was reloaded, which may have mended it
    Victims victims;
    bool held; // an overrun that is not announced until the step ends, since a suspension would say it too
} Problem;

enum { MOST_PROBLEMS = 200 };

typedef struct Problems {
    ARRAY(Problem) list;
    uint64_t faults;
    DroveProblem shown;
    bool unanswered; // in a test: a fault that nothing has raised yet
    Problem first_unanswered;
} Problems;

// None of these raises.
void problems_add(Drove *drove, ProblemKind kind, const ScriptError *error, const Module *owner, const char *function,
                  uint32_t agent);
void problems_add_failed_start(Drove *drove, const ScriptError *error); // sends no message
void problems_forget_faults(Drove *drove);
void problems_after_reload(Drove *drove, const Module *module); // forgets its faults
void problems_forget_load(Drove *drove, const Module *module);
void problems_forget_map(Drove *drove); // a map's problems have no owner
void problems_clear(Drove *drove);
void problems_free(Drove *drove);

// In a test, raises the first fault since the last call.
void problems_raise_unanswered(lua_State *L);

void problems_announce_held(Drove *drove);

#endif
