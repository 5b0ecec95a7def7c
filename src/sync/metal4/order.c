#include "sync/metal4/order.h"

#include "base/compiler.h"
#include "sync/hazards.h"

#include <agfx/sync/plan.h>

enum {
    LEVEL_BITS = 24,
    MAX_COLOR_ATTACHMENTS = 8,
    SMALL_GROUP = 64, // One that may always try to move; a larger one must double between tries.
};

// Order needs no finer stages than these, and histories stay short without them.
enum { STAGE_TILE_MEMORY = STAGE_COLOR, STAGE_ELSEWHERE = STAGE_COMPUTE };
#define NO_LANE AGFX_SYNC_NONE

static const SyncClasses class_of_kind[RESOURCE_KIND_COUNT] = {CLASS_WRITEABLE_BUFFER, CLASS_STORAGE_TEXTURE,
                                                               CLASS_ACCELERATION_STRUCTURE};

typedef struct Ordering {
    Order* order;
    const Survey* survey;
    const agfxSyncFrame* frame;
    const Allocator* allocator;
    uint32_t enabled, lane_count;
    Walk walk;
    ClassHistory classes;
    SyncResource known;       // Stands for every resource: the walk asks only whether an access has one.
    uint64_t latest;          // The greatest time so far.
    agfxSyncUse last_visited; // In the unit in hand. The draws of a pass often repeat it.
    bool meets_drawable, failed;
} Ordering;

void agfx_order_init(Order* order, const Allocator* allocator) {
    *order = (Order){0};
    agfx_planner_init(&order->planner, allocator, SYNC_AUTOMATIC, 0);
}

void agfx_order_finish(Order* order) {
    const Allocator* allocator = order->planner.allocator;
    void* arrays[] = {
        order->units.items,    order->groups.items,           order->attachments.items, order->next_pass.items,
        order->placed.items,   order->phases.items,           order->next_phase.items,  order->starts.items,
        order->earliest.items, (void*)order->plain_uses.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) agfx_free(allocator, arrays[i]);
    agfx_summary_finish(&order->summary, allocator);
    agfx_planner_finish(&order->planner);
}

// ---- Visiting accesses ----

// Resources that alias are ordered as stretches of their cluster, which follows the resources in the summary.
static uint32_t summary_index(const Survey* survey, uint32_t resource) {
    uint32_t alias = survey->resources.items[resource].alias;
    return alias ? survey->frame->resourceCount + survey->aliases.items[alias - 1].cluster : resource;
}

static Runs ordered_runs(const Survey* survey, const agfxSyncUse* use) {
    uint32_t alias = survey->resources.items[use->resource].alias;
    if (!alias) return use_runs(survey, use);
    const Alias* place = &survey->aliases.items[alias - 1];
    return (Runs){place->begin, place->end - place->begin, .count = 1};
}

static bool summarise(Ordering* ordering) {
    const Survey* survey = ordering->survey;
    SyncSummary* summary = &ordering->order->summary;
    RangePool* pool = &ordering->order->planner.ranges;
    uint32_t resource_count = survey->frame->resourceCount, count = resource_count + survey->cluster_count;
    if (!ARRAY_RESERVE(ordering->allocator, summary->uses, count + 1) ||
        !ARRAY_RESERVE(ordering->allocator, ordering->order->earliest, resource_count + 1))
        return false;
    memset(ordering->order->earliest.items, 0, resource_count * sizeof(Earliest));
    memset(summary->uses.items, 0, count * sizeof *summary->uses.items);
    pool->segments.count = summary->unresolved = 0;
    for (uint32_t i = 0; i < resource_count; i++) {
        const Surveyed* resource = &survey->resources.items[i];
        if (!resource->tracked || resource->plain) continue;
        SyncUse* use = &summary->uses.items[summary_index(survey, i)];
        if (resource->reachable) use->classes |= class_of_kind[resource->kind];
        summary->unresolved |= use->classes;
        if (!use->ranges) use->ranges = agfx_ranges_create(pool, resource->alias ? UINT64_MAX : resource->size, 0);
        if (!use->ranges) return false;
    }
    return true;
}

