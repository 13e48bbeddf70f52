-- Asks the engine which names it has, and compares them with the declared ones. api.sh runs it.
local declared = require "lib.declared"

local function assert_same(real, listed, where)
  local wrong = {}
  for name in pairs(real) do
    if not listed[name] then wrong[#wrong + 1] = ("%s lacks '%s'"):format(where, name) end
  end
  for name in pairs(listed) do
    if not real[name] then wrong[#wrong + 1] = ("%s has '%s', which the engine lacks"):format(where, name) end
  end
  assert(next(real), "nothing was found")
  assert(#wrong == 0, table.concat(wrong, "\n"))
end

local function members(handle)
  local found = {}
  for word in pairs(declared.words) do
    found[word] = pcall(function() return handle[word] end) or nil
  end
  return found
end

local REFUSALS = { "has no ", "is read only", "doc, not '", "has no name" }

-- A function suits no option, so a known one draws a complaint about its value and not about its name.
local function options(call)
  local known = {}
  for word in pairs(declared.words) do
    local passed, message = pcall(call, { [word] = print })
    known[word] = true
    for _, refusal in ipairs(passed and {} or REFUSALS) do
      if message:find(refusal, 1, true) then known[word] = nil end
    end
  end
  return known
end

-- Naming a field of a shipped behaviour declares it. Each such file annotates its own.
local function built_in(names)
  for name in pairs(declared.shipped_fields) do names[name] = nil end
  return names
end

local function instance()
  world:define("plain", {})
  return world:spawn():add("plain")
end

local function sighting()
  world:spawn { team = 1, sight = 10 }
  world:spawn { team = 2, ground_range = 1, dps = 1 }
  local threats = world:threats(1)
  world:step()
  local all = {}
  for seen in threats:sightings() do all[#all + 1] = seen end
  return all[1]
end

local function event()
  world:define("caller", { steer = function(_, agent) agent:emit("call", 1) end })
  world:spawn():add("caller")
  return world:step()[1]
end

local function map_object()
  world:reset { map = "yard.tmj" }
  return world:map_object("gate")
end

local function agent_options(method, first)
  local agent = world:spawn()
  return options(function(given) agent[method](agent, first, given) end)
end

local CLASSES = {
  Vec = function() return members(vec.zero) end,
  Agent = function() return built_in(members(world:spawn())) end,
  Instance = function() return members(instance()) end,
  Grid = function() return members(world:grid("grid")) end,
  Obstacle = function() return members(world:obstacle { pos = vec(9, 9), radius = 1 }) end,
  ThreatMap = function() return members(world:threats(1)) end,
  ThreatLayer = function() return members(world:threats(1).ground) end,
  Sighting = sighting,
  Event = event,
  MapObject = map_object,
  Behaviour = function() return declared.keys.BEHAVIOUR end,
  Scene = function() return declared.keys.SCENE end,
  Mod = function() return declared.keys.MOD end,
  Query = function() return options(function(given) world:count(given) end) end,
  NeighbourQuery = function() return agent_options("neighbours", 1) end,
  AvoidOptions = function() return agent_options("avoid", vec.zero) end,
  InstanceOptions = function() return instance() and agent_options("add", "plain") end,
  WorldOptions = function() return options(function(given) world:reset(given) end) end,
  SpawnOptions = function() return built_in(options(function(given) world:spawn(given) end)) end,
  GridOptions = function() return options(function(given) world:grid("grid", given) end) end,
  ObstacleOptions = function() return options(function(given) world:obstacle(given) end) end,
  PathOptions = function() return options(function(given) world:path(vec(1, 1), vec(2, 2), given) end) end,
  FullDeclaration = function() return options(function(given) world:reset { fields = { field = given } } end) end,
}

for class, probe in pairs(CLASSES) do
  test(class, function() assert_same(probe(), declared.types[class] or {}, "drove.lua") end)
end

for library, listed in pairs(declared.luacheck) do
  test(library, function()
    local real = members(_G[library]) -- luacheck: ignore 143
    local standard, added = declared.standard[library] or {}, {}
    assert_same(real, listed, "luacheck.lua")
    for name in pairs(real) do added[name] = not standard[name] or nil end
    if next(added) or declared.types[library] then assert_same(added, declared.types[library] or {}, "drove.lua") end
  end)
end

test("basic functions", function()
  local kept = {}
  for name in pairs(members(_G)) do
    kept[name] = declared.standard._G[name] and (name == "_G" or not declared.standard[name]) or nil
  end
  assert_same(kept, declared.basic, "basic.lua")
end)

test("every class and library is probed", function()
  for name in pairs(declared.types) do assert(CLASSES[name] or declared.luacheck[name], name .. " has no probe") end
end)
