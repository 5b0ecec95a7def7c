// This library. Only its explicit variants are told of barriers.
#include <agfx/agfx_ez.h>
#include <malloc.h>

#include "scale/side.h"

#include "add_frag_ours.spv.h"
#include "cover_vert_ours.spv.h"
#include "material_frag_ours.spv.h"
#include "mix_hundred_bundle.spv.h"
#include "mix_hundred_ours.spv.h"
#include "mix_one_bundle.spv.h"
#include "mix_one_ours.spv.h"
#include "mix_ten_bundle.spv.h"
#include "mix_ten_ours.spv.h"
#include "mix_vert_bundle.spv.h"
#include "mix_vert_ours.spv.h"
#include "step_hundred_bundle.spv.h"
#include "step_hundred_ours.spv.h"
#include "step_one_bundle.spv.h"
#include "step_one_ours.spv.h"
#include "step_ten_bundle.spv.h"
#include "step_ten_ours.spv.h"

#define FORMAT AGFX_TEXTURE_FORMAT_RGBA8_UNORM

typedef struct Resource {
    agfxBuffer* buffer;
    agfxTexture* texture;
    agfxRenderTarget* target;
    uint32_t handle, side, mip, layer;
} Resource;

typedef struct Ours {
    Side side;
    agfxEzContext* context;
    agfxDevice* device;
    agfxCommandQueue* queue;
    agfxFence* fence;
    uint64_t frames;
    agfxComputePipeline* step;
    agfxRenderPipeline* pipelines[MESH_PASS + 1];
    agfxCommandBuffer* lists[MAX_LISTS];
    Resource resources[MAX_RESOURCES];
    uint32_t resource_count;
    agfxEzBuffer uploaded;
    uint32_t uploaded_number;
} Ours;

size_t host_bytes;

// ---- Resources ----

static uint32_t add_buffer(Side* side, uint64_t size, Memory memory) {
    static const agfxBufferMemoryType types[] = {AGFX_BUFFER_MEMORY_TYPE_GPU_ONLY, AGFX_BUFFER_MEMORY_TYPE_UPLOAD,
                                                 AGFX_BUFFER_MEMORY_TYPE_READBACK};
    Ours* ours = (Ours*)side;
    Resource* made = &ours->resources[ours->resource_count];
    agfxBufferCreateInfo info = {.size = size,
                                 .usage = AGFX_BUFFER_USAGE_SHADER_READ | AGFX_BUFFER_USAGE_SHADER_WRITE |
                                          AGFX_BUFFER_USAGE_INDEX,
                                 .memoryType = types[memory]};
    made->buffer = agfxBufferCreate(ours->device, &info);
    REQUIRE(made->buffer);
    agfxBufferViewCreateInfo view = {
        .buffer = made->buffer, .writeable = true, .size = size < (1 << 27) ? size : 1 << 27};
    made->handle = (uint32_t)agfxBufferViewGetHandle(agfxBufferViewCreate(ours->device, &view));
    return ours->resource_count++;
}

static uint32_t add_image(Side* side, ImageShape shape) {
    Ours* ours = (Ours*)side;
    agfxTextureCreateInfo info = {.type = shape.layers > 1 ? AGFX_TEXTURE_TYPE_2D_ARRAY : AGFX_TEXTURE_TYPE_2D,
                                  .format = FORMAT,
                                  .usage = AGFX_TEXTURE_USAGE_SAMPLED |
                                           (shape.drawable ? AGFX_TEXTURE_USAGE_COLOR_ATTACHMENT : 0),
                                  .width = shape.side,
                                  .height = shape.side,
                                  .depthOrArrayLayers = shape.layers,
                                  .mipLevels = shape.mips};
    agfxTexture* texture = agfxTextureCreate(ours->device, &info);
    REQUIRE(texture);
    uint32_t first = ours->resource_count;
    for (uint32_t i = 0; i < shape.mips * shape.layers; i++) {
        uint32_t mip = i % shape.mips, layer = i / shape.mips;
        agfxTextureViewCreateInfo view = {.texture = texture,
                                          .type = AGFX_TEXTURE_TYPE_2D,
                                          .baseMipLevel = mip,
                                          .mipLevelCount = 1,
                                          .baseArrayLayer = layer,
                                          .arrayLayerCount = 1};
        agfxRenderTargetCreateInfo target = {.texture = texture, .mipLevel = mip, .arrayLayer = layer};
        ours->resources[ours->resource_count++] =
            (Resource){.texture = texture,
                       shape.drawable ? agfxRenderTargetCreate(ours->device, &target) : NULL,
                       (uint32_t)agfxTextureViewGetHandle(agfxTextureViewCreate(ours->device, &view)),
                       shape.side >> mip,
                       mip,
                       layer};
    }
    return first;
}

