// What each mode does about the features' hazards. A software driver gives right results without barriers, so these
// count them, and see which ones explicit mode misses.
#include "features/kit/bundles.h"
#include "features/kit/rays.h"

#include "ticket_comp.spv.h"

static Fixture* open_explicit(Fixture* f) { return open_in_mode(f, AGFX_SYNC_MODE_EXPLICIT); }

// ---- Task and mesh shaders ----

static void races_with_groups_are_reported_with_their_stage(void** state) {
    Fixture* f = with_mesh_shaders(open_explicit(*state));
    for (GroupStage stage = 0; stage < GROUP_STAGES; stage++) {
        const char* groups = stage == TASK_STAGE ? "\"groups\" (task stage)" : "\"groups\" (mesh stage)";
        agfxRenderPipeline* stepping = make_stepping_pipeline(f, stage);
        Words input = make_words(f, "input"), output = make_words(f, "output"), other = make_words(f, "other");

        fill_pass(f, f->commands, &input, 1);
        TRANSITION_BUFFER(f->commands, input.buffer, UNORDERED_ACCESS, PIXEL_SHADER_RESOURCE);
        group_step_pass(f, stepping, &input, &output);
        expect_race(f, "\"input\" is written in pass \"fill\"", groups);

        group_step_pass(f, stepping, &input, &output);
        fill_pass(f, f->commands, &input, 1);
        expect_race(f, "\"input\" is read", groups, "\"fill\"");

        group_step_pass(f, stepping, &input, &output);
        copy_pass(f->commands, &output, &other);
        expect_race(f, "\"output\" is written", groups, "\"copy\"");
    }
}

static void the_usual_states_cover_groups(void** state) {
    Fixture* f = with_mesh_shaders(open_explicit(*state));
    for (GroupStage stage = 0; stage < GROUP_STAGES; stage++) {
        Words input = make_words(f, "input"), output = make_words(f, "output");
        fill_pass(f, f->commands, &input, 1);
        TRANSITION_BUFFER(f->commands, input.buffer, UNORDERED_ACCESS, NON_PIXEL_SHADER_RESOURCE);
        group_step_pass(f, make_stepping_pipeline(f, stage), &input, &output);
        TRANSITION_BUFFER(f->commands, output.buffer, UNORDERED_ACCESS, COPY_SOURCE);
        TRANSITION_BUFFER(f->commands, input.buffer, NON_PIXEL_SHADER_RESOURCE, COPY_DEST);
        copy_pass(f->commands, &output, &input);
        submit_and_wait(f);
        expect_words(f, &input);
    }
}

static void a_handle_that_a_pass_has_seen_in_one_stage_is_tracked_in_another(void** state) {
    Fixture* f = with_mesh_shaders(open_explicit(*state));
    Words input = make_words(f, "input"), first = make_words(f, "first"), second = make_words(f, "second");
    Picture picture = make_picture(f, "words");
    fill_pass(f, f->commands, &input, 1);
    TRANSITION_BUFFER(f->commands, input.buffer, UNORDERED_ACCESS, PIXEL_SHADER_RESOURCE);
    agfxRenderPass* pass = begin_pass(f->commands, "stages", cleared(&picture, BLACK), NO_ATTACHMENT);
    draw_loading(f, pass, &input, &picture, 0, 0);
    draw_step(pass, make_stepping_pipeline(f, MESH_STAGE), &input, &first);
    draw_step(pass, make_stepping_pipeline(f, TASK_STAGE), &input, &second);
    agfxRenderPassEnd(pass);
    expect_race(f, "\"input\"", "\"fill\"", "\"stages\"");
}

// ---- Indirect bundles ----

#define TRANSITION_BUNDLE(f, bundle, from, to)                                                                         \
    (TRANSITION_BUFFER((f)->commands, (bundle)->commands, from, to),                                                   \
     TRANSITION_BUFFER((f)->commands, (bundle)->counts, from, to))

