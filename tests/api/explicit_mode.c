// Explicit mode, in which the program's barriers are the only ones and a missing one is reported.
#include "api/kit/picture.h"

#include "gather_comp.spv.h"

static Fixture* open_explicit(Fixture* f) { return open_in_mode(f, AGFX_SYNC_MODE_EXPLICIT); }

static void a_missing_barrier_on_a_buffer_names_both_passes(void** state) {
    Fixture* f = open_explicit(*state);
    Words shared = make_words(f, "particles");
    Words other = make_words(f, "other");

    fill_pass(f, f->commands, &shared, 1);
    step_pass(f, f->commands, &shared, &other);
    expect_race(f, "\"fill\"", "\"step\"", "\"particles\"");

    step_pass(f, f->commands, &shared, &other);
    fill_pass(f, f->commands, &shared, 1);
    expect_race(f, "\"step\"", "\"fill\"", "\"particles\"");

    copy_pass(f->commands, &other, &shared);
    fill_pass(f, f->commands, &shared, 1);
    expect_race(f, "\"copy\"", "\"fill\"", "\"particles\"");
}

static void a_missing_barrier_on_a_texture_names_both_passes(void** state) {
    Fixture* f = open_explicit(*state);
    Picture shared = make_picture(f, "scene");
    Picture other = make_picture(f, "other");

    flag_pass(f, f->commands, &shared);
    blit_pass(f, f->commands, &shared, &other);
    expect_race(f, "\"flag\"", "\"blit\"", "\"scene\"");

    invert_pass(f, f->commands, &shared);
    copy_picture_pass(f->commands, &shared, &other);
    expect_race(f, "\"invert\"", "\"copy picture\"", "\"scene\"");
}

static void a_missing_barrier_inside_one_pass_is_reported(void** state) {
    Fixture* f = open_explicit(*state);
    Words words = make_words(f, "sums");
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "reduce");
    dispatch_step(f, pass, &words, &words);
    dispatch_step(f, pass, &words, &words);
    agfxComputePassEnd(pass);
    expect_race(f, "\"reduce\"", "\"reduce\"", "\"sums\"");
}

static void a_barrier_for_other_stages_does_not_count(void** state) {
    Fixture* f = open_explicit(*state);
    Picture shared = make_picture(f, "scene");
    Picture other = make_picture(f, "other");

    flag_pass(f, f->commands, &shared);
    TRANSITION(f->commands, shared.texture, RENDER_TARGET, COPY_SOURCE);
    blit_pass(f, f->commands, &shared, &other);
    expect_race(f, "\"flag\"", "\"blit\"", "\"scene\"");
}

static void loaded_step_pass(Fixture* f, const Words* source, Words* target, bool load_target) {
    agfxComputePass* pass = agfxComputePassBegin(f->commands, load_target ? "scatter" : "gather");
    dispatch_loaded_step(f, pass, source, target, load_target);
    agfxComputePassEnd(pass);
}

// Only there do shaders log what they reach.
static Fixture* open_logging(Fixture* f) {
    open_explicit(f);
    only_with_access_logs();
    return f;
}

static void races_through_loaded_handles_are_reported_once_they_have_run(void** state) {
    Fixture* f = open_logging(*state);
    Words source = make_words(f, "source"), shared = make_words(f, "particles"), result = make_words(f, "result");

    loaded_step_pass(f, &source, &shared, true);
    copy_pass(f->commands, &shared, &result);
    expect_race(f, "\"particles\" is written in pass \"scatter\"", "\"copy\" (copy stage)");

    loaded_step_pass(f, &shared, &result, false);
    fill_pass(f, f->commands, &shared, 1);
    expect_race(f, "\"particles\" is read in pass \"gather\"", "\"fill\"");

    loaded_step_pass(f, &source, &shared, true);
    loaded_step_pass(f, &shared, &result, false);
    agfxBufferDestroy(f->device, shared.buffer);
    expect_race(f, "\"particles\" is written in pass \"scatter\"", "\"gather\"");
}

static void loaded_handles_that_do_not_meet_need_no_barrier(void** state) {
    Fixture* f = open_explicit(*state);
    Words source = make_words(f, "source"), shared = make_words(f, "shared");
    Words results[] = {make_words(f, "first"), make_words(f, "second"), make_words(f, "third")};
    loaded_step_pass(f, &source, &shared, true);
    loaded_step_pass(f, &source, &results[0], true);
    loaded_step_pass(f, &source, &results[1], false);
    TRANSITION_BUFFER(f->commands, shared.buffer, UNORDERED_ACCESS, NON_PIXEL_SHADER_RESOURCE);
    loaded_step_pass(f, &shared, &results[2], false);
    submit_and_wait(f);
    for (size_t i = 0; i < 3; i++) expect_words(f, &results[i]);
}

