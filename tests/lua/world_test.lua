-- world and agent: their fields and queries.
local expect = require "lib.expect"
local equal, close, raises, ids = expect.equal, expect.close, expect.raises, expect.ids

test("the default world, and a reset one", function()
  equal(world.size, vec(1000, 1000))
  equal(world.edges, "wall")
  equal(world.dt, 1 / 60)
  local old = world:spawn {}
  world:reset { size = vec(1, 2, 3), edges = "open", dt = 0.25 }
  equal(world:count(), 0)
  equal(world:spawn({}).id, 1)
  equal(old.alive, false)
  world:step(3)
  equal(world.size, vec(1, 2, 3))
  equal(world.steps, 3)
  equal(world.time, 0.75)
end)

test("each test starts afresh", function()
  equal(world:count() + world.steps, 0)
  equal(world.edges, "wall")
end)

test("a wrong call leaves the world as it was", function()
  world:spawn {}
  local before = world:hash()
  raises("did you mean 'edges'?", world.reset, world, { edge = "wrap" })
  raises("did you mean 'wrap'?", world.reset, world, { edges = "warp" })
  raises("each side of 'size'", world.reset, world, { size = vec(0, 1) })
  raises("'dt' must be", world.reset, world, { dt = 0 })
  raises("already has 'team'", world.reset, world, { fields = { team = 1 } })
  raises("did you mean 'pos'?", world.spawn, world, { position = vec.zero })
  raises("'id' is read only", world.spawn, world, { id = 4 })
  raises("'pos' must be a vec within", world.spawn, world, { pos = vec(0 / 0, 0) })
  raises("did you mean 'purple'?", world.spawn, world, { colour = "purpel" })
  raises("an integer of 32 bits", world.spawn, world, { team = 1 << 31 })
  raises("called with a colon", world.spawn, {})
  raises("give it to world:reset", function() world.dt = 1 end) -- luacheck: ignore
  raises("did you mean 'spawn'?", function() return world.spwan end) -- luacheck: ignore
  equal(world:hash(), before)
end)

test("an agent's defaults, and what it works out", function()
  local a = world:spawn {}
  for name, want in pairs { pos = vec.zero, vel = vec.zero, heading = 0.0, spin = 0.0, radius = 0.5, max_speed = 20.0,
    max_accel = 40.0, max_spin = 2 * math.pi, max_spin_accel = 8 * math.pi, kind = "", team = 0, group = 0,
    flying = false, id = 1, alive = true, speed = 0.0, forward = vec(1, 0) } do
    equal(a[name], want)
  end
  local b, c = world:spawn { vel = vec(0, 2), colour = "#ff000080" }, world:spawn { vel = vec(0, 2), heading = 1 }
  close(b.forward, vec(0, 1))
  equal(b.speed, 2.0)
  equal(b.colour, "#ff000080")
  equal(c.heading, 1.0)
  raises("set its vel", function() a.speed = 1 end)
  raises("its 'pos' has", function() return a.x end)
end)

test("an agent is one value until it is destroyed, and its id is never reused", function()
  local a = world:spawn {}
  local _, probe = expect.holder({ params = { target = { type = "target" } }, state = { friend = { type = "agent" } } },
    { target = a, friend = a })
  local names = { [a] = "first" }
  world:step(40)
  equal(names[world:agent(1)], "first")
  equal(probe.friend, a)
  a:destroy()
  equal(a.id, 1)
  equal(a.alive, false)
  equal(world:agent(1), nil)
  equal(world:spawn({}).id, 3)
  equal(probe.target or probe.friend, nil)
  raises("agent 1 has been destroyed", function() return a.pos end)
  raises("agent 1 has been destroyed", function() a.team = 1 end)
  raises("agent 1 has been destroyed", a.add, a, "tally")
end)

