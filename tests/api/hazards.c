// Dependencies that the library must find for itself.
//
// A software driver runs commands one at a time, and the validation layer cannot see bindless accesses. So beside the
// results, these tests compare the barriers of a program with those of a control: the same commands, on other
// resources.
#include <math.h>

#include "api/kit/picture.h"

#include "optional_step_frag.spv.h"

typedef enum Use {
    DISPATCH_READ,
    DISPATCH_WRITE,
    COPY_READ,
    COPY_WRITE,
    DRAW_READ,
    DRAW_WRITE,
    LOADED_HANDLE_READ,
    LOADED_HANDLE_WRITE,
    USE_COUNT
} Use;

static bool writes(Use use) { return use % 2; }

// What one use needs besides the resource under test.
typedef struct Partner {
    Words words;
    Picture picture;
} Partner;

static Partner make_partner(Fixture* f) {
    return (Partner){make_words(f, "partner"), make_seeded_picture(f, "partner")};
}

static void expect_partner(Fixture* f, const Partner* partner) {
    expect_words(f, &partner->words);
    expect_picture(f, &partner->picture);
}

static void use_words(Fixture* f, Use use, Words* words, Partner* partner) {
    Words* source = writes(use) ? &partner->words : words;
    Words* target = writes(use) ? words : &partner->words;
    if (use <= DISPATCH_WRITE) {
        step_pass(f, f->commands, source, target);
    } else if (use <= COPY_WRITE) {
        copy_pass(f->commands, source, target);
    } else if (use <= DRAW_WRITE) {
        agfxRenderPass* pass = begin_pass(f->commands, "draw", loaded(&partner->picture), NO_ATTACHMENT);
        if (writes(use)) draw_storing(f, pass, words, &partner->picture, GREEN);
        else draw_loading(f, pass, words, &partner->picture, 0, 0);
        agfxRenderPassEnd(pass);
    } else {
        agfxComputePass* pass = agfxComputePassBegin(f->commands, "loaded handle");
        dispatch_loaded_step(f, pass, source, target, writes(use));
        agfxComputePassEnd(pass);
    }
}

static uint32_t barriers_between_uses(Fixture* f, Use first, Use second, bool of_one_buffer) {
    Partner partners[] = {make_partner(f), make_partner(f)};
    Words words[] = {make_words(f, "first"), make_words(f, "second")};
    use_words(f, first, &words[0], &partners[0]);
    use_words(f, second, &words[of_one_buffer ? 0 : 1], &partners[1]);
    agfxSubmitStatistics statistics = submit_and_wait(f);

    expect_words(f, &words[0]);
    expect_partner(f, &partners[1]);
    if (!writes(first)) expect_partner(f, &partners[0]);
    assert_int_equal(statistics.unresolvedAccesses, (first >= LOADED_HANDLE_READ) + (second >= LOADED_HANDLE_READ));
    return statistics.barriers;
}

// Among them: a dispatch that writes what a draw read, where nothing was written before.
static void two_uses_of_a_buffer_cost_a_barrier_unless_both_read(void** state) {
    Fixture* f = *state;
    for (Use first = 0; first <= DRAW_WRITE; first++) {
        for (Use second = 0; second <= DRAW_WRITE; second++) {
            uint32_t control = barriers_between_uses(f, first, second, false);
            uint32_t shared = barriers_between_uses(f, first, second, true);
            bool hazard = writes(first) || writes(second);
            // Direct3D's legacy model orders one copy after another unasked.
            if (on_d3d12() && first == COPY_WRITE && second == COPY_WRITE && shared == control) continue;
            if (shared != control + hazard)
                fail_msg("Uses %d, %d: %u barriers, the control %u", first, second, shared, control);
        }
    }
}

static void all_the_readers_of_one_write_share_one_barrier(void** state) {
    Fixture* f = *state;
    const Use readers[] = {DISPATCH_READ, COPY_READ, DRAW_READ, DISPATCH_READ};
    uint32_t barriers[2];
    for (int all = 0; all <= 1; all++) {
        size_t count = all ? LENGTH(readers) : 1;
        Partner partners[LENGTH(readers)];
        Words words = make_words(f, "written once");
        fill_pass(f, f->commands, &words, 1);
        for (size_t i = 0; i < count; i++) {
            partners[i] = make_partner(f);
            use_words(f, readers[i], &words, &partners[i]);
        }
        barriers[all] = submit_and_wait(f).barriers;
        for (size_t i = 0; i < count; i++) expect_partner(f, &partners[i]);
    }
    // On Metal, a barrier holds either its own encoder or later ones.
    assert_int_equal(barriers[1], barriers[0] + on_metal());
}

