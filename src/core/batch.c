// Decides which calls each lane of a batch makes: weigh, steer, then (after blending) the filters.
#include "core/batch.h"

#include <string.h>

// ---- The rules, which a straggler follows too ----

static float scaled_weight(float weight, uint32_t flags, float factor) {
    return flags & RESULT_ANGULAR ? within_limit(weight * within_limit(factor)) : weight;
}

static bool keeps_schedule(const Role *role) { return role_column(role, SETTING_LAST_RUN)->pending != NULL; }

// Whether `steer` runs on this step, and with what dt. When it does not, `result` gets what stands instead.
static bool steer_is_due(const World *world, Role *role, uint32_t instance, uint32_t id, Result *result, double *dt) {
    *dt = world->dt;
    if (!keeps_schedule(role)) return result->weight != 0;
    Column *last_run = role_column(role, SETTING_LAST_RUN);
    const Value *last = column_read(last_run, instance);
    uint64_t every = (uint64_t)column_read(role_column(role, SETTING_EVERY), instance)->integer;
    bool runs = result->weight != 0, ran_before = last->type == VALUE_INTEGER;
    if (runs && ran_before && (world->steps + id) % every != 0) {
        const Result *held = &role->results[instance];
        *result = (Result){held->linear, held->angular, result->weight, result->flags | held->flags};
        return false;
    }
    if (ran_before) *dt *= (double)(world->steps - (uint64_t)last->integer);
    column_post(last_run, instance, runs && every > 1 ? value_integer((int64_t)world->steps) : value_nil(), 1);
    return runs;
}

// ---- Calls on lanes ----

static Result share_result(const Share *share, int lane) {
    return (Result){{share->linear[0][lane], share->linear[1][lane], share->linear[2][lane]},
                    share->angular[lane],
                    share->weight[lane],
                    share->flags[lane]};
}

static void set_share_result(Share *share, int lane, const Result *result) {
    share->linear[0][lane] = result->linear.x;
    share->linear[1][lane] = result->linear.y;
    share->linear[2][lane] = result->linear.z;
    share->angular[lane] = result->angular;
    share->weight[lane] = result->weight;
    share->flags[lane] = result->flags;
}

static bool is_traced(const Batch *batch, int lane) {
    return batch->world->tracing && batch->world->agents.flags[batch->row[lane]] & AGENT_TRACED;
}

static void pack_lane(Batch *batch, const Share *share, Hook hook, int lane, int at, double dt) {
    Packed *packed = &batch->packed;
    packed->lane[at] = (uint32_t)lane;
    packed->rank[at] = batch->rank[lane];
    packed->row[at] = batch->row[lane];
    packed->instance[at] = share->instance[lane];
    packed->order[at] = call_order(hook, share->position[lane], batch->filters[lane]);
    packed->dt[at] = dt;
}

static void call_packed(Batch *batch, const Share *share, Hook hook, int count) {
    Packed *p = &batch->packed;
    LaneCall call = {share->role,
                     hook,
                     count,
                     p->rank,
                     p->row,
                     p->instance,
                     p->order,
                     p->dt,
                     {p->velocity[0], p->velocity[1], p->velocity[2]},
                     {p->result[0], p->result[1], p->result[2]},
                     p->number,
                     p->flags,
                     &batch->ahead};
    if (count > 0) batch->host->run_lanes(batch->host->user, &call, batch->worker, batch->serial);
}

static void weigh(Batch *batch, Share *share) {
    const Packed *packed = &batch->packed;
    int count = 0;
    for (int lane = 0; lane < batch->count; lane++) {
        if ((share->flags[lane] & (PROGRESS_HELD | PROGRESS_WEIGHED)) != PROGRESS_HELD) continue;
        if (is_traced(batch, lane))
            share->flags[lane] |= PROGRESS_WAITING;
        else
            pack_lane(batch, share, HOOK_WEIGH, lane, count++, batch->world->dt);
    }
    call_packed(batch, share, HOOK_WEIGH, count);
    for (int i = 0; i < count; i++) {
        uint32_t lane = packed->lane[i], flags = packed->flags[i];
        share->flags[lane] |= flags & CALL_EXITED ? PROGRESS_WAITING : PROGRESS_WEIGHED;
        share->weight[lane] = scaled_weight(share->weight[lane], flags, packed->number[i]);
    }
}

