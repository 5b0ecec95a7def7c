// Running out of host memory and of heap slots while using each feature.
#include "features/kit/bundles.h"
#include "features/kit/rays.h"

#include "loaded_target_comp.spv.h"

#include <string.h>

// Makes its inputs, calls fail_nth_allocation with `failing`, and goes as far as it can. True if its result is right.
typedef bool Attempt(Fixture* f, size_t failing);

#define NO_FAILURE (SIZE_MAX / 2)

// Each attempt has a new device, as an old one would have pools that spare it most allocations.
static void fail_each_allocation(Fixture* f, Attempt* attempt) {
    agfxSyncMode mode = agfxDeviceGetSyncMode(f->device);
    for (size_t failing = 1;; failing++) {
        bool succeeded = attempt(f, failing);
        if (!take_failure(&f->allocator)) {
            assert_true(succeeded && failing > 1);
            return;
        }
        claim_messages("wrong-state", (const char*[]){"agfxCommandQueueSubmit", NULL});
        expect_message("out-of-memory", "agfx");
        assert_true(attempt(f, NO_FAILURE));
        fixture_close(f);
        open_in_mode(f, mode);
    }
}

static void run(Fixture* f) {
    submit(f->queue, f->commands);
    agfxDeviceWaitIdle(f->device);
    agfxCommandBufferReset(f->commands);
}

static agfxRenderPass* try_pass(Fixture* f, const Picture* picture) {
    agfxRenderPassCreateInfo info = pass_info("attempt", clear_attachment(picture->target, BLACK), NO_ATTACHMENT);
    return agfxRenderPassBegin(f->commands, &info);
}

static bool attempt_dispatches(Fixture* f, size_t failing) {
    agfxBufferCreateInfo word = {sizeof(uint32_t), .usage = AGFX_BUFFER_USAGE_SHADER_WRITE,
                                 .memoryType = AGFX_BUFFER_MEMORY_TYPE_READBACK};
    agfxBuffer* buffer = make_buffer_from(f, "filled", word);
    const uint32_t* filled = memset(agfxBufferMap(buffer), 0, word.size);
    KernelConstants constants = {.target = buffer_handle(f, buffer, true), .value = 42};
    agfxIndirectBundleExecuteInfo info = {.maxCommandCount = 2, .computePipeline = fill_pipeline(f)};
    memcpy(info.pushConstants, &constants, sizeof constants);
    agfxCommandBufferReset(f->commands);
    fail_nth_allocation(&f->allocator, failing);

    agfxIndirectBundle* bundle =
        agfxIndirectBundleCreate(f->device, &(agfxIndirectBundleCreateInfo){AGFX_INDIRECT_BUNDLE_TYPE_DISPATCH, 2, 1});
    agfxComputePass* pass = bundle ? agfxComputePassBegin(f->commands, "attempt") : NULL;
    if (!pass) return false;
    agfxComputePassFillBuffer(pass, agfxIndirectBundleGetCommandsBuffer(bundle), 0, sizeof(agfxDispatchCommand), 1);
    agfxComputePassFillBuffer(pass, agfxIndirectBundleGetCountBuffer(bundle), 0, sizeof(uint32_t), 1);
    agfxComputePassExecuteIndirectBundle(pass, bundle, &info);
    agfxComputePassEnd(pass);
    run(f);
    return !can_compare_values() || *filled == constants.value;
}

