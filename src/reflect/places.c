// Makes a shader compute the place of each image and each pointer into a resource.
#include "base/bits.h"
#include "reflect/watcher.h"

static const Module* module_of(const Watcher* watcher) { return &watcher->editor->module; }

static const Instruction* operand(const Watcher* watcher, uint32_t index) {
    return operand_of(module_of(watcher), watcher->before, index);
}

static uint32_t place_of(const Watcher* watcher, const Instruction* value) {
    uint32_t place = followed_of(watcher, value)->place;
    return place ? place : watcher->nowhere;
}

// ---- Names ----

static bool has_place(const Instruction* type) {
    if (type->opcode == SpvOpTypePointer)
        return is_descriptor_class(type->words[2]) || type->words[2] == SpvStorageClassImage;
    return type->opcode == SpvOpTypeImage || type->opcode == SpvOpTypeSampledImage ||
           type->opcode == SpvOpTypeAccelerationStructureKHR;
}

// There is no recursion, so a function needs only one of each.
static uint32_t declare_store(Watcher* watcher) {
    uint32_t store = new_id(watcher->editor);
    DECLARE(SpvOpVariable, watcher->store_type, store, SpvStorageClassPrivate, watcher->nowhere);
    return store;
}

static void name_place(Watcher* watcher, const Instruction* instruction) {
    const Module* module = module_of(watcher);
    Followed* followed = followed_of(watcher, instruction);
    const Followed* first = followed_of(watcher, operand_of(module, instruction, 3));
    if (instruction->opcode == SpvOpVariable) {
        if (!is_descriptor_class(instruction->words[3]) && has_place(pointee_of(module, instruction)))
            followed->store = declare_store(watcher);
        return;
    }
    if (!has_place(type_of(module, instruction))) return;
    switch (instruction->opcode) {
    case SpvOpCopyObject:
    case SpvOpSampledImage:
    case SpvOpImage: followed->place = first->place; break;
    case SpvOpLoad: followed->place = first->store && !first->place ? new_id(watcher->editor) : first->place; break;
    case SpvOpFunction: followed->store = declare_store(watcher); break;
    case SpvOpFunctionParameter:
        followed->store = declare_store(watcher);
        followed->place = new_id(watcher->editor);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpSelect:
    case SpvOpPhi:
    case SpvOpFunctionCall: followed->place = new_id(watcher->editor); break;
    default: break;
    }
}

void agfx_watch_name_places(Watcher* watcher) {
    for (const Instruction* at = watcher->editor->first_declaration; at < end_of(module_of(watcher)); at++)
        name_place(watcher, at);
}

// ---- Integers ----

// Indices and coordinates are signed.
static uint32_t as_word(Watcher* watcher, const Instruction* type, uint32_t value) {
    if (word_of(type, 2) != 32) return WORD_OP(SConvert, value);
    return type->result == watcher->word_type ? value : WORD_OP(Bitcast, value);
}

static uint32_t index_word(Watcher* watcher, const Instruction* index) {
    return as_word(watcher, type_of(module_of(watcher), index), index->result);
}

// ---- Buffers ----

static const Decorations* decorations_of(const Watcher* watcher, const Instruction* type) {
    return &declaration_of(&watcher->editor->types, type)->decorations;
}

static bool is_descriptor(const Watcher* watcher, const Instruction* type) {
    const Decorations* decorations = decorations_of(watcher, type);
    return has_place(type) || has_decoration(decorations, DECORATION_BLOCK) ||
           has_decoration(decorations, DECORATION_BUFFER_BLOCK);
}

// Of a scalar, a vector or a matrix.
static uint32_t scalar_bytes(const Module* module, const Instruction* type) {
    while (type->opcode == SpvOpTypeMatrix || type->opcode == SpvOpTypeVector) type = operand_of(module, type, 2);
    return word_of(type, 2) / 8;
}

static uint32_t matrix_stride(const Route* pointer) {
    return pointer->member ? pointer->member->numbers[DECORATION_MATRIX_STRIDE] : 0;
}

// The distance between the elements of an array, a matrix or a vector that the pointer is about to enter.
static uint32_t enter_sequence(const Watcher* watcher, const Instruction* type, Route* pointer) {
    if (is_array(type)) return decorations_of(watcher, type)->numbers[DECORATION_ARRAY_STRIDE];
    bool is_matrix = type->opcode == SpvOpTypeMatrix, was_strided = pointer->is_strided;
    pointer->is_strided = is_matrix && pointer->member && has_decoration(pointer->member, DECORATION_ROW_MAJOR);
    bool crosses_vectors = is_matrix ? !pointer->is_strided : was_strided;
    return crosses_vectors ? matrix_stride(pointer) : scalar_bytes(module_of(watcher), type);
}

static uint32_t add_steps(Watcher* watcher, uint32_t start, const Instruction* index, uint32_t stride) {
    uint32_t steps = index_word(watcher, index);
    return WORD_OP(IAdd, start, WORD_OP(IMul, steps, constant(watcher, stride)));
}

