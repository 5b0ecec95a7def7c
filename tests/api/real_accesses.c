// The Vulkan backend's rewrite of SPIR-V, by which a missing barrier is judged by the bytes and texels that shaders
// really touch. The shaders are bare SPIR-V, which no other backend takes.
#include "api/kit/picture.h"
#include "api/shaders/touch.h"
#include "support/files.h"

#include "add_float_comp.spv.h"
#include "add_loaded_frag.spv.h"
#include "branches_comp.spv.h"
#include "fetch_first_comp.spv.h"
#include "fetch_first_loaded_comp.spv.h"
#include "fields_comp.spv.h"
#include "in_place_comp.spv.h"
#include "touch_comp.spv.h"
#include "touch_frag.spv.h"
#include "touch_loaded_comp.spv.h"
#include "touch_loaded_frag.spv.h"

// Mirrors touch.glsl. A count of 0 reads as 1.
typedef struct Touch {
    uint32_t handle, decoy, shape, action;
    int32_t first[3];
    uint32_t count[3], gap[3];
} Touch;

typedef enum Way { RESOLVED, LOADED, DECLARED, DRAWN, DRAWN_LOADED, WAY_COUNT } Way;

typedef struct Bench {
    Fixture* f;
    Picture screen;
    Way way;
} Bench;

static Bench open_bench(void** state) {
    only_on(AGFX_BACKEND_VULKAN);
    Fixture* f = open_in_mode(*state, AGFX_SYNC_MODE_EXPLICIT);
    return (Bench){f, make_picture(f, "screen"), RESOLVED};
}

#define FOR_EACH_WAY(b) for ((b).way = RESOLVED; (b).way < WAY_COUNT; (b).way++)

typedef struct TouchConstants {
    Draw draw;
    Touch touch;
} TouchConstants;

static TouchConstants constants_for(Touch touch) {
    for (int i = 0; i < 3; i++) touch.count[i] += !touch.count[i];
    return (TouchConstants){{.rect = WHOLE_PICTURE}, touch};
}

static void dispatch_touch(Fixture* f, agfxComputePass* pass, Touch touch, bool loads) {
    TouchConstants constants = constants_for(touch);
    const uint32_t* count = constants.touch.count;
    agfxComputePassSetPipeline(pass, shared_compute_pipeline(f, loads ? "loaded" : "resolved",
                                                             loads ? SHADER(touch_loaded_comp) : SHADER(touch_comp)));
    agfxComputePassPushConstants(pass, &constants, sizeof constants);
    agfxComputePassDispatch(pass, (count[0] + TOUCH_GROUP_SIZE - 1) / TOUCH_GROUP_SIZE, count[1], count[2]);
}

static void touch_pass(Bench* b, const char* name, Touch touch) {
    Fixture* f = b->f;
    bool loads = b->way != RESOLVED && b->way != DRAWN;
    TouchConstants constants = constants_for(touch);
    if (loads) constants.touch.handle = table_holding(f, touch.handle);
    if (b->way >= DRAWN) {
        agfxRenderPass* pass = begin_pass(f->commands, name, loaded(&b->screen), NO_ATTACHMENT);
        agfxRenderPassSetPipeline(pass,
                                  shared_render_pipeline(f, vertex_shader(RECT_VERTICES),
                                                         loads ? SHADER(touch_loaded_frag) : SHADER(touch_frag),
                                                         picture_pipeline_info(loads ? "drawn loaded" : "drawn")));
        agfxRenderPassPushConstants(pass, &constants, sizeof constants);
        agfxRenderPassDraw(pass, 6, 1, 0, 0);
        agfxRenderPassEnd(pass);
        return;
    }
    agfxComputePass* pass = agfxComputePassBegin(f->commands, name);
    if (b->way == DECLARED) agfxComputePassDeclareUses(pass, &(agfxDeclaredUse){touch.handle, true}, 1);
    dispatch_touch(f, pass, constants.touch, loads);
    agfxComputePassEnd(pass);
}

static void kernel_pass(Fixture* f, const char* name, agfxComputePipeline* pipeline, KernelConstants constants) {
    agfxComputePass* pass = agfxComputePassBegin(f->commands, name);
    dispatch_kernel(pass, pipeline, constants, (agfxTextureRegion){.width = 1, .height = 1, .depth = 1});
    agfxComputePassEnd(pass);
}

// Runs what is recorded. Any report must be the one on "shared", between "first" and "second".
static bool is_reported(Fixture* f) {
    judge_race(f);
    size_t reports = claim_messages("missing-barrier", (const char*[]){"\"shared\" is ", " in pass \"first\"",
                                                                       "then used in pass \"second\"", NULL});
    expect_no_messages();
    assert_in_range(reports, 0, 1);
    return reports;
}

