#include "workbench/tuning.h"

#include <SDL_clipboard.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "ui/field.h"
#include "ui/widgets.h"
#include "workbench/editor.h"

enum { MOST_TUNED = 128, NAME_SIZE = 160, REMARK_SIZE = 1024, LITERAL_SIZE = 4 * UI_FIELD_SIZE + 3 };

typedef enum Stage {
    STAGE_IDLE,
    STAGE_WAITING,  // for the button
    STAGE_WRITTEN,  // the remark is where
    STAGE_TO_PASTE, // the remark is why
} Stage;

typedef struct Tuned {
    char name[NAME_SIZE];
    char declarer[NAME_SIZE], instance[NAME_SIZE], behaviour[NAME_SIZE], weigher[NAME_SIZE]; // "" for the scene
    uint32_t *ids; // of every tweak so far, in order
    size_t id_count;
    DroveValue value;
    char string[UI_FIELD_SIZE];
    bool scene_set, is_default, awaits_reload;
    Stage stage;
    char remark[REMARK_SIZE], file[REMARK_SIZE];
    int line;
} Tuned;

typedef struct Tuning {
    Tuned items[MOST_TUNED];
    size_t count;
} Tuning;

#define EACH_TUNED(tuned, tuning) \
    for (Tuned * (tuned) = (tuning)->items; (tuned) < (tuning)->items + (tuning)->count; (tuned)++)

static Tuning *tuning_of(Workbench *bench) { return workbench_state(bench, &TUNING_TOOL); }

// ---- Noting ----

static bool copy_name(char name[NAME_SIZE], const char *text) {
    return snprintf(name, NAME_SIZE, "%s", text ? text : "") < NAME_SIZE;
}

static Tuned *find_or_add(Tuning *tuning, const Tweak *tweak) {
    DroveInstance held = tweak->instance ? *tweak->instance : (DroveInstance){0};
    Tuned fresh = {.scene_set = tweak->scene_set};
    if (!copy_name(fresh.name, tweak->name) || !copy_name(fresh.declarer, tweak->declarer) ||
        !copy_name(fresh.instance, held.name) || !copy_name(fresh.behaviour, held.behaviour) ||
        !copy_name(fresh.weigher, held.weigher))
        return NULL;
    EACH_TUNED (tuned, tuning) {
        if (strcmp(tuned->declarer, fresh.declarer) == 0 && strcmp(tuned->instance, fresh.instance) == 0 &&
            strcmp(tuned->name, fresh.name) == 0)
            return tuned;
    }
    if (tuning->count == MOST_TUNED) return NULL;
    tuning->items[tuning->count] = fresh;
    return &tuning->items[tuning->count++];
}

static void merge_ids(Tuned *tuned, const uint32_t *ids, size_t count) {
    uint32_t *merged = count ? malloc((tuned->id_count + count) * sizeof *merged) : NULL;
    if (!merged) return;
    size_t length = 0;
    for (size_t old = 0, given = 0; old < tuned->id_count || given < count;) {
        bool takes_old = given == count || (old < tuned->id_count && tuned->ids[old] <= ids[given]);
        uint32_t id = takes_old ? tuned->ids[old++] : ids[given++];
        if (!length || merged[length - 1] != id) merged[length++] = id;
    }
    free(tuned->ids);
    tuned->ids = merged;
    tuned->id_count = length;
}

void tuning_note(Workbench *bench, Tweak tweak) {
    DroveValue value = tweak.value;
    Tuned *tuned = find_or_add(tuning_of(bench), &tweak);
    if (!tuned || (value.type == DROVE_TYPE_STRING && strlen(value.string) >= sizeof tuned->string)) {
        notices_add(&bench->view->notices, "this value will not be written back: too many or too long", true);
        return;
    }
    EACH_TUNED (other, tuning_of(bench))
        if (other->stage == STAGE_WRITTEN) other->stage = STAGE_IDLE;
    tuned->value = value;
    if (value.type == DROVE_TYPE_STRING)
        tuned->value.string = memmove(tuned->string, value.string, strlen(value.string) + 1);
    tuned->stage = drove_literal(value, NULL, 0) ? STAGE_WAITING : STAGE_IDLE;
    tuned->is_default = tuned->awaits_reload = false;
    merge_ids(tuned, tweak.ids, tweak.id_count);
}

void tuning_forget(Workbench *bench) {
    EACH_TUNED (tuned, tuning_of(bench)) free(tuned->ids);
    tuning_of(bench)->count = 0;
}

// ---- Lua to paste ----

static void print_literal(FILE *lua, DroveValue value) {
    char text[LITERAL_SIZE];
    drove_literal(value, text, sizeof text);
    fputs(text, lua);
}

static void print_string(FILE *lua, const char *text) {
    print_literal(lua, (DroveValue){DROVE_TYPE_STRING, .string = text});
}

