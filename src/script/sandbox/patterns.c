// string.find, match, gmatch and gsub, on the matcher that counts its steps.
#include <ctype.h>
#include <string.h>

#include "script/sandbox/match.h"
#include "script/sandbox/private.h"

static size_t length_of(Span span) { return (size_t)(span.end - span.start); }

static Span check_span(lua_State *L, int index) {
    size_t length;
    const char *text = luaL_checklstring(L, index, &length);
    return (Span){text, text + length};
}

static void start_matcher(Matcher *matcher, lua_State *L, int subject, int pattern) {
    matcher->L = L;
    matcher->subject = check_span(L, subject);
    matcher->pattern = check_span(L, pattern);
    matcher->steps = matcher->capture_count = 0;
}

static bool take_anchor(Matcher *matcher) {
    bool anchored = *matcher->pattern.start == '^';
    matcher->pattern.start += anchored;
    return anchored;
}

// The offset that an optional position argument names; past the end, one more than the length.
static size_t check_offset(lua_State *L, int index, size_t length) {
    lua_Integer position = luaL_optinteger(L, index, 1);
    if (position < 0) position += (lua_Integer)length + 1;
    if (position < 1) return 0;
    return (lua_Unsigned)position > length + 1 ? length + 1 : (size_t)position - 1;
}

// The first match at `offset` or later; its end is NULL when there is none. One that ends at `last_end` is an empty
// match right after the previous one, and does not count.
static Span search(Matcher *matcher, size_t offset, bool anchored, const char *last_end) {
    Span found = {NULL, NULL};
    for (; !found.end && offset <= length_of(matcher->subject); offset++) {
        found.start = matcher->subject.start + offset;
        found.end = sandbox_match(matcher, found.start);
        if (found.end == last_end) found.end = NULL;
        if (anchored) break;
    }
    sandbox_charge(matcher->L, matcher->steps);
    matcher->steps = 0;
    return found;
}

static Span search_plainly(const Matcher *matcher, size_t offset) {
    const char *at = matcher->subject.start + offset, *wanted = matcher->pattern.start;
    size_t length = length_of(matcher->pattern);
    if (length == 0) return (Span){at, at};
    while ((size_t)(matcher->subject.end - at) >= length) {
        size_t places = (size_t)(matcher->subject.end - at) - length + 1;
        const char *candidate = memchr(at, *wanted, places);
        size_t bytes = candidate ? (size_t)(candidate - at) + length : places;
        sandbox_charge(matcher->L, 1 + (int64_t)(bytes / BYTES_COPIED_PER_INSTRUCTION));
        if (!candidate) break;
        if (memcmp(candidate, wanted, length) == 0) return (Span){candidate, candidate + length};
        at = candidate + 1;
    }
    return (Span){NULL, NULL};
}

static bool is_plain(const Matcher *matcher) {
    static const char SPECIAL[] = "$%(*+-.?[^";
    sandbox_charge(matcher->L, (int64_t)(length_of(matcher->pattern) / BYTES_SCANNED_PER_INSTRUCTION));
    for (const char *at = matcher->pattern.start; at < matcher->pattern.end; at++)
        if (memchr(SPECIAL, *at, sizeof SPECIAL - 1)) return false;
    return true;
}

// A pattern without captures has the whole match as its first.
static void push_capture(const Matcher *matcher, int index, Span whole) {
    Capture capture = matcher->capture_count ? matcher->captures[index] : (Capture){whole, false};
    if (!capture.text.end)
        luaL_error(matcher->L, "unfinished capture");
    else if (capture.is_position)
        lua_pushinteger(matcher->L, capture.text.start - matcher->subject.start + 1);
    else
        lua_pushlstring(matcher->L, capture.text.start, length_of(capture.text));
}

static int push_captures(const Matcher *matcher, Span whole) {
    int count = matcher->capture_count ? matcher->capture_count : 1;
    luaL_checkstack(matcher->L, count, "too many captures");
    for (int i = 0; i < count; i++) push_capture(matcher, i, whole);
    return count;
}

static int push_failure(lua_State *L) {
    luaL_pushfail(L);
    return 1;
}

static int string_find(lua_State *L) {
    Matcher matcher;
    start_matcher(&matcher, L, 1, 2);
    size_t offset = check_offset(L, 3, length_of(matcher.subject));
    if (offset > length_of(matcher.subject)) return push_failure(L);
    Span found = lua_toboolean(L, 4) || is_plain(&matcher) ? search_plainly(&matcher, offset)
                                                           : search(&matcher, offset, take_anchor(&matcher), NULL);
    if (!found.end) return push_failure(L);
    lua_pushinteger(L, found.start - matcher.subject.start + 1);
    lua_pushinteger(L, found.end - matcher.subject.start);
    return 2 + (matcher.capture_count ? push_captures(&matcher, found) : 0);
}

static int string_match(lua_State *L) {
    Matcher matcher;
    start_matcher(&matcher, L, 1, 2);
    Span found = search(&matcher, check_offset(L, 3, length_of(matcher.subject)), take_anchor(&matcher), NULL);
    return found.end ? push_captures(&matcher, found) : push_failure(L);
}

