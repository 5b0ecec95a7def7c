// Buffers, textures, and the views through which commands reach them.
#ifndef AGFX_CORE_RESOURCES_H
#define AGFX_CORE_RESOURCES_H

#include "base/bits.h"
#include "core/formats.h"
#include "core/lifetime.h"
#include "core/memory.h"
#include "sync/model.h"

typedef struct Resource {
    Object object;
    SyncResource sync;
    MemoryRange memory;
    uint64_t listed; // Its number among those that frame files have listed.

    // If it is placed.
    agfxHeap* heap;
    uint64_t place; // Its offset among all heaps, laid end to end.
    uint64_t extent, alignment;
    uint64_t last_owned; // The latest recording that ended with it holding its memory.
    bool transient;
} Resource;

static inline Resource* resource_of(SyncResource* sync) { return (Resource*)((char*)sync - offsetof(Resource, sync)); }

struct agfxBuffer {
    Resource base;
    agfxBufferCreateInfo info;
    void* mapped;  // Where the API maps resources and not their blocks.
    bool borrowed; // From an indirect bundle.
};

typedef enum TextureOwner {
    OWNER_PROGRAM,
    OWNER_SWAP_CHAIN, // If it has a window, commands may not touch the texture.
    OWNER_ACQUIRED,
    OWNER_GONE // It went with a resize.
} TextureOwner;

// How far an acquired back buffer's frame has got.
typedef enum FrameProgress { FRAME_UNTOUCHED, FRAME_RECORDED, FRAME_SUBMITTED, FRAME_CLOSED } FrameProgress;

struct agfxTexture {
    Resource base;
    agfxTextureCreateInfo info;
    uint32_t width, height, depth, layers, mips, samples;
    bool refuses_copies;
    bool keeps_layout;     // It never leaves its home layout.
    agfxSwapChain* window; // Of a window's back buffer. It dangles once that is gone.
    _Atomic TextureOwner owner;
    _Atomic FrameProgress frame;
    SyncLayout few_layouts[16]; // Spares most textures an allocation.
};

// Mips and layers, with every default and "all" worked out.
typedef struct TextureSlice {
    agfxTextureFormat format;
    agfxTextureType type;
    agfxTextureUsage usage; // One bit.
    bool of_stencil;
    uint32_t first_mip, mip_count, first_layer, layer_count;
} TextureSlice;

// A slot of the resource heap. It covers `runs` ranges of its resource, `stride` apart.
typedef struct View {
    Object object;
    SyncResource* resource;
    uint64_t begin, end;
    uint32_t runs, stride;
    uint32_t handle;
    uint8_t kind; // A REFLECT_* bit.
    SyncLayout layout;
    bool writeable, structured;
} View;

struct agfxTextureView {
    View view;
};

struct agfxBufferView {
    View view;
};

struct agfxSampler {
    Object object;
    uint32_t handle;
};

struct agfxRenderTarget {
    Object object;
    agfxTexture* texture;
    agfxTextureFormat format;
    uint32_t subresource, slice, width, height;
};

// An empty span meets nothing.
static inline bool spans_meet(uint64_t a, uint64_t a_length, uint64_t b, uint64_t b_length) {
    return max_u64(a, b) < min_u64(a + a_length, b + b_length);
}

static inline uint32_t index_size(const agfxBuffer* buffer) { return buffer->info.stride == 2 ? 2 : 4; }

static inline uint32_t texture_subresource(const agfxTexture* texture, uint32_t mip, uint32_t layer) {
    return mip * texture->layers + layer;
}

typedef struct TextureRange {
    uint32_t mip, mips, layer, layers;
} TextureRange;

// Takes a range from the front of a run of subresources: part of one mip's layers, or whole mips.
static inline TextureRange take_texture_range(const agfxTexture* texture, uint32_t* begin, uint32_t end) {
    uint32_t mip = *begin / texture->layers, layer = *begin % texture->layers;
    uint32_t layers = min_u32(texture->layers - layer, end - *begin);
    uint32_t mips = layers == texture->layers ? (end - *begin) / layers : 1;
    *begin += mips * layers;
    return (TextureRange){mip, mips, layer, layers};
}

static inline SyncLayout texture_layout(const agfxTexture* texture, SyncLayout best) {
    return texture->keeps_layout ? texture->base.sync.home : best;
}

// Of a buffer that is mapped.
static inline void* buffer_bytes(const agfxBuffer* buffer) {
    return buffer->mapped ? buffer->mapped : buffer->base.memory.block->mapped + buffer->base.memory.offset;
}

static inline const char* buffer_name(const agfxBuffer* buffer) { return buffer->base.object.name; }
static inline const char* texture_name(const agfxTexture* texture) { return texture->base.object.name; }

// Buffers have no layouts.
static inline bool is_texture(const Resource* resource) { return resource->sync.layouts != NULL; }

// agfxTextureUsage and FORMAT_* bits.
uint32_t agfx_format_usages(const agfxDevice* device, agfxTextureFormat format);

// Whether an attachment of this format may have that many samples. 0 reads as 1.
bool agfx_check_sample_count(Call call, agfxTextureFormat format, uint32_t count);

void agfx_name_resource(Resource* resource, const char* name);

bool agfx_check_buffer_range(Call call, const agfxBuffer* buffer, uint64_t offset, uint64_t size);

// Zeros, after a report, if it could not be created.
agfxAllocationInfo agfx_measure_buffer(Call call, const agfxBufferCreateInfo* info);
agfxAllocationInfo agfx_measure_texture(Call call, const agfxTextureCreateInfo* info);

// Before the backend creates a resource: gives it its place, if it has a heap.
bool agfx_place_resource(Call call, Resource* resource, agfxHeap* heap, uint64_t offset);

// As agfx_object_publish.
void* agfx_publish_resource(Call call, Resource* resource, bool created);

// What a buffer and a texture both do as they die.
bool agfx_detach_resource(Object* object);
void agfx_free_resource_memory(const Resource* resource);

// The checks of destroying one.
bool agfx_may_destroy_resource(Call call, const Resource* resource);

agfxBufferView* agfx_buffer_view_create(Call call, const agfxBufferViewCreateInfo* info);

agfxBuffer* agfx_buffer_create(Call call, const agfxBufferCreateInfo* info, const char* name);

// With a `window`, it wraps that window's native `image`.
agfxTexture* agfx_texture_create(Call call, const agfxTextureCreateInfo* info, const char* name, agfxSwapChain* window,
                                 void* image);

// CHECK_OBJECT, and that it is not a back buffer from before a resize.
bool agfx_check_texture(Call call, const agfxTexture* texture);

bool agfx_check_subresource(Call call, const agfxTexture* texture, uint32_t mip, uint32_t layer);

#endif
