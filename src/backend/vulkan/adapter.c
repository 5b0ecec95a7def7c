// Lists the adapters, chooses one and opens it.
#include "backend/vulkan/adapter.h"

#include <stdio.h>

enum { MAX_ADAPTERS = 32, MAX_FAMILIES = 32 };

typedef struct Text {
    char chars[2048];
} Text;

static void append(Text* text, const char* separator, const char* added) {
    size_t length = strlen(text->chars);
    snprintf(text->chars + length, sizeof text->chars - length, "%s%s", length ? separator : "", added);
}

bool agfx_vk_want(Adapter* adapter, Offers offers, const char* name, void* features, VkStructureType type) {
    if (!agfx_vk_has_extension(offers.extensions, offers.count, name)) return false;
    adapter->extensions[adapter->extension_count++] = name;
    if (features) chain(&adapter->features.pNext, features, type);
    return true;
}

#define FEATURES(member, name) &adapter->member, DEVICE_STRUCT(name)

static void want_extensions(const Vulkan* vk, Adapter* adapter, Offers offers) {
    agfx_vk_want(adapter, offers, VK_EXT_MUTABLE_DESCRIPTOR_TYPE_EXTENSION_NAME,
                 FEATURES(mutable_descriptors, MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT));
    agfx_vk_want(adapter, offers, VK_KHR_MAINTENANCE_5_EXTENSION_NAME,
                 FEATURES(maintenance5, MAINTENANCE_5_FEATURES_KHR));
    agfx_vk_want(adapter, offers, VK_KHR_UNIFIED_IMAGE_LAYOUTS_EXTENSION_NAME,
                 FEATURES(unified_layouts, UNIFIED_IMAGE_LAYOUTS_FEATURES_KHR));
    adapter->has_memory_budget = agfx_vk_want(adapter, offers, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, NULL, 0);
    agfx_vk_want(adapter, offers, VK_EXT_MESH_SHADER_EXTENSION_NAME, FEATURES(mesh, MESH_SHADER_FEATURES_EXT));
    // Ray queries require the other two.
    if (agfx_vk_want(adapter, offers, VK_KHR_RAY_QUERY_EXTENSION_NAME, FEATURES(ray_query, RAY_QUERY_FEATURES_KHR))) {
        agfx_vk_want(adapter, offers, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                     FEATURES(structures, ACCELERATION_STRUCTURE_FEATURES_KHR));
        agfx_vk_want(adapter, offers, VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME, NULL, 0);
    }
    agfx_vk_want_shader_extensions(adapter, offers);
    adapter->has_swap_chains =
        vk->has_surfaces && agfx_vk_want(adapter, offers, VK_KHR_SWAPCHAIN_EXTENSION_NAME, NULL, 0);
    if (!adapter->has_swap_chains) return;
    adapter->has_hdr_metadata = agfx_vk_want(adapter, offers, VK_EXT_HDR_METADATA_EXTENSION_NAME, NULL, 0);
    if (agfx_vk_want(adapter, offers, VK_KHR_PRESENT_ID_EXTENSION_NAME, FEATURES(present_id, PRESENT_ID_FEATURES_KHR)))
        agfx_vk_want(adapter, offers, VK_KHR_PRESENT_WAIT_EXTENSION_NAME,
                     FEATURES(present_wait, PRESENT_WAIT_FEATURES_KHR));
}

static bool query_features(Call call, const Vulkan* vk, Adapter* adapter) {
    Offers offers = {0};
    vk->EnumerateDeviceExtensionProperties(adapter->handle, NULL, &offers.count, NULL);
    offers.extensions = agfx_allocate(&call.device->allocator, (offers.count + 1) * sizeof *offers.extensions);
    if (!CHECK(offers.extensions, call, DIAG_OUT_OF_MEMORY, "no host memory for the list of extensions")) return false;
    if (vk->EnumerateDeviceExtensionProperties(adapter->handle, NULL, &offers.count, offers.extensions) >= VK_SUCCESS)
        want_extensions(vk, adapter, offers);
    agfx_free(&call.device->allocator, offers.extensions);

    adapter->features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    chain(&adapter->features.pNext, FEATURES(v11, VULKAN_1_1_FEATURES));
    chain(&adapter->features.pNext, FEATURES(v12, VULKAN_1_2_FEATURES));
    chain(&adapter->features.pNext, FEATURES(v13, VULKAN_1_3_FEATURES));
    vk->GetPhysicalDeviceFeatures2(adapter->handle, &adapter->features);
    return true;
}

// The first family with just these abilities, that can copy any region and, unless it draws, keep time. Else `count`.
static uint32_t find_family(const VkQueueFamilyProperties* families, uint32_t count, VkQueueFlags wanted) {
    const VkQueueFlags telling = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | (wanted & VK_QUEUE_TRANSFER_BIT);
    for (uint32_t i = 0; i < count; i++) {
        VkExtent3D step = families[i].minImageTransferGranularity;
        bool capable = step.width == 1 && step.height == 1 && step.depth == 1 && families[i].timestampValidBits;
        if ((families[i].queueFlags & telling) == wanted && (capable || wanted & VK_QUEUE_GRAPHICS_BIT)) return i;
    }
    return count;
}

