// The SPIR-V capabilities that shaders may declare, and what each needs, as the Vulkan registry gives it.
#include "backend/vulkan/adapter.h"
#include "reflect/grammar.h"

enum { NO_CAPABILITY = SpvCapabilityMax };

// The rows of one extension stand together.
typedef struct Extended {
    const char* extension;
    uint32_t features_type; // 0 if it has no features.
    uint32_t capability;
    uint32_t flag;     // Among its features.
    const char* spirv; // Its SPIR-V extension, if no capability tells that.
} Extended;

#define PLAIN(extension, capability) {"VK_" #extension, 0, SpvCapability##capability, .flag = 0}
#define WITH(extension, features, capability, flag)                                                                    \
    {"VK_" #extension, DEVICE_STRUCT(features), SpvCapability##capability, flag, NULL}
#define NAMED(name) {"VK_" #name, 0, NO_CAPABILITY, 0, "SPV_" #name}

static const Extended EXTENDED[] = {
    NAMED(AMD_gcn_shader),
    NAMED(AMD_shader_ballot),
    NAMED(AMD_shader_explicit_vertex_parameter),
    NAMED(AMD_shader_trinary_minmax),
    NAMED(NV_compute_shader_derivatives), // Its features are those of the KHR one.
    PLAIN(EXT_post_depth_coverage, SampleMaskPostDepthCoverage),
    PLAIN(EXT_shader_stencil_export, StencilExportEXT),
    PLAIN(EXT_shader_subgroup_ballot, SubgroupBallotKHR),
    PLAIN(EXT_shader_subgroup_vote, SubgroupVoteKHR),
    PLAIN(EXT_shader_viewport_index_layer, ShaderViewportIndexLayerEXT),
    WITH(EXT_fragment_shader_interlock, FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT, FragmentShaderSampleInterlockEXT, 0),
    WITH(EXT_fragment_shader_interlock, FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT, FragmentShaderPixelInterlockEXT, 1),
    WITH(EXT_shader_atomic_float, SHADER_ATOMIC_FLOAT_FEATURES_EXT, AtomicFloat32AddEXT, 1),
    WITH(EXT_shader_atomic_float, SHADER_ATOMIC_FLOAT_FEATURES_EXT, AtomicFloat64AddEXT, 3),
    WITH(EXT_shader_atomic_float2, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, AtomicFloat32MinMaxEXT, 3),
    WITH(EXT_shader_atomic_float2, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, AtomicFloat64MinMaxEXT, 4),
    WITH(KHR_fragment_shader_barycentric, FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR, FragmentBarycentricKHR, 0),
    WITH(KHR_shader_clock, SHADER_CLOCK_FEATURES_KHR, ShaderClockKHR, 0),
    // The rest are newer than the oldest headers that we build with.
    {"VK_KHR_compute_shader_derivatives", 1000201000, SpvCapabilityComputeDerivativeGroupQuadsNV, 0, NULL},
    {"VK_KHR_compute_shader_derivatives", 1000201000, SpvCapabilityComputeDerivativeGroupLinearNV, 1, NULL},
    {"VK_KHR_cooperative_matrix", 1000506000, 6022, 0, NULL},
    {"VK_KHR_shader_expect_assume", 1000544000, 5629, 0, NULL},
    {"VK_KHR_shader_float_controls2", 1000528000, 6029, 0, NULL},
    {"VK_KHR_shader_maximal_reconvergence", 1000434000, NO_CAPABILITY, 0, "SPV_KHR_maximal_reconvergence"},
    {"VK_KHR_shader_relaxed_extended_instruction", 1000558000, NO_CAPABILITY, 0,
     "SPV_KHR_relaxed_extended_instruction"},
    {"VK_KHR_shader_quad_control", 1000235000, 5087, 0, NULL},
    {"VK_KHR_shader_subgroup_rotate", 1000416000, 6026, 0, NULL},
    {"VK_EXT_shader_replicated_composites", 1000564000, 6024, 0, NULL},
};
_Static_assert(COUNT_OF(EXTENDED) <= MAX_SHADER_EXTENSIONS, "each row has a place for features");

static size_t first_row_of_extension(size_t row) {
    while (row > 0 && strcmp(EXTENDED[row - 1].extension, EXTENDED[row].extension) == 0) row--;
    return row;
}

void agfx_vk_want_shader_extensions(Adapter* adapter, Offers offers) {
    for (size_t i = 0; i < COUNT_OF(EXTENDED); i++) {
        if (first_row_of_extension(i) != i) continue;
        ExtensionFeatures* features = &adapter->shader_features[i];
        VkStructureType type = (VkStructureType)EXTENDED[i].features_type;
        bool offered = agfx_vk_want(adapter, offers, EXTENDED[i].extension, type ? features : NULL, type);
        if (!type) features->flags[0] = offered;
    }
}

#define FEATURE(capability, group, feature) {#feature, SpvCapability##capability, .is_present = adapter->group.feature}
#define CORE(capability, feature) FEATURE(capability, features.features, feature)
#define INDEXING(kind, how) FEATURE(kind##Array##how##Indexing, v12, shader##kind##Array##how##Indexing)
#define SUBGROUP(capability, bit)                                                                                      \
    {"VK_SUBGROUP_FEATURE_" #bit "_BIT", SpvCapabilityGroupNonUniform##capability,                                     \
     .is_present = (v11->subgroupSupportedOperations & VK_SUBGROUP_FEATURE_##bit##_BIT) != 0}
#define FLOATS(capability)                                                                                             \
    {"shader" #capability "Float32", SpvCapability##capability,                                                        \
     .is_present =                                                                                                     \
         v12->shader##capability##Float16 || v12->shader##capability##Float32 || v12->shader##capability##Float64}

// Vulkan 1.3 promises these, or else the library needs them of a device.
// clang-format off
static const uint32_t CERTAIN[] = {
    SpvCapabilityMatrix, SpvCapabilityShader, SpvCapabilityInputAttachment, SpvCapabilitySampled1D,
    SpvCapabilityImage1D, SpvCapabilitySampledBuffer, SpvCapabilityImageBuffer, SpvCapabilityImageQuery,
    SpvCapabilityDerivativeControl, SpvCapabilityStorageImageExtendedFormats, SpvCapabilityDrawParameters,
    SpvCapabilityStorageImageReadWithoutFormat, SpvCapabilityStorageImageWriteWithoutFormat, SpvCapabilityMultiView,
    SpvCapabilityDeviceGroup, SpvCapabilityGroupNonUniform, SpvCapabilityShaderNonUniform,
    SpvCapabilityRuntimeDescriptorArray, SpvCapabilitySampledImageArrayDynamicIndexing,
    SpvCapabilityStorageBufferArrayDynamicIndexing, SpvCapabilityStorageImageArrayDynamicIndexing,
    SpvCapabilityVulkanMemoryModel, SpvCapabilityVulkanMemoryModelDeviceScope,
    SpvCapabilityPhysicalStorageBufferAddresses, SpvCapabilityDemoteToHelperInvocation, SpvCapabilityDotProduct,
    SpvCapabilityDotProductInputAll, SpvCapabilityDotProductInput4x8Bit, SpvCapabilityDotProductInput4x8BitPacked};
// clang-format on

void agfx_vk_list_shader_capabilities(Vulkan* vk, const Adapter* adapter, const VkPhysicalDeviceVulkan11Properties* v11,
                                      const VkPhysicalDeviceVulkan12Properties* v12) {
    const ShaderCapability rows[] = {
        CORE(Geometry, geometryShader),
        CORE(Tessellation, tessellationShader),
        CORE(Float64, shaderFloat64),
        CORE(Int64, shaderInt64),
        CORE(Int16, shaderInt16),
        CORE(ImageGatherExtended, shaderImageGatherExtended),
        CORE(StorageImageMultisample, shaderStorageImageMultisample),
        CORE(ImageMSArray, shaderStorageImageMultisample),
        CORE(UniformBufferArrayDynamicIndexing, shaderUniformBufferArrayDynamicIndexing),
        CORE(ClipDistance, shaderClipDistance),
        CORE(CullDistance, shaderCullDistance),
        CORE(ImageCubeArray, imageCubeArray),
        CORE(SampledCubeArray, imageCubeArray),
        CORE(SampleRateShading, sampleRateShading),
        CORE(InterpolationFunction, sampleRateShading),
        CORE(SparseResidency, shaderResourceResidency),
        CORE(MinLod, shaderResourceMinLod),
        CORE(MultiViewport, multiViewport),
        FEATURE(StorageBuffer16BitAccess, v11, storageBuffer16BitAccess),
        FEATURE(UniformAndStorageBuffer16BitAccess, v11, uniformAndStorageBuffer16BitAccess),
        FEATURE(StoragePushConstant16, v11, storagePushConstant16),
        FEATURE(StorageInputOutput16, v11, storageInputOutput16),
        FEATURE(VariablePointersStorageBuffer, v11, variablePointersStorageBuffer),
        FEATURE(VariablePointers, v11, variablePointers),
        FEATURE(Float16, v12, shaderFloat16),
        FEATURE(Int8, v12, shaderInt8),
        FEATURE(StorageBuffer8BitAccess, v12, storageBuffer8BitAccess),
        FEATURE(UniformAndStorageBuffer8BitAccess, v12, uniformAndStorageBuffer8BitAccess),
        FEATURE(StoragePushConstant8, v12, storagePushConstant8),
        FEATURE(Int64Atomics, v12, shaderBufferInt64Atomics),
        FEATURE(ShaderLayer, v12, shaderOutputLayer),
        FEATURE(ShaderViewportIndex, v12, shaderOutputViewportIndex),
        FEATURE(MeshShadingEXT, mesh, meshShader),
        FEATURE(RayQueryKHR, ray_query, rayQuery),
        FEATURE(RayTraversalPrimitiveCullingKHR, ray_query, rayQuery),
        INDEXING(UniformTexelBuffer, Dynamic),
        INDEXING(StorageTexelBuffer, Dynamic),
        INDEXING(UniformBuffer, NonUniform),
        INDEXING(SampledImage, NonUniform),
        INDEXING(StorageBuffer, NonUniform),
        INDEXING(StorageImage, NonUniform),
        INDEXING(UniformTexelBuffer, NonUniform),
        INDEXING(StorageTexelBuffer, NonUniform),
        SUBGROUP(Vote, VOTE),
        SUBGROUP(Arithmetic, ARITHMETIC),
        SUBGROUP(Ballot, BALLOT),
        SUBGROUP(Shuffle, SHUFFLE),
        SUBGROUP(ShuffleRelative, SHUFFLE_RELATIVE),
        SUBGROUP(Clustered, CLUSTERED),
        SUBGROUP(Quad, QUAD),
        FLOATS(DenormPreserve),
        FLOATS(DenormFlushToZero),
        FLOATS(SignedZeroInfNanPreserve),
        FLOATS(RoundingModeRTE),
        FLOATS(RoundingModeRTZ),
    };
    _Static_assert(COUNT_OF(CERTAIN) + COUNT_OF(rows) + COUNT_OF(EXTENDED) <= MAX_SHADER_CAPABILITIES, "all must fit");
    ShaderCapability* next = vk->shader_capabilities;
    for (size_t i = 0; i < COUNT_OF(CERTAIN); i++)
        *next++ = (ShaderCapability){.number = CERTAIN[i], .is_present = true};
    for (size_t i = 0; i < COUNT_OF(rows); i++) *next++ = rows[i];
    for (size_t i = 0; i < COUNT_OF(EXTENDED); i++)
        *next++ = (ShaderCapability){EXTENDED[i].extension, EXTENDED[i].capability,
                                     adapter->shader_features[first_row_of_extension(i)].flags[EXTENDED[i].flag],
                                     EXTENDED[i].spirv};
    vk->shader_capability_count = (uint32_t)(next - vk->shader_capabilities);
    vk->subgroup_stages = v11->subgroupSupportedStages;
    vk->quad_stages = v11->subgroupQuadOperationsInAllStages
                          ? VK_SHADER_STAGE_ALL
                          : VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
}
