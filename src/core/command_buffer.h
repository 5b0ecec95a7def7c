// Command buffers and their passes: calls become a stream of commands and, beside it, the planner's nodes and accesses.
#ifndef AGFX_CORE_COMMAND_BUFFER_H
#define AGFX_CORE_COMMAND_BUFFER_H

#include "core/queue.h"

typedef enum BufferState { BUFFER_NEW, BUFFER_RECORDING, BUFFER_ENDED, BUFFER_FAILED, BUFFER_SUBMITTED } BufferState;

typedef struct DeclaredView {
    const View* view;
    bool writes;
} DeclaredView;

// Passes live inside their command buffer, so they cost no allocation and one that has ended is safe to misuse.
typedef struct Pass {
    agfxCommandBuffer* buffer;
    const Pipeline* pipeline; // NULL once the pass has ended.
    bool open;
    bool constants_changed; // Since the last draw.
    bool settled;           // A draw that brings no new handle needs nothing but its command.
    bool declares;          // Unresolved handles reach only the views in `declared`.
    bool unordered;
    ARRAY(DeclaredView) declared;
    uint16_t declared_in_node[CLASS_COUNT]; // The HandleUse.seen_bits that they have been added for.
    char name[NAME_SIZE];
} Pass;

enum { MAX_PATCHES = 64 };

// The boxes that the latest node copies into one subresource, if it does nothing else.
typedef struct Patches {
    uint32_t node_count, count;
    TextureBox boxes[MAX_PATCHES];
} Patches;

struct agfxComputePass {
    Pass base;
};

// A handle that the current node already has an access for. From the top: the node, the stages, the handle.
typedef uint64_t SeenHandle;

enum { SEEN_HANDLES = 2048, SEEN_STAGES_SHIFT = 32, SEEN_NODE_SHIFT = 44, MAX_NODE_WRITES = 2 * REFLECT_PUSH_WORDS };

struct agfxRenderPass {
    Pass base;
    Attachment attachments[MAX_COLOR_ATTACHMENTS + 1];
    uint32_t color_count, width, height;
    bool has_depth;
    TargetFormats formats;
    Viewport viewport;
    Scissor scissor;
    uint8_t stencil_reference;
    agfxQueryPool* query_pool; // Of the open occlusion query.
    uint32_t query_index;
    bool warned_of_feedback;

    // The current node. A pass is one node unless its draws must be ordered.
    SeenHandle node; // Its part of an entry of `seen`.
    uint32_t begin_command, first_access;
    const Pipeline* bound_pipeline;
    const agfxBuffer* index_buffer;
    bool view_recorded;        // The viewport, scissor and stencil reference.
    bool counts_as_unresolved; // Each draw with the bound pipeline.
    uint32_t uncounted_draws;
    bool has_draws, wrote_depth, sampled_depth;
    bool barrier_pending;
    uint32_t write_count;
    SyncAccess writes[MAX_NODE_WRITES]; // By shaders.
    bool read_unresolved_write;         // A draw read what its own unresolved write may have been to.
    bool fetched_own_write;             // A draw took its indices or arguments from what it wrote.
    SeenHandle* seen;
};

typedef enum AliasEventKind { ALIAS_BARRIER, ALIAS_ACQUIRE, ALIAS_RELEASE } AliasEventKind;

typedef struct AliasEvent {
    Resource* resource;
    uint32_t next_node;
    AliasEventKind kind;
    SyncStages stages;
} AliasEvent;

// An aliased resource, as far as aliasing.c has read the work.
typedef struct Tenant {
    Resource* resource;
    bool used, owns;        // Only a texture owns its memory, and loses its contents with it.
    bool lent, fresh;       // Of a transient: it may be used, and has not been yet.
    SyncStages taking_over; // In the current node.
} Tenant;

typedef struct Aliasing {
    ARRAY(AliasEvent) events;
    ARRAY(Tenant) tenants;
    Placements all, owners; // Their values are indices of tenants.
    SyncWork work;          // Its declared barriers are the command buffer's.
    const Resource* misused;
} Aliasing;

typedef struct Transient {
    Resource* resource;
    bool wanted; // In this recording.
} Transient;

typedef struct Transients {
    ARRAY(agfxHeap*) heaps;
    ARRAY(Transient) resources;
    ARRAY(Resource*) loans; // Those not yet released, by heap and offset.
    uint32_t acquired;
} Transients;

struct agfxCommandBuffer {
    Object object;
    agfxCommandQueueType queue_type;
    BufferState state;
    bool out_of_memory;
    bool has_recorded;    // Since the last reset.
    Recording* recording; // From the first pass until it is submitted.
    RecordingPool recordings;
    Stream stream;
    SyncWork work;
    uint32_t push_constants[REFLECT_PUSH_WORDS];
    Aliasing aliasing;
    Transients transients;
    Patches patches;
    agfxComputePass compute;
    agfxRenderPass render;

