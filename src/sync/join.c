#include "sync/join.h"

#include "base/compiler.h"

// By submission a frame's resources have left the cache.
enum { LOOK_AHEAD = 8 };

// What one command buffer needs.
typedef struct Needs {
    SyncJoin* join;
    const SyncSummary* summary;
    Batch batch;
    Moment waits;
    uint32_t busy_lanes;      // As bits.
    SyncClasses busy_classes; // Unfinished work may reach these through unresolved accesses.
    uint64_t latest;          // The last command buffer that its barrier must follow.
} Needs;

void agfx_join_finish(SyncJoin* join) {
    agfx_free(join->allocator, join->barriers.items);
    agfx_free(join->allocator, join->transitions.items);
}

void agfx_join_forget(SyncResource* texture) {
    if (!texture->link_to_away) return;
    *texture->link_to_away = texture->next_away;
    if (texture->next_away) texture->next_away->link_to_away = texture->link_to_away;
    texture->link_to_away = NULL;
}

static void set_layout(SyncJoin* join, SyncResource* texture, uint32_t begin, uint32_t end, SyncLayout layout) {
    for (uint32_t i = begin; i < end; i++) {
        texture->away_count += (layout != texture->home) - (texture->layouts[i] != texture->home);
        texture->layouts[i] = layout;
    }
    if (!texture->away_count) {
        agfx_join_forget(texture);
    } else if (!texture->link_to_away && texture->classes) {
        texture->next_away = join->away;
        if (join->away) join->away->link_to_away = &texture->next_away;
        texture->link_to_away = &join->away;
        join->away = texture;
    }
}

void agfx_join_discard(SyncJoin* join, SyncResource* texture) {
    set_layout(join, texture, 0, (uint32_t)texture->size, LAYOUT_UNDEFINED);
}

uint32_t agfx_join_busy_lane(const SyncJoin* join, const SyncResource* resource) {
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
        for (uint32_t i = 0; i < resource->history[lane].count; i++)
            if (mark_time(resource->history[lane].marks[i]) > join->finished.lanes[lane]) return lane;
    return LANE_COUNT;
}

// A wait holds every stage, and a transition follows it only by waiting for them all.
static SyncStages wait_on_other_lane(Needs* needs, uint32_t lane, const SyncHistory* history, bool writes) {
    SyncStages conflicting = 0;
    for (uint32_t i = 0; i < history->count; i++) {
        SyncMark mark = history->marks[i];
        if (mark_time(mark) <= needs->join->finished.lanes[lane] || (!writes && mark_kind(mark) == MARK_READ)) continue;
        needs->waits.lanes[lane] = max_u64(needs->waits.lanes[lane], mark_time(mark));
        conflicting = STAGES_GPU;
    }
    return conflicting;
}

// Returns the stages of the unfinished work that it conflicts with. A change of layout cannot move above that work,
// even where an earlier barrier already orders the access.
static SyncStages wait_on_own_lane(Needs* needs, const SyncHistory* history, SyncStages stages, bool writes,
                                   bool moves) {
    const SyncJoin* join = needs->join;
    SyncStages conflicting = 0;
    for (uint32_t i = 0; i < history->count; i++) {
        SyncMark mark = history->marks[i];
        if (mark_time(mark) <= join->finished.lanes[join->lane] || !mark_conflicts(mark, stages, writes)) continue;
        SyncDependency needed = uncovered(&join->coverage[join->lane], mark_dependency(mark, stages), mark_time(mark));
        batch_add(&needs->batch, needed);
        if (needed.before || moves) needs->latest = max_u64(needs->latest, mark_time(mark));
        conflicting |= mark_stages(mark);
    }
    return conflicting;
}

static SyncStages wait_for(Needs* needs, const SyncHistory histories[LANE_COUNT], SyncStages stages, bool writes,
                           bool moves) {
    SyncStages conflicting = 0;
    for (uint32_t rest = needs->busy_lanes; rest; rest &= rest - 1) {
        uint32_t lane = lowest_bit(rest);
        conflicting |= lane == needs->join->lane ? wait_on_own_lane(needs, &histories[lane], stages, writes, moves)
                                                 : wait_on_other_lane(needs, lane, &histories[lane], writes);
    }
    return conflicting;
}

static SyncStages wait_for_resource(Needs* needs, const SyncResource* resource, SyncStages stages, bool writes,
                                    bool moves) {
    SyncStages conflicting = wait_for(needs, resource->history, stages, writes, moves);
    for (uint32_t rest = resource->classes & needs->busy_classes; rest; rest &= rest - 1)
        conflicting |= wait_for(needs, needs->join->unresolved[lowest_bit(rest)], stages, writes, moves);
    return conflicting;
}

