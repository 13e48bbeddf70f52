-- The settings that users get, which list the API, and the exceptions for this repository.
local config = require "docs.types.luacheck"
local files = config.files

config.exclude_files = { "build" }

files["**/tests/**/*.lua"] = nil
files["tests"] = { std = "+drove_test" }
files["tests/bench/*/baseline.lua"] = { std = "min" }
files["docs/examples/luajit/*.lua"] = { std = "luajit", globals = { "love" } }
files["tests/support/make_map.lua"] = { std = "lua54" }
files["docs/types"] = { std = "lua54", globals = { "vec", "math", "world", "draw", "input", "host", "test" } }
files["docs/types/basic.lua"] = { std = "none", ignore = { "111" } } -- it defines the standard globals
files["docs/types"].ignore = { "212", "241" } -- its functions have no bodies, and its classes no readers

return config
