#include "random/barriers.h"

#include <string.h>

#include "random/reference.h"
#include "random/rng.h"

static const agfxResourceState UAV = AGFX_RESOURCE_STATE_UNORDERED_ACCESS;

static void add(Barriers* barriers, Barrier barrier) { barriers->items[barriers->count++] = barrier; }

// ---- Aliases ----

// The state in which the commands use a cell of the heap, or COMMON if there is not exactly one.
static agfxResourceState state_of_cell(const Program* program, const Resource* member, uint32_t first, uint32_t end) {
    agfxResourceState state = AGFX_RESOURCE_STATE_COMMON;
    for (uint32_t i = first; i < end; i++) {
        Accesses accesses = accesses_of(&program->commands[i]);
        for (const Access* access = accesses.items; access < accesses.items + accesses.count; access++) {
            if (!are_aliases(member, resource_of(program, access->region))) continue;
            if (state != AGFX_RESOURCE_STATE_COMMON && state != access->state) return AGFX_RESOURCE_STATE_COMMON;
            state = access->state;
        }
    }
    return state;
}

// Only a texture has a call of its own for this.
static Barrier hand_over_barrier(const Program* program, uint32_t index) {
    Range commands = batch_of(program, index)->commands;
    Subresource on = {.resource = program->commands[index].resource};
    const Resource* incoming = &program->resources[on.resource];
    return (Barrier){index, is_buffer(incoming) ? MEMORY_BARRIER : ALIASING_BARRIER, on,
                     state_of_cell(program, incoming, commands.first, index),
                     state_of_cell(program, incoming, index, range_end(commands))};
}

bool needs_aliasing_barrier(const Program* program, const Command* hand_over) {
    const Resource* incoming = &program->resources[hand_over->resource];
    return !is_buffer(incoming) && loads_handle_of_cell(program, incoming);
}

// ---- Automatic modes ----

static bool overwrites_earlier_draw(const Program* program, uint32_t index) {
    const Command* draw = &program->commands[index];
    if (draw->kind != DRAW) return false;
    for (uint32_t i = draw->pass + 1; i < index; i++) {
        if (regions_overlap(program->commands[i].destination.region, draw->destination.region)) return true;
    }
    return false;
}

static Barrier invent_barrier(Rng* rng, const Program* program, uint32_t before) {
    Barrier barrier = {.before = before, .call = (BarrierCall)rng_between(rng, 0, MEMORY_BARRIER)};
    CommandKind kind = program->commands[before].kind;
    if (barrier.call == UAV_BARRIER && kind != DISPATCH && kind != COPY) barrier.call = RESOURCE_BARRIER;

    barrier.on.resource = rng_below(rng, program->resource_count);
    const Resource* resource = &program->resources[barrier.on.resource];
    if (resource->placement == TRANSIENT) barrier.call = MEMORY_BARRIER; // It may not be on loan.
    barrier.on.mip = rng_one_in(rng, 2) ? (uint32_t)AGFX_SUBRESOURCE_ALL_MIPS : rng_below(rng, resource->mips);
    barrier.on.layer = rng_one_in(rng, 2) ? (uint32_t)AGFX_SUBRESOURCE_ALL_LAYERS : rng_below(rng, resource->layers);
    barrier.old_state = (agfxResourceState)rng_between(rng, 0, AGFX_RESOURCE_STATE_PRESENT);
    barrier.new_state = (agfxResourceState)rng_between(rng, 0, AGFX_RESOURCE_STATE_PRESENT);
    return barrier;
}

// For the automatic modes: only those between draws of one pass that write the same words, and the aliasing
// barriers that handles from the table make necessary. Some programs also get barriers with random states in random
// places, and aliasing barriers that they could do without.
static void choose_automatic_barriers(const Program* program, Barriers* barriers) {
    Rng rng = rng_from(~(uint64_t)program->seed);
    bool lies = rng_one_in(&rng, 3);
    bool is_careful = rng_one_in(&rng, 4);

    barriers->count = 0;
    barriers->has_every_fence = false;
    for (uint32_t i = 0; i < program->command_count; i++) {
        const Command* command = &program->commands[i];
        if (command->kind == HAND_OVER && (is_careful || needs_aliasing_barrier(program, command))) {
            add(barriers, hand_over_barrier(program, i));
        }
        if (lies && rng_one_in(&rng, 3)) add(barriers, invent_barrier(&rng, program, i));
        if (overwrites_earlier_draw(program, i)) {
            BarrierCall call = rng_one_in(&rng, 3) ? MEMORY_BARRIER : RESOURCE_BARRIER;
            add(barriers, (Barrier){i, call, command->destination.region.in, UAV, UAV});
        }
    }
}

// ---- Explicit mode ----

// What one command does with one subresource.
typedef struct Use {
    bool exists, writes;
    agfxResourceState state;
    uint32_t command;
} Use;

static bool is_read_state(agfxResourceState state) {
    return state != UAV && state != AGFX_RESOURCE_STATE_COPY_DEST && state != AGFX_RESOURCE_STATE_COMMON;
}

