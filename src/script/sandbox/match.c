// Matches a pattern item by item, and recurses wherever there is a choice to come back to.
#include "script/sandbox/match.h"

#include <ctype.h>
#include <string.h>

#include "script/sandbox/private.h"

enum { DEEPEST_MATCH = 200, STEPS_PER_CHARGE = 1024 };

// A place in the subject and in the pattern.
typedef struct Cursor {
    const char *at, *item;
    int depth;
} Cursor;

static const char *match_from(Matcher *matcher, Cursor cursor);

static void take_steps(Matcher *matcher, int64_t steps) {
    matcher->steps += steps;
    if (matcher->steps < STEPS_PER_CHARGE) return;
    sandbox_charge(matcher->L, matcher->steps);
    matcher->steps = 0;
}

// Whether "%" and `name` stand for the byte. A capital names the complement, and anything else names itself.
static bool escape_holds(unsigned char name, unsigned char byte) {
    static const char NAMES[] = "acdglpsuwx";
    static int (*const TESTS[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    int lower = tolower(name);
    if (lower == 'z') return (byte == 0) == (name == lower); // no longer in the manual, but stock Lua has it
    const char *known = memchr(NAMES, lower, COUNT_OF(TESTS));
    return known ? (TESTS[known - NAMES](byte) != 0) == (name == lower) : name == byte;
}

static bool set_holds(Span set, unsigned char byte) {
    const unsigned char *at = (const unsigned char *)set.start + 1, *close = (const unsigned char *)set.end - 1;
    bool negated = *at == '^', found = false;
    for (at += negated; at < close && !found;) {
        int width = *at == '%' ? 2 : close - at > 2 && at[1] == '-' ? 3 : 1;
        found = width == 2 ? escape_holds(at[1], byte) : at[0] <= byte && byte <= at[width - 1];
        at += width;
    }
    return found != negated;
}

// A class is what stands for one character: itself, ".", an escape or a set.
static bool class_matches(Matcher *matcher, Span class, const char *at) {
    take_steps(matcher, 1 + (class.end - class.start) / BYTES_SCANNED_PER_INSTRUCTION);
    if (at == matcher->subject.end) return false;
    if (*class.start == '[') return set_holds(class, (unsigned char)*at);
    if (*class.start == '%') return escape_holds((unsigned char)class.start[1], (unsigned char)*at);
    return *class.start == '.' || *class.start == *at;
}

static Span read_class(const Matcher *matcher, const char *start) {
    const char *limit = matcher->pattern.end;
    if (*start == '%' && start + 1 == limit) luaL_error(matcher->L, "malformed pattern (ends with '%%')");
    if (*start != '[') return (Span){start, start + 1 + (*start == '%')};
    const char *first = start + 1 + (start[1] == '^'), *at = first;
    while (at < limit && (*at != ']' || at == first)) at += *at == '%' ? 2 : 1;
    if (at >= limit) luaL_error(matcher->L, "malformed pattern (missing ']')");
    return (Span){start, at + 1};
}

static const char *try_rest(Matcher *matcher, const char *at, const char *item, int depth) {
    if (depth + 1 >= DEEPEST_MATCH) luaL_error(matcher->L, "pattern too complex");
    take_steps(matcher, 1);
    return match_from(matcher, (Cursor){at, item, depth + 1});
}

// For "*", "+" and "?", whose first character has matched: tries the longest run, and then gives characters back.
static const char *match_greedily(Matcher *matcher, Span class, Cursor cursor) {
    ptrdiff_t count = 1, fewest = *class.end == '+';
    while (*class.end != '?' && class_matches(matcher, class, cursor.at + count)) count++;
    const char *end = NULL;
    for (; !end && count >= fewest; count--) end = try_rest(matcher, cursor.at + count, class.end + 1, cursor.depth);
    return end;
}

static const char *match_lazily(Matcher *matcher, Span class, Cursor cursor) {
    const char *end;
    do end = try_rest(matcher, cursor.at, class.end + 1, cursor.depth);
    while (!end && class_matches(matcher, class, cursor.at++));
    return end;
}

static const char *open_capture(Matcher *matcher, Cursor cursor) {
    if (matcher->capture_count == MATCH_MOST_CAPTURES) luaL_error(matcher->L, "too many captures");
    bool is_position = cursor.item[1] == ')';
    matcher->captures[matcher->capture_count++] = (Capture){{cursor.at, is_position ? cursor.at : NULL}, is_position};
    const char *end = try_rest(matcher, cursor.at, cursor.item + 1 + is_position, cursor.depth);
    if (!end) matcher->capture_count--;
    return end;
}

static const char *close_capture(Matcher *matcher, Cursor cursor) {
    int innermost = matcher->capture_count - 1;
    while (innermost >= 0 && matcher->captures[innermost].text.end) innermost--;
    if (innermost < 0) {
        luaL_error(matcher->L, "invalid pattern capture");
        return NULL;
    }
    matcher->captures[innermost].text.end = cursor.at;
    const char *end = try_rest(matcher, cursor.at, cursor.item + 1, cursor.depth);
    if (!end) matcher->captures[innermost].text.end = NULL;
    return end;
}

// The next three leave no choice: they move the cursor past their item, or fail.

static bool pass_balanced(Matcher *matcher, Cursor *cursor) {
    if (matcher->pattern.end - cursor->item < 4)
        luaL_error(matcher->L, "malformed pattern (missing arguments to '%%b')");
    char opener = cursor->item[2], closer = cursor->item[3];
    cursor->item += 4;
    if (cursor->at == matcher->subject.end || *cursor->at++ != opener) return false;
    size_t open = 1;
    for (; open > 0 && cursor->at < matcher->subject.end; cursor->at++) {
        take_steps(matcher, 1);
        open = *cursor->at == closer ? open - 1 : open + (*cursor->at == opener);
    }
    return open == 0;
}

// A Lua string has a NUL after its end, which is what a frontier is meant to see there.
static bool pass_frontier(Matcher *matcher, Cursor *cursor) {
    if (cursor->item[2] != '[') luaL_error(matcher->L, "missing '[' after '%%f' in pattern");
    Span set = read_class(matcher, cursor->item + 2);
    take_steps(matcher, (set.end - set.start) / BYTES_SCANNED_PER_INSTRUCTION);
    cursor->item = set.end;
    unsigned char before = cursor->at > matcher->subject.start ? (unsigned char)cursor->at[-1] : 0;
    return set_holds(set, (unsigned char)*cursor->at) && !set_holds(set, before);
}

static bool pass_repeated_capture(Matcher *matcher, Cursor *cursor) {
    int number = cursor->item[1] - '0';
    if (number < 1 || number > matcher->capture_count || !matcher->captures[number - 1].text.end)
        return luaL_error(matcher->L, "invalid capture index %%%d", number);
    const Capture *capture = &matcher->captures[number - 1];
    ptrdiff_t length = capture->text.end - capture->text.start;
    if (capture->is_position || length > matcher->subject.end - cursor->at) return false;
    take_steps(matcher, length / BYTES_COPIED_PER_INSTRUCTION);
    cursor->item += 2;
    cursor->at += length;
    return memcmp(cursor->at - length, capture->text.start, (size_t)length) == 0;
}

static bool is_special_escape(const char *item) {
    return item[0] == '%' && (item[1] == 'b' || item[1] == 'f' || isdigit((unsigned char)item[1]));
}

static bool pass_special_escape(Matcher *matcher, Cursor *cursor) {
    take_steps(matcher, 1);
    if (cursor->item[1] == 'b') return pass_balanced(matcher, cursor);
    return cursor->item[1] == 'f' ? pass_frontier(matcher, cursor) : pass_repeated_capture(matcher, cursor);
}

static const char *match_from(Matcher *matcher, Cursor cursor) {
    while (cursor.item < matcher->pattern.end) {
        if (*cursor.item == '(') return open_capture(matcher, cursor);
        if (*cursor.item == ')') return close_capture(matcher, cursor);
        if (*cursor.item == '$' && cursor.item + 1 == matcher->pattern.end)
            return cursor.at == matcher->subject.end ? cursor.at : NULL;
        if (is_special_escape(cursor.item)) {
            if (!pass_special_escape(matcher, &cursor)) return NULL;
            continue;
        }
        Span class = read_class(matcher, cursor.item);
        bool matches = class_matches(matcher, class, cursor.at);
        bool optional = *class.end == '*' || *class.end == '?' || *class.end == '-';
        if (!matches && !optional) return NULL;
        if (matches && *class.end == '-') return match_lazily(matcher, class, cursor);
        if (matches && (optional || *class.end == '+')) return match_greedily(matcher, class, cursor);
        cursor.at += matches;
        cursor.item = class.end + optional;
    }
    return cursor.at;
}

const char *sandbox_match(Matcher *matcher, const char *at) {
    matcher->capture_count = 0;
    take_steps(matcher, 1);
    return match_from(matcher, (Cursor){at, matcher->pattern.start, 0});
}
