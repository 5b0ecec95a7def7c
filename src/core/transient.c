// Transient resources: placed in heaps of their command buffer's own, wherever nothing that is still lent lies.
#include "core/aliasing.h"
#include "core/missing_barriers.h"

// Later ones cannot share an exact fit that is too small for them, so small requests get a little room to spare.
enum { SMALLEST_HEAP = 1 << 20 };
// Each loan looks at all the others.
enum { MAX_LOANS = 4096 };

static bool holds_any(const Transients* pool, const agfxHeap* heap) {
    for (uint32_t i = 0; i < pool->resources.count; i++)
        if (pool->resources.items[i].resource->heap == heap) return true;
    return false;
}

void agfx_recycle_transients(agfxCommandBuffer* buffer) {
    Transients* pool = &buffer->transients;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->resources.count; i++) {
        Transient entry = pool->resources.items[i];
        if (entry.wanted) pool->resources.items[kept++] = (Transient){.resource = entry.resource};
        else agfx_retire_if_live(&entry.resource->object);
    }
    pool->resources.count = kept;
    pool->loans.count = pool->acquired = 0;
    kept = 0;
    for (uint32_t i = 0; i < pool->heaps.count; i++) {
        if (holds_any(pool, pool->heaps.items[i])) pool->heaps.items[kept++] = pool->heaps.items[i];
        else agfx_retire_if_live(&pool->heaps.items[i]->base.object);
    }
    pool->heaps.count = kept;
}

void agfx_retire_transients(agfxCommandBuffer* buffer) {
    for (uint32_t i = 0; i < buffer->transients.resources.count; i++)
        buffer->transients.resources.items[i].wanted = false;
    agfx_recycle_transients(buffer);
}

typedef struct Place {
    agfxHeap* heap; // NULL on failure.
    uint64_t offset;
    uint32_t rank; // Among the loans.
} Place;

// The first gap between loans that fits, or else a new heap.
static Place find_place(Call call, agfxCommandBuffer* buffer, agfxAllocationInfo needs) {
    Transients* pool = &buffer->transients;
    const Allocator* allocator = &call.device->allocator;
    if (!needs.size ||
        !CHECK(ARRAY_RESERVE(allocator, pool->heaps, 1) && ARRAY_RESERVE(allocator, pool->resources, 1) &&
                   ARRAY_RESERVE(allocator, pool->loans, 1),
               call, DIAG_OUT_OF_MEMORY, "no host memory for a transient resource"))
        return (Place){0};
    for (uint32_t i = 0, rank = 0; i < pool->heaps.count; i++) {
        agfxHeap* heap = pool->heaps.items[i];
        uint64_t offset = 0;
        for (; rank < pool->loans.count && pool->loans.items[rank]->heap == heap; rank++) {
            const Resource* lent = pool->loans.items[rank];
            if (offset + needs.size <= lent->memory.offset) break;
            offset = align_up(lent->memory.offset + lent->extent, needs.alignment);
        }
        if (offset + needs.size <= heap->info.size) return (Place){heap, offset, rank};
    }
    agfxHeap* heap = agfx_heap_create(
        call, &(agfxHeapCreateInfo){max_u64(needs.size, SMALLEST_HEAP), AGFX_BUFFER_MEMORY_TYPE_GPU_ONLY});
    if (heap) pool->heaps.items[pool->heaps.count++] = heap;
    return (Place){heap, 0, pool->loans.count};
}

// Exactly one of the two infos is given.
typedef struct Request {
    const agfxTextureCreateInfo* texture;
    const agfxBufferCreateInfo* buffer;
} Request;

static bool is_as_requested(const Resource* resource, Request request) {
    if (is_texture(resource) != (request.texture != NULL)) return false;
    if (request.buffer) {
        const agfxBufferCreateInfo *has = &((const agfxBuffer*)resource)->info, *wants = request.buffer;
        return has->size == wants->size && has->stride == wants->stride && has->usage == wants->usage;
    }
    const agfxTextureCreateInfo *has = &((const agfxTexture*)resource)->info, *wants = request.texture;
    return has->type == wants->type && has->format == wants->format && has->usage == wants->usage &&
           has->width == wants->width && has->height == wants->height &&
           has->depthOrArrayLayers == wants->depthOrArrayLayers && has->mipLevels == wants->mipLevels &&
           has->sampleCount == wants->sampleCount;
}

// Measuring takes a call to the driver, which one like it has already made.
static agfxAllocationInfo measure(Call call, const Transients* pool, Request request) {
    for (uint32_t i = 0; i < pool->resources.count; i++) {
        const Resource* resource = pool->resources.items[i].resource;
        if (is_as_requested(resource, request)) return (agfxAllocationInfo){resource->extent, resource->alignment};
    }
    return request.texture ? agfx_measure_texture(call, request.texture) : agfx_measure_buffer(call, request.buffer);
}