static bool is_shader_resource_state(agfxResourceState state) {
    return state == AGFX_RESOURCE_STATE_PIXEL_SHADER_RESOURCE || state == AGFX_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
}

// The narrowest state that allows both. Attachments are never used in a second way.
static agfxResourceState join_states(agfxResourceState a, agfxResourceState b) {
    if (a == b) return a;
    if (is_shader_resource_state(a) && is_shader_resource_state(b)) return AGFX_RESOURCE_STATE_ALL_SHADER_RESOURCE;
    return is_read_state(a) && is_read_state(b) ? AGFX_RESOURCE_STATE_GENERIC_READ : AGFX_RESOURCE_STATE_COMMON;
}

static Use use_of(const Program* program, uint32_t command, Subresource subresource) {
    Accesses accesses = accesses_of(&program->commands[command]);
    Use use = {.command = command};
    for (uint32_t i = 0; i < accesses.count; i++) {
        const Access* access = &accesses.items[i];
        if (!access_holds(access, subresource)) continue;
        use.state = use.exists ? join_states(use.state, access->state) : access->state;
        use.writes |= access->writes;
        use.exists = true;
    }
    return use;
}

static bool needs_barrier(const Program* program, Use earlier, Use later) {
    if (earlier.state != later.state) return true;
    // The other states are read-only, or those of attachments and copies, whose writes stay in order.
    if (later.state != UAV && later.state != AGFX_RESOURCE_STATE_COMMON) return false;
    // A UAV_BARRIER speaks of dispatches only, so a read by a draw cannot rely on one.
    bool changes_kind = program->commands[earlier.command].kind != program->commands[later.command].kind;
    return earlier.writes || later.writes || changes_kind;
}

static Barrier barrier_between(const Program* program, Subresource subresource, Use earlier, Use later) {
    const Command* first = &program->commands[earlier.command];
    const Command* second = &program->commands[later.command];
    bool goes_before_pass = second->kind == DRAW && first->pass != second->pass;
    bool is_uav = first->kind == DISPATCH && second->kind == DISPATCH && earlier.state == UAV && later.state == UAV;
    return (Barrier){goes_before_pass ? second->pass : later.command, is_uav ? UAV_BARRIER : RESOURCE_BARRIER,
                     subresource, earlier.state, later.state};
}

// The start of a command buffer orders everything, so the first use in a batch needs no barrier.
static void derive_for(const Program* program, const Batch* batch, Subresource subresource, Barriers* barriers) {
    Use earlier = {0};
    for (uint32_t i = batch->commands.first; i < range_end(batch->commands); i++) {
        Use use = use_of(program, i, subresource);
        if (!use.exists) continue;
        if (earlier.exists && needs_barrier(program, earlier, use)) {
            add(barriers, barrier_between(program, subresource, earlier, use));
        }
        earlier = use;
    }
}

// For explicit mode: what a careful Direct3D 12 program would record, less what that mode promises without one.
static void derive_explicit_barriers(const Program* program, Barriers* barriers) {
    barriers->count = 0;
    barriers->has_every_fence = true;
    for (Subresource at = {0}; is_subresource(program, at); at = next_subresource(program, at)) {
        for (uint32_t i = 0; i < program->batch_count; i++) derive_for(program, &program->batches[i], at, barriers);
    }
    for (uint32_t i = 0; i < program->command_count; i++) {
        if (program->commands[i].kind == HAND_OVER) add(barriers, hand_over_barrier(program, i));
    }
}

// ---- A barrier that cannot be spared ----

// Errs towards true, which only makes fewer barriers count as needed.
static bool state_may_order(agfxResourceState state, CommandKind kind) {
    bool is_graphics = kind == BEGIN_RENDER || kind == DRAW;
    switch (state) {
    case AGFX_RESOURCE_STATE_COMMON:
    case AGFX_RESOURCE_STATE_GENERIC_READ: return true;
    case AGFX_RESOURCE_STATE_COPY_SOURCE:
    case AGFX_RESOURCE_STATE_COPY_DEST: return kind == COPY;
    case AGFX_RESOURCE_STATE_INDEX_BUFFER:
    case AGFX_RESOURCE_STATE_PIXEL_SHADER_RESOURCE:
    case AGFX_RESOURCE_STATE_RENDER_TARGET:
    case AGFX_RESOURCE_STATE_DEPTH_WRITE: return is_graphics;
    default: return kind != COPY;
    }
}

// A barrier orders stages, whatever resource it names, and barriers form chains. A chain from one command to another
// needs a link that waits for the first and a link that holds back the second.
static bool others_may_order(const Program* program, const Barriers* barriers, const Barrier* left_out,
                             uint32_t earlier, uint32_t later) {
    bool waits = false;
    bool holds_back = false;
    for (const Barrier* other = barriers->items; other < barriers->items + barriers->count; other++) {
        if (other == left_out || other->before <= earlier || other->before > later) continue;
        if (other->call != UAV_BARRIER && other->old_state == other->new_state) return true; // It orders everything.
        waits |= state_may_order(other->old_state, program->commands[earlier].kind);
        holds_back |= state_may_order(other->new_state, program->commands[later].kind);
    }
    return waits && holds_back;
}

