#include "core/command_buffer.h"

#include "core/aliasing.h"
#include "core/missing_barriers.h"

static bool detach_command_buffer(Object* object) {
    agfx_recordings_give(object->device, ((agfxCommandBuffer*)object)->recording);
    agfx_dissolve_pool(object->device, &((agfxCommandBuffer*)object)->recordings);
    agfx_retire_transients((agfxCommandBuffer*)object);
    return true;
}

static void finish_command_buffer(Object* object) {
    agfxCommandBuffer* buffer = (agfxCommandBuffer*)object;
    const Allocator* allocator = &object->device->allocator;
    stream_finish(&buffer->stream, allocator);
    agfx_free(allocator, buffer->render.seen);
    agfx_free(allocator, buffer->render.base.declared.items);
    agfx_free(allocator, buffer->compute.base.declared.items);
    agfx_free(allocator, (void*)buffer->transients.heaps.items);
    agfx_free(allocator, buffer->transients.resources.items);
    agfx_free(allocator, (void*)buffer->transients.loans.items);
    agfx_aliasing_finish(&buffer->aliasing, allocator);
    agfx_work_finish(&buffer->work, allocator);
    agfx_planner_finish(&buffer->planner);
}

static const ObjectType command_buffer_type = {"command buffer", sizeof(agfxCommandBuffer), false,
                                               detach_command_buffer, finish_command_buffer};

agfxCommandBuffer* agfx_command_buffer_create(Call call, agfxCommandQueue* queue) {
    agfxDevice* device = call.device;
    agfxCommandBuffer* buffer = agfx_object_allocate(call, &command_buffer_type, NULL);
    if (!buffer) return NULL;
    buffer->queue_type = queue->type;
    buffer->compute.base.buffer = buffer->render.base.buffer = buffer;
    agfx_planner_init(&buffer->planner, &device->allocator, device->mode, device->shuffle_seed);
    return agfx_object_publish(&buffer->object, NULL, true);
}

static void drop_recording(agfxCommandBuffer* buffer) {
    if (!buffer->recording) return;
    agfx_lock(buffer->object.device);
    agfx_recordings_give(buffer->object.device, buffer->recording);
    agfx_unlock(buffer->object.device);
    buffer->recording = NULL;
}

static void close_pass(Pass* pass) {
    pass->open = pass->settled = pass->declares = pass->unordered = false;
    pass->pipeline = NULL;
}

void agfx_command_buffer_reset(agfxCommandBuffer* buffer) {
    drop_recording(buffer);
    // Two resets with nothing between are one, and must not make the transients seem unwanted.
    if (buffer->transients.heaps.count && buffer->has_recorded) {
        agfx_lock(buffer->object.device);
        agfx_recycle_transients(buffer);
        agfx_unlock(buffer->object.device);
    }
    buffer->aliasing.events.count = 0;
    close_pass(&buffer->compute.base);
    close_pass(&buffer->render.base);
    buffer->stream.words.count = buffer->stream.node_starts.count = buffer->stream.pass_names.count = 0;
    buffer->work.nodes.count = buffer->work.accesses.count = buffer->work.declared.count = 0;
    buffer->work.group_starts.count = 0;
    memset(buffer->push_constants, 0, sizeof buffer->push_constants);
    buffer->patches.count = 0;
    buffer->planner.mode = buffer->object.device->mode;
    buffer->out_of_memory = buffer->has_recorded = false;
    buffer->state = BUFFER_RECORDING;
}

// The dump and the audit read them once the recording is submitted, by when the command buffer may hold others.
static void hand_over_commands(agfxCommandBuffer* buffer) {
    Recording* recording = buffer->recording;
    SyncWork work = recording->work;
    Stream stream = recording->stream;
    recording->queue_type = buffer->queue_type;
    recording->work = buffer->work;
    recording->stream = buffer->stream;
    buffer->work = work;
    buffer->stream = stream;
}

static bool may_touch_attachments(const SyncSummary* summary) {
    for (uint32_t i = 0; i < summary->uses.count; i++) {
        const Resource* resource = resource_of(summary->uses.items[i].resource);
        if (is_texture(resource) && ((const agfxTexture*)resource)->info.usage & ATTACHMENT_USAGES) return true;
    }
    return summary->unresolved & CLASSES_TEXTURE;
}

static bool plan_and_encode(Call call, agfxCommandBuffer* buffer) {
    Recording* recording = buffer->recording;
    for (uint32_t i = 0; i < recording->back_buffers.count; i++) {
        const agfxTexture* image = recording->back_buffers.items[i];
        if (image->window && !agfx_check_texture(call, image)) return false;
    }
    const SyncWork* work = agfx_work_with_aliases(call, buffer);
    if (!work) return false;
    recording->mode = buffer->planner.mode;
    if (!agfx_plan(&buffer->planner, work, &recording->summary)) return agfx_fail_recording(call, buffer);
    if (recording->lane && call.device->capabilities.has_resource_states && may_touch_attachments(&recording->summary))
        recording->lane = 0;
    if (call.device->validates && !agfx_audit_commands(call, buffer)) return false;
    if (!call.device->backend->encode(call, recording, &buffer->stream, &buffer->planner.plan)) return false;
    if (call.device->dump || recording->awaits_audit) hand_over_commands(buffer);
    return true;
}

void agfx_command_buffer_end(Call call, agfxCommandBuffer* buffer) {
    bool ended = !buffer->out_of_memory && (!buffer->recording || plan_and_encode(call, buffer));
    buffer->state = ended ? BUFFER_ENDED : BUFFER_FAILED;
    if (!ended) drop_recording(buffer);
}

