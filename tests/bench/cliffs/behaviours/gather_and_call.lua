-- As gather, but one call in a hundred emits an event, which only the VM can do.
local gather = require "gather"
local gather_and_call = { extends = gather }

function gather_and_call:steer(agent)
  if math.random() < 0.01 then
    agent:emit("call")
  end
  return gather.steer(self, agent)
end

return gather_and_call
