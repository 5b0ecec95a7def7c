// Recording builds, refits and copies of acceleration structures.
#include "core/compute_pass.h"

#include <inttypes.h>

static bool add_structure_access(Call call, agfxCommandBuffer* commands, agfxAccelerationStructure* structure,
                                 bool writes) {
    call.device->has_structures = true;
    return add_access(
        call, commands,
        (SyncAccess){&structure->base.sync, 0, 1, STAGE_BUILD, .layout = LAYOUT_GENERAL, .writes = writes});
}

static bool add_range_access(Call call, agfxCommandBuffer* commands, agfxBuffer* buffer, uint64_t offset, uint64_t size,
                             bool writes) {
    return !size || add_buffer_access(call, commands, buffer, offset, size, STAGE_BUILD, writes);
}

static bool check_inputs(Call call, const agfxAccelerationStructure* structure) {
    for (uint32_t i = 0; i < structure->geometries.count; i++) {
        const Geometry* geometry = &structure->geometries.items[i];
        if (!CHECK_OBJECT(call, geometry->data) || (geometry->indices && !CHECK_OBJECT(call, geometry->indices)))
            return false;
    }
    for (uint32_t i = 0; i < structure->instances.count; i++)
        if (!CHECK_OBJECT(call, structure->instances.items[i].blas)) return false;
    return true;
}

static void add_inputs(Call call, agfxCommandBuffer* commands, const agfxAccelerationStructure* structure) {
    for (uint32_t i = 0; i < structure->geometries.count; i++) {
        const Geometry* geometry = &structure->geometries.items[i];
        add_range_access(call, commands, geometry->data, geometry->data_offset, geometry->data_size, false);
        add_range_access(call, commands, geometry->indices, geometry->index_offset, geometry->index_bytes, false);
    }
    const agfxAccelerationStructureInstance* instances = structure->instances.items;
    for (uint32_t i = 0; i < structure->instances.count; i++)
        if (i == 0 || instances[i].blas != instances[i - 1].blas)
            add_structure_access(call, commands, instances[i].blas, false);
}

// Each build gets its own copy, so the list may change while earlier builds are in flight.
static agfxBuffer* upload_instances(Call call, const agfxAccelerationStructure* structure) {
    uint32_t stride = INSTANCE_BYTES + call.device->capabilities.extra_instance_bytes;
    agfxBufferCreateInfo info = {.size = (uint64_t)max_u32(structure->instances.count, 1) * stride,
                                 .memoryType = AGFX_BUFFER_MEMORY_TYPE_UPLOAD};
    agfxBuffer* buffer = agfx_buffer_create(call, &info, "instances");
    uint8_t* native = buffer ? agfxBufferMap(buffer) : NULL;
    for (uint32_t i = 0; native && i < structure->instances.count; i++, native += stride)
        call.device->backend->write_instance(&structure->instances.items[i], native);
    return buffer;
}

static bool holds_geometry(const agfxAccelerationStructure* structure, const agfxBuffer* buffer, uint64_t offset,
                           uint64_t size) {
    for (uint32_t i = 0; i < structure->geometries.count; i++) {
        const Geometry* geometry = &structure->geometries.items[i];
        if ((geometry->data == buffer && spans_meet(geometry->data_offset, geometry->data_size, offset, size)) ||
            (geometry->indices == buffer && spans_meet(geometry->index_offset, geometry->index_bytes, offset, size)))
            return true;
    }
    return false;
}

static bool check_scratch(Call call, const agfxAccelerationStructure* input, const agfxBuffer* scratchBuffer,
                          uint64_t offset, uint64_t size) {
    uint64_t alignment = call.device->capabilities.limits.scratchAlignment;
    return CHECK_OBJECT(call, scratchBuffer) && agfx_check_buffer_range(call, scratchBuffer, offset, size) &&
           CHECK(offset % alignment == 0, call, DIAG_MISALIGNED,
                 "scratch offset %" PRIu64 " in buffer \"%s\" is not a multiple of %" PRIu64, offset,
                 buffer_name(scratchBuffer), alignment) &&
           CHECK(!holds_geometry(input, scratchBuffer, offset, size), call, DIAG_INVALID_ARGUMENT,
                 "%" PRIu64 " bytes of scratch at %" PRIu64 " in buffer \"%s\" overlap the geometry of \"%s\"", size,
                 offset, buffer_name(scratchBuffer), structure_name(input));
}

