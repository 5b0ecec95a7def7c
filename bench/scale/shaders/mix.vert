// With mix.frag, the graphics pipeline whose creation is timed.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "rounds.glsl"

layout(location = 0) flat out uint key;

void main() {
    key = c.key * FACTOR;
    gl_Position = vec4(4.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1.0, 0, 1);
}
