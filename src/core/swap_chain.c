#include "core/swap_chain.h"

#include "core/dump.h"
#include "core/upload.h"

enum { WINDOW_ATTEMPTS = 4 }; // Tries at one step while the window keeps changing.

static bool detach_swap_chain(Object* object) {
    agfx_retire_back_buffers((agfxSwapChain*)object);
    return true;
}

static void finish_swap_chain(Object* object) {
    if (object->native) object->device->backend->destroy_window((agfxSwapChain*)object);
}

static const ObjectType swap_chain_type = {"swap chain", sizeof(agfxSwapChain), false, detach_swap_chain,
                                           finish_swap_chain};

// ---- Recovery ----

// Arranges for the next try to mend whatever went wrong. Returns whether there is a point in trying at once.
static bool recover(Call call, agfxSwapChain* swap_chain, WindowStatus status) {
    swap_chain->suboptimal |= status == WINDOW_SUBOPTIMAL;
    swap_chain->outdated |= status == WINDOW_OUT_OF_DATE || status == WINDOW_FAILED;
    if (status == WINDOW_LOST) {
        agfx_drop_back_buffers(call, swap_chain);
        call.device->backend->close_surface(swap_chain);
        swap_chain->surface_open = false;
    }
    return status == WINDOW_OUT_OF_DATE || status == WINDOW_LOST;
}

static WindowStatus persist(Call call, agfxSwapChain* swap_chain, WindowStatus (*step)(Call, agfxSwapChain*)) {
    WindowStatus status;
    int attempts = WINDOW_ATTEMPTS;
    do status = step(call, swap_chain);
    while (recover(call, swap_chain, status) && --attempts > 0);
    return status;
}

static void set_status(Call call, agfxSwapChain* swap_chain, WindowStatus status) {
    if (status == WINDOW_LOST && swap_chain->status != AGFX_SWAP_CHAIN_STATUS_WINDOW_LOST)
        agfx_report(call, DIAG_WINDOW_LOST, "the window is gone, and could not be reopened");
    swap_chain->status = status == WINDOW_OK || status == WINDOW_SUBOPTIMAL ? AGFX_SWAP_CHAIN_STATUS_READY
                         : status == WINDOW_LOST                            ? AGFX_SWAP_CHAIN_STATUS_WINDOW_LOST
                                                                            : AGFX_SWAP_CHAIN_STATUS_SKIP_FRAME;
}

static void rebuild_now(Call call, agfxSwapChain* swap_chain) {
    swap_chain->rebuilding_is_futile = false;
    set_status(call, swap_chain, persist(call, swap_chain, agfx_rebuild_back_buffers));
}

// ---- Creation and settings ----

static bool check_size(Call call, uint32_t width, uint32_t height) {
    uint32_t limit = call.device->capabilities.limits.maxRenderTargetSize;
    return CHECK(width <= limit && height <= limit, call, DIAG_OVER_LIMIT, "%ux%u; the device's longest side is %u",
                 width, height, limit);
}

#ifdef __linux__
#define ASK_ABOUT_PROTOCOL ", and was the device created with the right displayServerProtocol"
#else
#define ASK_ABOUT_PROTOCOL ""
#endif

static bool open_swap_chain(Call call, agfxSwapChain* swap_chain) {
    if (has_window(swap_chain) && !call.device->backend->create_window(call, swap_chain)) return false;
    WindowStatus status = persist(call, swap_chain, agfx_rebuild_back_buffers);
    if (!CHECK(status != WINDOW_LOST, call, DIAG_NO_SURFACE,
               "\"%s\" cannot present to this window; is it open" ASK_ABOUT_PROTOCOL "?",
               call.device->capabilities.info.name))
        return false;
    set_status(call, swap_chain, status);
    return status != WINDOW_FAILED;
}