static uint32_t handle(Side* side, uint32_t resource) { return ((Ours*)side)->resources[resource].handle; }
static void* bytes(Side* side, uint32_t buffer) { return agfxBufferMap(((Ours*)side)->resources[buffer].buffer); }

// ---- Commands ----

static agfxTextureRegion whole(const Resource* image) {
    return (agfxTextureRegion){.width = image->side, .height = image->side};
}

static void record_pass(const Ours* ours, agfxCommandBuffer* commands, const Op* op) {
    agfxRenderPassCreateInfo info = {.colorAttachments = {{.renderTarget = ours->resources[op->target].target,
                                                           .loadOp = AGFX_LOAD_OPERATION_DONT_CARE}},
                                     .colorAttachmentCount = 1};
    agfxRenderPass* pass = agfxRenderPassBegin(commands, &info);
    agfxRenderPassSetPipeline(pass, ours->pipelines[op->kind]);
    for (Constants constants = {ours->resources[op->source].handle, op->offset, op->key, 0}; constants.draw < op->count;
         constants.draw++) {
        agfxRenderPassPushConstants(pass, &constants, sizeof constants);
        if (op->kind == MESH_PASS)
            agfxRenderPassDrawIndexed(pass, ours->resources[op->offset + constants.draw % MESHES].buffer, 3, 1, 0, 0,
                                      0);
        else agfxRenderPassDraw(pass, 3, 1, 0, 0);
    }
    agfxRenderPassEnd(pass);
}

static void record_compute(const Ours* ours, agfxComputePass* pass, const Op* op) {
    const Resource *source = &ours->resources[op->source], *target = &ours->resources[op->target];
    if (op->kind == DISPATCH) {
        agfxComputePassPushConstants(pass, &(Constants){source->handle, target->handle, op->key, 0}, sizeof(Constants));
        agfxComputePassDispatch(pass, CELL_WORDS / 64, 1, 1);
    } else if (op->kind == COPY) {
        agfxComputePassCopyBufferToBuffer(pass, source->buffer, target->buffer, 0, op->offset, op->count);
    } else if (op->kind == BUFFER_TO_IMAGE) {
        agfxTextureRegion region = whole(target);
        agfxComputePassCopyBufferToTexture(pass, source->buffer, op->offset, target->texture, &region, target->mip,
                                           target->layer, 0, 0);
    } else {
        agfxTextureRegion region = whole(source);
        agfxComputePassCopyTextureToBuffer(pass, source->texture, target->buffer, op->offset, &region, source->mip,
                                           source->layer, 0, 0);
    }
}

static void begin_frame(Side* side, uint32_t thread) { (void)side, (void)thread; }

static void record(Side* side, List list) {
    Ours* ours = (Ours*)side;
    if (!ours->lists[list.index]) ours->lists[list.index] = agfxCommandBufferCreate(ours->device, ours->queue);
    agfxCommandBuffer* commands = ours->lists[list.index];
    agfxComputePass* pass = NULL;
    agfxCommandBufferReset(commands);
    for (const Op* op = list.ops; op < list.ops + list.count; op++) {
        if (side->by_hand && op > list.ops && op->level != op[-1].level) {
            if (pass && op->kind == DISPATCH && op[-1].kind == DISPATCH)
                agfxComputePassBufferUAVBarrier(pass, ours->resources[op->source].buffer);
            else agfxCommandBufferMemoryBarrier(commands, AGFX_RESOURCE_STATE_COMMON, AGFX_RESOURCE_STATE_COMMON, true);
        }
        if (op->kind >= PASS) {
            if (pass) agfxComputePassEnd(pass);
            pass = NULL;
            record_pass(ours, commands, op);
            continue;
        }
        if (!pass) agfxComputePassSetPipeline(pass = agfxComputePassBegin(commands, NULL), ours->step);
        record_compute(ours, pass, op);
    }
    if (pass) agfxComputePassEnd(pass);
    agfxCommandBufferEnd(commands);
}

