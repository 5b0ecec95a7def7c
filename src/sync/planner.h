// Turns one command buffer's work into an order and the barriers within it.
//
// Each node (a copy, a dispatch or a render pass) takes the earliest level after all that it conflicts with, so one
// barrier serves every chain that crosses a level. Nothing here looks outside the command buffer: the summary tells
// the join (join.h) what it needs from the work before it. The cost is linear in the accesses, times a logarithm for
// resources used piecemeal.
#ifndef AGFX_SYNC_PLANNER_H
#define AGFX_SYNC_PLANNER_H

#include "sync/history.h"
#include "sync/ranges.h"

// Within a level, nodes of one kind stay together, since a GPU may drain to switch between them.
typedef enum NodeKind {
    NODE_COPY,
    NODE_DISPATCH,
    NODE_RENDER,
    NODE_MARKER, // It has no accesses and adds no barrier, but no node moves past it.
    NODE_KIND_COUNT
} NodeKind;

// Its accesses run from `first_access` to the next node's. Where two disagree on a layout, the first wins.
typedef struct SyncNode {
    uint32_t first_access;
    NodeKind kind;
} SyncNode;

// A barrier of the program's own, which only explicit mode heeds.
typedef struct DeclaredBarrier {
    uint32_t next_node;
    SyncStages after, before;
} DeclaredBarrier;

// What explicit mode orders unasked: Direct3D 12's states have no barrier for it, so programs written to them have
// none.
static inline bool needs_no_barrier(SyncStages shared, bool both_write) {
    return (shared & STAGES_ATTACHMENT) || ((shared & STAGE_COPY) && both_write);
}

// The input, in program order.
typedef struct SyncWork {
    ARRAY(SyncNode) nodes;
    ARRAY(SyncAccess) accesses;
    ARRAY(DeclaredBarrier) declared;
    ARRAY(uint32_t) group_starts; // Nodes from which unordered writes wait for the unordered writes before.
} SyncWork;

static inline uint32_t work_accesses_end(const SyncWork* work, uint32_t node) {
    return node + 1 < work->nodes.count ? work->nodes.items[node + 1].first_access : work->accesses.count;
}

// How many groups of unordered writes start at or before the node.
static inline uint32_t work_groups_until(const SyncWork* work, uint32_t node) {
    uint32_t low = 0, high = work->group_starts.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (work->group_starts.items[middle] <= node) low = middle + 1;
        else high = middle;
    }
    return low;
}

static inline bool work_writes_unordered(const SyncWork* work, uint32_t node) {
    for (uint32_t i = work->nodes.items[node].first_access; i < work_accesses_end(work, node); i++)
        if (work->accesses.items[i].unordered) return true;
    return false;
}

// All that the work does to one resource.
typedef struct SyncUse {
    SyncResource* resource;
    SyncStages reads, writes;
    SyncClasses classes;
    bool leaves_home;  // Its layouts are listed as entries and exits. Otherwise all of it must be at home.
    bool takes_memory; // It is given a layout from nothing somewhere in the plan.
    bool only_waits;   // For the join: it stands in for an alias, and is itself left as it is.

    // The planner's own.
    bool plain;      // Always used whole, at home, in order and by name, as most are. It needs one history and no more.
    uint32_t ranges; // A root, if its accesses can conflict.
} SyncUse;

typedef struct LayoutRange {
    uint32_t use, begin, end;
    SyncLayout layout;
    bool discards;
} LayoutRange;

typedef struct SyncSummary {
    ARRAY(SyncUse) uses;
    ARRAY(LayoutRange) entries, exits; // The layouts that the work expects, and those that it leaves.
    SyncClasses unresolved;
    SyncStages unresolved_reads[CLASS_COUNT], unresolved_writes[CLASS_COUNT];
} SyncSummary;

// A barrier, which may be empty, and the nodes after it.
typedef struct SyncStep {
    uint32_t first_node, node_count; // In SyncPlan.order.
    uint32_t first_dependency, dependency_count;
    uint32_t first_transition, transition_count;
} SyncStep;

typedef struct SyncPlan {
    const SyncWork* work;
    const uint32_t* use_of_access; // For each of the work's accesses that has a resource: its index in the summary.
    ARRAY(uint32_t) order;
    ARRAY(SyncStep) steps;
    ARRAY(SyncDependency) dependencies;
    ARRAY(SyncTransition) transitions;
} SyncPlan;

static inline SyncBarrier step_barrier(const SyncPlan* plan, const SyncStep* step) {
    return (SyncBarrier){step->dependency_count ? &plan->dependencies.items[step->first_dependency] : NULL,
                         step->transition_count ? &plan->transitions.items[step->first_transition] : NULL,
                         step->dependency_count, step->transition_count};
}

// ---- Working memory, kept between plans ----

// One reason for a node to wait.
typedef struct Hazard {
    SyncMark earlier;
    SyncResource* resource; // NULL if it is only possible: one side is unresolved.
    SyncStages stages;
    bool writes;
} Hazard;

typedef struct PlacedNode {
    uint32_t level, first_hazard, first_transition;
} PlacedNode;

// A mark that waits for its node's level.
typedef struct PendingMark {
    uint64_t begin, end;
    SyncMark mark;
    uint32_t use, segment;
} PendingMark;

typedef struct SyncPlanner {
    const Allocator* allocator;
    SyncMode mode;
    uint64_t random;
    SyncPlan plan;

    ARRAY(uint32_t) table, use_of_access;
    ARRAY(PlacedNode) placed; // One more than the nodes, to end the last one's runs.
    ARRAY(Hazard) hazards;
    ARRAY(SyncTransition) transitions;
    ARRAY(PendingMark) pending;
    ARRAY(LayoutRange) away; // What an unresolved read must first bring home.
    RangePool ranges;
    uint32_t level_count;
} SyncPlanner;

static inline uint32_t planner_random(SyncPlanner* planner, uint32_t bound) {
    return (uint32_t)(scramble(++planner->random) % bound);
}

// In explicit mode, work with no resource for the planner to order needs no levels.
static inline bool leaves_all_to_program(const SyncPlanner* planner) {
    return planner->mode == SYNC_EXPLICIT && !planner->ranges.segments.count;
}

void agfx_planner_init(SyncPlanner* planner, const Allocator* allocator, SyncMode mode, uint32_t seed);
void agfx_planner_finish(SyncPlanner* planner);
void agfx_plan_finish(SyncPlan* plan, const Allocator* allocator);
void agfx_work_finish(SyncWork* work, const Allocator* allocator);
void agfx_summary_finish(SyncSummary* summary, const Allocator* allocator);

// Fills planner->plan and the summary. False without memory.
bool agfx_plan(SyncPlanner* planner, const SyncWork* work, SyncSummary* summary);

// The summary of work that only wants all of a texture in a layout. False without memory.
bool agfx_summarise_layout(SyncSummary* summary, const Allocator* allocator, SyncResource* texture, SyncLayout layout);

// The last two of a plan's three phases: hazards.c gives each node a level, and schedule.c orders them and places
// barriers.
bool agfx_place_nodes(SyncPlanner* planner, const SyncWork* work, SyncSummary* summary);
bool agfx_schedule(SyncPlanner* planner, const SyncWork* work, const SyncSummary* summary);

#endif
