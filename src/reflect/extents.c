#include "reflect/extents.h"

#include "base/bits.h"

typedef struct Measurer {
    const Types* types;
    const Module* module;
    Extent* extents; // parallel to the declarations
} Measurer;

static uint32_t saturate(uint64_t bytes) { return (uint32_t)min_u64(bytes, UINT32_MAX); }

static Extent extent_of_operand(const Measurer* measurer, const Instruction* type, uint32_t index) {
    const Instruction* operand = operand_of(measurer->module, type, index);
    if (operand->opcode != SpvOpTypePointer) return measurer->extents[index_of(measurer->module, operand)];
    return (Extent){.bytes = 8, .has_layout = operand->words[2] == SpvStorageClassPhysicalStorageBuffer};
}

static Extent measure_array(const Measurer* measurer, const Instruction* array) {
    const Decorations* decorations = &declaration_of(measurer->types, array)->decorations;
    const Instruction* constant = operand_of(measurer->module, array, 3);
    Extent extent = extent_of_operand(measurer, array, 2);

    uint64_t length = 1;
    if (!agfx_spirv_integer(measurer->module, constant, &length)) {
        extent.may_grow = true;
        length = constant->opcode == SpvOpSpecConstant ? max_u32(word_of(constant, 3), 1) : 1;
    }
    extent.bytes =
        saturate((uint64_t)saturate(length - 1) * decorations->numbers[DECORATION_ARRAY_STRIDE] + extent.bytes);
    extent.has_layout &= has_decoration(decorations, DECORATION_ARRAY_STRIDE);
    return extent;
}

uint64_t agfx_spirv_matrix_bytes(const Module* module, const Instruction* matrix, const Decorations* member) {
    const Instruction* column = operand_of(module, matrix, 2);
    uint64_t columns = matrix->words[3], rows = column->words[3];
    uint64_t scalar_bytes = word_of(operand_of(module, column, 2), 2) / 8;
    uint64_t stride = member->numbers[DECORATION_MATRIX_STRIDE];
    if (has_decoration(member, DECORATION_ROW_MAJOR)) return (rows - 1) * stride + columns * scalar_bytes;
    return (columns - 1) * stride + rows * scalar_bytes;
}

static Extent measure_struct(const Measurer* measurer, const Instruction* structure) {
    Extent extent = {.has_layout = true};
    const Member* member = members_of(measurer->types, structure);
    for (uint32_t i = 2; i < structure->size; i++, member++) {
        Extent part = extent_of_operand(measurer, structure, i);
        uint64_t end = (uint64_t)member->decorations.numbers[DECORATION_OFFSET] + part.bytes;
        if (part.last_matrix) {
            end += agfx_spirv_matrix_bytes(measurer->module, part.last_matrix, &member->decorations);
            part.has_layout &= has_decoration(&member->decorations, DECORATION_MATRIX_STRIDE);
        }
        extent.bytes = max_u32(extent.bytes, saturate(end));
        extent.has_layout &= part.has_layout && has_decoration(&member->decorations, DECORATION_OFFSET);
        extent.may_grow |= part.may_grow;
    }
    return extent;
}

static Extent measure(const Measurer* measurer, const Instruction* type) {
    Extent extent = {0};
    switch (type->opcode) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return (Extent){.bytes = type->words[2] / 8, .has_layout = true};
    case SpvOpTypeVector:
        extent = extent_of_operand(measurer, type, 2);
        extent.bytes *= type->words[3];
        return extent;
    case SpvOpTypeMatrix: return (Extent){.last_matrix = type, .has_layout = true};
    case SpvOpTypeArray: return measure_array(measurer, type);
    case SpvOpTypeRuntimeArray: return (Extent){.bytes = UINT32_MAX, .has_layout = true};
    case SpvOpTypeStruct: return measure_struct(measurer, type);
    default: return (Extent){.has_layout = grammar_is_unknown(type->grammar), .may_grow = true};
    }
}

Extent* agfx_spirv_measure_types(const Types* types) {
    const Module* module = types->module;
    Measurer measurer = {types, module,
                         agfx_allocate_zeroed(module->allocator, module->first_function * sizeof(Extent))};
    for (uint32_t i = 1; measurer.extents && i < module->first_function; i++)
        measurer.extents[i] = measure(&measurer, &module->instructions[i]);
    return measurer.extents;
}