static NO_INLINE void visit(Ordering* ordering, const agfxSyncUse* use, SyncStages stages) {
    const Survey* survey = ordering->survey;
    SyncAccess access = {.stages = stages,
                         .writes = use->access != AGFX_SYNC_ACCESS_READ,
                         .unordered = use->access == AGFX_SYNC_ACCESS_UNORDERED};
    if (is_unresolved(use->resource)) {
        access.classes = class_of_kind[unresolved_kind(use->resource)];
        ordering->failed |= !agfx_walk_visit(&ordering->walk, 0, &access);
        return;
    }
    const Surveyed* resource = &survey->resources.items[use->resource];
    ordering->meets_drawable |= resource->drawable;
    access.resource = &ordering->known;
    Runs runs = ordered_runs(survey, use);
    for (access.begin = runs.begin; runs.count--; access.begin += runs.stride) {
        access.end = access.begin + runs.length;
        ordering->failed |= !agfx_walk_visit(&ordering->walk, summary_index(survey, use->resource), &access);
    }
}

static inline void visit_command(Ordering* ordering, const agfxSyncPass* pass, uint32_t command) {
    Order* order = ordering->order;
    UseRun uses = work_uses(ordering->frame, &ordering->frame->commands[command]);
    for (const agfxSyncUse* use = uses.first; use != uses.end; use++) {
        if (!use_matters(ordering->survey, pass, use)) continue;
        if (is_unresolved(use->resource) || !ordering->survey->resources.items[use->resource].plain) {
            const agfxSyncUse* last = &ordering->last_visited;
            if (use->resource != last->resource || use->range != last->range || use->access != last->access)
                visit(ordering, use, STAGE_ELSEWHERE);
            ordering->last_visited = *use;
            continue;
        }
        const Earliest* earliest = &order->earliest.items[use->resource];
        ordering->walk.level = max_u64(ordering->walk.level, earliest->time[use->access != AGFX_SYNC_ACCESS_READ]);
        if (!ARRAY_PUSH(ordering->allocator, order->plain_uses, use)) ordering->failed = true;
    }
}

// An encoder may not touch an alias of its attachments, so those count as written.
static void visit_attachments(Ordering* ordering, const agfxSyncPass* pass, uint32_t chosen) {
    for (uint32_t i = 0; i < pass->attachmentCount; i++) {
        if (!(chosen >> i & 1)) continue;
        agfxSyncUse use = attachment_use(&ordering->frame->attachments[pass->firstAttachment + i]);
        if (ordering->survey->resources.items[use.resource].alias) use.access = AGFX_SYNC_ACCESS_WRITE;
        visit(ordering, &use, use.access == AGFX_SYNC_ACCESS_READ ? STAGE_ELSEWHERE : STAGE_TILE_MEMORY);
    }
}

static void visit_pass(Ordering* ordering, const agfxSyncPass* pass, uint32_t attachments) {
    visit_attachments(ordering, pass, attachments);
    for (uint32_t i = 0; i < pass->commandCount; i++) visit_command(ordering, pass, pass->firstCommand + i);
}

static void begin_unit(Ordering* ordering) {
    walk_begin_node(&ordering->walk);
    ordering->order->planner.hazards.count = ordering->order->plain_uses.count = 0;
    ordering->last_visited.resource = AGFX_SYNC_NONE;
    ordering->meets_drawable = false;
}

// ---- Phases ----

static uint32_t lane_of(const agfxSyncPass* pass) { return 2 * pass->queue + (pass->kind == AGFX_SYNC_PASS_RENDER); }

static uint32_t add_phase(Ordering* ordering, uint32_t lane) {
    Order* order = ordering->order;
    uint32_t phase = order->phases.count, lanes = ordering->lane_count;
    if (!ARRAY_RESERVE(ordering->allocator, order->next_phase, lanes) ||
        !ARRAY_PUSH(ordering->allocator, order->phases, ((Phase){.lane = lane}))) {
        ordering->failed = true;
        return 0;
    }
    uint32_t* next = order->next_phase.items;
    memset(&next[phase * lanes], 0, lanes * sizeof *next);
    order->next_phase.count += lanes;
    for (uint32_t earlier = phase; lane != NO_LANE && earlier-- && !next[earlier * lanes + lane];)
        next[earlier * lanes + lane] = phase;
    return phase;
}

