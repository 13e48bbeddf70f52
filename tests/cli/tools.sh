#!/usr/bin/env bash
# drove test and drove check.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

write_drifting_project
mkdir tests
cat >tests/good.lua <<'LUA'
test("finds the project's behaviours", function()
  world:spawn({}):add("drift")
  world:step(2)
end)
test("provokes a fault", function()
  world:define("bad", { steer = function() error("on purpose") end })
  world:spawn({}):add("bad")
  assert(not pcall(world.step, world))
end)
LUA
printf 'test("adds up", function()\n  assert(1 + 1 == 3, "it does not")\nend)\n' >tests/bad.lua
printf '\nlocal = 1\n' >broken.lua
echo 'local nothing' >tests/empty.lua

describe "tests that pass, quietly"
call 0 test tests/good.lua --interpret --threads=2 --seed 5
expect_in out "^ok +tests/good.lua: finds the project's behaviours$"
expect_last_line '2 passed, 0 failed'
[[ ! -s err ]] || fail "it complained"

describe "a failing test, a broken file and an empty one are each a failure, and the rest still run"
call 1 test tests/bad.lua broken.lua tests/empty.lua tests/good.lua
expect_in out '^FAIL +tests/bad.lua: adds up$'
expect_in out 'it does not'
expect_in out 'broken\.lua:2: '
expect_in out 'no tests'
expect_last_line '2 passed, 3 failed'

describe "a missing file is a wrong call"
for command in test check; do
    call 2 "$command" tests/good.lua nowhere.lua
    expect_in err 'cannot read nowhere\.lua'
    mkdir -p bare
    call 2 "$command" bare
    expect_in err "there are no (tests|scripts) in 'bare'"
done

describe "check says what compiles, and where a kernel is left"
printf 'return { steer = function(self, agent)\n  print(agent.id)\nend }\n' >behaviours/chatty.lua
printf 'return { steer = function(self, agent)\n  if agent.id == 9 then\n    print("nine")\n  end\nend }\n' >behaviours/rare.lua
call 0 check behaviours/{drift,chatty,rare}.lua scripts/main.lua
[[ $(sed -E 's/(:[0-9]+): .+/\1/' out | xargs) == 'drift: compiled chatty: interpreted behaviours/chatty.lua:2 rare: compiled behaviours/rare.lua:3 main: loaded' ]] ||
    fail "the findings are wrong"

describe "check --dump prints each kernel under its source lines"
mkdir behaviours/lib
printf 'return function(v)\n  return v:length()\nend\n' >behaviours/lib/size.lua
cat >behaviours/sum.lua <<'LUA'
local size = require "lib.size"
return { state = { mood = "calm" }, steer = function(self, agent)
  local total = 0
  for _, offset in agent:neighbours(7.5) do
    total = total + size(offset) -- 100%s
  end
  if self.mood == "chatty" then print(total) end
  return nil, total > 1 and total or 2
end, filter = function(self, agent, dt, vel) return vel end }
LUA
call 0 check --dump behaviours/{sum,chatty}.lua
expect_in out '^sum: compiled$'
expect_in out '^-- sum:steer: [0-9]+ instructions, [1-9][0-9]* of them in loops$'
expect_in out '^-- sum:filter: [0-9]+ instructions, 0 of them in loops$'
expect_in out '^    4 \| for _, offset in agent:neighbours\(7.5\) do$'
expect_in out '^ {12}neighbours\(.*7\.5.*\) do$'
expect_in out '^behaviours/lib/size\.lua:$'
expect_in out '^    2 \|     return v:length\(\)$'
expect_in out '^    5 \|     total = total \+ size\(offset\) -- 100%s$'
expect_in out '^ {16}d[0-9]+ = d[0-9]+ \+ d[0-9]+$'
expect_in out '^ {12}m[0-9]+ = .*"chatty"'
expect_in out '^ {12}exit if m[0-9]+  -- calls print$'
expect_in out '^ {12}d[0-9]+ = m[0-9]+ \? d[0-9]+ : 2$'
expect_in out '^ {12}exit if true  -- calls print$'
call 0 check behaviours/sum.lua
expect_not_in out instructions
call 0 check --dump "$root"/behaviours/*.lua
expect_in out '^-- separation:steer: '
rm -r behaviours/sum.lua behaviours/lib

describe "check reports an error and goes on"
call 1 check broken.lua behaviours/drift.lua
expect_in err '^broken\.lua:2: '
expect_in out '^drift: compiled$'
