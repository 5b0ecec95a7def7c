// No command reads a word that it writes at another index, so each can work in place.
#include "random/reference.h"

#include <string.h>

typedef struct Machine {
    const Program* program;
    Memory* memory;
    Touches* touches; // May be NULL.
    uint32_t command;
} Machine;

// A source, with the result of its delay, which is the same for every thread.
typedef struct Source {
    Part part;
    const Operand* operand;
    uint32_t state;
} Source;

static uint32_t* word_at(Machine m, Region region, uint32_t index) {
    return &m.memory->words[region.in.resource][word_offset(m.program, region, index)];
}

static uint32_t* touch(Machine m, Part part, Region region, uint32_t index) {
    if (m.touches) m.touches->words[m.command][part][index] = true;
    return word_at(m, region, index);
}

static Source source_of(const Command* command, Part which) {
    return (Source){which, &command->sources[which], spin(command->salt, command->delays[which])};
}

static uint32_t contribution(Machine m, Source source, uint32_t index) {
    Region region = source.operand->region;
    uint32_t word = 0;
    if (source.operand->via != VIA_NOTHING)
        word = *touch(m, source.part, region, (index + (source.state >> 16)) % region.width);
    return stir(stir(source.state, index), word);
}

// Copies out slot `index` of an indirect command, which is `size` bytes long. False if the count stops before it.
static bool read_slot(Machine m, const Command* command, uint32_t index, void* slot, uint32_t size) {
    uint32_t first = index * size / WORD_SIZE;
    if (index >= *word_at(m, command->counter, 0) || first >= command->slots.width) return false;
    for (uint32_t i = 0; i < size / WORD_SIZE; i++)
        memcpy((char*)slot + i * WORD_SIZE, touch(m, SLOTS, command->slots, first + i), WORD_SIZE);
    return true;
}

static void run_threads(Machine m, const Command* dispatch, Range threads) {
    Source first = source_of(dispatch, FIRST_SOURCE);
    Source second = source_of(dispatch, SECOND_SOURCE);
    Region destination = dispatch->destination.region;
    for (uint32_t i = 0; i < threads.count && i < destination.width; i++) {
        uint32_t index = (threads.first + i) % destination.width;
        uint32_t* word = touch(m, DESTINATION, destination, index);
        uint32_t value = stir(contribution(m, first, index), contribution(m, second, index + 1));
        *word = destination_word(shader_flags(m.program, dispatch), dispatch->accumulates ? stir(value, *word) : value);
    }
}

static void run_dispatch(Machine m, const Command* dispatch) {
    if (!is_indirect(dispatch)) {
        run_threads(m, dispatch, (Range){0, dispatch->destination.region.width});
        return;
    }
    agfxDispatchCommand slot;
    for (uint32_t i = 0; read_slot(m, dispatch, i, &slot, sizeof slot); i++) {
        if (slot.groupCountY == 0 || slot.groupCountZ == 0) continue;
        uint32_t first = rotation(slot.groupCountX, slot.groupCountY, slot.groupCountZ);
        run_threads(m, dispatch, (Range){first, slot.groupCountX * GROUP_SIZE});
    }
}

static void run_clears(Machine m, const Command* begin) {
    for (uint32_t slot = 0; slot < ATTACHMENT_SLOTS; slot++) {
        const Attachment* attachment = &begin->attachments[slot];
        if (!attachment->clears) continue;
        for (uint32_t i = 0; i < region_words(attachment->region); i++) {
            *word_at(m, attachment->region, i) = make_word(begin->salt, slot);
        }
    }
}

static bool is_inside(Rect rect, uint32_t x, uint32_t y) {
    return range_has((Range){rect.x, rect.width}, x) && range_has((Range){rect.y, rect.height}, y);
}

static void run_fragment(Machine m, const Command* draw, Source source, uint32_t pixel, uint32_t vertex_value) {
    const Command* begin = &m.program->commands[draw->pass];
    if (!is_inside(draw->scissor, pixel % begin->area.width, pixel / begin->area.width)) return;

    uint32_t value = stir(vertex_value, contribution(m, source, pixel + 1));
    Region destination = draw->destination.region;
    if (pixel < destination.width)
        *touch(m, DESTINATION, destination, pixel) = destination_word(shader_flags(m.program, draw), value);

    // The shader sets the depth, so the test comes after its storage write.
    Region depth = begin->attachments[OUTPUT_DEPTH].region;
    if (depth.width > 0 && make_word(value, OUTPUT_DEPTH) >= *word_at(m, depth, pixel)) return;
    for (uint32_t slot = 0; slot < ATTACHMENT_SLOTS; slot++) {
        Region attached = begin->attachments[slot].region;
        if (attached.width > 0) *word_at(m, attached, pixel) = make_word(value, slot);
    }
}

