// Running out of heap slots, of host memory and of device memory.
#include "api/kit/rejection.h"

static void a_full_view_heap_refuses_until_a_view_is_destroyed(void** state) {
    Fixture* f = *state;
    agfxBufferViewCreateInfo buffer_info = {.buffer = make_buffer(f, "vertices", NULL, 4)};
    agfxTextureViewCreateInfo texture_info = {
        .texture = make_texture_2d(f, "albedo", AGFX_TEXTURE_FORMAT_R32F, AGFX_TEXTURE_USAGE_SAMPLED, 1, 1),
        .type = AGFX_TEXTURE_TYPE_2D,
    };
    agfxBufferView* views[FIXTURE_MAX_VIEWS];
    for (size_t i = 0; i < LENGTH(views); i++) {
        views[i] = agfxBufferViewCreate(f->device, &buffer_info);
        assert_non_null(views[i]);
    }
    REFUSED(agfxBufferViewCreate(f->device, &buffer_info), "heap-full", "\"vertices\"");
    REFUSED(agfxTextureViewCreate(f->device, &texture_info), "heap-full", "\"albedo\"");

    // A frame takes two views.
    agfxBufferViewDestroy(f->device, views[0]);
    agfxBufferViewDestroy(f->device, views[FIXTURE_MAX_VIEWS - 1]);
    expect_working_device(f);
}

static void a_full_sampler_heap_refuses_until_a_sampler_is_destroyed(void** state) {
    Fixture* f = *state;
    enum { SAMPLERS = 2000 };
    agfxSamplerCreateInfo info = plain_sampler();
    agfxSampler* sampler = NULL;
    for (int i = 0; i < SAMPLERS; i++) {
        sampler = agfxSamplerCreate(f->device, &info);
        assert_non_null(sampler);
    }
    REFUSED(agfxSamplerCreate(f->device, &info), "heap-full", "sampler");

    agfxSamplerDestroy(f->device, sampler);
    Picture picture = make_seeded_picture(f, "through the last slot");
    expect_sampled_picture(f, &picture);
}

// Which of the two ids it gets depends on the limits that the driver declares.
static void expect_too_large(const void* resource) {
    assert_null(resource);
    assert_int_equal(claim_all("over-limit") + claim_all("out-of-device-memory"), 1);
    expect_no_messages();
}

static void resources_larger_than_any_memory_are_refused(void** state) {
    Fixture* f = *state;
    for (agfxBufferMemoryType memory = 0; memory <= AGFX_BUFFER_MEMORY_TYPE_READBACK; memory++) {
        expect_too_large(
            agfxBufferCreate(f->device, &(agfxBufferCreateInfo){.size = 1ull << 46, .memoryType = memory}));
    }
    agfxTextureCreateInfo eight_terabytes = {AGFX_TEXTURE_TYPE_2D_ARRAY,
                                             AGFX_TEXTURE_FORMAT_RGBA32F,
                                             AGFX_TEXTURE_USAGE_SAMPLED,
                                             16384,
                                             16384,
                                             2048,
                                             1,
                                             .heap = NULL};
    expect_too_large(agfxTextureCreate(f->device, &eight_terabytes));
    expect_working_device(f);
}

// Whether the allocation that was to fail was reached. If it was, the library must have said so.
static bool allocation_failed(Fixture* f) {
    bool failed = take_failure(&f->allocator);
    if (!failed) return false;

    // The submission of a command buffer that ran out of memory is refused in its turn.
    claim_messages("wrong-state", (const char*[]){"agfxCommandQueueSubmit", NULL});
    expect_message("out-of-memory", "agfx");
    return true;
}

static void fail_each_allocation_in_opening(Fixture* f, agfxSyncMode mode) {
    agfxDeviceCreateInfo info = fixture_device_info(f);
    info.syncMode = mode;
    size_t failures = 0;
    for (;; failures++) {
        fail_nth_allocation(&f->allocator, failures + 1);
        f->device = agfxDeviceCreate(&info);
        if (!allocation_failed(f)) break;
        assert_null(f->device);
        assert_int_equal(f->allocator.live_blocks, 0);
    }
    assert_non_null(f->device);
    assert_true(failures > 0);
}

static void each_allocation_in_opening_a_device_may_fail(void** state) {
    fail_each_allocation_in_opening(*state, AGFX_SYNC_MODE_AUTOMATIC);
}

static void each_allocation_in_opening_a_device_that_logs_may_fail(void** state) {
    only_with_access_logs();
    fail_each_allocation_in_opening(*state, AGFX_SYNC_MODE_EXPLICIT);
}

// Runs a frame on new objects as far as they can be made. The queue waits for the CPU, and so has to store its work.
static bool attempt_frame(agfxDevice* device) {
    agfxCommandQueue* queue = agfxCommandQueueCreate(device, &(agfxCommandQueueCreateInfo){0});
    agfxFence* gate = agfxFenceCreate(device);
    if (!queue || !gate) return false;
    agfxCommandBuffer* commands = agfxCommandBufferCreate(device, queue);
    agfxSwapChain* swap_chain =
        agfxSwapChainCreate(device, &(agfxSwapChainCreateInfo){.queue = queue, .width = 4, .height = 4});
    Frame frame;
    if (!commands || !swap_chain || !create_frame(&frame, device)) return false;

    upload_frame(&frame, 1);
    agfxCommandBufferBegin(commands);
    record_frame(&frame, commands);
    agfxCommandQueueWait(queue, gate, 1);
    submit(queue, commands);
    if (agfxSwapChainAcquireNextTexture(swap_chain)) agfxSwapChainPresent(swap_chain);
    agfxCommandQueueSignal(queue, gate, 2);
    destroy_frame(&frame);
    agfxFenceSignal(gate, 1);
    agfxDeviceWaitIdle(device);
    return frame_shows(&frame, 1);
}

// Each attempt has a new device, as an old one would have pools that spare it most allocations.
static void each_allocation_in_a_whole_frame_may_fail(void** state) {
    Fixture* f = *state;
    size_t failures = 0;
    for (;; failures++) {
        fixture_open(f, NULL);
        fail_nth_allocation(&f->allocator, failures + 1);
        bool drawn = attempt_frame(f->device);
        if (!allocation_failed(f)) {
            assert_true(drawn);
            break;
        }
        assert_true(attempt_frame(f->device));
        fixture_close(f);
    }
    assert_true(failures > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_full_view_heap_refuses_until_a_view_is_destroyed),
        GPU_TEST(a_full_sampler_heap_refuses_until_a_sampler_is_destroyed),
        GPU_TEST(resources_larger_than_any_memory_are_refused),
        UNOPENED_GPU_TEST(each_allocation_in_opening_a_device_may_fail),
        UNOPENED_GPU_TEST(each_allocation_in_opening_a_device_that_logs_may_fail),
        UNOPENED_GPU_TEST(each_allocation_in_a_whole_frame_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
