// Plays a recording: it reads up to the next step's record, and waits there for drove_step.
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>
#include <xxhash.h>

#include "save/records.h"

enum { MOST_FILES = 4 * MOST_MODULES, INPUT_FIXED_SIZE = 14 };

typedef struct Replay {
    int file;
    char path[PATH_MAX], folder[PATH_MAX];
    uint64_t left; // bytes of the file
    uint64_t checksum, awaited_hash;
    bool current_scripts, has_world;
    DroveStatus failure;
    ARRAY(uint8_t) record;
    const uint8_t *at, *end; // what is unread of its contents
    ARRAY(Replayed) files;
    RecordedMods mods; // for the next world
} Replay;

void replay_free(Drove *drove) {
    Replay *replay = drove->replay;
    if (!replay) return;
    if (replay->file >= 0) close(replay->file);
    for (size_t i = 0; i < replay->files.count; i++) {
        memory_free(drove->allocator, replay->files.items[i].key);
        source_free(drove->allocator, &replay->files.items[i].source);
    }
    ARRAY_FREE(drove->allocator, replay->files);
    ARRAY_FREE(drove->allocator, replay->record);
    memory_free(drove->allocator, replay);
    drove->replay = NULL;
}

// ---- Ending. Each of these returns false, for "read no further". ----

static bool end_as(Drove *drove, DroveReplayState state, const char *what) {
    drove->replayed.state = state;
    snprintf(drove->replayed.message, sizeof drove->replayed.message, "%.200s: %.780s", drove->replay->path, what);
    return false;
}

static bool fail(Drove *drove, DroveStatus status, const char *cause) {
    drove->replay->failure = status;
    return end_as(drove, DROVE_REPLAY_FAILED, cause);
}

static bool fail_as_damaged(Drove *drove) { return fail(drove, DROVE_BAD_SNAPSHOT, "the recording is damaged"); }
static bool succeeds(Drove *drove, DroveStatus status) {
    return status == DROVE_OK || fail(drove, status, drove->error);
}

static bool check_hash(Drove *drove, uint64_t recorded, uint64_t step) {
    char text[128];
    uint64_t hash = 0;
    if (drove->replay->record.items[0] == RECORD_QUICK_STEP)
        hash = records_hash_motion(drove);
    else if (!records_hash_world(drove, &hash))
        return fail(drove, DROVE_NO_MEMORY, "out of memory");
    if (hash == recorded) return true;
    snprintf(text, sizeof text,
             "step %" PRIu64 " is the first that differs: its hash is %016" PRIx64 ", not %016" PRIx64, step, hash,
             recorded);
    drove->replayed.step = step;
    return end_as(drove, DROVE_REPLAY_DIFFERED, text);
}

// ---- Reading ----

static bool read_record(Drove *drove) {
    Replay *replay = drove->replay;
    uint8_t head[RECORD_HEAD_SIZE];
    uint32_t size = 0;
    uint64_t checksum;
    bool has_head = replay->left >= sizeof head && file_read(replay->file, head, sizeof head) == 0;
    if (has_head) copy_little_endian(&size, head + 1, sizeof size);
    size_t whole = sizeof head + size + sizeof checksum;
    if (!has_head || whole > replay->left)
        return end_as(drove, DROVE_REPLAY_CUT, "the recording is cut short; it matched as far as it goes");
    if (size > INT32_MAX) return fail_as_damaged(drove);
    if (!ARRAY_RESERVE(drove->allocator, replay->record, whole)) return fail(drove, DROVE_NO_MEMORY, "out of memory");
    uint8_t *bytes = memcpy(replay->record.items, head, sizeof head);
    if (file_read(replay->file, bytes + sizeof head, whole - sizeof head))
        return fail(drove, DROVE_FILE_ERROR, "it cannot be read");
    replay->left -= whole;
    replay->at = bytes + sizeof head, replay->end = replay->at + size;
    copy_little_endian(&checksum, replay->end, sizeof checksum);
    replay->checksum = XXH3_64bits_withSeed(bytes, sizeof head + size, replay->checksum);
    return checksum == replay->checksum || fail_as_damaged(drove);
}

static size_t unread(const Replay *replay) { return (size_t)(replay->end - replay->at); }

// NULL when it has no end, or is `size` bytes or longer.
static const char *take_text(Replay *replay, size_t size) {
    const uint8_t *text = replay->at, *end = memchr(text, 0, unread(replay) < size ? unread(replay) : size);
    if (end) replay->at = end + 1;
    return end ? (const char *)text : NULL;
}

// ---- Scripts ----

static Replayed *find_file(const Replay *replay, const char *key) {
    for (size_t i = 0; i < replay->files.count; i++)
        if (strcmp(replay->files.items[i].key, key) == 0) return &replay->files.items[i];
    return NULL;
}

