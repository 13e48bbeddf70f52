// The state of one compilation, and what its parts ask of each other. Private to src/kernel.
//
// The compiler runs the bytecode once, on Terms instead of values. Both arms of a branch are followed, each under a
// mask of the lanes that take it, and where they meet their variables are merged by select:
//
//   if d2 > 0 then away = away - offset / d2 end        away = select(d2 > 0, away - offset / d2, away)
#ifndef DROVE_KERNEL_COMPILER_H
#define DROVE_KERNEL_COMPILER_H

#include "kernel/term.h"

enum { MOST_CELLS = 160, MOST_SLOTS = 400, MOST_VALUES = 32, DEEPEST_CALL = 24, MOST_SHAPES = 1000 };

// No less than the VM charges `pairs` for each key, to count it and sort it.
enum { VM_COST_OF_A_KEY = 24 };

typedef struct TableShape TableShape;

// A variable that is not a register: state, a write to a field, an entry of a local table, or the count of draws.
typedef enum CellKind {
    CELL_DRAWS,
    CELL_STATE,
    CELL_FIELD,
    CELL_STATE_WRITTEN,
    CELL_FIELD_WRITTEN,
    CELL_ENTRY
} CellKind;

typedef struct Cell {
    CellKind kind;
    int owner; // a column, or a table's number
    Value key; // of an entry
    Term initial;
} Cell;

// The variables on one path through the code.
typedef struct State {
    Node live; // the lanes on this path; NEVER once they have all left it
    int cells, top;
    int results; // after a call, the slot past its last result; at a return, how many there are
    int target;  // while it waits on an edge: the instruction that it leads to
    struct State *next;
    Term variables[MOST_CELLS + MOST_SLOTS]; // the cells, then the Lua stack
} State;

enum { TO_RETURN = -1 };

typedef struct Search {
    Node operands[SEARCH_OPERANDS];
    bool plain, of_agent;
    uint16_t region;
    bool used;
} Search;

typedef enum ObjectKind {
    OBJECT_UNKNOWN,
    OBJECT_CHOICE, // one of two others, by lane
    OBJECT_SELF,
    OBJECT_CAPTURED, // a table or function that was there before the call
    OBJECT_CLOSURE,  // a function made during the call
    OBJECT_TABLE,    // a table made during the call, whose entries are cells
    OBJECT_SCRATCH,  // one whose entries are in scratch memory, at its term's PLACE
    OBJECT_PAIRS,    // the function that pairs returns
    OBJECT_SEARCH,   // what agent:neighbours returns
    OBJECT_IPAIRS,   // the function that ipairs returns
    OBJECT_TEXT,     // a string made during the call; only draw.* can use it
    OBJECT_GRID,     // what world:grid returns
    OBJECT_THREATS,  // what world:threats returns, or one of its layers
    OBJECT_METHOD,   // a function of one of those
} ObjectKind;

// Where a function finds one of its upvalues: a variable of the State, or an upvalue of a captured function.
typedef struct Binding {
    const Object *function;
    int index;
} Binding;

struct Object {
    ObjectKind kind;
    int anchor;           // OBJECT_CAPTURED
    int table;            // OBJECT_TABLE's number
    bool is_function;     // OBJECT_CAPTURED
    bool frozen;          // a library, which cannot change
    const char *built_in; // a C function's name
    const Prototype *prototype;
    Binding *upvalues;
    TableShape *shape;              // of that or an OBJECT_SCRATCH
    ARRAY(TableShape *) lost;       // the local tables that an OBJECT_UNKNOWN may be
    ARRAY(const Object *) numbered; // or all that it may be
    Node lattice;                   // OBJECT_GRID's index, made outside every loop
    struct {
        Node map, team; // made outside every loop
        int layer;      // LAYER_KINDS for the whole map
    } threats;
    Search *search;
    struct {
        Node mask;
        const Object *then, *otherwise;
        int extra; // how many more than one it can be
    } choice;
};

typedef struct Frame {
    const Object *function;
    int base; // the slot of register 0
    int pc;
    const Term *varargs;
    int vararg_count;
    struct Frame *caller;
} Frame;

// The arguments or the results of a call.
typedef struct Values {
    int count;
    Term items[MOST_VALUES];
} Values;

