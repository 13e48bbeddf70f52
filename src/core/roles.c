#include "core/roles.h"

bool roles_setting_columns(Symbols *symbols, Column columns[SETTING_COUNT]) {
    columns[SETTING_WEIGHT] =
        (Column){symbols_pin(symbols, "weight"), TYPE_NUMBER, RULE_FINITE, COLUMN_PARAM, .fallback = value_number(1)};
    columns[SETTING_PRIORITY] =
        (Column){symbols_pin(symbols, "priority"), TYPE_NUMBER, RULE_FINITE, COLUMN_PARAM, .fallback = value_number(0)};
    columns[SETTING_EVERY] = (Column){symbols_pin(symbols, "every"), TYPE_INTEGER, RULE_POSITIVE, COLUMN_PARAM,
                                      .fallback = value_integer(1)};
    columns[SETTING_LAST_RUN] =
        (Column){symbols_pin(symbols, "(last run)"), TYPE_INTEGER, RULE_NONE, COLUMN_BUILT_IN, .fallback = value_nil()};
    columns[SETTING_MUTING] =
        (Column){symbols_pin(symbols, "(muting)"), TYPE_INTEGER, RULE_NONE, COLUMN_BUILT_IN, .fallback = value_nil()};
    for (int i = 0; i < SETTING_COUNT; i++)
        if (columns[i].name == NO_SYMBOL) return false;
    return true;
}

Role *roles_add(Roles *roles, Symbol name, Symbol behaviour, Symbol weigher) {
    uint32_t index = 0;
    while (index < roles->all.count && roles->all.items[index]) index++;
    if (index == roles->all.count && !ARRAY_PUSH(roles->allocator, roles->all, NULL)) return NULL;
    Role *role = memory_new(roles->allocator, 1, sizeof *role);
    if (!role) return NULL;
    *role = (Role){.index = index, .name = name, .behaviour = behaviour, .weigher = weigher};
    roles->all.items[index] = role;
    sheet_init(&role->sheet, roles->allocator);
    if (sheet_add_plain(&role->sheet, &role->results, sizeof(Result))) return role;
    roles_remove(roles, role);
    return NULL;
}

void roles_remove(Roles *roles, Role *role) {
    roles->all.items[role->index] = NULL;
    sheet_free(&role->sheet);
    memory_free(roles->allocator, role);
}

void roles_free(Roles *roles) {
    for (size_t i = 0; i < roles->all.count; i++)
        if (roles->all.items[i]) roles_remove(roles, roles->all.items[i]);
    ARRAY_FREE(roles->allocator, roles->all);
}

int holding_find(const Agents *agents, const Roles *roles, uint32_t row, Symbol name) {
    for (int position = 0; position < agents->held_count[row]; position++)
        if (roles->all.items[agents->held[position][row].role]->name == name) return position;
    return -1;
}

static uint32_t add_instance(Role *role) {
    uint32_t instance = sheet_add_row(&role->sheet);
    role->holders += instance != NO_ROW;
    return instance;
}

static void remove_instance(Role *role, uint32_t instance) {
    sheet_remove_row(&role->sheet, instance);
    role->holders--;
}

bool holding_add(Agents *agents, Role *role, uint32_t row) {
    unsigned position = agents->held_count[row];
    if (position == agents->held_columns) {
        if (!sheet_add_plain(&agents->sheet, &agents->held[position], sizeof(Holding))) return false;
        agents->held_columns++;
    }
    uint32_t instance = add_instance(role);
    if (instance == NO_ROW) return false;
    agents->held[position][row] = (Holding){role->index, instance};
    agents->held_count[row]++;
    agents->stack[row] = 0;
    return true;
}

static bool copy_common_values(const Role *from, uint32_t old, Role *to, uint32_t fresh) {
    for (size_t i = 0; i < from->sheet.columns.count; i++) {
        const Column *source = role_column(from, (int)i);
        int index = sheet_find(&to->sheet, source->name);
        if (index < 0 || !source->cells || role_column(to, index)->type != source->type) continue;
        if (!sheet_write(&to->sheet, role_column(to, index), fresh, source->cells[old])) return false;
    }
    to->results[fresh] = from->results[old];
    return true;
}

bool holding_recast(Agents *agents, Roles *roles, uint32_t row, int position, Role *role) {
    Holding *holding = &agents->held[position][row];
    Role *old = roles->all.items[holding->role];
    uint32_t instance = add_instance(role);
    if (instance == NO_ROW) return false;
    if (old->behaviour == role->behaviour && !copy_common_values(old, holding->instance, role, instance)) {
        remove_instance(role, instance);
        return false;
    }
    remove_instance(old, holding->instance);
    *holding = (Holding){role->index, instance};
    agents->stack[row] = 0;
    return true;
}

void holding_remove(Agents *agents, Roles *roles, uint32_t row, int position) {
    Holding holding = agents->held[position][row];
    remove_instance(roles->all.items[holding.role], holding.instance);
    agents->held_count[row]--;
    agents->stack[row] = 0;
    for (; position < agents->held_count[row]; position++)
        agents->held[position][row] = agents->held[position + 1][row];
}
