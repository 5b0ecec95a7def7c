// Legacy barriers, from the true state of every buffer and subresource.
//
// The plan orders the nodes and says where dependencies fall, but a legacy barrier speaks only of its own resource. So
// this walks the accesses in the plan's order and gives each the state that it needs. The nodes of a step share one
// barrier call, unless two of them need one thing in different states.
//
// An unresolved read needs all that it may reach to be readable. What this command buffer has not named is in COMMON,
// and is promoted; what it has left in another state is on a list. From then on, anything that was in COMMON may have
// been promoted. Where that leaves no state to name, the commands go on in a new call of ExecuteCommandLists.
#include "backend/d3d12/encoder.h"
#include "core/heap.h"

#define NO_CELLS UINT32_MAX

typedef struct Tracker {
    Encoder* encoder;
    const SyncSummary* summary;
    TrackerMemory* memory;
    States lane_reads;   // Those that the queue has.
    uint32_t claim;      // That of the node in hand.
    uint32_t step_start; // Claims up to this are of earlier steps.
    uint32_t scope;

    // In this call of ExecuteCommandLists: what unresolved accesses have read or stored to, and the classes of all that
    // has been used in any other way than as storage.
    SyncClasses maybe_read, maybe_storage, not_storage;
    bool states_unknown;          // An unresolved access may have stored to what was then in another state.
    SyncClasses node_reads;       // Unresolved.
    SyncClasses batch_unresolved; // Of the nodes that wait for the queued barriers.

    // Dependencies that have passed with no barrier of that kind.
    bool owes_storage_barrier, owes_structure_barrier, owes_aliasing_barrier;
    bool shared_memory_used; // By something that an unresolved access to buffers could meet.
} Tracker;

static Resource* resource_at(const Tracker* tracker, uint32_t use) {
    return resource_of(tracker->summary->uses.items[use].resource);
}

static uint32_t cell_count(const Resource* resource) {
    return is_texture(resource) ? (uint32_t)resource->sync.size : 1;
}

// Runs the nodes before the one in hand, so that it can have a barrier call of its own.
static void close_batch(Tracker* tracker) {
    agfx_d3d12_encode_nodes(tracker->encoder, tracker->claim - 1);
    tracker->batch_unresolved = 0;
}

static bool batch_claims(const Tracker* tracker, const Cell* cell) {
    return (cell->claim == tracker->claim ? cell->earlier_claim : cell->claim) > tracker->encoder->nodes_done;
}

// ---- States ----

static States readable_states(const Tracker* tracker, const Resource* resource) {
    return tracker->lane_reads & (is_texture(resource) ? STATES_SHADER_READ | STATE_COPY_SOURCE : UINT32_MAX);
}

static States shader_reads(const Tracker* tracker, const Resource* resource) {
    return readable_states(tracker, resource) & (STATES_SHADER_READ | STATE_CONSTANTS);
}

// Brings a cell up to date with the decay and the promotions that it has missed.
static void refresh(const Tracker* tracker, const Resource* resource, Cell* cell) {
    if (has_layouts(resource)) return;
    if (cell->scope != tracker->scope && (is_stateless(resource) || !(cell->state & STATES_WRITING)))
        *cell = (Cell){STATE_COMMON, .promoted = true};
    cell->scope = tracker->scope;
    if (!cell->promoted || cell->state & STATES_WRITING) return;
    if (!cell->state && resource->sync.classes & tracker->maybe_storage) cell->state = STATE_STORAGE;
    else if (resource->sync.classes & tracker->maybe_read) cell->state |= shader_reads(tracker, resource);
}

// What a transition must go to, or the cell's own state if it needs none.
static States next_state(const Tracker* tracker, const Resource* resource, const Cell* cell, States need) {
    if (has_layouts(resource)) return need;
    if (need & STATES_WRITING) return cell->state ? need : STATE_COMMON;
    if (!(cell->state & STATES_WRITING)) return cell->state;
    return is_stateless(resource) ? readable_states(tracker, resource) : STATE_COMMON;
}

