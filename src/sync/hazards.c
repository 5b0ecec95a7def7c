// Walks the nodes in program order, finding each one's hazards, layout changes and level.
#include "sync/hazards.h"

#include "base/compiler.h"

enum {
    SHUFFLE_SPREAD = 3,
    MAX_EXACT_SPAN = 16 // Segments that one access may span and leave apart: enough for a mip chain.
};

// `moved` says that the access changes a layout, which conflicts as a write does.
static inline bool wait_for(Walk* walk, const SyncHistory* history, SyncResource* resource, const SyncAccess* access,
                            bool moved) {
    SyncPlanner* planner = walk->planner;
    if (!ARRAY_RESERVE(planner->allocator, planner->hazards, HISTORY_CAPACITY)) return false;
    Hazard* hazard = &planner->hazards.items[planner->hazards.count];
    uint64_t level = walk->level;
    for (const SyncMark* mark = history->marks; mark < history->marks + history->count; mark++) {
        if (mark_conflicts(*mark, access->stages, access->writes || moved)) {
            if (access->unordered && !moved && mark_kind(*mark) == MARK_UNORDERED &&
                mark_time(*mark) >= walk->group_floor)
                continue;
            *hazard++ = (Hazard){*mark, resource, access->stages, access->writes};
            level = max_u64(level, mark_time(*mark) + 1);
        } else if (mark_kind(*mark) == MARK_TRANSITION) {
            level = max_u64(level, mark_time(*mark));
        }
    }
    planner->hazards.count = (uint32_t)(hazard - planner->hazards.items);
    walk->level = level;
    return true;
}

static bool wait_for_classes(Walk* walk, const SyncHistory* histories, SyncClasses classes, const SyncAccess* access,
                             bool moved) {
    for (; classes; classes &= classes - 1)
        if (!wait_for(walk, &histories[lowest_bit(classes)], NULL, access, moved)) return false;
    return true;
}

// Puts a segment in the layout that the access needs. The first layout is the join's to provide.
static bool change_layout(Walk* walk, uint32_t use_index, Segment* segment, const SyncAccess* access) {
    SyncPlanner* planner = walk->planner;
    SyncUse* use = &walk->summary->uses.items[use_index];
    SyncClasses reached = use->classes & walk->unresolved_so_far;
    LayoutRange range = {use_index, (uint32_t)segment->begin, (uint32_t)segment->end, access->layout, access->discards};
    if (access->layout != use->resource->home && (use->classes & walk->summary->unresolved) &&
        !ARRAY_PUSH(planner->allocator, planner->away, range))
        return false;

    // Asking the join would cost every frame a native command buffer of its own.
    if (segment->layout == LAYOUT_UNDEFINED && use->resource->from_window && access->discards &&
        !(use->classes & walk->summary->unresolved))
        segment->layout = LAYOUT_STALE;
    if (segment->layout == LAYOUT_UNDEFINED) {
        if (reached) range.layout = use->resource->home, range.discards = false;
        if (!ARRAY_PUSH(planner->allocator, walk->summary->entries, range)) return false;
        segment->layout = range.layout;
        if (segment->layout == access->layout) return true;
    }

    SyncTransition transition = {.resource = use->resource,
                                 .begin = range.begin,
                                 .end = range.end,
                                 .after = history_stages(&segment->history),
                                 .from = access->discards ? LAYOUT_UNDEFINED : segment->layout,
                                 .to = access->layout,
                                 .was = segment->layout};
    if (segment->layout == LAYOUT_STALE) {
        // The node's hazards so far include the memory's last users. With none, the join's wait at these stages will
        // do.
        for (uint32_t i = planner->placed.items[walk->node].first_hazard; i < planner->hazards.count; i++)
            transition.after |= mark_stages(planner->hazards.items[i].earlier);
        if (!transition.after) transition.after = access->stages;
        transition.from = transition.was = LAYOUT_UNDEFINED;
    }
    for (; reached; reached &= reached - 1)
        transition.after |= history_stages(&walk->classes->unresolved[lowest_bit(reached)]);
    use->writes |= transition.after | access->stages; // Other command buffers must keep clear of it too.
    segment->layout = access->layout;
    return ARRAY_PUSH(planner->allocator, planner->transitions, transition);
}

