---@meta
-- drove's Lua API, for the Lua Language Server's completion and type checks. This file is never run.
--
-- A behaviour names its class and the agent's type:
--
--   ---@class Drift: Behaviour
--   local drift = { params = { rate = 2 } }
--
--   ---@param agent Agent
--   function drift:steer(agent, dt) ... end
--
-- Params and state are of any type until a line such as `---@field rate number` under the class says more. A script
-- that declares `fields` adds them to Agent in the same way: `---@class Agent`, then `---@field fear number`.

---A colour's name, "#rrggbb" or "#rrggbbaa".
---@alias Colour string

---@alias Target Vec|Agent
---@alias Edges "wall"|"wrap"|"open"
---@alias Button "left"|"right"|"middle"

-- vec -----------------------------------------------------------------------------------------------------------------

---An immutable value of three 32-bit floats. x points right, y down and z out of the map.
---@class Vec
---@field x number
---@field y number
---@field z number
---@operator add(Vec): Vec
---@operator sub(Vec): Vec
---@operator mul(number): Vec
---@operator div(number): Vec
---@operator unm: Vec
local Vec = {}

---@return number
function Vec:length() end

---The square of the length.
---@return number
function Vec:length2() end

---@param other Vec
---@return number
function Vec:distance(other) end

---@param other Vec
---@return number
function Vec:dot(other) end

---In 2D, read the result's z.
---@param other Vec
---@return Vec
function Vec:cross(other) end

---Radians from +x towards +y.
---@return number
function Vec:angle() end

---The same direction with length 1. Zero stays zero.
---@return Vec
function Vec:unit() end

---The same direction, no longer than `most`.
---@param most number
---@return Vec
function Vec:limit(most) end

---Turned about z.
---@param angle number
---@return Vec
function Vec:rotate(angle) end

---Turned by +90 degrees about z.
---@return Vec
function Vec:perp() end

---This vec at t = 0, and `other` at t = 1.
---@param other Vec
---@param t number
---@return Vec
function Vec:lerp(other, t) end

---@class VecLibrary
---@field zero Vec
---@overload fun(x: number, y: number, z?: number): Vec
vec = {}

---@param angle number
---@param length? number 1 by default
---@return Vec
function vec.polar(angle, length) end

---A random direction of length 1, in the world's dimensions.
---@return Vec
function vec.random() end

---@param value any
---@return boolean
function vec.is(value) end

-- math ----------------------------------------------------------------------------------------------------------------

---@param x number
---@param low number
---@param high number
---@return number
function math.clamp(x, low, high) end

---The same direction, in [-pi, pi].
---@param angle number
---@return number
function math.wrap_angle(angle) end

---Unlike `x ^ y`, it gives the same bits on every machine.
---@param x number
---@param y number
---@return number
function math.pow(x, y) end

-- Behaviours and scenes -----------------------------------------------------------------------------------------------

---@class FullDeclaration
---@field [1]? any the default; with a type and no default, the value starts as nil
---@field type? "number"|"integer"|"boolean"|"string"|"vec"|"agent"|"target"|"table"
---@field slider? number[] the least and the most that the inspector offers
---@field choices? any[]
---@field doc? string

---@alias Declarations table<string, number|boolean|string|Vec|FullDeclaration>

---What a file in behaviours/ returns. In its functions, `self` is one agent's instance.
---@class Behaviour
---@field params? Declarations for tuning
---@field state? Declarations the instance's memory
---@field fields? Declarations extra fields that every agent gains
---@field extends? Behaviour inherits its declarations and functions
---@field kinematic? boolean `steer` returns a velocity and a spin, not accelerations
---@field weight? number 1 by default
---@field priority? number 0 by default; higher priorities spend the agent's acceleration first
---@field every? integer `steer` runs on every n-th step, and its result holds in between
---@field start? fun(self: self, agent: Agent) runs once, when the behaviour is added
---@field steer? fun(self: self, agent: Agent, dt: number): Vec?, number? acceleration and angular acceleration
---@field filter? fun(self: self, agent: Agent, dt: number, velocity: Vec): Vec? the velocity to take instead
---@field weigh? fun(self: self, agent: Agent, dt: number): number? multiplies `weight` each step
---@field [string] any params and state

