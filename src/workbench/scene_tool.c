// The Scene tool: the scene's params and state, and the ways to restart it or open another.
#include <SDL_stdinc.h>

#include "workbench/property.h"
#include "workbench/scene_picker.h"
#include "workbench/scenes.h"
#include "workbench/tuning.h"

extern const Tool SCENE_TOOL;

typedef struct SceneTool {
    PropertyEditor editor;
    ScenePicker picker;
} SceneTool;

static SceneTool *tool_of(Workbench *bench) { return workbench_state(bench, &SCENE_TOOL); }

// The picker keeps to the first scene's project, so that there is always a way back to it.
static void note_project(Workbench *bench) {
    ScenePicker *picker = &tool_of(bench)->picker;
    if (!picker->project[0])
        snprintf(picker->project, sizeof picker->project, "%s", drove_scene(bench->drove)->project);
}

static void pick_scene(Workbench *bench) {
    note_project(bench);
    workbench_open(bench, &SCENE_TOOL);
    scene_picker_open(&tool_of(bench)->picker, bench->drove);
}

static void close_picker(Workbench *bench) { scene_picker_close(&tool_of(bench)->picker); }

static void before_steps(Workbench *bench) {
    if (!workbench_is_open(bench, &SCENE_TOOL)) close_picker(bench);
    scenes_retry_if_mended(bench);
}

static bool take_event(Workbench *bench, const SDL_Event *event) {
    if (event->type != SDL_DROPFILE) return false;
    note_project(bench);
    scenes_open_file(bench, event->drop.file);
    SDL_free(event->drop.file);
    return true;
}

static void draw_head(Workbench *bench) {
    Ui *ui = &bench->ui;
    Rect row = ui_row(ui), open = ui_cut_right(ui, &row, ui_button_width(ui, "Open"));
    Rect restart = ui_cut_right(ui, &row, ui_button_width(ui, "Restart"));
    const DroveScene *scene = drove_scene(bench->drove);
    const char *name = drove_info(bench->drove)->scene;
    ui_list(ui, row, "name", name);
    ui_text(ui, row, FACE_BOLD, THEME_TEXT, name[0] ? name : "No scene");
    ui_tip(ui, row, scene->path);
    if (scene->failed)
        ui_paragraph(ui, FACE_PLAIN, THEME_WARNING, "It did not start. Mend the file and save it, or restart.");
    else if (scene->summary[0])
        ui_paragraph(ui, FACE_PLAIN, THEME_TEXT_SOFT, scene->summary);
    ui_tip(ui, restart, "Ctrl+R: start again, with the params as they are now");
    ui_tip(ui, open, "Ctrl+O: open another scene");
    if (ui_button(ui, restart, "Restart", false)) scenes_restart(bench);
    if (ui_button(ui, open, "Open", false)) pick_scene(bench);
}

static void draw_param(Workbench *bench, const DroveProperty *property) {
    DroveValue value;
    const char *name = property->name;
    if (!property_row(&bench->ui, &tool_of(bench)->editor, property, &value)) return;
    if (drove_set_scene_param(bench->drove, name, value) == DROVE_OK)
        tuning_note(bench, (Tweak){.name = name, .value = value});
    else
        notices_add(&bench->view->notices, drove_error(bench->drove), true);
}

static void draw_state(Workbench *bench, const DroveProperty *property) {
    char text[PROPERTY_TEXT_SIZE];
    property_format(property->value, text);
    ui_fact(&bench->ui, property->name, text);
}

static void draw_section(Workbench *bench, const char *heading, DrovePropertyKind kind,
                         void (*draw)(Workbench *bench, const DroveProperty *property)) {
    const DroveProperty *property;
    for (size_t i = 0, drawn = 0; (property = drove_scene_property(bench->drove, i)); i++) {
        if (property->kind != kind) continue;
        if (!drawn++) ui_heading(&bench->ui, heading);
        draw(bench, property);
    }
}

static void draw_panel(Workbench *bench, Rect rect) {
    Ui *ui = &bench->ui;
    if (tool_of(bench)->picker.is_open) {
        scene_picker_draw(&tool_of(bench)->picker, bench, rect);
        return;
    }
    ui_panel_begin(ui, SCENE_TOOL.name, rect, THEME_PADDING);
    draw_head(bench);
    draw_section(bench, "Params", DROVE_PROPERTY_PARAM, draw_param);
    ui_strip(ui, THEME_GAP);
    tuning_draw(bench);
    draw_section(bench, "State", DROVE_PROPERTY_STATE, draw_state);
    ui_panel_end(ui);
}

static const Action actions[] = {
    {"Ctrl+O", "open a scene", 0, SDLK_o, false, pick_scene},
    {"Ctrl+R", "restart the scene", 0, SDLK_r, false, scenes_restart},
    {.keys = "Drop a file", .purpose = "open that scene or map"},
};

const Tool SCENE_TOOL = {
    .name = "Scene",
    .purpose = "tune the scene",
    .place = PLACE_DOCK,
    .key = SDLK_F3,
    .actions = actions,
    .action_count = sizeof actions / sizeof *actions,
    .state_size = sizeof(SceneTool),
    .release = close_picker,
    .take_event = take_event,
    .before_steps = before_steps,
    .draw_panel = draw_panel,
};
