#!/usr/bin/env bash
# drove new, and drove test and drove check on folders.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"
rmdir scripts behaviours

describe "outside a project"
for command in test check; do
    call 2 "$command"
    expect_in err "not a project.*drove new"
done

describe "a new project says what to run next"
call 0 new "games/it's new"
grep -Fqx "  cd 'games/it'\\''s new'" out || fail "the folder is not quoted for the shell"
expect_in out '^  drove test$'
! grep -rF -e "$root" -e "$scratch" games >out || fail "it names a path that may move"

describe "its editor knows each module that the manual requires"
for name in $(grep -rhoE 'require "lib\.[a-z_]+' "$root"/docs/*.md | cut -d. -f2); do
    cmp "$root/behaviours/lib/$name.lua" games/*/types/behaviours/lib/"$name.lua" >out 2>err || fail "lib.$name"
done

describe "it never overwrites"
mkdir taken linked
echo mine >taken/.luacheckrc
call 2 new taken
expect_in err 'taken/\.luacheckrc already exists'
[[ $(ls -A taken) == .luacheckrc && $(<taken/.luacheckrc) == mine ]] || fail "it wrote something"
ln -s ../victim linked/.luarc.json
call 2 new linked
[[ ! -e victim ]] || fail "it wrote through a link"

describe "wrong calls"
call 2 new
call 2 new ''
call 2 new a b
call 2 new taken/.luacheckrc
expect_in err 'is not a folder'
call 2 new taken/.luacheckrc/below
expect_in err 'cannot make the folder taken/\.luacheckrc'

describe "it works after a move, from outside and inside"
mv "games/it's new" game
call 0 test game/
expect_in out '^ok +game/tests/swirl_test.lua: '
cd game
call 0 run --headless --steps 10 --json
expect_field agents 200
call 0 test
expect_last_line '2 passed, 0 failed'
call 0 check
[[ $(xargs <out) == 'swirl: compiled main: loaded swirl_test: loaded' && ! -s err ]] || fail "the findings are wrong"

describe "folders hold tests at any depth, and mods"
mkdir -p tests/deep tests/.hidden mods/extra/behaviours
echo 'test("fails", function() error("ran") end)' | tee tests/deep/a_test.lua tests/.hidden/b_test.lua >tests/plain.lua
echo 'return {}' | tee mods/extra/mod.lua >tests/deep/data.lua
echo 'return { extends = require "base.swirl" }' >mods/extra/behaviours/swirl.lua
ln -s .. tests/deep/loop
call 1 test tests
expect_last_line '2 passed, 2 failed'
call 0 check
[[ $(sed 's/:.*//' out | xargs) == 'swirl extra swirl main a_test data plain swirl_test' ]] || fail "the files are wrong"

describe "a mod with no mod.lua may wrap the project's behaviour"
rm mods/extra/mod.lua
call 0 check mods
expect_in out '^swirl: compiled$'

describe "check finds an error in a test file"
printf 'test("a", function() end)\ntset("b", function() end)\n' >tests/plain.lua
call 1 check tests/plain.lua
expect_in err '^tests/plain\.lua:2: .*tset'
echo "drove new makes a project that works."
