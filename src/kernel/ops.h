// Every operation of a kernel. Each works on all lanes: a, b and c are one lane's operands.
//
// Letters give the types: F is a float, D a double, M a mask (0 or -1), H a 32-bit handle (a rank, row, id or symbol)
// and Q 64 bits (a pointer or a random key). A Lua integer is held in a D, and exits before it could lose a bit.
#ifndef DROVE_KERNEL_OPS_H
#define DROVE_KERNEL_OPS_H

#include "core/random.h"
#include "core/search.h"
#include "kernel/lane_maths.h"

typedef float LaneF;
typedef double LaneD;
typedef int32_t LaneM;
typedef uint32_t LaneH;
typedef uint64_t LaneQ;

// Adding a small constant to an integer within this cannot pass 2^53 inside one call's budget, so it needs no check.
#define LARGEST_INTEGER 0x1p52
#define SMALL_STEP 0x1p20

// Pure functions of their operands: the compiler folds, shares, hoists and drops them freely.
// clang-format off
#define PURE_OPS(ONE, TWO, THREE)                                                                                      \
    ONE(COPY_32, H, H, a)                                                                                              \
    ONE(COPY_64, Q, Q, a)                                                                                              \
    THREE(SELECT_32, H, M, H, H, a < 0 ? b : c)                                                                        \
    THREE(SELECT_64, Q, M, Q, Q, a < 0 ? b : c)                                                                        \
                                                                                                                       \
    ONE(NOT, M, M, ~a)                                                                                                 \
    TWO(AND, M, M, M, a & b)                                                                                           \
    TWO(AND_NOT, M, M, M, a & ~b)                                                                                      \
    TWO(OR, M, M, M, a | b)                                                                                            \
    TWO(SUB_H, H, H, H, a - b)                                                                                         \
    TWO(EQUAL_H, M, H, H, -(a == b))                                                                                   \
    TWO(LESS_H, M, M, M, -(a < b))                          /* as signed integers */                                   \
    TWO(EQUAL_Q, M, Q, Q, -(a == b))                                                                                   \
    ONE(FROM_HANDLE, D, M, a)                                                                                          \
    ONE(TO_HANDLE, H, D, (LaneH)lane_counter(((a >= 0) & (a < 0x1p31)) ? a : 0))                                       \
                                                                                                                       \
    TWO(ADD_F, F, F, F, a + b)                                                                                         \
    TWO(SUB_F, F, F, F, a - b)                                                                                         \
    TWO(MUL_F, F, F, F, a * b)                                                                                         \
    TWO(DIV_F, F, F, F, a / b)                                                                                         \
    TWO(MUL_Z, F, F, F, a == 0 ? 0 : a * b)                 /* as vec_scale treats z */                                \
    TWO(DIV_Z, F, F, F, a == 0 ? 0 : a / b)                                                                            \
    ONE(PLUS_ZERO_F, F, F, a + 0.0f)                        /* -0 becomes 0 */                                         \
    ONE(SQRT_F, F, F, sqrtf(a))                                                                                        \
    TWO(SQUARES_F, F, F, F, a * a + b * b)                                                                             \
    THREE(MUL_ADD_F, F, F, F, F, a * b + c)                 /* rounded twice, as the two apart */                      \
    THREE(ADD_IF_F, F, M, F, F, a < 0 ? b + c : b)                                                                     \
    THREE(ADD_UNLESS_F, F, M, F, F, a < 0 ? b : b + c)                                                                 \
    THREE(SUB_UNLESS_F, F, M, F, F, a < 0 ? b : b - c)                                                                 \
    THREE(SUB_IF_F, F, M, F, F, a < 0 ? b - c : b)                                                                     \
    TWO(LESS_F, M, F, F, -(a < b))                                                                                     \
    TWO(AT_MOST_F, M, F, F, -(a <= b))                                                                                 \
    TWO(EQUAL_F, M, F, F, -(a == b))                                                                                   \
    TWO(SAME_F, M, F, F, -same_float(a, b))                                                                            \
    TWO(LESSER_F, F, F, F, a < b ? a : b)                                                                              \
    TWO(GREATER_F, F, F, F, b < a ? a : b)                                                                             \
    TWO(LIMIT_FACTOR, F, F, F, limit_factor(a, b))                                                                     \
    TWO(WRAP_COORDINATE, F, F, F, wrap_coordinate(a, b))                                                               \
    TWO(WRAP_DIFFERENCE, F, F, F, wrap_difference(a, b))                                                               \
                                                                                                                       \
    ONE(WIDEN, D, F, a)                                                                                                \
    ONE(NARROW, F, D, (float)a)                                                                                        \
    TWO(ADD_D, D, D, D, a + b)                                                                                         \
    TWO(SUB_D, D, D, D, a - b)                                                                                         \
    TWO(MUL_D, D, D, D, a * b)                                                                                         \
    TWO(DIV_D, D, D, D, a / b)                                                                                         \
    THREE(ADD_UNLESS_D, D, M, D, D, a < 0 ? b : b + c)                                                                 \
    THREE(ADD_IF_D, D, M, D, D, a < 0 ? b + c : b)                                                                     \
    ONE(NEGATE_D, D, D, -a)                                                                                            \
    ONE(PLUS_ZERO_D, D, D, a + 0.0)                                                                                    \
    ONE(ABS_D, D, D, fabs(a))                                                                                          \
    ONE(SQRT_D, D, D, sqrt(a))                                                                                         \
    ONE(FLOOR, D, D, lane_floor(a))                                                                                    \
    ONE(CEIL, D, D, -lane_floor(-a))                                                                                   \
    TWO(LESSER_D, D, D, D, a < b ? a : b)                                                                              \
    TWO(GREATER_D, D, D, D, b < a ? a : b)                                                                             \
    TWO(LESS_D, M, D, D, -(a < b))                                                                                     \
    TWO(AT_MOST_D, M, D, D, -(a <= b))                                                                                 \
    TWO(EQUAL_D, M, D, D, -(a == b))                                                                                   \
    ONE(LOW_HALF, F, Q, lane_half(a))                                                                                  \
    ONE(HIGH_HALF, F, Q, lane_half(a >> 32))                                                                           \
    TWO(FLOORED, D, D, D, lane_floored(a, b))                                                                          \
    TWO(PRODUCT_ERROR, D, D, D, lane_product_error(a, b))                                                              \
    TWO(ROUND_IF_SURE, D, D, D, lane_round_if_sure(a, b))                                                              \
    TWO(QUICK_REMAINDER, D, D, D, lane_quick_remainder(a, b))                                                          \
    THREE(REMAINDER, D, D, D, D, c == c ? c : lane_remainder(a, b))   /* c is the quick one */                                   \
    THREE(POWER, D, D, D, D, c == c ? c : b == 2 ? a * a : pow(a, b))/* Lua's ^; see powers.c */                       \
    TWO(BIT_AND, D, D, D, (double)(lane_integer(a) & lane_integer(b)))                                                 \
    TWO(BIT_OR, D, D, D, (double)(lane_integer(a) | lane_integer(b)))                                                  \
    TWO(BIT_XOR, D, D, D, (double)(lane_integer(a) ^ lane_integer(b)))                                                 \
    TWO(SHIFT_LEFT, D, D, D, lane_shift_left(a, b))                                                                    \
                                                                                                                       \
    ONE(SIN, D, D, maths_sin(a))                                                                                       \
    ONE(COS, D, D, maths_cos(a))                                                                                       \
    ONE(POLAR, Q, D, lane_polar(a))                         /* the cosine, then the sine */                            \
    ONE(TAN, D, D, maths_tan(a))                                                                                       \
    ONE(ASIN, D, D, maths_asin(a))                                                                                     \
    ONE(ACOS, D, D, maths_acos(a))                                                                                     \
    TWO(ATAN2, D, D, D, maths_atan2(a, b))                                                                             \
    ONE(EXP, D, D, maths_exp(a))                                                                                       \
    ONE(LOG, D, D, maths_log(a))                                                                                       \
    ONE(LOG2, D, D, maths_log2(a))                                                                                     \
    ONE(LOG10, D, D, maths_log10(a))                                                                                   \
    TWO(POW, D, D, D, maths_pow(a, b))                      /* math.pow */                                             \
    ONE(WRAP_ANGLE, D, D, maths_wrap_angle(a))                                                                         \
    TWO(RANDOM_KEY, Q, Q, H, random_mix(a, b))              /* from the step's key and an id */                        \
    TWO(RANDOM, D, Q, D, random_unit_at(a, lane_counter(b)))

