-- What kernels do to speed up neighbour loops must not show. Each test has its answer worked out from the scene's side.

local function crowd(count)
  local side = math.sqrt(count * 12)
  world:reset { size = vec(side, side), edges = "wrap", fields = { worth = 1, total = 0 } }
  local agents = {}
  for i = 1, count do
    agents[i] = world:spawn { pos = world:random_point(), heading = i, team = i % 3, worth = i % 11 }
  end
  return agents
end

-- The agents stand still, and the sums are of whole numbers, so their order does not matter.
local function check_totals(holders, total_of)
  local wanted = {}
  for i, agent in ipairs(holders) do
    wanted[i] = total_of(agent)
  end
  world:step()
  for i, agent in ipairs(holders) do
    assert(agent.total == wanted[i], ("agent %d has %g, not %g"):format(agent.id, agent.total, wanted[i]))
  end
end

local function totalling(total_of)
  world:define("totals", { steer = function(_, agent) agent.total = total_of(agent) end })
end

local function give_to(agents, count)
  local holders = {}
  for i, agent in ipairs(agents) do
    if i <= count then holders[i] = agent end
    agent[i <= count and "add" or "remove"](agent, "totals")
  end
  return holders
end

local BONUS = { [0] = 100, 2000, 30000 }

local function neighbours_worth(agent)
  local total = 0
  for other in agent:neighbours(5) do
    total = total + other.worth * BONUS[other.team] + math.floor(other.forward.x * 9) + world.steps * other.id
  end
  return total
end

test("what is known of a neighbour is fresh on each step, however many agents ask", function()
  local agents = crowd(200)
  totalling(neighbours_worth)
  for round, count in ipairs { 200, 200, 30, 5, 40, 200 } do
    agents[round].worth, agents[round + 50].team, agents[round + 100].heading = 77, 0, 0.5
    check_totals(give_to(agents, count), neighbours_worth)
  end
end)

test("a crowd may grow to more than one thread's share", function()
  local agents = crowd(4200)
  for i = 21, #agents do
    agents[i]:destroy()
    agents[i] = nil
  end
  totalling(neighbours_worth)
  check_totals(give_to(agents, 20), neighbours_worth)
  for i = 21, 4200 do
    agents[i] = world:spawn { pos = world:random_point(), worth = i % 5 }
  end
  check_totals(give_to(agents, 1200), neighbours_worth)
end)

test("a loop may ask many things of a neighbour", function()
  local function total_of(agent)
    local total, exp, own = 0, math.exp, agent.worth
    for other in agent:neighbours(5) do
      local x = other.worth / 9
      local function some(y)
        return exp(y) * own // 1 + exp(y + 1) * own // 1 + exp(y + 2) * own // 1 + exp(y + 3) * own // 1
      end
      total = total + some(x) + some(x + 0.1) + some(x + 0.2) + some(x + 0.3) + some(x + 0.4)
    end
    return total
  end
  local agents = crowd(100)
  totalling(total_of)
  check_totals(give_to(agents, 100), total_of)
end)

test("loops inside a loop find the same each time that they ask", function()
  local function total_of(agent)
    local total = 0
    for other in agent:neighbours(4) do
      for third in other:neighbours(2 + agent.team) do total = total + third.id end
      for third in agent:neighbours(3) do total = total + third.worth * other.worth end
    end
    return total
  end
  local agents = crowd(300)
  totalling(total_of)
  for _ = 1, 2 do
    check_totals(give_to(agents, 300), total_of)
    agents[1].pos = agents[2].pos
  end
end)

test("an early return has the values of the turn on which it was made", function()
  local function total_of(agent)
    for other, offset in agent:neighbours(6, { limit = 5 }) do
      if other.team == agent.team then
        return (offset:unit() * 50):rotate(other.heading).x // 1 + other.worth * 100 + other.id * 10000
      end
    end
    return -1
  end
  local agents = crowd(100)
  totalling(total_of)
  check_totals(give_to(agents, 100), total_of)
end)

test("plain sums equal those made a neighbour at a time, in a crowd too thick to read at once", function()
  local agents = crowd(300)
  for _, agent in ipairs(agents) do
    agent.vel = vec.random() * 5
  end
  for _, radius in ipairs { 0.1, 5, 28, 5 } do
    world:define("totals", {
      steer = function(_, agent)
        local count, mean_offset = agent:survey(radius)
        local away, flow, slow_away, slow_flow, slow_count = vec.zero, vec.zero, vec.zero, vec.zero, 0
        for other, offset in agent:neighbours(radius) do
          if offset.x < 1000 then
            slow_away, slow_flow, slow_count = slow_away - offset, slow_flow + other.vel, slow_count + 1
          end
        end
        for other, offset in agent:neighbours(radius) do
          away, flow = away - offset, flow + other.vel
        end
        local same = away == slow_away and flow == slow_flow and mean_offset == -away / math.max(count, 1)
        agent.total = same and count == slow_count and radius or -1
      end,
    })
    check_totals(give_to(agents, #agents), function() return radius end)
  end
end)
