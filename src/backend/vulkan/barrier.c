// Lowers the planner's barriers. Dependencies become global memory barriers; image barriers only change layouts.
#include "backend/vulkan/vulkan.h"
#include "core/swap_chain.h"

enum { MAX_IMAGE_BARRIERS = 256 }; // In one call.

// A barrier may name only the stages and accesses of features that are on.
void agfx_vk_choose_scopes(Vulkan* vk, const agfxDeviceInfo* info) {
    const VkAccessFlags2 structure_reads =
        info->supportsRayTracing ? VK_ACCESS_2_ACCELERATION_STRUCTURE_READ_BIT_KHR : 0;
    const VkAccessFlags2 reads = VK_ACCESS_2_SHADER_SAMPLED_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_READ_BIT |
                                 VK_ACCESS_2_UNIFORM_READ_BIT | structure_reads;
    const VkAccessFlags2 writes = VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT;
    const struct {
        SyncStages stage;
        Scope scope;
    } rows[] = {
        {STAGE_INDIRECT, {VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT, 0}},
        {STAGE_INDEX, {VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT, VK_ACCESS_2_INDEX_READ_BIT, 0}},
        {STAGE_VERTEX, {VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT, reads, writes}},
        {STAGE_TASK, {VK_PIPELINE_STAGE_2_TASK_SHADER_BIT_EXT, reads, writes}},
        {STAGE_MESH, {VK_PIPELINE_STAGE_2_MESH_SHADER_BIT_EXT, reads, writes}},
        {STAGE_FRAGMENT, {VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, reads, writes}},
        {STAGE_DEPTH,
         {VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
          VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT}},
        {STAGE_COLOR,
         {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT,
          VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT}},
        {STAGE_COMPUTE, {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, reads, writes}},
        {STAGE_COPY,
         {VK_PIPELINE_STAGE_2_COPY_BIT | VK_PIPELINE_STAGE_2_CLEAR_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
          VK_ACCESS_2_TRANSFER_WRITE_BIT}},
        {STAGE_BUILD,
         {VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR, VK_ACCESS_2_SHADER_READ_BIT | structure_reads,
          VK_ACCESS_2_ACCELERATION_STRUCTURE_WRITE_BIT_KHR}},
        {STAGE_HOST, {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT, 0}},
    };
    SyncStages absent =
        (info->supportsMeshShaders ? 0 : STAGE_TASK | STAGE_MESH) | (info->supportsRayTracing ? 0 : STAGE_BUILD);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!(rows[i].stage & absent)) vk->scopes[lowest_bit(rows[i].stage)] = rows[i].scope;
}

static Scope scope_of(const Vulkan* vk, uint32_t lane, SyncStages stages) {
    if (stages == STAGES_GPU)
        return (Scope){VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_MEMORY_READ_BIT, VK_ACCESS_2_MEMORY_WRITE_BIT};
    Scope scope = {0};
    for (uint32_t rest = stages & vk->lanes[lane].stages; rest; rest &= rest - 1) {
        const Scope* one = &vk->scopes[lowest_bit(rest)];
        scope = (Scope){scope.stages | one->stages, scope.reads | one->reads, scope.writes | one->writes};
    }
    return scope;
}

// After a copy and a correct barrier, NVIDIA's driver 580 may give an indirect draw the old count or command. Widening
// that barrier does not help, but widening those before it does.
static SyncDependency guard_commands(const Vulkan* vk, SyncDependency dependency) {
    if (!vk->reads_stale_commands || !vk->owner->has_bundles || !dependency.before) return dependency;
    return (SyncDependency){dependency.after, dependency.before | STAGE_INDIRECT, true};
}

static VkMemoryBarrier2 lower_dependency(const Vulkan* vk, uint32_t lane, SyncDependency dependency) {
    dependency = guard_commands(vk, dependency);
    Scope after = scope_of(vk, lane, dependency.after), before = scope_of(vk, lane, dependency.before);
    return (VkMemoryBarrier2){TYPE(MEMORY_BARRIER_2), .srcStageMask = after.stages, .dstStageMask = before.stages,
                              .srcAccessMask = dependency.memory ? after.writes : 0,
                              .dstAccessMask = dependency.memory ? before.reads | before.writes : 0};
}

