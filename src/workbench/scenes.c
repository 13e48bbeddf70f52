#include "workbench/scenes.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

#include "workbench/tuning.h"

#define MAP_PARAM "map"
#define SCENE_FOR_MAPS "squads"

static void warn(Workbench *bench, const char *text) { notices_add(&bench->view->notices, text, true); }

static void report(Workbench *bench, DroveStatus status) {
    if (status == DROVE_OK) return;
    fprintf(stderr, "%s\n", drove_error(bench->drove));
    if (status != DROVE_SCRIPT_ERROR) warn(bench, drove_error(bench->drove));
}

void scenes_open(Workbench *bench, const char *scene, const char *setting) {
    DroveStatus status = drove_start(bench->drove, scene, &setting, setting != NULL);
    report(bench, status);
    if (status == DROVE_NOT_FOUND) return;
    bench->unapplied = (Launch){0};
    tuning_forget(bench);
    view_fit(bench->view);
}

void scenes_note_launch(Workbench *bench, Launch launch) {
    bool is_unloaded = drove_scene(bench->drove)->failed && !drove_scene_property(bench->drove, 0);
    bench->unapplied = is_unloaded ? launch : (Launch){0};
}

// The camera stays where the user put it, unless the world is a different size.
void scenes_restart(Workbench *bench) {
    DroveVec before = drove_info(bench->drove)->extent;
    Launch launch = bench->unapplied;
    report(bench, launch.setting_count ? drove_start(bench->drove, launch.scene, launch.settings, launch.setting_count)
                                       : drove_restart(bench->drove));
    scenes_note_launch(bench, launch);
    DroveVec after = drove_info(bench->drove)->extent;
    if (before.x != after.x || before.y != after.y || before.z != after.z) view_fit(bench->view);
}

// A save of any file in use takes the failure off the list of problems.
void scenes_retry_if_mended(Workbench *bench) {
    if (drove_scene(bench->drove)->failed && !drove_problem(bench->drove, 0)) scenes_restart(bench);
}

static bool takes_a_map(Drove *drove) {
    const DroveProperty *property;
    for (size_t i = 0; (property = drove_scene_property(drove, i)); i++)
        if (strcmp(property->name, MAP_PARAM) == 0)
            return property->kind == DROVE_PROPERTY_PARAM && property->type == DROVE_TYPE_STRING;
    return false;
}

static void open_map(Workbench *bench, const char *path) {
    if (!takes_a_map(bench->drove)) {
        char setting[PATH_MAX + sizeof MAP_PARAM];
        snprintf(setting, sizeof setting, MAP_PARAM "=%s", path);
        scenes_open(bench, SCENE_FOR_MAPS, setting);
        return;
    }
    DroveStatus status =
        drove_set_scene_param(bench->drove, MAP_PARAM, (DroveValue){DROVE_TYPE_STRING, .string = path});
    report(bench, status);
    if (status != DROVE_OK) return;
    tuning_note(bench, (Tweak){.name = MAP_PARAM});
    scenes_restart(bench);
    view_fit(bench->view);
}

static bool ends_in(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

void scenes_open_file(Workbench *bench, const char *path) {
    if (ends_in(path, ".lua"))
        scenes_open(bench, path, NULL);
    else if (ends_in(path, ".map") || ends_in(path, ".tmx") || ends_in(path, ".tmj") || ends_in(path, ".json"))
        open_map(bench, path);
    else
        warn(bench, "drop a scene (.lua) or a map (.map, .tmx, .tmj or .json)");
}