    SyncPlanner planner;
};

agfxCommandBuffer* agfx_command_buffer_create(Call call, agfxCommandQueue* queue);
void agfx_command_buffer_reset(agfxCommandBuffer* buffer);
void agfx_command_buffer_end(Call call, agfxCommandBuffer* buffer);

bool agfx_check_recording(Call call, const agfxCommandBuffer* commandBuffer);

bool agfx_check_outside_render_pass(Call call, const agfxCommandBuffer* commandBuffer);

// Whether the buffer is ready for a pass.
bool agfx_check_between_passes(Call call, const agfxCommandBuffer* commandBuffer);

// Pins whatever the commands recorded between these two calls name.
bool agfx_open_pin(Call call, agfxCommandBuffer* buffer);
void agfx_close_pin(agfxCommandBuffer* buffer);

// The pass already has its name.
bool agfx_pass_begin(Call call, agfxCommandBuffer* buffer, Pass* pass);
void agfx_pass_end(Pass* pass);

// Reports a pass that is NULL or has ended.
void agfx_report_closed_pass(Call call, const Pass* pass);

static inline Call call_in_pass(const Pass* pass, const char* function) {
    return (Call){pass ? pass->buffer->object.device : NULL, function};
}

#define CALL_IN(pass) call_in_pass((const Pass*)(pass), __func__)

static inline bool check_pass(Call call, const Pass* pass) {
    if (pass && pass->open) return true;
    agfx_report_closed_pass(call, pass);
    return false;
}

// Reports why push constants were refused, unless there were none.
void agfx_report_push_constants(const char* function, const Pass* pass, const void* data, uint32_t size);

static inline void push_constants(const char* function, Pass* pass, const void* data, uint32_t size) {
    if (pass && pass->open && data && size <= PUSH_BYTES && size % 4 == 0) {
        pass->constants_changed = true;
        copy_few_bytes(pass->buffer->push_constants, data, size);
    } else {
        agfx_report_push_constants(function, pass, data, size);
    }
}

// ---- Appending. Without memory, each of these reports once and fails the whole recording. ----

// Always false.
bool agfx_fail_recording(Call call, agfxCommandBuffer* buffer);

static inline uint32_t command_room(size_t size) { return (uint32_t)((size + PUSH_BYTES) / sizeof(StreamWord)) + 1; }

static inline void* stream_end(const agfxCommandBuffer* buffer) {
    return &buffer->stream.words.items[buffer->stream.words.count];
}

// Returns the command to fill in, with `push_size` bytes of the push constants after it. The stream must have room.
static inline void* append_command(agfxCommandBuffer* buffer, Opcode opcode, size_t size, uint32_t push_size) {
    uint32_t words = (uint32_t)((size + push_size + sizeof(StreamWord) - 1) / sizeof(StreamWord));
    Command* command = stream_end(buffer);
    buffer->stream.words.count += words;
    prefetch_stream(command);
    *command = (Command){(uint8_t)opcode, (uint8_t)push_size, (uint16_t)words};
    // Fixed sizes compile to a few moves, where the exact one would be a call.
    char* to = (char*)command + size;
    const char* from = (const char*)buffer->push_constants;
    if (push_size) memcpy(to, from, PUSH_BYTES / 4);
    if (push_size > PUSH_BYTES / 4) memcpy(to + PUSH_BYTES / 4, from + PUSH_BYTES / 4, PUSH_BYTES / 4);
    if (push_size > PUSH_BYTES / 2) memcpy(to + PUSH_BYTES / 2, from + PUSH_BYTES / 2, PUSH_BYTES / 2);
    return command;
}

static inline bool reserve_command(Call call, agfxCommandBuffer* buffer, size_t size) {
    return ARRAY_RESERVE(&call.device->allocator, buffer->stream.words, command_room(size)) ||
           agfx_fail_recording(call, buffer);
}

static inline void* add_command(Call call, agfxCommandBuffer* buffer, Opcode opcode, size_t size, uint32_t push_size) {
    return reserve_command(call, buffer, size) ? append_command(buffer, opcode, size, push_size) : NULL;
}

static inline bool add_node(Call call, agfxCommandBuffer* buffer, NodeKind kind) {
    const Allocator* allocator = &call.device->allocator;
    return (ARRAY_PUSH(allocator, buffer->work.nodes, ((SyncNode){buffer->work.accesses.count, kind})) &&
            ARRAY_PUSH(allocator, buffer->stream.node_starts, buffer->stream.words.count)) ||
           agfx_fail_recording(call, buffer);
}

// A barrier between the commands so far and the next. Only explicit mode needs it, outside a render pass.
void agfx_declare_barrier(Call call, agfxCommandBuffer* buffer, SyncStages after, SyncStages before);

#endif
