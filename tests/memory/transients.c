// Textures and buffers that a command buffer lends.
#include "memory/visit.h"

enum { LARGE = 1 << 22 };

static agfxBuffer* acquire_bytes(agfxCommandBuffer* commands, uint64_t size) {
    agfxBuffer* buffer = agfxCommandBufferAcquireTransientBuffer(commands, &(agfxBufferCreateInfo){.size = size}, NULL);
    assert_non_null(buffer);
    return buffer;
}

static void visit_transient(Fixture* f, agfxCommandBuffer* commands, Visit* visit) {
    acquire_visit(f, commands, visit);
    record_visit(f, commands, visit);
    release_visit(commands, visit);
}

// Several frames, each recorded while the one before may be running.
static void every_pair_follows_each_other(Fixture* f, agfxSyncMode mode) {
    open_for_visits(f, mode);
    for (Way first = 0; first < WAY_COUNT; first++) {
        Visit visits[WAY_COUNT][2];
        for (Way second = 0; second < WAY_COUNT; second++) {
            prepare_visit(f, &visits[second][0], first);
            prepare_visit(f, &visits[second][1], second);
        }
        for (Way second = 0; second < WAY_COUNT; second++) {
            for (int i = 0; i < 2; i++) visit_transient(f, f->commands, &visits[second][i]);
            submit(f->queue, f->commands);
            agfxCommandBufferReset(f->commands);
        }
        for (Way second = 0; second < WAY_COUNT; second++)
            for (int i = 0; i < 2; i++) expect_visit(f, &visits[second][i]);
    }
}

static void loans_follow_each_other_in_automatic_mode(void** state) {
    every_pair_follows_each_other(*state, AGFX_SYNC_MODE_AUTOMATIC);
}

static void loans_need_no_handover_in_explicit_mode(void** state) {
    every_pair_follows_each_other(*state, AGFX_SYNC_MODE_EXPLICIT);
}

// Each loan is read only after two more have been written, so places are reused in a ragged order.
static void overlapping_loans_keep_their_contents(void** state) {
    Fixture* f = *state;
    enum { LOANS = 24, LAG = 2 };
    uint8_t ways[LOANS];
    fill_noise(ways, sizeof ways, 3);
    Visit visits[LOANS];
    for (int i = 0; i < LOANS; i++) prepare_visit(f, &visits[i], ways[i] % WAY_COUNT);
    for (int i = 0; i < LOANS + LAG; i++) {
        if (i < LOANS) {
            acquire_visit(f, f->commands, &visits[i]);
            record_write(f, f->commands, &visits[i]);
        }
        if (i < LAG) continue;
        record_read(f, f->commands, &visits[i - LAG]);
        release_visit(f->commands, &visits[i - LAG]);
    }
    submit_and_wait(f);
    for (int i = 0; i < LOANS; i++) expect_visit(f, &visits[i]);
}

static void loans_may_change_hands_inside_a_compute_pass(void** state) {
    Fixture* f = *state;
    Words results[] = {make_words(f, "first"), make_words(f, "second"), make_words(f, "third")};
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "all three");
    for (uint32_t i = 0; i < LENGTH(results); i++) {
        agfxBufferCreateInfo info = words_info(NULL, 0);
        info.size += i * sizeof(uint32_t);
        Words scratch = words_in(f, agfxCommandBufferAcquireTransientBuffer(f->commands, &info, "scratch"));
        dispatch_fill(f, pass, &scratch, 1000 * i);
        dispatch_step(f, pass, &scratch, &results[i]);
        agfxCommandBufferReleaseTransientBuffer(f->commands, scratch.buffer);
    }
    agfxComputePassEnd(pass);
    submit_and_wait(f);
    for (size_t i = 0; i < LENGTH(results); i++) expect_words(f, &results[i]);
}

static void only_loans_that_overlap_take_more_memory(void** state) {
    Fixture* f = *state;
    uint64_t before = memory_budget(f).used;
    for (uint64_t size = LARGE; size > LARGE / 8; size /= 2)
        agfxCommandBufferReleaseTransientBuffer(f->commands, acquire_bytes(f->commands, size));
    assert_int_equal(memory_budget(f).used - before, LARGE);
    for (int i = 0; i < 2; i++) acquire_bytes(f->commands, LARGE / 2);
    assert_int_equal(memory_budget(f).used - before, LARGE);
    acquire_bytes(f->commands, LARGE / 2);
    assert_int_equal(memory_budget(f).used - before, LARGE + LARGE / 2);
}

