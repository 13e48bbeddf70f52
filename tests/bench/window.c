// Times what the window does with the benchmark flock: preparing a frame, showing a save, and stepping a typo.
// Run it with `make bench-window`, which gives it a copy of the flock to edit. BENCH may name the parts to run.
#include "workbench/window.h"

#include <SDL.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "view/raster.h"
#include "workbench/overlays.h"

#define EDITED "behaviours/push.lua"

enum { ROUNDS = 15, SAVES = 11, SOURCE_SIZE = 4096 };

static char source[SOURCE_SIZE];
static int reloads;

static void require(bool ok, const char *cause) {
    if (ok) return;
    fprintf(stderr, "window: %s\n", cause);
    exit(1);
}

static void on_message(void *user, DroveMessageKind kind, const char *text) {
    (void)user;
    reloads += kind == DROVE_MESSAGE_NOTICE && strncmp(text, "reloaded", strlen("reloaded")) == 0;
}

// The behaviour as it was at first, with one piece replaced.
static void save(const char *piece, const char *replacement) {
    const char *at = strstr(source, piece);
    FILE *file = fopen(EDITED, "w");
    require(at && file, "cannot edit " EDITED);
    fprintf(file, "%.*s%s%s", (int)(at - source), source, replacement, at + strlen(piece));
    require(fclose(file) == 0, "cannot write " EDITED);
}

