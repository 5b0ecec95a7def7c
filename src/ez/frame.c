// Frames, and the changes to the swap chain that wait for the next one.
#include "core/formats.h"
#include "ez/context.h"

// ---- The swap chain ----

static bool check_swap_chain(Call call, const agfxEzContext* context) {
    return CHECK_POINTER(call, context) &&
           CHECK(context->swap_chain, call, DIAG_WRONG_STATE,
                 "the context has no swap chain, as it was given neither a window nor a size");
}

void agfxEzResize(agfxEzContext* context, uint32_t width, uint32_t height) {
    if (!check_swap_chain(CALL_WITH(context), context)) return;
    context->wanted.width = width;
    context->wanted.height = height;
}

void agfxEzSetVSync(agfxEzContext* context, agfxBool vsync) {
    if (check_swap_chain(CALL_WITH(context), context)) context->wanted.vsync = vsync;
}

void agfxEzSetHDR(agfxEzContext* context, agfxBool isHDR, agfxBool preferHDR10) {
    if (!check_swap_chain(CALL_WITH(context), context)) return;
    context->wanted.is_hdr = isHDR;
    context->wanted.prefer_hdr10 = preferHDR10;
}

static void forget_back_buffers(agfxEzContext* context) {
    while (context->back_buffers.count)
        agfxRenderTargetDestroy(context->device, context->back_buffers.items[--context->back_buffers.count].target);
}

static void apply_requests(agfxEzContext* context) {
    Presentation wanted = context->wanted, applied = context->applied;
    bool resizes = wanted.width != applied.width || wanted.height != applied.height;
    bool recolors = wanted.is_hdr != applied.is_hdr || wanted.prefer_hdr10 != applied.prefer_hdr10;
    context->applied = wanted;
    if (resizes || recolors) forget_back_buffers(context);
    if (resizes) agfxSwapChainResize(context->device, context->swap_chain, wanted.width, wanted.height);
    if (recolors) agfxSwapChainSetHDR(context->swap_chain, (agfxBool)wanted.is_hdr, (agfxBool)wanted.prefer_hdr10);
    if (wanted.vsync != applied.vsync) agfxSwapChainSetVSync(context->swap_chain, (agfxBool)wanted.vsync);
}

// A render target keeps its texture alive, so a new back buffer never has the address of one in this list.
static agfxRenderTarget* target_of(Call call, agfxEzContext* context, agfxTexture* texture, uint32_t image_count) {
    for (uint32_t i = 0; i < context->back_buffers.count; i++)
        if (context->back_buffers.items[i].texture == texture) return context->back_buffers.items[i].target;
    // One too many shows that an acquire has replaced them.
    if (context->back_buffers.count >= image_count) forget_back_buffers(context);
    if (!CHECK(ARRAY_RESERVE(&context->allocator, context->back_buffers, 1), call, DIAG_OUT_OF_MEMORY,
               "no host memory for a back buffer's render target"))
        return NULL;
    agfxRenderTarget* target = agfxRenderTargetCreate(call.device, &(agfxRenderTargetCreateInfo){.texture = texture});
    if (target) context->back_buffers.items[context->back_buffers.count++] = (BackBuffer){texture, target};
    return target;
}

static bool acquire(Call call, agfxEzContext* context, agfxEzFrame* frame) {
    apply_requests(context);
    frame->backBuffer = agfxSwapChainAcquireNextTexture(context->swap_chain);
    if (!frame->backBuffer) return false;
    agfxSwapChainInfo info;
    agfxSwapChainGetInfo(context->swap_chain, &info);
    frame->renderTarget = target_of(call, context, frame->backBuffer, info.imageCount);
    frame->width = info.width;
    frame->height = info.height;
    frame->format = info.format;
    frame->colorSpace = info.colorSpace;
    frame->screenshotSize = packed_bytes(info.format, info.width, info.height, 1);
    return frame->renderTarget != NULL;
}

// ---- Frames ----

