#include "core/access_log.h"

#include <stdlib.h>

// A table starts with at most the usual number of records. Each overflow multiplies the sizes of later ones.
enum { FEWEST_RECORDS = 256, USUAL_MOST_RECORDS = 1 << 18, LOG_GROWTH = 4, MAX_LOG_SCALE = 16 };

_Static_assert(MAX_VIEWS < 1 << WATCH_HANDLE_BITS, "a key holds a handle");

static agfxBuffer* create_zeros(Call call, uint64_t size) {
    agfxBufferCreateInfo info = {
        .size = size, .usage = AGFX_BUFFER_USAGE_SHADER_WRITE, .memoryType = AGFX_BUFFER_MEMORY_TYPE_READBACK};
    agfxBuffer* buffer = agfx_buffer_create(call, &info, "access log");
    if (buffer) memset(buffer_bytes(buffer), 0, (size_t)size);
    return buffer;
}

bool agfx_create_blank_log(Call call) {
    call.device->log_scale = 1;
    call.device->blank_log = create_zeros(call, WATCH_HEADER_STRIDE);
    return call.device->blank_log != NULL;
}

static uint32_t* log_words(const Recording* recording) {
    return (uint32_t*)buffer_bytes(recording->log) + recording->log_start / sizeof(uint32_t);
}

// ---- Pages ----

typedef struct PageGrid {
    uint32_t width, height, depth; // In texels.
    uint32_t columns, rows;
} PageGrid;

static PageGrid grid_of(SyncResource* resource, uint64_t subresource) {
    const agfxTexture* texture = (const agfxTexture*)resource_of(resource);
    uint32_t mip = (uint32_t)subresource / texture->layers;
    uint32_t width = mip_size(texture->width, mip), height = mip_size(texture->height, mip);
    return (PageGrid){width, height, mip_size(texture->depth, mip), divide_up(width, PAGE_SIDE),
                      divide_up(height, PAGE_SIDE)};
}

// Never too few.
static uint64_t count_pages(SyncResource* resource, uint64_t begin, uint64_t end) {
    if (!is_texture(resource_of(resource))) return (end - begin) / PAGE_CELLS + 1;
    PageGrid grid = grid_of(resource, begin);
    return (end - begin) * grid.columns * grid.rows * grid.depth;
}

// ---- Making one ----

typedef struct Demand {
    uint64_t views, pages;        // Records for known accesses.
    uint64_t any_view, any_pages; // How often each view, and each page of a writeable one, may need a record.
} Demand;

// A table is at most three quarters full, since what may write may also read and use atomics.
static uint64_t records_for(SyncStages stages, bool writes) {
    uint64_t records = 0;
    for (stages &= STAGES_SHADER; stages; stages &= stages - 1) records += writes ? 4 : 2;
    return records;
}

static void add_demand(Demand* demand, const agfxCommandBuffer* buffer, uint32_t node, bool logs_cells) {
    const SyncWork* work = &buffer->work;
    for (uint32_t i = work->nodes.items[node].first_access; i < work_accesses_end(work, node); i++) {
        const SyncAccess* access = &work->accesses.items[i];
        if (!access->resource) continue;
        uint64_t records = records_for(access->stages, access->writes);
        demand->views += records;
        if (logs_cells && (access->resource->classes & (CLASS_WRITEABLE_BUFFER | CLASS_STORAGE_TEXTURE)))
            demand->pages += records * count_pages(access->resource, access->begin, access->end);
    }
    if (!buffer->recording->has_unresolved) return;
    Reach reach = agfx_reach_of(&buffer->stream, node);
    for (uint32_t i = 0; i < CLASS_COUNT; i++) {
        uint64_t records = records_for(reach.reads[i], false) + records_for(reach.writes[i], true);
        demand->any_view += records;
        if (logs_cells && (1u << i & (CLASS_STORAGE_TEXTURE | CLASS_READABLE_BUFFER | CLASS_WRITEABLE_BUFFER)))
            demand->any_pages += records;
    }
}