static bool find_families(const Vulkan* vk, Adapter* adapter) {
    static const VkQueueFlags wanted[LANE_COUNT] = {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT, VK_QUEUE_COMPUTE_BIT,
                                                    VK_QUEUE_TRANSFER_BIT};
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vk->GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        uint32_t family = find_family(families, count, wanted[lane]);
        adapter->families[lane] = family < count || lane == 0 ? family : adapter->families[0];
    }
    if (adapter->families[0] == count) return false;
    adapter->timestamp_bits = 64;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
        adapter->timestamp_bits =
            min_u32(adapter->timestamp_bits, families[adapter->families[lane]].timestampValidBits);
    return true;
}

// Vulkan 1.3 itself promises timeline semaphores, host query reset, synchronization2 and dynamic rendering.
static void list_missing(const Vulkan* vk, Adapter* adapter, const VkPhysicalDeviceLimits* limits, Text* missing) {
#define NEED(group, feature) {adapter->group.feature != 0, #feature}
    const struct {
        bool present;
        const char* name;
    } needs[] = {
        {find_families(vk, adapter), "a graphics queue"},
        {min_u32(limits->maxColorAttachments, limits->maxFragmentOutputAttachments) >= MAX_COLOR_ATTACHMENTS,
         "8 colour attachments"},
        NEED(features.features, independentBlend),
        NEED(features.features, shaderSampledImageArrayDynamicIndexing),
        NEED(features.features, shaderStorageImageArrayDynamicIndexing),
        NEED(features.features, shaderStorageBufferArrayDynamicIndexing),
        NEED(v11, shaderDrawParameters),
        NEED(v12, scalarBlockLayout),
        NEED(v12, runtimeDescriptorArray),
        NEED(v12, descriptorBindingPartiallyBound),
        NEED(v12, descriptorBindingUpdateUnusedWhilePending),
        NEED(v12, descriptorBindingSampledImageUpdateAfterBind),
        NEED(v12, descriptorBindingStorageImageUpdateAfterBind),
        NEED(v12, descriptorBindingStorageBufferUpdateAfterBind),
        NEED(v12, descriptorBindingUniformTexelBufferUpdateAfterBind),
        NEED(v12, descriptorBindingStorageTexelBufferUpdateAfterBind),
    };
#undef NEED
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (!needs[i].present) append(missing, ", ", needs[i].name);
}

static agfxAdapterType type_of(VkPhysicalDeviceType type) {
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU     ? AGFX_ADAPTER_TYPE_DISCRETE
           : type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU ? AGFX_ADAPTER_TYPE_INTEGRATED
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU            ? AGFX_ADAPTER_TYPE_SOFTWARE
                                                            : AGFX_ADAPTER_TYPE_OTHER;
}

// The best type first, and otherwise in the loader's order. Returns how many.
static uint32_t rank_adapters(const Vulkan* vk, VkPhysicalDevice ranked[MAX_ADAPTERS]) {
    VkPhysicalDevice handles[MAX_ADAPTERS];
    uint32_t count = MAX_ADAPTERS, placed = 0;
    if (vk->EnumeratePhysicalDevices(vk->instance, &count, handles) < VK_SUCCESS) return 0;
    for (agfxAdapterType type = AGFX_ADAPTER_TYPE_DISCRETE; placed < count; type++) {
        for (uint32_t i = 0; i < count; i++) {
            VkPhysicalDeviceProperties properties;
            vk->GetPhysicalDeviceProperties(handles[i], &properties);
            if (type_of(properties.deviceType) == type) ranked[placed++] = handles[i];
        }
    }
    return count;
}

// Fills in all but the number and the memory size, and adds what the adapter lacks to `refusals`. False without memory.
static bool examine(Call call, VkPhysicalDevice handle, Adapter* adapter, agfxAdapterInfo* info, Text* refusals) {
    const Vulkan* vk = call.device->native;
    VkPhysicalDeviceProperties properties;
    vk->GetPhysicalDeviceProperties(handle, &properties);
    Text missing = {0};
    *adapter = (Adapter){.handle = handle};
    if (properties.apiVersion < VK_API_VERSION_1_3) append(&missing, "", "Vulkan 1.3");
    else if (query_features(call, vk, adapter)) list_missing(vk, adapter, &properties.limits, &missing);
    else return false;

    *info = (agfxAdapterInfo){.type = type_of(properties.deviceType),
                              .vendorID = properties.vendorID,
                              .deviceID = properties.deviceID,
                              .isUsable = (agfxBool)!missing.chars[0]};
    memcpy(info->name, properties.deviceName, sizeof info->name);
    if (info->isUsable) return true;
    append(refusals, "; ", properties.deviceName);
    append(refusals, " lacks ", missing.chars);
    return true;
}

