// The constant ring.
#include <pthread.h>

#include "ez/kit.h"

enum { MAX_WORDS = 65536 / sizeof(uint32_t) };

static uint32_t word_of(uint32_t block, uint32_t index) { return (block + 1) * 100000 + index; }

static uint32_t write_block(Ez* ez, uint32_t block, uint32_t word_count) {
    static uint32_t words[MAX_WORDS];
    for (uint32_t i = 0; i < word_count; i++) words[i] = word_of(block, i);
    uint32_t handle = agfxEzWriteConstants(ez->context, words, word_count * sizeof *words);
    assert_int_not_equal(handle, 0);
    return handle;
}

// Sizes fall on both sides of the ring's alignment, and the largest cross its pages.
static void blocks_of_every_size_arrive_whole_as_the_ring_grows(void** state) {
    Ez* ez = open_ez(state, 0, 0);
    uint64_t visible = device_limits(&ez->f).maxConstantViewSize / sizeof(uint32_t);
    uint32_t most = visible < MAX_WORDS ? (uint32_t)visible : MAX_WORDS;
    const uint32_t word_counts[] = {1, 63, 64, 65, most, 1000, most - 1};
    const uint32_t blocks_by_frame[] = {3, 20, 100, 7, 60};
    agfxEzBuffer results = make_results(ez, 2 * 100);
    const uint32_t* seen = agfxBufferMap(results.buffer);
    for (uint32_t frame = 0, first = 0; frame < LENGTH(blocks_by_frame); first += blocks_by_frame[frame++]) {
        agfxComputePass* pass = begin_echoes(ez, begin_frame(ez)->commands);
        assert_int_equal(agfxEzWriteConstants(ez->context, seen, most * sizeof(uint32_t) + 1), 0);
        expect_message("over-limit", "bytes of constants");
        for (uint32_t i = 0; i < blocks_by_frame[frame]; i++) {
            uint32_t count = word_counts[(first + i) % LENGTH(word_counts)], handle = write_block(ez, first + i, count);
            echo(pass, (Echo){handle, 0, results.writeHandle, 2 * i});
            echo(pass, (Echo){handle, count - 1, results.writeHandle, 2 * i + 1});
        }
        agfxComputePassEnd(pass);
        agfxEzEndFrame(ez->context);
        agfxDeviceWaitIdle(ez->f.device);
        if (!can_compare_values()) continue;
        for (uint32_t i = 0; i < blocks_by_frame[frame]; i++) {
            assert_int_equal(seen[2 * i], word_of(first + i, 0));
            assert_int_equal(seen[2 * i + 1], word_of(first + i, word_counts[(first + i) % LENGTH(word_counts)] - 1));
        }
    }
}

// The pause only gives a faulty ring its chance: a sound one passes however long it is.
static void* open_gate_later(void* gate) {
    sleep_milliseconds(50);
    agfxFenceSignal(gate, 1);
    return NULL;
}

static void a_stalled_gpu_still_reads_each_frames_own_constants(void** state) {
    Ez* ez = *state;
    enum { FRAMES = 7 };
    for (uint32_t in_flight = 1; in_flight <= 3; in_flight += 2) {
        agfxEzCreateInfo info = ez_info(ez, 0, 0);
        info.framesInFlight = in_flight;
        open_ez_from(ez, info);
        agfxEzBuffer results = make_results(ez, FRAMES);
        agfxFence* gate = close_gate(&ez->f);
        pthread_t opener = 0;
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            // Until here nothing may block, as nothing can run.
            if (frame == in_flight) assert_int_equal(pthread_create(&opener, NULL, open_gate_later, gate), 0);
            agfxComputePass* pass = begin_echoes(ez, begin_frame(ez)->commands);
            echo(pass, (Echo){write_block(ez, frame, 1), 0, results.writeHandle, frame});
            agfxComputePassEnd(pass);
            agfxEzEndFrame(ez->context);
        }
        pthread_join(opener, NULL);
        agfxDeviceWaitIdle(ez->f.device);
        const uint32_t* seen = agfxBufferMap(results.buffer);
        for (uint32_t frame = 0; frame < FRAMES && can_compare_values(); frame++)
            assert_int_equal(seen[frame], word_of(frame, 0));
        close_ez(ez);
    }
}

// Views are made from the same allocator, so this also shows that no descriptor is.
static void a_steady_frame_allocates_nothing(void** state) {
    Ez* ez = open_ez(state, 4, 4);
    enum { WARM_FRAMES = 6, BLOCKS = 40 };
    agfxEzBuffer results = make_results(ez, BLOCKS);
    size_t calls = 0;
    for (uint32_t frame = 0; frame < 3 * WARM_FRAMES; frame++) {
        if (frame == WARM_FRAMES) calls = ez->f.allocator.calls;
        agfxEzResize(ez->context, 4, 4);
        agfxComputePass* pass = begin_echoes(ez, begin_frame(ez)->commands);
        for (uint32_t i = 0; i < BLOCKS; i++)
            echo(pass, (Echo){write_block(ez, i, 1 + 100 * i), 0, results.writeHandle, i});
        agfxComputePassEnd(pass);
        clear_back_buffer(ez, RED);
        uint8_t texels[4 * 4 * 4];
        if (frame % 2) agfxEzEndFrame(ez->context);
        else assert_true(agfxEzEndFrameWithScreenshot(ez->context, texels, sizeof texels));
        // Otherwise the GPU's pace would decide when the library needs one more native command buffer.
        agfxDeviceWaitIdle(ez->f.device);
    }
    assert_int_equal(ez->f.allocator.calls, calls);
}

static void a_full_view_heap_is_named_and_spoils_no_later_frame(void** state) {
    Ez* ez = *state;
    agfxEzCreateInfo info = ez_info(ez, 0, 0);
    info.framesInFlight = 1;
    open_ez_from(ez, info);
    begin_frame(ez);
    for (uint32_t i = 0; i < FIXTURE_MAX_VIEWS; i++) write_block(ez, i, 1);
    assert_int_equal(agfxEzWriteConstants(ez->context, &info, 4), 0);
    expect_message("heap-full", "\"constant ring\"");
    agfxEzEndFrame(ez->context);
    begin_frame(ez);
    write_block(ez, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EZ_TEST(blocks_of_every_size_arrive_whole_as_the_ring_grows),
        EZ_TEST(a_stalled_gpu_still_reads_each_frames_own_constants),
        EZ_TEST(a_steady_frame_allocates_nothing),
        EZ_TEST(a_full_view_heap_is_named_and_spoils_no_later_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
