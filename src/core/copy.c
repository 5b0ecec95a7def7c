#include "core/copy.h"

#include <inttypes.h>

static const Format* box_format(const TextureBox* box) { return agfx_format(box->texture->info.format); }

static bool fits(uint32_t offset, uint32_t length, uint32_t size, uint32_t block) {
    return offset < size && (uint64_t)offset + length <= align_up(size, block);
}

static bool on_blocks(uint32_t offset, uint32_t length, uint32_t size, uint32_t block) {
    return offset % block == 0 && (length % block == 0 || offset + length >= size);
}

bool agfx_resolve_box(Call call, agfxTexture* texture, const agfxTextureRegion* region, uint32_t mip, uint32_t layer,
                      TextureBox* box) {
    if (!agfx_check_texture(call, texture) || !CHECK_POINTER(call, region) ||
        !CHECK(!texture->refuses_copies, call, DIAG_MISSING_USAGE, "the window does not let \"%s\" be copied",
               texture_name(texture)) ||
        !agfx_check_subresource(call, texture, mip, layer))
        return false;
    agfxTextureRegion r = *region;
    r.height = max_u32(r.height, 1);
    r.depth = max_u32(r.depth, 1);
    uint32_t width = mip_size(texture->width, mip), height = mip_size(texture->height, mip);
    uint32_t depth = mip_size(texture->depth, mip), block = agfx_format(texture->info.format)->block_side;
    bool valid =
        CHECK(r.width, call, DIAG_INVALID_ARGUMENT, "the region of texture \"%s\" has width 0",
              texture_name(texture)) &&
        CHECK(fits(r.x, r.width, width, block) && fits(r.y, r.height, height, block) && fits(r.z, r.depth, depth, 1),
              call, DIAG_OUT_OF_RANGE,
              "%ux%ux%u at (%u, %u, %u) is outside mip %u of texture \"%s\", which is %ux%ux%u", r.width, r.height,
              r.depth, r.x, r.y, r.z, mip, texture_name(texture), width, height, depth) &&
        CHECK(on_blocks(r.x, r.width, width, block) && on_blocks(r.y, r.height, height, block), call, DIAG_MISALIGNED,
              "%ux%u at (%u, %u) cuts the %ux%u blocks of texture \"%s\"", r.width, r.height, r.x, r.y, block, block,
              texture_name(texture));
    r.width = min_u32(r.width, width - r.x);
    r.height = min_u32(r.height, height - r.y);
    *box = (TextureBox){texture, mip, layer, r};
    return valid;
}

bool agfx_resolve_footprint(Call call, const TextureBox* box, uint32_t row_pitch, uint32_t slice_pitch,
                            Footprint* footprint) {
    const Format* format = box_format(box);
    Footprint f = {.row_size = (uint64_t)divide_up(box->region.width, format->block_side) * format->block_bytes,
                   .rows = divide_up(box->region.height, format->block_side)};
    f.row_pitch = row_pitch ? row_pitch : f.row_size;
    f.slice_pitch = slice_pitch && box->region.depth > 1 ? slice_pitch : f.row_pitch * f.rows;
    f.size = f.slice_pitch * (box->region.depth - 1) + f.row_pitch * (f.rows - 1) + f.row_size;
    *footprint = f;
    return CHECK(box->texture->samples == 1, call, DIAG_INVALID_ARGUMENT,
                 "texture \"%s\" is multisampled; resolve it first", texture_name(box->texture)) &&
           CHECK(f.row_pitch >= f.row_size && f.slice_pitch >= f.row_pitch * f.rows, call, DIAG_INVALID_ARGUMENT,
                 "pitches of %u and %u bytes are too small for %u rows of %" PRIu64 " bytes of texture \"%s\"",
                 row_pitch, slice_pitch, f.rows, f.row_size, texture_name(box->texture));
}

