// `vec`. The arithmetic itself is in core/vec.h.
#include <stdio.h>

#include "script/bind/bindings.h"
#include "script/suggest.h"
#include "script/values.h"

static const char METHODS_KEY[] = "drove.vec methods";

void vec_push_parts(lua_State *L, float x, float y, float z) {
    Vec v = {x, y, z};
    if (vec_packs(v)) {
        lua_pushlightuserdata(L, (void *)(uintptr_t)vec_pack(v));
        return;
    }
    VecHandle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
    *handle = (VecHandle){HANDLE_VEC, v};
    lua_pushlightuserdata(L, NULL);
    lua_getmetatable(L, -1);
    lua_setmetatable(L, -3);
    lua_pop(L, 1);
}

static inline int give(lua_State *L, Vec v) {
    vec_push(L, v);
    return 1;
}

static inline int give_number(lua_State *L, double number) {
    if (engine_of(L)->has_slots)
        slot_set_number(slots_push(L), number);
    else
        lua_pushnumber(L, number);
    return 1;
}

static float argument_float(lua_State *L, int index) { return (float)argument_number(L, index); }

static inline Vec self(lua_State *L) {
    Vec v;
    if (!vec_test(L, 1, &v)) argument_expected(L, 1, "a vec; call it with a colon, as v:name(...)");
    return v;
}

// Other engines' versions of these take one more, and ignoring it would give a wrong answer in silence.
static void refuse_argument(lua_State *L, int index, const char *advice) {
    if (!lua_isnoneornil(L, index)) engine_raise(L, "%s", advice);
}

static int method_length(lua_State *L) { return give_number(L, vec_length(self(L))); }
static int method_length2(lua_State *L) { return give_number(L, vec_length2(self(L))); }
static int method_distance(lua_State *L) { return give_number(L, vec_distance(self(L), argument_vec(L, 2))); }
static int method_dot(lua_State *L) { return give_number(L, vec_dot(self(L), argument_vec(L, 2))); }
static int method_angle(lua_State *L) {
    refuse_argument(L, 2,
                    "angle takes no argument; for the turn from a to b, write math.wrap_angle(b:angle() - a:angle())");
    return give_number(L, vec_angle(self(L)));
}
static int method_cross(lua_State *L) { return give(L, vec_cross(self(L), argument_vec(L, 2))); }
static int method_unit(lua_State *L) {
    refuse_argument(L, 2, "unit takes no argument; for another length, write v:unit() * length");
    return give(L, vec_unit(self(L)));
}
static int method_limit(lua_State *L) { return give(L, vec_limit(self(L), argument_float(L, 2))); }
static int method_rotate(lua_State *L) { return give(L, vec_rotate(self(L), argument_number(L, 2))); }
static int method_perp(lua_State *L) { return give(L, vec_perp(self(L))); }
static int method_lerp(lua_State *L) { return give(L, vec_lerp(self(L), argument_vec(L, 2), argument_float(L, 3))); }

static const luaL_Reg METHODS[] = {
    {"length", method_length}, {"length2", method_length2}, {"distance", method_distance}, {"dot", method_dot},
    {"angle", method_angle},   {"cross", method_cross},     {"unit", method_unit},         {"limit", method_limit},
    {"rotate", method_rotate}, {"perp", method_perp},       {"lerp", method_lerp},         {NULL, NULL},
};

// What other engines call them, which no spelling check would find.
static const char *const OTHER_NAMES[][2] = {
    {"normalize", "unit"},   {"normalized", "unit"}, {"normalise", "unit"}, {"normalised", "unit"},
    {"magnitude", "length"}, {"len", "length"},      {"len2", "length2"},   {"truncate", "limit"},
    {"dist", "distance"},    {"heading", "angle"},
};

static _Noreturn void refuse_member(lua_State *L) {
    const char *name = member_name(L, 2);
    for (size_t i = 0; i < COUNT_OF(OTHER_NAMES); i++)
        if (strcmp(name, OTHER_NAMES[i][0]) == 0)
            engine_raise(L, "a vec has no '%s'; did you mean '%s'?", name, OTHER_NAMES[i][1]);
    Suggestion suggestion = suggest_for(name);
    bindings_push_vec_methods(L);
    suggest_offer_keys(&suggestion, L, lua_gettop(L));
    engine_raise(L, "a vec has no '%s'%s", name, suggest_hint(&suggestion));
}