static uint32_t index_at(Machine m, Region indices, uint32_t position) {
    if (resource_of(m.program, indices)->index_size == WORD_SIZE) return *word_at(m, indices, position);
    uint16_t halves[2];
    memcpy(halves, word_at(m, indices, position / 2), sizeof halves);
    return halves[position % 2];
}

// `vertices` counts indices if the draw has any, and `offset` is added to those.
static void run_points(Machine m, const Command* draw, Range vertices, uint32_t offset) {
    Source vertex = source_of(draw, FIRST_SOURCE);
    Source fragment = source_of(draw, SECOND_SOURCE);
    Rect area = m.program->commands[draw->pass].area;
    for (uint32_t i = vertices.first; i < range_end(vertices); i++) {
        uint32_t index = is_indexed(draw) ? index_at(m, draw->indices, i) + offset : i;
        uint32_t pixel = stir(draw->salt, index) % (area.width * area.height);
        run_fragment(m, draw, fragment, pixel, contribution(m, vertex, pixel));
    }
}

static void run_triangle(Machine m, const Command* draw) {
    Source fragment = source_of(draw, SECOND_SOURCE);
    Rect area = m.program->commands[draw->pass].area;
    uint32_t vertex_value = contribution(m, source_of(draw, FIRST_SOURCE), 0);
    for (uint32_t pixel = 0; pixel < area.width * area.height; pixel++)
        run_fragment(m, draw, fragment, pixel, vertex_value);
}

// Instances after the first repeat it.
static void run_draw(Machine m, const Command* draw) {
    if (!is_indirect(draw)) {
        if (is_indexed(draw)) run_points(m, draw, (Range){0, index_range(m.program, draw->indices).count}, 0);
        else run_triangle(m, draw);
    } else if (is_indexed(draw)) {
        agfxDrawIndexedCommand slot;
        for (uint32_t i = 0; read_slot(m, draw, i, &slot, sizeof slot); i++) {
            if (slot.instanceCount > 0)
                run_points(m, draw, (Range){slot.firstIndex, slot.indexCount}, (uint32_t)slot.vertexOffset);
        }
    } else {
        agfxDrawCommand slot;
        for (uint32_t i = 0; read_slot(m, draw, i, &slot, sizeof slot); i++) {
            if (slot.instanceCount > 0) run_points(m, draw, (Range){slot.firstVertex, slot.vertexCount}, 0);
        }
    }
}

static void run_copy(Machine m, const Command* copy) {
    for (uint32_t i = 0; i < region_words(copy->to); i++) *word_at(m, copy->to, i) = *word_at(m, copy->from, i);
}

static void run_batch(Machine m, const Batch* batch) {
    for (uint32_t i = 0; i < region_words(batch->replaced); i++) {
        *word_at(m, batch->replaced, i) = make_word(batch->salt, i);
    }
    for (uint32_t i = batch->commands.first; i < range_end(batch->commands); i++) {
        const Command* command = &m.program->commands[i];
        m.command = i;
        switch (command->kind) {
        case BEGIN_COMPUTE:
        case HAND_OVER:
        case ACQUIRE:
        case RELEASE: break;
        case BEGIN_RENDER: run_clears(m, command); break;
        case DISPATCH: run_dispatch(m, command); break;
        case DRAW: run_draw(m, command); break;
        case COPY: run_copy(m, command); break;
        }
    }
}

static void run_program(Machine m) {
    fill_first_contents(m.program, m.memory);
    for (uint32_t i = 0; i < m.program->batch_count; i++) run_batch(m, &m.program->batches[i]);
}

void run_reference(const Program* program, Memory* memory) { run_program((Machine){program, memory, .touches = NULL}); }

void find_touches(const Program* program, Touches* touches) {
    static Memory memory;
    memset(touches->words, 0, program->command_count * sizeof *touches->words);
    run_program((Machine){program, &memory, .touches = touches});
}