static NO_INLINE void wait_for_class(Needs* needs, uint32_t index, SyncStages stages, bool writes) {
    if (!stages) return;
    wait_for(needs, needs->join->known[index], stages, writes, false);
    for (uint32_t rest = related_classes((SyncClasses)(1u << index)); rest; rest &= rest - 1)
        wait_for(needs, needs->join->unresolved[lowest_bit(rest)], stages, writes, false);
}

static SyncStages unresolved_stages(const SyncSummary* summary, SyncClasses classes) {
    SyncStages stages = 0;
    for (classes &= summary->unresolved; classes; classes &= classes - 1)
        stages |= summary->unresolved_reads[lowest_bit(classes)] | summary->unresolved_writes[lowest_bit(classes)];
    return stages;
}

// One transition for each run of subresources that is in another layout.
static NO_INLINE bool require_layout(Needs* needs, SyncResource* texture, LayoutRange range, SyncStages stages) {
    SyncJoin* join = needs->join;
    stages |= unresolved_stages(needs->summary, texture->classes);
    for (uint32_t begin = range.begin, end; begin < range.end; begin = end) {
        SyncLayout from = texture->layouts[begin];
        for (end = begin + 1; end < range.end && texture->layouts[end] == from;) end++;
        if (from == range.layout || (!from && texture->aliased && texture->last_join != join->attempt)) continue;
        SyncStages after = wait_for_resource(needs, texture, stages, true, true);
        SyncLayout kept = range.discards ? LAYOUT_UNDEFINED : from;
        SyncTransition transition = {texture, begin, end, after, stages, kept, range.layout, from};
        if (!ARRAY_PUSH(join->allocator, join->transitions, transition)) return false;
    }
    return true;
}

static bool require_home(Needs* needs, SyncResource* texture, SyncStages stages) {
    return require_layout(needs, texture, (LayoutRange){.end = (uint32_t)texture->size, .layout = texture->home},
                          stages);
}

static bool gather(Needs* needs) {
    SyncJoin* join = needs->join;
    const SyncSummary* summary = needs->summary;
    join->attempt++;
    for (uint32_t i = 0; i < summary->uses.count; i++) {
        const SyncUse* use = &summary->uses.items[i];
        SyncResource* resource = use->resource;
        if (i + LOOK_AHEAD < summary->uses.count) PREFETCH(&use[LOOK_AHEAD].resource->history[join->lane]);
        if (resource->plan_only) continue;
        history_forget_before(&resource->history[join->lane], join->finished.lanes[join->lane] + 1);
        if (use->reads) wait_for_resource(needs, resource, use->reads, false, false);
        if (use->writes) wait_for_resource(needs, resource, use->writes, true, false);
        if (use->only_waits) continue;
        resource->last_join = join->attempt;
        if (resource->away_count && !use->leaves_home && !require_home(needs, resource, use->reads | use->writes))
            return false;
    }
    for (uint32_t i = 0; i < summary->entries.count; i++) {
        const SyncUse* use = &summary->uses.items[summary->entries.items[i].use];
        if (!require_layout(needs, use->resource, summary->entries.items[i], use->reads | use->writes)) return false;
    }

    for (uint32_t rest = summary->unresolved; rest; rest &= rest - 1) {
        uint32_t index = lowest_bit(rest);
        wait_for_class(needs, index, summary->unresolved_reads[index], false);
        wait_for_class(needs, index, summary->unresolved_writes[index], true);
    }
    SyncStages reaching = unresolved_stages(summary, CLASSES_TEXTURE);
    for (SyncResource* texture = reaching ? join->away : NULL; texture; texture = texture->next_away)
        if (texture->last_join != join->attempt && !require_home(needs, texture, reaching)) return false;
    return true;
}

// A full history would merge the stages of finished work into marks that still count.
static void add_to_class(const SyncJoin* join, SyncHistory* history, SyncMark mark) {
    if (history->count == HISTORY_CAPACITY) history_forget_before(history, join->finished.lanes[join->lane] + 1);
    history_add(history, mark);
}

// The latest mark of one kind, and the classes that have it. A command buffer's uses are mostly alike.
typedef struct Marker {
    MarkKind kind;
    SyncStages stages;
    SyncClasses classes;
} Marker;

