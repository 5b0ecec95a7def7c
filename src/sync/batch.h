// Gathers dependencies into one barrier, and remembers what earlier barriers already order.
#ifndef AGFX_SYNC_BATCH_H
#define AGFX_SYNC_BATCH_H

#include "base/bits.h"
#include "sync/model.h"

// A mask for each waiting stage, because one pair of masks would also order pairs that nobody asked for.
typedef struct Batch {
    SyncStages waiting;
    SyncStages after[STAGE_COUNT], flushed[STAGE_COUNT];
} Batch;

enum { BATCH_MAX_DEPENDENCIES = 2 * STAGE_COUNT };

// [waiting][earlier]: work in the earlier stage from before this time is already waited for.
typedef struct Coverage {
    uint64_t ordered[STAGE_COUNT][STAGE_COUNT], flushed[STAGE_COUNT][STAGE_COUNT];
} Coverage;

// Walks over bits use 32 of them: GCC unrolls one over 16, and works out every step before the first.
static inline void batch_add(Batch* batch, SyncDependency dependency) {
    batch->waiting |= dependency.before;
    for (uint32_t rest = dependency.before; rest; rest &= rest - 1) {
        batch->after[lowest_bit(rest)] |= dependency.after;
        if (dependency.memory) batch->flushed[lowest_bit(rest)] |= dependency.after;
    }
}

// Narrows a dependency on work done at `time` to the waiting stages that still need it; maybe none.
static inline SyncDependency uncovered(const Coverage* coverage, SyncDependency dependency, uint64_t time) {
    SyncStages waiting = 0;
    for (uint32_t rest = dependency.before; rest; rest &= rest - 1) {
        uint32_t stage = lowest_bit(rest);
        const uint64_t* covered = dependency.memory ? coverage->flushed[stage] : coverage->ordered[stage];
        uint32_t earlier = dependency.after;
        while (earlier && covered[lowest_bit(earlier)] > time) earlier &= earlier - 1;
        if (earlier) waiting |= 1u << stage;
    }
    dependency.before = waiting;
    return dependency;
}

void agfx_batch_merge(Batch* batch, const Batch* other);

// Writes up to BATCH_MAX_DEPENDENCIES, grouping the stages that wait for the same. Returns how many.
uint32_t agfx_batch_list(const Batch* batch, SyncDependency* dependencies);

// Notes a barrier placed just before the work of `time`. Only direct pairs count: not every API chains barriers.
void agfx_coverage_add(Coverage* coverage, const Batch* batch, uint64_t time);

#endif