static bool every_lane_steers(const Batch *batch, const Share *share) {
    if (share->holders < batch->count || keeps_schedule(share->role)) return false;
    for (int lane = 0; batch->world->tracing && lane < batch->count; lane++)
        if (is_traced(batch, lane)) return false;
    if (share->alike && !share->role->has[HOOK_WEIGH]) return true;
    int others = 0, count = batch->count;
#pragma omp simd reduction(| : others)
    for (int lane = 0; lane < count; lane++)
        others |= (share->flags[lane] != (PROGRESS_HELD | PROGRESS_WEIGHED)) | (share->weight[lane] == 0);
    return !others;
}

// The usual case needs no packing.
static void steer_every_lane(Batch *batch, Share *share) {
    const uint32_t *order = batch->code->steer_orders(batch, share);
    int count = batch->count;
    LaneCall call = {share->role,    HOOK_STEER,
                     count,          batch->rank,
                     batch->row,     share->instance,
                     order,          batch->dt,
                     {NULL},         {share->linear[0], share->linear[1], share->linear[2]},
                     share->angular, share->flags,
                     &batch->ahead};
    batch->host->run_lanes(batch->host->user, &call, batch->worker, batch->serial);
    batch->code->note_steered(batch, share);
}

static void steer_some_lanes(Batch *batch, Share *share) {
    const Packed *packed = &batch->packed;
    int count = 0;
    for (int lane = 0; lane < batch->count; lane++) {
        if (share->flags[lane] != (PROGRESS_HELD | PROGRESS_WEIGHED)) continue;
        Result result = {.weight = share->weight[lane], .flags = flags_after_steer(0)};
        uint32_t id = grid_id(&batch->world->grid, batch->rank[lane]);
        double dt;
        if (!steer_is_due(batch->world, share->role, share->instance[lane], id, &result, &dt))
            set_share_result(share, lane, &result);
        else if (is_traced(batch, lane))
            set_share_result(share, lane, &(Result){.weight = result.weight, .flags = flags_after_steer(CALL_EXITED)});
        else
            pack_lane(batch, share, HOOK_STEER, lane, count++, dt);
    }
    call_packed(batch, share, HOOK_STEER, count);
    for (int i = 0; i < count; i++) {
        int lane = (int)packed->lane[i];
        Result result = {{packed->result[0][i], packed->result[1][i], packed->result[2][i]},
                         packed->number[i],
                         share->weight[lane],
                         flags_after_steer(packed->flags[i])};
        set_share_result(share, lane, &result);
    }
}

static void weigh_and_steer(Batch *batch, Share *share) {
    if (share->role->has[HOOK_WEIGH]) weigh(batch, share);
    if (share->role->has[HOOK_STEER] && every_lane_steers(batch, share)) {
        steer_every_lane(batch, share);
        return;
    }
    if (share->role->has[HOOK_STEER]) steer_some_lanes(batch, share);
    int count = batch->count;
#pragma omp simd
    for (int lane = 0; lane < count; lane++) batch->waiting[lane] |= share->flags[lane] & PROGRESS_WAITING;
}

// The lowest priority first, then in the order added. Returns whether any lane has a filter left.
static bool choose_filters(const Batch *batch, const Share **next) {
    bool any = false;
    for (size_t i = 0; i < batch->shares.count; i++) {
        const Share *share = batch->shares.items[i];
        for (int lane = 0; share->role->has[HOOK_FILTER] && lane < batch->count; lane++) {
            if ((share->flags[lane] & (PROGRESS_HELD | PROGRESS_FILTERED)) != PROGRESS_HELD) continue;
            if (batch->waiting[lane] || share->weight[lane] == 0) continue;
            if (!any) memset(next, 0, LANES * sizeof(Share *));
            any = true;
            const Share *best = next[lane];
            if (!best || share->priority[lane] < best->priority[lane] ||
                (share->priority[lane] == best->priority[lane] && share->position[lane] < best->position[lane]))
                next[lane] = share;
        }
    }
    return any;
}

