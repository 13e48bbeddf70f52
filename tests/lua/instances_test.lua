-- Declarations, instances, inheritance and fields.
local expect = require "lib.expect"
local equal, raises, holder = expect.equal, expect.raises, expect.holder

local function refused(text, behaviour) raises(text, world.define, world, "bad", behaviour) end

test("each agent has its own instance, and removing what it lacks changes nothing", function()
  local a, b = world:spawn {}, world:spawn {}
  local first = a:add("tally")
  world:step(2)
  b:add("tally", { by = 10, total = 100 })
  b:remove("thrust")
  world:step(3)
  equal(a:get("tally"), first)
  equal(first.total, 5.0)
  equal(b:get("tally").total, 130.0)
  a:remove("tally")
  equal(a:get("tally"), nil)
  raises("'tally' has been removed from agent 1", function() return first.total end)
  equal(a:add("tally").total, 0.0)
end)

test("adding a name that it holds updates that instance, and start runs once", function()
  local a, probe = holder({
    params = { by = 1, other = 1 },
    state = { started = 0 },
    start = function(self, agent) self.started = self.started + self.by * agent.id end,
  }, { by = 7 })
  a:add("thrust")
  a:add("probe", { as = "twin" })
  equal(a:add("probe", { other = 2 }), probe)
  equal(probe.by + probe.other, 9.0)
  equal(probe.started, 7.0)
  equal(a:get("twin").started, 1.0)
  equal(table.concat(a:behaviours(), " "), "probe thrust twin")
end)

test("settings and params follow the file until set, and again after nil", function()
  local _, probe = holder { weight = 3, params = { by = 2 }, state = { n = 5 } }
  equal(probe.weight + probe.priority, 3.0)
  equal(probe.every, 1)
  probe.weight, probe.by, probe.n = 9, 9, 9
  probe.weight, probe.by, probe.n = nil, nil, nil
  equal(probe.weight * 100 + probe.by * 10 + probe.n, 325.0)
  raises("'every' must be an integer from 1", function() probe.every = 0 end)
  raises("'result' is read only", function() probe.result = vec.zero end)
end)

test("each type starts as nil, holds its values and refuses the rest", function()
  local other = world:spawn {}
  local samples = { number = 1.5, integer = 2, boolean = false, string = "s", vec = vec(1, 2, 3), agent = other }
  for type, good in pairs(samples) do
    local _, probe = holder { params = { x = { type = type } } }
    equal(probe.x, nil)
    probe.x = good
    for other_type, bad in pairs(samples) do
      if other_type ~= type and not (type == "number" and other_type == "integer") then
        raises("'x' must be ", function() probe.x = bad end)
      end
    end
    equal(probe.x, good)
  end
  local _, probe = holder { params = { n = 1, i = { 2.0, type = "integer" }, t = { type = "target" } } }
  equal(probe.n, 1.0)
  equal(probe.i, 2)
  probe.t = other
  probe.t = vec(1, 1)
  raises("'t' must be a vec or an agent, got 3", function() probe.t = 3 end)
end)

test("a string keeps to its choices", function()
  local _, probe = holder { params = { mood = { "calm", choices = { "calm", "angry" } } } }
  probe.mood = "angry"
  raises("must be 'calm' or 'angry', got the string 'angyr'; did you mean 'angry'?",
    function() probe.mood = "angyr" end)
end)

