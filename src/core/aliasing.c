// Rewrites a command buffer's accesses so that the planner orders aliases, and gives a texture a layout from nothing
// when it takes over memory.
#include "core/aliasing.h"

typedef struct Rewrite {
    Call call;
    agfxCommandBuffer* buffer;
    Aliasing* state;
    uint32_t next_event, next_group;
    SyncClasses unresolved_writes; // Anywhere in the work.
    bool failed;
} Rewrite;

static void emit(Rewrite* rewrite, SyncAccess access) {
    rewrite->failed |= !ARRAY_PUSH(&rewrite->call.device->allocator, rewrite->state->work.accesses, access);
}

static Tenant* tenant_of(Rewrite* rewrite, Resource* resource) {
    Aliasing* state = rewrite->state;
    const Allocator* allocator = &rewrite->call.device->allocator;
    const Placed* known = agfx_placements_find(&state->all, resource);
    if (known) return &state->tenants.items[known->value];
    rewrite->failed = rewrite->failed || !ARRAY_PUSH(allocator, state->tenants, (Tenant){.resource = resource}) ||
                      !agfx_placements_add(&state->all, allocator, resource, state->tenants.count - 1);
    return rewrite->failed ? NULL : &state->tenants.items[state->tenants.count - 1];
}

static void make_owner(Rewrite* rewrite, Tenant* tenant) {
    Aliasing* state = rewrite->state;
    if (!tenant->owns)
        rewrite->failed |= !agfx_placements_add(&state->owners, &rewrite->call.device->allocator, tenant->resource,
                                                (uint32_t)(tenant - state->tenants.items));
    tenant->owns = tenant->used = true;
}

static SyncAccess whole_texture(Resource* texture, SyncStages stages, SyncLayout layout, AccessRole role) {
    return (SyncAccess){&texture->sync, 0, texture->sync.size, stages, .layout = layout, .role = (uint8_t)role};
}

static SyncAccess heap_bytes(const Resource* resource, uint64_t begin, uint64_t end, SyncStages stages) {
    uint64_t offset = resource->memory.offset;
    return (SyncAccess){&resource->heap->base.sync, offset + begin, offset + end, stages, .layout = LAYOUT_GENERAL};
}

static void evict_aliases(Rewrite* rewrite, const Resource* resource) {
    Aliasing* state = rewrite->state;
    for (const Placed* owner; (owner = agfx_placements_first_alias(&state->owners, resource));) {
        Tenant* other = &state->tenants.items[owner->value];
        agfx_placements_remove(&state->owners, other->resource);
        other->owns = false;
        // It counts as being at home, or an unresolved read would bring it there, through the new owner's memory.
        emit(rewrite, whole_texture(other->resource, 0, other->resource->sync.home, ROLE_ASSUMES));
    }
}

typedef struct AliasSearch {
    const Tenant *tenants, *of;
} AliasSearch;

static bool is_used_alias(void* context, const Placed* placed) {
    const AliasSearch* search = context;
    const Tenant* other = &search->tenants[placed->value];
    return other != search->of && other->used;
}

static bool has_used_alias(const Aliasing* state, const Tenant* tenant) {
    AliasSearch search = {state->tenants.items, tenant};
    return agfx_placements_search(&state->all, tenant->resource, 0, is_used_alias, &search) != NULL;
}

static void imply_write(Rewrite* rewrite, SyncAccess access) {
    access.writes = true;
    access.role = ROLE_IMPLIED;
    emit(rewrite, access);
}

// Unresolved accesses to buffers do not wait for those to textures, so a write that names the buffer goes between.
static void claim_buffer(Rewrite* rewrite, Resource* buffer, SyncStages stages) {
    imply_write(rewrite, heap_bytes(buffer, 0, buffer->sync.size, stages));
    imply_write(rewrite, (SyncAccess){&buffer->sync, 0, buffer->sync.size, stages, .layout = LAYOUT_GENERAL});
}

