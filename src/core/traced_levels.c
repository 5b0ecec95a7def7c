#include "core/traced_levels.h"

#include <stdlib.h>

// NULL unless it is a structure of that level.
static agfxAccelerationStructure* as_level(SyncResource* resource, bool top_level) {
    if (!resource || resource->classes != CLASS_ACCELERATION_STRUCTURE) return NULL;
    agfxAccelerationStructure* structure = (agfxAccelerationStructure*)resource_of(resource);
    return structure->top_level == top_level ? structure : NULL;
}

bool agfx_writes_top_level(const SyncSummary* summary) {
    for (uint32_t i = 0; i < summary->uses.count; i++)
        if (summary->uses.items[i].writes && as_level(summary->uses.items[i].resource, true)) return true;
    return false;
}

BottomLevels agfx_written_bottom_levels(Case* c, const SyncSummary* summary) {
    BottomLevels written = {0};
    for (uint32_t i = 0; i < summary->uses.count; i++)
        if (summary->uses.items[i].writes && as_level(summary->uses.items[i].resource, false))
            c->failed |= !ARRAY_PUSH(c->audit->allocator, written, summary->uses.items[i].resource);
    return written;
}

static int compare_births(const void* left, const void* right) {
    uint64_t a = *(const uint64_t*)left, b = *(const uint64_t*)right;
    return (a > b) - (a < b);
}

static void add_source(Case* c, agfxAccelerationStructure* top_level, uint64_t birth) {
    c->failed |= !ARRAY_PUSH(c->audit->allocator, top_level->built_from, birth);
}

// A build or a refit reads its bottom levels, and a copy only another top level.
void agfx_follow_top_levels(Case* c, uint32_t node) {
    if (!c->work->accesses.count) return;
    const SyncAccess* first = &c->work->accesses.items[c->work->nodes.items[node].first_access];
    const SyncAccess* end = &c->work->accesses.items[work_accesses_end(c->work, node)];
    agfxAccelerationStructure *written = NULL, *read = NULL;
    for (const SyncAccess* access = first; access < end; access++)
        if (as_level(access->resource, true)) *(access->writes ? &written : &read) = as_level(access->resource, true);
    if (!written) return;

    written->built_from.count = 0;
    for (const SyncAccess* access = first; access < end; access++)
        if (as_level(access->resource, false)) add_source(c, written, resource_of(access->resource)->object.birth);
    if (written->built_from.count)
        qsort(written->built_from.items, written->built_from.count, sizeof(uint64_t), compare_births);
    else
        for (uint32_t i = 0; read && i < read->built_from.count; i++) add_source(c, written, read->built_from.items[i]);
}

void agfx_list_rays(Case* c, agfxAccelerationStructure* top_level, const BottomLevels* written, AuditAccess access) {
    access.end = 1;
    access.resource = &top_level->base.sync;
    agfx_list_range(c, access);
    for (uint32_t i = 0; top_level->built_from.count && i < written->count; i++) {
        access.resource = written->items[i];
        if (bsearch(&resource_of(access.resource)->object.birth, top_level->built_from.items,
                    top_level->built_from.count, sizeof(uint64_t), compare_births))
            agfx_list_range(c, access);
    }
}