static void submit_lists(Side* side, uint32_t first_list, uint32_t count, bool is_last) {
    Ours* ours = (Ours*)side;
    agfxCommandQueueSubmit(ours->queue, &ours->lists[first_list], count);
    if (is_last) agfxCommandQueueSignal(ours->queue, ours->fence, ++ours->frames);
}

static void wait_for_lists(Side* side, uint32_t pending) {
    const Ours* ours = (Ours*)side;
    if (ours->frames > pending) agfxFenceWait(ours->fence, ours->frames - pending, UINT64_MAX);
}

// ---- Transfers ----

static uint32_t upload_buffer(Side* side, const void* data, uint64_t size) {
    Ours* ours = (Ours*)side;
    if (ours->uploaded.buffer) agfxEzDestroyBuffer(ours->context, &ours->uploaded);
    else ours->uploaded_number = ours->resource_count++;
    ours->uploaded = agfxEzCreateBuffer(ours->context, &(agfxEzBufferInfo){.data = data, .size = size});
    REQUIRE(ours->uploaded.buffer);
    agfxDeviceWaitIdle(ours->device);
    ours->resources[ours->uploaded_number].buffer = ours->uploaded.buffer;
    return ours->uploaded_number;
}

static void upload_image(Side* side, uint32_t image, const void* texels) {
    Ours* ours = (Ours*)side;
    const Resource* target = &ours->resources[image];
    agfxTextureRegion region = whole(target);
    agfxTextureReplaceRegion(ours->device, target->texture, &region, 0, 0, texels, 4 * target->side * target->side, 0,
                             0);
    agfxDeviceWaitIdle(ours->device);
}

// Offscreen back buffers keep their contents, so each is painted once.
static void paint_picture(Side* side, uint32_t picture_side, const void* texels) {
    Ours* ours = (Ours*)side;
    agfxTextureRegion region = {.width = picture_side, .height = picture_side};
    agfxSwapChainInfo swap_chain;
    agfxSwapChainGetInfo(agfxEzGetSwapChain(ours->context), &swap_chain);
    agfxEzResize(ours->context, picture_side, picture_side);
    for (uint32_t i = 0; i < swap_chain.imageCount; i++) {
        const agfxEzFrame* frame = agfxEzBeginFrame(ours->context);
        REQUIRE(frame);
        agfxTextureReplaceRegion(ours->device, frame->backBuffer, &region, 0, 0, texels,
                                 (uint32_t)frame->screenshotSize, 0, 0);
        agfxEzEndFrame(ours->context);
        agfxDeviceWaitIdle(ours->device);
    }
}

static void read_picture(Side* side, void* texels) {
    Ours* ours = (Ours*)side;
    const agfxEzFrame* frame = agfxEzBeginFrame(ours->context);
    REQUIRE(frame && agfxEzEndFrameWithScreenshot(ours->context, texels, frame->screenshotSize));
}

// ---- Pipelines ----

static agfxShaderModule* make_shader(const Ours* ours, agfxShaderModuleType type, Blob code) {
    return agfxShaderModuleCreate(ours->device, &(agfxShaderModuleCreateInfo){code.data, code.size, .type = type});
}

static agfxComputePipeline* make_step(const Ours* ours, Blob code, Blob cache) {
    agfxComputePipelineCreateInfo info = {
        NULL, make_shader(ours, AGFX_SHADER_MODULE_TYPE_COMPUTE, code), 64, 1, 1, cache.data, cache.size};
    agfxComputePipeline* pipeline = agfxComputePipelineCreate(ours->device, &info);
    REQUIRE(pipeline);
    return pipeline;
}

