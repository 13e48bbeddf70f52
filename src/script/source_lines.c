// Lua keeps no line for a table's entries, so an error about one finds its line in the text.
#include <ctype.h>
#include <string.h>

#include "script/source_lines.h"

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

int source_line_of(const Source *source, const char *name) {
    size_t length = strlen(name);
    int line = 1;
    bool in_comment = false;
    for (const char *at = source->text; at && *at && length; at++) {
        line += *at == '\n';
        in_comment = *at != '\n' && (in_comment || (at[0] == '-' && at[1] == '-'));
        if (in_comment || strncmp(at, name, length) != 0 || (at > source->text && is_name_character(at[-1]))) continue;
        const char *after = at + length + strspn(at + length, " \t\"']");
        if ((after[0] == '=' && after[1] != '=') || after[0] == '(') return line;
    }
    return 1;
}

const char *source_line_start(const Source *source, int line) {
    const char *at = source->text;
    for (; line > 1 && *at; at++) line -= *at == '\n';
    return at;
}

int source_last_line(const Source *source) {
    int line = 1, last = 1;
    for (const char *at = source->text; at && *at; at++) {
        line += *at == '\n';
        if (!isspace((unsigned char)*at)) last = line;
    }
    return last;
}
