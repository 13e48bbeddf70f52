// Snapshots in files: at a path that the host gives, or by name in the saves folder.
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "save/files.h"
#include "save/origin.h"
#include "script/starting.h"

#define LARGEST_SAVE ((uint64_t)1 << 31)
#define FOLDER_BYTES ((uint64_t)1 << 30)
enum { MOST_FILES = 256 };

typedef struct Place {
    int handle; // of the folder
    char folder[PATH_MAX], name[NAME_MAX + 1];
    char shown[PATH_MAX + NAME_MAX + 2];
    bool is_named; // so it is in the saves folder
} Place;

// Puts the file's name before the cause in drove_error.
static DroveStatus blame(Drove *drove, DroveStatus status, const char *action, const Place *place) {
    char cause[sizeof drove->error];
    if (status == DROVE_OK) return status;
    memcpy(cause, drove->error, sizeof cause);
    return engine_fail(drove, status, "cannot %s %s: %s", action, place->shown, cause);
}

// ---- Places ----

static int open_path(const char *path, Place *place) {
    snprintf(place->shown, sizeof place->shown, "%s", path);
    int failure = file_locate(path, place->folder, place->name);
    if (failure) return failure;
    place->handle = open(place->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return place->handle < 0 ? errno : 0;
}

// The library may be read only, and is replaced by an upgrade, so a project in it keeps its saves with the user's data.
static int choose_folder(Drove *drove, char folder[PATH_MAX]) {
    char project[PATH_MAX], library[PATH_MAX];
    const char *root = drove_scene(drove)->project, *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    int length;
    if (drove->saves.folder)
        length = snprintf(folder, PATH_MAX, "%s", drove->saves.folder);
    else if (!realpath(root, project))
        return errno;
    else if (!drove->modules.library || !realpath(drove->modules.library[0] ? drove->modules.library : ".", library) ||
             !path_is_within(project, library))
        length = snprintf(folder, PATH_MAX, "%ssaves", strcmp(root, ".") == 0 ? "" : root);
    else if (data && data[0] == '/')
        length = snprintf(folder, PATH_MAX, "%s/drove/saves%s", data, project + strlen(library));
    else if (home && home[0] == '/')
        length = snprintf(folder, PATH_MAX, "%s/.local/share/drove/saves%s", home, project + strlen(library));
    else
        return ENOENT;
    return length < PATH_MAX ? 0 : ENAMETOOLONG;
}

// Any failure shows when the folder is opened.
static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path, 0777);
    }
    (void)mkdir(path, 0777);
}

// A project's own saves/ may have come from anybody, so it cannot be a link.
static int open_named(Drove *drove, const char *name, bool make, Place *place) {
    char folder[PATH_MAX];
    place->is_named = true;
    snprintf(place->name, sizeof place->name, "%s.save", name);
    snprintf(place->shown, sizeof place->shown, "%s", place->name);
    int failure = choose_folder(drove, folder);
    if (failure) return failure;
    snprintf(place->shown, sizeof place->shown, "%s/%s", folder, place->name);
    if (make) make_folders(folder);
    if (!realpath(folder, place->folder)) return errno;
    place->handle = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC | (drove->saves.folder ? 0 : O_NOFOLLOW));
    return place->handle < 0 ? errno : 0;
}

DroveStatus drove_set_saves_folder(Drove *drove, const char *folder, uint64_t max_bytes) {
    if (folder && !folder[0]) return engine_fail(drove, DROVE_BAD_ARGUMENT, "the saves folder needs a name");
    char *copy = folder ? memory_copy_text(drove->allocator, folder) : NULL;
    if (folder && !copy) return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    memory_free(drove->allocator, drove->saves.folder);
    drove->saves.folder = copy;
    drove->saves.most_bytes = max_bytes;
    return DROVE_OK;
}

// ---- Saving ----

static DroveStatus check_room(Drove *drove, const Place *place) {
    uint64_t bytes = drove->snapshot.count, most = drove->saves.most_bytes ? drove->saves.most_bytes : FOLDER_BYTES;
    int files = 1;
    DIR *folder = opendir(place->folder);
    if (!folder) return engine_fail(drove, DROVE_FILE_ERROR, "its folder cannot be read");
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!strstr(entry->d_name, ".save") || strcmp(entry->d_name, place->name) == 0) continue;
        if (fstatat(place->handle, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) bytes += (uint64_t)status.st_size;
        files++;
    }
    closedir(folder);
    if (bytes <= most && files <= MOST_FILES) return DROVE_OK;
    return engine_fail(drove, DROVE_FILE_ERROR, "the folder may hold %d saves and %.4g MB; delete some", MOST_FILES,
                       (double)most / (1 << 20));
}

