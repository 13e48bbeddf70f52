// Splits Lua text, as it is on disk, into tokens. Comments and space are passed over.
#ifndef DROVE_SCRIPT_TOOLS_TOKENS_H
#define DROVE_SCRIPT_TOOLS_TOKENS_H

#include <stdbool.h>

typedef enum TokenKind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SIGN } TokenKind;

// It points into text that ends with a NUL. A keyword is a name.
typedef struct Token {
    TokenKind kind;
    const char *start, *end;
} Token;

// The first is after any byte order mark and shebang. After the end comes the end again.
Token token_first(const char *text);
Token token_after(Token token);

bool token_is(Token token, const char *text);

// From 1, for any kind of line end.
int token_line(const char *text, const char *at);

#endif