// Returns the pages of all writeable views, and sets the others' bits in `whole_views` if there is one. A destroyed
// view gets no bit, since a writeable one may take its slot before the shaders run.
static uint64_t survey_views(agfxDevice* device, uint32_t* whole_views) {
    uint64_t pages = 0;
    agfx_lock(device);
    for (uint32_t handle = 1; handle <= device->views.used; handle++) {
        const View* view = (const View*)handle_holder(&device->views, handle);
        if (view && view->writeable) pages += count_pages(view->resource, view->begin, view->end);
        else if (view && !view->object.death && whole_views) whole_views[handle / 32] |= 1u << handle % 32;
    }
    agfx_unlock(device);
    return pages;
}

static uint64_t usual_records(uint64_t records) { return min_u64(records, USUAL_MOST_RECORDS); }

// Returns the log's size in words.
static uint64_t size_tables(agfxDevice* device, Recording* recording, Demand demand) {
    uint64_t scale = device->log_scale, handles = device->views.used + device->structures.used;
    uint64_t room = device->capabilities.limits.maxStorageViewSize / sizeof(uint32_t) - LOG_TABLES;
    uint64_t views = FEWEST_RECORDS + demand.views + usual_records(demand.any_view * handles);
    recording->view_records = (uint32_t)min_u64(scale * views, room / 2 / KEY_WORDS);
    uint64_t view_words = (uint64_t)recording->view_records * KEY_WORDS;

    if (demand.any_pages) demand.pages += demand.any_pages * usual_records(survey_views(device, NULL) + 1);
    uint64_t pages = demand.pages ? usual_records(FEWEST_RECORDS + demand.pages) : 0;
    recording->page_records = (uint32_t)min_u64(scale * pages, (room - view_words) / PAGE_RECORD_WORDS);
    return LOG_TABLES + view_words + (uint64_t)recording->page_records * PAGE_RECORD_WORDS;
}

bool agfx_create_log(Call call, agfxCommandBuffer* buffer, LoggedSpans* spans) {
    Recording* recording = buffer->recording;
    uint32_t nodes = buffer->work.nodes.count;
    Demand demand = {0};
    LoggedSpans open = {0};
    for (uint32_t node = 0; node < nodes; node++) {
        open.cells_end = max_u32(open.cells_end, spans[node].cells_end);
        open.views_end = max_u32(open.views_end, spans[node].views_end);
        spans[node] = open;
        if (node < open.views_end) add_demand(&demand, buffer, node, node < open.cells_end);
    }
    recording->log_start = (uint64_t)nodes * WATCH_HEADER_STRIDE;
    uint64_t size = recording->log_start + size_tables(call.device, recording, demand) * sizeof(uint32_t);
    // The recording's pin keeps the log until it has run.
    agfx_open_pin(call, buffer);
    recording->log = create_zeros(call, size);
    agfx_object_destroy(call, (Object*)recording->log);
    agfx_close_pin(buffer);
    if (!recording->log) return false;

    if (recording->page_records) survey_views(call.device, log_words(recording) + LOG_WHOLE_VIEWS);
    uint32_t* header = buffer_bytes(recording->log);
    for (uint32_t node = 0; node < nodes; node++, header += WATCH_HEADER_STRIDE / sizeof *header) {
        header[HEADER_NODE] = node < spans[node].views_end ? node + 1 : 0;
        header[HEADER_VIEW_RECORDS] = recording->view_records;
        header[HEADER_PAGE_RECORDS] = node < spans[node].cells_end ? recording->page_records : 0;
    }
    return true;
}

// ---- Reading one ----

static void read_record(Case* c, LogContents* contents, const uint32_t* record, bool is_page) {
    static const SyncStages stages[] = {STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COMPUTE, STAGE_TASK, STAGE_MESH};
    uint32_t node = (record[KEY_WHO] >> WATCH_TAG_BITS) - 1, tag = record[KEY_WHO] % (1u << WATCH_TAG_BITS);
    if (node >= c->work->nodes.count || tag / WATCHED_USE_COUNT >= COUNT_OF(stages)) return;
    LoggedAccess access = {node,
                           record[KEY_VIEW] % (1u << WATCH_HANDLE_BITS),
                           (WatchedUse)(tag % WATCHED_USE_COUNT),
                           stages[tag / WATCHED_USE_COUNT],
                           record[KEY_VIEW] >> WATCH_HANDLE_BITS,
                           record[KEY_PAGE] - 1,
                           is_page ? record + KEY_WORDS : NULL};
    c->failed |= !ARRAY_PUSH(c->audit->allocator, contents->accesses, access);
}

