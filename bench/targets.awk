# Reads the benchmarks' TSV and prints the library's medians against its targets. Rows that were not run are left out.
BEGIN { FS = "\t" }

{ value[$1, $2, $3] = $4 }

# No work is free, so a zero means that the thread clock ticks too slowly to be of use.
$3 == "cpu_ns_min" && $4 == 0 { coarse_clock = 1 }

function row(label, figure, format, relation, limit,    met) {
    if (!rows++) printf "\n%-52s %8s  %s\n", "agfx, with no barriers written", "measured", "target"
    met = relation == "<=" ? figure <= limit : figure >= limit
    printf "%-52s %8s  %s %-5s %s\n", label, sprintf(format, figure), relation, limit, met ? "met" : "MISSED"
}

# "<=" bounds our time over theirs; ">=" bounds how many times faster we are.
function ratio(label, metric, workload, peer, peer_workload, relation, limit,    ours, theirs) {
    ours = value["agfx", workload, metric "_med"] + 0
    theirs = value[peer, peer_workload, metric "_med"] + 0
    if (ours && theirs) row(label, relation == "<=" ? ours / theirs : theirs / ours, "%.2fx", relation, limit)
}

function barriers(label, workload, limit) {
    if (("agfx", workload, "barrier_calls") in value)
        row(label, value["agfx", workload, "barrier_calls"] + 0, "%d", "<=", limit)
}

# A row for each size. `peer` is the side that ours is divided by.
function scaled(label, side, peer, workload, metric, limit,    sizes, i, name, ours, theirs) {
    split("small usual large", sizes, " ")
    for (i = 1; i <= 3; i++) {
        name = workload "/" sizes[i]
        ours = value[side, name, metric "_us_med"] + 0
        theirs = value[peer, name, metric "_us_med"] + 0
        if (ours && theirs) row(label ", " sizes[i], ours / theirs, "%.2fx", "<=", limit)
    }
}

function over_raw(label, workload, metric, limit) { scaled(label, "agfx", "vulkan", workload, metric, limit) }

function growth_of(side, from, to,    before) {
    before = value[side, from, "record_us_med"] + 0
    return before ? value[side, to, "record_us_med"] / before : 0
}

# Our CPU time's growth over raw's own. The sides do the same work, so this is also the growth for each unit of it.
function growth(label, from, to,    ours, raw) {
    ours = growth_of("agfx", from, to)
    raw = growth_of("vulkan", from, to)
    if (ours && raw) row(label, ours / raw, "%.2fx", "<=", 1.25)
}

function textures(size) {
    growth("S1 growth from 1,000 to 100,000, over raw's, " size, "S1_materials_1000/" size, "S1_materials_100000/" size)
}

function speed_up(side, size,    eight) {
    eight = value[side, "S6_eight_threads/" size, "record_us_med"] + 0
    return eight ? value[side, "S6_one_thread/" size, "record_us_med"] / eight : 0
}

function threads(size,    raw) {
    raw = sprintf("%.2f", speed_up("vulkan", size)) + 0
    if (raw) row("S6 recording on 8 threads, speed-up, " size, speed_up("agfx", size), "%.2fx", ">=", raw < 6 ? raw : 6)
}

function modes(what, workload) {
    scaled("S9 explicit " what ", CPU", "agfx_explicit", "vulkan", workload, "record", 1.15)
    scaled("S9 validated " what ", over off", "agfx_validated", "agfx", workload, "record", 3)
    scaled("S9 explicit validated " what ", over off", "agfx_explicit_validated", "agfx_explicit", workload, "record", 3)
}

