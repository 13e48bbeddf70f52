-- A state machine that swaps an agent's behaviours. It is a behaviour itself, and steers through those that it adds:
--
--   local guard = { params = { intruder = { type = "agent" } } }
--
--   function guard:decide(agent, dt) -- names the state to be in; nil stays
--     return self.intruder and "chasing" or "idle"
--   end
--
--   return states.machine(guard, {
--     { name = "idle", behaviours = { { "wander", pace = 0.2 } } },
--     { name = "chasing", behaviours = { { "pursue", target = states.own "intruder" } } },
--   })
--
-- The instance gains `mode`, the state's name, which a scene may read or set, and `elapsed`, the seconds spent in it.
-- `decide` runs on kernels; only a change leaves them. Edits to a state's behaviours reach the agents that are in it.
local states = {}

---A behaviour's name, then its options for `agent:add`. A function in place of a value is called on entering the state.
---@alias StateBehaviour table

---@class State
---@field name string
---@field behaviours? StateBehaviour[] what the agent holds while in this state, besides those that it always holds
---@field enter? fun(self: any, agent: Agent) runs before its behaviours are added
---@field leave? fun(self: any, agent: Agent)

local STATE_KEYS = { name = true, behaviours = true, enter = true, leave = true }

local MEMORY = {
  mode = { "", doc = "the state that it is in; set it to force a change" },
  elapsed = { 0, doc = "seconds in that state" },
  entered = { "", doc = "the state whose behaviours the agent holds" },
  held = { {}, doc = "those behaviours, with the options that each was given" },
  edition = { "", doc = "how that state listed them, to notice an edit" },
}

---An option that takes the value of one of the machine's own params or state.
---@param name string
---@return fun(self: any): any
function states.own(name)
  return function(self)
    return self[name]
  end
end

---Text that changes whenever the plain data does.
---@param value any
---@return string
local function describe(value)
  if type(value) ~= "table" then
    return type(value) == "function" and "function" or tostring(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = describe(key) .. "=" .. describe(item)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

---@param entry StateBehaviour
---@param self any
---@param agent Agent
---@return table options
---@return string shape the file and the names of the options
local function options_of(entry, self, agent)
  local options, names = {}, { entry[1] }
  for key, value in pairs(entry) do
    if type(value) == "function" then
      value = value(self, agent)
    end
    if key ~= 1 and value ~= nil then
      options[key], names[#names + 1] = value, key
    end
  end
  return options, table.concat(names, " ")
end

---Swaps the behaviours that the machine gave the agent for these.
---@param self any
---@param agent Agent
---@param behaviours StateBehaviour[]
local function hold(self, agent, behaviours)
  local held = {}
  for _, entry in ipairs(behaviours) do
    local name, options, shape = entry.as or entry[1], options_of(entry, self, agent)
    -- An instance carries on, with its memory, unless one of its old options might linger.
    if self.held[name] and self.held[name] ~= shape then
      agent:remove(name)
    end
    agent:add(entry[1], options)
    held[name] = shape
  end
  for name in pairs(self.held) do
    if not held[name] then
      agent:remove(name)
    end
  end
  self.held = held
end

---@param list State[]
---@param name string
---@return State?
local function find(list, name)
  -- A change of state needs the VM. rawlen exits to it here, which keeps the rest of the change out of the kernel.
  for i = 1, rawlen(list) do
    if list[i].name == name then
      return list[i]
    end
  end
end

---Raises at the line that called states.machine.
---@param list State[]
---@return string names
local function check_states(list)
  local names, taken = {}, {}
  if type(list) ~= "table" or #list == 0 then
    error("states.machine needs a behaviour, then a list of states", 3)
  end
  for i, state in ipairs(list) do
    if type(state) ~= "table" or type(state.name) ~= "string" or state.name == "" or taken[state.name] then
      error(("state %d needs a name of its own"):format(i), 3)
    end
    for key in pairs(state) do
      if not STATE_KEYS[key] then
        error(("state '%s' has '%s'; it may have behaviours, enter and leave"):format(state.name, key), 3)
      end
    end
    local behaviours = state.behaviours or {}
    for key, entry in pairs(type(behaviours) == "table" and behaviours or { behaviours }) do
      if type(key) ~= "number" or type(entry) ~= "table" or type(entry[1]) ~= "string" then
        error(("state '%s' must list its behaviours like { { \"wander\", weight = 2 } }"):format(state.name), 3)
      end
    end
    names[i], taken[state.name] = state.name, true
  end
  return table.concat(names, ", ")
end

---Makes a behaviour into a machine that starts in the first state. Its own `start` and `steer`, if any, still run.
---@generic T: Behaviour
---@param behaviour T
---@param list State[]
---@return T
function states.machine(behaviour, list)
  local names, edition = check_states(list), describe(list)
  local machine = behaviour --[[@as Behaviour]]
  local own_start, own_steer = machine.start, machine.steer
  if type(machine.decide) ~= "function" then
    error("a state machine needs a function decide(agent, dt) that names the state to be in", 2)
  end

  local function change(self, agent, name)
    -- With no state yet, or one that an edit has removed, it goes to the first.
    local from = find(list, self.entered)
    local to = find(list, name) or name == self.entered and list[1]
    if not to then
      error(("there is no state '%s'; the states are %s"):format(name, names))
    end
    if to ~= from then
      if from and from.leave then
        from.leave(self, agent)
      end
      self.mode, self.entered, self.elapsed = to.name, to.name, 0
      if to.enter then
        to.enter(self, agent)
      end
    end
    hold(self, agent, to.behaviours or {})
    self.edition = edition
  end

  function machine:start(agent)
    if own_start then
      own_start(self, agent)
    end
    change(self, agent, self.mode)
  end

  function machine:steer(agent, dt)
    self.elapsed = self.elapsed + dt
    local name = self.mode == self.entered and self:decide(agent, dt) or self.mode
    if name ~= self.entered or self.edition ~= edition then
      change(self, agent, name)
    end
    draw.text(agent.pos, self.mode)
    if own_steer then
      return own_steer(self, agent, dt)
    end
  end

  machine.state = machine.state or {}
  for name, declaration in pairs(MEMORY) do
    if machine.state[name] ~= nil or machine.params and machine.params[name] ~= nil then
      error(("a state machine declares '%s' itself"):format(name), 2)
    end
    machine.state[name] = declaration
  end
  return behaviour
end

---Removes a machine from an agent, together with the behaviours that it gave it.
---@param agent Agent
---@param name string
function states.remove(agent, name)
  local machine = agent:get(name)
  for held in pairs(machine and machine.held or {}) do
    agent:remove(held)
  end
  agent:remove(name)
end

return states
