// Follows a function's instructions in order. Forward jumps wait as edges until the walk reaches their target.
#include "kernel/compiler.h"

// Instructions followed, counting each time that a loop's body is tried again.
enum { MOST_WORK = 200000 };

static Term *reg(Compiler *c, int index) { return slot(c, c->frame->base + index); }

static Term constant_at(Compiler *c, int index) {
    const Constant *constant = &c->frame->function->prototype->constants[index];
    return constant->text ? text_term(c, constant->text, constant->length) : constant_term(c, &constant->value);
}

static Term integer_at(Compiler *c, int value) { return integer_term(real(c, value)); }
static Term operand_c(Compiler *c, const Bytecode *code) {
    return code->k ? constant_at(c, code->c) : *reg(c, code->c);
}

// ---- Variables and tables ----

static Term *upvalue_variable(Compiler *c, Binding binding) {
    state_fill_cells(c, c->state);
    return &c->state->variables[binding.index];
}

static Term get_upvalue(Compiler *c, int index) {
    Binding binding = c->frame->function->upvalues[index];
    return binding.function ? capture_upvalue(c, binding.function, binding.index) : *upvalue_variable(c, binding);
}

static void set_upvalue(Compiler *c, int index, const Term *value) {
    const Object *function = c->frame->function;
    if (function->upvalues[index].function)
        exit_unsupported(c, ALWAYS, "assigns '%s', which outlives the call", function->prototype->upvalues[index].name);
    else
        *upvalue_variable(c, function->upvalues[index]) = *value;
}

static void get(Compiler *c, int into, Term holder, Term key) { *reg(c, into) = lower_index(c, &holder, &key); }
static void set(Compiler *c, Term holder, Term key, Term value) { lower_assign(c, &holder, &key, &value); }

static void set_list(Compiler *c, const Bytecode *code) {
    int count = code->b ? code->b : c->state->results - (c->frame->base + code->a + 1);
    if (code->k) exit_unsupported(c, ALWAYS, "builds a long list");
    for (int i = 1; i <= count && is_live(c); i++) {
        Term item = *reg(c, code->a + i);
        item.maybe_absent = false;
        set(c, *reg(c, code->a), integer_at(c, code->c + i), item);
    }
}

static void copy_varargs(Compiler *c, const Bytecode *code) {
    int count = code->c ? code->c - 1 : c->frame->vararg_count, first = c->frame->base + code->a;
    stack_reach(c, first + count);
    for (int i = 0; i < count; i++) {
        *slot(c, first + i) = i < c->frame->vararg_count ? c->frame->varargs[i] : term_nil();
        if (code->c) slot(c, first + i)->maybe_absent = false;
    }
    c->state->results = first + count;
}

static bool move_data(Compiler *c, const Bytecode *code) {
    Term *a = reg(c, code->a);
    switch (code->opcode) {
    case LUA_MOVE: *a = *reg(c, code->b); break;
    case LUA_LOADI: *a = integer_at(c, code->sbx); break;
    case LUA_LOADF: *a = float_term(real(c, code->sbx)); break;
    case LUA_LOADK: *a = constant_at(c, code->bx); break;
    case LUA_LOADFALSE: *a = term_of_type(IS_FALSE); break;
    case LUA_LOADTRUE: *a = term_of_type(IS_TRUE); break;
    case LUA_LOADNIL:
        for (int i = 0; i <= code->b; i++) a[i] = term_nil();
        break;
    case LUA_GETUPVAL: *a = get_upvalue(c, code->b); break;
    case LUA_SETUPVAL: set_upvalue(c, code->b, a); break;
    case LUA_GETTABUP: get(c, code->a, get_upvalue(c, code->b), constant_at(c, code->c)); break;
    case LUA_GETTABLE: get(c, code->a, *reg(c, code->b), *reg(c, code->c)); break;
    case LUA_GETI: get(c, code->a, *reg(c, code->b), integer_at(c, code->c)); break;
    case LUA_GETFIELD: get(c, code->a, *reg(c, code->b), constant_at(c, code->c)); break;
    case LUA_SETTABUP: set(c, get_upvalue(c, code->a), constant_at(c, code->b), operand_c(c, code)); break;
    case LUA_SETTABLE: set(c, *a, *reg(c, code->b), operand_c(c, code)); break;
    case LUA_SETI: set(c, *a, integer_at(c, code->b), operand_c(c, code)); break;
    case LUA_SETFIELD: set(c, *a, constant_at(c, code->b), operand_c(c, code)); break;
    case LUA_SELF: {
        Term holder = *reg(c, code->b);
        get(c, code->a, holder, operand_c(c, code));
        a[1] = holder;
        break;
    }
    case LUA_NEWTABLE: *a = lower_new_table(c); break;
    case LUA_SETLIST: set_list(c, code); break;
    case LUA_CLOSURE: *a = call_make_closure(c, &c->frame->function->prototype->children[code->bx]); break;
    case LUA_VARARG: copy_varargs(c, code); break;
    case LUA_CLOSE: call_close(c, c->frame->base + code->a, 0, 0); break;
    default: return false;
    }
    return true;
}

