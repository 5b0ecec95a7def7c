#include "sync/audit.h"

#include <stdlib.h>

enum { RECENT_RANGES = 512 };

typedef enum Use { READS, WRITES, ATOMICS, USE_COUNT } Use;

// Unordered accesses are looked at twice, since others of their kind see only those of earlier groups.
typedef enum Order { ORDERED, UNORDERED, OF_EARLIER_GROUPS, ORDER_COUNT } Order;

// One pass over the accesses, for the earlier ones of one kind and stage.
typedef struct Sweep {
    Audit* audit;
    Use use;
    Order order;
    SyncStages stage;
    size_t leaves;
    uint32_t waited_until[STAGE_COUNT]; // Each stage has waited for `stage` in the nodes before this.
} Sweep;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_nodes(const void* left, const void* right) {
    return COMPARE(((const AuditAccess*)left)->node, ((const AuditAccess*)right)->node);
}

static int compare_edges(const void* left, const void* right) {
    const AuditEdge *a = left, *b = right;
    return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE(a->position, b->position);
}

// Most ranges repeat a recent one. Such an access gets no edges, and its range becomes that one's index and 0.
static uint32_t list_edges(Audit* audit) {
    AuditAccess *accesses = audit->accesses.items, *recent[RECENT_RANGES] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < audit->accesses.count; i++) {
        AuditAccess* access = &accesses[i];
        AuditAccess** twin = &recent[scramble((uintptr_t)access->row + access->begin) % RECENT_RANGES];
        if (*twin && (*twin)->row == access->row && (*twin)->begin == access->begin && (*twin)->end == access->end) {
            access->begin = (uint64_t)(*twin - accesses);
            access->end = 0;
            continue;
        }
        *twin = access;
        audit->edges.items[count++] = (AuditEdge){(uintptr_t)access->row, access->begin, 2 * i};
        audit->edges.items[count++] = (AuditEdge){(uintptr_t)access->row, access->end, 2 * i + 1};
    }
    return count;
}

// Lays all rows end to end, and replaces each position by its rank. Returns how many ranks there are.
static size_t rank_ranges(Audit* audit) {
    AuditAccess* accesses = audit->accesses.items;
    AuditEdge* edges = audit->edges.items;
    uint32_t count = list_edges(audit);
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t rank = 0;
    for (uint32_t i = 0; i < count; i++) {
        rank += i > 0 && compare_edges(&edges[i - 1], &edges[i]) != 0;
        AuditAccess* access = &accesses[edges[i].index / 2];
        *(edges[i].index % 2 ? &access->end : &access->begin) = rank;
    }
    for (AuditAccess* access = accesses; access < accesses + audit->accesses.count; access++) {
        if (access->end) continue;
        access->end = accesses[access->begin].end;
        access->begin = accesses[access->begin].begin;
    }
    return rank + 1;
}

// ---- The segment tree. A range is the nodes that tile it, whose ancestors are all those of its two ends. ----

static void remember(const Sweep* sweep, uint32_t index) {
    LatestAccess* tree = sweep->audit->tree.items;
    const AuditAccess* access = &sweep->audit->accesses.items[index];
    size_t first = sweep->leaves + access->begin, last = sweep->leaves + access->end - 1;
    for (size_t low = first, high = last + 1; low < high; low /= 2, high /= 2) {
        if (low % 2) tree[low++] = (LatestAccess){index + 1, index + 1};
        if (high % 2) tree[--high] = (LatestAccess){index + 1, index + 1};
    }
    for (; first; first /= 2, last /= 2) tree[first].anywhere = tree[last].anywhere = index + 1;
}

static const AuditAccess* latest_under(const Sweep* sweep, const AuditAccess* access) {
    const LatestAccess* tree = sweep->audit->tree.items;
    size_t first = sweep->leaves + access->begin, last = sweep->leaves + access->end - 1;
    uint32_t latest = 0;
    for (size_t low = first, high = last + 1; low < high; low /= 2, high /= 2) {
        if (low % 2) latest = max_u32(latest, tree[low++].anywhere);
        if (high % 2) latest = max_u32(latest, tree[--high].anywhere);
    }
    for (; first; first /= 2, last /= 2) latest = max_u32(latest, max_u32(tree[first].over_all, tree[last].over_all));
    return latest ? &sweep->audit->accesses.items[latest - 1] : NULL;
}

// ---- Sweeps ----

static Use use_of(const AuditAccess* access) { return access->atomic ? ATOMICS : access->writes ? WRITES : READS; }

static bool is_swept(const Sweep* sweep, const AuditAccess* access) {
    return use_of(access) == sweep->use && access->unordered == (sweep->order != ORDERED) &&
           (access->stages & sweep->stage);
}

static bool must_wait(const Sweep* sweep, const AuditAccess* access) {
    if (sweep->use != WRITES && use_of(access) == sweep->use) return false;
    return sweep->order == ORDERED || access->unordered == (sweep->order == OF_EARLIER_GROUPS);
}

// Barriers chain: the waiting stages inherit all that the earlier ones had waited for.
static void pass_barrier(Sweep* sweep, const DeclaredBarrier* barrier) {
    uint32_t until = barrier->after & sweep->stage ? barrier->next_node : 0;
    for (SyncStages rest = barrier->after; rest; rest &= rest - 1)
        until = max_u32(until, sweep->waited_until[lowest_bit(rest)]);
    for (SyncStages rest = barrier->before; rest; rest &= rest - 1)
        sweep->waited_until[lowest_bit(rest)] = max_u32(until, sweep->waited_until[lowest_bit(rest)]);
}

