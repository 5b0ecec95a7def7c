// Turns what a command names, and the handles in its push constants, into the planner's accesses.
#ifndef AGFX_CORE_ACCESSES_H
#define AGFX_CORE_ACCESSES_H

#include "core/command_buffer.h"

static inline bool add_access(Call call, agfxCommandBuffer* buffer, SyncAccess access) {
    return ARRAY_PUSH(&call.device->allocator, buffer->work.accesses, access) || agfx_fail_recording(call, buffer);
}

// Filled in place: GCC builds add_access's argument on the stack, and copying it from there stalls.
static inline bool add_buffer_access(Call call, agfxCommandBuffer* commands, agfxBuffer* buffer, uint64_t offset,
                                     uint64_t size, SyncStages stages, bool writes) {
    if (!ARRAY_RESERVE(&call.device->allocator, commands->work.accesses, 1)) return agfx_fail_recording(call, commands);
    SyncAccess* access = &commands->work.accesses.items[commands->work.accesses.count++];
    PREFETCH_AHEAD(access, 512);
    *access =
        (SyncAccess){&buffer->base.sync, offset, offset + size, stages, .layout = LAYOUT_GENERAL, .writes = writes};
    return true;
}

// For a copy or an attachment: one subresource, named by the command itself.
bool agfx_add_texture_access(Call call, agfxCommandBuffer* buffer, agfxTexture* texture, uint32_t subresource,
                             SyncAccess access);

static inline bool means_no_view(uint32_t handle) { return handle == 0 || handle == UINT32_MAX; }

void agfx_warn_of_handle(Call call, const Pass* pass, HandleUse use, bool is_live);

// The view that a shader will reach through a word of the push constants. NULL if that word names none of its kind,
// which is no error: the shader may never take the branch that uses it.
static inline const View* find_view(Call call, const Pass* pass, HandleUse use) {
    uint32_t handle = pass->buffer->push_constants[use.word];
    const View* view = (const View*)handle_find(&call.device->views, handle);
    if (view && (view->kind & use.kinds)) return view;
    if (call.device->validates && !means_no_view(handle)) agfx_warn_of_handle(call, pass, use, view != NULL);
    return NULL;
}

static inline uint8_t declaration_of(const View* view, HandleUse use) {
    if (use.declared && view->kind == REFLECT_STORAGE_BUFFER) return use.declared;
    return view->writeable ? DECLARED_WRITEABLE : DECLARED_READ_ONLY;
}

static inline bool add_view_accesses(Call call, agfxCommandBuffer* buffer, const View* view, HandleUse use) {
    uint32_t runs = view->runs;
    if (!ARRAY_RESERVE(&call.device->allocator, buffer->work.accesses, runs)) return agfx_fail_recording(call, buffer);
    SyncAccess* access = &buffer->work.accesses.items[buffer->work.accesses.count];
    buffer->work.accesses.count += runs;
    *access = (SyncAccess){view->resource,
                           view->begin,
                           view->end,
                           use.stages,
                           .layout = view->layout,
                           .writes = use.writes,
                           .unordered = use.writes & buffer->compute.base.unordered,
                           .declared = declaration_of(view, use)};
    while (--runs) {
        access[1] = *access;
        access++;
        access->begin += view->stride;
        access->end += view->stride;
    }
    return true;
}

// Adds what the pass's pipeline does through unresolved handles, or through the views declared in their place.
bool agfx_add_unresolved_accesses(Call call, Pass* pass, bool as_declared);

// Adds all that the pass's pipeline does with the current push constants.
static inline bool add_shader_accesses(Call call, Pass* pass, bool as_declared) {
    const Pipeline* pipeline = pass->pipeline;
    for (const HandleUse *use = pipeline->uses, *end = use + pipeline->use_count; use < end; use++) {
        const View* view = find_view(call, pass, *use);
        if (view && !add_view_accesses(call, pass->buffer, view, *use)) return false;
    }
    return !pipeline->reaches_more || agfx_add_unresolved_accesses(call, pass, as_declared);
}

void agfx_declare_uses(Call call, Pass* pass, const agfxDeclaredUse* uses, uint32_t useCount);

static inline bool has_unresolved_accesses(const Pass* pass) {
    return pass->pipeline->unresolved_count && !pass->declares;
}

#endif