static void a_handle_loaded_from_memory_is_ordered_against_every_use(void** state) {
    Fixture* f = *state;
    uint32_t unordered = barriers_between_uses(f, DISPATCH_READ, DISPATCH_READ, false);
    for (Use hidden = LOADED_HANDLE_READ; hidden <= LOADED_HANDLE_WRITE; hidden++) {
        for (Use other = 0; other < USE_COUNT; other++) {
            if (!writes(hidden) && !writes(other)) continue;
            assert_true(barriers_between_uses(f, hidden, other, true) > unordered);
            assert_true(barriers_between_uses(f, other, hidden, true) > unordered);
        }
    }
}

// A draw that changes nothing but its constants and its index buffer is recorded in a shorter way.
static void draw_after_other_indices(Fixture* f, agfxRenderPass* pass, const Words* indices, Picture* target) {
    Words first = make_words(f, "first indices");
    fill_on_cpu(&first, 0);
    write_buffer(f, first.buffer, 0, first.expected, WORDS_SIZE);
    draw_indexed_color(f, pass, &first, target, TOP_HALF, GREEN);
    agfxRenderPassPushConstants(pass, &(Draw){.color = RED, .rect = LEFT_HALF}, sizeof(Draw));
    agfxRenderPassDrawIndexed(pass, indices->buffer, 6, 1, 0, 0, 0);
    paint(target, LEFT_HALF, RED);
}

static void expect_ordered_index_buffer(Fixture* f, bool follows_another) {
    uint32_t barriers[2];
    for (int shared = 0; shared <= 1; shared++) {
        Picture picture = make_seeded_picture(f, "picture");
        Words indices = make_words(f, "indices");
        Words others[] = {make_words(f, "before"), make_words(f, "after")};
        fill_on_cpu(&indices, shared ? 6 : 0);
        write_buffer(f, indices.buffer, 0, indices.expected, WORDS_SIZE);

        fill_pass(f, f->commands, shared ? &indices : &others[0], 0);
        agfxRenderPass* pass = begin_pass(f->commands, "indexed", loaded(&picture), NO_ATTACHMENT);
        if (follows_another) draw_after_other_indices(f, pass, &indices, &picture);
        else draw_indexed_color(f, pass, &indices, &picture, LEFT_HALF, RED);
        agfxRenderPassEnd(pass);
        fill_pass(f, f->commands, shared ? &indices : &others[1], 6);
        barriers[shared] = submit_and_wait(f).barriers;
        expect_picture(f, &picture);
    }
    assert_int_equal(barriers[1], barriers[0] + 2);
}

static void an_index_buffer_is_ordered_against_dispatches(void** state) {
    expect_ordered_index_buffer(*state, false);
    expect_ordered_index_buffer(*state, true);
}

static void unchanged_bindings_hide_no_hazard(void** state) {
    Fixture* f = *state;
    enum { REPEATS = 5 };
    Words words = make_words(f, "bound");
    Words other = make_words(f, "other");

    agfxComputePass* pass = agfxComputePassBegin(f->commands, "same bindings");
    dispatch_step(f, pass, &words, &words);
    for (int i = 0; i < REPEATS; i++) {
        if (i == 2) copy_words(pass, &other, &words);
        agfxComputePassDispatch(pass, WORD_COUNT, 1, 1);
        step_on_cpu(&words, &words);
    }
    agfxComputePassEnd(pass);
    assert_true(submit_and_wait(f).barriers >= REPEATS + 1);
    expect_words(f, &words);
}

static void dispatches_on_one_storage_texture_are_ordered(void** state) {
    Fixture* f = *state;
    enum { REPEATS = 7 };
    Picture picture = make_seeded_picture(f, "storage");
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "again and again");
    for (int i = 0; i < REPEATS; i++) dispatch_invert(f, pass, &picture);
    agfxComputePassEnd(pass);
    assert_true(submit_and_wait(f).barriers >= REPEATS - 1);
    expect_picture(f, &picture);
}

