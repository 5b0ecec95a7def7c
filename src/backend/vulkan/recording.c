// The native command buffers of a recording.
//
// Each costs the driver and the GPU some microseconds, so there are as few as can be. A body stays open until it is
// submitted, for the barrier before the next recording. A short recording has no body: it is encoded at submission,
// after whatever comes before it.
#include "backend/vulkan/vulkan.h"

enum {
    MAX_KEPT_WORDS = 128,  // About 25 commands, which take as long to encode as a native command buffer to run.
    MAX_GUEST_WORDS = 4096 // A pool keeps its memory, so none may come to hold a whole frame of others' commands.
};

static bool recorded(Call call, VkResult result) { return succeeded(call, result, "native", "command buffer"); }

// Each recording has pools of its own, so that threads share nothing.
static bool create_pool(Call call, LanePool* pool, uint32_t family) {
    const Vulkan* vk = call.device->native;
    VkCommandPoolCreateInfo create = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = family};
    VkCommandBufferAllocateInfo allocate = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                            .commandBufferCount = COUNT_OF(pool->buffers)};
    if (!recorded(call, vk->CreateCommandPool(vk->device, &create, NULL, &allocate.commandPool))) return false;
    bool allocated = recorded(call, vk->AllocateCommandBuffers(vk->device, &allocate, pool->buffers));
    if (allocated) pool->handle = allocate.commandPool;
    else vk->DestroyCommandPool(vk->device, allocate.commandPool, NULL);
    return allocated;
}

static bool switch_pool(Call call, VulkanRecording* native, uint32_t lane) {
    const Vulkan* vk = call.device->native;
    if ((native->has_prologue || native->has_body) &&
        !recorded(call, vk->ResetCommandPool(vk->device, native->pools[native->lane].handle, 0)))
        return false;
    native->has_prologue = native->has_body = false;
    LanePool* pool = &native->pools[lane];
    if (!pool->handle && !create_pool(call, pool, vk->lanes[lane].family)) return false;
    native->lane = lane;
    native->prologue = pool->buffers[0];
    native->body = pool->buffers[1];
    return true;
}

#define COPY_ARRAY(to, from)                                                                                           \
    ((to).count = 0,                                                                                                   \
     (from).count == 0 || (ARRAY_RESERVE(allocator, to, (from).count) &&                                               \
                           memcpy((to).items, (from).items, ((to).count = (from).count) * sizeof *(to).items)))

// The command buffer may be recorded again before these are submitted.
static bool keep_commands(Call call, VulkanRecording* native, const Stream* stream, const SyncPlan* plan) {
    const Allocator* allocator = &call.device->allocator;
    bool kept = COPY_ARRAY(native->stream.words, stream->words) &&
                COPY_ARRAY(native->stream.node_starts, stream->node_starts) &&
                COPY_ARRAY(native->stream.pass_names, stream->pass_names) &&
                COPY_ARRAY(native->plan.order, plan->order) && COPY_ARRAY(native->plan.steps, plan->steps) &&
                COPY_ARRAY(native->plan.dependencies, plan->dependencies) &&
                COPY_ARRAY(native->plan.transitions, plan->transitions);
    return kept || recorded(call, VK_ERROR_OUT_OF_HOST_MEMORY);
}

static bool begin(Call call, Encoder* encoder, VkCommandBuffer commands) {
    Vulkan* vk = call.device->native;
    VkCommandBufferBeginInfo info = {TYPE(COMMAND_BUFFER_BEGIN_INFO),
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    *encoder = (Encoder){vk, commands, .labels = call.device->capabilities.shows_names};
    return recorded(call, vk->BeginCommandBuffer(commands, &info));
}

bool agfx_vk_encode(Call call, Recording* recording, const Stream* stream, const SyncPlan* plan) {
    VulkanRecording* native = recording->native;
    if (!switch_pool(call, native, recording->lane)) return false;
    native->tail = (Encoder){0};
    native->window_stages = 0;
    recording->encodes_at_submit =
        plan && stream->words.count <= MAX_KEPT_WORDS && !recording->log && !recording->back_buffers.count;
    if (!plan) return true;
    if (!agfx_vk_prepare_queries(call, recording)) return false;
    if (call.device->blank_log && !agfx_vk_prepare_log(call, recording)) return false;
    if (recording->encodes_at_submit) return keep_commands(call, native, stream, plan);

    native->has_body = true;
    if (!begin(call, &native->tail, native->body)) return false;
    agfx_vk_encode_plan(&native->tail, recording, stream, plan);
    return true;
}

bool agfx_vk_encode_prologue(Call call, Recording* recording, const Recording* previous, const SyncBarrier* barrier) {
    Vulkan* vk = call.device->native;
    VulkanRecording* native = recording->native;
    if (barrier->dependency_count || barrier->transition_count || recording->encodes_at_submit) {
        Encoder encoder = previous ? ((const VulkanRecording*)previous->native)->tail : (Encoder){0};
        native->has_prologue = !encoder.commands || encoder.guest_words >= MAX_GUEST_WORDS;
        if (native->has_prologue && !begin(call, &encoder, native->prologue)) return false;
        agfx_vk_emit_barrier(vk, encoder.commands, barrier, true, recording);
        if (recording->encodes_at_submit) {
            agfx_vk_encode_plan(&encoder, recording, &native->stream, &native->plan);
            encoder.guest_words += native->stream.words.count;
        }
        if (!native->has_body) native->tail = encoder;
    }
    for (uint32_t i = 0; native->window_stages && i < recording->back_buffers.count; i++)
        if (recording->back_buffers.items[i]->window)
            agfx_vk_await_window(vk, recording->back_buffers.items[i], native->window_stages);
    return true;
}

bool agfx_vk_create_recording(Call call, Recording* recording) {
    recording->native = agfx_allocate_zeroed(&call.device->allocator, sizeof(VulkanRecording));
    return recording->native || recorded(call, VK_ERROR_OUT_OF_HOST_MEMORY);
}

void agfx_vk_destroy_recording(agfxDevice* device, Recording* recording) {
    const Vulkan* vk = device->native;
    VulkanRecording* native = recording->native;
    if (!native) return;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
        vk->DestroyCommandPool(vk->device, native->pools[lane].handle, NULL);
    for (uint32_t kind = 0; kind < QUERY_KIND_COUNT; kind++)
        vk->DestroyQueryPool(vk->device, native->queries[kind], NULL);
    vk->DestroyDescriptorPool(vk->device, native->log_pool, NULL);
    stream_finish(&native->stream, &device->allocator);
    agfx_plan_finish(&native->plan, &device->allocator);
    agfx_free(&device->allocator, native);
}
