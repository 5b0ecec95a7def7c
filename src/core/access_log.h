// The buffer in which a recording's shaders log their accesses: a header for each node, then the log (reflect/watch.h).
#ifndef AGFX_CORE_ACCESS_LOG_H
#define AGFX_CORE_ACCESS_LOG_H

#include "core/audited.h"
#include "reflect/watch.h"

// Each names the end of a span of nodes that starts at this one, and that logs whole views or cells too.
typedef struct LoggedSpans {
    uint32_t views_end, cells_end;
} LoggedSpans;

// The one that all recordings with nothing to log share. It lives as long as the device.
bool agfx_create_blank_log(Call call);

// `spans` is parallel to the nodes, and is spoilt. Reports its failure.
bool agfx_create_log(Call call, agfxCommandBuffer* buffer, LoggedSpans* spans);

typedef struct LoggedAccess {
    uint32_t node, handle;
    WatchedUse use;
    SyncStages stage;
    uint32_t row, page;    // Where the page is, as in a key.
    const uint32_t* cells; // The page's bits, or NULL for the whole view.
} LoggedAccess;

typedef struct LogContents {
    ARRAY(LoggedAccess) accesses; // By node and handle, and then reads come last.
    bool lacks_views, lacks_cells;
} LogContents;

// If it was too small, later ones are larger.
LogContents agfx_read_log(Case* c, const Recording* recording);

enum { MAX_LISTED_RUNS = 1 << 22 }; // Each takes the audit about 150 bytes.

// Lists a page's cells, or the whole view, with the node, stage and use of `access`.
void agfx_list_logged(Case* c, const View* view, const LoggedAccess* logged, AuditAccess access);

#endif
