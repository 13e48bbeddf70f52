// drove_literal: a value as the shortest Lua text that reads back the same.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "drove.h"

enum { NUMBER_SIZE = 40, FLOAT_DIGITS = 6, DOUBLE_DIGITS = 15, MOST_DIGITS = 17 };

typedef struct Literal {
    char *text;
    size_t size, length;
} Literal;

static void add(Literal *literal, const char *text) {
    for (; *text; text++, literal->length++)
        if (literal->length + 1 < literal->size) literal->text[literal->length] = *text;
}

static void add_number(Literal *literal, double number, bool is_float) {
    char text[NUMBER_SIZE];
    for (int digits = is_float ? FLOAT_DIGITS : DOUBLE_DIGITS; digits <= MOST_DIGITS; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number + 0.0);
        double read = strtod(text, NULL);
        if (is_float ? (float)read == (float)number : read == number) break;
    }
    char *comma = strchr(text, ','); // from a host's locale
    if (comma) *comma = '.';
    add(literal, isnan(number) ? "0 / 0" : !isinf(number) ? text : number > 0 ? "math.huge" : "-math.huge");
}

static void add_vec(Literal *literal, DroveVec v) {
    const float parts[] = {v.x, v.y, v.z};
    for (int i = 0; i < (v.z == 0 ? 2 : 3); i++) {
        add(literal, i ? ", " : "vec(");
        add_number(literal, parts[i], true);
    }
    add(literal, ")");
}

static void add_string(Literal *literal, const char *string) {
    add(literal, "\"");
    for (; *string; string++) {
        char text[8];
        unsigned char c = (unsigned char)*string;
        if (c < ' ' || c == 0x7f)
            snprintf(text, sizeof text, c == '\n' ? "\\n" : "\\%03d", c);
        else
            snprintf(text, sizeof text, c == '"' || c == '\\' ? "\\%c" : "%c", c);
        add(literal, text);
    }
    add(literal, "\"");
}

size_t drove_literal(DroveValue value, char *text, size_t size) {
    Literal literal = {text, size, 0};
    char integer[NUMBER_SIZE];
    switch (value.type) {
    case DROVE_TYPE_NUMBER: add_number(&literal, value.number, false); break;
    case DROVE_TYPE_INTEGER:
        snprintf(integer, sizeof integer, "%" PRId64, value.integer);
        add(&literal, integer);
        break;
    case DROVE_TYPE_BOOLEAN: add(&literal, value.boolean ? "true" : "false"); break;
    case DROVE_TYPE_STRING: add_string(&literal, value.string); break;
    case DROVE_TYPE_VEC: add_vec(&literal, value.vec); break;
    default: break;
    }
    if (size > 0) text[literal.length < size ? literal.length : size - 1] = '\0';
    return literal.length;
}