// ---- Operators ----

static void operate(Compiler *c, int into, Opcode opcode, Term a, Term b) {
    Term result = term_nil();
    if (!metatable_operate(c, opcode, a, b, &result)) result = lower_arithmetic(c, opcode, &a, &b);
    *reg(c, into) = result; // only now, since a call changes the state
}

// The instruction after each of these says what to do when its operands are not numbers, and so gives them as written:
// Lua compiles `x - 1` to an ADDI of -1, and `2 * v` to a MULK with the operands swapped.
static void binary(Compiler *c, const Bytecode *code) {
    enum { FIRST_EVENT = 6 }; // __add
    const Bytecode *fallback = code + 1;
    Term left = *reg(c, fallback->a);
    Term right = fallback->opcode == LUA_MMBIN    ? *reg(c, fallback->b)
                 : fallback->opcode == LUA_MMBINI ? integer_at(c, fallback->sb)
                                                  : constant_at(c, fallback->b);
    Opcode opcode = (Opcode)(LUA_ADD + fallback->c - FIRST_EVENT);
    // But `x - 0` really is `x + 0` for a number, which shows when x is -0.
    if (code->opcode == LUA_ADDI && code->sc == 0 && !left.object) opcode = LUA_ADD;
    operate(c, code->a, opcode, fallback->k ? right : left, fallback->k ? left : right);
}

static bool compute(Compiler *c, const Bytecode *code) {
    Term *a = reg(c, code->a);
    if (code->opcode >= LUA_ADDI && code->opcode <= LUA_SHR) {
        binary(c, code);
        return true;
    }
    switch (code->opcode) {
    case LUA_UNM:
    case LUA_BNOT: operate(c, code->a, code->opcode, *reg(c, code->b), *reg(c, code->b)); break;
    case LUA_NOT: *a = term_boolean(c->graph, negated(c, term_truthy(c->graph, reg(c, code->b)))); break;
    case LUA_LEN: *a = lower_length(c, reg(c, code->b)); break;
    case LUA_CONCAT: *a = lower_concat(c, a, code->b); break;
    default: return false;
    }
    return true;
}

// ---- Control ----

static Node comparison(Compiler *c, const Bytecode *code) {
    Term a = *reg(c, code->a);
    Term b = code->opcode <= LUA_LE    ? *reg(c, code->b)
             : code->opcode == LUA_EQK ? constant_at(c, code->b)
                                       : integer_at(c, code->sb);
    switch (code->opcode) {
    case LUA_LT:
    case LUA_LTI: return lower_less(c, &a, &b, false);
    case LUA_LE:
    case LUA_LEI: return lower_less(c, &a, &b, true);
    case LUA_GTI: return lower_less(c, &b, &a, false);
    case LUA_GEI: return lower_less(c, &b, &a, true);
    default: return lower_equal(c, &a, &b);
    }
}

// A test takes the jump that follows it when its outcome is k, and else skips it. Each side learns from it what the
// tested register cannot be.
static void branch(Compiler *c, const Bytecode *code, Node outcome, int tested, unsigned types_when_true) {
    int pc = c->frame->pc, variable = MOST_CELLS + c->frame->base + tested;
    unsigned ruled_out_by_jump = code->k ? ALL_TYPES & ~types_when_true : types_when_true;
    State *jumped = path_branch(c, code->k ? outcome : negated(c, outcome), pc + 2 + code[1].jump);
    if (jumped && types_when_true) term_rule_out(&jumped->variables[variable], ruled_out_by_jump);
    if (jumped && code->opcode == LUA_TESTSET)
        jumped->variables[MOST_CELLS + c->frame->base + code->a] = jumped->variables[variable];
    if (types_when_true) term_rule_out(&c->state->variables[variable], ALL_TYPES & ~ruled_out_by_jump);
    path_branch(c, ALWAYS, pc + 2);
}

static void compare(Compiler *c, const Bytecode *code) {
    const Constant *constants = c->frame->function->prototype->constants;
    bool with_nil = code->opcode == LUA_EQK && constants[code->b].value.type == VALUE_NIL;
    branch(c, code, comparison(c, code), code->a, with_nil ? 1 << IS_NIL : 0);
}

// A numeric for's registers hold the count, the limit, the step and the script's own copy of the count.
static Node for_goes_on(Compiler *c, const Term *loop) {
    Node at = loop[0].part[NUMBER], limit = loop[1].part[NUMBER];
    return graph_select_mask(c->graph, op2(c, OP_LESS_D, ZERO_D, loop[2].part[NUMBER]), op2(c, OP_AT_MOST_D, at, limit),
                             op2(c, OP_AT_MOST_D, limit, at));
}

