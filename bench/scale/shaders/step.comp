#version 460
#extension GL_GOOGLE_include_directive : require
#include "rounds.glsl"

layout(local_size_x = 64) in;

void main() {
    uint i = gl_GlobalInvocationID.x, word = c.key;
    ROUNDS
    buffers[c.target].words[i] = word + i;
}
