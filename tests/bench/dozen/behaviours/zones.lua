-- Couzin's fish: zones of repulsion, orientation and attraction, a blind spot, and a limit to turning.
local ZONES = { repulsion = 2, orientation = 6, attraction = 10 }
local fish = { kinematic = true, params = { view = 270, turn_rate = 120, speed = 10, wobble = 0.05 } }

local function angle_between(a, b)
  return math.acos(math.clamp(a:unit():dot(b:unit()), -1, 1))
end

function fish:steer(agent, dt)
  local d = { r = vec.zero, o = vec.zero, a = vec.zero }
  local n_r, n_o, n_a = 0, 0, 0

  for other, offset in agent:neighbours(ZONES.attraction, { fov = math.rad(self.view) }) do
    local distance = offset:length()
    if distance < ZONES.repulsion then
      d.r, n_r = d.r - offset:unit(), n_r + 1
    elseif distance < ZONES.orientation then
      d.o, n_o = d.o + other.forward, n_o + 1
    else
      d.a, n_a = d.a + offset:unit(), n_a + 1
    end
  end

  local wanted = agent.forward
  if n_r > 0 then
    wanted = d.r
  elseif n_o > 0 and n_a > 0 then
    wanted = (d.o:unit() + d.a:unit()) * 0.5
  elseif n_o + n_a > 0 then
    wanted = d.o + d.a
  end
  wanted = wanted:rotate((math.random() * 2 - 1) * self.wobble)

  local turn = math.min(angle_between(agent.forward, wanted), math.rad(self.turn_rate) * dt)
  if agent.forward:cross(wanted).z < 0 then turn = -turn end
  return agent.forward:rotate(turn) * self.speed
end

return fish
