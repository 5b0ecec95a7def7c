// Indirect bundles: commands and counters that shaders write.
#include "core/compute_pass.h"
#include "core/render_pass.h"

static const uint32_t limit_dispatches[] = {
#include "core/shaders/limit_dispatches.comp.inc"
};

enum { LIMITER_GROUP_SIZE = 64, MAX_DISPATCH_SLOTS = 65535 * LIMITER_GROUP_SIZE };

// Only a bundle of dispatches has the third.
enum { PART_COMMANDS, PART_COUNTS, PART_LIMITED, PART_COUNT };

struct agfxIndirectBundle {
    Object object;
    agfxIndirectBundleCreateInfo info;
    agfxBuffer* buffers[PART_COUNT];
    agfxBufferView* views[PART_COUNT];
};

static const char* const type_names[] = {"draws", "indexed draws", "mesh draws", "dispatches"};
static const uint32_t strides[] = {sizeof(agfxDrawCommand), sizeof(agfxDrawIndexedCommand), sizeof(agfxDrawMeshCommand),
                                   sizeof(agfxDispatchCommand)};

static bool detach_bundle(Object* object) {
    agfxIndirectBundle* bundle = (agfxIndirectBundle*)object;
    for (uint32_t i = 0; i < PART_COUNT; i++) {
        if (bundle->views[i]) {
            handle_set(&object->device->views, bundle->views[i]->view.handle, NULL);
            agfx_object_retire(&bundle->views[i]->view.object);
        }
        if (bundle->buffers[i]) agfx_object_retire(&bundle->buffers[i]->base.object);
    }
    return true;
}

static const ObjectType bundle_type = {"bundle of", sizeof(agfxIndirectBundle), false, detach_bundle, NULL};

static bool create_part(Call call, agfxIndirectBundle* bundle, uint32_t part) {
    static const char* const names[] = {"bundle commands", "bundle counts", "bundle dispatches"};
    uint32_t stride = part == PART_COUNTS ? sizeof(uint32_t) : strides[bundle->info.type];
    uint32_t count = part == PART_COUNTS ? bundle->info.maxCountCount : bundle->info.maxCommandCount;
    agfxBufferCreateInfo info = {(uint64_t)count * stride, stride,
                                 AGFX_BUFFER_USAGE_SHADER_READ | AGFX_BUFFER_USAGE_SHADER_WRITE,
                                 .memoryType = AGFX_BUFFER_MEMORY_TYPE_GPU_ONLY};
    agfxBuffer* buffer = bundle->buffers[part] = agfx_buffer_create(call, &info, names[part]);
    if (!buffer) return false;
    buffer->borrowed = true;
    bundle->views[part] =
        agfx_buffer_view_create(call, &(agfxBufferViewCreateInfo){buffer, .writeable = true, .size = info.size});
    return bundle->views[part] != NULL;
}

// Two threads may both make it; the loser's lives on unused until the device goes.
static bool create_limiter(Call call) {
    if (call.device->dispatch_limiter) return true;
    agfxShaderModuleCreateInfo code = {(uint8_t*)limit_dispatches, sizeof limit_dispatches, "main",
                                       AGFX_SHADER_MODULE_TYPE_COMPUTE};
    agfxShaderModule* module = agfx_shader_module_create(call, &code);
    if (!module) return false;
    agfxComputePipelineCreateInfo info = {"limit dispatches", module, LIMITER_GROUP_SIZE, 1, .groupSizeZ = 1};
    agfxComputePipeline* pipeline = agfx_compute_pipeline_create(call, &info);
    agfx_object_destroy(call, &module->object);
    if (pipeline) call.device->dispatch_limiter = pipeline;
    return pipeline != NULL;
}

static bool check_bundle_info(Call call, const agfxIndirectBundleCreateInfo* info) {
    const Capabilities* device = &call.device->capabilities;
    bool dispatches = info->type == AGFX_INDIRECT_BUNDLE_TYPE_DISPATCH;
    uint32_t limit = dispatches ? MAX_DISPATCH_SLOTS : device->max_indirect_draws;
    return CHECK_ENUM(call, info->type, AGFX_INDIRECT_BUNDLE_TYPE_DISPATCH) &&
           CHECK(dispatches || device->info.supportsMultiDrawIndirect, call, DIAG_MISSING_FEATURE,
                 "the device has no multi-draw indirect") &&
           CHECK(info->type != AGFX_INDIRECT_BUNDLE_TYPE_DRAW_MESH || device->info.supportsMeshShaders, call,
                 DIAG_MISSING_FEATURE, "the device has no mesh shaders") &&
           CHECK(info->maxCommandCount && info->maxCountCount, call, DIAG_INVALID_ARGUMENT,
                 "maxCommandCount or maxCountCount is 0") &&
           CHECK(info->maxCommandCount <= limit, call, DIAG_OVER_LIMIT, "%u %s; the most is %u", info->maxCommandCount,
                 type_names[info->type], limit);
}

