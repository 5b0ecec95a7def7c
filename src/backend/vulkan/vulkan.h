// What the files of the Vulkan backend share. Most of its objects are one handle, kept in Object.native.
#ifndef AGFX_BACKEND_VULKAN_VULKAN_H
#define AGFX_BACKEND_VULKAN_VULKAN_H

#include "backend/vulkan/functions.h"
#include "backend/vulkan/wayland.h"
#include "core/recording.h"

_Static_assert(VK_USE_64_BIT_PTR_DEFINES, "Vulkan's handles must be pointers");

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

enum { COPY_USAGES = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT };

typedef struct VulkanWindow VulkanWindow;

typedef struct Scope {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 reads, writes;
} Scope;

// Where there is no hardware queue for a lane, it has the graphics one.
typedef struct Lane {
    uint32_t family;
    VkQueue queue;
    VkSemaphore timeline;
    SyncStages stages; // Those that the queue has.
} Lane;

// Pushing constants costs the driver time for each stage named, so each kind of pipeline has a layout with its own.
typedef enum LayoutKind { FOR_VERTICES, FOR_MESHES, FOR_COMPUTE, LAYOUT_KIND_COUNT } LayoutKind;

typedef struct Layout {
    VkPipelineLayout handle;
    VkShaderStageFlags stages;
} Layout;

// Shaders are written for the first three. Without mutable descriptors, the first holds only sampled images.
enum {
    BINDING_VIEWS,
    BINDING_SAMPLERS,
    BINDING_STRUCTURES,
    BINDING_STORAGE_IMAGES,
    BINDING_STORAGE_BUFFERS,
    BINDING_UNIFORM_BUFFERS,
    BINDING_UNIFORM_TEXELS,
    BINDING_STORAGE_TEXELS,
    BINDING_COUNT
};

typedef struct ShaderCapability {
    const char* feature; // What it needs of the device.
    uint32_t number;
    bool is_present;
    const char* extension; // Of SPIR-V, if that stands in for a number.
} ShaderCapability;

enum { MAX_SHADER_CAPABILITIES = 128 };

typedef struct GroupLimits {
    uint32_t size[3], total;
} GroupLimits;

typedef struct Vulkan {
#define X(name) PFN_vk##name name;
    GLOBAL_FUNCTIONS(X)
    INSTANCE_FUNCTIONS(X)
    DEVICE_FUNCTIONS(X)
#undef X
    const agfxDevice* owner;
    void* library;
    PFN_vkGetInstanceProcAddr load;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    agfxDisplayServerProtocol protocol;
    bool has_surfaces, has_swap_chains, has_present_wait, has_hdr_metadata, has_debug_utils, has_memory_budget;

    VkPhysicalDevice adapter;
    VkDevice device;
    VkPhysicalDeviceMemoryProperties memory;
    uint64_t max_allocation, granularity;
    _Atomic int64_t allocations_left;
    float max_lod_bias, timestamp_period;
    uint64_t timestamp_mask, latest_timestamp; // The second is in ticks, and goes on past the mask.
    VkPhysicalDeviceFeatures features;
    bool has_mutable_views, has_default_point_size;
    bool has_uniform_views;    // Else constant views are storage buffers.
    bool reads_stale_commands; // See barrier.c.
    ShaderCapability shader_capabilities[MAX_SHADER_CAPABILITIES];
    uint32_t shader_capability_count;
    VkShaderStageFlags subgroup_stages, quad_stages;
    GroupLimits compute_groups, task_groups, mesh_groups;
    Scope scopes[STAGE_COUNT];

    Lane lanes[LANE_COUNT];
    uint32_t families[LANE_COUNT], family_count; // Without repeats. They all share every resource.
    Mutex queue_lock;                            // A present may block, so it holds this lock and not the device's.
    VulkanWindow* awaited_windows;               // Those whose image the next submission is the first to use.

    VkDescriptorSetLayout set_layout, log_layout;
    Layout layouts[LAYOUT_KIND_COUNT];
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
} Vulkan;

typedef struct LanePool {
    VkCommandPool handle;
    VkCommandBuffer buffers[2];
} LanePool;