agfxSwapChain* agfxSwapChainCreate(agfxDevice* device, const agfxSwapChainCreateInfo* createInfo) {
    Call call = CALL(device);
    if (!CHECK_POINTER(call, device) || !CHECK_POINTER(call, createInfo) || !CHECK_OBJECT(call, createInfo->queue) ||
        !CHECK(createInfo->queue->type == AGFX_COMMAND_QUEUE_TYPE_GRAPHICS, call, DIAG_WRONG_QUEUE,
               "a %s queue cannot present", queue_type_name(createInfo->queue->type)) ||
        !CHECK(createInfo->handle || (createInfo->width && createInfo->height), call, DIAG_INVALID_ARGUMENT,
               "there is neither a window nor a size") ||
        !check_size(call, createInfo->width, createInfo->height))
        return NULL;
    agfxSwapChain* swap_chain = agfx_object_allocate(call, &swap_chain_type, NULL);
    if (!swap_chain) return NULL;
    swap_chain->wishes = *createInfo;
    return agfx_object_publish(&swap_chain->object, &createInfo->queue->object, open_swap_chain(call, swap_chain));
}

void agfxSwapChainDestroy(agfxDevice* device, agfxSwapChain* swapChain) {
    Call call = CALL(device);
    if (!agfx_may_destroy(call, (Object*)swapChain)) return;
    agfx_drop_back_buffers(call, swapChain);
    agfx_object_destroy(call, &swapChain->object);
}

void agfxSwapChainResize(agfxDevice* device, agfxSwapChain* swapChain, uint32_t width, uint32_t height) {
    Call call = CALL(device);
    if (!CHECK_POINTER(call, device) || !CHECK_OBJECT(call, swapChain) || !check_size(call, width, height)) return;
    swapChain->wishes.width = width;
    swapChain->wishes.height = height;
    rebuild_now(call, swapChain);
}

void agfxSwapChainSetVSync(agfxSwapChain* swapChain, agfxBool vsync) {
    Call call = CALL_ON(swapChain);
    if (!CHECK_OBJECT(call, swapChain) || !swapChain->wishes.vsync == !vsync) return;
    swapChain->wishes.vsync = vsync;
    if (swapChain->acquired) swapChain->outdated = true;
    else rebuild_now(call, swapChain);
}

void agfxSwapChainSetHDR(agfxSwapChain* swapChain, agfxBool isHDR, agfxBool preferHDR10) {
    Call call = CALL_ON(swapChain);
    if (!CHECK_OBJECT(call, swapChain)) return;
    swapChain->wishes.isHDR = isHDR;
    swapChain->wishes.preferHDR10 = preferHDR10;
    swapChain->keeps_format = false;
    rebuild_now(call, swapChain);
}

static bool check_metadata(Call call, const agfxHDRMetadata* metadata) {
    float values[sizeof *metadata / sizeof(float)];
    memcpy(values, metadata, sizeof values);
    enum { CHROMATICITIES = 8, MAX_NITS = 10000 };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (!(values[i] >= 0 && values[i] <= (i < CHROMATICITIES ? 1.0f : (float)MAX_NITS)))
            return FAIL(call, DIAG_OUT_OF_RANGE, "metadata holds %g; chromaticities run from 0 to 1, and nits to %d",
                        values[i], MAX_NITS);
    return true;
}

void agfxSwapChainSetHDRMetadata(agfxSwapChain* swapChain, const agfxHDRMetadata* metadata) {
    Call call = CALL_ON(swapChain);
    if (!CHECK_OBJECT(call, swapChain) || !CHECK_POINTER(call, metadata) || !check_metadata(call, metadata)) return;
    swapChain->metadata = *metadata;
    swapChain->has_metadata = true;
    if (has_window(swapChain) && swapChain->info.imageCount) call.device->backend->set_hdr_metadata(swapChain);
}

agfxTextureFormat agfxSwapChainGetFormat(agfxSwapChain* swapChain) {
    return CHECK_OBJECT(CALL_ON(swapChain), swapChain) ? swapChain->info.format : AGFX_TEXTURE_FORMAT_UNKNOWN;
}

void agfxSwapChainGetInfo(agfxSwapChain* swapChain, agfxSwapChainInfo* info) {
    Call call = CALL_ON(swapChain);
    if (CHECK_OBJECT(call, swapChain) && CHECK_POINTER(call, info)) *info = swapChain->info;
}

