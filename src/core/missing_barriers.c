#include "core/missing_barriers.h"

#include "core/access_log.h"
#include "core/traced_levels.h"

#include <stdio.h>

enum { MAX_REPORTS = 100 };

// ---- Reports ----

static const char* stage_name(SyncStages stage) {
    static const char* const names[STAGE_COUNT] = {"indirect", "index", "vertex", "fragment", "depth", "colour",
                                                   "compute",  "copy",  "task",   "mesh",     "build", "host"};
    return names[lowest_bit(stage)];
}

// The node before a bundle's dispatches is our own, which reads the bundle and which they already wait for.
static bool is_within_execution(const SyncWork* work, const MissingBarrier* missing) {
    uint32_t node = missing->later->node;
    if (missing->earlier->node + 1 != node || work->nodes.items[node].kind != NODE_DISPATCH) return false;
    for (uint32_t i = work->nodes.items[node].first_access; i < work_accesses_end(work, node); i++)
        if (work->accesses.items[i].stages & STAGE_INDIRECT) return true;
    return false;
}

void agfx_keep_loan_name(Call call, agfxCommandBuffer* buffer, const Resource* resource) {
    if (buffer->planner.mode != SYNC_EXPLICIT) return;
    LoanName loan = {resource, .first_node = buffer->work.nodes.count};
    agfx_set_name(loan.text, resource->object.name);
    if (!ARRAY_PUSH(&call.device->allocator, buffer->recording->loan_names, loan)) agfx_fail_recording(call, buffer);
}

static const char* name_at(const Recording* recording, const AuditAccess* access) {
    const Resource* resource = resource_of(access->resource);
    for (uint32_t i = recording->loan_names.count; i-- > 0;) {
        const LoanName* loan = &recording->loan_names.items[i];
        if (loan->resource == resource && loan->first_node <= access->node) return loan->text;
    }
    return resource->object.name;
}

static void report(const Case* c, const Recording* recording, const MissingBarrier* missing) {
    const Object* first = &resource_of(missing->earlier->resource)->object;
    const Object* second = &resource_of(missing->later->resource)->object;
    char alias[2 * NAME_SIZE] = "";
    if (second != first)
        (void)snprintf(alias, sizeof alias, "its alias, %s \"%s\", is ", second->type->name,
                       name_at(recording, missing->later));
    agfx_report(c->call, DIAG_MISSING_BARRIER,
                "%s \"%s\" is %s in pass \"%s\" (%s stage), then %sused in pass \"%s\" (%s stage), with no barrier "
                "between those stages",
                first->type->name, name_at(recording, missing->earlier), missing->earlier->writes ? "written" : "read",
                agfx_pass_of_node(c->stream, missing->earlier->node)->text, stage_name(missing->after), alias,
                agfx_pass_of_node(c->stream, missing->later->node)->text, stage_name(missing->before));
}

// Reports those with a shader in them, or those without, or both.
static void report_all(const Case* c, Recording* recording, bool with_shaders, bool without) {
    agfx_audit_drop_repeats(c->audit);
    for (uint32_t i = 0; i < c->audit->missing.count && recording->reports < MAX_REPORTS; i++) {
        const MissingBarrier* missing = &c->audit->missing.items[i];
        if (!(involves_shader(missing) ? with_shaders : without) || is_within_execution(c->work, missing)) continue;
        report(c, recording, missing);
        recording->reports++;
    }
}

static bool audit(Case* c) {
    c->failed = c->failed || !agfx_audit(c->audit, c->work->declared.items, c->work->declared.count);
    return !c->failed;
}

// ---- At the end of a command buffer ----

static void add_span(LoggedSpans* spans, uint32_t first, uint32_t last, bool logs_cells) {
    spans[first].views_end = max_u32(spans[first].views_end, last + 1);
    if (logs_cells) spans[first].cells_end = max_u32(spans[first].cells_end, last + 1);
}

static bool may_have_cells(const AuditAccess* access) {
    return access->resource->classes & (CLASS_STORAGE_TEXTURE | CLASSES_BUFFER) || access->row != access->resource ||
           (access->writes && access->stages & STAGES_SHADER);
}

// In its heap, a texture's later uses are taken to follow this one, which may turn out not to happen.
static bool hides_later_uses(const AuditAccess* access) {
    return access->row != access->resource && access->resource->layouts && access->stages & STAGES_SHADER;
}

// The audit names only the latest earlier access, which may turn out not to happen. So all that are as unordered log.
static bool log_suspects(Case* c, agfxCommandBuffer* buffer) {
    LoggedSpans* spans = NULL;
    for (uint32_t i = 0; i < c->audit->missing.count; i++) {
        const MissingBarrier* missing = &c->audit->missing.items[i];
        if (!involves_shader(missing)) continue;
        if (!spans) spans = agfx_allocate_zeroed(c->audit->allocator, c->work->nodes.count * sizeof *spans);
        if (!spans) return agfx_fail_recording(c->call, buffer);
        const AuditAccess* later = missing->later;
        bool logs_cells = may_have_cells(missing->earlier) || may_have_cells(later);
        add_span(spans, missing->first_unordered, missing->earlier->node, logs_cells);
        add_span(spans, later->node, hides_later_uses(later) ? c->work->nodes.count - 1 : later->node, logs_cells);
    }
    bool created = !spans || agfx_create_log(c->call, buffer, spans);
    agfx_free(c->audit->allocator, spans);
    return created;
}