// Reads of the world, which does not change during a call: they are shared, hoisted and dropped, but never folded.
// `n` is the instruction's own number. Any handle is safe to give them.
#define LOAD_OPS(LOAD)                                                                                                 \
    LOAD(ID_OF, H)          /* rank */                                                                                 \
    LOAD(RANK_OF, H)        /* id; NO_ROW when there is no such agent */                                               \
    LOAD(MOTION, F)         /* rank; n is a MotionPart */                                                              \
    LOAD(TURN, D)           /* rank; the heading, or when n is 1 the spin */                                           \
    LOAD(FIELD_NUMBER, D)   /* rank; FIELD_CELL and CELL_NUMBER in one */                                              \
    LOAD(FIELD_HANDLE, H)   /* rank; FIELD_CELL and CELL_HANDLE in one */                                              \
    LOAD(FIELD_LABEL, H)    /* rank; an integer of 32 bits, for FROM_HANDLE */                                         \
    LOAD(FIELD_CELL, Q)     /* rank; the address of the Value in the agents' column n */                               \
    LOAD(TRAIT_32, H)       /* rank; from the kernel's column n of traits; see traits.c */                             \
    LOAD(TRAIT_64, Q)                                                                                                  \
    LOAD(OWN_CELL, Q)       /* instance; the same in the role's column n */                                            \
    LOAD(OWN_NUMBER, D)     /* instance; OWN_CELL and CELL_NUMBER in one, for a float */                               \
    LOAD(OWN_HANDLE, H)     /* instance; OWN_CELL and CELL_HANDLE in one */                                            \
    LOAD(HAS_RESULT, M)     /* instance; whether its last result had a vec */                                          \
    LOAD(LAST_RESULT, F)    /* instance; component n of that, weighted */                                              \
    LOAD(CAPTURED_CELL, Q)  /* the value that guard n found on this step */                                            \
    LOAD(CAPTURED_TABLE, Q) /* the kernel's own mirror n */                                                            \
    LOAD(CELL_TYPE, H)      /* cell */                                                                                 \
    LOAD(CELL_NUMBER, D)    /* cell */                                                                                 \
    LOAD(CELL_DOUBLE, D)    /* cell; the same, where it cannot be an integer */                                        \
    LOAD(CELL_HANDLE, H)    /* cell */                                                                                 \
    LOAD(CELL_FLOAT, F)     /* cell; component n of a vec */                                                           \
    LOAD(NESTED_TABLE, Q)   /* a cell of a mirror; 0 unless it holds a table */                                        \
    LOAD(STORED_TABLE, Q)   /* a cell of a column; 0 unless its table's mirror is fresh, with only types n */          \
    LOAD(TABLE_CELL, Q)     /* table, the key's ValueType, its number, its handle */                                   \
    LOAD(TABLE_LENGTH, D)   /* table; when n is 1, its other entries count too */                                      \
    LOAD(TABLE_IN_ORDER, M) /* table; whether its cells are in the order of `pairs` */                                 \
    LOAD(TABLE_ENTRY, Q)    /* table, a position from 1; the cell of the key there, or when n is 1 of the value */     \
    LOAD(IS_COLOUR, M)      /* symbol */                                                                               \
    LOAD(GROUP_COUNT, D)    /* label */                                                                                \
    LOAD(GROUP_MOTION, F)   /* label; n is a MotionPart */                                                             \
    LOAD(ASK_SOLIDS, H)     /* see AskOperand; n is a SolidQuery. Always pinned. Gives an AskOutcome */                \
    LOAD(ANSWER_FLOAT, F)   /* the ASK_SOLIDS just before; n is an AnswerPart plus an axis */                          \
    LOAD(ANSWER_OBSTACLE, H) /* the same; an id, or 0 */                                                               \
    LOAD(OBSTACLE_KIND, H)  /* id; a ShapeKind, or SHAPE_KINDS when there is no such obstacle */                       \
    LOAD(OBSTACLE_FLOAT, F) /* id; n is an ObstaclePart plus an axis */                                                \
    LOAD(OBSTACLE_RADIUS, D) /* id */                                                                                  \
    LOAD(LATTICE_OF, H)     /* symbol; NO_LATTICE when there is no such grid */                                        \
    LOAD(LATTICE_OF_NUMBERS, M) /* lattice */                                                                          \
    LOAD(LATTICE_CELL, D)   /* lattice; the side of a cell */                                                          \
    LOAD(LATTICE_LOCATE, H) /* lattice, x, y, z; a cell */                                                             \
    LOAD(LATTICE_PART, D)   /* lattice, cell; part n of its value */                                                   \
    LOAD(THREATS_OF, H)     /* team; the index of its threat map, or MOST_THREAT_MAPS */                               \
    LOAD(THREATS_MEMORY, D) /* threat map; its forget_after */                                                         \
    LOAD(ASK_THREATS, H)    /* as ASK_SOLIDS; n is a LayerKind times THREAT_QUERIES, plus a ThreatQuery */             \
    LOAD(ANSWER_DANGER, D)  /* the ASK_THREATS just before; the dps, or when n is 1 the age */                         \
    LOAD(WORLD_STEPS, D)                                                                                               \
    LOAD(WORLD_COUNT, D)                                                                                               \
    LOAD(STEP_KEY, Q)