bool agfx_fail_recording(Call call, agfxCommandBuffer* buffer) {
    if (!buffer->out_of_memory)
        agfx_report(call, DIAG_OUT_OF_MEMORY,
                    "no host memory for commands; this command buffer must be recorded again");
    buffer->out_of_memory = true;
    return false;
}

bool agfx_check_recording(Call call, const agfxCommandBuffer* commandBuffer) {
    return CHECK_OBJECT(call, commandBuffer) &&
           CHECK(commandBuffer->state == BUFFER_RECORDING, call, DIAG_WRONG_STATE,
                 "the command buffer is not recording; call agfxCommandBufferBegin first");
}

bool agfx_check_outside_render_pass(Call call, const agfxCommandBuffer* commandBuffer) {
    return agfx_check_recording(call, commandBuffer) &&
           CHECK(!commandBuffer->render.base.open, call, DIAG_WRONG_STATE, "render pass \"%s\" is still open",
                 commandBuffer->render.base.name);
}

bool agfx_check_between_passes(Call call, const agfxCommandBuffer* commandBuffer) {
    if (!agfx_check_recording(call, commandBuffer)) return false;
    const Pass* pass = commandBuffer->render.base.open ? &commandBuffer->render.base : &commandBuffer->compute.base;
    return CHECK(!pass->open, call, DIAG_WRONG_STATE, "pass \"%s\" is still open", pass->name);
}

bool agfx_open_pin(Call call, agfxCommandBuffer* buffer) {
    if (!buffer->recording) {
        buffer->has_recorded = true;
        buffer->recording = agfx_recording_take(call, &buffer->recordings);
        if (buffer->recording) buffer->recording->lane = call.device->capabilities.lanes[buffer->queue_type];
    }
    if (buffer->recording) atomic_store(&buffer->recording->pin.horizon, UINT64_MAX);
    else buffer->out_of_memory = true;
    return buffer->recording != NULL;
}

// From here the pin spares objects made later, so a command buffer left lying holds up no more than it must.
void agfx_close_pin(agfxCommandBuffer* buffer) {
    if (buffer->compute.base.open || buffer->render.base.open) return; // The pass closes it when it ends.
    uint64_t epoch = atomic_load_explicit(&buffer->object.device->epoch, memory_order_acquire);
    atomic_store_explicit(&buffer->recording->pin.horizon, epoch, memory_order_release);
}

bool agfx_pass_begin(Call call, agfxCommandBuffer* buffer, Pass* pass) {
    if (!agfx_open_pin(call, buffer)) return false;
    buffer->recording->statistics.passes++;
    pass->open = true;
    if (call.device->validates || call.device->dump || call.device->capabilities.shows_names) {
        PassName entry = {.first_node = buffer->work.nodes.count};
        agfx_set_name(entry.text, pass->name);
        if (!ARRAY_PUSH(&call.device->allocator, buffer->stream.pass_names, entry)) agfx_fail_recording(call, buffer);
    }
    return true;
}

void agfx_pass_end(Pass* pass) {
    close_pass(pass);
    agfx_close_pin(pass->buffer);
}

const PassName* agfx_pass_of_node(const Stream* stream, uint32_t node) {
    uint32_t low = 0, high = stream->pass_names.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (stream->pass_names.items[middle].first_node <= node) low = middle + 1;
        else high = middle;
    }
    return low ? &stream->pass_names.items[low - 1] : NULL;
}

void agfx_report_closed_pass(Call call, const Pass* pass) {
    if (pass) agfx_report(call, DIAG_WRONG_STATE, "pass \"%s\" has ended", pass->name);
    else agfx_report(call, DIAG_NULL_ARGUMENT, "the pass is NULL");
}

void agfx_report_push_constants(const char* function, const Pass* pass, const void* data, uint32_t size) {
    Call call = call_in_pass(pass, function);
    if (!check_pass(call, pass) || !size) return;
    if (!data) agfx_report(call, DIAG_NULL_ARGUMENT, "data is NULL, in pass \"%s\"", pass->name);
    else if (size > PUSH_BYTES)
        agfx_report(call, DIAG_OVER_LIMIT, "%u bytes in pass \"%s\"; the most is 128", size, pass->name);
    else agfx_report(call, DIAG_MISALIGNED, "%u bytes in pass \"%s\" are not a multiple of 4", size, pass->name);
}

agfxCommandBuffer* agfxCommandBufferCreate(agfxDevice* device, agfxCommandQueue* queue) {
    Call call = CALL(device);
    return CHECK_POINTER(call, device) && CHECK_OBJECT(call, queue) ? agfx_command_buffer_create(call, queue) : NULL;
}

void agfxCommandBufferDestroy(agfxDevice* device, agfxCommandBuffer* commandBuffer) {
    agfx_object_destroy(CALL(device), (Object*)commandBuffer);
}

void agfxCommandBufferReset(agfxCommandBuffer* commandBuffer) {
    if (CHECK_OBJECT(CALL_ON(commandBuffer), commandBuffer)) agfx_command_buffer_reset(commandBuffer);
}

void agfxCommandBufferBegin(agfxCommandBuffer* commandBuffer) {
    if (CHECK_OBJECT(CALL_ON(commandBuffer), commandBuffer) && commandBuffer->state != BUFFER_RECORDING)
        agfx_command_buffer_reset(commandBuffer);
}

void agfxCommandBufferEnd(agfxCommandBuffer* commandBuffer) {
    Call call = CALL_ON(commandBuffer);
    if (agfx_check_between_passes(call, commandBuffer)) agfx_command_buffer_end(call, commandBuffer);
}
