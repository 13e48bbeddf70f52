#ifndef DROVE_SCRIPT_SOURCE_LINES_H
#define DROVE_SCRIPT_SOURCE_LINES_H

#include "script/source.h"

// The first line on which `name` is given a value or a body, or 1.
int source_line_of(const Source *source, const char *name);

// The text from the start of a line, or "" when there is no such line.
const char *source_line_start(const Source *source, int line);

// The last that is not blank.
int source_last_line(const Source *source);

#endif