static bool race(Bench* b, Touch first, Touch second) {
    touch_pass(b, "first", first);
    touch_pass(b, "second", second);
    return is_reported(b->f);
}

static Touch doing(uint32_t action, Touch touch) {
    touch.action = action;
    return touch;
}

static Touch moved(Touch touch, int x, int y, int z) {
    touch.first[0] += x, touch.first[1] += y, touch.first[2] += z;
    return touch;
}

// These two write the first word or texel.
static Touch on_words(Fixture* f, uint32_t words) {
    return (Touch){buffer_handle(f, make_buffer(f, "shared", NULL, words * sizeof(uint32_t)), true), .shape = ON_WORDS,
                   .action = DO_WRITE};
}

static agfxTexture* make_image(Fixture* f, agfxTextureType type, uint32_t width, uint32_t height, uint32_t depth) {
    return make_texture(f, "shared",
                        (agfxTextureCreateInfo){type, AGFX_TEXTURE_FORMAT_R32_UINT, AGFX_TEXTURE_USAGE_STORAGE, width,
                                                height, depth, .mipLevels = 2});
}

static Touch on_image(Fixture* f, uint32_t shape, agfxTextureViewCreateInfo view) {
    view.writeable = true;
    return (Touch){texture_handle_from(f, view), .shape = shape, .action = DO_WRITE};
}

static Touch on_2d(Fixture* f, uint32_t width, uint32_t height) {
    return on_image(f, ON_2D,
                    (agfxTextureViewCreateInfo){.texture = make_image(f, AGFX_TEXTURE_TYPE_2D, width, height, 1)});
}

static Touch spread(Touch touch, uint32_t x, uint32_t y, uint32_t z) {
    touch.count[0] = x, touch.count[1] = y, touch.count[2] = z;
    return touch;
}

// ---- Branches and calls ----

static void an_access_in_a_branch_counts_only_if_that_is_taken(void** state) {
    Bench b = open_bench(state);
    const Touch writes[] = {on_words(b.f, 1), on_2d(b.f, 2, 2)};
    FOR_EACH_WAY(b) {
        for (size_t i = 0; i < LENGTH(writes); i++) {
            assert_false(race(&b, doing(DO_NOTHING, writes[i]), writes[i]));
            assert_false(race(&b, writes[i], doing(DO_NOTHING, writes[i])));
            assert_true(race(&b, writes[i], writes[i]));
        }
    }
}

// The two readers are no suspects of each other, so only the write can have the first one log.
static void a_suspect_that_is_cleared_hides_no_earlier_one(void** state) {
    Bench b = open_bench(state);
    Words shared = make_words(b.f, "shared"), results[] = {make_words(b.f, "result"), make_words(b.f, "other result")};
    kernel_pass(b.f, "first", step_pipeline(b.f), (KernelConstants){shared.read_handle, results[0].write_handle, 0});
    kernel_pass(b.f, "beside", step_pipeline(b.f), (KernelConstants){shared.write_handle, results[1].write_handle, 0});
    touch_pass(&b, "second", (Touch){shared.write_handle, .shape = ON_WORDS, .action = DO_WRITE, .first = {1}});
    assert_true(is_reported(b.f));
}

static void an_image_that_is_passed_to_a_function_counts_as_it_is_used_there(void** state) {
    Bench b = open_bench(state);
    Touch plain = moved(on_2d(b.f, 4, 4), 2, 1, 0), decoyed = on_2d(b.f, 4, 4);
    decoyed.decoy = plain.handle;
    FOR_EACH_WAY(b) {
        assert_true(race(&b, doing(DO_WRITE_IN_CALL, plain), doing(DO_READ, plain)));
        assert_true(race(&b, doing(DO_READ_IN_CALL, plain), plain));
        assert_false(race(&b, doing(DO_READ_IN_CALL, plain), doing(DO_READ, plain)));
        assert_false(race(&b, doing(DO_WRITE_IN_CALL, plain), moved(plain, 1, 0, 0)));
        assert_false(race(&b, doing(DO_WRITE_IN_CALL, moved(decoyed, 2, 1, 0)), plain));
    }
}

// Skips the test if the device lacks the feature.
static agfxComputePipeline* optional_pipeline(Fixture* f, Shader shader, const char* feature) {
    agfxShaderModuleCreateInfo info = shader_module_info(shader, AGFX_SHADER_MODULE_TYPE_COMPUTE);
    agfxShaderModuleCreate(f->device, &info);
    require_capability(!claim_messages("missing-feature", (const char*[]){feature, NULL}), feature);
    return make_compute_pipeline(f, feature, shader);
}

