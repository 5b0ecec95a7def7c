// Making acceleration structures, and their lists of instances. Builds are in structure_build.c.
#include "core/device.h"

#include <inttypes.h>

enum { POSITION_BYTES = 3 * sizeof(float), BOX_BYTES = 2 * POSITION_BYTES };

static void clear_instances(agfxAccelerationStructure* structure) {
    for (uint32_t i = 0; i < structure->instances.count; i++)
        agfx_object_unwatch(&structure->instances.items[i].blas->base.object);
    structure->instances.count = 0;
}

static bool detach_structure(Object* object) {
    uint32_t handle = ((agfxAccelerationStructure*)object)->handle;
    if (handle) handle_give(&object->device->structures, handle);
    return true;
}

static void finish_structure(Object* object) {
    agfxAccelerationStructure* structure = (agfxAccelerationStructure*)object;
    object->device->backend->destroy_structure(structure);
    clear_instances(structure);
    for (uint32_t i = 0; i < structure->geometries.count; i++) {
        const Geometry* geometry = &structure->geometries.items[i];
        agfx_object_unwatch(&geometry->data->base.object);
        if (geometry->indices) agfx_object_unwatch(&geometry->indices->base.object);
    }
    agfx_free(&object->device->allocator, structure->geometries.items);
    agfx_free(&object->device->allocator, structure->instances.items);
    agfx_free(&object->device->allocator, structure->built_from.items);
}

static const ObjectType structure_type = {"acceleration structure", sizeof(agfxAccelerationStructure), true,
                                          detach_structure, finish_structure};

static uint64_t span(uint32_t count, uint32_t stride, uint32_t last) {
    return count ? (uint64_t)(count - 1) * stride + last : 0;
}

static bool check_aligned(Call call, const agfxBuffer* buffer, uint64_t offset, uint64_t stride, uint32_t alignment) {
    return CHECK((offset | stride) % alignment == 0, call, DIAG_MISALIGNED,
                 "offset %" PRIu64 " and stride %" PRIu64 " in buffer \"%s\" must be multiples of %u", offset, stride,
                 buffer_name(buffer), alignment);
}

static bool resolve_boxes(Call call, const agfxAccelerationStructureGeometry* given, Geometry* geometry) {
    uint32_t stride = given->aabbs.aabbStride ? given->aabbs.aabbStride : BOX_BYTES;
    *geometry = (Geometry){.boxes = true,
                           .data = given->aabbs.aabbBuffer,
                           .data_offset = given->aabbs.aabbOffset,
                           .data_size = span(given->aabbs.aabbCount, stride, BOX_BYTES),
                           .stride = stride,
                           .primitive_count = given->aabbs.aabbCount};
    return CHECK_OBJECT(call, given->aabbs.aabbBuffer) &&
           check_aligned(call, geometry->data, geometry->data_offset, stride, 8);
}

static bool resolve_triangles(Call call, const agfxAccelerationStructureGeometry* given, Geometry* geometry) {
    agfxBuffer *vertexBuffer = given->triangles.vertexBuffer, *indexBuffer = given->triangles.indexBuffer;
    if (!CHECK_OBJECT(call, vertexBuffer) || (indexBuffer && !CHECK_OBJECT(call, indexBuffer)) ||
        !CHECK(vertexBuffer->info.stride <= UINT32_MAX, call, DIAG_OVER_LIMIT,
               "the stride of buffer \"%s\" is over 32 bits", buffer_name(vertexBuffer)))
        return false;
    uint32_t stride = vertexBuffer->info.stride ? (uint32_t)vertexBuffer->info.stride : POSITION_BYTES;
    uint32_t vertices = given->triangles.vertexCount, corners = indexBuffer ? given->triangles.indexCount : vertices;
    *geometry = (Geometry){.data = vertexBuffer,
                           .indices = indexBuffer,
                           .data_offset = given->triangles.vertexOffset,
                           .data_size = span(vertices, stride, POSITION_BYTES),
                           .index_offset = given->triangles.indexOffset,
                           .index_bytes = indexBuffer ? (uint64_t)corners * index_size(indexBuffer) : 0,
                           .stride = stride,
                           .vertex_count = vertices,
                           .primitive_count = corners / 3};
    return CHECK(vertices || !corners, call, DIAG_INVALID_ARGUMENT, "indices, but no vertex in buffer \"%s\"",
                 buffer_name(vertexBuffer)) &&
           check_aligned(call, vertexBuffer, geometry->data_offset, stride, sizeof(float)) &&
           (!indexBuffer ||
            (check_aligned(call, indexBuffer, geometry->index_offset, 0, index_size(indexBuffer)) &&
             agfx_check_buffer_range(call, indexBuffer, geometry->index_offset, geometry->index_bytes)));
}

