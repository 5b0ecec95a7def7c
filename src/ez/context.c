#include "ez/context.h"

enum { DEFAULT_FRAMES_IN_FLIGHT = 2 };

static agfxEzContext* allocate_context(Call call, const agfxEzCreateInfo* info) {
    Allocator given = {info->device.allocate, info->device.free, info->device.userData};
    Allocator allocator = given.allocate ? given : agfx_default_allocator();
    agfxEzContext* context = agfx_allocate(&allocator, sizeof *context);
    if (!CHECK(context, call, DIAG_OUT_OF_MEMORY, "no host memory for the context")) return NULL;
    Presentation presentation = {info->width, info->height, !info->disableVSync, info->isHDR, info->preferHDR10};
    *context = (agfxEzContext){
        .allocator = allocator,
        .device = call.device,
        .wanted = presentation,
        .applied = presentation,
        .format_changed = info->formatChanged,
        .user_data = info->userData,
        .frames_in_flight = info->framesInFlight ? info->framesInFlight : DEFAULT_FRAMES_IN_FLIGHT,
    };
    return context;
}

static bool open_swap_chain(agfxEzContext* context, const agfxEzCreateInfo* info) {
    if (!info->windowHandle && !info->width && !info->height) return true;
    agfxSwapChainCreateInfo swap_chain = {
        .queue = context->queue,
        .imageCount = context->frames_in_flight + 1,
        .width = info->width,
        .height = info->height,
        .isHDR = info->isHDR,
        .vsync = (agfxBool)!info->disableVSync,
        .handle = info->windowHandle,
        .preferHDR10 = info->preferHDR10,
        .maxFrameLatency = context->frames_in_flight,
    };
    return (context->swap_chain = agfxSwapChainCreate(context->device, &swap_chain)) != NULL;
}

static bool open_context(agfxEzContext* context, const agfxEzCreateInfo* info) {
    agfxDevice* device = context->device;
    agfxDeviceLimits limits;
    agfxDeviceGetLimits(device, &limits);
    context->constant_view_size = limits.maxConstantViewSize;
    agfxCommandQueueCreateInfo graphics = {AGFX_COMMAND_QUEUE_TYPE_GRAPHICS};
    return (context->queue = agfxCommandQueueCreate(device, &graphics)) &&
           (context->commands = agfxCommandBufferCreate(device, context->queue)) &&
           (context->fence = agfxFenceCreate(device)) &&
           agfx_ez_open_uploads(&context->uploads, device, context->queue) && open_swap_chain(context, info);
}

agfxEzContext* agfxEzCreate(const agfxEzCreateInfo* createInfo) {
    if (!CHECK_POINTER(CALL(NULL), createInfo)) return NULL;
    // The device comes first, as messages reach the program's log through it.
    Call call = CALL(agfxDeviceCreate(&createInfo->device));
    if (!call.device) return NULL;
    bool valid = CHECK(createInfo->framesInFlight <= MAX_FRAMES_IN_FLIGHT, call, DIAG_OVER_LIMIT,
                       "framesInFlight is %u; the most is %d", createInfo->framesInFlight, MAX_FRAMES_IN_FLIGHT);
    agfxEzContext* context = valid ? allocate_context(call, createInfo) : NULL;
    if (context && open_context(context, createInfo)) return context;
    if (context) agfxEzDestroy(context);
    else agfxDeviceDestroy(call.device);
    return NULL;
}

void agfxEzDestroy(agfxEzContext* context) {
    if (!context || !CHECK(context->state != IN_FORMAT_CALLBACK, CALL_WITH(context), DIAG_WRONG_STATE,
                           "formatChanged cannot destroy its context"))
        return;
    agfxDeviceDestroy(context->device);
    Allocator allocator = context->allocator;
    for (uint32_t slot = 0; slot < context->frames_in_flight; slot++)
        agfx_ez_free_constants(&context->constants[slot], &allocator);
    agfx_free(&allocator, context->back_buffers.items);
    agfx_free(&allocator, context);
}

agfxDevice* agfxEzGetDevice(agfxEzContext* context) {
    return CHECK_POINTER(CALL(NULL), context) ? context->device : NULL;
}

agfxCommandQueue* agfxEzGetQueue(agfxEzContext* context) {
    return CHECK_POINTER(CALL(NULL), context) ? context->queue : NULL;
}

agfxSwapChain* agfxEzGetSwapChain(agfxEzContext* context) {
    return CHECK_POINTER(CALL(NULL), context) ? context->swap_chain : NULL;
}
