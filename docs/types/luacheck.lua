-- luacheck's settings for a drove project: Lua 5.4 less what the sandbox removes, plus drove's API.
-- `drove new` copies this file to .luacheckrc.
local function fields(names)
  local all = {}
  for name in names:gmatch("%S+") do all[name] = {} end
  return all
end

local api = fields [[
  _G _VERSION assert error getmetatable ipairs next pairs pcall print rawequal rawget rawlen rawset require select
  setmetatable tonumber tostring type xpcall
]]

for library, names in pairs {
  coroutine = "create isyieldable resume running status wrap yield",
  math = [[abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad random sin
           sqrt tan tointeger type ult clamp pow wrap_angle]],
  string = "byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper",
  table = "concat insert move pack remove sort unpack",
  utf8 = "char charpattern codepoint codes len offset",
  vec = "is polar random zero",
  world = [[agent agents cast count dt edges grid group hash load inspect map_object map_objects near nearest_obstacle
            nearest_solid obstacle obstacles path quit random_point reset restart save set_solid size solid spawn steps
            threats time]],
  draw = "arrow banner box circle disc fog grid ground hud line plot text threats",
  input = "down mouse",
} do
  api[library] = { fields = fields(names) }
end

api.vec.fields.zero = { other_fields = true }
api.world.fields.size = { other_fields = true }
api.world.fields.edges = { other_fields = true }
api.input.fields.mouse = { other_fields = true }
api.host = { other_fields = true }
api.world.fields.annotate = { read_only = false }

local test_api = { test = {}, world = { fields = fields "define scene step" }, input = { fields = fields "set" } }
test_api.host = { other_fields = true, read_only = false }

return {
  stds = { drove = { read_globals = api }, drove_test = { read_globals = test_api } },
  std = "drove",
  self = false, -- a behaviour's functions are methods whether or not they read self
  max_line_length = 120,
  exclude_files = { "types" },
  files = { ["**/tests/**/*.lua"] = { std = "+drove_test" }, ["**/*_test.lua"] = { std = "+drove_test" } },
}
