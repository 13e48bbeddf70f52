// string.format, which behaviours mostly call for draw.text. A kernel never makes the text: it only checks that the VM
// would have raised no error.
#include "kernel/compiler.h"

static const char *skip_digits(const char *at) {
    size_t digits = strspn(at, "0123456789");
    return at + (digits < 2 ? digits : 2);
}

// Only the commonest forms. Returns the letter that ends one, or NULL.
static const char *find_conversion(const char *at) {
    const char *flags = at;
    at += strspn(at, "-+0");
    size_t flag_count = (size_t)(at - flags);
    at = skip_digits(at);
    if (*at == '.') at = skip_digits(at + 1);
    if (flag_count > 2 || !*at) return NULL;
    return strchr("dfg", *at) || (*at == 's' && strspn(flags, "-") == flag_count) ? at : NULL;
}

static void expect_printable(Compiler *c, const Term *value, char conversion, bool is_bare) {
    Node number = value->part[IS_NUMBER] == NEVER ? ZERO_D : value->part[NUMBER], fits = value->part[IS_NUMBER];
    if (conversion == 'd') {
        Node is_whole = both(c, op2(c, OP_EQUAL_D, op1(c, OP_FLOOR, number), number),
                             op2(c, OP_AT_MOST_D, op1(c, OP_ABS_D, number), real(c, LARGEST_INTEGER)));
        if (value->part[IS_INTEGER] != ALWAYS) fits = both(c, fits, is_whole);
    } else if (conversion == 's') {
        // A table may have a __tostring, and padding refuses a string that holds a zero byte.
        bool is_text = value->object && value->object->kind == OBJECT_TEXT;
        Node is_string = either(c, value->part[IS_STRING], is_text ? value->part[IS_OBJECT] : NEVER);
        fits = negated(c, either(c, is_text ? NEVER : value->part[IS_OBJECT], is_bare ? NEVER : is_string));
    }
    exit_in_doubt(c, negated(c, fits), "formats a value in a way that a kernel cannot check");
}

static void lower_format(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Value format = {0};
    bool is_known = term_constant(c, &in->items[0], &format) && format.type == VALUE_STRING &&
                    strlen(key_text(c, format)) == symbol_entry(&c->world->symbols, format.handle)->length;
    if (!is_known) exit_unsupported(c, ALWAYS, "works out a format as it runs");
    int argument = 0;
    for (const char *at = key_text(c, format); is_live(c) && (at = strchr(at, '%')); at++) {
        if (*++at == '%') continue;
        const char *conversion = find_conversion(at);
        if (!conversion || ++argument >= in->count) {
            exit_unsupported(c, ALWAYS, "uses a format other than %%d, %%f, %%g and %%s, or gives it too few values");
            return;
        }
        expect_present(c, in, argument);
        expect_printable(c, &in->items[argument], *conversion, conversion == at);
        at = conversion;
    }
    give(out, term_object(object_new(c, OBJECT_TEXT)));
}

const BuiltIn STRING_BUILT_INS[] = {{"string.format", lower_format, 0}, {0}};