// A direct and an indirect draw of one pixel each, counted across a split, and timed.
static bool attempt_counted_meshes(Fixture* f, size_t failing) {
    Picture picture = make_picture(f, "cells");
    agfxIndirectBundleExecuteInfo info = {.maxCommandCount = 1, .renderPipeline = make_cells_pipeline(f, MESH_STAGE)};
    agfxCommandBufferReset(f->commands);
    fail_nth_allocation(&f->allocator, failing);

    agfxIndirectBundle* bundle =
        agfxIndirectBundleCreate(f->device, &(agfxIndirectBundleCreateInfo){AGFX_INDIRECT_BUNDLE_TYPE_DRAW_MESH, 1, 1});
    agfxQueryPool* times = agfxQueryPoolCreate(f->device, f->queue, &(agfxQueryPoolCreateInfo){.count = 1});
    agfxQueryPool* counts =
        agfxQueryPoolCreate(f->device, f->queue, &(agfxQueryPoolCreateInfo){1, AGFX_QUERY_TYPE_OCCLUSION});
    if (!bundle || !times || !counts) return false;
    agfxCommandBufferWriteTimestamp(f->commands, times, 0);
    agfxComputePass* compute = agfxComputePassBegin(f->commands, "ones");
    if (!compute) return false;
    agfxComputePassFillBuffer(compute, agfxIndirectBundleGetCommandsBuffer(bundle), 0, sizeof(agfxDrawMeshCommand), 1);
    agfxComputePassFillBuffer(compute, agfxIndirectBundleGetCountBuffer(bundle), 0, sizeof(uint32_t), 1);
    agfxComputePassEnd(compute);

    agfxRenderPass* render = try_pass(f, &picture);
    if (!render) return false;
    agfxRenderPassBeginOcclusionQuery(render, counts, 0);
    agfxRenderPassExecuteIndirectBundle(render, bundle, &info);
    agfxCommandBufferMemoryBarrier(f->commands, STATE(COMMON), STATE(COMMON), true);
    agfxRenderPassDrawMesh(render, 1, 1, 1);
    agfxRenderPassEnd(render);
    agfxCommandBufferResolveQueryPool(f->commands, times, 0, 1);
    agfxCommandBufferResolveQueryPool(f->commands, counts, 0, 1);
    run(f);

    uint64_t time = 0, count = 0;
    agfxQueryPoolReadback(f->device, times, 0, 1, &time);
    agfxQueryPoolReadback(f->device, counts, 0, 1, &count);
    return time > 0 && (!can_compare_values() || count == 2);
}

static bool attempt_rays(Fixture* f, size_t failing) {
    Shape shape = make_shape(f, "model", SHORT_INDICES, 2);
    agfxAccelerationStructureCreateInfo bottom = shape_info(&shape, "bottom"), top = scene_info("top");
    Scene scene = {.placements = {{shape, instance_at(&shape, 1, 1)}}, .count = 1};
    Trace trace = make_trace(f, RAY_COUNT);
    trace_on_cpu(&scene, &trace);
    agfxBuffer *scratch = make_scratch(f, 1 << 20), *size = make_readback_buffer(f, sizeof(uint64_t));
    shared_compute_pipeline(f, "trace", trace_shader(IN_COMPUTE));
    agfxCommandBufferReset(f->commands);
    fail_nth_allocation(&f->allocator, failing);

    agfxAccelerationStructure *built = agfxAccelerationStructureCreate(f->device, &bottom),
                              *small = agfxAccelerationStructureCreateCompacted(f->device, &bottom, 1 << 16);
    scene.structure = agfxAccelerationStructureCreate(f->device, &top);
    agfxComputePass* pass = built && small && scene.structure ? agfxComputePassBegin(f->commands, "attempt") : NULL;
    if (!pass) return false;
    scene.placements[0].instance.blas = small;
    agfxAccelerationStructureAddInstances(scene.structure, &scene.placements[0].instance, 1);
    agfxComputePassBuildAccelerationStructure(pass, built, scratch, 0);
    agfxComputePassWriteCompactedSizeToBuffer(pass, built, size, 0);
    agfxComputePassCompactAccelerationStructure(pass, built, small);
    agfxComputePassBuildAccelerationStructure(pass, scene.structure, scratch, 0);
    agfxComputePassUpdateAccelerationStructure(pass, scene.structure, scene.structure, scratch, 0);
    dispatch_rays(f, pass, scene.structure, &trace, 0, RAY_COUNT);
    agfxComputePassEnd(pass);
    run(f);
    return !can_compare_values() || memcmp(trace.hits, trace.expected, sizeof trace.expected) == 0;
}