// What it reports is the request: the heap is not the program's to use or destroy.
static Resource* create_at(Call call, Request request, Place place, const char* name) {
    if (request.buffer) {
        agfxBufferCreateInfo info = *request.buffer;
        info.heap = place.heap, info.heapOffset = place.offset;
        agfxBuffer* buffer = agfx_buffer_create(call, &info, name);
        if (buffer) buffer->info = *request.buffer;
        return (Resource*)buffer;
    }
    agfxTextureCreateInfo info = *request.texture;
    info.heap = place.heap, info.heapOffset = place.offset;
    agfxTexture* texture = agfx_texture_create(call, &info, name, NULL, NULL);
    if (texture) texture->info = *request.texture;
    return (Resource*)texture;
}

static Resource* acquire(Call call, agfxCommandBuffer* buffer, Request request, const char* name) {
    Transients* pool = &buffer->transients;
    if (!CHECK(pool->acquired < MAX_LOANS, call, DIAG_OVER_LIMIT, "a recording may acquire %d transient resources",
               MAX_LOANS))
        return NULL;
    Place place = find_place(call, buffer, measure(call, pool, request));
    if (!place.heap) return NULL;
    Transient *entry = pool->resources.items, *end = entry + pool->resources.count;
    while (entry < end && !(entry->resource->heap == place.heap && entry->resource->memory.offset == place.offset &&
                            is_as_requested(entry->resource, request)))
        entry++;
    if (entry == end) {
        Resource* resource = create_at(call, request, place, name);
        if (!resource) return NULL;
        resource->transient = true;
        resource->sync.aliased = call.device->has_aliases = true;
        pool->resources.items[pool->resources.count++] = (Transient){.resource = resource};
    }
    if (!agfx_add_alias_event(call, buffer, entry->resource, ALIAS_ACQUIRE, STAGES_SHADER)) return NULL;
    // The program cannot know whose memory it got, so even in explicit mode this wait is the library's.
    agfx_declare_barrier(call, buffer, STAGES_GPU, STAGES_GPU);
    agfx_name_resource(entry->resource, name);
    if (call.device->validates) agfx_keep_loan_name(call, buffer, entry->resource);
    entry->wanted = true;
    pool->acquired++;
    Resource** loan = &pool->loans.items[place.rank];
    memmove((void*)(loan + 1), (void*)loan, (pool->loans.count++ - place.rank) * sizeof(Resource*));
    *loan = entry->resource;
    return entry->resource;
}

static void release(Call call, agfxCommandBuffer* buffer, Resource* resource) {
    if (!agfx_check_outside_render_pass(call, buffer) || !CHECK_OBJECT(call, resource)) return;
    Transients* pool = &buffer->transients;
    for (uint32_t i = 0; i < pool->loans.count; i++) {
        Resource** loan = &pool->loans.items[i];
        if (*loan != resource) continue;
        memmove((void*)loan, (void*)(loan + 1), (--pool->loans.count - i) * sizeof(Resource*));
        agfx_add_alias_event(call, buffer, resource, ALIAS_RELEASE, 0);
        return;
    }
    agfx_report(call, DIAG_WRONG_OBJECT, "%s \"%s\" is not on loan from this command buffer",
                resource->object.type->name, resource->object.name);
}

agfxTexture* agfxCommandBufferAcquireTransientTexture(agfxCommandBuffer* commandBuffer,
                                                      const agfxTextureCreateInfo* createInfo, const char* name) {
    Call call = CALL_ON(commandBuffer);
    if (!agfx_check_outside_render_pass(call, commandBuffer) || !CHECK_POINTER(call, createInfo) ||
        !CHECK(!createInfo->heap, call, DIAG_INVALID_ARGUMENT, "a transient texture takes no heap"))
        return NULL;
    return (agfxTexture*)acquire(call, commandBuffer, (Request){.texture = createInfo}, name);
}

agfxBuffer* agfxCommandBufferAcquireTransientBuffer(agfxCommandBuffer* commandBuffer,
                                                    const agfxBufferCreateInfo* createInfo, const char* name) {
    Call call = CALL_ON(commandBuffer);
    if (!agfx_check_outside_render_pass(call, commandBuffer) || !CHECK_POINTER(call, createInfo) ||
        !CHECK(!createInfo->heap && (unsigned)createInfo->memoryType <= AGFX_BUFFER_MEMORY_TYPE_GPU_ONLY, call,
               DIAG_INVALID_ARGUMENT, "a transient buffer is GPU_ONLY and takes no heap"))
        return NULL;
    return (agfxBuffer*)acquire(call, commandBuffer, (Request){.buffer = createInfo}, name);
}

void agfxCommandBufferReleaseTransientTexture(agfxCommandBuffer* commandBuffer, agfxTexture* texture) {
    release(CALL_ON(commandBuffer), commandBuffer, (Resource*)texture);
}

void agfxCommandBufferReleaseTransientBuffer(agfxCommandBuffer* commandBuffer, agfxBuffer* buffer) {
    release(CALL_ON(commandBuffer), commandBuffer, (Resource*)buffer);
}