// As AGFX programs do it: the producer's own barriers and the preparation come before the transition.
static void produce(Fixture* f, Bundle* bundle, uint32_t count) {
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "produce");
    dispatch_append(f, pass, bundle, (Slots){.count = count});
    agfxComputePassBufferUAVBarrier(pass, bundle->commands);
    agfxComputePassBufferUAVBarrier(pass, bundle->counts);
    agfxIndirectBundleExecuteInfo info = execute_info(bundle, ALL_SLOTS);
    agfxComputePassPrepareIndirectBundle(pass, bundle->bundle, &info);
    agfxComputePassEnd(pass);
}

static void the_usual_barriers_of_a_bundle_are_enough(void** state) {
    Fixture* f = open_explicit(*state);
    for (BundleKind kind = 0; kind < kind_count(f); kind++) {
        Bundle bundle = make_bundle(f, kind);
        for (uint32_t count = 5; count > 2; count--) {
            TRANSITION_BUFFER(f->commands, bundle.counts, INDIRECT_ARGUMENT, COPY_DEST);
            zero_pass(f, &bundle);
            TRANSITION_BUFFER(f->commands, bundle.counts, COPY_DEST, UNORDERED_ACCESS);
            TRANSITION_BUFFER(f->commands, bundle.commands, INDIRECT_ARGUMENT, UNORDERED_ACCESS);
            produce(f, &bundle, count);
            TRANSITION_BUNDLE(f, &bundle, UNORDERED_ACCESS, INDIRECT_ARGUMENT);
            execute_pass(f, &bundle, ALL_SLOTS);
        }
        submit_and_wait(f);
        expect_executed(f, &bundle);
    }
}

static void two_executions_of_one_bundle_need_no_barrier_between_them(void** state) {
    Fixture* f = open_explicit(*state);
    Bundle bundle = make_bundle(f, DISPATCHES), other = make_bundle(f, DISPATCHES);
    produce(f, &bundle, 3);
    TRANSITION_BUNDLE(f, &bundle, UNORDERED_ACCESS, INDIRECT_ARGUMENT);
    execute_pass(f, &bundle, ALL_SLOTS);
    Bundle second_use = bundle;
    second_use.info = other.info;
    second_use.tally = other.tally;
    execute_pass(f, &second_use, (Slots){.count = 2});
    submit_and_wait(f);
    expect_executed(f, &bundle);
    expect_executed(f, &second_use);
}

static void races_on_either_buffer_of_a_bundle_are_reported(void** state) {
    Fixture* f = open_explicit(*state);
    for (BundleKind kind = 0; kind < kind_count(f); kind++) {
        Bundle bundle = make_bundle(f, kind);
        append_pass(f, &bundle, (Slots){.count = 1});
        TRANSITION_BUNDLE(f, &bundle, UNORDERED_ACCESS, INDEX_BUFFER);
        execute_pass(f, &bundle, ALL_SLOTS);
        judge_race(f);
        assert_int_equal(claim_messages("missing-barrier", (const char*[]){"\"bundle commands\"", "\"append\"", NULL}),
                         1);
        expect_message("missing-barrier", "\"bundle counts\"", "\"append\"", "\"execute\"");

        execute_pass(f, &bundle, ALL_SLOTS);
        zero_pass(f, &bundle);
        expect_race(f, "\"bundle counts\" is read", "\"execute\"", "\"zero\"");
    }
}

static void what_indirect_dispatches_write_is_tracked(void** state) {
    Fixture* f = open_explicit(*state);
    Bundle bundle = make_bundle(f, DISPATCHES);
    Words other = make_words(f, "other");
    produce(f, &bundle, 3);
    TRANSITION_BUNDLE(f, &bundle, UNORDERED_ACCESS, INDIRECT_ARGUMENT);
    execute_pass(f, &bundle, ALL_SLOTS);
    copy_pass(f->commands, &bundle.tally, &other);
    expect_race(f, "\"tally\"", "\"execute\"", "\"copy\"");
}