const Replayed *replay_file(const Drove *drove, const Module *module, const char *path) {
    char key[FILE_KEY_SIZE];
    if (!drove->replay) return NULL;
    records_name_file(drove, module, path, key);
    return find_file(drove->replay, key);
}

static bool copy_source(Drove *drove, const void *text, size_t length, Source *source) {
    *source = (Source){memory_new(drove->allocator, length + 1, 1), length};
    if (source->text) memcpy(source->text, text, length);
    return source->text;
}

bool replay_copy(Drove *drove, const Replayed *file, Source *source, ScriptError *error) {
    bool exists = file->source.text;
    if (exists && copy_source(drove, file->source.text, file->source.length, source)) return true;
    *error = exists ? (ScriptError){.message = "out of memory", .no_memory = true} : (ScriptError){0};
    return false;
}

// It is checked as a file's text is. UTF-16 may have grown by half in its conversion.
static bool play_file(Drove *drove) {
    Replay *replay = drove->replay;
    ScriptError error = {0};
    int flags = unread(replay) ? *replay->at++ : 0;
    const char *key = take_text(replay, FILE_KEY_SIZE);
    if (!key || unread(replay) > (size_t)SOURCE_MAX_BYTES / 2 * 3 || replay->files.count == MOST_FILES)
        return fail_as_damaged(drove);
    if (replay->current_scripts) return true;
    Replayed *file = find_file(replay, key);
    if (!file && ARRAY_RESERVE(drove->allocator, replay->files, replay->files.count + 1)) {
        char *copy = memory_copy_text(drove->allocator, key);
        if (copy) *(file = &replay->files.items[replay->files.count++]) = (Replayed){.key = copy};
    }
    if (!file) return fail(drove, DROVE_NO_MEMORY, "out of memory");
    source_free(drove->allocator, &file->source);
    file->saved |= (flags & FILE_SAVED) != 0;
    if (!(flags & FILE_EXISTS)) return true;
    if (!copy_source(drove, replay->at, unread(replay), &file->source))
        return fail(drove, DROVE_NO_MEMORY, "out of memory");
    return source_convert(drove->allocator, &file->source, &error) || fail_as_damaged(drove);
}

static bool play_reload(Drove *drove) {
    Replay *replay = drove->replay;
    char path[SCRIPT_FILE_SIZE];
    if (replay->current_scripts) return true;
    for (size_t i = 0; i < drove->modules.all.count; i++) {
        Module *module = drove->modules.all.items[i];
        module->saved = false;
        for (Root root = 0; module->wanted && root < ROOT_COUNT; root++) {
            const Replayed *file =
                module_candidate(drove, module, root, path) ? replay_file(drove, module, path) : NULL;
            module->saved |= file && file->saved;
        }
    }
    for (size_t i = 0; i < replay->files.count; i++) replay->files.items[i].saved = false;
    reload_saved(drove);
    return true;
}

// ---- The world ----

// A `start` runs again for what it prints and keeps in locals. Where it comes out otherwise, the snapshot holds.
static bool play_world(Drove *drove) {
    Replay *replay = drove->replay;
    uint64_t recorded, hash;
    Origin origin;
    if (unread(replay) < 1 + sizeof recorded) return fail_as_damaged(drove);
    int flags = *replay->at++;
    GET(replay->at, recorded);
    if (!succeeds(drove, snapshot_read_origin(drove, replay->at, unread(replay), &origin))) return false;
    if (!succeeds(drove, recorded_mods_add(drove, &replay->mods))) return false;
    if (flags & WORLD_NEW_SCENE && !succeeds(drove, origin_open(drove, &origin, replay->folder, NULL))) return false;
    if (!succeeds(drove, recorded_mods_switch(drove, &replay->mods))) return false;
    if (!succeeds(drove, drove_restore(drove, replay->at, unread(replay)))) return false;
    replay->mods.count = 0;
    drove->saves.steps_before = origin.steps - drove->history.now;
    drove->replayed.step = origin.steps;
    replay->has_world = true;
    if (!(flags & WORLD_STARTED)) return true;
    uint64_t faults = drove->problems.faults;
    bool started = drove_restart(drove) == DROVE_OK;
    if (!replay->current_scripts) drove->problems.faults = faults; // it may lack a map that the user had named
    if (started && replay->current_scripts) return check_hash(drove, recorded, origin.steps);
    return (started && records_hash_world(drove, &hash) && hash == recorded) ||
           succeeds(drove, drove_restore(drove, replay->at, unread(replay)));
}

static bool play_input(Drove *drove) {
    Replay *replay = drove->replay;
    if (unread(replay) < INPUT_FIXED_SIZE || replay->at[0] > DROVE_INPUT_MOUSE_UP) return fail_as_damaged(drove);
    DroveInput input = {.kind = (DroveInputKind)replay->at[0], .on = replay->at[1]};
    replay->at += 2;
    GET(replay->at, input.pos.x), GET(replay->at, input.pos.y), GET(replay->at, input.pos.z);
    const char *name = take_text(replay, sizeof input.name);
    if (!name) return fail_as_damaged(drove);
    memcpy(input.name, name, strlen(name));
    journal_apply(drove, input);
    return true;
}

