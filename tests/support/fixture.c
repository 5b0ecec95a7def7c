#include "support/fixture.h"

#include <stdlib.h>
#include <string.h>

// LeakSanitizer takes what an unloaded driver kept in its globals for a leak. This also makes later devices quicker.
__attribute__((constructor)) static void keep_drivers_loaded(void) {
    set_variable("VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING", "1");
}

agfxDeviceCreateInfo fixture_device_info(Fixture* f) {
    return (agfxDeviceCreateInfo){
        .allocate = counting_allocate,
        .free = counting_free,
        .userData = &f->allocator,
        .enableValidation = true,
        .logFunction = capture_log,
        .maxViews = FIXTURE_MAX_VIEWS,
    };
}

void fixture_open(Fixture* f, const agfxDeviceCreateInfo* info) {
    agfxDeviceCreateInfo usual = fixture_device_info(f);
    f->device = agfxDeviceCreate(info ? info : &usual);
    expect_no_messages();
    assert_non_null(f->device);
    if (!info || !info->backend) assert_int_equal(agfxDeviceGetBackend(f->device), backend_under_test());

    f->queue = make_queue(f, AGFX_COMMAND_QUEUE_TYPE_GRAPHICS);
    f->commands = make_commands(f, f->queue);
    f->fence = agfxFenceCreate(f->device);
    assert_non_null(f->fence);
    f->fence_value = 0;
    memset(f->shared_pipelines, 0, sizeof f->shared_pipelines);
}

// Destroys the device and says whether the test left everything in order.
static bool close_cleanly(Fixture* f) {
    if (f->device) agfxDeviceDestroy(f->device);
    f->device = NULL;

    size_t leaks = f->allocator.live_blocks;
    if (leaks > 0) print_error("%zu blocks of host memory outlived the device\n", leaks);
    return flush_messages() == 0 && leaks == 0;
}

void fixture_close(Fixture* f) { assert_true(close_cleanly(f)); }

int set_up_fixture(void** state) {
    begin_model_case();
    *state = calloc(1, sizeof(Fixture));
    return *state ? 0 : -1;
}

int set_up_open_fixture(void** state) {
    if (set_up_fixture(state) != 0) return -1;
    fixture_open(*state, NULL);
    return 0;
}

int tear_down_fixture(void** state) {
    bool clean = close_cleanly(*state);
    clean &= end_model_case();
    free(*state);
    return clean ? 0 : -1;
}

Fixture* open_in_mode(Fixture* f, agfxSyncMode mode) {
    agfxDeviceCreateInfo info = fixture_device_info(f);
    info.syncMode = mode;
    fixture_open(f, &info);
    return f;
}

agfxDeviceInfo device_info(Fixture* f) {
    agfxDeviceInfo info = {0};
    agfxDeviceGetInfo(f->device, &info);
    return info;
}

agfxDeviceLimits device_limits(Fixture* f) {
    agfxDeviceLimits limits = {0};
    agfxDeviceGetLimits(f->device, &limits);
    return limits;
}

agfxMemoryBudget memory_budget(Fixture* f) {
    agfxMemoryBudget budget;
    memset(&budget, 0xFF, sizeof budget);
    agfxDeviceGetMemoryBudget(f->device, &budget);
    return budget;
}

agfxCommandQueue* make_queue(Fixture* f, agfxCommandQueueType type) {
    agfxCommandQueue* queue = agfxCommandQueueCreate(f->device, &(agfxCommandQueueCreateInfo){type});
    assert_non_null(queue);
    return queue;
}

agfxCommandBuffer* make_commands(Fixture* f, agfxCommandQueue* queue) {
    agfxCommandBuffer* commands = agfxCommandBufferCreate(f->device, queue);
    assert_non_null(commands);
    agfxCommandBufferBegin(commands);
    return commands;
}

void submit(agfxCommandQueue* queue, agfxCommandBuffer* commands) {
    agfxCommandBufferEnd(commands);
    agfxCommandQueueSubmit(queue, &commands, 1);
}

agfxFence* close_gate(Fixture* f) {
    agfxFence* gate = agfxFenceCreate(f->device);
    agfxCommandQueueWait(f->queue, gate, 1);
    return gate;
}

void wait_for_queue(Fixture* f, agfxCommandQueue* queue) {
    agfxCommandQueueSignal(queue, f->fence, ++f->fence_value);
    agfxFenceWait(f->fence, f->fence_value, FIXTURE_TIMEOUT_MS);
    assert_int_equal(agfxFenceGetCompletedValue(f->fence), f->fence_value);
}

agfxSubmitStatistics queue_statistics(agfxCommandQueue* queue) {
    agfxSubmitStatistics statistics;
    memset(&statistics, 0xFF, sizeof statistics);
    agfxCommandQueueGetStatistics(queue, &statistics);
    return statistics;
}

agfxSubmitStatistics submit_and_wait(Fixture* f) {
    submit(f->queue, f->commands);
    wait_for_queue(f, f->queue);
    agfxCommandBufferReset(f->commands);
    expect_no_messages();
    return queue_statistics(f->queue);
}

void judge_race(Fixture* f) {
    agfxCommandBufferEnd(f->commands);
    if (has_access_logs()) {
        agfxCommandQueueSubmit(f->queue, &f->commands, 1);
        wait_for_queue(f, f->queue);
    }
    agfxCommandBufferReset(f->commands);
    claim_layer_hazards();
}