static void memory_goes_back_after_a_recording_without_it(void** state) {
    Fixture* f = *state;
    Words words = make_words(f, "words");
    uint64_t before = memory_budget(f).used;
    acquire_bytes(f->commands, LARGE);
    submit_and_wait(f);
    assert_int_equal(memory_budget(f).used - before, LARGE);
    fill_pass(f, f->commands, &words, 1);
    submit_and_wait(f);
    assert_int_equal(memory_budget(f).used, before);

    acquire_bytes(f->commands, LARGE);
    agfxCommandBufferDestroy(f->device, f->commands);
    assert_int_equal(memory_budget(f).used, before);
}

// The search for missing barriers takes the commands away from the command buffer.
static void memory_goes_back_after_an_audited_recording_without_it(void** state) {
    Fixture* f = *state;
    open_for_visits(f, AGFX_SYNC_MODE_EXPLICIT);
    Words source = make_words(f, "source"), target = make_words(f, "target"), suspect = make_words(f, "suspect");
    uint64_t before = memory_budget(f).used;
    acquire_bytes(f->commands, LARGE);
    submit_and_wait(f);
    assert_true(memory_budget(f).used >= before + LARGE);
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "through a table");
    dispatch_loaded_step(f, pass, &source, &target, false);
    dispatch_fill(f, pass, &suspect, 1);
    agfxComputePassEnd(pass);
    submit_and_wait(f);
    assert_true(memory_budget(f).used < before + LARGE);
}

static void a_race_on_a_loan_is_reported_under_the_name_that_it_had_then(void** state) {
    Fixture* f = *state;
    open_for_visits(f, AGFX_SYNC_MODE_EXPLICIT);
    agfxBufferCreateInfo info = words_info(NULL, 0);
    Words raced = words_in(f, agfxCommandBufferAcquireTransientBuffer(f->commands, &info, "raced"));
    for (int i = 0; i < 2; i++) fill_pass(f, f->commands, &raced, 1);
    agfxCommandBufferReleaseTransientBuffer(f->commands, raced.buffer);
    assert_ptr_equal(agfxCommandBufferAcquireTransientBuffer(f->commands, &info, "calm"), raced.buffer);
    fill_pass(f, f->commands, &raced, 1);
    expect_race(f, "\"raced\"");
}

// The views of the first frame serve all the others.
static void steady_frames_get_the_same_objects_and_allocate_nothing(void** state) {
    Fixture* f = *state;
    enum { WARM_UP = 3, FRAMES = 8 };
    agfxTextureCreateInfo texture = picture_info(NULL, 0);
    agfxBufferCreateInfo buffer = words_info(NULL, 0);
    Visit drawn, computed;
    prepare_visit(f, &drawn, DRAWN_TEXTURE);
    prepare_visit(f, &computed, COMPUTED_BUFFER);
    visit_transient(f, f->commands, &drawn);
    visit_transient(f, f->commands, &computed);
    submit_and_wait(f);

    size_t calls = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == WARM_UP) calls = f->allocator.calls;
        assert_ptr_equal(agfxCommandBufferAcquireTransientTexture(f->commands, &texture, NULL),
                         drawn.pictures[SHARED].texture);
        record_visit(f, f->commands, &drawn);
        release_visit(f->commands, &drawn);
        assert_ptr_equal(agfxCommandBufferAcquireTransientBuffer(f->commands, &buffer, NULL),
                         computed.words[SHARED].buffer);
        record_visit(f, f->commands, &computed);
        submit_and_wait(f);
    }
    assert_int_equal(f->allocator.calls, calls);
    expect_visit(f, &drawn);
    expect_visit(f, &computed);
}

static void held_back_work_outlives_resets_and_its_command_buffer(void** state) {
    Fixture* f = *state;
    static const Way WAYS[] = {DRAWN_TEXTURE, COMPUTED_BUFFER, STORED_TEXTURE, COPIED_BUFFER, DRAWN_TEXTURE};
    Visit visits[LENGTH(WAYS)];
    for (size_t i = 0; i < LENGTH(WAYS); i++) prepare_visit(f, &visits[i], WAYS[i]);
    agfxFence* gate = close_gate(f);
    for (size_t i = 0; i < LENGTH(WAYS); i++) {
        agfxCommandBufferReset(f->commands);
        visit_transient(f, f->commands, &visits[i]);
        submit(f->queue, f->commands);
    }
    agfxCommandBufferDestroy(f->device, f->commands);
    agfxFenceSignal(gate, 1);
    for (size_t i = 0; i < LENGTH(WAYS); i++) expect_visit(f, &visits[i]);
}

