-- Wolves and sheep, each a little state machine.
local Animal = {
  params = { sight = 10 },
  state = { mode = "roam", timer = 0, stamina = 1 },
}

local function switch(self, mode, seconds)
  self.mode = mode
  self.timer = seconds or 0
end

function Animal:wolf(me, dt)
  if self.mode == "rest" then
    self.stamina = math.min(1, self.stamina + dt)
    if self.timer <= 0 then switch(self, "roam") end
    return -me.vel
  end

  local sheep, to_sheep = me:nearest(self.sight, { kind = "sheep" })
  if not sheep then
    switch(self, "roam")
    return me.forward * 10
  end

  switch(self, "chase")
  self.stamina = self.stamina - 2 * dt
  if self.stamina <= 0 or to_sheep:length() < 1 then switch(self, "rest", 0.5) end
  return (to_sheep + sheep.vel * 0.3):unit() * me.max_accel
end

function Animal:sheep(me)
  local away, herd, friends = vec.zero, vec.zero, 0
  for other, offset in me:neighbours(self.sight) do
    if other.kind == "wolf" then
      away = away - offset:unit()
    else
      herd = herd + offset
      friends = friends + 1
    end
  end

  if away ~= vec.zero then
    switch(self, "flee", 0.4)
  elseif self.mode == "flee" and self.timer <= 0 then
    switch(self, "regroup", 0.5)
  elseif self.mode == "regroup" and self.timer <= 0 then
    switch(self, "roam")
  end

  if self.mode == "flee" then
    return (away + me.forward):unit() * me.max_accel
  elseif self.mode == "regroup" and friends > 0 then
    return herd / friends - me.vel
  end
  return -me.vel * 0.5
end

function Animal:steer(me, dt)
  self.timer = self.timer - dt
  if me.kind == "wolf" then return self:wolf(me, dt) end
  return self:sheep(me)
end

return Animal