test("a table is copied for each instance, and when assigned", function()
  local a, first = holder {
    state = { seen = {}, deep = { { list = { 1, 2 } } } },
    steer = function(self, agent) self.seen[#self.seen + 1] = agent end,
  }
  local given = { vec(1, 2), { a } }
  local second = world:spawn({}):add("probe", { seen = given })
  given[2][1] = 5
  first.deep.list[1] = 9
  world:step(2)
  equal(#first.seen, 2)
  equal(#second.seen, 4)
  equal(#given, 2)
  equal(second.seen[2][1], a)
  equal(first.deep.list[1] + second.deep.list[1], 10)
  local loop = {}
  loop[1] = loop
  raises("cannot hold itself", function() first.seen = loop end)
  raises("not a function", function() first.seen = { print } end)
  raises("cannot have a metatable", function() first.seen = setmetatable({}, {}) end)
end)

test("the tables inside a copy are made in order", function()
  local _, probe = holder { state = { t = {} } }
  local given, set, order = {}, {}, ""
  for letter in ("qwertyuiop"):gmatch(".") do given[letter] = { letter } end
  probe.t = given
  for _, inner in pairs(probe.t) do set[inner] = true end
  for inner in pairs(set) do order = order .. inner[1] end
  equal(order, "eiopqrtuwy")
end)

test("a wrong declaration is refused, with its cause", function()
  refused("did you mean 'params'?", { parms = {} })
  refused("did you mean 'steer'?", { stear = print })
  refused("'steer' must be a function, got 3", { steer = 3 })
  refused("did you mean 'slider'?", { params = { x = { 1, silder = { 0, 1 } } } })
  refused("did you mean 'integer'?", { params = { x = { 1, type = "interger" } } })
  refused("'x' must be an integer, got 1.5", { params = { x = { 1.5, type = "integer" } } })
  refused("'x' needs a default or a type", { params = { x = { doc = "?" } } })
  refused("more than one default", { params = { x = { 1, 2 } } })
  refused("{ least, most }", { params = { x = { 1, slider = { 3 } } } })
  refused("both a param and state", { params = { x = 1 }, state = { x = 1 } })
  refused("already has 'weight'", { params = { weight = 1 } })
  refused("already has 'steer'", { state = { steer = 1 } })
  refused("already has 'pos'", { fields = { pos = 1 } })
  refused("already has 'speed'", { fields = { speed = 1 } })
  refused("already has 'emit'", { fields = { emit = 1 } })
  refused("'extends' must be a table", { extends = "tally" })
  local many = {}
  for i = 1, 251 do many["p" .. i] = i end
  refused("more than 250 declarations", { params = many })
end)

test("unknown names are errors, with a suggestion", function()
  local a = world:spawn {}
  local tally = a:add("tally")
  raises("behaviours/taly.lua; did you mean 'tally'?", a.add, a, "taly")
  raises("without its '.lua'", a.add, a, "tally.lua")
  raises("not a script's name", a.add, a, "../tally")
  raises("did you mean 'weight'?", a.add, a, "tally", { wieght = 1 })
  raises("did you mean 'total'?", function() return tally.totl end)
  raises("that belongs to the agent", function() return tally.pos end)
  raises("declare it under 'state'", function() tally.memory = 1 end)
end)

test("of several wrong options, the first by name is reported", function()
  local a, wrong = world:spawn {}, {}
  for i = 10, 40 do wrong["wrong" .. i] = i end
  raises("'wrong10'", a.add, a, "tally", wrong)
  raises("'wrong10'", a.nearest, a, 1, wrong)
  raises("'wrong10'", world.spawn, world, wrong)
  raises("'wrong10'", world.reset, world, wrong)
  raises("'wrong10'", world.scene, world, "diary", wrong)
  refused("'wrong10'", { params = { x = wrong } })
end)

test("a key that is no name runs no script", function()
  local a, probe = holder {}
  local key = setmetatable({}, { __tostring = function() error("it ran") end })
  for _, owner in ipairs { world, a, probe, vec.zero } do raises("'a table'", function() return owner[key] end) end
  for _, owner in ipairs { a, probe } do raises("'a table'", function() owner[key] = 1 end) end
end)

test("extends inherits declarations and functions, and may override a default alone", function()
  local parent = { weight = 2, params = { n = { 1, type = "integer" }, kept = 4 }, state = { out = 0 } }
  function parent:amount() return 1 end
  function parent:steer() self.out = self:amount() * self.n + self.kept end
  local _, probe = holder { extends = { extends = parent, params = { n = 3 } }, amount = function() return 10 end }
  world:step()
  equal(probe.out, 34.0)
  equal(probe.n, 3)
  equal(probe.weight, 2.0)
end)

test("the project's file replaces the library's, and can wrap it", function()
  local a = world:spawn { pos = vec(500, 500) }
  a:add("seek", { target = vec(900, 500) })
  world:step()
  assert(a.vel.x < 0 and a.vel.y == 0)
  equal(require "lib.expect", expect)
  raises("further down", require, "base.tally")
end)

test("every agent gains the declared fields, and one name has one type", function()
  world:reset { fields = { fear = 2 } }
  local a = world:spawn { fear = 5 }
  world:define("loot", { fields = { bag = {}, fear = 7 } })
  local b = world:spawn { hunger = 1 }
  equal(a.fear + b.fear, 7.0)
  equal(a.hunger + b.hunger, 4.0)
  a.bag[1] = "gold"
  equal(#a.bag - #b.bag, 1)
  local message = raises("the field 'hunger' is of type", function()
    world:define("bad", { fields = { hunger = "" } })
  end)
  assert(message:find("hungry.lua") and message:find("in [^ ]*instances_test.lua"), message)
  raises("did you mean 'fear'?", function() return a.faer end)
end)

test("defining again keeps state and overrides, and moves the rest to the new defaults", function()
  local function add_up(self) self.total = self.total + self.by end
  local _, plain = holder { params = { by = 1, gone = 1, way = { { 1 } } }, state = { total = 0, kind = 1, rest = 1 },
    steer = add_up }
  local tuned = world:spawn({}):add("probe", { by = 10, kind = 5 })
  equal(plain.way[1], 1)
  world:step()
  world:define("probe", { params = { by = 2, way = { { 2 } } }, state = { fresh = 7, total = 0, kind = "a", rest = 2 },
    steer = add_up, start = error })
  world:step()
  equal(plain.total, 3.0)
  equal(tuned.total, 20.0)
  equal(tuned.fresh, 7.0)
  equal(tuned.kind, "a")
  equal(plain.rest, 1.0)
  equal(plain.way[1], 2)
  raises("no param or state 'gone'", function() return plain.gone end)
  raises("'steer' must be a function", world.define, world, "probe", { steer = 1 })
  world:step()
  equal(plain.total, 5.0)
end)

test("a reload that drops steer drops its result", function()
  local a, probe = holder({ steer = function() return vec(60, 0) end }, { every = 5 })
  world:step()
  world:define("probe", {})
  world:step()
  expect.close(a.vel, vec(40 / 60, 0))
  equal(probe.result, nil)
end)

test("add gives the instance to every caller that takes it", function()
  world:define("idle", { steer = function() end })
  local agent = world:spawn {}
  agent:add("idle")
  local function in_a_tail_call()
    return agent:add("idle")
  end
  local instance, nothing = agent:add("idle")
  assert(instance == agent:get("idle") and nothing == nil)
  assert(in_a_tail_call() == instance and ({ agent:add("idle") })[1] == instance)
  assert(select(2, pcall(agent.add, agent, "idle")) == instance)
  assert(coroutine.wrap(agent.add)(agent, "idle") == instance)
end)