---One agent's copy of a behaviour. Assigning nil to a param or setting goes back to the file's default.
---@class Instance
---@field weight number
---@field priority number
---@field every integer
---@field weigh string|function|nil the file whose `weigh` it uses; nil goes back to its own
---@field result Vec? read only; its last weighted result
---@field kinematic boolean? read only, as are the file's functions
---@field start function?
---@field steer function?
---@field filter function?
---@field [string] any params and state

---@class InstanceOptions
---@field weight? number
---@field priority? number
---@field every? integer
---@field as? string another name, to hold one behaviour twice
---@field weigh? string the file whose `weigh` this instance uses
---@field [string] any params and initial state

---What a file in scripts/ returns. Every function is optional.
---@class Scene
---@field params? Declarations
---@field state? Declarations
---@field fields? Declarations extra fields that every agent gains
---@field extends? Scene inherits its declarations and functions
---@field start? fun(self: self) runs once; a reload does not call it
---@field step? fun(self: self, dt: number) runs before each step
---@field event? fun(self: self, name: string, agent: Agent, value: any) runs after the step, for each `agent:emit`
---@field click? fun(self: self, pos: Vec, button: Button)
---@field mouse_up? fun(self: self, pos: Vec, button: Button)
---@field key? fun(self: self, name: string) runs once a press: "a", "left", "space"
---@field draw? fun(self: self) makes `draw` calls, and cannot change the world
---@field finish? fun(self: self): any runs when the run ends; what it returns is a row of `drove sweep`
---@field [string] any params and state

---What a mod.lua returns.
---@class Mod: Scene
---@field name? string by default, its folder's
---@field version? string
---@field depends? string[] the names of mods that must load before it
---@field spawn? fun(self: self, agent: Agent) runs once for every agent, before the first step that the two share
---@field stop? fun(self: self) runs when the mod is switched off or its folder goes

-- agent ---------------------------------------------------------------------------------------------------------------

---@class Query
---@field kind? string
---@field team? integer
---@field not_team? integer
---@field group? integer

---@class NeighbourQuery: Query
---@field fov? number the whole cone's angle about `forward`
---@field limit? integer the nearest n

---@class AvoidOptions: NeighbourQuery
---@field range? number how far it sees agents
---@field horizon? number seconds for which it keeps clear of agents
---@field solid_horizon? number the same for obstacles and walls
---@field veer? number how keenly it goes to its right when held up

---@class Agent
---@field pos Vec
---@field vel Vec
---@field heading number radians from +x towards +y
---@field spin number radians a second
---@field radius number 0.5 by default
---@field max_speed number 20 by default
---@field max_accel number 40 by default
---@field max_spin number 2 pi by default
---@field max_spin_accel number 8 pi by default
---@field kind string
---@field team integer
---@field group integer
---@field flying boolean
---@field colour Colour? nil leaves the choice to the window
---@field sight number how far it sees for its team; 0 by default
---@field ground_range number how far it threatens those on the ground; 0 by default
---@field air_range number how far it threatens those that fly; 0 by default
---@field dps number the damage a second that it does within either range; 0 by default
---@field id integer read only; never reused in a world
---@field alive boolean read only
---@field speed number read only
---@field forward Vec read only; the unit vec along the heading
local Agent = {}

---Adds a behaviour, or updates the instance of that name. Inside a behaviour it is queued, and returns nil.
---@param name string
---@param options? InstanceOptions
---@return Instance
function Agent:add(name, options) end

---@param name string
function Agent:remove(name) end

---@param name string
---@return Instance?
function Agent:get(name) end

---The names of the agent's instances.
---@return string[]
function Agent:behaviours() end

---Afterwards only `id` and `alive` can be read.
function Agent:destroy() end

---The shortest vec to a point or an agent, across wrapped edges.
---@param target Target?
---@return Vec offset nil when `target` is
function Agent:offset_to(target) end

---Which way to go for a target, round tiles and obstacles. All three results are nil when `target` is.
---@param target Target?
---@param from? Vec answers as if it stood here, from what is already planned
---@return Vec offset to the point to head for now
---@return number distance left along the way
---@return ("planning"|"unreachable")? status the way is then straight, or to the nearest place it can reach
function Agent:route(target, from) end

---Iterates over every other agent whose centre is within the radius.
---@param radius number
---@param options? NeighbourQuery
---@return fun(): (other: Agent, offset: Vec)
function Agent:neighbours(radius, options) end

