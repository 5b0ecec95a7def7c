// Chooses a swap chain's format, size and present mode from what its window offers, and makes the images.
#include "core/swap_chain.h"

#include "core/upload.h"

#include <stdio.h>

enum { DEFAULT_IMAGE_COUNT = 3 };

typedef struct SurfaceFormat {
    agfxTextureFormat format;
    agfxColorSpace color_space;
} SurfaceFormat;

static const SurfaceFormat hdr10 = {AGFX_TEXTURE_FORMAT_RGB10A2_UNORM, AGFX_COLOR_SPACE_HDR10};
static const SurfaceFormat scrgb = {AGFX_TEXTURE_FORMAT_RGBA16F, AGFX_COLOR_SPACE_SCRGB};
static const SurfaceFormat bgra = {AGFX_TEXTURE_FORMAT_BGRA8_UNORM, AGFX_COLOR_SPACE_SRGB};
static const SurfaceFormat rgba = {AGFX_TEXTURE_FORMAT_RGBA8_UNORM, AGFX_COLOR_SPACE_SRGB};

// Render targets and recordings may outlive a back buffer, and find this mark on it.
void agfx_retire_back_buffers(agfxSwapChain* swap_chain) {
    agfx_recordings_give(swap_chain->object.device, swap_chain->closing);
    for (uint32_t i = 0; i < swap_chain->info.imageCount; i++) {
        swap_chain->images[i]->owner = OWNER_GONE;
        agfx_retire_if_live(&swap_chain->images[i]->base.object);
    }
    agfx_retire_if_live((Object*)swap_chain->reading);
    agfx_retire_if_live((Object*)swap_chain->readback);
    swap_chain->reading = NULL;
    swap_chain->readback = NULL;
    swap_chain->info.width = swap_chain->info.height = swap_chain->info.imageCount = 0;
    swap_chain->acquired = NULL;
    swap_chain->closing = NULL;
    swap_chain->outdated = true;
}

static bool is_shown(Call call, agfxSwapChain* swap_chain, uint32_t later_frames) {
    return call.device->backend->wait_for_display(call, swap_chain, later_frames, window_patience(swap_chain)) !=
           WINDOW_NOT_READY;
}

// Only the overdue frame tells that the display runs again: a short wait for a newer one might never succeed.
void agfx_wait_for_display(Call call, agfxSwapChain* swap_chain, uint32_t allowed) {
    if (!swap_chain->info.waitsForDisplay || call.device->lost) {
        swap_chain->overdue_frame = 0;
        return;
    }
    if (swap_chain->overdue_frame) {
        if (!is_shown(call, swap_chain, (uint32_t)(swap_chain->frames - swap_chain->overdue_frame))) return;
        swap_chain->overdue_frame = 0;
        swap_chain->stalled = false;
    }
    if (!is_shown(call, swap_chain, allowed)) swap_chain->overdue_frame = swap_chain->frames - allowed;
}

void agfx_drop_back_buffers(Call call, agfxSwapChain* swap_chain) {
    if (has_window(swap_chain) && swap_chain->info.imageCount) {
        agfx_flush_uploads(call);
        agfx_wait_idle(call);
        // New images are all free, so without this each rebuild would let more frames queue up.
        agfx_wait_for_display(call, swap_chain, 0);
    }
    agfx_lock(call.device);
    agfx_retire_back_buffers(swap_chain);
    agfx_unlock(call.device);
}

static bool offers(const SurfaceOffer* offer, SurfaceFormat wish) {
    return offer->formats[wish.color_space] >> wish.format & 1;
}

// Pipelines depend on the format, so one that is still offered stays.
static bool choose_format(agfxSwapChain* swap_chain, const SurfaceOffer* offer) {
    agfxSwapChainInfo* info = &swap_chain->info;
    const agfxSwapChainCreateInfo* wishes = &swap_chain->wishes;
    info->offersScRGB = (agfxBool)offers(offer, scrgb);
    info->offersHDR10 = (agfxBool)offers(offer, hdr10);
    if (swap_chain->keeps_format && (offer->converts || offers(offer, (SurfaceFormat){info->format, info->colorSpace})))
        return true;

    const SurfaceFormat ranked[] = {hdr10, scrgb, bgra, rgba};
    for (size_t i = !wishes->isHDR ? 2 : !wishes->preferHDR10; i < COUNT_OF(ranked); i++) {
        if (!offers(offer, ranked[i])) continue;
        info->format = ranked[i].format;
        info->colorSpace = ranked[i].color_space;
        swap_chain->keeps_format = true;
        return true;
    }
    return false;
}