static void automatic_mode_gives_each_step_of_a_bundle_one_barrier(void** state) {
    Fixture* f = *state;
    for (BundleKind kind = 0; kind < kind_count(f); kind++) {
        Bundle bundles[] = {make_bundle(f, kind), make_bundle(f, kind)};
        for (size_t i = 0; i < LENGTH(bundles); i++) execute_pass(f, &bundles[i], ALL_SLOTS);
        uint32_t executions_alone = submit_and_wait(f).barriers;
        for (size_t i = 0; i < LENGTH(bundles); i++) {
            zero_pass(f, &bundles[i]);
            append_pass(f, &bundles[i], (Slots){.count = 2});
            execute_pass(f, &bundles[i], ALL_SLOTS);
        }
        agfxSubmitStatistics statistics = submit_and_wait(f);
        assert_in_range(statistics.barriers, 2, executions_alone + 2);
        assert_int_equal(statistics.unresolvedAccesses, 0);
    }
}

// ---- Acceleration structures ----

static void structure_barrier(Fixture* f) {
    agfxCommandBufferMemoryBarrier(f->commands, STATE(RAYTRACING_ACCELERATION_STRUCTURE),
                                   STATE(RAYTRACING_ACCELERATION_STRUCTURE), true);
}

static void one_kind_of_barrier_orders_builds_scratch_and_rays(void** state) {
    Fixture* f = with_ray_tracing(open_explicit(*state));
    Shape shape = make_shape(f, "shape", SHORT_INDICES, 2);
    Scene scene = make_scene(f, "scene");
    agfxAccelerationStructure* clone = make_structure(f, shape_info(&shape, "clone"));
    uint64_t size = scratch_sizes(f, shape.structure).scratchBufferSize;
    agfxBuffer* scratch = make_scratch(f, size + scratch_sizes(f, scene.structure).scratchBufferSize);
    place_at(&scene, &shape, 1, 1);

    agfxComputePass* pass = agfxComputePassBegin(f->commands, "builds");
    agfxComputePassBuildAccelerationStructure(pass, shape.structure, scratch, 0);
    structure_barrier(f);
    agfxComputePassBuildAccelerationStructure(pass, scene.structure, scratch, 0);
    agfxComputePassCopyAccelerationStructure(pass, shape.structure, clone);
    agfxComputePassWriteCompactedSizeToBuffer(pass, shape.structure, make_readback_buffer(f, sizeof(uint64_t)), 0);
    structure_barrier(f);
    agfxComputePassEnd(pass);
    Trace before = trace_pass(f, &scene, IN_FRAGMENT);

    move_pass(f, &shape, 5);
    structure_barrier(f);
    refit_pass(f, shape.structure, shape.structure);
    structure_barrier(f);
    refit_pass(f, scene.structure, scene.structure);
    structure_barrier(f);
    scene.placements[0].shape = shape;
    expect_scene(f, &scene);
    expect_hits(&before);
}

static void geometry_may_be_made_a_shader_resource_for_its_build(void** state) {
    Fixture* f = with_ray_tracing(open_explicit(*state));
    Shape shape = make_shape(f, "shape", LOOSE_TRIANGLES, 1);
    move_pass(f, &shape, 3);
    TRANSITION_BUFFER(f->commands, shape.data, UNORDERED_ACCESS, NON_PIXEL_SHADER_RESOURCE);
    build_pass(f, shape.structure);
    structure_barrier(f);
    Scene scene = build_scene_of(f, &shape);
    structure_barrier(f);
    expect_scene(f, &scene);
}

