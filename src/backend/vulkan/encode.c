// Replays a stream in the order of its plan.
#include "backend/vulkan/vulkan.h"

static NO_INLINE void change_pipeline(Encoder* encoder, VkPipelineBindPoint point, const Pipeline* pipeline) {
    const Vulkan* vk = encoder->vk;
    const Pipeline* old = encoder->pipelines[point];
    if (!old || old->has_mesh_shader != pipeline->has_mesh_shader)
        vk->CmdBindDescriptorSets(encoder->commands, point, encoder->layout.handle, 0, 1, &vk->set, 0, NULL);
    vk->CmdBindPipeline(encoder->commands, point, pipeline->object.native);
    encoder->pipelines[point] = pipeline;
}

static inline void bind_pipeline(Encoder* encoder, VkPipelineBindPoint point, const Pipeline* pipeline) {
    encoder->layout = layout_of(encoder->vk, point, pipeline);
    if (encoder->pipelines[point] != pipeline) change_pipeline(encoder, point, pipeline);
}

static void set_view(Encoder* encoder, const ViewCommand* command) {
    Viewport v = command->viewport;
    Scissor s = command->scissor;
    const ViewCommand* old = encoder->view;
    // A negative height puts +y up.
    if (!old || !same_viewport(old->viewport, v))
        encoder->vk->CmdSetViewport(encoder->commands, 0, 1,
                                    &(VkViewport){v.x, v.y + v.height, v.width, -v.height, v.min_depth, v.max_depth});
    if (!old || memcmp(&old->scissor, &s, sizeof s) != 0)
        encoder->vk->CmdSetScissor(encoder->commands, 0, 1,
                                   &(VkRect2D){{(int32_t)s.x, (int32_t)s.y}, {s.width, s.height}});
    if (!old || old->stencil_reference != command->stencil_reference)
        encoder->vk->CmdSetStencilReference(encoder->commands, VK_STENCIL_FACE_FRONT_AND_BACK,
                                            command->stencil_reference);
    encoder->view = command;
}

static inline void push(const Encoder* encoder, Command header, const void* constants) {
    const Vulkan* vk = encoder->vk;
    if (header.push_size)
        vk->CmdPushConstants(encoder->commands, encoder->layout.handle, encoder->layout.stages, 0, header.push_size,
                             constants);
}

static VkClearValue clear_value(const Attachment* given) {
    const Format* format = agfx_format(given->target->format);
    FormatKind kind = format->kind;
    if (kind >= FORMAT_DEPTH) return (VkClearValue){.depthStencil = {given->clear[0], (uint32_t)given->clear[1]}};
    VkClearValue value;
    for (int i = 0; i < 4; i++) {
        if (kind == FORMAT_FLOAT) value.color.float32[i] = given->clear[i];
        else if (kind == FORMAT_UINT) value.color.uint32[i] = (uint32_t)channel_value(format, given->clear[i]);
        else value.color.int32[i] = (int32_t)channel_value(format, given->clear[i]);
    }
    return value;
}

// The API's load and store operations have Vulkan's values.
static VkRenderingAttachmentInfo translate_attachment(const Attachment* given) {
    VkRenderingAttachmentInfo info = {
        TYPE(RENDERING_ATTACHMENT_INFO), .imageView = given->target->object.native,
        .imageLayout = agfx_vk_layout(given->layout), .loadOp = (VkAttachmentLoadOp)given->load,
        .storeOp = given->read_only ? VK_ATTACHMENT_STORE_OP_NONE : (VkAttachmentStoreOp)given->store};
    if (given->load == AGFX_LOAD_OPERATION_CLEAR) info.clearValue = clear_value(given);
    if (!given->resolve_target) return info;
    bool averages = agfx_format(given->target->format)->kind == FORMAT_FLOAT;
    info.resolveMode = averages ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
    info.resolveImageView = given->resolve_target->object.native;
    info.resolveImageLayout = agfx_vk_layout(texture_layout(given->resolve_target->texture, LAYOUT_ATTACHMENT));
    return info;
}

static void begin_render(const Encoder* encoder, const BeginRenderCommand* command) {
    VkRenderingAttachmentInfo attachments[MAX_COLOR_ATTACHMENTS + 1];
    const Attachment* given = (const Attachment*)(command + 1);
    for (uint32_t i = 0; i < (uint32_t)command->color_count + command->has_depth; i++)
        attachments[i] = translate_attachment(&given[i]);
    VkRenderingInfo info = {TYPE(RENDERING_INFO),
                            .renderArea.extent = {command->width, command->height},
                            .layerCount = 1,
                            .colorAttachmentCount = command->color_count,
                            .pColorAttachments = attachments,
                            .pDepthAttachment = command->has_depth ? &attachments[command->color_count] : NULL};
    if (command->has_depth && format_has_stencil(given[command->color_count].target->format))
        info.pStencilAttachment = info.pDepthAttachment;
    encoder->vk->CmdBeginRendering(encoder->commands, &info);
}

static VkImageSubresourceLayers box_layers(const TextureBox* box, VkImageAspectFlags aspects) {
    return (VkImageSubresourceLayers){aspects, box->mip, box->layer, 1};
}

