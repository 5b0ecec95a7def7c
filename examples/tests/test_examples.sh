#!/usr/bin/env bash
# Usage: test_examples.sh BIN_FOLDER CASE
set -euo pipefail

PATH=$(realpath "$1"):$PATH
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
samples=/usr/share/assimp/models
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset DISPLAY WAYLAND_DISPLAY AGFX_SYNC AGFX_LAYOUTS
# Once the driver is unloaded, its globals look like leaks to LeakSanitizer.
export VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1

fail() {
    echo "FAILED: $*"
    cat output messages
    exit 1
}

# The library must log nothing at all, not even that the validation layer is missing.
silently() {
    "$@" --validate >output 2>messages || fail "$* exited with status $?"
    if grep -qE '^\[[a-z-]+\] ' output messages; then fail "$* logged a message"; fi
}

rejects() { # MESSAGE COMMAND...
    local status=0
    "${@:2}" >output 2>messages || status=$?
    [[ $status == [12] ]] || fail "${*:2} exited with status $status"
    grep -qF -- "$1" messages || fail "${*:2} did not say \"$1\""
}

cause_of_refusal() { # MODEL
    local pattern cause
    while read -r pattern cause; do
        # shellcheck disable=SC2053 # It is a pattern.
        if [[ $1 == $pattern ]]; then echo "$cause" && return; fi
    done <"$here/refused_models.txt"
    return 1
}

press_keys() {
    xdotool search --sync --onlyvisible --name 'agfx demo' windowfocus --sync windowsize --sync %1 200 100
    xdotool key --delay 300 s r v h Tab space Escape
}

case $2 in
triangle)
    silently agfx-triangle
    check_picture triangle frame.png
    ;;
demo)
    silently agfx-demo --offscreen --size 640x360 --scale 1 --output traced.png
    check_picture demo traced.png
    reflections=ray-traced
    if [[ $(agfx-info) == *'Ray tracing: no'* ]]; then reflections=screen-space; fi
    grep -qE "$reflections.* [1-9][0-9]* barriers .* 0 unresolved" output ||
        fail "expected $reflections reflections, and no untraced handle"
    silently agfx-demo --size 640x360 --scale 1 --no-rays
    check_picture demo frame.png
    grep -qF screen-space output || fail "rays were traced"
    silently agfx-demo --size 640x360 --scale 0.25 --no-rays --overlay --frames 4
    check_picture overlay frame.png
    ;;
demo_renderer) test_demo_renderer ;;
demo_on_x11)
    silently xvfb-run -a -s '-screen 0 640x480x24 -noreset' agfx-demo --size 160x90 --frames 3
    grep -qE 'automatic mode the library placed [1-9]' output || fail "no frame was drawn"
    [[ ! -e frame.png ]] || fail "the demo was drawn offscreen"
    silently xvfb-run -a -s '-screen 0 640x480x24 -noreset' \
        bash -c "$(declare -f press_keys)"'; press_keys & exec timeout 120 agfx-demo --size 160x90 "$@"' bash
    grep -qE 'ray-traced .* in serial mode' output || fail "the keys did nothing"
    ;;
demo_on_wayland)
    export XDG_RUNTIME_DIR=$scratch WAYLAND_DISPLAY=demo
    weston --backend=headless --renderer=pixman --shell=kiosk --no-config --log=/dev/null --socket=demo \
        --width=200 --height=120 &
    weston=$!
    trap 'kill "$weston"; wait "$weston"; rm -rf "$scratch"' EXIT
    until [[ -S demo ]]; do kill -0 "$weston" && sleep 0.05; done
    silently agfx-demo --size 160x90 --frames 3
    grep -qE 'placed [1-9]' output || fail "no frame was drawn"
    [[ ! -e frame.png ]] || fail "the demo was drawn offscreen"
    ;;
demo_in_every_mode)
    # The third frame reuses the first one's buffers. The odd size leaves part of a tile over.
    for layouts in general optimal; do
        for mode in serial automatic shuffled:7; do
            silently env AGFX_LAYOUTS=$layouts AGFX_SYNC=$mode agfx-demo --size 157x91 --scale 1 --frames 3 \
                --output "$layouts-$mode.png"
            cmp general-serial.png "$layouts-$mode.png"
        done
    done
    ;;