// The node's own accesses come next and choose their layouts. finish_takeovers then gives the rest theirs.
static void take_over(Rewrite* rewrite, Tenant* tenant, SyncStages stages) {
    Resource* texture = tenant->resource;
    imply_write(rewrite, heap_bytes(texture, 0, texture->extent, stages));
    emit(rewrite, whole_texture(texture, 0, LAYOUT_STALE, ROLE_ASSUMES));
    // The program's barriers cannot know where this falls, so in explicit mode it serves every stage.
    tenant->taking_over = rewrite->buffer->planner.mode == SYNC_EXPLICIT ? STAGES_GPU : stages;
    make_owner(rewrite, tenant);
    tenant->fresh = false;
}

// Each has left a stale layout among these accesses.
static void finish_takeovers(Rewrite* rewrite, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const SyncAccess* access = &rewrite->state->work.accesses.items[i];
        Tenant* tenant = access->layout == LAYOUT_STALE ? tenant_of(rewrite, resource_of(access->resource)) : NULL;
        if (!tenant || !tenant->taking_over) continue;
        emit(rewrite, whole_texture(tenant->resource, tenant->taking_over, tenant->resource->sync.home, ROLE_IMPLIED));
        tenant->taking_over = 0;
    }
}

static void check_loan(Rewrite* rewrite, const Tenant* tenant) {
    if (tenant->resource->transient && !tenant->lent && !rewrite->state->misused)
        rewrite->state->misused = tenant->resource;
}

static void apply_event(Rewrite* rewrite, const AliasEvent* event) {
    Tenant* tenant = tenant_of(rewrite, event->resource);
    if (!tenant) return;
    if (event->kind == ALIAS_BARRIER) check_loan(rewrite, tenant);
    else tenant->lent = tenant->fresh = event->kind == ALIAS_ACQUIRE;
    // A transient waits for its first use, unless that may be one which no access names.
    bool now = event->kind == ALIAS_BARRIER ||
               (event->kind == ALIAS_ACQUIRE && event->resource->sync.classes & rewrite->unresolved_writes);
    if (!now) return;
    evict_aliases(rewrite, event->resource);
    if (is_texture(event->resource)) take_over(rewrite, tenant, event->stages);
    else claim_buffer(rewrite, event->resource, event->stages);
}

static void add_alias_accesses(Rewrite* rewrite, const SyncAccess* access) {
    Resource* resource = resource_of(access->resource);
    Tenant* tenant = tenant_of(rewrite, resource);
    if (!tenant) return;
    check_loan(rewrite, tenant);
    if (!is_texture(resource)) {
        SyncAccess memory = heap_bytes(resource, access->begin, access->end, access->stages);
        memory.writes = access->writes;
        memory.unordered = access->unordered;
        emit(rewrite, memory);
        if (access->writes) evict_aliases(rewrite, resource);
        tenant->used = true;
        return;
    }
    // If no alias was used here before it, its contents may be an earlier command buffer's, which only the join knows.
    if (!tenant->owns || tenant->fresh) {
        evict_aliases(rewrite, resource);
        if (tenant->fresh || has_used_alias(rewrite->state, tenant)) take_over(rewrite, tenant, access->stages);
        else make_owner(rewrite, tenant);
    }
    // These only leave marks for the next owner to wait for. The texture's own accesses order each other.
    SyncAccess memory = heap_bytes(resource, 0, resource->extent, access->stages);
    memory.unordered = true;
    imply_write(rewrite, memory);
}

// Textures mark the heap as unordered writes do, so the program's own must not share a group with an earlier owner.
static void start_group(Rewrite* rewrite, uint32_t node, bool changes_hands) {
    const SyncWork* work = &rewrite->buffer->work;
    bool starts = changes_hands || node == 0;
    for (; rewrite->next_group < work->group_starts.count && work->group_starts.items[rewrite->next_group] <= node;
         rewrite->next_group++)
        starts = true;
    if (starts && work->group_starts.count)
        rewrite->failed |= !ARRAY_PUSH(&rewrite->call.device->allocator, rewrite->state->work.group_starts, node);
}

