// The running scene and its params, as a host sees them.
#include "script/named_files.h"

const DroveScene *drove_scene(Drove *drove) {
    Scene *scene = &drove->scene;
    const char *project = drove->modules.roots[ROOT_PROJECT];
    scene->shown = (DroveScene){scene->path, project && project[0] ? project : ".", scene->summary, scene->failed};
    return &scene->shown;
}

typedef struct Reading {
    const Column *column;
    const DroveProperty *property;
} Reading;

static void read_property(lua_State *L, void *data) {
    Reading *reading = data;
    reading->property = property_describe(L, engine_of(L)->scene.module, reading->column, 0);
}

const DroveProperty *drove_scene_property(Drove *drove, size_t index) {
    if (!drove->scene.module || index >= drove->scene.sheet.columns.count) return NULL;
    Reading reading = {&drove->scene.sheet.columns.items[index], NULL};
    engine_run(drove, read_property, &reading);
    return reading.property;
}

typedef struct Change {
    const char *name;
    DroveValue value;
} Change;

static void set_param(lua_State *L, void *data) {
    const Change *change = data;
    if (!engine_of(L)->scene.module) engine_raise(L, "no scene is loaded");
    Column *column = scene_param(L, &engine_of(L)->scene, change->name);
    engine_need(L, sheet_write(&engine_of(L)->scene.sheet, column, 0, property_import(L, change->value, column)));
    if (change->value.type == DROVE_TYPE_STRING) named_files_remember(L, change->value.string);
}

DroveStatus drove_set_scene_param(Drove *drove, const char *param, DroveValue value) {
    return property_edit(drove, set_param, &(Change){param, value});
}
