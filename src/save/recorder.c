// Writes a recording as the run goes. Each record goes to the system at once, so a crash loses at most the last.
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "save/records.h"

// The whole hash of a crowd costs more than its step, so there most steps get a quick one.
enum { MOST_AGENTS_HASHED_WHOLE = 1000, STEPS_TO_WHOLE_HASH = 30 };

typedef struct Recorder {
    int file, failure;
    char path[PATH_MAX], folder[PATH_MAX];
    uint64_t checksum; // of the last record, which seeds the next one's
    uint64_t changes;  // edits and restores, as last written down
    bool behind;       // steps or input have been left out since
    ARRAY(uint8_t) record;
} Recorder;

static size_t prefix_length(const char *path, const char *root) {
    return root && strncmp(path, root, strlen(root)) == 0 ? strlen(root) : 0;
}

void records_name_file(const Drove *drove, const Module *module, const char *path, char key[FILE_KEY_SIZE]) {
    size_t own = prefix_length(path, drove->modules.roots[ROOT_PROJECT]);
    size_t shipped = prefix_length(path, drove->modules.roots[ROOT_LIBRARY]);
    if (module->own_path && module->kind == MODULE_SCENE)
        snprintf(key, FILE_KEY_SIZE, "scene:%.255s", symbol_text(&drove->world.symbols, module->name));
    else
        snprintf(key, FILE_KEY_SIZE, "%s:%s", shipped > own ? "library" : "project",
                 path + (shipped > own ? shipped : own));
}

bool records_hash_world(Drove *drove, uint64_t *hash) {
    char text[DROVE_HASH_SIZE];
    drove_hash(drove, text);
    *hash = strtoull(text, NULL, 16);
    return text[0];
}

static uint64_t mix_vec(uint64_t hash, Vec v) {
    uint32_t bits[3];
    memcpy(bits, (float[]){v.x + 0.0f, v.y + 0.0f, v.z + 0.0f}, sizeof bits);
    return random_mix(random_mix(hash, (uint64_t)bits[0] << 32 | bits[1]), bits[2]);
}

// A sum, since the rows come in no fixed order.
uint64_t records_hash_motion(const Drove *drove) {
    const Agents *agents = &drove->world.agents;
    uint64_t sum = 0;
    for (uint32_t row = 0; row < agents->sheet.rows; row++)
        if (agents_row_alive(agents, row))
            sum += mix_vec(mix_vec(agents->id[row], motion_pos(&agents->now, row)), motion_vel(&agents->now, row));
    return sum;
}

// ---- Records ----

static void add_bytes(Drove *drove, const void *bytes, size_t size) {
    Recorder *recorder = drove->recorder;
    if (!ARRAY_RESERVE(drove->allocator, recorder->record, recorder->record.count + size)) recorder->failure = ENOMEM;
    if (recorder->failure) return;
    memcpy(recorder->record.items + recorder->record.count, bytes, size);
    recorder->record.count += size;
}

static void add_number(Drove *drove, const void *number, size_t size) {
    uint8_t bytes[8];
    copy_little_endian(bytes, number, size);
    add_bytes(drove, bytes, size);
}

static void add_byte(Drove *drove, int byte) { add_bytes(drove, &(uint8_t){(uint8_t)byte}, 1); }
static void add_text(Drove *drove, const char *text) { add_bytes(drove, text, strlen(text) + 1); }

static void add_vec(Drove *drove, DroveVec v) {
    add_number(drove, &v.x, sizeof v.x);
    add_number(drove, &v.y, sizeof v.y);
    add_number(drove, &v.z, sizeof v.z);
}

static void add_hash(Drove *drove) {
    uint64_t hash;
    if (!records_hash_world(drove, &hash)) drove->recorder->failure = ENOMEM;
    add_number(drove, &hash, sizeof hash);
}

static bool open_record(Drove *drove, RecordKind kind) {
    if (!drove->recorder || drove->recorder->failure) return false;
    drove->recorder->record.count = 0;
    add_bytes(drove, (uint8_t[RECORD_HEAD_SIZE]){(uint8_t)kind}, RECORD_HEAD_SIZE);
    return true;
}

