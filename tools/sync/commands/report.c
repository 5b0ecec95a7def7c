// agfx-sync report: packs the frame, its plan and their checks into the page of report/. model.js unpacks them.
#include "commands/commands.h"
#include "format/describe.h"
#include "format/words.h"
#include "support/frames.h"
#include "support/json.h"

#include "report_page.h"

typedef struct View {
    Json* json;
    const Document* document;
    const agfxSyncFrame* frame; // The document's own, or one made from it.
    const agfxSyncReport* report;
    uint32_t barriers_packed;
} View;

// Bit i stands for row i of the table of stages.
static uint32_t lanes_of(uint64_t stages) {
    const agfxSyncTable* table = word_table(WORDS_STAGES);
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < table->count; i++)
        if (table->terms[i].value != AGFX_SYNC_STAGE_ALL && (stages & table->terms[i].value)) lanes |= 1u << i;
    return lanes;
}

// Unresolved resources are numbered on from the frame's own.
static int64_t resource_number(const agfxSyncFrame* frame, uint32_t resource) {
    if (resource == AGFX_SYNC_NONE) return -1;
    return resource < frame->resourceCount ? resource : frame->resourceCount + (resource - AGFX_SYNC_ANY_BUFFER);
}

// Passes are numbered on from the commands.
static int64_t place_number(const agfxSyncFrame* frame, agfxSyncPlace place) {
    if (place.command != AGFX_SYNC_NONE) return place.command;
    return place.pass == AGFX_SYNC_NONE ? -1 : (int64_t)frame->commandCount + place.pass;
}

static void add_text(Json* json, Value* array, const char* text) {
    yyjson_mut_arr_add_strcpy(json, array, text ? text : "");
}

static Value* pack_work(Json* json, const Document* document, uint32_t pass, uint32_t index) {
    const agfxSyncFrame* frame = document->frame;
    const agfxSyncCommand* work = &frame->commands[index];
    if (!op_is_work(work->op)) return yyjson_mut_uint(json, 0);
    Value* packed = yyjson_mut_arr(json);
    add_text(json, packed, work->id);
    add_text(json, packed, word(WORDS_OP, work->op));
    add_text(json, packed, frame->passes[pass].name);
    yyjson_mut_arr_add_uint(json, packed, document->command_places[index].line);
    yyjson_mut_arr_add_uint(json, packed, lanes_of(stages_of_work(frame, work)));
    Value* uses = yyjson_mut_arr_add_arr(json, packed);
    for (uint32_t i = 0; i < work->count; i++) {
        const agfxSyncUse* use = &frame->uses[work->first + i];
        Value* row = yyjson_mut_arr_add_arr(json, uses);
        yyjson_mut_arr_add_int(json, row, resource_number(frame, use->resource));
        add_text(json, row,
                 use->unused
                     ? "unused"
                     : text_of("%s%s", word(WORDS_ACCESS, use->access), use_is_unresolved(use) ? " (unresolved)" : "")
                           .chars);
        yyjson_mut_arr_add_uint(json, row, lanes_of(use->stages));
        add_text(json, row, describe_range(frame, use->range).chars);
    }
    return packed;
}

static Value* pack_pass(const View* view, const agfxSyncPass* pass) {
    Json* json = view->json;
    Value* packed = yyjson_mut_arr(json);
    add_text(json, packed, pass->name);
    add_text(json, packed, word(WORDS_PASS_KIND, pass->kind));
    yyjson_mut_arr_add_uint(json, packed, pass->queue);
    yyjson_mut_arr_add_uint(json, packed, pass->commandCount);
    add_text(json, packed, describe_pass_flags(pass).chars);
    yyjson_mut_arr_add_bool(json, packed, pass->flags & AGFX_SYNC_PASS_SPLIT);
    Value* attachments = yyjson_mut_arr_add_arr(json, packed);
    for (uint32_t i = 0; i < pass->attachmentCount; i++) {
        const agfxSyncAttachment* attachment = &view->frame->attachments[pass->firstAttachment + i];
        Value* row = yyjson_mut_arr_add_arr(json, attachments);
        yyjson_mut_arr_add_uint(json, row, attachment->resource);
        add_text(json, row, text_of("(%s)", describe_actions(attachment).chars).chars);
        add_text(json, row, describe_range(view->frame, attachment->range).chars);
    }
    return packed;
}

