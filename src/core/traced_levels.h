// Which bottom levels a ray reads: those that its top level was last built from.
//
// Command buffers may be recorded in any order, so this follows the builds and copies once they have run.
#ifndef AGFX_CORE_TRACED_LEVELS_H
#define AGFX_CORE_TRACED_LEVELS_H

#include "core/audited.h"

typedef ARRAY(SyncResource*) BottomLevels;

bool agfx_writes_top_level(const SyncSummary* summary);

// Only these can race with a ray. The caller frees them.
BottomLevels agfx_written_bottom_levels(Case* c, const SyncSummary* summary);

// For each node in turn. Needs the lock.
void agfx_follow_top_levels(Case* c, uint32_t node);

// Lists reads, with the node and stage of `access`.
void agfx_list_rays(Case* c, agfxAccelerationStructure* top_level, const BottomLevels* written, AuditAccess access);

#endif
