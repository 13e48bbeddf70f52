// The mods' folders: finding them, and noticing when they come and go.
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "script/engine.h"

enum { LONGEST_FOLDER = SCRIPT_FILE_SIZE - 64 };

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static Mod *find_folder(Mods *mods, const char *folder) {
    for (Mod *mod = mods->all; mod < mods->all + mods->count; mod++)
        if (strcmp(mod->folder, folder) == 0 || (mod->present && same_folder(mod->folder, folder))) return mod;
    return NULL;
}

// NULL when there are too many. A place is used again only when it must be, so that a mod that returns is as it was.
static Mod *take_place(lua_State *L, const char *folder) {
    Drove *drove = engine_of(L);
    Mods *mods = &drove->mods;
    Mod *mod = find_folder(mods, folder);
    if (mod) return mod;
    mod = mods->count < MOST_MODS ? &mods->all[mods->count] : NULL;
    for (Mod *old = mods->all; !mod && old < mods->all + MOST_MODS; old++)
        if (!old->present && !old->given && !old->on) mod = old;
    char *copy = mod ? memory_copy_text(drove->allocator, folder) : NULL;
    if (!mod) return NULL;
    engine_need(L, copy);
    memory_free(drove->allocator, mod->folder);
    *mod = (Mod){copy, .wanted = true, .manifest = {.name = SYMBOL_EMPTY, .version = SYMBOL_EMPTY}};
    mods->count += mod == mods->all + mods->count;
    return mod;
}

Mod *mods_add(lua_State *L, const char *folder) {
    Mods *mods = &engine_of(L)->mods;
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/') length--;
    if (length > LONGEST_FOLDER) engine_raise(L, "a mod's path can have at most %d bytes", LONGEST_FOLDER);
    folder = lua_pushfstring(L, "%s/", length ? lua_pushlstring(L, folder, length) : ".");
    Mod *mod = take_place(L, folder);
    if (!mod) engine_raise(L, "there can be at most %d mods", MOST_MODS);
    int last = 0;
    for (int i = 0; i < mods->count; i++) last = mods->all[i].given > last ? mods->all[i].given : last;
    if (!mod->given) mod->given = last + 1;
    mod->present = true;
    return mod;
}

Mod *mods_enter(lua_State *L, const char *folder) {
    Mod *mod = mods_add(L, folder);
    const char *parent = lua_pushfstring(L, "%s../", mod->folder), *project = lua_pushfstring(L, "%s../", parent);
    const char *inner = mod->folder + strlen(mod->folder) - 1;
    while (inner > mod->folder && inner[-1] != '/') inner--;
    bool is_inside = same_folder(parent, lua_pushfstring(L, "%smods", project));
    if (is_inside && inner - mod->folder >= 5 && strncmp(inner - 5, "mods/", 5) == 0) {
        const char *spelled = lua_pushlstring(L, mod->folder, (size_t)(inner - 5 - mod->folder));
        if (same_folder(spelled, project)) project = spelled;
    }
    modules_set_project_folder(L, is_inside ? project : ".");
    engine_of(L)->mods.focused = true;
    return mod;
}

// ---- Looking ----

static int by_place(const void *a, const void *b) {
    const Mod *first = *(Mod *const *)a, *second = *(Mod *const *)b;
    if (first->given != second->given) return first->given - second->given;
    // Without the slashes, so that "a" comes before "a-b".
    size_t lengths[] = {strlen(first->folder) - 1, strlen(second->folder) - 1};
    int order = memcmp(first->folder, second->folder, lengths[0] < lengths[1] ? lengths[0] : lengths[1]);
    return order ? order : (int)lengths[0] - (int)lengths[1];
}

// Leaves the paths in the modules' scratch, since an error while the folder is open would leak it.
static bool read_folders(Drove *drove, const char *parent) {
    Modules *modules = &drove->modules;
    DIR *directory = opendir(parent);
    bool ok = true;
    modules->names.count = 0;
    for (const struct dirent *entry; ok && directory && (entry = readdir(directory));) {
        char path[LONGEST_FOLDER];
        size_t size = (size_t)snprintf(path, sizeof path, "%s%s/", parent, entry->d_name) + 1;
        if (entry->d_name[0] == '.' || size > sizeof path || !is_folder(path)) continue;
        if (!(ok = ARRAY_RESERVE(drove->allocator, modules->names, modules->names.count + size))) break;
        memcpy(modules->names.items + modules->names.count, path, size);
        modules->names.count += size;
    }
    if (directory) closedir(directory);
    return ok;
}

static void name_mods_folder(const Drove *drove, char path[SCRIPT_FILE_SIZE]) {
    const char *project = drove->modules.roots[ROOT_PROJECT];
    snprintf(path, SCRIPT_FILE_SIZE, "%smods/", project ? project : "");
}

