// Expands the grammar of generator_grammar.h, keeping track of what is in scope.
#include "generator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"
#include "core/random.h"
#include "generator_grammar.h"

enum { WORD_SIZE = 32, LINE_SIZE = 8192, PATH_SIZE = 4096, MOST_VARIABLES = 256, MOST_NEW = 8 };
enum { MOST_NESTING = 3, MOST_LOOPS = 2, COMPOUNDS_A_FUNCTION = 4, SOMETIMES_ONE_IN = 5 };

typedef struct Variable {
    char kind[WORD_SIZE], name[WORD_SIZE];
    bool assignable;
} Variable;

// What holds for one production and all inside it.
typedef struct Place {
    int depth, nesting, loops;
    int function_start; // the innermost function's first variable
    const char *returns;
} Place;

typedef struct Writer {
    Random random;
    uint64_t taste; // decides which of the SOMETIMES productions this file has
    int most_depth, compounds_left, names;
    Variable scope[MOST_VARIABLES];
    int variables;
    FILE *file;
    char line[LINE_SIZE];
    size_t length;
    int indent;
} Writer;

static const char *const BEHAVIOURS[] = {"first", "second", "third"};

static int below(Writer *writer, int count) { return (int)(random_unit(&writer->random) * count); }

static _Noreturn void grammar_is_wrong(const char *problem, const char *word) {
    fprintf(stderr, "generator: %s: %s\n", problem, word);
    abort();
}

// ---- Lines ----

static bool starts(const char *line, const char *word) { return strncmp(line, word, strlen(word)) == 0; }

static bool ends(const char *line, const char *word) {
    return strlen(line) >= strlen(word) && strcmp(line + strlen(line) - strlen(word), word) == 0;
}

static void end_line(Writer *writer) {
    const char *line = writer->line;
    writer->line[writer->length] = '\0';
    writer->indent -= starts(line, "end") || starts(line, "else") || starts(line, "until") || starts(line, "}");
    if (writer->length > 0) fprintf(writer->file, "%*s%s\n", 2 * writer->indent, "", line);
    writer->indent += ends(line, "then") || ends(line, "do") || ends(line, "else") || ends(line, "repeat") ||
                      ends(line, "{") ||
                      (strstr(line, "function") && !ends(line, "end") && !strstr(line, "\"function"));
    writer->length = 0;
}

static void put(Writer *writer, const char *text, size_t length) {
    if (writer->length + length >= LINE_SIZE) grammar_is_wrong("a line is too long", text);
    memcpy(writer->line + writer->length, text, length);
    writer->length += length;
}

static void put_name(Writer *writer, const Variable *variable) { put(writer, variable->name, strlen(variable->name)); }

// ---- Variables ----

static Variable named(const char *kind, const char *name) {
    Variable variable = {0};
    snprintf(variable.kind, WORD_SIZE, "%s", kind);
    snprintf(variable.name, WORD_SIZE, "%s", name);
    return variable;
}

static void declare(Writer *writer, Variable variable) {
    if (writer->variables == MOST_VARIABLES) grammar_is_wrong("too many variables", variable.name);
    writer->scope[writer->variables++] = variable;
}

static Variable invent(Writer *writer, const char *kind, bool assignable) {
    Variable variable = named(kind, kind);
    variable.assignable = assignable;
    if (strcmp(kind, "self") != 0 && strcmp(kind, "lib") != 0)
        snprintf(variable.name, WORD_SIZE, "%.16s%d", kind, ++writer->names);
    return variable;
}

// Favours the latest, which are the loop variables and whatever was just worked out.
static const Variable *find(Writer *writer, Place place, const char *kind, bool to_assign) {
    bool is_jump = strcmp(kind, "break") == 0 || strcmp(kind, "continue") == 0;
    const Variable *found = NULL;
    for (int i = is_jump ? place.function_start : 0; i < writer->variables; i++) {
        const Variable *variable = &writer->scope[i];
        if (strcmp(variable->kind, kind) != 0 || (to_assign && !variable->assignable)) continue;
        if (!found || below(writer, 2)) found = variable;
    }
    return found;
}

static const char *read_word(const char *text, char word[WORD_SIZE]) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    snprintf(word, WORD_SIZE, "%.*s", (int)length, text);
    return text + length;
}

// ---- Choosing ----

static bool has_variables(Writer *writer, Place place, const char *text) {
    char kind[WORD_SIZE];
    while ((text = strpbrk(text, "?!"))) {
        bool to_assign = *text == '!';
        text = read_word(text + 1, kind);
        if (!find(writer, place, kind, to_assign)) return false;
    }
    return true;
}

static bool fits(const Writer *writer, Place place, const Productions *rule, size_t number) {
    return !(rule->flags & DEEPER && place.depth >= writer->most_depth) &&
           !(rule->flags & NESTS && (place.nesting >= MOST_NESTING || writer->compounds_left <= 0)) &&
           !(rule->flags & LOOPS && !rule->returns && place.loops >= MOST_LOOPS) &&
           !(rule->flags & SOMETIMES && random_mix(writer->taste, number) % SOMETIMES_ONE_IN != 0);
}

static const char *choose_text(Writer *writer, Place place, const Productions *rule) {
    const char *chosen = NULL;
    int seen = 0;
    for (const char *const *text = rule->texts; *text; text++)
        if (has_variables(writer, place, *text) && below(writer, ++seen) == 0) chosen = *text;
    return chosen;
}

