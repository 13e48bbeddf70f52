// Grows a flow field, and reads it.
#include "terrain/flow.h"

#include <string.h>

enum { TURN_WORK = 30, MOST_SHADOWS = 4, MEMOS_A_POST = 8, MEMO_ROW = 521 };

static const uint32_t NO_POST = UINT32_MAX;

// In spacings. Of two corners in line, this makes the further one win, whatever the rounding.
static const float STOP_COST = 1.0f / 64;

static const float SHADOW_COST = 0.5f; // a smaller loss is not worth a second look

static uint32_t end_of(const Flow *flow) { return (uint32_t)flow->mesh->posts.count; }

static size_t memo_count(const Flow *flow) { return MEMOS_A_POST * (flow->mesh->posts.count + 1); }

static Post post_at(const Flow *flow, uint32_t post) {
    return post == end_of(flow) ? flow->end : flow->mesh->posts.items[post];
}

typedef struct Members {
    const uint32_t *first, *end;
} Members;

static Members members_of(const FlowMesh *mesh, int block) {
    const uint32_t *first = mesh->first_member.items + block;
    return (Members){mesh->members.items + first[0], mesh->members.items + first[1]};
}

// Orders by a cost that is not negative, then by an index, in one comparison.
static inline uint64_t ranked(float cost, uint32_t index) {
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (uint64_t)bits << 32 | index;
}

// ---- The best corner for a node ----

typedef struct Choices {
    int count;
    uint32_t post[8 * MOST_BLOCK_POSTS + 1];
    float cost[8 * MOST_BLOCK_POSTS + 1];
} Choices;

static inline void add_choice(const Flow *flow, Choices *choices, Post from, uint32_t post, float extra) {
    Post place = post_at(flow, post);
    if (same_post(place, from) && post != end_of(flow)) return;
    choices->post[choices->count] = post;
    choices->cost[choices->count++] = flow->posts[post].distance + post_distance(from, place) + extra;
}

// The settled posts of its blocks, and the corners that those head for.
static void list_choices(const Flow *flow, Post from, const Blocks *blocks, Choices *choices) {
    uint32_t listed[16]; // most corners are shared
    memset(listed, 0xff, sizeof listed);
    choices->count = 0;
    if (post_distance(from, flow->end) < 2 * BLOCK_SIDE) add_choice(flow, choices, from, end_of(flow), 0);
    for (int i = 0; i < blocks->count; i++)
        for (Members m = members_of(flow->mesh, blocks->items[i]); m.first < m.end; m.first++) {
            FlowPost post = flow->posts[*m.first];
            if (post.stage != POST_SETTLED) continue;
            add_choice(flow, choices, from, *m.first, STOP_COST);
            uint32_t *slot = &listed[post.corner % COUNT_OF(listed)];
            if (*slot != post.corner) add_choice(flow, choices, from, *slot = post.corner, 0);
        }
}

// A choice that was cheaper than the best, but hidden by something at a distance.
typedef struct Shadow {
    float cost;
    Post cause; // about where
} Shadow;

typedef struct Best {
    uint32_t post;
    float cost;
    int shadow_count;
    Shadow shadows[MOST_SHADOWS];
} Best;

static void note_shadow(Best *best, Post from, Post to, float view, float cost) {
    Post cause = {(int16_t)(from.x + (int)(view * (float)(to.x - from.x))),
                  (int16_t)(from.y + (int)(view * (float)(to.y - from.y)))};
    bool elsewhere = cause.x / BLOCK_SIDE != from.x / BLOCK_SIDE || cause.y / BLOCK_SIDE != from.y / BLOCK_SIDE;
    if (elsewhere && best->shadow_count < MOST_SHADOWS) best->shadows[best->shadow_count++] = (Shadow){cost, cause};
}

