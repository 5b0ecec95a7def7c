// Does one thing to each word or texel of a lattice. With LOADED, the handle names a table that holds the real one.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_KHR_memory_scope_semantics : require
#include "heap.glsl"
#include "touch.h"

// It follows the constants of rect.vert.
layout(push_constant) uniform Touch {
    layout(offset = 48) uint handle;
    uint decoy, shape, action;
    int first[3];
    uint count[3], gap[3];
} touch;

RESOURCE_HEAP layout(r32ui) uniform uimage1D images_1d[];
RESOURCE_HEAP layout(r32ui) uniform uimage2D images_2d[];
RESOURCE_HEAP layout(r32ui) uniform uimage2DArray images_layered[];
RESOURCE_HEAP layout(r32ui) uniform uimage3D images_3d[];
RESOURCE_HEAP uniform uimage2D passed_images[];

void write_texel(uimage2D image, ivec2 at) { imageStore(image, at, uvec4(1)); }

void use_second(uimage2D first, uimage2D second, ivec2 at) {
    if (touch.action == DO_WRITE_IN_CALL) write_texel(second, at);
    else imageLoad(second, at);
}

#define ACT_ON_IMAGE(image, at)                                                                                        \
    if (touch.action == DO_READ) imageLoad(image, at);                                                                 \
    if (touch.action == DO_ADD) imageAtomicAdd(image, at, 1u);                                                         \
    if (touch.action == DO_WRITE) imageStore(image, at, uvec4(1));                                                     \
    break

uint act_on_word(uint handle, int at) {
#define WORD word_targets[handle].words[at]
    switch (touch.action) {
    case DO_READ: return WORD;
    case DO_ATOMIC_LOAD: return atomicLoad(WORD, gl_ScopeDevice, 0, 0);
    case DO_ADD: return atomicAdd(WORD, 1);
    case DO_MAX: return atomicMax(WORD, 1);
    case DO_COMPARE_EXCHANGE: return atomicCompSwap(WORD, 0, 1);
    case DO_WRITE: return WORD = 1;
    case DO_ATOMIC_STORE: atomicStore(WORD, 1u, gl_ScopeDevice, 0, 0); break;
    case DO_EXCHANGE: return atomicExchange(WORD, 1);
    }
    return 0;
}

void act(uvec3 id) {
    if (id.x >= touch.count[0] || id.y >= touch.count[1]) return;
#ifdef LOADED
    uint handle = word_sources[touch.handle].words[0];
#else
    uint handle = touch.handle;
#endif
    ivec3 at;
    for (int i = 0; i < 3; i++) at[i] = touch.first[i] + int(id[i] * (touch.gap[i] + 1));
    switch (touch.shape) {
    case ON_WORDS: act_on_word(handle, at.x); break;
    case ON_1D: ACT_ON_IMAGE(images_1d[handle], at.x);
    case ON_LAYERS: ACT_ON_IMAGE(images_layered[handle], at);
    case ON_3D: ACT_ON_IMAGE(images_3d[handle], at);
    case ON_2D:
        if (touch.action >= DO_READ_IN_CALL) use_second(passed_images[touch.decoy], passed_images[handle], at.xy);
        ACT_ON_IMAGE(images_2d[handle], at.xy);
    }
}

#ifdef STAGE_comp
layout(local_size_x = TOUCH_GROUP_SIZE) in;
void main() { act(gl_GlobalInvocationID); }
#else
// The picture's 256 pixels share the lattice between them.
layout(location = 0) out vec4 result;
void main() {
    uint pixel = uint(gl_FragCoord.y) * 16 + uint(gl_FragCoord.x);
    for (uint i = pixel; i < touch.count[0] * touch.count[1] * touch.count[2]; i += 256)
        act(uvec3(i % touch.count[0], i / touch.count[0] % touch.count[1], i / touch.count[0] / touch.count[1]));
    result = vec4(0);
}
#endif
