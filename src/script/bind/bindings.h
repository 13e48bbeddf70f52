// The names that scripts see. Each file here checks arguments, calls the engine and pushes results.
#ifndef DROVE_SCRIPT_BIND_BINDINGS_H
#define DROVE_SCRIPT_BIND_BINDINGS_H

#include "script/engine.h"

void bindings_open(lua_State *L);

// Adds functions to the table on top, and tells the kernel compiler of each as `prefix` and its name.
void bindings_add(lua_State *L, const char *prefix, const luaL_Reg *functions);
void bindings_name_for_kernels(lua_State *L, const char *prefix, const char *name); // pops the function

// Gives the library table on top computed properties. `get` and `set` are as __index and __newindex.
void bindings_add_properties(lua_State *L, const char *library, const char *const *names, lua_CFunction get,
                             lua_CFunction set);

const char *const *bindings_properties(lua_State *L, int table); // their names; none for any other table

// `order` gives a handle's place among the keys of `pairs`.
typedef struct HandleMethods {
    lua_CFunction index, newindex, tostring, order;
} HandleMethods;

void bindings_define_handle(lua_State *L, const char *name, HandleMethods methods);

void bind_vec(lua_State *L);
void bind_math(lua_State *L);
void bind_agent(lua_State *L);
void bind_instance(lua_State *L);
void bind_list_loops(lua_State *L);
void bind_world(lua_State *L);
void bind_tests(lua_State *L); // only for a test file

extern const luaL_Reg AGENT_QUERIES[], AGENT_STACK_METHODS[], WORLD_QUERIES[];

extern const luaL_Reg AGENT_AVOIDANCE[], AGENT_ROUTES[], WORLD_PATHS[];

// Takes the value on top as one of a query's options. Other names are passed over.
void query_read_option(lua_State *L, const char *name, Filter *filter);

int neighbours_push_iterator(lua_State *L, const Found *found); // returns 1
int neighbours_list(lua_State *L);                              // for sandbox_set_lister

int sums_work_out(lua_State *L); // for sandbox_set_summer

void bindings_push_vec_methods(lua_State *L);
void world_check_self(lua_State *L);

const char *agent_push_member_hint(lua_State *L, const char *name); // "; did you mean ...", or ""
bool agent_has_built_in(lua_State *L, const char *name);
void agent_index_members(lua_State *L); // after the fields have changed

// Whether the value at `key` names a field, or such as `speed`, that is no table and so is read with no effects.
bool agent_find_plain_member(lua_State *L, int key, int *member);
Value agent_read_member(const World *world, int member, uint32_t row);

// Adds the assignment of the value on top to the field whose key is below it; raises if agents have no such field to
// write.
void agent_assign_field(lua_State *L, Request *request, const char *name);

void instance_push(lua_State *L, uint32_t id, Symbol name);
void instances_mark_names(lua_State *L); // before symbols are swept
int instance_members(lua_State *L);      // a Lua function: from an instance to a table whose keys are its columns
void instance_expect(const Role *role, uint32_t instance); // starts to fetch what the next needs
const void *instance_push_own(lua_State *L, Cast *cast, uint32_t instance, uint32_t id);

#endif
