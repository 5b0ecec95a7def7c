// Describes the chosen adapter to the core.
#include "backend/vulkan/adapter.h"

enum { VENDOR_NVIDIA = 0x10de, MAX_TOOLS = 16, USUAL_CONSTANT_VIEW_SIZE = 65536 };

typedef struct Properties {
    VkPhysicalDeviceProperties2 all;
    VkPhysicalDeviceVulkan11Properties v11;
    VkPhysicalDeviceVulkan12Properties v12;
    VkPhysicalDeviceVulkan13Properties v13;
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh;
    VkPhysicalDeviceAccelerationStructurePropertiesKHR structures;
} Properties;

static void query(const Vulkan* vk, const Adapter* adapter, Properties* has) {
    *has = (Properties){.all.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    chain(&has->all.pNext, &has->v11, DEVICE_STRUCT(VULKAN_1_1_PROPERTIES));
    chain(&has->all.pNext, &has->v12, DEVICE_STRUCT(VULKAN_1_2_PROPERTIES));
    chain(&has->all.pNext, &has->v13, DEVICE_STRUCT(VULKAN_1_3_PROPERTIES));
    if (has_mesh_shaders(adapter)) chain(&has->all.pNext, &has->mesh, DEVICE_STRUCT(MESH_SHADER_PROPERTIES_EXT));
    if (has_ray_queries(adapter))
        chain(&has->all.pNext, &has->structures, DEVICE_STRUCT(ACCELERATION_STRUCTURE_PROPERTIES_KHR));
    vk->GetPhysicalDeviceProperties2(adapter->handle, &has->all);
}

// Labels cost time, so they are written only for a tool that says that it reads them.
static bool has_debugger(const Vulkan* vk) {
    VkPhysicalDeviceToolProperties tools[MAX_TOOLS];
    uint32_t count = MAX_TOOLS;
    for (uint32_t i = 0; i < count; i++)
        tools[i] = (VkPhysicalDeviceToolProperties){TYPE(PHYSICAL_DEVICE_TOOL_PROPERTIES)};
    // A loader from before Vulkan 1.3 may not know the function.
    if (!vk->has_debug_utils || !vk->GetPhysicalDeviceToolProperties ||
        vk->GetPhysicalDeviceToolProperties(vk->adapter, &count, tools) < VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (tools[i].purposes & VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT) return true;
    return false;
}

// The descriptors of one kind that a pipeline may reach, less slot 0 and two for a log or a texel buffer.
#define MOST(has, kind)                                                                                                \
    (max_u32(min_u32((has).maxPerStageDescriptorUpdateAfterBind##kind, (has).maxDescriptorSetUpdateAfterBind##kind),   \
             3) -                                                                                                      \
     3)

// Without mutable descriptors, a handle takes a slot in the binding of every kind.
static uint32_t fit_views(const Vulkan* vk, const Properties* has, uint32_t wanted) {
    // Besides the heaps, a slot 0 in each binding, and a log.
    enum { OTHER_DESCRIPTORS = MAX_SAMPLERS + MAX_TOP_LEVELS + MAX_COLOR_ATTACHMENTS + BINDING_COUNT + 2 };
    uint32_t total =
        min_u32(has->v12.maxPerStageUpdateAfterBindResources, has->v12.maxUpdateAfterBindDescriptorsInAllPools);
    uint32_t bindings = vk->has_mutable_views ? 1 : 3 + vk->has_uniform_views;
    uint32_t of_each_kind =
        min_u32(min_u32(MOST(has->v12, SampledImages), MOST(has->v12, StorageImages)), MOST(has->v12, StorageBuffers));
    return min_u32(min_u32(wanted, of_each_kind), (total - min_u32(total / 2, OTHER_DESCRIPTORS)) / bindings);
}

// Many devices keep uniform buffers in a few registers, and allow a dozen or none in a bindless set.
static uint32_t choose_views(Vulkan* vk, const Adapter* adapter, const Properties* has, uint32_t wanted) {
    vk->has_mutable_views = adapter->mutable_descriptors.mutableDescriptorType;
    vk->has_uniform_views = adapter->v12.descriptorBindingUniformBufferUpdateAfterBind &&
                            adapter->features.features.shaderUniformBufferArrayDynamicIndexing;
    vk->has_uniform_views = vk->has_uniform_views && MOST(has->v12, UniformBuffers) >= fit_views(vk, has, wanted);
    return fit_views(vk, has, wanted);
}

static agfxDeviceLimits limits_of(const Vulkan* vk, const Properties* has, uint32_t views) {
    const VkPhysicalDeviceLimits* limits = &has->all.properties.limits;
    return (agfxDeviceLimits){
        .maxTextureSize1D = limits->maxImageDimension1D,
        .maxTextureSize2D = limits->maxImageDimension2D,
        .maxTextureSize3D = limits->maxImageDimension3D,
        .maxTextureSizeCube = limits->maxImageDimensionCube,
        .maxArrayLayers = limits->maxImageArrayLayers,
        .maxRenderTargetSize = min_u32(limits->maxFramebufferWidth, limits->maxFramebufferHeight),
        .maxGroupCount = {limits->maxComputeWorkGroupCount[0], limits->maxComputeWorkGroupCount[1],
                          limits->maxComputeWorkGroupCount[2]},
        .maxViews = views,
        .maxSamplers = min_u32(MOST(has->v12, Samplers), MAX_SAMPLERS),
        .maxTopLevelStructures = min_u32(MOST(has->structures, AccelerationStructures), MAX_TOP_LEVELS),
        .maxResourceSize = min_u64(has->v13.maxBufferSize, has->v11.maxMemoryAllocationSize),
        .storageViewAlignment = limits->minStorageBufferOffsetAlignment,
        .constantViewAlignment =
            vk->has_uniform_views ? limits->minUniformBufferOffsetAlignment : limits->minStorageBufferOffsetAlignment,
        .maxStorageViewSize = limits->maxStorageBufferRange,
        .maxConstantViewSize = vk->has_uniform_views ? limits->maxUniformBufferRange : USUAL_CONSTANT_VIEW_SIZE,
        .scratchAlignment = has->structures.minAccelerationStructureScratchOffsetAlignment,
        .maxAnisotropy = vk->features.samplerAnisotropy ? limits->maxSamplerAnisotropy : 1,
    };
}

static GroupLimits group_limits(const uint32_t size[3], uint32_t total) {
    return (GroupLimits){{size[0], size[1], size[2]}, total};
}

// What only the backend needs to know.
static void keep_properties(Vulkan* vk, const Adapter* adapter, const Properties* has) {
    const VkPhysicalDeviceLimits* limits = &has->all.properties.limits;
    vk->GetPhysicalDeviceMemoryProperties(vk->adapter, &vk->memory);
    vk->max_allocation = has->v11.maxMemoryAllocationSize;
    vk->allocations_left = limits->maxMemoryAllocationCount;
    vk->granularity = limits->bufferImageGranularity;
    vk->max_lod_bias = limits->maxSamplerLodBias;
    vk->timestamp_period = limits->timestampPeriod;
    vk->timestamp_mask = adapter->timestamp_bits < 64 ? (1ull << adapter->timestamp_bits) - 1 : UINT64_MAX;
    vk->features = adapter->features.features;
    vk->reads_stale_commands = has->all.properties.vendorID == VENDOR_NVIDIA;
    vk->has_default_point_size = adapter->maintenance5.maintenance5;
    vk->compute_groups = group_limits(limits->maxComputeWorkGroupSize, limits->maxComputeWorkGroupInvocations);
    vk->task_groups = group_limits(has->mesh.maxTaskWorkGroupSize, has->mesh.maxTaskWorkGroupInvocations);
    vk->mesh_groups = group_limits(has->mesh.maxMeshWorkGroupSize, has->mesh.maxMeshWorkGroupInvocations);
    agfx_vk_list_shader_capabilities(vk, adapter, &has->v11, &has->v12);
}

void agfx_vk_describe_adapter(Vulkan* vk, Adapter* adapter, Capabilities* capabilities) {
    Properties has;
    query(vk, adapter, &has);
    const VkPhysicalDeviceLimits* limits = &has.all.properties.limits;
    VkPhysicalDeviceFeatures* features = &adapter->features.features;
    // Direct3D programs count on harmless accesses past a view's end, so this stays on where bindless views allow it.
    features->robustBufferAccess &= has.v12.robustBufferAccessUpdateAfterBind;
    keep_properties(vk, adapter, &has);
    uint32_t views = choose_views(vk, adapter, &has, capabilities->limits.maxViews);

    bool indirect =
        features->multiDrawIndirect && features->drawIndirectFirstInstance && adapter->v12.drawIndirectCount;
    *capabilities = (Capabilities){
        .info = {.supportsRayTracing = (agfxBool)has_ray_queries(adapter),
                 .supportsMeshShaders = (agfxBool)has_mesh_shaders(adapter),
                 .supportsMultiDrawIndirect = (agfxBool)indirect},
        .limits = limits_of(vk, &has, views),
        .shader_formats = 1u << SHADER_SPIRV,
        // NVIDIA's drivers keep images compressed in every layout.
        .prefers_general_layout =
            adapter->unified_layouts.unifiedImageLayouts || has.all.properties.vendorID == VENDOR_NVIDIA,
        .shows_names = has_debugger(vk),
        .logs_accesses = features->vertexPipelineStoresAndAtomics && features->fragmentStoresAndAtomics,
        .cube_arrays = features->imageCubeArray,
        .timestamps = limits->timestampComputeAndGraphics,
        .max_task_group_total = has.mesh.maxTaskWorkGroupTotalCount,
        .max_mesh_group_total = has.mesh.maxMeshWorkGroupTotalCount,
        .max_indirect_draws = limits->maxDrawIndirectCount,
        .max_geometries = (uint32_t)min_u64(has.structures.maxGeometryCount, UINT32_MAX),
        .max_instances = (uint32_t)min_u64(has.structures.maxInstanceCount, NEVER_BUILT - 1),
        .max_primitives = (uint32_t)min_u64(has.structures.maxPrimitiveCount, UINT32_MAX),
        .max_viewport_side = min_u32(limits->maxViewportDimensions[0], limits->maxViewportDimensions[1]),
        .viewport_bounds = {limits->viewportBoundsRange[0], limits->viewportBoundsRange[1]},
    };
    memcpy(capabilities->max_task_groups, has.mesh.maxTaskWorkGroupCount, sizeof capabilities->max_task_groups);
    memcpy(capabilities->max_mesh_groups, has.mesh.maxMeshWorkGroupCount, sizeof capabilities->max_mesh_groups);
    memcpy(capabilities->info.name, has.all.properties.deviceName, sizeof capabilities->info.name);
    memcpy(capabilities->info.driverVersion, has.v12.driverInfo, sizeof capabilities->info.driverVersion - 1);
    agfx_vk_query_formats(vk, capabilities->format_usages);
    agfx_vk_choose_scopes(vk, &capabilities->info);
}

uint32_t agfx_vk_main_heap(const VkPhysicalDeviceMemoryProperties* memory) {
    uint32_t best = 0;
    for (uint32_t i = 0; i < memory->memoryHeapCount; i++) {
        bool local = memory->memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
        bool best_is_local = memory->memoryHeaps[best].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
        if (local && (!best_is_local || memory->memoryHeaps[i].size > memory->memoryHeaps[best].size)) best = i;
    }
    return best;
}

// Without the extension, all that is known is the heap's size and the library's own share.
void agfx_vk_memory_budget(agfxDevice* device, agfxMemoryBudget* budget) {
    const Vulkan* vk = device->native;
    uint32_t heap = agfx_vk_main_heap(&vk->memory);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT driver = {TYPE(PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)};
    VkPhysicalDeviceMemoryProperties2 memory = {TYPE(PHYSICAL_DEVICE_MEMORY_PROPERTIES_2), .pNext = &driver};
    if (vk->has_memory_budget) vk->GetPhysicalDeviceMemoryProperties2(vk->adapter, &memory);
    budget->budget = vk->has_memory_budget ? driver.heapBudget[heap] : vk->memory.memoryHeaps[heap].size;
    budget->usage = vk->has_memory_budget ? driver.heapUsage[heap] : budget->allocated;
}