#define OTHER_OPS(OTHER)                                                                                               \
    /* Values that no instruction computes. */                                                                         \
    OTHER(CONSTANT, H)                                                                                                 \
    OTHER(ARGUMENT, H)      /* n is an Argument */                                                                     \
    OTHER(CARRIED, H)       /* round a loop: its first value, and its next */                                          \
    OTHER(IMPORTED, H)      /* a value from outside a neighbour loop, in that loop's order of lanes */                 \
    OTHER(EXPORTED, H)      /* a carried value, after its loop */                                                      \
    OTHER(PAIR, F)          /* of this slot's neighbour; n is a MotionPart, the offset in place of the position */     \
                                                                                                                       \
    OTHER(PAIR_RANK, H)     /* this slot's neighbour */                                                                \
    OTHER(FOUND, H)         /* how many neighbours the loop just before had */                                         \
    OTHER(TOTAL, F)         /* the sum of their PAIR n */                                                              \
    OTHER(ROUTE, H)         /* an AskOutcome, with the answer for ANSWER_FLOAT; see lower/routes.c */                  \
    OTHER(CENSUS, D)        /* how many agents have the labels; see SearchOperand */                                   \
    OTHER(AVOID, Q)         /* the address of a cell with the result of agent:avoid; see lower/avoidance.c */          \
                                                                                                                       \
    /* The tables of scratch.h. None of these is moved, since what they read changes. */                               \
    OTHER(SCRATCH_NEW, H)    /* the room that its list starts with; a table of n items */                              \
    OTHER(SCRATCH_WORD, H)   /* place; the word n from there */                                                        \
    OTHER(SCRATCH_FLOAT, F)  /* the same */                                                                            \
    OTHER(SCRATCH_NUMBER, D) /* place; of the item n from there */                                                     \
    OTHER(SCRATCH_ADDRESS, QM) /* mask, place; the same */                                                             \
    OTHER(SCRATCH_LENGTH, D) /* table; -1 when it has holes */                                                         \
    OTHER(SCRATCH_FIND, HM)  /* see FindOperand; n is a KeyTypes. A place, or 0 for nil. */                            \
    OTHER(SCRATCH_KEYS, HM)  /* mask, table; a list of its keys in the order of `pairs` */                             \
    OTHER(SCRATCH_NEXT, HM)  /* mask, table, that list, the last key's place; the next key's, or 0 */                  \
    OTHER(MERGE_START, HM)   /* mask, list; the place of a merge sort's state */                                       \
                                                                                                                       \
    /* These have effects, and stay where they are. The letters are those of their first operands. */                  \
    OTHER(EXIT, _M)         /* mask; n is its remark */                                                                \
    OTHER(IF_ANY, _M)       /* runs the n instructions after it only if some lane has the mask */                      \
    OTHER(UNLESS_ALL, _M)   /* the same, if some lane lacks it */                                                      \
    OTHER(LOOP, _)          /* runs region n while any lane is alive */                                                \
    OTHER(NEIGHBOURS, _M)   /* runs region n for each slot; see SearchOperand */                                       \
    OTHER(SCRATCH_SET, _M)  /* n is the field; see PutOperand */                                                       \
    OTHER(SCRATCH_PUT, _M)  /* n is a KeyTypes */                                                                      \
    OTHER(SCRATCH_SHIFT, _M) /* mask, list, an item's index, its new index */                                          \
    OTHER(SCRATCH_SORT, _M) /* mask, list, its keys, 1 or -1; n is the VM's cost of a comparison */                    \
    OTHER(MERGE_STEP, _MHM) /* mask, state, whether the first item comes before the second */                          \
    OTHER(CHARGE_CENSUS, _) /* what the VM would, even where the answer is not used */                                 \
    OTHER(RESULT, _MFFFMF)  /* has a vec, x, y, z, has a number, the number. Exits where one is not finite. */         \
    OTHER(STORE_STATE, _M)  /* n is the column; see StoreOperand */                                                    \
    OTHER(STORE_FIELD, _M)                                                                                             \
    OTHER(STORE_TRAIT_32, _M) /* n is the column */                                                                    \
    OTHER(STORE_TRAIT_64, _M)                                                                                          \
    OTHER(STORE_LATTICE, _M) /* adds when n is 1, else sets; see WriteOperand */

