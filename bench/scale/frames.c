#include "scale/frames.h"

#include <string.h>

enum { MANY_TEXTURES = 100000, FEW_TEXTURES = 1000, CELL_MIPS = 7, GRAPH_CELLS = 64, LIST_CHAINS = 4 };

static uint32_t hash(uint32_t x) {
    x = (x + 1) * 2654435761u;
    return (x ^ x >> 15) * 2246822519u >> 8;
}

void start_in_slot(Side* side, const Op* ops, uint32_t count, uint32_t slot) {
    side->begin_frame(side, slot);
    side->record(side, (List){ops, count, .index = slot, .thread = slot});
    side->submit(side, slot, 1, true);
}

void run_now(Side* side, const Op* ops, uint32_t count) {
    start_in_slot(side, ops, count, 0);
    side->wait(side, 0);
}

static uint32_t add_noise(Side* side, uint32_t words) {
    uint32_t buffer = side->add_buffer(side, 4 * (uint64_t)words, UPLOAD), *data = side->bytes(side, buffer);
    for (uint32_t i = 0; i < words; i++) data[i] = hash(buffer * CELL_WORDS + i) * 257;
    return buffer;
}

static Frame begin_frame(Side* side, uint32_t most_ops) {
    Frame frame = {side, calloc(most_ops, sizeof(Op)), .list_count = 1};
    REQUIRE(frame.ops);
    return frame;
}

static uint32_t keep(Frame* frame, uint32_t cell, bool is_image) {
    frame->is_image[frame->cell_count] = is_image;
    return frame->cells[frame->cell_count++] = cell;
}

// Adds results that start as noise.
static void add_cells(Frame* frame, uint32_t count, bool are_images) {
    Side* side = frame->side;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cell = are_images ? side->add_image(side, (ImageShape){CELL_SIDE, 1, 1, true})
                                   : side->add_buffer(side, CELL_BYTES, GPU_ONLY);
        run_now(side,
                &(Op){are_images ? BUFFER_TO_IMAGE : COPY, add_noise(side, CELL_WORDS), keep(frame, cell, are_images),
                      .count = CELL_BYTES},
                1);
    }
}

static void add_op(Frame* frame, OpKind kind, uint32_t source, uint32_t target, uint32_t count) {
    frame->ops[frame->count] = (Op){kind, source, target, count, .key = frame->count};
    frame->count++;
}

static int by_level(const void* left, const void* right) {
    const Op *a = left, *b = right;
    return a->level != b->level ? (int)(a->level - b->level)
           : a->kind != b->kind ? (int)(a->kind - b->kind)
                                : (int)(a->key - b->key);
}

// The best level order: each command as early as it can be, and those of a kind together. It is not timed.
static Frame end_frame(Frame frame) {
    static uint32_t readable_from[MAX_RESOURCES], writeable_from[MAX_RESOURCES];
    memset(readable_from, 0, sizeof readable_from);
    memset(writeable_from, 0, sizeof writeable_from);
    for (Op* op = frame.ops; op < frame.ops + frame.count; op++) {
        uint32_t* source = &writeable_from[op->source];
        op->level = readable_from[op->source] > writeable_from[op->target] ? readable_from[op->source]
                                                                           : writeable_from[op->target];
        readable_from[op->target] = writeable_from[op->target] = op->level + 1;
        if (*source <= op->level) *source = op->level + 1;
    }
    if (frame.side->by_hand) qsort(frame.ops, frame.count, sizeof(Op), by_level);
    if (frame.side->plan) frame.side->plan(frame.side, frame.ops, frame.count);
    return frame;
}

static Frame materials(Side* side, uint32_t draw_count, uint32_t textures) {
    Frame frame = begin_frame(side, textures + 1);
    uint32_t colors = add_noise(side, textures), handles = side->add_buffer(side, 4 * (uint64_t)textures, UPLOAD);
    uint32_t table = side->add_buffer(side, 4 * (uint64_t)textures, GPU_ONLY);
    for (uint32_t i = 0; i < textures; i++) {
        frame.ops[i] =
            (Op){BUFFER_TO_IMAGE, colors, side->add_image(side, (ImageShape){1, 1, 1, false}), .offset = 4 * i};
        ((uint32_t*)side->bytes(side, handles))[i] = side->handle(side, frame.ops[i].target);
    }
    frame.ops[textures] = (Op){COPY, handles, table, .count = 4 * textures};
    run_now(side, frame.ops, textures + 1);
    add_cells(&frame, 1, true);
    add_op(&frame, MATERIAL_PASS, table, frame.cells[0], draw_count);
    frame.ops[0].offset = textures;
    return frame;
}

Frame materials_among_many(Side* side, uint32_t size) { return materials(side, size, MANY_TEXTURES); }
Frame materials_among_few(Side* side, uint32_t size) { return materials(side, size, FEW_TEXTURES); }

