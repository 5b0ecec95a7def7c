// The device: everything that its objects share.
#ifndef AGFX_CORE_DEVICE_H
#define AGFX_CORE_DEVICE_H

#include "core/backend.h"
#include "core/handles.h"
#include "core/placements.h"
#include "core/spares.h"
#include "sync/join.h"

// Texels from agfxTextureReplaceRegion, waiting for the next submission. Its lock is taken before the device's.
typedef struct Uploads {
    Mutex lock;
    _Atomic(agfxCommandQueue*) queue;
    agfxCommandBuffer* commands;
    agfxBuffer* staging;
    uint64_t staging_used;
    _Atomic uint64_t pending_bytes;
    Moment previous;
} Uploads;

// A placed resource near the recording that is being submitted. See alias_uses.c.
typedef struct Neighbour {
    Resource* resource;
    uint32_t has, gets; // Effects on its aliases, and theirs on it.
    bool is_used;
} Neighbour;

typedef struct Dump Dump;

struct agfxDevice {
    // Fixed at creation.
    Allocator allocator;
    agfxLogFunction log;
    agfxBackend api;
    const Backend* backend;
    void* native;
    Capabilities capabilities;
    uint32_t shuffle_seed;
    bool validates;
    Dump* dump;            // NULL unless frames are being dumped.
    agfxBuffer* blank_log; // NULL unless shaders log their accesses.

    _Atomic SyncMode mode;       // For recordings that begin from now on.
    _Atomic uint32_t log_scale;  // See access_log.c.
    _Atomic uint64_t heap_bytes; // Of all heaps that it has ever had.
    _Atomic bool lost;
    _Atomic bool has_aliases, has_structures, has_bundles;
    _Atomic bool mixes_aliases;                     // The program has placed a buffer and a texture in the same memory.
    _Atomic(agfxComputePipeline*) dispatch_limiter; // Made for the first bundle of dispatches.
    Lingering lingering[2];                         // Any object, with validation on; back buffers, always.
    Spares spares;
    DeviceMemory memory;
    Uploads uploads;

    // Taken before the next by submits and presents, so that one waiting for a blocked present holds up nothing else.
    Mutex submit_lock;

    // Guards all below, and the state of queues and fences.
    Mutex lock;
    Condition fence_changed;
    _Atomic uint64_t epoch;
    Object *newest_object, *first_dead, *last_dead;
    Pin* newest_pin;
    uint32_t deaths;
    HandleTable views, samplers, structures;

    Placements placed;
    ARRAY(Neighbour) neighbours;
    SyncJoin join;
    Recording *first_running[LANE_COUNT], *last_running[LANE_COUNT], *spare_recordings;
    agfxCommandQueue* blocked_queues;
    bool has_semaphores; // Some fence has been given a native one.
};

static inline uint32_t format_sample_counts(agfxDevice* device, agfxTextureFormat format) {
    return device->capabilities.format_usages[format] & ATTACHMENT_USAGES
               ? device->backend->sample_counts(device, format)
               : 0;
}

// Reports the loss once.
void agfx_lose_device(Call call, const char* cause);

#endif
