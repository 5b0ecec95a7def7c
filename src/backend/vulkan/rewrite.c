#include "backend/vulkan/rewrite.h"

#include "reflect/point_size.h"

static bool is_decoration(const Instruction* at, SpvDecoration decoration) {
    return at->opcode == SpvOpDecorate && at->words[2] == (uint32_t)decoration;
}

static uint32_t view_binding(const Vulkan* vk, const Types* types, const Instruction* variable) {
    uint8_t kinds = agfx_spirv_view_kinds(types, variable);
    bool is_image = descriptor_type_of(types->module, variable)->opcode == SpvOpTypeImage;
    if (is_image && kinds & REFLECT_STORAGE_BUFFER)
        return kinds & REFLECT_SAMPLED_IMAGE ? BINDING_UNIFORM_TEXELS : BINDING_STORAGE_TEXELS;
    return kinds ? agfx_vk_view_binding(vk, kinds) : BINDING_VIEWS;
}

// Variables may share their binding through a decoration group, so each gets a new decoration.
static void separate_views(const Vulkan* vk, Editor* editor) {
    for (const Instruction* at = editor->first_annotation; at < editor->first_function; at++) {
        if (is_decoration(at, SpvDecorationBinding)) remove_instruction(editor, at);
        const Decorations* decorations = &declaration_of(&editor->types, at)->decorations;
        if (at->opcode != SpvOpVariable || !has_decoration(decorations, DECORATION_BINDING)) continue;
        uint32_t binding = decorations->numbers[DECORATION_BINDING];
        if (decorations->numbers[DECORATION_SET] == 0 && binding == BINDING_VIEWS)
            binding = view_binding(vk, &editor->types, at);
        INSERT(editor, editor->first_declaration, SpvOpDecorate, at->result, SpvDecorationBinding, binding);
    }
}

static void make_read_only(Editor* editor, const Instruction* variable) {
    if (!has_decoration(&declaration_of(&editor->types, variable)->decorations, DECORATION_NON_WRITABLE))
        INSERT(editor, editor->first_declaration, SpvOpDecorate, variable->result, SpvDecorationNonWritable);
}

// A stage that cannot store may not even declare a view as writeable.
static void forgo_stores(Editor* editor) {
    for (const Instruction* at = editor->first_declaration; at < editor->first_function; at++) {
        uint8_t kinds = at->opcode == SpvOpVariable ? agfx_spirv_view_kinds(&editor->types, at) : 0;
        if (kinds & REFLECT_WRITEABLE_KINDS && !(kinds & REFLECT_SAMPLED_IMAGE)) make_read_only(editor, at);
    }
}

// Any layout of a uniform block is also one of a storage block. Before SPIR-V 1.3, the two shared a storage class.
static void store_constants(Editor* editor) {
    uint32_t* version = &editor->code->items[VERSION_WORD];
    *version = max_u32(*version, VERSION_WITH_STORAGE_BUFFERS);
    for (const Instruction* at = editor->module.instructions; at < editor->first_function; at++) {
        if (at->opcode == SpvOpCapability && at->words[1] == SpvCapabilityUniformBufferArrayDynamicIndexing)
            replace_word(editor, at, 1, SpvCapabilityStorageBufferArrayDynamicIndexing);
        if (at->opcode == SpvOpCapability && at->words[1] == SpvCapabilityUniformBufferArrayNonUniformIndexing)
            replace_word(editor, at, 1, SpvCapabilityStorageBufferArrayNonUniformIndexing);
        if (is_decoration(at, SpvDecorationBufferBlock)) replace_word(editor, at, 2, SpvDecorationBlock);
        if (at->opcode == SpvOpTypePointer && at->words[2] == SpvStorageClassUniform)
            replace_word(editor, at, 2, SpvStorageClassStorageBuffer);
        if (at->opcode != SpvOpVariable || at->words[3] != SpvStorageClassUniform) continue;
        if (agfx_spirv_view_kinds(&editor->types, at) == REFLECT_UNIFORM_BUFFER) make_read_only(editor, at);
        replace_word(editor, at, 3, SpvStorageClassStorageBuffer);
    }
}

static const Instruction* find_vertex_shader(const Editor* editor, const char* name) {
    for (const Instruction* at = editor->module.instructions; at < editor->first_annotation; at++)
        if (at->opcode == SpvOpEntryPoint && at->words[1] == SpvExecutionModelVertex &&
            strcmp((const char*)(at->words + 3), name) == 0)
            return at;
    return NULL;
}

// The topology is not known yet, so every vertex shader gets one. The other entry points could not take its output.
static void write_point_size(Editor* editor, const char* name) {
    const Instruction* kept = find_vertex_shader(editor, name);
    if (!kept) return;
    for (const Instruction* at = editor->module.instructions; at < editor->first_annotation; at++) {
        bool is_mode = at->opcode == SpvOpExecutionMode || at->opcode == SpvOpExecutionModeId;
        if (is_mode ? at->words[1] != kept->words[2] : at->opcode == SpvOpEntryPoint && at != kept)
            remove_instruction(editor, at);
    }
    agfx_spirv_write_point_size(editor);
}

static bool lacks_point_size(const Vulkan* vk, const agfxShaderModule* module) {
    return module->type == AGFX_SHADER_MODULE_TYPE_VERTEX && !vk->has_default_point_size;
}

bool agfx_vk_needs_rewriting(const agfxShaderModule* module) {
    const Vulkan* vk = vulkan_of(&module->object);
    return !vk->has_mutable_views || !vk->has_uniform_views || lacks_point_size(vk, module) ||
           agfx_vk_missing_stores(module);
}

bool agfx_vk_rewrite(const agfxShaderModule* module, Words* code) {
    const Vulkan* vk = vulkan_of(&module->object);
    Editor editor;
    if (!agfx_spirv_edit_open(&editor, &module->object.device->allocator, code)) return false;
    if (!vk->has_mutable_views) separate_views(vk, &editor);
    if (agfx_vk_missing_stores(module)) forgo_stores(&editor);
    if (!vk->has_uniform_views) store_constants(&editor);
    if (lacks_point_size(vk, module)) write_point_size(&editor, module->entry_point);
    return agfx_spirv_edit_close(&editor);
}
