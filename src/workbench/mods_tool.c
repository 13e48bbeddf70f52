// The Mods tool: switches mods on and off, and tunes their params.
#include "workbench/property.h"
#include "workbench/workbench.h"

extern const Tool MODS_TOOL;

static void toggle(Workbench *bench) { workbench_toggle(bench, &MODS_TOOL); }

static void tell_error(Workbench *bench) { notices_add(&bench->view->notices, drove_error(bench->drove), true); }

static void draw_needs(Ui *ui, const DroveMod *mod) {
    char text[256];
    size_t length = 0;
    for (size_t i = 0; i < mod->depend_count && length < sizeof text; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s", i ? ", " : "", mod->depends[i]);
    if (length) ui_fact(ui, "depends on", text);
}

static void draw_properties(Workbench *bench, const char *mod) {
    const DroveProperty *property;
    for (size_t i = 0; (property = drove_mod_property(bench->drove, mod, i)); i++) {
        DroveValue value;
        char text[PROPERTY_TEXT_SIZE];
        if (property->kind == DROVE_PROPERTY_STATE) {
            property_format(property->value, text);
            ui_fact(&bench->ui, property->name, text);
        } else if (property_row(&bench->ui, workbench_state(bench, &MODS_TOOL), property, &value) &&
                   drove_set_mod_param(bench->drove, mod, property->name, value) != DROVE_OK) {
            tell_error(bench);
        }
    }
}

static void draw_mod(Workbench *bench, const DroveMod *mod) {
    Ui *ui = &bench->ui;
    const char *name = mod->name;
    bool on = mod->on;
    ui_scope(ui, mod->folder);
    Rect row = ui_row(ui);
    ui_tip(ui, row, mod->folder);
    ui_text_right(ui, ui_cut_right(ui, &row, ui_button_width(ui, mod->version)), FACE_PLAIN, THEME_TEXT_SOFT,
                  mod->version);
    bool switched = ui_checkbox(ui, row, name, &on);
    if (mod->summary[0]) ui_paragraph(ui, FACE_PLAIN, THEME_TEXT_SOFT, mod->summary);
    if (mod->problem[0]) ui_paragraph(ui, FACE_PLAIN, THEME_WARNING, mod->problem);
    draw_needs(ui, mod);
    if (mod->problem[0] && !mod->on) switched |= ui_button(ui, ui_row(ui), "Leave it off", false);
    ui_strip(ui, THEME_ROW_GAP);
    ui_scope(ui, "params"); // one may have the mod's own name
    if (mod->on) draw_properties(bench, name);
    ui_unscope(ui);
    ui_unscope(ui);
    ui_strip(ui, THEME_PADDING);
    if (switched && drove_switch_mod(bench->drove, name, on) != DROVE_OK) tell_error(bench);
}

static void draw_panel(Workbench *bench, Rect rect) {
    Ui *ui = &bench->ui;
    const DroveMod *mod;
    ui_panel_begin(ui, MODS_TOOL.name, rect, THEME_PADDING);
    for (size_t i = 0; (mod = drove_mod(bench->drove, i)); i++) draw_mod(bench, mod);
    if (!drove_mod(bench->drove, 0))
        ui_paragraph(ui, FACE_PLAIN, THEME_TEXT_SOFT,
                     "No mods. Put one's folder in the project's mods/, even now, or start with --mod DIR.");
    ui_panel_end(ui);
}

static const Action actions[] = {{"Ctrl+M", "switch and tune mods", 0, SDLK_m, false, toggle}};

const Tool MODS_TOOL = {
    .name = "Mods",
    .purpose = "switch and tune mods",
    .place = PLACE_DOCK,
    .actions = actions,
    .action_count = sizeof actions / sizeof *actions,
    .state_size = sizeof(PropertyEditor),
    .draw_panel = draw_panel,
};