typedef struct Compiler {
    lua_State *L;
    const KernelRequest *request; // with stack indices for this call
    Kernel *kernel;
    const World *world;
    bool is_3d;
    Arena *scratch;
    Graph *graph;

    State *state;
    State *edges; // paths waiting further on in the present loop or function, the latest first
    State *spare;
    Frame *frame;
    Cell cells[MOST_CELLS];
    int cell_count, table_count;
    int alternatives; // how many path_narrows are open
    long work;
    int copies; // of the present instruction, by unrolling

    // These last from one pass to the next.
    ARRAY(TableShape *) shapes;
    bool has_learnt, tables_have_eq;
    bool has_unrolled, keeps_loops;

    int anchors, anchor_count; // a stack index, and how many are there
    ARRAY(Object *) captured;
    ARRAY(NodeInfo) grid_writes; // held back until no lane can exit
    ARRAY(KernelRemark) remarks; // by OP_EXIT's number, from 1
} Compiler;

// ---- Shorthand ----

static inline Node op1(Compiler *c, Op op, Node a) { return graph_op1(c->graph, op, a); }
static inline Node op2(Compiler *c, Op op, Node a, Node b) { return graph_op2(c->graph, op, a, b); }
static inline Node both(Compiler *c, Node a, Node b) { return op2(c, OP_AND, a, b); }
static inline Node either(Compiler *c, Node a, Node b) { return op2(c, OP_OR, a, b); }
static inline Node negated(Compiler *c, Node a) { return op1(c, OP_NOT, a); }
static inline Node choose(Compiler *c, Node mask, Node a, Node b) { return graph_select(c->graph, mask, a, b); }
static inline Node real(Compiler *c, double value) { return graph_double(c->graph, value); }
static inline Node single(Compiler *c, float value) { return graph_float(c->graph, value); }
static inline Node handle(Compiler *c, uint32_t value) { return graph_handle(c->graph, value); }
static inline Node load(Compiler *c, Op op, int n, Node a) { return graph_load(c->graph, op, n, &a, 1); }
static inline Node load_once(Compiler *c, Op op, int n) { return graph_load(c->graph, op, n, NULL, 0); }
static inline Node own_rank(Compiler *c) { return graph_argument(c->graph, ARGUMENT_RANK); }
static inline Term float_term(Node value) { return term_number(value, NEVER); }
static inline Term integer_term(Node value) { return term_number(value, ALWAYS); }
static inline Term widened(Compiler *c, Node value) { return float_term(op1(c, OP_WIDEN, value)); }
static inline bool is_live(const Compiler *c) { return c->state->live != NEVER; }
static inline Term *slot(Compiler *c, int index) { return &c->state->variables[MOST_CELLS + index]; }

// ---- paths.c: states, branches and exits ----

State *state_copy(Compiler *c, const State *state);
void state_release(Compiler *c, State *state);
void state_fill_cells(Compiler *c, State *state);
State *state_merge(Compiler *c, State *into, State *other); // releases `other`; `into` may be NULL
static inline bool state_has(const State *state, int variable) {
    return variable < MOST_CELLS ? variable < state->cells : variable - MOST_CELLS < state->top;
}

// Sends the lanes of the present path where `mask` holds to an instruction. Returns their state, or NULL for none.
State *path_branch(Compiler *c, Node mask, int target);

// Takes the edges that lead to `target` out of a list, as one state or NULL.
State *path_take(Compiler *c, State **edges, int target);

// Ends a stretch that began with no edges, and `entering` on its path: puts those that were `waiting` back.
void path_rejoin(Compiler *c, State *waiting, int target, Node entering);

// A cell's number, or -1. `cell_for` makes it if need be.
int cell_find(const Compiler *c, CellKind kind, int owner, Value key);
Term *cell_for(Compiler *c, CellKind kind, int owner, Value key, Term initial);

// Lanes leave where the VM would raise an error, or where the data is beyond a kernel. Only a certain one is reported.
void exit_on_error(Compiler *c, Node mask, const char *format, ...) __attribute__((format(printf, 3, 4)));

// The same where the VM may find no error after all. Only the first lets a call be counted as a fault without being
// run.
void exit_in_doubt(Compiler *c, Node mask, const char *format, ...) __attribute__((format(printf, 3, 4)));

// Lanes leave for something that kernels lack. Always reported.
void exit_unsupported(Compiler *c, Node mask, const char *format, ...) __attribute__((format(printf, 3, 4)));

void note_site(Compiler *c, const char *reason); // for a report: the next nodes come from the present line
void remark_on_field(Compiler *c, const char *name);

// Each exits the lanes where the term is something else. `use` finishes the sentence "nil cannot be ...".
void expect_types(Compiler *c, const Term *term, unsigned types, const char *use);
Node expect_number(Compiler *c, const Term *term, const char *use);
Node expect_whole(Compiler *c, const Term *term, const char *use); // a number with an integer's value
Node optional_number(Compiler *c, const Term *term, double otherwise);
void expect_present(Compiler *c, const Values *arguments, int index); // as luaL_checkany
VecNodes expect_vec(Compiler *c, const Term *term, const char *use);
Node expect_agent(Compiler *c, const Term *term, const char *use);

