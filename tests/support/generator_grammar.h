// The typed grammar of the generated Lua. A production is Lua text with these holes:
//
//   @symbol   one of that symbol's productions
//   $kind     a new variable, in scope from the production's next line; $=kind may be assigned later
//   ?kind     a variable in scope; a production that finds none is not chosen
//   !kind     the same, of those that may be assigned
//   `1        the production's first new variable again
//
// @return is the innermost function's own kind of return, and ?break is in scope inside a loop.
// Every function has `agent`, and a float `sum` into which it folds what it works out.
#ifndef DROVE_TESTS_GENERATOR_GRAMMAR_H
#define DROVE_TESTS_GENERATOR_GRAMMAR_H

#include <stddef.h>

enum {
    PLAIN = 0,
    DEEPER = 1,     // an expression made of others
    NESTS = 2,      // a statement made of others
    LOOPS = 4,      // multiplies the work of what is inside
    DECLARES = 8,   // its variables outlast it
    SOMETIMES = 16, // left out of most files, so that what often leaves a kernel cannot hide the rest
};

typedef struct Productions {
    const char *symbol; // NULL ends a list
    int weight;         // of all of them together
    unsigned flags;
    const char *returns; // for a function: the symbol of its return statements
    const char *const *texts;
} Productions;

#define RULE(symbol, weight, flags, ...)                                         \
    {                                                                            \
        symbol, weight, flags, NULL, (const char *const[]) { __VA_ARGS__, NULL } \
    }
#define FUNCTION(symbol, flags, returns, ...)                                  \
    {                                                                          \
        symbol, 1, flags, returns, (const char *const[]) { __VA_ARGS__, NULL } \
    }

extern const Productions EXPRESSIONS[], STATEMENTS[], TABLES[], FILES[];

#endif