static bool audit_explicit(Call call, agfxCommandBuffer* buffer) {
    Recording* recording = buffer->recording;
    bool logs = call.device->capabilities.logs_accesses;
    Case c = {call, &recording->audit, &buffer->work, &buffer->stream, .failed = false};
    SyncResource class_rows[CLASS_COUNT];
    c.audit->accesses.count = 0;
    agfx_list_known_accesses(&c, STAGES_GPU | STAGE_HOST);
    if (logs && recording->has_unresolved) agfx_list_possible_accesses(&c, class_rows);
    if (!audit(&c)) return agfx_fail_recording(call, buffer);
    if (logs && !log_suspects(&c, buffer)) return false;
    recording->reports = 0;
    report_all(&c, recording, !logs, true);
    return true;
}

bool agfx_audit_commands(Call call, agfxCommandBuffer* buffer) {
    Recording* recording = buffer->recording;
    if (recording->mode == SYNC_EXPLICIT && !audit_explicit(call, buffer)) return false;
    recording->awaits_audit =
        recording->log || (call.device->capabilities.logs_accesses && call.device->has_structures &&
                           agfx_writes_top_level(&recording->summary));
    return true;
}

// ---- Once it has run ----

static bool has_access(const SyncWork* work, uint32_t node, const View* view, bool writes) {
    for (uint32_t i = work->nodes.items[node].first_access; i < work_accesses_end(work, node); i++) {
        const SyncAccess* access = &work->accesses.items[i];
        if (access->resource == view->resource && access->begin == view->begin && access->end == view->end &&
            access->writes == writes && (access->stages & STAGES_SHADER))
            return true;
    }
    return false;
}

// In a node whose writes are unordered. As in the planner, a draw's reads go with the writes that it may make, and a
// dispatch's only if they are through the same resolved handle.
static bool reads_unordered(const Case* c, uint32_t node, const Reach* reach, const View* view, bool has_written) {
    if (c->work->nodes.items[node].kind == NODE_RENDER)
        return has_written || (view->writeable && has_access(c->work, node, view, true));
    return !(reach->classes & view->resource->classes) && !has_access(c->work, node, view, false);
}

// Lists those of the node that `logged` starts with, and returns the rest.
static const LoggedAccess* list_node(Case* c, const LoggedAccess* logged, const LoggedAccess* end,
                                     const BottomLevels* written) {
    agfxDevice* device = c->call.device;
    uint32_t node = logged->node, written_view = 0;
    bool unordered = writes_unordered(c->work, node);
    Reach reach = agfx_reach_of(c->stream, node);
    for (; logged < end && logged->node == node; logged++) {
        AuditAccess access = {.node = node, .stages = logged->stage};
        Object* object =
            handle_holder(logged->use == WATCHED_RAYS ? &device->structures : &device->views, logged->handle);
        if (object && logged->use == WATCHED_RAYS)
            agfx_list_rays(c, (agfxAccelerationStructure*)object, written, access);
        if (!object || logged->use == WATCHED_RAYS) continue;

        const View* view = (const View*)object;
        access.writes = logged->use != WATCHED_READ;
        access.atomic = logged->use == WATCHED_ATOMIC;
        if (access.writes) written_view = logged->handle;
        access.unordered =
            unordered && (access.writes || reads_unordered(c, node, &reach, view, written_view == logged->handle));
        agfx_list_logged(c, view, logged, access);
    }
    return logged;
}

static void list_logged_accesses(Case* c, const Recording* recording, const LogContents* log) {
    BottomLevels written = agfx_written_bottom_levels(c, &recording->summary);
    const LoggedAccess* logged = log->accesses.items;
    const LoggedAccess* end = logged ? logged + log->accesses.count : NULL;
    for (uint32_t node = 0; node < c->work->nodes.count; node++) {
        if (logged != end && logged->node == node) logged = list_node(c, logged, end, &written);
        if (c->call.device->has_structures) agfx_follow_top_levels(c, node);
    }
    agfx_free(c->audit->allocator, (void*)written.items);
}

void agfx_audit_log(Call call, Recording* recording) {
    // Cells may take far more memory than the recording's own audit should keep.
    Audit cells = {.allocator = &call.device->allocator};
    Case c = {call, &cells, &recording->work, &recording->stream, .failed = false};
    LogContents log = recording->log ? agfx_read_log(&c, recording) : (LogContents){0};
    list_logged_accesses(&c, recording, &log);
    if (recording->log) agfx_list_known_accesses(&c, log.lacks_views ? STAGES_GPU : STAGES_GPU & ~STAGES_SHADER);
    if (audit(&c)) report_all(&c, recording, true, false);
    else agfx_report(call, DIAG_OUT_OF_MEMORY, "no host memory to look for missing barriers");
    agfx_free(cells.allocator, log.accesses.items);
    agfx_audit_finish(&cells);
    if (c.has_too_many_runs)
        agfx_report(call, DIAG_LOG_FULL,
                    "a command buffer's shaders reached over %d separate runs of bytes and texels, so the rest counted "
                    "for their whole view",
                    MAX_LISTED_RUNS);
    if (log.lacks_views || log.lacks_cells)
        agfx_report(call, DIAG_LOG_FULL, "a command buffer's shaders reached too many %s; later ones get a larger log",
                    log.lacks_views ? "views to check them all for missing barriers"
                                    : "bytes and texels to log, so some counted for their whole view");
}
