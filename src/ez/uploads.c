#include "base/bits.h"
#include "ez/context.h"

enum {
    STAGING_BYTES = 1 << 20,
    STAGING_ALIGNMENT = 16, // Suits every format's blocks.
    MAX_PIECE_BYTES = 4 << 20,
    ROUND_BYTES = 16 << 20
};

bool agfx_ez_open_uploads(Uploads* uploads, agfxDevice* device, agfxCommandQueue* consumer) {
    *uploads = (Uploads){.device = device, .consumer = consumer};
    agfxCommandQueueCreateInfo graphics = {AGFX_COMMAND_QUEUE_TYPE_GRAPHICS}; // Mips are drawn.
    if (!(uploads->queue = agfxCommandQueueCreate(device, &graphics)) ||
        !(uploads->commands = agfxCommandBufferCreate(device, uploads->queue)) ||
        !(uploads->fence = agfxFenceCreate(device)))
        return false;
    agfxCommandBufferBegin(uploads->commands);
    return true;
}

// A submission returns nothing, but the statistics count it if it has a pass. An empty one first clears them.
bool agfx_ez_submit(agfxCommandQueue* queue, agfxCommandBuffer* commands) {
    agfxComputePass* pass = agfxComputePassBegin(commands, NULL);
    if (!pass) return false;
    agfxComputePassEnd(pass);
    agfxCommandBufferEnd(commands);
    agfxCommandQueueSubmit(queue, NULL, 0);
    agfxCommandQueueSubmit(queue, &commands, 1);
    agfxSubmitStatistics statistics;
    agfxCommandQueueGetStatistics(queue, &statistics);
    return statistics.commandBuffers == 1;
}

static void drop_staging(Uploads* uploads) {
    agfxBufferDestroy(uploads->device, uploads->staging);
    uploads->staging = NULL;
    uploads->staging_size = uploads->staging_used = 0;
}

void agfx_ez_flush_uploads(Uploads* uploads) {
    if (!uploads->recorded_bytes) return;
    if (!agfx_ez_submit(uploads->queue, uploads->commands)) uploads->lost_data = true;
    agfxCommandQueueSignal(uploads->queue, uploads->fence, ++uploads->submissions);
    agfxCommandQueueWait(uploads->consumer, uploads->fence, uploads->submissions);
    agfxCommandBufferReset(uploads->commands);
    uploads->recorded_bytes = 0;
    if (uploads->staging_size > STAGING_BYTES) drop_staging(uploads);
}

bool agfx_ez_finish_upload(Uploads* uploads) {
    if (uploads->batching) return true;
    agfx_ez_flush_uploads(uploads);
    bool arrived = !uploads->lost_data;
    uploads->lost_data = false;
    return arrived;
}

// The GPU copies one piece while the next is filled. A loader that outruns it would hold all its data twice, so it
// waits for the round before the latest.
static void keep_pace(Uploads* uploads) {
    if (uploads->recorded_bytes >= MAX_PIECE_BYTES) agfx_ez_flush_uploads(uploads);
    if (uploads->round_bytes < ROUND_BYTES) return;
    agfx_ez_flush_uploads(uploads);
    agfxFenceWait(uploads->fence, uploads->previous_round, UINT64_MAX);
    uploads->previous_round = uploads->submissions;
    uploads->round_bytes = 0;
}

static bool make_room(Uploads* uploads, uint64_t size) {
    if (uploads->staging_used + size <= uploads->staging_size) return true;
    drop_staging(uploads);
    agfxBufferCreateInfo info = {.size = max_u64(size, STAGING_BYTES), .memoryType = AGFX_BUFFER_MEMORY_TYPE_UPLOAD};
    if (!(uploads->staging = agfxBufferCreate(uploads->device, &info))) return false;
    agfxBufferSetName(uploads->staging, "staging");
    uploads->staging_size = info.size;
    return true;
}

// Copies `data` to the staging buffer at `*offset`, and opens a pass to take it further.
static agfxComputePass* stage(Uploads* uploads, const void* data, uint64_t size, uint64_t* offset) {
    keep_pace(uploads);
    if (!make_room(uploads, size)) return NULL;
    *offset = uploads->staging_used;
    memcpy((uint8_t*)agfxBufferMap(uploads->staging) + *offset, data, size);
    uploads->staging_used += align_up(size, STAGING_ALIGNMENT);
    uploads->recorded_bytes += size;
    uploads->round_bytes += size;
    return agfxComputePassBegin(uploads->commands, "upload");
}

bool agfx_ez_upload_bytes(Uploads* uploads, agfxBuffer* buffer, const void* data, uint64_t size) {
    for (uint64_t done = 0, offset; done < size; done += MAX_PIECE_BYTES) {
        uint64_t piece = min_u64(size - done, MAX_PIECE_BYTES);
        agfxComputePass* pass = stage(uploads, (const uint8_t*)data + done, piece, &offset);
        if (!pass) return false;
        agfxComputePassCopyBufferToBuffer(pass, uploads->staging, buffer, offset, done, piece);
        agfxComputePassEnd(pass);
    }
    return true;
}

bool agfx_ez_upload_texels(Uploads* uploads, agfxTexture* texture, agfxTextureRegion region, uint32_t mip,
                           uint32_t layer, const void* data, uint64_t size) {
    uint64_t offset;
    agfxComputePass* pass = stage(uploads, data, size, &offset);
    if (!pass) return false;
    agfxComputePassCopyBufferToTexture(pass, uploads->staging, offset, texture, &region, mip, layer, 0, 0);
    agfxComputePassEnd(pass);
    return true;
}

void agfxEzBeginUploads(agfxEzContext* context) {
    Call call = CALL_WITH(context);
    if (CHECK_POINTER(call, context) &&
        CHECK(!context->uploads.batching, call, DIAG_WRONG_STATE, "a batch is open; call agfxEzEndUploads first"))
        context->uploads.batching = true;
}

agfxBool agfxEzEndUploads(agfxEzContext* context) {
    Call call = CALL_WITH(context);
    if (!CHECK_POINTER(call, context) ||
        !CHECK(context->uploads.batching, call, DIAG_WRONG_STATE, "no batch is open; call agfxEzBeginUploads first"))
        return false;
    context->uploads.batching = false;
    return (agfxBool)agfx_ez_finish_upload(&context->uploads);
}
