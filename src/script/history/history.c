// Moving through the history, and what becomes of it when the world is changed.
#include "script/engine.h"

static uint64_t count_changes(const Drove *drove) { return drove->info.edits + drove->info.restores + drove->epoch; }

void history_accept(Drove *drove) { drove->history.changes = count_changes(drove); }

void history_look(Drove *drove) {
    if (drove->history.changes != count_changes(drove)) history_cut(drove);
    history_accept(drove);
}

void history_branch(Drove *drove) {
    History *history = &drove->history;
    history->branches += history->now < history->present;
    history->present = history->now;
    keyframes_drop_from(drove, history->now);
    Keyframe *last = keyframe_before(history, history->now);
    if (last && last->reach >= history->now) last->reach = REACHES_THE_NEXT;
}

void history_cut(Drove *drove) {
    History *history = &drove->history;
    history_branch(drove);
    Keyframe *last = keyframe_before(history, history->now);
    if (last && last->reach >= history->now) last->reach = history->now - 1;
}

void history_after_reload(Drove *drove) {
    History *history = &drove->history;
    history_branch(drove);
    for (size_t i = 0; i < history->keyframes.count; i++) {
        Keyframe *keyframe = &history->keyframes.items[i];
        keyframe->reach = keyframe->step;
        keyframe->outdated = true;
    }
}

void history_clear(Drove *drove) {
    History *history = &drove->history;
    keyframes_drop_from(drove, 0);
    ARRAY_FREE(drove->allocator, history->keyframes);
    ARRAY_FREE(drove->allocator, history->journal.records);
    history->present = history->journal.end = history->now;
    history->next_due = history->next_after_edit = history->last_size = 0;
}

void drove_set_history_budget(Drove *drove, size_t bytes) {
    drove->history.budget = bytes;
    if (bytes == 0) history_clear(drove);
    keyframes_thin(drove);
}

// ---- Stepping ----

static DroveStatus advance(Drove *drove, DroveStatus (*step)(Drove *drove)) {
    History *history = &drove->history;
    history->seconds += drove->world.dt;
    DroveStatus status = step(drove);
    if (history->present < ++history->now) history->present = history->now;
    journal_play(drove);
    history_accept(drove);
    return status;
}

static DroveStatus repeat(Drove *drove, DroveStatus (*step)(Drove *drove)) {
    drove->history.repeating = true;
    DroveStatus status = advance(drove, step);
    saves_settle(drove);
    drove->history.repeating = false;
    return status;
}

static DroveStatus step_somehow(Drove *drove, DroveStatus (*step)(Drove *drove)) {
    History *history = &drove->history;
    const Keyframe *from = keyframe_before(history, history->now);
    if (from && history->now < history->present && !from->outdated)
        return history->now < from->reach ? repeat(drove, step) : keyframes_restore(drove, from + 1);
    if (history->now < history->present) history_branch(drove);
    if (history->journal.plays && history->now >= history->journal.end) journal_hand_over(drove);
    keyframes_take_if_due(drove);
    return advance(drove, step);
}

DroveStatus history_step(Drove *drove, DroveStatus (*step)(Drove *drove)) {
    history_look(drove);
    DroveStatus status = step_somehow(drove, step);
    if (status != DROVE_OK) history_cut(drove);
    return status;
}

// ---- Seeking ----

DroveMoment drove_history_find(Drove *drove, uint64_t step) {
    History *history = &drove->history;
    history_look(drove);
    if (step >= history->present || !history->keyframes.count) step = history->present;
    if (step == history->present) return (DroveMoment){step, step};
    const Keyframe *from = keyframe_before(history, step);
    if (!from) return (DroveMoment){history->keyframes.items->step, history->keyframes.items->step};
    if (step > from->reach) step = from->reach;
    return (DroveMoment){step, from->step <= history->now && history->now <= step ? history->now : from->step};
}

// The present needs a keyframe to come back to.
static bool leave_the_present(Drove *drove) {
    History *history = &drove->history;
    const Keyframe *last = keyframe_before(history, history->now);
    if (last->step < history->now) keyframes_take(drove);
    last = keyframe_before(history, history->now);
    if (!last || last->step < history->now) return false;
    if (history->journal.end < history->present) history->journal.end = history->present;
    history->journal.plays = true;
    return true;
}

DroveStatus drove_history_seek(Drove *drove, uint64_t step) {
    if (!host_check_between_steps(drove)) return DROVE_BAD_ARGUMENT;
    History *history = &drove->history;
    if (drove_history_find(drove, step).step == history->now) return DROVE_OK;
    if (history->now == history->present && !leave_the_present(drove))
        return engine_fail(drove, DROVE_NO_MEMORY, "the history has no room for the present");
    DroveMoment goal = drove_history_find(drove, step);
    DroveStatus status = DROVE_OK;
    if (goal.from != history->now) status = keyframes_restore(drove, keyframe_before(history, goal.from));
    while (status == DROVE_OK && history->now < goal.step) status = drove_step(drove);
    return status;
}

const DroveHistory *drove_history(Drove *drove) {
    History *history = &drove->history;
    history_look(drove);
    const Keyframe *first = history->keyframes.count ? history->keyframes.items : NULL;
    const Keyframe *from = keyframe_before(history, history->now);
    uint64_t exact = first ? first->step : history->now;
    for (size_t i = 0; first && i < history->keyframes.count && first[i].outdated; i++)
        exact = i + 1 < history->keyframes.count ? first[i + 1].step : history->present;
    history->shown = (DroveHistory){
        .first = first ? first->step : history->now,
        .since_reload = exact,
        .now = history->now,
        .present = history->present,
        .input_end = history->journal.end > history->present ? history->journal.end : history->present,
        .branches = history->branches,
        .repeats = history->now < history->present && from && !from->outdated,
        .bytes = history_bytes(history),
        .budget = history->budget,
        .keyframe_size = history->last_size,
        .inputs = history->journal.records.items,
        .input_count = history->journal.records.count,
    };
    return &history->shown;
}