static void a_pointer_is_followed_through_choices_variables_and_calls(void** state) {
    Bench b = open_bench(state);
    uint32_t code[1024];
    Shader shader = {code, read_whole_file(ASSEMBLED, "passed_pointers.spv", code, sizeof code)};
    agfxComputePipeline* pipeline = optional_pipeline(b.f, shader, "variablePointers");
    const Touch buffers[] = {on_words(b.f, 8), on_words(b.f, 8)};
    for (uint32_t chosen = 0; chosen < 2; chosen++) {
        for (uint32_t read = 0; read < 16; read++) {
            kernel_pass(b.f, "first", pipeline, (KernelConstants){buffers[0].handle, buffers[1].handle, chosen});
            touch_pass(&b, "second", doing(DO_READ, moved(buffers[read / 8], (int)read % 8, 0, 0)));
            assert_int_equal(is_reported(b.f), read == (chosen ? 8 + 5 : 3));
        }
    }
}

// ---- Bytes ----

static void slices_and_interleaved_words_meet_only_where_they_overlap(void** state) {
    Bench b = open_bench(state);
    Touch slice = spread(on_words(b.f, 1400), 700, 1, 1), even = slice;
    even.gap[0] = 1;
    FOR_EACH_WAY(b) {
        assert_false(race(&b, slice, moved(slice, 700, 0, 0)));
        assert_true(race(&b, slice, moved(slice, 699, 0, 0)));
        assert_false(race(&b, even, doing(DO_READ, moved(even, 1, 0, 0))));
        assert_true(race(&b, even, doing(DO_READ, spread(moved(even, 1398, 0, 0), 1, 1, 1))));
    }
}

static void a_sized_view_counts_from_its_offset(void** state) {
    Bench b = open_bench(state);
    agfxBufferViewCreateInfo view = {make_buffer(b.f, "shared", NULL, 4096), .offset = 768, .writeable = true,
                                     .size = 512};
    Touch part = {buffer_handle_from(b.f, view), .shape = ON_WORDS, .action = DO_WRITE, .first = {100}}, whole = part;
    whole.handle = buffer_handle(b.f, view.buffer, true);
    FOR_EACH_WAY(b) {
        assert_false(race(&b, part, whole));
        assert_true(race(&b, part, moved(whole, 768 / 4, 0, 0)));
    }
}

static void each_field_of_a_record_spans_its_own_bytes(void** state) {
    // In the order of fields.comp. The first is a byte, and the last a column that spans the gap between its rows.
    static const struct {
        uint32_t begin, end;
    } fields[] = {{1, 2},       {1000, 1048}, {1048, 1060}, {1056, 1060}, {1068, 1072}, {1096, 1120},
                  {1104, 1112}, {1116, 1120}, {1120, 1144}, {1128, 1132}, {1132, 1136}, {1124, 1140}};
    Bench b = open_bench(state);
    agfxComputePipeline* pipeline = optional_pipeline(b.f, SHADER(fields_comp), "8BitAccess");
    uint32_t handle = on_words(b.f, 512).handle;
    for (uint32_t field = 0; field < LENGTH(fields); field++) {
        uint32_t begin = fields[field].begin, end = fields[field].end;
        const uint32_t bytes[] = {begin - 1, begin, (begin + end) / 2, end - 1, end};
        for (size_t i = 0; i < LENGTH(bytes); i++) {
            kernel_pass(b.f, "first", pipeline, (KernelConstants){field, handle, 1});
            kernel_pass(b.f, "second", pipeline, (KernelConstants){0, handle, bytes[i]});
            if (is_reported(b.f) != (bytes[i] >= begin && bytes[i] < end))
                fail_msg("Field %u and byte %u are misjudged", field, bytes[i]);
        }
    }
}

static void a_copy_meets_a_shader_only_in_the_bytes_that_both_touch(void** state) {
    Bench b = open_bench(state);
    agfxBuffer* buffer = make_buffer(b.f, "shared", NULL, 64);
    Touch write = {buffer_handle(b.f, buffer, true), .shape = ON_WORDS, .action = DO_WRITE, .first = {2}};
    FOR_EACH_WAY(b) {
        for (uint64_t size = 8; size <= 9; size++) {
            touch_pass(&b, "first", write);
            agfxComputePass* pass = agfxComputePassBegin(b.f->commands, "second");
            agfxComputePassCopyBufferToBuffer(pass, buffer, make_readback_buffer(b.f, size), 0, 0, size);
            agfxComputePassEnd(pass);
            assert_int_equal(is_reported(b.f), size == 9);
        }
    }
}

// In the API's states, a buffer cannot be read-only and written at once.
static void a_read_only_view_counts_whole(void** state) {
    Bench b = open_bench(state);
    agfxBufferViewCreateInfo view = {make_buffer(b.f, "shared", NULL, 64), .size = 32};
    Touch read = {buffer_handle_from(b.f, view), .shape = ON_WORDS, .action = DO_READ}, write = doing(DO_WRITE, read);
    write.handle = buffer_handle(b.f, view.buffer, true);
    assert_true(race(&b, read, moved(write, 7, 0, 0)));
    assert_false(race(&b, read, moved(write, 8, 0, 0)));
}

