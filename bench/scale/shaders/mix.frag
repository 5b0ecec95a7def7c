#version 460
#extension GL_GOOGLE_include_directive : require
#include "rounds.glsl"

layout(location = 0) flat in uint key;
layout(location = 0) out vec4 color;

void main() {
    uint i = uint(gl_FragCoord.x), word = key;
    ROUNDS
    color = unpackUnorm4x8(word);
}
