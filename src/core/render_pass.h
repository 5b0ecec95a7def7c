// What the files of a render pass share.
#ifndef AGFX_CORE_RENDER_PASS_H
#define AGFX_CORE_RENDER_PASS_H

#include "core/accesses.h"

// Ends the current node and resumes the pass in a new one, so that a barrier can stand between them.
bool agfx_split_render_pass(Call call, agfxRenderPass* pass);

bool agfx_set_render_pipeline(Call call, agfxRenderPass* pass, agfxRenderPipeline* pipeline);

// What a draw reads besides what its shaders do. Any may be NULL.
typedef struct DrawBuffers {
    agfxBuffer *indices, *arguments, *counts;
} DrawBuffers;

// Whether the pass is open and has a pipeline of the right kind.
bool agfx_check_drawable(Call call, const agfxRenderPass* render_pass, bool meshes);

// Records all that a draw needs before its own command, and makes room for a DrawCommand.
bool agfx_prepare_draw(Call call, agfxRenderPass* pass, DrawBuffers buffers);

// For the end of a run of draws with one pipeline.
static inline void count_draws(agfxRenderPass* pass) {
    agfxSubmitStatistics* statistics = &pass->base.buffer->recording->statistics;
    statistics->draws += pass->uncounted_draws;
    if (pass->counts_as_unresolved) statistics->unresolvedAccesses += pass->uncounted_draws;
    pass->uncounted_draws = 0;
}

// Notes the prepared draw, and returns how many bytes of push constants its command must carry.
static inline uint32_t take_draw(agfxRenderPass* pass) {
    pass->uncounted_draws++;
    uint32_t push_size = pass->base.constants_changed ? pass->base.pipeline->push_size : 0;
    pass->base.constants_changed = false;
    return push_size;
}

// Stop and restart the open occlusion query, if there is one, at the ends of a node.
void agfx_suspend_occlusion_query(Call call, agfxRenderPass* pass);
void agfx_resume_occlusion_query(Call call, agfxRenderPass* pass);

#endif
