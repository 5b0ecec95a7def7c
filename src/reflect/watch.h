// Rewrites a shader so that it logs what it really accesses: views, acceleration structures, and the cells of views.
// A cell is a byte of a buffer, or a texel of a storage image.
//
// Set 1 has two storage buffers: the node's header, and the log, which is laid out as
//
//     flags | a bit for each view whose cells are not wanted | table of views | table of pages
//
// Both tables are hash sets that start as zeros. A record is a key, whose words are claimed one at a time and are never
// 0, and in the second table a bit for each cell of a page. An access that finds no room there goes in the first.
#ifndef AGFX_REFLECT_WATCH_H
#define AGFX_REFLECT_WATCH_H

#include "reflect/edit.h"

// An atomic use both reads and changes a value. Atomic loads are reads, and atomic stores and exchanges are writes.
typedef enum WatchedUse { WATCHED_READ, WATCHED_WRITE, WATCHED_ATOMIC, WATCHED_RAYS, WATCHED_USE_COUNT } WatchedUse;

enum { WATCH_SET = 1, WATCH_HEADER_BINDING = 0, WATCH_LOG_BINDING = 1, WATCH_BINDINGS = 2 };

// Vulkan allows no larger alignment for a buffer's offset.
enum { WATCH_HEADER_STRIDE = 256 };

// The words of a header. With no node nothing is logged, and with no pages only whole views are.
enum { HEADER_NODE, HEADER_VIEW_RECORDS, HEADER_PAGE_RECORDS, WATCH_HEADER_WORDS };

// The words of a key. From the top, they hold:
enum {
    KEY_WHO,  // The node plus one, the stage and the use.
    KEY_VIEW, // The page's row in an image, and the handle.
    KEY_PAGE, // The page's slice and column in an image, or its number in a buffer; plus one.
    KEY_WORDS
};

enum {
    WATCH_TAG_BITS = 5,
    WATCH_HANDLE_BITS = 20,
    WATCH_COLUMN_BITS = 12, // And as many for a row.
    PAGE_SIDE_BITS = 5,
    PAGE_SIDE = 1 << PAGE_SIDE_BITS, // In an image, each word of a page is a row of texels.
    PAGE_CELLS = PAGE_SIDE * PAGE_SIDE,
    PAGE_RECORD_WORDS = KEY_WORDS + PAGE_SIDE
};

// The words of the log.
enum {
    LOG_VIEWS_OVERFLOWED,
    LOG_PAGES_OVERFLOWED,
    LOG_WHOLE_VIEWS,
    LOG_TABLES = LOG_WHOLE_VIEWS + (1 << WATCH_HANDLE_BITS) / 32
};

static inline uint32_t watch_tag(ReflectStage stage, WatchedUse use) { return stage * WATCHED_USE_COUNT + use; }

// False without memory, and then the code is of no use.
bool agfx_spirv_watch(const Allocator* allocator, Words* code, ReflectStage stage);

#endif
