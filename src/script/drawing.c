#include "script/drawing.h"

#include <stdio.h>

#include "core/colour.h"
#include "script/bind/bindings.h"
#include "script/bind/grids.h"
#include "script/bind/threats.h"
#include "script/casts.h"
#include "script/definition.h"
#include "script/suggest.h"
#include "script/values.h"

enum { MOST_KEPT_SHAPES = 500000, LONGEST_TEXT = 1000, SHAPE_CHARGE = 100, VISION_CHARGE = 500000 };

// Each letter is an argument: a vec, a number, a text, a grid, a threat map or a team (i). After a grid there may be a
// number. A colour may follow.
static const struct {
    const char *name, *arguments;
} FORMS[] = {
    [DROVE_SHAPE_LINE] = {"line", "vv"},     [DROVE_SHAPE_ARROW] = {"arrow", "vv"},
    [DROVE_SHAPE_CIRCLE] = {"circle", "vn"}, [DROVE_SHAPE_BOX] = {"box", "vv"},
    [DROVE_SHAPE_TEXT] = {"text", "vt"},     [DROVE_SHAPE_HUD] = {"hud", "t"},
    [DROVE_SHAPE_GRID] = {"grid", "g"},      [DROVE_SHAPE_THREATS] = {"threats", "m"},
    [DROVE_SHAPE_FOG] = {"fog", "i"},        [DROVE_SHAPE_DISC] = {"disc", "vn"},
    [DROVE_SHAPE_GROUND] = {"ground", "vv"}, [DROVE_SHAPE_BANNER] = {"banner", "t"},
};

// Returns what the argument should have been, or NULL.
static const char *read_argument(lua_State *L, int index, char form, DroveShape *shape) {
    Vec v;
    if (form == 'g') {
        shape->grid = grid_shown(L, index);
        return shape->grid ? NULL : "a grid of this world";
    }
    if (form == 'm') {
        LayerKind kind;
        const ThreatMap *map = threats_test(L, index, &kind);
        if (map) shape->vision = (DroveVision){map->team, .ground = kind != LAYER_AIR, .air = kind != LAYER_GROUND};
        return map ? NULL : "a threat map or layer of this world";
    }
    if (form == 'i') return team_test(L, index, &shape->vision.team) ? NULL : "a team";
    if (form == 'n') {
        shape->radius = (float)lua_tonumber(L, index);
        return lua_type(L, index) == LUA_TNUMBER ? NULL : "a number";
    }
    if (form == 't') {
        // A table's __tostring is script code, which a behaviour must not run only while it is watched.
        if (lua_isnoneornil(L, index) || lua_istable(L, index)) return "a text";
        shape->text = sandbox_to_text(L, index, NULL);
        lua_replace(L, index);
        return NULL;
    }
    if (!vec_test(L, index, &v)) return "a vec";
    *(index == 1 ? &shape->a : &shape->b) = (DroveVec){v.x, v.y, v.z};
    return NULL;
}

const char *drawing_read_colour(lua_State *L, int index, const char *name, DroveColour *result) {
    if (lua_isnoneornil(L, index)) return NULL;
    const char *colour = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "";
    if ((*result = colour_parse(colour, strlen(colour)))) return NULL;
    Suggestion suggestion = suggest_for(colour);
    for (size_t i = 0; colour_name(i); i++) suggest_offer(&suggestion, colour_name(i));
    return lua_pushfstring(L, "the colour of draw.%s must be a name or \"#rrggbb\", got %s%s", name,
                           value_describe(L, index), suggest_hint(&suggestion));
}

// Returns a complaint, or NULL.
static const char *read_shape(lua_State *L, DroveShape *shape) {
    const char *name = FORMS[shape->kind].name;
    int index = 1;
    for (const char *form = FORMS[shape->kind].arguments; *form; form++, index++) {
        const char *wanted = read_argument(L, index, *form, shape);
        if (wanted)
            return lua_pushfstring(L, "argument %d of draw.%s must be %s, got %s", index, name, wanted,
                                   value_describe(L, index));
    }
    if (shape->grid && lua_type(L, index) == LUA_TNUMBER) shape->radius = (float)lua_tonumber(L, index++);
    return drawing_read_colour(L, index, name, &shape->colour);
}

static bool is_finite(const DroveShape *shape) {
    return isfinite(shape->a.x + shape->a.y + shape->a.z + shape->b.x + shape->b.y + shape->b.z + shape->radius);
}

static bool is_vision(const DroveShape *shape) {
    return shape->kind == DROVE_SHAPE_THREATS || shape->kind == DROVE_SHAPE_FOG;
}

// Each agent of a team may ask for the same one, and it covers the window.
static bool is_vision_kept(const Drawing *drawing, const DroveShape *shape) {
    for (size_t i = 0; i < drawing->vision_count; i++) {
        const DroveShape *kept = &drawing->shapes.items[drawing->visions[i]].shape;
        if (kept->kind == shape->kind && kept->vision.team == shape->vision.team &&
            kept->vision.ground == shape->vision.ground && kept->vision.air == shape->vision.air)
            return true;
    }
    return false;
}