static void list_if_away(Tracker* tracker, uint32_t use, States state) {
    const Resource* resource = resource_at(tracker, use);
    Tracked* tracked = &tracker->memory->uses.items[use];
    bool away = has_layouts(resource) ? state != home_state(as_texture(resource)) : (state & STATES_WRITING) != 0;
    if (!away || tracked->listed_away || !(resource->sync.classes & tracker->summary->unresolved)) return;
    tracked->listed_away = true;
    if (!ARRAY_PUSH(&tracker->encoder->call.device->allocator, tracker->memory->away, use))
        agfx_d3d12_out_of_memory(tracker->encoder);
}

static void queue_storage_barrier(Tracker* tracker) {
    agfx_d3d12_queue_legacy(tracker->encoder, (D3D12_RESOURCE_BARRIER){.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV});
    tracker->owes_storage_barrier = tracker->owes_structure_barrier = false;
}

static bool are_alike(const Cell* a, const Cell* b) {
    return a->state == b->state && a->claim == b->claim && a->earlier_claim == b->earlier_claim &&
           a->scope == b->scope && a->promoted == b->promoted && a->mixed == b->mixed;
}

static void transition(Tracker* tracker, const Resource* resource, Cell* cell, uint32_t begin, uint32_t end,
                       States to) {
    if (batch_claims(tracker, cell) || resource->sync.classes & tracker->batch_unresolved) close_batch(tracker);
    if (is_texture(resource))
        agfx_d3d12_move_texture(tracker->encoder, as_texture(resource), begin, end, cell->state, to);
    else agfx_d3d12_move_buffer(tracker->encoder, resource->object.native, cell->state, to);
    *cell = (Cell){to, cell->claim, .scope = cell->scope, .promoted = to == STATE_COMMON};
}

// Gives a run of cells that are alike a state that allows `need`. Returns what they all become.
static Cell require_run(Tracker* tracker, uint32_t use, Cell cell, uint32_t begin, uint32_t end, States need) {
    const Resource* resource = resource_at(tracker, use);
    refresh(tracker, resource, &cell);
    bool held = cell.claim == tracker->claim;
    bool mixed =
        need == STATE_STORAGE && (resource->sync.classes & tracker->node_reads || (held && cell.state != need));
    // A barrier for storage would not wait for those other reads.
    if (cell.mixed && cell.claim <= tracker->step_start && need == STATE_STORAGE)
        transition(tracker, resource, &cell, begin, end, readable_states(tracker, resource));
    States next = next_state(tracker, resource, &cell, need);
    if (next != cell.state) transition(tracker, resource, &cell, begin, end, next);
    else if (cell.state == STATE_STORAGE && tracker->owes_storage_barrier) queue_storage_barrier(tracker);
    if (cell.promoted && !has_layouts(resource)) cell.state |= need;
    cell.mixed |= mixed;
    if (!held) cell.earlier_claim = cell.claim;
    cell.claim = tracker->claim;
    list_if_away(tracker, use, cell.state);
    return cell;
}

// Where one node needs a subresource in two layouts, the first wins, as it does in the plan. `spares_held` does the
// same for a resource that has none.
static void require(Tracker* tracker, uint32_t use, uint32_t begin, uint32_t end, States need, bool spares_held) {
    uint32_t first = tracker->memory->uses.items[use].first_cell;
    if (first == NO_CELLS) return;
    Cell* cells = &tracker->memory->cells.items[first];
    for (uint32_t run_end; begin < end; begin = run_end) {
        for (run_end = begin + 1; run_end < end && are_alike(&cells[begin], &cells[run_end]);) run_end++;
        if (spares_held && cells[begin].claim == tracker->claim) {
            list_if_away(tracker, use, cells[begin].state);
            continue;
        }
        Cell cell = require_run(tracker, use, cells[begin], begin, run_end, need);
        for (uint32_t i = begin; i < run_end; i++) cells[i] = cell;
    }
}

