// The profile's device when it keeps nothing.
#include "api/kit/picture.h"
#include "api/kit/rejection.h"
#include "doubles_comp.spv.h"
#include "elect_vert.spv.h"
#include "large_group_comp.spv.h"
#include "read_writeable_frag.spv.h"
#include "subgroups_comp.spv.h"

static void the_library_sees_the_profile(void** state) {
    Fixture* f = *state;
    agfxDeviceInfo info = device_info(f);
    agfxDeviceLimits limits = device_limits(f);
    assert_string_equal(info.name, "least device");
    assert_false(info.supportsMeshShaders || info.supportsRayTracing || info.supportsMultiDrawIndirect);
    assert_true(limits.hasComputeQueue && limits.hasTransferQueue);
    assert_int_equal(limits.constantViewAlignment, 256);
    assert_int_equal(limits.maxTextureSize2D, 4096);
}

static void a_shader_that_needs_more_is_refused(void** state) {
    Fixture* f = *state;
    agfxShaderModuleCreateInfo info = shader_module_info(SHADER(doubles_comp), AGFX_SHADER_MODULE_TYPE_COMPUTE);
    REFUSED(agfxShaderModuleCreate(f->device, &info), "missing-feature", "shaderFloat64");
    info = shader_module_info(SHADER(subgroups_comp), AGFX_SHADER_MODULE_TYPE_COMPUTE);
    REFUSED(agfxShaderModuleCreate(f->device, &info), "missing-feature", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT");
    info = shader_module_info(SHADER(elect_vert), AGFX_SHADER_MODULE_TYPE_VERTEX);
    REFUSED(agfxShaderModuleCreate(f->device, &info), "missing-feature", "subgroup operations in that stage");
    info = shader_module_info(fragment_shader(STORE_WORDS), AGFX_SHADER_MODULE_TYPE_FRAGMENT);
    REFUSED(agfxShaderModuleCreate(f->device, &info), "missing-feature", "fragmentStoresAndAtomics");

    agfxComputePipelineCreateInfo pipeline = {
        .name = "large",
        .computeShader = make_shader_module(f, SHADER(large_group_comp), AGFX_SHADER_MODULE_TYPE_COMPUTE)};
    REFUSED(agfxComputePipelineCreate(f->device, &pipeline), "over-limit", "16x16x1", "128 invocations");
}

static void a_stage_without_stores_reads_a_writeable_declaration(void** state) {
    Fixture* f = *state;
    agfxRenderPipelineCreateInfo info = picture_pipeline_info("reader");
    info.vertexShader = make_shader_module(f, vertex_shader(RECT_VERTICES), AGFX_SHADER_MODULE_TYPE_VERTEX);
    info.fragmentShader = make_shader_module(f, SHADER(read_writeable_frag), AGFX_SHADER_MODULE_TYPE_FRAGMENT);
    uint32_t red = buffer_handle(f, make_buffer(f, "red", (uint8_t[]){255, 0, 0, 255}, 4), true);
    Picture picture = make_picture(f, "picture");
    agfxRenderPass* pass = begin_pass(f->commands, "read", cleared(&picture, BLACK), NO_ATTACHMENT);
    draw_rect(pass, agfxRenderPipelineCreate(f->device, &info), (Draw){.rect = WHOLE_PICTURE, .source = red});
    agfxRenderPassEnd(pass);
    submit_and_wait(f);
    paint(&picture, WHOLE_PICTURE, RED);
    expect_picture(f, &picture);
}

static void a_pipeline_that_needs_more_is_refused(void** state) {
    Fixture* f = *state;
    agfxRenderPipelineCreateInfo good = depth_pipeline_info("needy", AGFX_COMPARISON_FUNCTION_LESS, true);
    good.vertexShader = make_shader_module(f, vertex_shader(PULLED_VERTICES), AGFX_SHADER_MODULE_TYPE_VERTEX);
    assert_non_null(agfxRenderPipelineCreate(f->device, &good));
#define NEEDS(change, feature)                                                                                         \
    REFUSED_WITH(agfxRenderPipelineCreate, f->device, agfxRenderPipelineCreateInfo, change, "missing-feature", feature)
    NEEDS(fillMode = AGFX_FILL_MODE_WIREFRAME, "fillModeNonSolid");
    NEEDS(depthClampEnable = true, "depthClamp");
    NEEDS(depthBiasClamp = 0.5f, "depthBiasClamp");
}

// The validation layer does not check bufferImageGranularity.
static void a_placed_texture_shares_no_page_with_a_buffer(void** state) {
    Fixture* f = *state;
    enum { GRANULARITY = 131072 };
    agfxTextureCreateInfo info = texture_info(make_picture(f, "small").texture);
    agfxAllocationInfo needs;
    agfxDeviceGetTextureAllocationInfo(f->device, &info, &needs);
    assert_int_equal(needs.size, GRANULARITY);
    assert_int_equal(needs.alignment, GRANULARITY);
}

static void a_heap_holds_a_depth_texture(void** state) {
    Fixture* f = *state;
    agfxTextureCreateInfo info = texture_info(make_depth_picture(f, "model").texture);
    info.heap = agfxHeapCreate(f->device, &(agfxHeapCreateInfo){.size = 1 << 20});
    assert_non_null(info.heap);
    assert_non_null(agfxTextureCreate(f->device, &info));
}

static void the_transfer_queue_copies_a_single_texel(void** state) {
    Fixture* f = *state;
    Picture picture = make_seeded_picture(f, "patched");
    agfxBuffer* red = make_upload_buffer(f, (uint8_t[]){255, 0, 0, 255}, 4);
    agfxCommandQueue* transfer = make_queue(f, AGFX_COMMAND_QUEUE_TYPE_TRANSFER);
    agfxCommandBuffer* commands = make_commands(f, transfer);
    agfxComputePass* pass = agfxComputePassBegin(commands, "patch");
    agfxTextureRegion texel = {.x = 3, .y = 5, .width = 1, .height = 1, .depth = 1};
    agfxComputePassCopyBufferToTexture(pass, red, 0, picture.texture, &texel, 0, 0, 0, 0);
    agfxComputePassEnd(pass);
    submit(transfer, commands);
    paint(&picture, (Rect){texel.x, texel.y, 1, 1}, RED);
    expect_picture(f, &picture);
}

static void allocations_stop_at_the_limit_and_resume(void** state) {
    Fixture* f = *state;
    enum { MAX_ALLOCATIONS = 4096 };
    agfxHeapCreateInfo info = {.size = 256};
    agfxHeap* last = NULL;
    for (int i = 0; i < MAX_ALLOCATIONS; i++) assert_non_null(last = agfxHeapCreate(f->device, &info));
    REFUSED(agfxHeapCreate(f->device, &info), "out-of-device-memory");
    agfxHeapDestroy(f->device, last);
    assert_non_null(agfxHeapCreate(f->device, &info));
}

static void a_frame_runs(void** state) {
    Fixture* f = *state;
    Words words = make_words(f, "words");
    Picture flag = make_picture(f, "flag"), copy = make_picture(f, "copy");
    step_pass(f, f->commands, &words, &words);
    flag_pass(f, f->commands, &flag);
    invert_pass(f, f->commands, &flag);
    blit_pass(f, f->commands, &flag, &copy);
    submit_and_wait(f);
    expect_words(f, &words);
    expect_picture(f, &copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(the_library_sees_the_profile),
        GPU_TEST(a_shader_that_needs_more_is_refused),
        GPU_TEST(a_stage_without_stores_reads_a_writeable_declaration),
        GPU_TEST(a_pipeline_that_needs_more_is_refused),
        GPU_TEST(a_placed_texture_shares_no_page_with_a_buffer),
        GPU_TEST(a_heap_holds_a_depth_texture),
        GPU_TEST(the_transfer_queue_copies_a_single_texel),
        GPU_TEST(allocations_stop_at_the_limit_and_resume),
        GPU_TEST(a_frame_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
