#include "random/program.h"

Subresource next_subresource(const Program* program, Subresource at) {
    const Resource* resource = &program->resources[at.resource];
    if (at.mip + 1 < resource->mips) return (Subresource){at.resource, at.mip + 1, at.layer};
    if (at.layer + 1 < resource->layers) return (Subresource){at.resource, 0, at.layer + 1};
    return (Subresource){at.resource + 1, 0, 0};
}

Region whole_region(const Program* program, Subresource subresource) {
    const Resource* resource = &program->resources[subresource.resource];
    uint32_t width = resource->width >> subresource.mip;
    return (Region){.in = subresource, .width = width, .height = resource->height >> subresource.mip, .pitch = width};
}

static uint32_t words_before_mip(const Resource* resource, uint32_t mip) {
    uint32_t words = 0;
    for (uint32_t i = 0; i < mip; i++) words += (resource->width >> i) * (resource->height >> i);
    return words;
}

uint32_t word_offset(const Program* program, Region region, uint32_t index) {
    const Resource* resource = resource_of(program, region);
    return region.in.layer * words_before_mip(resource, resource->mips) + words_before_mip(resource, region.in.mip) +
           region.first + index / region.width * region.pitch + index % region.width;
}

bool regions_overlap(Region a, Region b) {
    if (a.in.resource != b.in.resource || a.in.mip != b.in.mip || a.in.layer != b.in.layer) return false;
    for (uint32_t row_a = 0; row_a < a.height; row_a++) {
        for (uint32_t row_b = 0; row_b < b.height; row_b++) {
            uint32_t start_a = a.first + row_a * a.pitch;
            uint32_t start_b = b.first + row_b * b.pitch;
            if (start_a < start_b + b.width && start_b < start_a + a.width) return true;
        }
    }
    return false;
}

const Batch* batch_of(const Program* program, uint32_t command) {
    const Batch* batch = program->batches;
    while (!range_has(batch->commands, command)) batch++;
    return batch;
}

typedef enum Effect { READS, UPDATES, OVERWRITES } Effect;

static void add_region(Accesses* accesses, Region region, agfxResourceState state, Effect effect) {
    if (region.width == 0) return;
    accesses->items[accesses->count++] = (Access){
        NO_SHADER_PART, region, {region.in.mip, 1}, {region.in.layer, 1}, state, effect != READS, effect == OVERWRITES};
}

static void add_operand(Accesses* accesses, Part part, const Operand* operand, agfxResourceState state, Effect effect) {
    if (operand->via == VIA_NOTHING) return;
    if (operand->via == VIA_CONSTANT) state = AGFX_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER;
    if (operand->via == VIA_STORAGE) state = AGFX_RESOURCE_STATE_UNORDERED_ACCESS;
    add_region(accesses, operand->region, state, effect);
    accesses->items[accesses->count - 1].part = part;
    accesses->items[accesses->count - 1].mips = operand->view_mips;
    accesses->items[accesses->count - 1].layers = operand->view_layers;
}

Accesses accesses_of(const Command* command) {
    Accesses accesses = {0};
    for (uint32_t slot = 0; slot < ATTACHMENT_SLOTS; slot++) {
        add_region(&accesses, command->attachments[slot].region,
                   slot == OUTPUT_DEPTH ? AGFX_RESOURCE_STATE_DEPTH_WRITE : AGFX_RESOURCE_STATE_RENDER_TARGET,
                   command->attachments[slot].clears ? OVERWRITES : UPDATES);
    }
    add_region(&accesses, command->slots, AGFX_RESOURCE_STATE_INDIRECT_ARGUMENT, READS);
    if (is_indirect(command) && command->kind == DISPATCH) accesses.items[accesses.count - 1].part = SLOTS;
    add_region(&accesses, command->counter, AGFX_RESOURCE_STATE_INDIRECT_ARGUMENT, READS);
    add_region(&accesses, command->indices, AGFX_RESOURCE_STATE_INDEX_BUFFER, READS);
    add_operand(&accesses, FIRST_SOURCE, &command->sources[0], AGFX_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE, READS);
    add_operand(&accesses, SECOND_SOURCE, &command->sources[1],
                command->kind == DRAW ? AGFX_RESOURCE_STATE_PIXEL_SHADER_RESOURCE
                                      : AGFX_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE,
                READS);
    add_operand(&accesses, DESTINATION, &command->destination, AGFX_RESOURCE_STATE_UNORDERED_ACCESS,
                command->kind == DISPATCH && !command->accumulates && !is_indirect(command) ? OVERWRITES : UPDATES);
    add_region(&accesses, command->from, AGFX_RESOURCE_STATE_COPY_SOURCE, READS);
    add_region(&accesses, command->to, AGFX_RESOURCE_STATE_COPY_DEST, OVERWRITES);
    return accesses;
}

