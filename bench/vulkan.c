// The floor: Vulkan 1.3 with one bindless set, push constants, buffer addresses and hand-placed barriers.
#include <string.h>

#include "implementation.h"
#include "raw.h"
#include "shaders.h"

// Places in the bindless array, which starts with the textures of W1.
enum { NO_SLOT = -1, POST_SLOT = TEXTURES, CHURN_SLOT = POST_SLOT + POSTS * 2, SLOTS = CHURN_SLOT + CHURN_TEXTURES };

typedef struct Image {
    VkImage image;
    VkImageView view;
} Image;

static const Use UNUSED = {0};
static const Use DISCARD = {.stage = VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |
                                     VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT};
static const Use TARGET = {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                           VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL};
static const Use SAMPLED = {VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT,
                            VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
static const Use COPY_SOURCE = {VK_PIPELINE_STAGE_2_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                                VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
static const Use COPY_TARGET = {VK_PIPELINE_STAGE_2_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
static const Use COMPUTE = {.stage = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                            .access = VK_ACCESS_2_SHADER_STORAGE_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT};
static const Use HOST = {.stage = VK_PIPELINE_STAGE_2_HOST_BIT, .access = VK_ACCESS_2_HOST_READ_BIT};

static VkCommandPool pool;
static VkCommandBuffer commands;
static uint32_t barriers_recorded;
static Layouts layouts;
static VkPipeline draw_pipelines[2], post_pipeline, chain_pipeline;
static VkBuffer staging, chains[CHAINS][2];
static void* staging_bytes;
static VkDeviceAddress addresses[CHAINS][2];
static Image textures[TEXTURES], target, posts[POSTS][2];

static uint32_t barrier_calls(void) { return barriers_recorded; }

const Implementation implementation = {.name = "vulkan", .bindless = true, .barrier_calls = barrier_calls};

static void begin(void) {
    REQUIRE_VK(vkResetCommandPool(device, pool, 0));
    raw_begin(commands);
    barriers_recorded = 0;
}

void gpu_submit(void) {
    REQUIRE_VK(vkEndCommandBuffer(commands));
    raw_submit(&commands, 1, true);
}

void gpu_wait(void) { raw_wait(0); }

// ---- Resources ----

static void write_slot(uint32_t slot, VkImageView view) {
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = layouts.set,
        .dstBinding = 1,
        .dstArrayElement = slot,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        .pImageInfo = &(VkDescriptorImageInfo){.imageView = view, .imageLayout = SAMPLED.layout},
    };
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static Image make_image(Arena* arena, uint32_t side, VkImageUsageFlags usage, int slot) {
    Image made = {.image = raw_image(arena, side, 1, 1, usage)};
    made.view = raw_view(made.image, 0, 0);
    if (slot != NO_SLOT) write_slot(slot, made.view);
    return made;
}

// ---- Barriers ----

static void image_barriers(uint32_t count, const VkImageMemoryBarrier2* barriers) {
    raw_image_barriers(commands, count, barriers);
    barriers_recorded++;
}

static void image_barrier(Image image, Use from, Use to) {
    VkImageMemoryBarrier2 barrier = raw_transition(image.image, from, to);
    image_barriers(1, &barrier);
}

static void memory_barrier(Use from, Use to) {
    raw_memory_barrier(commands, from, to);
    barriers_recorded++;
}

// ---- Copies ----

static VkBufferImageCopy whole_region(VkDeviceSize offset, uint32_t side) {
    return (VkBufferImageCopy){
        .bufferOffset = offset,
        .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageExtent = {side, side, 1},
    };
}

static void copy_to_staging(VkBuffer buffer) {
    vkCmdCopyBuffer(commands, buffer, staging, 1, &(VkBufferCopy){.size = CHAIN_BYTES});
}

static void finish_read(void* out, size_t size) {
    memory_barrier(COPY_TARGET, HOST);
    gpu_submit();
    gpu_wait();
    memcpy(out, staging_bytes, size);
}

static void read_image(Image image, void* out) {
    VkBufferImageCopy region = whole_region(0, SIDE);
    begin();
    image_barrier(image, TARGET, COPY_SOURCE);
    vkCmdCopyImageToBuffer(commands, image.image, COPY_SOURCE.layout, staging, 1, &region);
    finish_read(out, IMAGE_BYTES);
}

void read_target(void* out) { read_image(target, out); }
void read_post(int chain, void* out) { read_image(posts[chain][1], out); }

void read_chain(int chain, void* out) {
    begin();
    memory_barrier(COMPUTE, COPY_SOURCE);
    copy_to_staging(chains[chain][1]);
    finish_read(out, CHAIN_BYTES);
}

static void upload_textures(void) {
    begin();
    for (int i = 0; i < TEXTURES; i++) {
        VkBufferImageCopy region = whole_region(i * TEXTURE_BYTES, TEXTURE_SIDE);
        fill_texture(i, (uint32_t*)staging_bytes + i * TEXTURE_TEXELS);
        image_barrier(textures[i], UNUSED, COPY_TARGET);
        vkCmdCopyBufferToImage(commands, staging, textures[i].image, COPY_TARGET.layout, 1, &region);
        image_barrier(textures[i], COPY_TARGET, SAMPLED);
    }
    gpu_submit();
    gpu_wait();
}

// ---- Device ----

const char* gpu_open(void) {
    const char* name = raw_open();
    pool = raw_pool();
    commands = raw_commands(pool);

    Arena local = DEVICE_ARENA(1);
    Arena host = {.flags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, .size = 1 << 20};
    VkBuffer first = raw_buffer(&local, CHAIN_BYTES);
    staging = raw_buffer(&host, IMAGE_BYTES);
    REQUIRE_VK(vkMapMemory(device, host.memory, 0, VK_WHOLE_SIZE, 0, &staging_bytes));
    begin();
    copy_to_staging(first);
    gpu_submit();
    gpu_wait();
    return name;
}

// ---- Pipelines ----

static void make_layouts(void) {
    VkSampler sampler;
    VkSamplerCreateInfo sampler_info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    REQUIRE_VK(vkCreateSampler(device, &sampler_info, NULL, &sampler));

    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, &sampler},
        {1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, SLOTS, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
    };
    layouts = raw_layouts(bindings, COUNT(bindings), sizeof(DrawConstants));
}

void gpu_prepare(void) {
    make_layouts();
    draw_pipelines[0] =
        raw_render_pipeline(layouts.draws, STAGE(VERTEX, draw_vert), STAGE(FRAGMENT, draw_frag0), VK_NULL_HANDLE);
    draw_pipelines[1] =
        raw_render_pipeline(layouts.draws, STAGE(VERTEX, draw_vert), STAGE(FRAGMENT, draw_frag1), VK_NULL_HANDLE);
    post_pipeline =
        raw_render_pipeline(layouts.draws, STAGE(VERTEX, post_vert), STAGE(FRAGMENT, post_frag), VK_NULL_HANDLE);
    chain_pipeline = raw_compute_pipeline(layouts.dispatches, STAGE(COMPUTE, chain_comp), VK_NULL_HANDLE);

    Arena buffers = DEVICE_ARENA(2), images = DEVICE_ARENA(80);
    VkImageUsageFlags drawable = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    target = make_image(&images, SIDE, drawable, NO_SLOT);
    for (int i = 0; i < POSTS * 2; i++) posts[i / 2][i % 2] = make_image(&images, SIDE, drawable, POST_SLOT + i);
    for (int i = 0; i < CHAINS * 2; i++) {
        VkBufferDeviceAddressInfo info = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
            .buffer = raw_buffer(&buffers, CHAIN_BYTES),
        };
        chains[i / 2][i % 2] = info.buffer;
        addresses[i / 2][i % 2] = vkGetBufferDeviceAddress(device, &info);
    }
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = make_image(&images, TEXTURE_SIDE, VK_IMAGE_USAGE_TRANSFER_DST_BIT, i);
    upload_textures();
}

TextureHandles gpu_texture_handles(uint32_t texture) { return (TextureHandles){.texture = texture}; }

// ---- Workloads ----

static void begin_graphics(void) {
    begin();
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layouts.draws, 0, 1, &layouts.set, 0, NULL);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, SIDE, SIDE, -SIDE, 0, 1}); // +y is up, as in the other two.
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {SIDE, SIDE}});
}

