-- Prints a module of the names that docs/types declares, for api_probes.lua to hold against the engine.
-- Usage, from the project's root: lua5.4 declared.lua C_SOURCE... BEHAVIOUR...
-- luacheck: std lua54

local function read(path)
  local file <close> = assert(io.open(path))
  return file:read("a")
end

local function literal(value)
  if type(value) ~= "table" then return ("%q"):format(value) end
  local entries = {}
  for key, entry in pairs(value) do entries[#entries + 1] = ("[%q]=%s"):format(key, literal(entry)) end
  return "{" .. table.concat(entries, ",") .. "}"
end

-- Any name that the engine knows is a string in its sources, so trying all of those finds the undeclared ones.
local words, shipped_fields = {}, {}
for _, path in ipairs(arg) do
  if path:find("%.lua$") then
    for fields in read(path):gmatch("%-%-%-@class Agent\n(.-)\n\n") do
      for name in fields:gmatch("@field ([%w_]+)") do shipped_fields[name] = true end
    end
  else
    for word in read(path):gmatch('"(%l[%l%d_]*)"') do words[word] = true end
  end
end

-- Each class and library, with its members. A global is a member of _G.
local types, parents, class = { _G = {} }, {}, nil
local function declare(owner, name)
  types[owner] = types[owner] or {}
  types[owner][name], words[name] = true, true
end

local LIBRARIES = { VecLibrary = "vec", World = "world", Input = "input" }
for line in io.lines("docs/types/drove.lua") do
  local name, parent = line:match("^%-%-%-@class (%w+):? ?(%w*)")
  if name then
    class = LIBRARIES[name] or name
    parents[class] = parent
  end
  local field = line:match("^%-%-%-@field ([%w_]+)")
  local owner, method = line:match("^function (%w+)[.:]([%w_]+)")
  local global = line:match("^function ([%w_]+)%(") or line:match("^([%w_]+) = ")
  if field then declare(class, field) end
  if method then declare(owner, method) end
  if global then declare("_G", global) end
end
for child, parent in pairs(parents) do
  while types[parent] do
    for name in pairs(types[parent]) do declare(child, name) end
    parent = parents[parent]
  end
end

-- The language server has its own definitions of these. A build of Lua may keep 5.3's pow, which 5.4 lacks.
local standard = {}
for _, library in ipairs { "_G", "coroutine", "math", "string", "table", "utf8" } do
  standard[library] = {}
  for name in pairs(_G[library]) do standard[library][name], words[name] = true, true end
end

standard.math.pow = nil

local basic = {}
for line in io.lines("docs/types/basic.lua") do
  local name = line:match("^function ([%w_]+)%(") or line:match("^([%w_]+) = ")
  if name then basic[name] = true end
end

local luacheck = { _G = {} }
for _, std in pairs(dofile("docs/types/luacheck.lua").stds) do
  for global, definition in pairs(std.read_globals) do
    luacheck._G[global], words[global] = true, true
    for name in pairs(definition.fields or {}) do
      luacheck[global] = luacheck[global] or {}
      luacheck[global][name], words[name] = true, true
    end
  end
end

-- A script's table may hold anything, so the callbacks and keys that mean something come from the engine's lists.
local keys = {}
for kind, list in read("src/script/definition.c"):gmatch("const (%u+)_%u+%[%] = (%b{})") do
  keys[kind] = keys[kind] or {}
  for name in list:gmatch('"([%w_]+)"') do keys[kind][name] = true end
end

print("return " .. literal {
  words = words, shipped_fields = shipped_fields, types = types, standard = standard, luacheck = luacheck, keys = keys,
  basic = basic,
})
