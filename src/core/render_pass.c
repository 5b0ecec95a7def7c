// A render pass's attachments and state. Its draws are in draw.c.
#include "core/render_pass.h"

#include "core/heap.h"

static uint32_t attachment_count(const agfxRenderPass* pass) { return pass->color_count + pass->has_depth; }

// Even depth is resolved in the colour stage.
static SyncStages attachment_stages(const agfxRenderPass* pass, uint32_t index) {
    return index < pass->color_count                 ? STAGE_COLOR
           : pass->attachments[index].resolve_target ? STAGES_ATTACHMENT
                                                     : STAGE_DEPTH;
}

// The program's barriers name only the depth stage, so in explicit mode one of ours on each side extends them.
static void cover_depth_resolve(Call call, const agfxRenderPass* pass, SyncStages after, SyncStages before) {
    if (pass->has_depth && pass->attachments[pass->color_count].resolve_target)
        agfx_declare_barrier(call, pass->base.buffer, after, before);
}

static bool add_target(Call call, agfxRenderPass* pass, const agfxRenderTarget* target, SyncStages stages,
                       bool overwrites) {
    bool whole = pass->width == target->width && pass->height == target->height && target->texture->depth == 1;
    SyncAccess access = {
        .stages = stages, .layout = LAYOUT_ATTACHMENT, .writes = true, .discards = whole && overwrites};
    return agfx_add_texture_access(call, pass->base.buffer, target->texture, target->subresource, access);
}

static bool open_node(Call call, agfxRenderPass* pass) {
    agfxCommandBuffer* buffer = pass->base.buffer;
    pass->node += 1ull << SEEN_NODE_SHIFT;
    if (!pass->node) {
        memset(pass->seen, 0, SEEN_HANDLES * sizeof *pass->seen);
        pass->node = 1ull << SEEN_NODE_SHIFT;
    }
    pass->begin_command = buffer->stream.words.count;
    pass->first_access = buffer->work.accesses.count;
    pass->bound_pipeline = NULL;
    pass->index_buffer = NULL;
    pass->write_count = pass->uncounted_draws = 0;
    memset(pass->base.declared_in_node, 0, sizeof pass->base.declared_in_node);
    pass->view_recorded = pass->has_draws = pass->sampled_depth = pass->barrier_pending = false;
    pass->wrote_depth = pass->has_depth && pass->attachments[pass->color_count].load != AGFX_LOAD_OPERATION_LOAD;
    pass->base.settled = pass->read_unresolved_write = pass->fetched_own_write = false;

    size_t size = sizeof(BeginRenderCommand) + attachment_count(pass) * sizeof(Attachment);
    if (!add_node(call, buffer, NODE_RENDER) || !add_command(call, buffer, OP_BEGIN_RENDER, size, 0)) return false;
    for (uint32_t i = 0; i < attachment_count(pass); i++) {
        const Attachment* attachment = &pass->attachments[i];
        if (!add_target(call, pass, attachment->target, attachment_stages(pass, i),
                        attachment->load != AGFX_LOAD_OPERATION_LOAD))
            return false;
    }
    agfx_resume_occlusion_query(call, pass);
    return true;
}

// Only now is it known whether the depth was written, and whether the pass goes on.
static void close_node(Call call, agfxRenderPass* pass, bool resumes) {
    agfxCommandBuffer* buffer = pass->base.buffer;
    count_draws(pass);
    agfx_suspend_occlusion_query(call, pass);
    for (uint32_t i = 0; !resumes && i < attachment_count(pass); i++)
        if (pass->attachments[i].resolve_target)
            add_target(call, pass, pass->attachments[i].resolve_target, attachment_stages(pass, i), true);
    if (!add_command(call, buffer, OP_END_RENDER, sizeof(Command), 0) || buffer->out_of_memory) return;
    BeginRenderCommand* begin = (BeginRenderCommand*)&buffer->stream.words.items[pass->begin_command];
    *begin =
        (BeginRenderCommand){begin->header, pass->width, pass->height, (uint8_t)pass->color_count, pass->has_depth};
    Attachment* attachments = (Attachment*)(begin + 1);
    for (uint32_t i = 0; i < attachment_count(pass); i++) {
        SyncAccess* access = &buffer->work.accesses.items[pass->first_access + i];
        if (i == pass->color_count && !pass->wrote_depth) {
            access->writes = false;
            access->layout = access->resource->home;
        }
        attachments[i] = pass->attachments[i];
        attachments[i].layout = access->layout;
        attachments[i].read_only = !access->writes;
        if (resumes) {
            attachments[i].store = AGFX_STORE_OPERATION_STORE;
            attachments[i].resolve_target = NULL;
        }
    }
}

