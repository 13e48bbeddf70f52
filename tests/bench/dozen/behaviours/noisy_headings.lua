-- Vicsek's model in angles, with Gaussian noise.
local sin, cos, atan, log, sqrt, random, pi = math.sin, math.cos, math.atan, math.log, math.sqrt, math.random, math.pi

local function gaussian()
  return sqrt(-2 * log(1 - random())) * cos(2 * pi * random())
end

local model = { kinematic = true, params = { R = 10, v0 = 10, eta = 0.3 } }

function model:steer(i)
  local theta = atan(i.vel.y, i.vel.x)
  local s, c = sin(theta), cos(theta)
  for j in i:neighbours(self.R) do
    s = s + sin(j.heading)
    c = c + cos(j.heading)
  end
  theta = (atan(s, c) + self.eta * gaussian()) % (2 * pi)
  return vec(self.v0 * cos(theta), self.v0 * sin(theta))
end

return model
