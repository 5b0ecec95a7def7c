// The barriers that a level order needs and no more, worked out before the timing starts.
#ifndef BENCH_SCALE_RAW_BARRIERS_H
#define BENCH_SCALE_RAW_BARRIERS_H

#include "raw.h"
#include "scale/side.h"

// Copies, compute shaders, fragment shaders and colour output.
enum { WAITING_STAGES = 4 };

// One call. Stages that wait for different work have masks of their own.
typedef struct LevelBarrier {
    uint32_t count;
    VkMemoryBarrier2 masks[WAITING_STAGES];
} LevelBarrier;

// What goes before each level of `ops`, which are in level order. The caller frees it.
LevelBarrier* raw_plan_barriers(const Op* ops, uint32_t count);

static inline void raw_level_barrier(VkCommandBuffer commands, const LevelBarrier* barrier) {
    VkDependencyInfo info = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = barrier->count,
                             .pMemoryBarriers = barrier->masks};
    vk.CmdPipelineBarrier2(commands, &info);
}

#endif
