#include "ez/constants.h"

#include "base/bits.h"

// A view may start at any line.
enum { LINE_BYTES = 256, PAGE_LINES = 1024, MAX_BLOCK_BYTES = 65536 };

struct ConstantPage {
    ConstantPage* next;
    agfxBuffer* buffer;
    uint8_t* bytes;
    uint32_t handles[PAGE_LINES]; // 0 until a block starts at that line.
};

static ConstantPage* create_page(Call call, const Allocator* allocator) {
    ConstantPage* page = agfx_allocate_zeroed(allocator, sizeof *page);
    if (!CHECK(page, call, DIAG_OUT_OF_MEMORY, "no host memory to grow the constant ring")) return NULL;
    agfxBufferCreateInfo info = {.size = PAGE_LINES * LINE_BYTES,
                                 .usage = AGFX_BUFFER_USAGE_CONSTANT,
                                 .memoryType = AGFX_BUFFER_MEMORY_TYPE_UPLOAD};
    page->buffer = agfxBufferCreate(call.device, &info);
    if (!page->buffer) {
        agfx_free(allocator, page);
        return NULL;
    }
    agfxBufferSetName(page->buffer, "constant ring");
    page->bytes = agfxBufferMap(page->buffer);
    return page;
}

static bool turn_page(Call call, ConstantPages* pages, const Allocator* allocator) {
    ConstantPage** next = pages->current ? &pages->current->next : &pages->first;
    if (!*next) *next = create_page(call, allocator);
    if (!*next) return false;
    pages->current = *next;
    pages->used_lines = 0;
    return true;
}

static uint32_t create_view(agfxDevice* device, agfxBuffer* buffer, uint32_t line) {
    agfxBufferViewCreateInfo info = {buffer, AGFX_BUFFER_VIEW_TYPE_CONSTANT, .offset = line * LINE_BYTES};
    agfxBufferView* view = agfxBufferViewCreate(device, &info);
    return view ? (uint32_t)agfxBufferViewGetHandle(view) : 0;
}

uint32_t agfx_ez_write_constants(Call call, ConstantPages* pages, const Allocator* allocator, const void* data,
                                 uint32_t size, uint64_t view_size) {
    uint32_t most = (uint32_t)min_u64(MAX_BLOCK_BYTES, view_size);
    if (!CHECK(size, call, DIAG_INVALID_ARGUMENT, "size is 0") ||
        !CHECK(size <= most, call, DIAG_OVER_LIMIT, "size is %u; a shader sees at most %u bytes of constants", size,
               most))
        return 0;
    uint32_t lines = (size + LINE_BYTES - 1) / LINE_BYTES;
    if ((!pages->current || pages->used_lines + lines > PAGE_LINES) && !turn_page(call, pages, allocator)) return 0;

    ConstantPage* page = pages->current;
    uint32_t line = pages->used_lines;
    if (!page->handles[line] && !(page->handles[line] = create_view(call.device, page->buffer, line))) return 0;
    pages->used_lines += lines;
    memcpy(page->bytes + line * LINE_BYTES, data, size);
    return page->handles[line];
}

void agfx_ez_free_constants(ConstantPages* pages, const Allocator* allocator) {
    while (pages->first) {
        ConstantPage* page = pages->first;
        pages->first = page->next;
        agfx_free(allocator, page);
    }
}