static void a_read_only_view_counts_whole_though_it_is_made_after_the_end(void** state) {
    Bench b = open_bench(state);
    agfxBuffer* shared = make_buffer(b.f, "shared", NULL, 64);
    agfxBufferCreateInfo word = {4, .usage = AGFX_BUFFER_USAGE_SHADER_READ,
                                 .memoryType = AGFX_BUFFER_MEMORY_TYPE_UPLOAD};
    agfxBuffer* table = make_buffer_from(b.f, "table", word);
    touch_pass(&b, "first", (Touch){buffer_handle(b.f, shared, true), .action = DO_WRITE});
    agfxComputePass* pass = agfxComputePassBegin(b.f->commands, "second");
    dispatch_touch(b.f, pass, (Touch){buffer_handle(b.f, table, false), .action = DO_READ, .first = {5}}, true);
    agfxComputePassEnd(pass);
    agfxCommandBufferEnd(b.f->commands);
    *(uint32_t*)agfxBufferMap(table) = buffer_handle(b.f, shared, false);
    agfxCommandQueueSubmit(b.f->queue, &b.f->commands, 1);
    agfxDeviceWaitIdle(b.f->device);
    expect_message("missing-barrier", "\"shared\"", "\"first\"", "\"second\"");
}

static void a_constant_view_counts_whole_in_whichever_branch_reads_it(void** state) {
    Bench b = open_bench(state);
    agfxBufferViewCreateInfo view = {make_buffer(b.f, "shared", NULL, 64), AGFX_BUFFER_VIEW_TYPE_CONSTANT, .size = 32};
    Touch write = {buffer_handle(b.f, view.buffer, true), .shape = ON_WORDS, .action = DO_WRITE, .first = {7}};
    agfxComputePipeline* pipeline = make_compute_pipeline(b.f, "branches", SHADER(branches_comp));
    for (uint32_t branch = 0; branch < 3; branch++) {
        kernel_pass(b.f, "first", pipeline, (KernelConstants){buffer_handle_from(b.f, view), 0, branch});
        touch_pass(&b, "second", write);
        assert_int_equal(is_reported(b.f), branch != 0);
    }
}

// ---- Atomics ----

static bool conflict(uint32_t a, uint32_t b) {
    return (a >= DO_ADD || b >= DO_ADD) && (a < DO_ADD || b < DO_ADD || a >= DO_WRITE || b >= DO_WRITE);
}

static void a_float_atomic_meets_a_read_of_its_word_and_not_another_atomic(void** state) {
    Bench b = open_bench(state);
    agfxComputePipeline* pipeline = optional_pipeline(b.f, SHADER(add_float_comp), "VK_EXT_shader_atomic_float");
    Touch words = on_words(b.f, 2);
    KernelConstants add = {.target = words.handle, .value = 1};
    for (int read = 0; read < 2; read++) {
        kernel_pass(b.f, "first", pipeline, add);
        touch_pass(&b, "second", doing(DO_READ, moved(words, read, 0, 0)));
        assert_int_equal(is_reported(b.f), read);
    }
    kernel_pass(b.f, "first", pipeline, add);
    kernel_pass(b.f, "second", pipeline, add);
    assert_false(is_reported(b.f));
}

static void atomics_conflict_with_all_but_each_other(void** state) {
    static const uint32_t on_images[] = {DO_READ, DO_ADD, DO_WRITE};
    Bench b = open_bench(state);
    Touch word = on_words(b.f, 1), texel = moved(on_2d(b.f, 40, 40), 35, 33, 0);
    for (uint32_t first = DO_READ; first <= DO_EXCHANGE; first++)
        for (uint32_t second = DO_READ; second <= DO_EXCHANGE; second++)
            if (race(&b, doing(first, word), doing(second, word)) != conflict(first, second))
                fail_msg("Actions %u and %u are misjudged", first, second);
    FOR_EACH_WAY(b) {
        for (size_t i = 0; i < LENGTH(on_images); i++) {
            uint32_t action = on_images[i];
            assert_int_equal(race(&b, doing(DO_ADD, word), doing(action, word)), action != DO_ADD);
            assert_int_equal(race(&b, doing(DO_ADD, texel), doing(action, texel)), action != DO_ADD);
        }
        assert_false(race(&b, doing(DO_ADD, texel), moved(texel, 0, 1, 0)));
    }
}