test("agents come in id order, even while spawning and destroying", function()
  for i = 1, 6 do
    world:spawn { pos = vec(900 - i * 100, 5), team = i % 2, kind = i > 4 and "big" or "", group = i // 3 }
  end
  world:step()
  equal(ids(world:agents { team = 1 }), "1 3 5")
  equal(ids(world:agents { not_team = 1, kind = "big" }), "6")
  equal(world:count { group = 1 }, 3)
  equal(world:count { kind = "none" }, 0)
  local visited = ""
  for a in world:agents() do
    visited = visited .. a.id
    world:spawn {}
    if a.id == 2 then world:agent(3):destroy() end
    a:destroy()
  end
  equal(visited, "12456")
  equal(ids(world:agents()), "7 8 9 10 11")
end)

test("a loop over a kind outlasts steps in which no agent has that kind", function()
  local a, b = world:spawn {}, world:spawn {}
  local rare = world:agents { kind = "rare" }
  for i = 1, 10000 do a.kind = "kind " .. i end
  world:step()
  for i = 1, 10000 do a.kind = "other " .. i end
  b.kind = "rare"
  equal(ids(rare), "2")
end)

test("near sees every change so far, and group sums up", function()
  local a = world:spawn { pos = vec(10, 10), vel = vec(2, 0), group = 4 }
  equal(ids(world:near(vec(13, 14), 5)), "1")
  local b = world:spawn { pos = vec(14, 20), vel = vec(0, 4), group = 4 }
  local count, centre, velocity = world:group(4)
  equal(count, 2)
  equal(centre, vec(12, 15))
  equal(velocity, vec(1, 2))
  equal(world:group(5), 0)
  a.pos, b.pos = vec(500, 500), vec(13, 12)
  local found, offset = world:near(vec(13, 14), 5)()
  equal(found, b)
  equal(offset, vec(0, -2))
  b:destroy()
  equal(ids(world:near(vec(13, 14), 5)), "")
  raises("no option 'fov'", world.near, world, vec.zero, 1, { fov = 1 })
end)

test("an agent's queries and their options", function()
  local a = world:spawn { pos = vec(50, 50), heading = 0 }
  world:spawn { pos = vec(55, 50), team = 1, vel = vec(3, 0) }
  world:spawn { pos = vec(47, 50), kind = "cat" }
  world:spawn { pos = vec(50, 53), group = 2, vel = vec(0, 6) }
  equal(ids(a:neighbours(5)), "2 3 4")
  equal(ids(a:neighbours(4.99)), "3 4")
  equal(ids(a:neighbours(5, { limit = 3 })), "3 4 2")
  equal(ids(a:neighbours(5, { limit = 0 })), "")
  equal(ids(a:neighbours(5, { fov = 3 })), "2")
  equal(ids(a:neighbours(5, { fov = 3.3 })), "2 4")
  equal(ids(a:neighbours(math.huge, { not_team = 0 })), "2")
  equal(a:nearest(5).id, 3)
  equal(select(2, a:nearest(5, { group = 2 })), vec(0, 3))
  equal(a:nearest(2), nil)
  local count, offset, velocity = a:survey(5)
  equal(count, 3)
  close(offset, vec(2 / 3, 1))
  equal(velocity, vec(1, 2))
  count, offset, velocity = a:survey(5, { kind = "dog" })
  assert(count == 0 and offset == vec.zero and velocity == vec.zero)
  raises("a radius that is 0 or more", a.survey, a, -1)
  raises("did you mean 'limit'?", a.survey, a, 1, { limt = 1 })
  raises("call it with a colon", function() return a.nearest(5) end)
end)

test("offsets take the short way across a wrapped edge, and a wide radius finds each agent once", function()
  world:reset { size = vec(20, 20), edges = "wrap" }
  for _, pos in ipairs { vec(1, 1), vec(19, 2), vec(10, 10), vec(4, 18) } do world:spawn { pos = pos } end
  local a = world:agent(1)
  equal(a:offset_to(world:agent(2)), vec(-2, 1))
  equal(a:offset_to(vec(4, 58)), vec(3, -3))
  equal(a:offset_to(nil), nil)
  equal(ids(a:neighbours(50)), "2 3 4")
  equal(ids(a:neighbours(50, { limit = 2 })), "2 4")
end)

test("neighbours agree with brute force, in and between steps, in 2D and 3D, for every kind of edge", function()
  world:define("census", {
    state = { sum = 0 },
    steer = function(self, agent)
      for other in agent:neighbours(1 + agent.id % 13) do self.sum = self.sum + other.id ^ 2 end
    end,
  })
  for _, size in ipairs { vec(60, 37), vec(30, 22, 17) } do
    for _, edges in ipairs { "wall", "wrap", "open" } do
      world:reset { size = size, edges = edges }
      local sums = {}
      for _ = 1, 150 do world:spawn({ pos = world:random_point() }):add("census") end
      for a in world:agents() do
        local radius, want = 1 + a.id % 13, {}
        sums[a] = 0.0
        for b in world:agents() do
          if b ~= a and a:offset_to(b):length2() <= radius * radius then
            want[#want + 1], sums[a] = b.id, sums[a] + b.id ^ 2
          end
        end
        equal(ids(a:neighbours(radius)), table.concat(want, " "))
      end
      world:step()
      for a, sum in pairs(sums) do equal(a:get("census").sum, sum) end
    end
  end
end)

test("neighbours have no hidden cap", function()
  for _ = 1, 3000 do world:spawn { pos = vec(5, 5) } end
  equal(world:agent(1):survey(0), 2999)
end)

test("the hash covers all simulated state", function()
  world:reset { fields = { fear = 0 } }
  local a, probe = expect.holder { params = { p = 1 }, state = { s = "", t = {} } }
  local seen = { [world:hash()] = true }
  for i, change in ipairs {
    function() a.pos = vec(1, 1) end, function() a.spin = 1 end, function() a.kind = "k" end,
    function() a.fear = 1 end, function() probe.p = 2 end, function() probe.s = "s" end,
    function() probe.t.x = { 1 } end, function() probe.t.x[1] = 2 end, function() probe.weight = 2 end,
    math.random, function() world:step() end, function() a:add("tally") end,
  } do
    change()
    assert(not seen[world:hash()], i)
    seen[world:hash()] = true
  end
  assert(world:hash():match("^%x+$"))
end)

test("the hash of a table tied into loops does not depend on how it was filled", function()
  local hashes = {}
  for round = 1, 8 do
    world:reset {}
    local t = select(2, expect.holder { state = { t = {} } }).t
    for i = 1, round * round do t["spare" .. i] = 0 end
    for i = 1, 9 do t["node" .. i] = { i } end
    for i = 1, 9 do t["node" .. i].next = t["node" .. i % 9 + 1] end
    for i = 1, round * round do t["spare" .. i] = nil end
    hashes[round] = world:hash()
    equal(hashes[round], hashes[1])
  end
end)

test("a behaviour's random stream depends on seed, id, name, function and step, and nothing else", function()
  local function roll(self) self.drawn = math.random() end
  world:define("dice", { state = { drawn = 0 }, steer = roll })
  world:define("late_dice", { state = { drawn = 0 }, filter = roll })
  local function drawn(case)
    world:reset { seed = case.seed }
    for _ = 1, case.id or 1 do world:spawn {} end
    local a = world:agent(case.id or 1)
    if case.noisy then
      a:add("dice", { as = "noise" })
      world:spawn({ pos = world:random_point() }):add("dice")
    end
    local dice = a:add(case.file or "dice", { as = case.name or "dice" })
    world:step(case.steps or 1)
    return dice.drawn
  end
  equal(drawn { noisy = true }, drawn { seed = 1 })
  for _, case in ipairs { { seed = 2 }, { id = 2 }, { name = "other" }, { file = "late_dice" }, { steps = 2 } } do
    assert(drawn(case) ~= drawn {})
  end
end)

test("an agent is one value, however long ago it was named and whoever names it next", function()
  local seen = {}
  world:define("witness", { steer = function(_, agent) agent:emit("seen", #tostring(agent)) end })
  local kept, doomed = world:spawn {}, world:spawn {}
  seen[kept], seen[doomed] = "kept", "doomed"
  kept:add("witness")
  for _ = 1, 3000 do -- enough garbage for a collection
    world:spawn { pos = vec(1, 1) }
  end
  assert(seen[world:agent(1)] == "kept")
  assert(seen[world:step()[1].agent] == "kept")
  assert(seen[world:agent(1)] == "kept" and seen[world:agent(2)] == "doomed")
  doomed:destroy()
  assert(not doomed.alive)
end)

test("of many bad options, the first by name is reported", function()
  for _, count in ipairs { 3, 12, 13, 500 } do
    local options = {}
    for i = 1, count do
      options[("zz%03d"):format(i)] = i
    end
    local ok, message = pcall(world.spawn, world, options)
    assert(not ok and message:find("'zz001'"), message)
  end
end)