bool agfx_split_render_pass(Call call, agfxRenderPass* pass) {
    close_node(call, pass, true);
    for (uint32_t i = 0; i < attachment_count(pass); i++) pass->attachments[i].load = AGFX_LOAD_OPERATION_LOAD;
    pass->base.buffer->recording->statistics.passSplits++;
    return open_node(call, pass);
}

static bool same_image(const agfxRenderTarget* a, const agfxRenderTarget* b) {
    return a && a->texture == b->texture && a->subresource == b->subresource && a->slice == b->slice;
}

static bool is_alias(const agfxRenderTarget* a, const agfxRenderTarget* b) {
    return a && a->texture != b->texture && a->texture->base.heap && share_memory(&a->texture->base, &b->texture->base);
}

static bool check_unattached(Call call, const agfxRenderPass* pass, uint32_t count, const agfxRenderTarget* target) {
    for (const Attachment* other = pass->attachments; other < pass->attachments + count; other++) {
        if (same_image(other->target, target) || same_image(other->resolve_target, target))
            return FAIL(call, DIAG_INVALID_ARGUMENT, "pass \"%s\" has texture \"%s\" attached twice", pass->base.name,
                        texture_name(target->texture));
        if (is_alias(other->target, target) || is_alias(other->resolve_target, target))
            return FAIL(call, DIAG_INVALID_ARGUMENT, "pass \"%s\" has both texture \"%s\" and an alias of it attached",
                        pass->base.name, texture_name(target->texture));
    }
    return true;
}

// A texture that the program has destroyed lives on in its render targets; a back buffer does not.
static bool check_target(Call call, const agfxRenderTarget* renderTarget) {
    return CHECK_OBJECT(call, renderTarget) &&
           (renderTarget->texture->owner != OWNER_GONE || agfx_check_texture(call, renderTarget->texture));
}

static bool take_resolve_target(Call call, agfxRenderPass* pass, uint32_t index,
                                const agfxRenderPassAttachment* given) {
    const agfxRenderTarget *from = given->renderTarget, *to = given->resolveTarget;
    if (!check_target(call, to) || !check_unattached(call, pass, index, to) ||
        !CHECK(from->texture->samples > 1 && to->texture->samples == 1 && from->format == to->format, call,
               DIAG_FORMAT_MISMATCH,
               "pass \"%s\" resolves \"%s\" (%s, %u samples) to \"%s\" (%s, %u); that takes one format, and many "
               "samples to one",
               pass->base.name, texture_name(from->texture), agfx_format(from->format)->name, from->texture->samples,
               texture_name(to->texture), agfx_format(to->format)->name, to->texture->samples))
        return false;
    pass->width = min_u32(pass->width, to->width);
    pass->height = min_u32(pass->height, to->height);
    return true;
}

static bool take_attachment(Call call, agfxRenderPass* pass, uint32_t index, const agfxRenderPassAttachment* given) {
    const agfxRenderTarget* renderTarget = given->renderTarget;
    const char* name = pass->base.name;
    bool depth = index == pass->color_count;
    if (!CHECK(renderTarget, call, DIAG_NULL_ARGUMENT, "attachment %u of pass \"%s\" has no renderTarget", index,
               name) ||
        !check_target(call, renderTarget) || !CHECK_ENUM(call, given->loadOp, AGFX_LOAD_OPERATION_DONT_CARE) ||
        !CHECK_ENUM(call, given->storeOp, AGFX_STORE_OPERATION_DONT_CARE))
        return false;
    const char* texture = texture_name(renderTarget->texture);
    bool clears_depth = depth && given->loadOp == AGFX_LOAD_OPERATION_CLEAR;
    if (!CHECK(format_is_depth(renderTarget->format) == depth, call, DIAG_FORMAT_MISMATCH,
               "pass \"%s\" has the %s texture \"%s\" as a %s attachment", name,
               agfx_format(renderTarget->format)->name, texture, depth ? "depth" : "colour") ||
        !CHECK(!clears_depth || (given->clearDepth >= 0 && given->clearDepth <= 1), call, DIAG_OUT_OF_RANGE,
               "clearDepth is %g in pass \"%s\", outside 0 to 1", given->clearDepth, name))
        return false;
    uint32_t samples = renderTarget->texture->samples;
    if (!check_unattached(call, pass, index, renderTarget) ||
        !CHECK(index == 0 || samples == pass->formats.samples, call, DIAG_FORMAT_MISMATCH,
               "texture \"%s\" has %u samples, and the other attachments of pass \"%s\" %u", texture, samples, name,
               pass->formats.samples) ||
        (given->resolveTarget && !take_resolve_target(call, pass, index, given)))
        return false;

    Attachment* attachment = &pass->attachments[index];
    *attachment = (Attachment){renderTarget,
                               given->resolveTarget,
                               {given->clearDepth, given->clearStencil},
                               (uint8_t)given->loadOp,
                               .store = (uint8_t)given->storeOp};
    if (!depth) memcpy(attachment->clear, given->clearColor, sizeof attachment->clear);
    pass->formats.samples = (uint8_t)samples;
    *(depth ? &pass->formats.depth : &pass->formats.colors[index]) = (uint8_t)renderTarget->format;
    pass->width = min_u32(pass->width, renderTarget->width);
    pass->height = min_u32(pass->height, renderTarget->height);
    return true;
}

