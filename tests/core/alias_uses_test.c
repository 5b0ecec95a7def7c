// Resources come and go at random places, and what their uses do to each other is worked out again pair by pair.
#include "core/alias_uses.h"
#include "support/check.h"

#include <stdlib.h>

enum { SLOTS = 60, ROUNDS = 20000 };

typedef struct Slot {
    Resource resource;
    SyncLayout layout;
    bool is_live, has_had_alias;
    SyncUse use; // In this round, if it has a resource.
} Slot;

typedef struct World {
    agfxDevice device;
    Recording recording;
    Slot slots[SLOTS];
    uint64_t draws;
} World;

static uint32_t draw(World* w, uint32_t below) { return (uint32_t)(scramble(++w->draws) % below); }

static bool are_aliases(const Slot* a, const Slot* b) {
    const Resource *x = &a->resource, *y = &b->resource;
    return a != b && a->is_live && b->is_live && x->place < y->place + y->extent && y->place < x->place + x->extent;
}

static void remove_or_place(World* w, Slot* slot) {
    Resource* resource = &slot->resource;
    if (slot->is_live) {
        agfx_placements_remove(&w->device.placed, resource);
        slot->is_live = false;
        return;
    }
    *slot = (Slot){.resource = {.object.device = &w->device, .sync.size = 1}, .is_live = true};
    resource->place = draw(w, 200);
    resource->extent = 1 + draw(w, draw(w, 20) ? 6 : 100);
    if (draw(w, 2)) resource->sync.layouts = &slot->layout;
    else resource->sync.classes = (SyncClasses)(draw(w, 1 << CLASS_COUNT) & CLASSES_BUFFER);
    resource->sync.home = LAYOUT_GENERAL;
    assert_true(agfx_add_placed_resource(CALL(&w->device), resource));
    for (Slot* other = w->slots; other < w->slots + SLOTS; other++)
        if (are_aliases(slot, other)) slot->has_had_alias = other->has_had_alias = true;
}

static SyncStages some_stage(World* w) { return (SyncStages)(1u << draw(w, STAGE_COUNT)); }

// Each used resource has one mark, whose time tells its slot.
static void choose_uses(World* w) {
    SyncSummary* summary = &w->recording.summary;
    summary->uses.count = 0;
    memset(w->device.join.known, 0, sizeof w->device.join.known);
    uint32_t rarity = 1 + draw(w, 20);
    for (uint32_t i = 0; i < SLOTS; i++) {
        Slot* slot = &w->slots[i];
        slot->layout = LAYOUT_GENERAL;
        slot->resource.sync.away_count = 0;
        slot->use = (SyncUse){0};
        if (!slot->is_live || draw(w, rarity)) continue;
        slot->use = (SyncUse){&slot->resource.sync, some_stage(w), .writes = draw(w, 2) ? some_stage(w) : 0};
        slot->resource.sync.history[0] = (SyncHistory){.count = 1, .marks = {make_mark(i + 1, MARK_READ, STAGE_COPY)}};
        assert_true(ARRAY_PUSH(&w->device.allocator, summary->uses, slot->use));
    }
}

static void expect_stand_in_and_contents(const World* w, const Slot* slot) {
    SyncUse expected = {0}, found = {0};
    bool is_spoiled = false;
    for (const Slot* other = w->slots; other < w->slots + SLOTS; other++) {
        if (!other->use.resource || !are_aliases(slot, other)) continue;
        expected.reads |= other->use.reads;
        expected.writes |= other->use.writes;
        is_spoiled |= other->use.writes || is_texture(&other->resource);
    }
    for (uint32_t i = 0; i < w->recording.summary.uses.count; i++) {
        SyncUse use = w->recording.summary.uses.items[i];
        if (!use.only_waits || use.resource != &slot->resource.sync) continue;
        assert_null(found.resource);
        found = use;
    }
    assert_int_equal(found.reads, expected.reads);
    assert_int_equal(found.writes, expected.writes);
    assert_int_equal(slot->layout == LAYOUT_UNDEFINED, is_spoiled && is_texture(&slot->resource));
    assert_int_equal(slot->resource.sync.aliased, slot->has_had_alias);
}

static void expect_class_history(const World* w, uint32_t index) {
    uint64_t latest = 0;
    for (uint32_t i = 0; i < SLOTS; i++)
        for (const Slot *used = &w->slots[i], *other = w->slots; other < w->slots + SLOTS; other++)
            if (used->use.resource && are_aliases(used, other) &&
                (other->resource.sync.classes & ~used->resource.sync.classes) >> index & 1)
                latest = i + 1;
    const SyncHistory* history = &w->device.join.known[index][0];
    assert_int_equal(history->count ? mark_time(history->marks[0]) : 0, latest);
}

static void each_alias_gets_what_all_its_pairs_would_give_it(void** state) {
    (void)state;
    World* w = calloc(1, sizeof *w);
    assert_non_null(w);
    w->device.allocator = agfx_default_allocator();
    for (uint32_t round = 0; round < ROUNDS; round++) {
        remove_or_place(w, &w->slots[draw(w, SLOTS)]);
        choose_uses(w);
        assert_true(agfx_add_alias_uses(&w->device, &w->recording));
        w->device.join.clock++;
        agfx_displace_aliases(&w->device, &w->recording);
        for (uint32_t i = 0; i < SLOTS; i++) expect_stand_in_and_contents(w, &w->slots[i]);
        for (uint32_t i = 0; i < CLASS_COUNT; i++) expect_class_history(w, i);
    }
    // Nodes are used again, and one stands for none.
    assert_in_range(w->device.placed.nodes.count, 1, SLOTS + 1);
    agfx_free(&w->device.allocator, w->device.placed.nodes.items);
    agfx_free(&w->device.allocator, w->device.neighbours.items);
    agfx_free(&w->device.allocator, w->recording.summary.uses.items);
    free(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_alias_gets_what_all_its_pairs_would_give_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
