-- Boids in a cube, a function for each rule, as the tutorials have it.
local Boid = {}
Boid.params = { perception = 10, too_close = 5, max_force = 15 }

local function steer_towards(boid, direction, max_force)
  if direction:length2() == 0 then return vec.zero end
  return (direction:unit() * boid.max_speed - boid.vel):limit(max_force)
end

function Boid:separate(boid)
  local sum = vec(0, 0, 0)
  for _, offset in boid:neighbours(self.too_close) do
    local d2 = offset:length2()
    if d2 > 0 then sum = sum - offset / d2 end
  end
  return steer_towards(boid, sum, self.max_force)
end

function Boid:align(boid)
  local sum = vec(0, 0, 0)
  for other in boid:neighbours(self.perception) do
    sum = sum + other.vel
  end
  return steer_towards(boid, sum, self.max_force)
end

function Boid:cohere(boid)
  local sum = vec(0, 0, 0)
  for other in boid:neighbours(self.perception) do
    sum = sum + boid:offset_to(other)
  end
  return steer_towards(boid, sum, self.max_force)
end

function Boid:steer(boid)
  return self:separate(boid) * 1.5 + self:align(boid) + self:cohere(boid)
end

return Boid
