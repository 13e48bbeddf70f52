#include "script/tools/default_sites.h"

#include <lauxlib.h>
#include <string.h>

#include "script/tools/tokens.h"

// ---- Reading ----

// Moves on if the token is that text.
static bool accept(Token *token, const char *text) {
    if (!token_is(*token, text)) return false;
    *token = token_after(*token);
    return true;
}

static bool is_string_of(Token token, const char *name) {
    if (token.kind != TOKEN_STRING) return false;
    size_t quote = *token.start == '[' ? 2 + strspn(token.start + 1, "=") : 1, length = strlen(name);
    return (size_t)(token.end - token.start) == length + 2 * quote && memcmp(token.start + quote, name, length) == 0;
}

// Moves past `name =` or `["name"] =`.
static bool accept_key(Token *token, const char *name) {
    Token at = *token;
    if (accept(&at, "[")) {
        if (!is_string_of(at, name)) return false;
        at = token_after(at);
        if (!accept(&at, "]")) return false;
    } else if (!accept(&at, name)) {
        return false;
    }
    if (!accept(&at, "=")) return false;
    *token = at;
    return true;
}

// These three give the last token of what starts at `token`, or one of TOKEN_END when it is something else.
static Token last_of_member(Token token, const char *table, const char *member) {
    return accept(&token, table) && accept(&token, ".") && token_is(token, member) ? token : (Token){0};
}

static Token last_of_number(Token token) {
    accept(&token, "-");
    return token.kind == TOKEN_NUMBER ? token : last_of_member(token, "math", "huge");
}

static Token last_of_literal(Token token) {
    if (token.kind == TOKEN_STRING || token_is(token, "true") || token_is(token, "false") || token_is(token, "nil"))
        return token;
    Token zero = last_of_member(token, "vec", "zero");
    if (zero.kind) return zero;
    if (!accept(&token, "vec")) return last_of_number(token);
    for (const char *before = "("; accept(&token, before); before = ",") {
        token = last_of_number(token);
        if (!token.kind) return token;
        token = token_after(token);
    }
    return token_is(token, ")") ? token : (Token){0};
}

static bool ends_expression(Token token) {
    if (token.kind == TOKEN_NAME) return !token_is(token, "and") && !token_is(token, "or");
    return token.kind == TOKEN_END || strchr(",;}", *token.start);
}

static Site site_of_value(Token first) {
    Token last = last_of_literal(first);
    if (last.kind && ends_expression(token_after(last))) return (Site){SITE_LITERAL, first.start, last.end};
    return (Site){SITE_EXPRESSION, first.start, first.start};
}

static int depth_change(Token token) {
    if (token.kind != TOKEN_SIGN) return 0;
    return (strchr("({[", *token.start) != NULL) - (strchr(")}]", *token.start) != NULL);
}

// The first token of the table's next entry, or its "}".
static Token skip_entry(Token token) {
    for (int depth = 0; token.kind && (depth += depth_change(token)) >= 0; token = token_after(token))
        if (depth == 0 && (token_is(token, ",") || token_is(token, ";"))) return token_after(token);
    return token;
}

// In braces the default is the entry without a name, wherever that stands.
static Site site_of_declaration(Token first) {
    if (!token_is(first, "{")) return site_of_value(first);
    for (Token entry = token_after(first); entry.kind && depth_change(entry) >= 0; entry = skip_entry(entry)) {
        Token at = entry;
        if (accept(&at, "[") && accept(&at, "1") && accept(&at, "]") && accept(&at, "=")) return site_of_value(at);
        if (!token_is(entry, "[") && !token_is(token_after(entry), "=")) return site_of_value(entry);
    }
    return (Site){SITE_NO_DEFAULT, first.start, first.end};
}

int default_sites_find(const char *text, const char *name, SiteKind kind, Site *sites, int most) {
    int count = 0, depth = 0;
    bool is_local = false;
    for (Token token = token_first(text); token.kind && count < most; token = token_after(token)) {
        Token value = token;
        Site site = {.kind = SITE_KINDS};
        if (kind == SITE_SCRIPT) {
            if (depth == 0 && token_is(token, "{")) site = (Site){kind, token.start, token.end};
        } else if (kind == SITE_PARAMS) {
            if (accept_key(&value, "params") && token_is(value, "{")) site = (Site){kind, value.start, value.end};
        } else if (!is_local && accept_key(&value, name)) {
            site = site_of_declaration(value);
        }
        if (site.kind == kind) sites[count++] = site;
        depth += depth_change(token);
        is_local = token_is(token, "local");
    }
    return count;
}

// ---- Editing ----

static const char *push_splice(lua_State *L, const char *text, const char *start, const char *end, const char *middle) {
    lua_pushlstring(L, text, (size_t)(start - text));
    lua_pushstring(L, middle);
    lua_pushstring(L, end);
    lua_concat(L, 3);
    return lua_tostring(L, -1);
}

// The entry comes first in the table, on a line of its own if the one that was first has one.
static const char *push_with_entry(lua_State *L, const char *text, Site brace, const char *entry) {
    Token next = token_after((Token){TOKEN_SIGN, brace.start, brace.end});
    const char *at = brace.end + strspn(brace.end, " \t");
    if (strncmp(at, "--", 2) == 0 && at[2] != '[') at += strcspn(at, "\r\n");
    size_t line_end = strncmp(at, "\r\n", 2) == 0 ? 2 : *at == '\r' || *at == '\n';
    if (!line_end) {
        const char *after = token_is(next, "}") ? "" : ",", *space = *brace.end == ' ' ? "" : " ";
        return push_splice(L, text, brace.end, brace.end, lua_pushfstring(L, " %s%s%s", entry, after, space));
    }
    const char *indent = next.start;
    while (indent[-1] == ' ' || indent[-1] == '\t') indent--;
    lua_pushlstring(L, at, line_end);
    lua_pushlstring(L, indent, (size_t)(next.start - indent));
    lua_pushfstring(L, "%s%s,", token_is(next, "}") ? "  " : "", entry);
    lua_concat(L, 3);
    return push_splice(L, text, at, at, lua_tostring(L, -1));
}

static const char *push_key(lua_State *L, const char *name) {
    Token token = token_first(name);
    bool is_plain = token.kind == TOKEN_NAME && token_is(token, name);
    return lua_pushfstring(L, is_plain ? "%s" : "[\"%s\"]", name);
}

const char *default_site_push_edit(lua_State *L, const char *text, Site site, const char *name, bool is_setting,
                                   const char *literal) {
    if (site.kind == SITE_EXPRESSION)
        literal = lua_pushfstring(L, strcmp(literal, "false") == 0 ? "%s and " : "%s or ", literal);
    if (site.kind <= SITE_LITERAL) return push_splice(L, text, site.start, site.end, literal);
    if (site.kind == SITE_NO_DEFAULT) return push_with_entry(L, text, site, literal);
    const char *format = site.kind == SITE_SCRIPT && !is_setting ? "params = { %s = %s }" : "%s = %s";
    return push_with_entry(L, text, site, lua_pushfstring(L, format, push_key(L, name), literal));
}
