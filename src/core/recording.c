#include "core/recording.h"

#include "core/dump.h"
#include "core/missing_barriers.h"

static void free_recording(agfxDevice* device, Recording* recording) {
    device->backend->destroy_recording(device, recording);
    agfx_summary_finish(&recording->summary, &device->allocator);
    agfx_audit_finish(&recording->audit);
    agfx_work_finish(&recording->work, &device->allocator);
    stream_finish(&recording->stream, &device->allocator);
    agfx_free(&device->allocator, (void*)recording->back_buffers.items);
    agfx_free(&device->allocator, recording->query_steps.items);
    agfx_free(&device->allocator, recording->loan_names.items);
    agfx_free(&device->allocator, (void*)recording->owners.items);
    agfx_free(&device->allocator, recording);
}

static Recording* create_recording(Call call) {
    Recording* recording = agfx_allocate_zeroed(&call.device->allocator, sizeof *recording);
    if (!CHECK(recording, call, DIAG_OUT_OF_MEMORY, "no host memory for a command buffer")) return NULL;
    recording->audit.allocator = &call.device->allocator;
    if (call.device->backend->create_recording(call, recording)) return recording;
    free_recording(call.device, recording);
    return NULL;
}

static Recording** spares_for(agfxDevice* device, RecordingPool* pool) {
    return pool && pool->spare ? &pool->spare : &device->spare_recordings;
}

static void put_spare(agfxDevice* device, Recording* recording) {
    Recording** spares = recording->pool ? &recording->pool->spare : &device->spare_recordings;
    recording->next = *spares;
    *spares = recording;
}

void agfx_dissolve_pool(agfxDevice* device, RecordingPool* pool) {
    for (Recording* member = pool->members; member; member = member->next_member) member->pool = NULL;
    for (Recording *spare = pool->spare, *next; spare; spare = next) {
        next = spare->next;
        put_spare(device, spare);
    }
}

Recording* agfx_recording_take(Call call, RecordingPool* pool) {
    agfxDevice* device = call.device;
    agfx_lock(device);
    if (!*spares_for(device, pool)) agfx_poll(call);
    Recording* recording = *spares_for(device, pool);
    if (recording) {
        *spares_for(device, pool) = recording->next;
    } else {
        agfx_unlock(device);
        recording = create_recording(call);
        if (!recording) return NULL;
        agfx_lock(device);
    }
    if (pool && !recording->pool) {
        recording->pool = pool;
        recording->next_member = pool->members;
        pool->members = recording;
    }
    agfx_pin_begin(device, &recording->pin);
    agfx_unlock(device);
    recording->next = NULL;
    recording->presents = NULL;
    recording->log = NULL;
    recording->loan_names.count = 0;
    recording->has_unresolved = recording->awaits_audit = false;
    recording->back_buffers.count = recording->query_steps.count = recording->owners.count = 0;
    recording->lane = recording->work.nodes.count = 0;
    recording->after = (Moment){0};
    recording->mode = device->mode;
    memset(recording->query_counts, 0, sizeof recording->query_counts);
    recording->statistics = (agfxSubmitStatistics){0};
    return recording;
}

void agfx_recordings_give(agfxDevice* device, Recording* recordings) {
    while (recordings) {
        Recording* recording = recordings;
        recordings = recording->next;
        agfx_pin_end(device, &recording->pin);
        put_spare(device, recording);
    }
}

void agfx_recordings_start(agfxDevice* device, Recording* first, Recording* last) {
    uint32_t lane = first->lane;
    *(device->first_running[lane] ? &device->last_running[lane]->next : &device->first_running[lane]) = first;
    device->last_running[lane] = last;
    // Nothing shows whether a shader takes a sampler's handle from a table, so running work holds everything.
    for (; first; first = first->next) atomic_store(&first->pin.horizon, UINT64_MAX);
}

// The running recording that was submitted first among those that have finished, or NULL. Queries are resolved in
// that order.
static Recording* take_finished(agfxDevice* device) {
    Recording** oldest = NULL;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        Recording** first = &device->first_running[lane];
        if (*first && (*first)->time <= device->join.finished.lanes[lane] &&
            (!oldest || (*first)->time < (*oldest)->time))
            oldest = first;
    }
    Recording* recording = oldest ? *oldest : NULL;
    if (!recording) return NULL;
    *oldest = recording->next;
    recording->next = NULL;
    return recording;
}

// A lost device runs nothing more, so all of its work counts as finished.
static void advance(Call call, Moment finished) {
    agfxDevice* device = call.device;
    if (device->lost) {
        device->backend->drain(device);
        finished = device->join.submitted;
    }
    device->join.finished = later_moment(device->join.finished, finished);

    for (Recording* recording; (recording = take_finished(device));) {
        if (!device->lost) agfx_collect_queries(device, recording);
        if (!device->lost && recording->awaits_audit) agfx_audit_log(call, recording);
        agfx_recordings_give(device, recording);
    }
}

// Asks about the lanes that are behind `wanted`. A deadline of 0 does not wait.
static Moment ask_lanes(Call call, Moment finished, Moment wanted, uint64_t deadline) {
    for (uint32_t lane = 0; lane < LANE_COUNT && !call.device->lost; lane++) {
        if (wanted.lanes[lane] <= finished.lanes[lane]) continue;
        uint64_t timeout = deadline ? time_until(deadline) : 0;
        finished.lanes[lane] = call.device->backend->wait(call, lane, wanted.lanes[lane], timeout);
    }
    return finished;
}

void agfx_poll(Call call) {
    const SyncJoin* join = &call.device->join;
    if (!has_finished(join, join->submitted)) advance(call, ask_lanes(call, join->finished, join->submitted, 0));
}

// What it waited for may itself have waited for other lanes, whose queries come first.
void agfx_wait_for(Call call, Moment moment, uint64_t deadline) {
    const SyncJoin* join = &call.device->join;
    if (has_finished(join, moment)) return;
    Moment finished = join->finished;
    agfx_unlock(call.device);
    finished = ask_lanes(call, finished, moment, deadline);
    agfx_lock(call.device);
    advance(call, ask_lanes(call, later_moment(finished, join->finished), join->submitted, 0));
}

void agfx_wait_idle(Call call) {
    agfx_lock(call.device);
    if (call.device->has_semaphores) agfx_unblock_queues(call);
    if (call.device->dump) agfx_dump_end_frame(call);
    agfx_wait_for(call, call.device->join.submitted, NO_DEADLINE);
    agfx_unlock(call.device);
}

void agfx_free_spare_recordings(agfxDevice* device) {
    while (device->spare_recordings) {
        Recording* recording = device->spare_recordings;
        device->spare_recordings = recording->next;
        free_recording(device, recording);
    }
}
