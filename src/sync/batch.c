#include "sync/batch.h"

void agfx_batch_merge(Batch* batch, const Batch* other) {
    batch->waiting |= other->waiting;
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
        batch->after[stage] |= other->after[stage];
        batch->flushed[stage] |= other->flushed[stage];
    }
}

static uint32_t list(SyncDependency* dependencies, uint32_t count, SyncDependency added) {
    if (!added.after) return count;
    for (uint32_t i = 0; i < count; i++) {
        if (dependencies[i].after == added.after && dependencies[i].memory == added.memory) {
            dependencies[i].before |= added.before;
            return count;
        }
    }
    dependencies[count] = added;
    return count + 1;
}

uint32_t agfx_batch_list(const Batch* batch, SyncDependency* dependencies) {
    uint32_t count = 0;
    for (uint32_t rest = batch->waiting; rest; rest &= rest - 1) {
        uint32_t stage = lowest_bit(rest);
        SyncStages waiting = (SyncStages)(1u << stage), flushed = batch->flushed[stage];
        count = list(dependencies, count, (SyncDependency){flushed, waiting, true});
        count = list(dependencies, count, (SyncDependency){batch->after[stage] & ~flushed, waiting, false});
    }
    return count;
}

static void cover(uint64_t* times, uint32_t stages, uint64_t time) {
    for (; stages; stages &= stages - 1) times[lowest_bit(stages)] = time;
}

void agfx_coverage_add(Coverage* coverage, const Batch* batch, uint64_t time) {
    for (uint32_t rest = batch->waiting; rest; rest &= rest - 1) {
        uint32_t stage = lowest_bit(rest);
        cover(coverage->ordered[stage], batch->after[stage], time);
        cover(coverage->flushed[stage], batch->flushed[stage], time);
    }
}