// Puts all of a texture that does not decay in the state that it has between command buffers when it is at home.
static void send_home(Tracker* tracker, uint32_t use, bool spares_held) {
    const Resource* resource = resource_at(tracker, use);
    if (!is_stateless(resource))
        require(tracker, use, 0, cell_count(resource), home_state(as_texture(resource)), spares_held);
}

// ---- Aliases ----

static void queue_aliasing_barrier(Encoder* encoder) {
    uint32_t count = encoder->queued_count;
    if (count && encoder->queued.legacy[count - 1].Type == D3D12_RESOURCE_BARRIER_TYPE_ALIASING) return;
    agfx_d3d12_queue_legacy(encoder, (D3D12_RESOURCE_BARRIER){.Type = D3D12_RESOURCE_BARRIER_TYPE_ALIASING});
}

// A texture goes home while the memory is still its own. Returns whether this command buffer has used any alias.
static bool evict_aliases(Tracker* tracker, uint32_t use) {
    const Resource* resource = resource_at(tracker, use);
    TrackerMemory* memory = tracker->memory;
    for (const Placed* active; (active = agfx_placements_first_alias(&memory->active, resource));) {
        uint32_t other = active->value;
        agfx_placements_remove(&memory->active, active->resource);
        memory->uses.items[other].active = false;
        send_home(tracker, other, true);
    }
    return agfx_placements_first_alias(&memory->aliases, resource) != NULL;
}

static void list_alias(Tracker* tracker, Placements* set, uint32_t use) {
    if (!agfx_placements_add(set, &tracker->encoder->call.device->allocator, resource_at(tracker, use), use))
        agfx_d3d12_out_of_memory(tracker->encoder);
}

static void activate(Tracker* tracker, uint32_t use, bool takes_over) {
    Tracked* tracked = &tracker->memory->uses.items[use];
    bool met_unresolved = (tracker->maybe_read | tracker->maybe_storage) & CLASSES_BUFFER;
    bool meets_buffers = !is_texture(resource_at(tracker, use)) || tracker->encoder->call.device->mixes_aliases;
    tracker->shared_memory_used |= meets_buffers;
    bool displaces = (takes_over || !tracked->active) && evict_aliases(tracker, use);
    if (takes_over || displaces || (met_unresolved && meets_buffers && tracker->owes_aliasing_barrier)) {
        queue_aliasing_barrier(tracker->encoder);
        tracker->owes_aliasing_barrier = false;
    }
    if (!tracked->was_aliased) list_alias(tracker, &tracker->memory->aliases, use);
    if (!tracked->active) list_alias(tracker, &tracker->memory->active, use);
    tracked->active = tracked->was_aliased = true;
}

static void take_over(Tracker* tracker, uint32_t use) {
    const agfxTexture* texture = as_texture(resource_at(tracker, use));
    activate(tracker, use, true);
    if (!needs_discard(texture)) return;
    uint32_t count = cell_count(&texture->base);
    require(tracker, use, 0, count, attachment_state(texture), false);
    agfx_d3d12_discard(tracker->encoder, texture, 0, count);
    Cell* cells = &tracker->memory->cells.items[tracker->memory->uses.items[use].first_cell];
    // An unresolved access may be the first to use it.
    bool stateless = is_stateless(&texture->base);
    if (stateless) agfx_d3d12_move_texture(tracker->encoder, texture, 0, count, STATE_RENDER_TARGET, STATE_COMMON);
    for (uint32_t i = 0; i < count; i++)
        cells[i] = (Cell){stateless ? STATE_COMMON : cells[i].state, .scope = tracker->scope, .promoted = stateless};
}

// ---- Accesses that name their resource ----

// A read and a write, either of which may be COMMON.
typedef struct Needs {
    States read, write;
} Needs;

