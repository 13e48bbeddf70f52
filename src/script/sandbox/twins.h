// What the files that make twins share, and what twins and the running sandbox agree on. Start at sandbox/twins.c.
#ifndef DROVE_SCRIPT_SANDBOX_TWINS_H
#define DROVE_SCRIPT_SANDBOX_TWINS_H

#include "kernel/bytecode.h"
#include "script/sandbox/sandbox.h"

// Of the three upvalues that every function gains, the first is a countdown, which is above 0 only while a fuse burns.
enum { INSTRUCTIONS_A_COUNT = 4 };

// The second is a table of these, and the third is the function that works out a Sum.
typedef enum Service {
    SERVICE_REFILL = 1, // sets the countdown going again, or returns false
    SERVICE_END_FUSE,
    SERVICE_ITERATE, // from a list loop's hidden registers, to an iterator over the rest of its list
    SERVICE_FINDERS, // a table from methods to their finders: see sandbox_add_finder
    SERVICE_LIST,
} Service;

// Where an instruction may jump to, or -1.
int twins_target(const Bytecode *code, int pc);

bool twins_sets_a(const Bytecode *code); // may be wrong only when it says yes

// ---- sandbox/lists.c ----

// A list loop as short as this has no count of its own: its list pays for it.
enum { SHORT_LIST_LOOP = 32 };

// A generic `for` has four hidden registers before its variables. In a list loop the last three are those of a numeric
// `for`, whose own variable falls on the first of the loop's.
enum { LOOP_LIST, LOOP_PLACE, LOOP_TURNS_LEFT, LOOP_WIDTH, LOOP_AGENT, LOOP_OFFSET };

typedef struct ListEntry {
    ListItem what;
    int name; // of a LISTED_FIELD: its constant
} ListEntry;

// `for ... in x:method(...) do ... end`
typedef struct ListLoop {
    int method, prepare, call; // its SELF, TFORPREP and TFORCALL
    int base;                  // its first register
    int width;                 // entries for each neighbour. The variables' own come first.
    ListEntry entries[WIDEST_LIST];
    int swap, swapped; // in the twin: the jump to where the finder is put in, and where that returns to
    int turn;          // and where each turn starts
} ListLoop;

// An instruction whose result is in a loop's list.
typedef struct ListRead {
    const ListLoop *loop;
    int entry;
} ListRead;

// Each array is by instruction.
typedef struct LoopPlan {
    ListLoop **list_loops; // at its method, prepare, call and the TFORLOOP after that
    ListRead *reads;
    int *counts; // the length of the longest counted loop that starts there
} LoopPlan;

LoopPlan twins_plan_loops(Arena *arena, const Prototype *function);

// ---- sandbox/sums.c ----

// Those from SUM_SCALE on take a number.
typedef enum SumOperation {
    SUM_STORE,
    SUM_LOAD,
    SUM_ADD,
    SUM_SUBTRACT,
    SUM_SUBTRACT_FROM,
    SUM_SCALE,
    SUM_DIVIDE
} SumOperation;

typedef struct SumStep {
    uint16_t operation;
    uint16_t below; // how far its register is below the called function's; 0 for the constant
    float constant;
} SumStep;

// Operators that each take the one before's result. The twin passes the steps as the bytes of a string.
enum { LONGEST_SUM = 12 };
typedef struct Sum {
    int end; // the instruction after it
    int count;
    SumStep steps[LONGEST_SUM];
    int done; // in the twin: the jump to its end
} Sum;

// By the instruction that each starts at.
Sum **twins_plan_sums(Arena *arena, const Prototype *function, const LoopPlan *loops);

// ---- sandbox/twins.c ----

typedef struct TwinInstruction {
    uint32_t word;
    int line;
} TwinInstruction;

// A function's whole new code.
typedef struct Twinned {
    ARRAY(TwinInstruction) code;
    ARRAY(DumpSpan) strings; // constants, after the original's
    int *starts; // by original instruction, and one more: where the twin's starts. NULL when the twin is not a copy.
} Twinned;

Twinned twins_make(Arena *arena, const Prototype *function);

#endif
