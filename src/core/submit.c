// Passes recordings to the GPU, with the barriers that join them to what came before.
#include "core/alias_uses.h"
#include "core/dump.h"
#include "core/swap_chain.h"

// An offscreen image is an ordinary texture, which outlives its present and its swap chain.
static bool check_back_buffers(Call call, const Recording* recordings) {
    for (const Recording* recording = recordings; recording; recording = recording->next) {
        for (uint32_t i = 0; i < recording->back_buffers.count; i++) {
            const agfxTexture* image = recording->back_buffers.items[i];
            if (!image->window) continue;
            if (!agfx_check_texture(call, image) ||
                !CHECK(image->owner == OWNER_ACQUIRED, call, DIAG_PRESENT_BEFORE_SUBMIT,
                       "\"%s\" has already been presented; submit its commands first", texture_name(image)))
                return false;
        }
    }
    return true;
}

// A driver may hang on one that was never built. Until now, another command buffer could still have built it first.
static bool check_structures(Call call, const Recording* recordings) {
    for (const Recording* recording = recordings; call.device->has_structures && recording;
         recording = recording->next) {
        for (uint32_t i = 0; i < recording->summary.uses.count; i++) {
            const SyncUse* use = &recording->summary.uses.items[i];
            if (use->resource->classes != CLASS_ACCELERATION_STRUCTURE) continue;
            agfxAccelerationStructure* structure = (agfxAccelerationStructure*)resource_of(use->resource);
            if (use->writes && structure->is_filled) structure->is_submitted = true;
            if (!CHECK(structure->is_submitted, call, DIAG_WRONG_STATE,
                       "\"%s\" is copied, refitted or instanced, but has never been built", structure_name(structure)))
                return false;
        }
    }
    return true;
}

static void append_closings(Recording* recordings) {
    Recording *closings = NULL, **end = &recordings;
    for (; *end; end = &(*end)->next) {
        for (uint32_t i = 0; i < (*end)->back_buffers.count; i++) {
            agfxSwapChain* swap_chain = (*end)->back_buffers.items[i]->window;
            if (!swap_chain || !swap_chain->closing) continue;
            swap_chain->closing->next = closings;
            closings = swap_chain->closing;
            swap_chain->closing = NULL;
        }
    }
    *end = closings;
}

static void advance_frames(const Recording* recording) {
    for (uint32_t i = 0; i < recording->back_buffers.count; i++)
        recording->back_buffers.items[i]->frame = FRAME_SUBMITTED;
    if (recording->presents) recording->presents->frame = FRAME_CLOSED;
}

static void add_statistics(agfxSubmitStatistics* sum, const Recording* recording) {
    const agfxSubmitStatistics* part = &recording->statistics;
    sum->commandBuffers += !recording->presents;
    sum->passes += part->passes;
    sum->draws += part->draws;
    sum->dispatches += part->dispatches;
    sum->copies += part->copies;
    sum->passSplits += part->passSplits;
    sum->barriers += part->barriers;
    sum->layoutTransitions += part->layoutTransitions;
    sum->unresolvedAccesses += part->unresolvedAccesses;
}

static bool encode_prologues(Call call, Recording* recording) {
    const SyncJoin* join = &call.device->join;
    uint32_t next = 0;
    for (const Recording* previous = NULL; recording; previous = recording, recording = recording->next) {
        SyncDependency dependencies[BATCH_MAX_DEPENDENCIES];
        SyncBarrier barrier = {0};
        if (next < join->barriers.count && recording->time == join->barriers.items[next].time)
            barrier = agfx_join_barrier(join, &join->barriers.items[next++], dependencies);
        else if (!recording->back_buffers.count && !recording->encodes_at_submit) continue;
        if (!call.device->backend->encode_prologue(call, recording, previous, &barrier)) return false;
    }
    return true;
}

static bool join_recording(agfxDevice* device, Recording* recording) {
    device->join.mode = recording->mode;
    if ((device->has_aliases && !agfx_add_alias_uses(device, recording)) ||
        !agfx_join(&device->join, &recording->summary))
        return false;
    recording->time = device->join.clock;
    if (device->has_aliases) agfx_displace_aliases(device, recording);
    return true;
}

// Runs the recordings at the front that are for one lane, and returns the rest. It stops early without memory.
static Recording* run_on_lane(Call call, Recording* first, Moment after, agfxSubmitStatistics* statistics) {
    agfxDevice* device = call.device;
    Recording *last = NULL, *rest = first;
    join_begin_submission(&device->join, first->lane, after);
    for (; rest && rest->lane == first->lane && join_recording(device, rest); rest = rest->next) last = rest;
    if (!last) return rest;

    last->next = NULL;
    // The join has already counted on this work, so nothing later could be trusted without it.
    if (!encode_prologues(call, first) || !device->backend->submit(call, first, device->join.waits))
        agfx_lose_device(call, "a submission failed");
    for (const Recording* recording = first; recording; recording = recording->next) {
        add_statistics(statistics, recording);
        advance_frames(recording);
        if (device->dump) agfx_dump_recording(call, recording);
    }
    agfx_recordings_start(device, first, last);
    return rest;
}

bool agfx_run(Call call, Recording* recordings, agfxSubmitStatistics* statistics) {
    agfxDevice* device = call.device;
    *statistics = (agfxSubmitStatistics){0};
    agfx_poll(call);
    if (recordings && !device->lost && check_back_buffers(call, recordings) && check_structures(call, recordings)) {
        append_closings(recordings);
        for (Moment after = recordings->after; recordings && !device->lost;) {
            uint32_t lane = recordings->lane;
            recordings = run_on_lane(call, recordings, after, statistics);
            after.lanes[lane] = device->join.submitted.lanes[lane];
            if (!CHECK(!recordings || recordings->lane != lane, call, DIAG_OUT_OF_MEMORY,
                       "no host memory to order a command buffer; it will not run"))
                break;
        }
    }
    agfx_recordings_give(device, recordings);
    return !recordings && !device->lost;
}
