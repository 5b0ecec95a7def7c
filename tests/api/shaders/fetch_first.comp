// Copies a texture's first texel to a word. With LOADED, the handle names a table that holds the real one.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "heap.glsl"

layout(local_size_x = 1) in;
layout(push_constant) uniform Constants { uint source, target; } c;

RESOURCE_HEAP uniform utexture2D word_textures[];

void main() {
#ifdef LOADED
    uint handle = word_sources[c.source].words[0];
#else
    uint handle = c.source;
#endif
    word_targets[c.target].words[0] = texelFetch(word_textures[handle], ivec2(0), 0).x;
}
