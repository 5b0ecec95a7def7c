// Reads the constants of `source` in either of two branches, or in neither if `value` is 0.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "heap.glsl"
#include "grid.glsl"
#include "kernel.glsl"

RESOURCE_HEAP uniform Constants { uint a, b, c; } constants[];
shared uint sum;

// A constant parameter is one id in all its uses, as a handle is in optimised code.
void add_constants(const uint source) {
    if (kernel.value == 1) atomicAdd(sum, constants[source].a + constants[source].b);
    if (kernel.value == 2) atomicAdd(sum, constants[source].b + constants[source].c);
}

void main() { add_constants(kernel.source); }
