// drove run: starts a scene, steps it with or without a window, and writes what was asked for.
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/paths.h"
#include "cli/progress.h"
#include "cli/recording.h"
#include "cli/trace.h"
#include "view/picture.h"
#include "workbench/window.h"

#define WATCH_POLL_SECONDS (1.0 / 60)

typedef struct Run {
    const Options *options;
    Launch launch;
    Drove *drove;
    View *view; // NULL until something is drawn
    FILE *trace;
    Recording recording;
    int64_t furthest; // the window can go back, but no step is traced twice
    Timing timing;
    bool script_failed; // the run goes on
    bool broken;        // it cannot go on, or could not write its results
} Run;

// Atomic, since the signal may come to any of the engine's threads.
static atomic_bool interrupted;

static void on_signal(int number) {
    (void)number;
    interrupted = true;
}

static void catch_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); // the write fails instead, and is reported
}

static void on_message(void *user, DroveMessageKind kind, const char *text) {
    Run *run = user;
    print_message(NULL, kind, text);
    if (kind == DROVE_MESSAGE_ERROR) run->script_failed = true;
    if (run->view) log_add_message(&run->view->log, kind, text);
    if (run->view && (kind == DROVE_MESSAGE_NOTICE || kind == DROVE_MESSAGE_WARNING))
        notices_add(&run->view->notices, text, kind == DROVE_MESSAGE_WARNING);
}

static void give_up(Run *run, const char *action, const char *object, const char *cause) {
    complain("cannot %s %s: %s", action, object, cause);
    run->broken = true;
}

// Closes a file, and reports the first thing that went wrong with it: errno's, unless it was all `written`.
static void close_output(Run *run, FILE *file, const char *path, bool written) {
    int cause = errno;
    if (file && fclose(file) != 0 && written)
        give_up(run, "write", path, strerror(errno));
    else if (!written)
        give_up(run, "write", path, strerror(cause));
}

// ---- Stepping ----

static void close_trace(Run *run, bool written) {
    close_output(run, run->trace, run->options->trace, written);
    run->trace = NULL;
}

// A film that fails ends the run, and says why as it is closed.
static void record_step(Run *run, double elapsed) {
    if (run->recording.path && !recording_add_step(&run->recording, run->view, elapsed)) run->broken = true;
}

static void record_shown(void *user, const Point *pointer, bool pressed, double elapsed) {
    Run *run = user;
    if (run->recording.path && !recording_add_shown(&run->recording, run->view, pointer, pressed, elapsed))
        run->broken = true;
}

static int64_t steps_taken(const Run *run) { return (int64_t)drove_history(run->drove)->now; }

static void step(void *user) {
    Run *run = user;
    bool repeats = drove_history(run->drove)->repeats;
    double start = clock_now();
    DroveStatus status = drove_step(run->drove);
    if (!repeats) timing_add(&run->timing, clock_now() - start);
    if (status != DROVE_OK) {
        give_up(run, "take", "a step", drove_error(run->drove));
        return;
    }
    if (steps_taken(run) <= run->furthest) return;
    run->furthest = steps_taken(run);
    if (run->trace && !trace_write_step(run->trace, run->furthest, drove_agents(run->drove))) close_trace(run, false);
    if (run->view && !run->view->has_window) record_step(run, drove_info(run->drove)->dt);
}

static bool is_over(void *user) {
    Run *run = user;
    if (run->options->replay && drove_replay(run->drove)->state != DROVE_REPLAY_PLAYING) return true;
    return interrupted || run->broken || steps_taken(run) == run->options->steps || drove_info(run->drove)->quit;
}

static void run_watching(Run *run) {
    StepClock clock = clock_start();
    for (double last = clock_now(); !is_over(run);) {
        double now = clock_now();
        drove_poll_reload(run->drove);
        int due = clock_advance(&clock, now - last, drove_info(run->drove)->dt);
        for (; due > 0 && !is_over(run) && clock_now() - now < CLOCK_CATCH_UP_SECONDS; due--) step(run);
        last = now;
        clock_sleep(now + WATCH_POLL_SECONDS - clock_now());
    }
}

static bool make_view(Run *run) {
    if (run->view) return true;
    run->view = view_create(run->drove);
    if (!run->view)
        give_up(run, "draw", "the world", strerror(ENOMEM));
    else if (!fonts_found(run->view->fonts))
        complain("no font found, so no text is drawn; install one, such as DejaVu Sans");
    return run->view != NULL;
}

static void run_headless(Run *run) {
    Progress progress = progress_start("steps", run->options->steps);
    while (!is_over(run)) {
        step(run);
        progress_update(&progress, steps_taken(run));
    }
    progress_erase();
}

static void run_steps(Run *run, bool windowed) {
    if (run->recording.path && !windowed && make_view(run)) record_step(run, 0);
    if (windowed) {
        if (!run->options->replay) drove_set_history_budget(run->drove, (size_t)run->options->history << 20);
        if (make_view(run) && !window_run(run->view, (Stepper){step, is_over, record_shown, run}, run->launch))
            give_up(run, "show", "the window", SDL_GetError());
    } else if (run->options->watch) {
        run_watching(run);
    } else {
        run_headless(run);
    }
    Film *film = &run->recording.film;
    if (!film_close(film)) give_up(run, "record", film->path, film->error);
}

// ---- Before and after ----

static void write_screenshot(Run *run, const char *path) {
    if (!make_view(run)) return;
    Picture *picture = picture_of_view(run->view);
    if (!picture) {
        give_up(run, "draw", path, SDL_GetError());
        return;
    }
    FILE *file = fopen(path, "wb");
    close_output(run, file, path, file && picture_write_png(picture, file));
    free(picture);
}

