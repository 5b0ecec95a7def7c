// A GPU program as plain data, with its commands in the order in which they take effect.
//
// Every resource holds 32-bit words. A buffer is treated as a texture of one row, one mip and one layer.
#ifndef AGFX_TESTS_RANDOM_PROGRAM_H
#define AGFX_TESTS_RANDOM_PROGRAM_H

#include <agfx/agfx.h>
#include <stdbool.h>

#include "random/shaders/interface.h"

enum {
    MAX_RESOURCES = 18,
    BUNDLE_SLOTS = 6,
    BUNDLE_COUNTERS = 4,
    HEAP_CELLS = 2,
    MAX_MIPS = 3,
    MAX_LAYERS = 3,
    MAX_RESOURCE_WORDS = 3072,
    QUEUE_COUNT = 4,
    MAX_BATCHES = 6,
    MAX_BATCH_PASSES = 5,
    MAX_PASS_COMMANDS = 5,   // After its BEGIN.
    MAX_MEMORY_COMMANDS = 3, // Before a pass.
    MAX_COMMANDS = MAX_BATCHES * MAX_BATCH_PASSES * (MAX_MEMORY_COMMANDS + 1 + MAX_PASS_COMMANDS),
    MAX_ACCESSES = 6, // Of one command.
    ATTACHMENT_SLOTS = OUTPUT_DEPTH + 1,
    WORD_SIZE = 4
};

typedef struct Range {
    uint32_t first, count;
} Range;

typedef struct Rect {
    uint32_t x, y, width, height;
} Rect;

typedef enum Placement { OWN_MEMORY, IN_HEAP, TRANSIENT, SLOTS_OF_BUNDLE, COUNTERS_OF_BUNDLE } Placement;

typedef struct Resource {
    char name[16];
    agfxTextureFormat format; // UNKNOWN for a buffer.
    uint32_t usage;           // agfxTextureUsage or agfxBufferUsage bits.
    uint32_t width, height, mips, layers;
    uint32_t index_size;    // A buffer's stride.
    bool filled_by_replace; // A texture's first contents come from agfxTextureReplaceRegion, not from a copy.
    bool holds_arguments;   // Each word of the buffer is one that make_argument could give.

    Placement placement;
    // Sizes depend on the device, so the heap is cut into cells, each as large as the largest resource in it.
    uint32_t cell;
    bool is_at_cell_end; // Else at its start.
} Resource;

typedef struct Subresource {
    uint32_t resource, mip, layer;
} Subresource;

// Rows of words, the first of which is `first` words into the subresource. Empty if the width is 0.
typedef struct Region {
    Subresource in;
    uint32_t first, width, height, pitch;
} Region;

typedef struct Operand {
    uint32_t via;  // VIA_*
    Region region; // A single row, which in a texture may run over several of the texture's.
    // The view, which may hold more than the region.
    uint32_t view_offset; // In words.
    Range view_mips, view_layers;
    agfxTextureFormat view_format;
} Operand;

typedef struct Attachment {
    Region region; // The whole subresource, or empty.
    bool clears;
} Attachment;

// A pass is a BEGIN and the dispatches, draws or copies that follow it.
typedef enum CommandKind {
    BEGIN_COMPUTE,
    BEGIN_RENDER,
    DISPATCH,
    DRAW,
    COPY,
    HAND_OVER, // From here on a cell of the heap is this resource's. At most a barrier is recorded for it.
    ACQUIRE,
    RELEASE,
} CommandKind;

typedef struct Command {
    CommandKind kind;
    uint32_t pass; // The index of its BEGIN, or outside a pass its own.
    uint32_t salt;

    // BEGIN_RENDER
    Attachment attachments[ATTACHMENT_SLOTS];
    Rect area;

    // DISPATCH and DRAW; see Constants.
    uint32_t loads; // LOADS_*
    Operand sources[2], destination;
    uint32_t delays[2];
    bool accumulates;
    // Empty unless it runs the program's bundle. The order of a bundle's commands does not matter, because those that
    // write one word give it one value.
    Region slots, counter;

    // DRAW
    Rect scissor;
    Region indices; // Empty if it takes none. For a bundle, all that its arguments can reach.

    // COPY
    Region from, to;

    // HAND_OVER, ACQUIRE and RELEASE
    uint32_t resource;
} Command;

// How a batch reaches its queue. Fences keep batches on different queues in order.
typedef enum Submission {
    SUBMIT_NEXT,
    SUBMIT_WITH_PREVIOUS,   // In the same call.
    SUBMIT_AFTER_REPLACE,   // After agfxTextureReplaceRegion.
    SUBMIT_BEFORE_PREVIOUS, // Its queue waits for a signal that has not been issued yet.
} Submission;

// One recording of a command buffer.
typedef struct Batch {
    Range commands;
    uint32_t queue;
    agfxCommandQueueType type; // What it is made for, which may be less than its queue can run.
    bool forgets_fence;        // In the automatic modes, its queue does not wait for the previous batch's.
    Submission submission;
    // Its own index, or an earlier batch's. That one's command buffer is then reset, and recorded while it may be
    // running.
    uint32_t command_buffer;
    Region replaced; // For SUBMIT_AFTER_REPLACE. Word i becomes make_word(salt, i).
    uint32_t salt;
} Batch;

