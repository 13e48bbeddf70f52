// The inspector's dock: a card for each behaviour of the first selected agent, and then its fields.
#include <inttypes.h>
#include <string.h>

#include "view/figures.h"
#include "workbench/inspect.h"
#include "workbench/tuning.h"

enum { CARD_PADDING = 6, STRIPE_WIDTH = 3, SHARE_WIDTH = 38, SHORT_STACK = 3 };

typedef struct Panel {
    Workbench *bench;
    Inspector *inspector;
    Ui *ui;
    Drove *drove;
    const uint32_t *ids;
    size_t selected, count; // `count` is for edits, and may be DROVE_EVERYONE
    uint32_t lead;
} Panel;

static bool succeeded(const Panel *panel, DroveStatus status) {
    if (status != DROVE_OK) notices_add(&panel->bench->view->notices, drove_error(panel->drove), true);
    return status == DROVE_OK;
}

static bool reads_the_same(DroveValue a, DroveValue b) {
    char first[PROPERTY_TEXT_SIZE], second[PROPERTY_TEXT_SIZE];
    property_format(a, first);
    property_format(b, second);
    return strcmp(first, second) == 0;
}

// ---- Cards ----

static const char *doc_of_setting(const char *name) {
    return strcmp(name, "weight") == 0     ? "multiplies its steering; at 0 it does not run"
           : strcmp(name, "priority") == 0 ? "higher priorities take their share of max_accel first"
                                           : "it steers on every n-th step, and its result holds in between";
}

static void param_row(const Panel *panel, const DroveInstance *instance, DroveProperty property) {
    bool is_state = property.kind == DROVE_PROPERTY_STATE, was_set = property.is_set;
    bool tunes = panel->inspector->for_everyone && !is_state;
    if (property.kind == DROVE_PROPERTY_SETTING) property.doc = doc_of_setting(property.name);
    property.is_set |= tunes && !reads_the_same(property.value, property.default_value);
    DroveValue value;
    if (!property_row(panel->ui, &panel->inspector->editor, &property, &value)) return;
    DroveStatus status =
        tunes && value.type != DROVE_TYPE_AGENT
            ? drove_tune(panel->drove, instance->name, property.name, value)
            : drove_set_param(panel->drove, panel->ids, panel->count, instance->name, property.name, value);
    if (succeeded(panel, status) && !is_state && value.type != DROVE_TYPE_AGENT)
        tuning_note(panel->bench, (Tweak){property.name, value, property.declarer, instance, was_set, panel->ids,
                                          tunes ? 0 : panel->selected});
}

// Folded, a card shows the weight; in a stack that is short enough to stay in sight, also the sliders in use.
static bool is_prominent(const DroveProperty *property, bool has_room) {
    return strcmp(property->name, "weight") == 0 || (has_room && property->kind == DROVE_PROPERTY_PARAM &&
                                                     property->has_slider && property->value.type != DROVE_TYPE_NIL);
}

static void caption(Ui *ui, const char *name, const char *text) {
    Rect row = ui_strip(ui, THEME_LINE_HEIGHT);
    ui_cut_left(ui, &row, THEME_ROW_GAP);
    ui_list(ui, row, name, text);
    ui_text(ui, row, FACE_PLAIN, THEME_TEXT_SOFT, text);
}

static void draw_outcome(Ui *ui, const DroveInstance *instance) {
    char text[256], what[64] = "no opinion", near[64] = "";
    float change = place_length(instance->filter_change);
    if (instance->muted)
        snprintf(what, sizeof what, "muted");
    else if (instance->has_result)
        snprintf(what, sizeof what, "%s %.1f", instance->kinematic ? "speed" : "accel",
                 (double)place_length(instance->result));
    else if (instance->has_angular_result)
        snprintf(what, sizeof what, "turn %.2f", (double)instance->angular_result);
    else if (instance->filters)
        snprintf(what, sizeof what, change > 0 ? "filters by %.2f" : "filters nothing", (double)change);
    if (instance->searched)
        snprintf(near, sizeof near, ",  %zu %s within %.3g", instance->neighbour_count,
                 instance->neighbour_count == 1 ? "neighbour" : "neighbours", (double)instance->search_radius);
    snprintf(text, sizeof text, "%s%s", what, near);
    caption(ui, "result", text);
}

// Another's solo would keep it muted, so that ends too.
static void toggle_mute(const Panel *panel, const DroveInstance *instance) {
    succeeded(panel, drove_mute(panel->drove, panel->ids, panel->count, instance->name, !instance->muted));
    if (instance->muted && !instance->solo) succeeded(panel, drove_solo(panel->drove, panel->ids, panel->count, NULL));
}

