// Heaps, and resources that share their memory.
//
// Within a command buffer, the heap is one more resource whose bytes the aliases read and write (aliasing.c). Between
// command buffers, a use of one alias counts as a use of the others (alias_uses.c).
#ifndef AGFX_CORE_HEAP_H
#define AGFX_CORE_HEAP_H

#include "core/recording.h"

struct agfxHeap {
    Resource base; // Its memory is a whole block of its own.
    agfxHeapCreateInfo info;
    MemoryBlock block;
};

static inline bool share_memory(const Resource* a, const Resource* b) {
    return a->heap == b->heap && spans_meet(a->memory.offset, a->extent, b->memory.offset, b->extent);
}

agfxHeap* agfx_heap_create(Call call, const agfxHeapCreateInfo* info);

// Gives a new resource that place in the heap.
bool agfx_place_in_heap(Call call, Resource* resource, agfxHeap* heap, uint64_t offset, agfxAllocationInfo needs);

#endif
