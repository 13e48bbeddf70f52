// Works out a twin's vec expression on the calling function's own registers: see sandbox/sums.c.
#include "script/bind/bindings.h"
#include "script/sandbox/twins.h"
#include "script/values.h"

static inline bool read_vec(const Slot *slot, bool flat, Vec *v) {
    if (slot->tag == SLOT_LIGHT_USERDATA) {
        *v = vec_unpack(slot->bits);
        return true;
    }
    const VecHandle *handle = !flat && slot->tag == SLOT_USERDATA ? slot_userdata(slot) : NULL;
    if (!handle || handle->kind != HANDLE_VEC) return false;
    *v = handle->vec;
    return true;
}

// Returns the step that stores, or NULL when an operand is not as guessed. When `flat`, it takes only packed vecs.
static inline __attribute__((always_inline)) const SumStep *work_out(lua_State *L, bool flat, Vec *sum) {
    const Slot *callee = slots_top(L) - 2;
    const SumStep *step = slot_text(callee + 1);
    if (!read_vec(callee - step->below, flat, sum)) return NULL;
    while ((++step)->operation != SUM_STORE) {
        const Slot *operand = callee - step->below;
        Vec v;
        if (step->operation >= SUM_SCALE) {
            if (step->below && !slot_is_number(operand)) return NULL;
            float number = step->below ? (float)slot_number(operand) : step->constant;
            *sum = step->operation == SUM_SCALE ? vec_scale(*sum, number) : vec_divide(*sum, number);
        } else if (read_vec(operand, flat, &v)) {
            *sum = step->operation == SUM_ADD        ? vec_add(*sum, v)
                   : step->operation == SUM_SUBTRACT ? vec_sub(*sum, v)
                                                     : vec_sub(v, *sum);
        } else {
            return NULL;
        }
        if (flat) sum->z = 0;
    }
    return step;
}

static OUT_OF_LINE int sum_in_3d(lua_State *L) {
    Vec sum;
    const SumStep *store = work_out(L, false, &sum);
    if (!store) return 0;
    vec_push(L, sum); // which may move the stack
    Slot *result = slots_top(L) - 1;
    slot_set(result - 2 - store->below, result->tag, result->bits);
    return 1;
}

int sums_work_out(lua_State *L) {
    Vec sum;
    if (!engine_of(L)->has_slots) return 0;
    const SumStep *store = work_out(L, true, &sum);
    if (!store) return sum_in_3d(L);
    slot_set(slots_top(L) - 2 - store->below, SLOT_LIGHT_USERDATA, vec_pack(sum));
    return 1;
}
