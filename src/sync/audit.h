// Finds the hazards that a program's own barriers leave open.
//
// The planner's histories may widen what they remember, which is safe for ordering but not for a report. This forgets
// nothing: for each kind of earlier access in turn, it asks every access for the latest one that it overlaps. The cost
// is the accesses times their logarithm, times the kinds in use.
#ifndef AGFX_SYNC_AUDIT_H
#define AGFX_SYNC_AUDIT_H

#include "sync/planner.h"

typedef struct AuditAccess {
    SyncResource* resource;
    const SyncResource* row; // What the range is part of: the resource, or the heap that it lies in.
    uint64_t begin, end;
    uint32_t node;
    uint32_t group; // If it is unordered: the first node whose unordered accesses it need not wait for.
    SyncStages stages;
    bool writes, unordered;
    bool atomic; // A write that needs no order against others of its kind.
} AuditAccess;

typedef struct MissingBarrier {
    const AuditAccess *earlier, *later;
    uint32_t first_unordered; // Nodes from here to the earlier one may race with the later access too.
    SyncStages after, before; // One stage each.
} MissingBarrier;

typedef struct AuditEdge {
    uintptr_t row;
    uint64_t position;
    uint32_t index; // Twice the access's, plus one for its end.
} AuditEdge;

// A node of a segment tree. Each is an access's index plus one, or 0.
typedef struct LatestAccess {
    uint32_t over_all, anywhere;
} LatestAccess;

typedef struct Audit {
    const Allocator* allocator;
    ARRAY(AuditAccess) accesses; // The input, in any order. No range is empty.
    ARRAY(MissingBarrier) missing;
    ARRAY(AuditEdge) edges;
    ARRAY(LatestAccess) tree;
} Audit;

// Fills in `missing`, and spoils the order and ranges of the accesses. False without memory.
bool agfx_audit(Audit* audit, const DeclaredBarrier* barriers, uint32_t barrier_count);

// Leaves one of `missing` for each pair of nodes and resources, in program order. One with no shader in it is
// preferred.
void agfx_audit_drop_repeats(Audit* audit);

static inline bool involves_shader(const MissingBarrier* missing) {
    return (missing->earlier->stages | missing->later->stages) & STAGES_SHADER;
}

void agfx_audit_finish(Audit* audit);

#endif