static bool take_attachments(Call call, agfxRenderPass* pass, const agfxRenderPassCreateInfo* info) {
    const char* name = pass->base.name;
    if (!CHECK(info->colorAttachmentCount <= MAX_COLOR_ATTACHMENTS, call, DIAG_OVER_LIMIT,
               "pass \"%s\" has %u colour attachments; the most is 8", name, info->colorAttachmentCount))
        return false;
    pass->color_count = info->colorAttachmentCount;
    pass->has_depth = info->hasDepthAttachment != 0;
    pass->formats = (TargetFormats){.samples = 1};
    pass->width = pass->height = call.device->capabilities.limits.maxRenderTargetSize;
    for (uint32_t i = 0; i < attachment_count(pass); i++)
        if (!take_attachment(call, pass, i,
                             i < pass->color_count ? &info->colorAttachments[i] : &info->depthAttachment))
            return false;

    if (!CHECK(attachment_count(pass) || (info->width && info->height), call, DIAG_INVALID_ARGUMENT,
               "pass \"%s\" has neither an attachment nor a size", name))
        return false;
    // A window may change size under a program that passes the size which it last heard of.
    const Attachment* first = pass->attachments;
    bool follows_window =
        pass->color_count && (first->resolve_target ? first->resolve_target : first->target)->texture->window;
    if (!CHECK(follows_window || (info->width <= pass->width && info->height <= pass->height), call, DIAG_OUT_OF_RANGE,
               "pass \"%s\" is %ux%u, but its attachments allow only %ux%u", name, info->width, info->height,
               pass->width, pass->height))
        return false;
    if (info->width) pass->width = min_u32(pass->width, info->width);
    if (info->height) pass->height = min_u32(pass->height, info->height);
    return true;
}

agfxRenderPass* agfxRenderPassBegin(agfxCommandBuffer* cmdBuffer, const agfxRenderPassCreateInfo* createInfo) {
    Call call = CALL_ON(cmdBuffer);
    if (!agfx_check_between_passes(call, cmdBuffer) || !CHECK_POINTER(call, createInfo)) return NULL;
    agfxRenderPass* pass = &cmdBuffer->render;
    agfx_set_name(pass->base.name, createInfo->name);
    if (!CHECK(cmdBuffer->queue_type == AGFX_COMMAND_QUEUE_TYPE_GRAPHICS, call, DIAG_WRONG_QUEUE,
               "pass \"%s\" is for a %s queue, which cannot draw", pass->base.name,
               queue_type_name(cmdBuffer->queue_type)) ||
        !take_attachments(call, pass, createInfo))
        return NULL;

    cover_depth_resolve(call, pass, STAGE_DEPTH, STAGE_COLOR);
    if (!pass->seen) pass->seen = agfx_allocate_zeroed(&call.device->allocator, SEEN_HANDLES * sizeof *pass->seen);
    if (!(pass->seen || agfx_fail_recording(call, cmdBuffer)) || !agfx_pass_begin(call, cmdBuffer, &pass->base))
        return NULL;
    pass->viewport = (Viewport){0, 0, (float)pass->width, (float)pass->height, 0, 1};
    pass->scissor = (Scissor){0, 0, pass->width, pass->height};
    pass->warned_of_feedback = false;
    pass->stencil_reference = 0;
    pass->query_pool = NULL;
    open_node(call, pass);
    return pass;
}

void agfxRenderPassEnd(agfxRenderPass* renderPass) {
    Call call = CALL_IN(renderPass);
    if (!check_pass(call, (Pass*)renderPass)) return;
    close_node(call, renderPass, false);
    agfx_pass_end(&renderPass->base);
    cover_depth_resolve(call, renderPass, STAGE_COLOR, STAGE_DEPTH);
}

static bool spans_viewport_limits(const Capabilities* limits, float start, float length) {
    return length <= (float)limits->max_viewport_side && start >= limits->viewport_bounds[0] &&
           start + length <= limits->viewport_bounds[1];
}