// What the command buffer has bound. Nodes each set all their state, and most of that repeats.
typedef struct Encoder {
    Vulkan* vk;
    VkCommandBuffer commands;
    const Pipeline* pipelines[VK_PIPELINE_BIND_POINT_COMPUTE + 1];
    VkDescriptorSet logs[VK_PIPELINE_BIND_POINT_COMPUTE + 1];
    Layout layout; // Of the latest pipeline.
    const ViewCommand* view;
    const VkQueryPool* queries;
    const PassName* label;
    bool labels;
    uint32_t guest_words; // Of the recordings that were encoded here at submission.
} Encoder;

typedef struct VulkanRecording {
    LanePool pools[LANE_COUNT];
    uint32_t lane; // Whose pool the two below are from.
    VkCommandBuffer prologue, body;
    bool has_prologue, has_body; // Both are ended at submission.
    Encoder tail;                // Where its commands end, which may be in another's command buffer.
    Stream stream;               // These two if it is encoded at submission.
    SyncPlan plan;
    VkQueryPool queries[QUERY_KIND_COUNT];
    uint32_t query_capacities[QUERY_KIND_COUNT];
    VkPipelineStageFlags2 window_stages; // Where the body's transitions of windows' images start.
    VkDescriptorPool log_pool;
    VkDescriptorSet log_set;
    bool has_blank_log; // In that set.
} VulkanRecording;

struct VulkanWindow {
    agfxLinuxWindowHandle handle; // On Linux.
    VkSurfaceKHR surface;
    VkSurfaceCapabilitiesKHR capabilities; // As last queried.
    VkSwapchainKHR swap_chain;
    uint64_t presents;
    WaylandPacer* pacer;                    // On Wayland.
    VkSemaphore acquired[MAX_BACK_BUFFERS]; // By the core's slot.
    VkSemaphore drawn[MAX_BACK_BUFFERS];    // By image: a present may hold one until its image comes back.
    VkSemaphoreSubmitInfo wait;             // What the next user of the acquired image must wait for, if anything.
    VulkanWindow* next_awaited;
};

static inline Vulkan* vulkan_of(const Object* object) { return object->device->native; }

static inline Layout layout_of(const Vulkan* vk, VkPipelineBindPoint point, const Pipeline* pipeline) {
    return vk->layouts[point == VK_PIPELINE_BIND_POINT_COMPUTE ? FOR_COMPUTE
                       : pipeline->has_mesh_shader             ? FOR_MESHES
                                                               : FOR_VERTICES];
}

