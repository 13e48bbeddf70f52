// Lua's basic functions, and `draw`.
#include "kernel/compiler.h"

static Term name_term(Compiler *c, const char *name) { return text_term(c, name, strlen(name)); }

static const char *object_type(Compiler *c, const Term *term) {
    switch (term->object->kind) {
    case OBJECT_CHOICE:
    case OBJECT_UNKNOWN:
        exit_unsupported(c, term->part[IS_OBJECT], "asks the type of something that is not always the same");
        return "";
    case OBJECT_GRID:
    case OBJECT_THREATS:
    case OBJECT_SELF: return "userdata";
    case OBJECT_SCRATCH:
    case OBJECT_TABLE: return "table";
    case OBJECT_TEXT: return "string";
    case OBJECT_CAPTURED: return term->object->is_function ? "function" : "table";
    default: return "function";
    }
}

static void lower_type(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    static const char *const NAMES[IS_OBJECT] = {"nil",      "boolean",  "boolean",  "number", "string",
                                                 "userdata", "userdata", "userdata", "table"};
    (void)self;
    const Term *value = &in->items[0];
    Node name = NO_NODE;
    expect_present(c, in, 0);
    for (TermPart type = 0; type < TYPE_MASKS; type++)
        if (term_may_be(value, type))
            name = choose(c, value->part[type],
                          name_term(c, type == IS_OBJECT ? object_type(c, value) : NAMES[type]).part[SYMBOL], name);
    give(out, term_string(name));
}

static void lower_assert(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    exit_on_error(c, negated(c, term_truthy(c->graph, &in->items[0])), "fails an assertion");
    *out = *in;
    term_rule_out(&out->items[0], FALSY_TYPES);
}

static void lower_error(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self, (void)in, (void)out;
    exit_on_error(c, ALWAYS, "raises an error");
}

static void lower_select(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Value which;
    bool known = term_constant(c, &in->items[0], &which),
         counts = known && which.type == VALUE_STRING && strcmp(key_text(c, which), "#") == 0;
    if (!counts && (!known || which.type != VALUE_INTEGER || which.integer == 0 || which.integer <= -in->count)) {
        exit_unsupported(c, ALWAYS, "works out which argument to select as it runs");
        return;
    }
    if (counts || which.integer < 0) expect_present(c, in, in->count - 1);
    if (counts) give(out, integer_term(real(c, in->count - 1)));
    for (int64_t i = which.integer < 0 ? in->count + which.integer : which.integer; !counts && i < in->count; i++)
        give(out, in->items[i]);
}

// The function that ipairs returns.
static void lower_next_item(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Term index = integer_term(op2(c, OP_ADD_D, expect_whole(c, &in->items[1], "an index"), real(c, 1))),
         nil = term_nil();
    Term item = lower_index(c, &in->items[0], &index);
    give(out, term_select(c->graph, item.part[IS_NIL], &nil, &index));
    item.maybe_absent = true;
    give(out, item);
}

static void lower_ipairs(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    static const Object NEXT_ITEM = {OBJECT_IPAIRS, .built_in = "(next item)"};
    (void)self;
    expect_types(c, &in->items[0], 1 << IS_TABLE | 1 << IS_OBJECT, "gone through with ipairs");
    give(out, term_object(&NEXT_ITEM));
    give(out, in->items[0]);
    give(out, integer_term(ZERO_D));
}

static void lower_tonumber(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    Term number = in->items[0], nil = term_nil();
    expect_present(c, in, 0);
    exit_unsupported(c, in->count > 1 ? ALWAYS : either(c, number.part[IS_STRING], number.part[IS_OBJECT]),
                     "reads a number from a string");
    term_rule_out(&number, ALL_TYPES & ~(1u << IS_NUMBER));
    number.maybe_absent = false;
    give(out, term_select(c->graph, in->items[0].part[IS_NUMBER], &number, &nil));
}

// A table's __tostring is script code; anything else only makes a text.
static void lower_tostring(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self;
    const Term *value = &in->items[0];
    expect_present(c, in, 0);
    if (value->object && value->object->kind != OBJECT_TEXT)
        exit_unsupported(c, value->part[IS_OBJECT], "calls tostring on a table");
    give(out, term_object(object_new(c, OBJECT_TEXT)));
}

// When anyone is watching, the whole call runs in the VM.
static void lower_draw(Compiler *c, const BuiltIn *self, const Values *in, Values *out) {
    (void)self, (void)in, (void)out;
    c->kernel->draws = true;
}

const BuiltIn BASE_BUILT_INS[] = {
    {"type", lower_type, 0},         {"assert", lower_assert, 0},     {"error", lower_error, 0},
    {"select", lower_select, 0},     {"ipairs", lower_ipairs, 0},     {"(next item)", lower_next_item, 0},
    {"tostring", lower_tostring, 0}, {"tonumber", lower_tonumber, 0}, {"draw.line", lower_draw, 0},
    {"draw.arrow", lower_draw, 0},   {"draw.circle", lower_draw, 0},  {"draw.box", lower_draw, 0},
    {"draw.disc", lower_draw, 0},    {"draw.ground", lower_draw, 0},  {"draw.banner", lower_draw, 0},
    {"draw.text", lower_draw, 0},    {"draw.hud", lower_draw, 0},     {"draw.grid", lower_draw, 0},
    {"draw.threats", lower_draw, 0}, {"draw.fog", lower_draw, 0},     {0},
};