agfxSwapChainStatus agfxSwapChainGetStatus(agfxSwapChain* swapChain) {
    Call call = CALL_ON(swapChain);
    if (!CHECK_OBJECT(call, swapChain)) return AGFX_SWAP_CHAIN_STATUS_WINDOW_LOST;
    return call.device->lost ? AGFX_SWAP_CHAIN_STATUS_DEVICE_LOST : swapChain->status;
}

// ---- Acquire ----

// Waits until the GPU has finished all but the latest `allowed` frames. Returns whether that took any waiting.
static bool wait_for_frames(Call call, const agfxSwapChain* swap_chain, uint32_t allowed) {
    if (swap_chain->frames <= allowed) return false;
    Moment frame = {{swap_chain->frame_times[(swap_chain->frames - allowed - 1) % MAX_BACK_BUFFERS]}};
    agfx_lock(call.device);
    bool unfinished = !has_finished(&call.device->join, frame);
    agfx_wait_for(call, frame, NO_DEADLINE);
    agfx_unlock(call.device);
    return unfinished;
}

// Some windows call every swap chain suboptimal, and rebuilding each frame would stall them for nothing.
static void judge_suboptimal(Call call, agfxSwapChain* swap_chain) {
    bool resized = agfx_window_was_resized(call, swap_chain);
    swap_chain->outdated |= resized || !swap_chain->rebuilding_is_futile;
    swap_chain->rebuilding_is_futile = !resized;
    swap_chain->suboptimal = false;
}

// A hidden window still gets a frame now and then, as one that is being shown again may ask for none until it has one.
static bool is_resting(Call call, agfxSwapChain* swap_chain) {
    return swap_chain->rest_until && agfx_now() < swap_chain->rest_until &&
           !call.device->backend->await_turn(swap_chain, SHORT_PATIENCE);
}

static WindowStatus try_acquire(Call call, agfxSwapChain* swap_chain) {
    const Backend* backend = call.device->backend;
    if (swap_chain->suboptimal && !swap_chain->outdated) judge_suboptimal(call, swap_chain);
    WindowStatus status = swap_chain->outdated ? agfx_rebuild_back_buffers(call, swap_chain) : WINDOW_OK;
    if (status != WINDOW_OK) return status;
    if (is_resting(call, swap_chain)) return WINDOW_NOT_READY;
    wait_for_frames(call, swap_chain, swap_chain->info.maxFrameLatency - 1);
    agfx_wait_for_display(call, swap_chain, swap_chain->info.maxFrameLatency - 1);
    if (call.device->lost) return WINDOW_FAILED;

    uint32_t slot = swap_chain->acquired_index = (uint32_t)(swap_chain->frames % swap_chain->info.imageCount);
    if (!has_window(swap_chain)) return WINDOW_OK;
    do status = backend->acquire(call, swap_chain, slot, window_patience(swap_chain), &swap_chain->acquired_index);
    while (status == WINDOW_NOT_READY && wait_for_frames(call, swap_chain, 0));
    swap_chain->stalled = status == WINDOW_NOT_READY;
    return status;
}

// It has no commands, only a summary that asks the join for the image in the present layout.
static Recording* record_closing(Call call, agfxTexture* image) {
    Recording* recording = agfx_recording_take(call, NULL);
    if (!recording) return NULL;
    recording->presents = image;
    if (CHECK(agfx_summarise_layout(&recording->summary, &call.device->allocator, &image->base.sync, LAYOUT_PRESENT),
              call, DIAG_OUT_OF_MEMORY, "no host memory to present \"%s\"", texture_name(image)) &&
        call.device->backend->encode(call, recording, NULL, NULL))
        return recording;
    agfx_lock(call.device);
    agfx_recordings_give(call.device, recording);
    agfx_unlock(call.device);
    return NULL;
}

static agfxTexture* lend(Call call, agfxSwapChain* swap_chain) {
    agfxTexture* image = swap_chain->acquired = swap_chain->images[swap_chain->acquired_index];
    Recording* closing = has_window(swap_chain) ? record_closing(call, image) : NULL;
    agfx_lock(call.device);
    swap_chain->closing = closing;
    image->owner = OWNER_ACQUIRED;
    image->frame = FRAME_UNTOUCHED;
    if (has_window(swap_chain)) {
        agfx_join_discard(&call.device->join, &image->base.sync);
        // The wait for the image already follows all of its last frame.
        memset(image->base.sync.history, 0, sizeof image->base.sync.history);
    }
    agfx_unlock(call.device);
    return image;
}