// Takes the cheapest choice in view, if it is better. `hidden` is known not to be in view.
static void choose(const Flow *flow, Post from, Choices *choices, uint32_t hidden, Best *best, uint64_t *work) {
    *work += 2 * (uint64_t)choices->count;
    for (;;) {
        uint64_t cheapest = UINT64_MAX;
        for (int i = 0; i < choices->count; i++) {
            uint64_t key = ranked(choices->cost[i], (uint32_t)i);
            cheapest = key < cheapest ? key : cheapest;
        }
        *work += (uint64_t)choices->count / 2;
        if (cheapest >= ranked(best->cost, 0)) return;
        uint32_t next = (uint32_t)cheapest;
        float least = choices->cost[next];
        uint32_t post = choices->post[next];
        float view = post == hidden ? 0 : flow_mesh_view(flow->mesh, from, post_at(flow, post), work);
        if (view == 1) {
            best->post = post;
            best->cost = least;
            return;
        }
        note_shadow(best, from, post_at(flow, post), view, least);
        choices->count--;
        choices->post[next] = choices->post[choices->count];
        choices->cost[next] = choices->cost[choices->count];
    }
}

// The corner that casts a shadow may be one that no post nearby heads for. Without it, a node in the shadow could
// send an agent back to its neighbour outside, and so to and fro.
static void look_into_shadows(const Flow *flow, Post from, Choices *choices, Best *best, uint64_t *work) {
    for (int shadow = 0, count = best->shadow_count; shadow < count; shadow++) {
        if (best->cost < best->shadows[shadow].cost + SHADOW_COST) return;
        Blocks blocks = flow_mesh_blocks(flow->mesh, best->shadows[shadow].cause, 0);
        choices->count = 0;
        for (Members m = members_of(flow->mesh, blocks.items[0]); m.first < m.end; m.first++)
            if (flow->posts[*m.first].stage == POST_SETTLED) add_choice(flow, choices, from, *m.first, STOP_COST);
        choose(flow, from, choices, NO_POST, best, work);
    }
}

static uint32_t best_corner(const Flow *flow, Post from, const Blocks *blocks, uint32_t hidden, uint64_t *work) {
    Choices choices;
    Best best = {.post = NO_POST, .cost = INFINITY};
    list_choices(flow, from, blocks, &choices);
    choose(flow, from, &choices, hidden, &best, work);
    if (hidden == NO_POST && best.post != NO_POST) look_into_shadows(flow, from, &choices, &best, work);
    return best.post;
}

// A block whose only posts are its own corners is all open. If they agree, no line needs testing.
static uint32_t common_corner(const Flow *flow, int block) {
    Members m = members_of(flow->mesh, block);
    if (m.end - m.first != 4) return NO_POST;
    uint32_t corner = flow->posts[*m.first].corner;
    for (; m.first < m.end; m.first++) {
        Post place = flow->mesh->posts.items[*m.first];
        FlowPost post = flow->posts[*m.first];
        if ((place.x | place.y) % BLOCK_SIDE || post.stage != POST_SETTLED || post.corner != corner) return NO_POST;
    }
    return corner;
}

static uint32_t corner_for(const Flow *flow, Post from, uint64_t *work) {
    Blocks blocks = flow_mesh_blocks(flow->mesh, from, 0);
    uint32_t corner = blocks.count == 1 ? common_corner(flow, blocks.items[0]) : NO_POST;
    return corner != NO_POST ? corner : best_corner(flow, from, &blocks, NO_POST, work);
}

// A memo is a node above its corner. No open node is (0, 0), so zeros are no memo.
static uint32_t recalled_corner(const Flow *flow, Post from) {
    uint64_t work = 0, node = (uint64_t)from.x << 16 | (uint64_t)from.y;
    if (!flow->memos || flow->memo_turns != flow->turns) return corner_for(flow, from, &work);
    _Atomic uint64_t *slot = &flow->memos[(size_t)(from.y * MEMO_ROW + from.x) % memo_count(flow)];
    uint64_t memo = atomic_load_explicit(slot, memory_order_relaxed);
    if (memo >> 32 == node) return (uint32_t)memo;
    uint32_t corner = corner_for(flow, from, &work);
    atomic_store_explicit(slot, node << 32 | corner, memory_order_relaxed);
    return corner;
}

bool flow_step(const Flow *flow, Post from, FlowStep *step) {
    uint32_t corner = recalled_corner(flow, from);
    if (corner == NO_POST) return false;
    *step = (FlowStep){post_at(flow, corner), flow->posts[corner].distance};
    return true;
}

bool flow_rest(Flow *flow, const Allocator *allocator) {
    if (flow->turns < flow->mesh->posts.count || flow->memo_turns == flow->turns) return true;
    if (!flow->memos && !memory_resize(allocator, &flow->memos, memo_count(flow), sizeof *flow->memos)) return false;
    memset((void *)flow->memos, 0, memo_count(flow) * sizeof *flow->memos);
    flow->memo_turns = flow->turns;
    return true;
}

