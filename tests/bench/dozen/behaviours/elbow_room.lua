-- Drift towards neighbours who have room about them, and away from those in a crush.
local elbow_room = { params = { radius = 10, personal = 5, comfortable = 3 } }

function elbow_room:steer(agent)
  local sum = vec.zero
  for other, offset in agent:neighbours(self.radius) do
    local crowding = 0
    for third, gap in other:neighbours(self.personal) do
      if third ~= agent then
        crowding = crowding + (1 - gap:length() / self.personal)
      end
    end
    sum = sum + offset:unit() * (1 - crowding * self.comfortable)
  end
  return sum * 3 - agent.vel * 0.2
end

return elbow_room