static bool play_edit(Drove *drove, RecordKind kind) {
    DroveStatus status = recorded_edit_play(drove, kind, drove->replay->at, drove->replay->end);
    return status == DROVE_BAD_SNAPSHOT ? fail_as_damaged(drove) : succeeds(drove, status);
}

static bool play_record(Drove *drove) {
    Replay *replay = drove->replay;
    uint8_t kind = replay->record.items[0];
    switch (kind) {
    case RECORD_FILE: return play_file(drove);
    case RECORD_MOD: return recorded_mods_read(&replay->mods, replay->at, replay->end) || fail_as_damaged(drove);
    case RECORD_WORLD: return play_world(drove);
    case RECORD_INPUT: return play_input(drove);
    case RECORD_MOTION:
    case RECORD_ENEMIES:
    case RECORD_OBSTACLE: return play_edit(drove, kind);
    case RECORD_RELOAD: return play_reload(drove);
    case RECORD_END:
    case RECORD_QUICK_STEP:
    case RECORD_STEP:
        if (unread(replay) < sizeof replay->awaited_hash || !replay->has_world) return fail_as_damaged(drove);
        GET(replay->at, replay->awaited_hash);
        return kind == RECORD_END && check_hash(drove, replay->awaited_hash, drove->replayed.step) &&
               end_as(drove, DROVE_REPLAY_MATCHED, "every step matched");
    default:
        return (kind >= 'a' && kind <= 'z') ||
               fail(drove, DROVE_BAD_SNAPSHOT, "the recording is from a newer release of drove");
    }
}

static void play_to_next_step(Drove *drove) {
    while (read_record(drove) && play_record(drove)) continue;
}

void replay_after_step(Drove *drove) {
    if (!drove->replay) return;
    drove->replayed.step = drove_info(drove)->run_steps;
    if (check_hash(drove, drove->replay->awaited_hash, drove->replayed.step)) play_to_next_step(drove);
    if (drove->replayed.state != DROVE_REPLAY_PLAYING) replay_free(drove);
}

// ---- Beginning ----

static bool open_recording(Drove *drove, const char *path) {
    Replay *replay = drove->replay;
    char name[NAME_MAX + 1];
    uint8_t header[RECORDING_MAGIC_SIZE + 4];
    uint32_t version;
    int file = -1, failure = file_locate(path, replay->folder, name);
    if (!failure) failure = file_open_to_read(AT_FDCWD, path, true, &file, &replay->left);
    if (failure) {
        replay->failure = failure == ENOENT ? DROVE_NOT_FOUND : DROVE_FILE_ERROR;
        return end_as(drove, DROVE_REPLAY_FAILED, file_describe(failure, (char[FILE_CAUSE_SIZE]){0}));
    }
    replay->file = file;
    if (replay->left < sizeof header || file_read(file, header, sizeof header) ||
        memcmp(header, RECORDING_MAGIC, RECORDING_MAGIC_SIZE) != 0)
        return fail(drove, DROVE_BAD_SNAPSHOT, "this is not a drove recording");
    replay->left -= sizeof header;
    copy_little_endian(&version, header + RECORDING_MAGIC_SIZE, sizeof version);
    if (version > RECORDING_VERSION)
        return fail(drove, DROVE_BAD_SNAPSHOT, "the recording is from a newer release of drove");
    return version > 0 || fail_as_damaged(drove);
}

DroveStatus drove_start_replay(Drove *drove, const char *path, DroveReplayScripts scripts) {
    if (drove->recorder || drove->busy)
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "a replay begins between steps, and not during a recording");
    replay_free(drove);
    drove->replayed = (DroveReplay){0};
    Replay *replay = drove->replay = memory_new(drove->allocator, 1, sizeof *replay);
    if (!replay) return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    replay->file = -1;
    replay->current_scripts = scripts == DROVE_SCRIPTS_CURRENT;
    snprintf(replay->path, sizeof replay->path, "%s", path);
    drove->replayed.state = DROVE_REPLAY_PLAYING;
    drove->saves.muted = true;
    if (open_recording(drove, path)) play_to_next_step(drove);
    if (!replay->has_world && !replay->failure)
        fail(drove, DROVE_BAD_SNAPSHOT, "the recording is cut short before its start");
    DroveStatus status = replay->failure;
    if (status == DROVE_OK) drove_set_history_budget(drove, 0);
    if (drove->replayed.state != DROVE_REPLAY_PLAYING) replay_free(drove);
    return status == DROVE_OK ? status : engine_fail(drove, status, "cannot replay %s", drove->replayed.message);
}

const DroveReplay *drove_replay(Drove *drove) { return &drove->replayed; }
