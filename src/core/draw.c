// Draws. The usual one costs a table look-up for each handle; the rest of this file orders those that write.
#include "core/compute_pass.h"
#include "core/render_pass.h"

#include <inttypes.h>

typedef enum Outcome { RECORDED, NEEDS_SPLIT, FAILED } Outcome;

// ---- Draws that write, or follow one that did ----

static bool overlap(const SyncAccess* a, const SyncAccess* b) {
    if (a->resource && b->resource) return a->resource == b->resource && a->begin < b->end && b->begin < a->end;
    SyncClasses classes_a = a->resource ? a->resource->classes : a->classes;
    SyncClasses classes_b = b->resource ? b->resource->classes : b->classes;
    return (a->resource || b->resource ? classes_a : related_classes(classes_a)) & classes_b;
}

static bool has_write(const SyncAccess* accesses, uint32_t count, const SyncAccess* write) {
    for (const SyncAccess* other = accesses; other < accesses + count; other++)
        if (other->writes && other->resource == write->resource && other->classes == write->classes &&
            other->begin == write->begin && other->end == write->end)
            return true;
    return false;
}

static bool has_read_of(const SyncAccess* accesses, uint32_t count, const SyncAccess* write, SyncStages stages) {
    for (const SyncAccess* other = accesses; other < accesses + count; other++)
        if (!other->writes && (other->stages & stages) && overlap(other, write)) return true;
    return false;
}

// Draws that write the same range are unordered, whatever else their shaders do with it. Any other read and write
// that may meet must be in different nodes. The limit on a node's distinct writes keeps this linear.
static Outcome order_writes(agfxRenderPass* pass, const SyncAccess* earlier, uint32_t earlier_count,
                            const SyncAccess* draw, uint32_t draw_count) {
    const SyncStages fetching = STAGE_INDIRECT | STAGE_INDEX;
    for (const SyncAccess* write = pass->writes; write < pass->writes + pass->write_count; write++)
        if (has_read_of(draw, draw_count, write,
                        write->resource && has_write(draw, draw_count, write) ? fetching : STAGES_GPU))
            return NEEDS_SPLIT;
    bool read_unresolved_write = pass->read_unresolved_write, fetched_own_write = pass->fetched_own_write;
    for (const SyncAccess* write = draw; write < draw + draw_count; write++) {
        if (!write->writes) continue;
        if (fetched_own_write || (!write->resource && read_unresolved_write)) return NEEDS_SPLIT;
        if (has_write(pass->writes, pass->write_count, write)) continue;
        if (pass->write_count == MAX_NODE_WRITES || has_read_of(earlier, earlier_count, write, STAGES_GPU))
            return NEEDS_SPLIT;
        pass->writes[pass->write_count++] = *write;
        pass->read_unresolved_write |= !write->resource && has_read_of(draw, draw_count, write, STAGES_GPU);
        pass->fetched_own_write |= has_read_of(draw, draw_count, write, fetching);
    }
    return RECORDED;
}

static inline bool add_buffer_read(Call call, agfxCommandBuffer* commands, agfxBuffer* buffer, SyncStages stage) {
    return !buffer || add_buffer_access(call, commands, buffer, 0, buffer->info.size, stage, false);
}

static bool add_indirect_reads(Call call, agfxCommandBuffer* commands, DrawBuffers buffers) {
    return add_buffer_read(call, commands, buffers.arguments, STAGE_INDIRECT) &&
           add_buffer_read(call, commands, buffers.counts, STAGE_INDIRECT);
}

// Lists the draw's accesses in full after the node's own, to judge them, and takes them off again. Declared views
// may be thousands, so here they count as the unresolved accesses that they stand for.
static Outcome check_writes(Call call, agfxRenderPass* pass, DrawBuffers buffers) {
    agfxCommandBuffer* buffer = pass->base.buffer;
    uint32_t first_draw = buffer->work.accesses.count;
    if (!add_shader_accesses(call, &pass->base, false) ||
        !add_buffer_read(call, buffer, buffers.indices, STAGE_INDEX) || !add_indirect_reads(call, buffer, buffers))
        return FAILED;
    const SyncAccess* accesses = buffer->work.accesses.items;
    uint32_t draw_count = buffer->work.accesses.count - first_draw;
    buffer->work.accesses.count = first_draw;
    if (!draw_count) return RECORDED;
    uint32_t first_earlier = pass->first_access + pass->color_count + pass->has_depth;
    return order_writes(pass, accesses + first_earlier, first_draw - first_earlier, accesses + first_draw, draw_count);
}

