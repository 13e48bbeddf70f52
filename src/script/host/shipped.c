// Finds the shipped behaviours/ and scripts/, from where the file that holds this code is.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "drove.h"

// A program linked with libdrove.a may be anywhere, so `make install` writes the library's folder into this section.
__attribute__((section(".drove_library"))) static const volatile char INSTALLED[PATH_MAX] = "";

// The folder of libdrove.so, or of the program. Unlike dladdr's, this path holds after a change of working directory.
static bool find_own_folder(char folder[PATH_MAX]) {
    FILE *mappings = fopen("/proc/self/maps", "re");
    if (!mappings) return false;
    uintptr_t address = (uintptr_t)find_own_folder;
    char line[PATH_MAX + 128], *rest;
    bool found = false;
    while (!found && fgets(line, sizeof line, mappings))
        found = strtoull(line, &rest, 16) <= address && *rest == '-' && address < strtoull(rest + 1, NULL, 16);
    fclose(mappings);
    const char *path = found ? strchr(line, '/') : NULL;
    return path && snprintf(folder, PATH_MAX, "%.*s", (int)(strrchr(path, '/') - path), path) < PATH_MAX;
}

static bool has(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

static bool is_installed(const char *folder) { return has(folder, "behaviours/") && has(folder, "scripts/"); }

// A host's own project has the same two folders.
static bool is_checkout(const char *folder) {
    return has(folder, "behaviours/seek.lua") && has(folder, "scripts/flock.lua");
}

static bool find_library(char library[PATH_MAX]) {
    static const struct {
        const char *place;
        bool (*fits)(const char *folder);
    } PLACES[] = {
        {"share/drove", is_installed}, {"../share/drove", is_installed}, {".", is_checkout},
        {"..", is_checkout},           {"../..", is_checkout},           {"../../share/drove", is_installed},
    };
    char own[PATH_MAX], path[PATH_MAX];
    size_t count = find_own_folder(own) ? sizeof PLACES / sizeof *PLACES : 0;
    for (size_t i = 0; i < count; i++)
        if (snprintf(path, sizeof path, "%s/%s", own, PLACES[i].place) < PATH_MAX && PLACES[i].fits(path))
            return realpath(path, library) != NULL;
    for (size_t i = 0; i < sizeof path; i++) path[i] = INSTALLED[i];
    return path[0] && is_installed(path) && realpath(path, library);
}

bool drove_find_library(char *folder, size_t size) {
    char library[PATH_MAX];
    if (!folder || !find_library(library) || strlen(library) >= size) return false;
    memcpy(folder, library, strlen(library) + 1);
    return true;
}