static void two_producers_and_their_consumer_need_two_batches(void** state) {
    Fixture* f = *state;
    for (uint32_t buffer_count = 1; buffer_count <= 3; buffer_count += 2) {
        Picture x = make_picture(f, "x");
        Picture y = make_picture(f, "y");
        Picture result = make_picture(f, "result");
        agfxCommandBuffer* commands[3];
        for (uint32_t i = 0; i < 3; i++) commands[i] = i < buffer_count ? make_commands(f, f->queue) : commands[0];

        flag_pass(f, commands[0], &x);
        agfxRenderPassEnd(begin_pass(commands[1], "y", cleared(&y, RGBA(0.2f, 0.4f, 0.6f, 0)), NO_ATTACHMENT));
        agfxRenderPass* pass = begin_pass(commands[2], "both", cleared(&result, BLACK), NO_ATTACHMENT);
        draw_rect(pass, rect_pipeline(f, DIFFERENCE),
                  (Draw){.rect = WHOLE_PICTURE, .source = x.read_handle, .second_source = y.read_handle});
        agfxRenderPassEnd(pass);
        for (uint32_t i = 0; i < buffer_count; i++) agfxCommandBufferEnd(commands[i]);
        agfxCommandQueueSubmit(f->queue, commands, buffer_count);

        // Metal has no layouts, so the producers need none.
        // Direct3D's legacy barriers add one for the first discard, and one between command buffers.
        uint32_t legacy = on_d3d12() ? 1 + (buffer_count > 1) : 0;
        assert_in_range(queue_statistics(f->queue).barriers, 2 - on_metal(), 2 - on_metal() + legacy);
        for (size_t i = 0; i < PICTURE_PIXELS; i++) {
            for (int c = 0; c < 4; c++)
                result.expected[i].rgba[c] = fabsf(x.expected[i].rgba[c] - y.expected[i].rgba[c]);
        }
        expect_picture(f, &result);
    }
}

// With the view of every texture in the heap, only those that a draw uses count.
static void a_target_whose_view_is_in_the_heap_is_no_hazard(void** state) {
    Fixture* f = *state;
    Picture source = make_seeded_picture(f, "source");
    Picture target = make_picture(f, "target");

    agfxRenderPass* pass = begin_pass(f->commands, "bindless", cleared(&target, BLACK), NO_ATTACHMENT);
    draw_sum(f, pass, &source, RGBA(0, 0, 0, 0), &target);
    Draw unused_handles = {GREEN, TOP_HALF, 0, target.read_handle, target.read_handle, target.write_handle};
    draw_rect(pass, rect_pipeline(f, FLAT_COLOR), unused_handles);
    paint(&target, TOP_HALF, GREEN);
    agfxRenderPassEnd(pass);

    agfxSubmitStatistics statistics = submit_and_wait(f);
    assert_int_equal(statistics.passSplits, 0);
    assert_int_equal(statistics.unresolvedAccesses, 0);
    expect_picture(f, &target);
}

static agfxRenderPipeline* depth_sampling_pipeline(Fixture* f) {
    agfxRenderPipelineCreateInfo info = depth_pipeline_info("sample depth", AGFX_COMPARISON_FUNCTION_LESS, false);
    return shared_render_pipeline(f, vertex_shader(RECT_VERTICES), fragment_shader(ADD_TO_SOURCE), info);
}

// Over a depth of 0.75, the left half is at 0.25.
static void draw_near_half(Fixture* f, agfxRenderPass* pass, Picture* color, Picture* depth) {
    agfxRenderPipelineCreateInfo info = depth_pipeline_info("write depth", AGFX_COMPARISON_FUNCTION_LESS, true);
    draw_rect(pass, make_rect_pipeline(f, FLAT_COLOR, info), (Draw){.color = BLUE, .rect = LEFT_HALF, .depth = 0.25f});
    paint(color, LEFT_HALF, BLUE);
    paint(depth, LEFT_HALF, DEPTH(0.25f));
}

