// What a backend provides. Arguments arrive checked and plans finished: it only translates.
//
// A function that takes a Call reports its own failure. A destroy function takes an object whose creation failed.
#ifndef AGFX_CORE_BACKEND_H
#define AGFX_CORE_BACKEND_H

#include "core/commands.h"
#include "core/structure.h"
#include "sync/join.h"

enum { MAX_BACK_BUFFERS = 16, COLOR_SPACE_COUNT = AGFX_COLOR_SPACE_HDR10 + 1 };

typedef struct Recording Recording;

typedef struct Capabilities {
    agfxDeviceInfo info;
    agfxDeviceLimits limits;
    bool prefers_general_layout; // Changing an image's layout gains nothing here.
    bool shows_names;            // A debugger or a validation layer is listening.
    bool logs_accesses;          // Shaders can write to Recording.log, for explicit mode's reports.
    // Only attachments have layouts, and only the graphics queue can change or use those.
    bool has_resource_states;
    bool places_structures; // The backend finds their memory itself, and they have no buffer.
    bool cube_arrays, timestamps;
    uint8_t lanes[LANE_COUNT]; // For each type of queue: its own number, or 0 if it shares the graphics queue.
    uint32_t max_task_groups[3], max_mesh_groups[3];
    uint32_t max_task_group_total, max_mesh_group_total;
    uint32_t max_indirect_draws;
    uint32_t shader_formats; // A bit for each ShaderFormat that the device runs.
    uint32_t max_geometries, max_instances, max_primitives;
    uint32_t extra_instance_bytes;    // Beyond INSTANCE_BYTES.
    uint32_t structure_handle_offset; // Added to a top level's slot, where structures share the heap of views.
    uint32_t copy_row_alignment, copy_offset_alignment; // What copies to textures are quickest with. 0: anything.
    uint32_t max_viewport_side;
    float viewport_bounds[2];
    uint8_t format_usages[FORMAT_COUNT]; // agfxTextureUsage bits, and those below.
} Capabilities;

enum { FORMAT_COPYABLE = 16, FORMAT_BLENDABLE = 32, FORMAT_FILTERABLE = 64 };

typedef struct Limits {
    uint32_t least, most;
} Limits;

// What a window can show. Every window can show images in turn (FIFO).
typedef struct SurfaceOffer {
    Limits width, height, images;
    uint64_t formats[COLOR_SPACE_COUNT]; // A bit for each format, since the two are offered only as a pair.
    bool converts;                       // A pair that was offered once stays usable.
    bool mailbox, immediate, display_wait;
    bool copies; // To and from its images.
} SurfaceOffer;

_Static_assert(FORMAT_COUNT <= 64, "a window's formats are the bits of one word");

typedef struct WindowImages {
    uint32_t width, height, count;
    bool copyable;
    void* natives[MAX_BACK_BUFFERS];
} WindowImages;

// Only WINDOW_FAILED has been reported.
typedef enum WindowStatus {
    WINDOW_OK,
    WINDOW_SUBOPTIMAL,  // The call worked, but new images would fit better.
    WINDOW_OUT_OF_DATE, // It needs new images.
    WINDOW_LOST,        // It needs a new surface.
    WINDOW_NOT_READY,
    WINDOW_FAILED
} WindowStatus;

