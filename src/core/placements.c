// NOLINTBEGIN(misc-no-recursion): a treap's depth is logarithmic, whatever is put in it.
#include "core/placements.h"

enum { NONE, LOWER = 0, HIGHER = 1 };

static bool outranks(uint32_t a, uint32_t b) { return scramble(a) > scramble(b); }

static bool side_of(const Placed* node, const Resource* resource) {
    return is_placed_before(node->begin, node->resource, resource);
}

static uint32_t link_child(Placed* nodes, uint32_t parent, bool side, uint32_t child) {
    Placed* node = &nodes[parent];
    node->children[side] = child;
    node->reach = max_u64(node->end, max_u64(nodes[node->children[LOWER]].reach, nodes[node->children[HIGHER]].reach));
    return parent;
}

// These three return the subtree's new root.
static uint32_t insert(Placed* nodes, uint32_t root, uint32_t added) {
    if (root == NONE) return added;
    bool side = side_of(&nodes[root], nodes[added].resource);
    uint32_t child = insert(nodes, nodes[root].children[side], added);
    if (child != added || !outranks(child, root)) return link_child(nodes, root, side, child);
    return link_child(nodes, child, !side, link_child(nodes, root, side, nodes[child].children[!side]));
}

static uint32_t merge(Placed* nodes, uint32_t lower, uint32_t higher) {
    if (lower == NONE || higher == NONE) return lower | higher;
    return outranks(lower, higher)
               ? link_child(nodes, lower, HIGHER, merge(nodes, nodes[lower].children[HIGHER], higher))
               : link_child(nodes, higher, LOWER, merge(nodes, lower, nodes[higher].children[LOWER]));
}

static uint32_t erase(Placements* set, uint32_t root, const Resource* resource) {
    Placed *nodes = set->nodes.items, *node = &nodes[root];
    if (node->resource != resource) {
        bool side = side_of(node, resource);
        return link_child(nodes, root, side, erase(set, node->children[side], resource));
    }
    node->value = set->first_free;
    set->first_free = root;
    return merge(nodes, node->children[LOWER], node->children[HIGHER]);
}

bool agfx_placements_add(Placements* set, const Allocator* allocator, Resource* resource, uint32_t value) {
    uint32_t added = set->first_free;
    if (added != NONE) {
        set->first_free = set->nodes.items[added].value;
    } else {
        if (!ARRAY_RESERVE(allocator, set->nodes, 2)) return false;
        if (!set->nodes.count) set->nodes.items[set->nodes.count++] = (Placed){0};
        added = set->nodes.count++;
    }
    uint64_t end = resource->place + resource->extent;
    set->nodes.items[added] = (Placed){resource, resource->place, end, .reach = end, .value = value};
    set->root = insert(set->nodes.items, set->root, added);
    return true;
}

void agfx_placements_remove(Placements* set, const Resource* resource) { set->root = erase(set, set->root, resource); }

const Placed* agfx_placements_find(const Placements* set, const Resource* resource) {
    for (uint32_t at = set->root; at != NONE;) {
        const Placed* node = &set->nodes.items[at];
        if (node->resource == resource) return node;
        at = node->children[side_of(node, resource)];
    }
    return NULL;
}

typedef struct Search {
    const Placed* nodes;
    uint64_t from, begin, end;
    PlacedVisitor visit;
    void* context;
} Search;

static const Placed* search_in(const Search* search, uint32_t root) {
    for (; root != NONE && search->nodes[root].reach > search->begin; root = search->nodes[root].children[HIGHER]) {
        const Placed* node = &search->nodes[root];
        if (node->begin < search->from) continue;
        const Placed* found = search_in(search, node->children[LOWER]);
        if (found || node->begin >= search->end) return found;
        if (node->end > search->begin && search->visit(search->context, node)) return node;
    }
    return NULL;
}

const Placed* agfx_placements_search(const Placements* set, const Resource* resource, uint64_t from,
                                     PlacedVisitor visit, void* context) {
    Search search = {set->nodes.items, from, resource->place, resource->place + resource->extent, visit, context};
    return search_in(&search, set->root);
}

static bool is_another(void* resource, const Placed* placed) { return placed->resource != resource; }

const Placed* agfx_placements_first_alias(const Placements* set, const Resource* resource) {
    return agfx_placements_search(set, resource, 0, is_another, (void*)resource);
}
// NOLINTEND(misc-no-recursion)
