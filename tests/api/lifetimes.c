// Objects that are destroyed while still needed, and memory over many frames.

#include "api/kit/frame.h"

#include <stdlib.h>
#include <string.h>

static Frame make_frame(Fixture* f, uint32_t seed) {
    Frame frame;
    assert_true(create_frame(&frame, f->device));
    upload_frame(&frame, seed);
    return frame;
}

typedef enum Moment { BEFORE_END, BEFORE_SUBMIT, WHILE_HELD_BACK, WHILE_RUNNING, MOMENT_COUNT } Moment;

static void everything_may_be_destroyed_at_any_moment_after_recording(void** state) {
    Fixture* f = *state;
    for (Moment moment = 0; moment < MOMENT_COUNT; moment++) {
        Frame frame = make_frame(f, moment);
        agfxCommandBuffer* commands = make_commands(f, f->queue);
        record_frame(&frame, commands);
        if (moment == BEFORE_END) destroy_frame(&frame);
        agfxCommandBufferEnd(commands);
        if (moment == BEFORE_SUBMIT) destroy_frame(&frame);
        agfxFence* gate = close_gate(f);
        agfxCommandQueueSubmit(f->queue, &commands, 1);
        agfxCommandBufferDestroy(f->device, commands);
        if (moment == WHILE_HELD_BACK) destroy_frame(&frame);

        // It would take over whatever was freed too early.
        Frame usurper = make_frame(f, MOMENT_COUNT);
        agfxFenceSignal(gate, 1);
        if (moment == WHILE_RUNNING) destroy_frame(&frame);
        wait_for_queue(f, f->queue);
        assert_true(frame_shows(&frame, moment));
        destroy_frame(&usurper);
    }
}

static void views_and_targets_keep_their_destroyed_resource_usable(void** state) {
    Fixture* f = *state;
    Picture picture = make_picture(f, "orphan");
    Words source = make_words(f, "orphan");
    Words result = make_words(f, "result");
    agfxTextureDestroy(f->device, picture.texture);
    agfxBufferDestroy(f->device, source.buffer);
    agfxDeviceWaitIdle(f->device);

    flag_pass(f, f->commands, &picture);
    step_pass(f, f->commands, &source, &result);
    expect_sampled_picture(f, &picture);
    expect_words(f, &result);
}

static void a_command_buffer_is_reset_and_reused_while_in_flight(void** state) {
    Fixture* f = *state;
    Words words = make_words(f, "words");
    agfxFence* gate = close_gate(f);
    for (int frame = 0; frame < 12; frame++) {
        if (frame == 6) agfxFenceSignal(gate, 1);
        step_pass(f, f->commands, &words, &words);
        submit(f->queue, f->commands);
        agfxCommandBufferReset(f->commands);
    }
    expect_words(f, &words);
}

static void work_outlives_its_queue_and_the_fences_around_it(void** state) {
    Fixture* f = *state;
    Words words = make_words(f, "words");
    agfxCommandQueue* queue = make_queue(f, AGFX_COMMAND_QUEUE_TYPE_COMPUTE);
    agfxCommandBuffer* commands = make_commands(f, queue);
    agfxFence* ready = agfxFenceCreate(f->device);
    agfxFence* unwatched = agfxFenceCreate(f->device);
    agfxFence* done = agfxFenceCreate(f->device);
    agfxFence* gate = close_gate(f);
    agfxCommandQueueSignal(f->queue, ready, 1);

    step_pass(f, commands, &words, &words);
    agfxCommandQueueWait(queue, ready, 1);
    submit(queue, commands);
    agfxCommandQueueSignal(queue, unwatched, 1);
    agfxCommandQueueSignal(queue, done, 1);
    agfxCommandQueueDestroy(f->device, queue);
    agfxCommandBufferDestroy(f->device, commands);
    agfxFenceDestroy(f->device, ready);
    agfxFenceDestroy(f->device, unwatched);

    agfxFenceSignal(gate, 1);
    agfxFenceWait(done, 1, FIXTURE_TIMEOUT_MS);
    assert_int_equal(agfxFenceGetCompletedValue(done), 1);
    expect_words(f, &words);
}

static agfxBufferView* make_view(Fixture* f, agfxBuffer* buffer) {
    agfxBufferView* view = agfxBufferViewCreate(f->device, &(agfxBufferViewCreateInfo){.buffer = buffer});
    assert_non_null(view);
    return view;
}

// The library cannot tell which views and samplers a shader that loads its handles will use.
static void handles_are_not_reused_while_work_recorded_before_may_run(void** state) {
    Fixture* f = *state;
    Words words = make_words(f, "words");
    agfxSamplerCreateInfo sampler_info = plain_sampler();
    agfxBufferView* view = make_view(f, words.buffer);
    agfxSampler* sampler = agfxSamplerCreate(f->device, &sampler_info);
    uint64_t view_handle = agfxBufferViewGetHandle(view);
    uint64_t old_sampler_handle = agfxSamplerGetHandle(sampler);

    step_pass(f, f->commands, &words, &words);
    agfxBufferViewDestroy(f->device, view);
    agfxSamplerDestroy(f->device, sampler);
    agfxFence* gate = NULL;
    for (int i = 0; i < 40; i++) {
        if (i == 20) {
            gate = close_gate(f);
            submit(f->queue, f->commands);
        }
        agfxDeviceWaitIdle(f->device);
        assert_int_not_equal(buffer_handle(f, words.buffer, false), view_handle);
        assert_int_not_equal(sampler_handle(f, sampler_info), old_sampler_handle);
    }
    agfxFenceSignal(gate, 1);
    expect_words(f, &words);
}

