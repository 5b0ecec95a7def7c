#include "sync/planner.h"

void agfx_planner_init(SyncPlanner* planner, const Allocator* allocator, SyncMode mode, uint32_t seed) {
    *planner = (SyncPlanner){
        .allocator = allocator, .mode = mode, .random = (uint64_t)seed << 32, .ranges.allocator = allocator};
}

void agfx_plan_finish(SyncPlan* plan, const Allocator* allocator) {
    agfx_free(allocator, plan->order.items);
    agfx_free(allocator, plan->steps.items);
    agfx_free(allocator, plan->dependencies.items);
    agfx_free(allocator, plan->transitions.items);
}

void agfx_planner_finish(SyncPlanner* planner) {
    void* arrays[] = {planner->table.items,   planner->use_of_access.items,  planner->placed.items,
                      planner->hazards.items, planner->transitions.items,    planner->pending.items,
                      planner->away.items,    planner->ranges.segments.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) agfx_free(planner->allocator, arrays[i]);
    agfx_plan_finish(&planner->plan, planner->allocator);
}

void agfx_work_finish(SyncWork* work, const Allocator* allocator) {
    agfx_free(allocator, work->nodes.items);
    agfx_free(allocator, work->accesses.items);
    agfx_free(allocator, work->declared.items);
    agfx_free(allocator, work->group_starts.items);
}

void agfx_summary_finish(SyncSummary* summary, const Allocator* allocator) {
    agfx_free(allocator, summary->uses.items);
    agfx_free(allocator, summary->entries.items);
    agfx_free(allocator, summary->exits.items);
}

static void note_unresolved(SyncSummary* summary, const SyncAccess* access) {
    SyncStages* stages = access->writes ? summary->unresolved_writes : summary->unresolved_reads;
    for (uint32_t rest = access->classes; rest; rest &= rest - 1) stages[lowest_bit(rest)] |= access->stages;
    summary->unresolved |= access->classes;
}

// Gives each resource one use. The table is the planner's own, as other threads plan with the same resources.
static bool summarise(SyncPlanner* planner, const SyncWork* work, SyncSummary* summary) {
    uint32_t count = work->accesses.count, bits = highest_bit(count | 1) + 2, mask = (uint32_t)((1ull << bits) - 1);
    if (!ARRAY_RESERVE(planner->allocator, planner->table, (size_t)mask + 1) ||
        !ARRAY_RESERVE(planner->allocator, planner->use_of_access, count))
        return false;
    planner->plan.work = work;
    planner->plan.use_of_access = planner->use_of_access.items;
    uint32_t* table = memset(planner->table.items, 0, ((size_t)mask + 1) * sizeof *table);

    uint32_t* use_of_access = planner->use_of_access.items;
    const SyncAccess* access = work->accesses.items;
    for (uint32_t i = 0; i < count; i++, access++) {
        SyncResource* resource = access->resource;
        if (!resource) {
            note_unresolved(summary, access);
            continue;
        }
        uint32_t slot = (uint32_t)((uintptr_t)resource * 0x9e3779b97f4a7c15u >> (64 - bits));
        while (table[slot] && summary->uses.items[table[slot] - 1].resource != resource) slot = (slot + 1) & mask;
        if (!table[slot]) {
            SyncUse first = {resource, .classes = resource->classes, .leaves_home = resource->from_window,
                             .plain = true};
            if (!ARRAY_PUSH(planner->allocator, summary->uses, first)) return false;
            table[slot] = summary->uses.count;
        }
        SyncUse* use = &summary->uses.items[use_of_access[i] = table[slot] - 1];
        *(access->writes ? &use->writes : &use->reads) |= access->stages;
        if (access->layout != resource->home) {
            use->leaves_home = true;
            use->takes_memory |= access->layout == LAYOUT_STALE;
        }
        if (access->end - access->begin != resource->size || access->role != ROLE_OWN || access->unordered)
            use->plain = false;
    }
    return true;
}

// Explicit mode orders only changes of layout, and what needs no barrier.
static bool is_left_to_program(const SyncUse* use) {
    return !use->leaves_home && !use->resource->plan_only &&
           !needs_no_barrier(use->reads | use->writes, use->writes & STAGE_COPY);
}

// A resource that nothing here can write gets no ranges, and so costs nothing more.
static bool create_ranges(SyncPlanner* planner, SyncSummary* summary) {
    SyncClasses written = 0;
    for (uint32_t i = 0; i < CLASS_COUNT; i++)
        if (summary->unresolved_writes[i]) written |= 1u << i;

    planner->ranges.segments.count = 0;
    for (uint32_t i = 0; i < summary->uses.count; i++) {
        SyncUse* use = &summary->uses.items[i];
        bool tracked = (use->writes || use->leaves_home || (use->classes & written)) &&
                       !(planner->mode == SYNC_EXPLICIT && is_left_to_program(use));
        use->plain &= tracked && !use->leaves_home && !(use->classes & summary->unresolved);
        if (!tracked) continue;
        SyncLayout layout = use->leaves_home ? LAYOUT_UNDEFINED : use->resource->home;
        use->ranges = agfx_ranges_create(&planner->ranges, use->resource->size, layout);
        if (!use->ranges) return false;
    }
    return true;
}

static void clear_summary(SyncSummary* summary) {
    *summary = (SyncSummary){.uses = summary->uses, .entries = summary->entries, .exits = summary->exits};
    summary->uses.count = summary->entries.count = summary->exits.count = 0;
}

bool agfx_summarise_layout(SyncSummary* summary, const Allocator* allocator, SyncResource* texture, SyncLayout layout) {
    clear_summary(summary);
    return ARRAY_PUSH(allocator, summary->uses, ((SyncUse){.resource = texture, .leaves_home = true})) &&
           ARRAY_PUSH(allocator, summary->entries, ((LayoutRange){.end = (uint32_t)texture->size, .layout = layout}));
}

bool agfx_plan(SyncPlanner* planner, const SyncWork* work, SyncSummary* summary) {
    clear_summary(summary);
    return summarise(planner, work, summary) && create_ranges(planner, summary) &&
           (leaves_all_to_program(planner) || agfx_place_nodes(planner, work, summary)) &&
           agfx_schedule(planner, work, summary);
}
