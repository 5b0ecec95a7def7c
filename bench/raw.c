#include "raw.h"

#define LOAD(name) vk.name = (PFN_vk##name)vkGetDeviceProcAddr(device, "vk" #name);

enum { MAX_BINDINGS = 2, MAX_SUBMITTED = 8192 };

HotFunctions vk;
VkDevice device;

static VkPhysicalDeviceMemoryProperties memory_properties;
static uint32_t family;
static VkQueue queue;
static VkFence fences[MAX_PENDING];
static uint64_t fences_submitted, fences_awaited;

// ---- Device ----

// A discrete GPU if there is one, else any GPU, else the CPU.
static VkPhysicalDevice choose_adapter(VkPhysicalDeviceProperties* chosen) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    REQUIRE_VK(vkCreateInstance(&info, NULL, &instance));

    VkPhysicalDevice adapters[16], best = NULL;
    uint32_t count = sizeof adapters / sizeof(VkPhysicalDevice);
    REQUIRE(vkEnumeratePhysicalDevices(instance, &count, adapters) >= 0 && count > 0);
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(adapters[i], &properties);
        if (best && properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) continue;
        best = adapters[i];
        *chosen = properties;
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) break;
    }
    return best;
}

static uint32_t find_graphics_family(VkPhysicalDevice adapter) {
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(adapter, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) return i;
    give_up(__FILE__, __LINE__, "no graphics queue");
}

static void make_device(VkPhysicalDevice adapter) {
    VkPhysicalDeviceVulkan13Features features13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE,
        .maintenance4 = VK_TRUE,
    };
    VkPhysicalDeviceVulkan12Features features12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &features13,
        .bufferDeviceAddress = VK_TRUE,
        .runtimeDescriptorArray = VK_TRUE,
        .descriptorBindingPartiallyBound = VK_TRUE,
        .descriptorBindingSampledImageUpdateAfterBind = VK_TRUE,
        .descriptorBindingStorageBufferUpdateAfterBind = VK_TRUE,
    };
    VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features12,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.fragmentStoresAndAtomics = VK_TRUE,
                                                        .shaderSampledImageArrayDynamicIndexing = VK_TRUE,
                                                        .shaderStorageBufferArrayDynamicIndexing = VK_TRUE},
    };
    REQUIRE_VK(vkCreateDevice(adapter, &info, NULL, &device));
    HOT_FUNCTIONS(LOAD)
    vkGetDeviceQueue(device, family, 0, &queue);
    vkGetPhysicalDeviceMemoryProperties(adapter, &memory_properties);
}

const char* raw_open(void) {
    static VkPhysicalDeviceProperties properties;
    VkPhysicalDevice adapter = choose_adapter(&properties);
    family = find_graphics_family(adapter);
    make_device(adapter);
    VkFenceCreateInfo unsignalled = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    for (uint32_t i = 0; i < MAX_PENDING; i++) REQUIRE_VK(vkCreateFence(device, &unsignalled, NULL, &fences[i]));
    return properties.deviceName;
}

// ---- Commands ----

VkCommandPool raw_pool(void) {
    VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    VkCommandPool pool;
    REQUIRE_VK(vkCreateCommandPool(device, &info, NULL, &pool));
    return pool;
}

VkCommandBuffer raw_commands(VkCommandPool pool) {
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    REQUIRE_VK(vkAllocateCommandBuffers(device, &info, &commands));
    return commands;
}

void raw_begin(VkCommandBuffer commands) {
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    REQUIRE_VK(vk.BeginCommandBuffer(commands, &info));
}

void raw_submit(const VkCommandBuffer* commands, uint32_t count, bool is_last) {
    static VkCommandBufferSubmitInfo buffers[MAX_SUBMITTED];
    REQUIRE(count <= MAX_SUBMITTED && fences_submitted - fences_awaited < MAX_PENDING);
    for (uint32_t i = 0; i < count; i++)
        buffers[i] =
            (VkCommandBufferSubmitInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = commands[i]};
    VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = count,
                          .pCommandBufferInfos = buffers};
    REQUIRE_VK(vk.QueueSubmit2(queue, 1, &info, is_last ? fences[fences_submitted++ % MAX_PENDING] : VK_NULL_HANDLE));
}

void raw_wait(uint32_t pending) {
    for (; fences_submitted - fences_awaited > pending; fences_awaited++) {
        const VkFence* fence = &fences[fences_awaited % MAX_PENDING];
        REQUIRE_VK(vkWaitForFences(device, 1, fence, VK_TRUE, UINT64_MAX));
        REQUIRE_VK(vkResetFences(device, 1, fence));
    }
}

// ---- Resources ----

static uint32_t find_memory_type(uint32_t allowed, VkMemoryPropertyFlags flags) {
    for (uint32_t type = 0; type < memory_properties.memoryTypeCount; type++)
        if ((allowed >> type & 1) && (memory_properties.memoryTypes[type].propertyFlags & flags) == flags) return type;
    give_up(__FILE__, __LINE__, "no suitable memory type");
}