agfxIndirectBundle* agfxIndirectBundleCreate(agfxDevice* device, const agfxIndirectBundleCreateInfo* createInfo) {
    Call call = CALL(device);
    if (!CHECK_POINTER(call, device) || !CHECK_POINTER(call, createInfo) || !check_bundle_info(call, createInfo))
        return NULL;
    agfxIndirectBundle* bundle = agfx_object_allocate(call, &bundle_type, type_names[createInfo->type]);
    if (!bundle) return NULL;
    bundle->info = *createInfo;
    device->has_bundles = true;
    bool created = create_part(call, bundle, PART_COMMANDS) && create_part(call, bundle, PART_COUNTS) &&
                   (createInfo->type != AGFX_INDIRECT_BUNDLE_TYPE_DISPATCH ||
                    (create_part(call, bundle, PART_LIMITED) && create_limiter(call)));
    agfx_object_publish(&bundle->object, NULL, true);
    if (!created) agfx_object_destroy(call, &bundle->object);
    return created ? bundle : NULL;
}

void agfxIndirectBundleDestroy(agfxDevice* device, agfxIndirectBundle* bundle) {
    agfx_object_destroy(CALL(device), (Object*)bundle);
}

static uint32_t part_handle(const agfxIndirectBundle* bundle, uint32_t part) {
    return bundle->views[part]->view.handle;
}

uint64_t agfxIndirectBundleGetHandle(agfxIndirectBundle* bundle) {
    return CHECK_OBJECT(CALL_ON(bundle), bundle)
               ? (uint64_t)part_handle(bundle, PART_COUNTS) << 32 | part_handle(bundle, PART_COMMANDS)
               : 0;
}

agfxBuffer* agfxIndirectBundleGetCommandsBuffer(agfxIndirectBundle* bundle) {
    return CHECK_OBJECT(CALL_ON(bundle), bundle) ? bundle->buffers[PART_COMMANDS] : NULL;
}

agfxBuffer* agfxIndirectBundleGetCountBuffer(agfxIndirectBundle* bundle) {
    return CHECK_OBJECT(CALL_ON(bundle), bundle) ? bundle->buffers[PART_COUNTS] : NULL;
}

static bool check_execution(Call call, const Pass* pass, const agfxIndirectBundle* bundle,
                            const agfxIndirectBundleExecuteInfo* executeInfo) {
    return check_pass(call, pass) && CHECK_OBJECT(call, bundle) && CHECK_POINTER(call, executeInfo) &&
           CHECK(executeInfo->countIndex < bundle->info.maxCountCount &&
                     (uint64_t)executeInfo->commandOffset + executeInfo->maxCommandCount <=
                         bundle->info.maxCommandCount,
                 call, DIAG_OUT_OF_RANGE,
                 "counter %u and %u slots from %u are outside a bundle of %u counters and %u %s, in pass \"%s\"",
                 executeInfo->countIndex, executeInfo->maxCommandCount, executeInfo->commandOffset,
                 bundle->info.maxCountCount, bundle->info.maxCommandCount, bundle->object.name, pass->name);
}

static bool check_kind(Call call, const Pass* pass, const agfxIndirectBundle* bundle, bool dispatches) {
    return CHECK((bundle->info.type == AGFX_INDIRECT_BUNDLE_TYPE_DISPATCH) == dispatches, call, DIAG_WRONG_OBJECT,
                 "pass \"%s\" cannot run a bundle of %s", pass->name, bundle->object.name);
}