static void expect_misuse(agfxCommandBuffer* commands) {
    REJECTED(agfxCommandBufferEnd(commands), "wrong-state", "transient", "after its release");
    agfxCommandBufferReset(commands);
}

static void a_use_outside_the_loan_fails_the_recording(void** state) {
    Fixture* f = *state;
    static const Way WAYS[] = {COPIED_BUFFER, COMPUTED_BUFFER, COPIED_TEXTURE, DRAWN_TEXTURE};
    agfxCommandBuffer* other = make_commands(f, f->queue);
    for (size_t i = 0; i < LENGTH(WAYS); i++) {
        Visit visit;
        prepare_visit(f, &visit, WAYS[i]);
        visit_transient(f, f->commands, &visit);
        record_read(f, f->commands, &visit);
        expect_misuse(f->commands);
        record_read(f, f->commands, &visit);
        expect_misuse(f->commands);

        acquire_visit(f, f->commands, &visit);
        record_write(f, other, &visit);
        expect_misuse(other);
        record_visit(f, f->commands, &visit);
        submit_and_wait(f);
        expect_visit(f, &visit);
    }
}

// It would take the memory from whichever loan has it now.
static void an_aliasing_barrier_outside_the_loan_fails_the_recording(void** state) {
    Fixture* f = *state;
    Visit visit;
    prepare_visit(f, &visit, DRAWN_TEXTURE);
    visit_transient(f, f->commands, &visit);
    record_handover(f->commands, &visit, &visit);
    expect_misuse(f->commands);
}

static void a_transient_reports_what_it_was_asked_for(void** state) {
    Fixture* f = *state;
    agfxTextureCreateInfo texture = picture_info(NULL, 0);
    agfxBufferCreateInfo buffer = words_info(NULL, 0);
    for (int i = 0; i < 2; i++) {
        agfxTextureGetInfo(agfxCommandBufferAcquireTransientTexture(f->commands, &texture, NULL), &texture);
        agfxBufferGetInfo(agfxCommandBufferAcquireTransientBuffer(f->commands, &buffer, NULL), &buffer);
        assert_true(!texture.heap && !texture.heapOffset && texture.width == PICTURE_SIZE);
        assert_true(!buffer.heap && !buffer.heapOffset && buffer.size == WORDS_SIZE);
    }
}

static void an_upload_to_a_transient_is_refused_alone(void** state) {
    Fixture* f = *state;
    uint32_t texels[PICTURE_PIXELS], uploaded[PICTURE_PIXELS];
    fill_noise(texels, sizeof texels, 1);
    agfxTextureCreateInfo info = picture_info(NULL, 0);
    agfxTexture* ordinary = make_texture(f, "ordinary", info);
    agfxTexture* lent = agfxCommandBufferAcquireTransientTexture(f->commands, &info, "lent");
    agfxTextureRegion region = mip_region(ordinary, 0);
    agfxTextureReplaceRegion(f->device, ordinary, &region, 0, 0, texels, sizeof texels, 0, 0);
    REJECTED(agfxTextureReplaceRegion(f->device, lent, &region, 0, 0, texels, sizeof texels, 0, 0), "wrong-object",
             "transient", "\"lent\"");
    read_texture(f, ordinary, 0, 0, uploaded, sizeof uploaded);
    assert_memory_equal(uploaded, texels, sizeof texels);
}

