// Orders command buffers against each other, as they are submitted to hardware queues ("lanes").
//
// Hazards between them are judged by whole resource, and layouts by subresource. Within a lane a hazard becomes a
// barrier, which moves up into that of an earlier command buffer of the submission when it can, so that independent
// ones run without a gap. Between lanes it becomes a wait for the other's time.
#ifndef AGFX_SYNC_JOIN_H
#define AGFX_SYNC_JOIN_H

#include "sync/batch.h"
#include "sync/planner.h"

// For each lane, the number of a command buffer on it, or 0. It stands for that one and all before it there.
typedef struct Moment {
    uint64_t lanes[LANE_COUNT];
} Moment;

static inline Moment later_moment(Moment a, Moment b) {
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) a.lanes[lane] = max_u64(a.lanes[lane], b.lanes[lane]);
    return a;
}

// The barrier before one command buffer.
typedef struct JoinBarrier {
    uint64_t time;
    Batch batch;
    uint32_t first_transition, transition_count;
} JoinBarrier;

typedef struct SyncJoin {
    const Allocator* allocator;
    SyncMode mode;
    bool always_flushes; // The backend's barriers make writes visible whether or not they are asked to.
    uint64_t clock;      // The number of the latest command buffer, counted from 1 over all lanes.
    Moment submitted;
    Moment finished; // Known to have run, so needing no barrier.
    uint64_t attempt;
    Coverage coverage[LANE_COUNT];
    SyncHistory known[CLASS_COUNT][LANE_COUNT], unresolved[CLASS_COUNT][LANE_COUNT]; // As in a ClassHistory.
    SyncClasses unresolved_classes; // Those with a mark in `unresolved` that may be unfinished.
    Moment last_unresolved;
    SyncResource* away; // Textures that a shader can reach, with parts that are not at home.

    // The current submission.
    uint32_t lane;
    Moment waits; // Before it starts.
    ARRAY(JoinBarrier) barriers;
    ARRAY(SyncTransition) transitions;
} SyncJoin;

static inline bool has_finished(const SyncJoin* join, Moment moment) {
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
        if (moment.lanes[lane] > join->finished.lanes[lane]) return false;
    return true;
}

void agfx_join_finish(SyncJoin* join);

// Makes a texture's contents and layout undefined, as they are when it is new.
void agfx_join_discard(SyncJoin* join, SyncResource* texture);

// Must precede the freeing of a texture.
void agfx_join_forget(SyncResource* texture);

// A lane on which work that touches the resource may be unfinished, or LANE_COUNT.
uint32_t agfx_join_busy_lane(const SyncJoin* join, const SyncResource* resource);

// `after` is what the program itself wants the submission to follow.
static inline void join_begin_submission(SyncJoin* join, uint32_t lane, Moment after) {
    join->lane = lane;
    join->waits = after;
    join->barriers.count = join->transitions.count = 0;
}

// Appends a command buffer to the submission and advances the clock. Without memory: false, and nothing changes.
bool agfx_join(SyncJoin* join, const SyncSummary* summary);

// `dependencies` is room for BATCH_MAX_DEPENDENCIES.
SyncBarrier agfx_join_barrier(const SyncJoin* join, const JoinBarrier* barrier, SyncDependency* dependencies);

#endif
