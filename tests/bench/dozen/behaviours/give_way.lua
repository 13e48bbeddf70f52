-- Drive on, unless something is about to be hit: the first rule that applies wins.
local driver = { params = { look = 10, horizon = 0.6, cruise = 12 } }

local function time_to_collision(offset, closing, reach)
  local c = offset:dot(offset) - reach * reach
  if c < 0 then return 0 end
  local a = closing:dot(closing)
  if a < 1e-6 then return nil end
  local b = offset:dot(closing)
  if b <= 0 then return nil end
  local discriminant = b * b - a * c
  if discriminant < 0 then return nil end
  return (b - math.sqrt(discriminant)) / a
end

function driver:steer(car)
  if car.speed < 1 then return car.forward * car.max_accel end

  for other, offset in car:neighbours(self.look) do
    local t = time_to_collision(offset, car.vel - other.vel, car.radius + other.radius)
    if t == 0 then return -offset:unit() * car.max_accel end
    if t and t < self.horizon then
      if other.id < car.id and other.forward:dot(car.forward) > 0.7 then return -car.vel * 3 end
      local side = car.forward:cross(offset).z > 0 and -1 or 1
      return car.forward:perp() * (side * car.max_accel * (1 - t / self.horizon))
    end
  end

  if car.speed > self.cruise then return end
  return car.forward * (self.cruise - car.speed)
end

return driver