static void print_entry(FILE *lua, const Tuned *tuned) {
    bool is_plain = !isdigit((unsigned char)tuned->name[0]);
    for (const char *c = tuned->name; *c; c++) is_plain &= isalnum((unsigned char)*c) || *c == '_';
    if (is_plain) {
        fputs(tuned->name, lua);
    } else {
        fputc('[', lua);
        print_string(lua, tuned->name);
        fputc(']', lua);
    }
    fputs(" = ", lua);
    print_literal(lua, tuned->value);
}

static bool share_a_line(const Tuned *a, const Tuned *b) {
    return b->stage == STAGE_TO_PASTE && strcmp(a->behaviour, b->behaviour) == 0 &&
           strcmp(a->instance, b->instance) == 0 && strcmp(a->weigher, b->weigher) == 0;
}

static void print_option(FILE *lua, const char *key, const char *text) {
    fprintf(lua, "%s = ", key);
    print_string(lua, text);
    fputs(", ", lua);
}

// An agent:add with all of one instance's values, or the scene's own.
static void print_line(FILE *lua, Tuning *tuning, const Tuned *first) {
    bool is_scene = !first->behaviour[0];
    if (!is_scene) {
        fputs("agent:add(", lua);
        print_string(lua, first->behaviour);
        fputs(", { ", lua);
    }
    if (strcmp(first->behaviour, first->instance) != 0) print_option(lua, "as", first->instance);
    if (first->weigher[0]) print_option(lua, "weigh", first->weigher);
    EACH_TUNED (tuned, tuning) {
        if (!share_a_line(first, tuned)) continue;
        fputs(tuned == first ? "" : is_scene ? "; " : ", ", lua);
        if (is_scene) fputs(isalpha((unsigned char)tuned->name[0]) ? "self." : "self", lua);
        print_entry(lua, tuned);
    }
    fputs(is_scene ? "\n" : " })\n", lua);
}

// The caller frees it. NULL when there is none.
static char *lua_to_paste(Tuning *tuning) {
    char *text = NULL;
    size_t length = 0;
    FILE *lua = open_memstream(&text, &length);
    if (!lua) return NULL;
    EACH_TUNED (tuned, tuning) {
        const Tuned *first = tuning->items;
        while (first < tuned && !share_a_line(tuned, first)) first++;
        if (first == tuned && tuned->stage == STAGE_TO_PASTE) print_line(lua, tuning, tuned);
    }
    if (fclose(lua) == 0 && length > 0) return text;
    free(text);
    return NULL;
}

// ---- Writing ----

static bool is_same(DroveValue a, DroveValue b) {
    char first[LITERAL_SIZE], second[LITERAL_SIZE];
    drove_literal(a, first, sizeof first);
    drove_literal(b, second, sizeof second);
    return strcmp(first, second) == 0;
}

// A default is shared by every instance, so it cannot take two values.
static bool has_rival(Tuning *tuning, const Tuned *tuned) {
    EACH_TUNED (other, tuning) {
        if (other->is_default && !is_same(other->value, tuned->value) &&
            strcmp(other->declarer, tuned->declarer) == 0 && strcmp(other->name, tuned->name) == 0)
            return true;
    }
    return false;
}

static void write_one(Workbench *bench, Tuned *tuned) {
    static const char *const EDITS[] = {[DROVE_WRITTEN_NOTHING] = "already in",
                                        [DROVE_WRITTEN_CHANGED] = "written to",
                                        [DROVE_WRITTEN_ADDED] = "added to"};
    DroveWritten written = {.file = drove_scene(bench->drove)->path};
    const char *refusal = NULL;
    if (tuned->scene_set)
        refusal = "the scene sets it, so a default would do nothing";
    else if (has_rival(tuning_of(bench), tuned))
        refusal = "another instance's value became the default";
    else if (drove_write_default(bench->drove, tuned->declarer[0] ? tuned->declarer : NULL, tuned->name, tuned->value,
                                 &written) != DROVE_OK)
        refusal = drove_error(bench->drove);
    tuned->stage = refusal ? STAGE_TO_PASTE : STAGE_WRITTEN;
    tuned->is_default = tuned->awaits_reload = !refusal;
    tuned->line = written.line;
    snprintf(tuned->file, sizeof tuned->file, "%s", written.file);
    if (refusal)
        snprintf(tuned->remark, sizeof tuned->remark, "%s", refusal);
    else
        snprintf(tuned->remark, sizeof tuned->remark, "%s %s%s%.0d", EDITS[written.kind], written.file,
                 written.line ? ":" : "", written.line);
}

static void write_back(Workbench *bench) {
    Tuning *tuning = tuning_of(bench);
    EACH_TUNED (tuned, tuning)
        if (tuned->stage == STAGE_WAITING || tuned->stage == STAGE_TO_PASTE) write_one(bench, tuned);
    char *lua = lua_to_paste(tuning);
    if (!lua) return;
    SDL_SetClipboardText(lua);
    fputs(lua, stdout);
    fflush(stdout);
    free(lua);
}