// Each step reads and writes the same words, through two handles or one. The last pass only has them log.
static void unordered_writes_excuse_only_the_reads_through_their_own_handle(void** state) {
    Bench b = open_bench(state);
    Words words = make_words(b.f, "shared");
    for (int in_place = 0; in_place < 2; in_place++) {
        agfxComputePass* pass = agfxComputePassBegin(b.f->commands, "steps");
        agfxComputePassSetUnorderedWrites(pass, true);
        for (int i = 0; i < 2; i++)
            dispatch_kernel(
                pass, in_place ? make_compute_pipeline(b.f, "in place", SHADER(in_place_comp)) : step_pipeline(b.f),
                (KernelConstants){words.write_handle, words.write_handle, 0}, WORD_GRID);
        agfxComputePassEnd(pass);
        touch_pass(&b, "idle", (Touch){words.write_handle, .action = DO_NOTHING});
        if (in_place) assert_false(is_reported(b.f));
        else expect_race(b.f, "\"shared\" is written in pass \"steps\"", "used in pass \"steps\"");
    }
}

static void a_read_through_a_handle_that_may_write_is_excused_whether_or_not_it_logs(void** state) {
    Bench b = open_bench(state);
    Touch write = on_words(b.f, 64);
    for (int logs = 0; logs < 2; logs++) {
        if (logs) touch_pass(&b, "beside", moved(write, 40, 0, 0));
        agfxComputePass* pass = agfxComputePassBegin(b.f->commands, "unordered");
        agfxComputePassSetUnorderedWrites(pass, true);
        dispatch_touch(b.f, pass, write, false);
        dispatch_touch(b.f, pass, doing(DO_READ, write), false);
        agfxComputePassEnd(pass);
        assert_false(is_reported(b.f));
    }
}

// ---- Texels ----

// A tile is clear of its neighbours along each axis, and meets one that shares only its last texel.
static void expect_tiles_apart(Bench* b, Touch tile) {
    int x = (int)tile.count[0], y = (int)tile.count[1], z = (int)tile.count[2];
    assert_false(race(b, tile, moved(tile, x, 0, 0)));
    if (tile.shape != ON_1D) assert_false(race(b, tile, moved(tile, 0, y, 0)));
    if (tile.shape >= ON_LAYERS) assert_false(race(b, tile, moved(tile, 0, 0, z)));
    assert_true(race(b, tile, doing(DO_READ, moved(tile, x - 1, y - 1, z - 1))));
}

static void tiles_of_every_shape_of_image_meet_only_where_they_overlap(void** state) {
    static const agfxTextureType types[] = {[ON_1D] = AGFX_TEXTURE_TYPE_1D,
                                            [ON_2D] = AGFX_TEXTURE_TYPE_2D,
                                            [ON_LAYERS] = AGFX_TEXTURE_TYPE_2D_ARRAY,
                                            [ON_3D] = AGFX_TEXTURE_TYPE_3D};
    Bench b = open_bench(state);
    for (uint32_t shape = ON_1D; shape <= ON_3D; shape++) {
        uint32_t height = shape == ON_1D ? 1 : 35, depth = shape >= ON_LAYERS ? 2 : 1;
        agfxTextureViewCreateInfo mip = {
            make_image(b.f, types[shape], 4 * 37, shape == ON_1D ? 1 : 4 * height, shape >= ON_LAYERS ? 4 * depth : 1),
            .baseMipLevel = 1};
        Touch tile = spread(on_image(b.f, shape, mip), 37, height, depth);
        FOR_EACH_WAY(b) expect_tiles_apart(&b, tile);
    }
}

static void texels_count_from_the_mip_and_layer_of_their_view(void** state) {
    Bench b = open_bench(state);
    agfxTexture* texture = make_image(b.f, AGFX_TEXTURE_TYPE_2D_ARRAY, 8, 8, 4);
    Touch all = on_image(b.f, ON_LAYERS, (agfxTextureViewCreateInfo){texture, .baseMipLevel = 1});
    Touch upper =
        on_image(b.f, ON_LAYERS, (agfxTextureViewCreateInfo){texture, .baseMipLevel = 1, .baseArrayLayer = 2});
    Touch larger = on_image(b.f, ON_LAYERS, (agfxTextureViewCreateInfo){texture, .baseMipLevel = 0});
    FOR_EACH_WAY(b) {
        assert_false(race(&b, moved(all, 0, 0, 1), moved(upper, 0, 0, 1)));
        assert_true(race(&b, moved(all, 0, 0, 3), moved(upper, 0, 0, 1)));
        assert_false(race(&b, all, larger));
    }
}