// Direct3D 12 writes it as unordered access, and Vulkan as a copy.
static void a_compacted_size_may_be_written_in_either_state(void** state) {
    Fixture* f = with_ray_tracing(open_explicit(*state));
    Shape shape = make_shape(f, "shape", LOOSE_TRIANGLES, 1);
    build_pass(f, shape.structure);
    submit_and_wait(f);
    const agfxResourceState states[] = {STATE(UNORDERED_ACCESS), STATE(COPY_DEST)};
    for (size_t i = 0; i < LENGTH(states); i++) {
        agfxBuffer *size = make_buffer(f, "size", NULL, sizeof(uint64_t)), *copies[2];
        agfxComputePass* pass = agfxComputePassBegin(f->commands, "measure");
        for (size_t turn = 0; turn < LENGTH(copies); turn++) {
            copies[turn] = make_readback_buffer(f, sizeof(uint64_t));
            agfxComputePassCopyBufferToBuffer(pass, size, copies[turn], 0, 0, sizeof(uint64_t));
            agfxCommandBufferBufferBarrier(f->commands, size, STATE(COPY_SOURCE), states[i], true);
            agfxComputePassWriteCompactedSizeToBuffer(pass, shape.structure, size, 0);
            agfxCommandBufferBufferBarrier(f->commands, size, states[i], STATE(COPY_SOURCE), true);
        }
        agfxComputePassEnd(pass);
        submit_and_wait(f);
        assert_in_range(*(const uint64_t*)agfxBufferMap(copies[1]), 1, UINT32_MAX);
    }
}

static void rays_that_race_with_a_build_are_reported_once_they_have_run(void** state) {
    Fixture* f = with_ray_tracing(open_explicit(*state));
    only_with_access_logs();
    Shape shape = make_shape(f, "rock", LONG_INDICES, 2);
    build_pass(f, shape.structure);
    structure_barrier(f);
    Scene scene = build_scene_of(f, &shape);
    submit_and_wait(f);
    for (TraceStage stage = IN_COMPUTE; stage <= IN_FRAGMENT; stage++) {
        build_pass(f, scene.structure);
        trace_pass(f, &scene, stage);
        expect_race(f, "\"scene\" is written in pass \"build\"", "\"trace\"");
    }

    Shape unplaced = make_shape(f, "tree", LONG_INDICES, 2);
    build_pass(f, scene.structure);
    structure_barrier(f);
    trace_pass(f, &scene, IN_COMPUTE);
    build_pass(f, unplaced.structure);
    refit_pass(f, shape.structure, shape.structure);
    expect_race(f, "\"rock\" is read in pass \"trace\"", "\"refit\"");
}

// The first may be rebuilt beside the scene's rays, and the second may not.
static void expect_rays_to_read(Fixture* f, const Scene* scene, const Shape* spared, const Shape* read,
                                const char* name) {
    trace_pass(f, scene, IN_COMPUTE);
    build_pass(f, spared->structure);
    submit_and_wait(f);
    trace_pass(f, scene, IN_COMPUTE);
    build_pass(f, read->structure);
    expect_race(f, name, "is read in pass \"trace\"", "\"build\"");
}

static void rays_read_what_their_top_level_was_last_built_from(void** state) {
    Fixture* f = with_ray_tracing(open_explicit(*state));
    only_with_access_logs();
    Shape rock = make_shape(f, "rock", LONG_INDICES, 2), tree = make_shape(f, "tree", LONG_INDICES, 2);
    build_pass(f, rock.structure);
    build_pass(f, tree.structure);
    structure_barrier(f);
    Scene scene = build_scene_of(f, &rock);
    submit_and_wait(f);

    // New instances count only from the next build that runs.
    empty_scene(&scene);
    place_at(&scene, &tree, 1, 2);
    build_pass(f, scene.structure);
    agfxCommandBufferEnd(f->commands);
    agfxCommandBufferReset(f->commands);
    expect_rays_to_read(f, &scene, &tree, &rock, "\"rock\"");

    agfxDeviceSetSyncMode(f->device, AGFX_SYNC_MODE_AUTOMATIC);
    agfxCommandBufferReset(f->commands);
    refit_pass(f, scene.structure, scene.structure);
    agfxDeviceSetSyncMode(f->device, AGFX_SYNC_MODE_EXPLICIT);
    submit_and_wait(f);
    expect_rays_to_read(f, &scene, &rock, &tree, "\"tree\"");
}

