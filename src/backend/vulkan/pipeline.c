// Shader modules and pipelines. Where an enum is cast, the API's values are Vulkan's.
#include "backend/vulkan/rewrite.h"
#include "reflect/watch.h"

static bool create_module(Call call, agfxShaderModule* module, const uint32_t* code, size_t size) {
    const Vulkan* vk = call.device->native;
    VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = size, .pCode = code};
    VkShaderModule native;
    if (!agfx_vk_check_shader(call, module, code, size / sizeof *code) ||
        !made(call, vk->CreateShaderModule(vk->device, &info, NULL, &native), &module->object))
        return false;
    module->object.native = native;
    return true;
}

bool agfx_vk_create_module(Call call, agfxShaderModule* module, const ShaderCode code[SHADER_FORMAT_COUNT]) {
    bool watches = call.device->capabilities.logs_accesses && agfx_vk_reaches_resources(&module->reflection);
    bool rewrites = agfx_vk_needs_rewriting(module);
    ShaderCode spirv = code[SHADER_SPIRV];
    if (!watches && !rewrites) return create_module(call, module, spirv.data, spirv.size);

    const Allocator* allocator = &call.device->allocator;
    Words words = agfx_copy_words(allocator, spirv.data, spirv.size);
    bool edited = words.items && (!watches || agfx_spirv_watch(allocator, &words, (ReflectStage)module->type)) &&
                  (!rewrites || agfx_vk_rewrite(module, &words));
    bool created = edited ? create_module(call, module, words.items, words.count * sizeof *words.items)
                          : made(call, VK_ERROR_OUT_OF_HOST_MEMORY, &module->object);
    agfx_free(allocator, words.items);
    return created;
}

void agfx_vk_destroy_module(agfxShaderModule* module) {
    const Vulkan* vk = vulkan_of(&module->object);
    vk->DestroyShaderModule(vk->device, module->object.native, NULL);
}

static VkPipelineShaderStageCreateInfo shader_stage(const agfxShaderModule* module, VkShaderStageFlagBits stage) {
    return (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage,
                                             .module = module->object.native, .pName = module->entry_point};
}

static VkPipelineColorBlendAttachmentState blend_state(const agfxRenderPipelineCreateInfo* info, uint32_t i) {
    VkColorComponentFlags channels = AGFX_COLOR_CHANNEL_ALL & ~info->colorWriteDisable[i];
    if (!info->blendEnable[i]) return (VkPipelineColorBlendAttachmentState){.colorWriteMask = channels};
    return (VkPipelineColorBlendAttachmentState){VK_TRUE,
                                                 (VkBlendFactor)info->srcColorBlendFactor[i],
                                                 (VkBlendFactor)info->dstColorBlendFactor[i],
                                                 (VkBlendOp)info->colorBlendOp[i],
                                                 (VkBlendFactor)info->srcAlphaBlendFactor[i],
                                                 (VkBlendFactor)info->dstAlphaBlendFactor[i],
                                                 (VkBlendOp)info->alphaBlendOp[i],
                                                 channels};
}

static uint32_t list_stages(const agfxRenderPipelineCreateInfo* info, VkPipelineShaderStageCreateInfo stages[3]) {
    uint32_t count = 0;
    if (info->taskShader) stages[count++] = shader_stage(info->taskShader, VK_SHADER_STAGE_TASK_BIT_EXT);
    stages[count++] = info->meshShader ? shader_stage(info->meshShader, VK_SHADER_STAGE_MESH_BIT_EXT)
                                       : shader_stage(info->vertexShader, VK_SHADER_STAGE_VERTEX_BIT);
    if (info->fragmentShader) stages[count++] = shader_stage(info->fragmentShader, VK_SHADER_STAGE_FRAGMENT_BIT);
    return count;
}

