// How many bytes a type spans in a block, from its first to its last.
#ifndef AGFX_REFLECT_EXTENTS_H
#define AGFX_REFLECT_EXTENTS_H

#include "reflect/types.h"

typedef struct Extent {
    uint32_t bytes; // saturates
    // The size of a matrix is set by the member that holds it, so `bytes` leaves out a last one until then.
    const Instruction* last_matrix;
    bool has_layout;
    bool may_grow; // by specialization
} Extent;

// Parallel to the declarations, and the caller's to free. NULL without memory.
Extent* agfx_spirv_measure_types(const Types* types);

// `member` is the one that holds the matrix.
uint64_t agfx_spirv_matrix_bytes(const Module* module, const Instruction* matrix, const Decorations* member);

#endif
