// drove_make_world: a world with no scene.
#include <sys/stat.h>

#include "script/engine.h"
#include "script/starting.h"

enum { MOST_PROJECT_BYTES = SCRIPT_FILE_SIZE / 2 }; // leaves room for the names of its files

static bool is_side(float side) { return side >= 1e-6f && side <= 1e12f; }

// These two fill in the defaults, and return what is wrong or NULL.
static const char *settle_tiles(DroveWorld *world) {
    if (world->extent.x != 0 || world->extent.y != 0 || world->extent.z != 0)
        return "a bitmap sets the world's extent, so give 'tile' in place of 'extent'";
    if (world->columns < 1 || world->rows < 1 || world->columns > MOST_MAP_SIDE || world->rows > MOST_MAP_SIDE ||
        world->columns * world->rows > MOST_TILES)
        return "a bitmap can have 1 to 8192 'columns' and 'rows', and 16777216 tiles in all";
    if (world->tile == 0) world->tile = 1;
    if (!(world->tile >= 1e-6 && world->tile <= 1e12)) return "'tile' must be from 1e-6 to 1e12";
    MapSource source = {.tile = world->tile, .map = {.width = world->columns, .height = world->rows}};
    world->extent = host_export_vec(map_source_size(&source));
    return NULL;
}

static const char *settle(DroveWorld *world) {
    const DroveVec *extent = &world->extent;
    if (!world->solid && (world->columns || world->rows || world->tile != 0))
        return "'columns', 'rows' and 'tile' need a bitmap in 'solid'";
    const char *fault = world->solid ? settle_tiles(world) : NULL;
    if (fault) return fault;
    if (extent->x == 0 && extent->y == 0 && extent->z == 0) world->extent = host_export_vec(DEFAULT_SPACE.size);
    if (!is_side(extent->x) || !is_side(extent->y) || (extent->z != 0 && !is_side(extent->z)))
        return "each side of the world's 'extent' must be from 1e-6 to 1e12";
    if ((unsigned)world->edges > DROVE_EDGES_OPEN) return "'edges' must be one of DroveEdges";
    if (world->dt == 0) world->dt = DEFAULT_DT;
    if (!(world->dt >= 1e-9 && world->dt <= 1e6)) return "'dt' must be from 1e-9 to 1e6 seconds";
    if (!world->project || !world->project[0]) world->project = ".";
    return strlen(world->project) > MOST_PROJECT_BYTES ? "the path of 'project' can have at most 256 bytes" : NULL;
}

static void lay_tiles(lua_State *L, const DroveWorld *world) {
    MapSource *next = &engine_of(L)->maps.next;
    map_source_free(engine_of(L), next);
    next->tile = world->tile;
    engine_need(L, map_set_size(&next->map, world->columns, world->rows, "", 0));
    for (int i = 0; i < world->columns * world->rows; i++) next->map.solid[i] = world->solid[i] != 0;
    maps_install(L);
}

static void make_world(lua_State *L, void *data) {
    const DroveWorld *world = data;
    Drove *drove = engine_of(L);
    history_clear(drove);
    drove->host.made_world = true;
    starting_leave_scene(L);
    drove->scene.path[0] = drove->scene.summary[0] = '\0';
    drove->scene.failed = drove->restart = false;
    engine_clear_store(L, STORE_USER_TEXTS);
    modules_set_project_folder(L, world->project);
    mods_open(L);
    mods_before_start(L);
    Space space = {host_vec(world->extent), (Edges)world->edges};
    engine_reset(L, space, world->dt, world->seed ? world->seed : drove->options.seed, 0);
    if (world->solid) lay_tiles(L, world);
    host_declare_owned(L);
    mods_start(L);
}

void host_need_project(lua_State *L) {
    Drove *drove = engine_of(L);
    if (drove->mods.opened || drove->scene.path[0]) return; // as after any world, scene or snapshot
    modules_set_project_folder(L, ".");
    mods_open(L);
    mods_before_start(L);
    drove->host.made_world = true;
}

DroveStatus drove_make_world(Drove *drove, const DroveWorld *world) {
    DroveWorld copy = {0};
    struct stat project;
    if (!host_check_between_steps(drove) ||
        (world && !host_read_struct(drove, "DroveWorld", world, &copy, sizeof copy)))
        return DROVE_BAD_ARGUMENT;
    const char *fault = settle(&copy);
    if (fault) return engine_fail(drove, DROVE_BAD_ARGUMENT, "%s", fault);
    if (stat(copy.project, &project) != 0 || !S_ISDIR(project.st_mode))
        return engine_fail(drove, DROVE_NOT_FOUND, "there is no project folder '%s'", copy.project);
    drove->info.edits++;
    DroveStatus status = engine_run(drove, make_world, &copy);
    recorder_note_start(drove, true, false);
    if (status != DROVE_OK) drove->saves.asked_count = 0;
    saves_settle(drove);
    return status;
}