// Narrows the present path for a while, to lower one of a term's types. Widening says whether any lane came through.
typedef struct Narrowing {
    Node before, during;
} Narrowing;

Narrowing path_narrow(Compiler *c, Node mask);
bool path_widen(Compiler *c, Narrowing narrowing);

// ---- walk.c, calls.c and loops.c: the bytecode ----

// Follows instructions `first` up to `end`. `in_loop` says that `first` is the head of the loop being compiled.
void walk(Compiler *c, int first, int end, bool in_loop);
void walk_instruction(Compiler *c, const Bytecode *code);

// If the instruction needs to know which object a choice is, follows it once for each. Returns whether it did.
bool choices_split(Compiler *c, const Bytecode *code);
bool choice_has(const Object *object, bool (*test)(const Object *, int, const Graph *), int number, const Graph *graph);
void walk_join(Compiler *c, int target); // the edges that lead there join the present path
void stack_reach(Compiler *c, int top);
void call_term(Compiler *c, const Term *function, const Values *arguments, Values *results);
void call_at(Compiler *c, int function, int argument_count, int result_count); // as the CALL instruction; -1 is "all"
void call_return(Compiler *c, int first, int count);
void call_close(Compiler *c, int first_slot, int first_kept, int kept_count); // those are being returned
Term call_make_closure(Compiler *c, const Prototype *prototype);

// A generic for keeps its function, state, control value and closing value in four registers; its variables follow.
enum { FOR_CONTROL = 2, FOR_CLOSING, FOR_VARIABLES };

// Each follows the whole loop, or returns false.
bool unroll_numeric_for(Compiler *c, int head, int end);
bool unroll_generic_for(Compiler *c, int pc, const Term *table, bool by_pairs);
void pairs_start(Compiler *c, int registers); // of a generic for
void pairs_next(Compiler *c, int registers, Values *out);

// A loop of the compiler's own, for the lanes where `starts` holds. `turn` finds the variables from a slot on, and
// returns the lanes that go round again.
typedef Node LoopTurn(Compiler *c, int variables, void *user);
void loop_while(Compiler *c, Node starts, Values *variables, LoopTurn *turn, void *user);

void loop_plain(Compiler *c, int head, int end);
void loop_call_iterator(Compiler *c, const Bytecode *code);
void loop_test_iterator(Compiler *c, const Bytecode *code, int head);
int loop_generic_for(Compiler *c, int pc); // returns the instruction after it

// Runs `body` for each neighbour. Paths that it leaves in c->edges break out; `after` is where the rest go.
typedef void LoopBody(Compiler *c, const Term *other, const Term *offset, void *user);
void loop_neighbours(Compiler *c, const Search *search, LoopBody *body, void *user, int after);

// ---- captures.c: what was there before the call ----

Term capture_value(Compiler *c, int index); // of a stack index, unguarded
Term capture_upvalue(Compiler *c, const Object *function, int index);
Term capture_field(Compiler *c, const Object *table, Value key);
bool capture_member(Compiler *c, int table, const char *name, Term *member); // of a stack index that never changes
Term capture_raw_field(Compiler *c, const Object *table, const char *name);
Term capture_metamethod(Compiler *c, const Object *table, const char *name);
bool capture_has_metamethod(Compiler *c, const Object *table, const char *name);
// These guard their answers, and give -1 for a table that is large or has been seen to change.
int capture_fixed_length(Compiler *c, const Object *table);
int capture_fixed_keys(Compiler *c, const Object *table, Value *keys,
                       int most); // -1 unless all are strings or integers
bool capture_tables_have_varied(const Kernel *previous);
int capture_keys(Compiler *c, const Object *table, Value *keys, int most); // its string and integer keys, or 0 if more
Term capture_mirror(Compiler *c, const Object *table);
Term constant_term(Compiler *c, const Value *value);
Term text_term(Compiler *c, const char *text, size_t length);
bool term_constant(Compiler *c, const Term *term, Value *value);
static inline const char *key_text(const Compiler *c, Value key) {
    return key.type == VALUE_STRING ? symbol_text(&c->world->symbols, key.handle) : "?";
}
Object *object_new(Compiler *c, ObjectKind kind);

// ---- lower/ ----

Term lower_arithmetic(Compiler *c, Opcode opcode, const Term *a,
                      const Term *b); // LUA_ADD ... LUA_SHR, LUA_UNM, LUA_BNOT