static void choose_pacing(agfxSwapChain* swap_chain, const SurfaceOffer* offer) {
    agfxPresentMode unsynced = offer->mailbox     ? AGFX_PRESENT_MODE_MAILBOX
                               : offer->immediate ? AGFX_PRESENT_MODE_IMMEDIATE
                                                  : AGFX_PRESENT_MODE_FIFO;
    swap_chain->info.presentMode = swap_chain->wishes.vsync ? AGFX_PRESENT_MODE_FIFO : unsynced;
    // In the other modes nothing queues up, and waiting would tie the frame rate to the display's.
    swap_chain->info.waitsForDisplay =
        (agfxBool)(offer->display_wait && swap_chain->info.presentMode == AGFX_PRESENT_MODE_FIFO);
}

// A window with a size of its own allows only that. One that has none is hidden by asking for 0.
static uint32_t choose_side(uint32_t wish, Limits limits) {
    return wish || limits.least == limits.most ? min_u32(max_u32(wish, limits.least), limits.most) : 0;
}

static WindowStatus query_offer(Call call, agfxSwapChain* swap_chain, SurfaceOffer* offer) {
    const Backend* backend = call.device->backend;
    if (!has_window(swap_chain)) {
        Limits side = {1, call.device->capabilities.limits.maxRenderTargetSize};
        *offer = (SurfaceOffer){side, side, {1, MAX_BACK_BUFFERS}, .immediate = true, .copies = true};
        const SurfaceFormat all[] = {hdr10, scrgb, bgra};
        for (size_t i = 0; i < COUNT_OF(all); i++) offer->formats[all[i].color_space] |= 1ull << all[i].format;
        return WINDOW_OK;
    }
    WindowStatus status = swap_chain->surface_open ? WINDOW_OK : backend->open_surface(call, swap_chain);
    swap_chain->surface_open = status == WINDOW_OK;
    return status == WINDOW_OK ? backend->query_surface(call, swap_chain, offer) : status;
}

bool agfx_window_was_resized(Call call, agfxSwapChain* swap_chain) {
    SurfaceOffer offer;
    return query_offer(call, swap_chain, &offer) != WINDOW_OK ||
           choose_side(swap_chain->wishes.width, offer.width) != swap_chain->info.width ||
           choose_side(swap_chain->wishes.height, offer.height) != swap_chain->info.height;
}

static bool wrap_images(Call call, agfxSwapChain* swap_chain, const WindowImages* images) {
    agfxSwapChainInfo* info = &swap_chain->info;
    agfxTextureCreateInfo texture = {AGFX_TEXTURE_TYPE_2D, info->format,   AGFX_TEXTURE_USAGE_COLOR_ATTACHMENT,
                                     images->width,        images->height, .depthOrArrayLayers = 1,
                                     .mipLevels = 1};
    for (uint32_t i = 0; i < images->count; i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "back buffer %u", i);
        agfxTexture* image =
            agfx_texture_create(call, &texture, name, has_window(swap_chain) ? swap_chain : NULL, images->natives[i]);
        if (!image) {
            agfx_drop_back_buffers(call, swap_chain);
            return false;
        }
        image->owner = OWNER_SWAP_CHAIN;
        image->refuses_copies = !images->copyable;
        image->base.object.lingers = true;
        swap_chain->images[info->imageCount++] = image;
    }
    info->maxFrameLatency = frame_latency(swap_chain, images->count);
    info->width = images->width;
    info->height = images->height;
    return true;
}

WindowStatus agfx_rebuild_back_buffers(Call call, agfxSwapChain* swap_chain) {
    const Backend* backend = call.device->backend;
    const agfxSwapChainCreateInfo* wishes = &swap_chain->wishes;
    agfx_drop_back_buffers(call, swap_chain);
    if (call.device->lost) return WINDOW_FAILED;
    SurfaceOffer offer;
    WindowStatus status = query_offer(call, swap_chain, &offer);
    if (status != WINDOW_OK) return status;
    if (!CHECK(choose_format(swap_chain, &offer), call, DIAG_NO_SURFACE,
               "the window offers neither BGRA8_UNORM nor RGBA8_UNORM"))
        return WINDOW_FAILED;
    choose_pacing(swap_chain, &offer);

    uint32_t count = min_u32(wishes->imageCount ? wishes->imageCount : DEFAULT_IMAGE_COUNT, MAX_BACK_BUFFERS);
    WindowImages images = {.width = choose_side(wishes->width, offer.width),
                           .height = choose_side(wishes->height, offer.height),
                           .count = min_u32(max_u32(count, offer.images.least), offer.images.most),
                           .copyable = offer.copies};
    if (!images.width || !images.height) return WINDOW_NOT_READY;
    if (has_window(swap_chain)) status = backend->create_window_images(call, swap_chain, &images);
    if (status != WINDOW_OK) return status;
    if (!wrap_images(call, swap_chain, &images)) return WINDOW_FAILED;
    if (has_window(swap_chain) && swap_chain->has_metadata) backend->set_hdr_metadata(swap_chain);
    swap_chain->outdated = swap_chain->suboptimal = false;
    return WINDOW_OK;
}
