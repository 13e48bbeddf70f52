// Deals a batch's holdings out to shares, one for each role.
#include "core/batch_lanes.h"

// A function that a role lacks counts as already run.
static uint32_t first_flags(const Role *role) {
    return PROGRESS_HELD | (role->has[HOOK_WEIGH] ? 0 : PROGRESS_WEIGHED) |
           (role->has[HOOK_STEER] ? 0 : PROGRESS_STEERED);
}

// Usually every lane holds the same role at a position.
static bool deal_alike(Batch *batch, uint32_t position) {
    const Holding *held = batch->world->agents.held[position];
    LANE_ARRAY(Holding, own);
    int count = batch->count;
    uint32_t role = held[batch->row[0]].role, differences = 0;
    for (long block = 0; block < count; block += LANE_BLOCK) {
        for (long i = block; i < block + LANE_BLOCK; i++) {
            own[i] = held[batch->row[i]];
            differences |= own[i].role ^ role;
        }
    }
    Share *share = differences ? NULL : batch_share(batch, role);
    if (!share) return false;
    uint32_t flags = first_flags(share->role);
    share->holders = count;
    share->alike = true;
    EACH_LANE (i, count) {
        share->flags[i] = flags;
        share->instance[i] = own[i].instance;
        share->position[i] = position;
    }
    for (int i = count; i < whole_blocks(count); i++) share->flags[i] = 0;
    return true;
}

static bool deal_mixed(Batch *batch, uint32_t position) {
    const Agents *agents = &batch->world->agents;
    for (int i = 0; i < batch->count; i++) {
        if (agents->held_count[batch->row[i]] <= position) continue;
        Holding holding = agents->held[position][batch->row[i]];
        Share *share = batch->by_role.items[holding.role];
        if (!share && !(share = batch_share(batch, holding.role))) return false;
        share->flags[i] = first_flags(share->role);
        share->instance[i] = holding.instance;
        share->position[i] = position;
        share->holders++;
    }
    return true;
}

static void read_settings(const Batch *batch, Share *share) {
    // Lanes that do not hold the role read some other instance's, and ignore it.
    if (share->holders < batch->count)
        EACH_LANE (i, batch->count) share->instance[i] = share->flags[i] ? share->instance[i] : 0;
    read_numbers(role_column(share->role, SETTING_WEIGHT), share->instance, batch->count, share->weight);
    read_numbers(role_column(share->role, SETTING_PRIORITY), share->instance, batch->count, share->priority);
    for (int i = 0; role_column(share->role, SETTING_MUTING)->cells && i < batch->count; i++)
        if (role_is_muted(share->role, share->instance[i])) share->weight[i] = 0;
    int weightless = 0;
#pragma omp simd reduction(| : weightless)
    for (int i = 0; i < batch->count; i++) weightless |= share->weight[i] == 0;
    share->alike &= !weightless;
}

// The spare lanes of the last block repeat the first, so that the rest of the step can read whole blocks.
static void find_rows(Batch *batch) {
    const uint32_t *rows = batch->world->grid.sorted.row;
    int count = batch->count;
    if (lanes_count_up(batch->rank, count))
        memcpy(batch->row, rows + batch->rank[0], (size_t)count * sizeof *rows);
    else
        for (long i = 0; i < count; i++) batch->row[i] = rows[batch->rank[i]];
    for (int i = count; i < whole_blocks(count); i++) batch->row[i] = batch->row[0], batch->rank[i] = batch->rank[0];
}

bool WIDE(batch_deal)(Batch *batch) {
    const uint8_t *held_count = batch->world->agents.held_count;
    LANE_ARRAY(uint8_t, counts);
    uint8_t fewest = MAX_HELD, most = 0;
    int count = whole_blocks(batch->count);
    find_rows(batch);
    for (long block = 0; block < count; block += LANE_BLOCK)
        for (long i = block; i < block + LANE_BLOCK; i++) counts[i] = held_count[batch->row[i]];
#pragma omp simd reduction(min : fewest) reduction(max : most)
    for (int i = 0; i < count; i++) {
        fewest = counts[i] < fewest ? counts[i] : fewest;
        most = counts[i] > most ? counts[i] : most;
    }
    for (uint32_t position = 0; position < most; position++)
        if (!(position < fewest && deal_alike(batch, position)) && !deal_mixed(batch, position)) return false;
    for (size_t i = 0; i < batch->shares.count; i++) read_settings(batch, batch->shares.items[i]);
    return true;
}

const uint32_t *WIDE(batch_steer_orders)(Batch *batch, const Share *share) {
    EACH_LANE (i, batch->count) batch->packed.order[i] = call_order(HOOK_STEER, share->position[i], 0);
    return batch->packed.order;
}

void WIDE(batch_note_steered)(Batch *batch, Share *share) {
    int count = batch->count;
    EACH_LANE (i, count) {
        batch->waiting[i] |= share->flags[i] & PROGRESS_WAITING;
        share->flags[i] = flags_after_steer(share->flags[i]);
    }
    for (int i = count; i < whole_blocks(count); i++) share->flags[i] = 0;
}