// Shows the depth of the top half, where that is further than `at`.
static void draw_sampling_depth(Fixture* f, agfxRenderPass* pass, Picture* color, const Picture* depth, float at) {
    draw_rect(pass, depth_sampling_pipeline(f), (Draw){.rect = TOP_HALF, .depth = at, .source = depth->read_handle});
    for (size_t i = 0; i < PICTURE_PIXELS / 2; i++) {
        if (at < depth->expected[i].rgba[0]) color->expected[i] = depth->expected[i];
    }
}

static void read_only_depth_is_tested_and_sampled_in_one_pass(void** state) {
    Fixture* f = *state;
    Picture color = make_picture(f, "color");
    Picture depth = make_depth_picture(f, "depth");
    agfxRenderPass* pass = begin_pass(f->commands, "opaque", cleared(&color, BLACK), cleared(&depth, DEPTH(0.75f)));
    draw_near_half(f, pass, &color, &depth);
    agfxRenderPassEnd(pass);

    pass = begin_pass(f->commands, "particles", loaded(&color), loaded(&depth));
    draw_sampling_depth(f, pass, &color, &depth, 0.5f);
    agfxRenderPassEnd(pass);
    assert_int_equal(submit_and_wait(f).passSplits, 0);
    expect_picture(f, &color);
    expect_picture(f, &depth);
}

static void storing_read_only_depth_is_no_write(void** state) {
    Fixture* f = *state;
    Picture depth = make_depth_picture(f, "depth");
    seed_texture(f, depth.texture, 0, 0, depth.expected);
    uint32_t barriers[2];
    for (uint32_t passes = 1; passes <= 2; passes++) {
        Picture colors[] = {make_picture(f, "first"), make_picture(f, "second")};
        for (uint32_t i = 0; i < passes; i++) {
            agfxRenderPass* pass = begin_pass(f->commands, "reader", cleared(&colors[i], BLACK), loaded(&depth));
            draw_sampling_depth(f, pass, &colors[i], &depth, 0.25f);
            agfxRenderPassEnd(pass);
        }
        barriers[passes - 1] = submit_and_wait(f).barriers;
        expect_picture(f, &colors[passes - 1]);
    }
    // Metal keeps an attachment only by storing it.
    assert_int_equal(barriers[1], barriers[0] + on_metal());
}

static void sampling_depth_that_the_pass_wrote_splits_it(void** state) {
    Fixture* f = *state;
    Picture color = make_picture(f, "color");
    Picture depth = make_depth_picture(f, "depth");
    agfxRenderPass* pass = begin_pass(f->commands, "scene", cleared(&color, BLACK), cleared(&depth, DEPTH(0.75f)));
    draw_near_half(f, pass, &color, &depth);
    draw_sampling_depth(f, pass, &color, &depth, 0.125f);
    agfxRenderPassEnd(pass);

    assert_int_equal(submit_and_wait(f).passSplits, 1);
    expect_picture(f, &color);
    expect_picture(f, &depth);
}

// Across the split the pass keeps its scissor and what it drew, and does not clear again.
static void reading_storage_that_the_pass_wrote_splits_it(void** state) {
    Fixture* f = *state;
    for (uint32_t shared = 0; shared <= 1; shared++) {
        Picture picture = make_picture(f, "picture");
        Words words[] = {make_words(f, "written"), make_words(f, "other")};

        agfxRenderPass* pass = begin_pass(f->commands, "scene", cleared(&picture, BLUE), NO_ATTACHMENT);
        agfxRenderPassSetScissor(pass, 0, 0, PICTURE_SIZE, 12);
        draw_storing(f, pass, &words[0], &picture, RGBA(0, 0.2f, 0.4f, 1));
        draw_loading(f, pass, &words[shared ? 0 : 1], &picture, 8, 8);
        paint(&picture, (Rect){0, 12, PICTURE_SIZE, 4}, BLUE);
        agfxRenderPassEnd(pass);

        agfxSubmitStatistics statistics = submit_and_wait(f);
        assert_int_equal(statistics.passSplits, shared);
        assert_int_equal(statistics.passes, 1);
        expect_picture(f, &picture);
    }
}

