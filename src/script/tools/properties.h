// Columns and their values, as a host sees them.
#ifndef DROVE_SCRIPT_TOOLS_PROPERTIES_H
#define DROVE_SCRIPT_TOOLS_PROPERTIES_H

#include "core/sheet.h"
#include "drove.h"
#include "script/modules.h"

enum { SUMMARY_SIZE = 96, MOST_CHOICES = 250 };

// The last property described, and what it points to.
typedef struct Described {
    DroveProperty property;
    DroveValue choices[MOST_CHOICES];
    char value[SUMMARY_SIZE], default_value[SUMMARY_SIZE];
} Described;

// A table's summary is written in `summary`.
DroveValue property_export(lua_State *L, const Value *value, char summary[SUMMARY_SIZE]);

// Raises for a table, or an agent that is gone.
void property_push(lua_State *L, DroveValue value);

// What the column would hold for the host's value. Raises when it cannot hold it.
Value property_import(lua_State *L, DroveValue value, const Column *column);

// Fills the Drove's Described. `declarer` is the file that declares the column, or NULL.
DroveProperty *property_describe(lua_State *L, const Module *declarer, const Column *column, uint32_t row);

// As engine_run, for a change that the host asks for: it counts as an edit, and a refusal is a bad argument.
DroveStatus property_edit(Drove *drove, void (*work)(lua_State *L, void *data), void *data);

#endif