static void close_record(Drove *drove) {
    Recorder *recorder = drove->recorder;
    if (recorder->record.count > INT32_MAX) recorder->failure = EFBIG;
    if (!recorder->failure) {
        uint32_t size = (uint32_t)(recorder->record.count - RECORD_HEAD_SIZE);
        copy_little_endian(recorder->record.items + 1, &size, sizeof size);
        recorder->checksum = XXH3_64bits_withSeed(recorder->record.items, recorder->record.count, recorder->checksum);
        add_number(drove, &recorder->checksum, sizeof recorder->checksum);
    }
    if (!recorder->failure)
        recorder->failure = file_write(recorder->file, recorder->record.items, recorder->record.count);
    if (recorder->failure) engine_say(drove, DROVE_MESSAGE_WARNING, "the recording %s stops here", recorder->path);
}

// ---- What happens ----

static uint64_t count_changes(const Drove *drove) { return drove->info.edits + drove->info.restores; }

static void write_mods(Drove *drove) {
    const Mod *mod;
    if (!drove->mods.found_count || !open_record(drove, RECORD_MOD)) return;
    EACH_MOD_FOUND(mod, drove) {
        add_byte(drove, mod->on);
        add_text(drove, symbol_text(&drove->world.symbols, mod->manifest.name));
        add_text(drove, mod->given ? mod->folder : "");
    }
    close_record(drove);
}

static void write_world(Drove *drove, int flags) {
    write_mods(drove);
    if (!open_record(drove, RECORD_WORLD)) return;
    add_byte(drove, flags);
    add_hash(drove);
    if (origin_snapshot(drove, drove->recorder->folder) != DROVE_OK) drove->recorder->failure = ENOMEM;
    add_bytes(drove, drove->snapshot.items, drove->snapshot.count);
    close_record(drove);
    drove->recorder->changes = count_changes(drove);
    drove->recorder->behind = false;
}

// Going back in time and stepping through the past again are left out. Where the run goes on from is what counts.
void recorder_catch_up(Drove *drove) {
    Recorder *recorder = drove->recorder;
    if (!recorder) return;
    if (drove->history.repeating || drove->busy)
        recorder->behind = true;
    else if (recorder->behind || recorder->changes != count_changes(drove))
        write_world(drove, 0);
}

void recorder_note_step(Drove *drove) {
    bool quick = drove->world.agents.alive > MOST_AGENTS_HASHED_WHOLE && drove->world.steps % STEPS_TO_WHOLE_HASH;
    if (drove->history.repeating || !open_record(drove, quick ? RECORD_QUICK_STEP : RECORD_STEP)) return;
    if (quick)
        add_number(drove, &(uint64_t){records_hash_motion(drove)}, sizeof(uint64_t));
    else
        add_hash(drove);
    close_record(drove);
}

void recorder_note_input(Drove *drove, const DroveInput *input) {
    if (!drove->recorder || drove->recorder->behind || !open_record(drove, RECORD_INPUT)) return;
    add_byte(drove, (int)input->kind);
    add_byte(drove, input->on);
    add_vec(drove, input->pos);
    add_text(drove, input->name);
    close_record(drove);
}

void recorder_note_reload(Drove *drove) {
    if (open_record(drove, RECORD_RELOAD)) close_record(drove);
}

void recorder_note_start(Drove *drove, bool is_new_scene, bool ran_start) {
    write_world(drove, (is_new_scene ? WORLD_NEW_SCENE : 0) | (ran_start ? WORLD_STARTED : 0));
}

void recorder_note_file(Drove *drove, const Module *module, const char *path, const Source *source) {
    char key[FILE_KEY_SIZE];
    if (!open_record(drove, RECORD_FILE)) return;
    records_name_file(drove, module, path, key);
    add_byte(drove, (source ? FILE_EXISTS : 0) | (module->saved ? FILE_SAVED : 0));
    add_text(drove, key);
    if (source) add_bytes(drove, source->text, source->length);
    close_record(drove);
}

// ---- A host's edits ----

// Just after the edit. When another has gone unwritten, the snapshot that is due will hold this one too.
static bool open_edit(Drove *drove, RecordKind kind) {
    Recorder *recorder = drove->recorder;
    if (!recorder || recorder->behind || recorder->changes + 1 != count_changes(drove)) return false;
    recorder->changes++;
    return open_record(drove, kind);
}

void recorder_note_motion(Drove *drove, const DroveMotion *motion) {
    if (!open_edit(drove, RECORD_MOTION)) return;
    add_byte(drove,
             (motion->pos ? MOTION_POS : 0) | (motion->vel ? MOTION_VEL : 0) | (motion->heading ? MOTION_HEADING : 0));
    for (size_t i = 0; i < motion->count; i++) {
        add_number(drove, &motion->ids[i], sizeof(uint32_t));
        if (motion->pos) add_vec(drove, motion->pos[i]);
        if (motion->vel) add_vec(drove, motion->vel[i]);
        if (motion->heading) add_number(drove, &motion->heading[i], sizeof(float));
    }
    close_record(drove);
}

