// The places in a file's text where a default may be written. They are guesses: only loading the result proves one.
#ifndef DROVE_SCRIPT_TOOLS_DEFAULT_SITES_H
#define DROVE_SCRIPT_TOOLS_DEFAULT_SITES_H

#include <lua.h>
#include <stdbool.h>

// In the order to try them.
typedef enum SiteKind {
    SITE_EXPRESSION, // `name = 2 * n`. Its edit only shows that the default comes from there, and is not to be kept
    SITE_LITERAL,    // `name = 4` or `name = { 4, ... }`
    SITE_NO_DEFAULT, // `name = { type = "number" }`
    SITE_PARAMS,     // a `params` table, to add the name to
    SITE_SCRIPT,     // an outermost table, to add a setting or `params` to
    SITE_KINDS,
} SiteKind;

typedef struct Site {
    SiteKind kind;
    const char *start, *end; // what is replaced; for the last three kinds, the table's "{"
} Site;

// Fills `sites` with at most `most` of one kind, and returns how many.
int default_sites_find(const char *text, const char *name, SiteKind kind, Site *sites, int most);

// Pushes the whole text with `literal` as the default at the site.
const char *default_site_push_edit(lua_State *L, const char *text, Site site, const char *name, bool is_setting,
                                   const char *literal);

#endif