static void filter(Batch *batch, Share *share, const Share *const *next) {
    Packed *packed = &batch->packed;
    int count = 0, axes = space_is_3d(&batch->world->space) ? 3 : 2;
    for (int lane = 0; lane < batch->count; lane++) {
        if (next[lane] != share) continue;
        if (is_traced(batch, lane)) {
            share->flags[lane] |= PROGRESS_WAITING;
            batch->waiting[lane] = CALL_EXITED;
            continue;
        }
        for (int axis = 0; axis < 3; axis++) packed->velocity[axis][count] = batch->vel[axis][lane];
        pack_lane(batch, share, HOOK_FILTER, lane, count++, batch->world->dt);
    }
    call_packed(batch, share, HOOK_FILTER, count);
    for (int i = 0; i < count; i++) {
        uint32_t lane = packed->lane[i], exited = packed->flags[i] & CALL_EXITED;
        share->flags[lane] |= exited ? PROGRESS_WAITING : PROGRESS_FILTERED;
        batch->waiting[lane] = exited;
        batch->filters[lane] += !exited;
        for (int axis = 0; axis < axes && packed->flags[i] & RESULT_LINEAR; axis++)
            batch->vel[axis][lane] = within_limit(packed->result[axis][i]);
    }
}

static void run_filters(Batch *batch) {
    const Share *next[LANES];
    while (choose_filters(batch, next))
        for (size_t i = 0; i < batch->shares.count; i++)
            if (batch->shares.items[i]->role->has[HOOK_FILTER]) filter(batch, batch->shares.items[i], next);
}

// ---- Leaving a batch, and joining another ----

static void leave_behind(Batch *batch, int lane) {
    const World *world = batch->world;
    Stragglers *list = &batch->left_behind;
    uint32_t row = batch->row[lane], held = world->agents.held_count[row];
    Straggler straggler = {world->agents.id[row],
                           batch->rank[lane],
                           list->results.count,
                           batch->filters[lane],
                           {batch->vel[0][lane], batch->vel[1][lane], batch->vel[2][lane]}};
    if (!ARRAY_RESERVE(world->allocator, list->results, list->results.count + held) ||
        !ARRAY_PUSH(world->allocator, list->agents, straggler)) {
        batch->failed = true;
        return;
    }
    for (uint32_t position = 0; position < held; position++)
        list->results.items[list->results.count++] =
            share_result(batch->by_role.items[world->agents.held[position][row].role], lane);
}

static void restore_results(Batch *batch, const Straggler *resumed, const Result *results) {
    for (size_t i = 0; i < batch->shares.count; i++) {
        Share *share = batch->shares.items[i];
        share->alike = false;
        for (int lane = 0; lane < batch->count; lane++)
            if (share->flags[lane])
                set_share_result(share, lane, &results[resumed[lane].results + share->position[lane]]);
    }
}

static void restore_velocities(Batch *batch, const Straggler *resumed) {
    for (int lane = 0; lane < batch->count; lane++) {
        batch->filters[lane] = resumed[lane].filters;
        if (!batch->filters[lane]) continue;
        batch->vel[0][lane] = resumed[lane].velocity.x;
        batch->vel[1][lane] = resumed[lane].velocity.y;
        batch->vel[2][lane] = resumed[lane].velocity.z;
    }
}

Share *batch_share(Batch *batch, uint32_t role) {
    if (batch->by_role.items[role]) return batch->by_role.items[role];
    const World *world = batch->world;
    if (batch->shares.count == batch->shares_made) {
        if (!ARRAY_RESERVE(world->allocator, batch->shares, batch->shares_made + 1)) return NULL;
        if (!(batch->shares.items[batch->shares_made] = memory_new_aligned(world->allocator, sizeof(Share))))
            return NULL;
        batch->shares_made++;
    }
    Share **shares = batch->shares.items, *share = shares[batch->shares.count];
    share->role = world->roles.all.items[role];
    share->holders = 0;
    share->alike = false;
    memset(share->flags, 0, sizeof share->flags);
    const char *name = symbol_text(&world->symbols, share->role->name);
    size_t at = batch->shares.count++;
    for (; at > 0 && strcmp(symbol_text(&world->symbols, shares[at - 1]->role->name), name) > 0; at--)
        shares[at] = shares[at - 1];
    return shares[at] = batch->by_role.items[role] = share;
}