// `all_planes` is false if the copy leaves the stencil alone.
static bool add_box_access(Call call, agfxCommandBuffer* commands, const TextureBox* box, bool writes,
                           bool all_planes) {
    const agfxTexture* texture = box->texture;
    bool whole = box->region.width == mip_size(texture->width, box->mip) &&
                 box->region.height == mip_size(texture->height, box->mip) &&
                 box->region.depth == mip_size(texture->depth, box->mip);
    SyncAccess access = {.stages = STAGE_COPY,
                         .layout = writes ? LAYOUT_COPY_DESTINATION : LAYOUT_COPY_SOURCE,
                         .writes = writes,
                         .discards = writes && whole && all_planes};
    return agfx_add_texture_access(call, commands, box->texture, texture_subresource(texture, box->mip, box->layer),
                                   access);
}

static void* add_copy(Call call, agfxCommandBuffer* commands, Opcode opcode, size_t size) {
    commands->recording->statistics.copies++;
    return add_node(call, commands, NODE_COPY) ? add_command(call, commands, opcode, size, 0) : NULL;
}

// One side of a copy. A texture counts whole, since its layout in memory is the driver's secret.
typedef struct Side {
    const Resource* resource;
    uint64_t offset, size;
} Side;

static Side whole_texture(const agfxTexture* texture) { return (Side){&texture->base, 0, texture->base.extent}; }

static bool check_unaliased(Call call, Side a, Side b) {
    return CHECK(
        !a.resource->heap || a.resource->heap != b.resource->heap ||
            !spans_meet(a.resource->memory.offset + a.offset, a.size, b.resource->memory.offset + b.offset, b.size),
        call, DIAG_INVALID_ARGUMENT, "the two sides of the copy, in \"%s\" and \"%s\", overlap in their heap",
        a.resource->object.name, b.resource->object.name);
}

static bool is_apart(const TextureBox* box, const TextureBox* other) {
    agfxTextureRegion a = box->region, b = other->region;
    return box->texture == other->texture && box->mip == other->mip && box->layer == other->layer &&
           !(spans_meet(a.x, a.width, b.x, b.width) && spans_meet(a.y, a.height, b.y, b.height) &&
             spans_meet(a.z, a.depth, b.z, b.depth));
}

// The planner knows only whole subresources, so neighbouring copies into an atlas share a node to share its barrier.
static bool joins_patches(const agfxCommandBuffer* commands, const TextureBox* box) {
    const Patches* patches = &commands->patches;
    bool joins =
        patches->count > 0 && patches->count < MAX_PATCHES && patches->node_count == commands->work.nodes.count;
    for (uint32_t i = 0; joins && i < patches->count; i++) joins = is_apart(box, &patches->boxes[i]);
    return joins;
}

void agfx_record_texel_copy(Call call, agfxCommandBuffer* commands, Opcode opcode, agfxBuffer* buffer, uint64_t offset,
                            const Footprint* footprint, const TextureBox* box) {
    bool uploads = opcode == OP_COPY_TO_TEXTURE, joins = uploads && joins_patches(commands, box);
    commands->recording->statistics.copies++;
    // A transfer queue addresses a buffer in words.
    if (offset % 4 && commands->recording->lane == AGFX_COMMAND_QUEUE_TYPE_TRANSFER) commands->recording->lane = 0;
    if (!joins && !add_node(call, commands, NODE_COPY)) return;
    BufferTextureCommand* command = add_command(call, commands, opcode, sizeof *command, 0);
    if (!command) return;
    *command = (BufferTextureCommand){command->header, buffer, offset, *footprint, *box};
    add_buffer_access(call, commands, buffer, offset, footprint->size, STAGE_COPY, !uploads);
    Patches* patches = &commands->patches;
    if (!joins) {
        add_box_access(call, commands, box, uploads, !format_has_stencil(box->texture->info.format));
        patches->node_count = commands->work.nodes.count;
        patches->count = 0;
    }
    if (uploads) patches->boxes[patches->count++] = *box;
}