static bool take_geometries(Call call, agfxAccelerationStructure* structure,
                            const agfxBottomLevelAccelerationStructureCreateInfo* info) {
    const Capabilities* limits = &call.device->capabilities;
    const char* name = structure_name(structure);
    if (!CHECK(info->geometryCount, call, DIAG_INVALID_ARGUMENT, "bottom level \"%s\" has no geometry", name) ||
        !CHECK_POINTER(call, info->geometries) ||
        !CHECK(info->geometryCount <= limits->max_geometries, call, DIAG_OVER_LIMIT,
               "\"%s\" has %u geometries; the device's most is %u", name, info->geometryCount,
               limits->max_geometries) ||
        !CHECK(ARRAY_RESERVE(&call.device->allocator, structure->geometries, info->geometryCount), call,
               DIAG_OUT_OF_MEMORY, "no host memory for the geometries of \"%s\"", name))
        return false;
    uint64_t primitives = 0;
    for (const agfxAccelerationStructureGeometry* given = info->geometries;
         given < info->geometries + info->geometryCount; given++) {
        Geometry geometry;
        if (!CHECK_ENUM(call, given->type, AGFX_ACCELERATION_STRUCTURE_GEOMETRY_TYPE_AABBS) ||
            !CHECK(given->type == info->geometries->type, call, DIAG_INVALID_ARGUMENT,
                   "bottom level \"%s\" mixes triangles and boxes", name) ||
            !(given->type ? resolve_boxes : resolve_triangles)(call, given, &geometry) ||
            !agfx_check_buffer_range(call, geometry.data, geometry.data_offset, geometry.data_size))
            return false;
        geometry.opaque = given->opaque != 0;
        primitives += geometry.primitive_count;
        object_watch(&geometry.data->base.object);
        if (geometry.indices) object_watch(&geometry.indices->base.object);
        structure->geometries.items[structure->geometries.count++] = geometry;
    }
    return CHECK(primitives <= limits->max_primitives, call, DIAG_OVER_LIMIT,
                 "\"%s\" has %" PRIu64 " primitives; the device's most is %u", name, primitives,
                 limits->max_primitives);
}

// A compacted structure is never built, so its geometry is not read: the program may have destroyed that by now.
static bool describe(Call call, agfxAccelerationStructure* structure, const agfxAccelerationStructureCreateInfo* info) {
    structure->top_level = info->type == AGFX_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL;
    structure->allows_update = info->allowUpdate != 0;
    structure->base.sync = (SyncResource){.size = 1, .classes = CLASS_ACCELERATION_STRUCTURE, .home = LAYOUT_GENERAL};
    atomic_init(&structure->built_instances, NEVER_BUILT);
    if (!structure->top_level) return structure->compacted || take_geometries(call, structure, &info->bottomLevel);
    structure->max_instances = info->topLevel.maxInstanceCount;
    return CHECK(structure->max_instances <= call.device->capabilities.max_instances, call, DIAG_OVER_LIMIT,
                 "\"%s\" has room for %u instances; the device's most is %u", structure_name(structure),
                 structure->max_instances, call.device->capabilities.max_instances);
}

// `compacted_size` is 0 for a structure that can be built.
static agfxAccelerationStructure* create_structure(Call call, const agfxAccelerationStructureCreateInfo* createInfo,
                                                   uint64_t compacted_size) {
    agfxDevice* device = call.device;
    if (!CHECK_POINTER(call, device) || !CHECK_POINTER(call, createInfo) ||
        !CHECK_ENUM(call, createInfo->type, AGFX_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL) ||
        !CHECK(device->capabilities.info.supportsRayTracing, call, DIAG_MISSING_FEATURE,
               "the device has no ray tracing with ray queries"))
        return NULL;
    agfxAccelerationStructure* structure = agfx_object_allocate(call, &structure_type, createInfo->name);
    if (!structure) return NULL;
    Object* object = &structure->base.object;
    structure->compacted = compacted_size != 0;
    if (!describe(call, structure, createInfo) || !device->backend->measure_structure(call, structure))
        return agfx_object_publish(object, NULL, false);

    // Programs make a buffer of each size, and a driver may need none.
    structure->scratch.updateScratchBufferSize = max_u64(structure->scratch.updateScratchBufferSize, 1);
    structure->scratch.scratchBufferSize = max_u64(structure->scratch.scratchBufferSize, 1);
    if (structure->compacted) structure->size = compacted_size;
    bool placed = device->capabilities.places_structures;
    Object* storage = object->parent =
        placed ? NULL
               : (Object*)agfx_buffer_create(call, &(agfxBufferCreateInfo){.size = structure->size}, object->name);
    bool stored = storage || placed;
    if (stored && structure->top_level) structure->handle = agfx_handle_take(call, &device->structures, object);
    bool created =
        stored && (structure->handle || !structure->top_level) && device->backend->create_structure(call, structure);
    structure = agfx_publish_slot(object, storage, &device->structures, structure->handle, created);
    agfx_object_destroy(call, storage); // From here only the structure keeps it.
    return structure;
}