// Returns false when the user removed it.
static bool draw_card_title(const Panel *panel, const DroveInstance *instance, size_t index, float share) {
    Ui *ui = panel->ui;
    const char **unfolded = &panel->inspector->cards[index].unfolded;
    Rect row = ui_row(ui), close = ui_cut_right(ui, &row, THEME_ROW_HEIGHT);
    Rect solo = ui_cut_right(ui, &row, ui_button_width(ui, "Solo") - THEME_GAP);
    Rect mute = ui_cut_right(ui, &row, ui_button_width(ui, "Mute") - THEME_GAP);
    char percent[16];
    snprintf(percent, sizeof percent, "%.0f%%", (double)share * 100);
    Rect figure = ui_cut_right(ui, &row, SHARE_WIDTH);
    DroveColour colour = instance->muted ? THEME_TEXT_FAINT : inspect_colour(index);
    if (share > 0) ui_text_right(ui, figure, FACE_PLAIN, colour, percent);
    ui_tip(ui, figure, "its share of all the steering that this agent's behaviours asked for");

    UiTouch title = ui_touch(ui, row, "unfold", *unfolded == instance->name ? "on" : "off");
    if (title.clicked) *unfolded = *unfolded == instance->name ? NULL : instance->name;
    if (strcmp(instance->name, instance->behaviour) != 0) ui_tip(ui, row, instance->behaviour);
    icon_draw(ui->pen.canvas, *unfolded == instance->name ? ICON_UNFOLDED : ICON_FOLDED, ui_cut_left(ui, &row, 16),
              title.hovered ? THEME_TEXT : THEME_TEXT_SOFT);
    ui_text(ui, row, FACE_BOLD, colour, instance->name);

    if (ui_tab(ui, mute, "Mute", instance->muted)) toggle_mute(panel, instance);
    if (ui_tab(ui, solo, "Solo", instance->solo))
        succeeded(panel, drove_solo(panel->drove, panel->ids, panel->count, instance->solo ? NULL : instance->name));
    return !ui_icon_button(ui, close, ICON_CLOSE, "Remove", false) ||
           !succeeded(panel, drove_remove_behaviour(panel->drove, panel->ids, panel->count, instance->name));
}

static void draw_card_rows(const Panel *panel, const DroveInstance *instance, bool unfolded) {
    bool in_state = false, has_room = !drove_instance(panel->drove, panel->lead, SHORT_STACK);
    const DroveProperty *property;
    for (size_t i = 0; (property = drove_instance_property(panel->drove, panel->lead, instance->name, i)); i++) {
        if (!unfolded && !is_prominent(property, has_room)) continue;
        if (property->kind == DROVE_PROPERTY_STATE && !in_state) caption(panel->ui, "state", "State");
        in_state |= property->kind == DROVE_PROPERTY_STATE;
        param_row(panel, instance, *property);
    }
    draw_outcome(panel->ui, instance);
}

static void draw_card(const Panel *panel, DroveInstance instance, size_t index, float share) {
    Ui *ui = panel->ui;
    Inspector *inspector = panel->inspector;
    Rect outer = ui->room, plate = {outer.x, outer.y, outer.width, inspector->cards[index].height};
    float padding = ui_pixels(ui, CARD_PADDING), stripe = ui_pixels(ui, STRIPE_WIDTH);
    if (plate.height > 0) {
        ui_plate(ui, plate, THEME_CARD);
        size_t first = ui->pen.canvas->quad_count;
        ui_plate(ui, plate, instance.muted ? THEME_CONTROL_HOVERED : inspect_colour(index));
        canvas_clip(ui->pen.canvas, first, (Rect){plate.x, plate.y, stripe, plate.height});
    }
    if (ui_hovers(ui, plate)) inspector->hovered = instance.name;
    ui->room = (Rect){outer.x + stripe + padding, outer.y + padding, outer.width - stripe - 1.5f * padding, 0};
    ui_scope(ui, instance.name);
    if (draw_card_title(panel, &instance, index, share))
        draw_card_rows(panel, &instance, inspector->cards[index].unfolded == instance.name);
    ui_unscope(ui);
    ui_strip(ui, THEME_ROW_GAP);
    inspector->cards[index].height = ui->room.y - outer.y;
    ui->room = (Rect){outer.x, ui->room.y, outer.width, outer.height};
    ui_strip(ui, THEME_GAP);
}

