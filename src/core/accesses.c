#include "core/accesses.h"

bool agfx_add_texture_access(Call call, agfxCommandBuffer* buffer, agfxTexture* texture, uint32_t subresource,
                             SyncAccess access) {
    // Only the graphics queue is sure to copy these.
    if (texture->window || texture->samples > 1 || format_is_depth(texture->info.format)) buffer->recording->lane = 0;
    if (texture->owner != OWNER_PROGRAM) {
        if (!ARRAY_PUSH(&call.device->allocator, buffer->recording->back_buffers, texture))
            return agfx_fail_recording(call, buffer);
        FrameProgress untouched = FRAME_UNTOUCHED;
        atomic_compare_exchange_strong(&texture->frame, &untouched, FRAME_RECORDED);
    }
    access.resource = &texture->base.sync;
    access.begin = subresource;
    access.end = subresource + 1;
    access.layout = texture_layout(texture, access.layout);
    return add_access(call, buffer, access);
}

void agfx_warn_of_handle(Call call, const Pass* pass, HandleUse use, bool is_live) {
    agfx_report(call, DIAG_BAD_HANDLE, "in pass \"%s\", pipeline \"%s\" takes a handle from byte %d, and %u names %s",
                pass->name, pass->pipeline->object.name, 4 * use.word, pass->buffer->push_constants[use.word],
                is_live ? "another kind of view" : "no live view");
}

static bool declare_view(Call call, Pass* pass, uint32_t index, uint32_t handle, bool writes) {
    if (means_no_view(handle)) return true;
    DeclaredView declared = {(const View*)handle_find(&call.device->views, handle), writes};
    return CHECK(declared.view, call, DIAG_INVALID_ARGUMENT,
                 "use %u of pass \"%s\" has the handle %u, which names no live view", index, pass->name, handle) &&
           (ARRAY_PUSH(&call.device->allocator, pass->declared, declared) || agfx_fail_recording(call, pass->buffer));
}

void agfx_declare_uses(Call call, Pass* pass, const agfxDeclaredUse* uses, uint32_t useCount) {
    pass->declared.count = 0;
    memset(pass->declared_in_node, 0, sizeof pass->declared_in_node);
    bool valid = !useCount || CHECK_POINTER(call, uses);
    // An indirect bundle's handle holds a second view in its high half.
    for (uint32_t i = 0; valid && i < useCount; i++)
        valid = declare_view(call, pass, i, (uint32_t)uses[i].handle, uses[i].writes) &&
                declare_view(call, pass, i, (uint32_t)(uses[i].handle >> 32), uses[i].writes);
    pass->declares = valid;
}

// A render pass changes pipeline many times in one node, and needs each declared view only once for each stage.
static bool add_declared(Call call, Pass* pass, SyncAccess unresolved) {
    HandleUse use = handle_use(0, 0, unresolved.writes, unresolved.stages);
    // Where a shader has both kinds of declaration, a listed view most likely goes to the kind that it was made for.
    if (unresolved.declared != (DECLARED_READ_ONLY | DECLARED_WRITEABLE)) use.declared = unresolved.declared;
    SyncClasses missing = 0;
    for (SyncClasses rest = unresolved.classes; rest; rest &= rest - 1) {
        uint16_t* added = &pass->declared_in_node[lowest_bit(rest)];
        if (!(*added & use.seen_bits)) missing |= 1u << lowest_bit(rest);
        *added |= use.seen_bits;
    }
    for (uint32_t i = 0; missing && i < pass->declared.count; i++) {
        DeclaredView declared = pass->declared.items[i];
        bool reached =
            agfx_classes_of_kinds(declared.view->kind, use.writes) & missing && (declared.writes || !use.writes);
        if (reached && !add_view_accesses(call, pass->buffer, declared.view, use)) return false;
    }
    return true;
}

bool agfx_add_unresolved_accesses(Call call, Pass* pass, bool as_declared) {
    const Pipeline* pipeline = pass->pipeline;
    pass->buffer->recording->has_unresolved |= pipeline->reaches_more;
    for (uint32_t i = 0; i < pipeline->unresolved_count; i++) {
        SyncAccess access = pipeline->unresolved[i];
        access.unordered = access.writes && pass->unordered;
        bool declared = as_declared && pass->declares;
        // The buffer may lie in a texture's memory.
        if (!declared && access.writes && (access.classes & CLASSES_BUFFER) && call.device->mixes_aliases)
            access.classes |= CLASS_STORAGE_TEXTURE;
        if (!(declared ? add_declared(call, pass, access) : add_access(call, pass->buffer, access))) return false;
    }
    // A ray may meet any bottom level, so it is not worth finding out which top level it starts in.
    SyncAccess rays = {.stages = pipeline->tracing_stages, .classes = CLASS_ACCELERATION_STRUCTURE};
    return !rays.stages || add_access(call, pass->buffer, rays);
}
