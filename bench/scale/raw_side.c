// Raw Vulkan as an expert would write it for such work: the general layout, one pool a thread, one barrier a level.
#include <string.h>

#include "scale/frames.h"
#include "scale/raw_barriers.h"

#include "add_frag_raw.spv.h"
#include "cover_vert_raw.spv.h"
#include "material_frag_raw.spv.h"
#include "mix_hundred_raw.spv.h"
#include "mix_one_raw.spv.h"
#include "mix_ten_raw.spv.h"
#include "mix_vert_raw.spv.h"
#include "step_hundred_raw.spv.h"
#include "step_one_raw.spv.h"
#include "step_ten_raw.spv.h"

_Static_assert(MAX_PENDING - IN_FLIGHT >= 0, "each submission in flight needs a fence");

typedef struct Resource {
    VkBuffer buffer;
    void* bytes;
    VkImage image;
    VkImageView view;
    uint32_t side, mip, layer;
} Resource;

static const Use COPY_WRITE = {VK_PIPELINE_STAGE_2_COPY_BIT, .access = VK_ACCESS_2_TRANSFER_WRITE_BIT};
static const Use HOST_READ = {VK_PIPELINE_STAGE_2_HOST_BIT, .access = VK_ACCESS_2_HOST_READ_BIT};
static const Use ANY = {VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                        VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT, VK_IMAGE_LAYOUT_GENERAL};

static Resource resources[MAX_RESOURCES];
static uint32_t resource_count;
static VkImageMemoryBarrier2 first_layouts[MAX_RESOURCES];
static uint32_t new_images;
static VkCommandPool pools[MAX_THREADS];
static VkCommandBuffer lists[MAX_LISTS];
static LevelBarrier* barriers;
static Layouts layouts;
static VkPipeline pipelines[MESH_PASS + 1];

// ---- Resources ----

static void write_slot(uint32_t binding, uint32_t slot, VkWriteDescriptorSet write) {
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.dstSet = layouts.set;
    write.dstBinding = binding;
    write.dstArrayElement = slot;
    write.descriptorCount = 1;
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static void place_buffer(uint32_t number, Arena* arena, uint64_t size) {
    resources[number].buffer = raw_buffer(arena, size);
    VkDescriptorBufferInfo range = {resources[number].buffer, 0, size < (1 << 27) ? size : 1 << 27};
    write_slot(0, number,
               (VkWriteDescriptorSet){.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &range});
}

static uint32_t add_buffer(Side* side, uint64_t size, Memory memory) {
    (void)side;
    static Arena shared = DEVICE_ARENA(256);
    const VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    Arena own = {.flags = mapped | (memory == READBACK ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0), .size = size + 4096};
    place_buffer(resource_count, memory == GPU_ONLY ? &shared : &own, size);
    if (memory != GPU_ONLY)
        REQUIRE_VK(vkMapMemory(device, own.memory, 0, VK_WHOLE_SIZE, 0, &resources[resource_count].bytes));
    return resource_count++;
}

static uint32_t add_image(Side* side, ImageShape shape) {
    (void)side;
    static Arena arena = DEVICE_ARENA(256);
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                              (shape.drawable ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0);
    VkImage image = raw_image(&arena, shape.side, shape.mips, shape.layers, usage);
    first_layouts[new_images++] = raw_transition(image, (Use){0}, ANY);
    uint32_t first = resource_count;
    for (uint32_t i = 0; i < shape.mips * shape.layers; i++, resource_count++) {
        uint32_t mip = i % shape.mips, layer = i / shape.mips;
        VkDescriptorImageInfo view = {.imageView = raw_view(image, mip, layer), .imageLayout = ANY.layout};
        resources[resource_count] = (Resource){.image = image, view.imageView, shape.side >> mip, mip, layer};
        write_slot(1, resource_count,
                   (VkWriteDescriptorSet){.descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, .pImageInfo = &view});
    }
    return first;
}

static uint32_t handle(Side* side, uint32_t resource) { return (void)side, resource; }
static void* bytes(Side* side, uint32_t buffer) { return (void)side, resources[buffer].bytes; }

// ---- Commands ----

typedef struct Recorder {
    VkCommandBuffer commands;
    VkPipeline bound[2];
    uint32_t viewport_side;
} Recorder;

static void bind(Recorder* recorder, VkPipelineBindPoint point, VkPipeline pipeline) {
    VkPipelineLayout layout = point == VK_PIPELINE_BIND_POINT_COMPUTE ? layouts.dispatches : layouts.draws;
    if (!recorder->bound[point])
        vk.CmdBindDescriptorSets(recorder->commands, point, layout, 0, 1, &layouts.set, 0, NULL);
    if (recorder->bound[point] != pipeline) vk.CmdBindPipeline(recorder->commands, point, pipeline);
    recorder->bound[point] = pipeline;
}

static void record_pass(Recorder* recorder, const Op* op) {
    VkCommandBuffer commands = recorder->commands;
    const Resource* target = &resources[op->target];
    bind(recorder, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[op->kind]);
    if (recorder->viewport_side != target->side) {
        float side = (float)target->side;
        vk.CmdSetViewport(commands, 0, 1, &(VkViewport){0, side, side, -side, 0, 1});
        vk.CmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {target->side, target->side}});
        recorder->viewport_side = target->side;
    }
    raw_begin_pass(commands, target->view, ANY.layout, VK_ATTACHMENT_LOAD_OP_DONT_CARE, target->side);
    for (uint32_t draw = 0; draw < op->count; draw++) {
        raw_push_for_draw(commands, &layouts, &(Constants){op->source, op->offset, op->key, draw}, sizeof(Constants));
        if (op->kind == MESH_PASS) {
            vk.CmdBindIndexBuffer(commands, resources[op->offset + draw % MESHES].buffer, 0, VK_INDEX_TYPE_UINT32);
            vk.CmdDrawIndexed(commands, 3, 1, 0, 0, 0);
        } else {
            vk.CmdDraw(commands, 3, 1, 0, 0);
        }
    }
    vk.CmdEndRendering(commands);
}