static agfxRenderPipeline* make_pass_pipeline(const Ours* ours, Program program, Blob cache) {
    agfxRenderPipelineCreateInfo info = {
        .colorFormats = {FORMAT},
        .colorAttachmentCount = 1,
        .vertexShader = make_shader(ours, AGFX_SHADER_MODULE_TYPE_VERTEX, program.vertex),
        .fragmentShader = make_shader(ours, AGFX_SHADER_MODULE_TYPE_FRAGMENT, program.last),
        .cache = cache.data,
        .cacheSize = cache.size};
    agfxRenderPipeline* pipeline = agfxRenderPipelineCreate(ours->device, &info);
    REQUIRE(pipeline);
    return pipeline;
}

static void compile(Side* side, Program program, Blob cache, Blob* made_cache) {
    Ours* ours = (Ours*)side;
    uint64_t size = 0;
    if (program.vertex.data) {
        agfxRenderPipeline* pipeline = make_pass_pipeline(ours, program, cache);
        if (made_cache) made_cache->data = agfxRenderPipelineGetCache(ours->device, pipeline, &size);
    } else {
        agfxComputePipeline* pipeline = make_step(ours, program.last, cache);
        if (made_cache) made_cache->data = agfxComputePipelineGetCache(ours->device, pipeline, &size);
    }
    if (made_cache) made_cache->size = size;
}

// ---- Opening ----

static void* counted_allocate(uint64_t size, void* unused) {
    (void)unused;
    void* memory = malloc(size);
    host_bytes += malloc_usable_size(memory);
    return memory;
}

static void counted_free(void* memory, void* unused) {
    (void)unused;
    host_bytes -= malloc_usable_size(memory);
    free(memory);
}

static void stop_at_fault(agfxLogSeverity severity, const char* message) {
    if (severity != AGFX_LOG_SEVERITY_INFO) give_up(__FILE__, __LINE__, message);
}

Side* open_ours(Variant variant) {
    static const char* const names[] = {"agfx", "agfx_explicit", "agfx_validated", "agfx_explicit_validated", "agfx"};
    bool by_hand = variant == EXPLICIT || variant == EXPLICIT_VALIDATED;
    Ours* ours = calloc(1, sizeof *ours);
    REQUIRE(ours);
    ours->side = (Side){
        .name = names[variant],
        .by_hand = by_hand,
        .add_buffer = add_buffer,
        .add_image = add_image,
        .handle = handle,
        .bytes = bytes,
        .begin_frame = begin_frame,
        .record = record,
        .submit = submit_lists,
        .wait = wait_for_lists,
        .upload_buffer = upload_buffer,
        .upload_image = upload_image,
        .paint_picture = paint_picture,
        .read_picture = read_picture,
        .shaders = {SHADERS(ours), SHADERS(bundle)},
        .compile = compile,
    };
    agfxDeviceCreateInfo device = {.enableValidation =
                                       (agfxBool)(variant == VALIDATED || variant == EXPLICIT_VALIDATED),
                                   .logFunction = stop_at_fault,
                                   .syncMode = by_hand ? AGFX_SYNC_MODE_EXPLICIT : AGFX_SYNC_MODE_AUTOMATIC};
    if (variant == COUNTED) device.allocate = counted_allocate, device.free = counted_free;
    ours->context = agfxEzCreate(&(agfxEzCreateInfo){device, .width = 1, .height = 1});
    REQUIRE(ours->context);
    ours->device = agfxEzGetDevice(ours->context);
    ours->queue = agfxEzGetQueue(ours->context);
    ours->fence = agfxFenceCreate(ours->device);
    ours->step = make_step(ours, ours->side.shaders[0].compute[0], (Blob){0});
    ours->pipelines[PASS] = ours->pipelines[MESH_PASS] =
        make_pass_pipeline(ours, (Program){BLOB(cover_vert_ours), BLOB(add_frag_ours)}, (Blob){0});
    ours->pipelines[MATERIAL_PASS] =
        make_pass_pipeline(ours, (Program){BLOB(cover_vert_ours), BLOB(material_frag_ours)}, (Blob){0});
    return &ours->side;
}