#define NAME_OF_OP(name, ...) OP_##name,

typedef enum Op {
    OP_NONE,
    PURE_OPS(NAME_OF_OP, NAME_OF_OP, NAME_OF_OP)
    LOAD_OPS(NAME_OF_OP)
    OTHER_OPS(NAME_OF_OP)
    OP_COUNT,
} Op;
// clang-format on

typedef enum MotionPart { MOTION_X, MOTION_Y, MOTION_Z, MOTION_VX, MOTION_VY, MOTION_VZ, MOTION_PARTS } MotionPart;

typedef enum Argument {
    ARGUMENT_RANK,
    ARGUMENT_INSTANCE,
    ARGUMENT_DT,
    ARGUMENT_VX,
    ARGUMENT_VY,
    ARGUMENT_VZ,
    ARGUMENTS
} Argument;

// A plain search has only the first three, and leaves filtering to the loop's body. One with a limit, or about a
// point, has them all. A label that is NaN matches any.
typedef enum SearchOperand {
    SEARCH_ACTIVE,
    SEARCH_ASKER, // a rank, or NO_ROW
    SEARCH_RADIUS,
    SEARCH_X,
    SEARCH_Y,
    SEARCH_Z,
    SEARCH_KIND,
    SEARCH_TEAM,
    SEARCH_NOT_TEAM,
    SEARCH_GROUP,
    SEARCH_FOV,
    SEARCH_LIMIT,
    SEARCH_OPERANDS,
    PLAIN_SEARCH_OPERANDS = SEARCH_X,
} SearchOperand;