static void rays_through_a_copy_read_what_its_source_was_built_from(void** state) {
    Fixture* f = with_ray_tracing(open_explicit(*state));
    only_with_access_logs();
    Shape rock = make_shape(f, "rock", LONG_INDICES, 2), tree = make_shape(f, "tree", LONG_INDICES, 2);
    for (int compacts = 0; compacts < 2; compacts++) {
        build_pass(f, rock.structure);
        build_pass(f, tree.structure);
        structure_barrier(f);
        Scene source = build_scene_of(f, &rock), copy = build_scene_of(f, &tree);
        submit_and_wait(f);

        agfxComputePass* pass = agfxComputePassBegin(f->commands, "clone");
        if (compacts) agfxComputePassCompactAccelerationStructure(pass, source.structure, copy.structure);
        else agfxComputePassCopyAccelerationStructure(pass, source.structure, copy.structure);
        agfxComputePassEnd(pass);
        structure_barrier(f);
        empty_scene(&source);
        place_at(&source, &tree, 1, 2);
        build_pass(f, source.structure);
        submit_and_wait(f);
        expect_rays_to_read(f, &copy, &tree, &rock, "\"rock\"");
    }
}

static void races_with_builds_are_reported(void** state) {
    Fixture* f = with_ray_tracing(open_explicit(*state));
    Shape shape = make_shape(f, "rock", LONG_INDICES, 2), other = make_shape(f, "tree", LONG_INDICES, 2);
    build_pass(f, shape.structure);
    submit_and_wait(f);

    move_pass(f, &shape, 3);
    build_pass(f, shape.structure);
    expect_race(f, "\"geometry\" is written in pass \"move\"", "\"build\" (build stage)");

    build_pass(f, shape.structure);
    build_scene_of(f, &shape);
    expect_race(f, "\"rock\" is written in pass \"build\"");

    build_pass(f, shape.structure);
    clone_pass(f, shape.structure, other.structure);
    expect_race(f, "\"rock\"", "\"build\"", "\"clone\"");

    refit_pass(f, shape.structure, other.structure);
    build_pass(f, shape.structure);
    expect_race(f, "\"rock\" is read in pass \"refit\"", "\"build\"");

    agfxBuffer* scratch = make_scratch(f, scratch_sizes(f, shape.structure).scratchBufferSize);
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "builds");
    agfxComputePassBuildAccelerationStructure(pass, shape.structure, scratch, 0);
    agfxComputePassBuildAccelerationStructure(pass, other.structure, scratch, 0);
    agfxComputePassEnd(pass);
    expect_race(f, "\"scratch\" is written in pass \"builds\"");
}

static void rays_in_any_stage_wait_for_a_build_and_hold_back_the_next(void** state) {
    Fixture* f = with_ray_tracing(*state);
    Shape shape = make_shape(f, "shape", LOOSE_TRIANGLES, 2);
    build_pass(f, shape.structure);
    Scene scene = build_scene_of(f, &shape);
    submit_and_wait(f);
    for (TraceStage stage = 0; stage <= (device_info(f).supportsMeshShaders ? IN_MESH : IN_FRAGMENT); stage++) {
        trace_pass(f, &scene, stage);
        uint32_t alone = submit_and_wait(f).barriers;
        build_pass(f, scene.structure);
        trace_pass(f, &scene, stage);
        build_pass(f, scene.structure);
        trace_pass(f, &scene, stage);
        assert_in_range(submit_and_wait(f).barriers, 3, alone + 3);
    }
}

// ---- Timestamps ----

static uint32_t barriers_of_two_chains(Fixture* f, agfxQueryPool* pool_between) {
    Words chains[] = {make_words(f, "first"), make_words(f, "second")};
    for (size_t chain = 0; chain < LENGTH(chains); chain++) {
        for (int i = 0; i < 6; i++) step_pass(f, f->commands, &chains[chain], &chains[chain]);
        if (pool_between && chain == 0) agfxCommandBufferWriteTimestamp(f->commands, pool_between, 0);
    }
    return submit_and_wait(f).barriers;
}

static void chains_on_either_side_of_a_timestamp_share_no_barrier(void** state) {
    Fixture* f = *state;
    uint32_t shared = barriers_of_two_chains(f, NULL);
    assert_int_equal(barriers_of_two_chains(f, make_pool(f, AGFX_QUERY_TYPE_TIMESTAMP, 1)), shared + 5);
}