static void a_view_that_is_destroyed_before_it_is_used_is_still_named(void** state) {
    Fixture* f = open_logging(*state);
    Words shared = make_words(f, "particles"), result = make_words(f, "result");
    agfxBufferView* view = agfxBufferViewCreate(f->device, &(agfxBufferViewCreateInfo){.buffer = shared.buffer});
    shared.read_handle = (uint32_t)agfxBufferViewGetHandle(view);
    fill_pass(f, f->commands, &shared, 1);
    loaded_step_pass(f, &shared, &result, false);
    agfxBufferViewDestroy(f->device, view);
    expect_race(f, "\"particles\"", "\"fill\"", "\"gather\"");
}

// Each thread reads a view of its own, and the last of them races. Resolved handles need no room in the log.
static void a_log_that_was_too_small_grows(void** state) {
    enum { VIEWS = 5000, DISPATCHES = 64 };
    Fixture* f = *state;
    agfxDeviceCreateInfo info = fixture_device_info(f);
    info.syncMode = AGFX_SYNC_MODE_EXPLICIT;
    info.maxViews = VIEWS + FIXTURE_MAX_VIEWS;
    fixture_open(f, &info);
    only_with_access_logs();
    Words calm = make_words(f, "calm"), raced = make_words(f, "raced"), apart = make_words(f, "apart");
    Words late = make_words(f, "late"), result = make_words(f, "result");
    static uint32_t handles[VIEWS];
    for (size_t i = 0; i < VIEWS; i++) handles[i] = buffer_handle(f, i + 1 < VIEWS ? calm.buffer : raced.buffer, false);
    uint32_t table = buffer_handle(f, make_buffer(f, "table", handles, sizeof handles), false);
    uint32_t sums = buffer_handle(f, make_buffer(f, "sums", NULL, sizeof handles), true);
    agfxComputePipeline* gather = shared_compute_pipeline(f, "gather", SHADER(gather_comp));

    for (int frame = 0; frame < 2; frame++) {
        fill_pass(f, f->commands, frame ? &raced : &apart, 1);
        agfxComputePass* pass = agfxComputePassBegin(f->commands, "gather");
        agfxComputePassSetUnorderedWrites(pass, true);
        for (int i = 0; i < DISPATCHES; i++)
            dispatch_kernel(pass, gather, (KernelConstants){table, sums, 0},
                            (agfxTextureRegion){.width = VIEWS, .height = 1, .depth = 1});
        agfxComputePassEnd(pass);
        if (frame == 0) fill_pass(f, f->commands, &late, 1);
        if (frame == 0) step_pass(f, f->commands, &late, &result);
        judge_race(f);
        if (frame == 1) break;
        assert_int_equal(claim_messages("missing-barrier", (const char*[]){"\"late\"", NULL}), 1);
        expect_message("log-full", "too many views", "larger log");
    }
    expect_message("missing-barrier", "\"raced\"", "\"fill\"", "\"gather\"");
}

// The planner would pool the histories of so many parts.
static void a_race_on_one_of_many_parts_is_reported(void** state) {
    Fixture* f = open_explicit(*state);
    Words source = make_words(f, "source"), parts = make_words(f, "parts");
    Words results[] = {make_words(f, "first"), make_words(f, "second")};
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "scatter");
    for (uint64_t at = 0; at < WORDS_SIZE; at += 8)
        agfxComputePassCopyBufferToBuffer(pass, source.buffer, parts.buffer, at, at, 4);
    agfxComputePassEnd(pass);
    TRANSITION_BUFFER(f->commands, parts.buffer, COPY_DEST, COPY_SOURCE);
    copy_pass(f->commands, &parts, &results[0]);
    step_pass(f, f->commands, &parts, &results[1]);
    expect_race(f, "\"scatter\"", "\"step\"", "\"parts\"");
}

static void a_frame_with_its_barriers_is_silent_and_right(void** state) {
    Fixture* f = open_explicit(*state);
    Words words = make_words(f, "words");
    Picture scene = make_picture(f, "scene");
    Picture screen = make_picture(f, "screen");
    Picture capture = make_picture(f, "capture");

    fill_pass(f, f->commands, &words, 0x80402000);
    TRANSITION_BUFFER(f->commands, words.buffer, UNORDERED_ACCESS, PIXEL_SHADER_RESOURCE);
    TRANSITION(f->commands, scene.texture, COMMON, RENDER_TARGET);
    agfxRenderPass* pass = begin_pass(f->commands, "scene", cleared(&scene, BLUE), NO_ATTACHMENT);
    draw_loading(f, pass, &words, &scene, 4, 4);
    agfxRenderPassEnd(pass);

    TRANSITION(f->commands, scene.texture, RENDER_TARGET, UNORDERED_ACCESS);
    invert_pass(f, f->commands, &scene);
    TRANSITION(f->commands, scene.texture, UNORDERED_ACCESS, PIXEL_SHADER_RESOURCE);
    TRANSITION(f->commands, screen.texture, COMMON, RENDER_TARGET);
    blit_pass(f, f->commands, &scene, &screen);
    TRANSITION(f->commands, screen.texture, RENDER_TARGET, COPY_SOURCE);
    TRANSITION(f->commands, capture.texture, COMMON, COPY_DEST);
    copy_picture_pass(f->commands, &screen, &capture);

    assert_true(submit_and_wait(f).barriers >= 4);
    expect_picture(f, &capture);
}