// The first time from `time` on that belongs to the lane.
static inline uint64_t time_in_lane(Ordering* ordering, uint64_t time, uint32_t lane) {
    uint32_t phase = (uint32_t)(time >> LEVEL_BITS);
    if (ordering->order->phases.items[phase].lane == lane) return time;
    uint32_t next = ordering->order->next_phase.items[phase * ordering->lane_count + lane];
    return (uint64_t)(next ? next : add_phase(ordering, lane)) << LEVEL_BITS;
}

static uint32_t level_of(uint64_t time) { return time & ((1u << LEVEL_BITS) - 1); }

static inline void leave_marks(Ordering* ordering, uint64_t time) {
    Phase* phase = &ordering->order->phases.items[time >> LEVEL_BITS];
    phase->level_count = max_u32(phase->level_count, level_of(time) + 1);
    ordering->latest = max_u64(ordering->latest, time);
    if (!(ordering->enabled & AGFX_SYNC_OPTIMIZE_REORDER)) ordering->walk.floor = time;
    ordering->walk.level = time;
    if (walk_has_marks(&ordering->walk)) ordering->failed |= !agfx_walk_leave_marks(&ordering->walk);
    for (uint32_t i = 0; i < ordering->order->plain_uses.count; i++) {
        const agfxSyncUse* use = ordering->order->plain_uses.items[i];
        uint64_t* earliest = ordering->order->earliest.items[use->resource].time;
        earliest[false] = max_u64(earliest[false], use->access == AGFX_SYNC_ACCESS_READ ? 0 : time + 1);
        earliest[true] = max_u64(earliest[true], time + 1);
    }
}

// Places what was visited. Work on a drawable never moves up, since waiting for the drawable holds up all that follows.
static inline void place(Ordering* ordering, Unit unit) {
    uint64_t time = ordering->meets_drawable ? max_u64(ordering->walk.level, ordering->latest) : ordering->walk.level;
    time = time_in_lane(ordering, time, lane_of(&ordering->frame->passes[unit.pass]));
    leave_marks(ordering, time);
    ordering->order->placed.items[ordering->order->placed.count++] = (PlacedUnit){time, unit};
}

// ---- Merging render passes ----

uint32_t agfx_find_attachment(const Order* order, const agfxSyncFrame* frame, const Group* group,
                              const agfxSyncAttachment* attachment) {
    for (uint32_t i = 0; i < group->attachment_count; i++) {
        const agfxSyncAttachment* held = &order->attachments.items[group->first_attachment + i].attachment;
        if (held->resource != attachment->resource) continue;
        agfxSyncRange a = resolve_range(frame, held->resource, held->range);
        agfxSyncRange b = resolve_range(frame, held->resource, attachment->range);
        if (a.mip == b.mip && a.mipCount == b.mipCount && a.layer == b.layer && a.layerCount == b.layerCount) return i;
    }
    return AGFX_SYNC_NONE;
}

// Where an attachment's first subresource notes the last group to hold it, plus one.
static uint32_t* last_group(Ordering* ordering, const agfxSyncAttachment* attachment) {
    agfxSyncUse use = attachment_use(attachment);
    RangePool* pool = &ordering->order->planner.ranges;
    uint32_t* root = &ordering->order->summary.uses.items[summary_index(ordering->survey, use.resource)].ranges;
    return &pool->segments.items[agfx_ranges_find(pool, root, ordered_runs(ordering->survey, &use).begin)].tag;
}

static uint64_t* group_time(const Ordering* ordering, const Group* group) {
    return &ordering->order->placed.items[group->unit].time;
}