// Upvalues: the subject, the pattern, the offset to go on from, and whether a match ended there.
static int next_match(lua_State *L) {
    Matcher matcher;
    start_matcher(&matcher, L, lua_upvalueindex(1), lua_upvalueindex(2));
    size_t offset = (size_t)lua_tointeger(L, lua_upvalueindex(3));
    Span found =
        search(&matcher, offset, false, lua_toboolean(L, lua_upvalueindex(4)) ? matcher.subject.start + offset : NULL);
    if (!found.end) return 0;
    lua_pushinteger(L, found.end - matcher.subject.start);
    lua_replace(L, lua_upvalueindex(3));
    lua_pushboolean(L, true);
    lua_replace(L, lua_upvalueindex(4));
    return push_captures(&matcher, found);
}

static int string_gmatch(lua_State *L) {
    size_t length = length_of(check_span(L, 1));
    luaL_checkstring(L, 2);
    size_t offset = check_offset(L, 3, length);
    lua_settop(L, 2);
    lua_pushinteger(L, (lua_Integer)offset);
    lua_pushboolean(L, false);
    lua_pushcclosure(L, next_match, 4);
    return 1;
}

enum { GSUB_REPLACEMENT = 3, GSUB_MOST };

static void charge_output(luaL_Buffer *output, size_t bytes) {
    sandbox_charge(output->L, 1 + (int64_t)(bytes / BYTES_COPIED_PER_INSTRUCTION));
    sandbox_expect_bytes(output->L, (double)(luaL_bufflen(output) + bytes));
}

static void add_span(luaL_Buffer *output, Span span) {
    charge_output(output, length_of(span));
    luaL_addlstring(output, span.start, length_of(span));
}

static void add_top(luaL_Buffer *output) {
    charge_output(output, length_of(check_span(output->L, -1)));
    luaL_addvalue(output);
}

// `name` is the character after a "%".
static void add_escape(const Matcher *matcher, luaL_Buffer *output, const char *name, Span whole) {
    if (*name != '%' && !isdigit((unsigned char)*name))
        luaL_error(matcher->L, "invalid use of '%%' in replacement string");
    if (*name == '%' || *name == '0') {
        add_span(output, *name == '%' ? (Span){name, name + 1} : whole);
        return;
    }
    int number = *name - '0';
    if (number > 1 && number > matcher->capture_count)
        luaL_error(matcher->L, "invalid capture index %%%d in replacement string", number);
    push_capture(matcher, number - 1, whole);
    add_top(output);
}

static void add_template(const Matcher *matcher, luaL_Buffer *output, Span whole) {
    Span rest = check_span(matcher->L, GSUB_REPLACEMENT);
    for (const char *escape; (escape = memchr(rest.start, '%', length_of(rest))); rest.start = escape + 2) {
        add_span(output, (Span){rest.start, escape});
        add_escape(matcher, output, escape + 1, whole);
    }
    add_span(output, rest);
}

// From a function or a table, where false and nil keep the match as it is.
static void add_looked_up(const Matcher *matcher, luaL_Buffer *output, Span whole) {
    lua_State *L = matcher->L;
    if (lua_istable(L, GSUB_REPLACEMENT)) {
        push_capture(matcher, 0, whole);
        lua_gettable(L, GSUB_REPLACEMENT);
    } else {
        lua_pushvalue(L, GSUB_REPLACEMENT);
        lua_call(L, push_captures(matcher, whole), 1);
    }
    if (lua_isstring(L, -1)) {
        add_top(output);
        return;
    }
    if (lua_toboolean(L, -1)) luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    lua_pop(L, 1);
    add_span(output, whole);
}

static int string_gsub(lua_State *L) {
    Matcher matcher;
    start_matcher(&matcher, L, 1, 2);
    lua_Integer most = luaL_optinteger(L, GSUB_MOST, LUA_MAXINTEGER), count = 0;
    bool is_template = lua_isstring(L, GSUB_REPLACEMENT), anchored = take_anchor(&matcher);
    luaL_argexpected(L, is_template || lua_istable(L, GSUB_REPLACEMENT) || lua_isfunction(L, GSUB_REPLACEMENT),
                     GSUB_REPLACEMENT, "string/function/table");
    if (anchored && most > 1) most = 1;
    luaL_Buffer output;
    luaL_buffinit(L, &output);
    const char *done = matcher.subject.start;
    for (; count < most; count++) {
        Span found = search(&matcher, (size_t)(done - matcher.subject.start), anchored, count ? done : NULL);
        if (!found.end) break;
        add_span(&output, (Span){done, found.start});
        (is_template ? add_template : add_looked_up)(&matcher, &output, found);
        done = found.end;
    }
    add_span(&output, (Span){done, matcher.subject.end});
    luaL_pushresult(&output);
    lua_pushinteger(L, count);
    return 2;
}

void sandbox_open_patterns(lua_State *L) {
    static const luaL_Reg REPLACED[] = {
        {"find", string_find}, {"gmatch", string_gmatch}, {"gsub", string_gsub}, {"match", string_match}, {NULL, NULL},
    };
    sandbox_replace(L, "string", REPLACED);
}
