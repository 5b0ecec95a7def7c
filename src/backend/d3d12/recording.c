// A recording's command lists, scratch memory and queries. Each has its own, so that threads share nothing.
#include "backend/d3d12/encoder.h"
#include "backend/timelines.h"

enum { LEAST_SCRATCH = 64 << 10, MOST_KEPT_SCRATCH = 8 << 20 };

static bool recorded(Encoder* encoder, HRESULT result) {
    encoder->failed = encoder->failed || !succeeded(encoder->call, result, "native", "command list");
    return SUCCEEDED(result);
}

bool agfx_d3d12_out_of_memory(Encoder* encoder) {
    if (!encoder->failed) agfx_report(encoder->call, DIAG_OUT_OF_MEMORY, "no host memory to encode a command buffer");
    encoder->failed = true;
    return false;
}

// ---- Lists ----

static void release_list(CommandList list) {
    release(list.enhanced);
    release(list.meshes);
    release(list.tracing);
    release(list.base);
}

static bool add_list(Encoder* encoder, LanePool* pool) {
    const Direct3D* d3d = encoder->d3d;
    if (!ARRAY_RESERVE(&encoder->call.device->allocator, pool->lists, 1)) return agfx_d3d12_out_of_memory(encoder);
    CommandList list = {0};
    HRESULT result = ID3D12Device_CreateCommandList(d3d->device, 0, list_type(encoder->native->lane), pool->allocator,
                                                    NULL, &IID_ID3D12GraphicsCommandList, (void**)&list.base);
    if (SUCCEEDED(result) && d3d->tracing_device)
        result = IUnknown_QueryInterface(list.base, &IID_ID3D12GraphicsCommandList4, (void**)&list.tracing);
    if (SUCCEEDED(result) && encoder->call.device->capabilities.info.supportsMeshShaders)
        result = IUnknown_QueryInterface(list.base, &IID_ID3D12GraphicsCommandList6, (void**)&list.meshes);
    if (SUCCEEDED(result) && d3d->enhanced_barriers)
        result = IUnknown_QueryInterface(list.base, &IID_ID3D12GraphicsCommandList7, (void**)&list.enhanced);
    if (SUCCEEDED(result)) pool->lists.items[pool->lists.count++] = list;
    else release_list(list);
    return recorded(encoder, result);
}

// After a failure there is no list.
static bool open_list(Encoder* encoder) {
    Direct3DRecording* native = encoder->native;
    LanePool* pool = &native->pools[native->lane];
    encoder->list = (CommandList){0};
    encoder->bound = (Bound){0};
    memset(encoder->work_states, 0, sizeof encoder->work_states);
    bool opened = native->lists_used == pool->lists.count
                      ? add_list(encoder, pool)
                      : recorded(encoder, ID3D12GraphicsCommandList_Reset(pool->lists.items[native->lists_used].base,
                                                                          pool->allocator, NULL));
    if (opened) encoder->list = pool->lists.items[native->lists_used++];
    return opened;
}

// A list that fails to close can never be reset.
static ID3D12CommandList* close_list(Encoder* encoder) {
    if (!encoder->list.base) return NULL;
    agfx_d3d12_flush_barriers(encoder);
    agfx_d3d12_set_label(encoder, NULL);
    if (recorded(encoder, ID3D12GraphicsCommandList_Close(encoder->list.base)))
        return (ID3D12CommandList*)encoder->list.base;
    LanePool* pool = &encoder->native->pools[encoder->native->lane];
    release_list(encoder->list);
    pool->lists.items[--encoder->native->lists_used] = pool->lists.items[--pool->lists.count];
    return NULL;
}

static void add_part(Encoder* encoder, ID3D12CommandList* list) {
    if (list && !ARRAY_PUSH(&encoder->call.device->allocator, encoder->native->parts, list))
        agfx_d3d12_out_of_memory(encoder);
}

void agfx_d3d12_start_call(Encoder* encoder, ID3D12CommandList* between) {
    add_part(encoder, close_list(encoder));
    add_part(encoder, between);
    encoder->recording->statistics.barriers++;
    open_list(encoder);
}

// ---- Scratch memory ----

void agfx_d3d12_release_later(Encoder* encoder, void* object) {
    if (!object || ARRAY_PUSH(&encoder->call.device->allocator, encoder->native->outgrown, object)) return;
    agfx_d3d12_out_of_memory(encoder);
    release(object);
}

// Replaces it with a larger one.
static bool grow(Encoder* encoder, Scratch* scratch, agfxBufferMemoryType memory, uint64_t size) {
    agfx_d3d12_release_later(encoder, scratch->resource);
    size = align_up(max_u64(size, min_u64(2 * scratch->size, MOST_KEPT_SCRATCH)), LEAST_SCRATCH);
    scratch->resource =
        encoder->failed ? NULL : agfx_d3d12_create_own_buffer(encoder->call, memory, size, &scratch->mapped);
    scratch->size = scratch->resource ? size : 0;
    encoder->failed |= !scratch->resource;
    return !encoder->failed;
}

