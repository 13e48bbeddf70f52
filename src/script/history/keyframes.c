// When keyframes are taken, and which of them go when the budget is spent.
#include <math.h>

#include "script/engine.h"

// In simulated seconds. The history keeps the least span at any cost in keyframes.
#define LEAST_SPAN 10.0
#define MOST_SPAN 60.0
#define USUAL_GAP 0.5

// So that a long dt does not make every step a keyframe, nor a short one make them far apart.
enum { LEAST_GAP_STEPS = 30, MOST_GAP_STEPS = 240 };

size_t history_bytes(const History *history) {
    return history->keyframe_bytes + history->journal.records.capacity * sizeof(DroveInput);
}

Keyframe *keyframe_before(History *history, uint64_t step) {
    for (size_t i = history->keyframes.count; i--;)
        if (history->keyframes.items[i].step <= step) return &history->keyframes.items[i];
    return NULL;
}

static void drop(Drove *drove, size_t index) {
    History *history = &drove->history;
    Keyframe *keyframe = &history->keyframes.items[index];
    history->keyframe_bytes -= sizeof *keyframe + keyframe->size;
    memory_free(drove->allocator, keyframe->snapshot);
    memmove(keyframe, keyframe + 1, (--history->keyframes.count - index) * sizeof *keyframe);
}

void keyframes_drop_from(Drove *drove, uint64_t step) {
    History *history = &drove->history;
    while (history->keyframes.count && history->keyframes.items[history->keyframes.count - 1].step >= step)
        drop(drove, history->keyframes.count - 1);
}

// Of those between the first and the last, the one whose loss leaves the shortest gap. One that follows an edit takes
// the steps after it along, so it counts as a longer one.
static size_t least_missed(const History *history) {
    const Keyframe *all = history->keyframes.items;
    size_t best = 1;
    uint64_t shortest = UINT64_MAX;
    for (size_t i = 1; i + 1 < history->keyframes.count; i++) {
        uint64_t gap = all[i + 1].step - all[i - 1].step;
        if (all[i - 1].reach != REACHES_THE_NEXT && all[i].reach > all[i].step) gap *= 4;
        if (gap >= shortest) continue;
        shortest = gap;
        best = i;
    }
    return best;
}

static void drop_between(Drove *drove, size_t index) {
    Keyframe *keyframe = &drove->history.keyframes.items[index];
    if (keyframe[-1].reach == REACHES_THE_NEXT) keyframe[-1].reach = keyframe->reach;
    drop(drove, index);
}

void keyframes_thin(Drove *drove) {
    History *history = &drove->history;
    while (history->keyframes.count) {
        size_t count = history->keyframes.count;
        bool over = history_bytes(history) > history->budget;
        double span_without_first = count > 1 ? history->seconds - history->keyframes.items[1].seconds : 0;
        bool has_no_spare = over && count <= 2 && history->now == history->present;
        if (span_without_first >= (over ? LEAST_SPAN : MOST_SPAN) || has_no_spare)
            drop(drove, 0);
        else if (!over)
            break;
        else if (count > 2)
            drop_between(drove, least_missed(history));
        else
            history_clear(drove);
    }
    journal_drop_before(&history->journal, history->keyframes.count ? history->keyframes.items->step : history->now);
}

// There is no use in taking more than the budget holds over the least span.
static uint64_t gap_in_steps(const Drove *drove) {
    const History *history = &drove->history;
    double usual = fmin(fmax(round(USUAL_GAP / drove->world.dt), LEAST_GAP_STEPS), MOST_GAP_STEPS);
    double gaps = fmax(floor((double)history->budget / (double)(history->last_size + 1)) - 2, 1);
    return (uint64_t)fmin(fmax(usual, ceil(LEAST_SPAN / gaps / drove->world.dt)), UINT32_MAX);
}

void keyframes_take(Drove *drove) {
    History *history = &drove->history;
    Keyframe keyframe = {history->now, REACHES_THE_NEXT, .seconds = history->seconds};
    const void *bytes;
    bool taken = drove_snapshot(drove, &bytes, &keyframe.size) == DROVE_OK;
    if (taken) history->last_size = sizeof keyframe + keyframe.size;
    history->next_due = history->now + gap_in_steps(drove);
    // Going back takes a second one, for the present.
    if (history->last_size > history->budget / 2) {
        keyframes_drop_from(drove, 0);
    } else if (taken && ARRAY_RESERVE(drove->allocator, history->keyframes, history->keyframes.count + 1) &&
               memory_resize(drove->allocator, &keyframe.snapshot, keyframe.size, 1)) {
        memcpy(keyframe.snapshot, bytes, keyframe.size);
        history->keyframes.items[history->keyframes.count++] = keyframe;
        history->keyframe_bytes += history->last_size;
    }
    keyframes_thin(drove);
}

// The first of a run of edits, as from a slider, gets its keyframe at once, and the rest share a few.
void keyframes_take_if_due(Drove *drove) {
    History *history = &drove->history;
    if (!history->budget || drove->scene.failed) return;
    const Keyframe *last = keyframe_before(history, history->now);
    if (last && last->step == history->now) return;
    bool edited = last && last->reach < history->now;
    if (history->now < history->next_due && !(edited && history->now >= history->next_after_edit)) return;
    keyframes_take(drove);
    if (edited) history->next_after_edit = history->now + gap_in_steps(drove) / 2;
}

DroveStatus keyframes_restore(Drove *drove, const Keyframe *keyframe) {
    History *history = &drove->history;
    DroveStatus status = drove_restore(drove, keyframe->snapshot, keyframe->size);
    if (status != DROVE_OK) return status;
    history->now = history->next_due = keyframe->step;
    history->next_after_edit = 0;
    history->seconds = keyframe->seconds;
    history_accept(drove);
    return DROVE_OK;
}