// `certain` is false for an access that only stands in for an unresolved one.
static bool visit_known(Walk* walk, uint32_t use_index, const SyncAccess* access, bool certain) {
    SyncPlanner* planner = walk->planner;
    RangePool* pool = &planner->ranges;
    SyncUse* use = &walk->summary->uses.items[use_index];
    uint32_t first = ranges_select(pool, &use->ranges, access->begin, access->end);
    if (!first) return false;

    uint32_t transitions_before = planner->transitions.count;
    if (use->leaves_home) {
        walk->stages_in_layout[access->layout] |= access->stages;
        for (uint32_t at = first; at; at = ranges_next(pool, at, access->end)) {
            Segment* segment = &pool->segments.items[at];
            bool settled = segment->layout == access->layout || segment->last_node == walk->node + 1;
            if (!settled && !change_layout(walk, use_index, segment, access)) return false;
            segment->last_node = walk->node + 1;
        }
    }
    bool moved = planner->transitions.count > transitions_before;

    uint32_t span = 0;
    for (uint32_t at = first; at; at = ranges_next(pool, at, access->end), span++)
        if (!wait_for(walk, &pool->segments.items[at].history, certain ? use->resource : NULL, access, moved))
            return false;
    if (span > MAX_EXACT_SPAN) agfx_ranges_fuse(pool, &use->ranges, first, access->end);
    SyncClasses reached = use->classes & walk->unresolved_so_far;
    if (reached && !wait_for_classes(walk, walk->classes->unresolved, reached, access, moved)) return false;

    MarkKind kind = access->writes ? MARK_WRITE : moved && planner->mode != SYNC_EXPLICIT ? MARK_TRANSITION : MARK_READ;
    if (access->unordered && !moved) kind = MARK_UNORDERED;
    PendingMark mark = {access->begin, access->end, make_mark(0, kind, access->stages), use_index, first};
    return ARRAY_PUSH(planner->allocator, planner->pending, mark);
}

// An unresolved read may sample any texture, so each goes home first, except where this very node holds it.
static bool bring_home(Walk* walk, SyncStages stages) {
    SyncPlanner* planner = walk->planner;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < planner->away.count; i++) {
        LayoutRange range = planner->away.items[i];
        SyncUse* use = &walk->summary->uses.items[range.use];
        SyncAccess read = {use->resource, range.begin, range.end, stages, .layout = use->resource->home};
        if (!visit_known(walk, range.use, &read, false)) return false;

        bool held = false;
        uint32_t at = agfx_ranges_find(&planner->ranges, &use->ranges, range.begin);
        for (; at && !held; at = ranges_next(&planner->ranges, at, range.end))
            held = planner->ranges.segments.items[at].layout != read.layout;
        if (held) planner->away.items[kept++] = range;
    }
    planner->away.count = kept;
    return true;
}

static bool visit_unresolved(Walk* walk, const SyncAccess* access) {
    SyncClasses related = related_classes(access->classes) & walk->unresolved_so_far;
    MarkKind kind = access->unordered ? MARK_UNORDERED : access->writes ? MARK_WRITE : MARK_READ;
    histories_add(walk->pending_unresolved, access->classes, make_mark(0, kind, access->stages));
    walk->pending_classes |= access->classes;
    return wait_for_classes(walk, walk->classes->known, access->classes, access, false) &&
           wait_for_classes(walk, walk->classes->unresolved, related, access, false);
}

// An earlier group's mark becomes a plain write, so that the new one cannot take its place.
static inline void add_mark(const Walk* walk, SyncHistory* history, SyncMark mark) {
    for (uint32_t i = 0; mark_kind(mark) == MARK_UNORDERED && i < history->count; i++) {
        SyncMark* old = &history->marks[i];
        if (mark_kind(*old) == MARK_UNORDERED && mark_time(*old) < walk->group_floor)
            *old = make_mark(mark_time(*old), MARK_WRITE, mark_stages(*old));
    }
    history_add(history, mark);
}