static Needs needs_of(const Tracker* tracker, const Resource* resource, const SyncAccess* access) {
    if (access->stages & STAGES_ATTACHMENT) return (Needs){0, STATE_RENDER_TARGET};
    if (access->stages & STAGE_COPY)
        return access->writes ? (Needs){0, STATE_COPY_DEST} : (Needs){STATE_COPY_SOURCE, 0};
    if (access->stages & STAGE_INDEX) return (Needs){STATE_INDICES, 0};
    // A shader of the library's may read them first.
    if (access->stages & STAGE_INDIRECT) return (Needs){STATE_ARGUMENTS | STATE_NON_PIXEL_READ, 0};
    if (access->stages & STAGE_BUILD)
        return access->writes ? (Needs){0, STATE_STORAGE} : (Needs){STATE_NON_PIXEL_READ, 0};
    return (Needs){access->declared & DECLARED_READ_ONLY ? shader_reads(tracker, resource) : 0,
                   access->declared & DECLARED_WRITEABLE || access->writes ? STATE_STORAGE : 0};
}

typedef enum Round { ROUND_ALIASES, ROUND_READS, ROUND_WRITES } Round;

static void visit_named(Tracker* tracker, uint32_t use, const SyncAccess* access, Round round) {
    const Resource* resource = resource_at(tracker, use);
    if (round == ROUND_ALIASES) {
        if (access->role == ROLE_ASSUMES && access->layout == LAYOUT_STALE) take_over(tracker, use);
        else if (access->role != ROLE_ASSUMES && resource->sync.aliased) activate(tracker, use, false);
        return;
    }
    if (resource->sync.classes & CLASS_ACCELERATION_STRUCTURE) {
        if (tracker->owes_structure_barrier) queue_storage_barrier(tracker);
        return;
    }
    if (tracker->memory->uses.items[use].first_cell == NO_CELLS || access->role == ROLE_ASSUMES) return;
    uint32_t begin = is_texture(resource) ? (uint32_t)access->begin : 0;
    uint32_t end = is_texture(resource) ? (uint32_t)access->end : 1;
    if (has_layouts(resource)) {
        if (round == ROUND_READS)
            require(tracker, use, begin, end, layout_state(as_texture(resource), access->layout), true);
        return;
    }
    Needs needs = needs_of(tracker, resource, access);
    States need = round == ROUND_READS ? needs.read : needs.write;
    if (!need || access->role != ROLE_OWN) return;
    require(tracker, use, begin, end, need, false);
    if (need != STATE_STORAGE) tracker->not_storage |= resource->sync.classes;
    // The join sees only a read here, and would let a neighbour read it in another state.
    if (need == STATE_STORAGE && !tracker->summary->uses.items[use].writes)
        tracker->encoder->native->starts_call = tracker->encoder->native->ends_call = true;
}

// ---- Unresolved accesses ----

// The classes that a node may reach, by the state that they need.
typedef struct Reach {
    SyncClasses read, storage, written;
    bool traces_rays;
} Reach;

static Reach reach_of(const SyncAccess* access, const SyncAccess* end) {
    enum { ALWAYS_READ = CLASS_SAMPLED_TEXTURE | CLASS_CONSTANT_BUFFER };
    Reach reach = {0};
    for (; access < end; access++) {
        if (access->resource) continue;
        reach.traces_rays |= access->classes & CLASS_ACCELERATION_STRUCTURE;
        reach.read |= access->classes & ALWAYS_READ;
        reach.storage |= access->classes & (CLASS_STORAGE_TEXTURE | CLASS_WRITEABLE_BUFFER);
        if (access->writes) reach.written |= access->classes;
        if (!(access->classes & CLASS_READABLE_BUFFER)) continue;
        if (access->declared != DECLARED_WRITEABLE) reach.read |= CLASS_READABLE_BUFFER;
        if (access->declared != DECLARED_READ_ONLY) reach.storage |= CLASS_READABLE_BUFFER;
    }
    return reach;
}

