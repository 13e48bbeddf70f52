// The pure operations of ops.h as loops over lanes, and the few others that gain from vectors.
#include "core/simd.h"
#include "kernel/program.h"

// The same register may be read and written, but only lane for lane.
#define EACH_BLOCK(...) for (long block = 0; block < count; block += LANE_BLOCK, __VA_ARGS__)

#define START_OUTPUT(Type) Lane##Type *const outs = LANES_OF(Lane##Type, instruction->out)
#define START_INPUT(name, Type, n)                                        \
    const Lane##Type *name##s = LANES_OF(Lane##Type, instruction->in[n]); \
    const long name##_step = instruction->in[n].lanes & LANE_BLOCK
#define NEXT(name) name##s += name##_step
#define READ(name, Type) const Lane##Type name = name##s[i]

#define ONE(name, Out, A, ...)                                                            \
    static void run_##name(const Instruction *instruction, Machine *machine, int count) { \
        START_OUTPUT(Out);                                                                \
        START_INPUT(a, A, 0);                                                             \
        EACH_BLOCK(NEXT(a)) EACH_IN_BLOCK {                                               \
            READ(a, A);                                                                   \
            (outs + block)[i] = (__VA_ARGS__);                                            \
        }                                                                                 \
    }

#define TWO(name, Out, A, B, ...)                                                         \
    static void run_##name(const Instruction *instruction, Machine *machine, int count) { \
        START_OUTPUT(Out);                                                                \
        START_INPUT(a, A, 0);                                                             \
        START_INPUT(b, B, 1);                                                             \
        EACH_BLOCK(NEXT(a), NEXT(b)) EACH_IN_BLOCK {                                      \
            READ(a, A);                                                                   \
            READ(b, B);                                                                   \
            (outs + block)[i] = (__VA_ARGS__);                                            \
        }                                                                                 \
    }

#define THREE(name, Out, A, B, C, ...)                                                    \
    static void run_##name(const Instruction *instruction, Machine *machine, int count) { \
        START_OUTPUT(Out);                                                                \
        START_INPUT(a, A, 0);                                                             \
        START_INPUT(b, B, 1);                                                             \
        START_INPUT(c, C, 2);                                                             \
        EACH_BLOCK(NEXT(a), NEXT(b), NEXT(c)) EACH_IN_BLOCK {                             \
            READ(a, A);                                                                   \
            READ(b, B);                                                                   \
            READ(c, C);                                                                   \
            (outs + block)[i] = (__VA_ARGS__);                                            \
        }                                                                                 \
    }

// A few call libm, which no compiler can put on vectors, and Clang warns of that.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
PURE_OPS(ONE, TWO, THREE)
#ifdef __clang__
#pragma clang diagnostic pop
#endif

// Nearly every behaviour reads its agent's motion, and a batch's ranks are usually in a row.
static void run_motion(const Instruction *instruction, Machine *machine, int count) {
    static const size_t PLACES[MOTION_PARTS] = {0, 1, 0, 2, 3, 1};
    const Grid *grid = &machine->world->grid;
    const float *const columns[MOTION_PARTS] = {grid->xs, grid->ys, grid->zs};
    bool is_depth = instruction->n == MOTION_Z || instruction->n == MOTION_VZ;
    const float *parts = (is_depth ? &grid->depth->z : &grid->planar->x) + PLACES[instruction->n];
    const LaneH *ranks = LANES_OF(LaneH, instruction->in[0]);
    START_OUTPUT(F);
    uint32_t agents = (uint32_t)grid->count;
    if (!is_depth && ranks[0] < agents && agents - ranks[0] >= (uint32_t)count && lanes_count_up(ranks, count)) {
        const float *first =
            columns[instruction->n] ? columns[instruction->n] + ranks[0] : parts + (size_t)ranks[0] * 4;
        if (columns[instruction->n])
            EACH_LANE (i, count) outs[i] = first[i];
        else
            EACH_LANE (i, count) outs[i] = first[4 * i];
        return;
    }
    LANE_ARRAY(uint32_t, safe);
    size_t stride = is_depth ? 2 : 4;
    EACH_LANE (i, count) safe[i] = ranks[i] & -(uint32_t)(ranks[i] < agents);
    for (long block = 0; block < count; block += LANE_BLOCK)
        for (long i = block; i < block + LANE_BLOCK; i++) outs[i] = parts[safe[i] * stride];
}

// A lane's first exit is the one that its call would come to.
static void note_failures(const Instruction *instruction, Machine *machine, int count) {
    int place = instruction->n;
    if (place >= FAILS_BY_RESULT || !machine->kernel->always_fails[place]) return;
    if (machine->origin && machine->kernel->needs_loop_order) return;
    for (int i = 0; i < count; i++)
        if (LANE(LaneM, instruction->in[0], i) && !lane_has_exited(machine, i))
            machine->failures[machine->call->row[machine->origin ? machine->origin[i] : (uint32_t)i]] = (uint8_t)place;
}

