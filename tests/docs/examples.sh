#!/usr/bin/env bash
# docs/embedding.md, docs/memory.md and docs/examples, against an installed library, built as the first page says.
# shellcheck source=../cli/common.bash
source "$(dirname "$0")/../cli/common.bash"

build=$(dirname "$drove") page=$root/docs/embedding.md prefix=$scratch/prefix
if [[ ! -e $build/libdrove.so ]]; then
    echo "skipped: a sanitized build has no libraries"
    exit
fi

# Other tests are using this build, so nothing in it may be made again.
make -C "$root" --old-file=all BUILD="$build" install PREFIX="$prefix" DESTDIR= LIBDIR= >out 2>err || fail "no install"
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

run() { timeout "$DEADLINE_SECONDS" "$@" >out 2>err || fail "'$*' failed"; }

# from_page START [FLAG...]: runs the page's one line that starts so.
from_page() {
    local command
    command=$(grep "^$1" "$page") || fail "the page has no '$1'"
    run bash -c "$command ${*:2}"
}

enter_example() {
    describe "the $1 example"
    cp -R "$prefix/share/drove/docs/examples/$1" "$scratch"
    cd "$scratch/$1"
    touch out err
}

STRICT=(-Wall -Wextra -Wpedantic -Werror)

describe "the page's blocks, as one program"
mkdir -p tests
awk '
    /^```/ { language = language ? "" : substr($1, 4); blocks += language == "c"; next }
    language == "lua" && /^-- / { file = $2 }
    language == "lua" { print >file }
    language != "c" { next }
    blocks == 1 { first[++lines] = $0; next }
    /^static / { in_function = 1 }
    { if (in_function) functions = functions $0 "\n"; else statements = statements "    " $0 "\n" }
    /^}/ { in_function = 0 }
    END {
        for (i = 1; i <= lines; i++) {
            if (first[i] ~ /^int main/) printf "%s", functions
            print first[i]
            if (first[i] ~ /The examples below go here/) printf "%s", statements
        }
    }' "$page" >first.c
sed -n 's|.*//> ||p' "$page" >expected
from_page 'cc first.c -o first ' -std=c11 "${STRICT[@]}" -Wno-unused-parameter
from_page 'cc first.c -o first_static '
for program in first first_static; do
    run "./$program"
    diff expected out >>err || fail "$program prints something else"
    [[ ! -s err ]] || fail "$program had a message"
done
run readelf --dynamic first_static
expect_not_in out 'drove|SDL'
call 0 test tests/coward_test.lua
call 0 check behaviours/coward.lua
expect_in out 'coward.lua:[0-9]+: calls host.health$'

describe "check takes a host's function on trust in a local too"
printf 'local ammo = host.ammo\nreturn { steer = function() return ammo() end }\n' >behaviours/armed.lua
call 0 check behaviours/armed.lua
expect_in out 'armed.lua:2: calls host.ammo$'

describe "the default options show a script's error"
echo 'return { steer = function() error("ouch") end }' >behaviours/coward.lua
run ./first
expect_in err 'coward.lua:1: ouch'

describe "the program of memory.md"
# shellcheck disable=SC2016
sed -n '/^```c$/,/^```$/{/^```/!p}' "$root/docs/memory.md" >first.c
from_page 'cc first.c -o first ' -std=c11 "${STRICT[@]}"
run ./first
sed -n 's|.*//> ||p' first.c | diff - out >>err || fail "it prints something else"

enter_example bot
from_page 'c++ bot.cpp' -std=c++11 "${STRICT[@]}"
run ./bot
expect_in out '^6 of 6 at the goal after [0-9]{3} frames, with 0 damage$'
[[ ! -s err ]] || fail "it had a message"
run ./bot --blind
expect_in out '^6 of 6 at the goal after [0-9]{3} frames, with [1-9][0-9]+ damage$'

enter_example luajit
from_page 'luajit main.lua'
[[ $(grep -c '^agent [0-9]* arrived, says Lua 5.4$' out) == 12 ]] || fail "not every agent arrived"
expect_last_line '12 arrived round (600, 300), says Lua 5.1'

enter_example sdl
from_page 'cc game.c' -std=c11 "${STRICT[@]}"
SDL_VIDEODRIVER=dummy SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 ./game >out 2>err &
drove_pid=$!

said() { grep -q -- "$1" err || { has_ended && fail "it ended without '$1'"; }; }
# A save is whole at once, however slow the machine.
save_moth() { sed "$1" "$root/docs/examples/sdl/behaviours/moth.lua" >saved && mv saved behaviours/moth.lua; }

await "a moth to reach the host's lamp" said '^caught 1 of 240$'
save_moth 's/^return moth/return moth moth/'
await "the error" said '^error: .*moth.lua:[0-9]*: '
save_moth 's/catch = { 20,/catch = { 2000,/'
await_drove 0
expect_in err '^reloaded .*moth.lua'
expect_in out '^240 moths caught'