static void forget_call(Tracker* tracker) {
    tracker->scope++;
    tracker->maybe_read = tracker->maybe_storage = tracker->not_storage = 0;
    tracker->owes_storage_barrier = tracker->owes_structure_barrier = tracker->owes_aliasing_barrier = false;
    tracker->shared_memory_used = tracker->states_unknown = false;
}

// Nodes that use the same things both ways can share a call only with each other, where the plan has no barrier.
static bool needs_new_call(const Tracker* tracker, Reach reach) {
    bool starts_step = tracker->claim == tracker->step_start + 1;
    if (tracker->states_unknown) return starts_step || !(related_classes(reach.read) & reach.storage);
    return reach.storage & tracker->not_storage || related_classes(reach.read) & tracker->maybe_storage ||
           reach.storage & related_classes(tracker->maybe_read);
}

// What the node itself holds in a layout stays there. A stateless resource is made readable, even if the node goes on
// to write it, for the handle may name another part of it.
static void make_readable(Tracker* tracker, SyncClasses classes) {
    TrackerMemory* memory = tracker->memory;
    uint32_t count = memory->away.count, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t use = memory->away.items[i];
        const Resource* resource = resource_at(tracker, use);
        if (!(resource->sync.classes & classes)) {
            memory->away.items[kept++] = use;
            continue;
        }
        memory->uses.items[use].listed_away = false;
        if (is_stateless(resource))
            require(tracker, use, 0, cell_count(resource), shader_reads(tracker, resource), false);
        else send_home(tracker, use, has_layouts(resource));
        tracker->not_storage |= resource->sync.classes;
    }
    // Those that are held have been listed again.
    for (uint32_t i = count; i < memory->away.count; i++) memory->away.items[kept++] = memory->away.items[i];
    memory->away.count = kept;
}

static void visit_unresolved(Tracker* tracker, Reach reach) {
    const agfxDevice* device = tracker->encoder->call.device;
    if (reach.read) make_readable(tracker, reach.read);
    if ((reach.storage && tracker->owes_storage_barrier) || (reach.traces_rays && tracker->owes_structure_barrier))
        queue_storage_barrier(tracker);
    if (reach.storage & ~reach.written)
        tracker->encoder->native->starts_call = tracker->encoder->native->ends_call = true;
    if (!device->has_aliases || !((reach.read | reach.storage) & CLASSES_BUFFER)) return;

    // A buffer that it writes may lie in a texture's memory.
    const Placements* aliases = &tracker->memory->aliases;
    for (uint32_t i = 1; device->mixes_aliases && reach.written & CLASSES_BUFFER && i < aliases->nodes.count; i++)
        send_home(tracker, aliases->nodes.items[i].value, true);
    if (tracker->shared_memory_used && tracker->owes_aliasing_barrier) {
        queue_aliasing_barrier(tracker->encoder);
        tracker->owes_aliasing_barrier = tracker->shared_memory_used = false;
    }
    tracker->shared_memory_used |= (reach.written & CLASSES_BUFFER) != 0;
}

// ---- The walk ----

static void visit_round(Tracker* tracker, uint32_t first, uint32_t end, Round round) {
    const SyncPlan* plan = tracker->encoder->plan;
    for (uint32_t i = first; i < end; i++) {
        const SyncAccess* access = &plan->work->accesses.items[i];
        if (access->resource && !access->resource->plan_only)
            visit_named(tracker, plan->use_of_access[i], access, round);
    }
}