static void a_written_texel_meets_a_sampled_view_when_both_handles_are_loaded(void** state) {
    Bench b = open_bench(state);
    Picture shared = make_seeded_picture(b.f, "shared");
    Touch write =
        on_image(b.f, ON_2D, (agfxTextureViewCreateInfo){shared.texture, .format = AGFX_TEXTURE_FORMAT_R32_UINT});
    agfxRenderPipeline* blit =
        make_render_pipeline(b.f, vertex_shader(RECT_VERTICES), SHADER(add_loaded_frag), picture_pipeline_info("blit"));
    // A table that could be written would make suspects of the passes by itself.
    agfxBuffer* table =
        make_buffer_from(b.f, "table", (agfxBufferCreateInfo){.size = 4, .usage = AGFX_BUFFER_USAGE_SHADER_READ});
    write_buffer(b.f, table, 0, &shared.read_handle, 4);
    b.screen = make_picture_of(b.f, "plain screen", AGFX_TEXTURE_FORMAT_RGBA8_UNORM, 1);
    b.way = LOADED;
    for (int writes = 0; writes < 2; writes++) {
        agfxRenderPass* pass = begin_pass(b.f->commands, "first", loaded(&b.screen), NO_ATTACHMENT);
        draw_rect(pass, blit, (Draw){.rect = WHOLE_PICTURE, .source = buffer_handle(b.f, table, false)});
        agfxRenderPassEnd(pass);
        touch_pass(&b, "second", doing(writes ? DO_WRITE : DO_NOTHING, write));
        assert_int_equal(is_reported(b.f), writes);
    }
}

static void fetch_pass(Fixture* f, const char* name, uint32_t handle, bool loads) {
    Shader shader = loads ? SHADER(fetch_first_loaded_comp) : SHADER(fetch_first_comp);
    KernelConstants constants = {loads ? table_holding(f, handle) : handle, make_words(f, "fetched").write_handle, 0};
    kernel_pass(f, name, shared_compute_pipeline(f, loads ? "fetch loaded" : "fetch", shader), constants);
}

static agfxTextureCreateInfo two_layers(agfxTextureUsage usage) {
    return (agfxTextureCreateInfo){
        AGFX_TEXTURE_TYPE_2D_ARRAY, AGFX_TEXTURE_FORMAT_R32_UINT, usage, 8, 8, 2, .mipLevels = 1};
}

static uint32_t first_layer(Fixture* f, agfxTexture* texture) {
    return texture_handle_from(
        f, (agfxTextureViewCreateInfo){.texture = texture, .type = AGFX_TEXTURE_TYPE_2D, .arrayLayerCount = 1});
}

static void a_written_layer_meets_only_the_sampling_of_that_layer(void** state) {
    Bench b = open_bench(state);
    agfxTexture* texture =
        make_texture(b.f, "shared", two_layers(AGFX_TEXTURE_USAGE_STORAGE | AGFX_TEXTURE_USAGE_SAMPLED));
    Touch write = on_image(b.f, ON_LAYERS, (agfxTextureViewCreateInfo){.texture = texture});
    uint32_t sampled = first_layer(b.f, texture);
    for (int loads = 0; loads < 2; loads++) {
        for (int layer = 0; layer < 2; layer++) {
            touch_pass(&b, "first", moved(write, 0, 0, layer));
            fetch_pass(b.f, "second", sampled, loads);
            assert_int_equal(is_reported(b.f), layer == 0);
            fetch_pass(b.f, "first", sampled, loads);
            touch_pass(&b, "second", moved(write, 0, 0, layer));
            assert_int_equal(is_reported(b.f), layer == 0);
        }
    }
}

// Vulkan drops such a write.
static void a_write_outside_an_image_meets_nothing(void** state) {
    Bench b = open_bench(state);
    Touch texel = on_2d(b.f, 40, 40), rim = spread(moved(texel, -4, -4, 0), 80, 80, 1);
    assert_false(race(&b, rim, spread(moved(texel, 40, -4, 0), 40, 80, 1)));
    assert_false(race(&b, rim, spread(moved(texel, -4, 40, 0), 80, 40, 1)));
    assert_false(race(&b, rim, moved(texel, 0, 1 << 17, 0)));
    assert_true(race(&b, rim, moved(texel, 39, 39, 0)));
}

static void quarters_of_a_large_image_are_told_apart(void** state) {
    Bench b = open_bench(state);
    Touch quarter = spread(on_2d(b.f, 1920, 1080), 960, 540, 1);
    for (b.way = RESOLVED; b.way <= LOADED; b.way++) expect_tiles_apart(&b, quarter);
}

