// The state of each part of a resource: segments that tile it, linked in order and indexed by a splay tree.
//
// An access cuts at most two segments, and fuses those that it spans if they are many. So its amortised cost is
// logarithmic, however finely the resource was cut before, and constant if it is near one of the last few.
#ifndef AGFX_SYNC_RANGES_H
#define AGFX_SYNC_RANGES_H

#include "sync/model.h"

enum { NO_SEGMENT = 0 };

typedef struct Segment {
    uint64_t begin, end;
    uint32_t next, children[2];
    uint32_t last_node; // The latest node to touch it, plus one.
    uint32_t tag;       // For the pool's owner. Both parts of a cut keep it.
    SyncLayout layout;  // Undefined until it is first touched.
    SyncHistory history;
} Segment;

// Holds the segments of many resources. Each is known by its root, which any call may move.
typedef struct RangePool {
    const Allocator* allocator;
    ARRAY(Segment) segments;
} RangePool;

// Returns the root of one untouched segment, or NO_SEGMENT without memory.
uint32_t agfx_ranges_create(RangePool* pool, uint64_t size, SyncLayout layout);

uint32_t agfx_ranges_find(RangePool* pool, uint32_t* root, uint64_t position);

// Makes segments start at `begin` and at `end`. Returns the one at `begin`, or NO_SEGMENT without memory.
uint32_t agfx_ranges_cut(RangePool* pool, uint32_t* root, uint64_t begin, uint64_t end);

// As agfx_ranges_cut, at once if the range is exactly the segment `guess`.
static inline uint32_t ranges_select_at(RangePool* pool, uint32_t* root, uint32_t guess, uint64_t begin, uint64_t end) {
    const Segment* segment = &pool->segments.items[guess];
    return segment->begin == begin && segment->end == end ? guess : agfx_ranges_cut(pool, root, begin, end);
}

// The usual resource is used whole.
static inline uint32_t ranges_select(RangePool* pool, uint32_t* root, uint64_t begin, uint64_t end) {
    return ranges_select_at(pool, root, *root, begin, end);
}

// Fuses neighbours of equal layout from `first` up to `end`, pooling their histories.
void agfx_ranges_fuse(RangePool* pool, uint32_t* root, uint32_t first, uint64_t end);

// The segment after `index` if it starts before `end`.
static inline uint32_t ranges_next(const RangePool* pool, uint32_t index, uint64_t end) {
    const Segment* segment = &pool->segments.items[index];
    return segment->end < end ? segment->next : NO_SEGMENT;
}

#endif
