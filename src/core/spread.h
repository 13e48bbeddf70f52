// How much of each axis the agents take up, which may be far less than the world's size.
#ifndef DROVE_CORE_SPREAD_H
#define DROVE_CORE_SPREAD_H

#include "core/agents.h"

// An estimate that leaves out a few strays; infinite for a few agents. It goes by ids and positions alone,
// so results may depend on it.
Vec spread_of(const Agents *agents);

#endif