// Of the groups that last held one of the pass's attachments, the latest. NULL if there is none.
static Group* group_before(Ordering* ordering, const agfxSyncPass* pass) {
    Group* latest = NULL;
    for (uint32_t i = 0; i < pass->attachmentCount; i++) {
        uint32_t tag = *last_group(ordering, &ordering->frame->attachments[pass->firstAttachment + i]);
        Group* group = tag ? &ordering->order->groups.items[tag - 1] : NULL;
        if (group && (!latest || *group_time(ordering, group) > *group_time(ordering, latest))) latest = group;
    }
    return latest;
}

static bool is_depth(const agfxSyncAttachment* attachment) { return attachment->flags & AGFX_SYNC_ATTACHMENT_DEPTH; }

// A bit for each of the pass's attachments that the group holds too. Zero if one encoder cannot hold both sets.
static uint32_t shared_attachments(const Ordering* ordering, const Group* group, const agfxSyncPass* pass,
                                   bool* mapped) {
    const agfxSyncFrame* frame = ordering->frame;
    const agfxSyncAttachment* added = &frame->attachments[pass->firstAttachment];
    uint32_t shared = 0, colors = 0, depths = 0, new_depths = 0, overlapped = 0;
    for (uint32_t i = 0; i < group->attachment_count; i++) {
        const agfxSyncAttachment* held = &ordering->order->attachments.items[group->first_attachment + i].attachment;
        if (held->flags & AGFX_SYNC_ATTACHMENT_RESOLVE) return 0;
        agfxSyncUse use = attachment_use(held);
        overlapped |= agfx_attachments_under(frame, added, pass->attachmentCount, &use);
        ++*(is_depth(held) ? &depths : &colors);
    }
    *mapped = pass->attachmentCount != group->attachment_count;
    for (uint32_t i = 0; i < pass->attachmentCount; i++) {
        uint32_t at = agfx_find_attachment(ordering->order, frame, group, &added[i]);
        *mapped |= at != i;
        if (at == AGFX_SYNC_NONE) ++*(is_depth(&added[i]) ? &new_depths : &colors);
        else if (added[i].load == AGFX_SYNC_LOAD_CLEAR || (added[i].flags & AGFX_SYNC_ATTACHMENT_RESOLVE)) return 0;
        else shared |= 1u << i;
    }
    bool fits = colors <= MAX_COLOR_ATTACHMENTS && !(depths && new_depths) &&
                colors + depths + new_depths <= AGFX_SYNC_MAX_ATTACHMENTS;
    return fits && shared == overlapped ? shared : 0;
}

// Whether nothing but tile memory links the pass to work at `time` or later. The pass is left visited.
static bool can_join_at(Ordering* ordering, const agfxSyncPass* pass, uint32_t shared, uint64_t time) {
    const SyncPlanner* planner = &ordering->order->planner;
    begin_unit(ordering);
    visit_attachments(ordering, pass, shared);
    uint64_t needed = ordering->walk.floor;
    for (uint32_t i = 0; i < planner->hazards.count; i++) {
        SyncMark earlier = planner->hazards.items[i].earlier;
        if (earlier != make_mark(time, MARK_WRITE, STAGE_TILE_MEMORY)) needed = max_u64(needed, mark_time(earlier) + 1);
    }
    ordering->walk.level = needed;
    visit_pass(ordering, pass, ~shared);
    return ordering->walk.level <= time;
}

// Repeats a group's marks at a later time, unless something already depends on it.
static bool try_to_delay(Ordering* ordering, Group* group, uint64_t time) {
    if (group->size > SMALL_GROUP && group->size < 2 * group->size_moved) return false;
    group->size_moved = group->size;
    begin_unit(ordering);
    for (uint32_t at = group->first_pass; at != AGFX_SYNC_NONE; at = ordering->order->next_pass.items[at])
        visit_pass(ordering, &ordering->frame->passes[at], ~0u);
    if (ordering->walk.level > *group_time(ordering, group) + 1) return false;
    leave_marks(ordering, time);
    return true;
}

// The pass moves up to the group, or the group down to the pass.
static bool try_to_meet(Ordering* ordering, Group* group, const agfxSyncPass* pass, uint32_t shared) {
    uint64_t time = *group_time(ordering, group);
    if (!can_join_at(ordering, pass, shared, time)) {
        time = time_in_lane(ordering, ordering->walk.level, lane_of(pass));
        if (!try_to_delay(ordering, group, time) || !can_join_at(ordering, pass, shared, time)) return false;
    }
    leave_marks(ordering, time);
    *group_time(ordering, group) = time;
    return true;
}