Upload agfx_d3d12_upload(Encoder* encoder, uint64_t size) {
    Scratch* upload = &encoder->native->upload;
    if (encoder->uploaded + size > upload->size) {
        encoder->uploaded = 0;
        if (!grow(encoder, upload, AGFX_BUFFER_MEMORY_TYPE_UPLOAD, size)) return (Upload){0};
    }
    Upload room = {upload->resource, encoder->uploaded, (uint8_t*)upload->mapped + encoder->uploaded};
    encoder->uploaded += align_up(size, D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT);
    return room;
}

ID3D12Resource* agfx_d3d12_work_buffer(Encoder* encoder, uint32_t index, uint64_t size, States state) {
    Scratch* work = &encoder->native->work[index];
    States* current = &encoder->work_states[index];
    if (size > work->size) {
        *current = STATE_COMMON;
        if (!grow(encoder, work, AGFX_BUFFER_MEMORY_TYPE_GPU_ONLY, size)) return NULL;
    }
    if (*current && *current != state) agfx_d3d12_move_buffer(encoder, work->resource, *current, state);
    *current = state;
    agfx_d3d12_flush_barriers(encoder);
    return work->resource;
}

static void release_scratch(Direct3DRecording* native, uint64_t most_kept) {
    for (; native->outgrown.count; native->outgrown.count--)
        release(native->outgrown.items[native->outgrown.count - 1]);
    Scratch* const all[] = {&native->upload, &native->work[0], &native->work[1], &native->results};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]->size <= most_kept) continue;
        release(all[i]->resource);
        *all[i] = (Scratch){0};
    }
}

// ---- Queries ----

static const D3D12_QUERY_TYPE query_types[] = {D3D12_QUERY_TYPE_TIMESTAMP, D3D12_QUERY_TYPE_OCCLUSION};

// The results of the occlusion queries follow those of the timestamps.
static uint32_t first_result(const Recording* recording, uint32_t kind) {
    return kind == QUERY_OCCLUSION ? recording->query_counts[QUERY_TIMESTAMP] : 0;
}

static bool prepare_queries(Encoder* encoder) {
    static const D3D12_QUERY_HEAP_TYPE types[] = {D3D12_QUERY_HEAP_TYPE_TIMESTAMP, D3D12_QUERY_HEAP_TYPE_OCCLUSION};
    Direct3DRecording* native = encoder->native;
    uint64_t size = 0;
    for (uint32_t kind = 0; kind < COUNT_OF(types); kind++) {
        uint32_t count = encoder->recording->query_counts[kind];
        size += count * sizeof(uint64_t);
        if (count <= native->query_capacities[kind]) continue;
        D3D12_QUERY_HEAP_DESC desc = {types[kind], 2 * count, 0};
        ID3D12QueryHeap* larger;
        if (!recorded(encoder,
                      ID3D12Device_CreateQueryHeap(encoder->d3d->device, &desc, &IID_ID3D12QueryHeap, (void**)&larger)))
            return false;
        release(native->queries[kind]);
        native->queries[kind] = larger;
        native->query_capacities[kind] = desc.Count;
    }
    return size <= native->results.size || grow(encoder, &native->results, AGFX_BUFFER_MEMORY_TYPE_READBACK, size);
}

static void resolve_queries(const Encoder* encoder) {
    for (uint32_t kind = 0; kind < COUNT_OF(query_types); kind++) {
        uint32_t count = encoder->recording->query_counts[kind];
        if (count)
            ID3D12GraphicsCommandList_ResolveQueryData(encoder->list.base, encoder->native->queries[kind],
                                                       query_types[kind], 0, count, encoder->native->results.resource,
                                                       first_result(encoder->recording, kind) * sizeof(uint64_t));
    }
}

uint64_t agfx_d3d12_read_query(agfxDevice* device, const Recording* recording, QueryKind kind, uint32_t slot) {
    const Direct3DRecording* native = recording->native;
    uint64_t value = ((const uint64_t*)native->results.mapped)[first_result(recording, kind) + slot];
    uint64_t frequency = ((const Direct3D*)device->native)->lanes[recording->lane].ticks_per_second;
    return kind == QUERY_TIMESTAMP ? ticks_to_nanoseconds(value, frequency) : value;
}

// ---- Recordings ----

// The queue of barriers is large, and needs no clearing.
static void start_encoder(Encoder* encoder, Call call, Recording* recording) {
    memset(encoder, 0, offsetof(Encoder, queued));
    encoder->call = call;
    encoder->d3d = call.device->native;
    encoder->recording = recording;
    encoder->native = recording->native;
}