// The stages of the later access that should wait for the earlier one, and do not.
static SyncStages unordered_stages(const Sweep* sweep, const AuditAccess* earlier, const AuditAccess* later) {
    SyncStages ordered = 0;
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++)
        if (earlier->node < sweep->waited_until[stage]) ordered |= 1u << stage;
    bool is_texture_in_heap = later->row != later->resource && later->resource->layouts;
    if (earlier->resource == later->resource) {
        bool implicit = needs_no_barrier(earlier->stages & later->stages, earlier->writes && later->writes);
        return implicit || is_texture_in_heap ? 0 : later->stages & ~ordered;
    }
    // A texture takes over its memory for all stages at once.
    return is_texture_in_heap && ordered ? 0 : later->stages & ~ordered;
}

static bool run_sweep(Sweep* sweep, const DeclaredBarrier* barriers, uint32_t barrier_count) {
    Audit* audit = sweep->audit;
    const AuditAccess* accesses = audit->accesses.items;
    memset(audit->tree.items, 0, 2 * sweep->leaves * sizeof *audit->tree.items);
    for (uint32_t i = 0, past = 0, barrier = 0; i < audit->accesses.count; i++) {
        const AuditAccess* later = &accesses[i];
        if (!must_wait(sweep, later)) continue;
        uint32_t horizon = sweep->order == OF_EARLIER_GROUPS ? later->group : later->node;
        for (; accesses[past].node < horizon; past++)
            if (is_swept(sweep, &accesses[past])) remember(sweep, past);
        while (barrier < barrier_count && barriers[barrier].next_node <= later->node)
            pass_barrier(sweep, &barriers[barrier++]);

        const AuditAccess* earlier = latest_under(sweep, later);
        SyncStages stages = earlier ? unordered_stages(sweep, earlier, later) : 0;
        if (!stages) continue;
        MissingBarrier missing = {earlier, later, earlier->node, sweep->stage, (SyncStages)(1u << lowest_bit(stages))};
        for (; stages; stages &= stages - 1)
            missing.first_unordered = min_u32(missing.first_unordered, sweep->waited_until[lowest_bit(stages)]);
        if (!ARRAY_PUSH(audit->allocator, audit->missing, missing)) return false;
    }
    return true;
}

// ---- The result ----

static int compare_subjects(const MissingBarrier* a, const MissingBarrier* b) {
    if (a->later->node != b->later->node) return COMPARE(a->later->node, b->later->node);
    if (a->earlier->node != b->earlier->node) return COMPARE(a->earlier->node, b->earlier->node);
    if (a->later->resource != b->later->resource)
        return COMPARE((uintptr_t)a->later->resource, (uintptr_t)b->later->resource);
    return COMPARE((uintptr_t)a->earlier->resource, (uintptr_t)b->earlier->resource);
}

// Of two on one subject, an earlier write says more.
static int compare_missing(const void* left, const void* right) {
    const MissingBarrier *a = left, *b = right;
    int order = compare_subjects(a, b);
    if (!order) order = COMPARE(involves_shader(a), involves_shader(b));
    return order ? order : COMPARE(b->earlier->writes, a->earlier->writes);
}

void agfx_audit_drop_repeats(Audit* audit) {
    if (!audit->missing.count) return;
    MissingBarrier* missing = audit->missing.items;
    qsort(missing, audit->missing.count, sizeof *missing, compare_missing);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < audit->missing.count; i++)
        if (compare_subjects(&missing[kept - 1], &missing[i]) != 0) missing[kept++] = missing[i];
    audit->missing.count = kept;
}

bool agfx_audit(Audit* audit, const DeclaredBarrier* barriers, uint32_t barrier_count) {
    audit->missing.count = 0;
    if (!audit->accesses.count) return true;
    if (!ARRAY_RESERVE(audit->allocator, audit->edges, 2 * (size_t)audit->accesses.count)) return false;
    AuditAccess* accesses = audit->accesses.items;
    SyncStages stages_of[USE_COUNT][2] = {{0}};
    bool is_sorted = true;
    for (uint32_t i = 0; i < audit->accesses.count; i++) {
        stages_of[use_of(&accesses[i])][accesses[i].unordered] |= accesses[i].stages;
        is_sorted &= i == 0 || accesses[i - 1].node <= accesses[i].node;
    }
    if (!is_sorted) qsort(accesses, audit->accesses.count, sizeof *accesses, compare_nodes);
    size_t leaves = (size_t)2 << highest_bit(rank_ranges(audit));
    if (!ARRAY_RESERVE(audit->allocator, audit->tree, 2 * leaves)) return false;

    for (Use use = READS; use < USE_COUNT; use++) {
        for (Order order = ORDERED; order < ORDER_COUNT; order++) {
            for (SyncStages stages = stages_of[use][order != ORDERED]; stages; stages &= stages - 1) {
                Sweep sweep = {audit, use, order, (SyncStages)(1u << lowest_bit(stages)), .leaves = leaves};
                if (!run_sweep(&sweep, barriers, barrier_count)) return false;
            }
        }
    }
    return true;
}

void agfx_audit_finish(Audit* audit) {
    agfx_free(audit->allocator, audit->accesses.items);
    agfx_free(audit->allocator, audit->missing.items);
    agfx_free(audit->allocator, audit->edges.items);
    agfx_free(audit->allocator, audit->tree.items);
}
