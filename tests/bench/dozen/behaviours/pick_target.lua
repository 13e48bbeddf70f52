-- Score every enemy in range, remember the best, and close in on it.
local pick_target = {
  params = { range = 10, loyalty = 1.2 },
  state = { target = { type = "agent" } },
  fields = { health = 100, worth = 1 },
}

function pick_target:score(unit, enemy, offset)
  local score = enemy.worth * (150 - enemy.health) / (1 + offset:length())
  if offset:dot(unit.forward) < 0 then score = score * 0.5 end
  if enemy == self.target then score = score * self.loyalty end
  return score
end

function pick_target:steer(unit)
  local best, best_offset
  local best_score = -math.huge
  for enemy, offset in unit:neighbours(self.range, { not_team = unit.team }) do
    local score = self:score(unit, enemy, offset)
    if score > best_score then
      best, best_offset, best_score = enemy, offset, score
    end
  end

  self.target = best
  if best == nil then return unit.forward * 5 end
  local standoff = best_offset - best_offset:unit() * 3
  return (standoff * 4 + best.vel):limit(unit.max_speed) - unit.vel
end

return pick_target
