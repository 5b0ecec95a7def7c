// Refuses shaders that need what the device lacks. A driver does not check, and may crash on them.
#include "backend/vulkan/vulkan.h"
#include "reflect/grammar.h"

#include <stdio.h>

enum { FIRST_WORD = 5 };

static bool writes_storage(const Reflection* reflection) {
    uint8_t kinds = reflection->unresolved.writes;
    for (uint32_t word = 0; word < REFLECT_PUSH_WORDS; word++) kinds |= reflection->words[word].writes;
    return kinds;
}

// A bundle's code is not verified again, so a size may be anything.
static size_t next_instruction(const uint32_t* code, size_t at) {
    return at + max_u32(code[at] >> SpvWordCountShift, 1);
}

// Of a module with several entry points, we cannot tell which has the operations.
static const char* missing_subgroup_stage(const Vulkan* vk, const agfxShaderModule* module, const uint32_t* code,
                                          size_t count) {
    static const VkShaderStageFlags stages[] = {
        [AGFX_SHADER_MODULE_TYPE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
        [AGFX_SHADER_MODULE_TYPE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
        [AGFX_SHADER_MODULE_TYPE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
        [AGFX_SHADER_MODULE_TYPE_TASK] = VK_SHADER_STAGE_TASK_BIT_EXT,
        [AGFX_SHADER_MODULE_TYPE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT,
    };
    bool has_subgroups = vk->subgroup_stages & stages[module->type], has_quads = vk->quad_stages & stages[module->type];
    if (has_subgroups && has_quads) return NULL;
    for (size_t at = FIRST_WORD, entry_points = 0; at < count && entry_points < 2; at = next_instruction(code, at)) {
        uint32_t opcode = code[at] & SpvOpCodeMask;
        entry_points += opcode == SpvOpEntryPoint;
        if (opcode < SpvOpGroupNonUniformElect || opcode > SpvOpGroupNonUniformQuadSwap) continue;
        if (!has_subgroups) return "subgroup operations in that stage";
        if (!has_quads && opcode >= SpvOpGroupNonUniformQuadBroadcast) return "subgroupQuadOperationsInAllStages";
    }
    return NULL;
}

// A few extensions show only by their name, which may be that of a set of instructions.
static const char* missing_extension(const Vulkan* vk, const uint32_t* code, size_t count) {
    for (size_t at = FIRST_WORD; at < count && next_instruction(code, at) <= count; at = next_instruction(code, at)) {
        uint32_t opcode = code[at] & SpvOpCodeMask;
        if (opcode == SpvOpCapability) continue;
        size_t name = at + (opcode == SpvOpExtInstImport ? 2 : 1), end = next_instruction(code, at);
        if ((opcode != SpvOpExtension && opcode != SpvOpExtInstImport) || name >= end) break;
        for (uint32_t i = 0; i < vk->shader_capability_count; i++) {
            const ShaderCapability* row = &vk->shader_capabilities[i];
            if (row->extension && !row->is_present &&
                strncmp(row->extension, (const char*)&code[name], (end - name) * sizeof *code) == 0)
                return row->feature;
        }
    }
    return NULL;
}

static bool check_feature(Call call, const agfxShaderModule* module, const char* missing) {
    return CHECK(!missing, call, DIAG_MISSING_FEATURE, "%s shader \"%s\" needs %s, which the device lacks",
                 agfx_stage_name((ReflectStage)module->type), module->object.name, missing);
}

// The module's extensions follow its capabilities, and are the only names that it has for them.
static bool refuse_capability(Call call, const agfxShaderModule* module, const uint32_t* code, size_t count,
                              size_t at) {
    uint32_t capability = code[at + 1];
    char extensions[512] = "";
    for (; at < count && next_instruction(code, at) <= count; at = next_instruction(code, at)) {
        size_t used = strlen(extensions), size = (next_instruction(code, at) - at - 1) * sizeof *code;
        if ((code[at] & SpvOpCodeMask) == SpvOpExtension)
            (void)snprintf(extensions + used, sizeof extensions - used, "%s%.*s", used ? ", " : "; it uses ", (int)size,
                           (const char*)&code[at + 1]);
    }
    return FAIL(call, DIAG_MISSING_FEATURE,
                "%s shader \"%s\" needs SPIR-V capability %u, which the library enables on no device%s",
                agfx_stage_name((ReflectStage)module->type), module->object.name, capability, extensions);
}

bool agfx_vk_check_shader(Call call, const agfxShaderModule* module, const uint32_t* code, size_t count) {
    const Vulkan* vk = call.device->native;
    const ShaderCapability* end = vk->shader_capabilities + vk->shader_capability_count;
    bool uses_subgroups = false;
    for (size_t at = FIRST_WORD; at + 1 < count && (code[at] & SpvOpCodeMask) == SpvOpCapability; at += 2) {
        const ShaderCapability* row = vk->shader_capabilities;
        while (row < end && row->number != code[at + 1]) row++;
        if (row == end) return refuse_capability(call, module, code, count, at);
        if (!row->is_present) return check_feature(call, module, row->feature);
        uses_subgroups |=
            row->number >= SpvCapabilityGroupNonUniform && row->number <= SpvCapabilityGroupNonUniformQuad;
    }
    return check_feature(call, module, missing_extension(vk, code, count)) &&
           check_feature(call, module, writes_storage(&module->reflection) ? agfx_vk_missing_stores(module) : NULL) &&
           check_feature(call, module, uses_subgroups ? missing_subgroup_stage(vk, module, code, count) : NULL);
}

const char* agfx_vk_missing_stores(const agfxShaderModule* module) {
    const Vulkan* vk = vulkan_of(&module->object);
    if (module->type == AGFX_SHADER_MODULE_TYPE_VERTEX && !vk->features.vertexPipelineStoresAndAtomics)
        return "vertexPipelineStoresAndAtomics";
    if (module->type == AGFX_SHADER_MODULE_TYPE_FRAGMENT && !vk->features.fragmentStoresAndAtomics)
        return "fragmentStoresAndAtomics";
    return NULL;
}

bool agfx_vk_check_group(Call call, const Pipeline* pipeline, const uint32_t size[3], const GroupLimits* most) {
    bool fits = size[0] <= most->size[0] && size[1] <= most->size[1] && size[2] <= most->size[2] &&
                (uint64_t)size[0] * size[1] * size[2] <= most->total;
    return CHECK(fits, call, DIAG_OVER_LIMIT,
                 "pipeline \"%s\" has groups of %ux%ux%u; the device's most is %ux%ux%u, and %u invocations in all",
                 pipeline->object.name, size[0], size[1], size[2], most->size[0], most->size[1], most->size[2],
                 most->total);
}
