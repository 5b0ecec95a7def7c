// Orders the nodes by level, and puts before each level what its hazards need and no earlier barrier gave.
#include "sync/batch.h"
#include "sync/planner.h"

enum { BATCHED_BITS = 5 };

typedef struct Scheduler {
    SyncPlanner* planner;
    const SyncWork* work;
    Coverage coverage;
    Batch batch;
    uint32_t next_declared;
    uint64_t batched[1 << BATCHED_BITS]; // Recent hazards, which need no second look: a level's are mostly alike.
} Scheduler;

// A stable counting sort by level and kind.
static bool sort_nodes(SyncPlanner* planner, const SyncWork* work) {
    size_t key_count = (size_t)planner->level_count * NODE_KIND_COUNT;
    if (!ARRAY_RESERVE(planner->allocator, planner->table, key_count + 1)) return false;
    const PlacedNode* placed = planner->placed.items;
    const SyncNode* nodes = work->nodes.items;
    uint32_t* starts = memset(planner->table.items, 0, (key_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < work->nodes.count; i++) starts[placed[i].level * NODE_KIND_COUNT + nodes[i].kind + 1]++;
    for (size_t key = 0; key < key_count; key++) starts[key + 1] += starts[key];
    for (uint32_t i = 0; i < work->nodes.count; i++)
        planner->plan.order.items[starts[placed[i].level * NODE_KIND_COUNT + nodes[i].kind]++] = i;
    return true;
}

static void shuffle(SyncPlanner* planner, uint32_t* nodes, uint32_t count) {
    for (; count > 1; count--) {
        uint32_t pick = planner_random(planner, count), last = nodes[count - 1];
        nodes[count - 1] = nodes[pick];
        nodes[pick] = last;
    }
}

static SyncDependency still_needed(const Scheduler* scheduler, const Hazard* hazard) {
    return uncovered(&scheduler->coverage, mark_dependency(hazard->earlier, hazard->stages),
                     mark_time(hazard->earlier));
}

static void batch_hazards(Scheduler* scheduler, uint32_t node) {
    const PlacedNode* placed = &scheduler->planner->placed.items[node];
    const Hazard* hazards = scheduler->planner->hazards.items;
    for (uint32_t i = placed[0].first_hazard, end = placed[1].first_hazard; i < end; i++) {
        uint64_t key = hazards[i].earlier << MARK_TIME_SHIFT | hazards[i].stages;
        uint64_t* batched = &scheduler->batched[(key * 0x9e3779b97f4a7c15u) >> (64 - BATCHED_BITS)];
        if (*batched == key) continue;
        *batched = key;
        batch_add(&scheduler->batch, still_needed(scheduler, &hazards[i]));
    }
}

// Barriers of one call do not chain, so each takes over the sources of those declared just before it.
static void batch_declared(Scheduler* scheduler, uint32_t node) {
    const SyncWork* work = scheduler->work;
    for (; scheduler->next_declared < work->declared.count; scheduler->next_declared++) {
        DeclaredBarrier declared = work->declared.items[scheduler->next_declared];
        if (declared.next_node > node) break;
        SyncDependency dependency = {declared.after, declared.before, true};
        for (uint32_t rest = declared.after; rest; rest &= rest - 1)
            dependency.after |= scheduler->batch.after[lowest_bit(rest)];
        batch_add(&scheduler->batch, dependency);
    }
}

static void batch_implicit_hazards(Scheduler* scheduler, uint32_t node) {
    const PlacedNode* placed = &scheduler->planner->placed.items[node];
    if (scheduler->batch.waiting && placed[0].first_hazard < placed[1].first_hazard)
        agfx_coverage_add(&scheduler->coverage, &scheduler->batch, node);
    for (uint32_t i = placed[0].first_hazard; i < placed[1].first_hazard; i++) {
        const Hazard* hazard = &scheduler->planner->hazards.items[i];
        // Two reads conflict only through a transition, which orders itself.
        bool both_read = !hazard->writes && mark_kind(hazard->earlier) == MARK_READ;
        if (!hazard->resource || hazard->resource->plan_only || both_read) continue;
        if (needs_no_barrier(mark_stages(hazard->earlier) & hazard->stages,
                             hazard->writes && mark_writes(hazard->earlier)))
            batch_add(&scheduler->batch, still_needed(scheduler, hazard));
    }
}

static bool batch_node(Scheduler* scheduler, uint32_t node) {
    SyncPlanner* planner = scheduler->planner;
    const PlacedNode* placed = &planner->placed.items[node];
    for (uint32_t i = placed[0].first_transition; i < placed[1].first_transition; i++)
        if (!ARRAY_PUSH(planner->allocator, planner->plan.transitions, planner->transitions.items[i])) return false;

    if (planner->mode == SYNC_EXPLICIT) {
        batch_declared(scheduler, node);
        batch_implicit_hazards(scheduler, node);
    } else if (planner->mode != SYNC_SERIAL) {
        batch_hazards(scheduler, node);
    } else if (node > 0 && scheduler->work->nodes.items[node].kind != NODE_MARKER) {
        batch_add(&scheduler->batch, (SyncDependency){STAGES_GPU, STAGES_GPU, true});
    }
    return true;
}

// Closes the batch as the barrier of `step`. With nothing in it, the nodes join the step before.
static bool add_step(Scheduler* scheduler, SyncStep step) {
    const Allocator* allocator = scheduler->planner->allocator;
    SyncPlan* plan = &scheduler->planner->plan;
    step.first_dependency = plan->dependencies.count;
    step.transition_count = plan->transitions.count - step.first_transition;
    if (scheduler->batch.waiting) {
        if (!ARRAY_RESERVE(allocator, plan->dependencies, BATCH_MAX_DEPENDENCIES)) return false;
        step.dependency_count = agfx_batch_list(&scheduler->batch, &plan->dependencies.items[step.first_dependency]);
        plan->dependencies.count += step.dependency_count;
        scheduler->batch = (Batch){0};
    }
    if (step.dependency_count || step.transition_count || !plan->steps.count)
        return ARRAY_PUSH(allocator, plan->steps, step);
    plan->steps.items[plan->steps.count - 1].node_count += step.node_count;
    return true;
}

// A fence alone does not show the CPU what the GPU wrote.
static SyncStages stages_writing_to_host(const SyncSummary* summary) {
    SyncStages stages = summary->unresolved_writes[lowest_bit(CLASS_WRITEABLE_BUFFER)];
    for (uint32_t i = 0; i < summary->uses.count; i++) {
        const SyncUse* use = &summary->uses.items[i];
        if (use->writes && use->resource->mapped) stages |= use->writes;
    }
    return stages;
}

static bool follow_levels(Scheduler* scheduler) {
    SyncPlanner* planner = scheduler->planner;
    SyncPlan* plan = &planner->plan;
    if (!sort_nodes(planner, scheduler->work)) return false;
    uint32_t* order = plan->order.items;
    for (uint32_t at = 0; at < plan->order.count;) {
        SyncStep step = {.first_node = at, .first_transition = plan->transitions.count};
        uint32_t level = planner->placed.items[order[at]].level;
        for (; at < plan->order.count && planner->placed.items[order[at]].level == level; at++)
            if (!batch_node(scheduler, order[at])) return false;
        step.node_count = at - step.first_node;
        if (planner->mode == SYNC_SHUFFLED) shuffle(planner, &order[step.first_node], step.node_count);
        if (scheduler->batch.waiting) agfx_coverage_add(&scheduler->coverage, &scheduler->batch, level);
        if (!add_step(scheduler, step)) return false;
    }
    return true;
}

static bool follow_program(Scheduler* scheduler) {
    const SyncWork* work = scheduler->work;
    for (uint32_t i = 0; i < work->nodes.count; i++) scheduler->planner->plan.order.items[i] = i;
    for (uint32_t first = 0, end; first < work->nodes.count; first = end) {
        batch_declared(scheduler, first);
        end = work->nodes.count;
        if (scheduler->next_declared < work->declared.count)
            end = min_u32(end, work->declared.items[scheduler->next_declared].next_node);
        if (!add_step(scheduler, (SyncStep){.first_node = first, .node_count = end - first})) return false;
    }
    return true;
}

bool agfx_schedule(SyncPlanner* planner, const SyncWork* work, const SyncSummary* summary) {
    SyncPlan* plan = &planner->plan;
    plan->order.count = plan->steps.count = plan->dependencies.count = plan->transitions.count = 0;
    if (!ARRAY_RESERVE(planner->allocator, plan->order, work->nodes.count)) return false;
    plan->order.count = work->nodes.count;

    Scheduler scheduler = {.planner = planner, .work = work};
    if (!(leaves_all_to_program(planner) ? follow_program(&scheduler) : follow_levels(&scheduler))) return false;
    batch_add(&scheduler.batch, (SyncDependency){stages_writing_to_host(summary), STAGE_HOST, true});
    return add_step(&scheduler,
                    (SyncStep){.first_node = plan->order.count, .first_transition = plan->transitions.count});
}