typedef struct Backend {
    // Sets device->native and device->capabilities.
    bool (*create_device)(Call call, const agfxDeviceCreateInfo* info);
    // Likewise sets device->native, but opens no adapter. Returns how many there are.
    uint32_t (*list_adapters)(Call call, agfxAdapterInfo* adapters, uint32_t capacity);
    void (*destroy_device)(agfxDevice* device);
    // Asked only of formats that can be attachments.
    uint32_t (*sample_counts)(agfxDevice* device, agfxTextureFormat format);
    // Fills in the driver's part.
    void (*memory_budget)(agfxDevice* device, agfxMemoryBudget* budget);
    // Gives debuggers the name of a buffer or texture.
    void (*name_resource)(const Resource* resource);

    bool (*allocate_block)(agfxDevice* device, MemoryBlock* block);
    void (*free_block)(agfxDevice* device, MemoryBlock* block);
    // For a block that can hold every resource that the heap's type of memory allows.
    bool (*choose_heap_pool)(Call call, const agfxHeap* heap, uint32_t* pool);
    // The room that a resource, which is described but not created, takes in a heap.
    bool (*measure_resource)(Call call, const Resource* resource, agfxAllocationInfo* needs);
    // These two find memory for a resource, unless it is in a heap already.
    bool (*create_buffer)(Call call, agfxBuffer* buffer);
    void (*destroy_buffer)(agfxBuffer* buffer);
    bool (*create_texture)(Call call, agfxTexture* texture);
    void (*destroy_texture)(agfxTexture* texture);

    // Makes a texture view, filling its slot, or a render target, which has handle 0.
    bool (*create_texture_view)(Call call, Object* view, uint32_t handle, const agfxTexture* texture,
                                const TextureSlice* slice);
    void (*destroy_texture_view)(Object* view);
    bool (*create_buffer_view)(Call call, const View* view, const agfxBuffer* buffer);
    bool (*create_sampler)(Call call, agfxSampler* sampler, const agfxSamplerCreateInfo* info);
    void (*destroy_sampler)(agfxSampler* sampler);

    // `code` has at least one of the device's shader formats, aligned to 4 bytes, and lasts only for the call.
    bool (*create_module)(Call call, agfxShaderModule* module, const ShaderCode code[SHADER_FORMAT_COUNT]);
    void (*destroy_module)(agfxShaderModule* module);
    // In `info` the stencil masks are literal, and depth and colour writes that cannot happen are off.
    bool (*create_render_pipeline)(Call call, Pipeline* pipeline, const agfxRenderPipelineCreateInfo* info, Blob cache);
    bool (*create_compute_pipeline)(Call call, Pipeline* pipeline, const agfxComputePipelineCreateInfo* info,
                                    Blob cache);
    void (*destroy_pipeline)(Pipeline* pipeline);
    // With no `data`, only sets `size`.
    bool (*read_pipeline_cache)(Call call, const Pipeline* pipeline, void* data, size_t* size);

    // Fills in the sizes.
    bool (*measure_structure)(Call call, agfxAccelerationStructure* structure);
    // Its storage exists, unless the backend places it. It sets the address, and fills the slot of a top level.
    bool (*create_structure)(Call call, agfxAccelerationStructure* structure);
    void (*destroy_structure)(agfxAccelerationStructure* structure);
    // Writes INSTANCE_BYTES, and the extra ones.
    void (*write_instance)(const agfxAccelerationStructureInstance* instance, void* native);

    bool (*create_recording)(Call call, Recording* recording);
    void (*destroy_recording)(agfxDevice* device, Recording* recording);
    // Replaces the recording's commands, and counts its barrier calls. With no plan, it leaves none.
    bool (*encode)(Call call, Recording* recording, const Stream* stream, const SyncPlan* plan);
    // The value of one of a finished recording's queries: nanoseconds or samples.
    uint64_t (*read_query)(agfxDevice* device, const Recording* recording, QueryKind kind, uint32_t slot);
    // Puts a barrier before the recording's commands, and counts it. `previous` is the one before it in the
    // submission, or NULL. Under the lock, as submit is. A recording that has back buffers or
    // `encodes_at_submit` gets the call even for no barrier.
    bool (*encode_prologue)(Call call, Recording* recording, const Recording* previous, const SyncBarrier* barrier);
    // Runs a list of recordings of one lane, after `waits` on the others. Then the last one's time is finished, and
    // the images that they present may be shown.
    bool (*submit)(Call call, const Recording* first, Moment waits);
    // Waits up to `timeout` nanoseconds for `time`, and returns a time known to be finished on that lane.
    uint64_t (*wait)(Call call, uint32_t lane, uint64_t time, uint64_t timeout);
    // For a fence that has a native semaphore. It raises that to `value` after the work so far, or at once if it can.
    void (*signal_semaphore)(Call call, agfxFence* fence, uint64_t value, bool at_once);
    uint64_t (*semaphore_value)(agfxFence* fence);
    void (*destroy_semaphore)(agfxFence* fence);
    // Returns once a lost device has let go of everything.
    void (*drain)(agfxDevice* device);

    // Checks the swap chain's window handle. The surface opens later, and may close and open again.
    bool (*create_window)(Call call, agfxSwapChain* swap_chain);
    void (*destroy_window)(agfxSwapChain* swap_chain);
    WindowStatus (*open_surface)(Call call, agfxSwapChain* swap_chain);
    void (*close_surface)(agfxSwapChain* swap_chain);
    WindowStatus (*query_surface)(Call call, agfxSwapChain* swap_chain, SurfaceOffer* offer);
    // Replaces the images, which the GPU has finished with, by those of swap_chain->info. It may raise the count.
    WindowStatus (*create_window_images)(Call call, agfxSwapChain* swap_chain, WindowImages* images);
    void (*set_hdr_metadata)(agfxSwapChain* swap_chain);
    // The frame that last used this `slot` has finished.
    WindowStatus (*acquire)(Call call, agfxSwapChain* swap_chain, uint32_t slot, uint64_t timeout, uint32_t* image);
    // Whether the window wants another frame, waiting up to `timeout` for that.
    bool (*await_turn)(agfxSwapChain* swap_chain, uint64_t timeout);
    WindowStatus (*present)(Call call, agfxSwapChain* swap_chain, uint32_t image);
    // Until at most `allowed` of the images presented are not yet shown.
    WindowStatus (*wait_for_display)(Call call, agfxSwapChain* swap_chain, uint32_t allowed, uint64_t timeout);
} Backend;

const Backend* agfx_vulkan_backend(void);
const Backend* agfx_d3d12_backend(void);
const Backend* agfx_metal4_backend(void);

#endif
