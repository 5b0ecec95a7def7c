// Pairs of aliases may be millions, so what each does to the others is spread in two sweeps over them all.
#include "core/alias_uses.h"

#include <stdlib.h>

// The bits of a Neighbour's effects.
enum {
    READS_SHIFT = 0,
    WRITES_SHIFT = READS_SHIFT + STAGE_COUNT,
    CLASSES_SHIFT = WRITES_SHIFT + STAGE_COUNT,
    SPOILS_BEFORE_SHIFT = CLASSES_SHIFT + CLASS_COUNT, // The contents of textures, before the join and after it.
    SPOILS_AFTER_SHIFT,
    EFFECT_COUNT
};
_Static_assert(EFFECT_COUNT <= 32, "Effects are the bits of one word");

static SyncStages stages_at(uint32_t effects, uint32_t shift) { return effects >> shift & ((1u << STAGE_COUNT) - 1); }

// A buffer that is reached only through a table has no use of its own, and waits by its classes alone.
static void pass_history(SyncJoin* join, const Resource* resource, SyncClasses classes_of_aliases) {
    for (SyncClasses rest = classes_of_aliases & CLASSES_BUFFER & ~resource->sync.classes; rest; rest &= rest - 1)
        for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
            for (uint32_t i = 0; i < resource->sync.history[lane].count; i++)
                history_add(&join->known[lowest_bit(rest)][lane], resource->sync.history[lane].marks[i]);
}

static bool meet_alias(void* context, const Placed* placed) {
    Resource *resource = context, *alias = placed->resource;
    agfxDevice* device = alias->object.device;
    if (alias == resource) return false;
    alias->sync.aliased = resource->sync.aliased = true;
    if (is_texture(alias) != is_texture(resource) && !alias->transient && !device->mixes_aliases)
        device->mixes_aliases = true;
    pass_history(&device->join, alias, resource->sync.classes);
    // One that covers it, and has its classes, has done all this for the rest.
    return placed->begin <= resource->place && placed->end >= resource->place + resource->extent &&
           !(resource->sync.classes & CLASSES_BUFFER & ~alias->sync.classes);
}

bool agfx_add_placed_resource(Call call, Resource* resource) {
    agfxDevice* device = call.device;
    if (!CHECK(agfx_placements_add(&device->placed, &device->allocator, resource, 0), call, DIAG_OUT_OF_MEMORY,
               "no host memory to place a %s", resource->object.type->name))
        return false;
    // One that covers it most likely starts where it does.
    if (!agfx_placements_search(&device->placed, resource, resource->place, meet_alias, resource))
        agfx_placements_search(&device->placed, resource, 0, meet_alias, resource);
    if (resource->sync.aliased) device->has_aliases = true;
    return true;
}

static bool is_undefined(const SyncResource* texture) {
    for (uint64_t i = 0; i < texture->size; i++)
        if (texture->layouts[i] != LAYOUT_UNDEFINED) return false;
    return true;
}

static uint32_t effects_of(const SyncUse* use) {
    const SyncResource* resource = use->resource;
    // A change of layout writes the memory too.
    SyncStages writes = use->writes | (resource->away_count || use->leaves_home ? use->reads : 0);
    // The join is about to give it the memory, and must not bring an alias home in the same barrier.
    bool spoils_before = resource->away_count && !use->takes_memory && is_undefined(resource);
    bool spoils_after = use->writes || is_texture(resource_of(use->resource));
    return (uint32_t)use->reads << READS_SHIFT | (uint32_t)writes << WRITES_SHIFT |
           (uint32_t)spoils_before << SPOILS_BEFORE_SHIFT | (uint32_t)spoils_after << SPOILS_AFTER_SHIFT;
}

static int compare_places(const void* left, const void* right) {
    const Resource *a = ((const Neighbour*)left)->resource, *b = ((const Neighbour*)right)->resource;
    return is_placed_before(b->place, b, a) - is_placed_before(a->place, a, b);
}

typedef struct Gathering {
    agfxDevice* device;
    uint32_t used, next_used; // The used ones stand first, and are met again in that order.
} Gathering;

static bool add_neighbour(void* context, const Placed* placed) {
    Gathering* gathering = context;
    agfxDevice* device = gathering->device;
    Neighbour neighbour = {.resource = placed->resource};
    if (gathering->next_used < gathering->used &&
        device->neighbours.items[gathering->next_used].resource == neighbour.resource)
        neighbour = device->neighbours.items[gathering->next_used++];
    neighbour.has |= (uint32_t)(neighbour.resource->sync.classes & CLASSES_BUFFER) << CLASSES_SHIFT;
    return !ARRAY_PUSH(&device->allocator, device->neighbours, neighbour);
}

