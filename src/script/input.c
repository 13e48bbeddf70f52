#include "script/input.h"

#include <stdio.h>

#include "script/bind/bindings.h"
#include "script/values.h"

static int find_key(const Controls *controls, const char *name) {
    for (int i = 0; i < controls->held_count; i++)
        if (strncmp(controls->held[i], name, KEY_NAME_SIZE - 1) == 0) return i;
    return -1;
}

void controls_hold(Controls *controls, const char *name, bool down) {
    int index = find_key(controls, name);
    if (down && index < 0 && controls->held_count < MOST_HELD_KEYS)
        snprintf(controls->held[controls->held_count++], KEY_NAME_SIZE, "%s", name);
    if (!down && index >= 0) memmove(controls->held[index], controls->held[--controls->held_count], KEY_NAME_SIZE);
}

bool controls_holds(const Controls *controls, const char *name) { return find_key(controls, name) >= 0; }

void controls_point(Controls *controls, bool has_mouse, Vec mouse) {
    controls->mouse = mouse;
    controls->has_mouse = has_mouse && vec_is_finite(mouse);
}

void input_sample(Input *input) {
    input->sampled = input->live;
    while (input->pressed.held_count > 0)
        controls_hold(&input->sampled, input->pressed.held[--input->pressed.held_count], true);
}

static const Controls *sampled(lua_State *L) {
    const Drove *drove = engine_of(L);
    if (drove->context.phase == PHASE_CALL || drove->context.phase == PHASE_START)
        engine_raise(L, "a behaviour cannot read input; let the scene read it, and set a param or a field");
    return &drove->input.sampled;
}

static int input_down(lua_State *L) {
    lua_pushboolean(L, controls_holds(sampled(L), argument_text(L, 1)));
    controls_hold(&engine_of(L)->history.journal.asked, argument_text(L, 1), true);
    return 1;
}

static int get_mouse(lua_State *L) {
    const Controls *controls = sampled(L);
    if (controls->has_mouse)
        vec_push(L, controls->mouse);
    else
        lua_pushnil(L);
    return 1;
}

// With the calls that a real press or release would make.
static void set_held(lua_State *L, const char *name, bool down) {
    Input *input = &engine_of(L)->input;
    if (down == (find_key(&input->live, name) >= 0)) return;
    controls_hold(&input->live, name, down);
    bool is_button = strncmp(name, "mouse_", 6) == 0;
    if (!is_button && down) scene_key(L, name);
    if (is_button && input->live.has_mouse) (down ? scene_click : scene_mouse_up)(L, input->live.mouse, name + 6);
}

int input_set(lua_State *L) {
    Drove *drove = engine_of(L);
    const char *name = argument_text(L, 1);
    if (strcmp(name, "mouse") == 0) {
        Vec pos = lua_isnoneornil(L, 2) ? (Vec){NAN, 0, 0} : argument_vec(L, 2);
        controls_point(&drove->input.live, true, pos);
    } else {
        if (!lua_isboolean(L, 2)) argument_expected(L, 2, "true or false");
        set_held(L, name, lua_toboolean(L, 2));
    }
    input_sample(&drove->input);
    return 0;
}

void bind_input(lua_State *L) {
    static const char *const PROPERTIES[] = {"mouse", NULL};
    lua_newtable(L);
    bindings_add(L, "input.", (const luaL_Reg[]){{"down", input_down}, {NULL, NULL}});
    bindings_add_properties(L, "input", PROPERTIES, get_mouse, NULL);
    sandbox_add_library(L, "input");
}

bool drove_input_takes_clicks(Drove *drove) { return scene_has(drove, "click") || scene_has(drove, "mouse_up"); }