static void follow_chain(Watcher* watcher, uint32_t place, Route* pointer) {
    const Module* module = module_of(watcher);
    const Instruction *base = operand(watcher, 3), *type = pointee_of(module, base);
    uint32_t view = WORD_OP(CompositeExtract, place_of(watcher, base), PLACE_VIEW);
    uint32_t cell = WORD_OP(CompositeExtract, place_of(watcher, base), PLACE_CELL), next = 4;
    *pointer = followed_of(watcher, base)->route;
    if (watcher->before->opcode == SpvOpPtrAccessChain) {
        pointer->handle = NULL;
        uint32_t stride = decorations_of(watcher, type_of(module, base))->numbers[DECORATION_ARRAY_STRIDE];
        if (is_descriptor(watcher, type)) view = add_steps(watcher, view, operand(watcher, next++), 1);
        else cell = add_steps(watcher, cell, operand(watcher, next++), stride);
    }
    for (; next < watcher->before->size; next++) {
        const Instruction *index = operand(watcher, next), *part = operand_of(module, type, 2);
        uint64_t member = 0;
        if (type->opcode == SpvOpTypeStruct) {
            if (!agfx_spirv_integer(module, index, &member) || member >= type->size - 2u) break;
            part = operand_of(module, type, 2 + (uint32_t)member);
            pointer->member = &members_of(&watcher->editor->types, type)[member].decorations;
            cell = WORD_OP(IAdd, cell, constant(watcher, pointer->member->numbers[DECORATION_OFFSET]));
        } else if (is_array(type) && is_descriptor(watcher, part)) {
            view = index_word(watcher, index);
            pointer->handle = index;
            pointer->in_constants = word_of(type_of(module, base), 2) == SpvStorageClassUniform &&
                                    has_decoration(decorations_of(watcher, part), DECORATION_BLOCK);
        } else {
            cell = add_steps(watcher, cell, index, enter_sequence(watcher, type, pointer));
        }
        type = part;
    }
    uint32_t zero = constant(watcher, 0);
    EMIT(SpvOpCompositeConstruct, watcher->place_type, place, view, zero, cell, zero);
}

static uint64_t bytes_behind(const Watcher* watcher, const Instruction* pointer) {
    const Module* module = module_of(watcher);
    const Route* route = &followed_of(watcher, pointer)->route;
    const Instruction* type = pointee_of(module, pointer);
    Extent extent =
        watcher->extents[is_type(type) && type < watcher->editor->first_function ? index_of(module, type) : 0];
    if (!extent.has_layout || extent.may_grow) return 0;
    if (extent.last_matrix)
        return route->member ? extent.bytes + agfx_spirv_matrix_bytes(module, extent.last_matrix, route->member) : 0;
    if (!route->is_strided) return extent.bytes;
    return (word_of(type, 3) - 1ull) * matrix_stride(route) + scalar_bytes(module, type);
}

uint32_t agfx_watch_cell_count(const Watcher* watcher, const Instruction* pointer) {
    if (word_of(type_of(module_of(watcher), pointer), 2) == SpvStorageClassImage) return 1;
    uint64_t bytes = bytes_behind(watcher, pointer);
    return bytes >> (32 - WATCH_TAG_BITS) ? 0 : (uint32_t)bytes;
}

// ---- Images ----

// No view is a texel buffer or an array of 1D images, and no writeable one is a cube.
static uint32_t count_axes(const Instruction* image) {
    bool is_arrayed = word_of(image, 5);
    switch (image->opcode == SpvOpTypeImage ? word_of(image, 3) : SpvDimMax) {
    case SpvDim1D: return 1;
    case SpvDim2D: return 2 + is_arrayed;
    case SpvDim3D:
    case SpvDimCube: return 3;
    default: return 0;
    }
}

uint32_t agfx_watch_texel_place(Watcher* watcher, uint32_t image_place, const Instruction* image_type,
                                const Instruction* coordinates) {
    const Instruction* type = type_of(module_of(watcher), coordinates);
    bool is_vector = type->opcode == SpvOpTypeVector;
    const Instruction* scalar = is_vector ? operand_of(module_of(watcher), type, 2) : type;
    uint32_t axes = count_axes(image_type);
    if (!axes || scalar->opcode != SpvOpTypeInt || axes > (is_vector ? type->words[3] : 1)) return 0;

    uint32_t zero = constant(watcher, 0), side = constant(watcher, PAGE_SIDE), at[] = {zero, zero, zero}, all = zero;
    for (uint32_t i = 0; i < axes; i++) {
        uint32_t value = coordinates->result;
        at[i] = as_word(watcher, scalar, is_vector ? COMPUTE(SpvOpCompositeExtract, scalar->result, value, i) : value);
        all = WORD_OP(BitwiseOr, all, at[i]);
    }
    uint32_t column = WORD_OP(UDiv, at[0], side), row = WORD_OP(UDiv, at[1], side);
    uint32_t line = WORD_OP(IMul, column, side);
    line = WORD_OP(IAdd, line, WORD_OP(UMod, at[1], side));
    uint32_t cell = WORD_OP(IMul, line, side);
    cell = WORD_OP(IAdd, cell, WORD_OP(UMod, at[0], side));
    uint32_t view = WORD_OP(ShiftLeftLogical, row, constant(watcher, WATCH_HANDLE_BITS));
    view = WORD_OP(BitwiseOr, view, WORD_OP(CompositeExtract, image_place, PLACE_VIEW));
    // What is too far out for a key is outside every image, and must not wrap around into one.
    view = WORD_OP(Select, BOOL_OP(ULessThan, all, constant(watcher, PAGE_SIDE << WATCH_COLUMN_BITS)), view, zero);
    uint32_t slice = WORD_OP(ShiftLeftLogical, at[2], constant(watcher, WATCH_COLUMN_BITS));
    return COMPUTE(SpvOpCompositeConstruct, watcher->place_type, view, slice, cell, zero);
}

