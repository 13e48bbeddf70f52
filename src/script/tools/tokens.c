#include "script/tools/tokens.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

// The end of a "[[...]]" or "[==[...]==]", or NULL when none starts here.
static const char *skip_long_bracket(const char *at) {
    size_t level = at[0] == '[' ? strspn(at + 1, "=") : 0;
    if (at[0] != '[' || at[level + 1] != '[') return NULL;
    for (at += level + 2; *at; at++)
        if (at[0] == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']') return at + level + 2;
    return at;
}

static const char *skip_space(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (at[0] != '-' || at[1] != '-') return at;
        const char *end = skip_long_bracket(at + 2);
        at = end ? end : at + strcspn(at, "\r\n");
    }
}

static const char *skip_quoted(const char *at) {
    char quote = *at++;
    while (*at && *at != quote) at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static const char *skip_number(const char *at) {
    const char *exponent = at[0] == '0' && (at[1] == 'x' || at[1] == 'X') ? "pP" : "eE";
    while (is_name_character(*at) || *at == '.') at += strchr(exponent, *at) && (at[1] == '-' || at[1] == '+') ? 2 : 1;
    return at;
}

static Token token_at(const char *at) {
    const char *start = skip_space(at), *end = skip_long_bracket(start);
    if (!*start) return (Token){TOKEN_END, start, start};
    if (end) return (Token){TOKEN_STRING, start, end};
    if (*start == '"' || *start == '\'') return (Token){TOKEN_STRING, start, skip_quoted(start)};
    if (isdigit((unsigned char)start[*start == '.'])) return (Token){TOKEN_NUMBER, start, skip_number(start)};
    for (end = start; is_name_character(*end);) end++;
    if (end > start) return (Token){TOKEN_NAME, start, end};
    if (*start == '.') return (Token){TOKEN_SIGN, start, start + strspn(start, ".")};
    return (Token){TOKEN_SIGN, start, start + 1 + (strchr("=~<>", *start) && start[1] == '=')};
}

Token token_first(const char *text) {
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
    return token_at(*text == '#' ? text + strcspn(text, "\r\n") : text);
}

Token token_after(Token token) { return token_at(token.end); }

bool token_is(Token token, const char *text) {
    size_t length = (size_t)(token.end - token.start);
    return strncmp(token.start, text, length) == 0 && text[length] == '\0';
}

int token_line(const char *text, const char *at) {
    int line = 1;
    for (; text < at; text++) line += text[0] == '\n' || (text[0] == '\r' && text[1] != '\n');
    return line;
}