static void scan(lua_State *L) {
    Drove *drove = engine_of(L);
    Mods *mods = &drove->mods;
    const Modules *modules = &drove->modules;
    const char *project = modules->roots[ROOT_PROJECT];
    char parent[SCRIPT_FILE_SIZE];
    name_mods_folder(drove, parent);
    file_watch_take(&mods->watch, parent);
    engine_need(L, read_folders(drove, parent));
    for (Mod *mod = mods->all; mod < mods->all + mods->count; mod++)
        mod->present = is_folder(mod->folder) && (mod->given || strncmp(mod->folder, parent, strlen(parent)) == 0);
    for (size_t at = 0; at < modules->names.count; at += strlen(modules->names.items + at) + 1) {
        Mod *mod = take_place(L, modules->names.items + at);
        if (mod)
            mod->present = true;
        else
            engine_say(drove, DROVE_MESSAGE_WARNING, "%s is left out: there can be at most %d mods",
                       modules->names.items + at, MOST_MODS);
    }
    mods->found_count = 0;
    mods->project_is_one = false;
    for (Mod *mod = mods->all; mod < mods->all + mods->count; mod++) {
        file_watch_take(&mod->watch, mod->folder);
        mods->project_is_one |= mod->present && project && same_folder(mod->folder, project);
        if (mod->present) mods->found[mods->found_count++] = mod;
    }
    qsort(mods->found, (size_t)mods->found_count, sizeof(Mod *), by_place);
}

void mods_open(lua_State *L) {
    Drove *drove = engine_of(L);
    int top = lua_gettop(L);
    const char *project = lua_pushstring(L, drove->modules.roots[ROOT_PROJECT]);
    const Mod *known = project && project[0] ? find_folder(&drove->mods, project) : NULL;
    struct stat status;
    if (project && ((known && known->given) || stat(lua_pushfstring(L, "%smod.lua", project), &status) == 0))
        mods_enter(L, project);
    scan(L);
    mods_settle(L);
    // Going on without a sound mod would drop what a save holds of it.
    for (int i = 0; i < drove->mods.found_count; i++) {
        const ScriptError *failure = &drove->mods.found[i]->failure;
        engine_need(L, !(failure->message[0] && failure->no_memory));
    }
    drove->mods.opened = true;
    drove->mods.focused = false;
    lua_settop(L, top);
}

void mods_close(Drove *drove) {
    Mods *mods = &drove->mods;
    for (Mod *mod = mods->all; mod < mods->all + mods->count; mod++) {
        scene_detach(drove, &mod_run(mods, mod)->scene);
        mod->on = false;
        mod->file = mod->script = NULL;
        mod->failure.message[0] = '\0';
    }
    mods->on_count = 0;
    mods->opened = false;
    mods_mount(drove);
}

void mods_free(Drove *drove) {
    for (int i = 0; i < drove->mods.count; i++) {
        sheet_free(&drove->mods.runs[i].scene.sheet);
        memory_free(drove->allocator, drove->mods.all[i].folder);
    }
}

static void look_again(lua_State *L, void *changed) {
    scan(L);
    *(bool *)changed = mods_settle(L);
    if (engine_of(L)->scene.module) mods_start(L);
}

int mods_poll(Drove *drove, bool files_were_saved) {
    Mods *mods = &drove->mods;
    char parent[SCRIPT_FILE_SIZE];
    if (!mods->opened) return 0;
    name_mods_folder(drove, parent);
    bool moved = file_watch_poll(&mods->watch, parent) == FILE_CHANGED, changed = false;
    for (Mod *mod = mods->all; mod < mods->all + mods->count; mod++)
        moved |= (mod->present || mod->given) && file_watch_poll(&mod->watch, mod->folder) == FILE_CHANGED;
    if (moved || (files_were_saved && mods->count)) engine_run(drove, look_again, &changed);
    drove->info.edits += changed;
    return changed;
}

// ---- Whose script it is ----

Root mods_root_of(const Drove *drove, const char *file) {
    const Mods *mods = &drove->mods;
    Root root = ROOT_PROJECT;
    size_t longest = 0;
    for (const Mod *mod = mods->all; mod < mods->all + mods->count; mod++) {
        size_t length = strlen(mod->folder);
        if (length <= longest || strncmp(file, mod->folder, length) != 0) continue;
        longest = length;
        root = mod_root(mods, mod);
    }
    return root;
}

Root mods_root_of_caller(lua_State *L) {
    ScriptError caller = {0};
    sandbox_locate(L, &caller);
    if (!caller.file[0]) sandbox_locate(engine_of(L)->L, &caller); // a coroutine of nothing but a built-in
    return mods_root_of(engine_of(L), caller.file);
}

const char *mods_folder_of_caller(lua_State *L) {
    Root root = mods_root_of_caller(L);
    return root >= ROOT_FIRST_MOD ? engine_of(L)->mods.all[root - ROOT_FIRST_MOD].folder : NULL;
}