// ---- The queue ----

static uint64_t entry_for(const Flow *flow, uint32_t post) {
    return ranked(flow->posts[post].distance + post_distance(post_at(flow, post), flow->focus), post);
}

static bool enqueue(Flow *flow, const Allocator *allocator, uint32_t post) {
    if (!ARRAY_RESERVE(allocator, flow->queue, flow->queue.count + 1)) return false;
    queue_add(&flow->queue, (Queued){entry_for(flow, post), post}, TIES_TO_OLDER);
    return true;
}

float flow_reach(const Flow *flow) {
    if (flow->queue.count == 0) return INFINITY;
    uint32_t bits = (uint32_t)(flow->queue.items[0].key >> 32);
    float reach;
    memcpy(&reach, &bits, sizeof reach);
    return reach;
}

// ---- Growing ----

static float distance_by(const Flow *flow, uint32_t corner, Post from) {
    return flow->posts[corner].distance + post_distance(from, post_at(flow, corner));
}

// Guesses that the posts which see this one can see its corner too.
static bool settle(Flow *flow, const Allocator *allocator, uint32_t post, uint64_t *work) {
    const FlowMesh *mesh = flow->mesh;
    uint32_t corner = flow->posts[post].corner;
    Post place = post_at(flow, post);
    Blocks blocks = flow_mesh_homes(mesh, place);
    flow->posts[post].stage = POST_SETTLED;
    for (int i = 0; i < blocks.count; i++)
        for (Members m = members_of(mesh, blocks.items[i]); m.first < m.end; m.first++, ++*work) {
            FlowPost *other = &flow->posts[*m.first];
            if (other->stage == POST_SETTLED || (other->stage == POST_GUESSED && other->corner == corner)) continue;
            Post there = mesh->posts.items[*m.first];
            float distance = distance_by(flow, corner, there);
            if (other->stage != POST_UNSEEN && distance >= other->distance) continue;
            if (!flow_mesh_sees(mesh, place, there, work)) continue;
            *other = (FlowPost){distance, corner, POST_GUESSED};
            if (!enqueue(flow, allocator, *m.first)) return false;
        }
    if (!flow->has_focus && post_distance(place, flow->focus) < BLOCK_SIDE * 1.5f)
        flow->has_focus = corner_for(flow, flow->focus, work) != NO_POST;
    return true;
}

bool flow_turn(Flow *flow, const Allocator *allocator, uint64_t *work) {
    uint64_t entry = queue_take(&flow->queue).key;
    uint32_t index = (uint32_t)entry;
    FlowPost *post = &flow->posts[index];
    flow->turns++;
    *work += TURN_WORK;
    if (post->stage == POST_SETTLED || entry != entry_for(flow, index)) return true;
    Post place = post_at(flow, index);
    if (post->stage == POST_CHECKED || flow_mesh_sees(flow->mesh, place, post_at(flow, post->corner), work))
        return settle(flow, allocator, index, work);

    // There is always another: the post that made the guess.
    Blocks blocks = flow_mesh_homes(flow->mesh, place);
    uint32_t corner = best_corner(flow, place, &blocks, post->corner, work);
    *post = (FlowPost){distance_by(flow, corner, place), corner, POST_CHECKED};
    return enqueue(flow, allocator, index);
}

bool flow_start(Flow *flow, const Allocator *allocator, const FlowMesh *mesh, Post end, Post focus, uint64_t *work) {
    *flow = (Flow){.mesh = mesh, .end = end, .focus = focus};
    flow->posts = memory_new(allocator, mesh->posts.count + 1, sizeof *flow->posts);
    if (!flow->posts) return false;
    *work += mesh->posts.count;
    flow->posts[end_of(flow)].corner = end_of(flow);
    return settle(flow, allocator, end_of(flow), work);
}

void flow_free(Flow *flow, const Allocator *allocator) {
    memory_free(allocator, flow->posts);
    memory_free(allocator, (void *)flow->memos);
    flow->posts = NULL;
    flow->memos = NULL;
    ARRAY_FREE(allocator, flow->queue);
}