static bool check_full_size(Call call, const agfxAccelerationStructure* structure) {
    return CHECK(!structure->compacted, call, DIAG_WRONG_OBJECT, "\"%s\" is only for a compacted copy",
                 structure_name(structure));
}

// Whether a refit that describes one may update what was built from the other.
static bool are_alike(const agfxAccelerationStructure* a, const agfxAccelerationStructure* b) {
    if (a->allows_update != b->allows_update || a->geometries.count != b->geometries.count) return false;
    for (uint32_t i = 0; i < a->geometries.count; i++) {
        const Geometry *x = &a->geometries.items[i], *y = &b->geometries.items[i];
        if (x->boxes != y->boxes || x->opaque != y->opaque || x->primitive_count != y->primitive_count ||
            x->vertex_count != y->vertex_count || x->index_bytes != y->index_bytes)
            return false;
    }
    return true;
}

// With a `source` it refits.
static void record_build(Call call, agfxCommandBuffer* commands, agfxAccelerationStructure* source,
                         agfxAccelerationStructure* destination, agfxBuffer* scratch, uint64_t offset) {
    const agfxAccelerationStructure* input = source ? source : destination;
    uint64_t size = source ? input->scratch.updateScratchBufferSize : input->scratch.scratchBufferSize;
    if (!check_scratch(call, input, scratch, offset, size) || !check_inputs(call, input)) return;
    agfxBuffer* instances = input->top_level ? upload_instances(call, input) : NULL;
    // Tracing a structure that was never built could hang the GPU, so the recording fails with the build.
    commands->out_of_memory |= input->top_level && !instances;
    BuildCommand* command =
        add_node(call, commands, NODE_DISPATCH) ? add_command(call, commands, OP_BUILD, sizeof *command, 0) : NULL;
    if (command) {
        *command =
            (BuildCommand){command->header, input->instances.count, source, destination, instances, scratch, offset};
        if (source != destination) destination->is_filled = true;
        destination->built_instances = input->instances.count;
        destination->holds_unlike_copy = source && !are_alike(source, destination);
        add_structure_access(call, commands, destination, true);
        if (source) add_structure_access(call, commands, source, false);
        add_range_access(call, commands, scratch, offset, size, true);
        add_inputs(call, commands, input);
    }
    agfx_object_destroy(call, (Object*)instances);
}

void agfxComputePassBuildAccelerationStructure(agfxComputePass* computePass,
                                               agfxAccelerationStructure* accelerationStructure,
                                               agfxBuffer* scratchBuffer, uint64_t scratchBufferOffset) {
    Call call = CALL_IN(computePass);
    if (agfx_check_computes(call, (Pass*)computePass) && CHECK_OBJECT(call, accelerationStructure) &&
        check_full_size(call, accelerationStructure))
        record_build(call, computePass->base.buffer, NULL, accelerationStructure, scratchBuffer, scratchBufferOffset);
}

static bool check_pair(Call call, const agfxComputePass* pass, const agfxAccelerationStructure* source,
                       const agfxAccelerationStructure* destination) {
    return agfx_check_computes(call, (const Pass*)pass) && CHECK_OBJECT(call, source) &&
           CHECK_OBJECT(call, destination) &&
           CHECK(source->top_level == destination->top_level, call, DIAG_WRONG_OBJECT,
                 "\"%s\" and \"%s\" are of different levels", structure_name(source), structure_name(destination));
}

static bool check_room(Call call, const agfxAccelerationStructure* source,
                       const agfxAccelerationStructure* destination) {
    return CHECK(source->size <= destination->size, call, DIAG_OUT_OF_RANGE,
                 "\"%s\" takes %" PRIu64 " bytes, and \"%s\" has %" PRIu64, structure_name(source), source->size,
                 structure_name(destination), destination->size);
}