static void look_ahead(Batch *batch) {
    lookahead_start(&batch->ahead, batch->world, batch->place, batch->count);
    for (size_t i = 0; i < batch->shares.count; i++) lookahead_add_role(&batch->ahead, batch->shares.items[i]->role);
}

static void run_dealt(Batch *batch, const Straggler *resumed, const Result *results) {
    memset(batch->waiting, 0, sizeof batch->waiting);
    memset(batch->filters, 0, sizeof batch->filters);
    if (resumed) restore_results(batch, resumed, results);
    if (!resumed) look_ahead(batch);
    for (size_t i = 0; i < batch->shares.count; i++) weigh_and_steer(batch, batch->shares.items[i]);
    batch->code->blend(batch);
    if (resumed) restore_velocities(batch, resumed);
    run_filters(batch);
    uint32_t any_waiting = 0;
#pragma omp simd reduction(| : any_waiting)
    for (int lane = 0; lane < LANES; lane++) any_waiting |= batch->waiting[lane];
    batch->any_waiting = any_waiting;
    for (int lane = 0; any_waiting && lane < batch->count; lane++)
        if (batch->waiting[lane]) leave_behind(batch, lane);
    batch->code->move(batch);
}

void batch_run(Batch *batch, const Straggler *resumed, const Result *results) {
    batch->serial++;
    if (batch->code->deal(batch))
        run_dealt(batch, resumed, results);
    else
        batch->failed = true;
    for (size_t i = 0; i < batch->shares.count; i++) batch->by_role.items[batch->shares.items[i]->role->index] = NULL;
    batch->shares.count = 0;
}

// ---- Calls run alone ----

static void run_alone(const StepHost *host, Call *call, Hook hook, uint32_t position, const Straggler *straggler) {
    call->hook = hook;
    call->order = call_order(hook, position, straggler->filters);
    call->velocity = straggler->velocity;
    call->flags = 0;
    host->run_one(host->user, call);
}

static void finish_instance(World *world, const StepHost *host, Straggler *straggler, uint32_t position,
                            Result *result) {
    uint32_t row = world->grid.sorted.row[straggler->rank];
    Holding holding = world->agents.held[position][row];
    Call call = {
        .role = world->roles.all.items[holding.role], .row = row, .instance = holding.instance, .dt = world->dt};
    bool weighed = result->flags & PROGRESS_WEIGHED, steered = result->flags & PROGRESS_STEERED;
    if (weighed && steered) {
        run_alone(host, &call, HOOK_FILTER, position, straggler);
        if (call.flags & RESULT_LINEAR)
            straggler->velocity = (Vec){within_limit(call.result.x), within_limit(call.result.y),
                                        space_is_3d(&world->space) ? within_limit(call.result.z) : 0};
        result->flags ^= PROGRESS_WAITING | PROGRESS_FILTERED;
        straggler->filters++;
        return;
    }
    if (!weighed) {
        run_alone(host, &call, HOOK_WEIGH, position, straggler);
        result->weight = scaled_weight(result->weight, call.flags, call.number);
    }
    result->flags = flags_after_steer(0);
    if (steered || !steer_is_due(world, call.role, call.instance, straggler->id, result, &call.dt)) return;
    call.after_weigh = !weighed;
    run_alone(host, &call, HOOK_STEER, position, straggler);
    *result = (Result){call.result, call.number, result->weight, flags_after_steer(call.flags)};
}

void straggler_run(World *world, const StepHost *host, Straggler *straggler, Result *results) {
    uint32_t held = world->agents.held_count[world->grid.sorted.row[straggler->rank]];
    for (uint32_t position = 0; position < held; position++)
        if (results[position].flags & PROGRESS_WAITING)
            finish_instance(world, host, straggler, position, &results[position]);
}