static float component(Vec v, lua_Integer axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

static OUT_OF_LINE int meta_index(lua_State *L) {
    int type = members_look_up(L, engine_of(L)->stores[STORE_VEC_MEMBERS], 2);
    if (type == LUA_TNIL) refuse_member(L);
    return type == LUA_TNUMBER ? give_number(L, component(self(L), lua_tointeger(L, -1))) : 1;
}

static int meta_newindex(lua_State *L) {
    engine_raise(L, "a vec cannot be changed; make a new one, as in vec(x, v.y)");
}

static _Noreturn void refuse_operands(lua_State *L, const char *sign, const char *rule) {
    const char *left = value_describe(L, 1), *right = value_describe(L, 2);
    engine_raise(L, "cannot work out %s %s %s: %s", left, sign, right, rule);
}

static OUT_OF_LINE int meta_add(lua_State *L) {
    Vec a, b;
    if (!vec_test(L, 1, &a) || !vec_test(L, 2, &b)) refuse_operands(L, "+", "only a vec adds to a vec");
    return give(L, vec_add(a, b));
}

static OUT_OF_LINE int meta_sub(lua_State *L) {
    Vec a, b;
    if (!vec_test(L, 1, &a) || !vec_test(L, 2, &b)) refuse_operands(L, "-", "both must be vecs");
    return give(L, vec_sub(a, b));
}

static OUT_OF_LINE int meta_mul(lua_State *L) {
    Vec v;
    int number = lua_type(L, 2) == LUA_TNUMBER ? 2 : 1;
    if (lua_type(L, number) != LUA_TNUMBER || !vec_test(L, 3 - number, &v))
        refuse_operands(L, "*", "a vec is multiplied by a number; two vecs have :dot and :cross");
    return give(L, vec_scale(v, (float)lua_tonumber(L, number)));
}

static OUT_OF_LINE int meta_div(lua_State *L) {
    Vec v;
    if (!vec_test(L, 1, &v) || lua_type(L, 2) != LUA_TNUMBER) refuse_operands(L, "/", "a vec is divided by a number");
    return give(L, vec_divide(v, (float)lua_tonumber(L, 2)));
}

static int meta_concat(lua_State *L) { refuse_operands(L, "..", "write tostring(v)"); }
static int meta_pow(lua_State *L) { refuse_operands(L, "^", "for the square of a vec's length, write v:length2()"); }
static int meta_len(lua_State *L) { engine_raise(L, "a vec has no '#'; did you mean v:length()?"); }

static int meta_unm(lua_State *L) { return give(L, vec_sub((Vec){0, 0, 0}, self(L))); }
static int meta_order(lua_State *L) {
    engine_raise(L, "a vec has no order; compare its :length() or one of its components");
}

static int meta_eq(lua_State *L) {
    Vec a, b;
    lua_pushboolean(L, vec_test(L, 1, &a) && vec_test(L, 2, &b) && vec_equal(a, b));
    return 1;
}

static int meta_tostring(lua_State *L) {
    Vec v = self(L);
    char text[80];
    double x = isnan(v.x) ? NAN : v.x, y = isnan(v.y) ? NAN : v.y, z = isnan(v.z) ? NAN : v.z; // never "-nan"
    if (z == 0)
        snprintf(text, sizeof text, "vec(%.7g, %.7g)", x, y);
    else
        snprintf(text, sizeof text, "vec(%.7g, %.7g, %.7g)", x, y, z);
    lua_pushstring(L, text);
    return 1;
}

// ---- The commonest cases, in place on the stack. The result takes the second operand's slot. ----

static bool is_packed(const Slot *slot) { return slot->tag == SLOT_LIGHT_USERDATA; }

static int give_packed(Slot *slot, Vec v) {
    slot_set(slot, SLOT_LIGHT_USERDATA, vec_pack(v));
    return 1;
}

static int quick_add(lua_State *L) {
    Slot *b = slots_top(L) - 1, *a = b - 1;
    if (!is_packed(a) || !is_packed(b)) return meta_add(L);
    return give_packed(b, vec_add(vec_unpack(a->bits), vec_unpack(b->bits)));
}

static int quick_sub(lua_State *L) {
    Slot *b = slots_top(L) - 1, *a = b - 1;
    if (!is_packed(a) || !is_packed(b)) return meta_sub(L);
    return give_packed(b, vec_sub(vec_unpack(a->bits), vec_unpack(b->bits)));
}

static int quick_mul(lua_State *L) {
    Slot *b = slots_top(L) - 1, *a = b - 1;
    const Slot *v = is_packed(a) ? a : b, *number = is_packed(a) ? b : a;
    if (!is_packed(v) || !slot_is_number(number)) return meta_mul(L);
    return give_packed(b, vec_scale(vec_unpack(v->bits), (float)slot_number(number)));
}

static int quick_div(lua_State *L) {
    Slot *b = slots_top(L) - 1, *a = b - 1;
    if (!is_packed(a) || !slot_is_number(b)) return meta_div(L);
    return give_packed(b, vec_divide(vec_unpack(a->bits), (float)slot_number(b)));
}

static int quick_index(lua_State *L) {
    Drove *drove = engine_of(L);
    Slot *key = slots_top(L) - 1, *v = key - 1;
    const Slot *member = members_recall(&drove->members, drove->stores[STORE_VEC_MEMBERS], key);
    if (!member) return meta_index(L);
    if (member->tag == SLOT_BARE_FUNCTION)
        slot_set(key, SLOT_BARE_FUNCTION, member->bits);
    else
        slot_set_number(
            key, component(is_packed(v) ? vec_unpack(v->bits) : ((VecHandle *)slot_userdata(v))->vec, member->integer));
    return 1;
}

static const luaL_Reg QUICK_METAMETHODS[] = {{"__add", quick_add}, {"__sub", quick_sub},     {"__mul", quick_mul},
                                             {"__div", quick_div}, {"__index", quick_index}, {NULL, NULL}};

static const luaL_Reg METAMETHODS[] = {
    {"__index", meta_index},
    {"__newindex", meta_newindex},
    {"__add", meta_add},
    {"__sub", meta_sub},
    {"__mul", meta_mul},
    {"__div", meta_div},
    {"__unm", meta_unm},
    {"__eq", meta_eq},
    {"__lt", meta_order},
    {"__le", meta_order},
    {"__tostring", meta_tostring},
    {"__concat", meta_concat},
    {"__pow", meta_pow},
    {"__len", meta_len},
    {NULL, NULL},
};

static int library_call(lua_State *L) {
    for (int i = 2; i <= 4; i++)
        if (lua_type(L, i) != LUA_TNUMBER && (i < 4 || !lua_isnoneornil(L, i)))
            engine_raise(L, "vec(x, y[, z]) takes numbers, but its %c is %s", "xyz"[i - 2], value_describe(L, i));
    return give(L, vec((float)lua_tonumber(L, 2), (float)lua_tonumber(L, 3), (float)lua_tonumber(L, 4)));
}

static int library_polar(lua_State *L) {
    return give(L, vec_polar(argument_number(L, 1), lua_isnoneornil(L, 2) ? 1 : argument_float(L, 2)));
}

static int library_random(lua_State *L) {
    refuse_argument(L, 1, "vec.random takes no argument; for another length, write vec.random() * length");
    return give(L, random_direction(engine_of(L)->context.random, space_is_3d(&world_of(L)->space)));
}

static int library_is(lua_State *L) {
    Vec v;
    lua_pushboolean(L, vec_test(L, 1, &v));
    return 1;
}

void bindings_push_vec_methods(lua_State *L) { lua_getfield(L, LUA_REGISTRYINDEX, METHODS_KEY); }

static void index_members(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, METHODS_KEY);
    bindings_add(L, "vec:", METHODS);
    engine_push_store(L, STORE_VEC_MEMBERS);
    luaL_setfuncs(L, METHODS, 0);
    for (int axis = 0; axis < 3; axis++) {
        lua_pushinteger(L, axis);
        lua_setfield(L, -2, (char[]){"xyz"[axis], '\0'});
    }
    lua_pop(L, 2);
}

void bind_vec(lua_State *L) {
    index_members(L);
    sandbox_set_summer(L, sums_work_out);
    lua_pushlightuserdata(L, NULL);
    handle_define(L, "vec", METAMETHODS, 0);
    if (engine_of(L)->has_slots) luaL_setfuncs(L, QUICK_METAMETHODS, 0);
    lua_setmetatable(L, -2);
    lua_pop(L, 1);

    lua_newtable(L);
    bindings_add(
        L, "vec.",
        (const luaL_Reg[]){{"polar", library_polar}, {"random", library_random}, {"is", library_is}, {NULL, NULL}});
    vec_push(L, (Vec){0, 0, 0});
    lua_setfield(L, -2, "zero");
    lua_newtable(L);
    bindings_add(L, "vec.", (const luaL_Reg[]){{"__call", library_call}, {NULL, NULL}});
    lua_setmetatable(L, -2);
    sandbox_add_library(L, "vec");
}