static void begin_pass(Image image, VkAttachmentLoadOp load) {
    raw_begin_pass(commands, image.view, TARGET.layout, load, SIDE);
}

void record_draws(bool interleave) {
    (void)interleave;
    begin_graphics();
    image_barrier(target, DISCARD, TARGET);
    begin_pass(target, VK_ATTACHMENT_LOAD_OP_CLEAR);
    for (int i = 0; i < DRAWS; i++) {
        if (i % DRAWS_PER_PIPELINE == 0)
            vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw_pipelines[i / DRAWS_PER_PIPELINE % 2]);
        raw_push_for_draw(commands, &layouts, &draws[i], sizeof *draws);
        vk.CmdDraw(commands, 3, 1, 0, 0);
    }
    vk.CmdEndRendering(commands);
}

void record_chains(bool interleave) {
    begin();
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, chain_pipeline);
    for (int i = 0; i < CHAINS * CHAIN_STEPS; i++) {
        Node node = node_at(i, CHAINS, CHAIN_STEPS, interleave);
        if (node.step > 0 && (!interleave || node.chain == 0)) memory_barrier(COMPUTE, COMPUTE);
        struct {
            VkDeviceAddress source, target;
            uint32_t key, padding;
        } constants = {addresses[node.chain][read_by(node)], addresses[node.chain][written_by(node)], node_key(node),
                       0};
        raw_push_for_dispatch(commands, &layouts, &constants, sizeof constants);
        vk.CmdDispatch(commands, CHAIN_GROUPS, 1, 1);
    }
}

