#!/usr/bin/env bash
# Usage: soak.sh BIN_FOLDER [PROGRAMS [FRAMES]]
# Long runs, meant for a real GPU: distinct random programs, shared among all modes, and frames of the demo, whose
# memory must stay flat. Both counts are 100,000 by default. Validation is off unless AGFX_RANDOM_VALIDATION is 1.
set -euo pipefail

folder=${1:?Usage: soak.sh BIN_FOLDER [PROGRAMS [FRAMES]]}
programs=${2:-100000}
frames=${3:-100000}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() { echo "$*" >&2 && exit 1; }

run_mix() { # MIX SEED PROGRAMS
    AGFX_RANDOM_VALIDATION=${AGFX_RANDOM_VALIDATION:-0} AGFX_RANDOM_SEED=$2 AGFX_RANDOM_PROGRAMS=$3 \
        "$folder/test_random" "$1" &>"$scratch/$1" || fail "$(<"$scratch/$1")"
    grep -qF "[       OK ] $1" "$scratch/$1" || fail "$1 did not run"
    echo "$1: programs $2 to $(($2 + $3 - 1)) match"
}

# The mixes run together, since most of their time is the CPU's reference.
run_programs() {
    local mixes=(serial_{general,optimal}_shared {automatic,shuffled,explicit}_{general,optimal}_{shared,separate})
    local each=$(((programs + ${#mixes[@]} - 1) / ${#mixes[@]})) seed=${AGFX_RANDOM_SEED:-1} mix job jobs=() status=0
    for mix in "${mixes[@]}"; do
        run_mix "$mix" "$seed" "$each" &
        jobs+=($!)
        seed=$((seed + each))
    done
    for job in "${jobs[@]}"; do wait "$job" || status=1; done
    return "$status"
}

# Prints the demo's summary, and lists its resident kilobytes every second.
run_demo() { # FRAMES
    "$folder/agfx-demo" --offscreen --overlay --size 320x180 --frames "$1" --output "$scratch/frame.png" &
    local demo=$!
    while sleep 1 && grep -s VmRSS "/proc/$demo/status"; do :; done >"$scratch/resident"
    wait "$demo"
}

device_memory() { grep -oE '[0-9.]+ MiB of device memory' "$1"; }

# The first quarter may fill pools and caches, and the last sample may hold the picture that is being saved.
run_frames() {
    run_demo 100 >"$scratch/short"
    run_demo "$frames" | tee "$scratch/long"
    [[ $(device_memory "$scratch/long") == "$(device_memory "$scratch/short")" ]] ||
        fail "100 frames take only $(device_memory "$scratch/short")"
    awk -v frames="$frames" '{ kilobytes[NR] = $2 }
        END {
            if (NR < 8) { print "the frames were too few to judge their memory"; exit 1 }
            early = kilobytes[int(NR / 4)]; late = kilobytes[NR - 1]
            printf "%d frames: %d kB resident after a quarter, and %d kB at the end\n", frames, early, late
            exit late > early + 1024
        }' "$scratch/resident" || fail "memory is not flat"
}

[[ $programs -eq 0 ]] || run_programs
[[ $frames -eq 0 ]] || run_frames
