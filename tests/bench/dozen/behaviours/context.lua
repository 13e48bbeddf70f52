-- Context steering: try a fan of directions, and take the one with the most interest and the least danger.
local ANGLES = {}
for degrees = -135, 180, 45 do
  ANGLES[#ANGLES + 1] = math.rad(degrees)
end

local context = { params = { feelers = 10, caution = 1.5, speed = 12 }, state = { goal = vec(0, 0) } }

function context:start()
  self.goal = world:random_point()
end

function context:danger(agent, direction)
  local worst = 0
  for _, offset in agent:neighbours(self.feelers) do
    local distance = offset:length()
    local facing = direction:dot(offset) / (distance + 0.001)
    worst = math.max(worst, facing * (1 - distance / self.feelers))
  end
  return worst
end

function context:steer(agent)
  local to_goal = agent:offset_to(self.goal)
  if to_goal:length() < 5 then self.goal = world:random_point() end

  local best, best_value = nil, nil
  for _, angle in ipairs(ANGLES) do
    local direction = vec.polar(agent.heading + angle)
    local value = direction:dot(to_goal:unit()) - self.caution * self:danger(agent, direction)
    if not best or value > best_value then best, best_value = direction, value end
  end
  return (best * self.speed - agent.vel) * 4
end

return context