static VkDeviceSize place(Arena* arena, VkMemoryRequirements needs) {
    VkDeviceSize offset = (arena->used + needs.alignment - 1) & ~(needs.alignment - 1);
    if (!arena->memory || offset + needs.size > arena->size) {
        offset = 0;
        VkMemoryAllocateFlagsInfo addressable = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
            .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
        };
        VkMemoryAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .pNext = &addressable,
            .allocationSize = arena->size,
            .memoryTypeIndex = find_memory_type(needs.memoryTypeBits, arena->flags),
        };
        REQUIRE_VK(vkAllocateMemory(device, &info, NULL, &arena->memory));
    }
    arena->used = offset + needs.size;
    REQUIRE(arena->used <= arena->size);
    return offset;
}

VkBuffer raw_buffer(Arena* arena, VkDeviceSize size) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer;
    VkMemoryRequirements needs;
    REQUIRE_VK(vkCreateBuffer(device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkDeviceSize offset = place(arena, needs);
    REQUIRE_VK(vkBindBufferMemory(device, buffer, arena->memory, offset));
    return buffer;
}

VkImage raw_image(Arena* arena, uint32_t side, uint32_t mips, uint32_t layers, VkImageUsageFlags usage) {
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = FORMAT,
        .extent = {side, side, 1},
        .mipLevels = mips,
        .arrayLayers = layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    VkImage image;
    VkMemoryRequirements needs;
    REQUIRE_VK(vkCreateImage(device, &info, NULL, &image));
    vkGetImageMemoryRequirements(device, image, &needs);
    VkDeviceSize offset = place(arena, needs);
    REQUIRE_VK(vkBindImageMemory(device, image, arena->memory, offset));
    return image;
}

VkImageView raw_view(VkImage image, uint32_t mip, uint32_t layer) {
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = FORMAT,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 1, layer, 1},
    };
    VkImageView view;
    REQUIRE_VK(vkCreateImageView(device, &info, NULL, &view));
    return view;
}

// ---- Pipelines ----

static VkPipelineLayout make_layout(VkDescriptorSetLayout set_layout, VkShaderStageFlags stages, uint32_t push_size) {
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                       .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &(VkPushConstantRange){stages, 0, push_size}};
    VkPipelineLayout layout;
    REQUIRE_VK(vkCreatePipelineLayout(device, &info, NULL, &layout));
    return layout;
}

Layouts raw_layouts(const VkDescriptorSetLayoutBinding* bindings, uint32_t count, uint32_t push_size) {
    VkDescriptorBindingFlags flags[MAX_BINDINGS] = {0};
    VkDescriptorPoolSize sizes[MAX_BINDINGS];
    REQUIRE(count <= MAX_BINDINGS);
    for (uint32_t i = 0; i < count; i++) {
        sizes[i] = (VkDescriptorPoolSize){bindings[i].descriptorType, bindings[i].descriptorCount};
        if (bindings[i].descriptorCount > 1)
            flags[i] = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT | VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT;
    }
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, .bindingCount = count,
        .pBindingFlags = flags};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &flags_info,
                                            VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, count,
                                            bindings};
    VkDescriptorSetLayout set_layout;
    REQUIRE_VK(vkCreateDescriptorSetLayout(device, &info, NULL, &set_layout));

    VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, .maxSets = 1,
                                            .poolSizeCount = count, .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1,
                                            .pSetLayouts = &set_layout};
    REQUIRE_VK(vkCreateDescriptorPool(device, &pool_info, NULL, &set_info.descriptorPool));
    Layouts made = {.draws = make_layout(set_layout, DRAW_STAGES, push_size),
                    .dispatches = make_layout(set_layout, VK_SHADER_STAGE_COMPUTE_BIT, push_size)};
    REQUIRE_VK(vkAllocateDescriptorSets(device, &set_info, &made.set));
    return made;
}

VkPipelineShaderStageCreateInfo raw_stage(VkShaderStageFlagBits kind, const uint32_t* code, size_t size) {
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main",
    };
    REQUIRE_VK(vkCreateShaderModule(device, &info, NULL, &stage.module));
    return stage;
}

VkPipeline raw_render_pipeline(VkPipelineLayout layout, VkPipelineShaderStageCreateInfo vertex,
                               VkPipelineShaderStageCreateInfo fragment, VkPipelineCache cache) {
    VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){FORMAT},
    };
    VkPipelineVertexInputStateCreateInfo input = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1,
    };
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .lineWidth = 1,
    };
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    };
    VkColorComponentFlags rgba =
        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = rgba},
    };
    VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR},
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = 2,
        .pStages = (VkPipelineShaderStageCreateInfo[]){vertex, fragment},
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = layout,
    };
    VkPipeline pipeline;
    REQUIRE_VK(vkCreateGraphicsPipelines(device, cache, 1, &info, NULL, &pipeline));
    return pipeline;
}

VkPipeline raw_compute_pipeline(VkPipelineLayout layout, VkPipelineShaderStageCreateInfo stage, VkPipelineCache cache) {
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage,
                                        .layout = layout};
    VkPipeline pipeline;
    REQUIRE_VK(vkCreateComputePipelines(device, cache, 1, &info, NULL, &pipeline));
    return pipeline;
}
