// All of the host's input comes through here, to be written down. In the past, what was written stands in for it.
#include <stdio.h>

#include "script/engine.h"

static Vec pos_of(const DroveInput *input) { return vec(input->pos.x, input->pos.y, input->pos.z); }

static void apply_to_controls(Controls *controls, const DroveInput *input) {
    if (input->kind == DROVE_INPUT_HOLD) controls_hold(controls, input->name, input->on);
    if (input->kind == DROVE_INPUT_MOUSE) controls_point(controls, input->on, pos_of(input));
}

static void call_scene(lua_State *L, void *data) {
    const DroveInput *input = data;
    if (input->kind == DROVE_INPUT_KEY) scene_key(L, input->name);
    if (input->kind == DROVE_INPUT_CLICK) scene_click(L, pos_of(input), input->name);
    if (input->kind == DROVE_INPUT_MOUSE_UP) scene_mouse_up(L, pos_of(input), input->name);
}

void journal_apply(Drove *drove, DroveInput input) {
    recorder_catch_up(drove);
    apply_to_controls(&drove->input.live, &input);
    if (input.kind == DROVE_INPUT_HOLD && input.on) controls_hold(&drove->input.pressed, input.name, true);
    if (input.kind != DROVE_INPUT_HOLD && input.kind != DROVE_INPUT_MOUSE) engine_run(drove, call_scene, &input);
    recorder_note_input(drove, &input);
    history_accept(drove);
}

// How many records come before the step.
static size_t count_before(const Journal *journal, uint64_t step) {
    size_t low = 0, high = journal->records.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (journal->records.items[middle].step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void journal_drop_before(Journal *journal, uint64_t step) {
    size_t count = count_before(journal, step);
    if (!count) return;
    journal->records.count -= count;
    memmove(journal->records.items, journal->records.items + count, journal->records.count * sizeof(DroveInput));
}

void journal_play(Drove *drove) {
    const Journal *journal = &drove->history.journal;
    uint64_t now = drove->history.now;
    for (size_t i = count_before(journal, now); i < count_before(journal, now + 1); i++)
        journal_apply(drove, journal->records.items[i]);
}

// Of the pointer's moves in a row, only the last matters.
static void write_and_apply(Drove *drove, DroveInput input) {
    History *history = &drove->history;
    Journal *journal = &history->journal;
    input.step = history->now;
    history_branch(drove);
    if (journal->records.count && input.kind == DROVE_INPUT_MOUSE) {
        const DroveInput *last = &journal->records.items[journal->records.count - 1];
        journal->records.count -= last->kind == DROVE_INPUT_MOUSE && last->step == input.step;
    }
    if (history->budget && !ARRAY_PUSH(drove->allocator, journal->records, input)) history_cut(drove);
    journal_apply(drove, input);
}

static DroveInput make_input(DroveInputKind kind, const char *name, bool on, DroveVec pos) {
    DroveInput input = {.kind = kind, .on = on, .pos = pos};
    snprintf(input.name, sizeof input.name, "%s", name);
    return input;
}

static void hold_the_difference(Drove *drove, Controls these, const Controls *but_for, bool down) {
    for (int i = 0; i < these.held_count; i++)
        if (!controls_holds(but_for, these.held[i]))
            write_and_apply(drove, make_input(DROVE_INPUT_HOLD, these.held[i], down, (DroveVec){0}));
}

void journal_hand_over(Drove *drove) {
    Journal *journal = &drove->history.journal;
    const Controls *host = &journal->host;
    journal->plays = false;
    journal->end = drove->history.now;
    journal->records.count = count_before(journal, journal->end + 1);
    hold_the_difference(drove, drove->input.live, host, false);
    hold_the_difference(drove, *host, &drove->input.live, true);
    DroveVec mouse = {host->mouse.x, host->mouse.y, host->mouse.z};
    write_and_apply(drove, make_input(DROVE_INPUT_MOUSE, "", host->has_mouse, mouse));
}

// Whether the user means it for the scene. A press that the scene has no way to notice is for the host's own ends.
static bool is_an_act(Drove *drove, const DroveInput *input) {
    const Controls *asked = &drove->history.journal.asked;
    switch (input->kind) {
    case DROVE_INPUT_HOLD:
        return input->on && (asked->held_count == MOST_HELD_KEYS || controls_holds(asked, input->name));
    case DROVE_INPUT_KEY: return scene_has(drove, "key");
    case DROVE_INPUT_CLICK: return scene_has(drove, "click");
    case DROVE_INPUT_MOUSE_UP: return scene_has(drove, "mouse_up");
    default: return false;
    }
}

static void take(Drove *drove, DroveInput input) {
    Journal *journal = &drove->history.journal;
    if (drove->replay || drove->host.calling) return;
    history_look(drove);
    bool ignored = journal->plays && drove->history.now < journal->end && !is_an_act(drove, &input);
    if (journal->plays && !ignored) journal_hand_over(drove);
    apply_to_controls(&journal->host, &input);
    if (!ignored) write_and_apply(drove, input);
    saves_settle(drove);
}

void drove_input_hold(Drove *drove, const char *name, bool down) {
    take(drove, make_input(DROVE_INPUT_HOLD, name, down, (DroveVec){0}));
}

static bool points_at(const Controls *controls, const DroveVec *pos) {
    if (!pos || !controls->has_mouse) return !pos && !controls->has_mouse;
    return pos->x == controls->mouse.x && pos->y == controls->mouse.y && pos->z == controls->mouse.z;
}

void drove_input_mouse(Drove *drove, const DroveVec *pos) {
    const Journal *journal = &drove->history.journal;
    if (points_at(&journal->host, pos) && (journal->plays || points_at(&drove->input.live, pos))) return;
    take(drove, make_input(DROVE_INPUT_MOUSE, "", pos != NULL, pos ? *pos : (DroveVec){0}));
}

void drove_input_key(Drove *drove, const char *name) {
    take(drove, make_input(DROVE_INPUT_KEY, name, true, (DroveVec){0}));
}

void drove_input_click(Drove *drove, DroveVec pos, const char *button) {
    take(drove, make_input(DROVE_INPUT_CLICK, button, true, pos));
}

void drove_input_mouse_up(Drove *drove, DroveVec pos, const char *button) {
    take(drove, make_input(DROVE_INPUT_MOUSE_UP, button, false, pos));
}
