// Reports the least of Vulkan 1.3's table of required limits, but for the 8 colour attachments that the library needs.
#include <stdio.h>

#include "profile/layer/profile.h"

enum { BINDLESS_DESCRIPTORS = 500000, FEW_UNIFORMS = 15, LARGEST_SET = 300000 };

static void lower_limits(VkPhysicalDeviceLimits* limits) {
    limits->maxImageDimension1D = limits->maxImageDimension2D = limits->maxImageDimensionCube = 4096;
    limits->maxFramebufferWidth = limits->maxFramebufferHeight = 4096;
    limits->maxViewportDimensions[0] = limits->maxViewportDimensions[1] = 4096;
    limits->viewportBoundsRange[0] = -8192;
    limits->viewportBoundsRange[1] = 8191;
    limits->maxImageDimension3D = limits->maxImageArrayLayers = limits->maxFramebufferLayers = 256;
    limits->maxUniformBufferRange = 16384;
    limits->maxStorageBufferRange = 1 << 27;
    limits->maxPushConstantsSize = 128;
    limits->maxMemoryAllocationCount = 4096;
    limits->maxSamplerAllocationCount = 4000;
    limits->maxBoundDescriptorSets = 4;
    limits->maxPerStageDescriptorStorageBuffers = limits->maxDescriptorSetStorageBuffersDynamic = 4;
    limits->maxVertexOutputComponents = limits->maxFragmentInputComponents = 64;
    limits->maxComputeSharedMemorySize = 16384;
    for (int axis = 0; axis < 3; axis++) {
        limits->maxComputeWorkGroupCount[axis] = 65535;
        limits->maxComputeWorkGroupSize[axis] = axis < 2 ? 128 : 64;
    }
    limits->maxComputeWorkGroupInvocations = 128;
    limits->maxDrawIndirectCount = keeps("gpu-work") ? 65535 : 1;
    limits->maxSamplerLodBias = 2;
    limits->maxSamplerAnisotropy = 1;
    limits->bufferImageGranularity = 131072;
    limits->minUniformBufferOffsetAlignment = limits->minStorageBufferOffsetAlignment = 256;
    limits->minTexelBufferOffsetAlignment = limits->nonCoherentAtomSize = 256;
}

#define LOWER(properties, kind, count)                                                                                 \
    (properties)->maxPerStageDescriptorUpdateAfterBind##kind = (properties)->maxDescriptorSetUpdateAfterBind##kind =   \
        count

// Two structs have these members.
#define LOWER_BINDLESS(properties)                                                                                     \
    do {                                                                                                               \
        (properties)->maxUpdateAfterBindDescriptorsInAllPools = BINDLESS_DESCRIPTORS;                                  \
        (properties)->maxPerStageUpdateAfterBindResources = BINDLESS_DESCRIPTORS;                                      \
        (properties)->robustBufferAccessUpdateAfterBind = VK_FALSE;                                                    \
        LOWER(properties, Samplers, BINDLESS_DESCRIPTORS);                                                             \
        LOWER(properties, SampledImages, BINDLESS_DESCRIPTORS);                                                        \
        LOWER(properties, StorageImages, BINDLESS_DESCRIPTORS);                                                        \
        LOWER(properties, StorageBuffers, BINDLESS_DESCRIPTORS);                                                       \
        LOWER(properties, UniformBuffers, keeps("few-uniforms") ? FEW_UNIFORMS : BINDLESS_DESCRIPTORS);                \
    } while (0)

static void get_properties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2* properties) {
    next.GetPhysicalDeviceProperties2(adapter, properties);
    properties->properties.apiVersion = VK_API_VERSION_1_3;
    snprintf(properties->properties.deviceName, sizeof properties->properties.deviceName, "least device");
    if (keeps("nvidia")) properties->properties.vendorID = 0x10de;
    lower_limits(&properties->properties.limits);

    VkPhysicalDeviceVulkan11Properties* v11 = FIND(properties, VULKAN_1_1_PROPERTIES);
    if (v11) {
        v11->subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
        v11->subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
        v11->maxPerSetDescriptors = 1024;
        v11->maxMemoryAllocationSize = 1 << 30;
    }
    VkPhysicalDeviceVulkan12Properties* v12 = FIND(properties, VULKAN_1_2_PROPERTIES);
    if (v12) LOWER_BINDLESS(v12);
    VkPhysicalDeviceDescriptorIndexingProperties* indexing = FIND(properties, DESCRIPTOR_INDEXING_PROPERTIES);
    if (indexing) LOWER_BINDLESS(indexing);
    VkPhysicalDeviceVulkan13Properties* v13 = FIND(properties, VULKAN_1_3_PROPERTIES);
    if (v13) v13->maxBufferSize = 1 << 30;
    VkPhysicalDeviceAccelerationStructurePropertiesKHR* rays = FIND(properties, ACCELERATION_STRUCTURE_PROPERTIES_KHR);
    if (rays) rays->minAccelerationStructureScratchOffsetAlignment = 256;
    VkPhysicalDeviceMeshShaderPropertiesEXT* mesh = FIND(properties, MESH_SHADER_PROPERTIES_EXT);
    if (mesh) mesh->maxTaskWorkGroupInvocations = mesh->maxMeshWorkGroupInvocations = 128;
}

static void get_properties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties* properties) {
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    get_properties2(adapter, &all);
    *properties = all.properties;
}

static void get_set_support(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info,
                            VkDescriptorSetLayoutSupport* support) {
    (void)device;
    uint64_t total = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++) total += info->pBindings[i].descriptorCount;
    support->supported = total <= LARGEST_SET;
}

const Hook LIMIT_HOOKS[] = {
    HOOK(vkGetPhysicalDeviceProperties, get_properties),
    HOOK(vkGetPhysicalDeviceProperties2, get_properties2),
    HOOK(vkGetDescriptorSetLayoutSupport, get_set_support),
    {0},
};