static void bad_requests_are_refused(void** state) {
    Fixture* f = *state;
    agfxCommandBuffer* commands = f->commands;
    agfxTextureCreateInfo texture = picture_info(make_visited_heap(f), 0);
    agfxBufferCreateInfo buffer = words_info(texture.heap, 0);
    REFUSED(agfxCommandBufferAcquireTransientTexture(commands, NULL, NULL), "null-argument");
    REFUSED(agfxCommandBufferAcquireTransientBuffer(commands, NULL, NULL), "null-argument");
    REFUSED(agfxCommandBufferAcquireTransientTexture(commands, &texture, NULL), "invalid-argument", "heap");
    REFUSED(agfxCommandBufferAcquireTransientBuffer(commands, &buffer, NULL), "invalid-argument", "heap");
    texture.heap = NULL;
    texture.width = 0;
    REFUSED(agfxCommandBufferAcquireTransientTexture(commands, &texture, NULL), "invalid-argument", "width");
    buffer = (agfxBufferCreateInfo){.size = 4, .memoryType = AGFX_BUFFER_MEMORY_TYPE_UPLOAD};
    REFUSED(agfxCommandBufferAcquireTransientBuffer(commands, &buffer, NULL), "invalid-argument", "GPU_ONLY");
    buffer = (agfxBufferCreateInfo){.size = UINT64_MAX};
    REFUSED(agfxCommandBufferAcquireTransientBuffer(commands, &buffer, NULL), "over-limit");

    buffer.size = 4;
    Picture picture = make_picture(f, "picture");
    agfxRenderPass* pass = begin_pass(commands, "open", cleared(&picture, RED), NO_ATTACHMENT);
    REFUSED(agfxCommandBufferAcquireTransientBuffer(commands, &buffer, NULL), "wrong-state", "\"open\"");
    agfxRenderPassEnd(pass);
    agfxCommandBufferEnd(commands);
    REFUSED(agfxCommandBufferAcquireTransientBuffer(commands, &buffer, NULL), "wrong-state", "not recording");
    agfxCommandBufferReset(commands);
    expect_working_device(f);
}

static void only_a_loan_can_be_released_and_it_cannot_be_destroyed(void** state) {
    Fixture* f = *state;
    agfxTextureCreateInfo info = picture_info(NULL, 0);
    agfxTexture* texture = agfxCommandBufferAcquireTransientTexture(f->commands, &info, "lent");
    agfxBuffer* buffer = acquire_bytes(f->commands, 4);
    agfxCommandBuffer* other = make_commands(f, f->queue);
    REJECTED(agfxTextureDestroy(f->device, texture), "wrong-object", "\"lent\"");
    REJECTED(agfxBufferDestroy(f->device, buffer), "wrong-object", "transient");
    REJECTED(agfxCommandBufferReleaseTransientTexture(other, texture), "wrong-object", "not on loan");
    REJECTED(agfxCommandBufferReleaseTransientTexture(f->commands, NULL), "null-argument");
    REJECTED(agfxCommandBufferReleaseTransientBuffer(f->commands, make_buffer(f, "mine", NULL, 4)), "wrong-object");
    agfxCommandBufferReleaseTransientBuffer(f->commands, buffer);
    REJECTED(agfxCommandBufferReleaseTransientBuffer(f->commands, buffer), "wrong-object", "not on loan");
    expect_working_device(f);
}

static void loans_past_the_limit_are_refused(void** state) {
    Fixture* f = *state;
    agfxBufferCreateInfo info = words_info(NULL, 0);
    for (int i = 0; i < 4096; i++) {
        agfxBuffer* buffer = agfxCommandBufferAcquireTransientBuffer(f->commands, &info, NULL);
        assert_non_null(buffer);
        agfxCommandBufferReleaseTransientBuffer(f->commands, buffer);
    }
    REFUSED(agfxCommandBufferAcquireTransientBuffer(f->commands, &info, NULL), "over-limit", "4096");
    agfxCommandBufferReset(f->commands);
    assert_non_null(agfxCommandBufferAcquireTransientBuffer(f->commands, &info, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNOPENED_GPU_TEST(loans_follow_each_other_in_automatic_mode),
        UNOPENED_GPU_TEST(loans_need_no_handover_in_explicit_mode),
        GPU_TEST(loans_past_the_limit_are_refused),
        GPU_TEST(overlapping_loans_keep_their_contents),
        GPU_TEST(loans_may_change_hands_inside_a_compute_pass),
        GPU_TEST(only_loans_that_overlap_take_more_memory),
        GPU_TEST(memory_goes_back_after_a_recording_without_it),
        UNOPENED_GPU_TEST(memory_goes_back_after_an_audited_recording_without_it),
        UNOPENED_GPU_TEST(a_race_on_a_loan_is_reported_under_the_name_that_it_had_then),
        GPU_TEST(steady_frames_get_the_same_objects_and_allocate_nothing),
        GPU_TEST(held_back_work_outlives_resets_and_its_command_buffer),
        GPU_TEST(a_use_outside_the_loan_fails_the_recording),
        GPU_TEST(an_aliasing_barrier_outside_the_loan_fails_the_recording),
        GPU_TEST(a_transient_reports_what_it_was_asked_for),
        GPU_TEST(an_upload_to_a_transient_is_refused_alone),
        GPU_TEST(bad_requests_are_refused),
        GPU_TEST(only_a_loan_can_be_released_and_it_cannot_be_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
