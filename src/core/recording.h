// One trip of a command buffer to the GPU. It outlives the buffer's reset or destruction, and then goes to a pool.
#ifndef AGFX_CORE_RECORDING_H
#define AGFX_CORE_RECORDING_H

#include "core/device.h"
#include "sync/audit.h"

// What to do to a query pool once the recording has run.
typedef struct QueryStep {
    agfxQueryPool* pool;
    enum { QUERY_SET, QUERY_ADD, QUERY_RESOLVE } action;
    uint32_t index;
    uint32_t slot_or_count; // The native query, or how many to resolve.
} QueryStep;

// A transient takes a new name with each loan, perhaps before an earlier one is reported.
typedef struct LoanName {
    const Resource* resource;
    uint32_t first_node;
    char text[NAME_SIZE];
} LoanName;

// A command buffer keeps its recordings. Shared among all, each would in time grow as large as the largest.
typedef struct RecordingPool {
    Recording *spare, *members;
} RecordingPool;

struct Recording {
    Recording* next;
    RecordingPool* pool; // NULL if it goes back to the device.
    Recording* next_member;
    void* native;
    Pin pin;
    uint32_t lane;
    Moment after;  // What its queue had waited for.
    uint64_t time; // Its number in the join, once submitted.
    SyncMode mode;
    bool encodes_at_submit; // The backend's choice.
    SyncSummary summary;
    agfxSubmitStatistics statistics;
    uint32_t query_counts[QUERY_KIND_COUNT];
    ARRAY(QueryStep) query_steps;
    ARRAY(Resource*) owners;          // The aliased textures that hold their memory at its end.
    ARRAY(agfxTexture*) back_buffers; // Those that it uses.
    agfxTexture* presents;            // For a swap chain's own recording: the image that it readies.

    // Only with validation; see missing_barriers.h.
    bool has_unresolved; // Declared or not. Rays count.
    bool awaits_audit;
    uint32_t reports;
    ARRAY(LoanName) loan_names;
    agfxBuffer* log;
    uint64_t log_start; // In bytes, after the headers.
    uint32_t view_records, page_records;
    Audit audit;

    // Only while frames are being dumped, or it awaits an audit.
    agfxCommandQueueType queue_type;
    SyncWork work;
    Stream stream;
};

// Returns it pinned. Reports and returns NULL without memory. Takes the lock. `pool` may be NULL.
Recording* agfx_recording_take(Call call, RecordingPool* pool);

// These need the lock.
void agfx_dissolve_pool(agfxDevice* device, RecordingPool* pool);
void agfx_recordings_give(agfxDevice* device, Recording* recordings);
void agfx_recordings_start(agfxDevice* device, Recording* first, Recording* last);
// Learns how far the GPU is, and gives back what it has finished.
void agfx_poll(Call call);
// Likewise, after releasing the lock to wait for the moment until the deadline.
void agfx_wait_for(Call call, Moment moment, uint64_t deadline);

// Moves a finished recording's results into their pools.
void agfx_collect_queries(agfxDevice* device, const Recording* recording);

// Takes the lock.
void agfx_wait_idle(Call call);

void agfx_free_spare_recordings(agfxDevice* device);

#endif