static const char *chosen_scene(const Options *options) {
    static const char project_scene[] = "scripts/main.lua";
    if (options->operands.count) return options->operands.items[0];
    return paths_can_read(project_scene) || errno == EACCES ? project_scene : "flock";
}

static DroveStatus begin(Drove *drove, const Options *options) {
    Words settings = options->settings;
    const char *named = options->operands.count ? options->operands.items[0] : NULL;
    if (options->replay)
        return drove_start_replay(drove, options->replay,
                                  options->current_scripts ? DROVE_SCRIPTS_CURRENT : DROVE_SCRIPTS_RECORDED);
    if (options->load) return drove_resume(drove, options->load, named, settings.items, settings.count);
    return drove_start(drove, chosen_scene(options), settings.items, settings.count);
}

static void check_written(Run *run, DroveStatus status) {
    if (status == DROVE_OK) return;
    complain("%s", drove_error(run->drove));
    run->broken = true;
}

// A window shows why a scene did not start, and tries again on a save, unless the run is meant to end by itself.
// A new start is no stand-in for a save, and its empty world must not replace one.
static bool waits_for_mending(const Run *run) {
    const Options *options = run->options;
    return drove_scene(run->drove)->failed && options->steps == OPTIONS_ENDLESS && !options->load && !options->save &&
           !display_is_invisible();
}

static void report_replay(Run *run) {
    const DroveReplay *replay = drove_replay(run->drove);
    if (replay->state == DROVE_REPLAY_DIFFERED)
        complain("%s", replay->message);
    else if (replay->state == DROVE_REPLAY_PLAYING)
        complain("%s: every step matched so far (to step %" PRIu64 ")", run->options->replay, replay->step);
    else
        complain("%s (to step %" PRIu64 ")", replay->message, replay->step);
    run->broken |= replay->state == DROVE_REPLAY_DIFFERED || replay->state == DROVE_REPLAY_FAILED;
}

static Outcome run_scene(Run *run, bool windowed) {
    const Options *options = run->options;
    if (windowed && !make_view(run)) return OUTCOME_FAILED; // in time for what `start` plots and prints
    if (options->screenshot) drove_keep_plots(run->drove, true);
    run->launch = (Launch){chosen_scene(options), options->settings.items, options->settings.count};
    DroveStatus status = begin(run->drove, options);
    if (status != DROVE_OK) {
        Outcome outcome = report_failure(run->drove, status);
        if (status != DROVE_SCRIPT_ERROR || !windowed || options->load || options->replay || !waits_for_mending(run))
            return outcome;
        run->script_failed = true;
    }
    if (options->trace) {
        run->trace = fopen(options->trace, "w");
        if (!run->trace || !trace_write_header(run->trace)) close_trace(run, false);
    }
    if (options->record_input) check_written(run, drove_start_recording(run->drove, options->record_input));
    if (run->broken) return OUTCOME_FAILED;

    run_steps(run, windowed);
    if (run->trace) close_trace(run, true);
    if (options->screenshot) write_screenshot(run, options->screenshot);
    check_written(run, drove_stop_recording(run->drove));
    if (options->replay) report_replay(run);
    if (options->save) check_written(run, drove_save(run->drove, options->save));
    drove_finish(run->drove);
    if (options->json)
        json_write_statistics(stdout, run->drove, (int64_t)drove_info(run->drove)->run_steps, &run->timing);
    return run->broken || run->script_failed || drove_info(run->drove)->faults ? OUTCOME_FAILED : OUTCOME_OK;
}

static bool is_writable(const char *path) {
    if (!path || paths_can_write(path)) return true;
    complain("cannot write %s: %s", path, strerror(errno));
    return false;
}

static bool is_replaceable(const char *path) {
    if (!path || paths_can_replace(path)) return true;
    complain("cannot write %s: %s", path, errno == ENODEV ? "it is not a regular file" : strerror(errno));
    return false;
}

// A run with something to write is worth having even with no window.
static bool may_go_headless(const Options *options) {
    if (!options->screenshot && !options->record && !options->trace && !options->json && !options->save &&
        !options->replay) {
        complain("no display to open a window on; use --headless, or --steps N --screenshot F.png for a picture");
        return false;
    }
    complain("no display, so running headless%s",
             options->steps == OPTIONS_ENDLESS ? " until the scene quits or Ctrl-C (--steps N sets an end)" : "");
    return true;
}

Outcome command_run(const Options *options) {
    if (!is_writable(options->screenshot) || !is_writable(options->record) || !is_writable(options->trace))
        return OUTCOME_WRONG_CALL;
    if (!is_replaceable(options->save) || !is_writable(options->record_input)) return OUTCOME_WRONG_CALL;
    bool wants_window = !options->headless && !options->watch;
    bool windowed = wants_window && display_connect();
    if (wants_window && !windowed && !may_go_headless(options)) return OUTCOME_WRONG_CALL;
    if (windowed && display_is_invisible())
        complain("SDL_VIDEODRIVER makes the window invisible; unset it to see the window, or use --headless");

    catch_signals();
    Run run = {.options = options, .recording.path = options->record};
    run.drove = create_engine(options, on_message, &run);
    Outcome outcome = run.drove ? run_scene(&run, windowed) : OUTCOME_FAILED;
    if (run.drove) drove_destroy(run.drove);
    view_destroy(run.view);
    if (windowed) display_disconnect();
    return outcome;
}