// Vulkan resolves depth in the colour stage, which a program has no reason to know.
static void the_states_of_depth_cover_its_resolve(void** state) {
    Fixture* f = open_explicit(*state);
    Picture samples = make_picture_of(f, "samples", AGFX_TEXTURE_FORMAT_DEPTH32F, 4);
    Picture resolved = make_depth_picture(f, "resolved"), copy = make_depth_picture(f, "copy");
    for (int has_barrier = 0; has_barrier <= 1; has_barrier++) {
        agfxRenderPassAttachment attachment = cleared(&samples, DEPTH(0.75f));
        attachment.resolveTarget = resolved.target;
        paint(&resolved, WHOLE_PICTURE, DEPTH(0.75f));
        copy_picture_pass(f->commands, &resolved, &copy);
        TRANSITION(f->commands, resolved.texture, COPY_SOURCE, DEPTH_WRITE);
        agfxRenderPassEnd(begin_pass(f->commands, "depth", NO_ATTACHMENT, attachment));
        if (has_barrier) TRANSITION(f->commands, resolved.texture, DEPTH_WRITE, COPY_SOURCE);
        copy_picture_pass(f->commands, &resolved, &copy);
        if (!has_barrier) expect_race(f, "written in pass \"depth\"", "\"copy picture\"", "\"resolved\"");
    }
    submit_and_wait(f);
    expect_picture(f, &copy);
}

static void every_kind_of_barrier_orders_dispatches(void** state) {
    Fixture* f = open_explicit(*state);
    Words words = make_words(f, "words");
    Picture picture = make_seeded_picture(f, "picture");

    agfxComputePass* pass = agfxComputePassBegin(f->commands, "dispatches");
    dispatch_step(f, pass, &words, &words);
    agfxComputePassBufferUAVBarrier(pass, words.buffer);
    dispatch_step(f, pass, &words, &words);
    agfxCommandBufferBufferBarrier(f->commands, words.buffer, STATE(UNORDERED_ACCESS), STATE(UNORDERED_ACCESS), false);
    dispatch_step(f, pass, &words, &words);
    agfxCommandBufferMemoryBarrier(f->commands, STATE(UNORDERED_ACCESS), STATE(UNORDERED_ACCESS), true);
    dispatch_step(f, pass, &words, &words);
    dispatch_invert(f, pass, &picture);
    agfxComputePassTextureUAVBarrier(pass, picture.texture);
    dispatch_invert(f, pass, &picture);
    agfxComputePassEnd(pass);

    assert_true(submit_and_wait(f).barriers >= 4);
    expect_words(f, &words);
    expect_picture(f, &picture);
}

static void equal_states_are_a_full_dependency(void** state) {
    Fixture* f = open_explicit(*state);
    Picture scene = make_picture(f, "scene");
    Picture capture = make_picture(f, "capture");

    flag_pass(f, f->commands, &scene);
    agfxCommandBufferMemoryBarrier(f->commands, STATE(RAYTRACING_ACCELERATION_STRUCTURE),
                                   STATE(RAYTRACING_ACCELERATION_STRUCTURE), true);
    copy_picture_pass(f->commands, &scene, &capture);
    submit_and_wait(f);
    expect_picture(f, &capture);
}

static void neighbouring_barriers_become_one_call(void** state) {
    Fixture* f = open_explicit(*state);
    enum { MOST = 8 };
    Words words[MOST];
    for (size_t i = 0; i < MOST; i++) words[i] = make_words(f, "batched");

    uint32_t barriers[2];
    for (size_t many = 0; many <= 1; many++) {
        size_t count = many ? MOST : 1;
        for (size_t i = 0; i < count; i++) fill_pass(f, f->commands, &words[i], 1);
        for (size_t i = 0; i < count; i++)
            TRANSITION_BUFFER(f->commands, words[i].buffer, UNORDERED_ACCESS, UNORDERED_ACCESS);
        for (size_t i = 0; i < count; i++) step_pass(f, f->commands, &words[i], &words[i]);
        barriers[many] = submit_and_wait(f).barriers;
    }
    assert_int_equal(barriers[1], barriers[0]);
    expect_words(f, &words[MOST - 1]);
}