// Reads come before writes, so a resource that a node uses both ways passes through a readable state. That shows its
// readers what came before, though no legacy state allows both at once.
static void visit_node(Tracker* tracker, uint32_t node) {
    Encoder* encoder = tracker->encoder;
    const SyncWork* work = encoder->plan->work;
    uint32_t first = work->nodes.items[node].first_access, end = work_accesses_end(work, node);
    if (work->nodes.items[node].kind == NODE_MARKER) {
        uint32_t calls = encoder->native->parts.count;
        agfx_d3d12_encode_nodes(encoder, tracker->claim);
        if (encoder->native->parts.count != calls) forget_call(tracker);
        tracker->batch_unresolved = 0;
        return;
    }
    Reach reach = {0};
    if (tracker->summary->unresolved) {
        reach = reach_of(work->accesses.items + first, work->accesses.items + end);
        if (needs_new_call(tracker, reach)) {
            close_batch(tracker);
            agfx_d3d12_start_call(encoder, NULL);
            forget_call(tracker);
        }
    }
    if (encoder->call.device->has_aliases) visit_round(tracker, first, end, ROUND_ALIASES);
    visit_round(tracker, first, end, ROUND_READS);
    visit_unresolved(tracker, reach);
    tracker->maybe_read |= reach.read;
    tracker->node_reads = reach.read;
    visit_round(tracker, first, end, ROUND_WRITES);
    tracker->node_reads = 0;
    tracker->maybe_storage |= reach.storage;
    tracker->states_unknown |= (reach.storage & (tracker->not_storage | related_classes(reach.read))) != 0;
    tracker->batch_unresolved |= reach.read | reach.storage;
}

static void owe(Tracker* tracker, const SyncBarrier* barrier) {
    for (uint32_t i = 0; i < barrier->dependency_count; i++) {
        SyncDependency dependency = barrier->dependencies[i];
        tracker->owes_storage_barrier |= (dependency.before & (STAGES_SHADER | STAGE_BUILD)) != 0;
        tracker->owes_structure_barrier |= ((dependency.after | dependency.before) & STAGE_BUILD) != 0;
        tracker->owes_aliasing_barrier = true;
        // Serial mode's barriers are for ruling races out, so they rest on no knowledge of the accesses.
        if (dependency.after != STAGES_GPU || dependency.before != STAGES_GPU) continue;
        queue_aliasing_barrier(tracker->encoder);
        queue_storage_barrier(tracker);
    }
}

// A texture that is only read, in the layout that it lives in, costs nothing more.
static bool needs_cells(const SyncUse* use) {
    if (use->resource->plan_only || use->resource->classes & CLASS_ACCELERATION_STRUCTURE) return false;
    return use->writes || use->leaves_home || is_stateless(resource_of(use->resource));
}

static bool start_tracking(Tracker* tracker) {
    const Allocator* allocator = &tracker->encoder->call.device->allocator;
    const SyncSummary* summary = tracker->summary;
    TrackerMemory* memory = tracker->memory;
    memory->cells.count = memory->uses.count = memory->away.count = 0;
    placements_clear(&memory->aliases);
    placements_clear(&memory->active);
    if (!ARRAY_RESERVE(allocator, memory->uses, summary->uses.count)) return false;
    for (const SyncUse* use = summary->uses.items; use < summary->uses.items + summary->uses.count; use++) {
        memory->uses.items[memory->uses.count++] =
            (Tracked){.first_cell = needs_cells(use) ? memory->cells.count : NO_CELLS};
        if (!needs_cells(use)) continue;
        const Resource* resource = resource_of(use->resource);
        Cell cell = {.promoted = true};
        if (has_layouts(resource) && !use->resource->from_window) cell.state = home_state(as_texture(resource));
        if (!ARRAY_RESERVE(allocator, memory->cells, cell_count(resource))) return false;
        for (uint32_t i = 0; i < cell_count(resource); i++) memory->cells.items[memory->cells.count++] = cell;
    }
    for (const LayoutRange* entry = summary->entries.items; entry < summary->entries.items + summary->entries.count;
         entry++) {
        const Resource* resource = resource_at(tracker, entry->use);
        if (!has_layouts(resource) || resource->heap) continue;
        States state = layout_state(as_texture(resource), entry->layout);
        for (uint32_t i = entry->begin; i < entry->end; i++)
            memory->cells.items[memory->uses.items[entry->use].first_cell + i].state = state;
        list_if_away(tracker, entry->use, state);
    }
    return true;
}