// GPUs address a buffer's side of the copy in whole blocks and whole rows.
static void copy_texels(Call call, const Pass* pass, Opcode opcode, agfxBuffer* buffer, uint64_t offset,
                        const TextureBox* box, uint32_t row_pitch, uint32_t slice_pitch) {
    Footprint f;
    uint32_t block = box_format(box)->block_bytes;
    if (!CHECK(offset % 4 == 0 || !format_is_depth(box->texture->info.format), call, DIAG_MISALIGNED,
               "offset %" PRIu64 " is not a multiple of 4, which depth texture \"%s\" needs", offset,
               texture_name(box->texture)))
        return;
    if (CHECK_OBJECT(call, buffer) && agfx_resolve_footprint(call, box, row_pitch, slice_pitch, &f) &&
        agfx_check_buffer_range(call, buffer, offset, f.size) &&
        check_unaliased(call, (Side){&buffer->base, offset, f.size}, whole_texture(box->texture)) &&
        CHECK(f.row_pitch <= INT32_MAX / 8, call, DIAG_OVER_LIMIT, "bytesPerRow is %u in buffer \"%s\"; the most is %d",
              row_pitch, buffer_name(buffer), INT32_MAX / 8) &&
        CHECK(offset % block == 0 && f.row_pitch % block == 0 && f.slice_pitch % f.row_pitch == 0, call,
              DIAG_MISALIGNED,
              "in buffer \"%s\", offset %" PRIu64 " and bytesPerRow %u must be multiples of the %u-byte texels of "
              "texture \"%s\", and bytesPerImage %u a multiple of the rows",
              buffer_name(buffer), offset, row_pitch, block, texture_name(box->texture), slice_pitch))
        agfx_record_texel_copy(call, pass->buffer, opcode, buffer, offset, &f, box);
}

void agfxComputePassCopyTextureToBuffer(agfxComputePass* computePass, agfxTexture* texture, agfxBuffer* buffer,
                                        uint64_t bufferOffset, const agfxTextureRegion* region, uint32_t mipLevel,
                                        uint32_t layer, uint32_t bytesPerRow, uint32_t bytesPerImage) {
    Call call = CALL_IN(computePass);
    TextureBox box;
    if (check_pass(call, (Pass*)computePass) && agfx_resolve_box(call, texture, region, mipLevel, layer, &box))
        copy_texels(call, &computePass->base, OP_COPY_FROM_TEXTURE, buffer, bufferOffset, &box, bytesPerRow,
                    bytesPerImage);
}

void agfxComputePassCopyBufferToTexture(agfxComputePass* computePass, agfxBuffer* buffer, uint64_t sourceOffset,
                                        agfxTexture* texture, const agfxTextureRegion* region, uint32_t mipLevel,
                                        uint32_t layer, uint32_t bytesPerRow, uint32_t bytesPerImage) {
    Call call = CALL_IN(computePass);
    TextureBox box;
    if (check_pass(call, (Pass*)computePass) && agfx_resolve_box(call, texture, region, mipLevel, layer, &box))
        copy_texels(call, &computePass->base, OP_COPY_TO_TEXTURE, buffer, sourceOffset, &box, bytesPerRow,
                    bytesPerImage);
}

void agfxComputePassCopyBufferToBuffer(agfxComputePass* computePass, agfxBuffer* srcBuffer, agfxBuffer* dstBuffer,
                                       uint64_t srcOffset, uint64_t dstOffset, uint64_t size) {
    Call call = CALL_IN(computePass);
    if (!check_pass(call, (Pass*)computePass) || !CHECK_OBJECT(call, srcBuffer) || !CHECK_OBJECT(call, dstBuffer) ||
        !agfx_check_buffer_range(call, srcBuffer, srcOffset, size) ||
        !agfx_check_buffer_range(call, dstBuffer, dstOffset, size) ||
        !CHECK(srcBuffer != dstBuffer || !spans_meet(srcOffset, size, dstOffset, size), call, DIAG_INVALID_ARGUMENT,
               "the two ranges overlap in buffer \"%s\"", buffer_name(srcBuffer)) ||
        !size ||
        !check_unaliased(call, (Side){&srcBuffer->base, srcOffset, size}, (Side){&dstBuffer->base, dstOffset, size}))
        return;
    agfxCommandBuffer* commands = computePass->base.buffer;
    CopyBufferCommand* command = add_copy(call, commands, OP_COPY_BUFFER, sizeof *command);
    if (!command) return;
    *command = (CopyBufferCommand){command->header, srcBuffer, dstBuffer, srcOffset, dstOffset, size};
    add_buffer_access(call, commands, srcBuffer, srcOffset, size, STAGE_COPY, false);
    add_buffer_access(call, commands, dstBuffer, dstOffset, size, STAGE_COPY, true);
}