---Ties go to the lower id.
---@param radius number
---@param options? NeighbourQuery
---@return Agent? other
---@return Vec offset nil when `other` is
function Agent:nearest(radius, options) end

---Sums up the neighbours in one call; zeros when there are none.
---@param radius number
---@param options? NeighbourQuery
---@return integer count
---@return Vec mean_offset
---@return Vec mean_velocity
function Agent:survey(radius, options) end

---The velocity nearest to `wanted` that keeps clear of other agents and of solids (ORCA).
---@param wanted Vec
---@param options? AvoidOptions
---@return Vec
function Agent:avoid(wanted, options) end

---Sends an event to `scene:event`, after the step.
---@param name string
---@param value? any
function Agent:emit(name, value) end

-- world ---------------------------------------------------------------------------------------------------------------

---@class WorldOptions
---@field size? Vec 1000 x 1000 by default; a z makes the world 3D
---@field edges? Edges "wall" by default
---@field dt? number 1/60 by default
---@field seed? integer
---@field fields? Declarations
---@field map? string|string[] a file, or rows of "#" (solid) and "." (free); it sets the size
---@field tile? number a tile's side; the map's own by default, or 1
---@field solid? string[] the solid layers of a map that has layers

---@class SpawnOptions
---@field pos? Vec
---@field vel? Vec
---@field heading? number along the velocity by default
---@field spin? number
---@field radius? number
---@field max_speed? number
---@field max_accel? number
---@field max_spin? number
---@field max_spin_accel? number
---@field kind? string
---@field team? integer
---@field group? integer
---@field flying? boolean
---@field colour? Colour
---@field sight? number
---@field ground_range? number
---@field air_range? number
---@field dps? number
---@field [string] any declared fields

---Numbers or vecs in cells over the world.
---@class Grid
---@field name string
---@field cell number a cell's side
local Grid = {}

---The value of the cell that a point is in.
---@param pos Vec
---@return any value a number or a vec, as the grid's default is
function Grid:at(pos) end

---In a behaviour it is queued.
---@param pos Vec
---@param value number|Vec
function Grid:set(pos, value) end

---In a behaviour it is queued.
---@param pos Vec
---@param value number|Vec
function Grid:add(pos, value) end

---@class GridOptions
---@field cell? number a cell's side; by default a hundredth of the world's longest
---@field default? number|Vec what each cell starts as, and decays to; 0 unless given
---@field decay? number gaps from the default shrink by exp(-decay * seconds)

---The ground or air ranges of the enemies that a team sees or remembers. A margin widens every range.
---@class ThreatLayer
local ThreatLayer = {}

---@param pos Vec
---@param margin? number
---@return number dps summed over the threats that reach the point
---@return number? age seconds since the freshest of them was seen; nil where it is safe
function ThreatLayer:at(pos, margin) end

---Whether a straight line touches a threat.
---@param from Vec
---@param to Vec
---@param margin? number
---@return boolean
function ThreatLayer:crosses(from, to, margin) end

---The damage taken on a route.
---@param waypoints Vec[]
---@param speed number
---@return number
function ThreatLayer:damage(waypoints, speed) end

---A safe point near `pos`: `pos` itself when that is safe, and nil when there is no way out.
---@param pos Vec
---@param margin? number
---@return Vec?
function ThreatLayer:escape(pos, margin) end

---An enemy as it was last seen.
---@class Sighting
---@field id integer
---@field team integer
---@field pos Vec
---@field vel Vec
---@field ground_range number
---@field air_range number
---@field dps number
---@field age number seconds
---@field in_view boolean

---What a team sees and remembers of the others.
---@class ThreatMap
---@field team integer read only
---@field ground ThreatLayer
---@field air ThreatLayer
---@field forget_after number seconds that a memory lasts; math.huge by default
local ThreatMap = {}

---Whether a point is within the sight of one of the team's agents.
---@param pos Vec
---@return boolean
function ThreatMap:sees(pos) end

---Iterates the enemies that the team sees or remembers, in id order.
---@return fun(): Sighting
function ThreatMap:sightings() end

---@class Obstacle
---@field pos Vec
---@field vel Vec
---@field colour? Colour
---@field id integer read only
---@field alive boolean read only
---@field shape "circle"|"box"|"polygon" read only; a sphere is a "circle"
---@field radius number read only; of a box or polygon, how far it reaches from pos
---@field size Vec read only; of a circle or polygon, that of the box that just holds it
---@field points? Vec[] read only; a polygon's corners, where they now are in the world
local Obstacle = {}

