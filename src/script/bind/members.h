// Remembers what names were found to mean, so that `other.vel` or `self.radius` takes no lookup through Lua's API.
// It serves tables that the engine keeps by reference and never changes, from names to integers or bare C functions.
#ifndef DROVE_SCRIPT_BIND_MEMBERS_H
#define DROVE_SCRIPT_BIND_MEMBERS_H

#include <stddef.h>

#include "script/slots.h"

enum { MEMBER_PLACES = 128 };

typedef struct KnownMember {
    uint64_t name; // its string's address, which the table keeps valid
    uint64_t table;
    Slot meaning;
} KnownMember;

typedef struct Members {
    uint64_t era; // changes in its high half whenever a reference is dropped, since the number may be used again
    KnownMember known[MEMBER_PLACES][2];
} Members;

static inline void members_forget(Members *members) { members->era += (uint64_t)1 << 32; }

static inline KnownMember *members_place(Members *members, int table, const Slot *name) {
    return members->known[(name->bits / 16 + (unsigned)table) % MEMBER_PLACES];
}

// NULL when it must be looked up.
static inline const Slot *members_recall(Members *members, int table, const Slot *name) {
    const KnownMember *known = members_place(members, table, name);
    uint64_t table_now = members->era | (unsigned)table;
    if (name->tag != SLOT_SHORT_STRING) return NULL;
    if (known[0].name == name->bits && known[0].table == table_now) return &known[0].meaning;
    return known[1].name == name->bits && known[1].table == table_now ? &known[1].meaning : NULL;
}

// Pushes what the value at `key` means in the table, remembers that, and returns its type.
int members_look_up(lua_State *L, int table, int key);

#endif