// The plane that shaders read and that copies to buffers take, unless stencil is asked for.
static inline VkImageAspectFlags main_aspect(const agfxTexture* texture) {
    return format_is_depth(texture->info.format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static inline VkImageAspectFlags all_aspects(const agfxTexture* texture) {
    return main_aspect(texture) | (format_has_stencil(texture->info.format) ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

static inline VkIndexType index_type(const agfxBuffer* buffer) {
    return index_size(buffer) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32;
}

// To signal after all earlier work, or to wait before all later work.
static inline VkSemaphoreSubmitInfo at_all_stages(VkSemaphore semaphore, uint64_t value) {
    return (VkSemaphoreSubmitInfo){TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = semaphore, .value = value,
                                   .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

static inline AnyFunction agfx_vk_instance_function(const Vulkan* vk, const char* name) {
    return vk->load(vk->instance, name);
}

// Reports a failure to make or use the thing described.
void agfx_vk_report(Call call, VkResult result, const char* what, const char* name);

static inline bool succeeded(Call call, VkResult result, const char* what, const char* name) {
    if (result >= VK_SUCCESS) return true;
    agfx_vk_report(call, result, what, name);
    return false;
}

static inline bool made(Call call, VkResult result, const Object* object) {
    return succeeded(call, result, object->type->name, object->name);
}

static inline VkResult cleared_on_failure(VkResult result, void* handle) {
    if (result != VK_SUCCESS) memset(handle, 0, sizeof(void*));
    return result;
}

// Creates into a field that is destroyed later, which a failure would leave undefined.
#define CREATE_IN(field, create, ...) cleared_on_failure(create(__VA_ARGS__, NULL, &(field)), (void*)&(field))

// instance.c
bool agfx_vk_create_instance(Call call, Vulkan* vk);
void agfx_vk_destroy_instance(Vulkan* vk);
bool agfx_vk_has_extension(const VkExtensionProperties* extensions, uint32_t count, const char* name);
void agfx_vk_name(const Object* object, VkObjectType type, const void* handle);
void agfx_vk_name_resource(const Resource* resource);

// adapter.c
uint32_t agfx_vk_list_adapters(Call call, agfxAdapterInfo* adapters, uint32_t capacity);
// Makes the VkDevice and fills in the capabilities. Number 0 is the best adapter.
bool agfx_vk_open_adapter(Call call, Vulkan* vk, uint32_t number);

// capabilities.c
void agfx_vk_memory_budget(agfxDevice* device, agfxMemoryBudget* budget);

// formats.c
VkFormat agfx_vk_format(agfxTextureFormat format);
VkImageLayout agfx_vk_layout(SyncLayout layout);
void agfx_vk_query_formats(const Vulkan* vk, uint8_t usages[FORMAT_COUNT]);
uint32_t agfx_vk_sample_counts(agfxDevice* device, agfxTextureFormat format);

// resources.c
bool agfx_vk_allocate_block(agfxDevice* device, MemoryBlock* block);
void agfx_vk_free_block(agfxDevice* device, MemoryBlock* block);
bool agfx_vk_choose_heap_pool(Call call, const agfxHeap* heap, uint32_t* pool);
bool agfx_vk_measure_resource(Call call, const Resource* resource, agfxAllocationInfo* needs);
bool agfx_vk_create_buffer(Call call, agfxBuffer* buffer);
void agfx_vk_destroy_buffer(agfxBuffer* buffer);
bool agfx_vk_create_texture(Call call, agfxTexture* texture);
void agfx_vk_destroy_texture(agfxTexture* texture);
VkImageUsageFlags agfx_vk_image_usage(agfxTextureUsage usage);

// heaps.c
// It may lower the device's maxViews.
bool agfx_vk_create_heaps(Call call, Vulkan* vk);
void agfx_vk_destroy_heaps(Vulkan* vk);
uint32_t agfx_vk_view_binding(const Vulkan* vk, uint8_t kind);

// descriptors.c
bool agfx_vk_create_texture_view(Call call, Object* view, uint32_t handle, const agfxTexture* texture,
                                 const TextureSlice* slice);
void agfx_vk_destroy_texture_view(Object* view);
bool agfx_vk_create_buffer_view(Call call, const View* view, const agfxBuffer* buffer);
bool agfx_vk_create_sampler(Call call, agfxSampler* sampler, const agfxSamplerCreateInfo* info);
void agfx_vk_destroy_sampler(agfxSampler* sampler);
void agfx_vk_write_structure_slot(const Vulkan* vk, uint32_t handle, VkAccelerationStructureKHR structure);

// shader_needs.c
bool agfx_vk_check_shader(Call call, const agfxShaderModule* module, const uint32_t* code, size_t count);
// The feature that the device would need for stores in the module's stage, or NULL.
const char* agfx_vk_missing_stores(const agfxShaderModule* module);
bool agfx_vk_check_group(Call call, const Pipeline* pipeline, const uint32_t size[3], const GroupLimits* most);

// pipeline.c
bool agfx_vk_create_module(Call call, agfxShaderModule* module, const ShaderCode code[SHADER_FORMAT_COUNT]);
void agfx_vk_destroy_module(agfxShaderModule* module);
bool agfx_vk_create_render_pipeline(Call call, Pipeline* pipeline, const agfxRenderPipelineCreateInfo* info,
                                    Blob cache);
bool agfx_vk_create_compute_pipeline(Call call, Pipeline* pipeline, const agfxComputePipelineCreateInfo* info,
                                     Blob cache);
void agfx_vk_destroy_pipeline(Pipeline* pipeline);
bool agfx_vk_read_pipeline_cache(Call call, const Pipeline* pipeline, void* data, size_t* size);

// structures.c
bool agfx_vk_measure_structure(Call call, agfxAccelerationStructure* structure);
bool agfx_vk_create_structure(Call call, agfxAccelerationStructure* structure);
void agfx_vk_destroy_structure(agfxAccelerationStructure* structure);
void agfx_vk_write_instance(const agfxAccelerationStructureInstance* instance, void* native);
void agfx_vk_encode_build(const Vulkan* vk, VkCommandBuffer commands, const BuildCommand* command);
void agfx_vk_encode_structure_copy(const Vulkan* vk, VkCommandBuffer commands, const CopyStructureCommand* command);
void agfx_vk_encode_compacted_size(const Vulkan* vk, VkCommandBuffer commands, VkQueryPool queries,
                                   const CompactedSizeCommand* command);

// queries.c
bool agfx_vk_prepare_queries(Call call, const Recording* recording);
uint64_t agfx_vk_read_query(agfxDevice* device, const Recording* recording, QueryKind kind, uint32_t slot);

// watch.c
VkResult agfx_vk_create_log_layout(Vulkan* vk);
bool agfx_vk_prepare_log(Call call, const Recording* recording);
void agfx_vk_bind_log(Encoder* encoder, const Recording* recording, const Stream* stream, uint32_t node);
bool agfx_vk_reaches_resources(const Reflection* reflection);
// Makes the log visible to the CPU.
void agfx_vk_show_log(const Vulkan* vk, const VulkanRecording* native);

// semaphores.c
// NULL after a report.
void* agfx_vk_create_timeline(Call call, uint64_t value);
void agfx_vk_signal_semaphore(Call call, agfxFence* fence, uint64_t value, bool at_once);
uint64_t agfx_vk_semaphore_value(agfxFence* fence);
void agfx_vk_destroy_semaphore(agfxFence* fence);

// barrier.c
VkPipelineStageFlags2 agfx_vk_await_window(Vulkan* vk, const agfxTexture* image, VkPipelineStageFlags2 first_use);
void agfx_vk_choose_scopes(Vulkan* vk, const agfxDeviceInfo* info);
void agfx_vk_emit_barrier(Vulkan* vk, VkCommandBuffer commands, const SyncBarrier* barrier, bool in_prologue,
                          Recording* recording);

// encode.c
void agfx_vk_encode_plan(Encoder* encoder, Recording* recording, const Stream* stream, const SyncPlan* plan);

// recording.c
bool agfx_vk_create_recording(Call call, Recording* recording);
void agfx_vk_destroy_recording(agfxDevice* device, Recording* recording);
bool agfx_vk_encode(Call call, Recording* recording, const Stream* stream, const SyncPlan* plan);
bool agfx_vk_encode_prologue(Call call, Recording* recording, const Recording* previous, const SyncBarrier* barrier);

// submit.c
bool agfx_vk_submit(Call call, const Recording* first, Moment waits);
uint64_t agfx_vk_wait(Call call, uint32_t lane, uint64_t time, uint64_t timeout);
VkResult agfx_vk_signal_after_all(agfxDevice* device, VkSemaphore semaphore, uint64_t value);
void agfx_vk_drain(agfxDevice* device);

// linux.c or win32.c
const char* agfx_vk_surface_extension(agfxDisplayServerProtocol protocol);
// Checks the swap chain's window handle, and keeps what will be needed of it.
bool agfx_vk_adopt_window(Call call, agfxSwapChain* swap_chain);
VkResult agfx_vk_create_surface(const Vulkan* vk, const agfxSwapChain* swap_chain, VkSurfaceKHR* surface);

// surface.c
VkColorSpaceKHR agfx_vk_color_space(agfxColorSpace color_space);
bool agfx_vk_create_window(Call call, agfxSwapChain* swap_chain);
void agfx_vk_destroy_window(agfxSwapChain* swap_chain);
WindowStatus agfx_vk_open_surface(Call call, agfxSwapChain* swap_chain);
void agfx_vk_close_surface(agfxSwapChain* swap_chain);
WindowStatus agfx_vk_query_surface(Call call, agfxSwapChain* swap_chain, SurfaceOffer* offer);

// present.c
WindowStatus agfx_vk_window_status(Call call, const agfxSwapChain* swap_chain, VkResult result);
// Waits out the window's presents, and destroys its semaphores.
void agfx_vk_quieten_window(Vulkan* vk, VulkanWindow* window);
WindowStatus agfx_vk_create_window_images(Call call, agfxSwapChain* swap_chain, WindowImages* images);
void agfx_vk_set_hdr_metadata(agfxSwapChain* swap_chain);
WindowStatus agfx_vk_acquire(Call call, agfxSwapChain* swap_chain, uint32_t slot, uint64_t timeout, uint32_t* image);
bool agfx_vk_await_turn(agfxSwapChain* swap_chain, uint64_t timeout);
WindowStatus agfx_vk_present(Call call, agfxSwapChain* swap_chain, uint32_t image);
WindowStatus agfx_vk_wait_for_display(Call call, agfxSwapChain* swap_chain, uint32_t allowed, uint64_t timeout);

#endif
