// drove new: copies the library's template into a folder.
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/paths.h"

typedef struct Part {
    const char *name, *source, *summary; // in the project, and in the library. One with no summary is not announced
} Part;

// The definitions are copied, not linked to, so that the project and the library can each be moved.
static const Part PARTS[] = {
    {"scripts/main.lua", "scripts/template/scripts/main.lua", "the scene"},
    {"behaviours/swirl.lua", "scripts/template/behaviours/swirl.lua", "a behaviour"},
    {"tests/swirl_test.lua", "scripts/template/tests/swirl_test.lua", "their tests"},
    {"types/drove.lua", "docs/types/drove.lua", "the API, for completion in editors"},
    {"types/basic.lua", "docs/types/basic.lua", NULL},
    {"types/behaviours/lib/route_overlay.lua", "behaviours/lib/route_overlay.lua", NULL},
    {"types/behaviours/lib/states.lua", "behaviours/lib/states.lua", NULL},
    {"types/behaviours/lib/steering.lua", "behaviours/lib/steering.lua", NULL},
    {".luarc.json", "scripts/template/luarc.json", "settings for the Lua Language Server"},
    {".luacheckrc", "docs/types/luacheck.lua", "settings for luacheck"},
};
enum { PART_COUNT = sizeof PARTS / sizeof *PARTS };

static bool make_folders_above(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool made = paths_is_folder(path) || mkdir(path, 0777) == 0;
        if (!made) complain("cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
        if (!made) return false;
    }
    return true;
}

static bool copy_stream(FILE *from, FILE *to) {
    char bytes[4096];
    while (!feof(from)) {
        size_t count = fread(bytes, 1, sizeof bytes, from);
        if (ferror(from) || fwrite(bytes, 1, count, to) != count) return false;
    }
    return true;
}

// Leaves nothing at `path` when it fails, unless something was there before.
static bool copy_to_new_file(const char *source, const char *path) {
    FILE *from = fopen(source, "rb"), *to = from ? fopen(path, "wbx") : NULL;
    bool copied = to && copy_stream(from, to);
    if (to && fclose(to) != 0) copied = false;
    if (!copied) complain("cannot %s %s: %s", from ? "write" : "read", from ? path : source, strerror(errno));
    if (to && !copied) unlink(path);
    if (from) fclose(from);
    return copied;
}

static void print_shell_word(const char *word) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    if (word[0] == '-') fputs("./", stdout);
    bool quoted = word[strspn(word, PLAIN)] != '\0';
    if (quoted) putchar('\'');
    for (; *word; word++) *word == '\'' ? fputs("'\\''", stdout) : putchar(*word);
    if (quoted) putchar('\'');
}

static void print_welcome(const char *folder) {
    printf("Made a project in %s:\n", folder);
    for (size_t i = 0; i < PART_COUNT; i++)
        if (PARTS[i].summary) printf("  %-22s %s\n", PARTS[i].name, PARTS[i].summary);
    puts("\nNext:");
    if (strcmp(folder, ".") != 0) {
        fputs("  cd ", stdout);
        print_shell_word(folder);
        putchar('\n');
    }
    printf("  drove run              # then edit %s, and save\n  drove test\n", PARTS[1].name);
}

Outcome command_new(const Options *options) {
    const char *folder = options->operands.items[0];
    char library[PATH_MAX], sources[PART_COUNT][PATH_MAX], paths[PART_COUNT][PATH_MAX];
    struct stat status;
    if (!folder[0] || (lstat(folder, &status) == 0 && !paths_is_folder(folder))) {
        complain("'%s' is not a folder", folder);
        return OUTCOME_WRONG_CALL;
    }
    bool has_library = paths_find_library(library);
    for (size_t i = 0; i < PART_COUNT; i++) {
        if (!has_library || !paths_join(sources[i], library, PARTS[i].source) || !paths_can_read(sources[i])) {
            complain("the installation is incomplete: its %s is missing", PARTS[i].source);
            return OUTCOME_FAILED;
        }
        if (!paths_join(paths[i], folder, PARTS[i].name)) {
            complain("the folder's name is too long");
            return OUTCOME_WRONG_CALL;
        }
        if (lstat(paths[i], &status) == 0) {
            complain("%s already exists, so nothing was written; name a new folder", paths[i]);
            return OUTCOME_WRONG_CALL;
        }
    }
    for (size_t i = 0; i < PART_COUNT; i++)
        if (!make_folders_above(paths[i])) return OUTCOME_WRONG_CALL;
    for (size_t i = 0; i < PART_COUNT; i++) {
        if (copy_to_new_file(sources[i], paths[i])) continue;
        while (i > 0) unlink(paths[--i]); // so that a second try finds nothing in its way
        return OUTCOME_FAILED;
    }
    print_welcome(folder);
    return OUTCOME_OK;
}
