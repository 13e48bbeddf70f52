#include "core/spread.h"

#include "core/random.h"

enum { MOST_SAMPLES = 64, FEWEST_SAMPLES = 16, AGENTS_A_SAMPLE = 32, SAMPLES_A_STRAY = 16 };

static void sort(float *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        float moving = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1] > moving; place--) items[place] = items[place - 1];
        items[place] = moving;
    }
}

static float extent_of(float *coordinates, size_t count) {
    sort(coordinates, count);
    size_t strays = count / SAMPLES_A_STRAY; // at each end
    return (coordinates[count - 1 - strays] - coordinates[strays]) * (float)(count + 1) /
           (float)(count - 1 - 2 * strays);
}

static size_t first_living_from(const Agents *agents, size_t place) {
    while (place < agents->roster.count && agents->roster.items[place].row == NO_ROW) place++;
    return place;
}

// The first living agents from a range of ids. Their places in the roster would depend on when its gaps were closed.
static size_t sample(const Agents *agents, size_t wanted, float coordinates[3][MOST_SAMPLES]) {
    size_t count = 0, place = first_living_from(agents, 0);
    uint64_t first = agents->roster.items[place].id, ids = agents->last_id - first;
    for (; count < wanted; count++, place++) {
        uint64_t jitter = random_mix(0, count) % ids; // even steps might all land in one column of a formation
        size_t of_id = agents_roster_place(agents, (uint32_t)(first + (ids * count + jitter) / wanted));
        place = first_living_from(agents, of_id > place ? of_id : place);
        if (place == agents->roster.count) break;
        Vec pos = motion_pos(&agents->now, agents->roster.items[place].row);
        coordinates[0][count] = pos.x, coordinates[1][count] = pos.y, coordinates[2][count] = pos.z;
    }
    return count;
}

Vec spread_of(const Agents *agents) {
    float coordinates[3][MOST_SAMPLES];
    size_t count = agents->alive / AGENTS_A_SAMPLE;
    if (count >= FEWEST_SAMPLES) count = sample(agents, count < MOST_SAMPLES ? count : MOST_SAMPLES, coordinates);
    if (count < FEWEST_SAMPLES) return (Vec){INFINITY, INFINITY, INFINITY};
    return (Vec){extent_of(coordinates[0], count), extent_of(coordinates[1], count), extent_of(coordinates[2], count)};
}
