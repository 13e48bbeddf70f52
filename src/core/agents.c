#include "core/agents.h"

static const struct {
    const char *name;
    Type type;
    Rule rule;
    Value fallback;
} BUILT_IN[BUILT_IN_FIELDS] = {
    [FIELD_POS] = {"pos", TYPE_VEC, RULE_FINITE, {.type = VALUE_VEC}},
    [FIELD_VEL] = {"vel", TYPE_VEC, RULE_FINITE, {.type = VALUE_VEC}},
    [FIELD_HEADING] = {"heading", TYPE_NUMBER, RULE_FINITE, {.type = VALUE_NUMBER}},
    [FIELD_SPIN] = {"spin", TYPE_NUMBER, RULE_FINITE, {.type = VALUE_NUMBER}},
    [FIELD_RADIUS] = {"radius", TYPE_NUMBER, RULE_SIZE, {.number = 0.5, .type = VALUE_NUMBER}},
    [FIELD_MAX_SPEED] = {"max_speed", TYPE_NUMBER, RULE_LIMIT, {.number = 20, .type = VALUE_NUMBER}},
    [FIELD_MAX_ACCEL] = {"max_accel", TYPE_NUMBER, RULE_LIMIT, {.number = 40, .type = VALUE_NUMBER}},
    [FIELD_MAX_SPIN] = {"max_spin", TYPE_NUMBER, RULE_LIMIT, {.number = 2 * MATHS_PI, .type = VALUE_NUMBER}},
    [FIELD_MAX_SPIN_ACCEL] = {"max_spin_accel",
                              TYPE_NUMBER,
                              RULE_LIMIT,
                              {.number = 8 * MATHS_PI, .type = VALUE_NUMBER}},
    [FIELD_KIND] = {"kind", TYPE_STRING, RULE_NONE, {.type = VALUE_STRING}},
    [FIELD_TEAM] = {"team", TYPE_INTEGER, RULE_LABEL, {.type = VALUE_INTEGER}},
    [FIELD_GROUP] = {"group", TYPE_INTEGER, RULE_LABEL, {.type = VALUE_INTEGER}},
    [FIELD_FLYING] = {"flying", TYPE_BOOLEAN, RULE_NONE, {.type = VALUE_BOOLEAN}},
    [FIELD_COLOUR] = {"colour", TYPE_STRING, RULE_COLOUR, {.type = VALUE_NIL}},
    [FIELD_SIGHT] = {"sight", TYPE_NUMBER, RULE_LIMIT, {.type = VALUE_NUMBER}},
    [FIELD_GROUND_RANGE] = {"ground_range", TYPE_NUMBER, RULE_SIZE, {.type = VALUE_NUMBER}},
    [FIELD_AIR_RANGE] = {"air_range", TYPE_NUMBER, RULE_SIZE, {.type = VALUE_NUMBER}},
    [FIELD_DPS] = {"dps", TYPE_NUMBER, RULE_SIZE, {.type = VALUE_NUMBER}},
};

static bool add_motion(Sheet *sheet, Motion *motion, bool transient) {
    size_t first = sheet->plain.count;
    bool ok = sheet_add_plain(sheet, &motion->planar, sizeof(Planar)) &&
              sheet_add_plain(sheet, &motion->depth, sizeof(Depth)) &&
              sheet_add_plain(sheet, &motion->turn, sizeof(Turn));
    for (size_t i = first; i < sheet->plain.count; i++) sheet->plain.items[i].transient = transient;
    return ok;
}

bool agents_init(Agents *agents, const Allocator *allocator, Symbols *symbols) {
    *agents = (Agents){0};
    Sheet *sheet = &agents->sheet;
    sheet_init(sheet, allocator);
    for (size_t i = 0; i < BUILT_IN_FIELDS; i++) {
        Column column = {.name = symbols_pin(symbols, BUILT_IN[i].name),
                         .type = BUILT_IN[i].type,
                         .rule = BUILT_IN[i].rule,
                         .fallback = BUILT_IN[i].fallback};
        if (column.name == NO_SYMBOL || !ARRAY_PUSH(allocator, sheet->columns, column)) return false;
    }
    return sheet_add_plain(sheet, &agents->id, sizeof *agents->id) && sheet_add_plain(sheet, &agents->flags, 1) &&
           sheet_add_plain(sheet, &agents->held_count, 1) &&
           sheet_add_plain(sheet, &agents->stack, sizeof *agents->stack) && add_motion(sheet, &agents->now, false) &&
           add_motion(sheet, &agents->other, true);
}

void agents_free(Agents *agents) {
    ARRAY_FREE(agents->sheet.allocator, agents->roster);
    sheet_free(&agents->sheet);
}

void agents_clear(Agents *agents) {
    sheet_clear(&agents->sheet);
    agents->roster.count = agents->alive = agents->roster_gaps = agents->last_id = 0;
}

uint32_t agents_add(Agents *agents) {
    if (agents->last_id == INT32_MAX ||
        !ARRAY_RESERVE(agents->sheet.allocator, agents->roster, agents->roster.count + 1))
        return NO_ROW;
    uint32_t row = sheet_add_row(&agents->sheet);
    if (row == NO_ROW) return NO_ROW;
    agents->id[row] = ++agents->last_id;
    agents->roster.items[agents->roster.count++] = (RosterEntry){agents->last_id, row};
    agents->alive++;
    return row;
}

static void close_roster_gaps(Agents *agents) {
    size_t kept = 0;
    for (size_t i = 0; i < agents->roster.count; i++)
        if (agents->roster.items[i].row != NO_ROW) agents->roster.items[kept++] = agents->roster.items[i];
    agents->roster.count = kept;
    agents->roster_gaps = 0;
}

void agents_remove(Agents *agents, uint32_t row) {
    agents->alive -= agents_row_alive(agents, row);
    agents->roster.items[agents_roster_place(agents, agents->id[row])].row = NO_ROW;
    sheet_remove_row(&agents->sheet, row);
    if (++agents->roster_gaps * 2 > agents->roster.count) close_roster_gaps(agents);
}

size_t agents_roster_place(const Agents *agents, uint32_t id) {
    const RosterEntry *roster = agents->roster.items;
    size_t count = agents->roster.count;
    if (count == 0 || id <= roster[0].id) return 0;
    if (id > roster[count - 1].id) return count;
    // Ids rise by at least one a place, which pins the place exactly until agents are destroyed.
    size_t from_last = roster[count - 1].id - id, from_first = id - roster[0].id;
    size_t low = from_last < count ? count - 1 - from_last : 0, high = from_first < count ? from_first : count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (roster[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t agents_find_readable(const Agents *agents, uint32_t id) {
    size_t place = agents_roster_place(agents, id);
    return place < agents->roster.count && agents->roster.items[place].id == id ? agents->roster.items[place].row
                                                                                : NO_ROW;
}

uint32_t agents_find(const Agents *agents, uint32_t id) {
    uint32_t row = agents_find_readable(agents, id);
    return agents_row_alive(agents, row) ? row : NO_ROW;
}

Value agents_get(const Agents *agents, int field, uint32_t row) {
    switch (field) {
    case FIELD_POS: return value_vec(motion_pos(&agents->now, row));
    case FIELD_VEL: return value_vec(motion_vel(&agents->now, row));
    case FIELD_HEADING: return value_number(agents->now.turn[row].heading);
    case FIELD_SPIN: return value_number(agents->now.turn[row].spin);
    default: return *agents_read(agents, field, row);
    }
}
