---@meta
-- Those of Lua's basic functions that scripts have. The language server cannot leave out single names, such as `load`,
-- so .luarc.json switches off its own definitions in favour of these. This file is never run.

---Read only.
---@type table<string, any>
_G = {}

_VERSION = "Lua 5.4"

---Raises `message` if `value` is false or nil, and otherwise returns its arguments.
---@generic T
---@param value? T
---@param message? any
---@return T
---@return any ...
function assert(value, message, ...) end

---@param message any
---@param level? integer whose line to blame: 1, the default, is the caller of `error`
function error(message, level) end

---@param value any
---@return table
function getmetatable(value) end

---@generic T: table, V
---@param list T
---@return fun(list: V[], index?: integer): integer, V
---@return T
---@return integer
function ipairs(list) end

---@generic K, V
---@param entries table<K, V>
---@param after? K
---@return K?
---@return V?
function next(entries, after) end

---Its order is the same on every run.
---@generic T: table, K, V
---@param entries T
---@return fun(entries: table<K, V>, after?: K): K, V
---@return T
function pairs(entries) end

---@param body function
---@return boolean ok
---@return any ... its results, or the error
function pcall(body, ...) end

---Goes to standard output, or to the game that hosts drove.
function print(...) end

---@param a any
---@param b any
---@return boolean
function rawequal(a, b) end

---@param entries table
---@param key any
---@return any
function rawget(entries, key) end

---@param value table|string
---@return integer
function rawlen(value) end

---@param entries table
---@param key any
---@param value any
---@return table
function rawset(entries, key, value) end

---"lib.steering" is behaviours/lib/steering.lua, of a mod, the project or the shipped library.
---@param name string
---@return unknown
function require(name) end

---The arguments from the one at `index` on, or for "#" their number.
---@param index integer|"#"
---@return any ...
function select(index, ...) end

---@param object table
---@param metatable? table
---@return table
function setmetatable(object, metatable) end

---@param value any
---@param base? integer
---@return number?
function tonumber(value, base) end

---@param value any
---@return string
function tostring(value) end

---@param value any
---@return "nil"|"boolean"|"number"|"string"|"table"|"function"|"thread"|"userdata"
function type(value) end

---@param body function
---@param handler function turns an error into what is returned
---@return boolean ok
---@return any ...
function xpcall(body, handler, ...) end
