#include "script/tools/selection.h"

#include <stdlib.h>

#include "script/engine.h"

static int by_id(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

DroveStatus drove_inspect(Drove *drove, const uint32_t *ids, size_t count) {
    Selection *selection = &drove->selection;
    if (!ARRAY_RESERVE(drove->allocator, selection->chosen, count))
        return engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
    uint32_t *chosen = selection->chosen.items;
    if (count) qsort(memcpy(chosen, ids, count * sizeof *ids), count, sizeof *ids, by_id);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || chosen[i] != chosen[kept - 1]) chosen[kept++] = chosen[i];
    bool has_room = ARRAY_RESERVE(drove->allocator, selection->alive, kept);
    selection->chosen.count = has_room ? kept : 0;
    return has_room ? DROVE_OK : engine_fail(drove, DROVE_NO_MEMORY, "out of memory");
}

const uint32_t *drove_inspected(Drove *drove, size_t *count) {
    Selection *selection = &drove->selection;
    *count = 0;
    for (size_t i = 0; i < selection->chosen.count; i++)
        if (agents_find(&drove->world.agents, selection->chosen.items[i]) != NO_ROW)
            selection->alive.items[(*count)++] = selection->chosen.items[i];
    return selection->alive.items;
}

void selection_begin_step(Drove *drove) {
    Selection *selection = &drove->selection;
    Agents *agents = &drove->world.agents;
    selection->traces.count = selection->traced_count = 0;
    size_t most = selection->chosen.count <= DROVE_MAX_TRACED ? DROVE_MAX_TRACED : 1;
    for (size_t i = 0; i < selection->chosen.count && selection->traced_count < most; i++) {
        uint32_t row = agents_find(agents, selection->chosen.items[i]);
        if (row == NO_ROW) continue;
        agents->flags[row] |= AGENT_TRACED;
        selection->traced[selection->traced_count++] = agents->id[row];
    }
    drove->world.tracing = selection->traced_count > 0;
}

void selection_end_step(Drove *drove) {
    Selection *selection = &drove->selection;
    Agents *agents = &drove->world.agents;
    for (size_t i = 0; i < selection->traced_count; i++)
        agents->flags[agents_find_readable(agents, selection->traced[i])] &= (uint8_t)~AGENT_TRACED;
    drove->world.tracing = false;
    selection->step = drove->world.steps;
    selection->epoch = drove->epoch;
}

static Trace *find_trace(const Selection *selection, uint32_t agent, Symbol instance) {
    for (size_t i = selection->traces.count; i-- > 0;)
        if (selection->traces.items[i].agent == agent && selection->traces.items[i].instance == instance)
            return &selection->traces.items[i];
    return NULL;
}

Trace *selection_trace(Drove *drove, uint32_t agent, Symbol instance) {
    const Selection *selection = &drove->selection;
    bool is_fresh = selection->step == drove->world.steps && selection->epoch == drove->epoch;
    return is_fresh ? find_trace(selection, agent, instance) : NULL;
}

static Trace *trace_of(Drove *drove, const ActiveCall *active) {
    Selection *selection = &drove->selection;
    Symbol instance = active->call->role->name;
    Trace *trace = find_trace(selection, active->id, instance);
    if (trace || !ARRAY_PUSH(drove->allocator, selection->traces, (Trace){.agent = active->id, .instance = instance}))
        return trace;
    return &selection->traces.items[selection->traces.count - 1];
}

void selection_note_filter(Drove *drove, const ActiveCall *active) {
    Trace *trace = active->call->flags & RESULT_LINEAR ? trace_of(drove, active) : NULL;
    if (trace) trace->filter_change = vec_sub(active->call->result, active->call->velocity);
}

void selection_note_search(Drove *drove, float radius, const Found *found) {
    const ActiveCall *active = drove->context.call;
    Trace *trace = active && active->traced ? trace_of(drove, active) : NULL;
    if (!trace || (trace->searched && trace->found >= found->near.count)) return;
    trace->searched = true;
    trace->radius = radius;
    trace->found = found->near.count;
    for (size_t i = 0; i < trace->found && i < MOST_NEIGHBOURS_LISTED; i++)
        trace->neighbours[i] = found->near.items[i].id;
}

void selection_clear(Drove *drove) { drove->selection.chosen.count = 0; }

void selection_free(Drove *drove) {
    ARRAY_FREE(drove->allocator, drove->selection.chosen);
    ARRAY_FREE(drove->allocator, drove->selection.alive);
    ARRAY_FREE(drove->allocator, drove->selection.traces);
}