bool loads_handle(const Command* command, const Operand* operand) {
    if (operand->via == VIA_NOTHING) return false;
    if (operand == &command->destination) return command->loads == LOADS_DESTINATION;
    return command->loads == LOADS_SOURCES || (command->loads == LOADS_SAMPLED && operand->via == VIA_SAMPLED);
}

bool loads_handle_of_cell(const Program* program, const Resource* member) {
    for (const Command* command = program->commands; command < program->commands + program->command_count; command++) {
        const Operand* const operands[] = {&command->sources[0], &command->sources[1], &command->destination};
        for (int i = 0; i < 3; i++) {
            if (loads_handle(command, operands[i]) && are_aliases(member, resource_of(program, operands[i]->region))) {
                return true;
            }
        }
    }
    return false;
}

bool access_holds(const Access* access, Subresource subresource) {
    return access->region.in.resource == subresource.resource && range_has(access->mips, subresource.mip) &&
           range_has(access->layers, subresource.layer);
}

static bool writes_what_other_uses(const Command* writer, const Command* other) {
    Accesses accesses = accesses_of(other);
    for (uint32_t i = 0; i < accesses.count; i++) {
        if (regions_overlap(writer->destination.region, accesses.items[i].region)) return true;
    }
    return false;
}

uint32_t least_pass_splits(const Program* program) {
    uint32_t splits = 0;
    const Command* first_of_part = program->commands;
    for (const Command* draw = program->commands; draw < program->commands + program->command_count; draw++) {
        if (draw->kind != DRAW) first_of_part = draw + 1;
        for (const Command* earlier = first_of_part; earlier < draw; earlier++) {
            if (writes_what_other_uses(earlier, draw) || writes_what_other_uses(draw, earlier)) {
                splits++;
                first_of_part = draw;
                break;
            }
        }
    }
    return splits;
}

Range index_range(const Program* program, Region indices) {
    uint32_t per_word = WORD_SIZE / resource_of(program, indices)->index_size;
    return (Range){indices.first * per_word, indices.width * per_word};
}

uint32_t command_words(const Program* program) {
    switch (program->bundle_type) {
    case AGFX_INDIRECT_BUNDLE_TYPE_DRAW: return sizeof(agfxDrawCommand) / WORD_SIZE;
    case AGFX_INDIRECT_BUNDLE_TYPE_DRAW_INDEXED: return sizeof(agfxDrawIndexedCommand) / WORD_SIZE;
    default: return sizeof(agfxDispatchCommand) / WORD_SIZE;
    }
}

uint32_t shader_flags(const Program* program, const Command* command) {
    Region destination = command->destination.region;
    uint32_t flags = command->accumulates ? FLAG_ACCUMULATES : 0;
    if (command->kind == DRAW && draws_points(command)) flags |= FLAG_DRAWS_POINTS;
    if (command->kind == DISPATCH && is_indirect(command)) flags |= FLAG_ROTATES;
    if (destination.width > 0 && resource_of(program, destination)->holds_arguments) flags |= FLAG_WRITES_ARGUMENTS;
    return flags;
}

agfxTextureFormat slot_format(uint32_t slot) {
    if (slot == OUTPUT_RGBA8) return AGFX_TEXTURE_FORMAT_RGBA8_UNORM;
    return slot == OUTPUT_R32F ? AGFX_TEXTURE_FORMAT_R32F : AGFX_TEXTURE_FORMAT_DEPTH32F;
}

void fill_first_contents(const Program* program, Memory* memory) {
    for (uint32_t resource = 0; resource < program->resource_count; resource++) {
        uint32_t salt = stir(program->seed, resource);
        for (uint32_t i = 0; i < MAX_RESOURCE_WORDS; i++) {
            memory->words[resource][i] =
                program->resources[resource].holds_arguments ? make_argument(stir(salt, i)) : make_word(salt, i);
        }
    }
}