static void a_split_keeps_an_attachment_that_the_pass_discards_at_its_end(void** state) {
    Fixture* f = *state;
    Picture color = make_picture(f, "color");
    Picture depth = make_depth_picture(f, "depth");
    agfxRenderPassAttachment transient = cleared(&depth, DEPTH(0.75f));
    transient.storeOp = AGFX_STORE_OPERATION_DONT_CARE;

    agfxRenderPass* pass = begin_pass(f->commands, "scene", cleared(&color, BLACK), transient);
    draw_near_half(f, pass, &color, &depth);
    draw_sampling_depth(f, pass, &color, &depth, 0.5f);
    agfxRenderPassEnd(pass);
    assert_int_equal(submit_and_wait(f).passSplits, 1);
    expect_picture(f, &color);
}

static void draws_that_write_one_buffer_are_ordered_only_by_a_barrier(void** state) {
    Fixture* f = *state;
    Picture picture = make_picture(f, "picture");
    Words words = make_words(f, "words");
    for (uint32_t ordered = 0; ordered <= 1; ordered++) {
        agfxRenderPass* pass = begin_pass(f->commands, "writers", cleared(&picture, BLACK), NO_ATTACHMENT);
        draw_storing(f, pass, &words, &picture, GREEN);
        if (ordered) TRANSITION_BUFFER(f->commands, words.buffer, UNORDERED_ACCESS, UNORDERED_ACCESS);
        draw_storing(f, pass, &words, &picture, ordered ? BLUE : GREEN);
        agfxRenderPassEnd(pass);

        assert_int_equal(submit_and_wait(f).passSplits, ordered);
        expect_words(f, &words);
    }
}

static void a_hazard_between_command_buffers_gets_a_barrier(void** state) {
    Fixture* f = *state;
    uint32_t barriers[2];
    for (int shared = 0; shared <= 1; shared++) {
        Words words[] = {make_words(f, "written"), make_words(f, "other"), make_words(f, "result")};
        agfxCommandBuffer* commands[] = {make_commands(f, f->queue), make_commands(f, f->queue)};
        fill_pass(f, commands[0], &words[0], 1);
        step_pass(f, commands[1], &words[shared ? 0 : 1], &words[2]);
        agfxCommandBufferEnd(commands[0]);
        agfxCommandBufferEnd(commands[1]);
        agfxCommandQueueSubmit(f->queue, commands, 2);
        barriers[shared] = queue_statistics(f->queue).barriers;
        expect_words(f, &words[2]);
    }
    assert_int_equal(barriers[1], barriers[0] + 1);
}

// The gate releases the two submissions back to back, so that the first is almost surely still running.
static void a_hazard_with_an_unfinished_submission_gets_a_barrier(void** state) {
    Fixture* f = *state;
    Words written = make_words(f, "written");
    Words result = make_words(f, "result");
    agfxFence* first_done = agfxFenceCreate(f->device);
    agfxFence* gate = close_gate(f);

    fill_pass(f, f->commands, &written, 1);
    submit(f->queue, f->commands);
    agfxCommandQueueSignal(f->queue, first_done, 1);
    agfxCommandBufferReset(f->commands);
    step_pass(f, f->commands, &written, &result);
    submit(f->queue, f->commands);
    agfxFenceSignal(gate, 1);

    bool finished = agfxFenceGetCompletedValue(first_done) == 1;
    wait_for_queue(f, f->queue);
    uint32_t barriers = queue_statistics(f->queue).barriers;
    expect_words(f, &result);
    if (on_d3d12()) return; // It finishes one submission before it starts the next.
    only_if_configured(!finished, "a submission that is still running");
    assert_true(barriers > 0);
}

// Fills the first WORD_COUNT words of a buffer through a view of `size` bytes, and then the rest through another.
static uint32_t barriers_for_two_views(Fixture* f, uint64_t size) {
    agfxBuffer* buffer = make_buffer(f, "halves", NULL, 2 * WORDS_SIZE);
    for (uint32_t half = 0; half < 2; half++) {
        agfxBufferViewCreateInfo view = {buffer, .offset = half * WORDS_SIZE, .writeable = true,
                                         .size = half ? 0 : size};
        fill_pass(f, f->commands, &(Words){.write_handle = buffer_handle_from(f, view)}, half * WORD_COUNT);
    }
    uint32_t barriers = submit_and_wait(f).barriers;
    uint32_t words[2 * WORD_COUNT];
    read_buffer(f, buffer, 0, words, sizeof words);
    for (uint32_t i = 0; i < LENGTH(words) && can_compare_values(); i++) assert_int_equal(words[i], i);
    return barriers;
}

