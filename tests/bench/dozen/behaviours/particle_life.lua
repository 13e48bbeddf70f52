-- Particle life: how much each colour likes each other colour is in a table.
local ATTRACTION = {
  [0] = { [0] = 0.6, -0.4, 0.2, -0.8 },
  { [0] = 0.5, 0.3, -0.6, 0.1 },
  { [0] = -0.3, 0.7, 0.1, -0.5 },
  { [0] = 0.8, -0.2, 0.4, -0.1 },
}
local RMAX, BETA = 10, 0.3

local function force(r, a)
  if r < BETA then
    return r / BETA - 1
  elseif r < 1 then
    return a * (1 - math.abs(2 * r - 1 - BETA) / (1 - BETA))
  else
    return 0
  end
end

return {
  params = { gain = 30, drag = 2 },
  steer = function(self, p)
    local total = vec(0, 0)
    for q, d in p:neighbours(RMAX) do
      local r = d:length()
      if r > 0 then
        total = total + d / r * force(r / RMAX, ATTRACTION[p.team][q.team])
      end
    end
    return total * self.gain - p.vel * self.drag
  end,
}