uint32_t agfx_vk_list_adapters(Call call, agfxAdapterInfo* adapters, uint32_t capacity) {
    const Vulkan* vk = call.device->native;
    VkPhysicalDevice handles[MAX_ADAPTERS];
    uint32_t count = rank_adapters(vk, handles);
    for (uint32_t i = 0; i < min_u32(count, capacity); i++) {
        Adapter adapter;
        Text unused = {0};
        if (!examine(call, handles[i], &adapter, &adapters[i], &unused)) return 0;
        VkPhysicalDeviceMemoryProperties memory = {0};
        vk->GetPhysicalDeviceMemoryProperties(handles[i], &memory);
        adapters[i].memorySize = memory.memoryHeaps[agfx_vk_main_heap(&memory)].size;
        adapters[i].number = i + 1;
    }
    return count;
}

static bool choose(Call call, uint32_t number, Adapter* adapter) {
    VkPhysicalDevice handles[MAX_ADAPTERS];
    uint32_t count = rank_adapters(call.device->native, handles);
    if (!CHECK(count, call, DIAG_NO_DRIVER,
               "no installed Vulkan driver has a device; install your GPU's, or Mesa's lavapipe") ||
        !CHECK(number <= count, call, DIAG_OUT_OF_RANGE, "adapter is %u, but there are %u", number, count))
        return false;
    Text refusals = {0};
    for (uint32_t i = number ? number - 1 : 0; i < (number ? number : count); i++) {
        agfxAdapterInfo info;
        if (!examine(call, handles[i], adapter, &info, &refusals)) return false;
        if (info.isUsable) return true;
    }
    return FAIL(call, DIAG_MISSING_FEATURE, "%s", refusals.chars);
}

// Shaders may use whatever the device has, so all stays on but the features that serve only other purposes.
static void drop_unused_features(Adapter* adapter) {
    adapter->v11.protectedMemory = VK_FALSE;
    adapter->v12.bufferDeviceAddressCaptureReplay = adapter->v12.bufferDeviceAddressMultiDevice = VK_FALSE;
    adapter->unified_layouts.unifiedImageLayoutsVideo = VK_FALSE;
    adapter->mesh.multiviewMeshShader = adapter->mesh.primitiveFragmentShadingRateMeshShader = VK_FALSE;
    adapter->structures.accelerationStructureCaptureReplay = VK_FALSE;
}

static void assign_lanes(Vulkan* vk, const Adapter* adapter, Capabilities* capabilities) {
    static const SyncStages stages[LANE_COUNT] = {STAGES_GPU, STAGE_INDIRECT | STAGE_COMPUTE | STAGE_COPY | STAGE_BUILD,
                                                  STAGE_COPY};
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        vk->lanes[lane] = (Lane){adapter->families[lane], .stages = stages[lane] | STAGE_HOST};
        if (lane > 0 && adapter->families[lane] == adapter->families[0]) continue;
        capabilities->lanes[lane] = (uint8_t)lane;
        vk->families[vk->family_count++] = adapter->families[lane];
    }
}

bool agfx_vk_open_adapter(Call call, Vulkan* vk, uint32_t number) {
    Adapter adapter;
    if (!choose(call, number, &adapter)) return false;
    vk->adapter = adapter.handle;

    vk->has_swap_chains = adapter.has_swap_chains;
    vk->has_hdr_metadata = adapter.has_hdr_metadata;
    vk->has_memory_budget = adapter.has_memory_budget;
    vk->has_present_wait = adapter.present_id.presentId && adapter.present_wait.presentWait;
    agfx_vk_describe_adapter(vk, &adapter, &call.device->capabilities);
    call.device->capabilities.logs_accesses &= call.device->validates && call.device->mode == SYNC_EXPLICIT;
    drop_unused_features(&adapter);

    static const float priority = 1;
    VkDeviceQueueCreateInfo queues[LANE_COUNT];
    assign_lanes(vk, &adapter, &call.device->capabilities);
    for (uint32_t i = 0; i < vk->family_count; i++)
        queues[i] = (VkDeviceQueueCreateInfo){TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = vk->families[i],
                                              .queueCount = 1, .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),
                               .pNext = &adapter.features,
                               .queueCreateInfoCount = vk->family_count,
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = adapter.extension_count,
                               .ppEnabledExtensionNames = adapter.extensions};
    VkDevice device;
    if (!succeeded(call, vk->CreateDevice(vk->adapter, &info, NULL, &device), "device",
                   call.device->capabilities.info.name))
        return false;
    vk->device = device;
#define LOAD(name) vk->name = (PFN_vk##name)vk->GetDeviceProcAddr(device, "vk" #name);
    DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    for (Lane* lane = vk->lanes; lane < vk->lanes + LANE_COUNT; lane++)
        vk->GetDeviceQueue(device, lane->family, 0, &lane->queue);
    return true;
}