// One call readies the same step of `chain_count` chains.
static void ready_posts(Node first, int chain_count) {
    VkImageMemoryBarrier2 batch[POSTS * 2];
    uint32_t count = 0;
    for (int chain = first.chain; chain < first.chain + chain_count; chain++) {
        batch[count++] = raw_transition(posts[chain][written_by(first)].image, DISCARD, TARGET);
        if (first.step > 0) batch[count++] = raw_transition(posts[chain][read_by(first)].image, TARGET, SAMPLED);
    }
    image_barriers(count, batch);
}

void record_posts(bool interleave) {
    begin_graphics();
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, post_pipeline);
    for (int i = 0; i < POSTS * POST_STEPS; i++) {
        Node node = node_at(i, POSTS, POST_STEPS, interleave);
        if (!interleave || node.chain == 0) ready_posts(node, interleave ? POSTS : 1);
        uint32_t constants[] = {node_key(node), node.step ? POST_SLOT + node.chain * 2 + read_by(node) : node.chain};
        begin_pass(posts[node.chain][written_by(node)], VK_ATTACHMENT_LOAD_OP_DONT_CARE);
        raw_push_for_draw(commands, &layouts, constants, sizeof constants);
        vk.CmdDraw(commands, 3, 1, 0, 0);
        vk.CmdEndRendering(commands);
    }
}

void churn_buffers(void) {
    static Arena arena = DEVICE_ARENA(64);
    VkBuffer buffers[CHURN_BUFFERS];
    for (int i = 0; i < CHURN_BUFFERS; i++) buffers[i] = raw_buffer(&arena, CHURN_BYTES);
    for (int i = 0; i < CHURN_BUFFERS; i++) vkDestroyBuffer(device, buffers[i], NULL);
    arena.used = 0;
}

void churn_textures(void) {
    static Arena arena = DEVICE_ARENA(80);
    Image images[CHURN_TEXTURES];
    for (int i = 0; i < CHURN_TEXTURES; i++)
        images[i] = make_image(&arena, SIDE, VK_IMAGE_USAGE_TRANSFER_DST_BIT, CHURN_SLOT + i);
    for (int i = 0; i < CHURN_TEXTURES; i++) {
        vkDestroyImageView(device, images[i].view, NULL);
        vkDestroyImage(device, images[i].image, NULL);
    }
    arena.used = 0;
}