static VkPipelineRasterizationStateCreateInfo raster_state(const agfxRenderPipelineCreateInfo* info) {
    return (VkPipelineRasterizationStateCreateInfo){
        TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
        .depthClampEnable = info->depthClampEnable != 0,
        .polygonMode = (VkPolygonMode)info->fillMode,
        .cullMode = (VkCullModeFlags)info->cullMode,
        .frontFace =
            info->frontFace == AGFX_FRONT_FACE_CLOCKWISE ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = info->depthBias != 0 || info->depthBiasSlopeScale != 0,
        .depthBiasConstantFactor = info->depthBias,
        .depthBiasClamp = info->depthBiasClamp,
        .depthBiasSlopeFactor = info->depthBiasSlopeScale,
        .lineWidth = 1};
}

static VkStencilOpState stencil_state(const agfxRenderPipelineCreateInfo* info, const agfxStencilFace* face) {
    if (!info->stencilEnable) return (VkStencilOpState){0};
    return (VkStencilOpState){(VkStencilOp)face->failOp,      (VkStencilOp)face->passOp,
                              (VkStencilOp)face->depthFailOp, (VkCompareOp)face->compareOp,
                              info->stencilReadMask,          .writeMask = info->stencilWriteMask};
}

static VkPipelineDepthStencilStateCreateInfo depth_state(const agfxRenderPipelineCreateInfo* info) {
    return (VkPipelineDepthStencilStateCreateInfo){
        TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO),  .depthTestEnable = info->depthTestEnable != 0,
        .depthWriteEnable = info->depthWriteEnable != 0, .depthCompareOp = (VkCompareOp)info->depthCompareOp,
        .stencilTestEnable = info->stencilEnable != 0,   .front = stencil_state(info, &info->stencilFront),
        .back = stencil_state(info, &info->stencilBack)};
}

// Each pipeline has a cache of its own, since its blob may be asked for at any time.
static bool create_cache(Call call, Pipeline* pipeline, Blob blob) {
    const Vulkan* vk = call.device->native;
    VkPipelineCacheCreateInfo info = {TYPE(PIPELINE_CACHE_CREATE_INFO), .initialDataSize = blob.size,
                                      .pInitialData = blob.data};
    VkPipelineCache cache;
    if (!made(call, vk->CreatePipelineCache(vk->device, &info, NULL, &cache), &pipeline->object)) return false;
    pipeline->native_cache = cache;
    return true;
}

static bool adopt(Call call, Pipeline* pipeline, VkResult result, VkPipeline native) {
    pipeline->object.native = native;
    if (native) agfx_vk_name(&pipeline->object, VK_OBJECT_TYPE_PIPELINE, native);
    return made(call, result, &pipeline->object);
}

// NULL if there is none.
static const char* missing_feature(const VkPhysicalDeviceFeatures* has, const agfxRenderPipelineCreateInfo* info) {
    if (info->fillMode == AGFX_FILL_MODE_WIREFRAME && !has->fillModeNonSolid) return "fillModeNonSolid";
    if (info->depthClampEnable && !has->depthClamp) return "depthClamp";
    return info->depthBiasClamp != 0 && !has->depthBiasClamp ? "depthBiasClamp" : NULL;
}

static bool check_render_features(Call call, const Pipeline* pipeline, const agfxRenderPipelineCreateInfo* info) {
    const Vulkan* vk = call.device->native;
    const char* missing = missing_feature(&vk->features, info);
    return CHECK(!missing, call, DIAG_MISSING_FEATURE, "pipeline \"%s\" needs %s, which the device lacks",
                 pipeline->object.name, missing) &&
           agfx_vk_check_group(call, pipeline, pipeline->group_size, &vk->mesh_groups) &&
           agfx_vk_check_group(call, pipeline, pipeline->task_group_size, &vk->task_groups);
}

