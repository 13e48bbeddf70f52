-- Tests stand in for a game's functions.
local function fails_with(part, action)
  local ok, message = pcall(action)
  assert(not ok and tostring(message):find(part, 1, true), tostring(message))
end

host.push = function() return vec(6, 0) end
local push = host.push
world:define("pushed", { steer = function(_, agent) return push(agent) end })

local function velocity_after_a_second()
  local agent = world:spawn { pos = vec(500, 500) }
  agent:add("pushed")
  world:step(60)
  return agent.vel
end

test("a test's stand-in replaces the file's, even in a local", function()
  local calls = 0
  host.push = function(agent)
    calls = calls + agent.id
    return vec(0, 3)
  end
  host.brief = function() return 1 end
  assert(velocity_after_a_second():distance(vec(0, 3)) < 1e-4 and calls == 60 and host.brief() == 1)
end)

test("and lasts for that test alone", function()
  assert(velocity_after_a_second():distance(vec(6, 0)) < 1e-4)
  fails_with("host has no 'brief'", function() host.brief() end)
end)

test("it passes only what a game could", function()
  host.list = function() return {} end
  fails_with("argument 1 of host.push must be", function() host.push({}) end)
  fails_with("host.list must return", host.list)
end)

test("slips are explained", function()
  fails_with("did you mean 'push'", function() return host.psuh end)
  fails_with("host.ammo = function", function() return host.ammo end)
  fails_with("must be a function", function() host.ammo = 5 end)
  fails_with("Lua name", function() host[1] = print end)
end)

test("one that calls itself is stopped", function()
  host.push = push
  fails_with("overflow", push)
end)

test("a behaviour cannot assign one", function()
  world:define("meddler", { steer = function() host.push = print end })
  world:spawn():add("meddler")
  fails_with("only a test itself", function() world:step() end)
end)