// The native command has no draw id, so it starts after the one that a slot for a draw begins with.
static void add_indirect(Call call, Pass* pass, const agfxIndirectBundle* bundle,
                         const agfxIndirectBundleExecuteInfo* info, uint32_t push_size) {
    IndirectCommand* command = add_command(call, pass->buffer, OP_INDIRECT, sizeof *command, push_size);
    if (!command) return;
    agfxIndirectBundleType type = bundle->info.type;
    bool draws = type != AGFX_INDIRECT_BUNDLE_TYPE_DISPATCH;
    *command = (IndirectCommand){command->header,
                                 type,
                                 pass->pipeline,
                                 bundle->buffers[draws ? PART_COMMANDS : PART_LIMITED],
                                 bundle->buffers[PART_COUNTS],
                                 (uint64_t)info->commandOffset * strides[type] + (draws ? sizeof(uint32_t) : 0),
                                 info->countIndex * sizeof(uint32_t),
                                 strides[type],
                                 info->maxCommandCount};
}

void agfxComputePassPrepareIndirectBundle(agfxComputePass* computePass, agfxIndirectBundle* bundle,
                                          const agfxIndirectBundleExecuteInfo* executeInfo) {
    (void)check_execution(CALL_IN(computePass), (Pass*)computePass, bundle, executeInfo);
}

void agfxRenderPassExecuteIndirectBundle(agfxRenderPass* renderPass, agfxIndirectBundle* bundle,
                                         const agfxIndirectBundleExecuteInfo* executeInfo) {
    Call call = CALL_IN(renderPass);
    Pass* pass = (Pass*)renderPass;
    if (!check_execution(call, pass, bundle, executeInfo) || !check_kind(call, pass, bundle, false)) return;
    bool indexed = bundle->info.type == AGFX_INDIRECT_BUNDLE_TYPE_DRAW_INDEXED;
    if ((indexed && !CHECK_OBJECT(call, executeInfo->indexBuffer)) ||
        !agfx_set_render_pipeline(call, renderPass, executeInfo->renderPipeline) ||
        !agfx_check_drawable(call, renderPass, bundle->info.type == AGFX_INDIRECT_BUNDLE_TYPE_DRAW_MESH))
        return;
    push_constants(call.function, pass, executeInfo->pushConstants, PUSH_BYTES);
    DrawBuffers buffers = {indexed ? executeInfo->indexBuffer : NULL, bundle->buffers[PART_COMMANDS],
                           bundle->buffers[PART_COUNTS]};
    if (executeInfo->maxCommandCount && agfx_prepare_draw(call, renderPass, buffers))
        add_indirect(call, pass, bundle, executeInfo, take_draw(renderPass));
}

// The program knows nothing of this dispatch, so it brings its own barriers for explicit mode.
static void limit_to_count(Call call, Pass* pass, const agfxIndirectBundle* bundle,
                           const agfxIndirectBundleExecuteInfo* info) {
    const uint32_t constants[] = {part_handle(bundle, PART_COMMANDS),
                                  part_handle(bundle, PART_COUNTS),
                                  part_handle(bundle, PART_LIMITED),
                                  info->countIndex,
                                  info->commandOffset,
                                  info->maxCommandCount};
    const Pass program = *pass;
    pass->pipeline = &atomic_load(&call.device->dispatch_limiter)->base;
    pass->unordered = false;
    push_constants(call.function, pass, constants, sizeof constants);
    agfx_declare_barrier(call, pass->buffer, STAGE_INDIRECT, STAGE_COMPUTE);
    agfx_dispatch(call, pass, (uint32_t[]){divide_up(info->maxCommandCount, LIMITER_GROUP_SIZE), 1, 1});
    agfx_declare_barrier(call, pass->buffer, STAGE_COMPUTE, STAGE_INDIRECT);
    *pass = program;
}

void agfxComputePassExecuteIndirectBundle(agfxComputePass* computePass, agfxIndirectBundle* bundle,
                                          const agfxIndirectBundleExecuteInfo* executeInfo) {
    Call call = CALL_IN(computePass);
    Pass* pass = (Pass*)computePass;
    if (!check_execution(call, pass, bundle, executeInfo) || !check_kind(call, pass, bundle, true) ||
        !agfx_set_compute_pipeline(call, pass, executeInfo->computePipeline))
        return;
    if (executeInfo->maxCommandCount) limit_to_count(call, pass, bundle, executeInfo);
    push_constants(call.function, pass, executeInfo->pushConstants, PUSH_BYTES);
    agfxBuffer* limited = bundle->buffers[PART_LIMITED];
    if (!executeInfo->maxCommandCount || !agfx_begin_dispatch(call, pass) ||
        !add_buffer_access(call, pass->buffer, limited, 0, limited->info.size, STAGE_INDIRECT, false))
        return;
    pass->buffer->recording->statistics.dispatches++;
    add_indirect(call, pass, bundle, executeInfo, pass->pipeline->push_size);
}