static DroveStatus prepare(Drove *drove, const Place *place) {
    if (drove->scene.failed) return engine_fail(drove, DROVE_BAD_ARGUMENT, "the scene failed to start");
    DroveStatus status = origin_snapshot(drove, place->folder);
    if (status != DROVE_OK) return status;
    if (drove->snapshot.count > LARGEST_SAVE) return engine_fail(drove, DROVE_FILE_ERROR, "it would be over 2 GB");
    return place->is_named ? check_room(drove, place) : DROVE_OK;
}

// `failure` is that of opening the place, which this closes.
static DroveStatus save(Drove *drove, const Place *place, int failure) {
    if (failure) return file_refuse(drove, DROVE_FILE_ERROR, "save", place->shown, failure);
    DroveStatus status = blame(drove, prepare(drove, place), "save", place);
    if (status == DROVE_OK)
        failure = file_write_whole(place->handle, place->name, drove->snapshot.items, drove->snapshot.count);
    close(place->handle);
    return failure ? file_refuse(drove, DROVE_FILE_ERROR, "save", place->shown, failure) : status;
}

DroveStatus drove_save(Drove *drove, const char *path) {
    Place place = {0};
    return save(drove, &place, open_path(path, &place));
}

DroveStatus drove_save_named(Drove *drove, const char *name) {
    Place place = {0};
    if (!saves_name_is_sound(name)) return engine_fail(drove, DROVE_BAD_ARGUMENT, SAVE_NAME_RULE);
    return save(drove, &place, open_named(drove, name, true, &place));
}

// ---- Loading ----

typedef struct Loaded {
    uint8_t *bytes;
    uint64_t size;
} Loaded;

// The header comes first, so that a huge file of another kind costs nothing.
static DroveStatus read_open(Drove *drove, int file, Loaded *loaded) {
    uint8_t header[SNAPSHOT_HEADER_SIZE] = {0};
    if (file_read(file, header, loaded->size < sizeof header ? loaded->size : sizeof header))
        return engine_fail(drove, DROVE_FILE_ERROR, "it cannot be read");
    const char *fault = snapshot_check_header(header, loaded->size);
    if (fault || loaded->size > LARGEST_SAVE)
        return engine_fail(drove, DROVE_BAD_SNAPSHOT, "%s", fault ? fault : "it is over 2 GB");
    if (!memory_resize(drove->allocator, &loaded->bytes, loaded->size, 1))
        return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    memcpy(loaded->bytes, header, sizeof header);
    if (file_read(file, loaded->bytes + sizeof header, loaded->size - sizeof header))
        return engine_fail(drove, DROVE_FILE_ERROR, "it cannot be read");
    return DROVE_OK;
}

// The keys are the user's again, and a run that saved and quit can go on.
static DroveStatus take_up(Drove *drove, const Loaded *loaded, const Place *place, bool resumes, const char *scene) {
    Journal *journal = &drove->history.journal;
    Controls live = journal->plays ? journal->host : drove->input.live;
    bool quit = drove->quit && !resumes;
    DroveStatus status = resumes ? origin_resume(drove, loaded->bytes, loaded->size, place->folder, scene)
                                 : drove_restore(drove, loaded->bytes, loaded->size);
    if (status != DROVE_OK) return status;
    drove->input.live = live;
    drove->quit = quit;
    history_look(drove);
    if (journal->plays) journal_hand_over(drove);
    return DROVE_OK;
}

static DroveStatus load(Drove *drove, const Place *place, int failure, bool resumes, const char *scene) {
    Loaded loaded = {0};
    int file = -1;
    if (!failure) {
        failure = file_open_to_read(place->handle, place->name, false, &file, &loaded.size);
        close(place->handle);
    }
    if (failure)
        return file_refuse(drove, failure == ENOENT ? DROVE_NOT_FOUND : DROVE_FILE_ERROR, "load", place->shown,
                           failure);
    DroveStatus status = read_open(drove, file, &loaded);
    close(file);
    if (status == DROVE_OK) status = take_up(drove, &loaded, place, resumes, scene);
    memory_free(drove->allocator, loaded.bytes);
    return blame(drove, status, "load", place);
}

DroveStatus drove_load(Drove *drove, const char *path) {
    Place place = {0};
    return load(drove, &place, open_path(path, &place), !drove->scene.path[0] && !drove->world.agents.alive, NULL);
}

DroveStatus drove_load_named(Drove *drove, const char *name) {
    Place place = {0};
    if (!saves_name_is_sound(name)) return engine_fail(drove, DROVE_BAD_ARGUMENT, SAVE_NAME_RULE);
    return load(drove, &place, open_named(drove, name, false, &place), false, NULL);
}

DroveStatus drove_resume(Drove *drove, const char *path, const char *scene, const char *const *settings,
                         size_t setting_count) {
    Place place = {0};
    DroveStatus status = load(drove, &place, open_path(path, &place), true, scene);
    return status == DROVE_OK ? starting_apply(drove, settings, setting_count) : status;
}
