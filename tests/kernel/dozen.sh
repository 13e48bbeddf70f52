#!/usr/bin/env bash
# Behaviours written with no care for the compiler never leave the kernel, and give the VM's hash at any width and on
# several threads.
set -euo pipefail
drove=$1
folder=tests/bench/dozen

fail() {
    echo "$name: $*" >&2
    exit 1
}

report() {
    "$drove" run $folder/scene.lua --headless --json --steps 3 --set agents=300 --set "case=$name" "$@" | tail -n 1
}

hash_of() {
    grep -o '"hash": "[0-9a-f]*", "faults": 0,' <<<"$1"
}

for file in "$folder"/behaviours/*.lua; do
    name=$(basename "$file" .lua)
    said=$("$drove" check "$file")
    [[ $said == "$name: compiled" ]] || fail "drove check said: $said"

    wanted=$(hash_of "$(report --interpret --threads 1)")
    for flags in "--lanes 4 --threads 1" "--lanes 8 --threads 2" "--lanes 16 --threads 3"; do
        read -ra words <<<"$flags"
        got=$(report "${words[@]}")
        [[ $got == *'"calls": 900, "exits": 0}'* ]] || fail "calls left the kernel: $got"
        [[ $(hash_of "$got") == "$wanted" ]] || fail "the hash with $flags is not the VM's"
    done
done
