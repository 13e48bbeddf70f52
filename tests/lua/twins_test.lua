-- A behaviour starts in its functions' twins, and may go on in their originals at any point. No script can tell.
-- luacheck: ignore 233 313 532 512
local expect = require "lib.expect"
local equal, holder = expect.equal, expect.holder

-- A function that takes `...` has no twin, so the rest of the call runs in the originals.
local function end_fuse(...) return ... end

local function idle(turns)
  for _ = 1, turns do end
end

local function crowd(size, count)
  world:reset {
    size = size, edges = "wrap",
    fields = { mood = "calm", angry = false, friend = { type = "agent" }, notes = { { 1, 2 } }, energy = 0.5 },
  }
  local last
  for i = 1, count do
    last = world:spawn {
      pos = vec(i * 7 % 20, i * 3 % 11, size.z > 0 and i % 5 or 0), vel = vec(i, -2, size.z > 0 and 1 or 0),
      team = i % 3, angry = i % 2 == 0, friend = last, energy = i / 4, kind = i % 4 == 0 and "wolf" or nil,
    }
  end
end

-- Each is given an agent and a function that notes a value.
local CASES = {
  function(agent, note) for other, offset in agent:neighbours(9) do note(other) note(offset) end end,
  function(agent, note) for _ in agent:neighbours(9) do note(1) end end,
  function(agent, note) for _ in agent:neighbours(0) do note(1) end for _ in agent:neighbours(9) do end note(2) end,
  function(agent, note) for other in agent:neighbours(9) do note(other.vel) note(other.pos) note(other.id) end end,
  function(agent, note)
    for _, offset in agent:neighbours(math.max(3, 9)) do
      local x, y, z = offset.x, offset.y, offset.z
      local length, square, way = offset:length(), offset:length2(), offset:unit()
      note(x + 2 * y + 3 * z + length / square) note(way)
    end
  end,
  function(agent, note) -- more than a list is wide
    for o, offset in world:near(agent.pos, 9, { not_team = 1 }) do
      note(o.mood) note(o.angry) note(o.friend) note(o.kind) note(o.alive) note(o.speed) note(o.forward)
      note(o.heading) note(o.energy) note(o.team) note(offset.x) note(offset:dot(o.vel))
    end
  end,
  function(agent, note) for other in agent:neighbours(9) do note(other.notes[2]) note(type(other.emit)) end end,
  function(agent, note) for other in agent:neighbours(9) do other = other.friend or other note(other.id) end end,
  function(agent, note) for _, offset in agent:neighbours(9) do offset = offset * 2 note(offset.x) end end,
  function(agent, note) for other, offset in agent:neighbours(9) do other, offset = nil note(offset.x) end end,
  function(agent, note) for other, _, third in agent:neighbours(9) do note(other.id) note(third) end end,
  function(agent, note)
    local kept = {}
    for other, offset in agent:neighbours(9) do kept[#kept + 1] = function() return other.id + offset.x end end
    for _, f in ipairs(kept) do note(f()) end
  end,
  function(agent, note)
    for other in agent:neighbours(9, { limit = 5 }) do
      if other.team == 1 then goto continue end
      if other.energy < 0.6 then break end
      note(other.id)
      ::continue::
    end
  end,
  function(agent, note)
    for other, offset in agent:neighbours(9) do
      for third, step in other:neighbours(5) do
        for i = 1, 2 do note(third.energy * i + other.energy) end
        note(offset:length() + step:length2())
      end
      local n = 0
      repeat n = n + 1 until n > other.team
      note(offset * n)
    end
  end,
  function(agent, note) -- more loops than there are lists to keep, and a helper's between
    local function count(other)
      local n = 0
      for _ in other:neighbours(4) do n = n + 1 end
      return n
    end
    for _ = 1, 8 do
      for other in agent:neighbours(9) do note(count(other) + other.id) end
    end
  end,
  function(agent, note)
    local own = { neighbours = function(_, n) return ipairs { n, 2 * n } end }
    for other in agent:neighbours(5) do
      for i, n in own:neighbours(other.id) do note(i + n) end
    end
  end,
  function(agent, note)
    local walk = agent:neighbours(9)
    local later = coroutine.wrap(function()
      for other in agent:neighbours(9) do coroutine.yield(other.id) end
    end)
    for other in agent:neighbours(5) do note(other.id) note(walk()) note(later()) end
  end,
  function(agent) for _ in agent:neighbours("far") do end end,
  function(agent) for _ in agent:neighbours(9, { teem = 1 }) do end end,
  function(agent) for _ in agent.pos:neighbours(9) do end end,
  function(agent, note) for other in agent:neighbours(9) do note(other.id) note(other.velocity) end end,
  function(agent, note) for other in agent:neighbours(9) do note(other.angry + 1) end end,
  function(agent, note) for other in agent:neighbours(9) do note(other.friend.friend.id) end end,
  function(agent, note) for _, offset in agent:neighbours(9) do note(offset.x.y) end end,
  function(agent, note) for _, offset in agent:neighbours(9) do note(offset:length().x) end end,
  function(agent, note) for _, offset in agent:neighbours(9) do note(offset:unit(2)) end end,
  function(agent)
    for i = 1, 3 do
      local missing = agent.friend
      if i == 2 then missing() end
    end
  end,
  function(agent, note)
    local a, b, n, i = agent.pos, agent.vel, 0.3, 7
    note(a + b) note(a - b * n) note(b - (a - b) / i) note(n * a + b - a) note(2 * a / 3 * 0.1 - a) note(a + a - a)
    note(a / 0 - b / 0 == a * (0 / 0)) note(a * -0.0 + vec.zero) note((a + vec(0, 0, 1)) * i - vec(0, 0, 7))
    note(a + b + a + b + a + b + a + b + a + b + a + b + a + b + a * n - b * i)
    local kept = a * n
    local next = kept + b
    a = a - b
    a = a * n
    note(kept) note(next) note(a) note((i > 3 and a * 2 or b * 3) + a) note((i < 3 and a * 2 or b * 3) + a)
  end,
  function(_, note) -- only the names are those of vecs
    local meta = { __add = function() return "sum" end }
    local odd = { pos = 3, vel = "4", zero = setmetatable({}, meta) }
    note(odd.pos * 2 + odd.vel) note(odd.zero + vec.zero * 2) note(odd.pos + odd.forward)
  end,
  function(agent, note) note(agent.vel * 2 + agent) end,
  function(agent, note) note(agent.vel * 2 * agent.pos) end,
  function(agent, note) note(2 / (agent.vel * 2)) end,
  function(agent, note) note(agent.vel * "2") end,
  function(agent, note) note(agent.vel * 2 + 1) end,
}

local function story(case, agent, on_note)
  local told = {}
  local _, failure = pcall(case, agent, function(value)
    told[#told + 1] = tostring(value)
    on_note(#told)
  end)
  return table.concat(told, " ") .. " / " .. tostring(failure)
end

-- One call for each way to run the case, since each has one fuse.
local function stories(size, count, case, interruptions)
  local told = {}
  crowd(size, count)
  holder { steer = function(_, agent)
    told[world.steps + 1] = story(case, interruptions[world.steps + 1](agent))
  end }
  for _ = 1, #interruptions do
    for other in world:agents() do
      other.pos, other.vel = vec(other.id * 7 % 20, other.id * 3 % 11, other.id % 5), vec(other.id, -2, 1)
      other.heading = other.id
    end
    world:step()
  end
  return told
end

local function nothing() end

local function at_note(wanted, action)
  return function(agent) return agent, function(count) if count == wanted then action() end end end
end

local WAYS = {
  function(agent) return end_fuse(agent), nothing end,
  function(agent) return agent, nothing end,
  at_note(1, end_fuse),
  at_note(4, end_fuse),
}

test("twins do as their originals do, wherever the fuse ends", function()
  for _, size in ipairs { vec(20, 20), vec(20, 20, 20) } do
    for number, case in ipairs(CASES) do
      local told = stories(size, 14, case, WAYS)
      assert(#told[1] > #" / nil", number)
      for way = 2, #WAYS do equal(told[way], told[1]) end
    end
  end
end)

test("a fuse may burn down inside nested loops, and a crowd may be too large for a list", function()
  local told = stories(vec(20, 20), 14, CASES[14], { WAYS[1], at_note(3, function() idle(100000) end) })
  equal(told[2], told[1])
  told = stories(vec(20, 20), 500, CASES[4], WAYS)
  for way = 2, #WAYS do equal(told[way], told[1]) end
end)

test("a message names the variable and the line", function()
  local function failure(number) return stories(vec(20, 20), 14, CASES[number], { WAYS[2] })[1] end
  assert(failure(18):find("bad argument #1 to 'neighbours'"), failure(18))
  assert(failure(22):find("a boolean value %(field 'angry'%)"), failure(22))
  assert(failure(27):find("twins_test.lua:110: attempt to call a nil value %(local 'missing'%)"), failure(27))
end)

test("an agent's behaviours share a search only when they ask the same", function()
  crowd(vec(20, 20), 14)
  local counts = {}
  local asked = { {}, { team = 1 }, {}, { not_team = 1 }, { kind = "wolf" }, { limit = 2 }, { group = 5 } }
  local function count_all(agent)
    local all = {}
    for i, options in ipairs(asked) do all[i] = agent:survey(99, options) end
    return table.concat(all, " ") .. " " .. agent:survey(0)
  end
  holder { steer = function(_, agent) counts[#counts + 1] = count_all(agent) end }
  world:step()
  world:agent(4):destroy()
  world:step()
  equal(counts[1], "14 5 14 9 3 2 0 0")
  equal(counts[2], "13 4 13 9 2 2 0 0")
end)
