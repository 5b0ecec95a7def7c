// Recording command lists: what the files that encode share.
#ifndef AGFX_BACKEND_D3D12_ENCODER_H
#define AGFX_BACKEND_D3D12_ENCODER_H

#include "backend/d3d12/states.h"
#include "bundle/bindings.h"

enum { MAX_QUEUED_BARRIERS = 256, WORK_BUFFER_COUNT = 2 };

// The last three are there if the device has the feature.
typedef struct CommandList {
    ID3D12GraphicsCommandList* base;
    ID3D12GraphicsCommandList4* tracing;
    ID3D12GraphicsCommandList6* meshes;
    ID3D12GraphicsCommandList7* enhanced;
} CommandList;

typedef struct LanePool {
    ID3D12CommandAllocator* allocator;
    ARRAY(CommandList) lists;
} LanePool;

// One of the backend's own buffers.
typedef struct Scratch {
    ID3D12Resource* resource;
    void* mapped;
    uint64_t size;
} Scratch;

// A list that agfx_native.h has given the program, to run in place of a node.
typedef struct ForeignList {
    ID3D12CommandAllocator* allocator;
    ID3D12GraphicsCommandList* list;
} ForeignList;

// The legacy state of a buffer, or of one subresource.
typedef struct Cell {
    States state;
    uint32_t claim;         // One more than the place in the plan's order of the latest node that needs it.
    uint32_t earlier_claim; // Likewise of the one before it.
    uint32_t scope;         // The call of ExecuteCommandLists that `state` is from.
    bool promoted;          // It came to `state` by use alone, or may still be in COMMON.
    bool mixed;             // Its latest node may have read it too, as something other than storage.
} Cell;

// Goes with a SyncUse.
typedef struct Tracked {
    uint32_t first_cell; // NO_CELLS if its state cannot change.
    bool listed_away, was_aliased, active;
} Tracked;

// The working memory of legacy.c.
typedef struct TrackerMemory {
    ARRAY(Cell) cells;
    ARRAY(Tracked) uses;
    ARRAY(uint32_t) away;
    Placements aliases, active; // Those used so far, and those that hold their memory. The values are uses.
} TrackerMemory;

typedef struct Direct3DRecording {
    LanePool pools[LANE_COUNT];
    uint32_t lane, lists_used;
    ID3D12CommandList* prologue;
    ARRAY(ID3D12CommandList*) parts; // The body. Each starts a call of ExecuteCommandLists, but for the first.
    bool starts_call, ends_call;     // It must not share a call with the recording before it, or the one after.
    ARRAY(ForeignList) foreign;

    DescriptorHeap color_targets, depth_target;
    DescriptorHeap sources; // Of the multisampled textures that the library's own shaders read.
    Scratch upload, work[WORK_BUFFER_COUNT], results;
    ARRAY(void*) outgrown; // COM objects that only the current commands need.
    ID3D12QueryHeap* queries[QUERY_COMPACTED_SIZE];
    uint32_t query_capacities[QUERY_COMPACTED_SIZE];
    TrackerMemory tracker;
} Direct3DRecording;

// Of the graphics or the compute side of a list.
typedef struct BindPoint {
    ID3D12RootSignature* root;
    bool has_values;
    HlslSystemValues values;
} BindPoint;

// What a list has bound. Nodes each set all their state, and most of that repeats.
typedef struct Bound {
    bool heaps;
    BindPoint graphics, compute;
    ID3D12PipelineState* state;
    D3D_PRIMITIVE_TOPOLOGY topology;
    const ViewCommand* view;
    const PassName* label;
} Bound;

typedef struct Encoder {
    Call call;
    const Direct3D* d3d;
    Recording* recording;
    Direct3DRecording* native;
    CommandList list;
    bool failed; // It has been reported. Encoding may go on, to no purpose and no harm.

    const Stream* stream;
    const SyncPlan* plan;
    uint32_t nodes_done, foreign_done;
    Bound bound;
    const BeginRenderCommand* pass;
    const Pipeline* pipeline; // The render pass's.
    const agfxBuffer* indices;
    uint64_t uploaded;
    uint32_t sources_used;
    States work_states[WORK_BUFFER_COUNT];

    uint32_t queued_count, queued_globals;
    union {
        D3D12_RESOURCE_BARRIER legacy[MAX_QUEUED_BARRIERS];
        D3D12_TEXTURE_BARRIER textures[MAX_QUEUED_BARRIERS];
    } queued;
    D3D12_GLOBAL_BARRIER globals[BATCH_MAX_DEPENDENCIES];
} Encoder;

// ---- recording.c ----

bool agfx_d3d12_create_recording(Call call, Recording* recording);
void agfx_d3d12_destroy_recording(agfxDevice* device, Recording* recording);
bool agfx_d3d12_encode(Call call, Recording* recording, const Stream* stream, const SyncPlan* plan);
bool agfx_d3d12_encode_prologue(Call call, Recording* recording, const Recording* previous, const SyncBarrier* barrier);
uint64_t agfx_d3d12_read_query(agfxDevice* device, const Recording* recording, QueryKind kind, uint32_t slot);
// Goes on in a new list, and a new call of ExecuteCommandLists. `between`, if given, has a call to itself first.
void agfx_d3d12_start_call(Encoder* encoder, ID3D12CommandList* between);
// Always false.
bool agfx_d3d12_out_of_memory(Encoder* encoder);
// Releases a COM object once the commands have run.
void agfx_d3d12_release_later(Encoder* encoder, void* object);

