// Opens the window, and runs a frame at a time.
#include "workbench/window.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "view/painter.h"
#include "view/theme.h"
#include "workbench/input.h"
#include "workbench/listing.h"
#include "workbench/scenes.h"

// Slow steps give up catching up after this long, and let a frame be drawn.
#define STEPPING_SECONDS 0.025

// A save is shown sooner than two slow frames would: this long between the polls that must agree, and between looks.
#define SETTLING_SECONDS 0.005

enum { LEAST_WIDTH = 320, LEAST_HEIGHT = 200 };

typedef struct Window {
    View *view;
    Workbench *bench;
    Listing listing;
    Stepper stepper;
    SDL_Window *handle;
    SDL_Renderer *renderer;
    Painter *painter;
    Input input;
    float desktop_scale;
    bool full_screen;
} Window;

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0];
}

bool display_connect(void) {
    // Left to choose, SDL falls back on drivers that show nothing, so name the real ones. SDL_VIDEODRIVER overrides.
    bool x11 = is_set("DISPLAY"), wayland = is_set("WAYLAND_DISPLAY");
    if (!is_set("SDL_VIDEODRIVER")) {
        if (!x11 && !wayland) return false;
        const char *drivers = x11 && wayland ? "x11,wayland" : x11 ? "x11" : "wayland";
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, drivers, SDL_HINT_OVERRIDE);
    }
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"); // coming back from the editor costs no click
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    if (SDL_Init(SDL_INIT_VIDEO) == 0) return true;
    SDL_Quit();
    return false;
}

void display_disconnect(void) { SDL_Quit(); }

bool display_is_invisible(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    return strcmp(driver, "dummy") == 0 || strcmp(driver, "offscreen") == 0 || strcmp(driver, "evdev") == 0;
}

// X11 measures windows in pixels however dense they are, so there the scale comes from the screen's density.
static float desktop_scale(void) {
    float dots_per_inch;
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0 || SDL_GetDisplayDPI(0, NULL, &dots_per_inch, NULL) != 0)
        return 1;
    return clamp(floorf(dots_per_inch / 96 * 2 + 0.25f) / 2, 1, 3);
}

static SDL_Window *create_handle(float scale) {
    float width = THEME_WINDOW_WIDTH * scale, height = THEME_WINDOW_HEIGHT * scale, shrink = 1;
    SDL_Rect desktop;
    if (SDL_GetDisplayUsableBounds(0, &desktop) == 0 && desktop.w > 0 && desktop.h > 0)
        shrink = fminf(1, fminf((float)desktop.w / width, (float)desktop.h / height));
    return SDL_CreateWindow("drove", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)(width * shrink),
                            (int)(height * shrink),
                            SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
}

static void follow_scene(Window *window) {
    char title[128];
    const char *scene = drove_info(window->view->drove)->scene;
    snprintf(title, sizeof title, "drove%s%s", scene[0] ? ": " : "", scene);
    if (strcmp(title, SDL_GetWindowTitle(window->handle)) != 0) SDL_SetWindowTitle(window->handle, title);
}

static bool open_window(Window *window) {
    window->desktop_scale = view_chosen_scale(desktop_scale());
    window->handle = create_handle(window->desktop_scale);
    if (!window->handle) return false;
    window->renderer = SDL_CreateRenderer(window->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!window->renderer) return false;
    SDL_SetWindowMinimumSize(window->handle, LEAST_WIDTH, LEAST_HEIGHT);
    follow_scene(window);
    SDL_ShowWindow(window->handle);
    window->painter = painter_create(window->renderer);
    return window->painter != NULL;
}

static void close_window(Window *window) {
    workbench_destroy(window->bench);
    listing_release(&window->listing);
    painter_destroy(window->painter);
    if (window->renderer) SDL_DestroyRenderer(window->renderer);
    if (window->handle) SDL_DestroyWindow(window->handle);
}