// What a command of synchronization waits for and holds back, in Metal's stages.
static agfxSyncTranslation stages_of_sync(const agfxSyncFrame* frame, const agfxSyncCommand* command) {
    agfxSyncTranslation stages = {0};
    if (command->op <= AGFX_SYNC_OP_WAIT_FENCE) {
        stages.after = frame->primitives[command->first].after;
        stages.before = frame->primitives[command->first].before;
    }
    if (command->op == AGFX_SYNC_OP_SIGNAL_EVENT) stages.after = AGFX_SYNC_STAGE_ALL;
    if (command->op == AGFX_SYNC_OP_WAIT_EVENT) stages.before = AGFX_SYNC_STAGE_ALL;
    for (uint32_t i = 0; command->op == AGFX_SYNC_OP_NATIVE && i < command->count; i++) {
        const agfxSyncNativeBarrier* barrier = &frame->nativeBarriers[command->first + i];
        bool has_resource = barrier->resource < frame->resourceCount;
        agfxSyncTranslation one =
            agfxSyncTranslateBarrier(barrier, has_resource ? &frame->resources[barrier->resource] : NULL);
        stages.after |= one.after;
        stages.before |= one.before;
    }
    return stages;
}

// Empty if the barrier needs all that it has.
static Text describe_need(agfxSyncPrimitive barrier, const agfxSyncBarrierNeed* need) {
    if (!need->after) return text_of("needless");
    if (barrier.after == need->after && barrier.before == need->before && barrier.visibility == need->visibility)
        return no_text();
    return text_of("%s -> %s, visibility %s", words_text(WORDS_STAGES, need->after).chars,
                   words_text(WORDS_STAGES, need->before).chars, words_text(WORDS_VISIBILITY, need->visibility).chars);
}

static Value* pack_command(View* view, uint32_t index) {
    Json* json = view->json;
    const agfxSyncCommand* command = &view->frame->commands[index];
    bool is_from_file = view->frame == view->document->frame;
    if (op_is_work(command->op)) return yyjson_mut_uint(json, is_from_file ? index : command->origin);
    agfxSyncTranslation stages = stages_of_sync(view->frame, command);
    Text reason = is_from_file ? text_of("line %u", view->document->command_places[index].line)
                               : describe_reason(view->document, view->frame, command);
    Value* packed = yyjson_mut_arr(json);
    add_text(json, packed, describe_command(view->frame, command).chars);
    yyjson_mut_arr_add_uint(json, packed, lanes_of(stages.after));
    yyjson_mut_arr_add_uint(json, packed, lanes_of(stages.before));
    add_text(json, packed, reason.chars);
    if (command->op != AGFX_SYNC_OP_BARRIER || view->barriers_packed == view->report->barrierNeedCount) return packed;
    const agfxSyncPrimitive* barrier = &view->frame->primitives[command->first];
    add_text(json, packed, describe_need(*barrier, &view->report->barrierNeeds[view->barriers_packed++]).chars);
    bool has_source = barrier->reason.cause == AGFX_SYNC_CAUSE_TRANSLATED;
    yyjson_mut_arr_add_int(json, packed, has_source ? (int64_t)barrier->reason.laterCommand : -1);
    return packed;
}

static Value* pack_dependency(const View* view, const agfxSyncDependency* dependency) {
    const agfxSyncFrame* frame = view->frame;
    const int64_t numbers[] = {place_number(frame, dependency->earlier),
                               place_number(frame, dependency->later),
                               resource_number(frame, dependency->laterResource),
                               dependency->hazard,
                               lanes_of(dependency->earlierStages),
                               lanes_of(dependency->laterStages),
                               place_number(frame, (agfxSyncPlace){AGFX_SYNC_NONE, dependency->orderedBy}),
                               dependency->ordered                               ? 0
                               : dependency->flags & AGFX_SYNC_REASON_UNRESOLVED ? 1
                                                                                 : 2,
                               (dependency->flags & AGFX_SYNC_REASON_PREVIOUS_FRAME) != 0};
    return yyjson_mut_arr_with_sint64(view->json, numbers, COUNT_OF(numbers));
}

