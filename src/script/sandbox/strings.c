// The stock string and utf8 functions, wrapped so that their work is charged and their results fit the budget.
// The allocator charges for each long string that is made, which is all that `sub` and `..` need.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "script/sandbox/private.h"

static void charge_scan(lua_State *L, double bytes) {
    sandbox_charge(L, (int64_t)fmin(bytes / BYTES_SCANNED_PER_INSTRUCTION, 0x1p62));
}

static double string_length(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING ? (double)lua_rawlen(L, index) : 0;
}

static double argument_bytes(lua_State *L) {
    double bytes = 0;
    for (int i = lua_gettop(L); i > 0; i--) bytes += string_length(L, i);
    return bytes;
}

// For functions that read all of their first argument, and handle each other argument once.
static int scan_first(lua_State *L) {
    charge_scan(L, string_length(L, 1));
    sandbox_charge(L, lua_gettop(L) - 1);
    return sandbox_call_stock(L);
}

// For `byte` and `codepoint`, which give a result for each character in a range.
static int scan_range(lua_State *L) {
    double length = string_length(L, 1);
    if (!lua_isnoneornil(L, 3)) {
        double first = (double)luaL_optinteger(L, 2, 1), last = (double)luaL_checkinteger(L, 3);
        first = fmax(first < 0 ? length + first + 1 : first, 1);
        last = fmin(last < 0 ? length + last + 1 : last, length);
        if (last > first) sandbox_charge(L, (int64_t)(last - first));
    }
    return sandbox_call_stock(L);
}

static int utf8_offset(lua_State *L) {
    charge_scan(L, fmin(fabs(lua_tonumber(L, 2)), string_length(L, 1)));
    return sandbox_call_stock(L);
}

static int string_rep(lua_State *L) {
    size_t length, separator_length;
    luaL_checklstring(L, 1, &length);
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_optlstring(L, 3, "", &separator_length);
    if (count <= 0 || length + separator_length == 0) {
        lua_pushliteral(L, "");
        return 1;
    }
    double bytes = (double)count * (double)length + (double)(count - 1) * (double)separator_length;
    sandbox_expect_bytes(L, bytes);
    charge_scan(L, bytes);
    return sandbox_call_stock(L);
}

// Any number in the format may be the size of a padded field.
static int string_pack(lua_State *L) {
    double bytes = argument_bytes(L), number = 0;
    for (const char *at = luaL_checkstring(L, 1); *at; at++) {
        number = isdigit((unsigned char)*at) ? number * 10 + (*at - '0') : 0;
        if (!isdigit((unsigned char)at[1])) bytes += number;
    }
    sandbox_expect_bytes(L, bytes);
    charge_scan(L, bytes);
    return sandbox_call_stock(L);
}

// Gives each %s its text beforehand, since the stock function would show addresses.
static void convert_format_arguments(lua_State *L) {
    size_t length;
    const char *at = luaL_checklstring(L, 1, &length), *end = at + length;
    for (int argument = 2; at < end && (at = memchr(at, '%', (size_t)(end - at))); at++) {
        if (*++at == '%') continue;
        at += strspn(at, "-+ #.0123456789");
        if (*at == 'p') luaL_error(L, "scripts do not have '%%p': addresses differ from run to run");
        if (*at == 's' && argument <= lua_gettop(L)) {
            sandbox_to_text(L, argument, NULL);
            lua_replace(L, argument);
        }
        argument++;
    }
}

static int string_format(lua_State *L) {
    charge_scan(L, string_length(L, 1));
    convert_format_arguments(L);
    double bytes = argument_bytes(L);
    sandbox_expect_bytes(L, bytes);
    charge_scan(L, bytes);
    sandbox_charge(L, lua_gettop(L));
    return sandbox_call_stock(L);
}

void sandbox_open_strings(lua_State *L) {
    static const luaL_Reg BASE[] = {{"tonumber", scan_first}, {NULL, NULL}};
    static const luaL_Reg STRING[] = {
        {"byte", scan_range},    {"char", scan_first},  {"format", string_format},
        {"lower", scan_first},   {"pack", string_pack}, {"rep", string_rep},
        {"reverse", scan_first}, {"upper", scan_first}, {"packsize", scan_first},
        {"unpack", scan_first},  {NULL, NULL},
    };
    static const luaL_Reg UTF8[] = {
        {"char", scan_first}, {"codepoint", scan_range}, {"len", scan_first}, {"offset", utf8_offset}, {NULL, NULL},
    };
    sandbox_wrap(L, NULL, BASE);
    sandbox_wrap(L, "string", STRING);
    sandbox_wrap(L, "utf8", UTF8);
}