static inline void leave_mark(SyncJoin* join, SyncResource* resource, Marker* marker, SyncStages stages) {
    if (!stages) return;
    SyncMark mark = make_mark(join->clock, marker->kind, stages);
    history_add(&resource->history[join->lane], mark);
    if (marker->stages != stages) *marker = (Marker){marker->kind, stages, 0};
    for (uint32_t rest = resource->classes & ~marker->classes; rest; rest &= rest - 1)
        add_to_class(join, &join->known[lowest_bit(rest)][join->lane], mark);
    marker->classes |= resource->classes;
}

static void commit(SyncJoin* join, const SyncSummary* summary, uint32_t first_transition) {
    Marker moved = {.kind = MARK_TRANSITION}, read = {.kind = MARK_READ}, written = {.kind = MARK_WRITE};
    for (uint32_t i = first_transition; i < join->transitions.count; i++) {
        const SyncTransition* transition = &join->transitions.items[i];
        set_layout(join, transition->resource, transition->begin, transition->end, transition->to);
        leave_mark(join, transition->resource, &moved, transition->before);
    }
    for (uint32_t i = 0; i < summary->exits.count; i++) {
        LayoutRange range = summary->exits.items[i];
        set_layout(join, summary->uses.items[range.use].resource, range.begin, range.end, range.layout);
    }
    for (uint32_t i = 0; i < summary->uses.count; i++) {
        const SyncUse* use = &summary->uses.items[i];
        if (use->only_waits || use->resource->plan_only) continue;
        leave_mark(join, use->resource, &read, use->reads);
        leave_mark(join, use->resource, &written, use->writes);
    }
    if (summary->unresolved) join->last_unresolved.lanes[join->lane] = join->clock;
    join->unresolved_classes |= summary->unresolved;
    for (uint32_t rest = summary->unresolved; rest; rest &= rest - 1) {
        uint32_t index = lowest_bit(rest);
        SyncStages reads = summary->unresolved_reads[index], writes = summary->unresolved_writes[index];
        if (reads) add_to_class(join, &join->unresolved[index][join->lane], make_mark(join->clock, MARK_READ, reads));
        if (writes)
            add_to_class(join, &join->unresolved[index][join->lane], make_mark(join->clock, MARK_WRITE, writes));
    }
}

FLATTEN bool agfx_join(SyncJoin* join, const SyncSummary* summary) {
    Needs needs = {.join = join, .summary = summary};
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
        needs.busy_lanes |= (uint32_t)(join->submitted.lanes[lane] > join->finished.lanes[lane]) << lane;
    if (has_finished(join, join->last_unresolved)) join->unresolved_classes = 0;
    needs.busy_classes = join->unresolved_classes;
    uint32_t first_transition = join->transitions.count;
    if (!ARRAY_RESERVE(join->allocator, join->barriers, 1) || !gather(&needs)) {
        join->transitions.count = first_transition;
        return false;
    }
    if ((join->mode == SYNC_EXPLICIT || join->mode == SYNC_SERIAL) && needs.busy_lanes >> join->lane & 1) {
        batch_add(&needs.batch, (SyncDependency){STAGES_GPU, STAGES_GPU, true});
        needs.latest = join->clock;
    }
    if (join->always_flushes) memcpy(needs.batch.flushed, needs.batch.after, sizeof needs.batch.flushed);

    join->submitted.lanes[join->lane] = ++join->clock;
    join->waits = later_moment(join->waits, needs.waits);
    uint32_t transition_count = join->transitions.count - first_transition;
    if (needs.batch.waiting || transition_count) {
        if (!join->barriers.count || needs.latest >= join->barriers.items[join->barriers.count - 1].time)
            join->barriers.items[join->barriers.count++] =
                (JoinBarrier){.time = join->clock, .first_transition = first_transition};
        JoinBarrier* barrier = &join->barriers.items[join->barriers.count - 1];
        agfx_batch_merge(&barrier->batch, &needs.batch);
        barrier->transition_count += transition_count;
        agfx_coverage_add(&join->coverage[join->lane], &needs.batch, barrier->time);
    }
    commit(join, summary, first_transition);
    return true;
}

SyncBarrier agfx_join_barrier(const SyncJoin* join, const JoinBarrier* barrier, SyncDependency* dependencies) {
    return (SyncBarrier){dependencies,
                         barrier->transition_count ? &join->transitions.items[barrier->first_transition] : NULL,
                         agfx_batch_list(&barrier->batch, dependencies), barrier->transition_count};
}
