#!/usr/bin/env bash
# Each world of the cliffs benchmark gives one hash in both tiers and on any number of threads.
# shellcheck source=../cli/common.bash
source "$(dirname "$0")/../cli/common.bash"

describe "the rules"
for rule in "$root"/tests/bench/flock/behaviours/*.lua; do
    cmp -s "$rule" "$root/tests/bench/cliffs/behaviours/${rule##*/}" || fail "${rule##*/} is not the flock's"
done

for case in flock clumps sparse far_sight stacks params churn exits cube sheet; do
    run=(run "$root/tests/bench/cliffs/scene.lua" --headless --steps 2 --json --set "case=$case" --set agents=600)
    describe "$case"
    call 0 "${run[@]}" --threads 1 --interpret
    hash=$(json_field hash)
    call 0 "${run[@]}" --threads 3
    expect_field hash "$hash"
done

describe "one call in a hundred exits"
call 0 run "$root/tests/bench/cliffs/scene.lua" --headless --steps 10 --json --set case=exits --set agents=1000
expect_in out '"gather_and_call": \{"calls": 10000, "exits": ([7-9]|1[0-2])[0-9]\}'

describe "the census"
call 0 run "$root/tests/bench/cliffs/scene.lua" --headless --steps 6 --set census=true --set agents=1000
expect_in out '^visits 3[6-9][.]'

describe "an agent that sees too much for a kernel's budget takes only its own batch to the VM"
call 0 run "$root/tests/bench/cliffs/scene.lua" --headless --steps 1 --json --set case=far_sight --set agents=3000 \
    --max-instructions 12000
expect_in out '"push": \{"calls": 3000, "exits": 256\}'
