-- A Lennard-Jones fluid with a little friction, written in components.
local lj = { params = { epsilon = 20, sigma = 4, friction = 0.5 } }

function lj:steer(atom)
  local fx, fy = 0, 0
  for _, r in atom:neighbours(2.5 * self.sigma) do
    local r2 = math.max(r.x * r.x + r.y * r.y, 0.64 * self.sigma ^ 2)
    local s2 = self.sigma ^ 2 / r2
    local s6 = s2 * s2 * s2
    local f = 24 * self.epsilon * s6 * (2 * s6 - 1) / r2
    fx = fx - f * r.x
    fy = fy - f * r.y
  end
  return vec(fx, fy) - self.friction * atom.vel
end

return lj
