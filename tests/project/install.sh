#!/usr/bin/env bash
# make install and make uninstall: what the libraries export, and that all of it works from a prefix that was moved.
# shellcheck source=../cli/common.bash
source "$(dirname "$0")/../cli/common.bash"

build=$(dirname "$drove")
if [[ ! -e $build/libdrove.so ]]; then
    echo "skipped: a sanitized build has no libraries"
    exit
fi

# Other tests are using this build, so nothing in it may be made again.
run_make() { make -C "$root" --old-file=all BUILD="$build" "$@" >out 2>err || fail "make $* failed"; }

# expect_host_finds PREFIX ARGUMENT...: builds host.c, as a make recipe would, and runs it.
expect_host_finds() {
    eval "${CC:-cc} host.c -o host ${*:2}" >out 2>err || fail "the host did not build"
    LD_LIBRARY_PATH=$1/lib ./host >out 2>err || fail "the host failed"
    expect_last_line "$(realpath "$1")/share/drove"
}

pkg_config() { PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs "$2"; }

cat >host.c <<'END'
#include <drove.h>
#include <stdio.h>
#include <stdlib.h>

// Stands for another Lua in the same process.
void lua_settop(void) { abort(); }

int main(void) {
    char library[4096];
    const char *few = "birds=5";
    Drove *drove = drove_create(NULL);
    if (drove_start(drove, "flock", &few, 1) != DROVE_OK || drove_step(drove) != DROVE_OK) return 1;
    drove_destroy(drove);
    return drove_find_library(library, 3) || !drove_find_library(library, sizeof library) || puts(library) < 0;
}
END

describe "install writes only under DESTDIR"
prefix="$scratch/my prefix" stage="$scratch/it's staged"
run_make install PREFIX="$prefix" DESTDIR="$stage"
[[ ! -e $prefix ]] || fail "it wrote to PREFIX"
mv "$stage$prefix" "$prefix"

describe "the libraries show only drove_*, and need no SDL and no Lua"
{ nm --dynamic --defined-only "$prefix/lib/libdrove.so" && nm -g --defined-only "$prefix/lib/libdrove.a"; } >out
[[ $(grep -c ' T drove_create$' out) == 2 ]] || fail "drove_create is missing"
! grep -Ev ' T drove_|^libdrove.o:$|^$' out >err || fail "other names are visible"
readelf --dynamic "$prefix/lib/libdrove.so" >out
expect_in out 'SONAME.*\[libdrove\.so\.0\]'
expect_not_in out 'SDL|lua'

describe "a static host finds the library where it was installed"
expect_host_finds "$prefix" "$(pkg_config "$prefix" drove-static)"

describe "in a moved prefix, a host and a link to the program find the library"
moved="$scratch/moved here"
mv "$prefix" "$moved"
expect_host_finds "$moved" -rdynamic "$(pkg_config "$moved" drove)"
ln -s "$moved/bin/drove" link
drove=./link call 0 run flock --set birds=5 --headless --steps 2
drove=./link call 0 new game
for file in behaviours scripts docs/types; do diff -r "$root/$file" "$moved/share/drove/$file" >out || fail "$file"; done

describe "the man page and the completions have every option of the table"
sed 's/\\-/-/g' "$moved/share/man/man1/drove.1" >manual
mapfile -t options < <(grep -Eo '^ +\{"--[a-z-]+' "$root/src/cli/options.c" | cut -d- -f3-)
((${#options[@]} > 20)) || fail "the table was not found"
for option in "${options[@]}"; do
    expect_in manual "^.fB--$option.fR"
    expect_in "$moved/share/bash-completion/completions/drove" "options=.*--${option}[ ']"
    expect_in "$moved/share/zsh/site-functions/_drove" "--$option=?\["
    expect_in "$moved/share/fish/vendor_completions.d/drove.fish" " -l $option "
done

# shellcheck source=/dev/null
source "$moved/share/bash-completion/completions/drove"
bash_offers() {
    COMP_WORDS=(drove "$@") COMP_CWORD=$#
    (set +eu && _drove "$drove" && printf '%s\n' "${COMPREPLY[@]}")
}

mapfile -t commands < <("$drove" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')
[[ " ${commands[*]} " == *' sweep '* ]] || fail "the commands were not found"
[[ $(bash_offers '' | xargs) == "${commands[*]}" ]] || fail "bash offers other commands"
for command in "${commands[@]}"; do
    describe "each has just the options of 'drove $command --help' under that command"
    "$drove" "$command" --help | grep -Eo '^  --[a-z-]+' | xargs >expected
    sed -n "/^.SS \"drove ${command}[ \"]/,/^\.S[SH]/p" manual | grep -Eo '^.fB--[a-z-]+' | cut -c4- | xargs >in_man
    bash_offers "$command" -- | xargs >in_bash
    sed -n "/^$command)/,/;;/p" "$moved/share/zsh/site-functions/_drove" |
        sed -En "s/^ +'\*?(--[a-z-]+).*/\1/p" | xargs >in_zsh
    sed -En "s/.*subcommand_from $command' -l ([a-z-]+).*/--\1/p" "$moved"/share/fish/*/drove.fish | xargs >in_fish
    for place in in_man in_bash in_zsh in_fish; do diff expected "$place" >err || fail "it differs $place"; done
done

describe "bash completes commands, options, values and scenes"
expect_completion() { [[ $(bash_offers "${@:2}" | xargs) == "$1" ]] || fail "'${*:2}' does not give '$1'"; }
expect_completion check ch
expect_completion --headless run --hea
expect_completion '' test --hea
expect_completion '4 8 16' run --lanes ''
expect_completion scripts test --mod = scr
expect_completion host.c check host.
expect_completion sheepdog run sheepd

describe "uninstall leaves only what is the user's"
mkdir "$moved/share/drove/saves"
touch "$moved/share/drove/saves/mine"
run_make uninstall PREFIX="$moved"
find "$moved" ! -type d >out
[[ $(<out) == "$moved/share/drove/saves/mine" ]] || fail "it left the wrong files"