Frame meshes(Side* side, uint32_t size) {
    // Every other mesh has no area, so a draw with the wrong one changes the result.
    static const uint32_t triangles[2][3] = {{0, 1, 2}, {0, 0, 0}};
    const uint32_t bytes = sizeof *triangles;
    Frame frame = begin_frame(side, MESHES);
    const uint32_t sources[] = {side->add_buffer(side, bytes, UPLOAD), side->add_buffer(side, bytes, UPLOAD)};
    for (uint32_t i = 0; i < COUNT(sources); i++) memcpy(side->bytes(side, sources[i]), triangles[i], bytes);
    for (uint32_t i = 0; i < MESHES; i++)
        frame.ops[i] = (Op){COPY, sources[i % 2], side->add_buffer(side, bytes, GPU_ONLY), .count = bytes};
    run_now(side, frame.ops, MESHES);
    uint32_t first_mesh = frame.ops[0].target;
    add_cells(&frame, 2, true);
    add_op(&frame, MESH_PASS, frame.cells[0], frame.cells[1], size);
    frame.ops[0].offset = first_mesh;
    return frame;
}

static void add_step(Frame* frame, uint32_t chain, uint32_t step) {
    add_op(frame, DISPATCH, frame->cells[2 * chain + step % 2], frame->cells[2 * chain + 1 - step % 2], 0);
}

static Frame chains(Side* side, uint32_t count, uint32_t dispatches) {
    Frame frame = begin_frame(side, dispatches);
    add_cells(&frame, 2 * count, false);
    for (uint32_t i = 0; i < dispatches; i++) add_step(&frame, i / (dispatches / count), i % (dispatches / count));
    return end_frame(frame);
}

Frame one_chain(Side* side, uint32_t size) { return chains(side, 1, size); }
Frame eight_chains(Side* side, uint32_t size) { return chains(side, 8, size); }

Frame three_passes(Side* side, uint32_t size) {
    Frame frame = begin_frame(side, 3);
    add_cells(&frame, 4, true);
    for (uint32_t i = 0; i < 3; i++) add_op(&frame, PASS, frame.cells[i], frame.cells[i + 1], size);
    return end_frame(frame);
}

Frame random_graph(Side* side, uint32_t size) {
    static const OpKind kinds[] = {COPY, BUFFER_TO_IMAGE, IMAGE_TO_BUFFER, DISPATCH, DISPATCH, DISPATCH, PASS, PASS};
    Frame frame = begin_frame(side, size);
    add_cells(&frame, GRAPH_CELLS, false);
    add_cells(&frame, GRAPH_CELLS, true);
    for (uint32_t i = 0; i < size; i++) {
        OpKind kind = kinds[hash(3 * i) % COUNT(kinds)];
        uint32_t source = hash(3 * i + 1) % GRAPH_CELLS,
                 target = (source + 1 + hash(3 * i + 2) % (GRAPH_CELLS - 1)) % GRAPH_CELLS;
        if (kind == IMAGE_TO_BUFFER || kind == PASS) source += GRAPH_CELLS;
        if (kind == BUFFER_TO_IMAGE || kind == PASS) target += GRAPH_CELLS;
        add_op(&frame, kind, frame.cells[source], frame.cells[target], kind == PASS ? 1 : CELL_BYTES);
    }
    return end_frame(frame);
}

Frame mip_chains(Side* side, uint32_t size) {
    Frame frame = begin_frame(side, size * CELL_MIPS);
    uint32_t first = side->add_image(side, (ImageShape){CELL_SIDE, CELL_MIPS, size, true});
    uint32_t noise = add_noise(side, CELL_WORDS + size);
    for (uint32_t layer = 0; layer < size; layer++)
        frame.ops[layer] = (Op){BUFFER_TO_IMAGE, noise, first + layer * CELL_MIPS, .offset = 4 * layer};
    run_now(side, frame.ops, size);
    for (uint32_t i = first; i < first + size * CELL_MIPS; i++)
        if ((i - first) % CELL_MIPS) add_op(&frame, PASS, i - 1, i, 1);
    for (uint32_t i = 1; i <= 2 * CELL_MIPS; i++) keep(&frame, first + size * CELL_MIPS - i, true);
    return end_frame(frame);
}

Frame small_lists(Side* side, uint32_t size) {
    Frame frame = begin_frame(side, size * LIST_CHAINS);
    add_cells(&frame, 2 * LIST_CHAINS, false);
    for (uint32_t i = 0; i < size * LIST_CHAINS; i++) add_step(&frame, i % LIST_CHAINS, i / LIST_CHAINS);
    frame.list_count = size;
    return end_frame(frame);
}

Frame pass_for_each_thread(Side* side, uint32_t size) {
    Frame frame = begin_frame(side, MAX_THREADS);
    add_cells(&frame, MAX_THREADS + 1, true);
    for (uint32_t i = 0; i < MAX_THREADS; i++) add_op(&frame, PASS, frame.cells[MAX_THREADS], frame.cells[i], size);
    frame.list_count = MAX_THREADS;
    return frame;
}

uint32_t checksum(const Frame* frame) {
    Side* side = frame->side;
    uint32_t readback = side->add_buffer(side, CELL_BYTES, READBACK), *words = side->bytes(side, readback), sum = 1;
    for (uint32_t cell = 0; cell < frame->cell_count; cell++) {
        memset(words, 0, CELL_BYTES);
        run_now(
            side,
            &(Op){frame->is_image[cell] ? IMAGE_TO_BUFFER : COPY, frame->cells[cell], readback, .count = CELL_BYTES},
            1);
        for (uint32_t i = 0; i < CELL_WORDS; i++) sum = (sum ^ words[i]) * 16777619u;
    }
    return sum;
}
