// Checks of what a host passes in.
#include "script/engine.h"

enum { MOST_STRUCT_BYTES = 4096 }; // more means that `size` was never set

const char *drove_version(void) { return DROVE_VERSION; }

bool host_size_is_sound(size_t size) { return size >= sizeof size && size <= MOST_STRUCT_BYTES; }

void drove_init_options(DroveOptions *options, size_t size) {
    DroveOptions defaults = drove_default_options();
    if (!options || !host_size_is_sound(size)) return;
    defaults.size = size;
    defaults.on_message = NULL;
    memset(options, 0, size);
    memcpy(options, &defaults, size < sizeof defaults ? size : sizeof defaults);
}

bool host_read_struct(Drove *drove, const char *type, const void *given, void *copy, size_t size) {
    size_t given_size;
    memset(copy, 0, size);
    if (!given) {
        engine_fail(drove, DROVE_BAD_ARGUMENT, "the %s is NULL", type);
        return false;
    }
    memcpy(&given_size, given, sizeof given_size);
    if (!host_size_is_sound(given_size)) {
        engine_fail(drove, DROVE_BAD_ARGUMENT, "'size' must be sizeof(%s), got %zu", type, given_size);
        return false;
    }
    memcpy(copy, given, given_size < size ? given_size : size);
    return true;
}

bool host_check_between_steps(Drove *drove) {
    if (!drove->busy && drove->context.phase == PHASE_FREE) return true;
    engine_fail(drove, DROVE_BAD_ARGUMENT, "the world cannot be changed from inside a callback");
    return false;
}

uint32_t host_find_agent(const Drove *drove, uint32_t id) {
    return (drove->host.calling ? agents_find_readable : agents_find)(&drove->world.agents, id);
}

bool host_check_vec(Drove *drove, const char *name, DroveVec v) {
    if (host_vec_is_sound(v)) return true;
    engine_fail(drove, DROVE_BAD_ARGUMENT, "'%s' must be finite and within 1e15, got (%g, %g, %g)", name, v.x, v.y,
                v.z);
    return false;
}

bool host_check_amount(Drove *drove, const char *name, double amount) {
    if (amount >= 0 && amount <= SPACE_MOST) return true;
    engine_fail(drove, DROVE_BAD_ARGUMENT, "'%s' must be from 0 to 1e15, got %g", name, amount);
    return false;
}