demo_models)
    count=0
    while read -r model; do
        if cause=$(cause_of_refusal "$model"); then
            rejects "$cause" agfx-demo "$samples/$model"
        else
            agfx-demo --size 16x9 --scale 1 --no-rays "$samples/$model" >output 2>messages || fail "$model was refused"
            [[ ! -s messages ]] || fail "part of $model was left out"
        fi
        count=$((count + 1))
    done < <(cd "$samples" && find glTF glTF2 -name '*.gltf' -o -name '*.glb')
    [[ $count -ge 50 ]] || fail "found $count samples; assimp-testmodels has more"

    # An image in a file with a space in its name, then inside the model, then missing.
    box=$samples/glTF2/BoxTextured-glTF
    cp "$box"/*.bin . && cp "$box/CesiumLogoFlat.png" 'the logo.png'
    sed 's/CesiumLogoFlat/the%20logo/' "$box/BoxTextured.gltf" >spaced.gltf
    silently agfx-demo --size 320x180 --scale 1 spaced.gltf --output spaced.png
    grep -qF ' 0 unresolved' output || fail "the maps were not declared"
    check_picture box spaced.png
    silently agfx-demo --size 320x180 --scale 1 "$box-Binary/BoxTextured.glb"
    check_picture box frame.png
    rm 'the logo.png'
    silently agfx-demo --size 16x9 --no-rays spaced.gltf
    grep -qF 'Leaving out the image "the%20logo.png"' messages || fail "no word of the missing image"
    ;;
demo_saved_models)
    # As exporters and editors save them. Only a URI has escapes, and not the folder's name.
    box=$samples/glTF2/BoxTextured-glTF folder='mes%20modèles 2'
    mkdir -p "$folder/maps"
    cp "$box/BoxTextured0.bin" "$folder/scène 1.bin" && cp "$box/CesiumLogoFlat.png" "$folder/maps"
    sed -e '1s/^/\xEF\xBB\xBF/; s/$/\r/; s/BoxTextured0/sc%C3%A8ne%201/; s/CesiumLogoFlat/maps\\\\&/' \
        "$box/BoxTextured.gltf" >"$folder/Saved.GLTF"
    silently agfx-demo --size 64x36 --scale 1 --no-rays "$box/BoxTextured.gltf" --output clean.png
    silently agfx-demo --size 64x36 --scale 1 --no-rays "$folder/Saved.GLTF"
    cmp clean.png frame.png

    start='{"asset": {"version": "2.0"}'
    echo "$start"', "extensionsRequired": ["KHR_mesh_quantization"]}' >packed.gltf
    rejects 'needs the extension KHR_mesh_quantization' agfx-demo packed.gltf
    echo "$start"', "nodes": [{}, {"scale": [1, "2", 1]}]}' >quoted.gltf
    rejects 'scale of node 1 is not 3 numbers' agfx-demo quoted.gltf
    printf '\xFF\xFE{\0}\0' >wide.gltf
    rejects UTF-16 agfx-demo wide.gltf
    head -c -100 "$box-Binary/BoxTextured.glb" >cut.glb
    rejects 'cut short' agfx-demo cut.glb
    touch empty.glb
    rejects 'it is empty' agfx-demo empty.glb
    rejects 'Is a directory' agfx-demo "$folder"
    ;;
frames_for_metal)
    silently env AGFX_DUMP_FRAMES=. AGFX_DUMP_FIRST=1 agfx-demo --size 64x36 --frames 3
    [[ $(echo frame-*.json) == "$(echo frame-00000{1,2,3}.json)" ]] || fail "wrote $(echo frame-*.json)"
    agfx-sync plan frame-000001.json >output
    grep -qE 'reads "depth #[0-9]+", which pass "G-buffer" wrote' output || fail "the depth has no barrier"
    agfx-sync plan --json frame-000002.json | agfx-sync check - >output || fail "the plan has a race"
    AGFX_DUMP_FRAMES=missing agfx-triangle >output 2>messages || true
    grep -qF 'cannot write "missing/frame-000000.json"' output messages || fail "no word of the missing folder"
    ;;
bad_input)
    rejects 'Cannot write "missing/frame.png"' agfx-triangle --output missing/frame.png
    rejects 'Cannot open the display "nonsense"' env DISPLAY=nonsense agfx-triangle
    rejects 'positive whole number' agfx-triangle --frames 0
    rejects 'Usage:' agfx-triangle --no-such-flag
    rejects '[no-driver]' env VK_DRIVER_FILES="$scratch/none.json" agfx-demo
    rejects 'Cannot open a window' env DISPLAY=nonsense agfx-demo
    rejects 'WIDTHxHEIGHT' agfx-demo --size 640
    rejects 'from 0.25 to 2' agfx-demo --scale nan
    rejects 'one model too many' agfx-demo a.gltf b.gltf
    rejects '"missing.gltf": No such file' agfx-demo missing.gltf
    echo '{"asset": ' >broken.gltf
    rejects 'not valid JSON' agfx-demo broken.gltf
    ;;
*) echo "no such case: $2" && exit 2 ;;
esac
