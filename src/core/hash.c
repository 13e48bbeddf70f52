// The digest goes by ids, names and values, never by rows or symbol numbers, which depend on history.
#include "core/random.h"
#include "core/world.h"

static uint64_t mix_number(uint64_t hash, double number) {
    uint64_t bits;
    if (isnan(number)) return random_mix(hash, 1);
    memcpy(&bits, &number, sizeof bits);
    return random_mix(hash, bits);
}

static uint64_t mix_vec(uint64_t hash, Vec v) { return mix_number(mix_number(mix_number(hash, v.x), v.y), v.z); }

static uint64_t symbol_hash(const World *world, Symbol symbol) { return symbol_entry(&world->symbols, symbol)->hash; }

uint64_t world_hash_value(const World *world, const Value *value, TableHasher tables) {
    uint64_t hash = random_mix(0, value->type);
    switch (value->type) {
    case VALUE_NUMBER: return mix_number(hash, value->number);
    case VALUE_INTEGER: return random_mix(hash, (uint64_t)value->integer);
    case VALUE_OBSTACLE:
    case VALUE_BOOLEAN: return random_mix(hash, value->handle);
    case VALUE_STRING: return random_mix(hash, symbol_hash(world, value->handle));
    case VALUE_VEC: return mix_vec(hash, value_to_vec(value));
    case VALUE_TABLE: return random_mix(hash, tables.hash(tables.user, value->handle));
    case VALUE_AGENT:
        return agents_find(&world->agents, value->handle) == NO_ROW ? random_mix(0, VALUE_NIL)
                                                                    : random_mix(hash, value->handle);
    default: return hash;
    }
}

static uint64_t hash_cell(const World *world, const Column *column, uint32_t row, TableHasher tables) {
    const Value *value = column_read(column, row);
    bool overridden = column->use == COLUMN_PARAM && value != &column->fallback && !value->borrowed;
    return random_mix(symbol_hash(world, column->name) + overridden, world_hash_value(world, value, tables));
}

// A sum, so that the order of the columns does not matter. This is the part from those that have cells, or the rest.
static uint64_t sum_columns(const World *world, const Sheet *sheet, bool written, uint32_t row, TableHasher tables) {
    uint64_t sum = 0;
    for (const Column *column = sheet->columns.items, *end = ARRAY_END(sheet->columns); column < end; column++)
        if ((column->cells != NULL) == written) sum += hash_cell(world, column, row, tables);
    return sum;
}

uint64_t world_hash_row(const World *world, const Sheet *sheet, uint32_t row, TableHasher tables) {
    return sum_columns(world, sheet, false, row, tables) + sum_columns(world, sheet, true, row, tables);
}

// Most columns are only their default, so their part is the same for every row of a sheet.
typedef struct Defaults {
    const Sheet *sheet;
    uint64_t sum;
} Defaults;

enum { REMEMBERED_ROLES = 256, AGENTS_AHEAD = 8 };

typedef struct Hashing {
    const World *world;
    TableHasher tables;
    Defaults of_agents, of_roles[REMEMBERED_ROLES];
} Hashing;

static uint64_t hash_row(const Hashing *hashing, Defaults *defaults, const Sheet *sheet, uint32_t row) {
    if (defaults->sheet != sheet)
        *defaults = (Defaults){sheet, sum_columns(hashing->world, sheet, false, row, hashing->tables)};
    return defaults->sum + sum_columns(hashing->world, sheet, true, row, hashing->tables);
}

static uint64_t mix_instance(uint64_t hash, Hashing *hashing, Holding holding) {
    const World *world = hashing->world;
    const Role *role = world->roles.all.items[holding.role];
    const Result *result = &role->results[holding.instance];
    hash = random_mix(hash, symbol_hash(world, role->name));
    hash = random_mix(hash, symbol_hash(world, role->behaviour));
    hash = random_mix(hash, symbol_hash(world, role->weigher));
    hash = random_mix(
        hash, hash_row(hashing, &hashing->of_roles[holding.role % REMEMBERED_ROLES], &role->sheet, holding.instance));
    if (result->flags & RESULT_LINEAR) hash = mix_vec(hash, result->linear);
    if (result->flags & RESULT_ANGULAR) hash = mix_number(hash, result->angular);
    return result->flags ? mix_number(hash + result->flags, result->weight) : hash;
}

static uint64_t mix_agent(uint64_t hash, Hashing *hashing, uint32_t row) {
    const Agents *agents = &hashing->world->agents;
    hash = random_mix(hash, agents->id[row]);
    hash = mix_vec(mix_vec(hash, motion_pos(&agents->now, row)), motion_vel(&agents->now, row));
    hash = mix_number(mix_number(hash, agents->now.turn[row].heading), agents->now.turn[row].spin);
    hash = random_mix(hash, hash_row(hashing, &hashing->of_agents, &agents->sheet, row));
    for (int position = 0; position < agents->held_count[row]; position++)
        hash = mix_instance(hash, hashing, agents->held[position][row]);
    return hash;
}

// In id order, rows lie all over memory. GCC would drop a call of a function that only fetches.
#define FETCHING static inline __attribute__((always_inline)) void

static uint32_t row_at(const Agents *agents, size_t place) {
    return place < agents->roster.count ? agents->roster.items[place].row : NO_ROW;
}

FETCHING fetch_agent(const Agents *agents, uint32_t row) {
    if (row == NO_ROW) return;
    __builtin_prefetch(&agents->id[row]);
    __builtin_prefetch(&agents->now.planar[row]);
    __builtin_prefetch(&agents->now.depth[row]);
    __builtin_prefetch(&agents->now.turn[row]);
    for (int position = 0; position < agents->held_count[row]; position++)
        __builtin_prefetch(&agents->held[position][row]);
}

FETCHING fetch_instances(const World *world, uint32_t row) {
    for (int position = 0; row != NO_ROW && position < world->agents.held_count[row]; position++) {
        Holding holding = world->agents.held[position][row];
        __builtin_prefetch(&world->roles.all.items[holding.role]->results[holding.instance]);
    }
}

uint64_t world_hash(const World *world, TableHasher tables) {
    const Agents *agents = &world->agents;
    uint64_t hash = mix_number(mix_number(mix_vec(0, world->space.size), world->dt), world->strip);
    uint64_t counters[] = {world->space.edges, (uint64_t)world->seed, world->steps, world->strip_agents,
                           agents->last_id};
    for (size_t i = 0; i < COUNT_OF(counters); i++) hash = random_mix(hash, counters[i]);
    Hashing hashing = {.world = world, .tables = tables};
    for (size_t i = 0; i < agents->roster.count; i++) {
        fetch_agent(agents, row_at(agents, i + AGENTS_AHEAD));
        fetch_instances(world, row_at(agents, i + AGENTS_AHEAD / 2));
        if (agents_row_alive(agents, row_at(agents, i))) hash = mix_agent(hash, &hashing, row_at(agents, i));
    }
    return lattices_hash(&world->lattices, &world->symbols, hash);
}