static void for_prepare(Compiler *c, const Bytecode *code) {
    Term *loop = reg(c, code->a);
    Node parts[3], ordered = ALWAYS;
    for (int i = 0; i < 3; i++) {
        parts[i] = expect_number(c, &loop[i], "a bound of a for loop");
        if (loop[i].part[IS_INTEGER] != ALWAYS) ordered = both(c, ordered, op2(c, OP_EQUAL_D, parts[i], parts[i]));
    }
    exit_on_error(c, either(c, negated(c, ordered), op2(c, OP_EQUAL_D, parts[2], ZERO_D)),
                  "fails, since its step is zero");
    if (!is_live(c)) return;
    Node whole = both(c, loop[0].part[IS_INTEGER], loop[2].part[IS_INTEGER]);
    for (int i = 0; i < 3; i++) loop[i] = term_number(parts[i], whole);
    path_branch(c, negated(c, for_goes_on(c, loop)), c->frame->pc + code->bx + 2);
    loop[3] = loop[0];
}

static void for_loop(Compiler *c, const Bytecode *code) {
    Term *loop = reg(c, code->a);
    loop[3] = loop[0] = lower_arithmetic(c, LUA_ADD, &loop[0], &loop[2]);
    path_branch(c, for_goes_on(c, loop), c->frame->pc + 1 - code->bx);
}

static void control(Compiler *c, const Bytecode *code) {
    int pc = c->frame->pc, a = c->frame->base + code->a;
    switch (code->opcode) {
    case LUA_JMP: path_branch(c, ALWAYS, pc + 1 + code->jump); break;
    case LUA_LFALSESKIP:
        *slot(c, a) = term_of_type(IS_FALSE);
        path_branch(c, ALWAYS, pc + 2);
        break;
    case LUA_TEST: branch(c, code, term_truthy(c->graph, slot(c, a)), code->a, ALL_TYPES & ~FALSY_TYPES); break;
    case LUA_TESTSET: branch(c, code, term_truthy(c->graph, reg(c, code->b)), code->b, ALL_TYPES & ~FALSY_TYPES); break;
    case LUA_CALL: call_at(c, a, code->b - 1, code->c - 1); break;
    case LUA_TAILCALL: call_at(c, a, code->b - 1, -1); break; // a RETURN of all its results follows
    case LUA_RETURN: call_return(c, a, code->b - 1); break;
    case LUA_RETURN0: call_return(c, a, 0); break;
    case LUA_RETURN1: call_return(c, a, 1); break;
    case LUA_FORPREP: for_prepare(c, code); break;
    case LUA_FORLOOP: for_loop(c, code); break;
    case LUA_TFORCALL: loop_call_iterator(c, code); break;
    case LUA_TFORLOOP: loop_test_iterator(c, code, pc + 1 - code->bx); break;
    case LUA_MMBIN:
    case LUA_MMBINI:
    case LUA_MMBINK:
    case LUA_VARARGPREP:
    case LUA_EXTRAARG: break;
    case LUA_TBC: exit_unsupported(c, ALWAYS, "declares a <close> variable"); break;
    default:
        if (code->opcode >= LUA_EQ && code->opcode <= LUA_GEI)
            compare(c, code);
        else
            exit_unsupported(c, ALWAYS, "has too many constants for a kernel");
    }
}

void walk_instruction(Compiler *c, const Bytecode *code) {
    if (!choices_split(c, code) && !move_data(c, code) && !compute(c, code)) control(c, code);
}

void walk_join(Compiler *c, int target) {
    if (is_live(c)) {
        State *edge = c->edges;
        while (edge && edge->target != target) edge = edge->next;
        if (!edge) return;
        path_branch(c, ALWAYS, target);
    }
    State *joined = path_take(c, &c->edges, target);
    if (!joined) return;
    state_release(c, c->state);
    c->state = joined;
}

void walk(Compiler *c, int first, int end, bool in_loop) {
    const Prototype *prototype = c->frame->function->prototype;
    for (int pc = first; pc < end;) {
        const Bytecode *code = &prototype->code[c->frame->pc = pc];
        bool is_head = in_loop && pc == first;
        if (!is_head) walk_join(c, pc);
        note_site(c, NULL);
        if (++c->work > MOST_WORK) graph_give_up(c->graph, "is too large for a kernel");
        if (!is_live(c)) {
            pc++;
        } else if (prototype->loop_end[pc] && !is_head) {
            int loop_end = prototype->loop_end[pc] < end ? prototype->loop_end[pc] : end;
            if (!unroll_numeric_for(c, pc, loop_end)) loop_plain(c, pc, loop_end);
            pc = loop_end;
        } else if (code->opcode == LUA_TFORPREP) {
            pc = loop_generic_for(c, pc);
        } else {
            // Two, since a test's jump is followed without being visited.
            c->graph->regions.items[c->graph->region].cost += 2;
            walk_instruction(c, code);
            pc++;
        }
    }
}
