#include "reflect/push_block.h"

#include "base/bits.h"
#include "reflect/error.h"
#include "reflect/extents.h"

#include <inttypes.h>

ReflectStatus agfx_spirv_measure_push_block(const Types* types, const Instruction* variable, uint32_t* size) {
    const Module* module = types->module;
    const Instruction* block = pointee_of(module, variable);
    if (block->opcode != SpvOpTypeStruct)
        return agfx_spirv_malformed(module, variable, "declares push constants that are not a struct");

    Extent* extents = agfx_spirv_measure_types(types);
    if (!extents) return REFLECT_OUT_OF_MEMORY;
    Extent extent = extents[index_of(module, block)];
    agfx_free(module->allocator, extents);

    if (!extent.has_layout)
        return agfx_spirv_malformed(module, variable, "declares push constants that have no explicit layout");
    if (extent.bytes > PUSH_BYTES)
        return agfx_reflect_fail(module->error, REFLECT_BAD_INTERFACE,
                                 "the push constants span %" PRIu32 " bytes, and the limit is %d", extent.bytes,
                                 PUSH_BYTES);
    *size = extent.may_grow ? PUSH_BYTES : (uint32_t)align_up(extent.bytes, 4);
    return REFLECT_OK;
}

uint32_t agfx_spirv_push_offset(const Types* types, const Instruction* variable, uint32_t lane) {
    const Instruction* type = pointee_of(types->module, variable);
    uint32_t offset = 0;
    while (type->opcode == SpvOpTypeStruct || type->opcode == SpvOpTypeArray) {
        uint32_t index = 0;
        Part part = agfx_spirv_part(types, type, index);
        while (lane < part.first_lane || lane >= part.first_lane + lanes_of(types, part.type))
            part = agfx_spirv_part(types, type, ++index);

        if (type->opcode == SpvOpTypeStruct)
            offset += members_of(types, type)[index].decorations.numbers[DECORATION_OFFSET];
        else offset += index * declaration_of(types, type)->decorations.numbers[DECORATION_ARRAY_STRIDE];
        lane -= part.first_lane;
        type = part.type;
    }
    return offset + 4 * lane;
}