static bool check_not_in_callback(Call call, const agfxEzContext* context) {
    return CHECK_POINTER(call, context) && CHECK(context->state != IN_FORMAT_CALLBACK, call, DIAG_WRONG_STATE,
                                                 "formatChanged is running, and the frame opens only after it");
}

// False in a skipped frame too, but silently.
static bool check_open_frame(Call call, const agfxEzContext* context) {
    return check_not_in_callback(call, context) &&
           CHECK(context->state != BETWEEN_FRAMES, call, DIAG_WRONG_STATE,
                 "no frame is open; call agfxEzBeginFrame first") &&
           context->state == FRAME_OPEN;
}

const agfxEzFrame* agfxEzBeginFrame(agfxEzContext* context) {
    Call call = CALL_WITH(context);
    if (!check_not_in_callback(call, context) ||
        !CHECK(context->state != FRAME_OPEN, call, DIAG_WRONG_STATE, "a frame is open; call agfxEzEndFrame first"))
        return NULL;
    uint64_t number = context->ended_frames;
    agfxEzFrame frame = {.commands = context->commands, number, (uint32_t)(number % context->frames_in_flight)};
    if (number >= context->frames_in_flight)
        agfxFenceWait(context->fence, number - context->frames_in_flight + 1, UINT64_MAX);
    if (context->swap_chain ? !acquire(call, context, &frame) : agfxDeviceIsLost(context->device)) {
        context->state = FRAME_SKIPPED;
        return NULL;
    }

    if (frame.format != context->frame.format && context->format_changed) {
        context->state = IN_FORMAT_CALLBACK;
        context->format_changed(context, frame.format, context->user_data);
    }
    context->state = FRAME_OPEN;
    context->frame = frame;
    rewind_constants(&context->constants[frame.slot]);
    agfxCommandBufferReset(frame.commands);
    return &context->frame;
}

agfxRenderPass* agfxEzBeginBackBufferPass(agfxEzContext* context, const float* clearColor) {
    Call call = CALL_WITH(context);
    if (!check_swap_chain(call, context) || !check_open_frame(call, context)) return NULL;
    agfxRenderPassCreateInfo info = {.colorAttachmentCount = 1, .name = "back buffer"};
    agfxRenderPassAttachment* attachment = &info.colorAttachments[0];
    attachment->renderTarget = context->frame.renderTarget;
    attachment->loadOp = clearColor ? AGFX_LOAD_OPERATION_CLEAR : AGFX_LOAD_OPERATION_LOAD;
    if (clearColor) memcpy(attachment->clearColor, clearColor, sizeof attachment->clearColor);
    return agfxRenderPassBegin(context->commands, &info);
}

uint32_t agfxEzWriteConstants(agfxEzContext* context, const void* data, uint32_t size) {
    Call call = CALL_WITH(context);
    if (!check_open_frame(call, context) || !CHECK_POINTER(call, data)) return 0;
    return agfx_ez_write_constants(call, &context->constants[context->frame.slot], &context->allocator, data, size,
                                   context->constant_view_size);
}

static void present(agfxEzContext* context) {
    if (context->swap_chain) agfxSwapChainPresent(context->swap_chain);
    agfxCommandQueueSignal(context->queue, context->fence, ++context->ended_frames);
    context->state = BETWEEN_FRAMES;
}

void agfxEzEndFrame(agfxEzContext* context) {
    if (!check_open_frame(CALL_WITH(context), context)) return;
    agfx_ez_flush_uploads(&context->uploads);
    agfxCommandBufferEnd(context->commands);
    agfxCommandQueueSubmit(context->queue, &context->commands, 1);
    present(context);
}

agfxBool agfxEzEndFrameWithScreenshot(agfxEzContext* context, void* texels, uint64_t size) {
    Call call = CALL_WITH(context);
    if (!check_open_frame(call, context)) return false;
    agfx_ez_flush_uploads(&context->uploads);
    bool taken = agfx_ez_submit(context->queue, context->commands) && check_swap_chain(call, context) &&
                 agfxSwapChainReadBackBuffer(context->swap_chain, texels, size);
    present(context);
    return (agfxBool)taken;
}
