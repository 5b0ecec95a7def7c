#include "api/kit/spy.h"

#include <stdio.h>
#include <string.h>

#include "core/device.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

// clang-format off
#define SPIED_FUNCTIONS(X) \
    X(GetInstanceProcAddr) X(GetDeviceProcAddr) X(GetPhysicalDeviceToolProperties) X(GetPhysicalDeviceProperties2) \
    X(CmdPipelineBarrier2) X(CreatePipelineCache) X(SetDebugUtilsObjectNameEXT) X(CmdBeginDebugUtilsLabelEXT) \
    X(CmdEndDebugUtilsLabelEXT) X(CmdDispatch) X(CmdDraw)
// clang-format on

Spy spy;

static struct {
#define X(name) PFN_vk##name name;
    SPIED_FUNCTIONS(X)
#undef X
} real;

static void note(const char* prefix, const char* text, const char* suffix) {
    size_t length = strlen(spy.transcript);
    (void)snprintf(spy.transcript + length, sizeof spy.transcript - length, "%s%s%s", prefix, text, suffix);
}

void expect_transcript(const char* expected) {
    assert_string_equal(spy.transcript, expected);
    spy.transcript[0] = '\0';
}

static VkResult GetPhysicalDeviceToolProperties(VkPhysicalDevice adapter, uint32_t* count,
                                                VkPhysicalDeviceToolProperties* tools) {
    VkResult result = real.GetPhysicalDeviceToolProperties(adapter, count, tools);
    if (*count == 0 && spy.has_debugger) {
        *count = 1;
        if (tools) tools->purposes = VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT;
    }
    return result;
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2* properties) {
    real.GetPhysicalDeviceProperties2(adapter, properties);
    if (spy.vendor) properties->properties.vendorID = spy.vendor;
}

static void CmdPipelineBarrier2(VkCommandBuffer commands, const VkDependencyInfo* info) {
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++, spy.barriers++)
        spy.guarded_barriers += (info->pMemoryBarriers[i].dstAccessMask & VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT) != 0;
    real.CmdPipelineBarrier2(commands, info);
}

static VkResult CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo* info,
                                    const VkAllocationCallbacks* allocator, VkPipelineCache* cache) {
    spy.last_cache_size = info->initialDataSize;
    return real.CreatePipelineCache(device, info, allocator, cache);
}

static VkResult SetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
    VkObjectType type = info->objectType;
    note(type == VK_OBJECT_TYPE_IMAGE      ? "image:"
         : type == VK_OBJECT_TYPE_BUFFER   ? "buffer:"
         : type == VK_OBJECT_TYPE_PIPELINE ? "pipeline:"
                                           : "other:",
         info->pObjectName, ";");
    return real.SetDebugUtilsObjectNameEXT(device, info);
}

static void CmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
    note("", label->pLabelName, "{");
    real.CmdBeginDebugUtilsLabelEXT(commands, label);
}

static void CmdEndDebugUtilsLabelEXT(VkCommandBuffer commands) {
    note("", "", "}");
    real.CmdEndDebugUtilsLabelEXT(commands);
}

static void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    note("", "dispatch", ";");
    real.CmdDispatch(commands, x, y, z);
}

static void CmdDraw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                    uint32_t first_instance) {
    note("", "draw", ";");
    real.CmdDraw(commands, vertices, instances, first_vertex, first_instance);
}

static PFN_vkVoidFunction intercept(const char* name, PFN_vkVoidFunction function);

static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance instance, const char* name) {
    return intercept(name, real.GetInstanceProcAddr(instance, name));
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char* name) {
    return intercept(name, real.GetDeviceProcAddr(device, name));
}

static PFN_vkVoidFunction intercept(const char* name, PFN_vkVoidFunction function) {
#define X(spied)                                                                                                       \
    if (function && strcmp(name, "vk" #spied) == 0) {                                                                  \
        real.spied = (PFN_vk##spied)function;                                                                          \
        return (PFN_vkVoidFunction)(spied);                                                                            \
    }
    SPIED_FUNCTIONS(X)
#undef X
    return function;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
AnyFunction __real_agfx_library_function(void* library, const char* name);
AnyFunction __wrap_agfx_library_function(void* library, const char* name);

AnyFunction __wrap_agfx_library_function(void* library, const char* name) {
    return intercept(name, __real_agfx_library_function(library, name));
}
// NOLINTEND(bugprone-reserved-identifier)

static const Backend* real_backend;

static bool create_render_pipeline(Call call, Pipeline* pipeline, const agfxRenderPipelineCreateInfo* info,
                                   Blob cache) {
    spy.last_cache_size = cache.size;
    return real_backend->create_render_pipeline(call, pipeline, info, cache);
}

static bool create_compute_pipeline(Call call, Pipeline* pipeline, const agfxComputePipelineCreateInfo* info,
                                    Blob cache) {
    spy.last_cache_size = cache.size;
    return real_backend->create_compute_pipeline(call, pipeline, info, cache);
}

void spy_on_caches(Fixture* f) {
    static Backend spying;
    if (backend_under_test() == AGFX_BACKEND_VULKAN || f->device->backend == &spying) return;
    real_backend = f->device->backend;
    spying = *real_backend;
    spying.create_render_pipeline = create_render_pipeline;
    spying.create_compute_pipeline = create_compute_pipeline;
    f->device->backend = &spying;
}