static void follow_texel_pointer(Watcher* watcher, uint32_t place) {
    const Instruction* image = operand(watcher, 3);
    uint32_t texel = agfx_watch_texel_place(watcher, place_of(watcher, image), pointee_of(module_of(watcher), image),
                                            operand(watcher, 4));
    EMIT(SpvOpCopyObject, watcher->place_type, place, texel ? texel : watcher->nowhere);
}

// ---- Choices, variables and calls ----

// Before SPIR-V 1.4, a vector is chosen component by component.
static void follow_select(Watcher* watcher, uint32_t place) {
    uint32_t condition = watcher->before->words[3];
    uint32_t choice =
        COMPUTE(SpvOpCompositeConstruct, watcher->choice_type, condition, condition, condition, condition);
    EMIT(SpvOpSelect, watcher->place_type, place, choice, place_of(watcher, operand(watcher, 4)),
         place_of(watcher, operand(watcher, 5)));
}

static void follow_phi(Watcher* watcher, uint32_t place) {
    const Instruction* phi = watcher->before;
    const Allocator* allocator = module_of(watcher)->allocator;
    Words copy = agfx_copy_words(allocator, phi->words, phi->size * sizeof *phi->words);
    watcher->editor->is_out_of_memory |= !copy.items;
    if (!copy.items) return;
    memcpy(copy.items, (uint32_t[]){SpvOpPhi, watcher->place_type, place}, 3 * sizeof *copy.items);
    for (uint32_t i = 3; i < phi->size; i += 2) copy.items[i] = place_of(watcher, operand(watcher, i));
    agfx_spirv_insert(watcher->editor, phi, copy.items, copy.count);
    agfx_free(allocator, copy.items);
}

static void store_place(Watcher* watcher, const Instruction* holder, const Instruction* value) {
    uint32_t store = followed_of(watcher, holder)->store;
    if (store) EMIT(SpvOpStore, store, place_of(watcher, value));
}

static void load_place(Watcher* watcher, const Instruction* holder, uint32_t place, const Instruction* before) {
    uint32_t store = followed_of(watcher, holder)->store;
    if (store && place) INSERT(watcher->editor, before, SpvOpLoad, watcher->place_type, place, store);
}

static void follow_parameters(Watcher* watcher) {
    const Instruction* start = agfx_spirv_function_start(watcher->before);
    for (const Instruction* at = watcher->before + 1; at->opcode != SpvOpLabel; at++)
        load_place(watcher, at, followed_of(watcher, at)->place, start);
}

static void follow_call(Watcher* watcher, uint32_t place) {
    const Instruction* callee = operand(watcher, 3);
    uint32_t argument = 4;
    for (const Instruction* at = callee; at->opcode != SpvOpLabel; at++)
        if (at->opcode == SpvOpFunctionParameter) store_place(watcher, at, operand(watcher, argument++));
    load_place(watcher, callee, place, watcher->before + 1);
}

void agfx_watch_follow(Watcher* watcher) {
    const Instruction* instruction = watcher->before;
    Followed* followed = followed_of(watcher, instruction);
    switch (instruction->opcode) {
    case SpvOpFunction: follow_parameters(watcher); return;
    case SpvOpFunctionCall: follow_call(watcher, followed->place); return;
    case SpvOpReturnValue:
        store_place(watcher, &module_of(watcher)->instructions[instruction->function], operand(watcher, 1));
        return;
    case SpvOpStore:
        if (operand(watcher, 1)->opcode == SpvOpVariable)
            store_place(watcher, operand(watcher, 1), operand(watcher, 2));
        return;
    default: break;
    }
    if (!followed->place) return;
    switch (instruction->opcode) {
    case SpvOpCopyObject:
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpLoad:
        followed->route = followed_of(watcher, operand(watcher, 3))->route;
        if (operand(watcher, 3)->opcode == SpvOpVariable)
            load_place(watcher, operand(watcher, 3), followed->place, instruction);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain: follow_chain(watcher, followed->place, &followed->route); break;
    case SpvOpImageTexelPointer: follow_texel_pointer(watcher, followed->place); break;
    case SpvOpSelect: follow_select(watcher, followed->place); break;
    case SpvOpPhi: follow_phi(watcher, followed->place); break;
    default: break;
    }
}