static VkBufferImageCopy whole(const Resource* image, uint32_t offset) {
    return (VkBufferImageCopy){offset, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, image->mip, image->layer, 1},
                               .imageExtent = {image->side, image->side, 1}};
}

static void record_op(Recorder* recorder, const Op* op) {
    VkCommandBuffer commands = recorder->commands;
    const Resource *source = &resources[op->source], *target = &resources[op->target];
    if (op->kind >= PASS) {
        record_pass(recorder, op);
    } else if (op->kind == DISPATCH) {
        bind(recorder, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines[DISPATCH]);
        raw_push_for_dispatch(commands, &layouts, &(Constants){op->source, op->target, op->key, 0}, sizeof(Constants));
        vk.CmdDispatch(commands, CELL_WORDS / 64, 1, 1);
    } else if (op->kind == COPY) {
        vk.CmdCopyBuffer(commands, source->buffer, target->buffer, 1, &(VkBufferCopy){0, op->offset, op->count});
    } else if (op->kind == BUFFER_TO_IMAGE) {
        VkBufferImageCopy region = whole(target, op->offset);
        vk.CmdCopyBufferToImage(commands, source->buffer, target->image, ANY.layout, 1, &region);
    } else {
        VkBufferImageCopy region = whole(source, op->offset);
        vk.CmdCopyImageToBuffer(commands, source->image, ANY.layout, target->buffer, 1, &region);
    }
}

static void plan(Side* side, const Op* ops, uint32_t count) {
    (void)side;
    free(barriers);
    barriers = raw_plan_barriers(ops, count);
}

static void begin_frame(Side* side, uint32_t thread) {
    (void)side;
    REQUIRE_VK(vk.ResetCommandPool(device, pools[thread], 0));
}

static void record(Side* side, List list) {
    (void)side;
    if (!lists[list.index]) lists[list.index] = raw_commands(pools[list.thread]);
    Recorder recorder = {.commands = lists[list.index]};
    raw_begin(recorder.commands);
    if (new_images) raw_image_barriers(recorder.commands, new_images, first_layouts), new_images = 0;
    uint32_t level = 0;
    bool for_host = false;
    for (const Op* op = list.ops; op < list.ops + list.count; op++) {
        if (op->level != level) raw_level_barrier(recorder.commands, &barriers[level = op->level]);
        record_op(&recorder, op);
        for_host |= resources[op->target].bytes != NULL;
    }
    // Only copies write what the host reads.
    if (for_host) raw_memory_barrier(recorder.commands, COPY_WRITE, HOST_READ);
    REQUIRE_VK(vk.EndCommandBuffer(recorder.commands));
}

static void submit_lists(Side* side, uint32_t first_list, uint32_t count, bool is_last) {
    (void)side;
    raw_submit(&lists[first_list], count, is_last);
}

static void wait_for_lists(Side* side, uint32_t pending) { (void)side, raw_wait(pending); }

// ---- Transfers. A process makes them all of one size, so it keeps what it made for the first. ----

// The buffer and its descriptor are new each time. Its memory comes from a block that is kept, as an allocator's is.
static uint32_t replace_buffer(uint64_t size) {
    static Arena block = DEVICE_ARENA(256);
    static uint32_t number;
    if (block.memory) vkDestroyBuffer(device, resources[number].buffer, NULL);
    else number = resource_count++;
    block.used = 0;
    place_buffer(number, &block, size);
    return number;
}

