#include "sync/ranges.h"

#include "sync/history.h"

enum { LOWER, HIGHER };

uint32_t agfx_ranges_create(RangePool* pool, uint64_t size, SyncLayout layout) {
    if (!ARRAY_RESERVE(pool->allocator, pool->segments, 2)) return NO_SEGMENT;
    uint32_t index = max_u32(pool->segments.count, NO_SEGMENT + 1);
    pool->segments.items[index] = (Segment){.end = size, .layout = layout};
    pool->segments.count = index + 1;
    return index;
}

// Splays from the top: what is passed on the way down gathers in a lower and a higher tree.
uint32_t agfx_ranges_find(RangePool* pool, uint32_t* root, uint64_t position) {
    Segment* segments = pool->segments.items;
    uint32_t sides[2], *open[2] = {&sides[LOWER], &sides[HIGHER]}, at = *root;
    while (position < segments[at].begin || position >= segments[at].end) {
        bool toward = position >= segments[at].end;
        uint32_t child = segments[at].children[toward];
        if (toward == HIGHER ? position >= segments[child].end : position < segments[child].begin) {
            segments[at].children[toward] = segments[child].children[!toward];
            segments[child].children[!toward] = at;
            at = child;
        }
        *open[!toward] = at;
        open[!toward] = &segments[at].children[toward];
        at = segments[at].children[toward];
    }
    *open[LOWER] = segments[at].children[LOWER];
    *open[HIGHER] = segments[at].children[HIGHER];
    memcpy(segments[at].children, sides, sizeof sides);
    return *root = at;
}

// Cuts the root in two. Returns the upper part, which is the new root.
static uint32_t split_root(RangePool* pool, uint32_t* root, uint64_t position) {
    if (!ARRAY_RESERVE(pool->allocator, pool->segments, 1)) return NO_SEGMENT;
    Segment *lower = &pool->segments.items[*root], *upper = &pool->segments.items[pool->segments.count];
    *upper = *lower;
    upper->begin = lower->end = position;
    upper->children[LOWER] = *root;
    lower->children[HIGHER] = NO_SEGMENT;
    return *root = lower->next = pool->segments.count++;
}

uint32_t agfx_ranges_cut(RangePool* pool, uint32_t* root, uint64_t begin, uint64_t end) {
    uint32_t first = agfx_ranges_find(pool, root, begin);
    if (pool->segments.items[first].begin < begin) first = split_root(pool, root, begin);
    if (!first) return NO_SEGMENT;
    uint32_t last = pool->segments.items[first].end >= end ? first : agfx_ranges_find(pool, root, end - 1);
    if (pool->segments.items[last].end > end && !split_root(pool, root, end)) return NO_SEGMENT;
    return first;
}

// Takes the segment that starts at `begin`, which is not the first, out of the tree.
static void erase(RangePool* pool, uint32_t* root, uint64_t begin) {
    Segment* erased = &pool->segments.items[agfx_ranges_find(pool, root, begin)];
    *root = agfx_ranges_find(pool, &erased->children[LOWER], begin - 1);
    pool->segments.items[*root].children[HIGHER] = erased->children[HIGHER];
}

void agfx_ranges_fuse(RangePool* pool, uint32_t* root, uint32_t first, uint64_t end) {
    Segment* segments = pool->segments.items;
    for (Segment* kept = &segments[first]; kept->end < end;) {
        Segment* next = &segments[kept->next];
        if (next->layout != kept->layout) {
            kept = next;
            continue;
        }
        for (uint32_t i = 0; i < next->history.count; i++) history_add(&kept->history, next->history.marks[i]);
        erase(pool, root, next->begin);
        kept->end = next->end;
        kept->next = next->next;
        next->end = 0; // No guess may match it.
    }
}