END {
    cpu = coarse_clock ? "wall_ns" : "cpu_ns"
    done = "submit_to_done_ms"
    ratio("W1 CPU per draw, over Vulkan", cpu, "W1_bindless", "vulkan", "W1_bindless", "<=", 1.25)
    ratio("W2 record to done, speed-up on SDL_GPU", "total_ms", "W2_ordered", "sdl_gpu", "W2_ordered", ">=", 4)
    ratio("W2 record to done, speed-up on ordered Vulkan", "total_ms", "W2_ordered", "vulkan", "W2_ordered", ">=", 2.5)
    ratio("W2 submit to done, over interleaved Vulkan", done, "W2_ordered", "vulkan", "W2_interleaved", "<=", 1.1)
    barriers("W2 barrier calls", "W2_ordered", 252)
    ratio("W3 CPU per pass, over interleaved Vulkan", cpu, "W3_ordered", "vulkan", "W3_interleaved", "<=", 1.15)
    ratio("W3 submit to done, over interleaved Vulkan", done, "W3_ordered", "vulkan", "W3_interleaved", "<=", 1.05)
    barriers("W3 barrier calls", "W3_ordered", 53)
    ratio("W4 CPU per buffer, speed-up on SDL_GPU", cpu, "W4_buffers", "sdl_gpu", "W4_buffers", ">=", 2)
    ratio("W4 CPU per texture, over Vulkan", cpu, "W4_textures", "vulkan", "W4_textures", "<=", 2)
    ratio("W5 start-up, over Vulkan", "wall_ms", "W5_startup", "vulkan", "W5_startup", "<=", 1.1)
    ratio("P1 frame time at 64x64, over Vulkan", "wall_ns", "P1_small", "vulkan", "P1_small", "<=", 1.1)
    ratio("P1 frame time at 1280x720, over Vulkan", "wall_ns", "P1_usual", "vulkan", "P1_usual", "<=", 1.1)
    over_raw("S1 materials among 100,000, CPU", "S1_materials_100000", "record", 1.25)
    over_raw("S1 materials among 1,000, CPU", "S1_materials_1000", "record", 1.25)
    over_raw("S1 a new index buffer each draw, CPU", "S1_meshes", "record", 1.25)
    textures("small"); textures("usual"); textures("large")
    over_raw("S2 one chain, record to done", "S2_chain", "total", 1.15)
    over_raw("S2 three passes, record to done", "S2_three_passes", "total", 1.15)
    over_raw("S3 random graph, submit to done", "S3_graph", "submit_to_done", 1.1)
    growth("S4 growth per subresource to large, over raw's", "S4_mips/usual", "S4_mips/large")
    over_raw("S5 one submission, CPU", "S5_one_submission", "record", 1.25)
    over_raw("S5 many submissions, CPU", "S5_many_submissions", "record", 1.25)
    threads("small"); threads("usual"); threads("large")
    count = split("upload_mapped upload_ez upload_texture read_mapped read_ez", transfers, " ")
    for (i = 1; i <= count; i++) over_raw("S7 " transfers[i] ", time", "S7_" transfers[i], "total", 1.11)
    over_raw("S8 cold pipeline", "S8_pipeline_cold", "total", 1.1)
    over_raw("S8 cached pipeline, bare SPIR-V", "S8_pipeline_cached", "total", 1.1)
    over_raw("S8 cached pipeline, bundle", "S8_bundle_cached", "total", 1.1)
    over_raw("S8 cold graphics pipeline, bare SPIR-V", "S8_graphics_cold", "total", 1.1)
    over_raw("S8 cold graphics pipeline, bundle", "S8_graphics_bundle_cold", "total", 1.1)
    over_raw("S8 cached graphics pipeline, bare SPIR-V", "S8_graphics_cached", "total", 1.1)
    over_raw("S8 cached graphics pipeline, bundle", "S8_graphics_bundle_cached", "total", 1.1)
    modes("dispatches", "S9_modes_dispatches")
    modes("draws", "S9_modes_draws")
    ratio("D2 demo's frame, over hand-placed barriers", "frame_us", "D2_720p", "agfx_by_hand", "D2_720p", "<=", 1)
    if (rows && coarse_clock) print "The CPU clock is coarse here, so the CPU rows compare wall time."
}