// The GPU copies one piece while the next is staged. The pieces are as large as the library's.
static uint32_t upload_buffer(Side* side, const void* data, uint64_t size) {
    enum { PIECE_BYTES = 4 << 20 };
    static uint32_t ring[IN_FLIGHT], ring_count;
    for (; ring_count < IN_FLIGHT; ring_count++) ring[ring_count] = add_buffer(side, PIECE_BYTES, UPLOAD);
    uint32_t target = replace_buffer(size);
    for (uint32_t done = 0, slot = 0; done < size; done += PIECE_BYTES, slot = (slot + 1) % IN_FLIGHT) {
        uint32_t piece = size - done < PIECE_BYTES ? (uint32_t)(size - done) : PIECE_BYTES;
        raw_wait(IN_FLIGHT - 1);
        memcpy(resources[ring[slot]].bytes, (const char*)data + done, piece);
        start_in_slot(side, &(Op){COPY, ring[slot], target, piece, .offset = done}, 1, slot);
    }
    raw_wait(0);
    return target;
}

static uint64_t image_bytes(uint32_t image) { return 4 * (uint64_t)resources[image].side * resources[image].side; }

static void upload_image(Side* side, uint32_t image, const void* texels) {
    static uint32_t staging = UINT32_MAX;
    if (staging == UINT32_MAX) staging = add_buffer(side, image_bytes(image), UPLOAD);
    memcpy(resources[staging].bytes, texels, image_bytes(image));
    run_now(side, &(Op){BUFFER_TO_IMAGE, staging, .target = image}, 1);
}

static uint32_t picture, picture_readback;

static void paint_picture(Side* side, uint32_t picture_side, const void* texels) {
    picture = add_image(side, (ImageShape){picture_side, 1, 1, true});
    picture_readback = add_buffer(side, image_bytes(picture), READBACK);
    upload_image(side, picture, texels);
}

static void read_picture(Side* side, void* texels) {
    run_now(side, &(Op){IMAGE_TO_BUFFER, picture, .target = picture_readback}, 1);
    memcpy(texels, resources[picture_readback].bytes, image_bytes(picture));
}

// ---- Pipelines ----

static void compile(Side* side, Program program, Blob cache, Blob* made_cache) {
    (void)side;
    VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, .initialDataSize = cache.size,
                                      .pInitialData = cache.data};
    VkPipelineCache native;
    REQUIRE_VK(vkCreatePipelineCache(device, &info, NULL, &native));
    Blob vertex = program.vertex, last = program.last;
    if (vertex.data)
        raw_render_pipeline(layouts.draws, raw_stage(VK_SHADER_STAGE_VERTEX_BIT, vertex.data, vertex.size),
                            raw_stage(VK_SHADER_STAGE_FRAGMENT_BIT, last.data, last.size), native);
    else raw_compute_pipeline(layouts.dispatches, raw_stage(VK_SHADER_STAGE_COMPUTE_BIT, last.data, last.size), native);
    if (!made_cache) return;
    REQUIRE_VK(vkGetPipelineCacheData(device, native, &made_cache->size, NULL));
    made_cache->data = malloc(made_cache->size);
    REQUIRE_VK(vkGetPipelineCacheData(device, native, &made_cache->size, made_cache->data));
}

Side* open_raw(void) {
    static Side side = {
        .name = "vulkan",
        .by_hand = true,
        .add_buffer = add_buffer,
        .add_image = add_image,
        .handle = handle,
        .bytes = bytes,
        .plan = plan,
        .begin_frame = begin_frame,
        .record = record,
        .submit = submit_lists,
        .wait = wait_for_lists,
        .upload_buffer = upload_buffer,
        .upload_image = upload_image,
        .paint_picture = paint_picture,
        .read_picture = read_picture,
        .shaders = {SHADERS(raw), SHADERS(raw)},
        .compile = compile,
    };
    raw_open();
    for (uint32_t i = 0; i < MAX_THREADS; i++) pools[i] = raw_pool();
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MAX_RESOURCES, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, MAX_RESOURCES, VK_SHADER_STAGE_ALL, NULL},
    };
    layouts = raw_layouts(bindings, COUNT(bindings), sizeof(Constants));
    pipelines[DISPATCH] = raw_compute_pipeline(layouts.dispatches, STAGE(COMPUTE, step_one_raw), VK_NULL_HANDLE);
    pipelines[PASS] = pipelines[MESH_PASS] = raw_render_pipeline(layouts.draws, STAGE(VERTEX, cover_vert_raw),
                                                                 STAGE(FRAGMENT, add_frag_raw), VK_NULL_HANDLE);
    pipelines[MATERIAL_PASS] = raw_render_pipeline(layouts.draws, STAGE(VERTEX, cover_vert_raw),
                                                   STAGE(FRAGMENT, material_frag_raw), VK_NULL_HANDLE);
    return &side;
}