// ---- Every draw ----

// The index of the attachment that the view overlaps, or -1.
static int overlapped_attachment(const agfxRenderPass* pass, const View* view) {
    for (uint32_t i = 0; i < pass->color_count + pass->has_depth; i++) {
        const agfxRenderTarget* target = pass->attachments[i].target;
        if (&target->texture->base.sync != view->resource || target->subresource < view->begin) continue;
        uint64_t offset = target->subresource - view->begin;
        for (uint32_t run = 0; run < view->runs; run++, offset -= view->stride)
            if (offset < view->end - view->begin) return (int)i;
    }
    return -1;
}

// Depth may be sampled while it is only tested. Any other use of an attachment has no defined result.
static Outcome add_view(Call call, agfxRenderPass* pass, const View* view, HandleUse use) {
    int attachment = overlapped_attachment(pass, view);
    if (attachment == (int)pass->color_count && !use.writes && !pass->base.pipeline->writes_depth) {
        if (pass->wrote_depth) return NEEDS_SPLIT;
        pass->sampled_depth = true;
    } else if (attachment >= 0 && call.device->validates && !pass->warned_of_feedback) {
        pass->warned_of_feedback = true;
        agfx_report(call, DIAG_FEEDBACK_LOOP, "pipeline \"%s\" is given texture \"%s\" while pass \"%s\" draws to it",
                    pass->base.pipeline->object.name, resource_of(view->resource)->object.name, pass->base.name);
    }
    return add_view_accesses(call, pass->base.buffer, view, use) ? RECORDED : FAILED;
}

static inline SeenHandle seen_stages(HandleUse use) { return (SeenHandle)use.seen_bits << SEEN_STAGES_SHIFT; }

static inline bool has_seen(const agfxRenderPass* pass, uint32_t handle, SeenHandle stages) {
    const SeenHandle other_stages = (SeenHandle)UINT8_MAX << SEEN_STAGES_SHIFT ^ stages;
    return (pass->seen[handle % SEEN_HANDLES] & ~other_stages) == (pass->node | stages | handle);
}

// A miss only adds an access that the node may already have, so the cache needs no probing.
static Outcome add_handles(Call call, agfxRenderPass* pass) {
    const Pipeline* pipeline = pass->base.pipeline;
    for (uint32_t i = 0; i < pipeline->use_count; i++) {
        HandleUse use = pipeline->uses[i];
        uint32_t handle = pass->base.buffer->push_constants[use.word];
        if (has_seen(pass, handle, seen_stages(use))) continue;
        const View* view = find_view(call, &pass->base, use);
        if (!view && !means_no_view(handle)) continue;
        Outcome outcome = view ? add_view(call, pass, view, use) : RECORDED;
        if (outcome != RECORDED) return outcome;
        // The next pipeline may only test the depth that this one writes, and then this handle must split the pass.
        if (view && pipeline->writes_depth && overlapped_attachment(pass, view) >= 0) continue;
        SeenHandle* seen = &pass->seen[handle % SEEN_HANDLES];
        *seen = (has_seen(pass, handle, 0) ? *seen : pass->node | handle) | seen_stages(use);
    }
    return RECORDED;
}

static inline bool use_indices(Call call, agfxRenderPass* pass, agfxBuffer* indices) {
    if (indices == pass->index_buffer) return true;
    IndexBufferCommand* command = add_command(call, pass->base.buffer, OP_INDEX_BUFFER, sizeof *command, 0);
    if (command) command->buffer = pass->index_buffer = indices;
    return command && add_buffer_read(call, pass->base.buffer, indices, STAGE_INDEX);
}