// When views and render targets are destroyed.
typedef enum Lifetime { UNTIL_PASS_ENDS, UNTIL_RECORDED, UNTIL_SUBMITTED } Lifetime;

// Which resources have their memory, and which parts of those have been wholly written since they got it.
typedef struct Tenancy {
    bool has_memory[MAX_RESOURCES];
    bool is_defined[MAX_RESOURCES][MAX_MIPS][MAX_LAYERS];
} Tenancy;

typedef struct Program {
    uint32_t seed;
    Resource resources[MAX_RESOURCES];
    Command commands[MAX_COMMANDS];
    Batch batches[MAX_BATCHES];
    uint32_t resource_count, command_count, batch_count;
    Tenancy at_start, at_end;
    uint32_t recording_order[MAX_BATCHES];
    bool forgets_last_fence;            // The one before the final contents are read back.
    agfxIndirectBundleType bundle_type; // If it has resources of a bundle.
    Lifetime view_lifetime;
    bool loads_handles; // If not, every command has LOADS_NOTHING.
} Program;

// The contents of all resources, each layer by layer and within that mip by mip.
typedef struct Memory {
    uint32_t words[MAX_RESOURCES][MAX_RESOURCE_WORDS];
} Memory;

// What a shader uses a region as. The library's own shader reads the slots of a bundle of dispatches.
typedef enum Part { FIRST_SOURCE, SECOND_SOURCE, DESTINATION, SLOTS, NO_SHADER_PART } Part;

typedef struct Access {
    Part part;
    Region region;
    Range mips, layers; // All that a view holds, as nobody else can tell what a shader takes from it.
    agfxResourceState state;
    bool writes;
    bool overwrites; // It writes every word of the region, and reads none.
} Access;

typedef struct Accesses {
    Access items[MAX_ACCESSES];
    uint32_t count;
} Accesses;

static inline bool is_buffer(const Resource* resource) { return resource->format == AGFX_TEXTURE_FORMAT_UNKNOWN; }
static inline bool is_depth(const Resource* resource) { return resource->format == AGFX_TEXTURE_FORMAT_DEPTH32F; }
static inline bool is_indexed(const Command* draw) { return draw->indices.width > 0; }
static inline bool is_indirect(const Command* command) { return command->slots.width > 0; }
static inline bool draws_points(const Command* draw) { return is_indexed(draw) || is_indirect(draw); }
static inline uint32_t range_end(Range range) { return range.first + range.count; }
static inline bool range_has(Range range, uint32_t value) { return value >= range.first && value < range_end(range); }
static inline uint32_t region_words(Region region) { return region.width * region.height; }

static inline bool moves_memory(const Command* command) { return command->kind >= HAND_OVER; }

static inline bool are_aliases(const Resource* a, const Resource* b) {
    return a->placement == IN_HEAP && b->placement == IN_HEAP && a->cell == b->cell;
}

static inline bool is_defined(const Tenancy* tenancy, Subresource at) {
    return tenancy->is_defined[at.resource][at.mip][at.layer];
}

// One of each type, and a second graphics queue.
static inline agfxCommandQueueType queue_type(uint32_t queue) {
    return (agfxCommandQueueType)(queue % (AGFX_COMMAND_QUEUE_TYPE_TRANSFER + 1));
}

static inline const Resource* resource_of(const Program* program, Region region) {
    return &program->resources[region.in.resource];
}

// Steps through every subresource of a program, starting from a zeroed one.
static inline bool is_subresource(const Program* program, Subresource at) {
    return at.resource < program->resource_count;
}
Subresource next_subresource(const Program* program, Subresource at);

Region whole_region(const Program* program, Subresource subresource);
// Where word `index` of the region, counted along its rows, lies in Memory.words[resource].
uint32_t word_offset(const Program* program, Region region, uint32_t index);
bool regions_overlap(Region a, Region b);

const Batch* batch_of(const Program* program, uint32_t command);

// A render pass's attachments count as accesses of its BEGIN.
Accesses accesses_of(const Command* command);
bool access_holds(const Access* access, Subresource subresource);
// Whether the command's shaders take the handle of one of its operands from the table.
bool loads_handle(const Command* command, const Operand* operand);
// Whether any command does so for a resource in this one's cell of the heap.
bool loads_handle_of_cell(const Program* program, const Resource* member);
// How often, at the least, render passes must be cut to order their draws.
uint32_t least_pass_splits(const Program* program);
// A region of an index buffer, counted in indices.
Range index_range(const Program* program, Region indices);
// The size of a slot of the bundle.
uint32_t command_words(const Program* program);
// FLAG_* bits.
uint32_t shader_flags(const Program* program, const Command* command);
agfxTextureFormat slot_format(uint32_t slot);
void fill_first_contents(const Program* program, Memory* memory);

#endif
