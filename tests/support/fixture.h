// A device for one test. Closing it frees every object, and fails the test on a leak or an unclaimed message.
#ifndef AGFX_TESTS_SUPPORT_FIXTURE_H
#define AGFX_TESTS_SUPPORT_FIXTURE_H

#include <agfx/agfx.h>

#include "support/check.h"
#include "support/counting_allocator.h"
#include "support/log.h"
#include "support/model.h"
#include "support/skips.h"
#include "support/system.h"

enum {
    FIXTURE_MAX_VIEWS = 1024,   // Far below the default, which makes a device slow to create.
    FIXTURE_TIMEOUT_MS = 120000 // Turns a hang into a failure.
};

typedef struct SharedPipeline {
    const char* name;
    void* pipeline;
} SharedPipeline;

typedef struct Fixture {
    CountingAllocator allocator;
    agfxDevice* device;
    agfxCommandQueue* queue;     // Graphics.
    agfxCommandBuffer* commands; // Always recording.
    agfxFence* fence;
    uint64_t fence_value; // The latest that was signalled.
    SharedPipeline shared_pipelines[16];
} Fixture;

// Validation on, FIXTURE_MAX_VIEWS, the captured log and the fixture's allocator. A test may adjust it.
agfxDeviceCreateInfo fixture_device_info(Fixture* f);
// `f` starts zeroed or closed. `info` may be NULL, for fixture_device_info as it is.
void fixture_open(Fixture* f, const agfxDeviceCreateInfo* info);
Fixture* open_in_mode(Fixture* f, agfxSyncMode mode);
// Does nothing to a fixture that is not open, except to check it.
void fixture_close(Fixture* f);

// Entries for a cmocka list. `*state` is a Fixture: open, or left for the test to open.
#define GPU_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_open_fixture, tear_down_fixture)
#define UNOPENED_GPU_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_fixture, tear_down_fixture)
int set_up_fixture(void** state);
int set_up_open_fixture(void** state);
int tear_down_fixture(void** state);

agfxDeviceInfo device_info(Fixture* f);
agfxDeviceLimits device_limits(Fixture* f);
agfxMemoryBudget memory_budget(Fixture* f);

agfxCommandQueue* make_queue(Fixture* f, agfxCommandQueueType type);
// A command buffer that is recording.
agfxCommandBuffer* make_commands(Fixture* f, agfxCommandQueue* queue);

// Ends and submits a command buffer, without waiting.
void submit(agfxCommandQueue* queue, agfxCommandBuffer* commands);
// Holds back the fixture's queue until the fence that this returns is signalled with 1.
agfxFence* close_gate(Fixture* f);
// Waits for all that was submitted to `queue`.
void wait_for_queue(Fixture* f, agfxCommandQueue* queue);
agfxSubmitStatistics queue_statistics(agfxCommandQueue* queue);
// Runs f->commands to completion, fails on an unclaimed message, and opens recording again.
agfxSubmitStatistics submit_and_wait(Fixture* f);
// Has f->commands judged for missing barriers, and opens recording again. It runs only where shaders log their
// accesses.
void judge_race(Fixture* f);
#define expect_race(f, ...) (judge_race(f), expect_message("missing-barrier", __VA_ARGS__))

#endif