static VkOffset3D box_offset(const TextureBox* box) {
    return (VkOffset3D){(int32_t)box->region.x, (int32_t)box->region.y, (int32_t)box->region.z};
}

static VkExtent3D box_extent(const TextureBox* box) {
    return (VkExtent3D){box->region.width, box->region.height, box->region.depth};
}

static VkImageLayout box_layout(const TextureBox* box, SyncLayout best) {
    return agfx_vk_layout(texture_layout(box->texture, best));
}

static void copy_texels(const Encoder* encoder, const BufferTextureCommand* command) {
    const TextureBox* box = &command->box;
    const Footprint* footprint = &command->footprint;
    const Format* format = agfx_format(box->texture->info.format);
    VkBufferImageCopy region = {command->offset,
                                (uint32_t)(footprint->row_pitch / format->block_bytes * format->block_side),
                                (uint32_t)(footprint->slice_pitch / footprint->row_pitch * format->block_side),
                                box_layers(box, main_aspect(box->texture)),
                                box_offset(box),
                                box_extent(box)};
    VkBuffer buffer = command->buffer->base.object.native;
    VkImage image = box->texture->base.object.native;
    if (command->header.opcode == OP_COPY_TO_TEXTURE)
        encoder->vk->CmdCopyBufferToImage(encoder->commands, buffer, image, box_layout(box, LAYOUT_COPY_DESTINATION), 1,
                                          &region);
    else
        encoder->vk->CmdCopyImageToBuffer(encoder->commands, image, box_layout(box, LAYOUT_COPY_SOURCE), buffer, 1,
                                          &region);
}

static void copy_texture(const Encoder* encoder, const CopyTextureCommand* command) {
    const TextureBox *from = &command->source, *to = &command->destination;
    VkImageAspectFlags aspects = all_aspects(from->texture);
    VkImageCopy region = {box_layers(from, aspects), box_offset(from), box_layers(to, aspects), box_offset(to),
                          box_extent(from)};
    encoder->vk->CmdCopyImage(encoder->commands, from->texture->base.object.native,
                              box_layout(from, LAYOUT_COPY_SOURCE), to->texture->base.object.native,
                              box_layout(to, LAYOUT_COPY_DESTINATION), 1, &region);
}

static void copy_buffer(const Encoder* encoder, const CopyBufferCommand* command) {
    VkBufferCopy region = {command->source_offset, command->destination_offset, command->size};
    encoder->vk->CmdCopyBuffer(encoder->commands, command->source->base.object.native,
                               command->destination->base.object.native, 1, &region);
}

static void fill(const Encoder* encoder, const FillCommand* command) {
    encoder->vk->CmdFillBuffer(encoder->commands, command->buffer->base.object.native, command->offset, command->size,
                               command->value);
}

static void bind_indices(const Encoder* encoder, const IndexBufferCommand* command) {
    encoder->vk->CmdBindIndexBuffer(encoder->commands, command->buffer->base.object.native, 0,
                                    index_type(command->buffer));
}

static void draw_mesh(const Encoder* encoder, const DispatchCommand* command) {
    push(encoder, command->header, command + 1);
    encoder->vk->CmdDrawMeshTasksEXT(encoder->commands, command->groups[0], command->groups[1], command->groups[2]);
}

static void run_indirect(Encoder* encoder, const IndirectCommand* command) {
    const Vulkan* vk = encoder->vk;
    VkBuffer arguments = command->arguments->base.object.native;
    bool dispatches = command->type == AGFX_INDIRECT_BUNDLE_TYPE_DISPATCH;
    if (dispatches) bind_pipeline(encoder, VK_PIPELINE_BIND_POINT_COMPUTE, command->pipeline);
    push(encoder, command->header, command + 1);
    if (dispatches) {
        for (uint64_t slot = 0; slot < command->max_count; slot++)
            vk->CmdDispatchIndirect(encoder->commands, arguments, command->offset + slot * command->stride);
        return;
    }
    const PFN_vkCmdDrawIndirectCount draws[] = {vk->CmdDrawIndirectCount, vk->CmdDrawIndexedIndirectCount,
                                                vk->CmdDrawMeshTasksIndirectCountEXT};
    draws[command->type](encoder->commands, arguments, command->offset, command->counts->base.object.native,
                         command->count_offset, command->max_count, command->stride);
}