agfxTexture* agfxSwapChainAcquireNextTexture(agfxSwapChain* swapChain) {
    Call call = CALL_ON(swapChain);
    if (!CHECK_OBJECT(call, swapChain)) return NULL;
    if (swapChain->acquired && !call.device->lost) return swapChain->acquired;
    set_status(call, swapChain, call.device->lost ? WINDOW_FAILED : persist(call, swapChain, try_acquire));
    swapChain->skipping = swapChain->status != AGFX_SWAP_CHAIN_STATUS_READY;
    return swapChain->skipping ? NULL : lend(call, swapChain);
}

// ---- Present ----

bool agfx_check_frame_submitted(Call call, const agfxSwapChain* swap_chain, bool needs_contents) {
    if (!CHECK(swap_chain->acquired, call, DIAG_WRONG_STATE, "no back buffer has been acquired")) return false;
    agfx_flush_uploads(call);
    if (swap_chain->acquired->frame != FRAME_RECORDED) return true;
    agfx_lock(call.device);
    bool held = swap_chain->wishes.queue->held.count != 0;
    agfx_unlock(call.device);
    if (held && !needs_contents) return true;
    return FAIL(call, DIAG_PRESENT_BEFORE_SUBMIT, "the commands that use \"%s\" %s", texture_name(swap_chain->acquired),
                held ? "wait for a fence value that nothing has signalled yet" : "have not been submitted");
}

// Needed only if the frame's first submission was not its last, or there was none.
static bool close_frame(Call call, agfxSwapChain* swap_chain) {
    Recording* recording = record_closing(call, swap_chain->acquired);
    if (!recording) return false;
    agfxSubmitStatistics unused;
    agfx_lock(call.device);
    agfx_recordings_give(call.device, swap_chain->closing);
    swap_chain->closing = NULL;
    bool closed = agfx_run(call, recording, &unused);
    agfx_unlock(call.device);
    return closed;
}

// A slow frame is not a hidden window: the patience counts only once the GPU has caught up. A frame that the window
// does not ask for is presented all the same, as it may be the program's last.
static WindowStatus show(Call call, agfxSwapChain* swap_chain) {
    const Backend* backend = call.device->backend;
    bool wanted;
    do wanted = backend->await_turn(swap_chain, window_patience(swap_chain));
    while (!wanted && wait_for_frames(call, swap_chain, 1));

    mutex_lock(&call.device->submit_lock);
    WindowStatus status = backend->present(call, swap_chain, swap_chain->acquired_index);
    mutex_unlock(&call.device->submit_lock);
    swap_chain->rest_until = wanted ? 0 : agfx_now() + LONG_PATIENCE;
    return status;
}

void agfxSwapChainPresent(agfxSwapChain* swapChain) {
    Call call = CALL_ON(swapChain);
    if (!CHECK_OBJECT(call, swapChain) || swapChain->skipping || call.device->lost ||
        !agfx_check_frame_submitted(call, swapChain, has_window(swapChain)))
        return;
    agfxTexture* image = swapChain->acquired;
    if (has_window(swapChain) && image->frame != FRAME_CLOSED && !close_frame(call, swapChain)) return;
    agfx_lock(call.device);
    image->owner = OWNER_SWAP_CHAIN;
    swapChain->frame_times[swapChain->frames++ % MAX_BACK_BUFFERS] = call.device->join.submitted.lanes[0];
    if (call.device->dump) agfx_dump_end_frame(call);
    agfx_unlock(call.device);
    swapChain->acquired = NULL;
    if (!has_window(swapChain)) return;

    WindowStatus status = show(call, swapChain);
    if (status == WINDOW_OK && !swapChain->suboptimal) swapChain->rebuilding_is_futile = false;
    recover(call, swapChain, status);
    // Whether a lost window is lost for good shows only when the next acquire tries to reopen it.
    set_status(call, swapChain, status == WINDOW_LOST ? WINDOW_OUT_OF_DATE : status);
}