// Each pass takes one word from every kilobyte, which is the most that a word can cost the log.
static void cells_that_do_not_fit_the_log_count_for_their_whole_view(void** state) {
    enum { KILOBYTES = 8192, PASSES = 40 };
    Bench b = open_bench(state);
    Touch comb = spread(on_words(b.f, 256 * KILOBYTES), KILOBYTES, 1, 1);
    comb.gap[0] = 255;
    for (int frame = 0; frame < 2; frame++) {
        for (int i = 0; i < PASSES; i++) touch_pass(&b, i + 1 < PASSES ? "filler" : "first", moved(comb, i, 0, 0));
        touch_pass(&b, "second", moved(comb, PASSES - 1, 0, 0));
        if (frame == 1) break;
        judge_race(b.f);
        assert_int_equal(claim_messages("log-full", (const char*[]){"bytes and texels", NULL}), 1);
        assert_int_equal(claim_messages("missing-barrier", (const char*[]){"\"first\"", "\"second\"", NULL}), 1);
        claim_all("missing-barrier");
    }
    assert_true(is_reported(b.f));
}

static void runs_past_the_limit_count_for_their_whole_view(void** state) {
    enum { RUNS = 2200000 };
    Bench b = open_bench(state);
    Touch even = spread(on_words(b.f, 2 * RUNS), RUNS, 1, 1);
    even.gap[0] = 1;
    touch_pass(&b, "first", even);
    touch_pass(&b, "second", moved(even, 1, 0, 0));
    judge_race(b.f);
    assert_int_equal(claim_messages("log-full", (const char*[]){"4194304 separate runs", NULL}), 1);
    expect_message("missing-barrier", "\"first\"", "\"second\"");
}

// ---- Aliases ----

enum { HALF_HEAP = 1 << 18 };

// The buffer fills a heap, and the texture starts half way.
static agfxTexture* make_aliases(Fixture* f, agfxTextureUsage usage, Touch* on_buffer) {
    agfxTextureCreateInfo texture = two_layers(usage);
    texture.heap = agfxHeapCreate(f->device, &(agfxHeapCreateInfo){.size = 2 * HALF_HEAP});
    texture.heapOffset = HALF_HEAP;
    agfxBufferCreateInfo buffer = {2 * HALF_HEAP, .usage = AGFX_BUFFER_USAGE_SHADER_WRITE, .heap = texture.heap};
    *on_buffer = (Touch){buffer_handle(f, make_buffer_from(f, "shared", buffer), true), .action = DO_WRITE};
    return make_texture(f, "alias", texture);
}

static void expect_race_with_alias(Fixture* f) {
    expect_race(f, "\"shared\" is written in pass \"first\"", "\"alias\", is used in pass \"second\"");
}

static void a_sampled_alias_meets_only_the_words_under_it(void** state) {
    Bench b = open_bench(state);
    Touch write;
    uint32_t sampled = first_layer(b.f, make_aliases(b.f, AGFX_TEXTURE_USAGE_SAMPLED, &write));
    for (int under = 0; under < 2; under++) {
        touch_pass(&b, "first", moved(write, HALF_HEAP / 4 - 1 + under, 0, 0));
        fetch_pass(b.f, "second", sampled, false);
        if (under) expect_race_with_alias(b.f);
        else assert_false(is_reported(b.f));
    }
}

static void an_idle_pass_on_an_alias_hides_no_later_one(void** state) {
    Bench b = open_bench(state);
    Touch write;
    agfxTextureViewCreateInfo layer = {make_aliases(b.f, AGFX_TEXTURE_USAGE_STORAGE, &write),
                                       .type = AGFX_TEXTURE_TYPE_2D, .arrayLayerCount = 1};
    touch_pass(&b, "first", moved(write, HALF_HEAP / 4, 0, 0));
    touch_pass(&b, "idle", doing(DO_NOTHING, on_image(b.f, ON_2D, layer)));
    layer.baseArrayLayer = 1;
    touch_pass(&b, "second", on_image(b.f, ON_2D, layer));
    expect_race_with_alias(b.f);
}

// ---- When reports come ----

static void a_barrier_clears_a_pair_that_shares_its_words(void** state) {
    Bench b = open_bench(state);
    Touch write = on_words(b.f, 2);
    FOR_EACH_WAY(b) {
        touch_pass(&b, "first", write);
        touch_pass(&b, "beside", moved(write, 1, 0, 0));
        agfxCommandBufferMemoryBarrier(b.f->commands, STATE(UNORDERED_ACCESS), STATE(UNORDERED_ACCESS), true);
        touch_pass(&b, "second", write);
        touch_pass(&b, "beside", moved(write, 1, 0, 0));
        assert_false(is_reported(b.f));
    }
}

static void a_view_that_was_left_out_of_the_declared_uses_is_still_seen(void** state) {
    Bench b = open_bench(state);
    Words source = make_words(b.f, "source"), shared = make_words(b.f, "shared");
    agfxComputePass* pass = agfxComputePassBegin(b.f->commands, "first");
    agfxComputePassDeclareUses(pass, NULL, 0);
    dispatch_loaded_step(b.f, pass, &source, &shared, true);
    agfxComputePassEnd(pass);
    touch_pass(&b, "second", (Touch){shared.read_handle, .action = DO_READ});
    assert_true(is_reported(b.f));
}