static bool leave_mark(Walk* walk, const PendingMark* pending) {
    RangePool* pool = &walk->planner->ranges;
    SyncUse* use = &walk->summary->uses.items[pending->use];
    SyncMark mark = pending->mark | make_mark(walk->level, MARK_READ, 0);
    bool writes = mark_kind(mark) == MARK_WRITE;
    uint32_t first = ranges_select_at(pool, &use->ranges, pending->segment, pending->begin, pending->end);
    if (!first) return false;
    if (writes && ranges_next(pool, first, pending->end)) agfx_ranges_fuse(pool, &use->ranges, first, pending->end);
    for (uint32_t at = first; at; at = ranges_next(pool, at, pending->end)) {
        SyncHistory* history = &pool->segments.items[at].history;
        if (writes) history_forget_before(history, walk->level);
        add_mark(walk, history, mark);
    }
    for (uint32_t rest = walk->classes ? use->classes & walk->summary->unresolved : 0; rest; rest &= rest - 1)
        add_mark(walk, &walk->classes->known[lowest_bit(rest)], mark);
    return true;
}

// The program's barriers know nothing of where a transition falls, so in explicit mode it serves every later reader.
static SyncStages waiting_stages(const Walk* walk, SyncLayout layout) {
    bool wide = walk->planner->mode == SYNC_EXPLICIT && layout == LAYOUT_READ_ONLY;
    return wide ? STAGES_SHADER | STAGE_DEPTH : walk->stages_in_layout[layout];
}

static NO_INLINE bool assume_layout(Walk* walk, uint32_t use, const SyncAccess* access) {
    RangePool* pool = &walk->planner->ranges;
    uint32_t first = agfx_ranges_cut(pool, &walk->summary->uses.items[use].ranges, access->begin, access->end);
    for (uint32_t at = first; at; at = ranges_next(pool, at, access->end)) {
        pool->segments.items[at].layout = access->layout;
        pool->segments.items[at].last_node = 0;
    }
    return first != NO_SEGMENT;
}

static inline bool visit_access(Walk* walk, uint32_t use, const SyncAccess* access) {
    if (!access->resource) return visit_unresolved(walk, access);
    return !walk->summary->uses.items[use].ranges ||
           (access->role == ROLE_ASSUMES ? assume_layout(walk, use, access)
                                         : visit_known(walk, use, access, access->role == ROLE_OWN));
}

// NULL unless the access is to a plain resource.
static inline SyncHistory* plain_history(const Walk* walk, const SyncAccess* access, uint32_t index) {
    const SyncUse* use =
        access->resource ? &walk->summary->uses.items[walk->planner->use_of_access.items[index]] : NULL;
    return use && use->plain ? &walk->planner->ranges.segments.items[use->ranges].history : NULL;
}

static bool visit_accesses(Walk* walk, const SyncWork* work, uint32_t first, uint32_t end) {
    SyncStages sampling = 0;
    const SyncAccess* access = &work->accesses.items[first];
    for (uint32_t i = first; i < end; i++, access++) {
        const SyncHistory* plain = plain_history(walk, access, i);
        if (plain) {
            if (!wait_for(walk, plain, access->resource, access, false)) return false;
            continue;
        }
        if (!visit_access(walk, access->resource ? walk->planner->use_of_access.items[i] : 0, access)) return false;
        if (!access->resource && (access->classes & CLASS_SAMPLED_TEXTURE)) sampling |= access->stages;
    }
    return !sampling || bring_home(walk, sampling);
}

static void leave_plain_marks(const Walk* walk, const SyncWork* work, uint32_t first, uint32_t end) {
    const SyncAccess* access = &work->accesses.items[first];
    for (uint32_t i = first; i < end; i++, access++) {
        SyncHistory* history = plain_history(walk, access, i);
        if (!history) continue;
        if (access->writes) history_forget_before(history, walk->level);
        history_add(history, make_mark(walk->level, access->writes ? MARK_WRITE : MARK_READ, access->stages));
    }
}

static bool leave_marks(Walk* walk) {
    const SyncPlanner* planner = walk->planner;
    for (uint32_t i = 0; i < planner->pending.count; i++)
        if (!leave_mark(walk, &planner->pending.items[i])) return false;
    for (uint32_t rest = walk->pending_classes; rest; rest &= rest - 1) {
        uint32_t index = lowest_bit(rest);
        const SyncHistory* pending = &walk->pending_unresolved[index];
        for (uint32_t i = 0; i < pending->count; i++)
            add_mark(walk, &walk->classes->unresolved[index], pending->marks[i] | make_mark(walk->level, MARK_READ, 0));
    }
    walk->unresolved_so_far |= walk->pending_classes;
    return true;
}