void agfxComputePassUpdateAccelerationStructure(agfxComputePass* computePass,
                                                agfxAccelerationStructure* srcAccelerationStructure,
                                                agfxAccelerationStructure* dstAccelerationStructure,
                                                agfxBuffer* scratchBuffer, uint64_t scratchBufferOffset) {
    Call call = CALL_IN(computePass);
    agfxAccelerationStructure *source = srcAccelerationStructure, *destination = dstAccelerationStructure;
    if (!check_pair(call, computePass, source, destination) || !check_full_size(call, source) ||
        !check_full_size(call, destination))
        return;
    uint32_t built = source->built_instances;
    if (CHECK(source->allows_update && destination->allows_update, call, DIAG_MISSING_USAGE,
              "\"%s\" was made without allowUpdate", structure_name(source->allows_update ? destination : source)) &&
        check_room(call, source, destination) &&
        CHECK(!source->holds_unlike_copy, call, DIAG_WRONG_STATE,
              "\"%s\" holds a copy of a structure with other geometry or flags; build it again",
              structure_name(source)) &&
        CHECK(built == NEVER_BUILT || built == source->instances.count, call, DIAG_WRONG_STATE,
              "\"%s\" was built with %u instances and now has %u; build it again", structure_name(source), built,
              source->instances.count))
        record_build(call, computePass->base.buffer, source, destination, scratchBuffer, scratchBufferOffset);
}

// Only the GPU knows how small a structure compacts, so that size is taken on trust.
static void record_copy(Call call, agfxComputePass* pass, agfxAccelerationStructure* source,
                        agfxAccelerationStructure* destination, bool compacts) {
    if (!check_pair(call, pass, source, destination) ||
        !CHECK(source != destination, call, DIAG_INVALID_ARGUMENT, "\"%s\" is copied onto itself",
               structure_name(source)) ||
        !((compacts && destination->compacted) || check_room(call, source, destination)) ||
        !add_node(call, pass->base.buffer, NODE_DISPATCH))
        return;
    agfxCommandBuffer* commands = pass->base.buffer;
    CopyStructureCommand* command = add_command(call, commands, OP_COPY_STRUCTURE, sizeof *command, 0);
    if (!command) return;
    *command = (CopyStructureCommand){command->header, compacts, source, destination};
    destination->is_filled = true;
    destination->built_instances = source->built_instances;
    destination->holds_unlike_copy = source->holds_unlike_copy || !are_alike(source, destination);
    commands->recording->statistics.copies++;
    add_structure_access(call, commands, source, false);
    add_structure_access(call, commands, destination, true);
}

void agfxComputePassCopyAccelerationStructure(agfxComputePass* computePass,
                                              agfxAccelerationStructure* srcAccelerationStructure,
                                              agfxAccelerationStructure* dstAccelerationStructure) {
    record_copy(CALL_IN(computePass), computePass, srcAccelerationStructure, dstAccelerationStructure, false);
}

void agfxComputePassCompactAccelerationStructure(agfxComputePass* computePass,
                                                 agfxAccelerationStructure* srcAccelerationStructure,
                                                 agfxAccelerationStructure* dstAccelerationStructure) {
    record_copy(CALL_IN(computePass), computePass, srcAccelerationStructure, dstAccelerationStructure, true);
}

void agfxComputePassWriteCompactedSizeToBuffer(agfxComputePass* computePass,
                                               agfxAccelerationStructure* accelerationStructure, agfxBuffer* dstBuffer,
                                               uint64_t dstBufferOffset) {
    Call call = CALL_IN(computePass);
    if (!agfx_check_computes(call, (Pass*)computePass) || !CHECK_OBJECT(call, accelerationStructure) ||
        !CHECK_OBJECT(call, dstBuffer) ||
        !agfx_check_buffer_range(call, dstBuffer, dstBufferOffset, sizeof(uint64_t)) ||
        !CHECK(dstBufferOffset % sizeof(uint64_t) == 0, call, DIAG_MISALIGNED,
               "offset %" PRIu64 " in buffer \"%s\" is not a multiple of 8", dstBufferOffset, buffer_name(dstBuffer)))
        return;
    agfxCommandBuffer* commands = computePass->base.buffer;
    // Barriers into unordered access cover the copy stage only from the first size on.
    if (!commands->recording->query_counts[QUERY_COMPACTED_SIZE])
        agfx_declare_barrier(call, commands, STAGE_BUILD, STAGE_COPY);
    if (!add_node(call, commands, NODE_DISPATCH)) return;
    CompactedSizeCommand* command = add_command(call, commands, OP_COMPACTED_SIZE, sizeof *command, 0);
    if (!command) return;
    uint32_t slot = commands->recording->query_counts[QUERY_COMPACTED_SIZE]++;
    *command = (CompactedSizeCommand){command->header, slot, accelerationStructure, dstBuffer, dstBufferOffset};
    add_structure_access(call, commands, accelerationStructure, false);
    add_buffer_access(call, commands, dstBuffer, dstBufferOffset, sizeof(uint64_t), STAGE_COPY, true);
}
