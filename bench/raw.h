// What the raw Vulkan programs share: one device, and the usual objects on it. Any failure ends the process.
#ifndef BENCH_RAW_H
#define BENCH_RAW_H

#include <vulkan/vulkan.h>

#include "implementation.h"

#define FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define REQUIRE_VK(call) REQUIRE((call) == VK_SUCCESS)
#define STAGE(kind, code) raw_stage(VK_SHADER_STAGE_##kind##_BIT, code, sizeof(code))

// These are called directly, without the loader's trampolines.
#define HOT_FUNCTIONS(X)                                                                                               \
    X(CmdPushConstants)                                                                                                \
    X(CmdDraw)                                                                                                         \
    X(CmdDrawIndexed)                                                                                                  \
    X(CmdBindIndexBuffer)                                                                                              \
    X(CmdDispatch)                                                                                                     \
    X(CmdBindPipeline)                                                                                                 \
    X(CmdBindDescriptorSets)                                                                                           \
    X(CmdSetViewport)                                                                                                  \
    X(CmdSetScissor)                                                                                                   \
    X(CmdPipelineBarrier2)                                                                                             \
    X(CmdBeginRendering)                                                                                               \
    X(CmdEndRendering)                                                                                                 \
    X(CmdCopyBuffer)                                                                                                   \
    X(CmdCopyBufferToImage)                                                                                            \
    X(CmdCopyImageToBuffer)                                                                                            \
    X(ResetCommandPool)                                                                                                \
    X(BeginCommandBuffer)                                                                                              \
    X(EndCommandBuffer)                                                                                                \
    X(QueueSubmit2)

#define DECLARE(name) PFN_vk##name name;

typedef struct HotFunctions {
    HOT_FUNCTIONS(DECLARE)
} HotFunctions;

extern HotFunctions vk;
extern VkDevice device;

// A bump allocator, which gets `size` bytes of memory whenever it has run out.
typedef struct Arena {
    VkDeviceMemory memory;
    VkMemoryPropertyFlags flags;
    VkDeviceSize size, used;
} Arena;

#define DEVICE_ARENA(mebibytes) {.flags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, .size = (mebibytes) << 20}

// One side of a barrier.
typedef struct Use {
    VkPipelineStageFlags2 stage;
    VkAccessFlags2 access;
    VkImageLayout layout;
} Use;

// One bindless set. Each layout pushes constants only to its own stages, since a driver pays for every stage named.
typedef struct Layouts {
    VkDescriptorSet set;
    VkPipelineLayout draws, dispatches;
} Layouts;

enum { MAX_PENDING = 3 };
enum { DRAW_STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT };

// Returns the device's name.
const char* raw_open(void);

VkCommandPool raw_pool(void);
VkCommandBuffer raw_commands(VkCommandPool pool);
void raw_begin(VkCommandBuffer commands);
// raw_wait waits until no more than `pending` of the submissions that were `is_last` remain, of at most MAX_PENDING.
void raw_submit(const VkCommandBuffer* commands, uint32_t count, bool is_last);
void raw_wait(uint32_t pending);

// It lies just before `arena->used`.
VkBuffer raw_buffer(Arena* arena, VkDeviceSize size);
VkImage raw_image(Arena* arena, uint32_t side, uint32_t mips, uint32_t layers, VkImageUsageFlags usage);
VkImageView raw_view(VkImage image, uint32_t mip, uint32_t layer);

Layouts raw_layouts(const VkDescriptorSetLayoutBinding* bindings, uint32_t count, uint32_t push_size);
VkPipelineShaderStageCreateInfo raw_stage(VkShaderStageFlagBits kind, const uint32_t* code, size_t size);
VkPipeline raw_render_pipeline(VkPipelineLayout layout, VkPipelineShaderStageCreateInfo vertex,
                               VkPipelineShaderStageCreateInfo fragment, VkPipelineCache cache);
VkPipeline raw_compute_pipeline(VkPipelineLayout layout, VkPipelineShaderStageCreateInfo stage, VkPipelineCache cache);

static inline void raw_push_for_draw(VkCommandBuffer commands, const Layouts* layouts, const void* data,
                                     uint32_t size) {
    vk.CmdPushConstants(commands, layouts->draws, DRAW_STAGES, 0, size, data);
}

static inline void raw_push_for_dispatch(VkCommandBuffer commands, const Layouts* layouts, const void* data,
                                         uint32_t size) {
    vk.CmdPushConstants(commands, layouts->dispatches, VK_SHADER_STAGE_COMPUTE_BIT, 0, size, data);
}

// Of every mip and layer.
static inline VkImageMemoryBarrier2 raw_transition(VkImage image, Use from, Use to) {
    return (VkImageMemoryBarrier2){
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = from.stage,
        .srcAccessMask = from.access,
        .dstStageMask = to.stage,
        .dstAccessMask = to.access,
        .oldLayout = from.layout,
        .newLayout = to.layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS},
    };
}

static inline void raw_image_barriers(VkCommandBuffer commands, uint32_t count, const VkImageMemoryBarrier2* barriers) {
    VkDependencyInfo info = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = count,
                             .pImageMemoryBarriers = barriers};
    vk.CmdPipelineBarrier2(commands, &info);
}

static inline void raw_memory_barrier(VkCommandBuffer commands, Use from, Use to) {
    VkMemoryBarrier2 barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, NULL, from.stage, from.access, to.stage, to.access};
    VkDependencyInfo info = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &barrier};
    vk.CmdPipelineBarrier2(commands, &info);
}

static inline void raw_begin_pass(VkCommandBuffer commands, VkImageView view, VkImageLayout layout,
                                  VkAttachmentLoadOp load, uint32_t side) {
    VkRenderingAttachmentInfo attachment = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = view,
                                            .imageLayout = layout, .loadOp = load};
    VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {side, side}, .layerCount = 1,
                            .colorAttachmentCount = 1, .pColorAttachments = &attachment};
    vk.CmdBeginRendering(commands, &info);
}

#endif
