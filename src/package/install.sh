#!/usr/bin/env bash
# Installs or uninstalls, from one list of files. rules.mk calls it from the project's root, and sets DROVE_*.
# Usage: install.sh install|uninstall
set -euo pipefail
umask 022

action=$1 build=$DROVE_BUILD
version=$(sed -n 's/^#define DROVE_VERSION "\(.*\)"/\1/p' src/drove.h)

# Not every shell expands the tilde of PREFIX=~/.local.
absolute() { realpath --canonicalize-missing --no-symlinks -- "${1/#\~\//"$HOME"/}"; }

prefix=$(absolute "${DROVE_PREFIX:-/}")
prefix=${prefix%/}
lib=$(absolute "${DROVE_LIBDIR:-$prefix/lib}")
lib=${lib#"$prefix"/}
top=${DROVE_DESTDIR:+$(absolute "$DROVE_DESTDIR")}$prefix

if [[ $lib == /* || $lib == */*/* ]]; then
    echo "LIBDIR must be one or two folders below PREFIX, so that libdrove finds share/drove: $lib" >&2
    exit 1
fi

# pkg_config_file NAME LIBS PRIVATE_LIBS
pkg_config_file() {
    local up=../..
    [[ $lib != */* ]] || up+=/..
    cat <<END
prefix=\${pcfiledir}/$up
libdir=\${prefix}/$lib
includedir=\${prefix}/include
library=\${prefix}/share/drove

Name: $1
Description: Steering engine for game agents, with behaviours in Lua
Version: $version
Cflags: -I\${includedir}
Libs: -L\${libdir} $2
Libs.private: $3
END
}

describe() { bash src/package/describe.sh "$build/drove" "$1"; }

# See src/script/host/shipped.c.
static_library() {
    printf '%s' "$prefix/share/drove" >"$scratch/folder"
    truncate --size=4096 "$scratch/folder"
    "$DROVE_OBJCOPY" --update-section .drove_library="$scratch/folder" "$build/libdrove.a" "$scratch/libdrove.a"
    cat "$scratch/libdrove.a"
}

# file PATH MODE COMMAND...: the command prints it. The old file is unlinked, as a running program may have it mapped.
file() {
    rm -f "$top/$1"
    [[ $action == install ]] || return 0
    mkdir -p "$top/${1%/*}"
    "${@:3}" >"$top/$1"
    chmod "$2" "$top/$1"
}

# link PATH TARGET
link() {
    rm -f "$top/$1"
    [[ $action != install ]] || ln -s "$2" "$top/$1"
}

# Only what is shipped is removed: under ~/.local, share/drove also holds the user's saves.
shipped_files() {
    local files
    mapfile -d '' files < <(find behaviours scripts docs -type f -not -path '*/saves/*' -print0)
    if [[ $action == install ]]; then
        mkdir -p "$top/share/drove"
        cp --parents --remove-destination --no-preserve=mode "${files[@]}" "$top/share/drove"
    elif [[ -d $top/share/drove ]]; then
        (cd "$top/share/drove" && rm -f "${files[@]}")
        find "$top/share/drove/" -mindepth 1 -type d -empty -delete
        [[ -L $top/share/drove ]] || rmdir --ignore-fail-on-non-empty "$top/share/drove"
    fi
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

file bin/drove 755 cat "$build/drove"
file include/drove.h 644 cat src/drove.h
file "$lib/libdrove.a" 644 static_library
file "$lib/libdrove.so.$version" 644 cat "$build/libdrove.so"
link "$lib/$DROVE_SONAME" "libdrove.so.$version"
link "$lib/libdrove.so" "$DROVE_SONAME"
file "$lib/pkgconfig/drove.pc" 644 pkg_config_file drove -ldrove "$DROVE_HOST_LIBRARIES -pthread"
# With both libraries in one folder, a linker takes the shared one, even after pkg-config --static.
file "$lib/pkgconfig/drove-static.pc" 644 pkg_config_file drove-static "-l:libdrove.a $DROVE_HOST_LIBRARIES -pthread" ''
file share/man/man1/drove.1 644 describe man
file share/bash-completion/completions/drove 644 describe bash
file share/zsh/site-functions/_drove 644 describe zsh
file share/fish/vendor_completions.d/drove.fish 644 describe fish
file share/drove/README.md 644 cat README.md
shipped_files

# The loader finds libraries in these prefixes through its cache.
if [[ $EUID == 0 && ($top == /usr || $top == /usr/local) ]] && command -v ldconfig >/dev/null; then ldconfig; fi
echo "${action^}ed drove $version in ${top:-/}"