static bool is_indirect_dispatch(const Command* command) { return command->kind == DISPATCH && is_indirect(command); }

// The library orders a new loan after everything. Before it runs a bundle of dispatches, it reads the bundle in a
// dispatch of its own, and the barrier after that one serves all earlier readers too.
static bool has_built_in_barrier(const Program* program, uint32_t earlier, uint32_t later) {
    const Command* commands = program->commands;
    for (uint32_t i = earlier; i < later; i++) {
        if (commands[i].kind == ACQUIRE || is_indirect_dispatch(&commands[i])) return true;
    }
    return is_indirect_dispatch(&commands[later]) && (shader_flags(program, &commands[later]) & FLAG_WRITES_ARGUMENTS);
}

// A render pass without draws may leave its attachments alone.
static bool has_certain_accesses(const Program* program, uint32_t index, bool logs) {
    const Command* command = &program->commands[index];
    if (command->kind != BEGIN_RENDER) return logs || command->loads == LOADS_NOTHING;
    return index + 1 < program->command_count && command[1].kind == DRAW;
}

// `word` is counted through the subresource.
static bool touches_word(const Touches* touches, uint32_t command, const Access* access, uint32_t word) {
    Region region = access->region;
    if (!regions_overlap(region, (Region){region.in, word, 1, 1, 1})) return false;
    return access->part == NO_SHADER_PART || touches->words[command][access->part][word - region.first];
}

// Without `touches`, a shader counts as touching all of its regions.
static bool share_word(const Touches* touches, uint32_t earlier, const Access* a, uint32_t later, const Access* b) {
    if (!regions_overlap(a->region, b->region)) return false;
    for (uint32_t i = 0; touches && i < region_words(a->region); i++) {
        uint32_t word = a->region.first + i / a->region.width * a->region.pitch + i % a->region.width;
        if (touches_word(touches, earlier, a, word) && touches_word(touches, later, b, word)) return true;
    }
    return !touches;
}

// Whether the commands touch the same words of the resource in a way that the library has to report if unordered.
static bool is_reportable_hazard(const Program* program, const Touches* touches, uint32_t earlier, uint32_t later,
                                 uint32_t resource) {
    const Command* commands = program->commands;
    bool are_draws_of_one_pass = commands[later].kind == DRAW && commands[earlier].pass == commands[later].pass;

    Accesses first = accesses_of(&commands[earlier]);
    Accesses second = accesses_of(&commands[later]);
    for (const Access* a = first.items; a < first.items + first.count; a++) {
        for (const Access* b = second.items; b < second.items + second.count; b++) {
            if (a->region.in.resource != resource || !share_word(touches, earlier, a, later, b)) continue;
            bool writes_need_no_barrier = a->state == b->state && (a->state != UAV || are_draws_of_one_pass);
            if (a->writes && b->writes ? !writes_need_no_barrier : a->writes || b->writes) return true;
        }
    }
    return false;
}

static bool is_needed(const Program* program, const Barriers* barriers, const Barrier* barrier,
                      const Touches* touches) {
    const Batch* batch = batch_of(program, barrier->before);
    if (program->commands[barrier->before].kind == HAND_OVER) return false;

    for (uint32_t earlier = batch->commands.first; earlier < barrier->before; earlier++) {
        for (uint32_t later = barrier->before; later < range_end(batch->commands); later++) {
            if (!has_certain_accesses(program, earlier, touches != NULL) ||
                !has_certain_accesses(program, later, touches != NULL))
                continue;
            if (others_may_order(program, barriers, barrier, earlier, later)) continue;
            if (has_built_in_barrier(program, earlier, later)) continue;
            if (is_reportable_hazard(program, touches, earlier, later, barrier->on.resource)) return true;
        }
    }
    return false;
}

bool remove_needed_barrier(const Program* program, bool logs, Barriers* barriers, Barrier* removed) {
    static Touches touches;
    if (logs) find_touches(program, &touches);
    Rng rng = rng_from(~(uint64_t)program->seed);
    uint32_t start = rng_below(&rng, barriers->count);
    for (uint32_t i = 0; i < barriers->count; i++) {
        Barrier* barrier = &barriers->items[(start + i) % barriers->count];
        if (!is_needed(program, barriers, barrier, logs ? &touches : NULL)) continue;

        *removed = *barrier;
        barriers->count--;
        memmove(barrier, barrier + 1, (size_t)(barriers->items + barriers->count - barrier) * sizeof *barrier);
        return true;
    }
    return false;
}

void choose_barriers(agfxSyncMode mode, const Program* program, Barriers* barriers) {
    if (mode == AGFX_SYNC_MODE_EXPLICIT) derive_explicit_barriers(program, barriers);
    else choose_automatic_barriers(program, barriers);
}
