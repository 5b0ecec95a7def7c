// Carries data to new resources. It has a command buffer and a queue of its own, so it works while the frame has a
// pass open, and never waits behind a fence of the program's.
#ifndef AGFX_EZ_UPLOADS_H
#define AGFX_EZ_UPLOADS_H

#include <agfx/agfx.h>
#include <stdbool.h>

typedef struct Uploads {
    agfxDevice* device;
    agfxCommandQueue *queue, *consumer;
    agfxCommandBuffer* commands; // Always recording.
    agfxFence* fence;            // Counts finished submissions.
    uint64_t submissions;
    bool batching;
    bool lost_data; // A submission failed, since the batch or the lone upload began.

    agfxBuffer* staging; // Filled once from front to back, then destroyed.
    uint64_t staging_size, staging_used;
    uint64_t recorded_bytes; // Staged since the last submission.
    uint64_t round_bytes;    // Staged since the last wait for the GPU.
    uint64_t previous_round; // The submission that ended the round before.
} Uploads;

// `consumer` waits for each upload.
bool agfx_ez_open_uploads(Uploads* uploads, agfxDevice* device, agfxCommandQueue* consumer);

// These record, and are false after a report. The texels are those of one layer of one mip.
bool agfx_ez_upload_bytes(Uploads* uploads, agfxBuffer* buffer, const void* data, uint64_t size);
bool agfx_ez_upload_texels(Uploads* uploads, agfxTexture* texture, agfxTextureRegion region, uint32_t mip,
                           uint32_t layer, const void* data, uint64_t size);

// Follows one resource's uploads, even failed ones, and submits them unless a batch is open. False if data was lost.
bool agfx_ez_finish_upload(Uploads* uploads);

// Submits what is recorded, even in a batch.
void agfx_ez_flush_uploads(Uploads* uploads);

// Ends and submits a command buffer, and says whether it reached the GPU.
bool agfx_ez_submit(agfxCommandQueue* queue, agfxCommandBuffer* commands);

#endif