static void add_attachments(Ordering* ordering, Group* group, uint32_t pass_index) {
    Order* order = ordering->order;
    const agfxSyncPass* pass = &ordering->frame->passes[pass_index];
    if (!ARRAY_RESERVE(ordering->allocator, order->attachments, group->attachment_count + pass->attachmentCount + 1)) {
        ordering->failed = true;
        return;
    }
    GroupAttachment* held = &order->attachments.items[order->attachments.count];
    memcpy(held, &order->attachments.items[group->first_attachment], group->attachment_count * sizeof *held);
    group->first_attachment = order->attachments.count;
    for (uint32_t i = 0, at = 0; i < pass->attachmentCount; i++) {
        const agfxSyncAttachment* added = &ordering->frame->attachments[pass->firstAttachment + i];
        // A resolve destination belongs to the attachment before it.
        uint32_t place = added->flags & AGFX_SYNC_ATTACHMENT_RESOLVE ? at + 1 : group->attachment_count;
        *last_group(ordering, added) = (uint32_t)(group - order->groups.items) + 1;
        at = agfx_find_attachment(order, ordering->frame, group, added);
        if (at == AGFX_SYNC_NONE) {
            at = place;
            memmove(&held[at + 1], &held[at], (group->attachment_count++ - at) * sizeof *held);
            held[at] = (GroupAttachment){*added, pass_index, pass_index};
            continue;
        }
        held[at].last_pass = pass_index;
        held[at].attachment.flags &= added->flags | ~(uint32_t)AGFX_SYNC_ATTACHMENT_READ_ONLY;
        if (!attachment_is_intact(added)) held[at].attachment.store = added->store;
    }
    order->attachments.count += group->attachment_count;
    group->size += pass->commandCount + 1;
}

static bool try_to_merge(Ordering* ordering, uint32_t pass_index) {
    const agfxSyncPass* pass = &ordering->frame->passes[pass_index];
    Group* group = group_before(ordering, pass);
    if (!group || *group_time(ordering, group) < ordering->walk.floor) return false;
    if (!(ordering->enabled & AGFX_SYNC_OPTIMIZE_REORDER) && group->unit + 1 != ordering->order->placed.count)
        return false;
    const agfxSyncPass* first = &ordering->frame->passes[group->first_pass];
    if (first->queue != pass->queue || first->width != pass->width || first->height != pass->height) return false;

    bool mapped;
    uint32_t shared = shared_attachments(ordering, group, pass, &mapped);
    if (!shared ||
        !(ordering->enabled & (mapped ? AGFX_SYNC_OPTIMIZE_MAP_ATTACHMENTS : AGFX_SYNC_OPTIMIZE_MERGE_RENDER)))
        return false;
    if (!try_to_meet(ordering, group, pass, shared)) return false;
    group->flags |= AGFX_SYNC_PASS_MERGED | (mapped ? AGFX_SYNC_PASS_MAPPED : 0);
    ordering->order->next_pass.items[group->last_pass] = pass_index;
    group->last_pass = pass_index;
    add_attachments(ordering, group, pass_index);
    return true;
}

// ---- Passes ----

static void place_render_pass(Ordering* ordering, uint32_t index) {
    Order* order = ordering->order;
    order->next_pass.items[index] = AGFX_SYNC_NONE;
    if (try_to_merge(ordering, index)) return;
    Group group = {.unit = order->placed.count, .first_pass = index, .last_pass = index};
    if (!ARRAY_PUSH(ordering->allocator, order->groups, group)) {
        ordering->failed = true;
        return;
    }
    begin_unit(ordering);
    visit_pass(ordering, &ordering->frame->passes[index], ~0u);
    place(ordering, (Unit){index, order->groups.count - 1});
    add_attachments(ordering, &order->groups.items[order->groups.count - 1], index);
}