agfxAccelerationStructure* agfxAccelerationStructureCreate(agfxDevice* device,
                                                           const agfxAccelerationStructureCreateInfo* createInfo) {
    return create_structure(CALL(device), createInfo, 0);
}

agfxAccelerationStructure*
agfxAccelerationStructureCreateCompacted(agfxDevice* device, const agfxAccelerationStructureCreateInfo* createInfo,
                                         uint64_t compactedSize) {
    Call call = CALL(device);
    return CHECK(compactedSize, call, DIAG_INVALID_ARGUMENT, "compactedSize is 0")
               ? create_structure(call, createInfo, compactedSize)
               : NULL;
}

void agfxAccelerationStructureDestroy(agfxDevice* device, agfxAccelerationStructure* accelerationStructure) {
    agfx_object_destroy(CALL(device), (Object*)accelerationStructure);
}

void agfxAccelerationStructureGetSizes(agfxDevice* device, agfxAccelerationStructure* accelerationStructure,
                                       agfxAccelerationStructureSizes* sizes) {
    Call call = CALL(device);
    if (CHECK_POINTER(call, device) && CHECK_OBJECT(call, accelerationStructure) && CHECK_POINTER(call, sizes))
        *sizes = accelerationStructure->scratch;
}

uint64_t agfxAccelerationStructureGetHandle(agfxAccelerationStructure* accelerationStructure) {
    Call call = CALL_ON(accelerationStructure);
    if (!CHECK_OBJECT(call, accelerationStructure)) return 0;
    if (!accelerationStructure->top_level) return UINT64_MAX;
    return accelerationStructure->handle + call.device->capabilities.structure_handle_offset;
}

static bool check_level(Call call, const agfxAccelerationStructure* accelerationStructure, bool top_level) {
    return CHECK_OBJECT(call, accelerationStructure) &&
           CHECK(accelerationStructure->top_level == top_level, call, DIAG_WRONG_OBJECT, "\"%s\" is not a %s level",
                 structure_name(accelerationStructure), top_level ? "top" : "bottom");
}

void agfxAccelerationStructureAddInstances(agfxAccelerationStructure* accelerationStructure,
                                           const agfxAccelerationStructureInstance* instances, uint32_t instanceCount) {
    Call call = CALL_ON(accelerationStructure);
    agfxAccelerationStructure* top = accelerationStructure;
    if (!check_level(call, top, true) || !instanceCount || !CHECK_POINTER(call, instances) ||
        !CHECK(instanceCount <= top->max_instances - top->instances.count, call, DIAG_OUT_OF_RANGE,
               "%u more instances do not fit \"%s\", which has %u of its %u", instanceCount, structure_name(top),
               top->instances.count, top->max_instances))
        return;
    for (uint32_t i = 0; i < instanceCount; i++)
        if (!check_level(call, instances[i].blas, false)) return;
    if (!CHECK(ARRAY_RESERVE(&call.device->allocator, top->instances, instanceCount), call, DIAG_OUT_OF_MEMORY,
               "no host memory for the instances of \"%s\"", structure_name(top)))
        return;
    for (uint32_t i = 0; i < instanceCount; i++) {
        object_watch(&instances[i].blas->base.object);
        top->instances.items[top->instances.count++] = instances[i];
    }
}

void agfxAccelerationStructureResetInstances(agfxAccelerationStructure* accelerationStructure) {
    if (check_level(CALL_ON(accelerationStructure), accelerationStructure, true))
        clear_instances(accelerationStructure);
}