static void query(const Encoder* encoder, const QueryCommand* command) {
    const Vulkan* vk = encoder->vk;
    VkQueryPool occlusion = encoder->queries[QUERY_OCCLUSION];
    if (command->header.opcode == OP_TIMESTAMP)
        vk->CmdWriteTimestamp2(encoder->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                               encoder->queries[QUERY_TIMESTAMP], command->slot);
    else if (command->header.opcode == OP_BEGIN_OCCLUSION)
        vk->CmdBeginQuery(encoder->commands, occlusion, command->slot,
                          vk->features.occlusionQueryPrecise ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
    else vk->CmdEndQuery(encoder->commands, occlusion, command->slot);
}

// A compute pass's commands may be spread among others', so its label may open several times.
static void set_label(Encoder* encoder, const PassName* label) {
    if (label == encoder->label) return;
    if (encoder->label) encoder->vk->CmdEndDebugUtilsLabelEXT(encoder->commands);
    if (label)
        encoder->vk->CmdBeginDebugUtilsLabelEXT(
            encoder->commands, &(VkDebugUtilsLabelEXT){TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = label->text});
    encoder->label = label;
}

// Returns the first command that is no part of a direct draw, which is the end of the pass at the latest.
static NO_INLINE const StreamWord* draw_run(const Encoder* encoder, const StreamWord* at) {
    const Vulkan* vk = encoder->vk;
    VkCommandBuffer commands = encoder->commands;
    for (;; at += ((const Command*)at)->words) {
        const DrawCommand* draw = (const DrawCommand*)at;
        Opcode opcode = ((const Command*)at)->opcode;
        prefetch_stream(at);
        if (opcode == OP_DRAW) {
            push(encoder, draw->header, draw + 1);
            vk->CmdDraw(commands, draw->count, draw->instance_count, draw->first, draw->first_instance);
        } else if (opcode == OP_DRAW_INDEXED) {
            push(encoder, draw->header, draw + 1);
            vk->CmdDrawIndexed(commands, draw->count, draw->instance_count, draw->first, draw->vertex_offset,
                               draw->first_instance);
        } else if (opcode == OP_INDEX_BUFFER) {
            bind_indices(encoder, (const IndexBufferCommand*)at);
        } else {
            return at;
        }
    }
}

static inline void dispatch(Encoder* encoder, const DispatchCommand* command) {
    bind_pipeline(encoder, VK_PIPELINE_BIND_POINT_COMPUTE, command->pipeline);
    push(encoder, command->header, command + 1);
    encoder->vk->CmdDispatch(encoder->commands, command->groups[0], command->groups[1], command->groups[2]);
}

static void replay(Encoder* encoder, const Stream* stream, uint32_t node) {
    const StreamWord* end = stream->words.items + stream_node_end(stream, node);
    for (const StreamWord* at = stream->words.items + stream->node_starts.items[node]; at < end;) {
        const void* command = at;
        Command header = *(const Command*)command;
        at += header.words;
        prefetch_stream(at);
        switch ((Opcode)header.opcode) {
        case OP_BEGIN_RENDER: begin_render(encoder, command); break;
        case OP_END_RENDER: encoder->vk->CmdEndRendering(encoder->commands); break;
        case OP_PIPELINE:
            bind_pipeline(encoder, VK_PIPELINE_BIND_POINT_GRAPHICS, ((const PipelineCommand*)command)->pipeline);
            break;
        case OP_VIEW: set_view(encoder, command); break;
        case OP_INDEX_BUFFER:
        case OP_DRAW:
        case OP_DRAW_INDEXED: at = draw_run(encoder, command); break;
        case OP_DISPATCH: dispatch(encoder, command); break;
        case OP_DRAW_MESH: draw_mesh(encoder, command); break;
        case OP_INDIRECT: run_indirect(encoder, command); break;
        case OP_FILL: fill(encoder, command); break;
        case OP_TIMESTAMP:
        case OP_BEGIN_OCCLUSION:
        case OP_END_OCCLUSION: query(encoder, command); break;
        case OP_BUILD:
            agfx_vk_encode_build(encoder->vk, encoder->commands, command);
            encoder->pipelines[VK_PIPELINE_BIND_POINT_COMPUTE] = NULL; // Lavapipe 26.2 loses it in a build.
            break;
        case OP_COPY_STRUCTURE: agfx_vk_encode_structure_copy(encoder->vk, encoder->commands, command); break;
        case OP_COMPACTED_SIZE:
            agfx_vk_encode_compacted_size(encoder->vk, encoder->commands, encoder->queries[QUERY_COMPACTED_SIZE],
                                          command);
            break;
        case OP_COPY_BUFFER: copy_buffer(encoder, command); break;
        case OP_COPY_TO_TEXTURE:
        case OP_COPY_FROM_TEXTURE: copy_texels(encoder, command); break;
        case OP_COPY_TEXTURE: copy_texture(encoder, command); break;
        }
    }
}

void agfx_vk_encode_plan(Encoder* encoder, Recording* recording, const Stream* stream, const SyncPlan* plan) {
    Vulkan* vk = encoder->vk;
    const VulkanRecording* native = recording->native;
    encoder->queries = native->queries;
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        const SyncStep* step = &plan->steps.items[i];
        SyncBarrier barrier = step_barrier(plan, step);
        agfx_vk_emit_barrier(vk, encoder->commands, &barrier, false, recording);
        for (uint32_t at = 0; at < step->node_count; at++) {
            uint32_t node = plan->order.items[step->first_node + at];
            if (encoder->labels) set_label(encoder, agfx_pass_of_node(stream, node));
            if (vk->log_layout) agfx_vk_bind_log(encoder, recording, stream, node);
            replay(encoder, stream, node);
        }
    }
    set_label(encoder, NULL);
    encoder->view = NULL;
    if (recording->log) agfx_vk_show_log(vk, native);
}
