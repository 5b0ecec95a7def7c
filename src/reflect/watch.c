// Puts a call of the logger before each access.
#include "base/bits.h"
#include "reflect/watcher.h"

uint32_t agfx_watch_compute(Watcher* watcher, const uint32_t* words, size_t count) {
    enum { MAX_WORDS = 9 }; // Those of a compare-exchange.
    uint32_t instruction[MAX_WORDS] = {words[0], words[1], new_id(watcher->editor)};
    memcpy(instruction + 3, words + 2, (count - 2) * sizeof *words);
    agfx_spirv_insert(watcher->editor, watcher->before, instruction, count + 1);
    return instruction[2];
}

static void declare_types(Watcher* watcher) {
    Editor* editor = watcher->editor;
    watcher->void_type = agfx_spirv_unique_type(editor, SpvOpTypeVoid, 0, 0, 0);
    watcher->bool_type = agfx_spirv_unique_type(editor, SpvOpTypeBool, 0, 0, 0);
    watcher->word_type = agfx_spirv_unique_type(editor, SpvOpTypeInt, 2, 32, 0);
    watcher->choice_type = agfx_spirv_unique_type(editor, SpvOpTypeVector, 2, watcher->bool_type, 4);
    watcher->place_type = agfx_spirv_unique_type(editor, SpvOpTypeVector, 2, watcher->word_type, 4);
    watcher->store_type = new_id(editor);
    watcher->nowhere = new_id(editor);
    watcher->logger = new_id(editor);
    DECLARE(SpvOpTypePointer, watcher->store_type, SpvStorageClassPrivate, watcher->place_type);
    DECLARE(SpvOpConstantNull, watcher->place_type, watcher->nowhere);
}

static void log_cells(Watcher* watcher, uint32_t place, uint32_t count, WatchedUse use) {
    uint32_t access = constant(watcher, count << WATCH_TAG_BITS | watch_tag(watcher->stage, use));
    uint32_t argument = COMPUTE(SpvOpCompositeInsert, watcher->place_type, access, place, PLACE_ACCESS);
    COMPUTE(SpvOpFunctionCall, watcher->void_type, watcher->logger, argument);
}

static uint32_t operand_place(const Watcher* watcher, uint32_t index) {
    return followed_of(watcher, operand_of(&watcher->editor->module, watcher->before, index))->place;
}

// Each call makes a shader slower to compile, and a block often reads one texture or constant buffer many times.
static bool repeats_read(const Watcher* watcher, uint32_t index) {
    const Instruction* handle =
        followed_of(watcher, operand_of(&watcher->editor->module, watcher->before, index))->route.handle;
    if (!handle) return false;
    bool repeats = followed_of(watcher, handle)->read_in == watcher->block;
    followed_of(watcher, handle)->read_in = watcher->block;
    return repeats;
}

static void log_view(Watcher* watcher, uint32_t index, WatchedUse use) {
    if (use == WATCHED_READ && repeats_read(watcher, index)) return;
    if (operand_place(watcher, index)) log_cells(watcher, operand_place(watcher, index), 0, use);
}

// Loading a descriptor accesses nothing.
static void log_pointer(Watcher* watcher, uint32_t index, WatchedUse use) {
    const Module* module = &watcher->editor->module;
    const Instruction *pointer = operand_of(module, watcher->before, index), *type = type_of(module, pointer);
    if (!operand_place(watcher, index) || type->opcode != SpvOpTypePointer ||
        type->words[2] == SpvStorageClassUniformConstant)
        return;
    if (followed_of(watcher, pointer)->route.in_constants) log_view(watcher, index, use);
    else log_cells(watcher, operand_place(watcher, index), agfx_watch_cell_count(watcher, pointer), use);
}

// The coordinates follow the image.
static void log_texel(Watcher* watcher, uint32_t index, WatchedUse use) {
    const Module* module = &watcher->editor->module;
    if (!operand_place(watcher, index)) return;
    uint32_t texel = agfx_watch_texel_place(watcher, operand_place(watcher, index),
                                            type_of(module, operand_of(module, watcher->before, index)),
                                            operand_of(module, watcher->before, index + 1));
    if (texel) log_cells(watcher, texel, 1, use);
    else log_view(watcher, index, use);
}

static void log_accesses(Watcher* watcher) {
    enum { MATH_RESULT_POINTER = 6 }; // Of modf and frexp.
    const Instruction* instruction = watcher->before;
    uint32_t first = instruction->result ? 3 : 1;
    Effect effect = instruction->grammar->effect;
    switch (instruction->opcode) {
    case SpvOpLoad:
    case SpvOpAtomicLoad: log_pointer(watcher, first, WATCHED_READ); break;
    case SpvOpStore:
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange: log_pointer(watcher, first, WATCHED_WRITE); break;
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT: log_pointer(watcher, first, WATCHED_ATOMIC); break;
    case SpvOpCopyMemory:
        log_pointer(watcher, 1, WATCHED_WRITE);
        log_pointer(watcher, 2, WATCHED_READ);
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead: log_texel(watcher, first, WATCHED_READ); break;
    case SpvOpImageWrite: log_texel(watcher, first, WATCHED_WRITE); break;
    case SpvOpRayQueryInitializeKHR: log_view(watcher, 2, WATCHED_RAYS); break;
    default:
        if (instruction->opcode >= SpvOpAtomicCompareExchange && instruction->opcode <= SpvOpAtomicXor)
            log_pointer(watcher, first, WATCHED_ATOMIC);
        if (effect == WRITES_POINTERS) log_pointer(watcher, MATH_RESULT_POINTER, WATCHED_WRITE);
        if (effect == READS_FIRST) log_view(watcher, first, WATCHED_READ);
        if (effect == WRITES_FIRST) log_view(watcher, first, WATCHED_WRITE);
        break;
    }
}

static void rewrite(Watcher* watcher) {
    Editor* editor = watcher->editor;
    declare_types(watcher);
    agfx_watch_define_logger(watcher);
    agfx_watch_name_places(watcher);
    for (watcher->before = editor->first_function; watcher->before < end_of(&editor->module); watcher->before++) {
        if (watcher->before->opcode == SpvOpLabel) watcher->block = watcher->before;
        agfx_watch_follow(watcher);
        log_accesses(watcher);
    }
}

bool agfx_spirv_watch(const Allocator* allocator, Words* code, ReflectStage stage) {
    Editor editor;
    if (!agfx_spirv_edit_open(&editor, allocator, code)) return false;
    code->items[VERSION_WORD] = max_u32(code->items[VERSION_WORD], VERSION_WITH_STORAGE_BUFFERS);
    Watcher watcher = {&editor, stage, .extents = agfx_spirv_measure_types(&editor.types)};
    watcher.followed = agfx_allocate_zeroed(allocator, editor.module.instruction_count * sizeof(Followed));
    editor.is_out_of_memory |= !watcher.followed || !watcher.extents;
    if (watcher.followed && watcher.extents) rewrite(&watcher);
    agfx_free(allocator, watcher.followed);
    agfx_free(allocator, watcher.extents);
    return agfx_spirv_edit_close(&editor);
}