static bool record_state(Call call, agfxRenderPass* pass, DrawBuffers buffers) {
    agfxCommandBuffer* buffer = pass->base.buffer;
    const Pipeline* pipeline = pass->base.pipeline;
    if (pass->bound_pipeline != pipeline) {
        PipelineCommand* command = add_command(call, buffer, OP_PIPELINE, sizeof *command, 0);
        if (!command || (pipeline->reaches_more && !agfx_add_unresolved_accesses(call, &pass->base, true)))
            return false;
        command->pipeline = pass->bound_pipeline = pipeline;
        count_draws(pass);
        pass->wrote_depth |= pipeline->writes_depth;
        pass->counts_as_unresolved = has_unresolved_accesses(&pass->base);
        pass->base.constants_changed = true;
    }
    if (!pass->view_recorded) {
        ViewCommand* command = add_command(call, buffer, OP_VIEW, sizeof *command, 0);
        if (!command) return false;
        command->viewport = pass->viewport;
        command->scissor = pass->scissor;
        command->stencil_reference = pass->stencil_reference;
        pass->view_recorded = true;
    }
    return (!buffers.indices || use_indices(call, pass, buffers.indices)) && add_indirect_reads(call, buffer, buffers);
}

static Outcome try_draw(Call call, agfxRenderPass* pass, DrawBuffers buffers) {
    const Pipeline* pipeline = pass->base.pipeline;
    if (pass->barrier_pending || (pass->sampled_depth && pipeline->writes_depth)) return NEEDS_SPLIT;
    Outcome outcome = pipeline->writes_storage || pass->write_count ? check_writes(call, pass, buffers) : RECORDED;
    if (outcome == RECORDED) outcome = add_handles(call, pass);
    return outcome == RECORDED && !record_state(call, pass, buffers) ? FAILED : outcome;
}

bool agfx_check_drawable(Call call, const agfxRenderPass* render_pass, bool meshes) {
    const Pass* pass = (const Pass*)render_pass;
    return check_pass(call, pass) &&
           CHECK(pass->pipeline, call, DIAG_NO_PIPELINE, "pass \"%s\" has no pipeline", pass->name) &&
           CHECK(pass->pipeline->has_mesh_shader == meshes, call, DIAG_WRONG_OBJECT,
                 "pipeline \"%s\" in pass \"%s\" has no %s shader", pass->pipeline->object.name, pass->name,
                 meshes ? "mesh" : "vertex") &&
           !pass->buffer->out_of_memory;
}

bool agfx_prepare_draw(Call call, agfxRenderPass* pass, DrawBuffers buffers) {
    // A fresh node has nothing to conflict with, so this repeats once at most.
    Outcome outcome;
    while ((outcome = try_draw(call, pass, buffers)) == NEEDS_SPLIT)
        if (!agfx_split_render_pass(call, pass)) return false;
    pass->base.settled = outcome == RECORDED && !pass->write_count && !pass->base.pipeline->writes_storage &&
                         !pass->base.pipeline->has_mesh_shader;
    pass->has_draws = true;
    return outcome == RECORDED && reserve_command(call, pass->base.buffer, sizeof(DrawCommand));
}

// ---- The usual draw ----

// The stream must also have room for a draw, and for an index buffer before it.
static inline bool is_settled(const agfxRenderPass* pass) {
    if (!pass || !pass->base.settled) return false;
    const Stream* stream = &pass->base.buffer->stream;
    return stream->words.capacity - stream->words.count >=
           command_room(sizeof(IndexBufferCommand) + sizeof(DrawCommand));
}

static inline bool has_seen_handles(const agfxRenderPass* pass) {
    const Pipeline* pipeline = pass->base.pipeline;
    for (const HandleUse* use = pipeline->uses; use < pipeline->uses + pipeline->use_count; use++)
        if (!has_seen(pass, pass->base.buffer->push_constants[use->word], seen_stages(*use))) return false;
    return true;
}

static inline DrawCommand* next_draw(const agfxRenderPass* pass) { return stream_end(pass->base.buffer); }

// By members, for the same reason as in add_buffer_access.
static inline void stage_draw(const agfxRenderPass* pass, DrawCommand draw) {
    DrawCommand* command = next_draw(pass);
    command->count = draw.count;
    command->instance_count = draw.instance_count;
    command->first = draw.first;
    command->first_instance = draw.first_instance;
    command->vertex_offset = draw.vertex_offset;
}

static inline void commit_draw(agfxRenderPass* pass, Opcode opcode) {
    append_command(pass->base.buffer, opcode, sizeof(DrawCommand), take_draw(pass));
}