static void passes_on_one_attachment_and_copies_to_one_place_need_no_barrier(void** state) {
    Fixture* f = open_explicit(*state);
    Picture picture = make_picture(f, "picture");
    Words words[] = {make_words(f, "loser"), make_words(f, "winner"), make_words(f, "target")};

    flag_pass(f, f->commands, &picture);
    agfxRenderPass* pass = begin_pass(f->commands, "overlay", loaded(&picture), NO_ATTACHMENT);
    draw_color(f, pass, &picture, LEFT_HALF, GREEN);
    agfxRenderPassEnd(pass);
    copy_pass(f->commands, &words[0], &words[2]);
    copy_pass(f->commands, &words[1], &words[2]);
    submit_and_wait(f);
    expect_picture(f, &picture);
    expect_words(f, &words[2]);
}

static void the_boundary_of_a_command_buffer_is_a_full_barrier(void** state) {
    Fixture* f = open_explicit(*state);
    Picture scene = make_picture(f, "scene");
    Picture capture = make_picture(f, "capture");
    agfxCommandBuffer* commands[] = {make_commands(f, f->queue), make_commands(f, f->queue)};

    flag_pass(f, commands[0], &scene);
    copy_picture_pass(commands[1], &scene, &capture);
    agfxCommandBufferEnd(commands[0]);
    agfxCommandBufferEnd(commands[1]);
    agfxCommandQueueSubmit(f->queue, commands, 2);
    expect_picture(f, &capture);
}

static uint32_t barriers_between_independent_passes(Fixture* f, Words words[3]) {
    for (size_t i = 0; i < 3; i++) fill_pass(f, f->commands, &words[i], 1);
    return submit_and_wait(f).barriers;
}

static void a_new_mode_holds_from_the_next_recording(void** state) {
    Fixture* f = open_explicit(*state);
    Words words[] = {make_words(f, "a"), make_words(f, "b"), make_words(f, "c")};
    submit_and_wait(f);

    agfxDeviceSetSyncMode(f->device, AGFX_SYNC_MODE_SERIAL);
    assert_int_equal(agfxDeviceGetSyncMode(f->device), AGFX_SYNC_MODE_SERIAL);
    fill_pass(f, f->commands, &words[0], 1);
    step_pass(f, f->commands, &words[0], &words[1]);
    expect_race(f, "\"fill\"", "\"step\"", "\"a\"");

    agfxDeviceSetSyncMode(f->device, AGFX_SYNC_MODE_AUTOMATIC);
    uint32_t serial = barriers_between_independent_passes(f, words);
    assert_int_equal(barriers_between_independent_passes(f, words), on_metal() ? 0 : serial - 2);
    step_pass(f, f->commands, &words[0], &words[1]);
    step_pass(f, f->commands, &words[1], &words[2]);
    submit_and_wait(f);
    expect_words(f, &words[2]);

    agfxDeviceSetSyncMode(f->device, (agfxSyncMode)9);
    expect_message("invalid-argument", "mode");
    assert_int_equal(agfxDeviceGetSyncMode(f->device), AGFX_SYNC_MODE_AUTOMATIC);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNOPENED_GPU_TEST(a_missing_barrier_on_a_buffer_names_both_passes),
        UNOPENED_GPU_TEST(a_missing_barrier_on_a_texture_names_both_passes),
        UNOPENED_GPU_TEST(a_missing_barrier_inside_one_pass_is_reported),
        UNOPENED_GPU_TEST(a_barrier_for_other_stages_does_not_count),
        UNOPENED_GPU_TEST(races_through_loaded_handles_are_reported_once_they_have_run),
        UNOPENED_GPU_TEST(loaded_handles_that_do_not_meet_need_no_barrier),
        UNOPENED_GPU_TEST(a_view_that_is_destroyed_before_it_is_used_is_still_named),
        UNOPENED_GPU_TEST(a_log_that_was_too_small_grows),
        UNOPENED_GPU_TEST(a_race_on_one_of_many_parts_is_reported),
        UNOPENED_GPU_TEST(a_frame_with_its_barriers_is_silent_and_right),
        UNOPENED_GPU_TEST(the_states_of_depth_cover_its_resolve),
        UNOPENED_GPU_TEST(every_kind_of_barrier_orders_dispatches),
        UNOPENED_GPU_TEST(equal_states_are_a_full_dependency),
        UNOPENED_GPU_TEST(neighbouring_barriers_become_one_call),
        UNOPENED_GPU_TEST(passes_on_one_attachment_and_copies_to_one_place_need_no_barrier),
        UNOPENED_GPU_TEST(the_boundary_of_a_command_buffer_is_a_full_barrier),
        UNOPENED_GPU_TEST(a_new_mode_holds_from_the_next_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
