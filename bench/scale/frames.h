// Frames of commands, which every side builds from the same description.
#ifndef BENCH_SCALE_FRAMES_H
#define BENCH_SCALE_FRAMES_H

#include "scale/side.h"

enum { MAX_CELLS = 256 };

typedef struct Frame {
    Side* side;
    Op* ops;
    uint32_t count, list_count; // The lists are of equal length.
    // The results, and whether each is an image.
    uint32_t cells[MAX_CELLS], cell_count;
    bool is_image[MAX_CELLS];
} Frame;

// `size` counts what follows each name.
Frame materials_among_many(Side* side, uint32_t size); // Draws, over 100,000 textures.
Frame materials_among_few(Side* side, uint32_t size);  // Draws, over 1,000.
Frame meshes(Side* side, uint32_t size);               // Draws, each with the next index buffer.
Frame one_chain(Side* side, uint32_t size);            // Dispatches.
Frame eight_chains(Side* side, uint32_t size);         // Dispatches.
Frame three_passes(Side* side, uint32_t size);         // Draws in each.
Frame random_graph(Side* side, uint32_t size);         // Copies, dispatches and passes.
Frame mip_chains(Side* side, uint32_t size);           // Layers, of seven mips.
Frame small_lists(Side* side, uint32_t size);          // Command buffers, of four dispatches.
Frame pass_for_each_thread(Side* side, uint32_t size); // Draws in each.

static inline List list_of(const Frame* frame, uint32_t index, uint32_t thread) {
    uint32_t length = frame->count / frame->list_count;
    return (List){frame->ops + (size_t)index * length, length, index, thread};
}

// Submits independent commands. The slot is below IN_FLIGHT, and what it was last given must be done.
void start_in_slot(Side* side, const Op* ops, uint32_t count, uint32_t slot);
// Runs independent commands, and waits.
void run_now(Side* side, const Op* ops, uint32_t count);

// Of the results.
uint32_t checksum(const Frame* frame);

#endif