void agfxRenderPassSetViewport(agfxRenderPass* renderPass, float x, float y, float width, float height, float minDepth,
                               float maxDepth) {
    Call call = CALL_IN(renderPass);
    if (!check_pass(call, (Pass*)renderPass)) return;
    const Capabilities* limits = &call.device->capabilities;
    bool valid = width > 0 && height > 0 && spans_viewport_limits(limits, x, width) &&
                 spans_viewport_limits(limits, y, height) && minDepth >= 0 && minDepth <= 1 && maxDepth >= 0 &&
                 maxDepth <= 1;
    if (!CHECK(valid, call, DIAG_OUT_OF_RANGE,
               "%gx%g at (%g, %g), depth %g to %g, in pass \"%s\": sides must be above 0 and at most %u, depths 0 to 1",
               width, height, x, y, minDepth, maxDepth, renderPass->base.name, limits->max_viewport_side))
        return;
    renderPass->viewport = (Viewport){x, y, width, height, minDepth, maxDepth};
    renderPass->view_recorded = false;
    renderPass->base.settled = false;
}

void agfxRenderPassSetScissor(agfxRenderPass* renderPass, uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    if (!check_pass(CALL_IN(renderPass), (Pass*)renderPass)) return;
    // Drawing outside the pass's area is undefined, and the scissor is what prevents it.
    x = min_u32(x, renderPass->width);
    y = min_u32(y, renderPass->height);
    renderPass->scissor =
        (Scissor){x, y, min_u32(width, renderPass->width - x), min_u32(height, renderPass->height - y)};
    renderPass->view_recorded = false;
    renderPass->base.settled = false;
}

static bool check_formats(Call call, const agfxRenderPass* pass, const Pipeline* pipeline) {
    if (memcmp(&pass->formats, &pipeline->formats, sizeof pass->formats) == 0) return true;
    if (!CHECK(pass->formats.samples == pipeline->formats.samples, call, DIAG_FORMAT_MISMATCH,
               "pipeline \"%s\" has %u samples, but pass \"%s\" has %u", pipeline->object.name,
               pipeline->formats.samples, pass->base.name, pass->formats.samples))
        return false;
    uint32_t i = 0;
    while (i < MAX_COLOR_ATTACHMENTS && pass->formats.colors[i] == pipeline->formats.colors[i]) i++;
    bool depth = i == MAX_COLOR_ATTACHMENTS;
    if (i < pass->color_count && pipeline->formats.colors[i] &&
        pass->attachments[i].target->texture->owner != OWNER_PROGRAM)
        return FAIL(call, DIAG_STALE_PIPELINE,
                    "pipeline \"%s\" is for %s, but the back buffer in pass \"%s\" is %s; after an HDR toggle, make it "
                    "again with agfxSwapChainGetFormat",
                    pipeline->object.name, agfx_format(pipeline->formats.colors[i])->name, pass->base.name,
                    agfx_format(pass->formats.colors[i])->name);
    return FAIL(call, DIAG_FORMAT_MISMATCH, "%s attachment %u is %s in pipeline \"%s\" but %s in pass \"%s\"",
                depth ? "depth" : "colour", depth ? 0 : i,
                agfx_format(depth ? pipeline->formats.depth : pipeline->formats.colors[i])->name, pipeline->object.name,
                agfx_format(depth ? pass->formats.depth : pass->formats.colors[i])->name, pass->base.name);
}

bool agfx_set_render_pipeline(Call call, agfxRenderPass* pass, agfxRenderPipeline* pipeline) {
    if (!check_pass(call, (Pass*)pass)) return false;
    bool usable = CHECK_OBJECT(call, pipeline) && check_formats(call, pass, &pipeline->base);
    pass->base.pipeline = usable ? &pipeline->base : NULL;
    pass->base.settled = false;
    return usable;
}

void agfxRenderPassSetPipeline(agfxRenderPass* renderPass, agfxRenderPipeline* pipeline) {
    agfx_set_render_pipeline(CALL_IN(renderPass), renderPass, pipeline);
}

void agfxRenderPassSetStencilReference(agfxRenderPass* renderPass, uint8_t reference) {
    if (!check_pass(CALL_IN(renderPass), (Pass*)renderPass)) return;
    renderPass->stencil_reference = reference;
    renderPass->view_recorded = renderPass->base.settled = false;
}

void agfxRenderPassDeclareUses(agfxRenderPass* renderPass, const agfxDeclaredUse* uses, uint32_t useCount) {
    Call call = CALL_IN(renderPass);
    if (!check_pass(call, (Pass*)renderPass)) return;
    agfx_declare_uses(call, &renderPass->base, uses, useCount);
    renderPass->bound_pipeline = NULL; // Binding it again adds its unresolved accesses.
    renderPass->base.settled = false;
}

void agfxRenderPassPushConstants(agfxRenderPass* renderPass, const void* data, uint32_t size) {
    push_constants(__func__, (Pass*)renderPass, data, size);
}