static void views_of_one_buffer_need_a_barrier_only_if_they_overlap(void** state) {
    Fixture* f = *state;
    uint32_t apart = barriers_for_two_views(f, WORDS_SIZE);
    assert_int_equal(barriers_for_two_views(f, WORDS_SIZE + 4), apart + 1);
    assert_int_equal(barriers_for_two_views(f, 0), apart + 1);
}

// Between the draws only the push constants change, and the second writes through a handle that the first read.
static void a_write_is_seen_after_a_draw_that_had_nothing_to_write_to(void** state) {
    Fixture* f = *state;
    Picture picture = make_seeded_picture(f, "picture");
    Words words = make_words(f, "words");
    Words result = make_words(f, "result");
    agfxRenderPipeline* pipeline = make_render_pipeline(f, vertex_shader(RECT_VERTICES), SHADER(optional_step_frag),
                                                        picture_pipeline_info("optional step"));
    Draw draw = {.rect = {0, 0, 8, 8}, .source = words.write_handle};

    agfxRenderPass* pass = begin_pass(f->commands, "optional output", loaded(&picture), NO_ATTACHMENT);
    draw_rect(pass, pipeline, draw);
    draw.target = words.write_handle;
    agfxRenderPassPushConstants(pass, &draw, sizeof draw);
    agfxRenderPassDraw(pass, 6, 1, 0, 0);
    step_on_cpu(&words, &words);
    agfxRenderPassEnd(pass);
    copy_pass(f->commands, &words, &result);
    assert_int_equal(submit_and_wait(f).passSplits, 1);
    expect_words(f, &result);
}

// One shader may serve both opaque draws, which skip its read of depth, and particles.
static void sampling_depth_splits_the_pass_though_a_writing_draw_had_the_same_handle(void** state) {
    Fixture* f = *state;
    Picture color = make_picture(f, "color");
    Picture depth = make_depth_picture(f, "depth");
    agfxRenderPipelineCreateInfo info = depth_pipeline_info("opaque", AGFX_COMPARISON_FUNCTION_LESS, true);
    agfxRenderPass* pass = begin_pass(f->commands, "scene", cleared(&color, BLACK), cleared(&depth, DEPTH(0.75f)));
    draw_rect(pass, make_rect_pipeline(f, ADD_TO_SOURCE, info), (Draw){.source = depth.read_handle});
    expect_message("feedback-loop", "\"opaque\"", "\"depth\"");
    draw_near_half(f, pass, &color, &depth);
    draw_sampling_depth(f, pass, &color, &depth, 0.125f);
    agfxRenderPassEnd(pass);

    assert_int_equal(submit_and_wait(f).passSplits, 1);
    expect_race_on_model("attachment-feedback");
    expect_picture(f, &color);
}

static void a_table_reaches_a_buffer_that_got_its_first_view_after_recording(void** state) {
    Fixture* f = *state;
    only_with_real_descriptor_heaps();
    Words first = make_words(f, "first");
    Words indices = {.buffer = make_buffer_from(
                         f, "indices", (agfxBufferCreateInfo){.size = WORDS_SIZE, .usage = AGFX_BUFFER_USAGE_INDEX})};
    Words result = make_words(f, "result");
    agfxBufferCreateInfo info = {
        .size = 4, .usage = AGFX_BUFFER_USAGE_SHADER_READ, .memoryType = AGFX_BUFFER_MEMORY_TYPE_UPLOAD};
    agfxBuffer* table = make_buffer_from(f, "table", info);

    // No shader can reach the link, so only the last copy can hold the dispatch back.
    Words link = {.buffer = make_buffer_from(f, "link", (agfxBufferCreateInfo){.size = WORDS_SIZE})};
    agfxComputePass* pass = agfxComputePassBegin(f->commands, "late view");
    copy_words(pass, &first, &link);
    copy_words(pass, &link, &indices);
    dispatch_kernel(pass, loaded_step_pipeline(f, false),
                    (KernelConstants){buffer_handle(f, table, false), result.write_handle, 0}, WORD_GRID);
    step_on_cpu(&indices, &result);
    agfxComputePassEnd(pass);
    agfxCommandBufferEnd(f->commands);

    *(uint32_t*)agfxBufferMap(table) = buffer_handle(f, indices.buffer, false);
    agfxCommandQueueSubmit(f->queue, &f->commands, 1);
    expect_words(f, &result);
}