bool agfx_vk_create_render_pipeline(Call call, Pipeline* pipeline, const agfxRenderPipelineCreateInfo* info,
                                    Blob cache) {
    static const VkPrimitiveTopology topologies[] = {
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP};
    static const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                                    VK_DYNAMIC_STATE_STENCIL_REFERENCE};
    const Vulkan* vk = call.device->native;
    if (!check_render_features(call, pipeline, info) || !create_cache(call, pipeline, cache)) return false;
    VkPipelineShaderStageCreateInfo stages[3];
    VkFormat formats[MAX_COLOR_ATTACHMENTS];
    VkPipelineColorBlendAttachmentState blends[MAX_COLOR_ATTACHMENTS];
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++) {
        formats[i] = agfx_vk_format(info->colorFormats[i]);
        blends[i] = blend_state(info, i);
    }

    VkPipelineRenderingCreateInfo targets = {
        TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = info->colorAttachmentCount,
        .pColorAttachmentFormats = formats, .depthAttachmentFormat = agfx_vk_format(info->depthFormat)};
    if (format_has_stencil(info->depthFormat)) targets.stencilAttachmentFormat = targets.depthAttachmentFormat;
    VkPipelineVertexInputStateCreateInfo input = {TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = topologies[info->topology],
        .primitiveRestartEnable = info->topology >= AGFX_TOPOLOGY_TRIANGLE_STRIP};
    VkPipelineViewportStateCreateInfo viewport = {TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1,
                                                  .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = raster_state(info);
    VkPipelineMultisampleStateCreateInfo multisample = {TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                        .rasterizationSamples =
                                                            (VkSampleCountFlagBits)pipeline->formats.samples,
                                                        .alphaToCoverageEnable = info->alphaToCoverageEnable != 0};
    VkPipelineDepthStencilStateCreateInfo depth = depth_state(info);
    VkPipelineColorBlendStateCreateInfo blend = {TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
                                                 .attachmentCount = info->colorAttachmentCount, .pAttachments = blends};
    VkPipelineDynamicStateCreateInfo dynamic = {TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO),
                                                .dynamicStateCount = COUNT_OF(dynamic_states),
                                                .pDynamicStates = dynamic_states};
    VkGraphicsPipelineCreateInfo create = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
                                           .pNext = &targets,
                                           .stageCount = list_stages(info, stages),
                                           .pStages = stages,
                                           .pVertexInputState = &input,
                                           .pInputAssemblyState = &assembly,
                                           .pViewportState = &viewport,
                                           .pRasterizationState = &raster,
                                           .pMultisampleState = &multisample,
                                           .pDepthStencilState = &depth,
                                           .pColorBlendState = &blend,
                                           .pDynamicState = &dynamic,
                                           .layout = layout_of(vk, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline).handle};
    VkPipeline native = NULL;
    VkResult result = vk->CreateGraphicsPipelines(vk->device, pipeline->native_cache, 1, &create, NULL, &native);
    return adopt(call, pipeline, result, native);
}

bool agfx_vk_create_compute_pipeline(Call call, Pipeline* pipeline, const agfxComputePipelineCreateInfo* info,
                                     Blob cache) {
    const Vulkan* vk = call.device->native;
    if (!agfx_vk_check_group(call, pipeline, pipeline->group_size, &vk->compute_groups) ||
        !create_cache(call, pipeline, cache))
        return false;
    VkComputePipelineCreateInfo create = {TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                          .stage = shader_stage(info->computeShader, VK_SHADER_STAGE_COMPUTE_BIT),
                                          .layout = vk->layouts[FOR_COMPUTE].handle};
    VkPipeline native = NULL;
    VkResult result = vk->CreateComputePipelines(vk->device, pipeline->native_cache, 1, &create, NULL, &native);
    return adopt(call, pipeline, result, native);
}

void agfx_vk_destroy_pipeline(Pipeline* pipeline) {
    const Vulkan* vk = vulkan_of(&pipeline->object);
    vk->DestroyPipeline(vk->device, pipeline->object.native, NULL);
    vk->DestroyPipelineCache(vk->device, pipeline->native_cache, NULL);
}

bool agfx_vk_read_pipeline_cache(Call call, const Pipeline* pipeline, void* data, size_t* size) {
    const Vulkan* vk = call.device->native;
    return made(call, vk->GetPipelineCacheData(vk->device, pipeline->native_cache, size, data), &pipeline->object);
}