// The first transition of an acquired image must start where the submission waits for that image, or it could
// overtake the display's read. Returns those stages.
VkPipelineStageFlags2 agfx_vk_await_window(Vulkan* vk, const agfxTexture* image, VkPipelineStageFlags2 first_use) {
    VulkanWindow* window = image->window->object.native;
    if (!window->wait.semaphore || window->wait.stageMask) return 0;
    window->wait.stageMask = first_use ? first_use : VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    window->next_awaited = vk->awaited_windows;
    vk->awaited_windows = window;
    return window->wait.stageMask;
}

static VkImageSubresourceRange take_box(const agfxTexture* texture, uint32_t* begin, uint32_t end) {
    TextureRange range = take_texture_range(texture, begin, end);
    // With maintenance9, a count of 1 would mean only the first slice of a 3D image.
    uint32_t layers = range.layers == texture->layers ? VK_REMAINING_ARRAY_LAYERS : range.layers;
    return (VkImageSubresourceRange){all_aspects(texture), range.mip, range.mips, range.layer, layers};
}

static void emit(const Vulkan* vk, VkCommandBuffer commands, VkDependencyInfo* info, agfxSubmitStatistics* statistics) {
    vk->CmdPipelineBarrier2(commands, info);
    statistics->barriers++;
    statistics->layoutTransitions += info->imageMemoryBarrierCount;
    info->memoryBarrierCount = info->imageMemoryBarrierCount = 0;
}

void agfx_vk_emit_barrier(Vulkan* vk, VkCommandBuffer commands, const SyncBarrier* barrier, bool in_prologue,
                          Recording* recording) {
    agfxSubmitStatistics* statistics = &recording->statistics;
    VkMemoryBarrier2 memory[BATCH_MAX_DEPENDENCIES];
    VkImageMemoryBarrier2 images[MAX_IMAGE_BARRIERS];
    VkDependencyInfo info = {TYPE(DEPENDENCY_INFO), .memoryBarrierCount = barrier->dependency_count,
                             .pMemoryBarriers = memory, .pImageMemoryBarriers = images};
    for (uint32_t i = 0; i < barrier->dependency_count; i++)
        memory[i] = lower_dependency(vk, recording->lane, barrier->dependencies[i]);

    for (uint32_t i = 0; i < barrier->transition_count; i++) {
        const SyncTransition* transition = &barrier->transitions[i];
        const agfxTexture* texture = (const agfxTexture*)resource_of(transition->resource);
        VkMemoryBarrier2 scopes =
            lower_dependency(vk, recording->lane, (SyncDependency){transition->after, transition->before, true});
        if (in_prologue && texture->window)
            scopes.srcStageMask |=
                agfx_vk_await_window(vk, texture, scope_of(vk, recording->lane, transition->before).stages);
        else if (texture->window) ((VulkanRecording*)recording->native)->window_stages |= scopes.srcStageMask;
        for (uint32_t begin = transition->begin; begin < transition->end;) {
            if (info.imageMemoryBarrierCount == MAX_IMAGE_BARRIERS) emit(vk, commands, &info, statistics);
            images[info.imageMemoryBarrierCount++] =
                (VkImageMemoryBarrier2){TYPE(IMAGE_MEMORY_BARRIER_2),
                                        .srcStageMask = scopes.srcStageMask,
                                        .srcAccessMask = scopes.srcAccessMask,
                                        .dstStageMask = scopes.dstStageMask,
                                        .dstAccessMask = scopes.dstAccessMask,
                                        .oldLayout = agfx_vk_layout(transition->from),
                                        .newLayout = agfx_vk_layout(transition->to),
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = texture->base.object.native,
                                        .subresourceRange = take_box(texture, &begin, transition->end)};
        }
    }
    if (info.memoryBarrierCount || info.imageMemoryBarrierCount) emit(vk, commands, &info, statistics);
}