static void a_race_without_shaders_is_reported_at_the_end_and_not_again(void** state) {
    Bench b = open_bench(state);
    Words source = make_words(b.f, "source"), middle = make_words(b.f, "middle"), result = make_words(b.f, "result");
    Touch write = on_words(b.f, 1);
    copy_pass(b.f->commands, &source, &middle);
    copy_pass(b.f->commands, &middle, &result);
    touch_pass(&b, "first", write);
    touch_pass(&b, "second", write);
    agfxCommandBufferEnd(b.f->commands);
    claim_layer_hazards();
    expect_message("missing-barrier", "agfxCommandBufferEnd", "\"middle\"");
    agfxCommandQueueSubmit(b.f->queue, &b.f->commands, 1);
    agfxDeviceWaitIdle(b.f->device);
    expect_message("missing-barrier", "\"shared\"");
}

static void a_race_is_reported_if_it_runs_though_nobody_waits(void** state) {
    Bench b = open_bench(state);
    Touch write = on_words(b.f, 1);
    for (int runs = 0; runs < 2; runs++) {
        agfxCommandBufferReset(b.f->commands);
        touch_pass(&b, "first", write);
        touch_pass(&b, "second", write);
        agfxCommandBufferEnd(b.f->commands);
        expect_no_messages();
    }
    agfxCommandQueueSubmit(b.f->queue, &b.f->commands, 1);
    agfxDeviceDestroy(b.f->device);
    b.f->device = NULL;
    assert_int_equal(claim_messages("missing-barrier", (const char*[]){"\"shared\"", "\"first\"", "\"second\"", NULL}),
                     1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNOPENED_GPU_TEST(an_access_in_a_branch_counts_only_if_that_is_taken),
        UNOPENED_GPU_TEST(a_suspect_that_is_cleared_hides_no_earlier_one),
        UNOPENED_GPU_TEST(an_image_that_is_passed_to_a_function_counts_as_it_is_used_there),
        UNOPENED_GPU_TEST(a_pointer_is_followed_through_choices_variables_and_calls),
        UNOPENED_GPU_TEST(slices_and_interleaved_words_meet_only_where_they_overlap),
        UNOPENED_GPU_TEST(a_sized_view_counts_from_its_offset),
        UNOPENED_GPU_TEST(each_field_of_a_record_spans_its_own_bytes),
        UNOPENED_GPU_TEST(a_copy_meets_a_shader_only_in_the_bytes_that_both_touch),
        UNOPENED_GPU_TEST(a_read_only_view_counts_whole),
        UNOPENED_GPU_TEST(a_read_only_view_counts_whole_though_it_is_made_after_the_end),
        UNOPENED_GPU_TEST(a_constant_view_counts_whole_in_whichever_branch_reads_it),
        UNOPENED_GPU_TEST(a_float_atomic_meets_a_read_of_its_word_and_not_another_atomic),
        UNOPENED_GPU_TEST(atomics_conflict_with_all_but_each_other),
        UNOPENED_GPU_TEST(unordered_writes_excuse_only_the_reads_through_their_own_handle),
        UNOPENED_GPU_TEST(a_read_through_a_handle_that_may_write_is_excused_whether_or_not_it_logs),
        UNOPENED_GPU_TEST(tiles_of_every_shape_of_image_meet_only_where_they_overlap),
        UNOPENED_GPU_TEST(texels_count_from_the_mip_and_layer_of_their_view),
        UNOPENED_GPU_TEST(a_written_texel_meets_a_sampled_view_when_both_handles_are_loaded),
        UNOPENED_GPU_TEST(a_written_layer_meets_only_the_sampling_of_that_layer),
        UNOPENED_GPU_TEST(a_write_outside_an_image_meets_nothing),
        UNOPENED_GPU_TEST(quarters_of_a_large_image_are_told_apart),
        UNOPENED_GPU_TEST(cells_that_do_not_fit_the_log_count_for_their_whole_view),
        UNOPENED_GPU_TEST(runs_past_the_limit_count_for_their_whole_view),
        UNOPENED_GPU_TEST(a_sampled_alias_meets_only_the_words_under_it),
        UNOPENED_GPU_TEST(an_idle_pass_on_an_alias_hides_no_later_one),
        UNOPENED_GPU_TEST(a_barrier_clears_a_pair_that_shares_its_words),
        UNOPENED_GPU_TEST(a_view_that_was_left_out_of_the_declared_uses_is_still_seen),
        UNOPENED_GPU_TEST(a_race_without_shaders_is_reported_at_the_end_and_not_again),
        UNOPENED_GPU_TEST(a_race_is_reported_if_it_runs_though_nobody_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