typedef enum SolidQuery { ASK_SOLID, ASK_NEAREST, ASK_NEAREST_OBSTACLE, ASK_CAST, ASK_CLEAR_POINT } SolidQuery;
typedef enum AskOperand {
    ASK_ACTIVE,
    ASK_FROM,
    ASK_TO = ASK_FROM + 3,
    ASK_RADIUS = ASK_TO + 3,
    ASK_OPERANDS
} AskOperand;
typedef enum ThreatQuery { ASK_SEES, ASK_DANGER, ASK_CROSSES, ASK_ESCAPE, THREAT_QUERIES } ThreatQuery;
enum { ASK_THREAT_MAP = ASK_OPERANDS, ASK_THREAT_OPERANDS };              // the radius is a margin
typedef enum AskOutcome { ASK_MISSED, ASK_FOUND, ASK_FAILED } AskOutcome; // the last where the VM would raise
typedef enum AnswerPart { ANSWER_POINT, ANSWER_NORMAL = 3 } AnswerPart;
typedef enum ObstaclePart { OBSTACLE_POS, OBSTACLE_VEL = 3, OBSTACLE_SIZE = 6 } ObstaclePart;

typedef enum StoreOperand {
    STORE_WHERE,
    STORE_TYPE,
    STORE_NUMBER,
    STORE_HANDLE,
    STORE_X,
    STORE_Y,
    STORE_Z,
    STORE_OPERANDS
} StoreOperand;

typedef enum WriteOperand {
    WRITE_WHERE,
    WRITE_LATTICE,
    WRITE_CELL,
    WRITE_PARTS,
    WRITE_OPERANDS = WRITE_PARTS + 3
} WriteOperand;

enum { MOST_OPERANDS = 16 };

static inline bool op_is_pure(Op op) { return op > OP_NONE && op < OP_ID_OF; }
static inline bool op_is_slow(Op op) { return op >= OP_QUICK_REMAINDER && op < OP_ID_OF; } // many times an addition
static inline bool op_is_load(Op op) { return op >= OP_ID_OF && op < OP_CONSTANT; }
static inline bool op_has_effect(Op op) { return op >= OP_EXIT; }

#endif
