// A set of placed resources, which finds those that share memory with another at a logarithmic cost for each.
#ifndef AGFX_CORE_PLACEMENTS_H
#define AGFX_CORE_PLACEMENTS_H

#include "core/resources.h"

typedef struct Placed {
    Resource* resource;
    uint64_t begin, end;
    uint64_t reach; // The furthest end in its subtree.
    uint32_t children[2];
    uint32_t value; // For the set's owner.
} Placed;

// A treap. Item 0 stands for none.
typedef struct Placements {
    ARRAY(Placed) nodes;
    uint32_t root, first_free;
} Placements;

static inline void placements_clear(Placements* set) { set->nodes.count = set->root = set->first_free = 0; }

// The first one's place is given, so that a walk down the tree need not touch each resource.
static inline bool is_placed_before(uint64_t place, const Resource* a, const Resource* b) {
    return place != b->place ? place < b->place : (uintptr_t)a < (uintptr_t)b;
}

// The resource must not be in the set. False without memory.
bool agfx_placements_add(Placements* set, const Allocator* allocator, Resource* resource, uint32_t value);
// The resource must be in the set.
void agfx_placements_remove(Placements* set, const Resource* resource);
const Placed* agfx_placements_find(const Placements* set, const Resource* resource);

// Returns whether the search ends with this one.
typedef bool (*PlacedVisitor)(void* context, const Placed* placed);

// Visits in order those that overlap the resource, itself included, and start at `from` or later. Returns the one at
// which it ended, or NULL.
const Placed* agfx_placements_search(const Placements* set, const Resource* resource, uint64_t from,
                                     PlacedVisitor visit, void* context);

// The first that overlaps the resource and is not it, or NULL.
const Placed* agfx_placements_first_alias(const Placements* set, const Resource* resource);

#endif
