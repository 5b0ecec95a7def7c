// An adapter while it is being chosen and opened.
#ifndef AGFX_BACKEND_VULKAN_ADAPTER_H
#define AGFX_BACKEND_VULKAN_ADAPTER_H

#include "backend/vulkan/vulkan.h"

#define DEVICE_STRUCT(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

enum { MAX_SHADER_EXTENSIONS = 32 };

// The shape of every extension's features.
typedef struct ExtensionFeatures {
    VkBaseOutStructure head;
    VkBool32 flags[12];
} ExtensionFeatures;

// Its structs point to each other, so it must not be copied.
typedef struct Adapter {
    VkPhysicalDevice handle;
    uint32_t families[LANE_COUNT];
    uint32_t timestamp_bits; // The fewest of those families.
    const char* extensions[16 + MAX_SHADER_EXTENSIONS];
    uint32_t extension_count;
    bool has_swap_chains, has_hdr_metadata, has_memory_budget;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT mutable_descriptors;
    VkPhysicalDeviceMaintenance5FeaturesKHR maintenance5;
    VkPhysicalDeviceUnifiedImageLayoutsFeaturesKHR unified_layouts;
    VkPhysicalDevicePresentIdFeaturesKHR present_id;
    VkPhysicalDevicePresentWaitFeaturesKHR present_wait;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures;
    VkPhysicalDeviceRayQueryFeaturesKHR ray_query;
    ExtensionFeatures shader_features[MAX_SHADER_EXTENSIONS];
} Adapter;

typedef struct Offers {
    VkExtensionProperties* extensions;
    uint32_t count;
} Offers;

// Puts a struct of that type at the front of a pNext chain.
static inline void chain(void** first, void* added, VkStructureType type) {
    VkBaseOutStructure head = {type, *first};
    *first = memcpy(added, &head, sizeof head);
}

static inline bool has_mesh_shaders(const Adapter* adapter) {
    return adapter->mesh.meshShader && adapter->mesh.taskShader;
}

static inline bool has_ray_queries(const Adapter* adapter) {
    return adapter->ray_query.rayQuery && adapter->structures.accelerationStructure &&
           adapter->structures.descriptorBindingAccelerationStructureUpdateAfterBind;
}

// Enables the extension if it is offered, and asks for its `features`, if it has any.
bool agfx_vk_want(Adapter* adapter, Offers offers, const char* name, void* features, VkStructureType type);

// shader_features.c
void agfx_vk_want_shader_extensions(Adapter* adapter, Offers offers);
void agfx_vk_list_shader_capabilities(Vulkan* vk, const Adapter* adapter, const VkPhysicalDeviceVulkan11Properties* v11,
                                      const VkPhysicalDeviceVulkan12Properties* v12);

// capabilities.c
void agfx_vk_describe_adapter(Vulkan* vk, Adapter* adapter, Capabilities* capabilities);
// The largest heap of GPU memory.
uint32_t agfx_vk_main_heap(const VkPhysicalDeviceMemoryProperties* memory);

#endif