// Uploads squares of `side` texels, `step` apart, over the whole of a picture.
static uint32_t barriers_for_patches(Fixture* f, uint32_t side, uint32_t step) {
    Picture atlas = make_seeded_picture(f, "atlas");
    uint32_t texels[2 * PICTURE_PIXELS];
    fill_noise(texels, sizeof texels, side);
    agfxBuffer* staging = make_upload_buffer(f, texels, sizeof texels);

    agfxComputePass* pass = agfxComputePassBegin(f->commands, "patches");
    uint32_t first = 0;
    for (uint32_t y = 0; y + side <= PICTURE_SIZE; y += step) {
        for (uint32_t x = 0; x + side <= PICTURE_SIZE; x += step, first++) {
            agfxTextureRegion region = {x, y, 0, side, side, 1};
            agfxComputePassCopyBufferToTexture(pass, staging, 4 * first, atlas.texture, &region, 0, 0, 0, 0);
            for (uint32_t row = 0; row < side; row++)
                decode_texels(AGFX_TEXTURE_FORMAT_RGBA8_UNORM, &texels[first + row * side], side,
                              &atlas.expected[(y + row) * PICTURE_SIZE + x]);
        }
    }
    agfxComputePassEnd(pass);
    uint32_t barriers = submit_and_wait(f).barriers;
    expect_picture(f, &atlas);
    return barriers;
}

static void copies_into_an_atlas_share_a_barrier_unless_they_overlap(void** state) {
    Fixture* f = *state;
    uint32_t one_copy = barriers_for_patches(f, PICTURE_SIZE, PICTURE_SIZE);
    assert_int_equal(barriers_for_patches(f, 2, 2), one_copy);
    // Direct3D's legacy model orders one copy after another unasked.
    uint32_t batches = one_copy + PICTURE_PIXELS / 64 - 1;
    assert_in_range(barriers_for_patches(f, 1, 1), on_d3d12() ? one_copy : batches, batches);
    // Each of these four overlaps all the others.
    assert_in_range(barriers_for_patches(f, 9, 7), one_copy + (on_d3d12() ? 0 : 3), one_copy + 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(two_uses_of_a_buffer_cost_a_barrier_unless_both_read),
        GPU_TEST(all_the_readers_of_one_write_share_one_barrier),
        GPU_TEST(a_handle_loaded_from_memory_is_ordered_against_every_use),
        GPU_TEST(an_index_buffer_is_ordered_against_dispatches),
        GPU_TEST(unchanged_bindings_hide_no_hazard),
        GPU_TEST(dispatches_on_one_storage_texture_are_ordered),
        GPU_TEST(two_producers_and_their_consumer_need_two_batches),
        GPU_TEST(a_target_whose_view_is_in_the_heap_is_no_hazard),
        GPU_TEST(read_only_depth_is_tested_and_sampled_in_one_pass),
        GPU_TEST(storing_read_only_depth_is_no_write),
        GPU_TEST(sampling_depth_that_the_pass_wrote_splits_it),
        GPU_TEST(reading_storage_that_the_pass_wrote_splits_it),
        GPU_TEST(a_split_keeps_an_attachment_that_the_pass_discards_at_its_end),
        GPU_TEST(draws_that_write_one_buffer_are_ordered_only_by_a_barrier),
        GPU_TEST(a_hazard_between_command_buffers_gets_a_barrier),
        GPU_TEST(a_hazard_with_an_unfinished_submission_gets_a_barrier),
        GPU_TEST(views_of_one_buffer_need_a_barrier_only_if_they_overlap),
        GPU_TEST(a_write_is_seen_after_a_draw_that_had_nothing_to_write_to),
        GPU_TEST(sampling_depth_splits_the_pass_though_a_writing_draw_had_the_same_handle),
        GPU_TEST(a_table_reaches_a_buffer_that_got_its_first_view_after_recording),
        GPU_TEST(copies_into_an_atlas_share_a_barrier_unless_they_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
