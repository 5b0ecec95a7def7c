#include "reflect/edit.h"

enum { HEADER_WORDS = 5, ID_BOUND_WORD = 3, VERSION_WITH_FULL_INTERFACES = 0x10400 };

Words agfx_copy_words(const Allocator* allocator, const void* bytes, size_t size) {
    uint32_t count = (uint32_t)(size / 4);
    uint32_t* items = agfx_allocate(allocator, (count + 1) * sizeof *items);
    return items ? (Words){memcpy(items, bytes, size), count, count + 1} : (Words){0};
}

// What may stand anywhere says nothing about where a section starts.
static const Instruction* first_from(const Module* module, Placement section) {
    const Instruction* at = module->instructions + 1;
    while (at->grammar->placement < section || at->grammar->placement == ANYWHERE) at++;
    return at;
}

static void release(Editor* editor) {
    const Allocator* allocator = editor->module.allocator;
    agfx_free(allocator, editor->edits);
    agfx_free(allocator, editor->inserted.items);
    agfx_free(allocator, editor->new_variables.items);
    if (editor->types.module) agfx_spirv_types_finish(&editor->types);
    agfx_spirv_module_finish(&editor->module);
}

bool agfx_spirv_edit_open(Editor* editor, const Allocator* allocator, Words* code) {
    *editor = (Editor){.code = code};
    Module* module = &editor->module;
    if (agfx_spirv_module_init(module, allocator, code->items, code->count, &editor->error) != REFLECT_OK ||
        agfx_spirv_types_init(&editor->types, module) != REFLECT_OK || !ARRAY_PUSH(allocator, editor->inserted, 0) ||
        !(editor->edits = agfx_allocate_zeroed(allocator, (module->instruction_count + 1) * sizeof(Edit)))) {
        release(editor);
        return false;
    }
    editor->id_bound = module->id_bound;
    editor->first_annotation = first_from(module, IN_ANNOTATIONS);
    editor->first_declaration = first_from(module, IN_DECLARATIONS);
    editor->first_function = module->instructions + module->first_function;
    return true;
}

static void append(Editor* editor, Words* to, const uint32_t* words, size_t count) {
    editor->is_out_of_memory |= !ARRAY_RESERVE(editor->module.allocator, *to, count);
    if (editor->is_out_of_memory || count == 0) return;
    memcpy(to->items + to->count, words, count * sizeof *words);
    to->count += (uint32_t)count;
}

void agfx_spirv_insert(Editor* editor, const Instruction* before, const uint32_t* words, size_t count) {
    Words* inserted = &editor->inserted;
    uint32_t place = inserted->count;
    append(editor, inserted, WORD_LIST(0, words[0] | (uint32_t)count << SpvWordCountShift));
    append(editor, inserted, words + 1, count - 1);
    // Earlier versions list only inputs and outputs in an entry point.
    if (words[0] == SpvOpVariable && before == editor->first_function &&
        (words[3] == SpvStorageClassInput || words[3] == SpvStorageClassOutput ||
         editor->module.code[VERSION_WORD] >= VERSION_WITH_FULL_INTERFACES))
        append(editor, &editor->new_variables, words + 2, 1);
    if (editor->is_out_of_memory) return;

    Edit* edit = &editor->edits[index_of(&editor->module, before)];
    if (edit->last_insertion) inserted->items[edit->last_insertion] = place;
    else edit->first_insertion = place;
    edit->last_insertion = place;
}

uint32_t agfx_spirv_unique_type(Editor* editor, SpvOp opcode, uint32_t operand_count, uint32_t first, uint32_t second) {
    for (const Instruction* type = editor->first_declaration; type < editor->first_function; type++)
        if (type->opcode == opcode && type->size == 2 + operand_count && word_of(type, 2) == first &&
            word_of(type, 3) == second)
            return type->result;
    uint32_t result = new_id(editor);
    agfx_spirv_insert(editor, editor->first_function, (uint32_t[]){opcode, result, first, second}, 2 + operand_count);
    return result;
}

const Instruction* agfx_spirv_entry_point(const Editor* editor) {
    const Instruction* at = editor->module.instructions;
    while (at->opcode != SpvOpEntryPoint || editor->edits[index_of(&editor->module, at)].is_removed) at++;
    return at;
}

// A function's variables have to come first in its first block.
const Instruction* agfx_spirv_function_start(const Instruction* function) {
    const Instruction* at = function;
    while (at->opcode != SpvOpLabel) at++;
    const Instruction* start = ++at;
    for (; at->grammar->placement != ENDS_BLOCK && at->grammar->placement != IN_FUNCTIONS; at++)
        if (at->opcode == SpvOpVariable) start = at + 1;
    return start;
}

const Instruction* agfx_spirv_entry_start(const Editor* editor) {
    return agfx_spirv_function_start(operand_of(&editor->module, agfx_spirv_entry_point(editor), 2));
}

// Its interface follows the variables that came and went.
static void write_entry_point(Editor* editor, const Instruction* entry_point, Words* out) {
    const Module* module = &editor->module;
    uint32_t start = out->count;
    append(editor, out, entry_point->words, 1);
    for (Operands operands = operands_of(entry_point); next_operand(&operands);) {
        const Instruction* variable = operand_of(module, entry_point, operands.index);
        if (may_use_value(operands.kind) && editor->edits[index_of(module, variable)].is_removed) continue;
        append(editor, out, entry_point->words + operands.index, operands.next_index - operands.index);
    }
    append(editor, out, editor->new_variables.items, editor->new_variables.count);
    if (!editor->is_out_of_memory) out->items[start] = SpvOpEntryPoint | (out->count - start) << SpvWordCountShift;
}

static void write_insertions(Editor* editor, const Edit* edit, Words* out) {
    const uint32_t* inserted = editor->inserted.items;
    for (uint32_t place = edit->first_insertion; place; place = inserted[place])
        append(editor, out, inserted + place + 1, inserted[place + 1] >> SpvWordCountShift);
}

static void write_instruction(Editor* editor, const Instruction* instruction, Words* out) {
    const Edit* edit = &editor->edits[index_of(&editor->module, instruction)];
    write_insertions(editor, edit, out);
    if (edit->is_removed) return;

    if (instruction->opcode == SpvOpEntryPoint) write_entry_point(editor, instruction, out);
    else append(editor, out, instruction->words, instruction->size);
}

bool agfx_spirv_edit_close(Editor* editor) {
    const Module* module = &editor->module;
    Words out = {0};
    editor->code->items[ID_BOUND_WORD] = editor->id_bound;
    append(editor, &out, module->code, HEADER_WORDS);
    for (const Instruction* at = module->instructions + 1; at < end_of(module); at++)
        write_instruction(editor, at, &out);
    write_insertions(editor, &editor->edits[module->instruction_count], &out);

    agfx_free(module->allocator, editor->code->items);
    *editor->code = out;
    release(editor);
    return !editor->is_out_of_memory;
}