static void run_exit(const Instruction *instruction, Machine *machine, int count) {
    const LaneM *mask = LANES_OF(LaneM, instruction->in[0]);
    LaneM any = 0;
    int distinct = instruction->in[0].lanes == UNIFORM ? 1 : count;
#pragma omp simd reduction(| : any)
    for (int i = 0; i < whole_blocks(distinct); i++) any |= mask[i] & -(i < distinct);
    if (!any) return;
    if (machine->world->stopwatch) count_exits(instruction, machine, count);
    if (machine->failures) note_failures(instruction, machine, count);
    machine->any_exited = true;
    for (int i = 0; i < count; i++)
        machine->exited[machine->origin ? machine->origin[i] : (uint32_t)i] |= LANE(LaneM, instruction->in[0], i);
}

static void run_arm(const Instruction *instruction, Machine *machine, int count) {
    unsigned flip = instruction->op == OP_IF_ANY ? 0 : ~0u, taken = 0;
    for (int lane = 0; lane < count && !taken; lane += WIDTH) {
        Ints mask;
        memcpy(&mask, &LANE(LaneM, instruction->in[0], lane), sizeof mask);
        taken = (mask_bits(mask) ^ flip) & ((1u << (count - lane < WIDTH ? count - lane : WIDTH)) - 1);
    }
    for (int i = 1; taken && i <= instruction->covers; i++) instruction[i].execute(instruction + i, machine, count);
}

static inline LaneM is_finite(float v) { return -(fabsf(v) < INFINITY); }

static void note_failed_results(const Operand *in, Machine *machine, int count) {
    for (int i = 0; i < count; i++) {
        LaneM has_finite_vec =
            is_finite(LANE(LaneF, in[1], i)) & is_finite(LANE(LaneF, in[2], i)) & is_finite(LANE(LaneF, in[3], i));
        LaneM fails =
            (LANE(LaneM, in[0], i) & ~has_finite_vec) | (LANE(LaneM, in[4], i) & ~is_finite(LANE(LaneF, in[5], i)));
        if (fails && !lane_has_exited(machine, i)) machine->failures[machine->call->row[i]] = FAILS_BY_RESULT;
    }
}

// Copies one float of the results, and exits where it is set and not finite.
static void take_result(const Instruction *instruction, Machine *machine, int is_set, int operand, float *to,
                        int count) {
    START_INPUT(set, M, is_set);
    START_INPUT(value, F, operand);
    LaneM *exited = machine->exited;
    if (instruction->in[operand].lanes == UNIFORM && is_finite(values[0])) {
        const float same = values[0];
        EACH_LANE (i, count) to[i] = same;
        return;
    }
    EACH_BLOCK(NEXT(set), NEXT(value)) EACH_IN_BLOCK {
        READ(set, M);
        READ(value, F);
        (exited + block)[i] |= set & ~is_finite(value);
        (to + block)[i] = value;
    }
}

static void run_result(const Instruction *instruction, Machine *machine, int count) {
    enum { HAS_VEC, X, HAS_NUMBER = X + 3, NUMBER };
    const LaneCall call = *machine->call;
    if (machine->failures) note_failed_results(instruction->in, machine, count);
    for (int axis = 0; axis < 3; axis++) take_result(instruction, machine, HAS_VEC, X + axis, call.result[axis], count);
    take_result(instruction, machine, HAS_NUMBER, NUMBER, call.number, count);
    if (!space_is_3d(&machine->world->space) && (instruction->in[X + 2].lanes != UNIFORM || call.result[2][0] != 0))
        EACH_LANE (i, count) call.result[2][i] = 0;
    START_INPUT(has_vec, M, HAS_VEC);
    START_INPUT(has_number, M, HAS_NUMBER);
    const LaneM *exited = machine->exited;
    EACH_BLOCK(NEXT(has_vec), NEXT(has_number)) EACH_IN_BLOCK {
        READ(has_vec, M);
        READ(has_number, M);
        LaneM flags = (has_vec & RESULT_LINEAR) | (has_number & RESULT_ANGULAR);
        (call.flags + block)[i] = (uint32_t)((exited + block)[i] < 0 ? CALL_EXITED : flags);
    }
    for (int i = count; i < whole_blocks(count); i++) call.flags[i] = 0;
}

static int list_lanes(Operand mask, const Machine *machine, int count, uint32_t *lanes) {
    uint32_t *end = lanes;
    for (int block = 0; block < count; block += LANE_BLOCK) {
        unsigned bits = 0;
        for (int part = 0; part < LANE_BLOCK; part += WIDTH) {
            Ints in, exited;
            memcpy(&in, &LANE(LaneM, mask, block) + part, sizeof in);
            memcpy(&exited, machine->exited + block + part, sizeof exited);
            bits |= mask_bits(in & ~exited) << part;
        }
        end = append_set_bits(end, count - block < LANE_BLOCK ? bits & ((1u << (count - block)) - 1) : bits,
                              (uint32_t)block);
    }
    return (int)(end - lanes);
}

#define ENTRY(name, ...) [OP_##name] = run_##name,

const LaneCode WIDE(LANE_CODE) = {{PURE_OPS(ENTRY, ENTRY, ENTRY)[OP_MOTION] = run_motion, [OP_IF_ANY] = run_arm,
                                   [OP_UNLESS_ALL] = run_arm, [OP_EXIT] = run_exit, [OP_RESULT] = run_result},
                                  list_lanes};
