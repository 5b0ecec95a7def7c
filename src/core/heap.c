#include "core/heap.h"

#include <inttypes.h>

static void finish_heap(Object* object) {
    agfxHeap* heap = (agfxHeap*)object;
    if (heap->block.native) agfx_memory_free_block(object->device, &heap->block);
}

static const ObjectType heap_type = {"heap", sizeof(agfxHeap), true, NULL, finish_heap};

agfxHeap* agfx_heap_create(Call call, const agfxHeapCreateInfo* info) {
    uint64_t limit = call.device->capabilities.limits.maxResourceSize;
    if (!CHECK(info->size, call, DIAG_INVALID_ARGUMENT, "size is 0") ||
        !CHECK_ENUM(call, info->memoryType, AGFX_BUFFER_MEMORY_TYPE_READBACK) ||
        !CHECK(info->size <= limit, call, DIAG_OVER_LIMIT, "size is %" PRIu64 "; the device's most is %" PRIu64,
               info->size, limit))
        return NULL;
    agfxHeap* heap = agfx_object_allocate(call, &heap_type, "shared memory");
    if (!heap) return NULL;
    heap->info = *info;
    heap->block.size = info->size;
    heap->base.place = atomic_fetch_add(&call.device->heap_bytes, info->size);
    // An unresolved access may reach any of its aliases.
    heap->base.sync = (SyncResource){
        .size = info->size, .classes = CLASSES_TEXTURE | CLASSES_BUFFER, .home = LAYOUT_GENERAL, .plan_only = true};
    bool created = call.device->backend->choose_heap_pool(call, heap, &heap->block.pool) &&
                   CHECK(agfx_memory_allocate_block(call, &heap->block), call, DIAG_OUT_OF_DEVICE_MEMORY,
                         "no device memory for a heap of %" PRIu64 " bytes", info->size);
    return agfx_object_publish(&heap->base.object, NULL, created);
}

agfxHeap* agfxHeapCreate(agfxDevice* device, const agfxHeapCreateInfo* createInfo) {
    Call call = CALL(device);
    return CHECK_POINTER(call, device) && CHECK_POINTER(call, createInfo) ? agfx_heap_create(call, createInfo) : NULL;
}

void agfxHeapDestroy(agfxDevice* device, agfxHeap* heap) { agfx_object_destroy(CALL(device), (Object*)heap); }

bool agfx_place_in_heap(Call call, Resource* resource, agfxHeap* heap, uint64_t offset, agfxAllocationInfo needs) {
    const char* what = resource->object.type->name;
    if (!CHECK(needs.size <= heap->info.size && offset <= heap->info.size - needs.size, call, DIAG_OUT_OF_RANGE,
               "a %s of %" PRIu64 " bytes at %" PRIu64 " is outside its heap, of %" PRIu64 " bytes", what, needs.size,
               offset, heap->info.size) ||
        !CHECK(offset % needs.alignment == 0, call, DIAG_MISALIGNED,
               "heapOffset %" PRIu64 " is not a multiple of the %s's alignment, %" PRIu64, offset, what,
               needs.alignment))
        return false;
    resource->heap = heap;
    resource->place = heap->base.place + offset;
    resource->extent = needs.size;
    resource->alignment = needs.alignment;
    resource->memory = (MemoryRange){&heap->block, offset, NO_CHUNK};
    return true;
}
