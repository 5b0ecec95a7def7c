#!/usr/bin/env bash
# agfx-sync on files as people save them, and on bad input.
# shellcheck source=tests/tool/harness.sh
source "$(dirname "$0")/harness.sh"

reads_the_same() { # FILE SED_SCRIPT [OPTION]
    edit "$1" "$2"
    exits 0 plan "$1" -o expected "${@:3}"
    exits 0 plan edited.json "${@:3}"
    cmp output expected || fail "$2 changes the plan of $1"
}

rejects_edit() { # FILE SED_SCRIPT MESSAGE
    edit "$1" "$2"
    rejects "$3" plan edited.json
}

test_spellings() {
    reads_the_same core.json 's/$/\r/; 1s/^/\xef\xbb\xbf/'
    reads_the_same core.json 's/("(api|kind|op|access|stage|load|store)": )("[a-z_]+")/\1\U\3/g'
    reads_the_same core.json 's/"vertex"/"MTLStageVertex"/; s/"clear"/"MTLLoadActionClear"/; s/: 1,/: 1.0, "repeats": null,/'
    reads_the_same d3d12.json 's/("(before|after)": ")/\1D3D12_RESOURCE_STATE_/g' --one-to-one
    reads_the_same d3d12.json 's/"COPY_DEST"/1024/; s/RESOURCE", "PIXEL/RESOURCE | pixel/' --one-to-one
    reads_the_same vulkan.json 's/"(COMPUTE_SHADER|COPY)"/"VK_PIPELINE_STAGE_2_\1_BIT"/g; s/"SHADER_READ"/"vk_access_shader_read_bit"/' --one-to-one
    reads_the_same opengl.json 's/GL_([A-Z_]+)_BARRIER_BIT/\L\1/' --one-to-one
    edit metal4.json 's/"device"/"MTL4VisibilityOptionDevice"/; s/\["blit"\]/"MTLStageBlit"/'
    exits 0 check edited.json
}

test_misspelt_names() {
    rejects_edit core.json '11s/"args"/"agrs"/' \
        'edited.json:11:56: passes[1].commands[0].uses[0].resource: unknown resource "agrs"; did you mean "args"?'
    rejects 'edited.json:11:56: ' check edited.json
    rejects 'edited.json:11:56: ' report edited.json -o page.html
    [[ ! -e page.html ]] || fail "a page was begun"
    rejects_edit core.json 's/"vertex"/"vertx"/' 'unknown stage "vertx"; did you mean "vertex"?'
    rejects_edit core.json 's/"vertex"/"MTLStageVertx"/' 'did you mean "MTLStageVertex"?'
    rejects_edit core.json 's/"clear"/"zero"/' 'the choices are "load", "clear", "dont_care"'
    rejects_edit core.json 's/"uses"/"usse"/' 'unknown key "usse"; did you mean "uses"?'
    rejects_edit core.json 's/"op"/"Op"/' '"op" is missing; is "Op" meant to be it?'
    rejects_edit d3d12.json 's/COPY_DEST/COPY_DST/' 'did you mean "COPY_DEST"?'
    rejects_edit engine.json 's/"queue": "compute"/"queue": "comptue"/' 'unknown queue "comptue"; did you mean "compute"?'
    rejects_edit engine.json 's/"state": "Storage"/"state": "Storge"/' 'did you mean "Storage"?'
}

test_wrong_frames() {
    rejects_edit core.json 's/"version": 1/"version": 2/' 'version: this program reads version 1'
    rejects_edit core.json '/"api"/d' '"api" is missing'
    rejects_edit core.json 's/"api": "none"/&, &/' 'api: the key is given twice'
    rejects_edit core.json 's/"d0"/"c0"/' 'a second command is called "c0"'
    rejects_edit core.json '4s/"color"/"args"/' 'a second resource is called "args"'
    rejects_edit core.json 's/"d0"/7/' 'id: expected a string, found a number'
    rejects_edit core.json 's/"d0"/"d\\u0000"/' 'NUL'
    rejects_edit core.json 's/"kind": "buffer"/&, "size": -1/' 'size: expected a whole number from 0 to'
    rejects_edit core.json 's/"op": "draw"/&, "targets": ["args"]/' '"args" is not an attachment of this pass'
    rejects_edit core.json 's/"vertex"/"blit"/' 'edited.json:11:8: pass "scene": command "d0": resource "args": a draw runs in'
    rejects_edit core.json 's/"load": "clear"/&, "mip": 1/' 'edited.json:8:6: pass "scene": resource "color": a range names mips'
    rejects_edit core.json 's/"load": "clear"/&, "resolve": true/' 'a resolve destination must follow the attachment'
    rejects_edit core.json '11s/"args", "access": "read"/"color", "access": "write"/' 'attachments without a use'
    rejects_edit d3d12.json 's/"api": "d3d12"/"api": "none"/; s/, "initial_state": "[A-Z_]+"//' \
        '"transition" belongs in a frame whose "api" is "d3d12"'
    rejects_edit d3d12.json 's/"COPY_DEST"/4294967296/' 'does not fit in 32 bits'
}