// ---- Following the file again ----

// Each of the next two returns false while the new default has yet to be loaded.
static bool release_scene_param(Drove *drove, const Tuned *tuned) {
    const DroveProperty *property;
    for (size_t i = 0; (property = drove_scene_property(drove, i)); i++) {
        if (strcmp(property->name, tuned->name) != 0 || !is_same(property->value, property->default_value)) continue;
        drove_set_scene_param(drove, tuned->name, (DroveValue){0});
        return true;
    }
    return false;
}

static const DroveProperty *param_of(Drove *drove, uint32_t agent, const Tuned *tuned) {
    const DroveProperty *property;
    for (size_t i = 0; (property = drove_instance_property(drove, agent, tuned->instance, i)); i++)
        if (strcmp(property->name, tuned->name) == 0 && strcmp(property->declarer, tuned->declarer) == 0) break;
    return property;
}

// An agent that was given some other value keeps it.
static bool release_agents(Drove *drove, Tuned *tuned) {
    size_t count = 0;
    for (size_t i = 0; i < tuned->id_count; i++) {
        const DroveProperty *property = param_of(drove, tuned->ids[i], tuned);
        if (!property) continue;
        if (!count && !is_same(property->default_value, tuned->value)) return false;
        if (property->is_set && is_same(property->value, property->default_value)) tuned->ids[count++] = tuned->ids[i];
    }
    if (count) drove_set_param(drove, tuned->ids, count, tuned->instance, tuned->name, (DroveValue){0});
    tuned->id_count = 0;
    return true;
}

// A value that was set by hand would hide later edits of the file, so it goes once it is the default.
static void release_written(Workbench *bench) {
    EACH_TUNED (tuned, tuning_of(bench)) {
        if (!tuned->awaits_reload) continue;
        tuned->awaits_reload =
            !(tuned->declarer[0] ? release_agents(bench->drove, tuned) : release_scene_param(bench->drove, tuned));
    }
}

// ---- Drawing ----

static void draw_tuned(Workbench *bench, const Tuned *tuned) {
    Ui *ui = &bench->ui;
    char label[2 * NAME_SIZE], literal[LITERAL_SIZE];
    snprintf(label, sizeof label, "%s%s%s", tuned->instance, tuned->instance[0] ? "." : "", tuned->name);
    drove_literal(tuned->value, literal, sizeof literal);
    ui_fact(ui, label, literal);
    if (tuned->stage == STAGE_WAITING) return;

    Rect room = ui->room;
    ui_scope(ui, label);
    ui->room.x += ui_pixels(ui, 8);
    ui->room.width -= ui_pixels(ui, 8);
    ui_paragraph(ui, FACE_PLAIN, tuned->stage == STAGE_WRITTEN ? THEME_GOOD : THEME_WARNING, tuned->remark);
    room.height = ui->room.y - room.y;
    ui->room.x = room.x;
    ui->room.width = room.width;
    ui_tip(ui, room, "Open the file in your editor");
    if (ui_touch(ui, room, "open", NULL).clicked) editor_open(bench, tuned->file, tuned->line);
    ui_unscope(ui);
}

static void draw_lua(Ui *ui, Tuning *tuning) {
    char *lua = lua_to_paste(tuning);
    if (!lua) return;
    ui_heading(ui, "To paste in the scene (copied)");
    ui_scope(ui, "paste");
    for (char *rest, *line = strtok_r(lua, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        ui_paragraph(ui, FACE_MONO, THEME_TEXT, line);
    ui_unscope(ui);
    free(lua);
}

void tuning_draw(Workbench *bench) {
    Ui *ui = &bench->ui;
    Tuning *tuning = tuning_of(bench);
    bool any_waits = false, any_outcome = false;
    EACH_TUNED (tuned, tuning) {
        any_waits |= tuned->stage == STAGE_WAITING;
        any_outcome |= tuned->stage > STAGE_WAITING;
    }
    Rect row = ui_row(ui);
    if (!any_outcome) ui_tip(ui, row, "Make the values that you tune the defaults in their files");
    bool clicked = ui_button(ui, row, "Write back", any_waits);
    if (clicked) write_back(bench);
    ui_scope(ui, "tuned");
    EACH_TUNED (tuned, tuning) {
        if (tuned->stage != STAGE_IDLE) draw_tuned(bench, tuned);
    }
    draw_lua(ui, tuning);
    if (clicked) ui_reveal(ui, row.y, ui->room.y);
    ui_unscope(ui);
}

const Tool TUNING_TOOL = {
    .name = "Tuning",
    .state_size = sizeof(Tuning),
    .release = tuning_forget,
    .before_steps = release_written,
};