---Afterwards only `id` and `alive` can be read.
function Obstacle:destroy() end

---One of `radius`, `size` and `points` gives the shape.
---@class ObstacleOptions
---@field pos? Vec the centre; a polygon needs none
---@field radius? number a circle, or a sphere in 3D
---@field size? Vec a box about pos
---@field points? Vec[] a polygon, in 2D: relative to pos, or without one in world coordinates
---@field vel? Vec
---@field colour? Colour

---@class Event
---@field name string
---@field agent Agent
---@field value any

---@class World
---@field size Vec read only
---@field edges Edges read only
---@field dt number read only; seconds a step
---@field time number read only; seconds
---@field steps integer read only
---@field annotate boolean shows what every agent's behaviours draw; it also reads true in an inspected agent's calls
world = {}

---Empties the world.
---@param options? WorldOptions
function world:reset(options) end

---Inside a behaviour it is queued until after the step, and returns nil.
---@param options? SpawnOptions
---@return Agent
function world:spawn(options) end

---Iterates in id order, and is safe while spawning and destroying.
---@param options? Query
---@return fun(): Agent
function world:agents(options) end

---@param options? Query
---@return integer
function world:count(options) end

---@param id integer
---@return Agent?
function world:agent(id) end

---Iterates over the agents whose centres are within the radius of a point.
---@param pos Vec
---@param radius number
---@param options? Query
---@return fun(): (agent: Agent, offset: Vec)
function world:near(pos, radius, options) end

---Sums up the agents whose `group` is n.
---@param n integer
---@return integer count
---@return Vec centre
---@return Vec mean_velocity
function world:group(n) end

---A point inside the world and clear of solids.
---@return Vec
function world:random_point() end

---Inside a behaviour it is queued until after the step, and returns nil.
---@param options ObstacleOptions
---@return Obstacle
function world:obstacle(options) end

---Iterates in id order, and is safe while making and destroying them.
---@return fun(): Obstacle
function world:obstacles() end

---Whether a point is in a solid tile, or in or on an obstacle.
---@param pos Vec
---@return boolean
function world:solid(pos) end

---The grid of this name, which is made if there is none. Steer, weigh, filter and draw can only find one.
---@param name string
---@param options? GridOptions
---@return Grid
function world:grid(name, options) end

---A team's threat map, which is kept from the first call on. Draw can only find one.
---@param team integer
---@return ThreatMap
function world:threats(team) end

---Changes the tile under a point. Inside a behaviour it is queued until after the step.
---@param pos Vec
---@param solid boolean
function world:set_solid(pos, solid) end

---An object of a Tiled map, in world units.
---@class MapObject
---@field name string
---@field class string
---@field layer string
---@field pos Vec Its centre.
---@field size Vec Before it was turned.
---@field heading number
---@field points? Vec[] Of a polygon or polyline.
---@field properties table<string, string|number|boolean>

---The map's first object of this name. It is an error if there is none.
---@param name string
---@return MapObject
function world:map_object(name) end

---The map's objects that have this name or class, or all that have any.
---@param name? string
---@return MapObject[]
function world:map_objects(name) end

---Sweeps a circle along a line until it meets a tile, an obstacle or a wall edge. Returns nil when it meets none.
---@param from Vec
---@param to Vec
---@param radius? number 0 by default
---@return Vec? centre at first contact
---@return Vec normal out of the solid
---@return Obstacle? obstacle nil for a tile or wall edge
function world:cast(from, to, radius) end

---The nearest surface of a solid or wall edge within the radius, or nil. From inside a solid, the nearest way out.
---@param pos Vec
---@param radius number
---@return Vec? point
---@return Vec normal out of the solid
---@return Obstacle? obstacle nil for a tile or wall edge
function world:nearest_solid(pos, radius) end

---As `nearest_solid`, passing over tiles and wall edges.
---@param pos Vec
---@param radius number
---@return Vec? point
---@return Vec normal out of the obstacle
---@return Obstacle obstacle
function world:nearest_obstacle(pos, radius) end

