// Lists a command buffer's accesses for the audit.
#ifndef AGFX_CORE_AUDITED_H
#define AGFX_CORE_AUDITED_H

#include "core/command_buffer.h"

// The commands to judge, which are the command buffer's when it ends and the recording's once it has run.
typedef struct Case {
    Call call;
    Audit* audit;
    const SyncWork* work;
    const Stream* stream;
    bool failed, has_too_many_runs;
} Case;

// In the audit, each subresource of a texture has room for all its texels.
enum { TEXEL_BITS = 42 };

// The stages in which a node's pipelines use unresolved handles, declared or not, and trace rays.
typedef struct Reach {
    SyncClasses classes;
    SyncStages reads[CLASS_COUNT], writes[CLASS_COUNT];
} Reach;

Reach agfx_reach_of(const Stream* stream, uint32_t node);

// Whether what the node's shaders write needs no order against the rest of its group.
static inline bool writes_unordered(const SyncWork* work, uint32_t node) {
    return work->nodes.items[node].kind == NODE_RENDER ||
           (work->group_starts.count && work_writes_unordered(work, node));
}

// These two fill in the row and the group. The range of the second is counted as in a SyncAccess.
void agfx_list_cells(Case* c, AuditAccess access);
void agfx_list_range(Case* c, AuditAccess access);

// Those in any of these stages.
void agfx_list_known_accesses(Case* c, SyncStages stages);

// Makes each unresolved access meet all that it could, on `rows`, which stand for the classes.
void agfx_list_possible_accesses(Case* c, SyncResource rows[CLASS_COUNT]);

#endif