test_damaged_files() {
    rejects 'absent.json: No such file or directory' plan absent.json
    rejects '.: Is a directory' plan .
    rejects '<stdin>: the file is empty' check - </dev/null
    rejects_edit core.json '11s/$/,/' 'not valid JSON: trailing comma'
    rejects_edit core.json '2i // mine' 'edited.json:2:1: JSON has no comments'
    rejects_edit core.json '11,13d' 'not valid JSON: unexpected end'
    rejects_edit core.json 's/cull/\xe9/' 'edited.json:6:15: not valid JSON: invalid UTF-8'
    iconv -t UTF-16 core.json >wide.json
    rejects 'UTF-16' plan wide.json
    rejects 'expected an object, found an array' plan - <<<'[]'
}

test_limits() {
    truncate -s 513M large.json
    rejects 'larger than the limit of 512 MiB' plan large.json
    head -c 1000000 /dev/zero | tr '\0' '[' >deep.json
    rejects 'deep.json:1:17: nesting is deeper than the limit of 16 levels' plan deep.json
    edit core.json "s/cull/$(printf '[%.0s' {1..1024})/"
    exits 0 plan edited.json
    rejects_edit core.json "s/cull/$(printf 'x%.0s' {1..1025})/" 'longer than the limit of 1024 bytes'
    rejects_edit core.json "s/\"api\"/\"queues\": [$(printf '"q%d", ' {1..16})\"last\"], &/" 'at most 16 queues'
}

# Each encoder waits for a fence after thousands of pieces.
test_a_frame_too_large_to_check_leaves_no_page() {
    jq -cn 'def copy(use): {id: "\(use.access)\(.)", op: "copy", uses: [{resource: "b", stage: "blit"} + use]};
        {version: 1, api: "metal4", resources: [{name: "b", kind: "buffer", size: 80000}],
         passes: [{kind: "compute", commands: [(range(20000) | copy({access: "write", offset: (4 * .), size: 2})),
                                               {op: "update_fence", fence: "f", after: ["blit"]}]},
                  (range(1000) | {kind: "compute", commands: [{op: "wait_fence", fence: "f", before: ["blit"]},
                                                              copy({access: "read"})]})]}' >pieces.json
    rejects 'too large to check' report pieces.json -o page.html
    [[ ! -e page.html ]] || fail "a part of the page was written"
}

test_more_colours_than_metal_has() {
    local layers
    layers=$(printf '{"resource": "color", "layer": %d, "load": "clear", "store": "store"}, ' {1..8})
    edit core.json "s/\"texture\"/&, \"layers\": 9/; s/\"load\"/\"layer\": 0, &/; s/\"attachments\": \[/&$layers/"
    rejects 'edited.json:8:6: pass "scene": Metal has 8 colour attachments' plan edited.json --objc
    sed -i -E 's/"layer": [78],/& "depth": true,/g' edited.json
    exits 0 plan edited.json --objc
    holds output 'pass.depthAttachment.slice = 7;' 'pass.stencilAttachment.slice = 8;'
    echo "void encode(void) { $(<output) }" >all.m
    compiles all.m || fail "the generated code does not compile"
}

test_command_line() {
    rejects 'unknown command "plna"; did you mean "plan"?' plna core.json
    rejects 'did you mean "--no-reorder"?' plan core.json --no-reoder
    rejects 'check has no option "--objc"' check core.json --objc
    rejects 'choose one of --json and --objc' plan core.json --json --objc
    rejects 'needs a frame file' plan
    rejects '"d3d12.json" is a second' plan core.json d3d12.json
    rejects '-o needs a value' plan core.json -o
    rejects 'cannot write absent/plan' plan core.json --output=absent/plan
    rejects 'No space left on device' plan core.json -o /dev/full
    rejects 'no barriers to translate' plan core.json --one-to-one
    rejects 'bisect needs a test' bisect metal4.json
    rejects '--repeat takes a whole number' bisect metal4.json --repeat 0 -- true
    rejects 'plan --one-to-one --json' bisect d3d12.json -- true
    rejects 'did you mean "RENDER_TARGET"?' explain d3d12 RENDER_TARGT COMMON
    rejects 'needs a value for "after"' explain d3d12 COMMON
    rejects 'did you mean "src_access"?' explain vulkan copy copy src_acess=none
}

"test_$2"