static bool reset(Encoder* encoder) {
    Direct3DRecording* native = encoder->native;
    if (native->lists_used && !recorded(encoder, ID3D12CommandAllocator_Reset(native->pools[native->lane].allocator)))
        return false;
    release_scratch(native, MOST_KEPT_SCRATCH);
    native->lists_used = native->parts.count = 0;
    native->prologue = NULL;
    native->starts_call = native->ends_call = false;
    // Not every copy queue has timestamps.
    Recording* recording = encoder->recording;
    if (recording->lane == AGFX_COMMAND_QUEUE_TYPE_TRANSFER && recording->query_counts[QUERY_TIMESTAMP])
        recording->lane = 0;
    native->lane = recording->lane;
    LanePool* pool = &native->pools[native->lane];
    return pool->allocator || recorded(encoder, ID3D12Device_CreateCommandAllocator(
                                                    encoder->d3d->device, list_type(native->lane),
                                                    &IID_ID3D12CommandAllocator, (void**)&pool->allocator));
}

bool agfx_d3d12_encode(Call call, Recording* recording, const Stream* stream, const SyncPlan* plan) {
    Encoder encoder;
    start_encoder(&encoder, call, recording);
    encoder.stream = stream;
    encoder.plan = plan;
    if (reset(&encoder) && plan && prepare_queries(&encoder) && open_list(&encoder)) {
        if (encoder.d3d->enhanced_barriers) agfx_d3d12_encode_enhanced(&encoder);
        else agfx_d3d12_encode_legacy(&encoder);
        if (!encoder.failed) resolve_queries(&encoder);
        add_part(&encoder, close_list(&encoder));
    }
    agfx_d3d12_forward_messages(call);
    return !encoder.failed;
}

// Most new textures need no barrier, and their recording no list in front.
static bool has_work(const SyncBarrier* barrier) {
    for (uint32_t i = 0; i < barrier->transition_count; i++) {
        const SyncTransition* transition = &barrier->transitions[i];
        const agfxTexture* texture = as_texture(resource_of(transition->resource));
        if (texture->info.usage & ATTACHMENT_USAGES || transition->resource->aliased) return true;
    }
    return false;
}

// Direct3D finishes and flushes everything between two calls of ExecuteCommandLists. Legacy barriers have no other
// way to order all memory, and a submission starts a call anyway.
bool agfx_d3d12_encode_prologue(Call call, Recording* recording, const Recording* previous,
                                const SyncBarrier* barrier) {
    Encoder encoder;
    start_encoder(&encoder, call, recording);
    SyncBarrier rest = *barrier;
    if (!previous || !encoder.d3d->enhanced_barriers) rest.dependency_count = 0;
    bool splits = previous && rest.dependency_count < barrier->dependency_count;
    encoder.native->starts_call |= splits;
    uint32_t calls_before = recording->statistics.barriers;
    if ((rest.dependency_count || has_work(&rest)) && open_list(&encoder)) {
        if (encoder.d3d->enhanced_barriers) agfx_d3d12_queue_enhanced(&encoder, &rest);
        else agfx_d3d12_join_legacy(&encoder, &rest);
        encoder.native->prologue = close_list(&encoder);
    }
    recording->statistics.barriers += splits && recording->statistics.barriers == calls_before;
    return !encoder.failed;
}

bool agfx_d3d12_create_recording(Call call, Recording* recording) {
    recording->native = agfx_allocate_zeroed(&call.device->allocator, sizeof(Direct3DRecording));
    return CHECK(recording->native, call, DIAG_OUT_OF_MEMORY, "no host memory for a command buffer");
}

void agfx_d3d12_destroy_recording(agfxDevice* device, Recording* recording) {
    Direct3DRecording* native = recording->native;
    if (!native) return;
    for (LanePool* pool = native->pools; pool < native->pools + LANE_COUNT; pool++) {
        for (uint32_t i = 0; i < pool->lists.count; i++) release_list(pool->lists.items[i]);
        release(pool->allocator);
        agfx_free(&device->allocator, pool->lists.items);
    }
    for (uint32_t i = 0; i < native->foreign.count; i++) {
        release(native->foreign.items[i].list);
        release(native->foreign.items[i].allocator);
    }
    release_scratch(native, 0);
    release(native->color_targets.native);
    release(native->depth_target.native);
    release(native->sources.native);
    for (size_t kind = 0; kind < COUNT_OF(native->queries); kind++) release(native->queries[kind]);
    void* const arrays[] = {(void*)native->parts.items,
                            native->foreign.items,
                            (void*)native->outgrown.items,
                            native->tracker.cells.items,
                            native->tracker.uses.items,
                            native->tracker.away.items,
                            native->tracker.aliases.nodes.items,
                            native->tracker.active.nodes.items,
                            native};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) agfx_free(&device->allocator, arrays[i]);
}