// Lists the aliased resources that the summary uses and all their aliases, once each and in order.
static bool gather_neighbours(agfxDevice* device, const SyncSummary* summary) {
    device->neighbours.count = 0;
    for (uint32_t i = 0; i < summary->uses.count; i++) {
        const SyncUse* use = &summary->uses.items[i];
        if (!use->resource->aliased) continue;
        Neighbour used = {resource_of(use->resource), effects_of(use), .is_used = true};
        if (!ARRAY_PUSH(&device->allocator, device->neighbours, used)) return false;
    }
    Gathering gathering = {device, .used = device->neighbours.count};
    if (!gathering.used) return true;
    qsort(device->neighbours.items, gathering.used, sizeof(Neighbour), compare_places);
    // An alias that starts within the reach of earlier ones is an alias of theirs too.
    for (uint64_t i = 0, reach = 0; i < gathering.used; i++) {
        const Resource* resource = device->neighbours.items[i].resource;
        if (resource->place + resource->extent <= reach) continue;
        if (agfx_placements_search(&device->placed, resource, reach, add_neighbour, &gathering)) return false;
        reach = resource->place + resource->extent;
    }
    device->neighbours.count -= gathering.used;
    memmove(device->neighbours.items, device->neighbours.items + gathering.used,
            device->neighbours.count * sizeof(Neighbour));
    return true;
}

// Upwards, an effect goes as far as the furthest end that has it. Downwards, to whatever reaches its nearest start.
static void spread_effects(Neighbour* neighbours, uint32_t count) {
    uint64_t ends[EFFECT_COUNT] = {0}, starts[EFFECT_COUNT] = {0};
    for (uint32_t i = 0, seen = 0; i < count; seen |= neighbours[i++].has) {
        uint64_t begin = neighbours[i].resource->place, end = begin + neighbours[i].resource->extent;
        for (uint32_t rest = seen; rest; rest &= rest - 1)
            neighbours[i].gets |= (uint32_t)(ends[lowest_bit(rest)] > begin) << lowest_bit(rest);
        for (uint32_t rest = neighbours[i].has; rest; rest &= rest - 1)
            ends[lowest_bit(rest)] = max_u64(ends[lowest_bit(rest)], end);
    }
    for (uint32_t i = count, seen = 0; i-- > 0; seen |= neighbours[i].has) {
        uint64_t begin = neighbours[i].resource->place, end = begin + neighbours[i].resource->extent;
        for (uint32_t rest = seen; rest; rest &= rest - 1)
            neighbours[i].gets |= (uint32_t)(starts[lowest_bit(rest)] < end) << lowest_bit(rest);
        for (uint32_t rest = neighbours[i].has; rest; rest &= rest - 1) starts[lowest_bit(rest)] = begin;
    }
}

bool agfx_add_alias_uses(agfxDevice* device, Recording* recording) {
    SyncSummary* summary = &recording->summary;
    if (!gather_neighbours(device, summary) ||
        !ARRAY_RESERVE(&device->allocator, summary->uses, device->neighbours.count))
        return false;
    spread_effects(device->neighbours.items, device->neighbours.count);
    for (uint32_t i = 0; i < device->neighbours.count; i++) {
        Neighbour neighbour = device->neighbours.items[i];
        SyncResource* alias = &neighbour.resource->sync;
        if (neighbour.gets >> SPOILS_BEFORE_SHIFT & 1 && is_texture(neighbour.resource))
            agfx_join_discard(&device->join, alias);
        SyncUse stand_in = {alias, stages_at(neighbour.gets, READS_SHIFT), stages_at(neighbour.gets, WRITES_SHIFT),
                            .only_waits = true};
        if (stand_in.reads | stand_in.writes) summary->uses.items[summary->uses.count++] = stand_in;
    }
    return true;
}

void agfx_displace_aliases(agfxDevice* device, const Recording* recording) {
    SyncJoin* join = &device->join;
    for (uint32_t i = 0; i < recording->owners.count; i++) recording->owners.items[i]->last_owned = join->clock;
    for (uint32_t i = 0; i < device->neighbours.count; i++) {
        Neighbour neighbour = device->neighbours.items[i];
        Resource* resource = neighbour.resource;
        if (neighbour.gets >> SPOILS_AFTER_SHIFT & 1 && is_texture(resource) && resource->last_owned != join->clock)
            agfx_join_discard(join, &resource->sync);
        if (neighbour.is_used) pass_history(join, resource, (SyncClasses)(neighbour.gets >> CLASSES_SHIFT));
    }
}
