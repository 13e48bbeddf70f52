// Catch the moths with a lamp that follows the mouse. Edit behaviours/moth.lua while it runs.
// docs/embedding.md says how to build it. Run it in this folder.
#include <SDL.h>
#include <drove.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 960, HEIGHT = 600, COLUMNS = 20, MOTHS = 240, STEP_MS = 16, GLOW = 130 };

typedef struct Game {
    Drove *drove;
    DroveVec lamp;
    int caught;
} Game;

static void check(Drove *drove, DroveStatus status) {
    if (status == DROVE_OK) return;
    fprintf(stderr, "%s\n", drove_error(drove));
    exit(1);
}

// Scripts' prints, reloads and errors. After an error the game goes on.
static void on_message(void *user, DroveMessageKind kind, const char *text) {
    (void)user;
    fprintf(stderr, "%s%s\n", kind == DROVE_MESSAGE_ERROR ? "error: " : "", text);
}

static void on_event(void *user, const DroveEvent *event) {
    Game *game = user;
    if (strcmp(event->name, "caught") == 0) fprintf(stderr, "caught %d of %d\n", ++game->caught, MOTHS);
}

// Scripts call this as host.lamp().
static const char *lamp(void *user, const DroveValue *arguments, size_t count, DroveValue *result) {
    (void)arguments;
    if (count != 0) return "it takes no arguments";
    const Game *game = user;
    *result = drove_value_vec(game->lamp);
    return NULL;
}

static void start(Game *game) {
    Drove *drove = game->drove;
    drove_on_event(drove, on_event, game);
    check(drove, drove_define_function(drove, "lamp", lamp, game));

    DroveWorld world = {
        .size = sizeof world, .extent = {WIDTH, HEIGHT, 0}, .edges = DROVE_EDGES_WRAP, .dt = STEP_MS / 1000.0};
    check(drove, drove_make_world(drove, &world));

    DroveSpawn moth = {.size = sizeof moth, .radius = 6, .max_speed = 110, .max_accel = 400};
    for (int i = 0; i < MOTHS; i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        moth.pos = (DroveVec){(column + 0.5f) * WIDTH / COLUMNS, (row + 0.5f) * HEIGHT * COLUMNS / MOTHS, 0};
        moth.heading = (float)i;
        check(drove, drove_spawn(drove, &moth, 1, NULL));
    }
    check(drove, drove_add_behaviour(drove, NULL, DROVE_EVERYONE, "wander", NULL)); // shipped with drove
    check(drove, drove_add_behaviour(drove, NULL, DROVE_EVERYONE, "moth", NULL));   // ours
}

static SDL_Vertex corner(DroveVec centre, float angle, float distance, SDL_Color colour) {
    return (SDL_Vertex){{centre.x + cosf(angle) * distance, centre.y + sinf(angle) * distance}, colour, {0, 0}};
}

static void draw(Game *game, SDL_Renderer *renderer) {
    const SDL_Color light = {255, 205, 110, 255}, dark = {255, 150, 40, 0}, wing = {215, 225, 245, 255};
    SDL_SetRenderDrawColor(renderer, 14, 18, 32, 255);
    SDL_RenderClear(renderer);

    const float slice = 6.2831853f / 32;
    for (int i = 0; i < 32; i++) {
        SDL_Vertex ray[] = {corner(game->lamp, 0, 0, light), corner(game->lamp, i * slice, GLOW, dark),
                            corner(game->lamp, (i + 1) * slice, GLOW, dark)};
        SDL_RenderGeometry(renderer, NULL, ray, 3, NULL, 0);
    }

    const DroveAgents *moths = drove_agents(game->drove);
    for (size_t i = 0; moths && i < moths->count; i++) {
        DroveVec pos = moths->pos[i];
        float heading = moths->heading[i], radius = moths->radius[i];
        SDL_Vertex moth[] = {corner(pos, heading, 1.4f * radius, wing), corner(pos, heading + 2.4f, radius, wing),
                             corner(pos, heading - 2.4f, radius, wing)};
        SDL_RenderGeometry(renderer, NULL, moth, 3, NULL, 0);
    }
    SDL_RenderPresent(renderer);
}

// False when the player quits.
static bool read_input(Game *game) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) return false;
        if (event.type == SDL_MOUSEMOTION) game->lamp = (DroveVec){event.motion.x, event.motion.y, 0};
    }
    return true;
}

int main(void) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return 1;
    }
    SDL_SetWindowTitle(window, "Moths");
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);

    DroveOptions options = drove_default_options();
    options.on_message = on_message;
    Game game = {.drove = drove_create(&options), .lamp = {WIDTH / 2.0f, HEIGHT / 2.0f, 0}};
    if (!game.drove) return 1;
    start(&game);

    Uint64 simulated = SDL_GetTicks64();
    while (read_input(&game) && game.caught < MOTHS) {
        drove_poll_reload(game.drove);

        // Steps are of a fixed length. Catch up with the clock, but not after a long stall.
        Uint64 now = SDL_GetTicks64();
        if (now > simulated + 100) simulated = now;
        for (; simulated <= now; simulated += STEP_MS) check(game.drove, drove_step(game.drove));

        draw(&game, renderer);
        now = SDL_GetTicks64();
        if (now < simulated) SDL_Delay((Uint32)(simulated - now));
    }
    printf("%d moths caught in %.1f seconds\n", game.caught, drove_info(game.drove)->time);

    drove_destroy(game.drove);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return 0;
}