void recorder_note_enemies(Drove *drove, int32_t team, const Enemy *sightings, size_t count) {
    if (!open_edit(drove, RECORD_ENEMIES)) return;
    add_number(drove, &team, sizeof team);
    for (const Enemy *enemy = sightings; enemy < sightings + count; enemy++) {
        add_number(drove, &(uint32_t){enemy->id - DROVE_ENEMY_ID_BASE}, sizeof(uint32_t));
        add_number(drove, &(int32_t){(int32_t)enemy->team}, sizeof(int32_t));
        add_vec(drove, host_export_vec(enemy->pos));
        add_vec(drove, host_export_vec(enemy->vel));
        add_number(drove, &(float){(float)enemy->range[LAYER_GROUND]}, sizeof(float));
        add_number(drove, &(float){(float)enemy->range[LAYER_AIR]}, sizeof(float));
        add_number(drove, &(float){(float)enemy->dps}, sizeof(float));
    }
    close_record(drove);
}

void recorder_note_obstacle(Drove *drove, uint32_t id, DroveVec pos) {
    if (!open_edit(drove, RECORD_OBSTACLE)) return;
    add_number(drove, &id, sizeof id);
    add_vec(drove, pos);
    close_record(drove);
}

// ---- Beginning and ending ----

static void write_loaded_files(Drove *drove) {
    char path[SCRIPT_FILE_SIZE];
    for (size_t i = 0; i < drove->modules.all.count; i++) {
        const Module *module = drove->modules.all.items[i];
        for (Root root = 0; module->wanted && !module->own_path && root < ROOT_COUNT; root++)
            if (module_candidate(drove, module, root, path) && !module->watches[root].taken.inode)
                recorder_note_file(drove, module, path, NULL);
        if (module->now.source.text) recorder_note_file(drove, module, module->now.path, &module->now.source);
    }
}

static int create_file(Recorder *recorder, const char *path) {
    char name[NAME_MAX + 1];
    uint8_t header[RECORDING_MAGIC_SIZE + 4] = RECORDING_MAGIC;
    struct stat status;
    snprintf(recorder->path, sizeof recorder->path, "%s", path);
    int failure = file_locate(path, recorder->folder, name);
    if (failure) return failure;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) return FILE_IS_SPECIAL;
    recorder->file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_CLOEXEC, 0666);
    header[RECORDING_MAGIC_SIZE] = RECORDING_VERSION;
    return recorder->file < 0 ? errno : file_write(recorder->file, header, sizeof header);
}

DroveStatus drove_start_recording(Drove *drove, const char *path) {
    if (drove->recorder || drove->replay || drove->busy)
        return engine_fail(drove, DROVE_BAD_ARGUMENT, "a recording begins between steps, with no other and no replay");
    Recorder *recorder = drove->recorder = memory_new(drove->allocator, 1, sizeof *recorder);
    if (!recorder) return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    recorder->file = -1;
    recorder->failure = create_file(recorder, path);
    write_loaded_files(drove);
    recorder_note_start(drove, true, drove->scene.module && !drove->world.steps && !drove->info.restores);
    return recorder->failure ? drove_stop_recording(drove) : DROVE_OK;
}

DroveStatus drove_stop_recording(Drove *drove) {
    Recorder *recorder = drove->recorder;
    if (!recorder) return DROVE_OK;
    recorder_catch_up(drove);
    if (open_record(drove, RECORD_END)) {
        add_hash(drove);
        close_record(drove);
    }
    if (!recorder->failure && fsync(recorder->file) != 0) recorder->failure = errno;
    DroveStatus status = recorder->failure == ENOMEM ? DROVE_NO_MEMORY
                         : recorder->failure         ? DROVE_FILE_ERROR
                                                     : DROVE_OK;
    if (status != DROVE_OK) file_refuse(drove, status, "write", recorder->path, recorder->failure);
    recorder_free(drove);
    return status;
}

void recorder_free(Drove *drove) {
    if (!drove->recorder) return;
    if (drove->recorder->file >= 0) close(drove->recorder->file);
    ARRAY_FREE(drove->allocator, drove->recorder->record);
    memory_free(drove->allocator, drove->recorder);
    drove->recorder = NULL;
}