// Leaves what does not decay as the join, and the next command buffer, expect to find it.
static void finish_tracking(Tracker* tracker) {
    const SyncSummary* summary = tracker->summary;
    tracker->claim = tracker->encoder->nodes_done + 1;
    for (const LayoutRange* exit = summary->exits.items; exit < summary->exits.items + summary->exits.count; exit++) {
        const Resource* resource = resource_at(tracker, exit->use);
        if (has_layouts(resource) && !resource->heap)
            require(tracker, exit->use, exit->begin, exit->end, layout_state(as_texture(resource), exit->layout),
                    false);
    }
    // On a copy queue everything decays.
    if (tracker->encoder->native->lane == AGFX_COMMAND_QUEUE_TYPE_TRANSFER) return;
    for (uint32_t use = 0; use < summary->uses.count; use++) {
        const Resource* resource = resource_at(tracker, use);
        if (resource->heap || !has_layouts(resource)) send_home(tracker, use, false);
    }
}

void agfx_d3d12_encode_legacy(Encoder* encoder) {
    enum { COMPUTE_READS = STATE_CONSTANTS | STATE_NON_PIXEL_READ | STATE_ARGUMENTS | STATE_COPY_SOURCE };
    static const States reads[LANE_COUNT] = {COMPUTE_READS | STATE_INDICES | STATE_PIXEL_READ, COMPUTE_READS,
                                             STATE_COPY_SOURCE};
    Tracker tracker = {encoder, &encoder->recording->summary, &encoder->native->tracker,
                       .lane_reads = reads[encoder->native->lane]};
    if (!start_tracking(&tracker)) {
        agfx_d3d12_out_of_memory(encoder);
        return;
    }
    const SyncPlan* plan = encoder->plan;
    for (const SyncStep* step = plan->steps.items; step < plan->steps.items + plan->steps.count; step++) {
        SyncBarrier barrier = step_barrier(plan, step);
        owe(&tracker, &barrier);
        tracker.step_start = step->first_node;
        for (uint32_t i = 0; i < step->node_count; i++) {
            tracker.claim = step->first_node + i + 1;
            visit_node(&tracker, plan->order.items[step->first_node + i]);
        }
        agfx_d3d12_encode_nodes(encoder, step->first_node + step->node_count);
        tracker.batch_unresolved = 0;
    }
    finish_tracking(&tracker);
}

// ---- Between command buffers ----

static bool is_new(const SyncTransition* transition) { return transition->was == LAYOUT_UNDEFINED; }

static const agfxTexture* texture_of(const SyncTransition* transition) {
    return as_texture(resource_of(transition->resource));
}

void agfx_d3d12_join_legacy(Encoder* encoder, const SyncBarrier* barrier) {
    const SyncTransition *first = barrier->transitions, *end = first + barrier->transition_count;
    bool aliases = false;
    for (const SyncTransition* t = first; t < end; t++) aliases |= is_new(t) && t->resource->aliased;
    if (aliases) queue_aliasing_barrier(encoder);

    for (const SyncTransition* t = first; t < end; t++)
        if (is_new(t) && needs_discard(texture_of(t)))
            agfx_d3d12_move_texture(encoder, texture_of(t), t->begin, t->end, undefined_state(texture_of(t)),
                                    attachment_state(texture_of(t)));
    for (const SyncTransition* t = first; t < end; t++)
        if (is_new(t) && needs_discard(texture_of(t))) agfx_d3d12_discard(encoder, texture_of(t), t->begin, t->end);

    for (const SyncTransition* t = first; t < end; t++) {
        const agfxTexture* texture = texture_of(t);
        bool rests = texture->base.heap || texture->keeps_layout;
        States to = rests ? undefined_state(texture) : layout_state(texture, t->to);
        States from = is_new(t) && needs_discard(texture) ? attachment_state(texture)
                      : rests                             ? to
                                                          : layout_state(texture, t->was);
        agfx_d3d12_move_texture(encoder, texture, t->begin, t->end, from, to);
    }
}