static int compare_logged(const void* left, const void* right) {
    const LoggedAccess *a = left, *b = right;
    const int64_t orders[] = {(int64_t)a->node - b->node, (int64_t)a->handle - b->handle, (int64_t)b->use - a->use};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i]) return orders[i] > 0 ? 1 : -1;
    return 0;
}

LogContents agfx_read_log(Case* c, const Recording* recording) {
    const uint32_t *log = log_words(recording), *record = log + LOG_TABLES;
    LogContents contents = {.lacks_views = log[LOG_VIEWS_OVERFLOWED], .lacks_cells = log[LOG_PAGES_OVERFLOWED]};
    for (uint32_t i = 0; i < recording->view_records; i++, record += KEY_WORDS)
        read_record(c, &contents, record, false);
    for (uint32_t i = 0; i < recording->page_records; i++, record += PAGE_RECORD_WORDS)
        read_record(c, &contents, record, true);
    if (contents.accesses.count)
        qsort(contents.accesses.items, contents.accesses.count, sizeof(LoggedAccess), compare_logged);
    if (contents.lacks_views || contents.lacks_cells)
        c->call.device->log_scale = min_u32(LOG_GROWTH * c->call.device->log_scale, MAX_LOG_SCALE);
    return contents;
}

// Where a page starts among its resource's cells, and which of its own are inside the view.
typedef struct PageSpot {
    uint64_t start, end;
    uint32_t width, height;
} PageSpot;

static PageSpot locate_page(const View* view, const LoggedAccess* logged) {
    if (!is_texture(resource_of(view->resource)))
        return (PageSpot){view->begin + (uint64_t)logged->page * PAGE_CELLS, view->end, PAGE_SIDE, PAGE_SIDE};
    PageGrid grid = grid_of(view->resource, view->begin);
    uint32_t column = logged->page % (1u << WATCH_COLUMN_BITS), slice = logged->page >> WATCH_COLUMN_BITS;
    uint64_t subresource = view->begin + slice / grid.depth;
    if (column >= grid.columns || logged->row >= grid.rows || subresource >= view->end) return (PageSpot){0};
    uint64_t page = ((uint64_t)(slice % grid.depth) * grid.rows + logged->row) * grid.columns + column;
    return (PageSpot){(subresource << TEXEL_BITS) + page * PAGE_CELLS, UINT64_MAX,
                      min_u32(grid.width - column * PAGE_SIDE, PAGE_SIDE),
                      min_u32(grid.height - logged->row * PAGE_SIDE, PAGE_SIDE)};
}

static void list_page(Case* c, PageSpot spot, const uint32_t* cells, AuditAccess run) {
    for (uint32_t line = 0; line < spot.height; line++) {
        for (uint64_t bits = cells[line] & ((1ull << spot.width) - 1); bits;) {
            // Adding its lowest bit carries through a run.
            uint64_t carried = bits + (1ull << lowest_bit(bits)), start = spot.start + line * PAGE_SIDE;
            if (start + lowest_bit(bits) != run.end) {
                if (run.begin < run.end) agfx_list_cells(c, run);
                run.begin = start + lowest_bit(bits);
            }
            run.end = min_u64(start + lowest_bit(carried), spot.end);
            bits &= carried;
        }
    }
    if (run.begin < run.end) agfx_list_cells(c, run);
}

void agfx_list_logged(Case* c, const View* view, const LoggedAccess* logged, AuditAccess access) {
    access.resource = view->resource;
    // A read-only view that was made after the log has left cells too.
    bool by_cells = logged->cells && view->writeable;
    if (by_cells && c->audit->accesses.count >= MAX_LISTED_RUNS) by_cells = false, c->has_too_many_runs = true;
    if (by_cells) list_page(c, locate_page(view, logged), logged->cells, access);
    for (uint64_t run = 0; !by_cells && run < view->runs; run++) {
        access.begin = view->begin + run * view->stride;
        access.end = view->end + run * view->stride;
        agfx_list_range(c, access);
    }
}
