// The parts of `math` that must be the same on every machine and in kernels, and those that drove adds.
#include "script/bind/bindings.h"
#include "script/values.h"

#define ONE_ARGUMENT(name)                                       \
    static int math_##name(lua_State *L) {                       \
        lua_pushnumber(L, maths_##name(luaL_checknumber(L, 1))); \
        return 1;                                                \
    }

ONE_ARGUMENT(sin)
ONE_ARGUMENT(cos)
ONE_ARGUMENT(tan)
ONE_ARGUMENT(asin)
ONE_ARGUMENT(acos)
ONE_ARGUMENT(exp)
ONE_ARGUMENT(wrap_angle)

static int math_atan(lua_State *L) {
    lua_pushnumber(L, maths_atan2(luaL_checknumber(L, 1), luaL_optnumber(L, 2, 1)));
    return 1;
}

static int math_log(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    lua_pushnumber(L, lua_isnoneornil(L, 2) ? maths_log(x) : maths_log_base(x, luaL_checknumber(L, 2)));
    return 1;
}

static int math_pow(lua_State *L) {
    lua_pushnumber(L, maths_pow(luaL_checknumber(L, 1), luaL_checknumber(L, 2)));
    return 1;
}

// As math.min(math.max(x, low), high), so integers stay integers.
static int math_clamp(lua_State *L) {
    for (int i = 1; i <= 3; i++) argument_number(L, i);
    int chosen = lua_compare(L, 1, 2, LUA_OPLT) ? 2 : 1;
    lua_pushvalue(L, lua_compare(L, 3, chosen, LUA_OPLT) ? 3 : chosen);
    return 1;
}

// Each call is one draw.
static int math_random(lua_State *L) {
    Random *random = engine_of(L)->context.random;
    int count = lua_gettop(L);
    if (count == 0) {
        lua_pushnumber(L, random_unit(random));
        return 1;
    }
    if (count > 2) engine_raise(L, "math.random takes at most two arguments");
    lua_Integer low = count == 1 ? 1 : luaL_checkinteger(L, 1), high = luaL_checkinteger(L, count);
    bool any_integer = count == 1 && high == 0;
    luaL_argcheck(L, low <= high || any_integer, count, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low + 1, offset;
    if (span > 0 && span <= RANDOM_WIDEST_SCALED_SPAN) {
        offset = (uint64_t)(random_unit(random) * (double)span);
    } else {
        uint64_t bits = random_mix(random->key, random->draws++);
        offset = span ? bits % span : bits;
    }
    uint64_t drawn = (uint64_t)low + offset;
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

void bind_math(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"sin", math_sin},   {"cos", math_cos},     {"tan", math_tan},       {"asin", math_asin},
        {"acos", math_acos}, {"atan", math_atan},   {"exp", math_exp},       {"log", math_log},
        {"pow", math_pow},   {"clamp", math_clamp}, {"random", math_random}, {"wrap_angle", math_wrap_angle},
        {NULL, NULL},
    };
    // Some builds of Lua keep these from 5.2, on the platform's libm. Without them a script works with every build.
    static const char *const LEFTOVERS[] = {"cosh", "sinh", "tanh", "frexp", "ldexp", "log10", "atan2"};
    sandbox_push_library(L, "math");
    luaL_setfuncs(L, FUNCTIONS, 0);
    for (size_t i = 0; i < COUNT_OF(LEFTOVERS); i++) {
        lua_pushnil(L);
        lua_setfield(L, -2, LEFTOVERS[i]);
    }
    lua_pop(L, 1);
}