static void prepare_and_draw(Call call, agfxRenderPass* pass, agfxBuffer* indices, DrawCommand draw) {
    if (!agfx_prepare_draw(call, pass, (DrawBuffers){.indices = indices})) return;
    stage_draw(pass, draw);
    commit_draw(pass, indices ? OP_DRAW_INDEXED : OP_DRAW);
}

static NO_INLINE void draw_with_new_handles(agfxRenderPass* pass, agfxBuffer* indices, const char* function) {
    prepare_and_draw(call_in_pass((Pass*)pass, function), pass, indices, *next_draw(pass));
}

// The arguments go to the stream first, and the other cases are apart, so that few registers need saving.
static inline void draw_settled(agfxRenderPass* pass, agfxBuffer* indices, DrawCommand draw, const char* function) {
    stage_draw(pass, draw);
    if (has_seen_handles(pass)) commit_draw(pass, indices ? OP_DRAW_INDEXED : OP_DRAW);
    else draw_with_new_handles(pass, indices, function);
}

static NO_INLINE void draw_unsettled(agfxRenderPass* pass, uint32_t count, uint32_t instance_count, uint32_t first,
                                     uint32_t first_instance, const char* function) {
    Call call = call_in_pass((Pass*)pass, function);
    if (agfx_check_drawable(call, pass, false))
        prepare_and_draw(call, pass, NULL, (DrawCommand){.count = count, instance_count, first, first_instance, 0});
}

void agfxRenderPassDraw(agfxRenderPass* renderPass, uint32_t vertexCount, uint32_t instanceCount, uint32_t firstVertex,
                        uint32_t firstInstance) {
    if (is_settled(renderPass))
        draw_settled(renderPass, NULL,
                     (DrawCommand){.count = vertexCount, instanceCount, firstVertex, firstInstance, 0}, __func__);
    else draw_unsettled(renderPass, vertexCount, instanceCount, firstVertex, firstInstance, __func__);
}

void agfxRenderPassDrawIndexed(agfxRenderPass* renderPass, agfxBuffer* indexBuffer, uint32_t indexCount,
                               uint32_t instanceCount, uint32_t firstIndex, uint32_t vertexOffset,
                               uint32_t firstInstance) {
    Call call = CALL_IN(renderPass);
    bool settled = is_settled(renderPass);
    if ((!settled && !agfx_check_drawable(call, renderPass, false)) || !CHECK_OBJECT(call, indexBuffer) ||
        !CHECK(((uint64_t)firstIndex + indexCount) * index_size(indexBuffer) <= indexBuffer->info.size, call,
               DIAG_OUT_OF_RANGE, "%u indices from %u are outside buffer \"%s\", which holds %" PRIu64, indexCount,
               firstIndex, buffer_name(indexBuffer), indexBuffer->info.size / index_size(indexBuffer)))
        return;
    DrawCommand draw = {.count = indexCount, instanceCount, firstIndex, firstInstance, (int32_t)vertexOffset};
    if (settled && use_indices(call, renderPass, indexBuffer)) draw_settled(renderPass, indexBuffer, draw, __func__);
    else prepare_and_draw(call, renderPass, indexBuffer, draw);
}

void agfxRenderPassDrawMesh(agfxRenderPass* renderPass, uint32_t groupCountX, uint32_t groupCountY,
                            uint32_t groupCountZ) {
    Call call = CALL_IN(renderPass);
    if (!agfx_check_drawable(call, renderPass, true)) return;
    const Pipeline* pipeline = renderPass->base.pipeline;
    const Capabilities* limits = &call.device->capabilities;
    const uint32_t groups[] = {groupCountX, groupCountY, groupCountZ};
    bool tasks = pipeline->has_task_shader;
    if (!agfx_check_groups(call, &renderPass->base, groups, tasks ? limits->max_task_groups : limits->max_mesh_groups,
                           tasks ? limits->max_task_group_total : limits->max_mesh_group_total) ||
        !agfx_prepare_draw(call, renderPass, (DrawBuffers){0}))
        return;
    DispatchCommand* command =
        add_command(call, renderPass->base.buffer, OP_DRAW_MESH, sizeof *command, take_draw(renderPass));
    if (command) *command = (DispatchCommand){command->header, {groupCountX, groupCountY, groupCountZ}, pipeline};
}
