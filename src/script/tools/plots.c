// A value is filed under its step, so going back in time needs no undoing: later values are just not shown.
#include "script/tools/plots.h"

#include <stdio.h>

#include "script/values.h"

// More are kept than shown, so that the graph is still whole after going back.
enum { KEPT_STEPS = 2 * DROVE_PLOT_STEPS, NAME_SIZE = 64, PLOT_CHARGE = 100 };

typedef struct Sample {
    uint64_t stamp; // its step plus one; 0 for none
    double value;
} Sample;

struct Plot {
    char name[NAME_SIZE];
    DroveColour colour;
    Sample samples[KEPT_STEPS];
    DrovePoint points[DROVE_PLOT_STEPS];
};

void plots_free(Drove *drove) {
    Plots *plots = &drove->plots;
    while (plots->count) memory_free(drove->allocator, plots->all[--plots->count]);
    plots->overflowed = false;
}

void drove_keep_plots(Drove *drove, bool keep) {
    drove->plots.wanted = keep;
    if (!keep) plots_free(drove);
}

static void forget_old_world(Drove *drove) {
    if (drove->plots.epoch != drove->epoch) plots_free(drove);
    drove->plots.epoch = drove->epoch;
}

static size_t gather_points(Plot *plot, const World *world) {
    size_t count = 0;
    uint64_t step = world->steps < DROVE_PLOT_STEPS ? 0 : world->steps - DROVE_PLOT_STEPS + 1;
    for (; step <= world->steps; step++) {
        const Sample *sample = &plot->samples[step % KEPT_STEPS];
        if (sample->stamp == step + 1) plot->points[count++] = (DrovePoint){world->dt * (double)step, sample->value};
    }
    return count;
}

// NULL when there is no room.
static Plot *find_plot(Drove *drove, const char *name) {
    Plots *plots = &drove->plots;
    for (size_t i = 0; i < plots->count; i++)
        if (strncmp(plots->all[i]->name, name, NAME_SIZE - 1) == 0) return plots->all[i];
    if (plots->count == MOST_PLOTS) {
        if (!plots->overflowed)
            engine_say(drove, DROVE_MESSAGE_WARNING, "only %d plots are shown, so '%.63s' is not", MOST_PLOTS, name);
        plots->overflowed = true;
        return NULL;
    }
    Plot *plot = memory_new(drove->allocator, 1, sizeof *plot);
    if (!plot) return NULL;
    snprintf(plot->name, sizeof plot->name, "%s", name);
    return plots->all[plots->count++] = plot;
}

// It charges and raises alike whether or not anybody is watching.
int plots_add(lua_State *L) {
    Drove *drove = engine_of(L);
    if (drove->context.phase == PHASE_CALL || drove->context.phase == PHASE_START)
        engine_raise(L, "draw.plot is for scenes; keep the value in a field, and plot that from the scene");
    sandbox_charge(L, PLOT_CHARGE);
    const char *name = argument_text(L, 1);
    if (lua_type(L, 2) != LUA_TNUMBER) argument_expected(L, 2, "a number");
    DroveColour colour = 0;
    const char *complaint = drawing_read_colour(L, 3, "plot", &colour);
    if (complaint) engine_raise(L, "%s", complaint);
    if (!drove->plots.wanted) return 0;
    forget_old_world(drove);
    Plot *plot = find_plot(drove, name);
    if (!plot) return 0;
    plot->colour = colour;
    plot->samples[drove->world.steps % KEPT_STEPS] = (Sample){drove->world.steps + 1, lua_tonumber(L, 2)};
    return 0;
}

// Makes room for others, once its last value has scrolled away.
static void drop_idle_plots(Drove *drove) {
    Plots *plots = &drove->plots;
    size_t kept = 0;
    for (size_t i = 0; i < plots->count; i++) {
        if (gather_points(plots->all[i], &drove->world))
            plots->all[kept++] = plots->all[i];
        else
            memory_free(drove->allocator, plots->all[i]);
    }
    plots->count = kept;
}

// Spares the `draw` of a scene that cannot be plotting from running on every step.
static bool scripts_name_plot(const Drove *drove) {
    for (size_t i = 0; i < drove->modules.all.count; i++) {
        const Module *module = drove->modules.all.items[i];
        const Source *source = &module->now.source;
        if (module->kind != MODULE_PLAIN && module->kind != MODULE_MOD && module != drove->scene.module) continue;
        for (size_t at = 0; at + 5 <= source->length; at++)
            if (source->text[at] == '.' && memcmp(source->text + at, ".plot", 5) == 0) return true;
    }
    return false;
}

void plots_after_step(lua_State *L) {
    enum { STEPS_BETWEEN_SWEEPS = 256 };
    Drove *drove = engine_of(L);
    Plots *plots = &drove->plots;
    if (!plots->wanted) return;
    forget_old_world(drove);
    for (size_t i = 0; i < plots->count; i++) plots->all[i]->samples[drove->world.steps % KEPT_STEPS].stamp = 0;
    if (drove->world.steps % STEPS_BETWEEN_SWEEPS == 0) drop_idle_plots(drove);
    if (!scripts_name_plot(drove)) return;
    plots->sampling = true;
    scene_draw(L);
}

const DrovePlot *drove_plot(Drove *drove, size_t index) {
    Plots *plots = &drove->plots;
    forget_old_world(drove);
    for (size_t i = 0; i < plots->count; i++) {
        Plot *plot = plots->all[i];
        plots->shown = (DrovePlot){plot->name, plot->colour, plot->points, gather_points(plot, &drove->world)};
        if (plots->shown.count && index-- == 0) return &plots->shown;
    }
    return NULL;
}
