#include "core/compute_pass.h"

#include <inttypes.h>

agfxComputePass* agfxComputePassBegin(agfxCommandBuffer* commandBuffer, const char* name) {
    Call call = CALL_ON(commandBuffer);
    if (!agfx_check_between_passes(call, commandBuffer)) return NULL;
    agfxComputePass* pass = &commandBuffer->compute;
    agfx_set_name(pass->base.name, name);
    commandBuffer->patches.count = 0;
    return agfx_pass_begin(call, commandBuffer, &pass->base) ? pass : NULL;
}

void agfxComputePassEnd(agfxComputePass* computePass) {
    if (check_pass(CALL_IN(computePass), (Pass*)computePass)) agfx_pass_end(&computePass->base);
}

bool agfx_check_computes(Call call, const Pass* pass) {
    return check_pass(call, pass) &&
           CHECK(pass->buffer->queue_type != AGFX_COMMAND_QUEUE_TYPE_TRANSFER, call, DIAG_WRONG_QUEUE,
                 "pass \"%s\" is for a transfer queue, which only copies", pass->name);
}

// After a refusal, running the previous pipeline would be worse than running none.
bool agfx_set_compute_pipeline(Call call, Pass* pass, agfxComputePipeline* pipeline) {
    if (!agfx_check_computes(call, pass)) return false;
    pass->pipeline = CHECK_OBJECT(call, pipeline) ? &pipeline->base : NULL;
    return pass->pipeline != NULL;
}

void agfxComputePassSetPipeline(agfxComputePass* computePass, agfxComputePipeline* pipeline) {
    agfx_set_compute_pipeline(CALL_IN(computePass), (Pass*)computePass, pipeline);
}

void agfxComputePassDeclareUses(agfxComputePass* computePass, const agfxDeclaredUse* uses, uint32_t useCount) {
    Call call = CALL_IN(computePass);
    if (check_pass(call, (Pass*)computePass)) agfx_declare_uses(call, &computePass->base, uses, useCount);
}

void agfxComputePassSetUnorderedWrites(agfxComputePass* computePass, agfxBool unordered) {
    Call call = CALL_IN(computePass);
    if (!check_pass(call, (Pass*)computePass)) return;
    SyncWork* work = &computePass->base.buffer->work;
    if (unordered && !computePass->base.unordered &&
        !ARRAY_PUSH(&call.device->allocator, work->group_starts, work->nodes.count))
        agfx_fail_recording(call, computePass->base.buffer);
    computePass->base.unordered = unordered != 0;
}

void agfxComputePassPushConstants(agfxComputePass* computePass, const void* data, uint32_t size) {
    push_constants(__func__, (Pass*)computePass, data, size);
}

bool agfx_check_groups(Call call, const Pass* pass, const uint32_t groups[3], const uint32_t limits[3],
                       uint64_t total) {
    return CHECK(groups[0] <= limits[0] && groups[1] <= limits[1] && groups[2] <= limits[2], call, DIAG_OVER_LIMIT,
                 "%ux%ux%u groups in pass \"%s\"; the device's most is %ux%ux%u", groups[0], groups[1], groups[2],
                 pass->name, limits[0], limits[1], limits[2]) &&
           CHECK((uint64_t)groups[0] * groups[1] * groups[2] <= total, call, DIAG_OVER_LIMIT,
                 "%ux%ux%u groups in pass \"%s\"; the device's most in all is %" PRIu64, groups[0], groups[1],
                 groups[2], pass->name, total);
}

bool agfx_begin_dispatch(Call call, Pass* pass) {
    pass->buffer->recording->statistics.unresolvedAccesses += has_unresolved_accesses(pass);
    return add_node(call, pass->buffer, NODE_DISPATCH) && add_shader_accesses(call, pass, true);
}

void agfx_dispatch(Call call, Pass* pass, const uint32_t groups[3]) {
    if (!agfx_begin_dispatch(call, pass)) return;
    DispatchCommand* command = add_command(call, pass->buffer, OP_DISPATCH, sizeof *command, pass->pipeline->push_size);
    if (command) *command = (DispatchCommand){command->header, {groups[0], groups[1], groups[2]}, pass->pipeline};
}

FLATTEN void agfxComputePassDispatch(agfxComputePass* computePass, uint32_t groupCountX, uint32_t groupCountY,
                                     uint32_t groupCountZ) {
    Call call = CALL_IN(computePass);
    Pass* pass = (Pass*)computePass;
    const uint32_t groups[] = {groupCountX, groupCountY, groupCountZ};
    if (!check_pass(call, pass) ||
        !CHECK(pass->pipeline, call, DIAG_NO_PIPELINE, "pass \"%s\" has no pipeline", pass->name) ||
        !agfx_check_groups(call, pass, groups, call.device->capabilities.limits.maxGroupCount, UINT64_MAX) ||
        !groupCountX || !groupCountY || !groupCountZ)
        return;
    pass->buffer->recording->statistics.dispatches++;
    agfx_dispatch(call, pass, groups);
}
