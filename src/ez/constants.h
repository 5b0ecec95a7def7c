// One frame slot's share of the constant ring. Pages and their views are kept, so a steady frame only copies.
#ifndef AGFX_EZ_CONSTANTS_H
#define AGFX_EZ_CONSTANTS_H

#include "base/allocator.h"
#include "core/diagnostics.h"

typedef struct ConstantPage ConstantPage;

typedef struct ConstantPages {
    ConstantPage* first;
    ConstantPage* current; // NULL until the frame writes.
    uint32_t used_lines;   // Of the current page.
} ConstantPages;

// Returns the handle of a view of the copy, or reports and returns 0. `view_size` is the most that a view shows.
uint32_t agfx_ez_write_constants(Call call, ConstantPages* pages, const Allocator* allocator, const void* data,
                                 uint32_t size, uint64_t view_size);

// The GPU must have finished with what they hold.
static inline void rewind_constants(ConstantPages* pages) { pages->current = NULL; }

// Frees the host's side alone.
void agfx_ez_free_constants(ConstantPages* pages, const Allocator* allocator);

#endif
