// The swap chain's state machine. A backend supplies only the window's native calls.
#ifndef AGFX_CORE_SWAP_CHAIN_H
#define AGFX_CORE_SWAP_CHAIN_H

#include "core/queue.h"

struct agfxSwapChain {
    Object object;
    agfxSwapChainCreateInfo wishes; // A handle that points to an agfxLinuxWindowHandle is dead after create_window.
    agfxHDRMetadata metadata;
    bool has_metadata;

    agfxSwapChainInfo info;
    bool keeps_format;
    agfxSwapChainStatus status;
    agfxTexture* images[MAX_BACK_BUFFERS];
    bool surface_open;
    bool outdated, suboptimal;
    bool rebuilding_is_futile; // New images of the same size were suboptimal too.

    // Three signs of a hidden window. Each is 0 while the display keeps up.
    bool stalled;           // The latest acquire timed out.
    uint64_t overdue_frame; // One that was not shown in time, counting from 1.
    uint64_t rest_until;    // The window did not ask for the latest frame. Unless it does, the next is due then.

    agfxTexture* acquired;
    uint32_t acquired_index;
    bool skipping; // The latest acquire gave nothing.
    // Readies a window's image for the display. The first submission to use the image takes it along, under the
    // device's lock, so that presenting usually needs no submission of its own.
    Recording* closing;

    // Made for the first screenshot of these back buffers.
    agfxCommandBuffer* reading;
    agfxBuffer* readback;

    uint64_t frames;
    uint64_t frame_times[MAX_BACK_BUFFERS]; // Of the latest frames, by their number.
};

static inline bool has_window(const agfxSwapChain* swap_chain) { return swap_chain->wishes.handle != NULL; }

static inline uint32_t frame_latency(const agfxSwapChain* swap_chain, uint32_t image_count) {
    uint32_t wish = swap_chain->wishes.maxFrameLatency;
    return wish ? min_u32(wish, image_count) : image_count;
}

// Whether an image is acquired and its commands have gone to the GPU. `needs_contents` is false for an offscreen
// present, which may leave them waiting for a fence.
bool agfx_check_frame_submitted(Call call, const agfxSwapChain* swap_chain, bool needs_contents);

// ---- back_buffers.c ----

// Needs the lock.
void agfx_retire_back_buffers(agfxSwapChain* swap_chain);

// Waits for a window's frames first.
void agfx_drop_back_buffers(Call call, agfxSwapChain* swap_chain);

// One try at new back buffers. WINDOW_NOT_READY if there is no area to draw to.
WindowStatus agfx_rebuild_back_buffers(Call call, agfxSwapChain* swap_chain);

// Whether the window has another size than the back buffers.
bool agfx_window_was_resized(Call call, agfxSwapChain* swap_chain);

// Until at most `allowed` presented frames are not yet shown, or for a bounded time.
void agfx_wait_for_display(Call call, agfxSwapChain* swap_chain, uint32_t allowed);

enum { LONG_PATIENCE = 250 * MILLISECOND, SHORT_PATIENCE = MILLISECOND };

// How long to wait for the window system. A hidden window must not hold up the program's others.
static inline uint64_t window_patience(const agfxSwapChain* swap_chain) {
    return swap_chain->stalled || swap_chain->overdue_frame || swap_chain->rest_until ? SHORT_PATIENCE : LONG_PATIENCE;
}

#endif
