// The barriers between aliases, counted or reported: a driver that runs work in order would hide a missing one.
#include "memory/visit.h"

#include "add_loaded_frag.spv.h"

// Barriers between a clear of a texture and a write to a buffer at `offset` in its heap. The texture has been used
// before and has only one layout, so nothing else calls for any.
static uint32_t barriers_after_clear(Fixture* f, uint64_t offset, bool splits, bool loads_handle, bool unordered) {
    agfxHeap* heap = make_visited_heap(f);
    agfxTextureCreateInfo info = picture_info(heap, 0);
    info.usage |= AGFX_TEXTURE_USAGE_STORAGE;
    Picture picture = picture_in(f, make_texture(f, "picture", info));
    Words source = make_words(f, "source"),
          target = words_in(f, make_buffer_from(f, "words", words_info(heap, offset)));
    flag_pass(f, f->commands, &picture);
    submit_and_wait(f);

    agfxCommandBuffer* commands[] = {make_commands(f, f->queue), make_commands(f, f->queue)};
    agfxRenderPassEnd(begin_pass(commands[0], "clear", cleared(&picture, RED), NO_ATTACHMENT));
    agfxComputePass* pass = agfxComputePassBegin(commands[splits], "write");
    agfxComputePassSetUnorderedWrites(pass, (agfxBool)unordered);
    if (loads_handle) dispatch_loaded_step(f, pass, &source, &target, true);
    else dispatch_step(f, pass, &source, &target);
    agfxComputePassEnd(pass);
    for (int i = 0; i < 2; i++) agfxCommandBufferEnd(commands[i]);
    agfxCommandQueueSubmit(f->queue, commands, 2);
    uint32_t barriers = queue_statistics(f->queue).barriers;
    expect_words(f, &target);
    return barriers;
}

static void a_buffer_waits_for_a_texture_only_where_they_overlap(void** state) {
    Fixture* f = *state;
    // Those apart come first, since any overlap on the device widens unresolved writes.
    uint32_t barriers[2][8];
    for (int overlaps = 0; overlaps < 2; overlaps++)
        for (int variant = 0; variant < 8; variant++)
            barriers[overlaps][variant] =
                barriers_after_clear(f, overlaps ? 0 : 1 << 17, variant & 1, variant & 2, variant & 4);
    // With Direct3D's legacy barriers, an unresolved write has one before it in any case.
    for (int variant = 0; variant < 8; variant++)
        if (barriers[1][variant] != barriers[0][variant] + 1 &&
            !(on_d3d12() && variant & 2 && barriers[0][variant] && barriers[1][variant]))
            fail_msg("variant %d: %u barriers, against %u with no overlap", variant, barriers[1][variant],
                     barriers[0][variant]);
}

static void an_unordered_pass_waits_when_a_loan_changes_hands_inside_it(void** state) {
    Fixture* f = *state;
    uint32_t barriers[2];
    for (int releases = 0; releases < 2; releases++) {
        agfxTextureCreateInfo texture = picture_info(NULL, 0);
        texture.usage |= AGFX_TEXTURE_USAGE_STORAGE;
        agfxBufferCreateInfo buffer = words_info(NULL, 0);
        agfxCommandBuffer* commands = make_commands(f, f->queue);
        agfxComputePass* pass = agfxComputePassBegin(commands, "unordered");
        agfxComputePassSetUnorderedWrites(pass, true);
        Picture picture = picture_in(f, agfxCommandBufferAcquireTransientTexture(commands, &texture, NULL));
        // The first use takes the memory over, which any later write waits for.
        for (int i = 0; i < 2; i++) dispatch_invert(f, pass, &picture);
        if (releases) agfxCommandBufferReleaseTransientTexture(commands, picture.texture);
        Words words = words_in(f, agfxCommandBufferAcquireTransientBuffer(commands, &buffer, NULL));
        dispatch_fill(f, pass, &words, 1);
        agfxComputePassEnd(pass);
        submit(f->queue, commands);
        wait_for_queue(f, f->queue);
        barriers[releases] = queue_statistics(f->queue).barriers;
    }
    expect_race_on_model("unordered-writes");
    assert_int_equal(barriers[1], barriers[0] + 1);
}

