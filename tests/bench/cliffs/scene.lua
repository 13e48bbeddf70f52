-- The benchmark flock's rules, in the worlds that an engine tuned for that flock might be slow in.
local scene = {
  params = {
    agents = 100000,
    case = {
      "flock",
      choices = { "flock", "clumps", "sparse", "far_sight", "stacks", "params", "churn", "exits", "cube", "sheet" },
    },
    census = { false, doc = "count the neighbours that the rules visit, which takes longer than the steps" },
  },
  state = { visits = 0, counts = 0 },
}

local DENSITY, CUBE_DENSITY = 0.04, 0.003 -- both put 12.6 neighbours within 10 units
local RULES = { "push", "match", "gather" }
local WEIGHTS = { push = 60, match = 1, gather = 1 }
local CENSUS_EVERY, CENSUS_SAMPLE = 10, 2000

local function spawn(pos)
  return world:spawn { pos = pos, vel = vec.polar(math.random() * 2 * math.pi, 10) }
end

local function add_rules(bird)
  bird:add("push", { weight = WEIGHTS.push })
  bird:add("match")
  bird:add("gather")
end

local function spread(count, equip)
  for _ = 1, count do
    equip(spawn(world:random_point()))
  end
end

local function scatter_discs(count, each, density)
  local radius, centre = math.sqrt(each / density / math.pi), vec.zero
  for i = 0, count - 1 do
    if i % each == 0 then
      centre = world:random_point()
    end
    add_rules(spawn(centre + vec.random() * radius * math.sqrt(math.random())))
  end
end

local cases = {}

function cases.flock(count)
  spread(count, add_rules)
end

cases.churn, cases.cube = cases.flock, cases.flock

-- Half of the agents are packed 20 times as tightly as the flock.
function cases.clumps(count)
  scatter_discs(count // 2, 1000, 20 * DENSITY)
  spread(count - count // 2, add_rules)
end

-- Flocks of 200, in an open world a million units wide.
function cases.sparse(count)
  scatter_discs(count, 200, DENSITY)
end

-- Agent 1 sees a fifth of the world.
function cases.far_sight(count)
  spread(count, add_rules)
  for _, rule in ipairs(RULES) do
    world:agent(1):get(rule).radius = world.size.x / 4
  end
end

-- Each rule goes by one of three names, and some stacks have a shipped behaviour as well: 11 roles in all.
function cases.stacks(count)
  spread(count, function(bird)
    local stack = math.random(0, 49)
    for _, rule in ipairs(RULES) do
      bird:add(rule, { as = ("%s_%d"):format(rule, stack % 3), weight = WEIGHTS[rule] })
      stack = stack // 3
    end
    if stack == 1 then
      bird:add("wander")
    else
      bird:add("seek", { target = world.size / 2, weight = 0.01 })
    end
  end)
end

function cases.params(count)
  spread(count, function(bird)
    bird.max_speed = 15 + 10 * math.random()
    for _, rule in ipairs(RULES) do
      bird:add(rule, { weight = WEIGHTS[rule] * (0.5 + math.random()), radius = 7 + 6 * math.random() })
    end
  end)
end

function cases.exits(count)
  spread(count, function(bird)
    bird:add("push", { weight = WEIGHTS.push })
    bird:add("match")
    bird:add("gather_and_call")
  end)
end

-- The flat flock, half way up a cube.
function cases.sheet(count)
  for _ = 1, count do
    local point = world:random_point()
    add_rules(spawn(vec(point.x, point.y, world.size.z / 2)))
  end
end

function scene:start()
  local side = math.sqrt(self.agents / DENSITY)
  local sizes = {
    sparse = vec(1e6, 1e6),
    cube = vec(1, 1, 1) * math.pow(self.agents / CUBE_DENSITY, 1 / 3),
    sheet = vec(side, side, side),
  }
  world:reset { size = sizes[self.case] or vec(side, side), edges = self.case == "sparse" and "open" or "wrap" }
  cases[self.case](math.tointeger(self.agents))
end

local function toggle(bird, rule)
  if bird:get(rule) then
    bird:remove(rule)
  else
    bird:add(rule)
  end
end

-- The turns of all the neighbour loops of one agent.
local function visits_of(bird)
  local visits = 0
  for _, name in ipairs(bird:behaviours()) do
    if name ~= "wander" and name ~= "seek" then
      visits = visits + bird:survey(bird:get(name).radius)
    end
  end
  return visits
end

-- Agent 1 may be like no other, so it stands for itself alone. An even sample stands for the rest.
local function mean_visits(count)
  local sum, sampled = 0, 0
  for id = 2, count, count // CENSUS_SAMPLE + 1 do
    sum, sampled = sum + visits_of(world:agent(id)), sampled + 1
  end
  return (visits_of(world:agent(1)) + sum / math.max(sampled, 1) * (count - 1)) / count
end

function scene:step()
  local count = math.tointeger(self.agents)
  if self.case == "churn" then
    for _ = 1, count // 100 do
      toggle(world:agent(math.random(count)), "gather")
    end
  end
  if self.census and world.steps % CENSUS_EVERY == CENSUS_EVERY // 2 then
    self.visits, self.counts = self.visits + mean_visits(count), self.counts + 1
  end
end

function scene:finish()
  if self.counts > 0 then
    print(("visits %.3f"):format(self.visits / self.counts))
  end
end

return scene