// The shader is rewritten, and the barriers are judged both before and after the run: two unresolved writes may meet.
static bool attempt_audit(Fixture* f, size_t failing) {
    Words source = make_words(f, "source"), middle = make_words(f, "middle");
    KernelConstants constants = {source.read_handle, table_holding(f, middle.write_handle), 0};
    uint32_t spare_table = table_holding(f, make_words(f, "spare").write_handle);
    agfxShaderModuleCreateInfo code = {(uint8_t*)loaded_target_comp, sizeof loaded_target_comp, "main",
                                       AGFX_SHADER_MODULE_TYPE_COMPUTE};
    agfxBuffer* readback = make_readback_buffer(f, WORDS_SIZE);
    const uint32_t* words = memset(agfxBufferMap(readback), 0, WORDS_SIZE);
    step_on_cpu(&source, &middle);
    agfxCommandBufferReset(f->commands);
    fail_nth_allocation(&f->allocator, failing);

    agfxComputePipelineCreateInfo info = {.computeShader = agfxShaderModuleCreate(f->device, &code)};
    agfxComputePipeline* pipeline = info.computeShader ? agfxComputePipelineCreate(f->device, &info) : NULL;
    agfxComputePass* pass = pipeline ? agfxComputePassBegin(f->commands, "attempt") : NULL;
    if (!pass) return false;
    dispatch_kernel(pass, pipeline, constants, WORD_GRID);
    constants.target = spare_table;
    dispatch_kernel(pass, pipeline, constants, WORD_GRID);
    TRANSITION_BUFFER(f->commands, middle.buffer, UNORDERED_ACCESS, COPY_SOURCE);
    agfxComputePassCopyBufferToBuffer(pass, middle.buffer, readback, 0, 0, WORDS_SIZE);
    agfxComputePassEnd(pass);
    run(f);
    return !can_compare_values() || memcmp(words, middle.expected, WORDS_SIZE) == 0;
}

static void each_allocation_for_finding_missing_barriers_may_fail(void** state) {
    fail_each_allocation(open_in_mode(*state, AGFX_SYNC_MODE_EXPLICIT), attempt_audit);
}

static void each_allocation_for_indirect_dispatches_may_fail(void** state) {
    fail_each_allocation(*state, attempt_dispatches);
}

static void each_allocation_for_meshes_and_queries_may_fail(void** state) {
    fail_each_allocation(with_mesh_shaders(with_multi_draw(*state)), attempt_counted_meshes);
}

static void each_allocation_for_ray_tracing_may_fail(void** state) {
    fail_each_allocation(with_ray_tracing(*state), attempt_rays);
}

// A device that logs follows its top levels in every mode.
static void each_allocation_for_following_top_levels_may_fail(void** state) {
    Fixture* f = with_ray_tracing(open_in_mode(*state, AGFX_SYNC_MODE_EXPLICIT));
    only_with_access_logs();
    agfxDeviceSetSyncMode(f->device, AGFX_SYNC_MODE_AUTOMATIC);
    agfxCommandBufferReset(f->commands);
    fail_each_allocation(f, attempt_rays);
}

static void a_bundle_that_finds_too_few_view_slots_keeps_none(void** state) {
    Fixture* f = *state;
    agfxBuffer* buffer = make_buffer(f, "filler", NULL, 4);
    for (int i = 1; i < FIXTURE_MAX_VIEWS; i++) buffer_handle(f, buffer, false);
    agfxIndirectBundleCreateInfo info = {AGFX_INDIRECT_BUNDLE_TYPE_DISPATCH, 1, 1};
    REFUSED(agfxIndirectBundleCreate(f->device, &info), "heap-full", "\"bundle counts\"");
    buffer_handle(f, buffer, false);
}

static void a_full_heap_of_top_levels_refuses_until_one_is_destroyed(void** state) {
    Fixture* f = with_ray_tracing(*state);
    agfxAccelerationStructureCreateInfo info = {.name = "one too many"};
    agfxAccelerationStructure* last = NULL;
    for (uint32_t i = device_limits(f).maxTopLevelStructures; i > 0; i--) last = make_structure(f, info);
    REFUSED(agfxAccelerationStructureCreate(f->device, &info), "heap-full", "\"one too many\"");

    agfxAccelerationStructureDestroy(f->device, last);
    Shape shape = make_shape(f, "shape", LOOSE_TRIANGLES, 2);
    build_pass(f, shape.structure);
    Scene scene = build_scene_of(f, &shape);
    expect_scene(f, &scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNOPENED_GPU_TEST(each_allocation_for_following_top_levels_may_fail),
        UNOPENED_GPU_TEST(each_allocation_for_finding_missing_barriers_may_fail),
        GPU_TEST(each_allocation_for_indirect_dispatches_may_fail),
        GPU_TEST(each_allocation_for_meshes_and_queries_may_fail),
        GPU_TEST(each_allocation_for_ray_tracing_may_fail),
        GPU_TEST(a_bundle_that_finds_too_few_view_slots_keeps_none),
        GPU_TEST(a_full_heap_of_top_levels_refuses_until_one_is_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