static Value* pack_finding(const View* view, const agfxSyncFinding* finding) {
    Json* json = view->json;
    bool is_race = finding->race.hazard != AGFX_SYNC_CAUSE_UNKNOWN;
    Value* packed = yyjson_mut_obj(json);
    yyjson_mut_obj_add_str(json, packed, "id", finding->id);
    yyjson_mut_obj_add_str(json, packed, "severity", describe_severity(finding->severity));
    yyjson_mut_obj_add_str(json, packed, "message", finding->message);
    yyjson_mut_obj_add_str(json, packed, "symptom", finding->symptom);
    yyjson_mut_obj_add_int(json, packed, "earlier", is_race ? place_number(view->frame, finding->race.earlier) : -1);
    yyjson_mut_obj_add_int(json, packed, "later", place_number(view->frame, finding->place));
    if (is_race)
        yyjson_mut_obj_add_strcpy(json, packed, "conflict", describe_conflict(view->frame, &finding->race).chars);
    // A fix is an edit to the file, so it is given for the file's own frame.
    if (view->frame == view->document->frame)
        yyjson_mut_obj_add_strcpy(json, packed, "fix", describe_fix(view->document, &finding->fix).chars);
    return packed;
}

static void add_check(const View* view, Value* packed) {
    Json* json = view->json;
    const agfxSyncReport* report = view->report;
    yyjson_mut_obj_add_uint(json, packed, "errors", report->errorCount);
    yyjson_mut_obj_add_uint(json, packed, "warnings", report->warningCount);
    yyjson_mut_obj_add_bool(json, packed, "truncated", report->truncated);
    Value* list = yyjson_mut_obj_add_arr(json, packed, "dependencies");
    for (uint32_t i = 0; i < report->dependencyCount; i++)
        yyjson_mut_arr_append(list, pack_dependency(view, &report->dependencies[i]));
    list = yyjson_mut_obj_add_arr(json, packed, "findings");
    for (uint32_t i = 0; i < report->findingCount; i++)
        yyjson_mut_arr_append(list, pack_finding(view, &report->findings[i]));
}

static Value* pack_counts(Json* json, const agfxSyncFrame* frame) {
    agfxSyncCounts counts = agfxSyncCount(frame);
    Value* packed = yyjson_mut_obj(json);
    yyjson_mut_obj_add_uint(json, packed, "encoders", counts.encoders);
    yyjson_mut_obj_add_uint(json, packed, "barriers", counts.barriers);
    yyjson_mut_obj_add_uint(json, packed, "consumer", counts.consumerBarriers);
    yyjson_mut_obj_add_uint(json, packed, "producer", counts.producerBarriers);
    yyjson_mut_obj_add_uint(json, packed, "in-pass", counts.encoderBarriers);
    yyjson_mut_obj_add_uint(json, packed, "fence calls", counts.fenceUpdates + counts.fenceWaits);
    yyjson_mut_obj_add_uint(json, packed, "event calls", counts.eventSignals + counts.eventWaits);
    yyjson_mut_obj_add_uint(json, packed, "splits", counts.splits);
    return packed;
}

// No name can end the script element or open a comment in it, as no '<' is left. JSON has them only in strings.
static void print_data(FILE* out, Json* json, const Value* value) {
    char* text = json_text(value, 0);
    fputs("<script type=\"application/json\">", out);
    for (const char* at = text; *at;) {
        at += fwrite(at, 1, strcspn(at, "<"), out);
        if (ferror(out) || !*at++) break;
        fputs("\\u003c", out);
    }
    fputs("</script>\n", out);
    free(text);
    yyjson_mut_doc_free(json);
}

typedef struct Tab {
    const agfxSyncFrame* frame; // NULL if the page has no such tab.
    const char *title, *note;
    agfxSyncReport* report;
} Tab;

static void print_tab(FILE* out, const Document* document, const Tab* tab) {
    const agfxSyncFrame* frame = tab->frame;
    View view = {json_create(), document, frame, tab->report, 0};
    Json* json = view.json;
    Value* packed = yyjson_mut_obj(json);
    yyjson_mut_obj_add_str(json, packed, "title", tab->title);
    yyjson_mut_obj_add_str(json, packed, "note", tab->note);
    yyjson_mut_obj_add_val(json, packed, "counts", pack_counts(json, frame));
    Value* list = yyjson_mut_obj_add_arr(json, packed, "passes");
    for (uint32_t i = 0; i < frame->passCount; i++) yyjson_mut_arr_append(list, pack_pass(&view, &frame->passes[i]));
    list = yyjson_mut_obj_add_arr(json, packed, "commands");
    for (uint32_t i = 0; i < frame->commandCount; i++) yyjson_mut_arr_append(list, pack_command(&view, i));
    add_check(&view, packed);
    agfxSyncReportDestroy(tab->report);
    print_data(out, json, packed);
}

