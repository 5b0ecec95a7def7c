// Reads the acquired back buffer.
#include "core/copy.h"
#include "core/swap_chain.h"

#include <inttypes.h>

static bool copy_and_wait(Call call, agfxCommandBuffer* commands, agfxBuffer* readback, const Footprint* footprint,
                          const TextureBox* box) {
    agfx_command_buffer_reset(commands);
    if (!agfx_pass_begin(call, commands, &commands->compute.base)) return false;
    agfx_record_texel_copy(call, commands, OP_COPY_FROM_TEXTURE, readback, 0, footprint, box);
    agfx_pass_end(&commands->compute.base);
    agfx_command_buffer_end(call, commands);
    if (commands->state != BUFFER_ENDED) return false;

    agfxSubmitStatistics unused;
    agfx_lock(call.device);
    bool ran = agfx_run(call, commands->recording, &unused);
    commands->recording = NULL;
    agfx_wait_for(call, call.device->join.submitted, NO_DEADLINE);
    agfx_unlock(call.device);
    return ran && !call.device->lost;
}

agfxBool agfxSwapChainReadBackBuffer(agfxSwapChain* swapChain, void* texels, uint64_t size) {
    Call call = CALL_ON(swapChain);
    if (!CHECK_OBJECT(call, swapChain) || !CHECK_POINTER(call, texels) || swapChain->skipping ||
        !agfx_check_frame_submitted(call, swapChain, true))
        return false;
    agfxTextureRegion whole = {.width = swapChain->info.width, .height = swapChain->info.height};
    TextureBox box;
    Footprint footprint;
    if (!agfx_resolve_box(call, swapChain->acquired, &whole, 0, 0, &box) ||
        !agfx_resolve_footprint(call, &box, 0, 0, &footprint) ||
        !CHECK(footprint.size <= size, call, DIAG_OUT_OF_RANGE,
               "size is %" PRIu64 ", but \"%s\" takes %" PRIu64 " bytes", size, texture_name(box.texture),
               footprint.size))
        return false;

    agfxBufferCreateInfo info = {.size = footprint.size, .memoryType = AGFX_BUFFER_MEMORY_TYPE_READBACK};
    if (!swapChain->readback) swapChain->readback = agfx_buffer_create(call, &info, "screenshot");
    if (!swapChain->readback) return false;
    if (!swapChain->reading) swapChain->reading = agfx_command_buffer_create(call, swapChain->wishes.queue);
    if (!swapChain->reading || !copy_and_wait(call, swapChain->reading, swapChain->readback, &footprint, &box))
        return false;
    memcpy(texels, agfxBufferMap(swapChain->readback), footprint.size);
    return true;
}