static void rewrite_node(Rewrite* rewrite, uint32_t node) {
    const SyncWork* work = &rewrite->buffer->work;
    Aliasing* state = rewrite->state;
    state->work.nodes.items[node] = (SyncNode){state->work.accesses.count, work->nodes.items[node].kind};
    uint32_t first_added = state->work.accesses.count, first_event = rewrite->next_event;
    for (; rewrite->next_event < state->events.count && state->events.items[rewrite->next_event].next_node <= node;
         rewrite->next_event++)
        apply_event(rewrite, &state->events.items[rewrite->next_event]);
    start_group(rewrite, node, rewrite->next_event > first_event);

    const SyncAccess* first = work->accesses.items + work->nodes.items[node].first_access;
    const SyncAccess* end = work->accesses.items + work_accesses_end(work, node);
    for (const SyncAccess* access = first; access < end; access++)
        if (access->resource && access->resource->aliased) add_alias_accesses(rewrite, access);
    uint32_t end_of_added = state->work.accesses.count;
    for (const SyncAccess* access = first; access < end; access++) emit(rewrite, *access);
    finish_takeovers(rewrite, first_added, end_of_added);
}

const SyncWork* agfx_work_with_aliases(Call call, agfxCommandBuffer* buffer) {
    Aliasing* state = &buffer->aliasing;
    const SyncWork* work = &buffer->work;
    Rewrite rewrite = {call, buffer, state, .failed = false};
    bool any = state->events.count > 0;
    for (uint32_t i = 0; call.device->has_aliases && i < work->accesses.count; i++) {
        const SyncAccess* access = &work->accesses.items[i];
        any |= access->resource && access->resource->aliased;
        if (access->writes)
            rewrite.unresolved_writes |= access->classes & (CLASS_STORAGE_TEXTURE | CLASS_WRITEABLE_BUFFER);
    }
    if (!any) return work;

    // A barrier at the very end needs a node to stand before.
    bool trails = false;
    for (uint32_t i = state->events.count; i-- > 0 && state->events.items[i].next_node == work->nodes.count;)
        trails |= state->events.items[i].kind == ALIAS_BARRIER;
    state->tenants.count = state->work.nodes.count = state->work.accesses.count = state->work.group_starts.count = 0;
    placements_clear(&state->all);
    placements_clear(&state->owners);
    state->misused = NULL;
    rewrite.failed = (trails && !add_node(call, buffer, NODE_COPY)) ||
                     !ARRAY_RESERVE(&call.device->allocator, state->work.nodes, work->nodes.count) ||
                     !ARRAY_RESERVE(&call.device->allocator, buffer->work.accesses, 1);
    for (uint32_t node = 0; !rewrite.failed && node < work->nodes.count; node++) rewrite_node(&rewrite, node);
    state->work.nodes.count = work->nodes.count;
    state->work.declared = work->declared;
    for (uint32_t i = 0; i < state->tenants.count; i++)
        if (state->tenants.items[i].owns)
            rewrite.failed |=
                !ARRAY_PUSH(&call.device->allocator, buffer->recording->owners, state->tenants.items[i].resource);

    if (rewrite.failed) agfx_fail_recording(call, buffer);
    else if (state->misused)
        agfx_report(call, DIAG_WRONG_STATE,
                    "transient %s \"%s\" is used after its release, or in a command buffer that did not acquire it",
                    state->misused->object.type->name, state->misused->object.name);
    return rewrite.failed || state->misused ? NULL : &state->work;
}

bool agfx_add_alias_event(Call call, agfxCommandBuffer* buffer, Resource* resource, AliasEventKind kind,
                          SyncStages stages) {
    if (!agfx_open_pin(call, buffer)) return false;
    AliasEvent event = {resource, buffer->work.nodes.count, kind, stages};
    buffer->patches.count = 0;
    agfx_close_pin(buffer);
    return ARRAY_PUSH(&call.device->allocator, buffer->aliasing.events, event) || agfx_fail_recording(call, buffer);
}

void agfx_aliasing_finish(Aliasing* state, const Allocator* allocator) {
    agfx_free(allocator, state->events.items);
    agfx_free(allocator, state->tenants.items);
    agfx_free(allocator, state->all.nodes.items);
    agfx_free(allocator, state->owners.nodes.items);
    agfx_free(allocator, state->work.nodes.items);
    agfx_free(allocator, state->work.accesses.items);
    agfx_free(allocator, state->work.group_starts.items);
}