static void views_come_and_go_far_beyond_the_size_of_the_heap(void** state) {
    Fixture* f = *state;
    enum { VIEWS_PER_FRAME = FIXTURE_MAX_VIEWS / 8, FRAMES = 24 };
    Words source = make_words(f, "source");
    Words target = make_words(f, "target");
    for (int frame = 0; frame < FRAMES; frame++) {
        agfxBufferView* view = NULL;
        for (int i = 0; i < VIEWS_PER_FRAME; i++) {
            if (view) agfxBufferViewDestroy(f->device, view);
            view = make_view(f, source.buffer);
        }
        source.read_handle = (uint32_t)agfxBufferViewGetHandle(view);
        step_pass(f, f->commands, &source, &target);
        copy_pass(f->commands, &target, &source);
        agfxBufferViewDestroy(f->device, view);
        submit_and_wait(f);
    }
    expect_words(f, &target);
}

// A shuffled frame has a new plan each time, which may be the largest so far.
static void skip_if_shuffled(void) {
    const char* mode = getenv("AGFX_SYNC");
    only_if_configured(!mode || !strstr(mode, "shuffled"), "not shuffled");
}

static void memory_does_not_grow_over_frames_that_create_and_destroy(void** state) {
    skip_if_shuffled();
    Fixture* f = *state;
    enum { WARM_UP = 8, FRAMES = 40 };
    size_t most_bytes = 0;
    for (uint32_t i = 0; i < FRAMES; i++) {
        Frame frame = make_frame(f, i);
        record_frame(&frame, f->commands);
        destroy_frame(&frame);
        submit_and_wait(f);
        assert_true(frame_shows(&frame, i));
        agfxBufferDestroy(f->device, frame.readback);
        agfxDeviceWaitIdle(f->device);

        if (i >= WARM_UP) assert_in_range(f->allocator.live_bytes, 1, most_bytes);
        else if (f->allocator.live_bytes > most_bytes) most_bytes = f->allocator.live_bytes;
    }
}

static void a_steady_frame_allocates_nothing(void** state) {
    skip_if_shuffled();
    Fixture* f = *state;
    enum { WARM_UP = 8, FRAMES = 40 };
    Frame frame = make_frame(f, 1);
    size_t calls = 0;
    for (int i = 0; i < FRAMES; i++) {
        if (i == WARM_UP) calls = f->allocator.calls;
        record_frame(&frame, f->commands);
        submit_and_wait(f);
    }
    assert_int_equal(f->allocator.calls, calls);
    assert_true(frame_shows(&frame, 1));
}

// Each frame has the long one in another place, as timing would when they run while the next is recorded.
static void a_long_command_buffer_does_not_make_the_others_grow(void** state) {
    skip_if_shuffled();
    Fixture* f = *state;
    enum { COUNT = 6, WARM_UP = 3, LONG = 100 };
    Words words[LONG];
    agfxCommandBuffer* commands[COUNT];
    for (int i = 0; i < LONG; i++) words[i] = make_words(f, "words");
    for (int i = 0; i < COUNT; i++) commands[i] = make_commands(f, f->queue);
    size_t calls = 0;
    for (int frame = 0; frame < WARM_UP + COUNT; frame++) {
        if (frame == WARM_UP) calls = f->allocator.calls;
        for (int i = 0; i < COUNT; i++) {
            int which = (i + frame * frame) % COUNT;
            agfxCommandBufferReset(commands[which]);
            for (int j = 0; j < (which ? 1 : LONG); j++) fill_pass(f, commands[which], &words[j], 1);
            agfxCommandBufferEnd(commands[which]);
        }
        agfxCommandQueueSubmit(f->queue, commands, COUNT);
        agfxDeviceWaitIdle(f->device);
    }
    assert_int_equal(f->allocator.calls, calls);
}

static void a_burst_of_buffers_reuses_the_last_and_keeps_little(void** state) {
    Fixture* f = *state;
    enum { FEW = 1000, MANY = 20000 };
    agfxDeviceCreateInfo info = fixture_device_info(f);
    info.enableValidation = false;
    fixture_open(f, &info);
    static agfxBuffer* buffers[MANY];
    const int bursts[] = {MANY, FEW};
    for (int burst = 0; burst < 2; burst++) {
        size_t calls = f->allocator.calls;
        for (int i = 0; i < bursts[burst]; i++) {
            buffers[i] = agfxBufferCreate(f->device, &(agfxBufferCreateInfo){.size = 4});
            assert_non_null(buffers[i]);
        }
        for (int i = 0; i < bursts[burst]; i++) agfxBufferDestroy(f->device, buffers[i]);
        agfxDeviceWaitIdle(f->device);
        if (bursts[burst] == FEW) assert_int_equal(f->allocator.calls, calls);
        assert_in_range(f->allocator.live_blocks, FEW, MANY / 4);
    }
}

