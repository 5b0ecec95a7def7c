// Changes a SPIR-V module that agfx_reflect has accepted. Look-ups see the module as it was opened, except for words
// that have been replaced in place.
#ifndef AGFX_REFLECT_EDIT_H
#define AGFX_REFLECT_EDIT_H

#include "base/array.h"
#include "reflect/types.h"

enum { VERSION_WORD = 1, VERSION_WITH_STORAGE_BUFFERS = 0x10300 };

typedef ARRAY(uint32_t) Words;

// The last word, after `count` whole ones, takes what is left of the bytes. `items` is NULL if there is no memory.
Words agfx_copy_words(const Allocator* allocator, const void* bytes, size_t size);

// What happens at one instruction. Insertions are a list in `Editor.inserted`, which 0 ends.
typedef struct Edit {
    uint32_t first_insertion, last_insertion;
    bool is_removed;
} Edit;

typedef struct Editor {
    Module module;
    Types types;
    Words* code;
    Edit* edits;    // parallel to the instructions, and one for the end
    Words inserted; // for each insertion, the next one's place and then its words
    Words new_variables;
    const Instruction *first_annotation, *first_declaration, *first_function;
    uint32_t id_bound;
    bool is_out_of_memory;
    ReflectError error;
} Editor;

// False if there is no memory. `code` comes from `allocator`, and stays the caller's.
bool agfx_spirv_edit_open(Editor* editor, const Allocator* allocator, Words* code);
// Replaces the code with the edited one. False if memory ran out at any time, and then the code is of no use.
bool agfx_spirv_edit_close(Editor* editor);

// Insertions before one instruction keep their order. `words` start with the opcode alone.
void agfx_spirv_insert(Editor* editor, const Instruction* before, const uint32_t* words, size_t count);

// For a type that may be declared only once. The operands past the instruction's last are 0.
uint32_t agfx_spirv_unique_type(Editor* editor, SpvOp opcode, uint32_t operand_count, uint32_t first, uint32_t second);
// The first that has not been removed.
const Instruction* agfx_spirv_entry_point(const Editor* editor);
// Code that it, or the function, runs first goes before this.
const Instruction* agfx_spirv_function_start(const Instruction* function);
const Instruction* agfx_spirv_entry_start(const Editor* editor);

#define WORD_LIST(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define INSERT(editor, before, ...) agfx_spirv_insert(editor, before, WORD_LIST(__VA_ARGS__))

static inline uint32_t new_id(Editor* editor) { return editor->id_bound++; }

static inline void remove_instruction(Editor* editor, const Instruction* instruction) {
    editor->edits[index_of(&editor->module, instruction)].is_removed = true;
}

static inline void replace_word(Editor* editor, const Instruction* instruction, uint32_t index, uint32_t word) {
    editor->code->items[instruction->words - editor->module.code + index] = word;
}

static inline const Instruction* end_of(const Module* module) {
    return module->instructions + module->instruction_count;
}

#endif