static const Productions *choose(Writer *writer, Place place, const char *symbol, const char **text) {
    const Productions *const lists[] = {EXPRESSIONS, STATEMENTS, TABLES, FILES}, *chosen = NULL;
    size_t number = 0;
    int total = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Productions *rule = lists[i]; rule->symbol; rule++, number++) {
            if (strcmp(rule->symbol, symbol) != 0 || !fits(writer, place, rule, number)) continue;
            const char *candidate = choose_text(writer, place, rule);
            if (!candidate || below(writer, total += rule->weight) >= rule->weight) continue;
            chosen = rule;
            *text = candidate;
        }
    if (!chosen) grammar_is_wrong("no production fits", symbol);
    return chosen;
}

// ---- Expanding ----

static void expand(Writer *writer, Place place, const char *symbol);

typedef struct NewVariables {
    Variable all[MOST_NEW];
    int count, declared;
} NewVariables;

static void declare_new(Writer *writer, NewVariables *fresh) {
    while (fresh->declared < fresh->count) declare(writer, fresh->all[fresh->declared++]);
}

// Returns what follows the hole.
static const char *fill_hole(Writer *writer, Place place, const char *hole, NewVariables *fresh) {
    char word[WORD_SIZE];
    if (*hole == '`') {
        put_name(writer, &fresh->all[hole[1] - '1']);
        return hole + 2;
    }
    bool assignable = hole[1] == '=';
    const char *rest = read_word(hole + 1 + assignable, word);
    if (*hole == '@') {
        expand(writer, place, strcmp(word, "return") == 0 ? place.returns : word);
    } else if (*hole == '$') {
        if (fresh->count == MOST_NEW) grammar_is_wrong("too many new variables", hole);
        fresh->all[fresh->count] = invent(writer, word, assignable);
        put_name(writer, &fresh->all[fresh->count++]);
    } else {
        const Variable *variable = find(writer, place, word, *hole == '!');
        if (!variable) grammar_is_wrong("nothing in scope", hole);
        put_name(writer, variable);
    }
    return rest;
}

static void write_production(Writer *writer, Place place, const char *text) {
    NewVariables fresh = {0};
    while (*text) {
        if (*text == '\n') {
            end_line(writer);
            declare_new(writer, &fresh);
            text++;
        } else if (strchr("@$?!`", *text)) {
            text = fill_hole(writer, place, text, &fresh);
        } else {
            put(writer, text++, 1);
        }
    }
    declare_new(writer, &fresh);
}

static void expand(Writer *writer, Place place, const char *symbol) {
    const char *text = "";
    const Productions *rule = choose(writer, place, symbol, &text);
    int outside = writer->variables;
    place.depth += (rule->flags & DEEPER) != 0;
    place.nesting += (rule->flags & NESTS) != 0;
    place.loops += (rule->flags & LOOPS) != 0;
    writer->compounds_left -= (rule->flags & NESTS) != 0;
    if (rule->returns) {
        if (!place.returns) writer->compounds_left = COMPOUNDS_A_FUNCTION - 2 * place.loops;
        place.returns = rule->returns;
        place.function_start = outside;
    } else if ((rule->flags & (LOOPS | DECLARES)) == LOOPS) {
        declare(writer, named("break", "break"));
    }
    write_production(writer, place, text);
    if (!(rule->flags & DECLARES)) writer->variables = outside;
}

// ---- Files ----

static bool write_file(Writer *writer, const char *folder, const char *inner, const char *name, const char *symbol) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s%s.lua", folder, inner, name);
    if (!(writer->file = fopen(path, "w"))) return false;
    writer->taste = random_mix(writer->random.key, writer->random.draws++);
    writer->most_depth = 1 + below(writer, 3);
    writer->names = 0;
    expand(writer, (Place){0}, symbol);
    end_line(writer);
    return fclose(writer->file) == 0;
}

// A file that has been written is in the scope of those that follow, as its name.
static bool add_module(Writer *writer, const char *folder, const char *name, const char *symbol) {
    bool written = write_file(writer, folder, "behaviours/", name, symbol);
    declare(writer, named(symbol, name));
    return written;
}

bool generator_write(const char *folder, uint64_t seed) {
    Writer writer = {.random = {random_mix(0, seed), 0}};
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/behaviours", folder);
    bool ok = mkdir(path, 0777) == 0;
    if (below(&writer, 3) == 0) ok = ok && add_module(&writer, folder, "common", "module");
    if (below(&writer, 4) == 0) ok = ok && add_module(&writer, folder, "weigher", "weigher");
    int behaviours = 1 + below(&writer, 2) * (1 + below(&writer, 2));
    for (int i = 0; i < behaviours && i < (int)COUNT_OF(BEHAVIOURS); i++) {
        ok = ok && add_module(&writer, folder, BEHAVIOURS[i], "behaviour");
        declare(&writer, named(BEHAVIOURS[i], BEHAVIOURS[i]));
    }
    return ok && write_file(&writer, folder, "", "scene", "scene");
}

void generator_remove(const char *folder) {
    static const char *const ENTRIES[] = {"behaviours/first.lua",  "behaviours/second.lua",  "behaviours/third.lua",
                                          "behaviours/common.lua", "behaviours/weigher.lua", "behaviours",
                                          GENERATED_SCENE};
    char path[PATH_SIZE];
    for (size_t i = 0; i < COUNT_OF(ENTRIES); i++) {
        snprintf(path, sizeof path, "%s/%s", folder, ENTRIES[i]);
        remove(path);
    }
    rmdir(folder);
}
