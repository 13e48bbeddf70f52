-- Helbing's pedestrians: two streams that walk through each other.
local M = {
  params = { desired_speed = 8, tau = 0.5, A = 60, B = 1.5, lambda = 0.35, k = 120, cutoff = 10 },
}

function M:steer(agent)
  local e = agent.team == 0 and vec(1, 0) or vec(-1, 0)
  local force = (e * self.desired_speed - agent.vel) / self.tau

  for other, offset in agent:neighbours(self.cutoff) do
    local d = offset:length()
    if d > 0 then
      local n = -offset / d
      local r = agent.radius + other.radius
      local cos_phi = -n:dot(e)
      local w = self.lambda + (1 - self.lambda) * (1 + cos_phi) / 2
      force = force + n * (self.A * math.exp((r - d) / self.B) * w)
      if d < r then
        force = force + n * (self.k * (r - d))
      end
    end
  end
  return force
end

return M
