#include "core/audited.h"

#include "core/heap.h"

// The first node of the run of unordered writes that this one is in. Draws' writes are unordered within their pass.
static uint32_t group_of(const Case* c, uint32_t node) {
    if (c->work->nodes.items[node].kind == NODE_RENDER) return agfx_pass_of_node(c->stream, node)->first_node;
    return c->work->group_starts.items[work_groups_until(c->work, node) - 1];
}

static inline void list(Case* c, AuditAccess access) {
    if (access.unordered) access.group = group_of(c, access.node);
    c->failed |= !ARRAY_PUSH(c->audit->allocator, c->audit->accesses, access);
}

void agfx_list_cells(Case* c, AuditAccess access) {
    const Resource* resource = resource_of(access.resource);
    access.row = access.resource;
    if (!resource->heap || is_texture(resource)) list(c, access);
    if (!resource->heap) return;

    access.row = &resource->heap->base.sync;
    access.begin = resource->memory.offset + (is_texture(resource) ? 0 : access.begin);
    access.end = resource->memory.offset + (is_texture(resource) ? resource->extent : access.end);
    access.unordered &= !is_texture(resource);
    access.atomic &= !is_texture(resource);
    list(c, access);
}

void agfx_list_range(Case* c, AuditAccess access) {
    if (is_texture(resource_of(access.resource))) access.begin <<= TEXEL_BITS, access.end <<= TEXEL_BITS;
    agfx_list_cells(c, access);
}

static inline bool is_known(const SyncAccess* access) { return access->resource && access->begin < access->end; }

static inline AuditAccess audited(const SyncWork* work, uint32_t node, const SyncAccess* access) {
    bool by_draw = work->nodes.items[node].kind == NODE_RENDER && (access->stages & STAGES_SHADER);
    return (AuditAccess){access->resource,
                         .begin = access->begin,
                         access->end,
                         node,
                         .stages = access->stages,
                         .writes = access->writes,
                         .unordered = access->writes && (access->unordered || by_draw)};
}

void agfx_list_known_accesses(Case* c, SyncStages stages) {
    const SyncWork* work = c->work;
    for (uint32_t node = 0; node < work->nodes.count; node++)
        for (uint32_t i = work->nodes.items[node].first_access; i < work_accesses_end(work, node); i++)
            if (is_known(&work->accesses.items[i]) && (work->accesses.items[i].stages & stages))
                agfx_list_range(c, audited(work, node, &work->accesses.items[i]));
}

// ---- Unresolved accesses ----

static const Pipeline* pipeline_of(const Command* command) {
    switch (command->opcode) {
    case OP_PIPELINE: return ((const PipelineCommand*)command)->pipeline;
    case OP_DISPATCH: return ((const DispatchCommand*)command)->pipeline;
    case OP_INDIRECT: return ((const IndirectCommand*)command)->pipeline;
    default: return NULL;
    }
}

static void extend_reach(Reach* reach, SyncAccess access) {
    if (!access.stages) return;
    reach->classes |= access.classes;
    for (SyncClasses rest = access.classes; rest; rest &= rest - 1)
        (access.writes ? reach->writes : reach->reads)[lowest_bit(rest)] |= access.stages;
}

// The work's own accesses would not do, since a list of declared uses may have left a view out.
Reach agfx_reach_of(const Stream* stream, uint32_t node) {
    Reach reach = {0};
    for (const Command* command = NULL; (command = next_command(stream, node, command));) {
        const Pipeline* pipeline = pipeline_of(command);
        if (!pipeline || !pipeline->reaches_more) continue;
        for (uint32_t i = 0; i < pipeline->unresolved_count; i++) extend_reach(&reach, pipeline->unresolved[i]);
        extend_reach(&reach, (SyncAccess){.stages = pipeline->tracing_stages, .classes = CLASS_ACCELERATION_STRUCTURE});
    }
    return reach;
}

// Each known access has a slot of its own, so that no two meet. Slot 0 is where only unresolved ones meet.
static void list_slots(Case* c, SyncResource* rows, SyncClasses classes, AuditAccess access) {
    for (; classes; classes &= classes - 1) {
        access.row = access.resource = &rows[lowest_bit(classes)];
        list(c, access);
    }
}

static void list_reach(Case* c, SyncResource* rows, uint32_t node, const Reach* reach) {
    for (SyncClasses rest = reach->classes; rest; rest &= rest - 1) {
        uint32_t index = lowest_bit(rest);
        SyncClasses own = rows[index].classes;
        AuditAccess access = {.end = UINT64_MAX, node, .stages = reach->reads[index]};
        if (access.stages) list_slots(c, rows, own, access);
        access.stages = reach->writes[index];
        if (!access.stages) continue;
        access.writes = true;
        // Aliases are ordered even within a group.
        access.unordered = !c->call.device->has_aliases && writes_unordered(c->work, node);
        list_slots(c, rows, own, access);
        access.end = 1;
        SyncClasses shared = c->call.device->has_aliases ? CLASSES_TEXTURE | CLASSES_BUFFER : related_classes(own);
        list_slots(c, rows, shared & ~own, access);
    }
}

void agfx_list_possible_accesses(Case* c, SyncResource rows[CLASS_COUNT]) {
    const SyncWork* work = c->work;
    for (uint32_t i = 0; i < CLASS_COUNT; i++) rows[i] = (SyncResource){.classes = (SyncClasses)(1u << i)};
    SyncClasses reached = 0, written = 0;
    for (uint32_t node = 0; node < work->nodes.count; node++) {
        Reach reach = agfx_reach_of(c->stream, node);
        list_reach(c, rows, node, &reach);
        reached |= reach.classes;
        for (uint32_t i = 0; i < CLASS_COUNT; i++) written |= reach.writes[i] ? rows[i].classes : 0;
    }
    for (uint32_t node = 0; node < work->nodes.count; node++) {
        for (uint32_t i = work->nodes.items[node].first_access; i < work_accesses_end(work, node); i++) {
            const SyncAccess* known = &work->accesses.items[i];
            if (!is_known(known)) continue;
            AuditAccess access = audited(work, node, known);
            access.begin = i + 1ull;
            access.end = i + 2ull;
            SyncClasses classes =
                resource_of(known->resource)->heap ? CLASSES_TEXTURE | CLASSES_BUFFER : known->resource->classes;
            list_slots(c, rows, classes & (known->writes ? reached : written), access);
        }
    }
}
