// What the workloads need of either side: resources known by number, and lists of commands on them.
#ifndef BENCH_SCALE_SIDE_H
#define BENCH_SCALE_SIDE_H

#include "implementation.h"

// A buffer that a dispatch takes, or an image that a pass takes, is one cell.
enum { CELL_SIDE = 64, CELL_WORDS = CELL_SIDE * CELL_SIDE, CELL_BYTES = 4 * CELL_WORDS };
enum { MAX_RESOURCES = 131072, MAX_LISTS = 5000, MAX_THREADS = 8, IN_FLIGHT = 3, MESHES = 1024 };

typedef enum Memory { GPU_ONLY, UPLOAD, READBACK } Memory;

// A square of RGBA8. Each mip of each layer is a resource, numbered `layer * mips + mip` from the first.
typedef struct ImageShape {
    uint32_t side, mips, layers;
    bool drawable;
} ImageShape;

typedef enum OpKind { COPY, BUFFER_TO_IMAGE, IMAGE_TO_BUFFER, DISPATCH, PASS, MATERIAL_PASS, MESH_PASS } OpKind;

typedef struct Op {
    OpKind kind;
    uint32_t source, target;
    uint32_t count; // The bytes of a COPY, or the draws of a pass.
    // In the target of a COPY, or the buffer of an image copy. For a MATERIAL_PASS, its table's length.
    // For a MESH_PASS, the first of the MESHES index buffers that its draws take in turn.
    uint32_t offset;
    uint32_t key;
    uint32_t level; // Those of one level are independent.
} Op;

typedef struct Constants {
    uint32_t source, target, key, draw;
} Constants;

// One command buffer. A thread records its lists in a row.
typedef struct List {
    const Op* ops;
    uint32_t count, index, thread;
} List;

typedef struct Blob {
    void* data;
    size_t size;
} Blob;

// With 1, 10 and 100 rounds: shaders/step.comp, and shaders/mix.frag with its vertex shader.
typedef struct Shaders {
    Blob compute[3], fragment[3], vertex;
} Shaders;

#define BLOB(array) {(void*)(array), sizeof(array)}
#define BY_ROUNDS(name, form) {BLOB(name##_one_##form), BLOB(name##_ten_##form), BLOB(name##_hundred_##form)}
#define SHADERS(form) {BY_ROUNDS(step, form), BY_ROUNDS(mix, form), BLOB(mix_vert_##form)}

// `last` is a fragment shader if there is a vertex shader, and otherwise a compute shader.
typedef struct Program {
    Blob vertex, last;
} Program;

typedef struct Side Side;
struct Side {
    const char* name;
    bool by_hand; // It gets lists in level order, and puts a barrier before each level.
    uint32_t (*add_buffer)(Side* side, uint64_t size, Memory memory);
    uint32_t (*add_image)(Side* side, ImageShape shape);
    uint32_t (*handle)(Side* side, uint32_t resource);
    void* (*bytes)(Side* side, uint32_t buffer);

    // Optional, and not timed. It is shown the frame whose lists will follow.
    void (*plan)(Side* side, const Op* ops, uint32_t count);
    void (*begin_frame)(Side* side, uint32_t thread);
    void (*record)(Side* side, List list);
    void (*submit)(Side* side, uint32_t first_list, uint32_t count, bool is_last);
    // Until no more than `pending` of the submissions that were `is_last` remain. IN_FLIGHT may be pending at once.
    void (*wait)(Side* side, uint32_t pending);

    // Each goes between the program's own memory and the GPU's in the easiest way that the side has, and waits.
    // upload_buffer destroys the buffer that it made before, and returns a new one.
    uint32_t (*upload_buffer)(Side* side, const void* data, uint64_t size);
    void (*upload_image)(Side* side, uint32_t image, const void* texels);
    void (*paint_picture)(Side* side, uint32_t picture_side, const void* texels);
    void (*read_picture)(Side* side, void* texels);

    // As bare SPIR-V, then as the side's own compiler gives them.
    Shaders shaders[2];
    // Makes the modules and a pipeline. With `made_cache` it also gives that pipeline's cache.
    void (*compile)(Side* side, Program program, Blob cache, Blob* made_cache);
};

typedef enum Variant { AUTOMATIC, EXPLICIT, VALIDATED, EXPLICIT_VALIDATED, COUNTED } Variant;

Side* open_raw(void);
Side* open_ours(Variant variant);

// What a COUNTED side has allocated and not freed.
extern size_t host_bytes;

#endif