static void handle_events(Window *window) {
    Workbench *bench = window->bench;
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (input_handle(&window->input, bench, &event)) break;
    input_send_pointer(&window->input, bench);
    if (window->full_screen != bench->wants_full_screen) {
        window->full_screen = bench->wants_full_screen;
        SDL_SetWindowFullscreen(window->handle, window->full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
}

// Returns whether anything was swapped in.
static bool take_up_saves(Drove *drove) {
    if (drove_poll_reload(drove) > 0) return true;
    if (!drove_reload_is_waiting(drove)) return false;
    clock_sleep(SETTLING_SECONDS);
    return drove_poll_reload(drove) > 0;
}

// Catching up gives way to a save, both before and after it is swapped in.
static void take_steps(Window *window, double elapsed, bool reloaded) {
    View *view = window->view;
    Stepper stepper = window->stepper;
    int due = clock_advance(&view->clock, elapsed, drove_info(view->drove)->dt), taken = 0;
    double start = clock_now(), spent = 0, looked = 0;
    for (; taken < due && !stepper.is_over(stepper.user); taken++) {
        if (taken && !view->clock.paused && (reloaded || spent > STEPPING_SECONDS)) break;
        if (!view->clock.paused && spent > looked + SETTLING_SECONDS) {
            if (drove_reload_is_waiting(view->drove)) break;
            looked = spent;
        }
        stepper.step(stepper.user);
        WORKBENCH_TELL_TOOLS(window->bench, after_step);
        spent = clock_now() - start;
    }
    window->bench->last_frame.stepping = spent;
    meter_add_frame(&view->meter, elapsed, taken, spent);
}

// Text input is off unless a field has the keys, or an input method would take the scene's.
static void follow_focus(const Ui *ui) {
    if (ui->focus && !SDL_IsTextInputActive()) SDL_StartTextInput();
    if (!ui->focus && SDL_IsTextInputActive()) SDL_StopTextInput();
}

static bool draw(Window *window) {
    double start = clock_now();
    Screen screen = {.software = painter_is_software(window->painter)};
    int units_across;
    SDL_GetWindowSize(window->handle, &units_across, NULL);
    if (SDL_GetRendererOutputSize(window->renderer, &screen.width, &screen.height) != 0) return false;
    window->input.pixels_per_unit = clamp((float)screen.width / (float)units_across, 1, 4);
    screen.scale = window->desktop_scale * window->input.pixels_per_unit;
    listing_begin(&window->listing, &window->bench->ui);
    workbench_compose(window->bench, screen);
    follow_focus(&window->bench->ui);
    follow_scene(window);
    listing_end(&window->listing, &window->bench->ui);
    if (!painter_paint(window->painter, &window->view->canvas)) return false;
    window->bench->last_frame.drawing = clock_now() - start;
    SDL_RenderPresent(window->renderer);
    return true;
}

// Where presenting does not wait for the screen, as in a hidden window, the loop would spin.
static void wait_for_next_frame(const Window *window, double frame_start) {
    SDL_DisplayMode mode;
    int display = SDL_GetWindowDisplayIndex(window->handle);
    bool known = display >= 0 && SDL_GetDesktopDisplayMode(display, &mode) == 0 && mode.refresh_rate > 0;
    double period = 1.0 / (known ? mode.refresh_rate : 60), left = period - (clock_now() - frame_start);
    window->bench->last_frame.budget = period;
    if (left > period / 8) clock_sleep(left);
}

static void tell_shown(const Window *window, double elapsed) {
    const Input *input = &window->input;
    window->stepper.shown(window->stepper.user, input->has_pointer ? &input->pointer : NULL,
                          SDL_GetMouseState(NULL, NULL) != 0, elapsed);
}

static bool run_frames(Window *window) {
    View *view = window->view;
    if (!draw(window)) return false; // gives the camera its size before any input
    tell_shown(window, 0);
    for (double last = clock_now(); !window->bench->wants_to_close && !window->stepper.is_over(window->stepper.user);) {
        double now = clock_now(), elapsed = now - last;
        last = now;
        notices_age(&view->notices, (float)elapsed);
        handle_events(window);
        bool reloaded = take_up_saves(view->drove);
        WORKBENCH_TELL_TOOLS(window->bench, before_steps);
        take_steps(window, elapsed, reloaded);
        if (!draw(window)) return false;
        tell_shown(window, elapsed);
        wait_for_next_frame(window, now);
    }
    return true;
}

bool window_run(View *view, Stepper stepper, Launch launch) {
    Window window = {.view = view, .bench = workbench_create(view), .stepper = stepper};
    if (!window.bench) return SDL_OutOfMemory() == 0;
    scenes_note_launch(window.bench, launch);
    view->has_window = true;
    bool succeeded = open_window(&window) && run_frames(&window);
    char cause[256];
    SDL_GetErrorMsg(cause, sizeof cause);
    close_window(&window);
    if (!succeeded) SDL_SetError("%s", cause);
    return succeeded;
}
