#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
#include "heap.glsl"
#include "grid.glsl"
#include "kernel.glsl"

layout(binding = 0) buffer Floats { float floats[]; } float_targets[];

void main() { atomicAdd(float_targets[kernel.target].floats[kernel.value], 0.25); }