// Draws a green picture to `result`, finding it in a table.
static void blit_through_table(Fixture* f, const Picture* source, Picture* result) {
    agfxRenderPipeline* blit = make_render_pipeline(f, vertex_shader(RECT_VERTICES), SHADER(add_loaded_frag),
                                                    picture_pipeline_info("tabled blit"));
    // A table that could be written would order a later dispatch by itself.
    agfxBuffer* table =
        make_buffer_from(f, "table", (agfxBufferCreateInfo){.size = 4, .usage = AGFX_BUFFER_USAGE_SHADER_READ});
    write_buffer(f, table, 0, &source->read_handle, 4);
    agfxRenderPass* pass = begin_pass(f->commands, "tabled blit", loaded(result), NO_ATTACHMENT);
    draw_rect(pass, blit, (Draw){.rect = WHOLE_PICTURE, .source = buffer_handle(f, table, false)});
    paint(result, WHOLE_PICTURE, GREEN);
    agfxRenderPassEnd(pass);
}

// Neither the draw nor the dispatch names the memory that they share.
static void a_tabled_write_to_a_loan_waits_for_a_tabled_read_of_the_last(void** state) {
    Fixture* f = *state;
    Visit drawn, tabled;
    prepare_visit(f, &drawn, DRAWN_TEXTURE);
    prepare_visit(f, &tabled, TABLED_BUFFER);
    acquire_visit(f, f->commands, &drawn);
    agfxRenderPassEnd(begin_pass(f->commands, "clear", cleared(&drawn.pictures[SHARED], GREEN), NO_ATTACHMENT));
    blit_through_table(f, &drawn.pictures[SHARED], &drawn.pictures[RESULT]);
    release_visit(f->commands, &drawn);

    acquire_visit(f, f->commands, &tabled);
    record_write(f, f->commands, &tabled);
    // One before each of the three passes, and one that shows the CPU an unresolved write. Metal needs only the two
    // between them, and Direct3D nothing for the CPU.
    assert_int_equal(submit_and_wait(f).barriers, on_metal() ? 2 : on_d3d12() ? 3 : 4);
    expect_visit(f, &drawn);
}

static void a_tabled_write_to_a_placed_buffer_waits_for_a_tabled_read_of_its_texture(void** state) {
    Fixture* f = *state;
    uint32_t barriers[2];
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        agfxHeap* heap = make_visited_heap(f);
        Visit drawn, tabled;
        prepare_visit(f, &drawn, DRAWN_TEXTURE);
        prepare_visit(f, &tabled, TABLED_BUFFER);
        place_visit(f, &drawn, heap, 0);
        place_visit(f, &tabled, heap, overlaps ? 0 : 1 << 17);
        agfxRenderPassEnd(begin_pass(f->commands, "clear", cleared(&drawn.pictures[SHARED], GREEN), NO_ATTACHMENT));
        submit_and_wait(f);

        blit_through_table(f, &drawn.pictures[SHARED], &drawn.pictures[RESULT]);
        record_write(f, f->commands, &tabled);
        barriers[overlaps] = submit_and_wait(f).barriers;
        expect_visit(f, &drawn);
    }
    // Metal's planner takes the write to reach any buffer, even the table. So do Direct3D's legacy barriers.
    assert_in_range(barriers[1], on_metal() ? 1 : barriers[0] + !on_d3d12(), on_metal() ? 1 : barriers[0] + 1);
}

static void a_missing_barrier_between_aliases_names_both(void** state) {
    Fixture* f = *state;
    open_for_visits(f, AGFX_SYNC_MODE_EXPLICIT);
    for (Way first = 0; first < WAY_COUNT; first++) {
        for (Way second = 0; second < WAY_COUNT; second++) {
            bool tabled = first == TABLED_BUFFER || second == TABLED_BUFFER;
            if (tabled && !has_access_logs()) continue;
            agfxHeap* heap = make_visited_heap(f);
            Visit visits[2];
            for (int i = 0; i < 2; i++) {
                prepare_visit(f, &visits[i], i ? second : first);
                place_visit(f, &visits[i], heap, 0);
            }
            // A write and its barrier would order the next owner too.
            record_write(f, f->commands, &visits[0]);
            submit_and_wait(f);
            record_read(f, f->commands, &visits[0]);
            record_write(f, f->commands, &visits[1]);
            expect_race(f, way_name(first), "is read in pass", "its alias", way_name(second));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_buffer_waits_for_a_texture_only_where_they_overlap),
        GPU_TEST(an_unordered_pass_waits_when_a_loan_changes_hands_inside_it),
        GPU_TEST(a_tabled_write_to_a_loan_waits_for_a_tabled_read_of_the_last),
        GPU_TEST(a_tabled_write_to_a_placed_buffer_waits_for_a_tabled_read_of_its_texture),
        UNOPENED_GPU_TEST(a_missing_barrier_between_aliases_names_both),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