void agfxComputePassFillBuffer(agfxComputePass* computePass, agfxBuffer* buffer, uint64_t offset, uint64_t size,
                               uint32_t value) {
    Call call = CALL_IN(computePass);
    if (!check_pass(call, (Pass*)computePass) || !CHECK_OBJECT(call, buffer) ||
        !agfx_check_buffer_range(call, buffer, offset, size) ||
        !CHECK((offset | size) % 4 == 0, call, DIAG_MISALIGNED,
               "%" PRIu64 " bytes at %" PRIu64 " in buffer \"%s\" are not whole words", size, offset,
               buffer_name(buffer)) ||
        !size)
        return;
    agfxCommandBuffer* commands = computePass->base.buffer;
    FillCommand* command = add_copy(call, commands, OP_FILL, sizeof *command);
    if (!command) return;
    *command = (FillCommand){command->header, value, buffer, offset, size};
    add_buffer_access(call, commands, buffer, offset, size, STAGE_COPY, true);
}

static bool check_copyable(Call call, const TextureBox* from, const TextureBox* to) {
    const agfxTexture *source = from->texture, *destination = to->texture;
    bool same_shape = source->samples == destination->samples &&
                      (source->info.type == AGFX_TEXTURE_TYPE_1D) == (destination->info.type == AGFX_TEXTURE_TYPE_1D) &&
                      from->region.width == to->region.width && from->region.height == to->region.height;
    return CHECK(source != destination, call, DIAG_INVALID_ARGUMENT, "texture \"%s\" is copied onto itself",
                 texture_name(source)) &&
           check_unaliased(call, whole_texture(source), whole_texture(destination)) &&
           CHECK(agfx_formats_compatible(source->info.format, destination->info.format), call, DIAG_FORMAT_MISMATCH,
                 "texture \"%s\" is %s, which cannot be copied to the %s of texture \"%s\"", texture_name(source),
                 box_format(from)->name, box_format(to)->name, texture_name(destination)) &&
           CHECK(same_shape, call, DIAG_INVALID_ARGUMENT,
                 "the region differs in shape or samples between textures \"%s\" and \"%s\"", texture_name(source),
                 texture_name(destination));
}

void agfxComputePassCopyTextureToTexture(agfxComputePass* computePass, agfxTexture* srcTexture, agfxTexture* dstTexture,
                                         const agfxTextureRegion* region, uint32_t mipLevel, uint32_t layer) {
    Call call = CALL_IN(computePass);
    TextureBox source, destination;
    if (!check_pass(call, (Pass*)computePass) ||
        !agfx_resolve_box(call, srcTexture, region, mipLevel, layer, &source) ||
        !agfx_resolve_box(call, dstTexture, region, mipLevel, layer, &destination) ||
        !check_copyable(call, &source, &destination))
        return;
    agfxCommandBuffer* commands = computePass->base.buffer;
    CopyTextureCommand* command = add_copy(call, commands, OP_COPY_TEXTURE, sizeof *command);
    if (!command) return;
    *command = (CopyTextureCommand){command->header, source, destination};
    add_box_access(call, commands, &source, false, true);
    add_box_access(call, commands, &destination, true, true);
}