static void draw_cards(const Panel *panel) {
    float pulls[MOST_HELD] = {0}, total = 0;
    const DroveInstance *instance;
    for (size_t i = 0; i < MOST_HELD && (instance = drove_instance(panel->drove, panel->lead, i)); i++)
        total += pulls[i] = place_length(inspect_pull(panel->drove, panel->lead, instance));
    for (size_t i = 0; i < MOST_HELD && (instance = drove_instance(panel->drove, panel->lead, i)); i++)
        draw_card(panel, *instance, i, total > 0 ? pulls[i] / total : 0);
}

// ---- Adding a behaviour ----

static void take_offer(void *user, const DroveListing *listing) {
    Inspector *inspector = user;
    if (listing->is_scene || inspector->offer_count == MOST_OFFERS) return;
    Offer *offer = &inspector->offers[inspector->offer_count++];
    snprintf(offer->name, sizeof offer->name, "%s", listing->name);
    snprintf(offer->summary, sizeof offer->summary, "%s", listing->summary);
}

enum { MATCH_START, MATCH_NAME, MATCH_SUMMARY, MATCH_NONE };

static int match(const Offer *offer, const char *sought) {
    size_t length = strlen(sought);
    for (const char *c = offer->name; *c; c++)
        if (SDL_strncasecmp(c, sought, length) == 0) return c == offer->name ? MATCH_START : MATCH_NAME;
    for (const char *c = offer->summary; *c; c++)
        if (SDL_strncasecmp(c, sought, length) == 0) return MATCH_SUMMARY;
    return MATCH_NONE;
}

static bool is_held(const Panel *panel, const char *name) {
    DroveValue weight;
    return drove_get_param(panel->drove, panel->lead, name, "weight", &weight) == DROVE_OK;
}

// Enter takes the first on the list.
static void draw_offers(const Panel *panel, bool entered) {
    Inspector *inspector = panel->inspector;
    size_t shown = 0;
    ui_scope(panel->ui, "add");
    for (int closeness = MATCH_START; closeness < MATCH_NONE; closeness++) {
        for (const Offer *offer = inspector->offers; offer < inspector->offers + inspector->offer_count; offer++) {
            if (match(offer, inspector->search.text) != closeness) continue;
            if (panel->count == 1 && is_held(panel, offer->name)) continue;
            bool first = shown++ == 0 && inspector->search.text[0];
            if (!ui_item(panel->ui, ui_row(panel->ui), offer->name, offer->summary, first) && !(first && entered))
                continue;
            succeeded(panel, drove_add_behaviour(panel->drove, panel->ids, panel->count, offer->name, NULL));
            inspector->adding = false;
        }
    }
    if (!shown) caption(panel->ui, "none", "No other behaviour matches.");
    ui_unscope(panel->ui);
}

static void draw_search(const Panel *panel, Rect row) {
    Ui *ui = panel->ui;
    Inspector *inspector = panel->inspector;
    bool cancelled = ui_icon_button(ui, ui_cut_right(ui, &row, THEME_ROW_HEIGHT), ICON_CLOSE, "Cancel", false);
    SDL_Keycode key = ui_field(ui, row, "search", &inspector->search, FACE_PLAIN, "Search the behaviours");
    draw_offers(panel, key == SDLK_RETURN);
    if (cancelled || key == SDLK_ESCAPE) inspector->adding = false;
}

static void begin_adding(const Panel *panel) {
    Inspector *inspector = panel->inspector;
    inspector->adding = inspector->search_is_new = true;
    inspector->offer_count = 0;
    ui_field_set(&inspector->search, "");
    succeeded(panel, drove_list(panel->drove, NULL, take_offer, inspector));
}

// ---- The whole ----

static void draw_fields(const Panel *panel) {
    ui_heading(panel->ui, "Fields");
    ui_scope(panel->ui, "fields");
    const DroveProperty *found;
    for (size_t i = 0; (found = drove_agent_property(panel->drove, panel->lead, i)); i++) {
        DroveProperty property = *found;
        if (strcmp(property.name, "heading") == 0 || strcmp(property.name, "spin") == 0) {
            property.has_slider = true;
            property.low = -(property.high = property.name[0] == 'h' ? TAU / 2 : TAU);
        }
        DroveValue value;
        if (!property_row(panel->ui, &panel->inspector->editor, &property, &value)) continue;
        succeeded(panel, drove_set_field(panel->drove, panel->ids, panel->count, property.name, value));
    }
    ui_unscope(panel->ui);
}