Node lower_equal(Compiler *c, const Term *a, const Term *b);
Node lower_less(Compiler *c, const Term *a, const Term *b, bool or_equal);
Term lower_concat(Compiler *c, const Term *items, int count);
Node lower_remainder(Compiler *c, Node a, Node b); // fmod
Term checked_integer(Compiler *c, Node value, Node is_integer);

Term lower_index(Compiler *c, const Term *holder, const Term *key);
void lower_assign(Compiler *c, const Term *holder, const Term *key, const Term *value);
Term lower_length(Compiler *c, const Term *holder);
Term term_as_mirror(Compiler *c, const Term *term); // in place of any captured table that it may be
bool metatable_operate(Compiler *c, Opcode opcode, Term a, Term b, Term *result); // false when no metamethod applies
Term index_mirror(Compiler *c, const Term *table, const Term *key);
Term index_by_cases(Compiler *c, const Object *table, const Term *mirror, const Term *key);
Term member_by_cases(Compiler *c, const Term *key); // of `self`
Term lower_new_table(Compiler *c);
Term term_in_cell(Compiler *c, Node cell, unsigned types, bool in_mirror);
bool local_table_entries(Compiler *c, const Object *table, int *cursor, Value *key, Term *value);

Term lower_self_member(Compiler *c, Value key);
Term lower_agent_member(Compiler *c, Node rank, Value key);
void lower_self_assign(Compiler *c, Value key, const Term *value);
void lower_agent_assign(Compiler *c, Node rank, Value key, const Term *value);
void lower_stores(Compiler *c);
VecNodes agent_motion(Compiler *c, Node rank, MotionPart first);
VecNodes agent_forward(Compiler *c, Node rank);
Node agent_label(Compiler *c, Node rank, Field field);

Term lower_obstacle_member(Compiler *c, Node id, Value key);
bool obstacle_member_compiles(const char *name);

Term lower_grid_member(Compiler *c, const Object *grid, Value key);
void lower_grid_writes(Compiler *c);
Term lower_threats_member(Compiler *c, const Object *object, Value key);

Term lower_world_property(Compiler *c, Value key);
void expect_world(Compiler *c, const Term *self);
VecNodes lower_point(Compiler *c, const Term *point, const char *use); // as argument_point
Node search_passes(Compiler *c, const Search *search, Node other, VecNodes offset);
Node lower_draw_number(Compiler *c);
VecNodes expect_bounded_vec(Compiler *c, const Term *term, const char *use); // within SPACE_LIMIT

// Offers `read` each entry of a table of options. It must exit on a name that is not among `names`, which end in NULL.
typedef void ReadOption(Compiler *c, void *user, const char *name, const Term *value);
void lower_options(Compiler *c, const Term *options, const char *const *names, ReadOption *read, void *user);
Search search_unfiltered(Compiler *c, Node asker, VecNodes pos, Node radius); // `asker` may be NO_NODE
ReadOption search_read_option;                                                // into a Search

VecNodes vec_constant(Compiler *c, Vec v);
VecNodes vec_sum(Compiler *c, Op op, VecNodes a, VecNodes b); // OP_ADD_F or OP_SUB_F
VecNodes vec_scaled(Compiler *c, Op op, VecNodes v, Node n);  // OP_MUL_F or OP_DIV_F
VecNodes vec_made(Compiler *c, Node x, Node y, Node z);
VecNodes vec_at_angle(Compiler *c, Node angle, Node length);
Node vec_dot_node(Compiler *c, VecNodes a, VecNodes b);
Node vec_length_node(Compiler *c, VecNodes v);

// A built-in function. Arguments past `count` read as nil.
typedef struct BuiltIn {
    const char *name;
    void (*lower)(Compiler *c, const struct BuiltIn *self, const Values *arguments, Values *results);
    int variant;
} BuiltIn;

// Each ends with an empty one.
extern const BuiltIn BASE_BUILT_INS[], MATH_BUILT_INS[], VEC_BUILT_INS[], WORLD_BUILT_INS[], SOLID_BUILT_INS[];
extern const BuiltIn AVOIDANCE_BUILT_INS[], ROUTE_BUILT_INS[];
extern const BuiltIn GRID_BUILT_INS[];
extern const BuiltIn THREAT_BUILT_INS[];
extern const BuiltIn LIST_BUILT_INS[], PAIRS_BUILT_INS[], METATABLE_BUILT_INS[], STRING_BUILT_INS[];
void lower_sort(Compiler *c, const BuiltIn *self, const Values *in, Values *out);

static inline void give(Values *results, Term term) { results->items[results->count++] = term; }

#endif