// Each entry point has its own copy of the helpers, so that neither costs the other its inlining.
FLATTEN bool agfx_walk_visit(Walk* walk, uint32_t use, const SyncAccess* access) {
    return visit_access(walk, use, access);
}
FLATTEN bool agfx_walk_leave_marks(Walk* walk) { return leave_marks(walk); }

static void follow_groups(Walk* walk, const SyncWork* work) {
    for (; walk->next_group < work->group_starts.count && work->group_starts.items[walk->next_group] <= walk->node;
         walk->next_group++)
        walk->group_floor = walk->group_ceiling;
}

static bool place_node(Walk* walk, const SyncWork* work) {
    SyncPlanner* planner = walk->planner;
    const SyncNode* node = &work->nodes.items[walk->node];
    uint32_t end = work_accesses_end(work, walk->node);
    PlacedNode* placed = &planner->placed.items[walk->node];
    *placed = (PlacedNode){0, planner->hazards.count, planner->transitions.count};
    walk_begin_node(walk);
    memset(walk->stages_in_layout, 0, sizeof walk->stages_in_layout);
    bool grouped = work->group_starts.count > 1 && work_writes_unordered(work, walk->node);
    if (grouped) {
        follow_groups(walk, work);
        walk->level = max_u64(walk->level, walk->group_floor);
    }
    if (!visit_accesses(walk, work, node->first_access, end)) return false;

    if (node->kind == NODE_MARKER) {
        walk->level = planner->level_count;
        walk->floor = walk->level + 1;
    } else if (planner->mode == SYNC_SHUFFLED) {
        walk->level += planner_random(planner, SHUFFLE_SPREAD);
    } else if (planner->mode != SYNC_AUTOMATIC) {
        walk->level = walk->node;
    }
    if (grouped) walk->group_ceiling = max_u64(walk->group_ceiling, walk->level + 1);
    placed->level = (uint32_t)walk->level;
    planner->level_count = max_u32(planner->level_count, placed->level + 1);

    for (uint32_t i = placed->first_transition; i < planner->transitions.count; i++)
        planner->transitions.items[i].before = waiting_stages(walk, planner->transitions.items[i].to);
    leave_plain_marks(walk, work, node->first_access, end);
    return !walk_has_marks(walk) || leave_marks(walk);
}

// Lists the layouts left behind. Parts that only an unresolved access may have touched must enter at home.
static bool list_exits(SyncPlanner* planner, SyncSummary* summary) {
    for (uint32_t i = 0; i < summary->uses.count; i++) {
        SyncUse* use = &summary->uses.items[i];
        if (!use->leaves_home) continue;
        uint32_t at = agfx_ranges_find(&planner->ranges, &use->ranges, 0);
        for (; at; at = planner->ranges.segments.items[at].next) {
            const Segment* segment = &planner->ranges.segments.items[at];
            LayoutRange range = {i, (uint32_t)segment->begin, (uint32_t)segment->end, segment->layout, false};
            if (range.layout != LAYOUT_UNDEFINED) {
                if (!ARRAY_PUSH(planner->allocator, summary->exits, range)) return false;
            } else if (use->classes & summary->unresolved) {
                range.layout = use->resource->home;
                if (!ARRAY_PUSH(planner->allocator, summary->entries, range)) return false;
            }
        }
    }
    return true;
}

FLATTEN bool agfx_place_nodes(SyncPlanner* planner, const SyncWork* work, SyncSummary* summary) {
    planner->hazards.count = planner->transitions.count = planner->away.count = planner->level_count = 0;
    if (!ARRAY_RESERVE(planner->allocator, planner->placed, work->nodes.count + 1)) return false;

    ClassHistory classes;
    Walk walk = {.planner = planner, .summary = summary};
    if (summary->unresolved) walk.classes = memset(&classes, 0, sizeof classes);
    for (; walk.node < work->nodes.count; walk.node++)
        if (!place_node(&walk, work)) return false;
    planner->placed.items[walk.node] = (PlacedNode){0, planner->hazards.count, planner->transitions.count};
    return list_exits(planner, summary);
}