static void place_compute_pass(Ordering* ordering, uint32_t index) {
    const agfxSyncPass* pass = &ordering->frame->passes[index];
    if (!(ordering->enabled & AGFX_SYNC_OPTIMIZE_JOIN_COMPUTE)) {
        begin_unit(ordering);
        visit_pass(ordering, pass, 0);
        place(ordering, (Unit){index, AGFX_SYNC_NONE});
        return;
    }
    for (uint32_t i = pass->firstCommand; i < pass->firstCommand + pass->commandCount; i++) {
        if (!is_work(ordering->frame->commands[i].op)) continue;
        begin_unit(ordering);
        visit_command(ordering, pass, i);
        place(ordering, (Unit){index, i});
    }
}

// What the CPU does at a shared event is unknown, so no work moves past one.
static void place_queue_pass(Ordering* ordering, uint32_t index) {
    const agfxSyncFrame* frame = ordering->frame;
    const agfxSyncPass* pass = &frame->passes[index];
    for (uint32_t i = pass->firstCommand; i < pass->firstCommand + pass->commandCount; i++) {
        const agfxSyncCommand* command = &frame->commands[i];
        bool event = command->op == AGFX_SYNC_OP_SIGNAL_EVENT || command->op == AGFX_SYNC_OP_WAIT_EVENT;
        if (!event || !frame->objects[frame->primitives[command->first].object].shared) continue;
        uint64_t time = ordering->walk.floor = (uint64_t)add_phase(ordering, NO_LANE) << LEVEL_BITS;
        begin_unit(ordering);
        leave_marks(ordering, time);
        ordering->order->placed.items[ordering->order->placed.count++] = (PlacedUnit){time, {index, i}};
    }
}

static uint32_t level_index(const Order* order, uint64_t time) {
    return order->phases.items[time >> LEVEL_BITS].first_level + level_of(time);
}

// A stable counting sort by time.
static bool sort_units(Order* order, const Allocator* allocator) {
    uint32_t levels = 0, count = order->placed.count;
    for (uint32_t i = 0; i < order->phases.count; i++) {
        order->phases.items[i].first_level = levels;
        levels += order->phases.items[i].level_count;
    }
    if (!ARRAY_RESERVE(allocator, order->starts, levels + 1) || !ARRAY_RESERVE(allocator, order->units, count))
        return false;
    const PlacedUnit* placed = order->placed.items;
    uint32_t* starts = memset(order->starts.items, 0, (levels + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) starts[level_index(order, placed[i].time) + 1]++;
    for (uint32_t i = 0; i < levels; i++) starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++)
        order->units.items[starts[level_index(order, placed[i].time)]++] = placed[i].unit;
    order->units.count = count;
    return true;
}

bool agfx_order(Order* order, const Survey* survey, uint32_t enabled) {
    const agfxSyncFrame* frame = survey->frame;
    Ordering ordering = {.order = order,
                         .survey = survey,
                         .frame = frame,
                         .allocator = order->planner.allocator,
                         .enabled = enabled,
                         .lane_count = 2 * queue_count(frame),
                         .walk = {.planner = &order->planner, .summary = &order->summary}};
    if (survey->unresolved_kinds) ordering.walk.classes = &ordering.classes;
    order->units.count = order->groups.count = order->attachments.count = order->placed.count = 0;
    order->phases.count = order->next_phase.count = 0;
    if (!summarise(&ordering) || !ARRAY_RESERVE(ordering.allocator, order->next_pass, frame->passCount) ||
        !ARRAY_RESERVE(ordering.allocator, order->placed, frame->commandCount + frame->passCount))
        return false;

    add_phase(&ordering, NO_LANE);
    for (uint32_t i = 0; i < frame->passCount && !ordering.failed; i++) {
        switch (frame->passes[i].kind) {
        case AGFX_SYNC_PASS_RENDER: place_render_pass(&ordering, i); break;
        case AGFX_SYNC_PASS_COMPUTE: place_compute_pass(&ordering, i); break;
        case AGFX_SYNC_PASS_QUEUE: place_queue_pass(&ordering, i); break;
        }
    }
    return !ordering.failed && sort_units(order, ordering.allocator);
}
