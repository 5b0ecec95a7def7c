// The descriptor set that holds the log of shaders' accesses (reflect/watch.h).
#include "reflect/watch.h"
#include "backend/vulkan/vulkan.h"

static const VkDescriptorType types[WATCH_BINDINGS] = {[WATCH_HEADER_BINDING] =
                                                           VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC,
                                                       [WATCH_LOG_BINDING] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};

bool agfx_vk_reaches_resources(const Reflection* reflection) {
    uint8_t kinds = reflection->unresolved.reads | reflection->unresolved.writes;
    for (uint32_t i = 0; i < REFLECT_PUSH_WORDS; i++) kinds |= reflection->words[i].reads | reflection->words[i].writes;
    return kinds || reflection->traces_rays;
}

VkResult agfx_vk_create_log_layout(Vulkan* vk) {
    VkDescriptorSetLayoutBinding bindings[WATCH_BINDINGS];
    for (uint32_t i = 0; i < WATCH_BINDINGS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, types[i], 1, VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = WATCH_BINDINGS,
                                            .pBindings = bindings};
    return CREATE_IN(vk->log_layout, vk->CreateDescriptorSetLayout, vk->device, &info);
}

static VkResult create_log_set(const Vulkan* vk, VulkanRecording* native) {
    const VkDescriptorPoolSize sizes[WATCH_BINDINGS] = {{types[0], 1}, {types[1], 1}};
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = WATCH_BINDINGS,
                                       .pPoolSizes = sizes};
    VkResult result =
        native->log_pool ? VK_SUCCESS : CREATE_IN(native->log_pool, vk->CreateDescriptorPool, vk->device, &pool);
    VkDescriptorSetAllocateInfo set = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = native->log_pool,
                                       .descriptorSetCount = 1, .pSetLayouts = &vk->log_layout};
    return result == VK_SUCCESS ? vk->AllocateDescriptorSets(vk->device, &set, &native->log_set) : result;
}

bool agfx_vk_prepare_log(Call call, const Recording* recording) {
    const Vulkan* vk = call.device->native;
    VulkanRecording* native = recording->native;
    if (native->has_blank_log && !recording->log) return true;
    const Object* log = &(recording->log ? recording->log : call.device->blank_log)->base.object;
    if (!native->log_set && !made(call, create_log_set(vk, native), log)) return false;
    const VkDescriptorBufferInfo ranges[WATCH_BINDINGS] = {
        [WATCH_HEADER_BINDING] = {log->native, 0, WATCH_HEADER_WORDS * sizeof(uint32_t)},
        [WATCH_LOG_BINDING] = {log->native, recording->log ? recording->log_start : 0, VK_WHOLE_SIZE}};
    VkWriteDescriptorSet writes[WATCH_BINDINGS];
    for (uint32_t i = 0; i < WATCH_BINDINGS; i++)
        writes[i] =
            (VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .dstSet = native->log_set,  .dstBinding = i,
                                   .descriptorCount = 1,       .descriptorType = types[i], .pBufferInfo = &ranges[i]};
    vk->UpdateDescriptorSets(vk->device, WATCH_BINDINGS, writes, 0, NULL);
    native->has_blank_log = !recording->log;
    return true;
}

// The blank log has one header for all nodes, so it stays bound for as long as the heaps do.
void agfx_vk_bind_log(Encoder* encoder, const Recording* recording, const Stream* stream, uint32_t node) {
    const VulkanRecording* native = recording->native;
    const Command* first = next_command(stream, node, NULL);
    bool draws = first && first->opcode == OP_BEGIN_RENDER;
    if (!draws && !(first && (first->opcode == OP_DISPATCH || first->opcode == OP_INDIRECT))) return;
    VkPipelineBindPoint point = draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    if (!recording->log && encoder->logs[point] == native->log_set && encoder->pipelines[point]) return;
    uint32_t offset = recording->log ? node * WATCH_HEADER_STRIDE : 0;
    encoder->vk->CmdBindDescriptorSets(encoder->commands, point, encoder->vk->layouts[FOR_COMPUTE].handle, WATCH_SET, 1,
                                       &native->log_set, 1, &offset);
    encoder->logs[point] = native->log_set;
}

void agfx_vk_show_log(const Vulkan* vk, const VulkanRecording* native) {
    VkMemoryBarrier2 barrier = {TYPE(MEMORY_BARRIER_2), .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                .dstStageMask = VK_PIPELINE_STAGE_2_HOST_BIT,
                                .dstAccessMask = VK_ACCESS_2_HOST_READ_BIT};
    vk->CmdPipelineBarrier2(
        native->body, &(VkDependencyInfo){TYPE(DEPENDENCY_INFO), .memoryBarrierCount = 1, .pMemoryBarriers = &barrier});
}