enum { SPANS = 4, SPAN_DISPATCHES = 8 };

// Unordered dispatches each take a ticket. Returns how many got one that belongs to another span.
static uint32_t count_strays(Fixture* f, agfxQueryPool* pool_between) {
    uint32_t tickets[1 + SPANS * SPAN_DISPATCHES] = {0}, strays = 0;
    agfxBuffer* buffer = make_buffer(f, "tickets", tickets, sizeof tickets);
    KernelConstants constants = {.target = buffer_handle(f, buffer, true)};
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "tickets");
    agfxComputePassSetUnorderedWrites(pass, true);
    for (constants.value = 1; constants.value < LENGTH(tickets); constants.value++) {
        dispatch_kernel(pass, shared_compute_pipeline(f, "ticket", SHADER(ticket_comp)), constants,
                        (agfxTextureRegion){.width = 1, .height = 1, .depth = 1});
        if (pool_between && constants.value % SPAN_DISPATCHES == 0)
            agfxCommandBufferWriteTimestamp(f->commands, pool_between, 0);
    }
    agfxComputePassEnd(pass);
    submit_and_wait(f);
    read_buffer(f, buffer, 0, tickets, sizeof tickets);
    expect_race_on_model("unordered-writes");
    if (!can_compare_values()) return 0;
    assert_int_equal(tickets[0], SPANS * SPAN_DISPATCHES);
    for (uint32_t i = 0; i < tickets[0]; i++) strays += tickets[1 + i] / SPAN_DISPATCHES != i / SPAN_DISPATCHES;
    return strays;
}

static void shuffled_work_stays_between_its_timestamps(void** state) {
    Fixture* f = open_in_mode(*state, AGFX_SYNC_MODE_SHUFFLED);
    assert_true(count_strays(f, NULL) > 0 || !can_compare_values());
    uint32_t strays = count_strays(f, make_pool(f, AGFX_QUERY_TYPE_TIMESTAMP, 1));
    // Hardware overlaps dispatches, so only a software driver's tickets show the order in which they were issued.
    agfxAdapterInfo best;
    agfxEnumerateAdapters(NULL, &best, 1);
    if (best.type == AGFX_ADAPTER_TYPE_SOFTWARE) assert_int_equal(strays, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNOPENED_GPU_TEST(races_with_groups_are_reported_with_their_stage),
        UNOPENED_GPU_TEST(the_usual_states_cover_groups),
        UNOPENED_GPU_TEST(a_handle_that_a_pass_has_seen_in_one_stage_is_tracked_in_another),
        UNOPENED_GPU_TEST(the_usual_barriers_of_a_bundle_are_enough),
        UNOPENED_GPU_TEST(two_executions_of_one_bundle_need_no_barrier_between_them),
        UNOPENED_GPU_TEST(races_on_either_buffer_of_a_bundle_are_reported),
        UNOPENED_GPU_TEST(what_indirect_dispatches_write_is_tracked),
        GPU_TEST(automatic_mode_gives_each_step_of_a_bundle_one_barrier),
        UNOPENED_GPU_TEST(one_kind_of_barrier_orders_builds_scratch_and_rays),
        UNOPENED_GPU_TEST(geometry_may_be_made_a_shader_resource_for_its_build),
        UNOPENED_GPU_TEST(a_compacted_size_may_be_written_in_either_state),
        UNOPENED_GPU_TEST(rays_that_race_with_a_build_are_reported_once_they_have_run),
        UNOPENED_GPU_TEST(rays_read_what_their_top_level_was_last_built_from),
        UNOPENED_GPU_TEST(rays_through_a_copy_read_what_its_source_was_built_from),
        UNOPENED_GPU_TEST(races_with_builds_are_reported),
        GPU_TEST(rays_in_any_stage_wait_for_a_build_and_hold_back_the_next),
        GPU_TEST(chains_on_either_side_of_a_timestamp_share_no_barrier),
        UNOPENED_GPU_TEST(shuffled_work_stays_between_its_timestamps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
