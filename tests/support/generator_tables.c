// Tables that a call makes: lists, records, tallies and objects, and the ways to go through tables.
//
// A `pile` is a list of numbers, a `crowd` one of agents, a `log` one of records, a `tally` has numbers under any keys,
// and a `point` is an object of the class POINT. Lists stop growing at 20, so all loops end.
#include "generator_grammar.h"

const Productions TABLES[] = {
    RULE("classes", 1, PLAIN,
         "local POINT = { scale = 2 }\n"
         "POINT.__index = POINT\n"
         "local function point(x, y) return setmetatable({ x = x, y = y }, POINT) end\n"
         "function POINT.__add(a, b) return point(a.x + b.x, a.y + b.y) end\n"
         "function POINT.__sub(a, n) return point(a.x - n, a.y) end\n"
         "function POINT.__mul(a, b)\n"
         "if type(a) == \"number\" then a, b = b, a end\n"
         "return point(a.x * b, a.y * b)\n"
         "end\n"
         "function POINT.__unm(a) return point(a.y, -a.x) end\n"
         "function POINT:size() return (self.x + self.y) * self.scale end\n"
         "function POINT:grow(n) self.x = self.x + n end\n"
         "local SHAPERS = { math.abs, tame, function(x) return x / 2 end }\n"
         "local function counter(n) return function(step) n = n + step; return n end end\n"
         "local function upto(n) local i = 0; return function() i = i + 1; if i <= n then return i end end end"),

    RULE("local", 7, DECLARES, "@new_list"),
    RULE("local", 4, DECLARES, "local $tally = {}", "local $tally = { ant = 1, bee = @num }",
         "local $tally = { @num, 2, x = 3 }", "local $=point = @point_value", "local $=entry = @entry_value",
         "local $entry = ?log[@index] or @entry_value", "local $closure = counter(@num)",
         "local $num, $any, $any = table.unpack(?list)", "local $any, $any = table.unpack(?pile)",
         "local $any, $any = table.unpack(?crowd, @index, 3)"),
    RULE("statement", 3, DECLARES, "@new_list\n@table_effect\n@table_statement"),
    RULE("new_list", 2, DECLARES, "local $pile = {}", "local $pile = { @num, @num }", "local $crowd = { agent }",
         "local $log = { @entry_value, @entry_value }", "local $pile = table.pack(@num, @num)",
         "local $pile = {}\nfor i = 1, @small do `1[i] = i * @tame end"),
    RULE("new_list", 3, DECLARES | LOOPS,
         "local $pile = {}\nfor o, d in agent:neighbours(@radius@options) do `1[#`1 + 1] = o.team + d.x // 1 end",
         "local $crowd = {}\nfor o in agent:neighbours(@radius@options) do table.insert(`1, o) end",
         "local $log = {}\nfor o, d in agent:neighbours(@radius) do\n"
         "if @test then `1[#`1 + 1] = { who = o, size = d:length(), way = d } end\nend"),

    RULE("local", 2, DECLARES, "local $=sort = KINDS.ant", "local $=shaper = tame"),
    RULE("effect", 4, PLAIN, "!sort = KINDS.bee", "!sort = @bool and KINDS.ant or ?sort",
         "!sort = KINDS[NAMES[@index]]", "sum = fold(sum, ?sort.mass)", "!shaper = SHAPERS[3]",
         "!shaper = @bool and tame or ?shaper", "sum = fold(sum, ?shaper(@num))"),
    RULE("keep", 1, PLAIN, "sum = fold(sum, ?sort.mass)", "sum = fold(sum, ?shaper(agent.id * 9))",
         "sum = fold(sum, ?point:size())", "sum = fold(sum, ?entry.size)"),
    RULE("num", 1, DEEPER, "?self[@bool and \"gain\" or \"reach\"]"),
    RULE("bool", 1, PLAIN, "(getmetatable(?point) == POINT)"),

    RULE("entry_value", 1, PLAIN, "{ who = @other, size = @num, way = @vec }",
         "{ size = @small, way = UP, who = agent, extra = @any }", "?entry", "(@bool and ?entry or ?entry)"),
    RULE("point_value", 2, PLAIN, "point(@num, @num)", "?point"),
    RULE("point_value", 2, DEEPER, "(@point_value + @point_value)", "(@point_value * @num)", "(2 * @point_value)",
         "(- @point_value)", "(@point_value - 1)"),
    RULE("key", 3, PLAIN, "@index", "@text", "@int % 5", "@other", "@bool", "\"ant\"", "\"x\"", "?other.id",
         "@tame // 0.5 / 2"),

    RULE("effect", 8, PLAIN, "@table_effect"),
    RULE("table_effect", 1, PLAIN, "sum = fold(sum, @num)"),
    RULE("table_effect", 30, PLAIN, "do local t = ?pile; if #t < 20 then t[#t + 1] = @num end end",
         "do local t = ?pile; if #t < 20 then table.insert(t, @num) end end",
         "do local t = ?pile; if #t < 20 then table.insert(t, @int % (#t + 1) + 1, @num) end end",
         "do local t = ?crowd; if #t < 20 then table.insert(t, 1, @other) end end",
         "do local t = ?log; if #t < 20 then t[#t + 1] = @entry_value end end",
         "sum = fold_any(sum, table.remove(?pile))", "sum = fold_any(sum, table.remove(?crowd, 1))",
         "do local t = ?pile; t[#t] = nil end",
         "do local t, i = ?pile, @index; if t[i] then t[i] = t[i] + @num end end",
         "do local t, k = ?tally, @key; t[k] = (t[k] or 0) + @tame end", "?tally[@key] = @num", "?tally[@key] = nil",
         "?entry.size = @num", "?entry.extra = @any", "sum = fold_any(sum, ?entry.extra)", "!entry = @entry_value",
         "!point = @point_value", "?point:grow(@tame)", "?point.scale = @small", "sum = fold_any(sum, ?pile[@int])",
         "sum = fold_any(sum, (next(?tally)))", "sum = fold_any(sum, ?crowd[@index])"),
    RULE("table_effect", 8, LOOPS, "table.sort(?pile)", "table.sort(?pile, function(a, b) return a > b end)",
         "table.sort(?pile, function(a, b) return a % 2 <= b % 2 end)",
         "table.sort(?crowd, function(a, b) return a.team < b.team end)",
         "table.sort(?crowd, function(a, b) sum = sum + a.id; return a.speed < b.speed end)",
         "table.sort(?crowd, function() return math.random() < 0.5 end)",
         "table.sort(?log, function(a, b) return a.size < b.size end)",
         "table.sort(?log, function(a, b) return a.way.x > b.way.y end)",
         "table.sort(?log, function(a, b) return a.who.team < b.who.team or a.size > b.size + 1 end)"),
    RULE("effect", 1, PLAIN, "draw.text(agent.pos, (\"%s: %5.1f%%, %d\"):format(@any, @num, @int))"),
    RULE("fault", 1, PLAIN, "table.insert(?pile, @int, 1)", "table.remove(?pile, @int)", "?tally[@any] = 1",
         "table.sort(?crowd)", "sum = ?log[@index].size", "draw.hud(string.format(\"%d %3s\", @num, @any))",
         "sum = math.max(table.unpack(?pile))", "sum = ?point / 2", "for _ in pairs(@any) do end"),

    RULE("int", 3, PLAIN, "#?pile", "#?crowd", "#?log"),
    RULE("num", 3, PLAIN, "?entry.size", "?point.x", "?point:size()", "(?pile[1] or 0)"),
    RULE("num", 2, DEEPER, "(?pile[@index] or 0.5)", "(?tally[@key] or -1)", "math.max(table.unpack(STEPS))",
         "(tonumber(@maybe) or tonumber(@num))"),
    RULE("vec", 1, PLAIN, "?entry.way"),
    RULE("vec", 1, PLAIN, "(?self.result or UP)"),
    RULE("other", 1, PLAIN, "?entry.who"),
    RULE("maybe", 1, PLAIN, "?crowd[1]"),
    RULE("bool", 1, PLAIN, "(?entry == ?entry)", "(?log[1] == ?entry)", "(next(?pile) == nil)"),

    RULE("statement", 6, PLAIN, "@table_statement"),
    RULE("table_statement", 1, PLAIN, "@table_effect"),
    RULE("table_statement", 12, NESTS | LOOPS, "for $int, $num in ipairs(?pile) do\n@keep_pair\n@loop_body\nend",
         "for $int, $other in ipairs(?crowd) do\n@keep_pair\n@loop_body\nend",
         "for _, $other in pairs(?crowd) do\nsum = fold(sum, `1.id)\n@loop_body\nend",
         "for $int, $entry in ipairs(?log) do\nsum = fold(sum, `2.size)\n@loop_body\nend",
         "for $any, $num in pairs(?tally) do\nsum = fold(fold_any(sum, `1), `2)\n@loop_body\nend",
         "do local t = ?pile; if t[1] then sum = fold_any(sum, math.max(table.unpack(t))) end end",
         "do\nlocal t = ?pile\nfor i = #t, 1, -1 do\nif @test then table.remove(t, i) end\nend\nend"),
    RULE("table_statement", 2, NESTS | LOOPS,
         "for $text, $num in pairs(RANKS) do\nsum = fold_any(sum, `1)\n@loop_body\nend",
         "for $text, kind in pairs(KINDS) do\nsum = fold(sum, kind.mass)\n@loop_body\nend",
         "for $int, $num in pairs(?list) do\n@keep_pair\n@loop_body\nend",
         "for $text, $num in pairs(?self.tuning) do\nsum = fold(fold_any(sum, `1), `2)\nend",
         "for _, $closure in ipairs(SHAPERS) do\nsum = fold(sum, `1(@num))\nend",
         "for $int in upto(@index) do\n@keep_pair\n@loop_body\nend",
         "for $int = 1, 3 do\nsum = fold(sum, STEPS[`1])\n@loop_body\nend"),
    RULE("keep_pair", 1, PLAIN, "sum = fold(sum, ?int)", "sum = fold(sum * ?int, ?num)",
         "sum = fold(sum * ?int, ?other.id)"),
    {0},
};