static void print_shared(FILE* out, const Document* document) {
    const agfxSyncFrame* frame = document->frame;
    Json* json = json_create();
    Value* root = yyjson_mut_obj(json);
    yyjson_mut_obj_add_str(json, root, "file", base_name(document->path));
    yyjson_mut_obj_add_str(json, root, "description", document->description ? document->description : "");
    yyjson_mut_obj_add_str(json, root, "leftOut", document->left_out ? document->left_out : "");
    yyjson_mut_obj_add_str(json, root, "api", word(WORDS_API, frame->api));
    yyjson_mut_obj_add_bool(json, root, "repeats", frame->repeats);
    yyjson_mut_obj_add_uint(json, root, "unresolved", count_unresolved(frame));
    yyjson_mut_obj_add_uint(json, root, "uses", frame->useCount);

    Value* list = yyjson_mut_obj_add_arr(json, root, "stages");
    for (uint64_t stages = AGFX_SYNC_STAGES_RENDER | AGFX_SYNC_STAGES_COMPUTE; stages;)
        add_text(json, list, take_word(WORDS_STAGES, &stages)->name);
    list = yyjson_mut_obj_add_arr(json, root, "hazards");
    for (int i = 0; i <= AGFX_SYNC_CAUSE_WRITE_AFTER_WRITE; i++)
        add_text(json, list, describe_hazard((agfxSyncCause)i));
    list = yyjson_mut_obj_add_arr(json, root, "queues");
    for (uint32_t i = 0; i < frame->queueCount; i++) add_text(json, list, frame->queues[i].name);
    if (!frame->queueCount) add_text(json, list, "");
    list = yyjson_mut_obj_add_arr(json, root, "resources");
    for (uint32_t i = 0; i < frame->resourceCount; i++) add_text(json, list, frame->resources[i].name);
    for (uint32_t any = AGFX_SYNC_ANY_BUFFER; any <= AGFX_SYNC_ANY_ACCELERATION_STRUCTURE; any++)
        add_text(json, list, describe_resource(frame, any).chars);
    list = yyjson_mut_obj_add_arr(json, root, "work");
    for (uint32_t p = 0; p < frame->passCount; p++)
        for (uint32_t i = frame->passes[p].firstCommand; i < end_of_pass(&frame->passes[p]); i++)
            yyjson_mut_arr_append(list, pack_work(json, document, p, i));
    print_data(out, json, root);
}

Status run_report(const Options* options) {
    Document document = document_read(options->operands[0]);
    bool translates = has_source_barriers(&document);
    Lowering translation = translates ? lower(&document, METHOD_ONE_TO_ONE, 0) : (Lowering){0};
    Lowering baseline = lower(&document, METHOD_BASELINE, 0), plan = lower(&document, METHOD_PLAN, options->disabled);

    Tab tabs[] = {
        {document.frame->api != AGFX_SYNC_API_NONE ? document.frame : NULL, "As written",
         "The file's own synchronization.", NULL},
        {translation.frame, "One to one",
         "Each barrier translated to Metal 4, with the order that the source API keeps unasked.", NULL},
        {baseline.frame, "Guide's pattern",
         "Program order, with a producer and a consumer barrier at each boundary that a dependency crosses.", NULL},
        {plan.frame, "Planned", "Planned for Metal 4 from what the commands access.", NULL},
    };
    // A check may refuse the frame, and must not leave half a page.
    for (size_t i = 0; i < COUNT_OF(tabs); i++)
        if (tabs[i].frame) tabs[i].report = check_frame(&document, tabs[i].frame);

    FILE* out = open_output(options);
    fwrite(page_before_data, 1, sizeof page_before_data, out);
    print_shared(out, &document);
    for (size_t i = 0; i < COUNT_OF(tabs); i++)
        if (tabs[i].frame) print_tab(out, &document, &tabs[i]);
    fwrite(page_after_data, 1, sizeof page_after_data, out);
    close_output(options, out);

    lowering_free(&translation);
    lowering_free(&baseline);
    lowering_free(&plan);
    document_free(&document);
    return STATUS_OK;
}
