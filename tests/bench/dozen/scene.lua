-- One behaviour of this folder on every agent, in a wrapped world with about 12.6 others within 10 units of each.
local CASES = {
  "social_force", "lennard_jones", "predator_prey", "starlings", "particle_life", "pick_target", "elbow_room",
  "give_way", "boids_3d", "noisy_headings", "zones", "context", "flow_field",
}

local scene = { params = { case = { "social_force", choices = CASES }, agents = 20000 } }

-- What a case needs of the n-th agent, counting from 0.
local PREPARE = {
  social_force = function(agent, n) agent.team, agent.radius = n % 2, 0.5 + n % 3 * 0.125 end,
  predator_prey = function(agent, n) agent.kind = n % 20 == 0 and "wolf" or "sheep" end,
  particle_life = function(agent, n) agent.team = n % 4 end,
  pick_target = function(agent, n) agent.team, agent.health, agent.worth = n % 2, 1 + n % 100, 1 + n % 3 end,
}

function scene:start()
  local cube = self.case == "boids_3d"
  local side = cube and math.pow(self.agents / 0.003, 1 / 3) or math.sqrt(self.agents / 0.04)
  world:reset { size = vec(side, side, cube and side or 0), edges = "wrap", dt = 1 / 60 }

  -- The C versions draw the same numbers.
  local seed = 1
  local function uniform()
    seed = seed * 48271 % 2147483647
    return seed / 2147483647
  end

  for n = 0, self.agents - 1 do
    local x, y, angle = uniform() * side, uniform() * side, uniform() * 2 * math.pi
    local z = cube and uniform() * side or 0
    local agent = world:spawn { pos = vec(x, y, z), vel = vec.polar(angle, 10), max_speed = 20, max_accel = 40 }
    agent:add(self.case)
    if PREPARE[self.case] then PREPARE[self.case](agent, n) end
  end
end

function scene:finish()
  local speed, across = 0, 0
  for agent in world:agents() do
    speed, across = speed + agent.speed, across + math.abs(agent.vel.y)
  end
  print(("mean speed %.3f, across %.3f"):format(speed / world:count(), across / world:count()))
end

return scene