// Shapes are only for show, so those that do not fit are left out.
static void keep(Drove *drove, const DroveShape *shape) {
    Drawing *drawing = &drove->drawing;
    size_t size = shape->text ? strnlen(shape->text, LONGEST_TEXT) + 1 : 0;
    if (is_vision(shape) && (drawing->vision_count == MOST_KEPT_VISIONS || is_vision_kept(drawing, shape))) return;
    if (drawing->shapes.count == MOST_KEPT_SHAPES ||
        !ARRAY_RESERVE(drove->allocator, drawing->texts, drawing->texts.count + size) ||
        !ARRAY_PUSH(drove->allocator, drawing->shapes, (KeptShape){*shape, drawing->texts.count}))
        return;
    if (size) snprintf(drawing->texts.items + drawing->texts.count, size, "%s", shape->text);
    drawing->texts.count += size;
    if (is_vision(shape)) drawing->visions[drawing->vision_count++] = drawing->shapes.count - 1;
}

// Watching a behaviour must not change what it does, so its bad arguments are a warning and never a fault.
static void warn_behaviour(lua_State *L, const char *complaint) {
    Drove *drove = engine_of(L);
    const ActiveCall *active = drove->context.call;
    ScriptError error = {0};
    sandbox_locate(L, &error);
    snprintf(error.message, sizeof error.message, "%s", complaint);
    if (active)
        problems_add(drove, PROBLEM_WARNING, &error, active->cast->parts[active->call->hook].module,
                     HOOK_NAMES[active->call->hook], active->id);
    else
        problems_add(drove, PROBLEM_WARNING, &error, drove->context.module, "start", 0);
}

static void show(Drove *drove, DroveShape *shape) {
    if (is_vision(shape)) drawing_gather_discs(drove, shape);
    drove->drawing.on_shape(drove->drawing.user, shape);
}

bool drawing_annotates(const Drove *drove) {
    return drove->drawing.annotate || (drove->context.call && drove->context.call->traced);
}

static int draw(lua_State *L, DroveShapeKind kind) {
    Drove *drove = engine_of(L);
    if (drove->plots.sampling) return 0;
    bool in_behaviour = drove->context.phase == PHASE_CALL || drove->context.phase == PHASE_START;
    bool picked = drove->context.call && drawing_picks(drove, drove->context.call->id);
    if (in_behaviour && !drawing_annotates(drove) && !picked) return 0;
    if (!in_behaviour) sandbox_charge(L, SHAPE_CHARGE);
    DroveShape shape = {.kind = kind};
    const char *complaint = read_shape(L, &shape);
    if (complaint && !in_behaviour) engine_raise(L, "%s", complaint);
    if (complaint) warn_behaviour(L, complaint);
    if (complaint || !is_finite(&shape)) return 0;
    if (!in_behaviour && is_vision(&shape)) sandbox_charge(L, VISION_CHARGE);
    if (drove->drawing.on_shape)
        show(drove, &shape);
    else
        keep(drove, &shape);
    return 0;
}

static int draw_line(lua_State *L) { return draw(L, DROVE_SHAPE_LINE); }
static int draw_arrow(lua_State *L) { return draw(L, DROVE_SHAPE_ARROW); }
static int draw_circle(lua_State *L) { return draw(L, DROVE_SHAPE_CIRCLE); }
static int draw_box(lua_State *L) { return draw(L, DROVE_SHAPE_BOX); }
static int draw_disc(lua_State *L) { return draw(L, DROVE_SHAPE_DISC); }
static int draw_ground(lua_State *L) { return draw(L, DROVE_SHAPE_GROUND); }
static int draw_banner(lua_State *L) { return draw(L, DROVE_SHAPE_BANNER); }
static int draw_text(lua_State *L) { return draw(L, DROVE_SHAPE_TEXT); }
static int draw_hud(lua_State *L) { return draw(L, DROVE_SHAPE_HUD); }
static int draw_grid(lua_State *L) { return draw(L, DROVE_SHAPE_GRID); }
static int draw_threats(lua_State *L) { return draw(L, DROVE_SHAPE_THREATS); }
static int draw_fog(lua_State *L) { return draw(L, DROVE_SHAPE_FOG); }

void bind_drawing(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"line", draw_line}, {"arrow", draw_arrow},     {"circle", draw_circle},
                                         {"box", draw_box},   {"text", draw_text},       {"hud", draw_hud},
                                         {"grid", draw_grid}, {"threats", draw_threats}, {"fog", draw_fog},
                                         {"disc", draw_disc}, {"ground", draw_ground},   {"banner", draw_banner},
                                         {NULL, NULL}};
    lua_newtable(L);
    bindings_add(L, "draw.", FUNCTIONS);
    lua_pushcfunction(L, plots_add);
    lua_setfield(L, -2, "plot");
    sandbox_add_library(L, "draw");
}

void drawing_clear(Drove *drove) {
    drove->drawing.shapes.count = drove->drawing.texts.count = drove->drawing.vision_count = 0;
}

void drawing_free(Drove *drove) {
    ARRAY_FREE(drove->allocator, drove->drawing.shapes);
    ARRAY_FREE(drove->allocator, drove->drawing.texts);
    ARRAY_FREE(drove->allocator, drove->drawing.discs);
}

static void draw_scene(lua_State *L, void *unused) {
    (void)unused;
    scene_draw(L);
}

void drove_draw(Drove *drove, void (*on_shape)(void *user, const DroveShape *shape), void *user) {
    Drawing *drawing = &drove->drawing;
    if (drove->host.calling) return;
    drawing->on_shape = on_shape;
    drawing->user = user;
    for (size_t i = 0; i < drawing->shapes.count; i++) {
        DroveShape shape = drawing->shapes.items[i].shape;
        if (shape.text) shape.text = drawing->texts.items + drawing->shapes.items[i].text;
        show(drove, &shape);
    }
    engine_run(drove, draw_scene, NULL);
    drawing->on_shape = NULL;
}