static void dropped_recordings_release_what_they_used(void** state) {
    Fixture* f = *state;
    // A leak on one of the three paths adds a block each time. An array that is first needed late adds only one.
    enum { WARM_UP = 6, REPEATS = 12, ROUNDS = WARM_UP + 3 * REPEATS };
    size_t settled_blocks = 0;
    for (uint32_t i = 0; i < ROUNDS; i++) {
        Frame frame = make_frame(f, i);
        agfxCommandBuffer* commands = make_commands(f, f->queue);
        record_frame(&frame, commands);
        if (i % 3 == 0) agfxCommandBufferEnd(commands);
        if (i % 3 == 1) assert_non_null(agfxComputePassBegin(commands, "left open"));
        destroy_frame(&frame);
        agfxBufferDestroy(f->device, frame.readback);
        agfxCommandBufferDestroy(f->device, commands);
        submit_and_wait(f);
        agfxDeviceWaitIdle(f->device);
        if (i == WARM_UP - 1) settled_blocks = f->allocator.live_blocks;
    }
    assert_in_range(f->allocator.live_blocks, 1, settled_blocks + REPEATS / 2);
}

static void the_device_frees_what_is_alive_running_held_back_or_half_recorded(void** state) {
    Fixture* f = *state;
    Frame frame = make_frame(f, 1);
    agfxSwapChain* swap_chain =
        agfxSwapChainCreate(f->device, &(agfxSwapChainCreateInfo){.queue = f->queue, .width = 4, .height = 4});
    assert_non_null(agfxSwapChainAcquireNextTexture(swap_chain));
    for (int held_back = 0; held_back <= 1; held_back++) {
        if (held_back) close_gate(f);
        record_frame(&frame, f->commands);
        submit(f->queue, f->commands);
        agfxCommandBufferReset(f->commands);
    }
    upload_frame(&frame, 2);
    record_frame(&frame, f->commands);
    assert_non_null(agfxComputePassBegin(f->commands, "left open"));
    fixture_close(f);
}

// Whether a buffer that is made and destroyed is given back, together with all such before it.
static bool churn_frees_memory(Fixture* f, uint64_t used_before) {
    agfxBufferDestroy(f->device, make_buffer(f, "short-lived", NULL, 4));
    return memory_budget(f).used <= used_before;
}

static void finished_work_that_nobody_waits_for_holds_no_memory(void** state) {
    Fixture* f = *state;
    Words words = make_words(f, "words");
    uint64_t used = memory_budget(f).used;
    step_pass(f, f->commands, &words, &words);
    submit(f->queue, f->commands);
    // Too few to fill a block of memory, which would make the library look at the GPU anyway.
    for (int attempts = 1; !churn_frees_memory(f, used); attempts++) {
        assert_true(attempts < 2000);
        sleep_milliseconds(attempts < 256 ? 0 : 10);
    }
}

static void a_submission_that_is_held_back_holds_nothing_made_later(void** state) {
    Fixture* f = *state;
    Words words = make_words(f, "words");
    uint64_t used = memory_budget(f).used;
    agfxFence* gate = close_gate(f);
    step_pass(f, f->commands, &words, &words);
    submit(f->queue, f->commands);
    for (int i = 0; i < 2 * FIXTURE_MAX_VIEWS; i++) agfxBufferViewDestroy(f->device, make_view(f, words.buffer));
    assert_true(churn_frees_memory(f, used));
    agfxFenceSignal(gate, 1);
    expect_words(f, &words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(everything_may_be_destroyed_at_any_moment_after_recording),
        GPU_TEST(views_and_targets_keep_their_destroyed_resource_usable),
        GPU_TEST(a_command_buffer_is_reset_and_reused_while_in_flight),
        GPU_TEST(work_outlives_its_queue_and_the_fences_around_it),
        GPU_TEST(handles_are_not_reused_while_work_recorded_before_may_run),
        GPU_TEST(views_come_and_go_far_beyond_the_size_of_the_heap),
        GPU_TEST(memory_does_not_grow_over_frames_that_create_and_destroy),
        GPU_TEST(a_steady_frame_allocates_nothing),
        GPU_TEST(a_long_command_buffer_does_not_make_the_others_grow),
        UNOPENED_GPU_TEST(a_burst_of_buffers_reuses_the_last_and_keeps_little),
        GPU_TEST(dropped_recordings_release_what_they_used),
        GPU_TEST(the_device_frees_what_is_alive_running_held_back_or_half_recorded),
        GPU_TEST(finished_work_that_nobody_waits_for_holds_no_memory),
        GPU_TEST(a_submission_that_is_held_back_holds_nothing_made_later),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