static void draw_title(const Panel *panel) {
    Ui *ui = panel->ui;
    Rect row = ui_row(ui);
    if (ui_icon_button(ui, ui_cut_right(ui, &row, THEME_ROW_HEIGHT), ICON_CLOSE, "Deselect", false))
        drove_inspect(panel->drove, NULL, 0);
    Rect follow = ui_cut_right(ui, &row, ui_button_width(ui, "Follow"));
    Rect kin = ui_cut_right(ui, &row, ui_button_width(ui, "Same kind"));
    ui_tip(ui, follow, "Ctrl+F: keep this agent in the middle");
    ui_tip(ui, kin, "select every agent of this kind");
    if (ui_button(ui, follow, "Follow", panel->bench->view->follow.agent)) inspect_toggle_follow(panel->bench);
    if (ui_button(ui, kin, "Same kind", false)) inspect_select_kind(panel->bench, panel->lead);

    DroveValue kind;
    char text[PROPERTY_TEXT_SIZE];
    bool has_kind = drove_get_field(panel->drove, panel->lead, "kind", &kind) == DROVE_OK && kind.string[0];
    snprintf(text, sizeof text, "%.60s #%" PRIu32, has_kind ? kind.string : "agent", panel->lead);
    ui_list(ui, row, "agent", text);
    ui_text(ui, row, FACE_BOLD, THEME_TEXT, text);

    row = ui_row(ui);
    ui_text(ui, ui_cut_left(ui, &row, 56), FACE_PLAIN, THEME_TEXT_SOFT, "Change");
    char count[TEXT_COUNT_SIZE];
    snprintf(text, sizeof text, panel->selected == 1 ? "This agent" : "%s selected",
             text_of_count(panel->selected, count));
    bool *everyone = &panel->inspector->for_everyone;
    if (ui_button(ui, ui_column(ui, row, 0, 2), text, !*everyone)) *everyone = false;
    if (ui_button(ui, ui_column(ui, row, 1, 2), "Everyone", *everyone)) *everyone = true;
}

static void draw_empty(Workbench *bench, Rect rect) {
    Ui *ui = &bench->ui;
    ui_panel_begin(ui, "Inspect", rect, THEME_PADDING);
    ui_text(ui, ui_row(ui), FACE_BOLD, THEME_TEXT, "No agent is selected");
    ui_paragraph(
        ui, FACE_PLAIN, THEME_TEXT_SOFT,
        "Click one to see why it steers as it does, or drag a box round several. Shift adds to the selection.");
    ui_strip(ui, THEME_GAP);
    tuning_draw(bench);
    ui_panel_end(ui);
}

// The title has a panel of its own, so that it stays while the rest scrolls. It is drawn last, since its buttons change
// the selection.
void inspect_draw_panel(Workbench *bench, Rect rect) {
    Panel panel = {.bench = bench, .inspector = inspector_of(bench), .ui = &bench->ui, .drove = bench->drove};
    Ui *ui = panel.ui;
    panel.ids = drove_inspected(bench->drove, &panel.selected);
    if (!panel.selected) {
        panel.inspector->adding = false;
        draw_empty(bench, rect);
        return;
    }
    panel.lead = panel.ids[0];
    panel.count = panel.inspector->for_everyone ? DROVE_EVERYONE : panel.selected;
    float top = 2 * (ui_pixels(ui, THEME_PADDING) + ui_pixels(ui, THEME_ROW_HEIGHT) + ui_pixels(ui, THEME_ROW_GAP));
    Rect body = {rect.x, rect.y + top, rect.width, rect.height - top};
    if (panel.inspector->adding) {
        ui_panel_begin(ui, "Behaviours", body, THEME_PADDING);
        if (panel.inspector->search_is_new) ui_focus(ui, "search");
        panel.inspector->search_is_new = false;
        draw_search(&panel, ui_row(ui));
    } else {
        ui_panel_begin(ui, "Inspect", body, THEME_PADDING);
        draw_cards(&panel);
        if (ui_button(ui, ui_row(ui), "Add a behaviour", false)) begin_adding(&panel);
        tuning_draw(bench);
        draw_fields(&panel);
    }
    ui_panel_end(ui);
    canvas_rect(ui->pen.canvas, (Rect){body.x, body.y, body.width, fmaxf(ui_pixels(ui, 1), 1)}, THEME_RULE);
    ui_panel_begin(ui, "Selection", (Rect){rect.x, rect.y, rect.width, top}, THEME_PADDING);
    draw_title(&panel);
    ui_panel_end(ui);
}
