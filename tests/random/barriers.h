// The barrier calls that are recorded along with a program.
#ifndef AGFX_TESTS_RANDOM_BARRIERS_H
#define AGFX_TESTS_RANDOM_BARRIERS_H

#include "random/program.h"

enum { MAX_BARRIERS = MAX_COMMANDS * MAX_ACCESSES * MAX_MIPS * MAX_LAYERS };

typedef enum BarrierCall {
    RESOURCE_BARRIER, // agfxCommandBufferBufferBarrier or agfxCommandBufferTextureBarrier
    UAV_BARRIER,      // agfxComputePassBufferUAVBarrier or agfxComputePassTextureUAVBarrier
    MEMORY_BARRIER,
    ALIASING_BARRIER,
} BarrierCall;

typedef struct Barrier {
    uint32_t before; // A command. Before a BEGIN means between passes.
    BarrierCall call;
    Subresource on; // The mip and layer may be AGFX_SUBRESOURCE_ALL_*.
    agfxResourceState old_state, new_state;
} Barrier;

typedef struct Barriers {
    Barrier items[MAX_BARRIERS];
    uint32_t count;
    bool has_every_fence; // Even those that the program forgets.
} Barriers;

// In the automatic modes. Errs towards true.
bool needs_aliasing_barrier(const Program* program, const Command* hand_over);

void choose_barriers(agfxSyncMode mode, const Program* program, Barriers* barriers);

// Takes one out of the explicit barriers such that a hazard on its resource is certainly left unordered.
// False if there is none of which that can be said. With `logs`, the library goes by what shaders really touch.
// Without, it goes by their views, and cannot see handles from the table.
bool remove_needed_barrier(const Program* program, bool logs, Barriers* barriers, Barrier* removed);

#endif