typedef struct Upload {
    ID3D12Resource* resource; // NULL on failure.
    uint64_t offset;
    void* bytes;
} Upload;

// Room for bytes that the commands read, aligned as constants must be.
Upload agfx_d3d12_upload(Encoder* encoder, uint64_t size);
// One of the buffers for a command's own working, at least so large and now in that state. NULL on failure.
ID3D12Resource* agfx_d3d12_work_buffer(Encoder* encoder, uint32_t index, uint64_t size, States state);

// ---- barriers.c ----

// Barriers are queued, so that one call takes all that stand together.
void agfx_d3d12_flush_barriers(Encoder* encoder);
void agfx_d3d12_queue_legacy(Encoder* encoder, D3D12_RESOURCE_BARRIER barrier);
// Each queues a barrier of whichever kind the device has. A texture's subresources are numbered as the core's are.
void agfx_d3d12_move_buffer(Encoder* encoder, ID3D12Resource* buffer, States from, States to);
void agfx_d3d12_move_texture(Encoder* encoder, const agfxTexture* texture, uint32_t begin, uint32_t end, States from,
                             States to);
// After the queued barriers, which must leave the subresources in the attachment's state.
void agfx_d3d12_discard(Encoder* encoder, const agfxTexture* texture, uint32_t begin, uint32_t end);

// ---- enhanced.c and legacy.c ----

// These encode the whole plan with its barriers.
void agfx_d3d12_encode_enhanced(Encoder* encoder);
void agfx_d3d12_encode_legacy(Encoder* encoder);
// These queue a barrier between command buffers.
void agfx_d3d12_queue_enhanced(Encoder* encoder, const SyncBarrier* barrier);
void agfx_d3d12_join_legacy(Encoder* encoder, const SyncBarrier* barrier);
// The enhanced forms of the two moves. No texture stands for a buffer.
void agfx_d3d12_move_enhanced(Encoder* encoder, const agfxTexture* texture, uint32_t begin, uint32_t end, States from,
                              States to);

// ---- encode.c ----

// Flushes the barriers, and encodes the nodes of the plan's order from the last call's `end` to this one's.
void agfx_d3d12_encode_nodes(Encoder* encoder, uint32_t end);
void agfx_d3d12_set_label(Encoder* encoder, const PassName* label);
void agfx_d3d12_set_state(Encoder* encoder, ID3D12PipelineState* state);
void agfx_d3d12_set_topology(Encoder* encoder, D3D_PRIMITIVE_TOPOLOGY topology);
// Binds a pipeline with its root signature and tables.
void agfx_d3d12_bind(Encoder* encoder, const Pipeline* pipeline, bool computes);
// Where the system values are a root CBV.
void agfx_d3d12_set_values_at(Encoder* encoder, bool computes, D3D12_GPU_VIRTUAL_ADDRESS address);

static inline BindPoint* bind_point(Encoder* encoder, bool computes) {
    return computes ? &encoder->bound.compute : &encoder->bound.graphics;
}

static inline bool needs_values(const Pipeline* pipeline) {
    return pipeline->needs & (SHADER_NEEDS_DRAW_ID | SHADER_NEEDS_BASES | SHADER_NEEDS_GROUP_COUNTS);
}

static inline D3D12_RECT rectangle_of(Scissor area) {
    return (D3D12_RECT){(LONG)area.x, (LONG)area.y, (LONG)(area.x + area.width), (LONG)(area.y + area.height)};
}

static inline void push(const Encoder* encoder, bool computes, Command header, const void* constants) {
    ID3D12GraphicsCommandList* list = encoder->list.base;
    UINT words = header.push_size / sizeof(uint32_t);
    if (words && computes)
        ID3D12GraphicsCommandList_SetComputeRoot32BitConstants(list, ROOT_PUSH_CONSTANTS, words, constants, 0);
    else if (words)
        ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(list, ROOT_PUSH_CONSTANTS, words, constants, 0);
}

// ---- attachments.c, samples.c, copies.c, indirect.c and structures.c ----

void agfx_d3d12_begin_render(Encoder* encoder, const BeginRenderCommand* command);
// Leaves their views in the recording's heaps. False on failure.
bool agfx_d3d12_set_targets(Encoder* encoder, const Attachment* attachments, uint32_t color_count, bool has_depth);

// Does the pass's resolves.
void agfx_d3d12_end_render(Encoder* encoder);
// Copies part of a multisampled texture, which no command of Direct3D does.
void agfx_d3d12_copy_samples(Encoder* encoder, const CopyTextureCommand* command);

void agfx_d3d12_copy_buffer(Encoder* encoder, const CopyBufferCommand* command);
void agfx_d3d12_fill(Encoder* encoder, const FillCommand* command);
void agfx_d3d12_copy_texels(Encoder* encoder, const BufferTextureCommand* command);
void agfx_d3d12_copy_texture(Encoder* encoder, const CopyTextureCommand* command);

void agfx_d3d12_run_indirect(Encoder* encoder, const IndirectCommand* command);

void agfx_d3d12_build(Encoder* encoder, const BuildCommand* command);
void agfx_d3d12_copy_structure(Encoder* encoder, const CopyStructureCommand* command);
void agfx_d3d12_write_compacted_size(Encoder* encoder, const CompactedSizeCommand* command);

#endif
