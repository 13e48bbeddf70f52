#include "script/saves.h"

#include <stdio.h>

#include "script/bind/bindings.h"
#include "script/values.h"

// So that a test that saves for ever still ends.
enum { TEST_CHARGE = 1000000 };

bool saves_name_is_sound(const char *name) {
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (*c < ' ' || *c == 0x7f || (*c < 0x80 && strchr("!\"#$%&'()*+,/:;<=>?@[\\]^`{|}~", *c))) return false;
    return name[0] && name[0] != '.' && strlen(name) <= LONGEST_SAVE_NAME && !strstr(name, "..");
}

void saves_ask(lua_State *L, const char *name, bool loads) {
    Drove *drove = engine_of(L);
    Saves *saves = &drove->saves;
    for (size_t i = 0; i < saves->asked_count; i++)
        if (saves->asked[i].loads == loads && strcmp(saves->asked[i].name, name) == 0) return;
    if (saves->asked_count == MOST_SAVES_ASKED)
        engine_raise(L, "one step can ask for at most %d saves and loads", MOST_SAVES_ASKED);
    SaveAsked *asked = &saves->asked[saves->asked_count++];
    asked->loads = loads;
    snprintf(asked->name, sizeof asked->name, "%s", name);
}

static DroveStatus carry_out(Drove *drove, const SaveAsked *asked) {
    return (asked->loads ? drove_load_named : drove_save_named)(drove, asked->name);
}

// What happens again, in the history or a replay, touches no file: those hold what its loads brought.
static Saves take_asked(Drove *drove) {
    Saves taken = drove->saves;
    if (drove->busy || drove->context.phase != PHASE_FREE) return (Saves){0};
    drove->saves.asked_count = 0;
    return drove->history.repeating || taken.muted ? (Saves){0} : taken;
}

// To ask for a save that the player has not made yet is no fault.
void saves_settle(Drove *drove) {
    if (!drove->saves.asked_count) return;
    Saves taken = take_asked(drove);
    for (size_t i = 0; i < taken.asked_count; i++) {
        DroveStatus status = carry_out(drove, &taken.asked[i]);
        if (status != DROVE_OK)
            engine_say(drove, status == DROVE_NOT_FOUND ? DROVE_MESSAGE_WARNING : DROVE_MESSAGE_ERROR, "%s",
                       drove->error);
    }
}

void saves_settle_or_raise(lua_State *L) {
    Drove *drove = engine_of(L);
    Saves taken = take_asked(drove);
    for (size_t i = 0; i < taken.asked_count; i++) {
        sandbox_charge(L, TEST_CHARGE);
        if (carry_out(drove, &taken.asked[i]) != DROVE_OK) engine_raise(L, "%s", drove->error);
    }
}

static int ask_for(lua_State *L, RequestKind kind, const char *action) {
    world_check_self(L);
    const char *name = argument_text(L, 2);
    if (!saves_name_is_sound(name) || strlen(name) != lua_rawlen(L, 2))
        engine_raise(L, SAVE_NAME_RULE ", got %s", value_describe(L, 2));
    Request request = requests_begin(L, kind, 0, action);
    request.name = value_for_column(L, 2, &(Column){.name = engine_pin(L, "name"), .type = TYPE_STRING}).handle;
    requests_submit(L, &request);
    if (engine_of(L)->testing) saves_settle_or_raise(L);
    return 0;
}

static int method_save(lua_State *L) { return ask_for(L, REQUEST_SAVE, "save"); }
static int method_load(lua_State *L) { return ask_for(L, REQUEST_LOAD, "load a save"); }

const luaL_Reg WORLD_SAVES[] = {{"save", method_save}, {"load", method_load}, {NULL, NULL}};
