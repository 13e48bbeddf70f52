// A matcher for Lua's patterns that counts its steps. The stock one can backtrack for hours and cannot be interrupted.
#ifndef DROVE_SCRIPT_SANDBOX_MATCH_H
#define DROVE_SCRIPT_SANDBOX_MATCH_H

#include "script/sandbox/sandbox.h"

enum { MATCH_MOST_CAPTURES = 32 };

typedef struct Span {
    const char *start, *end;
} Span;

typedef struct Capture {
    Span text; // its end is NULL while it is open
    bool is_position;
} Capture;

typedef struct Matcher {
    lua_State *L;
    Span subject, pattern;
    int64_t steps; // not charged yet
    int capture_count;
    Capture captures[MATCH_MOST_CAPTURES];
} Matcher;

// Where a match that starts at `at` ends, or NULL. Raises for a malformed pattern, and when the budget is spent.
const char *sandbox_match(Matcher *matcher, const char *at);

#endif