---@class PathOptions
---@field radius? number how far to keep from solids; 0 by default
---@field smooth? boolean false gives the shortest 8-way path over the grid; true by default
---@field flying? boolean it passes over tiles, though not over obstacles
---@field avoid? ThreatLayer it keeps out of these threats, or else takes the least damage
---@field margin? number how much further than `radius` it keeps from them, where it can
---@field max_points? integer the most waypoints, with both ends

---A way round tiles and obstacles in a 2D world, or nil and the reason.
---@param from Vec
---@param to Vec
---@param options? PathOptions
---@return Vec[]? waypoints from `from` to `to`
---@return number|"start blocked"|"goal blocked"|"unreachable"|"too many points" length or the reason
function world:path(from, to, options) end

---A hex string over all simulated state.
---@return string
function world:hash() end

---Starts the scene again, between steps.
function world:restart() end

---Saves all simulated state, between steps.
---@param name string letters, digits, spaces, `-`, `_` and dots; not a path
function world:save(name) end

---Goes on from a save, between steps.
---@param name string
function world:load(name) end

---Ends the run, between steps.
function world:quit() end

---Shows what the behaviours of the first 32 draw, in place of the agents inspected before. For scenes.
---@param agents Agent[]
function world:inspect(agents) end

-- draw and input ------------------------------------------------------------------------------------------------------

---In a behaviour, drawing shows for the inspected agent, or for all when `world.annotate` is true.
draw = {}

---@param from Vec
---@param to Vec
---@param colour? Colour
function draw.line(from, to, colour) end

---@param from Vec
---@param to Vec
---@param colour? Colour
function draw.arrow(from, to, colour) end

---@param pos Vec
---@param radius number
---@param colour? Colour
function draw.circle(pos, radius, colour) end

---@param pos Vec
---@param size Vec
---@param colour? Colour
function draw.box(pos, size, colour) end

---A filled circle.
---@param pos Vec
---@param radius number
---@param colour? Colour
function draw.disc(pos, radius, colour) end

---A filled box, under the agents and solids.
---@param pos Vec
---@param size Vec
---@param colour? Colour
function draw.ground(pos, size, colour) end

---Words across the window, of which the first line is large. Only a frame's last banner shows.
---@param text string|number
---@param colour? Colour
function draw.banner(text, colour) end

---@param pos Vec
---@param text string|number
---@param colour? Colour
function draw.text(pos, text, colour) end

---A heat map of numbers, or arrows for vecs.
---@param grid Grid
---@param full? number the strength that is shown in full; by default the greatest
---@param colour? Colour
---@overload fun(grid: Grid, colour: Colour)
function draw.grid(grid, full, colour) end

---The ranges of the enemies in view, and those of remembered ones, dashed and fading with age.
---@param threats ThreatMap|ThreatLayer
---@param colour? Colour
function draw.threats(threats, colour) end

---Dims all that a team does not see.
---@param team integer
---@param colour? Colour
function draw.fog(team, colour) end

---Adds a line in the window's corner.
---@param text string|number
---@param colour? Colour
function draw.hud(text, colour) end

---Adds this step's value to a live graph. For scenes, in `draw` or `step`.
---@param name string
---@param value number
---@param colour? Colour
function draw.plot(name, value, colour) end

---Sampled once a step, for scenes.
---@class Input
---@field mouse Vec? a world position; nil when there is no pointer over the world
input = {}

---@param name string a key, such as "a", "left" or "space"
---@return boolean
function input.down(name) end

-- The host ------------------------------------------------------------------------------------------------------------

---The functions that a game has given its scripts, with drove_define_function. Reading any other name is an error.
---A test may assign its own, to stand in for the game's.
---@type table<string, fun(...): any>
host = {}

-- In tests only -------------------------------------------------------------------------------------------------------

---Each test starts with an empty default world.
---@param name string
---@param body fun()
function test(name, body) end

---Tests only. Raises after a step in which a behaviour faulted.
---@param count? integer 1 by default
---@return Event[]
function world:step(count) end

---Tests only. Defines a behaviour without a file; defining it again is a reload.
---@param name string
---@param behaviour Behaviour
function world:define(name, behaviour) end

---Tests only. Starts a scene and returns its `self`.
---@param name string
---@param params? table<string, any>
---@return Scene
function world:scene(name, params) end

---Tests only. Holds or releases a key or a button, or places the "mouse".
---@param name string
---@param value boolean|Vec|nil
function input.set(name, value) end
