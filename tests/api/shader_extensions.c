// Shaders that need a Vulkan extension either run or are refused by name. Drivers may crash on one that is not enabled.
#include <string.h>

#include "api/kit/picture.h"
#include "api/kit/rejection.h"

#include "add_float_comp.spv.h"
#include "barycentrics_frag.spv.h"
#include "derivatives_comp.spv.h"
#include "least_of_three_comp.spv.h"
#include "shading_rate_frag.spv.h"

static bool is_taken(Fixture* f, Shader shader, agfxShaderModuleType type, const char* extension) {
    only_on(AGFX_BACKEND_VULKAN);
    agfxShaderModuleCreateInfo info = shader_module_info(shader, type);
    if (agfxShaderModuleCreate(f->device, &info)) return true;
    expect_message("missing-feature", extension, "the device lacks");
    return false;
}

static void float_atomics_add_up(void** state) {
    Fixture* f = *state;
    const char* extension = "VK_EXT_shader_atomic_float";
    require_capability(is_taken(f, SHADER(add_float_comp), AGFX_SHADER_MODULE_TYPE_COMPUTE, extension), extension);
    Words words = make_words(f, "sum"), result = make_words(f, "result");
    fill_pass(f, f->commands, &words, 0);
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "add");
    dispatch_kernel(pass, make_compute_pipeline(f, "add", SHADER(add_float_comp)),
                    (KernelConstants){.target = words.write_handle}, WORD_GRID);
    agfxComputePassEnd(pass);
    const float sum = 0.25f * WORD_COUNT;
    memcpy(&words.expected[0], &sum, sizeof sum);
    copy_pass(f->commands, &words, &result);
    submit_and_wait(f);
    expect_words(f, &result);
}

static void barycentrics_add_up_to_one_or_are_refused(void** state) {
    Fixture* f = *state;
    Shader shader = SHADER(barycentrics_frag);
    if (!is_taken(f, shader, AGFX_SHADER_MODULE_TYPE_FRAGMENT, "VK_KHR_fragment_shader_barycentric")) return;
    agfxRenderPipelineCreateInfo info = picture_pipeline_info("weights");
    info.vertexShader = make_shader_module(f, vertex_shader(RECT_VERTICES), AGFX_SHADER_MODULE_TYPE_VERTEX);
    info.fragmentShader = make_shader_module(f, shader, AGFX_SHADER_MODULE_TYPE_FRAGMENT);
    Picture picture = make_picture(f, "picture");
    agfxRenderPass* pass = begin_pass(f->commands, "weights", cleared(&picture, BLACK), NO_ATTACHMENT);
    draw_rect(pass, agfxRenderPipelineCreate(f->device, &info), (Draw){.rect = WHOLE_PICTURE});
    agfxRenderPassEnd(pass);
    submit_and_wait(f);
    paint(&picture, WHOLE_PICTURE, RGBA(1, 1, 1, 1));
    expect_picture(f, &picture);
}

static void an_extension_without_a_capability_is_valid_or_refused(void** state) {
    Fixture* f = *state;
    const Shader shaders[] = {SHADER(least_of_three_comp), SHADER(derivatives_comp)};
    const char* const extensions[] = {"VK_AMD_shader_trinary_minmax", "_compute_shader_derivatives"};
    for (size_t i = 0; i < LENGTH(shaders); i++) {
        if (is_taken(f, shaders[i], AGFX_SHADER_MODULE_TYPE_COMPUTE, extensions[i]))
            assert_non_null(make_compute_pipeline(f, extensions[i], shaders[i]));
        expect_no_messages();
    }
}

static void an_extension_that_is_never_enabled_is_named(void** state) {
    only_on(AGFX_BACKEND_VULKAN);
    Fixture* f = *state;
    agfxShaderModuleCreateInfo info = shader_module_info(SHADER(shading_rate_frag), AGFX_SHADER_MODULE_TYPE_FRAGMENT);
    REFUSED(agfxShaderModuleCreate(f->device, &info), "missing-feature", "capability 4422",
            "SPV_KHR_fragment_shading_rate");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(float_atomics_add_up),
        GPU_TEST(barycentrics_add_up_to_one_or_are_refused),
        GPU_TEST(an_extension_without_a_capability_is_valid_or_refused),
        GPU_TEST(an_extension_that_is_never_enabled_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
