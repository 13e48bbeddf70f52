// Whole files: behaviours, a module, a weigher and the scene. Every behaviour declares the same names.
#include "generator_grammar.h"

const Productions FILES[] = {
    RULE("prelude", 1, DECLARES, "@constants\n@folds\n@classes"),
    RULE("constants", 1, DECLARES,
         "local COUNT, GAIN, REACH, ENABLED, NAME, UP, sqrt = @small, 1.75, 4, @flag, \"bee\", vec(0, -1), math.sqrt\n"
         "local $list, STEPS, NAMES = { 0.5, -2, 3.25, @small }, { 4, -1, 0 }, { \"ant\", \"bee\", \"\" }\n"
         "local RULES = { { 1, -0.5, 0 }, { 0.25, 2, -1 }, { -0.0, 3, 1e3 } }\n"
         "local WAYS, MIXED = { vec(1, 0), vec(-2, 0.5), vec(0, 1, 1) }, { 1, 2.0, \"ant\", false, UP }\n"
         "local KINDS = { ant = { mass = 1 }, bee = { mass = 0.5 }, [\"\"] = { mass = 2 } }\n"
         "local RANKS, NEAR_ANTS = { ant = 1, bee = 2, float = 3 }, { kind = \"ant\", limit = 3 }"),
    RULE("flag", 1, PLAIN, "true", "false"),
    RULE("folds", 1, PLAIN,
         "local function tame(x) return x > -100 and x < 100 and x or 1.5 end\n"
         "local function tame_vec(v) return v:length() < 1e6 and v or UP end\n"
         "local function rock_of(_, _, rock) return rock end\n"
         "local function fold(sum, x)\n"
         "if x ~= x then return sum + 0.37 end\n"
         "if x > 1e9 or x < -1e9 then x = 1e12 / x + (x > 0 and 3 or 5) end\n"
         "@fold_zero\n"
         "return (sum * 1.5 + x * 4097.5) % 1021\n"
         "end\n"
         "local function fold_vec(sum, v) return fold(fold(fold(sum, v.x), v.y), v.z) end\n"
         "local function fold_any(sum, x)\n"
         "if type(x) == \"number\" then return fold(sum, x) + (math.type(x) == \"float\" and 1 or 2) end\n"
         "if vec.is(x) then return fold_vec(sum, x) end\n"
         "if type(x) == \"userdata\" then return sum + x.id end\n"
         "return sum + (x == nil and 3 or x == false and 4 or x == true and 5 or x == \"ant\" and 6 or 7)\n"
         "end"),
    RULE("fold_zero", 1, PLAIN, "", "if 1 / x == -math.huge then x = 0.11 end"),

    RULE("module", 1, PLAIN,
         "@prelude\nlocal M = { SIDES = @small, SCALE = 0.3 }\n@helpers\nfunction M.scale@helper\nreturn M"),
    RULE("weigher", 1, PLAIN,
         "@prelude\nlocal W = { params = { keenness = 0.5 }, state = { tally = 0 } }\nW.fields = @fields\n"
         "function W.weigh@lent_weigh\nreturn W"),
    RULE("behaviour", 1, PLAIN,
         "@prelude\n@requires\nlocal B = { BIAS = 0.125@settings }\n@declarations\nB.fields = @fields\n"
         "B.params.weights, B.params.tuning = { { 1, 0.5, -2 } }, { { pull = 0.75 } }\n"
         "B.params.path, B.state.log = { { vec(1, 2), vec(8, 3) } }, {}\n"
         "B.params.rocks = {}\n"
         "function B:measure(agent, x) return x * self.gain + agent.team end\n"
         "@helpers\n@hooks\nreturn B"),
    RULE("requires", 1, PLAIN, ""),
    RULE("requires", 9, DECLARES, "local $lib = require \"?module\""),
    RULE("settings", 5, PLAIN, ""),
    RULE("settings", 3, PLAIN, ", kinematic = true", ", weight = 0.5", ", priority = 1", ", every = 2",
         ", kinematic = true, priority = -1"),
    RULE("declarations", 1, PLAIN,
         "B.params = {\n"
         "gain = @small, reach = 4, count = { @small, type = \"integer\" }, eager = @flag, prey = \"bee\",\n"
         "bias = vec(1, -1), leader = { type = \"agent\" }, target = { type = \"target\" },"
         " spare = { type = \"number\" },\n"
         "}\n"
         "B.state = {\n"
         "trace = 0, level = 1.5, memo = 0, ticks = { 0, type = \"integer\" }, armed = false, mode = \"ant\",\n"
         "drift = vec.zero, seen = { type = \"agent\" }, goal = { type = \"target\" },\n"
         "}"),
    RULE("fields", 1, PLAIN,
         "{\nenergy = 1, score = { 0, type = \"integer\" }, alert = false, mood = \"\", home = vec(5, 5),\n"
         "avoids_until = { 2, type = \"integer\" }, precedence = 0.5,\n"
         "buddy = { type = \"agent\" }, aim = { type = \"target\" },\n}"),
    RULE("helpers", 1, DECLARES, "", "@one_helper", "@one_helper", "@one_helper\n@one_helper"),
    RULE("one_helper", 4, DECLARES, "local function $helper@helper", "local function $pair@pair",
         "local function $method@method"),
    RULE("one_helper", 1, DECLARES, "local function $gather@gather"),
    RULE("hooks", 6, PLAIN, "function B.steer@steer"),
    RULE("hooks", 4, PLAIN, "function B.weigh@weigh\nfunction B.steer@steer",
         "function B.steer@steer\nfunction B.filter@filter", "function B.filter@filter",
         "function B.weigh@weigh\nfunction B.steer@steer\nfunction B.filter@filter"),

    // The world is sized so that an agent has a handful of neighbours within the usual radii.
    RULE("scene", 1, PLAIN,
         "local scene = {}\nlocal FIELDS = @fields\n"
         "local function chance(p) return math.random() < p end\n"
         "local function anyone() return world:agent(math.random(30)) end\n"
         "local function target() return chance(0.4) and anyone() or chance(0.6) and world:random_point() or nil end\n"
         "local ROCKS = {}\n"
         "local function rock(options) options.pos = world:random_point(); ROCKS[#ROCKS + 1] = world:obstacle(options) "
         "end\n"
         "local function equip(agent)\n@equipment\nend\n"
         "function scene:start()\n"
         "local count = @population\n"
         "local side = @shape\n"
         "world:reset { size = side, edges = @edges, dt = @dt, seed = @small, fields = FIELDS }\n"
         "world:grid(\"ant\", { cell = 3, decay = 2 })\nworld:grid(\"bee\", { cell = 40, default = 0.5 })\n"
         "world:grid(\"\", { cell = 7, default = -1, decay = 30 })\n"
         "world:grid(\"flow\", { cell = 5, default = vec(1, 0, 2), decay = 1 })\n"
         "@rocks\n"
         "for _ = 1, count do\n"
         "local agent = world:spawn { pos = world:random_point(), vel = vec.random() * math.random(0, 9) }\n"
         "agent.kind, agent.flying = ({ \"ant\", \"bee\", \"\" })[math.random(3)], chance(0.5)\n"
         "agent.team, agent.group = math.random(0, 2), math.random(0, 3)\n"
         "if chance(0.2) then agent.sight, agent.dps = math.random(9), math.random() end\n"
         "if chance(0.2) then agent.ground_range, agent.air_range = math.random() * 4, math.random(0, 3) end\n"
         "end\n"
         "for agent in world:agents() do\nequip(agent)\n@trait\n@trait\n@trait\nend\n"
         "@opening\n"
         "end\n"
         "function scene:step()\n@upset\n@upset\nend\n"
         "function scene:event(_, agent, value)\n"
         "if agent.alive then agent.energy = value end\n"
         "end\n"
         "return scene"),
    RULE("rocks", 1, PLAIN, "", "@a_rock", "@a_rock\n@a_rock\n@a_rock", "for _ = 1, 4 do\n@a_rock\n@a_rock\nend"),
    RULE("a_rock", 1, PLAIN, "rock { radius = 0.5 + math.random() * 2 }", "rock { radius = 1, vel = vec.random() * 8 }",
         "rock { size = vec(5, 0.2, 3) }", "rock { size = vec(2, 2, 2), vel = vec.random() }",
         "if side.z == 0 then rock { points = { vec(-2, -2), vec(3, 0), vec(-2, 2), vec(0, 0) } } end"),
    RULE("population", 8, PLAIN, "30", "33", "47", "64", "81"),
    RULE("population", 1, PLAIN, "130", "256", "257", "600"),
    RULE("shape", 2, PLAIN, "vec(4, 3) * math.sqrt(count)"),
    RULE("shape", 1, PLAIN, "vec(5, 4, 3.5) * math.pow(count, 1 / 3)"),
    RULE("edges", 1, PLAIN, "\"wall\"", "\"wrap\"", "\"open\""),
    RULE("dt", 1, PLAIN, "1 / 60", "0.1", "0.25"),
    RULE("equipment", 1, PLAIN,
         "@share agent:add(\"?first\", { @overrides }) end\n@add_second\n@add_third\n@add_again"),
    RULE("add_second", 1000, PLAIN, "@share agent:add(\"?second\", { @overrides }) end"),
    RULE("add_second", 1, PLAIN, ""),
    RULE("add_third", 1000, PLAIN, "@share agent:add(\"?third\", { @overrides }) end"),
    RULE("add_third", 1, PLAIN, ""),
    RULE("add_again", 3, PLAIN, ""),
    RULE("add_again", 1, PLAIN, "@share agent:add(\"?behaviour\", { as = \"again\", @overrides }) end"),
    RULE("add_again", 9, PLAIN, "@share agent:add(\"?behaviour\", { as = \"weighed\", weigh = \"?weigher\" }) end",
         "@share agent:add(\"?behaviour\", { weigh = \"?weigher\", keenness = math.random() }) end"),
    RULE("share", 1, PLAIN, "do", "do", "if chance(0.6) then", "if agent.team > 0 then"),
    RULE("overrides", 1, PLAIN, "", "target = target(), leader = anyone()", "target = target(), @override",
         "rocks = ROCKS, @override", "@override, @override, @override"),
    RULE("override", 1, PLAIN, "gain = math.random() * 4 - 2", "gain = chance(0.1) and 0 or nil",
         "reach = math.random() * 6", "count = math.random(0, 5)", "eager = chance(0.5)", "prey = agent.kind",
         "bias = vec.random()", "leader = chance(0.5) and anyone() or nil", "spare = chance(0.5) and 3 or nil",
         "weight = math.random(0, 4) / 2", "priority = math.random(-1, 1)", "every = math.random(3)",
         "level = math.random()", "goal = target()", "seen = anyone()",
         "weights = chance(0.5) and { agent.id, 0.25, -1, 7 } or nil",
         "tuning = { pull = math.random(), push = 2, ant = 1 }",
         "path = chance(0.5) and { world:random_point() } or {}"),
    RULE("trait", 1, PLAIN, "agent.energy = math.random() * 10 - 5", "agent.score = math.random(-9, 9)",
         "agent.alert, agent.mood = chance(0.5), chance(0.5) and \"ant\" or \"bee\"",
         "agent.buddy, agent.aim = chance(0.7) and anyone() or nil, target()", "agent.home = world:random_point()",
         "agent.radius, agent.max_speed = math.random(), math.random(0, 30)",
         "if agent.id % 6 == 0 and agent.id < 40 then agent.pos = world.size / 2 end",
         "agent.pos = vec(agent.pos.x // 3 * 3, agent.pos.y // 3 * 3, agent.pos.z // 3 * 3)"),
    RULE("opening", 1, PLAIN, "", "for id = 3, 30, 9 do world:agent(id):destroy() end"),
    RULE("upset", 3, PLAIN, ""),
    RULE("upset", 4, PLAIN, "for _ = 1, 2 do\nlocal victim = anyone()\nif victim then victim:destroy() end\nend",
         "equip(world:spawn { pos = world:random_point(), kind = \"ant\" })",
         "if world.steps == 2 then\nfor agent in world:agents { team = 1 } do equip(agent) end\nend"),
    RULE("upset", 1, PLAIN, "if world.steps == 3 and ROCKS[1] and ROCKS[1].alive then ROCKS[1]:destroy() end"),
    RULE("upset", 1, SOMETIMES, "world.annotate = world.steps == 3"),
    {0},
};
