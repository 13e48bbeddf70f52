-- Starlings heed their seven nearest, however far off those are.
local K = 7
local starlings = { params = { range = 20, spacing = 4, cruise = 10 } }

function starlings:steer(bird)
  local heading, pull, n = vec.zero, vec.zero, 0
  for mate, offset in bird:neighbours(self.range, { limit = K }) do
    local distance = offset:length()
    heading = heading + mate.vel:unit()
    pull = pull + offset:unit() * (distance - self.spacing)
    n = n + 1
  end
  if n == 0 then return nil end
  return (heading:unit() * self.cruise - bird.vel) * 2 + pull * (4 / n)
end

return starlings
