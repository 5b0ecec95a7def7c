// What the parts of agfx_spirv_watch share.
//
// Beside each image and each pointer into a resource, the shader computes its place, a vector of four words. So a place
// follows its value through choices and calls. A place of zeros is in no view.
#ifndef AGFX_REFLECT_WATCHER_H
#define AGFX_REFLECT_WATCHER_H

#include "reflect/extents.h"
#include "reflect/watch.h"

enum {
    PLACE_VIEW,  // As KEY_VIEW.
    PLACE_SLICE, // Its part of KEY_PAGE.
    PLACE_CELL,  // Counted through the pages of a buffer, or of one row of them in an image.
    PLACE_ACCESS // Only for the logger. From the top: how many cells, or 0 for the whole view; then the tag.
};

// How an image or a pointer was reached, since its last choice or call.
typedef struct Route {
    const Instruction* handle; // The index into the heap.
    const Decorations* member; // The last one entered, which lays out any matrix.
    bool is_strided;           // It ends at a column of a row-major matrix.
    bool in_constants;
} Route;

// What is known of one instruction.
typedef struct Followed {
    uint32_t place; // The id of its result's, or 0.
    uint32_t store; // The id of a variable with the place of what it is passed, returns or holds; or 0.
    Route route;
    const Instruction* read_in; // Of a handle: the latest block that logs a read of its whole view.
} Followed;

typedef struct Watcher {
    Editor* editor;
    ReflectStage stage;
    const Instruction* before; // Where instructions are being inserted.
    const Instruction* block;  // Its label.
    Followed* followed;        // Parallel to the instructions.
    Extent* extents;

    // Ids.
    uint32_t void_type, bool_type, word_type, choice_type, place_type, store_type;
    uint32_t nowhere, logger;
} Watcher;

// The opcode, then its operands.
#define EMIT(...) INSERT(watcher->editor, watcher->before, __VA_ARGS__)
#define DECLARE(...) INSERT(watcher->editor, watcher->editor->first_function, __VA_ARGS__)

// As EMIT, but without the result, which is new and returned.
#define COMPUTE(...) agfx_watch_compute(watcher, WORD_LIST(__VA_ARGS__))
#define WORD_OP(name, ...) COMPUTE(SpvOp##name, watcher->word_type, __VA_ARGS__)
#define BOOL_OP(name, ...) COMPUTE(SpvOp##name, watcher->bool_type, __VA_ARGS__)
uint32_t agfx_watch_compute(Watcher* watcher, const uint32_t* words, size_t count);

static inline uint32_t constant(Watcher* watcher, uint32_t value) {
    uint32_t result = new_id(watcher->editor);
    DECLARE(SpvOpConstant, watcher->word_type, result, value);
    return result;
}

static inline Followed* followed_of(const Watcher* watcher, const Instruction* instruction) {
    return &watcher->followed[index_of(&watcher->editor->module, instruction)];
}

// ---- logger.c ----

// Declares the log, and defines `logger`, a function that takes a place.
void agfx_watch_define_logger(Watcher* watcher);

// ---- places.c ----

// Gives out the ids of all places first, since a phi or a call may name a later one.
void agfx_watch_name_places(Watcher* watcher);

// Computes the places that the instruction `before` makes or passes on.
void agfx_watch_follow(Watcher* watcher);

// The place of a texel, in an image of that type. 0 if it cannot be told.
uint32_t agfx_watch_texel_place(Watcher* watcher, uint32_t image_place, const Instruction* image_type,
                                const Instruction* coordinates);

// How many cells a pointer spans. 0 if it cannot be told.
uint32_t agfx_watch_cell_count(const Watcher* watcher, const Instruction* pointer);

#endif
