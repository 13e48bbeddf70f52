-- Dust in a wind made of octaves of value noise. It has no neighbours, only arithmetic.
local dust = { params = { scale = 0.02, octaves = 3, wind = 15 }, state = { age = 0 } }

local function hash(x, y)
  return (math.sin(x * 12.9898 + y * 78.233) * 43758.5453) % 1
end

local function mix(a, b, t)
  return a + (b - a) * t
end

local function noise(x, y)
  local ix, iy = math.floor(x), math.floor(y)
  local fx, fy = x - ix, y - iy
  local u, v = fx * fx * (3 - 2 * fx), fy * fy * (3 - 2 * fy)
  return mix(mix(hash(ix, iy), hash(ix + 1, iy), u), mix(hash(ix, iy + 1), hash(ix + 1, iy + 1), u), v)
end

function dust:steer(mote, dt)
  self.age = self.age + dt
  local total, frequency = 0, self.scale
  for octave = 1, self.octaves do
    total = total + noise(mote.pos.x * frequency + world.time, mote.pos.y * frequency) * math.pow(0.5, octave)
    frequency = frequency * 2
  end
  local gust = 1 + 0.2 * math.sin(self.age * 3 + mote.id % 7)
  return (vec.polar(total * 4 * math.pi, self.wind * gust) - mote.vel) * 3
end

return dust