static Drove *start(const char *setting, int threads) {
    DroveOptions options = drove_default_options();
    options.threads = threads;
    options.on_message = on_message;
    Drove *drove = drove_create(&options);
    require(drove, "out of memory");
    if (drove_start(drove, "./scene.lua", &setting, 1) != DROVE_OK) require(false, drove_error(drove));
    for (int step = 0; step < 10; step++) drove_step(drove);
    return drove;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// In milliseconds. It leaves them sorted.
static double median(double *seconds, size_t count) {
    qsort(seconds, count, sizeof *seconds, ascending);
    return 1000 * seconds[count / 2];
}

static double time_step(Drove *drove) {
    double began = clock_now();
    drove_step(drove);
    return clock_now() - began;
}

// ---- Frames ----

// Steps and frames take turns, as in the window, so that neither finds the cache as it left it.
static void time_frames(Workbench *bench, const char *world, const char *look, bool software) {
    static uint32_t pixels[THEME_WINDOW_WIDTH * THEME_WINDOW_HEIGHT];
    double steps[ROUNDS], frames[ROUNDS], paints[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        WORKBENCH_TELL_TOOLS(bench, before_steps);
        steps[round] = time_step(bench->drove);
        WORKBENCH_TELL_TOOLS(bench, after_step);
        bench->view->clock.blend = 0.5;
        double began = clock_now();
        workbench_compose(bench, (Screen){THEME_WINDOW_WIDTH, THEME_WINDOW_HEIGHT, 1, software});
        frames[round] = clock_now() - began;
        if (software) raster_paint(&bench->view->canvas, pixels, THEME_WINDOW_WIDTH);
        paints[round] = clock_now() - began - frames[round];
    }
    double step = median(steps, ROUNDS), frame = median(frames, ROUNDS);
    printf("%-3s%-28s%9zu%10.2f%10.2f%12.2f", world, look, bench->view->canvas.quad_count, frame, step, frame / step);
    if (software) printf("%11.2f", median(paints, ROUNDS));
    putchar('\n');
}

static void bench_frames_of(const char *world, const char *setting) {
    Drove *drove = start(setting, 2);
    View *view = view_create(drove);
    Workbench *bench = view ? workbench_create(view) : NULL;
    require(bench, "out of memory");
    time_frames(bench, world, "fitted", false);
    time_frames(bench, world, "fitted, with no GPU", true);
    camera_zoom_about(&view->camera, camera_middle(&view->camera), 8);
    time_frames(bench, world, "zoomed in 8 times", false);
    view_fit(view);
    Overlays *overlays = workbench_state(bench, &OVERLAYS_TOOL);
    for (Overlay overlay = 0; overlay < OVERLAY_COUNT; overlay++) overlays->on[overlay] = true;
    for (int step = 0; step < 60; step++) {
        drove_step(drove);
        WORKBENCH_TELL_TOOLS(bench, after_step);
    }
    time_frames(bench, world, "fitted, with all overlays", false);
    workbench_destroy(bench);
    view_destroy(view);
    drove_destroy(drove);
}

static void bench_frames(void) {
    printf("%-31s%9s%10s%10s%12s%11s\n", "100,000 agents, 2 threads", "quads", "frame, ms", "step, ms", "frame/step",
           "paint, ms");
    bench_frames_of("2D", "cube=false");
    bench_frames_of("3D", "cube=true");
}

// ---- Saves ----

typedef struct Session {
    Drove *drove;
    _Atomic double saved_at;
    _Atomic int seen;
    double first_steps[SAVES], frames[SAVES], stepped_at;
    int stepped; // the count of reloads at the last step
    double waits[SAVES];
} Session;

static void take_step(void *user) {
    Session *session = user;
    session->first_steps[session->seen] = time_step(session->drove);
    session->stepped_at = clock_now();
    session->stepped = reloads;
}

static bool is_over(void *user) { return ((Session *)user)->seen == SAVES; }

static void shown(void *user, const Point *pointer, bool pressed, double elapsed) {
    (void)pointer, (void)pressed, (void)elapsed;
    Session *session = user;
    if (session->stepped <= session->seen) return;
    session->waits[session->seen] = clock_now() - session->saved_at;
    session->frames[session->seen] = clock_now() - session->stepped_at;
    session->seen++;
}

// Saves land at any moment of a frame.
static void *edit(void *user) {
    Session *session = user;
    for (int count = 0; count < SAVES; count++) {
        char divisor[32];
        snprintf(divisor, sizeof divisor, "/ (d2 + 0.%02d)", count + 1);
        clock_sleep(0.03 + 0.0053 * count);
        session->saved_at = clock_now();
        save("/ d2", divisor);
        while (session->seen == count) clock_sleep(0.005);
    }
    return NULL;
}

static void bench_saves_on(int threads) {
    Session session = {.drove = start("cube=false", threads)};
    View *view = view_create(session.drove);
    pthread_t editor;
    reloads = 0;
    require(view, "out of memory");
    require(pthread_create(&editor, NULL, edit, &session) == 0, "cannot start a thread");
    Stepper stepper = {.step = take_step, .is_over = is_over, .shown = shown, .user = &session};
    if (!window_run(view, stepper, (Launch){0}) || !is_over(&session)) require(false, SDL_GetError());
    pthread_join(editor, NULL);
    double middle = median(session.waits, SAVES);
    printf("%-31d%9.1f%10.1f%10.1f%10.1f\n", threads, middle, 1000 * session.waits[SAVES - 1],
           median(session.first_steps, SAVES), median(session.frames, SAVES));
    view_destroy(view);
    drove_destroy(session.drove);
}

static void bench_saves(void) {
    if (!display_connect()) {
        setenv("SDL_VIDEODRIVER", "dummy", 1);
        require(display_connect(), "SDL has no video driver");
    }
    printf("%-31s%9s%10s%10s%10s\n", "save to frame, ms; threads", "median", "worst", "its step", "its frame");
    bench_saves_on(1);
    bench_saves_on(2);
    display_disconnect();
}

// ---- Faults ----

static void time_typo(Drove *drove, const char *piece, const char *typo) {
    double steps[ROUNDS];
    save(piece, typo);
    for (int before = reloads; reloads == before; clock_sleep(0.005)) drove_poll_reload(drove);
    for (int round = 0; round < ROUNDS; round++) steps[round] = time_step(drove);
    printf("%-31s%9.2f\n", typo, median(steps, ROUNDS));
}

static void bench_faults(void) {
    Drove *drove = start("agents=4000", 2);
    printf("%-31s%9s\n", "4,000 agents, with a typo", "step, ms");
    time_typo(drove, "return away", "return (away)");
    time_typo(drove, "vec.zero", "vec.zreo");
    time_typo(drove, "self.radius", "self.raduis");
    time_typo(drove, "length2()", "lenght2()");
    time_typo(drove, "return away", "return awya");
    time_typo(drove, "return away", "return away + nil");
    time_typo(drove, "return away", "return away / 0");
    drove_destroy(drove);
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*run)(void);
    } PARTS[] = {{"frames", bench_frames}, {"saves", bench_saves}, {"faults", bench_faults}};
    FILE *file = fopen(EDITED, "r");
    require(file && fread(source, 1, sizeof source - 1, file) > 0 && fclose(file) == 0, "cannot read " EDITED);
    int runs = 0;
    for (size_t part = 0; part < sizeof PARTS / sizeof *PARTS; part++) {
        bool wanted = count == 1;
        for (int word = 1; word < count; word++) wanted |= strcmp(words[word], PARTS[part].name) == 0;
        if (!wanted) continue;
        if (runs++) putchar('\n');
        PARTS[part].run();
        save("", "");
    }
    require(runs, "the parts are frames, saves and faults");
    return 0;
}
